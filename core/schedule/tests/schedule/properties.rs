use netloom_schedule::classes::{Safety, Token};
use netloom_schedule::plan::Planner;
use netloom_schedule::player::Reason;
use netloom_schedule::{Durations, NEVER, Policy, Process, Scheduler, Time, objects, ptime};

use crate::support::*;

const REAL_TIME: [Policy; 3] = [Policy::FirstCome, Policy::EarliestDeadline, Policy::Player];

#[test]
fn no_schedule_breaks_precedence_an_interval_or_a_capacity_and_every_case_ends() {
    for seed in 0..150 {
        let (process, cases) = prepare(&random(seed, seed as usize % 7, 8));
        for durations in [Durations::Shortest, Durations::Longest, Durations::Random(seed)] {
            REAL_TIME.iter().for_each(|&policy| {
                assert_valid(&process, &cases, &Scheduler::new(&process, &cases, policy, durations).finish())
            });
            let mut planner = Planner::for_cases(&process, &cases, durations).unwrap();
            planner.advance(2000);
            assert_valid(&process, &cases, &planner.timetable());
            assert_eq!(planner.score().late, planner.timetable().late(&cases).count());
        }
    }
}

#[test]
fn the_objects_reduce_to_the_global_net_and_give_the_same_schedule() {
    for document in [complaint()].into_iter().chain((0..100).map(|seed| random(seed, seed as usize % 6, 6))) {
        let (process, cases) = prepare(&document);
        let (mut net, global) = (process.object_net(), process.global_net());
        assert!(ptime::same(&ptime::reduce(&net), &global));
        net.pop();
        assert!(!ptime::same(&ptime::reduce(&net), &global));
        for (policy, durations) in REAL_TIME
            .into_iter()
            .flat_map(|policy| [(policy, Durations::Shortest), (policy, Durations::Random(1))])
        {
            assert_eq!(
                objects::run(&process, &cases, policy, durations).0,
                Scheduler::new(&process, &cases, policy, durations).finish().entries,
                "{policy:?}"
            );
        }
    }
}

#[test]
fn a_case_ends_within_its_window_wherever_the_repeats_are_stated() {
    for seed in 0..400 {
        let mut document = random(seed, 3 + seed as usize % 12, 0);
        for (task, number) in document.workflows[0].tasks.iter_mut().zip(seed..) {
            task.repeats = (number % 3 == 0).then_some(2);
        }
        let process = netloom_schedule::Process::with_repeats(&mut document, 2).unwrap();
        let cases = netloom_schedule::bookings(&process, &document, &[])
            .unwrap_or_else(|problem| panic!("{seed}: {problem}"));
        let longest = process.windows.initial_tail(process.ends.source);
        assert!(cases[0].run.steps[0].longest_rest <= longest, "{seed}");
    }
}

/// Whether some order starts all of `pending` within their windows, with the longest durations. `running` holds each
/// work with its end.
fn has_safe_order(process: &Process, pending: &[Token], running: &[(usize, Time)], earliest: Time) -> bool {
    pending.is_empty()
        || pending.iter().enumerate().any(|(index, token)| {
            let fits = |&date: &Time| {
                process.pools.iter().enumerate().all(|(pool_index, pool)| {
                    let works = running
                        .iter()
                        .filter(|entry| entry.1 > date)
                        .map(|entry| entry.0)
                        .chain([token.work]);
                    let demands = works.flat_map(|work| &process.works[work].demands);
                    demands.filter(|demand| demand.0 == pool_index).map(|demand| demand.1).sum::<Time>()
                        <= pool.capacity
                })
            };
            let ready = earliest.max(token.from[1]);
            let start =
                running.iter().map(|entry| entry.1.max(ready)).chain([ready]).filter(fits).min().unwrap();
            let running = [running, &[(token.work, start + process.works[token.work].longest)]].concat();
            let others = [&pending[..index], &pending[index + 1..]].concat();
            start <= token.until && has_safe_order(process, &others, &running, start)
        })
}

#[test]
fn a_start_is_refused_as_risky_only_if_another_order_keeps_the_conflicts_windows() {
    let mut refusal_count = 0;
    for seed in 0..300 {
        let (process, cases) = prepare(&random(seed, seed as usize % 7, 8));
        for decision in
            Scheduler::new(&process, &cases, Policy::Player, Durations::Shortest).finish().decisions
        {
            if decision.refused.iter().any(|refusal| refusal.1 == Reason::Classes(Safety::Possible)) {
                let fragment = decision.fragment;
                let bounded = Vec::from_iter(fragment.tokens.into_iter().filter(|token| token.until < NEVER));
                let running = Vec::from_iter(fragment.running.iter().map(|entry| (entry.0, entry.1[1])));
                assert!(has_safe_order(&process, &bounded, &running, fragment.now), "seed {seed}");
                refusal_count += 1;
            }
        }
    }
    assert!(refusal_count > 20, "{refusal_count}");
}
