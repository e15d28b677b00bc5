//! Other tools' conditions as guards, where they are simple enough to mean the same in Rhai.

use netloom_model::{Affects, quoted};

use super::graph::{Condition, Gate, Graph};
use crate::omissions::Omissions;

/// Comparisons of names, numbers and strings, joined by "and" and "or".
fn guard(foreign: &str) -> Option<String> {
    let inner = foreign.strip_prefix(['$', '#']).and_then(|text| text.strip_prefix('{')?.strip_suffix('}'));
    let marked = inner.or_else(|| foreign.strip_prefix('='));
    let (mut rest, mut out, mut wants_value, mut depth) =
        (marked.unwrap_or(foreign).trim(), String::new(), true, 0_u8);
    // Bare words such as "yes" or "signed and paid" are labels, unless the text is marked as an expression.
    let mut is_expression = marked.is_some();
    while let Some(first) = rest.chars().next() {
        let run = |test: fn(char) -> bool| rest.find(|letter| !test(letter)).unwrap_or(rest.len());
        let length = match first {
            '"' | '\'' => rest[1..].find(first)? + 2,
            '(' | ')' => 1,
            '!' | '-' if wants_value => 1,
            '=' | '!' | '<' | '>' | '&' | '|' => {
                run(|letter| "=<>&|".contains(letter)).max(if first == '!' { 2 } else { 1 })
            }
            _ => run(|letter| letter.is_ascii_alphanumeric() || "_.".contains(letter)),
        };
        let word = rest.get(..length).filter(|word| !word.is_empty())?;
        let operator = match word {
            "=" | "==" | "===" | "eq" => Some("=="),
            "!=" | "<>" | "ne" => Some("!="),
            "&&" | "and" | "AND" => Some("&&"),
            "||" | "or" | "OR" => Some("||"),
            "<" | "lt" => Some("<"),
            ">" | "gt" => Some(">"),
            "<=" | "le" => Some("<="),
            ">=" | "ge" => Some(">="),
            _ => None,
        };
        match (word, operator, wants_value) {
            (_, Some(operator), false) => {
                out.extend([" ", operator, " "]);
                wants_value = true;
                is_expression |= !word.starts_with(char::is_alphabetic);
            }
            ("!" | "-", _, true) => out += word,
            ("(", _, true) | (")", _, false) => {
                depth = depth.checked_add_signed(if wants_value { 1 } else { -1 })?;
                out += word;
            }
            (_, None, true) => {
                out += &value(word)?;
                wants_value = false;
            }
            _ => return None,
        }
        rest = rest[length..].trim_start();
    }
    (is_expression && !wants_value && depth == 0).then_some(out)
}

fn value(word: &str) -> Option<String> {
    // These are values or keywords in one of the two languages only.
    const UNLIKE: &str = "null nil undefined True False not in is if else case new type this default match return switch \
        do while loop for break continue let const var fn private public static import export package module use with try \
        catch throw call print debug eval global super shared sync async await yield void go goto exit spawn thread until as";
    if let Some(text) = word.strip_prefix(['"', '\'']).map(|rest| &rest[..rest.len() - 1]) {
        return (!text.contains(['"', '\\', '\n'])).then(|| format!("\"{text}\""));
    }
    let is_number = word.split('.').all(|part| part.parse::<u32>().is_ok()) && word.matches('.').count() < 2;
    let is_name = |part: &str| {
        part.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && !UNLIKE.split(' ').any(|unlike| unlike == part)
    };
    (is_number || word.split('.').all(is_name)).then(|| word.into())
}

fn list_dropped(text: &str, omissions: &mut Omissions) -> Option<String> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let short: String = text.chars().take(60).collect();
    if !short.is_empty() {
        omissions.add("These conditions are not kept as guards:", Affects::Conditions, &quoted(&short));
    }
    (short == text).then_some(short)
}

/// A condition that stands alone, as a guard if it can be one.
pub(super) fn kept(foreign: &str, omissions: &mut Omissions) -> Condition {
    guard(foreign).map(Condition::Rhai).unwrap_or_else(|| {
        list_dropped(foreign, omissions);
        Condition::None
    })
}

