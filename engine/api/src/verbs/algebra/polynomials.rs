//! Verbs on polynomials. Lists of coefficients run from the highest power.

use axiom_algebra::{Over, Ring, exact, normal, polynomial_roots, ranked_symbols, sort_roots};
use axiom_core::{Error, Expr, Number, Result, add, formula, mul, pow};
use axiom_poly::{Groebner, MPoly, Poly, RatFun, TermOrder};

use super::rewriting::multiplied_out;
use crate::value::Value;
use crate::verbs::{Call, Verb};

const MAX_ORDER: u64 = 2000;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["coeff", "coefficient", "coeffs"],
        parameters: "p, x?, k?",
        summary: "The coefficient of x^k, or all the coefficients",
        example: ("coeff((x + 1/x)^4, x, -2)", "4"),
        run: coefficient,
    },
    Verb {
        names: &["degree"],
        parameters: "p, x?",
        summary: "The degree",
        example: ("degree(x^3*y + x, x)", "3"),
        run: |call| Ok((dense(call)?.len().saturating_sub(1) as i64).into()),
    },
    Verb {
        names: &["lcoeff", "leading_coefficient"],
        parameters: "p, x?",
        summary: "The leading coefficient",
        example: ("lcoeff(3*x^2 - x, x)", "3"),
        run: |call| Ok(dense(call)?.pop().unwrap_or_else(Expr::zero).into()),
    },
    Verb {
        names: &["symb2poly", "all_coeffs"],
        parameters: "p, x?",
        summary: "The coefficients, highest power first",
        example: ("symb2poly(x^2 - 3, x)", "[1, 0, -3]"),
        run: |call| Ok(Value::list(dense(call)?.into_iter().rev())),
    },
    Verb {
        names: &["poly2symb"],
        parameters: "coefficients, x?",
        summary: "The polynomial with these coefficients, highest power first",
        example: ("poly2symb([1, 0, -3], x)", "x^2 - 3"),
        run: evaluate,
    },
    Verb {
        names: &["horner", "polyval"],
        parameters: "p, a",
        summary: "The value of a polynomial or a list of coefficients",
        example: ("horner([1, 0, -3], 2)", "1"),
        run: evaluate,
    },
    Verb {
        names: &["quo", "PolynomialQuotient"],
        parameters: "p, q, x?",
        summary: "The quotient of long division",
        example: ("quo(x^3, x - 1, x)", "x^2 + x + 1"),
        run: |call| Ok(divide(call)?[0].clone().into()),
    },
    Verb {
        names: &["rem", "PolynomialRemainder"],
        parameters: "p, q, x?",
        summary: "The remainder of long division",
        example: ("rem(x^3, x - 2, x)", "8"),
        run: |call| Ok(divide(call)?[1].clone().into()),
    },
    Verb {
        names: &["quorem", "polydiv"],
        parameters: "p, q, x?",
        summary: "The quotient and the remainder",
        example: ("quorem(x^2, x - 1, x)", "[x + 1, 1]"),
        run: |call| Ok(Value::list(divide(call)?)),
    },
    Verb {
        names: &["gcd", "igcd", "hcf", "gcf", "PolynomialGCD"],
        parameters: "values...",
        summary: "The greatest common divisor of numbers or polynomials",
        example: ("gcd(x^2 - 1, x^2 + 2*x + 1)", "x + 1"),
        run: |call| common(call, true),
    },
    Verb {
        names: &["lcm", "ilcm", "PolynomialLCM"],
        parameters: "values...",
        summary: "The least common multiple of numbers or polynomials",
        example: ("lcm(4, 6, 10)", "60"),
        run: |call| common(call, false),
    },
    Verb {
        names: &["egcd", "gcdex"],
        parameters: "p, q, x?",
        summary: "[u, v, d] with u*p + v*q = d, the monic gcd",
        example: ("egcd(x + 1, x - 1, x)", "[1/2, -1/2, 1]"),
        run: extended_gcd,
    },
    Verb {
        names: &["resultant"],
        parameters: "p, q, x?",
        summary: "The resultant",
        example: ("resultant(x^2 - a, x - 2, x)", "4 - a"),
        run: resultant,
    },
    Verb {
        names: &["discriminant"],
        parameters: "p, x?",
        summary: "The discriminant",
        example: ("discriminant(x^2 + b*x + c, x)", "b^2 - 4*c"),
        run: discriminant,
    },
    Verb {
        names: &["content"],
        parameters: "p, x?",
        summary: "The gcd of the coefficients",
        example: ("content(12*x^2 + 18)", "6"),
        run: |call| Ok(content(call)?.0.into()),
    },
    Verb {
        names: &["primpart"],
        parameters: "p, x?",
        summary: "The polynomial over its content",
        example: ("primpart(12*x^2 + 18)", "2*x^2 + 3"),
        run: |call| Ok(content(call)?.1.into()),
    },
    Verb {
        names: &["sqrfree", "sqf"],
        parameters: "p, x?",
        summary: "The square-free factorisation",
        example: ("sqrfree(x^3 - 2*x^2 + x)", "x*(x - 1)^2"),
        run: square_free,
    },
    Verb {
        names: &["roots", "proot", "nroots", "polyroots"],
        parameters: "p, x?",
        summary: "All complex roots, repeated by multiplicity; proot and nroots give decimals",
        example: ("roots(x^3 - x^2, x)", "[0, 0, 1]"),
        run: roots,
    },
    Verb {
        names: &["gbasis", "groebner", "GroebnerBasis"],
        parameters: "polynomials, variables, order?",
        summary: "The reduced Gröbner basis: lexicographic, or with revlex graded reverse lexicographic",
        example: (
            "gbasis([x*y - 2, x - y - 1], [x, y])",
            "[x - y - 1, y^2 + y - 2]",
        ),
        run: groebner,
    },
    Verb {
        names: &["interp", "interpolate"],
        parameters: "xs, ys, x?",
        summary: "The polynomial of least degree through the points",
        example: ("interp([0, 1, 2], [1, 2, 5], x)", "x^2 + 1"),
        run: interpolate,
    },
    Verb {
        names: &["legendre", "LegendreP"],
        parameters: "n, x?",
        summary: "The Legendre polynomial",
        example: ("legendre(2)", "3*x^2/2 - 1/2"),
        run: |call| by_recurrence(call, "x", "((2*n + 1)*x*p - n*q)/(n + 1)"),
    },
    Verb {
        names: &["hermite", "HermiteH"],
        parameters: "n, x?",
        summary: "The Hermite polynomial of physics",
        example: ("hermite(2)", "4*x^2 - 2"),
        run: |call| by_recurrence(call, "2*x", "2*x*p - 2*n*q"),
    },
    Verb {
        names: &["laguerre", "LaguerreL"],
        parameters: "n, x?",
        summary: "The Laguerre polynomial",
        example: ("laguerre(2)", "x^2/2 - 2*x + 1"),
        run: |call| by_recurrence(call, "1 - x", "((2*n + 1 - x)*p - n*q)/(n + 1)"),
    },
    Verb {
        names: &["tchebyshev1", "chebyshevt"],
        parameters: "n, x?",
        summary: "The Chebyshev polynomial of the first kind",
        example: ("tchebyshev1(3)", "4*x^3 - 3*x"),
        run: |call| by_recurrence(call, "x", "2*x*p - q"),
    },
    Verb {
        names: &["tchebyshev2", "chebyshevu"],
        parameters: "n, x?",
        summary: "The Chebyshev polynomial of the second kind",
        example: ("tchebyshev2(2)", "4*x^2 - 1"),
        run: |call| by_recurrence(call, "2*x", "2*x*p - q"),
    },
];

