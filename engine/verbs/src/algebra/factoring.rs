//! `factor`: over the rationals, over the complex numbers, or modulo a prime.

use axiom_algebra::forms::checked_factors;
use axiom_algebra::polynomial::factor_modulo_prime;
use axiom_core::{Error, Expr, Result};
use axiom_discrete::primes::is_small_prime;
use axiom_eval::verb::{Argument, Given};
use axiom_eval::{Call, Value};
use axiom_grammar::{Node, Syntax};
use axiom_poly::Zp;

use super::restrictions::Numbers;
use super::rewriting::{is_complex, on_sides};
use crate::discrete::factorization;

/// The second argument of `factor`: variables, which change nothing, or the field.
pub struct FieldOrVariables {
    /// The set that it names, unless the name turns out to be a variable of the subject.
    numbers: Option<(Numbers, String)>,
    are_variables: bool,
}

impl<'a> Argument<'a> for FieldOrVariables {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let is_variable = |node: &Node| node.name().is_some_and(|name| !matches!(name, "i" | "I"));
        Ok(Self {
            numbers: Numbers::named(given.node, call.evaluator)
                .map(|(numbers, name)| (numbers, name.to_owned())),
            are_variables: match &given.node.syntax {
                Syntax::List(items) => items.iter().all(is_variable),
                _ => is_variable(given.node),
            },
        })
    }
}

/// The integers modulo a prime.
pub struct PrimeField(pub Zp);

impl<'a> Argument<'a> for PrimeField {
    const KEYWORDS: &'static [&'static str] = &["modulus", "Modulus"];

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        match Expr::read(call, given)?.as_i64() {
            Some(p) if (2..1 << 62).contains(&p) && is_small_prime(p as u64) => {
                Ok(Self(Zp::new(p as u64)))
            }
            _ => Err(Error::bad_argument(
                "the modulus must be a prime below 2^62",
            )),
        }
    }
}

pub fn factor(
    call: &Call,
    value: &Value,
    option: Option<FieldOrVariables>,
    field: Option<PrimeField>,
) -> Result<Value> {
    let is_complex = asks_complex(call, value, option)?;
    if let Some(PrimeField(field)) = field {
        return value.try_map(&mut |expr| factor_modulo_prime(expr, field));
    }
    if let Ok(Some(number)) = value.scalar().map(Expr::as_number)
        && number.is_integer()
        && number.abs() > 1
    {
        return Ok(factorization(number.clone())?.into());
    }
    on_sides(value, |side| checked_factors(side, is_complex))
}

fn asks_complex(call: &Call, subject: &Value, option: Option<FieldOrVariables>) -> Result<bool> {
    let Some(option) = option else {
        return Ok(is_complex(call));
    };
    let is_used = |name: &str| {
        subject
            .symbols()
            .iter()
            .any(|symbol| symbol.to_string() == name)
    };
    match option.numbers.filter(|(_, name)| !is_used(name)) {
        Some((Numbers::Complex, _)) => Ok(true),
        Some((Numbers::Integer | Numbers::Rational, _)) => Ok(false),
        None if option.are_variables => Ok(is_complex(call)),
        _ => Err(call
            .wrong(1, "a variable, complex, or modulus=p")
            .with_hint("cfactor gives irrational and complex factors")),
    }
}
