use std::collections::BTreeSet;

use netloom_analysis::structure::*;
use netloom_analysis::{BigInt, Budget, Search};
use netloom_net::{Arc, Net, PlaceId, Transition};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use crate::support::sketch;

const PLACES: u32 = 6;

fn tiny(seed: u64) -> Net {
    let (mut rng, mut net) = (Rng::seed_from_u64(seed), Net::with_places(PLACES as usize));
    for _ in 0..rng.random_range(2..6) {
        let mut arcs = || {
            let places: BTreeSet<_> =
                (0..rng.random_range(1..3)).map(|_| PlaceId(rng.random_range(0..PLACES))).collect();
            places.into_iter().map(|place| Arc { place, weight: 1 }).collect()
        };
        net.add_transition(Transition { inputs: arcs(), outputs: arcs(), ..Default::default() });
    }
    net
}

fn minimal(sets: Vec<u32>) -> BTreeSet<u32> {
    sets.iter()
        .copied()
        .filter(|&set| !sets.iter().any(|&other| other != set && other & set == other))
        .collect()
}

#[test]
fn siphons_and_traps_are_the_minimal_ones_each_once() {
    for net in (0..400).map(tiny) {
        for kind in [SetKind::Siphons, SetKind::Traps, SetKind::Components] {
            let count =
                |arcs: &[Arc], set: u32| arcs.iter().filter(|arc| set >> arc.place.0 & 1 == 1).count();
            let sides =
                |set| net.transitions().map(move |(_, t)| (count(&t.inputs, set), count(&t.outputs, set)));
            let holds = |&set: &u32| {
                sides(set).all(|(taken, given)| {
                    if kind == SetKind::Traps { taken == 0 || given > 0 } else { given == 0 || taken > 0 }
                })
            };
            let mut expected = minimal((1..1 << PLACES).filter(holds).collect());
            expected.retain(|&set| {
                kind != SetKind::Components || sides(set).all(|(taken, given)| taken == given && taken < 2)
            });
            let found = SetSearch::new(&net, kind, 100).finish();
            let mut sets: Vec<u32> =
                found.sets.iter().map(|set| set.iter().map(|place| 1 << place.0).sum()).collect();
            sets.sort();
            assert!(found.complete && sets.into_iter().eq(expected), "{kind:?} of {net:?}");
        }
    }
}

#[test]
fn place_invariants_hold_and_have_exactly_the_minimal_supports() {
    for net in (0..150).map(tiny) {
        let Invariants::Minimal(found) =
            InvariantsSearch::new(&net, Of::Places, Budget::megabytes(1)).finish()
        else {
            panic!("they are few")
        };
        let effects: Vec<_> = net.transitions().map(|(_, t)| t.effect()).collect();
        let holds = |weights: &[i64]| {
            effects.iter().all(|effect| {
                effect.iter().map(|(place, change)| weights[place.index()] * change).sum::<i64>() == 0
            })
        };
        let support = |weights: &[i64]| {
            (0..PLACES).filter(|&place| weights[place as usize] > 0).map(|place| 1 << place).sum::<u32>()
        };
        let tried = (1..5_i64.pow(PLACES))
            .map(|code| (0..PLACES).map(|place| code / 5_i64.pow(place) % 5).collect::<Vec<_>>());
        let expected = minimal(
            tried
                .filter(|weights| holds(weights))
                .map(|weights| support(&weights))
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect(),
        );
        let dense = found.iter().map(|invariant| {
            (0..PLACES as usize)
                .map(|place| {
                    invariant
                        .iter()
                        .find(|entry| entry.0 == place)
                        .map_or(0, |entry| i64::try_from(&entry.1).unwrap())
                })
                .collect::<Vec<_>>()
        });
        assert!(dense.clone().all(|weights| holds(&weights)) && found.len() == expected.len(), "{net:?}");
        assert_eq!(dense.map(|weights| support(&weights)).collect::<BTreeSet<_>>(), expected);
    }
}

