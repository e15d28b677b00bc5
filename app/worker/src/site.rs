//! A site for agents. Its one power is an HTTP request to a host that the user has allowed.
//!
//! A script cannot wait for `fetch`. So it is stopped at a request, and run again from its start once the answer has
//! come. It then gets the same answers in the same order, and no request is made twice.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use netloom_model::limits;
use netloom_panels::Outpost;
use netloom_script::{Denial, Mishap, Powers, Remedy, Request};
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{AbortSignal, ReferrerPolicy, RequestCredentials, RequestInit, RequestRedirect, Response, Url};

use crate::{listen, now, say, scope};

const PATIENCE_MILLISECONDS: u32 = 60_000;

type Answer = Rc<RefCell<Result<String, Denial>>>;

struct Network {
    allowed: Rc<RefCell<Vec<String>>>,
    /// For each run of an activity, by its key.
    answers: RefCell<BTreeMap<String, Vec<Answer>>>,
}

async fn fetch(url: &str, body: Option<String>) -> Result<String, Denial> {
    let options = RequestInit::new();
    // A redirect could lead to a host that was not allowed.
    options.set_redirect(RequestRedirect::Error);
    options.set_credentials(RequestCredentials::Omit);
    options.set_referrer_policy(ReferrerPolicy::NoReferrer);
    options.set_signal(Some(&AbortSignal::timeout_with_u32(PATIENCE_MILLISECONDS)));
    options.set_method(if body.is_some() { "POST" } else { "GET" });
    options.set_body(&body.into());
    let failed = |why: &str| Denial::Failed(format!("“{url}” failed: {why}"));
    let unanswered = |_: JsValue| {
        failed("there was no answer, or it redirects, or the host does not let pages read it (CORS)")
    };
    let response: Response =
        scope().fetch_with_str_and_init(url, &options).await.map_err(unanswered)?.unchecked_into();
    if !response.ok() {
        return Err(failed(&format!("the status was {}", response.status())));
    }
    let text = response.text().map_err(unanswered)?.await.map_err(unanswered)?.as_string();
    text.filter(|text| text.len() <= limits::SCRIPT_TEXT)
        .ok_or_else(|| failed(&format!("it gave more than {} MB", limits::SCRIPT_TEXT >> 20)))
}

impl Powers for Network {
    fn perform(&self, key: &str, number: usize, request: Request) -> Result<String, Denial> {
        let Request::Http { url, body } = request else {
            return Err(Denial::not_allowed(
                "A page has no files or commands. Run the bundle with the netloom command.".into(),
            ));
        };
        let mut answers = self.answers.borrow_mut();
        let answers = answers.entry(key.into()).or_default();
        if let Some(known) = answers.get(number) {
            return known.borrow().clone();
        }
        let host = Url::new(&url)
            .ok()
            .filter(|url| matches!(&*url.protocol(), "http:" | "https:"))
            .map(|url| url.host());
        let answer = Rc::new(RefCell::new(match host {
            None => Err(Denial::Failed(format!("“{url}” failed: it is no http or https address"))),
            Some(host) if self.allowed.borrow().contains(&host) => Err(Denial::later()),
            Some(host) => Err(Denial::Stopped(Mishap {
                cause: format!("It wants to send a request to “{host}”."),
                remedy: Remedy::Host(host),
                line: None,
            })),
        }));
        answers.push(answer.clone());
        let now = answer.borrow().clone();
        if now == Err(Denial::later()) {
            wasm_bindgen_futures::spawn_local(async move { drop(answer.replace(fetch(&url, body).await)) });
        }
        now
    }

    fn forget(&self, key: &str) {
        self.answers.borrow_mut().remove(key);
    }
}

pub fn serve() {
    let mut outpost = Outpost::default();
    let network = Rc::new(Network { allowed: outpost.allowed.clone(), answers: RefCell::default() });
    listen(move |letter| {
        _ = outpost
            .hear(&letter.as_string().unwrap_throw(), network.clone(), now)
            .inspect(|answer| say(answer))
    });
}
