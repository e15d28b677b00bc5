//! Faults in the flow of data that show without a run.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use netloom_model::{Document, Flat, Node, Spot, grouped, quoted};
use netloom_net::{Net, PlaceId, TransitionId};

use crate::{Fields, Plan, guard_is_read, input};

/// Telling which tasks run in parallel takes a bit for each pair of nodes.
const MOST_COMPARED: usize = 6000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub text: String,
    pub tasks: Vec<Spot>,
}

pub fn hints(document: &Document, flat: &Flat, plan: &Plan) -> Vec<Hint> {
    let (given, plain) = (input(&document.input), |text| Hint { text, tasks: Vec::new() });
    let mut hints: Vec<_> = plan.problems.iter().map(|problem| plain(problem.cause.clone())).collect();
    hints.extend(given.as_ref().err().map(|problem| plain(problem.to_string())));
    hints.extend(unread_guards(document, flat).map(plain));
    let flow = Flow::new(flat, plan);
    if let (Ok(ends), Ok(given)) = (flat.net.ends(), given) {
        hints.extend(flow.unprovided(ends.source, &given).into_iter().map(|missing| missing.1));
        hints.extend(flow.clashes());
    }
    hints
}

/// The fields that a workflow reads without surely having written them, and the public ones that it writes.
pub fn ports(flat: &Flat, plan: &Plan) -> (Vec<String>, Vec<String>) {
    let (flow, is_public) = (Flow::new(flat, plan), |field: &&str| !field.contains(crate::colour::WITHIN));
    let inputs = flat.net.ends().map(|ends| flow.unprovided(ends.source, &Fields::new())).unwrap_or_default();
    let inputs = inputs.into_iter().map(|missing| missing.0).filter(is_public).map(String::from).collect();
    (inputs, flow.writers.into_keys().filter(is_public).map(String::from).collect())
}

fn unread_guards(document: &Document, flat: &Flat) -> impl Iterator<Item = String> {
    document.workflows.iter().zip(&flat.wirings).flat_map(|(workflow, wiring)| {
        let unread =
            |&arc: &usize| !workflow.arcs[arc].guard.is_empty() && !guard_is_read(workflow, wiring, arc);
        (0..workflow.arcs.len()).filter(unread).map(|arc| {
            let task = workflow.mention(wiring, Node::Task(wiring.links[arc].task));
            format!(
                "The guard {} is never read, since {task} makes no choice there.",
                quoted(&workflow.arcs[arc].guard)
            )
        })
    })
}

struct Flow<'a> {
    flat: &'a Flat,
    plan: &'a Plan,
    /// For each place, the transitions that take or read from it.
    takers: Vec<Vec<TransitionId>>,
    /// For each field, the acts that write it, in order.
    writers: BTreeMap<&'a str, Vec<usize>>,
}

impl<'a> Flow<'a> {
    fn new(flat: &'a Flat, plan: &'a Plan) -> Self {
        let (takers, mut writers) = (flat.net.takers(), BTreeMap::<_, Vec<_>>::new());
        for (number, act) in plan.acts.iter().enumerate() {
            act.work
                .iter()
                .flat_map(|work| &work.outputs)
                .for_each(|port| writers.entry(&*port.1).or_default().push(number));
        }
        Self { flat, plan, takers, writers }
    }

    fn spot(&self, act: usize) -> Spot {
        self.flat.transitions[self.plan.transitions[act].start].task
    }

    /// For each transition, whether some path brings it tokens none of which has the field.
    fn lacking(&self, source: PlaceId, writers: &[usize]) -> Vec<bool> {
        let net = &self.flat.net;
        let mut sure: Vec<_> = net.transitions().map(|(_, transition)| transition.takes().count()).collect();
        let (mut lacks, mut open) = (FixedBitSet::with_capacity(net.place_count()), vec![source]);
        while let Some(place) = open.pop() {
            for &taker in &self.takers[place.index()] {
                // A token that is only read comes from an earlier step, so it counts like any other.
                sure[taker.index()] -= 1;
                if sure[taker.index()] == 0 && writers.binary_search(&self.plan.locate(taker).0).is_err() {
                    open.extend(
                        net[taker]
                            .outputs
                            .iter()
                            .map(|arc| arc.place)
                            .filter(|place| !lacks.put(place.index())),
                    );
                }
            }
        }
        sure.into_iter().map(|inputs| inputs == 0).collect()
    }

