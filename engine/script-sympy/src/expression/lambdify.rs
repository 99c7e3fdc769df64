//! `lambdify`: an expression as a function of Python's numbers or of arrays.

use axiom_core::Func;
use axiom_script::{
    Args, BinaryOp, Complex64, Exception, Native, Object, Parts, Result, Value, Vm,
};

use crate::convert::{self, term};
use crate::matrix::Matrix;
use crate::term::{Constant, Head, Term};

/// The functions that NumPy calls by another name than SymPy.
const NUMPY_NAMES: [(&str, &str); 11] = [
    ("asin", "arcsin"),
    ("acos", "arccos"),
    ("atan", "arctan"),
    ("atan2", "arctan2"),
    ("asinh", "arcsinh"),
    ("acosh", "arccosh"),
    ("atanh", "arctanh"),
    ("Abs", "abs"),
    ("ceiling", "ceil"),
    ("re", "real"),
    ("im", "imag"),
];

#[derive(Clone)]
enum Body {
    Scalar(Term),
    List(Vec<Body>),
    Tuple(Vec<Body>),
    Array(Vec<Body>),
}

#[derive(Clone)]
struct Lambdified {
    /// A parameter that is a tuple is unpacked.
    parameters: Vec<Term>,
    body: Body,
    /// The module whose functions are called.
    module: &'static str,
}

pub static FUNCTIONS: &[Native] = &[Native::function(
    "lambdify",
    "args, expr, modules?",
    |vm, args| {
        let module = match args
            .optional(2)
            .map(|modules| vm.repr(modules))
            .transpose()?
        {
            None => "numpy",
            Some(names) if names.contains("numpy") || names.contains("scipy") => "numpy",
            Some(names) if names.contains("math") && !names.contains("mpmath") => "math",
            Some(names) => return Err(Exception::unsupported(format!("`lambdify` for {names}"))),
        };
        let parameters = convert::spread(vm, &args.rest(0)[..1])?;
        Ok(Value::object(Lambdified {
            parameters,
            body: Body::of(vm, &args[1])?,
            module,
        }))
    },
)];

impl Body {
    fn of(vm: &mut Vm, value: &Value) -> Result<Self> {
        if let Some(matrix) = value.downcast::<Matrix>() {
            let row = |row: &[Term]| Body::List(row.iter().cloned().map(Body::Scalar).collect());
            return Ok(Body::Array(matrix.grid().rows().map(row).collect()));
        }
        let Some(items) = value.as_sequence() else {
            return Ok(Body::Scalar(term(vm, value)?));
        };
        let items = items
            .iter()
            .map(|item| vm.nested(|vm| Body::of(vm, item)))
            .collect::<Result<_>>()?;
        Ok(if matches!(value, Value::Tuple(_)) {
            Body::Tuple(items)
        } else {
            Body::List(items)
        })
    }
}

impl Object for Lambdified {
    fn type_name(&self) -> &'static str {
        "function"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Ok("<function _lambdifygenerated>".into())
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Result<Value> {
        if !args.keywords().is_empty() {
            return Err(Exception::unsupported(
                "a keyword for a function from `lambdify`",
            ));
        }
        let mut run = Run {
            values: Vec::new(),
            module: self.module,
        };
        run.bind(vm, &self.parameters, args.rest(0))?;
        run.body(vm, &self.body)
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}

/// One call.
struct Run {
    values: Vec<(Term, Value)>,
    module: &'static str,
}

impl Run {
    fn bind(&mut self, vm: &mut Vm, parameters: &[Term], given: &[Value]) -> Result<()> {
        if parameters.len() != given.len() {
            let (wanted, got) = (parameters.len(), given.len());
            return Err(Exception::type_error(format!(
                "the function takes {wanted} arguments, not {got}"
            )));
        }
        for (parameter, value) in parameters.iter().zip(given) {
            match parameter.view() {
                (Head::Tuple, inner) => vm
                    .collect(value)
                    .and_then(|items| self.bind(vm, inner, &items))?,
                _ => self.values.push((parameter.clone(), value.clone())),
            }
        }
        Ok(())
    }

    fn body(&self, vm: &mut Vm, body: &Body) -> Result<Value> {
        let mut each = |items: &[Body]| {
            items
                .iter()
                .map(|item| self.body(vm, item))
                .collect::<Result<Vec<_>>>()
        };
        match body {
            Body::Scalar(term) => self.value(vm, term),
            Body::List(items) => each(items).map(Value::from),
            Body::Tuple(items) => each(items).map(Value::tuple),
            Body::Array(rows) => each(rows).and_then(|rows| self.call(vm, "array", &[rows.into()])),
        }
    }

