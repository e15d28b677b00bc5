//! What the whole page shares.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use netloom_diagram::Part;
use netloom_editor::{Command, Editor};
use netloom_model::{Document, Problem, Workflow, limits};
pub use netloom_protocol::{Mode, Stage};
use netloom_protocol::{Question, Report, Request, Text};

use crate::analyse::Desk;
use crate::canvas::{Camera, Contacts};
use crate::dialogs::Dialog;
use crate::documents::Shelf;
use crate::panels::Panels;
use crate::verdict::Judge;
use crate::worker::{Engine, News};

/// Which document is open, counted from the page's start, and how often something in it has changed.
pub type Version = (u32, u64);

/// A slot for one timer. Setting it cancels the one before.
#[derive(Clone, Copy)]
pub struct Timer(StoredValue<Option<Timeout>, LocalStorage>);

impl Timer {
    pub fn new() -> Self {
        Self(StoredValue::new_local(None))
    }

    pub fn set(self, milliseconds: u32, then: impl FnOnce() + 'static) {
        self.0.try_set_value(Some(Timeout::new(milliseconds, then)));
    }

    pub fn cancel(self) {
        self.0.try_set_value(None);
    }
}

#[derive(Clone, Copy)]
pub struct Studio {
    /// False until it is known which document to show first.
    pub ready: RwSignal<bool>,
    /// Changes on every frame of a drag, so most views follow the memos below.
    pub editor: RwSignal<Editor>,
    pub opened: RwSignal<u32>,
    pub revision: Memo<Version>,
    pub meaning: Memo<Version>,
    written: StoredValue<Option<(Version, Rc<str>)>, LocalStorage>,
    pub trail: Memo<Vec<usize>>,
    pub mode: RwSignal<Mode>,
    pub stage: RwSignal<Stage>,
    pub renaming: RwSignal<Option<Part>>,
    pub dialog: RwSignal<Option<Dialog>>,
    pub notice: RwSignal<String>,
    notice_timer: Timer,
    pub camera: Camera,
    pub contacts: StoredValue<Contacts>,
    pub panels: Panels,
    /// Whether the repository lies over the canvas, on a screen too narrow to have it beside.
    pub browsing: RwSignal<bool>,
    pub judge: Judge,
    pub desk: Desk,
    pub shelf: Shelf,
    pub engine: Engine,
}

impl Studio {
    pub fn new() -> Self {
        let blank = Editor::new(blank_document()).expect("an empty document is valid");
        let embedded = window().location().hash().is_ok_and(|fragment| fragment.contains("&view=embed"));
        let (editor, opened) = (RwSignal::new(blank), RwSignal::new(0));
        Self {
            ready: RwSignal::new(false),
            editor,
            opened,
            revision: Memo::new(move |_| (opened.get(), editor.read().revision())),
            meaning: Memo::new(move |_| (opened.get(), editor.read().meaning())),
            written: StoredValue::new_local(None),
            trail: Memo::new(move |_| editor.read().trail().to_vec()),
            mode: RwSignal::new(if embedded { Mode::Play } else { Mode::Model }),
            stage: RwSignal::new(if embedded { Stage::Embedded } else { Stage::Studio }),
            renaming: RwSignal::new(None),
            dialog: RwSignal::new(None),
            notice: RwSignal::new(String::new()),
            notice_timer: Timer::new(),
            camera: Camera::new(),
            contacts: StoredValue::new(Contacts::default()),
            panels: Panels::new(),
            browsing: RwSignal::new(false),
            judge: Judge::new(),
            desk: Desk::new(),
            shelf: Shelf::new(),
            engine: Engine::new(),
        }
    }

    /// Changes the editor, and says why if that is refused. Returns whether it went through.
    pub fn edit(self, change: impl FnOnce(&mut Editor) -> Result<(), Problem>) -> bool {
        let result = change(&mut self.editor.write());
        result.map_err(|problem| self.tell(problem.to_string())).is_ok()
    }

    pub fn run(self, command: Command) {
        self.edit(|editor| editor.run(command));
    }

    /// Whether an exercise has switched off one of the [aids](netloom_model::aids).
    pub fn hides(self, aid: &str) -> bool {
        self.meaning.track();
        self.editor.read_untracked().document().hides(aid)
    }

    /// The open document in the native format. The check, the panels and storage all want it, so it is written once.
    pub fn text(self) -> Rc<str> {
        let (version, written) = (self.revision.get_untracked(), &mut *self.written.write_value());
        written.take_if(|written| written.0 != version);
        let write =
            || (version, netloom_formats::native::write(self.editor.read_untracked().document()).into());
        written.get_or_insert_with(write).1.clone()
    }

    /// Asks the worker about the open document, and returns a ticket. An answer to an older meaning is dropped.
    pub fn ask(
        self,
        question: Question,
        progress: impl Fn(u64) + 'static,
        done: impl Fn(Result<Report, Problem>) + 'static,
    ) -> u32 {
        let (meaning, request) = (
            self.meaning.get_untracked(),
            Request { question, workflow: 0, megabytes: self.judge.megabytes.get_untracked() },
        );
        self.engine.ask(request, "", self.text().as_bytes(), move |news| match news {
            _ if self.meaning.get_untracked() != meaning => {}
            News::Progress(markings) => progress(markings),
            News::Done(result) => done(result),
        })
    }

    /// Asks the worker for a text made from the open document. A failure is reported under `title`.
    pub fn ask_for_text(
        self,
        question: Question,
        workflow: usize,
        title: &'static str,
        then: impl Fn(Text) + 'static,
    ) {
        let request = Request { question, workflow, megabytes: limits::PAGE_MEGABYTES };
        self.engine.ask(request, "", self.text().as_bytes(), move |news| match news {
            News::Done(Ok(Report::Text(text))) => then(text),
            News::Done(Err(problem)) => self.report(title, problem),
            _ => {}
        });
    }

    /// Shows a short message for about as long as it takes to read.
    pub fn tell(self, message: impl Into<String>) {
        let message = message.into();
        self.notice_timer.set(2500 + 45 * message.len() as u32, move || self.notice.set(String::new()));
        self.notice.set(message);
    }

    pub fn report(self, title: impl Into<String>, problem: Problem) {
        self.dialog.set(Some(Dialog::Problem(title.into(), problem)));
    }
}

pub fn blank_document() -> Document {
    Document::new("", Workflow { id: "main".into(), ..Workflow::default() })
}
