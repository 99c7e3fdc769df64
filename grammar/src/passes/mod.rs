//! Token passes: the readings that depend on context. A dialect plugs in as a row of [`PASSES`].

mod bars;
mod brackets;
mod calls;
mod phrases;
mod products;
mod statements;

use crate::{Spanned, SyntaxError, Vocabulary};

/// What a pass may consult, and where it names the reading that it chose.
pub struct Reading<'a> {
    pub text: &'a str,
    pub vocabulary: &'a dyn Vocabulary,
    pub warnings: Vec<String>,
}

impl Reading<'_> {
    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

pub type Pass = fn(Vec<Spanned>, &mut Reading) -> Result<Vec<Spanned>, SyntaxError>;

/// In order. Each pass takes time linear in the number of tokens.
pub const PASSES: &[Pass] =
    &[bars::pair, brackets::check, statements::separate, phrases::rewrite, calls::settle, products::insert];

pub(crate) fn run(tokens: Vec<Spanned>, reading: &mut Reading) -> Result<Vec<Spanned>, SyntaxError> {
    PASSES.iter().try_fold(tokens, |tokens, pass| pass(tokens, reading))
}
