//! The fundamental theorem of calculus on a range where the integrand is smooth, and the test for
//! divergence.

use std::cmp::Ordering;

use axiom_algebra::{Domain, decide, is_zero, refine, sign};
use axiom_core::{
    Code, Error, Expr, Facts, Func, Result, abs, add, budget, derivative, linear_coefficients, ln,
    notes, pow,
};
use axiom_numeric::enclose;
use axiom_series::{Side, leading_term, limit};

use super::order::compare;
use super::{Problem, breaks};
use crate::indefinite::elementary_antiderivative;

/// The antiderivatives found so far, by integrand.
pub(super) struct Antiderivatives {
    search: fn(&Expr, &Expr) -> Result<Expr>,
    known: Vec<(Expr, Option<Expr>)>,
}

impl Antiderivatives {
    pub fn found_by(search: fn(&Expr, &Expr) -> Result<Expr>) -> Self {
        Self {
            search,
            known: Vec::new(),
        }
    }
    fn of(&mut self, f: &Expr, x: &Expr) -> Option<Expr> {
        if let Some((_, known)) = self.known.iter().find(|(integrand, _)| integrand == f) {
            return known.clone();
        }
        // Its warnings are about jumps, which are located here.
        let (found, conditions) = notes::quietly(|| {
            let (found, conditions, _) = notes::isolated(|| (self.search)(f, x).ok());
            (found, conditions)
        });
        for condition in conditions {
            notes::condition(condition);
        }
        if let Some(found) = &found {
            notes::step("antiderivative", f, found);
        }
        self.known.push((f.clone(), found.clone()));
        found
    }

    /// A complex one may cross a branch cut unseen, so only quadrature can vouch for its values.
    pub fn are_real(&self) -> bool {
        self.known.iter().all(|(_, found)| {
            found
                .as_ref()
                .is_some_and(|found| found.is_free_of(&Expr::i()))
        })
    }
}

impl Problem {
    /// The side from which each end is approached.
    fn sides(&self) -> [Side; 2] {
        if compare(&self.from, &self.to) == Some(Ordering::Greater) {
            [Side::Left, Side::Right]
        } else {
            [Side::Right, Side::Left]
        }
    }
}

/// `None` if the method does not apply; an error if it proves that the integral has no value.
pub(super) fn by_antiderivative(
    problem: &Problem,
    known: &mut Antiderivatives,
) -> Option<Result<Expr>> {
    let x = &problem.x;
    // On one side of zero the antiderivative can be simpler, with no abs or sign.
    let positive = Expr::symbol_with(&x.to_string(), Facts::POSITIVE);
    let is_one_sided = problem.from.is_nonnegative() && problem.to.is_nonnegative();
    let variable = if is_one_sided && !problem.f.contains(&positive) {
        positive
    } else {
        x.clone()
    };

    notes::tentatively(|| {
        let integral = known
            .of(&problem.f.subs(x, &variable), &variable)?
            .subs(&variable, x);
        let mut changes = Vec::new();
        for ends in breaks::cuts(&integral, problem).ok()?.windows(2) {
            let piece = Problem {
                from: ends[0].clone(),
                to: ends[1].clone(),
                ..problem.clone()
            };
            let smooth = piece.smoothed(&integral).ok()?;
            for ((end, side), direction) in ends.iter().zip(piece.sides()).zip([-1, 1]) {
                match value_at(&smooth, x, end, side) {
                    Ok(value) if value.has_infinity() && !value.is_real() => return None,
                    Ok(value) => changes.push(value * direction),
                    Err(error) if error.code == Code::Undefined => {
                        return Some(Err(Error::undefined(
                            "the integral does not converge: it keeps oscillating",
                        )));
                    }
                    Err(_) => return None,
                }
            }
        }

        // Only an end of the whole range can be a pole. Elsewhere an infinity means a fault of the
        // antiderivative.
        changes[1..changes.len() - 1]
            .iter()
            .all(|change| !change.has_infinity())
            .then(|| add(changes).defined().map_err(|_| no_value()))
    })
}

