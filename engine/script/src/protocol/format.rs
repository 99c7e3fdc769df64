//! `format(value, spec)`: Python's format specification mini-language.
//!
//! Digits are found from the exact value of a number, with halves to even.

use rug::{Integer, Rational};

use super::rounding::{nearest_integer, power_of_ten};
use crate::{Complex64, Exception, Result, Value, Vm, complex_repr, float_repr, heap};

/// `[[fill]align][sign][z][#][0][width][grouping][.precision][kind]`
#[derive(Clone, Default)]
pub struct Spec {
    pub fill: Option<char>,
    pub align: Option<char>,
    pub sign: Option<char>,
    /// Whether a negative number that rounds to zero loses its sign.
    pub is_zero_unsigned: bool,
    pub is_alternate: bool,
    pub pads_with_zeros: bool,
    pub width: usize,
    pub grouping: Option<char>,
    pub precision: Option<usize>,
    pub kind: Option<char>,
}

/// Takes the first character of `rest`, if it is one of `wanted`.
pub fn take_one_of(rest: &mut &str, wanted: &str) -> Option<char> {
    let first = rest
        .chars()
        .next()
        .filter(|first| wanted.contains(*first))?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

/// Takes the digits at the start of `rest`. They are a size, so memory is set aside.
pub fn take_size(rest: &mut &str) -> Option<usize> {
    let end = rest
        .find(|character: char| !character.is_ascii_digit())
        .unwrap_or(rest.len());
    let digits = rest.split_at(end).0;
    *rest = &rest[end..];
    let size = (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))?;
    heap::reserve_bytes(size.saturating_mul(4));
    Some(size)
}

impl Spec {
    fn parse(mut rest: &str) -> Option<Self> {
        let (mut fill, mut characters) = (None, rest.chars());
        if let (Some(first), Some('<' | '>' | '=' | '^')) = (characters.next(), characters.next()) {
            (fill, rest) = (Some(first), &rest[first.len_utf8()..]);
        }
        let rest = &mut rest;
        let spec = Self {
            fill,
            align: take_one_of(rest, "<>=^"),
            sign: take_one_of(rest, "+- "),
            is_zero_unsigned: take_one_of(rest, "z").is_some(),
            is_alternate: take_one_of(rest, "#").is_some(),
            pads_with_zeros: take_one_of(rest, "0").is_some(),
            width: take_size(rest).unwrap_or(0),
            grouping: take_one_of(rest, ",_"),
            precision: match take_one_of(rest, ".") {
                Some(_) => Some(take_size(rest)?),
                None => None,
            },
            kind: take_one_of(rest, "bcdeEfFgGnosxX%"),
        };
        rest.is_empty().then_some(spec)
    }

    fn fill(&self) -> char {
        self.fill
            .unwrap_or(if self.pads_with_zeros { '0' } else { ' ' })
    }

    /// Fills the width. With `=`, the filling comes between `prefix` and `body`.
    pub fn padded(&self, prefix: &str, body: &str, default_align: char) -> String {
        let missing = self
            .width
            .saturating_sub(prefix.len() + body.chars().count());
        let filling = |count: usize| self.fill().to_string().repeat(count);
        match self.align.unwrap_or(default_align) {
            '<' => format!("{prefix}{body}{}", filling(missing)),
            '^' => format!(
                "{}{prefix}{body}{}",
                filling(missing / 2),
                filling(missing.div_ceil(2))
            ),
            '=' => format!("{prefix}{}{body}", filling(missing)),
            _ => format!("{}{prefix}{body}", filling(missing)),
        }
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match self.sign {
            _ if is_negative => "-",
            Some('+') => "+",
            Some(' ') => " ",
            _ => "",
        }
    }

    /// A number from its parts. `digits` are those before the point.
    fn number(&self, prefix: &str, digits: &str, rest: &str) -> String {
        let default_align = if self.pads_with_zeros { '=' } else { '>' };
        let Some(separator) = self.grouping.filter(|_| !digits.is_empty()) else {
            return self.padded(prefix, &format!("{digits}{rest}"), default_align);
        };

        // Zeros that fill the width are grouped too.
        let group = if matches!(self.kind, Some('b' | 'o' | 'x' | 'X')) {
            4
        } else {
            3
        };
        let has_zeros = self.fill() == '0' && self.align.unwrap_or(default_align) == '=';
        let least = if has_zeros {
            self.width.saturating_sub(prefix.len() + rest.len())
        } else {
            0
        };
        let mut reversed = String::new();
        for (index, digit) in digits
            .chars()
            .rev()
            .chain(std::iter::repeat('0'))
            .enumerate()
        {
            if index >= digits.len() && reversed.len() >= least {
                break;
            }
            if index > 0 && index % group == 0 {
                reversed.push(separator);
            }
            reversed.push(digit);
        }
        let body: String = reversed.chars().rev().chain(rest.chars()).collect();
        self.padded(prefix, &body, default_align)
    }

