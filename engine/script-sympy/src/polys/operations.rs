//! Division, gcds, factors and roots. Each takes expressions with their generators, or `Poly`s, and
//! answers in kind.

use axiom_algebra::polynomial::{self as engine, Polynomial, PolynomialPair};
use axiom_core::{Expr, Number};
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::Poly;
use crate::bridge::{Bridge, generic};
use crate::convert::{self, expressions};
use crate::rewrite::{factor_list, leads_negative};
use crate::term::{Constant, Term, add, mul, pow, scaled};

/// The polynomials in the first arguments, with the same generators.
pub struct Operands {
    pub polys: Vec<Poly>,
    /// Whether one was given as a `Poly`.
    are_polys: bool,
}

impl Operands {
    /// Of `count` polynomials, followed by any generators.
    pub fn of(vm: &mut Vm, args: Args, count: usize) -> Result<Self> {
        let given = &args.rest(0)[..count];
        let mut terms = Vec::new();
        for value in given {
            terms.push(convert::term(vm, value)?.difference());
        }
        let known = given.iter().find_map(Value::downcast::<Poly>);
        let mut gens = match args.optional_keyword("gens") {
            Some(gens) => convert::spread(vm, std::slice::from_ref(gens))?,
            None => convert::spread(vm, args.rest(count))?,
        };
        if gens
            .iter()
            .any(|own| own.is_scalar() || !own.is_expression())
            || known.is_some_and(|poly| !gens.is_empty() && gens != poly.gens)
        {
            return Err(Exception::unsupported(format!(
                "{} as the generators",
                Term::tuple(gens)
            )));
        }
        if gens.is_empty() {
            let parts = terms.iter().flat_map(Poly::generators);
            gens = known.map_or_else(|| Poly::generators(&add(parts)), |poly| poly.gens.clone());
        }

        let mut model = Poly::new(&Term::zero(), gens)?;
        model.modulus = args
            .optional_keyword("modulus")
            .map(convert::integer)
            .transpose()?
            .or(known.and_then(|poly| poly.modulus.clone()));
        model.is_over_field = known.is_some_and(|poly| poly.is_over_field);
        match args
            .optional_keyword("domain")
            .map(|domain| vm.str(domain))
            .transpose()?
            .as_deref()
        {
            None => {}
            Some("QQ") => model.is_over_field = true,
            Some("ZZ") if count == 1 => {}
            Some(other) => return Err(Exception::unsupported(format!("the domain `{other}`"))),
        }
        if model.modulus.as_ref().is_some_and(|modulus| *modulus < 2) {
            return Err(Exception::value_error("modulus must be a positive integer"));
        }
        let polys = terms
            .iter()
            .map(|term| model.like(term))
            .collect::<axiom_core::Result<_>>()?;
        Ok(Self {
            polys,
            are_polys: known.is_some(),
        })
    }

    /// The result as a `Poly` if an operand was one, and else multiplied out.
    fn result(&self, term: &Term) -> Result<Value> {
        let poly = self.polys[0].like(term)?;
        Ok(if self.are_polys {
            poly.into()
        } else {
            poly.to_term().into()
        })
    }

    /// The polynomials for the engine, in a symbol for the first generator, which comes last.
    fn lowered(&self, bridge: &mut Bridge) -> (Vec<Expr>, Expr) {
        let main = self.polys[0]
            .gens
            .first()
            .cloned()
            .unwrap_or_else(|| Term::symbol("x"));
        let x = bridge.assume(&main, axiom_core::Facts::COMPLEX);
        let mut lower = |poly: &Poly| {
            let dense = bridge.lower_all(&poly.dense());
            axiom_core::add(
                (0..)
                    .zip(dense)
                    .map(|(power, coefficient): (i64, _)| coefficient * axiom_core::pow(&x, power)),
            )
        };
        (self.polys.iter().map(&mut lower).collect(), x)
    }

    fn require_no_modulus(&self) -> Result<()> {
        match self.polys[0].modulus {
            Some(_) => Err(Exception::unsupported("this operation with a modulus")),
            None => Ok(()),
        }
    }

    /// The one polynomial, which must be in one generator.
    pub fn univariate(&self) -> Result<&Poly> {
        self.require_no_modulus()?;
        Some(&self.polys[0])
            .filter(|poly| poly.gens.len() == 1)
            .ok_or_else(|| {
                Exception::unsupported("the roots of a polynomial in several generators")
            })
    }
}

