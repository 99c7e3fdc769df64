//! Canonical sums: flat, sorted, like terms collected. A rational multiple of a sum is spread when
//! it is a term.

use smallvec::SmallVec;

use crate::{Constant, Expr, Kind, Number, budget};

/// Each term as a multiplier and an expression whose own coefficient is already in that multiplier.
type Terms = SmallVec<[(Number, Expr); 8]>;

/// The canonical sum. That of no terms is 0.
pub fn add(terms: impl IntoIterator<Item = Expr>) -> Expr {
    let mut constant = Number::ZERO;
    let mut found = Terms::new();
    for term in terms {
        if term.is_undefined() {
            return term;
        }
        gather(&term, &Number::ONE, &mut constant, &mut found);
    }
    collect(constant, found)
}

/// The canonical `left - right`.
pub(super) fn difference(left: &Expr, right: &Expr) -> Expr {
    if let Some(undefined) = [left, right].into_iter().find(|side| side.is_undefined()) {
        return undefined.clone();
    }
    let (mut constant, mut found) = (Number::ZERO, Terms::new());
    gather(left, &Number::ONE, &mut constant, &mut found);
    gather(right, &Number::MINUS_ONE, &mut constant, &mut found);
    collect(constant, found)
}

/// The sum of some of the terms of a canonical sum, in their order.
pub(crate) fn of_sorted(mut terms: Vec<Expr>) -> Expr {
    match terms.len() {
        0 => Expr::zero(),
        1 => terms.remove(0),
        _ => Expr::raw(Kind::Sum(terms)),
    }
}

fn gather(term: &Expr, scale: &Number, constant: &mut Number, found: &mut Terms) {
    let (coefficient, factors) = term.coefficient_and_factors();
    let coefficient = if scale.is_one() {
        coefficient.clone()
    } else {
        coefficient * scale
    };
    match factors {
        [] => *constant = &*constant + coefficient,
        [only] if only.is_sum() => {
            for inner in only.terms() {
                gather(inner, &coefficient, constant, found);
            }
        }
        _ => found.push((coefficient, term.clone())),
    }
}

/// The factors that like terms share.
fn shape(term: &Expr) -> &[Expr] {
    term.coefficient_and_factors().1
}

fn collect(constant: Number, mut found: Terms) -> Expr {
    budget::charge(1 + found.len() as u64);
    if found.iter().any(|(_, term)| term.is_infinite()) {
        return with_infinity(&found);
    }

    found.sort_by(|(_, a), (_, b)| shape(a).cmp(shape(b)));
    let mut terms = Vec::with_capacity(found.len() + 1);
    if !constant.is_zero() {
        terms.push(constant.into());
    }
    for like in found.chunk_by(|(_, a), (_, b)| shape(a) == shape(b)) {
        let total = like[1..]
            .iter()
            .fold(like[0].0.clone(), |total, (coefficient, _)| {
                total + coefficient
            });
        let term = &like[0].1;
        if total == *term.coefficient_and_factors().0 {
            terms.push(term.clone());
        } else if !total.is_zero() {
            terms.push(scaled(total, shape(term)));
        }
    }

    of_sorted(terms)
}

/// `coefficient` times `factors`, which are canonical and hold no number.
pub(super) fn scaled(coefficient: Number, factors: &[Expr]) -> Expr {
    match factors {
        [] => coefficient.into(),
        [only] if coefficient.is_one() => only.clone(),
        _ if coefficient.is_one() => Expr::raw(Kind::Product(factors.to_vec())),
        _ => Expr::raw(Kind::Product(
            std::iter::once(coefficient.into())
                .chain(factors.iter().cloned())
                .collect(),
        )),
    }
}

fn with_infinity(found: &Terms) -> Expr {
    let mut infinite = found.iter().filter(|(_, term)| term.is_infinite());
    let direction =
        |(coefficient, term): &(Number, Expr)| (coefficient.sign() as i64, shape(term).to_vec());
    let first = direction(infinite.next().expect("one term is infinite"));
    if infinite.any(|other| direction(other) != first) {
        return Expr::undefined("infinity minus infinity has no value");
    }
    debug_assert!(first.1.iter().any(|factor| factor.is(Constant::Infinity)));
    scaled(first.0.into(), &first.1)
}

/// Turns `2*(x + 1)` into `2*x + 2`, so that arguments and exponents have one form.
pub(super) fn spread(expr: Expr) -> Expr {
    match expr.kind() {
        Kind::Product(factors)
            if factors.len() == 2 && factors[1].is_sum() && factors[0].as_number().is_some() =>
        {
            add([expr])
        }
        _ => expr,
    }
}
