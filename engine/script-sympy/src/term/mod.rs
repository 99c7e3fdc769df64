//! Expressions in the form that SymPy keeps them.
//!
//! A script can see the form of an expression: it prints it, compares it with `==`, and takes it
//! apart with `args` and `coeff`. SymPy's form is not the engine's. It keeps `sqrt(6)` and
//! `log(8)`, spreads `2*(x + 1)`, has floats and `zoo`, and holds sets and unevaluated integrals.
//! So a [`Term`] has that form, and the [`Bridge`](crate::bridge::Bridge) takes it to the engine
//! for signs, digits, special values and every algorithm.
//!
//! Invariant: the constructors never fail. What they cannot evaluate stays as it is written.

mod call;
mod facts;
mod logic;
mod numeric;
mod order;
mod power;
mod product;
mod scalar;
mod sequences;
mod substitute;
mod sum;
mod traverse;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use axiom_core::{Error, Expr, Facts, Func, Number, budget};
use axiom_script::CompareOp;
pub use call::{FUNCTION_NAMES, abs, call, evaluated_call, log, log_to_base};
pub use logic::{and, not, or, piecewise, relation};
pub use order::{SortKey, sort};
pub use power::{exp, pow, sqrt};
pub use product::{mul, scaled};
use rug::float::OrdFloat;
use rug::{Float, Integer};
use rustc_hash::FxHasher;
pub use scalar::{DOUBLE_BITS, bits_for_digits, digits_for_bits};
pub use sequences::Sequence;
pub use sum::add;

/// Tree walks recurse, and visit a shared node each time that it appears.
const MAX_DEPTH: u16 = 600;
const MAX_SIZE: u32 = 5_000_000;

/// A value that has a name of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Pi,
    E,
    EulerGamma,
    Catalan,
    GoldenRatio,
    I,
    Infinity,
    NegativeInfinity,
    ComplexInfinity,
    NaN,
    True,
    False,
    EmptySet,
    Naturals,
    Naturals0,
    Integers,
    Rationals,
    Complexes,
}

/// A variable, or the name of an undefined function.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    pub name: Arc<str>,
    /// Zero, except for a `Dummy`.
    pub serial: u64,
    pub facts: Facts,
    /// Whether it is declared even, or else odd.
    pub is_even: Option<bool>,
}

impl Symbol {
    /// A symbol of which only `facts` are assumed.
    pub fn new(name: &str, facts: Facts) -> Self {
        Self {
            name: name.into(),
            serial: 0,
            facts,
            is_even: None,
        }
    }
}

/// What a node is. The comments give its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Rational(Number),
    /// The value, and its precision in bits.
    Float(OrdFloat, u32),
    Constant(Constant),
    Symbol(Symbol),
    /// A number with no closed form. A `CRootOf` has its polynomial and its index.
    Computed(Expr),
    /// The terms, a number first.
    Add,
    /// The factors, a number first.
    Mul,
    /// The base and the exponent. `exp(u)` is a power of `E`.
    Pow,
    Call(Func),
    Sequence(Sequence),
    /// An undefined function.
    Applied(Symbol),
    /// A random variable. Its one argument is its law.
    Random(Symbol),
    /// The two sides.
    Relation(Relation),
    And,
    Or,
    Not,
    /// Tuples of a value and a condition.
    Piecewise,
    Tuple,
    /// The expression, then tuples of a variable and an order.
    Derivative,
    /// The expression, then tuples of a variable and any bounds, the innermost first.
    Integral,
    /// As for an integral.
    Sum,
    /// As for an integral.
    Product,
    /// The expression, the variable, the point, and a symbol named as the direction.
    Limit,
    /// The expression, the variable and its value.
    Subs,
    /// The size of the remainder, the variable and the point.
    Order,
    /// A tuple of variables, and the body.
    Lambda,
    /// The ends. It holds whether each is open.
    Interval([bool; 2]),
    FiniteSet,
    /// Consecutive integers, all of them listed.
    Range,
    Union,
    /// A set, and what is taken from it.
    Complement,
    /// A lambda, and the set that it maps.
    ImageSet,
}

/// A comparison of two expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relation(pub CompareOp);

impl Hash for Relation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u8(self.0 as u8);
    }
}

struct Node {
    head: Head,
    args: Vec<Term>,
    hash: u64,
    size: u32,
    depth: u16,
    has_symbol: bool,
    has_float: bool,
}

/// An immutable expression, condition or set. Cloning is cheap, and `==` compares structure.
#[derive(Clone)]
pub struct Term(Arc<Node>);

