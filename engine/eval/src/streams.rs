//! Walks ranges, comprehensions and selections without holding their items.

use axiom_core::{Error, Expr, Result, budget};
use axiom_discrete::combinatorics::Selection;
use axiom_grammar::{Clause, Node, Syntax};

use crate::compiled::{Found, Search};
use crate::control::unpack;
use crate::{BoundedList, Evaluator, Progression, Selections, Value};

/// Takes an item, and returns whether to go on.
pub type Sink<'sink, 'request> =
    &'sink mut dyn FnMut(&mut Evaluator<'request>, Value) -> Result<bool>;

/// A shorter loop is over before compiling it pays.
const LEAST_COMPILED: i64 = 12;

/// What a comprehension does with each value of one `for`.
#[derive(Clone, Copy)]
struct Body<'a> {
    names: &'a [String],
    /// The clauses after the `for`.
    clauses: &'a [Clause],
    item: &'a Node,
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
        if let Some(numbers) = self.progression(source)? {
            numbers
                .require_listable()
                .map_err(|error| error.at(node.span))?;
        }

        let mut list = BoundedList::default();
        self.for_each(node, &mut |_, item| list.push(item))?;
        Ok(list.items)
    }

    /// Whether a node is a list whose items can be made one at a time.
    pub fn is_lazy(&self, node: &Node) -> bool {
        matches!(node.syntax, Syntax::Range(..) | Syntax::Comprehension(..))
            || matches!(
                self.verb_call(node),
                Some(("range" | "steps" | "subsets" | "multisets", _))
            )
    }

    /// The own name of the verb that a node calls, unless the user has defined a function over it.
    fn verb_call<'node>(&self, node: &'node Node) -> Option<(&'static str, &'node [Node])> {
        let (name, arguments) = node.as_call()?;
        if matches!(self.bound(name), Some(Value::Function(_))) {
            return None;
        }
        Some((self.verbs.find(name)?.name(), arguments))
    }

    /// Feeds the items of a list to `sink`, and returns whether it came to the end.
    pub fn for_each(&mut self, node: &Node, sink: Sink<'_, 'request>) -> Result<bool> {
        self.walk(node, sink).map_err(|error| error.at(node.span))
    }

    /// Feeds `sink` the value of `term` for each of the numbers as `name`.
    pub fn for_each_term(
        &mut self,
        term: &Node,
        name: &str,
        numbers: &Progression,
        sink: Sink<'_, 'request>,
    ) -> Result<bool> {
        let body = Body {
            names: &[name.to_owned()],
            clauses: &[],
            item: term,
        };
        self.over_numbers(numbers, body, sink)
            .map_err(|error| error.at(term.span))
    }

    fn walk(&mut self, node: &Node, sink: Sink<'_, 'request>) -> Result<bool> {
        if let Some(numbers) = self.progression(node)? {
            return self.feed(numbers.members(), sink);
        }
        if let Syntax::Comprehension(item, clauses) = &node.syntax {
            return self.clauses(item, clauses, sink);
        }
        if let Some(selections) = self.selections(node)? {
            return selections.for_each(|selection| sink(self, selection));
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

    /// `None` if the node is no range.
    fn progression(&mut self, node: &Node) -> Result<Option<Progression>> {
        let (nodes, has_end): (Vec<&Node>, _) = match (&node.syntax, self.verb_call(node)) {
            (Syntax::Range(from, to), _) => (vec![from, to], true),
            (_, Some((name @ ("range" | "steps"), parts))) => {
                (parts.iter().collect(), name == "steps")
            }
            _ => return Ok(None),
        };
        let parts = nodes
            .into_iter()
            .map(|part| self.scalar(part))
            .collect::<Result<Vec<_>>>()?;
        let numbers = match &parts[..] {
            [end] => Progression::new(&Expr::zero(), end, &Expr::one(), has_end),
            [first, end] => Progression::new(first, end, &Expr::one(), has_end),
            [first, end, step] => Progression::new(first, end, step, has_end),
            _ => Err(Error::bad_argument(
                "a range takes a start, an end and perhaps a step",
            )),
        };
        numbers.map(Some)
    }

    /// `None` if the node is no selection from a list.
    fn selections(&mut self, node: &Node) -> Result<Option<Selections>> {
        let Some((verb, arguments @ ([list] | [list, _]))) = self.verb_call(node) else {
            return Ok(None);
        };
        let kind = match verb {
            "perm" => Selection::Permutation,
            "comb" | "subsets" => Selection::Combination,
            "multisets" => Selection::Multiset,
            _ => return Ok(None),
        };
        if list.as_keyword().is_some() {
            return Ok(None);
        }
        let list = self.value(list)?;
        if matches!(list, Value::Expr(_)) {
            return Ok(None);
        }

        let size = arguments
            .get(1)
            .map(|size| size.as_keyword().map_or(size, |(_, size)| size));
        let size = size.map(|size| self.scalar(size)).transpose()?;
        if verb == "subsets" {
            Selections::subsets(&list, size)
        } else {
            Selections::new(kind, &list, size)
        }
        .map(Some)
    }

    fn clauses(
        &mut self,
        item: &Node,
        clauses: &[Clause],
        sink: Sink<'_, 'request>,
    ) -> Result<bool> {
        match clauses.split_first() {
            None => {
                let value = self.value(item)?;
                sink(self, value)
            }
            Some((Clause::If(condition), rest)) => {
                if self.truth(condition)? {
                    self.clauses(item, rest, sink)
                } else {
                    Ok(true)
                }
            }
            Some((Clause::For { names, source }, clauses)) => {
                let body = Body {
                    names,
                    clauses,
                    item,
                };
                match self.progression(source)? {
                    Some(numbers) => self.over_numbers(&numbers, body, sink),
                    None => self.over_items(source, body, sink),
                }
            }
        }
    }

    fn over_numbers(
        &mut self,
        numbers: &Progression,
        body: Body,
        sink: Sink<'_, 'request>,
    ) -> Result<bool> {
        // Within these sizes, no budget allows the 2^42 steps that it would take to overflow.
        if let (Some(first), Some(step), [name]) =
            (numbers.first.to_i64(), numbers.step.to_i64(), body.names)
            && numbers.count >= LEAST_COMPILED
            && first.unsigned_abs() < 1 << 62
            && step.unsigned_abs() < 1 << 20
            && let Some(mut search) = Search::compile(self, name, false, body.item, body.clauses)
        {
            for index in 0..numbers.count {
                if index % 16 == 0 {
                    budget::charge(4);
                }
                let number = first + step * index;
                let goes_on = match search.at(number) {
                    Found::Nothing => true,
                    Found::Item(item) => sink(self, item)?,
                    found => self.finish(found, number.into(), body, sink)?,
                };
                if !goes_on {
                    return Ok(false);
                }
            }
            return Ok(true);
        }

        self.feed(numbers.members(), &mut |evaluator, value| {
            evaluator.finish(Found::Passed(0), value, body, sink)
        })
    }

    fn over_items(&mut self, source: &Node, body: Body, sink: Sink<'_, 'request>) -> Result<bool> {
        let (mut search, mut seen) = (None, 0);
        let mut visit = |evaluator: &mut Self, value: Value| {
            seen += 1;
            if let (LEAST_COMPILED, [name]) = (seen, body.names) {
                let takes_list = matches!(value, Value::List(_));
                search = Search::compile(evaluator, name, takes_list, body.item, body.clauses);
            }
            let found = search
                .as_mut()
                .map_or(Found::Passed(0), |search| search.at_value(&value));
            evaluator.finish(found, value, body, sink)
        };

        // The variables of an inner comprehension must be gone before this one's body runs.
        if matches!(source.syntax, Syntax::Comprehension(..)) {
            let items = self.collect(source)?;
            return self.feed(items.into_iter(), &mut visit);
        }
        self.for_each(source, &mut visit)
    }

    /// Does for one value whatever compiled code has left undone.
    fn finish(
        &mut self,
        found: Found,
        value: Value,
        body: Body,
        sink: Sink<'_, 'request>,
    ) -> Result<bool> {
        match found {
            Found::Nothing => Ok(true),
            Found::Item(item) => self.feed(std::iter::once(item), sink),
            Found::Items(items) => self.feed(items.into_iter(), sink),
            Found::Passed(count) => self.scoped(|evaluator| {
                for (name, value) in unpack(body.names, value)? {
                    evaluator.bind_local(name, value);
                }
                evaluator.clauses(body.item, &body.clauses[count..], sink)
            }),
        }
    }
}
