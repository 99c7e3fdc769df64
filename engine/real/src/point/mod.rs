//! Points with real algebraic coordinates, and the exact sign of a polynomial at one.
//!
//! A point is a tower: each coordinate is a root of a polynomial whose coefficients hold the earlier
//! ones, with an interval that isolates it. `(sqrt(2), sqrt(1 + sqrt(2)))` is the root of `x^2 - 2`
//! in `(1, 2)`, and then the root of `y^2 - x - 1` in `(1, 2)`.
//!
//! Intervals give a sign that is not zero. A polynomial `q` is zero at the point just if its gcd
//! with the last coordinate's polynomial changes sign across that coordinate's interval, which asks
//! only for signs at the earlier coordinates. So no primitive element is needed.
//!
//! Source: Rioboo, J. Symbolic Computation 36, 2003.

mod stack;

use std::cmp::Ordering;

use axiom_core::{Expr, Number, budget};
use axiom_numeric::Interval;
use axiom_poly::{MPoly, RootInterval};

use crate::formula::{Atom, Formula, Signs};
use crate::polynomials::{at_number, irreducible_factors, offset_from, pseudo_divide, reductum};

pub(crate) use stack::{Section, sector_samples};

/// Intervals are narrowed to this many bits before a value is tested for zero.
const BITS_BEFORE_ZERO_TEST: u32 = 16;

/// A real root of a polynomial that is square-free over the coordinates before it, and whose
/// leading coefficient is not zero there.
#[derive(Clone, Debug)]
pub(crate) struct Root {
    variable: usize,
    poly: MPoly,
    interval: RootInterval,
}

impl Root {
    pub fn rational(variable: usize, value: Number) -> Self {
        Self {
            variable,
            poly: offset_from(variable, &value),
            interval: RootInterval {
                low: value.clone(),
                high: value,
            },
        }
    }

    /// The condition that the variable is this root, which must be one over the empty point.
    pub fn condition(&self) -> Formula {
        let side = |end, signs| Formula::sign(&offset_from(self.variable, end), signs);
        Formula::all([
            Formula::sign(&self.poly, Signs::ZERO),
            side(&self.interval.low, Signs::NONNEGATIVE),
            side(&self.interval.high, Signs::NONPOSITIVE),
        ])
    }

    fn as_rational(&self) -> Option<&Number> {
        (self.interval.low == self.interval.high).then_some(&self.interval.low)
    }
}

/// Values for some of the variables. Questions narrow its intervals, so they take it mutably.
#[derive(Clone, Debug, Default)]
pub(crate) struct Point(Vec<Root>);

impl Point {
    pub fn push(&mut self, root: Root) {
        self.0.push(root);
    }

    pub fn pop(&mut self) -> Root {
        self.0.pop().expect("each pop follows a push")
    }

    fn level_of(&self, variable: usize) -> Option<usize> {
        self.0.iter().position(|root| root.variable == variable)
    }

    /// Gives 0 to each of these variables that has no value.
    pub fn fill(&mut self, variables: impl IntoIterator<Item = usize>) {
        for variable in variables {
            if self.level_of(variable).is_none() {
                self.push(Root::rational(variable, Number::ZERO));
            }
        }
    }

    /// The truth of a formula, or `None` if it depends on a variable that has no value.
    pub fn satisfies(&mut self, formula: &Formula) -> Option<bool> {
        formula.evaluate(&mut |atom| {
            let mut variables = atom.factors.iter().flat_map(MPoly::variables);
            let is_closed = variables.all(|variable| self.level_of(variable).is_some());
            is_closed.then(|| self.meets(atom))
        })
    }

    /// The truth of an atom whose variables all have values.
    pub fn meets(&mut self, atom: &Atom) -> bool {
        let signs = atom.factors.iter().map(|poly| Signs::only(self.sign(poly)));
        (signs.fold(Signs::POSITIVE, Signs::times)).is_within(atom.signs)
    }

    /// The sign of a polynomial whose variables all have values.
    pub fn sign(&mut self, poly: &MPoly) -> Ordering {
        let (mut poly, mut bits) = (poly.clone(), BITS_BEFORE_ZERO_TEST);
        loop {
            poly = self.with_rationals(&poly);
            if let Some(value) = poly.as_number() {
                return value.sign();
            }
            if let Some(sign) = self.enclose(&poly, bits).sign() {
                return sign;
            }
            if bits == 2 * BITS_BEFORE_ZERO_TEST && self.vanishes(&poly) {
                return Ordering::Equal;
            }
            self.narrow_for(&poly, bits);
            bits *= 2;
        }
    }

    /// A positive multiple of `poly`, with the rational coordinates put in.
    fn with_rationals(&self, poly: &MPoly) -> MPoly {
        let mut poly = poly.clone();
        for root in &self.0 {
            if let Some(value) = root.as_rational() {
                poly = at_number(&poly, root.variable, value);
            }
        }
        poly
    }

    fn enclose(&self, poly: &MPoly, bits: u32) -> Interval {
        let bits = bits + 48;
        let mut ranges = vec![None; poly.variable_count()];
        for variable in poly.variables() {
            let level = self.level_of(variable).expect("every variable has a value");
            let RootInterval { low, high } = &self.0[level].interval;
            ranges[variable] =
                Some(Interval::number(bits, low).hull(&Interval::number(bits, high)));
        }

        let mut total = Interval::int(bits, 0);
        for (monomial, coefficient) in poly.terms() {
            let mut term = Interval::number(bits, coefficient);
            for (variable, exponent) in monomial.powers() {
                budget::charge(4 + u64::from(bits) / 32);
                let range = ranges[variable].as_ref().expect("it appears");
                term = &term * &range.powi(exponent as i32);
            }
            total = &total + &term;
        }
        total
    }

