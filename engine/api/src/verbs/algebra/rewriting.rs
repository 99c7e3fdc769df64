//! Verbs that give an expression another form. Each acts on every entry of a list and on both sides of a relation.

use axiom_algebra::{self as algebra, Ring, expand_angles, linearize, lower_squares, normal};
use axiom_core::{
    Error, Expr, Func, Kind, Result, add, coefficients, cos, expand, mul, notes, pow, sin, sqrt,
};

use super::factoring::factor;
use crate::value::Value;
use crate::verbs::{Call, Verb};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &[
            "simplify",
            "FullSimplify",
            "trigsimp",
            "radsimp",
            "powsimp",
            "sqrtdenest",
            "combsimp",
        ],
        parameters: "e",
        summary: "A short form with the same value",
        example: ("simplify(sin(x)^4 - cos(x)^4)", "-cos(2*x)"),
        run: |call| each(call, algebra::simplify_fully),
    },
    Verb {
        names: &["expand"],
        parameters: "e",
        summary: "Multiplies out products and powers",
        example: ("expand((x + 1)^2)", "x^2 + 2*x + 1"),
        run: |call| each(call, multiplied_out),
    },
    Verb {
        names: &["factor"],
        parameters: "e, x?, modulus=",
        summary: "Irreducible factors over the rationals, or modulo a prime; over the complex numbers when the domain is complex",
        example: ("factor(x^3 - 1)", "(x - 1)*(x^2 + x + 1)"),
        run: factor,
    },
    Verb {
        names: &["cfactor"],
        parameters: "e, x?",
        summary: "Factors over the complex numbers",
        example: ("cfactor(x^2 + 4)", "(x - 2*i)*(x + 2*i)"),
        run: factor,
    },
    Verb {
        names: &["ratnormal", "together", "cancel", "ratsimp"],
        parameters: "e",
        summary: "One fraction in lowest terms; also called normal",
        example: ("ratnormal(1/x + 1/y)", "(x + y)/(x*y)"),
        run: |call| each(call, normal),
    },
    Verb {
        names: &["numer", "numerator"],
        parameters: "e",
        summary: "The numerator in lowest terms",
        example: ("numer(1/x + 1)", "x + 1"),
        run: |call| each(call, |e| algebra::numerator_denominator(e).0),
    },
    Verb {
        names: &["denom", "denominator"],
        parameters: "e",
        summary: "The denominator in lowest terms",
        example: ("denom(6/8)", "4"),
        run: |call| each(call, |e| algebra::numerator_denominator(e).1),
    },
    Verb {
        names: &["partfrac", "partial_fractions", "apart", "cpartfrac"],
        parameters: "f, x?",
        summary: "Partial fractions; with linear denominators when the domain is complex",
        example: ("partfrac(1/(x^2 + x))", "1/x - 1/(x + 1)"),
        run: partial_fractions,
    },
    Verb {
        names: &["propfrac"],
        parameters: "f, x?",
        summary: "A polynomial plus a proper fraction",
        example: ("propfrac((x^2 + 3)/(x + 1))", "x - 1 + 4/(x + 1)"),
        run: |call| in_variable(call, proper_fraction),
    },
    Verb {
        names: &["collect"],
        parameters: "e, x?",
        summary: "Gathers the terms of each power of the variable",
        example: ("collect(a*x + b*x, x)", "x*(a + b)"),
        run: |call| in_variable(call, collect),
    },
    Verb {
        names: &["canonical_form", "complete_square", "complete_the_square"],
        parameters: "p, x?",
        summary: "Completes the square",
        example: ("canonical_form(x^2 - 6*x + 7)", "(x - 3)^2 - 2"),
        run: |call| in_variable(call, complete_square),
    },
    Verb {
        names: &["texpand", "trigexpand", "expand_trig"],
        parameters: "e",
        summary: "Applies the addition formulas",
        example: ("texpand(sin(2*x))", "2*sin(x)*cos(x)"),
        run: |call| each(call, |e| expand(&expand_angles(e))),
    },
    Verb {
        names: &["tlin", "TrigReduce"],
        parameters: "e",
        summary: "Turns products of sines and cosines into sums",
        example: ("tlin(2*sin(x)*cos(x))", "sin(2*x)"),
        run: |call| each(call, linearize),
    },
    Verb {
        names: &["tcollect"],
        parameters: "e",
        summary: "Joins the sine and cosine of each angle into one wave",
        example: ("tcollect(sin(x) + cos(x))", "sqrt(2)*cos(x - pi/4)"),
        run: |call| each(call, collect_waves),
    },
    Verb {
        names: &["trigsin"],
        parameters: "e",
        summary: "Prefers sines to even powers of cosines",
        example: ("trigsin(cos(x)^2 - 1)", "-sin(x)^2"),
        run: |call| {
            each(call, |e| {
                normal(&lower_squares(&algebra::as_sines_and_cosines(e), true))
            })
        },
    },
    Verb {
        names: &["trigcos"],
        parameters: "e",
        summary: "Prefers cosines to even powers of sines",
        example: ("trigcos(sin(x)^2 - 1)", "-cos(x)^2"),
        run: |call| {
            each(call, |e| {
                normal(&lower_squares(&algebra::as_sines_and_cosines(e), false))
            })
        },
    },
    Verb {
        names: &["halftan"],
        parameters: "e",
        summary: "In terms of the tangent of half the angle",
        example: ("halftan(sin(x))", "2*tan(x/2)/(tan(x/2)^2 + 1)"),
        run: |call| each(call, algebra::half_tangents),
    },
    Verb {
        names: &["trig2exp", "TrigToExp"],
        parameters: "e",
        summary: "Trigonometric and hyperbolic functions as exponentials",
        example: ("trig2exp(2*cosh(x))", "exp(x) + exp(-x)"),
        run: |call| each(call, algebra::to_exponentials),
    },
    Verb {
        names: &["exp2trig", "ExpToTrig"],
        parameters: "e",
        summary: "Imaginary exponentials as sines and cosines",
        example: ("exp2trig(exp(i*x))", "cos(x) + i*sin(x)"),
        run: |call| each(call, algebra::from_exponentials),
    },
    Verb {
        names: &["lncollect", "logcombine"],
        parameters: "e",
        summary: "Joins logarithms, taking their arguments to be positive",
        example: ("lncollect(ln(x) + ln(y))", "ln(x*y)"),
        run: join_logarithms,
    },
    Verb {
        names: &["lnexpand", "expand_log"],
        parameters: "e",
        summary: "Splits logarithms, taking the factors to be positive",
        example: ("lnexpand(ln(x*y^2))", "ln(x) + 2*ln(y)"),
        run: |call| each(call, split_logarithms),
    },
];

