//! Verbs that eliminate quantifiers.

use axiom_algebra::Domain;
use axiom_core::{Condition, Expr, Func, Result};
use axiom_eval::verb;
use axiom_eval::{Call, Verb, form, found_only_where};
use axiom_grammar::Node;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["forall"],
        summary: "The condition on the other variables under which it holds for all real values, \
            wherever it is defined",
        example: ("forall(x, x^2 + a*x + 1 > 0)", "-2 < a and a < 2"),
        forms: &[form!(|call, variables: &Node, condition: &Node| {
            let (bound, given, claim) = read(call, variables, condition)?;
            axiom_prove::forall(&given, &claim, &bound)?
        })],
    },
    Verb {
        names: &["exists"],
        summary: "The condition on the other variables under which it holds for some real values",
        example: ("exists(x, x > 0 and x + 1/x = k)", "k >= 2"),
        forms: &[form!(|call, variables: &Node, condition: &Node| {
            let (bound, given, claim) = read(call, variables, condition)?;
            axiom_prove::exists(&axiom_core::call(Func::And, [given, claim]), &bound)?
        })],
    },
    Verb {
        names: &["resolve"],
        summary: "A condition without its quantifiers",
        example: ("resolve(exists(y, x^2 + y^2 = 1))", "-1 <= x and x <= 1"),
        forms: &[form!(|condition: verb::Condition| condition.0)],
    },
];

/// The bound variables, the condition that says where they range, and the quantified condition.
fn read(call: &mut Call, variables: &Node, condition: &Node) -> Result<(Vec<Expr>, Expr, Expr)> {
    let bound = call.declare_all(variables)?;
    let (value, domain): (_, Domain) = call
        .evaluator
        .with_domain(|evaluator| evaluator.value(condition))?;
    let claim = value.conjunction()?;
    call.require_formal_in(&bound, &[&claim])?;

    let mut given = call
        .evaluator
        .assumptions_on(&[claim.symbols(), bound.clone()].concat());
    given.extend(domain.defined.into_iter().chain(domain.always_real));
    for taken in call.take_conditions_on(&bound) {
        match call.evaluator.condition_at(&taken, &[]) {
            Condition::Exists(predicate) => given.push(predicate),
            _ => return Err(found_only_where(&taken)),
        }
    }
    Ok((bound, axiom_core::call(Func::And, given), claim))
}
