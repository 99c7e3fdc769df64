//! `minimize`: its arguments, and the problem as the methods see it.

use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::{
    Matrix, Options, STEP, nelder_mead, of_length, quasi_newton, read_bounds, require_size,
    sequential,
};
use crate::argument::Arguments;
use crate::array::float;
use crate::scipy::record::Record;
use crate::scipy::{Callback, Vector, array_of, read_vector, text_or};

pub static FUNCTIONS: &[Native] = &[Native::function(
    "minimize",
    "fun, x0, args?, method?, jac?, *, bounds?, constraints?, tol?, options?",
    minimize,
)];

/// A function, and its derivative if the script gave one.
pub struct Smooth {
    function: Callback,
    derivative: Option<Callback>,
}

pub struct Problem {
    objective: Smooth,
    pub equalities: Vec<Smooth>,
    /// These must not be negative.
    pub inequalities: Vec<Smooth>,
    pub bounds: Vec<(f64, f64)>,
    /// The step of a forward difference.
    step: f64,
}

/// Where a method stopped.
pub struct Minimum {
    pub x: Vector,
    pub value: f64,
    /// What SciPy says of a success. A failure has none.
    pub message: Option<&'static str>,
}

impl Smooth {
    fn new(
        vm: &mut Vm,
        function: &Value,
        derivative: Option<&Value>,
        extra: Option<&Value>,
    ) -> Result<Self> {
        if derivative.is_some_and(|derivative| !vm.is_callable(derivative)) {
            return Err(Exception::unsupported("a `jac` that is no function"));
        }
        let derivative = derivative.map(|derivative| Callback::new(derivative, extra));
        Ok(Self {
            function: Callback::new(function, extra),
            derivative,
        })
    }

    pub fn at(&self, vm: &mut Vm, x: &Vector) -> Result<Vector> {
        self.function.vector(vm, &[array_of(x)])
    }
}

impl Problem {
    pub fn value(&self, vm: &mut Vm, x: &Vector) -> Result<f64> {
        self.objective.function.number(vm, &[array_of(x)])
    }

    pub fn clipped(&self, x: &Vector) -> Vector {
        Vector::from_fn(x.len(), |k, _| {
            x[k].clamp(self.bounds[k].0, self.bounds[k].1)
        })
    }

    pub fn gradient(&self, vm: &mut Vm, x: &Vector, value: f64) -> Result<Vector> {
        Ok(self
            .slopes(vm, &self.objective, x, &Vector::repeat(1, value))?
            .row(0)
            .transpose())
    }

    /// The Jacobian of a function that has this value at `x`. No difference leaves the bounds.
    pub fn slopes(
        &self,
        vm: &mut Vm,
        smooth: &Smooth,
        x: &Vector,
        value: &Vector,
    ) -> Result<Matrix> {
        if let Some(derivative) = &smooth.derivative {
            let entries = of_length(
                derivative.vector(vm, &[array_of(x)])?,
                value.len() * x.len(),
            )?;
            return Ok(Matrix::from_row_slice(
                value.len(),
                x.len(),
                entries.as_slice(),
            ));
        }
        let mut slopes = Matrix::zeros(value.len(), x.len());
        for (k, &(low, high)) in self
            .bounds
            .iter()
            .enumerate()
            .filter(|(_, (low, high))| low < high)
        {
            let step = if x[k] + self.step == x[k] {
                STEP * x[k]
            } else {
                self.step
            };
            let mut near = x.clone();
            near[k] = [x[k] + step, x[k] - step]
                .into_iter()
                .find(|place| (low..=high).contains(place))
                .unwrap_or(if high - x[k] >= x[k] - low { high } else { low });
            let change = of_length(smooth.at(vm, &near)?, value.len())? - value;
            slopes.set_column(k, &(change / (near[k] - x[k])));
        }
        Ok(slopes)
    }

