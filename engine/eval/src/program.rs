//! Runs the statements of a program, and decides what its last one asks for.

use axiom_algebra::{Domain, is_algebraic, is_zero, rational_value};
use axiom_core::{Condition, Error, Expr, Func, Guarded, Result, budget, notes};
use axiom_grammar::{Control, Node, Program, Syntax, SyntaxError, Vocabulary};

use crate::{Evaluator, Value};

/// How far ahead a statement looks to tell a definition from an equation.
const LOOKAHEAD: usize = 64;

type Parser = fn(&str, &dyn Vocabulary) -> std::result::Result<Program, SyntaxError>;

/// What a program gave, before it is printed.
pub struct Outcome {
    pub value: Value,
    /// What the value takes for granted.
    pub when: Vec<Condition>,
    /// The verb that the last statement called, or `evaluate`.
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

pub(crate) fn is_relation(statement: &Node) -> bool {
    as_system(statement)
        .iter()
        .any(|part| match part.as_call() {
            Some((name, _)) => matches!(name, "and" | "or" | "Eq" | "congruent"),
            None => matches!(part.syntax, Syntax::Compare(..)),
        })
}

/// Whether a statement differentiates by a function, so that `x(t)` is one in the whole program.
fn varies_a_function(statement: &Node) -> bool {
    let mut found = false;
    statement.walk(&mut |node| {
        found |= match node.as_call() {
            Some(("diff", [_, by, ..])) => by.as_call().is_some_and(|(name, _)| name != "repeat"),
            Some((name, _)) => matches!(name, "euler_lagrange" | "euler_equations"),
            None => false,
        }
    });
    found
}

/// Several parts as a list, and one as itself.
fn joined(mut parts: Vec<Node>, last: &Node) -> Node {
    if parts.len() == 1 {
        parts.remove(0)
    } else {
        Node::new(Syntax::List(parts), last.span)
    }
}

impl Evaluator<'_> {
    /// Parses a text, and notes the readings that were taken.
    pub fn read(&self, text: &str) -> Result<Program> {
        self.read_with(text, axiom_grammar::parse)
    }

    /// As [`Evaluator::read`], for a claim.
    pub fn read_claim(&self, text: &str) -> Result<Program> {
        self.read_with(text, axiom_grammar::parse_claim)
    }

    fn read_with(&self, text: &str, parse: Parser) -> Result<Program> {
        let limit = self.options.limits.input_bytes;
        if text.len() > limit {
            return Err(Error::limit(format!(
                "the input has {} bytes; the limit is {limit}",
                text.len()
            )));
        }
        let program = parse(text, self)?;
        program.warnings.iter().for_each(notes::warn);
        Ok(program)
    }

    /// Whether a statement holds a derivative of a name that has no value.
    pub fn is_differential(&self, statement: &Node) -> bool {
        let mut found = false;
        statement.walk(&mut |node| found |= self.is_unknown_derivative(node));
        found
    }

    fn is_unknown_derivative(&self, node: &Node) -> bool {
        if let Some(name) = node.head()
            && name.ends_with('\'')
        {
            return self.bound(name.trim_end_matches('\'')).is_none();
        }
        let Some((name, [subject, variable, ..])) = node.as_call() else {
            return false;
        };
        let is_unknown = |name: &str| {
            self.bound(name).is_none()
                && variable.name() != Some(name)
                && (name.len() == 1 || name == "theta")
        };
        self.verbs
            .find(name)
            .is_some_and(|verb| verb.name() == "diff")
            && subject.head().is_some_and(is_unknown)
    }

    /// Runs a whole program. Its equations, if it ends with one, are solved as a system.
    pub fn run(&mut self, program: &Program) -> Result<Outcome> {
        let Guarded {
            value: outcome,
            when,
        } = self.guarded(|evaluator| evaluator.run_statements(program))?;
        self.require_room_for(&when)?;
        Ok(Outcome { when, ..outcome })
    }

