//! `dsolve` and `rsolve`.

use axiom_calculus::{OdeSolution, solve_ode, solve_recurrence};
use axiom_script::{Args, CompareOp, Exception, Native, Result, Value, Vm};

use super::{derivative, doit};
use crate::bridge::{Bridge, generic, guarded};
use crate::convert::{self, expression, term};
use crate::polys::Poly;
use crate::term::{Head, Relation, Term, add, pow, sort};

pub static FUNCTIONS: &[Native] = &[
    Native::function("dsolve", "eq, func?, *, ics?", dsolve),
    Native::function("rsolve", "f, y, init?", rsolve),
    Native::function("checkodesol", "ode, sol, func?", |vm, args| {
        let (equation, solution) = (term(vm, &args[0])?.difference(), term(vm, &args[1])?);
        let Some((function, CompareOp::Equal, value)) = solution.as_relation() else {
            return Err(Exception::unsupported(
                "`checkodesol` of what is no equation",
            ));
        };
        let residual = crate::rewrite::simplify(&doit(&equation.subs(function, value))?)?;
        match residual.vanishes() {
            Some(true) => Ok(Value::tuple([Value::from(true), Term::zero().into()])),
            Some(false) => Ok(Value::tuple([Value::from(false), residual.into()])),
            None => Err(Exception::unsupported(format!(
                "deciding whether {residual} is zero"
            ))),
        }
    }),
];

fn equation(left: Term, right: Term) -> Term {
    Term::raw(
        Head::Relation(Relation(CompareOp::Equal)),
        vec![left, right],
    )
}

/// The functions of one variable that are given, or else those that are differentiated.
fn unknown_functions(vm: &mut Vm, given: Option<&Value>, equations: &[Term]) -> Result<Vec<Term>> {
    let mut functions = match given {
        Some(given) => convert::spread(vm, std::slice::from_ref(given))?,
        None => {
            let derivatives =
                Term::tuple(equations.to_vec()).find_all(|node| *node.head() == Head::Derivative);
            derivatives
                .iter()
                .map(|derivative| derivative.args()[0].clone())
                .collect()
        }
    };
    let mut seen = Vec::new();
    functions.retain(|function| {
        !seen.contains(function) && {
            seen.push(function.clone());
            true
        }
    });

    let is_function = |function: &Term| match function.view() {
        (Head::Applied(_), [x]) => {
            x.as_symbol().is_some() && function.args() == functions[0].args()
        }
        _ => false,
    };
    if functions.len() != equations.len()
        || functions.is_empty()
        || !functions.iter().all(is_function)
    {
        return Err(Exception::unsupported(
            "an equation without its own function of one variable",
        ));
    }
    Ok(functions)
}

/// The differences that a `dict` of starting values sets to zero.
fn starts(vm: &mut Vm, given: Option<&Value>) -> Result<Vec<Term>> {
    let pairs = given
        .map(|given| convert::pairs(vm, given))
        .transpose()?
        .unwrap_or_default();
    pairs
        .iter()
        .map(|(place, value)| Ok(expression(vm, place)? - expression(vm, value)?))
        .collect()
}

fn dsolve(vm: &mut Vm, args: Args) -> Result<Value> {
    let equations = convert::spread(vm, &args.rest(0)[..1])?;
    let equations = equations
        .iter()
        .map(|equation| doit(&equation.difference()))
        .collect::<Result<Vec<_>>>()?;
    let functions = unknown_functions(vm, args.optional(1), &equations)?;
    let (x, starts) = (
        &functions[0].args()[0],
        starts(vm, args.optional_keyword("ics"))?,
    );

    let mut bridge = Bridge::analytic();
    let variable = bridge.variable(x);
    let differences = bridge.lower_all(&[&equations[..], &starts].concat());
    let names: Vec<String> = functions
        .iter()
        .map(|function| function.function_name().to_owned())
        .collect();
    bridge.require_visible(std::slice::from_ref(x))?;

    let (solved, mut when) = guarded(|| solve_ode(&differences, &variable, &names))?;
    when.retain(|condition| !condition.is_exception());
    super::warn_of(&when);
    let solutions = match solved {
        OdeSolution::Explicit(solutions) => solutions,
        OdeSolution::Implicit(relations) => {
            let [relation] = &relations[..] else {
                return Err(Exception::unsupported(
                    "`dsolve` with several implicit solutions",
                ));
            };
            if !matches!(relation.as_call(), Some((axiom_core::Func::Equal, _))) {
                return Err(Exception::unsupported(
                    "`dsolve` with a parametric solution",
                ));
            }
            let pairs = [(Term::symbol(&names[0]), functions[0].clone())];
            let by_name = plain_symbols(&bridge.answer(relation)?, &Term::tuple(equations));
            return Ok(by_name.replace_all(&pairs).into());
        }
    };
    let given = Term::tuple(equations.into_iter().chain(starts));
    let mut found = Vec::new();
    for solution in solutions {
        for (function, value) in functions.iter().zip(bridge.answers(&solution)?) {
            let value =
                super::integrals::with_complex_logarithms(&plain_symbols(&value, &given), x);
            let value = if functions.len() == 1 {
                with_common_exponential(&renumbered(&value, &given, x, 1), x)
            } else {
                value
            };
            found.push(equation(function.clone(), value));
        }
    }
    if functions.len() == 1 {
        sort(&mut found);
    }
    Ok(if found.len() == 1 && !convert::is_collection(&args[0]) {
        found.remove(0).into()
    } else {
        Value::list(found)
    })
}

