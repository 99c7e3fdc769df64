//! Roots in radicals, where those are tidy: quadratics, polynomials in a power of a shifted
//! variable, cubics whose Cardano formula does not nest, and polynomials that split over a
//! quadratic field.

use axiom_core::{
    Expr, Func, Number, add, call, coefficients, cos, expand, mul, pow, real_and_imaginary, sin,
    sqrt,
};
use axiom_poly::{MPoly, Poly, RatFun, ZPoly};

use crate::{Over, Ring, factor_list, is_zero, normal, sign, simplify};

/// Some `degree`-th root, with whole powers taken out. Its sign and branch are arbitrary: callers
/// use all of them. Over the reals, the value is taken to be real and an odd root is the real one.
fn any_root(value: &Expr, degree: i64, over: Over) -> Expr {
    let exponent = Number::ratio(1, degree);
    let root = |radicand: Expr| match sign(&radicand) {
        Some(sign) if sign.is_lt() && degree % 2 == 1 => -pow(-radicand, &exponent),
        Some(sign) if sign.is_lt() => pow(-1, &exponent) * pow(-radicand, &exponent),
        None if degree % 2 == 1 && (over == Over::Reals || radicand.is_real()) => {
            call(Func::Surd, [radicand, degree.into()])
        }
        _ => pow(radicand, &exponent),
    };
    if value.is_constant() {
        return simplify(&root(normal(value)));
    }

    let (unit, factors) = factor_list(value);
    let outside = mul(factors
        .iter()
        .map(|(factor, times)| pow(factor, times / degree)));
    let unit_root = pow(unit.abs(), &exponent).split_coefficient().0;
    let inside = mul(factors
        .iter()
        .map(|(factor, times)| pow(factor, times % degree)))
        * Expr::from(unit / unit_root.pow(degree));
    outside
        * Expr::from(unit_root)
        * root(
            [normal(&inside), inside]
                .into_iter()
                .min_by_key(Expr::leaves)
                .expect("two forms"),
        )
}

/// All complex solutions of `t^degree = value`.
fn all_roots_of(value: &Expr, degree: i64) -> Vec<Expr> {
    let root = any_root(value, degree, Over::Complexes);
    let turned = |step: i64| {
        let angle = Expr::pi() * (2 * step) / degree;
        &root * (cos(&angle) + Expr::i() * sin(&angle))
    };
    (0..degree).map(turned).collect()
}

/// The solutions of `t^degree = value` that may be real, for a value with parameters.
fn real_roots_of(value: &Expr, degree: i64) -> Vec<Expr> {
    if real_and_imaginary(value).is_some_and(|(_, imaginary)| is_zero(&imaginary) == Some(false)) {
        return Vec::new();
    }
    let root = any_root(value, degree, Over::Reals);
    if degree % 2 == 1 {
        vec![root]
    } else {
        vec![root.clone(), -root]
    }
}

/// The roots of a square-free polynomial, constant term first, with a leading coefficient that is
/// not zero. Over the reals, some of those that are not real are left out.
pub(super) fn radical_roots(dense: &[Expr], over: Over) -> Option<Vec<Expr>> {
    let degree = dense.len() - 1;
    match dense {
        [constant, slope] => return Some(vec![normal(&(-constant / slope))]),
        [c, b, a] if !b.is_zero() => {
            let root = any_root(&expand(&(b * b - 4 * a * c)), 2, Over::Complexes);
            return Some([-&root, root].map(|root| (root - b) / (2 * a)).into());
        }
        _ => {}
    }

    let t = Expr::dummy("t", axiom_core::Facts::COMPLEX);
    let centre = normal(&(-&dense[degree - 1] / &dense[degree] / degree as i64));
    let over = if centre.contains(&Expr::i()) {
        Over::Complexes
    } else {
        over
    };
    let moved = if centre.is_zero() {
        dense.to_vec()
    } else if degree <= 16 {
        let terms = dense
            .iter()
            .zip(0i64..)
            .map(|(c, k)| c * pow(&t + &centre, k));
        coefficients(&add(terms), &t)?
    } else {
        return None;
    };

    let moved: Vec<Expr> = moved
        .iter()
        .map(normal)
        .map(|c| {
            if is_zero(&c) == Some(true) {
                Expr::zero()
            } else {
                c
            }
        })
        .collect();
    let degrees = moved.iter().zip(0i64..).filter(|(c, _)| !c.is_zero());
    let step = degrees
        .fold(Number::ZERO, |step, (_, k)| step.gcd(&k.into()))
        .to_i64()?;

    let roots = match &moved[..] {
        _ if step > 1 => {
            let inner = radical_roots(
                &moved
                    .iter()
                    .step_by(step as usize)
                    .cloned()
                    .collect::<Vec<_>>(),
                over,
            )?;
            let roots_of = |value: &Expr| {
                if over == Over::Reals && !value.is_constant() {
                    real_roots_of(value, step)
                } else {
                    all_roots_of(value, step)
                }
            };
            inner.iter().flat_map(roots_of).collect()
        }
        [q, p, _, a] => cardano(&(p / a), &(q / a))?,
        _ => return None,
    };
    Some(roots.iter().map(|root| root + &centre).collect())
}

