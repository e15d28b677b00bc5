use netloom_formats::{pnml, read};
use netloom_model::{Affects, Amount, ArcKind, Document, Join, Location, Point, Split, Trigger, Workflow};

const CHAIN: &str = r#"<place id="i"/><transition id="t"/><place id="o"/><arc source="i" target="t"/><arc source="t" target="o"/>"#;

fn net(body: &str) -> Document {
    read(format!("<pnml><net id='n'>{body}</net></pnml>").as_bytes(), "file")
        .unwrap_or_else(|problem| panic!("{problem}"))
}

fn arcs(document: &Document) -> Vec<String> {
    let mut arcs: Vec<_> = document.workflows[0]
        .arcs
        .iter()
        .map(|arc| format!("{}>{} {:?} {}", arc.from, arc.to, arc.kind, arc.weight))
        .collect();
    arcs.sort();
    arcs
}

/// The file as a tool that drops other tools' sections would leave it.
fn without_our_section(text: &str) -> String {
    text.split_once("<toolspecific tool=\"Netloom\"")
        .map_or(text.into(), |(before, _)| format!("{before}</net></pnml>"))
}

#[test]
fn pages_and_references_flatten() {
    let paged = net(
        r#"<page id="a"><place id="i"/><page id="b"><transition id="t"/><referencePlace id="r1" ref="r2"/><referencePlace id="r2" ref="i"/>
           <arc source="r1" target="t"/></page></page><page id="c"><place id="o"/><arc source="t" target="o"/></page>"#,
    );
    assert_eq!(arcs(&paged), arcs(&net(CHAIN)));
}

#[test]
fn each_tools_way_of_counting_tokens_is_understood() {
    for marking in [
        "><initialMarking><text> 2\n</text></initialMarking>",
        "><initialMarking><value>Default,2</value></initialMarking>",
        "><initialMarking><text>[];[]</text></initialMarking>",
        "><initialMarking>2.0</initialMarking>",
        " initialMarking='2'>",
    ] {
        let document = net(&format!("<place id='p'{marking}</place>"));
        assert_eq!((document.workflows[0].places[0].tokens, document.omissions.len()), (2, 0), "{marking}");
    }
}

#[test]
fn parallel_arcs_add_up_and_inhibitors_come_in_either_direction() {
    let more =
        r#"<arc source="i" target="t"/><arc source="t" target="o"><type><text>inhibitor</text></type></arc>"#;
    assert_eq!(arcs(&net(&format!("{CHAIN}{more}"))), ["i>t Normal 2", "o>t Inhibitor 1", "t>o Normal 1"]);
}

