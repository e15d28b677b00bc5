//! The file's layout, with room for the nodes that the translation adds.

use netloom_model::{Point, Routing, Workflow};
use rustc_hash::FxHashMap;

/// Places come between nodes that were neighbours, and names hang below them.
const SCALE: f64 = 1.25;
/// The least distance between two centres.
const ROOM: i32 = 50;
const TRIES: i32 = 12;

/// The middle of a flow's longest stretch, and how many bends come before it.
pub fn middle(from: Option<Point>, bends: &[Point], to: Option<Point>) -> (Option<Point>, usize) {
    let Some((from, to)) = from.zip(to) else { return (None, 0) };
    let path = [&[from], bends, &[to]].concat();
    let length =
        |(_, ends): &(usize, &[Point])| ends[0].0.abs_diff(ends[1].0) + ends[0].1.abs_diff(ends[1].1);
    let (cut, ends) = path.windows(2).enumerate().max_by_key(length).expect("a path has two ends");
    (Some(Point(ends[0].0.midpoint(ends[1].0), ends[0].1.midpoint(ends[1].1))), cut)
}

/// Moves each node that lies on an earlier one up or down, tasks first. A layout with no room for that is dropped.
fn spread(workflow: &mut Workflow) -> Option<()> {
    let (mut taken, nodes) = (FxHashMap::default(), workflow.nodes().collect::<Vec<_>>());
    let (places, tasks) = nodes.split_at(workflow.places.len());
    let cell = |Point(x, y): Point| (x.div_euclid(ROOM), y.div_euclid(ROOM));
    for &node in tasks.iter().chain(places) {
        let Point(x, y) = workflow.position(node)?;
        let is_free = |at: &Point| {
            let (column, row) = cell(*at);
            let mut near = (-1..=1)
                .flat_map(|x| (-1..=1).map(move |y| (column + x, row + y)))
                .filter_map(|cell| taken.get(&cell));
            near.all(|other: &Point| (other.0 - at.0).abs().max((other.1 - at.1).abs()) >= ROOM)
        };
        let at =
            (0..TRIES).map(|turn| Point(x, y + (turn + 1) / 2 * 60 * (turn % 2 * 2 - 1))).find(is_free)?;
        taken.insert(cell(at), at);
        *workflow.position_mut(node) = Some(at);
    }
    Some(())
}

pub fn settle(workflow: &mut Workflow, usable: bool) {
    let enlarge = |value: i32| (f64::from(value) * SCALE).round() as i32;
    workflow.points_mut().for_each(|point| *point = Point(enlarge(point.0), enlarge(point.1)));
    if usable && spread(workflow).is_some() {
        workflow.routing = Routing::Straight;
    } else {
        workflow.forget_layout();
    }
}
