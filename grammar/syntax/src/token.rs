//! The tokens that the lexer, the passes and the grammar share.

use num_traits::ToPrimitive;

use crate::{Comparison, Literal, Node, Span};

/// A token. The lexer makes only some kinds; the passes make the rest.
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

/// What delimits a [`Group`].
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

/// The tokens between a pair of brackets.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The function that is called, once that is known.
    pub head: Option<String>,
    pub bracket: Bracket,
    pub items: Vec<Spanned>,
    /// How many levels of groups it has, itself included.
    pub depth: usize,
}

impl Token {
    /// Whether an operand can end with it.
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

    /// Whether an operand without a sign can start with it.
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

/// A token, and where it stands in the cleaned text.
#[derive(Clone, Debug, PartialEq)]
pub struct Spanned {
    pub token: Token,
    pub span: Span,
}

impl Spanned {
    /// A token at `span`.
    pub fn new(token: Token, span: Span) -> Self {
        Self { token, span }
    }

    /// A name at `span`.
    pub fn named(name: &str, span: Span) -> Self {
        Self::new(Token::Name(name.to_owned()), span)
    }

    /// Its text, if it is a name.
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

    /// Whether it is a number.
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

    /// The group, if it is one: brackets or a call.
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

    /// Changes the kind of a group. Any other token stays as it is.
    pub fn set_bracket(&mut self, bracket: Bracket) {
        if let Token::Group(group) = &mut self.token {
            group.bracket = bracket;
        }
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
