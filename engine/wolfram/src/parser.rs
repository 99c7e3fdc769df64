//! From tokens to terms, by precedence climbing (Pratt, 1973).
//!
//! The precedences are those of Wolfram's `Precedence`, from its page "Operator Input Forms".

use axiom_algebra::approximate;
use axiom_core::{Error, Expr, Number, Result, budget};
use axiom_grammar::Span;
use rug::Integer;

use crate::lexer::{Kind, Token, syntax_error};
use crate::term::Term;

const COMPOUND: u16 = 10;
const COMPARISON: u16 = 290;
const SPAN: u16 = 305;
const PLUS: u16 = 310;
const TIMES: u16 = 400;
const DIVIDE: u16 = 470;

#[derive(Clone, Copy, PartialEq)]
enum Grouping {
    Left,
    Right,
    /// A run of the operator is one call.
    Flat,
}

/// A sign, its precedence, how it groups, and its head.
const INFIX: &[(&str, u16, Grouping, &str)] = &[
    ("=", 40, Grouping::Right, "Set"),
    (":=", 40, Grouping::Right, "SetDelayed"),
    ("|->", 90, Grouping::Right, "Function"),
    ("+=", 100, Grouping::Right, "AddTo"),
    ("-=", 100, Grouping::Right, "SubtractFrom"),
    ("*=", 100, Grouping::Right, "TimesBy"),
    ("/=", 100, Grouping::Right, "DivideBy"),
    ("/.", 110, Grouping::Left, "ReplaceAll"),
    ("//.", 110, Grouping::Left, "ReplaceRepeated"),
    ("->", 120, Grouping::Right, "Rule"),
    (":>", 120, Grouping::Right, "RuleDelayed"),
    ("/;", 130, Grouping::Left, "Condition"),
    ("|", 160, Grouping::Flat, "Alternatives"),
    ("||", 215, Grouping::Flat, "Or"),
    ("&&", 220, Grouping::Flat, "And"),
    ("∈", 250, Grouping::Left, "Element"),
    ("≈", 250, Grouping::Left, "Distributed"),
    ("===", 280, Grouping::Flat, "SameQ"),
    ("=!=", 280, Grouping::Flat, "UnsameQ"),
    (".", 490, Grouping::Flat, "Dot"),
    ("^", 590, Grouping::Right, "Power"),
    ("<>", 600, Grouping::Flat, "StringJoin"),
    ("/@", 620, Grouping::Right, "Map"),
    ("@@", 620, Grouping::Right, "Apply"),
    ("@@@", 620, Grouping::Right, "MapApply"),
];

const COMPARISONS: &[(&str, &str)] = &[
    ("==", "Equal"),
    ("!=", "Unequal"),
    ("<", "Less"),
    ("<=", "LessEqual"),
    (">", "Greater"),
    (">=", "GreaterEqual"),
];

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    /// How many brackets are open. Outside them, the end of a line may end a statement.
    brackets: usize,
    depth: usize,
    max_nesting: usize,
}

/// The statements of a text.
pub fn parse(tokens: &[Token], max_nesting: usize) -> Result<Vec<Term>> {
    let tokens = tokens
        .iter()
        .copied()
        .filter(|token| token.kind != Kind::Comment)
        .collect();
    let mut parser = Parser {
        tokens,
        next: 0,
        brackets: 0,
        depth: 0,
        max_nesting,
    };
    let mut statements = Vec::new();
    loop {
        parser.skip_newlines();
        if parser.peek().is_none() {
            return Ok(statements);
        }
        statements.push(parser.expression(0)?);
        if parser
            .peek()
            .is_some_and(|token| token.kind != Kind::Newline)
        {
            return Err(parser.unexpected("an operator"));
        }
    }
}

impl<'a> Parser<'a> {
    fn skip_newlines(&mut self) {
        while self
            .tokens
            .get(self.next)
            .is_some_and(|token| token.kind == Kind::Newline)
        {
            self.next += 1;
        }
    }

