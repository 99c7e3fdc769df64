//! The evaluator: syntax trees to values.

use std::sync::Arc;

use axiom_algebra::{Domain, checked_call, decide};
use axiom_applied::dates;
use axiom_core::{Condition, Error, Expr, Func, Number, Result, budget, notes};
use axiom_grammar::{Comparison, Lists, Node, Syntax};
use rustc_hash::FxHashMap;

use crate::value::{Function, Value};
use crate::verb::{Overstep, VerbTable};
use crate::{Options, Scope, control, operators, scope};

/// The most items that a list may hold.
pub const MAX_LIST_ITEMS: i64 = 5_000_000;

/// Evaluates the statements of one request.
pub struct Evaluator<'a> {
    pub(crate) verbs: &'static dyn VerbTable,
    pub options: &'a Options,
    pub scope: Scope,
    /// Parameters and bound variables, innermost last. Those before `frame` belong to callers, and
    /// are hidden.
    pub(crate) locals: Vec<(String, Value)>,
    pub(crate) frame: usize,
    pub(crate) call_depth: usize,
    /// Where what has been evaluated so far is defined, noted before cancellation can hide it.
    pub domain: Domain,
    /// What the value so far takes for granted.
    pub(crate) conditions: Vec<Condition>,
    pub(crate) conditions_before_pruning: usize,
    /// Whether a call to an unknown name is an unknown function, as in a differential equation.
    pub allows_unknown_functions: bool,
    /// Whether the input had decimals, so that a long exact answer is shown as one.
    pub read_decimals: bool,
    /// What arithmetic on lists means in the notation of the input.
    pub lists: Lists,
    /// Whether a name gave a value that holds `i`, which `abs` and the like may have removed since.
    pub read_imaginary: bool,
    /// Functions that are tried in a differential equation: the name, its variable and the formula.
    pub trials: Vec<(String, Expr, Expr)>,
    pub(crate) signal: Option<control::Signal>,
    /// Set by a verb that has stopped, to be run again without some assumptions.
    pub(crate) overstep: Option<Box<Overstep>>,
    /// The variables whose assumptions are set aside for now, outermost first.
    pub(crate) set_aside: Vec<Overstep>,
    pub(crate) names_set_aside: Vec<String>,
    /// The results of recursive functions. Any new binding empties it.
    pub(crate) memo: FxHashMap<(usize, Vec<Expr>), Value>,
    /// The columns that have been read, by their table and heading.
    pub(crate) columns: FxHashMap<(String, Option<String>), Value>,
}

impl<'a> Evaluator<'a> {
    /// Starts from the definitions of `scope`, and notes its assumptions.
    pub fn new(verbs: &'static dyn VerbTable, scope: Scope, options: &'a Options) -> Self {
        scope.assumptions.iter().cloned().for_each(notes::assume);
        Self {
            verbs,
            options,
            scope,
            locals: Vec::new(),
            frame: 0,
            call_depth: 0,
            domain: Domain::default(),
            conditions: Vec::new(),
            conditions_before_pruning: 64,
            allows_unknown_functions: false,
            read_decimals: false,
            lists: Lists::Vectors,
            read_imaginary: false,
            trials: Vec::new(),
            signal: None,
            overstep: None,
            set_aside: Vec::new(),
            names_set_aside: Vec::new(),
            memo: FxHashMap::default(),
            columns: FxHashMap::default(),
        }
    }

    /// A fresh evaluator with the same definitions.
    pub fn fork(&self) -> Self {
        Self {
            call_depth: self.call_depth,
            ..Self::new(self.verbs, self.scope.clone(), self.options)
        }
    }

    /// The value of a node, without any report around it.
    pub fn value(&mut self, node: &Node) -> Result<Value> {
        Ok(self.report(node)?.plain())
    }

    /// The value of a node, with the report of the verb that made it.
    pub fn report(&mut self, node: &Node) -> Result<Value> {
        budget::charge(1);
        self.evaluate(node).map_err(|error| error.at(node.span))
    }

    /// The value of each node.
    pub fn values(&mut self, nodes: &[Node]) -> Result<Vec<Value>> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    /// The value of a node that must be a number or a formula.
    pub fn scalar(&mut self, node: &Node) -> Result<Expr> {
        self.value(node)?
            .scalar()
            .cloned()
            .map_err(|error| error.at(node.span))
    }

    /// The value of a node that must be a condition. A number is true unless it is zero.
    pub fn condition(&mut self, node: &Node) -> Result<Expr> {
        match &self.value(node)? {
            Value::Expr(expr) if let Some(number) = expr.as_number() => {
                Ok((!number.is_zero()).into())
            }
            value => value
                .condition()
                .cloned()
                .map_err(|error| error.at(node.span)),
        }
    }

