//! Rhai's source in stretches of one kind, for colouring. It never fails, since code is mostly seen half typed.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    Keyword,
    Text,
    Number,
    Comment,
}

const KEYWORDS: &str =
    "break catch const continue do else false fn for if in let loop return switch throw true try until while";

/// The stretches, which together are the source.
pub fn stretches(mut source: &str) -> impl Iterator<Item = (Kind, &str)> {
    std::iter::from_fn(move || {
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let (kind, end) = match source.chars().next()? {
            '/' if source.starts_with("//") => (Kind::Comment, source.find('\n')),
            '/' if source.starts_with("/*") => (Kind::Comment, source.find("*/").map(|end| end + 2)),
            quote @ ('"' | '\'' | '`') => {
                let mut escaped = true;
                let closes = |letter: char| {
                    let free = !std::mem::take(&mut escaped);
                    escaped = free && letter == '\\';
                    free && (letter == quote || (letter == '\n' && quote != '`'))
                };
                (Kind::Text, source.find(closes).map(|end| end + 1))
            }
            first if is_word(first) => {
                let end = source.find(|letter| !is_word(letter));
                let is_keyword =
                    KEYWORDS.split(' ').any(|keyword| keyword == &source[..end.unwrap_or(source.len())]);
                match first {
                    '0'..='9' => (Kind::Number, end),
                    _ => (if is_keyword { Kind::Keyword } else { Kind::Plain }, end),
                }
            }
            other => (Kind::Plain, Some(other.len_utf8())),
        };
        let stretch;
        (stretch, source) = source.split_at(end.unwrap_or(source.len()));
        Some((kind, stretch))
    })
}