    fn call(&self, vm: &mut Vm, name: &str, args: &[Value]) -> Result<Value> {
        let module = vm.import(self.module)?;
        let function = vm.attribute(&module, name)?;
        vm.call(&function, args)
    }

    fn value(&self, vm: &mut Vm, term: &Term) -> Result<Value> {
        vm.tick();
        if let Some((_, value)) = self.values.iter().find(|(parameter, _)| parameter == term) {
            return Ok(value.clone());
        }
        match term.view() {
            (Head::Rational(number), _) if number.is_integer() => Ok(number.numerator().into()),
            (Head::Constant(Constant::I), _) => Ok(Complex64::I.into()),
            (Head::Symbol(_), _) => Ok(term.into()),
            (_, []) if term.as_bool().is_none() => Ok(term.to_f64(vm)?.into()),
            (Head::Add, terms) => self.fold(vm, BinaryOp::Add, terms),
            (Head::Mul, factors) => self.fold(vm, BinaryOp::Multiply, factors),
            (Head::Pow, [base, exponent]) => self.power(vm, base, exponent),
            (Head::Relation(op), [left, right]) => {
                let (left, right) = (self.value(vm, left)?, self.value(vm, right)?);
                vm.compare(op.0, &left, &right)
            }
            (Head::And, parts) => self.fold(vm, BinaryOp::And, parts),
            (Head::Or, parts) => self.fold(vm, BinaryOp::Or, parts),
            (Head::Call(Func::Mod), parts) => self.fold(vm, BinaryOp::Modulo, parts),
            (Head::Call(function), args) => self.function(vm, term, *function, args),
            (Head::Piecewise, branches) => {
                for branch in branches {
                    let holds = self.value(vm, &branch.args()[1])?;
                    if vm
                        .truth(&holds)
                        .map_err(|_| Exception::unsupported("`Piecewise` of an array"))?
                    {
                        return self.value(vm, &branch.args()[0]);
                    }
                }
                Ok(f64::NAN.into())
            }
            _ => term.as_bool().map(Value::from).ok_or_else(|| {
                Exception::unsupported(format!("`lambdify` of `{}`", term.function_name()))
            }),
        }
    }

    fn fold(&self, vm: &mut Vm, op: BinaryOp, parts: &[Term]) -> Result<Value> {
        parts[1..]
            .iter()
            .try_fold(self.value(vm, &parts[0])?, |total, part| {
                let value = self.value(vm, part)?;
                vm.binary(op, &total, &value)
            })
    }

    fn power(&self, vm: &mut Vm, base: &Term, exponent: &Term) -> Result<Value> {
        if base.is(Constant::E) {
            return self
                .value(vm, exponent)
                .and_then(|power| self.call(vm, "exp", &[power]));
        }
        if exponent.is_negative_number() {
            let divisor = self.power(vm, base, &-exponent)?;
            return vm.binary(BinaryOp::Divide, &1.into(), &divisor);
        }
        if *exponent == Term::ratio(1, 2) {
            return self
                .value(vm, base)
                .and_then(|square| self.call(vm, "sqrt", &[square]));
        }
        self.fold(vm, BinaryOp::Power, &[base.clone(), exponent.clone()])
    }

    /// An elementary function is the module's own. Another is evaluated by the engine.
    fn function(&self, vm: &mut Vm, term: &Term, function: Func, args: &[Term]) -> Result<Value> {
        let values = args
            .iter()
            .map(|arg| self.value(vm, arg))
            .collect::<Result<Vec<_>>>()?;
        let name = term.class_name();
        let renamed = NUMPY_NAMES
            .iter()
            .find(|(own, _)| *own == name)
            .filter(|_| self.module == "numpy");
        match (function, renamed) {
            (_, Some((_, name))) => self.call(vm, name, &values),
            (Func::Sin | Func::Cos | Func::Tan | Func::Sinh | Func::Cosh | Func::Tanh, _)
            | (Func::Ln | Func::Floor | Func::Asin | Func::Acos | Func::Atan, _) => {
                self.call(vm, name, &values)
            }
            _ => {
                let value = term.with_args(convert::expressions(vm, &values)?);
                Ok(value.to_f64(vm)?.into())
            }
        }
    }
}
