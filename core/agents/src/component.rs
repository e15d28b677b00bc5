//! A role as a BRIC component: a coloured net with a MessagesQueue, a Scheduler, and its Acts and Choices.

use std::ops::Range;

use netloom_data::{Act, Data, Fields};
use netloom_net::{Arc, Case, ColouredNet, Net, PlaceId, Refusal, SHARED, Tokens, Transition, TransitionId};
use rustc_hash::FxHashMap;

use crate::message::derive;
use crate::{Address, Blueprint, Dispatch, Message, Target};

/// An Act or a Choice, by its position in its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Nest {
    Act(usize),
    Choice(usize),
}

/// A transition that lets an act begin: an Act's tR, or one of a Choice's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gate {
    pub nest: Nest,
    pub alternative: usize,
}

/// What a transition does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    /// tQ, from the queue to SI.
    Pass,
    /// tA.
    Accept,
    /// tD.
    Halt,
    /// tB, to a terminal of this Act or Choice.
    Route(Nest),
    Open(Gate),
    /// tT.
    Work {
        act: usize,
        way: usize,
    },
}

/// The places and transitions of an Act or a Choice.
#[derive(Clone, Debug)]
pub struct Holder {
    /// Its terminals, and for an Act then pR.
    pub places: Range<u32>,
    pub gates: Range<u32>,
    pub tasks: Range<u32>,
}

#[derive(Clone, Debug)]
pub struct Component {
    pub blueprint: Blueprint,
    pub net: ColouredNet<Message>,
    pub duties: Vec<Duty>,
    /// The Acts, then the Choices.
    holders: Vec<Holder>,
    routes: FxHashMap<Target, TransitionId>,
    takers: Vec<Vec<TransitionId>>,
}

fn arcs(places: &[PlaceId]) -> Vec<Arc> {
    places.iter().map(|&place| Arc { place, weight: 1 }).collect()
}

fn flow(inputs: &[PlaceId], outputs: &[PlaceId]) -> Transition {
    Transition { inputs: arcs(inputs), outputs: arcs(outputs), ..Transition::default() }
}

impl Component {
    /// The input terminal, which is the MessagesQueue's place.
    pub const QUEUE: PlaceId = PlaceId(0);
    pub const SI: PlaceId = PlaceId(1);
    pub const SP: PlaceId = PlaceId(2);
    pub const IP: PlaceId = PlaceId(3);
    pub const DP: PlaceId = PlaceId(4);
    /// The output terminal.
    pub const OUT: PlaceId = PlaceId(5);
    pub const PASS: TransitionId = TransitionId(0);
    pub const ACCEPT: TransitionId = TransitionId(1);
    pub const HALT: TransitionId = TransitionId(2);

    /// The blueprint must be [consistent](crate::Script::load).
    pub(crate) fn new(blueprint: Blueprint) -> Self {
        let mut component = Self {
            net: ColouredNet { shared: vec![true; 6], ..ColouredNet::by_case(Net::with_places(6)) },
            blueprint: Blueprint::default(),
            duties: Vec::new(),
            holders: Vec::new(),
            routes: FxHashMap::default(),
            takers: Vec::new(),
        };
        component.add(
            Duty::Pass,
            Transition { inhibitors: arcs(&[Self::SI]), ..flow(&[Self::QUEUE], &[Self::SI]) },
            None,
        );
        let accept = Transition { inhibitors: arcs(&[Self::DP]), ..flow(&[Self::SI, Self::IP], &[Self::SP]) };
        component.add(Duty::Accept, accept, None);
        component.add(Duty::Halt, flow(&[Self::SP], &[Self::DP, Self::OUT]), Some(None));
        for (act, station) in blueprint.acts.iter().enumerate() {
            let (nest, first) = (Nest::Act(act), component.net.net.place_count() as u32);
            let terminals = component.add_terminals(nest, &station.act.name, station.takes.len());
            let ready = component.net.add_place(false);
            let inputs = terminals
                .into_iter()
                .zip(&station.takes)
                .map(|(place, &weight)| Arc { place, weight })
                .collect();
            let gate = component.add(
                Duty::Open(Gate { nest, alternative: 0 }),
                Transition { inputs, ..flow(&[], &[ready]) },
                None,
            );
            for way in 0..station.sends.len() {
                component.add(
                    Duty::Work { act, way },
                    Transition { reads: arcs(&[Self::IP]), ..flow(&[ready], &[Self::OUT]) },
                    None,
                );
            }
            let end = component.duties.len() as u32;
            component.holders.push(Holder {
                places: first..ready.0 + 1,
                gates: gate..gate + 1,
                tasks: gate + 1..end,
            });
        }
        for (number, choice) in blueprint.choices.iter().enumerate() {
            let (nest, first) = (Nest::Choice(number), component.net.net.place_count() as u32);
            let terminals = component.add_terminals(nest, &choice.name, choice.places);
            let needs = |needs: &[(usize, u32)]| {
                needs.iter().map(|&(pre, weight)| Arc { place: terminals[pre - 1], weight }).collect()
            };
            let gate = component.duties.len() as u32;
            for (alternative, rival) in choice.among.iter().enumerate() {
                // A token that is read is lent, so that no rival takes it while the task is under way elsewhere.
                let inputs = merged(needs(&rival.takes), needs(&rival.reads));
                component.add(
                    Duty::Open(Gate { nest, alternative }),
                    Transition { inputs, ..flow(&[], &[Self::OUT]) },
                    None,
                );
            }
            let end = component.duties.len() as u32;
            component.holders.push(Holder {
                places: first..first + choice.places as u32,
                gates: gate..end,
                tasks: end..end,
            });
        }
        Self { takers: component.net.net.takers(), blueprint, ..component }
    }

