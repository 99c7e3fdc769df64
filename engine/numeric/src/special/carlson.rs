//! Carlson's symmetric elliptic integrals, by his duplication theorem.
//!
//! Each step leaves the integral unchanged, and brings its arguments four times nearer to each
//! other. A short series about their mean then ends the work. Its terms of degree `k` are at most
//! `(3/2)_k*r^k/k!`, where `r` is the largest relative distance from the mean, so the tail after
//! degree 5 is below `4*r^6`.
//! Source: Carlson, "Numerical computation of real or complex elliptic integrals", 1995.
//!
//! The arguments are given by their principal square roots. A caller that knows a root, such as
//! `cos(phi)`, so keeps its digits where the argument is near zero, and its side of the cut.

use axiom_core::Func;

use super::continuation::{Detour, System};
use super::{are_real, modulus, nonzero, real_if, size};
use crate::analytic::touches_negative_axis;
use crate::{Complex, Enclosure, Failure, Interval, functions};

/// `R_F(x, y, z)`, from the roots of its arguments.
pub(super) fn first_kind(roots: [&Complex; 3]) -> Enclosure {
    let mut state = Duplication::new(roots.map(Complex::clone).into(), &[1, 1, 1]);
    while !state.is_close()? {
        state.step();
    }

    let [x, y, z] = [0, 1, 2].map(|index| state.distance(index));
    let (e2, e3) = (&x * &y - z.square(), x * y * z);
    let series = -&e2 / 10 + &e3 / 14 + e2.square() / 24 - e2 * e3 * 3 / 44 + 1;
    Ok(state.with_tail(series) / nonzero(&state.mean.sqrt())?)
}

/// `R_D(x, y, z)`, from the roots of its arguments.
pub(super) fn second_kind([x, y, z]: [&Complex; 3]) -> Enclosure {
    by_duplication([x, y, z, z], true)
}

/// `R_J(x, y, z, p)`, from the roots of its arguments.
pub(super) fn third_kind(roots: [&Complex; 4]) -> Enclosure {
    // Duplication follows the principal branch while the arguments lie in one half-plane.
    let is_acute = |a: &&Complex| roots.iter().all(|b| (*a * b.conj()).re.lo >= 0);
    let is_in_quadrant = |sign: i64| roots.iter().all(|root| (&root.im * sign).lo >= 0);
    if is_in_quadrant(1) || is_in_quadrant(-1) || roots.iter().all(is_acute) {
        return by_duplication(roots, false);
    }

    // Otherwise a first stretch of the defining integral moves them all to the right.
    let bits = roots[0].bits();
    let shift = roots
        .iter()
        .map(|root| size(root).powi(2))
        .fold(0.0, f64::max)
        .ceil()
        * 2.0;
    let shift = Complex::from(Interval::between(bits, shift, shift));
    let one = Complex::int(bits, 1);
    let (mut poles, mut integrand) = (Vec::new(), shift.clone());
    for (root, power) in roots.into_iter().zip([1, 1, 1, 2]) {
        poles.push((-root.square() / &shift, vec![(0, 0, -&one * power / 2)]));
        integrand = integrand / nonzero(root)?.powi(power as i32);
    }
    let system = System {
        poles,
        constant: vec![(1, 0, one)],
    };
    let zero = Complex::int(bits, 0);
    let stretch = system.at_one(&zero, vec![integrand, zero.clone()], Detour::Above)?;

    let [x, y, z, p] = roots.map(|root| (root.square() + &shift).sqrt());
    Ok(&stretch[1] * 3 / 2 + by_duplication([&x, &y, &z, &p], false)?)
}

