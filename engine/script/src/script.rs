//! A script from its text to its answer.

use std::sync::Arc;

use axiom_core::{Condition, Error, Result, notes};
use axiom_eval::{Evaluator, Limits};
use axiom_grammar::Span;

use crate::compile::{Compiled, Parsed, Settings, Traits, compile};
use crate::vm::CaretUse;
use crate::{EngineValue, Libraries, Name, Snapshot, Value, Vm};

/// How much a script may take from formulas.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// It means what it means to CPython.
    Python,
    /// Our verbs are in scope, a name that is never bound is a symbol, and `^` may be a power.
    Lenient,
}

/// What a script has printed, up to a limit. It outlives a script that is stopped.
pub struct Output {
    text: String,
    most_bytes: usize,
    is_cut: bool,
}

impl Output {
    /// It keeps at most this many bytes.
    pub fn new(most_bytes: usize) -> Self {
        Self {
            text: String::new(),
            most_bytes,
            is_cut: false,
        }
    }

    /// Adds text, as far as there is room.
    pub fn write(&mut self, text: &str) {
        if !self.is_cut {
            let kept = text.floor_char_boundary(self.most_bytes - self.text.len());
            self.text += &text[..kept];
            self.is_cut = kept < text.len();
        }
    }

    /// The text, with a notice if it was cut.
    pub fn text(&self) -> String {
        if self.is_cut {
            return format!(
                "{}\n[the output is cut at the limit of {} characters]\n",
                self.text, self.most_bytes
            );
        }
        self.text.clone()
    }
}

/// A text as it was compiled, so that its functions can be compiled again.
#[derive(Clone)]
pub(crate) struct Source {
    pub text: Arc<str>,
    pub has_verbs: bool,
}

/// A text that is valid Python.
pub struct Script<'a> {
    /// As the user wrote it. The parsed text has the same lines.
    written: &'a str,
    parsed: Parsed,
    traits: Traits,
    reading: Reading,
}

/// What a script gave.
pub struct Finished<'a> {
    /// Its scope has the script's names, if they were to be kept.
    pub evaluator: Evaluator<'a>,
    /// The last value. It is text if formulas have no such value.
    pub value: EngineValue,
    /// What the verbs that it called took for granted.
    pub when: Vec<Condition>,
    /// Whether it printed that one value and nothing else, or nothing at all.
    pub is_sole_value: bool,
    /// Whether it printed a double.
    pub used_doubles: bool,
    /// Its names, if they were to be kept.
    pub snapshot: Option<Snapshot>,
}

/// The code without what pasting adds: a byte order mark, a Markdown fence, a margin. No line moves.
fn unwrapped(text: &str) -> String {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut lines: Vec<&str> = text.split('\n').collect();
    let is_filled = |line: &&str| !line.trim().is_empty();
    if let (Some(first), Some(last)) = (
        lines.iter().position(is_filled),
        lines.iter().rposition(is_filled),
    ) && lines[first].trim_start().starts_with("```")
        && lines[last].trim() == "```"
    {
        (lines[first], lines[last]) = ("", "");
    }

    let indentation = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let code = lines
        .iter()
        .filter(|line| is_filled(line) && !line.trim_start().starts_with('#'));
    let margin = code.map(indentation).min().unwrap_or(0);
    let lines: Vec<_> = lines
        .iter()
        .map(|line| &line[margin.min(indentation(line))..])
        .collect();
    lines.join("\n")
}

/// Puts the line into the message, and moves the span from the compiled text to that line of the
/// written one.
fn located(error: Error, compiled: &str, written: &str) -> Error {
    let Some(before) = error.span.and_then(|span| compiled.get(..span.start)) else {
        return Error {
            span: None,
            ..error
        };
    };
    let index = before.matches('\n').count();
    let start: usize = written
        .split_inclusive('\n')
        .take(index)
        .map(str::len)
        .sum();
    let line = written[start..].lines().next().unwrap_or_default();
    let whole_line = Span {
        start: start + line.len() - line.trim_start().len(),
        end: start
            + line
                .trim_end()
                .len()
                .max(line.len() - line.trim_start().len()),
    };
    Error {
        message: format!("{} (line {})", error.message, index + 1),
        span: error
            .span
            .filter(|_| compiled == written)
            .or(Some(whole_line)),
        ..error
    }
}

impl<'a> Script<'a> {
    /// Parses a text.
    pub fn read(written: &'a str, reading: Reading, limits: &Limits) -> Result<Self> {
        if written.len() > limits.input_bytes {
            return Err(Error::limit(format!(
                "the input has {} bytes; the limit is {}",
                written.len(),
                limits.input_bytes
            )));
        }
        let text = unwrapped(written);
        let parsed = Parsed::new(text.clone(), limits.nesting)
            .map_err(|error| located(error, &text, written))?;
        Ok(Self {
            written,
            traits: parsed.traits(),
            parsed,
            reading,
        })
    }

    /// Whether it has an `import`, a `def`, a block or a `print(`, which mark a text as a script.
    pub fn is_evident(&self) -> bool {
        self.traits.has_import || self.traits.has_block_or_print && !self.traits.has_range
    }

    /// Whether it uses a name that passes the test, and that it does not bind.
    pub fn reads_any(&self, test: impl Fn(&str) -> bool) -> bool {
        !self.traits.has_range && self.parsed.reads_any(test)
    }

