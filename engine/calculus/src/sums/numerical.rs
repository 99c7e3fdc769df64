//! The decimal of a convergent series. The tail is estimated, not bounded, and the answer says so.
//!
//! A tail is estimated only from where the term has no more surprises: past the numbers in it, and
//! past every change of sign in its parts, which is where steps, corners, poles and peaks lie.

use axiom_core::{Bounds, Computable, Expr, Func, Number, budget, notes};
use axiom_numeric::{Complex, Evaluator, Interval, enclose};
use rug::Float;

use super::Range;
use super::convergence::Verdict;
use crate::formal::largest_number;

/// A term with a feature beyond this index is refused.
const LAST_FEATURE: i64 = 20_000;

#[derive(Clone)]
struct Series {
    range: Range,
    start: i64,
    verdict: Verdict,
    /// Terms up to here are added one by one, since the numbers in the term may put a peak among
    /// them.
    end_of_head: i64,
    identity: String,
}

/// The sum as a computed number. `None` if the term has parameters, or its tail cannot be
/// estimated.
pub(super) fn value(range: &Range, verdict: Verdict) -> Option<Expr> {
    let start = range
        .from
        .as_i64()
        .filter(|_| range.f.symbols() == [range.k.clone()])?;
    let largest = largest_number(&range.f).to_i64()?;
    let feature = largest.max(last_sign_change(range, start.max(1)) - start.max(0));
    if feature > LAST_FEATURE {
        return None;
    }
    let end_of_head = start.max(0) + 3 * feature;
    let series = Series {
        identity: format!("sum({}, {}, {start}, inf)", range.f.identity(), range.k),
        range: range.clone(),
        start,
        verdict,
        end_of_head,
    };
    budget::attempt(budget::NUMERICAL_SUM, || series.total(24)).ok()??;
    Some(Expr::computed(series))
}

/// An index from which no part of the term is seen to change its sign. Parts that oscillate are
/// left to the test of convergence.
fn last_sign_change(Range { f, k, .. }: &Range, start: i64) -> i64 {
    let mut parts = Vec::new();
    f.walk(&mut |node| match node.as_call() {
        Some((Func::Less | Func::LessOrEqual | Func::Equal | Func::NotEqual, [a, b])) => {
            parts.push(a - b);
        }
        Some((Func::Min | Func::Max, rivals)) => {
            parts.extend(
                rivals
                    .iter()
                    .flat_map(|a| rivals.iter().map(move |b| a - b)),
            );
        }
        Some((Func::Ln, _)) => parts.push(node.clone()),
        _ if node.is_sum() && node != f => parts.push(node.clone()),
        _ => {}
    });
    let oscillates = |node: &Expr| match (node.as_call(), node.as_power()) {
        (Some((function, _)), _) => function.is_trigonometric() || is_step(function),
        (_, Some((base, exponent))) => !base.is_positive() && exponent.contains(k),
        _ => false,
    };
    parts.retain(|part| {
        part.contains(k)
            && !part.is_nonnegative()
            && !part.is_nonpositive()
            && !part.any(&oscillates)
    });

    let (mut signs, mut last) = (vec![None; parts.len()], 0);
    for index in std::iter::successors(Some(start), |index| index.checked_mul(2)) {
        let mut evaluator = Evaluator::new(96).with(k, Interval::int(96, index));
        for (part, earlier) in parts.iter().zip(&mut signs) {
            let sign = evaluator
                .enclose_real(part)
                .ok()
                .and_then(|value| value.sign());
            if sign.is_some() && earlier.is_some() && sign != *earlier {
                last = index;
            }
            *earlier = sign.or(*earlier);
        }
    }
    last
}

fn has_steps(f: &Expr) -> bool {
    f.calls(|function| function.row().jumps || function == Func::Piecewise)
}

fn is_step(function: Func) -> bool {
    matches!(function, Func::Floor | Func::Ceil | Func::Mod)
}

impl Series {
    fn term(&self, index: i64, bits: u32) -> Option<Complex> {
        let Range { f, k, .. } = &self.range;
        // No interval round 50/50 tells its floor.
        if has_steps(f) {
            return enclose(&self.range.term(index).ok()?, bits).ok();
        }
        Evaluator::new(bits)
            .with(k, Interval::int(bits, index))
            .enclose(f)
            .or_else(|_| enclose(&f.subs(k, &index.into()), bits))
            .ok()
    }

    fn total(&self, bits: u32) -> Option<Complex> {
        let precision = 3 * bits + 32;
        let cut = self.end_of_head
            + if matches!(self.verdict, Verdict::Smooth) {
                2 * i64::from(bits)
            } else {
                4
            };
        let head = (self.start..cut).try_fold(Complex::int(precision, 0), |sum, index| {
            Some(sum + self.term(index, precision)?)
        })?;

        let (tail, error) = match self.verdict {
            Verdict::Alternating => {
                let [coarse, fine] = [0, 8].map(|more| {
                    self.alternating_tail(cut, i64::from(bits) * 2 / 5 + 4 + more, precision)
                });
                (fine.clone()?, (fine? - coarse?).magnitude())
            }
            Verdict::Smooth => self.smooth_tail(cut, bits, precision)?,
            _ => self.geometric_tail(cut, &head, bits)?,
        };
        let sum = head + tail;
        Some(if sum.real().is_some() {
            sum.re.widen(&error).into()
        } else {
            sum.widen(&error)
        })
    }