    fn add_constraint(&mut self, vm: &mut Vm, constraint: &Value) -> Result<()> {
        let mut entries = Options::read(Some(constraint))?;
        let [kind, function, derivative, extra] =
            ["type", "fun", "jac", "args"].map(|name| entries.take(name));
        let (list, function) = match (kind.as_ref().and_then(Value::as_str), function) {
            (Some("eq"), Some(function)) => (&mut self.equalities, function),
            (Some("ineq"), Some(function)) => (&mut self.inequalities, function),
            _ => {
                return Err(Exception::unsupported(
                    "a constraint without a `type` and a `fun`",
                ));
            }
        };
        let extra = extra
            .map(|extra| vm.collect(&extra).map(Value::tuple))
            .transpose()?;
        list.push(Smooth::new(
            vm,
            &function,
            derivative.as_ref(),
            extra.as_ref(),
        )?);
        entries.finish(vm)
    }
}

fn minimize(vm: &mut Vm, args: Args) -> Result<Value> {
    let start = read_vector(vm, &args[1])?;
    require_size(&start)?;
    let mut problem = Problem {
        objective: Smooth::new(vm, &args[0], args.optional(4), args.get(2))?,
        equalities: Vec::new(),
        inequalities: Vec::new(),
        bounds: read_bounds(vm, args.optional_keyword("bounds"), start.len())?,
        step: STEP,
    };
    let constraints = args
        .optional_keyword("constraints")
        .map(|given| given.as_sequence().unwrap_or(vec![given.clone()]));
    constraints
        .iter()
        .flatten()
        .try_for_each(|constraint| problem.add_constraint(vm, constraint))?;

    let has_constraints = problem.equalities.len() + problem.inequalities.len() > 0;
    let has_bounds = args.optional_keyword("bounds").is_some();
    let default = if has_constraints {
        "SLSQP"
    } else if has_bounds {
        "L-BFGS-B"
    } else {
        "BFGS"
    };
    let method = text_or(vm, args.get(3), default)?;
    let (start, mut options) = (
        problem.clipped(&start),
        Options::read(args.optional_keyword("options"))?,
    );
    let mut option = |vm: &mut Vm, name: &str, default: f64| {
        let default = if name.ends_with("tol") {
            vm.real_or(args.keyword("tol"), default)?
        } else {
            default
        };
        options.number(vm, name, default)
    };

    let effort = 200.0 * start.len() as f64;
    let minimum = match &*method.to_uppercase() {
        "SLSQP" => {
            let (accuracy, iterations) = (option(vm, "ftol", 1e-6)?, option(vm, "maxiter", 100.0)?);
            sequential::minimize(vm, &problem, start, accuracy, iterations as usize)?
        }
        "BFGS" if !has_constraints && !has_bounds => {
            let (flatness, iterations) =
                (option(vm, "gtol", 1e-5)?, option(vm, "maxiter", effort)?);
            quasi_newton::free(vm, &problem, start, flatness, iterations as usize)?
        }
        "L-BFGS-B" if !has_constraints => {
            problem.step = 1e-8;
            let (flatness, progress) = (
                option(vm, "gtol", 1e-5)?,
                option(vm, "ftol", 1e7 * f64::EPSILON)?,
            );
            let iterations = option(vm, "maxiter", 15000.0)?;
            quasi_newton::bounded(vm, &problem, start, flatness, progress, iterations as usize)?
        }
        "NELDER-MEAD" if !has_constraints => {
            let tolerances = (option(vm, "xatol", 1e-4)?, option(vm, "fatol", 1e-4)?);
            let limits = match (
                option(vm, "maxiter", f64::INFINITY)?,
                option(vm, "maxfev", f64::INFINITY)?,
            ) {
                (f64::INFINITY, f64::INFINITY) => (effort as usize, effort as usize),
                (iterations, calls) => (iterations as usize, calls as usize),
            };
            nelder_mead::minimize(vm, &problem, start, tolerances, limits)?
        }
        _ => {
            let refusal = Exception::unsupported(format!("this `minimize` by `{method}`"));
            return Err(refusal.with_hint(
                "use BFGS, Nelder-Mead, L-BFGS-B with bounds, or SLSQP with constraints",
            ));
        }
    };
    options.finish(vm)?;

    let fields = [
        ("x", array_of(&minimum.x)),
        ("fun", float(minimum.value)),
        ("success", minimum.message.is_some().into()),
    ];
    let result = Record::new("OptimizeResult", fields);
    Ok(match minimum.message {
        Some(message) => result
            .with("message", message.into())
            .with("status", 0.into()),
        None => result,
    }
    .into())
}
