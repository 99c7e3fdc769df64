//! Unions, intersections and differences. Where the order of two ends is not known, they fail.

use std::cmp::Ordering;

use axiom_core::{Facts, Func, budget};
use axiom_script::{BinaryOp, CompareOp, Exception, Result};

use crate::polys::Poly;
use crate::term::{Constant, Head, Term, and, call, not, or, relation};

/// The real line.
pub fn reals() -> Term {
    interval(
        &Constant::NegativeInfinity.into(),
        &Constant::Infinity.into(),
        [true; 2],
    )
}

/// The set of these members.
pub fn finite(members: impl IntoIterator<Item = Term>) -> Term {
    let mut members: Vec<Term> = members.into_iter().collect();
    members.sort_by_cached_key(|member| (member.size(), member.sort_key()));
    members.dedup();
    if members.is_empty() {
        Constant::EmptySet.into()
    } else {
        Term::raw(Head::FiniteSet, members)
    }
}

/// The interval between two ends. `open` says of each whether it is left out.
pub fn interval(low: &Term, high: &Term, open: [bool; 2]) -> Term {
    let open = [open[0] || low.is_infinity(), open[1] || high.is_infinity()];
    match order(low, high) {
        Ok(Ordering::Equal) if open == [false; 2] => finite([low.clone()]),
        Ok(Ordering::Equal | Ordering::Greater) => Constant::EmptySet.into(),
        _ => Term::raw(Head::Interval(open), vec![low.clone(), high.clone()]),
    }
}

/// The members of a finite set.
pub fn members(set: &Term) -> Option<&[Term]> {
    matches!(
        set.head(),
        Head::FiniteSet | Head::Range | Head::Constant(Constant::EmptySet)
    )
    .then(|| set.args())
}

/// The sets that a union joins. Any other set is its own one part.
pub fn parts(set: &Term) -> &[Term] {
    if *set.head() == Head::Union {
        set.args()
    } else {
        std::slice::from_ref(set)
    }
}

/// How two real numbers compare.
pub fn order(a: &Term, b: &Term) -> Result<Ordering> {
    let sign = if a == b {
        Some(Ordering::Equal)
    } else {
        (a - b).sign()
    };
    sign.ok_or_else(|| {
        Exception::unsupported(format!("a set that depends on the order of {a} and {b}"))
    })
}

fn refusal(operation: &str, a: &Term, b: &Term) -> Exception {
    Exception::unsupported(format!("the {operation} of {a} and {b}"))
}

/// The condition that `x` is a member.
pub fn contains(set: &Term, x: &Term) -> Result<Term> {
    let known = |answer: Option<bool>| {
        answer
            .map(Term::from)
            .ok_or_else(|| Exception::unsupported(format!("deciding whether {x} is in {set}")))
    };
    let less = |is_strict| {
        if is_strict {
            CompareOp::Less
        } else {
            CompareOp::LessOrEqual
        }
    };
    match set.view() {
        _ if let Some(members) = members(set) => Ok(or(members
            .iter()
            .map(|member| relation(x, CompareOp::Equal, member)))),
        (Head::Interval(_), _) if x.satisfies(Facts::REAL) == Some(false) => Ok(false.into()),
        (Head::Interval(open), [low, high]) => Ok(and([
            relation(low, less(open[0]), x),
            relation(x, less(open[1]), high),
        ])),
        (Head::Union, parts) => Ok(or(parts
            .iter()
            .map(|part| contains(part, x))
            .collect::<Result<Vec<_>>>()?)),
        (Head::Complement, [whole, taken]) => {
            Ok(and([contains(whole, x)?, not(&contains(taken, x)?)]))
        }
        (Head::Constant(Constant::Complexes), _) => {
            Ok((x.is_expression() && !x.is_unbounded()).into())
        }
        (Head::Constant(Constant::Rationals), _) => known(x.is_rational()),
        _ => match progression(set) {
            Some(Progression { start, step, least }) => {
                let facts = if least.is_some() {
                    Facts::NONNEGATIVE
                } else {
                    Facts::REAL
                };
                known(
                    ((x - start) / step)
                        .rationalized()
                        .expand()
                        .satisfies(Facts::INTEGER.and(facts)),
                )
            }
            None => known(None),
        },
    }
}

/// The numbers `start + step*n` for whole `n`, from `least` on if there is one.
struct Progression {
    start: Term,
    step: Term,
    least: Option<Term>,
}

