//! Legendre's three integrals, on a curve whose four branch points are known.
//!
//! A Möbius map `u = sin(phi)^2` sends three of the points to 0, 1 and infinity, and the fourth to
//! `1/m`. Each of the 24 ways is right. The one is taken whose amplitude is real on the integrand's
//! real domain, and among those the one that is written best.

use axiom_core::{Expr, Func, Number, acos, add, asin, atan, call, pow};
use axiom_poly::RatFun;

use super::domain::Sampled;
use super::elliptic::{Curve, Integral, simple_poles};
use super::frame::{Frame, power};
use super::{Flaw, Found};
use crate::fractions::Polynomial;

/// One way to send the branch points to Legendre's.
struct Map {
    /// The curve's variable, as a function of `u`.
    inverse: RatFun,
    /// `u`, as a function of the frame's variable.
    square: RatFun,
    m: RatFun,
}

/// The angle `phi` and its derivative in `x`, in stand-ins.
struct Amplitude {
    phi: Expr,
    slope: Expr,
}

pub(super) fn integrate(frame: &mut Frame, curve: &Curve, rational: &RatFun) -> Option<Integral> {
    let mut points = Vec::new();
    for factor in &curve.factors {
        points.extend(frame.roots(factor)?.into_iter().map(Some));
    }
    // A cubic also branches at infinity.
    points.resize(4, None);

    let (map, amplitude, flaw) = best_map(frame, &points, &curve.variable)?;
    let roots = [RatFun::zero(), RatFun::one(), map.m.recip()];
    let standard = Curve {
        variable: map.square.clone(),
        factors: roots.map(|root| Polynomial::new(vec![-root, RatFun::one()])).into(),
    };
    let (algebraic, remainder) = standard.reduce(frame, &rational.substitute(0, &map.inverse)?)?;

    let factor = constant_factor(frame, &map, &amplitude);
    let integrals = in_legendre_forms(frame, &map, &amplitude.phi, &remainder)?;
    Some(Integral {
        algebraic,
        rest: Found {
            value: crate::collect::times(&factor, &integrals.value, &amplitude.phi),
            flaw: flaw.max(integrals.flaw),
        },
    })
}

/// The unit over `dphi/sqrt(1 - m*sin(phi)^2)`.
fn constant_factor(frame: &mut Frame, map: &Map, amplitude: &Amplitude) -> Expr {
    let delta = power(&frame.written(&(-(&map.m * &map.square) + 1)), &Number::HALF.into());
    frame.times_unit(&RatFun::one()) * delta / &amplitude.slope
}

/// The integral of `remainder(u)*dphi/sqrt(1 - m*u)`, for `p + q*u` and simple poles.
fn in_legendre_forms(frame: &mut Frame, map: &Map, phi: &Expr, remainder: &RatFun) -> Option<Found> {
    let (above, below) = remainder.to_fraction(0);
    let polynomial = above.quo(&below);
    if polynomial.degree() > 1 {
        return None;
    }
    let m = frame.written(&map.m);
    let second = polynomial.coefficient(1) / &map.m;
    let mut terms = vec![
        frame.written(&(polynomial.coefficient(0) + &second)) * call(Func::EllipticF, [phi, &m]),
        frame.written(&-second) * call(Func::IncompleteE, [phi, &m]),
    ];

    let mut flaw = Flaw::None;
    for pole in simple_poles(remainder)? {
        for root in frame.roots(&pole)? {
            let divisor = frame.reduced(&(below.derivative().evaluate(&root) * &root));
            if divisor.is_zero() {
                return None;
            }
            let (weight, n) = (frame.written(&(-above.evaluate(&root) / divisor)), root.recip());
            terms.push(weight * call(Func::IncompletePi, [&frame.written(&n), phi, &m]));

            let reach = frame.written(&(n * &map.square));
            if !frame.samples.is_at_most_one(&frame.in_x(&reach)) {
                flaw = Flaw::Complex;
            }
        }
    }
    Some(Found { value: add(terms), flaw })
}

/// `v - point`, where a point at infinity gives 1. Only ratios of these are used.
fn offset(v: &RatFun, point: &Option<RatFun>) -> RatFun {
    point.as_ref().map_or_else(RatFun::one, |point| v - point)
}

/// The value at `at` of `(v - zero)/(v - pole)`.
fn ratio_at(at: &Option<RatFun>, zero: &Option<RatFun>, pole: &Option<RatFun>) -> Option<RatFun> {
    let Some(at) = at else {
        return Some(RatFun::one());
    };
    let (above, below) = (offset(at, zero), offset(at, pole));
    (!above.is_zero() && !below.is_zero()).then(|| above / below)
}

impl Map {
    /// The map that sends the points to 0, 1, infinity and `1/m`.
    fn new([zero, one, pole, last]: [&Option<RatFun>; 4], variable: &RatFun) -> Option<Self> {
        let scale = ratio_at(one, zero, pole)?;
        let ratio = RatFun::variable(0) * &scale;
        Some(Self {
            inverse: match (zero, pole) {
                (Some(zero), Some(pole)) => (pole * &ratio - zero) / (ratio - 1),
                (Some(zero), None) => ratio + zero,
                (None, pole) => ratio.recip() + pole.as_ref()?,
            },
            square: offset(variable, zero) / offset(variable, pole) / &scale,
            m: scale / ratio_at(last, zero, pole)?,
        })
    }

