//! Analyses, each answered by a sheet that the page and the command can show without knowing its topic.

use serde::{Deserialize, Serialize};

use crate::{Condition, Highlight};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Topic {
    #[default]
    Behaviour,
    ShortCircuited,
    Size,
    Reachability,
    Coverability,
    Marking,
    Matrix,
    PlaceInvariants,
    TransitionInvariants,
    Siphons,
    Traps,
    Components,
    Classes,
    Reductions,
}

impl Topic {
    /// Each with its name on the command line, and its title.
    pub const ALL: [(Self, &str, &str); 14] = [
        (Self::Behaviour, "behaviour", "Behaviour"),
        (Self::ShortCircuited, "short-circuited", "Short-circuited net"),
        (Self::Size, "size", "Size of the state space"),
        (Self::Reachability, "reachability", "Reachability graph"),
        (Self::Coverability, "coverability", "Coverability graph"),
        (Self::Marking, "marking", "Can a marking be reached?"),
        (Self::Matrix, "matrix", "Incidence matrix"),
        (Self::PlaceInvariants, "place-invariants", "Place invariants"),
        (Self::TransitionInvariants, "transition-invariants", "Transition invariants"),
        (Self::Siphons, "siphons", "Siphons"),
        (Self::Traps, "traps", "Traps"),
        (Self::Components, "components", "S-components"),
        (Self::Classes, "classes", "Classes of nets"),
        (Self::Reductions, "reductions", "Reduction, step by step"),
    ];

    pub fn title(self) -> &'static str {
        Self::ALL[self as usize].2
    }
}

/// The table or the picture of a sheet, as a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Export {
    Csv,
    Latex,
    Svg,
    Tikz,
}

impl Export {
    pub fn extension(self) -> &'static str {
        ["csv", "tex", "svg", "tex"][self as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Analysis {
    pub topic: Topic,
    /// From 0. For reductions, the number of steps taken.
    pub page: usize,
    /// The marking asked about, such as `p1 + 2 p3`.
    pub marking: String,
    /// The transitions of the flat net, by number, that the player has fired from the start.
    pub played: Vec<u32>,
    /// Asks for a file in place of the sheet.
    pub export: Option<Export>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    /// What the topic means, and what was found in all.
    pub summary: Vec<String>,
    pub findings: Vec<Finding>,
    /// The first row and the first column are headings. A large table is cut short here, and whole in an export.
    pub table: Vec<Vec<String>>,
    pub picture: Option<Picture>,
    /// Whether there is a next page.
    pub more: bool,
    /// Whether a question was left open.
    pub undecided: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The property, if this is about one, and whether it holds.
    pub property: Option<(String, Condition)>,
    pub text: String,
    pub highlights: Vec<Highlight>,
    /// Transition ids, from the start of play.
    pub run: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// An `<svg>` element in the page's colours. A group with `data-spot="n"` stands for spot `n`.
    pub markup: String,
    pub spots: Vec<Finding>,
}
