//! What an export holds, and what it must not.

use netloom_formats::{link, read};
use netloom_model::Document;
use netloom_protocol::*;

use crate::support::*;

const EXCHANGE_FORMATS: [Format; 3] = [Format::Pnml, Format::Bpmn, Format::Xpdl];
const PRIVATE_DOCUMENT: &str = r#"{"netloom": 3, "input": "{\"a\": \"PRIVATE\"}", "study": {"inputs": "{\"a\": \"PRIVATE\"}"},
  "workflows": [{"id": "main", "places": [{"id": "i", "tokens": 1}, {"id": "o"}],
    "tasks": [{"id": "t", "name": "Check", "activity": "Check", "role": "System", "arguments": [["key", "PRIVATE"]]}],
    "arcs": [{"from": "i", "to": "t"}, {"from": "t", "to": "o"}]}],
  "activities": [{"name": "Check", "code": "1", "parameters": [["key", "PRIVATE"]], "dataset": "Records"}],
  "datasets": [{"name": "Records", "site": "vault", "content": "\"PRIVATE\""}], "resources": [{"name": "System"}],
  "cases": [{"name": "PRIVATE", "arrival": 0, "data": "{\"a\": \"PRIVATE\"}"}], "runs": [["PRIVATE", ["t"]]],
  "exercise": {"goals": [["question", "How many?\nPRIVATE"]], "hints": ["PRIVATE"]}}"#;

fn parse(text: &str) -> Document {
    read(text.as_bytes(), "").unwrap_or_else(|problem| panic!("{problem}\n{text}"))
}

fn ask_for_text(document: &Document, question: Question) -> Text {
    let Report::Text(text) = ask(document, question) else { panic!("no text") };
    text
}

fn export(document: &Document, format: Format) -> Text {
    ask_for_text(document, Question::Export { format, include_private: false })
}

/// The file as another tool sees it.
fn strip_netloom_section(text: &str) -> String {
    let [start, end] = [["<toolspecific tool=\"Netloom\"", "</toolspecific>"], ["<netloom ", "</netloom>"]]
        .into_iter()
        .find_map(|[open, close]| Some([text.find(open)?, text.rfind(close)? + close.len()]))
        .unwrap_or_default();
    [&text[..start], &text[end..]].concat()
}

#[test]
fn an_export_holds_private_data_only_on_request() {
    let document = parse(PRIVATE_DOCUMENT);
    for format in EXCHANGE_FORMATS {
        let Text { text, warnings } = export(&document, format);
        assert!(!text.contains("PRIVATE") && warnings[0].starts_with("Left out of the file"), "{format:?}");
        assert_eq!(parse(&text).activities[0].code, "1");
        let Text { text, warnings } =
            ask_for_text(&document, Question::Export { format, include_private: true });
        assert!(parse(&text) == document && warnings[0].starts_with("Whoever has the file"), "{format:?}");
    }
}

#[test]
fn a_link_says_which_private_data_it_holds() {
    let document = parse(PRIVATE_DOCUMENT);
    let [whole, redacted] = [true, false].map(|include_private| {
        ask_for_text(&document, Question::Link { base: String::new(), include_private })
    });
    for part in ["1 case", "input data", "1 data set", "parameter values", "1 saved run", "its answers"] {
        assert!(whole.warnings[0].contains(part), "{part}");
    }
    assert_eq!(link::read(&whole.text).unwrap(), document);
    assert!(
        redacted.warnings.is_empty()
            && !format!("{:?}", link::read(&redacted.text).unwrap()).contains("PRIVATE")
    );
}

#[test]
fn a_verdict_is_the_same_after_any_export() {
    let with_reset_arc = r#"<pnml><net><place id="i"/><transition id="t"/><place id="o"/><arc source="i" target="t"/>
        <arc source="t" target="o"/><arc source="o" target="t"><type value="reset"/></arc></net></pnml>"#;
    for (text, expected) in
        [(with_reset_arc, Verdict::Undecided), ("A: i -> o; places: stray", Verdict::NotAWorkflowNet)]
    {
        for format in EXCHANGE_FORMATS.into_iter().chain([Format::Text]) {
            assert_eq!(check(&parse(&export(&parse(text), format).text)).verdict, expected, "{format:?}");
        }
    }
    let scoped = parse(
        "A: i -> o\n=other\nB: i -> o\nundecided =other: \"It has \\\"odd\\\" arcs.\"\nomitted: \"Guards: lost.\"",
    );
    assert_eq!((check(&scoped).verdict, scoped.omissions.len()), (Verdict::Sound, 2));
    assert_eq!(parse(&export(&scoped, Format::Text).text).omissions, scoped.omissions);
}

#[test]
fn a_race_with_a_timer_is_exported_as_an_event_based_gateway() {
    let document = parse("Check: i -> p; Pack on-resource: p -> o; Send on-time: p -> o");
    let bpmn = export(&document, Format::Bpmn).text;
    assert!(
        bpmn.contains("<eventBasedGateway")
            && bpmn.contains("<conditionalEventDefinition")
            && !bpmn.contains("<exclusiveGateway")
    );
    assert!(export(&document, Format::Xpdl).text.contains(r#"ExclusiveType="Event""#));
    assert_eq!(complete_runs(&parse(&strip_netloom_section(&bpmn))), ["CheckPack", "CheckSend"]);
}

#[test]
fn pnml_shows_just_the_tasks_that_a_log_holds() {
    let document = parse(
        "Fork: i -> a b; Sub and-join =inner: a b -> c; Pick xor-split: c -> d e; Last xor-join and-split: d e -> f g; End: f g -> o; =inner; Work: in -> out",
    );
    let plain = parse(
        &strip_netloom_section(&export(&document, Format::Pnml).text)
            .replace("tool=\"WoPeD\"", "tool=\"Other\""),
    );
    assert_eq!(complete_runs(&plain), ["ForkWorkPickLastEnd"]);
}

#[test]
fn a_table_export_holds_every_row_or_is_refused() {
    let export_rows = |text: &str, topic| {
        let question =
            Question::Analyse(Analysis { topic, export: Some(Export::Csv), ..Analysis::default() });
        netloom_engine::answer(parse(text), &Request { question, workflow: 0, megabytes: 64 }).map(|report| {
            let Report::Text(table) = report else { panic!("no text") };
            table.text.lines().count() - 1
        })
    };
    let parallel = |width: usize| {
        let list = |prefix: &str| String::from_iter((0..width).map(|index| format!(" {prefix}{index}")));
        let tasks = String::from_iter((0..width).map(|index| format!("T{index}: p{index} -> q{index};")));
        format!("Fork: i ->{}; {tasks} Join:{} -> o", list("p"), list("q"))
    };
    assert_eq!(export_rows(&parallel(8), Topic::Reachability), Ok(8 * 128 + 2));
    for topic in [Topic::PlaceInvariants, Topic::Siphons, Topic::Traps, Topic::Components] {
        assert_eq!(export_rows(&parallel(45), topic), Ok(45), "{topic:?}");
    }
    let unbounded = "Make: p -> p q; tokens: p";
    assert!(export_rows(unbounded, Topic::Reachability).unwrap_err().hint.contains("coverability"));
    assert_eq!(export_rows(unbounded, Topic::Coverability), Ok(2));
}
