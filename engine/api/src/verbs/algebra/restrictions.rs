//! What may follow the unknowns of `solve`: a set of numbers, an interval, or conditions.

use axiom_core::{Error, Result, notes};
use axiom_grammar::{Comparison, Node, Syntax};

use crate::evaluate::Evaluator;
use crate::value::Value;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numbers {
    Real,
    Complex,
    Integer,
    Natural,
    Rational,
    /// As `assume` names it.
    Signed(&'static str),
}

/// The set that an argument names, as `Integers` or `domain=complex` do, unless `subject` uses that name as a variable.
pub(super) fn numbers_named(
    argument: &Node,
    subject: &Node,
    evaluator: &Evaluator,
) -> Option<Numbers> {
    let keyword = argument
        .as_equation()
        .filter(|(key, _)| matches!(key.name(), Some("domain" | "over")));
    let name = match &keyword.map_or(argument, |(_, value)| value).syntax {
        Syntax::Name(name) | Syntax::Text(name) if evaluator.bound(name).is_none() => name,
        _ => return None,
    };
    let lower = if name.len() > 2 {
        name.to_ascii_lowercase()
    } else {
        name.clone()
    };
    let numbers = match lower.as_str() {
        "R" | "RR" | "real" | "reals" => Numbers::Real,
        "C" | "CC" | "complex" | "complexes" => Numbers::Complex,
        "Z" | "ZZ" | "integer" | "integers" => Numbers::Integer,
        "N" | "NN" | "natural" | "naturals" | "positiveintegers" => Numbers::Natural,
        "Q" | "QQ" | "rational" | "rationals" => Numbers::Rational,
        "positive" | "positivereals" => Numbers::Signed("positive"),
        "negative" | "negativereals" => Numbers::Signed("negative"),
        "nonnegative" | "nonnegativereals" => Numbers::Signed("nonnegative"),
        _ => return None,
    };
    (!may_use(subject, name, evaluator)).then_some(numbers)
}

/// Looks inside the values of bound names too. The body of a function is not searched, and may hold any short name.
fn may_use(subject: &Node, variable: &str, evaluator: &Evaluator) -> bool {
    let mut found = subject.mentions(variable);
    subject.walk(&mut |node| {
        let (Syntax::Name(name) | Syntax::Call(name, _)) = &node.syntax else {
            return;
        };
        found |= match evaluator.bound(name) {
            Some(Value::Function(_)) => variable.len() <= 2,
            Some(value) => value
                .symbols()
                .iter()
                .any(|symbol| symbol.to_string() == variable),
            None => false,
        };
    });
    found
}

/// Evaluates a `solve` whose last argument is not an unknown, as the plain call that means the same.
pub fn solve_restricted(
    evaluator: &mut Evaluator,
    verb: &str,
    arguments: &[Node],
) -> Result<Option<Value>> {
    let [subject, unknowns @ .., last] = arguments else {
        return Ok(None);
    };
    let node = |syntax: Syntax| Node::new(syntax, last.span);
    let call = |name: &str, arguments: Vec<Node>| node(Syntax::Call(name.into(), arguments));
    let solve = |verb: &str, subject: &Node| {
        call(
            verb,
            [subject].into_iter().chain(unknowns).cloned().collect(),
        )
    };
    let also = |condition: Node| {
        let mut conditions = if let Syntax::List(items) = &subject.syntax {
            items.clone()
        } else {
            vec![subject.clone()]
        };
        conditions.push(condition);
        node(Syntax::List(conditions))
    };
    let between = |low: &Node, x: &Node, high: &Node| {
        let links = [x, high].map(|side| (Comparison::LessOrEqual, side.clone()));
        also(node(Syntax::Compare(Box::new(low.clone()), links.into())))
    };
    let assuming = |property: &str, inner: Node| {
        let names = unknowns.iter().flat_map(|unknown| match &unknown.syntax {
            Syntax::List(items) | Syntax::Set(items) => items.clone(),
            _ => vec![unknown.clone()],
        });
        let member = call(
            "member",
            vec![
                node(Syntax::List(names.collect())),
                node(Syntax::Name(property.into())),
            ],
        );
        call("assuming", vec![member, inner])
    };
    // A lone letter right after the equation is its unknown.
    let may_be_set = !unknowns.is_empty() || last.name().is_none_or(|name| name.len() > 1);
    let plain = match numbers_named(last, subject, evaluator).filter(|_| may_be_set) {
        Some(Numbers::Real) => solve("solve", subject),
        Some(Numbers::Complex) => solve("csolve", subject),
        Some(Numbers::Rational) => {
            return Err(
                Error::bad_argument("solve does not work over the rationals")
                    .at(last.span)
                    .with_hint("use Reals or Integers"),
            );
        }
        Some(Numbers::Integer) if unknowns.is_empty() => solve("isolve", subject),
        Some(_) if unknowns.is_empty() => {
            return Err(
                Error::bad_argument(format!("name the unknowns before {last}")).at(last.span),
            );
        }
        Some(Numbers::Integer) => assuming("integer", solve("solve", subject)),
        Some(Numbers::Natural) => {
            notes::warn("the natural numbers are taken to start at 1");
            assuming("positive", assuming("integer", solve("solve", subject)))
        }
        Some(Numbers::Signed(sign)) => assuming(sign, solve(verb, subject)),
        None => match (unknowns, last.as_equation(), &last.syntax) {
            ([], Some((x, range)), _) if let Syntax::Range(low, high) = &range.syntax => {
                call(verb, vec![between(low, x, high), x.clone()])
            }
            ([x], _, _) if let Some([low, high]) = last.arguments_of("Interval") => {
                solve(verb, &between(low, x, high))
            }
            // These only choose the shape of SymPy's result.
            (_, Some((key, _)), _) if matches!(key.name(), Some("dict" | "set")) => {
                solve(verb, subject)
            }
            ([_, ..], None, Syntax::Compare(..)) => solve(verb, &also(last.clone())),
            _ => return Ok(None),
        },
    };
    evaluator.report(&plain).map(Some)
}
