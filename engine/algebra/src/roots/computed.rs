//! Roots of polynomials as numbers that can be enclosed to any precision.

use std::sync::{Arc, Mutex, PoisonError};

use axiom_core::{Bounds, Computable, Expr, Number};
use axiom_numeric::{Complex, Interval, complex_roots, enclose};
use axiom_poly::{RootInterval, ZPoly};
use nalgebra::DMatrix;
use rug::Integer;

/// A real algebraic number: a polynomial, and an interval that holds just one of its roots.
struct RealRoot {
    poly: ZPoly,
    /// Its place among the real roots, from 1 at the left.
    place: usize,
    /// The narrowest so far.
    interval: Mutex<RootInterval>,
    identity: String,
}

impl Computable for RealRoot {
    fn enclose(&self, bits: u32) -> Option<Bounds> {
        let mut interval = self.interval.lock().unwrap_or_else(PoisonError::into_inner);
        self.poly.refine_root(&mut interval, bits);
        let hull =
            Interval::number(bits, &interval.low).hull(&Interval::number(bits, &interval.high));
        Some(Complex::from(hull).into())
    }

    fn identity(&self) -> &str {
        &self.identity
    }

    fn is_real(&self) -> bool {
        true
    }

    fn defining_polynomial(&self) -> Option<&[Integer]> {
        Some(self.poly.coefficients())
    }

    fn real_root_number(&self) -> Option<usize> {
        Some(self.place)
    }
}

/// The real roots of a square-free polynomial, rising.
pub(super) fn real_roots(poly: &ZPoly) -> Vec<Expr> {
    let root = |(index, interval)| {
        let identity = format!("real root {index} of {:?}", poly.coefficients());
        Expr::computed(RealRoot {
            poly: poly.clone(),
            place: index + 1,
            interval: Mutex::new(interval),
            identity,
        })
    };
    poly.real_roots()
        .into_iter()
        .enumerate()
        .map(root)
        .collect()
}

struct ComplexRoot {
    coefficients: Arc<[Expr]>,
    whole: Option<Vec<Integer>>,
    /// Holds this root and no other.
    region: Complex,
    identity: String,
}

fn evaluate(coefficients: &[Complex], point: &Complex) -> Complex {
    coefficients
        .iter()
        .rev()
        .fold(Complex::int(point.bits(), 0), |value, coefficient| {
            value * point + coefficient
        })
}

impl Computable for ComplexRoot {
    /// Newton's method. A root lies within `degree*|p/p'|` of any point, and inside the region it
    /// can only be this one.
    fn enclose(&self, bits: u32) -> Option<Bounds> {
        let work = bits + self.region.bits();
        let values = self
            .coefficients
            .iter()
            .map(|c| enclose(c, work).ok())
            .collect::<Option<Vec<_>>>()?;
        let slopes: Vec<Complex> = values
            .iter()
            .zip(0i64..)
            .skip(1)
            .map(|(value, k)| value * k)
            .collect();

        let mut point = self.region.with_bits(work).middle();
        for _ in 0..64 {
            let step = evaluate(&values, &point) / evaluate(&slopes, &point);
            let disc = point.widen(&(&step * slopes.len() as i64).magnitude());
            if disc.width() <= point.magnitude() >> bits {
                let is_inside = |inner: &Interval, outer: &Interval| {
                    outer.lo <= inner.lo && inner.hi <= outer.hi
                };
                let is_own =
                    is_inside(&disc.re, &self.region.re) && is_inside(&disc.im, &self.region.im);
                return is_own.then(|| disc.into());
            }
            point = Some(point - step).filter(Complex::is_finite)?.middle();
        }
        None
    }

    fn identity(&self) -> &str {
        &self.identity
    }

    fn is_real(&self) -> bool {
        false
    }

    fn defining_polynomial(&self) -> Option<&[Integer]> {
        self.whole.as_deref()
    }
}

