//! Making, reshaping and searching lists.

use std::cmp::Ordering;

use axiom_core::{Error, Expr, Func, Result, budget, notes};
use axiom_grammar::{Comparison, Node, Syntax};

use super::sums::{Index, indices};
use crate::evaluate::loops::{position, truth_of};
use crate::evaluate::{MAX_LIST_ITEMS, arithmetic};
use crate::value::Value;
use crate::verbs::{Call, Verb, verb};

pub const VERBS: &[Verb] = &[
    verb(
        &["range"],
        "end | start, end, step?",
        "The numbers from a start up to, but without, an end",
        ("range(3, 7)", "[3, 4, 5, 6]"),
        lazy,
    ),
    verb(
        &["steps"],
        "start, end, step",
        "As range, with the end",
        ("steps(1, 7, 3)", "[1, 4, 7]"),
        lazy,
    ),
    verb(
        &["subsets", "powerset"],
        "L, size?",
        "All subsets, by position",
        ("subsets([1, 2])", "[[], [1], [2], [1, 2]]"),
        lazy,
    ),
    verb(
        &["multisets", "combinations_with_replacement"],
        "L, size",
        "Selections in which an item may repeat",
        ("multisets([1, 2], 2)", "[[1, 1], [1, 2], [2, 2]]"),
        lazy,
    ),
    verb(
        &["seq", "table"],
        "f, k, a, b, step? | f, k = a..b, more...",
        "The values of a formula",
        ("seq(k^3, k, 1, 7, 2)", "[1, 27, 125, 343]"),
        |call| {
            let nest = |item: Node, index: &Index| index.comprehension(item);
            let ranges = indices(call)?.ok_or_else(|| call.wrong(1, "a variable and its range"))?;
            call.evaluator
                .value(&ranges.iter().rev().fold(call.node(0)?.clone(), nest))
        },
    ),
    verb(
        &["makelist"],
        "fn, a, b",
        "The values of a function from a to b",
        ("makelist(k -> 2*k + 1, 1, 4)", "[3, 5, 7, 9]"),
        |call| {
            let range = Node::new(
                Syntax::Range(call.node(1)?.clone().into(), call.node(2)?.clone().into()),
                call.span,
            );
            let items = call.evaluator.collect(&range)?;
            mapped(call, call.node(0)?, items)
        },
    ),
    verb(
        &["list", "tuple", "Matrix"],
        "L",
        "The items as a list",
        ("list({3, 1})", "[3, 1]"),
        |call| Ok(call.items(0)?.into()),
    ),
    verb(
        &["set"],
        "L?",
        "The items without repeats",
        ("set([1, 2, 1])", "{1, 2}"),
        |call| {
            Ok(Value::set(if call.count() == 0 {
                Vec::new()
            } else {
                arithmetic::distinct(call.items(0)?)?
            }))
        },
    ),
    verb(
        &["unique"],
        "L",
        "The list without repeats",
        ("unique([1, 2, 1])", "[1, 2]"),
        |call| Ok(arithmetic::distinct(call.items(0)?)?.into()),
    ),
    verb(
        &["len", "size", "length", "nops"],
        "L",
        "The number of items",
        ("len(1..10)", "10"),
        |call| count_where(call, |_| Ok(true)),
    ),
    verb(
        &["count"],
        "L | fn, L | L, item",
        "The number of items, of those that pass a test, or of those equal to one; of truth values, the true ones",
        ("count(k -> k > 3, [8, 3, 11])", "2"),
        count,
    ),
    verb(
        &["map", "apply"],
        "L, fn | fn, L",
        "A function of each item",
        ("map([1, 2, 3], k -> k!)", "[1, 2, 6]"),
        |call| {
            let (function, items) = function_and_items(call)?;
            mapped(call, function, items)
        },
    ),
    verb(
        &["map_entries"],
        "A, fn",
        "A function of each entry, at any depth",
        ("map_entries([[1, 2]], k -> -k)", "[[-1, -2]]"),
        |call| {
            call.value(0)?.try_map(&mut |entry| {
                call.apply(call.node(1)?, vec![entry.into()])?
                    .scalar()
                    .cloned()
            })
        },
    ),
    verb(
        &["select", "filter"],
        "fn, L",
        "The items that pass a test",
        ("select(isprime, 1..10)", "[2, 3, 5, 7]"),
        |call| Ok(filtered(call, true)?.into()),
    ),
    verb(
        &["remove"],
        "fn, L",
        "The items that fail a test",
        ("remove(k -> k > 6, [8, 3, 6])", "[3, 6]"),
        |call| Ok(filtered(call, false)?.into()),
    ),
    verb(
        &["reduce", "fold"],
        "fn, L, start?",
        "Combines the items from the left",
        ("reduce((a, b) -> 10*a + b, [1, 2, 3])", "123"),
        |call| {
            let mut items = (call.count() > 2)
                .then(|| call.value(2))
                .transpose()?
                .into_iter()
                .chain(call.items(1)?);
            let first = items
                .next()
                .ok_or_else(|| call.wrong(1, "a list that is not empty"))?;
            items.try_fold(first, |total, item| {
                call.apply(call.node(0)?, vec![total, item])
            })
        },
    ),
    verb(
        &["iterate"],
        "fn, x0, n",
        "A function applied n times",
        ("iterate(x -> 2*x + 1, 0, 5)", "31"),
        |call| {
            (0..call.natural(2, 100_000_000)?).try_fold(call.value(1)?, |value, _| {
                call.apply(call.node(0)?, vec![value])
            })
        },
    ),
    verb(
        &["invoke"],
        "fn, arguments...",
        "Applies a function that has no name",
        ("invoke(k -> k^2, 5)", "25"),
        |call| {
            let values = (1..call.count())
                .map(|index| call.value(index))
                .collect::<Result<_>>()?;
            call.apply(call.node(0)?, values)
        },
    ),
    verb(
        &["all"],
        "L",
        "Whether every item is true",
        ("all(k > 0 for k in 1..5)", "true"),
        |call| quantify(call, true),
    ),
    verb(
        &["any"],
        "L",
        "Whether some item is true",
        ("any(isprime(k) for k in 24..28)", "false"),
        |call| quantify(call, false),
    ),
    verb(
        &["next", "first"],
        "L, default?",
        "The first item; a search stops there",
        ("next(n for n in 90..inf if isprime(n))", "97"),
        |call| {
            let mut first = None;
            call.evaluator.for_each(call.node(0)?, &mut |_, item| {
                Ok(first.replace(item).is_some())
            })?;
            first.map_or_else(
                || {
                    if call.count() > 1 {
                        call.value(1)
                    } else {
                        Err(Error::undefined("there is no such item"))
                    }
                },
                Ok,
            )
        },
    ),
    verb(
        &["last"],
        "L",
        "The last item",
        ("last([4, 5, 6])", "6"),
        |call| {
            call.items(0)?
                .pop()
                .ok_or_else(|| call.wrong(0, "a list that is not empty"))
        },
    ),
    verb(
        &["sort", "sorted"],
        "L, key=, reverse=",
        "The items in ascending order",
        ("sort([pi, 3, e])", "[e, 3, pi]"),
        sort,
    ),
    verb(
        &["reverse", "revlist", "reversed"],
        "L",
        "The items, last first",
        ("reverse([1, 2, 3])", "[3, 2, 1]"),
        |call| {
            let list = call.value(0)?;
            Ok(like(&list, items_of(&list)?.into_iter().rev().collect()))
        },
    ),
    verb(
        &["cumSum", "accumulate"],
        "L",
        "The running totals",
        ("cumSum([8, 3, 11])", "[8, 11, 22]"),
        |call| {
            let mut totals = call.items(0)?;
            for index in 1..totals.len() {
                totals[index] = arithmetic::sum(totals[index - 1..=index].to_vec())?;
            }
            Ok(totals.into())
        },
    ),
    verb(
        &["concat", "extend"],
        "L, more...",
        "The lists end to end",
        ("concat([1, 2], [7])", "[1, 2, 7]"),
        |call| {
            bounded(
                (0..call.count())
                    .map(|index| call.items(index))
                    .collect::<Result<Vec<_>>>()?
                    .concat(),
            )
        },
    ),
    verb(
        &["append", "add"],
        "L, item",
        "The list or set with one more item",
        ("append([1, 2], 5)", "[1, 2, 5]"),
        |call| {
            let (list, item) = (call.value(0)?, call.value(1)?);
            let items = [list.items()?, &[item]].concat();
            if matches!(list, Value::Set(_)) {
                Ok(Value::set(arithmetic::distinct(items)?))
            } else {
                bounded(items)
            }
        },
    ),
    verb(
        &["repeat_list"],
        "L, n",
        "The list n times over",
        ("repeat_list([0], 3)", "[0, 0, 0]"),
        |call| {
            let items = call.items(0)?;
            let times =
                call.natural(1, MAX_LIST_ITEMS as u64 / items.len().max(1) as u64)? as usize;
            bounded(
                items
                    .iter()
                    .cycle()
                    .take(times * items.len())
                    .cloned()
                    .collect(),
            )
        },
    ),
    verb(
        &["flatten"],
        "L",
        "The items of nested lists, in one list",
        ("flatten([[1, 2], [3, [4]]])", "[1, 2, 3, 4]"),
        |call| {
            let mut items = Vec::new();
            call.value(0)?.for_each_expr(&mut |expr| {
                items.extend((items.len() <= MAX_LIST_ITEMS as usize).then(|| Value::from(expr)))
            });
            bounded(items)
        },
    ),
    verb(
        &["zip"],
        "L, more...",
        "The first items together, then the second ones, and so on",
        ("zip([1, 2], [a, b])", "[[1, a], [2, b]]"),
        |call| {
            let lists = (0..call.count())
                .map(|index| call.items(index))
                .collect::<Result<Vec<_>>>()?;
            let length = lists.iter().map(Vec::len).min().unwrap_or(0);
            if lists.iter().any(|list| list.len() != length) {
                notes::warn("the lists differ in length, so zip stops at the shortest");
            }
            Ok(Value::list((0..length).map(|index| {
                Value::list(lists.iter().map(|list| list[index].clone()))
            })))
        },
    ),
    verb(
        &["enumerate"],
        "L, start=, start?",
        "Each item after its index",
        ("enumerate([a, b])", "[[0, a], [1, b]]"),
        |call| {
            let start = call.optional("start", 1)?.unwrap_or_else(Expr::zero);
            Ok(Value::list(
                call.items(0)?
                    .into_iter()
                    .zip(0..)
                    .map(|(item, index)| vec![(&start + index).into(), item]),
            ))
        },
    ),
    verb(
        &["slice"],
        "L, start, end, step?",
        "Python's L[start:end:step], without the end",
        ("[4, 5, 6, 7][1:3]", "[5, 6]"),
        slice,
    ),
    verb(
        &["part"],
        "L, position, more...",
        "An item by its position from 1, as Wolfram's L[[k]]",
        ("part([4, 5, 6], 1)", "4"),
        |call| {
            (1..call.count()).try_fold(call.value(0)?, |list, index| {
                let place = call
                    .integer(index)?
                    .to_i64()
                    .filter(|place| *place != 0)
                    .ok_or_else(|| call.wrong(index, "a position from 1"))?;
                Ok(list.items()?
                    [position(&(place - i64::from(place > 0)).into(), list.items()?.len())?]
                .clone())
            })
        },
    ),
    verb(
        &["index"],
        "L, item",
        "The index of the first item equal to this one",
        ("index([4, 5, 6], 6)", "2"),
        |call| {
            let (items, wanted) = (call.items(0)?, call.value(1)?);
            find(&items, &wanted)?
                .map(|index| (index as i64).into())
                .ok_or_else(|| Error::undefined("the item is not in the list"))
        },
    ),
    verb(
        &["member"],
        "item, L",
        "Whether a list holds an item, also written `item in L`",
        ("3 in [1, 2, 3]", "true"),
        member,
    ),
    verb(
        &["union"],
        "A, B",
        "The items of either set",
        ("union({1, 2}, {2, 3})", "{1, 2, 3}"),
        |call| {
            Ok(Value::set(arithmetic::distinct(
                [call.items(0)?, call.items(1)?].concat(),
            )?))
        },
    ),
    verb(
        &["intersect"],
        "A, B",
        "The items of both sets",
        ("intersect({1, 2}, {2, 3})", "{2}"),
        |call| shared(call, true),
    ),
    verb(
        &["difference"],
        "A, B",
        "The items of the first set that the second lacks",
        ("difference({1, 2}, {2, 3})", "{1}"),
        |call| shared(call, false),
    ),
];

