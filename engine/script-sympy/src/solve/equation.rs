//! One equation in one unknown, with the solutions that SymPy's `solve` lists.
//!
//! Of a periodic family SymPy lists some members, and which ones follows from its method: it solves
//! for the one function in which the equation is a polynomial, and inverts that by its principal
//! values. So that is done here too. An equation that is of no such form goes to the engine.

use axiom_algebra::{guess_rational, rational_value};
use axiom_core::{
    Condition, Error, Expr, Facts, Func, Number, Result, budget, call as engine_call, notes,
};
use axiom_solve::{solve_complex, solve_real};

use super::polynomial::{binomial, polynomial_roots};
use crate::bridge::{Bridge, guarded};
use crate::polys::Poly;
use crate::rewrite::{Hints, expand_trig, rationalize_denominators, shortest, simplify};
use crate::term::{Head, Term, abs, call, exp, log, log_to_base, pow};

/// Past this degree in an exponential, SymPy's list of complex solutions is not reproduced.
const MAX_EXPONENTIAL_DEGREE: i64 = 24;

/// The zeros of `f`, which has no floats. The assumptions on `x` are not applied.
pub fn zeros(f: &Term, x: &Term) -> Result<Vec<Term>> {
    let mut kept = Vec::new();
    for candidate in candidates(f, x)? {
        let candidate = tidied(&candidate)?;
        if !kept.contains(&candidate) && satisfies(f, &[(x.clone(), candidate.clone())])? {
            kept.push(candidate);
        }
    }
    Ok(kept)
}

/// The form in which a solution is given.
pub fn tidied(value: &Term) -> Result<Term> {
    let is_higher_root = |node: &Term| {
        node.as_power().is_some_and(|(base, power)| {
            !base.is_scalar() && power.as_rational().is_some_and(|n| n.denominator() > 2)
        })
    };
    if value.any(&is_higher_root) || value.is_undefined() {
        return Ok(value.clone());
    }
    if !value.is_constant() {
        return simplify(value);
    }
    if !value.any(&Term::is_function) {
        let is_quotient = value.numerator_denominator().1.is_add();
        return if is_quotient {
            Ok(rationalize_denominators(value)
                .map_or_else(|_| value.clone(), |cleared| cleared.expand()))
        } else {
            Ok(shortest(value.clone(), [value.expand()]))
        };
    }
    let rational = rational_value(&Bridge::new().lower(value));
    Ok(rational.as_ref().and_then(Expr::as_number).map_or_else(
        || {
            shortest(
                value.clone(),
                [value.expand_with(Hints {
                    mul: true,
                    ..Hints::NONE
                })],
            )
        },
        Term::from,
    ))
}

/// Whether `f` is defined and zero at a point that was found for it. With symbols in the point, it
/// is enough that this is not refuted.
pub fn satisfies(f: &Term, point: &[(Term, Term)]) -> Result<bool> {
    if point
        .iter()
        .any(|(_, value)| value.any(&Term::is_unbounded))
    {
        return Ok(false);
    }
    let unknowns: Vec<Term> = point.iter().map(|(x, _)| x.clone()).collect();
    let divides = |node: &Term| {
        node.as_power()
            .is_some_and(|(base, power)| power.is_negative_number() && base.has_any(&unknowns))
    };
    if f.find_all(divides)
        .iter()
        .any(|power| power.args()[0].replace_all(point).vanishes() == Some(true))
    {
        return Ok(false);
    }
    let is_other = |node: &Term| {
        node.has_any(&unknowns)
            && (node.is_function()
                || node
                    .as_power()
                    .is_some_and(|(_, power)| power.as_i64().is_none()))
    };
    if !f.any(&is_other) {
        return Ok(true);
    }

    let residual = f.replace_all(point);
    if residual.any(&Term::is_unbounded) {
        return Ok(false);
    }
    if residual.is_constant() {
        let enclosure = axiom_numeric::enclose(&Bridge::new().lower(&residual), 400);
        return match enclosure {
            Ok(range) if !range.contains_zero() => Ok(false),
            // Across a branch cut an enclosure stays wide, and says nothing.
            Ok(range) if range.width() < 1e-30 => Ok(true),
            _ => residual
                .vanishes()
                .ok_or_else(|| Error::unsolved("a solution could not be checked")),
        };
    }
    // Each branch of a root solves the equation for some values of the other symbols.
    Ok(!residual.facts().implies(Facts::NONZERO))
}

