//! Common divisors and multiples, Gröbner bases, and factors modulo a prime.

use axiom_core::{Condition, Error, Expr, Number, Result, add, coefficients, mul, notes, pow};
use axiom_poly::{Groebner, MPoly, RatFun, TermOrder, Zp, factor_modulo};

use crate::{Ring, exact, is_algebraic};

type Join = fn(&MPoly, &MPoly) -> MPoly;

fn as_numbers(exprs: &[Expr]) -> Option<Vec<&Number>> {
    exprs.iter().map(Expr::as_number).collect()
}

/// The greatest common divisor of rational numbers or functions.
pub fn gcd(exprs: &[Expr]) -> Result<Expr> {
    match as_numbers(exprs) {
        Some(numbers) => Ok(numbers
            .into_iter()
            .fold(Number::ZERO, |a, b| a.gcd(b))
            .into()),
        None => join_fractions(exprs, MPoly::gcd, MPoly::lcm),
    }
}

/// The least common multiple of rational numbers or functions.
pub fn lcm(exprs: &[Expr]) -> Result<Expr> {
    let Some(numbers) = as_numbers(exprs) else {
        return join_fractions(exprs, MPoly::lcm, MPoly::gcd);
    };
    let multiple = |a: Number, b: &Number| {
        if b.is_zero() {
            Number::ZERO
        } else {
            (&a * b).abs() / a.gcd(b)
        }
    };
    let start = numbers.first().map_or(Number::ONE, |first| first.abs());
    Ok(numbers.into_iter().fold(start, multiple).into())
}

fn join_fractions(exprs: &[Expr], numerators: Join, denominators: Join) -> Result<Expr> {
    let mut ring = Ring::fitted(exprs);
    let values: Option<Vec<RatFun>> = exprs.iter().map(|expr| ring.convert(expr)).collect();
    let values = values.ok_or_else(|| Error::undefined("an argument has no finite value"))?;

    if let Some(radical) = ring
        .generators()
        .iter()
        .find(|generator| generator.is_constant() && is_algebraic(generator))
    {
        return Err(Error::unsolved(format!(
            "the coefficients must be rational, but {radical} is not"
        )));
    }
    if ring.generators().iter().any(Expr::is_integer) {
        notes::warn("this is the answer for polynomials; at particular integers it may differ");
    }

    let join = |a: RatFun, b: RatFun| {
        RatFun::new(
            numerators(a.numerator(), b.numerator()),
            denominators(a.denominator(), b.denominator()),
        )
    };
    Ok(ring.expr(
        &values
            .into_iter()
            .reduce(join)
            .expect("some value is not a number"),
    ))
}

/// A formula that equals `expr` wherever each of `zeros` is zero: the quotient of the normal forms
/// of its numerator and its denominator.
pub fn reduced_by(expr: &Expr, zeros: &[Expr]) -> Option<Expr> {
    let mut ring = Ring::new();
    let value = ring.convert(expr)?;
    let generators = zeros
        .iter()
        .map(|zero| Some(ring.convert(zero)?.numerator().clone()));
    let basis = Groebner::new(
        &generators.collect::<Option<Vec<_>>>()?,
        TermOrder::GradedReverse,
    );
    let [above, below] = [value.numerator(), value.denominator()].map(|part| {
        let (rest, scale) = basis.reduce(part);
        ring.polynomial(&rest) * Expr::from(scale)
    });
    Some(crate::normal(&(above / below)))
}

/// The reduced Gröbner basis, the leading member first. `None` unless the coefficients are
/// rational.
pub fn groebner_basis(exprs: &[Expr], variables: Vec<Expr>, order: TermOrder) -> Option<Vec<Expr>> {
    let mut ring = Ring::with_generators(variables);
    let mut generators = Vec::new();
    for expr in exprs {
        let value = ring.convert(&exact(expr)).filter(RatFun::is_polynomial)?;
        if ring
            .generators()
            .iter()
            .any(|generator| generator.as_symbol().is_none())
        {
            return None;
        }
        generators.push(value.numerator().clone());
    }
    Some(
        Groebner::new(&generators, order)
            .polynomials()
            .rev()
            .map(|poly| ring.polynomial(poly))
            .collect(),
    )
}

/// The irreducible factors of a polynomial in one variable over a prime field, multiplied back.
pub fn factor_modulo_prime(expr: &Expr, field: Zp) -> Result<Expr> {
    let refusal = || {
        Error::bad_argument(
            "modulo a prime, factor takes a polynomial in one variable with whole coefficients",
        )
    };
    let [x] = &expr.symbols()[..] else {
        return Err(refusal());
    };
    let residue = |coefficient: &Expr| Some(field.reduce(&coefficient.as_number()?.to_integer()?));
    let mut dense: Vec<u64> = coefficients(expr, x)
        .and_then(|all| all.iter().map(residue).collect())
        .ok_or_else(refusal)?;
    while dense.pop_if(|last| *last == 0).is_some() {}
    notes::condition(Condition::remark(format!(
        "coefficients are modulo {}",
        field.p
    )));
    let Some(&leading) = dense.last() else {
        return Ok(Expr::zero());
    };

    let factors = factor_modulo(field, &dense);
    let repeated = factors
        .iter()
        .flat_map(|(part, times)| std::iter::repeat_n(part, *times as usize));
    if repeated.fold(vec![leading], |product, part| field.product(&product, part)) != dense {
        return Err(Error::unsolved("the factors failed their check"));
    }
    notes::checked("the factors multiply back to the input");

    let written = |part: &[u64]| {
        add(part
            .iter()
            .zip(0i64..)
            .map(|(&c, degree)| pow(x, degree) * c as i64))
    };
    let powers = factors
        .iter()
        .map(|(part, times)| pow(written(part), i64::from(*times)));
    Ok(mul(powers.chain([(leading as i64).into()])))
}
