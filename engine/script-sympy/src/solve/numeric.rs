//! `nsolve`. The secant method picks the root that SymPy's would reach, and the engine then proves
//! that there is one there and fixes its digits.

use axiom_core::Facts;
use axiom_script::{Args, Exception, Result, Value, Vm};
use axiom_solve::{root_near, system_root_near};

use crate::bridge::{Bridge, generic};
use crate::calculus::doit;
use crate::convert::{self, spread};
use crate::expression::atoms::precision;
use crate::matrix::Grid;
use crate::term::{Term, abs};

/// The precision and the patience of mpmath's secant method.
const WORKING_BITS: u32 = 73;
const MAX_STEPS: usize = 30;

pub fn nsolve(vm: &mut Vm, args: Args) -> Result<Value> {
    let given = spread(vm, &args.rest(0)[..1])?;
    let equations = given
        .iter()
        .map(|equation| doit(&equation.difference()))
        .collect::<Result<Vec<_>>>()?;
    let (unknowns, starts) = match args.optional(2) {
        Some(starts) => (
            spread(vm, &args.rest(1)[..1])?,
            spread(vm, std::slice::from_ref(starts))?,
        ),
        None => (
            Term::tuple(equations.clone()).free_symbols(),
            spread(vm, &args.rest(1)[..1])?,
        ),
    };
    let is_closed = Term::tuple(equations.clone())
        .free_symbols()
        .iter()
        .all(|symbol| unknowns.contains(symbol));
    if !is_closed || equations.len() != unknowns.len() || !starts.iter().all(Term::is_constant) {
        return Err(Exception::unsupported(
            "`nsolve` without one number to start from for each symbol",
        ));
    }
    let bits = precision(args.optional_keyword("prec"))?;
    let is_bracketed = args
        .optional_keyword("solver")
        .map(|solver| vm.to_str(solver))
        .transpose()?
        .is_some_and(|solver| {
            ["bisect", "anderson", "illinois", "pegasus", "ridder"].contains(&solver)
        });

    let mut bridge = Bridge::exact();
    let variables: Vec<_> = unknowns
        .iter()
        .map(|x| bridge.assume(x, Facts::REAL))
        .collect();
    let exprs = bridge.lower_all(&equations.iter().map(Term::rationalized).collect::<Vec<_>>());
    bridge.require_visible(&unknowns)?;
    if convert::is_collection(&args[0]) {
        if starts.len() != unknowns.len() {
            return Err(Exception::unsupported(
                "`nsolve` without one start for each unknown",
            ));
        }
        let starts = bridge.lower_all(&starts);
        let root = generic(|| system_root_near(&exprs, &variables, &starts))?;
        return Ok(Grid::column(
            bridge
                .answers(&root)?
                .iter()
                .map(|value| value.evalf(bits))
                .collect(),
        )
        .into());
    }

    let near = match (&starts[..], is_bracketed) {
        ([low, high], true) => bisection(&equations[0], &unknowns[0], [low, high])?,
        ([first, second], false) => secant(&equations[0], &unknowns[0], [first, second])?,
        ([only], false) => secant(
            &equations[0],
            &unknowns[0],
            [only, &(only + Term::ratio(1, 4))],
        )?,
        _ => return Err(Exception::unsupported("`nsolve` with these starts")),
    };
    if !near.is_scalar() {
        return Err(Exception::unsupported(
            "a root of `nsolve` that is not real",
        ));
    }
    let start = bridge.lower(&near);
    let root = bridge
        .answer(&generic(|| root_near(&exprs[0], &variables[0], &start))?)?
        .evalf(bits);
    match (abs(&root - &near) * 1_000_000 - abs(&near) - Term::ratio(1, 1000)).is_negative() {
        true => Ok(root.into()),
        false => Err(Exception::unsupported(format!(
            "proving that there is a root at {near}"
        ))),
    }
}

fn value_at(f: &Term, x: &Term, point: &Term) -> Term {
    f.replace_all(&[(x.clone(), point.clone())])
        .evalf(WORKING_BITS)
}

fn no_root() -> Exception {
    Exception::value_error("Could not find root within given tolerance.")
}

fn size(number: &Term) -> f64 {
    number.to_complex().map_or(f64::NAN, |value| value.norm())
}

fn secant(f: &Term, x: &Term, starts: [&Term; 2]) -> Result<Term> {
    let [mut before, mut current] = starts.map(|start| start.evalf(WORKING_BITS));
    let mut earlier = value_at(f, x, &before);
    for _ in 0..MAX_STEPS {
        let value = value_at(f, x, &current);
        let step = (&value * (&current - &before) / (&value - &earlier)).evalf(WORKING_BITS);
        if !size(&step).is_finite() {
            break;
        }
        (before, current, earlier) = (
            current.clone(),
            (current - &step).evalf(WORKING_BITS),
            value,
        );
        if size(&step) < 2e-19 * size(&current).max(1.0) {
            break;
        }
    }
    if size(&value_at(f, x, &current)) < 5e-10 {
        Ok(current)
    } else {
        Err(no_root())
    }
}

fn bisection(f: &Term, x: &Term, ends: [&Term; 2]) -> Result<Term> {
    let [mut low, mut high] = ends.map(|end| end.evalf(WORKING_BITS));
    let sign = value_at(f, x, &high).is_negative_number();
    for _ in 0..WORKING_BITS {
        let middle = (&low + &high) / 2;
        match value_at(f, x, &middle).is_negative_number() == sign {
            true => high = middle,
            false => low = middle,
        }
    }
    if size(&value_at(f, x, &high)) < 5e-10 {
        Ok(high)
    } else {
        Err(no_root())
    }
}
