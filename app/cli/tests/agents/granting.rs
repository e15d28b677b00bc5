use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use crate::*;

/// A server on loopback that redirects `/away` to `/secret`, and says "hello" to all else. It lists what was asked.
pub fn mock() -> (String, Arc<Mutex<Vec<String>>>) {
    let (listener, asked) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(Mutex::new(Vec::new())));
    let (host, log) = (listener.local_addr().unwrap().to_string(), asked.clone());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let status = if head[0].contains("/away") { "302 Found\r\nLocation: /secret" } else { "200 OK" };
            log.lock().unwrap().push(head[0].clone());
            write!(stream, "HTTP/1.1 {status}\r\nContent-Length: 5\r\nConnection: close\r\n\r\nhello")
                .unwrap();
        }
    });
    (host, asked)
}

/// What one call gives, or why it fails.
fn call(folder: &Path, code: &str, flags: &[&str]) -> Result<String, String> {
    save(folder, &document("A: i > o", &[("A", "X", "> got", &format!("#{{ got: {code} }}"))]));
    let case = report(folder, &[&["run", "flow.netloom"], flags].concat()).1["cases"][0].take();
    case["output"]["got"]
        .as_str()
        .map(String::from)
        .ok_or_else(|| case["failures"][0]["cause"].as_str().unwrap().into())
}

#[test]
fn a_request_goes_only_to_a_host_that_was_named() {
    let (folder, (host, asked), (other, _)) = (tempfile::tempdir().unwrap(), mock(), mock());
    let get = |url: &str, flags: &[&str]| call(folder.path(), &format!("http_get(\"http://{url}\")"), flags);
    assert!(get(&format!("{host}/a"), &[]).unwrap_err().contains(&format!("--allow-host {host}")));
    assert!(
        get(&format!("{host}/b"), &["--allow-host", "127.0.0.1"]).is_err(),
        "a host alone means its usual port"
    );
    assert!(get(&format!("{other}@{host}/c"), &["--allow-host", &other]).is_err());
    assert_eq!(get(&format!("{host}/d"), &["--allow-host", &host]), Ok("hello".into()));
    assert!(get(&format!("{host}/away"), &["--allow-host", &host]).unwrap_err().contains("redirects"));
    assert_eq!(*asked.lock().unwrap(), ["GET /d HTTP/1.1", "GET /away HTTP/1.1"]);
}

#[test]
#[cfg(unix)]
fn files_stay_within_their_folder_and_only_named_programs_start() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    std::fs::create_dir(at.join("open")).unwrap();
    std::fs::write(at.join("secret"), "secret").unwrap();
    std::os::unix::fs::symlink(at.join("secret"), at.join("open/link")).unwrap();
    assert!(call(at, r#"write_file("open/a", "text")"#, &["--allow-read", "open"]).is_err());
    assert!(call(at, r#"write_file("open/a", "text")"#, &["--allow-write", "open"]).is_ok());
    assert_eq!(call(at, r#"read_file("open/a")"#, &["--allow-read", "open"]), Ok("text".into()));
    for path in ["secret", "open/../secret", "open/link"] {
        assert!(call(at, &format!("read_file(\"{path}\")"), &["--allow-read", "open"]).is_err(), "{path}");
    }
    assert!(call(at, r#"command("cat", [], "x")"#, &["--allow-command", "echo"]).is_err());
    assert_eq!(call(at, r#"command("cat", [], "x")"#, &["--allow-command", "cat"]), Ok("x".into()));
    assert_eq!(
        call(at, r#"command("echo", ["$HOME; *"])"#, &["--allow-command", "echo"]),
        Ok("$HOME; *\n".into())
    );
}
