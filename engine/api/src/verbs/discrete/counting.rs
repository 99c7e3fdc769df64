//! Counting numbers and sequences.

use axiom_core::{Error, Expr, Func, Number, Result, add, factorial, formula, mul, notes, pow};
use axiom_discrete::combinatorics as counts;
use axiom_discrete::sequence::{self, Formula};
use axiom_grammar::{Node, Syntax};

use super::residues::whole;
use crate::value::{Report, Value};
use crate::verbs::{Call, Verb, verb};

pub const VERBS: &[Verb] = &[
    verb(
        &[
            "comb",
            "C",
            "combinations",
            "nCr",
            "choose",
            "binom",
            "nchoosek",
        ],
        "n, k | L, k",
        "The ways to choose k of n; of a list, the choices themselves",
        ("C(10, 3)", "120"),
        |call| selections(call)?.map_or_else(|| choose(call), Ok),
    ),
    verb(
        &["perm", "P", "permutations", "nPr"],
        "n, k? | L, k?",
        "The ways to arrange k of n; of a list, the arrangements themselves",
        ("P(9, 3)", "504"),
        |call| {
            if let Some(list) = selections(call)? {
                return Ok(list);
            }
            let n = call.scalar(0)?;
            let k = call.optional("", 1)?.unwrap_or_else(|| n.clone());
            Ok(match (whole(&n), k.as_i64()) {
                (_, Some(..0)) => return Err(call.wrong(1, "an integer that is not negative")),
                (Some(n), Some(k @ ..=100_000_000)) => counts::falling(&n, k as u32).into(),
                (None, Some(k @ ..=100)) => mul((0..k).map(|step| &n - step)).into(),
                _ => (factorial(&n) / factorial(n - k)).defined()?.into(),
            })
        },
    ),
    verb(
        &["multinomial"],
        "k1, more... | n, [k1, k2]",
        "The ways to split into groups of these sizes",
        ("multinomial(4, 3, 2)", "1260"),
        multinomial,
    ),
    verb(
        &["double_factorial", "factorial2"],
        "n",
        "n*(n - 2)*…, also written n!!",
        ("7!!", "105"),
        |call| {
            Ok(if call.scalar(0)? == -1 {
                1.into()
            } else {
                counts::double_factorial(small(call, 0)?).into()
            })
        },
    ),
    verb(
        &["stirling", "stirling_second", "stirling2"],
        "n, k",
        "The ways to split n things into k groups",
        ("stirling(9, 4)", "7770"),
        |call| Ok(counts::stirling_second(small(call, 0)?, small(call, 1)?).into()),
    ),
    verb(
        &["stirling_first", "stirling1"],
        "n, k",
        "The permutations of n things with k cycles",
        ("stirling_first(5, 2)", "50"),
        |call| Ok(counts::stirling_first(call.natural(0, 20_000)? as u32, small(call, 1)?).into()),
    ),
    verb(
        &["bell"],
        "n",
        "The ways to split n things into groups",
        ("bell(12)", "4213597"),
        |call| Ok(counts::bell(call.natural(0, 5000)? as u32).into()),
    ),
    verb(
        &["catalan"],
        "n",
        "The Catalan number",
        ("catalan(15)", "9694845"),
        |call| {
            Ok(
                formula("binomial(2*n, n)/(n + 1)", &[("n", &call.scalar(0)?)])
                    .defined()?
                    .into(),
            )
        },
    ),
    verb(
        &["derangements", "subfactorial"],
        "n",
        "The permutations that move everything",
        ("derangements(6)", "265"),
        |call| Ok(counts::derangements(call.natural(0, 200_000)? as u32).into()),
    ),
    verb(
        &["partitions", "npartitions", "partition"],
        "n, k?",
        "The ways to write n as a sum, perhaps of exactly k parts",
        ("partitions(70)", "4087968"),
        |call| {
            let n = call.natural(0, 200_000)? as usize;
            Ok(if call.count() > 1 {
                counts::partitions_into(n, small(call, 1)? as usize)
            } else {
                counts::partitions(n)
            }
            .into())
        },
    ),
    verb(
        &["fibonacci", "fib"],
        "n",
        "The Fibonacci number, with fibonacci(1) = fibonacci(2) = 1",
        ("fibonacci(50)", "12586269025"),
        |call| {
            binet(call, "(((1 + sqrt(5))/2)^n - ((1 - sqrt(5))/2)^n)/sqrt(5)")?
                .map_or_else(|| Ok(counts::fibonacci(index(call)?).into()), Ok)
        },
    ),
    verb(
        &["lucas"],
        "n",
        "The Lucas number",
        ("lucas(10)", "123"),
        |call| {
            let exact = |n: i64| (counts::fibonacci(n - 1) + counts::fibonacci(n + 1)).into();
            binet(call, "((1 + sqrt(5))/2)^n + ((1 - sqrt(5))/2)^n")?
                .map_or_else(|| index(call).map(exact), Ok)
        },
    ),
    verb(
        &["bernoulli"],
        "n",
        "The Bernoulli number, with bernoulli(1) = -1/2",
        ("bernoulli(10)", "5/66"),
        |call| Ok(axiom_core::bernoulli(call.natural(0, 10_000)? as _).into()),
    ),
    verb(
        &["harmonic"],
        "n, power?",
        "The sum of 1/k^power up to n",
        ("harmonic(4)", "25/12"),
        |call| {
            let power = call.optional("", 1)?.unwrap_or_else(Expr::one);
            if let n = call.scalar(0)?
                && power.is_one()
                && n.as_i64().is_none_or(|n| n > 200_000)
            {
                return Ok(formula("digamma(n + 1) + euler_gamma", &[("n", &n)])
                    .defined()?
                    .into());
            }
            let terms = (1..=call.natural(0, 200_000)? as i64).map(|k| pow(k, -&power));
            call.evaluator.call_verb("sum", vec![Value::list(terms)])
        },
    ),
    verb(
        &["sequence", "identify_sequence", "sequence_pattern"],
        "terms...",
        "A rule in n, from 1, that fits the terms, with `data.pattern` and `data.next`",
        ("sequence(4, 11, 22, 37, 56)", "2*n^2 + n + 1"),
        identify,
    ),
];

