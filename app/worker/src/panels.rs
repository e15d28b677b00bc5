//! The panels behind `postMessage`, with their clock and their sites.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use js_sys::Array;
use netloom_model::Problem;
use netloom_panels::{Host, Panels};
use netloom_protocol::Screen;
use netloom_wire::Wire;
use wasm_bindgen::{JsCast, UnwrapThrowExt};

use crate::{listen, now, say};

thread_local! {
    static PANELS: RefCell<Panels> = RefCell::new(Panels::new(Box::new(Browser::default())));
    static ALARM: RefCell<Option<Timeout>> = const { RefCell::new(None) };
}

#[derive(Default)]
struct Browser {
    sites: BTreeMap<String, Option<Wire>>,
}

impl Host for Browser {
    fn now(&self) -> u64 {
        now()
    }

    fn seed(&self) -> u64 {
        (js_sys::Math::random() * 2_f64.powi(53)) as u64
    }

    fn publish(&self, bytes: &[u8]) -> String {
        let url = ObjectUrl::from(Blob::new_with_options(bytes, Some("application/octet-stream")));
        let address = url.to_string();
        // The address must outlive the start of the download.
        Timeout::new(60_000, move || drop(url)).forget();
        address
    }

    fn post(&mut self, site: &str, message: String) {
        let hear = |answer: Result<String, _>| {
            act(|panels| {
                panels.hear_site(answer.as_deref().ok());
                None
            })
        };
        match self.sites.entry(site.into()).or_insert_with(|| Wire::open("site", Rc::new(hear))) {
            Some(wire) => wire.send(message.into()),
            None => _ = Timeout::new(0, move || hear(Err(netloom_wire::Break))).forget(),
        }
    }

    fn close_sites(&mut self) {
        self.sites.clear();
    }
}

/// Lets the panels act, shows what they give, and sets the alarm for when they next want to.
fn act(action: impl FnOnce(&mut Panels) -> Option<Screen>) {
    let (screen, due) = PANELS.with_borrow_mut(|panels| (action(panels), panels.due()));
    screen.inspect(|screen| say(&serde_json::to_string(screen).unwrap_throw()));
    ALARM.set(due.map(|due| Timeout::new(due.saturating_sub(now()) as u32, || act(Panels::wake))));
}

/// A message is the situation and the cue as JSON, then the document and the repository if they have changed,
/// then any files to mark.
pub fn serve() {
    listen(|message| {
        let [header, document, repository] =
            [0, 1, 2].map(|index| message.unchecked_ref::<Array>().get(index).as_string());
        let (situation, cue) = serde_json::from_str(&header.unwrap_throw()).unwrap_throw();
        let files = message.unchecked_ref::<Array>().get(3).dyn_into::<Array>();
        act(|panels| {
            files
                .iter()
                .for_each(|files| panels.receive(files.iter().map(|file| read(file.unchecked_ref()))));
            Some(panels.hear(situation, cue, document.as_deref(), repository.as_deref()))
        });
    });
}

fn read(file: &web_sys::File) -> (String, Result<Vec<u8>, Problem>) {
    let path = js_sys::Reflect::get(file, &"webkitRelativePath".into())
        .ok()
        .and_then(|path| path.as_string())
        .filter(|path| !path.is_empty());
    let content = netloom_engine::check_size(file.size() as u64).and_then(|()| {
        let buffer = web_sys::FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(file));
        let unreadable =
            |_| Problem::new("The browser could not read it.", "If it is a folder, drop it on “A folder”.");
        buffer.map(|buffer| js_sys::Uint8Array::new(&buffer).to_vec()).map_err(unreadable)
    });
    (path.unwrap_or_else(|| file.name()), content)
}
