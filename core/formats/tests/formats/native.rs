use netloom_formats::{link, native, read};
use netloom_model::{Document, Location, Workflow};

const EXAMPLE: &str = include_str!("../../../../public/examples/handle-complaint.netloom");

const CURRENT: &str = r#""netloom": 3"#;

fn example() -> Document {
    native::read(EXAMPLE).unwrap()
}

#[test]
fn a_file_is_written_as_it_was_read() {
    assert_eq!(native::write(&example()), EXAMPLE);
}

#[test]
fn what_version_1_stored_still_opens_whole() {
    let document = native::read(include_str!("../stored/version-1.netloom")).unwrap();
    let renumbered = include_str!("../stored/version-1.netloom").replace(r#""netloom": 1"#, CURRENT);
    assert_eq!(native::write(&document), renumbered);
    assert_eq!(link::read(include_str!("../stored/version-1.link")).unwrap(), document);
    assert_eq!(read(include_bytes!("../stored/version-1.pnml"), "").unwrap(), document);
}

#[test]
fn what_version_2_stored_still_opens_whole() {
    let document = native::read(include_str!("../stored/version-2.netloom")).unwrap();
    assert_eq!(
        native::write(&document),
        include_str!("../stored/version-2.netloom").replace(r#""netloom": 2"#, CURRENT)
    );
    assert_eq!(link::read(include_str!("../stored/version-2.link")).unwrap(), document);
    assert_eq!(read(include_bytes!("../stored/version-2.pnml"), "").unwrap(), document);
}

#[test]
fn what_version_3_stored_still_opens_whole() {
    let document = native::read(include_str!("../stored/version-3.netloom")).unwrap();
    assert_eq!(native::write(&document), include_str!("../stored/version-3.netloom"));
    assert_eq!(link::read(include_str!("../stored/version-3.link")).unwrap(), document);
}

#[test]
fn the_published_schema_is_the_models_own() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../public/netloom.schema.json");
    let schema = serde_json::to_string_pretty(&schemars::schema_for!(Document)).unwrap() + "\n";
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(path, &schema).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == schema, "run this test with UPDATE_SCHEMA=1");
}

#[test]
fn a_newer_document_is_refused_by_name_whatever_it_holds() {
    for text in
        [r#"{"colours": {}, "netloom": 4}"#, &EXAMPLE.replace(CURRENT, r#""netloom": 4"#), "#v2.3.abc"]
    {
        assert!(read(text.as_bytes(), "").unwrap_err().cause.contains("newer Netloom"), "{text}");
    }
}

#[test]
fn damage_is_reported_with_its_place() {
    let problem = native::read(&EXAMPLE.replace(r#""tokens": 1"#, r#""tokkens": 1"#)).unwrap_err();
    assert!(
        problem.cause.contains("tokkens") && matches!(problem.location, Some(Location::Text { line: 9, .. })),
        "{problem}"
    );
    assert!(native::read(&EXAMPLE[..900]).unwrap_err().cause.contains("cut off"));
    assert!(
        native::read(&EXAMPLE.replace(r#""to": "t1""#, r#""to": "t99""#)).unwrap_err().cause.contains("t99")
    );
    assert!(native::read(r#"{"name": "package"}"#).unwrap_err().cause.contains("not a Netloom document"));
    assert!(native::read(&format!(r#"{{"netloom": 1, "name": {}"#, "[".repeat(100_000))).is_err());
}

#[test]
fn a_link_is_short_and_survives_what_mail_does_to_it() {
    let link = format!("https://example.org/netloom/{}", link::write(&example()));
    assert!(link.len() < 800, "{}", link.len());
    let wrapped = format!("See <{}\r\n{}>.", &link[..200], &link[200..]);
    assert_eq!(link::read(&wrapped).unwrap(), example());
}

#[test]
fn a_link_that_is_cut_or_changed_anywhere_never_opens_as_something_else() {
    let link = link::write(&example());
    for position in 3..link.len() {
        assert!(link::read(&link[..position]).unwrap_err().cause.contains("cut off"), "{position}");
        let other = if &link[position..=position] == "7" { "8" } else { "7" };
        let changed = link::read(&[&link[..position], other, &link[position + 1..]].concat());
        assert!(changed.is_err() || changed.unwrap() == example(), "{position}");
    }
}

#[test]
fn a_link_that_unpacks_past_the_limit_is_refused() {
    let id = "p".repeat(1 << 20);
    let mut workflow = Workflow::sketch("main", &format!("A: {id} > o"));
    workflow.arcs = vec![workflow.arcs[0].clone(); 70];
    assert!(link::read(&link::write(&Document::new("", workflow))).unwrap_err().cause.contains("64 MB"));
}

#[test]
fn an_exercise_as_first_stored_still_opens_whole_from_every_format() {
    let stored = include_str!("../stored/exercise.netloom");
    let text = stored.replace(r#""netloom": 2"#, CURRENT);
    assert_eq!(native::write(&native::read(stored).unwrap()), text);
    for stored in [
        include_str!("../stored/exercise.link"),
        include_str!("../stored/exercise.bpmn"),
        include_str!("../stored/exercise.xpdl"),
    ] {
        assert_eq!(native::write(&read(stored.as_bytes(), "").unwrap()), text);
    }
}
