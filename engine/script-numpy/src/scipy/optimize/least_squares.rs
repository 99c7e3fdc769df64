//! `curve_fit`, by the method of Levenberg and Marquardt in a trust region.
//!
//! Source: Moré, The Levenberg-Marquardt algorithm: implementation and theory (1978).

use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::{Matrix, System, column_norms, jacobian, of_length, require_size};
use crate::argument::Arguments;
use crate::array::{Array, Dtype, float};
use crate::linalg::{self, Decomposition};
use crate::scipy::{Callback, Vector, array_of, read_vector};

const TOLERANCE: f64 = 1.49012e-8;

pub static FUNCTIONS: &[Native] = &[Native::function(
    "curve_fit",
    "f, xdata, ydata, p0?, sigma?, absolute_sigma?, *, maxfev?",
    fit,
)];

fn fit(vm: &mut Vm, args: Args) -> Result<Value> {
    let places = Value::from(Array::read_as(vm, &args[1], Some(Dtype::Float))?);
    let data = Vector::from_vec(Array::read_vector(vm, &args[2])?);
    let start = match (args.optional(3), args[0].positional_parameters()) {
        (Some(start), _) => read_vector(vm, start)?,
        (None, Some(count @ 2..)) => Vector::repeat(count - 1, 1.0),
        (None, _) => {
            return Err(Exception::unsupported(
                "`curve_fit` of this function without `p0`",
            ));
        }
    };
    let errors = Array::read(vm, args.optional(4).unwrap_or(&Value::Int(1)))?;
    let errors = Vector::from_vec(errors.broadcast(&[data.len()])?.floats(vm)?);
    require_size(&start)?;
    if data.len() < start.len() {
        return Err(Exception::type_error(
            "Improper input: there are more parameters than data points",
        ));
    }

    let max_calls = vm.real_or(args.keyword("maxfev"), 200.0 * (start.len() + 1) as f64)? as usize;
    let model = Callback::new(&args[0], None);
    let mut residuals = |parameters: &Vector| {
        let arguments: Vec<_> = [places.clone()]
            .into_iter()
            .chain(parameters.iter().map(|&p| float(p)))
            .collect();
        Ok((of_length(model.vector(vm, &arguments)?, data.len())? - &data).component_div(&errors))
    };
    let (best, slopes, size) = minimize(&mut residuals, start, max_calls)?;

    let (count, freedom) = (best.len(), data.len() - best.len());
    let variance = if vm.flag(args.get(5), false)? {
        1.0
    } else {
        size * size / freedom as f64
    };
    let norms = column_norms(&slopes);
    let covariance = match (variance.is_finite() && norms.min() > 0.0)
        .then(|| scaled(&slopes, &norms))
        .transpose()?
    {
        None => Matrix::repeat(count, count, f64::INFINITY).into(),
        // The differences have 8 digits, so such a covariance would be their noise.
        Some(parts) if parts.rank(1e-6) < count => None,
        Some(parts) => {
            let root = Matrix::from_fn(count, count, |i, j| {
                parts.v[(i, j)] / parts.values[j] / norms[i]
            });
            Some(&root * root.transpose() * variance)
        }
    };
    let covariance = covariance.map_or_else(
        || linalg::withheld("the covariance of a degenerate fit"),
        |x| linalg::array(&x).into(),
    );
    Ok(Value::tuple([array_of(&best), covariance]))
}

/// The decomposition of the Jacobian in scaled variables.
fn scaled(slopes: &Matrix, scales: &Vector) -> Result<Decomposition<f64>> {
    if !slopes.iter().all(|slope| slope.abs() < 1e140) {
        return Err(Exception::unsupported("fitting a model that is not finite"));
    }
    linalg::decompose(
        Matrix::from_fn(slopes.nrows(), slopes.ncols(), |i, j| {
            slopes[(i, j)] / scales[j]
        }),
        false,
    )
}

