//! The Fourier transform, with kernel `exp(-i*s*x)`, and Fourier coefficients.

use axiom_algebra::{is_zero, simplify};
use axiom_core::{Condition, Error, Expr, Facts, Func, Result, abs, call, cos, notes, sin};
use axiom_integrate::definite;

/// The integral of `f*exp(-i*s*x)` over the real line. `s` may be `x` itself.
pub fn fourier_transform(f: &Expr, x: &Expr, s: &Expr) -> Result<Expr> {
    let frequency = Expr::dummy(&s.to_string(), Facts::POSITIVE);
    let whole_line =
        |kernel: Expr| definite(&(f * kernel), x, &-Expr::infinity(), &Expr::infinity());
    let part = |parity: i64, kernel: Expr| {
        if is_zero(&(f + parity * f.subs(x, &-x))) == Some(true) {
            Ok(Expr::zero())
        } else {
            whole_line(kernel)
        }
    };

    let no_transform = |_: Error| {
        Error::unsolved(
            "no Fourier transform was found; the function may have one only as a distribution",
        )
    };
    let parts = notes::guarded(|| {
        let even = part(1, cos(&frequency * x))?;
        Ok((even, part(-1, sin(&frequency * x))?))
    });
    let (even, odd) = parts.value.map_err(no_transform)?;
    for condition in parts.when {
        notes::condition(condition.at(&[(frequency.clone(), abs(s))]));
    }
    if even.has_infinity() || odd.has_infinity() {
        return Err(Error::undefined("the Fourier integral does not converge"));
    }

    // Each part was found for positive frequencies, and extends by its symmetry.
    let extended = |part: &Expr, parity: i64| {
        let mirrored = part.subs(&frequency, &-&frequency);
        if is_zero(&(part - parity * mirrored)) == Some(true) {
            return part.subs(&frequency, s);
        }
        let even = part.subs(&frequency, &abs(s));
        if parity < 0 {
            even * call(Func::Sign, [s])
        } else {
            even
        }
    };
    Ok(notes::quietly(|| {
        simplify(&(extended(&even, 1) - Expr::i() * extended(&odd, -1)))
    }))
}

/// The coefficient of the `n`-th cosine or sine over one period from `start`. The zeroth cosine's
/// is the mean.
pub fn fourier_coefficient(
    f: &Expr,
    x: &Expr,
    period: &Expr,
    n: &Expr,
    start: &Expr,
    is_sine: bool,
) -> Result<Expr> {
    let index = if n.as_symbol().is_some() {
        Expr::dummy(&n.to_string(), Facts::INTEGER.and(Facts::POSITIVE))
    } else {
        n.clone()
    };
    if !index.is_integer() {
        return Err(Error::bad_argument(
            "the index of a Fourier coefficient must be a whole number",
        ));
    }
    if index != *n {
        notes::condition(Condition::Integer(n.clone()));
        notes::condition(n.positive());
    }

    let angle = (2 * Expr::pi() * &index * x / period).defined()?;
    let integral = definite(
        &(f * if is_sine { sin(angle) } else { cos(angle) }),
        x,
        start,
        &(start + period),
    )?;
    let value = simplify(&(integral * if n.is_zero() { 1 } else { 2 } / period));
    let divisors = value.find_all(|node| {
        node.as_power().is_some_and(|(base, exponent)| {
            exponent.is_negative() && base.contains(&index) && !base.is_positive()
        })
    });
    if index != *n {
        for divisor in divisors {
            notes::condition(divisor.children()[0].nonzero());
        }
    }
    Ok(value.subs(&index, n))
}
