//! Finite fields, and matrices and polynomials modulo an integer.
//!
//! A verb whose name ends in `_mod` is also what its stem means with `modulus=`, so `det_mod(A, 7)`
//! is `det(A, modulus=7)`.

use axiom_algebra::Matrix;
use axiom_algebra::polynomial::PolynomialPair;
use axiom_core::{Condition, Error, Expr, Number, Result, add, expand, notes};
use axiom_discrete::galois::{self, Dense, Remainders};
use axiom_discrete::{congruence, residue_matrix};
use axiom_eval::verb::{Argument, Given, Natural, Variable};
use axiom_eval::{Call, Value, Verb, form};
use axiom_grammar::Node;
use axiom_poly::Zp;
use rug::Integer;

use super::field_arithmetic::in_field;
use crate::algebra::PrimeField;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["sqrt_mod"],
        summary: "The least square root modulo m, or with all_roots=true each one",
        example: ("sqrt_mod(10, 13, all_roots=true)", "[6, 7]"),
        forms: &[form!(
            |a: Integer, #[keyword] m: Modulus, #[keyword] all_roots: Option<bool>| roots_of(
                &a, 2, &m.0, all_roots
            )?
        )],
    },
    Verb {
        names: &["nthroot_mod"],
        summary: "The same for x^n = a",
        example: ("nthroot_mod(8, 3, 19, true)", "[2, 3, 14]"),
        forms: &[form!(
            |call,
             a: Integer,
             n: Natural<10_000>,
             m: Modulus,
             #[keyword] all_roots: Option<bool>| {
                if n.0 == 0 {
                    return Err(call.wrong(1, "a positive integer"));
                }
                roots_of(&a, n.0 as usize, &m.0, all_roots)?
            }
        )],
    },
    Verb {
        names: &["is_quad_residue"],
        summary: "Whether a has a square root modulo m",
        example: ("is_quad_residue(5, 13)", "false"),
        forms: &[form!(|a: Integer, m: Modulus| !roots_of(
            &a,
            2,
            &m.0,
            Some(true)
        )?
        .items()?
        .is_empty())],
    },
    Verb {
        names: &["gf", "galois_field"],
        summary: "Arithmetic in GF(q), on polynomials or on integers whose digits in base p are \
            their coefficients; the default modulus is the first primitive polynomial",
        example: ("gf(0x57*0x83, 2^8, x^8 + x^4 + x^3 + x + 1)", "193"),
        forms: &[form!(|call,
                        e: &Node,
                        q: Integer,
                        #[keyword(modulus, irreducible_poly)]
                        modulus: Option<Expr>| {
            in_field(call, e, &q, modulus)?
        })],
    },
    Verb {
        names: &["irreducible_poly", "primitive_poly"],
        summary: "The first monic irreducible, or primitive, polynomial of this degree modulo p",
        example: ("irreducible_poly(2, 8)", "x^8 + x^4 + x^3 + x + 1"),
        forms: &[form!(|call, p: PrimeField, degree: Natural<600>| {
            let ring = Remainders::first(
                p.0,
                degree.0 as usize,
                call.name.to_lowercase().starts_with('p'),
            )?;
            galois::written(&ring.modulus, &call.evaluator.symbol("x"))
        })],
    },
    Verb {
        names: &["is_irreducible"],
        summary: "Whether a polynomial has no proper factor modulo a prime",
        example: ("is_irreducible(x^2 + 1, modulus=3)", "true"),
        forms: &[form!(|call, f: Expr, #[keyword] modulus: PrimeField| {
            galois::is_irreducible(modulus.0, &read(call, [f], None, modulus.0)?.0[0])
        })],
    },
    Verb {
        names: &["is_primitive"],
        summary: "Whether the powers of x are all the units modulo a polynomial and a prime",
        example: ("is_primitive(x^4 + x + 1, modulus=2)", "true"),
        forms: &[form!(|call, f: Expr, #[keyword] modulus: PrimeField| {
            let ([f], _) = read(call, [f], None, modulus.0)?;
            Remainders::new(modulus.0, f)?.is_primitive()?
        })],
    },
    Verb {
        names: &["invert"],
        summary: "The inverse of f modulo g, for integers or polynomials, perhaps modulo \
            a prime too",
        example: ("invert(x, x^2 + x + 1, modulus=2)", "x + 1"),
        forms: &[form!(
            |call,
             f: Expr,
             g: Expr,
             x: Option<Variable>,
             #[keyword_only] modulus: Option<PrimeField>| {
                invert(call, f, g, x, modulus)?
            }
        )],
    },
    Verb {
        names: &["powmod_mod"],
        summary: "f^n modulo the polynomial g and a prime",
        example: ("powmod(x, 7, x^3 + x + 1, modulus=2)", "1"),
        forms: &[form!(
            |call, f: Expr, n: Integer, g: Expr, #[keyword] modulus: PrimeField| {
                let ([f, g], x) = read(call, [f, g], None, modulus.0)?;
                galois::written(&Remainders::new(modulus.0, g)?.power(&f, &n)?, &x)
            }
        )],
    },
    Verb {
        names: &["expand_mod"],
        summary: "A polynomial with its coefficients reduced",
        example: ("expand((x + 1)^3, modulus=3)", "x^3 + 1"),
        forms: &[form!(
            |f: Value, #[keyword] modulus: Modulus| f.try_map(&mut |f| reduced(f, &modulus.0))?
        )],
    },
    Verb {
        names: &["quorem_mod", "quo_mod", "rem_mod"],
        summary: "The quotient, the remainder or both",
        example: ("rem(x^4, x^2 + x + 1, modulus=2)", "x"),
        forms: &[form!(
            |call, f: Expr, g: Expr, x: Option<Variable>, #[keyword_only] modulus: Modulus| {
                let (f, g) = (reduced(&f, &modulus.0)?, reduced(&g, &modulus.0)?);
                let x = variable(call, &[f.clone(), g.clone()], x)?;
                let [quotient, remainder] = PolynomialPair::new(&f, &g, &x)?.divide()?;
                let both = [
                    reduced(&quotient, &modulus.0)?,
                    reduced(&remainder, &modulus.0)?,
                ];
                match crate::find(call.name.trim_end_matches("_mod")).map(Verb::name) {
                    Some("quo") => Value::from(&both[0]),
                    Some("rem") => Value::from(&both[1]),
                    _ => Value::list(both),
                }
            }
        )],
    },
    Verb {
        names: &["gcd_mod"],
        summary: "The monic greatest common divisor modulo a prime",
        example: ("gcd(x^2 + 1, x + 1, modulus=2)", "x + 1"),
        forms: &[form!(
            |call, f: Expr, g: Expr, x: Option<Variable>, #[keyword_only] modulus: PrimeField| {
                let ([f, g], x) = read(call, [f, g], x, modulus.0)?;
                galois::written(&galois::extended_gcd(modulus.0, &f, &g)[2], &x)
            }
        )],
    },
    Verb {
        names: &["egcd_mod"],
        summary: "[u, v, d] with u*f + v*g = d modulo a prime",
        example: ("egcd(x, x + 1, modulus=3)", "[2, 1, 1]"),
        forms: &[form!(
            |call, f: Expr, g: Expr, x: Option<Variable>, #[keyword_only] modulus: PrimeField| {
                let ([f, g], x) = read(call, [f, g], x, modulus.0)?;
                Value::list(
                    galois::extended_gcd(modulus.0, &f, &g).map(|part| galois::written(&part, &x)),
                )
            }
        )],
    },
    Verb {
        names: &["roots_mod"],
        summary: "The residues at which a polynomial is 0",
        example: ("roots(x^2 - 1, modulus=8)", "[1, 3, 5, 7]"),
        forms: &[form!(
            |call, f: Expr, x: Option<Variable>, #[keyword_only] modulus: Modulus| {
                let x = variable(call, std::slice::from_ref(&f), x)?;
                let dense = axiom_core::coefficients(&f, &x)
                    .ok_or_else(|| call.wrong(0, "a polynomial"))?;
                let residues = dense
                    .iter()
                    .map(|c| residue_matrix::residue(c, &modulus.0))
                    .collect::<Result<Vec<_>>>()?;
                all_roots(&residues, &modulus.0)?
            }
        )],
    },
    Verb {
        names: &["inv_mod"],
        summary: "The inverse of a matrix, or of an integer",
        example: ("inv([[3, 3], [2, 5]], modulus=26)", "[[15, 17], [20, 9]]"),
        forms: &[form!(
            |call, matrix: Value, #[keyword] modulus: Modulus| match matrix.scalar() {
                Ok(unit) => Value::from(residue_matrix::residue(
                    &call.reciprocal(unit)?,
                    &modulus.0
                )?),
                Err(_) => residue_matrix::inverse(&call.matrix(&matrix)?, &modulus.0)?.into(),
            }
        )],
    },
    Verb {
        names: &["det_mod"],
        summary: "The determinant",
        example: ("det([[1, 2], [3, 4]], modulus=7)", "5"),
        forms: &[form!(|matrix: Matrix, #[keyword] modulus: Modulus| {
            residue_matrix::residue(
                &residue_matrix::reduced(&matrix, &modulus.0)?.determinant()?,
                &modulus.0,
            )?
        })],
    },
    Verb {
        names: &["matpow_mod"],
        summary: "A power, however large",
        example: (
            "matpow([[1, 1], [1, 0]], 10^18, modulus=10)",
            "[[1, 5], [5, 6]]",
        ),
        forms: &[form!(|matrix: Matrix,
                        n: Integer,
                        #[keyword] modulus: Modulus| {
            residue_matrix::matrix_power(&matrix, &n, &modulus.0)?
        })],
    },
    Verb {
        names: &["rref_mod"],
        summary: "The reduced row echelon form modulo a prime",
        example: ("rref([[1, 2], [3, 1]], modulus=5)", "[[1, 2], [0, 0]]"),
        forms: &[form!(|matrix: Matrix, #[keyword] modulus: Modulus| {
            residue_matrix::echelon(&matrix, &modulus.0)?.0
        })],
    },
    Verb {
        names: &["rank_mod"],
        summary: "The rank modulo a prime",
        example: ("rank([[1, 2], [3, 1]], modulus=5)", "1"),
        forms: &[form!(|matrix: Matrix, #[keyword] modulus: Modulus| {
            residue_matrix::echelon(&matrix, &modulus.0)?.1.len()
        })],
    },
    Verb {
        names: &["ker_mod"],
        summary: "A basis of the null space modulo a prime, in rows",
        example: ("ker([[1, 2], [3, 1]], modulus=5)", "[[3, 1]]"),
        forms: &[form!(|matrix: Matrix, #[keyword] modulus: Modulus| {
            residue_matrix::kernel(&matrix, &modulus.0)?
        })],
    },
    Verb {
        names: &["linsolve_mod"],
        summary: "The one x with matrix*x = b",
        example: ("linsolve([[1, 1], [1, 2]], [0, 1], modulus=5)", "[4, 1]"),
        forms: &[form!(|matrix: Matrix,
                        b: Value,
                        #[keyword] modulus: Modulus| {
            residue_matrix::solve(&matrix, &b.vector()?, &modulus.0)?
        })],
    },
];

