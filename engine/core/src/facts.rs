//! What the structure of an expression shows about its value: its possible signs, and whether it is whole.
//!
//! A symbol carries its assumptions as facts, and every node derives its own from its children when it is built.
//! A fact that holds is proved at every point where the expression is defined. One that does not hold says nothing.

use crate::{Constant, Expr, Func, Kind, Number};

/// The set of places where a value may lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Facts(u8);

const BELOW: u8 = 1;
const AT_ZERO: u8 = 2;
const ABOVE: u8 = 4;
const NONREAL: u8 = 8;
const FRACTIONAL: u8 = 16;

impl Facts {
    pub const COMPLEX: Facts = Facts(BELOW | AT_ZERO | ABOVE | NONREAL | FRACTIONAL);
    pub const REAL: Facts = Facts(BELOW | AT_ZERO | ABOVE | FRACTIONAL);
    pub const INTEGER: Facts = Facts(BELOW | AT_ZERO | ABOVE);
    pub const POSITIVE: Facts = Facts(ABOVE | FRACTIONAL);
    pub const NEGATIVE: Facts = Facts(BELOW | FRACTIONAL);
    pub const NONNEGATIVE: Facts = Facts(AT_ZERO | ABOVE | FRACTIONAL);
    pub const NONPOSITIVE: Facts = Facts(AT_ZERO | BELOW | FRACTIONAL);
    pub const NONZERO: Facts = Facts(BELOW | ABOVE | NONREAL | FRACTIONAL);

    /// Both hold.
    pub const fn and(self, other: Facts) -> Facts {
        Facts(self.0 & other.0)
    }

    /// One of the two holds.
    pub const fn or(self, other: Facts) -> Facts {
        Facts(self.0 | other.0)
    }

    pub fn implies(self, other: Facts) -> bool {
        self.0 & !other.0 == 0
    }

    /// No value can satisfy these facts.
    pub fn is_contradictory(self) -> bool {
        self.0 & !FRACTIONAL == 0
    }

    fn has(self, places: u8) -> bool {
        self.0 & places != 0
    }

    fn plus(self, other: Facts) -> Facts {
        let either = self.or(other);
        if either.has(NONREAL) {
            return Facts::COMPLEX;
        }
        let cancels = either.has(BELOW) && either.has(ABOVE) || self.and(other).has(AT_ZERO);
        Facts(either.0 & !AT_ZERO | if cancels { AT_ZERO } else { 0 })
    }

    fn times(self, other: Facts) -> Facts {
        let either = self.or(other);
        if either.has(NONREAL) {
            return either.or(Facts::NONZERO);
        }
        let same = self.and(other).has(BELOW | ABOVE);
        let opposite = self.has(BELOW) && other.has(ABOVE) || self.has(ABOVE) && other.has(BELOW);
        Facts(
            either.0 & (AT_ZERO | FRACTIONAL)
                | if same { ABOVE } else { 0 }
                | if opposite { BELOW } else { 0 },
        )
    }
}

macro_rules! questions {
    ($($name:ident: $facts:ident),*) => {
        /// Answers from the structure alone. `false` means "not known": use the sign test for more.
        impl Expr {$(
            pub fn $name(&self) -> bool {
                self.facts().implies(Facts::$facts)
            }
        )*}
    };
}

questions!(is_real: REAL, is_integer: INTEGER, is_positive: POSITIVE, is_negative: NEGATIVE,
    is_nonnegative: NONNEGATIVE, is_nonpositive: NONPOSITIVE, is_nonzero: NONZERO);

pub(crate) fn of(kind: &Kind) -> Facts {
    match kind {
        Kind::Number(number) => {
            let sign = [BELOW, AT_ZERO, ABOVE][(number.sign() as i8 + 1) as usize];
            Facts(sign | if number.is_integer() { 0 } else { FRACTIONAL })
        }
        Kind::Constant(Constant::I) => Facts(NONREAL | FRACTIONAL),
        Kind::Constant(Constant::True | Constant::False) | Kind::Undefined(_) => Facts::COMPLEX,
        Kind::Constant(_) => Facts::POSITIVE,
        Kind::Symbol(symbol) => symbol.facts,
        Kind::Sum(terms) => terms
            .iter()
            .map(Expr::facts)
            .fold(Facts(AT_ZERO), Facts::plus),
        Kind::Product(factors) => factors
            .iter()
            .map(Expr::facts)
            .fold(Facts(ABOVE), Facts::times),
        Kind::Power([base, exponent]) => of_power(base, exponent),
        Kind::Call(function, arguments) => of_call(*function, arguments),
        Kind::Unknown(_, arguments) if arguments.iter().all(Expr::is_real) => Facts::REAL,
        Kind::Computed(number) if number.is_real() => Facts::REAL,
        Kind::Unknown(..) | Kind::Computed(_) => Facts::COMPLEX,
    }
}

