//! All the components and their links as one net, without data, beside the workflow that they must follow.

use std::rc::Rc;

use netloom_data::Data;
use netloom_model::quoted;
use netloom_net::{Case, ColouredNet, Ends, Net, SHARED, Tokens, TransitionId};
use rustc_hash::FxHashMap;

use crate::{Address, Component, Duty, Gate, Message, Name, Nest, System};

/// The agents, and the workflow that they must follow. Cheap to clone.
#[derive(Clone)]
pub struct Rules {
    pub system: Rc<System>,
    pub workflow: Rc<ColouredNet<()>>,
    pub ends: Ends,
    /// Of the workflow's transitions.
    pub ids: Rc<[String]>,
    transitions: Rc<FxHashMap<Name, TransitionId>>,
}

impl Rules {
    pub fn new(system: Rc<System>, net: &Net, ids: &[String], ends: Ends) -> Self {
        let transitions =
            Rc::new(ids.iter().map(|id| id.as_str().into()).zip((0..).map(TransitionId)).collect());
        Self {
            system,
            workflow: Rc::new(ColouredNet::by_case(net.clone())),
            ends,
            ids: ids.into(),
            transitions,
        }
    }

    /// Takes a step in the workflow's marking of a case, if that allows it.
    pub fn follow(&self, tokens: &mut Tokens<()>, case: Case, way: &str) -> Option<TransitionId> {
        self.transitions
            .get(way)
            .copied()
            .filter(|&step| self.workflow.fire_with(tokens, step, case, ()).is_ok())
    }

    pub fn has_finished(&self, tokens: &Tokens<()>, case: Case) -> bool {
        tokens.of(case).map(|run| (run.0, run.2)).eq([(self.ends.sink, 1)])
    }

    /// The message that starts a case, or with no case the one that ends the run.
    pub fn opening_message(&self, case: Case) -> Message {
        let (role, target) = self.system.start.clone();
        Message {
            address: Address::Role(role),
            case,
            target: (case != SHARED).then_some(target),
            ..Message::default()
        }
    }

    /// The workflow's transition that a component's stands for, if it is a tT.
    pub fn way(&self, role: usize, step: TransitionId) -> Option<TransitionId> {
        let component = self.system.component(role);
        let Duty::Work { act, way } = component.duties[step.index()] else { return None };
        self.transitions.get(&component.blueprint.acts[act].act.ways[way].id).copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Fire {
        role: usize,
        transition: TransitionId,
        case: Case,
    },
    /// A link carries the oldest message from a role's output terminal to its address.
    Link(usize),
}

#[derive(Clone)]
pub struct World {
    /// Shared with the states before, until a role's own changes.
    pub roles: Vec<Rc<Tokens<Message>>>,
    /// The workflow's marking in each open case.
    pub shadow: Tokens<()>,
    pub open: Case,
}

impl World {
    /// With each case's first message in the queue.
    pub fn new(rules: &Rules, cases: Case) -> Self {
        let mut world = Self {
            roles: rules.system.roles().map(|_| Rc::new(Component::idle())).collect(),
            shadow: Tokens::default(),
            open: cases,
        };
        for case in 1..=cases {
            world.shadow.put(case, rules.ends.source, (), 1);
            world.post(rules, rules.opening_message(case), None);
        }
        world
    }

    fn post(&mut self, rules: &Rules, message: Message, sender: Option<usize>) {
        let only =
            if let Address::Role(role) = &message.address { Some(rules.system.number(role)) } else { None };
        for role in only
            .map_or(0..self.roles.len(), |role| role..role + 1)
            .filter(|&role| only.is_some() || Some(role) != sender)
        {
            Rc::make_mut(&mut self.roles[role]).put(SHARED, Component::QUEUE, message.clone(), 1);
        }
    }

    pub fn leaving(&self, role: usize) -> Option<&Message> {
        self.roles[role].oldest(SHARED, Component::OUT, 1).next()
    }

    /// Everything that can happen next.
    pub fn steps(&self, rules: &Rules) -> Vec<Step> {
        let of_role = |(role, tokens): (usize, &Rc<Tokens<Message>>)| {
            let fired = rules.system.component(role).moves(tokens).into_iter();
            fired
                .map(move |(transition, case)| Step::Fire { role, transition, case })
                .chain(self.leaving(role).map(|_| Step::Link(role)))
        };
        self.roles.iter().enumerate().flat_map(of_role).collect()
    }

    /// One of the steps that can happen next, by the seed.
    pub fn draw(&self, rules: &Rules, seed: u64) -> Option<Step> {
        let steps = self.steps(rules);
        steps.get(crate::message::derive(seed, 0).checked_rem(steps.len() as u64)? as usize).copied()
    }

