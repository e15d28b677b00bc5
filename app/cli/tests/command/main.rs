mod limits;
mod manual;
mod reporting;
mod timing;

use serde_json::Value;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// The exit status, and each line of JSON.
fn netloom(folder: &Path, arguments: &[&str], input: &str) -> (i32, Vec<Value>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_netloom"));
    let mut child = command
        .current_dir(folder)
        .args(arguments)
        .arg("--json")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect(),
    )
}
