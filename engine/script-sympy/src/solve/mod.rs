//! `solve` and its kin, with SymPy's shapes of results.

mod equation;
mod numeric;
mod polynomial;
mod sets;
mod system;

use axiom_core::Facts;
use axiom_script::{Args, Exception, Native, Result, Value, Vm};
pub use polynomial::{numbered_roots, place, polynomial_roots};
pub use sets::{as_relational, solveset};
use system::Solution;
pub use system::{linear_rows, solve_linear};

use crate::bridge::{Bridge, generic};
use crate::calculus::{masks, unmasked};
use crate::convert::{self, flag, is_collection, spread, term, variable_of};
use crate::matrix::{Grid, Matrix, MatrixEquation};
use crate::polys::Poly;
use crate::term::{Constant, Head, Term};

/// The expressions and conditions in an argument, which may nest lists and matrices.
fn problems(vm: &mut Vm, value: &Value) -> Result<Vec<Term>> {
    if let Some(equation) = value.downcast::<MatrixEquation>() {
        return Ok(equation.differences());
    }
    if !is_collection(value) {
        return Ok(vec![term(vm, value)?]);
    }
    let each = vm
        .collect(value)?
        .into_iter()
        .map(|item| vm.nested(|vm| problems(vm, &item)));
    Ok(each.collect::<Result<Vec<_>>>()?.concat())
}

/// The unknowns that are given, or else all the symbols.
fn unknowns(vm: &mut Vm, given: &[Value], problems: &[Term]) -> Result<Vec<Term>> {
    let unknowns = spread(vm, given)?;
    if let Some(other) = unknowns
        .iter()
        .find(|x| !x.is_expression() || x.is_constant())
    {
        return Err(Exception::unsupported(format!("solving for `{other}`")));
    }
    if unknowns
        .iter()
        .enumerate()
        .any(|(index, x)| unknowns[..index].contains(x))
    {
        return Err(Exception::value_error("duplicate symbols given"));
    }
    Ok(if unknowns.is_empty() {
        Term::tuple(problems.to_vec()).free_symbols()
    } else {
        unknowns
    })
}

/// The solutions of equations, and whether one of them alone is given as a `dict`.
fn solutions(
    equations: &[Term],
    unknowns: &[Term],
    is_bare: bool,
) -> Result<(Vec<Solution>, bool)> {
    let masks = masks(equations, unknowns);
    let symbols: Vec<Term> = masks[..unknowns.len()]
        .iter()
        .map(|(_, mask)| mask.clone())
        .collect();
    let bits = equations.iter().filter_map(Term::float_bits).max();
    let exact: Vec<Term> = equations
        .iter()
        .map(|equation| masked(equation, &masks).rationalized())
        .collect();
    let exact = exact
        .iter()
        .map(with_values_of_totals)
        .collect::<Result<Vec<_>>>()?;

    // An equation without the unknowns counts only if it is a number other than zero.
    let (exact, others): (Vec<_>, Vec<_>) = exact
        .into_iter()
        .partition(|equation| equation.has_any(&symbols));
    let is_impossible = others
        .iter()
        .any(|equation| equation.is_constant() && equation.vanishes() != Some(true));
    let (mut found, is_dict) = match &exact[..] {
        _ if is_impossible || exact.is_empty() => (Vec::new(), false),
        [only] if is_bare => of_one_equation(only, &symbols)?,
        _ => system::solve_system(&exact, &symbols)?,
    };
    for (x, value) in found.iter_mut().flatten() {
        (*x, *value) = (unmasked(x, &masks), unmasked(value, &masks));
        if let Some(bits) = bits {
            *value = value.with_floats(bits);
        }
    }
    found
        .iter_mut()
        .for_each(|solution| solution.sort_by_cached_key(|(x, _)| (x.size(), x.sort_key())));
    found.sort_by_cached_key(|solution| {
        (
            solution.len(),
            solution
                .iter()
                .map(|(x, value)| (x.sort_key(), value.sort_key()))
                .collect::<Vec<_>>(),
        )
    });
    found.dedup();
    Ok((found, is_dict))
}

/// An unknown such as `x**2` is also found inside `x**4`.
fn masked(equation: &Term, masks: &[(Term, Term)]) -> Term {
    let (arithmetic, whole): (Vec<_>, Vec<_>) = masks
        .iter()
        .cloned()
        .partition(|(part, _)| matches!(part.head(), Head::Add | Head::Mul | Head::Pow));
    equation.subs_each(&arithmetic).replace_all(&whole)
}