/// What one of the engine's operations on two polynomials gives.
fn of_pair<const N: usize>(
    operands: &Operands,
    operation: fn(PolynomialPair) -> axiom_core::Result<[Expr; N]>,
) -> Result<Vec<Term>> {
    let mut bridge = Bridge::new();
    let (exprs, x) = operands.lowered(&mut bridge);
    Ok(bridge.answers(&generic(|| {
        operation(PolynomialPair::new(&exprs[0], &exprs[1], &x)?)
    })?)?)
}

/// The quotient and the remainder.
fn divide(vm: &mut Vm, args: Args) -> Result<Vec<Value>> {
    let operands = Operands::of(vm, args, 2)?;
    if operands.polys[1].terms().next().is_none() {
        return Err(Exception::zero_division("polynomial division"));
    }
    of_pair(&operands, PolynomialPair::divide)?
        .iter()
        .map(|part| operands.result(part))
        .collect()
}

/// The gcd or the lcm of numbers or polynomials, given as two or in one list.
fn common(
    vm: &mut Vm,
    args: Args,
    operation: fn(&[Expr]) -> axiom_core::Result<Expr>,
    of_numbers: fn(&Number, &Number) -> Number,
) -> Result<Value> {
    for generator in args.rest(2) {
        convert::variable(vm, generator)?;
    }
    let given = if args.get(1).is_some() {
        args.rest(0)[..2].to_vec()
    } else {
        vm.collect(&args[0])?
    };
    let terms = expressions(vm, &given)?;
    let numbers: Option<Vec<Number>> = terms
        .iter()
        .map(|term| term.as_rational().map(Number::abs))
        .collect();
    let known = given.iter().find_map(Value::downcast::<Poly>);
    if let Some(total) = numbers
        .filter(|_| known.is_none())
        .and_then(|all| all.into_iter().reduce(|a, b| of_numbers(&a, &b)))
    {
        return Ok(Term::from(total).into());
    }
    if terms.is_empty()
        || terms.iter().any(Term::has_float)
        || known.is_some_and(|poly| poly.modulus.is_some())
    {
        return Err(Exception::unsupported(
            "a gcd or an lcm of floats, of residues or of nothing",
        ));
    }

    let mut bridge = Bridge::new();
    let exprs = bridge.lower_all(&terms);
    let mut found = bridge.lift(&generic(|| operation(&exprs))?)?.expand();
    if leads_negative(&found, &[]) {
        found = -found;
    }
    // Over the rationals the result is monic.
    let is_fraction = |node: &Term| {
        node.as_rational()
            .is_some_and(|number| !number.is_integer())
    };
    if terms.iter().any(|term| term.any(&is_fraction))
        || known.is_some_and(|poly| poly.is_over_field)
    {
        found = &found / Poly::new(&found, Poly::generators(&found))?.leading_coefficient();
    }
    Ok(match known {
        Some(poly) => poly.like(&found)?.into(),
        None => found.into(),
    })
}

/// The factors modulo a prime, with residues nearest to zero.
pub fn factor_modulo(term: &Term, modulus: &Value) -> Result<Term> {
    let mut model = Poly::new(&Term::zero(), Poly::generators(term))?;
    model.modulus = Some(convert::integer(modulus)?);
    let (unit, factors) = factors_of(&model.like(term)?)?;
    Ok(scaled(
        &unit,
        &mul(factors
            .into_iter()
            .map(|(factor, power)| pow(factor, power))),
    ))
}

