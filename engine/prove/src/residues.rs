//! Tries every residue of the integers in a condition.
//!
//! A remainder of a polynomial repeats with its modulus, and a remainder of a power repeats once the
//! exponent is large enough. An equation must also hold modulo anything. Other relations are taken
//! as true, so if no residue is left there is no solution. `x^2 + y^2 = 4*k + 3` has none modulo 4.

use axiom_core::{Expr, Func, Kind, Number, budget, call, expand};

use crate::Outcome;
use crate::conditions::{map_relations, substituted};
use crate::ranges::integers_of;

const LONGEST_PERIOD: i64 = 100_000;
const MOST_COMBINATIONS: i64 = 200_000;
/// The moduli that are tried for equations: those with few squares, cubes or powers of 2.
const TRIAL_MODULI: [i64; 12] = [2, 3, 4, 5, 7, 8, 9, 11, 13, 16, 19, 25];
const MOST_TRIAL_COMBINATIONS: i64 = 800;

/// From `start` on, a value repeats with `period` in each variable. `start` is 0 unless a variable
/// is in an exponent.
#[derive(Clone, Copy)]
struct Cycle {
    start: i64,
    period: i64,
}

impl Cycle {
    const CONSTANT: Self = Self::every(1);

    const fn every(period: i64) -> Self {
        Self { start: 0, period }
    }

    fn with(self, other: Self) -> Option<Self> {
        let common = Number::from(self.period)
            .gcd(&other.period.into())
            .to_i64()?;
        let period = self.period / common * other.period;
        let start = self.start.max(other.start);
        (period <= LONGEST_PERIOD).then_some(Self { start, period })
    }
}

pub(crate) fn by_residues(condition: &Expr) -> Option<Outcome> {
    if integers_of(condition).is_empty() {
        return None;
    }
    let stated = cycle_of_value(&modular_image(condition, 1))?;
    let trials = TRIAL_MODULI.map(|modulus| (modulus, MOST_TRIAL_COMBINATIONS));
    let mut moduli = [(stated.period, MOST_COMBINATIONS)]
        .into_iter()
        .chain(trials);
    let plain = modular_image(condition, 1);

    moduli.find_map(|(modulus, most)| {
        let image = modular_image(condition, modulus);
        if image.as_bool() == Some(true) || modulus != stated.period && image == plain {
            return None;
        }
        let (cycle, variables) = (cycle_of_value(&image)?, image.symbols());
        let count = (cycle.start + cycle.period).checked_pow(variables.len().try_into().ok()?)?;
        if count > most || has_residue(&image, condition, &variables, cycle) {
            return None;
        }
        let names: Vec<String> = variables.iter().map(Expr::to_string).collect();
        Some(Outcome::impossible(format!(
            "every residue of {} modulo {} was tried",
            names.join(", "),
            cycle.period
        )))
    })
}

/// A condition that repeats, and holds wherever this one does.
fn modular_image(condition: &Expr, modulus: i64) -> Expr {
    map_relations(condition, &mut |relation| match relation.as_call() {
        _ if cycle_of_value(relation).is_some() => relation.clone(),
        Some((Func::Equal, [left, right])) if modulus > 1 => {
            let difference = left - right;
            let whole = expand(&(&difference * Expr::from(denominator(&difference))));
            let congruence = call(
                Func::Equal,
                [call(Func::Mod, [whole, modulus.into()]), 0.into()],
            );
            cycle_of_value(&congruence).map_or(true.into(), |_| congruence)
        }
        _ => true.into(),
    })
}

/// Whether some residues meet the image. Values before the cycle must meet the condition itself.
fn has_residue(image: &Expr, condition: &Expr, variables: &[Expr], cycle: Cycle) -> bool {
    if [image, condition]
        .iter()
        .any(|part| part.as_bool() == Some(false))
    {
        return false;
    }
    let Some((variable, later)) = variables.split_first() else {
        return true;
    };
    // A residue stands for its whole class, whatever the sign of the variable.
    let free = Expr::dummy("residue", axiom_core::Facts::INTEGER);
    let image = image.subs(variable, &free);
    (0..cycle.start + cycle.period).any(|value| {
        budget::charge(4);
        let is_alone = value < cycle.start && variable.is_nonnegative();
        let exact = is_alone.then(|| substituted(condition, variable, &value.into()));
        let image = substituted(&image, &free, &value.into());
        has_residue(&image, exact.as_ref().unwrap_or(condition), later, cycle)
    })
}

