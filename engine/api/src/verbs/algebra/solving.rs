//! Verbs that solve equations, inequalities and systems.

use axiom_algebra::{Domain, Over, approximate, polynomial_roots};
use axiom_core::{Error, Expr, Facts, Func, Result, budget, coefficients, notes};
use axiom_grammar::{Node, Syntax};
use axiom_solve::{
    RealSet, Span, family_index, root_near, solve_complex, solve_real, solve_real_within,
    solve_system,
};

use super::matrices::{as_matrix, vector};
use super::polynomials::as_difference;
use super::restrictions::numbers_named;
use crate::value::{Report, Value};
use crate::verbs::{Call, Verb};

/// Where an equation has infinitely many irregular roots, those up to this size are listed.
const SEARCH_REACH: i64 = 20;

/// A longer run of integers is given as an inequality.
const MOST_LISTED_INTEGERS: i64 = 10_000;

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
        parameters: "equations, unknowns...",
        summary: "All real solutions of an equation, an inequality or a system",
        example: ("solve(sqrt(x + 7) = x - 5, x)", "{9}"),
        run: solve,
    },
    Verb {
        names: &["csolve"],
        parameters: "equations, unknowns...",
        summary: "All complex solutions",
        example: ("csolve(x^2 + 4 = 0, x)", "{-2*i, 2*i}"),
        run: solve,
    },
    Verb {
        names: &["zeros"],
        parameters: "f, x?",
        summary: "The real zeros, as a list",
        example: ("zeros(x^2 - 4, x)", "[-2, 2]"),
        run: |call| {
            if call
                .arguments
                .iter()
                .all(|node| matches!(node.syntax, Syntax::Number(_)))
            {
                return Err(Error::bad_argument("zeros finds the roots of a function")
                    .with_hint("a list of zeros is repeat_list([0], n)"));
            }
            Ok(solve(call)?.items()?.to_vec().into())
        },
    },
    Verb {
        names: &["linsolve", "LinearSolve"],
        parameters: "equations, unknowns... | A, b",
        summary: "The solution of a linear system as a list, in which a free unknown stands for itself; [] if there is none",
        example: ("linsolve([x + y = 3, x - y = 1], [x, y])", "[2, 1]"),
        run: solve_linear,
    },
    Verb {
        names: &["fsolve", "nsolve", "FindRoot"],
        parameters: "equation, x?, start? | equation, x = start | equation, x = a..b | equation, x, a, b | equations, unknowns, starts",
        summary: "One root near a start, or the list of all those in a range, as decimals",
        example: ("fsolve(cos(x) = x, x, 1)", "0.7390851332"),
        run: solve_numerically,
    },
];

/// A condition, an expression that is to be zero, or a list of these, as one condition.
pub fn conjunction(value: &Value) -> Result<Expr> {
    match value {
        Value::Expr(expr) if expr.is_condition() => Ok(expr.clone()),
        Value::Expr(expr) => Ok(axiom_core::call(Func::Equal, [expr, &Expr::zero()])),
        _ => Ok(axiom_core::call(
            Func::And,
            value
                .items()?
                .iter()
                .map(conjunction)
                .collect::<Result<Vec<_>>>()?,
        )),
    }
}

struct Problem {
    condition: Expr,
    /// The holes of the input as it was typed.
    domain: Domain,
    unknowns: Vec<Expr>,
    /// Whether solutions are lists.
    is_system: bool,
    over: Over,
}

impl Problem {
    fn read(call: &mut Call, unknowns: &[&Node]) -> Result<Self> {
        let subject = call.node(0)?;
        let is_set = |node: &&&Node| {
            node.name().is_some_and(|name| name.len() > 1)
                && numbers_named(node, subject, call.evaluator).is_some()
        };
        if let Some(set) = unknowns.iter().find(is_set) {
            return Err(Error::bad_argument(format!(
                "{set} can only be the last argument of solve"
            ))
            .at(set.span));
        }
        let named = unknowns
            .iter()
            .map(|node| call.declare_all(node))
            .collect::<Result<Vec<_>>>()?
            .concat();
        call.evaluator.read_imaginary = false;
        let (value, domain) = call
            .evaluator
            .with_domain(|evaluator| evaluator.value(subject))?;
        let condition = conjunction(&value)?;
        let unknowns = if named.is_empty() {
            guess_unknowns(call, &condition, &domain)
        } else {
            named
        };
        let asks_complex = call.name.eq_ignore_ascii_case("csolve")
            || condition.contains(&Expr::i())
            || call.evaluator.read_imaginary && condition.any(&is_equation);
        let over = if asks_complex || !unknowns.iter().all(Expr::is_real) {
            Over::Complexes
        } else {
            Over::Reals
        };
        let mut problem = Self {
            condition,
            domain,
            is_system: unknowns.len() > 1,
            unknowns,
            over,
        };
        if over == Over::Complexes
            && problem
                .unknowns
                .iter()
                .any(|unknown| unknown.facts() == Facts::REAL)
            && !problem.has_real_parts(call)
        {
            // The input is read again, since conj(z) and abs(z) mean something else for a complex z.
            for unknown in &mut problem.unknowns {
                let name = unknown
                    .as_symbol()
                    .expect("an unknown is a symbol")
                    .name
                    .clone();
                *unknown = Expr::symbol_with(&name, Facts::COMPLEX);
                call.evaluator.bind_local(&name, unknown.clone().into());
            }
            let (value, domain) = call
                .evaluator
                .with_domain(|evaluator| evaluator.value(subject))?;
            (problem.condition, problem.domain) = (conjunction(&value)?, domain);
        } else if problem.unknowns.iter().all(Expr::is_real) {
            problem.condition = in_real_parts(&problem.condition);
            problem.over = Over::Reals;
        }
        Ok(problem)
    }

