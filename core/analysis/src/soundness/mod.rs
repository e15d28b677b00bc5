//! Soundness of a workflow net, by the cheapest method that decides it.
//!
//! A small space is explored whole, which gives the shortest witnesses. Otherwise the net is reduced, and what
//! is left goes to exploration again, to the rank theorem, and then to stubborn sets and decision diagrams in
//! turns, since each of those two is quick where the other is hopeless.

mod cause;
mod completion;
mod diagrams;
mod explicit;
mod rank;
mod report;

pub use cause::{Fork, Starved, fork, starved};
pub use completion::{Outlook, outlook};
use diagrams::Diagrams;
use explicit::{Exploration, Reach};
use netloom_net::{Ends, Marking, Net, Transition, TransitionId};
pub use report::{Method, NoReturn, Soundness, Witness};

use crate::reduction::{Reduced, reduce};
use crate::{Budget, Growth, Holds, Limit, Search};

/// A space of up to this many markings counts as small.
const SMALL: u32 = 10_000;
/// A space of up to this many is explored before anything else is tried.
const QUICK: u32 = 300;
/// Markings of a very wide net are dear, so a small space is also one of at most this many places in all.
const SMALL_PLACES: usize = 30_000_000;
/// The work allowed for finding a point of no return: so much for each transition, and so much in all.
const NO_RETURN_WORK: (u64, u64) = (4_000, 50_000_000);

/// Which methods may be used. Tests use this to hold each against the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plan {
    Best,
    /// The verdict alone, as quickly as may be, with no care for its witness.
    VerdictOnly,
    /// One method, after reductions or not. The rank theorem gives "unknown" where it proves nothing.
    Only {
        method: Method,
        reduce: bool,
    },
}

enum Stage {
    Glance(Box<Exploration>),
    Reduce,
    ExploreReduced(Box<Exploration>),
    Race {
        stubborn: Option<Box<Exploration>>,
        diagrams: Option<Box<Diagrams>>,
        failed: Soundness,
    },
    /// The net is unsound, and its own space may yet be small enough for the shortest witness and every dead task.
    Polish(Box<Exploration>, Soundness),
}

pub struct SoundnessCheck {
    net: Net,
    ends: Ends,
    budget: Budget,
    plan: Plan,
    stage: Stage,
    /// The net that the later stages work on.
    reduced: Option<(Reduced, Ends)>,
    /// What the stages so far have settled, in terms of the original net.
    known: Soundness,
}

impl Search for SoundnessCheck {
    type Outcome = Soundness;

    fn advance(&mut self, work: u64) -> Option<Soundness> {
        let decided = match &mut self.stage {
            Stage::Glance(search) => {
                let found = search.advance(work)?;
                let overflows = matches!(found.limit, Some(Limit::Tokens(_)));
                if is_settled(&found)
                    || overflows
                    || (self.plan == Plan::VerdictOnly && found.is_sound() == Holds::No)
                {
                    return Some(found);
                }
                (self.known, self.stage) = (found, Stage::Reduce);
                return None;
            }
            Stage::Reduce => self.reduce()?,
            Stage::ExploreReduced(search) => {
                let found = search.advance(work)?;
                self.after_exploring(found)?
            }
            Stage::Race { stubborn, diagrams, failed } => race(stubborn, diagrams, failed, work)?,
            Stage::Polish(search, decided) => {
                let (found, mut decided) = (search.advance(work)?, std::mem::take(decided));
                if is_settled(&found) {
                    return Some(found);
                }
                decided.absorb(found);
                return Some(self.complete_witnesses(decided));
            }
        };
        let mut decided = self.lift(decided);
        decided.absorb(std::mem::take(&mut self.known));
        match self.plan {
            Plan::Best if matches!(decided.witnesses.first(), Some(Witness::Unbounded(_))) => {
                Some(self.complete_witnesses(decided))
            }
            Plan::Best if decided.is_sound() == Holds::No => {
                self.stage =
                    Stage::Polish(self.explore(&self.net, self.ends, Reach::All(small(&self.net))), decided);
                None
            }
            Plan::Only { .. } => Some(self.complete_witnesses(decided)),
            _ => Some(decided),
        }
    }

