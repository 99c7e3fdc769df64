//! Making and reshaping lists.

use axiom_core::{Expr, Result, notes};
use axiom_discrete::combinatorics::Selection;
use axiom_eval::verb::{Argument, Callable, Given, Natural, Rest};
use axiom_eval::{BoundedList, MAX_LIST_ITEMS, Progression, Selections, bounded, position};
use axiom_eval::{Call, Evaluator, Value, Verb, form, operators};
use axiom_grammar::{Node, Syntax};
use rug::Integer;

use super::ranges::{IndexRange, for_each_term};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["range"],
        summary: "The numbers from a start up to, but without, an end",
        example: ("range(3, 7)", "[3, 4, 5, 6]"),
        forms: &[
            form!(|end: Expr| Progression::before(&Expr::zero(), &end, &Expr::one())?.list()?),
            form!(
                |start: Expr, end: Expr, step: Option<Expr>| Progression::before(
                    &start,
                    &end,
                    &step.unwrap_or_else(Expr::one)
                )?
                .list()?
            ),
        ],
    },
    Verb {
        names: &["steps"],
        summary: "As range, with the end",
        example: ("steps(1, 7, 3)", "[1, 4, 7]"),
        forms: &[form!(|start: Expr, end: Expr, step: Expr| {
            Progression::through(&start, &end, &step)?.list()?
        })],
    },
    Verb {
        names: &["subsets", "powerset"],
        summary: "All subsets, by position",
        example: ("subsets([1, 2])", "[[], [1], [2], [1, 2]]"),
        forms: &[form!(
            |list: Value, #[keyword(size, k, r, n)] size: Option<Expr>| Selections::subsets(
                &list, size
            )?
            .list()?
        )],
    },
    Verb {
        names: &["multisets", "combinations_with_replacement"],
        summary: "Selections in which an item may repeat",
        example: ("multisets([1, 2], 2)", "[[1, 1], [1, 2], [2, 2]]"),
        forms: &[form!(
            |list: Value, #[keyword(size, k, r, n)] size: Expr| Selections::new(
                Selection::Multiset,
                &list,
                Some(size)
            )?
            .list()?
        )],
    },
    Verb {
        names: &["seq", "table"],
        summary: "The values of a formula",
        example: ("seq(k^3, k, 1, 7, 2)", "[1, 27, 125, 343]"),
        forms: &[
            form!(|call, f: &Node, ranges: Rest<&Node>| sequence(call, f, &ranges.0)?)
                .shown_as(&["f, k, a, b, step?", "f, k = a..b, more..."]),
        ],
    },
    Verb {
        names: &["makelist"],
        summary: "The values of a function from a to b",
        example: ("makelist(k -> 2*k + 1, 1, 4)", "[3, 5, 7, 9]"),
        forms: &[form!(|call, function: Callable, a: Expr, b: Expr| mapped(
            call,
            &function,
            Progression::through(&a, &b, &Expr::one())?.list()?
        )?)],
    },
    Verb {
        names: &["list", "tuple", "Matrix"],
        summary: "The items as a list",
        example: ("list({3, 1})", "[3, 1]"),
        forms: &[form!(|list: Vec<Value>| list)],
    },
    Verb {
        names: &["set"],
        summary: "The items without repeats",
        example: ("set([1, 2, 1])", "{1, 2}"),
        forms: &[form!(|list: Option<Vec<Value>>| Value::set(
            operators::distinct(list.unwrap_or_default())?
        ))],
    },
    Verb {
        names: &["unique"],
        summary: "The list without repeats",
        example: ("unique([1, 2, 1])", "[1, 2]"),
        forms: &[form!(|list: Vec<Value>| operators::distinct(list)?)],
    },
    Verb {
        names: &["map", "apply"],
        summary: "A function of each item",
        example: ("map([1, 2, 3], k -> k!)", "[1, 2, 6]"),
        forms: &[
            form!(|call, function: Callable, list: Vec<Value>| mapped(call, &function, list)?),
            form!(|call, list: Vec<Value>, function: Callable| mapped(call, &function, list)?),
        ],
    },
    Verb {
        names: &["map_entries"],
        summary: "A function of each entry, at any depth",
        example: ("map_entries([[1, 2]], k -> -k)", "[[-1, -2]]"),
        forms: &[form!(|call, array: Value, function: Callable| array
            .try_map(&mut |entry| function
                .apply(call, vec![entry.into()])?
                .scalar()
                .cloned())?)],
    },
    Verb {
        names: &["reduce", "fold"],
        summary: "Combines the items from the left",
        example: ("reduce((a, b) -> 10*a + b, [1, 2, 3])", "123"),
        forms: &[form!(|call,
                        function: Callable,
                        list: Vec<Value>,
                        start: Option<Value>| reduce(
            call, &function, list, start
        )?)],
    },
    Verb {
        names: &["iterate"],
        summary: "A function applied n times",
        example: ("iterate(x -> 2*x + 1, 0, 5)", "31"),
        forms: &[form!(|call,
                        function: Callable,
                        x0: Value,
                        n: Natural<100_000_000>| (0
            ..n.0)
            .try_fold(x0, |value, _| function.apply(call, vec![value]))?)],
    },
    Verb {
        names: &["invoke"],
        summary: "Applies a function that has no name",
        example: ("invoke(k -> k^2, 5)", "25"),
        forms: &[form!(|call, function: Callable, arguments: Rest<Value>| {
            function.apply(call, arguments.0)?
        })],
    },
    Verb {
        names: &["sort", "sorted"],
        summary: "The items in ascending order",
        example: ("sort([pi, 3, e])", "[e, 3, pi]"),
        forms: &[form!(
            |call,
             list: Vec<Value>,
             #[keyword_only] key: Option<Callable>,
             #[keyword_only] reverse: Option<bool>| sort(
                call,
                &list,
                key,
                reverse == Some(true)
            )?
        )],
    },
    Verb {
        names: &["reverse", "revlist", "reversed"],
        summary: "The items, last first",
        example: ("reverse([1, 2, 3])", "[3, 2, 1]"),
        forms: &[form!(|list: Value| like(
            &list,
            list.items_or_characters()?.into_iter().rev().collect()
        ))],
    },
    Verb {
        names: &["cumSum", "accumulate"],
        summary: "The running totals",
        example: ("cumSum([8, 3, 11])", "[8, 11, 22]"),
        forms: &[form!(|list: Vec<Value>| running_totals(list)?)],
    },
    Verb {
        names: &["concat", "extend"],
        summary: "The lists end to end",
        example: ("concat([1, 2], [7])", "[1, 2, 7]"),
        forms: &[form!(|list: Vec<Value>, more: Rest<Vec<Value>>| bounded(
            [list, more.0.concat()].concat()
        )?)],
    },
    Verb {
        names: &["append", "add"],
        summary: "The list or set with one more item",
        example: ("append([1, 2], 5)", "[1, 2, 5]"),
        forms: &[form!(|list: Value, item: Value| append(&list, item)?)],
    },
    Verb {
        names: &["repeat_list"],
        summary: "The list n times over",
        example: ("repeat_list([0], 3)", "[0, 0, 0]"),
        forms: &[form!(|call, list: Vec<Value>, n: Integer| repeat(
            call, &list, &n
        )?)],
    },
    Verb {
        names: &["flatten"],
        summary: "The items of nested lists, in one list",
        example: ("flatten([[1, 2], [3, [4]]])", "[1, 2, 3, 4]"),
        forms: &[form!(|list: Value| flatten(&list)?)],
    },
    Verb {
        names: &["zip"],
        summary: "The first items together, then the second ones, and so on",
        example: ("zip([1, 2], [a, b])", "[[1, a], [2, b]]"),
        forms: &[form!(|list: Vec<Value>, more: Rest<Vec<Value>>| zip(&[
            vec![list],
            more.0
        ]
        .concat()))],
    },
    Verb {
        names: &["enumerate"],
        summary: "Each item after its index",
        example: ("enumerate([a, b])", "[[0, a], [1, b]]"),
        forms: &[form!(|list: Vec<Value>, #[keyword] start: Option<Expr>| {
            let start = start.unwrap_or_else(Expr::zero);
            let numbered = list.into_iter().zip(0i64..);
            Value::list(numbered.map(|(item, index)| vec![(&start + index).into(), item]))
        })],
    },
    Verb {
        names: &["slice"],
        summary: "Python's L[start:end:step], without the end",
        example: ("[4, 5, 6, 7][1:3]", "[5, 6]"),
        forms: &[form!(|call,
                        list: Value,
                        start: Bound,
                        end: Bound,
                        step: Option<Bound>| slice(
            call,
            &list,
            start.0,
            end.0,
            step.and_then(|step| step.0).unwrap_or(1)
        )?)],
    },
    Verb {
        names: &["part"],
        summary: "An item by its position from 1, as Wolfram's L[[k]]",
        example: ("part([4, 5, 6], 1)", "4"),
        forms: &[form!(|call,
                        list: Value,
                        position: Integer,
                        more: Rest<Integer>| part(
            call,
            list,
            &[vec![position], more.0].concat()
        )?)],
    },
];

