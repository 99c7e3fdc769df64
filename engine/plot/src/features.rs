//! The zeros, extrema and poles of a function on a range.
//!
//! Sampling proposes them, so two that are very close may be missed. A zero or an extremum is kept
//! only if intervals confirm a change of sign, or the value is exactly 0. A pole is kept if the
//! function grows at ever closer points.

use axiom_core::{Expr, Func, Number, derivative, formula};

use crate::geometry::bisect;
use crate::{Formula, Point, Range};

const STEPS: usize = 1000;

/// The search for each kind of feature stops after this many.
const MOST: usize = 200;
const MOST_SAMPLED_TURNS: usize = 13;

/// What a caption may say about a graph.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// Where the function is 0.
    pub zeros: Vec<f64>,
    /// Where the samples show it to meet 0, but intervals do not confirm that.
    pub likely_zeros: Vec<f64>,
    /// Whether the function cannot be told from 0 on a whole interval.
    pub has_flat_zero: bool,
    /// The local minima.
    pub minima: Vec<Point>,
    /// The local maxima.
    pub maxima: Vec<Point>,
    /// Where the function grows without bound.
    pub poles: Vec<f64>,
    /// Where it has a finite jump.
    pub jumps: Vec<f64>,
    /// Where the real domain begins or ends.
    pub edges: Vec<f64>,
}

impl Features {
    /// Finds the poles, the zeros at which the sign changes, and the extrema.
    pub(crate) fn find(function: &Formula, range: Range) -> Self {
        let mut features = Self {
            poles: poles(function, range),
            ..Self::default()
        };
        let crosses = |x: &f64| {
            changes_sign(function, *x, range).is_some() && is_continuous(function, *x, range)
        };
        let (zeros, others): (Vec<_>, Vec<_>) =
            sign_changes(function, range).into_iter().partition(crosses);
        let is_small = |x: &f64| {
            let sizes =
                [0.0, -1e-4, 1e-4].map(|offset| function.at(x + offset * range.span()).abs());
            sizes[0] < 1e-3 * sizes[1].min(sizes[2]) && !has_jump(function, *x, range)
        };
        (features.zeros, features.likely_zeros) =
            (zeros, others.into_iter().filter(is_small).collect());

        let vanishes = |x: f64| function.enclose(x, x).is_some_and(|y| y.contains_zero());
        let is_flat_zero = |x: f64| {
            function.at(x).abs() < 1e-9 && vanishes(x) && vanishes(x + 1e-4 * range.span())
        };
        features.has_flat_zero = range.grid(200).any(is_flat_zero);

        if let Some(slope) = slope(function) {
            for x in sign_changes(&slope, range)
                .into_iter()
                .filter(|x| is_continuous(function, *x, range))
            {
                match changes_sign(&slope, x, range) {
                    Some(true) => features.minima.push([x, height(function, x, range)]),
                    Some(false) => features.maxima.push([x, height(function, x, range)]),
                    None => {}
                }
            }
        }
        if features.minima.is_empty() && features.maxima.is_empty() {
            features.add_sampled_turns(function, range);
        }
        features
    }

    /// Finds extrema where the derivative is of no use. One is kept if the function is continuous
    /// around it, and intervals put its value beyond those on both sides.
    fn add_sampled_turns(&mut self, function: &Formula, range: Range) {
        let samples: Vec<_> = range.grid(STEPS).map(|x| (x, function.at(x))).collect();
        for (sign, found) in [(1.0, &mut self.maxima), (-1.0, &mut self.minima)] {
            let is_turn = |run: &&[(f64, f64)]| {
                [0, 2]
                    .iter()
                    .all(|side| sign * (run[1].1 - run[*side].1) > 1e-12 * run[1].1.abs())
            };
            for run in samples.windows(3).filter(is_turn).take(MOST_SAMPLED_TURNS) {
                let step = 1e-9 * range.span();
                let rises = |x: f64| {
                    sign * (function.precisely_at(x + step) - function.precisely_at(x - step)) > 0.0
                };
                let x = rounded_position(bisect(run[0].0, run[2].0, 30, rises).0, range);

                let reach = 1e-6 * range.span();
                let is_beyond = |side: f64| {
                    let gap = function.enclose(x, x)? - function.enclose(x + side, x + side)?;
                    Some(if sign > 0.0 {
                        gap.is_positive()
                    } else {
                        gap.is_negative()
                    })
                };
                let is_whole = function.enclose(x - reach, x + reach).is_some()
                    && !function.expr.calls(Func::may_jump);
                if is_whole
                    && [-reach, reach]
                        .into_iter()
                        .all(|side| is_beyond(side) == Some(true))
                {
                    found.push([x, height(function, x, range)]);
                }
            }
        }
    }

