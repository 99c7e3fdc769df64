//! Rewrites that leave few kinds of function, each with arguments in one form, so that equal things
//! look equal.
//!
//! Every rule holds for principal values wherever both sides are defined. A factor leaves a
//! logarithm or a power only when its sign is proved.

use axiom_core::{
    Constant, Expr, Func, Kind, Number, abs, add, call, exp, expand, formula, gamma, ln, mul, pow,
};
use axiom_poly::{Groebner, RatFun, TermOrder};
use rug::Integer;

use crate::{Ring, factor_list, is_nonnegative, normal};

/// Shifts of gamma and its kin are unfolded up to this size.
const MAX_SHIFT: i64 = 64;

/// True only if `expr >= 0` is proved. Beyond the sign test, it knows `a + sqrt(b)` with
/// `b >= a^2`.
pub(crate) fn is_at_least_zero(expr: &Expr) -> bool {
    let dominates = |root: &Expr| {
        let rest = expr - root;
        let is_root = root
            .factors()
            .iter()
            .any(|factor| factor.as_power().is_some_and(|(_, n)| !n.is_integer()));
        is_root
            && rest.is_real()
            && is_nonnegative(root)
            && is_nonnegative(&expand(&(pow(root, 2) - pow(rest, 2))))
    };
    is_nonnegative(expr)
        || expr.is_sum() && expr.terms().len() <= 4 && expr.terms().iter().any(dominates)
}

/// `expr` as a product of powers of bases that are not negative, and a rest.
fn signed_factors(expr: &Expr) -> (Vec<(Expr, Expr)>, Expr) {
    let (unit, factors) = factor_list(expr);
    if unit.is_zero() {
        return (Vec::new(), Expr::zero());
    }

    let mut outside = vec![(unit.abs().into(), Expr::one())];
    let (mut sign, mut inside) = (unit.sign() as i64, Vec::new());
    for (factor, times) in factors {
        if is_at_least_zero(&factor) {
            outside.push((factor, times.into()));
        } else if is_at_least_zero(&-&factor) {
            outside.push((-factor, times.into()));
            sign *= if times % 2 == 0 { 1 } else { -1 };
        } else if factor.is_real() && times % 2 == 0 {
            outside.push((abs(factor), times.into()));
        } else {
            inside.push((factor, times));
        }
    }

    if !inside.is_empty()
        && inside.iter().all(|(factor, _)| factor.is_real())
        && is_nonnegative(expr)
    {
        outside.extend(
            inside
                .into_iter()
                .map(|(factor, times)| (abs(factor), times.into())),
        );
        return (outside, Expr::one());
    }

    // An odd power of a real factor is an even power, which can leave, times the factor itself.
    for (factor, times) in inside
        .iter_mut()
        .filter(|(factor, times)| factor.is_real() && *times != 1)
    {
        outside.push((abs(&*factor), (*times - 1).into()));
        *times = 1;
    }
    (
        outside,
        expand(&mul(inside
            .into_iter()
            .map(|(factor, times)| pow(factor, times))
            .chain([sign.into()]))),
    )
}

/// A sum of logarithms of primes; a cofactor with no small divisor stays whole.
fn logarithm_of_whole(mut whole: Integer) -> Expr {
    let mut terms = Vec::new();
    for divisor in 2..2000u32 {
        if whole < divisor * divisor {
            break;
        }
        if whole.is_divisible_u(divisor) {
            terms
                .push(ln(i64::from(divisor)) * i64::from(whole.remove_factor_mut(&divisor.into())));
        }
    }
    add(terms) + ln(whole)
}

fn logarithm_of_nonnegative(base: &Expr) -> Expr {
    match base.kind() {
        Kind::Number(number) if number.is_positive() => {
            logarithm_of_whole(number.numerator()) - logarithm_of_whole(number.denominator())
        }
        Kind::Power([inner, exponent]) if exponent.is_real() && is_at_least_zero(inner) => {
            expand(&(exponent * split_logarithm(inner)))
        }
        _ => ln(base),
    }
}

/// `ln(argument)` as a sum over the factors whose signs allow it.
pub fn split_logarithm(argument: &Expr) -> Expr {
    let (outside, rest) = signed_factors(argument);
    add(outside
        .iter()
        .map(|(base, times)| times * logarithm_of_nonnegative(base)))
        + ln(rest)
}

/// `base^exponent` as a product over the factors whose signs allow it.
pub(crate) fn split_power(base: &Expr, exponent: &Expr) -> Expr {
    let (outside, rest) = signed_factors(base);
    mul(outside
        .iter()
        .map(|(base, times)| pow(base, times * exponent)))
        * pow(rest, exponent)
}

