//! Events as conditions: their standard form, their disjoint parts, and their solved forms.

use axiom_algebra::{decide, normal, numerator_denominator, sign};
use axiom_core::{
    Expr, Facts, Func, Number, budget, call, coefficients, exp, expand, ln, not, notes, pow, sqrt,
};
use axiom_prove::{Outcome, find_point};

pub fn and(parts: impl IntoIterator<Item = Expr>) -> Expr {
    call(Func::And, parts)
}

fn or(parts: impl IntoIterator<Item = Expr>) -> Expr {
    call(Func::Or, parts)
}

/// The relation and the `d` of a condition that says `0 < d`, `0 = d` or the like.
pub fn relation(atom: &Expr) -> Option<(Func, Expr)> {
    match atom.as_call()? {
        (function, [left, right]) if function.is_relation() => Some((function, right - left)),
        _ => None,
    }
}

/// The event with 0 on the left of each relation, and with those decided that can be.
pub fn settled(event: &Expr) -> Expr {
    if let Some((function @ (Func::And | Func::Or), parts)) = event.as_call() {
        // A part may have no value where another has settled the whole.
        let parts: Vec<_> = parts.iter().map(settled).collect();
        let verdict = Expr::from(function == Func::Or);
        return if parts.contains(&verdict) {
            verdict
        } else {
            call(function, parts)
        };
    }
    let Some((function, difference)) = relation(event) else {
        return event.clone();
    };
    let atom = call(function, [Expr::zero(), difference]);
    let is_quick = atom.is_constant() || atom.size() < 12 || !notes::assumptions().is_empty();
    decide_if(is_quick, atom)
}

fn decide_if(is_wanted: bool, atom: Expr) -> Expr {
    if is_wanted && let Some(truth) = decide(&atom) {
        return truth.into();
    }
    atom
}

/// Conjunctions of relations that are disjoint, and together make up the event.
pub fn disjoint_parts(event: &Expr) -> Vec<Vec<Expr>> {
    budget::charge(10);
    match event.as_call() {
        Some((Func::And, parts)) => parts.iter().fold(vec![Vec::new()], |cells, part| {
            let more = disjoint_parts(part);
            budget::charge((cells.len() * more.len()) as u64);
            let joined = cells
                .iter()
                .flat_map(|cell| more.iter().map(move |other| [&cell[..], other].concat()));
            joined.collect()
        }),
        Some((Func::Or, [first, others @ ..])) => {
            let rest = and([not(first), or(others.iter().cloned())]);
            [disjoint_parts(first), disjoint_parts(&rest)].concat()
        }
        _ => match event.as_bool() {
            Some(false) => Vec::new(),
            Some(true) => vec![Vec::new()],
            None => vec![vec![event.clone()]],
        },
    }
}

/// Whether it is proved that no point meets the condition.
pub fn is_empty(condition: &Expr) -> bool {
    let search = || notes::quietly(|| find_point(condition));
    matches!(
        budget::attempt(budget::EMPTY_EVENT, search),
        Ok(Outcome::Impossible(_))
    )
}

/// The disjoint cases of a function that is defined by cases, each a condition and a value.
pub fn cases_of(node: &Expr) -> Option<Vec<(Expr, Expr)>> {
    let (function, parts) = node.as_call()?;
    let by_sign = |below: Expr, at: Expr, above: Expr| {
        let is_zero = call(Func::Equal, [&parts[0], &Expr::zero()]);
        vec![
            ((-&parts[0]).positive(), below),
            (is_zero, at),
            (parts[0].positive(), above),
        ]
    };
    Some(match function {
        Func::Abs if parts[0].is_real() => {
            vec![
                ((-&parts[0]).positive(), -&parts[0]),
                (Expr::zero().at_most(&parts[0]), parts[0].clone()),
            ]
        }
        Func::Sign | Func::Heaviside => {
            let [below, at, above] = [-1, 0, 1].map(|value| call(function, [Expr::int(value)]));
            by_sign(below, at, above)
        }
        Func::Max | Func::Min => {
            let direction = if function == Func::Max { 1 } else { -1 };
            let wins = |own: usize| {
                and((0..parts.len()).filter(|&other| other != own).map(|other| {
                    let relation = if other < own {
                        Func::Less
                    } else {
                        Func::LessOrEqual
                    };
                    call(
                        relation,
                        [Expr::zero(), (&parts[own] - &parts[other]) * direction],
                    )
                }))
            };
            (0..parts.len())
                .map(|own| (wins(own), parts[own].clone()))
                .collect()
        }
        Func::Piecewise => {
            let (mut cases, mut left) = (Vec::new(), Expr::from(true));
            for pair in parts.chunks_exact(2) {
                cases.push((and([left.clone(), pair[0].clone()]), pair[1].clone()));
                left = and([left, not(&pair[0])]);
            }
            let otherwise = parts.chunks_exact(2).remainder().first().cloned();
            cases.push((
                left,
                otherwise.unwrap_or_else(|| Expr::undefined("no case applies")),
            ));
            cases
        }
        _ => return None,
    })
}

