//! Reading BPMN and XPDL, against a token game on the flow graph itself.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::*;
use netloom_formats::read;
use netloom_model::Document;
use netloom_protocol::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// Chains such as `s>A>x1>B; x1>C`. The first letter tells the kind, and a capital is a task.
pub fn process(chains: &str, more: &str) -> String {
    let (mut nodes, mut flows) = (BTreeSet::new(), String::new());
    for chain in chains.split(';').map(|chain| Vec::from_iter(chain.split('>').map(str::trim))) {
        nodes.extend(chain.clone());
        flows.extend(chain.windows(2).map(|ends| {
            format!(r#"<sequenceFlow id="{0}{1}" sourceRef="{0}" targetRef="{1}"/>"#, ends[0], ends[1])
        }));
    }
    let node = |id: &str| {
        let kinds = [
            ('s', "startEvent"),
            ('e', "endEvent"),
            ('x', "exclusiveGateway"),
            ('p', "parallelGateway"),
            ('o', "inclusiveGateway"),
            ('r', "eventBasedGateway"),
        ];
        let kind = kinds.iter().find(|kind| id.starts_with(kind.0)).map_or("task", |kind| kind.1);
        let name = if kind == "task" { id } else { "" };
        if more.contains(&format!(r#" id="{id}""#)) {
            String::new()
        } else {
            format!(r#"<{kind} id="{id}" name="{name}"/>"#)
        }
    };
    format!(
        r#"<process id="{}">{}{flows}{more}</process>"#,
        chains.split('>').next().unwrap(),
        String::from_iter(nodes.into_iter().map(node))
    )
}

pub fn file(body: &str) -> Document {
    read(format!("<definitions>{body}</definitions>").as_bytes(), "file").unwrap()
}

fn pools(chains: &[&str], messages: &str) -> Document {
    let flows = messages
        .split(' ')
        .filter_map(|pair| pair.split_once('>'))
        .map(|(from, to)| format!(r#"<messageFlow sourceRef="{from}" targetRef="{to}"/>"#));
    file(&format!(
        "<collaboration>{}</collaboration>{}",
        String::from_iter(flows),
        String::from_iter(chains.iter().map(|chains| process(chains, "")))
    ))
}

/// BPMN's own soundness: every run can finish, none reaches an end twice, and every node can happen.
fn is_sound(flows: &[(String, String)]) -> bool {
    let nodes = BTreeSet::from_iter(flows.iter().map(|flow| &flow.1));
    let side = |test: &dyn Fn(&(String, String)) -> bool| {
        Vec::from_iter((0..flows.len()).filter(|&flow| test(&flows[flow])))
    };
    let first = (Vec::from_iter(flows.iter().map(|flow| u8::from(flow.0 == "s"))), BTreeSet::new());
    let (mut graph, mut open, mut fired) = (BTreeMap::new(), vec![first], BTreeSet::new());
    while let Some(state) = open.pop() {
        let mut nexts = Vec::new();
        for &node in &nodes {
            let ways = |flows: Vec<usize>, all: bool| {
                if all { vec![flows] } else { flows.into_iter().map(|flow| vec![flow]).collect() }
            };
            for taken in ways(side(&|flow| flow.1 == *node), node.starts_with('p'))
                .iter()
                .filter(|way| way.iter().all(|&flow| state.0[flow] > 0))
            {
                for given in ways(side(&|flow| flow.0 == *node), !node.starts_with('x')) {
                    let mut next = state.clone();
                    taken.iter().for_each(|&flow| next.0[flow] -= 1);
                    given.iter().for_each(|&flow| next.0[flow] += 1);
                    if (given.is_empty() && !next.1.insert(node)) || next.0.contains(&3) {
                        return false;
                    }
                    fired.insert(node);
                    nexts.push(next);
                }
            }
        }
        graph.insert(state, nexts.clone());
        open.extend(nexts.into_iter().filter(|next| !graph.contains_key(next)));
    }
    let mut good =
        BTreeSet::from_iter(graph.keys().filter(|state| state.0.iter().all(|&tokens| tokens == 0)));
    while let Some(state) = graph
        .keys()
        .find(|state| !good.contains(state) && graph[*state].iter().any(|next| good.contains(next)))
    {
        good.insert(state);
    }
    good.len() == graph.len() && fired == nodes
}

#[test]
fn verdicts_agree_with_a_token_game_on_the_diagram() {
    let (mut random, mut sound) = (Random::seed_from_u64(9), 0);
    for _ in 0..3000 {
        let (mut loose, mut flows, mut made) = (vec!["s".to_owned()], Vec::new(), Vec::<String>::new());
        for number in 0..random.random_range(2..9) {
            let node = format!("{}{number}", ['T', 'x', 'x', 'p', 'p'][random.random_range(0..5)]);
            for _ in 0..(1 + usize::from(random.random_bool(0.3))).min(loose.len()) {
                flows.push((loose.swap_remove(random.random_range(0..loose.len())), node.clone()));
            }
            loose.extend(vec![node.clone(); 1 + usize::from(random.random_bool(0.6))]);
            made.push(node);
        }
        for (number, from) in loose.into_iter().enumerate() {
            let back = from.starts_with('x') && random.random_bool(0.15);
            let end = if random.random_bool(0.15) { "e".into() } else { format!("e{number}") };
            flows.push((from, if back { made[random.random_range(0..made.len())].clone() } else { end }));
        }
        let chains = Vec::from_iter(flows.iter().map(|(from, to)| format!("{from}>{to}"))).join(";");
        let (verdict, expected) = (check(&file(&process(&chains, ""))).verdict, is_sound(&flows));
        assert!(
            verdict != Verdict::Undecided && (verdict == Verdict::Sound) == expected,
            "{chains}: {verdict:?}"
        );
        sound += usize::from(expected);
    }
    assert!((600..2400).contains(&sound), "{sound}");
}

#[test]
fn an_inclusive_pair_takes_any_branches_but_never_none() {
    let document = file(&process("s>o1>A>o2>Z>e; o1>B>o2", ""));
    assert_eq!(
        (check(&document).verdict, complete_runs(&document)),
        (Verdict::Sound, ["ABZ", "AZ", "BAZ", "BZ"].map(String::from).into())
    );
    let default =
        file(&process("s>o1>A>o2>e; o1>B>o2; o1>D>o2", r#"<inclusiveGateway id="o1" default="o1D"/>"#));
    assert_eq!(complete_runs(&default), ["A", "AB", "B", "BA", "D"]);
    assert_eq!(complete_runs(&file(&process("s>o1>A>e1; o1>B>e2", ""))), ["A", "AB", "B", "BA"]);
    assert_eq!(check(&file(&process("s>o1>A>p>e; o1>B>p", ""))).verdict, Verdict::Unsound);
}

#[test]
fn what_cannot_be_kept_is_named_and_leaves_the_verdict_open() {
    let stop = r#"<endEvent id="e1" name="Stop"><terminateEventDefinition/></endEvent>"#;
    let late =
        |flag| format!(r#"<boundaryEvent id="b" name="Late" attachedToRef="A" cancelActivity="{flag}"/>"#);
    for (chains, more, name) in [
        ("s>p>A>e1; p>B>e2", stop, "“Stop”"),
        ("s>p>A>e1; p>B>e1", stop, "“Stop”"),
        ("s>o1>A>o2>e1; o1>B>o2; b>e2", &late("true"), "“o2”"),
        ("s>A>B>e; A>C>e", r#"<task id="A" name="A" default="AC"/>"#, "“A”"),
        ("s>A>e1; b>B>e2", &late("false"), "“Late”"),
        ("s>p>A>o>e; p>x>B>o; x>e2", "", "“o”"),
    ] {
        let found = check(&file(&process(chains, more)));
        assert!(found.verdict == Verdict::Undecided && found.explanation[0].contains(name), "{found:?}");
    }
    assert_eq!(check(&file(&process("s>x>A>e1; x>B>e2", stop))).verdict, Verdict::Sound);
    assert_eq!(complete_runs(&file(&process("s>A>e1; b>B>e2", &late("true")))), ["A", "B"]);
    let apart = file(&(process("s0>C>e", "") + &*process("s>p>A>e1; p>B>e2", stop)));
    assert_eq!(
        [&apart, &apart.with_main(1)].map(|document| check(document).verdict),
        [Verdict::Sound, Verdict::Undecided]
    );
}

#[test]
fn a_case_is_complete_when_every_started_pool_has_ended() {
    let optional = pools(&["s1>x>Ask>e1; x>Skip>e2", "s2>Help>e3"], "Ask>s2");
    assert_eq!(
        (check(&optional).verdict, complete_runs(&optional)),
        (Verdict::Sound, vec!["AskHelp".into(), "Skip".into()])
    );
    let unread = check(&pools(&["s1>Tell>e1", "s2>x>Hear>e2; x>Ignore>e3"], "Tell>Hear"));
    assert!(
        unread.verdict == Verdict::Sound && unread.warnings[0].contains("unread: “Message for Hear”"),
        "{unread:?}"
    );
    let answers = |gateway: &str| {
        check(&pools(
            &["s1>x1>Yes>e1; x1>No>e2", &format!("s2>{gateway}>Glad>e3; {gateway}>Sad>e4")],
            "Yes>Glad No>Sad",
        ))
    };
    assert_eq!([answers("r").verdict, answers("x2").verdict], [Verdict::Sound, Verdict::Unsound]);
    assert_eq!(check(&pools(&["s1>x>Ask>e1; x>Skip>e2", "Help>e3"], "Ask>Help")).verdict, Verdict::Sound);
    assert_eq!(
        complete_runs(&pools(&["s1>Call>e1", "s2>Get>Reply>e2"], "Call>Get Reply>Call")),
        ["GetReplyCall"]
    );
}

#[test]
fn diagnoses_name_gateways_by_their_neighbours() {
    let found = check(&file(&process("s>Assess>x>A>p>Pay>e; x>B>p", "")));
    assert!(
        found.explanation[0]
            .starts_with("The choice after “Assess” chooses one branch, but the parallel join before “Pay”"),
        "{found:?}"
    );
}

#[test]
fn xpdl_1_has_no_events_and_its_tasks_split_and_join() {
    let activity = |id: &str, more: &str| format!(r#"<Activity Id="{id}" Name="{id}">{more}</Activity>"#);
    let split = r#"<Performer>p</Performer><TransitionRestrictions><TransitionRestriction><Split Type="XOR"/></TransitionRestriction></TransitionRestrictions>"#;
    let activities = [
        activity("A", split),
        activity("B", ""),
        activity("C", r#"<BlockActivity BlockId="set"/>"#),
        activity("D", ""),
    ]
    .concat();
    let text = format!(
        r#"<Package><Participants><Participant Id="p" Name="Clerk"/></Participants><WorkflowProcesses><WorkflowProcess Id="w">
        <ActivitySets><ActivitySet Id="set"><Activities>{}</Activities></ActivitySet></ActivitySets><Activities>{activities}</Activities>
        <Transitions><Transition From="A" To="B"><Condition Type="CONDITION">sum &gt; 5</Condition></Transition>
        <Transition From="A" To="C"><Condition Type="OTHERWISE"/></Transition><Transition From="B" To="D"><Condition Type="EXCEPTION"/></Transition>
        </Transitions></WorkflowProcess></WorkflowProcesses></Package>"#,
        activity("X", "") + &*activity("Y", "")
    );
    let document = read(text.as_bytes(), "").unwrap();
    assert_eq!(
        (complete_runs(&document), check(&document).verdict),
        (["AB", "ABD", "AXY", "AYX"].map(String::from).into(), Verdict::Sound)
    );
    assert_eq!(document.workflows[0].tasks[0].role.as_deref(), Some("Clerk"));
    assert!(document.workflows[0].arcs.iter().any(|arc| arc.guard == "sum > 5"));
}

/// A flow with a condition, in place of the one that a chain has made.
fn conditional(text: String, flow: &str, condition: &str) -> String {
    let start = text.find(&format!(r#"<sequenceFlow id="{flow}""#)).unwrap();
    let inner = format!("><conditionExpression>{condition}</conditionExpression></sequenceFlow>");
    text[..start].to_owned() + &*text[start..].replacen("/>", &inner, 1)
}

#[test]
fn conditions_are_tested_in_the_gateways_order_and_a_flow_without_one_is_always_taken() {
    let gateway =
        r#"<exclusiveGateway id="x"><outgoing>xB</outgoing><outgoing>xA</outgoing></exclusiveGateway>"#;
    let text =
        conditional(conditional(process("s>x>A>e; x>B>e", gateway), "xA", "${n gt 1}"), "xB", "${n gt 9}");
    assert_eq!(guards(&file(&text)), ["n > 9", "n > 1"]);
    let inclusive = conditional(process("s>o1>A>o2>e; o1>B>o2", ""), "o1B", "${n gt 1}");
    assert_eq!(complete_runs(&file(&inclusive)), ["A", "AB", "BA"]);
}

#[test]
fn a_loop_marker_keeps_its_test_and_its_maximum() {
    for (before, test_count, expected_runs) in
        [("true", 3, &["AAAB", "AAB", "AB", "B"][..]), ("false", 2, &["AAAB", "AAB", "AB"])]
    {
        let task = format!(
            r#"<task id="A" name="A"><standardLoopCharacteristics testBefore="{before}" loopMaximum="3">
            <loopCondition>${{n gt 1}}</loopCondition></standardLoopCharacteristics></task>"#
        );
        let document = file(&process("s>A>B>e", &task));
        assert_eq!(
            (check(&document).verdict, guards(&document)),
            (Verdict::Sound, vec!["n > 1"; test_count])
        );
        assert_eq!(complete_runs(&document), expected_runs);
    }
}

#[test]
fn a_failure_waits_to_be_reported_and_is_never_drawn() {
    let document = file(&process(
        "s>A>e1; b>B>e2",
        r#"<boundaryEvent id="b" attachedToRef="A"><errorEventDefinition/></boundaryEvent>"#,
    ));
    let main = &document.workflows[0];
    assert!(main.tasks.iter().any(|task| task.id == "b" && task.trigger.is_some()));
    assert!(main.arcs.iter().any(|arc| arc.to == "b" && arc.probability == Some(Default::default())));
}

#[test]
fn the_rarer_spellings_of_the_standard_are_understood() {
    let link = |kind, id, inner| {
        format!(
            r#"<intermediate{kind}Event id="{id}"><linkEventDefinition id="d{id}" name="">{inner}</linkEventDefinition></intermediate{kind}Event>"#
        )
    };
    let links = [
        link("Throw", "t1", "<target>dc1</target>"),
        link("Catch", "c1", "<source>dt1</source>"),
        link("Throw", "t2", "<target>dc2</target>"),
        link("Catch", "c2", "<source>dt2</source>"),
    ];
    assert_eq!(complete_runs(&file(&process("s>A>t1; c1>B>t2; c2>C>e", &links.concat()))), ["ABC"]);
    let starters = r#"<receiveTask id="A" name="A" instantiate="true"/><receiveTask id="B" name="B" instantiate="true"/>"#;
    assert_eq!(complete_runs(&file(&process("A>C; B>C", starters))), ["AC", "BC"]);
    let stop = process(
        "s>p>A>e1; p>B>e1",
        r#"<endEvent id="e1"><eventDefinitionRef>d</eventDefinitionRef></endEvent>"#,
    );
    assert_eq!(check(&file(&(stop + r#"<terminateEventDefinition id="d"/>"#))).verdict, Verdict::Undecided);
    let owned = process(
        "s>A>e",
        r#"<userTask id="A"><potentialOwner><resourceRef>r</resourceRef></potentialOwner></userTask>"#,
    );
    assert_eq!(file(&(owned + r#"<resource id="r" name="Clerk"/>"#)).resources[0].name, "Clerk");
}