fn of_power(base: &Expr, exponent: &Expr) -> Facts {
    let nonzero = base.is_nonzero() || exponent.is_negative();
    let places = if base.is_nonnegative() && exponent.is_real() {
        Facts::NONNEGATIVE
    } else if base.is_real() && exponent.is_integer() {
        if exponent.coefficient_and_factors().0.is_even()
            && exponent.factors().iter().all(Expr::is_integer)
        {
            Facts::NONNEGATIVE
        } else if exponent.as_number().is_some() {
            base.facts().or(Facts(FRACTIONAL))
        } else {
            Facts::REAL
        }
    } else {
        Facts::COMPLEX
    };
    let whole =
        base.is_integer() && exponent.is_integer() && (exponent.is_nonnegative() || *base == -1);
    places
        .and(if nonzero {
            Facts::NONZERO
        } else {
            Facts::COMPLEX
        })
        .and(if whole {
            Facts::INTEGER
        } else {
            Facts::COMPLEX
        })
}

fn of_call(function: Func, arguments: &[Expr]) -> Facts {
    use Func::*;
    let Some(first) = arguments.first() else {
        return Facts::COMPLEX;
    };
    let all = |test: fn(&Expr) -> bool| arguments.iter().all(test);
    let same_sign = first.facts().or(Facts(FRACTIONAL));
    let within_unit = || {
        first
            .as_number()
            .is_some_and(|number| number.abs() <= Number::ONE)
            || matches!(first.as_call(), Some((Sin | Cos | Tanh, [inner])) if inner.is_real())
    };
    match function {
        Approx => first.facts().or(Facts(FRACTIONAL)),
        Abs if first.is_nonzero() => Facts::POSITIVE,
        Abs => Facts::NONNEGATIVE,
        Re | Im | Arg => Facts::REAL,
        Piecewise => {
            let branches = arguments
                .chunks(2)
                .map(|branch| branch[branch.len() - 1].facts());
            branches.fold(Facts(0), Facts::or)
        }
        _ if !all(Expr::is_real) => Facts::COMPLEX,
        Sign => first.facts().and(Facts::INTEGER),
        Floor | Ceil if first.is_nonnegative() => Facts::INTEGER.and(Facts::NONNEGATIVE),
        Floor | Ceil => Facts::INTEGER,
        Mod if all(Expr::is_integer) => Facts::INTEGER,
        Sinh | Tanh | Coth | Csch | Atan | Asinh | Acsch | Erf | Erfi | Si | Shi | FresnelS
        | FresnelC | Surd => same_sign,
        Cosh | Sech | Erfc => Facts::POSITIVE,
        Heaviside | Dirac => Facts::NONNEGATIVE,
        Max if arguments.iter().any(Expr::is_positive) => Facts::POSITIVE,
        Min | Max => arguments.iter().map(Expr::facts).fold(Facts(0), Facts::or),
        Ln => match first.as_number() {
            Some(number) if *number > 1 => Facts::POSITIVE,
            _ if first.is_nonnegative() => Facts::REAL,
            _ => Facts::COMPLEX,
        },
        Asin | Atanh if within_unit() => same_sign,
        Acos if within_unit() => Facts::NONNEGATIVE,
        Gamma if arguments.len() == 1 && first.is_positive() => Facts::POSITIVE,
        Factorial if first.is_nonnegative() && first.is_integer() => {
            Facts::POSITIVE.and(Facts::INTEGER)
        }
        Factorial if first.is_nonnegative() => Facts::POSITIVE,
        Binomial if all(Expr::is_integer) => Facts::INTEGER,
        LambertW if arguments.len() == 1 && first.is_nonnegative() => same_sign,
        Ci | Chi | Li if first.is_nonnegative() => Facts::REAL,
        UpperGamma if arguments[1].is_positive() => Facts::POSITIVE,
        BesselJ | BesselI if first.is_integer() => Facts::REAL,
        BesselJ | BesselI | BesselY | BesselK if arguments[1].is_nonnegative() => Facts::REAL,
        Sin | Cos | Tan | Cot | Sec | Csc | Acot | Atan2 | Mod | Gamma | Factorial | Binomial
        | Digamma | Polygamma | Zeta | Ei | AiryAi | AiryBi | AiryAiPrime | AiryBiPrime => {
            Facts::REAL
        }
        _ => Facts::COMPLEX,
    }
}