/// An equation with `I` in symbols that are all real is two equations.
fn real_equations(equation: &Term) -> Vec<Term> {
    let splits = equation.has(&Term::i()) && equation.free_symbols().iter().all(Term::is_real);
    match splits.then(|| crate::rewrite::real_and_imaginary(equation)) {
        Some(Ok((re, im))) if !re.is_zero() && !im.is_zero() => vec![re, im],
        _ => vec![equation.clone()],
    }
}

fn with_values_of_totals(equation: &Term) -> Result<Term> {
    let is_total = |node: &Term| matches!(node.head(), Head::Integral | Head::Sum | Head::Product);
    if equation.any(&is_total) {
        crate::calculus::doit(equation)
    } else {
        Ok(equation.clone())
    }
}

/// With several unknowns, an identity in another symbol fixes them all. Otherwise some of them
/// stay free.
fn of_one_equation(equation: &Term, unknowns: &[Term]) -> Result<(Vec<Solution>, bool)> {
    let mut others = equation.free_symbols();
    others.retain(|symbol| !unknowns.contains(symbol));
    let numerator = equation.together().numerator_denominator().0;
    if unknowns.len() > 1
        && others.len() == 1
        && let Ok(poly) = Poly::new(&numerator, others)
        && let (found, _) = system::solve_system(
            &poly
                .terms()
                .map(|(_, part)| part.clone())
                .collect::<Vec<_>>(),
            unknowns,
        )?
        && found
            .iter()
            .any(|solution| solution.len() == unknowns.len())
    {
        return Ok((found, true));
    }

    Ok((system::families(equation, unknowns)?, false))
}

/// False only if the value is known to break an assumption on the unknown.
fn is_allowed((x, value): &(Term, Term)) -> bool {
    let facts = x.facts();
    let parities = x.parity().zip(value.parity());
    let value = if facts.implies(Facts::INTEGER) {
        value.rationalized()
    } else {
        value.clone()
    };
    (facts == Facts::COMPLEX || value.satisfies(facts) != Some(false))
        && parities.is_none_or(|(a, b)| a == b)
}

fn as_tuple(solution: &Solution, unknowns: &[Term]) -> Term {
    Term::tuple(unknowns.iter().map(|x| {
        solution
            .iter()
            .find(|(own, _)| own == x)
            .map_or(x, |(_, value)| value)
            .clone()
    }))
}

fn solve(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut problems = problems(vm, &args[0])?;
    let unknowns = unknowns(vm, args.rest(1), &problems)?;
    if problems.iter().any(Term::is_inequality) {
        return inequalities(&problems, &unknowns);
    }
    let is_impossible = problems
        .iter()
        .any(|problem| problem.as_bool() == Some(false));
    problems.retain(|problem| !is_impossible && problem.as_bool().is_none());
    let equations: Vec<Term> = problems.iter().map(Term::difference).collect();
    if let Some(other) = equations.iter().find(|equation| !equation.is_expression()) {
        return Err(Exception::unsupported(format!("`{other}` as an equation")));
    }

    let equations: Vec<Term> = equations.iter().flat_map(real_equations).collect();
    let is_bare = !is_collection(&args[0]) && equations.len() <= 1;
    let equations = match flag(vm, args, "rational")? {
        true => equations.iter().map(Term::rationalized).collect(),
        false => equations,
    };
    let (mut found, is_dict) = solutions(&equations, &unknowns, is_bare)?;
    if vm.flag(args.keyword("check"), true)? {
        found.retain(|solution| solution.iter().all(is_allowed));
    }
    let is_ordered = args
        .get(1)
        .is_some_and(|given| !matches!(given, Value::Set(_)));
    let tuples = || found.iter().map(|solution| as_tuple(solution, &unknowns));
    if flag(vm, args, "set")? {
        return Ok(Value::tuple([
            Value::list(&unknowns),
            convert::set(vm, tuples())?,
        ]));
    }
    match (flag(vm, args, "dict")?, &found[..]) {
        (false, _) if is_bare && unknowns.len() == 1 => {
            Ok(Value::list(found.iter().map(|solution| &solution[0].1)))
        }
        (false, [only]) if is_dict => convert::dict(vm, only.clone()),
        (false, _) if is_ordered => Ok(Value::list(tuples())),
        _ => Ok(found
            .into_iter()
            .map(|solution| convert::dict(vm, solution))
            .collect::<Result<Vec<_>>>()?
            .into()),
    }
}

