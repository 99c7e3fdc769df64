//! `round`, `int`, `floor` and `ceil` of real numbers.

use std::cmp::Ordering;

use axiom_core::budget;
use rug::ops::Pow;
use rug::{Integer, Rational};

use crate::{Exception, Result, UnaryOp, Value, Vm, nearest_double};

/// Past this many places either way, rounding a double changes nothing or leaves nothing.
const PLACES_OF_A_DOUBLE: i64 = 400;

pub fn power_of_ten(exponent: i64) -> Rational {
    budget::reserve_bits(exponent.unsigned_abs() as f64 * std::f64::consts::LOG2_10);
    Rational::from(10).pow(exponent as i32)
}

/// The nearest integer, with halves to even.
pub fn nearest_integer(number: &Rational) -> Integer {
    let (fraction, floor) = number.clone().fract_floor(Integer::new());
    match fraction.cmp(&Rational::from((1, 2))) {
        Ordering::Less => floor,
        Ordering::Equal if floor.is_even() => floor,
        _ => floor + 1,
    }
}

fn rounded(number: &Rational, places: i64) -> Rational {
    let scale = power_of_ten(places);
    nearest_integer(&Rational::from(number * &scale)) / scale
}

/// The `int` of a double that has no fractional part.
fn whole(double: f64) -> Result<Value> {
    if double.abs() < 9e18 {
        return Ok(Value::Int(double as i64));
    }
    Integer::from_f64(double).map(Value::from).ok_or_else(|| {
        if double.is_nan() {
            Exception::value_error("cannot convert float NaN to integer")
        } else {
            Exception::overflow("cannot convert float infinity to integer")
        }
    })
}

impl Vm<'_> {
    /// The floor, the ceiling or the truncation of a real number.
    pub(super) fn integer_part(&mut self, op: UnaryOp, number: &Value) -> Result<Value> {
        let of_double = |double: f64| match op {
            UnaryOp::Floor => double.floor(),
            UnaryOp::Ceil => double.ceil(),
            _ => double.trunc(),
        };
        match number {
            Value::Float(double) => whole(of_double(*double)),
            Value::ExactFloat(float) => {
                let exact = match op {
                    UnaryOp::Floor => float.numerator.div_euclid(float.denominator),
                    UnaryOp::Ceil => -(-float.numerator).div_euclid(float.denominator),
                    _ => float.numerator / float.denominator,
                };
                if i128::from(exact) != of_double(float.double) as i128 {
                    self.note_exactness("a rounding");
                }
                Ok(exact.into())
            }
            Value::Fraction(fraction) => Ok(match op {
                UnaryOp::Floor => Integer::from(fraction.floor_ref()).into(),
                UnaryOp::Ceil => Integer::from(fraction.ceil_ref()).into(),
                _ => Integer::from(fraction.trunc_ref()).into(),
            }),
            _ => Ok(number.clone()),
        }
    }

    /// `round(value)` or `round(value, places)`.
    pub fn round(&mut self, value: &Value, places: Option<i64>) -> Result<Value> {
        let answer = match (value, places) {
            (Value::Object(object), _) => match (object.round(self, places)?, object.plain()) {
                (None, Some(plain)) => Some(self.round(&plain, places)?),
                (None, None) => {
                    return Err(Exception::unsupported(format!(
                        "`round` for `{}`",
                        object.type_name()
                    )));
                }
                (answer, _) => answer,
            },
            (Value::Instance(_), _) => {
                self.special(value, "__round__", places.map(Value::from).as_slice())?
            }

            (Value::Float(double), None) => Some(whole(double.round_ties_even())?),
            (Value::ExactFloat(float), None) => {
                let exact = nearest_integer(&float.rational());
                if exact != float.double.round_ties_even() {
                    self.note_exactness("a rounding");
                }
                Some(exact.into())
            }
            (Value::Float(_) | Value::ExactFloat(_), Some(places)) => {
                Some(self.round_float(value, places))
            }
            (Value::Fraction(fraction), Some(places)) => {
                Some(Value::fraction(rounded(fraction, places)))
            }
            (_, Some(places @ ..0)) => value
                .as_rational()
                .map(|whole| nearest_integer(&rounded(&whole, places)).into()),
            _ => value
                .as_rational()
                .map(|number| nearest_integer(&number).into()),
        };
        answer.ok_or_else(|| {
            Exception::type_error(format!(
                "type {} doesn't define __round__ method",
                value.type_name()
            ))
        })
    }

    fn round_float(&mut self, float: &Value, places: i64) -> Value {
        let double = float.as_double().unwrap_or_default();
        let (Some(number), Some(held)) = (float.as_rational(), Rational::from_f64(double)) else {
            return float.clone();
        };
        let places = places.clamp(-PLACES_OF_A_DOUBLE, PLACES_OF_A_DOUBLE);
        let result = rounded(&number, places);
        let nearest = nearest_double(&result);
        let signed = if nearest == 0.0 {
            0.0_f64.copysign(double)
        } else {
            nearest
        };

        if matches!(float, Value::Float(_)) {
            return Value::Float(signed);
        }
        if nearest_double(&rounded(&held, places)) != nearest {
            self.note_exactness("a rounding");
        }
        Value::float_with(&result, signed)
    }
}
