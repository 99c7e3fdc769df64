//! Taking terms apart, and building them again.

use axiom_core::{Func, budget};

use super::{Constant, Head, Term, add, and, call, mul, not, or, piecewise, pow, relation, sort};
use crate::sets;

impl Term {
    /// The terms of a sum. Anything else is its own one term.
    pub fn terms(&self) -> &[Term] {
        if self.is_add() {
            self.args()
        } else {
            std::slice::from_ref(self)
        }
    }

    /// The factors of a product. Anything else is its own one factor.
    pub fn factors(&self) -> &[Term] {
        if self.is_mul() {
            self.args()
        } else {
            std::slice::from_ref(self)
        }
    }

    /// The factors other than the numerical coefficient.
    pub fn shape(&self) -> &[Term] {
        let factors = self.factors();
        &factors[usize::from(factors[0].is_scalar())..]
    }

    /// The numerical coefficient, and the product of the other factors.
    pub fn split_coefficient(&self) -> (Term, Term) {
        match self.factors() {
            [first, ..] if !first.is_scalar() && !first.is_infinity() => {
                (Term::one(), self.clone())
            }
            [first, only] => (first.clone(), only.clone()),
            [first, rest @ ..] if !rest.is_empty() => {
                (first.clone(), Term::raw(Head::Mul, rest.to_vec()))
            }
            _ => (self.clone(), Term::one()),
        }
    }

    /// The base and the exponent. Anything that is no power has the exponent 1.
    pub fn base_and_exponent(&self) -> (&Term, Term) {
        self.as_power().map_or_else(
            || (self, Term::one()),
            |(base, power)| (base, power.clone()),
        )
    }

    /// `(c, n)` for a product `c*base**n`. The coefficient may hold other functions of the base.
    pub fn coefficient_and_exponent(&self, base: &Term) -> (Term, Term) {
        let (mut others, mut exponents) = (Vec::new(), Vec::new());
        for factor in self.factors() {
            match factor.as_power() {
                _ if factor == base => exponents.push(Term::one()),
                Some((own, exponent)) if own == base => exponents.push(exponent.clone()),
                _ => others.push(factor.clone()),
            }
        }
        (mul(others), add(exponents))
    }

    /// The product of the factors that are free of the variables, and that of the others.
    pub fn split_factors(&self, variables: &[Term]) -> (Term, Term) {
        let factors = self.factors().iter().cloned();
        let (varying, free): (Vec<_>, Vec<_>) = factors.partition(|part| part.has_any(variables));
        (mul(free), mul(varying))
    }

    /// The sum of the terms that are free of the variables, and that of the others.
    pub fn split_terms(&self, variables: &[Term]) -> (Term, Term) {
        let terms = self.terms().iter().cloned();
        let (varying, free): (Vec<_>, Vec<_>) = terms.partition(|part| part.has_any(variables));
        (add(free), add(varying))
    }

    /// Whether the coefficient is negative.
    pub fn has_minus_sign(&self) -> bool {
        self.factors()[0].is_negative_number()
    }

    /// True for exactly one of `u` and `-u`: that with more minus signs, or else with a leading
    /// one.
    pub fn looks_negative(&self) -> bool {
        let negative = self
            .terms()
            .iter()
            .filter(|term| term.has_minus_sign())
            .count();
        match (2 * negative).cmp(&self.terms().len()) {
            std::cmp::Ordering::Equal => self.sort_key() < (-self).sort_key(),
            order => order.is_gt(),
        }
    }

    /// Whether `test` holds for this node or one below it.
    pub fn any(&self, test: &impl Fn(&Term) -> bool) -> bool {
        budget::charge(self.args().len() as u64 / 4);
        test(self) || !self.is_opaque() && self.args().iter().any(|arg| arg.any(test))
    }

    /// Whether `part` appears as a node.
    pub fn has(&self, part: &Term) -> bool {
        (part.is_constant() || !self.is_constant()) && self.any(&|node| node == part)
    }

    /// Whether one of the `parts` appears as a node.
    pub fn has_any(&self, parts: &[Term]) -> bool {
        parts.iter().any(|part| self.has(part))
    }

    /// Whether a function for which `test` holds is called anywhere.
    pub fn calls(&self, test: impl Fn(Func) -> bool) -> bool {
        self.any(&|node| matches!(node.head(), Head::Call(function) if test(*function)))
    }

    /// The distinct nodes for which `test` holds, outer ones first.
    pub fn find_all(&self, test: impl Fn(&Term) -> bool) -> Vec<Term> {
        let found = std::cell::RefCell::new(Vec::new());
        self.any(&|node| {
            if test(node) && !found.borrow().contains(node) {
                found.borrow_mut().push(node.clone());
            }
            false
        });
        found.into_inner()
    }

