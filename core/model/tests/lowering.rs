use netloom_model::{Document, Workflow, count, list};
use netloom_net::Arc;

fn document(workflows: &[(&str, &str)]) -> Document {
    let mut document = Document::new("", Workflow::default());
    document.workflows = workflows.iter().map(|(id, rows)| Workflow::sketch(id, rows)).collect();
    document.validate().unwrap();
    document
}

fn lowered(workflows: &[(&str, &str)]) -> Vec<String> {
    let document = document(workflows);
    let flat = document.lower(0).unwrap();
    let ids = document.flat_ids(&flat);
    let side = |mark: &str, arcs: &[Arc]| -> String {
        arcs.iter().map(|arc| format!(" {mark}{}", ids.places[arc.place.index()])).collect()
    };
    (flat.net.transitions())
        .map(|(id, t)| {
            let inputs = side("", &t.inputs) + &side("?", &t.reads) + &side("!", &t.inhibitors);
            format!("{}:{inputs} >{}", ids.transitions[id.index()], side("", &t.outputs))
        })
        .collect()
}

#[test]
fn one_xor_side_needs_no_centre() {
    assert_eq!(lowered(&[("m", "T and-join xor-split: a b > c d")]), ["T_op_1: a b > c", "T_op_2: a b > d"]);
}

#[test]
fn two_xor_sides_meet_in_a_centre_and_tests_go_to_every_join() {
    assert_eq!(
        lowered(&[("m", "T xor-join xor-split: a b ?r !x > c d")]),
        [
            "T_op_1: a ?r !x > P_CENTER_T",
            "T_op_2: b ?r !x > P_CENTER_T",
            "T_op_3: P_CENTER_T > c",
            "T_op_4: P_CENTER_T > d"
        ]
    );
}

#[test]
fn an_and_or_split_takes_each_non_empty_set() {
    assert_eq!(
        lowered(&[("m", "T or-split: a > b c")]),
        ["T_op_1: a > b", "T_op_2: a > c", "T_op_3: a > b c"]
    );
}

#[test]
fn each_use_of_a_subprocess_has_its_own_places() {
    assert_eq!(
        lowered(&[("m", "A =s: i > p; B =s: p > o"), ("s", "X: in > mid; Y: mid > out")]),
        ["X: i > mid", "Y: mid > p", "B/X: p > B/mid", "B/Y: B/mid > o"]
    );
}

#[test]
fn a_subprocess_keeps_the_join_and_split_of_its_task() {
    assert_eq!(
        lowered(&[("m", "A =s xor-split: a b > c d"), ("s", "X: in > out")]),
        ["A_op_1: a b > in", "A_op_2: out > c", "A_op_3: out > d", "X: in > out"]
    );
}

#[test]
fn a_missing_or_misshapen_subprocess_is_one_step_and_is_listed() {
    let flat = document(&[("m", "A =gone: i > p; B =s: p > o"), ("s", "X: a b > c")]).lower(0).unwrap();
    assert_eq!(flat.net.transition_count(), 2);
    assert_eq!(flat.unexpanded.iter().map(|entry| entry.faults.is_some()).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_subprocess_that_contains_itself_names_the_chain() {
    let problem =
        document(&[("m", "A =s: i > o"), ("s", "B =t: i > o"), ("t", "C =s: i > o")]).lower(0).unwrap_err();
    assert_eq!(problem.cause, "A subprocess contains itself: s › t › s.");
}

fn levels(depth: usize, row: impl Fn(usize) -> String) -> Document {
    let mut document = Document::new("", Workflow::default());
    document.workflows =
        (0..depth).map(|level| Workflow::sketch(&format!("w{level}"), &row(level + 1))).collect();
    document
}

#[test]
fn limits_are_refused_by_name() {
    let doubling = levels(40, |next| format!("A =w{next}: i > p; B =w{next}: p > o"));
    assert!(doubling.lower(0).unwrap_err().cause.contains("500000 nodes"));
    assert!(levels(65, |next| format!("A =w{next}: i > o")).lower(0).is_ok());
    assert!(levels(66, |next| format!("A =w{next}: i > o")).lower(0).unwrap_err().cause.contains("64 deep"));
    let wide = document(&[("m", "T or-split: i > a b c d e f g h j k l m n")]);
    assert!(wide.lower(0).unwrap_err().cause.contains("13 branches"));
}

#[test]
fn a_read_arc_counts_both_ways_and_an_inhibitor_not_at_all() {
    let is_workflow = |rows| document(&[("m", rows)]).lower(0).unwrap().net.ends().is_ok();
    assert!(is_workflow("A: i ?r > o"));
    assert!(!is_workflow("A: i !x > o"));
    assert!(!is_workflow("A: i > o; B: ?o > p; C: p > o"));
}

#[test]
fn sentences_count_and_list() {
    assert_eq!(
        [count(1, "token"), count(999, "token"), count(1_234_567, "token")],
        ["1 token", "999 tokens", "1,234,567 tokens"]
    );
    assert_eq!(
        [list(["a"]), list(["a", "b", "c"]), list(["x"; 7])],
        ["a", "a, b and c", "x, x, x, x, x and 2 more"]
    );
}
