//! Bounds, deadlocks, liveness, reversibility and home markings.
//!
//! The last three follow from the terminal components of the reachability graph: those that no edge leaves.

use netloom_net::{Marking, Net, TransitionId};

use super::graph::{Graph, graph};
use super::target::MOST_COVERING;
use crate::space::Space;
use crate::{Budget, Growth, Limit, Search};

/// An infinite space is explored this far for a deadlock.
const PATIENCE: u32 = 20_000;

/// What holds of a finite space.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Finite {
    pub states: u64,
    pub edges: u64,
    /// The most tokens that each place can hold.
    pub bounds: Vec<u64>,
    pub deadlocks: u64,
    /// A shortest run to one.
    pub to_deadlock: Option<Vec<TransitionId>>,
    pub dead: Vec<TransitionId>,
    /// The transitions that some run leaves unable ever to fire again, and such a run for the first of them.
    pub mortal: Vec<TransitionId>,
    pub to_death: Option<Vec<TransitionId>>,
    /// A run after which the start cannot be reached again.
    pub to_no_return: Option<Vec<TransitionId>>,
    /// The number of markings that can be reached from every marking, and a run to one.
    pub homes: Option<(u64, Vec<TransitionId>)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Properties {
    Finite(Finite),
    /// With the coverability graph, which may be incomplete, and a run to a deadlock if one turned up.
    Infinite {
        growth: Growth,
        covering: Graph,
        to_deadlock: Option<Vec<TransitionId>>,
    },
    Stopped {
        limit: Limit,
        found: u64,
    },
}

/// A marking on the path of the depth-first search.
struct Frame {
    number: u32,
    untried: Vec<u32>,
    /// Its own position in the order of visits.
    visit: u32,
    /// Whether an edge leads from it, or from a later marking of its component, to another component.
    leaks: bool,
}

const UNSEEN: u32 = 0;
const ASSIGNED: u32 = u32::MAX;

/// Explores the space, then finds its components by Tarjan's algorithm. That is written out here because the
/// graph is never stored, and the work must come in slices.
pub struct PropertiesSearch {
    space: Space,
    /// For each marking, the earliest visit that it is known to reach within its component.
    lows: Vec<u32>,
    path: Vec<Frame>,
    unassigned: Vec<u32>,
    visits: u32,
    terminal_components: u32,
    /// For each transition, the number of terminal components that it fires in, and one that it does not.
    lives: Vec<(u32, Option<u32>)>,
    found: Finite,
}

impl PropertiesSearch {
    pub fn new(net: Net, start: &Marking, budget: Budget) -> Self {
        let found = Finite { bounds: vec![0; net.place_count()], ..Finite::default() };
        let lives = vec![(0, None); net.transition_count()];
        // The search for components needs about as much again as the space.
        let space = Space::new(net, start, Budget { bytes: budget.bytes / 3 });
        Self {
            space,
            lows: Vec::new(),
            path: Vec::new(),
            unassigned: Vec::new(),
            visits: 0,
            terminal_components: 0,
            lives,
            found,
        }
    }

    fn run_to(&self, number: u32) -> Vec<TransitionId> {
        self.space.run_along(&self.space.path_to(number))
    }

    fn enter(&mut self, number: u32) {
        self.visits += 1;
        self.lows[number as usize] = self.visits;
        self.unassigned.push(number);
        for (place, tokens) in self.space.marked(number) {
            self.found.bounds[place.index()] = tokens.max(self.found.bounds[place.index()]);
        }
        let untried = self.space.successors(number).into_iter().map(|edge| edge.1).collect();
        self.path.push(Frame { number, untried, visit: self.visits, leaks: false });
    }

    fn step(&mut self) {
        let Some(frame) = self.path.last_mut() else { return };
        let own = frame.number as usize;
        match frame.untried.last().map(|&next| (next, self.lows[next as usize])) {
            Some((next, UNSEEN)) => self.enter(next),
            Some((_, low)) => {
                frame.untried.pop();
                frame.leaks |= low == ASSIGNED;
                self.lows[own] = self.lows[own].min(low);
            }
            None => {
                let Frame { number, visit, leaks, .. } = self.path.pop().expect("there is a frame");
                if self.lows[own] < visit {
                    return self.path.last_mut().into_iter().for_each(|parent| parent.leaks |= leaks);
                }
                let first =
                    self.unassigned.iter().rposition(|&other| other == number).expect("it is on the stack");
                let component = self.unassigned.split_off(first);
                component.iter().for_each(|&member| self.lows[member as usize] = ASSIGNED);
                if !leaks {
                    self.record_terminal(&component);
                }
            }
        }
    }

    fn record_terminal(&mut self, component: &[u32]) {
        let nearest = component.iter().copied().min().unwrap_or(0);
        for (transition, _) in component.iter().flat_map(|&member| self.space.successors(member)) {
            // It stays alive only by firing in each terminal component in turn.
            let life = &mut self.lives[transition.index()].0;
            *life += u32::from(*life == self.terminal_components);
        }
        self.terminal_components += 1;
        // The transitions that have missed one are looked for only while some are still alive.
        if self.found.mortal.len() < self.lives.len() {
            for (life, id) in self
                .lives
                .iter_mut()
                .zip((0..).map(TransitionId))
                .filter(|(life, _)| life.0 < self.terminal_components && life.1.is_none())
            {
                life.1 = Some(nearest);
                self.found.mortal.push(id);
            }
        }
        self.found.homes =
            (self.terminal_components == 1).then(|| (component.len() as u64, self.run_to(nearest)));
        if nearest != 0 && self.found.to_no_return.is_none() {
            self.found.to_no_return = Some(self.run_to(nearest));
        }
    }

    fn conclude(&mut self) -> Finite {
        let (space, mut found) = (&self.space, std::mem::take(&mut self.found));
        found.mortal.sort_unstable();
        Finite {
            states: space.size().into(),
            edges: space.edges,
            deadlocks: space.terminal.len() as u64,
            to_deadlock: space.terminal.first().map(|&number| self.run_to(number)),
            dead: space.net().transitions().map(|(id, _)| id).filter(|id| !space.fired[id.index()]).collect(),
            to_death: found
                .mortal
                .first()
                .and_then(|id| self.lives[id.index()].1)
                .map(|number| self.run_to(number)),
            ..found
        }
    }
}

impl Search for PropertiesSearch {
    type Outcome = Properties;

    fn advance(&mut self, work: u64) -> Option<Properties> {
        let mut done = 0;
        while done < work {
            let space = &self.space;
            match (&space.growth, space.limit) {
                (Some(growth), limit) if limit.is_some() || space.size() > PATIENCE => {
                    let to_deadlock = space.terminal.first().map(|&number| self.run_to(number));
                    let covering = graph(space.net(), &space.marking(0), true, MOST_COVERING);
                    return Some(Properties::Infinite { growth: growth.clone(), covering, to_deadlock });
                }
                (_, Some(limit)) => return Some(Properties::Stopped { limit, found: space.size().into() }),
                _ if !space.is_complete() => done += self.space.grow(),
                _ if self.lows.is_empty() => {
                    self.lows = vec![UNSEEN; space.size() as usize];
                    self.enter(0);
                }
                _ if self.path.is_empty() => return Some(Properties::Finite(self.conclude())),
                _ => {
                    self.step();
                    done += 5;
                }
            }
        }
        None
    }

    fn found(&self) -> u64 {
        self.space.size().into()
    }
}
