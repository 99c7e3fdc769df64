//! Turns a definite integral into another: by symmetry, by a change of variable, or by differentiating under the
//! integral sign. Each is tried only on an integral that is known to converge, or that the new one proves to.

use axiom_algebra::{Tidy, is_zero, tidy};
use axiom_core::{
    Expr, Facts, Func, abs, add, atan, budget, call, cos, derivative, distribute, expand, formula,
    linear_coefficients, ln, notes, pow, sin, tan,
};
use axiom_series::{Side, limit};

use super::Problem;
use super::fundamental::is_integrable;
use crate::collect::multiplied_over_kernels;
use crate::fractions::{is_polynomial, split_rational};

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

pub(super) fn transformed(problem: &Problem) -> Option<Expr> {
    TRANSFORMATIONS.iter().find_map(|(name, transformation)| {
        let value = notes::tentatively(|| transformation(problem))?;
        notes::step(name, &problem.f, &value);
        Some(value)
    })
}

impl Problem {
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
        notes::quietly(|| {
            let bounded = super::between(&self.x, &self.from, &self.to);
            let waves = expr.find_all(|node| {
                node.contains(&self.x)
                    && node
                        .as_call()
                        .is_some_and(|(function, _)| function.is_trigonometric())
            });
            let is_in_quadrant = self.from.is_zero()
                && axiom_algebra::compare(&self.to, &(Expr::pi() / 2))
                    .is_some_and(|order| order.is_le());
            if !is_in_quadrant
                || waves.is_empty()
                || waves.iter().any(|wave| wave.children()[0] != self.x)
            {
                return tidy(
                    &expr.subs(&self.x, &bounded),
                    Tidy::Within(budget::TIDY_INTEGRAND),
                )
                .subs(&bounded, &self.x);
            }
            let (s, c) = (
                Expr::dummy("s", Facts::POSITIVE),
                Expr::dummy("c", Facts::POSITIVE),
            );
            let quotient = |wave: &Expr| {
                formula(
                    ["s", "c", "s/c", "c/s", "1/c", "1/s"][wave
                        .as_call()
                        .map_or(0, |(function, _)| function as usize - Func::Sin as usize)],
                    &[("s", &s), ("c", &c)],
                )
            };
            let plain = tidy(
                &expr.subs_all(
                    &waves
                        .iter()
                        .map(|wave| (wave.clone(), quotient(wave)))
                        .collect::<Vec<_>>(),
                ),
                Tidy::Within(budget::TIDY_INTEGRAND),
            );
            tidy(
                &plain.subs_all(&[(s.clone(), sin(&self.x)), (c.clone(), cos(&self.x))]),
                Tidy::Within(budget::TIDY_INTEGRAND),
            )
        })
    }
}

fn mentions(expr: &Expr, x: &Expr) -> usize {
    let mut count = 0;
    expr.walk(&mut |node| count += usize::from(node == x));
    count
}

/// Endless corners or steps make a geometric series, if each period scales the integrand by the same factor.
pub(super) fn by_period(problem: &Problem) -> Option<Expr> {
    let Problem { f, x, from, to, .. } = problem;
    let period = |node: &Expr| match node.as_call()? {
        (Func::Floor | Func::Ceil, [u]) => Some(1 / linear_coefficients(u, x)?.1),
        (Func::Abs | Func::Sign, [u]) => Some(
            2 * Expr::pi()
                / linear_coefficients(
                    u.children()
                        .first()
                        .filter(|_| u.calls(Func::is_trigonometric))?,
                    x,
                )?
                .1,
        ),
        _ => None,
    };
    let period = abs(f
        .find_all(|node| to.is_infinite() && !from.is_infinite() && node.contains(x))
        .iter()
        .find_map(period)?);
    let ratio = tidy(
        &(expand(&f.subs(x, &(x + &period))) / f),
        Tidy::Within(budget::TIDY_INTEGRAND),
    );
    let shrinks = ratio.is_free_of(x) && axiom_algebra::sign(&(1 - abs(&ratio)))?.is_gt();
    shrinks.then(|| Some(problem.related(f, from, &(from + period))? / (1 - ratio)))?
}

fn by_arctangent(problem: &Problem) -> Option<Expr> {
    let Problem { f, x, from, to, .. } = problem;
    let t = Expr::dummy("t", Facts::POSITIVE);
    let g = f.subs(&tan(x), &t).subs(&call(Func::Cot, [x]), &(1 / &t));
    let is_within = from.is_zero() && axiom_algebra::compare(to, &(Expr::pi() / 2))?.is_le();
    let end = tan(to).defined().unwrap_or_else(|_| Expr::infinity());
    (is_within && g.is_free_of(x))
        .then(|| problem.related(&(g.subs(&t, x) / (1 + pow(x, 2))), from, &end))?
}

