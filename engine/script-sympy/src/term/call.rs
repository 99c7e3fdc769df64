//! Calls of the engine's functions, with SymPy's conventions where the two differ.

use axiom_algebra::checked_call;
use axiom_core::function::Parity;
use axiom_core::{Code, Func, Number, notes};

use super::{Constant, Head, Term, add, mul, sort, sqrt};
use crate::bridge::Bridge;

/// SymPy's names for the functions that the engine calls otherwise.
pub const FUNCTION_NAMES: &[(Func, &str)] = &[
    (Func::Ln, "log"),
    (Func::Abs, "Abs"),
    (Func::Ceil, "ceiling"),
    (Func::Mod, "Mod"),
    (Func::Min, "Min"),
    (Func::Max, "Max"),
    (Func::Heaviside, "Heaviside"),
    (Func::Dirac, "DiracDelta"),
    (Func::Re, "re"),
    (Func::Im, "im"),
    (Func::Conj, "conjugate"),
    (Func::Binomial, "binomial"),
    (Func::Gamma, "gamma"),
    (Func::UpperGamma, "uppergamma"),
    (Func::Polygamma, "polygamma"),
    (Func::Zeta, "zeta"),
    (Func::Li, "li"),
    (Func::FresnelS, "fresnels"),
    (Func::FresnelC, "fresnelc"),
    (Func::LambertW, "LambertW"),
    (Func::BesselJ, "besselj"),
    (Func::BesselY, "bessely"),
    (Func::BesselI, "besseli"),
    (Func::BesselK, "besselk"),
    (Func::AiryAi, "airyai"),
    (Func::AiryBi, "airybi"),
    (Func::AiryAiPrime, "airyaiprime"),
    (Func::AiryBiPrime, "airybiprime"),
];

/// `function(args)`. The caller has checked the number of arguments.
pub fn call(function: Func, args: impl IntoIterator<Item = Term>) -> Term {
    let mut args: Vec<Term> = args.into_iter().collect();
    if args.iter().any(|arg| arg.is(Constant::NaN)) {
        return Constant::NaN.into();
    }
    if matches!(function, Func::Min | Func::Max) {
        return extreme(function, args);
    }
    if function == Func::Digamma {
        args.insert(0, Term::zero());
        return call(Func::Polygamma, args);
    }
    if let Some(value) = by_convention(function, &args) {
        return value;
    }
    if let [x] = &args[..]
        && function.row().parity != Parity::None
        && !x.is_constant()
        && x.looks_negative()
    {
        return reflection_sign(function) * call(function, [-x]);
    }

    let written = Term::raw(Head::Call(function), args);
    let is_rounded = !matches!(
        function,
        Func::Floor | Func::Ceil | Func::Sign | Func::Heaviside
    );
    let is_plain = |arg: &Term| {
        arg.terms()
            .iter()
            .all(|term| term.shape().iter().all(|unit| unit.is(Constant::I)))
    };
    match written.float_bits() {
        Some(bits) if is_rounded && written.args().iter().all(is_plain) => {
            by_engine(function, &written).unwrap_or(written).evalf(bits)
        }
        _ => by_engine(function, &written).unwrap_or(written),
    }
}

/// A call that the engine has already evaluated, with the sign of its argument as SymPy writes it.
pub fn evaluated_call(function: Func, args: Vec<Term>) -> Term {
    match (function, &args[..]) {
        (Func::Min | Func::Max, _) => call(function, args),
        (Func::Digamma, [x]) => {
            Term::raw(Head::Call(Func::Polygamma), vec![Term::zero(), x.clone()])
        }
        (_, [angle]) if let Some(value) = nested_radical(function, angle) => value,
        (_, [x]) if function.row().parity != Parity::None && x.looks_negative() => {
            reflection_sign(function) * Term::raw(Head::Call(function), vec![-x])
        }
        _ => Term::raw(Head::Call(function), args),
    }
}

