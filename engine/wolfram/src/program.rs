//! A Wolfram text from its reading to its answer.

use std::time::Duration;

use axiom_core::{Error, Result, budget};
use axiom_eval::{Evaluator, Outcome, Value};

use crate::convert::comparison_named;
use crate::kernel::{self, Kernel};
use crate::lexer::{self, Kind, Token};
use crate::term::Term;
use crate::{Definitions, builtins, library, notation, parser};

const PLOTS: &[&str] = &[
    "Plot",
    "ParametricPlot",
    "PolarPlot",
    "ListPlot",
    "Histogram",
    "ContourPlot",
    "LogPlot",
    "LogLogPlot",
    "LogLinearPlot",
    "RegionPlot",
    "DensityPlot",
    "VectorPlot",
];

/// Whether we have this built-in name of the Wolfram Language.
pub fn is_name(name: &str) -> bool {
    builtins::find(name).is_some()
        || library::defines(name)
        || kernel::constant(name).is_some()
        || PLOTS.contains(&name)
}

/// Whether a text is valid Wolfram whose last statement draws a picture.
pub fn ends_with_plot(text: &str) -> bool {
    const MAX_NESTING: usize = 32;
    let is_plot = || {
        let statements = parser::parse(&lexer::tokens(text).ok()?, MAX_NESTING).ok()?;
        Some(PLOTS.contains(&last_and_earlier(&statements).0?.as_call()?.0))
    };
    PLOTS.iter().any(|name| text.contains(name))
        && budget::run(Duration::from_secs(1), is_plot) == Ok(Some(true))
}

fn last_and_earlier(statements: &[Term]) -> (Option<&Term>, Vec<&Term>) {
    let parts = statements.iter().flat_map(|statement| {
        statement
            .arguments_of("CompoundExpression")
            .unwrap_or(std::slice::from_ref(statement))
    });
    let mut parts: Vec<_> = parts.filter(|part| !part.is("Null")).collect();
    (parts.pop(), parts)
}

/// A text that is valid in the Wolfram Language.
pub struct Program<'a> {
    tokens: Vec<Token<'a>>,
    statements: Vec<Term>,
    /// Whether the notation was inferred, so that a few habits of our formulas are honoured.
    is_inferred: bool,
}

/// What a program gave.
pub struct Finished {
    /// Its last value, in our own form.
    pub outcome: Outcome,
    /// Whether that value is the result of one verb, to which the verb's check applies.
    pub is_direct: bool,
    /// With those that it has made.
    pub definitions: Definitions,
}

/// What `Plot` and its kin ask for, in the terms of our `plot` tool.
pub struct Picture {
    /// The formulas or the data.
    pub subject: Value,
    /// The other arguments of the tool.
    pub arguments: Vec<(&'static str, Value)>,
}

impl<'a> Program<'a> {
    /// Parses a text that is known to be Wolfram.
    pub fn read(text: &'a str, evaluator: &Evaluator) -> Result<Self> {
        let limits = &evaluator.options.limits;
        if text.len() > limits.input_bytes {
            return Err(Error::limit(format!(
                "the input has {} bytes; the limit is {}",
                text.len(),
                limits.input_bytes
            )));
        }
        let tokens = lexer::tokens(text)?;
        let statements = parser::parse(&tokens, limits.nesting)?;
        Ok(Self {
            tokens,
            statements,
            is_inferred: false,
        })
    }

    /// The text as a program, if it is plainly Wolfram and nothing else, or uses what Wolfram cells
    /// have defined in a way that formulas cannot.
    pub fn infer(text: &'a str, evaluator: &Evaluator, earlier: &Definitions) -> Option<Self> {
        let is_history = text.trim_start().starts_with('%');
        if !notation::may_have_evidence(text) && !is_history && earlier.names().next().is_none() {
            return None;
        }
        let program = Self::read(text, evaluator).ok()?;
        let (tokens, statements) = (&program.tokens, &program.statements);

        let uses_earlier = tokens.iter().enumerate().any(|(index, token)| {
            let is_called = tokens
                .get(index + 1)
                .is_some_and(|next| next.is("[") || next.is("'"));
            token.kind == Kind::Name
                && earlier.holds(token.text, evaluator)
                && evaluator.bound(token.text).is_none_or(|value| {
                    token.text.contains('$') || is_called && matches!(value, Value::Function(_))
                })
        });
        let is_wolfram =
            is_history || uses_earlier || notation::has_evidence(tokens, statements, evaluator);
        (is_wolfram
            && !statements.is_empty()
            && !notation::is_mixture(tokens, statements, evaluator, earlier))
        .then_some(Self {
            is_inferred: true,
            ..program
        })
    }

