//! The functions that list the roots of a polynomial.

use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::Poly;
use super::operations::Operands;
use crate::convert::{self, expressions};
use crate::rewrite::factor_list;
use crate::solve::{numbered_roots, place, polynomial_roots};
use crate::term::{Constant, Term};

/// The roots with their multiplicities, in the order of SymPy's `roots`: zero comes last.
pub fn roots_with_multiplicities(poly: &Poly) -> Result<Vec<(Term, i64)>> {
    let bits = poly.to_term().float_bits();
    let mut roots = polynomial_roots(&Poly::new(
        &poly.to_term().rationalized(),
        poly.gens.clone(),
    )?)?;
    if poly.terms().count() == 2 || bits.is_some() {
        roots.sort_by_cached_key(|(root, _)| place(root));
    }
    if let Some(bits) = bits {
        roots
            .iter_mut()
            .for_each(|(root, _)| *root = root.with_floats(bits));
    }
    roots.sort_by_key(|(root, _)| root.is_zero());
    Ok(roots)
}

/// Each root as often as it occurs, in the order of `multiple=True`.
pub fn listed_roots(mut roots: Vec<(Term, i64)>) -> impl Iterator<Item = Term> {
    roots.sort_by_cached_key(|(root, _)| (root.size(), root.sort_key()));
    (roots.into_iter()).flat_map(|(root, times)| std::iter::repeat_n(root, times as usize))
}

/// All the roots of a polynomial with numbers for coefficients, repeated, the real ones first.
fn sorted_roots(vm: &mut Vm, args: Args) -> Result<Vec<Term>> {
    let operands = Operands::of(vm, args, 1)?;
    let mut poly = operands.polys[0].to_term().rationalized();
    let gens = match &poly.free_symbols()[..] {
        [x] if operands.polys[0].modulus.is_none() => vec![x.clone()],
        [] => return Ok(Vec::new()),
        _ => {
            return Err(Exception::unsupported(
                "the roots of a polynomial with symbols or a modulus",
            ));
        }
    };
    poly = poly.expand();

    let mut roots = Vec::new();
    for (factor, power) in factor_list(&poly, &gens)?
        .1
        .into_iter()
        .filter(|(factor, _)| !factor.is_constant())
    {
        let factor = Poly::new(&factor, gens.clone())?;
        let found = match factor.dense().len() <= 3 || factor.terms().count() == 2 {
            true => polynomial_roots(&factor)?
                .into_iter()
                .map(|(root, _)| root)
                .collect(),
            false => numbered_roots(&factor)?,
        };
        roots.extend((0..power).flat_map(|_| found.clone()));
    }
    roots.sort_by_cached_key(place);
    Ok(roots)
}

/// These are functions of the module, and methods of a `Poly`.
pub static SHARED: &[Native] = &[
    Native::function("real_roots", "f, *gens", |vm, args| {
        Ok(Value::list(
            sorted_roots(vm, args)?.into_iter().filter(Term::is_real),
        ))
    }),
    Native::function("all_roots", "f", |vm, args| {
        sorted_roots(vm, args).map(Value::list)
    }),
    Native::function("nroots", "f, n?, maxsteps?", |vm, args| {
        let bits = crate::expression::atoms::precision(args.optional(1))?;
        Ok(Value::list(
            sorted_roots(vm, Args::new(&args.rest(0)[..1]))?
                .iter()
                .map(|root| root.evalf(bits)),
        ))
    }),
    Native::function("count_roots", "f, inf?, sup?", |vm, args| {
        let low = convert::expression_or(vm, args.optional(1), Constant::NegativeInfinity)?;
        let span = crate::sets::interval(
            &low,
            &convert::expression_or(vm, args.optional(2), Constant::Infinity)?,
            [false; 2],
        );
        let roots = crate::sets::finite(sorted_roots(vm, Args::new(&args.rest(0)[..1]))?);
        Ok(Term::int(crate::sets::intersection(&roots, &span)?.args().len() as i64).into())
    }),
];

pub static FUNCTIONS: &[Native] = &[
    Native::function("roots", "f, *gens, multiple?, filter?", |vm, args| {
        let poly = match args[0].as_sequence() {
            Some(coefficients) => super::from_coefficients(
                &expressions(vm, &coefficients)?,
                Term::dummy("x", axiom_core::Facts::COMPLEX),
            )?,
            None if args.rest(1).is_empty()
                && let [x] = &convert::term(vm, &args[0])?.free_symbols()[..] =>
            {
                Poly::new(&convert::term(vm, &args[0])?.difference(), vec![x.clone()])?
            }
            None => Operands::of(vm, args, 1)?.univariate()?.clone(),
        };
        let mut roots = roots_with_multiplicities(&poly)?;
        match args
            .optional_keyword("filter")
            .map(|filter| vm.to_str(filter))
            .transpose()?
        {
            None | Some("C") => {}
            Some("R") => roots.retain(|(root, _)| root.is_real()),
            Some("Q") => roots.retain(|(root, _)| root.as_rational().is_some()),
            Some("Z") => roots.retain(|(root, _)| root.as_integer().is_some()),
            Some(other) => return Err(Exception::unsupported(format!("the filter `{other}`"))),
        }
        if !convert::flag(vm, args, "multiple")? {
            return convert::dict(vm, roots);
        }
        Ok(Value::list(listed_roots(roots)))
    }),
    Native::class("CRootOf", "f, index", |vm, args| {
        let roots = sorted_roots(vm, Args::new(&args.rest(0)[..1]))?;
        Ok((&roots[vm.to_index(&args[1], roots.len())?]).into())
    }),
    Native::constant("RootOf", |vm, _| crate::member(vm, "CRootOf")),
    Native::constant("rootof", |vm, _| crate::member(vm, "CRootOf")),
];
