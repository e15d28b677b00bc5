//! Breaking text into lines. Widths are estimated, so that layout is the same with any font and without one.

use crate::Vector;

/// The size of a name.
pub const SIZE: f64 = 12.0;
pub const LINE_HEIGHT: f64 = 15.0;

/// The width of a letter at [`SIZE`], erring on the wide side.
fn letter_width(letter: char) -> f64 {
    match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | ';' | '\'' | '|' | '!' => 3.4,
        'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '-' | '/' => 4.7,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 10.8,
        'A'..='Z' => 8.2,
        '0'..='9' | '+' | '=' | '<' | '>' => 7.6,
        '\u{2E80}'.. => 12.5,
        _ => 7.0,
    }
}

pub fn width(text: &str) -> f64 {
    text.chars().map(letter_width).sum()
}

/// Text that wraps at a width, and is cut short after some lines.
#[derive(Clone, Copy, Debug)]
pub struct TextBlock<'t> {
    pub text: &'t str,
    pub wrap: f64,
    pub most_lines: usize,
}

impl<'t> TextBlock<'t> {
    /// Each line with its width, and whether text is left after it.
    fn breaks(self) -> impl Iterator<Item = (&'t str, f64, bool)> {
        let mut rest = self.text.trim();
        let next = move || {
            let (mut used, mut fitting) = (0.0, None);
            let mut cut = None;
            for (offset, letter) in rest.char_indices() {
                if letter.is_whitespace() {
                    fitting = Some((offset, used));
                }
                if letter == '\n' || (used + letter_width(letter) > self.wrap && offset > 0) {
                    cut = fitting.or(Some((offset, used)));
                    break;
                }
                used += letter_width(letter);
                if matches!(letter, '_' | '-' | '+' | '/' | ',') {
                    fitting = Some((offset + 1, used));
                }
            }
            let (end, used) = cut.unwrap_or((rest.len(), used));
            let line = rest[..end].trim_end();
            rest = rest[end..].trim_start();
            (!line.is_empty()).then_some((line, used, !rest.is_empty()))
        };
        std::iter::from_fn(next).take(self.most_lines)
    }

    pub fn size(self) -> Vector {
        self.breaks().fold(Vector::default(), |size, (_, width, _)| {
            Vector::new(size.x.max(width), size.y + LINE_HEIGHT)
        })
    }

    pub fn lines(self) -> impl Iterator<Item = String> {
        (self.breaks().enumerate()).map(move |(index, (line, _, more))| {
            if more && index + 1 == self.most_lines { format!("{line}…") } else { line.into() }
        })
    }
}
