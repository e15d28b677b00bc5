//! Soundness, behaviour and structure of plain nets.
//!
//! Whatever can take long is a [`Search`]. Its answer does not depend on how the work was sliced, nor on the
//! platform.
//!
//! ```
//! use netloom_analysis::{Budget, Count, Search, StateCount};
//!
//! let flat = netloom_model::Document::from_notation("Fork: i -> a b; A: a -> c; B: b -> d; Join: c d -> o", "")?.lower(0)?;
//! let count = StateCount::new(flat.net.clone(), &flat.start(), Budget::megabytes(16)).finish();
//! assert!(matches!(count, Count::Finite { states: 6, edges: 6 }));
//! # Ok::<(), netloom_model::Problem>(())
//! ```

pub mod behaviour;
mod linear;
pub mod reduction;
pub mod soundness;
mod space;
pub mod structure;
mod stubborn;
mod symbolic;

pub use num_bigint::{BigInt, BigUint};
pub use space::{Budget, Count, Growth, Limit, StateCount};

/// A computation that works in slices.
pub trait Search {
    type Outcome;

    /// Does about `work` steps, of some ten nanoseconds each. Once it has given its outcome it is spent.
    fn advance(&mut self, work: u64) -> Option<Self::Outcome>;

    /// The markings found so far, for showing progress.
    fn found(&self) -> u64 {
        0
    }

    fn finish(mut self) -> Self::Outcome
    where
        Self: Sized,
    {
        loop {
            if let Some(outcome) = self.advance(u64::MAX) {
                return outcome;
            }
        }
    }
}

/// A property that may not have been settled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Holds {
    Yes,
    No,
    #[default]
    Unknown,
}

impl From<bool> for Holds {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}
