//! Numbers as they stand in cells: `1,200.50`, `1.200,50`, `(20)`, `$5`, `12 %`, `1.5E3`.

use axiom_core::Number;
use rug::Integer;

/// The largest power of ten in a cell. Those of a double are well within it.
const MAX_EXPONENT: i64 = 4000;

pub const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];
const MINUSES: [char; 2] = ['-', '−'];

/// What separates the whole part from the decimals. The other of the two may group thousands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

/// A cell that is a number under at least one mark.
pub struct Written<'a> {
    is_negative: bool,
    /// Digits, marks and spaces.
    digits: &'a str,
    /// A power of ten, in which a percent sign counts.
    exponent: i64,
}

impl<'a> Written<'a> {
    pub fn of(cell: &'a str) -> Option<Self> {
        let bare = |text: &'a str| text.trim().trim_matches(CURRENCIES).trim();
        let cell = bare(cell);
        let negated = cell
            .strip_prefix('(')
            .and_then(|inside| inside.strip_suffix(')'));
        let negated = negated
            .or_else(|| cell.strip_prefix(MINUSES))
            .or_else(|| cell.strip_suffix(MINUSES));
        let size = bare(negated.or_else(|| cell.strip_prefix('+')).unwrap_or(cell));

        let (size, shift) = size
            .strip_suffix('%')
            .map_or((size, 0), |size| (size.trim_end(), -2));
        let (digits, exponent) = size.split_once(['e', 'E']).unwrap_or((size, "0"));
        let exponent = exponent
            .parse::<i64>()
            .ok()
            .filter(|exponent| exponent.unsigned_abs() <= MAX_EXPONENT as u64)?
            + shift;
        let written = Self {
            is_negative: negated.is_some(),
            digits,
            exponent,
        };
        (written.fits(Mark::Point) || written.fits(Mark::Comma)).then_some(written)
    }

    fn parts(&self, mark: Mark) -> Option<(&'a str, &'a str)> {
        let (decimal, other) = if mark == Mark::Point {
            ('.', ',')
        } else {
            (',', '.')
        };
        let (whole, fraction) = self.digits.split_once(decimal).unwrap_or((self.digits, ""));
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());

        // Groups are of three digits, or in India of two before the last.
        let mut groups = whole.split([other, ' ', '\u{a0}', '\u{202f}', '\'', '’']);
        let (first, last) = (groups.next()?, groups.next_back());
        let is_grouped_well = last.is_none_or(|last| {
            let middle: Vec<_> = groups.collect();
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && last.len() == 3
                && is_digits(last)
                && middle.iter().all(|group| {
                    is_digits(group)
                        && group.len() == middle[0].len()
                        && (group.len() == 3
                            || group.len() == 2 && first.len() < 3 && mark == Mark::Point)
                })
        });
        (is_grouped_well
            && is_digits(first)
            && is_digits(fraction)
            && whole.len() + fraction.len() > 0)
            .then_some((whole, fraction))
    }

    pub fn fits(&self, mark: Mark) -> bool {
        self.parts(mark).is_some()
    }

    /// The one mark under which it is a number, if the other does not fit.
    pub fn evident_mark(&self) -> Option<Mark> {
        match (self.fits(Mark::Point), self.fits(Mark::Comma)) {
            (true, true) => None,
            (true, false) => Some(Mark::Point),
            (false, _) => Some(Mark::Comma),
        }
    }

    /// The point or the comma in it, if that may either group thousands or start the decimals.
    pub fn doubtful_sign(&self) -> Option<char> {
        self.digits
            .chars()
            .find(|sign| matches!(sign, '.' | ','))
            .filter(|_| self.evident_mark().is_none())
    }

    pub fn value(&self, mark: Mark) -> Option<Number> {
        let (whole, fraction) = self.parts(mark)?;
        let digits: String = whole
            .chars()
            .chain(fraction.chars())
            .filter(char::is_ascii_digit)
            .collect();
        let mantissa = digits
            .parse::<i64>()
            .map(Number::from)
            .or_else(|_| digits.parse::<Integer>().map(Number::from))
            .ok()?;
        let size = mantissa * Number::from(10).pow(self.exponent - fraction.len() as i64);
        Some(if self.is_negative { -size } else { size })
    }
}
