//! Sums, products, powers and the functions of the engine's table.

use axiom_algebra::{approximate, checked_call, checked_power, decimal, exact};
use axiom_core::{Expr, Func, Kind, Number, add, expand, mul, notes};
use rug::Float;

use super::{Hold, Row};
use crate::convert::is_number;
use crate::kernel::{Kernel, Result};
use crate::term::Term;

pub const ROWS: &[Row] = &[
    ("Plus", Hold::None, |kernel, _, terms| {
        Ok(Some(settled(add(kernel.exprs(terms)?))?))
    }),
    ("Times", Hold::None, |kernel, _, factors| {
        Ok(Some(settled(multiplied_out(mul(kernel.exprs(factors)?)))?))
    }),
    ("Power", Hold::None, power),
    ("Min Max", Hold::None, extreme),
    ("Axiom$Factors", Hold::None, |kernel, _, arguments| {
        let [product, side] = arguments else {
            return Ok(None);
        };
        let (numerator, denominator) = as_written_fraction(&kernel.scalar(product)?);
        Ok(Some(
            if side.as_i64() == Some(1) {
                numerator
            } else {
                denominator
            }
            .into(),
        ))
    }),
    ("Axiom$Terms", Hold::None, |_, _, arguments| {
        Ok(Some(match arguments {
            [Term::Math(sum)] if let Kind::Sum(terms) = sum.kind() => {
                Term::list(terms.iter().cloned().map(Term::from))
            }
            _ => Term::list(arguments.to_vec()),
        }))
    }),
    ("N", Hold::None, numerical),
];

/// Wolfram's name, ours, and the number of arguments, for functions that agree in all but the name.
#[rustfmt::skip]
pub const FUNCTIONS: &[(&str, &str, usize)] = &[
    ("Log", "ln", 1), ("Abs", "abs", 1), ("Sign", "sign", 1), ("Floor", "floor", 1), ("Ceiling", "ceil", 1),
    ("Re", "re", 1), ("Im", "im", 1), ("Arg", "arg", 1), ("Conjugate", "conj", 1), ("Mod", "mod", 2), ("Surd", "surd", 2),
    ("Sin", "sin", 1), ("Cos", "cos", 1), ("Tan", "tan", 1), ("Cot", "cot", 1), ("Sec", "sec", 1), ("Csc", "csc", 1),
    ("ArcSin", "asin", 1), ("ArcCos", "acos", 1), ("ArcTan", "atan", 1),
    ("ArcCot", "acot", 1), ("ArcSec", "asec", 1), ("ArcCsc", "acsc", 1),
    ("Sinh", "sinh", 1), ("Cosh", "cosh", 1), ("Tanh", "tanh", 1), ("Coth", "coth", 1), ("Sech", "sech", 1), ("Csch", "csch", 1),
    ("ArcSinh", "asinh", 1), ("ArcCosh", "acosh", 1), ("ArcTanh", "atanh", 1),
    ("ArcCoth", "acoth", 1), ("ArcSech", "asech", 1), ("ArcCsch", "acsch", 1),
    ("Factorial", "factorial", 1), ("Binomial", "binomial", 2), ("Gamma", "gamma", 1), ("PolyGamma", "digamma", 1),
    ("Zeta", "zeta", 1), ("PolyLog", "polylog", 2), ("ProductLog", "LambertW", 1),
    ("Erf", "erf", 1), ("Erfc", "erfc", 1), ("Erfi", "erfi", 1), ("FresnelS", "fresnels", 1), ("FresnelC", "fresnelc", 1),
    ("ExpIntegralEi", "Ei", 1), ("LogIntegral", "li", 1), ("SinIntegral", "Si", 1), ("CosIntegral", "Ci", 1),
    ("SinhIntegral", "Shi", 1), ("CoshIntegral", "Chi", 1), ("HeavisideTheta", "Heaviside", 1), ("DiracDelta", "Dirac", 1),
    ("BesselJ", "besselj", 2), ("BesselY", "bessely", 2), ("BesselI", "besseli", 2), ("BesselK", "besselk", 2),
    ("AiryAi", "airyai", 1), ("AiryBi", "airybi", 1), ("AiryAiPrime", "airyaiprime", 1), ("AiryBiPrime", "airybiprime", 1),
    ("EllipticK", "elliptic_k", 1), ("EllipticE", "elliptic_e", 1), ("EllipticE", "elliptic_e", 2), ("EllipticF", "elliptic_f", 2),
    ("EllipticPi", "elliptic_pi", 2), ("EllipticPi", "elliptic_pi", 3), ("HypergeometricU", "hyperu", 3), ("AppellF1", "appellf1", 6),
    ("WhittakerM", "whittakerm", 3), ("WhittakerW", "whittakerw", 3), ("ExpIntegralE", "expint", 2),
    ("BesselJZero", "besseljzero", 2), ("BesselYZero", "besselyzero", 2),
];