    /// Takes a step that is enabled. An error is a sentence on how the agents have left the workflow.
    pub fn take(&mut self, rules: &Rules, step: Step) -> Result<(), String> {
        let (role, transition, case) = match step {
            Step::Link(role) => return self.carry(rules, role),
            Step::Fire { role, transition, case } => (role, transition, case),
        };
        let component = rules.system.component(role);
        let tokens = Rc::make_mut(&mut self.roles[role]);
        component.fire(tokens, transition, case, Data::default(), None).expect("the step is enabled");
        match component.duties[transition.index()] {
            Duty::Halt if self.open > 0 => {
                Err(format!("{} stops before every case has finished.", quoted(&component.blueprint.role)))
            }
            Duty::Work { act, way } => {
                let allowed = rules
                    .follow(&mut self.shadow, case, &component.blueprint.acts[act].act.ways[way].id)
                    .map(drop);
                allowed.ok_or_else(|| {
                    format!(
                        "{} happens when the workflow does not allow it.",
                        quoted(component.name(Nest::Act(act)))
                    )
                })
            }
            _ => Ok(()),
        }
    }

    fn carry(&mut self, rules: &Rules, role: usize) -> Result<(), String> {
        let message = Rc::make_mut(&mut self.roles[role])
            .take_oldest(SHARED, Component::OUT)
            .expect("a message is leaving");
        if message.address != Address::Environment {
            self.post(rules, message, Some(role));
            return Ok(());
        }
        if !rules.has_finished(&self.shadow, message.case) {
            return Err("A case is reported as finished when the workflow has not finished it.".into());
        }
        self.shadow.remove_case(message.case);
        self.open -= 1;
        if self.open == 0 {
            self.post(rules, rules.opening_message(SHARED), None);
        }
        Ok(())
    }

    /// Takes every step that involves no choice and that is no task: links, queues, schedulers and each tR. None of
    /// them disables another step for good, so exploring from here leaves out no order of tasks.
    pub fn settle(&mut self, rules: &Rules) -> Result<(), String> {
        let mut moved = true;
        while std::mem::take(&mut moved) {
            for role in 0..self.roles.len() {
                let (component, mut touched) = (rules.system.component(role), Vec::new());
                while let Some(transition) = component.delivery(&self.roles[role]) {
                    if let Duty::Route(nest @ Nest::Act(_)) = component.duties[transition.index()] {
                        let case =
                            self.roles[role].oldest(SHARED, Component::SP, 1).map(|message| message.case);
                        touched.extend(
                            case.map(|case| (TransitionId(component.holder(nest).gates.start), case)),
                        );
                    }
                    self.take(rules, Step::Fire { role, transition, case: SHARED })?;
                }
                for (transition, case) in touched {
                    while component.net.is_enabled(&self.roles[role], transition, case) {
                        self.take(rules, Step::Fire { role, transition, case })?;
                    }
                }
                while self.leaving(role).is_some() {
                    self.take(rules, Step::Link(role))?;
                    moved = true;
                }
            }
        }
        Ok(())
    }

    /// Whether every case has finished and every scheduler has stopped, with nothing left anywhere.
    pub fn has_ended(&self) -> bool {
        self.open == 0
            && self.roles.iter().all(|tokens| tokens.all().map(|run| (run.1, run.3)).eq([(Component::DP, 1)]))
    }

    /// Why nothing can happen, though the system has not ended.
    pub fn standstill(&self, rules: &Rules) -> String {
        let held = self.roles.iter().enumerate().find_map(|(role, tokens)| {
            let (component, (_, place)) =
                (rules.system.component(role), tokens.marked().find(|key| key.1.0 > Component::OUT.0)?);
            component
                .nests()
                .find(|&nest| component.holder(nest).places.contains(&place.0))
                .map(|nest| quoted(component.name(nest)))
        });
        match (self.open, held) {
            (0, _) => "Tokens or messages are left when the agents stop.".into(),
            (_, Some(name)) => format!("The agents come to a standstill while {name} waits for a message."),
            (_, None) => "The agents come to a standstill, with no message left to go on with.".into(),
        }
    }

    /// The transition by which a Choice picks each act, by the act's name.
    pub(super) fn choosers(rules: &Rules) -> FxHashMap<Name, (usize, TransitionId)> {
        let of_role = |role: usize| {
            let component = rules.system.component(role);
            component.duties.iter().zip((0..).map(TransitionId)).filter_map(move |(duty, step)| match *duty {
                Duty::Open(gate @ Gate { nest: Nest::Choice(_), .. }) => {
                    Some((component.candidate(gate)?.name.clone(), (role, step)))
                }
                _ => None,
            })
        };
        (0..rules.system.scripts.len()).flat_map(of_role).collect()
    }
}
