//! Real numbers that are known by a method which encloses them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use axiom_core::{Bounds, Computable, Expr, Number, budget};
use axiom_numeric::{Complex, Interval};
use rug::Float;

struct Enclosed<F> {
    identity: String,
    method: F,
    /// The best enclosure so far, and the bits that it was asked for.
    known: Mutex<Option<(u32, Interval)>>,
}

impl<F: Fn(u32) -> Option<Interval> + Send + Sync + 'static> Computable for Enclosed<F> {
    fn enclose(&self, bits: u32) -> Option<Bounds> {
        let known = self
            .known
            .lock()
            .ok()?
            .clone()
            .filter(|(reached, _)| *reached >= bits);
        let found = known.or_else(|| Some((bits + 32, (self.method)(bits + 32)?)))?;
        *self.known.lock().ok()? = Some(found.clone());
        Some(Complex::from(found.1).into())
    }

    fn identity(&self) -> &str {
        &self.identity
    }

    fn is_real(&self) -> bool {
        true
    }
}

/// Without an identity, the number is taken as different from every other until its digits say
/// more.
pub fn enclosed(
    identity: Option<String>,
    method: impl Fn(u32) -> Option<Interval> + Send + Sync + 'static,
) -> Expr {
    static SERIAL: AtomicU64 = AtomicU64::new(0);
    let identity =
        identity.unwrap_or_else(|| format!("figure {}", SERIAL.fetch_add(1, Ordering::Relaxed)));
    Expr::computed(Enclosed {
        identity,
        method,
        known: Mutex::new(None),
    })
}

pub fn real(expr: &Expr, bits: u32) -> Option<Interval> {
    axiom_numeric::enclose(expr, bits).ok()?.real().cloned()
}

/// A large constant as one node, so that formulas which use it many times stay small.
pub fn folded(expr: Expr) -> Expr {
    if expr.size() < 200 {
        expr
    } else {
        enclosed(None, move |bits| real(&expr, bits + 32))
    }
}

/// The one positive zero of a function that is negative below it and positive above.
///
/// The Illinois method runs on the logarithm of the argument; only the signs at the final bracket
/// are relied on.
pub fn positive_zero(
    guess: f64,
    function: impl Fn(&Number, u32) -> Option<Interval> + Send + Sync + 'static,
) -> Expr {
    enclosed(None, move |bits| {
        let working = bits + 64;
        let exact = |log: &Float| Some(Number::from(log.clone().exp().to_rational()?));
        let at = |log: &Float| {
            budget::charge(20);
            function(&exact(log)?, working).filter(Interval::is_finite)
        };
        let start = Float::with_val(
            working,
            Some(guess.ln())
                .filter(|log| log.is_finite())
                .unwrap_or(0.0),
        );
        let mut near = (at(&start)?.middle(), start);
        let mut step = Float::with_val(working, if near.0 < 0 { 1e-6 } else { -1e-6 });
        let mut far = near.clone();
        while (far.0 < 0) == (near.0 < 0) {
            let next = Float::with_val(working, &far.1 + &step);
            near = std::mem::replace(
                &mut far,
                (
                    at(&next).filter(|_| next.clone().abs() < 1e6)?.middle(),
                    next,
                ),
            );
            step = if step.clone().abs() < 0.1 {
                step * 16
            } else {
                step * 2
            };
        }
        let radius = Float::with_val(working, 1) >> bits;
        for _ in 0..200 + bits {
            let shift = (far.1.clone() - &near.1) * &far.0 / (far.0.clone() - &near.0);
            let next = far.1.clone() - &shift;
            if shift.abs() < radius.clone() >> 4 {
                let (low, high) = (next.clone() - &radius, next.clone() + &radius);
                if at(&low)?.is_negative() && at(&high)?.is_positive() {
                    return Some(
                        Interval::number(working, &exact(&low)?)
                            .hull(&Interval::number(working, &exact(&high)?)),
                    );
                }
            }
            let value = at(&next)?.middle();
            if (value < 0) == (far.0 < 0) {
                near.0 /= 2
            } else {
                near = far.clone()
            }
            far = (value, next);
        }
        None
    })
}
