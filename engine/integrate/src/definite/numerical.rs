//! Quadrature, as the check of a closed form and as the answer when there is none.

use axiom_algebra::has_moderate_parts;
use axiom_core::{Bounds, Computable, Expr, Func, Number, budget, notes};
use axiom_numeric::{
    Complex, Evaluator, Interval, Sampler, certified_integral, enclose, estimated_integral,
};

use super::Problem;
use crate::fractions::is_polynomial;

/// An integral with a larger finite bound is not matched to a closed form.
const FARTHEST_MATCHED_END: f64 = 16.0;

/// Whether `value` matches quadrature, at samples of the parameters that the assumptions allow.
/// `None` if no sample could be compared.
pub(super) fn agrees(value: &Expr, pieces: &[Problem], depth: usize) -> Option<bool> {
    if pieces.iter().any(oscillates_forever) {
        return None;
    }
    let parameters: Vec<Expr> = pieces
        .iter()
        .flat_map(|piece| [&piece.f, &piece.from, &piece.to])
        .chain([value])
        .flat_map(Expr::symbols)
        .filter(|symbol| *symbol != pieces[0].x)
        .collect();
    let rounds = if parameters.is_empty() || depth > 0 {
        1
    } else {
        3
    };

    let at_sample = |point: Vec<(Expr, Number)>| {
        let pairs: Vec<_> = point
            .into_iter()
            .map(|(symbol, value)| (symbol, value.into()))
            .collect();
        let fixed = |piece: &Problem| Problem {
            f: piece.f.subs_all(&pairs),
            from: piece.from.subs_all(&pairs),
            to: piece.to.subs_all(&pairs),
            ..piece.clone()
        };
        constant_agrees(
            &value.subs_all(&pairs),
            &pieces.iter().map(fixed).collect::<Vec<_>>(),
        )
    };
    Sampler::new(parameters)
        .take(rounds)
        .filter_map(at_sample)
        .reduce(|a, b| a && b)
}

/// Quadrature does not converge on an endless oscillation that nothing damps.
fn oscillates_forever(Problem { f, x, from, to, .. }: &Problem) -> bool {
    let oscillates = |node: &Expr| match node.as_call() {
        Some((Func::Sin | Func::Cos, [angle])) => angle.contains(x) && is_polynomial(angle, x),
        _ => false,
    };
    let may_damp = |node: &Expr| match node.as_power() {
        Some((_, exponent)) => exponent.contains(x) || exponent.as_i64().is_some_and(|n| n < -5),
        None => node
            .as_call()
            .is_some_and(|(function, _)| function.is_hyperbolic()),
    };
    (from.is_infinite() || to.is_infinite()) && f.any(&oscillates) && !f.any(&may_damp)
}

fn constant_agrees(value: &Expr, pieces: &[Problem]) -> Option<bool> {
    let is_narrow = |value: &Complex| value.width() < 1e-12 * value.magnitude().to_f64().max(1e-30);
    let wanted = [96, 400]
        .into_iter()
        .find_map(|bits| enclose(value, bits).ok().filter(is_narrow))?;
    let matches = |method: fn(&Problem) -> Option<Complex>| {
        let total = pieces
            .iter()
            .try_fold(Complex::int(96, 0), |sum, piece| Some(sum + method(piece)?))?;
        Some(total.widen(&(total.width() * 16u32)).overlaps(&wanted))
    };

    // The quick rule can miss a narrow peak, so it may confirm a value but not reject one.
    let quickly =
        || matches(|piece| estimated_integral(&piece.f, &piece.x, &piece.from, &piece.to, 16));
    if budget::attempt(budget::QUICK_QUADRATURE, quickly) == Ok(Some(true)) {
        return Some(true);
    }
    let carefully = || matches(|piece| careful(piece, 20).map(|(found, _)| found));
    budget::attempt(budget::CAREFUL_QUADRATURE, carefully).ok()?
}

/// The integral and whether its bounds are proved. Only the stretches next to a singular end are
/// estimated.
fn careful(Problem { f, x, from, to, .. }: &Problem, bits: u32) -> Option<(Complex, bool)> {
    let is_regular = |point: &Expr| {
        !point.is_infinite()
            && enclose_end(point, bits)
                .is_some_and(|at| Evaluator::new(64).with(x, at).enclose(f).is_ok())
    };
    let if_regular = |from: &Expr, to: &Expr| {
        if is_regular(from) && is_regular(to) {
            certified(f, x, from, to, bits)
        } else {
            None
        }
    };
    if let Some(found) = if_regular(from, to) {
        return Some((found, true));
    }

    // Peaks and turns lie within a few times the numbers that the integrand holds.
    let (mut reach, mut fineness) = (Number::from(8), Number::from(1));
    for part in [f, from, to] {
        part.walk(&mut |node| {
            if let Some(number) = node.as_number().filter(|number| !number.is_zero()) {
                let size = number.abs();
                reach = reach.clone().max(size.ceil() * 4);
                fineness = fineness.clone().max(size.pow(-1)).max(size);
            }
        });
    }
    let reach = Expr::from(reach);
    let (near_from, near_to) = match (from.is_infinite(), to.is_infinite()) {
        (false, false) => ((15 * from + to) / 16, (from + 15 * to) / 16),
        (false, true) => (from + Expr::ratio(1, 8), from + reach * 2),
        (true, false) => (to - reach * 2, to - Expr::ratio(1, 8)),
        (true, true) => (-&reach, reach),
    };

    let middle = certified(f, x, &near_from, &near_to, bits)?;
    // And they lie no closer to an end than those numbers allow. Up to there the bounds are proved.
    let edge = |end: &Expr, near: &Expr| {
        if is_regular(end)
            && let Some(found) = certified(f, x, end, near, bits)
        {
            return Some(found);
        }
        let (mut near, mut scale, mut proved) = (near.clone(), Number::from(8), Vec::new());
        while !end.is_infinite() && scale < fineness {
            let nearer = (15 * end + &near) / 16;
            proved.push(certified(f, x, &nearer, &near, bits)?);
            (near, scale) = (nearer, scale * 16);
        }
        let rest = if end == from {
            estimated_integral(f, x, end, &near, bits)?
        } else {
            -estimated_integral(f, x, &near, end, bits)?
        };
        Some(proved.into_iter().fold(rest, |total, part| total + part))
    };
    Some((
        middle + edge(from, &near_from)? - edge(to, &near_to)?,
        false,
    ))
}

