//! One case's run: its activities and what each must wait for, with every choice made.
//!
//! Tasks that take turns at a place do so in the order in which they could first begin. A read arc takes its token
//! and gives it back.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use netloom_model::{Problem, count, limits, quoted};
use netloom_net::{Marking, PlaceId, TransitionId};

use crate::repeat_limits::RepeatCounter;
use crate::windows::LoopState;
use crate::{NEVER, Process, Time};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub transition: TransitionId,
    pub work: usize,
    /// Earlier steps, and later ones.
    pub before: Vec<u32>,
    pub after: Vec<u32>,
    /// Each token that it takes: the place, the step that put it there, and the longest time from there to the end.
    pub tokens: Vec<(PlaceId, Option<u32>, Time)>,
    /// The longest time from its start to the end, over every choice still ahead.
    pub tail: Time,
    /// The least time from its start to the end of this run.
    pub rest: Time,
    /// The same with longest durations.
    pub longest_rest: Time,
}

/// Steps in an order that they can happen in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub steps: Vec<Step>,
    /// Parallel tasks take turns at a place, in an order that the unfolding has fixed. Another may be better.
    pub has_fixed_turns: bool,
}

/// A choice among two or more transitions, which lies before the run's step of this number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fork {
    pub step: usize,
    pub options: Vec<TransitionId>,
    /// They are the branches of one task, so the choice is made at its end. Otherwise each is another task's.
    pub is_split: bool,
}

/// Gives the longest time from a transition's start to the end of the case, with the repeats that are left.
pub type TailLookup<'a> = &'a dyn Fn(TransitionId) -> Option<Time>;

pub trait Decider {
    /// One of the fork's options.
    fn decide(&mut self, fork: &Fork, tail_of: TailLookup) -> Result<TransitionId, Problem>;

    /// Narrows the tasks that compete, or with `is_split` a task's branches, before any choice is made.
    fn allow(&mut self, _options: &mut Vec<TransitionId>, _is_split: bool) -> Result<(), Problem> {
        Ok(())
    }

    fn fired(&mut self, _transition: TransitionId) {}
}

/// The tokens that one step put into one place.
#[derive(Clone)]
struct TokenBatch {
    step: Option<u32>,
    count: u32,
    loop_state: Option<LoopState>,
}

struct Unfolding<'p> {
    process: &'p Process,
    marking: Marking,
    /// For each place, oldest first.
    token_batches: Vec<VecDeque<TokenBatch>>,
    /// With shortest durations.
    ends: Vec<Time>,
    /// The works that can begin, each with the time from which it could.
    enabled: BTreeMap<usize, Time>,
    /// Those without a rival, and the others, by that time.
    sure: BTreeSet<(Time, usize)>,
    contested: BTreeSet<(Time, usize)>,
    repeats: RepeatCounter<'p>,
    run: Run,
}

impl Process {
    fn entry(&self, work: usize) -> TransitionId {
        self.plan.transition(work, 0)
    }

    /// The transitions that an option of a fork stands for: a branch, or all those of a rival.
    pub(crate) fn ways(&self, option: TransitionId, is_split: bool) -> impl Iterator<Item = TransitionId> {
        let ways = if is_split {
            option.index()..option.index() + 1
        } else {
            self.plan.transitions[self.work_of(option)].clone()
        };
        ways.map(|way| TransitionId(way as u32))
    }

    /// The other works that compete with one for a token, other than that of a mutex.
    fn rivals(&self, work: usize) -> impl Iterator<Item = usize> {
        let places = self.flat.net[self.entry(work)]
            .takes()
            .filter(|arc| !self.windows.mutex_places[arc.place.index()]);
        places
            .flat_map(|arc| &self.takers[arc.place.index()])
            .map(|&taker| self.work_of(taker))
            .filter(move |&other| other != work)
    }

