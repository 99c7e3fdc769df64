//! Remainders and modular arithmetic. A power or a factorial under `mod` is never written out.

use axiom_core::{Code, Error, Expr, Func, Number, Result, notes};
use axiom_discrete::{modular, primes};
use axiom_eval::verb::{LazyInteger, Spread};
use axiom_eval::{Call, Value, Verb, form};
use rug::Integer;

use crate::arithmetic::floor_divide;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["mod"],
        summary: "The remainder, with the sign of the modulus; also a mod m and a % m",
        example: ("9^9^9^9 mod 1000", "289"),
        forms: &[form!(|call, a: LazyInteger, m: Expr| remainder(
            call, a, &m
        )?)],
    },
    Verb {
        names: &["iquo"],
        summary: "The quotient that leaves a remainder from 0",
        example: ("iquo(-47, 6)", "-8"),
        forms: &[form!(|a: Integer, b: Integer| divide(a, b)?[0].clone())],
    },
    Verb {
        names: &["irem"],
        summary: "The remainder, from 0",
        example: ("irem(-47, 6)", "1"),
        forms: &[form!(|call, a: LazyInteger, b: Integer| {
            euclidean_remainder(call, a, b)?
        })],
    },
    Verb {
        names: &["iquorem"],
        summary: "Both of these",
        example: ("iquorem(100, 7)", "[14, 2]"),
        forms: &[form!(|a: Integer, b: Integer| Value::list(divide(a, b)?))],
    },
    Verb {
        names: &["divmod"],
        summary: "a // b and a mod b",
        example: ("divmod(7, -2)", "[-4, -1]"),
        forms: &[form!(|call, a: Expr, b: Expr| vec![
            floor_divide(call, &a, &b)?,
            call.apply(Func::Mod, [&a, &b])?
        ])],
    },
    Verb {
        names: &["iegcd", "igcdex", "xgcd"],
        summary: "[u, v, d] with a*u + b*v = d, the gcd",
        example: ("iegcd(252, 198)", "[4, -5, 18]"),
        forms: &[form!(|a: Integer, b: Integer| bezout(a, b))],
    },
    Verb {
        names: &["powmod", "mod_pow", "modpow"],
        summary: "a^n modulo m; n may be negative",
        example: ("powmod(7, 222, 1001)", "896"),
        forms: &[form!(|call, a: Integer, n: LazyInteger, m: Integer| {
            modular_power(call, &a, n, &m)?
        })],
    },
    Verb {
        names: &["modinv", "mod_inverse", "invmod"],
        summary: "The inverse modulo m",
        example: ("modinv(17, 3120)", "2753"),
        forms: &[form!(|a: Integer, m: Integer| modular::power(
            &a,
            &Integer::from(-1),
            &m
        )?)],
    },
    Verb {
        names: &["crt", "chinese_remainder"],
        summary: "The least solution from 0 of several congruences",
        example: ("crt([2, 3, 2], [3, 5, 7])", "23"),
        forms: &[form!(|call,
                        residues: Vec<Integer>,
                        moduli: Vec<Integer>| {
            chinese_remainder(&paired(call, residues, moduli)?)?[0].clone()
        })],
    },
    Verb {
        names: &["chrem"],
        summary: "As crt, with the common modulus",
        example: ("chrem([2, 3], [3, 5])", "[8, 15]"),
        forms: &[form!(|call,
                        residues: Vec<Integer>,
                        moduli: Vec<Integer>| {
            Value::list(chinese_remainder(&paired(call, residues, moduli)?)?)
        })],
    },
    Verb {
        names: &["ichinrem"],
        summary: "As chrem, from pairs",
        example: ("ichinrem([2, 3], [3, 5])", "[8, 15]"),
        forms: &[form!(|call, pairs: Spread| {
            let pairs = pairs.not_empty(call)?;
            let congruences = pairs.0.iter().map(as_pair).collect::<Result<Vec<_>>>()?;
            Value::list(chinese_remainder(&congruences)?)
        })
        .shown_as(&["[a, m], more..."])],
    },
    Verb {
        names: &["multiplicative_order", "n_order"],
        summary: "The least k > 0 with a^k = 1 modulo m",
        example: ("multiplicative_order(10, 239)", "7"),
        forms: &[form!(|a: Integer, m: Integer| modular::order(&a, &m)?)],
    },
    Verb {
        names: &["primitive_root"],
        summary: "The least generator of the units",
        example: ("primitive_root(23)", "5"),
        forms: &[form!(|m: Integer| modular::primitive_root(&m)?)],
    },
    Verb {
        names: &["discrete_log"],
        summary: "The least k with base^k = a modulo m, in SymPy's order",
        example: ("discrete_log(41, 15, 7)", "3"),
        forms: &[form!(|m: Integer, a: Integer, base: Integer| {
            modular::logarithm(&a, &base, &m)?
                .ok_or_else(|| Error::undefined("no power of the base gives this residue"))?
        })],
    },
    Verb {
        names: &["legendre_symbol"],
        summary: "1 for a square modulo the odd prime p, -1 for none, 0 for a multiple",
        example: ("legendre_symbol(11, 43)", "1"),
        forms: &[form!(|call, a: Integer, p: Integer| {
            if !primes::is_prime(&p)? {
                return Err(call.wrong(1, "an odd prime"));
            }
            jacobi(call, &a, &p)?
        })],
    },
    Verb {
        names: &["jacobi_symbol"],
        summary: "The product of Legendre symbols over the factors of n",
        example: ("jacobi_symbol(14, 45)", "1"),
        forms: &[form!(|call, a: Integer, n: Integer| jacobi(call, &a, &n)?)],
    },
];

