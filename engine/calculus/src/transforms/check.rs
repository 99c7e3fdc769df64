//! Compares a Laplace pair with quadrature of the defining integral.
//!
//! The time axis is cut at every step and corner, and an impulse is evaluated where it strikes.

use axiom_algebra::{compare, decide, refine, sign};
use axiom_core::{
    Condition, Expr, Func, Guarded, Number, abs, add, budget, distribute, exp, linear_coefficients,
    notes,
};
use axiom_numeric::{Complex, enclose, estimated_integral};
use axiom_series::admissible_samples;

use super::growth;
use crate::formal::largest_number;

/// What `rule` finds, with its conditions, unless quadrature contradicts it. `pair` gives the
/// function of `t` and its transform in `s`.
pub(super) fn confirmed(
    rule: impl FnOnce() -> Option<Expr>,
    pair: impl FnOnce(Expr) -> [Expr; 2],
    t: &Expr,
    s: &Expr,
) -> Option<Expr> {
    notes::tentatively(|| {
        let Guarded { value, when } = notes::guarded(rule);
        let [f, transformed] = pair(value.clone()?);
        let compare = || notes::quietly(|| is_pair(&f, t, &transformed, s, &when));
        match budget::attempt(budget::CHECK_TRANSFORM, compare) {
            Ok(Some(false)) => return None,
            Ok(Some(true)) => notes::checked(
                "the pair agrees with quadrature of the defining integral at one value of s",
            ),
            _ => {}
        }
        for condition in when {
            notes::condition(condition);
        }
        value
    })
}

/// The verdict at two samples of the parameters, which have opposite signs if they may.
fn is_pair(f: &Expr, t: &Expr, transformed: &Expr, s: &Expr, when: &[Condition]) -> Option<bool> {
    let mut parameters = [f.symbols(), transformed.symbols()].concat();
    parameters.retain(|symbol| symbol != t && symbol != s);
    let at_sample = |values: Vec<(Expr, Expr)>| {
        let f = f.subs_all(&values).defined().ok()?;
        agrees_with_quadrature(&f, t, &transformed.subs_all(&values), s)
    };
    let samples = admissible_samples(parameters, when).take(2);
    samples.filter_map(at_sample).reduce(|a, b| a && b)
}

fn agrees_with_quadrature(f: &Expr, t: &Expr, transformed: &Expr, s: &Expr) -> Option<bool> {
    let cuts = breakpoints(f, t)?;
    let rate = damping(f, t, transformed, cuts.last()?)?;
    let wanted = enclose(&transformed.subs(s, &rate), 200).ok()?;

    let is_impulse = |function: Func| function == Func::Dirac;
    let kernel = exp(-t * &rate);
    let (mut found, mut ordinary) = (Complex::int(64, 0), f.clone());
    if f.calls(is_impulse) {
        let (impulses, others): (Vec<_>, Vec<_>) = distribute(f)
            .terms()
            .iter()
            .cloned()
            .partition(|term| term.calls(is_impulse));
        for term in impulses {
            found = found + enclose(&sifted(&(term * &kernel), t)?, 64).ok()?;
        }
        ordinary = add(others);
    }

    for (index, from) in cuts.iter().enumerate() {
        let to = cuts.get(index + 1).cloned().unwrap_or_else(Expr::infinity);
        let inside = cuts.get(index + 1).map_or(from + 1, |to| (from + to) / 2);
        let piece = branch_at(&ordinary, t, &inside);
        if !piece.is_zero() {
            // From its own start, a piece keeps its digits beside a singular end.
            let integrand = (piece * &kernel).subs(t, &(t + from));
            found = found + estimated_integral(&integrand, t, &Expr::zero(), &(to - from), 20)?;
        }
    }
    Some(found.widen(&(found.width() * 64u32)).overlaps(&wanted))
}

/// A value of `s` at which the integral converges quickly, but the last piece still counts.
fn damping(f: &Expr, t: &Expr, transformed: &Expr, last_cut: &Expr) -> Option<Expr> {
    let Some(rates) = growth::rates(f, t) else {
        return Some((largest_number(&(f + transformed)) * 3).into());
    };
    let in_eighths = |value: &Expr| {
        let eighths = enclose(value, 64).ok()?.re.hi.to_f64() * 8.0;
        Some(Number::ratio(eighths.ceil().clamp(0.0, 1e15) as i64, 8))
    };
    let mut abscissa = Number::ZERO;
    for rate in &rates {
        abscissa = abscissa.max(in_eighths(rate)?);
    }

    let mut margin = largest_number(f) + Number::ratio(1, 8);
    if !last_cut.is_zero() {
        margin = margin.min(in_eighths(last_cut)?.recip() * 6);
    }
    Some((abscissa + margin).into())
}

/// Zero, and the later times at which `f` changes its formula, in order. `None` if one is not the
/// zero of a linear function.
fn breakpoints(f: &Expr, t: &Expr) -> Option<Vec<Expr>> {
    use Func::*;
    let mut cuts = vec![Expr::zero()];
    for node in f.find_all(|node| node.as_call().is_some() && node.contains(t)) {
        let switch = match node.as_call()? {
            (Abs | Sign | Heaviside | Dirac, [u]) => u.clone(),
            (Less | LessOrEqual | Equal | NotEqual, [left, right]) => left - right,
            (Floor | Ceil | Mod | Min | Max, _) => return None,
            _ => continue,
        };
        let (offset, slope) = linear_coefficients(&switch, t)?;
        let time = -offset / slope;
        if sign(&time)?.is_gt() && !cuts.contains(&time) {
            let is_earlier = |cut: &Expr| compare(cut, &time).is_some_and(|order| order.is_lt());
            cuts.insert(cuts.partition_point(is_earlier), time);
        }
    }
    Some(cuts)
}

/// The smooth formula that `f` follows around a time that is no breakpoint.
fn branch_at(f: &Expr, t: &Expr, time: &Expr) -> Expr {
    f.rewrite(&mut |node| {
        let side = |u: &Expr| sign(&u.subs(t, time)).map(|sign| sign as i64);
        match node.as_call().filter(|_| node.contains(t))? {
            (Func::Abs, [u]) => Some(u * side(u)?),
            (Func::Sign, [u]) => Some(side(u)?.into()),
            (Func::Heaviside, [u]) => Some(side(u)?.max(0).into()),
            _ => decide(&node.subs(t, time)).map(Expr::from),
        }
    })
}

/// The integral of a term with one impulse as a factor.
fn sifted(term: &Expr, t: &Expr) -> Option<Expr> {
    let (impulse, rest) =
        term.partition_factors(|factor| factor.argument_of(Func::Dirac).is_some());
    let (offset, slope) = linear_coefficients(impulse.argument_of(Func::Dirac)?, t)?;
    let time = -offset / &slope;
    if sign(&time)?.is_lt() {
        return Some(Expr::zero());
    }
    refine(&(rest.subs(t, &time) / abs(slope))).ok()
}
