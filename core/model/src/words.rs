//! The small parts that every sentence is made of.

/// How many names a sentence lists before it counts the rest.
const LISTED: usize = 5;

/// "A", "A and B", "A, B and C", or the first few "and 7 more".
pub fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    list_up_to(LISTED, names)
}

pub fn list_up_to(most: usize, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<String> = names.by_ref().take(most).map(|name| name.as_ref().into()).collect();
    match names.count() {
        0 => {}
        rest => shown.push(format!("{rest} more")),
    }
    match shown.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}

/// A name within a sentence. The page sets it in bold in place of the quotation marks.
pub fn quoted(name: &str) -> String {
    format!("“{name}”")
}

/// The phrase as the start of a sentence.
pub fn capitalised(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

/// "1 token" or "12,000 tokens".
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number.to_string()), if number == 1 { "" } else { "s" })
}

/// Digits with a comma before each three.
pub fn grouped(mut digits: String) -> String {
    for position in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(position, ',');
    }
    digits
}
