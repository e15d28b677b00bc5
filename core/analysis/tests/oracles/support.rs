//! Random nets, and a brute-force judge that shares only the plain firing rule with the code under test.
use std::collections::{BTreeMap, BTreeSet};

use netloom_model::{Document, Workflow};
use netloom_net::{Arc, Ends, Marking, Net, PlaceId, Transition, TransitionId};
use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

pub fn sketch(rows: &str) -> Net {
    Document::new("", Workflow::sketch("main", rows)).lower(0).unwrap().net
}

/// Sound blocks from place `i` to place `o`, a letter a place.
const BLOCKS: [&str; 9] = [
    "i>a a>o",
    "i>o i>o",
    "i>ab a>c b>d cd>o",
    "i>a a>b b>a b>o",
    "i>ab a>ce b>d c>f de>g fg>o",
    "i>abm am>c c>em bm>d d>fm efm>o",
    "i>ax i>ay a>b bx>o by>o",
    "i>ab a>m bm>cm cm>d d>o",
    "i>ab a>c c>a b>d d>b ab>o",
];

fn one(place: u32) -> Arc {
    Arc { place: PlaceId(place), weight: 1 }
}

fn add(arcs: &mut Vec<Arc>, place: u32) {
    match arcs.iter_mut().find(|arc| arc.place.0 == place) {
        Some(arc) => arc.weight += 1,
        None => arcs.push(one(place)),
    }
}

/// A net of nested sound blocks, from place 0 to place 1, after some slips of the hand.
pub fn damaged(rng: &mut Rng, blocks: usize, slips: usize) -> Net {
    let mut places = 2;
    let mut rows = vec![Transition { inputs: vec![one(0)], outputs: vec![one(1)], ..Default::default() }];
    for _ in 0..blocks {
        let Transition { inputs, outputs, .. } = rows.swap_remove(rng.random_range(0..rows.len()));
        let mut names = BTreeMap::new();
        let mut arcs = |letters: &str| -> Vec<Arc> {
            letters
                .chars()
                .map(|letter| one(*names.entry(letter).or_insert_with(|| (places, places += 1).0)))
                .collect()
        };
        rows.push(Transition { inputs, outputs: arcs("i"), ..Default::default() });
        rows.push(Transition { inputs: arcs("o"), outputs, ..Default::default() });
        for (left, right) in
            BLOCKS[rng.random_range(0..BLOCKS.len())].split(' ').filter_map(|row| row.split_once('>'))
        {
            rows.push(Transition { inputs: arcs(left), outputs: arcs(right), ..Default::default() });
        }
    }
    for _ in 0..slips {
        let (row, place, other) =
            (rng.random_range(0..rows.len()), rng.random_range(2..places), rng.random_range(2..places));
        match rng.random_range(0..9) {
            0 => add(&mut rows[row].inputs, place),
            1 => add(&mut rows[row].outputs, place),
            2 => add(&mut rows[row].reads, place),
            3 => add(&mut rows[row].inhibitors, place),
            4 => rows[row].outputs = vec![one(place)],
            5 => rows[row].inputs = vec![one(place)],
            6 => rows.push(Transition {
                inputs: vec![one(place)],
                outputs: vec![one(other)],
                ..Default::default()
            }),
            7 => (add(&mut rows[row].inputs, place), add(&mut rows[row].outputs, place)).0,
            _ => {
                let arcs = rows.iter_mut().flat_map(|row| row.inputs.iter_mut().chain(&mut row.outputs));
                arcs.filter(|arc| arc.place.0 == place).for_each(|arc| arc.weight *= 2);
            }
        }
    }
    let mut net = Net::with_places(places as usize);
    for row in rows {
        net.add_transition(row);
    }
    net
}

pub struct Graph {
    pub markings: Vec<Marking>,
    pub depths: Vec<usize>,
    pub edges: Vec<(usize, TransitionId, usize)>,
}

/// The reachability graph, or `None` past `limit` markings.
pub fn graph(net: &Net, start: &Marking, limit: usize) -> Option<Graph> {
    let mut graph = Graph { markings: vec![start.clone()], depths: vec![0], edges: Vec::new() };
    let mut numbers = BTreeMap::from([(start.clone(), 0)]);
    let mut from = 0;
    while let Some(marking) = graph.markings.get(from).cloned() {
        for step in net.enabled(&marking) {
            let next = net.replay(&marking, &[step]).unwrap();
            let to = *numbers.entry(next.clone()).or_insert_with(|| {
                graph.markings.push(next);
                graph.depths.push(graph.depths[from] + 1);
                graph.markings.len() - 1
            });
            graph.edges.push((from, step, to));
        }
        from += 1;
        if graph.markings.len() > limit {
            return None;
        }
    }
    Some(graph)
}

pub struct Truth {
    pub doomed: BTreeSet<Marking>,
    pub shortest_improper: Option<usize>,
    pub dead: Vec<TransitionId>,
}

pub fn judge(net: &Net, ends: Ends, limit: usize) -> Option<Truth> {
    let graph = graph(net, &Marking::single(net, ends.source), limit)?;
    let mut completes: Vec<bool> = graph.markings.iter().map(|marking| marking[ends.sink] > 0).collect();
    let improper = (0..completes.len()).filter(|&at| completes[at] && graph.markings[at].total() > 1);
    let shortest_improper = improper.map(|at| graph.depths[at]).min();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(from, _, to) in graph.edges.iter().rev() {
            changed |= completes[to] && !std::mem::replace(&mut completes[from], true);
        }
    }
    let fired: BTreeSet<_> = graph.edges.iter().map(|edge| edge.1).collect();
    Some(Truth {
        doomed: graph.markings.into_iter().zip(completes).filter(|pair| !pair.1).map(|pair| pair.0).collect(),
        shortest_improper,
        dead: net.transitions().map(|(id, _)| id).filter(|id| !fired.contains(id)).collect(),
    })
}
