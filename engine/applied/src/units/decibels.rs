//! Decibels. `dB` is a gain, which adds and scales. `dBm` and its kin are levels: powers or
//! voltages on a logarithmic scale, to which a gain can be added.

use axiom_algebra::checked_call;
use axiom_core::{Code, Error, Expr, Func, Result, ln, pow};

use super::{Quantity, Unit};

/// The decibels in a factor of ten, if the unit is a level. Its size is its reference.
pub(super) fn decade(unit: &Unit) -> Option<i64> {
    decade_of(unit.lone_name()?)
}

fn decade_of(name: &str) -> Option<i64> {
    match name {
        "dBm" | "dBW" => Some(10),
        "dBV" | "dBmV" | "dBuV" => Some(20),
        _ => None,
    }
}

/// Fails if a level is a factor of a unit, as in `dBm/Hz`, where it would pass for its reference.
pub(super) fn require_lone_level(unit: &Unit) -> Result<()> {
    let mut names = unit.factors.iter().map(|factor| &factor.name);
    if unit.lone_name().is_none() && names.any(|name| decade_of(name).is_some()) {
        return Err(
            Error::bad_argument("a level in decibels cannot be part of another unit")
                .with_hint("convert it first, as in (-174 dBm to mW)/(1 Hz)"),
        );
    }
    Ok(())
}

/// The power of `dB` in a unit, which no dimension shows.
pub(super) fn gain_power(unit: &Unit) -> i32 {
    let gains = unit.factors.iter().filter(|factor| factor.name == "dB");
    gains.map(|factor| factor.power).sum()
}

/// A level in base units.
pub(super) fn linear(level: &Quantity) -> Option<Expr> {
    Some(level.unit.size() * pow(10, &level.amount / decade(&level.unit)?))
}

/// The decibels of a positive ratio, at `decade` to each factor of ten.
pub fn of_ratio(ratio: &Expr, decade: i64) -> Result<Expr> {
    if axiom_algebra::sign(ratio).is_some_and(|sign| sign.is_le()) || ratio.contains(&Expr::i()) {
        return Err(Error::undefined(
            "only a positive amount has a level in decibels",
        ));
    }
    Ok(axiom_algebra::simplify(
        &(checked_call(Func::Ln, std::slice::from_ref(ratio))? / ln(10) * decade),
    ))
}

/// Fails if a gain in decibels meets a plain ratio.
pub(super) fn require_alike(left: &Unit, right: &Unit) -> Result<()> {
    if gain_power(left) == gain_power(right) {
        return Ok(());
    }
    Err(Error::new(
        Code::Ambiguous,
        "decibels may be of a ratio of powers or of amplitudes",
    )
    .with_hint("use pow2db and db2pow, or mag2db and db2mag"))
}

/// `left + sign*right`, of which one is a level.
pub(super) fn add(left: &Quantity, right: &Quantity, sign: i64) -> Result<Quantity> {
    let is_gain = |side: &Quantity| side.unit.lone_name() == Some("dB");
    if is_gain(right) {
        return Ok(Quantity {
            amount: &left.amount + &right.amount * sign,
            unit: left.unit.clone(),
        });
    }
    if is_gain(left) && sign > 0 {
        return add(right, left, 1);
    }
    if sign < 0 && decade(&left.unit).and(decade(&right.unit)).is_some() {
        let amount = &left.amount - right.convert(&left.unit)?.amount;
        return Ok(Quantity {
            amount,
            unit: Unit::parse("dB")?,
        });
    }
    Err(
        Error::new(Code::Ambiguous, "only a gain in dB adds to a level")
            .with_hint("to add powers, convert them first: (10 dBm to mW) + (13 dBm to mW) to dBm"),
    )
}
