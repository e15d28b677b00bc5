//! A reachability or coverability graph that a student builds edge by edge.
//!
//! The answer has a line for each edge: the number of its marking, a transition, and the marking after it, with tabs
//! between. Markings are numbered from 0 as they first occur. Where ω goes depends on that order, so it is checked in it.

use netloom_analysis::behaviour::{Graph, OMEGA, Vertex};
use netloom_diagram::{Scene, Tone, graph};
use netloom_model::{Document, Problem, count, quoted};
use netloom_net::{PlaceId, TransitionId};

use super::questions::Named;
use super::{Case, Finding, miss};

const MOST_EDGES: usize = 500;

pub struct Drawn {
    net: Named,
    graph: Graph,
    covering: bool,
    /// Without it, any edge is taken as it is given.
    checks: bool,
}

impl Drawn {
    /// Fails with the first wrong edge.
    pub fn new(document: &Document, covering: bool, checks: bool, answer: &str) -> Result<Self, Problem> {
        let net = Named::new(document)?;
        let mut drawn = Self { graph: Graph::at(&net.flat.start()), net, covering, checks };
        answer.lines().take(MOST_EDGES).try_for_each(|line| drawn.add(line))?;
        Ok(drawn)
    }

    pub fn markings(&self) -> Vec<String> {
        self.graph
            .vertices
            .iter()
            .map(|vertex| self.net.labels.marking(vertex.tokens.iter().copied()))
            .collect()
    }

    pub fn transitions(&self) -> &[String] {
        &self.net.labels.transitions[..self.net.flat.net.transition_count()]
    }

    fn expected(&self, from: usize, step: TransitionId, covering: bool) -> Option<Vec<(PlaceId, u64)>> {
        let net = &self.net.flat.net;
        self.graph.successor(from, &net[step], covering, &|place| {
            net.transitions().any(|(_, own)| own.inhibitors.iter().any(|arc| arc.place == place))
        })
    }

    pub fn add(&mut self, line: &str) -> Result<(), Problem> {
        let mut parts = line.splitn(3, '\t');
        let from = parts
            .next()
            .and_then(|number| number.parse().ok())
            .filter(|&from: &usize| from < self.graph.vertices.len());
        let step = parts.next().and_then(|label| self.transitions().iter().position(|own| own == label));
        let (from, step) = from
            .zip(step)
            .ok_or_else(|| Problem::new("An edge does not fit this net.", "Begin the graph again."))?;
        let (step, name) = (TransitionId(step as u32), quoted(&self.net.labels.transitions[step]));
        let tokens = self.net.labels.read_tokens(parts.next().unwrap_or_default(), &self.net.ids.places)?;
        if self.graph.edges.iter().any(|edge| (edge.0, edge.1) == (from, step)) {
            return Err(Problem::new(
                format!("That marking has its edge for {name} already."),
                "Try another.",
            ));
        }
        if self.checks {
            let expected = self.expected(from, step, self.covering).ok_or_else(|| {
                Problem::new(format!("{name} cannot fire in that marking."), "Look at its input places.")
            })?;
            self.compare(&tokens, &expected, &name)?;
        }
        let to = self.graph.vertices.iter().position(|vertex| vertex.tokens == tokens).unwrap_or_else(|| {
            self.graph.vertices.push(Vertex { tokens, origin: Some((from, step)), closed: true });
            self.graph.vertices.len() - 1
        });
        self.graph.edges.push((from, step, to));
        Ok(())
    }

    fn compare(
        &self,
        given: &[(PlaceId, u64)],
        expected: &[(PlaceId, u64)],
        name: &str,
    ) -> Result<(), Problem> {
        let held = |tokens: &[(PlaceId, u64)], place| {
            tokens.iter().find(|entry| entry.0 == place).map_or(0, |entry| entry.1)
        };
        let Some(place) =
            self.net.flat.net.places().find(|&place| held(given, place) != held(expected, place))
        else {
            return Ok(());
        };
        let wrong = quoted(&self.net.labels.places[place.index()]);
        Err(match (held(given, place), held(expected, place)) {
            (_, OMEGA) => Problem::new(
                format!("{wrong} needs ω."),
                "A place keeps its ω, and gets one where it has grown since an earlier marking on the way that this one covers.",
            ),
            (OMEGA, _) => Problem::new(
                format!("{wrong} gets no ω here."),
                "That takes an earlier marking on the way with fewer tokens there, and no more anywhere else.",
            ),
            (tokens, _) => Problem::new(
                format!("{wrong} does not hold {} then.", count(tokens, "token")),
                format!("Count what {name} takes and gives."),
            ),
        })
    }

    /// The markings that lack an edge.
    fn open(&self) -> impl Iterator<Item = usize> {
        let lacks = |&from: &usize| {
            let enabled = self
                .net
                .flat
                .net
                .transitions()
                .filter(|&(step, _)| self.expected(from, step, false).is_some());
            enabled.count() > self.graph.edges.iter().filter(|edge| edge.0 == from).count()
        };
        (0..self.graph.vertices.len()).filter(lacks)
    }

    pub fn scene(&self, chosen: usize) -> Scene {
        let vertex = |(index, words)| graph::Vertex {
            words,
            tone: (index == chosen).then_some(Tone::Active),
            open: false,
        };
        let edges = self
            .graph
            .edges
            .iter()
            .map(|&(from, step, to)| (from, self.net.labels.transitions[step.index()].clone(), to));
        graph::scene(
            &Vec::from_iter(self.markings().into_iter().enumerate().map(vertex)),
            &Vec::from_iter(edges),
        )
    }
}

pub fn built(case: &Case, covering: bool) -> Finding {
    match Drawn::new(case.exercise, covering, true, case.answer) {
        Ok(drawn) => drawn.open().next().map_or(Ok(None), |open| {
            miss(format!("An edge from {} is still missing.", quoted(&drawn.markings()[open])))
        }),
        Err(problem) => miss(problem.to_string()),
    }
}
