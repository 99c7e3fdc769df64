//! The expression type: its nodes, their cached summaries, and the leaves.

use std::any::Any;
use std::cell::{Cell, OnceCell};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rug::{Float, Integer};
use rustc_hash::FxHasher;

use crate::{Error, Facts, Func, Number, budget, facts};

/// Tree walks recurse, so depth is bounded; they also visit shared nodes repeatedly, so size is
/// too.
const MAX_DEPTH: u16 = 2048;
const MAX_SIZE: u32 = 20_000_000;

/// A value that has a name of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Constant {
    /// The ratio of a circle to its diameter.
    Pi,
    /// The base of the natural logarithm.
    E,
    /// The Euler-Mascheroni constant, 0.577….
    EulerGamma,
    /// Catalan's constant, 0.915….
    Catalan,
    /// The imaginary unit.
    I,
    /// Positive infinity; negative infinity is its product with -1.
    Infinity,
    /// The condition that never holds.
    False,
    /// The condition that always holds.
    True,
}

/// A variable. Two symbols are the same only if the name, the serial and the facts all agree.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    /// The name that is printed.
    pub name: Arc<str>,
    /// Zero for the user's names; unique for a [`Expr::dummy`] or a [`Expr::bound_variable`].
    pub serial: u64,
    /// What is assumed of the value.
    pub facts: Facts,
}

/// The bit of the serial that marks a [`Expr::bound_variable`].
const BOUND: u64 = 1 << 63;

impl Symbol {
    /// Whether the user wrote it. A condition on such a variable must be noted.
    pub fn is_users(&self) -> bool {
        self.serial == 0 || self.serial & BOUND != 0
    }
}

/// A function that the problem leaves unknown, or a derivative of one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnknownFunction {
    /// The name that is printed.
    pub name: Arc<str>,
    /// How often it is differentiated in each argument.
    pub orders: Vec<u32>,
}

/// Lower and upper bounds of a real and an imaginary part.
pub struct Bounds {
    /// The least and the greatest real part.
    pub re: [Float; 2],
    /// The least and the greatest imaginary part.
    pub im: [Float; 2],
}

/// A number with no closed form that can be enclosed to any precision: a root, an integral, the sum
/// of a series.
pub trait Computable: Any + Send + Sync {
    /// Bounds that agree to about `bits` bits, or `None` where that cannot be reached.
    fn enclose(&self, bits: u32) -> Option<Bounds>;

    /// A text that is equal only for equal numbers.
    fn identity(&self) -> &str;

    /// Whether the number is known to be real.
    fn is_real(&self) -> bool;

    /// False where the bounds rest on an error estimate instead of a proof.
    fn is_rigorous(&self) -> bool {
        true
    }

    /// The same number in a form that reaches many digits quickly, if a closed form that shares
    /// those digits can be trusted to equal it.
    fn for_matching(&self) -> Option<Expr> {
        None
    }

    /// For an algebraic number, a square-free integer polynomial that it is a root of, constant
    /// term first.
    fn defining_polynomial(&self) -> Option<&[Integer]> {
        None
    }

    /// For a real algebraic number, its place among the real roots of its defining polynomial,
    /// from 1 at the left.
    fn real_root_number(&self) -> Option<usize> {
        None
    }
}

