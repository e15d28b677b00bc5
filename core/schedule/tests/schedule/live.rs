use netloom_schedule::Policy;
use netloom_schedule::live::{Live, Risk};
use serde_json::{Value, json};

use crate::support::*;

fn tell(live: &mut Live, event: Value) -> Result<Vec<String>, String> {
    live.hear(&complaint(), &serde_json::from_value(event).unwrap()).map_err(|problem| problem.cause)?;
    let start = live.advice().start;
    Ok(netloom_model::sorted(
        start.iter().map(|&(case, step)| format!("{} {}", live.cases[case].name, live.name(case, step))),
    ))
}

/// The paper's story, up to the conflict at 45.
fn story(policy: Policy) -> (Live, Vec<String>) {
    let mut live = Live::new(&prepare(&complaint()).0, policy).unwrap();
    assert_eq!(tell(&mut live, json!({"arrive": "1"})).unwrap(), ["1 Record"]);
    for (at, task) in [(5, "Record"), (25, "Contact client"), (30, "contact  department"), (30, "Collect")] {
        tell(&mut live, json!({"at": at, "case": "1", "done": task})).unwrap();
    }
    tell(&mut live, json!({"at": 40, "arrive": "2"})).unwrap();
    tell(&mut live, json!({"at": 45, "case": "1", "done": "Assess", "choose": "Send letter"})).unwrap();
    let advice = tell(&mut live, json!({"case": "2", "done": "Record"})).unwrap();
    (live, advice)
}

#[test]
fn the_live_player_holds_the_letter_back_and_sees_risk_grow() {
    assert_eq!(story(Policy::FirstCome).1, ["1 Send letter", "2 Contact client"]);
    let (mut live, advice) = story(Policy::Player);
    assert_eq!(advice, ["2 Contact client", "2 Contact department"]);
    for (at, risks) in
        [(60, [Risk::None, Risk::None]), (61, [Risk::None, Risk::AtRisk]), (86, [Risk::Late, Risk::AtRisk])]
    {
        tell(&mut live, json!({"at": at})).unwrap();
        assert_eq!(live.advice().risks, risks, "at {at}");
    }
}

#[test]
fn an_event_that_cannot_have_happened_is_refused_and_changes_nothing() {
    let mut live = story(Policy::Player).0;
    tell(&mut live, json!({"case": "2", "start": "Contact client"})).unwrap();
    tell(&mut live, json!({"case": "2", "start": "Contact department"})).unwrap();
    for (event, cause) in [
        (json!({"at": 50, "case": "1", "start": "Send letter"}), "is not free"),
        (json!({"at": 50, "case": "2", "done": "Assess"}), "is not ready"),
        (json!({"at": 50, "case": "2", "choose": "Pay"}), "cannot choose"),
        (json!({"at": 50, "arrive": "2"}), "already"),
        (json!({"at": 44}), "is before 45"),
    ] {
        assert!(tell(&mut live, event).unwrap_err().contains(cause), "{cause}");
    }
    assert_eq!(
        tell(&mut live, json!({"at": 46, "case": "2", "done": "Contact client"})).unwrap(),
        ["1 Send letter"]
    );
}

#[test]
fn a_plan_is_kept_until_events_depart_from_it() {
    let mut live = Live::new(&prepare(&complaint()).0, Policy::Plan).unwrap();
    assert_eq!(tell(&mut live, json!({"arrive": "1"})).unwrap(), ["1 Record"]);
    tell(&mut live, json!({"case": "1", "start": "Record"})).unwrap();
    assert_eq!(
        (tell(&mut live, json!({"at": 10, "case": "1", "done": "Record"})).unwrap().len(), live.plans_made),
        (2, 1)
    );
    tell(&mut live, json!({"at": 12, "case": "1", "start": "Contact client"})).unwrap();
    assert_eq!(live.plans_made, 2);
}
