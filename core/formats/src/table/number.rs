//! Numbers as spreadsheets write them: with a decimal point or comma, signs between thousands, or an exponent.

use netloom_model::Problem;

/// How to read a number such as `1.200`, which does not show by itself what its sign means.
#[derive(Clone, Copy, Debug)]
pub(super) struct NumberFormat {
    /// The decimal sign that other numbers of the table show.
    decimal_sign: Option<char>,
    /// Without such evidence, a point marks decimals.
    assumes_point: bool,
}

/// A number's parts, without a currency's sign, and without spaces or apostrophes between thousands.
struct NumberText<'t> {
    is_negative: bool,
    /// Digits, points and commas.
    mantissa: String,
    exponent: Option<&'t str>,
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'t> NumberText<'t> {
    fn parse(cell: &'t str) -> Option<Self> {
        let is_decoration = |letter: char| letter.is_whitespace() || "$€£¥".contains(letter);
        let cell = cell.trim_matches(is_decoration);
        let unsigned = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell).trim_start_matches(is_decoration);
        let (mantissa, exponent) =
            unsigned.split_once(['e', 'E']).map_or((unsigned, None), |(left, right)| (left, Some(right)));
        let groups = Vec::from_iter(mantissa.split([' ', '\u{A0}', '\u{202F}', '\'', '’']));
        let is_thousands =
            |group: &&str| group.split(['.', ',']).next().is_some_and(|whole| whole.len() == 3);
        let is_valid = groups.iter().skip(1).all(is_thousands)
            && exponent.is_none_or(|digits| is_digits(digits.strip_prefix(['+', '-']).unwrap_or(digits)));
        is_valid.then(|| Self {
            is_negative: cell.starts_with(['-', '−']),
            mantissa: groups.concat(),
            exponent,
        })
    }

    /// Returns the number in JSON's form if `decimal_sign` marks its decimals, and the other sign its thousands.
    fn read_with(&self, decimal_sign: char) -> Option<String> {
        let (whole, fraction) = self.mantissa.split_once(decimal_sign).unwrap_or((&self.mantissa, ""));
        let groups = Vec::from_iter(whole.split(['.', ',']));
        let is_valid_whole = match groups[..] {
            [only] => is_digits(only) || (only.is_empty() && !fraction.is_empty()),
            // In India, the groups before the last have two digits.
            [first, ref middle @ .., last] => {
                groups.iter().all(|group| is_digits(group))
                    && first.len() <= 3
                    && !first.starts_with('0')
                    && middle.iter().all(|group| matches!(group.len(), 2 | 3))
                    && last.len() == 3
                    && self.exponent.is_none()
            }
            [] => false,
        };
        (is_valid_whole && (fraction.is_empty() || is_digits(fraction))).then(|| {
            let mut text = String::from(if self.is_negative { "-" } else { "" });
            text.extend(if whole.is_empty() { vec!["0"] } else { groups });
            text.extend([".", fraction].into_iter().filter(|_| !fraction.is_empty()));
            text.extend(self.exponent.into_iter().flat_map(|exponent| ["e", exponent]));
            text
        })
    }

    /// Returns the decimal sign, if only one fits.
    fn find_decimal_sign(&self) -> Option<char> {
        match ['.', ','].map(|sign| self.read_with(sign).is_some()) {
            [true, false] => Some('.'),
            [false, true] => Some(','),
            _ => None,
        }
    }
}

impl NumberFormat {
    /// For one value that is typed into a field.
    pub const TYPED: Self = Self { decimal_sign: None, assumes_point: true };

    /// For a table whose cells are divided by `separator`. Where commas mark decimals, spreadsheets use another one.
    pub fn for_separator(separator: u8) -> Self {
        Self { decimal_sign: None, assumes_point: separator == b',' }
    }

    /// Takes the decimal sign from the numbers within `cells`, if they show one. If they show both, none is assumed.
    pub fn refine<'c>(self, cells: impl IntoIterator<Item = &'c str>) -> Self {
        let tokens = cells
            .into_iter()
            .flat_map(|cell| cell.split(|letter: char| !matches!(letter, '0'..='9' | '.' | ',')));
        let mut signs = tokens
            .map(|token| token.trim_end_matches(['.', ',']))
            .filter(|token| token.contains(['.', ',']))
            .filter_map(|token| NumberText::parse(token)?.find_decimal_sign());
        match signs.next() {
            None => self,
            Some(first) => {
                Self { decimal_sign: signs.all(|sign| sign == first).then_some(first), assumes_point: false }
            }
        }
    }

    /// Returns the number in `cell` in JSON's form, or `None` if it holds no number. Fails if it could be two numbers.
    pub fn normalise(self, cell: &str) -> Result<Option<String>, Problem> {
        let Some(number) = NumberText::parse(cell) else { return Ok(None) };
        let default_sign = (self.assumes_point && cell.contains('.')).then_some('.');
        match ['.', ','].map(|sign| number.read_with(sign)) {
            [Some(with_point), Some(with_comma)] if with_point != with_comma => {
                match self.decimal_sign.or(default_sign) {
                    Some(sign) => Ok(Some(if sign == '.' { with_point } else { with_comma })),
                    None => Err(Problem::new(
                        format!("In “{}” the sign could mark decimals or thousands.", cell.trim()),
                        "Write it without a sign for thousands, or with another number of decimals.",
                    )),
                }
            }
            [with_point, with_comma] => Ok(with_point.or(with_comma)),
        }
    }

    /// As [`Self::normalise`], as a float.
    pub fn parse(self, cell: &str) -> Result<Option<f64>, Problem> {
        Ok(self.normalise(cell)?.and_then(|text| text.parse().ok()))
    }
}

/// Reads a number that is typed into a field, with a sign, an exponent, or signs between thousands. Returns each value
/// that it can mean: two for `1,200`, and none if `text` is no number.
pub fn parse_number_readings(text: &str) -> Vec<f64> {
    let number = NumberText::parse(text);
    let mut readings =
        Vec::from_iter(['.', ','].iter().filter_map(|&sign| number.as_ref()?.read_with(sign)?.parse().ok()));
    readings.dedup();
    readings
}
