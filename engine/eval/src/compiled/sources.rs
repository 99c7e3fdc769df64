//! Compiles lists, as sources of items, and the verbs that reduce a list to a number.

use axiom_core::budget;
use axiom_discrete::factor::factor_small;
use axiom_grammar::{Clause, Node, Syntax};

use super::numbers::Operand;
use super::{Code, Compiler, Frame, Kind, Sink, Slot, Source, integer_of};
use crate::value::Value;

const MAX_CONSTANT_ITEMS: usize = 1000;

fn feed(items: impl IntoIterator<Item = i64>, frame: &mut Frame, sink: Sink) -> Option<bool> {
    for (count, item) in items.into_iter().enumerate() {
        budget::charge(u64::from(count % 4 == 0));
        if !sink(frame, item)? {
            return Some(false);
        }
    }
    Some(true)
}

fn collect(source: &Source, frame: &mut Frame) -> Option<Vec<i64>> {
    let mut items = Vec::new();
    source(frame, &mut |_, item| {
        (items.len() < 1 << 20)
            .then(|| items.push(item))
            .map(|()| true)
    })?;
    Some(items)
}

fn digits(number: Code, base: Code, allows_sign: bool) -> Source {
    Box::new(move |frame, sink| {
        let (number, base) = (
            number(frame)?,
            u64::try_from(base(frame)?).ok().filter(|base| *base > 1)?,
        );
        let (mut rest, mut found, mut start) = (
            (allows_sign || number >= 0).then_some(number.unsigned_abs())?,
            [0; 64],
            64,
        );
        while rest > 0 || start == 64 {
            start -= 1;
            (found[start], rest) = if base == 10 {
                ((rest % 10) as i64, rest / 10)
            } else {
                ((rest % base) as i64, rest / base)
            };
        }
        feed(found[start..].iter().copied(), frame, sink)
    })
}