    /// One complex equation in two unknowns, as `a + b*i = (1 + i)^3`, asks for real ones.
    fn has_real_parts(&self, call: &Call) -> bool {
        self.unknowns.len() == 2
            && equation_count(&self.condition) == 1
            && !call.name.eq_ignore_ascii_case("csolve")
    }

    /// The condition, after the conditions that make its parts defined.
    fn whole(&self) -> Expr {
        let real = self.domain.real.iter().filter(|_| self.over == Over::Reals);
        let is_relevant = |hole: &&Expr| self.unknowns.iter().any(|unknown| hole.contains(unknown));
        // In an alternative, each side keeps only the holes that it shows.
        let has_alternatives = self.condition.calls(|function| function == Func::Or);
        let holes = self
            .domain
            .defined
            .iter()
            .chain(real)
            .filter(is_relevant)
            .filter(|_| !has_alternatives);
        axiom_core::call(Func::And, holes.chain([&self.condition]))
    }
}

fn is_equation(node: &Expr) -> bool {
    matches!(node.as_call(), Some((Func::Equal, _)))
}

fn equation_count(condition: &Expr) -> usize {
    condition.find_all(is_equation).len()
}

/// Splits each complex equation in real unknowns into two real ones.
fn in_real_parts(condition: &Expr) -> Expr {
    condition.replace(&mut |node| {
        let sides = (is_equation(node) && node.contains(&Expr::i())).then(|| node.children())?;
        let (re, im) = axiom_core::real_and_imaginary(&(&sides[0] - &sides[1]))?;
        Some(axiom_core::call(
            Func::And,
            [re, im].map(|part| axiom_core::call(Func::Equal, [part, Expr::zero()])),
        ))
    })
}

/// All the variables of a system in alphabetical order, or for a lone equation `x` or else the first.
fn guess_unknowns(call: &mut Call, condition: &Expr, domain: &Domain) -> Vec<Expr> {
    let mentioned = call.variables_of(&Value::list(
        [condition].into_iter().chain(domain.conditions()),
    ));
    let count = if matches!(condition.as_call(), Some((Func::And, _))) {
        equation_count(condition).max(1)
    } else {
        1
    };
    let is_usual = |symbol: &Expr| {
        symbol
            .as_symbol()
            .is_some_and(|symbol| matches!(&*symbol.name, "x" | "y" | "z"))
    };
    let mut unknowns = mentioned.clone();
    let usual = unknowns.iter().filter(|symbol| is_usual(symbol)).count();
    if count == 1 || count <= usual {
        unknowns.sort_by_key(|symbol| is_usual(symbol).then(|| symbol.clone()).ok_or(()));
        unknowns.truncate(if count == 1 { 1 } else { usual });
    }
    unknowns.sort();
    if unknowns.len() < mentioned.len() {
        notes::warn(format!(
            "no unknown was named, so the problem is solved for {}",
            names(&unknowns)
        ));
    }
    if unknowns.is_empty() {
        vec![call.evaluator.symbol("x")]
    } else {
        unknowns
    }
}

fn names(unknowns: &[Expr]) -> String {
    unknowns
        .iter()
        .map(Expr::to_string)
        .collect::<Vec<_>>()
        .join(", ")
}

fn solution_set(solutions: Vec<Value>, problem: &Problem) -> Value {
    let (index, set) = (
        family_index(&[std::slice::from_ref(&problem.condition), &problem.unknowns].concat()),
        Value::set(solutions),
    );
    let symbols = set.symbols();
    if symbols.contains(&index) {
        notes::condition(format!("{index} in Z"));
    }
    for free in problem
        .unknowns
        .iter()
        .filter(|unknown| symbols.contains(unknown))
    {
        notes::condition(format!("{free} is free"));
    }
    notes::checked(
        "each candidate was tested in the original problem, and no step can lose a solution",
    );
    Report::new(set)
        .with("unknowns", problem.unknowns.clone())
        .into()
}

