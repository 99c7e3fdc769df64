//! Identities in symbols that stand for matrices.
//!
//! The normal form proves what the laws of a ring with a transpose give. It multiplies sums out,
//! and so misses `(A + B)*inv(A + B) = I`; equality saturation with egg finds such proofs. Small
//! matrices refute.

use std::time::Duration;

use axiom_algebra::{Matrix, is_zero};
use axiom_core::{Code, Error, Expr, Result, budget, notes};
use axiom_eval::{Operand, Renderer};
use axiom_grammar::{Node, Syntax};
use axiom_matrices::symbols::{Example, Structure};
use egg::{Id, RecExpr, Rewrite, Runner, SymbolLang, rewrite};

use crate::claim::verb_of;
use crate::{Judge, Method, Proof, Verdict};

const MAX_NODES: usize = 3000;
const MAX_ITERATIONS: usize = 8;

/// The sizes of the examples. The small ones come first, since they make short counterexamples.
const SIDES: [i64; 10] = [2, 2, 3, 3, 1, 4, 5, 6, 7, 8];

/// Laws of square matrices of one size. Each holds wherever its left side is defined, and its right
/// side is then defined too.
fn laws() -> Vec<Rewrite<SymbolLang, ()>> {
    vec![
        rewrite!("commute a sum"; "(+ ?a ?b)" => "(+ ?b ?a)"),
        rewrite!("regroup a sum"; "(+ ?a (+ ?b ?c))" => "(+ (+ ?a ?b) ?c)"),
        rewrite!("regroup to the left"; "(* ?a (* ?b ?c))" => "(* (* ?a ?b) ?c)"),
        rewrite!("regroup to the right"; "(* (* ?a ?b) ?c)" => "(* ?a (* ?b ?c))"),
        rewrite!("factor on the left"; "(+ (* ?a ?b) (* ?a ?c))" => "(* ?a (+ ?b ?c))"),
        rewrite!("factor on the right"; "(+ (* ?a ?c) (* ?b ?c))" => "(* (+ ?a ?b) ?c)"),
        rewrite!("distribute from the left"; "(* ?a (+ ?b ?c))" => "(+ (* ?a ?b) (* ?a ?c))"),
        rewrite!("distribute from the right"; "(* (+ ?a ?b) ?c)" => "(+ (* ?a ?c) (* ?b ?c))"),
        rewrite!("sign of a left factor"; "(- (* ?a ?b))" => "(* (- ?a) ?b)"),
        rewrite!("sign of a right factor"; "(- (* ?a ?b))" => "(* ?a (- ?b))"),
        rewrite!("left identity"; "(* I ?a)" => "?a"),
        rewrite!("right identity"; "(* ?a I)" => "?a"),
        rewrite!("left inverse"; "(* (inv ?a) ?a)" => "I"),
        rewrite!("right inverse"; "(* ?a (inv ?a))" => "I"),
        rewrite!("inverse of an inverse"; "(inv (inv ?a))" => "?a"),
        rewrite!("inverse of a product"; "(inv (* ?a ?b))" => "(* (inv ?b) (inv ?a))"),
        rewrite!("transpose of a transpose"; "(transpose (transpose ?a))" => "?a"),
        rewrite!("transpose of a sum";
            "(transpose (+ ?a ?b))" => "(+ (transpose ?a) (transpose ?b))"),
        rewrite!("transpose of a product";
            "(transpose (* ?a ?b))" => "(* (transpose ?b) (transpose ?a))"),
        rewrite!("transpose of an inverse"; "(transpose (inv ?a))" => "(inv (transpose ?a))"),
        rewrite!("transpose of the identity"; "(transpose I)" => "I"),
    ]
}

