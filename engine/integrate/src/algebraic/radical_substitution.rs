//! Substitutions `t = L*r`, with `r` a radical and `L` rational, that make `R*r^k` a rational function of `t`.
//!
//! Chebyshev's and Abel's substitutions are of this kind, and so are the usual pseudo-elliptic ones. Whether a candidate
//! works is a linear problem: one rational function must be a rational function of another.

use axiom_algebra::{Ring, Tidy, tidy};
use axiom_core::{Expr, Facts, Number, add, mul, pow};
use axiom_poly::{MPoly, RatFun, solve_linear};

use crate::fractions::{Polynomial, ring_in, split_rational};
use crate::integrator::Integrator;

/// `G` such that `g = G(inner)`, as an expression in `t`.
pub(crate) fn as_function_of(ring: &Ring, g: &RatFun, inner: &RatFun, t: &Expr) -> Option<Expr> {
    let degree = |fraction: &RatFun| {
        fraction
            .numerator()
            .degree(0)
            .max(fraction.denominator().degree(0))
    };
    if degree(inner) == 0 || degree(g) % degree(inner) != 0 {
        return None;
    }
    let count = degree(g) / degree(inner);
    let [p, q] = [inner.numerator(), inner.denominator()].map(|part| part.to_poly(0));
    let basis: Vec<Polynomial> = (0..=count).map(|k| p.pow(k) * q.pow(count - k)).collect();
    let part = |target: &MPoly| {
        let target = target.to_poly(0);
        let row = |index: usize| {
            basis
                .iter()
                .chain([&target])
                .map(|member| member.coefficient(index))
                .collect()
        };
        let weights =
            solve_linear((0..=degree(g) as usize).map(row).collect(), basis.len())?.particular;
        Some(add(weights
            .iter()
            .zip(0..)
            .map(|(weight, k)| ring.quotient(weight) * pow(t, k))))
    };
    Some(part(g.numerator())? / part(g.denominator())?)
}

pub(super) fn integrate(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    whole(integrator, f, x).or_else(|| by_residue_classes(integrator, f, x))
}

fn whole(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let (rational, radical) = split_rational(f, x);
    let mut ring = ring_in(x);
    let powers = radical
        .factors()
        .iter()
        .map(|factor| {
            factor
                .as_power()
                .and_then(|(base, exponent)| Some((base.clone(), exponent.as_number()?.clone())))
        })
        .collect::<Option<Vec<_>>>()?;
    let degree = powers
        .iter()
        .fold(Number::ONE, |unit, (_, exponent)| unit.gcd(exponent))
        .recip()
        .to_i64()
        .filter(|&degree| degree <= 24)?;
    // The root r has exponents as small as can be, and the radical is r^count times a rational function.
    let centred = |exponent: Number| &exponent - (&exponent - Number::HALF).ceil();
    let size = |multiple: &i64| {
        powers.iter().fold(Number::ZERO, |size, (_, exponent)| {
            size + centred(exponent * *multiple).abs()
        })
    };
    let multiple = (1..degree)
        .filter(|multiple| Number::from(*multiple).gcd(&degree.into()).is_one())
        .min_by_key(size)?;
    let count = (1..degree).find(|count| count * multiple % degree == 1)?;
    let root = mul(powers
        .iter()
        .map(|(base, exponent)| pow(base, centred(exponent * multiple))));
    let power = ring.rational(&mul(powers
        .iter()
        .map(|(base, exponent)| pow(base, centred(exponent * multiple) * degree))))?;
    let rational = ring.rational(&rational)? * ring.rational(&(&radical / pow(&root, count)))?;
    let t = integrator.variable(Facts::REAL);
    let changes = divisors(&power, &rational, degree).filter_map(|divisor| {
        // With t = r/L and T = t^degree, dx = degree*T/(t*T') dt.
        let inner = &power / divisor.pow(degree);
        let slope = Some(inner.derivative(0)).filter(|slope| !slope.is_zero())?;
        let g = &rational * divisor.pow(count) * &inner * degree / slope;
        let in_t = as_function_of(&ring, &g, &inner, &pow(&t, degree))? * pow(&t, count - 1);
        Some((in_t, &root / ring.short_factors(&divisor), divisor.is_one()))
    });
    let (g, value, is_plain) = changes.into_iter().next()?;
    // The reciprocal of t is often the simpler variable, and keeps arctangents continuous where L vanishes.
    let ways: &[bool] = if is_plain && powers.len() == 1 {
        &[false]
    } else {
        &[true, false]
    };
    integrator.best_of(ways, |integrator, &inverted| match inverted {
        true => integrator.substituted(
            &tidy(&(-g.subs(&t, &(1 / &t)) / pow(&t, 2)), Tidy::In(&t)),
            &t,
            &(1 / &value),
        ),
        false => integrator.substituted(&tidy(&g, Tidy::In(&t)), &t, &value),
    })
}