    /// Runs all but the last statement, and returns that.
    fn prepare(&self, kernel: &mut Kernel) -> kernel::Result<Term> {
        let constants = if self.is_inferred {
            notation::require_no_round_call(&self.tokens, &self.statements, kernel.evaluator)?;
            notation::borrowed_constants(&self.statements, kernel.evaluator)
        } else {
            Vec::new()
        };
        let constants: Vec<_> = constants
            .into_iter()
            .map(|(name, value)| (name.into(), value))
            .collect();
        let (last, earlier) = last_and_earlier(&self.statements);
        for statement in earlier {
            let is_line = self
                .statements
                .iter()
                .any(|line| std::ptr::eq(line, statement));
            let statement = kernel.substitute(statement, &constants)?;
            let result = kernel.evaluate(&statement)?;
            if is_line {
                kernel.definitions.remember(result, "".into());
            }
        }
        last.map_or(Ok(Term::null()), |last| kernel.substitute(last, &constants))
    }

    /// Runs it. `print` gets what `Print` writes. If `is_kept`, its names are bound for formulas.
    pub fn run(
        &self,
        evaluator: &mut Evaluator,
        earlier: &Definitions,
        is_kept: bool,
        print: &mut dyn FnMut(&str),
    ) -> Result<Finished> {
        let definitions = earlier.brought_up_to_date(evaluator);
        let mut kernel = Kernel::new(evaluator, definitions, print);
        let mut answer = || {
            let last = self.prepare(&mut kernel)?;
            let mut result = kernel.evaluate(&last)?;
            if self.is_inferred && is_relation(&last) && is_relation(&result) {
                // As in a formula, a bare equation is a question.
                let relation = kernel.value(&result)?;
                result = kernel.verb_on("solve", vec![relation], Vec::new())?.0;
            }
            kernel.whole_answer(&result).map(|shown| (result, shown))
        };
        let (result, (value, method)) = answer().map_err(|stop| self.located(stop.into()))?;
        let value = value.with_matched_forms(method.unwrap_or("evaluate"))?;

        kernel.definitions.remember(result, value.clone());
        if is_kept {
            kernel.export();
        }
        let interpreted: Vec<_> = self.statements.iter().map(Term::to_string).collect();
        let when = kernel.conditions;
        Ok(Finished {
            outcome: Outcome {
                value,
                when,
                method: method.unwrap_or("evaluate"),
                interpreted: interpreted.join("; "),
            },
            is_direct: method.is_some(),
            definitions: kernel.definitions,
        })
    }

    /// The picture that its last statement asks for.
    pub fn picture(&self, evaluator: &mut Evaluator, earlier: &Definitions) -> Result<Picture> {
        let (definitions, mut print) = (earlier.brought_up_to_date(evaluator), |_: &str| {});
        let mut kernel = Kernel::new(evaluator, definitions, &mut print);
        let last = self.prepare(&mut kernel)?;
        builtins::picture(&mut kernel, &last).map_err(|stop| self.located(stop.into()))
    }

    /// Terms have no places, so an error is put at the first name that it quotes.
    fn located(&self, error: Error) -> Error {
        let quoted = error.message.split('`').nth(1);
        let token = self.tokens.iter().find(|token| Some(token.text) == quoted);
        Error {
            span: token.map(|token| token.span),
            ..error
        }
    }
}

fn is_relation(term: &Term) -> bool {
    match term.as_call() {
        Some(("And" | "Or" | "List", parts)) => !parts.is_empty() && parts.iter().all(is_relation),
        Some((head, _)) => comparison_named(head).is_some(),
        None => false,
    }
}

impl Kernel<'_, '_> {
    /// A result as our formulas show it, and the verb if it is just what one gave.
    fn whole_answer(&mut self, result: &Term) -> kernel::Result<(Value, Option<&'static str>)> {
        if let Some(shown) = self.shown.as_ref().filter(|shown| shown.term == *result) {
            return Ok((shown.value.clone(), Some(shown.method)));
        }
        let value = match result.as_call() {
            _ if result.is("Null") => "".into(),
            Some(("Function", _)) => result.to_string().into(),
            Some(("SeriesData", [polynomial, ..])) => self.value(polynomial)?,
            _ if let Some(solutions) = as_solutions(result) => {
                let members = solutions
                    .iter()
                    .map(|member| self.value(member))
                    .collect::<kernel::Result<Vec<_>>>()?;
                Value::set(axiom_eval::operators::distinct(members)?)
            }
            _ if result.name().is_some_and(library::is_reserved) => result.to_string().into(),
            _ => self.value(result)?,
        };
        Ok((value, None))
    }
}

/// The values in `{{x -> 1}, {x -> 2}}`, as tuples if there are several unknowns.
fn as_solutions(term: &Term) -> Option<Vec<Term>> {
    let mut unknowns = None;
    let members = term
        .as_list()
        .filter(|members| !members.is_empty())?
        .iter()
        .map(|member| {
            let (names, values): (Vec<_>, Vec<_>) = member
                .as_list()?
                .iter()
                .map(Term::as_rule)
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .unzip();
            match values[..] {
                _ if *unknowns.get_or_insert_with(|| names.clone()) != names => None,
                [] => None,
                [value] => Some(value.clone()),
                _ => Some(Term::list(values.into_iter().cloned())),
            }
        });
    members.collect()
}