/// The best point, the last Jacobian, and the norm of the residuals.
fn minimize(f: System, mut x: Vector, max_calls: usize) -> Result<(Vector, Matrix, f64)> {
    let (mut value, mut calls, mut damping) = (f(&x)?, 1, 0.0);
    let (mut scales, mut radius, mut has_moved) = (x.clone(), 0.0, false);
    while calls < max_calls {
        let (slopes, size) = (jacobian(f, &x, &value)?, value.norm());
        calls += x.len();
        if !has_moved {
            scales = column_norms(&slopes).map(|norm| if norm == 0.0 { 1.0 } else { norm });
            radius = 100.0
                * Some(scales.component_mul(&x).norm())
                    .filter(|size| *size != 0.0)
                    .unwrap_or(1.0);
        }
        scales = scales.sup(&column_norms(&slopes));
        let parts = scaled(&slopes, &scales)?;
        if (slopes.transpose() * &value).norm() == 0.0 {
            return Ok((x, slopes, size));
        }

        let mut ratio = 0.0;
        while ratio < 1e-4 && calls < max_calls {
            let step = -damped_step(&parts, &value, radius, &mut damping);
            let (length, step) = (step.norm(), step.component_div(&scales));
            radius = if has_moved {
                radius
            } else {
                radius.min(length)
            };
            let trial = f(&(&x + &step))?;
            calls += 1;

            let is_sane = 0.1 * trial.norm() < size;
            let actual = if is_sane {
                1.0 - (trial.norm() / size).powi(2)
            } else {
                -1.0
            };
            let (linear, damped) = (
                ((&slopes * &step).norm() / size).powi(2),
                damping * (length / size).powi(2),
            );
            let (expected, descent) = (linear + 2.0 * damped, linear + damped);
            ratio = if expected > 0.0 {
                actual / expected
            } else {
                0.0
            };
            if ratio <= 0.25 {
                let shrink = if is_sane {
                    (descent / (2.0 * descent - actual.min(0.0))).max(0.1)
                } else {
                    0.1
                };
                (radius, damping) = (shrink * radius.min(10.0 * length), damping / shrink);
            } else if damping == 0.0 || ratio >= 0.75 {
                (radius, damping) = (2.0 * length, damping / 2.0);
            }
            if ratio >= 1e-4 {
                (x, value, has_moved) = (x + step, trial, true);
            }

            let is_flat = actual.abs() <= TOLERANCE && expected <= TOLERANCE && ratio <= 2.0;
            if is_flat || radius <= TOLERANCE * scales.component_mul(&x).norm() {
                return Ok((x, slopes, value.norm()));
            }
        }
    }
    Err(
        Exception::unsupported("a `curve_fit` that does not converge")
            .with_hint("give a better p0"),
    )
}

/// The Gauss-Newton step, damped until its length is within a tenth of the radius. Hebden's
/// iteration finds the damping, between bounds that it keeps.
fn damped_step(
    parts: &Decomposition<f64>,
    value: &Vector,
    radius: f64,
    damping: &mut f64,
) -> Vector {
    let (values, count) = (&parts.values, parts.values.len());
    let gradient = (parts.u.transpose() * value).component_mul(&Vector::from_column_slice(values));
    let divided = |vector: &Vector, damping: f64| {
        Vector::from_fn(count, |k, _| {
            if vector[k] == 0.0 {
                0.0
            } else {
                vector[k] / (values[k].powi(2) + damping)
            }
        })
    };
    let correction = |step: &Vector, damping| {
        (step.norm() - radius) / radius * step.norm_squared() / step.dot(&divided(step, damping))
    };

    let mut step = divided(&gradient, 0.0);
    let mut excess = step.norm() - radius;
    if excess <= 0.1 * radius {
        *damping = 0.0;
        return &parts.v * step;
    }
    let mut low = if values[count - 1] > 0.0 {
        correction(&step, 0.0)
    } else {
        0.0
    };
    let mut high = gradient.norm() / radius;
    *damping = Some(damping.max(low).min(high))
        .filter(|damping| *damping != 0.0)
        .unwrap_or(gradient.norm() / step.norm());

    for iteration in 1.. {
        *damping = if *damping == 0.0 {
            (0.001 * high).max(f64::MIN_POSITIVE)
        } else {
            *damping
        };
        step = divided(&gradient, *damping);
        let before = std::mem::replace(&mut excess, step.norm() - radius);
        if excess.abs() <= 0.1 * radius
            || low == 0.0 && excess <= before && before < 0.0
            || iteration == 10
        {
            break;
        }
        (low, high) = if excess > 0.0 {
            (low.max(*damping), high)
        } else {
            (low, high.min(*damping))
        };
        *damping = low.max(*damping + correction(&step, *damping));
    }
    &parts.v * step
}
