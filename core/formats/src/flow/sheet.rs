//! Flow graphs made ready to be written: laid out in lanes, with ids that XML allows.

use netloom_diagram::layout::{self, Extent};
use netloom_diagram::{Rect, Vector};
use netloom_model::{Document, Problem, UniqueIds};
use rustc_hash::FxHashMap;

use super::drawing::departures;
use super::graph::{Graph, Kind};
use crate::xml::{self, Element, Tree, Writer};
use crate::{Written, original};

/// The width of the strip that holds a pool's or a lane's name.
const HEAD: f64 = 30.0;
const MARGIN: f64 = 60.0;

pub struct Lane {
    pub id: String,
    /// Empty for the nodes that have no role.
    pub role: String,
    pub frame: Rect,
}

pub struct Sheet {
    pub graph: Graph,
    pub pool: Rect,
    /// None if nothing has a role.
    pub lanes: Vec<Lane>,
    /// For each node, its lane and its shape.
    pub shapes: Vec<(usize, Rect)>,
    /// For each edge, from border to border.
    pub paths: Vec<Vec<Vector>>,
}

/// Writes a document in a format of flow graphs. `write` is given a sheet for each workflow, and what to put into the
/// format's place for extensions. `content` finds the elements that say how the file behaves.
pub fn export(
    document: &Document,
    has_durations: bool,
    write: impl Fn(&[Sheet], &dyn Fn(&mut Writer)) -> String,
    content: impl Fn(Element) -> String,
) -> Result<Written, Problem> {
    // The ids that a format adds begin with an underscore, which these never do.
    let mut ids = UniqueIds::default();
    let mut claim = move |id: &str| {
        let id = xml::id(id);
        ids.claim(&if id.starts_with('_') { format!("n{id}") } else { id })
    };
    let processes: FxHashMap<_, _> =
        document.workflows.iter().map(|workflow| (&workflow.id, claim(&workflow.id))).collect();
    let (mut sheets, mut warnings) = (Vec::new(), Vec::new());
    for workflow in &document.workflows {
        let mut graph = Graph::of(workflow)?;
        graph.id = processes[&workflow.id].clone();
        if sheets.is_empty() && graph.name.is_empty() {
            graph.name = document.name.clone();
        }
        for task in graph.nodes.iter_mut().map(|node| &mut node.task) {
            task.id = claim(&task.id);
            task.subprocess =
                task.subprocess.as_ref().map(|id| processes.get(id).cloned().unwrap_or_else(|| claim(id)));
        }
        graph
            .edges
            .iter_mut()
            .for_each(|edge| edge.id = claim(if edge.id.is_empty() { "flow" } else { &edge.id }));
        sheets.push(Sheet::new(graph, &mut claim));
        warnings.extend(departures(workflow)?);
    }
    let tasks = || document.workflows.iter().flat_map(|workflow| &workflow.tasks);
    let unseen = [
        (
            tasks().any(|task| task.duration.is_some_and(|(a, b)| a != b || !has_durations)),
            if has_durations { "intervals (only their middles)" } else { "durations" },
        ),
        (tasks().any(|task| task.share.is_some() || !task.needs.is_empty()), "resources other than roles"),
        (document.deadline.is_some(), "the deadline"),
        (!document.activities.is_empty(), "activities with their code"),
        (document.workflows.iter().any(|workflow| !workflow.notes.is_empty()), "notes"),
    ];
    let unseen = netloom_model::list(unseen.iter().filter(|loss| loss.0).map(|loss| loss.1));
    warnings.extend(
        (!unseen.is_empty())
            .then(|| format!("Other tools will ignore {unseen}, which the file holds for Netloom.")),
    );
    if sheets.iter().flat_map(|sheet| &sheet.graph.edges).any(|edge| edge.condition.is_test()) {
        warnings.push("Conditions are written in Rhai, which other engines do not run.".into());
    }
    if !document.omissions.is_empty() {
        warnings.push("This lacks what was left out when the file was opened, so keep the original.".into());
    }
    let fingerprint = content(Tree::parse(&write(&sheets, &|_| {}))?.root());
    let embed = |writer: &mut Writer| {
        writer.element(original::ELEMENT, &[("xmlns", "urn:netloom")], |writer| {
            original::embed(writer, document, &fingerprint)
        });
    };
    Ok(Written { text: write(&sheets, &embed), warnings })
}

