//! Runs the statements of a program, and decides what its last one asks for.

use std::sync::Arc;

use axiom_algebra::Domain;
use axiom_core::{Error, Number, Result, notes};
use axiom_grammar::{Control, Node, Program, Syntax};

use crate::scope::parameter_names;
use crate::value::{Function, Pattern, Value};
use crate::{Evaluator, control};

/// What a program gave, before it is printed.
pub struct Outcome {
    pub value: Value,
    pub method: &'static str,
    /// The program as it was read.
    pub interpreted: String,
}

/// Whether a value is an equation or inequality with something to solve for, or a list of them.
fn is_open_condition(value: &Value) -> bool {
    match value {
        Value::Expr(expr) => expr.is_condition() && !expr.is_constant(),
        Value::List(items) | Value::Set(items) => {
            items.iter().all(|item| item.condition().is_ok()) && items.iter().any(is_open_condition)
        }
        _ => false,
    }
}

fn as_system(statement: &Node) -> &[Node] {
    match &statement.syntax {
        Syntax::List(items) | Syntax::Set(items) | Syntax::Sequence(items) => items,
        _ if let Some([list]) = statement.arguments_of("list") => as_system(list),
        _ => std::slice::from_ref(statement),
    }
}

fn is_relation(statement: &Node) -> bool {
    as_system(statement).iter().any(|part| match &part.syntax {
        Syntax::Call(name, _) => matches!(name.as_str(), "and" | "or" | "Eq" | "congruent"),
        syntax => matches!(syntax, Syntax::Compare(..)),
    })
}

/// `n`, `n + 1` or a number.
fn pattern(node: &Node) -> Option<Pattern> {
    let number = |node: &Node| match &node.syntax {
        Syntax::Number(literal) => Some(Number::from(&literal.value)),
        Syntax::Negate(inner) if let Syntax::Number(literal) = &inner.syntax => {
            Some(-Number::from(&literal.value))
        }
        _ => None,
    };
    match &node.syntax {
        Syntax::Name(name) => Some(Pattern::Name(name.clone(), 0)),
        Syntax::Sum(terms) if let [name, shift] = &terms[..] => {
            Some(Pattern::Name(name.name()?.into(), number(shift)?.to_i64()?))
        }
        _ => Some(Pattern::Fixed(number(node)?.into())),
    }
}

fn calls(node: &Node, name: &str) -> bool {
    let mut found = false;
    node.walk(&mut |part| found |= part.arguments_of(name).is_some());
    found
}

