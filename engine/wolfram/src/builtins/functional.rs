//! Functions that take functions or patterns.

use axiom_algebra::{decimal, exact};
use rustc_hash::FxHashMap;

use super::{Hold, Row, count, with_parts};
use crate::kernel::{Kernel, Result};
use crate::term::{Term, reserve_items};

pub const ROWS: &[Row] = &[
    ("Map", Hold::None, |kernel, name, arguments| {
        let [function, subject] = arguments else {
            return Ok(None);
        };
        let normal = with_parts(name, subject)?;
        let calls = normal
            .arguments
            .iter()
            .map(|item| Term::apply(function.clone(), vec![item.clone()]));
        kernel.evaluate(&normal.with(calls)).map(Some)
    }),
    ("Apply", Hold::None, |kernel, name, arguments| {
        let [function, subject] = arguments else {
            return Ok(None);
        };
        kernel
            .call(function, &with_parts(name, subject)?.arguments)
            .map(Some)
    }),
    ("Select", Hold::None, select),
    ("Fold FoldList", Hold::None, fold),
    ("Nest NestList", Hold::None, |kernel, name, arguments| {
        let [function, start, times] = arguments else {
            return Ok(None);
        };
        let Some(times) = count(times) else {
            return Ok(None);
        };
        iterate(kernel, name, function, start, times, |_, _, _| Ok(true))
    }),
    (
        "NestWhile NestWhileList",
        Hold::None,
        |kernel, name, arguments| {
            let [function, start, test] = arguments else {
                return Ok(None);
            };
            iterate(
                kernel,
                name,
                function,
                start,
                usize::MAX,
                |kernel, _, last| passes(kernel, test, last),
            )
        },
    ),
    (
        "FixedPoint FixedPointList",
        Hold::None,
        |kernel, name, arguments| {
            let (function, start, most) = match arguments {
                [function, start] => (function, start, usize::MAX),
                [function, start, most] if let Some(most) = count(most) => (function, start, most),
                _ => return Ok(None),
            };
            iterate(kernel, name, function, start, most, |_, before, last| {
                Ok(!before.is_some_and(|before| has_settled(before, last)))
            })
        },
    ),
    ("Cases", Hold::None, cases),
    ("Position", Hold::None, |kernel, _, arguments| {
        let [subject, pattern] = arguments else {
            return Ok(None);
        };
        let mut found = Vec::new();
        find_positions(kernel, subject, pattern, &mut Vec::new(), &mut found)?;
        Ok(Some(Term::list(found)))
    }),
    ("GatherBy SplitBy", Hold::None, group),
];

fn passes(kernel: &mut Kernel, test: &Term, item: &Term) -> Result<bool> {
    let verdict = kernel.call(test, std::slice::from_ref(item))?;
    kernel.is_met(&verdict)
}

fn select(kernel: &mut Kernel, name: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let (subject, test, most) = match arguments {
        [subject, test] => (subject, test, usize::MAX),
        [subject, test, most] if let Some(most) = count(most) => (subject, test, most),
        _ => return Ok(None),
    };
    let (normal, mut kept) = (with_parts(name, subject)?, Vec::new());
    for item in &normal.arguments {
        if kept.len() < most && passes(kernel, test, item)? {
            kept.push(item.clone());
        }
    }
    kernel.evaluate(&normal.with(kept)).map(Some)
}

fn fold(kernel: &mut Kernel, name: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let [function, start, subject] = arguments else {
        return Ok(None);
    };
    let (mut last, mut earlier) = (start.clone(), Vec::new());
    for item in &with_parts(name, subject)?.arguments {
        earlier.extend((name == "FoldList").then(|| last.clone()));
        last = kernel.call(function, &[last, item.clone()])?;
    }
    Ok(Some(if name == "FoldList" {
        Term::list(earlier.into_iter().chain([last]))
    } else {
        last
    }))
}

/// Applies a function at most `most` times, while `goes_on` holds of the last two values.
fn iterate(
    kernel: &mut Kernel,
    name: &str,
    function: &Term,
    start: &Term,
    most: usize,
    goes_on: impl Fn(&mut Kernel, Option<&Term>, &Term) -> Result<bool>,
) -> Result<Option<Term>> {
    let (mut before, mut last, mut earlier) = (None, start.clone(), Vec::new());
    for _ in 0..most {
        if !goes_on(kernel, before.as_ref(), &last)? {
            break;
        }
        earlier.extend(name.ends_with("List").then(|| last.clone()));
        reserve_items(earlier.len());
        let next = kernel.call(function, std::slice::from_ref(&last))?;
        before = Some(std::mem::replace(&mut last, next));
    }
    Ok(Some(if name.ends_with("List") {
        Term::list(earlier.into_iter().chain([last]))
    } else {
        last
    }))
}

/// Decimals settle when they agree as machine numbers would.
fn has_settled(before: &Term, last: &Term) -> bool {
    const MACHINE_DIGITS: u32 = 16;
    let digits = |term: &Term| {
        decimal(
            &exact(term.as_expr().filter(|expr| expr.has_inexact())?),
            MACHINE_DIGITS,
        )
        .ok()
    };
    before == last || digits(before).is_some_and(|shown| Some(shown) == digits(last))
}

fn cases(kernel: &mut Kernel, name: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let [subject, pattern] = arguments else {
        return Ok(None);
    };
    let mut found = Vec::new();
    for item in &with_parts(name, subject)?.arguments {
        found.extend(match pattern.as_rule() {
            Some((left, right)) => kernel
                .rewrite(left, right, item)?
                .map(|new| kernel.evaluate(&new))
                .transpose()?,
            None => kernel.matches(pattern, item)?.then(|| item.clone()),
        });
    }
    Ok(Some(Term::list(found)))
}

/// Depth first, with the parts of an item before the item, as in Wolfram.
fn find_positions(
    kernel: &mut Kernel,
    term: &Term,
    pattern: &Term,
    path: &mut Vec<Term>,
    found: &mut Vec<Term>,
) -> Result<()> {
    if term.as_normal().is_some()
        || term
            .as_expr()
            .is_some_and(|expr| !expr.children().is_empty() && !crate::convert::is_number(expr))
    {
        for (index, part) in with_parts("Position", term)?.parts().enumerate() {
            path.push(index.into());
            find_positions(kernel, part, pattern, path, found)?;
            path.pop();
        }
    }
    if kernel.matches(pattern, term)? {
        found.push(Term::list(path.clone()));
    }
    Ok(())
}

fn group(kernel: &mut Kernel, name: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let [subject, function] = arguments else {
        return Ok(None);
    };
    let (mut groups, mut places) = (Vec::<Vec<Term>>::new(), FxHashMap::default());
    let (items, mut keys) = (&with_parts(name, subject)?.arguments, Vec::new());
    for item in items {
        keys.push(if function.is("Identity") {
            item.clone()
        } else {
            kernel.call(function, std::slice::from_ref(item))?
        });
    }
    kernel.require_settled(&keys)?;

    for (item, key) in items.iter().zip(keys) {
        if name == "SplitBy" && !places.contains_key(&key) {
            places.clear();
        }
        let place = *places.entry(key).or_insert(groups.len());
        groups.resize(groups.len().max(place + 1), Vec::new());
        groups[place].push(item.clone());
    }
    Ok(Some(Term::list(groups.into_iter().map(Term::list))))
}
