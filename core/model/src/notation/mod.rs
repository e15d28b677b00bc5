//! Nets as short text, a task to a line: `Record: start -> a b`.

mod read;
mod write;

use crate::{Affects, Join, Split, Task, Trigger};

/// The head of a line that lists tokens.
const TOKENS: &str = "tokens";
/// The head of a line that lists places without arcs.
const PLACES: &str = "places";
/// The heads of the lines that say what an imported file held and the net does not.
const OMISSION_HEADS: [(&str, Affects); 2] =
    [("undecided", Affects::Behaviour), ("omitted", Affects::Conditions)];

/// A word that may follow a task's name, whether a task has it, and how it gets it.
type Keyword = (&'static str, fn(&Task) -> bool, fn(&mut Task));

const KEYWORDS: [Keyword; 9] = [
    ("and-join", |task| task.join == Join::And, |task| task.join = Join::And),
    ("xor-join", |task| task.join == Join::Xor, |task| task.join = Join::Xor),
    ("and-split", |task| task.split == Split::And, |task| task.split = Split::And),
    ("xor-split", |task| task.split == Split::Xor, |task| task.split = Split::Xor),
    ("or-split", |task| task.split == Split::AndOr, |task| task.split = Split::AndOr),
    ("is-silent", |task| task.silent, |task| task.silent = true),
    (
        "on-resource",
        |task| task.trigger == Some(Trigger::Resource),
        |task| task.trigger = Some(Trigger::Resource),
    ),
    (
        "on-message",
        |task| task.trigger == Some(Trigger::Message),
        |task| task.trigger = Some(Trigger::Message),
    ),
    ("on-time", |task| task.trigger == Some(Trigger::Time), |task| task.trigger = Some(Trigger::Time)),
];

/// Characters that end a word outside quotes.
const SIGNS: &str = ":;,>→*?!=@#[]\"“”";
