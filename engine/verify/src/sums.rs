//! Claims about a sum or a product that has no closed form, by induction on its upper limit.

use axiom_core::{Expr, Facts, not};
use axiom_grammar::{Node, Syntax};
use axiom_prove::{Sequence, by_induction_along};

use crate::claim::verb_of;
use crate::hypotheses::{fails_at, verdict_of};
use crate::{Judge, Verdict};

/// No input can spell it.
const TOTAL: &str = "#total";

impl Judge<'_, '_> {
    /// A proof or a refutation of a claim that holds one sum from a number up to `n` plus a number.
    pub(crate) fn by_induction_on_a_sum(&mut self, claim: &Node) -> Option<Verdict> {
        let (mut claim, mut found) = (claim.clone(), None);
        take_out_sum(&mut claim, &mut found);
        let (verb, [term, index, from, to]) = verb_of(found.as_ref()?)? else {
            return None;
        };

        let (from, to) = (
            self.evaluator.scalar(from).ok()?,
            self.evaluator.scalar(to).ok()?,
        );
        let [n] = &to.symbols()[..] else { return None };
        let start = (&from - 1 - (&to - n))
            .as_i64()
            .filter(|_| from.is_integer() && n.is_integer())?;

        let k = Expr::dummy("k", Facts::INTEGER);
        let term = self.evaluator.scoped(|evaluator| {
            evaluator.bind_local(index.name()?, k.clone().into());
            let next = evaluator.guarded(|evaluator| evaluator.scalar(term)).ok()?;
            next.when.is_empty().then_some(next.value)
        })?;
        // Terms that change with `n` give no recurrence.
        let index = Expr::dummy("m", Facts::INTEGER);
        let following = to.subs(n, &index) + 1;
        let next = term.is_free_of(n).then(|| term.subs(&k, &following))?;

        let total = Expr::dummy("S", Facts::REAL);
        let (method, hypotheses) = (self.method, self.hypotheses.clone());
        let failure = self.evaluator.scoped(|evaluator| {
            evaluator.bind_local(TOTAL, total.clone().into());
            let mut judge = Judge::new(evaluator, method);
            judge.hypotheses = hypotheses;
            let (condition, domain) = judge.as_condition(&claim).ok()?;
            Some(judge.given(&domain, &not(&condition)))
        })?;
        let (first, next) = match verb {
            "sum" => (Expr::zero(), &total + next),
            _ => (Expr::one(), &total * next),
        };
        let sequence = Sequence {
            symbol: total,
            index,
            start,
            first,
            next,
        };
        verdict_of(by_induction_along(&failure, n, &sequence)?, fails_at).ok()
    }
}

/// Puts a name for the first sum or product that is inside no other verb, and for its copies.
fn take_out_sum(node: &mut Node, found: &mut Option<Node>) {
    if matches!(verb_of(node), Some(("sum" | "product", [_, _, _, _]))) {
        if found.get_or_insert_with(|| node.clone()).to_string() == node.to_string() {
            node.syntax = Syntax::Name(TOTAL.into());
        }
        return;
    }
    let is_verb = verb_of(node).is_some_and(|(verb, _)| !matches!(verb, "sqrt" | "not"));
    let children: Vec<&mut Node> = match &mut node.syntax {
        Syntax::Sum(parts) | Syntax::Product(parts) => parts.iter_mut().collect(),
        Syntax::Call(_, parts) if !is_verb => parts.iter_mut().collect(),
        Syntax::Negate(inner) | Syntax::Reciprocal(inner) => vec![inner],
        Syntax::Power(base, exponent) => vec![base, exponent],
        Syntax::Compare(first, rest) => {
            let later = rest.iter_mut().map(|link| &mut link.1);
            [&mut **first].into_iter().chain(later).collect()
        }
        _ => Vec::new(),
    };
    children
        .into_iter()
        .for_each(|child| take_out_sum(child, found));
}
