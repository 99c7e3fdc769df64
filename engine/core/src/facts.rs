//! What the structure of an expression shows about its value: its possible signs, and whether it is
//! whole.
//!
//! A symbol carries its assumptions as facts, and every node derives its own from its children when
//! it is built. A fact that holds is proved at every point where the expression is defined. One
//! that does not hold says nothing.

use crate::{Constant, Expr, Kind};

/// What is known of a value, as the set of what it may be: negative, zero, positive, not real, and
/// not whole. The smaller the set, the more is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Facts(u8);

const BELOW_ZERO: u8 = 1;
const AT_ZERO: u8 = 2;
const ABOVE_ZERO: u8 = 4;
const NONREAL: u8 = 8;
const FRACTIONAL: u8 = 16;

impl Facts {
    /// Nothing is known.
    pub const COMPLEX: Facts = Facts(BELOW_ZERO | AT_ZERO | ABOVE_ZERO | NONREAL | FRACTIONAL);
    /// The value is real.
    pub const REAL: Facts = Facts(BELOW_ZERO | AT_ZERO | ABOVE_ZERO | FRACTIONAL);
    /// The value is an integer.
    pub const INTEGER: Facts = Facts(BELOW_ZERO | AT_ZERO | ABOVE_ZERO);
    /// The value is real and above zero.
    pub const POSITIVE: Facts = Facts(ABOVE_ZERO | FRACTIONAL);
    /// The value is real and below zero.
    pub const NEGATIVE: Facts = Facts(BELOW_ZERO | FRACTIONAL);
    /// The value is real and not below zero.
    pub const NONNEGATIVE: Facts = Facts(AT_ZERO | ABOVE_ZERO | FRACTIONAL);
    /// The value is real and not above zero.
    pub const NONPOSITIVE: Facts = Facts(AT_ZERO | BELOW_ZERO | FRACTIONAL);
    /// The value is not zero, though it may be complex.
    pub const NONZERO: Facts = Facts(BELOW_ZERO | ABOVE_ZERO | NONREAL | FRACTIONAL);

    /// No value at all, which is neutral for [`Facts::or`].
    pub(crate) const EMPTY: Facts = Facts(0);

    /// The same possible signs, without the knowledge that the value is whole.
    pub(crate) fn signs(self) -> Facts {
        self.or(Facts(FRACTIONAL))
    }

    /// Both hold.
    pub const fn and(self, other: Facts) -> Facts {
        Facts(self.0 & other.0)
    }

    /// One of the two holds.
    pub const fn or(self, other: Facts) -> Facts {
        Facts(self.0 | other.0)
    }

    /// Whether `other` holds wherever these facts do.
    pub fn implies(self, other: Facts) -> bool {
        self.0 & !other.0 == 0
    }

    /// No value can satisfy these facts.
    pub fn is_contradictory(self) -> bool {
        self.0 & !FRACTIONAL == 0
    }

    fn has(self, cases: u8) -> bool {
        self.0 & cases != 0
    }

    /// The facts of a sum.
    fn plus(self, other: Facts) -> Facts {
        let either = self.or(other);
        if either.has(NONREAL) {
            return Facts::COMPLEX;
        }
        let cancels =
            either.has(BELOW_ZERO) && either.has(ABOVE_ZERO) || self.and(other).has(AT_ZERO);
        Facts(either.0 & !AT_ZERO | if cancels { AT_ZERO } else { 0 })
    }

    /// The facts of a product.
    fn times(self, other: Facts) -> Facts {
        let either = self.or(other);
        if either.has(NONREAL) {
            return either.or(Facts::NONZERO);
        }
        let same = self.and(other).has(BELOW_ZERO | ABOVE_ZERO);
        let opposite = self.has(BELOW_ZERO) && other.has(ABOVE_ZERO)
            || self.has(ABOVE_ZERO) && other.has(BELOW_ZERO);
        Facts(
            either.0 & (AT_ZERO | FRACTIONAL)
                | if same { ABOVE_ZERO } else { 0 }
                | if opposite { BELOW_ZERO } else { 0 },
        )
    }
}

macro_rules! questions {
    ($($name:ident: $facts:ident,)*) => {
        /// Answers from the structure alone. `false` means "not known": use the sign test for more.
        impl Expr {$(
            #[doc = concat!("Whether the structure proves [`Facts::", stringify!($facts), "`].")]
            pub fn $name(&self) -> bool {
                self.facts().implies(Facts::$facts)
            }
        )*}
    };
}

questions! {
    is_real: REAL,
    is_integer: INTEGER,
    is_positive: POSITIVE,
    is_negative: NEGATIVE,
    is_nonnegative: NONNEGATIVE,
    is_nonpositive: NONPOSITIVE,
    is_nonzero: NONZERO,
}

/// The facts of a new node, from those of its children.
pub(crate) fn of(kind: &Kind) -> Facts {
    match kind {
        Kind::Number(number) => {
            let sign = [BELOW_ZERO, AT_ZERO, ABOVE_ZERO][(number.sign() as i8 + 1) as usize];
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
            .fold(Facts(ABOVE_ZERO), Facts::times),
        Kind::Power([base, exponent]) => of_power(base, exponent),
        Kind::Call(function, arguments) => function.facts(arguments),
        Kind::Unknown(_, arguments) if arguments.iter().all(Expr::is_real) => Facts::REAL,
        Kind::Computed(number) if number.is_real() => Facts::REAL,
        Kind::Unknown(..) | Kind::Computed(_) => Facts::COMPLEX,
    }
}

fn of_power(base: &Expr, exponent: &Expr) -> Facts {
    let mut facts = if base.is_nonnegative() && exponent.is_real() {
        Facts::NONNEGATIVE
    } else if base.is_real() && exponent.is_integer() {
        if exponent.coefficient_and_factors().0.is_even()
            && exponent.factors().iter().all(Expr::is_integer)
        {
            Facts::NONNEGATIVE
        } else if exponent.as_number().is_some() {
            base.facts().signs()
        } else {
            Facts::REAL
        }
    } else {
        Facts::COMPLEX
    };

    if base.is_nonzero() || exponent.is_negative() {
        facts = facts.and(Facts::NONZERO);
    }
    if base.is_integer() && exponent.is_integer() && (exponent.is_nonnegative() || *base == -1) {
        facts = facts.and(Facts::INTEGER);
    }
    facts
}
