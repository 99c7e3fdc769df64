//! What can be asked of the top node of an expression.

use crate::{Constant, Error, Expr, Func, Kind, Number, Result, Symbol};

impl Expr {
    /// The value, if this is a rational number.
    pub fn as_number(&self) -> Option<&Number> {
        if let Kind::Number(number) = self.kind() {
            Some(number)
        } else {
            None
        }
    }

    /// The value, if this is an integer that fits a word.
    pub fn as_i64(&self) -> Option<i64> {
        self.as_number()?.to_i64()
    }

    /// The variable, if this is one.
    pub fn as_symbol(&self) -> Option<&Symbol> {
        if let Kind::Symbol(symbol) = self.kind() {
            Some(symbol)
        } else {
            None
        }
    }

    /// The base and the exponent, if this is a power.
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

    /// The function and its arguments, if this is a call.
    pub fn as_call(&self) -> Option<(Func, &[Expr])> {
        if let Kind::Call(function, arguments) = self.kind() {
            Some((*function, arguments))
        } else {
            None
        }
    }

    /// Whether this is a call of an elliptic integral or a function of the hypergeometric kind.
    pub fn is_higher_function(&self) -> bool {
        self.as_call()
            .is_some_and(|(function, _)| function.is_higher())
    }

    /// `u`, if this is `function(u)`.
    pub fn argument_of(&self, function: Func) -> Option<&Expr> {
        match self.as_call()? {
            (found, [argument]) if found == function => Some(argument),
            _ => None,
        }
    }

    /// The truth value, if this is `true` or `false`.
    pub fn as_bool(&self) -> Option<bool> {
        (self.is(Constant::True) || self.is(Constant::False)).then(|| self.is(Constant::True))
    }

    /// Whether this is a relation, a truth value, or a combination of them.
    pub fn is_condition(&self) -> bool {
        self.as_bool().is_some()
            || self
                .as_call()
                .is_some_and(|(function, _)| function.is_condition())
    }

    /// Whether this is that constant.
    pub fn is(&self, constant: Constant) -> bool {
        matches!(self.kind(), Kind::Constant(found) if *found == constant)
    }

    /// Whether this is literally `0`. A false answer proves nothing: use the zero test.
    pub fn is_zero(&self) -> bool {
        self.as_number().is_some_and(Number::is_zero)
    }

    /// Whether this is literally `1`.
    pub fn is_one(&self) -> bool {
        self.as_number().is_some_and(Number::is_one)
    }

    /// Whether the top node is a sum.
    pub fn is_sum(&self) -> bool {
        matches!(self.kind(), Kind::Sum(_))
    }

    /// Whether the top node is a product.
    pub fn is_product(&self) -> bool {
        matches!(self.kind(), Kind::Product(_))
    }

    /// Whether this is infinity or a multiple of it.
    pub fn is_infinite(&self) -> bool {
        self.has_infinity()
            && self
                .factors()
                .iter()
                .any(|factor| factor.is(Constant::Infinity))
    }

    /// Whether this stands for no value.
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

    /// The base and the exponent. Anything that is not a power has exponent 1.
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

    /// True for exactly one of `u` and `-u`, unless `u` is zero. It says how `u` is written, not
    /// what sign it has.
    pub fn looks_negative(&self) -> bool {
        let leading = self
            .terms()
            .iter()
            .find(|term| !term.is_constant())
            .unwrap_or(&self.terms()[0]);
        leading.coefficient_and_factors().0.is_negative()
    }
}
