//! The declaration of one way to call a verb.

use axiom_core::Result;
use axiom_grammar::Node;

use super::{Argument, Binding, Call, Given};
use crate::{Evaluator, Value};

/// Makes a [`Form`] from a closure with typed parameters. Its body gives anything that converts to
/// a [`Value`], and may use `?`. An untyped first parameter receives the [`Call`].
///
/// | written | the parameter takes |
/// | --- | --- |
/// | `x: T` | one argument by position, where `T` is an [`Argument`] |
/// | `x: Option<T>` | one or none |
/// | `x: Rest<T>`, `x: Spread` | all the remaining ones |
/// | `#[keyword] x: T` | one by position, or as `x=…` |
/// | `#[keyword_only] x: T` | one as `x=…` |
/// | `#[anywhere] x: T` | one as `x=…`, or the one in any position that [fits](Argument::fits) |
///
/// An attribute may list the keywords, as in `#[keyword(n, nper)]`. Otherwise they are those of the
/// [type](Argument::KEYWORDS), or else the parameter's own name.
#[macro_export]
macro_rules! form {
    (
        |$call:ident, $($(#[$passing:ident $(($($keyword:ident),+))?])? $name:ident: $type:ty),*|
        $body:expr
    ) => {
        $crate::verb::Form {
            parameters: const {
                &[$(
                    $crate::verb::Parameter::of::<$type>(stringify!($name))
                        $(.$passing(&[$($(stringify!($keyword)),+)?]))?
                ),*]
            },
            shown: &[],
            run: |$call| {
                $(let $name: $type = $call.next_parameter()?;)*
                Ok($crate::Value::from($body))
            },
        }
    };
    (|$($closure:tt)*) => {
        $crate::form!(|call, $($closure)*)
    };
}

/// A list of parameters, and what is done with them. [`form!`] makes one.
pub struct Form {
    pub parameters: &'static [Parameter],
    /// Argument lists for help, where the parameters alone do not show the shapes that are read.
    pub shown: &'static [&'static str],
    pub run: fn(&mut Call) -> Result<Value>,
}

impl Form {
    /// Sets the argument lists that help shows.
    pub const fn shown_as(self, shown: &'static [&'static str]) -> Self {
        Self { shown, ..self }
    }

    pub(super) fn usage(&self) -> Vec<String> {
        if !self.shown.is_empty() {
            return self.shown.iter().map(ToString::to_string).collect();
        }
        let parts: Vec<String> = self.parameters.iter().map(Parameter::usage).collect();
        vec![parts.join(", ")]
    }
}

/// How many arguments a parameter takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Count {
    One,
    Optional,
    Any,
}

/// How an argument is given. [`form!`] describes each way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Position,
    PositionOrKeyword,
    Keyword,
    Anywhere,
}

/// What the matching of arguments knows about a parameter.
pub struct Parameter {
    pub name: &'static str,
    pub count: Count,
    pub passing: Passing,
    /// Whether the verb gets the argument unevaluated.
    pub is_syntax: bool,
    named: &'static [&'static str],
    pub(super) binds: Binding,
    pub(super) fits: fn(&Evaluator, &Node) -> bool,
}

impl Parameter {
    /// A positional parameter of type `T`.
    pub const fn of<'a, T: Slot<'a>>(name: &'static str) -> Self {
        Self {
            name,
            count: T::COUNT,
            passing: Passing::Position,
            is_syntax: T::Item::IS_SYNTAX,
            named: T::Item::KEYWORDS,
            binds: T::Item::BINDS,
            fits: T::Item::fits,
        }
    }

