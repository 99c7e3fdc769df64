//! Sequencing, branches, loops and jumps.

use axiom_core::Error;
use axiom_eval::Renderer;

use super::{Hold, Row};
use crate::kernel::{Kernel, Result, Stop};
use crate::term::Term;

pub const ROWS: &[Row] = &[
    ("Function Condition HoldPattern", Hold::All, |_, _, _| {
        Ok(None)
    }),
    ("Pattern", Hold::First, |_, _, _| Ok(None)),
    ("RuleDelayed PatternTest", Hold::Rest, |_, _, _| Ok(None)),
    ("CompoundExpression", Hold::All, |kernel, _, parts| {
        parts
            .iter()
            .try_fold(None, |_, part| kernel.evaluate(part).map(Some))
    }),
    ("If", Hold::Rest, conditional),
    ("Which", Hold::All, which),
    ("Switch", Hold::Rest, switch),
    ("While", Hold::All, |kernel, _, arguments| match arguments {
        [test] | [test, _] => repeat(kernel, test, &arguments[1..]),
        _ => Ok(None),
    }),
    ("For", Hold::All, |kernel, _, arguments| {
        let [start, test, step, body @ ..] = arguments else {
            return Ok(None);
        };
        kernel.evaluate(start)?;
        repeat(kernel, test, &[body, std::slice::from_ref(step)].concat())
    }),
    ("Return", Hold::None, |_, _, arguments| match arguments {
        [] | [_] => Err(Stop::Return(
            arguments.first().cloned().unwrap_or_else(Term::null),
        )),
        _ => Ok(None),
    }),
    ("Break", Hold::None, |_, _, _| Err(Stop::Break)),
    ("Continue", Hold::None, |_, _, _| Err(Stop::Continue)),
    ("Throw", Hold::None, |_, _, arguments| {
        if let [value] = arguments {
            Err(Stop::Throw(value.clone()))
        } else {
            Ok(None)
        }
    }),
    ("Catch", Hold::All, |kernel, _, arguments| {
        let [body] = arguments else { return Ok(None) };
        match kernel.evaluate(body) {
            Err(Stop::Throw(value)) => Ok(Some(value)),
            result => result.map(Some),
        }
    }),
    (
        "Axiom$Undefined",
        Hold::None,
        |_, _, arguments| match arguments {
            [Term::Text(reason)] => Err(Error::undefined(&**reason).into()),
            _ => Ok(None),
        },
    ),
    ("Out", Hold::None, earlier_result),
    ("Print", Hold::None, print),
];

fn conditional(kernel: &mut Kernel, _: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let [test, branches @ ..] = arguments else {
        return Ok(None);
    };
    match (test.as_bool(), branches) {
        (Some(truth), [_] | [_, _] | [_, _, _]) => branches
            .get(usize::from(!truth))
            .map_or(Ok(Term::null()), |branch| kernel.evaluate(branch))
            .map(Some),
        // It waits for its symbols to get values.
        (None, [_, _]) if branches.iter().all(|branch| !branch.any(&has_effect)) => Ok(None),
        _ => Err(undecided(test)),
    }
}

/// Whether it is a call that does more than give a value.
pub fn has_effect(term: &Term) -> bool {
    let is_effect = |head: &str| {
        head.ends_with("To")
            || head.ends_with("crement")
            || matches!(
                head,
                "Set"
                    | "SubtractFrom"
                    | "TimesBy"
                    | "DivideBy"
                    | "Return"
                    | "Break"
                    | "Print"
                    | "Throw"
            )
    };
    term.as_call().is_some_and(|(head, _)| is_effect(head))
}

/// Wolfram would go on as if the test had failed, which is seldom what was meant.
fn undecided(test: &Term) -> Stop {
    Error::bad_argument(format!("the test {test} is neither True nor False")).into()
}

fn which(kernel: &mut Kernel, _: &str, arguments: &[Term]) -> Result<Option<Term>> {
    match arguments {
        [] => Ok(Some(Term::null())),
        [test, value, rest @ ..] => kernel
            .call_named(
                "If",
                &[
                    test.clone(),
                    value.clone(),
                    Term::call("Which", rest.to_vec()),
                ],
            )
            .map(Some),
        _ => Ok(None),
    }
}

fn switch(kernel: &mut Kernel, _: &str, arguments: &[Term]) -> Result<Option<Term>> {
    for case in arguments.get(1..).unwrap_or_default().chunks_exact(2) {
        let pattern = kernel.evaluate(&case[0])?;
        if kernel.matches(&pattern, &arguments[0])? {
            return kernel.evaluate(&case[1]).map(Some);
        }
    }
    Ok(None)
}

fn repeat(kernel: &mut Kernel, test: &Term, parts: &[Term]) -> Result<Option<Term>> {
    loop {
        let verdict = kernel.evaluate(test)?;
        if !verdict.as_bool().ok_or_else(|| undecided(&verdict))? {
            return Ok(Some(Term::null()));
        }
        for part in parts {
            match kernel.evaluate(part) {
                Err(Stop::Break) => return Ok(Some(Term::null())),
                Err(Stop::Continue) => {}
                result => drop(result?),
            }
        }
    }
}

/// `%` and `%%`.
fn earlier_result(kernel: &mut Kernel, _: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let back = match arguments.first().map_or(Some(-1), Term::as_i64) {
        Some(back @ ..0) => back.unsigned_abs() as usize,
        _ => {
            return Err(Error::unsolved("results are not numbered here")
                .with_hint("use %, or give the result a name")
                .into());
        }
    };
    let result = match kernel.definitions.history.iter().rev().nth(back - 1) {
        Some((result, _)) => result.clone(),
        None if back == 1 && kernel.evaluator.bound("ans").is_some() => Term::symbol("ans"),
        None => return Err(Error::bad_argument("% has no earlier result to stand for").into()),
    };
    kernel.evaluate(&result).map(Some)
}

fn print(kernel: &mut Kernel, _: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let mut line = String::new();
    for argument in arguments {
        let value = kernel.value(argument)?;
        line += &Renderer::new(kernel.evaluator.options).text(&value)?;
    }
    (kernel.print)(&(line + "\n"));
    Ok(Some(Term::null()))
}
