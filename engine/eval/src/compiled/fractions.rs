//! Compiles arithmetic on integers whose value may be a fraction, such as the term `1/k^2`.

use axiom_core::Number;
use axiom_grammar::{Node, Syntax};

use super::{Compiler, Frame};

/// A compiled expression. `None` hands the work back to the evaluator.
pub type Fraction = Box<dyn Fn(&mut Frame) -> Option<Number>>;

/// Whether the arithmetic at the top of a node has a division.
pub fn divides(node: &Node) -> bool {
    match &node.syntax {
        Syntax::Reciprocal(_) => true,
        Syntax::Negate(inner) => divides(inner),
        Syntax::Sum(parts) | Syntax::Product(parts) => parts.iter().any(divides),
        _ => false,
    }
}

impl Compiler<'_, '_> {
    /// Compiles an expression whose value is rational.
    pub fn fraction(&mut self, node: &Node) -> Option<Fraction> {
        Some(match &node.syntax {
            Syntax::Reciprocal(inner) => {
                let inner = self.fraction(inner)?;
                Box::new(move |frame| Some(inner(frame).filter(|value| !value.is_zero())?.recip()))
            }
            Syntax::Negate(inner) => {
                let inner = self.fraction(inner)?;
                Box::new(move |frame| Some(-inner(frame)?))
            }
            Syntax::Sum(terms) => self.joined_fractions(terms, |a, b| a + b)?,
            Syntax::Product(factors) => {
                self.joined_fractions(factors, |a, b| if a.is_one() { b } else { a * b })?
            }
            _ => {
                let whole = self.integer(node)?.code();
                Box::new(move |frame| whole(frame).map(Number::from))
            }
        })
    }

    fn joined_fractions(
        &mut self,
        nodes: &[Node],
        join: fn(Number, Number) -> Number,
    ) -> Option<Fraction> {
        let (first, rest) = nodes.split_first()?;
        let first = self.fraction(first)?;
        let rest: Vec<_> = rest
            .iter()
            .map(|node| self.fraction(node))
            .collect::<Option<_>>()?;
        Some(Box::new(move |frame| {
            let start = first(frame)?;
            rest.iter()
                .try_fold(start, |total, part| Some(join(total, part(frame)?)))
        }))
    }
}
