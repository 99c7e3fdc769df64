//! Sorts a claim by its shape.

use axiom_algebra::Domain;
use axiom_core::{Error, Expr, Result};
use axiom_grammar::{Comparison, Node, Syntax};

use super::{Judge, Verdict, rounded};
use crate::value::Value;

impl Judge<'_, '_> {
    pub(super) fn claim(&mut self, node: &Node) -> Result<Verdict> {
        match &node.syntax {
            Syntax::Call(name, parts) if let ("satisfies", [values, equations]) = (name.as_str(), &parts[..]) => {
                self.satisfies(values, equations)
            }
            Syntax::Call(name, parts) if let ("Eq", [left, right]) = (name.as_str(), &parts[..]) => {
                self.link(left, Comparison::Equal, right)
            }
            Syntax::Compare(first, rest) => {
                let lefts = std::iter::once(&**first).chain(rest.iter().map(|(_, side)| side));
                Verdict::all(lefts.zip(rest).enumerate().map(|(index, (left, (comparison, right)))| {
                    let verdict = self.link(left, *comparison, right)?;
                    Ok(match rest.len() > 1 && !verdict.holds {
                        true => Verdict { failed_step: Some(index + 1), ..verdict }
                            .within(format_args!("step {} ({left} {comparison} {right}) fails", index + 1)),
                        false => verdict,
                    })
                }))
            }
            _ if let parts @ [_, _, ..] = super::solution::parts(node) => {
                Verdict::all(parts.iter().map(|part| self.claim(part)))
            }
            _ => {
                let (value, domain) = self.evaluator.with_domain(|evaluator| evaluator.value(node))?;
                let condition = value.condition().map_err(|_| {
                    Error::bad_argument(format!("this is {}, not a claim", value.describe()))
                        .with_hint("write an equation or an inequality, such as sin(x)^2 + cos(x)^2 = 1")
                        .at(node.span)
                })?;
                self.always(condition, &domain)
            }
        }
    }

    fn link(&mut self, left: &Node, comparison: Comparison, right: &Node) -> Result<Verdict> {
        let ((a, b), domain) =
            self.evaluator.with_domain(|evaluator| Ok((evaluator.value(left)?, evaluator.value(right)?)))?;
        match comparison {
            Comparison::Equal => self.equal_values(&a, &b, &domain),
            Comparison::About => match (rounded::written_number(right), rounded::written_number(left)) {
                (Some(literal), _) => rounded::judge(a.scalar()?, b.scalar()?, literal),
                (_, Some(literal)) => rounded::judge(b.scalar()?, a.scalar()?, literal),
                _ => Err(Error::bad_argument("one side of `≈` must be a decimal, whose digits set the tolerance")),
            },
            _ => self.always(&Expr::compare(a.scalar()?, comparison, b.scalar()?), &domain),
        }
    }

    pub(super) fn equal_values(&mut self, left: &Value, right: &Value, domain: &Domain) -> Result<Verdict> {
        match (left, right) {
            (Value::List(a), Value::List(b)) if a.len() != b.len() => {
                Ok(Verdict::refuted(format!("the sides have {} and {} entries", a.len(), b.len())))
            }
            (Value::List(a), Value::List(b)) => {
                Verdict::all(a.iter().zip(b.iter()).enumerate().map(|(index, (a, b))| {
                    let verdict = self.equal_values(a, b, domain)?;
                    Ok(if verdict.holds { verdict } else { verdict.within(format_args!("entry {index}")) })
                }))
            }
            _ => self.equal(left.scalar()?, right.scalar()?, domain),
        }
    }
}