/// What a node is, with its parts. Match on it freely, but build nodes only with the constructors.
pub enum Kind {
    /// An exact rational.
    Number(Number),
    /// A named constant.
    Constant(Constant),
    /// A variable.
    Symbol(Symbol),
    /// Two or more unlike terms in canonical order, a number first. No term is a sum or a multiple
    /// of one.
    Sum(Vec<Expr>),
    /// Two or more factors with different bases in canonical order, a number first.
    Product(Vec<Expr>),
    /// Base and exponent, principal value. `exp(u)` is `e^u`, `sqrt(u)` is `u^(1/2)` and `1/u` is
    /// `u^-1`.
    Power([Expr; 2]),
    /// A function of the table, with its arguments.
    Call(Func, Vec<Expr>),
    /// An unknown function, with its arguments.
    Unknown(UnknownFunction, Vec<Expr>),
    /// A number that is known only by its enclosures.
    Computed(Arc<dyn Computable>),
    /// The result of `1/0` and the like, with the reason. It is inside no other node, but for a
    /// piecewise branch.
    Undefined(&'static str),
}

struct Node {
    kind: Kind,
    hash: u64,
    /// One bit, chosen by hash, for each symbol below; [`INFINITE`] and [`INEXACT`] are the top
    /// two.
    mask: u64,
    size: u32,
    depth: u16,
    facts: Facts,
}

const INFINITE: u64 = 1 << 63;
const INEXACT: u64 = 1 << 62;
const SYMBOLS: u64 = INEXACT - 1;

/// An immutable canonical expression. Cloning is cheap. `==` compares structure; the zero test
/// compares values.
#[derive(Clone)]
pub struct Expr(Arc<Node>);

thread_local! {
    static LAST_SERIAL: Cell<u64> = const { Cell::new(0) };
}

impl Expr {
    /// Wraps a node that the caller has already made canonical.
    pub(crate) fn raw(kind: Kind) -> Self {
        budget::charge(1 + kind.children().len() as u64 / 2);
        Self::uncharged(kind)
    }

    fn uncharged(kind: Kind) -> Self {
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

    /// An integer.
    pub fn int(value: i64) -> Self {
        Number::from(value).into()
    }

    /// A fraction. Panics if the denominator is zero.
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

    /// The base of the natural logarithm.
    pub fn e() -> Self {
        Constant::E.into()
    }

    /// The imaginary unit.
    pub fn i() -> Self {
        Constant::I.into()
    }

    /// Positive infinity.
    pub fn infinity() -> Self {
        Constant::Infinity.into()
    }

    /// The absence of a value. `reason` becomes the message of the error.
    pub fn undefined(reason: &'static str) -> Self {
        Self::raw(Kind::Undefined(reason))
    }

    /// A real variable.
    pub fn symbol(name: &str) -> Self {
        Self::symbol_with(name, Facts::REAL)
    }

    /// A variable of which `facts` are assumed.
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

    /// A variable that the user wrote and a verb binds, such as the index of a sum. It differs from
    /// every other of its name.
    pub fn bound_variable(name: &str, facts: Facts) -> Self {
        LAST_SERIAL.set(LAST_SERIAL.get() + 1);
        Self::raw(Kind::Symbol(Symbol {
            name: name.into(),
            serial: LAST_SERIAL.get() | BOUND,
            facts,
        }))
    }

    /// A number that is known only by its enclosures.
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

    /// What the top node is.
    #[inline]
    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    /// The terms, the factors, the base and exponent, or the arguments.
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

    /// Whether there is no variable and no unknown function.
    pub fn is_constant(&self) -> bool {
        self.0.mask & SYMBOLS == 0
    }

    /// Whether infinity appears anywhere.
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
}

impl Kind {
    /// The terms, the factors, the base and exponent, or the arguments.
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
        const LIMIT: i64 = 16;
        thread_local! {
            // Half of all nodes are small integers and halves, and sharing saves building them.
            static HALVES: [OnceCell<Expr>; 4 * LIMIT as usize + 1] =
                const { [const { OnceCell::new() }; _] };
        }
        let is_shared = |&(top, bottom): &(i64, i64)| top.abs() <= LIMIT && bottom <= 2;
        let Some((top, bottom)) = number.small().filter(is_shared) else {
            return Self::raw(Kind::Number(number));
        };
        let doubled = if bottom == 1 { 2 * top } else { top };
        HALVES.with(|halves| {
            let shared = &halves[(doubled + 2 * LIMIT) as usize];
            shared
                .get_or_init(|| Self::uncharged(Kind::Number(number)))
                .clone()
        })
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
