//! Everyday functions that are written in terms of the function table.

use axiom_algebra::exact;
use axiom_algebra::{Rounding, checked_call};
use axiom_core::{Error, Expr, Func, Number, Result, add, pow};
use axiom_eval::verb::{Callable, LazyInteger, Rest, Spread, Stream, Word};
use axiom_eval::{Call, Value, Verb, form, operators};
use rug::Integer;

use crate::discrete::modular_power;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["sqrt"],
        summary: "The principal square root",
        example: ("sqrt(-8)", "2*sqrt(2)*i"),
        forms: &[form!(|call, x: Value| square_root(call, &x)?)],
    },
    Verb {
        names: &["cbrt"],
        summary: "The real cube root",
        example: ("cbrt(-27)", "-3"),
        forms: &[form!(|call, x: Value| real_root(call, &x, &3.into())?)],
    },
    Verb {
        names: &["exp"],
        summary: "The exponential function",
        example: ("exp(i*pi)", "-1"),
        forms: &[form!(|call, x: Value| exponential(call, &x)?)],
    },
    Verb {
        names: &["log", "logb"],
        summary: "The logarithm, natural unless a base is given",
        example: ("log(243, 3)", "5"),
        forms: &[form!(|call, x: Value, base: Option<Expr>| logarithm(
            call,
            &x,
            &base.unwrap_or_else(Expr::e)
        )?)],
    },
    Verb {
        names: &["log2"],
        summary: "The logarithm to base 2",
        example: ("log2(512)", "9"),
        forms: &[form!(|call, x: Value| logarithm(call, &x, &2.into())?)],
    },
    Verb {
        names: &["log10"],
        summary: "The logarithm to base 10",
        example: ("log10(0.001)", "-3"),
        forms: &[form!(|call, x: Value| logarithm(call, &x, &10.into())?)],
    },
    Verb {
        names: &["round"],
        summary: "Rounds, halves away from zero; the result is exact",
        example: ("round(2.675, 2)", "67/25"),
        forms: &[form!(|call, x: Value, places: Option<Integer>| {
            round_places(call, &x, places, Rounding::Nearest)?
        })],
    },
    Verb {
        names: &["trunc", "truncate"],
        summary: "Rounds towards zero",
        example: ("trunc(-2.78, 1)", "-27/10"),
        forms: &[form!(|call, x: Value, places: Option<Integer>| {
            round_places(call, &x, places, Rounding::TowardsZero)?
        })],
    },
    Verb {
        names: &["round_away"],
        summary: "Rounds away from zero",
        example: ("round_away(-2.71, 1)", "-14/5"),
        forms: &[form!(|call, x: Value, places: Option<Integer>| {
            round_places(call, &x, places, Rounding::AwayFromZero)?
        })],
    },
    Verb {
        names: &["round_to"],
        summary: "Rounds to a multiple of a step: the nearest, \"up\", \"down\", or with halves \
            to \"even\"",
        example: ("round_to(17, 5)", "15"),
        forms: &[form!(|call,
                        x: Value,
                        step: Expr,
                        direction: Option<Word>| {
            round_to(call, &x, &step, direction)?
        })],
    },
    Verb {
        names: &["root", "nthroot", "real_root"],
        summary: "The real nth root",
        example: ("root(-32, 5)", "-2"),
        forms: &[form!(|call, x: Value, n: Expr| real_root(call, &x, &n)?)],
    },
    Verb {
        names: &["pow", "power"],
        summary: "A power, perhaps modulo an integer",
        example: ("pow(17, -1, 3120)", "2753"),
        forms: &[
            form!(|call, x: Value, y: Value| call.evaluator.power(&x, &y)?),
            form!(
                |call, x: Integer, y: LazyInteger, modulus: Integer| modular_power(
                    call, &x, y, &modulus
                )?
            ),
        ],
    },
    Verb {
        names: &["real_only"],
        summary: "The value itself, or an error if it is shown not to be real, as in math.sqrt(-1)",
        example: ("real_only(sqrt(4))", "2"),
        forms: &[form!(|x: Value| real_only(x)?)],
    },
    Verb {
        names: &["percent", "hundredths"],
        summary: "A hundredth, also written x%",
        example: ("15% of 80", "12"),
        forms: &[form!(|call, x: Value| {
            // A percentage is a decimal in another form, so a long answer is shown as one.
            call.evaluator.read_decimals = true;
            each(&x, |x| Ok(x / 100))?
        })],
    },
    Verb {
        names: &["radians"],
        summary: "An angle in radians, also written 30° or 30 deg",
        example: ("radians(30)", "pi/6"),
        forms: &[form!(|degrees: Value| each(&degrees, |x| Ok(x
            * Expr::pi()
            / 180))?)],
    },
    Verb {
        names: &["degrees"],
        summary: "An angle as a number of degrees",
        example: ("degrees(pi/6)", "30"),
        forms: &[form!(|radians: Value| each(&radians, |x| Ok(
            x * 180 / Expr::pi()
        ))?)],
    },
    Verb {
        names: &["hypot"],
        summary: "The root of the sum of squares",
        example: ("hypot(3, 4)", "5"),
        forms: &[form!(|call, sides: Spread| {
            let sides = sides.not_empty(call)?.scalars()?;
            let squares = sides.iter().map(|side| pow(axiom_core::abs(side), 2));
            call.power(&add(squares), &Number::HALF.into())?
        })],
    },
    Verb {
        names: &["complex"],
        summary: "A complex number from its parts",
        example: ("complex(3, 4)", "3 + 4*i"),
        forms: &[form!(|re: Expr, im: Expr| re + im * Expr::i())],
    },
    Verb {
        names: &["evalc", "rect"],
        summary: "A complex value as its real part plus i times its imaginary part",
        example: ("evalc(exp(i*x))", "cos(x) + i*sin(x)"),
        forms: &[form!(|z: Value| each(&z, rectangular)?)],
    },
    Verb {
        names: &["Rational", "Fraction", "Integer", "simplify_fraction"],
        summary: "A fraction in lowest terms",
        example: ("Rational(6, -8)", "-3/4"),
        forms: &[form!(|call, a: Value, b: Option<Value>| fraction(
            call, a, b
        )?)],
    },
    Verb {
        names: &["times"],
        summary: "a × b: the cross product of two vectors of three entries, else the product",
        example: ("[1, 0, 0] × [0, 1, 0]", "[0, 0, 1]"),
        forms: &[form!(|a: Value, b: Value| times(a, b)?)],
    },
    Verb {
        names: &["matmul"],
        summary: "The product of matrices or vectors, also written A @ B",
        example: ("[1, 2] @ [3, 4]", "11"),
        forms: &[form!(|a: Value, b: Value| operators::product(vec![a, b])?)],
    },
    Verb {
        names: &["frac"],
        summary: "The fractional part, x - floor(x)",
        example: ("frac(23/5)", "3/5"),
        forms: &[form!(|call, x: Value| each(&x, |x| Ok(
            x - call.apply(Func::Floor, [x])?
        ))?)],
    },
    Verb {
        names: &["floor_divide"],
        summary: "The floor of a quotient, also written a // b",
        example: ("-17 // 5", "-4"),
        forms: &[form!(|call, a: Expr, b: Expr| floor_divide(call, &a, &b)?)],
    },
    Verb {
        names: &["min"],
        summary: "The least of the arguments, or of a list",
        example: ("min(3, pi, e)", "e"),
        forms: &[form!(
            |call, values: Rest<Stream>, #[keyword_only] key: Option<Callable>| Extreme::new(
                Func::Min,
                key
            )
            .among(call, &values.0)?
        )],
    },
    Verb {
        names: &["max"],
        summary: "The greatest of the arguments, or of a list",
        example: ("max([3, pi, e])", "pi"),
        forms: &[form!(
            |call, values: Rest<Stream>, #[keyword_only] key: Option<Callable>| Extreme::new(
                Func::Max,
                key
            )
            .among(call, &values.0)?
        )],
    },
];

