//! Why no antiderivative was found. Where a theorem shows that there is no elementary one, the
//! error says so.

use axiom_algebra::is_rational;
use axiom_core::{Error, Expr, Number, budget};

use crate::reduction::Hyperexponential;

pub(crate) fn explain(f: &Expr, x: &Expr) -> Error {
    let reason = budget::attempt(budget::EXPLAIN_NONELEMENTARY, || {
        by_liouville(f, x)
            .or_else(|| by_chebyshev(f, x))
            .or_else(|| crate::risch::obstruction(f, x))
    });
    let message = match reason {
        Ok(Some(reason)) => {
            format!(
                "no elementary antiderivative exists ({reason}), \
                 and none was found in the known special functions"
            )
        }
        _ => "no antiderivative was found".to_owned(),
    };
    Error::unsolved(message)
        .with_hint("give bounds for a definite integral, or integrate a taylor series")
}

/// `R*exp(g)` has an elementary integral only of the form `S*exp(g)`.
fn by_liouville(f: &Expr, x: &Expr) -> Option<&'static str> {
    let form = Hyperexponential::of(f, x)?;
    let is_exponential = form
        .factor
        .as_exp()
        .is_some_and(|exponent| is_rational(exponent, x))
        && !form.is_locally_rational();
    let has_free_constants = form
        .ring
        .generators()
        .iter()
        .all(|generator| generator.as_symbol().is_some());
    (is_exponential && has_free_constants && !form.reduce()?.is_complete())
        .then_some("the Risch differential equation has no rational solution")
}

/// `x^m*(a + b*x^n)^p` has one only if `p`, `(m + 1)/n` or their sum is whole.
fn by_chebyshev(f: &Expr, x: &Expr) -> Option<&'static str> {
    let power_of_x = |part: &Expr| {
        Some(part.base_and_exponent())
            .filter(|(base, _)| *base == x)
            .and_then(|(_, exponent)| exponent.as_number().cloned())
    };
    let (_, varying) = f.split_factors(x);
    let (m, binomial) = match varying.factors() {
        [binomial] => (Number::ZERO, binomial),
        [power, binomial] => (power_of_x(power)?, binomial),
        _ => return None,
    };
    let (base, p) = binomial.as_power()?;
    let (constant, term) = base.split_terms(x);
    let (p, ratio) = (
        p.as_number()?,
        (m + 1) / power_of_x(&term.split_factors(x).1)?,
    );
    (constant.is_nonzero() && !p.is_integer() && !ratio.is_integer() && !(ratio + p).is_integer())
        .then_some("by Chebyshev's theorem on binomial integrals")
}
