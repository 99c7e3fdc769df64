//! Legendre's three integrals, on a curve whose four branch points are known.
//!
//! A Möbius map `u = sin(phi)^2` sends three of the points to 0, 1 and infinity, and the fourth to
//! `1/m`. Each of the 24 ways is right. The one is taken whose amplitude is real on the integrand's
//! real domain, and among those the one that is written best.

use axiom_algebra::{Tidy, decide, is_zero, sign, tidy};
use axiom_core::{Expr, Func, Number, acos, asin, atan, call, formula, pow, sin};
use axiom_poly::RatFun;
use num_complex::Complex64;

use super::domain::as_real;
use super::elliptic::{Curve, Integral, simple_poles};
use super::frame::{Frame, power};
use super::{Flaw, Found};
use crate::fractions::Polynomial;

/// One way to send the branch points to Legendre's.
#[derive(Clone)]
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
    is_linear: bool,
}

impl Amplitude {
    /// Whether it is an arcsine or an arctangent, and so within a right angle of zero.
    fn is_acute(&self) -> bool {
        let (scale, angle) = self.phi.split_coefficient();
        scale.abs().is_one() && matches!(angle.as_call(), Some((Func::Asin | Func::Atan, _)))
    }
}

pub(super) fn integrate(frame: &mut Frame, curve: &Curve, rational: &RatFun) -> Option<Integral> {
    let mut points = Vec::new();
    for factor in &curve.factors {
        points.extend(frame.roots(factor)?.into_iter().map(Some));
    }
    // A cubic also branches at infinity.
    points.resize(4, None);

    let mut ways = Vec::new();
    for (map, amplitude, flaw) in ranked_maps(frame, &points, &curve.variable)? {
        let mut way = by_map(frame, &map, &amplitude, rational)?;
        way.rest.flaw = way.rest.flaw.max(flaw);
        // Only the third kind can add to the flaw that the ranking knew of.
        let is_final = way.rest.flaw == flaw;
        ways.push(way);
        if is_final {
            break;
        }
    }
    ways.into_iter().min_by_key(|way| way.rest.flaw)
}

fn by_map(
    frame: &mut Frame,
    map: &Map,
    amplitude: &Amplitude,
    rational: &RatFun,
) -> Option<Integral> {
    let roots = [RatFun::zero(), RatFun::one(), map.m.recip()];
    let standard = Curve {
        variable: map.square.clone(),
        factors: roots
            .map(|root| Polynomial::new(vec![-root, RatFun::one()]))
            .into(),
    };
    let (algebraic, remainder) = standard.reduce(frame, &rational.substitute(0, &map.inverse)?)?;

    let mut rest = in_legendre_forms(frame, map, amplitude, &remainder)?;
    rest.value = rest.value * constant_factor(frame, map, amplitude);
    Some(Integral { algebraic, rest })
}

/// The unit over `dphi/sqrt(1 - m*sin(phi)^2)`.
fn constant_factor(frame: &mut Frame, map: &Map, amplitude: &Amplitude) -> Expr {
    let delta = power(
        &frame.written(&(-(&map.m * &map.square) + 1)),
        &Number::HALF.into(),
    );
    frame.times_unit(&RatFun::one()) * delta / &amplitude.slope
}

/// The integral of `remainder(u)*dphi/sqrt(1 - m*u)`, for `p + q*u` and simple poles.
fn in_legendre_forms(
    frame: &mut Frame,
    map: &Map,
    amplitude: &Amplitude,
    remainder: &RatFun,
) -> Option<Found> {
    let (above, below) = remainder.to_fraction(0);
    let polynomial = above.quo(&below);
    if polynomial.degree() > 1 {
        return None;
    }
    let (phi, m) = (&amplitude.phi, frame.written(&map.m));
    let second = polynomial.coefficient(1) / &map.m;
    let first_two = frame.written(&(polynomial.coefficient(0) + &second))
        * call(Func::EllipticF, [phi, &m])
        - frame.written(&second) * call(Func::IncompleteE, [phi, &m]);

    let mut terms = vec![Found::flawless(first_two)];
    for pole in simple_poles(remainder)? {
        for root in frame.roots(&pole)? {
            let divisor = frame.reduced(&(below.derivative().evaluate(&root) * &root));
            if divisor.is_zero() {
                return None;
            }
            let mut term = third_kind(frame, map, amplitude, &root.recip());
            term.value = term.value * frame.written(&(-above.evaluate(&root) / divisor));
            terms.push(term);
        }
    }
    Some(terms.into_iter().sum())
}

