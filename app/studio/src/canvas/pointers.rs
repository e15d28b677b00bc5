//! Mouse, trackpad, pen and touch: who gets each gesture, the editor, the game or the camera.

use leptos::prelude::*;
use netloom_diagram::{Part, Vector};
use netloom_editor::{Action, Command, Piece, Pointer, Tool};
use netloom_model::Node;
use netloom_protocol::{Cue, Move};
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, Event, MouseEvent, PointerEvent, WheelEvent};

use crate::acts::Act;
use crate::state::{Mode, Studio};
use crate::{browser, model, panels};

const DOUBLE_CLICK: f64 = 400.0;
/// Wheel events closer together than this belong to one movement.
const WHEEL_PAUSE: f64 = 200.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Owner {
    #[default]
    Camera,
    Editor,
    /// The editor, in a drag that began on a button. A mere click on the button sets nothing down.
    Button,
}

#[derive(Default)]
pub struct Contacts {
    /// Each pointer that is down, and where it is.
    down: Vec<(i32, Vector)>,
    owner: Owner,
    origin: Vector,
    moved: bool,
    /// The canvas's corner in the window. Asking for it on every move would force a layout.
    corner: Vector,
    last_click: (f64, Vector),
    /// When the wheel last turned, and whether that movement zooms.
    wheel: (f64, bool),
    /// The activity that is being dragged from the repository.
    carried: Option<String>,
}

fn locate(studio: Studio) {
    if let Some(bounds) = browser::element(super::SELECTOR).map(|canvas| canvas.get_bounding_client_rect()) {
        studio.contacts.write_value().corner = Vector::new(bounds.left(), bounds.top());
    }
}

fn pixel(studio: Studio, event: &MouseEvent) -> Vector {
    Vector::new(event.client_x().into(), event.client_y().into()) - studio.contacts.read_value().corner
}

/// In pixels.
fn slack(event: &PointerEvent) -> f64 {
    if event.pointer_type() == "touch" { 14.0 } else { 7.0 }
}

fn pointer(studio: Studio, event: &PointerEvent) -> Pointer {
    let viewport = studio.camera.viewport.get_untracked();
    let (extends, free) = (event.shift_key() || event.ctrl_key() || event.meta_key(), event.alt_key());
    Pointer {
        at: viewport.to_drawing(pixel(studio, event)),
        slack: slack(event) / viewport.zoom,
        extends,
        free,
    }
}

fn capture(studio: Studio, event: &PointerEvent) -> usize {
    // Taking the focus first lets a half-typed name go to the element that it was meant for.
    super::focus();
    event.prevent_default();
    locate(studio);
    browser::element(super::SELECTOR).and_then(|canvas| canvas.set_pointer_capture(event.pointer_id()).ok());
    let at = pixel(studio, event);
    let contacts = &mut *studio.contacts.write_value();
    contacts.down.retain(|contact| !event.is_primary() && contact.0 != event.pointer_id());
    contacts.down.push((event.pointer_id(), at));
    (contacts.origin, contacts.moved, contacts.owner) = (at, contacts.down.len() > 1, Owner::Camera);
    contacts.down.len()
}

pub fn down(studio: Studio, event: &PointerEvent) {
    if event.button() == 2 {
        return;
    }
    if capture(studio, event) > 1 {
        studio.editor.write().abort();
    } else if event.button() == 0 && studio.mode.get_untracked() == Mode::Model {
        let pointer = pointer(studio, event);
        if studio.editor.write().press(pointer) {
            studio.contacts.write_value().owner = Owner::Editor;
        }
    }
}

/// Lets a piece or an arc be dragged out of its button.
pub fn drag_out(studio: Studio, act: Act, event: &PointerEvent) {
    if event.button() == 0 && matches!(act, Act::Arc(_) | Act::Edit(Action::Use(Tool::Add(_)))) {
        capture(studio, event);
        act.perform(studio);
        studio.contacts.write_value().owner = Owner::Button;
    }
}

