//! Roots of polynomials as numbers that can be enclosed to any precision.

use std::sync::{Arc, Mutex, PoisonError};

use axiom_core::{Bounds, Computable, Expr, Number};
use axiom_numeric::{Complex, Interval, complex_roots, enclose};
use axiom_poly::{RootInterval, ZPoly};
use rug::Integer;

struct RealRoot {
    poly: ZPoly,
    /// The narrowest so far.
    interval: Mutex<RootInterval>,
    identity: String,
}

impl Computable for RealRoot {
    fn enclose(&self, bits: u32) -> Option<Bounds> {
        let mut interval = self.interval.lock().unwrap_or_else(PoisonError::into_inner);
        self.poly.refine_root(&mut interval, bits);
        let hull = Interval::number(bits, &interval.low).hull(&Interval::number(bits, &interval.high));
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
}

/// The real roots of a square-free polynomial, rising.
pub(super) fn real_roots(poly: &ZPoly) -> Vec<Expr> {
    let root = |(index, interval)| {
        let identity = format!("real root {index} of {:?}", poly.coefficients());
        Expr::computed(RealRoot { poly: poly.clone(), interval: Mutex::new(interval), identity })
    };
    poly.real_roots().into_iter().enumerate().map(root).collect()
}

struct ComplexRoot {
    coefficients: Arc<[Expr]>,
    whole: Option<Vec<Integer>>,
    /// Holds this root and no other.
    region: Complex,
    identity: String,
}

fn evaluate(coefficients: &[Complex], point: &Complex) -> Complex {
    coefficients.iter().rev().fold(Complex::int(point.bits(), 0), |value, coefficient| value * point + coefficient)
}

impl Computable for ComplexRoot {
    /// Newton's method. A root lies within `degree*|p/p'|` of any point, and inside the region it can only be this one.
    fn enclose(&self, bits: u32) -> Option<Bounds> {
        let work = bits + self.region.bits();
        let values = self.coefficients.iter().map(|c| enclose(c, work).ok()).collect::<Option<Vec<_>>>()?;
        let slopes: Vec<Complex> = values.iter().zip(0i64..).skip(1).map(|(value, k)| value * k).collect();
        let mut point = self.region.with_bits(work).middle();
        for _ in 0..64 {
            let step = evaluate(&values, &point) / evaluate(&slopes, &point);
            let disc = point.widen(&(&step * slopes.len() as i64).magnitude());
            if disc.width() <= point.magnitude() >> bits {
                let is_inside = |inner: &Interval, outer: &Interval| outer.lo <= inner.lo && inner.hi <= outer.hi;
                let is_own = is_inside(&disc.re, &self.region.re) && is_inside(&disc.im, &self.region.im);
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

/// The roots of a square-free polynomial with constant coefficients, each with whether it is proved real.
pub(super) fn all_roots(coefficients: &[Expr]) -> Option<Vec<(Expr, bool)>> {
    let regions = [128, 512, 4096].into_iter().find_map(|bits| {
        let values = coefficients.iter().map(|c| enclose(c, bits).ok()).collect::<Option<Vec<_>>>()?;
        let discs = complex_roots(&values)?;
        // Room around each disc lets later enclosures fall strictly inside.
        let regions: Vec<_> =
            discs.iter().map(|disc| (disc.widen(&(disc.magnitude() >> (bits / 2))), disc.real().is_some())).collect();
        regions
            .iter()
            .all(|own| regions.iter().filter(|other| own.0.overlaps(&other.0)).count() == 1)
            .then_some(regions)
    })?;
    let whole: Option<Vec<_>> = coefficients.iter().map(|c| c.as_number().and_then(Number::to_integer)).collect();
    let shared: Arc<[Expr]> = coefficients.into();
    let identities: Vec<String> = coefficients.iter().map(super::identity_of).collect();
    let root = |(index, (region, is_real))| {
        let identity = format!("root {index} of {identities:?}");
        (Expr::computed(ComplexRoot { coefficients: shared.clone(), whole: whole.clone(), region, identity }), is_real)
    };
    Some(regions.into_iter().enumerate().map(root).collect())
}
