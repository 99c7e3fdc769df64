//! Factoring, cancelling and partial fractions, by the engine and with SymPy's signs and orders.

use axiom_algebra::{Ring, forms, numerator_denominator};
use axiom_core::{Error, Expr, Facts, Result};

use crate::bridge::{Bridge, generic};
use crate::polys::Poly;
use crate::term::{Head, Term, add, mul, pow, scaled};

/// Whether the leading coefficient is negative, with the generators in SymPy's order.
pub fn leads_negative(polynomial: &Term, variables: &[Term]) -> bool {
    let mut generators = variables.to_vec();
    generators.extend(
        Poly::generators(polynomial)
            .into_iter()
            .filter(|own| !own.has_any(variables)),
    );
    Poly::new(polynomial, generators).is_ok_and(|poly| poly.leading_coefficient().has_minus_sign())
}

/// `exp(2*x)` goes over as the square of a symbol for `exp(x)`.
fn lower_with_exponentials(bridge: &mut Bridge, term: &Term) -> Expr {
    let mut each = |parts: &[Term]| {
        parts
            .iter()
            .map(|part| lower_with_exponentials(bridge, part))
            .collect::<Vec<_>>()
    };
    match term.view() {
        (Head::Add, terms) => axiom_core::add(each(terms)),
        (Head::Mul, factors) => axiom_core::mul(each(factors)),
        (Head::Pow, [base, power])
            if base.is_add()
                && let Some(power) = power.as_i64() =>
        {
            axiom_core::pow(lower_with_exponentials(bridge, base), power)
        }
        (Head::Pow, [_, power]) if !power.is_constant() && !power.has_float() => {
            let (generator, degree) = term.as_generator_power();
            axiom_core::pow(bridge.assume(&generator, Facts::NONZERO), degree)
        }
        _ => bridge.lower(term),
    }
}

/// The numerical factor, and the irreducible ones with their multiplicities, which are negative in
/// the denominator. They come by degree, then by multiplicity, then by their coefficients.
pub fn factor_list(term: &Term, variables: &[Term]) -> Result<(Term, Vec<(Term, i64)>)> {
    let mut bridge = Bridge::new();
    let expr = lower_with_exponentials(&mut bridge, term).defined()?;
    let (mut unit, found) = generic(|| Ok(axiom_algebra::factor_list(&expr)))?;

    let mut factors = Vec::new();
    for (factor, multiplicity) in found {
        let mut factor = bridge.lift(&factor)?;
        if factor.is_add() && leads_negative(&factor, variables) {
            factor = -factor;
            unit = if multiplicity % 2 == 0 { unit } else { -unit };
        }
        factors.push((factor, multiplicity));
    }

    factors.sort_by_cached_key(|(factor, multiplicity)| {
        let given = variables.iter().find(|x| factor.has(x)).cloned();
        let main = given.or_else(|| Poly::generators(factor).into_iter().next());
        let poly = Poly::new(factor, main.into_iter().collect());
        let dense = poly.map(|poly| poly.dense()).unwrap_or_default();
        (
            dense.len(),
            *multiplicity,
            dense.iter().rev().map(Term::sort_key).collect::<Vec<_>>(),
        )
    });
    Ok((unit.into(), factors))
}

/// The product of the irreducible factors over the rationals.
pub fn factor(term: &Term, variables: &[Term]) -> Result<Term> {
    if term.args().is_empty() || term.is_undefined() {
        return Ok(term.clone());
    }
    if let Some((base, power)) = term.as_power()
        && base.is_add()
        && power.as_i64().is_none()
    {
        return Ok(pow(factor(base, variables)?, power));
    }
    let (mut unit, mut factors) = factor_list(term, variables)?;
    if let Some(bits) = term.float_bits() {
        for (factor, multiplicity) in factors.iter_mut().filter(|(factor, _)| factor.is_add()) {
            let leading = factor.ordered_terms()[0].split_coefficient().0;
            unit = unit * pow(&leading, *multiplicity);
            *factor = (&*factor / leading).with_floats(bits);
        }
        unit = unit.evalf(bits);
    }
    let product = mul(factors
        .into_iter()
        .map(|(factor, power)| pow(factor, power)));
    Ok(if unit == -1 {
        -product
    } else {
        scaled(&unit, &product)
    })
}

