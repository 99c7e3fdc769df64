//! The tokens that the lexer, the passes and the grammar share.

use num_traits::ToPrimitive;

use crate::{Comparison, Literal, Node, Span};

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(Literal),
    Name(String),
    /// A name that the passes found to be called; an `Open` follows.
    Function(String),
    Text(String),
    /// All the items of a long list of numbers.
    Data(Vec<Node>),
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
    /// Statements follow, up to an `End`.
    OpenBlock,
    End,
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
    Colon,
    Newline,
    /// Opens brackets that an `End` closes.
    Begin(Bracket),
    /// A LaTeX command, without its backslash.
    Command(String),
    /// A name that LaTeX must not split into letters.
    Word(String),
    Group(Box<Group>),
    /// Stands for a group that was too deep to keep.
    TooDeep,
    /// A character with no meaning in the plain form, kept for the dialects.
    Other(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    Round,
    Square,
    Curly,
    /// LaTeX's `\{ \}`.
    Set,
    Index,
    /// Round brackets that a pass added.
    Operand,
    Block,
    /// `(a, b]`.
    OpenClosed,
    /// `[a, b)`.
    ClosedOpen,
    Matrix,
    Determinant,
    Cases,
    /// Rows that are statements, as in LaTeX's `align`.
    Lines,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The function that is called, once that is settled.
    pub head: Option<String>,
    pub bracket: Bracket,
    pub items: Vec<Spanned>,
    pub depth: usize,
}

impl Token {
    pub fn ends_value(&self) -> bool {
        use Token::*;
        matches!(
            self,
            Number(_)
                | Name(_)
                | Word(_)
                | Text(_)
                | Group(_)
                | Postfix(_)
                | Other('°' | '%' | '…')
        )
    }

    pub fn starts_value(&self) -> bool {
        use Token::*;
        matches!(
            self,
            Number(_) | Name(_) | Word(_) | Text(_) | Group(_) | Command(_)
        )
    }

    /// Whether it binds less tightly than `+`.
    pub fn ends_expression(&self) -> bool {
        use Token::*;
        matches!(
            self,
            Compare(_)
                | Comma
                | Semicolon
                | And
                | Or
                | If
                | Else
                | For
                | In
                | To
                | Arrow
                | Define
                | Range
        )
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

    pub fn named(name: &str, span: Span) -> Self {
        Self::new(Token::Name(name.to_owned()), span)
    }

    pub fn name(&self) -> Option<&str> {
        if let Token::Name(name) | Token::Word(name) = &self.token {
            Some(name)
        } else {
            None
        }
    }

    /// Whether this is one of `words`, which spaces separate, in any letter case.
    pub fn is_word(&self, words: &str) -> bool {
        self.name().is_some_and(|name| {
            words
                .as_bytes()
                .split(|byte| *byte == b' ')
                .any(|word| word.eq_ignore_ascii_case(name.as_bytes()))
        })
    }

    pub fn is_number(&self) -> bool {
        matches!(self.token, Token::Number(_))
    }

    /// The value of a number that was written without a point.
    pub fn small_integer(&self) -> Option<u64> {
        match &self.token {
            Token::Number(Literal {
                value,
                places: None,
            }) if value.is_integer() => value.numer().to_u64(),
            _ => None,
        }
    }

    pub fn group(&self) -> Option<&Group> {
        if let Token::Group(group) = &self.token {
            Some(group)
        } else {
            None
        }
    }

    /// What is inside, if these are brackets of that kind and not a call.
    pub fn inside(&self, bracket: Bracket) -> Option<&[Spanned]> {
        self.group()
            .filter(|group| group.bracket == bracket && group.head.is_none())
            .map(|group| &group.items[..])
    }

    /// What is inside brackets. Anything else stands for itself.
    pub fn unwrapped(self) -> Vec<Spanned> {
        match self.token {
            Token::Group(group) if group.head.is_none() => group.items,
            _ => vec![self],
        }
    }

    /// Whether `next` follows with no space between.
    pub fn touches(&self, next: &Spanned) -> bool {
        self.span.end >= next.span.start
    }
}