fn lazy(call: &mut Call) -> Result<Value> {
    let node = Node::new(
        Syntax::Call(
            call.name.into(),
            call.arguments.iter().copied().cloned().collect(),
        ),
        call.span,
    );
    Ok(call.evaluator.collect(&node)?.into())
}

pub fn bounded(items: Vec<Value>) -> Result<Value> {
    budget::charge(items.len() as u64 / 8);
    if items.len() as i64 > MAX_LIST_ITEMS {
        return Err(Error::limit(format!(
            "a list may hold at most {MAX_LIST_ITEMS} items"
        )));
    }
    Ok(items.into())
}

fn items_of(list: &Value) -> Result<Vec<Value>> {
    match list {
        Value::Text(text) => Ok(text
            .chars()
            .map(|character| character.to_string().into())
            .collect()),
        _ => Ok(list.items()?.to_vec()),
    }
}

/// The items as a text if they came from one, else as a list.
fn like(source: &Value, items: Vec<Value>) -> Value {
    let text = |item: &Value| {
        if let Value::Text(text) = item {
            text.to_string()
        } else {
            String::new()
        }
    };
    if matches!(source, Value::Text(_)) {
        items.iter().map(text).collect::<String>().into()
    } else {
        items.into()
    }
}

fn is_function(call: &Call, node: &Node) -> bool {
    match &node.syntax {
        Syntax::Name(name) => call
            .evaluator
            .bound(name)
            .is_none_or(|value| matches!(value, Value::Function(_))),
        syntax => matches!(syntax, Syntax::Arrow(..)),
    }
}

