//! The tokens of the Wolfram Language.

use axiom_core::{Code, Error, Result};
use axiom_grammar::Span;
use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\u{a0}\u{feff}\u{2062}]+")]
pub enum Kind {
    #[regex(r"[\p{Ll}\p{Lu}$][\p{Ll}\p{Lu}$0-9]*|\\\[[A-Za-z]+\]|[∞°ⅇⅈ]")]
    Name,
    /// With a precision after a backquote, which is ignored, and an exponent.
    #[regex(r"([0-9]+\.?[0-9]*|\.[0-9]+)(`+[0-9.]*)?(\*\^[-+]?[0-9]+)?")]
    Number,
    #[regex(r"[0-9]+\^\^[0-9A-Za-z]+")]
    NumberInBase,
    #[regex(r#""([^"\\]|\\.)*""#)]
    Text,
    #[regex(r"_{1,3}([\p{Ll}\p{Lu}$][\p{Ll}\p{Lu}$0-9]*)?")]
    Blank,
    #[regex(r"##?[0-9]*")]
    Slot,
    #[regex(r"%+[0-9]*")]
    Out,
    #[token("\n")]
    Newline,
    #[token("(*", skip_comment)]
    Comment,
    #[regex(r"[-+*/^=<>!&|;:?@.,'~()\[\]{}≤≥≠→∈×÷−∧∨¬]")]
    #[regex(r"//\.|===|=!=|@@@|\|->|:=|\+=|-=|\*=|/=|//|/\.|/;|/@|->|:>|\|\||&&|==|!=|<=|>=|;;|<>|@@|\+\+|--|!!|\.\.|<\||\*\*")]
    Sign,
}

/// Comments nest.
fn skip_comment(lexer: &mut Lexer<Kind>) -> bool {
    let (rest, mut depth, mut at) = (lexer.remainder().as_bytes(), 1, 0);
    while depth > 0 {
        match rest.get(at..at + 2) {
            Some(b"(*") => (depth, at) = (depth + 1, at + 2),
            Some(b"*)") => (depth, at) = (depth - 1, at + 2),
            Some(_) => at += 1,
            None => return false,
        }
    }
    lexer.bump(at);
    true
}

/// Other spellings of names and signs.
#[rustfmt::skip]
const SPELLINGS: &[(&str, &str)] = &[
    ("π", "Pi"), ("∞", "Infinity"), ("°", "Degree"), ("ⅇ", "E"), ("ⅈ", "I"),
    (r"\[ExponentialE]", "E"), (r"\[ImaginaryI]", "I"),
    ("≤", "<="), ("≥", ">="), ("≠", "!="), ("→", "->"), ("×", "*"), ("÷", "/"), ("−", "-"),
    ("∧", "&&"), ("∨", "||"), ("¬", "!"),
    (r"\[LessEqual]", "<="), (r"\[GreaterEqual]", ">="), (r"\[NotEqual]", "!="), (r"\[Equal]", "=="),
    (r"\[Rule]", "->"), (r"\[RuleDelayed]", ":>"), (r"\[Element]", "∈"), (r"\[Times]", "*"),
    (r"\[Distributed]", "≈"), (r"\[And]", "&&"), (r"\[Or]", "||"), (r"\[Function]", "|->"),
    (r"\[Pi]", "Pi"), (r"\[Infinity]", "Infinity"), (r"\[Degree]", "Degree"),
    (r"\[Alpha]", "alpha"), (r"\[Beta]", "beta"), (r"\[Gamma]", "gamma"), (r"\[Delta]", "delta"),
    (r"\[Epsilon]", "epsilon"), (r"\[Zeta]", "zeta"), (r"\[Eta]", "eta"), (r"\[Theta]", "theta"),
    (r"\[Kappa]", "kappa"), (r"\[Lambda]", "lambda"), (r"\[Mu]", "mu"), (r"\[Nu]", "nu"),
    (r"\[Xi]", "xi"), (r"\[Rho]", "rho"), (r"\[Sigma]", "sigma"), (r"\[Tau]", "tau"),
    (r"\[Phi]", "phi"), (r"\[Chi]", "chi"), (r"\[Psi]", "psi"), (r"\[Omega]", "omega"),
    ("α", "alpha"), ("β", "beta"), ("γ", "gamma"), ("δ", "delta"), ("ε", "epsilon"), ("ζ", "zeta"),
    ("η", "eta"), ("θ", "theta"), ("κ", "kappa"), ("λ", "lambda"), ("μ", "mu"), ("ν", "nu"),
    ("ξ", "xi"), ("ρ", "rho"), ("σ", "sigma"), ("τ", "tau"), ("φ", "phi"), ("ϕ", "phi"),
    ("χ", "chi"), ("ψ", "psi"), ("ω", "omega"),
];

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    /// In its usual spelling.
    pub text: &'a str,
    pub span: Span,
}

impl Token<'_> {
    pub fn is(&self, sign: &str) -> bool {
        self.kind == Kind::Sign && self.text == sign
    }

    pub fn touches(&self, next: &Token) -> bool {
        self.span.end == next.span.start
    }
}

pub fn syntax_error(message: impl Into<String>, span: Span) -> Error {
    Error::new(Code::Syntax, message).at(span)
}

pub fn tokens(source: &str) -> Result<Vec<Token<'_>>> {
    let (mut lexer, mut tokens) = (Kind::lexer(source), Vec::new());
    while let Some(kind) = lexer.next() {
        // `x/.5` divides.
        let is_division = lexer.slice() == "/."
            && lexer
                .remainder()
                .starts_with(|next: char| next.is_ascii_digit());
        let span = Span {
            start: lexer.span().start,
            end: lexer.span().end - usize::from(is_division),
        };
        if is_division {
            lexer = Kind::lexer(source);
            lexer.bump(span.end);
        }

        let written = source.get(span.start..span.end).unwrap_or_default();
        let usual = match written.as_bytes() {
            [first, ..] if first.is_ascii() && *first != b'\\' => None,
            _ => SPELLINGS.iter().find(|(other, _)| *other == written),
        };
        tokens.push(match (kind, usual) {
            (Ok(_), Some(&(_, text))) => {
                let kind = if text.starts_with(char::is_alphabetic) {
                    Kind::Name
                } else {
                    Kind::Sign
                };
                Token { kind, text, span }
            }
            (Ok(kind), None) if !written.starts_with('\\') => Token {
                kind,
                text: written,
                span,
            },
            _ if written.starts_with("(*") => {
                return Err(syntax_error("this comment is not closed", span));
            }
            _ => {
                return Err(syntax_error(
                    format!("`{written}` has no meaning here in the Wolfram Language"),
                    span,
                ));
            }
        });
    }
    Ok(tokens)
}
