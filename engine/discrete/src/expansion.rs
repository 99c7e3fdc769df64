//! Digits in a base, repeating decimals, continued fractions and Pell's equation.

use axiom_core::{Error, Expr, Func, Number, Result, budget};
use rug::Integer;

const MAX_TERMS: usize = 1_000_000;

/// The digits of `|n|`, the most significant first.
pub fn digits(n: &Integer, base: &Integer) -> Result<Vec<Integer>> {
    if *base < 2 {
        return Err(Error::bad_argument("the base must be at least 2"));
    }
    let mut rest = n.clone().abs();
    if let Some(base @ ..=36) = base.to_u32() {
        budget::charge(u64::from(rest.significant_bits()) / 2);
        return Ok(rest
            .to_string_radix(base as i32)
            .chars()
            .filter_map(|digit| digit.to_digit(base))
            .map(Integer::from)
            .collect());
    }
    let mut found = Vec::new();
    while rest != 0 || found.is_empty() {
        budget::charge(1 + u64::from(rest.significant_bits()) / 1024);
        let digit;
        (rest, digit) = rest.div_rem(base.clone());
        found.push(digit);
    }
    found.reverse();
    Ok(found)
}

/// The lengths of the part of a decimal that does not repeat and of its period, which is 0 if it
/// ends.
pub fn decimal_period(number: &Number) -> Result<(u32, Integer)> {
    let mut rest = number.denominator();
    let preperiod = rest
        .remove_factor_mut(&2.into())
        .max(rest.remove_factor_mut(&5.into()));
    Ok((
        preperiod,
        if rest == 1 {
            Integer::new()
        } else {
            crate::modular::order(&10.into(), &rest)?
        },
    ))
}

/// Up to `count` terms of the continued fraction of a real constant.
pub fn continued_fraction(number: &Expr, count: usize) -> Result<Vec<Integer>> {
    if let Some(rational) = number.as_number() {
        return Ok(rational_terms(rational).take(count).collect());
    }

    // The terms that both ends of an enclosure share are those of the number.
    for bits in [8, 32, 128].map(|scale| scale * count as u32 + 64) {
        let Some(range) = axiom_numeric::enclose(number, bits)
            .ok()
            .and_then(|value| value.real().cloned())
        else {
            break;
        };
        let Some((low, high)) = range.lo.to_rational().zip(range.hi.to_rational()) else {
            break;
        };
        let shared = rational_terms(&low.into())
            .zip(rational_terms(&high.into()))
            .take_while(|(a, b)| a == b);
        let mut terms: Vec<Integer> = shared.map(|(term, _)| term).take(count + 1).collect();
        if terms.pop().is_some() && terms.len() == count {
            return Ok(terms);
        }
    }

    let floor = axiom_algebra::checked_call(Func::Floor, std::slice::from_ref(number))?;
    match floor.as_number().and_then(Number::to_integer) {
        Some(whole) if axiom_algebra::is_zero(&(number - &floor)) == Some(true) => Ok(vec![whole]),
        _ => Err(Error::unsolved(
            "the terms could not be fixed: the number may be rational in disguise",
        )),
    }
}

fn rational_terms(number: &Number) -> impl Iterator<Item = Integer> + use<> {
    let (mut top, mut bottom) = (number.numerator(), number.denominator());
    std::iter::from_fn(move || {
        budget::charge(1 + u64::from(top.significant_bits()) / 1024);
        let (term, rest) = (bottom != 0).then(|| top.clone().div_rem_floor(bottom.clone()))?;
        top = std::mem::replace(&mut bottom, rest);
        Some(term)
    })
}

/// The numerator and denominator of each convergent.
pub fn convergents(
    terms: impl IntoIterator<Item = Integer>,
) -> impl Iterator<Item = (Integer, Integer)> {
    let start = (
        (Integer::from(0), Integer::from(1)),
        (Integer::from(1), Integer::from(0)),
    );
    terms.into_iter().scan(start, |(before, last), term| {
        budget::charge(1 + u64::from(last.0.significant_bits()) / 512);
        let next = (
            Integer::from(&term * &last.0) + &before.0,
            term * &last.1 + &before.1,
        );
        *before = std::mem::replace(last, next.clone());
        Some(next)
    })
}

/// The first term and the period of the continued fraction of `sqrt(d)`.
pub fn square_root_period(d: &Integer) -> Result<(Integer, Vec<Integer>)> {
    if *d <= 0 || d.is_perfect_square() {
        return Err(Error::bad_argument("d must be positive, and not a square"));
    }
    let first = d.clone().sqrt();
    let (mut shift, mut scale, mut period) =
        (first.clone(), d - first.clone().square(), Vec::new());
    while period.len() < MAX_TERMS {
        budget::charge(4);
        let term = Integer::from(&first + &shift) / &scale;
        shift = Integer::from(&term * &scale) - shift;
        period.push(term);
        if scale == 1 {
            return Ok((first, period));
        }
        scale = (d - shift.clone().square()) / scale;
    }
    Err(Error::limit(format!(
        "the period has more than {MAX_TERMS} terms"
    )))
}

/// The least positive solution of `x^2 - d*y^2 = 1`, or of `= -1`.
pub fn pell(d: &Integer, is_negative: bool) -> Result<(Integer, Integer)> {
    let (first, period) = square_root_period(d)?;
    let is_odd = period.len() % 2 == 1;
    if is_negative && !is_odd {
        return Err(Error::undefined(
            "x^2 - d*y^2 = -1 has no solution, since the period of sqrt(d) is even",
        ));
    }
    let length = period.len() * if is_odd && !is_negative { 2 } else { 1 };
    let terms = std::iter::once(first)
        .chain(period.into_iter().cycle())
        .take(length);
    Ok(convergents(terms).last().expect("a period is not empty"))
}

/// A convergent within `1e-9` of a number, with a denominator up to 10,000, that is not 0 or the
/// number itself.
pub fn nearby_fraction(number: &Number) -> Result<Option<Number>> {
    let is_near = |guess: &Number| {
        !guess.is_zero() && (guess - number).abs() <= Number::ratio(1, 1_000_000_000)
    };
    let found = convergents(continued_fraction(&number.into(), 30)?)
        .take_while(|(_, bottom)| *bottom <= 10_000)
        .map(|(top, bottom)| Number::from(top) / Number::from(bottom))
        .find(is_near);
    Ok(found.filter(|guess| guess != number))
}