fn by_symmetry(problem: &Problem) -> Option<Expr> {
    let Problem {
        f,
        x,
        from,
        to,
        depth,
    } = problem;
    if from.is_zero() && to.is_infinite() {
        let is_even = f.subs(x, &-x) == *f && *depth == 0;
        let whole_line = || {
            super::residues::on_real_line(&Problem {
                from: -to,
                ..problem.clone()
            })
        };
        let inverted = problem.inside(&(f + f.subs(x, &(1 / x)) / pow(x, 2)));
        return is_even
            .then(whole_line)
            .flatten()
            .or_else(|| {
                (inverted.size() < f.size() && problem.converges())
                    .then(|| problem.related(&inverted, from, to))?
            })
            .map(|value| value / 2);
    }
    let centre = if from.is_infinite() && to.is_infinite() {
        Expr::zero()
    } else {
        Some((from + to) / 2).filter(|centre| !centre.has_infinity())?
    };
    let mirrored = f
        .subs(x, &distribute(&(2 * &centre - x)))
        .rewrite(&mut |node| node.as_call().map(|_| node.map_children(distribute)));
    if is_zero(&(f - &mirrored)) == Some(true) {
        return Some(
            2 * if from.is_infinite() {
                problem.related(f, &centre, to)?
            } else {
                problem.related(f, from, &centre)?
            },
        );
    }
    let folded = problem.inside(&(f + mirrored));
    if (folded.size() < f.size() || mentions(&folded, x) < mentions(f, x)) && problem.converges() {
        return Some(problem.related(&folded, from, to)? / 2);
    }
    (from.is_infinite() && *depth == 0)
        .then(|| Some(problem.related(f, from, &centre)? + problem.related(f, &centre, to)?))?
}

fn by_terms(problem: &Problem) -> Option<Expr> {
    let Problem { f, x, from, to, .. } = problem;
    let opened = multiplied_over_kernels(f, x);
    let (rational, kernel) = split_rational(f, x);
    let sum = match () {
        _ if opened.is_sum() => opened,
        _ if rational.contains(x) && is_polynomial(&rational, x) => {
            distribute(&(expand(&rational) * kernel))
        }
        _ => crate::trigonometric::as_sum_of_waves(f, x),
    };
    sum.is_sum().then(|| {
        Some(add(sum
            .terms()
            .iter()
            .map(|term| problem.related(term, from, to))
            .collect::<Option<Vec<_>>>()?))
    })?
}

/// `(g(a*x) - g(b*x))/x` over the positive line, and longer sums whose weights add up to zero.
fn by_frullani(problem: &Problem) -> Option<Expr> {
    let Problem { f, x, from, to, .. } = problem;
    let above = Some(f * x).filter(|above| above.is_sum() && from.is_zero() && to.is_infinite())?;
    let mut parts = Vec::new();
    for term in above.terms() {
        let (weight, shape) = term.split_factors(x);
        let line = shape
            .find_all(|node| node.is_product() && node.factors().contains(x))
            .pop()
            .unwrap_or_else(|| x.clone());
        let scale =
            Some(abs(&line / x)).filter(|scale| scale.is_free_of(x) && scale.is_positive())?;
        parts.push((weight, shape.subs(x, &(x / &scale)), scale));
    }
    let g = &parts[0].1;
    let is_balanced = parts.iter().all(|part| part.1 == *g)
        && add(parts.iter().map(|part| part.0.clone())).is_zero();
    (is_balanced && problem.converges()).then_some(())?;
    let rise = limit(g, x, to, Side::Left).ok()? - limit(g, x, from, Side::Right).ok()?;
    Some(rise * add(parts.iter().map(|(weight, _, scale)| weight * ln(scale))))
        .filter(|value| !value.has_infinity() && !value.is_undefined())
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
            let waves = f.find_all(|node| {
                node.contains(x)
                    && node
                        .as_call()
                        .is_some_and(|(function, _)| function.is_trigonometric())
            });
            let slope = linear_coefficients(&waves.first()?.children()[0], x)
                .filter(|(_, slope)| slope.is_positive() && !slope.is_one())?
                .1;
            (x / &slope, to * slope)
        }
        _ => return None,
    };
    let factored = |node: &Expr| {
        (node.is_sum() && node.contains(x) && is_polynomial(node, x))
            .then(|| axiom_algebra::factor(node))
    };
    let scale = abs(derivative(&position, x).ok()?);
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
    let integral = crate::antiderivative(&rest, x).ok().filter(|integral| {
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

fn by_tangent(problem: &Problem) -> Option<Expr> {
    let Problem { f, x, from, to, .. } = problem;
    let norm = 1 + pow(x, 2);
    let rest = Some(f * &norm).filter(|rest| {
        rest.size() < f.size() && from.is_zero() && !rest.calls(Func::is_trigonometric)
    })?;
    let g = rest.replace(&mut |node| match node {
        _ if *node == ln(&norm) => Some(-2 * ln(cos(x))),
        _ if *node == atan(x) => Some(x.clone()),
        _ => (node == x).then(|| tan(x)),
    });
    problem.related(&g, from, &atan(to))
}

/// Feynman's trick: a parameter goes into a logarithm or an arctangent, so that at zero the integral vanishes.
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
        problem
            .converges()
            .then(|| problem.related(&tidy(&(f / kernel * slope), Tidy::In(x)), from, to))?
    })?;
    problem.related(&inner.subs(&p, x), &Expr::zero(), &Expr::one())
}
