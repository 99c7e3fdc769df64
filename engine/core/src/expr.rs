//! The expression type, and what can be asked of one node.

use std::any::Any;
use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rug::{Float, Integer};
use rustc_hash::FxHasher;

use crate::{Error, Facts, Func, Number, Result, budget, facts};

/// Tree walks recurse, so depth is bounded; they also visit shared nodes repeatedly, so size is too.
const MAX_DEPTH: u16 = 2048;
const MAX_SIZE: u32 = 20_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Constant {
    Pi,
    E,
    EulerGamma,
    Catalan,
    I,
    /// Positive infinity; negative infinity is its product with -1.
    Infinity,
    False,
    True,
}

/// A variable. Two symbols are the same only if the name, the serial and the facts all agree.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    pub name: Arc<str>,
    /// Zero for the user's names; unique for a [`Expr::dummy`].
    pub serial: u64,
    pub facts: Facts,
}

/// A function that the problem leaves unknown, or a derivative of one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnknownFunction {
    pub name: Arc<str>,
    /// How often it is differentiated in each argument.
    pub orders: Vec<u32>,
}

/// Lower and upper bounds of a real and an imaginary part.
pub struct Bounds {
    pub re: [Float; 2],
    pub im: [Float; 2],
}

/// A number with no closed form that can be enclosed to any precision: a root, an integral, the sum of a series.
pub trait Computable: Any + Send + Sync {
    /// Bounds that agree to about `bits` bits, or `None` where that cannot be reached.
    fn enclose(&self, bits: u32) -> Option<Bounds>;

    /// A text that is equal only for equal numbers.
    fn identity(&self) -> &str;

    fn is_real(&self) -> bool;

    /// False where the bounds rest on an error estimate instead of a proof.
    fn is_rigorous(&self) -> bool {
        true
    }

    /// For an algebraic number, a square-free integer polynomial that it is a root of, constant term first.
    fn defining_polynomial(&self) -> Option<&[Integer]> {
        None
    }
}

pub enum Kind {
    Number(Number),
    Constant(Constant),
    Symbol(Symbol),
    /// Two or more unlike terms in canonical order, a number first. No term is a sum or a multiple of one.
    Sum(Vec<Expr>),
    /// Two or more factors with different bases in canonical order, a number first.
    Product(Vec<Expr>),
    /// Base and exponent, principal value. `exp(u)` is `e^u`, `sqrt(u)` is `u^(1/2)` and `1/u` is `u^-1`.
    Power([Expr; 2]),
    Call(Func, Vec<Expr>),
    Unknown(UnknownFunction, Vec<Expr>),
    Computed(Arc<dyn Computable>),
    /// The result of `1/0` and the like, with the reason. It is inside no other node, but for a piecewise branch.
    Undefined(&'static str),
}

struct Node {
    kind: Kind,
    hash: u64,
    /// One bit, chosen by hash, for each symbol below; [`INFINITE`] and [`INEXACT`] are the top two.
    mask: u64,
    size: u32,
    depth: u16,
    facts: Facts,
}

const INFINITE: u64 = 1 << 63;
const INEXACT: u64 = 1 << 62;
const SYMBOLS: u64 = INEXACT - 1;

/// An immutable canonical expression. Cloning is cheap. `==` compares structure; the zero test compares values.
#[derive(Clone)]
pub struct Expr(Arc<Node>);

thread_local! {
    static LAST_SERIAL: Cell<u64> = const { Cell::new(0) };
}

impl Expr {
    /// Wraps a node that the caller has already made canonical.
    pub(crate) fn raw(kind: Kind) -> Self {
        let mut hasher = FxHasher::default();
        std::mem::discriminant(&kind).hash(&mut hasher);
        match &kind {
            Kind::Number(number) => number.hash(&mut hasher),
            Kind::Constant(constant) => constant.hash(&mut hasher),
            Kind::Symbol(symbol) => symbol.hash(&mut hasher),
            Kind::Call(function, _) => function.hash(&mut hasher),
            Kind::Unknown(function, _) => function.hash(&mut hasher),
            Kind::Computed(number) => number.identity().hash(&mut hasher),
            Kind::Sum(_) | Kind::Product(_) | Kind::Power(_) | Kind::Undefined(_) => {}
        }
        let mut mask = match &kind {
            Kind::Symbol(_) | Kind::Unknown(..) => 1 << (hasher.finish() % 62),
            Kind::Constant(Constant::Infinity) => INFINITE,
            Kind::Computed(_) | Kind::Call(Func::Approx, _) => INEXACT,
            _ => 0,
        };
        let (mut size, mut depth) = (1u32, 0);
        for child in kind.children() {
            hasher.write_u64(child.0.hash);
            mask |= child.0.mask;
            size = size.saturating_add(child.0.size);
            depth = depth.max(child.0.depth + 1);
        }
        if size > MAX_SIZE || depth > MAX_DEPTH {
            let message = format!(
                "an expression grew past the limit of {MAX_SIZE} nodes or {MAX_DEPTH} levels"
            );
            budget::stop(Error::limit(message));
        }
        budget::charge(1 + kind.children().len() as u64 / 2);
        let facts = facts::of(&kind);
        Self(Arc::new(Node {
            kind,
            hash: hasher.finish(),
            mask,
            size,
            depth,
            facts,
        }))
    }