/// The roots of `t^3 + p*t + q`, if the square root in the formula is rational.
fn cardano(p: &Expr, q: &Expr) -> Option<Vec<Expr>> {
    let root = sqrt(pow(q, 2) / 4 + pow(p, 3) / 27);
    root.as_number()?;
    Some(
        all_roots_of(&(root - q / 2), 3)
            .iter()
            .map(|u| normal(&(u - p / (3 * u))))
            .collect(),
    )
}

/// The gcd over a field of radicals, whose elements `rationalize` makes canonical.
fn gcd_over(ring: &mut Ring, mut a: Poly<RatFun>, mut b: Poly<RatFun>) -> Option<Poly<RatFun>> {
    let mut canonical = |poly: Poly<RatFun>| {
        let coefficients = poly
            .coefficients()
            .iter()
            .map(|c| ring.rationalize(c, |_| true));
        coefficients.collect::<Option<Vec<_>>>().map(Poly::new)
    };
    while !b.is_zero() {
        let divisor = canonical(b)?;
        if divisor.is_zero() {
            break;
        }
        let divisor = canonical(divisor.monic())?;
        (b, a) = (a.rem(&divisor), divisor);
    }
    Some(a)
}

/// The two conjugate factors of an irreducible polynomial over the field of `sqrt(radicand)`, as
/// coefficient lists. Source: Trager, SYMSAC 1976.
pub(super) fn split_over(poly: &ZPoly, radicand: i64) -> Option<[Vec<Expr>; 2]> {
    let (x, root) = (MPoly::variable(0), MPoly::variable(1));
    let own = MPoly::from_univariate(poly, 0);
    let (shift, factors) = (1..5).find_map(|shift| {
        let moved = own.substitute(0, &(&x + &root * shift));
        let norm = &moved * moved.substitute(1, &-&root);
        let factors = crate::ring::lowered(&norm.into(), 1, 2, &radicand.into())?
            .numerator()
            .factor()
            .1;
        factors
            .iter()
            .all(|(_, times)| *times == 1)
            .then_some((shift, factors))
    })?;
    let [(first, _), (second, _)] = &factors[..] else {
        return None;
    };

    let mut ring = Ring::with_generators([Expr::dummy("x", axiom_core::Facts::REAL)]);
    let moved_back = RatFun::variable(0) - ring.convert(&sqrt(radicand))? * shift;
    let mut part = |factor: &MPoly| {
        let factor = RatFun::from(factor.clone())
            .substitute(0, &moved_back)?
            .to_poly(0)?;
        let common = gcd_over(&mut ring, own.to_poly(0), factor)?;
        Some(
            common
                .coefficients()
                .iter()
                .map(|coefficient| ring.expr(coefficient))
                .collect(),
        )
    };
    Some([part(first)?, part(second)?])
}

/// The small square-free `d` for which the polynomial might split over the field of `sqrt(d)`: the
/// primes of `d` divide the discriminant, and `d` is a square modulo every good prime where the
/// polynomial has a root.
pub(super) fn possible_radicands(poly: &ZPoly) -> Vec<i64> {
    let discriminant = poly.resultant(&poly.derivative());
    let primes = (2..200i64).filter(|&p| (2..p).take_while(|d| d * d <= p).all(|d| p % d != 0));
    let (bad, good): (Vec<i64>, Vec<i64>) =
        primes.partition(|&p| discriminant.is_divisible_u(p as u32));
    let mut radicands = vec![1, -1];
    for prime in bad.into_iter().take(7) {
        radicands.extend(radicands.clone().iter().map(|radicand| radicand * prime));
    }
    radicands.remove(0);
    for prime in good.into_iter().filter(|&prime| prime > 2) {
        let field = axiom_poly::Zp::new(prime as u64);
        let image = poly.reduce(field);
        if !radicands.is_empty() && (0..field.p).any(|point| field.evaluate(&image, point) == 0) {
            radicands
                .retain(|radicand| field.pow(radicand.rem_euclid(prime) as u64, field.p / 2) == 1);
        }
    }
    radicands.sort_by_key(|radicand| (*radicand < 0, radicand.abs()));
    radicands.truncate(3);
    radicands
}
