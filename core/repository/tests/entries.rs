use netloom_formats::{link, native};
use netloom_model::{Document, Workflow};
use netloom_repository::*;

const SEARCH: &str = "search_PDB_homologous";

fn starter() -> Repository {
    Repository::new(&[
        include_str!("../../../public/examples/complaint-with-data.netloom"),
        include_str!("../../../public/examples/process-order.netloom"),
        include_str!("../../../public/examples/bioinformatics.netloom"),
    ])
    .unwrap()
}

fn loaded(text: &str) -> Result<Repository, netloom_model::Problem> {
    let mut repository = starter();
    repository.load(text).map(|()| repository)
}

#[test]
fn a_repository_as_first_stored_still_opens_whole() {
    let (text, name) = (include_str!("stored-repository.netloom"), "Double");
    let repository = loaded(text).unwrap();
    assert!(
        repository.own.is_repository()
            && native::write(&repository.own) == text.replace(r#""netloom": 2"#, r#""netloom": 3"#)
    );
    assert_eq!(repository.source(name).unwrap().activity(name).unwrap().outputs, ["y"]);
}

/// A document whose task `A` stands for an activity of the starter repository.
fn using(name: &str) -> Document {
    let mut document = Document::new("", Workflow::sketch("main", "A: i > a; B =pdb: a > o"));
    document.workflows.push(Workflow::sketch("pdb", "X: in > out"));
    carry(&mut document, starter().source(name).unwrap(), name);
    assign(&mut document, 0, 0, Some(name)).unwrap();
    document.validate().unwrap();
    document
}

fn names(document: &Document) -> Vec<&str> {
    document.activities.iter().map(|activity| &*activity.name).collect()
}

#[test]
fn a_document_carries_what_it_uses_and_drops_it_again() {
    let mut document = using(SEARCH);
    assert_eq!(
        (names(&document), document.datasets.len()),
        (vec![SEARCH, "make_words", "scan_PDB", "keep_best"], 1)
    );
    assert_eq!(
        document.lower(0).unwrap().net.transition_count(),
        4,
        "its workflow has not taken the id of another"
    );
    let repository = starter();
    assert!(
        names(&document)
            .iter()
            .all(|name| differences([&document, repository.source(name).unwrap()], name).is_empty())
    );
    carry(&mut document, repository.source("Pay").unwrap(), "Pay");
    assign(&mut document, 0, 0, Some("Pay")).unwrap();
    assert_eq!((names(&document), document.datasets.len(), document.workflows.len()), (vec!["Pay"], 0, 2));
    assert_eq!(document.workflows[0].tasks[0].role.as_deref(), Some("Finances"));
    assert!(
        assign(&mut document, 0, 1, Some("Pay")).is_err(),
        "a subprocess of the user's own is not thrown away"
    );
}

#[test]
fn a_difference_is_shown_and_either_side_can_take_the_others_version() {
    let (mut document, mut repository) = (using(SEARCH), starter());
    document.workflows[2].points_mut().for_each(|point| point.0 += 40);
    assert!(
        differences([&document, repository.source(SEARCH).unwrap()], SEARCH).is_empty(),
        "layout is no difference"
    );
    document.activities[0].outputs.push("more".into());
    document.workflows[2].tasks[0].name = "Cut".into();
    let found = differences([&document, repository.source(SEARCH).unwrap()], SEARCH);
    assert_eq!(found.iter().map(|difference| difference.aspect).collect::<Vec<_>>(), ["Outputs", "Workflow"]);
    let starter = entry(repository.source(SEARCH).unwrap(), SEARCH);
    for _ in 0..2 {
        repository.put(&document, SEARCH);
    }
    assert!(
        differences([&document, &repository.own], SEARCH).is_empty() && repository.own.workflows.len() == 2
    );
    carry(&mut document, &starter, SEARCH);
    document.validate().unwrap();
    assert!(
        differences([&document, &starter], SEARCH).is_empty()
            && document.uncalled().count() == 0
            && document.workflows.len() == 3
    );
}

#[test]
fn a_repository_travels_as_a_link_and_removing_an_entry_keeps_its_parts() {
    let mut repository = starter();
    repository.put(&using(SEARCH), SEARCH);
    assert_eq!(
        loaded(&native::write(&link::read(&link::write(&repository.own)).unwrap())),
        Ok(repository.clone())
    );
    assert!(repository.remove("keep_best").is_err());
    repository.remove(SEARCH).unwrap();
    assert_eq!(
        (names(&repository.own), repository.own.workflows.len()),
        (vec!["make_words", "scan_PDB", "keep_best"], 1)
    );
}

#[test]
fn a_workflow_as_an_activity_asks_for_what_it_does_not_provide() {
    let made = compose(&using(SEARCH), 2).unwrap();
    assert_eq!(
        (made.inputs, made.outputs),
        (vec!["sequence".to_owned()], ["candidates", "hits", "words"].map(String::from).into())
    );
}
