//! Sums and products: of lists, over finite ranges term by term, and in closed form.

use axiom_algebra::polynomial::{product_over_roots, sum_over_roots};
use axiom_core::{Code, Condition, Error, Expr, Facts, Guarded, Number, Result, budget, notes};
use axiom_discrete::rational_sum::RationalSum;
use axiom_discrete::total::{BalancedTotal, telescoped};
use axiom_eval::verb::Rest;
use axiom_eval::{Call, Evaluator, Value, Verb, form, operators};
use axiom_eval::{MAX_LIST_ITEMS, bounded};
use axiom_grammar::Clause;
use axiom_grammar::{Node, Syntax};

use super::ranges::{IndexRange, for_each_term};

/// With more terms than this, a closed form is tried first.
const MOST_TERMS_ADDED_FIRST: i64 = 50_000;
const MOST_TERMS: i64 = 2_000_000_000;
const MOST_EXCEPTIONAL_TERMS: i64 = 8;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["sum", "fsum"],
        summary: "The sum of a list, or over a range, which may be symbolic or infinite",
        example: ("sum(k^2, k, 1, 10)", "385"),
        forms: &[form!(|call, first: &Node, more: Rest<&Node>| total(
            call,
            Operation::Sum,
            first,
            &more.0,
            None
        )?)
        .shown_as(&["list", "f, k, a, b, step?", "f, k = a..b, more..."])],
    },
    Verb {
        names: &["nsum"],
        summary: "A sum over a range, as a decimal",
        example: ("nsum(1/k^2, k, 1, inf)", "1.644934067"),
        forms: &[form!(|call, f: &Node, range: Rest<&Node>| {
            total(call, Operation::Sum, f, &range.0, None)?
                .try_map(&mut |sum| Ok(axiom_algebra::approximate(sum, 0)))?
        })
        .shown_as(&["f, k, a, b"])],
    },
    Verb {
        names: &["product", "prod"],
        summary: "As sum; of several lists or with repeat=k, all tuples",
        example: ("product(k, k, 1, 5)", "120"),
        forms: &[form!(|call,
                        first: &Node,
                        more: Rest<&Node>,
                        #[keyword_only] repeat: Option<Expr>| {
            total(call, Operation::Product, first, &more.0, repeat)?
        })
        .shown_as(&[
            "list, more..., repeat=",
            "f, k, a, b, step?",
            "f, k = a..b, more...",
        ])],
    },
];

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Sum,
    Product,
}

enum Rationals {
    Sum(RationalSum),
    Product(BalancedTotal<Number>),
}

/// A sum or product that takes its terms one at a time.
struct Total {
    operation: Operation,
    /// `None` until a rational term comes.
    rationals: Option<Rationals>,
    others: Vec<Value>,
}

impl Total {
    fn new(operation: Operation) -> Self {
        Self {
            operation,
            rationals: None,
            others: Vec::new(),
        }
    }

    fn push_rational(&mut self, number: &Number) {
        let start = || match self.operation {
            Operation::Sum => Rationals::Sum(RationalSum::default()),
            Operation::Product => Rationals::Product(BalancedTotal::new(|a, b| a * b)),
        };
        match self.rationals.get_or_insert_with(start) {
            Rationals::Sum(sum) => sum.push(number),
            Rationals::Product(product) => product.push(number.clone()),
        }
    }

    /// A truth value counts as 1 or 0. It returns `true`, as a sink does that wants more.
    fn push(&mut self, item: Value) -> Result<bool> {
        match &item {
            Value::Expr(expr) if let Some(truth) = expr.as_bool() => {
                self.push_rational(&i64::from(truth).into())
            }
            Value::Expr(expr) if let Some(number) = expr.as_number() => self.push_rational(number),
            _ if self.others.len() as i64 >= MAX_LIST_ITEMS / 8 => {
                return Err(Error::limit(
                    "there are too many terms that are not rational",
                ));
            }
            _ => self.others.push(item),
        }
        Ok(true)
    }

    fn finish(mut self) -> Result<Value> {
        let may_telescope = self.others.len() > 1;
        let rational = self.rationals.and_then(|rationals| match rationals {
            Rationals::Sum(sum) => Some(sum.finish()),
            Rationals::Product(product) => product.finish(),
        });
        self.others.extend(rational.map(Value::from));
        let total = match self.operation {
            Operation::Sum if self.others.is_empty() => Expr::zero().into(),
            Operation::Product if self.others.is_empty() => Expr::one().into(),
            Operation::Sum => operators::sum(self.others)?,
            Operation::Product => operators::product(self.others)?,
        };
        Ok(match total {
            Value::Expr(expr) if may_telescope && expr.is_constant() => telescoped(expr).into(),
            other => other,
        })
    }
}

