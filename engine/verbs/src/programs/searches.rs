//! Counting, filtering and finding the items of lists and sets.

use std::cmp::Ordering;

use axiom_core::{Error, Expr, Func, Number, Result, budget, formula, notes};
use axiom_eval::truth_of;
use axiom_eval::verb::{Argument, Callable, Given, Stream};
use axiom_eval::{Call, Value, Verb, form, operators};
use axiom_grammar::Comparison;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["len", "size", "length", "nops"],
        summary: "The number of items",
        example: ("len(1..10)", "10"),
        forms: &[form!(|call, list: Stream| match list.held_length(call) {
            Some(length) => length,
            None => count_where(call, list, |_| Ok(true))?,
        })],
    },
    Verb {
        names: &["count"],
        summary: "The number of items, of those that pass a test, or of those equal to one; \
            of truth values, the true ones",
        example: ("count(k -> k > 3, [8, 3, 11])", "2"),
        forms: &[
            form!(|call, list: Stream| count_where(call, list, is_counted)?),
            form!(
                |call, test: Callable, list: Vec<Value>| filtered(call, &test, list, true)?.len()
            ),
            form!(|call, list: Stream, item: TestOrItem| match item {
                TestOrItem::Test(test) => {
                    let items = list.value(call)?.items_or_characters()?;
                    filtered(call, &test, items, true)?.len()
                }
                TestOrItem::Item(item) => count_equal(call, list, item)?,
            }),
        ],
    },
    Verb {
        names: &["select", "filter"],
        summary: "The items that pass a test",
        example: ("select(isprime, 1..10)", "[2, 3, 5, 7]"),
        forms: &[
            form!(|call, test: Callable, list: Vec<Value>| filtered(call, &test, list, true)?),
            form!(|call, list: Vec<Value>, test: Callable| filtered(call, &test, list, true)?),
        ],
    },
    Verb {
        names: &["remove"],
        summary: "The items that fail a test",
        example: ("remove(k -> k > 6, [8, 3, 6])", "[3, 6]"),
        forms: &[
            form!(|call, test: Callable, list: Vec<Value>| filtered(call, &test, list, false)?),
            form!(|call, list: Vec<Value>, test: Callable| filtered(call, &test, list, false)?),
        ],
    },
    Verb {
        names: &["all"],
        summary: "Whether every item is true",
        example: ("all(k > 0 for k in 1..5)", "true"),
        forms: &[form!(
            |call, list: Stream| list.for_each(call, |item| truth_of(&item))?
        )],
    },
    Verb {
        names: &["any"],
        summary: "Whether some item is true",
        example: ("any(isprime(k) for k in 24..28)", "false"),
        forms: &[form!(
            |call, list: Stream| !list.for_each(call, |item| Ok(!truth_of(&item)?))?
        )],
    },
    Verb {
        names: &["next", "first"],
        summary: "The first item; a search stops there",
        example: ("next(n for n in 90..inf if isprime(n))", "97"),
        forms: &[form!(|call, list: Stream, default: Option<Stream>| first(
            call, list, default
        )?)],
    },
    Verb {
        names: &["last"],
        summary: "The last item",
        example: ("last([4, 5, 6])", "6"),
        forms: &[form!(|call, list: Vec<Value>| list
            .last()
            .cloned()
            .ok_or_else(|| call.wrong(0, "a list that is not empty"))?)],
    },
    Verb {
        names: &["index"],
        summary: "The index of the first item equal to this one",
        example: ("index([4, 5, 6], 6)", "2"),
        forms: &[form!(|list: Vec<Value>, item: Value| find(&list, &item)?
            .ok_or_else(|| {
            Error::undefined("the item is not in the list")
        })?)],
    },
    Verb {
        names: &["member"],
        summary: "Whether a list holds an item, also written `item in L`",
        example: ("3 in [1, 2, 3]", "true"),
        forms: &[form!(|call, item: Value, list: Stream| member(
            call, &item, list
        )?)],
    },
    Verb {
        names: &["union"],
        summary: "The items of either set",
        example: ("union({1, 2}, {2, 3})", "{1, 2, 3}"),
        forms: &[form!(|a: Vec<Value>, b: Vec<Value>| Value::set(
            operators::distinct([a, b].concat())?
        ))],
    },
    Verb {
        names: &["intersect"],
        summary: "The items of both sets",
        example: ("intersect({1, 2}, {2, 3})", "{2}"),
        forms: &[form!(|a: Value, b: Value| match a {
            Value::Solutions(_) => shared(b.items()?.to_vec(), &a, true)?,
            _ => shared(a.items()?.to_vec(), &b, true)?,
        })],
    },
    Verb {
        names: &["difference"],
        summary: "The items of the first set that the second lacks",
        example: ("difference({1, 2}, {2, 3})", "{1}"),
        forms: &[form!(|a: Vec<Value>, b: Value| shared(a, &b, false)?)],
    },
];

