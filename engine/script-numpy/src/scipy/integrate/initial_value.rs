//! `solve_ivp` and `odeint`.

use axiom_script::heap::Footprint;
use axiom_script::{Args, Exception, Native, Object, Result, Value, Vm};

use super::runge_kutta::{Control, Method, Step, Stepper};
use crate::argument::Arguments;
use crate::array::{Array, reserve};
use crate::scipy::optimize::bracketing::brent;
use crate::scipy::record::Record;
use crate::scipy::{Callback, Vector, array_of, read_vector, text_or};

pub static FUNCTIONS: &[Native] = &[
    Native::function(
        "solve_ivp",
        "fun, t_span, y0, method?, t_eval?, dense_output?, events?, *, args?, rtol?, atol?, \
         max_step?",
        solve,
    ),
    Native::function(
        "odeint",
        "func, y0, t, args?, *, rtol?, atol?, tfirst?",
        tabulate,
    ),
];

fn slope(vm: &mut Vm, function: &Callback, arguments: &[Value], size: usize) -> Result<Vector> {
    match function.vector(vm, arguments)? {
        slope if slope.len() == size => Ok(slope),
        _ => Err(Exception::unsupported(
            "a derivative with another size than the state",
        )),
    }
}

/// A matrix with a row for each state.
fn rows(states: &[Vector], size: usize) -> Array {
    Array::new(
        &[states.len(), size],
        states.iter().flatten().copied().collect(),
    )
}

/// A function whose zeros along the solution are recorded.
struct Event {
    function: Callback,
    /// The solution stops at this many zeros, unless that is 0.
    limit: usize,
    direction: f64,
    value: f64,
    times: Vec<f64>,
    states: Vec<Vector>,
}

impl Event {
    fn new(vm: &mut Vm, function: Callback, time: f64, state: &Vector) -> Result<Self> {
        let getattr = vm.builtin("getattr")?;
        let mut setting = |name: &str| {
            let value = vm.call(
                &getattr,
                &[function.function.clone(), name.into(), 0.into()],
            )?;
            vm.real_or(Some(&value), 0.0)
        };
        let (limit, direction) = (setting("terminal")? as usize, setting("direction")?);
        let value = function.number(vm, &[time.into(), array_of(state)])?;
        Ok(Self {
            function,
            limit,
            direction,
            value,
            times: Vec::new(),
            states: Vec::new(),
        })
    }

    fn zero_within(&mut self, vm: &mut Vm, step: &Step) -> Result<Option<f64>> {
        let after = self
            .function
            .number(vm, &[step.end.into(), array_of(&step.to)])?;
        let before = std::mem::replace(&mut self.value, after);
        let rises = before <= 0.0 && after >= 0.0 && self.direction >= 0.0;
        if !(rises || before >= 0.0 && after <= 0.0 && self.direction <= 0.0) {
            return Ok(None);
        }
        let mut f = |time: f64| {
            self.function
                .number(vm, &[time.into(), array_of(&step.at(time))])
        };
        let tolerance = 4.0 * f64::EPSILON;
        brent(&mut f, step.start, step.end, tolerance, tolerance, 100).map(Some)
    }
}

/// Records the zeros in a step, in the order of time. It gives the one that ends the solution.
fn record_events(vm: &mut Vm, events: &mut [Event], step: &Step) -> Result<Option<f64>> {
    let mut zeros = Vec::new();
    for event in events {
        zeros.extend(event.zero_within(vm, step)?.map(|time| (time, event)));
    }
    zeros.sort_by(|a, b| {
        (a.0 - step.start)
            .abs()
            .total_cmp(&(b.0 - step.start).abs())
    });
    Ok(zeros.into_iter().find_map(|(time, event)| {
        event.times.push(time);
        event.states.push(step.at(time));
        (event.times.len() == event.limit).then_some(time)
    }))
}