fn progression(set: &Term) -> Option<Progression> {
    let whole = |start: i64, least| {
        Some(Progression {
            start: start.into(),
            step: Term::one(),
            least,
        })
    };
    match set.view() {
        (Head::Constant(Constant::Integers), _) => whole(0, None),
        (Head::Constant(Constant::Naturals), _) => whole(1, Some(Term::zero())),
        (Head::Constant(Constant::Naturals0), _) => whole(0, Some(Term::zero())),
        (Head::ImageSet, [lambda, base]) if base.is(Constant::Integers) => {
            let poly = Poly::new(&lambda.args()[1], lambda.args()[0].args().to_vec()).ok()?;
            let [start, step] = <[Term; 2]>::try_from(poly.dense()).ok()?;
            Some(Progression {
                start,
                step,
                least: None,
            })
        }
        _ => None,
    }
}

/// The members of a progression that lie in an interval.
fn within(set: &Term, span: &Term) -> Result<Term> {
    let fails = || refusal("intersection", set, span);
    let real = progression(set).filter(|own| own.start.is_real() && own.step.is_positive());
    let Progression { start, step, least } = real.ok_or_else(fails)?;
    if *span == reals() {
        return Ok(set.clone());
    }
    let [low, high] = [0, 1].map(|end| ((&span.args()[end] - &start) / &step).expand());
    let low = call(Func::Max, least.into_iter().chain([low]));
    let ends = call(Func::Ceil, [low])
        .as_i64()
        .zip(call(Func::Floor, [high]).as_i64());
    let (first, last) = ends.ok_or_else(fails)?;

    let count = last.saturating_sub(first).max(0);
    axiom_script::heap::reserve_items(count.saturating_mul(16) as usize);
    let candidates = (first..=last).map(|n| &start + &step * n);
    let kept = decided(span, candidates, true)?;
    Ok(if kept.len() > 1 && *set.head() != Head::ImageSet {
        Term::raw(Head::Range, kept)
    } else {
        finite(kept)
    })
}

/// The candidates that are in the set if `wanted`, or else those that are not.
fn decided(
    set: &Term,
    candidates: impl IntoIterator<Item = Term>,
    wanted: bool,
) -> Result<Vec<Term>> {
    let mut kept = Vec::new();
    for candidate in candidates {
        match contains(set, &candidate)?.as_bool() {
            Some(is_in) => kept.extend((is_in == wanted).then_some(candidate)),
            None => {
                return Err(Exception::unsupported(format!(
                    "deciding whether {candidate} is in {set}"
                )));
            }
        }
    }
    Ok(kept)
}

/// An end of an interval, and whether it is open.
type End = (Term, bool);

fn ends(span: &Term) -> Option<[End; 2]> {
    let (Head::Interval(open), [low, high]) = span.view() else {
        return None;
    };
    Some([(low.clone(), open[0]), (high.clone(), open[1])])
}

fn between([low, high]: [End; 2]) -> Term {
    interval(&low.0, &high.0, [low.1, high.1])
}

/// The end that lies further in `direction`. Of two at one place, `tie` says whether it is open.
fn further(a: &End, b: &End, direction: Ordering, tie: fn(bool, bool) -> bool) -> Result<End> {
    Ok(match order(&a.0, &b.0)? {
        Ordering::Equal => (a.0.clone(), tie(a.1, b.1)),
        place if place == direction => a.clone(),
        _ => b.clone(),
    })
}