fn candidates(f: &Term, x: &Term) -> Result<Vec<Term>> {
    budget::charge(10);
    match f.view() {
        _ if !f.has(x) => return Ok(Vec::new()),
        (Head::Mul, factors) => {
            let each = factors.iter().map(|factor| candidates(factor, x));
            return Ok(each.collect::<Result<Vec<_>>>()?.concat());
        }
        (Head::Pow, [base, power]) if !power.has(x) && !power.has_minus_sign() => {
            return candidates(base, x);
        }
        (Head::Pow, [base, _])
            if !base.has(x) || !f.args()[1].has(x) && base.fraction().1 == 1 && !base.is_add() =>
        {
            return Ok(Vec::new());
        }
        _ => {}
    }

    let numerator = f.together().numerator_denominator().0;
    if let Ok(poly) = Poly::new(&numerator, vec![x.clone()]) {
        return roots(&poly);
    }
    if f.calls(|function| {
        matches!(
            function,
            Func::Abs
                | Func::Min
                | Func::Max
                | Func::Floor
                | Func::Ceil
                | Func::Re
                | Func::Im
                | Func::Conj
                | Func::Sign
        )
    }) || f.any(&|node| *node.head() == Head::Piecewise)
    {
        return by_engine(f, x);
    }
    if numerator.is_mul()
        && numerator
            .args()
            .iter()
            .filter(|factor| factor.has(x))
            .count()
            > 1
    {
        return candidates(&numerator, x);
    }
    match by_inversion(&numerator, x)? {
        Some(found) => Ok(found),
        None => by_engine(f, x),
    }
}

fn roots(poly: &Poly) -> Result<Vec<Term>> {
    Ok(polynomial_roots(poly)?
        .into_iter()
        .map(|(root, _)| root)
        .collect())
}

/// The largest parts of `f` that hold `x` and are no sums, products or whole powers.
fn kernels(f: &Term, x: &Term) -> Vec<Term> {
    let mut found = Vec::new();
    f.replace(&mut |node| {
        let is_arithmetic = node.is_add()
            || node.is_mul()
            || node
                .as_power()
                .is_some_and(|(_, power)| power.as_i64().is_some() && node.as_exp().is_none());
        if !is_arithmetic && node.has(x) && !found.contains(node) {
            found.push(node.clone());
        }
        (!is_arithmetic).then(|| node.clone())
    });
    found
}

/// The values of `t` at which a rational function of it is zero.
fn values_of(f: &Term, t: &Term) -> Result<Vec<Term>> {
    roots(&Poly::new(
        &f.together().numerator_denominator().0,
        vec![t.clone()],
    )?)
}

fn by_inversion(f: &Term, x: &Term) -> Result<Option<Vec<Term>>> {
    let kernels = kernels(f, x);
    let t = Term::dummy("t", Facts::COMPLEX);
    let is_exponential = |kernel: &Term| kernel.as_power().is_some_and(|(base, _)| !base.has(x));
    let is_wave = |kernel: &Term| matches!(kernel.head(), Head::Call(Func::Sin | Func::Cos));

    let equations: Vec<Term> = match &kernels[..] {
        all if all.iter().all(is_exponential) => match in_one_exponential(f, all, x, &t)? {
            Some(equations) => equations,
            None => return Ok(None),
        },
        [kernel] => {
            let mut equations = Vec::new();
            for value in values_of(&f.replace_all(&[(kernel.clone(), t.clone())]), &t)? {
                let Some(inverted) = inverse(kernel, &value, x) else {
                    return Ok(None);
                };
                equations.extend(inverted);
            }
            equations
        }
        all if all.iter().all(is_wave) => in_one_tangent(f, all, x, &t)?,
        _ => return Ok(None),
    };
    let each = equations.iter().map(|equation| candidates(equation, x));
    Ok(Some(each.collect::<Result<Vec<_>>>()?.concat()))
}