/// The cycle of an expression whose variables are all inside remainders and powers of -1.
fn cycle_of_value(expr: &Expr) -> Option<Cycle> {
    match expr.kind() {
        _ if expr.is_constant() => Some(Cycle::CONSTANT),
        Kind::Call(Func::Mod, parts) if let Some(modulus) = parts[1].as_i64() => {
            let scale = denominator(&parts[0]);
            let whole = match scale.is_one() {
                true => parts[0].clone(),
                false => expand(&(&parts[0] * Expr::from(&scale))),
            };
            cycle_modulo(&whole, (scale * modulus).abs().to_i64()?)
        }
        Kind::Power([base, exponent]) if base.as_i64() == Some(-1) => cycle_modulo(exponent, 2),
        Kind::Symbol(_) | Kind::Unknown(..) => None,
        _ => (expr.children().iter())
            .try_fold(Cycle::CONSTANT, |all, x| all.with(cycle_of_value(x)?)),
    }
}

/// The cycle of the remainders of an integer.
fn cycle_modulo(expr: &Expr, modulus: i64) -> Option<Cycle> {
    if !(1..=LONGEST_PERIOD).contains(&modulus) {
        return None;
    }
    match expr.kind() {
        Kind::Number(number) => number.is_integer().then_some(Cycle::CONSTANT),
        Kind::Symbol(_) => expr.is_integer().then_some(Cycle::every(modulus)),
        Kind::Sum(parts) | Kind::Product(parts) => (parts.iter())
            .try_fold(Cycle::CONSTANT, |all, x| {
                all.with(cycle_modulo(x, modulus)?)
            }),
        Kind::Power([base, exponent]) if exponent.as_i64().is_some_and(|n| n > 0) => {
            cycle_modulo(base, modulus)
        }
        Kind::Power([base, exponent]) if grows_with_its_variables(exponent) => {
            // No prime divides the modulus more often than it has bits.
            let start = i64::from(modulus.ilog2());
            let exponents = cycle_modulo(exponent, order(base, modulus, start))?;
            cycle_modulo(base, modulus)?.with(Cycle {
                start: start.max(exponents.start),
                ..exponents
            })
        }
        _ => cycle_of_value(expr).filter(|_| expr.is_integer()),
    }
}

/// Whether an exponent is an integer that is at least as large as each of its variables.
fn grows_with_its_variables(exponent: &Expr) -> bool {
    exponent.terms().iter().all(|term| {
        let (times, rest) = term.split_coefficient();
        let grows = match rest.kind() {
            Kind::Symbol(_) => rest.is_nonnegative(),
            Kind::Power([base, n]) if base.as_i64().is_some_and(|b| b > 1) => {
                grows_with_its_variables(n)
            }
            Kind::Power([base, n]) => {
                n.as_i64().is_some_and(|n| n > 0) && grows_with_its_variables(base)
            }
            _ => rest.is_one(),
        };
        grows && times.is_integer() && times.is_positive()
    })
}

/// A period of the powers of `base` from the exponent `start` on: Euler's totient, unless the base
/// is a number.
fn order(base: &Expr, modulus: i64, start: i64) -> i64 {
    budget::charge(modulus as u64 / 8);
    let Some(base) = base.as_i64().map(|base| base.rem_euclid(modulus)) else {
        let is_unit = |k: &i64| Number::from(*k).gcd(&modulus.into()).is_one();
        return (1..=modulus).filter(is_unit).count() as i64;
    };
    let first = (0..start).fold(1 % modulus, |power, _| power * base % modulus);
    let later = std::iter::successors(Some(first), |power| Some(power * base % modulus));
    later.skip(1).take_while(|&power| power != first).count() as i64 + 1
}

/// A number that clears the fractions of a polynomial.
fn denominator(expr: &Expr) -> Number {
    if !expr.any(&|part| part.as_number().is_some_and(|number| !number.is_integer())) {
        return Number::ONE;
    }
    let unit = |unit: Number, term: &Expr| unit.gcd(term.coefficient_and_factors().0);
    expand(expr).terms().iter().fold(Number::ONE, unit).recip()
}