    /// What is wrong with the amplitude on the real domain. `None` if it would lie on a cut, where
    /// rounding decides the side.
    fn flaw(&self, frame: &Frame) -> Option<Flaw> {
        let square = frame.in_x(&frame.ring.expr(&self.square));
        frame.samples.values(&square).try_fold(Flaw::None, |flaw, value| match value {
            Sampled::Real(0.0..=1.0) => Some(flaw),
            Sampled::Real(1.0..) => None,
            _ => Some(Flaw::Complex),
        })
    }
}

fn best_map(
    frame: &mut Frame,
    points: &[Option<RatFun>],
    variable: &RatFun,
) -> Option<(Map, Amplitude, Flaw)> {
    let mut maps = Vec::new();
    for code in 0..256_usize {
        let order = [0, 2, 4, 6].map(|shift| (code >> shift) & 3);
        if (0..4).all(|index| order.contains(&index)) {
            let map = Map::new(order.map(|index| &points[index]), variable)?;
            maps.extend(map.flaw(frame).map(|flaw| (map, flaw)));
        }
    }
    let least = maps.iter().map(|(_, flaw)| *flaw).min()?;

    let mut ranked = Vec::new();
    for (map, _) in maps.into_iter().filter(|(_, flaw)| *flaw == least) {
        let amplitude = amplitude(frame, &map.square)?;
        let factor = constant_factor(frame, &map, &amplitude);
        let m = frame.written(&map.m);
        let flaw = least.max(frame.flaw_of(&factor));
        let length = [&amplitude.phi, &factor, &m].map(|part| frame.in_x(part).leaves());
        // With m above 1, the integrals are real for only a part of each period.
        let is_large = !frame.samples.is_at_most_one(&m);
        let rank = (flaw, length.iter().sum::<usize>() + 2 * usize::from(is_large));
        ranked.push((rank, map, amplitude));
    }
    let ((flaw, _), map, amplitude) = ranked.into_iter().min_by_key(|(rank, ..)| *rank)?;
    Some((map, amplitude, flaw))
}

/// An angle whose sine has this square. Where a sine, cosine or tangent of it is rational, that is
/// the one to invert: it keeps its sign, so the angle passes smoothly through its zero.
fn amplitude(frame: &mut Frame, square: &RatFun) -> Option<Amplitude> {
    for [known, phi, slope] in &frame.change.amplitudes {
        if frame.ring.convert(known)? == *square {
            return Some(Amplitude { phi: phi.clone(), slope: slope.clone() });
        }
    }

    let half = Expr::from(Number::HALF);
    let complement = -square + 1;
    // The slope is half that of the square, over the product of the sine and the cosine.
    let rise = square.derivative(0) / 2;
    let (phi, above, below) = match [square, &complement].map(|part| rational_root(frame, part)) {
        [Some(sine), Some(cosine)] => {
            let tangents = [1, -1].map(|side| {
                let tangent = &sine / (1 + side * &cosine);
                side * axiom_algebra::tidy(&frame.in_x(&tangent), axiom_algebra::Tidy::Constant)
            });
            let [first, second] = tangents;
            (2 * atan(axiom_algebra::shorter(first, second)), rise, sine * cosine)
        }
        _ if let Some(tangent) = rational_root(frame, &(square / &complement)) => {
            (atan(&tangent), rise / complement, tangent)
        }
        [None, Some(cosine)] => {
            let sine = power(&frame.written(square), &half);
            (acos(&cosine), rise, sine * cosine)
        }
        [sine, _] => {
            let sine = sine.unwrap_or_else(|| power(&frame.written(square), &half));
            let cosine = power(&frame.written(&complement), &half);
            (asin(&sine), rise, sine * cosine)
        }
    };
    let slope = frame.written(&above) * &frame.slope / below;
    Some(Amplitude { phi, slope })
}

/// A square root that is rational in the variable and its companion.
fn rational_root(frame: &mut Frame, square: &RatFun) -> Option<Expr> {
    let divisors = [(RatFun::one(), Expr::one())].into_iter().chain(frame.companion());
    divisors.into_iter().find_map(|(divisor, name)| {
        let square = frame.reduced(&(square / divisor));
        let (above, below) = square.to_fraction(0);
        let mut root = RatFun::one();
        for (part, direction) in [(above, 1), (below, -1)] {
            for (factor, times) in part.square_free() {
                if times % 2 == 1 {
                    return None;
                }
                let primitive = frame.ring.primitive(&factor).0.to_ratfun(0);
                root = root * primitive.pow(direction * i64::from(times / 2));
            }
        }
        let constant = frame.written(&(square / root.pow(2)));
        let size = pow(constant, Number::HALF);
        Some(name * frame.written(&root) * size)
    })
}
