//! Soundness by visiting markings from one token in the source: all of them, or those that stubborn sets leave.
//!
//! If every marking that stubborn sets leave can reach a terminal one, the same holds of all markings, and each
//! transition that can fire does so among them (Valmari, Stop It, and Be Stubborn!). So no proviso on cycles is
//! needed: where one would matter, the net is unsound and this search says so.

use netloom_net::{Ends, Marking, Net};
use rustc_hash::FxHashMap;

use super::completion::{Outlook, outlook};
use super::{Method, NoReturn, Soundness, Witness};
use crate::space::{Backward, Budget, Growth, Limit, Space};
use crate::{Holds, Search};

/// An infinite space is explored this much further for faults that are plainer than growth.
const PATIENCE_AFTER_GROWTH: u32 = 300;
/// Where inhibitor arcs keep growth from proving anything, a fault is looked for among this many markings.
const PATIENCE_WITH_INHIBITORS: u32 = 1_000_000;
const OUTLOOK_WORK: u64 = 100_000_000;

/// How much of the space to visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Every marking, but no more than this many.
    All(u32),
    /// As `All`, and only until the first fault.
    UntilFault(u32),
    /// Those that stubborn sets leave, until the first fault.
    Stubborn,
}

pub struct Exploration {
    space: Space,
    ends: Ends,
    reach: Reach,
    /// How many markings, and how many terminal ones, have been looked at.
    examined: (u32, usize),
    deadlock: Option<u32>,
    improper: Option<u32>,
    stop_at: u32,
    backward: Option<Backward>,
}

impl Search for Exploration {
    type Outcome = Soundness;

    fn advance(&mut self, work: u64) -> Option<Soundness> {
        let mut done = 0;
        while done < work {
            match &mut self.backward {
                Some(backward) if backward.is_over() => return Some(self.conclude()),
                Some(backward) => done += backward.grow(&mut self.space),
                None if self.space.is_complete() => self.backward = Some(self.search_backward()),
                None if self.space.is_over() || self.space.size() >= self.stop_at => {
                    return Some(self.conclude());
                }
                None => {
                    done += self.space.grow();
                    self.examine();
                }
            }
        }
        None
    }

    fn found(&self) -> u64 {
        self.space.size().into()
    }
}

impl Exploration {
    pub fn new(net: Net, ends: Ends, budget: Budget, reach: Reach) -> Self {
        let start = Marking::single(&net, ends.source);
        let space = Space::new(net, &start, budget);
        let (space, stop_at) = match reach {
            Reach::All(most) | Reach::UntilFault(most) => (space, most),
            Reach::Stubborn => (space.stubborn(), u32::MAX),
        };
        Self { space, ends, reach, examined: (0, 0), deadlock: None, improper: None, stop_at, backward: None }
    }

    /// Stubborn sets keep the way to terminal markings only, so with them those are the goal.
    fn search_backward(&self) -> Backward {
        match self.reach {
            Reach::Stubborn => {
                Backward::new(&self.space, |number| self.space.terminal.binary_search(&number).is_ok())
            }
            _ => Backward::new(&self.space, |number| self.space.tokens(number, self.ends.sink) > 0),
        }
    }

    fn examine(&mut self) {
        let space = &self.space;
        let completed = |number: u32| space.tokens(number, self.ends.sink) > 0;
        let improper = |&number: &u32| completed(number) && space.total_tokens(number) > 1;
        self.improper = self.improper.or_else(|| (self.examined.0..space.size()).find(improper));
        self.deadlock = self
            .deadlock
            .or_else(|| space.terminal[self.examined.1..].iter().copied().find(|&number| !completed(number)));
        self.examined = (space.size(), space.terminal.len());
        let (grows, thorough) = (space.growth.is_some(), matches!(self.reach, Reach::All(_)));
        if !thorough && (self.deadlock.or(self.improper).is_some() || self.fatal_growth().is_some()) {
            self.stop_at = 0;
        } else if grows && self.stop_at > space.size() + PATIENCE_AFTER_GROWTH {
            let more =
                if self.fatal_growth().is_some() { PATIENCE_AFTER_GROWTH } else { PATIENCE_WITH_INHIBITORS };
            self.stop_at = self.stop_at.min(space.size() + more);
        }
    }