/// The items for which the test gives `wanted`.
fn filtered(
    call: &mut Call,
    test: &Callable,
    items: Vec<Value>,
    wanted: bool,
) -> Result<Vec<Value>> {
    let mut kept = Vec::new();
    for item in items {
        if truth_of(&test.apply(call, vec![item.clone()])?)? == wanted {
            kept.push(item);
        }
    }
    Ok(kept)
}

fn count_where(
    call: &mut Call,
    list: Stream,
    test: impl Fn(&Value) -> Result<bool>,
) -> Result<usize> {
    let mut count = 0;
    list.for_each(call, |item| {
        count += usize::from(test(&item)?);
        Ok(true)
    })?;
    Ok(count)
}

/// Every item counts, except a condition that is false.
fn is_counted(item: &Value) -> Result<bool> {
    if item.condition().is_ok() {
        truth_of(item)
    } else {
        Ok(true)
    }
}

/// What `count` looks for. A function, or the name of a verb, is a test.
enum TestOrItem<'a> {
    Test(Callable<'a>),
    Item(Value),
}

impl<'a> Argument<'a> for TestOrItem<'a> {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let is_verb = |name: &str| {
            name.len() > 1 && call.evaluator.bound(name).is_none() && crate::find(name).is_some()
        };
        if given.node.name().is_some_and(is_verb) {
            return Callable::read(call, given).map(Self::Test);
        }
        Ok(match Value::read(call, given)? {
            Value::Function(test) => Self::Test(Callable::Defined(test)),
            item => Self::Item(item),
        })
    }
}

fn count_equal(call: &mut Call, list: Stream, wanted: Value) -> Result<usize> {
    match (list.value(call)?, wanted) {
        (Value::Text(text), Value::Text(part)) => Ok(text.matches(&*part).count()),

        (list, wanted) => {
            let equal = |item: &Value| Ok(usize::from(operators::are_equal(item, &wanted)?));
            list.items_or_characters()?
                .iter()
                .inspect(|_| budget::charge(1))
                .map(equal)
                .sum()
        }
    }
}

/// The default is evaluated only if it is needed.
fn first(call: &mut Call, list: Stream, default: Option<Stream>) -> Result<Value> {
    let mut first = None;
    list.for_each(call, |item| {
        first = Some(item);
        Ok(false)
    })?;
    match (first, default) {
        (Some(item), _) => Ok(item),
        (None, Some(default)) => default.value(call),
        (None, None) => Err(Error::undefined("there is no such item")),
    }
}

fn find(items: &[Value], wanted: &Value) -> Result<Option<usize>> {
    fn as_number(value: &Value) -> Option<&Number> {
        if let Value::Expr(expr) = value {
            expr.as_number()
        } else {
            None
        }
    }

    budget::charge(items.len() as u64 / 8);
    for (index, item) in items.iter().enumerate() {
        let is_equal = match (as_number(item), as_number(wanted)) {
            (Some(a), Some(b)) => a == b,
            _ => operators::are_equal(item, wanted)?,
        };
        if is_equal {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn contains(collection: &Value, item: &Value) -> Result<bool> {
    match collection.clone().plain() {
        Value::Solutions(solutions) => solutions.contains(item),
        list => Ok(find(list.items()?, item)?.is_some()),
    }
}

fn member(call: &mut Call, item: &Value, list: Stream) -> Result<Expr> {
    if let Ok(variable) = item.scalar()
        && !variable.is_constant()
    {
        return membership_condition(call, variable, list);
    }
    Ok(match (item, list.value(call)?) {
        (Value::Text(part), Value::Text(text)) => text.contains(&**part),
        (_, list) => contains(&list, item)?,
    }
    .into())
}

/// For a variable, a range or a rising pair is an interval.
fn membership_condition(call: &mut Call, variable: &Expr, list: Stream) -> Result<Expr> {
    let ends = list.ends(call)?;
    let is_range = ends.is_some();
    let list = ends.map_or_else(|| list.value(call), |ends| Ok(ends.into()))?;
    let members = list.scalars()?;

    if let (Value::List(_), [low, high]) = (&list, &members[..])
        && (is_range || axiom_algebra::compare(low, high) == Some(Ordering::Less))
    {
        notes::warn(format!(
            "{variable} in [a, b] is read as a <= {variable} <= b"
        ));
        return Ok(formula(
            "a <= x <= b",
            &[("a", low), ("x", variable), ("b", high)],
        ));
    }
    let equations = members
        .iter()
        .map(|member| Expr::compare(variable, Comparison::Equal, member));
    Ok(axiom_core::call(Func::Or, equations))
}

/// The set of the items that are among the others, or else of those that are not.
pub(crate) fn shared(items: Vec<Value>, others: &Value, is_among: bool) -> Result<Value> {
    let mut kept = Vec::new();
    for item in operators::distinct(items)? {
        if contains(others, &item)? == is_among {
            kept.push(item);
        }
    }
    Ok(Value::set(kept))
}
