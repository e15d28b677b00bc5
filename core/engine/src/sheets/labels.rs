//! Short, distinct labels for tables and graphs, and markings written and read in them.

use std::collections::BTreeMap;
use std::fmt::Display;

use netloom_analysis::behaviour::OMEGA;
use netloom_model::{Document, Flat, FlatIds, Node, Problem, list, quoted};
use netloom_net::{Marking, PlaceId, TransitionId};

use crate::describe::Subject;

const LONGEST_NAME: usize = 40;

pub struct Labels {
    pub places: Vec<String>,
    /// After the net's own comes the one that short-circuits it.
    pub transitions: Vec<String>,
}

/// Each name, or the id where the name is missing, too long, or not its own.
fn distinct(names: Vec<String>, ids: &[String]) -> Vec<String> {
    let mut uses = BTreeMap::<&str, usize>::new();
    names
        .iter()
        .zip(ids)
        .flat_map(|(name, id)| [Some(name), Some(id).filter(|&id| id != name)])
        .flatten()
        .for_each(|word| *uses.entry(word).or_default() += 1);
    let fits =
        |name: &&String| (1..=LONGEST_NAME).contains(&name.chars().count()) && uses[name.as_str()] == 1;
    names
        .iter()
        .zip(ids)
        .map(|(name, id)| Some(name).filter(fits).unwrap_or(id).replace(char::is_control, " "))
        .collect()
}

/// "a + 2·b", with a weight of 1 left out.
pub fn sum<'a>(terms: impl Iterator<Item = (impl Display, &'a String)>) -> String {
    let term = |(weight, label): (_, _)| match &*ToString::to_string(&weight) {
        "1" => format!("+ {label}"),
        "-1" => format!("− {label}"),
        weight => weight
            .strip_prefix('-')
            .map_or_else(|| format!("+ {weight}·{label}"), |weight| format!("− {weight}·{label}")),
    };
    let text = terms.map(term).collect::<Vec<_>>().join(" ");
    text.strip_prefix("+ ").map_or(text.clone(), String::from)
}

impl Labels {
    pub(crate) fn new(subject: &Subject) -> Self {
        Self::of(&subject.document, &subject.flat, subject.flat_ids())
    }

    pub fn of(document: &Document, flat: &Flat, ids: &FlatIds) -> Self {
        let places = flat.places.iter().map(|spot| match spot.node {
            Node::Place(index) => document.workflow_at(flat, spot.instance).places[index].name.clone(),
            Node::Task(_) => format!("in {}", document.task_at(flat, *spot).title()),
        });
        let transitions = flat.net.transitions().map(|(id, _)| document.step_name(flat, id));
        let mut transitions = distinct(transitions.collect(), &ids.transitions);
        transitions.push("start again".into());
        Self { places: distinct(places.collect(), &ids.places), transitions }
    }

    pub fn place_list(&self, places: &[PlaceId]) -> String {
        list(places.iter().map(|place| quoted(&self.places[place.index()])))
    }

    pub fn transition_list(&self, transitions: &[TransitionId]) -> String {
        list(transitions.iter().map(|transition| quoted(&self.transitions[transition.index()])))
    }

    pub fn marking(&self, tokens: impl IntoIterator<Item = (PlaceId, u64)>) -> String {
        let weight = |tokens: u64| if tokens == OMEGA { "ω".into() } else { tokens.to_string() };
        Some(sum(tokens.into_iter().map(|(place, tokens)| (weight(tokens), &self.places[place.index()]))))
            .filter(|text| !text.is_empty())
            .unwrap_or("empty".into())
    }

    /// As [`Self::read_tokens`], without ω.
    pub fn read_marking(&self, text: &str, ids: &[String]) -> Result<Marking, Problem> {
        let mut marking = Marking(vec![0; self.places.len()]);
        for (place, tokens) in self.read_tokens(text, ids)? {
            marking[place] = tokens.try_into().map_err(|_| {
                Problem::new("No place can hold that many tokens.", "Give a number up to 4,294,967,295.")
            })?;
        }
        Ok(marking)
    }

    /// Reads "p1 + 2 p3 + ω p4", where w may stand for ω. Commas may stand for the plus signs, and a place goes by its
    /// label or its id, in any case.
    pub fn read_tokens(&self, text: &str, ids: &[String]) -> Result<Vec<(PlaceId, u64)>, Problem> {
        let find = |word: &str| {
            let among = |same: &dyn Fn(&str) -> bool| {
                self.places
                    .iter()
                    .position(|label| same(label))
                    .or_else(|| ids.iter().position(|id| same(id)))
            };
            among(&|other| other == word)
                .or_else(|| among(&|other| other.to_lowercase() == word.to_lowercase()))
        };
        let mut marking = BTreeMap::<_, u64>::new();
        let terms =
            if find(text.trim()).is_some() { vec![text] } else { text.split(['+', ',', ';']).collect() };
        for term in terms
            .into_iter()
            .map(str::trim)
            .filter(|&term| !term.is_empty() && (term != "empty" || find(term).is_some()))
        {
            let (digits, rest) =
                term.split_at(term.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(term.len()));
            let counted = || find(rest.trim_start_matches([' ', '*', '·', '×'])).zip(digits.parse().ok());
            let endless = || {
                Some((
                    find(term.strip_prefix(['ω', 'w', 'W'])?.trim_start_matches([' ', '*', '·', '×']))?,
                    OMEGA,
                ))
            };
            let Some((place, tokens)) = find(term).map(|place| (place, 1)).or_else(counted).or_else(endless)
            else {
                let example = self
                    .places
                    .iter()
                    .take(2)
                    .zip(["", "2 "])
                    .map(|(label, count)| format!("{count}{label}"))
                    .collect::<Vec<_>>()
                    .join(" + ");
                return Err(Problem::new(
                    format!("There is no place called “{term}”."),
                    format!("Write a marking such as “{example}”."),
                ));
            };
            let held = marking.entry(PlaceId(place as u32)).or_default();
            *held = held.saturating_add(tokens);
        }
        Ok(marking.into_iter().filter(|entry| entry.1 > 0).collect())
    }
}