fn solve(call: &mut Call) -> Result<Value> {
    let unknowns = call.arguments[1..].to_vec();
    let problem = Problem::read(call, &unknowns)?;
    let x = &problem.unknowns[0];
    if problem.is_system {
        let solutions = solve_system(&problem.whole(), &problem.unknowns, problem.over)?;
        return Ok(solution_set(
            solutions.into_iter().map(Value::list).collect(),
            &problem,
        ));
    }
    if problem.over == Over::Complexes && problem.condition.any(&is_equation) {
        return Ok(solution_set(
            solve_complex(&problem.whole(), x)?
                .into_iter()
                .map(Value::from)
                .collect(),
            &problem,
        ));
    }
    let is_unrestricted = x.facts() == Facts::REAL && notes::assumptions().is_empty();
    if is_unrestricted
        && let Some(mut points) = axiom_solve::solve_equal_powers(&problem.condition, x)?
    {
        let needs = problem
            .domain
            .defined
            .iter()
            .chain(&problem.domain.always_real);
        points.retain(|point| {
            !needs
                .clone()
                .any(|need| axiom_algebra::decide(&need.subs(x, point)) == Some(false))
        });
        return Ok(solution_set(
            points.into_iter().map(Value::from).collect(),
            &problem,
        ));
    }
    let set = solve_real(&problem.whole(), x).or_else(|error| in_part(&problem).ok_or(error))?;
    warn_of_complex_roots(&problem.condition, x);
    let may_be_negative = |(base, exponent): (&Expr, &Expr)| {
        base.contains(x) && exponent.contains(x) && !base.is_nonnegative()
    };
    if problem
        .condition
        .any(&|node| node.as_power().is_some_and(may_be_negative))
    {
        notes::condition("a base whose exponent varies is not negative");
    }
    let is_inequality =
        !problem.condition.any(&is_equation) && problem.condition.as_bool() != Some(false);
    Ok(
        match whole_members(&set, x).or_else(|| set.points().filter(|_| !is_inequality)) {
            Some(points) => solution_set(
                points
                    .into_iter()
                    .filter(|point| !x.is_integer() || !point.is_constant() || point.is_integer())
                    .map(Value::from)
                    .collect(),
                &problem,
            ),
            None => {
                set.index
                    .iter()
                    .for_each(|index| notes::condition(format!("{index} in Z")));
                notes::checked(
                    "the condition was tested at each critical point and between each two",
                );
                set.condition(x).into()
            }
        },
    )
}

/// The members of a bounded set that an unknown which is whole may take.
fn whole_members(set: &RealSet, x: &Expr) -> Option<Vec<Expr>> {
    (x.is_integer() && set.index.is_none()).then_some(())?;
    let floor = |end: &Expr| {
        axiom_algebra::checked_call(Func::Floor, std::slice::from_ref(end))
            .ok()?
            .as_i64()
    };
    let mut members = Vec::new();
    for span in &set.spans {
        let (low, high) = (floor(&span.low)?, floor(&span.high)?);
        (high.checked_sub(low)? < MOST_LISTED_INTEGERS).then_some(())?;
        for value in (low..=high).map(Expr::int) {
            if axiom_algebra::decide(&span.condition(&value))? {
                members.push(value);
            }
        }
    }
    Some(members)
}

/// The roots near the origin of an equation that oscillates without repeating.
fn in_part(problem: &Problem) -> Option<RealSet> {
    let x = &problem.unknowns[0];
    (is_equation(&problem.condition) && problem.condition.calls(Func::is_trigonometric))
        .then_some(())?;
    let set = solve_real_within(
        &problem.whole(),
        x,
        &Span::closed((-SEARCH_REACH).into(), SEARCH_REACH.into()),
    )
    .ok()?;
    notes::warn(format!(
        "only the solutions from -{SEARCH_REACH} to {SEARCH_REACH} are listed, and there may be others; for another range use fsolve(equation, {x} = a..b)"
    ));
    Some(set).filter(|set| !set.is_empty())
}