    fn add(&mut self, duty: Duty, arcs: Transition, description: Option<Option<Target>>) -> u32 {
        self.duties.push(duty);
        self.net.add_transition(arcs, description).0
    }

    fn add_terminals(&mut self, nest: Nest, name: &crate::Name, count: usize) -> Vec<PlaceId> {
        let terminal = |pre| {
            let (place, target) = (self.net.add_place(false), Target { act: name.clone(), pre });
            let route = self.add(
                Duty::Route(nest),
                flow(&[Self::SP], &[place, Self::IP]),
                Some(Some(target.clone())),
            );
            self.routes.insert(target, TransitionId(route));
            place
        };
        (1..=count).map(terminal).collect()
    }

    /// The marking before any message has come.
    pub fn idle() -> Tokens<Message> {
        let mut tokens = Tokens::default();
        tokens.put(SHARED, Self::IP, Message::default(), 1);
        tokens
    }

    pub fn has_terminal(&self, target: &Target) -> bool {
        self.routes.contains_key(target)
    }

    pub fn holder(&self, nest: Nest) -> &Holder {
        &self.holders[match nest {
            Nest::Act(act) => act,
            Nest::Choice(choice) => self.blueprint.acts.len() + choice,
        }]
    }

    pub fn nests(&self) -> impl Iterator<Item = Nest> + use<> {
        (0..self.blueprint.acts.len())
            .map(Nest::Act)
            .chain((0..self.blueprint.choices.len()).map(Nest::Choice))
    }

    pub fn name(&self, nest: Nest) -> &crate::Name {
        match nest {
            Nest::Act(act) => &self.blueprint.acts[act].act.name,
            Nest::Choice(choice) => &self.blueprint.choices[choice].name,
        }
    }

    /// A transition's name, as in the paper: Acts and Choices are numbered from 1, and so are their preconditions.
    pub fn label(&self, step: TransitionId) -> String {
        match self.duties[step.index()] {
            Duty::Pass => "tQ".into(),
            Duty::Accept => "tA".into(),
            Duty::Halt => "tD".into(),
            Duty::Route(_) => format!("tB {}", self.numbers(self.net.net[step].outputs[0].place).1),
            Duty::Open(Gate { nest: Nest::Act(_), .. }) => "tR".into(),
            Duty::Open(Gate { alternative, .. }) => format!("tC {}", alternative + 1),
            Duty::Work { act, way } if self.blueprint.acts[act].sends.len() > 1 => format!("tT {}", way + 1),
            Duty::Work { .. } => "tT".into(),
        }
    }

    pub fn place_label(&self, place: PlaceId) -> String {
        match ["queue", "SI", "SP", "IP", "DP", "out"].get(place.index()) {
            Some(label) => (*label).into(),
            None => match self.numbers(place) {
                (holder, _) if !holder.tasks.is_empty() && holder.places.end == place.0 + 1 => "pR".into(),
                (_, numbers) => format!("p {numbers}"),
            },
        }
    }

    /// The Act or Choice that a place belongs to, and "its number,the place's number in it".
    fn numbers(&self, place: PlaceId) -> (&Holder, String) {
        let number = self.holders.partition_point(|holder| holder.places.end <= place.0);
        (&self.holders[number], format!("{},{}", number + 1, place.0 - self.holders[number].places.start + 1))
    }

    /// The act that a gate decides on. There is none if a Choice has decided already.
    pub fn candidate(&self, gate: Gate) -> Option<&Act> {
        match gate.nest {
            Nest::Act(act) => {
                Some(&self.blueprint.acts[act]).filter(|station| !station.chosen).map(|station| &station.act)
            }
            Nest::Choice(choice) => Some(&self.blueprint.choices[choice].among[gate.alternative].act),
        }
    }

    pub fn act_at(&self, gate: TransitionId) -> Option<&Act> {
        if let Duty::Open(gate) = self.duties[gate.index()] { self.candidate(gate) } else { None }
    }

    /// The role that does the work if this gate opens.
    pub fn role_at(&self, gate: TransitionId) -> &crate::Name {
        match self.duties[gate.index()] {
            Duty::Open(Gate { nest: Nest::Choice(choice), alternative }) => {
                &self.blueprint.choices[choice].among[alternative].role
            }
            _ => &self.blueprint.role,
        }
    }

