//! Input past each limit is refused by name, by a process that has 2 GB of memory and 60 seconds.
#![cfg(target_os = "linux")]

use std::fmt::Write;
use std::process::Command;

use netloom_model::{Document, Workflow, limits};

fn refused(content: &str, words: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    let script = r#"ulimit -v 2000000 && ulimit -t 60 && exec "$0" check --json "$1""#;
    let output = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_netloom")])
        .arg(file.path())
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.code() == Some(2) && text.contains(words),
        "{words}: {:?} {text:.300}",
        output.status
    );
}

fn levels(count: usize, uses: usize) -> String {
    let mut text = String::new();
    for level in 0..count {
        (0..uses)
            .for_each(|turn| writeln!(text, "T{turn} =w{}: p{turn} -> p{}", level + 1, turn + 1).unwrap());
        writeln!(text, "=w{}", level + 1).unwrap();
    }
    text + "Last: a -> b"
}

#[test]
fn huge_files_and_links() {
    refused(&" ".repeat(limits::FILE_BYTES + 1), "64 MB");
    let bomb = Document {
        description: "a".repeat(2 * limits::FILE_BYTES),
        ..Document::new("", Workflow::default())
    };
    refused(&netloom_formats::link::write(&bomb), "64 MB");
}

#[test]
fn deep_nesting_and_entities() {
    for root in ["<pnml>", "<definitions><process>", "<Package>"] {
        refused(&(root.to_owned() + &*"<subProcess>".repeat(1_000_000)), "128 deep");
    }
    refused(&format!(r#"{{"netloom": 1, "workflows": {}"#, "[".repeat(1_000_000)), "damaged");
    let entities =
        String::from_iter((1..40).map(|level| format!(r#"<!ENTITY e{level} "&e{0};&e{0};">"#, level - 1)));
    refused(
        &format!(r#"<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><definitions>&e39;</definitions>"#),
        "&e39;",
    );
}

#[test]
fn subprocesses_that_double_or_go_too_deep() {
    refused(&levels(60, 2), "500000 nodes");
    refused(&levels(limits::SUBPROCESS_DEPTH + 1, 1), "64 deep");
}

#[test]
fn too_many_nodes_branches_or_tokens() {
    refused(
        &String::from_iter(
            (0..limits::NODES / 2 + 1).map(|step| format!("T{step}: p{step} -> p{}\n", step + 1)),
        ),
        "500000 nodes",
    );
    refused("Any or-split: i -> a b c d e f g h j k l m n", "limit is 12");
    refused("A: i -> o*4294967295 o", "4,294,967,295");
}