    /// Runs `work`, and returns with its result the domain of just what it evaluated.
    pub fn with_domain<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Domain)> {
        let outer = std::mem::take(&mut self.domain);
        let result = work(self);
        let domain = std::mem::replace(&mut self.domain, outer);
        Ok((result?, domain))
    }

    fn evaluate(&mut self, node: &Node) -> Result<Value> {
        Ok(match &node.syntax {
            Syntax::Number(literal) => {
                self.read_decimals |= literal.places.is_some();
                Number::from(&literal.value).into()
            }
            Syntax::Name(name) => {
                let value = self.look_up(name)?;
                self.keep_hypotheses_on(&value)?;
                self.read_imaginary |= matches!(&value, Value::Expr(expr) if !expr.is_real() && expr.is_constant() && expr.contains(&Expr::i()));
                value
            }
            Syntax::Text(text) => text.as_str().into(),

            Syntax::Sum(terms) => self.sum(terms)?,
            Syntax::Product(factors) => self.product(factors)?,
            Syntax::Negate(inner) => operators::negate(self.value(inner)?)?,
            Syntax::Reciprocal(inner) => {
                let divisor = self.value(inner)?;
                match &divisor {
                    Value::Expr(expr)
                        if let Some(number) =
                            expr.as_number().filter(|number| !number.is_zero()) =>
                    {
                        number.recip().into()
                    }
                    _ => self.raised(&divisor, &Value::from(-1))?,
                }
            }
            Syntax::Power(base, exponent) => self.raise(base, exponent)?,

            Syntax::Call(name, arguments) | Syntax::Method(name, arguments) => {
                self.call(name, arguments, node.span)?
            }
            // The program has defined a function over the verb that has this keyword.
            Syntax::Keyword(name, value) => {
                let left = self.look_up(name)?.plain();
                operators::relation(&left, Comparison::Equal, &self.value(value)?)?.into()
            }
            Syntax::Control(control) => self.control(node, control)?,

            Syntax::List(items) | Syntax::Sequence(items) => self.values(items)?.into(),
            Syntax::Set(items) => Value::Set(operators::distinct(self.values(items)?)?.into()),
            Syntax::Compare(first, rest) => self.chain(first, rest)?.into(),
            Syntax::Range(..) | Syntax::Comprehension(..) => self.collect(node)?.into(),
            Syntax::Arrow(parameters, body) => {
                self.function(scope::parameter_names(parameters)?, body)
            }
            Syntax::Conditional(parts) => self.branch(&parts.each_ref())?,
            Syntax::Index(list, indices) => required_indices(indices)?
                .iter()
                .try_fold(self.value(list)?, |list, index| self.item(&list, index))?,
            Syntax::Block(statements) => self.block(statements)?,
            Syntax::Define(..) => {
                return Err(Error::bad_argument("`:=` must be a statement of its own"));
            }
        })
    }

    fn function(&self, parameters: Vec<String>, body: &Node) -> Value {
        Value::Function(Arc::new(Function {
            foreign: None,
            parameters,
            body: body.clone(),
            captured: self.locals[self.frame..].to_vec(),
            captured_extent: self.extent_of_locals(),
            cases: Vec::new(),
            memo: None,
        }))
    }

    fn sum(&mut self, terms: &[Node]) -> Result<Value> {
        let mut values = Vec::with_capacity(terms.len());
        for (index, term) in terms.iter().enumerate() {
            let is_subtracted = index > 0 && matches!(term.syntax, Syntax::Negate(_));
            let sign = if is_subtracted { -1 } else { 1 };
            let operand = if is_subtracted { unsigned(term) } else { term };
            if let [Value::Text(text)] = &values[..]
                && let Some(date) = dates::parse(text)
            {
                // The length of a mean month, which a unit warns of, plays no part in a calendar.
                let other = notes::quietly(|| self.value(operand))?;
                values = vec![operators::date_sum(date, sign, other)?];
                continue;
            }
            let value = self.value(operand)?;

            // A temperature such as 5 degC has no negative to add.
            if is_subtracted
                && let Value::Quantity(reading) = &value
                && reading.is_point()
            {
                values = vec![operators::sum(values)?.quantity()?.add(reading, -1)?.into()];
            } else if index > 0 && is_share_of(term, &terms[0], &values) {
                notes::warn("a + b% is read as a*(1 + b/100)");
                let factor = value.scalar()? * sign + 1;
                values = vec![operators::product(vec![
                    operators::sum(values)?,
                    factor.into(),
                ])?];
            } else {
                values.push(if is_subtracted {
                    operators::negate(value)?
                } else {
                    value
                });
            }
        }
        self.joined(values, operators::sum)
    }

    fn raise(&mut self, base: &Node, exponent: &Node) -> Result<Value> {
        // Where `a(b)` is a product, the power belongs to `b` alone.
        if let Some((name, arguments)) = base.as_call()
            && let Some(factor) = self.as_product(name, arguments)
        {
            return operators::product(vec![
                self.look_up(name)?.plain(),
                self.raise(factor, exponent)?,
            ]);
        }
        let value = self.value(base)?;
        if matches!(value, Value::List(_))
            && exponent.name() == Some("T")
            && self.bound("T").is_none()
        {
            return self.call_verb("transpose", vec![value]);
        }
        let exponent = self.value(exponent)?;
        self.raised(&value, &exponent)
    }

    fn product(&mut self, factors: &[Node]) -> Result<Value> {
        let mut values = self.values(factors)?;
        let is_transposed = |at: usize| factors[at].arguments_of("transpose").is_some();
        for at in (1..factors.len())
            .filter(|&at| is_transposed(at) && !is_transposed(at - 1) && !self.has_arrays())
        {
            if let (Value::List(_), Ok(column), Ok(row)) = (
                &values[at - 1],
                values[at - 1].scalars(),
                values[at].scalars(),
            ) {
                notes::warn(
                    "a flat list is a column, so u*transpose(v) is the outer product; the other one is dot(u, v)",
                );
                values[at - 1] = Value::list(column.into_iter().map(|entry| Value::list([entry])));
                values[at] = Value::list([Value::list(row)]);
            }
        }
        self.joined(values, operators::product)
    }

    /// A chain of relations. Those between constants are decided where they can be.
    fn chain(&mut self, first: &Node, rest: &[(Comparison, Node)]) -> Result<Expr> {
        let mut left = self.value(first)?;
        let mut links = Vec::new();
        for (comparison, side) in rest {
            let right = self.value(side)?;
            links.push(operators::relation(&left, *comparison, &right)?);
            left = right;
        }
        checked_call(Func::And, &links)
    }

    /// `condition, value, …, otherwise?`. A value is not evaluated where its condition is known to
    /// fail.
    pub fn branch(&mut self, parts: &[&Node]) -> Result<Value> {
        let mut open = Vec::new();
        for branch in parts.chunks(2) {
            let value = branch[branch.len() - 1];
            let condition = if branch.len() == 2 {
                self.condition(branch[0])?
            } else {
                true.into()
            };
            match decide(&condition) {
                Some(false) => {}
                Some(true) if open.is_empty() => return self.value(value),
                None if condition.is_constant() => {
                    return Err(Error::unsolved(format!("could not decide {condition}")));
                }
                verdict => {
                    let earlier = open.iter().step_by(2).cloned();
                    let is_skipped =
                        axiom_core::call(Func::Or, earlier.chain([axiom_core::not(&condition)]));
                    if verdict.is_none() {
                        open.push(condition);
                    }
                    let found = self.guarded(|evaluator| {
                        evaluator.with_domain(|evaluator| evaluator.scalar(value))
                    })?;
                    self.keep_unless(&is_skipped, found.when);
                    open.push(found.value.0);
                    if verdict.is_some() {
                        break;
                    }
                }
            }
        }

        if open.is_empty() {
            return Err(Error::undefined("no case applies"));
        }
        Ok(axiom_core::call(Func::Piecewise, open).defined()?.into())
    }

    fn item(&mut self, list: &Value, index: &Node) -> Result<Value> {
        let (place, locate) = (self.value(index)?, |error: Error| error.at(index.span));
        Ok(match list {
            // The formula of one family, whose index the conditions name.
            Value::Solutions(solutions) => self.item(&solutions.listed, index)?,
            Value::Text(text) => {
                let characters: Vec<char> = text.chars().collect();
                characters[control::position(&place, characters.len()).map_err(locate)?]
                    .to_string()
                    .into()
            }
            _ => list.items()?[control::position(&place, list.items()?.len()).map_err(locate)?]
                .clone(),
        })
    }
}

fn unsigned(term: &Node) -> &Node {
    if let Syntax::Negate(inner) = &term.syntax {
        inner
    } else {
        term
    }
}

/// A percentage after a plain amount is a share of it, as on a calculator: `200 + 10%` is 220.
fn is_share_of(term: &Node, first: &Node, earlier: &[Value]) -> bool {
    let is_percentage = |term| unsigned(term).arguments_of("percent").is_some();
    is_percentage(term)
        && !is_percentage(first)
        && !matches!(earlier, [Value::Expr(one)] if one.is_one())
}

/// What stands in the brackets of `L[…]`.
pub(crate) fn required_indices(indices: &[Node]) -> Result<&[Node]> {
    if indices.is_empty() {
        return Err(Error::bad_argument(
            "`[]` after a value needs an index, as in L[0]",
        ));
    }
    Ok(indices)
}
