//! Following a route: the names of the tasks that a case takes at its choices.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use netloom_model::{Case, Document, Problem, list, quoted};
use netloom_net::TransitionId;

use crate::guards::{CaseData, Guards};
use crate::{Decider, Fork, Process, Run, TailLookup};

/// Letter case and spacing do not count in a name.
pub(crate) fn folded(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// A run, and whether a choice in it was left to the usual way.
type Routed = (Rc<Run>, bool);

/// Unfolds routes, each of them once.
pub struct Router<'p> {
    process: &'p Process,
    document: &'p Document,
    /// If any case has data for them.
    guards: Option<Guards>,
    names: Vec<String>,
    givers: Vec<Vec<TransitionId>>,
    /// For each name, how many transitions lie between each transition and a task of that name.
    distances: BTreeMap<String, Rc<[u32]>>,
    to_end: Vec<u32>,
    /// By route and data.
    runs: BTreeMap<(Vec<String>, String), Routed>,
}

/// What is left of a route.
struct Following<'r> {
    process: &'r Process,
    ahead: VecDeque<(&'r str, Rc<[u32]>)>,
    to_end: &'r [u32],
    guards: Option<(&'r Guards, CaseData)>,
    is_guessed: bool,
}

impl<'p> Router<'p> {
    pub fn new(process: &'p Process, document: &'p Document, cases: &[Case]) -> Result<Self, Problem> {
        let (givers, has_data) = (process.flat.net.givers(), cases.iter().any(|case| !case.data.is_empty()));
        Ok(Self {
            process,
            document,
            guards: if has_data { Guards::new(&process.plan, document)? } else { None },
            to_end: process.flat.net.distances(&givers, givers[process.ends.sink.index()].iter().copied()),
            names: process.works.iter().map(|work| folded(&work.name)).collect(),
            givers,
            distances: BTreeMap::new(),
            runs: BTreeMap::new(),
        })
    }

    fn measure(&self, goals: impl Iterator<Item = TransitionId>) -> Rc<[u32]> {
        self.process.flat.net.distances(&self.givers, goals).into()
    }

    /// The distances to a task, if there is one of this name. A subprocess counts by the tasks inside it.
    fn towards(&mut self, name: &str) -> Option<Rc<[u32]>> {
        let (name, process, document) = (folded(name), self.process, self.document);
        if !self.distances.contains_key(&name) {
            let calls = process
                .flat
                .calls
                .keys()
                .filter(|&&spot| folded(document.task_at(&process.flat, spot).title()) == name)
                .collect::<Vec<_>>();
            let is_goal = |id: &TransitionId| {
                let work = process.work_of(*id);
                let first_inside = || {
                    process
                        .flat
                        .enclosing(process.works[work].task)
                        .skip(1)
                        .any(|outer| calls.contains(&&outer))
                };
                (self.names[work] == name
                    && process.flat.transitions[id.index()].stage != netloom_model::Stage::End)
                    || first_inside()
            };
            let mut goals = process.flat.net.transitions().map(|pair| pair.0).filter(is_goal).peekable();
            goals.peek()?;
            self.distances.insert(name.clone(), self.measure(goals));
        }
        self.distances.get(&name).cloned()
    }

    /// A name may itself hold a comma, so the longest stretch of a route's parts that is a name counts as one.
    pub fn run(&mut self, case: &Case) -> Result<Routed, Problem> {
        let key = (case.route.clone(), case.data.clone());
        if let Some(routed) = self.runs.get(&key) {
            return Ok(routed.clone());
        }
        let (mut ahead, mut rest) = (VecDeque::new(), &case.route[..]);
        while let Some(first) = rest.first() {
            let found = (1..=rest.len().min(4))
                .rev()
                .find_map(|parts| Some((parts, self.towards(&rest[..parts].join(", "))?)));
            let known = || {
                list(self.process.works.iter().filter(|work| !work.routing).map(|work| quoted(&work.name)))
            };
            let (parts, distances) = found.ok_or_else(|| {
                Problem::new(
                    format!("Its route names {}, which is no task.", quoted(first)),
                    format!("There are {}.", known()),
                )
            })?;
            ahead.push_back((&**first, distances));
            rest = &rest[parts..];
        }
        let data = CaseData::new(netloom_data::input(&case.data)?);
        let guards = self
            .guards
            .as_ref()
            .filter(|_| !case.data.is_empty() && case.route.is_empty())
            .map(|guards| (guards, data));
        let mut following =
            Following { process: self.process, ahead, to_end: &self.to_end, guards, is_guessed: false };
        let run = Rc::new(self.process.unfold(&mut following)?);
        if let Some((name, _)) = following.ahead.front() {
            return Err(Problem::new(
                format!("Its route cannot take it to {}.", quoted(name)),
                "Name one branch of each choice, in order, and no more repeats than are stated.",
            ));
        }
        Ok(self.runs.entry(key).or_insert((run, following.is_guessed)).clone())
    }
}

/// Where nothing says otherwise, a case repeats as little as it can, and takes the branch that can take longest. One
/// with the probability 0 comes last.
pub(crate) fn usual(
    process: &Process,
    option: TransitionId,
    is_split: bool,
    tail_of: TailLookup,
) -> (u32, bool, std::cmp::Reverse<Option<crate::Time>>) {
    let rank = |way| {
        (process.windows.min_executions(way), process.is_never_taken(way), std::cmp::Reverse(tail_of(way)))
    };
    process.ways(option, is_split).map(rank).min().unwrap_or_default()
}

impl Decider for Following<'_> {
    fn decide(&mut self, fork: &Fork, tail_of: TailLookup) -> Result<TransitionId, Problem> {
        let process = self.process;
        // A split's own task has been chosen already, so what counts is what lies beyond it.
        let distance = |option: TransitionId, distances: &[u32]| match fork.is_split {
            true => process.flat.net[option]
                .outputs
                .iter()
                .flat_map(|arc| &process.takers[arc.place.index()])
                .map(|next| distances[next.index()])
                .min(),
            false => {
                process.plan.transitions[process.work_of(option)].clone().map(|way| distances[way]).min()
            }
        };
        let own = self.ahead.iter().position(|name| fork.is_split && name.1[fork.options[0].index()] == 0);
        let rank = |&&option: &&TransitionId| {
            let names = self.ahead.iter().enumerate().filter(|name| Some(name.0) != own);
            let towards: Vec<_> =
                names.map(|(_, name)| distance(option, &name.1).unwrap_or(u32::MAX)).collect();
            // Of an AND/OR split, a route that names any branch takes no other.
            let width = if towards.contains(&0) { process.flat.net[option].outputs.len() } else { 0 };
            let homing =
                if process.windows.unbounded_loops.is_empty() { 0 } else { self.to_end[option.index()] };
            (towards, width, homing, usual(process, option, fork.is_split, tail_of))
        };
        let chosen = *fork.options.iter().min_by_key(rank).expect("a fork has options");
        self.is_guessed |= self.ahead.is_empty();
        Ok(chosen)
    }

    fn allow(&mut self, options: &mut Vec<TransitionId>, is_split: bool) -> Result<(), Problem> {
        self.guards.iter_mut().try_for_each(|(guards, data)| {
            guards.allow(&self.process.plan, data, options, is_split).map(drop)
        })
    }

    fn fired(&mut self, transition: TransitionId) {
        self.ahead
            .iter()
            .position(|name| name.1[transition.index()] == 0)
            .inspect(|&position| _ = self.ahead.remove(position));
    }
}
