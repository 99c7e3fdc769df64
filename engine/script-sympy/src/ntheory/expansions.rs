//! Digits and continued fractions.

use axiom_discrete::expansion;
use axiom_script::{Exception, Iter, Native, Result, Value, Vm};
use rug::Integer;

use crate::bridge::Bridge;
use crate::convert::{self, expression, integer};
use crate::term::{Term, pow, sqrt};

/// The terms before the period of `(p + sqrt(d))/q`, then the period as a list. `d` is no square.
fn periodic(vm: &mut Vm, mut p: Integer, mut q: Integer, mut d: Integer) -> Value {
    if !(d.clone() - p.clone().square()).is_divisible(&q) {
        let scale = q.clone().abs();
        (p, d, q) = (p * &scale, d * scale.clone().square(), q * scale);
    }
    let root = d.clone().sqrt();
    let (mut seen, mut terms) = (std::collections::BTreeMap::new(), Vec::new());
    loop {
        vm.tick();
        if let Some(start) = seen.insert((p.clone(), q.clone()), terms.len()) {
            let period = terms.split_off(start);
            return Value::list(terms.into_iter().chain([period.into()]));
        }
        let whole = (Integer::from(&p + &root) + i32::from(q < 0))
            .div_rem_floor(q.clone())
            .0;
        p = Integer::from(&whole * &q) - p;
        q = (d.clone() - p.clone().square()) / q;
        axiom_script::heap::push(&mut terms, Term::from(whole).into());
    }
}

/// The continued fraction of a rational, or of a root of a quadratic.
fn continued_fraction(vm: &mut Vm, number: &Term) -> Result<Value> {
    if let Some(fraction) = number.as_rational() {
        let most = 2 * fraction.bits() as usize + 2;
        return Ok(Value::list(
            expansion::continued_fraction(&fraction.into(), most)?
                .into_iter()
                .map(Term::from),
        ));
    }
    let expanded = crate::rewrite::rationalize_denominators(number)?.expand();
    let (rational, surd): (Vec<_>, Vec<_>) = expanded
        .terms()
        .iter()
        .cloned()
        .partition(|part| part.as_rational().is_some());
    let (rational, surd) = (crate::term::add(rational), crate::term::add(surd));
    match (rational.as_rational(), pow(&surd, 2).as_rational()) {
        (Some(a), Some(square)) if square.is_positive() => {
            let sign = if surd.is_negative() { -1 } else { 1 };
            let q = a.denominator() * square.denominator() * sign;
            let d = square.numerator() * square.denominator() * a.denominator().square();
            Ok(periodic(
                vm,
                a.numerator() * square.denominator() * sign,
                q,
                d,
            ))
        }
        _ => Err(Exception::unsupported(format!(
            "the whole continued fraction of {number}"
        ))),
    }
}

/// The terms one by one, with a last one that is a list repeated for ever.
fn terms_of(vm: &mut Vm, fraction: &Value) -> Result<Iter> {
    let (mut items, mut period, mut index) = (vm.iterate(fraction)?, Vec::new(), 0);
    Ok(Iter::from_fn(move |vm| {
        if period.is_empty() {
            match items.next(vm)? {
                Some(Value::List(list)) => period = list.to_vec(),
                term => return Ok(term),
            }
        }
        index += 1;
        Ok(period.get((index - 1) % period.len().max(1)).cloned())
    }))
}

fn convergents(vm: &mut Vm, fraction: &Value) -> Result<Iter> {
    let mut terms = terms_of(vm, fraction)?;
    let (mut before, mut last) = ([Term::zero(), Term::one()], [Term::one(), Term::zero()]);
    Ok(Iter::from_fn(move |vm| {
        let Some(term) = terms.next(vm)? else {
            return Ok(None);
        };
        let term = expression(vm, &term)?;
        let next = [0, 1].map(|part| &term * &last[part] + &before[part]);
        before = std::mem::replace(&mut last, next);
        Ok(Some((&last[0] / &last[1]).into()))
    }))
}

pub static FUNCTIONS: &[Native] = &[
    Native::function("continued_fraction", "a", |vm, args| {
        expression(vm, &args[0]).and_then(|number| continued_fraction(vm, &number))
    }),
    Native::function("continued_fraction_periodic", "p, q, d?, s?", |vm, args| {
        let (d, s) = (
            convert::expression_or(vm, args.optional(2), 0)?,
            convert::expression_or(vm, args.optional(3), 1)?,
        );
        continued_fraction(
            vm,
            &((sqrt(d) * s + integer(&args[0])?) / integer(&args[1])?),
        )
    }),
    Native::function("continued_fraction_iterator", "x", |vm, args| {
        let number = Bridge::exact().lower(&expression(vm, &args[0])?);
        let (mut known, mut index) = (Vec::new(), 0);
        let next = move |_: &mut Vm| {
            if index == known.len() {
                known = expansion::continued_fraction(&number, 2 * index + 8)?;
            }
            index += 1;
            Ok(known
                .get(index - 1)
                .map(|term| Term::from(term.clone()).into()))
        };
        Ok(Iter::from_fn(next).into_value("generator"))
    }),
    Native::function("continued_fraction_convergents", "cf", |vm, args| {
        Ok(convergents(vm, &args[0])?.into_value("generator"))
    }),
    Native::function("continued_fraction_reduce", "cf", |vm, args| {
        let terms = vm.collect(&args[0])?;
        let terms = convert::expressions(vm, &terms)?;
        Ok(terms
            .into_iter()
            .rev()
            .reduce(|rest, term| term + pow(rest, -1))
            .unwrap_or_else(Term::zero)
            .into())
    }),
];

/// These are in `sympy.ntheory`, but not in `sympy`.
pub static SPECIALISED: &[Native] = &[
    // The base comes first, with the sign of the number.
    Native::function("digits", "n, b?", |_, args| {
        let (n, base) = (
            integer(&args[0])?,
            args.optional(1).map_or(Ok(10.into()), integer)?,
        );
        let digits = expansion::digits(&n, &base)?;
        Ok(Value::list(
            [if n < 0 { -base } else { base }].into_iter().chain(digits),
        ))
    }),
    Native::function("is_palindromic", "n, b?", |_, args| {
        let digits = expansion::digits(
            &integer(&args[0])?,
            &args.optional(1).map_or(Ok(10.into()), integer)?,
        )?;
        Ok(digits.iter().eq(digits.iter().rev()).into())
    }),
];