fn small(call: &mut Call, index: usize) -> Result<u32> {
    Ok(call.natural(index, 100_000_000)? as u32)
}

/// Any index past this gives a number past the limit on size.
fn index(call: &mut Call) -> Result<i64> {
    Ok(call
        .integer(0)?
        .clamp(&-(1i64 << 60), &(1i64 << 60))
        .to_i64_wrapping())
}

/// The closed form, for an index that is not a number.
fn binet(call: &mut Call, text: &'static str) -> Result<Option<Value>> {
    let n = Some(call.scalar(0)?).filter(|n| !n.is_constant());
    n.iter()
        .filter(|n| !n.is_integer())
        .for_each(|n| notes::condition(format!("{n} in Z")));
    Ok(n.map(|n| formula(text, &[("n", &n)]).into()))
}

pub fn choose(call: &mut Call) -> Result<Value> {
    let arguments = [call.scalar(0)?, call.scalar(1)?];
    Ok(call.evaluator.apply(Func::Binomial, &arguments)?.into())
}

fn selections(call: &mut Call) -> Result<Option<Value>> {
    if matches!(call.node(0)?.syntax, Syntax::Number(_)) || call.value(0)?.scalar().is_ok() {
        return Ok(None);
    }
    let node = Node::new(
        Syntax::Call(
            call.name.into(),
            call.arguments.iter().copied().cloned().collect(),
        ),
        call.span,
    );
    match call.value(0)? {
        Value::List(_) | Value::Set(_) | Value::Text(_) if call.count() <= 2 => {
            Ok(Some(call.evaluator.collect(&node)?.into()))
        }
        other => Err(other.expected("a number or a list")),
    }
}

fn multinomial(call: &mut Call) -> Result<Value> {
    let sizes = match &call.spread()?[..] {
        [total, Value::List(sizes)] => {
            let sizes = Value::List(sizes.clone()).scalars()?;
            (add(sizes.clone()) == *total.scalar()?)
                .then_some(sizes)
                .ok_or_else(|| call.wrong(1, "sizes that add up to n"))?
        }
        sizes => Value::from(sizes.to_vec()).scalars()?,
    };
    Ok(
        (factorial(add(sizes.clone())) / mul(sizes.iter().map(factorial)))
            .defined()?
            .into(),
    )
}

fn identify(call: &mut Call) -> Result<Value> {
    let terms = Value::from(call.spread()?)
        .scalars()?
        .iter()
        .map(|term| term.as_number().cloned())
        .collect::<Option<Vec<Number>>>();
    let terms = terms
        .filter(|terms| terms.len() > 2)
        .ok_or_else(|| call.wrong(0, "at least three rational terms"))?;
    let rule = sequence::identify(&terms, &call.evaluator.symbol("n")).ok_or_else(|| {
        Error::unsolved("no known kind of rule fits these terms").with_hint("give more terms")
    })?;
    notes::checked(format!(
        "the rule gives all {} terms; other rules would too",
        terms.len()
    ));
    let formula: Value = match rule.formula {
        Formula::Closed(formula) => formula.into(),
        Formula::Written(text) => text.into(),
    };
    Ok(Report::new(formula.clone())
        .with("pattern", rule.pattern)
        .with("formula", formula)
        .with("next", rule.next)
        .into())
}