/// The integral of the third kind. Past its pole it is not real, but that with the characteristic
/// `m/n` may be, and the two differ by an inverse tangent (DLMF 19.7.8).
fn third_kind(frame: &mut Frame, map: &Map, amplitude: &Amplitude, n: &RatFun) -> Found {
    let mut stays_below_one = |parameter: &RatFun| {
        // An angle that may pass a right angle brings in the complete integral.
        if !amplitude.is_acute() {
            return sign(&frame.written(&(-parameter + 1))).is_some_and(|sign| sign.is_gt());
        }
        let reach = frame.written(&(parameter * &map.square));
        frame.samples.is_at_most_one(&frame.in_x(&reach))
    };
    let is_real = stays_below_one(&map.m);
    let partner = &map.m / n;
    let (text, flaw) = match (
        is_real && stays_below_one(n),
        is_real && stays_below_one(&partner),
    ) {
        (true, _) => ("elliptic_pi(n, phi, m)", Flaw::None),
        (_, true) => (
            "elliptic_f(phi, m) - elliptic_pi(q, phi, m) + atanh(p*tan(phi)/sqrt(d))/p",
            Flaw::Complex,
        ),
        _ => ("elliptic_pi(n, phi, m)", Flaw::FarContinuation),
    };

    let p = pow(frame.written(&((n - 1) * (-&partner + 1))), Number::HALF);
    let [n, q, m, d] =
        [n, &partner, &map.m, &(-(&map.m * &map.square) + 1)].map(|part| frame.written(part));
    let names = [
        ("n", &n),
        ("q", &q),
        ("m", &m),
        ("p", &p),
        ("d", &d),
        ("phi", &amplitude.phi),
    ];
    Found {
        value: formula(text, &names),
        flaw,
    }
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
}

/// The orders of the points whose amplitudes have the mildest flaw on the real domain, with that
/// flaw. An amplitude must not lie on a cut, where rounding would decide the side.
fn best_orders(
    frame: &Frame,
    points: &[Option<RatFun>],
    variable: &RatFun,
) -> Option<(Vec<[usize; 4]>, Flaw)> {
    let sampled = |value: &RatFun| -> Vec<Complex64> {
        frame
            .samples
            .values(&frame.in_x(&frame.ring.expr(value)))
            .collect()
    };
    let at = sampled(variable);
    let points: Vec<_> = points
        .iter()
        .map(|point| point.as_ref().map(sampled))
        .collect();

    let flaw_of = |[zero, one, pole, _]: [usize; 4]| {
        let mut flaw = Flaw::None;
        for (sample, v) in at.iter().enumerate() {
            let offset = |v: Complex64, index: usize| {
                points[index]
                    .as_ref()
                    .map_or(1.0.into(), |point| v - point[sample])
            };
            let ratio = |v| offset(v, zero) / offset(v, pole);
            let square = ratio(*v)
                / points[one]
                    .as_ref()
                    .map_or(1.0.into(), |one| ratio(one[sample]));
            match as_real(square) {
                _ if square.is_nan() => {}
                Some(0.0..=1.0) => {}
                Some(1.0..) => return None,
                _ => flaw = Flaw::Complex,
            }
        }
        Some(flaw)
    };

    let orders = (0..256_usize).map(|code| [0, 2, 4, 6].map(|shift| (code >> shift) & 3));
    let orders = orders.filter(|order| (0..4).all(|index| order.contains(&index)));
    let judged: Vec<_> = orders
        .filter_map(|order| Some((order, flaw_of(order)?)))
        .collect();
    let least = judged.iter().map(|(_, flaw)| *flaw).min()?;
    let best = judged.into_iter().filter(|(_, flaw)| *flaw == least);
    Some((best.map(|(order, _)| order).collect(), least))
}

