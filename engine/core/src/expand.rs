//! Multiplying out products and whole powers of sums.

use crate::{Error, Expr, Kind, Number, add, budget, mul, pow};

const MAX_TERMS: f64 = 2e6;
const MAX_DEGREE: usize = 10_000;

/// Multiplies out everywhere, inside functions and denominators too.
pub fn expand(expr: &Expr) -> Expr {
    multiply_out(&expr.map_children(expand), true)
}

/// Multiplies out the top level only, and leaves powers, denominators and arguments as they are.
pub fn distribute(expr: &Expr) -> Expr {
    match expr.kind() {
        Kind::Sum(_) | Kind::Product(_) => multiply_out(&expr.map_children(distribute), false),
        _ => expr.clone(),
    }
}

/// Multiplies out one node, whose children are multiplied out already.
fn multiply_out(expr: &Expr, powers: bool) -> Expr {
    match expr.kind() {
        Kind::Product(factors)
            if factors
                .iter()
                .any(|factor| factor.is_sum() || powers && sum_power(factor).is_some()) =>
        {
            let factors = factors.iter().map(|factor| multiply_out(factor, powers));
            let (sums, others): (Vec<_>, Vec<_>) = factors.partition(Expr::is_sum);
            sums.iter().fold(mul(others), |product, sum| {
                product_of_sums(&product, sum, powers)
            })
        }
        Kind::Power(_) if powers && let Some((terms, exponent)) = sum_power(expr) => {
            multinomial(terms, exponent)
        }
        _ => expr.clone(),
    }
}

/// The terms and the exponent, if this is a positive whole power of a sum.
fn sum_power(expr: &Expr) -> Option<(&[Expr], &Number)> {
    let (base, exponent) = expr.as_power()?;
    exponent
        .as_number()
        .filter(|n| base.is_sum() && n.is_integer() && n.is_positive())
        .map(|n| (base.terms(), n))
}

fn product_of_sums(left: &Expr, right: &Expr, powers: bool) -> Expr {
    reserve_terms(left.terms().len() as f64 * right.terms().len() as f64);
    // sqrt(a + b)*sqrt(a + b) makes a new sum, so each product is multiplied out again.
    add(left.terms().iter().flat_map(|a| {
        right
            .terms()
            .iter()
            .map(move |b| multiply_out(&(a * b), powers))
    }))
}

fn reserve_terms(count: f64) {
    if count > MAX_TERMS {
        budget::stop(Error::limit(format!(
            "the expansion has about {count:.1e} terms; the limit is {MAX_TERMS:.0e}"
        )));
    }
}

/// A power of a sum, by the multinomial theorem.
fn multinomial(terms: &[Expr], exponent: &Number) -> Expr {
    let count: f64 = (1..terms.len())
        .map(|k| (exponent.to_f64() + k as f64) / k as f64)
        .product();
    reserve_terms(count);
    // Each coefficient has about `exponent` bits.
    budget::reserve_bits(count * exponent.to_f64() / 8.0);
    let exponent = exponent.to_i64().expect("bounded by the term count");

    // Each entry holds the next term, the exponent left to share out, and the product so far.
    let mut found = Vec::new();
    let mut pending = vec![(0, exponent, Expr::one())];
    while let Some((index, left, prefix)) = pending.pop() {
        if left == 0 || index + 1 == terms.len() {
            found.push(multiply_out(&(prefix * pow(&terms[index], left)), true));
            continue;
        }
        let mut ways = Number::ONE;
        for taken in 0..=left {
            pending.push((
                index + 1,
                left - taken,
                mul([prefix.clone(), Expr::from(&ways), pow(&terms[index], taken)]),
            ));
            ways = ways * (left - taken) / (taken + 1);
        }
    }
    add(found)
}

/// The coefficients of a polynomial in `variable`, constant term first, with no trailing literal
/// zero. They are not multiplied out, so the last may still be zero in disguise. `None` if it is no
/// polynomial, or of degree over 10,000.
pub fn coefficients(expr: &Expr, variable: &Expr) -> Option<Vec<Expr>> {
    let mut found = match expr.kind() {
        _ if expr.is_free_of(variable) => vec![expr.clone()],
        _ if expr == variable => vec![Expr::zero(), Expr::one()],
        Kind::Sum(terms) => coefficients_of_sum(terms, variable)?,
        Kind::Product(_) => {
            let (free, bound) = expr.split_factors(variable);
            let product = if bound.base_and_exponent().0 == variable {
                coefficients(&bound, variable)?
            } else {
                let mut factors = bound.factors().iter();
                factors.try_fold(vec![Expr::one()], |product, factor| {
                    convolution(&product, &coefficients(factor, variable)?)
                })?
            };
            product.iter().map(|c| c * &free).collect()
        }
        Kind::Power([base, exponent]) => coefficients_of_power(base, exponent, variable)?,
        _ => return None,
    };
    while found.pop_if(|last| last.is_zero()).is_some() {}
    Some(found)
}

fn coefficients_of_sum(terms: &[Expr], variable: &Expr) -> Option<Vec<Expr>> {
    let mut columns: Vec<Vec<Expr>> = Vec::new();
    for term in terms {
        let row = coefficients(term, variable)?;
        columns.resize(columns.len().max(row.len()), Vec::new());
        for (column, coefficient) in columns.iter_mut().zip(row) {
            if !coefficient.is_zero() {
                column.push(coefficient);
            }
        }
    }
    Some(columns.into_iter().map(add).collect())
}

fn coefficients_of_power(base: &Expr, exponent: &Expr, variable: &Expr) -> Option<Vec<Expr>> {
    let Ok(degree @ ..=MAX_DEGREE) = usize::try_from(exponent.as_i64()?) else {
        return None;
    };
    if base == variable {
        let mut monomial = vec![Expr::zero(); degree];
        monomial.push(Expr::one());
        return Some(monomial);
    }
    let base = coefficients(base, variable)?;
    (0..degree).try_fold(vec![Expr::one()], |product, _| convolution(&product, &base))
}

/// The coefficients of the product of two polynomials.
fn convolution(left: &[Expr], right: &[Expr]) -> Option<Vec<Expr>> {
    let length = (left.len() + right.len()).checked_sub(1)?;
    if length > MAX_DEGREE + 1 {
        return None;
    }

    let mut columns = vec![Vec::new(); length];
    for (i, a) in left.iter().enumerate().filter(|(_, a)| !a.is_zero()) {
        for (j, b) in right.iter().enumerate().filter(|(_, b)| !b.is_zero()) {
            columns[i + j].push(distribute(&(a * b)));
        }
    }
    Some(columns.into_iter().map(add).collect())
}

/// `(a, b)` such that the expression is `a + b*variable`, with `b` not literally zero.
pub fn linear_coefficients(expr: &Expr, variable: &Expr) -> Option<(Expr, Expr)> {
    let [constant, slope] = coefficients(expr, variable)?.try_into().ok()?;
    Some((constant, slope))
}
