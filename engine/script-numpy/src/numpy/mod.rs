//! The functions of `numpy` itself.

pub mod binary;
pub mod calculus;
pub mod creation;
pub mod fourier;
mod iteration;
pub mod logic;
mod poly1d;
pub mod polynomials;
pub mod power_series;
pub mod products;
pub mod reductions;
pub mod shapes;
pub mod sorting;
pub mod statistics;
mod ufunc;
pub mod unary;

use std::f64::consts;

use axiom_script::{Args, Exception, Module, Native, Result, Table, Value};
use axiom_script_std::{Namespace, idle_context};

use crate::argument::Arguments;
use crate::array::{self, Dtype, float};

pub static MODULE: Module = Module {
    name: "numpy",
    members: &[
        SETTINGS,
        unary::FUNCTIONS,
        creation::FUNCTIONS,
        reductions::METHODS,
        products::METHODS,
        unary::METHODS,
        binary::FUNCTIONS,
        logic::FUNCTIONS,
        reductions::FUNCTIONS,
        products::FUNCTIONS,
        shapes::METHODS,
        shapes::FUNCTIONS,
        sorting::METHODS,
        sorting::FUNCTIONS,
        statistics::FUNCTIONS,
        calculus::FUNCTIONS,
        polynomials::FUNCTIONS,
        poly1d::CLASSES,
        iteration::FUNCTIONS,
        array::TYPES,
    ],
};

static SETTINGS: &[Native] = &[
    Native::constant("pi", |_, _| Ok(consts::PI.into())),
    Native::constant("e", |_, _| Ok(consts::E.into())),
    Native::constant("inf", |_, _| Ok(f64::INFINITY.into())),
    Native::constant("nan", |_, _| Ok(f64::NAN.into())),
    Native::constant("euler_gamma", |_, _| Ok(consts::EULER_GAMMA.into())),
    Native::constant("True_", |_, _| Ok(Value::object(array::Number::Bool(true)))),
    Native::constant("False_", |_, _| {
        Ok(Value::object(array::Number::Bool(false)))
    }),
    Native::constant("newaxis", |_, _| Ok(Value::None)),
    Native::function(
        "set_printoptions",
        "precision?, threshold?, *, linewidth?, suppress?",
        array::print::set_options,
    ),
    Native::function("base_repr", "number, base?, padding?", |vm, args| {
        let (number, base) = (vm.to_integer(&args[0])?, vm.integer_or(args.get(1), 2)?);
        if !(2..=36).contains(&base) {
            return Err(Exception::value_error(
                "Bases outside 2 to 36 are not handled in base_repr.",
            ));
        }
        let zeros = "0".repeat(array::reserve(
            &[vm.integer_or(args.get(2), 0)?.max(0) as usize],
            1,
        ));
        let digits = number.to_string_radix(base as i32).to_uppercase();
        let (sign, digits) = digits.split_at(usize::from(number < 0));
        Ok(format!(
            "{sign}{zeros}{}",
            if number == 0 && !zeros.is_empty() {
                ""
            } else {
                digits
            }
        )
        .into())
    }),
    Native::function("errstate", "**", |vm, args| {
        require_no_traps(args)?;
        idle_context(vm, args)
    }),
    Native::function("seterr", "**", |_, args| {
        require_no_traps(args).map(|()| Value::None)
    }),
    Native::function("finfo", "dtype", |_, args| match Dtype::read(&args[0])? {
        Dtype::Float | Dtype::Complex => Ok(Value::object(Namespace("finfo", FLOAT_LIMITS))),
        _ => Err(Exception::value_error("data type is not inexact")),
    }),
];

static FLOAT_LIMITS: Table = &[&[
    Native::constant("eps", |_, _| Ok(float(f64::EPSILON))),
    Native::constant("max", |_, _| Ok(float(f64::MAX))),
    Native::constant("min", |_, _| Ok(float(f64::MIN))),
    Native::constant("tiny", |_, _| Ok(float(f64::MIN_POSITIVE))),
]];

fn require_no_traps(args: Args) -> Result<()> {
    if args
        .keywords()
        .iter()
        .all(|(_, action)| matches!(action.as_str(), Some("ignore" | "warn")))
    {
        return Ok(());
    }
    Err(Exception::unsupported("raising on floating-point errors"))
}