fn divide(dividend: Integer, divisor: Integer) -> Result<[Integer; 2]> {
    if divisor == 0 {
        return Err(Error::undefined("division by zero"));
    }
    Ok(dividend.div_rem_euc(divisor).into())
}

/// `[u, v, d]` with `a*u + b*v = d`, the gcd.
pub fn bezout(a: Integer, b: Integer) -> Vec<Integer> {
    let (divisor, u, v) = a.extended_gcd(b, Integer::new());
    vec![u, v, divisor]
}

fn jacobi(call: &Call, a: &Integer, modulus: &Integer) -> Result<i32> {
    if *modulus <= 0 || modulus.is_even() {
        return Err(call.wrong(1, "odd and positive"));
    }
    Ok(a.jacobi(modulus))
}

fn paired(
    call: &Call,
    residues: Vec<Integer>,
    moduli: Vec<Integer>,
) -> Result<Vec<(Integer, Integer)>> {
    if residues.len() != moduli.len() {
        return Err(call.wrong(1, "as long as the list of residues"));
    }
    if residues
        .iter()
        .zip(&moduli)
        .all(|(residue, modulus)| residue > modulus)
    {
        return Err(
            Error::new(Code::Ambiguous, "every residue is larger than its modulus")
                .with_hint("the residues come first here; SymPy has the other order"),
        );
    }
    Ok(residues.into_iter().zip(moduli).collect())
}

fn as_pair(value: &Value) -> Result<(Integer, Integer)> {
    let pair = <[Integer; 2]>::try_from(value.integers()?);
    pair.map(Into::into)
        .map_err(|_| value.expected("a residue and its modulus"))
}

fn chinese_remainder(congruences: &[(Integer, Integer)]) -> Result<[Integer; 2]> {
    modular::chinese_remainder(congruences).map(Into::into)
}

pub fn modular_power(
    call: &mut Call,
    base: &Integer,
    exponent: LazyInteger,
    modulus: &Integer,
) -> Result<Integer> {
    modular::require_modulus(modulus)?;
    exponent
        .as_exponent(call.evaluator, base, modulus)?
        .ok_or_else(|| call.wrong(1, "an integer"))
}

fn euclidean_remainder<'a>(
    call: &mut Call<'a, '_>,
    dividend: LazyInteger<'a>,
    divisor: Integer,
) -> Result<Integer> {
    if divisor != 0
        && let Some(found) = dividend.residue(call.evaluator, &divisor.clone().abs())?
    {
        return Ok(found);
    }
    let [_, remainder] = divide(dividend.read_as(call, 0)?, divisor)?;
    Ok(remainder)
}

fn remainder(call: &mut Call, dividend: LazyInteger, modulus: &Expr) -> Result<Value> {
    if let Some(positive) = modulus.as_number().and_then(Number::to_integer)
        && positive > 0
        && dividend.may_be_huge()
        && let Some(found) = dividend.residue(call.evaluator, &positive)?
    {
        return Ok(found.into());
    }

    let dividend = dividend.value(call.evaluator)?;
    if dividend.is_matrix()
        && let Some(positive) = modulus
            .as_number()
            .and_then(Number::to_integer)
            .filter(|m| *m > 0)
    {
        return dividend.try_map(&mut |entry| match entry
            .as_number()
            .filter(|entry| !entry.is_integer())
        {
            Some(fraction) => {
                notes::warn("a fraction in a matrix under a modulus is read as a modular quotient");
                let inverse =
                    modular::power(&fraction.denominator(), &Integer::from(-1), &positive)?;
                Ok((inverse * fraction.numerator()).modulo(&positive).into())
            }
            None => call.apply(Func::Mod, [entry, modulus]),
        });
    }
    if dividend.items().is_err() {
        dividend.scalar()?;
    }
    dividend
        .without_units()?
        .try_map(&mut |entry| call.apply(Func::Mod, [entry, modulus]))
}
