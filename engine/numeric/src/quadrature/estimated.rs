//! Double-exponential quadrature (Takahasi and Mori, 1974), for singular ends and infinite ranges.
//!
//! The width of the result is an estimate, not a proof: the difference between two step sizes, plus
//! the last terms.
//!
//! The substitution `x = tanh(pi*sinh(t)/2)` maps the real line onto `(-1, 1)`, and makes even
//! `1/sqrt(1 - x^2)` decay doubly exponentially in `t`. The trapezoidal rule then about doubles its
//! digits each time that the step is halved.

use axiom_core::Expr;
use rug::Float;

use crate::{Complex, Evaluator, Interval};

/// The integral from `from` to `to`, either of which may be infinite, to a relative error of about
/// `2^-bits`. The integrand must be smooth inside. `None` if the sums do not settle, as for a
/// divergent or oscillating integral.
pub fn estimated_integral(
    integrand: &Expr,
    variable: &Expr,
    from: &Expr,
    to: &Expr,
    bits: u32,
) -> Option<Complex> {
    if bits <= 24
        && let Some(found) = super::doubles::integral(integrand, variable, [from, to], bits)
    {
        return Some(found.into());
    }

    let problem = Problem {
        integrand,
        variable,
        ends: [from, to],
        bits: bits + 32,
    };
    let mut sum = problem.term(0.0)?;
    let mut mass = sum.magnitude();
    let mut reach = [0.0; 2];
    let mut previous: Option<Complex> = None;

    // The first level finds how far the nodes must go, and each later one fills in between them.
    for level in 1..=bits.ilog2() + 4 {
        let step = 0.5f64.powi(level as i32);
        let stride = if level == 1 { step } else { 2.0 * step };
        for (side, direction) in [-1.0, 1.0].into_iter().enumerate() {
            for t in std::iter::successors(Some(step), |t| Some(t + stride)) {
                if level > 1 && t > reach[side] {
                    break;
                }
                let term = problem.term(direction * t)?;
                if t >= f64::from(bits).ln() + 4.5 {
                    return None;
                }
                mass += term.magnitude();
                let is_negligible = term.magnitude() <= mass.clone() >> (bits + 8) && t > 2.0;
                sum = sum + term;
                if level == 1 && is_negligible {
                    reach[side] = t;
                    break;
                }
            }
        }

        let estimate = sum.scale(&Interval::between(problem.bits, step, step));
        let floor: Float = (mass.clone() * step) >> (bits + 4);
        if let Some(change) = previous.map(|previous| (&estimate - previous).magnitude())
            && level > 2
            && change <= floor.clone() << 4u32
        {
            let widened = estimate.widen(&(change + floor));
            return Some(if estimate.real().is_some() {
                widened.re.into()
            } else {
                widened
            });
        }
        previous = Some(estimate);
    }
    None
}

struct Problem<'a> {
    integrand: &'a Expr,
    variable: &'a Expr,
    ends: [&'a Expr; 2],
    bits: u32,
}

impl Problem<'_> {
    /// The integrand times the weight at `t`. Near an end, cancellation may need more bits.
    fn term(&self, t: f64) -> Option<Complex> {
        let closeness = (4.6 * t.abs().sinh()) as u32;
        [0, closeness + 32, 3 * closeness + 200]
            .into_iter()
            .find_map(|extra| {
                let term = self
                    .term_with(t, self.bits + extra)
                    .filter(Complex::is_finite)?;
                let allowed = (term.magnitude() >> (self.bits - 24))
                    .max(&(Float::with_val(32, 1) >> (2 * self.bits + 200)));
                (term.width() <= allowed).then(|| term.middle().with_bits(self.bits))
            })
    }

    fn term_with(&self, t: f64, bits: u32) -> Option<Complex> {
        let t = Interval::between(bits, t, t);
        let half_pi = Interval::pi(bits) / 2;
        let (u, speed) = (&half_pi * t.sinh(), half_pi * t.cosh());
        let [from, to] = self
            .ends
            .map(|end| Evaluator::new(bits).enclose_real(end).ok());
        let (from, to) = (from?, to?);

        let (x, weight) = match (from.is_finite(), to.is_finite()) {
            (true, true) => {
                let length = &to - &from;
                let distance = &length / ((u.abs() * 2).exp() + 1);
                (
                    if u.is_negative() {
                        from + distance
                    } else {
                        to - distance
                    },
                    length / 2 / u.cosh().square(),
                )
            }
            (true, false) => (from + u.exp(), u.exp()),
            (false, true) => (to - u.exp(), u.exp()),
            (false, false) => (u.sinh(), u.cosh()),
        };
        Some(
            Evaluator::new(bits)
                .with(self.variable, x)
                .enclose(self.integrand)
                .ok()?
                .scale(&(weight * speed)),
        )
    }
}
