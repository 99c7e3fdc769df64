//! SymPy's three orders: of the arguments of a node, of results, and of the terms that are printed.

use std::cmp::{Ordering, Reverse};

use axiom_core::{Func, Number, budget};
use axiom_script::CompareOp;

use super::{Constant, FUNCTION_NAMES, Head, Term, pow};

/// The classes that come first among arguments. The others follow by name.
const LEADING_CLASSES: [&str; 27] = [
    "Zero",
    "One",
    "Half",
    "Infinity",
    "NaN",
    "NegativeOne",
    "NegativeInfinity",
    "Integer",
    "Rational",
    "Float",
    "Exp1",
    "Pi",
    "ImaginaryUnit",
    "Symbol",
    "Pow",
    "Mul",
    "Add",
    "Derivative",
    "Integral",
    "Abs",
    "Order",
    "Equality",
    "Unequality",
    "StrictGreaterThan",
    "StrictLessThan",
    "GreaterThan",
    "LessThan",
];

/// The functions that come first among results. The others follow by name.
const LEADING_FUNCTIONS: [&str; 14] = [
    "exp",
    "log",
    "sin",
    "cos",
    "tan",
    "cot",
    "sinh",
    "cosh",
    "tanh",
    "coth",
    "conjugate",
    "re",
    "im",
    "arg",
];

impl Constant {
    /// The name of its class, and how it is printed.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Pi => ("Pi", "pi"),
            Self::E => ("Exp1", "E"),
            Self::EulerGamma => ("EulerGamma", "EulerGamma"),
            Self::Catalan => ("Catalan", "Catalan"),
            Self::GoldenRatio => ("GoldenRatio", "GoldenRatio"),
            Self::I => ("ImaginaryUnit", "I"),
            Self::Infinity => ("Infinity", "oo"),
            Self::NegativeInfinity => ("NegativeInfinity", "-oo"),
            Self::ComplexInfinity => ("ComplexInfinity", "zoo"),
            Self::NaN => ("NaN", "nan"),
            Self::True => ("BooleanTrue", "True"),
            Self::False => ("BooleanFalse", "False"),
            Self::EmptySet => ("EmptySet", "EmptySet"),
            Self::Naturals => ("Naturals", "Naturals"),
            Self::Naturals0 => ("Naturals0", "Naturals0"),
            Self::Integers => ("Integers", "Integers"),
            Self::Rationals => ("Rationals", "Rationals"),
            Self::Complexes => ("Complexes", "Complexes"),
        }
    }
}

impl Term {
    /// The name of SymPy's class for this node.
    pub fn class_name(&self) -> &'static str {
        match self.head() {
            Head::Rational(number) => match number.small() {
                Some((0, _)) => "Zero",
                Some((1, 1)) => "One",
                Some((-1, 1)) => "NegativeOne",
                Some((1, 2)) => "Half",
                _ if number.is_integer() => "Integer",
                _ => "Rational",
            },
            Head::Float(..) => "Float",
            Head::Constant(constant) => constant.names().0,
            Head::Symbol(symbol) if symbol.serial != 0 => "Dummy",
            Head::Symbol(_) => "Symbol",
            Head::Computed(_) => "ComplexRootOf",
            Head::Add => "Add",
            Head::Mul => "Mul",
            Head::Pow if self.as_exp().is_some() => "exp",
            Head::Pow => "Pow",
            Head::Call(function) => {
                let row = FUNCTION_NAMES.iter().find(|(known, _)| known == function);
                row.map_or(function.name(), |(_, name)| name)
            }
            Head::Sequence(sequence) => sequence.name(),
            Head::Applied(_) => "AppliedUndef",
            Head::Random(_) => "RandomSymbol",
            Head::Relation(relation) => match relation.0 {
                CompareOp::Equal => "Equality",
                CompareOp::NotEqual => "Unequality",
                CompareOp::Less => "StrictLessThan",
                CompareOp::LessOrEqual => "LessThan",
                CompareOp::Greater => "StrictGreaterThan",
                CompareOp::GreaterOrEqual => "GreaterThan",
            },
            Head::And => "And",
            Head::Or => "Or",
            Head::Not => "Not",
            Head::Piecewise => "Piecewise",
            Head::Tuple => "Tuple",
            Head::Derivative => "Derivative",
            Head::Integral => "Integral",
            Head::Sum => "Sum",
            Head::Product => "Product",
            Head::Limit => "Limit",
            Head::Subs => "Subs",
            Head::Order => "Order",
            Head::Lambda => "Lambda",
            Head::Interval(_) => "Interval",
            Head::FiniteSet => "FiniteSet",
            Head::Range => "Range",
            Head::Union => "Union",
            Head::Complement => "Complement",
            Head::ImageSet => "ImageSet",
        }
    }

    /// The name that is printed before the arguments.
    pub fn function_name(&self) -> &str {
        match self.head() {
            Head::Applied(function) => &function.name,
            _ => self.class_name(),
        }
    }

    /// The arguments that a script sees.
    pub fn visible_args(&self) -> &[Term] {
        &self.args()[usize::from(self.as_exp().is_some())..]
    }

    /// Whether SymPy's class for this node is a function.
    pub fn is_function(&self) -> bool {
        self.as_exp().is_some()
            || matches!(
                self.head(),
                Head::Call(_) | Head::Sequence(_) | Head::Applied(_) | Head::Piecewise
            )
    }
}

