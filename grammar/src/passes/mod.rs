//! Token passes: the readings that depend on context. A dialect plugs in as a row of [`DIALECTS`].

mod assignments;
mod bars;
mod blocks;
mod calls;
mod functions;
mod latex;
mod names;
mod numbers;
mod operators;
mod phrases;
mod plain;
mod products;
mod python;
mod relations;
mod script_warnings;
mod spreadsheet;
mod statements;
mod suffixes;
mod survey;
mod units;
mod wolfram;

use crate::Lists;
use crate::Vocabulary;
use crate::tree::{self, Outcome, Tokens};

/// What a pass may consult, and where it names the reading that it chose.
pub struct Reading<'a> {
    pub text: &'a str,
    pub vocabulary: &'a dyn Vocabulary,
    pub warnings: Vec<String>,
    uses_numpy: bool,
    /// Braces group, and short words are products of letters.
    is_latex: bool,
    is_wolfram: bool,
    is_spreadsheet: bool,
    /// There are imports, module names or Python's blocks.
    is_python: bool,
}

impl<'a> Reading<'a> {
    pub fn new(text: &'a str, vocabulary: &'a dyn Vocabulary) -> Self {
        Self {
            text,
            vocabulary,
            warnings: Vec::new(),
            uses_numpy: false,
            is_latex: false,
            is_wolfram: false,
            is_spreadsheet: false,
            is_python: false,
        }
    }

    pub fn lists(&self) -> Lists {
        match () {
            _ if self.uses_numpy => Lists::NumPy,
            // Braces alone are also how people type matrices for other systems.
            _ if self.is_wolfram && self.text.contains('[') => Lists::Wolfram,
            _ if self.is_python && !self.text.contains("Matrix") => Lists::VectorsInPython,
            _ => Lists::Vectors,
        }
    }

    fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if self.warnings.len() < 32 && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn written(&self, item: &crate::Spanned) -> &'a str {
        self.text
            .get(item.span.start..item.span.end)
            .unwrap_or_default()
    }
}

type Pass = fn(Tokens, &mut Reading) -> Outcome;

const PLAIN: &[Pass] = &[
    statements::separate,
    bars::pair,
    calls::settle,
    products::insert,
];

/// In order. Each pass takes time linear in the number of tokens.
const DIALECTS: &[Pass] = &[
    latex::unwrap,
    script_warnings::note,
    blocks::nest,
    statements::separate,
    bars::pair,
    spreadsheet::rewrite,
    wolfram::rewrite,
    python::rewrite,
    numbers::join,
    phrases::rewrite,
    latex::rewrite,
    units::attach,
    operators::rewrite,
    names::settle,
    suffixes::rewrite,
    relations::rewrite,
    calls::settle,
    functions::apply,
    assignments::protect,
    products::insert,
];

pub fn run(mut tokens: Tokens, reading: &mut Reading) -> Outcome {
    if !plain::is_plain(&tokens, reading.vocabulary) {
        return through_passes(tokens, reading);
    }
    let thorough = cfg!(debug_assertions).then(|| through_passes(tokens.clone(), reading));
    plain::mark_calls(&mut tokens);
    if let Some(Ok(thorough)) = thorough {
        let is_same = thorough
            .iter()
            .map(|found| &found.token)
            .eq(tokens.iter().map(|found| &found.token));
        assert!(
            is_same && reading.warnings.is_empty(),
            "a pass would change plain text"
        );
    }
    Ok(tokens)
}

fn through_passes(tokens: Tokens, reading: &mut Reading) -> Outcome {
    let passes = if reading.vocabulary.has_dialects() {
        DIALECTS
    } else {
        PLAIN
    };
    let mut flat = Tokens::with_capacity(tokens.len());
    let grouped = tree::build(blocks::mark_ends(tokens), reading.vocabulary.max_nesting())?;
    tree::flatten(
        passes
            .iter()
            .try_fold(grouped, |items, pass| pass(items, reading))?,
        &mut flat,
    )?;
    Ok(flat)
}
