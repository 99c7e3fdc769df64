//! Verbs on polynomials. Lists of coefficients run from the highest power.

use axiom_algebra::approximate;
use axiom_algebra::polynomial::{
    self, OrthogonalFamily, Polynomial, PolynomialPair, coefficient_of,
};
use axiom_algebra::{Over, normal, polynomial_roots, ranked_symbols, sort_roots};
use axiom_core::{Condition, Error, Expr, Func, Kind, Result, add, budget, notes, pow};
use axiom_eval::verb::{Natural, Spread, Variable, Variables, Word};
use axiom_eval::{Call, Value, Verb, form};
use axiom_grammar::Node;
use axiom_poly::TermOrder;

type Degree = Natural<2000>;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["coeff", "coefficient", "coeffs"],
        summary: "The coefficient of x^k, or all the coefficients",
        example: ("coeff((x + 1/x)^4, x, -2)", "4"),
        forms: &[
            form!(|call, p: Value, x: Option<Variable>| highest_first(call, p, x)?),
            form!(|call, p: &Node, k: Expr| coefficient(call, p, None, k)?),
            form!(|call, p: &Node, x: Variable, k: Expr| coefficient(call, p, Some(x), k)?),
        ],
    },
    Verb {
        names: &["degree"],
        summary: "The degree",
        example: ("degree(x^3*y + x, x)", "3"),
        forms: &[form!(|call, p: Value, x: Option<Variable>| highest_first(
            call, p, x
        )?
        .len()
        .saturating_sub(1))],
    },
    Verb {
        names: &["lcoeff", "leading_coefficient"],
        summary: "The leading coefficient",
        example: ("lcoeff(3*x^2 - x, x)", "3"),
        forms: &[form!(|call, p: Value, x: Option<Variable>| one(
            call, p, x
        )?
        .coefficients()
        .pop()
        .unwrap_or_else(Expr::zero))],
    },
    Verb {
        names: &["symb2poly", "all_coeffs"],
        summary: "The coefficients, highest power first",
        example: ("symb2poly(x^2 - 3, x)", "[1, 0, -3]"),
        forms: &[form!(|call, p: Value, x: Option<Variable>| highest_first(
            call, p, x
        )?)],
    },
    Verb {
        names: &["poly2symb"],
        summary: "The polynomial with these coefficients, highest power first",
        example: ("poly2symb([1, 0, -3], x)", "x^2 - 3"),
        forms: &[form!(|call, coefficients: Value, x: Option<Expr>| {
            value_at(call, coefficients, &point_or_x(call, x))?
        })],
    },
    Verb {
        names: &["horner", "polyval"],
        summary: "The value of a polynomial or a list of coefficients",
        example: ("horner([1, 0, -3], 2)", "1"),
        forms: &[form!(|call, p: Value, a: Expr| value_at(call, p, &a)?)],
    },
    Verb {
        names: &["quo", "PolynomialQuotient"],
        summary: "The quotient of long division",
        example: ("quo(x^3, x - 1, x)", "x^2 + x + 1"),
        forms: &[form!(|call, p: Value, q: Value, x: Option<Variable>| {
            divide(call, p, &q, x)?[0].clone()
        })],
    },
    Verb {
        names: &["rem", "PolynomialRemainder"],
        summary: "The remainder of long division",
        example: ("rem(x^3, x - 2, x)", "8"),
        forms: &[form!(|call, p: Value, q: Value, x: Option<Variable>| {
            divide(call, p, &q, x)?[1].clone()
        })],
    },
    Verb {
        names: &["quorem", "polydiv"],
        summary: "The quotient and the remainder",
        example: ("quorem(x^2, x - 1, x)", "[x + 1, 1]"),
        forms: &[form!(|call, p: Value, q: Value, x: Option<Variable>| {
            Value::list(divide(call, p, &q, x)?)
        })],
    },
    Verb {
        names: &["gcd", "igcd", "hcf", "gcf", "PolynomialGCD"],
        summary: "The greatest common divisor of numbers or polynomials",
        example: ("gcd(x^2 - 1, x^2 + 2*x + 1)", "x + 1"),
        forms: &[form!(|values: Spread| common(
            polynomial::gcd,
            &values.scalars()?
        )?)],
    },
    Verb {
        names: &["lcm", "ilcm", "PolynomialLCM"],
        summary: "The least common multiple of numbers or polynomials",
        example: ("lcm(4, 6, 10)", "60"),
        forms: &[form!(|values: Spread| common(
            polynomial::lcm,
            &values.scalars()?
        )?)],
    },
    Verb {
        names: &["egcd", "gcdex"],
        summary: "[u, v, d] with u*p + v*q = d, the monic gcd",
        example: ("egcd(x + 1, x - 1, x)", "[1/2, -1/2, 1]"),
        forms: &[form!(|call, p: Value, q: Value, x: Option<Variable>| {
            extended_gcd(call, p, &q, x)?
        })],
    },
    Verb {
        names: &["resultant"],
        summary: "The resultant",
        example: ("resultant(x^2 - a, x - 2, x)", "4 - a"),
        forms: &[form!(|call, p: Value, q: Value, x: Option<Variable>| pair(
            call, p, &q, x
        )?
        .resultant())],
    },
    Verb {
        names: &["discriminant"],
        summary: "The discriminant",
        example: ("discriminant(x^2 + b*x + c, x)", "b^2 - 4*c"),
        forms: &[form!(|call, p: Value, x: Option<Variable>| one(
            call, p, x
        )?
        .discriminant()
        .ok_or_else(|| call.wrong(0, "of degree 1 or more"))?)],
    },
    Verb {
        names: &["content"],
        summary: "The gcd of the coefficients",
        example: ("content(12*x^2 + 18)", "6"),
        forms: &[form!(|call, p: Value, x: Option<Variable>| {
            content_and_primitive_part(call, p, x)?.0
        })],
    },
    Verb {
        names: &["primpart"],
        summary: "The polynomial over its content",
        example: ("primpart(12*x^2 + 18)", "2*x^2 + 3"),
        forms: &[form!(|call, p: Value, x: Option<Variable>| {
            content_and_primitive_part(call, p, x)?.1
        })],
    },
    Verb {
        names: &["sqrfree", "sqf"],
        summary: "The square-free factorisation",
        example: ("sqrfree(x^3 - 2*x^2 + x)", "x*(x - 1)^2"),
        forms: &[form!(|call, p: Value, x: Option<Variable>| one(
            call, p, x
        )?
        .square_free())],
    },
    Verb {
        names: &["rootof"],
        summary: "The k-th real root from the left, counted from 1 and by multiplicity",
        example: ("rootof(t^5 - t - 1, t, 1)", "1.167303978"),
        forms: &[form!(|p: Value, t: Variable, k: Degree| numbered_root(
            &p,
            &t.0,
            k.0 as usize
        )?)],
    },
    Verb {
        names: &["roots", "proot", "nroots", "polyroots"],
        summary: "All complex roots, repeated by multiplicity; proot and nroots give decimals",
        example: ("roots(x^3 - x^2, x)", "[0, 0, 1]"),
        forms: &[form!(|call, p: Value, x: Option<Variable>| roots(
            call, p, x
        )?)],
    },
    Verb {
        names: &["gbasis", "groebner", "GroebnerBasis"],
        summary: "The reduced Gröbner basis: lexicographic, or with revlex graded reverse \
            lexicographic",
        example: (
            "gbasis([x*y - 2, x - y - 1], [x, y])",
            "[x - y - 1, y^2 + y - 2]",
        ),
        forms: &[form!(|call,
                        polynomials: Value,
                        variables: Variables,
                        order: Option<Word>| {
            groebner(call, &polynomials, variables.0, order)?
        })],
    },
    Verb {
        names: &["interp", "interpolate"],
        summary: "The polynomial of least degree through the points",
        example: ("interp([0, 1, 2], [1, 2, 5], x)", "x^2 + 1"),
        forms: &[form!(|call,
                        xs: Vec<Expr>,
                        ys: Vec<Expr>,
                        x: Option<Expr>| {
            polynomial::interpolate(&xs, ys, &point_or_x(call, x))?
        })],
    },
    Verb {
        names: &["legendre", "LegendreP"],
        summary: "The Legendre polynomial, or the associated function of order m",
        example: ("legendre(2)", "3*x^2/2 - 1/2"),
        forms: &[
            form!(|call, n: Degree, x: Option<Expr>| {
                OrthogonalFamily::LEGENDRE.member(n.0, &point_or_x(call, x))?
            }),
            form!(|call, n: Expr, m: Expr, x: Expr| {
                call.evaluator.apply(Func::LegendreP, &[n, m, x])?
            }),
        ],
    },
    Verb {
        names: &["hermite", "HermiteH"],
        summary: "The Hermite polynomial of physics",
        example: ("hermite(2)", "4*x^2 - 2"),
        forms: &[form!(|call, n: Degree, x: Option<Expr>| {
            OrthogonalFamily::HERMITE.member(n.0, &point_or_x(call, x))?
        })],
    },
    Verb {
        names: &["laguerre", "LaguerreL"],
        summary: "The Laguerre polynomial, or the generalised function of order a",
        example: ("laguerre(2)", "x^2/2 - 2*x + 1"),
        forms: &[
            form!(|call, n: Degree, x: Option<Expr>| {
                OrthogonalFamily::LAGUERRE.member(n.0, &point_or_x(call, x))?
            }),
            form!(|call, n: Expr, a: Expr, x: Expr| {
                call.evaluator.apply(Func::Laguerre, &[n, a, x])?
            }),
        ],
    },
    Verb {
        names: &["tchebyshev1", "chebyshevt"],
        summary: "The Chebyshev polynomial of the first kind",
        example: ("tchebyshev1(3)", "4*x^3 - 3*x"),
        forms: &[form!(|call, n: Degree, x: Option<Expr>| {
            OrthogonalFamily::CHEBYSHEV_T.member(n.0, &point_or_x(call, x))?
        })],
    },
    Verb {
        names: &["tchebyshev2", "chebyshevu"],
        summary: "The Chebyshev polynomial of the second kind",
        example: ("tchebyshev2(2)", "4*x^2 - 1"),
        forms: &[form!(|call, n: Degree, x: Option<Expr>| {
            OrthogonalFamily::CHEBYSHEV_U.member(n.0, &point_or_x(call, x))?
        })],
    },
];