    fn peek(&mut self) -> Option<Token<'a>> {
        if self.brackets > 0 {
            self.skip_newlines();
        }
        self.tokens.get(self.next).copied()
    }

    fn take(&mut self, sign: &str) -> bool {
        let is_next = self.peek().is_some_and(|token| token.is(sign));
        self.next += usize::from(is_next);
        is_next
    }

    fn unexpected(&mut self, wanted: &str) -> Error {
        let end = self.tokens.last().map_or(0, |last| last.span.end);
        match self.peek() {
            Some(token) if token.is("<|") => {
                Error::unsolved("associations are not supported").at(token.span)
            }
            Some(token) => syntax_error(
                format!("expected {wanted}, but found `{}`", token.text.trim()),
                token.span,
            ),
            None => syntax_error(
                format!("expected {wanted}, but the input ends"),
                Span { start: end, end },
            ),
        }
    }

    fn starts_operand(&mut self) -> bool {
        self.peek().is_some_and(|token| match token.kind {
            Kind::Sign => matches!(token.text, "(" | "{"),
            kind => kind != Kind::Newline,
        })
    }

    fn starts_expression(&mut self) -> bool {
        self.starts_operand()
            || self.peek().is_some_and(|token| {
                ["-", "+", "!", "++", "--"]
                    .iter()
                    .any(|sign| token.is(sign))
            })
    }

    /// An expression whose operators all bind more tightly than `floor`.
    fn expression(&mut self, floor: u16) -> Result<Term> {
        budget::charge(1);
        if self.depth > 4 * self.max_nesting || self.brackets > self.max_nesting {
            return Err(Error::limit(format!(
                "the input nests deeper than the limit of {}",
                self.max_nesting
            )));
        }
        self.depth += 1;
        self.skip_newlines();
        let mut left = self.prefix()?;
        while let Some(longer) = self.suffix(&left, floor)? {
            left = longer;
        }
        self.depth -= 1;
        Ok(left)
    }

    /// The items up to a closing bracket. The opening one has been taken.
    fn items(&mut self, closer: &str) -> Result<Vec<Term>> {
        self.brackets += 1;
        let mut items = Vec::new();
        if !self.take(closer) {
            loop {
                let is_empty = self
                    .peek()
                    .is_some_and(|token| token.is(",") || token.is(closer));
                items.push(if is_empty {
                    Term::null()
                } else {
                    self.expression(0)?
                });
                if self.take(closer) {
                    break;
                } else if !self.take(",") {
                    return Err(self.unexpected(&format!("`,` or `{closer}`")));
                }
            }
        }
        self.brackets -= 1;
        Ok(items)
    }

    fn prefix(&mut self) -> Result<Term> {
        let Some(token) = self.peek() else {
            return Err(self.unexpected("an expression"));
        };
        if token.is(";;") {
            return self.span(1_i64.into());
        }
        self.next += 1;
        let count = |text: &str| {
            text.parse::<i64>()
                .map_err(|_| syntax_error("this number is too large", token.span))
        };

        Ok(match (token.kind, token.text) {
            (Kind::Name, name) => self.name_or_pattern(token, name)?,
            (Kind::Number | Kind::NumberInBase, text) => {
                let is_run_on = self.peek().is_some_and(|next| {
                    token.touches(&next) && next.text.starts_with('.') && text.contains('.')
                });
                number(text)
                    .filter(|_| !is_run_on)
                    .ok_or_else(|| syntax_error("this number is malformed", token.span))?
            }
            (Kind::Text, text) => Term::Text(unescaped(&text[1..text.len() - 1]).into()),
            (Kind::Blank, text) => blank(text),
            (Kind::Slot, text) => {
                let head = if text.starts_with("##") {
                    "SlotSequence"
                } else {
                    "Slot"
                };
                let digits = text.trim_start_matches('#');
                Term::call(
                    head,
                    [if digits.is_empty() { 1 } else { count(digits)? }.into()],
                )
            }
            (Kind::Out, text) => match text.trim_start_matches('%') {
                "" => Term::call("Out", [(-(text.len() as i64)).into()]),
                digits => Term::call("Out", [count(digits)?.into()]),
            },
            (_, "{") => Term::list(self.items("}")?),
            (_, "(") => match <[Term; 1]>::try_from(self.items(")")?) {
                Ok([inner]) => inner,
                Err(_) => {
                    return Err(syntax_error(
                        "round brackets hold one expression; a call is f[x, y]",
                        token.span,
                    ));
                }
            },
            (_, "-") => negated(self.expression(480)?),
            (_, "+") => self.expression(480)?,
            (_, "!") => Term::call("Not", [self.expression(230)?]),
            (_, "++") => Term::call("PreIncrement", [self.expression(660)?]),
            (_, "--") => Term::call("PreDecrement", [self.expression(660)?]),
            _ => {
                self.next -= 1;
                return Err(self.unexpected("an expression"));
            }
        })
    }

    /// `x`, `x_`, `x_Integer`, `x_:0` or `x : pattern`.
    fn name_or_pattern(&mut self, token: Token, name: &str) -> Result<Term> {
        let symbol = Term::symbol(name);
        if let Some(next) = self
            .peek()
            .filter(|next| next.kind == Kind::Blank && token.touches(next))
        {
            self.next += 1;
            let pattern = Term::call("Pattern", [symbol, blank(next.text)]);
            return Ok(if self.take(":") {
                Term::call("Optional", [pattern, self.expression(140)?])
            } else {
                pattern
            });
        }
        Ok(if self.take(":") {
            Term::call("Pattern", [symbol, self.expression(150)?])
        } else {
            symbol
        })
    }

    /// `left` with the next operator, unless that binds too loosely.
    fn suffix(&mut self, left: &Term, floor: u16) -> Result<Option<Term>> {
        let Some(token) = self.peek() else {
            return Ok(None);
        };
        let sign = if token.kind == Kind::Sign {
            token.text
        } else {
            ""
        };
        let first = left.clone();

        if let Some(&(_, precedence, grouping, head)) =
            INFIX.iter().find(|row| row.0 == sign && row.1 > floor)
        {
            let mut operands = vec![first];
            while (operands.len() == 1 || grouping == Grouping::Flat) && self.take(sign) {
                if sign == "=" && self.take(".") {
                    return Ok(Some(Term::call("Clear", operands)));
                }
                operands
                    .push(self.expression(precedence - u16::from(grouping == Grouping::Right))?);
            }
            return Ok(Some(Term::call(head, operands)));
        }

        Ok(Some(match sign {
            ";" if floor < COMPOUND => self.compound(first)?,
            "+" | "-" if floor < PLUS => self.sum(first)?,
            _ if floor < TIMES && (sign == "*" || self.starts_operand()) => self.product(first)?,
            _ if floor < COMPARISON && COMPARISONS.iter().any(|row| row.0 == sign) => {
                self.comparison(first)?
            }
            ";;" if floor < SPAN => self.span(first)?,
            "[" => self.brackets_after(first)?,
            _ => return self.other_suffix(sign, first, floor),
        }))
    }

    fn other_suffix(&mut self, sign: &str, left: Term, floor: u16) -> Result<Option<Term>> {
        let precedence = match sign {
            "//" => 70,
            "&" => 90,
            ".." => 170,
            "/" => DIVIDE,
            "!" | "!!" => 610,
            "~" => 630,
            "@" => 640,
            "++" | "--" => 660,
            "'" => 670,
            "?" => 680,
            _ => return Ok(None),
        };
        if precedence <= floor {
            return Ok(None);
        }
        self.next += 1;

        Ok(Some(match sign {
            "//" => Term::apply(self.expression(precedence)?, vec![left]),
            "&" => Term::call("Function", [left]),
            ".." => Term::call("Repeated", [left]),
            "/" => Term::call(
                "Times",
                [
                    left,
                    Term::call("Power", [self.expression(DIVIDE)?, (-1_i64).into()]),
                ],
            ),
            "!" => Term::call("Factorial", [left]),
            "!!" => Term::call("Factorial2", [left]),
            "~" => {
                let function = self.expression(precedence)?;
                if !self.take("~") {
                    return Err(self.unexpected("a second `~`"));
                }
                Term::apply(function, vec![left, self.expression(precedence)?])
            }
            "@" => Term::apply(left, vec![self.expression(precedence - 1)?]),
            "++" => Term::call("Increment", [left]),
            "--" => Term::call("Decrement", [left]),
            "?" => Term::call("PatternTest", [left, self.prefix()?]),
            _ => {
                let mut order = 1_i64;
                while self.take("'") {
                    order += 1;
                }
                Term::apply(Term::call("Derivative", [order.into()]), vec![left])
            }
        }))
    }

    /// `head[…]` or `list[[…]]`.
    fn brackets_after(&mut self, head: Term) -> Result<Term> {
        self.next += 1;
        if !self.take("[") {
            return Ok(Term::apply(head, self.items("]")?));
        }
        let indices = self.items("]")?;
        if !self.take("]") {
            return Err(self.unexpected("`]]`"));
        }
        Ok(Term::call("Part", std::iter::once(head).chain(indices)))
    }

    fn compound(&mut self, first: Term) -> Result<Term> {
        let mut parts = vec![first];
        while self.take(";") {
            parts.push(if self.starts_expression() {
                self.expression(COMPOUND)?
            } else {
                Term::null()
            });
        }
        Ok(Term::call("CompoundExpression", parts))
    }

    fn sum(&mut self, first: Term) -> Result<Term> {
        let mut terms = vec![first];
        loop {
            if self.take("+") {
                terms.push(self.expression(PLUS)?);
            } else if self.take("-") {
                terms.push(negated(self.expression(PLUS)?));
            } else {
                return Ok(Term::call("Plus", terms));
            }
        }
    }

    fn product(&mut self, first: Term) -> Result<Term> {
        let mut factors = vec![first];
        while self.take("*") || self.starts_operand() {
            factors.push(self.expression(TIMES)?);
        }
        Ok(Term::call("Times", factors))
    }

    /// A run of one sign is one call, and `a < b <= c` is `a < b && b <= c`.
    fn comparison(&mut self, first: Term) -> Result<Term> {
        let mut runs: Vec<(&str, Vec<Term>)> = Vec::new();
        let mut last = first;
        while let Some(&(_, head)) = COMPARISONS.iter().find(|row| self.take(row.0)) {
            let operand = self.expression(COMPARISON)?;
            match runs.last_mut() {
                Some((known, operands)) if *known == head => operands.push(operand.clone()),
                _ => runs.push((head, vec![last, operand.clone()])),
            }
            last = operand;
        }
        let mut calls: Vec<_> = runs
            .into_iter()
            .map(|(head, operands)| Term::call(head, operands))
            .collect();
        Ok(if calls.len() == 1 {
            calls.remove(0)
        } else {
            Term::call("And", calls)
        })
    }

    fn span(&mut self, start: Term) -> Result<Term> {
        let mut parts = vec![start];
        while parts.len() < 3 && self.take(";;") {
            parts.push(if self.starts_expression() {
                self.expression(SPAN)?
            } else {
                Term::symbol("All")
            });
        }
        Ok(Term::call("Span", parts))
    }
}

