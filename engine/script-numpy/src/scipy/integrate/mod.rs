//! `scipy.integrate`.

mod adaptive;
mod epsilon;
mod initial_value;
mod kronrod;
mod radau;
mod runge_kutta;

use axiom_script::{Args, Exception, Module, Native, Result, Value, Vm};

use self::adaptive::{Integral, Tolerance};
use super::Callback;
use crate::argument::Arguments;
use crate::array::{Array, float};
use crate::numpy::calculus::{trapezia, trapezoid, widths};
use crate::numpy::reductions::total;

pub static MODULE: Module = Module {
    name: "scipy.integrate",
    members: &[
        &[
            Native::function(
                "quad",
                "func, a, b, args?, *, epsabs?, epsrel?, limit?, points?",
                |vm, args| repeated(vm, args, 1),
            ),
            Native::function(
                "dblquad",
                "func, a, b, gfun, hfun, args?, *, epsabs?, epsrel?",
                |vm, args| repeated(vm, args, 2),
            ),
            Native::function(
                "tplquad",
                "func, a, b, gfun, hfun, qfun, rfun, args?, *, epsabs?, epsrel?",
                |vm, args| repeated(vm, args, 3),
            ),
            Native::function("nquad", "func, ranges, args?", |vm, args| {
                // The innermost range comes first.
                let ranges = vm.collect(&args[1])?;
                if ranges
                    .iter()
                    .any(|range| range.as_sequence().is_none_or(|ends| ends.len() != 2))
                    || ranges.len() > 8
                {
                    return Err(Exception::unsupported(
                        "`nquad` over ranges that are no pairs of numbers",
                    ));
                }
                let limits: Vec<_> = ranges
                    .iter()
                    .rev()
                    .filter_map(Value::as_sequence)
                    .flatten()
                    .collect();
                let arguments = [&args.rest(0)[..1], &limits, args.rest(2)].concat();
                repeated(vm, Args::new(&arguments), ranges.len())
            }),
            Native::function("trapezoid", "y, x?, dx?, axis?", trapezoid),
            Native::function("simpson", "y, x?, *, dx?", simpson),
            Native::function(
                "cumulative_trapezoid",
                "y, x?, dx?, *, initial?",
                cumulative,
            ),
        ],
        initial_value::FUNCTIONS,
    ],
};

/// Nested integrals, whose limits may be functions of the outer variables.
struct Repeated<'a> {
    integrand: Callback,
    limits: &'a [Value],
    breaks: Vec<f64>,
    tolerance: Tolerance,
    /// The largest of all the integrals' errors.
    error: f64,
    is_doubtful: bool,
}

fn repeated(vm: &mut Vm, args: Args, depth: usize) -> Result<Value> {
    let tolerance = Tolerance {
        absolute: vm.real_or(args.keyword("epsabs"), 1.49e-8)?,
        relative: vm.real_or(args.keyword("epsrel"), 1.49e-8)?,
        max_pieces: args
            .keyword("limit")
            .map_or(Ok(50), |limit| Array::read_count(vm, limit))?,
    };
    if tolerance.absolute <= 0.0 && tolerance.relative < 50.0 * f64::EPSILON
        || tolerance.max_pieces == 0
    {
        return Err(Exception::value_error(
            "the tolerances or the limit of `quad` are too small",
        ));
    }
    let mut integral = Repeated {
        integrand: Callback::new(&args[0], args.get(2 * depth + 1)),
        limits: &args.rest(1)[..2 * depth],
        breaks: args
            .optional_keyword("points")
            .map_or(Ok(Vec::new()), |points| Array::read_floats(vm, points))?,
        tolerance,
        error: 0.0,
        is_doubtful: false,
    };

    let value = integral.over_rest(vm, &[])?;
    if integral.is_doubtful {
        vm.warn(
            "IntegrationWarning: the integral did not reach its tolerance, and may be wrong or \
             divergent",
        );
    }
    Ok(Value::tuple([value, integral.error]))
}