/// The order of the arguments of a sum or a product.
impl Ord for Term {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other {
            return Ordering::Equal;
        }
        let rank = |name| {
            LEADING_CLASSES
                .iter()
                .position(|known| *known == name)
                .unwrap_or(usize::MAX)
        };
        let (own, others) = (self.function_name(), other.function_name());
        if own != others {
            return (rank(own), own).cmp(&(rank(others), others));
        }

        let heads = match (self.head(), other.head()) {
            (Head::Rational(a), Head::Rational(b)) => a.cmp(b),
            (Head::Float(a, m), Head::Float(b, n)) => (a, m).cmp(&(b, n)),
            (Head::Symbol(a), Head::Symbol(b))
            | (Head::Random(a), Head::Random(b))
            | (Head::Applied(a), Head::Applied(b)) => a.cmp(b),
            (Head::Computed(a), Head::Computed(b)) => a.cmp(b),
            (Head::Interval(a), Head::Interval(b)) => a.cmp(b),
            _ => Ordering::Equal,
        };
        let (own, others) = (self.args(), other.args());
        heads
            .then(own.len().cmp(&others.len()))
            .then_with(|| own.cmp(others))
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The order of results, as of the list that `solve` gives: numbers, then atoms, products, sums and
/// functions, each by its parts.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct SortKey {
    class: (u8, usize, String),
    count: usize,
    text: String,
    parts: Vec<SortKey>,
    exponent: Option<Box<SortKey>>,
    /// The sign of an infinite coefficient, then the value of a finite one.
    coefficient: (i8, Number),
}

/// Sorts by [`SortKey`].
pub fn sort(terms: &mut [Term]) {
    if terms.len() > 1 {
        terms.sort_by_cached_key(Term::sort_key);
    }
}

impl Term {
    /// Its place in the order of results.
    pub fn sort_key(&self) -> SortKey {
        budget::charge(2);
        let (coefficient, rest) = self.split_coefficient();
        let coefficient = match coefficient.scalar_value() {
            Some(value) => (0, value),
            None => (
                if coefficient.is_negative_number() {
                    -1
                } else {
                    1
                },
                Number::ZERO,
            ),
        };
        let (base, exponent) = match rest.as_power() {
            Some((base, exponent)) if !base.is(Constant::E) => (base, exponent.clone()),
            _ => (&rest, Term::one()),
        };
        let mut key = SortKey {
            class: base.class_key(),
            count: 0,
            text: String::new(),
            parts: Vec::new(),
            exponent: None,
            coefficient,
        };
        if rest == 1 {
            return key;
        }

        let parts = match base.head() {
            Head::Add => base.ordered_terms(),
            Head::Mul => base.ordered_factors(),
            Head::Random(_) => Vec::new(),
            _ => base.visible_args().to_vec(),
        };
        if parts.is_empty() {
            key.text = base.to_string();
        }
        key.count = parts.len().max(1);
        key.parts = parts.iter().map(Term::sort_key).collect();
        key.exponent = Some(Box::new(exponent.sort_key()));
        key
    }

