//! The network, files and commands, as far as flags have allowed them.

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use cap_std::fs::Dir;
use netloom_model::{Problem, limits};
use netloom_script::{Denial, Powers, Request};
use ureq::http::Uri;

use super::arguments::Grants;

/// For one request or one command.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);
const CANCELLATION_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A request must be within every one of the grants. Each comes with who gave it, as the start of a sentence.
pub struct Granted {
    grants: Vec<(Grants, &'static str)>,
    http: ureq::Agent,
    is_cancelled: Arc<AtomicBool>,
}

fn failed(what: &str, error: impl std::fmt::Display) -> Denial {
    Denial::Failed(format!("“{what}” failed: {error}"))
}

fn text(reader: impl Read) -> io::Result<String> {
    let text = io::read_to_string(reader.take(limits::SCRIPT_TEXT as u64 + 1))?;
    if text.len() > limits::SCRIPT_TEXT {
        Err(io::Error::other(format!("it gave more than {} MB", limits::SCRIPT_TEXT >> 20)))
    } else {
        Ok(text)
    }
}

/// The folder that holds a path, with the rest of the path. The folder's handle then keeps `..` and links inside.
fn within(folders: &[PathBuf], path: &str) -> Option<(PathBuf, PathBuf)> {
    let path = std::path::absolute(path)
        .ok()
        .filter(|path| path.components().all(|part| part != std::path::Component::ParentDir))?;
    folders.iter().find_map(|folder| {
        Some((folder.clone(), path.strip_prefix(std::path::absolute(folder).ok()?).ok()?.into()))
    })
}

impl Granted {
    /// The first grants are this process's own. Setting `is_cancelled` ends scripts and their requests.
    pub fn new(grants: Vec<(Grants, &'static str)>, is_cancelled: Arc<AtomicBool>) -> Result<Self, Problem> {
        if let Some(folder) =
            grants[0].0.allow_read.iter().chain(&grants[0].0.allow_write).find(|folder| !folder.is_dir())
        {
            return Err(Problem::new(
                format!("“{}” is not a folder.", folder.display()),
                "Allow one that exists.",
            ));
        }
        // A redirect could lead to a host that was not allowed.
        let http = ureq::Agent::config_builder()
            .max_redirects(0)
            .timeout_global(Some(REQUEST_TIMEOUT))
            .build()
            .into();
        Ok(Self { grants, http, is_cancelled })
    }

    /// Runs the blocking `request` on a thread of its own, which is abandoned on a timeout or a cancellation.
    fn run_request(
        &self,
        target: &str,
        request: impl FnOnce() -> io::Result<String> + Send + 'static,
    ) -> Result<String, Denial> {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(request()));
        let deadline = Instant::now() + REQUEST_TIMEOUT;
        while !self.is_cancelled() {
            match receiver.recv_timeout(CANCELLATION_POLL_INTERVAL) {
                Ok(result) => return result.map_err(|error| failed(target, error)),
                Err(RecvTimeoutError::Timeout) if Instant::now() < deadline => {}
                Err(_) => return Err(failed(target, "it took over a minute")),
            }
        }
        Err(Denial::cancelled())
    }

    /// What each of the grants makes of a request, if all allow it.
    fn allowed<T>(
        &self,
        what: &str,
        flag: &str,
        find: impl Fn(&Grants) -> Option<T>,
    ) -> Result<Vec<T>, Denial> {
        let refusal =
            |who| Denial::not_allowed(format!("{who} has not allowed it to {what}. That takes {flag}."));
        self.grants.iter().map(|(grants, who)| find(grants).ok_or_else(|| refusal(who))).collect()
    }

    fn http(&self, url: &str, body: Option<String>) -> Result<String, Denial> {
        let uri = url.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let (uri, host) = uri
            .and_then(|uri| Some((uri.clone(), uri.host()?.to_owned())))
            .ok_or_else(|| failed(url, "it is no http or https address"))?;
        let usual = if uri.scheme_str() == Some("https") { 443 } else { 80 };
        let port = uri.port_u16().unwrap_or(usual);
        let names = [format!("{host}:{port}"), host];
        let names = &names[..1 + usize::from(port == usual)];
        let (shown, is_it) = (&names[names.len() - 1], |allowed: &&String| {
            names.iter().any(|name| name.eq_ignore_ascii_case(allowed))
        });
        self.allowed(&format!("reach {shown}"), &format!("--allow-host {shown}"), |grants| {
            grants.allow_host.iter().find(is_it).map(drop)
        })?;
        let agent = self.http.clone();
        self.run_request(url, move || {
            let response = match body {
                Some(body) => agent.post(uri).send(body),
                None => agent.get(uri).call(),
            };
            match response.map_err(io::Error::other)? {
                response if response.status().is_redirection() => {
                    Err(io::Error::other("it redirects, and redirects are not followed"))
                }
                response => text(response.into_body().into_reader()),
            }
        })
    }

    fn file(&self, path: &str, written: Option<String>) -> Result<String, Denial> {
        let verb = if written.is_some() { "write" } else { "read" };
        let find = |grants: &Grants| {
            within(if written.is_some() { &grants.allow_write } else { &grants.allow_read }, path)
        };
        let places =
            self.allowed(&format!("{verb} “{path}”"), &format!("--allow-{verb} with its folder"), find)?;
        // The innermost folder is the narrowest bound.
        let (folder, rest) =
            places.iter().min_by_key(|place| place.1.components().count()).expect("there is a grant");
        let folder = Dir::open_ambient_dir(folder, cap_std::ambient_authority());
        let relative_path = rest.clone();
        self.run_request(path, move || match &written {
            Some(content) => folder?.write(relative_path, content).map(|()| String::new()),
            None => text(folder?.open(relative_path)?),
        })
    }

    fn command(&self, program: &str, arguments: Vec<String>, input: String) -> Result<String, Denial> {
        let find =
            |grants: &Grants| grants.allow_command.iter().find(|allowed| *allowed == program).map(drop);
        self.allowed(&format!("start “{program}”"), &format!("--allow-command {program}"), find)?;
        let child = duct::cmd(program, arguments)
            .stdin_bytes(input)
            .reader()
            .map_err(|error| failed(program, error))?;
        let child = Arc::new(child);
        let output = child.clone();
        let result = self.run_request(program, move || text(&*output));
        drop(child.kill());
        result
    }
}

impl Powers for Granted {
    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    fn perform(&self, _: &str, _: usize, request: Request) -> Result<String, Denial> {
        match request {
            Request::Http { url, body } => self.http(&url, body),
            Request::Read { path } => self.file(&path, None),
            Request::Write { path, text } => self.file(&path, Some(text)),
            Request::Command { program, arguments, input } => self.command(&program, arguments, input),
        }
    }
}
