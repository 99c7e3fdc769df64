//! Congruences.

use axiom_discrete::{congruence, factor, modular, primes};
use axiom_script::{Args, Exception, Native, Result, Value, Vm, heap};
use rug::Integer;

use crate::convert::{integer, natural};
use crate::term::Term;

fn modulus(value: &Value) -> Result<Integer> {
    Some(integer(value)?)
        .filter(|modulus| *modulus > 0)
        .ok_or_else(|| Exception::unsupported("a modulus that is not positive"))
}

/// The inverse of `a` modulo `m`.
pub fn inverse(a: &Value, m: &Value) -> Result<Integer> {
    let (a, m) = (integer(a)?, modulus(m)?);
    let inverse = a.clone().invert(&m).ok().filter(|_| m > 1);
    inverse
        .ok_or_else(|| Exception::value_error(format!("inverse of {a} (mod {m}) does not exist")))
}

/// All the solutions of `x**degree = a` below the modulus, rising.
fn roots(a: &Value, degree: usize, m: &Value) -> Result<Vec<Integer>> {
    let m = modulus(m)?;
    heap::reserve_items(degree);
    let mut polynomial = vec![Integer::new(); degree + 1];
    polynomial[degree] += 1;
    polynomial[0] -= integer(a)?;

    let found = congruence::roots(&polynomial, &m)?;
    let repeats = (m / &found.modulus).to_usize().unwrap_or(usize::MAX);
    heap::reserve_items(repeats.saturating_mul(found.values.len()));
    let shifted = |times: usize| {
        found
            .values
            .iter()
            .map(|value| Integer::from(&found.modulus * times) + value)
            .collect::<Vec<_>>()
    };
    Ok((0..repeats).flat_map(shifted).collect())
}

/// All the roots, or the least. Of a composite modulus, SymPy's one root need not be the least.
fn some_roots(
    vm: &mut Vm,
    a: &Value,
    degree: usize,
    m: &Value,
    all: Option<&Value>,
) -> Result<Value> {
    let roots = roots(a, degree, m)?;
    if vm.flag(all, false)? {
        return Ok(Value::list(roots));
    }
    if degree == 2 && roots.len() > 2 {
        return Err(
            Exception::unsupported("one of several square roots").with_hint("give all_roots=True")
        );
    }
    Ok(roots.into_iter().next().into())
}

/// The residue and the modulus that meet all the congruences, or `None`.
fn combined(congruences: impl IntoIterator<Item = (Value, Value)>) -> Result<Value> {
    let mut whole = Some((Integer::new(), Integer::from(1)));
    for (residue, m) in congruences {
        let (residue, m) = (integer(&residue)?, modulus(&m)?);
        whole = whole.and_then(|(a, n)| modular::combine((&a, &n), (&residue.modulo(&m), &m)));
    }
    Ok(whole
        .map(|(residue, modulus)| Value::tuple([residue, modulus]))
        .into())
}

fn order(a: &Value, n: &Value) -> Result<Integer> {
    let (a, n) = (integer(a)?, modulus(n)?);
    if n == 1 || a.clone().gcd(&n) != 1 {
        return Err(Exception::value_error(
            "The two numbers should be relatively prime",
        ));
    }
    Ok(modular::order(&a.modulo(&n), &n)?)
}

fn symbol(args: Args, needs_prime: bool) -> Result<Value> {
    let (a, n) = (integer(&args[0])?, integer(&args[1])?);
    if n < 1 || n.is_even() || needs_prime && !primes::is_prime(&n)? {
        return Err(Exception::value_error(if needs_prime {
            "p should be an odd prime integer"
        } else {
            "n should be an odd positive integer"
        }));
    }
    Ok(Term::int(a.jacobi(&n).into()).into())
}

pub static FUNCTIONS: &[Native] = &[
    Native::function("mod_inverse", "a, m", |_, args| {
        Ok(inverse(&args[0], &args[1])?.into())
    }),
    Native::function("n_order", "a, n", |_, args| {
        Ok(order(&args[0], &args[1])?.into())
    }),
    Native::function("is_primitive_root", "a, p", |_, args| {
        Ok((order(&args[0], &args[1])? == factor::totient(&super::factors(&args[1])?)).into())
    }),
    Native::function("primitive_root", "p", |_, args| {
        let factors = super::factors(&args[0])?;
        let is_cyclic = factor::totient(&factors) == factor::carmichael(&factors);
        Ok(if is_cyclic {
            modular::primitive_root(&modulus(&args[0])?)?.into()
        } else {
            Value::None
        })
    }),
    Native::function("discrete_log", "n, a, b", |_, args| {
        let n = modulus(&args[0])?;
        let found = modular::logarithm(
            &integer(&args[1])?.modulo(&n),
            &integer(&args[2])?.modulo(&n),
            &n,
        )?;
        found
            .map(Value::from)
            .ok_or_else(|| Exception::value_error("Log does not exist"))
    }),
    Native::function("sqrt_mod", "a, p, all_roots?", |vm, args| {
        some_roots(vm, &args[0], 2, &args[1], args.optional(2))
    }),
    Native::function("nthroot_mod", "a, n, p, all_roots?", |vm, args| {
        some_roots(vm, &args[0], natural(&args[1])?, &args[2], args.optional(3))
    }),
    Native::function("is_quad_residue", "a, p", |_, args| {
        Ok((!roots(&args[0], 2, &args[1])?.is_empty()).into())
    }),
    Native::function("is_nthpow_residue", "a, n, m", |_, args| {
        Ok((!roots(&args[0], natural(&args[1])?, &args[2])?.is_empty()).into())
    }),
    Native::function("quadratic_residues", "p", |_, args| {
        let m = natural(&modulus(&args[0])?.into())?;
        heap::reserve_items(m);
        Ok(Value::list(
            (0..=m / 2)
                .map(|x| x * x % m)
                .collect::<std::collections::BTreeSet<_>>(),
        ))
    }),
    Native::function("legendre_symbol", "a, p", |_, args| symbol(args, true)),
    Native::function("jacobi_symbol", "m, n", |_, args| symbol(args, false)),
];

/// These are in their own module, but not in `sympy`.
pub static SPECIALISED: &[Native] = &[
    Native::function("crt", "m, v", |vm, args| {
        combined(vm.collect(&args[1])?.into_iter().zip(vm.collect(&args[0])?))
    }),
    Native::function(
        "solve_congruence",
        "*remainder_modulus_pairs",
        |vm, args| combined(crate::convert::pairs(vm, &Value::tuple(args.rest(0)))?),
    ),
];
