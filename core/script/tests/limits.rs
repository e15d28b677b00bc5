use netloom_script::{Function, Mishap, Program, Sandbox, highlight};
use serde_json::{Value, json};

fn run(code: &str) -> Result<Value, Mishap> {
    let source = Function::activity(1, "0")?.source + Function::activity(2, code)?.source.as_str();
    let arguments = [&json!({"n": 20}), &json!({}), &Value::Null];
    Sandbox::default().call(&Program::compile(&source)?, "activity_2", &arguments, "k")
}

#[test]
fn code_sees_its_input_and_key() {
    assert_eq!(
        run("let f = |x| x + 1;\n#{ n: f.call(input.n), key: key(), c: 'c', no: () }"),
        Ok(json!({"n": 21, "key": "k", "c": "c", "no": null}))
    );
    assert_eq!(run("`a\nb`"), Ok(json!("a\nb")));
}

#[test]
fn each_fault_has_its_line_and_cause() {
    for (code, line, cause) in [
        ("let a = 1;\nlet = 2;", Some(2), "name of a variable"),
        ("let a = 1;\n\nthrow \"no such gene\";", Some(3), "No such gene."),
        ("1;\nloop {}", Some(2), "50,000,000 operations"),
        ("let s = \"x\";\nloop { s += s; }", Some(2), "8 MB"),
        ("let a = [1];\nloop { a += a; }", Some(2), "100,000 items"),
        ("let s = \"x\";\nfor i in 0..20 { s += s; }\ns.replace(\"x\", s);", Some(3), "8 MB"),
        ("parse_json(\"{a: 1}\")", Some(1), "not JSON"),
        ("sleep(100)", Some(1), "cannot sleep"),
        ("sleep(1e9)", Some(1), "cannot sleep"),
        ("1;\nfn own() {}", Some(2), "closure"),
        ("1.0 / 0.0", None, "no number"),
        ("let a = [];\nfor i in 0..100 { a = [a]; }\na", None, "nested"),
        ("try { http_get(\"http://127.0.0.1/\") } catch {}", Some(1), "allowed"),
        ("read_file(\"x\")", Some(1), "allowed"),
        ("command(\"true\", [])", Some(1), "allowed"),
    ] {
        let mishap = run(code).unwrap_err();
        assert!(mishap.line == line && mishap.cause.contains(cause), "{code}: {mishap:?}");
    }
}

#[test]
fn code_cannot_reach_out_of_its_function() {
    for code in ["} fn agent() {", "1 /* open", "`open", "import \"x\" as y;", "eval(\"1\")"] {
        assert!(Function::activity(1, code).is_err(), "{code}");
        assert!(Function::guard(1, code).is_err(), "{code}");
    }
}

#[test]
fn a_guard_names_the_fields_that_it_reads() {
    let guard =
        Function::guard(1, "order.items.len() > most && max(a, list[i]) == most && text.contains(word)")
            .unwrap();
    assert_eq!(guard.parameters, ["order", "most", "a", "list", "i", "text", "word"]);
    assert!(Function::guard(1, "a = 1").unwrap_err().cause.contains("=="));
}

#[test]
fn highlighting_keeps_every_letter() {
    let source = "let é = \"a\\\"//\"; // 1\n/* x */ 'open\n42 `";
    let stretches: Vec<_> = highlight::stretches(source).collect();
    assert_eq!(stretches.iter().map(|stretch| stretch.1).collect::<String>(), source);
    assert!(
        stretches.contains(&(highlight::Kind::Text, "\"a\\\"//\""))
            && stretches.contains(&(highlight::Kind::Number, "42"))
    );
}

#[test]
fn json_is_read_and_written_by_the_standard() {
    let text = r#"[{"a\/b": "\b\f\u00e9\ud83d\ude00\u0001"}, 1E2, -0.5, 114.99999999999999, null, true]"#;
    let expected = json!([{"a/b": "\u{8}\u{c}é😀\u{1}"}, 100.0, -0.5, 114.99999999999999, null, true]);
    assert_eq!(run(&format!("parse_json(`{text}`)")), Ok(expected.clone()));
    let written = run(&format!("#{{ all: parse_json(`{text}`) }}.to_json()")).unwrap();
    assert_eq!(serde_json::from_str::<Value>(written.as_str().unwrap()).unwrap()["all"], expected);
    assert_eq!(run(r#"let s = "a-b"; s.replace("-", "+"); s.replace('+', "--"); s"#), Ok(json!("a--b")));
}

#[test]
fn padding_is_refused_before_it_copies_too_much() {
    assert_eq!(
        run("let a = [1]; a.pad(3, [2]); a.pad(-1, 0); #{a: a}").unwrap(),
        json!({"a": [1, [2], [2]]})
    );
    for item in [
        r#"let key = ""; key.pad(900000, "a"); let item = #{}; item[key] = 1;"#,
        r#"let a = []; a.pad(50000, 1); let item = Fn("abs").curry(a);"#,
        "let item = []; item.pad(10, 1);",
    ] {
        assert!(run(&format!("{item} #{{}}")).is_ok(), "{item}");
        assert!(run(&format!("{item} let b = []; b.pad(50000, item); #{{}}")).is_err(), "{item}");
    }
}
