//! Polynomials.

pub mod families;
pub mod groebner;
pub mod operations;
mod poly;
pub mod roots;

use axiom_script::{Args, Exception, Native, Result, Table, Value, Vm};
pub use families::chebyshev;
use operations::Operands;
pub use operations::factor_modulo;
pub use poly::Poly;
pub use roots::{listed_roots, roots_with_multiplicities};

use crate::convert::{self, expression, expressions};
use crate::expression::methods;
use crate::term::{Term, add, pow};

static MEMBERS: Table = &[
    METHODS,
    operations::SHARED,
    roots::SHARED,
    crate::calculus::SHARED,
    methods::SHARED,
];

/// The polynomial with these coefficients, the leading one first.
fn from_coefficients(coefficients: &[Term], x: Term) -> Result<Poly> {
    let terms = (0..)
        .zip(coefficients.iter().rev())
        .map(|(power, coefficient): (i64, _)| pow(&x, power) * coefficient);
    Ok(Poly::new(&add(terms), vec![x.clone()])?)
}

fn made(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut given = args.rest(0).to_vec();
    if let (Some(coefficients), Some(x)) = (args[0].as_sequence(), args.get(1)) {
        given[0] = from_coefficients(&expressions(vm, &coefficients)?, expression(vm, x)?)?.into();
    }
    if let (Some(poly), Some(_)) = (args[0].downcast::<Poly>(), args.get(1))
        && poly.modulus.is_none()
    {
        given[0] = poly.to_term().into();
    }
    let poly = Operands::of(vm, Args::new(&given).with_keywords(args.keywords()), 1)?
        .polys
        .remove(0);
    if poly.gens.is_empty() {
        return Err(Exception::unsupported("a `Poly` with no generator"));
    }
    Ok(poly.into())
}

pub static FUNCTIONS: &[Native] = &[
    Native::class("Poly", "rep, *gens, domain?, modulus?", made)
        .with_members(&[&[Native::static_method("from_list", "rep, *gens", made)]]),
    Native::function("poly", "expr, *gens, domain?, modulus?", made),
    Native::constant("ZZ", |_, _| Ok(Term::symbol("ZZ").into())),
    Native::constant("QQ", |_, _| Ok(Term::symbol("QQ").into())),
];

pub static EXPRESSION_METHODS: &[Native] = &[
    Native::function("gcd", "self, other", |vm, args| {
        crate::member(vm, "gcd").and_then(|gcd| vm.call_with(&gcd, args))
    }),
    Native::function("lcm", "self, other", |vm, args| {
        crate::member(vm, "lcm").and_then(|lcm| vm.call_with(&lcm, args))
    }),
    Native::function("as_poly", "self, *gens", |vm, args| {
        let gens = convert::spread(vm, args.rest(1))?;
        let is_polynomial =
            gens.is_empty() || Poly::new(&convert::term(vm, &args[0])?.difference(), gens).is_ok();
        if is_polynomial {
            made(vm, args)
        } else {
            Ok(Value::None)
        }
    }),
];

fn univariate<'a>(args: Args<'a>) -> Result<&'a Poly> {
    Some(args.receiver::<Poly>()?)
        .filter(|poly| poly.gens.len() == 1)
        .ok_or_else(|| Exception::unsupported("this method with several generators"))
}

fn exponents(powers: &[u32]) -> Value {
    Value::tuple(powers.iter().map(|&power| i64::from(power)))
}

/// The terms, of which the zero polynomial has one.
fn terms(args: Args) -> Result<Vec<(Value, Term)>> {
    let poly: &Poly = args.receiver()?;
    let terms: Vec<_> = poly
        .terms()
        .map(|(powers, coefficient)| (exponents(powers), coefficient.clone()))
        .collect();
    Ok(if terms.is_empty() {
        vec![(exponents(&vec![0; poly.gens.len()]), Term::zero())]
    } else {
        terms
    })
}

fn total_degree(args: Args) -> Result<i64> {
    let degrees = args
        .receiver::<Poly>()?
        .terms()
        .map(|(powers, _)| powers.iter().map(|&power| i64::from(power)).sum());
    Ok(degrees.max().unwrap_or(0))
}

/// The polynomial with another expression for its generator.
fn composed(vm: &mut Vm, args: Args, inner: fn(&Term, Term) -> Term) -> Result<Value> {
    let (poly, given) = (univariate(args)?, expression(vm, &args[1])?);
    Ok(poly
        .like(
            &poly
                .to_term()
                .subs(&poly.gens[0], &inner(&poly.gens[0], given)),
        )?
        .into())
}

