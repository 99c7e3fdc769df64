//! Arithmetic in a finite field, read from the tree of a formula.

use axiom_core::{Condition, Error, Expr, Number, Result, notes};
use axiom_discrete::galois::{self, Dense, Remainders};
use axiom_eval::{Call, Value};
use axiom_grammar::{Node, Syntax};
use rug::Integer;

use super::fields::variable;

/// Evaluates arithmetic in a field. Integers add and multiply as its elements do.
struct Arithmetic {
    ring: Remainders,
    /// The variable of the polynomials. Without one, an integer stands for its digits.
    generator: Option<Expr>,
}

impl Arithmetic {
    fn element(&self, call: &mut Call, node: &Node) -> Result<Dense> {
        let (ring, field) = (&self.ring, self.ring.field);
        let mut each = |nodes: &[Node]| {
            nodes
                .iter()
                .map(|node| self.element(call, node))
                .collect::<Result<Vec<_>>>()
        };
        Ok(match &node.syntax {
            Syntax::Sum(terms) => each(terms)?.iter().fold(Dense::new(), |sum, term| {
                field.difference(&sum, &field.difference(&[], term))
            }),
            Syntax::Product(factors) => each(factors)?
                .iter()
                .fold(vec![1], |product, factor| ring.times(&product, factor)),
            Syntax::Negate(inner) => field.difference(&[], &self.element(call, inner)?),
            Syntax::Reciprocal(inner) => {
                ring.power(&self.element(call, inner)?, &Integer::from(-1))?
            }
            _ if let Some([inner]) = node.arguments_of("inv") => {
                ring.power(&self.element(call, inner)?, &Integer::from(-1))?
            }
            Syntax::Power(base, exponent) => {
                let exponent = call.evaluator.scalar(exponent)?;
                ring.power(&self.element(call, base)?, &call.integer(0, &exponent)?)?
            }
            // Any other call would be worked out in the integers, whose arithmetic is not that of
            // their digits.
            _ if let Some((name, _)) = node.as_call()
                && self.generator.is_none()
                && ring.modulus.len() > 2 =>
            {
                return Err(Error::unsolved(format!(
                    "`{name}` is not computed in GF({})",
                    ring.size()
                ))
                .with_hint("use +, -, *, /, ^ and inv")
                .at(node.span));
            }
            _ => {
                let value = call.evaluator.scalar(node)?;
                match (
                    &self.generator,
                    value.as_number().and_then(Number::to_integer),
                ) {
                    (Some(x), _) => ring.reduce(&galois::dense(field, &value, x)?),
                    (None, Some(whole)) if ring.modulus.len() == 2 => {
                        galois::digits(field, &field.reduce(&whole).into())
                    }
                    (None, Some(whole)) if whole >= 0 && whole < ring.size() => {
                        galois::digits(field, &whole)
                    }
                    _ => {
                        return Err(Error::bad_argument(format!(
                            "an element is an integer from 0 to {}",
                            ring.size() - 1
                        ))
                        .at(node.span));
                    }
                }
            }
        })
    }
}

/// The value of `subject` in the field with `order` elements.
pub fn in_field(
    call: &mut Call,
    subject: &Node,
    order: &Integer,
    modulus: Option<Expr>,
) -> Result<Value> {
    let (field, degree) = Remainders::prime_and_degree(order)?;
    let mut names = Vec::new();
    subject.walk(&mut |node| names.extend(node.name()));
    let held = names
        .into_iter()
        .map(|name| call.evaluator.look_up(name))
        .collect::<Result<Vec<_>>>()?;
    let held = Value::from(held).symbols();
    let generator = if held.is_empty() {
        None
    } else {
        Some(variable(call, &held, None)?)
    };

    let ring = match modulus {
        None if degree == 1 && generator.is_some() => {
            return Err(Error::bad_argument(format!(
                "the elements of GF({order}) have no variable"
            ))
            .with_hint(format!("for polynomials, write expand(f, modulus={order})")));
        }
        None => Remainders::first(field, degree, true)?,
        Some(modulus) => Remainders::new(
            field,
            match modulus.as_number().and_then(Number::to_integer) {
                Some(whole) => galois::digits(field, &whole),
                None => galois::dense(
                    field,
                    &modulus,
                    &variable(call, std::slice::from_ref(&modulus), None)?,
                )?,
            },
        )?,
    };
    if ring.modulus.len() != degree + 1 || !galois::is_irreducible(field, &ring.modulus) {
        return Err(call.wrong(
            2,
            &format!(
                "a polynomial of degree {degree} that is irreducible modulo {}",
                field.p
            ),
        ));
    }
    if degree > 1 || generator.is_some() {
        let x = generator
            .clone()
            .unwrap_or_else(|| call.evaluator.symbol("x"));
        notes::condition(Condition::remark(format!(
            "in GF({order}), modulo {}",
            galois::written(&ring.modulus, &x)
        )));
    }

    let arithmetic = Arithmetic { ring, generator };
    let element = arithmetic.element(call, subject)?;
    Ok(match &arithmetic.generator {
        Some(x) => galois::written(&element, x).into(),
        None => galois::number(field, &element).into(),
    })
}