impl Term {
    /// The node as it is written, with nothing evaluated.
    pub fn raw(head: Head, args: Vec<Term>) -> Self {
        let mut hasher = FxHasher::default();
        head.hash(&mut hasher);
        let mut has_symbol = matches!(head, Head::Symbol(_) | Head::Applied(_) | Head::Random(_));
        let mut has_float = matches!(head, Head::Float(..));
        let (mut size, mut depth) = (1u32, 0);
        for arg in &args {
            hasher.write_u64(arg.0.hash);
            has_symbol |= arg.0.has_symbol;
            has_float |= arg.0.has_float;
            size = size.saturating_add(arg.0.size);
            depth = depth.max(arg.0.depth + 1);
        }
        has_symbol &= !matches!(head, Head::Computed(_));

        if size > MAX_SIZE || depth > MAX_DEPTH {
            budget::stop(Error::limit(format!(
                "an expression grew past the limit of {MAX_SIZE} nodes or {MAX_DEPTH} levels"
            )));
        }
        budget::charge(1 + args.len() as u64 / 2);
        let hash = hasher.finish();
        Self(Arc::new(Node {
            head,
            args,
            hash,
            size,
            depth,
            has_symbol,
            has_float,
        }))
    }

    /// An integer.
    pub fn int(value: i64) -> Self {
        Number::from(value).into()
    }

    /// A fraction. The denominator is not zero.
    pub fn ratio(numerator: i64, denominator: i64) -> Self {
        Number::ratio(numerator, denominator).into()
    }

    /// The number 0.
    pub fn zero() -> Self {
        Self::int(0)
    }

    /// The number 1.
    pub fn one() -> Self {
        Self::int(1)
    }

    /// The constant pi.
    pub fn pi() -> Self {
        Constant::Pi.into()
    }

    /// The imaginary unit.
    pub fn i() -> Self {
        Constant::I.into()
    }

    /// A symbol with no assumptions.
    pub fn symbol(name: &str) -> Self {
        Symbol::new(name, Facts::COMPLEX).into()
    }

    /// A symbol that differs from every other.
    pub fn dummy(name: &str, facts: Facts) -> Self {
        let serial = Expr::dummy(name, facts)
            .as_symbol()
            .map_or(0, |fresh| fresh.serial);
        Symbol {
            serial,
            ..Symbol::new(name, facts)
        }
        .into()
    }

    /// SymPy's `Tuple`.
    pub fn tuple(items: impl IntoIterator<Item = Term>) -> Self {
        Self::raw(Head::Tuple, items.into_iter().collect())
    }

    /// What the top node is.
    pub fn head(&self) -> &Head {
        &self.0.head
    }

    /// The parts that [`Head`] lists.
    pub fn args(&self) -> &[Term] {
        &self.0.args
    }

    /// The head and the arguments, to match on.
    pub fn view(&self) -> (&Head, &[Term]) {
        (&self.0.head, &self.0.args)
    }

    /// Whether its arguments only describe it, so that no walk goes into them.
    pub fn is_opaque(&self) -> bool {
        matches!(self.head(), Head::Computed(_) | Head::Random(_))
    }

    /// The number of nodes.
    pub fn size(&self) -> usize {
        self.0.size as usize
    }

    /// Whether there is no symbol, not even a bound one.
    pub fn is_constant(&self) -> bool {
        !self.0.has_symbol
    }

    /// Whether there is a float anywhere.
    pub fn has_float(&self) -> bool {
        self.0.has_float
    }

    /// A hash of the structure.
    pub fn fingerprint(&self) -> u64 {
        self.0.hash
    }

    /// The value, if this is a rational number.
    pub fn as_rational(&self) -> Option<&Number> {
        match self.head() {
            Head::Rational(number) => Some(number),
            _ => None,
        }
    }

    /// The value, if this is an integer.
    pub fn as_integer(&self) -> Option<Integer> {
        self.as_rational()?.to_integer()
    }

    /// The value, if this is an integer that fits a word.
    pub fn as_i64(&self) -> Option<i64> {
        self.as_rational()?.to_i64()
    }

    /// The value, if this is a float.
    pub fn as_float(&self) -> Option<&Float> {
        match self.head() {
            Head::Float(value, _) => Some(value.as_float()),
            _ => None,
        }
    }

