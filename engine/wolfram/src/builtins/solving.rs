//! Equations and optima, whose results are lists of rules.

use axiom_algebra::{exact, is_zero, numerator_denominator};
use axiom_core::{Expr, Func, Kind, coefficients, derivative, expand, notes};
use axiom_eval::Value;

use super::verbs::Variables;
use super::{Hold, Row};
use crate::convert::{is_number, term_of};
use crate::kernel::{Kernel, Result, unsupported};
use crate::term::Term;

pub const ROWS: &[Row] = &[
    ("Solve Reduce SolveValues", Hold::None, solve),
    (
        "Minimize Maximize NMinimize NMaximize",
        Hold::None,
        optimize,
    ),
    ("FindRoot", Hold::All, find_root),
    ("Axiom$OnlyInequalities", Hold::None, only_inequalities),
    ("Axiom$Everywhere", Hold::None, defined_everywhere),
];

/// Wolfram takes a relation to be false where it is not real, and our `forall` skips such points.
/// So only a condition that has none is passed on.
fn defined_everywhere(kernel: &mut Kernel, _: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let [condition] = arguments else {
        return Ok(None);
    };
    if !axiom_algebra::Domain::of(&kernel.condition(condition)?).is_empty() {
        return Err(unsupported(
            "`ForAll` of a condition that is not defined and real everywhere",
        ));
    }
    Ok(Some(condition.clone()))
}

fn only_inequalities(kernel: &mut Kernel, _: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let condition = kernel.condition(&Term::call("And", arguments.to_vec()))?;
    let has_equation = condition.calls(|function| matches!(function, Func::Equal | Func::NotEqual));
    Ok(Some((!has_equation).into()))
}

/// The conditions, the unknowns and the domain of a call.
struct Problem {
    conditions: Vec<Term>,
    unknowns: Vec<Term>,
    domain: Option<String>,
}

impl Problem {
    /// `None` for options that we lack.
    fn of(kernel: &mut Kernel, conditions: &Term, rest: &[Term]) -> Result<Option<Self>> {
        let is_domain = |term: &Term| {
            matches!(
                term.name(),
                Some(
                    "Reals"
                        | "Integers"
                        | "Complexes"
                        | "PositiveIntegers"
                        | "NonNegativeIntegers"
                        | "PositiveReals"
                )
            )
        };
        let (unknowns, domain) = match rest {
            [] => (None, None),
            [domain] if is_domain(domain) => (None, Some(domain)),
            [unknowns] => (Some(unknowns), None),
            [unknowns, domain] if is_domain(domain) => (Some(unknowns), Some(domain)),
            _ => return Ok(None),
        };
        let flat = kernel.call_named("Flatten", &[Term::list([conditions.clone()])])?;
        let parts = flat.as_items().iter().flat_map(|part| {
            part.arguments_of("And")
                .unwrap_or(std::slice::from_ref(part))
        });
        let (memberships, mut conditions): (Vec<Term>, Vec<Term>) = parts
            .cloned()
            .partition(|part| part.arguments_of("Element").is_some());
        let unknowns = match unknowns {
            Some(unknowns) => unknowns.as_items().to_vec(),
            None => kernel
                .value(&Term::list(conditions.clone()))?
                .symbols()
                .iter()
                .map(Term::from)
                .collect(),
        };
        if unknowns.iter().any(|unknown| unknown.name().is_none()) {
            return Ok(None);
        }

        // One domain must serve for all the unknowns.
        let (mut domain, mut declared) = (domain.cloned(), Vec::new());
        for membership in &memberships {
            match membership.arguments_of("Element") {
                Some([members, set])
                    if is_domain(set) && domain.get_or_insert_with(|| set.clone()) == set =>
                {
                    declared.extend_from_slice(
                        members
                            .arguments_of("Alternatives")
                            .unwrap_or(members.as_items()),
                    );
                }
                _ => return Ok(None),
            }
        }
        if !memberships.is_empty() && !unknowns.iter().all(|unknown| declared.contains(unknown)) {
            return Err(unsupported("a domain for only some of the unknowns"));
        }

        let mut domain = domain.as_ref().and_then(Term::name);
        for (prefix, relation) in [("Positive", "Greater"), ("NonNegative", "GreaterEqual")] {
            if let Some(plain) = domain.and_then(|name| name.strip_prefix(prefix)) {
                conditions.extend(
                    unknowns
                        .iter()
                        .map(|unknown| Term::call(relation, [unknown.clone(), 0_i64.into()])),
                );
                domain = Some(plain);
            }
        }
        Ok(Some(Self {
            conditions,
            unknowns,
            domain: domain.map(str::to_owned),
        }))
    }