    pub fn text(&self, text: &str) -> String {
        let kept: String = text
            .chars()
            .take(self.precision.unwrap_or(usize::MAX))
            .collect();
        self.padded("", &kept, '<')
    }

    /// The precision is the least number of digits, as with `%d`.
    pub fn integer(&self, whole: &Integer) -> Result<String> {
        let (radix, marker) = match self.kind {
            Some('b') => (2, "0b"),
            Some('o') => (8, "0o"),
            Some('x') => (16, "0x"),
            Some('X') => (16, "0X"),
            Some('c') => {
                let character = whole.to_u32().and_then(char::from_u32);
                let character = character
                    .ok_or_else(|| Exception::overflow("%c arg not in range(0x110000)"))?;
                return Ok(self.padded("", &character.to_string(), '>'));
            }
            _ => (10, ""),
        };
        axiom_core::budget::charge(u64::from(whole.significant_bits()) / 8);
        let mut digits = whole.as_abs().to_string_radix(radix);
        digits.insert_str(
            0,
            &"0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len())),
        );
        if self.kind == Some('X') {
            digits.make_ascii_uppercase();
        }
        let prefix = [
            self.sign(*whole < 0),
            if self.is_alternate { marker } else { "" },
        ]
        .concat();
        Ok(self.number(&prefix, &digits, ""))
    }

    /// A double, as CPython holds it.
    fn double(&self, double: f64) -> String {
        let scaled = if self.kind == Some('%') {
            double * 100.0
        } else {
            double
        };
        let is_negative = double.is_sign_negative() && !double.is_nan();
        match Rational::from_f64(scaled) {
            Some(_) if self.kind.is_none() && self.precision.is_none() => {
                self.real(is_negative, float_repr(double.abs()))
            }
            Some(number) => self.real(is_negative, self.digits(&number.abs())),
            None => self.real(is_negative, float_repr(scaled.abs())),
        }
    }

    fn rational(&self, number: &Rational, is_negative: bool) -> String {
        let scale = if self.kind == Some('%') { 100 } else { 1 };
        self.real(is_negative, self.digits(&(number.clone().abs() * scale)))
    }

    /// Adds the sign, the grouping and the padding to the text of a size.
    fn real(&self, is_negative: bool, mut size: String) -> String {
        let is_zero = size
            .chars()
            .take_while(|&character| character != 'e')
            .all(|digit| matches!(digit, '0' | '.'));
        match self.kind {
            Some('E' | 'F' | 'G') => size.make_ascii_uppercase(),
            Some('%') => size.push('%'),
            _ => {}
        }
        let (digits, rest) = size.split_at(
            size.find(|character: char| !character.is_ascii_digit())
                .unwrap_or(size.len()),
        );
        self.number(
            self.sign(is_negative && !(is_zero && self.is_zero_unsigned)),
            digits,
            rest,
        )
    }

    /// The text of a number that is not negative.
    fn digits(&self, size: &Rational) -> String {
        let precision = self.precision.unwrap_or(6);
        match self.kind {
            Some('f' | 'F' | '%') => self.fixed(size, precision),
            Some('e' | 'E') => {
                let exponent = exponent_of(size, precision + 1);
                format!(
                    "{}e{exponent:+03}",
                    self.fixed(&(size / power_of_ten(exponent)), precision)
                )
            }
            _ => self.general(size, precision.max(1)),
        }
    }

    fn fixed(&self, size: &Rational, places: usize) -> String {
        let mut digits = nearest_integer(&(size * power_of_ten(places as i64))).to_string();
        digits.insert_str(0, &"0".repeat((places + 1).saturating_sub(digits.len())));
        if places > 0 || self.is_alternate {
            digits.insert(digits.len() - places, '.');
        }
        digits
    }

