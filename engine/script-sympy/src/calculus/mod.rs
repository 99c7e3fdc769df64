//! Derivatives, integrals, sums, limits and series: evaluated at once, or later by `doit`.

mod derivatives;
pub mod equations;
pub mod graphs;
mod integrals;
mod limits;
pub mod special;
mod sums;
pub mod transforms;

use axiom_script::{Args, Exception, Native, Result, Value, Vm};
use derivatives::derivatives;
pub use derivatives::{derivative, masks, partial_derivative, unmasked};
use integrals::unevaluated;
pub use integrals::{integrate, warn_of};
pub use sums::total;

use crate::convert::{self, expression, expression_or, map, term, variable, variable_of};
use crate::term::{Head, Term};

/// Evaluates every derivative, integral, sum, product and limit inside a term.
pub fn doit(term: &Term) -> Result<Term> {
    if term.is_constant() {
        return Ok(term.clone());
    }
    match term.view() {
        (Head::Derivative, [body, orders @ ..]) => {
            let order = |pair: &Term| {
                Some((
                    pair.args()[0].clone(),
                    pair.args()[1].as_integer()?.to_u64()?,
                ))
            };
            Ok(derivatives(
                &doit(body)?,
                &orders.iter().filter_map(order).collect::<Vec<_>>(),
            ))
        }
        (Head::Integral, [body, ranges @ ..]) => Ok(integrate(&doit(body)?, ranges, true)?),
        (Head::Sum | Head::Product, [body, ranges @ ..]) => total(term.head(), body, ranges),
        (Head::Limit, [body, x, point, direction]) => {
            limits::limit(body, x, point, &direction.to_string())
        }
        (Head::Subs, [body, x, point]) => Ok(doit(body)?.subs(x, point)),
        _ => term.try_map_args(doit),
    }
}

/// The variables and orders of `diff(f, x, 2, y, (z, 3))`.
fn orders(vm: &mut Vm, args: Args) -> Result<Vec<(Term, u64)>> {
    let mut orders: Vec<(Term, u64)> = Vec::new();
    for value in args.rest(1) {
        let count = |value| convert::natural(value).map(|count| count as u64);
        match (value.as_sequence().as_deref(), orders.last_mut()) {
            (Some([x, order]), _) => {
                orders.push((variable(vm, x)?, convert::natural(order)? as u64))
            }
            (_, Some((_, order))) if convert::integer(value).is_ok() => *order = count(value)?,
            _ => orders.push((variable(vm, value)?, 1)),
        }
    }
    if orders.is_empty() {
        let subject = term(vm, &args[0])?;
        let x = if subject.is_constant() {
            Term::symbol("x")
        } else {
            variable_of(vm, None, &subject)?
        };
        orders.push((x, 1));
    }
    Ok(orders)
}

/// The tuples of a variable and its bounds.
fn ranges(vm: &mut Vm, args: Args) -> Result<Vec<Term>> {
    let mut ranges = Vec::new();
    for value in args.rest(1) {
        let mut parts = value.as_sequence().unwrap_or_else(|| vec![value.clone()]);
        if parts.len() == 3 && parts[1].is_none() {
            parts.remove(1);
        }
        let Some((x, ends)) = parts.split_first().filter(|(_, ends)| ends.len() <= 2) else {
            return Err(Exception::unsupported(
                "a range that is no variable with its bounds",
            ));
        };
        let ends = match convert::terms(vm, ends)?.as_slice() {
            [interval] if matches!(interval.head(), Head::Interval(_)) => interval.args().to_vec(),
            _ => convert::expressions(vm, ends)?,
        };
        let x = Some(variable(vm, x)?).filter(|x| x.as_symbol().is_some());
        let x = x.ok_or_else(|| Exception::unsupported("a range of what is no symbol"))?;
        ranges.push(Term::tuple([x].into_iter().chain(ends)));
    }
    if ranges.is_empty() {
        let subject = term(vm, &args[0])?;
        ranges.push(Term::tuple([variable_of(vm, None, &subject)?]));
    }
    Ok(ranges)
}

fn over_ranges(vm: &mut Vm, args: Args, head: Head) -> Result<Term> {
    let (body, ranges) = (expression(vm, &args[0])?, ranges(vm, args)?);
    if head != Head::Integral && ranges.iter().any(|range| range.args().len() != 3) {
        return Err(Exception::value_error(
            "the bounds of a sum or a product must be given",
        ));
    }
    Ok(unevaluated(head, &body, &ranges))
}

fn direction<'a>(vm: &mut Vm, value: Option<&'a Value>) -> Result<&'a str> {
    value.map_or(Ok("+"), |direction| vm.to_str(direction))
}

fn diff(vm: &mut Vm, args: Args) -> Result<Value> {
    let orders = orders(vm, args)?;
    if let Some(poly) = args[0].downcast::<crate::polys::Poly>() {
        return Ok(poly.like(&derivatives(&poly.to_term(), &orders))?.into());
    }
    map(vm, &args[0], |term| match term.is_expression() {
        true => Ok(derivatives(term, &orders)),
        false => Err(Exception::unsupported(format!(
            "the derivative of `{}`",
            term.class_name()
        ))),
    })
}

/// These are functions of the module, and methods of expressions and of matrices.
pub static SHARED: &[Native] = &[
    Native::function("diff", "f, *symbols", diff),
    Native::function("integrate", "f, *symbols, conds?", |vm, args| {
        let by_cases = match args
            .optional_keyword("conds")
            .map(|conds| vm.to_str(conds))
            .transpose()?
        {
            None | Some("piecewise") => true,
            Some("none") => false,
            Some(other) => return Err(Exception::unsupported(format!("`conds='{other}'`"))),
        };
        let ranges = ranges(vm, args)?;
        map(vm, &args[0], |body| {
            Ok(integrate(&doit(body)?, &ranges, by_cases)?)
        })
    }),
    Native::function("limit", "e, z, z0, dir?", |vm, args| {
        let (x, point, direction) = (
            variable(vm, &args[1])?,
            expression(vm, &args[2])?,
            direction(vm, args.optional(3))?,
        );
        map(vm, &args[0], |body| {
            limits::limit(body, &x, &point, direction)
        })
    }),
];

