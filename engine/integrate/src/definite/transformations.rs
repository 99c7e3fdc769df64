//! Turns a definite integral into another: by symmetry, by a change of variable, or by
//! differentiating under the integral sign. Each is tried only on an integral that is known to
//! converge, or that the new one proves to.

use std::cmp::Ordering;

use axiom_algebra::{Tidy, is_zero, tidy};
use axiom_core::{
    Expr, Facts, Func, abs, add, atan, budget, call, cos, derivative, distribute, expand, formula,
    linear_coefficients, ln, notes, pow, sin, tan,
};
use axiom_series::{Side, limit};

use super::Problem;
use super::fundamental::is_integrable;
use crate::collect::multiplied_over_kernels;
use crate::fractions::{is_polynomial, split_rational, try_sum};
use crate::indefinite::elementary_antiderivative;
use crate::trigonometric::from_sine_and_cosine;

type Transformation = fn(&Problem) -> Option<Expr>;

const TRANSFORMATIONS: &[(&str, Transformation)] = &[
    ("symmetry", by_symmetry),
    ("Frullani's integral", by_frullani),
    ("sum rule", by_terms),
    ("change of scale", rescaled),
    ("integration by parts", by_parts),
    ("tangent substitution", by_tangent),
    ("arctangent substitution", by_arctangent),
    ("differentiation under the integral sign", by_parameter),
];

/// The value by the first transformation that leads to one.
pub(super) fn transformed(problem: &Problem) -> Option<Expr> {
    TRANSFORMATIONS.iter().find_map(|(name, transformation)| {
        let value = notes::tentatively(|| transformation(problem))?;
        notes::step(name, &problem.f, &value);
        Some(value)
    })
}

impl Problem {
    /// True only if the integrand is proved integrable at every cut and at both ends.
    fn converges(&self) -> bool {
        super::breaks::cuts(&self.f, self).is_ok_and(|cuts| {
            cuts.windows(2).all(|ends| {
                is_integrable(&self.f, &self.x, &ends[0], Side::Right)
                    && is_integrable(&self.f, &self.x, &ends[1], Side::Left)
            })
        })
    }

    /// Simplifies with the signs that the parts have inside the range.
    fn inside(&self, expr: &Expr) -> Expr {
        let x = &self.x;
        let simplified = |expr: &Expr| tidy(expr, Tidy::Within(budget::TIDY_INTEGRAND));
        notes::quietly(|| {
            let bounded = match super::order::compare(&self.from, &self.to) {
                Some(Ordering::Less) => super::between(x, &self.from, &self.to),
                _ => x.clone(),
            };
            let calls = trigonometric_calls(expr, x);
            let is_in_quadrant = self.from.is_zero()
                && axiom_algebra::compare(&self.to, &(Expr::pi() / 2)).is_some_and(Ordering::is_le);
            if !is_in_quadrant
                || calls.is_empty()
                || calls.iter().any(|node| node.children()[0] != *x)
            {
                return simplified(&expr.subs(x, &bounded)).subs(&bounded, x);
            }

            let [s, c] = ["s", "c"].map(|name| Expr::dummy(name, Facts::POSITIVE));
            let as_quotient = |node: &Expr| {
                Some((
                    node.clone(),
                    from_sine_and_cosine(node.as_call()?.0, &s, &c)?,
                ))
            };
            let quotients: Vec<_> = calls.iter().filter_map(as_quotient).collect();
            let plain = simplified(&expr.subs_all(&quotients));
            simplified(&plain.subs_all(&[(s, sin(x)), (c, cos(x))]))
        })
    }
}

fn trigonometric_calls(expr: &Expr, x: &Expr) -> Vec<Expr> {
    expr.find_all(|node| {
        node.contains(x)
            && node
                .as_call()
                .is_some_and(|(function, _)| function.is_trigonometric())
    })
}

fn mentions(expr: &Expr, x: &Expr) -> usize {
    let mut count = 0;
    expr.walk(&mut |node| count += usize::from(node == x));
    count
}

/// Endless corners or steps make a geometric series, if each period scales the integrand by the
/// same factor.
pub(super) fn by_period(problem: &Problem) -> Option<Expr> {
    let Problem { f, x, from, to, .. } = problem;
    if from.is_infinite() || !to.is_infinite() {
        return None;
    }
    let period_of = |node: &Expr| match node.as_call()? {
        (Func::Floor | Func::Ceil, [u]) => Some(1 / linear_coefficients(u, x)?.1),
        (Func::Abs | Func::Sign, [u]) if u.calls(Func::is_trigonometric) => {
            Some(2 * Expr::pi() / linear_coefficients(u.children().first()?, x)?.1)
        }
        _ => None,
    };
    let period = abs(f
        .find_all(|node| node.contains(x))
        .iter()
        .find_map(period_of)?);

    let ratio = expand(&f.subs(x, &(x + &period))) / f;
    let ratio = tidy(&ratio, Tidy::Within(budget::TIDY_INTEGRAND));
    if ratio.contains(x) || !axiom_algebra::sign(&(1 - abs(&ratio)))?.is_gt() {
        return None;
    }
    Some(problem.related(f, from, &(from + period))? / (1 - ratio))
}

