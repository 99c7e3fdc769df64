//! Bit operations as programmers type them: `12 & 10`, `1 << 10`, `5 xor 3`, `0xF0 | 0x0F`.
//!
//! Each sign has other meanings too, so it is read only between integers and names with values.
//! The precedence is Python's.

use axiom_syntax::passes::uses::Uses;
use axiom_syntax::tree::{self, Outcome, Tokens};
use axiom_syntax::{Bracket, Comparison, Reading, Spanned, SyntaxError, Token};

use crate::template;

/// The verbs, from the loosest binding to the tightest.
const LEVELS: [&[&str]; 4] = [
    &["bitor"],
    &["bitxor"],
    &["bitand"],
    &["shift_left", "shift_right"],
];

/// Makes a call of each bit operator.
pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    let text = reading.text;
    let has_based_literal = tree::any(&items, &mut |item| is_based(item, reading));
    let is_concerned = has_based_literal
        || text.contains(['&', '|', '⊕'])
        || ["<<", ">>", "xor", "XOR", "AND", "OR"]
            .iter()
            .any(|sign| text.contains(sign));
    if !is_concerned || reading.is_latex || text.trim_start().starts_with('=') {
        return Ok(items);
    }

    let mut bits = Bits {
        uses: Uses::of(&items),
        is_evident: has_based_literal || text.contains("<<") || text.contains(">>"),
        reading,
    };
    tree::outside_in(items, &mut |items, _| bits.clauses(items))
}

fn is_based(item: &Spanned, reading: &Reading) -> bool {
    item.is_number()
        && reading
            .written(item)
            .contains(['x', 'X', 'b', 'B', 'o', 'O'])
}

struct Bits<'a, 'text> {
    uses: Uses,
    /// Whether the text shows that it is about bits, so that `|` and `~` are no other signs.
    is_evident: bool,
    reading: &'a mut Reading<'text>,
}

impl Bits<'_, '_> {
    fn clauses(&mut self, items: Tokens) -> Outcome {
        let ends_clause = |item: &Spanned| {
            item.token.ends_expression() && !matches!(item.token, Token::Compare(_))
        };
        let mut output = Tokens::with_capacity(items.len());
        let marked = self.marked(items);
        for clause in marked.split_inclusive(|(item, verb)| verb.is_none() && ends_clause(item)) {
            // In `k > 1 & k < 5` the sign joins conditions.
            let comparisons = clause
                .iter()
                .filter(|(item, verb)| verb.is_none() && matches!(item.token, Token::Compare(_)));
            let joins_conditions = comparisons.count() > 1;
            let is_end = |(item, verb): &Marked| verb.is_none() && item.token.ends_expression();
            for side in clause.split_inclusive(is_end) {
                let (side, end) =
                    side.split_at(side.len() - usize::from(side.last().is_some_and(is_end)));
                output.extend(self.side(side, joins_conditions)?);
                output.extend(unmarked(end));
            }
        }
        Ok(output)
    }

    /// Each token, with the verb that it may stand for. The two signs of a shift become one.
    fn marked(&self, items: Tokens) -> Vec<Marked> {
        let mut output: Vec<Marked> = Vec::with_capacity(items.len());
        let mut items = items.into_iter().peekable();
        while let Some(mut found) = items.next() {
            let is_between_numbers = matches!(found.token, Token::And | Token::Or)
                && output.last().is_some_and(|(last, _)| self.is_numeral(last))
                && items
                    .peek()
                    .is_some_and(|next| next.token == Token::Minus || self.is_numeral(next));
            let written = self.reading.written(&found);
            let verb = match found.token {
                Token::Other('&') => Some("bitand"),
                Token::Other('⊕') => Some("bitxor"),
                Token::Bar => Some("bitor"),
                Token::And if written == "AND" && is_between_numbers => Some("bitand"),
                Token::Or if written == "OR" && is_between_numbers => Some("bitor"),
                Token::Compare(sign @ (Comparison::Less | Comparison::Greater))
                    if let Some(second) =
                        items.next_if(|next| next.token == found.token && found.touches(next)) =>
                {
                    let is_left = sign == Comparison::Less;
                    let mark = Token::Other(if is_left { '≪' } else { '≫' });
                    found = Spanned::new(mark, found.span.to(second.span));
                    Some(if is_left { "shift_left" } else { "shift_right" })
                }
                _ => found.is_word("xor").then_some("bitxor"),
            };
            output.push((found, verb));
        }
        output
    }

    /// One side of a comparison.
    fn side(&mut self, side: &[Marked], joins_conditions: bool) -> Outcome {
        let operands = || side.split(|(_, verb)| verb.is_some());
        let is_operand = |operand: &[Marked]| {
            operand
                .last()
                .is_some_and(|(last, _)| last.token.ends_value())
                && operand.iter().all(|(item, _)| self.is_integral(item))
        };
        if joins_conditions || !operands().all(is_operand) {
            return Ok(unmarked(side));
        }

        let signs: Vec<_> = side.iter().filter(|(_, verb)| verb.is_some()).collect();
        self.require_no_caret(side, !signs.is_empty())?;
        if !self.is_evident && signs.iter().all(|(sign, _)| sign.token == Token::Bar) {
            return match signs[..] {
                [(bar, _)] => Err(SyntaxError::ambiguous(
                    "`|` may be a bitwise or, or say that one number divides another",
                    bar.span,
                )
                .with_hint("write bitor(a, b), or b mod a = 0")),
                [(bar, _), ..] if operands().all(|operand| operand[0].0.token.starts_value()) => {
                    let message = "these bars may be bitwise ors, or enclose an absolute value";
                    Err(SyntaxError::ambiguous(message, bar.span)
                        .with_hint("write bitor(a, b), or abs(a)"))
                }
                _ => Ok(unmarked(side)),
            };
        }
        for (sign, verb) in signs {
            let (written, verb) = (self.reading.written(sign), verb.unwrap_or_default());
            self.reading
                .warn(format!("a {written} b is read as {verb}(a, b)"));
        }
        Ok(calls(side, &LEVELS))
    }

