use std::collections::BTreeMap;

use netloom_agents::Deployment;
use netloom_agents::run::CaseReport;
use netloom_data::input;
use netloom_model::{Dataset, Document, Trigger};
use netloom_net::Marking;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use serde_json::json;

use crate::support::*;

fn names(deployment: &Deployment, report: &CaseReport) -> String {
    report.run.iter().filter_map(|event| deployment.work(event.transition)).collect()
}

#[test]
fn many_cases_in_flight_each_give_a_run_of_the_workflow_and_then_all_agents_stop() {
    let mut rng = Rng::seed_from_u64(3);
    for (document, copies) in
        (0..150).filter_map(|_| random_sound(&mut rng, 4)).zip([1, 3].into_iter().cycle())
    {
        let deployment = Deployment::compile(document, None).unwrap();
        let (mut local, net, ends) =
            (start(&deployment, true, copies, brief(20, &[])), &deployment.flat.net, deployment.rules.ends);
        let reports = settle(&mut local);
        assert!(reports.len() == 20 && local.exchange.ledger.is_over());
        for report in reports {
            let run: Vec<_> = report.run.iter().map(|event| event.transition).collect();
            assert_eq!(
                net.replay(&Marking::single(net, ends.source), &run),
                Ok(Marking::single(net, ends.sink))
            );
        }
    }
}

#[test]
fn a_choice_waits_for_a_rival_whose_token_is_far_away() {
    let far: String = (0..12).map(|n| format!("F{n}: f{n} > f{};", n + 1)).collect();
    let rows = format!("A: i > a f0; {far} Early: a > b; Late: a f12 > o; End: b f12 > o");
    let deployment = Deployment::compile(document(&rows), Some(6)).unwrap();
    let reports = settle(&mut start(&deployment, true, 1, brief(300, &[])));
    let late = reports.iter().filter(|report| names(&deployment, report).ends_with("Late")).count();
    assert!(0 < late && late < 300, "{late}");
}

fn doubling() -> Document {
    let mut document = document("A: i > a b; B: a > c; C: b > d; D xor-split: c d > e o; E: e > o");
    implement(&mut document, "A", ">", "()");
    implement(&mut document, "B", "n > double", "#{ double: 2 * input.n }");
    implement(&mut document, "C", "n > share", "let all = 60;\n#{ share: all / input.n }");
    implement(&mut document, "D", "double share > sum", "#{ sum: input.double + input.share }");
    implement(&mut document, "E", "> large", "#{ large: true }");
    guard(&mut document, "D", "e", "sum > 40");
    document
}

