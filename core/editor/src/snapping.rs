//! Pulls a dragged point into line with other nodes, or else onto the grid.

use netloom_diagram::{Vector, layout};

/// Where a point ends up, and the guides that show why: each runs from it to what it lines up with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapped {
    pub point: Vector,
    pub guides: Vec<Vector>,
}

pub fn snap(point: Vector, others: impl Iterator<Item = Vector>, reach: f64) -> Snapped {
    let (mut column, mut row): (Option<Vector>, Option<Vector>) = (None, None);
    for other in others {
        let away = |other: Vector| ((other.x - point.x).abs(), (other.y - point.y).abs());
        let (x, y) = away(other);
        if x <= reach && column.is_none_or(|best| (x, y) < away(best)) {
            column = Some(other);
        }
        if y <= reach && row.is_none_or(|best| (y, x) < (away(best).1, away(best).0)) {
            row = Some(other);
        }
    }
    let point = Vector::new(
        column.map_or(layout::snap(point.x), |other| other.x),
        row.map_or(layout::snap(point.y), |other| other.y),
    );
    Snapped { point, guides: column.into_iter().chain(row).collect() }
}