pub(crate) fn split_absolute(argument: &Expr) -> Expr {
    let (unit, factors) = factor_list(argument);
    let size = |factor: &Expr| {
        crate::checked_call(Func::Abs, std::slice::from_ref(factor)).unwrap_or_else(|_| abs(factor))
    };
    mul(factors
        .iter()
        .map(|(factor, times)| pow(size(factor), *times)))
        * Expr::from(unit.abs())
}

/// A trigonometric or hyperbolic function in terms of the exponential.
pub fn as_exponentials(node: &Expr) -> Option<Expr> {
    let (function, [argument]) = node.as_call()? else {
        return None;
    };
    let (texts, first, exponent) = match function {
        _ if function.is_trigonometric() => (
            [
                "i*(q-p)/2",
                "(p+q)/2",
                "i*(q-p)/(p+q)",
                "i*(p+q)/(p-q)",
                "2/(p+q)",
                "2*i/(p-q)",
            ],
            Func::Sin,
            expand(&(Expr::i() * argument)),
        ),
        _ if function.is_hyperbolic() => (
            [
                "(p-q)/2",
                "(p+q)/2",
                "(p-q)/(p+q)",
                "(p+q)/(p-q)",
                "2/(p+q)",
                "2/(p-q)",
            ],
            Func::Sinh,
            argument.clone(),
        ),
        _ => return None,
    };

    Some(formula(
        texts[function as usize - first as usize],
        &[("p", &exp(&exponent)), ("q", &exp(-exponent))],
    ))
}

/// An inverse hyperbolic function in terms of the logarithm.
pub fn as_logarithms(node: &Expr) -> Option<Expr> {
    let (function, [argument]) = node.as_call()? else {
        return None;
    };
    let text = match function {
        Func::Asinh | Func::Acsch => "ln(u + sqrt(u^2 + 1))",
        Func::Acosh | Func::Asech if is_nonnegative(argument) => "ln(u + sqrt(u^2 - 1))",
        Func::Acosh | Func::Asech => "ln(u + sqrt(u - 1)*sqrt(u + 1))",
        Func::Atanh | Func::Acoth => "(ln(1 + u) - ln(1 - u))/2",
        _ => return None,
    };
    let is_reciprocal = matches!(function, Func::Acsch | Func::Asech | Func::Acoth);
    Some(formula(
        text,
        &[("u", &pow(argument, if is_reciprocal { -1 } else { 1 }))],
    ))
}

/// The whole part of the rational term, and what is left.
fn whole_shift(argument: &Expr) -> Option<(i64, Expr)> {
    let constant = argument.terms()[0]
        .as_number()
        .cloned()
        .unwrap_or(Number::ZERO);
    let shift = constant
        .floor()
        .to_i64()
        .filter(|shift| shift.abs() <= MAX_SHIFT)?;
    Some((shift, argument - shift))
}

/// `gamma(argument)` by the recurrence, the reflection formula and, if `multiply`, Gauss's
/// multiplication formula.
pub(crate) fn standard_gamma(argument: &Expr, multiply: bool) -> Expr {
    let varying = argument
        .terms()
        .iter()
        .filter(|term| term.as_number().is_none());
    let content = varying.fold(Number::ZERO, |content, term| {
        content.gcd(term.coefficient_and_factors().0)
    });
    if multiply && let Some(count @ 2..=6) = content.to_i64() {
        let parts =
            (0..count).map(|step| standard_gamma(&add([(argument + step) / count]), multiply));
        let scale = formula(
            "(2*pi)^((1 - n)/2)*n^(u - 1/2)",
            &[("n", &count.into()), ("u", argument)],
        );
        return mul(parts) * scale;
    }

    // Reflection trades a pole for a zero of the sine, which is literal at a whole argument.
    let is_upper_half = argument
        .as_number()
        .is_some_and(|number| *number > Number::HALF && *number < 1);
    if is_upper_half
        || !argument.is_constant()
            && argument.looks_negative()
            && multiply
            && !argument.is_integer()
    {
        return Expr::pi()
            / axiom_core::sin(expand(&(Expr::pi() * argument)))
            / standard_gamma(&(1 - argument), multiply);
    }

    let Some((shift, start)) =
        whole_shift(argument).filter(|(_, start)| !gamma(start).is_undefined())
    else {
        return gamma(argument);
    };
    gamma(&start)
        * pow(
            mul((shift.min(0)..shift.max(0)).map(|step| &start + step)),
            shift.signum(),
        )
}