#[test]
fn cases_keep_their_own_data_and_one_that_fails_leaves_the_others_alone() {
    let deployment = Deployment::compile(doubling(), None).unwrap();
    let mut local =
        start(&deployment, false, 2, brief(4, &[r#"{"n": 1}"#, r#"{"n": 0}"#, r#"{"n": 6}"#, "{}"]));
    let outputs: Vec<_> = settle(&mut local).into_iter().map(|report| json!(report.output)).collect();
    assert_eq!(
        outputs,
        [
            json!({"n": 1, "double": 2, "share": 60, "sum": 62, "large": true}),
            json!({"n": 6, "double": 12, "share": 10, "sum": 22})
        ]
    );
    let ledger = &mut local.exchange.ledger;
    assert!(ledger.open[&2].failures[0].to_string().starts_with("“C”, line 2: Division by zero"));
    assert_eq!(ledger.open[&4].failures[0].to_string(), "“B”: It needs “n”, which this case's data lacks.");
    ledger.retry(2);
    assert!(
        settle(&mut local).is_empty() && local.exchange.ledger.open[&2].failures.len() == 1,
        "it fails anew"
    );
    local.exchange.ledger.give_up_stuck();
    assert!(settle(&mut local).iter().all(|report| !report.completed) && local.exchange.ledger.is_over());
}

#[test]
fn parallel_writes_and_a_split_with_no_true_guard_fail_the_case_by_name() {
    let failure = |change: fn(&mut Document)| {
        let mut document = doubling();
        change(&mut document);
        let mut local =
            start(&Deployment::compile(document, None).unwrap(), false, 1, brief(1, &[r#"{"n": 6}"#]));
        settle(&mut local);
        local.exchange.ledger.open[&1].failures[0].to_string()
    };
    let clash =
        failure(|document| document.workflows[0].tasks[2].fields = vec![("share".into(), "double".into())]);
    assert_eq!(clash, "“D”: Two parallel branches both wrote “double”: “B” and “C”.");
    assert!(
        failure(|document| guard(document, "D", "o", "false")).starts_with("“D”: None of its guards holds")
    );
}

#[test]
fn people_and_triggers_decide_a_choice_among_the_tasks_whose_guards_hold() {
    let mut document = document("A: i > p; Sign: p > o; Small: p > o; Lapse: p > o");
    implement(&mut document, "A", ">", "()");
    implement(&mut document, "Sign", "n > by", "");
    implement(&mut document, "Small", ">", "()");
    document.workflows[0].tasks[3].trigger = Some(Trigger::Time);
    guard(&mut document, "p", "Small", "n < 5");
    guard(&mut document, "p", "Sign", "else");
    let deployment = Deployment::compile(document, None).unwrap();
    let mut local = start(&deployment, false, 1, brief(3, &[r#"{"n": 1}"#, r#"{"n": 8}"#, r#"{"n": 9}"#]));
    assert_eq!(
        settle(&mut local).iter().map(|report| names(&deployment, report)).collect::<Vec<_>>(),
        ["ASmall"]
    );
    let ledger = &mut local.exchange.ledger;
    let offer = &ledger.offers[&(2, "Sign".into())];
    assert_eq!(
        (ledger.offers.len(), &*offer.role, json!(offer.inputs), json!(offer.outputs)),
        (4, "Role of Sign", json!({"n": 8}), json!(["by"]))
    );
    ledger.signal(2, "Sign", input(r#"{"by": "Ada"}"#).unwrap());
    ledger.signal(2, "Lapse", Default::default());
    ledger.signal(3, "Lapse", Default::default());
    let reports = settle(&mut local);
    assert_eq!(
        reports.iter().map(|report| names(&deployment, report)).collect::<Vec<_>>(),
        ["ASign", "ALapse"]
    );
    assert!(reports[0].output["by"] == "Ada" && local.exchange.ledger.is_over());
}

#[test]
fn an_agent_goes_back_and_forth_to_its_data_and_loses_no_message() {
    let mut document = document("A: i > a; B: a > b; C: b > o");
    for (task, site) in [("A", "east"), ("B", "west"), ("C", "east")] {
        let activity = implement(&mut document, task, "text > text", "#{ text: input.text + data }");
        (activity.roles, activity.dataset) = (vec!["Rover".into()], Some(task.into()));
        document.datasets.push(Dataset {
            name: task.into(),
            site: site.into(),
            content: json!(task).to_string(),
        });
    }
    let mut local =
        start(&Deployment::compile(document, None).unwrap(), false, 1, brief(100, &[r#"{"text": ""}"#]));
    let reports = settle(&mut local);
    assert!(reports.len() == 100 && reports.iter().all(|report| report.output["text"] == "ABC"));
    let visited: BTreeMap<_, _> =
        local.exchange.ledger.moves.iter().map(|journey| (&*journey.from, &*journey.to)).collect();
    assert_eq!(visited, [("home", "east"), ("east", "west"), ("west", "east")].into());
}

#[test]
fn a_key_names_one_run_of_an_activity_whatever_the_order_of_work() {
    let mut document = document("A xor-split: i > a; B xor-join xor-split: a b > b o");
    implement(&mut document, "A", "> keys", "#{ keys: [] }");
    implement(&mut document, "B", "keys > keys", "#{ keys: input.keys + [key()] }");
    guard(&mut document, "B", "b", "keys.len() < 3");
    let deployment = Deployment::compile(document, None).unwrap();
    let keys = |copies| -> Vec<String> {
        let reports = settle(&mut start(&deployment, false, copies, brief(5, &[])));
        reports
            .iter()
            .flat_map(|report| report.output["keys"].as_array().unwrap())
            .map(ToString::to_string)
            .collect()
    };
    assert_eq!(
        (keys(1).into_iter().collect::<std::collections::BTreeSet<_>>().len(), keys(1)),
        (15, keys(3))
    );
}

#[test]
fn an_answer_that_a_guard_cannot_read_is_asked_for_again() {
    let mut document = document("Ask xor-split: i > yes no; Yes: yes > o; No: no > o");
    implement(&mut document, "Ask", "> n", "");
    implement(&mut document, "Yes", ">", "()");
    implement(&mut document, "No", ">", "()");
    guard(&mut document, "Ask", "yes", "n > 100");
    let deployment = Deployment::compile(document, None).unwrap();
    let mut local = start(&deployment, false, 1, brief(1, &["{}"]));
    for wrong in [r#""500""#, "null", "true"] {
        settle(&mut local);
        local.exchange.ledger.signal(1, "Ask", input(&format!(r#"{{"n": {wrong}}}"#)).unwrap());
        assert!(settle(&mut local).is_empty());
        let failure = local.exchange.ledger.open[&1].failures[0].to_string();
        assert!(
            failure.contains(&format!("“n” is {wrong}")) && failure.contains("with a number"),
            "{failure}"
        );
        local.exchange.ledger.retry(1);
    }
    settle(&mut local);
    local.exchange.ledger.signal(1, "Ask", input(r#"{"n": 500.5}"#).unwrap());
    assert_eq!(names(&deployment, &settle(&mut local)[0]), "AskYes");
}