    /// Whatever involves no choice happens first, so that every rival has its tokens by the time of a choice.
    pub fn unfold(&self, decider: &mut dyn Decider) -> Result<Run, Problem> {
        let mut unfolding = Unfolding {
            process: self,
            marking: Marking::single(&self.flat.net, self.ends.source),
            token_batches: vec![VecDeque::new(); self.flat.places.len()],
            ends: Vec::new(),
            enabled: BTreeMap::new(),
            sure: BTreeSet::new(),
            contested: BTreeSet::new(),
            repeats: RepeatCounter::new(&self.repeat_limits),
            run: Run::default(),
        };
        let first_token = TokenBatch { step: None, count: 1, loop_state: None };
        unfolding.token_batches[self.ends.source.index()].push_back(first_token);
        unfolding.review([self.ends.source].into_iter());
        while unfolding.marking[self.ends.sink] == 0 {
            let works = unfolding.contenders()?;
            let entry =
                unfolding.choose(works.into_iter().map(|work| self.entry(work)).collect(), false, decider)?;
            let ways = self.plan.transitions[self.work_of(entry)].clone().map(|way| TransitionId(way as u32));
            let way = unfolding.choose(ways.collect(), true, decider)?;
            unfolding.fire(way)?;
            decider.fired(way);
        }
        Ok(unfolding.finish())
    }
}

