//! Inclusive splits, loop markers and calls, against the runs that BPMN allows.

use std::collections::BTreeSet;

use netloom_formats::read;
use netloom_model::Document;
use netloom_protocol::Verdict;

use crate::flows::{file, process};
use crate::support::*;

/// Gives the flow `id` of `xml` a condition.
fn add_condition(xml: &str, id: &str, condition: &str) -> String {
    let start = xml.find(&format!(r#"<sequenceFlow id="{id}""#)).unwrap();
    let closing = format!("><conditionExpression>{condition}</conditionExpression></sequenceFlow>");
    [&xml[..start], &xml[start..].replacen("/>", &closing, 1)].concat()
}

fn list_task_sets(document: &Document) -> BTreeSet<String> {
    complete_runs(document).iter().map(|run| BTreeSet::from_iter(run.chars()).into_iter().collect()).collect()
}

#[test]
fn a_split_takes_the_sets_of_branches_that_bpmn_allows() {
    // A and B have conditions, U has none, and D is the default.
    for (branches, expected) in [
        ("AB", "A B AB"),
        ("ABC", "A B C AB AC BC ABC"),
        ("AD", "A D"),
        ("ABD", "A B AB D"),
        ("AU", "U AU"),
        ("ABU", "U AU BU ABU"),
        ("ADU", "U AU"),
    ] {
        for is_joined in [true, false] {
            let target = |name: char| if is_joined { "o2".into() } else { format!("e{name}") };
            let chains =
                String::from_iter(branches.chars().map(|name| format!(";o1>{name}>{}", target(name))));
            let xml = process(
                &format!("s>o1{chains}{}", if is_joined { ";o2>e" } else { "" }),
                r#"<inclusiveGateway id="o1" default="o1D"/>"#,
            );
            let conditional = branches.chars().filter(|name| "ABC".contains(*name));
            let document =
                file(&conditional.fold(xml, |xml, name| add_condition(&xml, &format!("o1{name}"), "n == 1")));
            assert_eq!(
                list_task_sets(&document),
                expected.split(' ').map(String::from).collect(),
                "{branches} {is_joined}"
            );
            let check = check(&document);
            assert_eq!(check.verdict == Verdict::Sound, branches != "ADU", "{branches} {is_joined}");
            assert_eq!(check.dead_tasks.contains(&"D".into()), branches == "ADU");
        }
    }
}

#[test]
fn a_loop_through_an_inclusive_split_is_sound_unless_it_can_reach_an_end_twice() {
    for (chains, default, conditions, expected) in [
        ("s>A>o1>e; o1>B>A", "o1e", &["o1B"][..], Verdict::Sound),
        ("s>A>o1>e; o1>B>A", "o1B", &["o1e"], Verdict::Sound),
        ("s>A>o1>C>e1; o1>D>e2; o1>B>A", "o1B", &["o1C", "o1D"], Verdict::Sound),
        ("s>A>o1>C>e1; o1>D>e2; o1>B>A", "o1D", &["o1C", "o1B"], Verdict::Unsound),
    ] {
        let xml = process(chains, &format!(r#"<inclusiveGateway id="o1" default="{default}"/>"#));
        let document = file(&conditions.iter().fold(xml, |xml, id| add_condition(&xml, id, "again")));
        assert_eq!(check(&document).verdict, expected, "{chains} with the default {default}");
    }
}

#[test]
fn a_loop_maximum_holds_for_each_activation() {
    let looped = |chains: &str, attributes: &str| {
        file(&process(
            chains,
            &format!(r#"<task id="L" name="L"><standardLoopCharacteristics {attributes}/></task>"#),
        ))
    };
    assert_eq!(complete_runs(&looped("s>L>e", r#"loopMaximum="3""#)), ["L", "LL", "LLL"]);
    assert_eq!(complete_runs(&looped("s>L>e", r#"loopMaximum="2" testBefore="true""#)), ["", "L", "LL"]);
    let nested = complete_runs(&looped("s>L>x>e; x>R>L", r#"loopMaximum="2""#));
    assert!(nested.contains(&"LLRLL".into()) && nested.iter().all(|run| !run.contains("LLL")), "{nested:?}");
}

#[test]
fn a_call_enters_a_process_at_its_plain_start() {
    let caller = process("s>C>e", r#"<callActivity id="C" calledElement="s1"/>"#);
    let called =
        process("s1>A>Z>e1; s2>M>Z", r#"<startEvent id="s2"><messageEventDefinition/></startEvent>"#);
    let document = file(&[caller, called].concat());
    assert_eq!((check(&document).verdict, complete_runs(&document)), (Verdict::Sound, vec!["AZ".into()]));
    assert_eq!(
        complete_runs(&document.with_main(document.workflow_index("s1-whole").unwrap())),
        ["AZ", "MZ"]
    );
}

#[test]
fn one_xpdl_process_in_two_pools_runs_them_side_by_side() {
    let event =
        |id: &str, kind: &str| format!(r#"<Activity Id="{id}"><Event><{kind}Event/></Event></Activity>"#);
    let events =
        [event("s1", "Start"), event("s2", "Start"), event("e1", "End"), event("e2", "End")].concat();
    let transitions = [("s1", "A"), ("A", "e1"), ("s2", "B"), ("B", "e2")]
        .map(|(from, to)| format!(r#"<Transition From="{from}" To="{to}"/>"#));
    let xml = format!(
        r#"<Package><MessageFlows><MessageFlow Source="A" Target="B"/></MessageFlows><WorkflowProcesses><WorkflowProcess Id="p">
        <Activities>{events}<Activity Id="A" Name="A"/><Activity Id="B" Name="B"/>
        <Activity Id="Settings"><NodeGraphicsInfos><NodeGraphicsInfo IsVisible="false"/></NodeGraphicsInfos></Activity></Activities>
        <Transitions>{}</Transitions></WorkflowProcess></WorkflowProcesses></Package>"#,
        transitions.concat()
    );
    let document = read(xml.as_bytes(), "").unwrap();
    assert_eq!((check(&document).verdict, complete_runs(&document)), (Verdict::Sound, vec!["AB".into()]));
}

#[test]
fn nested_loop_maxima_do_not_multiply_past_the_node_limit() {
    let marker = r#"<standardLoopCharacteristics loopMaximum="50"/>"#;
    let levels = (1..5).map(|level| {
        let call =
            format!(r#"<callActivity id="C{level}" calledElement="s{}">{marker}</callActivity>"#, level + 1);
        process(&format!("s{level}>C{level}>e{level}"), &call)
    });
    let document = file(&String::from_iter(levels.chain([process("s5>A>e5", "")])));
    assert_eq!(check(&document).verdict, Verdict::Sound);
}