/// The simpler equations that `kernel = value` leads to, each as a difference.
fn inverse(kernel: &Term, value: &Term, x: &Term) -> Option<Vec<Term>> {
    let of = |function| call(function, [value.clone()]);
    let (inner, values) = match kernel.view() {
        (Head::Pow, [base, power]) if !power.has(x) => {
            match power.as_rational().and_then(Number::small) {
                Some((above @ 2..=MAX_EXPONENTIAL_DEGREE, below)) => (
                    base,
                    binomial(value, above)
                        .iter()
                        .filter(|root| may_be_principal(root, below))
                        .map(|root| pow(root, below).expand())
                        .collect(),
                ),
                _ => (base, vec![pow(value, pow(power, -1))]),
            }
        }
        (Head::Call(function), [inner]) => (
            inner,
            match function {
                Func::Ln => vec![exp(value)],
                Func::Sin => vec![of(Func::Asin), Term::pi() - of(Func::Asin)],
                Func::Cos => vec![of(Func::Acos), Term::pi() * 2 - of(Func::Acos)],
                Func::Sec => [-1, 1]
                    .map(|sign| call(Func::Acos, [pow(value, -1)]) * sign)
                    .into(),
                Func::Csc => return inverse(&call(Func::Sin, [inner.clone()]), &pow(value, -1), x),
                Func::Sinh | Func::Cosh | Func::Tanh => {
                    let exponentials =
                        crate::rewrite::by_engine(kernel, axiom_algebra::to_exponentials).ok()?;
                    return Some(vec![exponentials - value]);
                }
                Func::LambertW => vec![value * exp(value)],
                _ => vec![of(function.inverse()?)],
            },
        ),
        _ => return None,
    };
    Some(
        values
            .into_iter()
            .filter(|value| !value.is_undefined())
            .map(|value| inner - value)
            .collect(),
    )
}

/// False only if a number lies well outside the sector of the principal roots of this degree.
fn may_be_principal(root: &Term, degree: i64) -> bool {
    root.to_complex()
        .is_none_or(|root| root.arg().abs() * degree as f64 <= std::f64::consts::PI + 1e-6)
}

/// Where every kernel is a whole power of one `base**unit`, the equations for `unit`.
fn in_one_exponential(f: &Term, kernels: &[Term], x: &Term, t: &Term) -> Result<Option<Vec<Term>>> {
    let variables = std::slice::from_ref(x);
    let mut parts = Vec::new();
    for kernel in kernels {
        let (base, exponent) = kernel.base_and_exponent();
        let (constant, varying) = exponent.expand().split_terms(variables);
        let (root, degree) = as_perfect_power(base);
        let (multiple, unit) = varying.primitive();
        let sign = if unit.looks_negative() { -1 } else { 1 };
        parts.push((
            root,
            unit * sign,
            multiple * degree * sign,
            pow(base, constant),
        ));
    }
    let (base, unit) = (parts[0].0.clone(), parts[0].1.clone());
    if parts.iter().any(|part| part.0 != base || part.1 != unit) {
        return Ok(None);
    }

    let mut step = parts
        .iter()
        .fold(Number::ZERO, |step, part| step.gcd(&part.2));
    if step.numerator() <= MAX_EXPONENTIAL_DEGREE {
        step = Number::from(step.denominator()).recip();
    }
    let powers = parts
        .iter()
        .map(|(_, _, multiple, factor)| factor * pow(t, multiple / &step));
    let pairs: Vec<_> = kernels.iter().cloned().zip(powers).collect();
    let values = values_of(&f.replace_all(&pairs), t)?;
    let exponent = |value: &Term| match value.is_constant() && !value.is_real() {
        true => (log(abs(value)) + call(Func::Arg, [value.clone()]) * Term::i()) / log(&base),
        false => log_to_base(value, &base),
    };
    Ok(Some(
        values
            .iter()
            .filter(|value| !value.is_zero())
            .map(|value| &unit * &step - exponent(value))
            .collect(),
    ))
}

/// A rational as a whole power of the least base above 1.
fn as_perfect_power(base: &Term) -> (Term, Number) {
    let logarithm = base
        .as_rational()
        .filter(|base| base.is_positive())
        .map(axiom_core::ln);
    match logarithm.as_ref().map(Expr::coefficient_and_factors) {
        Some((degree, [only]))
            if let Some(root) = only.argument_of(Func::Ln).and_then(Expr::as_number) =>
        {
            (root.into(), degree.clone())
        }
        _ => (base.clone(), Number::ONE),
    }
}