impl Unfolding<'_> {
    fn review(&mut self, places: impl Iterator<Item = PlaceId>) {
        let process = self.process;
        let works: BTreeSet<_> = places
            .flat_map(|place| &process.takers[place.index()])
            .map(|&taker| process.work_of(taker))
            .collect();
        for work in works {
            self.disable(work);
            let entry = &process.flat.net[process.entry(work)];
            if entry.is_enabled(&self.marking) {
                let givers =
                    entry.takes().filter_map(|arc| self.token_batches[arc.place.index()].front()?.step);
                let time = givers.map(|step| self.ends[step as usize]).max().unwrap_or(0);
                self.enable(work, time, process.rivals(work).next().is_none());
            }
        }
        // An inhibited task is not among any place's takers.
        for work in (0..process.works.len())
            .take_while(|_| process.inhibits)
            .filter(|&work| !process.flat.net[process.entry(work)].inhibitors.is_empty())
        {
            self.disable(work);
            if process.flat.net[process.entry(work)].is_enabled(&self.marking) {
                self.enable(work, self.ends.last().copied().unwrap_or(0), false);
            }
        }
    }

    fn enable(&mut self, work: usize, time: Time, is_sure: bool) {
        self.enabled.insert(work, time);
        if is_sure { &mut self.sure } else { &mut self.contested }.insert((time, work));
    }

    fn disable(&mut self, work: usize) {
        if let Some(time) = self.enabled.remove(&work) {
            self.sure.remove(&(time, work));
            self.contested.remove(&(time, work));
        }
    }

    /// A work without rivals, or else the enabled works of one choice: one in which all can begin, if there is such.
    fn contenders(&self) -> Result<Vec<usize>, Problem> {
        let is_whole = |work: usize| self.process.rivals(work).all(|rival| self.enabled.contains_key(&rival));
        let whole = || self.contested.iter().find(|pair| is_whole(pair.1));
        let first =
            self.sure.first().or_else(whole).or(self.contested.first()).map(|pair| pair.1).ok_or_else(
                || Problem::new("A case gets stuck.", "Only a sound workflow can be scheduled."),
            )?;
        Ok(BTreeSet::from_iter(
            self.process.rivals(first).filter(|rival| self.enabled.contains_key(rival)).chain([first]),
        )
        .into_iter()
        .collect())
    }

    fn compute_firing_state(&self, transition: TransitionId) -> Option<LoopState> {
        let inputs = self.process.flat.net[transition].takes();
        let states =
            inputs.filter_map(|arc| self.token_batches[arc.place.index()].front()?.loop_state.as_ref());
        self.process.windows.compute_firing_state(transition, states, &self.repeats.remaining)
    }

    fn compute_tail(&self, transition: TransitionId) -> Option<Time> {
        self.process.windows.transition_tail(transition, self.compute_firing_state(transition).as_ref())
    }

    /// Stated repeats outrank guards: a loop ends once they are used up.
    fn choose(
        &mut self,
        all_options: Vec<TransitionId>,
        is_split: bool,
        decider: &mut dyn Decider,
    ) -> Result<TransitionId, Problem> {
        let mut options = all_options.clone();
        decider.allow(&mut options, is_split)?;
        if all_options.len() > 1 {
            let mut allowed = all_options;
            allowed.retain(|&option| self.process.ways(option, is_split).any(|way| self.repeats.allows(way)));
            if !allowed.is_empty() {
                options.retain(|option| allowed.binary_search(option).is_ok());
                if options.is_empty() {
                    options = allowed;
                }
            }
        }
        match options[..] {
            [only] => Ok(only),
            _ => decider.decide(&Fork { step: self.run.steps.len(), options, is_split }, &|way| {
                self.compute_tail(way)
            }),
        }
    }

    fn fire(&mut self, way: TransitionId) -> Result<(), Problem> {
        let (process, number) = (self.process, self.run.steps.len() as u32);
        let (transition, work) = (&process.flat.net[way], &process.works[process.work_of(way)]);
        let firing_state = self.compute_firing_state(way);
        let tail =
            process.ways(way, false).filter_map(|way| self.compute_tail(way)).max().unwrap_or(work.longest);
        let mut tokens = Vec::new();
        for arc in transition.takes() {
            let batches = &mut self.token_batches[arc.place.index()];
            let mut missing_count = arc.weight;
            while missing_count > 0
                && let Some(batch) = batches.pop_front()
            {
                tokens.push((
                    arc.place,
                    batch.step,
                    process.windows.token_tail(arc.place, batch.loop_state.as_ref()),
                ));
                let taken_count = missing_count.min(batch.count);
                missing_count -= taken_count;
                if batch.count > taken_count {
                    batches.push_front(TokenBatch { count: batch.count - taken_count, ..batch });
                }
            }
        }
        // Whatever took away the token that inhibited it has happened before.
        let inhibitors =
            self.run.steps.iter().zip(0..).take_while(|_| process.inhibits).filter(|(step, _)| {
                let earlier = &process.flat.net[step.transition];
                let tests = |tester: &netloom_net::Transition, other: &netloom_net::Transition| {
                    tester.inhibitors.iter().any(|test| {
                        other.inputs.iter().chain(&other.outputs).any(|arc| arc.place == test.place)
                    })
                };
                tests(transition, earlier) || tests(earlier, transition)
            });
        let before = Vec::from_iter(BTreeSet::from_iter(
            tokens.iter().filter_map(|token| token.1).chain(inhibitors.map(|pair| pair.1)),
        ));
        let ready = before.iter().map(|&step| self.ends[step as usize]).max().unwrap_or(0);
        if self.run.steps.len() == limits::CASE_STEPS
            || transition.fire(&mut self.marking).is_err()
            || ready > NEVER / 4
        {
            let cause = format!(
                "A case is still going after {}, at {}.",
                count(number.into(), "step"),
                quoted(&work.name)
            );
            return Err(Problem::new(cause, "Give its loop a way out, or a stated number of repeats."));
        }
        self.repeats.record_firing(way)?;
        before.iter().for_each(|&step| self.run.steps[step as usize].after.push(number));
        self.run.steps.push(Step {
            transition: way,
            work: process.work_of(way),
            before,
            after: Vec::new(),
            tokens,
            tail,
            rest: 0,
            longest_rest: 0,
        });
        self.ends.push(ready + work.shortest);
        for arc in transition.gives() {
            let loop_state = process.windows.compute_output_state(
                way,
                firing_state.as_ref(),
                arc.place,
                &self.repeats.remaining,
            );
            let batch = TokenBatch { step: Some(number), count: arc.weight, loop_state };
            self.token_batches[arc.place.index()].push_back(batch);
        }
        self.review(transition.takes().chain(&transition.outputs).map(|arc| arc.place));
        Ok(())
    }

    fn finish(mut self) -> Run {
        let mut take_counts = BTreeMap::<_, usize>::new();
        let places = self.run.steps.iter().flat_map(|step| &step.tokens).map(|token| token.0);
        for place in places.filter(|place| self.process.windows.mutex_places[place.index()]) {
            *take_counts.entry(place).or_default() += 1;
        }
        // The last step to take a mutex's token removes it, and has no choice of its turn.
        self.run.has_fixed_turns = self.process.inhibits || take_counts.values().any(|&count| count > 2);
        let steps = &mut self.run.steps;
        for number in (0..steps.len()).rev() {
            let onward = |rest: fn(&Step) -> Time| {
                steps[number].after.iter().map(|&later| rest(&steps[later as usize])).max().unwrap_or(0)
            };
            let (work, shortest, longest) = (
                &self.process.works[steps[number].work],
                onward(|step| step.rest),
                onward(|step| step.longest_rest),
            );
            (steps[number].rest, steps[number].longest_rest) =
                (shortest + work.shortest, (longest + work.longest).min(NEVER));
        }
        self.run
    }
}