    /// Growth proves a net unsound if the gained tokens inhibit nothing: a run that completes without them
    /// also runs with them, and then leaves them behind.
    fn fatal_growth(&self) -> Option<&Growth> {
        let mut inhibitors =
            self.space.net().transitions().flat_map(|(_, transition)| &transition.inhibitors);
        self.space
            .growth
            .as_ref()
            .filter(|growth| !inhibitors.any(|arc| growth.places.binary_search(&arc.place).is_ok()))
    }

    fn conclude(&mut self) -> Soundness {
        let stubborn = self.reach == Reach::Stubborn;
        let first_doomed =
            self.backward.as_ref().and_then(|backward| backward.reaches.iter().position(|&reaches| !reaches));
        let mut witnesses = Vec::from_iter(match (self.deadlock, first_doomed.map(|number| number as u32)) {
            (None, Some(endless)) if stubborn => self.endless_witness(endless),
            (deadlock, doomed) => deadlock.or(doomed).map(|number| self.stuck_witness(number)),
        });
        let space = &self.space;
        if !matches!(witnesses[..], [Witness::Improper { .. }]) {
            witnesses.extend(
                self.improper
                    .map(|number| Witness::Improper { run: space.run_along(&space.path_to(number)) }),
            );
        }
        let exact = space.is_complete() && (!stubborn || (first_doomed.is_none() && witnesses.is_empty()));
        let holds = |fault: bool| if fault || exact { Holds::from(!fault) } else { Holds::Unknown };
        let unfired = space.net().transitions().map(|(id, _)| id).filter(|id| !space.fired[id.index()]);
        let mut found = Soundness {
            option_to_complete: holds(
                witnesses.iter().any(|witness| matches!(witness, Witness::Stuck { .. })),
            ),
            proper_completion: holds(
                witnesses.iter().any(|witness| matches!(witness, Witness::Improper { .. })),
            ),
            no_dead_tasks: if space.fired.contains(&false) { holds(exact) } else { Holds::Yes },
            dead: unfired.filter(|_| exact).collect(),
            method: if stubborn { Method::StubbornSets } else { Method::Exploration },
            markings: space.size().into(),
            ..Soundness::default()
        };
        witnesses.extend(self.fatal_growth().cloned().map(Witness::Unbounded));
        let stopped = if space.growth.is_some() { Limit::Infinite } else { Limit::Memory };
        found.limit = (!exact && witnesses.is_empty()).then(|| space.limit.unwrap_or(stopped));
        found.absorb(Soundness { witnesses, ..Soundness::default() });
        found
    }

    /// From a marking that reaches no terminal one, the sink is either out of reach or marked beside other tokens.
    fn endless_witness(&self, number: u32) -> Option<Witness> {
        let run = self.space.run_along(&self.space.path_to(number));
        match outlook(self.space.net(), &self.space.marking(number), self.ends.sink, &mut { OUTLOOK_WORK }) {
            Outlook::Completes(rest) => Some(Witness::Improper { run: [run, rest].concat() }),
            Outlook::NeverCompletes => {
                Some(Witness::Stuck { run, circle: Vec::new(), no_return: NoReturn::Unknown })
            }
            Outlook::Unknown => None,
        }
    }

    /// A shortest run to a deadlock, or to a marking that cannot complete and from there into a circle.
    fn stuck_witness(&mut self, number: u32) -> Witness {
        let reaches = self
            .backward
            .as_ref()
            .filter(|_| self.reach != Reach::Stubborn)
            .map(|backward| &backward.reaches);
        let mut path = self.space.path_to(number);
        let no_return =
            match reaches.and_then(|reaches| path.iter().position(|&number| !reaches[number as usize])) {
                None => NoReturn::Unknown,
                Some(0) => NoReturn::Start,
                Some(position) => NoReturn::Step(position - 1),
            };
        let (mut positions, mut last) = (FxHashMap::default(), number);
        while !positions.contains_key(&last) {
            positions.insert(last, path.len() - 1);
            let Some(&(_, next)) = self.space.successors(last).first() else { break };
            path.push(next);
            last = next;
        }
        let mut run = self.space.run_along(&path);
        let circle = run.split_off(positions[&last]);
        Witness::Stuck { run, circle, no_return }
    }
}
