//! Parts of an expression by position, and replacing them by rule.

use axiom_core::Error;

use super::{Hold, Row, with_parts};
use crate::kernel::{Kernel, Result};
use crate::term::Term;

pub const ROWS: &[Row] = &[
    ("Part", Hold::None, |_, _, arguments| {
        arguments
            .split_first()
            .map(|(whole, indices)| part(whole, indices))
            .transpose()
    }),
    ("Length", Hold::None, |kernel, name, arguments| {
        let [subject] = arguments else {
            return Ok(None);
        };
        let is_atom = subject.as_normal().is_none()
            && subject.as_expr().is_none_or(crate::convert::is_number)
            && !kernel.is_generic;
        Ok(Some(
            if is_atom {
                0
            } else {
                with_parts(name, subject)?.arguments.len()
            }
            .into(),
        ))
    }),
    ("Axiom$WithPart", Hold::None, |_, _, arguments| {
        let [whole, indices, value] = arguments else {
            return Ok(None);
        };
        with_part(whole, indices.as_items(), value).map(Some)
    }),
    ("ReplaceAll Replace ReplaceRepeated", Hold::None, replace),
];

fn position(index: i64, length: usize) -> Result<usize> {
    let position = if index < 0 {
        length as i64 + index
    } else {
        index - 1
    };
    usize::try_from(position)
        .ok()
        .filter(|position| *position < length)
        .ok_or_else(|| {
            Error::bad_argument(format!("part {index} does not exist in a list of {length}"))
                .with_hint("parts are counted from 1")
                .into()
        })
}

/// The positions that `All`, a list or `a ;; b ;; step` selects.
fn positions(index: &Term, length: usize) -> Result<Vec<usize>> {
    let malformed = || Error::bad_argument(format!("{index} is not a part of a list of {length}"));
    match index.as_call() {
        _ if index.is("All") => Ok((0..length).collect()),
        Some(("List", indices)) => indices
            .iter()
            .map(|index| position(index.as_i64().ok_or_else(malformed)?, length))
            .collect(),
        Some(("Span", [start, end, step @ ..])) => {
            let step = step
                .first()
                .filter(|step| !step.is("All"))
                .map_or(Some(1), Term::as_i64)
                .filter(|step| *step != 0)
                .ok_or_else(malformed)?;
            let from_one = |index: i64| {
                if index < 0 {
                    length as i64 + 1 + index
                } else {
                    index
                }
            };
            let bound = |bound: &Term, all: i64| {
                if bound.is("All") {
                    Some(all)
                } else {
                    bound.as_i64().map(from_one)
                }
            };
            let (start, end) = bound(start, 1)
                .zip(bound(end, length as i64))
                .ok_or_else(malformed)?;
            if end.checked_add(step.signum()) == Some(start)
                && (0..=length as i64 + 1).contains(&start)
            {
                return Ok(Vec::new());
            }
            let is_inside = |index: i64| (1..=length as i64).contains(&index);
            if !is_inside(start) || !is_inside(end) || (end - start).signum() == -step.signum() {
                return Err(malformed().into());
            }
            Ok((0..=(end - start) / step)
                .map(|count| (start + count * step - 1) as usize)
                .collect())
        }
        _ => Err(malformed().into()),
    }
}

fn part(whole: &Term, indices: &[Term]) -> Result<Term> {
    let Some((index, deeper)) = indices.split_first() else {
        return Ok(whole.clone());
    };
    let normal = with_parts("Part", whole)?;
    match index.as_i64() {
        Some(0) => part(&normal.head, deeper),
        Some(index) => part(
            &normal.arguments[position(index, normal.arguments.len())?],
            deeper,
        ),
        None => {
            let items = positions(index, normal.arguments.len())?
                .into_iter()
                .map(|at| part(&normal.arguments[at], deeper));
            Ok(normal.with(items.collect::<Result<Vec<_>>>()?))
        }
    }
}

/// After `whole[[indices]] = value`. Several parts take the items of a list of as many.
pub fn with_part(whole: &Term, indices: &[Term], value: &Term) -> Result<Term> {
    let Some((index, deeper)) = indices.split_first() else {
        return Ok(value.clone());
    };
    let normal = with_parts("Part", whole)?;
    let mut items = normal.arguments.clone();
    let (chosen, values) = match index.as_i64() {
        Some(index) => (vec![position(index, items.len())?], None),
        None => (positions(index, items.len())?, value.as_list()),
    };
    let values = values.filter(|values| values.len() == chosen.len());
    for (count, at) in chosen.into_iter().enumerate() {
        items[at] = with_part(
            &items[at],
            deeper,
            values.map_or(value, |values| &values[count]),
        )?;
    }
    Ok(normal.with(items))
}

fn replace(kernel: &mut Kernel, name: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let [subject, given] = arguments else {
        return Ok(None);
    };
    if given
        .as_list()
        .is_some_and(|sets| !sets.is_empty() && sets.iter().all(|set| set.as_list().is_some()))
    {
        let results = given
            .as_items()
            .iter()
            .map(|set| kernel.call_named(name, &[subject.clone(), set.clone()]));
        return Ok(Some(Term::list(results.collect::<Result<Vec<_>>>()?)));
    }
    if given.arguments_of("SolutionFamilies").is_some()
        || subject.arguments_of("SeriesData").is_some()
    {
        with_parts(
            name,
            if given.as_rule().is_some() || given.as_list().is_some() {
                subject
            } else {
                given
            },
        )?;
    }
    let rules = given
        .as_items()
        .iter()
        .map(Term::as_rule)
        .collect::<Option<Vec<_>>>();
    let rules = rules
        .ok_or_else(|| Error::bad_argument(format!("{given} is not a rule or a list of rules")))?;

    let mut current = subject.clone();
    loop {
        kernel.check_conditions(
            rules
                .iter()
                .copied()
                .filter(|(left, _)| current.mentions(&|name| left.is(name)) || current.is_inert()),
        )?;
        let replaced = match name {
            "Replace" => kernel
                .replace(&current, &rules)?
                .unwrap_or_else(|| current.clone()),
            _ => kernel.replace_all(&current, &rules)?,
        };
        let next = kernel.evaluate(&replaced)?;
        if name != "ReplaceRepeated" || next == current {
            return Ok(Some(next));
        }
        current = next;
    }
}