fn negated(operand: Term) -> Term {
    match operand.as_expr().and_then(Expr::as_number) {
        Some(number) => (-number).into(),
        None => Term::call("Times", [(-1_i64).into(), operand]),
    }
}

fn blank(text: &str) -> Term {
    let head = text.trim_start_matches('_');
    let kind = ["Blank", "BlankSequence", "BlankNullSequence"][text.len() - head.len() - 1];
    Term::call(kind, (!head.is_empty()).then(|| Term::symbol(head)))
}

fn unescaped(text: &str) -> String {
    let (mut plain, mut characters) = (String::new(), text.chars());
    while let Some(character) = characters.next() {
        plain.extend(match (character == '\\').then(|| characters.next()) {
            None => Some(character),
            Some(Some('n')) => Some('\n'),
            Some(Some('t')) => Some('\t'),
            Some(escaped) => escaped,
        });
    }
    plain
}

/// One with a point is inexact, as in Wolfram. It keeps its exact value, and is shown as a decimal.
fn number(text: &str) -> Option<Term> {
    if let Some((base, digits)) = text.split_once("^^") {
        let base = base.parse().ok().filter(|base| (2..=36).contains(base))?;
        return Some(Number::from(Integer::from_str_radix(digits, base).ok()?).into());
    }
    let (mantissa, exponent) = text.split_once("*^").unwrap_or((text, "0"));
    let digits = mantissa.split('`').next()?;
    let places = digits.split_once('.').map_or(0, |(_, places)| places.len());
    let scale = Number::from(10).pow(exponent.parse::<i64>().ok()?.checked_sub(places as i64)?);
    let value = Expr::from(Number::from(digits.replace('.', "").parse::<Integer>().ok()?) * scale);
    Some(Term::Math(if mantissa.contains(['.', '`']) {
        approximate(&value, 0)
    } else {
        value
    }))
}
