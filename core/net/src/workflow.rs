//! The test for a workflow net.

use crate::{Arc, Net, PlaceId, Transition, TransitionId};

/// Where a workflow net's cases start and end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ends {
    pub source: PlaceId,
    pub sink: PlaceId,
}

/// Why a net is not a workflow net.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShapeFaults {
    /// Every place with no arc in.
    pub sources: Vec<PlaceId>,
    /// Every place with no arc out.
    pub sinks: Vec<PlaceId>,
    /// Nodes on no path from a source to a sink. Empty when either kind of end is missing.
    pub stray_places: Vec<PlaceId>,
    pub stray_transitions: Vec<TransitionId>,
}

impl Net {
    /// The source and the sink, if this is a workflow net. Linear in the size of the net.
    ///
    /// A read arc counts as an arc each way and an inhibitor arc as none. A lone place is no workflow.
    pub fn ends(&self) -> Result<Ends, ShapeFaults> {
        let takers = self.transitions_by_place(Transition::takes);
        let givers = self.transitions_by_place(Transition::gives);
        let without = |lists: &[Vec<TransitionId>]| -> Vec<PlaceId> {
            self.places().filter(|place| lists[place.index()].is_empty()).collect()
        };
        let mut faults =
            ShapeFaults { sources: without(&givers), sinks: without(&takers), ..Default::default() };
        if faults.sources.is_empty() || faults.sinks.is_empty() {
            return Err(faults);
        }
        let ahead = self.flood(&faults.sources, &takers, Transition::gives);
        let behind = self.flood(&faults.sinks, &givers, Transition::takes);
        let stray = |node: usize| !(ahead[node] && behind[node]);
        faults.stray_places = self.places().filter(|place| stray(place.index())).collect();
        faults.stray_transitions = self
            .transitions()
            .map(|(id, _)| id)
            .filter(|id| stray(self.place_count() + id.index()))
            .collect();
        match (
            &faults.sources[..],
            &faults.sinks[..],
            faults.stray_places.len() + faults.stray_transitions.len(),
        ) {
            (&[source], &[sink], 0) if source != sink => Ok(Ends { source, sink }),
            _ => Err(faults),
        }
    }

    /// For each place, the transitions that have it among their `arcs`, in order.
    pub fn transitions_by_place<'a, Arcs: Iterator<Item = &'a Arc>>(
        &'a self,
        arcs: impl Fn(&'a Transition) -> Arcs,
    ) -> Vec<Vec<TransitionId>> {
        let mut lists = vec![Vec::new(); self.place_count()];
        for (id, transition) in self.transitions() {
            arcs(transition).for_each(|arc| lists[arc.place.index()].push(id));
        }
        lists
    }

    /// Which nodes can be reached from `starts`: places first, then transitions.
    fn flood<'a, Arcs: Iterator<Item = &'a Arc>>(
        &'a self,
        starts: &[PlaceId],
        following: &[Vec<TransitionId>],
        arcs: impl Fn(&'a Transition) -> Arcs,
    ) -> Vec<bool> {
        let mut seen = vec![false; self.place_count() + self.transition_count()];
        let mut stack = starts.to_vec();
        while let Some(place) = stack.pop() {
            if std::mem::replace(&mut seen[place.index()], true) {
                continue;
            }
            for &id in &following[place.index()] {
                if !std::mem::replace(&mut seen[self.place_count() + id.index()], true) {
                    stack.extend(arcs(&self[id]).map(|arc| arc.place));
                }
            }
        }
        seen
    }
}