fn reflection_sign(function: Func) -> Term {
    Term::int(if function.row().parity == Parity::Odd {
        -1
    } else {
        1
    })
}

/// The natural logarithm.
pub fn log(argument: impl Into<Term>) -> Term {
    call(Func::Ln, [argument.into()])
}

/// The absolute value.
pub fn abs(argument: impl Into<Term>) -> Term {
    call(Func::Abs, [argument.into()])
}

/// The logarithm to a base, with the whole powers of the base taken out of a rational.
pub fn log_to_base(argument: &Term, base: &Term) -> Term {
    if let (Some(value), Some(whole)) = (argument.as_rational(), base.as_integer())
        && value.is_positive()
        && whole > 1
        && let Ok(power) = axiom_discrete::properties::valuation(value, &whole)
    {
        return log(value / Number::from(whole).pow(power)) / log(base) + power;
    }
    log(argument) / log(base)
}

/// The engine's value, if it is other than the call as it is written.
fn by_engine(function: Func, written: &Term) -> Option<Term> {
    let mut bridge = Bridge::keeping_floats();
    let args: Vec<_> = written.args().iter().map(|arg| bridge.lower(arg)).collect();
    let value = match notes::quietly(|| checked_call(function, &args)) {
        Ok(value) => value,
        Err(error)
            if error.code == Code::Undefined && !args.iter().any(|arg| arg.has_infinity()) =>
        {
            return Some(at_pole(function, written.args()));
        }
        Err(_) => return None,
    };
    if value.as_call() == Some((function, &args)) {
        return None;
    }
    bridge.lift(&value).ok()
}

fn at_pole(function: Func, args: &[Term]) -> Term {
    match function {
        Func::Atan | Func::Atanh | Func::Acoth => &args[0] * Constant::Infinity,
        Func::Ei | Func::Li => Constant::NegativeInfinity.into(),
        Func::Atan2 | Func::Arg | Func::Mod => Constant::NaN.into(),
        _ => Constant::ComplexInfinity.into(),
    }
}

/// The values that SymPy defines or writes in its own way.
fn by_convention(function: Func, args: &[Term]) -> Option<Term> {
    let written = || Term::raw(Head::Call(function), args.to_vec());
    match (function, args) {
        (Func::Abs | Func::Ln, [x]) if x.is_unbounded() => {
            Some(if x.is_infinity() || function == Func::Abs {
                Constant::Infinity.into()
            } else {
                x.clone()
            })
        }
        (Func::Abs, [x]) if x.is_nonnegative() => Some(x.clone()),
        (Func::Abs, [x]) if x.is_negative() => Some(-x),
        (Func::Ln, [x]) => logarithm(x),
        (Func::Sin | Func::Cos | Func::Tan, [angle]) => nested_radical(function, angle),
        (Func::Heaviside, [x]) if x.is_zero() => Some(Term::ratio(1, 2)),
        (Func::Heaviside, [x]) if !x.is_positive() && !x.is_negative() => Some(written()),
        (Func::Dirac, [x]) if x.is_zero() => Some(written()),
        (Func::Re | Func::Im | Func::Conj, [x]) => x.complex_part(function),
        (Func::Binomial, [n, k])
            if !n.is_number() && k.as_i64().is_none_or(|k| k > 1) && n != k =>
        {
            Some(written())
        }
        (Func::Mod, [a, m]) => remainder(a, m),
        (Func::Floor | Func::Ceil, [x]) if let Some(number) = x.as_rational() => Some(
            if function == Func::Floor {
                number.floor()
            } else {
                number.ceil()
            }
            .into(),
        ),
        (Func::Floor | Func::Ceil, [x]) if x.is_constant() && x.has(&Term::i()) && !x.is_real() => {
            let (re, im) = crate::rewrite::real_and_imaginary(x)
                .ok()
                .filter(|(re, im)| re.is_real() && im.is_real())?;
            Some(call(function, [re]) + call(function, [im]) * Term::i())
        }
        (Func::Floor | Func::Ceil, [x]) if x.is_constant() && x.has_float() => {
            let exact = x.replace(&mut |node| node.scalar_value().map(Term::from));
            Some(call(function, [exact]))
        }
        _ => None,
    }
}

