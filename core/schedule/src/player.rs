//! The token player's decision at one arbiter: what fires now, or that nothing does.
//!
//! The class graph refuses firings that must kill a token. Among the choices that it leaves, and whenever it leaves
//! none, a look-ahead over all resources takes the one with the fewest late cases.

use std::cmp::Reverse;

use crate::classes::{Fragment, Safety, Token};
use crate::{Booking, Floor, Item, NEVER, Policy, Time, Work};

/// Tokens in a fragment.
const MOST_TOKENS: usize = 5;
/// The look-ahead plays the most urgent cases in progress, and the next to arrive, up to so many steps.
const MOST_CASES: usize = 8;
const MOST_COMING: usize = 3;
const MOST_STEPS: usize = 120;

/// Why a transition that could fire does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The class graph: firing it is only so safe, and another choice is safer.
    Classes(Safety),
    /// The look-ahead: so many cases would be late, and only so many after the choice that was made.
    Late(usize, usize),
    /// It comes later in the order of deadlines, or its case can no longer be on time.
    Turn { lost: bool },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Decision {
    pub start: Option<Item>,
    /// Empty if there was no conflict.
    pub fragment: Fragment,
    /// The fragment's tokens that could have fired instead.
    pub refused: Vec<(usize, Reason)>,
}

/// How long the player takes a work to last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    Shortest,
    Likely,
    Longest,
}

impl Guess {
    pub fn of(self, work: &Work) -> Time {
        [work.shortest, work.likely.0.midpoint(work.likely.1), work.longest][self as usize]
    }
}

/// It knows of a floor only what has happened there: never when a running activity will really end.
pub struct Player {
    guess: Guess,
    trial: Floor,
    /// The jobs in the look-ahead.
    cast: Vec<u32>,
}

/// Late cases, then their lateness.
type Score = (usize, Time);

impl Player {
    pub fn new(floor: &Floor, guess: Guess) -> Self {
        Self { guess, trial: Floor::new(&floor.process, Policy::Player), cast: Vec::new() }
    }

    /// `coming` holds the cases that are known to arrive later, in order.
    pub fn decide(&mut self, floor: &Floor, arbiter: usize, coming: &[Booking]) -> Decision {
        let Some(first) = floor.first_fitting(arbiter) else { return Decision::default() };
        let fragment = isolate(floor, arbiter, first, coming);
        if !is_contested(floor, &fragment) {
            return Decision { start: Some(first), ..Decision::default() };
        }
        let (process, tokens) = (&*floor.process, &fragment.tokens);
        let (ready, later): (Vec<_>, Vec<_>) =
            (0..tokens.len()).partition(|&token| fragment.is_ready(process, token));
        // Waiting is to let a token fire first that cannot yet. Without one, and something to wait for, it is no choice.
        let can_wait = later.iter().any(|&token| {
            tokens[token].until < NEVER
                || !floor.jobs.get(tokens[token].item.job as usize).is_some_and(|job| job.lost)
        });
        let safeties = fragment.safeties(process).unwrap_or_else(|| vec![Safety::Dead; tokens.len()]);
        let waiting = later
            .iter()
            .map(|&token| safeties[token])
            .max()
            .filter(|_| can_wait && (floor.next_end().is_some() || !coming.is_empty()));
        let choices: Vec<_> = ready
            .iter()
            .map(|&token| (Some(token), safeties[token]))
            .chain(waiting.map(|safety| (None, safety)))
            .collect();
        let safest = choices.iter().map(|choice| choice.1).max().unwrap_or(Safety::Dead);
        let mut left: Vec<_> = choices
            .iter()
            .filter(|choice| choice.1 == safest)
            .map(|choice| (choice.0, None::<Score>))
            .collect();
        // One that waits for the same work as an earlier one, and is less urgent, adds nothing.
        let mut works = Vec::new();
        left.retain(|choice| {
            choice.0.is_none_or(|token| {
                works.iter().filter(|&&work| work == tokens[token].work).count() < 2
                    && (works.push(tokens[token].work), true).1
            })
        });
        // The look-ahead can tell nothing of cases that are too long for it to see their ends.
        let is_short = |job: &crate::Job| job.open as usize <= 2 * MOST_STEPS;
        if left.len() > 1 && ready.iter().any(|&token| is_short(floor.job(tokens[token].item))) {
            self.cast(floor, &fragment);
            for (token, score) in &mut left {
                if score
                    .insert(self.look_ahead(floor, arbiter, token.map(|token| tokens[token].item), coming))
                    .0
                    == 0
                {
                    break;
                }
            }
        }
        let (chosen, best) = *left
            .iter()
            .min_by_key(|choice| choice.1.map_or(usize::MAX, |score| score.0))
            .expect("something fits");
        let reason = |token: usize| match left
            .iter()
            .find(|choice| choice.0 == Some(token))
            .and_then(|choice| choice.1.zip(best))
        {
            _ if safeties[token] < safest => Reason::Classes(safeties[token]),
            Some((own, best)) if own.0 > best.0 => Reason::Late(own.0, best.0),
            _ => Reason::Turn { lost: floor.job(tokens[token].item).lost },
        };
        let refused = ready
            .iter()
            .filter(|&&token| Some(token) != chosen)
            .map(|&token| (token, reason(token)))
            .collect();
        Decision { start: chosen.map(|token| tokens[token].item), refused, fragment }
    }