    fn class_key(&self) -> (u8, usize, String) {
        let name = self.function_name();
        let (class, rank) = match self.head() {
            _ if self.is_scalar() || self.is_infinity() => return (1, 0, String::new()),
            Head::Constant(_) | Head::Symbol(_) => (2, 0),
            Head::Mul => (3, 0),
            Head::Add => (3, 1),
            Head::Pow if self.as_exp().is_none() => (3, 2),
            Head::Applied(_) | Head::Piecewise => (4, 0),
            Head::Call(Func::Min | Func::Max) => (5, 0),
            _ if self.is_function() => {
                let place = LEADING_FUNCTIONS.iter().position(|known| *known == name);
                (4, place.map_or(usize::MAX, |place| place + 1))
            }
            _ => (5, 0),
        };
        (class, rank, name.to_owned())
    }

    /// The factors in the order in which they are printed.
    pub fn ordered_factors(&self) -> Vec<Term> {
        let mut factors = self.factors().to_vec();
        sort(&mut factors);
        factors
    }

    /// The terms in the order in which they are printed: by falling powers, or rising ones before a
    /// remainder, and constants by value.
    pub fn ordered_terms(&self) -> Vec<Term> {
        // `1 - x` is not turned round.
        if let [number, product] = self.terms()
            && number.args().is_empty()
            && number.is_constant()
            && product.is_mul()
            && product.args().len() == 2
            && product.has_minus_sign()
            && number.is_positive()
        {
            return self.terms().to_vec();
        }

        let is_remainder = |term: &Term| matches!(term.head(), Head::Order);
        let (remainders, mut terms): (Vec<_>, Vec<_>) =
            self.terms().iter().cloned().partition(is_remainder);
        let varying = |term: &Term| {
            let factors = term.factors().iter().filter(|factor| !factor.is_number());
            factors.map(Term::as_generator_power).collect::<Vec<_>>()
        };
        let mut generators: Vec<Term> = terms.iter().flat_map(varying).map(|pair| pair.0).collect();
        generators.sort();
        generators.dedup();
        sort(&mut generators);

        terms.sort_by_cached_key(|term| {
            budget::charge(generators.len() as u64 / 4);
            let powers = varying(term);
            let degree = |generator| {
                let power = powers.iter().find(|(own, _)| own == generator);
                power.map_or(Number::ZERO, |(_, degree)| degree.clone())
            };
            let degrees: Vec<Number> = generators.iter().map(degree).collect();
            let constants = term.factors().iter().filter(|factor| factor.is_number());
            let value: axiom_script::Complex64 = constants.filter_map(Term::to_complex).product();
            let [re, im] = [value.re, value.im].map(|part| Term::double(part + 0.0).sort_key());
            (Reverse(degrees), value.im != 0.0, im, re)
        });
        if !remainders.is_empty() {
            terms.reverse();
        }
        terms.extend(remainders);
        terms
    }

    /// A factor as a whole power of a generator: `x**(3/2)` is the cube of `sqrt(x)`.
    pub fn as_generator_power(&self) -> (Term, Number) {
        let Some((base, exponent)) = self.as_power() else {
            return (self.clone(), Number::ONE);
        };
        let (multiple, rest) = exponent.split_coefficient();
        match multiple.as_rational() {
            Some(multiple) => (
                pow(base, rest / multiple.denominator()),
                multiple.numerator().into(),
            ),
            None => (self.clone(), Number::ONE),
        }
    }
}