/// The sum of these terms, as `sum` of a list gives it.
pub(crate) fn add_up(terms: impl Iterator<Item = Expr>) -> Result<Value> {
    let mut total = Total::new(Operation::Sum);
    for term in terms {
        total.push(term.into())?;
    }
    total.finish()
}

fn total(
    call: &mut Call,
    operation: Operation,
    first: &Node,
    more: &[&Node],
    repeat: Option<Expr>,
) -> Result<Value> {
    let mut total = Total::new(operation);
    if repeat.is_none() {
        if let Some(ranges) = IndexRange::all(call.evaluator, first, more) {
            return over_ranges(call.evaluator, operation, first, &ranges);
        }
        if let [index, _, _] = more
            && first.name().is_none()
            && more[1..].iter().any(|end| end.name().is_none())
            && let Some(name) = index
                .name()
                .filter(|name| call.evaluator.bound(name).is_some())
        {
            return Err(Error::new(
                Code::Ambiguous,
                format!("{name} has a value, so this may be a range of {name} or four items"),
            )
            .at(index.span)
            .with_hint("name the index otherwise, or put the items in a list"));
        }
        if more.is_empty() {
            if let Some(symmetric) = over_roots(call.evaluator, operation, first) {
                return Ok(symmetric.into());
            }
            call.evaluator
                .for_each(first, &mut |_, item| total.push(item))?;
            return total.finish();
        }
    }

    let values = [first]
        .iter()
        .chain(more)
        .map(|node| call.evaluator.value(node))
        .collect::<Result<Vec<_>>>()?;
    if operation == Operation::Product && values.iter().all(|value| value.items().is_ok()) {
        return tuples(&values, repeat);
    }
    if repeat.is_some() {
        return Err(Error::bad_argument(
            "repeat needs lists, of which it makes tuples",
        ));
    }
    if values[1..]
        .iter()
        .any(|value| value.scalar().is_ok_and(|expr| expr.as_symbol().is_some()))
    {
        return Err(call.wrong(1, "a variable with both ends of its range"));
    }
    for item in values
        .iter()
        .flat_map(|value| value.items().unwrap_or(std::slice::from_ref(value)))
    {
        total.push(item.clone())?;
    }
    total.finish()
}

/// Whether the range is known to hold fewer terms than `limit`.
fn has_fewer_terms(from: &Expr, to: &Expr, limit: i64) -> bool {
    let length = to - from;
    from.as_number().is_some()
        && length.is_constant()
        && !to.has_infinity()
        && axiom_algebra::compare(&length, &limit.into()).is_some_and(|order| order.is_lt())
}

fn over_ranges(
    evaluator: &mut Evaluator,
    operation: Operation,
    term: &Node,
    ranges: &[IndexRange],
) -> Result<Value> {
    let (from, to) = ranges[0].ends(evaluator)?;
    if ranges[0].step.is_none() && !has_fewer_terms(&from, &to, MOST_TERMS_ADDED_FIRST) {
        match evaluator
            .guarded(|evaluator| closed_form(evaluator, operation, term, ranges, &from, &to))
        {
            Err(error)
                if error.code != Code::Undefined && has_fewer_terms(&from, &to, MOST_TERMS) => {}
            found => {
                let Guarded { value, when } = found?;
                evaluator.keep(when);
                return Ok(value);
            }
        }
    }

    term_by_term(evaluator, operation, term, ranges, &from, &to)
}

fn term_by_term(
    evaluator: &mut Evaluator,
    operation: Operation,
    term: &Node,
    ranges: &[IndexRange],
    from: &Expr,
    to: &Expr,
) -> Result<Value> {
    let values = ranges[0].values(evaluator, from, to)?;
    let mut total = Total::new(operation);
    let inner = |evaluator: &mut Evaluator, rest: &[IndexRange]| {
        over_ranges(evaluator, operation, term, rest)
    };
    for_each_term(evaluator, term, ranges, &values, &inner, |item| {
        total.push(item)
    })?;
    total.finish()
}