/// The verb that `name` means beside `modulus=`.
pub fn with_modulus(name: &str) -> Option<&'static Verb> {
    let stem = crate::find(name)?.name();
    VERBS.iter().find(|verb| {
        verb.names
            .iter()
            .any(|own| own.strip_suffix("_mod") == Some(stem))
    })
}

/// A positive integer.
struct Modulus(Integer);

impl<'a> Argument<'a> for Modulus {
    const KEYWORDS: &'static [&'static str] = &["modulus", "Modulus"];

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let modulus = Integer::read(call, given)?;
        if modulus <= 0 {
            return Err(call.wrong(given.position, "a positive modulus"));
        }
        Ok(Self(modulus))
    }
}

/// Each residue at which a polynomial is 0, rising.
fn all_roots(polynomial: &[Integer], modulus: &Integer) -> Result<Vec<Integer>> {
    let found = congruence::roots(polynomial, modulus)?;
    let repeats = Integer::from(modulus / &found.modulus);
    let repeats = repeats
        .to_usize()
        .filter(|repeats| repeats.saturating_mul(found.values.len()) <= 200_000);
    let repeats = repeats.ok_or_else(|| Error::limit("there are more than 200000 roots"))?;
    let shifted = |k: usize| {
        found
            .values
            .iter()
            .map(|root| found.modulus.clone() * k + root)
            .collect::<Vec<_>>()
    };
    Ok((0..repeats).flat_map(shifted).collect())
}

