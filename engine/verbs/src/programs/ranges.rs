//! The ranges of an index in `seq`, `sum` and `product`, in every way that they are written.

use axiom_core::{Expr, Result, budget};
use axiom_eval::Progression;
use axiom_eval::{Evaluator, Value};
use axiom_grammar::{Node, Syntax};

/// A variable and its range.
pub struct IndexRange<'a> {
    pub name: &'a str,
    /// `None` is 1, as in Wolfram's `{k, n}`.
    from: Option<&'a Node>,
    to: &'a Node,
    pub step: Option<&'a Node>,
}

/// The value of a term over the ranges that are left.
pub type Inner<'a> = &'a dyn Fn(&mut Evaluator, &[IndexRange]) -> Result<Value>;

impl<'a> IndexRange<'a> {
    /// Reads `k, a, b, step?`, `k, a..b`, `k = a..b` or `k = a, b`, or a list of the parts.
    fn of(parts: &[&'a Node]) -> Option<Self> {
        let (variable, from, to, step) = match *parts {
            [variable, from, to] => (variable, Some(from), to, None),
            [variable, from, to, step] => (variable, Some(from), to, Some(step)),
            [
                variable,
                Node {
                    syntax: Syntax::Range(from, to),
                    ..
                },
            ] => (variable, Some(&**from), &**to, None),
            [
                Node {
                    syntax: Syntax::List(items) | Syntax::Set(items),
                    ..
                },
            ] => match &items[..] {
                [variable, to] => (variable, None, to, None),
                [_, _, _, ..] => return Self::of(&items.iter().collect::<Vec<_>>()),
                _ => return None,
            },

            [only] => {
                let (variable, range) = only.as_equation()?;
                return Self::of(&[variable, range]);
            }
            [start, to] => {
                let (variable, from) = start.as_equation()?;
                (variable, Some(from), to, None)
            }
            _ => return None,
        };
        Some(Self {
            name: variable.name()?,
            from,
            to,
            step,
        })
    }

    /// The ranges, outermost first, if that is what the arguments after `term` are.
    pub fn all(evaluator: &Evaluator, term: &Node, arguments: &[&'a Node]) -> Option<Vec<Self>> {
        let one_each: Option<Vec<_>> = arguments.iter().map(|node| Self::of(&[node])).collect();
        let mut ranges = match one_each {
            Some(ranges) if !ranges.is_empty() => ranges,
            _ => vec![Self::of(arguments)?],
        };
        if ranges
            .iter()
            .any(|range| evaluator.bound(range.name).is_some() && !term.mentions(range.name))
        {
            return None;
        }

        // SymPy puts the innermost range first, and Wolfram the outermost. A bound that depends on
        // another index tells which.
        let depends_on_later = |(position, range): (usize, &Self)| {
            ranges[position + 1..]
                .iter()
                .any(|later| range.mentions(later.name))
        };
        if ranges.iter().enumerate().any(depends_on_later) {
            ranges.reverse();
        }
        Some(ranges)
    }

    fn mentions(&self, name: &str) -> bool {
        self.from.is_some_and(|from| from.mentions(name)) || self.to.mentions(name)
    }

    /// The first and the last value.
    pub fn ends(&self, evaluator: &mut Evaluator) -> Result<(Expr, Expr)> {
        let from = self
            .from
            .map_or(Ok(Expr::one()), |from| evaluator.scalar(from))?;
        Ok((from, evaluator.scalar(self.to)?))
    }

    /// The values of the index between these ends.
    pub fn values(&self, evaluator: &mut Evaluator, from: &Expr, to: &Expr) -> Result<Progression> {
        let step = self
            .step
            .map_or(Ok(Expr::one()), |step| evaluator.scalar(step))?;
        Progression::through(from, to, &step).map_err(|error| error.at(self.to.span))
    }
}

/// Feeds `sink` a term for each value of the first index. With more ranges, `inner` gives it.
pub fn for_each_term(
    evaluator: &mut Evaluator,
    term: &Node,
    ranges: &[IndexRange],
    values: &Progression,
    inner: Inner,
    mut sink: impl FnMut(Value) -> Result<bool>,
) -> Result<()> {
    let (outer, rest) = (&ranges[0], &ranges[1..]);
    if rest.is_empty() {
        return evaluator
            .for_each_term(term, outer.name, values, &mut |_, item| sink(item))
            .map(drop);
    }
    for value in values.members() {
        budget::charge(2);
        let item = evaluator.scoped(|evaluator| {
            evaluator.bind_local(outer.name, value);
            inner(evaluator, rest)
        });
        sink(item?)?;
    }
    Ok(())
}
