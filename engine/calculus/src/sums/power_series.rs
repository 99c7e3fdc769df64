//! Hypergeometric series that are a known power series times a rational function of the index.
//!
//! A factor `k` is the operator `z*d/dz`, and a factor `1/(k + c)` is an integral against
//! `t^(c - 1)`. So the sum of `k*z^k/k!` is `z` times the derivative of `exp(z)`.

use axiom_algebra::{Ring, reduced_hypergeom, refine, sign};
use axiom_core::{
    Expr, Facts, add, coefficients, cos, derivative, exp, factorial, formula, hypergeom, ln, mul,
    notes, pow, sin,
};
use axiom_poly::RatFun;
use axiom_series::{Side, limit};

use super::Range;
use super::hypergeometric::{NormalForm, Polynomial, normal_form, term_ratio};

/// `term*w^(step*k)`, summed from `k = 0`. `a` is a parameter.
pub(super) struct Known {
    term: &'static str,
    step: i64,
    sum: &'static str,
}

pub(super) const fn known(term: &'static str, step: i64, sum: &'static str) -> Known {
    Known { term, step, sum }
}

#[rustfmt::skip]
const KNOWN: &[Known] = &[
    known("1/factorial(k)", 1, "exp(w)"),
    known("1/factorial(2*k)", 2, "cosh(w)"),
    known("1/factorial(2*k + 1)", 2, "sinh(w)/w"),
    known("1/gamma(k + 3/2)", 2, "exp(w^2)*erf(w)/w"),
    known("binomial(2*k, k)", 1, "1/sqrt(1 - 4*w)"),
    known("binomial(2*k, k)/(k + 1)", 1, "(1 - sqrt(1 - 4*w))/(2*w)"),
    known("binomial(2*k, k)/(2*k + 1)", 2, "asin(2*w)/(2*w)"),
    known("1/binomial(2*k, k)", 2, "4/(4 - w^2) + 4*w*asin(w/2)/(4 - w^2)^(3/2)"),
    known("1/((2*k + 1)*binomial(2*k, k))", 2, "4*asin(w/2)/(w*sqrt(4 - w^2))"),
    known("1/((k + 1)^2*binomial(2*k + 2, k + 1))", 2, "2*asin(w/2)^2/w^2"),
    known("gamma(k + a)/(gamma(a)*factorial(k))", 1, "(1 - w)^-a"),
    known("(-1)^k/(factorial(k)*gamma(k + a))", 2, "w^(1 - a)*besselj(a - 1, 2*w)"),
    known("1/(factorial(k)*gamma(k + a))", 2, "w^(1 - a)*besseli(a - 1, 2*w)"),
];

/// The exponential series is cut into at most this many sections.
const MAX_SECTIONS: i64 = 12;

/// A series whose sum is known.
enum Model {
    /// A row of the table, with a value for its parameter.
    Row(&'static Known, Expr),
    /// The terms `w^(step*k)/(step*k + offset)!`.
    Section { step: i64, offset: i64 },
}

impl Model {
    fn step(&self) -> i64 {
        match self {
            Self::Row(known, _) => known.step,
            Self::Section { step, .. } => *step,
        }
    }

    fn term(&self, k: &Expr) -> Expr {
        match self {
            Self::Row(known, a) => formula(known.term, &[("k", k), ("a", a)]),
            Self::Section { step, offset } => 1 / factorial(k * *step + *offset),
        }
    }

