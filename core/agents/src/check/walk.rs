//! Playing the components' own net a firing at a time, back and forth.

use netloom_model::quoted;
use netloom_net::{Case, SHARED, TransitionId};

use super::{Rules, Step, World};
use crate::{Address, Duty, Message, Nest};

/// A message that has travelled, between parties. The environment is party 0, and the roles follow.
pub struct Journey {
    pub from: usize,
    pub to: usize,
    pub message: Message,
}

pub struct Walk {
    pub world: World,
    pub cases: Case,
    /// Every step on this branch. Those from `taken` on lie ahead.
    steps: Vec<Step>,
    pub taken: usize,
    pub journeys: Vec<Journey>,
    /// What the last step was, as a sentence.
    pub told: String,
    dice: u64,
}

impl Walk {
    pub fn new(rules: &Rules, cases: Case, dice: u64) -> Self {
        let (steps, taken, journeys, told) = Default::default();
        let mut walk = Self { world: World::new(rules, 0), cases, steps, taken, journeys, told, dice };
        walk.rewind(rules, 0);
        walk
    }

    /// The workflow's transition that was performed last.
    pub fn last_task(&self, rules: &Rules) -> Option<TransitionId> {
        self.steps[..self.taken].iter().rev().find_map(|&step| rules.shown(step))
    }

    pub fn last(&self) -> Option<Step> {
        self.steps.get(self.taken.checked_sub(1)?).copied()
    }

    pub fn rewind(&mut self, rules: &Rules, to: usize) {
        (self.world, self.taken, self.journeys) = (World::new(rules, self.cases), 0, Vec::new());
        self.told = "Each case's first message is in the queue.".into();
        (1..=self.cases).for_each(|case| self.record(rules, 0, rules.opening_message(case)));
        (0..to).for_each(|number| self.take(rules, self.steps[number]));
    }

    fn record(&mut self, rules: &Rules, from: usize, message: Message) {
        let parties = match &message.address {
            Address::Environment => 0..1,
            Address::Role(role) => rules.system.number(role) + 1..rules.system.number(role) + 2,
            Address::All => 1..self.world.roles.len() + 1,
        };
        let parties = parties.filter(|&to| to != from || message.address != Address::All);
        self.journeys.extend(parties.map(|to| Journey { from, to, message: message.clone() }));
    }

    pub fn take(&mut self, rules: &Rules, step: Step) {
        if self.steps.get(self.taken) != Some(&step) {
            self.steps.splice(self.taken.., [step]);
        }
        let open = self.world.open;
        (self.taken, self.told) = (self.taken + 1, self.describe(rules, step));
        if let Step::Link(role) = step {
            self.world
                .leaving(role)
                .cloned()
                .into_iter()
                .for_each(|message| self.record(rules, role + 1, message));
        }
        self.world.take(rules, step).unwrap_or_else(|fault| self.told = fault);
        if open > 0 && self.world.open == 0 {
            self.record(rules, 0, rules.opening_message(SHARED));
        }
    }

    /// The step that lies ahead, or else any. Returns it, if there was one.
    pub fn forward(&mut self, rules: &Rules) -> Option<Step> {
        let step = self
            .steps
            .get(self.taken)
            .copied()
            .or_else(|| self.world.draw(rules, self.dice.wrapping_add(self.taken as u64)))?;
        self.take(rules, step);
        Some(step)
    }

    /// A step that is enabled, as a sentence.
    pub fn describe(&self, rules: &Rules, step: Step) -> String {
        let (role, transition, case) = match step {
            Step::Link(role) => {
                return format!(
                    "A link carries {}.",
                    self.world.leaving(role).map(ToString::to_string).unwrap_or_default()
                );
            }
            Step::Fire { role, transition, case } => (role, transition, case),
        };
        let component = rules.system.component(role);
        let (name, label) = (quoted(&component.blueprint.role), component.label(transition));
        match component.duties[transition.index()] {
            Duty::Pass => format!("{name} passes its queue's oldest message to its scheduler ({label})."),
            Duty::Accept => format!("{name} takes a message ({label})."),
            Duty::Halt => format!("{name} stops ({label})."),
            Duty::Route(nest) => {
                format!("{name} sets a precondition of {} ({label}).", quoted(component.name(nest)))
            }
            Duty::Open(gate) => match (gate.nest, component.candidate(gate)) {
                (Nest::Choice(_), Some(act)) => {
                    format!("{name} chooses {} for case {case} ({label}).", quoted(&act.name))
                }
                (nest, _) => format!(
                    "{name} has all that {} needs in case {case} ({label}).",
                    quoted(component.name(nest))
                ),
            },
            Duty::Work { act, .. } => {
                format!("{name} does {} for case {case} ({label}).", quoted(component.name(Nest::Act(act))))
            }
        }
    }
}