impl Sheet {
    fn new(graph: Graph, claim: &mut impl FnMut(&str) -> String) -> Self {
        let size = |kind| match kind {
            Kind::Activity => Vector::new(100.0, 80.0),
            Kind::Gateway => Vector::new(50.0, 50.0),
            _ => Vector::new(36.0, 36.0),
        };
        let extent = |size: Vector| Extent {
            aside: size.x / 2.0 + 30.0,
            above: size.y / 2.0 + 20.0,
            below: size.y / 2.0 + 30.0,
        };
        let extents: Vec<_> = graph.nodes.iter().map(|node| extent(size(node.kind))).collect();
        let edges: Vec<_> = graph.edges.iter().map(|edge| (edge.from, edge.to)).collect();
        let (mut placement, (roles, lane_of)) = (layout::layered(&extents, &edges), graph.lanes());
        let has_lanes = roles.iter().any(|role| !role.is_empty());
        let tops =
            if has_lanes { placement.settle_in_lanes(&extents, &edges, &lane_of, None) } else { Vec::new() };
        let shift = Vector::new(4.0 * MARGIN, if has_lanes { MARGIN } else { 2.0 * MARGIN });
        let shapes: Vec<_> = (graph.nodes.iter().zip(&placement.centres).zip(lane_of))
            .map(|((node, &centre), lane)| (lane, Rect::around(centre + shift, size(node.kind))))
            .collect();
        let path = |(&(from, to), bends): (&(usize, usize), &Vec<Vector>)| {
            square_path(shapes[from].1, &Vec::from_iter(bends.iter().map(|&bend| bend + shift)), shapes[to].1)
        };
        let paths: Vec<_> = edges.iter().zip(&placement.bends).map(path).collect();
        let all = shapes.iter().map(|shape| shape.1).reduce(Rect::union).unwrap_or_default().grown(MARGIN);
        let band = |left: f64, top: f64, bottom: f64| {
            Rect::between(Vector::new(left, top + shift.y), Vector::new(all.max.x, bottom + shift.y))
        };
        let lane = |pair: &[(usize, f64)]| Lane {
            id: claim("lane"),
            role: roles[pair[0].0].into(),
            frame: band(all.min.x - HEAD, pair[0].1, pair[1].1),
        };
        let lanes = tops.windows(2).map(lane).collect();
        let pool = tops.last().map_or(all, |bottom| band(all.min.x - 2.0 * HEAD, 0.0, bottom.1));
        Self { graph, pool, lanes, shapes, paths }
    }
}

impl Graph {
    /// The roles as they first occur, and each node's position among them. No role is an empty name.
    pub fn lanes(&self) -> (Vec<&str>, Vec<usize>) {
        let (mut roles, mut numbers) = (Vec::new(), FxHashMap::default());
        let lanes = self.nodes.iter().map(|node| {
            let role = node.task.role.as_deref().unwrap_or_default();
            *numbers.entry(role).or_insert_with(|| (roles.len(), roles.push(role)).0)
        });
        let lanes = lanes.collect();
        (roles, lanes)
    }
}

/// Level and upright stretches, which change rows midway between two columns.
fn square_path(from: Rect, bends: &[Vector], to: Rect) -> Vec<Vector> {
    let side = |shape: Rect, towards: Vector| {
        Vector::new(if towards.x < shape.min.x { shape.min.x } else { shape.max.x }, shape.centre().y)
    };
    let (first, last) = (
        side(from, *bends.first().unwrap_or(&to.centre())),
        side(to, *bends.last().unwrap_or(&from.centre())),
    );
    let mut path = vec![first];
    for pair in [&[first], bends, &[last]].concat().windows(2).filter(|pair| pair[0].y != pair[1].y) {
        let x = (f64::midpoint(pair[0].x, pair[1].x) / 5.0).round() * 5.0;
        path.extend([Vector::new(x, pair[0].y), Vector::new(x, pair[1].y)]);
    }
    path.push(last);
    path
}
