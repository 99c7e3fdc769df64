//! The minimum of a function of one variable: parabolas where they help, and golden sections where
//! they do not.
//!
//! Source: Brent, Algorithms for Minimization without Derivatives (1973), chapter 5.

use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::{Curve, Options};
use crate::argument::Arguments;
use crate::array::{Array, float};
use crate::scipy::record::Record;
use crate::scipy::{Callback, text_or};

pub static FUNCTIONS: &[Native] = &[
    Native::function(
        "minimize_scalar",
        "fun, bracket?, bounds?, args?, method?, tol?, options?",
        minimize,
    ),
    Native::function("fminbound", "func, x1, x2, args?, xtol?", |vm, args| {
        let (function, ends) = (
            Callback::new(&args[0], args.get(3)),
            [vm.real(&args[1])?, vm.real(&args[2])?],
        );
        let tolerance = vm.real_or(args.get(4), 1e-5)?;
        Ok(float(
            bounded(&mut |x| function.number(vm, &[float(x)]), &ends, tolerance)?.x,
        ))
    }),
];

#[derive(Clone, Copy)]
struct Point {
    x: f64,
    y: f64,
}

fn point(f: Curve, x: f64) -> Result<Point> {
    match f(x)? {
        y if y.is_nan() => Err(Exception::unsupported(
            "minimizing a function that is NaN at a point",
        )),
        y => Ok(Point { x, y }),
    }
}

fn minimize(vm: &mut Vm, args: Args) -> Result<Value> {
    let (function, mut options) = (
        Callback::new(&args[0], args.get(3)),
        Options::read(args.optional(6))?,
    );
    let method = text_or(
        vm,
        args.get(4),
        if args.optional(2).is_some() {
            "bounded"
        } else {
            "brent"
        },
    )?;
    let (points, name, default) = match (&*method.to_lowercase(), args.optional(2)) {
        ("bounded", Some(bounds)) => (Array::read_vector(vm, bounds)?, "xatol", 1e-5),
        ("brent", None) => (
            args.optional(1)
                .map_or(Ok(vec![0.0, 1.0]), |x| Array::read_vector(vm, x))?,
            "xtol",
            1.48e-8,
        ),
        _ => {
            return Err(Exception::unsupported(format!(
                "this `minimize_scalar` by `{method}`"
            )));
        }
    };
    let default = vm.real_or(args.get(5), default)?;
    let tolerance = options.number(vm, name, default)?;
    options.finish(vm)?;

    let f = &mut |x| function.number(vm, &[float(x)]);
    let best = if args.optional(2).is_some() {
        bounded(f, &points, tolerance)?
    } else {
        unbounded(f, &points, tolerance)?
    };
    Ok(Record::new(
        "OptimizeResult",
        [
            ("x", float(best.x)),
            ("fun", float(best.y)),
            ("success", true.into()),
        ],
    )
    .into())
}

fn bounded(f: Curve, ends: &[f64], tolerance: f64) -> Result<Point> {
    let (low, high) = match *ends {
        [low, high] if low <= high && (high - low).is_finite() => (low, high),
        _ => {
            return Err(Exception::value_error(
                "Optimization bounds must be two finite, ascending scalars.",
            ));
        }
    };
    let section = 0.5 * (3.0 - 5.0_f64.sqrt());
    let start = point(f, low + section * (high - low))?;
    narrow(f, (low, high), start, section, |x| {
        2.2e-16_f64.sqrt() * x.abs() + tolerance / 3.0
    })
}

fn unbounded(f: Curve, starts: &[f64], tolerance: f64) -> Result<Point> {
    let [a, b, c] = match starts
        .iter()
        .map(|&x| point(f, x))
        .collect::<Result<Vec<_>>>()?[..]
    {
        [a, b] => bracket(f, a, b)?,
        [a, b, c] => [a, b, c],
        _ => {
            return Err(Exception::value_error(
                "Bracketing interval must be length 2 or 3 sequence.",
            ));
        }
    };
    let is_valley = b.y <= a.y.min(c.y) && b.y < a.y.max(c.y) && (b.x - a.x) * (c.x - b.x) > 0.0;
    if !is_valley || !(a.x + c.x).is_finite() {
        return Err(Exception::unsupported(
            "`minimize_scalar` with no bracket around a minimum",
        ));
    }
    narrow(f, (a.x.min(c.x), a.x.max(c.x)), b, 0.381966, |x| {
        tolerance * x.abs() + 1e-11
    })
}

