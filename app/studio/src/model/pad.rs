//! The pad beside the selection: what is most likely to come next.

use leptos::prelude::*;
use netloom_diagram::{Part, Rect, Vector};
use netloom_editor::{Action, Editor, Next, Tool};
use netloom_model::{ArcKind, Node};

use crate::acts::Act;
use crate::state::Studio;
use crate::widgets::{AnyList, named_icon_button};
use crate::{browser, icons};

// What can be selected, as bits.
const PLACE: u8 = 1;
const TASK: u8 = 2;
const SUBPROCESS: u8 = 4;
const ARC: u8 = 8;
const NOTE: u8 = 16;
const NODES: u8 = 32;
const OTHER: u8 = 64;
const NODE: u8 = PLACE | TASK | SUBPROCESS;

const NEXT: Act = Act::Edit(Action::Append(Next::Task));

/// Each button, and what it shows for.
const BUTTONS: [(&str, &str, Act, u8); 11] = [
    (icons::NEXT, "Next task", NEXT, NODE),
    (icons::NEXT, "Insert a task", NEXT, ARC),
    (icons::JOIN, "Join the branches", NEXT, NODES),
    (icons::CHOICE, "Add a choice", Act::Edit(Action::Append(Next::Choice)), NODE),
    (icons::PARALLEL, "Add a parallel branch", Act::Edit(Action::Append(Next::Parallel)), NODE),
    (icons::ARC, "Draw an arc", Act::Arc(ArcKind::Normal), NODE),
    (icons::TOKEN, "Add a token", Act::Edit(Action::Count(1)), PLACE),
    (icons::OPEN, "Open the subprocess", Act::Edit(Action::OpenSubprocess), SUBPROCESS),
    (icons::SUBPROCESS, "Extract a subprocess", Act::Edit(Action::Extract), NODES),
    (icons::RENAME, "Rename", Act::Rename, NODE | NOTE),
    (icons::DELETE, "Delete", Act::Edit(Action::Delete { heal: true }), u8::MAX),
];

fn selected(editor: &Editor) -> u8 {
    match editor.only_selected() {
        _ if editor.is_busy() || editor.tool() != Tool::Select || editor.selection().is_empty() => 0,
        Some(Part::Node(Node::Place(_))) => PLACE,
        Some(Part::Node(Node::Task(index))) if editor.workflow().tasks[index].subprocess.is_some() => {
            SUBPROCESS
        }
        Some(Part::Node(_)) => TASK,
        Some(Part::Arc(arc)) if editor.workflow().arcs[arc].kind == ArcKind::Normal => ARC,
        Some(Part::Note(_)) => NOTE,
        None if editor.selected_nodes().len() > 1 => NODES,
        _ => OTHER,
    }
}

pub fn view(studio: Studio) -> AnyView {
    let kind = Memo::new(move |_| selected(&studio.editor.read()));
    let side = if browser::matches("(pointer: coarse)") { 40.0 } else { 34.0 };
    let style = move || {
        let (editor, shown) =
            (studio.editor.read(), BUTTONS.iter().filter(|button| button.3 & kind.get() != 0).count());
        let frame = match editor.only_selected() {
            Some(arc @ Part::Arc(_)) => Some(Rect::square(editor.centre_of(arc), 14.0)),
            _ => editor.selection_bounds(),
        };
        let size = Vector::new(side * shown as f64 + 6.0, side + 6.0);
        let pin = |frame| {
            let pixel = 1.0 / studio.camera.viewport.get().zoom;
            studio.camera.pin(editor.clear_side(frame, size * pixel, 22.0 * pixel.max(1.0)).centre(), size)
        };
        frame.filter(|_| shown > 0).map_or("visibility:hidden".into(), pin)
    };
    let buttons = BUTTONS.into_iter().map(|(icon, name, act, kinds)| {
        view! { <span hidden=move || kind.get() & kinds == 0>{named_icon_button(studio, icon, name, act)}</span> }
    });
    view! { <div class="float pinned pad" role="group" aria-label="Next steps" style=style>{buttons.any_list()}</div> }.into_any()
}