fn closed_form(
    evaluator: &mut Evaluator,
    operation: Operation,
    term: &Node,
    ranges: &[IndexRange],
    from: &Expr,
    to: &Expr,
) -> Result<Value> {
    let sign = if from.is_positive() {
        Facts::POSITIVE
    } else if from.is_nonnegative() {
        Facts::NONNEGATIVE
    } else {
        Facts::REAL
    };
    let index = Expr::bound_variable(ranges[0].name, Facts::INTEGER.and(sign));

    let Guarded {
        value: (general, domain),
        when,
    } = evaluator.scoped(|evaluator| {
        evaluator.bind_local(ranges[0].name, index.clone().into());
        evaluator.guarded(|evaluator| {
            evaluator.with_domain(|evaluator| match &ranges[1..] {
                [] => evaluator.scalar(term),
                rest => over_ranges(evaluator, operation, term, rest)?
                    .scalar()
                    .cloned(),
            })
        })
    })?;

    let (on_index, others): (Vec<_>, Vec<_>) = when
        .into_iter()
        .partition(|condition| condition.restricts(&index));
    evaluator.keep(others);
    let start = first_regular_index(evaluator, &on_index, &index, from, to)?;

    let regular = match operation {
        Operation::Sum => axiom_calculus::sums::sum(&general, &domain, &index, &start, to)?,
        Operation::Product => axiom_calculus::sums::product(&general, &domain, &index, &start, to)?,
    };
    if start == *from {
        return Ok(regular.into());
    }

    let last = start - 1;
    if !to.is_constant() {
        notes::condition(last.at_most(to));
    }
    let mut total = Total::new(operation);
    total.push(regular.into())?;
    total.push(term_by_term(
        evaluator, operation, term, ranges, from, &last,
    )?)?;
    total.finish()
}

/// The index from which the formula of the term holds. The few terms before it are found one by
/// one.
fn first_regular_index(
    evaluator: &Evaluator,
    conditions: &[Condition],
    index: &Expr,
    from: &Expr,
    to: &Expr,
) -> Result<Expr> {
    let holds_from = |start: &Expr| evaluator.prove_between(conditions, index, start, to);
    let Err(error) = holds_from(from) else {
        return Ok(from.clone());
    };
    let may_skip = from.as_i64().is_some() && !has_fewer_terms(from, to, MOST_EXCEPTIONAL_TERMS);
    (1..=MOST_EXCEPTIONAL_TERMS)
        .take_while(|_| may_skip)
        .map(|skipped| from + skipped)
        .find(|start| holds_from(start).is_ok())
        .ok_or(error)
}

/// `sum(roots(p))`, or `sum(f for r in roots(p))` for a rational `f`.
fn over_roots(evaluator: &mut Evaluator, operation: Operation, list: &Node) -> Option<Expr> {
    let (item, source) = match &list.syntax {
        Syntax::Comprehension(item, clauses)
            if let [Clause::For { names, source }] = &clauses[..]
                && let [name] = &names[..] =>
        {
            (Some((name, item)), source)
        }
        _ => (None, list),
    };
    let (polynomial, variable) = match source.arguments_of("roots")? {
        [polynomial] => {
            let polynomial = evaluator.scalar(polynomial).ok()?;
            let [only] = <[Expr; 1]>::try_from(polynomial.symbols()).ok()?;
            (polynomial, only)
        }
        [polynomial, variable] => (
            evaluator.scalar(polynomial).ok()?,
            evaluator.symbol(variable.name()?),
        ),
        _ => return None,
    };

    let root = Expr::dummy("r", Facts::COMPLEX);
    let term = match item {
        None => root.clone(),
        Some((name, item)) => {
            evaluator
                .scoped(|evaluator| {
                    evaluator.bind_local(name, root.clone().into());
                    evaluator
                        .with_domain(|evaluator| evaluator.scalar(item))
                        .ok()
                })?
                .0
        }
    };
    let polynomial = polynomial.subs(&variable, &root);
    match operation {
        Operation::Sum => sum_over_roots(&term, &polynomial, &root),
        Operation::Product => product_over_roots(&term, &polynomial, &root),
    }
}

/// The Cartesian product, with the last item varying fastest.
fn tuples(lists: &[Value], repeat: Option<Expr>) -> Result<Value> {
    let Some(repeat @ 0..=64) = repeat.map_or(Some(1), |repeat| repeat.as_i64()) else {
        return Err(Error::bad_argument(
            "repeat must be an integer from 0 to 64",
        ));
    };
    let lists = lists
        .iter()
        .cycle()
        .take(repeat as usize * lists.len())
        .map(Value::items)
        .collect::<Result<Vec<_>>>()?;
    let count = lists
        .iter()
        .fold(1usize, |count, list| count.saturating_mul(list.len()));
    if count.saturating_mul(1 + lists.len() / 4) > MAX_LIST_ITEMS as usize {
        return Err(
            Error::limit(format!("a list may hold at most {MAX_LIST_ITEMS} items"))
                .with_hint("nest `for` clauses instead"),
        );
    }

    let tuple = |serial: usize| {
        budget::charge(2);
        let mut stride = count;
        Value::list(lists.iter().map(|list| {
            stride /= list.len();
            list[serial / stride % list.len()].clone()
        }))
    };
    bounded((0..count).map(tuple).collect())
}
