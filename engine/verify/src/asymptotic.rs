//! Claims with a remainder: `f = g + O(h)` says that `(f - g)/h` stays bounded, and `o(h)` that it
//! tends to 0.
//!
//! Unless the point is named, it is the one at which `h` is smaller than every term of `g`. So
//! `1 + x + O(x^2)` is about 0, and `x + O(1/x)` about infinity.

use axiom_algebra::{exact, is_zero};
use axiom_core::{Code, Error, Expr, Result, abs, add, linear_coefficients, notes};
use axiom_grammar::{Node, Syntax};
use axiom_series::{Side, limit};

use crate::claim::verb_of;
use crate::verdict::brief;
use crate::{Judge, Verdict};

/// A term `O(…)` or `o(…)`.
struct Remainder<'a> {
    is_little: bool,
    /// The bound, and perhaps the variable and the point.
    arguments: &'a [Node],
}

impl Judge<'_, '_> {
    /// Whether a name is the `O` or `o` of a remainder.
    pub(crate) fn is_order_symbol(&self, name: &str) -> bool {
        matches!(name, "O" | "o") && self.evaluator.bound(name).is_none()
    }

    fn remainder<'a>(&self, node: &'a Node) -> Option<Remainder<'a>> {
        let (name, arguments) = match &node.syntax {
            Syntax::Negate(inner) => return self.remainder(inner),
            // A letter before a bracket is read as a factor.
            Syntax::Product(factors) if factors.len() == 2 => (factors[0].name()?, &factors[1..]),
            _ => node.as_call()?,
        };
        (self.is_order_symbol(name) && !arguments.is_empty()).then_some(Remainder {
            is_little: name == "o",
            arguments,
        })
    }

    /// Judges an equation that has a remainder. `None` if it has none.
    pub(crate) fn asymptotic(&mut self, left: &Node, right: &Node) -> Result<Option<Verdict>> {
        let count = |side: &Node| {
            let mut count = 0;
            side.walk(&mut |node| {
                let applied = match &node.syntax {
                    Syntax::Product(factors) => &factors[..factors.len() - 1],
                    Syntax::Call(..) => std::slice::from_ref(node),
                    _ => &[],
                };
                let heads = applied
                    .iter()
                    .filter(|part| *part == node || part.name().is_some());
                count += heads
                    .filter_map(Node::head)
                    .filter(|name| self.is_order_symbol(name))
                    .count();
            });
            count
        };
        let misplaced = || {
            Error::unsolved("a remainder is read only as one term of one side")
                .with_hint("write sin(x) = x + O(x^3)")
        };
        let (subject, expansion) = match (count(left), count(right)) {
            (0, 0) => return Ok(None),
            (0, 1) => (left, right),
            (1, 0) => (right, left),
            _ => return Err(misplaced()),
        };

        let written = match &expansion.syntax {
            Syntax::Sum(terms) => terms,
            _ => std::slice::from_ref(expansion),
        };
        let remainder = written.iter().find_map(|term| self.remainder(term));
        let remainder = remainder.ok_or_else(misplaced)?;
        let mut terms = Vec::new();
        for term in written {
            if self.remainder(term).is_none() {
                terms.push(self.exact_scalar(term)?);
            }
        }
        let bound = self.exact_scalar(&remainder.arguments[0])?;

        // A series stands for its function, at its own point.
        let (subject, place) = match verb_of(subject) {
            Some(("taylor", [function, place @ ..])) => (function, Some(place)),
            _ if remainder.arguments.len() > 1 => (subject, Some(&remainder.arguments[1..])),
            _ => (subject, None),
        };
        let error = self.exact_scalar(subject)? - add(terms.clone());
        let (x, points) = self.approach(place, &error, &bound, &terms)?;

        let mut verdicts = Vec::new();
        for point in &points {
            verdicts.push(is_within(&error, &bound, remainder.is_little, &x, point)?);
        }
        if verdicts
            .iter()
            .any(|verdict| verdict.holds != verdicts[0].holds)
        {
            return Err(
                Error::new(Code::Ambiguous, format!("that depends on where {x} tends"))
                    .with_hint(format!("name the point, as in O({bound}, {x} = inf)")),
            );
        }
        Ok(Some(verdicts.remove(0)))
    }

    fn exact_scalar(&mut self, node: &Node) -> Result<Expr> {
        Ok(exact(self.side(node)?.value.scalar()?))
    }

    /// The variable, and the points to which it may be meant to tend.
    fn approach(
        &mut self,
        place: Option<&[Node]>,
        error: &Expr,
        bound: &Expr,
        terms: &[Expr],
    ) -> Result<(Expr, Vec<Expr>)> {
        let (variable, point) = place.map_or((None, None), named_place);
        let symbols = if bound.is_constant() {
            error.symbols()
        } else {
            bound.symbols()
        };
        let x = match (variable, &symbols[..]) {
            (Some(name), _) => self.evaluator.symbol(name),
            (None, [x]) => x.clone(),
            _ => {
                return Err(Error::unsolved("the remainder does not show its variable")
                    .with_hint("name it, as in O(x^2, x = 0)"));
            }
        };
        if let Some(point) = point {
            return Ok((x, vec![self.exact_scalar(point)?]));
        }
        if place.is_some() {
            return Ok((x, vec![Expr::zero()]));
        }
        if x.is_integer() || matches!(&*x.to_string(), "n" | "N" | "k" | "m") {
            return Ok((x, vec![Expr::infinity()]));
        }

        let base = bound.as_power().map_or(bound, |(base, _)| base);
        let centre = linear_coefficients(base, &x).map(|(constant, slope)| -constant / slope);
        let points = vec![centre.unwrap_or_else(Expr::zero), Expr::infinity()];
        let is_last = |point: &&Expr| {
            let is_larger = |term| {
                notes::quietly(|| limit(&(bound / term), &x, point, Side::Right))
                    .is_ok_and(|ratio| ratio.is_zero())
            };
            terms.iter().all(is_larger)
        };
        let fitting: Vec<Expr> = points.iter().filter(is_last).cloned().collect();
        Ok((x, if fitting.is_empty() { points } else { fitting }))
    }
}