    fn unprovided(&self, source: PlaceId, given: &Fields) -> Vec<(&'a str, Hint)> {
        let mut readers = BTreeMap::<_, Vec<_>>::new();
        for (number, act) in self.plan.acts.iter().enumerate() {
            let own = |field: &&String| {
                act.work.iter().flat_map(|work| &work.outputs).any(|port| port.1 == **field)
            };
            let before = act.when.iter().chain(&act.unless).flat_map(|guard| &guard.fields);
            let after =
                act.branches.iter().flatten().flat_map(|guard| &guard.fields).filter(|field| !own(field));
            let inputs = act.work.iter().flat_map(|work| &work.inputs).map(|port| &port.1);
            for field in before.chain(inputs).chain(after).filter(|field| !given.contains_key(*field)) {
                readers.entry(field).or_default().push(number);
            }
        }
        let hint = |(lacked, readers): (&'a String, Vec<usize>)| {
            let writers = self.writers.get(&**lacked).map_or(&[][..], |writers| writers);
            let lacking = self.lacking(source, writers);
            let reader = readers.into_iter().find(|&act| lacking[self.plan.transitions[act].start])?;
            let (name, field) = (quoted(&self.plan.acts[reader].name), quoted(lacked));
            let text = match writers {
                [] => format!("{name} needs {field}, which no task provides and the case's input lacks."),
                _ => format!("{name} needs {field}, and on some path no earlier task provides it."),
            };
            Some((&**lacked, Hint { text, tasks: vec![self.spot(reader)] }))
        };
        readers.into_iter().filter_map(hint).collect()
    }

    fn clashes(&self) -> Vec<Hint> {
        let (net, contested) = (&self.flat.net, self.writers.iter().filter(|(_, acts)| acts.len() > 1));
        if contested.clone().next().is_none() {
            return Vec::new();
        }
        if net.place_count() + net.transition_count() > MOST_COMPARED {
            let most = grouped(MOST_COMPARED.to_string());
            let text = format!(
                "Above {most} nodes, parallel writes of one field show only when a case runs into them."
            );
            return vec![Hint { text, tasks: Vec::new() }];
        }
        let parallel = concurrency(net, &self.takers);
        let beside = |a: usize, b: usize| {
            let [a, b] = [a, b].map(|act| self.plan.transition(act, 0));
            net[b].inputs.iter().all(|arc| parallel[net.place_count() + a.index()][arc.place.index()])
        };
        let clash = |(field, acts): (&&str, &Vec<usize>)| {
            let mut pairs = acts
                .iter()
                .enumerate()
                .flat_map(|(index, &a)| acts[index + 1..].iter().map(move |&b| [a, b]));
            let pair = pairs.find(|&[a, b]| a != b && beside(a, b))?;
            let [a, b] = pair.map(|act| quoted(&self.plan.acts[act].name));
            let text = format!("{a} and {b} can run in parallel, and both write {}.", quoted(field));
            Some(Hint { text, tasks: pair.map(|act| self.spot(act)).into() })
        };
        contested.filter_map(clash).collect()
    }
}

/// For each place and then each transition, the places that can hold a token beside it (Kovalyov and Esparza).
/// It is exact for sound free-choice nets, and leaves out no pair in others that are safe.
fn concurrency(net: &Net, takers: &[Vec<TransitionId>]) -> Vec<FixedBitSet> {
    let places = net.place_count();
    let mut beside = vec![FixedBitSet::with_capacity(places); places + net.transition_count()];
    let mut open = Vec::new();
    let relate = |beside: &mut [FixedBitSet], open: &mut Vec<(u32, u32)>, a: PlaceId, b: PlaceId| {
        for (a, b) in [(a, b), (b, a)] {
            open.extend((!beside[a.index()].put(b.index())).then_some((a.0, b.0)));
        }
    };
    for (_, transition) in net.transitions() {
        for (index, a) in transition.outputs.iter().enumerate() {
            transition.outputs[..index]
                .iter()
                .chain(&transition.reads)
                .for_each(|b| relate(&mut beside, &mut open, a.place, b.place));
        }
    }
    while let Some((other, input)) = open.pop() {
        for &taker in &takers[input as usize] {
            let all_beside = net[taker]
                .takes()
                .all(|arc| arc.place.0 == other || beside[other as usize][arc.place.index()]);
            let takes_it = net[taker].inputs.iter().any(|arc| arc.place.0 == other);
            if all_beside && !takes_it && !beside[places + taker.index()].put(other as usize) {
                net[taker]
                    .outputs
                    .iter()
                    .for_each(|arc| relate(&mut beside, &mut open, PlaceId(other), arc.place));
            }
        }
    }
    beside
}
