//! Remainders and modular arithmetic. A power or a factorial under `mod` is never written out.

use axiom_core::{Error, Expr, Func, Result, budget, notes};
use axiom_discrete::{factor, modular, primes};
use axiom_grammar::{Node, Syntax};
use rug::Integer;

use crate::evaluate::Evaluator;
use crate::value::Value;
use crate::verbs::{Call, Verb, verb};

/// A power of fewer bits than this is simply computed.
const MOST_EXPANDED_BITS: u64 = 1 << 16;

pub const VERBS: &[Verb] = &[
    verb(
        &["mod"],
        "a, m",
        "The remainder, with the sign of the modulus; also a mod m and a % m",
        ("9^9^9^9 mod 1000", "289"),
        remainder,
    ),
    verb(
        &["iquo"],
        "a, b",
        "The quotient that leaves a remainder from 0",
        ("iquo(-47, 6)", "-8"),
        |call| Ok(divide(call)?.0.into()),
    ),
    verb(
        &["irem"],
        "a, b",
        "The remainder, from 0",
        ("irem(-47, 6)", "1"),
        |call| {
            let modulus = call.integer(1)?.abs();
            Ok((modulus != 0)
                .then(|| residue(call.evaluator, call.node(0)?, &modulus))
                .transpose()?
                .flatten()
                .map_or_else(|| divide(call).map(|parts| parts.1), Ok)?
                .into())
        },
    ),
    verb(
        &["iquorem"],
        "a, b",
        "Both of these",
        ("iquorem(100, 7)", "[14, 2]"),
        |call| divide(call).map(|(quotient, rest)| vec![quotient, rest].into()),
    ),
    verb(
        &["divmod"],
        "a, b",
        "a // b and a mod b",
        ("divmod(7, -2)", "[-4, -1]"),
        |call| {
            let parts = vec![call.value(0)?, call.value(1)?];
            Ok(vec![
                call.evaluator.call_verb("floor_divide", parts.clone())?,
                call.evaluator.call_verb("mod", parts)?,
            ]
            .into())
        },
    ),
    verb(
        &["iegcd", "igcdex", "xgcd"],
        "a, b",
        "[u, v, d] with a*u + b*v = d, the gcd",
        ("iegcd(252, 198)", "[4, -5, 18]"),
        |call| {
            let (divisor, u, v) = call
                .integer(0)?
                .extended_gcd(call.integer(1)?, Integer::new());
            Ok(vec![u, v, divisor].into())
        },
    ),
    verb(
        &["powmod", "mod_pow", "modpow"],
        "a, n, m",
        "a^n modulo m; n may be negative",
        ("powmod(7, 222, 1001)", "896"),
        modular_power,
    ),
    verb(
        &["modinv", "mod_inverse", "invmod"],
        "a, m",
        "The inverse modulo m",
        ("modinv(17, 3120)", "2753"),
        |call| Ok(modular::power(&call.integer(0)?, &Integer::from(-1), &call.integer(1)?)?.into()),
    ),
    verb(
        &["crt", "chinese_remainder"],
        "residues, moduli",
        "The least solution from 0 of several congruences",
        ("crt([2, 3, 2], [3, 5, 7])", "23"),
        |call| Ok(chinese(paired(call)?)?.0.into()),
    ),
    verb(
        &["chrem"],
        "residues, moduli",
        "As crt, with the common modulus",
        ("chrem([2, 3], [3, 5])", "[8, 15]"),
        |call| chinese(paired(call)?).map(|(rest, modulus)| vec![rest, modulus].into()),
    ),
    verb(
        &["ichinrem"],
        "[a, m], more...",
        "As chrem, from pairs",
        ("ichinrem([2, 3], [3, 5])", "[8, 15]"),
        |call| {
            let pair = |value: Value| {
                <[Integer; 2]>::try_from(integers(&value)?)
                    .map(<(_, _)>::from)
                    .map_err(|_| value.expected("a residue and its modulus"))
            };
            chinese(
                call.spread()?
                    .into_iter()
                    .map(pair)
                    .collect::<Result<_>>()?,
            )
            .map(|(rest, modulus)| vec![rest, modulus].into())
        },
    ),
    verb(
        &["multiplicative_order", "n_order"],
        "a, m",
        "The least k > 0 with a^k = 1 modulo m",
        ("multiplicative_order(10, 239)", "7"),
        |call| Ok(modular::order(&call.integer(0)?, &call.integer(1)?)?.into()),
    ),
    verb(
        &["primitive_root"],
        "m",
        "The least generator of the units",
        ("primitive_root(23)", "5"),
        |call| Ok(modular::primitive_root(&call.integer(0)?)?.into()),
    ),
    verb(
        &["discrete_log"],
        "m, a, base",
        "The least k with base^k = a modulo m, in SymPy's order",
        ("discrete_log(41, 15, 7)", "3"),
        |call| {
            Ok(
                modular::logarithm(&call.integer(1)?, &call.integer(2)?, &call.integer(0)?)?
                    .ok_or_else(|| Error::undefined("no power of the base gives this residue"))?
                    .into(),
            )
        },
    ),
    verb(
        &["legendre_symbol"],
        "a, p",
        "1 for a square modulo the odd prime p, -1 for none, 0 for a multiple",
        ("legendre_symbol(11, 43)", "1"),
        |call| {
            if primes::is_prime(&call.integer(1)?)? {
                jacobi(call)
            } else {
                Err(call.wrong(1, "an odd prime"))
            }
        },
    ),
    verb(
        &["jacobi_symbol"],
        "a, n",
        "The product of Legendre symbols over the factors of n",
        ("jacobi_symbol(14, 45)", "1"),
        jacobi,
    ),
];

