use std::path::Path;

use serde_json::{Value, json};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../public/examples/handle-complaint.netloom");

use crate::netloom;

fn report(arguments: &[&str], input: &str) -> Value {
    netloom(Path::new("."), arguments, input).1.remove(0)
}

#[test]
fn the_papers_wait_is_explained_and_calendar_dates_give_the_same_schedule() {
    let plain = report(&["schedule", EXAMPLE], "");
    assert_eq!(
        (&plain["late"], &plain["makespan"], plain["waits"].as_array().unwrap().len()),
        (&json!(0), &json!(90.0), 1)
    );
    assert!(plain["waits"][0].as_str().unwrap().starts_with("“Send letter” of case 1 could start at 45, but then case 2 could not start “Contact department” by 60."));
    let dated = report(
        &["schedule", EXAMPLE, "--cases", "-"],
        "Arrival;Route\n13.01.2027 23:30;send letter\n14.01.2027 00:10;PAY\n",
    );
    assert_eq!((&dated["activities"], &dated["origin"]), (&plain["activities"], &json!("2027-01-13 23:30")));
}

#[test]
fn a_task_table_is_planned_and_saved_with_its_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let table = "task,duration,after,Desk (1)\n=Long,10,,1\n<b>,1,,1\nDry,10,<b>,\n";
    assert_eq!(report(&["schedule", "-", "--policy", "first-come"], table)["makespan"], 21.0);
    for (name, expected) in [("plan.csv", "1,'=Long,1,11,"), ("plan.svg", "=Long</text>")] {
        let (status, lines) =
            netloom(folder.path(), &["schedule", "-", "--policy", "plan", "-o", name], table);
        assert_eq!((status, &lines[0]["makespan"], &lines[0]["proven"]), (0, &json!(11.0), &json!(true)));
        let text = std::fs::read_to_string(folder.path().join(name)).unwrap();
        assert!(text.contains(expected) && (name == "plan.csv" || !text.contains("<b>")), "{text}");
    }
}

#[test]
fn a_loop_needs_repeats_and_an_unsound_workflow_is_refused() {
    let document = |rows| {
        netloom_formats::native::write(&netloom_model::Document::new(
            "",
            netloom_model::Workflow::sketch("main", rows),
        ))
    };
    let looping = document("A: i > p; Redo: p > p; B: p > o");
    assert!(report(&["schedule", "-"], &looping)["error"].as_str().unwrap().contains("“Redo”"));
    assert_eq!(report(&["schedule", "-", "--repeats", "2"], &looping)["late"], 0);
    for command in ["schedule", "simulate"] {
        assert_eq!(
            netloom(Path::new("."), &[command, "-"], &document("A: i > a b; B: a > o; C: b > o")).0,
            1
        );
    }
}

#[test]
fn live_answers_each_line_and_goes_on_after_a_wrong_one() {
    let events = "{\"arrive\": \"a\"}\nnonsense\n\n{\"at\": 30, \"case\": \"a\", \"done\": \"Record\"}\n";
    let (status, lines) = netloom(Path::new("."), &["schedule", EXAMPLE, "--live"], events);
    assert_eq!(
        (status, &lines[0]["start"], &lines[1]["line"]),
        (2, &json!([{"case": "a", "task": "Record", "resources": ["Secretary"]}]), &json!(2))
    );
    assert_eq!((lines[2]["start"].as_array().unwrap().len(), &lines[2]["at_risk"]), (2, &json!(["a"])));
}

#[test]
fn scenarios_are_compared_and_an_overloaded_one_has_no_mean() {
    let fields =
        report(&["simulate", EXAMPLE, "--count", "2000", "--gap", "22,60", "--staff", "employee=1,2"], "");
    let means: Vec<_> = fields["scenarios"]
        .as_array()
        .unwrap()
        .iter()
        .map(|scenario| scenario["mean_flow_time"].as_f64())
        .collect();
    assert!(matches!(means[..], [None, Some(a), Some(b), Some(c)] if a > b && b > c), "{means:?}");
    assert_eq!((&fields["overloaded"], &fields["late"]), (&json!(["Employee"]), &Value::Null));
}

#[test]
fn a_log_holds_the_very_cases_that_were_measured() {
    let folder = tempfile::tempdir().unwrap();
    let log = |name: &str| {
        let arguments =
            ["simulate", "-", "--count", "3", "--arrivals", "fixed", "--gap", "10", "--log", name];
        assert_eq!(
            netloom(folder.path(), &arguments, "task,duration,Desk (1)\nServe,8,1").1[0]["mean_flow_time"],
            8.0
        );
        std::fs::read_to_string(folder.path().join(name)).unwrap()
    };
    assert!(log("log.csv").ends_with("\n3,Serve,Desk,2000-01-01T00:20:00.000Z,2000-01-01T00:28:00.000Z\n"));
    assert_eq!(log("log.xes").matches("<event>").count(), 6);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let (status, lines) =
        netloom(folder.path(), &["simulate", EXAMPLE, "--log", "log.csv", "--output", "results.svg"], "");
    assert!(status == 2 && lines[0]["error"].as_str().unwrap().contains("Netloom writes .csv"));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_live_event_with_a_field_that_would_be_ignored_is_refused() {
    let events =
        "{\"arrive\": \"1\"}\n{\"arrive\": \"2\", \"case\": \"1\"}\n{\"case\": \"1\", \"deadline\": 1}\n";
    let lines = netloom(Path::new("."), &["schedule", EXAMPLE, "--live"], events).1;
    assert_eq!(Vec::from_iter(lines.iter().map(|line| line["error"].is_string())), [false, true, true]);
}