fn sequence(call: &mut Call, term: &Node, arguments: &[&Node]) -> Result<Value> {
    let ranges = IndexRange::all(call.evaluator, term, arguments)
        .ok_or_else(|| call.wrong(1, "a variable and its range"))?;
    table(call.evaluator, term, &ranges)
}

/// Lists nested as deep as there are ranges.
fn table(evaluator: &mut Evaluator, term: &Node, ranges: &[IndexRange]) -> Result<Value> {
    let (from, to) = ranges[0].ends(evaluator)?;
    let values = ranges[0].values(evaluator, &from, &to)?;
    values.require_listable()?;

    let mut list = BoundedList::default();
    let inner = |evaluator: &mut Evaluator, rest: &[IndexRange]| table(evaluator, term, rest);
    for_each_term(evaluator, term, ranges, &values, &inner, |item| {
        list.push(item)
    })?;
    Ok(list.items.into())
}

fn mapped(call: &mut Call, function: &Callable, items: Vec<Value>) -> Result<Vec<Value>> {
    items
        .into_iter()
        .map(|item| function.apply(call, vec![item]))
        .collect()
}

fn reduce(
    call: &mut Call,
    function: &Callable,
    items: Vec<Value>,
    start: Option<Value>,
) -> Result<Value> {
    let mut items = start.into_iter().chain(items);
    let first = items
        .next()
        .ok_or_else(|| call.wrong(1, "a list that is not empty"))?;
    items.try_fold(first, |total, item| function.apply(call, vec![total, item]))
}

