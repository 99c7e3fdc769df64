//! Why there is no answer.

use std::fmt;
use std::ops::Range;

use axiom_core::Code;

/// An answer or a verdict, or why there is none.
pub type Result<T> = std::result::Result<T, Error>;

/// The cause of an [`Error`], for a program to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text could not be read.
    Syntax,
    /// The text has two readings, and neither is the usual one.
    Ambiguous,
    /// It calls a function that is not known.
    UnknownName,
    /// An argument or an option is not what is needed.
    BadArgument,
    /// The problem is proved to have no value, as `1/0` has none.
    Undefined,
    /// There may be an answer or a proof, but none was found and checked.
    Unsolved,
    /// The input, the work or the result is past a [limit](crate::Limits).
    Limit,
    /// The time ran out.
    Timeout,
    /// The engine's [`CancelToken`](crate::CancelToken) was used.
    Cancelled,
    /// A fault of Axiom. The engine can still be used.
    Internal,
}

/// A request that ended without an answer or a verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The cause.
    pub kind: ErrorKind,
    /// The cause in words. Its wording may change between releases.
    pub message: String,
    /// What would work instead.
    pub hint: Option<String>,
    /// The bytes of the input that are at fault.
    pub span: Option<Range<usize>>,
    /// What a script had printed before it failed.
    pub printed: Option<String>,
}

impl Error {
    pub(crate) fn new(error: axiom_core::Error) -> Self {
        let kind = match error.code {
            Code::Syntax => ErrorKind::Syntax,
            Code::Ambiguous => ErrorKind::Ambiguous,
            Code::UnknownName => ErrorKind::UnknownName,
            Code::BadArgument => ErrorKind::BadArgument,
            Code::Undefined => ErrorKind::Undefined,
            Code::Unsolved => ErrorKind::Unsolved,
            Code::Limit => ErrorKind::Limit,
            Code::Timeout => ErrorKind::Timeout,
            // Only a server can be busy.
            Code::Busy | Code::Internal => ErrorKind::Internal,
        };
        let span = error.span.map(|span| span.start..span.end);
        Self {
            kind,
            message: error.message,
            hint: error.hint,
            span,
            printed: None,
        }
    }

    pub(crate) fn cancelled() -> Self {
        Self {
            kind: ErrorKind::Cancelled,
            message: "the request was cancelled".into(),
            hint: None,
            span: None,
            printed: None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