/// The numerical factor and the irreducible ones, modulo the prime if there is one.
pub fn factors_of(poly: &Poly) -> Result<(Term, Vec<(Term, i64)>)> {
    let Some(modulus) = &poly.modulus else {
        return Ok(factor_list(&poly.to_term(), &poly.gens)?);
    };
    let prime = modulus
        .to_u32()
        .map(u64::from)
        .filter(|&p| axiom_discrete::primes::is_small_prime(p));
    let prime = prime.ok_or_else(|| Exception::unsupported(format!("factors modulo {modulus}")))?;
    let mut bridge = Bridge::new();
    let expr = bridge.lower(&poly.to_term());
    let product = generic(|| engine::factor_modulo_prime(&expr, axiom_poly::Zp::new(prime)))?;

    let mut factors = Vec::new();
    for factor in product.coefficient_and_factors().1 {
        let (base, power) = factor.base_and_exponent();
        factors.push((bridge.lift(base)?, power.as_i64().unwrap_or(1)));
    }
    factors.sort_by_cached_key(|(factor, power)| {
        let dense = Poly::new(factor, poly.gens.clone())
            .map(|own| own.dense())
            .unwrap_or_default();
        (
            dense.len(),
            *power,
            dense.iter().rev().map(Term::sort_key).collect::<Vec<_>>(),
        )
    });
    let reduced = factors
        .into_iter()
        .map(|(factor, power)| Ok((poly.like(&factor)?.to_term(), power)));
    Ok((poly.leading_coefficient(), reduced.collect::<Result<_>>()?))
}

fn listed_factors(operands: &Operands, unit: Term, factors: Vec<(Term, i64)>) -> Result<Value> {
    let pair =
        |(factor, power): (Term, i64)| Ok(Value::tuple([operands.result(&factor)?, power.into()]));
    Ok(Value::tuple([
        unit.into(),
        Value::from(factors.into_iter().map(pair).collect::<Result<Vec<_>>>()?),
    ]))
}

/// The products of the factors of each multiplicity.
fn square_free(poly: &Poly) -> Result<(Term, Vec<(Term, i64)>)> {
    let (unit, mut factors) = factors_of(poly)?;
    factors.sort_by_key(|(_, power)| *power);
    let product = |like: &[(Term, i64)]| {
        (
            mul(like.iter().map(|(factor, _)| factor.clone())).expand(),
            like[0].1,
        )
    };
    Ok((
        unit,
        factors.chunk_by(|a, b| a.1 == b.1).map(product).collect(),
    ))
}

fn degree(poly: &Poly, index: usize) -> Value {
    match poly.terms().map(|(powers, _)| powers[index]).max() {
        Some(degree) => i64::from(degree).into(),
        None => Term::from(Constant::NegativeInfinity).into(),
    }
}

/// `degree` gives SymPy's integer, and the method of a `Poly` gives Python's.
pub fn degree_in(vm: &mut Vm, args: Args) -> Result<Value> {
    let term = convert::term(vm, &args[0])?;
    let gens = args[0]
        .downcast::<Poly>()
        .map_or_else(|| Poly::generators(&term), |poly| poly.gens.clone());
    let generator = match args.optional(1) {
        Some(given) if let Some(index) = given.as_integer() => {
            index.to_usize().and_then(|index| gens.get(index).cloned())
        }
        Some(given) => Some(convert::expression(vm, given)?),
        None if term.is_constant() => Some(Term::symbol("x")),
        None => gens
            .first()
            .cloned()
            .filter(|_| gens.len() == 1 || args[0].downcast::<Poly>().is_some()),
    };
    let generator = generator.ok_or_else(|| Exception::type_error("a generator must be given"))?;
    Ok(degree(&Poly::new(&term, vec![generator])?, 0))
}

