//! Claimed results that can be written in many ways, and so are compared by their meaning.

use axiom_algebra::Domain;
use axiom_core::{Error, Result, derivative};
use axiom_eval::{Renderer, Value};
use axiom_grammar::Node;

use crate::antiderivative::indefinite;
use crate::claim::verb_of;
use crate::solution::parts;
use crate::{Judge, Verdict};

/// The verbs that choose one of several right answers.
const NOT_UNIQUE: &[&str] = &[
    "ker",
    "image",
    "eigenvects",
    "jordan",
    "qr",
    "svd",
    "lu",
    "gramschmidt",
    "gbasis",
    "egcd",
    "iegcd",
    "potential",
    "desolve",
    "sequence",
];

impl Judge<'_, '_> {
    /// Judges a claim about the result of `integrate`, `solve`, `desolve` or the like.
    /// `None` if the claim is an ordinary equality.
    pub(crate) fn computed(&mut self, left: &Node, right: &Node) -> Result<Option<Verdict>> {
        if let Some(verdict) = self.asymptotic(left, right)? {
            return Ok(Some(verdict));
        }
        if let Some(verdict) = self.antiderivative(left, right)? {
            return Ok(Some(verdict));
        }

        for (call, claimed) in [(left, right), (right, left)] {
            let Some((verb, arguments)) = verb_of(call) else {
                continue;
            };
            let is_order = |argument: &Node| matches!(argument.as_keyword(), Some(("order", _)));
            return Ok(Some(match verb {
                "solve" | "csolve" | "isolve" | "linsolve" | "zeros" => {
                    self.solution_set(call, claimed)?
                }
                "desolve" if !arguments.iter().any(is_order) => {
                    self.general_solution(call, claimed)?
                }
                "rsolve" => return self.general_sequence(call, claimed),
                "eigenvals" | "roots" => self.roots(call, claimed)?,
                "ker" | "image" | "eigenvects" => self.basis(verb, call, claimed)?,
                "jordan" | "qr" | "svd" => self.factors(verb, call, claimed)?,
                "potential" => self.potential(call, arguments, claimed)?,
                "iegcd" | "egcd" => self.bezout(call, arguments, claimed)?,
                _ => continue,
            }));
        }
        Ok(None)
    }

    /// A potential is fixed up to a constant.
    fn potential(&mut self, call: &Node, arguments: &[Node], claimed: &Node) -> Result<Verdict> {
        let (found, side) = (self.side(call)?.value, self.side(claimed)?);
        let named = arguments
            .iter()
            .skip(1)
            .flat_map(parts)
            .filter_map(Node::name);
        let mut variables: Vec<_> = named.map(|name| self.evaluator.symbol(name)).collect();
        if variables.is_empty() {
            variables = found.symbols();
        }

        let [own, formula] = [found.scalar()?, side.value.scalar()?];
        if !axiom_solve::region::breakpoint_equations(&(own - formula)).is_empty() {
            return Err(Error::unsolved("the claimed potential may jump"));
        }
        let verdict =
            Verdict::all(variables.iter().map(|x| {
                self.equal(&derivative(own, x)?, &derivative(formula, x)?, &side.domain)
            }))?;
        Ok(self.with_correct(verdict.within("with both sides differentiated"), &found))
    }

    /// Any `[u, v, d]` with `a*u + b*v = d`, the gcd, is right.
    fn bezout(&mut self, call: &Node, arguments: &[Node], claimed: &Node) -> Result<Verdict> {
        let (found, claimed) = (self.side(call)?.value, self.side(claimed)?.value.scalars()?);
        let ([u, v, d], [a, b, ..]) = (&claimed[..], arguments) else {
            return Err(Error::bad_argument("the claim must give [u, v, d]"));
        };
        let [a, b] = [self.evaluator.scalar(a)?, self.evaluator.scalar(b)?];
        let gcd = found.items()?[2].scalar()?;

        let equations = [(gcd.clone(), d), (a * u + b * v, d)];
        let domain = Domain::default();
        let verdict = Verdict::all(equations.iter().map(|(a, b)| self.equal(a, b, &domain)))?;
        Ok(self.with_correct(verdict, &found))
    }

    /// Adds the right value to a refutation, unless it is too long to show.
    pub(crate) fn with_correct(&self, mut verdict: Verdict, value: &Value) -> Verdict {
        let text = Renderer::new(self.evaluator.options)
            .text(value)
            .ok()
            .filter(|text| !verdict.holds && text.len() < 2000);
        if let Some(text) = text.as_ref().filter(|text| {
            !verdict
                .explanation
                .contains(&format!("left side is {text}"))
        }) {
            verdict.explanation += &format!("; the right value is {text}");
        }
        Verdict {
            correct_value: text,
            ..verdict
        }
    }
}

/// Whether a side depends on a choice among right answers, so that another value may be as right.
/// A derivative or a count hides the choice.
pub(crate) fn depends_on_a_choice(side: &Node) -> bool {
    let is_choice = |node: &Node| match verb_of(node) {
        Some(("desolve", _)) => {
            // Initial values leave no choice.
            let mut equations = 0;
            node.walk(&mut |part| equations += usize::from(part.as_equation().is_some()));
            equations < 2
        }
        Some((verb, _)) => NOT_UNIQUE.contains(&verb) || indefinite(node).is_some(),
        None => false,
    };
    if verb_of(side).is_some_and(|(verb, _)| matches!(verb, "diff" | "len" | "dim" | "rank")) {
        return false;
    }
    let mut found = is_choice(side);
    side.for_each_child(|child| found |= depends_on_a_choice(child));
    found
}

/// Why a difference from the engine's own choice refutes nothing.
pub(crate) fn another_choice() -> Error {
    Error::unsolved("the sides differ, but a part of one has other right values")
}
