use netloom_model::{Affects, Document, Omission, Workflow};
use netloom_protocol::*;

fn check_document(document: Document) -> Check {
    let Ok(Report::Check(check)) =
        netloom_engine::answer(document, &Request { question: Question::Check, workflow: 0, megabytes: 16 })
    else {
        panic!("no report")
    };
    *check
}

fn document(rows: &str) -> Document {
    Document::new("", Workflow::sketch("main", rows))
}

fn check(rows: &str) -> Check {
    check_document(document(rows))
}

fn marked(check: &Check, reason: Reason) -> Vec<&str> {
    check
        .highlights
        .iter()
        .filter(|highlight| highlight.reason == reason)
        .map(|highlight| &*highlight.element.id)
        .collect()
}

#[test]
fn a_choice_into_a_join_names_both() {
    let check = check("Record xor-split: i > a b; Call: a > c; Write: b > d; Collect: c d > o");
    assert!(check.explanation[0].starts_with("“Record” chooses one branch, but “Collect” waits for both."));
    assert_eq!(
        (marked(&check, Reason::Cause), marked(&check, Reason::Dead)),
        (vec!["Record", "Collect"], vec!["Collect"])
    );
    assert_eq!(check.witness.map(|witness| (witness.run.len(), witness.no_return)), Some((2, Some(0))));
}

#[test]
fn a_fork_into_a_merge_names_both() {
    let check = check("Fork: i > a b; A: a > c; B: b > d; Merge xor-join: c d > o");
    assert!(
        check.explanation[0]
            .starts_with("“Fork” starts branches in parallel, but “Merge” goes on as soon as one arrives.")
    );
    assert_eq!(
        (check.conditions.option_to_complete, check.conditions.proper_completion),
        (Condition::Holds, Condition::Fails)
    );
}

#[test]
fn the_point_of_no_return_is_the_step_that_dooms_the_case() {
    let check = check("A: i > a b; Good: a > c; Bad: a > d; Both: c b > o; Never: d c b > o");
    assert!(check.explanation[0].ends_with("After “Bad”, no run reaches the end."));
    assert_eq!(marked(&check, Reason::NoReturn), ["Bad"]);
}

#[test]
fn growth_and_circling_have_a_part_that_repeats() {
    let piling = check("A: i > a; Again: a > a b; C: a > c; D: b c > c; E: c > o").witness.unwrap();
    assert_eq!((piling.kind, piling.repeat), (WitnessKind::Unbounded, vec!["Again".into()]));
    let circling = check("A: i > a; B: i > a b; Round: a > c; Back: c > a; End: a b > o").witness.unwrap();
    assert_eq!((circling.title(), circling.repeat.len()), ("Run that circles for ever", 2));
}

#[test]
fn a_drawing_that_is_no_workflow_net_names_the_nodes_at_fault() {
    assert_eq!(
        check("A: i j > o").explanation,
        ["2 places have no way in: “i” and “j”. A workflow has one start."]
    );
    assert_eq!(check("A: i > o; B: i >").explanation, ["“B” has no output place."]);
    assert_eq!(marked(&check("A: i > o; B: i > p; C: p > p"), Reason::OffPath), ["B", "C", "p"]);
    let mut nested = document("S =sub: i > o");
    nested.workflows.push(Workflow::sketch("sub", "X: a > b c"));
    let nested = check_document(nested);
    assert_eq!((nested.verdict, marked(&nested, Reason::Within)), (Verdict::NotAWorkflowNet, vec!["S"]));
}

#[test]
fn no_verdict_is_passed_off_as_the_originals() {
    let mut document = document("A: i > o");
    document.omissions = vec![
        Omission { text: "Guards.".into(), affects: Affects::Conditions, workflow: None },
        Omission { text: "Resets.".into(), affects: Affects::Behaviour, workflow: None },
    ];
    assert_eq!(check_document(document.clone()).verdict, Verdict::Undecided);
    document.accept_as_drawn();
    let check = check_document(document);
    assert!(check.verdict == Verdict::Sound && check.warnings[0].contains("control flow alone"));
}