fn solve(vm: &mut Vm, args: Args) -> Result<Value> {
    let method = text_or(vm, args.get(3), "RK45")?;
    let relative = vm.real_or(args.keyword("rtol"), 1e-3)?;
    // The solution stands in for that of another method only if both are accurate.
    let is_followed = method == "RK45" || method == "Radau";
    if !is_followed {
        if relative > 1e-8 || !["DOP853", "LSODA", "BDF"].contains(&method) {
            let refusal =
                Exception::unsupported(format!("the method `{method}` at this tolerance"));
            return Err(refusal.with_hint("use RK45 or Radau, or an rtol of at most 1e-8"));
        }
        vm.warn(&format!(
            "another method stood in for {method}; the results agree to about its tolerance"
        ));
    }
    if method == "Radau" {
        vm.warn("Radau's steps depend on rounding, so digits past its tolerance may differ from SciPy's");
    }
    let margin = if is_followed { 1.0 } else { 0.1 };
    let (span, state) = (
        Array::read_vector(vm, &args[1])?,
        Vector::from_vec(Array::read_vector(vm, &args[2])?),
    );
    let (start, end, size) = match span[..] {
        [start, end] if start != end && start.is_finite() && !end.is_nan() && !state.is_empty() => {
            (start, end, state.len())
        }
        _ => return Err(Exception::unsupported("`solve_ivp` over this span")),
    };
    let direction = (end - start).signum();
    let wanted = args
        .optional(4)
        .map(|times| Array::read_vector(vm, times))
        .transpose()?;
    if let Some(times) = &wanted {
        if !times
            .iter()
            .all(|time| (start.min(end)..=start.max(end)).contains(time))
        {
            return Err(Exception::value_error(
                "Values in `t_eval` are not within `t_span`.",
            ));
        }
        if !times.is_sorted_by(|a, b| a * direction < b * direction) {
            return Err(Exception::value_error(
                "Values in `t_eval` are not properly sorted.",
            ));
        }
    }

    let extra = args
        .optional_keyword("args")
        .map(|extra| vm.collect(extra).map(Value::tuple))
        .transpose()?;
    let mut events = Vec::new();
    for function in args
        .optional(6)
        .iter()
        .flat_map(|given| given.as_sequence().unwrap_or(vec![(*given).clone()]))
    {
        events.push(Event::new(
            vm,
            Callback::new(&function, extra.as_ref()),
            start,
            &state,
        )?);
    }
    let absolute = Array::read(vm, args.keyword("atol").unwrap_or(&Value::Float(1e-6)))?;
    let control = Control {
        method: match method {
            "Radau" => Method::Radau,
            "LSODA" | "BDF" => Method::Either,
            _ => Method::Explicit,
        },
        relative: (margin * relative).max(100.0 * f64::EPSILON),
        absolute: Vector::from_vec(absolute.broadcast(&[size])?.floats(vm)?) * margin,
        max_step: vm.real_or(args.keyword("max_step"), f64::INFINITY)?,
    };
    let function = Callback::new(&args[0], extra.as_ref());
    let field = |vm: &mut Vm, time: f64, state: &Vector| {
        slope(vm, &function, &[time.into(), array_of(state)], size)
    };

    let mut path = Path {
        steps: Vec::new(),
        footprint: Footprint::new(0),
    };
    let (mut stepper, mut stop) = (Stepper::new(vm, &field, control, start, state, end)?, None);
    while stop.is_none()
        && let Some(step) = stepper.step(vm)?
    {
        stop = record_events(vm, &mut events, &step)?;
        path.push(step);
    }

    let last = stop.unwrap_or(end);
    let has_same_times = is_followed || wanted.is_some();
    let shown = |array: Array| {
        if has_same_times {
            array.into()
        } else {
            Value::object(Final(array))
        }
    };
    let mut times = wanted.unwrap_or_else(|| {
        path.steps
            .iter()
            .map(|step| step.start)
            .chain([last])
            .collect()
    });
    times.retain(|time| time * direction <= last * direction);
    let of_events = |part: &dyn Fn(&Event) -> Array| {
        args.optional(6)
            .map(|_| Value::list(events.iter().map(part)))
    };
    let states = |event: &Event| {
        if event.times.is_empty() {
            Array::vector::<f64>([])
        } else {
            rows(&event.states, size)
        }
    };
    let message = match stop {
        Some(_) => "A termination event occurred.",
        None => "The solver successfully reached the end of the integration interval.",
    };
    let fields = [
        ("y", shown(path.states(&times).transpose())),
        ("t", shown(Array::vector(times))),
        (
            "t_events",
            of_events(&|event| Array::vector(event.times.clone())).into(),
        ),
        ("y_events", of_events(&states).into()),
        (
            "sol",
            vm.flag(args.get(5), false)?
                .then(|| Value::object(path))
                .into(),
        ),
        ("success", true.into()),
        ("status", i64::from(stop.is_some()).into()),
        ("message", message.into()),
    ];
    Ok(Record::new("OdeResult", fields).into())
}

