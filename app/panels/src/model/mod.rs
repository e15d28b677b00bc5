//! The Model mode's share of the panels: the repository, the inspector's data, and the activity editor.

pub mod draft;
mod exchange;
pub mod inspector;
pub mod shelf;
pub mod timing;

use std::cell::RefCell;

use draft::Draft;
use maud::Markup;
use netloom_data::{Hint, Plan};
use netloom_model::{Document, Flat};
use netloom_protocol::{Slot, Tone};

use crate::View;
use crate::desk::Desk;

enum Dialog {
    Draft,
    /// How the document's activity of this name differs from the repository's.
    Difference(String),
    Import(Box<Document>),
    Share,
}

#[derive(Default)]
pub struct Workshop {
    /// The activity whose card is open.
    open: Option<String>,
    dialog: Option<Dialog>,
    /// It outlasts its dialog, so that a slip of the hand loses nothing.
    draft: Option<Draft>,
    /// With the version of the document that they are about.
    hints: RefCell<(u64, Flat, Vec<Hint>)>,
}

impl Workshop {
    pub fn close(&mut self) {
        self.dialog = None;
    }

    pub fn offer_import(&mut self, other: Document) {
        self.dialog = Some(Dialog::Import(Box::new(other)));
    }

    pub fn dialog(&self, desk: &Desk) -> Markup {
        match (&self.dialog, &self.draft) {
            (Some(Dialog::Draft), Some(draft)) => draft.view(desk),
            (Some(Dialog::Difference(name)), _) => exchange::difference(desk, name),
            (Some(Dialog::Import(other)), _) => exchange::import(desk, other),
            (Some(Dialog::Share), _) => exchange::share(desk),
            _ => Markup::default(),
        }
    }

    pub fn show(&self, desk: &Desk, view: &mut View) {
        let (version, flat, hints) = &mut *self.hints.borrow_mut();
        if std::mem::replace(version, desk.version) != desk.version {
            let document = &desk.document;
            let guarded = document
                .workflows
                .iter()
                .flat_map(|workflow| &workflow.arcs)
                .any(|arc| !arc.guard.is_empty());
            let lowered = (guarded || !document.activities.is_empty() || !document.input.is_empty())
                .then(|| document.lower(0).ok())
                .flatten();
            *hints = lowered
                .iter()
                .flat_map(|flat| {
                    netloom_data::hints(document, flat, &Plan::new(document, flat, &document.flat_ids(flat)))
                })
                .collect();
            *flat = lowered.unwrap_or_default();
        }
        let (instance, depth) = flat.instance_at(&desk.situation.trail);
        let hinted =
            hints.iter().flat_map(|hint| &hint.tasks).filter(|_| depth == desk.situation.trail.len());
        view.marks
            .nodes
            .extend(hinted.filter_map(|&task| Some((flat.seen_from(instance, task)?, Tone::Warn))));
        view.fill(Slot::Shelf, shelf::view(desk, self.open.as_deref()));
        view.fill(Slot::Panel, inspector::view(desk, hints));
    }
}
