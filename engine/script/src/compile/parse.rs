//! Parses Python, and says what kind of text it is.

use axiom_core::{Code, Error, Result};
use axiom_grammar::Span;
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{ModModule, Stmt};
use ruff_python_parser::{Mode, lexer, parse_module};
use ruff_text_size::Ranged;

/// The longest chain of operators, calls and attributes. Each makes the tree one level deeper.
const MAX_CHAIN: usize = 4000;

/// A text and its syntax tree.
pub struct Parsed {
    pub text: String,
    tree: ruff_python_parser::Parsed<ModModule>,
}

/// What a text has in it.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub has_import: bool,
    /// A `def`, a `class`, a loop or another block, or a call of `print`.
    pub has_block_or_print: bool,
    /// Our own `1..n`, which Python would take for an attribute of the float `1.`.
    pub has_range: bool,
    pub has_caret: bool,
    /// `**` or another bit operator, which shows that the author knows what `^` means.
    pub has_python_operator: bool,
}

impl Parsed {
    /// Parses a module whose brackets and blocks nest at most `max_nesting` deep.
    pub fn new(text: String, max_nesting: usize) -> Result<Self> {
        check_depth(&text, max_nesting)?;
        let tree = parse_module(&text).map_err(|error| {
            Error::new(Code::Syntax, format!("SyntaxError: {}", error.error)).at(Span {
                start: error.location.start().to_usize(),
                end: error.location.end().to_usize(),
            })
        })?;
        Ok(Self { text, tree })
    }

    pub(super) fn statements(&self) -> &[Stmt] {
        self.tree.suite()
    }

    /// Whether it is one expression and nothing else.
    pub fn is_expression(&self) -> bool {
        matches!(self.statements(), [Stmt::Expr(_)])
    }

    pub fn traits(&self) -> Traits {
        use TokenKind::*;
        let is_block = |statement: &Stmt| {
            use Stmt::*;
            matches!(
                statement,
                FunctionDef(_)
                    | ClassDef(_)
                    | For(_)
                    | While(_)
                    | If(_)
                    | Try(_)
                    | With(_)
                    | Match(_)
            )
        };
        let mut traits = Traits {
            has_block_or_print: self.statements().iter().any(is_block),
            ..Traits::default()
        };

        for pair in self.tree.tokens().windows(2) {
            match pair[0].kind() {
                Import => traits.has_import = true,
                Name if &self.text[pair[0].range()] == "print" && pair[1].kind() == Lpar => {
                    traits.has_block_or_print = true;
                }
                Float if self.text[pair[0].range()].ends_with('.') && pair[1].kind() == Dot => {
                    traits.has_range = true
                }
                CircumFlex => traits.has_caret = true,
                DoubleStar | DoubleStarEqual | Amper | AmperEqual | Vbar | VbarEqual | Tilde
                | LeftShift | LeftShiftEqual | RightShift | RightShiftEqual | CircumflexEqual => {
                    traits.has_python_operator = true;
                }
                _ => {}
            }
        }
        traits
    }

    /// Whether it uses a name that passes the test, and that it does not bind.
    pub fn reads_any(&self, test: impl Fn(&str) -> bool) -> bool {
        super::Names::of_statements(self.statements())
            .free()
            .any(test)
    }

    /// The text with `**` for each `^`. A power binds more tightly, so it has to be parsed again.
    pub fn with_carets_as_powers(&self) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for token in self
            .tree
            .tokens()
            .iter()
            .filter(|token| token.kind() == TokenKind::CircumFlex)
        {
            text += &self.text[copied..token.start().to_usize()];
            text += "**";
            copied = token.end().to_usize();
        }
        text + &self.text[copied..]
    }
}

/// The parser has no limit of its own, and walking or dropping its tree recurses.
fn check_depth(text: &str, max_nesting: usize) -> Result<()> {
    use TokenKind::*;
    let mut tokens = lexer::lex(text, Mode::Module);
    // The length of the chain outside each open bracket, and where a comma sets it back to.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let (mut indents, mut chain, mut floor) = (0_usize, 0, 0);

    loop {
        match tokens.next_token() {
            EndOfFile => return Ok(()),
            Lpar | Lsqb | Lbrace => {
                open.push((chain + 1, floor));
                (chain, floor) = (chain + 1, chain + 1);
            }
            Rpar | Rsqb | Rbrace => (chain, floor) = open.pop().unwrap_or((chain, floor)),
            Indent => indents += 1,
            Dedent => indents = indents.saturating_sub(1),
            Newline | Semi if open.is_empty() => (chain, floor) = (0, 0),
            Comma => chain = floor,
            // These have commas of their own inside.
            Lambda | For => (chain, floor) = (chain + 16, chain + 16),
            Name | Int | Float | String | Comment | NonLogicalNewline => {}
            _ => chain += 1,
        }

        if open.len() + indents > max_nesting {
            let message = format!("the script nests deeper than the limit of {max_nesting}");
            return Err(Error::limit(message));
        }
        if chain > MAX_CHAIN {
            let message = format!("an expression has more than the limit of {MAX_CHAIN} operators");
            return Err(Error::limit(message));
        }
    }
}
