//! Searching and rebuilding expressions.

use smallvec::{SmallVec, smallvec};

use crate::build::{product, sum};
use crate::{Expr, Func, Kind, add, budget, call, mul, pow};

impl Expr {
    /// Whether `part`, usually a symbol, appears as a node.
    pub fn contains(&self, part: &Expr) -> bool {
        self.may_contain(part)
            && (self == part || self.children().iter().any(|child| child.contains(part)))
    }

    /// Whether `part`, usually a symbol, appears nowhere.
    pub fn is_free_of(&self, part: &Expr) -> bool {
        !self.contains(part)
    }

    /// Whether it holds a variable of this name, whatever is assumed of that.
    pub fn mentions(&self, name: &str) -> bool {
        self.any(&|node| node.as_symbol().is_some_and(|symbol| *symbol.name == *name))
    }

    /// Whether `test` holds for this node or one below it.
    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.any(test))
    }

    /// Whether a function for which `test` holds is called anywhere.
    pub fn calls(&self, test: impl Fn(Func) -> bool) -> bool {
        self.any(&|node| node.as_call().is_some_and(|(function, _)| test(function)))
    }

    /// Visits every node, children first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        budget::charge(self.children().len() as u64 / 2);
        for child in self.children() {
            child.walk(visit);
        }
        visit(self);
    }

    /// The distinct nodes for which `test` holds, inner ones first.
    pub fn find_all(&self, test: impl Fn(&Expr) -> bool) -> Vec<Expr> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut found = Vec::new();
        self.walk(&mut |node| {
            if test(node) && seen.insert(node) {
                found.push(node.clone());
            }
        });
        found
    }

    /// The free variables, in canonical order.
    pub fn symbols(&self) -> Vec<Expr> {
        let (mut symbols, mut bound) = (Vec::<&Expr>::new(), Vec::new());
        let mut pending: SmallVec<[&Expr; 16]> = smallvec![self];
        while let Some(node) = pending.pop() {
            match node.kind() {
                Kind::Symbol(_) if !symbols.iter().rev().take(4).any(|known| *known == node) => {
                    symbols.push(node)
                }
                Kind::Call(Func::RootSum, parts) => bound.push(&parts[1]),
                _ => {}
            }
            budget::charge(node.children().len() as u64 / 2);
            pending.extend(node.children().iter().filter(|part| !part.is_constant()));
        }

        symbols.sort();
        symbols.dedup();
        symbols
            .into_iter()
            .filter(|symbol| !bound.contains(symbol))
            .cloned()
            .collect()
    }

    /// The same head over other children, made canonical.
    pub fn with_children(&self, children: Vec<Expr>) -> Expr {
        match self.kind() {
            Kind::Sum(_) => add(children),
            Kind::Product(_) => mul(children),
            Kind::Power(_) => pow(&children[0], &children[1]),
            Kind::Call(function, _) => call(*function, children),
            Kind::Unknown(function, _) => Expr::unknown(function.clone(), children),
            _ => self.clone(),
        }
    }

    /// Applies `change` to each child. If none changes, the node is shared and not rebuilt.
    pub fn map_children(&self, change: impl FnMut(&Expr) -> Expr) -> Expr {
        let old = self.children();
        budget::charge(old.len() as u64 / 2);
        let mut new = old.iter().map(change);
        let Some((at, first)) = new
            .by_ref()
            .enumerate()
            .find(|(at, child)| !child.is_same_node(&old[*at]))
        else {
            return self.clone();
        };
        self.with_children(
            old[..at]
                .iter()
                .cloned()
                .chain([first])
                .chain(new)
                .collect(),
        )
    }

    /// As [`Expr::map_children`], stopping at the first `None`.
    pub fn try_map_children(&self, change: impl FnMut(&Expr) -> Option<Expr>) -> Option<Expr> {
        let mut children = self
            .children()
            .iter()
            .map(change)
            .collect::<Option<Vec<_>>>()?
            .into_iter();
        Some(self.map_children(|_| children.next().expect("one for each child")))
    }

    /// Rewrites from the leaves up. `rule` sees each node after its children, and returns `None` to
    /// keep it.
    pub fn rewrite(&self, rule: &mut impl FnMut(&Expr) -> Option<Expr>) -> Expr {
        let node = self.map_children(|child| child.rewrite(rule));
        rule(&node).unwrap_or(node)
    }

    /// Rewrites from the root down. What `rule` returns is final.
    pub fn replace(&self, rule: &mut impl FnMut(&Expr) -> Option<Expr>) -> Expr {
        rule(self).unwrap_or_else(|| self.map_children(|child| child.replace(rule)))
    }

    /// Puts `value` wherever the node `part` stands.
    pub fn subs(&self, part: &Expr, value: &Expr) -> Expr {
        if !self.may_contain(part) {
            self.clone()
        } else if self == part {
            value.clone()
        } else {
            self.map_children(|child| child.subs(part, value))
        }
    }

    /// Makes all the substitutions at once.
    pub fn subs_all(&self, pairs: &[(Expr, Expr)]) -> Expr {
        if !pairs.iter().any(|(part, _)| self.may_contain(part)) {
            return self.clone();
        }
        match pairs.iter().find(|(part, _)| part == self) {
            Some((_, value)) => value.clone(),
            None => self.map_children(|child| child.subs_all(pairs)),
        }
    }

    /// The product of the factors that are free of `variable`, and that of the others.
    pub fn split_factors(&self, variable: &Expr) -> (Expr, Expr) {
        self.partition_factors(|part| part.is_free_of(variable))
    }

    /// The product of the factors that pass `test`, and that of the others.
    pub fn partition_factors(&self, test: impl Fn(&Expr) -> bool) -> (Expr, Expr) {
        let factors = self.factors();
        let passes: SmallVec<[bool; 16]> = factors.iter().map(test).collect();
        let [chosen, others] = [true, false].map(|wanted| {
            if !passes.contains(&!wanted) {
                return self.clone();
            }
            let kept = factors.iter().zip(&passes).filter(|pair| *pair.1 == wanted);
            product::of_sorted(kept.map(|(factor, _)| factor.clone()).collect())
        });
        (chosen, others)
    }

    /// The sum of the terms that are free of `variable`, and that of the others.
    pub fn split_terms(&self, variable: &Expr) -> (Expr, Expr) {
        let (free, bound): (Vec<_>, Vec<_>) = self
            .terms()
            .iter()
            .cloned()
            .partition(|part| part.is_free_of(variable));
        if !self.is_sum() {
            // A lone multiple of a sum is spread.
            return (add(free), add(bound));
        }
        (sum::of_sorted(free), sum::of_sorted(bound))
    }

    /// A text that is equal only for equal expressions, which the printed form of a computed number
    /// is not.
    pub fn identity(&self) -> String {
        let mut text = self.to_string();
        self.walk(&mut |node| {
            if let Kind::Computed(number) = node.kind() {
                text += number.identity();
            }
        });
        text
    }

    /// The numbers and names that the expression prints with: a measure of how long it looks.
    pub fn leaves(&self) -> usize {
        match self.kind() {
            Kind::Number(number) => 2 - usize::from(number.is_integer()),
            Kind::Power([base, exponent]) if base.is(crate::Constant::E) => exponent.leaves(),
            Kind::Power([base, exponent]) => {
                match exponent.as_number().and_then(|number| number.abs().small()) {
                    Some((1, 1 | 2)) => base.leaves(),
                    _ => base.leaves() + exponent.leaves(),
                }
            }
            Kind::Product(_) => {
                let (coefficient, factors) = self.coefficient_and_factors();
                let shown = usize::from(!matches!(coefficient.small(), Some((1 | -1, _))))
                    + usize::from(!coefficient.is_integer());
                shown + factors.iter().map(Expr::leaves).sum::<usize>()
            }
            _ => self
                .children()
                .iter()
                .map(Expr::leaves)
                .sum::<usize>()
                .max(1),
        }
    }
}
