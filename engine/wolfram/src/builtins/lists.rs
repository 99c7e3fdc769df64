//! Building, ordering and combining lists, and texts as lists of characters.

use std::cmp::Ordering;

use axiom_algebra::{compare, exact};
use axiom_core::{Error, budget, notes, real_and_imaginary};

use super::{Hold, Row, count, with_parts};
use crate::convert::is_number;
use crate::kernel::{Kernel, Result, unsupported};
use crate::term::{Term, reserve_items};

pub const ROWS: &[Row] = &[
    ("List", Hold::None, |_, _, items| {
        Ok(Some(without_nothing(items.to_vec())))
    }),
    ("Join", Hold::None, |_, _, lists| {
        let lists = lists.iter().map(Term::as_list).collect::<Option<Vec<_>>>();
        Ok(lists.map(|lists| {
            reserve_items(lists.iter().map(|items| items.len()).sum());
            Term::list(lists.concat())
        }))
    }),
    ("Flatten", Hold::None, |_, _, arguments| {
        let levels = match arguments {
            [_] => usize::MAX,
            [_, levels] if let Some(levels) = count(levels) => levels,
            _ => return Ok(None),
        };
        let mut flat = Vec::new();
        Ok(arguments[0].as_list().map(|items| {
            flatten(items, levels, &mut flat);
            Term::list(flat)
        }))
    }),
    ("Transpose", Hold::None, |_, _, arguments| {
        Ok(if let [rows] = arguments {
            transposed(rows)
        } else {
            None
        })
    }),
    ("Ordering Axiom$Ordering", Hold::None, ordering),
    ("Axiom$Choices", Hold::None, choices),
    ("Permutations", Hold::None, permutations),
    ("Characters", Hold::None, |_, _, arguments| {
        let [Term::Text(text)] = arguments else {
            return Ok(None);
        };
        Ok(Some(Term::list(text.chars().map(|character| {
            Term::Text(character.to_string().into())
        }))))
    }),
    ("StringJoin", Hold::None, |_, _, arguments| {
        let (mut flat, mut joined) = (Vec::new(), String::new());
        flatten(arguments, usize::MAX, &mut flat);
        for part in flat {
            let Term::Text(text) = part else {
                return Ok(None);
            };
            reserve_items(joined.len() + text.len());
            joined += &text;
        }
        budget::charge(joined.len() as u64 / 64);
        Ok(Some(Term::Text(joined.into())))
    }),
    ("ToString", Hold::None, |_, _, arguments| {
        Ok(match arguments {
            [text @ Term::Text(_)] => Some(text.clone()),
            [Term::Math(expr)] if expr.as_number().is_some_and(|number| number.is_integer()) => {
                Some(Term::Text(expr.to_string().into()))
            }
            _ => None,
        })
    }),
];

/// A list, which drops each `Nothing`.
pub fn without_nothing(mut items: Vec<Term>) -> Term {
    items.retain(|item| !item.is("Nothing"));
    Term::list(items)
}

fn flatten(items: &[Term], levels: usize, flat: &mut Vec<Term>) {
    for item in items {
        budget::charge(1);
        match item.as_list().filter(|_| levels > 0) {
            Some(inner) => flatten(inner, levels - 1, flat),
            None => flat.push(item.clone()),
        }
        reserve_items(flat.len());
    }
}

fn transposed(matrix: &Term) -> Option<Term> {
    let rows = matrix
        .as_list()?
        .iter()
        .map(Term::as_list)
        .collect::<Option<Vec<_>>>()?;
    let width = rows.first().map_or(0, |row| row.len());
    let column = |index: usize| Term::list(rows.iter().map(|row| row[index].clone()));
    rows.iter()
        .all(|row| row.len() == width)
        .then(|| Term::list((0..width).map(column)))
}

/// Wolfram's canonical order, where we know it: numbers, texts, symbols, then lists by length.
/// It orders other formulas by their form, which is not ours. If `is_lenient`, we do so too and say it.
fn canonical(left: &Term, right: &Term, is_lenient: bool) -> Result<Ordering> {
    budget::charge(1);
    let rank = |term: &Term| match term {
        Term::Math(expr) if is_number(expr) => 0,
        Term::Text(_) => 1,
        Term::Symbol(_) | Term::Math(_) => 2,
        _ => 3,
    };
    let alphabetic = |first: &str, second: &str| {
        first
            .to_lowercase()
            .cmp(&second.to_lowercase())
            .then_with(|| second.cmp(first))
    };

    Ok(match (left, right) {
        _ if left == right => Ordering::Equal,
        _ if rank(left) != rank(right) => rank(left).cmp(&rank(right)),
        (Term::Math(first), Term::Math(second))
            if let (Some(first), Some(second)) = (first.as_number(), second.as_number()) =>
        {
            first.cmp(second)
        }
        (Term::Math(first), Term::Math(second)) if rank(left) == 0 => {
            let parts = real_and_imaginary(&exact(first)).zip(real_and_imaginary(&exact(second)));
            let order = parts.and_then(|((a, b), (c, d))| {
                Some(
                    compare(&a, &c)?
                        .then(compare(&(&b * &b), &(&d * &d))?)
                        .then(compare(&b, &d)?),
                )
            });
            order.ok_or_else(|| {
                Error::unsolved(format!("could not put {first} and {second} in order"))
            })?
        }
        (Term::Text(first), Term::Text(second)) if !first.is_ascii() || !second.is_ascii() => {
            if !is_lenient {
                return Err(unsupported("Wolfram's order of texts that are not ASCII"));
            }
            notes::warn("texts are put in an order of ours, which may not be Wolfram's");
            alphabetic(first, second)
        }
        (Term::Text(first), Term::Text(second)) | (Term::Symbol(first), Term::Symbol(second)) => {
            alphabetic(first, second)
        }
        (Term::Normal(first), Term::Normal(second)) if first.head == second.head => {
            let mut order = first.arguments.len().cmp(&second.arguments.len());
            for (first, second) in first.arguments.iter().zip(&second.arguments) {
                order = if order.is_eq() {
                    canonical(first, second, is_lenient)?
                } else {
                    break;
                };
            }
            order
        }
        _ if let (Some(first), Some(second)) = (left.as_bool(), right.as_bool()) => {
            first.cmp(&second)
        }
        _ if is_lenient => {
            notes::warn("formulas are put in an order of ours, which may not be Wolfram's");
            left.to_string().cmp(&right.to_string())
        }
        _ => {
            let message = format!(
                "Wolfram sorts {left} and {right} by their form, not their size, and we do not have its order"
            );
            return Err(Error::unsolved(message)
                .with_hint("to sort by size, write SortBy[list, N] or Sort[list, Less]")
                .into());
        }
    })
}

