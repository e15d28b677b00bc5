use crate::support::{Truth, damaged, graph, judge, sketch};
use netloom_analysis::soundness::*;
use netloom_analysis::*;
use netloom_net::{Marking, Net, PlaceId};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

fn finish<T>(slice: u64, mut advance: impl FnMut(u64) -> Option<T>) -> T {
    std::iter::repeat_with(|| advance(slice)).flatten().next().unwrap()
}

fn count(net: &Net, start: &Marking, megabytes: u32) -> Count {
    let mut search = StateCount::new(net.clone(), start, Budget::megabytes(megabytes));
    finish(1000, |work| search.advance(work))
}

fn check(net: &Net, slice: u64) -> Soundness {
    let mut search = SoundnessCheck::new(net.clone(), net.ends().unwrap(), Budget::megabytes(1), Plan::Best);
    finish(slice, |work| search.advance(work))
}

fn assert_grows(net: &Net, start: &Marking, growth: &Growth) {
    let before = net.replay(start, &growth.run).unwrap();
    let after = net.replay(&before, &growth.repeat.repeat(5)).unwrap();
    assert!(net.places().all(|place| after[place] >= before[place]));
    assert_eq!(net.places().filter(|&place| after[place] > before[place]).collect::<Vec<_>>(), growth.places);
    assert!(!growth.places.is_empty());
}

#[test]
fn counts_agree_with_brute_force() {
    let (mut finite, mut infinite) = (0, 0);
    for seed in 0..600 {
        let net = damaged(&mut Rng::seed_from_u64(seed), [1, 2, 3, 14][seed as usize % 4], seed as usize % 5);
        let mut start = Marking::single(&net, PlaceId(0));
        start.0[0] += u32::from(seed % 3 == 0);
        match (count(&net, &start, 1), graph(&net, &start, 2000)) {
            (found, Some(graph)) => {
                let expected =
                    Count::Finite { states: graph.markings.len() as u64, edges: graph.edges.len() as u64 };
                assert_eq!(found, expected, "seed {seed}");
                finite += 1;
            }
            (Count::Infinite(growth), None) => {
                assert_grows(&net, &start, &growth);
                infinite += 1;
            }
            (Count::Finite { states, .. } | Count::Stopped { found: states, .. }, None) => {
                assert!(states > 2000)
            }
        }
    }
    assert!(finite > 300 && infinite > 30, "{finite} finite, {infinite} infinite");
}

fn assert_shows_its_fault(net: &Net, witness: &Witness, truth: Option<&Truth>, shortest: bool, label: &str) {
    let ends = net.ends().unwrap();
    let start = Marking::single(net, ends.source);
    let end = net.replay(&start, witness.run()).unwrap();
    match witness {
        Witness::Unbounded(growth) => assert_grows(net, &start, growth),
        Witness::Improper { run } => {
            assert!(end[ends.sink] > 0 && end.total() > 1, "{label}");
            assert!(
                !shortest || truth.is_none_or(|truth| truth.shortest_improper == Some(run.len())),
                "{label}"
            );
        }
        Witness::Stuck { run, circle, no_return } => {
            assert_eq!((end[ends.sink], &net.replay(&end, circle).unwrap()), (0, &end), "{label}");
            let Some(truth) = truth else { return };
            assert_eq!(circle.is_empty(), net.enabled(&end).count() == 0, "{label}");
            let doomed = |steps| truth.doomed.contains(&net.replay(&start, &run[..steps]).unwrap());
            let first = (0..=run.len()).position(doomed).unwrap();
            assert_eq!(*no_return, first.checked_sub(1).map_or(NoReturn::Start, NoReturn::Step), "{label}");
        }
    }
}

/// Holds a plan against brute force, and counts its verdicts: sound, unsound and unknown.
fn hold_to_brute_force(plan: Plan, seeds: std::ops::Range<u64>) -> [u32; 3] {
    let mut verdicts = [0; 3];
    for seed in seeds {
        let net = damaged(&mut Rng::seed_from_u64(seed), 1 + seed as usize % 5, seed as usize % 4);
        let Ok(ends) = net.ends() else { continue };
        let (label, truth) = (format!("seed {seed}"), judge(&net, ends, 2000));
        let report = SoundnessCheck::new(net.clone(), ends, Budget::megabytes(1), plan).finish();
        verdicts[report.is_sound() as usize] += 1;
        assert_eq!(
            report.is_sound() == Holds::No,
            !report.witnesses.is_empty() || !report.dead.is_empty(),
            "{label}"
        );
        for witness in &report.witnesses {
            assert_shows_its_fault(&net, witness, truth.as_ref(), plan == Plan::Best, &label);
        }
        let Some(truth) = truth else { continue };
        let expected = [truth.doomed.is_empty(), truth.shortest_improper.is_none(), truth.dead.is_empty()]
            .map(Holds::from);
        let found = [report.option_to_complete, report.proper_completion, report.no_dead_tasks];
        assert!(
            found.iter().zip(expected).all(|(&found, expected)| found == expected || found == Holds::Unknown),
            "{label}"
        );
        assert!(report.dead.iter().all(|dead| truth.dead.contains(dead)), "{label}");
        assert!(
            report.is_sound() != Holds::Unknown
                || matches!(plan, Plan::Only { method: Method::RankTheorem, .. }),
            "{label}"
        );
        if plan == Plan::Best {
            assert_eq!((found, &report.dead), (expected, &truth.dead), "{label}");
            assert_eq!(report, check(&net, 1), "{label}: slices must not matter");
        }
    }
    verdicts
}

#[test]
fn the_best_plan_is_exact_on_small_nets_and_its_witnesses_are_shortest() {
    let [sound, unsound, _] = hold_to_brute_force(Plan::Best, 0..1500);
    assert!(sound > 300 && unsound > 300);
}