fn not_polynomial(expr: &Expr, x: &Expr) -> Error {
    Error::bad_argument(format!("{expr} is not a polynomial in {x}"))
}

/// An expression, or `left - right` of an equation.
pub(super) fn as_difference(value: &Value) -> Result<Expr> {
    match value.condition().ok().and_then(Expr::as_call) {
        Some((axiom_core::Func::Equal, [left, right])) => Ok(exact(&(left - right))),
        _ => Ok(exact(value.scalar()?)),
    }
}

/// The first `count` arguments as polynomials in variable 0, which the next argument may name.
fn polynomials(call: &mut Call, count: usize) -> Result<(Ring, Vec<RatFun>)> {
    let (first, mut x) = call.subject(call.arguments.get(count).copied())?;
    let mut exprs = vec![as_difference(&first)?];
    for index in 1..count {
        exprs.push(as_difference(&call.value(index)?)?);
    }
    if call.count() == count && exprs[0].is_constant() {
        x = ranked_symbols(&exprs).first().cloned().unwrap_or(x);
    }
    let mut ring = Ring::with_generators([x.clone()]);
    let mut values = Vec::new();
    for expr in &exprs {
        let value = ring
            .convert(expr)
            .and_then(|value| ring.reduce(&value))
            .filter(|value| value.denominator().degree(0) == 0);
        let is_hidden = ring.generators()[1..]
            .iter()
            .any(|generator| generator.contains(&x));
        values.push(
            value
                .filter(|_| !is_hidden)
                .ok_or_else(|| not_polynomial(expr, &x))?,
        );
    }
    Ok((ring, values))
}