/// The positions of the items in sorted order. It is a merge sort, since a comparison may fail.
fn ordering(kernel: &mut Kernel, name: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let (subject, test) = match arguments {
        [subject] => (subject, None),
        [subject, all, test] if all.is("All") => (subject, Some(test)),
        _ => return Ok(None),
    };
    let items = &with_parts("Sort", subject)?.arguments;
    if test.is_none() {
        kernel.require_settled(items)?;
    }
    let mut stays_first = |first: usize, second: usize| match test {
        None => Ok(canonical(&items[first], &items[second], name != "Ordering")?.is_le()),
        Some(test) => {
            let verdict = kernel.call(test, &[items[first].clone(), items[second].clone()])?;
            verdict
                .as_bool()
                .ok_or_else(|| unsupported(format!("sorting by the open test {verdict}")))
        }
    };

    let mut runs: Vec<Vec<usize>> = (0..items.len()).map(|position| vec![position]).collect();
    while runs.len() > 1 {
        let mut merged = Vec::new();
        for pair in runs.chunks(2) {
            let (mut first, mut second, mut run) = (
                &pair[0][..],
                pair.get(1).map_or(&[][..], Vec::as_slice),
                Vec::new(),
            );
            while let (Some(&a), Some(&b)) = (first.first(), second.first()) {
                let source = if stays_first(a, b)? {
                    &mut first
                } else {
                    &mut second
                };
                run.extend(source.split_off_first());
            }
            merged.push([&run, first, second].concat());
        }
        runs = merged;
    }
    Ok(Some(Term::list(
        runs.concat()
            .into_iter()
            .map(|position| (position + 1).into()),
    )))
}

/// Each way to take one item from each list, in lexicographic order.
fn choices(_: &mut Kernel, _: &str, lists: &[Term]) -> Result<Option<Term>> {
    let Some(lists) = lists.iter().map(Term::as_list).collect::<Option<Vec<_>>>() else {
        return Ok(None);
    };
    let total = lists
        .iter()
        .fold(1_usize, |total, items| total.saturating_mul(items.len()));
    reserve_items(total.saturating_mul(lists.len().max(4)) / 4);
    let tuple = |mut number: usize| {
        let mut items = Vec::with_capacity(lists.len());
        for list in lists.iter().rev() {
            items.push(list[number % list.len()].clone());
            number /= list.len();
        }
        Term::list(items.into_iter().rev())
    };
    Ok(Some(Term::list((0..total).map(tuple))))
}

fn permutations(kernel: &mut Kernel, name: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let length = match arguments {
        [_] => None,
        [_, length]
            if let Some([length]) = length.as_list()
                && let Some(length) = count(length) =>
        {
            Some(length)
        }
        _ => return Ok(None),
    };
    let items = &with_parts(name, &arguments[0])?.arguments;
    if items.len() > 1000 {
        return Err(unsupported("`Permutations` of over 1,000 items"));
    }

    kernel.require_settled(items)?;

    // Equal items are one kind, in the order of their first appearance.
    let mut kinds: Vec<(&Term, usize)> = Vec::new();
    for item in items {
        match kinds.iter_mut().find(|(known, _)| *known == item) {
            Some((_, left)) => *left += 1,
            None => kinds.push((item, 1)),
        }
    }
    let mut found = Vec::new();
    arrange(
        &mut kinds,
        length.unwrap_or(items.len()),
        &mut Vec::new(),
        &mut found,
    );
    Ok(Some(Term::list(found)))
}

fn arrange(
    kinds: &mut [(&Term, usize)],
    length: usize,
    chosen: &mut Vec<Term>,
    found: &mut Vec<Term>,
) {
    budget::charge(1);
    if chosen.len() == length {
        reserve_items(found.len().saturating_mul(length.max(4)) / 4);
        return found.push(Term::list(chosen.clone()));
    }
    for index in 0..kinds.len() {
        if kinds[index].1 > 0 {
            kinds[index].1 -= 1;
            chosen.push(kinds[index].0.clone());
            arrange(kinds, length, chosen, found);
            chosen.pop();
            kinds[index].1 += 1;
        }
    }
}