impl Graph {
    /// Tools write "true" for no condition. It says something only at an exclusive split that has others.
    pub(crate) fn drop_idle_truths(&mut self) {
        for (node, outs) in self.sides().outs.into_iter().enumerate() {
            let (truths, others): (Vec<_>, Vec<_>) =
                outs.into_iter().partition(|&edge| self.edges[edge].condition == Condition::always());
            let tells =
                |&edge: &usize| !matches!(self.edges[edge].condition, Condition::None | Condition::Exception);
            if self.nodes[node].split != Gate::Xor || !others.iter().any(tells) {
                truths.into_iter().for_each(|edge| self.edges[edge].condition = Condition::None);
            }
        }
    }

    /// Conditions on the flows out of a fork make it inclusive. Returns those nodes.
    pub(super) fn find_implied_choices(&mut self, omissions: &mut Omissions) -> Vec<bool> {
        let outs = self.sides().outs;
        let implied = |(node, outs): (&mut super::Node, Vec<usize>)| {
            let conditions = || outs.iter().map(|&edge| &self.edges[edge].condition);
            let tests = conditions().filter(|condition| condition.is_test()).count();
            let has_default = conditions().any(|condition| *condition == Condition::Otherwise);
            // A parallel gateway ignores conditions.
            let heeds = node.kind != super::Kind::Gateway && outs.len() > 1;
            if node.split != Gate::And || !heeds || (tests == 0 && !has_default) {
                return false;
            }
            if tests == 0 {
                let opening = "A default flow stands beside flows without a condition, and is read as their alternative, after";
                omissions.add(opening, Affects::Behaviour, &node.mention());
            }
            node.split = if has_default && (outs.len() == 2 || tests == 0) { Gate::Xor } else { Gate::Or };
            node.split == Gate::Or
        };
        self.nodes.iter_mut().zip(outs).map(implied).collect()
    }

    /// A split keeps its conditions only if all can be read: with some missing, the wrong branch would be the default.
    pub(super) fn translate_conditions(&mut self, omissions: &mut Omissions) {
        for (node, outs) in self.sides().outs.into_iter().enumerate() {
            let chooses = outs.len() > 1 && matches!(self.nodes[node].split, Gate::Xor | Gate::Or);
            let translated = |&edge: &usize| match &self.edges[edge].condition {
                Condition::Foreign(text) => guard(text).map(Condition::Rhai),
                other => Some(other.clone()),
            };
            if let Some(all) = outs.iter().map(translated).collect::<Option<Vec<_>>>().filter(|_| chooses) {
                outs.iter().zip(all).for_each(|(&edge, condition)| self.edges[edge].condition = condition);
                continue;
            }
            for edge in outs {
                let edge = &mut self.edges[edge];
                if let Condition::Foreign(text) | Condition::Rhai(text) = &edge.condition {
                    if let Some(short) = list_dropped(text, omissions).filter(|_| edge.name.is_empty()) {
                        edge.name = short;
                    }
                    edge.condition = Condition::Foreign(String::new());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::guard;

    #[test]
    fn simple_conditions_become_guards_and_others_do_not() {
        assert_eq!(guard("${amount>=100 and kind='a b'}").unwrap(), r#"amount >= 100 && kind == "a b""#);
        assert_eq!(guard("#{!(approved)}").unwrap(), "!(approved)");
        assert_eq!(guard("= order.total != 2.5").unwrap(), "order.total != 2.5");
        assert_eq!(guard("${n gt 1000 or n le -1}").unwrap(), "n > 1000 || n <= -1");
        for text in [
            "yes",
            "signed and paid",
            "a.indexOf('B') != -1",
            "a == null",
            "a ==",
            "(a > 1",
            "a > 1)",
            "a = 'x",
            "é = 1",
            "a !é",
            "",
        ] {
            assert_eq!(guard(text), None, "{text}");
        }
    }
}
