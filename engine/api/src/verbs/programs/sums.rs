//! Sums and products: of lists, over finite ranges term by term, and in closed form.

use axiom_algebra::{is_zero, numerator_denominator};
use axiom_core::{Code, Error, Expr, Facts, Number, Result, budget, coefficients, notes, pow};
use axiom_discrete::expansion::{continued_fraction, convergents};
use axiom_grammar::{Clause, Literal, Node, Syntax};

use super::lists::bounded;
use crate::evaluate::{MAX_LIST_ITEMS, arithmetic};
use crate::value::Value;
use crate::verbs::{Call, Verb, verb};

/// With more terms than this, a closed form is tried first.
const MOST_TERMS_ADDED_FIRST: i64 = 50_000;
const MOST_TERMS: i64 = 2_000_000_000;

pub const VERBS: &[Verb] = &[
    verb(
        &["sum", "fsum"],
        "L | f, k, a, b, step? | f, k = a..b, more...",
        "The sum of a list, or over a range, which may be symbolic or infinite",
        ("sum(k^2, k, 1, 10)", "385"),
        |call| total(call, true),
    ),
    verb(
        &["product", "prod"],
        "L, more..., repeat= | f, k, a, b, step? | f, k = a..b, more...",
        "As sum; of several lists or with repeat=k, all tuples",
        ("product(k, k, 1, 5)", "120"),
        |call| total(call, false),
    ),
];

/// A variable and its range.
pub struct Index {
    variable: Node,
    from: Node,
    to: Node,
    step: Option<Node>,
}

impl Index {
    fn of(parts: &[&Node]) -> Option<Index> {
        let one = || Node::new(Syntax::Number(Literal::whole(1)), parts[0].span);
        let (variable, from, to, step) = match parts {
            [variable, from, to, step @ ..] if step.len() < 2 => {
                (*variable, (*from).clone(), *to, step.first())
            }
            [
                variable,
                Node {
                    syntax: Syntax::Range(from, to),
                    ..
                },
            ] => (*variable, (**from).clone(), &**to, None),
            [
                Node {
                    syntax: Syntax::List(items) | Syntax::Set(items),
                    ..
                },
            ] => match &items[..] {
                [variable, to] => (variable, one(), to, None),
                _ => {
                    return (items.len() > 2)
                        .then(|| Index::of(&items.iter().collect::<Vec<_>>()))?;
                }
            },
            [only] => {
                return only
                    .as_equation()
                    .and_then(|(variable, range)| Index::of(&[variable, range]));
            }
            [start, to] => start
                .as_equation()
                .map(|(variable, from)| (variable, from.clone(), *to, None))?,
            _ => return None,
        };
        variable.name().map(|_| Index {
            variable: variable.clone(),
            from,
            to: to.clone(),
            step: step.copied().cloned(),
        })
    }

    fn name(&self) -> &str {
        self.variable.name().unwrap_or_default()
    }

    pub fn comprehension(&self, item: Node) -> Node {
        let range = match &self.step {
            Some(step) => Syntax::Call(
                "steps".into(),
                vec![self.from.clone(), self.to.clone(), step.clone()],
            ),
            None => Syntax::Range(self.from.clone().into(), self.to.clone().into()),
        };
        let (span, source) = (item.span, Node::new(range, self.from.span.to(self.to.span)));
        Node::new(
            Syntax::Comprehension(
                item.into(),
                vec![Clause::For {
                    names: vec![self.name().into()],
                    source,
                }],
            ),
            span,
        )
    }
}

/// The ranges after the first argument, outermost first, if that is the form of the call.
pub fn indices(call: &Call) -> Result<Option<Vec<Index>>> {
    let (subject, rest) = (call.node(0)?, &call.arguments[1..]);
    let is_variable = |index: &Index| {
        call.evaluator.bound(index.name()).is_none() || subject.mentions(index.name())
    };
    let listed = || {
        rest.iter()
            .map(|node| Index::of(&[node]))
            .collect::<Option<Vec<_>>>()
            .filter(|all| !all.is_empty())
    };
    let Some(mut all) = listed()
        .or_else(|| Index::of(rest).map(|index| vec![index]))
        .filter(|all| all.iter().all(is_variable))
    else {
        return Ok(None);
    };
    // SymPy puts the innermost range first, and Wolfram the outermost. Bounds that depend on a variable tell which.
    if all.iter().enumerate().any(|(place, inner)| {
        all[place + 1..]
            .iter()
            .any(|outer| inner.from.mentions(outer.name()) || inner.to.mentions(outer.name()))
    }) {
        all.reverse();
    }
    Ok(Some(all))
}

/// Joins rationals in a balanced tree, so that a long sum takes few operations on large numbers.
struct Total {
    is_sum: bool,
    count: u64,
    numbers: Vec<Number>,
    others: Vec<Value>,
}

impl Total {
    fn join(&self, a: Number, b: Number) -> Number {
        if self.is_sum { a + b } else { a * b }
    }

