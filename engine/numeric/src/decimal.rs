//! Decimals whose every digit is right: the precision is raised until both ends of an enclosure
//! round alike.

use axiom_core::{Expr, Number};
use rug::{Float, Integer};

use crate::{Complex, Failure, Interval, enclose};

/// An enclosure this much narrower than the last digit that still rounds both ways holds a tie.
/// Either is then right.
const TIE_BITS: u32 = 64;

/// The bits that carry `digits` decimal digits.
pub fn bits_for(digits: u32) -> u32 {
    digits * 10 / 3 + 8
}

/// A constant to `digits` significant digits, as `a`, `b*i` or `a + b*i`, using at most
/// `spare_bits` beyond those.
///
/// A zero in disguise fails as `Unclear`: only the zero test can settle it. One part of a complex
/// number that is far below the last digit of the other, and may be zero, is left out.
pub fn decimal(expr: &Expr, digits: u32, spare_bits: u32) -> Result<String, Failure> {
    if let Some(number) = expr.as_number() {
        return Ok(rational_decimal(number, digits));
    }
    let mut spare = 22;
    loop {
        match enclose(expr, bits_for(digits) + spare) {
            Ok(value) if let Some(text) = fixed_digits(&value, digits) => return Ok(text),
            Err(Failure::Unsupported) => return Err(Failure::Unsupported),
            _ if spare >= spare_bits => return Err(Failure::Unclear),
            _ => spare = (spare * 3).min(spare_bits),
        }
    }
}

/// The decimal, if the enclosure is narrow enough to fix it.
fn fixed_digits(value: &Complex, digits: u32) -> Option<String> {
    let negligible = |part: &Interval, other: &Interval| {
        part.is_zero()
            || part.contains_zero()
                && part.magnitude() < other.abs().lo >> (bits_for(digits) + TIE_BITS)
    };
    if negligible(&value.im, &value.re) {
        return real_decimal(&value.re, digits);
    }
    let imaginary = real_decimal(&value.im, digits)? + "*i";
    if negligible(&value.re, &value.im) {
        return Some(imaginary);
    }
    Some(format!("{} + {imaginary}", real_decimal(&value.re, digits)?).replace("+ -", "- "))
}

fn real_decimal(value: &Interval, digits: u32) -> Option<String> {
    if value.is_zero() {
        return Some("0".into());
    }
    if value.contains_zero() || !value.is_finite() {
        return None;
    }
    let round = |end: &Float| end.to_sign_string_exp(10, Some(digits as usize));
    let (negative, figures, exponent) = round(&value.lo);
    let is_tie = || value.width() < value.abs().lo >> (bits_for(digits) + TIE_BITS);
    (round(&value.hi) == (negative, figures.clone(), exponent) || is_tie())
        .then(|| place_point(negative, &figures, exponent.unwrap_or(0).into(), digits))
}

/// A rational to `digits` significant digits, halves away from zero. One that ends sooner is not
/// padded.
pub fn rational_decimal(number: &Number, digits: u32) -> String {
    if number.is_zero() {
        return "0".into();
    }

    // Finds the least power of ten above the size, from an estimate that is never too high.
    let ten = Number::from(10);
    let size = number.abs();
    let bit_length = |whole: Integer| f64::from(whole.significant_bits());
    let mut exponent = ((bit_length(size.numerator()) - bit_length(size.denominator()) - 1.0)
        * 2f64.log10())
    .floor() as i64;
    while size >= ten.pow(exponent) {
        exponent += 1;
    }

    let scaled = size * ten.pow(i64::from(digits) - exponent);
    let figures = (&scaled + Number::HALF).floor().to_string();
    exponent += figures.len() as i64 - i64::from(digits);
    let figures = if scaled.is_integer() {
        figures.trim_end_matches('0')
    } else {
        &figures[..digits as usize]
    };
    place_point(number.is_negative(), figures, exponent, digits)
}

/// The number `0.figures * 10^exponent`, in scientific notation where padding would suggest digits
/// that are not known.
fn place_point(negative: bool, figures: &str, exponent: i64, digits: u32) -> String {
    let sign = if negative { "-" } else { "" };
    let with_point = |whole: usize| match figures.split_at_checked(whole) {
        Some((before, after)) if !after.is_empty() => format!("{sign}{before}.{after}"),
        _ => format!("{sign}{figures:0<whole$}"),
    };
    match exponent {
        -4..=0 => format!("{sign}0.{}{figures}", "0".repeat(-exponent as usize)),
        // A rounded value must not look like an exact integer.
        1.. if exponent < i64::from(digits)
            || exponent == i64::from(digits) && figures.len() < digits as usize =>
        {
            with_point(exponent as usize)
        }
        1 => with_point(1),
        _ => format!("{}e{}", with_point(1), exponent - 1),
    }
}