/// A decimal whose exact form outgrows this is rounded, as a machine number would have been all along.
const LARGEST_EXACT_SIZE: usize = 100;
const ROUNDED_BITS: u32 = 256;
const ROUNDED_DIGITS: u32 = 77;

/// Wolfram holds `(1 + 2 I) (3 - I)` as one number.
fn multiplied_out(expr: Expr) -> Expr {
    fn is_gaussian(expr: &Expr) -> bool {
        match expr.kind() {
            Kind::Power([base, exponent]) => exponent.as_i64().is_some() && is_gaussian(base),
            Kind::Sum(parts) | Kind::Product(parts) => parts.iter().all(is_gaussian),
            _ => is_number(expr),
        }
    }
    if expr.as_number().is_some() || !expr.is_constant() || !is_gaussian(&expr) {
        return expr;
    }
    axiom_core::real_and_imaginary(&expr).map_or(expr, |(real, imaginary)| {
        expand(&real) + expand(&imaginary) * Expr::i()
    })
}

/// The term for the result of an operation.
fn settled(expr: Expr) -> Result<Term> {
    let expr = expr.defined()?;
    if !expr.has_inexact() || !expr.is_constant() {
        return Ok(expr.into());
    }
    let inside = exact(&expr);
    let rounded = match inside.as_number() {
        Some(number) if number.bits() > 16 * u64::from(ROUNDED_BITS) => {
            Some(Float::with_val(ROUNDED_BITS, &*number.rational()))
        }
        None if inside.size() > LARGEST_EXACT_SIZE && inside.is_real() => {
            Float::parse(decimal(&inside, ROUNDED_DIGITS)?)
                .ok()
                .map(|digits| Float::with_val(ROUNDED_BITS, digits))
        }
        _ => None,
    };
    let Some(rounded) = rounded.and_then(|float| float.to_rational()) else {
        // One mark around the whole, with the least precision of those inside.
        let marks = expr.find_all(|part| matches!(part.as_call(), Some((Func::Approx, _))));
        let digits = marks
            .iter()
            .filter_map(|mark| u32::try_from(mark.children()[1].as_i64()?).ok())
            .min();
        return Ok(digits
            .map_or(expr, |digits| approximate(&inside, digits))
            .into());
    };
    notes::warn(format!(
        "decimals were rounded to {ROUNDED_DIGITS} digits on the way, so the digits shown are not certified"
    ));
    Ok(approximate(&Number::from(rounded).into(), 0).into())
}

fn power(kernel: &mut Kernel, _: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let [base, exponent] = &kernel.exprs(arguments)?[..] else {
        return Ok(None);
    };
    if base.is_zero() && exponent.is_zero() {
        return Err(
            axiom_core::Error::undefined("0^0 is indeterminate in the Wolfram Language").into(),
        );
    }
    settled(multiplied_out(checked_power(base, exponent)?)).map(Some)
}