    /// Picks the jobs for the look-ahead: those of the fragment, then the most urgent others that are not lost.
    fn cast(&mut self, floor: &Floor, fragment: &Fragment) {
        let running = floor.calendar.iter().map(|event| event.0.1);
        let waiting = floor.wanted.iter().flatten().flat_map(|&work| floor.queue(work).take(MOST_CASES));
        let mut others: Vec<_> = running
            .chain(waiting)
            .filter(|&item| !floor.job(item).lost)
            .map(|item| (floor.job(item).deadline, item.job))
            .collect();
        others.sort_unstable();
        let own =
            fragment.tokens.iter().filter(|token| token.from[1] <= floor.now).map(|token| token.item.job);
        self.cast.clear();
        let mut steps = 0;
        for job in own.chain(others.into_iter().map(|other| other.1)) {
            if !self.cast.contains(&job)
                && (self.cast.len() < MOST_TOKENS || (self.cast.len() < MOST_CASES && steps < MOST_STEPS))
            {
                steps += floor.jobs[job as usize].open as usize;
                self.cast.push(job);
            }
        }
    }

    /// Makes the trial floor a copy of the cast's part of the real one. Other jobs only give their resources back.
    fn stage(&mut self, floor: &Floor) {
        let (trial, guess) = (&mut self.trial, self.guess);
        trial.clear();
        (trial.now, trial.slow) = (floor.now, floor.slow);
        trial.free.copy_from_slice(&floor.free);
        let seat = |trial: &mut Floor, job: u32| {
            let real = &floor.jobs[job as usize];
            let slot = trial.seat(real.case, &real.run, real.arrival, real.deadline);
            let copy = &mut trial.jobs[slot as usize];
            copy.steps.copy_from_slice(&real.steps);
            (copy.open, copy.lost) = (real.open, real.lost);
            slot
        };
        for &job in &self.cast {
            let slot = seat(trial, job);
            for (progress, step) in floor.jobs[job as usize]
                .steps
                .iter()
                .zip(0..)
                .filter(|(progress, _)| progress.ready < NEVER && progress.start == NEVER)
            {
                trial.enqueue(Item { job: slot, step }, progress.ready);
            }
        }
        for Reverse((_, item)) in &floor.calendar {
            let job = self.cast.iter().position(|&job| job == item.job).map_or_else(
                || {
                    let slot = seat(trial, item.job);
                    (trial.jobs[slot as usize].open, trial.jobs[slot as usize].deadline) = (1, NEVER);
                    slot
                },
                |position| position as u32,
            );
            let end = (floor.progress(*item).start + guess.of(floor.work(*item))).max(floor.now + 1);
            trial.calendar.push(Reverse((end, Item { job, ..*item })));
        }
    }

    /// Plays on by earliest deadline, with lost cases last, after starting an item or letting the arbiter wait.
    fn look_ahead(
        &mut self,
        floor: &Floor,
        arbiter: usize,
        first: Option<Item>,
        coming: &[Booking],
    ) -> Score {
        self.stage(floor);
        let (trial, guess) = (&mut self.trial, self.guess);
        if let Some((item, job)) =
            first.and_then(|item| Some((item, self.cast.iter().position(|&job| job == item.job)?)))
        {
            trial.start(Item { job: job as u32, ..item }, guess.of(floor.work(item)));
        }
        let (mut coming, mut score, mut steps) = (&coming[..coming.len().min(MOST_COMING)], (0, 0), 0);
        let mut idle = first.is_none().then_some(arbiter);
        while steps < 2 * MOST_STEPS {
            while let Some((item, ended)) = trial.end_due() {
                let job = trial.job(item);
                if ended && trial.now > job.deadline {
                    score = (score.0 + 1, score.1 + trial.now - job.deadline);
                }
            }
            while let Some(booking) = coming.first().filter(|booking| booking.arrival <= trial.now) {
                trial.admit(booking.case, &booking.run, booking.deadline);
                coming = &coming[1..];
            }
            if let Some(item) = trial.harmless() {
                trial.start(item, guess.of(trial.work(item)));
                continue;
            }
            trial.set_lost_aside();
            for other in (0..floor.process.arbiters).filter(|&other| idle != Some(other)) {
                while let Some(item) = trial.first_fitting(other).filter(|&item| !trial.job(item).lost) {
                    trial.start(item, guess.of(trial.work(item)));
                    steps += 1;
                }
            }
            idle = None;
            let Some(next) =
                trial.next_end().into_iter().chain(coming.first().map(|booking| booking.arrival)).min()
            else {
                break;
            };
            trial.now = next;
        }
        // A lost case is left where it stands, so that it gets in no other's way here either.
        let stranded = trial.jobs[..trial.seated].iter().filter(|job| job.open > 0 && job.lost).count();
        (score.0 + stranded, score.1)
    }
}