pub(super) fn on_sides(expr: &Expr, change: &impl Fn(&Expr) -> Result<Expr>) -> Result<Expr> {
    if !expr.is_condition() {
        return change(expr)?.defined();
    }
    Ok(expr.with_children(
        expr.children()
            .iter()
            .map(|side| on_sides(side, change))
            .collect::<Result<_>>()?,
    ))
}

fn each(call: &mut Call, change: impl Fn(&Expr) -> Expr) -> Result<Value> {
    call.value(0)?
        .try_map(&mut |expr| on_sides(expr, &|side| Ok(change(side))))
}

fn in_variable(call: &mut Call, change: impl Fn(&Expr, &Expr) -> Result<Expr>) -> Result<Value> {
    let (value, x) = call.subject(call.arguments.get(1).copied())?;
    value.try_map(&mut |expr| on_sides(expr, &|side| change(side, &x)))
}

/// Polynomials take the fast way, through sparse arithmetic.
pub(super) fn multiplied_out(expr: &Expr) -> Expr {
    sparse_polynomial(expr).map_or_else(|| expand(expr), |(ring, value)| ring.expr(&value))
}

/// `None` unless the expression is a polynomial in its symbols, and of a size that can be held.
pub(super) fn sparse_polynomial(expr: &Expr) -> Option<(Ring, axiom_poly::RatFun)> {
    let is_foreign = |node: &Expr| match node.kind() {
        Kind::Power([_, exponent]) => !exponent
            .as_i64()
            .is_some_and(|count| (1..=1000).contains(&count)),
        kind => !matches!(
            kind,
            Kind::Number(_) | Kind::Symbol(_) | Kind::Sum(_) | Kind::Product(_)
        ),
    };
    if expr.any(&is_foreign) || term_bound(expr) > 2e6 {
        return None;
    }
    let mut ring = Ring::new();
    ring.convert(expr).map(|value| (ring, value))
}

/// A bound on the terms of the largest power inside. `expand` refuses a power past its limit at once.
fn term_bound(expr: &Expr) -> f64 {
    let own = expr.as_power().and_then(|(base, exponent)| {
        let count = exponent.as_number()?.to_f64();
        Some(
            (1..base.terms().len())
                .map(|k| (count + k as f64) / k as f64)
                .product(),
        )
    });
    expr.children()
        .iter()
        .map(term_bound)
        .fold(own.unwrap_or(1.0), f64::max)
}

pub(super) fn is_complex(call: &Call) -> bool {
    call.name.starts_with(['c', 'C']) || call.evaluator.options.domain == crate::Domain::Complex
}

fn not_rational(expr: &Expr, x: &Expr) -> Error {
    Error::bad_argument(format!("{expr} is not a quotient of polynomials in {x}"))
}

