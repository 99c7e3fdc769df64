//! Library functions that our verbs compute. The figures are exact or enclosed, and then rounded to
//! doubles, so they differ from the library's by its own errors alone.

use axiom_eval::Request;
use axiom_script::{Args, EngineValue, Exception, Module, Native, Result, Value, Vm};

use crate::array::{Array, Dtype, float};
use crate::scipy::exact;

/// What a verb gave.
pub struct Answer(pub EngineValue);

/// The matrix equations of `scipy.linalg`.
pub static EQUATIONS: &[Native] = &[
    Native::function("solve_continuous_lyapunov", "a, q", |vm, args| {
        of_matrices(vm, "solve_continuous_lyapunov", args)
    }),
    Native::function("solve_discrete_lyapunov", "a, q", |vm, args| {
        of_matrices(vm, "dlyap", args)
    }),
    Native::function("solve_sylvester", "a, b, q", |vm, args| {
        of_matrices(vm, "sylvester", args)
    }),
    Native::function("solve_continuous_are", "a, b, q, r", |vm, args| {
        of_matrices(vm, "care", args)
    }),
    Native::function("solve_discrete_are", "a, b, q, r", |vm, args| {
        of_matrices(vm, "dare", args)
    }),
];

/// The functions of python-control that take and give matrices.
pub static CONTROL: Module = Module {
    name: "control",
    members: &[&[
        Native::function("ctrb", "A, B", |vm, args| of_matrices(vm, "ctrb", args)),
        Native::function("obsv", "A, C", |vm, args| of_matrices(vm, "obsv", args)),
        Native::function("lyap", "A, Q", |vm, args| of_matrices(vm, "lyap", args)),
        Native::function("dlyap", "A, Q", |vm, args| of_matrices(vm, "dlyap", args)),
        Native::function("place", "A, B, p", |vm, args| {
            // With several inputs the gain is not unique, and the library chooses another.
            if Array::read(vm, &args[1])?
                .shape()
                .get(1)
                .is_some_and(|inputs| *inputs > 1)
            {
                return Err(Exception::unsupported("`place` with several inputs"));
            }
            of_matrices(vm, "place", args)
        }),
    ]],
};

fn of_matrices(vm: &mut Vm, verb: &str, args: Args) -> Result<Value> {
    let values = args
        .rest(0)
        .iter()
        .map(|value| to_engine(vm, value))
        .collect::<Result<_>>()?;
    to_array(&call(vm, verb, values, Vec::new())?.0)
}

/// A text, a number or an array as an exact value. A double is the decimal that it prints as.
pub fn to_engine(vm: &mut Vm, value: &Value) -> Result<EngineValue> {
    if let Some(text) = value.as_str() {
        return Ok(text.into());
    }
    let array = Array::read(vm, value)?;
    let array = array.cast(vm, array.dtype().max(Dtype::Float))?;
    let listed = array.to_list(vm)?;
    let found = vm
        .to_engine(&listed)?
        .ok_or_else(|| Exception::unsupported("this function of an infinity or a NaN"))?;
    let exact = |number: &axiom_core::Expr| {
        number.rewrite(&mut |part| match part.as_call()? {
            (axiom_core::Func::Approx, parts) => Some(parts[0].clone()),
            _ => None,
        })
    };
    Ok(found.try_map(&mut |number| Ok(exact(number)))?)
}

/// A real number, a list or a matrix, as NumPy's.
pub fn to_array(value: &EngineValue) -> Result<Value> {
    let (mut shape, mut first) = (Vec::new(), value);
    while let Ok([item, rest @ ..]) = first.items() {
        shape.push(1 + rest.len());
        first = item;
    }
    let mut entries = Vec::new();
    value.for_each_expr(&mut |entry| entries.push(entry));
    if let Some(truths) = entries
        .iter()
        .map(|entry| entry.as_bool())
        .collect::<Option<Vec<_>>>()
        .filter(|all| !all.is_empty())
    {
        return Ok(Array::new(&shape, truths).into());
    }
    let doubles = entries
        .into_iter()
        .map(exact::real)
        .collect::<Result<Vec<_>>>()?;
    match doubles[..] {
        _ if doubles.iter().any(|x| x.is_nan()) => {
            Err(Exception::unsupported("this function of complex matrices"))
        }
        [only] if shape.is_empty() => Ok(float(only)),
        [] => Ok(Array::vector(doubles).into()),
        _ => Ok(Array::new(&shape, doubles).into()),
    }
}

pub fn call(
    vm: &mut Vm,
    name: &str,
    values: Vec<EngineValue>,
    keywords: Vec<(String, EngineValue)>,
) -> Result<Answer> {
    Ok(Answer(vm.evaluator.call_named(Request {
        name,
        values,
        keywords,
        ..Request::default()
    })?))
}

/// Calls a verb whose keywords are the names in `signature`. An argument of `None` is left out.
pub fn by_keywords(vm: &mut Vm, verb: &str, signature: &str, args: Args) -> Result<Answer> {
    let (mut keywords, mut has_position) = (Vec::new(), true);
    for (position, name) in signature
        .split(", ")
        .map(|name| name.trim_end_matches('?'))
        .enumerate()
    {
        has_position &= name != "*";
        let given = if has_position {
            args.optional(position)
        } else {
            args.optional_keyword(name)
        };
        if let Some(value) = given.filter(|value| !matches!(value, Value::Bool(false))) {
            keywords.push((name.to_owned(), to_engine(vm, value)?));
        }
    }
    call(vm, verb, Vec::new(), keywords)
}

impl Answer {
    /// An entry of its `data`.
    pub fn field(&self, name: &str) -> Result<Value> {
        let entries = match &self.0 {
            EngineValue::Report(report) => &report.data[..],
            _ => &[],
        };
        let found = entries.iter().find(|(key, _)| *key == name);
        to_array(
            &found
                .ok_or_else(|| Exception::unsupported(format!("`{name}` of this result")))?
                .1,
        )
    }
}
