//! Matching patterns, by backtracking over the ways to share out the arguments.
//!
//! Wolfram matches sums and products in any order and grouping. We do not, so a pattern that looks
//! inside one is refused.

use axiom_core::{Kind, budget};

use crate::convert::{head_of, opened};
use crate::kernel::{Kernel, Result, unsupported};
use crate::term::{Name, Term};

pub type Bindings = Vec<(Name, Term)>;

/// What must still hold once a part has matched. It may add bindings.
type Rest<'r, 'a, 'e> = &'r mut dyn FnMut(&mut Kernel<'a, 'e>, &mut Bindings) -> Result<bool>;

const PATTERN_HEADS: &[&str] = &[
    "Blank",
    "BlankSequence",
    "BlankNullSequence",
    "Pattern",
    "Alternatives",
    "Except",
    "Condition",
    "PatternTest",
    "Repeated",
    "Optional",
];

pub fn has_pattern(term: &Term) -> bool {
    !term.is_inert()
        && term.any(&|part| {
            part.as_call()
                .is_some_and(|(head, _)| PATTERN_HEADS.contains(&head))
        })
}

/// Whether it is plain from their forms that `general` matches all that `special` does.
pub fn is_more_general(general: &Term, special: &Term) -> bool {
    budget::charge(1);
    match (general.as_call(), special.as_call()) {
        (Some(("Pattern", [_, inner])), _) => is_more_general(inner, special),
        (_, Some(("Pattern" | "PatternTest" | "Condition", [first, second])))
            if general != special =>
        {
            is_more_general(
                general,
                if special.arguments_of("Pattern").is_some() {
                    second
                } else {
                    first
                },
            )
        }
        (Some(("Blank", [])), _) => lengths(special) == (1, 1),
        (Some(("BlankSequence", [])), _) => lengths(special).0 >= 1,
        (Some(("BlankNullSequence", [])), _) => true,
        (Some((head, parts)), Some((other, others))) if !PATTERN_HEADS.contains(&head) => {
            head == other
                && parts.len() == others.len()
                && !repeats_a_name(general)
                && parts
                    .iter()
                    .zip(others)
                    .all(|(part, other)| is_more_general(part, other))
        }
        _ => general == special,
    }
}

/// As in `f[x_, x_]`.
fn repeats_a_name(pattern: &Term) -> bool {
    let mut names = Vec::new();
    pattern.walk(&mut |part| {
        names.extend(
            part.arguments_of("Pattern")
                .and_then(|parts| parts.first()?.name()),
        )
    });
    names.sort_unstable();
    names.windows(2).any(|pair| pair[0] == pair[1])
}

/// An `If` that waits for its symbols to get values, and may then become anything.
fn is_pending(term: &Term) -> bool {
    term.arguments_of("If").is_some()
}

/// Whether values of their symbols could make two terms the same.
fn may_coincide(left: &Term, right: &Term) -> bool {
    budget::charge(1);
    let is_scalar = |term: &Term| match term {
        Term::Symbol(name) => name.len() == 1 || !crate::library::is_reserved(name),
        Term::Math(_) => true,
        Term::Normal(_) => term.as_list().is_none(),
        Term::Text(_) | Term::Function(_) => false,
    };
    match (left.as_normal(), right.as_normal()) {
        _ if left == right || is_pending(left) || is_pending(right) => true,
        _ if left.is_inert() && right.is_inert() => false,
        (Some(first), Some(second)) if first.head == second.head => {
            let mut pairs = first.arguments.iter().zip(&second.arguments);
            first.arguments.len() == second.arguments.len()
                && pairs.all(|(left, right)| may_coincide(left, right))
        }
        _ => is_scalar(left) && is_scalar(right),
    }
}

/// The fewest and the most arguments that a pattern can stand for.
fn lengths(pattern: &Term) -> (usize, usize) {
    match pattern.as_call() {
        Some(("BlankSequence" | "Repeated", _)) => (1, usize::MAX),
        Some(("BlankNullSequence", _)) => (0, usize::MAX),
        Some(("Optional", _)) => (0, 1),
        Some(("Pattern", [_, inner]) | ("PatternTest" | "Condition", [inner, _])) => lengths(inner),
        _ => (1, 1),
    }
}