pub(crate) fn point_or_x(call: &Call, point: Option<Expr>) -> Expr {
    point.unwrap_or_else(|| call.evaluator.symbol("x"))
}

fn one(call: &mut Call, p: Value, x: Option<Variable>) -> Result<Polynomial> {
    let (p, x) = call.subject(p, x)?;
    let polynomial = Polynomial::new(&p.difference()?, &x)?;
    note_leading(&polynomial);
    Ok(polynomial)
}

/// The degree is taken to be what it seems.
fn note_leading(polynomial: &Polynomial) {
    if let Some(leading) = polynomial.coefficients().pop()
        && !leading.is_constant()
        && !leading.is_nonzero()
    {
        notes::condition(Condition::Tacit(leading.nonzero()));
    }
}

/// Notes that a result came from the form of these expressions: see [`Condition::Generic`].
pub(crate) fn note_generic(arguments: &[Expr], is_formal: bool) {
    let about: Vec<Expr> = arguments.iter().flat_map(Expr::symbols).collect();
    if !about.is_empty() {
        notes::condition(Condition::Generic { about, is_formal });
    }
}

/// A gcd or an lcm. With a number among the arguments, or as the result, the variables may well
/// stand for integers.
fn common(find: fn(&[Expr]) -> Result<Expr>, arguments: &[Expr]) -> Result<Expr> {
    let found = find(arguments)?;
    note_generic(
        arguments,
        !arguments.iter().chain([&found]).any(Expr::is_constant),
    );
    note_coprime_cofactors(arguments);
    Ok(found)
}