pub fn integers(list: &Value) -> Result<Vec<Integer>> {
    list.scalars()?
        .iter()
        .map(|item| whole(item).ok_or_else(|| Value::from(item).expected("an integer")))
        .collect()
}

pub fn whole(expr: &Expr) -> Option<Integer> {
    expr.as_number()?.to_integer()
}

fn divide(call: &mut Call) -> Result<(Integer, Integer)> {
    let divisor = Some(call.integer(1)?)
        .filter(|divisor| *divisor != 0)
        .ok_or_else(|| Error::undefined("division by zero"))?;
    Ok(call.integer(0)?.div_rem_euc(divisor))
}

fn jacobi(call: &mut Call) -> Result<Value> {
    let modulus = Some(call.integer(1)?)
        .filter(|n| *n > 0 && n.is_odd())
        .ok_or_else(|| call.wrong(1, "odd and positive"))?;
    Ok(i64::from(call.integer(0)?.jacobi(&modulus)).into())
}

fn paired(call: &mut Call) -> Result<Vec<(Integer, Integer)>> {
    let (residues, moduli) = (integers(&call.value(0)?)?, integers(&call.value(1)?)?);
    if residues.len() != moduli.len() {
        return Err(call.wrong(1, "as long as the list of residues"));
    }
    if residues
        .iter()
        .zip(&moduli)
        .all(|(residue, modulus)| residue > modulus)
    {
        return Err(Error::new(
            axiom_core::Code::Ambiguous,
            "every residue is larger than its modulus",
        )
        .with_hint("the residues come first here; SymPy has the other order"));
    }
    Ok(residues.into_iter().zip(moduli).collect())
}

fn chinese(congruences: Vec<(Integer, Integer)>) -> Result<(Integer, Integer)> {
    congruences.iter().try_fold(
        (Integer::new(), Integer::from(1)),
        |(rest, common), (residue, modulus)| {
            modular::require_modulus(modulus)?;
            budget::charge(4 + u64::from(common.significant_bits()) / 256);
            modular::combine((&rest, &common), (residue, modulus))
                .ok_or_else(|| Error::undefined("the congruences contradict each other"))
        },
    )
}

pub fn modular_power(call: &mut Call) -> Result<Value> {
    let modulus = call.integer(2)?;
    modular::require_modulus(&modulus)?;
    let base = call.integer(0)?;
    Ok(raise(call.evaluator, &base, call.node(1)?, &modulus)?
        .ok_or_else(|| call.wrong(1, "an integer"))?
        .into())
}