impl Evaluator<'_> {
    /// Parses a text, and notes the readings that were taken.
    pub fn read(&self, text: &str) -> Result<Program> {
        let limit = self.options.limits.input_bytes;
        if text.len() > limit {
            return Err(Error::limit(format!(
                "the input has {} bytes; the limit is {limit}",
                text.len()
            )));
        }
        let program = axiom_grammar::parse(text, self)?;
        program.warnings.iter().for_each(notes::warn);
        Ok(program)
    }

    /// Whether a statement holds a derivative of a name that has no value.
    pub fn is_differential(&self, statement: &Node) -> bool {
        let mut found = false;
        statement.walk(&mut |node| match &node.syntax {
            _ if let Some(name) = node.head()
                && name.ends_with('\'') =>
            {
                found |= self.bound(name.trim_end_matches('\'')).is_none()
            }
            Syntax::Call(name, parts) | Syntax::Method(name, parts)
                if self
                    .verbs
                    .find(name)
                    .is_some_and(|verb| verb.name() == "diff")
                    && let [subject, variable, ..] = &parts[..] =>
            {
                let is_unknown = |name: &str| {
                    self.bound(name).is_none()
                        && variable.name() != Some(name)
                        && (name.len() == 1 || name == "theta")
                };
                found |= subject.head().is_some_and(is_unknown);
            }
            _ => {}
        });
        found
    }

    /// The target and the value of a statement before the last, if it binds. There `=` binds as `:=` does, unless
    /// the statement can only be an equation. `later` are the statements after it.
    fn as_binding<'node>(
        &self,
        statement: &'node Node,
        later: &[Node],
    ) -> Option<(&'node Node, &'node Node)> {
        if let Syntax::Define(target, value) = &statement.syntax {
            return Some((target, value));
        }
        let (target, value) = statement.as_equation()?;
        let binds = match &target.syntax {
            Syntax::Name(name) => {
                !name.ends_with('\'') && (self.bound(name).is_some() || !value.mentions(name))
            }
            Syntax::Index(..) => true,
            Syntax::Call(name, parameters) => {
                let is_known = self.verbs.find(name).is_some()
                    || axiom_core::Func::named(name).next().is_some();
                let patterns = parameters.iter().map(pattern).collect::<Option<Vec<_>>>()?;
                let is_rule = parameters.iter().all(|node| node.name().is_some());
                let is_start = || {
                    let recurs = |node: &Node| {
                        node.as_equation()
                            .is_some_and(|(head, body)| calls(head, name) && calls(body, name))
                    };
                    let has_rule = matches!(self.bound(name), Some(Value::Function(function)) if function.memo.is_some());
                    !patterns.is_empty()
                        && (has_rule
                            || calls(value, name)
                            || later.iter().take(64).any(recurs)
                            || !later.last().is_some_and(is_relation))
                };
                let is_free = name.len() == 1 || !is_known || name.len() > 5 && is_rule;
                is_free
                    && !name.ends_with('\'')
                    && (is_rule || is_start())
                    && !later.iter().take(64).any(|node| {
                        is_relation(node)
                            && calls(node, name)
                            && self.is_differential(node)
                            && !is_rule
                    })
            }
            _ => false,
        };
        binds.then_some((target, value))
    }

    pub fn run(&mut self, program: &Program) -> Result<Outcome> {
        self.lists = program.lists;
        let (last, earlier) = program
            .statements
            .split_last()
            .expect("a program is not empty");
        let mut system = self.prepare_before(earlier, Some(last), false)?;
        let mut interpreted: Vec<String> = earlier
            .iter()
            .filter(|node| !system.contains(node))
            .map(Node::to_string)
            .collect();
        let mut question = None;
        let is_equation = is_relation(last);
        let mut value = None;
        // The last line of a script, `area = pi*r^2`, names its answer.
        let names_answer = |(name, value): &(&Node, &Node)| {
            name.name().is_some_and(|name| {
                self.bound(name).is_none() && !value.mentions(name) && !name.ends_with('\'')
            }) && !earlier.is_empty()
                && system.is_empty()
        };
        if let Syntax::Define(target, source) = &last.syntax {
            value = Some(self.define(target, source)?);
        } else if let Some((target, source)) = last.as_equation().filter(names_answer) {
            value = Some(self.define(target, source)?);
        } else if matches!(
            last.as_control(),
            Some(Control::For { .. } | Control::While { .. })
        ) {
            return Err(Error::bad_argument("a loop has no value")
                .with_hint("end the program with the name that holds the answer")
                .at(last.span));
        } else if system.is_empty() && !(is_equation && self.is_differential(last)) {
            let (found, domain) = self.with_domain(|evaluator| evaluator.report(last))?;
            let hides_variables = found.condition().is_ok() && !domain.is_empty();
            value =
                (!is_equation || !is_open_condition(&found) && !hides_variables).then_some(found);
        }
        if value.is_none() && is_equation {
            system.extend_from_slice(as_system(last));
            let verb = if system.iter().any(|equation| self.is_differential(equation)) {
                "desolve"
            } else {
                "solve"
            };
            let equations = if system.len() == 1 {
                system.remove(0)
            } else {
                Node::new(Syntax::List(system), last.span)
            };
            question = Some(Node::new(
                Syntax::Call(verb.into(), vec![equations]),
                last.span,
            ));
        } else if let Some(unused) = system.first() {
            return Err(Error::bad_argument(
                "this equation is neither a definition nor part of a system",
            )
            .with_hint("put the equations in one call: solve([…], [x, y])")
            .at(unused.span));
        }
        let question = question.as_ref().unwrap_or(last);
        let value = value.map_or_else(|| self.report(question), Ok)?;
        if let Some(open) = value
            .condition()
            .ok()
            .filter(|found| found.is_constant() && found.as_bool().is_none())
        {
            return Err(Error::unsolved(format!("could not decide whether {open}")));
        }
        let value = match value.scalar() {
            Ok(number)
                if number.has_inexact()
                    && !number.calls(|function| function == axiom_core::Func::Approx)
                    && axiom_algebra::is_algebraic(number)
                    && number.children().len() > 1 =>
            {
                axiom_algebra::rational_value(number).map_or(value.clone(), Value::from)
            }
            // Terms that cancel are not left for the reader to notice.
            Ok(sum)
                if sum.is_sum()
                    && sum.size() < 100
                    && matches!(question.syntax, Syntax::Sum(_))
                    && !sum.has_infinity() =>
            {
                let vanishes =
                    axiom_core::budget::attempt(axiom_core::budget::CANCELLING_TERMS, || {
                        axiom_algebra::is_zero(sum)
                    });
                if vanishes == Ok(Some(true)) {
                    0.into()
                } else {
                    value.clone()
                }
            }
            _ => value,
        };
        require_held(&value)?;
        interpreted.push(question.to_string());
        let method = match question.as_call() {
            Some((name, _)) => self.verbs.find(name).map_or("evaluate", |verb| verb.name()),
            _ => "evaluate",
        };
        Ok(Outcome {
            value,
            method,
            interpreted: interpreted.join("; "),
        })
    }

    /// The value of a text and its domain. An equation is returned, not solved.
    pub fn evaluate_text(&mut self, text: &str) -> Result<(Value, Domain)> {
        let program = self.read(text)?;
        let (last, earlier) = program
            .statements
            .split_last()
            .expect("a program is not empty");
        let mut parts = self.prepare(earlier)?;
        parts.push(last.clone());
        let whole = if parts.len() == 1 {
            parts.remove(0)
        } else {
            Node::new(Syntax::List(parts), last.span)
        };
        self.with_domain(|evaluator| evaluator.value(&whole))
    }

    /// Runs the statements that come before the question, and returns the equations among them.
    pub fn prepare(&mut self, statements: &[Node]) -> Result<Vec<Node>> {
        self.prepare_before(statements, None, false)
    }

    /// In a derivation, each line stays whole, and nothing binds with `=` once the equations have begun.
    pub fn prepare_before(
        &mut self,
        statements: &[Node],
        question: Option<&Node>,
        is_derivation: bool,
    ) -> Result<Vec<Node>> {
        let mut system = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            let is_call = statement
                .as_equation()
                .is_some_and(|(target, _)| matches!(target.syntax, Syntax::Call(..)));
            let later: Vec<Node> = statements[index + 1..]
                .iter()
                .take(64)
                .chain(question)
                .filter(|_| is_call)
                .cloned()
                .collect();
            let is_step = is_derivation && !system.is_empty() && is_relation(statement);
            if let Some((target, source)) = self.as_binding(statement, &later).filter(|_| !is_step)
            {
                self.define(target, source)?;
            } else if let Some(pairs) = self.as_bindings(statement).filter(|_| !is_step) {
                pairs
                    .into_iter()
                    .try_for_each(|(target, source)| self.define(target, source).map(drop))?;
            } else if is_relation(statement) {
                system.extend_from_slice(if is_derivation {
                    std::slice::from_ref(statement)
                } else {
                    as_system(statement)
                });
            } else {
                self.value(statement)?;
                let is_assumption = statement
                    .as_call()
                    .is_some_and(|(name, _)| name.eq_ignore_ascii_case("assume"));
                if !is_assumption && statement.as_control().is_none() {
                    notes::warn(
                        "only the last statement's value is shown; put several in a list: [a, b]",
                    );
                }
                if self.signal.take().is_some() {
                    return Err(
                        Error::bad_argument("`break` and `continue` belong in a loop")
                            .at(statement.span),
                    );
                }
            }
        }
        Ok(system)
    }

    /// `a = 1, b = 2`.
    fn as_bindings<'node>(
        &self,
        statement: &'node Node,
    ) -> Option<Vec<(&'node Node, &'node Node)>> {
        let Syntax::Sequence(parts) = &statement.syntax else {
            return None;
        };
        parts
            .iter()
            .map(|part| {
                self.as_binding(part, &[])
                    .filter(|(target, _)| target.name().is_some())
            })
            .collect()
    }

    pub(crate) fn define(&mut self, target: &Node, source: &Node) -> Result<Value> {
        if let Syntax::Call(name, parameters) = &target.syntax {
            return self.define_function(name, parameters, source);
        }
        let (value, domain) = self.with_domain(|evaluator| evaluator.report(source))?;
        if matches!(target.syntax, Syntax::Index(..)) {
            self.assign_item(target, value.clone().plain())?;
            return Ok(value);
        }
        let names = parameter_names(target)?;
        for (name, item) in
            control::unpack(&names, value.clone()).map_err(|error| error.at(source.span))?
        {
            self.assign(name, item, domain.clone());
        }
        Ok(value)
    }

    /// Cases with fixed arguments are kept beside the rule, and win over it.
    fn define_function(&mut self, name: &str, parameters: &[Node], body: &Node) -> Result<Value> {
        let read = |node: &Node| {
            pattern(node)
                .ok_or_else(|| Error::bad_argument("expected a name or a number").at(node.span))
        };
        let patterns = parameters.iter().map(read).collect::<Result<Vec<_>>>()?;
        let mut cases = match self.bound(name) {
            Some(Value::Function(old)) if old.parameters.len() == patterns.len() => old.all_cases(),
            _ => Vec::new(),
        };
        let fixed = |patterns: &[Pattern]| {
            patterns
                .iter()
                .map(|pattern| {
                    if let Pattern::Fixed(value) = pattern {
                        Some(value.clone())
                    } else {
                        None
                    }
                })
                .collect::<Vec<_>>()
        };
        cases.retain(|(known, _)| fixed(known) != fixed(&patterns));
        cases.push((patterns, body.clone()));
        cases.sort_by_key(|(patterns, _)| {
            fixed(patterns)
                .iter()
                .filter(|value| value.is_none())
                .count()
        });
        let (patterns, body) = cases[cases.len() - 1].clone();
        let mut is_recursive = false;
        for (_, body) in &cases {
            body.walk(&mut |node| {
                is_recursive |= node.as_call().is_some_and(|(called, _)| {
                    called == name
                        || self.verbs.find(called).is_none()
                            && axiom_core::Func::named(called).next().is_none()
                })
            });
        }
        if cases.len() == 1
            && patterns
                .iter()
                .all(|pattern| matches!(pattern, Pattern::Name(_, 0)))
        {
            cases.clear();
        }
        let parameter = |pattern: Pattern| match pattern {
            Pattern::Name(name, _) => name,
            Pattern::Fixed(value) => value.to_string(),
        };
        let (captured, memo) = (
            self.locals[self.frame..].to_vec(),
            is_recursive.then(|| self.scope.next_serial()),
        );
        let function = Value::Function(Arc::new(Function {
            parameters: patterns.into_iter().map(parameter).collect(),
            body,
            captured,
            cases,
            memo,
        }));
        self.bind(name, function.clone(), Domain::default());
        Ok(function)
    }
}

/// Fails if an answer still holds a factorial that is too large to write out.
fn require_held(value: &Value) -> Result<()> {
    let mut outcome = Ok(());
    value.for_each_expr(&mut |expr| {
        if outcome.is_ok() {
            outcome = axiom_discrete::huge_factorials::require_absent(expr);
        }
    });
    outcome
}
