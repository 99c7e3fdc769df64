//! Plain formulas to a syntax tree with spans. Internal: use `axiom-api` instead.
//!
//! The stages are `clean` (pasted text), [`lexer`] (characters to tokens), [`passes`] (tokens to
//! tokens: everything that needs context, such as implicit products) and one LR(1) grammar. A
//! dialect is a pass, never a second grammar. The dialects are in `axiom-grammar`, which hands its
//! passes to [`parse_with`].
//!
//! Invariants: no part of the input is dropped, and no tree is deeper than its stated limit, so
//! walks may recurse.

mod clean;
mod data;
mod display;
mod error;
pub mod lexer;
pub mod passes;
mod pasted;
pub mod symbols;
mod syntax;
mod token;
pub mod tree;
mod tree_builder;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    parser
);

pub use error::{Problem, SyntaxError};
pub use passes::{Pipeline, Reading};
pub use syntax::{Clause, Comparison, Control, Lists, Literal, Node, Program, Span, Syntax};
pub use token::{Bracket, Group, Spanned, Token};

/// What the reader must know about the world outside the text.
pub trait Vocabulary {
    /// Whether `name` can be called: a function, a verb, or a definition made earlier in a
    /// notebook.
    fn is_function(&self, name: &str) -> bool;

    /// Whether `name` already holds a value that cannot be called.
    fn is_value(&self, _name: &str) -> bool {
        false
    }

    /// Whether `name` is a table, so that `name.price` is one of its columns.
    fn is_table(&self, _name: &str) -> bool {
        false
    }

    /// Whether `name` is a random variable, or holds a formula in one.
    fn is_random(&self, _name: &str) -> bool {
        false
    }

    /// Whether `axiom-grammar` reads every dialect. If not, the text is a plain formula whose names
    /// stand as they are.
    fn has_dialects(&self) -> bool {
        false
    }

    /// Whether `name` is a unit of measurement.
    fn is_unit(&self, _name: &str) -> bool {
        false
    }

    /// Whether `name` can head the keyword form, as in `binomial cdf n=10 k=3 p=0.5`.
    fn takes_keywords(&self, _name: &str) -> bool {
        false
    }

    /// Whether `function` has a parameter that `keyword=…` gives. If not, that is an equation.
    fn has_keyword(&self, _function: &str, _keyword: &str) -> bool {
        false
    }

    /// The deepest nesting of brackets that is accepted.
    fn max_nesting(&self) -> usize {
        256
    }
}

/// Reads one or more statements in the plain notation.
pub fn parse(text: &str, vocabulary: &dyn Vocabulary) -> Result<Program, SyntaxError> {
    parse_with(text, vocabulary, &Pipeline::PLAIN)
}

/// Reads one or more statements, with the passes of `pipeline` between the lexer and the grammar.
pub fn parse_with(
    text: &str,
    vocabulary: &dyn Vocabulary,
    pipeline: &Pipeline,
) -> Result<Program, SyntaxError> {
    let cleaned = clean::clean(text);
    let mut reading = Reading::new(&cleaned.text, vocabulary);
    let mut warnings = Vec::new();
    let tokens = lexer::tokens(&cleaned.text)
        .and_then(|tokens| pasted::read(tokens, &cleaned.text, &mut warnings))
        .map(|tokens| data::gather(tokens, |span| cleaned.original(span)))
        .and_then(|tokens| pipeline.run(tokens, &mut reading))
        .map_err(|error| SyntaxError {
            span: cleaned.original(error.span),
            ..error
        })?;

    let located = tokens.into_iter().map(|found| {
        let span = cleaned.original(found.span);
        (span.start, found.token, span.end)
    });
    let builder = tree_builder::TreeBuilder::new(vocabulary);
    let statements = parser::StatementsParser::new()
        .parse(&builder, located)
        .map_err(|error| SyntaxError::from_parser(error, text))?;
    builder.finish()?;
    Ok(Program {
        statements,
        lists: reading.lists(),
        warnings: [warnings, reading.warnings].concat(),
    })
}
