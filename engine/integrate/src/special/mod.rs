//! Antiderivatives in elliptic and hypergeometric functions, for when no elementary one was found.
//!
//! A change of variable makes the integrand a rational function times powers of polynomials. That
//! is done formally, with no care for branches. Two functions with the same logarithmic derivative
//! differ by a factor that is constant on each interval, so if `G` is a formal antiderivative of a
//! term `f`, then `(f/G')*G` is a true one. [`frame`] cancels as much of `f/G'` as it can prove, and
//! the rest stays in the answer, as `sqrt(cos(x)^2)/cos(x)` does.
//!
//! | Step | read |
//! | --- | --- |
//! | the changes of variable | [`change`] |
//! | the integrand as a product of powers | [`frame`] |
//! | square roots of cubics and quartics | [`elliptic`], then [`legendre`] |
//! | any other powers | [`binomial`] |

mod binomial;
mod change;
mod domain;
mod elliptic;
mod frame;
mod legendre;

use std::iter::Sum;

use axiom_algebra::reduced_hypergeom;
use axiom_core::{Expr, Func, budget, derivative, notes};

use crate::collect::{multiplied_over_kernels, terms};
use crate::integrator::Integrator;
use crate::parts::primitive_in;
use domain::Samples;
use frame::Frame;
pub(crate) use legendre::at_turning_point;

/// How often integration by parts may be repeated.
const MAX_PARTS: usize = 2;

/// Legendre's forms are the customary ones, so they may be this many times as long as a series.
const PREFERENCE_FOR_ELLIPTIC: usize = 3;

/// No series is tried beside an elliptic form with this few numbers and names.
const SHORT_ENOUGH: usize = 24;

/// What is wrong with an antiderivative that is right. The mildest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Flaw {
    None,
    /// It has a factor that is only constant on each interval, so it may jump.
    Jumps,
    /// It is not real on all of the integrand's real domain.
    Complex,
    /// It needs Appell's function where neither of its series converges, or the third elliptic
    /// integral where that is not real. Other programs fail on those, or differ in their branches.
    FarContinuation,
}

/// An antiderivative, not yet checked.
#[derive(Clone)]
pub(crate) struct Found {
    pub value: Expr,
    pub flaw: Flaw,
}

impl Found {
    fn flawless(value: Expr) -> Self {
        Self {
            value,
            flaw: Flaw::None,
        }
    }

    /// Whether an elementary form is not worth looking for. Legendre's first two integrals never
    /// have one. The third kind and the series have one only by a coincidence of their parameters,
    /// which symbols there make unlikely.
    pub fn is_hardly_elementary(&self, x: &Expr) -> bool {
        let is_generic = |call: &Expr| {
            let is_symbolic = |part: &Expr| part.is_free_of(x) && !part.is_constant();
            matches!(
                call.as_call(),
                Some((Func::EllipticF | Func::IncompleteE, _))
            ) || call.children().iter().any(is_symbolic)
        };
        self.flaw != Flaw::FarContinuation
            && self
                .value
                .find_all(Expr::is_higher_function)
                .iter()
                .all(is_generic)
    }

    /// The better of two has the lesser rank.
    fn rank(&self) -> (Flaw, usize) {
        (self.flaw, self.value.leaves())
    }
}

impl Sum for Found {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::flawless(Expr::zero()), |total, part| Self {
            value: total.value + part.value,
            flaw: total.flaw.max(part.flaw),
        })
    }
}

/// An antiderivative of `f` that holds an elliptic or a hypergeometric function.
pub(crate) fn integrate(f: &Expr, x: &Expr) -> Option<Found> {
    let found = search(f, x, &Samples::of(f, x), 0)?;
    found.value.calls(Func::is_higher).then_some(found)
}

/// Writes in elementary functions those hypergeometric ones that have such a form. The powers that
/// such a form divides by cancel with those in front of it.
pub(crate) fn with_elementary_parts(found: &Expr) -> Expr {
    notes::quietly(|| {
        found.rewrite(&mut |node| {
            reduced_hypergeom(node).filter(|form| form.is_free_of(&Expr::i()) && form.leaves() < 12)
        })
    })
}