/// Each condition may hold only one of the unknowns.
fn inequalities(conditions: &[Term], unknowns: &[Term]) -> Result<Value> {
    let mut reduced: Vec<Term> = conditions
        .iter()
        .filter(|condition| !condition.has_any(unknowns))
        .cloned()
        .collect();
    for x in unknowns {
        let own: Vec<Term> = conditions
            .iter()
            .filter(|condition| condition.has(x))
            .cloned()
            .collect();
        if unknowns
            .iter()
            .any(|other| other != x && own.iter().any(|condition| condition.has(other)))
        {
            return Err(Exception::unsupported("an inequality in several unknowns"));
        }
        if !own.is_empty() {
            reduced.push(sets::reduce_inequalities(&own, x)?);
        }
    }
    if reduced.iter().any(|part| !part.is_condition()) {
        return Err(Exception::unsupported(
            "an equation without the unknowns among inequalities",
        ));
    }
    Ok(crate::term::and(reduced).into())
}

/// The equations of a system, or the rows of an augmented matrix or of a pair of matrices.
fn linear_system(vm: &mut Vm, args: Args) -> Result<(Vec<Vec<Term>>, Vec<Term>)> {
    let unknowns = spread(vm, args.rest(1))?;
    let matrices = args[0]
        .as_sequence()
        .unwrap_or_else(|| vec![args[0].clone()]);
    let grids: Option<Vec<Grid>> = matrices
        .iter()
        .map(|matrix| Some(matrix.downcast::<Matrix>()?.grid()))
        .collect();
    let rows = match grids.as_deref() {
        Some([augmented]) if augmented.width > 1 => {
            augmented.rows().map(<[Term]>::to_vec).collect()
        }
        Some([a, b]) if a.width > 1 || unknowns.len() <= 1 => {
            a.beside(b)?.rows().map(<[Term]>::to_vec).collect()
        }
        _ => {
            let mut equations = problems(vm, &args[0])?;
            equations.retain(|equation| equation.as_bool() != Some(true));
            let difference = |equation: &Term| {
                if equation.as_bool().is_some() {
                    Term::one()
                } else {
                    equation.difference()
                }
            };
            let rows = linear_rows(
                &equations.iter().map(difference).collect::<Vec<_>>(),
                &unknowns,
            );
            rows.filter(|_| !unknowns.is_empty()).ok_or_else(|| {
                Exception::unsupported("`linsolve` of what is not linear in given unknowns")
            })?
        }
    };
    let width = rows
        .first()
        .map_or(unknowns.len(), |row: &Vec<Term>| row.len() - 1);
    match unknowns.len() {
        0 => Ok((
            rows,
            (0..width)
                .map(|index| Term::symbol(&format!("tau{index}")))
                .collect(),
        )),
        count if count == width => Ok((rows, unknowns)),
        _ => Err(Exception::value_error(
            "the number of unknowns does not fit the matrix",
        )),
    }
}

fn diophantine(vm: &mut Vm, args: Args) -> Result<Value> {
    let equation = term(vm, &args[0])?.difference();
    let unknowns = unknowns(
        vm,
        args.optional_keyword("syms").cloned().as_slice(),
        std::slice::from_ref(&equation),
    )?;
    let mut bridge = Bridge::new();
    let variables: Vec<_> = unknowns
        .iter()
        .map(|x| bridge.assume(x, Facts::INTEGER))
        .collect();
    let condition = axiom_core::call(axiom_core::Func::Equal, [bridge.lower(&equation), 0.into()]);
    let found = generic(|| axiom_discrete::diophantine::solve(&[condition], &variables))?;
    if found.iter().flatten().any(|value| !value.is_constant()) {
        return Err(
            Exception::unsupported("`diophantine` with infinitely many solutions")
                .with_hint("use our isolve"),
        );
    }
    let tuples = found
        .iter()
        .map(|point| bridge.answers(point).map(Term::tuple));
    convert::set(vm, tuples.collect::<axiom_core::Result<Vec<_>>>()?)
}

pub static METHODS: &[Native] = &[Native::function("as_set", "self", |vm, args| {
    let condition = term(vm, &args[0])?;
    let x = if condition.is_constant() {
        Term::symbol("x")
    } else {
        variable_of(vm, None, &condition)?
    };
    Ok(solveset(&condition, &x, &crate::sets::reals())?.into())
})];