    fn found(&self) -> u64 {
        match &self.stage {
            Stage::Race { stubborn: Some(search), .. } => search.found(),
            Stage::Race { failed, .. } => failed.markings,
            _ => 0,
        }
    }
}

fn is_settled(found: &Soundness) -> bool {
    let no_return_known = found.witnesses.iter().all(|witness| {
        !matches!(witness, Witness::Stuck { no_return: NoReturn::Unknown, .. } | Witness::Unbounded(_))
    });
    !found.conditions().contains(&Holds::Unknown) && no_return_known
}

fn small(net: &Net) -> u32 {
    SMALL.min((SMALL_PLACES / net.place_count()) as u32)
}

/// Gives each of the two methods the same work in turn, until one decides or both have failed.
fn race(
    stubborn: &mut Option<Box<Exploration>>,
    diagrams: &mut Option<Box<Diagrams>>,
    failed: &mut Soundness,
    work: u64,
) -> Option<Soundness> {
    let mut done = 0;
    while done < work {
        let (outcome, spent) = diagrams.as_mut().map_or((None, 300_000), |diagrams| diagrams.turn());
        match outcome {
            Some(Some(found)) => return Some(found),
            Some(None) => *diagrams = None,
            None => {}
        }
        match stubborn.as_mut().and_then(|search| search.advance(spent)) {
            Some(found) if found.limit.is_none() => return Some(found),
            Some(found) => (*failed, *stubborn) = (found, None),
            None => {}
        }
        if stubborn.is_none() && diagrams.is_none() {
            return Some(Soundness { limit: failed.limit.or(Some(Limit::Memory)), ..std::mem::take(failed) });
        }
        done += 2 * spent;
    }
    None
}

impl SoundnessCheck {
    pub fn new(net: Net, ends: Ends, budget: Budget, plan: Plan) -> Self {
        let mut check = Self {
            net,
            ends,
            budget,
            plan,
            stage: Stage::Reduce,
            reduced: None,
            known: Soundness::default(),
        };
        let most = QUICK.min(small(&check.net));
        match plan {
            Plan::Best => check.stage = Stage::Glance(check.explore(&check.net, ends, Reach::All(most))),
            Plan::VerdictOnly => {
                check.stage = Stage::Glance(check.explore(&check.net, ends, Reach::UntilFault(most)))
            }
            Plan::Only { .. } => {}
        }
        check
    }

    fn explore(&self, net: &Net, ends: Ends, reach: Reach) -> Box<Exploration> {
        Box::new(Exploration::new(net.clone(), ends, self.budget, reach))
    }

    fn working_net(&self) -> (&Net, Ends) {
        self.reduced.as_ref().map_or((&self.net, self.ends), |(reduced, ends)| (&reduced.net, *ends))
    }

    fn reduce(&mut self) -> Option<Soundness> {
        if !matches!(self.plan, Plan::Only { reduce: false, .. }) {
            let reduced =
                reduce(&self.net, &Marking::single(&self.net, self.ends.source), Some(self.ends.sink));
            self.reduced = reduced
                .place(self.ends.source)
                .zip(reduced.place(self.ends.sink))
                .map(|(source, sink)| (reduced, Ends { source, sink }));
        }
        let (net, ends) = self.working_net();
        let is_one_step = |only: &Transition| {
            only.inhibitors.is_empty()
                && only.needs().eq([(ends.source, 1)])
                && only.leaves().eq([(ends.sink, 1)])
        };
        let trivial = net.transition_count() == 1 && is_one_step(&net[TransitionId(0)]);
        self.stage = match self.plan {
            Plan::Only { method: Method::RankTheorem, .. } => {
                return Some(if rank::proves_sound(net, ends) {
                    Soundness::proven(Method::RankTheorem)
                } else {
                    Soundness::default()
                });
            }
            Plan::Only { method: method @ (Method::StubbornSets | Method::Diagrams), .. } => {
                self.race(Some(method))
            }
            Plan::Only { .. } => Stage::ExploreReduced(self.explore(net, ends, Reach::All(u32::MAX))),
            _ if trivial => return Some(Soundness::proven(Method::Reductions)),
            _ if rank::proves_sound(net, ends) => return Some(Soundness::proven(Method::RankTheorem)),
            Plan::VerdictOnly => {
                Stage::ExploreReduced(self.explore(net, ends, Reach::UntilFault(small(net))))
            }
            Plan::Best => Stage::ExploreReduced(self.explore(net, ends, Reach::All(small(net)))),
        };
        None
    }

