//! Simulation against queueing theory.

use std::rc::Rc;

use netloom_model::{Amount, Arrivals, Distribution, Document, Problem, Scenario, Study, Workflow};
use netloom_schedule::Process;
use netloom_schedule::simulate::{Estimate, Outcome, Simulation, Staffing};

use crate::support::*;

fn simulate(document: &Document, scenario: &Scenario, count: u32) -> Outcome {
    let study = Study { count: Some(count), warm_up: Some(1000), ..document.study.clone() };
    Simulation::new(&Rc::new(Process::new(document).unwrap()), document, &study, scenario)
        .unwrap()
        .finish()
        .unwrap()
}

fn every(gap: u32) -> Scenario {
    Scenario { gap: Some(Amount::whole(gap)), ..Scenario::default() }
}

fn desk(servers: u32, duration: &str, distribution: Distribution) -> Document {
    let mut document = table(&format!("task,duration,Clerk ({servers})\nServe,{duration},1"));
    document.workflows[0].tasks[0].distribution = distribution;
    document
}

/// The interval holds the truth, and is narrow enough for that to mean something.
fn assert_holds(estimate: &Estimate, truth: f64) {
    let margin = estimate.margin.unwrap();
    assert!((estimate.mean - truth).abs() <= margin && margin < 0.06 * truth, "{estimate:?} against {truth}");
}

#[test]
fn one_clerk_with_six_cases_an_hour_is_busy_four_fifths_and_a_case_takes_40_minutes() {
    let outcome = simulate(&desk(1, "8", Distribution::Exponential), &every(10), 300_000);
    assert_holds(&outcome.flow_time, 40.0);
    assert_holds(&outcome.pools[0].utilisation, 0.8);
    assert_holds(&outcome.pools[0].queue, 3.2);
    // Little's law.
    assert!((outcome.in_progress / (outcome.flow_time.mean / 10.0) - 1.0).abs() < 0.005);
}

#[test]
fn three_clerks_wait_as_erlang_says() {
    // With an offered load of 2, four in nine wait, and then for 20 on average.
    assert_holds(
        &simulate(&desk(3, "20", Distribution::Exponential), &every(10), 300_000).waiting_time,
        20.0 * 4.0 / 9.0,
    );
}

#[test]
fn other_distributions_wait_as_pollaczek_and_khinchine_say() {
    let sigma = (9.0_f64 / 4.0).ln() / 2.0 / 1.6449;
    let log_normal = (6.0 * (sigma * sigma / 2.0).exp(), 36.0 * (2.0 * sigma * sigma).exp());
    for (duration, distribution, (mean, square)) in [
        ("6", Distribution::Fixed, (6.0, 36.0)),
        ("0-12", Distribution::Uniform, (6.0, 48.0)),
        ("0-12", Distribution::Triangular, (6.0, 42.0)),
        ("4-9", Distribution::LogNormal, log_normal),
    ] {
        assert_holds(
            &simulate(&desk(1, duration, distribution), &every(10), 200_000).waiting_time,
            square / 10.0 / 2.0 / (1.0 - mean / 10.0),
        );
    }
}

fn simulate_study(document: &Document, gap: f64, study: Study) -> Result<Outcome, Problem> {
    let scenario = Scenario { gap: Amount::new(gap), ..Scenario::default() };
    Simulation::new(&Rc::new(Process::new(document)?), document, &study, &scenario)?.finish()
}

#[test]
fn at_least_nine_in_ten_of_the_intervals_that_are_given_hold_the_truth() {
    let document = desk(1, "8", Distribution::Exponential);
    for (gap, count, replications) in [(16.0, Some(1000), 5), (16.0, Some(100), 35), (10.0, None, 1)] {
        let verdicts = (0..200).filter_map(|seed| {
            let study =
                Study { count, replications: Some(replications), seed: Some(seed), ..Study::default() };
            let flow_time = simulate_study(&document, gap, study).unwrap().flow_time;
            Some((flow_time.mean - 8.0 / (1.0 - 8.0 / gap)).abs() <= flow_time.margin?)
        });
        let verdicts = Vec::from_iter(verdicts);
        let coverage = verdicts.iter().filter(|&&holds| holds).count() as f64 / verdicts.len() as f64;
        assert!(
            verdicts.len() >= 190 && (0.9..=0.99).contains(&coverage),
            "{gap}: {coverage} of {}",
            verdicts.len()
        );
    }
}