#[test]
fn reductions_agree_with_brute_force() {
    let [sound, unsound, _] =
        hold_to_brute_force(Plan::Only { method: Method::Exploration, reduce: true }, 2000..5000);
    assert!(sound > 600 && unsound > 600);
}

#[test]
fn stubborn_sets_agree_with_brute_force() {
    let [sound, unsound, _] =
        hold_to_brute_force(Plan::Only { method: Method::StubbornSets, reduce: false }, 5000..8000);
    assert!(sound > 600 && unsound > 600);
}

#[test]
fn decision_diagrams_agree_with_brute_force() {
    let [sound, unsound, _] =
        hold_to_brute_force(Plan::Only { method: Method::Diagrams, reduce: false }, 8000..9500);
    assert!(sound > 300 && unsound > 300);
}

#[test]
fn the_rank_theorem_proves_exactly_the_sound_free_choice_nets() {
    let plan = Plan::Only { method: Method::RankTheorem, reduce: false };
    assert!(hold_to_brute_force(plan, 0..3000)[0] > 200);
    for net in (0..3000).map(|seed| damaged(&mut Rng::seed_from_u64(seed), 2, 1)) {
        let ordinary = net
            .transitions()
            .all(|(_, t)| t.inhibitors.is_empty() && t.needs().chain(t.leaves()).all(|arc| arc.1 == 1));
        if let (Ok(ends), true) =
            (net.ends(), ordinary && structure::ClassesSearch::new(&net).finish().unfree.is_empty())
        {
            let proven =
                SoundnessCheck::new(net.clone(), ends, Budget::megabytes(1), plan).finish().is_sound()
                    == Holds::Yes;
            assert_eq!(proven, check(&net, u64::MAX).is_sound() == Holds::Yes);
        }
    }
}

#[test]
fn size_and_concurrency_cost_little() {
    let nested = damaged(&mut Rng::seed_from_u64(1), 1500, 0);
    assert_eq!(check(&nested, 1000).is_sound(), Holds::Yes);
    let diagrams = Plan::Only { method: Method::Diagrams, reduce: false };
    for (ordered, plan) in [(true, diagrams), (false, Plan::Best)] {
        let net = desks(25, ordered);
        let report =
            SoundnessCheck::new(net.clone(), net.ends().unwrap(), Budget::megabytes(200), plan).finish();
        assert_eq!((report.is_sound(), report.method), (ordered.into(), Method::Diagrams));
        report
            .witnesses
            .iter()
            .for_each(|witness| assert_shows_its_fault(&net, witness, None, false, "desks"));
    }
}

/// Clerks in a ring, each needing two desks. Sound only if all take the lower number first.
fn desks(clerks: usize, ordered: bool) -> Net {
    let all = |kind: &str| (0..clerks).map(|n| format!("{kind}{n} desk{n} ")).collect::<String>();
    let clerk = |n: usize| {
        let (a, b) = if ordered && n + 1 == clerks { (0, n) } else { (n, (n + 1) % clerks) };
        format!("A{n}: ready{n} desk{a} > half{n}; B{n}: half{n} desk{b} > done{n} desk{a} desk{b};")
    };
    sketch(&format!(
        "Fork: i > {}; {} Join: {} > o",
        all("ready"),
        (0..clerks).map(clerk).collect::<String>(),
        all("done")
    ))
}

#[test]
fn a_covering_marking_proves_nothing_when_the_gain_inhibits() {
    let bounded = sketch("A: i > p; More: p !q*3 > p q; Less: p q > p; End: p !q > o");
    assert_eq!(check(&bounded, 100).is_sound(), Holds::Yes);
    let infinite_yet_sound = sketch("A: i > p; More: p > p q; Less: p q > p; End: p !q > o");
    let explore = Plan::Only { method: Method::Exploration, reduce: false };
    let ends = infinite_yet_sound.ends().unwrap();
    assert_eq!(
        SoundnessCheck::new(infinite_yet_sound.clone(), ends, Budget::megabytes(1), explore)
            .finish()
            .is_sound(),
        Holds::Unknown
    );
    assert_eq!(check(&infinite_yet_sound, 100).is_sound(), Holds::Yes, "stubborn sets leave a finite part");
}

#[test]
fn a_spent_budget_is_undecided() {
    let report = check(&desks(200, false), 1000);
    assert_eq!((report.is_sound(), report.limit), (Holds::Unknown, Some(Limit::Memory)));
}

#[test]
fn tokens_never_wrap() {
    let net = sketch("A: p > q*4294967295");
    assert!(matches!(
        count(&net, &Marking(vec![2, 0]), 1),
        Count::Stopped { limit: Limit::Tokens(PlaceId(1)), .. }
    ));
    assert_eq!(count(&net, &Marking(vec![1, 0]), 1), Count::Finite { states: 2, edges: 1 });
}

#[test]
fn the_outlook_agrees_with_brute_force() {
    for seed in 0..300 {
        let net = damaged(&mut Rng::seed_from_u64(seed), 3, 2);
        let Some((ends, truth)) = net.ends().ok().and_then(|ends| Some((ends, judge(&net, ends, 200)?)))
        else {
            continue;
        };
        for marking in graph(&net, &Marking::single(&net, ends.source), 200).unwrap().markings {
            match outlook(&net, &marking, ends.sink, &mut 1_000_000) {
                Outlook::Completes(run) => assert!(net.replay(&marking, &run).unwrap()[ends.sink] > 0),
                other => assert!(
                    other == Outlook::NeverCompletes && truth.doomed.contains(&marking),
                    "seed {seed}"
                ),
            }
        }
    }
}