/// Begins the drag of an activity. Until it ends, the task tool shows where it would go.
pub fn carry(studio: Studio, name: String, event: &DragEvent) {
    event.data_transfer().and_then(|data| data.set_data("application/x-netloom-activity", &name).ok());
    locate(studio);
    studio.contacts.write_value().carried = Some(name);
    studio.editor.write().set_tool(Tool::Add(Piece::Task));
}

pub fn accept_drops(studio: Studio, canvas: &web_sys::EventTarget) {
    let put_down = move || studio.contacts.write_value().carried.take();
    let handle = move |event: &Event| {
        let viewport = studio.camera.viewport.get_untracked();
        let pointer = Pointer {
            at: viewport.to_drawing(pixel(studio, event.unchecked_ref())),
            slack: 12.0 / viewport.zoom,
            ..Pointer::default()
        };
        if event.type_() == "dragover" {
            return drag(studio, pointer);
        }
        let (Some(name), before) = (put_down(), studio.revision.get_untracked()) else { return };
        event.prevent_default();
        event.stop_propagation();
        super::focus();
        studio.edit(|editor| {
            editor.press(pointer);
            editor.release(pointer)
        });
        model::assign_new(studio, name, before);
    };
    ["dragover", "drop"].into_iter().for_each(|name| browser::listen_to(canvas, name, Box::new(handle)));
    browser::listen("dragend", move |_: &Event| {
        put_down().into_iter().for_each(|_| studio.editor.write().set_tool(Tool::Select))
    });
}

pub fn moved(studio: Studio, event: &PointerEvent) {
    let position =
        studio.contacts.read_value().down.iter().position(|contact| contact.0 == event.pointer_id());
    let Some(index) = position else { return hover(studio, event) };
    let at = pixel(studio, event);
    let (before, after, owner) = {
        let contacts = &mut *studio.contacts.write_value();
        contacts.moved |= (at - contacts.origin).length() > slack(event) / 2.0;
        if !contacts.moved {
            return;
        }
        let before: Vec<_> = contacts.down.iter().map(|contact| contact.1).collect();
        contacts.down[index].1 = at;
        (before, contacts.down.iter().map(|contact| contact.1).collect::<Vec<_>>(), contacts.owner)
    };
    match (&before[..], &after[..]) {
        (&[a, b, ..], &[c, d, ..]) => studio.camera.change(|viewport| viewport.pinched([a, b], [c, d])),
        _ if owner == Owner::Camera => studio.camera.change(|viewport| viewport.panned(at - before[0])),
        _ => drag(studio, pointer(studio, event)),
    }
}

fn drag(studio: Studio, pointer: Pointer) {
    studio.editor.maybe_update(|editor| {
        let before = (editor.is_busy(), editor.hint());
        editor.drag(pointer);
        before != (editor.is_busy(), editor.hint())
    });
    studio.camera.preview.notify();
}

fn hover(studio: Studio, event: &PointerEvent) {
    let pointer = pointer(studio, event);
    let (follows, tool, part) = studio
        .editor
        .with_untracked(|editor| (editor.follows_hover(), editor.tool(), editor.part_at(pointer)));
    if follows {
        drag(studio, pointer);
    }
    let shape = match (studio.mode.get_untracked(), part) {
        _ if follows || tool != Tool::Select => "tool",
        (Mode::Model, Some(_)) => "part",
        (_, Some(part)) if matches!(part.node(), Some(Node::Task(_))) => "part",
        _ => "",
    };
    let canvas = browser::element(super::SELECTOR)
        .filter(|canvas| canvas.get_attribute("data-pointer").as_deref() != Some(shape));
    canvas.and_then(|canvas| canvas.set_attribute("data-pointer", shape).ok());
}

pub fn entered(studio: Studio) {
    locate(studio);
}

/// Forgets a pointer, and says whose gesture it was and whether it moved.
fn lift(studio: Studio, event: &PointerEvent) -> Option<(Owner, bool)> {
    let contacts = &mut *studio.contacts.write_value();
    contacts.down.remove(contacts.down.iter().position(|contact| contact.0 == event.pointer_id())?);
    Some((contacts.owner, contacts.moved))
}