/// The maps with the mildest flaw, the best written first.
fn ranked_maps(
    frame: &mut Frame,
    points: &[Option<RatFun>],
    variable: &RatFun,
) -> Option<Vec<(Map, Amplitude, Flaw)>> {
    let (orders, least) = best_orders(frame, points, variable)?;
    let mut ranked = Vec::new();
    for order in orders {
        let map = Map::new(order.map(|index| &points[index]), variable)?;
        let inverse = inverse_amplitude(frame, &map.square, least == Flaw::None);
        for amplitude in linear_amplitude(frame, &map.square)
            .into_iter()
            .chain(inverse)
        {
            let factor = constant_factor(frame, &map, &amplitude);
            let m = frame.written(&map.m);
            let jumps = if has_pole(&amplitude.phi) {
                Flaw::Jumps
            } else {
                frame.flaw_of(&factor)
            };
            let flaw = least.max(jumps);
            let length = [&amplitude.phi, &factor, &m].map(|part| frame.in_x(part).leaves());
            // Tables have m from 0 to 1.
            let is_large = !frame.samples.is_at_most_one(&m);
            let penalty = 6 * usize::from(is_large) + usize::from(m.looks_negative());
            let length = length.iter().sum::<usize>() + penalty;
            // An amplitude that is linear in x runs on from one period to the next.
            let rank = (flaw, !amplitude.is_linear, length);
            ranked.push((rank, map.clone(), amplitude));
        }
    }
    ranked.sort_by_key(|(rank, ..)| *rank);
    Some(
        ranked
            .into_iter()
            .map(|((flaw, ..), map, amplitude)| (map, amplitude, flaw))
            .collect(),
    )
}

/// Whether an angle is the arctangent of something that may divide by zero, and so may jump.
fn has_pole(phi: &Expr) -> bool {
    let may_vanish = |node: &Expr| {
        node.as_power()
            .is_some_and(|(base, exponent)| exponent.is_negative() && !base.is_nonzero())
    };
    phi.calls(|called| called == Func::Atan) && phi.any(&may_vanish)
}

fn linear_amplitude(frame: &mut Frame, square: &RatFun) -> Option<Amplitude> {
    let mut known = frame.change.amplitudes.iter();
    let [_, phi, slope] =
        known.find(|[own, ..]| frame.ring.convert(own).as_ref() == Some(square))?;
    Some(Amplitude {
        phi: phi.clone(),
        slope: slope.clone(),
        is_linear: true,
    })
}

/// An integral up to the amplitude at which its root vanishes, as a complete one (DLMF 19.7.4).
/// That is where a pendulum turns.
pub(crate) fn at_turning_point(node: &Expr) -> Option<Expr> {
    let (text, phi, m) = match node.as_call()? {
        (Func::EllipticF, [phi, m]) => ("s*elliptic_k(s^2)", phi, m),
        (Func::IncompleteE, [phi, m]) => {
            ("(elliptic_e(s^2) - (1 - s^2)*elliptic_k(s^2))/s", phi, m)
        }
        _ => return None,
    };
    let bindings = [("phi", phi), ("m", m), ("s", &sin(phi))];
    let is_acute = decide(&formula("2*phi < pi and -pi < 2*phi", &bindings)) == Some(true);
    (is_acute && is_zero(&formula("m*s^2 - 1", &bindings)) == Some(true))
        .then(|| formula(text, &bindings))
}

/// An angle whose sine has this square. Where a sine, cosine or tangent of it is rational, that is
/// the one to invert: it keeps its sign, so the angle passes smoothly through its zero.
/// An angle that may not be real is an arcsine, which alone stays off the cuts.
fn inverse_amplitude(frame: &mut Frame, square: &RatFun, is_real: bool) -> Option<Amplitude> {
    let half = Expr::from(Number::HALF);
    let complement = -square + 1;
    // The slope is half that of the square, over the product of the sine and the cosine.
    let rise = square.derivative(0) / 2;
    let (phi, above, below) = match [square, &complement].map(|part| rational_root(frame, part)) {
        [Some(sine), Some(cosine)] if is_real => {
            let halves = [1, -1].map(|side| {
                let tangent = frame.in_x(&(side * &sine / (1 + side * &cosine)));
                2 * atan(tidy(&tangent, Tidy::Constant))
            });
            let phi = halves
                .into_iter()
                .min_by_key(|phi| (has_pole(phi), phi.leaves()))?;
            (phi, rise, sine * cosine)
        }
        _ if is_real && let Some(tangent) = rational_root(frame, &(square / &complement)) => {
            (atan(&tangent), rise / complement, tangent)
        }
        [None, Some(cosine)] if is_real => {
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
    Some(Amplitude {
        phi,
        slope,
        is_linear: false,
    })
}

/// A square root that is rational in the variable and its companion.
fn rational_root(frame: &mut Frame, square: &RatFun) -> Option<Expr> {
    let divisors = [(RatFun::one(), Expr::one())]
        .into_iter()
        .chain(frame.companion());
    divisors.into_iter().find_map(|(divisor, name)| {
        let square = square / divisor;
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
