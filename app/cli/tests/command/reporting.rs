use std::process::Command;

use serde_json::Value;

const SOUND: &str = "public/examples/handle-complaint.netloom";
const UNSOUND: &str = "public/examples/stuck-complaint.netloom";
const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn run(words: &[&str]) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_netloom")).current_dir(ROOT).args(words).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn json(words: &[&str]) -> (i32, Vec<Value>) {
    crate::netloom(ROOT.as_ref(), words, "")
}

#[test]
fn each_file_gets_a_line_and_the_worst_outcome_is_the_status() {
    let (status, lines) = json(&["check", SOUND, "missing.pnml", UNSOUND]);
    assert_eq!((status, &lines[0]["verdict"], &lines[2]["verdict"]), (2, &"sound".into(), &"unsound".into()));
    assert!(lines[1]["file"] == "missing.pnml" && lines[1]["error"].is_string());
    assert_eq!([run(&["check", SOUND]).0, run(&["check", SOUND, UNSOUND]).0], [0, 1]);
}

#[test]
fn a_spent_budget_is_undecided() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wide.pnml").display().to_string();
    let cycle = |n| {
        format!(
            "<place id='p{n}' initialMarking='1'/><transition id='t{n}'/><arc source='p{n}' target='t{n}'/>"
        )
    };
    std::fs::write(&path, format!("<pnml><net>{}</net></pnml>", (0..30).map(cycle).collect::<String>()))
        .unwrap();
    let (status, lines) = json(&["states", "--memory", "1", &path]);
    assert_eq!((status, &lines[0]["states"]), (3, &Value::Null));
}

#[test]
fn a_link_and_a_converted_file_hold_the_same_workflow() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("copy.PNML").display().to_string();
    assert_eq!(run(&["convert", SOUND, &copy]).0, 0);
    let link = run(&["link", "--base", "https://example.org/studio/#old", SOUND]).1;
    assert!(link.starts_with("https://example.org/studio/#v1."));
    for source in [SOUND, &copy, link.trim()] {
        let (info, states) = (json(&["info", source]).1, json(&["states", source]).1);
        assert_eq!(
            [&info[0]["places"], &info[0]["transitions"], &states[0]["states"], &states[0]["edges"]],
            [10, 9, 10, 11]
        );
    }
}

#[test]
fn convert_replaces_a_file_only_when_told_to() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.netloom").display().to_string();
    std::fs::write(&path, "earlier work").unwrap();
    assert_eq!(
        (run(&["convert", SOUND, &path]).0, &*std::fs::read_to_string(&path).unwrap()),
        (2, "earlier work")
    );
    assert_eq!([run(&["convert", "--force", SOUND, &path]).0, run(&["check", &path]).0], [0, 0]);
}

#[test]
fn process_picks_another_workflow() {
    let order = "public/examples/process-order.netloom";
    assert_eq!(json(&["info", "--process", "prepare parcel", order]).1[0]["places"], 5);
    assert!(
        json(&["info", "--process", "nothing", order]).1[0]["error"]
            .as_str()
            .unwrap()
            .contains("Prepare parcel")
    );
}

#[test]
fn the_page_holds_no_analysis() {
    let tree = ["tree", "--offline", "--package", "netloom-studio", "--edges", "normal", "--prefix", "none"];
    let tree =
        String::from_utf8(Command::new(env!("CARGO")).current_dir(ROOT).args(tree).output().unwrap().stdout)
            .unwrap();
    assert!(
        tree.contains("netloom-editor")
            && !tree.contains("netloom-engine")
            && !tree.contains("netloom-analysis")
    );
}

#[test]
fn repairs_are_printed_for_people_and_on_request_for_programs() {
    assert!(run(&["check", UNSOUND]).1.contains("Repair: Make “Record” an AND-split"));
    assert_eq!(json(&["check", UNSOUND]).1[0].get("repairs"), None);
    assert_eq!(json(&["check", "--repairs", UNSOUND]).1[0]["repairs"][0]["mend"]["split"][1], "and");
}

#[test]
fn analyse_writes_a_table_with_a_row_for_each_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("matrix.csv").display().to_string();
    assert_eq!(run(&["analyse", SOUND, "--topic", "matrix", "--output", &path]).0, 0);
    let rows = std::fs::read_to_string(&path).unwrap().lines().count();
    assert_eq!(json(&["info", SOUND]).1[0]["places"], rows - 1);
    assert_eq!(run(&["analyse", SOUND, "--marking", "no such place"]).0, 2);
}

#[test]
fn a_folder_is_marked_and_a_broken_file_stops_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let lesson = &netloom_lessons::course::LESSONS[2];
    let [start, model] =
        [lesson.document(), lesson.model_answer()].map(|document| netloom_formats::native::write(&document));
    std::fs::create_dir_all(path("class/bo")).unwrap();
    for (name, text) in [
        ("key.netloom", &*start),
        ("class/ada.netloom", "{"),
        ("class/bo/net.netloom", &model),
        ("class/cy.netloom", &start),
    ] {
        std::fs::write(path(name), text).unwrap();
    }
    let (status, lines) = json(&[
        "mark",
        &path("key.netloom"),
        &path("class"),
        "-o",
        &path("marks.csv"),
        "--pictures",
        &path("nets"),
    ]);
    assert_eq!(
        (status, Vec::from_iter(lines.iter().map(|line| line["result"].as_str().unwrap()))),
        (2, vec!["unreadable", "passed", "failed"])
    );
    assert_eq!(
        (
            std::fs::read_to_string(path("marks.csv")).unwrap().lines().count(),
            std::fs::read_dir(path("nets")).unwrap().count()
        ),
        (4, 2)
    );
    assert_eq!(run(&["mark", &path("key.netloom"), &path("class/cy.netloom")]).0, 1);
}

#[test]
fn xpdl_runs_with_its_own_code_or_with_a_repository() {
    let folder = tempfile::tempdir().unwrap();
    let (source, path) =
        ("public/examples/bioinformatics.netloom", folder.path().join("flow.xpdl").display().to_string());
    assert_eq!(run(&["convert", source, &path, "--include-private"]).0, 0);
    let outputs = [source, &path].map(|file| json(&["run", file]).1[0]["cases"][0]["output"].clone());
    assert!(outputs[0].is_object() && outputs[0] == outputs[1]);
    let activities = r#"<Activity Id="a" Name="double"/>"#;
    std::fs::write(&path, format!("<Package><WorkflowProcesses><WorkflowProcess><Activities>{activities}</Activities></WorkflowProcess></WorkflowProcesses></Package>")).unwrap();
    let repository = folder.path().join("repository.netloom").display().to_string();
    let entry = r##"{"name": "Double", "inputs": ["x"], "outputs": ["y"], "roles": ["Clerk"], "code": "#{ y: 2 * input.x }"}"##;
    std::fs::write(
        &repository,
        format!(r#"{{"netloom": 3, "workflows": [{{"id": "r"}}], "activities": [{entry}]}}"#),
    )
    .unwrap();
    assert_eq!(
        json(&["run", &path, "--repository", &repository, "--input", r#"{"x": 21}"#]).1[0]["cases"][0]["output"]
            ["y"],
        42
    );
}
