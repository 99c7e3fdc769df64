//! The letters of a formula, and their products.

use axiom_core::Expr;

use super::{Formula, Shape};

/// What is known of a matrix besides its shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Structure {
    General,
    /// It is its own transpose.
    Symmetric,
    /// Its transpose is its inverse.
    Orthogonal,
}

/// A name that stands for any real matrix of this shape and structure.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    pub name: String,
    pub shape: Shape,
    pub structure: Structure,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Base {
    Symbol(Symbol),
    /// The inverse of what has no inverse letter by letter.
    Inverse(Box<Formula>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Letter {
    pub base: Base,
    pub is_transposed: bool,
    /// Only a symbol is inverted.
    pub is_inverted: bool,
}

/// A product of letters.
pub type Word = Vec<Letter>;

impl Letter {
    pub fn new(base: Base) -> Self {
        Self {
            base,
            is_transposed: false,
            is_inverted: false,
        }
    }

    pub fn symbol(&self) -> Option<&Symbol> {
        match &self.base {
            Base::Symbol(symbol) => Some(symbol),
            Base::Inverse(_) => None,
        }
    }

    pub fn shape(&self) -> [Expr; 2] {
        let [rows, columns] = match &self.base {
            Base::Symbol(symbol) => symbol.shape.clone(),
            Base::Inverse(inner) => inner.shape.clone(),
        };
        if self.is_transposed {
            [columns, rows]
        } else {
            [rows, columns]
        }
    }

    pub fn is_square(&self) -> bool {
        let [rows, columns] = self.shape();
        rows == columns
    }

    fn transposed(&self) -> Self {
        let is_symmetric = match &self.base {
            Base::Symbol(symbol) => symbol.structure == Structure::Symmetric,
            Base::Inverse(inner) => inner.transpose() == **inner,
        };
        Self {
            is_transposed: !self.is_transposed && !is_symmetric,
            ..self.clone()
        }
    }

    /// The inverse of a square symbol, which is a letter too.
    fn opposite(&self) -> Option<Self> {
        Some(
            match self.symbol().filter(|_| self.is_square())?.structure {
                Structure::Orthogonal => self.transposed(),
                _ => Self {
                    is_inverted: !self.is_inverted,
                    ..self.clone()
                },
            },
        )
    }

    /// The inverse of a square letter.
    pub fn inverse(&self) -> Formula {
        match &self.base {
            Base::Inverse(inner) if self.is_transposed => inner.transpose(),
            Base::Inverse(inner) => (**inner).clone(),
            Base::Symbol(_) => Formula::of_letter(self.opposite().expect("the letter is square")),
        }
    }
}

pub fn transposed(word: &[Letter]) -> Word {
    word.iter().rev().map(Letter::transposed).collect()
}

/// The word without the neighbours that undo each other, as in `A*inv(A)` and `inv(X'*X)*X'*X`.
pub fn reduced(word: Word) -> Word {
    let undone = |letter: &Letter| match &letter.base {
        Base::Symbol(_) => letter.opposite().map(|opposite| vec![opposite]),
        Base::Inverse(_) => letter.inverse().only_term().map(|(word, _)| word.to_vec()),
    };
    let mut kept = Word::new();
    for letter in word {
        if let Some(undone) = undone(&letter).filter(|undone| kept.ends_with(undone)) {
            kept.truncate(kept.len() - undone.len());
            continue;
        }
        kept.push(letter);

        let is_undone_after = |&at: &usize| {
            kept[at].symbol().is_none()
                && undone(&kept[at]).is_some_and(|word| word == kept[at + 1..])
        };
        if let Some(at) = (0..kept.len()).find(is_undone_after) {
            kept.truncate(at);
        }
    }
    kept
}

/// A word as it can be typed again.
pub fn text(word: &[Letter]) -> String {
    let run = |run: &[Letter]| {
        let letter = &run[0];
        let mut text = match &letter.base {
            Base::Symbol(symbol) if letter.is_inverted => format!("inv({})", symbol.name),
            Base::Symbol(symbol) => symbol.name.clone(),
            Base::Inverse(inner) => format!("inv({inner})"),
        };
        if letter.is_transposed {
            text = format!("transpose({text})");
        }
        if run.len() > 1 {
            text += &format!("^{}", run.len());
        }
        text
    };
    let runs: Vec<_> = word.chunk_by(|a, b| a == b).map(run).collect();
    runs.join("*")
}