/// `R_J`. If `is_repeated`, its last two arguments are the same number.
fn by_duplication(roots: [&Complex; 4], is_repeated: bool) -> Enclosure {
    let bits = roots[0].bits();
    let mut state = Duplication::new(roots.map(Complex::clone).into(), &[1, 1, 1, 2]);
    let differences = roots[..3]
        .iter()
        .map(|root| roots[3].square() - root.square());
    let delta = differences.fold(Complex::int(bits, i64::from(!is_repeated)), |a, b| a * b);

    let mut sum = Complex::int(bits, 0);
    while !state.is_close()? {
        let sums = state.roots[..3].iter().map(|root| root + &state.roots[3]);
        let product = sums.fold(Complex::int(bits, 1), |a, b| a * b);
        let ratio = (&delta / nonzero(&product)?.square()).scale(&state.shrinkage.powi(3));
        sum = sum + degenerate(&ratio)?.scale(&state.shrinkage) / product;
        state.step();
    }

    let [x, y, z, p] = [0, 1, 2, 3].map(|index| state.distance(index));
    let (xyz, p2) = (&x * &y * &z, p.square());
    let e2 = &x * &y + (x + y) * z - &p2 * 3;
    let e3 = &xyz + &e2 * &p * 2 + &p2 * &p * 4;
    let e4 = (&xyz * 2 + &e2 * &p + &p2 * &p * 3) * p;
    let e5 = xyz * p2;
    let series = -&e2 * 3 / 14 + &e3 / 6 + e2.square() * 9 / 88 - e4 * 3 / 22 - e2 * e3 * 9 / 52
        + e5 * 3 / 26
        + 1;
    let scale = nonzero(&state.mean.sqrt())?
        .powi(-3)
        .scale(&state.shrinkage);
    Ok(state.with_tail(series) * scale + sum * 6)
}

/// `R_C(1, 1 + e)`, which is `atan(sqrt(e))/sqrt(e)`.
fn degenerate(e: &Complex) -> Enclosure {
    let half = Complex::int(e.bits(), 1) / 2;
    if size(e) < 0.5 {
        return super::hypergeometric::series(&[half.clone(), &half * 2], &[half + 1], &-e);
    }
    if touches_negative_axis(&(e + 1)) {
        return Err(Failure::Unclear);
    }
    // The root is taken on the side that has no cut nearby.
    let (function, root) = if e.re.middle() > 0 {
        (Func::Atan, e.sqrt())
    } else {
        (Func::Atanh, (-e).sqrt())
    };
    Ok(functions::enclose(function, std::slice::from_ref(&root))? / nonzero(&root)?)
}

/// The arguments after some steps.
struct Duplication {
    roots: Vec<Complex>,
    /// The weighted mean of the arguments.
    mean: Complex,
    /// The first mean less each first argument. Each step divides these by exactly 4.
    offsets: Vec<Complex>,
    /// The power of 1/4 that the steps have reached.
    shrinkage: Interval,
}

impl Duplication {
    fn new(roots: Vec<Complex>, weights: &[i64]) -> Self {
        let bits = roots[0].bits();
        let weighted = roots
            .iter()
            .zip(weights)
            .map(|(root, &weight)| root.square() * weight);
        let mean = weighted.fold(Complex::int(bits, 0), |a, b| a + b) / weights.iter().sum::<i64>();
        Self {
            offsets: roots.iter().map(|root| &mean - root.square()).collect(),
            roots,
            mean,
            shrinkage: Interval::int(bits, 1),
        }
    }

    fn step(&mut self) {
        let [x, y, z] = [0, 1, 2].map(|index| &self.roots[index]);
        let lambda = x * y + (x + y) * z;
        self.mean = (&self.mean + &lambda) / 4;
        for root in &mut self.roots {
            *root = (root.square() + &lambda).sqrt() / 2;
        }
        self.shrinkage = &self.shrinkage / 4;
    }

    /// How far an argument is from the mean, relative to it.
    fn distance(&self, index: usize) -> Complex {
        self.offsets[index].scale(&self.shrinkage) / &self.mean
    }

    /// An upper bound of the largest of those distances.
    fn spread(&self) -> Interval {
        let offsets = self.offsets.iter().map(modulus);
        let largest = offsets.fold(Interval::int(32, 0), |a, b| a.hull(&b));
        largest * &self.shrinkage / self.mean.with_bits(32).abs()
    }

    /// Whether the series is accurate enough. Fails if the steps do not lead there.
    fn is_close(&self) -> Result<bool, Failure> {
        let bits = self.mean.bits() as i32;
        let steps = -self.shrinkage.hi.get_exp().unwrap_or(0) / 2;
        if steps > bits / 12 + 200 || !self.mean.is_finite() {
            return Err(Failure::Unclear);
        }
        let spread = self.spread().hi;
        let is_small = spread
            .get_exp()
            .is_some_and(|exponent| exponent < -bits / 6 - 3);
        Ok(steps > 0 && (spread.is_zero() || is_small))
    }

    fn with_tail(&self, series: Complex) -> Complex {
        let tail = self.spread().powi(6) * 4;
        real_if(
            are_real(self.offsets.iter().chain([&self.mean])),
            series.widen(&tail.hi),
        )
    }
}
