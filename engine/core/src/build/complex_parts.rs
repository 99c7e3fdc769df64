//! Real and imaginary parts.

use crate::{
    Constant, Expr, Func, Kind, add, call, cos, cosh, distribute, exp, ln, pow, sin, sinh, sqrt,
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
    let times = |(a, b): (Expr, Expr), (c, d): &(Expr, Expr)| {
        (
            distribute(&(&a * c - &b * d)),
            distribute(&(&a * d + &b * c)),
        )
    };
    let one = || (Expr::one(), Expr::zero());
    Some(match expr.kind() {
        Kind::Constant(Constant::I) => (Expr::zero(), Expr::one()),
        Kind::Sum(terms) => {
            let (re, im): (Vec<_>, Vec<_>) = terms
                .iter()
                .map(real_and_imaginary)
                .collect::<Option<_>>()?;
            (add(re), add(im))
        }
        Kind::Product(factors) => factors.iter().try_fold(one(), |product, factor| {
            Some(times(product, &real_and_imaginary(factor)?))
        })?,
        Kind::Power([base, exponent]) => match exponent.as_i64() {
            Some(count) if count.abs() <= 64 => {
                let (a, b) = real_and_imaginary(base)?;
                let norm = pow(crate::expand(&(pow(&a, 2) + pow(&b, 2))), count.min(0));
                let parts = (a, b * count.signum());
                let (re, im) = (0..count.abs()).fold(one(), |product, _| times(product, &parts));
                (re * &norm, im * norm)
            }
            _ => {
                let (a, b) = real_and_imaginary(base)?;
                if exponent.as_number() == Some(&crate::Number::HALF)
                    && (b.is_positive() || b.is_negative())
                {
                    let modulus = sqrt(crate::expand(&(pow(&a, 2) + pow(&b, 2))));
                    let parts = (
                        sqrt((&modulus + &a) / 2),
                        call(Func::Sign, [&b]) * sqrt((&modulus - &a) / 2),
                    );
                    if parts.0.is_real() && parts.1.is_real() {
                        return Some(parts);
                    }
                }
                let (size, angle) = times(logarithm(&a, &b)?, &real_and_imaginary(exponent)?);
                (exp(&size) * cos(&angle), exp(&size) * sin(&angle))
            }
        },
        Kind::Call(function, arguments) if arguments.len() == 1 => {
            let (a, b) = real_and_imaginary(&arguments[0])?;
            match function {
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
            }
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
