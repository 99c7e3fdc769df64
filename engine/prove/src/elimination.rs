//! Removes a variable that an equation defines, a remainder that is plainly zero, or a function from
//! a part in one variable.

use axiom_algebra::normal;
use axiom_core::{Expr, Func, call, linear_coefficients};
use axiom_real::{Lemmas, Question};
use axiom_solve::region::{Region, members};
use axiom_solve::{conjuncts, is_equation};

use crate::conditions::{confirmed, guarded, substituted};
use crate::{Outcome, lifted, search};

/// Substitutes the value that an equation gives to a variable.
pub(crate) fn by_definition(condition: &Expr) -> Option<Outcome> {
    let equations = conjuncts(condition).iter().filter(|part| is_equation(part));
    let mut definitions = Vec::new();
    for equation in equations {
        let difference = &equation.children()[0] - &equation.children()[1];
        for variable in difference.symbols() {
            if let Some((rest, slope)) = linear_coefficients(&difference, &variable)
                && slope.as_number().is_some()
            {
                definitions.push((variable, -rest / slope));
            }
        }
    }
    definitions.retain(|(variable, value)| value.is_integer() || !variable.is_integer());
    let (variable, value) = definitions
        .into_iter()
        .min_by_key(|(_, value)| value.size())?;

    let outcome = search(&substituted(condition, &variable, &value));
    let step = format!("an equation eliminates {variable}");
    lifted(outcome.after(step), &[(variable, value)], condition)
}

/// Puts 0 for each remainder whose modulus is a factor of its dividend as a polynomial.
pub(crate) fn by_division(condition: &Expr) -> Option<Outcome> {
    let divided = condition.rewrite(&mut |node| match node.as_call()? {
        (Func::Mod, [dividend, modulus]) if !modulus.is_constant() => {
            normal(&(dividend / modulus)).is_integer().then(Expr::zero)
        }
        _ => None,
    });
    if divided == *condition {
        return None;
    }
    let outcome = search(&guarded(&divided)).after("a modulus is a factor of its dividend");
    lifted(outcome, &[], condition)
}

/// Solves the parts that hold only one variable, if a transcendental function is among them.
pub(crate) fn by_solving(condition: &Expr) -> Option<Outcome> {
    let mut variables = condition.symbols().into_iter();
    variables.find_map(|variable| by_solving_for(condition, &variable))
}

fn by_solving_for(condition: &Expr, variable: &Expr) -> Option<Outcome> {
    let parts = conjuncts(condition).iter().cloned();
    let (own, others): (Vec<_>, Vec<_>) =
        parts.partition(|part| part.symbols() == [variable.clone()]);
    let own = call(Func::And, own);
    // Over the reals a base whose exponent varies is not negative, but over the integers it may be.
    let may_alternate = |node: &Expr| {
        node.as_power()
            .is_some_and(|(base, n)| !n.is_constant() && !base.is_positive())
    };
    if variable.is_integer() && own.any(&may_alternate)
        || Question::new(&own, Lemmas::Basic).is_some_and(|question| !question.is_relaxed())
    {
        return None;
    }

    let region = Region {
        variables: vec![variable.clone()],
        conditions: Vec::new(),
    };
    let set = region.solve(&own, variable)?;
    let Some(candidates) = members(&set, variable) else {
        return Some(Outcome::impossible(format!(
            "solving for {variable} leaves no value"
        )));
    };
    let witness = |value: &Expr| confirmed(vec![(variable.clone(), value.clone())], condition);
    if let Some(found) = candidates.iter().find_map(witness) {
        return Some(found);
    }

    let is_algebraic = |end: &Expr| !end.any(&|node| node.has_inexact());
    let are_plain = set
        .spans
        .iter()
        .all(|span| is_algebraic(&span.low) && is_algebraic(&span.high));
    if others.is_empty() || set.index.is_some() || !are_plain {
        return None;
    }
    let solved = set.condition(variable);
    if conjuncts(&solved)
        .iter()
        .all(|part| conjuncts(&own).contains(part))
    {
        return None;
    }
    let outcome = search(&call(Func::And, others.into_iter().chain([solved.clone()])));
    lifted(
        outcome.after(format!("solving gives {solved}")),
        &[],
        condition,
    )
}