    fn push(&mut self, item: Value) -> Result<bool> {
        let mut number = match &item {
            Value::Expr(expr) if let Some(truth) = expr.as_bool() => i64::from(truth).into(),
            Value::Expr(expr) if let Some(number) = expr.as_number() => number.clone(),
            _ if self.others.len() as i64 >= MAX_LIST_ITEMS / 8 => {
                return Err(Error::limit(
                    "there are too many terms that are not rational",
                ));
            }
            _ => {
                self.others.push(item);
                return Ok(true);
            }
        };
        for _ in 0..self.count.trailing_ones() {
            let earlier = self
                .numbers
                .pop()
                .expect("one number is held for each set bit of the count");
            number = self.join(earlier, number);
        }
        self.numbers.push(number);
        self.count += 1;
        Ok(true)
    }

    fn finish(mut self) -> Result<Value> {
        let number = std::mem::take(&mut self.numbers)
            .into_iter()
            .rev()
            .reduce(|a, b| self.join(a, b));
        let is_tidy = self.others.len() < 2;
        self.others.extend(number.map(Value::from));
        if self.others.is_empty() {
            return Ok(i64::from(!self.is_sum).into());
        }
        match (if self.is_sum {
            arithmetic::sum
        } else {
            arithmetic::product
        })(self.others)?
        {
            Value::Expr(expr) if !is_tidy && expr.is_constant() => Ok(tidied(expr).into()),
            other => Ok(other),
        }
    }
}

/// A total of irrational terms often telescopes. A rational that it seems to equal is taken only once that is proved.
fn tidied(total: Expr) -> Expr {
    let rational = || {
        let value = Number::from(
            axiom_numeric::enclose(&total, 256)
                .ok()?
                .re
                .middle()
                .to_rational()?,
        );
        let terms = continued_fraction(&value.into(), 40).ok()?;
        let length = terms
            .iter()
            .skip(1)
            .position(|term| term.significant_bits() > 80)
            .map_or(terms.len(), |length| length + 1);
        let (top, bottom) = convergents(terms.into_iter().take(length))
            .last()
            .filter(|_| length < 40)?;
        Some(Expr::from(top) / Expr::from(bottom))
            .filter(|guess| is_zero(&(&total - guess)) == Some(true))
    };
    let shorter = || {
        Some(axiom_algebra::simplify(&total)).filter(|simple| 2 * simple.leaves() < total.leaves())
    };
    let rationalised = || {
        let sum = axiom_core::expand(&axiom_core::add(
            total.terms().iter().map(axiom_algebra::simplify),
        ));
        (2 * sum.leaves() < total.leaves()).then_some(sum)
    };
    let attempt = |work: &dyn Fn() -> Option<Expr>, share| {
        notes::quietly(|| budget::attempt(share, work))
            .ok()
            .flatten()
    };
    attempt(&rational, budget::TOTAL_AS_RATIONAL)
        .or_else(|| attempt(&rationalised, budget::TOTAL_TERM_BY_TERM))
        .or_else(|| attempt(&shorter, budget::TOTAL_AS_A_WHOLE))
        .unwrap_or_else(|| total.clone())
}

fn total(call: &mut Call, is_sum: bool) -> Result<Value> {
    let first = call.node(0)?;
    let mut total = Total {
        is_sum,
        count: 0,
        numbers: Vec::new(),
        others: Vec::new(),
    };
    if let Some(ranges) = indices(call)? {
        let inner = |term: Node, index: &Index| {
            let bounds = [
                term,
                index.variable.clone(),
                index.from.clone(),
                index.to.clone(),
            ];
            Node::new(
                Syntax::Call(
                    call.name.into(),
                    bounds.into_iter().chain(index.step.clone()).collect(),
                ),
                call.span,
            )
        };
        let term = ranges[1..].iter().rev().fold(first.clone(), inner);
        if let Some(closed) = closed_form(call, &term, &ranges[0], is_sum)? {
            return Ok(closed);
        }
        call.evaluator
            .for_each(&ranges[0].comprehension(term), &mut |_, item| {
                total.push(item)
            })?;
    } else if let Some(symmetric) = over_roots(call, first, is_sum) {
        return Ok(symmetric.into());
    } else if call.count() == 1 && call.keyword("repeat").is_none() {
        call.evaluator
            .for_each(first, &mut |_, item| total.push(item))?;
    } else {
        let values = (0..call.count())
            .map(|index| call.value(index))
            .collect::<Result<Vec<_>>>()?;
        if !is_sum && values.iter().all(|value| value.items().is_ok()) {
            return tuples(call, &values);
        }
        if values
            .iter()
            .skip(1)
            .any(|value| value.scalar().is_ok_and(|expr| expr.as_symbol().is_some()))
        {
            return Err(call.wrong(1, "a variable with both ends of its range"));
        }
        let items = values
            .iter()
            .flat_map(|value| value.items().unwrap_or(std::slice::from_ref(value)));
        items
            .cloned()
            .try_for_each(|item| total.push(item).map(drop))?;
    }
    total.finish()
}

