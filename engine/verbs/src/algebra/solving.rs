//! Verbs that solve equations, inequalities and systems.

use axiom_algebra::approximate;
use axiom_algebra::{Domain, Over};
use axiom_core::{Error, Expr, Facts, Func, Result, notes};
use axiom_eval::verb::{Rest, Spread};
use axiom_eval::{Call, Report, Value, Verb, form};
use axiom_grammar::{Node, Syntax};
use axiom_solve::{Problem, Solutions, Span, in_real_parts, is_equation};

use super::cases::{Cases, by_cases};
use super::restrictions::Request;
use crate::calculus::as_point;
use crate::discrete::{solve_in_integers, try_in_integers};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &[
            "solve",
            "solve_system",
            "solveset",
            "Reduce",
            "solve_equation",
            "solve_inequality",
        ],
        summary: "All real solutions of an equation, an inequality or a system; cases=true covers \
            every value of the parameters",
        example: ("solve(sqrt(x + 7) = x - 5, x)", "{9}"),
        forms: &[form!(|call, equations: &Node, unknowns: Rest<&Node>| {
            solve(call, Request::plain(equations, unknowns.0))?
        })],
    },
    Verb {
        names: &["csolve"],
        summary: "All complex solutions",
        example: ("csolve(x^2 + 4 = 0, x)", "{-2*i, 2*i}"),
        forms: &[form!(|call, equations: &Node, unknowns: Rest<&Node>| {
            solve(
                call,
                Request {
                    is_complex: true,
                    ..Request::plain(equations, unknowns.0)
                },
            )?
        })],
    },
    Verb {
        names: &["zeros"],
        summary: "The real zeros, as a list",
        example: ("zeros(x^2 - 4, x)", "[-2, 2]"),
        forms: &[form!(|call, f: &Node, x: Option<&Node>| zeros(call, f, x)?)],
    },
    Verb {
        names: &["linsolve", "LinearSolve"],
        summary: "The solution of a linear system as a list, in which a free unknown stands \
            for itself; [] if there is none",
        example: ("linsolve([x + y = 3, x - y = 1], [x, y])", "[2, 1]"),
        forms: &[form!(
            |call, equations: &Node, unknowns: Rest<&Node>| solve_linear(
                call, equations, unknowns.0
            )?
        )
        .shown_as(&["equations, unknowns...", "matrix, b"])],
    },
    Verb {
        names: &["fsolve", "nsolve", "FindRoot"],
        summary: "One root near a start, or the list of all those in a range, as decimals",
        example: ("fsolve(cos(x) = x, x, 1)", "0.7390851332"),
        forms: &[form!(
            |call, equation: &Node, more: Rest<&Node>| solve_numerically(call, equation, &more.0)?
        )
        .shown_as(&[
            "equation, x?, start?",
            "equation, x = start",
            "equation, x = a..b",
            "equation, x, a, b",
            "equations, unknowns, starts",
        ])],
    },
];

fn solve(call: &mut Call, mut request: Request) -> Result<Value> {
    request.take_options(call.evaluator)?;
    if request.wants_cases {
        let problem = read_problem(call, &request)?.restricted(call.evaluator)?;
        return Ok(by_cases(&problem, call.evaluator)?.into());
    }
    if request.is_diophantine {
        return solve_in_integers(call, &request.constraints, &request.unknowns);
    }
    if !request.is_complex
        && let Some(found) = try_in_integers(call, &request.constraints, &request.unknowns)?
    {
        return Ok(found);
    }
    solve_generally(call, &request)
}

fn solve_generally(call: &mut Call, request: &Request) -> Result<Value> {
    let cases = read_problem(call, request)?;
    let unknowns = cases.problem.unknowns.clone();
    Ok(match cases.solve(call.evaluator)? {
        Solutions::Points(points) => {
            let set = Value::set(points.iter().map(|point| as_point(point)));
            Report::new(set).with("unknowns", unknowns).into()
        }
        Solutions::Region(condition) => condition.into(),
    })
}

/// All the constraints as one condition, and their domain.
fn read_condition(call: &mut Call, request: &Request) -> Result<(Expr, Domain)> {
    let (mut values, domain) = call.evaluator.with_domain(|evaluator| {
        request
            .constraints
            .iter()
            .map(|constraint| constraint.value(evaluator))
            .collect::<Result<Vec<_>>>()
    })?;
    let whole = if values.len() == 1 {
        values.remove(0)
    } else {
        values.into()
    };
    Ok((whole.conjunction()?, domain))
}

