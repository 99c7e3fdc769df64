//! Why a text could not be read.

use std::convert::Infallible;

use lalrpop_util::ParseError;

use crate::{Span, Token};

/// The kind of a [`SyntaxError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// The text has no reading.
    Malformed,
    /// The text has two readings and neither is the usual one.
    Ambiguous,
    /// A name has no meaning in the notation of the text.
    UnknownName,
    /// The text is past a stated limit.
    TooLarge,
}

/// Why a text could not be read, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub problem: Problem,
    pub message: String,
    /// What to write instead.
    pub hint: Option<String>,
    pub span: Span,
}

impl SyntaxError {
    /// An error without a hint.
    pub fn new(problem: Problem, message: impl Into<String>, span: Span) -> Self {
        Self {
            problem,
            message: message.into(),
            hint: None,
            span,
        }
    }

    /// An error of the kind [`Problem::Malformed`].
    pub fn malformed(message: impl Into<String>, span: Span) -> Self {
        Self::new(Problem::Malformed, message, span)
    }

    /// An error of the kind [`Problem::Ambiguous`].
    pub fn ambiguous(message: impl Into<String>, span: Span) -> Self {
        Self::new(Problem::Ambiguous, message, span)
    }

    /// The same error, with advice on what to write instead.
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