fn sort(
    call: &mut Call,
    items: &[Value],
    key: Option<Callable>,
    is_reversed: bool,
) -> Result<Value> {
    let keys = match key {
        Some(key) => &mapped(call, &key, items.to_vec())?,
        None => items,
    };
    let order = operators::sorted_positions(keys, is_reversed)?;
    Ok(Value::list(
        order.into_iter().map(|index| items[index].clone()),
    ))
}

/// The items as a text if they came from one, else as a list.
fn like(source: &Value, items: Vec<Value>) -> Value {
    if !matches!(source, Value::Text(_)) {
        return items.into();
    }
    let characters = items.iter().map(|item| {
        if let Value::Text(text) = item {
            &**text
        } else {
            ""
        }
    });
    characters.collect::<String>().into()
}

fn running_totals(mut items: Vec<Value>) -> Result<Vec<Value>> {
    for index in 1..items.len() {
        items[index] = operators::sum(items[index - 1..=index].to_vec())?;
    }
    Ok(items)
}

fn append(list: &Value, item: Value) -> Result<Value> {
    let items = [list.items()?, &[item]].concat();
    match list {
        Value::Set(_) => Ok(Value::set(operators::distinct(items)?)),
        _ => bounded(items),
    }
}

fn repeat(call: &Call, items: &[Value], times: &Integer) -> Result<Value> {
    let times = call.natural(1, times, MAX_LIST_ITEMS as u64 / items.len().max(1) as u64)? as usize;
    bounded(
        items
            .iter()
            .cycle()
            .take(times * items.len())
            .cloned()
            .collect(),
    )
}

fn flatten(list: &Value) -> Result<Value> {
    let mut items = Vec::new();
    list.for_each_expr(&mut |expr| {
        if items.len() <= MAX_LIST_ITEMS as usize {
            items.push(expr.into());
        }
    });
    bounded(items)
}

fn zip(lists: &[Vec<Value>]) -> Value {
    let length = lists.iter().map(Vec::len).min().unwrap_or(0);
    if lists.iter().any(|list| list.len() != length) {
        notes::warn("the lists differ in length, so zip stops at the shortest");
    }
    Value::list((0..length).map(|index| Value::list(lists.iter().map(|list| list[index].clone()))))
}

/// A part of a slice. The reader puts a text for one that is left out.
struct Bound(Option<i64>);

impl<'a> Argument<'a> for Bound {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        if matches!(given.node.syntax, Syntax::Text(_)) {
            return Ok(Self(None));
        }
        let bound = Integer::read(call, given)?
            .to_i32()
            .ok_or_else(|| call.wrong(given.position, "an index"))?;
        Ok(Self(Some(bound.into())))
    }
}

fn slice(
    call: &Call,
    list: &Value,
    start: Option<i64>,
    end: Option<i64>,
    step: i64,
) -> Result<Value> {
    let items = list.items_or_characters()?;
    let length = items.len() as i64;
    let (least, most) = if step > 0 {
        (0, length)
    } else {
        (-1, length - 1)
    };
    let clamped = |bound: i64| if bound < 0 { bound + length } else { bound }.clamp(least, most);
    let (start, end) = (start.map(clamped), end.map(clamped));

    let indices: Vec<i64> = match step {
        0 => return Err(call.wrong(3, "a step that is not zero")),
        1.. => (start.unwrap_or(least)..end.unwrap_or(most))
            .step_by(step as usize)
            .collect(),
        _ => (end.unwrap_or(least) + 1..=start.unwrap_or(most))
            .rev()
            .step_by(-step as usize)
            .collect(),
    };
    Ok(like(
        list,
        indices
            .into_iter()
            .map(|index| items[index as usize].clone())
            .collect(),
    ))
}

fn part(call: &Call, mut list: Value, positions: &[Integer]) -> Result<Value> {
    for (written, argument) in positions.iter().zip(1..) {
        let index = match written.to_i64() {
            Some(from_start @ 1..) => from_start - 1,
            Some(from_end @ ..=-1) => from_end,
            _ => return Err(call.wrong(argument, "a position from 1")),
        };
        let items = list.items()?;
        list = items[position(&index.into(), items.len())?].clone();
    }
    Ok(list)
}
