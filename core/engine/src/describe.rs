//! The document that a request is about, and the plain facts that reports give of it.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use netloom_analysis::soundness::Witness;
use netloom_analysis::{Budget, Count, Limit};
use netloom_model::{Document, Flat, FlatIds, Spot, count, list};
use netloom_net::{PlaceId, TransitionId};
use netloom_protocol::{Element, Highlight, Info, Reason, States};

pub struct Subject {
    pub document: Document,
    pub flat: Flat,
    megabytes: u32,
    ids: OnceCell<FlatIds>,
}

/// The names in order, each once.
pub fn distinct(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    names.into_iter().filter(|name| seen.insert(name.clone())).collect()
}

impl Subject {
    pub fn new(document: Document, flat: Flat, megabytes: u32) -> Self {
        Self { document, flat, megabytes, ids: OnceCell::new() }
    }

    pub fn budget(&self) -> Budget {
        Budget::megabytes(self.megabytes)
    }

    pub fn flat_ids(&self) -> &FlatIds {
        self.ids.get_or_init(|| self.document.flat_ids(&self.flat))
    }

    pub fn ids(&self, transitions: &[TransitionId]) -> Vec<String> {
        transitions.iter().map(|transition| self.flat_ids().transitions[transition.index()].clone()).collect()
    }

    pub fn task_of(&self, transition: TransitionId) -> Spot {
        self.flat.transitions[transition.index()].task
    }

    pub fn task(&self, transition: TransitionId) -> String {
        self.document.mention_task(&self.flat, transition)
    }

    pub fn tasks(&self, transitions: &[TransitionId]) -> String {
        list(distinct(transitions.iter().map(|&transition| self.task(transition))))
    }

    pub fn places(&self, places: &[PlaceId]) -> String {
        list(places.iter().map(|&place| self.document.mention_place(&self.flat, place)))
    }

    /// Marks a node, and the subprocess tasks that it lies within.
    pub fn highlight(&self, spot: Spot, reason: Reason) -> impl Iterator<Item = Highlight> {
        let levels = if reason == Reason::Dead { 1 } else { usize::MAX };
        self.flat.enclosing(spot).take(levels).map(move |outer| {
            let workflow = self.document.workflow_at(&self.flat, outer.instance);
            let element = Element { workflow: workflow.id.clone(), id: workflow.id_of(outer.node).into() };
            Highlight { element, reason: if outer == spot { reason } else { Reason::Within } }
        })
    }

    pub fn highlight_places(&self, places: &[PlaceId], reason: Reason) -> impl Iterator<Item = Highlight> {
        places.iter().flat_map(move |place| self.highlight(self.flat.places[place.index()], reason))
    }

    pub fn info(&self) -> Info {
        let Self { document, flat, .. } = self;
        let tasks = document.workflows.iter().flat_map(|workflow| &workflow.tasks);
        Info {
            name: document.title().into(),
            places: flat.net.place_count() as u64,
            transitions: flat.net.transition_count() as u64,
            tokens: flat.marking.total(),
            workflow_net: flat.net.ends().is_ok()
                && flat.unexpanded.iter().all(|entry| entry.faults.is_none()),
            tasks: tasks.clone().map(|task| task.title().into()).collect(),
            roles: distinct(tasks.filter_map(|task| task.role.clone())),
            workflows: document.workflows.iter().map(|workflow| workflow.title().into()).collect(),
            warnings: self.document.list_warnings(&self.flat),
        }
    }

    /// Why a search stopped, as a sentence.
    pub fn stopped(&self, limit: Limit, found: u64) -> String {
        match limit {
            Limit::Memory => format!(
                "The search used up its {} MB of memory after {}.",
                self.megabytes,
                count(found, "marking")
            ),
            Limit::Tokens(place) => format!(
                "There would be more than {} in {}.",
                count(u32::MAX.into(), "token"),
                self.places(&[place])
            ),
            Limit::Infinite => {
                format!(
                    "Tokens can pile up without end, so the markings cannot all be searched. Nothing turned up in the first {}.",
                    count(found, "marking")
                )
            }
        }
    }

    pub fn states(&self, result: Count) -> States {
        let base = States { warnings: self.document.list_warnings(&self.flat), ..States::default() };
        match result {
            Count::Finite { states, edges } => {
                let explanation = format!("{} and {}.", count(states, "marking"), count(edges, "edge"));
                States { states: Some(states), edges: Some(edges), bounded: Some(true), explanation, ..base }
            }
            Count::Infinite(growth) => {
                let (witness, sentences) = self.explain(&Witness::Unbounded(growth));
                let explanation = format!("There are infinitely many markings. {}", sentences.join(" "));
                States { bounded: Some(false), witness: Some(witness), explanation, ..base }
            }
            Count::Stopped { limit, found } => States { explanation: self.stopped(limit, found), ..base },
        }
    }
}