    fn sum(&self, w: &Expr) -> Expr {
        match *self {
            Self::Row(known, ref a) => formula(known.sum, &[("w", w), ("a", a)]),
            // Multisection: the mean over the roots of unity keeps one class of exponents.
            Self::Section { step, offset } => {
                let at_root = |turn: i64| {
                    let angle = 2 * Expr::pi() * turn / step;
                    exp(w * cos(&angle)) * cos(w * sin(&angle) - angle * offset)
                };
                let weighted = |turn: i64| at_root(turn) * if 2 * turn % step == 0 { 1 } else { 2 };
                add((0..=step / 2).map(weighted)) / (step * pow(w, offset))
            }
        }
    }
}

/// Some `w` with `w^degree = z`.
pub(super) fn formal_root(z: &Expr, degree: i64) -> Expr {
    let exponent = Expr::ratio(1, degree);
    mul(z
        .factors()
        .iter()
        .map(|factor| match factor.base_and_exponent() {
            _ if factor.is_negative() && degree % 2 == 1 => -pow(-factor, &exponent),
            (base, power) => pow(base, power * &exponent),
        }))
}

/// The term is `constant*weight(k)*model.term*z^k`, after the index is moved by `shift`.
struct Match {
    model: Model,
    shift: i64,
    z: Expr,
    weight: RatFun,
}

pub(super) fn sum(range: &Range) -> Option<Expr> {
    let Range { f, k, from, .. } = range;
    let start = from.as_i64().filter(|start| start.abs() <= 1000)?;
    let mut ring = Ring::in_variable(k);
    let ratio = term_ratio(&mut ring, f, k)?;
    if !is_within_radius(&ring, &ratio) {
        return None;
    }

    let mut matches = Vec::new();
    for shift in [start, 0, -1, 1, -2, 2, -3]
        .into_iter()
        .filter(|shift| *shift <= start)
    {
        matches.extend(matches_at(&mut ring, &ratio, shift)?);
        let is_ideal =
            |found: &Match| found.weight.denominator().degree(0) == 0 && !found.z.looks_negative();
        if matches.iter().any(is_ideal) {
            break;
        }
    }

    // Each pole of the weight costs an integral.
    matches.sort_by_key(|found| {
        let is_bessel = matches!(found.model, Model::Row(known, _) if known.sum.contains("bessel"));
        let is_awkward = is_bessel && found.z.looks_negative();
        (
            found.weight.denominator().degree(0),
            is_awkward,
            found.weight.numerator().degree(0),
        )
    });
    matches
        .iter()
        .find_map(|found| found.evaluate(range, start, &ring))
}

/// The sum from `start` of `weight(k)*z^k` times the term of a known series at `k - 1`.
pub(super) fn weighted(
    known: &'static Known,
    ring: &Ring,
    weight: &RatFun,
    z: &Expr,
    start: i64,
) -> Option<Expr> {
    let k = ring.variable();
    let found = Match {
        model: Model::Row(known, Expr::one()),
        shift: 1,
        z: z.clone(),
        weight: weight.substitute(0, &(RatFun::variable(0) + 1))?,
    };
    let range = Range {
        f: ring.factored(weight) * pow(z, k) * found.model.term(&(k - 1)),
        k: k.clone(),
        from: start.into(),
        to: Expr::infinity(),
    };
    found.evaluate(&range, start, ring)
}

/// Any series whose ratio of terms has linear factors is a hypergeometric function. For a constant
/// that says no more than its decimal, so it is given only if it reduces to simpler functions.
pub(super) fn as_hypergeometric(range: &Range) -> Option<Expr> {
    let Range { f, k, from, .. } = range;
    let mut ring = Ring::in_variable(k);
    let ratio = term_ratio(&mut ring, f, k)?;
    let start = RatFun::from(from.as_i64()?);
    let (above, below) = ratio
        .substitute(0, &(RatFun::variable(0) + start))?
        .to_fraction(0);
    if above.degree() > below.degree() || !is_within_radius(&ring, &ratio) {
        return None;
    }

    let parameters = |polynomial: &Polynomial| -> Option<Vec<Expr>> {
        let repeated = |(factor, times): (Polynomial, u32)| {
            let parameter = ring.expr(&factor.coefficient(0));
            let is_regular =
                factor.degree() == 1 && !(parameter.is_integer() && parameter.is_nonpositive());
            is_regular.then(|| vec![parameter; times as usize])
        };
        Some(
            polynomial
                .factor()
                .into_iter()
                .map(repeated)
                .collect::<Option<Vec<_>>>()?
                .concat(),
        )
    };
    let upper = [parameters(&above)?, vec![Expr::one()]].concat();
    let series = hypergeom(
        &upper,
        &parameters(&below)?,
        ring.factored(&above.leading()),
    );
    let first = range.term(from).ok().filter(|first| !first.is_zero())?;

    let reduced = reduced_hypergeom(&series);
    Some(first * reduced.or_else(|| (!series.is_constant()).then_some(series))?)
}

/// Gauss's test, for a ratio of terms that tends to a constant. Any other ratio passes.
fn is_within_radius(ring: &Ring, ratio: &RatFun) -> bool {
    let (above, below) = ratio.to_fraction(0);
    if above.degree() != below.degree() {
        return true;
    }
    let Some(next) = above.degree().checked_sub(1) else {
        return false;
    };

    // The terms are like k^growth*z^k.
    let growth = ring.expr(&(above.coefficient(next) / above.leading() - below.coefficient(next)));
    let is_below = |bound: i64| sign(&(&growth - bound)).is_some_and(|sign| sign.is_lt());
    let z = ring.factored(&above.leading());
    super::convergence::is_within_radius(&z, &Expr::one(), is_below(-1), is_below(0))
}

/// The known series that differ from this one, with its index moved by `shift`, by a rational
/// weight.
fn matches_at(ring: &mut Ring, ratio: &RatFun, shift: i64) -> Option<Vec<Match>> {
    let k = ring.variable().clone();
    let shifted = ratio.substitute(0, &(RatFun::variable(0) + shift))?;
    // A parameter a shows in the ratio as a factor k + a.
    let NormalForm { a, b, .. } = normal_form(&shifted, true);
    let parameters: Vec<Expr> = [a, b, shifted.numerator().to_poly(0)]
        .iter()
        .flat_map(|part| part.factor())
        .filter(|(factor, _)| factor.degree() == 1)
        .map(|(factor, _)| ring.expr(&factor.coefficient(0)))
        .filter(|a| !(a.is_integer() && a.is_nonpositive()))
        .collect();

    let mut models = Vec::new();
    for known in KNOWN {
        if known.term.contains("+ a)") {
            models.extend(parameters.iter().map(|a| Model::Row(known, a.clone())));
        } else {
            models.push(Model::Row(known, Expr::one()));
        }
    }
    let step =
        i64::from(shifted.denominator().degree(0)) - i64::from(shifted.numerator().degree(0));
    if (3..=MAX_SECTIONS).contains(&step) {
        models.extend((0..step).map(|offset| Model::Section { step, offset }));
    }

    let as_match = |model: Model| {
        let own = term_ratio(ring, &model.term(&k), &k)?;
        let left = normal_form(&(&shifted / own), true);
        (left.a.is_constant() && left.b.is_constant()).then(|| Match {
            model,
            shift,
            z: ring.factored(&left.a.leading()),
            weight: left.c,
        })
    };
    Some(models.into_iter().filter_map(as_match).collect())
}

impl Match {
    fn evaluate(&self, range: &Range, start: i64, ring: &Ring) -> Option<Expr> {
        let k = &range.k;
        let (first, step) = (start - self.shift, self.model.step());
        let model = ring.factored(&self.weight) * self.model.term(k) * pow(&self.z, k);
        let model_at = |index: i64| refine(&model.subs(k, &index.into())).ok();
        let constant = (first..first + 12).find_map(|index| {
            Some(
                range.term(index + self.shift).ok()?
                    / model_at(index).filter(|value| !value.is_zero())?,
            )
        })?;

        let w = Expr::dummy("w", Facts::COMPLEX);
        let (whole, root) = (self.model.sum(&w), formal_root(&self.z, step));
        let (polynomial, poles) = super::rational::poles(ring, &self.weight)?;
        let mut applied = Expr::zero();
        for coefficient in coefficients(&polynomial, k)?.iter().rev() {
            applied = &w * derivative(&applied, &w).ok()? / step + coefficient * &whole;
        }

        let t = Expr::dummy("t", Facts::POSITIVE);
        // On the circle of convergence the sum is the limit along the radius (Abel).
        let mut total = refine(&applied.subs(&w, &root))
            .or_else(|_| {
                notes::quietly(|| {
                    limit(
                        &applied.subs(&w, &(&root * &t)),
                        &t,
                        &Expr::one(),
                        Side::Left,
                    )
                })
            })
            .ok()?;

        for pole in poles {
            sign(&pole.root).filter(|sign| sign.is_lt())?;
            let kernel =
                step * pow(&t, -&pole.root * step - 1) * pow(-step * ln(&t), pole.order - 1)
                    / factorial(pole.order - 1);
            let integral = notes::quietly(|| {
                axiom_integrate::definite(
                    &(kernel * whole.subs(&w, &(&root * &t))),
                    &t,
                    &Expr::zero(),
                    &Expr::one(),
                )
            });
            total =
                total + pole.weight * integral.ok().filter(|integral| !integral.has_inexact())?;
        }
        Some(constant * (total - add((0..first).map(model_at).collect::<Option<Vec<_>>>()?)))
            .filter(|value| !value.has_infinity())
    }
}