#[test]
fn a_capacity_becomes_the_inhibitor_arc_that_does_the_same() {
    let document = net(&CHAIN.replace(r#"<place id="o"/>"#, "<place id='o'><capacity>3</capacity></place>"));
    assert!(arcs(&document).contains(&"o>t Inhibitor 3".into()));
    assert_eq!(document.omitted(Affects::Behaviour).count(), 0);
}

#[test]
fn what_changes_behaviour_is_named_and_outlives_every_format() {
    let document =
        net(&format!(r#"{CHAIN}<arc source="o" target="t"><arctype><text>reset</text></arctype></arc>"#));
    assert_eq!(document.omitted(Affects::Behaviour).collect::<Vec<_>>(), ["Reset arcs are left out: o – t."]);
    assert_eq!(pnml::read(&pnml::write(&document, 0).unwrap().text, "").unwrap(), document);
}

#[test]
fn encodings_give_the_same_names() {
    let text = |encoding| {
        format!(
            "<?xml version='1.0' encoding='{encoding}'?><pnml><net><name><text>Prüfen &amp; &#233;</text></name></net></pnml>"
        )
    };
    let latin: Vec<u8> = text("ISO-8859-1").chars().map(|letter| letter as u8).collect();
    let wide: Vec<u8> =
        format!("\u{FEFF}{}", text("UTF-16")).encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in
        [text("UTF-8").into_bytes(), format!("\u{FEFF}{}", text("ISO-8859-1")).into_bytes(), latin, wide]
    {
        assert_eq!(read(&bytes, "").unwrap().name, "Prüfen & é");
    }
}

#[test]
fn bad_files_say_what_and_where() {
    let deep = format!("<pnml><net>{}", "<page>".repeat(100_000));
    let cases: [(&str, &str, Option<usize>); 9] = [
        ("", "empty", None),
        ("<pnml><net>\n<place id='a'>", "cut off", Some(2)),
        ("<pnml><net>\n\n<place id='a'></plaec></net></pnml>", "damaged", Some(3)),
        ("<pnml><net><place id='a'/>\n<arc source='a' target='b'/></net></pnml>", "“b”", Some(2)),
        ("<pnml><net><place id='a'/><place id='a'/></net></pnml>", "Two nodes", Some(1)),
        ("<pnml><net><place id='a' initialMarking='4294967296'/></net></pnml>", "limit", Some(1)),
        ("<!DOCTYPE p [<!ENTITY a 'b'>]><pnml><net><name>&a;</name></net></pnml>", "&a;", Some(1)),
        ("<bpmn:definitions xmlns:bpmn='x'/>", "no process", None),
        (&deep, "128 deep", Some(1)),
    ];
    for (text, words, line) in cases {
        let problem = read(text.as_bytes(), "").unwrap_err();
        let found = if let Some(Location::Text { line, .. }) = problem.location { Some(line) } else { None };
        assert!(problem.cause.contains(words) && found == line, "{problem}");
    }
}

#[test]
fn operators_go_out_as_woped_stores_them_and_come_back_as_one_task() {
    for (kinds, code, transitions, centres) in [
        ("and-split", 101, 1, 0),
        ("and-join", 102, 1, 0),
        ("xor-split", 104, 2, 0),
        ("xor-join", 105, 2, 0),
        ("xor-join xor-split", 106, 4, 1),
        ("and-join and-split", 107, 1, 0),
        ("and-join xor-split", 108, 3, 1),
        ("xor-join and-split", 109, 3, 1),
    ] {
        let document = Document::new("n", Workflow::sketch("main", &format!("T {kinds}: a b > c d")));
        let text = without_our_section(&pnml::write(&document, 0).unwrap().text);
        assert_eq!(text.matches("<transition id=\"T_op_").count(), transitions, "{kinds}");
        assert_eq!(text.matches("<place id=\"P_CENTER_T\"").count(), centres, "{kinds}");
        assert_eq!(
            text.matches(&format!("<operator id=\"T\" type=\"{code}\"/>")).count(),
            transitions + centres
        );
        let back = pnml::read(&text, "").unwrap();
        let ([task], original) = (&back.workflows[0].tasks[..], &document.workflows[0].tasks[0]) else {
            panic!("{kinds}")
        };
        assert_eq!(
            (&task.id, task.join, task.split, arcs(&back)),
            (&original.id, original.join, original.split, arcs(&document))
        );
    }
}

#[test]
fn an_operators_arcs_outrank_its_code_and_its_transitions_keep_their_ids() {
    let member = |id| {
        format!(
            "<transition id='{id}'><toolspecific tool='WoPeD'><operator id='t' type='104'/></toolspecific></transition>"
        )
    };
    let links: String = [("a", "t_op_7"), ("b", "t_op_3"), ("t_op_7", "o"), ("t_op_3", "o")]
        .map(|(from, to)| format!("<arc source='{from}' target='{to}'/>"))
        .concat();
    let document = net(&format!(
        "<place id='a'/><place id='b'/><place id='o'/>{}{}{links}",
        member("t_op_3"),
        member("t_op_7")
    ));
    assert_eq!(document.workflows[0].tasks[0].join, Join::Xor);
    assert_eq!(document.flat_ids(&document.lower(0).unwrap()).transitions, ["t_op_7", "t_op_3"]);
}

#[test]
fn a_woped_subprocess_shares_its_ends_with_its_caller() {
    let outer = CHAIN.replace(r#"<transition id="t"/>"#, "<transition id='t'><toolspecific tool='WoPeD'><subprocess>true</subprocess></toolspecific></transition>");
    let document =
        net(&format!("{outer}<page id='t'><net>{}</net></page>", CHAIN.replace("\"t\"", "\"t_inner\"")));
    let ids = document.flat_ids(&document.lower(0).unwrap());
    assert_eq!((ids.places, ids.transitions), (vec!["i".into(), "o".into()], vec!["t_inner".to_owned()]));
}

#[test]
fn other_tools_see_names_positions_triggers_roles_and_times() {
    let mut document = read(include_bytes!("../../../../public/examples/process-order.netloom"), "").unwrap();
    let task = &mut document.workflows[0].tasks[0];
    (task.name, task.duration) = ("<a href='x'> & \"b\"".into(), Some((Amount::whole(4), Amount::whole(6))));
    let back = pnml::read(&without_our_section(&pnml::write(&document, 0).unwrap().text), "").unwrap();
    let task = &back.workflows[0].tasks[0];
    assert_eq!(
        (&*task.name, task.at, task.split, task.trigger),
        ("<a href='x'> & \"b\"", Some(Point(120, 160)), Split::And, Some(Trigger::Resource))
    );
    assert_eq!(
        (task.role.as_deref(), task.duration, back.time_unit.seconds()),
        (Some("Sales"), Some((Amount::whole(300), Amount::whole(300))), 1),
        "another task's time is no whole number of minutes"
    );
}

#[test]
fn a_net_changed_by_another_tool_is_read_as_it_now_is() {
    let document = Document::new("n", Workflow::sketch("main", "A: i !o > o"));
    let written = pnml::write(&document, 0).unwrap();
    assert!(written.warnings[0].contains("inhibitor"));
    assert_eq!(
        pnml::read(&written.text.replace('\n', "\r\n  "), "").unwrap().workflows[0].arcs[1].kind,
        ArcKind::Inhibitor
    );
    let changed = pnml::read(&written.text.replacen("<text>A</text>", "<text>B</text>", 1), "").unwrap();
    assert_eq!((&*changed.workflows[0].tasks[0].name, changed.omitted(Affects::Behaviour).count()), ("B", 1));
}

#[test]
fn a_cramped_layout_is_enlarged_and_a_heap_is_no_layout() {
    let at = |step: i32| {
        let node = |(index, kind)| {
            format!(
                "<{kind} id='n{index}'><graphics><position x='{}' y='10'/></graphics></{kind}>",
                step * index
            )
        };
        net(&(0..).zip(["place", "transition", "place"]).map(node).collect::<String>()).workflows[0].tasks[0]
            .at
    };
    assert_eq!([at(100), at(32), at(0)], [Some(Point(100, 10)), Some(Point(64, 20)), None]);
}

fn write_text_net(text: &str) -> String {
    without_our_section(&pnml::write(&Document::from_notation(text, "").unwrap(), 0).unwrap().text)
}

#[test]
fn an_operator_that_woped_would_rebuild_otherwise_is_written_as_plain_transitions() {
    for (text, has_operator) in [
        ("A xor-split: i -> a b", true),
        ("A and-split: i ?r -> a b", true),
        ("A xor-split: i ?r -> a b", false),
        ("A xor-join: a b ?r -> o", false),
        ("A and-split: i -> a*2 b", false),
    ] {
        assert_eq!(write_text_net(text).contains("<operator"), has_operator, "{text}");
    }
    let text = write_text_net("a_op xor-split: i -> a b");
    assert!(text.contains(r#"<operator id="a-op""#) && text.contains(r#"id="a-op_op_1""#), "{text}");
}

#[test]
fn woped_finds_every_inscription_position_time_and_probability() {
    let mut document = Document::from_notation("A xor-split on-time @Clerk [0.5]: i -> a b c", "").unwrap();
    document.workflows[0].arcs[1].probability = Amount::new(0.5);
    document.workflows[0].tasks[0].at = Some(Point(-300, -200));
    let text = without_our_section(&pnml::write(&document, 0).unwrap().text);
    assert_eq!(text.matches("<inscription>").count(), text.matches("<arc ").count());
    assert_eq!(text.matches(r#"<dimension x="40""#).count(), 4 + 3);
    assert!(!text.contains("=\"-"), "{text}");
    assert_eq!(text.matches("<probability>0.25<").count(), 2);
    assert!(text.contains("<time>30</time>") && text.contains("<timeUnit>0</timeUnit>"));
}

#[test]
fn a_weight_that_woped_copies_to_each_inner_arc_counts_once() {
    let with_operator = write_text_net("T xor-split: i -> a b");
    let weighted = with_operator.replace("<text>1</text>", "<text>2</text>");
    assert_eq!(arcs(&pnml::read(&weighted, "").unwrap()), ["T>a Normal 2", "T>b Normal 2", "i>T Normal 2"]);
}
