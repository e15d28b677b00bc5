use std::fs;

use serde_json::{Value, json};

use crate::*;

/// The best score of all alignments, by recursion over what the first letters do.
fn best_score(a: &[u8], b: &[u8], known: &mut std::collections::HashMap<(usize, usize), i64>) -> i64 {
    if a.is_empty() || b.is_empty() {
        return -2 * (a.len() + b.len()) as i64;
    }
    if let Some(&score) = known.get(&(a.len(), b.len())) {
        return score;
    }
    let paired = best_score(&a[1..], &b[1..], known) + if a[0] == b[0] { 1 } else { -1 };
    let score = paired.max(best_score(&a[1..], b, known) - 2).max(best_score(a, &b[1..], known) - 2);
    *known.entry((a.len(), b.len())).or_insert(score)
}

#[test]
fn the_example_finds_the_closest_sequences_and_aligns_each_as_well_as_can_be() {
    let folder = tempfile::tempdir().unwrap();
    let inputs =
        json!((1..=4).map(|gene| json!({"gene": format!("SYN{gene}")})).collect::<Vec<_>>()).to_string();
    let (status, run) = report(folder.path(), &["run", BIOINFORMATICS, "--input", &inputs]);
    assert!(
        status == 0 && run["completed"] == 4 && run["moves"] == 2 && run["bytes_saved"].as_i64() > Some(0),
        "{run}"
    );
    let example = netloom_formats::native::read(&fs::read_to_string(BIOINFORMATICS).unwrap()).unwrap();
    let sets = example
        .datasets
        .iter()
        .map(|set| serde_json::from_str::<serde_json::Map<_, _>>(&set.content).unwrap());
    let sequences: Value = sets.flatten().collect();
    for output in run["cases"].as_array().unwrap().iter().map(|case| &case["output"]) {
        let rows: Vec<_> = output["alignment"]
            .as_str()
            .unwrap()
            .lines()
            .map(|line| (line[..7].trim(), &line[7..]))
            .collect();
        let query = sequences[output["gene"].as_str().unwrap()].as_str().unwrap();
        assert!(rows[0].1.replace('-', "") == query && rows.len() >= 5);
        for (name, row) in &rows[1..] {
            let column = |pair| match pair {
                (b'-', b'-') => 0,
                (b'-', _) | (_, b'-') => -2,
                (a, b) => {
                    if a == b {
                        1
                    } else {
                        -1
                    }
                }
            };
            let (own, shown) = (
                sequences[name].as_str().unwrap(),
                rows[0].1.bytes().zip(row.bytes()).map(column).sum::<i64>(),
            );
            let best = best_score(query.as_bytes(), own.as_bytes(), &mut Default::default());
            assert_eq!(
                (row.replace('-', ""), row.len(), shown, &output["scores"][name]),
                (own.into(), rows[0].1.len(), best, &json!(best))
            );
            assert!(best > 25, "a stranger would score about 0");
        }
    }
}

#[test]
fn the_bundles_scripts_are_what_runs_and_an_edit_that_leaves_the_workflow_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let (at, script) = (folder.path(), folder.path().join("out/agent-x.rhai"));
    save(
        at,
        &document(
            "A: i > a; B: a > b; C: b > o",
            &[("A", "X", "> n", "#{ n: 1 }"), ("B", "X", ">", "()"), ("C", "Y", ">", "()")],
        ),
    );
    let (status, compiled) = report(at, &["compile", "flow.netloom", "--out", "out"]);
    assert_eq!(
        (status, &compiled["agents"], &compiled["checked"]),
        (0, &json!(["X", "Y"]), &json!("exhaustive"))
    );
    assert_eq!(report(at, &["compile", "flow.netloom", "--out", "out"]).0, 2, "nothing is replaced unasked");
    let source = fs::read_to_string(&script).unwrap();
    fs::write(&script, source.replace("n: 1", "n: 2")).unwrap();
    report(at, &["compile", "out", "--out", "out.zip"]);
    assert_eq!(report(at, &["run", "out.zip", "--xes", "log.xes"]).1["cases"][0]["output"], json!({"n": 2}));
    assert_eq!(fs::read_to_string(at.join("log.xes")).unwrap().matches("<event>").count(), 3);
    fs::write(&script, source.replace(r#"to: "X", at: #{ act: "B""#, r#"to: "Y", at: #{ act: "C""#)).unwrap();
    let ((checked, check), (ran, run)) = (report(at, &["compile", "out"]), report(at, &["run", "out"]));
    assert_eq!(
        (checked, &check["fault"]),
        (1, &json!({"text": "“C” happens when the workflow does not allow it.", "run": ["A"]}))
    );
    assert!(ran == 1 && run["cases"][0]["failures"][0]["cause"].as_str().unwrap().contains("did not allow"));
}

#[test]
fn exit_statuses_tell_unsound_unimplemented_failed_and_waiting_apart() {
    let folder = tempfile::tempdir().unwrap();
    let example = |name: &str, more: &[&str]| {
        report(folder.path(), &[&["run", &BIOINFORMATICS.replace("bioinformatics", name)], more].concat())
    };
    let (status, unsound) = example("stuck-complaint", &["--dry"]);
    assert_eq!((status, &unsound["witness"]["kind"]), (1, &json!("stuck")));
    assert_eq!((example("handle-complaint", &[]).0, example("handle-complaint", &["--dry"]).0), (2, 0));
    let (status, failed) =
        example("bioinformatics", &["--input", r#"[{"gene": "X"}, {"gene": "SYN2"}]"#, "--retries", "2"]);
    assert_eq!(
        (
            status,
            &failed["completed"],
            &failed["cases"].as_array().unwrap().iter().find(|case| case["case"] == 1).unwrap()["failures"]
                [0]["line"]
        ),
        (1, &json!(1), &json!(1))
    );
    let (status, waiting) = example("complaint-with-data", &[]);
    assert_eq!((status, &waiting["cases"][0]["waiting"]), (3, &json!(["Assess"])));
    let answered = example("complaint-with-data", &["--answer", r#"assess={"justified": false}"#]);
    assert_eq!(answered.1["cases"][0]["output"]["outcome"], "Sent Ada a letter.");
}