    /// The variable, if this is one.
    pub fn as_symbol(&self) -> Option<&Symbol> {
        match self.head() {
            Head::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// The base and the exponent, if this is a power or an exponential.
    pub fn as_power(&self) -> Option<(&Term, &Term)> {
        match self.view() {
            (Head::Pow, [base, exponent]) => Some((base, exponent)),
            _ => None,
        }
    }

    /// `u`, if this is `exp(u)`.
    pub fn as_exp(&self) -> Option<&Term> {
        let (base, exponent) = self.as_power()?;
        base.is(Constant::E).then_some(exponent)
    }

    /// `u`, if this is `function(u)`.
    pub fn argument_of(&self, function: Func) -> Option<&Term> {
        match self.view() {
            (Head::Call(own), [argument]) if *own == function => Some(argument),
            _ => None,
        }
    }

    /// The two sides and how they compare, if this is a relation.
    pub fn as_relation(&self) -> Option<(&Term, CompareOp, &Term)> {
        match self.view() {
            (Head::Relation(Relation(op)), [left, right]) => Some((left, *op, right)),
            _ => None,
        }
    }

    /// The truth value, if this is `true` or `false`.
    pub fn as_bool(&self) -> Option<bool> {
        match self.head() {
            Head::Constant(Constant::True) => Some(true),
            Head::Constant(Constant::False) => Some(false),
            _ => None,
        }
    }

    /// Whether this is that constant.
    pub fn is(&self, constant: Constant) -> bool {
        matches!(self.head(), Head::Constant(own) if *own == constant)
    }

    /// Whether this is literally `0` or `0.0`.
    pub fn is_zero(&self) -> bool {
        *self == 0 || self.as_float().is_some_and(Float::is_zero)
    }

    /// Whether this is a rational or a float.
    pub fn is_scalar(&self) -> bool {
        matches!(self.head(), Head::Rational(_) | Head::Float(..))
    }

    /// Whether this is `oo` or `-oo`.
    pub fn is_infinity(&self) -> bool {
        self.is(Constant::Infinity) || self.is(Constant::NegativeInfinity)
    }

    /// Whether this is `oo`, `-oo`, `zoo` or `nan`.
    pub fn is_unbounded(&self) -> bool {
        self.is_infinity() || self.is(Constant::ComplexInfinity) || self.is(Constant::NaN)
    }

    /// Whether the top node is a sum of terms.
    pub fn is_add(&self) -> bool {
        matches!(self.head(), Head::Add)
    }

    /// Whether the top node is a product of factors.
    pub fn is_mul(&self) -> bool {
        matches!(self.head(), Head::Mul)
    }

    /// Whether this is a truth value, a relation, or a combination of them.
    pub fn is_condition(&self) -> bool {
        self.as_bool().is_some()
            || matches!(
                self.head(),
                Head::Relation(_) | Head::And | Head::Or | Head::Not
            )
    }

    /// Whether this is a set.
    pub fn is_set(&self) -> bool {
        use Constant::*;
        matches!(
            self.head(),
            Head::Interval(_)
                | Head::FiniteSet
                | Head::Range
                | Head::Union
                | Head::Complement
                | Head::ImageSet
                | Head::Constant(
                    EmptySet | Naturals | Naturals0 | Integers | Rationals | Complexes
                )
        )
    }

    /// Whether this can take part in arithmetic.
    pub fn is_expression(&self) -> bool {
        !self.is_condition() && !self.is_set() && !matches!(self.head(), Head::Tuple | Head::Lambda)
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.hash == other.0.hash && self.view() == other.view()
    }
}

impl Eq for Term {}

impl PartialEq<i64> for Term {
    fn eq(&self, other: &i64) -> bool {
        self.as_i64() == Some(*other)
    }
}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

macro_rules! convert {
    ($($type:ty: |$value:ident| $result:expr;)*) => {$(
        impl From<$type> for Term {
            fn from($value: $type) -> Self {
                $result
            }
        }
    )*};
}

convert! {
    &Term: |term| term.clone();
    i64: |value| Term::int(value);
    Number: |number| Term::raw(Head::Rational(number), Vec::new());
    &Number: |number| number.clone().into();
    Integer: |whole| Number::from(whole).into();
    rug::Rational: |fraction| Number::from(fraction).into();
    Constant: |constant| Term::raw(Head::Constant(constant), Vec::new());
    Symbol: |symbol| Term::raw(Head::Symbol(symbol), Vec::new());
    bool: |truth| if truth { Constant::True } else { Constant::False }.into();
}

macro_rules! operator {
    ($($trait:ident $method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl<T: Into<Term>> std::ops::$trait<T> for Term {
            type Output = Term;
            fn $method(self, other: T) -> Term {
                let ($a, $b): (Term, Term) = (self, other.into());
                $result
            }
        }

        impl<T: Into<Term>> std::ops::$trait<T> for &Term {
            type Output = Term;
            fn $method(self, other: T) -> Term {
                std::ops::$trait::$method(self.clone(), other)
            }
        }
    )*};
}

operator! {
    Add add |a, b| sum::add([a, b]);
    Sub sub |a, b| sum::add([a, product::mul([Term::int(-1), b])]);
    Mul mul |a, b| product::mul([a, b]);
    Div div |a, b| product::quotient(a, b);
}

impl std::ops::Neg for Term {
    type Output = Term;
    fn neg(self) -> Term {
        product::mul([Term::int(-1), self])
    }
}

impl std::ops::Neg for &Term {
    type Output = Term;
    fn neg(self) -> Term {
        -self.clone()
    }
}
