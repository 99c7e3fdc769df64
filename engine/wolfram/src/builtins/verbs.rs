//! Calls of our verbs. The library writes them as `Axiom$Verb["name", arguments]`.

use axiom_algebra::{approximate, exact};
use axiom_core::{Expr, Func, Guarded};
use axiom_eval::{Evaluator, Request, Value};

use super::assumptions::own_variables;
use super::{Hold, Row};
use crate::convert::term_of;
use crate::kernel::{Kernel, Result, Shown};
use crate::term::Term;

pub const ROWS: &[Row] = &[
    ("Axiom$Verb", Hold::None, |kernel, _, arguments| {
        from_library(kernel, Variables::Real, arguments)
    }),
    ("Axiom$Algebra", Hold::None, |kernel, _, arguments| {
        from_library(kernel, Variables::Complex, arguments)
    }),
    ("Axiom$Real", Hold::None, |kernel, _, arguments| {
        from_library(kernel, Variables::Real, arguments)
    }),
    ("Axiom$Statistic", Hold::None, statistic),
    ("Assuming", Hold::Rest, |kernel, _, arguments| {
        let [assumption, subject] = arguments else {
            return Ok(None);
        };
        kernel.assumptions.push(assumption.clone());
        let result = kernel.evaluate(subject);
        kernel.assumptions.pop();
        result.map(Some)
    }),
];

/// What a verb takes a variable to be, if nothing is assumed of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variables {
    /// Our analysis is of real functions.
    Real,
    /// Algebra is as in Wolfram, where `Sqrt[x^2]` is not `Abs[x]`.
    Complex,
}

/// The verbs that give values to a variable, and so must prove what was taken for granted of it.
const BINDERS: &[&str] = &[
    "sum",
    "product",
    "integrate",
    "limit",
    "solve",
    "csolve",
    "isolve",
    "minimize",
    "maximize",
];

/// The verbs whose first argument may be a distribution.
const STATISTICS: &[&str] = &["pdf", "cdf", "sf", "quantile", "mean", "median", "variance"];

fn from_library(
    kernel: &mut Kernel,
    variables: Variables,
    arguments: &[Term],
) -> Result<Option<Term>> {
    let [Term::Text(name), rest @ ..] = arguments else {
        return Ok(None);
    };
    let (mut values, mut keywords) = (Vec::new(), Vec::new());
    for argument in rest {
        match argument.as_rule() {
            Some((Term::Text(keyword), value)) => {
                keywords.push((keyword.to_string(), kernel.value(value)?))
            }
            _ => values.push(kernel.value(argument)?),
        }
    }
    Ok(Some(kernel.verb_in(variables, name, values, keywords)?.0))
}

/// A verb of a distribution, which is given by its family and its parameters.
fn statistic(kernel: &mut Kernel, _: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let [verb, Term::Text(family), parameters, rest @ ..] = arguments else {
        return Ok(None);
    };
    let distribution = Term::call(family, parameters.as_items().to_vec());
    from_library(
        kernel,
        Variables::Real,
        &[&[verb.clone(), distribution], rest].concat(),
    )
}

impl Kernel<'_, '_> {
    /// Calls a verb with real variables. It gives the result as a term, and as the verb gave it.
    pub fn verb_on(
        &mut self,
        name: &str,
        values: Vec<Value>,
        keywords: Vec<(String, Value)>,
    ) -> Result<(Term, Value)> {
        self.verb_in(Variables::Real, name, values, keywords)
    }

    /// As [`Kernel::verb_on`], for terms.
    pub fn verb(&mut self, name: &str, arguments: &[Term]) -> Result<(Term, Value)> {
        let values = arguments
            .iter()
            .map(|argument| self.value(argument))
            .collect::<Result<_>>()?;
        self.verb_on(name, values, Vec::new())
    }