fn as_poly(value: &RatFun) -> Poly<RatFun> {
    value.to_fraction(0).0
}

/// The coefficients of the first argument, constant term first.
fn dense(call: &mut Call) -> Result<Vec<Expr>> {
    let (ring, values) = polynomials(call, 1)?;
    let mut dense: Vec<Expr> = as_poly(&values[0])
        .coefficients()
        .iter()
        .map(|coefficient| ring.expr(coefficient))
        .collect();
    while dense
        .pop_if(|last| axiom_algebra::is_zero(last) == Some(true))
        .is_some()
    {}
    Ok(dense)
}

fn coefficient(call: &mut Call) -> Result<Value> {
    let named = call
        .arguments
        .get(1)
        .copied()
        .filter(|node| node.name().is_some());
    if call.count() == 1 + usize::from(named.is_some()) {
        return Ok(Value::list(dense(call)?.into_iter().rev()));
    }
    // Only the wanted terms need to become expressions.
    if let Some([inner]) = call
        .node(0)?
        .arguments_of("expand")
        .filter(|_| call.evaluator.bound("expand").is_none())
    {
        call.arguments[0] = inner;
    }
    let (value, x) = call.subject(named)?;
    let last = call.scalar(call.count() - 1)?;
    // The power itself may be given, as in coeff(p, x^2*y).
    let wanted = if named.is_none() && !last.is_constant() {
        last
    } else {
        pow(&x, last)
    };
    let variables = if named.is_none() && !wanted.is_constant() {
        wanted.symbols()
    } else {
        vec![x]
    };
    let expr = value.scalar()?;
    let is_expanded = expr.terms().iter().all(|term| {
        term.factors()
            .iter()
            .all(|factor| !factor.base_and_exponent().0.is_sum())
    });
    if !is_expanded
        && let [x] = &variables[..]
        && let (base, exponent) = wanted.base_and_exponent()
        && base == x
        && let Some(degree) = exponent
            .as_i64()
            .and_then(|degree| u32::try_from(degree).ok())
        && let Some((ring, value)) = super::rewriting::sparse_polynomial(expr)
        && let Some(index) = ring.index_of(x)
    {
        let terms = value
            .numerator()
            .terms()
            .iter()
            .filter(|(monomial, _)| monomial.exponent(index) == degree);
        let part = axiom_poly::MPoly::from_terms(
            terms.map(|(monomial, coefficient)| (monomial.with(index, 0), coefficient.clone())),
        );
        return Ok(ring
            .expr(&RatFun::new(part, value.denominator().clone()))
            .into());
    }
    let expanded = if is_expanded {
        expr.clone()
    } else {
        multiplied_out(expr)
    };
    let mut found = Vec::new();
    for term in expanded.terms() {
        let is_bound = |factor: &&Expr| variables.iter().any(|variable| factor.contains(variable));
        if let Some(other) = term
            .factors()
            .iter()
            .filter(is_bound)
            .find(|factor| !variables.contains(factor.base_and_exponent().0))
        {
            return Err(not_polynomial(other, &variables[0])
                .with_hint("take the coefficient of a series: coeff(taylor(f, x = 0, k), x, k)"));
        }
        if term
            .factors()
            .iter()
            .filter(is_bound)
            .eq(wanted.factors().iter().filter(is_bound))
        {
            found.push(term / &wanted);
        }
    }
    Ok(add(found).into())
}

/// The argument at `index`, or else `x`.
fn point_or_x(call: &mut Call, index: usize) -> Result<Expr> {
    if call.count() > index {
        call.scalar(index)
    } else {
        Ok(call.evaluator.symbol("x"))
    }
}

fn evaluate(call: &mut Call) -> Result<Value> {
    let point = point_or_x(call, 1)?;
    let (value, x) = call.subject(None)?;
    let result = match value.scalars() {
        Ok(listed) => add(listed
            .iter()
            .rev()
            .zip(0i64..)
            .map(|(coefficient, k)| coefficient * pow(&point, k))),
        Err(_) => value.scalar()?.subs(&x, &point),
    };
    Ok(if result.is_constant() {
        normal(&result)
    } else {
        result
    }
    .defined()?
    .into())
}

fn written(ring: &mut Ring, poly: &Poly<RatFun>) -> Expr {
    let value = poly.to_ratfun(0);
    let value = ring.reduce(&value).unwrap_or(value);
    ring.expr(&value)
}