pub static FUNCTIONS: &[Native] = &[
    // SymPy accepts `domain`, `real` and `positive` here, and they do nothing.
    Native::function(
        "solve",
        "f, *symbols, dict?, set?, check?, simplify?, rational?, domain?, real?, positive?",
        solve,
    ),
    Native::function("solveset", "f, symbol?, domain?", |vm, args| {
        let problem = term(vm, &args[0])?;
        let x = variable_of(vm, args.optional(1), &problem)?;
        let domain = args
            .optional(2)
            .map_or(Ok(Constant::Complexes.into()), |domain| term(vm, domain))?;
        Ok(solveset(&problem, &x, &domain)?.into())
    }),
    Native::function("linsolve", "system, *symbols", |vm, args| {
        let (rows, unknowns) = linear_system(vm, args)?;
        let solution = solve_linear(&rows, &unknowns)?;
        Ok(crate::sets::finite(solution.map(|solution| as_tuple(&solution, &unknowns))).into())
    }),
    Native::function("solve_linear_system", "system, *symbols", |vm, args| {
        let (rows, unknowns) = linear_system(vm, args)?;
        solve_linear(&rows, &unknowns)?
            .map_or(Ok(Value::None), |solution| convert::dict(vm, solution))
    }),
    Native::function("linear_eq_to_matrix", "equations, *symbols", |vm, args| {
        let (rows, unknowns) = linear_system(vm, args)?;
        let left = Grid::from_fn(rows.len(), unknowns.len(), |row, column| {
            rows[row][column].clone()
        });
        Ok(Value::tuple([
            left,
            Grid::column(rows.iter().map(|row| row[unknowns.len()].clone()).collect()),
        ]))
    }),
    Native::function("nonlinsolve", "system, *symbols", |vm, args| {
        let equations: Vec<Term> = problems(vm, &args[0])?
            .iter()
            .map(Term::difference)
            .collect();
        let unknowns = unknowns(vm, args.rest(1), &equations)?;
        if equations.iter().any(|equation| {
            !equation.is_expression()
                || equation.any(&|node| node.is_function() && node.has_any(&unknowns))
        }) {
            return Err(Exception::unsupported(
                "`nonlinsolve` of what is not algebraic",
            ));
        }
        let (found, _) = solutions(&equations, &unknowns, false)?;
        Ok(crate::sets::finite(found.iter().map(|solution| as_tuple(solution, &unknowns))).into())
    }),
    Native::function(
        "nsolve",
        "f, x, x0?, *, prec?, solver?, verify?, tol?, maxsteps?",
        numeric::nsolve,
    ),
    Native::function(
        "reduce_inequalities",
        "inequalities, symbols?",
        |vm, args| {
            let conditions = problems(vm, &args[0])?;
            inequalities(&conditions, &unknowns(vm, args.rest(1), &conditions)?)
        },
    ),
    Native::function(
        "solve_univariate_inequality",
        "expr, gen, relational?, domain?",
        |vm, args| {
            let (condition, x) = (term(vm, &args[0])?, convert::variable(vm, &args[1])?);
            let domain = args
                .optional(3)
                .map_or(Ok(crate::sets::reals()), |domain| term(vm, domain))?;
            let set = solveset(&condition, &x, &domain)?;
            Ok(if vm.flag(args.optional(2), true)? {
                as_relational(&set, &x)?
            } else {
                set
            }
            .into())
        },
    ),
    Native::function("solve_poly_system", "seq, *gens", |vm, args| {
        let equations: Vec<Term> = problems(vm, &args[0])?
            .iter()
            .map(Term::difference)
            .collect();
        let unknowns = unknowns(vm, args.rest(1), &equations)?;
        let mut tuples: Vec<Term> = solutions(&equations, &unknowns, false)?
            .0
            .iter()
            .map(|solution| as_tuple(solution, &unknowns))
            .collect();
        crate::term::sort(&mut tuples);
        Ok((!tuples.is_empty()).then(|| Value::list(tuples)).into())
    }),
    Native::function("solve_undetermined_coeffs", "equ, coeffs, x", |vm, args| {
        let numerator = term(vm, &args[0])?
            .difference()
            .together()
            .numerator_denominator()
            .0;
        let poly = Poly::new(&numerator, vec![convert::variable(vm, &args[2])?])?;
        solve(vm, Args::new(&[Value::list(poly.dense()), args[1].clone()]))
    }),
    Native::function("checksol", "f, symbol, sol?", |vm, args| {
        let substitution = crate::expression::Substitution::new(vm, args.rest(1), false)?;
        let residual = substitution
            .apply(&term(vm, &args[0])?.difference())
            .rationalized();
        Ok(if residual.is_undefined() {
            Some(false)
        } else {
            residual.vanishes()
        }
        .into())
    }),
    Native::function("diophantine", "eq, *, syms?", diophantine),
];