pub fn function(kernel: &mut Kernel, name: &str, arguments: &[Term]) -> Result<Option<Term>> {
    // At two negative integers Wolfram has its own convention, which the library holds.
    let is_negative_integer = |term: &Term| {
        let number = term.as_expr().and_then(Expr::as_number);
        number.is_some_and(|number| number.is_integer() && number.is_negative())
    };
    if name == "Binomial" && arguments.iter().all(is_negative_integer) {
        return Ok(None);
    }

    let row = FUNCTIONS
        .iter()
        .find(|row| row.0 == name && row.2 == arguments.len());
    let ours =
        row.and_then(|row| Func::named(row.1).find(|function| function.accepts(arguments.len())));
    ours.map(|ours| apply_function(kernel, ours, arguments))
        .transpose()
}

pub fn apply_function(kernel: &mut Kernel, function: Func, arguments: &[Term]) -> Result<Term> {
    let mut arguments = arguments
        .iter()
        .map(|argument| kernel.expr(argument))
        .collect::<Result<Vec<_>>>()?;
    if matches!(function, Func::Floor | Func::Ceil | Func::Sign) {
        arguments = arguments.iter().map(exact).collect();
    }
    settled(checked_call(function, &arguments)?)
}

/// The factors whose exponents do not look negative, and the reciprocal of the others.
fn as_written_fraction(product: &Expr) -> (Expr, Expr) {
    if is_number(product) && !product.has_inexact() {
        return axiom_algebra::numerator_denominator(product);
    }
    let denominators = product
        .factors()
        .iter()
        .map(|factor| match factor.as_number() {
            Some(number) => Number::from(number.denominator()).into(),
            None if factor.base_and_exponent().1.looks_negative() => Expr::one() / factor,
            None => Expr::one(),
        });
    let denominator = mul(denominators);
    (product * &denominator, denominator)
}

fn extreme(kernel: &mut Kernel, name: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let flat = kernel.call_named("Flatten", &[Term::list(arguments.to_vec())])?;
    let (function, none) = if name == "Max" {
        (Func::Max, -Expr::infinity())
    } else {
        (Func::Min, Expr::infinity())
    };
    let mut items = kernel.exprs(flat.as_items())?.into_iter();
    let first = items.next().unwrap_or(none);
    Ok(Some(
        items
            .try_fold(first, |best, item| checked_call(function, &[best, item]))?
            .into(),
    ))
}

fn numerical(kernel: &mut Kernel, _: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let (subject, digits) = match arguments {
        [subject] => (subject, 0),
        [subject, digits] if let Some(digits @ 1..) = digits.as_i64() => (subject, digits),
        _ => return Ok(None),
    };
    let most = kernel.evaluator.options.limits.precision;
    let digits = u32::try_from(digits).ok().filter(|digits| *digits <= most);
    let digits = digits.ok_or_else(|| {
        axiom_core::Error::limit(format!("the precision is past the limit of {most} digits"))
    })?;

    let term = marked(subject, digits);
    if let Some(shown) = kernel.shown.as_mut().filter(|shown| shown.term == *subject) {
        shown.value = shown.value.try_map(&mut |expr| {
            Ok(if expr.is_condition() {
                expr.clone()
            } else {
                approximate(expr, digits)
            })
        })?;
        shown.term = term.clone();
    }
    Ok(Some(term))
}

/// The same term with its numbers as decimals.
pub fn marked(term: &Term, digits: u32) -> Term {
    match (term, term.as_call()) {
        (Term::Math(expr), _) if !expr.is_condition() && !expr.has_infinity() => {
            approximate(expr, digits).into()
        }
        (Term::Normal(normal), Some(("Rule", [left, right]))) => {
            normal.with([left.clone(), marked(right, digits)])
        }
        (Term::Normal(normal), Some((head, parts)))
            if head == "List"
                || crate::convert::comparison_named(head).is_some()
                || matches!(head, "And" | "Or") =>
        {
            normal.with(parts.iter().map(|part| marked(part, digits)))
        }
        _ => term.clone(),
    }
}
