//! The classes that a net belongs to, and the nodes that keep it out of the others.

use super::handles::{Handle, Handles};
use crate::Search;
use netloom_net::{Net, PlaceId, Transition, TransitionId};

/// Each list is empty if the net is in that class.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Classes {
    /// Places shared by transitions whose inputs differ. Free choice has none.
    pub unfree: Vec<PlaceId>,
    /// Transitions that do not take one token and give one. A state machine has none.
    pub branching_transitions: Vec<TransitionId>,
    /// Places that do not have one arc in and one out. A marked graph has none.
    pub branching_places: Vec<PlaceId>,
    /// A well-structured net has none. Only the first few are listed.
    pub handles: Vec<Handle>,
}

const MOST_HANDLES: usize = 10;

pub struct ClassesSearch {
    classes: Classes,
    handles: Handles,
    next: usize,
}

impl ClassesSearch {
    pub fn new(net: &Net) -> Self {
        let takers = net.transitions_by_place(Transition::takes);
        let inputs: Vec<std::collections::BTreeSet<_>> =
            net.transitions().map(|(_, transition)| transition.needs().collect()).collect();
        let single = |arcs: &mut dyn Iterator<Item = (PlaceId, u64)>| arcs.map(|arc| arc.1).sum::<u64>() == 1;
        let mut branches = vec![[0; 2]; net.place_count()];
        for (_, transition) in net.transitions() {
            for (side, (place, weight)) in
                transition.needs().map(|arc| (0, arc)).chain(transition.leaves().map(|arc| (1, arc)))
            {
                branches[place.index()][side] += weight;
            }
        }
        let classes = Classes {
            unfree: net
                .places()
                .filter(|place| {
                    takers[place.index()]
                        .windows(2)
                        .any(|pair| inputs[pair[0].index()] != inputs[pair[1].index()])
                })
                .collect(),
            branching_transitions: net
                .transitions()
                .filter(|(_, t)| !single(&mut t.needs()) || !single(&mut t.leaves()))
                .map(|(id, _)| id)
                .collect(),
            branching_places: net.places().filter(|place| branches[place.index()] != [1, 1]).collect(),
            handles: Vec::new(),
        };
        Self { classes, handles: Handles::new(net), next: 0 }
    }
}

impl Search for ClassesSearch {
    type Outcome = Classes;

    fn advance(&mut self, work: u64) -> Option<Classes> {
        let mut done = 0;
        while done < work {
            if self.next == self.handles.starts() || self.handles.found.len() >= MOST_HANDLES {
                self.classes.handles = self.handles.found.iter().copied().take(MOST_HANDLES).collect();
                return Some(std::mem::take(&mut self.classes));
            }
            done += self.handles.search(self.next);
            self.next += 1;
        }
        None
    }
}