/// The symbols that the engine brought in have no assumptions, so that `Symbol('C1')` finds them.
fn plain_symbols(value: &Term, given: &Term) -> Term {
    value.replace(&mut |node| {
        node.as_symbol()
            .filter(|_| !given.has(node))
            .map(|new| match new.name.strip_prefix('c') {
                Some(number) => Term::symbol(&format!("C{number}")),
                None => Term::symbol(&new.name),
            })
    })
}

/// Numbers the constants of a linear family from `first`, in the order of what they multiply.
fn renumbered(value: &Term, given: &Term, x: &Term, first: usize) -> Term {
    let mut constants = value.free_symbols();
    constants.retain(|symbol| !given.has(symbol));
    let mut basis: Vec<Term> = constants
        .iter()
        .map(|constant| derivative(value, constant))
        .collect();
    let names: Vec<Term> = (first..)
        .take(basis.len())
        .map(|index| Term::symbol(&format!("C{index}")))
        .collect();
    if basis.iter().any(|member| member.has_any(&constants)) || given.has_any(&names) {
        return value.clone();
    }

    // Sines come before cosines, and of solutions that all decay, the slowest is first.
    let decays = basis
        .iter()
        .all(|member| member.as_exp().is_some_and(Term::has_minus_sign))
        && value.terms().len() == basis.len();
    basis.sort_by_cached_key(|member| {
        let (rest, power) = member.coefficient_and_exponent(x);
        (
            if decays { pow(rest, -1) } else { rest }.sort_key(),
            power.sort_key(),
        )
    });
    let zeros: Vec<_> = constants
        .into_iter()
        .map(|constant| (constant, Term::zero()))
        .collect();
    add(basis
        .iter()
        .zip(names)
        .map(|(member, name)| member * name)
        .chain([value.replace_all(&zeros)]))
}

/// SymPy takes an exponential out of a solution whose terms all have it, and nests the powers of
/// `x`.
fn with_common_exponential(value: &Term, x: &Term) -> Term {
    let factored = value.factor_terms();
    let is_common = |factor: &&Term| factor.as_exp().is_some() && value.is_add();
    let Some(common) = factored.factors().iter().find(is_common) else {
        return value.clone();
    };
    let rest = add(value.terms().iter().map(|term| term / common));
    let nested = Poly::new(&rest, vec![x.clone()]).map(|poly| {
        poly.dense()
            .into_iter()
            .rev()
            .fold(Term::zero(), |inner, coefficient| inner * x + coefficient)
    });
    nested.unwrap_or(rest) * common
}

fn rsolve(vm: &mut Vm, args: Args) -> Result<Value> {
    let recurrence = term(vm, &args[0])?.difference();
    let function =
        unknown_functions(vm, Some(&args[1]), std::slice::from_ref(&recurrence))?.remove(0);
    let starts = match args.optional(2).and_then(Value::as_sequence) {
        Some(values) => {
            let values = convert::expressions(vm, &values)?;
            (0..)
                .zip(values)
                .map(|(index, value)| function.with_args(vec![Term::int(index)]) - value)
                .collect()
        }
        None => starts(vm, args.optional(2))?,
    };

    let given = Term::tuple([recurrence].into_iter().chain(starts));
    let mut bridge = Bridge::analytic();
    let index = bridge.assume(&function.args()[0], axiom_core::Facts::INTEGER);
    let differences = bridge.lower_all(given.args());
    bridge.require_visible(function.args())?;
    match &generic(|| solve_recurrence(&differences, function.function_name(), &index))?[..] {
        [only] => Ok(renumbered(
            &plain_symbols(&bridge.answer(only)?, &given),
            &given,
            &function.args()[0],
            0,
        )
        .into()),
        _ => Err(Exception::unsupported(
            "a recurrence with several solutions",
        )),
    }
}
