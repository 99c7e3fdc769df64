//! `sympy.stats`: independent random variables, and their probabilities and moments.
//!
//! A random variable is a node that holds its own law: a tuple of outcomes, each a value with its
//! probability, or else an unevaluated sum or integral of its density over its support.

use axiom_core::{Facts, Func, budget};
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use crate::calculus::{integrate, total};
use crate::convert::{self, expression, expression_or, expressions, natural, term};
use crate::rewrite::simplify;
use crate::sets;
use crate::solve::solveset;
use crate::term::{Constant, Head, Symbol, Term, abs, add, and, call, exp, pow, sqrt};

fn random(vm: &mut Vm, name: &Value, law: Term) -> Result<Value> {
    Ok(Term::raw(
        Head::Random(Symbol::new(&vm.str(name)?, Facts::REAL)),
        vec![law],
    )
    .into())
}

fn finite(
    vm: &mut Vm,
    name: &Value,
    outcomes: impl IntoIterator<Item = [Term; 2]>,
) -> Result<Value> {
    random(vm, name, Term::tuple(outcomes.into_iter().map(Term::tuple)))
}

/// A law with a density. The parameters from `first_positive` on must not be known to be negative.
fn with_density(
    vm: &mut Vm,
    args: Args,
    head: Head,
    first_positive: usize,
    law: fn(&Term, &[Term]) -> [Term; 3],
) -> Result<Value> {
    let parameters = expressions(vm, args.rest(1))?;
    if parameters
        .iter()
        .skip(first_positive)
        .any(|parameter| parameter.satisfies(Facts::POSITIVE) == Some(false))
    {
        return Err(Exception::value_error(
            "a parameter of the distribution must be positive",
        ));
    }
    let x = Term::from(Symbol {
        serial: u64::MAX,
        ..Symbol::new("x", Facts::REAL)
    });
    let [density, low, high] = law(&x, &parameters);
    random(
        vm,
        &args[0],
        Term::raw(head, vec![density, Term::tuple([x, low, high])]),
    )
}

fn probability_in(vm: &mut Vm, value: Option<&Value>) -> Result<Term> {
    let p = expression_or(vm, value, Term::ratio(1, 2))?;
    match p.is_negative() || (&p - 1).is_positive() {
        true => Err(Exception::value_error("p should be in range [0, 1].")),
        false => Ok(p),
    }
}

fn variables(subject: &Term) -> Vec<Term> {
    subject.find_all(|node| matches!(node.head(), Head::Random(_)))
}

/// The mean of `value` times the indicator of `event`.
fn weighted(value: &Term, event: &Term) -> Result<Term> {
    budget::charge(1);
    let mut open = variables(&Term::tuple([event.clone(), value.clone()]));
    open.sort_by_key(|variable| *variable.args()[0].head() != Head::Tuple);
    let Some(variable) = open.first().filter(|_| event.as_bool() != Some(false)) else {
        let truth = event
            .as_bool()
            .ok_or_else(|| Exception::unsupported(format!("the probability of {event}")))?;
        return Ok(if truth { value.clone() } else { Term::zero() });
    };
    let at = |part: &Term, point: &Term| part.replace_all(&[(variable.clone(), point.clone())]);

    let law = &variable.args()[0];
    let (head @ (Head::Sum | Head::Integral), [density, range]) = law.view() else {
        let share = |outcome: &Term| {
            let (point, probability) = (&outcome.args()[0], &outcome.args()[1]);
            Ok(weighted(&at(value, point), &at(event, point))? * probability)
        };
        return Ok(add(law
            .args()
            .iter()
            .map(share)
            .collect::<Result<Vec<_>>>()?));
    };
    if variables(event).iter().any(|other| other != variable) {
        return Err(Exception::unsupported(
            "an event in several variables that are not finite",
        ));
    }

    let x = &range.args()[0];
    let support = sets::interval(&range.args()[1], &range.args()[2], [false; 2]);
    let body = at(value, x) * density;
    let mut shares = Vec::new();
    for part in sets::parts(&solveset(&at(event, x), x, &support)?) {
        shares.push(match (head, part.view()) {
            (Head::Integral, (Head::Interval(_), [low, high])) => {
                integrate(&body, &[Term::tuple([x, low, high].map(Term::from))], true)?
            }
            (Head::Integral, _) => Term::zero(),
            (_, (Head::Interval(open), [low, high])) => {
                let first = if open[0] {
                    call(Func::Floor, [low.clone()]) + 1
                } else {
                    call(Func::Ceil, [low.clone()])
                };
                let last = if open[1] {
                    call(Func::Ceil, [high.clone()]) - 1
                } else {
                    call(Func::Floor, [high.clone()])
                };
                total(head, &body, &[Term::tuple([x.clone(), first, last])])?
            }
            _ => {
                let points = sets::members(part)
                    .ok_or_else(|| Exception::unsupported(format!("the probability of {part}")))?;
                add(points
                    .iter()
                    .map(Term::rationalized)
                    .filter(Term::is_integer)
                    .map(|point| body.subs(x, &point)))
            }
        });
    }
    weighted(&add(shares), &true.into())
}