/// The most urgent tokens that wait for an arbiter, and those that the activities under way are about to bring it.
fn isolate(floor: &Floor, arbiter: usize, first: Item, coming: &[Booking]) -> Fragment {
    let (now, process) = (floor.now, &*floor.process);
    let ends = |item: Item| {
        let (progress, work) = (floor.progress(item), floor.work(item));
        if progress.end < NEVER {
            [now; 2]
        } else {
            [work.shortest, work.longest].map(|duration| (progress.start + duration).max(now + 1))
        }
    };
    let token = |item: Item, from: [Time; 2]| {
        let (job, until) = (floor.job(item), floor.latest(item));
        Token {
            item,
            case: job.case,
            work: floor.step(item).work,
            from,
            until: if job.lost || until < from[0] { NEVER } else { until },
        }
    };
    let mut fragment = Fragment {
        now,
        tokens: floor.waiting(arbiter, MOST_TOKENS).into_iter().map(|item| token(item, [now; 2])).collect(),
        running: Vec::new(),
    };
    let mut expected = Vec::new();
    for &Reverse((_, item)) in &floor.calendar {
        fragment
            .running
            .extend((floor.work(item).arbiter == Some(arbiter)).then(|| (floor.step(item).work, ends(item))));
        for later in floor
            .step(item)
            .after
            .iter()
            .map(|&step| Item { step, ..item })
            .filter(|&later| floor.work(later).arbiter == Some(arbiter))
        {
            let before = floor.step(later).before.iter().map(|&step| Item { step, ..item });
            if before.clone().all(|earlier| floor.progress(earlier).start < NEVER)
                && expected.iter().all(|known: &Token| known.item != later)
            {
                expected.push(token(
                    later,
                    before.map(ends).fold([now; 2], |a, b| [a[0].max(b[0]), a[1].max(b[1])]),
                ));
            }
        }
    }
    for booking in coming
        .iter()
        .take(MOST_COMING)
        .filter(|booking| process.works[booking.run.steps[0].work].arbiter == Some(arbiter))
    {
        let (step, item) = (&booking.run.steps[0], Item { job: u32::MAX, step: 0 });
        let until = Some(booking.deadline - step.tail)
            .filter(|&until| booking.deadline < NEVER && until >= booking.arrival);
        expected.push(Token {
            item,
            case: booking.case,
            work: step.work,
            from: [booking.arrival; 2],
            until: until.unwrap_or(NEVER),
        });
    }
    // One that comes after everything that waits could have ended is in no conflict yet.
    let horizon =
        now + fragment.tokens.iter().map(|token| process.works[token.work].longest).max().unwrap_or(0);
    expected.retain(|token| token.from[0] < horizon);
    expected.sort_unstable_by_key(|token| (token.until, token.from, token.case, token.item.step));
    fragment.running.sort_unstable();
    let room = MOST_TOKENS - expected.len().min(2);
    if fragment.tokens.iter().take(room).all(|token| token.item != first) {
        fragment.tokens.splice(room - 1.., [token(first, [now; 2])]);
    }
    fragment.tokens.truncate(room);
    fragment.tokens.extend(expected.into_iter().take(MOST_TOKENS - fragment.tokens.len()));
    fragment
}

/// Whether the fragment's tokens could not all fire at once, and any of them has a deadline.
fn is_contested(floor: &Floor, fragment: &Fragment) -> bool {
    let demands = || fragment.tokens.iter().flat_map(|token| &floor.process.works[token.work].demands);
    let has_deadline = |token: &Token| {
        floor.jobs.get(token.item.job as usize).is_none_or(|job| job.deadline < NEVER && !job.lost)
    };
    fragment.tokens.iter().any(has_deadline)
        && demands().any(|&(pool, _)| {
            demands().filter(|demand| demand.0 == pool).map(|demand| demand.1).sum::<Time>()
                > floor.free[pool]
        })
}
