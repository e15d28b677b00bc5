//! Collects what a file holds and the document cannot, each kind once.

use std::collections::{BTreeMap, BTreeSet};

use netloom_model::{Affects, Omission, list_up_to};

const MOST_NAMED: usize = 30;

#[derive(Default)]
pub struct Omissions {
    /// The workflow being read, where its losses leave the others' verdicts alone.
    pub scope: Option<String>,
    found: BTreeMap<Kind, (Affects, BTreeSet<String>)>,
}

/// A scope, and the opening of a sentence.
type Kind = (Option<String>, &'static str);

impl Omissions {
    fn examples(&mut self, opening: &'static str, affects: Affects) -> &mut BTreeSet<String> {
        let scope = self.scope.clone().filter(|_| affects == Affects::Behaviour);
        &mut self.found.entry((scope, opening)).or_insert((affects, BTreeSet::new())).1
    }

    /// Records a whole sentence.
    pub fn note(&mut self, sentence: &'static str, affects: Affects) {
        self.examples(sentence, affects);
    }

    /// Records one more example for a sentence that ends in a list of them.
    pub fn add(&mut self, opening: &'static str, affects: Affects, example: &str) {
        let examples = self.examples(opening, affects);
        if !examples.contains(example) {
            examples.insert(example.into());
        }
    }

    /// A label or a tool's section that says nothing about behaviour, as far as we know.
    pub fn unknown(&mut self, what: &str) {
        self.add("Not kept:", Affects::Nothing, what);
    }

    pub fn finish(self) -> Vec<Omission> {
        let omissions = self.found.into_iter().map(|((workflow, opening), (affects, examples))| {
            let text = if examples.is_empty() {
                opening.into()
            } else {
                format!("{opening} {}.", list_up_to(MOST_NAMED, examples))
            };
            Omission { text, affects, workflow }
        });
        omissions.collect()
    }
}