    /// With no kind, the fixed form keeps a digit after the point, and so ends one power sooner.
    fn general(&self, size: &Rational, significant: usize) -> String {
        let trimmed = |digits: String| {
            if self.is_alternate || !digits.contains('.') {
                return digits;
            }
            digits
                .trim_end_matches('0')
                .trim_end_matches('.')
                .to_owned()
        };
        let exponent = exponent_of(size, significant);
        let last_fixed = significant as i64 - 1 - i64::from(self.kind.is_none());
        if !(-4..=last_fixed).contains(&exponent) {
            let mantissa = self.fixed(&(size / power_of_ten(exponent)), significant - 1);
            return format!("{}e{exponent:+03}", trimmed(mantissa));
        }
        let digits = trimmed(self.fixed(size, (significant as i64 - 1 - exponent) as usize));
        if self.kind.is_none() && !digits.contains('.') {
            digits + ".0"
        } else {
            digits
        }
    }

    fn complex(&self, number: Complex64) -> Result<String> {
        let text = match (self.kind, self.precision, self.sign) {
            (None, None, None) => complex_repr(number),
            (Some('e' | 'E' | 'f' | 'F' | 'g' | 'G'), ..) => {
                let part = |double, sign| {
                    Spec {
                        sign,
                        width: 0,
                        ..self.clone()
                    }
                    .double(double)
                };
                format!(
                    "{}{}j",
                    part(number.re, self.sign),
                    part(number.im, Some('+'))
                )
            }
            _ => return Err(Exception::unsupported("this format of a `complex`")),
        };
        Ok(self.padded("", &text, '>'))
    }
}

/// The power of ten of the first digit, after rounding to this many significant digits.
fn exponent_of(size: &Rational, significant: usize) -> i64 {
    if *size == 0 {
        return 0;
    }
    let bits =
        i64::from(size.numer().significant_bits()) - i64::from(size.denom().significant_bits());
    let mut exponent = ((bits - 1) as f64 * std::f64::consts::LOG10_2).floor() as i64 - 1;
    let bound = power_of_ten(significant as i64);
    while nearest_integer(&(size * power_of_ten(significant as i64 - 1 - exponent))) >= bound {
        exponent += 1;
    }
    exponent
}

impl Vm<'_> {
    /// `format(value, spec)`.
    pub fn format(&mut self, value: &Value, spec: &str) -> Result<String> {
        if matches!(value, Value::Instance(_))
            && let Some(text) = self.special(value, "__format__", &[spec.into()])?
        {
            return Ok(self.to_str(&text)?.to_owned());
        }
        if spec.is_empty() {
            return self.str(value);
        }
        let name = value.type_name();
        if let Value::Object(object) = value {
            return object.format(self, spec);
        } else if !value.is_number() && value.as_str().is_none() {
            return Err(Exception::type_error(format!(
                "unsupported format string passed to {name}.__format__"
            )));
        }

        let parsed = Spec::parse(spec).ok_or_else(|| {
            Exception::value_error(format!(
                "Invalid format specifier '{spec}' for object of type '{name}'"
            ))
        })?;
        match (value, parsed.kind) {
            (Value::Str(text), None | Some('s')) if parsed.sign.or(parsed.grouping).is_none() => {
                Ok(parsed.text(text))
            }
            (Value::Complex(complex), _) => {
                self.note_double();
                parsed.complex(**complex)
            }
            (_, None | Some('b' | 'c' | 'd' | 'n' | 'o' | 'x' | 'X'))
                if let Some(whole) = value.integer() =>
            {
                if parsed.precision.is_some() {
                    return Err(Exception::value_error(
                        "Precision not allowed in integer format specifier",
                    ));
                }
                parsed.integer(&whole)
            }
            (Value::Fraction(fraction), None) => Ok(parsed.padded("", &fraction.to_string(), '>')),
            (_, None | Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | 'n' | '%'))
                if value.is_number() =>
            {
                self.format_real(value, &parsed)
            }
            (_, kind) => Err(Exception::value_error(format!(
                "Unknown format code '{}' for object of type '{name}'",
                kind.unwrap_or('s')
            ))),
        }
    }

    pub(super) fn format_real(&mut self, value: &Value, spec: &Spec) -> Result<String> {
        Ok(match value {
            Value::Fraction(fraction) => spec.rational(fraction, ***fraction < 0),
            Value::ExactFloat(float) if spec.kind.is_none() && spec.precision.is_none() => {
                spec.double(float.nearest())
            }
            Value::ExactFloat(float) => {
                let exact = spec.rational(&float.rational(), float.nearest().is_sign_negative());
                if exact != spec.double(float.double) {
                    self.note_exactness("a rounding");
                }
                exact
            }
            _ => {
                self.used_doubles |=
                    !matches!(value, Value::Int(small) if small.unsigned_abs() < 1 << 53);
                spec.double(self.to_f64(value)?)
            }
        })
    }
}
