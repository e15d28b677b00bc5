//! A site in a worker of its own.

use std::rc::Rc;

use netloom_agents::run::{Order, Setting, Site, Turn};
use netloom_model::{Dataset, Problem};
use netloom_script::Powers;
use serde::{Deserialize, Serialize};

/// How long an agent works before its site reports, in milliseconds.
const TURN: u64 = 30;

#[derive(Serialize, Deserialize)]
pub enum Letter {
    /// The site's name, and the data that it holds.
    Open(String, Setting, Vec<Dataset>),
    /// The user has allowed requests to this host, for this run.
    Allow(String),
    Order(Order),
}

pub type Answer = Result<Turn, Problem>;

#[derive(Default)]
pub struct Outpost {
    site: Option<Result<Site, Problem>>,
    /// For the worker's powers to go by.
    pub allowed: Rc<std::cell::RefCell<Vec<String>>>,
}

impl Outpost {
    /// Takes a letter from the run, and gives the answer to it if there is one.
    pub fn hear(&mut self, letter: &str, powers: Rc<dyn Powers>, now: impl Fn() -> u64) -> Option<String> {
        match serde_json::from_str(letter).expect("the run sends letters") {
            Letter::Open(name, setting, datasets) => {
                self.site = Some(Site::new(&name, setting, &datasets, powers))
            }
            Letter::Allow(host) => self.allowed.borrow_mut().push(host),
            Letter::Order(order) => {
                let until = now() + TURN;
                let answer: Answer = self
                    .site
                    .as_mut()?
                    .as_mut()
                    .map_err(|problem| problem.clone())
                    .and_then(|site| site.obey(order, &mut || now() < until));
                return Some(serde_json::to_string(&answer).expect("a turn is plain data"));
            }
        }
        None
    }
}