/// The mean, given a condition.
fn mean(value: &Term, given: &Term) -> Result<Term> {
    match given.as_bool() {
        // A sum of many variables has too many joint outcomes to list.
        Some(true) => {
            let expanded = if variables(value).len() > 1 {
                value.expand()
            } else {
                value.clone()
            };
            let means = expanded.terms().iter().map(|part| weighted(part, given));
            Ok(add(means.collect::<Result<Vec<_>>>()?))
        }
        _ => Ok(weighted(value, given)? / weighted(&Term::one(), given)?),
    }
}

fn condition(vm: &mut Vm, value: Option<&Value>) -> Result<Term> {
    let condition = value.map_or(Ok(true.into()), |value| term(vm, value))?;
    Some(condition)
        .filter(Term::is_condition)
        .ok_or_else(|| Exception::value_error("an event must be a relation"))
}

fn covariance(vm: &mut Vm, a: &Value, b: &Value, given: Option<&Value>) -> Result<Term> {
    let (a, b, given) = (
        expression(vm, a)?,
        expression(vm, b)?,
        condition(vm, given)?,
    );
    Ok(simplify(
        &(mean(&(&a * &b), &given)? - mean(&a, &given)? * mean(&b, &given)?),
    )?)
}

/// The probability of each value of an expression in finite variables.
fn distribution(value: &Term, weight: Term, found: &mut Vec<(Term, Term)>) -> Result<()> {
    budget::charge(1 + found.len() as u64 / 8);
    let Some(variable) = variables(value).into_iter().next() else {
        match found.iter_mut().find(|(known, _)| known == value) {
            Some((_, total)) => *total = &*total + weight,
            None => found.push((value.clone(), weight)),
        }
        return Ok(());
    };
    let (Head::Tuple, outcomes) = variable.args()[0].view() else {
        return Err(Exception::unsupported(
            "`density` of a function of a variable that is not finite",
        ));
    };
    outcomes.iter().try_for_each(|outcome| {
        let fixed = value.replace_all(&[(variable.clone(), outcome.args()[0].clone())]);
        distribution(&fixed, &weight * &outcome.args()[1], found)
    })
}

fn density(vm: &mut Vm, args: Args) -> Result<Value> {
    let value = expression(vm, &args[0])?;
    if let (Head::Random(_), [law]) = value.view()
        && *law.head() != Head::Tuple
    {
        let variable = Term::tuple([law.args()[1].args()[0].clone()]);
        return Ok(Term::raw(Head::Lambda, vec![variable, law.args()[0].clone()]).into());
    }
    let mut found = Vec::new();
    distribution(&value, Term::one(), &mut found)?;
    found.sort_by_cached_key(|(value, _)| value.sort_key());
    convert::dict(vm, found)
}

fn binomial(n: impl Into<Term>, k: impl Into<Term>) -> Term {
    call(Func::Binomial, [n.into(), k.into()])
}

