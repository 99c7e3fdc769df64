//! Substitutions `t = r/L`, with `r` a radical and `L` rational, that make `R*r^k` rational in `t`.
//!
//! Chebyshev's and Abel's substitutions are of this kind, and so are the usual pseudo-elliptic
//! ones. For `1/(1 + x^3)^(1/3)`, `L = x` gives `t^3 = 1 + 1/x^3`, and the integrand becomes
//! `-t/(t^3 - 1) dt`. Whether a candidate `L` works is a linear problem: one rational function must
//! be a rational function of another.

use axiom_algebra::{Ring, Tidy, tidy};
use axiom_core::{Expr, Facts, Number, add, budget, mul, pow};
use axiom_poly::{MPoly, RatFun, Zp, solve_linear};

use crate::fractions::{Polynomial, ring_in, split_rational, try_sum};
use crate::images;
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
    by_one_substitution(integrator, f, x).or_else(|| by_residue_classes(integrator, f, x))
}

/// A radical as `root^count` times a rational function, with exponents in `root` as small as can
/// be.
struct Radical {
    root: Expr,
    /// `root^degree`, which is rational.
    radicand: Expr,
    degree: i64,
    count: i64,
}

impl Radical {
    fn of(radical: &Expr) -> Option<Self> {
        let as_power = |factor: &Expr| {
            let (base, exponent) = factor.as_power()?;
            Some((base.clone(), exponent.as_number()?.clone()))
        };
        let powers = radical
            .factors()
            .iter()
            .map(as_power)
            .collect::<Option<Vec<_>>>()?;
        let unit = powers
            .iter()
            .fold(Number::ONE, |unit, (_, exponent)| unit.gcd(exponent));
        let degree = unit.recip().to_i64().filter(|&degree| degree <= 24)?;

        let centred = |exponent: Number| &exponent - (&exponent - Number::HALF).ceil();
        let size = |multiple: &i64| {
            let sizes = powers
                .iter()
                .map(|(_, exponent)| centred(exponent * *multiple).abs());
            sizes.fold(Number::ZERO, |total, size| total + size)
        };
        let multiple = (1..degree)
            .filter(|multiple| Number::from(*multiple).gcd(&degree.into()).is_one())
            .min_by_key(size)?;

        let root_to = |power: i64| {
            mul(powers
                .iter()
                .map(|(base, exponent)| pow(base, centred(exponent * multiple) * power)))
        };
        Some(Self {
            count: (1..degree).find(|count| count * multiple % degree == 1)?,
            root: root_to(1),
            radicand: root_to(degree),
            degree,
        })
    }
}

fn by_one_substitution(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let (rational, radical) = split_rational(f, x);
    let Radical {
        root,
        radicand,
        degree,
        count,
    } = Radical::of(&radical)?;
    let mut ring = ring_in(x);
    let power = ring.rational(&radicand)?;
    let rational = ring.rational(&rational)? * ring.rational(&(&radical / pow(&root, count)))?;

    let t = integrator.variable(Facts::REAL);
    let screen = Screen::new(&power, &rational, degree, count);
    let mut candidates = divisors(&power, &rational, degree).filter(|it| screen.passes(it));
    let (g, value, is_plain) = candidates.find_map(|divisor| {
        // With t = r/L and T = t^degree, dx = degree*T/(t*T') dt.
        let inner = &power / divisor.pow(degree);
        let slope = inner.derivative(0);
        if slope.is_zero() {
            return None;
        }
        let g = &rational * divisor.pow(count) * &inner * degree / slope;
        let in_t = as_function_of(&ring, &g, &inner, &pow(&t, degree))? * pow(&t, count - 1);
        Some((in_t, &root / ring.short_factors(&divisor), divisor.is_one()))
    })?;

    // The reciprocal of t is often the simpler variable, and keeps arctangents continuous where L
    // vanishes.
    let is_lone_root = is_plain && radical.factors().len() == 1;
    let ways: &[bool] = if is_lone_root {
        &[false]
    } else {
        &[true, false]
    };
    integrator.best_of(ways, |integrator, &is_inverted| {
        if is_inverted {
            let g = -g.subs(&t, &(1 / &t)) / pow(&t, 2);
            integrator.substituted(&tidy(&g, Tidy::In(&t)), &t, &(1 / &value))
        } else {
            integrator.substituted(&tidy(&g, Tidy::In(&t)), &t, &value)
        }
    })
}

/// Tests candidates for `L` on images, since nearly all fail and exact fractions are costly.
struct Screen {
    field: Zp,
    power: [Vec<u64>; 2],
    rational: [Vec<u64>; 2],
    degree: i64,
    count: i64,
}

impl Screen {
    fn new(power: &RatFun, rational: &RatFun, degree: i64, count: i64) -> Self {
        let field = images::field();
        Self {
            field,
            power: images::of_fraction(field, power),
            rational: images::of_fraction(field, rational),
            degree,
            count,
        }
    }

