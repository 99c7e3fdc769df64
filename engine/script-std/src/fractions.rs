//! `fractions`. The interpreter has the arithmetic; this is the constructor.

use axiom_core::budget;
use axiom_script::{Args, Exception, Module, Native, Result, Value, Vm};
use rug::{Integer, Rational};

use crate::decimal::Decimal;

pub(crate) static MODULE: Module = Module {
    name: "fractions",
    members: &[&[
        Native::class("Fraction", "numerator?, denominator?", construct).with_members(&[&[
            Native::static_method("from_float", "f", construct),
            Native::static_method("from_decimal", "dec", construct),
        ]]),
    ]],
};

fn construct(_: &mut Vm, args: Args) -> Result<Value> {
    let top = args.get(0).unwrap_or(&Value::Int(0));
    let Some(bottom) = args.optional(1) else {
        return convert(top).map(Value::fraction);
    };
    if let (Value::Int(top), Value::Int(bottom @ 1..)) = (top, bottom) {
        return Ok(Value::fraction(Rational::from((*top, *bottom))));
    }

    let (Some(top), Some(bottom)) = (rational(top), rational(bottom)) else {
        return Err(Exception::type_error(
            "both arguments should be Rational instances",
        ));
    };
    divide(top, bottom).map(Value::fraction)
}

fn divide(top: Rational, bottom: Rational) -> Result<Rational> {
    if bottom == 0 {
        return Err(Exception::zero_division(format!(
            "Fraction({}, 0)",
            top.numer()
        )));
    }
    budget::reserve_bits(top.numer().significant_bits().into());
    Ok(top / bottom)
}

/// The value of an instance of `numbers.Rational`.
fn rational(value: &Value) -> Option<Rational> {
    match value {
        Value::Float(_) | Value::ExactFloat(_) => None,
        Value::Object(object) if object.is_instance("Rational") => {
            object.plain().and_then(|x| x.as_rational())
        }
        Value::Object(object) => object
            .plain()
            .and_then(|x| x.as_integer())
            .map(Rational::from),
        _ => value.as_rational(),
    }
}

fn convert(value: &Value) -> Result<Rational> {
    if let Some(text) = value.as_str() {
        return parse(text);
    }
    if let Some(decimal) = value.downcast::<Decimal>() {
        return Ok(decimal.rational());
    }
    if let Some(rational) = rational(value) {
        return Ok(rational);
    }

    let double = match value {
        Value::Object(object) => object.plain().and_then(|plain| plain.as_double()),
        _ => value.as_double(),
    };
    match double {
        None => Err(Exception::type_error(
            "argument should be a string or a Rational instance",
        )),
        Some(x) if x.is_nan() => Err(Exception::value_error(
            "cannot convert NaN to integer ratio",
        )),
        Some(x) => Rational::from_f64(x)
            .ok_or_else(|| Exception::overflow("cannot convert Infinity to integer ratio")),
    }
}

fn parse(text: &str) -> Result<Rational> {
    let invalid = || Exception::value_error(format!("Invalid literal for Fraction: '{text}'"));
    let Some((top, bottom)) = text.trim().split_once('/') else {
        return Decimal::parse(text)
            .map(|decimal| decimal.rational())
            .ok_or_else(invalid);
    };

    let is_digits = |part: &str| {
        part.bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'_')
    };
    if !is_digits(top.strip_prefix(['+', '-']).unwrap_or(top)) || !is_digits(bottom) {
        return Err(invalid());
    }
    let whole = |part: &str| part.parse::<Integer>().map_err(|_| invalid());
    divide(whole(top)?.into(), whole(bottom)?.into())
}