    fn narrow_for(&mut self, poly: &MPoly, bits: u32) {
        for variable in poly.variables() {
            let level = self.level_of(variable).expect("every variable has a value");
            let mut root = self.0[level].clone();
            self.narrow(&mut root, bits);
            self.0[level] = root;
        }
    }

    /// Narrows the interval of a root over this point to about `bits` bits.
    fn narrow(&mut self, root: &mut Root, bits: u32) {
        if root.as_rational().is_some() {
            return;
        }
        if let Some(dense) = root.poly.to_univariate(root.variable) {
            return dense.refine_root(&mut root.interval, bits);
        }

        let width = Number::from(2).pow(-i64::from(bits));
        let RootInterval { low, high } = &mut root.interval;
        let below = self.sign(&at_number(&root.poly, root.variable, low));
        while &*high - &*low > width {
            let middle = (&*low + &*high) / 2;
            match self.sign(&at_number(&root.poly, root.variable, &middle)) {
                Ordering::Equal => (*low, *high) = (middle.clone(), middle),
                sign if sign == below => *low = middle,
                _ => *high = middle,
            }
        }
    }

    /// The exact zero test, for a polynomial that holds an irrational coordinate.
    fn vanishes(&mut self, poly: &MPoly) -> bool {
        let is_used = |root: &&Root| poly.degree(root.variable) > 0;
        let last = self.0.iter().rfind(is_used).expect("not constant").clone();
        let variable = last.variable;

        let rest = pseudo_divide(poly, &last.poly, variable).1.primitive();
        let rest = self.trimmed(&rest, variable);
        if rest.degree(variable) == 0 {
            return rest.is_zero();
        }
        let common = self.gcd(&last.poly, &rest, variable);
        let [low, high] = [&last.interval.low, &last.interval.high]
            .map(|end| self.sign(&at_number(&common, variable, end)));
        low != high
    }

    /// `poly` without the leading coefficients in `variable` that are zero here.
    pub fn trimmed(&mut self, poly: &MPoly, variable: usize) -> MPoly {
        let mut poly = poly.clone();
        while !poly.is_zero() && self.sign(&poly.leading_coefficient(variable)).is_eq() {
            poly = reductum(&poly, variable);
        }
        poly
    }

    /// The gcd here of two trimmed polynomials, the second of lower degree.
    fn gcd(&mut self, higher: &MPoly, lower: &MPoly, variable: usize) -> MPoly {
        if let (Some(a), Some(b)) = (
            higher.to_univariate(variable),
            lower.to_univariate(variable),
        ) {
            return MPoly::from_univariate(&a.gcd(&b), variable);
        }
        let mut chain = higher.regular_subresultants(lower, variable).into_iter();
        let gcd = chain.find(|member| self.sign(&member.leading_coefficient(variable)).is_ne());
        gcd.expect("the chain ends with a trimmed polynomial")
    }

    /// The greatest integer that is not above a coordinate, and whether it is the coordinate.
    pub fn floor(&mut self, variable: usize) -> (Number, bool) {
        let level = self.level_of(variable).expect("it has a value");
        let mut bits = 4;
        while &self.0[level].interval.high - &self.0[level].interval.low >= Number::ONE {
            self.narrow_for(&MPoly::variable(variable), bits);
            bits *= 2;
        }
        let candidate = self.0[level].interval.high.floor();
        match self.sign(&offset_from(variable, &candidate)) {
            Ordering::Less => (candidate - 1, false),
            sign => (candidate, sign.is_eq()),
        }
    }

    /// The irreducible polynomial over the integers of a coordinate. `None` if a conjugate of the
    /// point hides it.
    pub fn minimal_polynomial(&mut self, variable: usize) -> Option<MPoly> {
        let level = self.level_of(variable)?;
        let mut poly = self.with_rationals_below(level);
        for lower in (0..level).rev() {
            let other = self.0[lower].variable;
            if poly.degree(other) > 0 {
                let norm = poly.resultant(&self.with_rationals_below(lower), other);
                let mut factors = irreducible_factors(&norm).into_iter();
                poly = factors.find(|f| f.degree(variable) > 0 && self.sign(f).is_eq())?;
            }
        }
        let mut factors = irreducible_factors(&poly).into_iter();
        factors.find(|factor| self.sign(factor).is_eq())
    }

    /// The polynomial of a coordinate, with the earlier rational ones put in.
    fn with_rationals_below(&self, level: usize) -> MPoly {
        let root = &self.0[level];
        match root.as_rational() {
            Some(value) => offset_from(root.variable, value),
            None => self.with_rationals(&root.poly),
        }
    }

    /// A coordinate as an expression: in radicals where it can be, and else a numbered root.
    pub fn value(&mut self, variable: usize) -> Option<Expr> {
        let dense = self.minimal_polynomial(variable)?.to_univariate(variable)?;
        let coefficients = dense.coefficients().iter();
        let coefficients: Vec<Expr> = coefficients
            .map(|c| Number::from(c.clone()).into())
            .collect();
        if let [constant, slope] = &coefficients[..] {
            return Some(-constant / slope);
        }

        let is_not_above =
            |root: &RootInterval| self.sign(&offset_from(variable, &root.high)).is_lt();
        let place = dense.real_roots().iter().position(is_not_above)? + 1;
        axiom_algebra::real_root(&coefficients, place).ok()
    }
}