/// At some values of their other variables, polynomials share a further factor: `x - 1` and `x - a`
/// at `a = 1`. Those are the zeros of the resultant of what the gcd leaves of them.
fn note_coprime_cofactors(arguments: &[Expr]) {
    let variables = ranked_symbols(arguments);
    let [x, parameters @ ..] = &variables[..] else {
        return;
    };
    if parameters.is_empty() || arguments.len() < 2 {
        return;
    }

    let resultant = || {
        let [p, q] = arguments else { return None };
        // Converting so many nodes would alone spend the share.
        if (p.size() + q.size()) as u64 > budget::COPRIME_COFACTORS / 4 {
            return None;
        }
        let divisor = polynomial::gcd(arguments).ok()?;
        let [p, q] = [p, q].map(|side| normal(&(side / &divisor)));
        if p.is_free_of(x) || q.is_free_of(x) {
            return Some(Expr::one());
        }
        Some(PolynomialPair::new(&p, &q, x).ok()?.resultant())
    };
    match budget::attempt(budget::COPRIME_COFACTORS, || notes::quietly(resultant)) {
        Ok(Some(resultant)) if resultant.is_constant() => {}
        Ok(Some(resultant)) => notes::condition(Condition::Tacit(resultant.nonzero())),
        _ => note_generic(parameters, false),
    }
}

