use netloom_model::{Document, Problem, Workflow};
use netloom_protocol::*;

const FORK: &str = "A: i > a b; B: a > c; C: b c > o";

fn ask(rows: &str, analysis: Analysis) -> Result<Report, Problem> {
    let document = Document::new("", Workflow::sketch("main", rows));
    netloom_engine::answer(
        document,
        &Request { question: Question::Analyse(analysis), workflow: 0, megabytes: 16 },
    )
}

fn sheet_of(rows: &str, analysis: Analysis) -> Sheet {
    let Ok(Report::Sheet(sheet)) = ask(rows, analysis) else { panic!("no sheet") };
    *sheet
}

fn sheet(rows: &str, topic: Topic) -> Sheet {
    sheet_of(rows, Analysis { topic, ..Analysis::default() })
}

fn texts(sheet: &Sheet) -> Vec<&str> {
    sheet.findings.iter().map(|finding| &*finding.text).collect()
}

fn properties(sheet: &Sheet) -> String {
    sheet.findings.iter().map(|finding| &finding.property.as_ref().unwrap().1.word()[..1]).collect()
}

#[test]
fn a_sound_net_is_live_and_bounded_only_once_short_circuited() {
    assert_eq!(
        [Topic::Behaviour, Topic::ShortCircuited].map(|topic| properties(&sheet(FORK, topic))),
        ["hhfhffh", "hhhhhhh"]
    );
}

#[test]
fn an_unbounded_net_has_omega_and_says_what_is_open() {
    const PUMP: &str = "A: i > a; More: a > a b; End: a b > o";
    let behaviour = sheet(PUMP, Topic::Behaviour);
    assert_eq!(
        (properties(&behaviour), behaviour.undecided, &*behaviour.table[3][1]),
        ("fffhffu".into(), true, "ω")
    );
    let spots = sheet(PUMP, Topic::Coverability).picture.unwrap().spots;
    assert_eq!(spots.iter().map(|spot| &*spot.text).collect::<Vec<_>>(), ["i", "a", "a + ω·b", "ω·b + o"]);
    let ahead =
        sheet_of(PUMP, Analysis { topic: Topic::Reachability, played: vec![0, 1, 1], ..Analysis::default() })
            .picture
            .unwrap();
    assert_eq!((&*ahead.spots[0].text, ahead.spots[0].run.as_ref().unwrap().len()), ("a + 2·b", 3));
}

#[test]
fn invariants_and_sets_read_as_a_textbook_has_them() {
    assert_eq!(texts(&sheet(FORK, Topic::PlaceInvariants)), ["i + a + c + o = 1", "i + b + o = 1"]);
    assert_eq!(texts(&sheet(FORK, Topic::TransitionInvariants)), ["A + B + C + start again"]);
    assert!(texts(&sheet(FORK, Topic::Components)).contains(&"{i, b, o}, with 1 token at the start"));
    assert_eq!(properties(&sheet(FORK, Topic::Classes)), "hfhh");
}

#[test]
fn long_lists_come_by_the_page() {
    let rows: String = (0..5).map(|n| format!("T{n}: a{n} b{n} > a{0} b{0};", (n + 1) % 5)).collect();
    for topic in [Topic::PlaceInvariants, Topic::Siphons] {
        let pages = [0, 1].map(|page| sheet_of(&rows, Analysis { topic, page, ..Analysis::default() }));
        assert_eq!(pages.each_ref().map(|page| (page.findings.len(), page.more)), [(20, true), (12, false)]);
        assert!(texts(&pages[1]).iter().all(|text| !texts(&pages[0]).contains(text)));
    }
}

#[test]
fn a_marking_is_read_however_it_is_typed() {
    let about =
        |marking: &str| Analysis { topic: Topic::Marking, marking: marking.into(), ..Analysis::default() };
    for marking in ["b + c", "B,C", " 1 b + 1*c "] {
        assert_eq!(sheet_of(FORK, about(marking)).findings[0].run, Some(vec!["A".into(), "B".into()]));
    }
    assert_eq!(
        [properties(&sheet_of(FORK, about("c"))), properties(&sheet_of(FORK, about("2c")))],
        ["fh", "ff"]
    );
    assert!(ask(FORK, about("b + x")).unwrap_err().cause.contains("“x”"));
}

#[test]
fn reduction_ends_in_one_step() {
    let last = sheet_of(FORK, Analysis { topic: Topic::Reductions, page: 99, ..Analysis::default() });
    assert!(
        !last.more
            && last.summary[1].contains("2 places and 1 transition.")
            && last.picture.unwrap().markup.contains("A; B; C")
    );
}

#[test]
fn exported_tables_keep_names_as_text() {
    let export = |export| match ask(
        r#""=1+1": i > "[50%]""#,
        Analysis { topic: Topic::Matrix, export: Some(export), ..Analysis::default() },
    ) {
        Ok(Report::Text(text)) => text.text,
        _ => panic!("no file"),
    };
    assert_eq!(export(Export::Csv), "Place,'=1+1\ni,-1\n[50%],1\n");
    assert!(export(Export::Latex).contains("{i} & $-1$ \\\\\n{[50\\%]} & $1$"));
}
