//! Many numbers that one computation encloses together, such as the entries of a matrix.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use axiom_core::{Bounds, Computable, Expr, notes};
use axiom_numeric::{Complex, Interval, enclose};

/// The precision of the first run. It serves ten digits of figures that are 30 orders apart.
const FIRST_BITS: u32 = 160;

type Method = dyn Fn(u32) -> Option<Vec<Complex>> + Send + Sync;

struct Computation {
    method: Box<Method>,
    /// The best enclosures so far, and the bits that they were asked for.
    known: Mutex<(u32, Vec<Complex>)>,
}

struct Figure {
    computation: Arc<Computation>,
    index: usize,
    identity: String,
    is_real: bool,
}

impl Computable for Figure {
    fn enclose(&self, bits: u32) -> Option<Bounds> {
        // A spent budget unwinds through the lock, and leaves the earlier enclosures whole.
        let Computation { method, known } = &*self.computation;
        let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
        if known.0 < bits {
            let bits = bits.max(known.0 * 3 / 2) + 32;
            *known = (bits, method(bits)?);
        }
        Some(known.1.get(self.index)?.clone().into())
    }

    fn identity(&self) -> &str {
        &self.identity
    }

    fn is_real(&self) -> bool {
        self.is_real
    }
}

/// The numbers that `method` encloses to a given precision, always in the same order. `None` if its
/// first run fails.
///
/// No enclosure proves that a number is 0. One that still holds 0 at a higher precision is given as
/// 0, and a warning states its bound.
pub fn figures(
    method: impl Fn(u32) -> Option<Vec<Complex>> + Send + Sync + 'static,
) -> Option<Vec<Expr>> {
    let is_open = |value: &Complex| value.contains_zero() && !value.is_zero();
    let mut first = (FIRST_BITS, method(FIRST_BITS)?);
    if first.1.iter().any(is_open) {
        first = (3 * FIRST_BITS, method(3 * FIRST_BITS)?);
    }
    if !first.1.iter().all(Complex::is_finite) {
        return None;
    }

    let open = first.1.iter().filter(|value| is_open(value));
    if let Some(bits) = open.filter_map(|value| value.magnitude().get_exp()).max() {
        let digits = (f64::from(bits) * std::f64::consts::LOG10_2).ceil();
        if digits > -40.0 {
            return None;
        }
        notes::warn(format!(
            "a figure that is shown as 0 is only proved to be below 1e{digits} in size"
        ));
    }

    let mut figures = lazy(method, first.clone());
    for (figure, value) in figures.iter_mut().zip(&first.1) {
        if value.contains_zero() {
            *figure = Expr::zero();
        }
    }
    Some(figures)
}

/// As [`figures`], for numbers that are known not to be 0, however small they are.
pub(crate) fn nonzero_figures(
    method: impl Fn(u32) -> Option<Vec<Complex>> + Send + Sync + 'static,
) -> Option<Vec<Expr>> {
    let first = method(FIRST_BITS).filter(|first| first.iter().all(Complex::is_finite))?;
    Some(lazy(method, (FIRST_BITS, first)))
}

/// Each number as a node that runs `method` again when the `first` enclosures are too wide.
fn lazy(
    method: impl Fn(u32) -> Option<Vec<Complex>> + Send + Sync + 'static,
    first: (u32, Vec<Complex>),
) -> Vec<Expr> {
    static SERIAL: AtomicU64 = AtomicU64::new(0);
    let computation = Arc::new(Computation {
        method: Box::new(method),
        known: Mutex::new(first.clone()),
    });
    let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
    let figure =
        |(index, value): (usize, &Complex)| match value.real().and_then(Interval::as_integer) {
            Some(whole) => whole.into(),
            None => Expr::computed(Figure {
                computation: computation.clone(),
                index,
                identity: format!("figure {index} of computation {serial}"),
                is_real: value.im.is_zero(),
            }),
        };
    first.1.iter().enumerate().map(figure).collect()
}

/// As [`figures`], for real numbers.
pub fn real_figures(
    method: impl Fn(u32) -> Option<Vec<Interval>> + Send + Sync + 'static,
) -> Option<Vec<Expr>> {
    figures(move |bits| Some(method(bits)?.into_iter().map(Complex::from).collect()))
}

/// A positive constant as a number that is enclosed once, however often it is used.
pub fn figure_of(constant: &Expr) -> Option<Expr> {
    let constant = constant.clone();
    let positive = move |bits| {
        Some(vec![
            enclose(&constant, bits)
                .ok()?
                .real()
                .filter(|value| value.is_positive())?
                .clone(),
        ])
    };
    real_figures(positive)?.pop()
}
