//! Integrals over regions that inequalities describe.

use axiom_algebra::{Domain, Tidy, exact, tidy};
use axiom_core::{Error, Expr, Func, Result, add, budget, call, not, notes, pow};
use axiom_prove::{Outcome, find_point};

/// The integral of `f` where the condition holds, as a sum of iterated integrals over its cells.
pub fn integral_over(f: &Expr, region: &Expr, variables: &[Expr]) -> Result<Expr> {
    if region.symbols().iter().any(|x| !variables.contains(x)) {
        return Err(Error::unsolved("the region has a parameter")
            .with_hint("give the limits: iint(f, y, c, d, x, a, b)"));
    }
    let assumed = variables.iter().flat_map(axiom_solve::assumed_of);
    let region = call(Func::And, assumed.chain([exact(region)]));
    let decompose = || axiom_real::open_cells(&region, variables);
    let Ok(Some(cells)) = budget::attempt(budget::DECOMPOSE_REGION, decompose) else {
        return Err(Error::unsolved("the region could not be cut into cells")
            .with_hint("describe it by a few polynomial inequalities"));
    };

    if !is_order_free(f, &region, variables) {
        return Err(Error::unsolved(
            "the integrand changes sign, and may not be absolutely integrable",
        )
        .with_hint("integrate its positive and its negative part, or give the limits in order"));
    }

    let mut parts = Vec::new();
    for limits in cells {
        let ranges = variables.iter().cloned().zip(limits.into_iter().map(Some));
        parts.push(axiom_integrate::iterated(f, &Vec::from_iter(ranges.rev()))?);
    }
    notes::checked("the region was cut into cells, and each was integrated");
    Ok(tidy(&add(parts).defined()?, Tidy::Value))
}

/// Whether every order of integration gives the same value: `f` has one sign (Tonelli), or is
/// continuous on the closure of a bounded region.
fn is_order_free(f: &Expr, region: &Expr, variables: &[Expr]) -> bool {
    let never = |within: &Expr, case: Expr| {
        let search = || find_point(&call(Func::And, [within, &case]));
        matches!(
            budget::attempt(budget::CHECK_HYPOTHESES, search),
            Ok(Outcome::Impossible(_))
        )
    };
    let closure = region.replace(&mut |node| match node.as_call()? {
        (Func::Less, sides) => Some(call(Func::LessOrEqual, sides)),
        (Func::NotEqual, _) => Some(true.into()),
        _ => None,
    });
    let radius = add(variables.iter().map(|x| pow(x, 2)));
    let is_proper = || {
        never(region, call(Func::Less, [pow(10, 40), radius]))
            && Domain::of(&closure).defined.is_empty()
            && Domain::of(f)
                .defined
                .iter()
                .all(|need| never(&closure, not(need)))
    };
    is_proper() || never(region, (-f).positive()) || never(region, f.positive())
}