    fn after_exploring(&mut self, found: Soundness) -> Option<Soundness> {
        if found.limit.is_none()
            || self.known.is_sound() == Holds::No
            || matches!(self.plan, Plan::Only { .. })
        {
            return Some(found);
        }
        self.stage = self.race(None);
        None
    }

    fn race(&self, only: Option<Method>) -> Stage {
        let (net, ends) = self.working_net();
        let (runs, half) =
            (|method| only.is_none_or(|only| only == method), Budget { bytes: self.budget.bytes / 2 });
        let diagrams = runs(Method::Diagrams).then(|| Diagrams::new(net, ends, half)).flatten().map(Box::new);
        let budget = if diagrams.is_some() { half } else { self.budget };
        let stubborn = runs(Method::StubbornSets)
            .then(|| Box::new(Exploration::new(net.clone(), ends, budget, Reach::Stubborn)));
        Stage::Race { stubborn, diagrams, failed: Soundness::default() }
    }

    /// From the reduced net back to the original.
    fn lift(&self, mut found: Soundness) -> Soundness {
        let Some((reduced, _)) = &self.reduced else { return found };
        for witness in &mut found.witnesses {
            *witness = match witness {
                Witness::Stuck { run, .. } => Witness::Stuck {
                    run: reduced.lift(run),
                    circle: Vec::new(),
                    no_return: NoReturn::Unknown,
                },
                Witness::Improper { run } => Witness::Improper { run: reduced.lift(run) },
                Witness::Unbounded(growth) => Witness::Unbounded(Growth::of(
                    &self.net,
                    reduced.lift(&growth.run),
                    reduced.lift(&growth.repeat),
                )),
            };
        }
        if let Some(Limit::Tokens(place)) = &mut found.limit {
            *place = reduced.places[place.index()];
        }
        found.dead = self.dead_with(found.dead.iter().map(|dead| reduced.representatives[dead.index()]));
        Soundness { reduced_to: Some(reduced.net.transition_count()), ..found }
    }

    /// The transitions that are known to be dead, and all that only those could feed.
    fn dead_with(&self, known: impl Iterator<Item = TransitionId>) -> Vec<TransitionId> {
        let (net, takers) = (&self.net, self.net.transitions_by_place(Transition::takes));
        let mut lacking: Vec<_> =
            net.transitions().map(|(_, transition)| transition.takes().count()).collect();
        known.for_each(|dead| lacking[dead.index()] = usize::MAX);
        let (mut fed, mut waiting) = (vec![false; net.place_count()], vec![self.ends.source]);
        while let Some(place) = waiting.pop() {
            for &taker in if std::mem::replace(&mut fed[place.index()], true) {
                &[][..]
            } else {
                &takers[place.index()]
            } {
                lacking[taker.index()] -= 1;
                waiting.extend(
                    net[taker]
                        .outputs
                        .iter()
                        .take_while(|_| lacking[taker.index()] == 0)
                        .map(|arc| arc.place),
                );
            }
        }
        net.transitions().map(|(id, _)| id).filter(|id| lacking[id.index()] > 0).collect()
    }

    /// Lets a stuck run come to rest, and finds its point of no return.
    fn complete_witnesses(&self, mut found: Soundness) -> Soundness {
        let start = Marking::single(&self.net, self.ends.source);
        let work = (NO_RETURN_WORK.0 * self.net.transition_count() as u64).min(NO_RETURN_WORK.1);
        for witness in &mut found.witnesses {
            if let Witness::Stuck { run, circle, no_return: no_return @ NoReturn::Unknown } = witness {
                *no_return = completion::no_return(&self.net, &start, run, self.ends.sink, work);
                *circle = completion::run_out(&self.net, &start, run);
            }
        }
        if !found.dead.is_empty() {
            found.no_dead_tasks = Holds::No;
        }
        Soundness { limit: found.limit.filter(|_| found.is_sound() == Holds::Unknown), ..found }
    }
}