    /// The attribute `#[keyword]`.
    pub const fn keyword(self, keywords: &'static [&'static str]) -> Self {
        self.passed(Passing::PositionOrKeyword, keywords)
    }

    /// The attribute `#[keyword_only]`.
    pub const fn keyword_only(self, keywords: &'static [&'static str]) -> Self {
        self.passed(Passing::Keyword, keywords)
    }

    /// The attribute `#[anywhere]`.
    pub const fn anywhere(self, keywords: &'static [&'static str]) -> Self {
        self.passed(Passing::Anywhere, keywords)
    }

    const fn passed(self, passing: Passing, keywords: &'static [&'static str]) -> Self {
        let named = if keywords.is_empty() {
            self.named
        } else {
            keywords
        };
        Self {
            passing,
            named,
            ..self
        }
    }

    /// The keywords that give it, the usual one first.
    pub fn keywords(&'static self) -> impl Iterator<Item = &'static str> {
        let keywords = match self.passing {
            Passing::Position => &[],
            _ if self.named.is_empty() => std::slice::from_ref(&self.name),
            _ => self.named,
        };
        keywords.iter().copied()
    }

    fn usage(&'static self) -> String {
        let name = self.keywords().next().unwrap_or(self.name);
        let mark = match (self.passing, self.count) {
            (Passing::Keyword, _) => "=",
            (_, Count::One) => "",
            (_, Count::Optional) => "?",
            (_, Count::Any) => "...",
        };
        format!("{name}{mark}")
    }
}

/// The type of a parameter: an [`Argument`], an `Option` of one, a [`Rest`] or a [`Spread`].
pub trait Slot<'a>: Sized {
    /// The type of each argument.
    type Item: Argument<'a>;
    const COUNT: Count;

    /// Reads the arguments that were matched to the parameter.
    fn fill(call: &mut Call<'a, '_>, given: &[Given<'a>]) -> Result<Self>;
}

impl<'a, T: Argument<'a>> Slot<'a> for T {
    type Item = T;
    const COUNT: Count = Count::One;

    fn fill(call: &mut Call<'a, '_>, given: &[Given<'a>]) -> Result<Self> {
        call.read(given[0])
    }
}

impl<'a, T: Argument<'a>> Slot<'a> for Option<T> {
    type Item = T;
    const COUNT: Count = Count::Optional;

    fn fill(call: &mut Call<'a, '_>, given: &[Given<'a>]) -> Result<Self> {
        given.first().map(|&given| call.read(given)).transpose()
    }
}

/// All the remaining arguments.
pub struct Rest<T>(pub Vec<T>);

impl<'a, T: Argument<'a>> Slot<'a> for Rest<T> {
    type Item = T;
    const COUNT: Count = Count::Any;

    fn fill(call: &mut Call<'a, '_>, given: &[Given<'a>]) -> Result<Self> {
        given
            .iter()
            .map(|&given| call.read(given))
            .collect::<Result<_>>()
            .map(Rest)
    }
}

/// All the remaining arguments, or the items of a lone list: `max(1, 2)` is `max([1, 2])`.
pub struct Spread(pub Vec<Value>);

impl Spread {
    /// Opens a lone list or set.
    pub fn new(values: Vec<Value>) -> Self {
        match &values[..] {
            [only] if let Ok(items) = only.items() => Self(items.to_vec()),
            _ => Self(values),
        }
    }

    /// The values as numbers or formulas.
    pub fn scalars(&self) -> Result<Vec<axiom_core::Expr>> {
        self.0.iter().map(|value| value.scalar().cloned()).collect()
    }

    /// The values as rational numbers.
    pub fn rationals(&self) -> Result<Vec<axiom_core::Number>> {
        self.0.iter().map(Value::rational).collect()
    }

    /// Fails if there are no values.
    pub fn not_empty(self, call: &Call) -> Result<Self> {
        if self.0.is_empty() {
            return Err(call.wrong(0, "a list that is not empty"));
        }
        Ok(self)
    }
}

impl<'a> Slot<'a> for Spread {
    type Item = Value;
    const COUNT: Count = Count::Any;

    fn fill(call: &mut Call<'a, '_>, given: &[Given<'a>]) -> Result<Self> {
        Ok(Self::new(Rest::fill(call, given)?.0))
    }
}
