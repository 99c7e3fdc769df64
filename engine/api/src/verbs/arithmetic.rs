//! Everyday functions that are written in terms of the function table.

use axiom_core::{Error, Expr, Func, Number, Result, pow};
use axiom_grammar::Syntax;

use super::{Call, Verb, verb};
use crate::evaluate::arithmetic;
use crate::value::Value;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["sqrt"],
        parameters: "x",
        summary: "The principal square root",
        example: ("sqrt(-8)", "2*sqrt(2)*i"),
        run: |call| match call.value(0)? {
            quantity @ Value::Quantity(_) => call.evaluator.power(&quantity, &Number::HALF.into()),
            value => each_of(call, value, |call, x| {
                call.evaluator.scalar_power(x, &Number::HALF.into())
            }),
        },
    },
    Verb {
        names: &["cbrt"],
        parameters: "x",
        summary: "The real cube root",
        example: ("cbrt(-27)", "-3"),
        run: |call| root(call, 3.into()),
    },
    Verb {
        names: &["exp"],
        parameters: "x",
        summary: "The exponential function",
        example: ("exp(i*pi)", "-1"),
        run: |call| match call.value(0)? {
            matrix if crate::render::is_matrix(&matrix) => super::algebra::matrix_exp(&matrix),
            value => each_of(call, value, |call, x| {
                call.evaluator.scalar_power(&Expr::e(), x)
            }),
        },
    },
    Verb {
        names: &["log", "logb"],
        parameters: "x, base?",
        summary: "The logarithm, natural unless a base is given",
        example: ("log(243, 3)", "5"),
        run: |call| {
            let base = if call.count() > 1 {
                call.scalar(1)?
            } else {
                Expr::e()
            };
            each(call, |call, x| logarithm(call, x, &base))
        },
    },
    Verb {
        names: &["log2"],
        parameters: "x",
        summary: "The logarithm to base 2",
        example: ("log2(512)", "9"),
        run: |call| each(call, |call, x| logarithm(call, x, &2.into())),
    },
    Verb {
        names: &["log10"],
        parameters: "x",
        summary: "The logarithm to base 10",
        example: ("log10(0.001)", "-3"),
        run: |call| each(call, |call, x| logarithm(call, x, &10.into())),
    },
    Verb {
        names: &["round"],
        parameters: "x, places?",
        summary: "Rounds, halves away from zero; the result is exact",
        example: ("round(2.675, 2)", "67/25"),
        run: |call| round_places(call, Rounding::Nearest),
    },
    verb(
        &["trunc", "truncate"],
        "x, places?",
        "Rounds towards zero",
        ("trunc(-2.78, 1)", "-27/10"),
        |call| round_places(call, Rounding::Inward),
    ),
    verb(
        &["round_away"],
        "x, places?",
        "Rounds away from zero",
        ("round_away(-2.71, 1)", "-14/5"),
        |call| round_places(call, Rounding::Outward),
    ),
    verb(
        &["round_to"],
        "x, step, direction?",
        "Rounds to a multiple of a step: the nearest, or \"up\" or \"down\"",
        ("round_to(17, 5)", "15"),
        round_to,
    ),
    verb(
        &["root", "nthroot", "real_root"],
        "x, n",
        "The real nth root",
        ("root(-32, 5)", "-2"),
        |call| call.scalar(1).and_then(|degree| root(call, degree)),
    ),
    verb(
        &["pow", "power"],
        "x, y, modulus?",
        "A power, perhaps modulo an integer",
        ("pow(17, -1, 3120)", "2753"),
        |call| match call.count() {
            3 => super::discrete::modular_power(call),
            _ => call
                .value(0)
                .and_then(|base| Ok((base, call.value(1)?)))
                .and_then(|(base, exponent)| call.evaluator.power(&base, &exponent)),
        },
    ),
    verb(
        &["percent", "hundredths"],
        "x",
        "A hundredth, also written x%",
        ("15% of 80", "12"),
        |call| each(call, |_, x| Ok(x / 100)),
    ),
    verb(
        &["radians"],
        "degrees",
        "An angle in radians, also written 30° or 30 deg",
        ("radians(30)", "pi/6"),
        |call| each(call, |_, x| Ok(x * Expr::pi() / 180)),
    ),
    verb(
        &["degrees"],
        "radians",
        "An angle as a number of degrees",
        ("degrees(pi/6)", "30"),
        |call| each(call, |_, x| Ok(x * 180 / Expr::pi())),
    ),
    verb(
        &["hypot"],
        "x, more...",
        "The root of the sum of squares",
        ("hypot(3, 4)", "5"),
        |call| {
            let squares = Value::from(call.spread()?)
                .scalars()?
                .into_iter()
                .map(|side| pow(axiom_core::abs(side), 2));
            Ok(call
                .evaluator
                .scalar_power(&axiom_core::add(squares), &Number::HALF.into())?
                .into())
        },
    ),
    verb(
        &["complex"],
        "re, im",
        "A complex number from its parts",
        ("complex(3, 4)", "3 + 4*i"),
        |call| Ok((call.scalar(0)? + call.scalar(1)? * Expr::i()).into()),
    ),
    verb(
        &["evalc", "rect"],
        "z",
        "A complex value as its real part plus i times its imaginary part",
        ("evalc(exp(i*x))", "cos(x) + i*sin(x)"),
        |call| {
            let split = |z: &Expr| {
                axiom_core::real_and_imaginary(z)
                    .ok_or_else(|| Error::unsolved("the parts could not be separated"))
            };
            each(call, |_, z| split(z).map(|(re, im)| re + Expr::i() * im))
        },
    ),
    verb(
        &["Rational", "Fraction", "Integer", "simplify_fraction"],
        "a, b?",
        "A fraction in lowest terms",
        ("Rational(6, -8)", "-3/4"),
        |call| {
            let top = match call.value(0)? {
                Value::Text(text) => {
                    call.evaluator
                        .evaluate_text(&text)
                        .map_err(|error| Error {
                            span: None,
                            ..error
                        })?
                        .0
                }
                top => top,
            };
            let bottom = if call.count() > 1 {
                call.value(1)?
            } else {
                1.into()
            };
            arithmetic::product(vec![top, call.evaluator.power(&bottom, &(-1).into())?])
        },
    ),
    verb(
        &["times"],
        "a, b",
        "a × b: the cross product of two vectors of three entries, else the product",
        ("[1, 0, 0] × [0, 1, 0]", "[0, 0, 1]"),
        |call| {
            let factors = vec![call.value(0)?, call.value(1)?];
            let are_vectors = factors
                .iter()
                .all(|factor| factor.scalars().is_ok_and(|entries| entries.len() == 3));
            if are_vectors {
                call.evaluator.call_verb("cross", factors)
            } else {
                arithmetic::product(factors)
            }
        },
    ),
    verb(
        &["matmul"],
        "A, B",
        "The product of matrices or vectors, also written A @ B",
        ("[1, 2] @ [3, 4]", "11"),
        |call| arithmetic::product(vec![call.value(0)?, call.value(1)?]),
    ),
    Verb {
        names: &["frac"],
        parameters: "x",
        summary: "The fractional part, x - floor(x)",
        example: ("frac(23/5)", "3/5"),
        run: |call| {
            each(call, |call, x| {
                Ok(x - call.evaluator.apply(Func::Floor, std::slice::from_ref(x))?)
            })
        },
    },
    Verb {
        names: &["floor_divide"],
        parameters: "a, b",
        summary: "The floor of a quotient, also written a // b",
        example: ("-17 // 5", "-4"),
        run: |call| {
            let (dividend, divisor) = (call.scalar(0)?, call.scalar(1)?);
            let quotient = dividend * call.evaluator.scalar_power(&divisor, &(-1).into())?;
            Ok(call.evaluator.apply(Func::Floor, &[quotient])?.into())
        },
    },
    Verb {
        names: &["min"],
        parameters: "x, more..., key=",
        summary: "The least of the arguments, or of a list",
        example: ("min(3, pi, e)", "e"),
        run: |call| extreme(call, Func::Min),
    },
    Verb {
        names: &["max"],
        parameters: "x, more..., key=",
        summary: "The greatest of the arguments, or of a list",
        example: ("max([3, pi, e])", "pi"),
        run: |call| extreme(call, Func::Max),
    },
];