#[test]
fn a_run_that_is_too_short_gives_no_interval_and_one_without_a_count_is_made_longer() {
    let document = desk(1, "8", Distribution::Exponential);
    for (gap, count, replications) in [(8.01, 10_000, 1), (8.4, 10_000, 1), (10.0, 100, 10)] {
        let study = Study { count: Some(count), replications: Some(replications), ..Study::default() };
        let outcome = simulate_study(&document, gap, study).unwrap();
        assert_eq!((outcome.cases, outcome.flow_time.margin), (u64::from(count * replications), None));
        assert!(outcome.required_count > Some(count.into()));
    }
    let outcome = simulate_study(&document, 8.4, Study::default()).unwrap();
    assert!(outcome.cases > 500_000 && outcome.warm_up > 5_000);
    assert!((outcome.flow_time.mean - 168.0).abs() <= outcome.flow_time.margin.unwrap());
}

#[test]
fn a_queue_that_the_loads_do_not_show_is_found_by_correlation() {
    // Any two of the tasks exclude each other, so they are one server at a load of 0.96, where each resource has 0.64.
    let mut document = table("task,duration,after,P (1),Q (1),R (1)\nA,8,,1,1,\nB,8,A,,1,1\nC,8,B,1,,1");
    document.workflows[0].tasks.iter_mut().for_each(|task| task.distribution = Distribution::Exponential);
    let fixed = simulate_study(&document, 25.0, Study { count: Some(10_000), ..Study::default() }).unwrap();
    assert_eq!(fixed.flow_time.margin, None);
    let extended = simulate_study(&document, 25.0, Study::default()).unwrap();
    assert!(extended.cases > 40_000 && extended.flow_time.margin.is_some(), "{}", extended.cases);
}

