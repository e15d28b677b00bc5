use std::collections::BTreeSet;

use netloom_analysis::behaviour::{self, *};
use netloom_analysis::reduction::reduce;
use netloom_analysis::structure::short_circuit;
use netloom_analysis::{Budget, Search};
use netloom_net::{Ends, Marking, Net, PlaceId};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use crate::support::{self, damaged, sketch};

const BUDGET: Budget = Budget { bytes: 8 << 20 };

/// Half of the nets start over when they end, so that some are live and reversible.
fn nets() -> impl Iterator<Item = (u64, Net, Marking)> {
    (0..600).map(|seed| {
        let net = damaged(&mut Rng::seed_from_u64(seed), 2, seed as usize % 3);
        let net = if seed % 2 == 0 {
            short_circuit(&net, Ends { source: PlaceId(0), sink: PlaceId(1) })
        } else {
            net
        };
        let start = Marking::single(&net, PlaceId(0));
        (seed, net, start)
    })
}

#[test]
fn properties_agree_with_their_definitions() {
    let mut live = 0;
    for (seed, net, start) in nets() {
        let Some(graph) = support::graph(&net, &start, 150) else { continue };
        let Properties::Finite(found) = PropertiesSearch::new(net.clone(), &start, BUDGET).finish() else {
            panic!("seed {seed}")
        };
        let futures: Vec<_> =
            graph.markings.iter().map(|marking| support::graph(&net, marking, 150).unwrap()).collect();
        let fires = |future: &support::Graph, id| future.edges.iter().any(|edge| edge.1 == id);
        let mortal: Vec<_> = net
            .transitions()
            .map(|(id, _)| id)
            .filter(|&id| futures.iter().any(|future| !fires(future, id)))
            .collect();
        let homes = graph
            .markings
            .iter()
            .filter(|home| futures.iter().all(|future| future.markings.contains(home)))
            .count();
        let bounds: Vec<_> = net
            .places()
            .map(|place| graph.markings.iter().map(|marking| u64::from(marking[place])).max().unwrap())
            .collect();
        assert_eq!((&found.mortal, &found.bounds), (&mortal, &bounds), "seed {seed}");
        assert_eq!(found.homes.as_ref().map_or(0, |homes| homes.0), homes as u64, "seed {seed}");
        assert_eq!(found.deadlocks, futures.iter().filter(|future| future.edges.is_empty()).count() as u64);
        assert_eq!(
            found.to_no_return.is_none(),
            futures.iter().all(|future| future.markings.contains(&start)),
            "seed {seed}"
        );
        if let Some(run) = &found.to_death {
            assert!(
                !fires(&support::graph(&net, &net.replay(&start, run).unwrap(), 150).unwrap(), mortal[0]),
                "seed {seed}"
            );
        }
        let reduced = reduce(&net, &start, None);
        let Properties::Finite(smaller) =
            PropertiesSearch::new(reduced.net, &reduced.marking, BUDGET).finish()
        else {
            panic!("seed {seed}")
        };
        assert_eq!(smaller.mortal.is_empty(), mortal.is_empty(), "seed {seed}: reductions keep liveness");
        live += u32::from(mortal.is_empty());
    }
    assert!(live > 80, "{live}");
}

#[test]
fn graphs_and_targets_agree_with_brute_force() {
    let mut infinite = 0;
    for (seed, net, start) in nets() {
        let covering = behaviour::graph(&net, &start, true, 3000);
        let Some(graph) = support::graph(&net, &start, 500) else {
            let covered = |small: &Vertex| {
                covering.vertices.iter().any(|large| {
                    small.tokens.iter().all(|a| large.tokens.iter().any(|b| a.0 == b.0 && a.1 <= b.1))
                })
            };
            assert!(
                !covering.is_complete()
                    || behaviour::graph(&net, &start, false, 200).vertices.iter().all(covered),
                "seed {seed}"
            );
            infinite += u32::from(covering.bounds(&net).contains(&OMEGA));
            continue;
        };
        let markings: BTreeSet<_> = (0..covering.vertices.len())
            .map(|vertex| net.replay(&start, &covering.run_to(vertex)).unwrap())
            .collect();
        assert_eq!(
            (markings, covering.edges.len()),
            (graph.markings.iter().cloned().collect(), graph.edges.len()),
            "seed {seed}"
        );
        let mut target = graph.markings[graph.markings.len() / 2].clone();
        target.0[2] ^= u32::from(seed % 4 < 2);
        for cover in [false, true] {
            let fits = |marking: &Marking| {
                if cover {
                    net.places().all(|place| marking[place] >= target[place])
                } else {
                    *marking == target
                }
            };
            match (
                TargetSearch::new(net.clone(), &start, target.clone(), cover, BUDGET).finish(),
                graph.markings.iter().position(fits),
            ) {
                (Reached::By(run), Some(nearest)) => {
                    assert!(fits(&net.replay(&start, &run).unwrap()) && run.len() == graph.depths[nearest])
                }
                (found, nearest) => assert_eq!((found, nearest), (Reached::Never, None), "seed {seed}"),
            }
        }
    }
    assert!(infinite > 20, "{infinite}");
}

#[test]
fn an_infinite_space_can_rule_a_marking_out() {
    let net = sketch("Pump: a > a b; Stop: a > c");
    let search = |target: [u32; 3]| {
        TargetSearch::new(net.clone(), &Marking(vec![1, 0, 0]), Marking(target.into()), true, BUDGET).finish()
    };
    assert_eq!(search([1, 0, 1]), Reached::Never);
    assert!(matches!(search([0, 50, 1]), Reached::By(run) if run.len() == 51));
}

#[test]
fn a_space_too_large_to_visit_is_still_counted() {
    let net = sketch(&(0..70).map(|n| format!("T{n}: a{n} > b{n};")).collect::<String>());
    let expected = Size::Finite { states: (1_u128 << 70).into(), edges: (70_u128 << 69).into() };
    assert_eq!(Census::new(&net, &Marking([1, 0].repeat(70)), BUDGET).finish(), expected);
}
