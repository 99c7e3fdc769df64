//! Why a text could not be read.

use std::convert::Infallible;

use lalrpop_util::ParseError;

use crate::{Span, Token};

/// The kind of a [`SyntaxError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    Malformed,
    /// The text has two readings and neither is the usual one.
    Ambiguous,
    /// The text is past a stated limit.
    TooLarge,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub problem: Problem,
    pub message: String,
    pub hint: Option<String>,
    pub span: Span,
}

impl SyntaxError {
    pub fn new(problem: Problem, message: impl Into<String>, span: Span) -> Self {
        Self {
            problem,
            message: message.into(),
            hint: None,
            span,
        }
    }

    pub fn malformed(message: impl Into<String>, span: Span) -> Self {
        Self::new(Problem::Malformed, message, span)
    }

    pub fn ambiguous(message: impl Into<String>, span: Span) -> Self {
        Self::new(Problem::Ambiguous, message, span)
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self {
            hint: Some(hint.into()),
            ..self
        }
    }

    pub(crate) fn from_parser(error: ParseError<usize, Token, Infallible>, text: &str) -> Self {
        match error {
            ParseError::UnrecognizedEof { location, .. }
            | ParseError::InvalidToken { location } => Self::malformed(
                "the input ends where a value is expected",
                Span::new(location, location),
            ),
            ParseError::UnrecognizedToken {
                token: (start, _, end),
                ..
            }
            | ParseError::ExtraToken {
                token: (start, _, end),
            } => {
                let written = text.get(start..end).unwrap_or_default();
                Self::malformed(
                    format!("unexpected `{}`", written.escape_debug()),
                    Span::new(start, end),
                )
            }
            ParseError::User { error } => match error {},
        }
    }
}