    /// The variables that this node binds in its first argument, or in the body of a lambda.
    pub fn bound_variables(&self) -> Vec<Term> {
        match self.view() {
            (Head::Integral | Head::Sum | Head::Product, [_, ranges @ ..]) => {
                let definite = ranges.iter().filter(|range| range.args().len() == 3);
                definite.map(|range| range.args()[0].clone()).collect()
            }
            (Head::Limit | Head::Subs, [_, variable, ..]) => vec![variable.clone()],
            (Head::Lambda, [variables, _]) => variables.args().to_vec(),
            _ => Vec::new(),
        }
    }

    /// The symbols that nothing binds, in SymPy's order.
    pub fn free_symbols(&self) -> Vec<Term> {
        let mut found = Vec::new();
        self.gather_symbols(&[], &mut found);
        sort(&mut found);
        found
    }

    fn gather_symbols(&self, bound: &[Term], found: &mut Vec<Term>) {
        budget::charge(1);
        let within = || [bound, &self.bound_variables()].concat();
        match self.view() {
            _ if self.is_constant() => {}
            (Head::Symbol(_), _) if bound.contains(self) || found.contains(self) => {}
            (Head::Symbol(_), _) => found.push(self.clone()),
            (Head::Limit | Head::Subs, [body, _, point, ..]) => {
                body.gather_symbols(&within(), found);
                point.gather_symbols(bound, found);
            }
            (Head::Integral | Head::Sum | Head::Product, [body, ranges @ ..]) => {
                let mut bound = bound.to_vec();
                for range in ranges.iter().rev() {
                    let is_definite = range.args().len() == 3;
                    for end in &range.args()[usize::from(is_definite)..] {
                        end.gather_symbols(&bound, found);
                    }
                    bound.extend(range.args().first().filter(|_| is_definite).cloned());
                }
                body.gather_symbols(&bound, found);
            }
            (Head::Lambda, [_, body]) => body.gather_symbols(&within(), found),
            (_, args) => args.iter().for_each(|arg| arg.gather_symbols(bound, found)),
        }
    }

    /// Whether this is an expression with a definite value: SymPy's `is_number`.
    pub fn is_number(&self) -> bool {
        let is_applied = |node: &Term| matches!(node.head(), Head::Applied(_) | Head::Random(_));
        self.is_expression()
            && (self.is_constant() || self.free_symbols().is_empty() && !self.any(&is_applied))
    }

    /// The same head over other arguments, evaluated.
    pub fn with_args(&self, args: Vec<Term>) -> Term {
        match (self.head(), &args[..]) {
            (Head::Add, _) => add(args),
            (Head::Mul, _) => mul(args),
            (Head::Pow, [base, exponent]) => pow(base, exponent),
            (Head::Call(function), _) => call(*function, args),
            (Head::Sequence(sequence), _) => sequence.at(args),
            (Head::Relation(op), [left, right]) => relation(left, op.0, right),
            (Head::And, _) => and(args),
            (Head::Or, _) => or(args),
            (Head::Not, [condition]) => not(condition),
            (Head::Piecewise, _) => piecewise(args),
            (Head::Interval(open), [low, high]) => sets::interval(low, high, *open),
            (Head::FiniteSet, _) => sets::finite(args),
            (head, _) => Term::raw(head.clone(), args),
        }
    }

    /// Applies `change` to each argument. If none changes, the node is kept as it is.
    pub fn map_args(&self, mut change: impl FnMut(&Term) -> Term) -> Term {
        let Ok(changed) = self.try_map_args(|arg| Ok::<_, std::convert::Infallible>(change(arg)));
        changed
    }

    /// As [`Term::map_args`], stopping at the first failure.
    pub fn try_map_args<E>(
        &self,
        mut change: impl FnMut(&Term) -> Result<Term, E>,
    ) -> Result<Term, E> {
        budget::charge(1);
        if self.is_opaque() {
            return Ok(self.clone());
        }
        // The `E` of an exponential is no argument of it.
        let kept = usize::from(self.as_exp().is_some());
        let mut args = self.args()[..kept].to_vec();
        for arg in &self.args()[kept..] {
            args.push(change(arg)?);
        }
        Ok(if args == self.args() {
            self.clone()
        } else {
            self.with_args(args)
        })
    }

    /// Rewrites from the leaves up. `rule` returns `None` to keep a node.
    pub fn rewrite(&self, rule: &mut impl FnMut(&Term) -> Option<Term>) -> Term {
        let node = self.map_args(|arg| arg.rewrite(rule));
        rule(&node).unwrap_or(node)
    }

    /// Rewrites from the root down. What `rule` returns is final.
    pub fn replace(&self, rule: &mut impl FnMut(&Term) -> Option<Term>) -> Term {
        rule(self).unwrap_or_else(|| self.map_args(|arg| arg.replace(rule)))
    }

    /// Puts values for whole nodes, all at once.
    pub fn replace_all(&self, pairs: &[(Term, Term)]) -> Term {
        self.replace(&mut |node| Some(pairs.iter().find(|(old, _)| old == node)?.1.clone()))
    }

    /// Whether `zoo` or `nan` appears anywhere.
    pub fn is_undefined(&self) -> bool {
        self.any(&|node| node.is(Constant::NaN) || node.is(Constant::ComplexInfinity))
    }
}