fn divide(call: &mut Call) -> Result<[Expr; 2]> {
    let (mut ring, values) = polynomials(call, 2)?;
    if values[1].is_zero() {
        return Err(Error::undefined("division by zero"));
    }
    // Two numbers with no variable named are divided as integers.
    if let (2, Some(a), Some(b)) = (call.count(), values[0].as_number(), values[1].as_number()) {
        let remainder = a.modulo(&b.abs());
        return Ok([(a - &remainder) / b, remainder].map(Expr::from));
    }
    let (quotient, remainder) = as_poly(&values[0]).div_rem(&as_poly(&values[1]));
    Ok([quotient, remainder].map(|part| written(&mut ring, &part)))
}

fn common(call: &mut Call, is_divisor: bool) -> Result<Value> {
    let exprs = Value::list(call.spread()?).scalars()?;
    if let Some(numbers) = exprs
        .iter()
        .map(Expr::as_number)
        .collect::<Option<Vec<_>>>()
    {
        let multiple = |a: Number, b: &Number| {
            if b.is_zero() {
                Number::ZERO
            } else {
                (&a * b).abs() / a.gcd(b)
            }
        };
        let start = if is_divisor {
            Number::ZERO
        } else {
            numbers.first().map_or(Number::ONE, |first| first.abs())
        };
        return Ok(numbers
            .into_iter()
            .fold(
                start,
                |a, b| if is_divisor { a.gcd(b) } else { multiple(a, b) },
            )
            .into());
    }
    let mut ring = Ring::fitted(&exprs);
    let values: Option<Vec<RatFun>> = exprs.iter().map(|expr| ring.convert(expr)).collect();
    let values = values.ok_or_else(|| Error::undefined("an argument has no finite value"))?;
    if let Some(odd) = ring
        .generators()
        .iter()
        .find(|generator| generator.is_constant() && axiom_algebra::is_algebraic(generator))
    {
        return Err(Error::unsolved(format!(
            "the coefficients must be rational, but {odd} is not"
        )));
    }
    if ring.generators().iter().any(Expr::is_integer) {
        axiom_core::notes::warn(
            "this is the answer for polynomials; at particular integers it may differ",
        );
    }
    let [above, below] = if is_divisor {
        [MPoly::gcd, MPoly::lcm]
    } else {
        [MPoly::lcm, MPoly::gcd]
    };
    let join = |a: RatFun, b: RatFun| {
        RatFun::new(
            above(a.numerator(), b.numerator()),
            below(a.denominator(), b.denominator()),
        )
    };
    Ok(ring
        .expr(
            &values
                .into_iter()
                .reduce(join)
                .expect("some value is not a number"),
        )
        .into())
}

fn extended_gcd(call: &mut Call) -> Result<Value> {
    let (mut ring, values) = polynomials(call, 2)?;
    if let (2, Some(a), Some(b)) = (call.count(), values[0].as_number(), values[1].as_number()) {
        return call.evaluator.call_verb("iegcd", vec![a.into(), b.into()]);
    }
    if ring.generators().iter().any(axiom_algebra::is_algebraic) {
        return Err(Error::unsolved("the coefficients must be free of radicals"));
    }
    let (gcd, u, v) = as_poly(&values[0]).extended_gcd(&as_poly(&values[1]));
    Ok(Value::list(
        [u, v, gcd].map(|part| written(&mut ring, &part)),
    ))
}

fn resultant(call: &mut Call) -> Result<Value> {
    let (mut ring, values) = polynomials(call, 2)?;
    let [p, q] = [&values[0], &values[1]];
    let scale =
        p.denominator().pow(q.numerator().degree(0)) * q.denominator().pow(p.numerator().degree(0));
    Ok(written(
        &mut ring,
        &Poly::constant(RatFun::new(
            p.numerator().resultant(q.numerator(), 0),
            scale,
        )),
    )
    .into())
}

fn discriminant(call: &mut Call) -> Result<Value> {
    let (mut ring, values) = polynomials(call, 1)?;
    let degree = values[0]
        .numerator()
        .degree(0)
        .checked_sub(1)
        .ok_or_else(|| call.wrong(0, "of degree 1 or more"))?;
    let value = RatFun::new(
        values[0].numerator().discriminant(0),
        values[0].denominator().pow(2 * degree),
    );
    Ok(written(&mut ring, &Poly::constant(value)).into())
}

fn content(call: &mut Call) -> Result<(Expr, Expr)> {
    let (ring, values) = polynomials(call, 1)?;
    let content = RatFun::new(
        values[0].numerator().content_in(0),
        values[0].denominator().clone(),
    );
    Ok((
        ring.expr(&content),
        if content.is_zero() {
            Expr::zero()
        } else {
            ring.expr(&(&values[0] / content))
        },
    ))
}