/// All the members of the sets, with touching intervals joined.
pub fn union(sets: &[Term]) -> Result<Term> {
    let (mut spans, mut points, mut others) = (Vec::<[End; 2]>::new(), Vec::new(), Vec::new());
    for part in sets.iter().flat_map(parts) {
        match (ends(part), members(part)) {
            _ if part.is(Constant::Complexes) || sets.len() == 1 && *part.head() == Head::Range => {
                return Ok(part.clone());
            }
            (Some(span), _) => spans.push(span),
            (_, Some(members)) => points.extend_from_slice(members),
            _ if !others.contains(part) => others.push(part.clone()),
            _ => {}
        }
    }
    for (end, is_open) in spans.iter_mut().flatten() {
        *is_open &= !points.contains(end);
    }

    let mut joined: Vec<[End; 2]> = Vec::new();
    for mut span in spans {
        let is_before = |high: &End, low: &End| {
            order(&high.0, &low.0).map(|place| place.is_lt() || place.is_eq() && high.1 && low.1)
        };
        let mut apart = Vec::new();
        for other in joined {
            budget::charge(1);
            if is_before(&other[1], &span[0])? || is_before(&span[1], &other[0])? {
                apart.push(other);
                continue;
            }
            let both = |a, b| a && b;
            span = [
                further(&span[0], &other[0], Ordering::Less, both)?,
                further(&span[1], &other[1], Ordering::Greater, both)?,
            ];
        }
        apart.push(span);
        joined = apart;
    }
    joined.sort_by_cached_key(|span| span[0].0.evalf(128).sort_key());

    crate::term::sort(&mut others);
    let mut all: Vec<Term> = joined.into_iter().map(between).chain(others).collect();
    points.retain(|point| {
        !all.iter()
            .any(|part| contains(part, point).is_ok_and(|is_in| is_in.as_bool() == Some(true)))
    });
    if !points.is_empty() || all.is_empty() {
        all.insert(0, finite(points));
    }
    Ok(if all.len() == 1 {
        all.remove(0)
    } else {
        Term::raw(Head::Union, all)
    })
}

/// The members of both sets.
pub fn intersection(a: &Term, b: &Term) -> Result<Term> {
    for (own, other) in [(a, b), (b, a)] {
        if own == other || other.is(Constant::Complexes) {
            return Ok(own.clone());
        }
        if let Some(members) = members(own) {
            return Ok(finite(decided(other, members.to_vec(), true)?));
        }
    }
    for (own, other) in [(a, b), (b, a)] {
        match own.view() {
            (Head::Union, parts) => {
                return union(
                    &parts
                        .iter()
                        .map(|part| intersection(part, other))
                        .collect::<Result<Vec<_>>>()?,
                );
            }
            (Head::Complement, [whole, taken]) => {
                return complement(&intersection(whole, other)?, taken);
            }
            _ => {}
        }
    }
    match (ends(a), ends(b)) {
        (Some(a), Some(b)) => {
            let either = |a, b| a || b;
            Ok(between([
                further(&a[0], &b[0], Ordering::Greater, either)?,
                further(&a[1], &b[1], Ordering::Less, either)?,
            ]))
        }
        (None, Some(_)) => within(a, b),
        (Some(_), None) => within(b, a),
        _ => Err(refusal("intersection", a, b)),
    }
}

/// The members of `whole` that are not in `taken`.
pub fn complement(whole: &Term, taken: &Term) -> Result<Term> {
    if let Some(members) = members(whole) {
        return Ok(finite(decided(taken, members.to_vec(), false)?));
    }
    let is_real = |set: &Term| {
        parts(set).iter().all(|part| {
            ends(part).is_some() || members(part).is_some_and(|all| all.iter().all(Term::is_real))
        })
    };
    if !is_real(whole) || !is_real(taken) {
        return match members(taken) {
            Some([]) => Ok(whole.clone()),
            Some(_) => Ok(Term::raw(
                Head::Complement,
                vec![whole.clone(), taken.clone()],
            )),
            None => Err(refusal("difference", whole, taken)),
        };
    }

    let gaps = parts(taken).iter().flat_map(|part| match ends(part) {
        Some(span) => vec![span],
        None => part
            .args()
            .iter()
            .map(|point| [(point.clone(), false), (point.clone(), false)])
            .collect(),
    });
    gaps.into_iter()
        .try_fold(whole.clone(), |rest, [low, high]| {
            let below = between([(Constant::NegativeInfinity.into(), true), (low.0, !low.1)]);
            let above = between([(high.0, !high.1), (Constant::Infinity.into(), true)]);
            union(&[intersection(&rest, &below)?, intersection(&rest, &above)?])
        })
}

/// `a op b`, for two sets.
pub fn operate(op: BinaryOp, a: &Term, b: &Term) -> Result<Term> {
    match op {
        BinaryOp::Add | BinaryOp::Or => union(&[a.clone(), b.clone()]),
        BinaryOp::And => intersection(a, b),
        BinaryOp::Subtract => complement(a, b),
        BinaryOp::Xor => union(&[complement(a, b)?, complement(b, a)?]),
        _ => Err(Exception::unsupported(format!(
            "`{}` of sets",
            op.symbol_and_stem().0
        ))),
    }
}
