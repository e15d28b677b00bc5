//! The user's document, and its lowering to a plain net with a map back.
//!
//! ```
//! let document = netloom_model::Document::from_notation("Assess xor-split: in -> a b; Pay: a -> out; Refuse: b -> out", "Claim")?;
//! assert_eq!(document.lower(0)?.net.transition_count(), 4);
//! # Ok::<(), netloom_model::Problem>(())
//! ```

mod activity;
mod amount;
mod document;
mod exercise;
mod flat;
mod ids;
pub mod limits;
mod lowering;
mod mend;
mod naming;
mod notation;
mod privacy;
mod problem;
mod study;
mod validate;
mod wiring;
mod words;
mod workflow;

pub use activity::{Activity, Dataset, REPOSITORY};
pub use amount::Amount;
pub use document::{Affects, Capacity, Case, Document, FORMAT_VERSION, Group, Omission, Resource, TimeUnit};
pub use exercise::{Edition, Exercise, aids};
pub use flat::{Flat, Instance, Origin, Spot, Stage, Unexpanded};
pub use ids::{FlatIds, UniqueIds};
pub use lowering::Centres;
pub use mend::{Mend, Repair};
pub use problem::{Location, Problem};
pub use study::{Arrivals, Distribution, Lengths, Policy, Scenario, Scheduling, Study};
pub use wiring::{Link, Side, Wiring};
pub use words::{capitalised, count, grouped, list, list_up_to, quoted};
pub use workflow::{
    Arc, ArcKind, Join, Need, Node, Note, Place, Point, Routing, Split, Task, Trigger, Workflow,
};

/// The items in order. Each type that `sort` is used on adds some 2 kB to the page's download, and a heap a
/// tenth of that, so code that the page holds sorts with this.
pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().collect::<std::collections::BinaryHeap<_>>().into_sorted_vec()
}

/// Fields that hold their default are left out of files and links.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