/// A factorial or a binomial coefficient in terms of the gamma function.
pub fn as_gammas(node: &Expr) -> Option<Expr> {
    match node.as_call()? {
        (Func::Factorial, [n]) => Some(gamma(n + 1)),
        (Func::Binomial, [n, k]) => {
            match k.as_i64().filter(|count| (0..=MAX_SHIFT).contains(count)) {
                Some(count) => Some(mul((0..count).map(|step| (n - step) / (step + 1)))),
                None => Some(gamma(n + 1) / gamma(k + 1) / gamma(n - k + 1))
                    .filter(|value| !value.is_undefined()),
            }
        }
        _ => None,
    }
}

/// Factorials and binomials as gamma functions, whose arguments are shifted until related ones are
/// equal.
pub fn in_shifted_gammas(expr: &Expr) -> Expr {
    expr.rewrite(&mut as_gammas).rewrite(&mut |node| {
        Some(standard_gamma(
            &expand(node.argument_of(Func::Gamma)?),
            false,
        ))
    })
}

fn standard_polygamma(order: i64, argument: &Expr) -> Option<Expr> {
    let (shift, start) = whole_shift(argument)
        .filter(|(shift, _)| *shift != 0 && (0..=MAX_SHIFT).contains(&order))?;
    let steps = add((shift.min(0)..shift.max(0)).map(|step| pow(&start + step, -order - 1)));
    let scale = Number::MINUS_ONE.pow(order) * Number::factorial(order as u64) * shift.signum();
    Some(call(Func::Polygamma, [order.into(), start]) + steps * Expr::from(scale))
        .filter(|value| !value.is_undefined())
}

/// A polynomial plus a fraction whose numerator is reduced by its denominator. Exponents that
/// differ by a polynomial then share that fraction.
fn whole_and_proper(expr: &Expr) -> Expr {
    let mut survey = Ring::new();
    if survey
        .convert(expr)
        .is_none_or(|value| value.denominator().terms().len() == 1)
    {
        return normal(expr);
    }
    let mut generators = survey.generators().to_vec();
    generators.sort();
    let mut ring = Ring::with_generators(generators);
    let Some(value) = ring.convert(&normal(expr)) else {
        return normal(expr);
    };
    let divisor = Groebner::new(
        std::slice::from_ref(value.denominator()),
        TermOrder::Lexicographic,
    );
    let (remainder, scale) = divisor.reduce(value.numerator());
    let proper = RatFun::new(remainder, value.denominator().clone()) * RatFun::from(scale);
    ring.expr(&(value - &proper)) + ring.expr(&proper)
}

/// `exp(exponent)`, with multiples of LambertW and of inverse trigonometric functions made
/// algebraic.
fn standard_exponential(exponent: &Expr) -> Expr {
    mul(expand(&whole_and_proper(exponent))
        .terms()
        .iter()
        .map(|term| match term.coefficient_and_factors() {
            (multiple, [w])
                if multiple.is_integer()
                    && let Some((Func::LambertW, arguments)) = w.as_call() =>
            {
                pow(&arguments[0] / w, multiple)
            }
            (multiple, [unit, angle])
                if unit.is(Constant::I)
                    && matches!(angle.as_call(), Some((Func::Asin | Func::Atan, _))) =>
            {
                let whole = multiple
                    .is_integer()
                    .then(|| axiom_core::cos(angle) + unit * axiom_core::sin(angle));
                whole.map_or_else(|| exp(term), |turn| pow(standard_form(&turn), multiple))
            }
            _ => exp(term),
        }))
}

/// Leaves exponentials, logarithms, radicals, `asin`, `atan`, `gamma`, `abs` and the special
/// functions.
pub(crate) fn standard_form(expr: &Expr) -> Expr {
    let mut known = rustc_hash::FxHashMap::default();
    standardise(expr, &mut known)
}

fn standardise(expr: &Expr, known: &mut rustc_hash::FxHashMap<Expr, Expr>) -> Expr {
    if expr.children().is_empty() || expr.is_condition() {
        return expr.clone();
    }
    if let Some(found) = known.get(expr) {
        return found.clone();
    }
    // Unfolding before the arguments are touched keeps their signs visible: sin(x) is real, and its
    // exponentials hide it.
    let unfolded = as_exponentials(expr)
        .or_else(|| as_logarithms(expr))
        .or_else(|| as_gammas(expr))
        .or_else(|| unfold(expr));
    let result = match unfolded {
        Some(unfolded) => standardise(&unfolded, known),
        None => standard_node(expr, &mut |part| standardise(part, known)),
    };
    known.insert(expr.clone(), result.clone());
    result
}