/// Values at steps that are not SciPy's. Only the last step is the same, so only it can be read.
struct Final(Array);

impl Final {
    fn refusal() -> Exception {
        Exception::unsupported("reading the steps of another method than RK45 or Radau")
            .with_hint("give t_eval")
    }
}

impl Object for Final {
    fn type_name(&self) -> &'static str {
        "solution without t_eval"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Self::refusal())
    }

    fn get_item(&self, vm: &mut Vm, index: &Value) -> Result<Value> {
        match (self.0.rank(), index) {
            (1, Value::Int(-1)) => self.0.get(vm, index),
            (2, Value::Tuple(parts)) if matches!(parts[..], [_, Value::Int(-1)]) => {
                self.0.get(vm, index)
            }
            (2, Value::Int(row)) => Ok(Value::object(Self(
                self.0.at(0, self.0.wrap_index(0, *row)?),
            ))),
            _ => Err(Self::refusal()),
        }
    }
}

/// SciPy's LSODA is not followed. Its result is within its tolerance of this more accurate one.
fn tabulate(vm: &mut Vm, args: Args) -> Result<Value> {
    let (state, times) = (
        read_vector(vm, &args[1])?,
        Array::read_vector(vm, &args[2])?,
    );
    let (size, is_time_first) = (state.len(), vm.flag(args.keyword("tfirst"), false)?);
    let (start, end) = match times[..] {
        [start, .., end]
            if start != end
                && size > 0
                && (times.is_sorted() || times.iter().rev().is_sorted()) =>
        {
            (start, end)
        }
        _ => return Err(Exception::unsupported("`odeint` at these times")),
    };
    vm.warn(
        "`odeint` was solved more accurately than SciPy solves it; digits past the sixth may \
         differ",
    );

    let function = Callback::new(&args[0], args.get(3));
    let field = |vm: &mut Vm, time: f64, state: &Vector| {
        let mut arguments = [array_of(state), time.into()];
        arguments.rotate_left(is_time_first.into());
        slope(vm, &function, &arguments, size)
    };
    let relative = vm.real_or(args.keyword("rtol"), 1.0)?.clamp(1e-13, 1e-10);
    let absolute = Vector::repeat(size, vm.real_or(args.keyword("atol"), 1.0)?.min(1e-12));
    let mut stepper = Stepper::new(
        vm,
        &field,
        Control {
            method: Method::Either,
            relative,
            absolute,
            max_step: f64::INFINITY,
        },
        start,
        state,
        end,
    )?;

    let mut path = Path {
        steps: Vec::new(),
        footprint: Footprint::new(0),
    };
    while let Some(step) = stepper.step(vm)? {
        path.push(step);
    }
    Ok(path.states(&times).into())
}

/// The solution as a function of time. It has at least one step.
struct Path {
    steps: Vec<Step>,
    footprint: Footprint,
}

impl Path {
    fn push(&mut self, step: Step) {
        let bytes = 9 * size_of::<f64>() * (step.to.len() + 6);
        axiom_script::heap::reserve_bytes(bytes);
        self.steps.push(step);
        self.footprint.set(self.steps.len() * bytes);
    }

    fn states(&self, times: &[f64]) -> Array {
        let (first, last) = (&self.steps[0], self.steps.len() - 1);
        let (direction, size) = ((first.end - first.start).signum(), first.to.len());
        reserve(&[times.len(), size + 8], 2 * size_of::<f64>());
        let at = |&time: &f64| match &self.steps
            [self.steps[..last].partition_point(|step| step.end * direction < time * direction)]
        {
            step if step.end == time => step.to.clone(),
            step => step.at(time),
        };
        rows(&times.iter().map(at).collect::<Vec<_>>(), size)
    }
}

impl Object for Path {
    fn type_name(&self) -> &'static str {
        "OdeSolution"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("printing an `OdeSolution`"))
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, this: &Value, args: Args) -> Result<Value> {
        static CALL: Native = Native::function("OdeSolution", "self, t", |vm, args| {
            let states = args
                .receiver::<Path>()?
                .states(&Array::read_vector(vm, &args[1])?);
            Ok(if Array::read(vm, &args[1])?.rank() == 0 {
                states.flat()
            } else {
                states.transpose()
            }
            .into())
        });
        CALL.call(
            vm,
            Args::new(&[std::slice::from_ref(this), args.rest(0)].concat())
                .with_keywords(args.keywords()),
        )
    }
}
