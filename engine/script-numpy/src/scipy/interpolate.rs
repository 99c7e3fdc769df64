//! `scipy.interpolate`: broken lines and cubic splines.

use axiom_script::{Args, Exception, Module, Native, Object, Parts, Result, Value, Vm};
use nalgebra::DMatrix;

use super::text_or;
use crate::array::{Array, reserve};
use crate::linalg;
use crate::numpy::calculus::broken_line;

pub static MODULE: Module = Module {
    name: "scipy.interpolate",
    members: &[&[
        Native::function("interp1d", "x, y, kind?, *, fill_value?", |vm, args| {
            let mut points = points(vm, args)?;
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            let ends = match text_or(vm, args.get(2), "linear")? {
                "linear" => None,
                "cubic" if points.len() > 3 => Some("not-a-knot"),
                other => {
                    return Err(Exception::unsupported(format!(
                        "this `interp1d` of the kind `{other}`"
                    )));
                }
            };
            let extrapolates = match args.keyword("fill_value").map(Value::as_str) {
                None => false,
                Some(Some("extrapolate")) => true,
                Some(_) => return Err(Exception::unsupported("`interp1d` with this `fill_value`")),
            };
            Spline::through(points, ends, extrapolates)
        }),
        Native::function("CubicSpline", "x, y, *, bc_type?", |vm, args| {
            Spline::through(
                points(vm, args)?,
                Some(text_or(vm, args.keyword("bc_type"), "not-a-knot")?),
                true,
            )
        }),
    ]],
};

fn points(vm: &mut Vm, args: Args) -> Result<Vec<(f64, f64)>> {
    let (x, y) = (
        Array::read_vector(vm, &args[0])?,
        Array::read_vector(vm, &args[1])?,
    );
    if x.len() != y.len() {
        return Err(Exception::value_error(
            "x and y arrays must be equal in length along interpolation axis.",
        ));
    }
    Ok(x.into_iter().zip(y).collect())
}

#[derive(Clone)]
struct Spline {
    x: Vec<f64>,
    y: Vec<f64>,
    /// The second derivative at each point. For a broken line they are 0.
    bends: Vec<f64>,
    extrapolates: bool,
}

impl Spline {
    fn through(points: Vec<(f64, f64)>, ends: Option<&str>, extrapolates: bool) -> Result<Value> {
        let (x, y): (Vec<_>, Vec<_>) = points.into_iter().unzip();
        if x.len() < 2 || !x.is_sorted_by(|a, b| a < b) {
            return Err(Exception::unsupported(
                "interpolation between points that do not increase",
            ));
        }
        let bends = ends.map_or_else(|| Ok(vec![0.0; x.len()]), |ends| bends(&x, &y, ends))?;
        Ok(Value::object(Self {
            x,
            y,
            bends,
            extrapolates,
        }))
    }

    fn at(&self, x: f64) -> Result<f64> {
        let last = self.x.len() - 1;
        if !self.extrapolates && (x < self.x[0] || x > self.x[last]) {
            return Err(Exception::value_error(
                "A value in x_new is outside the interpolation range.",
            ));
        }
        let k = self.x.partition_point(|&place| place <= x).clamp(1, last);
        let (after, before, width) = (x - self.x[k - 1], self.x[k] - x, self.x[k] - self.x[k - 1]);
        let sag = (width + before) * self.bends[k - 1] + (width + after) * self.bends[k];
        Ok(broken_line(&self.x, &self.y, x) - after * before * sag / (6.0 * width))
    }
}

/// The slope is continuous at each inner point, and each end has one more condition.
fn bends(x: &[f64], y: &[f64], ends: &str) -> Result<Vec<f64>> {
    let n = x.len();
    reserve(&[n, n], size_of::<f64>());
    let width = |a: usize, b: usize| (x[b] - x[a]).abs();
    let rise = |from: usize, to: usize| (y[to] - y[from]) / width(from, to);
    let (mut system, mut right) = (DMatrix::zeros(n, n), DMatrix::zeros(n, 1));
    for k in 0..n {
        // A clamped end is an inner point that has only one neighbour.
        for neighbour in [k.wrapping_sub(1), k + 1]
            .into_iter()
            .filter(|&other| other < n)
        {
            system[(k, neighbour)] = width(k, neighbour);
            system[(k, k)] += 2.0 * width(k, neighbour);
            right[k] += 6.0 * rise(k, neighbour);
        }
    }

    for [end, next, third] in [[0, 1, 2], [n - 1, n - 2, n.saturating_sub(3)]] {
        let row = match (ends, n) {
            ("clamped", _) => continue,
            ("natural", _) | ("not-a-knot", 2) => vec![(end, 1.0)],
            ("not-a-knot", 3) => vec![(end, 1.0), (next, -1.0)],
            ("not-a-knot", _) => vec![
                (end, width(next, third)),
                (next, -width(end, third)),
                (third, width(end, next)),
            ],
            _ => {
                return Err(Exception::unsupported(format!(
                    "a spline with `{ends}` ends"
                )));
            }
        };
        (system[(end, next)], right[end]) = (0.0, 0.0);
        row.into_iter()
            .for_each(|(column, entry)| system[(end, column)] = entry);
    }
    Ok(linalg::solve(system, &right)?.as_slice().to_vec())
}

impl Object for Spline {
    fn type_name(&self) -> &'static str {
        "spline"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("printing an interpolant"))
    }

    fn is_callable(&self) -> bool {
        true
    }

    /// Even for one point, the result is an array.
    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Result<Value> {
        let ([x], []) = (args.rest(0), args.keywords()) else {
            return Err(Exception::unsupported("this call of an interpolant"));
        };
        let values = Array::map_floats(vm, &[x], |x| self.at(x[0]))?;
        Array::read(vm, &values).map(Value::from)
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}