    fn rules(&self, member: &Term) -> Term {
        let pairs = self
            .unknowns
            .iter()
            .zip(member.as_items())
            .filter(|(unknown, value)| unknown != value);
        Term::list(pairs.map(|(unknown, value)| Term::rule(unknown.clone(), value.clone())))
    }

    fn unknowns_as_given_to_a_verb(&self) -> Term {
        if let [only] = &self.unknowns[..] {
            only.clone()
        } else {
            Term::list(self.unknowns.clone())
        }
    }
}

/// Whether the unknowns are only added, multiplied, divided and equated.
fn is_algebraic(condition: &Expr, unknowns: &[Expr]) -> bool {
    !condition.any(&|part| {
        let is_other = match part.kind() {
            Kind::Power([_, exponent]) => exponent.as_i64().is_none(),
            Kind::Call(function, _) => !matches!(
                function,
                Func::Equal | Func::NotEqual | Func::And | Func::Or
            ),
            _ => false,
        };
        is_other && unknowns.iter().any(|unknown| part.contains(unknown))
    })
}

fn solve(kernel: &mut Kernel, name: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let Some((conditions, rest)) = arguments.split_first() else {
        return Ok(None);
    };
    let is_quantified = conditions.mentions(&|name| matches!(name, "Exists" | "ForAll"));
    let conditions = &match rest
        .last()
        .filter(|domain| is_quantified && domain.is("Reals"))
    {
        Some(reals) => {
            kernel.evaluate(&Term::call("Resolve", [conditions.clone(), reals.clone()]))?
        }
        None => conditions.clone(),
    };
    let Some(problem) = Problem::of(kernel, conditions, rest)? else {
        return Ok(None);
    };
    let (condition, unknowns) = (
        kernel.condition(&Term::call("And", problem.conditions.clone()))?,
        kernel.exprs(&problem.unknowns)?,
    );
    let has_inequality =
        condition.calls(|function| matches!(function, Func::Less | Func::LessOrEqual));
    let verb = match problem.domain.as_deref() {
        Some("Integers") => "isolve",
        Some("Complexes") => "csolve",
        None if !has_inequality
            && (is_algebraic(&condition, &unknowns) || condition.contains(&Expr::i())) =>
        {
            "csolve"
        }
        None if !has_inequality => {
            notes::warn(
                "the equations are not polynomial, and are solved over the reals; give Complexes for more",
            );
            "solve"
        }
        _ => "solve",
    };

    let equations = if let [only] = &problem.conditions[..] {
        only.clone()
    } else {
        Term::list(problem.conditions.clone())
    };
    let mut values = vec![
        kernel.value(&equations)?,
        kernel.value(&problem.unknowns_as_given_to_a_verb())?,
    ];
    if problem.domain.as_deref() == Some("Reals") {
        values.push("Reals".to_owned().into());
    }
    let variables = if verb == "csolve" {
        Variables::Complex
    } else {
        Variables::Real
    };
    // Unlike `Solve`, `Reduce` covers every value of the parameters.
    let has_parameters = condition.symbols().iter().any(|x| !unknowns.contains(x));
    let is_real = has_inequality || problem.domain.as_deref() == Some("Reals");
    let wants_cases = name == "Reduce" && verb == "solve" && is_real && has_parameters;
    let keywords = Vec::from_iter(wants_cases.then(|| ("cases".to_owned(), true.into())));
    let (found, _) = kernel.verb_in(variables, verb, values, keywords)?;
    let Some(members) = found.as_list() else {
        return Ok(Some(found));
    };

    let mut members = members.to_vec();
    members.sort_by_key(|member| {
        !member
            .as_items()
            .first()
            .and_then(Term::as_expr)
            .is_some_and(is_number)
    });
    let result = match name {
        "Reduce" => {
            let equation = |rule: &Term| {
                Term::call(
                    "Equal",
                    rule.as_normal()
                        .map_or(Vec::new(), |rule| rule.arguments.clone()),
                )
            };
            let cases = members.iter().map(|member| {
                Term::call("And", problem.rules(member).as_items().iter().map(equation))
            });
            kernel.evaluate(&Term::call("Or", cases))?
        }
        _ => {
            if let ([unknown], Some((Func::Equal, [left, right])), true) =
                (&unknowns[..], condition.as_call(), verb != "isolve")
            {
                members = with_multiplicities(kernel, members, &exact(&(left - right)), unknown)?;
            }
            Term::list(members.iter().map(|member| {
                if name == "Solve" {
                    problem.rules(member)
                } else {
                    member.clone()
                }
            }))
        }
    };
    Ok(Some(kernel.show_as_the_verb_gave_it(result)))
}