fn content_and_primitive_part(
    call: &mut Call,
    p: Value,
    x: Option<Variable>,
) -> Result<(Expr, Expr)> {
    let polynomial = one(call, p, x)?;
    note_generic(&polynomial.coefficients(), true);
    Ok(polynomial.content_and_primitive_part())
}

fn pair(call: &mut Call, p: Value, q: &Value, named: Option<Variable>) -> Result<PolynomialPair> {
    let is_named = named.is_some();
    let (p, mut x) = call.subject(p, named)?;
    let (p, q) = (p.difference()?, q.difference()?);
    if !is_named && p.is_constant() {
        x = ranked_symbols(std::slice::from_ref(&q))
            .first()
            .cloned()
            .unwrap_or(x);
    }
    let is_parameter = |node: &Expr| match node.kind() {
        Kind::Symbol(_) => *node != x,
        kind => matches!(kind, Kind::Unknown(..)),
    };
    for polynomial in [&p, &q]
        .into_iter()
        .filter(|side| side.any(&is_parameter))
        .filter_map(|side| Polynomial::new(side, &x).ok())
    {
        note_leading(&polynomial);
    }
    PolynomialPair::new(&p, &q, &x)
}

fn highest_first(call: &mut Call, p: Value, x: Option<Variable>) -> Result<Vec<Expr>> {
    Ok(one(call, p, x)?.coefficients().into_iter().rev().collect())
}

fn coefficient(call: &mut Call, p: &Node, named: Option<Variable>, power: Expr) -> Result<Expr> {
    // Only the wanted terms of `expand(…)` need to become expressions.
    let p = match p.arguments_of("expand") {
        Some([inner]) if call.evaluator.bound("expand").is_none() => inner,
        _ => p,
    };
    // The monomial itself may be given, as in coeff(p, x^2*y).
    let is_monomial = named.is_none() && !power.is_constant();

    let value = call.evaluator.value(p)?;
    let (value, x) = call.subject(value, named)?;
    if is_monomial {
        return coefficient_of(value.scalar()?, &power, &power.symbols());
    }
    // Which term has a symbolic power depends on the value of that.
    let powers = value
        .scalar()?
        .find_all(|node| node.as_power().is_some_and(|(base, _)| base.contains(&x)));
    let mut exponents: Vec<Expr> = powers
        .iter()
        .map(|node| node.base_and_exponent().1.clone())
        .collect();
    exponents.push(power.clone());
    note_generic(&exponents, false);
    coefficient_of(value.scalar()?, &pow(&x, power), &[x])
}

fn value_at(call: &mut Call, p: Value, point: &Expr) -> Result<Expr> {
    let (p, x) = call.subject(p, None)?;
    if p.scalar().is_ok() {
        call.require_at(&[(x.clone(), point.clone())])?;
    }
    let value = match p.scalars() {
        Ok(listed) => add(listed
            .iter()
            .rev()
            .zip(0i64..)
            .map(|(coefficient, k)| coefficient * pow(point, k))),
        Err(_) => p.scalar()?.subs(&x, point),
    };
    if value.is_constant() {
        normal(&value)
    } else {
        value
    }
    .defined()
}

