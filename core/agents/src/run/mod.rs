//! Running agents. An [`Agent`] is a state machine, a [`Site`] gives it turns, and a [`Ledger`] starts the cases and
//! hears how they go. A host only carries their mail: an [`Exchange`] does in one process or one page.

mod agent;
mod exchange;
mod ledger;
mod mail;
pub mod numbering;
mod site;

pub use agent::Agent;
pub use exchange::{Exchange, Local};
pub use ledger::{Brief, CaseReport, Event, Failure, Ledger};
pub use mail::{AgentId, HOME, Mail, Move, News, Offer, Setting};
pub use site::{Order, Site, Traveller, Turn};
