//! Lists that are walked without being held: ranges, comprehensions and selections.

use axiom_core::{Error, Expr, Number, Result, budget};
use axiom_discrete::combinatorics::{Selection, select};
use axiom_grammar::{Clause, Node, Syntax};

use super::machine::{Found, Search};
use super::{Evaluator, MAX_LIST_ITEMS};
use crate::value::Value;
use crate::verbs;

/// Takes an item, and returns whether to go on.
pub type Sink<'sink, 'request> =
    &'sink mut dyn FnMut(&mut Evaluator<'request>, Value) -> Result<bool>;

/// A shorter loop is over before compiling it pays.
const LEAST_COMPILED: i64 = 12;

struct Steps {
    first: Number,
    step: Number,
    /// `i64::MAX` stands for no end.
    count: i64,
}

fn too_long() -> Error {
    Error::limit(format!("a list may hold at most {MAX_LIST_ITEMS} items"))
        .with_hint("give it straight to count, sum, max, any or next, which do not hold it")
}

impl<'request> Evaluator<'request> {
    /// The items of a list, a set, a text or a lazy list.
    pub fn collect(&mut self, node: &Node) -> Result<Vec<Value>> {
        let source = match &node.syntax {
            Syntax::Comprehension(_, clauses)
                if let [Clause::For { source, .. }] = &clauses[..] =>
            {
                source
            }
            _ => node,
        };
        if self
            .steps(source)?
            .is_some_and(|steps| steps.count > MAX_LIST_ITEMS)
        {
            return Err(too_long().at(node.span));
        }
        let (mut items, mut weight) = (Vec::new(), 0);
        self.for_each(node, &mut |_, item| {
            weight += 1 + item.items().map_or(0, |inner| inner.len() as i64 / 4);
            items.push(item);
            if weight > MAX_LIST_ITEMS {
                Err(too_long())
            } else {
                Ok(true)
            }
        })?;
        Ok(items)
    }

    /// Whether a node is a list whose items can be made one at a time.
    pub fn is_lazy(&self, node: &Node) -> bool {
        match &node.syntax {
            Syntax::Range(..) | Syntax::Comprehension(..) => true,
            Syntax::Call(name, _) => matches!(
                self.builtin(name),
                "range" | "steps" | "subsets" | "multisets"
            ),
            _ => false,
        }
    }