fn roots_of(
    value: &Integer,
    degree: usize,
    modulus: &Integer,
    wants_all: Option<bool>,
) -> Result<Value> {
    let mut polynomial = vec![Integer::new(); degree + 1];
    (polynomial[0], polynomial[degree]) = (-value.clone(), 1.into());
    let roots = all_roots(&polynomial, modulus)?;
    match roots.first() {
        _ if wants_all == Some(true) => Ok(roots.into()),
        Some(least) => Ok(least.clone().into()),
        None => Err(Error::undefined(format!(
            "{value} has no such root modulo {modulus}"
        ))),
    }
}

/// A polynomial with each coefficient as its residue.
fn reduced(polynomial: &Expr, modulus: &Integer) -> Result<Expr> {
    let term = |term: &Expr| {
        let (coefficient, monomial) = term.split_coefficient();
        let is_power = |factor: &Expr| {
            let (base, exponent) = factor.base_and_exponent();
            factor.is_one() || base.as_symbol().is_some() && exponent.as_i64() > Some(0)
        };
        if !monomial.factors().iter().all(is_power) {
            return Err(Error::bad_argument(
                "modulo an integer, this must be a polynomial with rational coefficients",
            ));
        }
        Ok(monomial
            * Expr::from(Number::from(residue_matrix::residue(
                &coefficient.into(),
                modulus,
            )?)))
    };
    notes::condition(Condition::remark(format!(
        "coefficients are modulo {modulus}"
    )));
    Ok(add(expand(&axiom_algebra::exact(polynomial))
        .terms()
        .iter()
        .map(term)
        .collect::<Result<Vec<_>>>()?))
}