/// An inequality as a bound on `x`: whether it is a lower one, whether it is strict, and its value.
pub fn as_bound(atom: &Expr, x: &Expr) -> Option<(bool, bool, Expr)> {
    let (function @ (Func::Less | Func::LessOrEqual), difference) = relation(atom)? else {
        return None;
    };
    let [constant, slope] = &coefficients(&difference, x)?[..] else {
        return None;
    };
    let direction = sign(slope).filter(|sign| sign.is_ne())?;
    Some((
        direction.is_gt(),
        function == Func::Less,
        expand(&(-constant / slope)),
    ))
}

/// An equivalent of an inequality whose relations are nearer to being bounds on `x`.
pub fn nearer_to_bounds(atom: &Expr, x: &Expr) -> Option<Expr> {
    let (function, difference) = relation(atom)?;
    let holds = |value: Expr| call(function, [Expr::zero(), value]);
    let opposite = if function == Func::Less {
        Func::LessOrEqual
    } else {
        Func::Less
    };
    let by_complement = || {
        Some(not(&nearer_to_bounds(
            &call(opposite, [Expr::zero(), -&difference]),
            x,
        )?))
    };

    match coefficients(&difference, x).as_deref() {
        Some([constant]) => return Some(holds(constant.clone())),
        Some([constant, slope]) => {
            let excess = x + constant / slope;
            return Some(or([
                and([slope.positive(), holds(excess.clone())]),
                and([(-slope).positive(), holds(-excess)]),
                and([
                    call(Func::Equal, [slope, &Expr::zero()]),
                    holds(constant.clone()),
                ]),
            ]));
        }
        Some([_, _, a]) if a.is_positive() => return by_complement(),
        Some([c, b, a]) if a.is_negative() => {
            let (middle, square) = (-b / (2 * a), expand(&((b * b - 4 * a * c) / (4 * a * a))));
            let reach = sqrt(&square);
            return Some(and([
                holds(square),
                holds(x - &middle + &reach),
                holds(middle + reach - x),
            ]));
        }
        _ => {}
    }

    let (above, below) = numerator_denominator(&normal(&difference));
    if below.contains(x) && coefficients(&below, x).is_some() {
        return Some(or([
            and([below.positive(), holds(above.clone())]),
            and([(-below).positive(), holds(-above)]),
        ]));
    }

    // `a*g(u) + b`, for a function `g` that rises.
    let (constant, varying) = difference.split_terms(x);
    let (factor, kernel) = varying.split_factors(x);
    let level = -constant / &factor;
    let inverted = if let Some(u) = kernel.as_exp() {
        Some(or([level.at_most(&Expr::zero()), holds(u - ln(&level))]))
    } else if let Some(u) = kernel.argument_of(Func::Ln).filter(|u| u.is_positive()) {
        Some(holds(u - exp(&level)))
    } else if let Some((u, power)) = kernel.as_power()
        && power.as_number().is_some_and(Number::is_positive)
        && (u.is_nonnegative() || power.as_number() == Some(&Number::HALF))
    {
        Some(or([
            (-&level).positive(),
            holds(u - pow(&level, 1 / power)),
        ]))
    } else {
        None
    };
    match sign(&factor) {
        Some(side) if inverted.is_some() && side.is_gt() => return inverted,
        Some(side) if inverted.is_some() && side.is_lt() => return by_complement(),
        _ => {}
    }
    None
}

/// A relation in `x` alone, as bounds within a range.
pub fn solved(atom: &Expr, x: &Expr, [low, high]: [Expr; 2]) -> Option<Expr> {
    if atom.symbols() != [x.clone()] {
        return None;
    }
    let real = Expr::dummy("x", Facts::REAL);
    let window = axiom_solve::Span::closed(low, high);
    let found =
        notes::guarded(|| axiom_solve::solve_real_within(&atom.subs(x, &real), &real, &window));
    let set = found
        .value
        .ok()
        .filter(|set| set.index.is_none() && found.when.is_empty())?;
    Some(set.condition(x))
}