/// Applies `function` to the first argument, or to each item if that is a list.
pub(super) fn each(
    call: &mut Call,
    function: impl FnMut(&mut Call, &Expr) -> Result<Expr>,
) -> Result<Value> {
    let value = call.value(0)?;
    each_of(call, value, function)
}

fn each_of(
    call: &mut Call,
    value: Value,
    mut function: impl FnMut(&mut Call, &Expr) -> Result<Expr>,
) -> Result<Value> {
    match value {
        list @ Value::List(_) if list.scalars().is_ok() => {
            list.try_map(&mut |item| function(call, Value::from(item).scalar()?))
        }
        other => Ok(function(call, other.scalar()?)?.into()),
    }
}

fn logarithm(call: &mut Call, x: &Expr, base: &Expr) -> Result<Expr> {
    let [top, bottom] =
        [x, base].map(|value| call.evaluator.apply(Func::Ln, std::slice::from_ref(value)));
    Ok(top? * call.evaluator.scalar_power(&bottom?, &(-1).into())?)
}

fn root(call: &mut Call, degree: Expr) -> Result<Value> {
    let exponent = call.evaluator.scalar_power(&degree, &(-1).into())?;
    match call.value(0)? {
        value
            if degree
                .as_i64()
                .is_some_and(|degree| degree > 0 && degree % 2 == 1)
                && !matches!(value, Value::Quantity(_)) =>
        {
            each_of(call, value, |call, x| {
                call.evaluator
                    .apply(Func::Surd, &[x.clone(), degree.clone()])
            })
        }
        value => call.evaluator.power(&value, &exponent.into()),
    }
}

