//! Which texts are in the Wolfram Language, and how one becomes an answer.

use axiom_core::Result;
use axiom_eval::{Evaluator, Language};
use axiom_script::Output;
use axiom_wolfram::{Definitions, Finished, Program};

use crate::Answer;

/// The text as a Wolfram program, if that is how it is to be read.
pub(crate) fn as_program<'a>(
    text: &'a str,
    evaluator: &Evaluator,
    earlier: &Definitions,
) -> Result<Option<Program<'a>>> {
    match evaluator.options.language {
        Language::Wolfram => Program::read(text, evaluator).map(Some),
        Language::Auto => match Program::infer(text, evaluator, earlier) {
            None => axiom_wolfram::require_plain_formula(text, earlier).map(|()| None),
            program => Ok(program),
        },
        _ => Ok(None),
    }
}

/// Runs a program. If `is_kept`, its names are bound in the evaluator's scope.
pub(crate) fn run(
    program: &Program,
    evaluator: &mut Evaluator,
    earlier: &Definitions,
    is_kept: bool,
    output: &mut Output,
) -> Result<(Answer, Finished)> {
    let finished = program.run(evaluator, earlier, is_kept, &mut |line| output.write(line))?;
    let mut answer = Answer::new(&finished.outcome, evaluator)?;
    answer.check = answer.check.filter(|_| finished.is_direct);

    let printed = output.text();
    if !printed.is_empty() {
        // As in a script, the last value is printed too.
        let last = if answer.display.is_empty() {
            String::new()
        } else {
            format!("{}\n", answer.display)
        };
        if answer.display.is_empty() {
            answer.display = printed.lines().last().unwrap_or_default().to_owned();
        }
        answer.printed = Some(printed + &last);
        answer.is_sole_value = false;
    }
    Ok((answer, finished))
}
