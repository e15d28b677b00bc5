mod granting;
mod isolation;
mod running;
mod script_limits;
mod sites;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use netloom_model::{Activity, Document, Workflow};
use serde_json::Value;

const BIOINFORMATICS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../public/examples/bioinformatics.netloom");

fn netloom(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_netloom"));
    command.current_dir(folder).args(arguments).env("NO_PROXY", "*").stdin(Stdio::null());
    command
}

/// The exit status and the JSON.
fn report(folder: &Path, arguments: &[&str]) -> (i32, Value) {
    let output = netloom(folder, arguments).arg("--json").output().unwrap();
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap())
}

/// Each activity is `(task, role, "inputs > outputs", code)`.
fn document(rows: &str, activities: &[(&str, &str, &str, &str)]) -> Document {
    let mut document = Document::new("", Workflow::sketch("main", rows));
    for &(task, role, ports, code) in activities {
        let ports: Vec<Vec<_>> =
            ports.split('>').map(|side| side.split_whitespace().map(String::from).collect()).collect();
        document.workflows[0].tasks.iter_mut().find(|known| known.id == task).unwrap().activity =
            Some(task.into());
        let (inputs, outputs) = (ports[0].clone(), ports[1].clone());
        document.activities.push(Activity {
            name: task.into(),
            roles: vec![role.into()],
            inputs,
            outputs,
            code: code.into(),
            ..Default::default()
        });
    }
    document
}

fn save(folder: &Path, document: &Document) -> PathBuf {
    let path = folder.join("flow.netloom");
    std::fs::write(&path, netloom_formats::native::write(document)).unwrap();
    path
}
