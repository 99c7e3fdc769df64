//! Between terms and the engine's expressions and values.

use axiom_core::{Constant, Error, Expr, Facts, Func, Hypergeometric, Kind, UnknownFunction, call};
use axiom_eval::{Value, operators};
use axiom_grammar::Comparison;

use crate::builtins::FUNCTIONS;
use crate::kernel::{Kernel, Result, unsupported};
use crate::library;
use crate::term::Term;

/// Wolfram's symbols are complex.
pub fn variable(name: &str) -> Expr {
    Expr::symbol_with(name, Facts::COMPLEX)
}

pub fn comparison_named(head: &str) -> Option<Comparison> {
    Some(match head {
        "Equal" => Comparison::Equal,
        "Unequal" => Comparison::NotEqual,
        "Less" => Comparison::Less,
        "LessEqual" => Comparison::LessOrEqual,
        "Greater" => Comparison::Greater,
        "GreaterEqual" => Comparison::GreaterOrEqual,
        _ => return None,
    })
}

impl From<&Expr> for Term {
    /// A symbol, a call of an unknown function and an open condition are terms of their own.
    fn from(expr: &Expr) -> Self {
        match expr.kind() {
            Kind::Symbol(symbol) if symbol.serial == 0 => Term::Symbol(symbol.name.clone()),
            Kind::Unknown(..) => opened(expr),
            Kind::Call(..) if expr.is_condition() => opened(expr),
            _ => Term::Math(expr.clone()),
        }
    }
}

impl From<Expr> for Term {
    fn from(expr: Expr) -> Self {
        Term::from(&expr)
    }
}

/// A formula as a head and its arguments. An atom stays as it is.
pub fn opened(expr: &Expr) -> Term {
    let parts = || expr.children().iter().map(Term::from);
    match expr.kind() {
        Kind::Sum(_) => Term::call("Plus", parts()),
        Kind::Product(_) => Term::call("Times", parts()),
        Kind::Power(_) => Term::call("Power", parts()),
        Kind::Unknown(function, _) => {
            let mut head = Term::Symbol(function.name.clone());
            if function.orders.iter().any(|&order| order > 0) {
                let orders = function
                    .orders
                    .iter()
                    .map(|&order| Term::from(i64::from(order)));
                head = Term::apply(Term::call("Derivative", orders), vec![head]);
            }
            Term::apply(head, parts().collect())
        }
        Kind::Call(Func::Piecewise, branches) => {
            let pairs = branches.chunks_exact(2);
            let otherwise = pairs
                .remainder()
                .first()
                .map_or(Term::symbol("Indeterminate"), Term::from);
            Term::call(
                "Piecewise",
                [
                    Term::list(
                        pairs.map(|pair| Term::list([(&pair[1]).into(), (&pair[0]).into()])),
                    ),
                    otherwise,
                ],
            )
        }
        Kind::Call(function, parts) if let Some(series) = Hypergeometric::of(*function, parts) => {
            let list = |parameters: &[Expr]| Term::list(parameters.iter().map(Term::from));
            let parts = [list(series.upper), list(series.lower), series.z.into()];
            Term::call("HypergeometricPFQ", parts)
        }
        Kind::Call(function, arguments) if *function != Func::Approx => Term::apply(
            head_of_function(*function, arguments.len()),
            parts().collect(),
        ),
        _ => Term::Math(expr.clone()),
    }
}

fn head_of_function(function: Func, count: usize) -> Term {
    Term::symbol(match function {
        Func::Equal => "Equal",
        Func::NotEqual => "Unequal",
        Func::Less => "Less",
        Func::LessOrEqual => "LessEqual",
        Func::And => "And",
        Func::Or => "Or",
        _ => match FUNCTIONS
            .iter()
            .find(|row| row.1 == function.name() && row.2 == count)
        {
            Some((theirs, ..)) => theirs,
            None => return Term::Function(function),
        },
    })
}

/// Whether it is what Wolfram holds as one number: a rational, a decimal, or such parts of a complex one.
pub fn is_number(expr: &Expr) -> bool {
    match expr.kind() {
        Kind::Number(_)
        | Kind::Computed(_)
        | Kind::Constant(Constant::I)
        | Kind::Call(Func::Approx, _) => true,
        Kind::Sum(parts) | Kind::Product(parts) => {
            expr.is_constant() && parts.iter().all(is_number)
        }
        _ => expr.is_constant() && expr.has_inexact(),
    }
}

/// `Head[term]`.
pub fn head_of(term: &Term) -> Term {
    Term::symbol(match term {
        Term::Normal(normal) => return normal.head.clone(),
        Term::Text(_) => "String",
        Term::Math(expr) if let Some(number) = expr.as_number() => {
            if number.is_integer() {
                "Integer"
            } else {
                "Rational"
            }
        }
        Term::Math(expr) if is_number(expr) => {
            if axiom_algebra::exact(expr).contains(&Expr::i()) {
                "Complex"
            } else {
                "Real"
            }
        }
        Term::Math(expr) if expr.is_infinite() => "DirectedInfinity",
        Term::Math(expr) if let Term::Normal(normal) = opened(expr) => return normal.head.clone(),
        _ => "Symbol",
    })
}

