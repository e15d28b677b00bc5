//! The engine behind `postMessage`. Jobs take turns in slices, so a long search delays nothing else.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use gloo::events::EventListener;
use js_sys::{Array, Date, Uint8Array};
use netloom_engine::Job;
use netloom_model::Problem;
use netloom_protocol::{Order, Reply, Request};
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{MessageChannel, MessagePort};

const SLICE_MILLISECONDS: f64 = 8.0;
const PROGRESS_MILLISECONDS: f64 = 150.0;
/// The work between two looks at the clock.
const WORK: u64 = 50_000;

struct Desk {
    /// Each with its ticket, and when it last reported.
    jobs: VecDeque<(u32, Job, f64)>,
    /// A message to ourselves lets new orders in between slices, without a timer's delay.
    nudge: MessagePort,
    nudged: bool,
}

fn start(request: &Request, name: &str, bytes: JsValue) -> Result<Job, Problem> {
    Job::start(netloom_engine::open(&Uint8Array::new(&bytes).to_vec(), name)?, request)
}

impl Desk {
    fn reply(&self, reply: &Reply) {
        crate::say(&serde_json::to_string(reply).unwrap_throw());
    }

    fn take_order(&mut self, message: &Array) {
        let Order { ticket, request } =
            serde_json::from_str(&message.get(0).as_string().unwrap_throw()).unwrap_throw();
        match request.map(|(request, name)| start(&request, &name, message.get(1))) {
            None => self.jobs.retain(|job| job.0 != ticket),
            Some(Ok(job)) => self.jobs.push_front((ticket, job, Date::now())),
            Some(Err(problem)) => self.reply(&Reply::Done { ticket, result: Err(problem) }),
        }
        self.schedule();
    }

    fn schedule(&mut self) {
        if !self.jobs.is_empty() && !std::mem::replace(&mut self.nudged, true) {
            self.nudge.post_message(&JsValue::NULL).unwrap_throw();
        }
    }

    fn work(&mut self) {
        self.nudged = false;
        let Some((ticket, mut job, mut reported)) = self.jobs.pop_front() else { return };
        let until = Date::now() + SLICE_MILLISECONDS;
        match std::iter::from_fn(|| (Date::now() < until).then(|| job.advance(WORK))).flatten().next() {
            Some(result) => self.reply(&Reply::Done { ticket, result }),
            None => {
                if until - reported > PROGRESS_MILLISECONDS {
                    reported = until;
                    self.reply(&Reply::Progress { ticket, markings: job.progress() });
                }
                self.jobs.push_back((ticket, job, reported));
            }
        }
        self.schedule();
    }
}

pub fn serve() {
    let channel = MessageChannel::new().unwrap_throw();
    let desk = Rc::new(RefCell::new(Desk { jobs: VecDeque::new(), nudge: channel.port2(), nudged: false }));
    let for_orders = desk.clone();
    crate::listen(move |message| for_orders.borrow_mut().take_order(message.unchecked_ref()));
    EventListener::new(&channel.port1(), "message", move |_| desk.borrow_mut().work()).forget();
    channel.port1().start();
}