/// These are functions of the module, and methods of a `Poly`.
pub static SHARED: &[Native] = &[
    Native::function("div", "f, g, *gens, domain?, modulus?", |vm, args| {
        divide(vm, args).map(Value::tuple)
    }),
    Native::function("quo", "f, g, *gens, domain?, modulus?", |vm, args| {
        Ok(divide(vm, args)?.remove(0))
    }),
    Native::function("rem", "f, g, *gens, domain?, modulus?", |vm, args| {
        Ok(divide(vm, args)?.remove(1))
    }),
    Native::function("gcd", "f, g?, *gens", |vm, args| {
        common(vm, args, engine::gcd, Number::gcd)
    }),
    Native::function("lcm", "f, g?, *gens", |vm, args| {
        common(vm, args, engine::lcm, |a, b| {
            if a.is_zero() {
                Number::ZERO
            } else {
                a * b / a.gcd(b)
            }
        })
    }),
    Native::function("resultant", "f, g, *gens", |vm, args| {
        let operands = Operands::of(vm, args, 2)?;
        operands.require_no_modulus()?;
        Ok(of_pair(&operands, |pair| Ok([pair.resultant()]))?[0]
            .expand()
            .into())
    }),
    Native::function("discriminant", "f, *gens", |vm, args| {
        let (operands, mut bridge) = (Operands::of(vm, args, 1)?, Bridge::new());
        operands.require_no_modulus()?;
        let (exprs, x) = operands.lowered(&mut bridge);
        let found = generic(|| Ok(Polynomial::new(&exprs[0], &x)?.discriminant()))?;
        Ok(bridge
            .answer(&found.unwrap_or_else(Expr::zero))?
            .expand()
            .into())
    }),
    Native::function("gcdex", "f, g, *gens", |vm, args| {
        if let (Ok(a), Ok(b)) = (convert::integer(&args[0]), convert::integer(&args[1])) {
            let (gcd, s, t) = a.extended_gcd(b, rug::Integer::new());
            return Ok(Value::tuple([s, t, gcd].map(Term::from)));
        }
        let operands = Operands::of(vm, args, 2)?;
        operands.univariate()?;
        let parts = of_pair(&operands, PolynomialPair::extended_gcd)?;
        Ok(Value::tuple(
            parts
                .iter()
                .map(|part| operands.result(part))
                .collect::<Result<Vec<_>>>()?,
        ))
    }),
    Native::function("factor_list", "f, *gens, modulus?", |vm, args| {
        let operands = Operands::of(vm, args, 1)?;
        let (unit, factors) = factors_of(&operands.polys[0])?;
        listed_factors(&operands, unit, factors)
    }),
    Native::function("sqf_list", "f, *gens", |vm, args| {
        let operands = Operands::of(vm, args, 1)?;
        let (unit, factors) = square_free(&operands.polys[0])?;
        listed_factors(&operands, unit, factors)
    }),
    Native::function("sqf_part", "f, *gens", |vm, args| {
        let operands = Operands::of(vm, args, 1)?;
        operands.result(&mul(factors_of(&operands.polys[0])?
            .1
            .into_iter()
            .map(|(factor, _)| factor)))
    }),
    Native::function("LC", "f, *gens", |vm, args| {
        Ok(Operands::of(vm, args, 1)?.polys[0]
            .leading_coefficient()
            .into())
    }),
    Native::function("monic", "f, *gens", |vm, args| {
        let mut operands = Operands::of(vm, args, 1)?;
        operands.polys[0].is_over_field = true;
        operands.result(&(operands.polys[0].to_term() / operands.polys[0].leading_coefficient()))
    }),
    Native::function("content", "f, *gens", |vm, args| {
        Ok(Term::from(content(&Operands::of(vm, args, 1)?)?).into())
    }),
    Native::function("primitive", "f, *gens", |vm, args| {
        let operands = Operands::of(vm, args, 1)?;
        let content = Term::from(content(&operands)?);
        Ok(Value::tuple([
            content.clone().into(),
            operands.result(&(operands.polys[0].to_term() / content))?,
        ]))
    }),
];

fn content(operands: &Operands) -> Result<Number> {
    let numbers = operands.polys[0]
        .terms()
        .map(|(_, coefficient)| coefficient.as_rational());
    let content = numbers
        .into_iter()
        .try_fold(Number::ZERO, |content, number| Some(content.gcd(number?)));
    content
        .filter(|content| !content.is_zero())
        .ok_or_else(|| Exception::unsupported("the content of this polynomial"))
}

pub static FUNCTIONS: &[Native] = &[
    Native::function("degree", "f, gen?", |vm, args| {
        degree_in(vm, args).and_then(|degree| Ok(convert::term(vm, &degree)?.into()))
    }),
    Native::function("sqf", "f, *gens", |vm, args| {
        let (unit, factors) = square_free(&Operands::of(vm, args, 1)?.polys[0])?;
        Ok(scaled(
            &unit,
            &mul(factors
                .into_iter()
                .map(|(factor, power)| pow(factor, power))),
        )
        .into())
    }),
    Native::function("invert", "f, g, *gens", |vm, args| {
        if convert::integer(&args[0]).is_ok() && convert::integer(&args[1]).is_ok() {
            return Ok(Term::from(crate::ntheory::inverse(&args[0], &args[1])?).into());
        }
        let operands = Operands::of(vm, args, 2)?;
        operands.univariate()?;
        match &of_pair(&operands, PolynomialPair::extended_gcd)?[..] {
            [inverse, _, gcd] if *gcd == 1 => operands.result(inverse),
            _ => Err(Exception::unsupported("the inverse of a zero divisor")),
        }
    }),
];