/// SymPy keeps `log(8)` and `log(sqrt(2))`, which the engine writes as multiples of `log(2)`.
fn logarithm(x: &Term) -> Option<Term> {
    if let Some(exponent) = x.as_exp().filter(|exponent| exponent.is_real()) {
        return Some(exponent.clone());
    }
    match x.as_rational() {
        _ if x.is_scalar() && x.is_negative_number() => Some(log(-x) + Term::pi() * Term::i()),
        Some(number) if number.is_zero() || number.is_one() => None,
        Some(number) if number.numerator() == 1 => Some(-log(number.recip())),
        _ if x.is(Constant::E) || x.is_scalar() && x.has_float() => None,
        _ if x.is_constant() && !x.is_positive() => None,
        _ => Some(Term::raw(Head::Call(Func::Ln), vec![x.clone()])),
    }
}

/// The values at acute angles that SymPy writes with a root inside a root, and the engine does not.
fn nested_radical(function: Func, angle: &Term) -> Option<Term> {
    let (turns, unit) = angle.split_coefficient();
    let turns = turns.as_rational().filter(|_| unit.is(Constant::Pi))?;
    let square = match (function, turns.small()?) {
        (Func::Sin, (2, 5)) | (Func::Cos, (1, 10)) => (sqrt(5) + 5) / 8,
        (Func::Sin, (1, 5)) | (Func::Cos, (3, 10)) => (-sqrt(5) + 5) / 8,
        (Func::Sin, (3, 8)) | (Func::Cos, (1, 8)) => (sqrt(2) + 2) / 4,
        (Func::Sin, (1, 8)) | (Func::Cos, (3, 8)) => (-sqrt(2) + 2) / 4,
        (Func::Tan, (1, 5)) => sqrt(5) * -2 + 5,
        (Func::Tan, (2, 5)) => sqrt(5) * 2 + 5,
        _ => return None,
    };
    Some(sqrt(square))
}

/// Whole multiples of the modulus drop out of a remainder.
fn remainder(dividend: &Term, modulus: &Term) -> Option<Term> {
    if modulus.is_zero() {
        return None;
    }
    if dividend.is_constant() && modulus.is_constant() {
        let quotient = call(Func::Floor, [dividend / modulus]);
        return quotient
            .as_integer()
            .map(|whole| dividend - modulus * whole);
    }
    let kept = dividend
        .terms()
        .iter()
        .filter(|term| !(*term / modulus).is_integer());
    let reduced = add(
        kept.map(|term| match term.as_rational().zip(modulus.as_rational()) {
            Some((number, modulus)) => number.modulo(modulus).into(),
            None => term.clone(),
        }),
    );
    (reduced != *dividend).then(|| call(Func::Mod, [reduced, modulus.clone()]))
}

/// Drops every argument that another is known to beat.
fn extreme(function: Func, args: Vec<Term>) -> Term {
    let direction = if function == Func::Max { 1 } else { -1 };
    let beats = |a: &Term, b: &Term| a == b || mul([Term::int(direction), a - b]).is_nonnegative();
    let flat = args.iter().flat_map(|arg| match arg.view() {
        (Head::Call(inner), parts) if *inner == function => parts,
        _ => std::slice::from_ref(arg),
    });

    let mut kept: Vec<Term> = Vec::new();
    for candidate in flat {
        if !kept.iter().any(|other| beats(other, candidate)) {
            kept.retain(|other| !beats(candidate, other));
            kept.push(candidate.clone());
        }
    }
    sort(&mut kept);
    match kept.len() {
        1 => kept.remove(0),
        _ => Term::raw(Head::Call(function), kept),
    }
}
