//! What a check of soundness finds.

use netloom_net::TransitionId;

use crate::{Growth, Holds, Limit};

/// The point of no return of a run that cannot complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoReturn {
    /// No run at all can complete.
    Start,
    /// Completion was possible before the step with this index, and is not after it.
    Step(usize),
    /// The space was too large to tell.
    Unknown,
}

/// A run from one token in the source that shows a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Witness {
    /// After `run` the sink cannot be marked. If `circle` is not empty, it leads back to that marking.
    Stuck {
        run: Vec<TransitionId>,
        circle: Vec<TransitionId>,
        no_return: NoReturn,
    },
    /// After `run` the sink is marked, and there is another token.
    Improper {
        run: Vec<TransitionId>,
    },
    Unbounded(Growth),
}

impl Witness {
    pub fn run(&self) -> &[TransitionId] {
        match self {
            Self::Stuck { run, .. } | Self::Improper { run } | Self::Unbounded(Growth { run, .. }) => run,
        }
    }
}

/// What decided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    #[default]
    Exploration,
    /// They left one transition from the source to the sink.
    Reductions,
    RankTheorem,
    StubbornSets,
    Diagrams,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Soundness {
    pub option_to_complete: Holds,
    pub proper_completion: Holds,
    pub no_dead_tasks: Holds,
    /// The transitions proven never to fire, in order. They are all there if the whole space was explored.
    pub dead: Vec<TransitionId>,
    /// At most one of each kind: growth first, then the shortest.
    pub witnesses: Vec<Witness>,
    /// Why a search that found no fault is no proof.
    pub limit: Option<Limit>,
    pub method: Method,
    /// The number of transitions that the method worked on, if reductions came first.
    pub reduced_to: Option<usize>,
    /// How many markings the method visited one by one.
    pub markings: u64,
}

impl Soundness {
    pub(super) fn proven(method: Method) -> Self {
        Self {
            option_to_complete: Holds::Yes,
            proper_completion: Holds::Yes,
            no_dead_tasks: Holds::Yes,
            method,
            ..Self::default()
        }
    }

    pub(super) fn conditions(&self) -> [Holds; 3] {
        [self.option_to_complete, self.proper_completion, self.no_dead_tasks]
    }

    pub fn is_sound(&self) -> Holds {
        if !self.witnesses.is_empty() || self.conditions().contains(&Holds::No) {
            Holds::No
        } else if self.conditions().contains(&Holds::Unknown) {
            Holds::Unknown
        } else {
            Holds::Yes
        }
    }

    /// Adds what an earlier attempt on the same net found. Its witnesses are the shorter, so they win.
    pub(super) fn absorb(&mut self, earlier: Self) {
        let conditions = [&mut self.option_to_complete, &mut self.proper_completion, &mut self.no_dead_tasks];
        conditions
            .into_iter()
            .zip(earlier.conditions())
            .filter(|pair| pair.1 != Holds::Unknown)
            .for_each(|(own, known)| *own = known);
        self.witnesses.retain(|own| {
            earlier.witnesses.iter().all(|other| std::mem::discriminant(own) != std::mem::discriminant(other))
        });
        self.witnesses.extend(earlier.witnesses);
        self.witnesses
            .sort_by_key(|witness| (!matches!(witness, Witness::Unbounded(_)), witness.run().len()));
    }
}
