//! Writes the text notation.

use super::{KEYWORDS, OMISSION_HEADS, PLACES, SIGNS, TOKENS};
use crate::{Amount, Document, Node, Problem, Side, UniqueIds, Wiring};

fn is_plain(word: &str) -> bool {
    let is_sign = |letter: char| letter.is_whitespace() || SIGNS.contains(letter) || "<{|".contains(letter);
    !word.is_empty()
        && !word.contains(is_sign)
        && !word.ends_with(['-', '–', '—'])
        && !KEYWORDS.iter().any(|keyword| word.eq_ignore_ascii_case(keyword.0))
}

fn word(name: &str) -> String {
    if is_plain(name) {
        return name.into();
    }
    let escaped = name
        .chars()
        .flat_map(|letter| "\\\"”\n".contains(letter).then_some('\\').into_iter().chain([letter]));
    format!("\"{}\"", String::from_iter(escaped))
}

impl Document {
    /// The nets, with their roles and durations, and with the omissions that a verdict or a run depends on.
    pub fn notation(&self) -> Result<String, Problem> {
        let mut lines = Vec::new();
        for (index, workflow) in self.workflows.iter().enumerate() {
            if index > 0 || (self.workflows.len() > 1 && workflow.id != "main") {
                lines.push(format!("\n={}", word(&workflow.id)));
            }
            let (wiring, mut unique) = (Wiring::new(workflow)?, UniqueIds::default());
            let places = workflow
                .places
                .iter()
                .map(|place| if place.name.is_empty() { &place.id } else { &place.name });
            let places: Vec<_> = places.map(|name| word(&unique.claim(name))).collect();
            let times = |place: usize, count: u32| {
                if count > 1 { format!("{}*{count}", places[place]) } else { places[place].clone() }
            };
            for (index, task) in workflow.tasks.iter().enumerate() {
                let name = if task.silent { &task.name } else { task.title() };
                let mut line = if name.split(' ').all(is_plain) { name.into() } else { word(name) };
                KEYWORDS
                    .iter()
                    .filter(|keyword| keyword.1(task))
                    .for_each(|keyword| line.extend([" ", keyword.0]));
                line.extend(task.role.iter().map(|role| format!(" @{}", word(role))));
                line.extend(task.subprocess.iter().map(|id| format!(" ={}", word(id))));
                line.extend(
                    task.duration
                        .map(|interval| format!(" [{}]", Amount::interval(interval).replace('–', "-"))),
                );
                line += ":";
                for (side, mark) in
                    [(Side::Input, ""), (Side::Read, "?"), (Side::Inhibitor, "!"), (Side::Output, "")]
                {
                    line += if side == Side::Output { " ->" } else { "" };
                    let arcs = wiring.arcs_on(Node::Task(index), side);
                    line.extend(arcs.map(|arc| {
                        format!(" {mark}{}", times(wiring.links[arc].place, workflow.arcs[arc].weight))
                    }));
                }
                lines.push(line);
            }
            let marked = workflow.places.iter().enumerate().filter(|(_, place)| place.tokens > 0);
            let marked: String =
                marked.map(|(index, place)| format!(" {}", times(index, place.tokens))).collect();
            lines.extend((!marked.is_empty()).then(|| format!("{TOKENS}:{marked}")));
            let isolated = (0..places.len()).filter(|&place| wiring.arcs_at(Node::Place(place)).is_empty());
            let isolated: String = isolated.map(|place| format!(" {}", places[place])).collect();
            lines.extend((!isolated.is_empty()).then(|| format!("{PLACES}:{isolated}")));
        }
        for omission in &self.omissions {
            let Some((head, _)) = OMISSION_HEADS.iter().find(|entry| entry.1 == omission.affects) else {
                continue;
            };
            let scope = omission.workflow.as_ref().map(|id| format!(" ={}", word(id))).unwrap_or_default();
            lines.push(format!("{head}{scope}: {}", word(&omission.text)));
        }
        Ok(format!("{}\n", lines.join("\n").trim_start()))
    }
}