/// In either order.
fn function_and_items<'call>(call: &mut Call<'call, '_>) -> Result<(&'call Node, Vec<Value>)> {
    let place = usize::from(!is_function(call, call.node(0)?));
    Ok((call.node(place)?, call.items(1 - place)?))
}

fn mapped(call: &mut Call, function: &Node, items: Vec<Value>) -> Result<Value> {
    Ok(items
        .into_iter()
        .map(|item| call.apply(function, vec![item]))
        .collect::<Result<Vec<_>>>()?
        .into())
}

fn filtered(call: &mut Call, wanted: bool) -> Result<Vec<Value>> {
    let (function, items) = function_and_items(call)?;
    let keep = |item: Value| {
        call.apply(function, vec![item.clone()])
            .and_then(|verdict| Ok((truth_of(&verdict)? == wanted).then_some(item)))
            .transpose()
    };
    items.into_iter().filter_map(keep).collect()
}

fn count_where(call: &mut Call, test: impl Fn(&Value) -> Result<bool>) -> Result<Value> {
    let node = call.node(0)?;
    if let Some(Value::List(items)) = node
        .name()
        .and_then(|name| call.evaluator.bound(name))
        .filter(|_| call.name == "len")
    {
        return Ok((items.len() as i64).into());
    }
    let mut count = 0;
    call.evaluator.for_each(node, &mut |_, item| {
        count += i64::from(test(&item)?);
        Ok(true)
    })?;
    Ok(count.into())
}