/// `t = tan(x)`, on a part of the first quarter turn.
fn by_arctangent(problem: &Problem) -> Option<Expr> {
    let Problem { f, x, from, to, .. } = problem;
    let t = Expr::dummy("t", Facts::POSITIVE);
    let g = f.subs(&tan(x), &t).subs(&call(Func::Cot, [x]), &(1 / &t));
    let is_within = from.is_zero() && axiom_algebra::compare(to, &(Expr::pi() / 2))?.is_le();
    let end = tan(to).defined().unwrap_or_else(|_| Expr::infinity());
    if !is_within || g.contains(x) {
        return None;
    }
    problem.related(&(g.subs(&t, x) / (1 + pow(x, 2))), from, &end)
}

fn by_symmetry(problem: &Problem) -> Option<Expr> {
    if problem.from.is_zero() && problem.to.is_infinite() {
        by_symmetry_of_half_line(problem)
    } else {
        by_reflection(problem)
    }
}

/// An even integrand gives half of the whole line. Otherwise it is averaged with its image under
/// `1/x`.
fn by_symmetry_of_half_line(problem: &Problem) -> Option<Expr> {
    let Problem {
        f,
        x,
        from,
        to,
        depth,
    } = problem;
    if *depth == 0 && f.subs(x, &-x) == *f {
        let whole_line = Problem {
            from: -to,
            ..problem.clone()
        };
        if let Some(value) = super::residues::on_real_line(&whole_line) {
            return Some(value / 2);
        }
    }

    let doubled = problem.inside(&(f + f.subs(x, &(1 / x)) / pow(x, 2)));
    if doubled.size() >= f.size() || !problem.converges() {
        return None;
    }
    Some(problem.related(&doubled, from, to)? / 2)
}

/// Compares the integrand with its mirror image in the centre of the range.
fn by_reflection(problem: &Problem) -> Option<Expr> {
    let Problem {
        f,
        x,
        from,
        to,
        depth,
    } = problem;
    let centre = match (from.is_infinite(), to.is_infinite()) {
        (true, true) => Expr::zero(),
        (false, false) => (from + to) / 2,
        _ => return None,
    };

    let mirrored = f
        .subs(x, &distribute(&(2 * &centre - x)))
        .rewrite(&mut |node| node.as_call().map(|_| node.map_children(distribute)));
    if is_zero(&(f - &mirrored)) == Some(true) {
        let (start, end) = if from.is_infinite() {
            (&centre, to)
        } else {
            (from, &centre)
        };
        return Some(2 * problem.related(f, start, end)?);
    }

    let doubled = problem.inside(&(f + mirrored));
    if (doubled.size() < f.size() || mentions(&doubled, x) < mentions(f, x)) && problem.converges()
    {
        return Some(problem.related(&doubled, from, to)? / 2);
    }
    if !from.is_infinite() || *depth > 0 {
        return None;
    }
    Some(problem.related(f, from, &centre)? + problem.related(f, &centre, to)?)
}

fn by_terms(problem: &Problem) -> Option<Expr> {
    let Problem { f, x, from, to, .. } = problem;
    let opened = multiplied_over_kernels(f, x);
    let (rational, kernel) = split_rational(f, x);
    let sum = if opened.is_sum() {
        opened
    } else if rational.contains(x) && is_polynomial(&rational, x) {
        distribute(&(expand(&rational) * kernel))
    } else {
        crate::trigonometric::as_sum_of_sinusoids(f, x)
    };
    if !sum.is_sum() {
        return None;
    }
    try_sum(sum.terms(), |term| problem.related(term, from, to))
}

/// `(g(a*x) - g(b*x))/x` over the positive line, and longer sums whose weights add up to zero.
fn by_frullani(problem: &Problem) -> Option<Expr> {
    let Problem { f, x, from, to, .. } = problem;
    let numerator = f * x;
    if !numerator.is_sum() || !from.is_zero() || !to.is_infinite() {
        return None;
    }

    let (mut weights, mut shapes, mut scales) = (Vec::new(), Vec::new(), Vec::new());
    for term in numerator.terms() {
        let (weight, shape) = term.split_factors(x);
        let line = shape
            .find_all(|node| node.is_product() && node.factors().contains(x))
            .pop();
        let scale = abs(line.unwrap_or_else(|| x.clone()) / x);
        if scale.contains(x) || !scale.is_positive() {
            return None;
        }
        weights.push(weight);
        shapes.push(shape.subs(x, &(x / &scale)));
        scales.push(scale);
    }

    let g = &shapes[0];
    if shapes.iter().any(|shape| shape != g)
        || !add(weights.clone()).is_zero()
        || !problem.converges()
    {
        return None;
    }

    let rise = limit(g, x, to, Side::Left).ok()? - limit(g, x, from, Side::Right).ok()?;
    let value = rise
        * add(weights
            .iter()
            .zip(&scales)
            .map(|(weight, scale)| weight * ln(scale)));
    value.defined().ok().filter(|value| !value.has_infinity())
}