fn partial_fractions(call: &mut Call) -> Result<Value> {
    let is_complex = is_complex(call);
    in_variable(call, |expr, x| {
        let split = algebra::partial_fractions(expr, x).ok_or_else(|| not_rational(expr, x))?;
        if is_complex {
            Ok(add(split
                .terms()
                .iter()
                .map(|term| over_poles(term, x))
                .collect::<Result<Vec<_>>>()?))
        } else {
            Ok(split)
        }
    })
}

/// A proper fraction as the sum of its principal parts.
fn over_poles(fraction: &Expr, x: &Expr) -> Result<Expr> {
    let (above, below) = algebra::numerator_denominator(fraction);
    let dense = coefficients(&below, x).ok_or_else(|| not_rational(fraction, x))?;
    let poles = algebra::polynomial_roots(&dense, algebra::Over::Complexes)?;
    let mut terms = if poles.is_empty() {
        vec![fraction.clone()]
    } else {
        Vec::new()
    };
    for (pole, times) in &poles {
        let others = poles
            .iter()
            .filter(|other| other.0 != *pole)
            .map(|(other, count)| pow(x - other, i64::from(*count)));
        let mut rest = &above / &dense[dense.len() - 1] / mul(others);
        for order in 0..i64::from(*times) {
            terms.push(normal(&rest.subs(x, pole)) * pow(x - pole, order - i64::from(*times)));
            rest = axiom_core::derivative(&rest, x)? / (order + 1);
        }
    }
    Ok(add(terms))
}

fn proper_fraction(expr: &Expr, x: &Expr) -> Result<Expr> {
    let mut ring = Ring::with_generators([x.clone()]);
    let value = ring.convert(expr).ok_or_else(|| not_rational(expr, x))?;
    let whole = value
        .numerator()
        .to_poly(0)
        .quo(&value.denominator().to_poly(0))
        .to_ratfun(0);
    Ok(ring.expr(&whole) + ring.expr(&(value - whole)))
}

fn collect(expr: &Expr, x: &Expr) -> Result<Expr> {
    let mut groups = std::collections::BTreeMap::<Expr, Vec<Expr>>::new();
    for (free, bound) in expand(expr)
        .terms()
        .iter()
        .map(|term| term.split_factors(x))
    {
        groups.entry(bound).or_default().push(free);
    }
    Ok(add(groups
        .into_iter()
        .map(|(bound, free)| bound * add(free))))
}

fn complete_square(expr: &Expr, x: &Expr) -> Result<Expr> {
    match coefficients(expr, x).as_deref() {
        Some([c, b, a]) => {
            Ok(a * pow(x + normal(&(b / (2 * a))), 2) + normal(&(c - b * b / (4 * a))))
        }
        _ => Err(Error::bad_argument(format!(
            "{expr} is not a quadratic in {x}"
        ))),
    }
}

fn collect_waves(expr: &Expr) -> Expr {
    let linear = linearize(expr);
    linear
        .find_all(|node| node.argument_of(Func::Sin).is_some())
        .iter()
        .fold(linear.clone(), |total, sine| {
            let angle = &sine.children()[0];
            let joined = || {
                let (rest, b) = axiom_core::linear_coefficients(&total, &sin(angle))?;
                let (rest, a) = axiom_core::linear_coefficients(&rest, &cos(angle))?;
                let phase = algebra::checked_call(Func::Atan2, &[b.clone(), a.clone()])
                    .ok()
                    .filter(|_| a.is_real() && b.is_real())?;
                Some(rest + algebra::simplify(&sqrt(&a * &a + &b * &b)) * cos(angle - phase))
            };
            joined().unwrap_or(total)
        })
}

fn note_positive(argument: &Expr) {
    if !argument.is_positive() {
        notes::condition(format!("{argument} > 0"));
    }
}

fn join_logarithms(call: &mut Call) -> Result<Value> {
    each(call, |expr| {
        expr.find_all(|node| node.argument_of(Func::Ln).is_some())
            .iter()
            .for_each(|logarithm| note_positive(&logarithm.children()[0]));
        algebra::combine_logarithms(expr, true)
    })
}

fn split_logarithms(expr: &Expr) -> Expr {
    expr.rewrite(&mut |node| {
        let (unit, factors) = algebra::factor_list(node.argument_of(Func::Ln)?);
        let of_factor = |(factor, times): &(Expr, i64)| {
            let (base, exponent) = factor.base_and_exponent();
            note_positive(base);
            exponent * *times * axiom_core::ln(base)
        };
        unit.is_positive()
            .then(|| add(factors.iter().map(of_factor)) + algebra::split_logarithm(&unit.into()))
    })
}