/// `None` means that the terms are to be taken one by one.
fn closed_form(call: &mut Call, term: &Node, index: &Index, is_sum: bool) -> Result<Option<Value>> {
    let (from, to) = (
        call.evaluator.scalar(&index.from)?,
        call.evaluator.scalar(&index.to)?,
    );
    let count = (&to - &from).is_constant() && !from.has_infinity() && !to.has_infinity();
    let is_within = |limit: i64| {
        count
            && from.as_number().is_some()
            && axiom_algebra::compare(&(&to - &from), &limit.into())
                .is_some_and(|order| order.is_lt())
    };
    if is_within(MOST_TERMS_ADDED_FIRST) || index.step.is_some() {
        return Ok(None);
    }
    let signs = if from.is_positive() {
        Facts::POSITIVE
    } else if from.is_nonnegative() {
        Facts::NONNEGATIVE
    } else {
        Facts::REAL
    };
    let variable = Expr::dummy(index.name(), Facts::INTEGER.and(signs));
    let found = call.evaluator.scoped(|evaluator| {
        evaluator.bind_local(index.name(), variable.clone().into());
        let (term, domain) = evaluator.with_domain(|evaluator| evaluator.scalar(term))?;
        symbolic(&term, &domain, &variable, &from, &to, is_sum)
    });
    match found {
        Err(error) if error.code != Code::Undefined && is_within(MOST_TERMS) => Ok(None),
        other => other.map(|value| Some(value.into())),
    }
}

fn symbolic(
    term: &Expr,
    domain: &axiom_algebra::Domain,
    variable: &Expr,
    from: &Expr,
    to: &Expr,
    is_sum: bool,
) -> Result<Expr> {
    let method = if is_sum {
        axiom_calculus::sums::sum
    } else {
        axiom_calculus::sums::product
    };
    method(term, domain, variable, from, to)
}

/// A sum or product of a rational function over all roots of a polynomial, from the polynomial that its values satisfy.
fn over_roots(call: &mut Call, list: &Node, is_sum: bool) -> Option<Expr> {
    let root = Expr::dummy("r", Facts::COMPLEX);
    let (item, source) = match &list.syntax {
        Syntax::Comprehension(item, clauses)
            if let [Clause::For { names, source }] = &clauses[..]
                && let [name] = &names[..] =>
        {
            (Some((name, item)), source)
        }
        _ => (None, list),
    };
    let arguments = source
        .arguments_of("roots")
        .filter(|arguments| call.count() == 1 && matches!(arguments.len(), 1 | 2))?;
    let polynomial = call.evaluator.scalar(&arguments[0]).ok()?;
    let variable = match arguments.get(1) {
        Some(named) => call.evaluator.symbol(named.name()?),
        None => <[Expr; 1]>::try_from(polynomial.symbols())
            .ok()
            .map(|[only]| only)?,
    };
    let term = item.map_or(Some(root.clone()), |(name, item)| {
        call.evaluator.scoped(|evaluator| {
            evaluator.bind_local(name, root.clone().into());
            evaluator
                .with_domain(|evaluator| evaluator.scalar(item))
                .ok()
                .map(|(term, _)| term)
        })
    })?;
    let (polynomial, (top, bottom), value) = (
        polynomial.subs(&variable, &root),
        numerator_denominator(&term),
        Expr::dummy("t", Facts::COMPLEX),
    );
    let degree = coefficients(&polynomial, &root)?
        .len()
        .checked_sub(1)
        .filter(|degree| *degree > 0)?;
    coefficients(&top, &root).and(coefficients(&bottom, &root))?;
    let eliminated = call
        .evaluator
        .call_verb(
            "resultant",
            vec![
                polynomial.into(),
                (&value * bottom - top).into(),
                root.into(),
            ],
        )
        .ok()?;
    let row =
        coefficients(eliminated.scalar().ok()?, &value).filter(|row| row.len() == degree + 1)?;
    let signed = if is_sum {
        -&row[degree - 1]
    } else {
        pow(-1, degree as i64) * &row[0]
    };
    Some(axiom_algebra::normal(&(signed / &row[degree])))
}

fn tuples(call: &mut Call, lists: &[Value]) -> Result<Value> {
    let repeat = call
        .optional("repeat", usize::MAX)?
        .map_or(Some(1), |repeat| repeat.as_i64())
        .filter(|repeat| (0..=64).contains(repeat));
    let repeat = repeat
        .ok_or_else(|| Error::bad_argument("repeat must be an integer from 0 to 64"))?
        as usize;
    let lists = lists
        .iter()
        .cycle()
        .take(repeat * lists.len())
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
    let tuple = |code: usize| {
        budget::charge(2);
        let mut stride = count;
        Value::list(lists.iter().map(|list| {
            stride /= list.len();
            list[code / stride % list.len()].clone()
        }))
    };
    bounded((0..count).map(tuple).collect())
}