impl Repeated<'_> {
    /// The integral over the variables inside these. The integrand takes the innermost first.
    fn over_rest(&mut self, vm: &mut Vm, outer: &[Value]) -> Result<f64> {
        let Some([start, end]) = self.limits.get(2 * outer.len()..2 * outer.len() + 2) else {
            let value = self
                .integrand
                .number(vm, &outer.iter().rev().cloned().collect::<Vec<_>>())?;
            if value.is_nan() {
                return Err(Exception::unsupported(
                    "an integrand that is NaN at a point",
                ));
            }
            return Ok(value);
        };
        let mut limit = |limit: &Value| match vm.is_callable(limit) && !outer.is_empty() {
            true => Callback::new(limit, None).number(vm, outer),
            false => vm.real(limit),
        };
        let (start, end) = (limit(start)?, limit(end)?);
        if start.is_nan() || end.is_nan() {
            return Err(Exception::unsupported("a limit of integration that is NaN"));
        }

        let (breaks, tolerance) = (self.breaks.clone(), self.tolerance);
        let mut f = |x: f64| self.over_rest(vm, &[outer, &[x.into()]].concat());
        let integral = between(&mut f, start.min(end), start.max(end), breaks, &tolerance)?;
        self.error = self.error.max(integral.error);
        self.is_doubtful |= integral.is_doubtful || !integral.value.is_finite();
        Ok(if end < start {
            -integral.value
        } else {
            integral.value
        })
    }
}

/// An infinite range is mapped to `(0, 1]` by `x = (1 - t)/t`.
fn between(
    f: &mut dyn FnMut(f64) -> Result<f64>,
    low: f64,
    high: f64,
    mut points: Vec<f64>,
    tolerance: &Tolerance,
) -> Result<Integral> {
    if low == high {
        return Ok(Integral {
            value: 0.0,
            error: 0.0,
            is_doubtful: false,
        });
    }
    if low.is_finite() && high.is_finite() {
        points.retain(|&point| low < point && point < high);
        points.extend([low, high]);
        points.sort_by(f64::total_cmp);
        points.dedup();
        return adaptive::integrate(kronrod::POINTS_21, f, &points, tolerance);
    }
    if !points.is_empty() {
        return Err(Exception::value_error(
            "Infinity inputs cannot be used with break points.",
        ));
    }

    let mut mapped = |t: f64| {
        let x = (1.0 - t) / t;
        let value = match (low.is_finite(), high.is_finite()) {
            (true, _) => f(low + x)?,
            (_, true) => f(high - x)?,
            _ => f(x)? + f(-x)?,
        };
        Ok(value / t / t)
    };
    adaptive::integrate(kronrod::POINTS_15, &mut mapped, &[0.0, 1.0], tolerance)
}

/// Parabolas through each two intervals. An odd interval at the end takes the last three points.
fn simpson(vm: &mut Vm, args: Args) -> Result<Value> {
    let y = Array::read_vector(vm, &args[0])?;
    let h = widths(vm, args.optional(1), args.keyword("dx"), y.len())?;
    if h.len() < 2 || h.contains(&0.0) {
        return Err(Exception::unsupported(
            "`simpson` with fewer than three distinct points",
        ));
    }

    let pair = |k: usize| {
        let (sum, ratio) = (h[k] + h[k + 1], h[k] / h[k + 1]);
        sum / 6.0
            * (y[k] * (2.0 - 1.0 / ratio)
                + y[k + 1] * (sum * (sum / (h[k] * h[k + 1])))
                + y[k + 2] * (2.0 - ratio))
    };
    let mut area = total(&(0..h.len() - 1).step_by(2).map(pair).collect::<Vec<_>>());
    if let (1, &[.., a, b], &[.., first, second, third]) = (h.len() % 2, &h[..], &y[..]) {
        area += (2.0 * b * b + 3.0 * a * b) / (6.0 * (a + b)) * third
            + (b * b + 3.0 * a * b) / (6.0 * a) * second
            - b.powi(3) / (6.0 * a * (a + b)) * first;
    }
    Ok(float(area))
}

fn cumulative(vm: &mut Vm, args: Args) -> Result<Value> {
    let y = Array::read_vector(vm, &args[0])?;
    let mut areas = trapezia(&y, &widths(vm, args.optional(1), args.get(2), y.len())?);
    (1..areas.len()).for_each(|k| areas[k] += areas[k - 1]);
    match args
        .optional_keyword("initial")
        .map(|initial| vm.real(initial))
        .transpose()?
    {
        None => {}
        Some(0.0) => areas.insert(0, 0.0),
        Some(_) => return Err(Exception::value_error("`initial` must be `None` or `0`.")),
    }
    Ok(Array::vector(areas).into())
}
