//! Schedules, simulations and agents as sentences, tables and pictures, the same for the page and the command.

pub mod activity;
pub mod architecture;
pub mod charts;
pub mod components;
pub mod gantt;
mod network;
pub mod ptime;
mod schedule;
pub mod simulation;
mod waits;

pub use schedule::{Schedule, Tone, Visit, method};
pub use waits::Wait;

/// A share from 0 to 1, such as "80%" or "0.4%".
pub fn percent(share: f64) -> String {
    format!("{}%", format!("{:.1}", 100.0 * share).trim_end_matches(".0"))
}