fn warn_of_complex_roots(condition: &Expr, x: &Expr) {
    let has_others = || {
        let dense = coefficients(&as_difference(&condition.into()).ok()?, x)
            .filter(|dense| dense.len() > 2 && dense.iter().all(Expr::is_constant))?;
        let real: u32 = match dense
            .iter()
            .map(|c| c.as_number().cloned())
            .collect::<Option<Vec<_>>>()
        {
            Some(numbers) => {
                let parts =
                    axiom_poly::ZPoly::from_rational(&axiom_poly::Poly::new(numbers)).square_free();
                parts
                    .iter()
                    .map(|(part, times)| part.real_roots().len() as u32 * times)
                    .sum()
            }
            None => polynomial_roots(&dense, Over::Reals)
                .ok()?
                .iter()
                .map(|(_, times)| times)
                .sum(),
        };
        let degree = dense
            .iter()
            .rposition(|coefficient| axiom_algebra::is_zero(coefficient) == Some(false))?;
        ((real as usize) < degree).then_some(())
    };
    if budget::attempt(budget::COUNT_COMPLEX_ROOTS, has_others).is_ok_and(|found| found.is_some()) {
        notes::warn("complex roots are left out; csolve gives them");
    }
}

fn solve_linear(call: &mut Call) -> Result<Value> {
    if let (2, Ok(matrix)) = (
        call.count(),
        call.value(0).and_then(|value| as_matrix(&value)),
    ) {
        let names: Vec<Expr> = (1..=matrix.width())
            .map(|serial| Expr::symbol(&format!("t{serial}")))
            .collect();
        return Ok(matrix
            .solve(&vector(&call.value(1)?)?, &names)?
            .unwrap_or_default()
            .into());
    }
    let unknowns = call.arguments[1..].to_vec();
    let problem = Problem::read(call, &unknowns)?;
    let mut solutions = solve_system(&problem.whole(), &problem.unknowns, problem.over)?;
    if solutions.len() > 1 {
        return Err(Error::bad_argument("the system is not linear").with_hint("use solve"));
    }
    Ok(solutions.pop().unwrap_or_default().into())
}

fn solve_numerically(call: &mut Call) -> Result<Value> {
    let mut nodes: Vec<&Node> = call.arguments[1..].to_vec();
    match nodes.first().map(|node| (node.as_equation(), &node.syntax)) {
        Some((Some((unknown, place)), _)) => nodes = vec![unknown, place],
        Some((_, Syntax::List(items) | Syntax::Sequence(items)))
            if nodes.len() == 1 && items.iter().any(|item| item.name().is_none()) =>
        {
            nodes = items.iter().collect()
        }
        _ => {}
    }
    let is_named = |node: &&Node| {
        node.name().is_some()
            || matches!(&node.syntax, Syntax::List(items) if items.iter().all(|item| item.name().is_some()))
    };
    let (unknowns, places) = nodes.split_at(usize::from(nodes.first().is_some_and(is_named)));
    let places: Vec<&Node> = match places {
        [only] if let Syntax::Range(low, high) = &only.syntax => vec![low, high],
        _ => places.to_vec(),
    };
    let places = places
        .iter()
        .map(|node| call.evaluator.value(node))
        .collect::<Result<Vec<_>>>()?;
    let places = match &places[..] {
        [only] if let Ok(items) = only.scalars() => items,
        _ => Value::list(places).scalars()?,
    };
    let problem = Problem::read(call, unknowns)?;
    let x = &problem.unknowns[0];
    let differences = || {
        problem
            .condition
            .find_all(is_equation)
            .iter()
            .map(|equation| as_difference(&equation.into()))
            .collect::<Result<Vec<_>>>()
    };
    let found: Value = match &places[..] {
        [] if problem.is_system => {
            solve_system(&problem.whole(), &problem.unknowns, problem.over)?.into()
        }
        starts if problem.is_system => match differences()? {
            equations
                if equations.len() == starts.len() && starts.len() == problem.unknowns.len() =>
            {
                axiom_solve::system_root_near(&equations, &problem.unknowns, starts)?.into()
            }
            _ => {
                return Err(Error::bad_argument(
                    "there must be as many equations and starts as unknowns",
                ));
            }
        },
        [start] => root_near(&as_difference(&(&problem.condition).into())?, x, start)?.into(),
        [low, high] => finite(solve_real_within(
            &problem.whole(),
            x,
            &Span::closed(low.clone(), high.clone()),
        )?)?
        .into(),
        [] => finite(
            solve_real(&problem.whole(), x).or_else(|error| in_part(&problem).ok_or(error))?,
        )?
        .into(),
        _ => {
            return Err(Error::bad_argument(
                "give one start, or the two ends of a range",
            ));
        }
    };
    found.try_map(&mut |root| Ok(approximate(root, 0)))
}

fn finite(set: RealSet) -> Result<Vec<Expr>> {
    let points = set.points().filter(|_| set.index.is_none());
    points.ok_or_else(|| {
        Error::unsolved("there are infinitely many solutions")
            .with_hint("give a start or a range, or use solve")
    })
}
