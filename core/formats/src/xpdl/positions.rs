//! Where each tool keeps an activity's position.

use netloom_model::Point;
use rustc_hash::FxHashMap;

use super::{attribute, extended, members};
use crate::flow::Graph;
use crate::xml::Element;

const LANE_MARGIN: i32 = 110;

pub fn graphics(element: Element) -> Option<Element> {
    members(element, "NodeGraphicsInfos", "NodeGraphicsInfo").next()
}

/// The centre, and the lane that it is measured from, if it is.
fn position(activity: Element<'_>) -> Option<(Point, Option<&str>)> {
    let number = |text: &str| {
        text.trim().parse::<f32>().ok().filter(|value| value.abs() < 1e6).map(|value| value as i32)
    };
    let standard = graphics(activity).and_then(|info| {
        let (corner, tool) =
            (info.child("Coordinates")?.point("XCoordinate", "YCoordinate")?, attribute(info, "ToolId"));
        // TIBCO gives the centre, and the others the corner.
        let size = info.point("Width", "Height").filter(|_| tool != "XPD").unwrap_or_default();
        let lane = matches!(tool, "JaWE" | "XPD").then(|| attribute(info, "LaneId"));
        Some((Point(corner.0 + size.0 / 2, corner.1 + size.1 / 2), lane))
    });
    let together = || {
        let (x, y) = extended(activity, "JaWE_GRAPH_OFFSET").next()?.split_once(',')?;
        Some((Point(number(x)?, number(y)?), extended(activity, "JaWE_GRAPH_PARTICIPANT_ID").next()))
    };
    let bonita = || {
        Some((
            Point(
                number(extended(activity, "XOffset").next()?)?,
                number(extended(activity, "YOffset").next()?)?,
            ),
            None,
        ))
    };
    standard.or_else(together).or_else(bonita)
}

/// Lanes that positions are measured from are set one below the other. Flows lose their bends, which each tool
/// measures in its own way.
pub fn read(activities: &[Element], graph: &mut Graph) {
    let positions: Vec<_> = activities.iter().map(|&activity| position(activity)).collect();
    let (mut lanes, mut heights) = (Vec::new(), FxHashMap::<_, i32>::default());
    for &(at, lane) in positions.iter().flatten().filter(|position| position.1.is_some()) {
        let height = heights.entry(lane).or_insert_with(|| (lanes.push(lane), 0).1);
        *height = at.1.max(*height);
    }
    let mut bottom = 0_i32;
    for lane in lanes {
        let top = bottom;
        bottom = bottom.saturating_add(heights.insert(lane, top).unwrap_or(0) + LANE_MARGIN).min(10_000_000);
    }
    for (node, position) in graph.nodes.iter_mut().zip(positions) {
        node.task.at = position.map(|(Point(x, y), lane)| Point(x, y + heights.get(&lane).unwrap_or(&0)));
    }
}
