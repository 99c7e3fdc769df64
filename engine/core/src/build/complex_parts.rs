//! Real and imaginary parts.

use crate::{
    Constant, Expr, Func, Kind, Number, add, call, cos, cosh, distribute, exp, expand, ln, pow,
    sin, sinh, sqrt,
};

/// `re`, `im`, `arg` or `conj` of an argument that can be split.
pub(crate) fn evaluate(function: Func, arguments: &[Expr]) -> Option<Expr> {
    let argument = &arguments[0];
    let Some((re, im)) = real_and_imaginary(argument) else {
        return argument
            .argument_of(Func::Conj)
            .filter(|_| function == Func::Conj)
            .cloned();
    };
    Some(match function {
        Func::Re => re,
        Func::Im => im,
        Func::Arg => call(Func::Atan2, [im, re]),
        _ => re - Expr::i() * im,
    })
}

/// Two real expressions `(a, b)` with `expr = a + b*i`, where the structure gives them.
pub fn real_and_imaginary(expr: &Expr) -> Option<(Expr, Expr)> {
    if expr.is_real() {
        return Some((expr.clone(), Expr::zero()));
    }
    match expr.kind() {
        Kind::Constant(Constant::I) => Some((Expr::zero(), Expr::one())),
        Kind::Sum(terms) => {
            let parts = terms.iter().map(real_and_imaginary);
            let (re, im): (Vec<_>, Vec<_>) = parts.collect::<Option<_>>()?;
            Some((add(re), add(im)))
        }
        Kind::Product(factors) => {
            let mut product = (Expr::one(), Expr::zero());
            for factor in factors {
                product = times(product, &real_and_imaginary(factor)?);
            }
            Some(product)
        }
        Kind::Power([base, exponent]) => of_power(real_and_imaginary(base)?, exponent),
        Kind::Call(function, arguments) if arguments.len() == 1 => {
            of_call(*function, real_and_imaginary(&arguments[0])?)
        }
        _ => None,
    }
}

/// A real and an imaginary part.
type Parts = (Expr, Expr);

fn times((a, b): Parts, (c, d): &Parts) -> Parts {
    (
        distribute(&(&a * c - &b * d)),
        distribute(&(&a * d + &b * c)),
    )
}

fn of_power((a, b): Parts, exponent: &Expr) -> Option<Parts> {
    let squared_modulus = || expand(&(pow(&a, 2) + pow(&b, 2)));

    // A negative power is that of the conjugate, over a power of the modulus.
    if let Some(count @ -64..=64) = exponent.as_i64() {
        let scale = pow(squared_modulus(), count.min(0));
        let base = (a, b * count.signum());
        let one = (Expr::one(), Expr::zero());
        let (re, im) = (0..count.abs()).fold(one, |product, _| times(product, &base));
        return Some((re * &scale, im * scale));
    }

    // A square root off the real axis needs no angle.
    if exponent.as_number() == Some(&Number::HALF) && (b.is_positive() || b.is_negative()) {
        let modulus = sqrt(squared_modulus());
        let re = sqrt((&modulus + &a) / 2);
        let im = call(Func::Sign, [&b]) * sqrt((&modulus - &a) / 2);
        if re.is_real() && im.is_real() {
            return Some((re, im));
        }
    }

    let (size, angle) = times(logarithm(&a, &b)?, &real_and_imaginary(exponent)?);
    Some((exp(&size) * cos(&angle), exp(&size) * sin(&angle)))
}

fn of_call(function: Func, (a, b): Parts) -> Option<Parts> {
    Some(match function {
        Func::Ln => logarithm(&a, &b)?,
        Func::Sin => (sin(&a) * cosh(&b), cos(&a) * sinh(&b)),
        Func::Cos => (cos(&a) * cosh(&b), -sin(&a) * sinh(&b)),
        Func::Sinh => (sinh(&a) * cos(&b), cosh(&a) * sin(&b)),
        Func::Cosh => (cosh(&a) * cos(&b), sinh(&a) * sin(&b)),
        Func::Tan => {
            let norm = cos(2 * &a) + cosh(2 * &b);
            (sin(2 * a) / &norm, sinh(2 * b) / norm)
        }
        Func::Tanh => {
            let norm = cosh(2 * &a) + cos(2 * &b);
            (sinh(2 * a) / &norm, sin(2 * b) / norm)
        }
        _ => return None,
    })
}

fn logarithm(re: &Expr, im: &Expr) -> Option<(Expr, Expr)> {
    if im.is_zero() {
        return (re.is_positive() || re.is_negative())
            .then(|| (ln(crate::abs(re)), call(Func::Atan2, [im, re])));
    }
    Some((ln(pow(re, 2) + pow(im, 2)) / 2, call(Func::Atan2, [im, re])))
}
