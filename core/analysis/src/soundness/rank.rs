//! The rank theorem, which proves a free-choice workflow net sound without visiting a marking.
//!
//! Short-circuited, such a net is live and bounded exactly if it has a positive place invariant and a positive
//! transition invariant, its rank is one less than its number of clusters, and every siphon holds the source
//! (Desel and Esparza, Free Choice Petri Nets). If there are such invariants, then there are some that are
//! equal within each cluster, so elimination finds them and no linear program is needed.

use netloom_net::{Ends, Net};
use num_traits::Signed;
use petgraph::unionfind::UnionFind;

use crate::linear::{Elimination, Vector, vector};
use crate::structure::{largest_siphon, short_circuit};

const MOST_WORK: u64 = 20_000_000;

/// True if the theorem applies and the net is sound. False says nothing by itself.
pub fn proves_sound(net: &Net, ends: Ends) -> bool {
    let connected = net.ends() == Ok(ends);
    let net = &short_circuit(net, ends);
    let ordinary = net
        .transitions()
        .all(|(_, t)| t.inhibitors.is_empty() && t.needs().chain(t.leaves()).all(|arc| arc.1 == 1));
    let Some((of_place, of_transition, count)) = clusters(net).filter(|_| ordinary && connected) else {
        return false;
    };
    let outside_source = net.places().map(|place| place != ends.source).collect();
    if largest_siphon(net, outside_source).contains(&true) {
        return false;
    }
    let effects: Vec<_> = net.transitions().map(|(_, transition)| transition.effect()).collect();
    let entries = || {
        effects.iter().enumerate().flat_map(|(transition, effect)| {
            effect.iter().map(move |&(place, change)| (place.index(), transition, change))
        })
    };
    let by_transitions = matrix(
        count,
        entries().map(|(place, transition, change)| (of_transition[transition], place, change)),
    );
    let by_places =
        matrix(count, entries().map(|(place, transition, change)| (of_place[place], transition, change)));
    let is_positive =
        |invariant: &Vector| invariant.len() == count && invariant.iter().all(|entry| entry.1.is_positive());
    let has_invariant = |rows| {
        Elimination::of(rows, MOST_WORK)
            .is_some_and(|found| matches!(&found.kernel[..], [only] if is_positive(only)))
    };
    has_invariant(by_transitions)
        && has_invariant(by_places)
        && Elimination::of(matrix(net.place_count(), entries()), MOST_WORK)
            .is_some_and(|found| found.pivots.len() + 1 == count)
}

fn matrix(rows: usize, entries: impl Iterator<Item = (usize, usize, i64)>) -> Vec<Vector> {
    let mut matrix = vec![Vec::new(); rows];
    entries.for_each(|(row, column, value)| matrix[row].push((column, value)));
    matrix.into_iter().map(vector).collect()
}

/// The cluster of each place and of each transition, and their number, if in each cluster every transition
/// takes from every place.
fn clusters(net: &Net) -> Option<(Vec<usize>, Vec<usize>, usize)> {
    let mut sets = UnionFind::new(net.place_count());
    let firsts: Vec<_> = net
        .transitions()
        .map(|(_, transition)| Some(transition.takes().next()?.place.index()))
        .collect::<Option<_>>()?;
    for ((_, transition), &first) in net.transitions().zip(&firsts) {
        for arc in transition.takes() {
            sets.union(first, arc.place.index());
        }
    }
    let labels = sets.into_labeling();
    let roots: Vec<_> = (0..labels.len()).filter(|&place| labels[place] == place).collect();
    let of_place: Vec<_> = labels.iter().map(|label| roots.partition_point(|root| root < label)).collect();
    let mut sizes = vec![0; roots.len()];
    of_place.iter().for_each(|&cluster| sizes[cluster] += 1);
    let of_transition: Vec<_> = firsts.iter().map(|&first| of_place[first]).collect();
    let free = net
        .transitions()
        .zip(&of_transition)
        .all(|((_, transition), &cluster)| transition.takes().count() == sizes[cluster]);
    free.then_some((of_place, of_transition, roots.len()))
}