impl Judge<'_, '_> {
    /// Judges an equation in declared matrix symbols.
    pub(crate) fn matrix_identity(&mut self, claim: &Node) -> Result<Verdict> {
        let (left, right) = claim
            .as_equation()
            .ok_or_else(|| Error::unsolved("of matrix symbols, only one equation is decided"))?;
        let difference = self.matrix_difference(left, right)?;
        if let Some(proof) = self.matrix_proof(left, right, &difference) {
            return Ok(proof);
        }

        let sizes = self.evaluator.matrix_symbols().sizes();
        let assumed = notes::assumptions();
        let is_restricted = |size: &Expr| {
            let name = size.to_string();
            let mut symbols = assumed.iter().flat_map(Expr::symbols);
            !self.is_free(&name) || symbols.any(|own| own.to_string() == name)
        };
        if sizes.iter().any(is_restricted) {
            return Err(Error::unsolved(
                "the identity was not proved, and no example is tried for a restricted size",
            ));
        }
        let (scalars, mut agreed) = (self.evaluator.matrix_symbols().scalars.clone(), 0);
        // Several sizes are tried equal, rising and falling.
        let strides = if sizes.len() > 1 {
            &[0, 1, SIDES.len() - 1][..]
        } else {
            &[0]
        };
        let (trials, mut depends_on_size) = (SIDES.len() * strides.len(), false);
        for trial in 0..trials {
            let (first, stride) = (trial / strides.len(), strides[trial % strides.len()]);
            let values = sizes.iter().enumerate().map(|(k, size)| {
                (
                    size.clone(),
                    Expr::int(SIDES[(first + k * stride) % SIDES.len()]),
                )
            });
            let mut example = Example::new(&scalars, values.collect(), 1 + trial as i64);
            let found = notes::quietly(|| match &difference {
                Operand::Scalar(value) => Matrix::new(vec![vec![example.scalar(value)?]]),
                Operand::Matrix(formula) => example.value(formula),
            });
            let Ok(found) = found else { continue };
            let verdicts: Vec<_> = found.rows().iter().flatten().map(is_zero).collect();
            if verdicts.contains(&Some(false)) {
                return self.refuted_at(example, &found);
            }
            agreed += usize::from(!verdicts.contains(&None));
            depends_on_size |= example.has_size_in_coefficient;
        }

        // A coefficient such as `floor(n/20)` may vanish at every size that was tried.
        if self.method == Method::Symbolic || 2 * agreed < trials || depends_on_size {
            return Err(Error::unsolved(
                "the identity of matrices was neither proved nor refuted",
            ));
        }
        Ok(Verdict::new(
            true,
            Proof::Sampled,
            format!("the sides agree at {agreed} sets of small matrices"),
        ))
    }

    /// Judges an equation whose small letters are evidently columns. `None` if it has none, or if
    /// its shapes do not fit that reading.
    pub(crate) fn identity_with_columns(&mut self, claim: &Node) -> Result<Option<Verdict>> {
        if claim.as_equation().is_none() {
            return Ok(None);
        }
        let letters = self.evaluator.implied_matrices(claim)?;
        let Some(letters) = letters.filter(|letters| !letters.columns.is_empty()) else {
            return Ok(None);
        };
        let outer = self.evaluator.scope.clone();
        let readings = self.evaluator.declare_letters(&letters)?;
        let verdict = self.matrix_identity(claim);
        self.evaluator.scope = outer;
        if matches!(&verdict, Err(error) if matches!(error.code, Code::BadArgument | Code::Undefined))
        {
            return Ok(None);
        }
        for reading in readings {
            notes::warn(reading);
        }
        verdict.map(Some)
    }

    /// A proof of an equation in which these letters are square matrices of one size.
    pub(crate) fn proof_for_square_matrices(
        &mut self,
        claim: &Node,
        letters: &[&str],
    ) -> Option<Verdict> {
        let (left, right) = claim.as_equation()?;
        let outer = self.evaluator.matrix_symbols().clone();
        let side = Expr::dummy(
            "n",
            axiom_core::Facts::POSITIVE.and(axiom_core::Facts::INTEGER),
        );
        let mut prove = || {
            for name in letters.iter().filter(|name| **name != "I") {
                self.evaluator
                    .declare_matrix(name, [side.clone(), side.clone()], Structure::General)
                    .ok()?;
            }
            let difference = self.matrix_difference(left, right).ok()?;
            self.matrix_proof(left, right, &difference)
        };
        let proof = notes::quietly(&mut prove);
        *self.evaluator.matrix_symbols() = outer;
        proof
    }

    fn matrix_difference(&mut self, left: &Node, right: &Node) -> Result<Operand> {
        let (left, right) = (
            self.evaluator.matrix_operand(left)?,
            self.evaluator.matrix_operand(right)?,
        );
        self.evaluator.matrix_sum(left, -1, right)
    }

