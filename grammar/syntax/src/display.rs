//! Prints a syntax tree in the plain form, to show the reading that was taken.

use std::fmt::{self, Display, Formatter};

use num_bigint::BigInt;

use crate::{Clause, Comparison, Literal, Node, Syntax};

/// Higher binds tighter.
fn binding(node: &Node) -> u8 {
    match &node.syntax {
        Syntax::Define(..) | Syntax::Sequence(_) | Syntax::Arrow(..) | Syntax::Conditional(_) => 0,
        Syntax::Call(name, parts) if name == "or" && parts.len() > 1 => 1,
        Syntax::Call(name, parts) if name == "and" && parts.len() > 1 => 2,
        Syntax::Compare(..) | Syntax::Keyword(..) => 3,
        Syntax::Range(..) => 4,
        Syntax::Sum(_) => 5,
        Syntax::Product(_) | Syntax::Negate(_) | Syntax::Reciprocal(_) => 6,
        Syntax::Number(literal) if literal.places.is_none() && !literal.value.is_integer() => 6,
        Syntax::Power(..) => 7,
        _ => 8,
    }
}

/// A node, in brackets if it binds less tightly than this.
struct Operand<'a>(&'a Node, u8);

impl Display for Operand<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if binding(self.0) < self.1 {
            write!(out, "({})", self.0)
        } else {
            self.0.fmt(out)
        }
    }
}

struct Joined<'a>(&'a [Node], &'a str, u8);

impl Display for Joined<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let separator = |index: usize| if index > 0 { self.1 } else { "" };
        self.0.iter().enumerate().try_for_each(|(index, item)| {
            write!(out, "{}{}", separator(index), Operand(item, self.2))
        })
    }
}

impl Display for Literal {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Some(places) = self.places else {
            return match u64::try_from(self.value.numer()) {
                Ok(small) if self.value.is_integer() => small.fmt(out),
                _ => self.value.fmt(out),
            };
        };
        let scale = BigInt::from(10).pow(places.unsigned_abs());
        let digits = if places > 0 {
            &self.value * scale
        } else {
            &self.value / scale
        }
        .to_integer();
        match usize::try_from(places) {
            Ok(places @ 1..=20) => {
                let padded = format!("{digits:0>width$}", width = places + 1);
                let (whole, fraction) = padded.split_at(padded.len() - places);
                write!(out, "{whole}.{fraction}")
            }
            _ => write!(out, "{digits}e{}", -places),
        }
    }
}

impl Display for Comparison {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(["=", "!=", "<", "<=", ">", ">=", "≈"][*self as usize])
    }
}

impl Display for Node {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match &self.syntax {
            Syntax::Number(literal) => literal.fmt(out),
            Syntax::Name(name) => out.write_str(name),
            Syntax::Text(text) => write!(out, "{text:?}"),
            Syntax::Sum(terms) => {
                terms
                    .iter()
                    .enumerate()
                    .try_for_each(|(index, term)| match &term.syntax {
                        _ if index == 0 => Operand(term, 6).fmt(out),
                        Syntax::Negate(inner) => write!(out, " - {}", Operand(inner, 6)),
                        _ => write!(out, " + {}", Operand(term, 6)),
                    })
            }
            Syntax::Product(factors) => {
                factors
                    .iter()
                    .enumerate()
                    .try_for_each(|(index, factor)| match &factor.syntax {
                        _ if index == 0 => Operand(factor, 6).fmt(out),
                        Syntax::Reciprocal(inner) => write!(out, "/{}", Operand(inner, 7)),
                        _ => write!(out, "*{}", Operand(factor, 7)),
                    })
            }
            Syntax::Negate(inner) => write!(out, "-{}", Operand(inner, 7)),
            Syntax::Reciprocal(inner) => write!(out, "1/{}", Operand(inner, 7)),
            Syntax::Power(base, exponent) => {
                write!(out, "{}^{}", Operand(base, 8), Operand(exponent, 8))
            }
            Syntax::Call(name, parts) if binding(self) < 3 => {
                Joined(parts, &format!(" {name} "), binding(self) + 1).fmt(out)
            }
            _ if let Some(
                [
                    amount,
                    Node {
                        syntax: Syntax::Text(unit),
                        ..
                    },
                ],
            ) = self.arguments_of("quantity") =>
            {
                write!(out, "({} {unit})", Operand(amount, 8))
            }
            Syntax::Block(statements) => write!(out, "{{ {} }}", Joined(statements, "; ", 0)),
            Syntax::Call(name, arguments) | Syntax::Method(name, arguments) => {
                write!(out, "{name}({})", Joined(arguments, ", ", 0))
            }
            Syntax::Keyword(name, value) => write!(out, "{name} = {}", Operand(value, 4)),
            Syntax::Control(control) => {
                let (word, parts) = control.parts();
                let parts: Vec<String> = parts.iter().map(ToString::to_string).collect();
                write!(out, "{word}({})", parts.join(", "))
            }
            Syntax::List(items) => write!(out, "[{}]", Joined(items, ", ", 0)),
            Syntax::Set(items) => write!(out, "{{{}}}", Joined(items, ", ", 0)),
            Syntax::Sequence(items) => Joined(items, ", ", 0).fmt(out),
            Syntax::Compare(first, rest) => {
                Operand(first, 4).fmt(out)?;
                rest.iter().try_for_each(|(comparison, side)| {
                    write!(out, " {comparison} {}", Operand(side, 4))
                })
            }
            Syntax::Range(from, to) => write!(out, "{}..{}", Operand(from, 5), Operand(to, 5)),
            Syntax::Arrow(from, to) => write!(out, "{} -> {to}", Operand(from, 1)),
            Syntax::Conditional(parts) => {
                write!(
                    out,
                    "{} if {} else {}",
                    Operand(&parts[1], 1),
                    Operand(&parts[0], 1),
                    parts[2]
                )
            }
            Syntax::Comprehension(item, clauses) => {
                write!(out, "[{item}")?;
                for clause in clauses {
                    match clause {
                        Clause::For { names, source } => {
                            write!(out, " for {} in {}", names.join(", "), Operand(source, 1))?
                        }
                        Clause::If(condition) => write!(out, " if {}", Operand(condition, 1))?,
                    }
                }
                out.write_str("]")
            }
            Syntax::Index(list, indices) => {
                write!(out, "{}[{}]", Operand(list, 8), Joined(indices, ", ", 0))
            }
            Syntax::Define(target, value) => write!(out, "{target} := {value}"),
        }
    }
}
