//! Every step ever taken in a game, as a tree. Going back and choosing anew loses nothing.

use netloom_data::Fields;
use netloom_model::Amount;
use netloom_net::{Case, TransitionId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// With what it writes, so that taking it again runs no code.
    Fire(Case, TransitionId, Fields),
    WaitUntil(Amount),
    /// A new case, with its input and the date before which it cannot begin.
    Arrive(Fields, Amount),
}

/// A point in the history, numbered in the order of first visits. The default is the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment(usize);

impl Moment {
    pub fn number(self) -> usize {
        self.0
    }
}

struct Entry {
    /// The moment before, and the step from it.
    origin: Option<(Moment, Step)>,
    /// The last is the one that Forward leads to.
    branches: Vec<Moment>,
}

pub struct History {
    entries: Vec<Entry>,
    now: Moment,
}

impl Default for History {
    fn default() -> Self {
        Self { entries: vec![Entry { origin: None, branches: Vec::new() }], now: Moment(0) }
    }
}

impl History {
    pub fn now(&self) -> Moment {
        self.now
    }

    pub fn moment(&self, number: usize) -> Option<Moment> {
        (number < self.entries.len()).then_some(Moment(number))
    }

    /// The step that led to a moment.
    pub fn step(&self, moment: Moment) -> Option<&Step> {
        self.entries[moment.0].origin.as_ref().map(|origin| &origin.1)
    }

    pub fn before(&self, moment: Moment) -> Option<Moment> {
        self.entries[moment.0].origin.as_ref().map(|origin| origin.0)
    }

    /// The next moment on the branch that was visited last.
    pub fn after(&self, moment: Moment) -> Option<Moment> {
        self.entries[moment.0].branches.last().copied()
    }

    /// The other steps that were taken in place of the one that led here.
    pub fn alternatives(&self, moment: Moment) -> impl Iterator<Item = Moment> {
        self.before(moment)
            .into_iter()
            .flat_map(|before| &self.entries[before.0].branches)
            .copied()
            .filter(move |&other| other != moment)
    }

    /// From the start through the present, and on to the end of its branch.
    pub fn line(&self) -> Vec<Moment> {
        std::iter::successors(Some(Moment::default()), |&moment| self.after(moment)).collect()
    }

    fn prefer(&mut self, before: Moment, moment: Moment) {
        let branches = &mut self.entries[before.0].branches;
        branches.retain(|&other| other != moment);
        branches.push(moment);
    }

    pub(crate) fn record(&mut self, step: Step) {
        let known =
            self.entries[self.now.0].branches.iter().copied().find(|&next| self.step(next) == Some(&step));
        let next = known.unwrap_or_else(|| {
            self.entries.push(Entry { origin: Some((self.now, step)), branches: Vec::new() });
            Moment(self.entries.len() - 1)
        });
        self.prefer(self.now, next);
        self.now = next;
    }

    /// Makes a moment the present, and returns the steps from the start to it.
    pub(crate) fn go_to(&mut self, moment: Moment) -> Vec<Step> {
        let (mut steps, mut at) = (Vec::new(), moment);
        while let Some((before, step)) = self.entries[at.0].origin.clone() {
            self.prefer(before, at);
            steps.push(step);
            at = before;
        }
        self.now = moment;
        steps.reverse();
        steps
    }
}