/// Applies `function` to a number or a formula, or to each item of a flat list.
pub(crate) fn each(
    value: &Value,
    mut function: impl FnMut(&Expr) -> Result<Expr>,
) -> Result<Value> {
    if matches!(value, Value::List(_)) && value.scalars().is_ok() {
        return value.try_map(&mut function);
    }
    Ok(function(value.scalar()?)?.into())
}

fn real_only(value: Value) -> Result<Value> {
    let is_complex = |number: &Expr| {
        number.is_constant()
            && number.as_number().is_none()
            && !number.has_infinity()
            && axiom_algebra::is_zero(&axiom_core::call(Func::Im, [exact(number)])) == Some(false)
    };
    let mut has_complex = false;
    value.for_each_expr(&mut |number| has_complex |= is_complex(number));
    if has_complex {
        return Err(Error::undefined("this function has no real value here")
            .with_hint("for a complex value, leave out the module's name"));
    }
    Ok(value)
}

fn square_root(call: &mut Call, x: &Value) -> Result<Value> {
    let half = Expr::from(Number::HALF);
    match x {
        Value::Quantity(_) => call.evaluator.power(x, &half.into()),
        _ => each(x, |x| call.power(x, &half)),
    }
}

fn real_root(call: &mut Call, x: &Value, degree: &Expr) -> Result<Value> {
    let exponent = call.reciprocal(degree)?;
    let is_odd = degree
        .as_i64()
        .is_some_and(|degree| degree > 0 && degree % 2 == 1);
    if is_odd && !matches!(x, Value::Quantity(_)) {
        return each(x, |x| call.apply(Func::Surd, [x, degree]));
    }
    // With an odd degree, the root of a negative number is not its principal power.
    if !degree.is_constant()
        && let Ok(x) = x.scalar()
        && !x.is_nonnegative()
    {
        crate::algebra::note_generic(std::slice::from_ref(degree), false);
    }
    call.evaluator.power(x, &exponent.into())
}