fn remainder(call: &mut Call) -> Result<Value> {
    let modulus = call.scalar(1)?;
    if let Some(positive) = whole(&modulus).filter(|modulus| *modulus > 0)
        && may_be_huge(call.node(0)?)
        && let Some(found) = residue(call.evaluator, call.node(0)?, &positive)?
    {
        return Ok(found.into());
    }
    let dividend = call.value(0)?;
    dividend
        .items()
        .map(drop)
        .or_else(|_| dividend.scalar().map(drop))?;
    dividend.try_map(&mut |entry| {
        call.evaluator
            .apply(Func::Mod, &[entry.clone(), modulus.clone()])
    })
}

fn may_be_huge(node: &Node) -> bool {
    let mut found = false;
    node.walk(&mut |part| found |= matches!(&part.syntax, Syntax::Power(..)) || matches!(&part.syntax, Syntax::Call(name, _) if matches!(name.as_str(), "factorial" | "fibonacci" | "fib" | "Fibonacci")));
    found
}

/// The value of a node modulo a positive integer, or `None` if a part of it is no integer.
fn residue(evaluator: &mut Evaluator, node: &Node, modulus: &Integer) -> Result<Option<Integer>> {
    let mut all = |nodes: &[Node]| {
        nodes
            .iter()
            .map(|part| residue(evaluator, part, modulus))
            .collect::<Result<Option<Vec<_>>>>()
    };
    let found = match &node.syntax {
        Syntax::Sum(terms) => all(terms)?.map(|terms| terms.into_iter().sum()),
        Syntax::Product(factors) => all(factors)?.map(|factors| {
            factors
                .into_iter()
                .fold(Integer::from(1), |product, factor| {
                    product * factor % modulus
                })
        }),
        Syntax::Negate(inner) => residue(evaluator, inner, modulus)?.map(|inner| -inner),
        Syntax::Power(base, exponent) => match residue(evaluator, base, modulus)? {
            Some(base) => raise(evaluator, &base, exponent, modulus)?,
            None => None,
        },
        Syntax::Call(name, arguments)
            if matches!(
                name.as_str(),
                "factorial" | "fibonacci" | "fib" | "Fibonacci"
            ) && evaluator.bound(name).is_none()
                && let [index] = &arguments[..]
                && let Some(index) =
                    whole(&evaluator.scalar(index)?).filter(|index| *index >= 0) =>
        {
            Some(if name == "factorial" {
                modular::factorial(&index, modulus)?
            } else {
                modular::fibonacci(&index, modulus).0
            })
        }
        _ => evaluator.value(node)?.scalar().ok().and_then(whole),
    };
    Ok(found.map(|value: Integer| value.modulo(modulus)))
}

/// From an exponent as large as the bits of `m` on, powers repeat with the period of Carmichael's function.
fn raise(
    evaluator: &mut Evaluator,
    base: &Integer,
    exponent: &Node,
    modulus: &Integer,
) -> Result<Option<Integer>> {
    if !is_huge(evaluator, exponent)? {
        let Some(exponent) = evaluator.value(exponent)?.scalar().ok().and_then(whole) else {
            return Ok(None);
        };
        if exponent < 0 {
            notes::warn("a negative power under a modulus is read as a modular inverse");
        }
        return modular::power(base, &exponent, modulus).map(Some);
    }
    let period = factor::carmichael(&factor::factor(modulus)?);
    let reduced = residue(evaluator, exponent, &period)?;
    reduced
        .map(|reduced| {
            modular::power(
                base,
                &(reduced + period * modulus.significant_bits()),
                modulus,
            )
        })
        .transpose()
}

/// Whether a node is a positive power or factorial too large to write out.
fn is_huge(evaluator: &mut Evaluator, node: &Node) -> Result<bool> {
    let value = |evaluator: &mut Evaluator, node: &Node| {
        Ok::<_, Error>(
            evaluator
                .value(node)?
                .scalar()
                .ok()
                .and_then(whole)
                .unwrap_or_default(),
        )
    };
    Ok(match &node.syntax {
        Syntax::Power(base, exponent) => {
            let base = value(evaluator, base)?;
            base > 1
                && (is_huge(evaluator, exponent)?
                    || value(evaluator, exponent)? * base.significant_bits() > MOST_EXPANDED_BITS)
        }
        _ if let Some([inner]) = node.arguments_of("factorial") => {
            value(evaluator, inner)? > MOST_EXPANDED_BITS
        }
        _ => false,
    })
}
