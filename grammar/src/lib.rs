//! Axiom's input language, in every notation. Internal: use `axiom-api` instead.
//!
//! `axiom-syntax` has the lexer, the grammar and the syntax tree, which is re-exported here. Each
//! pass of this crate rewrites the tokens of one notation into those of the plain
//! one, so that `\frac{1}{2}` reaches the grammar as `((1)/(2))`. A new notation is a row of
//! `DIALECTS`.

mod assignments;
mod bits;
mod blocks;
mod bounds;
mod columns;
mod constants;
mod fractions;
mod functions;
mod hypotheses;
mod latex;
mod layout;
mod libraries;
mod logic;
mod measurements;
mod names;
mod numbers;
mod operators;
mod phrases;
mod python;
mod random;
mod relations;
mod script_warnings;
mod spreadsheet;
mod statsmodels;
mod suffixes;
mod template;
mod units;
mod wolfram;

use std::sync::LazyLock;

use axiom_syntax::Pipeline;
use axiom_syntax::passes::{Pass, calls, products, statements, vertical_bars};
pub use axiom_syntax::{
    Clause, Comparison, Control, Lists, Literal, Node, Problem, Program, Span, Syntax, SyntaxError,
    Vocabulary,
};
pub use libraries::with_full_names;
pub use numbers::decimal;

/// The first passes, before arrows are read.
const OPENING: &[Pass] = &[columns::name, measurements::join_signs, latex::unwrap];

/// The passes after that, in order.
const DIALECTS: &[Pass] = &[
    layout::rewrite,
    script_warnings::note,
    blocks::nest,
    statements::separate,
    random::rewrite,
    statsmodels::rewrite,
    bits::rewrite,
    bounds::rewrite,
    vertical_bars::pair,
    spreadsheet::rewrite,
    wolfram::rewrite,
    python::rewrite,
    numbers::join,
    spreadsheet::enclose,
    phrases::rewrite,
    latex::rewrite,
    measurements::phasors,
    units::attach,
    constants::spell_out,
    measurements::rewrite,
    fractions::group,
    operators::rewrite,
    names::resolve,
    suffixes::rewrite,
    relations::rewrite,
    calls::resolve,
    functions::apply,
    assignments::protect,
    products::insert,
];

/// Reads a program: one or more statements.
pub fn parse(text: &str, vocabulary: &dyn Vocabulary) -> Result<Program, SyntaxError> {
    static PASSES: LazyLock<Vec<Pass>> = LazyLock::new(|| passes(logic::rewrite));
    parse_with(text, vocabulary, &PASSES)
}

/// Reads a program whose last statement is a claim, which may have quantifiers and arrows.
pub fn parse_claim(text: &str, vocabulary: &dyn Vocabulary) -> Result<Program, SyntaxError> {
    static PASSES: LazyLock<Vec<Pass>> = LazyLock::new(|| passes(logic::rewrite_claim));
    parse_with(text, vocabulary, &PASSES)
}

fn passes(logic: Pass) -> Vec<Pass> {
    [OPENING, &[logic], DIALECTS].concat()
}

fn parse_with(
    text: &str,
    vocabulary: &dyn Vocabulary,
    passes: &'static [Pass],
) -> Result<Program, SyntaxError> {
    let passes = if vocabulary.has_dialects() {
        passes
    } else {
        Pipeline::PLAIN.passes
    };
    let pipeline = Pipeline {
        before_grouping: blocks::mark_ends,
        passes,
    };
    axiom_syntax::parse_with(text, vocabulary, &pipeline)
}
