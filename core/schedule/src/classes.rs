//! The class graph of a conflict: every order in which the transitions of a fragment can fire.
//!
//! In a fixed order each fires as soon as it can, and no date falls as a duration grows. So a class holds the two
//! dates at which it is entered: with the shortest durations, and with the longest.

use crate::{Item, NEVER, Process, Time};

/// The classes after which a graph counts as too large.
const BUDGET: usize = 300;

/// With shortest durations, and with longest.
pub type Span = [Time; 2];

/// A token in a waiting place, or one that is about to come there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub item: Item,
    pub case: usize,
    pub work: usize,
    pub from: Span,
    /// [`NEVER`] if it has no deadline to keep, or if its bound has been passed and relaxed.
    pub until: Time,
}

/// What one arbiter's conflict involves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fragment {
    pub now: Time,
    pub tokens: Vec<Token>,
    /// The works that hold its resources, with when they end.
    pub running: Vec<(usize, Span)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// Some token dies, whatever follows.
    Dead,
    /// For some durations no token need die.
    Possible,
    Sure,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class {
    /// The class before, or `None` for one that follows the present.
    pub parent: Option<usize>,
    /// The token whose transition has fired, by its number in the fragment.
    pub fired: usize,
    pub date: Span,
    /// A token that can no longer fire in time.
    pub dead: Option<usize>,
    /// The best that can be had from here.
    pub safety: Safety,
}

/// The first date from `from` at which a work fits beside these others, each with its end.
pub(crate) fn first_fit(
    process: &Process,
    work: usize,
    from: Time,
    running: impl Iterator<Item = (usize, Time)> + Clone,
) -> Time {
    let fits = |date: Time| {
        process.works[work].demands.iter().all(|&(pool, amount)| {
            let held = running
                .clone()
                .filter(|other| other.1 > date)
                .flat_map(|other| &process.works[other.0].demands);
            held.filter(|demand| demand.0 == pool).map(|demand| demand.1).sum::<Time>() + amount
                <= process.pools[pool].capacity
        })
    };
    let next = |&date: &Time| running.clone().map(|other| other.1).filter(|&end| end > date).min();
    std::iter::successors(Some(from), next).find(|&date| fits(date)).unwrap_or(NEVER)
}

struct Search<'a> {
    process: &'a Process,
    fragment: &'a Fragment,
    running: Vec<(usize, Span)>,
    /// Every class, if they are wanted. Otherwise the search ends at the first order that is sure.
    classes: Option<Vec<Class>>,
    visited: usize,
}

impl Search<'_> {
    fn date(&self, token: usize, after: Span) -> Span {
        let token = &self.fragment.tokens[token];
        [0, 1].map(|side| {
            first_fit(
                self.process,
                token.work,
                token.from[side].max(after[side]),
                self.running.iter().map(|other| (other.0, other.1[side])),
            )
        })
    }

    /// Fires a token after those in the set `fired`.
    fn visit(
        &mut self,
        token: usize,
        fired: u32,
        after: Span,
        bound: Safety,
        parent: Option<usize>,
    ) -> Safety {
        let (tokens, date, fired) = (&self.fragment.tokens, self.date(token, after), fired | 1 << token);
        let (work, unfired) = (&self.process.works[tokens[token].work], || {
            (0..tokens.len()).filter(|other| fired >> other & 1 == 0)
        });
        self.visited += 1;
        self.running.push((tokens[token].work, [date[0] + work.shortest, date[1] + work.longest]));
        let (mut bound, mut dead) = (bound, None);
        for (other, date) in [(token, date)].into_iter().chain(
            unfired()
                .filter(|&other| tokens[other].until < NEVER)
                .map(|other| (other, self.date(other, date))),
        ) {
            if date[0] > tokens[other].until {
                (bound, dead) = (Safety::Dead, dead.or(Some(other)));
            } else if date[1] > tokens[other].until {
                bound = bound.min(Safety::Possible);
            }
        }
        let number = self.classes.as_mut().map(|classes| {
            (classes.len(), classes.push(Class { parent, fired: token, date, dead, safety: bound })).0
        });
        // Tokens without a bound can fire last, and harm nothing there.
        let mut best = if unfired().any(|other| tokens[other].until < NEVER) { Safety::Dead } else { bound };
        for other in unfired().filter(|&other| bound > Safety::Dead && tokens[other].until < NEVER) {
            if (best < bound || self.classes.is_some()) && self.visited <= BUDGET {
                best = best.max(self.visit(other, fired, date, bound, number));
            }
        }
        self.running.pop();
        self.classes.iter_mut().zip(number).for_each(|(classes, number)| classes[number].safety = best);
        best
    }
}

impl Fragment {
    fn search<'a>(&'a self, process: &'a Process, classes: Option<Vec<Class>>) -> Search<'a> {
        Search { process, fragment: self, running: self.running.clone(), classes, visited: 0 }
    }

    /// Whether a token's transition could fire now.
    pub fn is_ready(&self, process: &Process, token: usize) -> bool {
        let running = self.running.iter().map(|other| (other.0, NEVER));
        self.tokens[token].from[1] <= self.now
            && first_fit(process, self.tokens[token].work, self.now, running) == self.now
    }

    /// For each token, the best that can follow if it is the next to fire. `None` if the graph is too large.
    pub fn safeties(&self, process: &Process) -> Option<Vec<Safety>> {
        let mut search = self.search(process, None);
        let safeties = (0..self.tokens.len())
            .map(|token| search.visit(token, 0, [self.now; 2], Safety::Sure, None))
            .collect();
        (search.visited <= BUDGET).then_some(safeties)
    }

    /// The graph itself, as far as the budget goes.
    pub fn classes(&self, process: &Process) -> Vec<Class> {
        let mut search = self.search(process, Some(Vec::new()));
        for token in 0..self.tokens.len() {
            search.visited = BUDGET - BUDGET / self.tokens.len();
            search.visit(token, 0, [self.now; 2], Safety::Sure, None);
        }
        search.classes.unwrap_or_default()
    }

    /// The dates at which two tokens are both visible, if there are any.
    pub fn conflict(&self, a: usize, b: usize) -> Option<(Time, Time)> {
        let (a, b) = (&self.tokens[a], &self.tokens[b]);
        Some((a.from[0].max(b.from[0]), a.until.min(b.until))).filter(|(from, until)| from <= until)
    }
}