fn search(f: &Expr, x: &Expr, samples: &Samples, depth: usize) -> Option<Found> {
    let (constant, varying) = f.split_factors(x);
    let found = by_change_of_variable(&varying, x, samples)
        .or_else(|| by_terms(&varying, x, samples, depth))
        .or_else(|| by_parts(&varying, x, samples, depth))?;
    Some(Found {
        value: crate::collect::times(&constant, &found.value, x),
        ..found
    })
}

fn elementary(f: &Expr, x: &Expr) -> Option<Found> {
    let search = || Integrator::new().integrate(f, x);
    budget::attempt(budget::ELEMENTARY_PART, search)
        .ok()?
        .map(Found::flawless)
}

fn by_terms(f: &Expr, x: &Expr, samples: &Samples, depth: usize) -> Option<Found> {
    let sum = multiplied_over_kernels(f, x);
    if !sum.is_sum() {
        return None;
    }
    let one = |term: &Expr| elementary(term, x).or_else(|| search(term, x, samples, depth));
    sum.terms().iter().map(one).sum()
}

/// Differentiates a logarithm or an inverse function.
fn by_parts(f: &Expr, x: &Expr, samples: &Samples, depth: usize) -> Option<Found> {
    let is_lowered = |factor: &&Expr| {
        let power = factor.base_and_exponent().1.as_i64();
        primitive_in(factor, x).is_some() && power.is_some_and(|power| power > 0)
    };
    let u = f
        .factors()
        .iter()
        .find(is_lowered)
        .filter(|_| depth < MAX_PARTS)?;
    let (v, slope) = (elementary(&(f / u), x)?.value, derivative(u, x).ok()?);

    let rest = |term: &Expr| {
        let term = -term * &slope;
        elementary(&term, x).or_else(|| search(&term, x, samples, depth + 1))
    };
    let boundary = Some(Found::flawless(u * &v));
    terms(&v, x).iter().map(rest).chain([boundary]).sum()
}

fn by_change_of_variable(f: &Expr, x: &Expr, samples: &Samples) -> Option<Found> {
    let mut best: Option<Found> = None;
    for change in change::candidates(f, x) {
        let whole = || -> Option<Found> {
            let frames = Frame::all_of(&change, samples)?;
            frames.into_iter().map(|frame| in_frame(frame, x)).sum()
        };
        let start = budget::spent();
        let found = budget::attempt(budget::SPECIAL_ANTIDERIVATIVE / 3, whole)
            .ok()
            .flatten();
        let outcome = found.as_ref().map(|found| (found.flaw, &found.value));
        tracing::trace!(
            work = budget::spent() - start,
            "{} gives {outcome:?}",
            change.back[0].1
        );
        let Some(found) = found else { continue };
        if found.flaw == Flaw::None && !found.value.calls(Func::is_hypergeometric) {
            return Some(found);
        }
        best = better(best, Some(found));
    }
    best
}

fn in_frame(mut frame: Frame, x: &Expr) -> Option<Found> {
    if frame.is_elementary() {
        return elementary(&frame.integrand(), x);
    }
    let share = budget::SPECIAL_ANTIDERIVATIVE / 4;
    let elliptic = budget::attempt(share, || elliptic::integrate(&mut frame.clone()));
    let found = match elliptic.ok().flatten() {
        Some(found) if found.flaw == Flaw::None && found.value.leaves() <= SHORT_ENOUGH => found,
        elliptic => better(
            elliptic,
            budget::attempt(share / 4, || binomial::integrate(&mut frame))
                .ok()
                .flatten(),
        )?,
    };
    let wraps = if frame.wraps_around(&found.value) {
        Flaw::Jumps
    } else {
        Flaw::None
    };
    Some(Found {
        value: frame.in_x(&found.value).defined().ok()?,
        flaw: found.flaw.max(wraps),
    })
}

fn better(first: Option<Found>, second: Option<Found>) -> Option<Found> {
    let rank = |found: &Found| {
        let is_series = found
            .value
            .calls(|called| called.is_hypergeometric() || called == Func::AppellF1);
        let weight = if is_series {
            PREFERENCE_FOR_ELLIPTIC
        } else {
            1
        };
        (found.flaw, found.value.leaves() * weight)
    };
    first.into_iter().chain(second).min_by_key(rank)
}