/// A symbolic bound cannot be placed among the corners, but a continuous antiderivative holds on
/// both sides of them.
pub(super) fn across_corners(problem: &Problem) -> Option<Expr> {
    let Problem { f, x, from, to, .. } = problem;
    let switches: Vec<Expr> = f
        .find_all(|node| node.contains(x))
        .iter()
        .filter_map(crate::piecewise::switch_of)
        .collect();
    let is_total = |expr: &Expr| {
        Domain::of(expr)
            .conditions()
            .all(|condition| condition.is_free_of(x) || decide(condition) == Some(true))
    };

    let is_symbolic = !(from.is_infinite()
        || to.is_infinite()
        || f.symbols().len() == 1 && from.is_constant() && to.is_constant());
    if !is_symbolic
        || switches.is_empty()
        || !switches
            .iter()
            .all(|switch| linear_coefficients(switch, x).is_some())
        || !is_total(f)
    {
        return None;
    }

    notes::tentatively(|| {
        let integral = elementary_antiderivative(f, x)
            .ok()
            .filter(|integral| is_total(integral) && integral.is_real())?;
        refine(&(integral.subs(x, to) - integral.subs(x, from)))
            .ok()
            .filter(|_| !f.calls(|function| function == Func::Piecewise))
    })
}

/// The one-sided limit, which is the value itself where nothing can jump.
fn value_at(integral: &Expr, x: &Expr, point: &Expr, side: Side) -> Result<Expr> {
    let is_continuous = |node: &Expr| match (node.as_power(), node.as_call()) {
        _ if node.is_free_of(x) => true,
        // A symbolic power of zero needs its sign, which the limit asks for.
        (Some((base, exponent)), _) => {
            exponent.as_number().is_some() && base.is_real() || base.is_free_of(x)
        }
        (_, Some((function, arguments)))
            if breaks::is_continuous_elliptic(function, arguments, x) =>
        {
            true
        }
        (_, Some((function, arguments))) => {
            // Whether gamma(s, x) is finite at its branch point depends on s.
            let has_parameter = |argument: &Expr| argument.is_free_of(x) && !argument.is_constant();
            let is_here = |offset: &Expr| is_zero(&offset.subs(x, point)) == Some(true);
            let is_singular = || function.singularities(arguments).iter().any(is_here);
            arguments.iter().all(Expr::is_real)
                && !matches!(function, Func::Acot | Func::Atan2)
                && !(arguments.iter().any(has_parameter) && is_singular())
        }
        _ => true,
    };

    if !point.is_infinite() && !integral.any(&|node| !is_continuous(node)) {
        let domain = Domain::of(integral);
        let holds = |condition: &Expr| {
            decide(&condition.subs(x, point)) == Some(true)
                || !point.is_constant() && decide(&condition.subs(x, point)).is_none()
        };
        if domain.defined.iter().all(holds)
            && let Ok(value) = refine(&integral.subs(x, point))
        {
            return Ok(value);
        }
    }
    limit(integral, x, point, side)
}

fn no_value() -> Error {
    Error::undefined("the integral does not converge: it grows without bound in both directions")
        .with_hint("at most it has a principal value")
}

/// Compares the integrand at each end with `1/(t*ln(t))`, whose integral just diverges.
pub(super) fn divergence(problem: &Problem) -> Option<Result<Expr>> {
    let Problem { f, x, .. } = problem;
    let at_end = |(end, side): (&Expr, Side)| {
        if end.has_inexact() {
            return at_computed_pole(problem, end);
        }
        let distance = if end.is_infinite() {
            abs(x)
        } else {
            abs(x - end)
        };
        let scaled = f * &distance * abs(ln(&distance));
        let value = budget::attempt(budget::BEHAVIOUR_AT_AN_END, || {
            notes::quietly(|| limit(&scaled, x, end, side))
        })
        .ok()?
        .ok()?;
        sign(&value)
            .filter(|sign| sign.is_ne())
            .map(|sign| Expr::infinity() * sign as i64)
    };

    let infinities: Vec<Expr> = [&problem.from, &problem.to]
        .into_iter()
        .zip(problem.sides())
        .filter_map(at_end)
        .collect();
    if infinities.is_empty() || compare(&problem.from, &problem.to) != Some(Ordering::Less) {
        return None;
    }
    let Ok(total) = add(infinities.clone()).defined() else {
        return Some(Err(no_value()));
    };

    // The other end must not cancel it.
    let is_tame = |(end, side): (&Expr, Side)| {
        at_end((end, side)).is_some() || is_integrable(f, x, end, side)
    };
    (f.is_nonnegative()
        || f.is_nonpositive()
        || [&problem.from, &problem.to]
            .into_iter()
            .zip(problem.sides())
            .all(is_tame))
    .then_some(Ok(total))
}