    /// Turns places that are exponents of 10 into the values that they stand for.
    pub(crate) fn leave_exponents(&mut self) {
        let lists = [
            &mut self.zeros,
            &mut self.likely_zeros,
            &mut self.poles,
            &mut self.jumps,
            &mut self.edges,
        ];
        let turns = self
            .minima
            .iter_mut()
            .chain(&mut self.maxima)
            .map(|point| &mut point[0]);
        lists
            .into_iter()
            .flatten()
            .chain(turns)
            .for_each(|x| *x = 10f64.powf(*x));
    }

    /// Adds what tracing found, and the zeros at which the sign does not change.
    pub(crate) fn complete(
        &mut self,
        function: &Formula,
        range: Range,
        jumps: &[f64],
        edges: &[f64],
    ) {
        let is_pole = |x: f64| {
            self.poles
                .iter()
                .any(|pole| (pole - x).abs() < 1e-5 * range.span())
        };
        let ordinary = |points: &[f64]| {
            distinct(
                points
                    .iter()
                    .map(|x| rounded_position(*x, range))
                    .filter(|x| !is_pole(*x))
                    .collect(),
                range,
            )
        };

        // Rounding or a fast oscillation can look like a jump in a function that has none.
        let is_jump = |x: &f64| {
            can_jump(&function.expr)
                && range.min < *x
                && *x < range.max
                && has_jump(function, *x, range)
        };
        let is_edge = |x: &f64| {
            let [before, after] =
                [-1e-6, 1e-6].map(|side| function.precisely_at(x + side * range.span()).is_nan());
            before != after
        };
        self.jumps = ordinary(jumps)
            .into_iter()
            .take(MOST)
            .filter(is_jump)
            .collect();
        self.edges = ordinary(edges)
            .into_iter()
            .take(MOST)
            .filter(is_edge)
            .collect();

        let turns = self
            .minima
            .iter()
            .chain(&self.maxima)
            .filter(|point| point[1] == 0.0)
            .map(|point| point[0]);
        let touching = turns
            .chain(self.edges.iter().chain(&self.jumps).copied())
            .chain([range.min, range.max]);
        let touching: Vec<_> = touching
            .filter(|x| !self.has_flat_zero && is_exact_zero(function, *x))
            .collect();
        self.zeros = distinct([std::mem::take(&mut self.zeros), touching].concat(), range);

        let turns = self
            .minima
            .iter()
            .chain(&self.maxima)
            .filter(|point| point[1] == 0.0);
        let mut likely: Vec<_> = turns
            .map(|point| point[0])
            .chain(self.likely_zeros.iter().copied())
            .collect();
        likely.retain(|x| {
            !self.has_flat_zero
                && self
                    .zeros
                    .iter()
                    .all(|zero| (zero - x).abs() > 1e-6 * range.span())
        });
        self.likely_zeros = distinct(likely, range);
    }
}

fn slope(function: &Formula) -> Option<Formula> {
    Some(function.sibling(&derivative(&function.expr, &function.variables[0]).ok()?))
}

