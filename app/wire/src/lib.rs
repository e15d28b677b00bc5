//! A Web Worker that is sent nothing before it can listen. Dropping it ends the worker, whatever that is doing.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};

use wasm_bindgen::{JsCast, JsValue};
use web_sys::{MessageEvent, Worker};

/// The worker could not be loaded or has crashed, and will say no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Break;

pub struct Wire {
    worker: Worker,
    /// What waits for the worker to load. `None` once it has.
    backlog: Rc<RefCell<Option<Vec<JsValue>>>>,
    _listeners: [EventListener; 2],
}

impl Wire {
    /// Starts a worker for a part: `jobs`, `panels` or `site`. A worker's first message says that it listens.
    pub fn open(part: &str, hear: Rc<dyn Fn(Result<String, Break>)>) -> Option<Self> {
        // Whatever started this page or worker has left the address of the same build's worker.
        let address = js_sys::Reflect::get(&js_sys::global(), &"netloomWorker".into()).ok()?.as_string()?;
        let options = web_sys::WorkerOptions::new();
        options.set_name(part);
        let worker = Worker::new_with_options(&address, &options).ok()?;
        let (backlog, target, on_error) =
            (Rc::new(RefCell::new(Some(Vec::new()))), worker.clone(), hear.clone());
        let waiting = backlog.clone();
        let on_message = move |event: &web_sys::Event| {
            let text = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
            match waiting.take() {
                None => hear(Ok(text)),

                Some(messages) => messages.iter().for_each(|message| drop(target.post_message(message))),
            }
        };
        let listeners = [
            EventListener::new(&worker, "message", on_message),
            EventListener::new_with_options(
                &worker,
                "error",
                EventListenerOptions::enable_prevent_default(),
                move |event| {
                    // A site's crash is not also that of the worker that started it.
                    event.prevent_default();
                    on_error(Err(Break))
                },
            ),
        ];
        Some(Self { worker, backlog, _listeners: listeners })
    }

    pub fn send(&self, message: JsValue) {
        match &mut *self.backlog.borrow_mut() {
            Some(backlog) => backlog.push(message),
            None => drop(self.worker.post_message(&message)),
        }
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
