//! Quadrature, as the check of a closed form and as the answer when there is none.

use axiom_core::{Bounds, Computable, Expr, Func, Number, budget, notes};
use axiom_numeric::{
    Complex, Evaluator, Interval, Sampler, certified_integral, enclose, estimated_integral,
};

use super::Problem;
use crate::fractions::is_polynomial;

/// Whether `value` matches quadrature, at one sample of the parameters that the assumptions allow.
pub(super) fn agrees(value: &Expr, pieces: &[Problem], depth: usize) -> Option<bool> {
    let x = &pieces[0].x;
    // Quadrature does not settle on a wave that nothing damps.
    let keeps_waving = |Problem { f, from, to, .. }: &Problem| {
        let is_wave = |node: &Expr| matches!(node.as_call(), Some((Func::Sin | Func::Cos, [angle])) if angle.contains(x) && is_polynomial(angle, x));
        let may_damp = |node: &Expr| {
            node.as_power().is_some_and(|(_, exponent)| {
                exponent.contains(x) || exponent.as_i64().is_some_and(|count| count < -5)
            }) || node
                .as_call()
                .is_some_and(|(function, _)| function.is_hyperbolic())
        };
        (from.is_infinite() || to.is_infinite()) && f.any(&is_wave) && !f.any(&may_damp)
    };
    if pieces.iter().any(keeps_waving) {
        return None;
    }
    let mut symbols: Vec<Expr> = pieces
        .iter()
        .flat_map(|piece| [&piece.f, &piece.from, &piece.to])
        .chain([value])
        .flat_map(Expr::symbols)
        .collect();
    symbols.retain(|symbol| symbol != x);
    let rounds = if symbols.is_empty() || depth > 0 {
        1
    } else {
        3
    };
    let at_sample = |point: Vec<(Expr, Number)>| {
        let pairs: Vec<_> = point
            .into_iter()
            .map(|(symbol, value)| (symbol, value.into()))
            .collect();
        let wanted = [96, 400].into_iter().find_map(|bits| {
            enclose(&value.subs_all(&pairs), bits)
                .ok()
                .filter(|wanted| wanted.width() < 1e-12 * wanted.magnitude().to_f64().max(1e-30))
        })?;
        let fixed: Vec<_> = pieces
            .iter()
            .map(|piece| Problem {
                f: piece.f.subs_all(&pairs),
                from: piece.from.subs_all(&pairs),
                to: piece.to.subs_all(&pairs),
                ..piece.clone()
            })
            .collect();
        let total = |method: &dyn Fn(&Problem) -> Option<Complex>| {
            fixed
                .iter()
                .try_fold(Complex::int(96, 0), |sum, piece| Some(sum + method(piece)?))
        };
        let matches = |found: Complex| found.widen(&(found.width() * 16u32)).overlaps(&wanted);
        // The quick rule can miss a narrow peak, so it may confirm a value but not reject one.
        match budget::attempt(budget::QUICK_QUADRATURE, || {
            total(&|piece| estimated_integral(&piece.f, x, &piece.from, &piece.to, 16))
        }) {
            Ok(Some(found)) if matches(found.clone()) => Some(true),
            _ => budget::attempt(budget::CAREFUL_QUADRATURE, || {
                total(&|piece| careful(piece, 20).map(|(found, _)| found))
            })
            .ok()?
            .map(matches),
        }
    };
    let verdicts: Vec<bool> = Sampler::new(symbols)
        .take(rounds)
        .filter_map(at_sample)
        .collect();
    (!verdicts.is_empty()).then(|| !verdicts.contains(&false))
}

/// The integral and whether its bounds are proved. Only the stretches next to a singular end are estimated.
fn careful(Problem { f, x, from, to, .. }: &Problem, bits: u32) -> Option<(Complex, bool)> {
    let end = |end: &Expr| Evaluator::new(bits + 64).enclose_real(end).ok();
    let certified = |from: &Expr, to: &Expr| {
        let (from, to) = (end(from)?, end(to)?);
        let sample = |step: i64| {
            Evaluator::new(53)
                .with(x, (&from + (&to - &from) * step / 17).with_bits(53))
                .enclose(f)
                .ok()?
                .magnitude()
                .get_exp()
        };
        let size = (1..17)
            .step_by(3)
            .filter_map(sample)
            .max()
            .unwrap_or(0)
            .clamp(-100_000, 100_000)
            + (&to - &from).magnitude().get_exp().unwrap_or(0).min(0);
        let scale = Number::from(2).pow(size.into());
        Some(
            certified_integral(&(f / Expr::from(&scale)), x, &from, &to, bits)?
                .scale(&Interval::number(bits + 24, &scale)),
        )
    };
    let is_regular = |point: &Expr| {
        !point.is_infinite()
            && end(point).is_some_and(|point| Evaluator::new(64).with(x, point).enclose(f).is_ok())
    };
    if is_regular(from)
        && is_regular(to)
        && let Some(found) = certified(from, to)
    {
        return Some((found, true));
    }
    // Peaks and turns lie within a few times the numbers that the integrand holds.
    let mut reach = Number::from(8);
    [f, from, to].iter().for_each(|part| {
        part.walk(&mut |node| {
            reach = node.as_number().map_or(reach.clone(), |number| {
                reach.clone().max(number.abs().ceil() * 4)
            })
        })
    });
    let (near_from, near_to) = match (from.is_infinite(), to.is_infinite()) {
        (false, false) => ((15 * from + to) / 16, (from + 15 * to) / 16),
        (false, true) => (from + Expr::ratio(1, 8), from + Expr::from(&reach) * 2),
        (true, false) => (to - Expr::from(&reach) * 2, to - Expr::ratio(1, 8)),
        (true, true) => (-Expr::from(&reach), Expr::from(&reach)),
    };
    let middle = certified(&near_from, &near_to)?;
    let edge = |from: &Expr, to: &Expr| {
        (is_regular(from) && is_regular(to))
            .then(|| certified(from, to))
            .flatten()
            .or_else(|| estimated_integral(f, x, from, to, bits))
    };
    Some((
        middle + edge(from, &near_from)? + edge(&near_to, to)?,
        false,
    ))
}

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
}

pub(super) fn value(pieces: &[Problem]) -> Option<Expr> {
    let (rough, is_rigorous) = Quadrature::total(pieces, 24)?;
    let describe = |piece: &Problem| {
        format!(
            "integrate({}, {}, {}, {})",
            piece.f, piece.x, piece.from, piece.to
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
        is_real: rough.real().is_some(),
        is_rigorous,
    }))
}