    /// The first index of a thinning grid at which the terms are not negligible. Where the term has
    /// steps, the whole stretch up to the next index is enclosed.
    fn revival(&self, after: i64, negligible: &Float) -> Option<i64> {
        let Range { f, k, .. } = &self.range;
        let has_steps = has_steps(f);
        let next = |index: i64| index + index.abs() / 4 + 1;
        let counts = |index: &i64| {
            let end = if has_steps { next(*index) } else { *index };
            let size = Evaluator::new(64)
                .with(k, Interval::between(64, *index, end))
                .enclose(f)
                .map(|value| {
                    if has_steps {
                        value.magnitude()
                    } else {
                        value.abs().lo
                    }
                });
            size.map_or(has_steps, |size| size > *negligible)
        };
        let grid = std::iter::successors(Some(after + 1), |index| Some(next(*index)));
        let reach = after.saturating_mul(64).clamp(1 << 20, 1 << 60);
        grid.take_while(|index| *index < reach).find(counts)
    }

    /// Adds terms until eight in a row are negligible, and no later one is seen to count.
    fn geometric_tail(&self, cut: i64, head: &Complex, bits: u32) -> Option<(Complex, Float)> {
        let (mut sum, mut run) = (Complex::int(head.bits(), 0), 0);
        let mut at_least = cut;
        for index in cut.. {
            budget::charge(1);
            let term = self.term(index, head.bits())?;
            let floor: Float = head.magnitude().max(&sum.magnitude()) >> (bits + 8);
            run = if term.magnitude() <= floor {
                run + 1
            } else {
                0
            };
            sum = sum + term;
            if run >= 8 && index >= at_least {
                match self.revival(index, &floor) {
                    Some(later) => at_least = later + later / 8,
                    None => return Some((sum, floor << 6)),
                }
            }
        }
        None
    }

    /// Cohen, Rodriguez Villegas and Zagier, "Convergence acceleration of alternating series"
    /// (2000), algorithm 1.
    fn alternating_tail(&self, cut: i64, count: i64, bits: u32) -> Option<Complex> {
        let growth = (Interval::int(bits, 8).sqrt() + 3).powi(count as i32);
        let scale = (growth.recip() + growth) / 2;
        let (mut b, mut c, mut sum) = (Interval::int(bits, -1), -&scale, Complex::int(bits, 0));
        for k in 0..count {
            c = &b - c;
            sum = sum + self.term(cut + k, bits)?.scale(&c) * if k % 2 == 0 { 1 } else { -1 };
            b = b * (2 * (k + count) * (k - count)) / ((2 * k + 1) * (k + 1));
        }
        Some(sum.scale(&scale.recip()))
    }

    /// Gregory's formula: the integral, corrected by forward differences.
    fn smooth_tail(&self, cut: i64, bits: u32, precision: u32) -> Option<(Complex, Float)> {
        let (smooth, x) = self.range.smooth(&self.range.f);
        let quick = axiom_numeric::estimated_integral(
            &smooth,
            &x,
            &cut.into(),
            &Expr::infinity(),
            bits + 8,
        );
        let exact = || {
            enclose(
                &notes::quietly(|| {
                    axiom_integrate::definite(&smooth, &x, &cut.into(), &Expr::infinity())
                })
                .ok()?,
                bits + 8,
            )
            .ok()
        };

        let mut sum = quick.or_else(exact)?.with_bits(precision);
        let mut differences = (0..i64::from(bits) / 2 + 4)
            .map(|step| self.term(cut + step, precision))
            .collect::<Option<Vec<_>>>()?;

        let (mut weights, mut last) = (vec![Number::ONE], Float::new(32));
        while let Some(first) = differences.first() {
            // The coefficients of z/ln(1 + z).
            let term = |(back, weight): (usize, &Number)| {
                weight * Number::MINUS_ONE.pow(back as i64) / (back as i64 + 2)
            };
            weights.push(
                weights
                    .iter()
                    .rev()
                    .enumerate()
                    .map(term)
                    .fold(Number::ZERO, |total, term| total + term),
            );
            let correction = first.scale(&Interval::number(precision, &weights[weights.len() - 1]));
            last = correction.magnitude();
            sum = sum + correction;
            differences = differences
                .windows(2)
                .map(|pair| &pair[1] - &pair[0])
                .collect();
        }
        Some((sum, last * 4u32))
    }
}

impl Computable for Series {
    fn enclose(&self, bits: u32) -> Option<Bounds> {
        Some(self.total(bits)?.into())
    }

    fn identity(&self) -> &str {
        &self.identity
    }

    fn is_real(&self) -> bool {
        self.range.f.is_real()
    }

    fn is_rigorous(&self) -> bool {
        false
    }

    fn for_matching(&self) -> Option<Expr> {
        let Range { f, k, .. } = &self.range;
        let points = [1, 2].map(|step| Expr::int(self.start + step));
        let is_fit = self.start.abs() <= 8 && axiom_algebra::has_moderate_parts(f, k, &points);
        is_fit.then(|| Expr::computed(self.clone()))
    }
}
