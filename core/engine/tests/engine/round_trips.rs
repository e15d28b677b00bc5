//! Workflows written in each format and read back, unchanged or after another tool's edit.

use crate::support::*;
use netloom_formats::{bpmn, read, xpdl};
use netloom_model::{Affects, Document};
use netloom_protocol::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use std::collections::BTreeSet;

const ODD: [&str; 8] =
    ["\"q\" 'r' ”", "<b>&amp;]]>", "a\\b\\", "=1+1", "שלום עולם", "🧵", "a: b -> c #d", "xor-split"];

/// A random sound block from one place to another, in the text notation.
fn block(random: &mut Random, depth: u32, [from, to]: [&str; 2], lines: &mut Vec<String>) {
    let (own, role) = (
        lines.len(),
        ["", "@Clerk", "@\"R & \\\"D\\\"\"", "on-message", "on-time @Boss"][random.random_range(0..5)],
    );
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|place| format!("{place}{own}"));
    let name = format!(
        "\"{own} {}\" {role}",
        ODD[own % ODD.len()].replace('\\', "\\\\").replace('"', "\\\"").replace('”', "\\”")
    );
    let (line, inner) = match if depth == 0 { 0 } else { random.random_range(0..6) } {
        0 => (format!("{name}: {from} -> {to}"), vec![]),
        1 => (format!("{name}: {from} -> {a}"), vec![[&*a, to]]),
        2 => (String::new(), vec![[from, to]; 2]),
        3 => (
            format!("{name} and-split: {from} -> {a} {b}; is-silent: {c} {d} -> {to}"),
            vec![[&*a, &c], [&b, &d]],
        ),
        4 => (
            format!("{name} xor-split: {from} -> {a} {b}; J{own} xor-join: {c} {d} -> {to}"),
            vec![[&*a, &c], [&b, &d]],
        ),
        _ => (format!("is-silent: {from} -> {a}; {name} xor-split: {b} -> {a} {to}"), vec![[&*a, &b]]),
    };
    lines.push(line);
    inner.into_iter().for_each(|ends| block(random, depth - 1, ends, lines));
}

#[test]
fn random_workflows_keep_their_tasks_roles_and_runs_in_every_format() {
    let mut random = Random::seed_from_u64(4);
    let cast = |document: &Document| {
        let tasks = document
            .workflows
            .iter()
            .flat_map(|workflow| &workflow.tasks)
            .filter(|task| !task.silent && task.subprocess.is_none());
        BTreeSet::from_iter(tasks.map(|task| (task.name.clone(), task.role.clone())))
    };
    for _ in 0..60 {
        let mut lines = vec!["Call =inner: middle -> end".into()];
        block(&mut random, 3, ["start", "middle"], &mut lines);
        lines.push("=inner".into());
        block(&mut random, 1, ["in", "out"], &mut lines);
        let document = read(lines.join("\n").as_bytes(), "Random").unwrap();
        for format in [Format::Pnml, Format::Bpmn, Format::Xpdl, Format::Text] {
            let Report::Text(Text { text, .. }) =
                ask(&document, Question::Export { format, include_private: true })
            else {
                panic!("no text")
            };
            assert_eq!(read(text.as_bytes(), "Random").unwrap(), document, "{text}");
            // As other tools see it, without the copy that the file carries.
            let bare = text
                .replace("<netloom ", "<other ")
                .replace("</netloom>", "</other>")
                .replace("tool=\"Netloom\"", "tool=\"Other\"");
            let back = read(bare.as_bytes(), "Random").unwrap();
            assert_eq!(
                (runs(&back, 5), check(&back).verdict),
                (runs(&document, 5), Verdict::Sound),
                "{text}"
            );
            // Flat PNML gives a subprocess's task no transition of its own.
            assert_eq!(cast(&back), cast(&document), "{text}");
        }
    }
}