pub fn cancelled(studio: Studio, event: &PointerEvent) {
    if lift(studio, event).is_some() {
        studio.editor.write().abort();
    }
}

pub fn up(studio: Studio, event: &PointerEvent) {
    let Some((owner, moved)) = lift(studio, event) else { return };
    let (pointer, at) = (pointer(studio, event), pixel(studio, event));
    let (tool, revision, busy) =
        studio.editor.with_untracked(|editor| (editor.tool(), editor.revision(), editor.is_busy()));
    match owner {
        Owner::Button if !moved || !studio.camera.screen().contains(at) => return,
        Owner::Camera => {}
        Owner::Button | Owner::Editor => {
            studio.edit(|editor| {
                if owner == Owner::Button {
                    editor.press(pointer);
                }
                editor.release(pointer)
            });
        }
    }
    let changed = studio.editor.read_untracked().revision() != revision;
    if changed && matches!(tool, Tool::Add(piece) if piece != Piece::Place) && !pointer.extends {
        model::offer_renaming(studio);
    }
    if !moved && !busy && event.button() == 0 {
        let (time, place) =
            std::mem::replace(&mut studio.contacts.write_value().last_click, (event.time_stamp(), at));
        let double = event.time_stamp() - time < DOUBLE_CLICK && (at - place).length() < slack(event);
        click(studio, pointer, owner, double && tool == Tool::Select && !pointer.extends);
    }
}

fn click(studio: Studio, pointer: Pointer, owner: Owner, double: bool) {
    let part = studio.editor.read_untracked().part_at(pointer);
    let is_subprocess =
        |index: usize| studio.editor.read_untracked().workflow().tasks[index].subprocess.is_some();
    match (studio.mode.get_untracked(), part) {
        (Mode::Play | Mode::Analyse, _) => {
            panels::cue(studio, Cue::Move(Move::Choose, part.and_then(Part::node)))
        }
        (_, Some(Part::Node(Node::Task(index)))) if double && is_subprocess(index) => {
            Act::Edit(Action::OpenSubprocess).perform(studio)
        }
        (Mode::Schedule, _) => panels::cue(studio, Cue::Move(Move::Choose, part.and_then(Part::node))),
        (Mode::Agents | Mode::Simulate, _) => {}
        (_, Some(Part::Node(_) | Part::Label(_) | Part::Note(_))) if double => model::begin_renaming(studio),
        (_, None) if double => {
            let at = Vector::new(
                netloom_diagram::layout::snap(pointer.at.x),
                netloom_diagram::layout::snap(pointer.at.y),
            )
            .rounded();
            studio.run(Command::Add { piece: Piece::Task, at, on: None });
            model::offer_renaming(studio);
        }
        _ if owner == Owner::Camera => studio.editor.write().select([]),
        _ => {}
    }
}

/// A mouse's wheel and a pinch zoom; two fingers on a trackpad pan. A wheel starts with a large step, straight
/// up or down, where a trackpad starts gently.
pub fn wheel(studio: Studio, event: &WheelEvent) {
    event.prevent_default();
    let by_lines = event.delta_mode() != WheelEvent::DOM_DELTA_PIXEL;
    let delta = Vector::new(event.delta_x(), event.delta_y()) * if by_lines { 33.0 } else { 1.0 };
    let (last, was_zooming) = studio.contacts.read_value().wheel;
    let notched = by_lines || (delta.x == 0.0 && delta.y.abs() >= 50.0);
    let zooms = if event.time_stamp() - last < WHEEL_PAUSE { was_zooming } else { notched };
    studio.contacts.write_value().wheel = (event.time_stamp(), zooms);
    let at = pixel(studio, event);
    studio.camera.change(|viewport| {
        match event.ctrl_key() || event.meta_key() || (zooms && !event.shift_key()) {
            true => viewport.zoomed((-delta.y.clamp(-24.0, 24.0) / 120.0).exp(), at),
            false => viewport.panned(delta * -1.0),
        }
    });
}