fn enclose_end(end: &Expr, bits: u32) -> Option<Interval> {
    Evaluator::new(bits + 64).enclose_real(end).ok()
}

/// A proved enclosure. The integrand is scaled to about 1 first, so that `bits` is a relative
/// accuracy.
fn certified(f: &Expr, x: &Expr, from: &Expr, to: &Expr, bits: u32) -> Option<Complex> {
    let (from, to) = (enclose_end(from, bits)?, enclose_end(to, bits)?);
    let length = &to - &from;
    let exponent_at = |step: i64| {
        let point = (&from + &length * step / 17).with_bits(53);
        Evaluator::new(53)
            .with(x, point)
            .enclose(f)
            .ok()?
            .magnitude()
            .get_exp()
    };
    let height = (1..17)
        .step_by(3)
        .filter_map(exponent_at)
        .max()
        .unwrap_or(0);
    let size = height.clamp(-100_000, 100_000) + length.magnitude().get_exp().unwrap_or(0).min(0);

    let scale = Number::from(2).pow(size.into());
    let scaled = certified_integral(&(f / Expr::from(&scale)), x, &from, &to, bits)?;
    Some(scaled.scale(&Interval::number(bits + 24, &scale)))
}

/// An integral with no closed form, as a number that can be enclosed to any precision.
struct Quadrature {
    pieces: Vec<Problem>,
    identity: String,
    is_real: bool,
    is_rigorous: bool,
}

impl Quadrature {
    fn total(pieces: &[Problem], bits: u32) -> Option<(Complex, bool)> {
        pieces.iter().try_fold(
            (Complex::int(bits + 24, 0), true),
            |(sum, is_rigorous), piece| {
                careful(piece, bits)
                    .map(|(found, is_proved)| (sum + found, is_rigorous && is_proved))
            },
        )
    }
}

impl Computable for Quadrature {
    fn enclose(&self, bits: u32) -> Option<Bounds> {
        let (found, is_rigorous) = Self::total(&self.pieces, bits)?;
        (is_rigorous || !self.is_rigorous).then(|| found.into())
    }

    fn identity(&self) -> &str {
        &self.identity
    }

    fn is_real(&self) -> bool {
        self.is_real
    }

    fn is_rigorous(&self) -> bool {
        self.is_rigorous
    }

    fn for_matching(&self) -> Option<Expr> {
        (self.is_real && self.pieces.iter().all(is_fit_to_match)).then(|| {
            Expr::computed(Estimate {
                pieces: self.pieces.clone(),
                identity: format!("estimate of {}", self.identity),
            })
        })
    }
}

/// The sum of the pieces as a computed number, if quadrature converges on all of them.
pub(super) fn value(pieces: &[Problem]) -> Option<Expr> {
    let (estimate, is_rigorous) = Quadrature::total(pieces, 24)?;
    let describe = |piece: &Problem| {
        format!(
            "integrate({}, {}, {}, {})",
            piece.f.identity(),
            piece.x,
            piece.from.identity(),
            piece.to.identity()
        )
    };
    let identity = pieces.iter().map(describe).collect::<Vec<_>>().join(" + ");
    notes::checked(if is_rigorous {
        "Gauss-Legendre quadrature with a proved error bound"
    } else {
        "quadrature at two step sizes"
    });
    Some(Expr::computed(Quadrature {
        pieces: pieces.to_vec(),
        identity,
        is_real: estimate.real().is_some(),
        is_rigorous,
    }))
}

/// An integral by the double-exponential rule alone, which reaches many digits soonest.
struct Estimate {
    pieces: Vec<Problem>,
    identity: String,
}

impl Computable for Estimate {
    fn enclose(&self, bits: u32) -> Option<Bounds> {
        let mut total = Complex::int(bits + 32, 0);
        for Problem { f, x, from, to, .. } in &self.pieces {
            total = total + estimated_integral(f, x, from, to, bits)?;
        }
        Some(total.into())
    }

    fn identity(&self) -> &str {
        &self.identity
    }

    fn is_real(&self) -> bool {
        true
    }

    fn is_rigorous(&self) -> bool {
        false
    }
}

/// Whether agreement to many digits can be trusted to mean equality. It cannot where a part of the
/// integrand is tiny: the integral of `exp(-x^2)*ln(x)` up to 16 has 110 digits in common with that
/// up to infinity.
fn is_fit_to_match(Problem { f, x, from, to, .. }: &Problem) -> bool {
    let inside = |share: i64| match (from.is_infinite(), to.is_infinite()) {
        (false, false) => from + (to - from) * share / 17,
        (false, true) => from + Expr::ratio(share, 8),
        (true, false) => to - Expr::ratio(share, 8),
        (true, true) => Expr::ratio(share - 8, 4),
    };
    let points = [2, 7, 11, 16].map(inside);
    let is_near = |end: &Expr| {
        end.is_infinite()
            || enclose(end, 32).is_ok_and(|end| end.magnitude() <= FARTHEST_MATCHED_END)
    };
    is_near(from) && is_near(to) && has_moderate_parts(f, x, &points)
}
