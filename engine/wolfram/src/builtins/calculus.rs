//! Derivatives of defined functions, series, and differential and difference equations.

use axiom_core::{Error, Kind};
use axiom_eval::Value;

use super::{Hold, Row};
use crate::kernel::{Kernel, Result, unsupported};
use crate::term::Term;

pub const ROWS: &[Row] = &[
    ("Series", Hold::None, |kernel, _, arguments| {
        let [function, range] = arguments else {
            return Ok(None);
        };
        let Some([variable, point, order]) = range.as_list() else {
            return Ok(None);
        };
        let (polynomial, _) = kernel.verb(
            "taylor",
            &[
                function.clone(),
                variable.clone(),
                point.clone(),
                order.clone(),
            ],
        )?;
        Ok(Some(kernel.show_as_the_verb_gave_it(Term::call(
            "SeriesData",
            [polynomial, range.clone()],
        ))))
    }),
    (
        "DSolve DSolveValue NDSolve NDSolveValue RSolve RSolveValue",
        Hold::None,
        solve_for_functions,
    ),
    ("Axiom$Constant", Hold::None, |_, _, arguments| {
        Ok(arguments
            .first()
            .map(|index| Term::symbol(&format!("c{index}"))))
    }),
    ("Axiom$Symbols", Hold::None, |kernel, _, arguments| {
        let value = kernel.value(&Term::list(arguments.to_vec()))?;
        Ok(Some(Term::list(value.symbols().iter().map(Term::from))))
    }),
    ("Variables", Hold::None, |kernel, _, arguments| {
        let [subject] = arguments else {
            return Ok(None);
        };
        let (value, mut is_rational) = (kernel.value(subject)?, true);
        value.for_each_expr(&mut |expr| {
            is_rational &= !expr.any(&|part| {
                !part.is_constant() && matches!(part.kind(), Kind::Call(..) | Kind::Unknown(..))
            })
        });
        Ok(is_rational.then(|| Term::list(value.symbols().iter().map(Term::from))))
    }),
];

/// `f'[point]`. `None` if nothing is known of `f`.
pub fn derivative_at(
    kernel: &mut Kernel,
    orders: &[Term],
    function: &Term,
    point: &[Term],
) -> Result<Option<Term>> {
    if orders.len() != point.len() {
        return Err(Error::bad_argument("a prime needs a function of one variable").into());
    }
    let variables: Vec<_> = orders
        .iter()
        .map(|_| Term::Symbol(kernel.fresh_name("t")))
        .collect();
    let general = Term::apply(function.clone(), variables.clone());
    let body = kernel.evaluate(&general)?;
    if body == general {
        return Ok(None);
    }

    let steps = variables
        .iter()
        .zip(orders)
        .map(|(variable, order)| Term::list([variable.clone(), order.clone()]));
    let derivative = Term::call("D", std::iter::once(body).chain(steps));
    let rules = variables
        .into_iter()
        .zip(point)
        .map(|(variable, value)| Term::rule(variable, value.clone()));
    kernel
        .call_named("ReplaceAll", &[derivative, Term::list(rules)])
        .map(Some)
}

