//! Pictures of the p-time hybrid net: whole, or as communicating objects.

use std::collections::BTreeMap;

use netloom_diagram::{Ink, Scene, role_ink};
use netloom_model::{Document, Problem};
use netloom_schedule::ptime::{Place, Transition};
use netloom_schedule::{Booking, NEVER, Process, shown, time};

use crate::architecture::{call_name, object_name};
use crate::network::{Glyph, Network, Node};

/// With the static intervals, and one case's visibility intervals.
pub fn global(process: &Process, document: &Document, case: &Booking) -> Result<Scene, Problem> {
    draw(
        process,
        document,
        &process.global_net(),
        Some(case).filter(|case| case.deadline < NEVER),
        Vec::new(),
    )
}

/// The part of the case object that calls one resource object, the places between them, and that object.
pub fn objects(process: &Process, document: &Document, arbiter: usize) -> Result<Scene, Problem> {
    let is_own = |place: &Place| matches!(*place, Place::Channel(work, _) if process.works[work].arbiter == Some(arbiter));
    let mut net = process.object_net();
    net.retain(|transition| transition.inputs.keys().chain(transition.outputs.keys()).any(is_own));
    let lanes = vec![
        ("Case object".into(), Ink::Panel),
        ("Calls".into(), Ink::Paper),
        (object_name(process, arbiter), Ink::AccentWash),
    ];
    draw(process, document, &net, None, lanes)
}

fn draw(
    process: &Process,
    document: &Document,
    net: &[Transition],
    case: Option<&Booking>,
    lanes: Vec<(String, Ink)>,
) -> Result<Scene, Problem> {
    let ink = |pool: usize| role_ink(&document.resources, &process.pools[pool].name);
    let node = |place: Place| match place {
        Place::Waiting(place) => {
            let window = case.map(|case| process.windows.window(place, case.arrival, case.deadline));
            Node {
                lines: Vec::from_iter(
                    window.map(|(from, until)| format!("[{}, {}]", shown(from), shown(until))),
                ),
                ..Node::new(Glyph::Place, "", 0)
            }
        }
        Place::Activity(work) => {
            let work = &process.works[work];
            let mut node = Node {
                ink: work.demands.first().map_or(Ink::Paper, |demand| ink(demand.0)),
                ..Node::new(Glyph::Place, &work.name, 2)
            };
            node.lines.push(format!("[{}, {}]", shown(work.shortest), shown(work.longest)));
            node
        }
        Place::Resource(number) => {
            let pool = &process.pools[number];
            let name = format!("{} ({})", pool.name, pool.amount(pool.capacity));
            Node {
                ink: ink(number),
                apart: true,
                ..Node::new(if pool.continuous { Glyph::Ring } else { Glyph::Place }, &name, 2)
            }
        }
        Place::Channel(work, call) => Node::new(Glyph::Place, call_name(process, work, call), 1),
        Place::Pending(..) => Node::new(Glyph::Place, "", 0),
    };
    let (mut network, mut numbers) = (Network { lanes, ..Network::default() }, BTreeMap::new());
    for transition in net {
        let bar = network.add(Node::new(Glyph::Bar, "", if transition.owner.is_some() { 2 } else { 0 }));
        for (gives, (&place, &weight)) in transition
            .inputs
            .iter()
            .map(|arc| (false, arc))
            .chain(transition.outputs.iter().map(|arc| (true, arc)))
        {
            let (number, words) = (
                *numbers.entry(place).or_insert_with(|| network.add(node(place))),
                if weight == time(1.0) { String::new() } else { shown(weight) },
            );
            network.edges.push(if gives { (bar, number, words) } else { (number, bar, words) });
        }
    }
    network.scene()
}
