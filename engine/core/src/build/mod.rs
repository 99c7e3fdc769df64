//! The constructors. Each returns the canonical form, and rewrites only where the structure proves the condition.

mod complex_parts;
mod condition;
mod discontinuous;
mod elementary;
mod power;
mod product;
mod radical;
mod special;
mod sum;
mod trigonometric;

use std::ops::{Add, Div, Mul, Neg, Sub};

pub use complex_parts::real_and_imaginary;
pub use condition::not;
pub use power::pow;
pub use product::mul;
pub use special::bernoulli;
pub use sum::add;

use crate::{Expr, Facts, Func, Kind, forward_operator};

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
        RootSum => match arguments[1].as_symbol() {
            None => Some(Expr::undefined(
                "the second argument of rootsum must be a variable",
            )),
            // The roots are complex, whatever a variable of that name is elsewhere.
            Some(symbol) => (symbol.facts != Facts::COMPLEX).then(|| {
                let root = Expr::symbol_with(&symbol.name, Facts::COMPLEX);
                call(
                    function,
                    arguments
                        .iter()
                        .map(|argument| argument.subs(&arguments[1], &root)),
                )
            }),
        },
        Approx => (arguments[0].is_infinite() || arguments[0].is_condition())
            .then(|| arguments[0].clone()),
        _ if arguments.iter().any(Expr::is_infinite) => {
            Some(elementary::at_infinity(function, &arguments))
        }
        Ln => elementary::logarithm(&arguments[0]),
        Surd => elementary::real_root(&arguments[0], &arguments[1]),
        Abs | Sign | Floor | Ceil | Mod | Heaviside | Dirac => {
            discontinuous::evaluate(function, &arguments)
        }
        Re | Im | Arg | Conj => complex_parts::evaluate(function, &arguments[0]),
        Atan2 => trigonometric::angle(&arguments[0], &arguments[1]),
        _ if function.is_trigonometric() => trigonometric::direct(function, &arguments[0]),
        _ if function.is_inverse_trigonometric() => trigonometric::inverse(function, &arguments[0]),
        _ if function.is_hyperbolic() => elementary::hyperbolic(function, &arguments[0]),
        _ if function.is_inverse_hyperbolic() => {
            elementary::inverse_hyperbolic(function, &arguments[0])
        }
        _ => special::evaluate(function, &arguments),
    };
    known.unwrap_or_else(|| Expr::raw(Kind::Call(function, arguments)))
}

pub fn exp(exponent: impl Into<Expr>) -> Expr {
    pow(Expr::e(), exponent)
}

pub fn sqrt(base: impl Into<Expr>) -> Expr {
    pow(base, crate::Number::HALF)
}

macro_rules! shorthands {
    ($($name:ident $function:ident),*) => {$(
        pub fn $name(argument: impl Into<Expr>) -> Expr {
            call(Func::$function, [argument.into()])
        }
    )*};
}

shorthands!(ln Ln, sin Sin, cos Cos, tan Tan, asin Asin, acos Acos, atan Atan, sinh Sinh, cosh Cosh, tanh Tanh,
    abs Abs, floor Floor, factorial Factorial, gamma Gamma);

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
operator!(Sub, sub, |a, b| sum::add([a.clone(), b.neg()]));
operator!(Mul, mul, |a, b| match () {
    _ if a.is_one() => b.clone(),
    _ if b.is_one() => a.clone(),
    _ if let (Some(a), Some(b)) = (a.as_number(), b.as_number()) => (a * b).into(),
    _ => product::mul([a.clone(), b.clone()]),
});
operator!(Div, div, |a, b| product::mul([a.clone(), pow(b, -1)]));

impl Neg for &Expr {
    type Output = Expr;
    fn neg(self) -> Expr {
        self.as_number().map_or_else(
            || product::mul([Expr::int(-1), self.clone()]),
            |number| (-number).into(),
        )
    }
}

impl Neg for Expr {
    type Output = Expr;
    fn neg(self) -> Expr {
        -&self
    }
}
