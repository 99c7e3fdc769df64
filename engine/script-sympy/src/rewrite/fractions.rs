//! Numerators, denominators and common factors, found from the form alone.

use axiom_core::{Number, budget};

use crate::term::{Constant, Head, Term, add, mul, pow, scaled};

/// A rational times whole powers of bases.
#[derive(Clone)]
struct Monomial {
    coefficient: Number,
    powers: Vec<(Term, Number)>,
}

impl Monomial {
    /// The content of each sum among the factors goes into the coefficient.
    fn of(term: &Term) -> Self {
        let mut monomial = Self {
            coefficient: Number::ONE,
            powers: Vec::new(),
        };
        for factor in term.factors() {
            if let Some(number) = factor.as_rational() {
                monomial.coefficient = &monomial.coefficient * number;
                continue;
            }
            let (mut base, power) = factor.as_generator_power();
            if let Some(small) = power.to_i64().filter(|_| base.is_add()) {
                let (content, primitive) = base.primitive();
                monomial.coefficient = &monomial.coefficient * content.pow(small);
                base = primitive;
            }
            let total = monomial.power_of(&base) + power;
            monomial.powers.retain(|(own, _)| *own != base);
            monomial.powers.push((base, total));
        }
        monomial
    }

    fn power_of(&self, base: &Term) -> Number {
        budget::charge(self.powers.len() as u64 / 4);
        let found = self.powers.iter().find(|(own, _)| own == base);
        found.map_or(Number::ZERO, |(_, power)| power.clone())
    }

    /// With `combine` of the two exponents for each base of either.
    fn zip(
        &self,
        other: &Self,
        coefficient: Number,
        combine: impl Fn(Number, Number) -> Number,
    ) -> Self {
        let new = other
            .powers
            .iter()
            .filter(|(base, _)| self.powers.iter().all(|(own, _)| own != base));
        let power = |(base, _): &(Term, Number)| {
            (
                base.clone(),
                combine(self.power_of(base), other.power_of(base)),
            )
        };
        Self {
            coefficient,
            powers: self.powers.iter().chain(new).map(power).collect(),
        }
    }

    fn factors(&self) -> impl Iterator<Item = Term> {
        self.powers.iter().map(|(base, power)| pow(base, power))
    }
}

/// A sum as a common factor times a sum. If `clears`, that has no denominators.
fn with_common_factor(sum: &Term, clears: bool) -> Term {
    let terms: Vec<Monomial> = sum.terms().iter().map(Monomial::of).collect();
    let shared = |a: Number, b: Number| match (a.sign(), b.sign()) {
        _ if clears => a.min(b),
        (first, second) if first != second => Number::ZERO,
        _ if a.abs() < b.abs() => a,
        _ => b,
    };
    let mut common = terms[1..].iter().fold(terms[0].clone(), |common, term| {
        common.zip(term, common.coefficient.gcd(&term.coefficient), shared)
    });
    if !clears && terms.iter().any(|term| term.coefficient.is_integer()) {
        common.coefficient = common.coefficient.numerator().into();
    }

    let rest = add(terms.iter().map(|term| {
        let rest = term.zip(&common, &term.coefficient / &common.coefficient, |a, b| {
            a - b
        });
        mul(rest.factors().chain([Term::from(&rest.coefficient)]))
    }));
    scaled(
        &Term::from(&common.coefficient),
        &mul(common.factors().chain([rest])),
    )
}

/// As `map_args`, but a coefficient is not spread over a sum.
fn map_keeping_coefficient(term: &Term, change: impl Fn(&Term) -> Term) -> Term {
    if !term.is_mul() {
        return term.map_args(change);
    }
    let parts = term
        .args()
        .iter()
        .map(|factor| change(factor).split_coefficient());
    let (coefficients, rest): (Vec<_>, Vec<_>) = parts.unzip();
    scaled(&mul(coefficients), &mul(rest))
}

impl Term {
    /// The positive rational content of a sum, and the sum over it.
    pub fn primitive(&self) -> (Number, Term) {
        let coefficient = |term: &Term| {
            term.factors()[0]
                .as_rational()
                .cloned()
                .unwrap_or(Number::ONE)
        };
        let content = self.terms().iter().fold(Number::ZERO, |content, term| {
            content.gcd(&coefficient(term))
        });
        if content.is_zero() || content.is_one() {
            return (Number::ONE, self.clone());
        }
        (content.clone(), self / content)
    }

    /// Over a common denominator, with nothing multiplied out.
    pub fn together(&self) -> Term {
        match self.view() {
            (Head::Add, _) => match self.map_args(Term::together) {
                sum if sum.is_add() => with_common_factor(&sum, true),
                other => other,
            },
            (Head::Pow, [base, exponent]) => pow(base.together(), exponent),
            _ if self.is_function() => self.clone(),
            _ => map_keeping_coefficient(self, Term::together),
        }
    }

