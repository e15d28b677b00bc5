//! UML diagrams of the case objects and resource objects, and of the calls that they made.

use std::collections::BTreeMap;

use netloom_diagram::graph::{self, Vertex};
use netloom_diagram::sequence::{self, Arrow};
use netloom_diagram::{Ink, Scene, Tone};
use netloom_model::Problem;
use netloom_schedule::objects::Message;
use netloom_schedule::ptime::Call;
use netloom_schedule::{Booking, NEVER, Process, shown};

use crate::network::{Glyph, Network, Node};

const MOST_CALLS: usize = 200;

pub fn object_name(process: &Process, arbiter: usize) -> String {
    Vec::from_iter(process.pools.iter().filter(|pool| pool.arbiter == arbiter).map(|pool| &*pool.name))
        .join(" + ")
}

pub(crate) fn call_name(process: &Process, work: usize, call: Call) -> &str {
    let is_continuous = process.works[work].demands.iter().any(|demand| process.pools[demand.0].continuous);
    [if is_continuous { "cAllocation" } else { "dAllocation" }, "granted", &process.works[work].name, "done"]
        [call as usize]
}

/// The resource objects that any activity calls.
pub fn objects(process: &Process) -> Vec<usize> {
    (0..process.arbiters)
        .filter(|&arbiter| process.works.iter().any(|work| work.arbiter == Some(arbiter)))
        .collect()
}

/// One case's calls, each with its work and its object's position among [`objects`].
fn calls<'m>(
    process: &'m Process,
    case: &'m Booking,
    log: &'m [Message],
) -> impl Iterator<Item = (&'m Message, usize, usize)> {
    let objects = objects(process);
    log.iter().filter(|message| message.case == case.case).take(MOST_CALLS).filter_map(move |message| {
        let work = case.run.steps[message.step as usize].work;
        Some((message, work, objects.iter().position(|&object| Some(object) == process.works[work].arbiter)?))
    })
}

fn parties(process: &Process, case: &Booking) -> Vec<String> {
    [format!("Case {}", case.name)]
        .into_iter()
        .chain(objects(process).into_iter().map(|object| object_name(process, object)))
        .collect()
}

pub fn sequence(process: &Process, case: &Booking, log: &[Message]) -> [Scene; 2] {
    let arrow = |(message, work, object): (&Message, usize, usize)| {
        let arguments = match message.call {
            Call::Allocation => {
                let amounts = process.works[work]
                    .demands
                    .iter()
                    .map(|&(pool, amount)| process.pools[pool].amount(amount));
                let window = (case.deadline < NEVER)
                    .then(|| format!("[{}, {}]", shown(message.window.0), shown(message.window.1)));
                format!("({})", Vec::from_iter(amounts.chain(window)).join(", "))
            }
            Call::Method => "()".into(),
            Call::Grant | Call::Return => String::new(),
        };
        let (from, to) = if arguments.is_empty() { (object + 1, 0) } else { (0, object + 1) };
        Arrow {
            from,
            to,
            words: format!("{}: {}{arguments}", shown(message.date), call_name(process, work, message.call)),
        }
    };
    let names = parties(process, case);
    sequence::scenes(
        &Vec::from_iter(names.iter().map(|name| (&**name, Ink::Paper))),
        &Vec::from_iter(calls(process, case, log).map(arrow)),
    )
}

/// The case's method calls, numbered in their order.
pub fn collaboration(process: &Process, case: &Booking, log: &[Message]) -> Scene {
    let vertices = parties(process, case).into_iter().enumerate().map(|(number, words)| Vertex {
        words,
        tone: (number == 0).then_some(Tone::Active),
        open: false,
    });
    let methods = calls(process, case, log).filter(|call| call.0.call == Call::Method).zip(1..);
    let edges = methods.map(|((_, work, object), number)| {
        (
            0,
            format!("{number}: {}, {}", call_name(process, work, Call::Allocation), process.works[work].name),
            object + 1,
        )
    });
    graph::scene(&Vec::from_iter(vertices), &Vec::from_iter(edges))
}

pub fn classes(process: &Process) -> Result<Scene, Problem> {
    let (mut network, mut members) = (Network::default(), BTreeMap::<usize, Vec<String>>::new());
    let class = |lines| Node { lines, ..Node::new(Glyph::Class, "", 0) };
    network.add(class(["Case", "arrival", "deadline", "windows"].map(String::from).into()));
    for (number, work) in process.works.iter().enumerate() {
        let Some(methods) = work.arbiter.map(|arbiter| members.entry(arbiter).or_default()) else { continue };
        for method in [
            format!("{}(amount, window)", call_name(process, number, Call::Allocation)),
            format!("{}()", work.name),
        ] {
            methods.extend((!methods.contains(&method)).then_some(method));
        }
    }
    for (arbiter, methods) in members {
        let pools = process
            .pools
            .iter()
            .filter(|pool| pool.arbiter == arbiter)
            .map(|pool| format!("{} = {}", pool.name, pool.amount(pool.capacity)));
        let node = network
            .add(class([object_name(process, arbiter)].into_iter().chain(pools).chain(methods).collect()));
        network.nodes[node].apart = true;
        network.edges.push((0, node, String::new()));
    }
    network.scene()
}
