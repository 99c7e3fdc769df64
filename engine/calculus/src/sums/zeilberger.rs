//! Definite sums whose term depends on the upper end `n`: creative telescoping gives a first-order recurrence in `n`,
//! which a product and one more sum solve.

use axiom_algebra::{Ring, is_zero, refine, simplify};
use axiom_core::{Expr, Facts, add, linear_coefficients};

use super::hypergeometric::term_ratio;
use super::{Range, gosper, products, value_at};

/// The recurrence may be singular for the first few `n`.
const LATEST_START: i64 = 3;

pub(super) fn closed_form(range: &Range) -> Option<Expr> {
    let Range { f, k, from, to } = range;
    let n = &to
        .symbols()
        .into_iter()
        .find(|symbol| f.contains(symbol) && from.is_free_of(symbol))?;
    let growth = linear_coefficients(to, n)?
        .1
        .as_i64()
        .filter(|growth| (1..=4).contains(growth))?;
    let mut ring = Ring::in_variable(k);
    let (up, down) = term_ratio(&mut ring, f, n)?.to_fraction(0);
    let divisor = down.to_ratfun(0);
    let quotient = term_ratio(&mut ring, f, k)? * &divisor / down.shift(&1.into()).to_ratfun(0);
    let (weights, certificate) = gosper::solve(&quotient, std::slice::from_ref(&down), &up)?;
    // f(n + 1, k) - ratio*f(n, k) = G(k + 1) - G(k). The last term is left out of the telescoping, where G may be singular.
    let (ratio, mate) = (
        -ring.factored(&weights[0]),
        ring.factored(&(certificate / divisor)) * f,
    );
    let next = f.subs(n, &(n + 1));
    let late_terms = (0..=growth)
        .map(|step| value_at(&next, k, &(to + step)))
        .collect::<Option<Vec<_>>>()?;
    let forcing = simplify(
        &(value_at(&mate, k, to)? - value_at(&mate, k, from)? - &ratio * value_at(f, k, to)?
            + add(late_terms)),
    );
    let forcing = if is_zero(&forcing) == Some(true) {
        Expr::zero()
    } else {
        forcing
    };
    (0..=LATEST_START).find_map(|start| {
        let is_regular = |value: i64| {
            refine(&(1 / ratio.subs(n, &value.into()) + forcing.subs(n, &value.into()))).is_ok()
        };
        if !ratio.is_zero() && !(start..=LATEST_START + 2).all(is_regular) {
            return None;
        }
        if ratio.is_zero() {
            return Some(forcing.subs(n, &(n - 1)));
        }
        let terms = from.as_i64()?..=to.subs(n, &start.into()).as_i64()?;
        let initial = add(terms
            .map(|index| value_at(&f.subs(n, &start.into()), k, &index.into()))
            .collect::<Option<Vec<_>>>()?);
        let j = Expr::dummy("j", Facts::INTEGER.and(Facts::NONNEGATIVE));
        let over = |term: &Expr| Range {
            f: term.subs(n, &j),
            k: j.clone(),
            from: start.into(),
            to: n - 1,
        };
        let scale = products::closed_form(&over(&ratio))?;
        if forcing.is_zero() {
            return Some(scale * initial);
        }
        let partial = super::antidifference(
            &over(&simplify(&(&forcing / scale.subs(n, &(n + 1))))).f,
            &j,
        )?;
        Some(
            scale * (initial + value_at(&partial, &j, n)? - value_at(&partial, &j, &start.into())?),
        )
    })
}
