//! Prints a syntax tree in the plain form, to show the reading that was taken.

use std::fmt::{self, Display, Formatter};

use num_bigint::BigInt;

use crate::{Clause, Comparison, Literal, Node, Syntax};

/// How tightly a node binds, from the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Statement,
    Or,
    And,
    Relation,
    Range,
    Sum,
    Product,
    Power,
    Atom,
}

fn precedence(node: &Node) -> Precedence {
    match &node.syntax {
        Syntax::Define(..) | Syntax::Sequence(_) | Syntax::Arrow(..) | Syntax::Conditional(_) => {
            Precedence::Statement
        }
        Syntax::Call(name, parts) if name == "or" && parts.len() > 1 => Precedence::Or,
        Syntax::Call(name, parts) if name == "and" && parts.len() > 1 => Precedence::And,
        Syntax::Compare(..) | Syntax::Keyword(..) => Precedence::Relation,
        Syntax::Range(..) => Precedence::Range,
        Syntax::Sum(_) => Precedence::Sum,
        Syntax::Product(_) | Syntax::Negate(_) | Syntax::Reciprocal(_) => Precedence::Product,
        Syntax::Number(literal) if literal.places.is_none() && !literal.value.is_integer() => {
            Precedence::Product
        }
        Syntax::Power(..) => Precedence::Power,
        _ => Precedence::Atom,
    }
}

/// A node, in brackets if it binds less tightly than this.
struct Operand<'a>(&'a Node, Precedence);

impl Display for Operand<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if precedence(self.0) < self.1 {
            write!(out, "({})", self.0)
        } else {
            self.0.fmt(out)
        }
    }
}

/// Operands with a separator between them.
struct Joined<'a>(&'a [Node], &'a str, Precedence);

impl Display for Joined<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self(items, separator, least) = *self;
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                out.write_str(separator)?;
            }
            Operand(item, least).fmt(out)?;
        }
        Ok(())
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

            Syntax::Sum(terms) => write_sum(terms, out),
            Syntax::Product(factors) => write_product(factors, out),
            Syntax::Negate(inner) => write!(out, "-{}", Operand(inner, Precedence::Power)),
            Syntax::Reciprocal(inner) => write!(out, "1/{}", Operand(inner, Precedence::Power)),
            Syntax::Power(base, exponent) => {
                write!(
                    out,
                    "{}^{}",
                    Operand(base, Precedence::Atom),
                    Operand(exponent, Precedence::Atom)
                )
            }

            Syntax::Call(_, parts) if precedence(self) == Precedence::Or => {
                Joined(parts, " or ", Precedence::And).fmt(out)
            }
            Syntax::Call(_, parts) if precedence(self) == Precedence::And => {
                Joined(parts, " and ", Precedence::Relation).fmt(out)
            }
            _ if let Some([amount, unit]) = self.arguments_of("quantity")
                && let Syntax::Text(unit) = &unit.syntax =>
            {
                write!(out, "({} {unit})", Operand(amount, Precedence::Atom))
            }
            Syntax::Block(statements) => write!(
                out,
                "{{ {} }}",
                Joined(statements, "; ", Precedence::Statement)
            ),
            Syntax::Call(name, arguments) | Syntax::Method(name, arguments) => {
                write!(out, "{name}({})", listed(arguments))
            }
            Syntax::Keyword(name, value) => {
                write!(out, "{name} = {}", Operand(value, Precedence::Range))
            }
            Syntax::Control(control) => {
                let (word, parts) = control.parts();
                let parts: Vec<String> = parts.iter().map(ToString::to_string).collect();
                write!(out, "{word}({})", parts.join(", "))
            }

            Syntax::List(items) => write!(out, "[{}]", listed(items)),
            Syntax::Set(items) => write!(out, "{{{}}}", listed(items)),
            Syntax::Sequence(items) => listed(items).fmt(out),
            Syntax::Compare(first, rest) => {
                Operand(first, Precedence::Range).fmt(out)?;
                for (comparison, side) in rest {
                    write!(out, " {comparison} {}", Operand(side, Precedence::Range))?;
                }
                Ok(())
            }
            Syntax::Range(from, to) => write!(
                out,
                "{}..{}",
                Operand(from, Precedence::Sum),
                Operand(to, Precedence::Sum)
            ),
            Syntax::Arrow(from, to) => write!(out, "{} -> {to}", Operand(from, Precedence::Or)),

            Syntax::Conditional(parts) => {
                write!(
                    out,
                    "{} if {} else {}",
                    Operand(&parts[1], Precedence::Or),
                    Operand(&parts[0], Precedence::Or),
                    parts[2]
                )
            }
            Syntax::Comprehension(item, clauses) => write_comprehension(item, clauses, out),
            Syntax::Index(list, indices) => {
                write!(
                    out,
                    "{}[{}]",
                    Operand(list, Precedence::Atom),
                    listed(indices)
                )
            }
            Syntax::Define(target, value) => write!(out, "{target} := {value}"),
        }
    }
}

fn listed(items: &[Node]) -> Joined<'_> {
    Joined(items, ", ", Precedence::Statement)
}

fn write_sum(terms: &[Node], out: &mut Formatter) -> fmt::Result {
    for (index, term) in terms.iter().enumerate() {
        let (sign, term) = match &term.syntax {
            _ if index == 0 => ("", term),
            Syntax::Negate(inner) => (" - ", &**inner),
            _ => (" + ", term),
        };
        write!(out, "{sign}{}", Operand(term, Precedence::Product))?;
    }
    Ok(())
}

fn write_product(factors: &[Node], out: &mut Formatter) -> fmt::Result {
    for (index, factor) in factors.iter().enumerate() {
        match &factor.syntax {
            _ if index == 0 => Operand(factor, Precedence::Product).fmt(out)?,
            Syntax::Reciprocal(inner) => write!(out, "/{}", Operand(inner, Precedence::Power))?,
            _ => write!(out, "*{}", Operand(factor, Precedence::Power))?,
        }
    }
    Ok(())
}

fn write_comprehension(item: &Node, clauses: &[Clause], out: &mut Formatter) -> fmt::Result {
    write!(out, "[{item}")?;
    for clause in clauses {
        match clause {
            Clause::For { names, source } => write!(
                out,
                " for {} in {}",
                names.join(", "),
                Operand(source, Precedence::Or)
            )?,
            Clause::If(condition) => write!(out, " if {}", Operand(condition, Precedence::Or))?,
        }
    }
    out.write_str("]")
}