    /// Runs it. With `earlier`, the names of earlier scripts are in force, and its own are kept.
    pub fn run<'e>(
        &self,
        evaluator: Evaluator<'e>,
        libraries: &'static Libraries,
        earlier: Option<&Snapshot>,
        output: &mut Output,
    ) -> Result<Finished<'e>> {
        let Traits {
            has_caret,
            has_import,
            has_python_operator,
            ..
        } = self.traits;
        let may_mean_powers = has_caret && self.reading == Reading::Lenient;
        if !may_mean_powers || has_import || has_python_operator {
            let mut vm = Vm::new(evaluator.fork(), libraries, output);
            let ended = notes::tentatively(|| {
                let ended = self.execute(&mut vm, &self.parsed, earlier);
                (vm.caret != CaretUse::Expression || !may_mean_powers).then_some(ended)
            });
            if let Some(ended) = ended {
                return ended.map(|ending| ending.with(evaluator, vm));
            }
        }

        notes::warn("`^` is read as a power; in Python it is exclusive or, and a power is `**`");
        *output = Output::new(output.most_bytes);
        let parsed = Parsed::new(
            self.parsed.with_carets_as_powers(),
            evaluator.options.limits.nesting,
        )?;
        let mut vm = Vm::new(evaluator.fork(), libraries, output);
        self.execute(&mut vm, &parsed, earlier)
            .map(|ending| ending.with(evaluator, vm))
    }

    fn execute(&self, vm: &mut Vm, parsed: &Parsed, earlier: Option<&Snapshot>) -> Result<Ending> {
        vm.is_lenient = self.reading == Reading::Lenient;
        vm.has_import = self.traits.has_import;
        let ending = (|| {
            earlier.map_or(Ok(()), |earlier| earlier.restore(vm))?;
            let compiled = vm.compile_source(parsed, vm.is_lenient, earlier.is_some())?;
            vm.main_source = Some(compiled.top_level.source);
            let last = match vm.run_code(compiled.top_level) {
                Err(exception) if vm.is_clean_exit(&exception) => Value::None,
                last => last?,
            };

            let (value, is_sole_value) = answer(vm, &last, compiled.last_defined)?;
            vm.require_no_owed_cleanup()?;
            let snapshot = earlier.map(|_| Snapshot::take(vm)).transpose()?;
            Ok(Ending {
                value,
                is_sole_value,
                snapshot,
            })
        })();
        ending.map_err(|exception| located(vm.uncaught(exception), &parsed.text, self.written))
    }
}

struct Ending {
    value: EngineValue,
    is_sole_value: bool,
    snapshot: Option<Snapshot>,
}

impl Ending {
    fn with<'e>(self, mut evaluator: Evaluator<'e>, mut vm: Vm) -> Finished<'e> {
        evaluator.scope = std::mem::take(&mut vm.evaluator.scope);
        evaluator.read_decimals = vm.evaluator.read_decimals;
        Finished {
            evaluator,
            value: self.value,
            when: vm.evaluator.conditions().to_vec(),
            is_sole_value: self.is_sole_value,
            used_doubles: vm.used_doubles,
            snapshot: self.snapshot,
        }
    }
}

/// The last value that was printed, or else the one that was assigned last. It says too whether that
/// is all that was printed.
fn answer(
    vm: &mut Vm,
    last: &Value,
    last_defined: Option<Name>,
) -> crate::Result<(EngineValue, bool)> {
    if !last.is_none() {
        let text = vm.str(last)?;
        vm.print(&format!("{text}\n"))?;
        vm.last_printed = Some((vec![last.clone()], text));
    }
    let Some((arguments, line)) = vm.last_printed.take() else {
        let Some(value) = last_defined.and_then(|name| vm.globals.get(&name).cloned()) else {
            return Ok(("".into(), true));
        };
        let text = vm.str(&value)?;
        return Ok((shown(vm, &value, &text)?, true));
    };

    // In `print("area:", area)` the text is a label.
    let values: Vec<_> = arguments
        .iter()
        .filter(|value| value.as_str().is_none())
        .cloned()
        .collect();
    let value = match &values[..] {
        [] => line.as_str().into(),
        [value] => value.clone(),
        _ => values.clone().into(),
    };
    // A list may have changed since it was printed.
    for value in values.iter().filter(|value| value.address().is_some()) {
        if !line.contains(&vm.str(value)?) {
            return Ok((shown(vm, &line.as_str().into(), &line)?, false));
        }
    }
    Ok((
        shown(vm, &value, &line)?,
        arguments.len() == 1 && vm.output.text.trim_end() == line.trim_end(),
    ))
}

fn shown(vm: &mut Vm, value: &Value, text: &str) -> crate::Result<EngineValue> {
    if text.len() > vm.output.most_bytes {
        return Ok(format!("[a value of {} characters]", text.chars().count()).into());
    }
    Ok(vm.to_engine(value)?.unwrap_or_else(|| text.into()))
}

impl Vm<'_> {
    /// Compiles a text, and adds it to the sources.
    pub(crate) fn compile_source(
        &mut self,
        parsed: &Parsed,
        has_verbs: bool,
        shares_globals: bool,
    ) -> Result<Compiled> {
        let settings = Settings {
            source: self.sources.len(),
            shares_globals,
            has_verbs,
            exact_integers: None,
        };
        let compiled = compile(parsed, settings, &mut self.globals)?;
        self.sources.push(Source {
            text: parsed.text.as_str().into(),
            has_verbs,
        });
        self.local_names
            .extend(compiled.local_names.iter().cloned());
        Ok(compiled)
    }
}
