//! Compares a limit with the function itself, enclosed at points that approach it.
//!
//! Samples prove nothing, and a function may be slow to show its limit. So a limit is rejected only
//! if, far beyond every number in the expression, the values have settled elsewhere or grow like a
//! power in another direction.

use axiom_algebra::{decide, refine};
use axiom_core::{Condition, Expr, Number, budget};
use axiom_numeric::{Complex, Evaluator, Sampler, enclose};

/// How many samples are drawn in search of those that meet the conditions.
const MAX_DRAWS: usize = 200;

/// Numbers with more bits than this put the far points out of reach.
const MAX_HEIGHT: i64 = 200;

/// Values for the parameters at which no condition is refuted. With no parameters there is one.
pub fn admissible_samples(
    parameters: Vec<Expr>,
    when: &[Condition],
) -> impl Iterator<Item = Vec<(Expr, Expr)>> {
    let draws = if parameters.is_empty() { 1 } else { MAX_DRAWS };
    Sampler::new(parameters.clone())
        .take(draws)
        .map(move |point| {
            let wanted = point
                .into_iter()
                .filter(|(symbol, _)| parameters.contains(symbol));
            wanted
                .map(|(symbol, value)| (symbol, value.into()))
                .collect::<Vec<_>>()
        })
        .filter(|values| is_admissible(values, when))
}

/// Whether no condition is refuted at these values.
pub fn is_admissible(values: &[(Expr, Expr)], when: &[Condition]) -> bool {
    when.iter().all(|condition| {
        condition.at(values).predicate().is_none_or(|predicate| {
            refine(predicate).is_ok_and(|predicate| decide(&predicate) != Some(false))
        })
    })
}

/// Whether `expr` seems to tend to `value` as `x` grows, at two samples of the parameters. `None`
/// if the points do not tell. Powers of `x` up to `cancelling` are expected to cancel.
pub(crate) fn approaches(
    expr: &Expr,
    x: &Expr,
    value: &Expr,
    cancelling: u32,
    when: &[Condition],
) -> Option<bool> {
    let mut parameters = [expr.symbols(), value.symbols()].concat();
    parameters.retain(|symbol| symbol != x);

    let at_sample = |values: Vec<(Expr, Expr)>| {
        let target = Target::of(&value.subs_all(&values))?;
        let path = Path {
            expr: expr.subs_all(&values),
            x,
            cancelling,
        };
        if path.is_near(&target)? {
            return Some(true);
        }
        path.far_verdict(&target)
    };
    let compare = || {
        let samples = admissible_samples(parameters, when).take(2);
        samples.filter_map(at_sample).reduce(|a, b| a && b)
    };
    budget::attempt(budget::EVALUATE_AT_A_POINT, compare).ok()?
}

/// The limit that is claimed.
enum Target {
    Finite(Complex),
    /// Infinity, in this direction.
    Infinite(Complex),
}

impl Target {
    fn of(value: &Expr) -> Option<Self> {
        if !value.has_infinity() {
            return enclose(value, 128).ok().map(Self::Finite);
        }
        let direction = value.subs(&Expr::infinity(), &Expr::one());
        enclose(&direction, 64).ok().map(Self::Infinite)
    }

    /// Whether two values, the second from further out, look as if they tend here.
    fn is_approached_by(&self, earlier: &Complex, later: &Complex) -> bool {
        match self {
            Self::Finite(limit) => {
                let [before, after] = [earlier, later].map(|value| value - limit);
                let shrinks = after.contains_zero() || size(&after) + 3.0 <= size(&before);
                shrinks && size(&after) <= size(limit).max(0.0) - 8.0
            }
            Self::Infinite(direction) => {
                (later * direction.conj()).re.is_positive()
                    && size(later) >= (size(earlier) + 0.5).max(3.0)
            }
        }
    }
}

/// The binary logarithm of the largest modulus in a rectangle.
fn size(value: &Complex) -> f64 {
    let (mantissa, exponent) = value.magnitude().to_f64_exp();
    mantissa.log2() + f64::from(exponent)
}

/// A function of `x` alone, as `x` grows.
struct Path<'a> {
    expr: Expr,
    x: &'a Expr,
    cancelling: u32,
}

impl Path<'_> {
    /// A narrow enclosure at about `x = 2^exponent`, but not at a whole number.
    fn at(&self, exponent: u32) -> Option<Complex> {
        let position = Number::from(2).pow(exponent.into()) * Number::ratio(10, 7);
        let point = [(self.x.clone(), position)];
        let bits = 80 + exponent * self.cancelling;
        [bits, 4 * bits].into_iter().find_map(|bits| {
            let value = Evaluator::new(bits).at(&point).enclose(&self.expr).ok()?;
            let is_narrow = size(&(&value - value.middle())) <= size(&value).max(0.0) - 40.0;
            (value.is_finite() && is_narrow).then_some(value)
        })
    }

    fn is_near(&self, target: &Target) -> Option<bool> {
        Some(target.is_approached_by(&self.at(12)?, &self.at(24)?))
    }

    /// About the number of bits in the largest constant, or in the reciprocal of the smallest.
    fn height(&self) -> i64 {
        let bits = |constant: &Expr| match constant.as_number().and_then(Number::small) {
            Some((top, bottom)) => (top.abs().max(bottom) as f64).log2(),
            None => enclose(constant, 64).map_or(0.0, |value| size(&value).abs()),
        };
        let constants = self.expr.find_all(Expr::is_constant);
        constants.iter().map(bits).fold(0.0, f64::max).ceil() as i64
    }

    fn far_verdict(&self, target: &Target) -> Option<bool> {
        let height = self.height();
        if height > MAX_HEIGHT {
            return None;
        }
        let start = 64 + 8 * height as u32;
        let (first, second, third) = (self.at(start)?, self.at(2 * start)?, self.at(4 * start)?);
        if target.is_approached_by(&second, &third) {
            return Some(true);
        }

        let (early_step, late_step) = (&second - &first, &third - &second);
        let slows = late_step.contains_zero() || size(&late_step) + 4.0 <= size(&early_step);
        // A function may grow for a long time and then turn, unless it is plainly a modest power.
        let explodes = height <= 4
            && size(&first) > 8.0
            && size(&second) > 1.8 * size(&first)
            && (size(&third) - 3.0 * size(&second) + 2.0 * size(&first)).abs() < 4.0;
        let is_refuted = match target {
            Target::Finite(limit) => {
                let gap = &third - limit;
                explodes || slows && !gap.contains_zero() && size(&late_step) + 20.0 <= size(&gap)
            }
            Target::Infinite(_) => {
                explodes || slows && size(&late_step) + 20.0 <= size(&third).max(0.0)
            }
        };
        is_refuted.then_some(false)
    }
}
