//! Whether a marking can be reached, or covered.

use netloom_net::{Marking, Net, TransitionId};

use super::graph::{Graph, graph};
use crate::space::Space;
use crate::{Budget, Limit, Search};

/// In an infinite space, the marking is looked for among this many.
const PATIENCE: u32 = 2_000_000;
pub(super) const MOST_COVERING: usize = 5_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reached {
    /// By this run, a shortest one.
    By(Vec<TransitionId>),
    Never,
    /// The search stopped after this many markings.
    Unknown(Limit, u64),
}

pub struct TargetSearch {
    space: Space,
    target: Marking,
    /// Whether more tokens than asked for will do.
    cover: bool,
    examined: u32,
    coverable: bool,
}

impl TargetSearch {
    pub fn new(net: Net, start: &Marking, target: Marking, cover: bool, budget: Budget) -> Self {
        Self { space: Space::new(net, start, budget), target, cover, examined: 0, coverable: false }
    }

    fn is_ruled_out_by(&self, graph: &Graph) -> bool {
        let covers = |tokens: &[_]| {
            self.target.marked().all(|(place, wanted)| {
                tokens.iter().any(|&(other, held)| other == place && held >= u64::from(wanted))
            })
        };
        graph.is_complete() && !graph.vertices.iter().any(|vertex| covers(&vertex.tokens))
    }
}

impl Search for TargetSearch {
    type Outcome = Reached;

    fn advance(&mut self, work: u64) -> Option<Reached> {
        let (wanted, total, mut done) = (self.target.marked().collect::<Vec<_>>(), self.target.total(), 0);
        while done < work {
            let space = &self.space;
            let fits = |&number: &u32| {
                wanted.iter().all(|&(place, tokens)| space.tokens(number, place) >= tokens)
                    && (self.cover || space.total_tokens(number) == total)
            };
            if let Some(number) = (self.examined..space.size()).find(fits) {
                return Some(Reached::By(space.run_along(&space.path_to(number))));
            }
            self.examined = space.size();
            let infinite = space.growth.is_some();
            if space.is_complete()
                || (infinite
                    && !self.coverable
                    && self.is_ruled_out_by(&graph(space.net(), &space.marking(0), true, MOST_COVERING)))
            {
                return Some(Reached::Never);
            }
            if let Some(limit) =
                space.limit.or((infinite && space.size() > PATIENCE).then_some(Limit::Infinite))
            {
                return Some(Reached::Unknown(limit, space.size().into()));
            }
            self.coverable = infinite;
            done += self.space.grow();
        }
        None
    }

    fn found(&self) -> u64 {
        self.space.size().into()
    }
}
