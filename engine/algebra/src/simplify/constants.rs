//! Short forms of constants. Digits suggest them, and the zero test proves them.

use std::collections::BTreeMap;

use axiom_core::{Expr, Func, Kind, Number, add, budget, pow, sqrt};

use crate::recognize::{guess_relation, guess_short_rational};
use crate::{guess_rational, is_algebraic, vanishes_in_normal_form};

/// The most products of radicals that a number is matched against.
const MAX_BASIS: usize = 9;

fn proved(guess: Expr, value: &Expr) -> Option<Expr> {
    (budget::attempt(2 * budget::SIMPLIFY_STRATEGY, || {
        vanishes_in_normal_form(&(&guess - value))
    }) == Ok(true))
    .then_some(guess)
}

/// The rational that a constant is, if it is one in disguise.
pub fn rational_value(value: &Expr) -> Option<Expr> {
    proved(guess_rational(value)?.into(), value)
}

/// Whether it has a radical of something other than a number.
pub(super) fn is_nested(value: &Expr) -> bool {
    value.any(&|node| {
        node.as_power()
            .is_some_and(|(base, exponent)| !exponent.is_integer() && base.as_number().is_none())
    })
}

/// The value as a rational combination of products of the radicals of numbers inside it.
pub(super) fn in_own_radicals(value: &Expr) -> Option<Expr> {
    if !is_algebraic(value) {
        return None;
    }
    let mut units = BTreeMap::new();

    value.walk(&mut |node| match node.kind() {
        Kind::Power([base, exponent])
            if base.as_number().is_some()
                && let Some(exponent) = exponent.as_number() =>
        {
            let unit = units.entry(base.clone()).or_insert(Number::ONE);
            *unit = unit.gcd(exponent);
        }
        // The quadratic subfields of a cyclotomic field come from the primes of its order.
        Kind::Call(function, angle) if function.is_trigonometric() => {
            let order = angle[0].coefficient_and_factors().0.denominator();
            let primes = [2, 3, 5, 7, 11, 13, 17]
                .into_iter()
                .filter(|&prime| order.is_divisible_u(prime as u32));
            units.extend(primes.map(|prime| (Expr::int(prime), Number::HALF)));
        }
        _ => {}
    });

    let mut basis = vec![Expr::one()];
    for (base, unit) in &units {
        let count = unit
            .recip()
            .to_i64()
            .filter(|&count| basis.len() * count as usize <= MAX_BASIS)?;
        basis = (0..count)
            .flat_map(|step| {
                basis
                    .iter()
                    .map(move |known| known * pow(base, unit * step))
            })
            .collect();
    }

    let relation = guess_relation(&[&basis[..], std::slice::from_ref(value)].concat(), 20)?;
    let (own, others) = relation.split_last().filter(|(own, _)| !own.is_zero())?;
    proved(
        add(basis.iter().zip(others).map(|(radical, times)| {
            radical * Expr::from(-Number::from(times.clone()) / Number::from(own.clone()))
        })),
        value,
    )
}

pub(super) fn forms(value: &Expr) -> Vec<Expr> {
    let has_functions = value.any(&|node| {
        matches!(node.kind(), Kind::Call(..) | Kind::Computed(_)) || node.as_exp().is_some()
    });
    if !value.is_constant() || value.leaves() < 2 || !has_functions && !is_nested(value) {
        return Vec::new();
    }

    let multiple = |unit: Expr| {
        proved(
            Expr::from(guess_short_rational(&(value / &unit))?) * unit,
            value,
        )
    };
    let angle = || {
        value
            .calls(Func::is_inverse_trigonometric)
            .then(|| multiple(Expr::pi()))?
    };

    let root = || {
        let root = sqrt(guess_short_rational(&pow(value, 2))?);
        proved(root.clone(), value).or_else(|| proved(-root, value))
    };
    let combination = || {
        (value.leaves() > 4 && !value.has_inexact() && value.as_power().is_none())
            .then(|| in_own_radicals(value))?
    };
    let rational = guess_short_rational(value).and_then(|guess| proved(guess.into(), value));
    rational
        .or_else(angle)
        .or_else(root)
        .or_else(combination)
        .into_iter()
        .collect()
}
