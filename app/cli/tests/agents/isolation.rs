//! What keeps a site's data sets from others: the approval of scripts, and the manual's server configuration.

use std::time::Duration;

use async_nats::ConnectOptions;
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use netloom_model::Dataset;

use crate::sites::{Daemon, broker, start_server};
use crate::*;

fn save_reader(directory: &Path, file_name: &str, code: &str) {
    let mut flow = document("A: i > o", &[("A", "X", "> got", code)]);
    flow.activities[0].dataset = Some("Records".into());
    flow.datasets.push(Dataset { name: "Records".into(), site: "vault".into(), content: "[]".into() });
    std::fs::rename(save(directory, &flow), directory.join(file_name)).unwrap();
}

fn start_vault(directory: &Path, url: &str, flags: &[&str]) -> Daemon {
    std::fs::write(directory.join("records.json"), r#"["SECRET", "SECRET"]"#).unwrap();
    Daemon::start(netloom(
        directory,
        &[&["site", "vault", "--nats", url, "--data", "Records=records.json"], flags].concat(),
    ))
}

#[test]
fn a_site_runs_only_the_scripts_that_its_operator_approved() {
    let temporary = tempfile::tempdir().unwrap();
    let directory = temporary.path();
    save_reader(directory, "count.netloom", "#{ got: data.len() }");
    save_reader(directory, "dump.netloom", "#{ got: data }");
    assert_eq!(report(directory, &["compile", "count.netloom", "--out", "bundle"]).0, 0);
    let (_server, url) = broker(directory, "");
    let run = |file| report(directory, &["run", file, "--nats", &url, "--timeout", "60"]);
    for approved in ["count.netloom", "bundle"] {
        let _site = start_vault(directory, &url, &["--approve", approved]);
        let (status, refused) = run("dump.netloom");
        let text = refused.to_string();
        assert!(
            status == 2 && text.contains("“vault” has not approved") && !text.contains("SECRET"),
            "{text}"
        );
        assert_eq!(run("count.netloom").1["cases"][0]["output"]["got"], 2);
    }
    let _site = start_vault(directory, &url, &["--approve-all"]);
    assert_eq!(run("dump.netloom").1["cases"][0]["output"]["got"][0], "SECRET");
    let (status, refused) = report(directory, &["site", "vault", "--nats", &url]);
    assert!(status == 2 && refused.to_string().contains("--approve"), "{refused}");
}

#[test]
fn the_manuals_configuration_keeps_other_users_from_a_run() {
    let temporary = tempfile::tempdir().unwrap();
    let directory = temporary.path();
    save_reader(directory, "count.netloom", "#{ got: data.len() }");
    let settings = include_str!("../../../../docs/nats.conf");
    let variables = [
        ("NETLOOM_RUNNER_PASSWORD", "runner-pw"),
        ("NETLOOM_SITE_PASSWORD", "site-pw"),
        ("OTHER_PASSWORD", "other-pw"),
    ];
    let (_server, address) = start_server(directory, settings, &variables);
    let url_of = |user: &str| format!("nats://{user}:{user}-pw@{address}");
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let _runtime_context = runtime.enter();
    let connect = |user: &str| {
        let options = ConnectOptions::with_user_and_password(user.into(), format!("{user}-pw"));
        runtime.block_on(options.connect(address.to_string())).unwrap()
    };
    assert!(
        runtime.block_on(async_nats::connect(address.to_string())).is_err(),
        "a client without a user is refused"
    );
    let [member, outsider] = ["runner", "other"].map(connect);
    let mut subscriptions = [&member, &outsider].map(|client| {
        runtime.block_on(async { (client.subscribe("netloom.>").await.unwrap(), client.flush().await).0 })
    });
    // The run waits for its site, so its stream stays.
    let mut command = netloom(
        directory,
        &["run", "count.netloom", "--json", "--timeout", "60", "--nats", &url_of("runner")],
    );
    command.stdout(std::fs::File::create(directory.join("report.json")).unwrap());
    let mut run = Daemon::start(command);
    runtime.block_on(tokio::time::timeout(Duration::from_secs(30), subscriptions[0].next())).unwrap();
    let list_streams = |client: &async_nats::Client| -> Vec<String> {
        runtime.block_on(async_nats::jetstream::new(client.clone()).stream_names().try_collect()).unwrap()
    };
    let stream_name = list_streams(&member).remove(0);
    let read_first_message = |client: &async_nats::Client| {
        let reply = runtime.block_on(
            client.request(format!("$JS.API.STREAM.MSG.GET.{stream_name}"), r#"{"seq": 1}"#.into()),
        );
        serde_json::from_slice::<Value>(&reply.unwrap().payload).unwrap()["message"].take()
    };
    assert!(read_first_message(&member)["data"].is_string());
    assert!(read_first_message(&outsider).is_null() && list_streams(&outsider).is_empty());
    let _site = start_vault(directory, &url_of("site"), &["--approve", "count.netloom"]);
    assert!(run.1.wait().unwrap().success());
    let result: Value =
        serde_json::from_slice(&std::fs::read(directory.join("report.json")).unwrap()).unwrap();
    assert_eq!(result["cases"][0]["output"]["got"], 2);
    assert!(subscriptions[1].next().now_or_never().is_none(), "the outsider has received nothing");
}