/// An equation in sines and cosines, by the tangent of their angle if it is a ratio of the two, and
/// otherwise by that of half the angle.
fn in_one_tangent(f: &Term, waves: &[Term], x: &Term, t: &Term) -> Result<Vec<Term>> {
    let is_shared = waves.iter().all(|wave| wave.args() == waves[0].args());
    let f = if is_shared {
        f.expand()
    } else {
        expand_trig(f)?.expand()
    };
    let waves = kernels(&f, x);
    let angle = match waves.first().map(Term::args) {
        Some([angle]) if waves.iter().all(|wave| wave.args() == [angle.clone()]) => angle,
        _ => {
            return Err(Error::unsolved(format!(
                "no method here solves {f} = 0 as SymPy does"
            )));
        }
    };
    let [sine, cosine] = [Func::Sin, Func::Cos].map(|function| call(function, [angle.clone()]));
    let poly = Poly::new(&f, vec![sine.clone(), cosine.clone()])?;
    let degrees: Vec<u32> = poly
        .terms()
        .map(|(powers, _)| powers[0] + powers[1])
        .collect();

    let (pairs, multiple) = match is_shared
        && poly
            .terms()
            .all(|(_, coefficient)| coefficient.is_constant())
        && degrees.len() == 2
        && degrees[0] == degrees[1]
    {
        true => ([(sine, t.clone()), (cosine, Term::one())], 1),
        false => (
            [
                (sine, t * 2 / (t * t + 1)),
                (cosine, (-(t * t) + 1) / (t * t + 1)),
            ],
            2,
        ),
    };
    let values = values_of(&f.replace_all(&pairs), t)?;
    Ok(values
        .iter()
        .map(|value| angle - arctangent(value) * multiple)
        .collect())
}

/// The inverse tangent, as a multiple of pi where it is one.
fn arctangent(value: &Term) -> Term {
    let angle = call(Func::Atan, [value.clone()]);
    let turns = angle
        .is_constant()
        .then(|| guess_rational(&Bridge::new().lower(&(&angle / Term::pi()))))
        .flatten();
    let guess = turns.map(|turns| Term::pi() * turns);
    guess
        .filter(|guess| (call(Func::Tan, [guess.clone()]) - value).vanishes() == Some(true))
        .unwrap_or(angle)
}

/// The complex solutions if they are finitely many, and else the real ones.
fn by_engine(f: &Term, x: &Term) -> Result<Vec<Term>> {
    let attempt = |facts: Facts| {
        let mut bridge = if facts == Facts::REAL {
            Bridge::analytic()
        } else {
            Bridge::new()
        };
        let (unknown, expr) = (bridge.assume(x, facts), bridge.lower(f));
        bridge.require_visible(std::slice::from_ref(x))?;
        let equation = engine_call(Func::Equal, [&expr, &Expr::zero()]);
        let (found, when) = guarded(|| match facts {
            Facts::REAL => Ok(solve_real(&equation, &unknown)?.points()),
            _ => solve_complex(&equation, &unknown).map(Some),
        })?;
        let is_point = |root: &Expr| {
            root.symbols()
                .iter()
                .all(|symbol| *symbol != unknown && expr.contains(symbol))
        };
        match found.filter(|roots| roots.iter().all(is_point)) {
            Some(roots) => bridge.answers(&roots).inspect(|_| warn_of_existence(when)),
            None => Err(
                Error::unsolved(format!("{f} = 0 has infinitely many solutions"))
                    .with_hint("use solveset"),
            ),
        }
    };

    let is_algebraic = !f.any(&|node| {
        node.has(x)
            && (node.is_function() || node.as_power().is_some_and(|(_, power)| power.has(x)))
    });
    let has_doubtful_base = |node: &Term| {
        node.as_power()
            .is_some_and(|(base, power)| base.has(x) && power.has(x) && !base.is_positive())
    };
    if f.any(&has_doubtful_base) {
        notes::warn("a solution at which the base of a power is negative may be missing");
    }
    if x.is_real() && !is_algebraic {
        return attempt(Facts::REAL);
    }
    let is_about_complex_numbers = f.has(&Term::i())
        || f.calls(|function| matches!(function, Func::Re | Func::Im | Func::Conj | Func::Arg));
    attempt(Facts::COMPLEX).or_else(|error| match attempt(Facts::REAL) {
        Ok(roots) if x.is_real() => Ok(roots),
        Ok(roots) if !is_algebraic && !is_about_complex_numbers && !roots.is_empty() => {
            notes::warn("an equation was solved over the real numbers only");
            Ok(roots)
        }
        _ => Err(error),
    })
}

/// SymPy's solutions are those for generic parameters, so it goes untold that one is not zero.
pub fn warn_of_existence(mut when: Vec<Condition>) {
    when.retain(|condition| match condition {
        Condition::Holds(need) | Condition::Exists(need) | Condition::ForSolution { need, .. } => {
            !matches!(need.as_call(), Some((Func::NotEqual, _)))
        }
        _ => false,
    });
    crate::calculus::warn_of(&when);
}