fn square_free(call: &mut Call) -> Result<Value> {
    let (ring, values) = polynomials(call, 1)?;
    let (above, below) = (values[0].numerator(), values[0].denominator());
    let parts = if above.is_zero() {
        Vec::new()
    } else {
        above.square_free()
    };
    let powers = parts
        .iter()
        .map(|(part, times)| pow(ring.polynomial(part), i64::from(*times)));
    Ok((mul(powers) * Expr::from(above.content()) / ring.polynomial(below)).into())
}

fn roots(call: &mut Call) -> Result<Value> {
    let listed = if call.count() == 1 {
        call.value(0)?.scalars().ok()
    } else {
        None
    };
    let dense = listed.map_or_else(
        || dense(call),
        |listed| Ok(listed.into_iter().rev().collect()),
    )?;
    if dense.iter().all(Expr::is_zero) {
        return Err(Error::undefined(
            "every number is a root of the zero polynomial",
        ));
    }
    let mut roots: Vec<Expr> = polynomial_roots(&dense, Over::Complexes)?
        .into_iter()
        .flat_map(|(root, times)| vec![root; times as usize])
        .collect();
    sort_roots(&mut roots);
    let wants_decimals = ["proot", "nroots"]
        .iter()
        .any(|name| call.name.eq_ignore_ascii_case(name));
    Ok(Value::list(roots.iter().map(|root| {
        if wants_decimals {
            axiom_algebra::approximate(root, 0)
        } else {
            root.clone()
        }
    })))
}

fn groebner(call: &mut Call) -> Result<Value> {
    let variables = call.declare_all(call.node(1)?)?;
    let order = match call.arguments.get(2).map(|node| node.name()) {
        None | Some(Some("lex" | "plex")) => TermOrder::Lexicographic,
        Some(Some("revlex" | "grevlex")) => TermOrder::GradedReverse,
        _ => return Err(call.wrong(2, "lex or revlex")),
    };
    let mut ring = Ring::with_generators(variables);
    let mut polys = Vec::new();
    for item in call.value(0)?.items()? {
        let value = ring
            .convert(&as_difference(item)?)
            .filter(RatFun::is_polynomial);
        let value = value.filter(|_| {
            ring.generators()
                .iter()
                .all(|generator| generator.as_symbol().is_some())
        });
        polys.push(
            value
                .ok_or_else(|| call.wrong(0, "a list of polynomials with rational coefficients"))?
                .numerator()
                .clone(),
        );
    }
    Ok(Value::list(
        Groebner::new(&polys, order)
            .polynomials()
            .rev()
            .map(|poly| ring.polynomial(poly)),
    ))
}

/// Newton's divided differences.
pub fn interpolate(call: &mut Call) -> Result<Value> {
    let (xs, mut ys, x) = (
        call.value(0)?.scalars()?,
        call.value(1)?.scalars()?,
        point_or_x(call, 2)?,
    );
    if xs.len() != ys.len() || xs.is_empty() {
        return Err(Error::bad_argument(format!(
            "there are {} points and {} values",
            xs.len(),
            ys.len()
        )));
    }
    for gap in 1..xs.len() {
        for index in (gap..xs.len()).rev() {
            ys[index] = normal(&((&ys[index] - &ys[index - 1]) / (&xs[index] - &xs[index - gap])));
        }
    }
    let value = xs
        .iter()
        .zip(&ys)
        .rev()
        .fold(Expr::zero(), |value, (node, difference)| {
            multiplied_out(&(value * (&x - node) + difference))
        });
    Ok(value
        .defined()
        .map_err(|_| Error::bad_argument("the points must differ"))?
        .into())
}

/// `next` gives the member after `p`, which has order `n` and follows `q`.
fn by_recurrence(call: &mut Call, first: &'static str, next: &'static str) -> Result<Value> {
    let (order, point, x) = (
        call.natural(0, MAX_ORDER)?,
        point_or_x(call, 1)?,
        Expr::dummy("x", axiom_core::Facts::COMPLEX),
    );
    let (mut current, mut following) = (Expr::one(), formula(first, &[("x", &x)]));
    for n in 1..=order as i64 {
        let after = axiom_core::distribute(&formula(
            next,
            &[
                ("x", &x),
                ("n", &n.into()),
                ("p", &following),
                ("q", &current),
            ],
        ));
        current = std::mem::replace(&mut following, after);
    }
    Ok(current.subs(&x, &point).defined()?.into())
}
