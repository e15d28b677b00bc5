//! What all the panels share: the document, the repository, what is being typed, and the way back to the page.

use std::collections::BTreeMap;

use netloom_formats::native;
use netloom_model::{Activity, Document, Problem, Workflow};
use netloom_protocol::{Effect, Situation};
use netloom_repository::Repository;

/// In the order of the File menu. The starter repository is their activities.
pub const EXAMPLES: [&str; 5] = [
    include_str!("../../../public/examples/handle-complaint.netloom"),
    include_str!("../../../public/examples/stuck-complaint.netloom"),
    include_str!("../../../public/examples/complaint-with-data.netloom"),
    include_str!("../../../public/examples/process-order.netloom"),
    include_str!("../../../public/examples/bioinformatics.netloom"),
];

/// Milliseconds from one automatic step to the next, from the slowest speed to the fastest.
pub const PACES: [u64; 5] = [2000, 1200, 750, 350, 90];

/// What the panels need of the worker that they live in.
pub trait Host {
    /// Milliseconds since 1970.
    fn now(&self) -> u64;
    fn seed(&self) -> u64;
    /// An address from which the page can download these bytes.
    fn publish(&self, bytes: &[u8]) -> String;
    /// Sends to a site's [`Outpost`](crate::Outpost), which is started if need be.
    fn post(&mut self, site: &str, message: String);
    /// Ends every site at once, whatever it is doing. Nothing more is heard from them.
    fn close_sites(&mut self);
}

pub struct Desk {
    pub host: Box<dyn Host>,
    pub situation: Situation,
    pub document: Document,
    /// Counts the changes to the document that are not of layout alone.
    pub version: u64,
    repository: Repository,
    /// Why the stored repository cannot be read. It is then never written over.
    pub locked: Option<Problem>,
    /// The content of fields that act only when a button is pressed, by name.
    pub typed: BTreeMap<String, String>,
    pub speed: usize,
    pub effects: Vec<Effect>,
    names: Vec<String>,
    /// The page's count of meanings when it last sent the document.
    meaning: (u32, u64),
}

impl Desk {
    pub fn new(host: Box<dyn Host>) -> Self {
        Self {
            host,
            situation: Situation::default(),
            document: Document::new("", Workflow::default()),
            version: 1,
            repository: Repository::new(&EXAMPLES).expect("the examples are valid"),
            locked: None,
            typed: BTreeMap::new(),
            speed: 2,
            effects: Vec::new(),
            names: Vec::new(),
            meaning: (0, 0),
        }
    }

    pub fn update(
        &mut self,
        situation: Situation,
        document: Option<&str>,
        repository: Option<&str>,
    ) -> Result<(), Problem> {
        if let Some(text) = repository {
            self.locked = self.repository.load(text).err();
        }
        if let Some(text) = document {
            let old = std::mem::replace(&mut self.document, native::read(text)?);
            self.version +=
                u64::from(std::mem::replace(&mut self.meaning, situation.meaning) != situation.meaning);
            self.forget_input(&old);
        }
        self.situation = situation;
        Ok(())
    }

    /// A field that began as the document's input follows it.
    fn forget_input(&mut self, old: &Document) {
        if old.input != self.document.input {
            self.typed.retain(|name, _| !name.starts_with(INPUT));
        }
    }

    pub fn tell(&mut self, message: impl Into<String>) {
        self.effects.push(Effect::Tell(message.into()));
    }

    /// Whether the inspector has something to show, and needs the room.
    pub fn is_inspecting(&self) -> bool {
        !self.situation.nodes.is_empty() || self.situation.arc.is_some()
    }

    pub fn switch_to(&mut self, mode: netloom_protocol::Mode) {
        self.situation.mode = mode;
        self.effects.push(Effect::Mode(mode));
    }

    pub fn typed<'a>(&'a self, name: &str, otherwise: &'a str) -> &'a str {
        self.typed.get(name).map_or(otherwise, String::as_str)
    }

    /// The name under which a case's input is typed. Each mode has its own.
    pub fn input_name(&self) -> String {
        [INPUT, self.situation.mode.name()].concat()
    }

    /// The input for the next case, as it is typed.
    pub fn input(&self) -> &str {
        self.typed(&self.input_name(), &self.document.input)
    }

    pub fn set_speed(&mut self, value: &str) {
        self.speed = value.parse().unwrap_or(0).min(PACES.len() - 1);
    }

    /// The index of the workflow that is open on the canvas.
    pub fn open(&self) -> usize {
        let inner = |outer: usize, &task: &usize| {
            let id = self.document.workflows[outer].tasks.get(task).and_then(|task| task.subprocess.as_ref());
            id.and_then(|id| self.document.workflow_index(id)).unwrap_or(outer)
        };
        self.situation.trail.iter().fold(0, inner)
    }

    /// Changes the document as one step of undo. If the change is refused, nothing happens.
    pub fn edit(
        &mut self,
        fuse: bool,
        change: impl FnOnce(&mut Document, &Repository) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let mut changed = self.document.clone();
        change(&mut changed, &self.repository)?;
        changed.validate()?;
        changed.workflows.iter_mut().try_for_each(netloom_diagram::layout::complete)?;
        if changed != self.document {
            self.effects.push(Effect::Edit(native::write(&changed), fuse));
            let old = std::mem::replace(&mut self.document, changed);
            self.version += 1;
            self.forget_input(&old);
        }
        Ok(())
    }

    /// An edit that cannot itself be refused.
    pub fn set(&mut self, change: impl FnOnce(&mut Document)) -> Result<(), Problem> {
        self.edit(false, |document, _| {
            change(document);
            Ok(())
        })
    }

    pub fn repository(&self) -> &Repository {
        &self.repository
    }

    /// Changes the user's repository, and has the page store it.
    pub fn store(
        &mut self,
        change: impl FnOnce(&mut Repository, &Document) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        self.locked.clone().map_or(Ok(()), Err)?;
        let mut changed = self.repository.clone();
        change(&mut changed, &self.document)?;
        changed.own.validate()?;
        self.effects.push(Effect::Store(native::write(&changed.own)));
        self.repository = changed;
        Ok(())
    }

    /// The document's version of an activity if it has one, and otherwise the repository's.
    pub fn source(&self, name: &str) -> Option<&Document> {
        Some(&self.document)
            .filter(|document| document.activity(name).is_some())
            .or_else(|| self.repository.source(name))
    }

    /// Those of the document, then the rest of the repository.
    pub fn activities(&self) -> impl Iterator<Item = &Activity> {
        let own: std::collections::BTreeSet<_> =
            self.document.activities.iter().map(|activity| &activity.name).collect();
        self.document
            .activities
            .iter()
            .chain(self.repository.activities().filter(move |activity| !own.contains(&activity.name)))
    }

    /// Tells the page which names to suggest, if they have changed.
    pub fn offer_names(&mut self) {
        let names: Vec<_> = self.activities().map(|activity| activity.name.clone()).collect();
        if names != self.names {
            self.effects.push(Effect::Names(names.clone()));
            self.names = names;
        }
    }

    pub fn download(&mut self, name: String, bytes: &[u8]) {
        // Without the mark, Excel takes a table for Windows text.
        let mark = if name.ends_with(".csv") && !bytes.is_ascii() { "\u{FEFF}" } else { "" };
        self.effects.push(Effect::Download(name, self.host.publish(&[mark.as_bytes(), bytes].concat())));
    }
}

const INPUT: &str = "input in ";
