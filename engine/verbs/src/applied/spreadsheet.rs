//! The way into spreadsheet formulas, and dates.

use axiom_core::{Func, Result};
use axiom_eval::verb::Rest;
use axiom_eval::{Value, Verb, form};
use axiom_grammar::Node;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["spreadsheet"],
        summary: "The value of a formula with a spreadsheet's functions and operators; also \
            written with a leading =",
        example: ("=ROUNDUP(LOG(2000), 0)", "4"),
        forms: &[form!(|call, formula: &Node| axiom_spreadsheet::evaluate(
            call.evaluator,
            formula
        )?)],
    },
    Verb {
        names: &["days_between"],
        summary: "The days from one ISO date to another; also written end - start",
        example: ("2030-03-01 - 2030-02-01", "28"),
        forms: &[form!(|start: Value, end: Value| {
            axiom_spreadsheet::days_between(text(&start)?, text(&end)?)?
        })],
    },
];

static FUNCTION: Verb = Verb {
    names: &["spreadsheet function"],
    summary: "A function of spreadsheets, called by its name in capitals",
    example: ("COMBIN(5, 2)", "10"),
    forms: &[form!(|call, arguments: Rest<&Node>| {
        axiom_spreadsheet::call(call.evaluator, call.name, &arguments.0)?
    })],
};

/// The verb for a name such as `COMBIN`, which only spreadsheets have and so needs no `=`.
pub(crate) fn borrowed_function(name: &str) -> Option<&'static Verb> {
    (Func::named(name).next().is_none() && axiom_spreadsheet::is_function(name))
        .then_some(&FUNCTION)
}

fn text(date: &Value) -> Result<&str> {
    match date {
        Value::Text(text) => Ok(text),
        _ => Err(date.expected("a date in quotes, such as \"2030-02-01\"")),
    }
}