    /// The MessagesQueue's or the Scheduler's next transition, the one furthest along first.
    pub fn delivery(&self, tokens: &Tokens<Message>) -> Option<TransitionId> {
        self.deliveries(tokens).next()
    }

    fn deliveries(&self, tokens: &Tokens<Message>) -> impl Iterator<Item = TransitionId> {
        let scheduled = tokens.oldest(SHARED, Self::SP, 1).next().and_then(|message| match &message.target {
            Some(target) => self.routes.get(target).copied(),
            None => Some(Self::HALT),
        });
        scheduled
            .into_iter()
            .chain([Self::ACCEPT, Self::PASS])
            .filter(|&step| self.net.is_enabled(tokens, step, SHARED))
    }

    /// Everything that can fire, each with its case.
    pub fn moves(&self, tokens: &Tokens<Message>) -> Vec<(TransitionId, Case)> {
        let own = tokens.marked().filter(|(_, place)| place.0 > Self::OUT.0).flat_map(|(case, place)| {
            let first = move |step: &&TransitionId| self.net.net[**step].inputs[0].place == place;
            self.takers[place.index()].iter().filter(first).map(move |&step| (step, case))
        });
        let own = own.filter(|&(step, case)| self.net.is_enabled(tokens, step, case));
        self.deliveries(tokens).map(|step| (step, SHARED)).chain(own).collect()
    }

    /// Fires a transition. A gate or a task passes on `data`, and a gate also a person's `answer`.
    pub fn fire(
        &self,
        tokens: &mut Tokens<Message>,
        step: TransitionId,
        case: Case,
        data: Data,
        answer: Option<Fields>,
    ) -> Result<(), Refusal> {
        let (duty, me) = (self.duties[step.index()], Some(self.blueprint.role.clone()));
        let loans = self.loans(tokens, duty, case);
        self.net.fire(tokens, step, case, |mut taken, put| {
            let key = taken.iter().fold(step.0.into(), |key, token| derive(key, token.key));
            let first = taken.swap_remove(0);
            let case = first.case;
            match duty {
                Duty::Pass | Duty::Accept => put(0, case, first),
                Duty::Route(_) => {
                    put(0, case, first);
                    put(1, SHARED, Message::default());
                }
                Duty::Halt => {
                    if first.address != Address::All {
                        put(1, SHARED, Message { sender: me, address: Address::All, ..Message::default() });
                    }
                    put(0, SHARED, first);
                }
                Duty::Open(Gate { nest: Nest::Act(_), .. }) => {
                    put(0, case, Message { data, key, answer: answer.or(first.answer), ..first })
                }
                Duty::Open(Gate { nest: Nest::Choice(choice), alternative }) => {
                    let winner = &self.blueprint.choices[choice].among[alternative];
                    let (address, act) = (Address::Role(winner.role.clone()), winner.act.name.clone());
                    put(
                        0,
                        case,
                        Message {
                            sender: me,
                            address,
                            case,
                            target: Some(Target { act, pre: 1 }),
                            data,
                            key,
                            loans,
                            answer,
                        },
                    );
                }
                Duty::Work { act, way } => {
                    let message = |Dispatch { to, at }: &Dispatch| Message {
                        address: to.clone().map_or(Address::Environment, Address::Role),
                        target: at.clone(),
                        data: data.clone(),
                        ..Message::default()
                    };
                    for (message, number) in
                        self.blueprint.acts[act].sends[way].iter().map(message).chain(first.loans).zip(0..)
                    {
                        put(
                            0,
                            case,
                            Message { sender: me.clone(), case, key: derive(key, number), ..message },
                        );
                    }
                }
            }
        })
    }

    /// The tokens that a Choice's transition only reads. Each is still addressed to the terminal that it is in.
    fn loans(&self, tokens: &Tokens<Message>, duty: Duty, case: Case) -> Vec<Message> {
        let Duty::Open(Gate { nest: nest @ Nest::Choice(choice), alternative }) = duty else {
            return Vec::new();
        };
        let winner = &self.blueprint.choices[choice].among[alternative];
        let lent = |&(pre, weight): &(usize, u32)| {
            let place = PlaceId(self.holder(nest).places.start + pre as u32 - 1);
            let consumed = winner.takes.iter().find(|need| need.0 == pre).map_or(0, |need| need.1);
            tokens
                .oldest(self.net.holder(place, case), place, consumed + weight)
                .skip(consumed as usize)
                .cloned()
        };
        winner.reads.iter().flat_map(lent).collect()
    }
}

/// The arcs of both lists, with one arc for a place that is in both.
fn merged(mut arcs: Vec<Arc>, more: Vec<Arc>) -> Vec<Arc> {
    for arc in more {
        match arcs.iter_mut().find(|known| known.place == arc.place) {
            Some(known) => known.weight += arc.weight,
            None => arcs.push(arc),
        }
    }
    arcs
}