impl<'a, 'e> Kernel<'a, 'e> {
    pub fn matches(&mut self, pattern: &Term, subject: &Term) -> Result<bool> {
        self.run(
            pattern,
            std::slice::from_ref(subject),
            &mut Vec::new(),
            &mut |_, _| Ok(true),
        )
    }

    /// The right side of a rule with what its left side matched, not yet evaluated.
    pub fn rewrite(&mut self, left: &Term, right: &Term, subject: &Term) -> Result<Option<Term>> {
        let (body, test) = match right.arguments_of("Condition") {
            Some([body, test]) => (body, Some(test)),
            _ => (right, None),
        };
        let mut bindings = Vec::new();
        let mut passes = |kernel: &mut Self, bindings: &mut Bindings| {
            test.map_or(Ok(true), |test| kernel.passes(test, bindings))
        };
        let is_match = self.run(
            left,
            std::slice::from_ref(subject),
            &mut bindings,
            &mut passes,
        )?;
        is_match
            .then(|| self.substitute(body, &bindings))
            .transpose()
    }

    fn passes(&mut self, test: &Term, bindings: &Bindings) -> Result<bool> {
        let test = self.substitute(test, bindings)?;
        let verdict = self.evaluate(&test)?;
        self.is_met(&verdict)
    }

    /// Whether a test has come out true. One that is open counts as false, as in Wolfram, unless
    /// its symbols stand for values that would decide it.
    pub fn is_met(&mut self, verdict: &Term) -> Result<bool> {
        if self.is_generic && verdict.as_bool().is_none() {
            return Err(unsupported("a test of a variable that has no value yet"));
        }
        Ok(verdict.is_true())
    }

    /// Whether two terms have one form. It is refused where the values of a range would decide.
    pub fn are_same(&self, left: &Term, right: &Term) -> Result<bool> {
        if self.is_generic && left != right && may_coincide(left, right) {
            return Err(unsupported("a test of a variable that has no value yet"));
        }
        Ok(left == right)
    }

    /// Refuses to order or group items that the values of a range would order or group otherwise.
    pub fn require_settled(&self, items: &[Term]) -> Result<()> {
        if self.is_generic && items.len() > 1 && !items.iter().all(Term::is_inert) {
            return Err(unsupported(
                "ordering or grouping by a variable that has no value yet",
            ));
        }
        Ok(())
    }

    /// Whether a pattern matches this run of arguments, in a way for which `rest` holds.
    fn run(
        &mut self,
        pattern: &Term,
        run: &[Term],
        bindings: &mut Bindings,
        rest: Rest<'_, 'a, 'e>,
    ) -> Result<bool> {
        budget::charge(1);
        let holds = match (pattern.as_call(), run) {
            (Some(("Blank" | "BlankSequence" | "BlankNullSequence", head)), _) => {
                let has_head = |item: &Term| head.first().is_none_or(|head| head_of(item) == *head);
                let is_open = |item: &Term| {
                    is_pending(item)
                        || !head[0].is("List") && item.as_normal().is_none() && !item.is_inert()
                };
                if self.is_generic && !run.iter().all(has_head) && run.iter().any(is_open) {
                    return Err(unsupported("a test of a variable that has no value yet"));
                }
                run.iter().all(has_head)
            }
            (Some(("Pattern", [Term::Symbol(name), inner])), _) => {
                return self.named(name, inner, run, bindings, rest);
            }
            (Some(("Optional", [inner, default])), _) => {
                let given = if run.is_empty() {
                    std::slice::from_ref(default)
                } else {
                    run
                };
                return self.run(inner, given, bindings, rest);
            }
            (Some(("Condition", [inner, test])), _) => {
                return self.run(inner, run, bindings, &mut |kernel, bindings| {
                    Ok(kernel.passes(test, bindings)? && rest(kernel, bindings)?)
                });
            }
            (Some(("PatternTest", [inner, test])), _) => {
                return self.run(inner, run, bindings, &mut |kernel, bindings| {
                    for item in run {
                        let verdict = kernel.call(test, std::slice::from_ref(item))?;
                        if !kernel.is_met(&verdict)? {
                            return Ok(false);
                        }
                    }
                    rest(kernel, bindings)
                });
            }
            (Some(("Alternatives", choices)), _) => {
                for choice in choices {
                    if self.run(choice, run, bindings, rest)? {
                        return Ok(true);
                    }
                }
                false
            }
            (Some(("Repeated", [inner])), _) => {
                return self.sequence(&vec![inner.clone(); run.len()], run, bindings, rest);
            }
            (Some(("Except", [excluded])), [subject]) => !self.matches(excluded, subject)?,
            (Some(("HoldPattern", [inner])), _) => return self.run(inner, run, bindings, rest),
            (_, [subject]) => return self.structure(pattern, subject, bindings, rest),
            _ => false,
        };
        Ok(holds && rest(self, bindings)?)
    }

