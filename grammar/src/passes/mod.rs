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
mod products;
mod python;
mod relations;
mod spreadsheet;
mod statements;
mod suffixes;
mod survey;
mod units;
mod wolfram;

use crate::tree::{self, Outcome, Tokens};
use crate::{Token, Vocabulary};

/// What a pass may consult, and where it names the reading that it chose.
pub struct Reading<'a> {
    pub text: &'a str,
    pub vocabulary: &'a dyn Vocabulary,
    pub warnings: Vec<String>,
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
            is_latex: false,
            is_wolfram: false,
            is_spreadsheet: false,
            is_python: false,
        }
    }

    fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if self.warnings.len() < 32 && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn written(&self, item: &crate::Spanned) -> &'a str {
        self.text.get(item.span.start..item.span.end).unwrap_or_default()
    }
}

type Pass = fn(Tokens, &mut Reading) -> Outcome;

const PLAIN: &[Pass] = &[statements::separate, bars::pair, calls::settle, products::insert];

/// In order. Each pass takes time linear in the number of tokens.
const DIALECTS: &[Pass] = &[
    latex::unwrap,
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

pub fn run(tokens: Tokens, reading: &mut Reading) -> Outcome {
    if is_arithmetic(&tokens, reading.vocabulary.max_nesting()) {
        return Ok(tokens);
    }
    let passes = if reading.vocabulary.has_dialects() { DIALECTS } else { PLAIN };
    let mut flat = Tokens::with_capacity(tokens.len());
    let grouped = tree::build(blocks::mark_ends(tokens), reading.vocabulary.max_nesting())?;
    tree::flatten(passes.iter().try_fold(grouped, |items, pass| pass(items, reading))?, &mut flat)?;
    Ok(flat)
}

/// Well-formed arithmetic on numbers, which no pass would change.
fn is_arithmetic(tokens: &Tokens, max_nesting: usize) -> bool {
    let (mut depth, mut after_value) = (0, false);
    for found in tokens {
        match (&found.token, after_value) {
            (Token::Number(_), false) => after_value = true,
            (Token::Open, false) if depth < max_nesting => depth += 1,
            (Token::Close, true) if depth > 0 => depth -= 1,
            (Token::Plus | Token::Minus, _) | (Token::Times | Token::Divide | Token::Caret, true) => {
                after_value = false
            }
            _ => return false,
        }
    }
    depth == 0 && after_value
}