#[derive(Clone, Copy)]
enum Rounding {
    Nearest,
    Inward,
    Outward,
    Down,
    Up,
}

fn round_places(call: &mut Call, rounding: Rounding) -> Result<Value> {
    let step = if call.count() > 1 {
        pow(10, -call.integer(1)?)
    } else {
        Expr::one()
    };
    round(call, &step, rounding)
}

fn round_to(call: &mut Call) -> Result<Value> {
    let rounding = match call.arguments.get(2).map(|node| &node.syntax) {
        None => Rounding::Nearest,
        Some(Syntax::Text(word) | Syntax::Name(word)) if word == "up" => Rounding::Up,
        Some(Syntax::Text(word) | Syntax::Name(word)) if word == "down" => Rounding::Down,
        _ => return Err(call.wrong(2, "\"up\" or \"down\"")),
    };
    let step = call.scalar(1)?;
    round(call, &step, rounding)
}

fn round(call: &mut Call, step: &Expr, rounding: Rounding) -> Result<Value> {
    let scale = call.evaluator.scalar_power(step, &(-1).into())?;
    call.value(0)?.try_map(&mut |x| {
        let steps = axiom_algebra::exact(Value::from(x).scalar()?) * &scale;
        let mut apply = |function, argument: &Expr| {
            call.evaluator
                .apply(function, std::slice::from_ref(argument))
        };
        let size = apply(Func::Abs, &steps)?;
        let whole = match rounding {
            Rounding::Down => apply(Func::Floor, &steps)?,
            Rounding::Up => apply(Func::Ceil, &steps)?,
            Rounding::Nearest => {
                apply(Func::Floor, &(size + Expr::ratio(1, 2)))? * apply(Func::Sign, &steps)?
            }
            Rounding::Inward => apply(Func::Floor, &size)? * apply(Func::Sign, &steps)?,
            Rounding::Outward => apply(Func::Ceil, &size)? * apply(Func::Sign, &steps)?,
        };
        Ok(whole * step)
    })
}

fn extreme(call: &mut Call, function: Func) -> Result<Value> {
    let (first, key) = (call.node(0)?, call.keyword("key"));
    let mut best: Option<(Value, Value)> = None;
    let mut consider = |rank: Value, item: Value| {
        best = Some(match best.take() {
            None => (rank, item),
            Some(held) => match arithmetic::order(&rank, &held.0) {
                Ok(order) => {
                    if order.is_ne() && order.is_lt() == (function == Func::Min) {
                        (rank, item)
                    } else {
                        held
                    }
                }
                Err(_) if key.is_none() => {
                    let open = Value::from(axiom_algebra::checked_call(
                        function,
                        &[held.0.scalar()?.clone(), rank.scalar()?.clone()],
                    )?);
                    (open.clone(), open)
                }
                Err(error) => return Err(error),
            },
        });
        Ok(true)
    };
    if call.count() == 1 && key.is_none() && call.evaluator.is_lazy(first) {
        call.evaluator
            .for_each(first, &mut |_, item| consider(item.clone(), item))?;
    } else {
        for item in call.spread()? {
            consider(
                key.map_or(Ok(item.clone()), |key| call.apply(key, vec![item.clone()]))?,
                item,
            )?;
        }
    }
    best.map(|(_, item)| item)
        .ok_or_else(|| call.wrong(0, "a list that is not empty"))
}
