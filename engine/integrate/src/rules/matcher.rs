//! Matches an integrand against a pattern in `x` whose other names stand for constants.

use std::sync::Arc;

use axiom_core::{Expr, Kind, add, distribute};

type Bindings = Vec<(Arc<str>, Expr)>;

/// The value of each name in `pattern`, which is written in `x`, that makes it `expr`.
pub fn bindings(pattern: &Expr, expr: &Expr, x: &Expr) -> Option<Bindings> {
    let mut matcher = Matcher {
        pattern_x: Expr::symbol("x"),
        x,
        found: Vec::new(),
    };
    matcher.matches(pattern, expr).then_some(matcher.found)
}

struct Matcher<'a> {
    pattern_x: Expr,
    x: &'a Expr,
    found: Bindings,
}

impl Matcher<'_> {
    fn matches(&mut self, pattern: &Expr, expr: &Expr) -> bool {
        if pattern.is_free_of(&self.pattern_x) {
            return expr.is_free_of(self.x) && self.bind(pattern, expr);
        }
        match pattern.kind() {
            Kind::Symbol(_) => expr == self.x,
            Kind::Sum(_) => {
                let ((wanted, patterns), (constant, terms)) =
                    (pattern.split_terms(&self.pattern_x), self.gathered(expr));
                self.bind(&wanted, &constant) && self.in_any_order(patterns.terms(), terms)
            }
            Kind::Product(_) => {
                let ((wanted, patterns), (constant, factors)) = (
                    pattern.split_factors(&self.pattern_x),
                    expr.split_factors(self.x),
                );

                self.bind(&wanted, &constant)
                    && self.in_any_order(patterns.factors(), factors.factors().to_vec())
            }
            Kind::Power([base, exponent]) => {
                let (found_base, found_exponent) = expr.base_and_exponent();
                self.matches(exponent, &found_exponent) && self.matches(base, found_base)
            }
            Kind::Call(function, patterns) => expr.as_call().is_some_and(|(found, arguments)| {
                found == *function
                    && patterns.len() == arguments.len()
                    && patterns
                        .iter()
                        .zip(arguments)
                        .all(|(pattern, argument)| self.matches(pattern, argument))
            }),
            _ => false,
        }
    }

    /// The constant term, and the others with like ones joined: `a*x + b*x` is one term.
    fn gathered(&self, expr: &Expr) -> (Expr, Vec<Expr>) {
        let (constant, varying) = distribute(expr).split_terms(self.x);
        let mut parts: Vec<_> = varying
            .terms()
            .iter()
            .map(|term| term.split_factors(self.x))
            .collect();
        parts.sort_by(|a, b| a.1.cmp(&b.1));
        (
            constant,
            parts
                .chunk_by(|a, b| a.1 == b.1)
                .map(|like| add(like.iter().map(|part| part.0.clone())) * &like[0].1)
                .collect(),
        )
    }

    fn bind(&mut self, pattern: &Expr, value: &Expr) -> bool {
        let Some(symbol) = pattern.as_symbol() else {
            return pattern == value;
        };
        match self.found.iter().find(|(name, _)| *name == symbol.name) {
            Some((_, known)) => known == value,
            None => {
                self.found.push((symbol.name.clone(), value.clone()));
                true
            }
        }
    }

    fn in_any_order(&mut self, patterns: &[Expr], parts: Vec<Expr>) -> bool {
        if patterns.len() != parts.len() {
            return false;
        }
        let Some((first, rest)) = patterns.split_first() else {
            return true;
        };
        let bound = self.found.len();
        (0..parts.len()).any(|index| {
            self.found.truncate(bound);
            let mut others = parts.clone();
            let part = others.remove(index);
            self.matches(first, &part) && self.in_any_order(rest, others)
        })
    }
}
