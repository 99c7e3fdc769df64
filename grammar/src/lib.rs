//! Axiom's input language: text to a syntax tree with spans. Internal: use `axiom-api` instead.
//!
//! The stages are [`lexer`] (characters to tokens), [`passes`] (tokens to tokens: everything that needs context, such
//! as implicit products) and one LR(1) grammar. A dialect is a pass, never a second grammar.
//!
//! Invariants: no part of the input is dropped, and no tree is deeper than its stated limit, so walks may recurse.

mod display;
mod error;
pub mod lexer;
pub mod passes;
mod syntax;
mod token;
mod tree_builder;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    parser
);

pub use error::{Problem, SyntaxError};
pub use syntax::{Clause, Comparison, Literal, Node, Program, Span, Syntax};
pub use token::{Spanned, Token};

/// What the reader must know about the world outside the text.
pub trait Vocabulary {
    /// Whether `name` can be called: a function, a verb, or a definition made earlier in a notebook.
    fn is_function(&self, name: &str) -> bool;

    /// Whether `name` already holds a value that cannot be called.
    fn is_value(&self, _name: &str) -> bool {
        false
    }

    /// The deepest nesting of brackets that is accepted.
    fn max_nesting(&self) -> usize {
        256
    }
}

/// Reads a program: one or more statements.
pub fn parse(text: &str, vocabulary: &dyn Vocabulary) -> Result<Program, SyntaxError> {
    let mut reading = passes::Reading { text, vocabulary, warnings: Vec::new() };
    let tokens = passes::run(lexer::tokens(text)?, &mut reading)?;
    let builder = tree_builder::TreeBuilder::new(vocabulary.max_nesting());
    let statements = parser::StatementsParser::new()
        .parse(&builder, tokens.into_iter().map(|found| (found.span.start, found.token, found.span.end)))
        .map_err(|error| SyntaxError::from_parser(error, text))?;
    builder.finish()?;
    Ok(Program { statements, warnings: reading.warnings })
}