fn unfold(node: &Expr) -> Option<Expr> {
    let (function, arguments) = node.as_call()?;
    let text = match function {
        Func::Acos => "pi/2 - asin(u)",
        Func::Acot => "atan(1/u)",
        Func::Asec => "acos(1/u)",
        Func::Acsc => "asin(1/u)",
        Func::Erfc => "1 - erf(u)",
        Func::Ceil => "-floor(-u)",
        Func::Mod => "u - v*floor(u/v)",
        Func::Max if arguments.len() == 2 => "(u + v + abs(u - v))/2",
        Func::Min if arguments.len() == 2 => "(u + v - abs(u - v))/2",
        _ => return None,
    };
    Some(formula(
        text,
        &[("u", &arguments[0]), ("v", &arguments[arguments.len() - 1])],
    ))
}

fn standard_node(node: &Expr, inner: &mut impl FnMut(&Expr) -> Expr) -> Expr {
    let is_whole = |exponent: &Expr| exponent.as_number().is_some_and(Number::is_integer);
    // After a split, each piece keeps its head and has its argument standardised.
    let mut finish = |split: Expr, is_piece: fn(&Expr) -> bool| {
        split.replace(&mut |part| match part.kind() {
            _ if is_piece(part) => Some(part.map_children(|argument| normal(&inner(argument)))),
            Kind::Sum(_) | Kind::Product(_) => None,
            Kind::Power([_, exponent]) if is_whole(exponent) => None,
            _ => Some(inner(part)),
        })
    };

    match node.kind() {
        Kind::Sum(_) | Kind::Product(_) => node.map_children(inner),
        Kind::Power([_, exponent]) if is_whole(exponent) => node.map_children(inner),
        Kind::Power([base, exponent]) if base.is(Constant::E) => {
            standard_exponential(&inner(exponent))
        }
        Kind::Power([base, exponent]) if exponent.as_number().is_some() => {
            let is_radical = |part: &Expr| {
                part.as_power()
                    .is_some_and(|(_, n)| n.as_number().is_some() && !n.is_integer())
            };

            if base.as_number().is_some() {
                node.clone()
            } else {
                finish(split_power(base, exponent), is_radical)
            }
        }
        Kind::Power([base, exponent]) if *base == -1 && exponent.is_integer() => {
            pow(base, expand(exponent))
        }
        Kind::Power([base, exponent]) if base.is_zero() => pow(base, inner(exponent)),
        Kind::Power([base, exponent]) => {
            // A negative base to a whole power keeps its (-1)^n, whose square is known.
            let (sign, base) = if base.is_negative() && exponent.is_integer() {
                (-1, -base)
            } else {
                (1, base.clone())
            };

            pow(sign, exponent) * standard_exponential(&(inner(exponent) * inner(&ln(base))))
        }
        Kind::Call(Func::Ln, arguments) => finish(split_logarithm(&arguments[0]), |part| {
            part.argument_of(Func::Ln).is_some()
        }),
        Kind::Call(Func::Abs, arguments) if arguments[0].is_real() => {
            split_absolute(&arguments[0]).replace(&mut |part| match part.argument_of(Func::Abs) {
                // Exponentials would hide that the argument is real, and with it that the square is
                // known.
                Some(_) => Some(part.clone()),
                None => (!part.calls(|function| function == Func::Abs)).then(|| inner(part)),
            })
        }
        Kind::Call(Func::Gamma, arguments) => {
            finish(standard_gamma(&expand(&arguments[0]), true), |part| {
                part.argument_of(Func::Gamma).is_some()
            })
        }
        Kind::Call(Func::Atan, arguments) => standard_arctangent(&arguments[0], inner),
        Kind::Call(Func::Piecewise | Func::RootSum | Func::Sign, _) => node.clone(),
        _ => {
            let node = node.map_children(|argument| normal(&inner(argument)));

            let shifted = match node.as_call() {
                Some((Func::Digamma, [argument])) => standard_polygamma(0, argument),
                Some((Func::Polygamma, [order, argument])) => {
                    order.as_i64().and_then(|n| standard_polygamma(n, argument))
                }
                _ => None,
            };
            shifted.unwrap_or(node)
        }
    }
}

/// Of `atan(u)` and `atan(1/u)`, one stands for both where the sign of `u` is known.
fn standard_arctangent(argument: &Expr, inner: &mut impl FnMut(&Expr) -> Expr) -> Expr {
    let direct = normal(&inner(argument));
    let reciprocal = normal(&pow(&direct, -1));
    match crate::sign(argument) {
        Some(sign)
            if sign.is_ne() && (reciprocal.size(), &reciprocal) < (direct.size(), &direct) =>
        {
            Expr::pi() * sign as i64 / 2 - axiom_core::atan(reciprocal)
        }
        _ => axiom_core::atan(direct),
    }
}
