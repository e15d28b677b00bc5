//! An order of places in which each transition's places lie close together. A diagram's size hangs on it.

use netloom_net::{Net, PlaceId};

const ROUNDS: usize = 60;
/// A transition with more places than this spans most of any order, and would only blur it.
const WIDE: usize = 12;

/// The places from the top level down: along the net, and then improved by the FORCE heuristic.
pub fn places(net: &Net) -> Vec<PlaceId> {
    let touched = net.transitions().map(|(_, t)| {
        t.takes().chain(t.gives()).chain(&t.inhibitors).map(|arc| arc.place.index()).collect::<Vec<_>>()
    });
    let groups: Vec<_> = touched.filter(|group| (1..=WIDE).contains(&group.len())).collect();
    let mut groups_of = vec![Vec::new(); net.place_count()];
    groups
        .iter()
        .enumerate()
        .for_each(|(index, group)| group.iter().for_each(|&place| groups_of[place].push(index)));
    let improved = [true, false].map(|deep| force(walk(&groups, &groups_of, deep), &groups, &groups_of));
    improved.into_iter().min().unwrap_or_default().1.into_iter().map(|place| PlaceId(place as u32)).collect()
}

fn walk(groups: &[Vec<usize>], groups_of: &[Vec<usize>], deep: bool) -> Vec<usize> {
    let (mut order, mut seen, mut waiting) =
        (Vec::new(), vec![false; groups_of.len()], std::collections::VecDeque::new());
    for root in 0..groups_of.len() {
        waiting.push_back(root);
        while let Some(place) = if deep { waiting.pop_back() } else { waiting.pop_front() } {
            if !std::mem::replace(&mut seen[place], true) {
                order.push(place);
                waiting.extend(groups_of[place].iter().flat_map(|&group| &groups[group]));
            }
        }
    }
    order
}

/// Pulls each place to the mean of its transitions' middles, and keeps the order with the least total span.
fn force(mut order: Vec<usize>, groups: &[Vec<usize>], groups_of: &[Vec<usize>]) -> (usize, Vec<usize>) {
    let (mut best, mut positions) = ((usize::MAX, Vec::new()), vec![0; order.len()]);
    for _ in 0..ROUNDS {
        order.iter().enumerate().for_each(|(position, &place)| positions[place] = position);
        let span = |group: &Vec<usize>| {
            group.iter().map(|&place| positions[place]).max().unwrap_or(0)
                - group.iter().map(|&place| positions[place]).min().unwrap_or(0)
        };
        best = best.min((groups.iter().map(span).sum(), order.clone()));
        let middles: Vec<_> = groups
            .iter()
            .map(|group| 64 * group.iter().map(|&place| positions[place]).sum::<usize>() / group.len())
            .collect();
        let pull = |place: usize| {
            groups_of[place]
                .iter()
                .map(|&group| middles[group] as u64)
                .sum::<u64>()
                .checked_div(groups_of[place].len() as u64)
        };
        order.sort_by_cached_key(|&place| pull(place).unwrap_or(64 * positions[place] as u64));
    }
    best
}