#[test]
fn guards_and_durations_travel_and_an_edited_file_wins_over_its_copy() {
    let mut document = read(b"Assess xor-split [30]: i -> a b; Pay: a -> o; Refuse: b -> o", "").unwrap();
    document.workflows[0].arcs[1].guard = r#"kind.starts_with("<")"#.into();
    for written in [bpmn::write(&document), xpdl::write(&document)] {
        let back =
            read(written.unwrap().text.replace("ame=\"Pay\"", "ame=\"Refund\"").as_bytes(), "").unwrap();
        let (main, guard) = (&back.workflows[0], &document.workflows[0].arcs[1].guard);
        assert_eq!(
            Vec::from_iter(main.arcs.iter().map(|arc| &*arc.guard).filter(|guard| !guard.is_empty())),
            [&**guard, "else"]
        );
        assert_eq!(complete_runs(&back), ["AssessRefund", "AssessRefuse"]);
        assert_eq!(
            main.tasks.iter().filter(|task| task.duration == document.workflows[0].tasks[0].duration).count(),
            1
        );
        assert!(back.omitted(Affects::Nothing).any(|text| text.contains("was changed")));
    }
}

#[test]
fn a_choice_that_gateways_cannot_make_is_a_warning() {
    let document = read(b"Fork: i -> a b; Both: a b -> o; One: a -> c; Rest: c b -> o", "").unwrap();
    assert!(bpmn::write(&document).unwrap().warnings[0].contains("differently at “Both” and “Rest”"));
}

#[test]
fn a_file_that_another_tool_has_changed_keeps_its_times_cases_and_code() {
    let examples: [&[u8]; 2] = [
        include_bytes!("../../../../public/examples/handle-complaint.netloom"),
        include_bytes!("../../../../public/examples/complaint-with-data.netloom"),
    ];
    let settings = |document: &Document| {
        let tasks = document.workflows[0].tasks.iter().filter(|task| !task.silent);
        let tasks = BTreeSet::from_iter(
            tasks.map(|task| (task.id.clone(), task.duration, task.share, task.activity.clone())),
        );
        (
            tasks,
            format!("{:?}", document.cases).replace("Refund", "Pay"),
            document.activities.clone(),
            document.resources.clone(),
            guards(document).into_iter().any(|guard| guard != "else"),
        )
    };
    for document in examples.map(|bytes| read(bytes, "").unwrap()) {
        for format in [Format::Pnml, Format::Bpmn, Format::Xpdl] {
            let Report::Text(Text { text, .. }) =
                ask(&document, Question::Export { format, include_private: true })
            else {
                panic!("no text")
            };
            let changed = read(
                text.replace(">Pay<", ">Refund<").replace("ame=\"Pay\"", "ame=\"Refund\"").as_bytes(),
                "",
            )
            .unwrap();
            assert!(changed.workflows[0].tasks.iter().any(|task| task.name == "Refund"));
            assert_eq!(settings(&changed), settings(&document), "{format:?}");
            assert!(changed.cases.iter().all(|case| case.route != ["Pay"]));
        }
    }
}

#[test]
fn carried_settings_follow_names_and_choices_and_never_undo_an_edit() {
    let mut document =
        read(b"A xor-split: i -> a b; B [1]: a -> p; C [50]: b -> p; D: p -> o; E: p -> o", "").unwrap();
    for arc in &mut document.workflows[0].arcs {
        arc.guard = if arc.to == "a" { "n > 1" } else { "" }.into();
        arc.probability = netloom_model::Amount::new(0.99).filter(|_| arc.to == "D");
    }
    let text = bpmn::write(&document).unwrap().text.replace(">n &gt; 1<", "><").replacen(
        r#"language="https://rhai.rs""#,
        "",
        1,
    );
    let changed = read(
        text.replace("ame=\"B\"", "ame=\"_\"")
            .replace("ame=\"C\"", "ame=\"B\"")
            .replace("ame=\"_\"", "ame=\"C\"")
            .as_bytes(),
        "",
    )
    .unwrap();
    let main = &changed.workflows[0];
    assert!(guards(&changed).is_empty());
    assert_eq!(main.tasks.iter().find(|task| task.name == "C").unwrap().duration.unwrap().0.value(), 50.0);
    let likely = main.arcs.iter().find(|arc| arc.probability.is_some()).unwrap();
    assert!(
        main.arcs.iter().filter(|arc| arc.from == likely.from).count() == 2
            && main.arcs.iter().any(|arc| arc.from == likely.to && arc.to == "D")
    );
}