/// Walks downhill in growing steps, until the function rises again.
fn bracket(f: Curve, a: Point, b: Point) -> Result<[Point; 3]> {
    let beyond = |from: Point, to: Point| to.x + 1.618034 * (to.x - from.x);
    let (mut a, mut b) = if a.y < b.y { (b, a) } else { (a, b) };
    let mut c = point(f, beyond(a, b))?;
    // The steps grow geometrically, so an endless descent ends in an overflow.
    while c.y < b.y {
        let (near, far) = ((b.x - a.x) * (b.y - c.y), (b.x - c.x) * (b.y - a.y));
        let divisor = 2.0
            * if (far - near).abs() < 1e-21 {
                1e-21
            } else {
                far - near
            };
        let (vertex, limit) = (
            b.x - ((b.x - c.x) * far - (b.x - a.x) * near) / divisor,
            b.x + 110.0 * (c.x - b.x),
        );

        let next = if (vertex - c.x) * (b.x - vertex) > 0.0 {
            match point(f, vertex)? {
                inside if inside.y < c.y => return Ok([b, inside, c]),
                inside if inside.y > b.y => return Ok([a, b, inside]),
                _ => point(f, beyond(b, c))?,
            }
        } else if (vertex - limit) * (limit - c.x) >= 0.0 {
            point(f, limit)?
        } else if (vertex - limit) * (c.x - vertex) > 0.0 {
            match point(f, vertex)? {
                outside if outside.y < c.y => {
                    (b, c) = (c, outside);
                    point(f, beyond(b, c))?
                }
                outside => outside,
            }
        } else {
            point(f, beyond(b, c))?
        };
        (a, b, c) = (b, c, next);
    }
    Ok([a, b, c])
}

/// Shrinks an interval around the best point until it is within four times the `resolution` there.
fn narrow(
    f: Curve,
    (mut low, mut high): (f64, f64),
    start: Point,
    section: f64,
    resolution: impl Fn(f64) -> f64,
) -> Result<Point> {
    let (mut best, mut second, mut third, mut step, mut earlier_step) =
        (start, start, start, 0.0_f64, 0.0_f64);
    for _ in 0..500 {
        let (x, middle, least) = (best.x, 0.5 * (low + high), resolution(best.x));
        if (x - middle).abs() <= 2.0 * least - 0.5 * (high - low) {
            return Ok(best);
        }

        let (r, q) = (
            (x - second.x) * (best.y - third.y),
            (x - third.x) * (best.y - second.y),
        );
        let (p, q) = (
            ((x - third.x) * q - (x - second.x) * r) * if q > r { -1.0 } else { 1.0 },
            2.0 * (q - r).abs(),
        );
        let is_inside = p > q * (low - x) && p < q * (high - x);
        if earlier_step.abs() > least && p.abs() < (0.5 * q * earlier_step).abs() && is_inside {
            let is_at_edge = x + p / q - low < 2.0 * least || high - (x + p / q) < 2.0 * least;
            (earlier_step, step) = (
                step,
                if is_at_edge {
                    least.copysign(middle - x)
                } else {
                    p / q
                },
            );
        } else {
            earlier_step = if x >= middle { low - x } else { high - x };
            step = section * earlier_step;
        }

        let trial = point(
            f,
            x + step.abs().max(least) * if step >= 0.0 { 1.0 } else { -1.0 },
        )?;
        if trial.y <= best.y {
            *(if trial.x >= x { &mut low } else { &mut high }) = x;
            (third, second, best) = (second, best, trial);
            continue;
        }
        *(if trial.x < x { &mut low } else { &mut high }) = trial.x;
        if trial.y <= second.y || second.x == x {
            (third, second) = (second, trial);
        } else if trial.y <= third.y || third.x == x || third.x == second.x {
            third = trial;
        }
    }
    Err(Exception::unsupported(
        "a `minimize_scalar` that does not converge",
    ))
}
