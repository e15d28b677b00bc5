use netloom_data::{Bench, Data, Plan, hints, input, shown, typed};
use netloom_model::{Activity, Document, Workflow};
use netloom_script::{Program, Sandbox};
use serde_json::json;

/// Each activity is `task: inputs > outputs`, and each guard `(from, to, text)`.
fn document(rows: &str, activities: &[&str], guards: &[(&str, &str, &str)]) -> Document {
    let mut document = Document::new("", Workflow::sketch("main", rows));
    document.workflows.push(Workflow::sketch("sub", "X: in > m; Y: m > out"));
    for row in activities {
        let (name, ports) = row.split_once(':').unwrap();
        let ports: Vec<Vec<_>> =
            ports.split('>').map(|side| side.split_whitespace().map(String::from).collect()).collect();
        document.activities.push(Activity {
            name: name.into(),
            inputs: ports[0].clone(),
            outputs: ports[1].clone(),
            ..Activity::default()
        });
        let tasks = document.workflows.iter_mut().flat_map(|workflow| &mut workflow.tasks);
        tasks.filter(|task| task.id.starts_with(name)).for_each(|task| task.activity = Some(name.into()));
    }
    for arc in &mut document.workflows[0].arcs {
        arc.guard = guards
            .iter()
            .find(|guard| (guard.0, guard.1) == (&*arc.from, &*arc.to))
            .map_or("", |guard| guard.2)
            .into();
    }
    document
}

fn plan(document: &Document) -> Plan {
    let flat = document.lower(0).unwrap();
    Plan::new(document, &flat, &document.flat_ids(&flat))
}

fn said(document: &Document) -> Vec<String> {
    hints(document, &document.lower(0).unwrap(), &plan(document)).into_iter().map(|hint| hint.text).collect()
}

fn after(data: &Data, act: &str, field: &str, value: i32) -> Data {
    let mut data = data.clone();
    data.write(&act.into(), [(field.into(), value.into())].into_iter().collect());
    data
}

#[test]
fn a_join_keeps_the_latest_of_each_field_and_names_a_clash() {
    let start = after(&Data::new(input(r#"{"x": 0, "y": 0}"#).unwrap()), "S", "x", 1);
    let (left, right) = (after(&start, "A", "x", 2), after(&start, "B", "y", 3));
    for pair in [[&left, &right], [&right, &left]] {
        assert_eq!(json!(Data::merge(pair).unwrap().fields()), json!({"x": 2, "y": 3}));
    }
    let clash = Data::merge([&left, &after(&right, "C", "x", 2)]).unwrap_err();
    assert_eq!(clash.cause, "Two parallel branches both wrote “x”: “A” and “C”.");
    assert!(Data::merge([&left, &after(&start, "A", "x", 5)]).is_err(), "one task, run by two tokens");
}

#[test]
fn guards_choose_the_first_true_branch_or_all_true_ones_or_the_default() {
    let ways = |split: &str, last: &str, n: i32| {
        let guards = [("A", "a", "n > 1"), ("A", "b", "n > 0"), ("A", "c", last)];
        let plan = plan(&document(&format!("A {split}: i > a b c"), &[], &guards));
        let bench =
            Bench { sandbox: &Sandbox::default(), program: &Program::compile(&plan.source()).unwrap() };
        let open = plan.acts[0].open_ways(&after(&Data::default(), "S", "n", n), bench).ok()?;
        Some(open.into_iter().map(|way| plan.acts[0].ways[way].branches.clone()).collect::<Vec<_>>())
    };
    assert_eq!(ways("xor-split", "", 2), Some(vec![vec![0]]));
    assert_eq!(ways("xor-split", "Else", 0), Some(vec![vec![2]]));
    assert_eq!(ways("xor-split", "n < 0", 0), None);
    assert_eq!(ways("or-split", "", 2), Some(vec![vec![0, 1]]));
    assert_eq!(ways("or-split", "", 0), Some(vec![vec![2]]));
}

#[test]
fn an_input_is_missed_on_one_branch_of_a_choice_but_not_of_a_parallel_split() {
    let activities = ["B: > x", "D: x >"];
    assert!(said(&document("A: i > a b; B: a > c; C: b > d; D: c d > o", &activities, &[])).is_empty());
    let mut choice = document("A xor-split: i > a b; B: a > c; C: b > c; D: c > o", &activities, &[]);
    assert_eq!(said(&choice), ["“D” needs “x”, and on some path no earlier task provides it."]);
    choice.input = r#"{"x": 1}"#.into();
    assert!(said(&choice).is_empty());
    let guarded = document(
        "A xor-split: i > a o; B: a > o",
        &["A: > ok"],
        &[("A", "a", "ok && n > 1"), ("B", "o", "ok")],
    );
    assert_eq!(
        said(&guarded),
        [
            "The guard “ok” is never read, since “B” makes no choice there.",
            "“A” needs “n”, which no task provides and the case's input lacks."
        ]
    );
}

#[test]
fn two_writers_clash_only_if_they_can_run_at_once() {
    let clashes = |rows| said(&document(rows, &["W: > x"], &[]));
    assert_eq!(
        clashes("A: i > a b; W1: a > c; B: b > e; W2: e > d; D: c d > o"),
        ["“W1” and “W2” can run in parallel, and both write “x”."]
    );
    assert!(clashes("W1: i > a; W2: a > o").is_empty());
    assert!(clashes("A xor-split: i > a b; W1: a > o; W2: b > o").is_empty());
    assert!(
        clashes("A: i > a b m; W1: a m > c m; W2: b m > d m; D: c d m > o").is_empty(),
        "they take turns"
    );
}

#[test]
fn each_use_of_a_complex_activity_maps_its_ports_and_keeps_the_rest_private() {
    let mut twice = document(
        "A: i > a b; S1 =sub: a > c; S2 =sub: b > d; D: c d > o",
        &["S: q > r", "X: q > t", "Y: t > r"],
        &[],
    );
    twice.input = r#"{"q": 1}"#.into();
    assert_eq!(said(&twice), ["“Y” and “Y_2” can run in parallel, and both write “r”."]);
    twice.workflows[0].tasks[2].fields = vec![("r".into(), "other".into())];
    assert!(said(&twice).is_empty());
    let written: Vec<_> =
        plan(&twice).acts.into_iter().flat_map(|act| act.work.unwrap().outputs).map(|port| port.1).collect();
    assert_eq!(written, ["S1 › t", "r", "S2 › t", "other"]);
}

#[test]
fn a_value_is_shown_as_it_would_be_typed() {
    for value in
        [json!("Ada"), json!("12"), json!(12), json!(" a"), json!("true"), json!([1, "b"]), json!("")]
    {
        assert_eq!(typed(&shown(&value)), value);
    }
}