/// A smooth divisor that vanishes at the end is at most a multiple of the distance, so the integral
/// diverges if the other factors do not vanish. No series is needed, which a root with no closed
/// form would not have.
fn at_computed_pole(problem: &Problem, end: &Expr) -> Option<Expr> {
    let Problem { f, x, .. } = problem;
    f.factors().iter().find_map(|factor| {
        let (base, _) = factor
            .as_power()
            .filter(|(_, exponent)| exponent.as_number().is_some_and(|exponent| *exponent <= -1))?;
        let beside = |expr: &Expr| {
            enclose(&expr.subs(x, end), 64)
                .ok()
                .filter(|value| value.is_finite())
        };
        beside(&derivative(base, x).ok()?)?;
        let is_here = |root: &&Expr| {
            enclose(&(*root - end), 200).is_ok_and(|distance| distance.contains_zero())
        };

        let nearest = Expr::from(beside(x)?.re.middle().to_rational()?);
        breaks::zeros(
            base,
            x,
            &(&nearest - Expr::ratio(1, 8)),
            &(nearest + Expr::ratio(1, 8)),
        )
        .ok()?
        .iter()
        .find(is_here)?;
        let direction = beside(&(f / factor))?.real()?.sign()? as i64
            * sign(&factor.subs(x, &problem.inner_point()))? as i64;
        (direction != 0).then(|| Expr::infinity() * direction)
    })
}

/// Whether the integrand is below an integrable power at this end.
pub(super) fn is_integrable(f: &Expr, x: &Expr, end: &Expr, side: Side) -> bool {
    let test = || match leading_term(f, x, end, side) {
        Ok((coefficient, exponent)) => {
            coefficient.is_zero()
                || compare(
                    &exponent,
                    &Expr::int(if end.is_infinite() { 1 } else { -1 }),
                ) == Some(Ordering::Greater)
        }
        Err(_) => {
            let weight = if end.is_infinite() {
                pow(abs(x), Expr::ratio(65, 64))
            } else {
                pow(abs(x - end), Expr::ratio(63, 64))
            };
            limit(&(f * weight), x, end, side).is_ok_and(|value| is_zero(&value) == Some(true))
        }
    };
    budget::attempt(budget::BEHAVIOUR_AT_AN_END, || notes::quietly(test)) == Ok(true)
}

/// The total when some piece is infinite. A piece with no value found must be known not to cancel
/// it.
pub(super) fn divergent_total(pieces: &[Problem], values: Vec<Option<Expr>>) -> Result<Expr> {
    let total = add(values
        .iter()
        .flatten()
        .filter(|value| value.has_infinity())
        .cloned())
    .defined()
    .map_err(|_| no_value())?;

    let is_tame = |piece: &Problem| {
        (&piece.f * &total).is_nonnegative()
            || [&piece.from, &piece.to]
                .into_iter()
                .zip(piece.sides())
                .all(|(end, side)| is_integrable(&piece.f, &piece.x, end, side))
    };
    if !pieces
        .iter()
        .zip(&values)
        .all(|(piece, value)| value.is_some() || is_tame(piece))
    {
        return Err(Error::undefined("the integral does not converge"));
    }
    notes::checked("the integrand was expanded at its poles");
    Ok(total)
}