    /// Whether it is a number, or arithmetic on numbers in brackets, and so no truth value.
    fn is_numeral(&self, item: &Spanned) -> bool {
        let is_part = |inner: &Spanned| match inner.token {
            Token::Plus | Token::Minus | Token::Times | Token::Caret => true,
            Token::And | Token::Or => matches!(self.reading.written(inner), "AND" | "OR"),
            _ => self.is_numeral(inner),
        };
        item.is_number()
            || item
                .inside(Bracket::Round)
                .is_some_and(|inside| inside.iter().all(is_part))
    }

    /// Whether a token can be part of an expression in integers.
    fn is_integral(&self, item: &Spanned) -> bool {
        match &item.token {
            Token::Number(literal) => literal.places.is_none(),
            Token::Name(name) => item.is_word("xor") || self.uses.defines(name, self.reading),
            Token::Group(group) if group.bracket == Bracket::Round => {
                let is_shift = |at: usize| {
                    let text = self.reading.text;
                    let (before, after) = text.split_at(group.items[at].span.start);
                    after.starts_with("<<")
                        || after.starts_with(">>")
                        || before.ends_with(['<', '>']) && after.starts_with(['<', '>'])
                };
                group
                    .items
                    .iter()
                    .enumerate()
                    .all(|(at, inner)| match inner.token {
                        Token::Other('&' | '⊕') | Token::Bar => true,
                        Token::Compare(_) => is_shift(at),
                        Token::And | Token::Or => self.is_numeral(item),
                        _ => self.is_integral(inner),
                    })
            }
            Token::Other('~') => self.is_evident,
            Token::Plus | Token::Minus | Token::Times | Token::Caret => true,
            Token::Infix(_) | Token::Other('%') => true,
            _ => false,
        }
    }

    /// Among bit operations, and between literals such as `0xF0`, `^` may be exclusive or.
    fn require_no_caret(&self, side: &[Marked], has_signs: bool) -> Outcome<()> {
        for run in side.windows(3) {
            let [(base, _), (caret, _), (exponent, _)] = run else {
                continue;
            };
            let is_power_of_two = base.small_integer() == Some(2) && base.touches(caret);
            let are_based = is_based(exponent, self.reading) && !is_power_of_two
                || is_based(base, self.reading)
                    && (is_based(exponent, self.reading) || !caret.touches(exponent));
            let is_shifted = base.group().is_some() && self.is_evident && {
                let written = self.reading.written(base);
                written.contains("<<") || written.contains(">>")
            };
            if self.reading.written(caret) == "^"
                && (are_based || is_shifted || has_signs && !is_power_of_two)
            {
                let message = "here `^` may be a power or exclusive or";
                return Err(SyntaxError::ambiguous(message, caret.span)
                    .with_hint("write a ** b, or a xor b"));
            }
        }
        Ok(())
    }
}

/// A token, and the verb of the bit operator that it may be.
type Marked = (Spanned, Option<&'static str>);

fn unmarked(run: &[Marked]) -> Tokens {
    run.iter().map(|(item, _)| item.clone()).collect()
}

/// The calls for the operators of these levels, each taken from the left.
fn calls(run: &[Marked], levels: &[&[&str]]) -> Tokens {
    let Some((level, tighter)) = levels.split_first() else {
        return with_complements(unmarked(run));
    };
    let is_sign = |(_, verb): &Marked| verb.is_some_and(|verb| level.contains(&verb));
    let mut operands = run.split(is_sign).map(|operand| calls(operand, tighter));
    let first = operands.next().unwrap_or_default();
    let signs = run.iter().filter(|marked| is_sign(marked));
    signs
        .zip(operands)
        .fold(first, |left, ((sign, verb), right)| {
            vec![tree::call(
                verb.unwrap_or_default(),
                [left, right],
                sign.span,
            )]
        })
}

/// `~a` is `bitxor(a, -1)`.
fn with_complements(mut items: Tokens) -> Tokens {
    let mut rest = Tokens::with_capacity(items.len());
    while let Some(found) = items.pop() {
        let is_loose =
            |after: &Spanned| matches!(after.token, Token::Plus | Token::Minus | Token::Times);
        let is_raised = matches!(&rest[..], [.., after, _] if !is_loose(after));
        if found.token == Token::Other('~')
            && !is_raised
            && let Some(value) = rest.pop_if(|next| next.token.starts_value())
        {
            rest.extend(template::fill("bitxor(_1, -1)", &[vec![value]], found.span));
        } else {
            rest.push(found);
        }
    }
    rest.reverse();
    rest
}
