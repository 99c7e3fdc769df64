//! The tokens that the lexer, the passes and the grammar share.

use crate::{Comparison, Literal, Span};

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(Literal),
    Name(String),
    /// A name that the passes found to be called; an `Open` follows.
    Function(String),
    Text(String),
    Compare(Comparison),
    Plus,
    Minus,
    Times,
    Divide,
    Caret,
    /// An infix operator that binds like `*` and stands for a call: `mod`, `//`.
    Infix(&'static str),
    /// A postfix operator that stands for a call: `!`, `!!`.
    Postfix(&'static str),
    Open,
    Close,
    OpenSquare,
    /// A `[` straight after a value.
    OpenIndex,
    CloseSquare,
    OpenCurly,
    CloseCurly,
    Comma,
    Semicolon,
    Dot,
    Range,
    /// `x$2`, as in `diff(f, x$2)`.
    Repeat,
    Arrow,
    Define,
    And,
    Or,
    Not,
    If,
    Else,
    For,
    In,
    To,
    // The passes replace the tokens below, so the grammar meets them only in malformed input.
    Bar,
    Newline,
    /// A character with no meaning in the plain form, kept for the dialects.
    Other(char),
}

impl Token {
    pub fn ends_value(&self) -> bool {
        use Token::*;
        matches!(self, Number(_) | Name(_) | Text(_) | Close | CloseSquare | CloseCurly | Postfix(_))
    }

    pub fn starts_value(&self) -> bool {
        use Token::*;
        matches!(self, Number(_) | Name(_) | Function(_) | Text(_) | Open | OpenSquare | OpenCurly)
    }

    pub fn opens(&self) -> bool {
        matches!(self, Token::Open | Token::OpenSquare | Token::OpenIndex | Token::OpenCurly)
    }

    pub fn closes(&self) -> bool {
        matches!(self, Token::Close | Token::CloseSquare | Token::CloseCurly)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spanned {
    pub token: Token,
    pub span: Span,
}

impl Spanned {
    pub fn new(token: Token, span: Span) -> Self {
        Self { token, span }
    }
}