/// One fraction in lowest terms, with both parts multiplied out.
pub fn cancel(term: &Term) -> Result<Term> {
    if term.args().is_empty() || term.any(&Term::is_unbounded) {
        return Ok(term.clone());
    }
    let mut bridge = Bridge::new();
    let expr = bridge.lower(term).defined()?;
    let (above, below) = generic(|| Ok(numerator_denominator(&expr)))?;
    let (above, below) = (bridge.lift(&above)?, bridge.lift(&below)?);
    let sign = if below.is_add() && leads_negative(&below, &[]) {
        -1
    } else {
        1
    };
    Ok(bridge.floated((above * sign) / (below * sign)))
}

/// Partial fractions in `x` over the rationals.
pub fn apart(term: &Term, x: &Term) -> Result<Term> {
    let mut bridge = Bridge::new();
    let (variable, expr) = (bridge.lower(x), bridge.lower(term));
    let parts = generic(|| forms::rational_partial_fractions(&expr, &variable))?;
    let variables = std::slice::from_ref(x);
    let parts = parts
        .terms()
        .iter()
        .map(|part| factor(&bridge.lift(part)?, variables));
    Ok(bridge.floated(add(parts.collect::<Result<Vec<_>>>()?)))
}

/// With no radicals in the denominators.
pub fn rationalize_denominators(term: &Term) -> Result<Term> {
    let is_radical = |node: &Term| {
        *node == Term::i()
            || node
                .as_power()
                .is_some_and(|(_, power)| power.as_rational().is_some_and(|n| !n.is_integer()))
    };
    if term.is_add() {
        return term.try_map_args(rationalize_denominators);
    }
    if !term.numerator_denominator().1.any(&is_radical) {
        return Ok(term.clone());
    }
    let mut bridge = Bridge::new();
    let (expr, mut ring) = (bridge.lower(term), Ring::new());
    let cleared = ring
        .convert(&expr)
        .and_then(|value| ring.rationalize(&value, |_| true));
    let cleared = cleared.ok_or_else(|| Error::unsolved("the denominator could not be cleared"))?;
    bridge.answer(&ring.quotient(&cleared))
}

/// The cofactor of each power of the patterns. The other terms have the key 1.
pub fn collect(term: &Term, patterns: &[Term]) -> Vec<(Term, Term)> {
    let mut groups: Vec<(Term, Vec<Term>)> = Vec::new();
    for part in term.terms() {
        let matched = |pattern: &Term| {
            let like = |wanted: &Term| {
                let is_like = |own: &&Term| match wanted.as_exp() {
                    Some(exponent) => own
                        .as_exp()
                        .is_some_and(|own| own.shape() == exponent.shape()),
                    None if wanted.is_constant() => *own == wanted,
                    None => own.base_and_exponent().0 == wanted.base_and_exponent().0,
                };
                part.factors().iter().find(is_like).cloned()
            };
            pattern
                .factors()
                .iter()
                .map(like)
                .collect::<Option<Vec<_>>>()
                .map(mul)
        };
        let key = patterns.iter().find_map(matched).unwrap_or_else(Term::one);
        let cofactor = mul(part
            .factors()
            .iter()
            .filter(|own| !key.factors().contains(own))
            .cloned());
        match groups.iter_mut().find(|(own, _)| *own == key) {
            Some((_, cofactors)) => cofactors.push(cofactor),
            None => groups.push((key, vec![cofactor])),
        }
    }
    groups.sort_by_key(|(key, _)| *key == 1);
    groups
        .into_iter()
        .map(|(key, cofactors)| (key, add(cofactors)))
        .collect()
}
