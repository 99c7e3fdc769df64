//! Calls of verbs from other notations, which have values where a formula has syntax.
//!
//! A verb that binds a variable reads syntax: it finds the unknown function of an equation there,
//! and evaluates the equation anew when it has made its unknown complex. So the values are written
//! out as a tree, and the call is evaluated as if it had been typed, in a scope with no bindings.

use axiom_core::{Condition, Error, Expr, Func, Guarded, Hypergeometric, Kind, Result};
use axiom_grammar::{Comparison, Literal, Node, Span, Syntax};

use crate::{Evaluator, Value};

/// A call of a verb or of a function of the table.
#[derive(Default)]
pub struct Request<'a> {
    /// The name of the verb.
    pub name: &'a str,
    /// Its arguments by position.
    pub values: Vec<Value>,
    /// Its other arguments.
    pub keywords: Vec<(String, Value)>,
    /// What the first argument takes for granted.
    pub when: Vec<Condition>,
    /// Whether the verb must see the calls of unknown functions: those of a differential equation,
    /// or a distribution.
    pub shows_unknown_calls: bool,
}

fn node(syntax: Syntax) -> Node {
    Node::new(syntax, Span::default())
}

impl Evaluator<'_> {
    /// Calls a verb or a function on values, whatever any name is bound to.
    pub fn call_named(&mut self, request: Request) -> Result<Value> {
        let outer = self.scope.without_bindings();
        let outer = std::mem::replace(&mut self.scope, outer);
        let answer = self.scoped(|evaluator| {
            evaluator.frame = evaluator.locals.len();
            let nodes = evaluator.arguments_of(&request);
            let answer = evaluator.call_built_in(request.name, &nodes, Span::default());
            answer.unwrap_or_else(|| Err(evaluator.unknown_function(request.name)))
        });
        self.scope = outer;
        answer.map_err(|error| Error {
            span: None,
            ..error
        })
    }

    fn arguments_of(&mut self, request: &Request) -> Vec<Node> {
        const SUBJECT: &str = "#subject";
        let shows_calls =
            request.shows_unknown_calls || matches!(request.name, "desolve" | "ndsolve" | "rsolve");
        let mut nodes: Vec<_> = request
            .values
            .iter()
            .map(|value| self.written(value, shows_calls))
            .collect();
        if let Some(value) = request
            .values
            .first()
            .filter(|_| !request.when.is_empty())
            .cloned()
        {
            self.bind(
                SUBJECT,
                Guarded {
                    value,
                    when: request.when.clone(),
                },
                Default::default(),
            );
            nodes[0] = node(Syntax::Name(SUBJECT.into()));
        }
        for (keyword, value) in &request.keywords {
            nodes.push(node(Syntax::Keyword(
                keyword.clone(),
                self.written(value, shows_calls).into(),
            )));
        }
        nodes
    }

    /// A name that cannot be typed, for a value that need not be written out.
    fn quoted(&mut self, value: Value) -> Node {
        let name = format!("#{}", self.scope.next_serial());
        self.bind(
            &name,
            Guarded {
                value,
                when: Vec::new(),
            },
            Default::default(),
        );
        node(Syntax::Name(name))
    }

    fn written(&mut self, value: &Value, shows_calls: bool) -> Node {
        /// Longer lists of constants are data.
        const LONGEST_WRITTEN: usize = 8;
        match value {
            Value::Text(text) => node(Syntax::Text(text.to_string())),
            Value::Expr(expr) => self.written_expr(expr, shows_calls),
            Value::List(items) if items.len() <= LONGEST_WRITTEN || !value.symbols().is_empty() => {
                node(Syntax::List(
                    items
                        .iter()
                        .map(|item| self.written(item, shows_calls))
                        .collect(),
                ))
            }
            _ => self.quoted(value.clone()),
        }
    }

    fn written_expr(&mut self, expr: &Expr, shows_calls: bool) -> Node {
        let parts = |evaluator: &mut Self| -> Vec<Node> {
            expr.children()
                .iter()
                .map(|child| evaluator.written_expr(child, shows_calls))
                .collect()
        };
        let is_unknown = |part: &Expr| matches!(part.kind(), Kind::Unknown(..));
        node(match expr.kind() {
            _ if let Some(whole @ 0..) = expr.as_i64() => Syntax::Number(Literal::whole(whole)),
            _ if expr.is_constant() && !expr.any(&is_unknown) => return self.quoted(expr.into()),
            Kind::Symbol(symbol) if symbol.serial == 0 => {
                // A variable that is real only by default must not pass for a declared one.
                if self.symbol(&symbol.name) != *expr {
                    self.scope.declare(&symbol.name, expr.clone());
                }
                Syntax::Name(symbol.name.to_string())
            }
            Kind::Sum(_) => Syntax::Sum(parts(self)),
            Kind::Product(_) => Syntax::Product(parts(self)),
            Kind::Power([base, exponent]) => Syntax::Power(
                self.written_expr(base, shows_calls).into(),
                self.written_expr(exponent, shows_calls).into(),
            ),
            Kind::Call(function, sides)
                if let (Some(comparison), [left, right]) =
                    (comparison_of(*function), &sides[..]) =>
            {
                Syntax::Compare(
                    self.written_expr(left, shows_calls).into(),
                    vec![(comparison, self.written_expr(right, shows_calls))],
                )
            }
            Kind::Call(function, all) if let Some(series) = Hypergeometric::of(*function, all) => {
                let mut parts = parts(self).into_iter().skip(1);
                let [upper, lower] = [series.upper, series.lower]
                    .map(|list| node(Syntax::List(parts.by_ref().take(list.len()).collect())));
                Syntax::Call(
                    function.name().into(),
                    [upper, lower].into_iter().chain(parts).collect(),
                )
            }
            Kind::Call(function, _)
                if !function.is_construct()
                    || matches!(function, Func::And | Func::Or | Func::Piecewise) =>
            {
                Syntax::Call(function.name().into(), parts(self))
            }
            Kind::Unknown(function, _)
                if shows_calls && function.orders[1..].iter().all(|order| *order == 0) =>
            {
                Syntax::Call(
                    format!(
                        "{}{}",
                        function.name,
                        "'".repeat(function.orders[0] as usize)
                    ),
                    parts(self),
                )
            }
            _ => {
                for symbol in expr.symbols() {
                    self.written_expr(&symbol, false);
                }
                return self.quoted(expr.into());
            }
        })
    }
}

fn comparison_of(function: Func) -> Option<Comparison> {
    Some(match function {
        Func::Equal => Comparison::Equal,
        Func::NotEqual => Comparison::NotEqual,
        Func::Less => Comparison::Less,
        Func::LessOrEqual => Comparison::LessOrEqual,
        _ => return None,
    })
}