    pub fn int(value: i64) -> Self {
        thread_local! {
            // These few are made all the time, and sharing them saves an allocation each.
            static COMMON: [Expr; 4] = [-1, 0, 1, 2].map(|value| Number::from(value).into());
        }
        match value {
            -1..=2 => COMMON.with(|common| common[(value + 1) as usize].clone()),
            _ => Number::from(value).into(),
        }
    }

    pub fn ratio(numerator: i64, denominator: i64) -> Self {
        Number::ratio(numerator, denominator).into()
    }

    pub fn zero() -> Self {
        Self::int(0)
    }

    pub fn one() -> Self {
        Self::int(1)
    }

    pub fn pi() -> Self {
        Constant::Pi.into()
    }

    pub fn e() -> Self {
        Constant::E.into()
    }

    pub fn i() -> Self {
        Constant::I.into()
    }

    pub fn infinity() -> Self {
        Constant::Infinity.into()
    }

    pub fn undefined(reason: &'static str) -> Self {
        Self::raw(Kind::Undefined(reason))
    }

    /// A real variable.
    pub fn symbol(name: &str) -> Self {
        Self::symbol_with(name, Facts::REAL)
    }

    pub fn symbol_with(name: &str, facts: Facts) -> Self {
        Self::raw(Kind::Symbol(Symbol {
            name: name.into(),
            serial: 0,
            facts,
        }))
    }

    /// A fresh variable that differs from every other, whatever its name.
    pub fn dummy(name: &str, facts: Facts) -> Self {
        LAST_SERIAL.set(LAST_SERIAL.get() + 1);
        Self::raw(Kind::Symbol(Symbol {
            name: name.into(),
            serial: LAST_SERIAL.get(),
            facts,
        }))
    }

    pub fn computed(number: impl Computable) -> Self {
        Self::raw(Kind::Computed(Arc::new(number)))
    }

    /// An unknown real function, or one of its derivatives, applied to `arguments`.
    pub fn unknown(function: UnknownFunction, arguments: Vec<Expr>) -> Self {
        match arguments.iter().find(|argument| argument.is_undefined()) {
            Some(undefined) => undefined.clone(),
            None => Self::raw(Kind::Unknown(function, arguments)),
        }
    }

    #[inline]
    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    #[inline]
    pub fn children(&self) -> &[Expr] {
        self.0.kind.children()
    }

    /// The number of nodes, counting a shared one each time that it appears.
    pub fn size(&self) -> usize {
        self.0.size as usize
    }

    /// What the structure alone shows about the value, wherever there is one.
    pub fn facts(&self) -> Facts {
        self.0.facts
    }

    /// Free of variables and unknown functions.
    pub fn is_constant(&self) -> bool {
        self.0.mask & SYMBOLS == 0
    }

    pub fn has_infinity(&self) -> bool {
        self.0.mask & INFINITE != 0
    }

    /// Whether some part prints as a decimal.
    pub fn has_inexact(&self) -> bool {
        self.0.mask & INEXACT != 0
    }

    /// False only if `part` is certainly not inside.
    pub(crate) fn may_contain(&self, part: &Expr) -> bool {
        self.0.mask & part.0.mask == part.0.mask && self.0.size >= part.0.size
    }

    pub(crate) fn is_same_node(&self, other: &Expr) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Kind::Number(number) = self.kind() {
            Some(number)
        } else {
            None
        }
    }

    pub fn as_i64(&self) -> Option<i64> {
        self.as_number()?.to_i64()
    }

    pub fn as_symbol(&self) -> Option<&Symbol> {
        if let Kind::Symbol(symbol) = self.kind() {
            Some(symbol)
        } else {
            None
        }
    }

    pub fn as_power(&self) -> Option<(&Expr, &Expr)> {
        if let Kind::Power([base, exponent]) = self.kind() {
            Some((base, exponent))
        } else {
            None
        }
    }

    /// `u`, if this is `e^u`.
    pub fn as_exp(&self) -> Option<&Expr> {
        self.as_power()
            .filter(|(base, _)| base.is(Constant::E))
            .map(|(_, exponent)| exponent)
    }

    pub fn as_call(&self) -> Option<(Func, &[Expr])> {
        if let Kind::Call(function, arguments) = self.kind() {
            Some((*function, arguments))
        } else {
            None
        }
    }