    /// Takes the sign out of each sum that is a factor and `is_turned`, so that `x - y` and `y - x`
    /// meet.
    pub fn with_turned_sums(&self, is_turned: fn(&Term) -> bool) -> Term {
        self.rewrite(&mut |node| {
            let turned = |factor: &Term| match factor.base_and_exponent() {
                (base, power) if base.is_add() && power.as_i64().is_some() && is_turned(base) => {
                    [pow(-1, &power), pow(-base, power)]
                }
                _ => [Term::one(), factor.clone()],
            };
            let (signs, factors): (Vec<_>, Vec<_>) = node
                .factors()
                .iter()
                .map(|factor| turned(factor).into())
                .unzip();
            (!node.is_add() && factors != node.factors())
                .then(|| mul(factors.into_iter().chain(signs)))
        })
    }

    /// With the common factors of each sum taken out.
    pub fn factor_terms(&self) -> Term {
        match map_keeping_coefficient(self, Term::factor_terms) {
            sum if sum.is_add() => with_common_factor(&sum, false),
            other => other,
        }
    }

    /// The factors with positive and with negative exponents. A sum stays as it is.
    pub fn fraction(&self) -> (Term, Term) {
        let (mut above, mut below) = (Vec::new(), Vec::new());
        let mut coefficient = Number::ONE;
        for factor in self.factors() {
            match factor.view() {
                (Head::Rational(number), _) => coefficient = number.clone(),
                (Head::Pow, [base, exponent]) if exponent.has_minus_sign() => {
                    below.push(pow(base, -exponent))
                }
                _ => above.push(factor.clone()),
            }
        }
        (
            mul(above) * coefficient.numerator(),
            scaled(&coefficient.denominator().into(), &mul(below)),
        )
    }

    /// A numerator and a denominator that hold no fractions. Nothing is cancelled.
    pub fn numerator_denominator(&self) -> (Term, Term) {
        match self.view() {
            (Head::Rational(number), _) => (number.numerator().into(), number.denominator().into()),
            (Head::Mul, factors) => {
                let (above, below): (Vec<_>, Vec<_>) =
                    factors.iter().map(Term::numerator_denominator).unzip();
                (mul(above), mul(below))
            }
            (Head::Pow, [base, exponent]) => {
                let (above, below) = match base.numerator_denominator() {
                    (above, below) if exponent.is_integer() || below.is_positive() => {
                        (above, below)
                    }
                    _ => (base.clone(), Term::one()),
                };
                match exponent.has_minus_sign() && !exponent.is(Constant::NegativeInfinity) {
                    true => (pow(below, -exponent), pow(above, -exponent)),
                    false => (pow(above, exponent), pow(below, exponent)),
                }
            }
            (Head::Add, _) => self.sum_over_denominators(),
            _ => (self.clone(), Term::one()),
        }
    }

    fn sum_over_denominators(&self) -> (Term, Term) {
        let (content, primitive) = self.primitive();
        let mut groups: Vec<(Term, Term)> = Vec::new();
        for (above, below) in primitive.terms().iter().map(Term::numerator_denominator) {
            match groups.iter_mut().find(|(_, own)| *own == below) {
                Some((total, _)) => *total = &*total + above,
                None => groups.push((above, below)),
            }
        }
        let crossed = |index: usize| {
            mul(groups
                .iter()
                .enumerate()
                .map(|(at, (above, below))| if at == index { above } else { below }.clone()))
        };
        let (above, below) = (add((0..groups.len()).map(crossed)), crossed(usize::MAX));
        (above * content.numerator(), below * content.denominator())
    }

    /// The number of operations that it is written with, which is how SymPy measures simplicity.
    pub fn count_ops(&self) -> usize {
        let total = |parts: &[Term]| parts.iter().map(Term::count_ops).sum::<usize>();
        let unsigned = |term: &Term| {
            if term.has_minus_sign() {
                scaled(&Term::int(-1), term)
            } else {
                term.clone()
            }
        };
        match self.view() {
            (Head::Rational(number), _) => {
                usize::from(number.is_negative()) + usize::from(!number.is_integer())
            }
            (_, []) => 0,
            (Head::Add, terms) => {
                let sizes: Vec<Term> = terms.iter().map(unsigned).collect();
                total(&sizes) + terms.len() - usize::from(!terms.iter().all(Term::has_minus_sign))
            }
            (Head::Mul, _) if self.has_minus_sign() => 1 + unsigned(self).count_ops(),
            (Head::Mul, factors) => match self.fraction() {
                (_, below) if below == 1 => total(factors) + factors.len() - 1,
                (above, below) => 1 + above.count_ops() + below.count_ops(),
            },
            (Head::Pow, [base, exponent]) if *exponent == -1 => 1 + base.count_ops(),
            (Head::Tuple, items) => total(items),
            _ => 1 + total(self.visible_args()),
        }
    }
}