static METHODS: &[Native] = &[
    Native::function("as_expr", "self", |_, args| {
        Ok(args.receiver::<Poly>()?.to_term().into())
    }),
    Native::property("expr", |_, args| {
        Ok(args.receiver::<Poly>()?.to_term().into())
    }),
    Native::property("gens", |_, args| {
        Ok(Value::tuple(&args.receiver::<Poly>()?.gens))
    }),
    Native::property("gen", |_, args| {
        Ok(args.receiver::<Poly>()?.gens.first().into())
    }),
    Native::property("domain", |_, args| {
        Ok(Term::symbol(&args.receiver::<Poly>()?.domain()).into())
    }),
    Native::function("degree", "self, gen?", operations::degree_in),
    Native::function("total_degree", "self", |_, args| {
        Ok(total_degree(args)?.into())
    }),
    Native::function("all_coeffs", "self", |_, args| {
        let dense = univariate(args)?.dense();
        Ok(if dense.is_empty() {
            Value::list([Term::zero()])
        } else {
            Value::list(dense.into_iter().rev())
        })
    }),
    Native::function("coeffs", "self", |_, args| {
        Ok(Value::list(
            terms(args)?.into_iter().map(|(_, coefficient)| coefficient),
        ))
    }),
    Native::function("monoms", "self", |_, args| {
        Ok(Value::list(
            terms(args)?.into_iter().map(|(powers, _)| powers),
        ))
    }),
    Native::function("terms", "self", |_, args| {
        Ok(Value::list(terms(args)?.into_iter().map(
            |(powers, coefficient)| Value::tuple([powers, coefficient.into()]),
        )))
    }),
    Native::function("as_dict", "self", |vm, args| {
        convert::dict(
            vm,
            terms(args)?
                .into_iter()
                .rev()
                .filter(|(_, coefficient)| !coefficient.is_zero()),
        )
    }),
    Native::function("length", "self", |_, args| {
        Ok(args.receiver::<Poly>()?.terms().count().into())
    }),
    Native::function("coeff_monomial", "self, monom", |vm, args| {
        let poly: &Poly = args.receiver()?;
        if let Some(powers) = args[1].as_sequence() {
            return vm.call_method(&args[0], "nth", &powers);
        }
        match Poly::new(&expression(vm, &args[1])?, poly.gens.clone())?
            .terms()
            .collect::<Vec<_>>()[..]
        {
            [(powers, one)] if *one == 1 => Ok(poly.coefficient(powers).into()),
            _ => Err(Exception::value_error("expected a monomial")),
        }
    }),
    Native::function("nth", "self, *N", |_, args| {
        let poly: &Poly = args.receiver()?;
        let powers = args
            .rest(1)
            .iter()
            .map(|power| Ok(convert::natural(power)? as u32))
            .collect::<Result<Vec<_>>>()?;
        if powers.len() != poly.gens.len() {
            return Err(Exception::value_error(
                "exponent of each generator must be specified",
            ));
        }
        Ok(poly.coefficient(&powers).into())
    }),
    Native::function("TC", "self", |_, args| {
        Ok(univariate(args)?.coefficient(&[0]).into())
    }),
    Native::function("EC", "self", |_, args| {
        Ok(terms(args)?
            .pop()
            .map(|(_, coefficient)| coefficient)
            .into())
    }),
    Native::function("eval", "self, x, a?", |vm, args| {
        match (args.optional(2), &args[1]) {
            (Some(value), x) => Ok(args
                .receiver::<Poly>()?
                .evaluate(&[(expression(vm, x)?, expression(vm, value)?)])?),
            (None, Value::Dict(dict)) => {
                let pairs = dict
                    .pairs()
                    .into_iter()
                    .map(|(x, value)| Ok((expression(vm, &x)?, expression(vm, &value)?)));
                Ok(args
                    .receiver::<Poly>()?
                    .evaluate(&pairs.collect::<Result<Vec<_>>>()?)?)
            }
            (None, values) => {
                convert::items(vm, values).and_then(|values| vm.call(&args[0], &values))
            }
        }
    }),
    Native::function("subs", "self, *args", |vm, args| {
        let poly: &Poly = args.receiver()?;
        let substitution = crate::expression::Substitution::new(vm, args.rest(1), false)?;
        let (value, mut rest) = (substitution.apply(&poly.to_term()), poly.clone());
        rest.gens = poly
            .gens
            .iter()
            .map(|own| substitution.apply(own))
            .filter(|own| !own.is_constant())
            .collect();
        let is_poly =
            !rest.gens.is_empty() && rest.gens.iter().all(|own| own.as_symbol().is_some());
        Ok(if is_poly {
            rest.like(&value)?.into()
        } else {
            value.into()
        })
    }),
    Native::function("integrate", "self, x?", |vm, args| {
        let poly: &Poly = args.receiver()?;
        let x = args
            .optional(1)
            .map_or_else(|| Ok(poly.gens[0].clone()), |x| convert::variable(vm, x))?;
        let integral = crate::calculus::integrate(&poly.to_term(), &[Term::tuple([x])], true)?;
        let mut integral = poly.like(&integral)?;
        integral.is_over_field = true;
        Ok(integral.into())
    }),
    Native::function("compose", "self, g", |vm, args| {
        composed(vm, args, |_, inner| inner)
    }),
    Native::function("shift", "self, a", |vm, args| {
        composed(vm, args, |x, shift| x + shift)
    }),
    Native::function("trunc", "self, p", |_, args| {
        let mut poly = args.receiver::<Poly>()?.clone();
        let modulus = Some(convert::integer(&args[1])?).filter(|modulus| *modulus > 1);
        poly.modulus = Some(modulus.ok_or_else(|| Exception::unsupported("a modulus below 2"))?);
        Ok(args
            .receiver::<Poly>()?
            .like(&poly.like(&poly.to_term())?.to_term())?
            .into())
    }),
    Native::function("ground_roots", "self", |vm, args| {
        let roots = roots_with_multiplicities(univariate(args)?)?;
        convert::dict(
            vm,
            roots
                .into_iter()
                .filter(|(root, _)| root.as_rational().is_some()),
        )
    }),
    Native::property("is_zero", |_, args| {
        Ok(args.receiver::<Poly>()?.terms().next().is_none().into())
    }),
    Native::property("is_monic", |_, args| {
        Ok((args.receiver::<Poly>()?.leading_coefficient() == 1).into())
    }),
    Native::property("is_linear", |_, args| Ok((total_degree(args)? <= 1).into())),
    Native::property("is_quadratic", |_, args| {
        Ok((total_degree(args)? <= 2).into())
    }),
    Native::property("is_univariate", |_, args| {
        Ok((args.receiver::<Poly>()?.gens.len() == 1).into())
    }),
    Native::property("is_irreducible", |_, args| {
        Ok(matches!(
            operations::factors_of(args.receiver()?)?.1[..],
            [] | [(_, 1)]
        )
        .into())
    }),
];
