//! The numbers that de Oliveira and Julia state for Handle Complaint.

use netloom_model::{Amount, Document, Workflow};
use netloom_schedule::classes::Safety;
use netloom_schedule::player::Reason;
use netloom_schedule::{Durations, Policy, Process, Scheduler, bookings, fuzzy, number, omens, time};

use crate::support::*;

#[test]
fn the_windows_are_the_papers() {
    let (process, cases) = prepare(&complaint());
    let window = |place, case: usize| {
        let (from, until) = process.windows.window(place, cases[case].arrival, cases[case].deadline);
        (number(from), number(until))
    };
    let before = |task: &str, case| {
        let work = process.works.iter().position(|work| work.name == task).unwrap();
        window(process.flat.net[process.plan.transition(work, 0)].inputs[0].place, case)
    };
    assert_eq!([before("Record", 0), before("Record", 1)], [(0.0, 5.0), (40.0, 45.0)]);
    for contact in ["Contact client", "Contact department"] {
        assert_eq!((before(contact, 0).0, before(contact, 1)), (5.0, (45.0, 60.0)));
    }
    assert_eq!(before("Send letter", 0), (45.0, 75.0));
    assert_eq!([window(process.ends.sink, 0), window(process.ends.sink, 1)], [(50.0, 105.0), (90.0, 145.0)]);
}

#[test]
fn the_letter_is_refused_at_45_and_the_cases_end_at_85_and_90() {
    let (process, cases) = prepare(&complaint());
    let timetable = Scheduler::new(&process, &cases, Policy::Player, Durations::Shortest).finish();
    assert_eq!([timetable.finish(0), timetable.finish(1)], [time(85.0), time(90.0)]);
    let start = |case: usize, task: &str| {
        number(
            timetable.entries[case][cases[case]
                .run
                .steps
                .iter()
                .position(|step| process.works[step.work].name == task)
                .unwrap()]
            .start,
        )
    };
    assert_eq!(
        [start(1, "Contact client"), start(1, "Contact department"), start(0, "Send letter")],
        [45.0, 45.0, 65.0]
    );
    let (decision, fragment) = (&timetable.decisions[0], &timetable.decisions[0].fragment);
    let token =
        |task: &str| fragment.tokens.iter().position(|token| process.works[token.work].name == task).unwrap();
    assert_eq!(fragment.now, time(45.0));
    assert!(decision.refused.contains(&(token("Send letter"), Reason::Classes(Safety::Dead))));
    assert_eq!(
        fragment.conflict(token("Send letter"), token("Contact department")),
        Some((time(45.0), time(60.0)))
    );
    // The first upper bound that a case's tokens pass.
    let death = |timetable: &netloom_schedule::Timetable, case: usize| {
        let steps = cases[case].run.steps.iter().zip(&timetable.entries[case]);
        steps
            .map(|(step, entry)| (cases[case].deadline - step.tail, entry.start))
            .find(|(bound, start)| start > bound)
            .map(|pair| number(pair.0))
    };
    assert_eq!([death(&timetable, 0), death(&timetable, 1)], [None; 2]);
    let greedy = Scheduler::new(&process, &cases, Policy::FirstCome, Durations::Shortest).finish();
    assert_eq!(death(&greedy, 1), Some(60.0));
}

#[test]
fn excess_demands_impossible_deadlines_and_endless_loops_are_named_before_the_run() {
    assert!(
        Process::new(&table("task,duration,Desk (1)\nFile,5,2"))
            .err()
            .unwrap()
            .cause
            .contains("“File” needs 2 of “Desk”")
    );
    let (process, cases) = prepare(&Document { deadline: Some(Amount::whole(60)), ..complaint() });
    let said = omens(&process, &cases);
    assert!(
        said[0].contains("“1” cannot be met") && said[1].contains("“2” cannot be guaranteed"),
        "{said:?}"
    );
    let looping = Document::new("", Workflow::sketch("main", "A: i > p; Redo: p > p; B: p > o"));
    assert!(bookings(&Process::new(&looping).unwrap(), &looping, &[]).unwrap_err().cause.contains("“Redo”"));
}

#[test]
fn fuzzy_durations_add_up_as_trapezoids() {
    // Two of (10, 20, 30, 50) make (20, 40, 60, 100).
    let mut document = table("task,shortest,longest,after\nA,10,50,\nB,10,50,A");
    document.workflows[0]
        .tasks
        .iter_mut()
        .for_each(|task| task.likely = Some((Amount::whole(20), Amount::whole(30))));
    for (deadline, possibility, certainty) in
        [(10, 0.0, 0.0), (25, 0.25, 0.0), (50, 1.0, 0.0), (73, 1.0, 0.325), (100, 1.0, 1.0)]
    {
        let (process, cases) =
            prepare(&Document { deadline: Some(Amount::whole(deadline)), ..document.clone() });
        let chances = fuzzy::chances(
            &process,
            &cases,
            &Scheduler::new(&process, &cases, Policy::Player, Durations::Shortest).finish(),
        )[0];
        assert!(
            (chances.possibility - possibility).abs() + (chances.certainty - certainty).abs() < 1e-9,
            "{deadline}: {chances:?}"
        );
    }
}

#[test]
fn repeats_on_one_parallel_branch_bound_the_whole_loop() {
    let mut document = table(
        "S [1]: i -> p; Fork [1]: p -> a b; A [2]: a -> c; B [10]: b -> d; Join: c d -> q; Back [100]: q -> p; Done: q -> o",
    );
    document.workflows[0].tasks[2].repeats = Some(2);
    let again = netloom_model::Case { route: vec!["Back".into()], ..Default::default() };
    document.cases = vec![Default::default(), again];
    let (process, cases) = prepare(&document);
    assert_eq!(Vec::from_iter(cases.iter().map(|case| number(case.run.steps[0].rest))), [12.0, 123.0]);
    assert_eq!(number(process.windows.initial_tail(process.ends.source)), 123.0);
}
