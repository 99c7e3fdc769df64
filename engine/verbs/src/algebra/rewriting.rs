//! Verbs that give an expression another form. Each acts on every entry of a list and on both
//! sides of a relation.

use axiom_algebra::polynomial::multiplied_out;
use axiom_algebra::{
    self as algebra, as_sines_and_cosines, expand_angles, forms, lower_squares, normal,
    numerator_denominator,
};
use axiom_core::{Expr, Result};
use axiom_eval::Domain;
use axiom_eval::verb::Variable;
use axiom_eval::{Call, Value, Verb, form};
use axiom_grammar::{Node, Syntax};

use super::factoring::{FieldOrVariables, PrimeField, factor};
use crate::assume;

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
        summary: "A short form with the same value",
        example: ("simplify(sin(x)^4 - cos(x)^4)", "-cos(2*x)"),
        forms: &[
            form!(|e: Value| each(&e, algebra::simplify_fully)?),
            form!(|call, e: &Node, inequality: &Node| simplify_assuming(call, e, inequality)?),
        ],
    },
    Verb {
        names: &["expand"],
        summary: "Multiplies out products and powers",
        example: ("expand((x + 1)^2)", "x^2 + 2*x + 1"),
        forms: &[form!(|e: Value| each(&e, multiplied_out)?)],
    },
    Verb {
        names: &["factor"],
        summary: "Irreducible factors over the rationals, or modulo a prime; over the complex \
            numbers when the domain is complex",
        example: ("factor(x^3 - 1)", "(x - 1)*(x^2 + x + 1)"),
        forms: &[form!(
            |call,
             e: Value,
             x: Option<FieldOrVariables>,
             #[keyword_only] modulus: Option<PrimeField>| factor(call, &e, x, modulus)?
        )],
    },
    Verb {
        names: &["cfactor"],
        summary: "Factors over the complex numbers",
        example: ("cfactor(x^2 + 4)", "(x - 2*i)*(x + 2*i)"),
        forms: &[form!(|call, e: Value, x: Option<FieldOrVariables>| factor(
            call, &e, x, None
        )?)],
    },
    Verb {
        names: &["ratnormal", "together", "cancel", "ratsimp"],
        summary: "One fraction in lowest terms; also called normal",
        example: ("ratnormal(1/x + 1/y)", "(x + y)/(x*y)"),
        forms: &[form!(|e: Value| each(&e, normal)?)],
    },
    Verb {
        names: &["numer", "numerator"],
        summary: "The numerator in lowest terms",
        example: ("numer(1/x + 1)", "x + 1"),
        forms: &[form!(|call, e: Value| part_of_fraction(
            call,
            &e,
            |parts| parts.0
        )?)],
    },
    Verb {
        names: &["denom", "denominator"],
        summary: "The denominator in lowest terms",
        example: ("denom(6/8)", "4"),
        forms: &[form!(|call, e: Value| part_of_fraction(
            call,
            &e,
            |parts| parts.1
        )?)],
    },
    Verb {
        names: &["partfrac", "partial_fractions", "apart", "cpartfrac"],
        summary: "Partial fractions; with linear denominators when the domain is complex",
        example: ("partfrac(1/(x^2 + x))", "1/x - 1/(x + 1)"),
        forms: &[form!(
            |call, f: Value, x: Option<Variable>| if is_complex(call) {
                in_variable(call, f, x, forms::complex_partial_fractions)?
            } else {
                in_variable(call, f, x, forms::rational_partial_fractions)?
            }
        )],
    },
    Verb {
        names: &["propfrac"],
        summary: "A polynomial plus a proper fraction",
        example: ("propfrac((x^2 + 3)/(x + 1))", "x - 1 + 4/(x + 1)"),
        forms: &[form!(|call, f: Value, x: Option<Variable>| in_variable(
            call,
            f,
            x,
            forms::proper_fraction
        )?)],
    },
    Verb {
        names: &["collect"],
        summary: "Gathers the terms of each power of the variable",
        example: ("collect(a*x + b*x, x)", "x*(a + b)"),
        forms: &[form!(|call, e: Value, x: Option<Variable>| in_variable(
            call,
            e,
            x,
            |e, x| Ok(forms::collect(e, x))
        )?)],
    },
    Verb {
        names: &["canonical_form", "complete_square", "complete_the_square"],
        summary: "Completes the square",
        example: ("canonical_form(x^2 - 6*x + 7)", "(x - 3)^2 - 2"),
        forms: &[form!(|call, p: Value, x: Option<Variable>| in_variable(
            call,
            p,
            x,
            forms::complete_square
        )?)],
    },
    Verb {
        names: &["texpand", "trigexpand", "expand_trig"],
        summary: "Applies the addition formulas",
        example: ("texpand(sin(2*x))", "2*sin(x)*cos(x)"),
        forms: &[form!(|e: Value| each(&e, |e| axiom_core::expand(
            &expand_angles(e)
        ))?)],
    },
    Verb {
        names: &["tlin", "TrigReduce"],
        summary: "Turns products of sines and cosines into sums",
        example: ("tlin(2*sin(x)*cos(x))", "sin(2*x)"),
        forms: &[form!(|e: Value| each(&e, algebra::linearize)?)],
    },
    Verb {
        names: &["tcollect"],
        summary: "Joins the sine and cosine of each angle into one wave",
        example: ("tcollect(sin(x) + cos(x))", "sqrt(2)*cos(x - pi/4)"),
        forms: &[form!(|e: Value| each(&e, forms::amplitude_and_phase)?)],
    },
    Verb {
        names: &["trigsin"],
        summary: "Prefers sines to even powers of cosines",
        example: ("trigsin(cos(x)^2 - 1)", "-sin(x)^2"),
        forms: &[form!(|e: Value| each(&e, |e| normal(&lower_squares(
            &as_sines_and_cosines(e),
            true
        )))?)],
    },
    Verb {
        names: &["trigcos"],
        summary: "Prefers cosines to even powers of sines",
        example: ("trigcos(sin(x)^2 - 1)", "-cos(x)^2"),
        forms: &[form!(|e: Value| each(&e, |e| normal(&lower_squares(
            &as_sines_and_cosines(e),
            false
        )))?)],
    },
    Verb {
        names: &["halftan"],
        summary: "In terms of the tangent of half the angle",
        example: ("halftan(sin(x))", "2*tan(x/2)/(tan(x/2)^2 + 1)"),
        forms: &[form!(|e: Value| each(&e, algebra::half_tangents)?)],
    },
    Verb {
        names: &["trig2exp", "TrigToExp"],
        summary: "Trigonometric and hyperbolic functions as exponentials",
        example: ("trig2exp(2*cosh(x))", "exp(x) + exp(-x)"),
        forms: &[form!(|e: Value| each(&e, algebra::to_exponentials)?)],
    },
    Verb {
        names: &["exp2trig", "ExpToTrig"],
        summary: "Imaginary exponentials as sines and cosines",
        example: ("exp2trig(exp(i*x))", "cos(x) + i*sin(x)"),
        forms: &[form!(|e: Value| each(&e, algebra::from_exponentials)?)],
    },
    Verb {
        names: &["lncollect", "logcombine"],
        summary: "Joins logarithms, taking their arguments to be positive",
        example: ("lncollect(ln(x) + ln(y))", "ln(x*y)"),
        forms: &[form!(|e: Value| each(&e, forms::join_logarithms)?)],
    },
    Verb {
        names: &["lnexpand", "expand_log"],
        summary: "Splits logarithms, taking the factors to be positive",
        example: ("lnexpand(ln(x*y^2))", "ln(x) + 2*ln(y)"),
        forms: &[form!(|e: Value| each(&e, forms::split_logarithms)?)],
    },
];

