//! The constructors. Each returns the canonical form, and rewrites only where the structure proves
//! the condition.

pub(crate) mod complex_parts;
mod condition;
pub(crate) mod discontinuous;
pub(crate) mod elementary;
pub(crate) mod higher;
pub(crate) mod hypergeometric;
mod polylog;
mod power;
pub(crate) mod product;
mod radical;
pub(crate) mod special;
pub(crate) mod sum;
pub(crate) mod trigonometric;

use std::ops::{Add, Div, Mul, Neg, Sub};

pub use complex_parts::real_and_imaginary;
pub use condition::not;
pub use hypergeometric::{Hypergeometric, gauss_sum, hypergeom, rising_factorial};
pub use power::pow;
pub use product::{mul, scaled_product};
pub use special::bernoulli;
pub use sum::add;

use crate::function::{Exact, POLE, Parity};
use crate::{Expr, Facts, Func, Kind, Number, formula, forward_operator};

/// `function(arguments)`. The caller has checked the arity with [`Func::accepts`].
pub fn call<A: Into<Expr>>(function: Func, arguments: impl IntoIterator<Item = A>) -> Expr {
    build_call(
        function,
        arguments
            .into_iter()
            .map(|argument| sum::spread(argument.into()))
            .collect(),
    )
}

fn build_call(function: Func, arguments: Vec<Expr>) -> Expr {
    use Func::*;
    assert!(
        function.accepts(arguments.len()),
        "callers check the arity of {}",
        function.name()
    );

    // A piecewise function may have an undefined branch. Anything else is undefined with its part.
    if function == Piecewise {
        return condition::piecewise(arguments);
    }
    if let Some(undefined) = arguments.iter().find(|argument| argument.is_undefined()) {
        return undefined.clone();
    }

    let known = match function {
        And | Or => return condition::connect(function, arguments),
        Min | Max => return discontinuous::extreme(function, arguments),
        Equal | NotEqual | Less | LessOrEqual => None,
        RootSum => with_complex_root(&arguments),
        Approx => {
            let value = &arguments[0];
            (value.is_infinite() || value.is_condition()).then(|| value.clone())
        }
        _ if arguments.iter().any(Expr::is_infinite) => Some(at_infinity(function, &arguments)),
        _ => exact_value(function, &arguments),
    };
    known.unwrap_or_else(|| Expr::raw(Kind::Call(function, arguments)))
}

/// The roots of a `rootsum` are complex, whatever a variable of that name is elsewhere.
fn with_complex_root(arguments: &[Expr]) -> Option<Expr> {
    let Some(symbol) = arguments[1].as_symbol() else {
        return Some(Expr::undefined(
            "the second argument of rootsum must be a variable",
        ));
    };
    if symbol.facts == Facts::COMPLEX {
        return None;
    }
    let root = Expr::symbol_with(&symbol.name, Facts::COMPLEX);
    let renamed = arguments
        .iter()
        .map(|argument| argument.subs(&arguments[1], &root));
    Some(call(Func::RootSum, renamed))
}

fn at_infinity(function: Func, arguments: &[Expr]) -> Expr {
    let [above, below] = function.row().limits;
    match arguments {
        [only] if only.is_positive() && !above.is_empty() => formula(above, &[]),
        [only] if only.is_negative() && !below.is_empty() => formula(below, &[]),
        _ => Expr::undefined("the function has no value at infinity; use limit"),
    }
}

/// A value that the row lists, or else what its rule finds.
fn exact_value(function: Func, arguments: &[Expr]) -> Option<Expr> {
    let row = function.row();
    if let [argument] = arguments
        && let Some(&(_, text)) = row.values.iter().find(|(point, _)| argument == point)
    {
        return Some(match text.parse() {
            Ok(integer) => Expr::int(integer),
            Err(_) if text == POLE => pole(),
            Err(_) => formula(text, &[]),
        });
    }

    match row.exact {
        Exact::ByParity => by_parity(function, &arguments[0]),
        Exact::Unary(rule) => rule(&arguments[0]),
        Exact::Binary(rule) => rule(&arguments[0], &arguments[1]),
        Exact::General(rule) => rule(function, arguments),
    }
}

/// Takes a leading minus sign out of the argument of an odd or even function.
fn by_parity(function: Func, argument: &Expr) -> Option<Expr> {
    match function.row().parity {
        Parity::Even if argument.looks_negative() => Some(call(function, [-argument])),
        Parity::Odd if argument.looks_negative() => Some(-call(function, [-argument])),
        _ => None,
    }
}

fn pole() -> Expr {
    Expr::undefined("the function has a pole here")
}

/// `e^exponent`.
pub fn exp(exponent: impl Into<Expr>) -> Expr {
    pow(Expr::e(), exponent)
}

/// The principal square root.
pub fn sqrt(base: impl Into<Expr>) -> Expr {
    pow(base, Number::HALF)
}

macro_rules! shorthands {
    ($($name:ident $function:ident),*) => {$(
        #[doc = concat!("A call of [`Func::", stringify!($function), "`].")]
        pub fn $name(argument: impl Into<Expr>) -> Expr {
            call(Func::$function, [argument.into()])
        }
    )*};
}

shorthands! {
    ln Ln, sin Sin, cos Cos, tan Tan, asin Asin, acos Acos, atan Atan, sinh Sinh, cosh Cosh,
    tanh Tanh, abs Abs, floor Floor, factorial Factorial, gamma Gamma
}

macro_rules! operator {
    ($trait:ident, $method:ident, |$a:ident, $b:ident| $body:expr) => {
        impl $trait<&Expr> for &Expr {
            type Output = Expr;
            fn $method(self, $b: &Expr) -> Expr {
                let $a = self;
                $body
            }
        }
        forward_operator!(Expr, $trait, $method);
    };
}

operator!(Add, add, |a, b| match (a.as_number(), b.as_number()) {
    (Some(a), Some(b)) => (a + b).into(),
    _ => sum::add([a.clone(), b.clone()]),
});
operator!(Sub, sub, |a, b| sum::difference(a, b));
operator!(Mul, mul, |a, b| times(a, b));
operator!(Div, div, |a, b| product::mul([a.clone(), pow(b, -1)]));

/// The product of two, with the common cases taken quickly.
#[inline]
fn times(a: &Expr, b: &Expr) -> Expr {
    if a.is_one() {
        b.clone()
    } else if b.is_one() {
        a.clone()
    } else if let Some(number) = a.as_number() {
        product::multiple(number, b)
    } else if let Some(number) = b.as_number() {
        product::multiple(number, a)
    } else {
        product::mul([a.clone(), b.clone()])
    }
}

impl Neg for &Expr {
    type Output = Expr;
    fn neg(self) -> Expr {
        product::multiple(&Number::MINUS_ONE, self)
    }
}

impl Neg for Expr {
    type Output = Expr;
    fn neg(self) -> Expr {
        -&self
    }
}
