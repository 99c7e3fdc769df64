//! The one error type of the engine.

use std::fmt;

use axiom_syntax::{Problem, Span, SyntaxError};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Syntax,
    Ambiguous,
    UnknownName,
    BadArgument,
    /// The problem has no value: proved, not suspected.
    Undefined,
    /// The problem may have an answer, but none was found and checked.
    Unsolved,
    Limit,
    Timeout,
    Busy,
    Internal,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Code::Syntax => "syntax",
            Code::Ambiguous => "ambiguous",
            Code::UnknownName => "unknown_name",
            Code::BadArgument => "bad_argument",
            Code::Undefined => "undefined",
            Code::Unsolved => "unsolved",
            Code::Limit => "limit",
            Code::Timeout => "timeout",
            Code::Busy => "busy",
            Code::Internal => "internal",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: Code,
    pub message: String,
    pub hint: Option<String>,
    pub span: Option<Span>,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            hint: None,
            span: None,
        }
    }

    pub fn bad_argument(message: impl Into<String>) -> Self {
        Self::new(Code::BadArgument, message)
    }

    pub fn undefined(message: impl Into<String>) -> Self {
        Self::new(Code::Undefined, message)
    }

    pub fn unsolved(message: impl Into<String>) -> Self {
        Self::new(Code::Unsolved, message)
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(Code::Limit, message)
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self {
            hint: Some(hint.into()),
            ..self
        }
    }

    /// Keeps a span that is already there: the innermost is the most useful.
    pub fn at(self, span: Span) -> Self {
        Self {
            span: self.span.or(Some(span)),
            ..self
        }
    }
}

impl From<SyntaxError> for Error {
    fn from(error: SyntaxError) -> Self {
        let code = match error.problem {
            Problem::Malformed => Code::Syntax,
            Problem::Ambiguous => Code::Ambiguous,
            Problem::UnknownName => Code::UnknownName,
            Problem::TooLarge => Code::Limit,
        };
        Self {
            code,
            message: error.message,
            hint: error.hint,
            span: Some(error.span),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