    /// A function of `T = p/q` has one value on each fibre of `T`. So for an arbitrary point, the
    /// polynomial that vanishes where `T` has its value there must divide that of `g`.
    fn passes(&self, divisor: &RatFun) -> bool {
        let field = self.field;
        let times_power = |start: &[u64], base: &[u64], count: i64| {
            (0..count).fold(start.to_vec(), |total, _| field.product(&total, base))
        };
        let fibre = |top: &[u64], bottom: &[u64]| {
            let point = images::value_of(field, 0);
            field.difference(
                &field.scale(top, field.evaluate(bottom, point)),
                &field.scale(bottom, field.evaluate(top, point)),
            )
        };

        let [above, below] = images::of_fraction(field, divisor);
        let p = times_power(&self.power[0], &below, self.degree);
        let q = times_power(&self.power[1], &above, self.degree);
        if p.is_empty() || q.is_empty() {
            return false;
        }
        let common = field.gcd(&p, &q);
        let [p, q] = [p, q].map(|part| field.div_rem(&part, &common).0);
        let slope = field.difference(
            &field.product(&field.derivative(&p), &q),
            &field.product(&p, &field.derivative(&q)),
        );

        let top = field.product(&self.rational[0], &field.product(&p, &q));
        let bottom = field.product(&self.rational[1], &slope);
        let of_g = fibre(
            &times_power(&top, &above, self.count),
            &times_power(&bottom, &below, self.count),
        );
        let of_t = fibre(&p, &q);
        !of_t.is_empty() && field.div_rem(&of_g, &of_t).1.is_empty()
    }
}

/// Candidates for `L`. The first few nearly always do, so the rest are found only when they are
/// reached.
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

/// Candidates from the factors of the radicand and of the rational part.
fn special_divisors(power: &RatFun, rational: &RatFun, degree: i64) -> Vec<RatFun> {
    let x = RatFun::variable(0);
    let parts = [
        power.numerator(),
        power.denominator(),
        rational.denominator(),
        rational.numerator(),
    ];
    let mut factors: Vec<Polynomial> = parts
        .iter()
        .flat_map(|part| part.to_poly(0).factor())
        .map(|(factor, _)| factor)
        .collect();
    factors.dedup();
    factors.truncate(8);

    let mut found = Vec::new();
    let radicand = power.numerator().to_poly(0);
    if !radicand.is_constant() {
        let next = radicand.coefficient(radicand.degree() - 1);
        found.push(&x + next / radicand.leading() / radicand.degree() as i64);
    }
    for v in &factors {
        let whole = v.to_ratfun(0);
        found.extend([
            whole.clone(),
            &whole * &x,
            &whole / &x,
            &x / &whole,
            whole.pow(2),
        ]);
        let curves = budget::attempt(budget::OSCULATING_CURVES, || {
            osculating_curves(power, degree, v)
        });
        found.extend(curves.ok().flatten().into_iter().flatten());
    }

    for (index, first) in factors.iter().enumerate() {
        for second in &factors[..index] {
            let (first, second) = (first.to_ratfun(0), second.to_ratfun(0));
            found.extend([&first * &second, &first / &second, second / first]);
        }
    }
    found.retain(|divisor| !divisor.is_zero());
    found
}

/// The osculating parabola of `power^(1/degree)` at the root of a linear `v`, its tangent there,
/// and the square of that. Each is scaled to be 1 at the root.
fn osculating_curves(power: &RatFun, degree: i64, v: &Polynomial) -> Option<[RatFun; 3]> {
    if v.degree() != 1 {
        return None;
    }
    let at_root = |fraction: &RatFun| fraction.substitute(0, &-v.coefficient(0));
    let height = at_root(power).filter(|height| !height.is_zero())?;
    let slope = at_root(&power.derivative(0))? / &height / degree;
    let bend = at_root(&power.derivative(0).derivative(0))? / &height / degree;

    let offset = v.to_ratfun(0);
    let tangent = &slope * &offset + 1;
    let parabola = &tangent + (bend - slope.pow(2) * (degree - 1)) * offset.pow(2) / 2;
    Some([parabola, tangent.clone(), tangent.pow(2)])
}

/// For a radicand in `x^n`, the powers of `x` in each class modulo `n` may need a substitution of
/// their own.
fn by_residue_classes(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let (rational, radical) = split_rational(f, x);
    let mut ring = ring_in(x);
    let radicand = ring.poly(radical.as_power()?.0)?;
    let degrees = (1..=radicand.degree()).filter(|&degree| !radicand.coefficient(degree).is_zero());
    let step = degrees.fold(Number::ZERO, |step, degree| {
        step.gcd(&(degree as i64).into())
    });
    let step = step.to_i64().filter(|&step| step > 1)? as usize;

    // The resultant with y - x^n is a multiple of the denominator that is a polynomial in x^n.
    let (numerator, denominator) = ring.rational(&rational)?.to_fraction(0);
    let (y, power) = (ring.generators().len(), MPoly::variable(0).pow(step as u32));
    let resultant = denominator
        .cleared(0)
        .0
        .resultant(&(MPoly::variable(y) - &power), 0);
    let norm = resultant.substitute(y, &power).to_poly(0);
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
    if classes.len() < 2 {
        return None;
    }
    try_sum(&classes, |class| {
        integrator.integrate(&(ring.short_factors(class) * &radical), x)
    })
}
