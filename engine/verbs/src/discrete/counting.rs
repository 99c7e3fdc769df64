//! Counting numbers and sequences.

use axiom_core::factorial;
use axiom_core::{Error, Expr, Func, Number, Result, add, formula, mul, notes, pow};
use axiom_discrete::combinatorics::{self as counts, Selection};
use axiom_discrete::sequence::{self, Formula};
use axiom_eval::Selections;
use axiom_eval::verb::{Argument, Given, Natural, Spread};
use axiom_eval::{Call, Report, Value, Verb, form};
use rug::Integer;

use crate::programs::add_up;

const MOST_SMALL: u64 = 100_000_000;
const MOST_HARMONIC_TERMS: i64 = 200_000;

type Small = Natural<MOST_SMALL>;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &[
            "comb",
            "C",
            "combinations",
            "nCr",
            "choose",
            "binom",
            "nchoosek",
        ],
        summary: "The ways to choose k of n; of a list, the choices themselves",
        example: ("C(10, 3)", "120"),
        forms: &[form!(
            |call, n: Value, #[keyword(k, r, size)] k: Expr| match n.scalar() {
                Ok(n) => call.apply(Func::Binomial, [n, &k])?.into(),
                Err(_) => selections(Selection::Combination, &n, Some(k))?,
            }
        )],
    },
    Verb {
        names: &["perm", "P", "permutations", "nPr"],
        summary: "The ways to arrange k of n; of a list, the arrangements themselves",
        example: ("P(9, 3)", "504"),
        forms: &[form!(
            |call, n: Value, #[keyword(k, r, size)] k: Option<Expr>| match n.scalar() {
                Ok(n) => arrangements(call, n, k.as_ref().unwrap_or(n))?.into(),
                Err(_) => selections(Selection::Permutation, &n, k)?,
            }
        )],
    },
    Verb {
        names: &["multinomial"],
        summary: "The ways to split into groups of these sizes",
        example: ("multinomial(4, 3, 2)", "1260"),
        forms: &[form!(|call, sizes: Spread| multinomial(call, sizes)?)
            .shown_as(&["k1, more...", "n, [k1, k2]"])],
    },
    Verb {
        names: &["double_factorial", "factorial2"],
        summary: "n*(n - 2)*…, also written n!!",
        example: ("7!!", "105"),
        forms: &[form!(|call, n: Integer| if n == -1 {
            Integer::from(1)
        } else {
            counts::double_factorial(call.natural(0, &n, MOST_SMALL)? as u32)
        })],
    },
    Verb {
        names: &["stirling", "stirling_second", "stirling2"],
        summary: "The ways to split n things into k groups",
        example: ("stirling(9, 4)", "7770"),
        forms: &[form!(|n: Small, k: Small| counts::stirling_second(
            n.0 as u32, k.0 as u32
        ))],
    },
    Verb {
        names: &["stirling_first", "stirling1"],
        summary: "The permutations of n things with k cycles",
        example: ("stirling_first(5, 2)", "50"),
        forms: &[form!(
            |n: Natural<20_000>, k: Small| counts::stirling_first(n.0 as u32, k.0 as u32)
        )],
    },
    Verb {
        names: &["bell"],
        summary: "The ways to split n things into groups",
        example: ("bell(12)", "4213597"),
        forms: &[form!(|n: Natural<5000>| counts::bell(n.0 as u32))],
    },
    Verb {
        names: &["catalan"],
        summary: "The Catalan number",
        example: ("catalan(15)", "9694845"),
        forms: &[form!(|n: Expr| formula(
            "binomial(2*n, n)/(n + 1)",
            &[("n", &n)]
        )
        .defined()?)],
    },
    Verb {
        names: &["derangements", "subfactorial"],
        summary: "The permutations that move everything",
        example: ("derangements(6)", "265"),
        forms: &[form!(|n: Natural<200_000>| counts::derangements(
            n.0 as u32
        ))],
    },
    Verb {
        names: &["partitions", "npartitions", "partition"],
        summary: "The ways to write n as a sum, perhaps of exactly k parts",
        example: ("partitions(70)", "4087968"),
        forms: &[form!(|n: Natural<200_000>, k: Option<Small>| match k {
            Some(parts) => counts::partitions_into(n.0 as usize, parts.0 as usize),
            None => counts::partitions(n.0 as usize),
        })],
    },
    Verb {
        names: &["fibonacci", "fib"],
        summary: "The Fibonacci number, with fibonacci(1) = fibonacci(2) = 1",
        example: ("fibonacci(50)", "12586269025"),
        forms: &[form!(|n: Index| match n {
            Index::Whole(n) => counts::fibonacci(n).into(),
            Index::Symbolic(n) => formula(counts::BINET_FIBONACCI, &[("n", &n)]),
        })],
    },
    Verb {
        names: &["lucas"],
        summary: "The Lucas number",
        example: ("lucas(10)", "123"),
        forms: &[form!(|n: Index| match n {
            Index::Whole(n) => counts::lucas(n).into(),
            Index::Symbolic(n) => formula(counts::BINET_LUCAS, &[("n", &n)]),
        })],
    },
    Verb {
        names: &["bernoulli"],
        summary: "The Bernoulli number, with bernoulli(1) = -1/2",
        example: ("bernoulli(10)", "5/66"),
        forms: &[form!(|n: Natural<10_000>| axiom_core::bernoulli(n.0 as _))],
    },
    Verb {
        names: &["harmonic"],
        summary: "The sum of 1/k^power up to n",
        example: ("harmonic(4)", "25/12"),
        forms: &[form!(|call, n: Expr, power: Option<Expr>| harmonic(
            call,
            &n,
            &power.unwrap_or_else(Expr::one)
        )?)],
    },
    Verb {
        names: &["sequence", "identify_sequence", "sequence_pattern"],
        summary: "A rule in n, from 1, that fits the terms, with `data.pattern` and `data.next`",
        example: ("sequence(4, 11, 22, 37, 56)", "2*n^2 + n + 1"),
        forms: &[form!(|call, terms: Spread| identify(
            call,
            &terms.scalars()?
        )?)],
    },
];

