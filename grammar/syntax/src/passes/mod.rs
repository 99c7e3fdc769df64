//! Token passes: the readings that depend on context. These four serve every notation.

pub mod calls;
mod plain;
pub mod products;
pub mod statements;
pub mod uses;
pub mod vertical_bars;

use crate::tree::{self, Outcome, Tokens};
use crate::{Lists, Spanned, Vocabulary};

/// What a pass may consult, and where it names the reading that it chose.
pub struct Reading<'a> {
    /// The cleaned text, to which the spans of the tokens refer.
    pub text: &'a str,
    /// The names that have a meaning outside the text.
    pub vocabulary: &'a dyn Vocabulary,
    /// The readings taken where the text had two.
    pub warnings: Vec<String>,
    /// Lists are NumPy's arrays.
    pub uses_numpy: bool,
    /// Braces group, and short words are products of letters.
    pub is_latex: bool,
    /// Square brackets call, and braces make lists.
    pub is_wolfram: bool,
    /// The text starts with `=`.
    pub is_spreadsheet: bool,
    /// There are imports, module names or Python's blocks.
    pub is_python: bool,
}

impl<'a> Reading<'a> {
    pub(crate) fn new(text: &'a str, vocabulary: &'a dyn Vocabulary) -> Self {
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

    /// What the author expects of arithmetic on lists, to judge by the notation.
    pub(crate) fn lists(&self) -> Lists {
        // A spreadsheet combines arrays entry by entry, as NumPy does.
        if self.uses_numpy || self.is_spreadsheet {
            Lists::NumPy
        } else if self.is_wolfram && self.text.contains('[') {
            // Braces alone are also how people type matrices for other systems.
            Lists::Wolfram
        } else if self.is_python && !self.text.contains("Matrix") {
            Lists::VectorsInPython
        } else {
            Lists::Vectors
        }
    }

    /// Tells the caller which of two readings was taken. A repeated warning is given once.
    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if self.warnings.len() < 32 && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// The text of a token.
    pub fn written(&self, item: &Spanned) -> &'a str {
        self.text
            .get(item.span.start..item.span.end)
            .unwrap_or_default()
    }
}

/// A rewrite of the grouped tokens of a whole program. It takes time linear in their number.
pub type Pass = fn(Tokens, &mut Reading) -> Outcome;

/// What happens to the tokens between the lexer and the grammar.
pub struct Pipeline {
    /// Sees the tokens while they are still flat, and so can make brackets of words.
    pub before_grouping: fn(Tokens) -> Tokens,
    /// The passes, in order.
    pub passes: &'static [Pass],
}

impl Pipeline {
    /// The plain notation, whose names stand as they are.
    pub const PLAIN: Self = Self {
        before_grouping: |tokens| tokens,
        passes: &[
            statements::separate,
            vertical_bars::pair,
            calls::resolve,
            products::insert,
        ],
    };

    /// Text that no pass would change skips them all.
    pub(crate) fn run(&self, mut tokens: Tokens, reading: &mut Reading) -> Outcome {
        if !plain::is_plain(&tokens, reading.vocabulary) {
            return self.run_passes(tokens, reading);
        }

        let thorough = cfg!(debug_assertions).then(|| self.run_passes(tokens.clone(), reading));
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

    fn run_passes(&self, tokens: Tokens, reading: &mut Reading) -> Outcome {
        let mut flat = Tokens::with_capacity(tokens.len());
        let tokens = (self.before_grouping)(tokens);
        let mut items = tree::build(tokens, reading.vocabulary.max_nesting())?;
        for pass in self.passes {
            items = pass(items, reading)?;
        }
        tree::flatten(items, &mut flat)?;
        Ok(flat)
    }
}