fn count(call: &mut Call) -> Result<Value> {
    if call.count() == 1 {
        return count_where(call, |item| match item.clone().plain() {
            Value::Expr(expr) if expr.is_condition() => truth_of(item),
            _ => Ok(true),
        });
    }
    if is_function(call, call.node(0)?) || matches!(call.node(1)?.syntax, Syntax::Arrow(..)) {
        return Ok((filtered(call, true)?.len() as i64).into());
    }
    match (call.value(0)?, call.value(1)?) {
        (Value::Text(text), Value::Text(part)) => Ok((text.matches(&*part).count() as i64).into()),
        (_, wanted) => count_where(call, |item| arithmetic::are_equal(item, &wanted)),
    }
}

fn quantify(call: &mut Call, is_all: bool) -> Result<Value> {
    Ok((call
        .evaluator
        .for_each(call.node(0)?, &mut |_, item| Ok(truth_of(&item)? == is_all))?
        == is_all)
        .into())
}

fn sort(call: &mut Call) -> Result<Value> {
    let items = call.items(0)?;
    let keys = match call.keyword("key") {
        Some(key) => mapped(call, key, items.clone())?.items()?.to_vec(),
        None => items.clone(),
    };
    let is_reversed = call
        .keyword("reverse")
        .map(|node| call.evaluator.truth(node))
        .transpose()?
        == Some(true);
    let order = merge_sort((0..items.len()).collect(), &|a, b| {
        if is_reversed {
            arithmetic::order(&keys[b], &keys[a])
        } else {
            arithmetic::order(&keys[a], &keys[b])
        }
    })?;
    Ok(Value::list(
        order.into_iter().map(|index| items[index].clone()),
    ))
}