#[test]
fn weights_beyond_any_machine_word_are_exact() {
    let net = sketch(&(0..5).map(|n| format!("T{n}: p{n} > p{}*1000000000;", n + 1)).collect::<String>());
    let Invariants::Minimal(found) = InvariantsSearch::new(&net, Of::Places, Budget::megabytes(1)).finish()
    else {
        panic!("there is one")
    };
    assert_eq!(found[0][0].1, BigInt::from(10).pow(45));
}

#[test]
fn where_invariants_explode_a_basis_stands_in_and_siphons_come_by_the_page() {
    let net =
        sketch(&(0..30).map(|n| format!("T{n}: a{n} b{n} > a{0} b{0};", (n + 1) % 30)).collect::<String>());
    assert!(
        matches!(InvariantsSearch::new(&net, Of::Places, Budget::megabytes(64)).finish(), Invariants::Basis(basis) if basis.len() == 31)
    );
    let page = SetSearch::new(&net, SetKind::Siphons, 20).finish();
    assert!(page.sets.len() == 20 && !page.complete);
}

#[test]
fn classes_name_the_nodes_that_spoil_them() {
    let classes = |rows| ClassesSearch::new(&sketch(rows)).finish();
    let blocks = classes("A: i > a b; B: a > c; C: a > c; D: b c > o; Again: o > i");
    assert!(blocks.unfree.is_empty() && blocks.handles.is_empty());
    assert_eq!(
        (blocks.branching_transitions.len(), blocks.branching_places),
        (2, vec![PlaceId(1), PlaceId(3)])
    );
    let mismatched = classes("A: i > a; B: i > b; C: a b > o; Again: o > i");
    assert_eq!(
        mismatched
            .handles
            .iter()
            .map(|handle| (handle.place.0, handle.transition.0, handle.from_place))
            .collect::<Vec<_>>(),
        [(0, 2, true)]
    );
    assert_eq!(classes("A: i > a o; B: a > o").handles.len(), 1, "one of the two paths is a single arc");
    assert_eq!(classes("A: a > o; B: a b > o").unfree, [PlaceId(0)]);
}

#[test]
fn handles_are_those_that_listing_all_paths_finds() {
    let blocks = [
        "A: i > a; B: a > b; R: b > a; C: b > o; Again: o > i",
        "A: i > a b; B: a > c; R: c > a; C: b c > o; Again: o > i",
    ];
    for net in (0..600).map(tiny).chain(blocks.map(sketch)) {
        let places = net.place_count();
        let mut after = vec![Vec::new(); places + net.transition_count()];
        for (id, transition) in net.transitions() {
            transition.inputs.iter().for_each(|arc| after[arc.place.index()].push(places + id.index()));
            after[places + id.index()].extend(transition.outputs.iter().map(|arc| arc.place.index()));
        }
        let (mut paths, mut next) = (Vec::from_iter((0..after.len()).map(|node| vec![node])), 0);
        while let Some(path) = paths.get(next).cloned() {
            let onward = after[path[path.len() - 1]].iter().filter(|node| !path.contains(node));
            paths.extend(onward.map(|&node| [&path[..], &[node]].concat()));
            next += 1;
        }
        paths.retain(|path| path.len() % 2 == 0);
        let ends = |path: &Vec<usize>| (path[0], path[path.len() - 1]);
        let has_twin = |a: &&Vec<usize>| {
            paths.iter().any(|b| {
                *a != b && ends(a) == ends(b) && b.iter().filter(|node| a.contains(node)).count() == 2
            })
        };
        let expected = BTreeSet::from_iter(paths.iter().filter(has_twin).map(ends));
        let found = BTreeSet::from_iter(ClassesSearch::new(&net).finish().handles.iter().map(|handle| {
            let (place, transition) = (handle.place.index(), places + handle.transition.index());
            if handle.from_place { (place, transition) } else { (transition, place) }
        }));
        assert!(found.is_subset(&expected) && found.len() == expected.len().min(10), "{net:?}");
    }
}