    fn run_statements(&mut self, program: &Program) -> Result<Outcome> {
        self.lists = program.lists;
        self.allows_unknown_functions |= program.statements.iter().any(varies_a_function);
        let (last, earlier) = program
            .statements
            .split_last()
            .expect("a program is not empty");
        let system = self.prepare_before(earlier, Some(last), false)?;
        let mut interpreted: Vec<String> = earlier
            .iter()
            .filter(|node| !system.contains(node))
            .map(Node::to_string)
            .collect();

        let direct = self.direct_value(last, !earlier.is_empty(), system.is_empty())?;
        let implied;
        let (question, value) = match (direct, system.first()) {
            (Some(value), None) => (last, value),
            (None, _) if is_relation(last) => {
                implied = self.call_to_solve(system, last);
                (&implied, self.report(&implied)?)
            }
            (_, unused) => {
                return Err(Error::bad_argument(
                    "this equation is neither a definition nor part of a system",
                )
                .with_hint("put the equations in one call: solve([…], [x, y])")
                .at(unused.unwrap_or(last).span));
            }
        };

        let value = finished(self.reduced_by_hypotheses(value, question)?, question)?;
        interpreted.push(question.to_string());
        let verb = question
            .as_call()
            .and_then(|(name, _)| self.verbs.find(name));
        let method = verb.map_or("evaluate", |verb| verb.name());
        Ok(Outcome {
            value: customary(value, method)?,
            when: Vec::new(),
            method,
            interpreted: interpreted.join("; "),
        })
    }

    /// The value of the last statement, or `None` if it is part of something to solve.
    fn direct_value(
        &mut self,
        last: &Node,
        has_earlier: bool,
        is_alone: bool,
    ) -> Result<Option<Value>> {
        if let Syntax::Define(target, source) = &last.syntax {
            return self.define_and_show(target, source).map(Some);
        }
        // The last line of a script, `area = pi*r^2`, names its answer.
        // So does one that gives a name to the function that a solver finds.
        if is_alone
            && let Some((target, source)) = last.as_equation()
            && (has_earlier || matches!(source.as_call(), Some(("ndsolve" | "pdsolve", _))))
            && target.name().is_some_and(|name| {
                self.bound(name).is_none() && !source.mentions(name) && !name.ends_with('\'')
            })
        {
            return self.define_and_show(target, source).map(Some);
        }
        if matches!(
            last.as_control(),
            Some(Control::For { .. } | Control::While { .. })
        ) {
            return Err(Error::bad_argument("a loop has no value")
                .with_hint("end the program with the name that holds the answer")
                .at(last.span));
        }

        if is_alone && let Some(answer) = self.matrix_answer(last)? {
            return Ok(Some(answer));
        }

        let is_equation = is_relation(last);
        if !is_alone || is_equation && self.is_differential(last) {
            return Ok(None);
        }
        let (value, domain) = self.with_domain(|evaluator| evaluator.report(last))?;
        // `x/x = 1` is `true` as a formula, but has a hole to solve for.
        let hides_variables = value.condition().is_ok() && !domain.is_empty();
        let is_problem = is_equation && (is_open_condition(&value) || hides_variables);
        Ok((!is_problem).then_some(value))
    }

    fn define_and_show(&mut self, target: &Node, source: &Node) -> Result<Value> {
        let defined = self.define(target, source)?;
        self.keep(defined.when);
        Ok(defined.value)
    }

    /// The call that a bare equation stands for.
    fn call_to_solve(&self, mut system: Vec<Node>, last: &Node) -> Node {
        system.extend_from_slice(as_system(last));
        let verb = if system.iter().any(|equation| self.is_differential(equation)) {
            "desolve"
        } else {
            "solve"
        };
        Node::new(
            Syntax::Call(verb.into(), vec![joined(system, last)]),
            last.span,
        )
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
        let whole = joined(parts, last);
        self.with_domain(|evaluator| evaluator.value(&whole))
    }

    /// Runs the statements that come before the question, and returns the equations among them.
    pub fn prepare(&mut self, statements: &[Node]) -> Result<Vec<Node>> {
        self.prepare_before(statements, None, false)
    }