/// For real coefficients, the eigenvalues of the companion matrix in floats start Newton's method.
/// Each disc of radius `degree*|p/p'|` holds a root, so if no two meet, each holds exactly one.
fn from_floats(values: &[Complex]) -> Option<Vec<Complex>> {
    let (leading, lower) = values.split_last()?;
    let (degree, bits) = (lower.len(), leading.bits());
    let ratio = |value: &Complex| {
        Some((value / leading).real()?.middle().to_f64()).filter(|ratio| ratio.abs() < 1e100)
    };
    let monic: Vec<f64> = lower
        .iter()
        .map(ratio)
        .collect::<Option<_>>()
        .filter(|_| (3..=300).contains(&degree))?;
    axiom_core::budget::charge(degree.pow(3) as u64 / 4);
    let entry = |row: usize, column: usize| {
        if column + 1 == degree {
            -monic[row]
        } else {
            f64::from(row == column + 1)
        }
    };

    let mut companion = DMatrix::from_fn(degree, degree, entry);
    nalgebra::linalg::balancing::balance_parlett_reinsch(&mut companion);
    let starts = companion
        .try_schur(f64::EPSILON, 100 * degree)?
        .complex_eigenvalues();
    let slopes: Vec<Complex> = values
        .iter()
        .zip(0i64..)
        .skip(1)
        .map(|(value, k)| value * k)
        .collect();
    let step = |point: &Complex| {
        Some(evaluate(values, point) / evaluate(&slopes, point)).filter(Complex::is_finite)
    };

    let disc = |start: &nalgebra::Complex<f64>| {
        let [re, im] = [start.re, start.im].map(|part| Interval::between(bits, part, part));
        let point = (0..4).try_fold(Complex { re, im }, |point, _| {
            Some((&point - step(&point)?).middle())
        })?;
        Some(point.widen(&(step(&point)? * degree as i64).magnitude()))
            .filter(|disc| disc.width() < disc.magnitude() >> 40u32)
    };
    let discs: Vec<Complex> = starts.iter().map(disc).collect::<Option<_>>()?;
    let meetings = |disc: &Complex| discs.iter().filter(|other| disc.overlaps(other)).count();

    // A root whose conjugate can be no other root is real.
    let settled = |disc: &Complex| {
        (meetings(disc) == 1 && meetings(&disc.conj()) == 1).then(|| {
            if disc.im.contains_zero() {
                disc.re.clone().into()
            } else {
                disc.clone()
            }
        })
    };
    discs.iter().map(settled).collect()
}

/// The roots of a square-free polynomial with constant coefficients, each with whether it is proved
/// real.
pub(super) fn all_roots(coefficients: &[Expr]) -> Option<Vec<(Expr, bool)>> {
    let regions = [128, 512, 4096].into_iter().find_map(|bits| {
        let values = coefficients
            .iter()
            .map(|c| enclose(c, bits).ok())
            .collect::<Option<Vec<_>>>()?;
        let discs = from_floats(&values).or_else(|| complex_roots(&values))?;
        // Room around each disc lets later enclosures fall strictly inside.
        let regions: Vec<_> = discs
            .iter()
            .map(|disc| {
                (
                    disc.widen(&(disc.magnitude() >> (bits / 2))),
                    disc.real().is_some(),
                )
            })
            .collect();
        regions
            .iter()
            .all(|own| {
                regions
                    .iter()
                    .filter(|other| own.0.overlaps(&other.0))
                    .count()
                    == 1
            })
            .then_some(regions)
    })?;

    let whole: Option<Vec<_>> = coefficients
        .iter()
        .map(|c| c.as_number().and_then(Number::to_integer))
        .collect();
    let shared: Arc<[Expr]> = coefficients.into();
    let identities: Vec<String> = coefficients.iter().map(Expr::identity).collect();
    let root = |(index, (region, is_real))| {
        let identity = format!("root {index} of {identities:?}");
        (
            Expr::computed(ComplexRoot {
                coefficients: shared.clone(),
                whole: whole.clone(),
                region,
                identity,
            }),
            is_real,
        )
    };
    Some(regions.into_iter().enumerate().map(root).collect())
}