fn read_problem<'a>(call: &mut Call, request: &'a Request<'a>) -> Result<Cases<'a>> {
    for &node in &request.unknowns {
        if node.name().is_some_and(|name| name.len() > 1)
            && request.numbers_named(node, call.evaluator).is_some()
        {
            return Err(Error::bad_argument(format!(
                "{node} can only be the last argument of solve"
            ))
            .at(node.span));
        }
    }
    let named = call.declare_each(&request.unknowns)?;
    call.evaluator.read_imaginary = false;
    let (mut condition, mut domain) = read_condition(call, request)?;
    let mut unknowns = if named.is_empty() {
        guess_unknowns(call, &condition, &domain)
    } else {
        named
    };

    if request.is_real && !unknowns.iter().all(Expr::is_real) {
        rebind(call, &mut unknowns, |known| known.and(Facts::REAL));
        (condition, domain) = read_condition(call, request)?;
    }
    if request.is_real
        && let Some(parameter) = condition.symbols().iter().find(|symbol| !symbol.is_real())
    {
        return Err(Error::unsolved(format!(
            "which solutions are real depends on {parameter}, which may be complex"
        ))
        .with_hint(format!("write assume({parameter}, real) first")));
    }

    let are_real = unknowns.iter().all(Expr::is_real);
    let is_declared = |unknown: &Expr| call.evaluator.is_declared(unknown);
    let must_be_real = request.is_real || are_real && unknowns.iter().all(is_declared);
    let has_imaginary = condition.contains(&Expr::i())
        || call.evaluator.read_imaginary && condition.any(&is_equation);
    let is_complex = request.is_complex || !are_real || has_imaginary && !must_be_real;
    // One complex equation in two unknowns, as `a + b*i = (1 + i)^3`, asks for real ones.
    let asks_real_parts =
        !request.is_complex && unknowns.len() == 2 && equation_count(&condition) == 1;

    let mut over = Over::Complexes;
    if is_complex
        && !asks_real_parts
        && unknowns
            .iter()
            .any(|unknown| unknown.facts() == Facts::REAL)
    {
        // The input is read again, since conj(z) and abs(z) mean something else for a complex z.
        rebind(call, &mut unknowns, |_| Facts::COMPLEX);
        (condition, domain) = read_condition(call, request)?;
    } else if are_real {
        (condition, over) = (in_real_parts(&condition), Over::Reals);
    }
    call.leave_variables_free();
    unknowns.iter().for_each(|unknown| call.use_up(unknown));
    call.require_formal_in(&unknowns, &[&condition])?;
    Ok(Cases {
        open: call.take_conditions_on(&unknowns),
        problem: Problem {
            condition,
            domain,
            unknowns,
            over,
        },
        constraints: &request.constraints,
    })
}

/// Changes the facts of the unknowns, for this call alone.
fn rebind(call: &mut Call, unknowns: &mut [Expr], facts: fn(Facts) -> Facts) {
    for unknown in unknowns {
        let name = unknown
            .as_symbol()
            .expect("an unknown is a symbol")
            .name
            .clone();
        *unknown = Expr::symbol_with(&name, facts(unknown.facts()));
        call.evaluator.bind_local(&name, unknown.clone().into());
    }
}

fn equation_count(condition: &Expr) -> usize {
    condition.find_all(is_equation).len()
}

/// All the variables of a system in alphabetical order, or for a lone equation `x` or else the
/// first.
fn guess_unknowns(call: &mut Call, condition: &Expr, domain: &Domain) -> Vec<Expr> {
    let mut unknowns = call.variables_of(&Value::list(
        [condition].into_iter().chain(domain.conditions()),
    ));
    if unknowns.is_empty() {
        unknowns = call.evaluator.restricted_variables();
    }
    let mentioned = unknowns.len();
    let is_system = matches!(condition.as_call(), Some((Func::And, _)));
    let equations = if is_system {
        equation_count(condition).max(1)
    } else {
        1
    };

    let is_usual = |symbol: &&Expr| {
        symbol
            .as_symbol()
            .is_some_and(|symbol| matches!(&*symbol.name, "x" | "y" | "z"))
    };
    let usual: Vec<Expr> = unknowns.iter().filter(is_usual).cloned().collect();
    if equations == 1 {
        unknowns = Vec::from_iter(usual.iter().min().or(unknowns.first()).cloned());
    } else if equations <= usual.len() {
        unknowns = usual;
    }
    unknowns.sort();

    if unknowns.len() < mentioned {
        let names: Vec<_> = unknowns.iter().map(Expr::to_string).collect();
        notes::warn(format!(
            "no unknown was named, so the problem is solved for {}",
            names.join(", ")
        ));
    }
    if unknowns.is_empty() {
        vec![call.evaluator.symbol("x")]
    } else {
        unknowns
    }
}

