//! Margins and bandwidth. On the imaginary axis a transfer function is `(P + i Q)/M` with real
//! polynomials, so each crossing is a real root of a polynomial, and none is missed.

use axiom_algebra::{Over, compare, decide, is_zero, polynomial_roots, refine, sign, sort_roots};
use axiom_core::{
    Error, Expr, Facts, Func, Result, abs, add, call, coefficients, expand, ln, pow, sqrt,
};

use crate::{Time, Transfer, stability};

/// A margin, and the frequency in rad/s at which it is taken.
pub struct Margin {
    pub size: Expr,
    pub frequency: Expr,
}

/// Of several crossings, each margin is that of the one nearest to instability.
pub struct Margins {
    /// The factor on the gain. `None` if the phase never reaches -180°.
    pub gain: Option<Margin>,
    /// In degrees. `None` if the gain never is 1.
    pub phase: Option<Margin>,
    /// Whether the loop is stable once it is closed.
    pub is_stable: bool,
}

/// A transfer function at `s = i w`, as polynomials in `w`.
struct OnAxis {
    w: Expr,
    real: Expr,
    imaginary: Expr,
    /// The squared sizes of the numerator and of the denominator.
    above: Expr,
    below: Expr,
}

impl OnAxis {
    fn new(transfer: &Transfer) -> Result<Self> {
        let mut all = transfer.numerator.iter().chain(&transfer.denominator);
        if !all.all(|c| c.is_constant() && c.is_real()) {
            return Err(Error::bad_argument("the coefficients must be real numbers")
                .with_hint("for a gain that has no value, use is_stable"));
        }
        let w = Expr::dummy("w", Facts::REAL);
        let parts = |polynomial: &[Expr]| {
            [0, 1].map(|parity| {
                let terms = polynomial.iter().zip(0i64..).skip(parity).step_by(2);
                add(terms.map(|(c, k)| c * pow(-1, k / 2) * pow(&w, k)))
            })
        };
        let ([a, b], [c, d]) = (parts(&transfer.numerator), parts(&transfer.denominator));
        Ok(Self {
            real: expand(&(&a * &c + &b * &d)),
            imaginary: expand(&(&b * &c - &a * &d)),
            above: expand(&(&a * &a + &b * &b)),
            below: expand(&(&c * &c + &d * &d)),
            w,
        })
    }

    fn at(&self, part: &Expr, frequency: &Expr) -> Expr {
        part.subs(&self.w, frequency)
    }

    /// The positive roots of an even polynomial, rising. `None` if it is 0.
    fn positive_roots(&self, even: &Expr) -> Result<Option<Vec<Expr>>> {
        let even = expand(even);
        if even.is_zero() {
            return Ok(None);
        }
        let dense = coefficients(&even, &self.w).expect("it is a polynomial");
        let in_square: Vec<_> = dense.into_iter().step_by(2).collect();
        let mut roots = Vec::new();
        if in_square.len() > 1 {
            for (square, _) in polynomial_roots(&in_square, Over::Reals)? {
                if sign(&square).ok_or_else(undecided)?.is_gt() {
                    roots.push(sqrt(square));
                }
            }
        }
        sort_roots(&mut roots);
        Ok(Some(roots))
    }
}

fn undecided() -> Error {
    Error::unsolved("a sign at a crossing could not be decided")
}

/// The margin whose `distance` from instability is least.
fn nearest(margins: Vec<Margin>, distance: fn(&Expr) -> Expr) -> Option<Margin> {
    margins.into_iter().reduce(|best, next| {
        let order = compare(&distance(&next.size), &distance(&best.size));
        if order.is_some_and(|order| order.is_lt()) {
            next
        } else {
            best
        }
    })
}

/// The gain and phase margins of an open loop under negative feedback.
pub fn margins(open_loop: &Transfer) -> Result<Margins> {
    let axis = OnAxis::new(open_loop)?;
    let everywhere = |what: &str| {
        Error::undefined(format!(
            "{what} at every frequency, so there is no one margin"
        ))
    };
    let unit_gains = axis.positive_roots(&(&axis.above - &axis.below))?;
    let real_values = axis.positive_roots(&expand(&(&axis.imaginary / &axis.w)))?;

    let mut phases = Vec::new();
    for frequency in unit_gains.ok_or_else(|| everywhere("the gain is 1"))? {
        let [x, y] = [&axis.real, &axis.imaginary].map(|part| -axis.at(part, &frequency));
        let y = if is_zero(&y) == Some(true) {
            Expr::zero()
        } else {
            y
        };
        let size = refine(&call(Func::Atan2, [y, x]))? * 180 / Expr::pi();
        phases.push(Margin { size, frequency });
    }
    let mut gains = Vec::new();
    let real_values = real_values.ok_or_else(|| everywhere("the phase is 0° or 180°"))?;
    for frequency in [Expr::zero()].into_iter().chain(real_values) {
        let real = axis.at(&axis.real, &frequency);
        if sign(&real).ok_or_else(undecided)?.is_lt() {
            let size = axiom_algebra::simplify(&(-axis.at(&axis.below, &frequency) / real));
            gains.push(Margin { size, frequency });
        }
    }
    // With as many zeros as poles, the curve ends on the real axis.
    if open_loop.numerator.len() == open_loop.denominator.len()
        && let Some((above, below)) = open_loop.numerator.last().zip(open_loop.denominator.last())
        && sign(&(above / below)).ok_or_else(undecided)?.is_lt()
    {
        gains.push(Margin {
            size: -below / above,
            frequency: Expr::infinity(),
        });
    }

    let [above, below] = [&open_loop.numerator, &open_loop.denominator]
        .map(|part| crate::transfer::polynomial(part, &axis.w));
    let closed = coefficients(&expand(&(above + below)), &axis.w).expect("it is a polynomial");
    Ok(Margins {
        gain: nearest(gains, |factor| abs(ln(factor))),
        phase: nearest(phases, |angle| abs(angle)),
        is_stable: decide(&stability::condition(&closed, Time::Continuous)?)
            .ok_or_else(undecided)?,
    })
}

/// The first frequency at which the gain is `drop` decibels from that at 0, or else infinity.
pub fn bandwidth(transfer: &Transfer, drop: &Expr) -> Result<Expr> {
    let axis = OnAxis::new(transfer)?;
    let [above, below] = [&axis.above, &axis.below].map(|part| axis.at(part, &Expr::zero()));
    if above.is_zero() || below.is_zero() {
        return Err(Error::undefined(
            "a bandwidth needs a gain at frequency 0 that is finite and not 0",
        ));
    }
    if !sign(drop).is_some_and(|sign| sign.is_lt()) {
        return Err(Error::bad_argument(
            "the drop must be a negative number of decibels",
        ));
    }
    let level = above / below * pow(10, drop / 10);
    let equation = call(Func::Equal, [&axis.above, &(level * &axis.below)]);
    let crossings =
        axiom_solve::solve_real(&call(Func::And, [equation, axis.w.positive()]), &axis.w)?;
    Ok(crossings
        .spans
        .first()
        .map_or_else(Expr::infinity, |first| first.low.clone()))
}