    fn matrix_proof(&mut self, left: &Node, right: &Node, difference: &Operand) -> Option<Verdict> {
        let vanishes = match difference {
            Operand::Scalar(value) => is_zero(value) == Some(true),
            Operand::Matrix(formula) => formula.is_zero(),
        };
        if vanishes {
            return Some(Verdict::proved(
                "the sides have one normal form as matrices, wherever their inverses exist",
            ));
        }

        let mut terms = [RecExpr::default(), RecExpr::default()];
        let mut side = None;
        for (node, term) in [left, right].into_iter().zip(&mut terms) {
            self.square_term(node, term, &mut side)?;
        }
        let runner = Runner::default()
            .with_node_limit(MAX_NODES)
            .with_iter_limit(MAX_ITERATIONS)
            .with_time_limit(Duration::MAX)
            .with_expr(&terms[0])
            .with_expr(&terms[1])
            .with_hook(|runner| {
                budget::charge(runner.egraph.total_size() as u64);
                let is_proved =
                    runner.egraph.find(runner.roots[0]) == runner.egraph.find(runner.roots[1]);
                if is_proved {
                    Err("proved".into())
                } else {
                    Ok(())
                }
            })
            .run(&laws());
        (runner.egraph.find(runner.roots[0]) == runner.egraph.find(runner.roots[1])).then(|| {
            Verdict::proved(
                "the laws of matrices rewrite one side into the other, \
                wherever their inverses exist",
            )
        })
    }

    /// Adds a node that is made of square matrices with one `side`, and of nothing else.
    fn square_term(
        &mut self,
        node: &Node,
        term: &mut RecExpr<SymbolLang>,
        side: &mut Option<Expr>,
    ) -> Option<Id> {
        let (operator, parts) = match (&node.syntax, verb_of(node)) {
            (Syntax::Name(name), _)
                if name == "I"
                    && self.is_free(name)
                    && !self.evaluator.has_matrix_symbols(node) =>
            {
                return Some(term.add(SymbolLang::leaf("I")));
            }
            (Syntax::Name(_), _) => {
                let Ok(Operand::Matrix(formula)) = self.evaluator.matrix_operand(node) else {
                    return None;
                };
                let own = formula.side().ok()?;
                // egg keeps each name for ever, so the letters are numbered.
                let number = self.evaluator.matrix_symbols().position(node.name()?)?;
                return (side.get_or_insert_with(|| own.clone()) == own)
                    .then(|| term.add(SymbolLang::leaf(format!("m{number}"))));
            }
            (Syntax::Sum(parts), _) => ("+", &parts[..]),
            (Syntax::Product(parts), _) => ("*", &parts[..]),
            (_, Some(("matmul", parts))) => ("*", parts),
            (Syntax::Negate(inner), _) => ("-", std::slice::from_ref(&**inner)),
            (Syntax::Power(base, exponent), _) => match exponent.to_string().as_str() {
                "T" if self.is_free("T") => ("transpose", std::slice::from_ref(&**base)),
                "-1" => ("inv", std::slice::from_ref(&**base)),
                _ => return None,
            },
            (_, Some((verb @ ("inv" | "transpose"), parts @ [_]))) => (verb, parts),
            _ => return None,
        };
        let ids: Vec<_> = parts
            .iter()
            .map(|part| self.square_term(part, term, side))
            .collect::<Option<_>>()?;
        match ids[..] {
            [only] => Some(term.add(SymbolLang::new(operator, vec![only]))),
            _ => ids
                .into_iter()
                .reduce(|a, b| term.add(SymbolLang::new(operator, vec![a, b]))),
        }
    }

    fn refuted_at(&self, example: Example, difference: &Matrix) -> Result<Verdict> {
        let renderer = Renderer::new(self.evaluator.options);
        let mut named = Vec::new();
        for (name, matrix) in example.matrices {
            named.push((name, renderer.text(&matrix.into())?));
        }
        let place: Vec<_> = named
            .iter()
            .map(|(name, text)| format!("{name} = {text}"))
            .collect();
        let gap = renderer.text(&difference.clone().into())?;
        let verdict = Verdict::refuted(format!(
            "at {}, the sides differ by {gap}",
            place.join(", ")
        ));
        Ok(Verdict {
            counterexample: named,
            ..verdict
        })
    }
}