fn zeros(call: &mut Call, f: &Node, x: Option<&Node>) -> Result<Vec<Value>> {
    if [f]
        .into_iter()
        .chain(x)
        .all(|node| matches!(node.syntax, Syntax::Number(_)))
    {
        return Err(Error::bad_argument("zeros finds the roots of a function")
            .with_hint("a list of zeros is repeat_list([0], n)"));
    }
    Ok(
        solve_generally(call, &Request::plain(f, Vec::from_iter(x)))?
            .items()?
            .to_vec(),
    )
}

fn solve_linear(call: &mut Call, equations: &Node, unknowns: Vec<&Node>) -> Result<Vec<Expr>> {
    if let [sides] = unknowns[..]
        && let Ok(matrix) = call
            .evaluator
            .value(equations)
            .and_then(|value| value.matrix())
    {
        let names: Vec<Expr> = (1..=matrix.width())
            .map(|serial| Expr::symbol(&format!("t{serial}")))
            .collect();
        return Ok(matrix
            .solve(&call.evaluator.value(sides)?.vector()?, &names)?
            .unwrap_or_default());
    }

    let mut solutions = read_problem(call, &Request::plain(equations, unknowns))?
        .restricted(call.evaluator)?
        .solve_as_system()?;
    if solutions.len() > 1 {
        return Err(Error::bad_argument("the system is not linear").with_hint("use solve"));
    }
    Ok(solutions.pop().unwrap_or_default())
}

/// The unknowns, if they are named, and the nodes of the starts or the range.
fn unknowns_and_starts<'a>(arguments: &[&'a Node]) -> (Option<&'a Node>, Vec<&'a Node>) {
    let is_name = |node: &Node| node.name().is_some();
    let mut nodes = match arguments {
        [only] if let Some((unknown, start)) = only.as_equation() => vec![unknown, start],
        [
            Node {
                syntax: Syntax::List(items),
                ..
            },
        ] if !items.iter().all(is_name) => items.iter().collect(),
        _ => arguments.to_vec(),
    };

    let names_unknowns = |node: &&Node| {
        is_name(node) || matches!(&node.syntax, Syntax::List(items) if items.iter().all(is_name))
    };
    let unknowns = nodes
        .first()
        .is_some_and(names_unknowns)
        .then(|| nodes.remove(0));
    match nodes[..] {
        [
            Node {
                syntax: Syntax::Range(low, high),
                ..
            },
        ] => (unknowns, vec![low, high]),
        _ => (unknowns, nodes),
    }
}

fn solve_numerically(call: &mut Call, equation: &Node, arguments: &[&Node]) -> Result<Value> {
    let (unknowns, starts) = unknowns_and_starts(arguments);
    let starts = starts
        .iter()
        .map(|node| call.evaluator.value(node))
        .collect::<Result<_>>()?;
    let starts = Spread::new(starts).scalars()?;
    let problem = read_problem(call, &Request::plain(equation, Vec::from_iter(unknowns)))?
        .restricted(call.evaluator)?;

    let found: Value = match &starts[..] {
        [] if problem.is_system() => problem.solve_as_system()?.into(),
        _ if problem.is_system() => problem.root_near(&starts)?.into(),
        [] => problem.finite_roots(None)?.into(),
        [_] => problem.root_near(&starts)?.remove(0).into(),
        [low, high] => problem
            .finite_roots(Some(Span::closed(low.clone(), high.clone())))?
            .into(),
        _ => {
            return Err(Error::bad_argument(
                "give one start, or the two ends of a range",
            ));
        }
    };
    found.try_map(&mut |root| Ok(approximate(root, 0)))
}
