//! Runs the statements of a program, and decides what its last one asks for.

use axiom_algebra::Domain;
use axiom_core::{Error, Result, notes};
use axiom_grammar::{Node, Program, Syntax};

use super::Evaluator;
use super::scope::parameter_names;
use crate::value::Value;
use crate::verbs;

pub struct Answer {
    pub value: Value,
    pub method: &'static str,
    /// The program as it was read.
    pub interpreted: String,
}

/// The target and the value of a statement that binds. Before the last statement, `=` binds as `:=` does.
fn as_binding(statement: &Node, is_last: bool) -> Option<(&Node, &Node)> {
    if let Syntax::Define(target, value) = &statement.syntax {
        return Some((target, value));
    }
    let (target, value) = statement.as_equation().filter(|_| !is_last)?;
    let binds = match &target.syntax {
        Syntax::Name(name) => !name.ends_with('\''),
        Syntax::Call(name, parameters) => {
            let is_known = verbs::find(name).is_some() || axiom_core::Func::named(name).next().is_some();
            (name.len() == 1 || !is_known)
                && !name.ends_with('\'')
                && parameters.iter().all(|node| node.name().is_some())
        }
        _ => false,
    };
    binds.then_some((target, value))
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
        _ => std::slice::from_ref(statement),
    }
}

fn is_relation(statement: &Node) -> bool {
    as_system(statement).iter().any(|part| match &part.syntax {
        Syntax::Call(name, _) => matches!(name.as_str(), "and" | "or" | "Eq"),
        syntax => matches!(syntax, Syntax::Compare(..)),
    })
}

impl Evaluator<'_> {
    pub fn run(&mut self, program: &Program) -> Result<Answer> {
        let (last, earlier) = program.statements.split_last().expect("a program is not empty");
        let mut system = self.prepare(earlier)?;
        let mut interpreted: Vec<String> =
            earlier.iter().filter(|node| !system.contains(node)).map(Node::to_string).collect();
        let mut question = last.clone();
        let mut value = None;
        if let Some((target, source)) = as_binding(last, true) {
            value = Some(self.define(target, source)?);
        } else if system.is_empty() {
            let (found, domain) = self.with_domain(|evaluator| evaluator.report(last))?;
            let hides_variables = found.condition().is_ok() && !domain.is_empty();
            value = (!is_relation(last) || !is_open_condition(&found) && !hides_variables).then_some(found);
        }
        if value.is_none() && is_relation(last) {
            system.extend_from_slice(as_system(last));
            let equations =
                if system.len() == 1 { system.remove(0) } else { Node::new(Syntax::List(system), last.span) };
            question = Node::new(Syntax::Call("solve".into(), vec![equations]), last.span);
        } else if let Some(unused) = system.first() {
            return Err(Error::bad_argument("this equation is neither a definition nor part of a system")
                .with_hint("put the equations in one call: solve([…], [x, y])")
                .at(unused.span));
        }
        let value = value.map_or_else(|| self.report(&question), Ok)?;
        if let Some(open) = value.condition().ok().filter(|found| found.is_constant() && found.as_bool().is_none()) {
            return Err(Error::unsolved(format!("could not decide whether {open}")));
        }
        interpreted.push(question.to_string());
        let method = match &question.syntax {
            Syntax::Call(name, _) => verbs::find(name).map_or("evaluate", |verb| verb.name()),
            _ => "evaluate",
        };
        Ok(Answer { value, method, interpreted: interpreted.join("; ") })
    }

    /// The value of a text and its domain. An equation is returned, not solved.
    pub fn evaluate_text(&mut self, text: &str) -> Result<(Value, Domain)> {
        let program = crate::session::read(text, self)?;
        let (last, earlier) = program.statements.split_last().expect("a program is not empty");
        let mut parts = self.prepare(earlier)?;
        parts.push(last.clone());
        let whole = if parts.len() == 1 { parts.remove(0) } else { Node::new(Syntax::List(parts), last.span) };
        self.with_domain(|evaluator| evaluator.value(&whole))
    }

    /// Runs the statements that come before the question, and returns the equations among them.
    pub fn prepare(&mut self, statements: &[Node]) -> Result<Vec<Node>> {
        let mut system = Vec::new();
        for statement in statements {
            if let Some((target, source)) = as_binding(statement, false) {
                self.define(target, source)?;
            } else if is_relation(statement) {
                system.extend_from_slice(as_system(statement));
            } else {
                self.value(statement)?;
                if !matches!(&statement.syntax, Syntax::Call(name, _) if name.eq_ignore_ascii_case("assume")) {
                    notes::warn("only the last statement's value is shown; put several in a list: [a, b]");
                }
            }
        }
        Ok(system)
    }

    fn define(&mut self, target: &Node, source: &Node) -> Result<Value> {
        if let Syntax::Call(name, _) = &target.syntax {
            let function = self.function(parameter_names(target)?, source);
            self.bind(name, function.clone(), Domain::default());
            return Ok(function);
        }
        let (value, domain) = self.with_domain(|evaluator| evaluator.report(source))?;
        match parameter_names(target)?.as_slice() {
            [name] => self.bind(name, value.clone(), domain),
            names if value.items()?.len() == names.len() => {
                names.iter().zip(value.items()?).for_each(|(name, item)| self.bind(name, item.clone(), domain.clone()));
            }
            names => return Err(Error::bad_argument(format!("expected {} values", names.len())).at(source.span)),
        }
        Ok(value)
    }
}
