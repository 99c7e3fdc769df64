//! Gauss-Legendre quadrature with a proved error, and bisection where the integrand is not
//! analytic.
//!
//! If `f` is analytic with `|f| <= M` in the ellipse of size `rho` around `[-1, 1]`, the `n`-point
//! rule errs by at most `64*M/(15*(rho^2 - 1)*rho^(2n - 2))` (Trefethen, "Is Gauss quadrature
//! better than Clenshaw-Curtis?", 2008). The adaptive scheme is that of Petras (2002).
//!
//! So `1/(1 + x^2)` on `[0, 2]` is first bisected, since the box around the ellipse with `rho = 4`
//! holds the poles at `i` and `-i`. On a piece whose box does not, each point gains four bits.

use std::cell::RefCell;
use std::rc::Rc;

use axiom_core::Expr;
use rug::Float;
use rustc_hash::FxHashMap;

use crate::{Complex, Evaluator, Interval};

const MAX_PIECES: usize = 20_000;

/// Encloses the integral over a finite range, aiming at an absolute error of `2^-bits`. `None` if
/// the integrand is unbounded there, or has too many corners.
pub fn certified_integral(
    integrand: &Expr,
    variable: &Expr,
    from: &Interval,
    to: &Interval,
    bits: u32,
) -> Option<Complex> {
    let precision = bits + 24;
    let problem = Problem {
        integrand,
        variable,
        bits,
        tolerance: Float::with_val(32, 1) >> (bits + 6),
    };

    // The pieces run between exact points. The slivers from there to the true ends come first.
    let [start, end] = [from, to].map(|end| Interval::point(&end.middle()).with_bits(precision));
    let after = problem.at(to.with_bits(precision))?.scale(&(to - &end));
    let before = problem
        .at(from.with_bits(precision))?
        .scale(&(from - &start));
    let mut total = (after - before).with_bits(precision);

    let mut pending = vec![(start, end, 0)];
    for _ in 0..MAX_PIECES {
        let Some((left, right, depth)) = pending.pop() else {
            return Some(total);
        };
        let (centre, radius) = ((&left + &right) / 2, (&right - &left) / 2);
        let crude = problem
            .at(left.hull(&right))
            .map(|range| range.scale(&(&radius * 2)));

        if let Some(crude) = &crude
            && crude.width() <= problem.tolerance
        {
            total = total + crude;
        } else if let Some((points, error)) = problem.plan(&centre, &radius) {
            let sum = problem.weighted_sum(&centre, &radius, &rule(points, precision))?;
            let is_real = sum.real().is_some() && crude.is_some_and(|crude| crude.real().is_some());
            let piece = sum.scale(&radius).widen(&error);
            total = total + if is_real { piece.re.into() } else { piece };
        } else if depth > precision + 64 || crude.is_none() && depth > 60 {
            return None;
        } else {
            let middle = Interval::point(&centre.middle());
            pending.push((middle.clone(), right, depth + 1));
            pending.push((left, middle, depth + 1));
        }
    }
    None
}

struct Problem<'a> {
    integrand: &'a Expr,
    variable: &'a Expr,
    bits: u32,
    /// The error that is allowed on each piece.
    tolerance: Float,
}

impl Problem<'_> {
    /// A finite enclosure of the integrand.
    fn at(&self, x: Interval) -> Option<Complex> {
        let value = Evaluator::new(x.bits())
            .with(self.variable, x)
            .enclose(self.integrand);
        value.ok().filter(Complex::is_finite)
    }

    fn weighted_sum(&self, centre: &Interval, radius: &Interval, rule: &Rule) -> Option<Complex> {
        let mut sum = Complex::int(centre.bits(), 0);
        for (node, weight) in rule.iter() {
            let pair = self.at(centre + radius * node)? + self.at(centre - radius * node)?;
            sum = sum + pair.scale(weight);
        }
        Some(sum)
    }

    /// The number of points that reaches the tolerance on this piece, with its error bound.
    fn plan(&self, centre: &Interval, radius: &Interval) -> Option<(usize, Float)> {
        // For rho = 4 the ellipse has half-axes 17/8 and 15/8.
        let reach = |eighths: i64| (radius * eighths / 8).magnitude();
        let region = Complex {
            re: centre.widen(&reach(17)),
            im: Interval::int(centre.bits(), 0).widen(&reach(15)),
        };
        let mut evaluator = Evaluator::analytic(centre.bits()).with(self.variable, region);
        let largest = evaluator.enclose(self.integrand).ok()?.magnitude();
        let scale = Interval::point(&largest) * Interval::point(&radius.magnitude()) * 5;

        let mut points = 4;
        while points <= self.bits.max(16) {
            let error = scale.hi.clone() >> (4 * points);
            if error <= self.tolerance {
                return Some((points as usize, error));
            }
            points *= 2;
        }
        None
    }
}

/// The positive nodes of a rule, with their weights.
type Rule = Rc<[(Interval, Interval)]>;

/// The Gauss-Legendre rule with this many points. Each is computed once for each thread.
fn rule(points: usize, bits: u32) -> Rule {
    thread_local! {
        static RULES: RefCell<FxHashMap<(usize, u32), Rule>> = RefCell::default();
    }
    let key = (points, bits.next_power_of_two());
    if let Some(known) = RULES.with_borrow(|rules| rules.get(&key).cloned()) {
        return known;
    }

    let made: Rule = (0..points / 2)
        .map(|index| node(points, index, key.1))
        .collect();
    RULES.with_borrow_mut(|rules| rules.insert(key, Rc::clone(&made)));
    made
}

/// Newton's method from Tricomi's estimate; a last interval step proves the root. The recurrence
/// loses up to two bits a degree on intervals, and does so twice.
fn node(points: usize, index: usize, bits: u32) -> (Interval, Interval) {
    let precision = bits + 5 * points as u32 + 32;
    let legendre = |x: &Interval| {
        let (mut below, mut value) = (Interval::int(precision, 1), x.clone());
        for k in 1..points as i64 {
            (below, value) = (
                value.clone(),
                (x * &value * (2 * k + 1) - below * k) / (k + 1),
            );
        }
        let slope = (x * &value - below) * points as i64 / (x.square() - 1);
        (value, slope)
    };

    let estimate = (std::f64::consts::PI * (index as f64 + 0.75) / (points as f64 + 0.5)).cos();
    let mut x = Interval::between(precision, estimate, estimate);
    for _ in 0..precision.ilog2() + 1 {
        let (value, slope) = legendre(&x);
        x = Interval::point(&(&x - value / slope).middle());
    }

    let around = x.widen(&(Float::with_val(32, 1) >> (bits + 2 * points as u32 + 16)));
    let slope = legendre(&around).1;
    let root = &x - legendre(&x).0 / &slope;
    assert!(
        around.lo < root.lo && root.hi < around.hi,
        "Newton's method converges from Tricomi's estimate"
    );
    let weight = ((-root.square() + 1) * slope.square()).recip() * 2;
    (root.with_bits(bits), weight.with_bits(bits))
}
