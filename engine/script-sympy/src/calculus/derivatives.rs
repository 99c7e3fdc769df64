//! Derivatives, in the form that SymPy's rules leave them.

use axiom_core::{Facts, Func, budget};

use crate::bridge::Bridge;
use crate::term::{Head, Term, add, call, log, mul, piecewise, pow};

/// The derivative in `x`, which may be an undefined function or a derivative of one. Where there is
/// no rule it stays unevaluated.
pub fn derivative(term: &Term, x: &Term) -> Term {
    if x.as_symbol().is_none() {
        let masks = masks(std::slice::from_ref(term), std::slice::from_ref(x));
        return unmasked(&derivative(&term.replace_all(&masks), &masks[0].1), &masks);
    }
    if term == x {
        return Term::one();
    }
    if !term.has(x) {
        return Term::zero();
    }

    let slope = |part: &Term| derivative(part, x);
    let found = match term.view() {
        (Head::Add, terms) => Some(add(terms.iter().map(slope))),
        (Head::Mul, factors) => Some(add((0..factors.len()).map(|index| {
            let others = factors[..index]
                .iter()
                .chain(&factors[index + 1..])
                .cloned();
            match slope(&factors[index]) {
                zero if zero == 0 => zero,
                slope => mul(others.chain([slope])),
            }
        }))),
        (Head::Pow, [base, exponent]) => {
            let by_exponent = if exponent.has(x) {
                slope(exponent) * log(base)
            } else {
                Term::zero()
            };
            Some(term * (by_exponent + slope(base) * exponent / base))
        }
        (Head::Call(function), args) => chain(args, x, |index| partial(*function, args, index)),
        (Head::Applied(_), args) => chain(args, x, |index| {
            let orders: Vec<u32> = (0..args.len()).map(|at| (at == index).into()).collect();
            Some(partial_derivative(term.head(), args, &orders))
        }),
        (Head::Piecewise, branches) => {
            Some(piecewise(branches.iter().map(|branch| {
                Term::tuple([slope(&branch.args()[0]), branch.args()[1].clone()])
            })))
        }
        (Head::Integral | Head::Sum, [body, range]) => of_range(term, body, range, x),
        (Head::Subs, [body, variable, point]) if variable == x || !body.has(x) => {
            Some(derivative(body, variable).subs(variable, point) * slope(point))
        }
        (Head::Order, [size, rest @ ..]) if rest[0] == *x => {
            let size = slope(size).split_factors(&rest[..1]).1;
            Some(Term::raw(Head::Order, [&[size], rest].concat()))
        }
        _ => None,
    };
    found.unwrap_or_else(|| unevaluated(term, &[(x.clone(), 1)]))
}

/// A symbol for each of the `unknowns` that is none, and for each other derivative that holds one.
/// The first ones stand for the unknowns, in their order.
pub fn masks(subjects: &[Term], unknowns: &[Term]) -> Vec<(Term, Term)> {
    let functions: Vec<Term> = unknowns
        .iter()
        .filter(|unknown| unknown.as_symbol().is_none())
        .cloned()
        .collect();
    let is_hidden = |node: &Term| {
        *node.head() == Head::Derivative && !unknowns.contains(node) && node.has_any(&functions)
    };
    let hidden = Term::tuple(subjects.iter().cloned()).find_all(is_hidden);
    let mask = |part: &Term| match part.as_symbol() {
        Some(_) => part.clone(),
        None => Term::dummy("xi", part.facts()),
    };
    unknowns
        .iter()
        .chain(&hidden)
        .map(|part| (part.clone(), mask(part)))
        .collect()
}

/// Puts back what [`masks`] stand for.
pub fn unmasked(term: &Term, masks: &[(Term, Term)]) -> Term {
    term.replace(&mut |node| Some(masks.iter().find(|(_, mask)| mask == node)?.0.clone()))
}

/// The derivative of each order in turn. A higher one has its common factors taken out.
pub fn derivatives(term: &Term, orders: &[(Term, u64)]) -> Term {
    let mut current = term.clone();
    for (x, order) in orders {
        for _ in 0..*order {
            budget::charge(1);
            if current == 0 {
                break;
            }
            current = derivative(&current, x);
        }
    }
    let is_higher = orders.len() > 1 || orders.iter().any(|(_, order)| *order > 1);
    if is_higher {
        current
            .with_turned_sums(Term::looks_negative)
            .factor_terms()
    } else {
        current
    }
}