    fn builtin(&self, name: &str) -> &'static str {
        verbs::find(name)
            .filter(|_| !matches!(self.bound(name), Some(Value::Function(_))))
            .map_or("", |verb| verb.name())
    }

    /// Returns whether it came to the end.
    pub fn for_each(&mut self, node: &Node, sink: Sink<'_, 'request>) -> Result<bool> {
        self.walk(node, sink).map_err(|error| error.at(node.span))
    }

    fn walk(&mut self, node: &Node, sink: Sink<'_, 'request>) -> Result<bool> {
        if let Some(Steps { first, step, count }) = self.steps(node)? {
            return self.feed(
                (0..count).map(|index| (&first + &step * index).into()),
                sink,
            );
        }
        match &node.syntax {
            Syntax::Comprehension(item, clauses) => return self.clauses(item, clauses, sink),
            Syntax::Call(name, arguments)
                if let Some(finished) = self.selections(self.builtin(name), arguments, sink)? =>
            {
                return Ok(finished);
            }
            _ => {}
        }
        match self.value(node)? {
            Value::Text(text) => self.feed(
                text.chars().map(|character| character.to_string().into()),
                sink,
            ),
            value => self.feed(value.items()?.iter().cloned(), sink),
        }
    }

    fn feed(
        &mut self,
        items: impl Iterator<Item = Value>,
        sink: Sink<'_, 'request>,
    ) -> Result<bool> {
        for item in items {
            budget::charge(1);
            if !sink(self, item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn steps(&mut self, node: &Node) -> Result<Option<Steps>> {
        let (nodes, is_inclusive): (Vec<&Node>, _) = match &node.syntax {
            Syntax::Range(from, to) => (vec![from, to], true),
            Syntax::Call(name, parts) if let name @ ("range" | "steps") = self.builtin(name) => {
                (parts.iter().collect(), name == "steps")
            }
            _ => return Ok(None),
        };
        let (first, last, step) = match &nodes
            .into_iter()
            .map(|part| self.scalar(part))
            .collect::<Result<Vec<_>>>()?[..]
        {
            [last] => (Expr::zero(), last.clone(), Expr::one()),
            [first, last] => (first.clone(), last.clone(), Expr::one()),
            [first, last, step] => (first.clone(), last.clone(), step.clone()),
            _ => {
                return Err(Error::bad_argument(
                    "a range takes a start, an end and perhaps a step",
                ));
            }
        };
        let refuse = || {
            Error::bad_argument(
                "a range needs a rational start, a real end, and a step that is not zero",
            )
        };
        let distance = (last - &first) / &step;
        let (first, step) = first
            .as_number()
            .cloned()
            .zip(step.as_number().filter(|step| !step.is_zero()).cloned())
            .ok_or_else(refuse)?;
        let count = match is_inclusive {
            _ if distance.is_infinite() => {
                Expr::int(if distance.is_positive() { i64::MAX } else { 0 })
            }
            true => axiom_algebra::checked_call(axiom_core::Func::Floor, &[distance])? + 1,
            false => axiom_algebra::checked_call(axiom_core::Func::Ceil, &[distance])?,
        };
        let count = count
            .as_number()
            .ok_or_else(refuse)?
            .clone()
            .max(Number::ZERO)
            .to_i64()
            .unwrap_or(i64::MAX);
        Ok(Some(Steps { first, step, count }))
    }

    /// `None` if this is no selection from a list.
    pub fn selections(
        &mut self,
        verb: &str,
        arguments: &[Node],
        sink: Sink<'_, 'request>,
    ) -> Result<Option<bool>> {
        let kind = match verb {
            "perm" => Selection::Permutation,
            "comb" | "subsets" => Selection::Combination,
            "multisets" => Selection::Multiset,
            _ => return Ok(None),
        };
        let ([list] | [list, _]) = arguments else {
            return Ok(None);
        };
        let items = match self.value(list)? {
            Value::Text(_) => self.collect(list)?,
            Value::List(items) | Value::Set(items) => items.to_vec(),
            _ if matches!(verb, "perm" | "comb") => return Ok(None),
            other => return Err(other.expected("a list")),
        };
        let sizes = match arguments
            .get(1)
            .map(|size| size.as_equation().map_or(size, |(_, size)| size))
        {
            Some(size) => {
                let size = self
                    .scalar(size)?
                    .as_i64()
                    .filter(|size| (0..=MAX_LIST_ITEMS).contains(size));
                size.map(|size| size as usize..=size as usize)
                    .ok_or_else(|| {
                        Error::bad_argument("the size must be an integer that is not negative")
                    })?
            }
            None if verb == "subsets" => 0..=items.len(),
            None => items.len()..=items.len(),
        };
        for size in sizes {
            if !select(kind, items.len(), size, &mut |chosen| {
                sink(
                    self,
                    Value::list(chosen.iter().map(|place| items[*place].clone())),
                )
            })? {
                return Ok(Some(false));
            }
        }
        Ok(Some(true))
    }

    fn clauses(
        &mut self,
        item: &Node,
        clauses: &[Clause],
        sink: Sink<'_, 'request>,
    ) -> Result<bool> {
        match clauses.split_first() {
            None => self.value(item).and_then(|value| sink(self, value)),
            Some((Clause::If(condition), rest)) => {
                if self.truth(condition)? {
                    self.clauses(item, rest, sink)
                } else {
                    Ok(true)
                }
            }
            Some((Clause::For { names, source }, rest)) => {
                self.search(names, source, item, rest, sink)
            }
        }
    }

    fn search(
        &mut self,
        names: &[String],
        source: &Node,
        item: &Node,
        rest: &[Clause],
        sink: Sink<'_, 'request>,
    ) -> Result<bool> {
        let mut finish = |evaluator: &mut Self, found: Found, value: &dyn Fn() -> Value| match found
        {
            Found::Nothing => Ok(true),
            Found::Items(items) => evaluator.feed(items.into_iter(), sink),
            Found::Passed(count) => evaluator.scoped(|evaluator| {
                super::loops::unpack(names, value())?
                    .into_iter()
                    .for_each(|(name, value)| evaluator.bind_local(name, value));
                evaluator.clauses(item, &rest[count..], sink)
            }),
        };
        let steps = self
            .steps(source)?
            .filter(|steps| steps.count >= LEAST_COMPILED && names.len() == 1);
        let machine = steps
            .and_then(|steps| Some((steps.first.to_i64()?, steps.step.to_i64()?, steps.count)));
        if let Some((first, step, count)) = machine.filter(|(first, step, _)| {
            first.unsigned_abs() < 1 << 62 && step.unsigned_abs() < 1 << 20
        }) && let Some(mut search) = Search::compile(self, &names[0], false, item, rest)
        {
            // No budget allows the 2^42 steps that it would take to overflow.
            for index in 0..count {
                if index % 16 == 0 {
                    budget::charge(4);
                }
                let number = first + step * index;
                let found = search.at(number);
                if !matches!(found, Found::Nothing) && !finish(self, found, &|| number.into())? {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        let (mut search, mut seen) = (None, 0);
        let mut visit = |evaluator: &mut Self, value: Value| {
            seen += 1;
            if let (LEAST_COMPILED, [name]) = (seen, names) {
                search =
                    Search::compile(evaluator, name, matches!(value, Value::List(_)), item, rest);
            }
            let found = search
                .as_mut()
                .map_or(Found::Passed(0), |search| search.at_value(&value));
            finish(evaluator, found, &|| value.clone())
        };
        // The variables of an inner comprehension must be gone before this one's body runs.
        if matches!(source.syntax, Syntax::Comprehension(..)) {
            let items = self.collect(source)?;
            return self.feed(items.into_iter(), &mut visit);
        }
        self.for_each(source, &mut visit)
    }
}