fn solve_for_functions(
    kernel: &mut Kernel,
    name: &str,
    arguments: &[Term],
) -> Result<Option<Term>> {
    let [equations, unknowns, variable] = arguments else {
        return Ok(None);
    };
    // The range in `{x, 0, 1}` does not change a formula.
    let ends = variable.as_items().get(1..).unwrap_or_default();
    let variable = match variable.as_items() {
        [variable @ Term::Symbol(_)] | [variable @ Term::Symbol(_), _, _] => variable,
        _ => return Err(unsupported("a partial differential equation")),
    };
    let flat = kernel.call_named("Flatten", &[Term::list([equations.clone()])])?;
    let equations = flat.as_items().iter().flat_map(|part| {
        part.arguments_of("And")
            .unwrap_or(std::slice::from_ref(part))
    });
    let equations = Term::list(equations.flat_map(as_pairs));
    if name.starts_with('N') {
        let is_value = name.ends_with("Value");
        return solve_numerically(kernel, &equations, unknowns, variable, ends, is_value).map(Some);
    }
    let calls: Vec<_> = unknowns
        .as_items()
        .iter()
        .map(|unknown| {
            if unknown.name().is_some() {
                Term::apply(unknown.clone(), vec![variable.clone()])
            } else {
                unknown.clone()
            }
        })
        .collect();
    let wanted = if let [only] = &calls[..] {
        only.clone()
    } else {
        Term::list(calls.clone())
    };

    let (found, value) = match name.starts_with('D') {
        true => kernel.verb("desolve", &[equations, variable.clone(), wanted])?,
        false => kernel.verb("rsolve", &[equations, wanted])?,
    };
    let solutions = if matches!(value.plain(), Value::Set(_)) {
        found.as_items()
    } else {
        std::slice::from_ref(&found)
    };
    if solutions.iter().any(|solution| {
        ["Equal", "And"]
            .iter()
            .any(|head| solution.arguments_of(head).is_some())
            || solution.as_items().len() != calls.len()
    }) {
        // An implicit solution has no rules.
        return Ok(Some(kernel.show_as_the_verb_gave_it(Term::call(
            "SolutionFamilies",
            [found.clone()],
        ))));
    }

    let in_the_form_asked = |unknown: &Term, formula: &Term| match unknown {
        Term::Symbol(_) => Term::call(
            "Function",
            [Term::list([variable.clone()]), formula.clone()],
        ),
        _ => formula.clone(),
    };
    let pairs = |solution: &Term| -> Vec<(Term, Term)> {
        unknowns
            .as_items()
            .iter()
            .zip(solution.as_items())
            .map(|(unknown, formula)| (unknown.clone(), in_the_form_asked(unknown, formula)))
            .collect()
    };
    let result = match solutions {
        [only] if name.ends_with("Value") && unknowns.as_list().is_some() => {
            Term::list(pairs(only).into_iter().map(|(_, value)| value))
        }
        [only] if name.ends_with("Value") => in_the_form_asked(unknowns, only),
        _ if name.ends_with("Value") => {
            return Err(unsupported(format!(
                "`{name}` of a problem with several solutions"
            )));
        }
        _ => Term::list(solutions.iter().map(|solution| {
            Term::list(
                pairs(solution)
                    .into_iter()
                    .map(|(left, right)| Term::rule(left, right)),
            )
        })),
    };
    Ok(Some(kernel.show_as_the_verb_gave_it(result)))
}

/// `NDSolve`, or with `is_value` `NDSolveValue`. Its functions can be used anywhere that the
/// solution exists, which must include the `ends`.
fn solve_numerically(
    kernel: &mut Kernel,
    equations: &Term,
    unknowns: &Term,
    variable: &Term,
    ends: &[Term],
    is_value: bool,
) -> Result<Term> {
    if ends.len() != 2 {
        return Err(Error::bad_argument("NDSolve needs a range, such as {x, 0, 1}").into());
    }
    let mut names: Vec<Term> = Vec::new();
    kernel.value(equations)?.for_each_expr(&mut |expr| {
        expr.walk(&mut |node| {
            if let Kind::Unknown(function, _) = node.kind()
                && !names.contains(&Term::Symbol(function.name.clone()))
            {
                names.push(Term::Symbol(function.name.clone()));
            }
        })
    });
    // They come in the order in which they are asked for.
    names.sort_by_key(|name| {
        unknowns
            .as_items()
            .iter()
            .position(|unknown| unknown == name)
    });
    let calls = names
        .iter()
        .map(|name| Term::apply(name.clone(), vec![variable.clone()]));
    let arguments = [equations.clone(), variable.clone(), Term::list(calls)];
    let values = arguments.iter().map(|argument| kernel.value(argument));
    let values: Vec<Value> = values.collect::<Result<_>>()?;
    let mut solve = |at: &Term| {
        let keywords = vec![("at".to_owned(), kernel.value(at)?)];
        kernel.verb_on("ndsolve", values.clone(), keywords)
    };
    // Asking for the ends first reports a blow-up within the range.
    solve(&Term::list(ends.to_vec()))?;
    let (formulas, _) = solve(variable)?;

    let function = |formula: &Term| {
        Term::call(
            "Function",
            [Term::list([variable.clone()]), formula.clone()],
        )
    };
    let rules = names.iter().zip(formulas.as_items());
    let rules =
        Term::list(rules.map(|(name, formula)| Term::rule(name.clone(), function(formula))));
    let values = kernel.call_named("ReplaceAll", &[unknowns.clone(), rules])?;
    let pairs = unknowns.as_items().iter().zip(values.as_items());
    let rules = pairs.map(|(unknown, value)| Term::rule(unknown.clone(), value.clone()));
    let result = if is_value {
        values.clone()
    } else {
        Term::list([Term::list(rules)])
    };

    // A whole answer that is the functions themselves is shown as their formulas.
    let are_all = unknowns.as_items() == names;
    Ok(if are_all {
        kernel.show_as_the_verb_gave_it(result)
    } else {
        result
    })
}

/// `a[0] == a[1] == 1` as two equations.
fn as_pairs(equation: &Term) -> Vec<Term> {
    match equation.arguments_of("Equal") {
        Some([earlier @ .., last]) => earlier
            .iter()
            .map(|side| Term::call("Equal", [side.clone(), last.clone()]))
            .collect(),
        _ => vec![equation.clone()],
    }
}
