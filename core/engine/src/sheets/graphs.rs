//! The reachability graph and the coverability graph, drawn.

use netloom_analysis::behaviour::{self, Graph, OMEGA};
use netloom_diagram::{Tone, graph};
use netloom_model::{Problem, count};
use netloom_net::TransitionId;
use netloom_protocol::Reason;

use super::labels::Labels;
use super::{Draft, MAX_EXPORTED_ROWS};
use crate::describe::Subject;

const SHOWN_PICTURE_LIMITS: GraphLimits = GraphLimits { markings: 150, edges: 500 };
const EXPORTED_PICTURE_LIMITS: GraphLimits = GraphLimits { markings: 1000, edges: 4000 };
const MAX_TABLE_MARKINGS: usize = 200_000;
/// Markings times nodes.
const MAX_TABLE_WORK: usize = 50_000_000;
const NEIGHBOURHOOD: usize = 16;

/// The most markings and edges that a graph may have.
#[derive(Clone, Copy)]
struct GraphLimits {
    markings: usize,
    edges: usize,
}

fn build_whole_graph(subject: &Subject, covering: bool, limits: GraphLimits) -> Option<Graph> {
    let graph = behaviour::graph(&subject.flat.net, &subject.flat.start(), covering, limits.markings);
    Some(graph).filter(|graph| graph.is_complete() && graph.edges.len() <= limits.edges)
}

fn list_edges(graph: &Graph, labels: &Labels) -> Vec<Vec<String>> {
    let markings =
        Vec::from_iter(graph.vertices.iter().map(|vertex| labels.marking(vertex.tokens.iter().copied())));
    let rows = graph.edges.iter().map(|&(from, step, to)| {
        vec![markings[from].clone(), labels.transitions[step.index()].clone(), markings[to].clone()]
    });
    [["From", "Transition", "To"].map(String::from).into()].into_iter().chain(rows).collect()
}

/// The whole graph for an export, as a table or as a picture. Fails if it is too large for that.
pub fn draft_whole(
    subject: &Subject,
    covering: bool,
    played: &[u32],
    is_table: bool,
) -> Result<Draft, Problem> {
    let net = &subject.flat.net;
    let limits = if is_table {
        let markings =
            (MAX_TABLE_WORK / (net.place_count() + net.transition_count()).max(1)).min(MAX_TABLE_MARKINGS);
        GraphLimits { markings, edges: MAX_EXPORTED_ROWS }
    } else {
        EXPORTED_PICTURE_LIMITS
    };
    let graph = build_whole_graph(subject, covering, limits).ok_or_else(|| {
        let size =
            format!("{} or {}", count(limits.markings as u64, "marking"), count(limits.edges as u64, "edge"));
        let (form, hint) = match (is_table, covering) {
            (false, _) => ("picture", "Export it as a table, in CSV."),
            (true, false) => ("table", "If the net is unbounded, export its coverability graph."),
            (true, true) => ("table", "Export that of a subprocess, or of a smaller net."),
        };
        Problem::new(format!("The graph has more than {size}, the limit for a {form} of this net."), hint)
    })?;
    if !is_table {
        return Ok(draw_graph(subject, covering, played, Some(graph)));
    }
    let mut draft = Draft::default();
    draft.sheet.table = list_edges(&graph, &Labels::new(subject));
    Ok(draft)
}

/// The sheet, and whether it shows the whole graph.
pub fn draft(subject: &Subject, covering: bool, played: &[u32]) -> (Draft, bool) {
    let whole = build_whole_graph(subject, covering, SHOWN_PICTURE_LIMITS);
    let is_whole = whole.is_some();
    (draw_graph(subject, covering, played, whole), is_whole)
}

/// Draws `whole`, or without it the markings just ahead of the current one.
fn draw_graph(subject: &Subject, covering: bool, played: &[u32], whole: Option<Graph>) -> Draft {
    let (net, start, labels) = (&subject.flat.net, subject.flat.start(), Labels::new(subject));
    let played: Vec<_> = played
        .iter()
        .map(|&step| TransitionId(step))
        .take_while(|step| step.index() < net.transition_count())
        .collect();
    let (played, current) =
        net.replay(&start, &played).map_or((Vec::new(), start.clone()), |current| (played, current));
    let mut draft = Draft::saying([match (&whole, covering) {
        (Some(graph), _) => format!("{} and {}.", count(graph.vertices.len() as u64, "marking"), count(graph.edges.len() as u64, "edge")),
        (None, _) => "The graph is too large to draw, so this is what lies just ahead of the current marking. Dashed markings have more edges.".into(),
    }]);
    draft.sheet.summary.extend(covering.then(|| "ω stands for as many tokens as you like: a place gets it where a marking covers one on the way to it.".into()));
    draft.sheet.summary.push("Choose a marking to play to it. The current one is highlighted, and those in which nothing can fire are red, or green at the end of a case.".into());
    // Where the whole graph is drawn, the player's place in it is found by following the same steps.
    let follow = |graph: &Graph| {
        played.iter().try_fold(0, |at, &step| {
            graph.edges.iter().find(|edge| (edge.0, edge.1) == (at, step)).map(|edge| edge.2)
        })
    };
    let (here, graph, before) = match whole {
        Some(graph) => (follow(&graph), graph, Vec::new()),
        None => (Some(0), behaviour::graph(net, &current, covering, NEIGHBOURHOOD), played.clone()),
    };
    let end = net.ends().ok().map(|ends| vec![(ends.sink, 1)]);
    let vertices = graph.vertices.iter().enumerate().map(|(index, vertex)| {
        let tone = match vertex.closed && graph.edges.iter().all(|edge| edge.0 != index) {
            _ if here == Some(index) => Some(Tone::Active),
            true if end.as_ref() == Some(&vertex.tokens) => Some(Tone::Good),
            terminal => terminal.then_some(Tone::Bad),
        };
        graph::Vertex { words: labels.marking(vertex.tokens.iter().copied()), tone, open: !vertex.closed }
    });
    let vertices: Vec<_> = vertices.collect();
    let edges: Vec<_> = graph
        .edges
        .iter()
        .take(EXPORTED_PICTURE_LIMITS.edges)
        .map(|&(from, step, to)| (from, labels.transitions[step.index()].clone(), to))
        .collect();
    let spots = graph.vertices.iter().zip(&vertices).enumerate().map(|(index, (vertex, drawn))| {
        let (run, places) = (
            [before.clone(), graph.run_to(index)].concat(),
            vertex.tokens.iter().map(|entry| entry.0).collect::<Vec<_>>(),
        );
        let playable = vertex.tokens.iter().all(|entry| entry.1 != OMEGA) || net.replay(&start, &run).is_ok();
        subject.with_run(
            subject.finding(drawn.words.clone(), &places, &[], Reason::Member),
            playable.then_some(&run),
        )
    });
    draft.sheet.table = list_edges(&graph, &labels);
    draft.scene = Some((graph::scene(&vertices, &edges), spots.collect()));
    draft
}