/// The variable and the point in `x, a`, `x = a`, `(x, a)` or `x0 = a`.
fn named_place(arguments: &[Node]) -> (Option<&str>, Option<&Node>) {
    let mut keywords = arguments.iter().filter_map(Node::as_keyword);
    let by_keyword = keywords
        .find(|(name, _)| *name == "x0")
        .map(|(_, point)| point);
    match arguments {
        [first, ..] if let Some((x, point)) = first.as_equation() => (x.name(), Some(point)),
        [first, ..] if let Syntax::List(parts) = &first.syntax => named_place(parts),
        [x, point, ..] if point.as_keyword().is_none() => (x.name(), Some(point)),
        _ => (arguments.first().and_then(Node::name), by_keyword),
    }
}

/// Judges `error = O(bound)` or `error = o(bound)` as `x` tends to a point.
fn is_within(
    error: &Expr,
    bound: &Expr,
    is_little: bool,
    x: &Expr,
    point: &Expr,
) -> Result<Verdict> {
    let undecided = || Error::unsolved("the size of the remainder could not be found");
    if is_zero(error) == Some(true) {
        return Ok(Verdict::proved("there is no remainder at all"));
    }
    // A bound that varies was meant to vanish or to grow, so this is not its point.
    let level = bound.subs(x, point);
    if bound.contains(x) && !level.has_infinity() && level.is_nonzero() {
        return Err(undecided());
    }
    let ratio = error / bound;
    let size = limit(&ratio, x, point, Side::Both)
        .or_else(|_| limit(&abs(&ratio), x, point, Side::Both))
        .map_err(|_| undecided())?;

    let holds = if size.has_infinity() {
        if !size.is_constant() {
            return Err(undecided());
        }
        false
    } else {
        !is_little || is_zero(&size).ok_or_else(undecided)?
    };
    let explanation = format!(
        "as {x} tends to {point}, the ratio of the remainder to {bound} tends to {}",
        brief(&size)
    );
    Ok(Verdict::new(holds, crate::Proof::Exact, explanation))
}
