//! The agents' components at three levels: with their links; inside one; and inside a Scheduler, an Act or a Choice.

mod nets;
mod overview;
mod sheet;

use netloom_agents::check::Step;
use netloom_agents::check::Walk;
use netloom_agents::{Component, Message, Nest, System};
use netloom_diagram::Ink;
use netloom_net::{PlaceId, SHARED, Tokens, TransitionId};
use serde::{Deserialize, Serialize};
pub use sheet::Sheet;

/// How far in the picture is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    #[default]
    System,
    Component(usize),
    Scheduler(usize),
    Nest(usize, Nest),
}

pub struct Painter<'a> {
    pub walk: &'a Walk,
    pub level: Level,
    pub system: &'a System,
    /// The environment, then the roles, each with its colour.
    pub parties: &'a [(&'a str, Ink)],
}

impl Painter<'_> {
    pub fn sheet(&self) -> Sheet {
        let mut sheet = match self.level {
            Level::System => self.system(),
            Level::Component(role) if role < self.system.scripts.len() => self.component(role),
            Level::Scheduler(role) if role < self.system.scripts.len() => self.scheduler(role),
            Level::Nest(role, nest) => {
                let holder = self.system.component(role).holder(nest);
                self.net(role, holder.gates.clone().chain(holder.tasks.clone()).map(TransitionId).collect())
            }
            _ => Sheet::default(),
        };
        sheet.scene.bounds = sheet.scene.bounds.grown(12.0);
        sheet
    }

    fn tokens(&self, role: usize) -> &Tokens<Message> {
        &self.walk.world.roles[role]
    }

    fn held(&self, role: usize, places: std::ops::Range<u32>) -> u64 {
        self.tokens(role).all().filter(|run| places.contains(&run.1.0)).map(|run| u64::from(run.3)).sum()
    }

    fn holds(&self, role: usize, place: PlaceId) -> bool {
        self.held(role, place.0..place.0 + 1) > 0
    }

    fn queue(&self, role: usize) -> Vec<&Message> {
        self.tokens(role).oldest(SHARED, Component::QUEUE, u32::MAX).collect()
    }

    /// The transition that a role has just fired.
    fn fired(&self, role: usize) -> Option<TransitionId> {
        self.walk.last().and_then(|step| {
            if let Step::Fire { role: own, transition, .. } = step {
                (own == role).then_some(transition)
            } else {
                None
            }
        })
    }
}
