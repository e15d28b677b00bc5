//! Requests to the engine and its reports: types only.
//!
//! In every sentence, the user's own names stand “in quotation marks”.

mod check;
mod panel;
mod sheet;

pub use check::{Check, Condition, Conditions, Element, Highlight, Reason, Verdict, Witness, WitnessKind};
use netloom_model::{Problem, Repair};
pub use panel::{Cue, Door, Effect, Mark, Mode, Move, Screen, Situation, Slot, Stage, Tone};
use serde::{Deserialize, Serialize};
pub use sheet::{Analysis, Export, Finding, Picture, Sheet, Topic};

/// A question about one workflow of a document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub question: Question,
    /// Its index in the document.
    pub workflow: usize,
    /// The memory that a search may use.
    pub megabytes: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// The document in the native format, with every node placed.
    Show,
    /// The same, with the nodes of these ids laid out afresh.
    Tidy(Vec<String>),
    Info,
    Check,
    /// Small changes that are checked to make an unsound workflow sound.
    Repairs,
    Analyse(Analysis),
    States,

    /// `include_private` matters only to the formats that are [for other tools](Format::is_for_other_tools).
    Export {
        format: Format,
        include_private: bool,
    },
    /// A link to the page at the address `base`.
    Link {
        base: String,
        include_private: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Netloom,
    Pnml,
    Bpmn,
    Xpdl,
    /// The text notation.
    Text,
    Dot,
    /// Places, transitions and arcs as sets, in LaTeX.
    Sets,
    Svg,
    Tikz,
}

impl Format {
    pub const ALL: [Self; 9] = [
        Self::Netloom,
        Self::Pnml,
        Self::Bpmn,
        Self::Xpdl,
        Self::Text,
        Self::Dot,
        Self::Sets,
        Self::Svg,
        Self::Tikz,
    ];

    /// Whether it is an exchange format that also carries the document, for Netloom.
    pub fn is_for_other_tools(self) -> bool {
        matches!(self, Self::Pnml | Self::Bpmn | Self::Xpdl)
    }

    pub fn extension(self) -> &'static str {
        ["netloom", "pnml", "bpmn", "xpdl", "txt", "dot", "sets.tex", "svg", "tex"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Report {
    /// The page never asks for this or for `States`, so it need not carry the code that reads them.
    #[serde(skip_deserializing)]
    Info(Info),
    Check(Box<Check>),
    Repairs(Vec<Repair>),
    Sheet(Box<Sheet>),
    #[serde(skip_deserializing)]
    States(States),

    Text(Text),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Info {
    pub name: String,
    /// Of the flat net, as are the next three.
    pub places: u64,
    pub transitions: u64,
    pub tokens: u64,
    pub workflow_net: bool,
    /// Names, over all workflows.
    pub tasks: Vec<String>,
    pub roles: Vec<String>,
    pub workflows: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct States {
    /// `None` if there are infinitely many, or if the count is undecided.
    pub states: Option<u64>,
    pub edges: Option<u64>,
    /// `None` if that is undecided.
    pub bounded: Option<bool>,
    /// For an unbounded net, from the file's marking.
    pub witness: Option<Witness>,
    pub explanation: String,
    pub warnings: Vec<String>,
}

/// A file's content or a link, with what it could not hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub text: String,
    pub warnings: Vec<String>,
}

/// From the page to its worker. The bytes of the file that it asks about travel beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub ticket: u32,
    /// The request and the file's name. `None` cancels the ticket.
    pub request: Option<(Request, String)>,
}

/// From the worker to its page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Progress { ticket: u32, markings: u64 },
    Done { ticket: u32, result: Result<Report, Problem> },
}
