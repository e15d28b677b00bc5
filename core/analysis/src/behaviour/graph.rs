//! The reachability graph and the coverability graph, or their first markings.

use netloom_net::{Marking, Net, PlaceId, Transition, TransitionId};
use rustc_hash::FxHashMap;

/// More tokens than any number.
pub const OMEGA: u64 = u64::MAX;

/// After so many edges that lead out of a full graph, a vertex's other edges are not looked for.
const MOST_MISSED: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vertex {
    /// The marked places, in order.
    pub tokens: Vec<(PlaceId, u64)>,
    /// The vertex that it was first reached from, and by what.
    pub origin: Option<(usize, TransitionId)>,
    /// Whether all its edges are in the graph.
    pub closed: bool,
}

/// Breadth first from vertex 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    pub vertices: Vec<Vertex>,
    pub edges: Vec<(usize, TransitionId, usize)>,
}

fn tokens_in(tokens: &[(PlaceId, u64)], place: PlaceId) -> u64 {
    tokens.binary_search_by_key(&place, |entry| entry.0).map_or(0, |at| tokens[at].1)
}

impl Graph {
    /// Just the first marking.
    pub fn at(start: &Marking) -> Self {
        let tokens = start.marked().map(|(place, tokens)| (place, tokens.into())).collect();
        Self { vertices: vec![Vertex { tokens, origin: None, closed: true }], edges: Vec::new() }
    }

    /// The marking after a transition, if that can fire. With `accelerate`, a marking that covers one on the way to it
    /// gets ω where it has grown, as Karp and Miller do it, unless a place that has grown `inhibits` something.
    pub fn successor(
        &self,
        from: usize,
        transition: &Transition,
        accelerate: bool,
        inhibits: &dyn Fn(PlaceId) -> bool,
    ) -> Option<Vec<(PlaceId, u64)>> {
        let mut next = fired(transition, &self.vertices[from].tokens)?;
        for earlier in self.ancestry(from).take_while(|_| accelerate) {
            let grown = |&(place, tokens): &(PlaceId, u64)| tokens > tokens_in(&earlier.tokens, place);
            let covers = earlier.tokens.iter().all(|&(place, tokens)| tokens_in(&next, place) >= tokens);
            if covers && !next.iter().any(|entry| grown(entry) && inhibits(entry.0)) {
                next.iter_mut().filter(|entry| grown(entry)).for_each(|entry| entry.1 = OMEGA);
            }
        }
        Some(next)
    }

    pub fn is_complete(&self) -> bool {
        self.vertices.iter().all(|vertex| vertex.closed)
    }

    /// The vertex, and those before it back to the first.
    fn ancestry(&self, vertex: usize) -> impl Iterator<Item = &Vertex> {
        std::iter::successors(Some(&self.vertices[vertex]), |vertex| Some(&self.vertices[vertex.origin?.0]))
    }

    /// A shortest run to a vertex. If an ω lies on the way, it may need parts repeated before it can fire.
    pub fn run_to(&self, vertex: usize) -> Vec<TransitionId> {
        let mut run: Vec<_> = self.ancestry(vertex).filter_map(|vertex| Some(vertex.origin?.1)).collect();
        run.reverse();
        run
    }

    /// The most tokens that each place holds in any vertex.
    pub fn bounds(&self, net: &Net) -> Vec<u64> {
        let mut bounds = vec![0; net.place_count()];
        self.vertices
            .iter()
            .flat_map(|vertex| &vertex.tokens)
            .for_each(|&(place, tokens)| bounds[place.index()] = tokens.max(bounds[place.index()]));
        bounds
    }
}

fn fired(transition: &Transition, tokens: &[(PlaceId, u64)]) -> Option<Vec<(PlaceId, u64)>> {
    let enabled = transition.needs().all(|(place, needed)| tokens_in(tokens, place) >= needed)
        && transition.inhibitors.iter().all(|arc| tokens_in(tokens, arc.place) < arc.weight.into());
    let mut next = enabled.then(|| tokens.to_vec())?;
    for (place, change) in transition.effect() {
        match next.binary_search_by_key(&place, |entry| entry.0) {
            Ok(at) if next[at].1 == OMEGA => {}
            Ok(at) => next[at].1 = next[at].1.saturating_add_signed(change),
            Err(at) => next.insert(at, (place, change.unsigned_abs())),
        }
    }
    next.retain(|entry| entry.1 > 0);
    Some(next)
}

/// At most `most` vertices. With `accelerate` it is the coverability graph.
pub fn graph(net: &Net, start: &Marking, accelerate: bool, most: usize) -> Graph {
    let inhibits = net.transitions_by_place(|transition| transition.inhibitors.iter());
    let (inhibits, mut graph) = (|place: PlaceId| !inhibits[place.index()].is_empty(), Graph::at(start));
    let (mut numbers, mut from) = (FxHashMap::from_iter([(graph.vertices[0].tokens.clone(), 0)]), 0);
    while from < graph.vertices.len() {
        let mut missed = 0;
        for (id, transition) in net.transitions() {
            let Some(next) = graph.successor(from, transition, accelerate, &inhibits) else { continue };
            match numbers.get(&next) {
                Some(&to) => graph.edges.push((from, id, to)),
                None if missed == MOST_MISSED => break,
                None if graph.vertices.len() == most => {
                    (graph.vertices[from].closed, missed) = (false, missed + 1)
                }
                None => {
                    numbers.insert(next.clone(), graph.vertices.len());
                    graph.edges.push((from, id, graph.vertices.len()));
                    graph.vertices.push(Vertex { tokens: next, origin: Some((from, id)), closed: true });
                }
            }
        }
        from += 1;
    }
    graph
}
