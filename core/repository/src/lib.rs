//! The activity repository. It is a document whose main workflow is empty, so it is stored and shared as any other.

mod entry;
mod using;

use std::rc::Rc;

pub use entry::{Difference, carry, differences, entry};
use netloom_formats::native;
use netloom_model::{Activity, Document, Problem, REPOSITORY, Workflow};
pub use using::{assign, assign_by_name, compose, pass_on, rename};

pub fn empty() -> Document {
    Document::new("Activity repository", Workflow { id: REPOSITORY.into(), ..Workflow::default() })
}

/// The user's own entries, which hide the starter's of the same name.
#[derive(Clone, Debug, PartialEq)]
pub struct Repository {
    pub own: Document,
    starter: Rc<Document>,
}

impl Repository {
    /// One whose starter entries are the activities of these documents.
    pub fn new(examples: &[&str]) -> Result<Self, Problem> {
        let mut starter = empty();
        for example in examples {
            let from = native::read(example)?;
            from.activities.iter().for_each(|activity| carry(&mut starter, &from, &activity.name));
        }
        Ok(Self { own: empty(), starter: starter.into() })
    }

    /// Takes over the user's entries as they were stored. No text, or one that cannot be read, leaves none.
    pub fn load(&mut self, text: &str) -> Result<(), Problem> {
        self.own = empty();
        if text.is_empty() { Ok(()) } else { native::read(text).map(|own| self.own = own) }
    }

    /// The document that holds the entry of this name.
    pub fn source(&self, name: &str) -> Option<&Document> {
        [&self.own, &self.starter].into_iter().find(|source| source.activity(name).is_some())
    }

    /// The user's own first.
    pub fn activities(&self) -> impl Iterator<Item = &Activity> {
        self.own.activities.iter().chain(
            self.starter.activities.iter().filter(|activity| self.own.activity(&activity.name).is_none()),
        )
    }

    /// Adds an entry or replaces the one of its name.
    pub fn put(&mut self, from: &Document, name: &str) {
        carry(&mut self.own, from, name);
    }

    /// Removes one of the user's own, unless a complex one uses it.
    pub fn remove(&mut self, name: &str) -> Result<(), Problem> {
        let mut rest = self.own.clone();
        rest.drop_unused(Vec::new(), vec![name.into()], "");
        if rest.activity(name).is_some() {
            return Err(Problem::new(format!("A complex activity uses “{name}”."), "Remove that one first."));
        }
        // The entries that it was made of are entries in their own right.
        let others = self
            .own
            .activities
            .iter()
            .filter(|activity| activity.name != name && rest.activity(&activity.name).is_none());
        others
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|activity| carry(&mut rest, &self.own, &activity.name));
        self.own = rest;
        Ok(())
    }
}

/// Whether each word of a search occurs somewhere in an activity's texts.
pub fn matches(activity: &Activity, search: &str) -> bool {
    let lists = activity.inputs.iter().chain(&activity.outputs).chain(&activity.roles);
    let texts: Vec<_> = [&activity.name, &activity.category, &activity.description]
        .into_iter()
        .chain(lists)
        .map(|text| text.to_lowercase())
        .collect();
    search.to_lowercase().split_whitespace().all(|word| texts.iter().any(|text| text.contains(word)))
}
