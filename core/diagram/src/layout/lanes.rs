//! Moves a layout into lanes.

use std::collections::BTreeMap;

use super::{Extent, Placement};

impl Placement {
    /// Moves each node and bend up or down into its lane, where things share a row unless they share a column. Nodes
    /// at the height `apart` get rows of their own. Returns each lane with its top, and then the bottom.
    pub fn settle_in_lanes(
        &mut self,
        extents: &[Extent],
        edges: &[(usize, usize)],
        lanes: &[usize],
        apart: Option<f64>,
    ) -> Vec<(usize, f64)> {
        let nodes = self.centres.len();
        let spots = (0..nodes)
            .map(|node| (lanes[node], self.centres[node], extents[node].above, extents[node].below));
        let bends = edges
            .iter()
            .zip(&self.bends)
            .flat_map(|(edge, bends)| bends.iter().map(|&bend| (lanes[edge.0], bend, 6.0, 6.0)));
        let spots: Vec<_> = spots.chain(bends).collect();
        let (mut taken, mut rows, mut heights) =
            (BTreeMap::new(), vec![(0, 0); spots.len()], BTreeMap::new());
        for (_, spot) in
            netloom_model::sorted(spots.iter().enumerate().map(|(spot, own)| (own.1.y as i64, spot)))
        {
            let (lane, at, above, below) = spots[spot];
            let kind = if Some(at.y) == apart { 2 } else { usize::from(spot >= nodes) } * spots.len();
            let row = taken.entry((lane, kind, at.x as i64)).and_modify(|row| *row += 1).or_insert(kind);
            rows[spot] = (lane, *row);
            let height: &mut (f64, f64) = heights.entry(rows[spot]).or_default();
            *height = (height.0.max(above), height.1.max(below));
        }
        let (mut bottom, mut tops) = (0.0, Vec::<(usize, f64)>::new());
        for (row, height) in &mut heights {
            tops.extend(tops.last().is_none_or(|top| top.0 != row.0).then_some((row.0, bottom)));
            (height.0, bottom) = (bottom + height.0, bottom + height.0 + height.1);
        }
        self.centres
            .iter_mut()
            .chain(self.bends.iter_mut().flatten())
            .zip(rows)
            .for_each(|(at, row)| at.y = heights[&row].0);
        tops.push((0, bottom));
        tops
    }
}
