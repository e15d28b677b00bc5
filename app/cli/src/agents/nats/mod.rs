//! Agents on several machines, over NATS JetStream.
//!
//! A run is one stream. It holds the run's setting, each role's code, each agent's checkpoints, and parcels of mail.
//! After a turn a site stores a checkpoint, which holds the parcels to send, and only then sends them. Whoever loads
//! that checkpoint sends them again, and their numbers let receivers drop what they have had.

mod approval;
mod broker;
mod conductor;
mod lodge;
mod server;

pub use conductor::Conductor;
use netloom_agents::run::numbering::{Counts, Parcel};
use netloom_agents::run::{Agent, Setting};
use serde::{Deserialize, Serialize};
pub use server::serve;

use super::arguments::Grants;

/// Of all that a run stores.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Charter {
    version: u32,
    setting: Setting,
    /// What the run asks for. A site grants as much of it as its own operator has.
    grants: Grants,
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    /// The one site that may give the agent its next turn.
    site: String,
    state: Agent,
    counts: Counts,
    /// The last parcel in the stream that it has looked at.
    cursor: u64,
    unsent: Vec<Parcel>,
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, to_value};

    #[test]
    fn a_run_as_first_stored_still_loads_whole() {
        let stored: Vec<Value> =
            serde_json::from_str(include_str!("../../../tests/agents/stored-run.json")).unwrap();
        assert_eq!(to_value(from_value::<super::Charter>(stored[0].clone()).unwrap()).unwrap(), stored[0]);
        for checkpoint in &stored[1..] {
            assert_eq!(
                to_value(from_value::<super::Checkpoint>(checkpoint.clone()).unwrap()).unwrap(),
                *checkpoint
            );
        }
    }
}