pub static LAWS: &[Native] = &[
    Native::function("Die", "name, sides?", |vm, args| {
        let sides = args.optional(1).map_or(Ok(6), natural)? as i64;
        finite(
            vm,
            &args[0],
            (1..=sides).map(|face| [face.into(), Term::ratio(1, sides)]),
        )
    }),
    Native::function("Coin", "name, p?", |vm, args| {
        let p = probability_in(vm, args.optional(1))?;
        finite(
            vm,
            &args[0],
            [[Term::symbol("H"), p.clone()], [Term::symbol("T"), -p + 1]],
        )
    }),
    Native::function("Bernoulli", "name, p, succ?, fail?", |vm, args| {
        let p = probability_in(vm, args.get(1))?;
        let (success, failure) = (
            expression_or(vm, args.optional(2), 1)?,
            expression_or(vm, args.optional(3), 0)?,
        );
        finite(vm, &args[0], [[success, p.clone()], [failure, -p + 1]])
    }),
    Native::function("Binomial", "name, n, p", |vm, args| {
        let (n, p) = (natural(&args[1])? as i64, probability_in(vm, args.get(2))?);
        finite(
            vm,
            &args[0],
            (0..=n).map(|k| [k.into(), binomial(n, k) * pow(&p, k) * pow(-&p + 1, n - k)]),
        )
    }),
    Native::function("Hypergeometric", "name, N, m, n", |vm, args| {
        let [all, marked, drawn] =
            [natural(&args[1])?, natural(&args[2])?, natural(&args[3])?].map(|count| count as i64);
        let outcomes = ((drawn + marked - all).max(0)..=drawn.min(marked)).map(|k| {
            [
                k.into(),
                binomial(marked, k) * binomial(all - marked, drawn - k) / binomial(all, drawn),
            ]
        });
        finite(vm, &args[0], outcomes)
    }),
    Native::function("DiscreteUniform", "name, items", |vm, args| {
        let values = convert::spread(vm, args.rest(1))?;
        finite(
            vm,
            &args[0],
            values
                .iter()
                .map(|value| [value.clone(), Term::ratio(1, values.len() as i64)]),
        )
    }),
    Native::function("FiniteRV", "name, density", |vm, args| {
        let pairs = convert::pairs(vm, &args[1])?;
        let outcomes = pairs
            .iter()
            .map(|(value, p)| Ok([expression(vm, value)?, expression(vm, p)?]))
            .collect::<Result<Vec<_>>>()?;
        finite(vm, &args[0], outcomes)
    }),
    Native::function("Poisson", "name, lamda", |vm, args| {
        with_density(vm, args, Head::Sum, 0, |k, rate| {
            [
                pow(&rate[0], k) * exp(-&rate[0]) / call(Func::Factorial, [k.clone()]),
                Term::zero(),
                Constant::Infinity.into(),
            ]
        })
    }),
    Native::function("Geometric", "name, p", |vm, args| {
        probability_in(vm, args.get(1))?;
        with_density(vm, args, Head::Sum, 0, |k, p| {
            [
                pow(-&p[0] + 1, k - 1) * &p[0],
                Term::one(),
                Constant::Infinity.into(),
            ]
        })
    }),
    Native::function("Uniform", "name, left, right", |vm, args| {
        with_density(vm, args, Head::Integral, 2, |_, ends| {
            [
                pow(abs(&ends[1] - &ends[0]), -1),
                ends[0].clone(),
                ends[1].clone(),
            ]
        })
    }),
    Native::function("Exponential", "name, rate", |vm, args| {
        with_density(vm, args, Head::Integral, 0, |x, rate| {
            [
                exp(-&rate[0] * x) * &rate[0],
                Term::zero(),
                Constant::Infinity.into(),
            ]
        })
    }),
    Native::function("Normal", "name, mean, std", |vm, args| {
        with_density(vm, args, Head::Integral, 1, |x, given| {
            let density = exp(-pow(x - &given[0], 2) / (pow(&given[1], 2) * 2))
                / (sqrt(Term::pi() * 2) * &given[1]);
            [
                density,
                Constant::NegativeInfinity.into(),
                Constant::Infinity.into(),
            ]
        })
    }),
];

pub static QUESTIONS: &[Native] = &[
    Native::function("P", "condition, given_condition?", |vm, args| {
        let (event, given) = (
            condition(vm, args.get(0))?,
            condition(vm, args.optional(1))?,
        );
        Ok((weighted(&Term::one(), &and([event, given.clone()]))?
            / weighted(&Term::one(), &given)?)
        .into())
    }),
    Native::function("E", "expr, condition?", |vm, args| {
        Ok(mean(
            &expression(vm, &args[0])?,
            &condition(vm, args.optional(1))?,
        )?
        .into())
    }),
    Native::function("variance", "X, condition?", |vm, args| {
        Ok(covariance(vm, &args[0], &args[0], args.optional(1))?.into())
    }),
    Native::function("std", "X, condition?", |vm, args| {
        Ok(sqrt(covariance(vm, &args[0], &args[0], args.optional(1))?).into())
    }),
    Native::function("covariance", "X, Y, condition?", |vm, args| {
        Ok(covariance(vm, &args[0], &args[1], args.optional(2))?.into())
    }),
    Native::function("density", "expr", density),
];