    /// `u`, if this is `function(u)`.
    pub fn argument_of(&self, function: Func) -> Option<&Expr> {
        match self.as_call()? {
            (found, [argument]) if found == function => Some(argument),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        (self.is(Constant::True) || self.is(Constant::False)).then(|| self.is(Constant::True))
    }

    /// A relation, a truth value, or a combination of them.
    pub fn is_condition(&self) -> bool {
        self.as_bool().is_some()
            || self
                .as_call()
                .is_some_and(|(function, _)| function.is_condition())
    }

    pub fn is(&self, constant: Constant) -> bool {
        matches!(self.kind(), Kind::Constant(found) if *found == constant)
    }

    /// Literally `0`. A false answer proves nothing: use the zero test.
    pub fn is_zero(&self) -> bool {
        self.as_number().is_some_and(Number::is_zero)
    }

    pub fn is_one(&self) -> bool {
        self.as_number().is_some_and(Number::is_one)
    }

    pub fn is_sum(&self) -> bool {
        matches!(self.kind(), Kind::Sum(_))
    }

    pub fn is_product(&self) -> bool {
        matches!(self.kind(), Kind::Product(_))
    }

    /// An infinity, or a multiple of one.
    pub fn is_infinite(&self) -> bool {
        self.has_infinity()
            && self
                .factors()
                .iter()
                .any(|factor| factor.is(Constant::Infinity))
    }

    pub fn is_undefined(&self) -> bool {
        matches!(self.kind(), Kind::Undefined(_))
    }

    /// Turns an undefined value into its error.
    pub fn defined(self) -> Result<Expr> {
        match self.kind() {
            Kind::Undefined(reason) => Err(Error::undefined(*reason)),
            _ => Ok(self),
        }
    }

    /// The terms of a sum; anything else is its own one term.
    pub fn terms(&self) -> &[Expr] {
        if let Kind::Sum(terms) = self.kind() {
            terms
        } else {
            std::slice::from_ref(self)
        }
    }

    /// The factors of a product; anything else is its own one factor.
    pub fn factors(&self) -> &[Expr] {
        if let Kind::Product(factors) = self.kind() {
            factors
        } else {
            std::slice::from_ref(self)
        }
    }

    /// Anything that is not a power has exponent 1.
    pub fn base_and_exponent(&self) -> (&Expr, Expr) {
        self.as_power().map_or_else(
            || (self, Expr::one()),
            |(base, exponent)| (base, exponent.clone()),
        )
    }

    /// The rational coefficient and the other factors.
    pub fn coefficient_and_factors(&self) -> (&Number, &[Expr]) {
        static ONE: Number = Number::ONE;
        let factors = self.factors();
        factors[0]
            .as_number()
            .map_or((&ONE, factors), |number| (number, &factors[1..]))
    }

    /// The rational coefficient and the product of the other factors.
    pub fn split_coefficient(&self) -> (Number, Expr) {
        let (coefficient, factors) = self.coefficient_and_factors();
        let rest = match factors {
            [] => Expr::one(),
            [only] => only.clone(),
            _ if coefficient.is_one() => self.clone(),
            _ => Expr::raw(Kind::Product(factors.to_vec())),
        };
        (coefficient.clone(), rest)
    }

    /// True for exactly one of `u` and `-u`, unless `u` is zero. It says how `u` is written, not what sign it has.
    pub fn looks_negative(&self) -> bool {
        let leading = self
            .terms()
            .iter()
            .find(|term| !term.is_constant())
            .unwrap_or(&self.terms()[0]);
        leading.coefficient_and_factors().0.is_negative()
    }
}

impl Kind {
    #[inline]
    pub fn children(&self) -> &[Expr] {
        match self {
            Kind::Sum(items)
            | Kind::Product(items)
            | Kind::Call(_, items)
            | Kind::Unknown(_, items) => items,
            Kind::Power(parts) => parts,
            _ => &[],
        }
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.is_same_node(other) || self.0.hash == other.0.hash && self.cmp(other).is_eq()
    }
}

impl Eq for Expr {}

impl PartialEq<i64> for Expr {
    fn eq(&self, other: &i64) -> bool {
        self.as_i64() == Some(*other)
    }
}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl From<Number> for Expr {
    fn from(number: Number) -> Self {
        Self::raw(Kind::Number(number))
    }
}

impl From<Constant> for Expr {
    fn from(constant: Constant) -> Self {
        Self::raw(Kind::Constant(constant))
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

macro_rules! convert {
    ($($type:ty: |$value:ident| $through:expr;)*) => {$(
        impl From<$type> for Expr {
            fn from($value: $type) -> Self {
                $through.into()
            }
        }
    )*};
}

convert! {
    i64: |value| Expr::int(value);
    Integer: |value| Number::from(value);
    rug::Rational: |value| Number::from(value);
    &Number: |value| value.clone();
    bool: |value| if value { Constant::True } else { Constant::False };
}