/// The one variable of some polynomials.
pub fn variable(call: &mut Call, polynomials: &[Expr], named: Option<Variable>) -> Result<Expr> {
    let mut all = Value::from(polynomials.to_vec()).symbols();
    all.extend(
        named
            .map(|x| x.0)
            .filter(|x| !polynomials.iter().any(|own| own.contains(x))),
    );
    if all.len() > 1 {
        return Err(Error::bad_argument(
            "the polynomials must be in one variable",
        ));
    }
    crate::algebra::note_generic(&all, true);
    call.leave_variables_free();
    Ok(all.pop().unwrap_or_else(|| call.evaluator.symbol("x")))
}

fn read<const N: usize>(
    call: &mut Call,
    polynomials: [Expr; N],
    named: Option<Variable>,
    field: Zp,
) -> Result<([Dense; N], Expr)> {
    let x = variable(call, &polynomials, named)?;
    let mut all = std::array::from_fn(|_| Dense::new());
    for (dense, polynomial) in all.iter_mut().zip(&polynomials) {
        *dense = galois::dense(field, polynomial, &x)?;
    }
    notes::condition(Condition::remark(format!(
        "coefficients are modulo {}",
        field.p
    )));
    Ok((all, x))
}

fn invert(
    call: &mut Call,
    f: Expr,
    g: Expr,
    x: Option<Variable>,
    field: Option<PrimeField>,
) -> Result<Expr> {
    if let Some(PrimeField(field)) = field {
        let ([f, g], x) = read(call, [f, g], x, field)?;
        return Ok(galois::written(
            &Remainders::new(field, g)?.power(&f, &Integer::from(-1))?,
            &x,
        ));
    }
    if f.is_constant() && g.is_constant() {
        let (unit, modulus) = (call.integer(0, &f)?, call.integer(1, &g)?);
        return Ok(Number::from(axiom_discrete::modular::power(
            &unit,
            &Integer::from(-1),
            &modulus,
        )?)
        .into());
    }
    let x = variable(call, &[f.clone(), g.clone()], x)?;
    let [inverse, _, common] = PolynomialPair::new(&f, &g, &x)?.extended_gcd()?;
    if !common.is_one() {
        return Err(Error::undefined(format!(
            "there is no inverse, since both have the factor {common}"
        )));
    }
    Ok(inverse)
}
