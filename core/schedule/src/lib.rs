//! Real-time scheduling on a p-time hybrid net, after de Oliveira and Julia, with a planner and a simulator.
//!
//! A [`Process`] is a workflow with its intervals, demands and windows. Each case unfolds to a [`Run`], which has no
//! choices left. A [`Floor`] holds the cases in progress and the resources, and a [`Policy`] says what starts there.
//!
//! ```
//! use netloom_schedule::{Durations, Policy, Process, Scheduler, bookings, number};
//!
//! let document = netloom_model::Document::from_notation("Fork: i -> a b; A @Clerk [5]: a -> c; B @Clerk [7]: b -> d; Join: c d -> o", "")?;
//! let process = std::rc::Rc::new(Process::new(&document)?);
//! let timetable = Scheduler::new(&process, &bookings(&process, &document, &[])?, Policy::Player, Durations::Shortest).finish();
//! assert_eq!(number(timetable.makespan()), 12.0);
//! # Ok::<(), netloom_model::Problem>(())
//! ```

mod booking;
pub mod classes;
mod cycle_cuts;
mod floor;
pub mod fuzzy;
mod guards;
pub mod live;
mod loop_table;
mod node_graph;
pub mod objects;
pub mod plan;
pub mod player;
mod process;
pub mod ptime;
mod repeat_limits;
mod routes;
mod scheduler;
pub mod simulate;
mod timetable;
mod unfolding;
mod windows;

pub use booking::{Booking, bookings, omens};
pub use floor::{Floor, Item, Job, Progress};
pub use netloom_model::Policy;
pub use process::{Pool, Process, Work};
pub use scheduler::Scheduler;
pub use timetable::{Durations, Entry, Timetable};
pub use unfolding::{Decider, Fork, Run, Step, TailLookup};
pub use windows::Windows;

/// A date, a length of time, or a share of a resource, in millionths.
pub type Time = i64;

/// The deadline of a case that has none. Sums of real times stay well below it, and a few of it still fit.
pub const NEVER: Time = i64::MAX / 8;
const ONE: Time = 1_000_000;

/// As a plain number.
pub fn number(time: Time) -> f64 {
    time as f64 / ONE as f64
}

/// To the nearest millionth.
pub fn time(number: f64) -> Time {
    (number * ONE as f64).round() as Time
}

/// With no more decimals than it has, and three at most.
pub fn shown(time: Time) -> String {
    let text = format!("{:.3}", number(time));
    text.trim_end_matches('0').trim_end_matches('.').into()
}