/// Moves the range to one that the table has.
fn rescaled(problem: &Problem) -> Option<Expr> {
    let Problem { f, x, from, to, .. } = problem;
    let (position, end) = match (from.is_infinite(), to.is_infinite()) {
        (false, true) if !from.is_zero() => (from + x, to.clone()),
        (true, false) => (to - x, -from),
        (false, false) if !(f.calls(Func::is_trigonometric) || from.is_zero() && to.is_one()) => {
            (from + (to - from) * x, Expr::one())
        }
        (false, false) if from.is_zero() => {
            let (_, slope) =
                linear_coefficients(&trigonometric_calls(f, x).first()?.children()[0], x)?;
            if !slope.is_positive() || slope.is_one() {
                return None;
            }
            (x / &slope, to * slope)
        }
        _ => return None,
    };

    let factored = |node: &Expr| {
        (node.is_sum() && node.contains(x) && is_polynomial(node, x))
            .then(|| axiom_algebra::factor(node))
    };
    // The slope keeps its sign, since finite bounds may be in either order. A range from -inf is
    // turned round, which cancels its slope of -1.
    let slope = derivative(&position, x).ok()?;
    let scale = if from.is_infinite() { -slope } else { slope };
    problem.related(
        &(f.subs(x, &position).replace(&mut |node| factored(node)) * scale),
        &Expr::zero(),
        &end,
    )
}

/// For a polynomial times a factor whose own integral is a logarithm, as in `x*cot(x)`.
fn by_parts(problem: &Problem) -> Option<Expr> {
    let Problem {
        f,
        x,
        from,
        to,
        depth,
    } = problem;
    let (polynomial, rest) = split_rational(f, x);
    if *depth > 1
        || polynomial.is_free_of(x)
        || !is_polynomial(&polynomial, x)
        || !problem.converges()
    {
        return None;
    }

    let integral = elementary_antiderivative(&rest, x)
        .ok()
        .filter(|integral| {
            super::breaks::cuts(integral, problem).is_ok_and(|cuts| cuts.len() == 2)
        })?;
    let half_angle = |node: &Expr| {
        Some(-ln(tan(node
            .argument_of(Func::Atanh)?
            .argument_of(Func::Cos)?
            / 2)))
    };
    let integral = problem
        .smoothed(&integral)
        .ok()?
        .replace(&mut |node| half_angle(node).filter(|_| from.is_zero() && *to == Expr::pi() / 2));
    let boundary = limit(&(&polynomial * &integral), x, to, Side::Left).ok()?
        - limit(&(&polynomial * &integral), x, from, Side::Right).ok()?;
    Some(boundary - problem.related(&(derivative(&polynomial, x).ok()? * integral), from, to)?)
        .filter(|value| !value.has_infinity())
}

/// `x = tan(t)`, for an integrand over `1 + x^2`.
fn by_tangent(problem: &Problem) -> Option<Expr> {
    let Problem { f, x, from, to, .. } = problem;
    let norm = 1 + pow(x, 2);
    let rest = f * &norm;
    if rest.size() >= f.size() || !from.is_zero() || rest.calls(Func::is_trigonometric) {
        return None;
    }
    let g = rest.replace(&mut |node| match node {
        _ if *node == ln(&norm) => Some(-2 * ln(cos(x))),
        _ if *node == atan(x) => Some(x.clone()),
        _ => (node == x).then(|| tan(x)),
    });
    problem.related(&g, from, &atan(to))
}

/// Feynman's trick: a parameter goes into a logarithm or an arctangent, so that at zero the
/// integral vanishes.
fn by_parameter(problem: &Problem) -> Option<Expr> {
    let Problem {
        f,
        x,
        from,
        to,
        depth,
    } = problem;
    let kernel = f
        .factors()
        .iter()
        .find(|factor| {
            factor.contains(x) && matches!(factor.as_call(), Some((Func::Ln | Func::Atan, _)))
        })
        .filter(|_| *depth == 0)?;
    let (p, u) = (Expr::dummy("p", Facts::POSITIVE), &kernel.children()[0]);
    let slope = match kernel.argument_of(Func::Ln) {
        Some(_) => 2 * &p * (u - 1) / (1 + pow(&p, 2) * (u - 1)),
        None => u / (1 + pow(&p * u, 2)),
    };

    let inner = notes::quietly(|| {
        notes::assume(formula("p < 1", &[("p", &p)]));
        if !problem.converges() {
            return None;
        }
        problem.related(&tidy(&(f / kernel * slope), Tidy::In(x)), from, to)
    })?;
    problem.related(&inner.subs(&p, x), &Expr::zero(), &Expr::one())
}
