//! These start `nats-server` from the PATH, on loopback.
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

use netloom_model::Dataset;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::*;

/// A process that is killed when it is dropped, and that can be started again.
pub struct Daemon(Command, pub Child);

impl Daemon {
    pub fn start(mut command: Command) -> Self {
        let child = command.stderr(Stdio::null()).spawn().expect("nats-server is on the PATH");
        Self(command, child)
    }

    fn kill(&mut self) {
        drop((self.1.kill(), self.1.wait()));
    }

    fn crash_and_restart(&mut self, down: Duration) {
        self.kill();
        sleep(down);
        self.1 = self.0.spawn().unwrap();
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Starts a server on a free loopback port, with these `settings` and environment `variables`.
pub fn start_server(directory: &Path, settings: &str, variables: &[(&str, &str)]) -> (Daemon, SocketAddr) {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    std::fs::write(directory.join("nats.conf"), format!("listen: {address}\n{settings}")).unwrap();
    let mut command = Command::new("nats-server");
    command.current_dir(directory).args(["-c", "nats.conf"]).envs(variables.iter().copied());
    let daemon = Daemon::start(command);
    assert!((0..400).any(|_| (sleep(Duration::from_millis(25)), TcpStream::connect(address)).1.is_ok()));
    (daemon, address)
}

/// A broker, and its address with the password.
pub fn broker(folder: &Path, more: &str) -> (Daemon, String) {
    let settings = format!(
        "jetstream {{ store_dir: store }}\nauthorization {{ user: ada, password: \"p@ss\" }}\n{more}"
    );
    let (daemon, address) = start_server(folder, &settings, &[]);
    (daemon, format!("nats://ada:p%40ss@{address}"))
}

#[test]
fn a_thousand_cases_each_complete_once_while_sites_and_broker_are_killed() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let mut flow = document(
        "A: i > a b; B: a > c; C: b > d; D xor-join xor-split: d e > e f; E: c f > o",
        &[
            ("A", "X", "> rounds", "#{ rounds: 0 }"),
            ("B", "Rover", "n > east", "for i in 0..8000 {}\n#{ east: input.n * data }"),
            ("C", "Y", "n > square", "#{ square: input.n * input.n }"),
            ("D", "Y", "rounds > rounds", "#{ rounds: input.rounds + 1 }"),
            (
                "E",
                "Rover",
                "east square rounds > sum",
                "#{ sum: input.east + input.square + input.rounds + data }",
            ),
        ],
    );
    flow.workflows[0].arcs.iter_mut().find(|arc| arc.to == "e").unwrap().guard = "rounds <= n % 3".into();
    for (activity, site, content) in [(1, "east", "3"), (4, "west", "7")] {
        flow.activities[activity].dataset = Some(site.into());
        flow.datasets.push(Dataset { name: site.into(), site: site.into(), content: content.into() });
    }
    save(at, &flow);
    std::fs::write(
        at.join("inputs.json"),
        json!((1..=1000).map(|n| json!({"n": n})).collect::<Vec<_>>()).to_string(),
    )
    .unwrap();
    // So small a payload makes checkpoints and parcels go in parts.
    let (server, url) = broker(at, "max_payload: 32KB");
    let arguments = [
        "run",
        "flow.netloom",
        "--json",
        "--nats",
        &url,
        "--sites",
        "hub,east,west",
        "--agents",
        "2",
        "--input",
        "@inputs.json",
        "--timeout",
        "240",
    ];
    let mut command = netloom(at, &arguments);
    command.stdout(std::fs::File::create(at.join("report.json")).unwrap());
    let mut run = Daemon::start(command);
    // The run begins before any site is up.
    sleep(Duration::from_secs(1));
    let site =
        |name, data: &[&str]| Daemon::start(netloom(at, &[&["site", name, "--nats", &url], data].concat()));
    let mut daemons = [
        server,
        site("hub", &["--approve", "flow.netloom"]),
        site("east", &["--data", "flow.netloom"]),
        site("west", &["--data", "flow.netloom"]),
    ];
    let (mut rng, mut crashes) = (rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1), 0);
    while crashes < 40 && run.1.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(rng.random_range(20..250)));
        daemons[if crashes < 4 { 3 - crashes } else { rng.random_range(0..4) }]
            .crash_and_restart(Duration::from_millis(rng.random_range(0..60)));
        crashes += 1;
    }
    assert!(run.1.wait().unwrap().success() && crashes >= 6, "after {crashes} crashes");
    let mut report: Value = serde_json::from_slice(&std::fs::read(at.join("report.json")).unwrap()).unwrap();
    let cases = report["cases"].as_array_mut().unwrap();
    cases.sort_by_key(|case| case["case"].as_u64());
    let got: Vec<_> = cases
        .iter()
        .map(|case| json!([case["case"], case["output"]["sum"], case["run"].as_array().unwrap().len()]))
        .collect();
    assert_eq!(
        got,
        (1..=1000)
            .map(|n| json!([n, 3 * n + n * n + (n % 3 + 1) + 7, 4 + 2 * (n % 3 + 1)]))
            .collect::<Vec<_>>()
    );
    println!("{crashes} crashes, {} moves", report["moves"]);
}