/// Changes every expression of a value, and in a condition every side.
pub fn on_sides(value: &Value, change: impl Fn(&Expr) -> Result<Expr>) -> Result<Value> {
    fn descend(expr: &Expr, change: &dyn Fn(&Expr) -> Result<Expr>) -> Result<Expr> {
        if !expr.is_condition() {
            return change(expr)?.defined();
        }
        let sides = expr.children().iter().map(|side| descend(side, change));
        Ok(expr.with_children(sides.collect::<Result<_>>()?))
    }
    value.try_map(&mut |expr| descend(expr, &change))
}

pub(crate) fn each(value: &Value, change: fn(&Expr) -> Expr) -> Result<Value> {
    on_sides(value, |side| Ok(change(side)))
}

/// At a particular value, more may cancel.
fn part_of_fraction(
    call: &mut Call,
    value: &Value,
    pick: fn((Expr, Expr)) -> Expr,
) -> Result<Value> {
    call.forget_domain();
    on_sides(value.without_units()?, |side| {
        super::note_generic(std::slice::from_ref(side), true);
        Ok(pick(numerator_denominator(side)))
    })
}

fn in_variable(
    call: &mut Call,
    value: Value,
    x: Option<Variable>,
    change: fn(&Expr, &Expr) -> Result<Expr>,
) -> Result<Value> {
    let (value, x) = call.subject(value, x)?;
    let changed = on_sides(&value, |side| change(side, &x))?;
    note_new_poles(&value, &changed, Some(&x));
    Ok(changed)
}

/// Notes the divisors that a result has and its argument has not, unless they hold the `variable`.
/// Where one is zero the result has another form, as for `1/((x - a)*(x - b))` with `a = b`.
pub(super) fn note_new_poles(argument: &Value, result: &Value, variable: Option<&Expr>) {
    let [old, new] = [argument, result].map(|value| {
        let mut domain = axiom_algebra::Domain::default();
        value.for_each_expr(&mut |expr| domain.add_all_of(expr));
        domain.defined
    });
    for condition in new {
        if !old.contains(&condition) && variable.is_none_or(|x| condition.is_free_of(x)) {
            axiom_core::notes::condition(condition);
        }
    }
}

/// Whether the request or the alias, `cfactor` or `cpartfrac`, asks for complex numbers.
pub fn is_complex(call: &Call) -> bool {
    call.name.starts_with(['c', 'C']) || call.options().domain == Domain::Complex
}

fn simplify_assuming(call: &mut Call, subject: &Node, condition: &Node) -> Result<Value> {
    if !matches!(condition.syntax, Syntax::Compare(..)) {
        return Err(call.wrong(1, "an inequality to assume"));
    }
    assume(call.evaluator, &[condition])?;
    each(&call.evaluator.value(subject)?, algebra::simplify_fully)
}
