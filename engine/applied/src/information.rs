//! Entropy and cross-entropy of finite distributions. Each notes where its value is defined.

use axiom_algebra::{Domain, checked_call, checked_power, is_zero, sign};
use axiom_core::{Error, Expr, Func, Result, add, notes};

fn reciprocal(divisor: &Expr, domain: &mut Domain) -> Result<Expr> {
    domain.add_power(divisor, &Expr::int(-1));
    checked_power(divisor, &Expr::int(-1))
}

fn logarithm(argument: &Expr, domain: &mut Domain) -> Result<Expr> {
    let arguments = std::slice::from_ref(argument);
    domain.add_call(Func::Ln, arguments);
    checked_call(Func::Ln, arguments)
}

/// Weights as probabilities. Numbers that do not add up to 1 are scaled, with a warning.
pub fn probabilities(weights: Vec<Expr>, domain: &mut Domain) -> Result<Vec<Expr>> {
    if weights
        .iter()
        .any(|weight| sign(weight).is_some_and(|sign| sign.is_lt()))
    {
        return Err(Error::bad_argument("a probability cannot be negative"));
    }
    let total = add(weights.clone());
    if is_zero(&(&total - 1)) == Some(true) {
        return Ok(weights);
    }
    if !total.is_constant() {
        notes::condition(axiom_core::call(Func::Equal, [total, Expr::one()]));
        return Ok(weights);
    }
    notes::warn("the values do not add up to 1, so they were scaled to");
    let scale = reciprocal(&total, domain)?;
    Ok(weights.iter().map(|weight| weight * &scale).collect())
}

/// `-sum p*log(q)` over two lists of one length. A zero `p` adds nothing.
pub fn cross_entropy(ps: &[Expr], qs: &[Expr], base: &Expr, domain: &mut Domain) -> Result<Expr> {
    let unit = reciprocal(&logarithm(base, domain)?, domain)?;
    let mut terms = Vec::new();
    for (p, q) in ps.iter().zip(qs).filter(|(p, _)| !p.is_zero()) {
        terms.push(if q.is_zero() {
            Expr::infinity()
        } else {
            -p * logarithm(q, domain)?
        });
    }
    Ok(add(terms) * unit)
}