impl Kernel<'_, '_> {
    /// A term as a number, a formula or a condition.
    pub fn expr(&mut self, term: &Term) -> Result<Expr> {
        match term {
            Term::Math(expr) => Ok(expr.clone()),
            Term::Symbol(name) if library::is_reserved(name) => Err(Error::bad_argument(format!(
                "`{name}` is not a variable in the Wolfram Language"
            ))
            .into()),
            Term::Symbol(name) => Ok(variable(name)),
            Term::Normal(normal) => match term.as_call() {
                Some(("And", parts)) => Ok(call(Func::And, self.conditions(parts)?)),
                Some(("Or", parts)) => Ok(call(Func::Or, self.conditions(parts)?)),
                Some(("Not", [inner])) => Ok(axiom_core::not(&self.condition(inner)?)),
                Some((head, sides @ [_, _, ..]))
                    if let Some(comparison) = comparison_named(head) =>
                {
                    self.chain(comparison, sides)
                }
                Some(("If", [test, then, otherwise])) => {
                    let branches = Term::list([Term::list([then.clone(), test.clone()])]);
                    let piecewise =
                        self.evaluate(&Term::call("Piecewise", [branches, otherwise.clone()]))?;
                    self.expr(&piecewise)
                }
                Some(("List", _)) => Err(Error::bad_argument(
                    "expected a number or an expression, but got a list",
                )
                .into()),
                Some(("SeriesData", _)) => Err(Error::unsolved("a series is not a formula")
                    .with_hint("drop its remainder with Normal[…]")
                    .into()),
                _ => self.unknown_function(&normal.head, &normal.arguments),
            },
            _ => Err(Error::bad_argument(format!(
                "expected a number or an expression, but got {term}"
            ))
            .into()),
        }
    }

    fn unknown_function(&mut self, head: &Term, arguments: &[Term]) -> Result<Expr> {
        let (function, orders) = match head.as_normal() {
            Some(normal)
                if let (Some(orders), [function]) = (
                    normal.head.arguments_of("Derivative"),
                    &normal.arguments[..],
                ) =>
            {
                (
                    function,
                    orders
                        .iter()
                        .map(|order| order.as_i64()?.try_into().ok())
                        .collect(),
                )
            }
            _ => (head, Some(vec![0; arguments.len()])),
        };
        match (function, orders) {
            (Term::Symbol(name), Some(orders))
                if !library::is_reserved(name)
                    && !arguments.is_empty()
                    && Vec::len(&orders) == arguments.len() =>
            {
                Ok(Expr::unknown(
                    UnknownFunction {
                        name: name.clone(),
                        orders,
                    },
                    self.exprs(arguments)?,
                ))
            }
            _ => Err(unsupported(format!("{head}[…] as part of a formula"))),
        }
    }

    fn chain(&mut self, comparison: Comparison, sides: &[Term]) -> Result<Expr> {
        let mut links = Vec::new();
        for (index, left) in sides.iter().enumerate() {
            // `a != b != c` says that all differ.
            let count = if comparison == Comparison::NotEqual {
                sides.len()
            } else {
                1
            };
            for right in sides[index + 1..].iter().take(count) {
                links.push(operators::relation(
                    &self.value(left)?,
                    comparison,
                    &self.value(right)?,
                )?);
            }
        }
        Ok(call(Func::And, links))
    }

    pub fn exprs(&mut self, terms: &[Term]) -> Result<Vec<Expr>> {
        terms.iter().map(|term| self.scalar(term)).collect()
    }

    /// A number or a formula, and not a condition.
    pub fn scalar(&mut self, term: &Term) -> Result<Expr> {
        Ok(Value::Expr(self.expr(term)?).scalar()?.clone())
    }

    pub fn condition(&mut self, term: &Term) -> Result<Expr> {
        Ok(Value::Expr(self.expr(term)?).condition()?.clone())
    }

    fn conditions(&mut self, terms: &[Term]) -> Result<Vec<Expr>> {
        terms.iter().map(|term| self.condition(term)).collect()
    }

    /// A term as an argument of a verb. A rule is an equation.
    pub fn value(&mut self, term: &Term) -> Result<Value> {
        Ok(match term {
            Term::Text(text) => Value::Text(text.clone()),
            _ if let Some(items) = term.as_list() => items
                .iter()
                .map(|item| self.value(item))
                .collect::<Result<Vec<_>>>()?
                .into(),
            _ if let Some((left, right)) = term.as_rule() => self
                .chain(Comparison::Equal, &[left.clone(), right.clone()])?
                .into(),
            _ => self.expr(term)?.into(),
        })
    }
}

/// A value of the engine as a term, whose symbols are complex again.
pub fn term_of(value: &Value) -> Result<Term> {
    Ok(match value {
        Value::Expr(expr) => expr
            .replace(&mut |node| {
                node.as_symbol()
                    .filter(|symbol| symbol.serial == 0)
                    .map(|symbol| variable(&symbol.name))
            })
            .into(),
        Value::List(items) | Value::Set(items) => {
            Term::list(items.iter().map(term_of).collect::<Result<Vec<_>>>()?)
        }
        Value::Text(text) => Term::Text(text.clone()),
        Value::Report(report) => term_of(&report.value)?,
        Value::Solutions(solutions) if solutions.indices.is_empty() && solutions.is_complete => {
            term_of(&solutions.listed)?
        }
        // It can be shown, but it has no length and no first item.
        Value::Solutions(solutions) => {
            Term::call("SolutionFamilies", [term_of(&solutions.listed)?])
        }
        _ => return Err(unsupported(format!("{} of our formulas", value.describe()))),
    })
}