    pub fn verb_in(
        &mut self,
        variables: Variables,
        name: &str,
        values: Vec<Value>,
        keywords: Vec<(String, Value)>,
    ) -> Result<(Term, Value)> {
        let mut has_decimals = false;
        values.iter().for_each(|value| {
            value.for_each_expr(&mut |expr| {
                has_decimals |= expr.calls(|function| function == Func::Approx)
            })
        });

        let (assumptions, mut free) = (self.assumptions_in_force(), own_variables(name, &values));
        let found = loop {
            let conditions = self.conditions.clone();
            self.evaluator.take_names_set_aside();
            let found = self.assuming(&assumptions, &free, |kernel| {
                let is_ours = |name: &str| {
                    variables == Variables::Real
                        || assumptions
                            .iter()
                            .any(|one| one.mentions(&|known| known == name))
                };
                let values = values.iter().map(|value| {
                    value
                        .try_map(&mut |expr| Ok(localized(kernel.evaluator, &exact(expr), is_ours)))
                });
                let values = values.collect::<axiom_core::Result<_>>()?;
                kernel.with_conditions(name, values, keywords.clone())
            });

            // The arguments were built under assumptions that do not hold where the verb goes.
            let mut more = self.evaluator.take_names_set_aside();
            more.retain(|name| !free.contains(name));
            if more.is_empty() {
                break found;
            }
            free.append(&mut more);
            self.conditions = conditions;
        };

        let Guarded { mut value, when } = found?;
        // The coefficients of a polynomial are right also where its leading one vanishes.
        if !matches!(name, "symb2poly" | "coeff") {
            self.keep(when);
        }
        if has_decimals
            && !matches!(
                name,
                "rank" | "degree" | "to_exact" | "round_to" | "trunc" | "floor_divide" | "dfc"
            )
        {
            value = value.try_map(&mut |expr| {
                Ok(if expr.is_condition() || expr.has_infinity() {
                    expr.clone()
                } else {
                    approximate(expr, 0)
                })
            })?;
        }
        let term = term_of(&value)?;
        self.shown = Some(Shown {
            term: term.clone(),
            value: value.clone(),
            method: self.evaluator.method_of(name),
        });
        Ok((term, value))
    }

    /// The conditions go along with the first argument, as they would in a formula.
    fn with_conditions(
        &mut self,
        name: &str,
        values: Vec<Value>,
        keywords: Vec<(String, Value)>,
    ) -> Result<Guarded<Value>> {
        let symbols: Vec<_> = values.iter().skip(1).flat_map(Value::symbols).collect();
        let is_concerned = |condition: &axiom_core::Condition| {
            BINDERS.contains(&name) && symbols.iter().any(|symbol| condition.restricts(symbol))
        };
        let (when, others): (Vec<_>, Vec<_>) = std::mem::take(&mut self.conditions)
            .into_iter()
            .partition(is_concerned);
        self.conditions = others;
        let shows_unknown_calls = STATISTICS.contains(&name)
            && values.first().is_some_and(|first| first.scalar().is_ok());
        Ok(self.evaluator.guarded(|evaluator| {
            evaluator.call_named(Request {
                name,
                values,
                keywords,
                when,
                shows_unknown_calls,
            })
        })?)
    }

    /// The value with the variables of our formulas.
    pub fn with_our_variables(&mut self, value: &Value) -> Result<Value> {
        Ok(value.try_map(&mut |expr| Ok(localized(self.evaluator, expr, |_| true)))?)
    }

    /// Says how a result is shown if it is the whole answer. It is that of the last verb, reshaped.
    pub fn show_as_the_verb_gave_it(&mut self, term: Term) -> Term {
        if let Some(shown) = &mut self.shown {
            shown.term = term.clone();
        }
        term
    }
}

pub(super) fn localized(
    evaluator: &Evaluator,
    expr: &Expr,
    is_ours: impl Fn(&str) -> bool,
) -> Expr {
    expr.replace(&mut |node| {
        let symbol = node
            .as_symbol()
            .filter(|symbol| symbol.serial == 0 && is_ours(&symbol.name))?;
        Some(evaluator.symbol(&symbol.name))
    })
}
