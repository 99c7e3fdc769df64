//! A chain of statements with arrows between them.
//!
//! `=>` claims only that no solution is lost, and `<=>` that none is gained either.

use axiom_core::{Result, notes};
use axiom_grammar::{Node, Syntax};

use crate::{Judge, Verdict};

pub(crate) fn is_equivalence(arrow: &Node) -> bool {
    matches!(&arrow.syntax, Syntax::Text(word) if word == "iff")
}

/// The statements of a chain, and for each arrow whether it points both ways.
pub(crate) fn chain(node: &Node) -> Option<(Vec<Node>, Vec<bool>)> {
    let parts = node
        .arguments_of("steps")
        .filter(|parts| parts.len() % 2 == 1)?;
    let arrows = parts.iter().skip(1).step_by(2);
    let is_text = |arrow: &Node| matches!(arrow.syntax, Syntax::Text(_));
    (parts.len() > 1 && arrows.clone().all(is_text)).then(|| {
        let statements = parts.iter().step_by(2).cloned().collect();
        (statements, arrows.map(is_equivalence).collect())
    })
}

impl Judge<'_, '_> {
    /// In a chain of `=>`, an inner step that gives a new name a value defines it.
    pub(crate) fn without_definitions(
        &mut self,
        chain: Vec<Node>,
        arrows: &[bool],
    ) -> Result<Vec<Node>> {
        let mut steps = Vec::new();
        for (place, step) in chain.iter().enumerate() {
            let is_inner = place > 0 && place < arrows.len() && !arrows.contains(&true);
            let is_new = |name: &str, value: &Node| {
                self.is_free(name)
                    && !chain[..place]
                        .iter()
                        .chain([value])
                        .any(|n| n.mentions(name))
            };
            match step.as_equation() {
                Some((target, value))
                    if is_inner && target.name().is_some_and(|name| is_new(name, value)) =>
                {
                    notes::warn(format!("{step} is read as a definition, and not as a step"));
                    let definition = Syntax::Define(target.clone().into(), value.clone().into());
                    self.evaluator
                        .prepare(&[Node::new(definition, step.span)])?;
                }
                _ => steps.push(step.clone()),
            }
        }
        Ok(steps)
    }
    /// Judges the backward direction of each `<=>`, once the forward ones hold.
    pub(crate) fn converses(
        &mut self,
        forward: Verdict,
        nodes: &[Node],
        arrows: &[bool],
    ) -> Result<Verdict> {
        let is_true = |judge: &mut Self, node| judge.whole_claim(node).is_ok_and(|v| v.holds);
        if !forward.holds || !arrows.contains(&true) || is_true(self, &nodes[0]) {
            return Ok(forward);
        }
        let steps = nodes.windows(2).zip(arrows).enumerate();
        let backward = Verdict::all(steps.filter(|(_, (_, both))| **both).map(
            |(index, (pair, _))| {
                let (earlier, later) = (self.line(&pair[0])?, self.line(&pair[1])?);
                let verdict = self.implies(&later, &earlier, "is gained")?;
                Ok(verdict.in_step(index + 1, format_args!("from {} to {}", pair[0], pair[1])))
            },
        ))?;
        if !backward.holds {
            return Ok(backward);
        }
        Ok(Verdict {
            explanation: "no step loses a solution, and no equivalence gains one".into(),
            ..forward.resting_on(backward)
        })
    }
}