#[test]
fn a_guard_on_a_field_that_the_input_lacks_is_an_error_and_without_input_a_note() {
    let mut document = table("Assess xor-split: i -> a b; Review: a -> o; Accept: b -> o");
    document.workflows[0].arcs[1].guard = "amount > 200".into();
    let with_input =
        |inputs: &str| simulate_study(&document, 1.0, Study { inputs: inputs.into(), ..Study::default() });
    let cause = with_input(r#"{"Amount": 5000}"#).unwrap_err().cause;
    assert!(["“Assess”", "“amount”", "“Amount”"].iter().all(|name| cause.contains(name)), "{cause}");
    assert_eq!(with_input("").unwrap().undecided_fields, ["amount"]);
    assert!(with_input(r#"{"amount": 1}"#).unwrap().undecided_fields.is_empty());
}

#[test]
fn probabilities_that_cannot_add_up_to_one_are_an_error() {
    for (probabilities, is_valid) in
        [(&[0.7, 0.7][..], false), (&[0.2, 0.2, 0.2], false), (&[0.33, 0.33, 0.33], true), (&[0.7], true)]
    {
        let mut document = table("Assess xor-split: i -> a b c; Last xor-join: a b c -> o");
        for (arc, &probability) in document.workflows[0].arcs[1..].iter_mut().zip(probabilities) {
            arc.probability = Amount::new(probability);
        }
        let error = simulate_study(&document, 1.0, Study::default()).err();
        assert_eq!(
            error.map(|problem| problem.cause.contains("“Assess”")),
            (!is_valid).then_some(true),
            "{probabilities:?}"
        );
    }
}

fn rework() -> Document {
    let mut document =
        Document::new("", Workflow::sketch("main", "A: i > p; B xor-split: p > p2 o; Back: p2 > p"));
    for (task, minutes) in document.workflows[0].tasks.iter_mut().zip([10, 20, 0]) {
        task.duration = Some((Amount::whole(minutes), Amount::whole(minutes)));
    }
    document
}

#[test]
fn ten_minutes_and_twenty_that_are_redone_one_time_in_five_take_35() {
    let mut document = rework();
    document.workflows[0].arcs.iter_mut().find(|arc| arc.to == "p2").unwrap().probability = Amount::new(0.2);
    assert_holds(&simulate(&document, &every(10), 100_000).flow_time, 35.0);
}

#[test]
fn guards_choose_by_the_data_that_is_drawn() {
    let mut document =
        Document::new("", Workflow::sketch("main", "A xor-split: i > p q; Long: p > o; Short: q > o"));
    document.workflows[0].tasks[1].duration = Some((Amount::whole(100), Amount::whole(100)));
    document.workflows[0].arcs.iter_mut().find(|arc| arc.to == "p").unwrap().guard = "n > 3".into();
    document.study.inputs = r#"[{"n": 1}, {"n": 2}, {"n": 3}, {"n": 4}]"#.into();
    assert_holds(&simulate(&document, &every(10), 50_000).flow_time, 25.0);
}

#[test]
fn overload_is_reported_also_where_shares_pack_badly() {
    let overloaded = |document: &Document, gap| simulate(document, &every(gap), 20_000).overloaded().count();
    assert_eq!([7, 8, 9].map(|gap| overloaded(&desk(1, "8", Distribution::Exponential), gap)), [1, 1, 0]);
    assert_eq!([8, 12].map(|gap| overloaded(&table("task,duration,Clerk (100%)\nServe,10,60"), gap)), [1, 0]);
    let mut steady = desk(1, "8", Distribution::Fixed);
    steady.study.arrivals = Arrivals::Fixed;
    assert_eq!(overloaded(&steady, 8), 0);
}

#[test]
fn a_wait_is_charged_to_the_resource_that_is_short() {
    let outcome =
        simulate(&table("task,duration,Nurse (5),Room (1),Doctor (3)\nSee,4-12,1,1,1"), &every(10), 5000);
    assert_eq!(
        (outcome.bottleneck(), outcome.pools[0].queue.mean, outcome.pools[2].queue.mean),
        (Some(1), 0.0, 0.0)
    );
}

#[test]
fn the_least_staff_meets_the_share_and_one_fewer_does_not() {
    let document = Document { deadline: Some(Amount::whole(40)), ..desk(1, "20-30", Distribution::Uniform) };
    let mut staffing = Staffing::new(&Process::new(&document).unwrap(), &document, every(5), 0.95).unwrap();
    while staffing.learn(simulate(&document, &staffing.scenario(), 20_000)).unwrap() {}
    let meets = |&clerks: &u32| {
        simulate(&document, &Scenario { staff: vec![("Clerk".into(), clerks)], ..every(5) }, 20_000)
            .late_share
            .mean
            <= 0.05
    };
    assert_eq!(staffing.found.unwrap().0.staff[0].1, (1..).find(meets).unwrap());
}

#[test]
fn a_listed_case_goes_by_its_data_and_without_any_by_chance() {
    let mut document = table("A xor-split: i -> a b; Approve [100]: a -> o; Book [1]: b -> o");
    document.workflows[0].arcs[1].guard = "amount > 1000".into();
    let list = format!("arrival,amount\n0,5\n0,5000\n{}", "0,\n".repeat(400));
    netloom_formats::table::cases::read(&list, &mut document).unwrap();
    let (process, cases) = prepare(&document);
    let lengths = Vec::from_iter(
        cases[..3].iter().map(|case| (netloom_schedule::number(case.run.steps[0].rest), case.is_guessed)),
    );
    assert_eq!(lengths, [(1.0, false), (100.0, false), (100.0, true)]);
    let study = Study { arrivals: netloom_model::Arrivals::Listed, ..Study::default() };
    let outcome =
        Simulation::new(&process, &document, &study, &Scenario::default()).unwrap().finish().unwrap();
    assert!((40.0..60.0).contains(&outcome.flow_time.mean));
}

#[test]
fn a_rare_long_branch_gets_an_interval_only_from_a_run_that_meets_it_often() {
    let text = r#"{"netloom": 3, "workflows": [{"id": "main",
        "places": [{"id": "s", "tokens": 1}, {"id": "p"}, {"id": "q"}, {"id": "e"}],
        "tasks": [{"id": "A", "split": "xor"}, {"id": "B", "duration": [5, 15]}, {"id": "C", "duration": [2000, 2000]}],
        "arcs": [{"from": "s", "to": "A"}, {"from": "A", "to": "p"}, {"from": "A", "to": "q", "probability": 0.002},
            {"from": "p", "to": "B"}, {"from": "q", "to": "C"}, {"from": "B", "to": "e"}, {"from": "C", "to": "e"}]}]}"#;
    let document = table(text);
    let estimate = |count, seed| {
        let study = Study { count, seed: Some(seed), ..Study::default() };
        simulate_study(&document, 10.0, study).unwrap().flow_time
    };
    assert!((0..20).all(|seed| estimate(Some(500), seed).margin.is_none()));
    let estimates = (0..100).map(|seed| estimate(None, seed));
    let covering =
        estimates.filter(|own| own.margin.is_some_and(|margin| (own.mean - 13.98).abs() <= margin));
    assert!(covering.count() >= 90);
}