    /// As [`Evaluator::prepare`]. In a derivation each line stays whole, and nothing binds with `=`
    /// once the equations have begun.
    pub fn prepare_before(
        &mut self,
        statements: &[Node],
        question: Option<&Node>,
        is_derivation: bool,
    ) -> Result<Vec<Node>> {
        let mut system = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            let later: Vec<&Node> = statements[index + 1..]
                .iter()
                .take(LOOKAHEAD)
                .chain(question)
                .collect();
            let is_step = is_derivation && !system.is_empty() && is_relation(statement);

            if !is_step && let Some(bindings) = self.as_bindings(statement, &later) {
                for (target, source) in bindings {
                    self.define(target, source)?;
                }
            } else if !is_relation(statement) {
                self.run_for_effect(statement)?;
            } else if is_derivation {
                system.push(statement.clone());
            } else {
                system.extend_from_slice(as_system(statement));
            }
        }
        Ok(system)
    }

    fn run_for_effect(&mut self, statement: &Node) -> Result<()> {
        let done = self.guarded(|evaluator| evaluator.value(statement))?;
        // What a loop or a branch took for granted may have decided which names it bound.
        if statement.as_control().is_some() {
            self.keep(done.when);
        }
        let is_assumption = statement
            .as_call()
            .is_some_and(|(name, _)| name.eq_ignore_ascii_case("assume") || name == "distributed");
        if !is_assumption && statement.as_control().is_none() {
            notes::warn("only the last statement's value is shown; put several in a list: [a, b]");
        }
        if self.signal.take().is_some() {
            return Err(
                Error::bad_argument("`break` and `continue` belong in a loop").at(statement.span),
            );
        }
        Ok(())
    }
}

/// Refuses a value that is no answer, and puts a plain number for one in disguise.
fn finished(mut value: Value, question: &Node) -> Result<Value> {
    if let Ok(open) = value.condition()
        && open.is_constant()
        && open.as_bool().is_none()
    {
        return Err(Error::unsolved(format!("could not decide whether {open}")));
    }
    if let Some(plain) = value
        .scalar()
        .ok()
        .and_then(|expr| undisguised(expr, question))
    {
        value = plain;
    }
    require_held(&value)?;
    Ok(value)
}

impl Value {
    /// A whole answer, with closed forms for the sums and integrals in it whose digits match one.
    /// Nothing else is matched, so that no proof can rest on a match. `method` gave the answer.
    pub fn with_matched_forms(self, method: &str) -> Result<Value> {
        let is_derived = matches!(method, "integrate" | "sum");
        match self {
            Value::Expr(_) | Value::List(_) if is_derived || method == "evaluate" => {
                self.try_map(&mut |expr| Ok(axiom_algebra::with_matched_forms(expr, is_derived)))
            }
            _ => Ok(self),
        }
    }
}

/// The form that a person would write, unless the verb was asked for another.
fn customary(value: Value, method: &str) -> Result<Value> {
    let value = value.with_matched_forms(method)?;
    let change = match method {
        "integrate" | "diff" => axiom_algebra::without_nested_fractions,
        "evaluate" | "subst" | "given" | "times" | "simplify" => axiom_algebra::in_rectangular_form,
        _ => return Ok(value),
    };
    match value {
        Value::Expr(_) | Value::List(_) | Value::Quantity(_) => value.try_map(&mut |expr| {
            Ok(if expr.is_condition() {
                expr.clone()
            } else {
                change(expr)
            })
        }),
        _ => Ok(value),
    }
}

fn undisguised(expr: &Expr, question: &Node) -> Option<Value> {
    let is_made_of_roots = expr.has_inexact()
        && !expr.calls(|function| function == Func::Approx)
        && is_algebraic(expr)
        && expr.children().len() > 1;
    if is_made_of_roots {
        return rational_value(expr).map(Value::from);
    }

    // A product such as sin(20°)*sin(40°)*sin(80°) is often a rational or the root of one.
    let count = expr
        .find_all(|part| {
            part.as_call()
                .is_some_and(|(called, _)| called.is_trigonometric())
        })
        .len();
    if count > 1 && expr.size() < 200 && !expr.has_inexact() && is_algebraic(expr) {
        let plain = || {
            let root = axiom_core::sqrt(rational_value(&axiom_core::pow(expr, 2))?);
            Some(root * axiom_algebra::sign(expr)? as i64)
        };
        if let Ok(Some(plain)) = budget::attempt(budget::TOTAL_AS_RATIONAL, plain) {
            return Some(plain.into());
        }
    }

    // Terms that cancel are not left for the reader to notice.
    let is_typed_sum = expr.is_sum()
        && expr.size() < 100
        && matches!(question.syntax, Syntax::Sum(_))
        && !expr.has_infinity();
    let vanishes = is_typed_sum
        && budget::attempt(budget::CANCELLING_TERMS, || is_zero(expr)) == Ok(Some(true));
    vanishes.then(|| 0.into())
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
