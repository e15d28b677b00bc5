use netloom_schedule::plan::Planner;
use netloom_schedule::{Booking, Durations, Process, Time};

use crate::support::*;

type Score = (usize, Time, Time);

/// Tries every order of the activities, each at the first date at which it fits.
fn brute_force(process: &Process, cases: &[Booking], placed: &mut Vec<(usize, usize, Time, Time)>) -> Score {
    let mut best = None::<Score>;
    for (case, number, step) in cases
        .iter()
        .flat_map(|case| case.run.steps.iter().enumerate().map(move |(number, step)| (case, number, step)))
    {
        let end =
            |step: usize| placed.iter().find(|done| (done.0, done.1) == (case.case, step)).map(|done| done.3);
        let Some(ready) = step
            .before
            .iter()
            .try_fold(case.arrival, |ready, &earlier| Some(ready.max(end(earlier as usize)?)))
            .filter(|_| end(number).is_none())
        else {
            continue;
        };
        let work = &process.works[step.work];
        let used = |pool: usize, date: Time| -> Time {
            let running = placed.iter().filter(|done| (done.2..done.3).contains(&date));
            running
                .flat_map(|done| &process.works[cases[done.0].run.steps[done.1].work].demands)
                .filter(|demand| demand.0 == pool)
                .map(|demand| demand.1)
                .sum()
        };
        let fits = |&start: &Time| {
            let mut dates = placed
                .iter()
                .map(|done| done.2)
                .chain([start])
                .filter(|date| (start..start + work.shortest).contains(date));
            dates.all(|date| {
                work.demands
                    .iter()
                    .all(|&(pool, amount)| used(pool, date) + amount <= process.pools[pool].capacity)
            })
        };
        let start = placed
            .iter()
            .map(|done| done.3)
            .chain([ready])
            .filter(|&date| date >= ready)
            .filter(fits)
            .min()
            .unwrap();
        placed.push((case.case, number, start, start + work.shortest));
        best = best.into_iter().chain([brute_force(process, cases, placed)]).min();
        placed.pop();
    }
    best.unwrap_or_else(|| {
        let ends = cases.iter().map(|case| {
            (
                placed.iter().filter(|done| done.0 == case.case).map(|done| done.3).max().unwrap(),
                case.deadline,
            )
        });
        ends.fold((0, 0, 0), |score, (end, deadline)| {
            (score.0 + usize::from(end > deadline), score.1 + (end - deadline).max(0), score.2.max(end))
        })
    })
}

#[test]
fn the_planner_proves_what_brute_force_finds_and_its_bounds_hold() {
    let mut tried = 0;
    for seed in 0..400 {
        let mut document = random(seed, seed as usize % 3, 3);
        document.deadline = Some(netloom_model::Amount::whole(4 + seed as u32 % 12));
        document
            .cases
            .iter_mut()
            .for_each(|case| case.arrival = netloom_model::Amount::whole(case.arrival.value() as u32 / 6));
        let (process, cases) = prepare(&document);
        if cases.iter().map(|case| case.run.steps.len()).sum::<usize>() > 9 {
            continue;
        }
        let (best, mut planner) = (
            brute_force(&process, &cases, &mut Vec::new()),
            Planner::for_cases(&process, &cases, Durations::Shortest).unwrap(),
        );
        let bound = planner.bound().unwrap();
        assert!(bound.late <= best.0 && bound.lateness <= best.1 && bound.makespan <= best.2, "seed {seed}");
        planner.advance(5_000_000);
        assert_eq!(
            (planner.is_proven(), (planner.score().late, planner.score().lateness, planner.score().makespan)),
            (true, best),
            "seed {seed}"
        );
        tried += 1;
    }
    assert!(tried > 150);
}

#[test]
fn a_fixed_order_of_turns_proves_nothing() {
    // Long first, as unfolded, ends at 21. Short first ends at 11.
    let mut document = table(
        "Fork: i -> a b m; Long [10]: a m -> c m; Short [1]: b m -> d m; After [10]: d -> e; Join: c e m -> o",
    );
    document.deadline = Some(netloom_model::Amount::whole(11));
    let (process, cases) = prepare(&document);
    let mut planner = Planner::for_cases(&process, &cases, Durations::Shortest).unwrap();
    planner.advance(10_000);
    assert_eq!((planner.is_finished(), planner.is_proven(), planner.bound()), (true, false, None));
    assert!(
        netloom_schedule::omens(&process, &cases).iter().all(|warning| !warning.contains("cannot be met"))
    );
}