/// The index of a sequence that has a closed form.
enum Index {
    Whole(i64),
    /// It is noted to be an integer.
    Symbolic(Expr),
}

impl<'a> Argument<'a> for Index {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let n = Expr::read(call, given)?;
        if n.is_constant() {
            // Any index past this gives a number past the limit on size.
            let whole = call
                .integer(given.position, &n)?
                .clamp(&-(1i64 << 60), &(1i64 << 60));
            return Ok(Self::Whole(whole.to_i64_wrapping()));
        }
        if !n.is_integer() {
            notes::condition(axiom_core::Condition::Integer(n.clone()));
        }
        Ok(Self::Symbolic(n))
    }
}

fn selections(kind: Selection, list: &Value, size: Option<Expr>) -> Result<Value> {
    if !matches!(list, Value::List(_) | Value::Set(_) | Value::Text(_)) {
        return Err(list.expected("a number or a list"));
    }
    Ok(Selections::new(kind, list, size)?.list()?.into())
}

fn arrangements(call: &Call, n: &Expr, k: &Expr) -> Result<Expr> {
    if k.as_i64().is_some_and(|k| k < 0) {
        return Err(call.wrong(1, "an integer that is not negative"));
    }
    counts::falling_factorial(n, k)
}

fn multinomial(call: &Call, arguments: Spread) -> Result<Expr> {
    let arguments = arguments.not_empty(call)?;
    let sizes = match &arguments.0[..] {
        [total, sizes @ Value::List(_)] => {
            let sizes = sizes.scalars()?;
            if add(sizes.clone()) != *total.scalar()? {
                return Err(call.wrong(1, "sizes that add up to n"));
            }
            sizes
        }
        _ => arguments.scalars()?,
    };
    (factorial(add(sizes.clone())) / mul(sizes.iter().map(factorial))).defined()
}

fn harmonic(call: &Call, n: &Expr, power: &Expr) -> Result<Value> {
    if power.is_one() && n.as_i64().is_none_or(|n| n > MOST_HARMONIC_TERMS) {
        return Ok(formula("digamma(n + 1) + euler_gamma", &[("n", n)])
            .defined()?
            .into());
    }
    if !n.is_constant()
        && power
            .as_i64()
            .is_some_and(|power| (2..100).contains(&power))
    {
        let text = "zeta(r) - (-1)^r*polygamma(r - 1, n + 1)/factorial(r - 1)";
        return Ok(formula(text, &[("n", n), ("r", power)]).into());
    }
    let count = call.natural(0, &call.integer(0, n)?, MOST_HARMONIC_TERMS as u64)?;
    add_up((1..=count as i64).map(|k| pow(k, -power)))
}

fn identify(call: &Call, terms: &[Expr]) -> Result<Report> {
    let terms: Option<Vec<Number>> = terms.iter().map(|term| term.as_number().cloned()).collect();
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
        .with("next", rule.next))
}