/// The standard sort cannot pass on a comparison that fails.
fn merge_sort(
    mut left: Vec<usize>,
    order: &dyn Fn(usize, usize) -> Result<Ordering>,
) -> Result<Vec<usize>> {
    if left.len() < 2 {
        return Ok(left);
    }
    let mut right = merge_sort(left.split_off(left.len() / 2), order)?
        .into_iter()
        .peekable();
    let mut merged = Vec::new();
    for item in merge_sort(left, order)? {
        while let Some(&other) = right.peek()
            && order(other, item)?.is_lt()
        {
            merged.extend(right.next());
        }
        merged.push(item);
    }
    merged.extend(right);
    Ok(merged)
}

fn slice(call: &mut Call) -> Result<Value> {
    let list = call.value(0)?;
    let items = items_of(&list)?;
    let mut bound = |index: usize| match call.arguments.get(index).map(|node| &node.syntax) {
        None | Some(Syntax::Text(_)) => Ok(None),
        _ => call
            .integer(index)?
            .to_i32()
            .map(|bound| Some(i64::from(bound)))
            .ok_or_else(|| call.wrong(index, "an index")),
    };
    let (start, end, step, length) = (
        bound(1)?,
        bound(2)?,
        bound(3)?.unwrap_or(1),
        items.len() as i64,
    );
    let (least, most) = if step > 0 {
        (0, length)
    } else {
        (-1, length - 1)
    };
    let place = |bound: i64| if bound < 0 { bound + length } else { bound }.clamp(least, most);
    let places = match step {
        0 => return Err(call.wrong(3, "a step that is not zero")),
        1.. => (start.map_or(least, place)..end.map_or(most, place))
            .step_by(step as usize)
            .collect::<Vec<_>>(),
        _ => (end.map_or(least, place) + 1..=start.map_or(most, place))
            .rev()
            .step_by(-step as usize)
            .collect(),
    };
    Ok(like(
        &list,
        places
            .into_iter()
            .map(|place| items[place as usize].clone())
            .collect(),
    ))
}

fn find(items: &[Value], wanted: &Value) -> Result<Option<usize>> {
    budget::charge(items.len() as u64 / 8);
    let differs = |item: &Value| matches!((item, wanted), (Value::Expr(a), Value::Expr(b)) if a.as_number().zip(b.as_number()).is_some_and(|(a, b)| a != b));
    let test = |(index, item): (usize, &Value)| {
        arithmetic::are_equal(item, wanted)
            .map(|equal| equal.then_some(index))
            .transpose()
    };
    items
        .iter()
        .enumerate()
        .filter(|(_, item)| !differs(item))
        .find_map(test)
        .transpose()
}

fn member(call: &mut Call) -> Result<Value> {
    let item = call.value(0)?;
    let Some(variable) = item.scalar().ok().filter(|expr| !expr.is_constant()) else {
        return Ok(match (&item, call.value(1)?) {
            (Value::Text(part), Value::Text(text)) => text.contains(&**part),
            (_, list) => find(list.items()?, &item)?.is_some(),
        }
        .into());
    };
    let (is_range, list) = match &call.node(1)?.syntax {
        Syntax::Range(low, high) => (
            true,
            Value::from(vec![
                call.evaluator.value(low)?,
                call.evaluator.value(high)?,
            ]),
        ),
        _ => (false, call.value(1)?),
    };
    Ok(match (&list, &list.scalars()?[..]) {
        (Value::List(_), [low, high])
            if is_range || axiom_algebra::compare(low, high) == Some(Ordering::Less) =>
        {
            notes::warn(format!(
                "{variable} in [a, b] is read as a <= {variable} <= b"
            ));
            axiom_core::formula("a <= x <= b", &[("a", low), ("x", variable), ("b", high)])
        }
        (_, members) => axiom_core::call(
            Func::Or,
            members
                .iter()
                .map(|member| Expr::compare(variable, Comparison::Equal, member)),
        ),
    }
    .into())
}

fn shared(call: &mut Call, wanted: bool) -> Result<Value> {
    let (items, others) = (arithmetic::distinct(call.items(0)?)?, call.items(1)?);
    let keep = |item: Value| {
        find(&others, &item)
            .map(|found| (found.is_some() == wanted).then_some(item))
            .transpose()
    };
    Ok(Value::set(
        items
            .into_iter()
            .filter_map(keep)
            .collect::<Result<Vec<_>>>()?,
    ))
}
