//! The worker's client. The worker starts when it is first needed, and again after a crash or a large search.

use std::rc::Rc;

use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use netloom_model::Problem;
use netloom_protocol::{Order, Reply, Report, Request};
use netloom_wire::{Break, Wire};

/// WebAssembly never gives memory back, so a worker that has seen this many markings is replaced when idle.
const MARKINGS_BEFORE_RESTART: u64 = 2_000_000;

pub enum News {
    Progress(u64),
    Done(Result<Report, Problem>),
}

type Listener = Rc<dyn Fn(News)>;

#[derive(Default)]
struct Client {
    wire: Option<Wire>,
    pending: Vec<(u32, Listener)>,
    last_ticket: u32,
    most_markings: u64,
}

pub fn broken() -> Problem {
    Problem::new(
        "A part of Netloom has stopped, or could not be loaded.",
        "Try again, or reload the page. Your document is unharmed.",
    )
}

#[derive(Clone, Copy)]
pub struct Engine(StoredValue<Client, LocalStorage>);

impl Engine {
    pub fn new() -> Self {
        Self(StoredValue::new_local(Client::default()))
    }

    /// Asks about a file's content, and returns a ticket for cancelling.
    pub fn ask(self, request: Request, name: &str, bytes: &[u8], listener: impl Fn(News) + 'static) -> u32 {
        self.order(request, name, bytes, Rc::new(listener))
    }

    fn order(self, request: Request, name: &str, bytes: &[u8], listener: Listener) -> u32 {
        let ticket = self.0.read_value().last_ticket + 1;
        self.0.update_value(|client| {
            client.last_ticket = ticket;
            client.pending.push((ticket, listener));
        });
        if self.0.read_value().wire.is_none() && !self.start() {
            self.fail();
        }
        self.send(&Order { ticket, request: Some((request, name.into())) }, bytes);
        ticket
    }

    /// Nothing more is heard of a cancelled ticket.
    pub fn cancel(self, ticket: u32) {
        if self.forget(ticket).is_some() {
            self.send(&Order { ticket, request: None }, &[]);
            self.rest();
        }
    }

    fn forget(self, ticket: u32) -> Option<Listener> {
        let pending = &mut self.0.write_value().pending;
        Some(pending.remove(pending.iter().position(|entry| entry.0 == ticket)?).1)
    }

    fn send(self, order: &Order, bytes: &[u8]) {
        let header = serde_json::to_string(order).expect("an order is plain data");
        let message = Array::of2(&header.into(), &Uint8Array::from(bytes));
        self.0.read_value().wire.iter().for_each(|wire| wire.send(message.clone().into()));
    }

    fn start(self) -> bool {
        let hear = move |heard: Result<String, Break>| match heard
            .and_then(|text| serde_json::from_str(&text).map_err(|_| Break))
        {
            Ok(reply) => self.hear(reply),
            Err(Break) => self.fail(),
        };
        self.0.write_value().wire = Wire::open("jobs", Rc::new(hear));
        self.0.read_value().wire.is_some()
    }

    fn hear(self, reply: Reply) {
        match reply {
            Reply::Progress { ticket, markings } => {
                self.0.update_value(|client| client.most_markings = client.most_markings.max(markings));
                let listener = self
                    .0
                    .read_value()
                    .pending
                    .iter()
                    .find(|entry| entry.0 == ticket)
                    .map(|entry| entry.1.clone());
                listener.inspect(|listener| listener(News::Progress(markings)));
            }
            Reply::Done { ticket, result } => {
                if let Some(listener) = self.forget(ticket) {
                    self.rest();
                    listener(News::Done(result));
                }
            }
        }
    }

    fn rest(self) {
        if self
            .0
            .with_value(|client| client.pending.is_empty() && client.most_markings > MARKINGS_BEFORE_RESTART)
        {
            self.stop();
        }
    }

    fn stop(self) {
        self.0.update_value(|client| (client.wire, client.most_markings) = (None, 0));
    }

    fn fail(self) {
        self.stop();
        let pending = std::mem::take(&mut self.0.write_value().pending);
        pending.into_iter().for_each(|(_, listener)| listener(News::Done(Err(broken()))));
    }
}