    fn named(
        &mut self,
        name: &Name,
        inner: &Term,
        run: &[Term],
        bindings: &mut Bindings,
        rest: Rest<'_, 'a, 'e>,
    ) -> Result<bool> {
        let value = match run {
            [single] => single.clone(),
            _ => Term::call("Sequence", run.to_vec()),
        };
        if let Some((_, earlier)) = bindings.iter().find(|(known, _)| known == name) {
            return Ok(self.are_same(earlier, &value)? && self.run(inner, run, bindings, rest)?);
        }
        bindings.push((name.clone(), value));
        let is_match = self.run(inner, run, bindings, rest)?;
        if !is_match {
            bindings.pop();
        }
        Ok(is_match)
    }

    fn structure(
        &mut self,
        pattern: &Term,
        subject: &Term,
        bindings: &mut Bindings,
        rest: Rest<'_, 'a, 'e>,
    ) -> Result<bool> {
        let Some(wanted) = pattern.as_normal().filter(|_| !pattern.is_inert()) else {
            return Ok(self.are_same(pattern, subject)? && rest(self, bindings)?);
        };
        let subject = match subject {
            Term::Math(expr) if crate::convert::is_number(expr) => return Ok(false),
            Term::Math(expr) => {
                let is_orderless = matches!(expr.kind(), Kind::Sum(_) | Kind::Product(_));
                if is_orderless && (wanted.head == head_of(subject) || has_pattern(&wanted.head)) {
                    return Err(unsupported(
                        "a pattern that looks inside a sum or a product",
                    ));
                }
                &opened(expr)
            }
            _ => subject,
        };
        let Some(found) = subject.as_normal() else {
            return Ok(false);
        };
        // A head does not stand for the values of a range.
        if wanted.head.name().is_some() && wanted.head != found.head {
            return Ok(false);
        }
        self.run(
            &wanted.head,
            std::slice::from_ref(&found.head),
            bindings,
            &mut |kernel, bindings| {
                kernel.sequence(&wanted.arguments, &found.arguments, bindings, rest)
            },
        )
    }

    /// The earlier patterns take as few arguments as they can, but an optional one takes one if it can.
    fn sequence(
        &mut self,
        patterns: &[Term],
        items: &[Term],
        bindings: &mut Bindings,
        rest: Rest<'_, 'a, 'e>,
    ) -> Result<bool> {
        let Some((first, later)) = patterns.split_first() else {
            return Ok(items.is_empty() && rest(self, bindings)?);
        };
        if patterns.len() > 1000 {
            return Err(unsupported("a pattern of over 1,000 parts"));
        }
        let (least, most) = lengths(first);
        let least = if later.is_empty() {
            items.len().max(least)
        } else {
            least
        };
        let counts = least..=most.min(items.len());
        let is_optional = first.arguments_of("Optional").is_some();

        for step in counts.clone() {
            let count = if is_optional {
                counts.end() + counts.start() - step
            } else {
                step
            };
            let mut go_on = |kernel: &mut Self, bindings: &mut Bindings| {
                kernel.sequence(later, &items[count..], bindings, rest)
            };
            if stacker::maybe_grow(1 << 20, 16 << 20, || {
                self.run(first, &items[..count], bindings, &mut go_on)
            })? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