fn exponential(call: &mut Call, x: &Value) -> Result<Value> {
    if x.is_matrix() {
        return Ok(x.matrix()?.exponential()?.into());
    }
    each(x, |x| call.power(&Expr::e(), x))
}

fn logarithm(call: &mut Call, x: &Value, base: &Expr) -> Result<Value> {
    each(x, |x| {
        let (top, bottom) = (call.apply(Func::Ln, [x])?, call.apply(Func::Ln, [base])?);
        Ok(top * call.reciprocal(&bottom)?)
    })
}

fn rectangular(z: &Expr) -> Result<Expr> {
    let (re, im) = axiom_core::real_and_imaginary(z)
        .ok_or_else(|| Error::unsolved("the parts could not be separated"))?;
    Ok(re + Expr::i() * im)
}

/// As in Python, the numerator may be a text such as `"3/4"`.
fn fraction(call: &mut Call, top: Value, bottom: Option<Value>) -> Result<Value> {
    let top = match top {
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
    let scale = call
        .evaluator
        .power(&bottom.unwrap_or(1i64.into()), &Value::from(-1i64))?;
    operators::product(vec![top, scale])
}

fn times(a: Value, b: Value) -> Result<Value> {
    match (a.scalars(), b.scalars()) {
        (Ok(u), Ok(v)) if u.len() == 3 && v.len() == 3 => {
            Ok(axiom_applied::geometry::cross(&u, &v)?.into())
        }
        _ => operators::product(vec![a, b]),
    }
}

pub(crate) fn floor_divide(call: &mut Call, dividend: &Expr, divisor: &Expr) -> Result<Expr> {
    let quotient = dividend * call.reciprocal(divisor)?;
    call.apply(Func::Floor, [&quotient])
}

fn round_places(
    call: &mut Call,
    x: &Value,
    places: Option<Integer>,
    rounding: Rounding,
) -> Result<Value> {
    round(call, x, &pow(10, -places.unwrap_or_default()), rounding)
}

fn round_to(call: &mut Call, x: &Value, step: &Expr, direction: Option<Word>) -> Result<Value> {
    let rounding = match direction.as_ref().map(|word| word.0.as_str()) {
        None => Rounding::Nearest,
        Some("even") => Rounding::NearestEven,
        Some("up") => Rounding::Up,
        Some("down") => Rounding::Down,
        _ => return Err(call.wrong(2, "\"up\", \"down\" or \"even\"")),
    };
    round(call, x, step, rounding)
}

fn round(call: &mut Call, x: &Value, step: &Expr, rounding: Rounding) -> Result<Value> {
    let scale = call.reciprocal(step)?;
    x.try_map(&mut |x| Ok(rounding.apply(&(exact(Value::from(x).scalar()?) * &scale))? * step))
}

/// The search for a least or greatest item.
struct Extreme<'a> {
    function: Func,
    key: Option<Callable<'a>>,
    /// The rank of the best item so far, and that item.
    best: Option<(Value, Value)>,
}

impl<'a> Extreme<'a> {
    fn new(function: Func, key: Option<Callable<'a>>) -> Self {
        Self {
            function,
            key,
            best: None,
        }
    }

    fn among(mut self, call: &mut Call, arguments: &[Stream]) -> Result<Value> {
        if let [list] = arguments
            && self.key.is_none()
            && list.is_lazy(call)
        {
            list.for_each(call, |item| {
                self.consider(item.clone(), item).map(|()| true)
            })?;
        } else {
            let values = arguments
                .iter()
                .map(|argument| argument.value(call))
                .collect::<Result<_>>()?;
            for item in Spread::new(values).0 {
                let rank = match &self.key {
                    Some(key) => key.apply(call, vec![item.clone()])?,
                    None => item.clone(),
                };
                self.consider(rank, item)?;
            }
        }
        self.best
            .map(|(_, item)| item)
            .ok_or_else(|| call.wrong(0, "a list that is not empty"))
    }

    fn consider(&mut self, rank: Value, item: Value) -> Result<()> {
        let Some((held, _)) = &self.best else {
            self.best = Some((rank, item));
            return Ok(());
        };
        match operators::order(&rank, held) {
            Ok(order) if order.is_ne() && order.is_lt() == (self.function == Func::Min) => {
                self.best = Some((rank, item))
            }
            Ok(_) => {}
            // Values that cannot be ordered stay under the function.
            Err(_) if self.key.is_none() => {
                let open = checked_call(
                    self.function,
                    &[held.scalar()?.clone(), rank.scalar()?.clone()],
                )?;
                self.best = Some((open.clone().into(), open.into()));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