/// Two numbers with no variable named are divided as integers.
fn divide(call: &mut Call, p: Value, q: &Value, x: Option<Variable>) -> Result<[Expr; 2]> {
    let is_named = x.is_some();
    let sides: Vec<Expr> = [&p, q].into_iter().flat_map(Value::difference).collect();
    let pair = pair(call, p, q, x)?;
    if !is_named && sides.iter().any(|side| side.is_free_of(pair.variable())) {
        // As in rem(n, 3) and rem(n, m), integers may well be meant.
        note_generic(&sides, false);
    } else if !is_named {
        // The division is the same for all values of the other variables.
        note_generic(std::slice::from_ref(pair.variable()), true);
    }
    match pair.as_numbers() {
        Some((a, b)) if !is_named && !b.is_zero() => {
            let remainder = a.modulo(&b.abs());
            Ok([(a - &remainder) / b, remainder].map(Expr::from))
        }
        _ => pair.divide(),
    }
}

fn extended_gcd(call: &mut Call, p: Value, q: &Value, x: Option<Variable>) -> Result<Value> {
    let is_named = x.is_some();
    note_generic(&[p.symbols(), q.symbols()].concat(), true);
    let pair = pair(call, p, q, x)?;
    match pair.as_numbers() {
        Some((a, b)) if !is_named => {
            let a = a.to_integer().ok_or_else(|| call.wrong(0, "an integer"))?;
            let b = b.to_integer().ok_or_else(|| call.wrong(1, "an integer"))?;
            Ok(crate::discrete::bezout(a, b).into())
        }
        _ => Ok(Value::list(pair.extended_gcd()?)),
    }
}

fn roots(call: &mut Call, p: Value, x: Option<Variable>) -> Result<Vec<Expr>> {
    let dense: Vec<Expr> = match p.scalars() {
        Ok(listed) if x.is_none() => listed.into_iter().rev().collect(),
        _ => one(call, p, x)?.coefficients(),
    };
    if dense.iter().all(Expr::is_zero) {
        return Err(Error::undefined(
            "every number is a root of the zero polynomial",
        ));
    }

    if let Some(leading) = dense.iter().rfind(|entry| !entry.is_zero())
        && !leading.is_constant()
    {
        notes::condition(Condition::Tacit(leading.nonzero()));
    }
    let distinct = polynomial_roots(&dense, Over::Complexes)?.into_iter();
    let mut roots: Vec<Expr> = distinct
        .flat_map(|(root, times)| vec![root; times as usize])
        .collect();
    sort_roots(&mut roots);
    if ["proot", "nroots"]
        .iter()
        .any(|name| call.name.eq_ignore_ascii_case(name))
    {
        return Ok(roots.iter().map(|root| approximate(root, 0)).collect());
    }
    Ok(roots)
}

fn numbered_root(p: &Value, t: &Expr, place: usize) -> Result<Expr> {
    let dense = Polynomial::new(&p.difference()?, t)?.coefficients();
    axiom_algebra::real_root(&dense, place)
}

fn groebner(
    call: &Call,
    polynomials: &Value,
    variables: Vec<Expr>,
    order: Option<Word>,
) -> Result<Vec<Expr>> {
    let order = match order.as_ref().map(|word| word.0.as_str()) {
        None | Some("lex" | "plex") => TermOrder::Lexicographic,
        Some("revlex" | "grevlex") => TermOrder::GradedReverse,
        _ => return Err(call.wrong(2, "lex or revlex")),
    };
    let exprs = polynomials
        .items()?
        .iter()
        .map(Value::difference)
        .collect::<Result<Vec<_>>>()?;
    polynomial::groebner_basis(&exprs, variables, order)
        .ok_or_else(|| call.wrong(0, "a list of polynomials with rational coefficients"))
}