/// Rounds away the noise of a bisection, so that 0 is 0 and not 1e-17.
fn rounded_position(x: f64, range: Range) -> f64 {
    if x.abs() < 1e-11 * range.span() {
        return 0.0;
    }
    let rounded = format!("{x:.10e}").parse().unwrap_or(x);
    if (rounded - x).abs() < 1e-13 * range.span() {
        rounded
    } else {
        x
    }
}

fn distinct(mut points: Vec<f64>, range: Range) -> Vec<f64> {
    points.sort_by(f64::total_cmp);
    points.dedup_by(|a, b| (*a - *b).abs() < 1e-7 * range.span());
    points
}

/// Half the width of the bracket in which a feature is confirmed.
fn half_width(x: f64, range: Range) -> f64 {
    (1e-9 * range.span())
        .min(1e-7 * x.abs())
        .max(1e-11 * range.span())
        .max(1e-15 * x.abs())
}

/// The points at which sampled values change sign, narrowed by bisection.
fn sign_changes(function: &Formula, range: Range) -> Vec<f64> {
    let quick: Vec<_> = range.grid(STEPS).map(|x| (x, function.at(x))).collect();
    let noise = 1e-13
        * quick
            .iter()
            .map(|(_, y)| y.abs())
            .filter(|size| size.is_finite())
            .fold(0.0, f64::max);
    let is_noisy = (1..STEPS / 10).contains(&quick.iter().filter(|(_, y)| y.abs() < noise).count());

    let refined = |(x, y): (f64, f64)| {
        (
            x,
            if is_noisy && y.abs() < noise {
                function.precisely_at(x)
            } else {
                y
            },
        )
    };
    let samples: Vec<_> = quick
        .into_iter()
        .map(refined)
        .filter(|(_, y)| *y != 0.0)
        .collect();

    let changes = samples
        .windows(2)
        .filter(|pair| pair[0].1.signum() * pair[1].1.signum() < 0.0)
        .take(MOST);
    let locate = |pair: &[(f64, f64)]| {
        let narrow = |value: &dyn Fn(f64) -> f64| {
            let found = bisect(pair[0].0, pair[1].0, 48, |x| {
                value(x) * pair[0].1.signum() > 0.0
            });
            rounded_position(found.0.midpoint(found.1), range)
        };
        // Beside a multiple root, doubles give only noise.
        let quick = narrow(&|x| function.at(x));
        if changes_sign(function, quick, range).is_some() {
            quick
        } else {
            narrow(&|x| function.precisely_at(x))
        }
    };
    changes.map(locate).collect()
}

/// Whether the function rises through zero at `x`, if it certainly changes sign there.
fn changes_sign(function: &Formula, x: f64, range: Range) -> Option<bool> {
    let sign = |x: f64| function.enclose(x, x)?.sign().filter(|sign| sign.is_ne());
    let (before, after) = (
        sign(x - half_width(x, range))?,
        sign(x + half_width(x, range))?,
    );
    (before != after).then_some(after.is_gt())
}

/// Whether some part jumps, or has a pole that a bounded function turns into a jump, as in
/// `atan(1/x)`.
fn can_jump(expr: &Expr) -> bool {
    let is_quotient = |part: &Expr| {
        part.as_power()
            .is_some_and(|(_, exponent)| exponent.is_negative())
    };
    expr.calls(|function| function.may_jump() || matches!(function, Func::Tan | Func::Cot))
        || expr.any(&is_quotient)
}

/// Whether the gap between the two sides of `x` stays as they close in.
fn has_jump(function: &Formula, x: f64, range: Range) -> bool {
    let difference =
        |offset: f64| function.precisely_at(x + offset) - function.precisely_at(x - offset);
    let (near, far) = (
        difference(half_width(x, range)),
        difference(30.0 * half_width(x, range)),
    );
    near != 0.0 && (near - far).abs() < 0.01 * near.abs()
}

