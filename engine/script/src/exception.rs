//! What ends a computation early: an exception of Python's, or a refusal of ours.

use axiom_core::{Code, Error};
use axiom_grammar::Span;

use crate::Value;

/// The result of anything that a script does.
pub type Result<T> = std::result::Result<T, Exception>;

macro_rules! exception_kinds {
    ($($kind:ident: $parent:ident,)*) => {
        /// The built-in classes of exceptions, and those of the libraries.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum ExceptionKind {
            BaseException,
            $($kind,)*
        }

        impl ExceptionKind {
            pub(crate) const ALL: &[Self] = &[Self::BaseException, $(Self::$kind,)*];

            /// The name of the class.
            pub fn name(self) -> &'static str {
                match self {
                    Self::BaseException => "BaseException",
                    $(Self::$kind => stringify!($kind),)*
                }
            }

            pub(crate) fn parent(self) -> Option<Self> {
                match self {
                    Self::BaseException => None,
                    $(Self::$kind => Some(Self::$parent),)*
                }
            }
        }
    };
}

exception_kinds! {
    Exception: BaseException,
    KeyboardInterrupt: BaseException,
    SystemExit: BaseException,
    ArithmeticError: Exception,
    AssertionError: Exception,
    AttributeError: Exception,
    ImportError: Exception,
    LookupError: Exception,
    MemoryError: Exception,
    NameError: Exception,
    RuntimeError: Exception,
    StopIteration: Exception,
    SyntaxError: Exception,
    TypeError: Exception,
    ValueError: Exception,
    Warning: Exception,
    FloatingPointError: ArithmeticError,
    OverflowError: ArithmeticError,
    ZeroDivisionError: ArithmeticError,
    ModuleNotFoundError: ImportError,
    IndexError: LookupError,
    KeyError: LookupError,
    UnboundLocalError: NameError,
    NotImplementedError: RuntimeError,
    RecursionError: RuntimeError,
    DeprecationWarning: Warning,
    RuntimeWarning: Warning,
    UserWarning: Warning,
    DivisionByZero: ZeroDivisionError,
    InvalidOperation: ArithmeticError,
    LinAlgError: ValueError,
    StatisticsError: ValueError,
}

impl ExceptionKind {
    /// Whether its name needs no import.
    pub(crate) fn is_built_in(self) -> bool {
        !matches!(
            self,
            Self::DivisionByZero
                | Self::InvalidOperation
                | Self::LinAlgError
                | Self::StatisticsError
        )
    }
}

/// An exception on its way up. It is boxed, so that a `Result<Value>` is no larger than a value.
pub struct Exception(pub(crate) Box<Failure>);

pub(crate) struct Failure {
    pub cause: Cause,
    /// The innermost statement that was running.
    pub place: Option<Span>,
}

pub(crate) enum Cause {
    /// An exception whose object is made only if the script catches it: its class and arguments.
    Pending(ExceptionKind, Vec<Value>),
    /// An instance of a class of exceptions.
    Raised(Value),
    /// It ends the script, whatever handlers there are.
    Refusal(Error),
}

impl Exception {
    #[cold]
    pub(crate) fn from_cause(cause: Cause) -> Self {
        Self(Box::new(Failure { cause, place: None }))
    }

    /// An exception that CPython raises too, and that the script may catch.
    #[cold]
    pub fn new(kind: ExceptionKind, message: impl Into<String>) -> Self {
        Self::from_cause(Cause::Pending(kind, vec![message.into().into()]))
    }

    /// Python's `TypeError`.
    pub fn type_error(message: impl Into<String>) -> Self {
        Self::new(ExceptionKind::TypeError, message)
    }

    /// Python's `ValueError`.
    pub fn value_error(message: impl Into<String>) -> Self {
        Self::new(ExceptionKind::ValueError, message)
    }

    /// Python's `IndexError`.
    pub fn index_error(message: impl Into<String>) -> Self {
        Self::new(ExceptionKind::IndexError, message)
    }

    /// Python's `ZeroDivisionError`.
    pub fn zero_division(message: impl Into<String>) -> Self {
        Self::new(ExceptionKind::ZeroDivisionError, message)
    }

    /// Python's `OverflowError`.
    pub fn overflow(message: impl Into<String>) -> Self {
        Self::new(ExceptionKind::OverflowError, message)
    }

    /// Python's `KeyError`.
    pub fn key_error(key: &Value) -> Self {
        Self::from_cause(Cause::Pending(ExceptionKind::KeyError, vec![key.clone()]))
    }

    /// An exception with any arguments, such as none.
    pub fn with_arguments(kind: ExceptionKind, arguments: Vec<Value>) -> Self {
        Self::from_cause(Cause::Pending(kind, arguments))
    }

    pub(crate) fn assertion(message: Option<Value>) -> Self {
        Self::with_arguments(ExceptionKind::AssertionError, message.into_iter().collect())
    }

    /// Refuses a `feature` that Python has and we lack. The script cannot catch this.
    #[cold]
    pub fn unsupported(feature: impl AsRef<str>) -> Self {
        let message = format!("{} is not supported in scripts", feature.as_ref());
        Error::new(Code::Unsolved, message).into()
    }

    /// Adds a hint to a refusal.
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        if let Cause::Refusal(error) = &mut self.0.cause {
            error.hint = Some(hint.into());
        }
        self
    }

    /// Whether it is of this built-in class, or of a class derived from it.
    pub fn is(&self, kind: ExceptionKind) -> bool {
        let own = match &self.0.cause {
            Cause::Pending(own, _) => Some(*own),
            Cause::Raised(Value::Instance(instance)) => instance.class.exception_kind(),
            _ => None,
        };
        std::iter::successors(own, |own| own.parent()).any(|ancestor| ancestor == kind)
    }

    /// The engine's error, if this is a refusal.
    pub fn refusal(&self) -> Option<&Error> {
        match &self.0.cause {
            Cause::Refusal(error) => Some(error),
            _ => None,
        }
    }
}

/// An error of the engine is a refusal.
impl From<Error> for Exception {
    fn from(error: Error) -> Self {
        Self::from_cause(Cause::Refusal(Error {
            span: None,
            ..error
        }))
    }
}
