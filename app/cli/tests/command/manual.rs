//! The manual's commands run, its examples open, and its links lead somewhere.

use std::path::Path;
use std::process::Command;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const NETLOOM: &str = env!("CARGO_BIN_EXE_netloom");

fn pages() -> Vec<(std::path::PathBuf, String)> {
    let docs = std::fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs
        .chain([Path::new(ROOT).join("README.md")])
        .filter(|path| path.extension().is_some_and(|kind| kind == "md"));
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

fn blocks(language: &str) -> Vec<String> {
    let fenced = |(_, page): (_, String)| {
        Vec::from_iter(
            page.split("```")
                .skip(1)
                .step_by(2)
                .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.into())),
        )
    };
    pages().into_iter().flat_map(fenced).collect()
}

#[test]
fn every_command_runs() {
    let folder = tempfile::tempdir().unwrap();
    let shell = |line: &str| {
        let script = format!("netloom() {{ \"$0\" \"$@\"; }}; {line}");
        let output =
            Command::new("sh").args(["-c", &script, NETLOOM, ROOT]).current_dir(&folder).output().unwrap();
        assert!(
            matches!(output.status.code(), Some(0 | 1)),
            "{line}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    };
    shell(
        r#"cp -r "$1/public" . && cp "$1/core/formats/tests/stored/exercise.netloom" . && mkdir class && cp exercise.netloom class/ada.netloom"#,
    );
    std::fs::write(
        folder.path().join("cases.csv"),
        blocks("csv").into_iter().find(|table| table.starts_with("case,")).unwrap(),
    )
    .unwrap();
    let lines = blocks("sh").concat().replace("\\\n", "");
    // Those that need a server are run by the tests of the agents.
    let commands =
        Vec::from_iter(lines.lines().filter(|line| line.starts_with("netloom ") && !line.contains("--nats")));
    assert!(commands.len() > 15);
    commands.into_iter().for_each(|line| shell(&line.replacen("netloom ", "netloom --force ", 1)));
}

#[test]
fn every_example_opens() {
    let documents = blocks("json").into_iter().filter(|block| block.contains("\"netloom\":"));
    let examples = Vec::from_iter(documents.chain(blocks("text")).chain(blocks("csv")));
    assert!(examples.len() >= 4);
    examples.iter().for_each(|example| drop(netloom_formats::open(example.as_bytes(), "").unwrap()));
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for (path, page) in pages() {
        for link in page
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.starts_with("http"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let text = std::fs::read_to_string(&target).unwrap_or_default().to_lowercase().replace(' ', "-");
            assert!(
                target.exists() && (heading.is_empty() || text.contains(&format!("#-{heading}\n"))),
                "{link} in {path:?}"
            );
        }
    }
}
