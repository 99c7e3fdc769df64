//! The way into spreadsheet formulas.

use axiom_core::Func;
use axiom_eval::verb::Rest;
use axiom_eval::{Verb, form};
use axiom_grammar::Node;

pub const VERBS: &[Verb] = &[Verb {
    names: &["spreadsheet"],
    summary: "The value of a formula with a spreadsheet's functions and operators; also \
            written with a leading =",
    example: ("=ROUNDUP(LOG(2000), 0)", "4"),
    forms: &[form!(|call, formula: &Node| axiom_spreadsheet::evaluate(
        call.evaluator,
        formula
    )?)],
}];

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