#[test]
fn a_site_grants_only_what_both_its_operator_and_the_run_allow() {
    let (folder, (host, asked)) = (tempfile::tempdir().unwrap(), granting::mock());
    let (at, allow) = (folder.path(), ["--allow-host", &host]);
    save(
        at,
        &document("A: i > o", &[("A", "X", "> got", &format!("#{{ got: http_get(\"http://{host}/\") }}"))]),
    );
    let (_server, url) = broker(at, "");
    let _sites = [("strict", &[][..]), ("lenient", &allow)].map(|(name, flags)| {
        Daemon::start(netloom(
            at,
            &[&["site", name, "--approve", "flow.netloom", "--nats", &url], flags].concat(),
        ))
    });
    let case = |site, flags: &[&str]| {
        report(
            at,
            &[&["run", "flow.netloom", "--timeout", "60", "--nats", &url, "--sites", site], flags].concat(),
        )
        .1["cases"][0]
            .to_string()
    };
    assert!(case("strict", &allow).contains("This site's operator has not allowed"));
    assert!(case("lenient", &[]).contains("The run has not allowed") && asked.lock().unwrap().is_empty());
    assert!(case("lenient", &allow).contains("hello"));
    let (status, refused) = report(at, &["run", "flow.netloom", "--nats", &url.replace("p%40ss", "wrong")]);
    assert!(status == 2 && !refused.to_string().contains("wrong"), "{refused}");
    let waiting = report(
        at,
        &[
            "run",
            &BIOINFORMATICS.replace("bioinformatics", "complaint-with-data"),
            "--nats",
            &url,
            "--timeout",
            "60",
        ],
    );
    assert_eq!(
        waiting.1["cases"][0]["failures"],
        json!([]),
        "the run sees by itself that nothing more will happen"
    );
}

#[test]
fn a_run_goes_over_tls_to_a_server_that_it_trusts_and_to_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let own = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    std::fs::write(at.join("server.pem"), own.cert.pem()).unwrap();
    std::fs::write(at.join("server.key"), own.signing_key.serialize_pem()).unwrap();
    save(at, &document("A: i > o", &[("A", "X", "> got", "#{ got: 1 }")]));
    let (_server, url) = broker(
        at,
        &format!("tls {{ cert_file: {:?}, key_file: {:?} }}", at.join("server.pem"), at.join("server.key")),
    );
    let run = |flags: &[&str]| report(at, &[&["run", "flow.netloom", "--nats", &url], flags].concat());
    assert_eq!(run(&["--tls-ca", "server.pem"]).0, 0);
    assert!(run(&[]).1.to_string().contains("certificate"));
    assert!(run(&["--tls-ca", "absent.pem"]).1.to_string().contains("absent.pem"));
}
