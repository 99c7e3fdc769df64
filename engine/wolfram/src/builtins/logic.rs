//! Comparisons, connectives, and tests of form.

use axiom_algebra::{decide, exact};
use axiom_core::{Error, Func, call};

use super::{Hold, Row};
use crate::convert::{head_of, is_number};
use crate::kernel::{Kernel, Result, unsupported};
use crate::term::Term;

pub const ROWS: &[Row] = &[
    (
        "Equal Unequal Less LessEqual Greater GreaterEqual",
        Hold::None,
        comparison,
    ),
    ("And Or", Hold::All, connective),
    ("Not", Hold::None, |_, _, arguments| {
        Ok(if let [operand] = arguments {
            operand.as_bool().map(|truth| (!truth).into())
        } else {
            None
        })
    }),
    ("SameQ", Hold::None, |kernel, _, arguments| {
        let are_same = arguments.windows(2).all(|pair| pair[0] == pair[1]);
        test_of_form(kernel, arguments, are_same)
    }),
    ("MatchQ", Hold::None, |kernel, _, arguments| {
        let [subject, pattern] = arguments else {
            return Ok(None);
        };
        Ok(Some(kernel.matches(pattern, subject)?.into()))
    }),
    ("NumberQ NumericQ", Hold::None, |kernel, name, arguments| {
        let [subject] = arguments else {
            return Ok(None);
        };
        let constant = subject
            .as_expr()
            .filter(|expr| subject.is_inert() && !expr.is_condition() && !expr.has_infinity());
        test_of_form(
            kernel,
            arguments,
            constant.is_some_and(|expr| name == "NumericQ" || is_number(expr)),
        )
    }),
    ("Head", Hold::None, |kernel, _, arguments| {
        let [subject] = arguments else {
            return Ok(None);
        };
        if kernel.is_generic && !subject.is_inert() && subject.as_list().is_none() {
            return Err(unsupported("the head of a variable that has no value yet"));
        }
        Ok(Some(head_of(subject)))
    }),
    ("FreeQ", Hold::None, |_, _, arguments| {
        let [subject, Term::Symbol(symbol)] = arguments else {
            return Ok(None);
        };
        Ok((!crate::library::is_reserved(symbol))
            .then(|| (!subject.mentions(&|name| **symbol == *name)).into()))
    }),
    ("Piecewise", Hold::All, piecewise),
];

/// That such a test fails of a symbol says nothing of the values that it stands for.
fn test_of_form(kernel: &mut Kernel, arguments: &[Term], holds: bool) -> Result<Option<Term>> {
    if !holds && kernel.is_generic && !arguments.iter().all(Term::is_inert) {
        return Err(unsupported("a test of a variable that has no value yet"));
    }
    Ok(Some(holds.into()))
}

fn comparison(kernel: &mut Kernel, name: &str, sides: &[Term]) -> Result<Option<Term>> {
    let mut is_open = false;
    for (index, left) in sides.iter().enumerate() {
        for right in sides[index + 1..]
            .iter()
            .take(if name == "Unequal" { sides.len() } else { 1 })
        {
            let holds = match name {
                "Equal" | "Unequal" => {
                    are_equal(kernel, left, right)?.map(|are_equal| are_equal == (name == "Equal"))
                }
                _ => between_constants(kernel, name, left, right)?,
            };
            if holds == Some(false) {
                return Ok(Some(false.into()));
            }
            is_open |= holds.is_none();
        }
    }
    Ok((!is_open).then(|| true.into()))
}

/// `None` if it depends on symbols. As in Wolfram, nothing is simplified to find out.
fn are_equal(kernel: &mut Kernel, left: &Term, right: &Term) -> Result<Option<bool>> {
    axiom_core::budget::charge(1);
    if left == right {
        return Ok(Some(true));
    }
    let (Some(first), Some(second)) = (left.as_list(), right.as_list()) else {
        let is_number = |term: &Term| term.as_expr().is_some_and(|expr| !expr.is_condition());
        if left.is_inert() && right.is_inert() && !(is_number(left) && is_number(right)) {
            return Ok(Some(false));
        }
        return between_constants(kernel, "Equal", left, right);
    };

    let mut verdict = Some(first.len() == second.len());
    for (left, right) in first
        .iter()
        .zip(second)
        .filter(|_| first.len() == second.len())
    {
        match are_equal(kernel, left, right)? {
            Some(false) => return Ok(Some(false)),
            Some(true) => {}
            None => verdict = None,
        }
    }
    Ok(verdict)
}

fn between_constants(
    kernel: &mut Kernel,
    name: &str,
    left: &Term,
    right: &Term,
) -> Result<Option<bool>> {
    let (Some(first), Some(second)) = (left.as_expr(), right.as_expr()) else {
        return Ok(None);
    };
    if let (Some(first), Some(second)) = (first.as_number(), second.as_number()) {
        let order = first.cmp(second);
        return Ok(Some(
            order.is_eq() && name.ends_with("Equal")
                || order.is_lt() && name.starts_with("Less")
                || order.is_gt() && name.starts_with("Greater"),
        ));
    }
    if !left.is_inert() || !right.is_inert() {
        return Ok(None);
    }
    let relation = kernel.condition(&Term::call(
        name,
        [exact(first).into(), exact(second).into()],
    ))?;
    match decide(&relation) {
        None => Err(Error::unsolved(format!("could not decide whether {relation}")).into()),
        verdict => Ok(verdict),
    }
}

fn connective(kernel: &mut Kernel, name: &str, parts: &[Term]) -> Result<Option<Term>> {
    let (settling, mut open) = (name == "Or", Vec::new());
    for part in parts {
        let part = kernel.evaluate(part)?;
        match (part.as_bool(), part.arguments_of(name)) {
            (Some(truth), _) if truth == settling => return Ok(Some(part)),
            (Some(_), _) => {}
            (_, Some(inner)) => open.extend_from_slice(inner),
            _ => open.push(part),
        }
    }
    Ok(Some(match &open[..] {
        [] => (!settling).into(),
        [only] => only.clone(),
        _ => Term::call(name, open),
    }))
}

/// A value is evaluated only if its condition may hold.
fn piecewise(kernel: &mut Kernel, _: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let (cases, mut last) = match arguments {
        [cases] => (cases, Term::from(0_i64)),
        [cases, otherwise] => (cases, otherwise.clone()),
        _ => return Ok(None),
    };
    let cases = if cases.as_list().is_some() {
        cases.clone()
    } else {
        kernel.evaluate(cases)?
    };

    let mut open = Vec::new();
    for case in cases.as_items() {
        let Some([value, test]) = case.as_list() else {
            return Ok(None);
        };
        let test = kernel.evaluate(test)?;
        if test.is_true() {
            last = value.clone();
            break;
        } else if test.as_bool().is_none() {
            let value = kernel.evaluate(value)?;
            open.extend([kernel.condition(&test)?, kernel.scalar(&value)?]);
        }
    }

    let last = kernel.evaluate(&last)?;
    if last.is("Indeterminate") && open.is_empty() {
        return Err(Error::undefined("no case applies").into());
    } else if open.is_empty() {
        return Ok(Some(last));
    } else if !last.is("Indeterminate") {
        open.push(kernel.scalar(&last)?);
    }
    Ok(Some(call(Func::Piecewise, open).defined()?.into()))
}