/// Candidates for `L`. The first few nearly always do, so the rest are found only when they are reached.
fn divisors(power: &RatFun, rational: &RatFun, degree: i64) -> impl Iterator<Item = RatFun> {
    let x = RatFun::variable(0);
    let usual = [
        RatFun::one(),
        x.clone(),
        x.pow(2),
        &x + 1,
        &x - 1,
        x.pow(2) + 1,
        x.pow(2) - 1,
        x.pow(3),
        x.recip(),
    ];
    usual
        .into_iter()
        .chain(std::iter::once_with(move || special_divisors(power, rational, degree)).flatten())
}

/// From the factors of the radicand and the poles of the integrand.
fn special_divisors(power: &RatFun, rational: &RatFun, degree: i64) -> Vec<RatFun> {
    let x = RatFun::variable(0);
    let factors = |part: &MPoly| {
        part.to_poly(0)
            .factor()
            .into_iter()
            .map(|(factor, _)| factor)
            .collect::<Vec<_>>()
    };
    let mut special = [
        power.numerator(),
        power.denominator(),
        rational.denominator(),
        rational.numerator(),
    ]
    .into_iter()
    .flat_map(factors)
    .collect::<Vec<_>>();
    special.dedup();
    special.truncate(8);
    let mut found = Vec::new();
    let radicand = power.numerator().to_poly(0);
    if !radicand.is_constant() {
        found.push(
            &x + radicand.coefficient(radicand.degree() - 1)
                / radicand.leading()
                / radicand.degree() as i64,
        );
    }
    for v in &special {
        let whole = v.to_ratfun(0);
        found.extend([
            whole.clone(),
            &whole * &x,
            &whole / &x,
            &x / &whole,
            whole.pow(2),
        ]);
        // The tangent, and the osculating parabola, of the root at a rational point.
        let (true, Some(height)) = (
            v.degree() == 1,
            power
                .substitute(0, &-v.coefficient(0))
                .filter(|height| !height.is_zero()),
        ) else {
            continue;
        };
        let at_point = |fraction: RatFun| {
            fraction
                .substitute(0, &-v.coefficient(0))
                .map(|value| value / &height / degree)
        };
        let (Some(slope), Some(bend)) = (
            at_point(power.derivative(0)),
            at_point(power.derivative(0).derivative(0)),
        ) else {
            continue;
        };
        let tangent = &slope * &whole + 1;
        found.extend([
            &tangent + (bend - slope.pow(2) * (degree - 1)) * whole.pow(2) / 2,
            tangent.clone(),
            tangent.pow(2),
        ]);
    }
    for (index, first) in special.iter().enumerate() {
        for second in &special[..index] {
            let (first, second) = (first.to_ratfun(0), second.to_ratfun(0));
            found.extend([&first * &second, &first / &second, second / first]);
        }
    }
    found.retain(|divisor| !divisor.is_zero());
    found
}

/// For a radicand in `x^n`, the powers of `x` in each class modulo `n` may need a substitution of their own.
fn by_residue_classes(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let (rational, radical) = split_rational(f, x);
    let mut ring = ring_in(x);
    let radicand = ring.poly(radical.as_power()?.0)?;
    let degrees = (1..=radicand.degree()).filter(|&degree| !radicand.coefficient(degree).is_zero());
    let step = degrees
        .fold(Number::ZERO, |step, degree| {
            step.gcd(&(degree as i64).into())
        })
        .to_i64()
        .filter(|&step| step > 1)? as usize;
    let (numerator, denominator) = ring.rational(&rational)?.to_fraction(0);
    // The resultant with y - x^n is a multiple of the denominator that is a polynomial in x^n.
    let other = ring.generators().len();
    let binomial = MPoly::variable(other) - MPoly::variable(0).pow(step as u32);
    let norm = denominator
        .cleared(0)
        .0
        .resultant(&binomial, 0)
        .substitute(other, &MPoly::variable(0).pow(step as u32))
        .to_poly(0);
    let numerator = numerator * norm.quo(&denominator);
    let class = |offset: usize| {
        let kept = numerator
            .coefficients()
            .iter()
            .enumerate()
            .map(|(degree, coefficient)| {
                if degree % step == offset {
                    coefficient.clone()
                } else {
                    RatFun::zero()
                }
            });
        Polynomial::new(kept.collect()).to_ratfun(0) / norm.to_ratfun(0)
    };
    let classes: Vec<RatFun> = (0..step)
        .map(class)
        .filter(|class| !class.is_zero())
        .collect();
    let part = |class: &RatFun| integrator.integrate(&(ring.short_factors(class) * &radical), x);
    (classes.len() > 1)
        .then(|| Some(add(classes.iter().map(part).collect::<Option<Vec<_>>>()?)))?
}