/// These are functions of the module, and methods of expressions.
pub static SERIES: &[Native] = &[Native::function(
    "series",
    "expr, x?, x0?, n?, dir?",
    |vm, args| {
        let body = doit(&expression(vm, &args[0])?)?;
        if body.is_constant() {
            return Ok(body.into());
        }
        let (x, point) = (
            variable_of(vm, args.optional(1), &body)?,
            expression_or(vm, args.optional(2), 0)?,
        );
        let order = args.get(3).map_or(Ok(6), |order| vm.to_i64(order))?;
        Ok(limits::series(
            &body,
            &x,
            &point,
            order,
            direction(vm, args.optional(4))? == "-",
        )?
        .into())
    },
)];

pub static METHODS: &[Native] = &[Native::function(
    "is_convergent",
    "self",
    |_, args| match args.receiver::<Term>()? {
        series if *series.head() == Head::Sum => {
            Ok(Term::from(sums::is_convergent(series)?).into())
        }
        _ => Err(Exception::unsupported(
            "`is_convergent` of what is no `Sum`",
        )),
    },
)];

pub static FUNCTIONS: &[Native] = &[
    Native::class("Derivative", "expr, *variables, evaluate?", |vm, args| {
        if convert::flag(vm, args, "evaluate")?
            || args.get(1).is_none() && term(vm, &args[0])?.is_constant()
        {
            return diff(vm, args);
        }
        Ok(derivatives::unevaluated(&expression(vm, &args[0])?, &orders(vm, args)?).into())
    }),
    Native::class("Integral", "function, *symbols", |vm, args| {
        Ok(over_ranges(vm, args, Head::Integral)?.into())
    }),
    Native::class("Sum", "function, *symbols", |vm, args| {
        Ok(over_ranges(vm, args, Head::Sum)?.into())
    }),
    Native::class("Product", "function, *symbols", |vm, args| {
        Ok(over_ranges(vm, args, Head::Product)?.into())
    }),
    Native::function("summation", "f, *symbols", |vm, args| {
        Ok(doit(&over_ranges(vm, args, Head::Sum)?)?.into())
    }),
    Native::function("product", "f, *symbols", |vm, args| {
        Ok(doit(&over_ranges(vm, args, Head::Product)?)?.into())
    }),
    Native::class("Limit", "e, z, z0, dir?", |vm, args| {
        let mut parts = vec![
            expression(vm, &args[0])?,
            variable(vm, &args[1])?,
            expression(vm, &args[2])?,
        ];
        let is_from_below = parts[2].is(crate::term::Constant::Infinity);
        parts.push(Term::symbol(if is_from_below {
            "-"
        } else {
            direction(vm, args.optional(3))?
        }));
        Ok(Term::raw(Head::Limit, parts).into())
    }),
    Native::function("limit_seq", "expr, n?", |vm, args| {
        let body = expression(vm, &args[0])?;
        let (n, index) = (
            variable_of(vm, args.optional(1), &body)?,
            Term::dummy("n", axiom_core::Facts::INTEGER),
        );
        Ok(limits::limit(
            &body.subs(&n, &index),
            &index,
            &crate::term::Constant::Infinity.into(),
            "+",
        )?
        .into())
    }),
    Native::function("residue", "expr, x, x0", |vm, args| {
        Ok(limits::residue(
            &expression(vm, &args[0])?,
            &variable(vm, &args[1])?,
            &expression(vm, &args[2])?,
        )?
        .into())
    }),
    Native::function("euler_equations", "L, funcs, vars", |vm, args| {
        let (lagrangian, t) = (
            expression(vm, &args[0])?,
            convert::spread(vm, args.rest(2))?,
        );
        let is_higher = |node: &Term| match node.view() {
            (Head::Derivative, [_, orders @ ..]) => orders.len() > 1 || orders[0].args()[1] != 1,
            _ => false,
        };
        let ([t], false) = (&t[..], lagrangian.any(&is_higher)) else {
            return Err(Exception::unsupported(
                "`euler_equations` in several variables or higher derivatives",
            ));
        };
        let equation = |q: Term| {
            let momentum = derivative(&lagrangian, &derivative(&q, t));
            crate::term::relation(
                &(derivative(&lagrangian, &q) - derivative(&momentum, t)),
                axiom_script::CompareOp::Equal,
                &Term::zero(),
            )
        };
        let equations = convert::spread(vm, &args.rest(1)[..1])?
            .into_iter()
            .map(equation);
        Ok(Value::list(
            equations.filter(|equation| equation.as_bool().is_none()),
        ))
    }),
    Native::function("idiff", "eq, y, x, n?", |vm, args| {
        let (level, y, x) = (
            term(vm, &args[0])?.difference(),
            variable(vm, &args[1])?,
            variable(vm, &args[2])?,
        );
        if y.as_symbol().is_none() {
            return Err(Exception::unsupported("`idiff` of an undefined function"));
        }
        let slope = -derivative(&level, &x) / derivative(&level, &y);
        let mut current = y.clone();
        for _ in 0..args.optional(3).map_or(Ok(1), convert::natural)? {
            current = crate::rewrite::simplify(
                &(derivative(&current, &x) + derivative(&current, &y) * &slope),
            )?;
        }
        Ok(current.into())
    }),
];