/// `Derivative(term, …)`, with the orders in one variable joined.
pub fn unevaluated(term: &Term, orders: &[(Term, u64)]) -> Term {
    let (function, own) = match term.view() {
        (Head::Derivative, [function, own @ ..]) => (function, own),
        _ => (term, &[][..]),
    };
    let mut all = own.to_vec();
    for (x, order) in orders.iter().filter(|(_, order)| *order > 0) {
        let order = Term::from(rug::Integer::from(*order));
        match all.iter_mut().find(|pair| pair.args()[0] == *x) {
            Some(pair) => *pair = Term::tuple([x.clone(), &pair.args()[1] + order]),
            None => all.push(Term::tuple([x.clone(), order])),
        }
    }
    if all.is_empty() {
        return function.clone();
    }
    crate::term::sort(&mut all);
    Term::raw(Head::Derivative, [vec![function.clone()], all].concat())
}

/// A partial derivative of an undefined function, at these arguments.
pub fn partial_derivative(function: &Head, args: &[Term], orders: &[u32]) -> Term {
    let mut variables = args.to_vec();
    let mut points = Vec::new();
    for (index, arg) in args
        .iter()
        .enumerate()
        .filter(|(index, _)| orders[*index] > 0)
    {
        let is_alone = args.iter().filter(|other| other.has(arg)).count() == 1;
        if !is_alone || !matches!(arg.head(), Head::Symbol(_) | Head::Applied(_)) {
            variables[index] = Term::symbol(&format!("_xi_{}", index + 1));
            points.push([variables[index].clone(), arg.clone()]);
        }
    }
    let orders: Vec<_> = variables
        .iter()
        .cloned()
        .zip(orders.iter().map(|&order| order.into()))
        .collect();
    let derivative = unevaluated(&Term::raw(function.clone(), variables), &orders);
    points.into_iter().fold(derivative, |inner, [x, point]| {
        Term::raw(Head::Subs, vec![inner, x, point])
    })
}

fn chain(args: &[Term], x: &Term, partial: impl Fn(usize) -> Option<Term>) -> Option<Term> {
    let varying = (0..args.len()).filter(|index| args[*index].has(x));
    varying
        .map(|index| Some(partial(index)? * derivative(&args[index], x)))
        .collect::<Option<Vec<_>>>()
        .map(add)
}

/// The engine's formula, unless SymPy writes it otherwise.
fn partial(function: Func, args: &[Term], index: usize) -> Option<Term> {
    let of = |function| call(function, [args[0].clone()]);
    match function {
        Func::Tan => return Some(pow(of(Func::Tan), 2) + 1),
        Func::Cot => return Some(-pow(of(Func::Cot), 2) - 1),
        Func::Tanh => return Some(-pow(of(Func::Tanh), 2) + 1),
        Func::Sec => return Some(of(Func::Tan) * of(Func::Sec)),
        Func::Csc => return Some(-of(Func::Cot) * of(Func::Csc)),
        Func::Heaviside => return Some(of(Func::Dirac)),
        Func::Abs => return args[0].is_real().then(|| of(Func::Sign)),
        Func::Sign => return args[0].is_real().then(|| of(Func::Dirac) * 2),
        Func::Min | Func::Max => {
            let others = args
                .iter()
                .enumerate()
                .filter(|(at, _)| *at != index)
                .map(|(_, arg)| arg.clone());
            let lead = &args[index] - call(function, others);
            return Some(call(
                Func::Heaviside,
                [if function == Func::Max { lead } else { -lead }],
            ));
        }
        Func::Floor | Func::Ceil | Func::Mod | Func::Re | Func::Im | Func::Arg | Func::Conj => {
            return None;
        }
        _ => {}
    }

    let mut bridge = Bridge::new();
    let places: Vec<Term> = args
        .iter()
        .map(|_| Term::dummy("u", Facts::COMPLEX))
        .collect();
    let variables = bridge.lower_all(&places);
    let formula =
        axiom_core::derivative(&axiom_core::call(function, &variables), &variables[index]).ok()?;
    let pairs: Vec<_> = places.into_iter().zip(args.iter().cloned()).collect();
    Some(bridge.lift(&formula).ok()?.replace_all(&pairs))
}

/// Leibniz's rule for an integral, and the derivative of a sum term by term.
fn of_range(whole: &Term, body: &Term, range: &Term, x: &Term) -> Option<Term> {
    let inside = || match derivative(body, x) {
        zero if zero == 0 => zero,
        slope => whole.with_args(vec![slope, range.clone()]),
    };
    match (whole.head(), range.args()) {
        (Head::Integral, [t]) => Some(if t == x { body.clone() } else { inside() }),
        (Head::Integral, [t, low, high]) => {
            let at = |end: &Term| {
                if end.has(x) {
                    body.subs(t, end) * derivative(end, x)
                } else {
                    Term::zero()
                }
            };
            Some(at(high) - at(low) + if t == x { Term::zero() } else { inside() })
        }
        _ => (!range.has(x)).then(inside),
    }
}
