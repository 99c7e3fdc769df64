//! `factor`: over the rationals, over the complex numbers, or modulo a prime.

use axiom_algebra::{self as algebra, complex_factor};
use axiom_core::{Error, Expr, Result, add, coefficients, mul, notes, pow};
use axiom_discrete::primes::is_small_prime;
use axiom_grammar::{Node, Syntax};
use axiom_poly::{Zp, factor_modulo};

use super::restrictions::{Numbers, numbers_named};
use super::rewriting::{is_complex, on_sides};
use crate::value::Value;
use crate::verbs::Call;

pub(super) fn factor(call: &mut Call) -> Result<Value> {
    let value = call.value(0)?;
    let wolfram_modulus = call
        .arguments
        .get(1)
        .and_then(|option| match &option.syntax {
            Syntax::Arrow(key, modulus) if key.name() == Some("Modulus") => Some(&**modulus),
            _ => None,
        });
    if let Some(modulus) = call.keyword("modulus").or(wolfram_modulus) {
        let field = prime_field(&call.evaluator.scalar(modulus)?)
            .map_err(|error| error.at(modulus.span))?;
        return value.try_map(&mut |expr| in_prime_field(expr, field));
    }
    let is_complex = asks_complex(call)?;
    if value.scalar().is_ok_and(|number| {
        number
            .as_number()
            .is_some_and(|number| number.is_integer() && number.abs() > 1)
    }) {
        return call.evaluator.call_verb("ifactor", vec![value]);
    }
    value.try_map(&mut |expr| {
        on_sides(expr, &|side| {
            let factored = if is_complex {
                complex_factor(side)?
            } else {
                algebra::factor(side)
            };
            if !algebra::agree_at_samples(side, &factored) {
                return Err(Error::unsolved("the factors failed their check"));
            }
            notes::checked("the product of the factors agrees with the input at sample points");
            Ok(factored)
        })
    })
}

/// The second argument may name variables, which change nothing, or the field.
fn asks_complex(call: &Call) -> Result<bool> {
    let [subject, option] = call.arguments[..] else {
        return Ok(is_complex(call));
    };
    let is_variable = |node: &Node| node.name().is_some_and(|name| !matches!(name, "i" | "I"));
    let are_variables =
        matches!(&option.syntax, Syntax::List(items) if items.iter().all(is_variable));
    match numbers_named(option, subject, call.evaluator) {
        Some(Numbers::Complex) => Ok(true),
        Some(Numbers::Integer | Numbers::Rational) => Ok(false),
        None if is_variable(option) || are_variables => Ok(is_complex(call)),
        _ => Err(call
            .wrong(1, "a variable, complex, or modulus=p")
            .with_hint("cfactor gives irrational and complex factors")),
    }
}

fn prime_field(modulus: &Expr) -> Result<Zp> {
    let is_prime = |&p: &i64| (2..1 << 62).contains(&p) && is_small_prime(p as u64);
    let prime = modulus.as_i64().filter(is_prime);
    prime
        .map(|p| Zp::new(p as u64))
        .ok_or_else(|| Error::bad_argument("the modulus must be a prime below 2^62"))
}

fn in_prime_field(expr: &Expr, field: Zp) -> Result<Expr> {
    let wrong = || {
        Error::bad_argument(
            "modulo a prime, factor takes a polynomial in one variable with whole coefficients",
        )
    };
    let [x] = &expr.symbols()[..] else {
        return Err(wrong());
    };
    let residue = |c: &Expr| Some(field.reduce(&c.as_number()?.to_integer()?));
    let mut dense: Vec<u64> = coefficients(expr, x)
        .and_then(|all| all.iter().map(residue).collect())
        .ok_or_else(wrong)?;
    while dense.pop_if(|last| *last == 0).is_some() {}
    notes::condition(format!("coefficients are modulo {}", field.p));
    let Some(&leading) = dense.last() else {
        return Ok(Expr::zero());
    };
    let written = |part: &[u64]| {
        add(part
            .iter()
            .zip(0i64..)
            .map(|(&c, degree)| pow(x, degree) * c as i64))
    };
    let factors = factor_modulo(field, &dense);
    let repeated = factors
        .iter()
        .flat_map(|(part, times)| std::iter::repeat_n(part, *times as usize));
    if repeated.fold(vec![leading], |product, part| field.product(&product, part)) != dense {
        return Err(Error::unsolved("the factors failed their check"));
    }
    notes::checked("the factors multiply back to the input");
    Ok(mul(factors
        .iter()
        .map(|(part, times)| pow(written(part), i64::from(*times)))
        .chain([(leading as i64).into()])))
}