/// Wolfram repeats a multiple root of a polynomial.
fn with_multiplicities(
    kernel: &mut Kernel,
    roots: Vec<Term>,
    difference: &Expr,
    unknown: &Expr,
) -> Result<Vec<Term>> {
    let (polynomial, denominator) = numerator_denominator(difference);
    let degree = coefficients(&expand(&polynomial), unknown)
        .filter(|_| denominator.is_free_of(unknown))
        .map_or(0, |all| all.len().saturating_sub(1));
    if degree <= roots.len() {
        return Ok(roots);
    }
    let mut repeated = Vec::new();
    for root in roots {
        let (value, mut slope) = (exact(&kernel.scalar(&root)?), polynomial.clone());
        for _ in 0..degree {
            repeated.push(root.clone());
            slope = derivative(&slope, unknown)?;
            if is_zero(&slope.subs(unknown, &value)) != Some(true) {
                break;
            }
        }
    }
    Ok(repeated)
}

fn optimize(kernel: &mut Kernel, name: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let [subject, rest @ ..] = arguments else {
        return Ok(None);
    };
    let Some((objective, constraints)) = subject
        .as_items()
        .split_first()
        .filter(|_| !rest.is_empty())
    else {
        return Ok(None);
    };
    let Some(problem) = Problem::of(kernel, &Term::list(constraints.to_vec()), rest)? else {
        return Ok(None);
    };
    let assumption = match problem.domain.as_deref() {
        None | Some("Reals") => None,
        Some("Integers") => Some(Term::call(
            "Element",
            vec![
                Term::list(problem.unknowns.clone()),
                Term::symbol("Integers"),
            ],
        )),
        Some(_) => {
            let form = format!("`{name}` over any domain but the reals and the integers");
            return Err(unsupported(form));
        }
    };

    let mut arguments = vec![objective.clone()];
    arguments
        .extend((!problem.conditions.is_empty()).then(|| Term::list(problem.conditions.clone())));
    arguments.push(problem.unknowns_as_given_to_a_verb());
    let outer = kernel.assumptions.len();
    kernel.assumptions.extend(assumption);
    let found = kernel.verb(&name.to_lowercase(), &arguments);
    kernel.assumptions.truncate(outer);
    let (optimum, report) = found?;

    let places = match &report {
        Value::Report(report) => report
            .data
            .iter()
            .find(|(key, _)| *key == "at")
            .map(|(_, places)| term_of(places))
            .transpose()?,
        _ => None,
    };
    let place = places
        .as_ref()
        .and_then(|places| places.as_list()?.first())
        .filter(|place| place.as_items().len() == problem.unknowns.len());
    let nowhere = Term::list(
        problem
            .unknowns
            .iter()
            .map(|_| Term::symbol("Indeterminate")),
    );
    Ok(Some(kernel.show_as_the_verb_gave_it(Term::list([
        optimum,
        problem.rules(place.unwrap_or(&nowhere)),
    ]))))
}

fn find_root(kernel: &mut Kernel, _: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let [equations, searches @ ..] = arguments else {
        return Ok(None);
    };
    let searches = match searches {
        [all]
            if all
                .as_items()
                .iter()
                .all(|search| search.as_list().is_some()) =>
        {
            all.as_items()
        }
        _ => searches,
    };
    let (mut names, mut starts) = (Vec::new(), Vec::new());
    for search in searches {
        let Some([Term::Symbol(name), start]) = search.as_list() else {
            return Ok(None);
        };
        names.push(name.clone());
        starts.push(kernel.evaluate(start)?);
    }

    let equations = kernel.with_values(
        names.iter().map(|name| (name.clone(), None)).collect(),
        |kernel| kernel.evaluate(equations),
    )?;
    let problem = Problem {
        conditions: Vec::new(),
        unknowns: names.into_iter().map(Term::Symbol).collect(),
        domain: None,
    };
    let (equations, start) = match (equations.as_items(), &starts[..]) {
        ([equation], [start]) => (equation.clone(), start.clone()),
        (_, []) => return Ok(None),
        _ => (equations.clone(), Term::list(starts)),
    };
    let (root, _) = kernel.verb(
        "fsolve",
        &[equations, problem.unknowns_as_given_to_a_verb(), start],
    )?;
    Ok(Some(kernel.show_as_the_verb_gave_it(
        problem.rules(&super::arithmetic::marked(&root, 0)),
    )))
}