fn is_continuous(function: &Formula, x: f64, range: Range) -> bool {
    function
        .enclose(x - half_width(x, range), x + half_width(x, range))
        .is_some()
        && !has_jump(function, x, range)
}

/// The value at a point that is known only roughly: 0 if it cannot be told from 0.
fn height(function: &Formula, x: f64, range: Range) -> f64 {
    let around = function.enclose(x - half_width(x, range), x + half_width(x, range));
    if around.is_some_and(|around| around.contains_zero()) {
        0.0
    } else {
        function.precisely_at(x)
    }
}

/// Tries the simple numbers that `x` may stand for.
fn is_exact_zero(function: &Formula, x: f64) -> bool {
    const DENOMINATOR: i64 = 720_000;
    let fraction = |value: f64| {
        let scaled = value * DENOMINATOR as f64;
        let is_simple = (scaled - scaled.round()).abs() < 1e-4 && scaled.abs() < 1e15;
        is_simple.then(|| Expr::from(Number::ratio(scaled.round() as i64, DENOMINATOR)))
    };
    let root = fraction(x * x).map(|square| {
        formula(
            if x < 0.0 { "-sqrt(u)" } else { "sqrt(u)" },
            &[("u", &square)],
        )
    });
    let candidates = [
        fraction(x),
        fraction(x / std::f64::consts::PI).map(|share| share * Expr::pi()),
        root,
    ];

    let variable = &function.variables[0];
    candidates.iter().flatten().any(|point| {
        let fails = |condition: &Expr| condition.subs(variable, point).as_bool() == Some(false);
        function.expr.subs(variable, point).is_zero() && !function.conditions.iter().any(fails)
    })
}

/// An expression that is 0 wherever `part` may be infinite.
pub(crate) fn vanishes_at_poles(part: &Expr) -> Option<Expr> {
    if let Some((base, exponent)) = part.as_power() {
        return (!exponent.is_nonnegative()).then(|| base.clone());
    }
    let (function, arguments) = part.as_call()?;
    function.pole_divisor(arguments)
}

/// Tries the zeros of every divisor, and keeps those at which the function grows.
pub(crate) fn poles(function: &Formula, range: Range) -> Vec<f64> {
    let mut divisors = Vec::new();
    function.expr.walk(&mut |part| {
        divisors.extend(vanishes_at_poles(part).filter(|divisor| !divisor.is_constant()))
    });
    divisors.sort();
    divisors.dedup();

    let mut candidates = Vec::new();
    for divisor in divisors
        .iter()
        .map(|divisor| Formula::new(divisor, &function.variables, &[]))
    {
        candidates.extend(
            sign_changes(&divisor, range)
                .into_iter()
                .chain([range.min, range.max, 0.0]),
        );
        // A divisor can touch zero without crossing it.
        candidates.extend(
            slope(&divisor)
                .iter()
                .flat_map(|slope| sign_changes(slope, range)),
        );
    }

    let is_pole = |x: &f64| {
        range.contains(*x)
            && [-1.0, 1.0]
                .iter()
                .any(|side| grows(function, *x, side * range.span()))
    };
    distinct(candidates, range)
        .into_iter()
        .filter(is_pole)
        .take(MOST)
        .collect()
}

/// A logarithm gains as much at each step towards its pole, and a bounded function ever less.
fn grows(function: &Formula, x: f64, side: f64) -> bool {
    let sizes =
        [1e-6, 1e-7, 1e-8, 1e-9, 1e-10].map(|share| function.precisely_at(x + share * side).abs());
    let keeps_growing = |run: &[f64]| run[1] > run[0] && run[2] - run[1] > 0.9 * (run[1] - run[0]);
    let overflows = sizes[4] >= f64::MAX
        && function
            .enclose(x - 1e-9 * side.abs(), x + 1e-9 * side.abs())
            .is_none();
    overflows
        || sizes.windows(3).all(keeps_growing)
            && function
                .enclose(x - 1e-10 * side.abs(), x + 1e-10 * side.abs())
                .is_none()
}
