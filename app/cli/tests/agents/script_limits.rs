//! The time and memory of scripts, and the numbers that pass through them.

use std::net::TcpListener;

use crate::*;

const LONG_TEXT: &str = r#"let text = "x"; for i in 0..21 { text += text; }"#;

fn run_code(code: &str, flags: &[&str]) -> Value {
    let directory = tempfile::tempdir().unwrap();
    save(directory.path(), &document("A: i > o", &[("A", "X", "> got", code)]));
    report(directory.path(), &[&["run", "flow.netloom"], flags].concat()).1["cases"][0].take()
}

#[test]
fn values_that_closures_hold_count_as_memory() {
    let case = run_code(
        &format!(
            "{LONG_TEXT} let all = []; for i in 0..400 {{ let own = text + i; all.push(|| own); }} #{{ got: 1 }}"
        ),
        &[],
    );
    assert!(case["failures"][0]["cause"].as_str().unwrap().contains("256 MB of memory"), "{case}");
}

/// Without the cancellation, each would end at its own limit, with another cause.
#[test]
fn a_timeout_stops_a_busy_script_a_request_and_a_command() {
    let silent_server = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = silent_server.local_addr().unwrap().to_string();
    for code in [
        format!("{LONG_TEXT} loop {{ let copy = text + \"y\"; }}"),
        format!("#{{ got: http_get(\"http://{host}/\") }}"),
        r#"#{ got: command("sleep", [100]) }"#.into(),
    ] {
        let case = run_code(&code, &["--timeout", "1", "--allow-host", &host, "--allow-command", "sleep"]);
        assert!(
            case["failures"][0]["cause"].as_str().unwrap().contains("stopped with its run"),
            "{code}: {case}"
        );
    }
}

#[test]
fn a_script_makes_a_limited_number_of_requests() {
    let case = run_code(r#"loop { read_file("flow.netloom"); }"#, &["--allow-read", "."]);
    assert!(case["failures"][0]["cause"].as_str().unwrap().contains("1,000 requests"), "{case}");
}

#[test]
fn numbers_pass_through_inputs_parameters_and_nats_unchanged() {
    const NUMBERS: &str = "[114.99999999999999,0.30000000000000004,5e-324,1.7976931348623157e+308,-9223372036854775808,9007199254740993]";
    let temporary = tempfile::tempdir().unwrap();
    let directory = temporary.path();
    let mut flow = document(
        "A: i > o",
        &[("A", "X", "given > passed stated", "#{ passed: input.given, stated: parameter.numbers }")],
    );
    flow.activities[0].parameters.push(("numbers".into(), NUMBERS.into()));
    save(directory, &flow);
    let (_server, url) = sites::broker(directory, "");
    for flags in [&[][..], &["--nats", &url]] {
        let input = format!(r#"{{"given": {NUMBERS}}}"#);
        let arguments = [&["run", "flow.netloom", "--json", "--input", &input], flags].concat();
        let output = String::from_utf8(netloom(directory, &arguments).output().unwrap().stdout).unwrap();
        assert_eq!(output.matches(NUMBERS).count(), 3, "{output}");
    }
}
