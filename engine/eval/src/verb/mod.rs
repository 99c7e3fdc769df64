//! What a verb is, and the one place where arguments meet its parameters.
//!
//! A [`Verb`] has one or more [`Form`]s. [`form!`](crate::form) makes one from a closure whose
//! typed parameters are its declaration:
//!
//! ```
//! use axiom_eval::{Verb, form};
//! use rug::Integer;
//!
//! const TRIANGULAR: Verb = Verb {
//!     names: &["triangular"],
//!     summary: "The sum of the numbers from 1 to n",
//!     example: ("triangular(4)", "10"),
//!     forms: &[form!(|n: Integer| n.clone() * (n + 1) / 2)],
//! };
//! assert_eq!(TRIANGULAR.usage(), ["triangular(n)"]);
//! ```
//!
//! Invariant: every argument of a call reaches one parameter, or the call is refused. The compiler
//! warns of a parameter that the closure does not use, so no argument can be dropped.

mod argument;
mod beyond;
mod call;
mod discharge;
mod form;
mod lazy;
mod matching;
mod shadow;

use axiom_core::{Code, Error, Result};
use axiom_grammar::{Node, Span};

pub use argument::{
    Argument, Binding, Condition, Natural, Variable, Variables, WithUnknowns, Word,
};
pub(crate) use beyond::Overstep;
pub use beyond::Reach;
pub use call::{Call, Given};
pub use discharge::{is_indeterminate, is_isolated};
pub use form::{Count, Form, Parameter, Passing, Rest, Slot, Spread};
pub use lazy::{Callable, LazyInteger, Stream};

use crate::{Evaluator, Value};

/// A row of the verb table.
pub struct Verb {
    /// The name, then its aliases. Letter case is ignored, except in a name of one letter.
    pub names: &'static [&'static str],
    /// One line for help and the manual.
    pub summary: &'static str,
    /// A problem and its `display`. A test runs every one.
    pub example: (&'static str, &'static str),
    /// The first that fits the arguments is run.
    pub forms: &'static [Form],
}

/// What the evaluator asks of the verbs that it is handed.
pub trait VerbTable {
    /// The verb with this name or alias.
    fn find(&self, name: &str) -> Option<&'static Verb>;

    /// The verb that a call means. A few names mean another verb with certain arguments.
    fn select(
        &self,
        evaluator: &Evaluator,
        name: &str,
        arguments: &[Node],
    ) -> Option<&'static Verb>;

    /// Whether `keyword=…` among the arguments of `name` gives a parameter.
    fn has_keyword(&self, name: &str, keyword: &str) -> bool;

    /// Whether `name` can head the form without brackets: `binomial cdf n=10 k=3 p=0.5`.
    fn heads_keyword_form(&self, name: &str) -> bool;

    /// The formula that does the job of a name of another system.
    fn recipe(&self, name: &str) -> Option<&'static str>;

    /// A few known names that are spelled like `name` or mean the like, the closest first.
    fn nearest(&self, name: &str) -> Vec<&'static str>;
}

impl Verb {
    /// The name under which the manual lists it.
    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// The ways to call it, such as `round(x, places?)`.
    pub fn usage(&self) -> Vec<String> {
        let lists = self.forms.iter().flat_map(Form::usage);
        lists
            .map(|list| format!("{}({list})", self.name()))
            .collect()
    }

    /// The keywords of all its forms. One may come twice.
    pub fn keywords(&self) -> impl Iterator<Item = &'static str> {
        self.forms
            .iter()
            .flat_map(|form| form.parameters)
            .flat_map(Parameter::keywords)
    }

    /// Matches the arguments to a form, and runs it. `name` is the alias that was typed.
    pub(crate) fn call(
        &'static self,
        evaluator: &mut Evaluator,
        name: &str,
        arguments: &[Node],
        span: Span,
    ) -> Result<Value> {
        let domain_before = evaluator.domain_lengths();
        let outcome = evaluator.scoped(|evaluator| {
            let matched = matching::choose_form(self, evaluator, arguments)?;
            Call::new(self, matched, evaluator, name, span).run()
        });
        if let Some(overstep) = evaluator.overstep.take() {
            evaluator.truncate_domain(domain_before);
            return evaluator.setting_aside(*overstep, |evaluator| {
                self.call(evaluator, name, arguments, span)
            });
        }
        outcome.map_err(|error| self.with_usage(error))
    }

    fn with_usage(&self, error: Error) -> Error {
        if error.code != Code::BadArgument || error.hint.is_some() {
            return error;
        }
        error.with_hint(format!(
            "use {}, as in {}",
            self.usage().join(" or "),
            self.example.0
        ))
    }
}