impl Compiler<'_, '_> {
    /// Compiles a sequence, such as a range, to code that yields its items one by one.
    pub fn source(&mut self, node: &Node) -> Option<(Source, Kind)> {
        let constant = |number| Operand::Constant(number).code();
        let source: Source = match &node.syntax {
            Syntax::Range(from, to) => {
                let (from, to) = (self.integer(from)?.code(), self.integer(to)?.code());
                Box::new(move |frame, sink| feed(from(frame)?..=to(frame)?, frame, sink))
            }
            Syntax::Comprehension(item, clauses) => return self.comprehension(item, clauses),
            Syntax::List(items) => {
                let items = items
                    .iter()
                    .map(|item| Some(self.integer(item)?.code()))
                    .collect::<Option<Vec<_>>>()?;
                Box::new(move |frame, sink| {
                    feed(
                        items
                            .iter()
                            .map(|item| item(frame))
                            .collect::<Option<Vec<_>>>()?,
                        frame,
                        sink,
                    )
                })
            }
            Syntax::Name(name) => {
                let slot = self.list_slot(name)?;
                Box::new(move |frame, sink| {
                    (0..frame.lists[slot].len()).try_fold(true, |goes_on, index| {
                        if goes_on {
                            let item = frame.lists[slot][index];
                            sink(frame, item)
                        } else {
                            Some(false)
                        }
                    })
                })
            }
            Syntax::Call(name, arguments) | Syntax::Method(name, arguments)
                if self.slot(name).is_none() && self.outer(name).is_none() =>
            {
                match (self.verb_name(name), &arguments[..]) {
                    ("range", [_, ..]) if arguments.len() <= 3 => {
                        let mut parts = arguments
                            .iter()
                            .map(|part| Some(self.integer(part)?.code()))
                            .collect::<Option<Vec<_>>>()?;
                        parts.splice(0..0, (parts.len() == 1).then(|| constant(0)));
                        parts.push(constant(1));
                        Box::new(move |frame, sink| {
                            let (from, to, step) = (
                                parts[0](frame)?,
                                parts[1](frame)?,
                                Some(parts[2](frame)?).filter(|step| *step != 0)?,
                            );
                            let items =
                                std::iter::successors(Some(from), |item| item.checked_add(step));
                            feed(
                                items.take_while(
                                    |item| if step > 0 { *item < to } else { *item > to },
                                ),
                                frame,
                                sink,
                            )
                        })
                    }
                    ("digits", [n]) => digits(self.integer(n)?.code(), constant(10), true),
                    ("digits", [n, base]) => {
                        digits(self.integer(n)?.code(), self.integer(base)?.code(), true)
                    }
                    ("str", [n]) => {
                        return Some((
                            digits(self.integer(n)?.code(), constant(10), false),
                            Kind::Digit,
                        ));
                    }
                    ("divisors", [n]) => {
                        let n = self.integer(n)?.code();
                        Box::new(move |frame, sink| {
                            let mut all = vec![1];
                            for (prime, exponent) in
                                factor_small(u64::try_from(n(frame)?).ok().filter(|n| *n > 0)?)
                            {
                                (0..all.len() * exponent as usize)
                                    .for_each(|index| all.push(all[index] * prime as i64));
                            }
                            all.sort_unstable();
                            feed(all, frame, sink)
                        })
                    }
                    ("reverse", [list]) => return self.reversed(list),
                    ("slice", [list, from, to, step])
                        if [from, to]
                            .iter()
                            .all(|end| matches!(end.syntax, Syntax::Text(_)))
                            && matches!(self.integer(step)?, Operand::Constant(-1)) =>
                    {
                        return self.reversed(list);
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some((source, Kind::Integer))
    }

    fn list_slot(&mut self, name: &str) -> Option<usize> {
        match (self.slot(name), self.outer(name)) {
            (Some(Slot::List(slot)), _) => Some(slot),
            (None, Some(Value::List(items))) if items.len() <= MAX_CONSTANT_ITEMS => {
                self.frame
                    .lists
                    .push(items.iter().map(integer_of).collect::<Option<_>>()?);
                Some(self.frame.lists.len() - 1)
            }
            _ => None,
        }
    }

    fn reversed(&mut self, list: &Node) -> Option<(Source, Kind)> {
        let (source, kind) = self.source(list)?;
        Some((
            Box::new(move |frame, sink| {
                feed(collect(&source, frame)?.into_iter().rev(), frame, sink)
            }),
            kind,
        ))
    }

    /// Compiles `item` under its `for` and `if` clauses, the outermost first.
    pub fn comprehension(&mut self, item: &Node, clauses: &[Clause]) -> Option<(Source, Kind)> {
        match clauses.split_first() {
            None => {
                let (item, kind) = self.operand(item).map(|(item, kind)| (item.code(), kind))?;
                Some((
                    Box::new(move |frame, sink| item(frame).and_then(|value| sink(frame, value))),
                    kind,
                ))
            }
            Some((Clause::If(condition), rest)) => {
                let (condition, (inner, kind)) =
                    (self.truth(condition)?, self.comprehension(item, rest)?);
                Some((
                    Box::new(move |frame, sink| {
                        if condition(frame)? != 0 {
                            inner(frame, sink)
                        } else {
                            Some(true)
                        }
                    }),
                    kind,
                ))
            }
            Some((Clause::For { names, source }, rest)) => {
                let ([name], (outer, kind)) = (&names[..], self.source(source)?) else {
                    return None;
                };
                let (visible, slot) = (self.names.len(), self.declare(name, kind));
                let inner = self.comprehension(item, rest);
                self.names.truncate(visible);
                let (inner, kind) = inner?;
                let run: Source = Box::new(move |frame, sink| {
                    outer(frame, &mut |frame, value| {
                        frame.numbers[slot] = value;
                        inner(frame, sink)
                    })
                });
                Some((run, kind))
            }
        }
    }

    /// Compiles a reduction of a sequence, such as `sum` or `len`.
    pub fn reduce(&mut self, reducer: &str, list: &Node) -> Option<(Operand, Kind)> {
        let (source, kind) = self.source(list)?;
        type Join = fn(i64, i64) -> Option<i64>;
        let (start, join): (Option<i64>, Join) = match (reducer, kind) {
            ("len", _) | ("count", Kind::Integer) => (Some(0), |count, _| Some(count + 1)),
            ("sum", Kind::Integer | Kind::Truth) => (Some(0), i64::checked_add),
            ("product", Kind::Integer) => (Some(1), i64::checked_mul),
            ("min", Kind::Integer) => (None, |a, b| Some(a.min(b))),
            ("max", Kind::Integer) => (None, |a, b| Some(a.max(b))),
            ("all" | "any", Kind::Integer | Kind::Truth) => {
                let is_all = reducer == "all";
                let code: Code = Box::new(move |frame| {
                    Some(
                        (source(frame, &mut |_, item| Some((item != 0) == is_all))? == is_all)
                            .into(),
                    )
                });
                return Some((Operand::Code(code), Kind::Truth));
            }
            _ => return None,
        };

        let code: Code = Box::new(move |frame| {
            let mut total = start;
            source(frame, &mut |_, item| {
                total = Some(total.map_or(Some(item), |total| join(total, item))?);
                Some(true)
            })?;
            total
        });
        Some((Operand::Code(code), Kind::Integer))
    }

    /// Compiles `list[index]`. A negative index counts from the end.
    pub fn item(&mut self, list: &Node, index: &Node) -> Option<(Operand, Kind)> {
        let (slot, index) = (self.list_slot(list.name()?)?, self.integer(index)?.code());
        let code: Code = Box::new(move |frame| {
            let (index, items) = (index(frame)?, &frame.lists[slot]);
            let position = if index < 0 {
                index + items.len() as i64
            } else {
                index
            };
            items.get(usize::try_from(position).ok()?).copied()
        });
        Some((Operand::Code(code), Kind::Integer))
    }

    /// Compiles the test that two sequences have the same items in the same order.
    pub fn equal_lists(&mut self, left: &Node, right: &Node) -> Option<Code> {
        let ((left, kind), (right, other_kind)) = (self.source(left)?, self.source(right)?);
        (kind == other_kind).then_some(Box::new(move |frame| {
            Some((collect(&left, frame)? == collect(&right, frame)?).into())
        }))
    }
}
