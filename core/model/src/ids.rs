//! Distinct ids for programs.

use crate::{Document, Flat, Node, Spot, sorted};
use rustc_hash::FxHashMap;

/// Hands out ids, each at most once.
#[derive(Default)]
pub struct UniqueIds {
    /// Each id that is taken, with the last suffix tried on it.
    taken: FxHashMap<String, u32>,
}

impl UniqueIds {
    pub fn is_taken(&self, id: &str) -> bool {
        self.taken.contains_key(id)
    }

    /// `wanted` if it is free, else `wanted_2`, `wanted_3` and so on.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut id = wanted.to_owned();
        while self.is_taken(&id) {
            let suffix = self.taken.entry(wanted.into()).or_default();
            *suffix += 1;
            id = format!("{wanted}_{suffix}");
        }
        self.taken.insert(id.clone(), 1);
        id
    }
}

/// A distinct id for each place and transition of a flat net: the file's own wherever that is possible.
#[derive(Clone, Debug, Default)]
pub struct FlatIds {
    pub places: Vec<String>,
    pub transitions: Vec<String>,
}

impl Document {
    /// A task with several transitions numbers them `t_op_1`, `t_op_2`. Where a subprocess's id is already
    /// taken, the id of its task goes in front: `check/t1`.
    pub fn flat_ids(&self, flat: &Flat) -> FlatIds {
        let own = |spot: Spot| self.workflow_at(flat, spot.instance).id_of(spot.node);
        let mut wanted: Vec<(Spot, String, bool)> = (flat.places.iter())
            .map(|&spot| match spot.node {
                Node::Place(_) => (spot, own(spot).into(), true),
                Node::Task(_) => (spot, format!("P_CENTER_{}", own(spot)), false),
            })
            .collect();
        for group in flat.transitions.chunk_by(|a, b| a.task == b.task) {
            let (spot, task) = (group[0].task, self.task_at(flat, group[0].task));
            wanted.extend((0..group.len()).map(|index| match group.len() {
                size if size == task.transition_ids.len() => (spot, task.transition_ids[index].clone(), true),
                1 => (spot, task.id.clone(), true),
                _ => (spot, format!("{}_op_{}", task.id, index + 1), false),
            }));
        }
        let order =
            sorted(wanted.iter().enumerate().map(|(index, (spot, _, own))| (spot.instance, !own, index)));
        let (mut unique, mut ids) = (UniqueIds::default(), vec![String::new(); wanted.len()]);
        for (.., index) in order {
            let (spot, id, _) = &wanted[index];
            ids[index] = match flat.instances[spot.instance].caller {
                Some(caller) if unique.is_taken(id) => unique.claim(&format!("{}/{id}", own(caller))),
                _ => unique.claim(id),
            };
        }
        FlatIds { transitions: ids.split_off(flat.places.len()), places: ids }
    }
}
