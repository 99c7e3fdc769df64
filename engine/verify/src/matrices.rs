//! Claims about matrices: letters that stand for them, and answers that are not unique.

use axiom_algebra::{Domain, Matrix, is_zero};
use axiom_core::{Error, Expr, Result, notes};
use axiom_eval::{Renderer, Value};
use axiom_grammar::{Node, Syntax};

use crate::claim::verb_of;
use crate::{Judge, Proof, Verdict};

/// The verbs whose claims are rational in the entries, so that matrices at random can confirm them.
const MATRIX_ALGEBRA: &[&str] = &["matmul", "inv", "transpose", "det", "trace", "adjugate"];

impl Judge<'_, '_> {
    /// The letters that a claim uses as matrices: those under `inv`, `@` and the like, and beside
    /// them all capitals.
    pub(crate) fn matrix_letters<'a>(&self, claim: &'a Node) -> Vec<&'a str> {
        let is_capital = |name: &&str| name.starts_with(char::is_uppercase) && *name != "T";
        let (mut letters, mut capitals) = (Vec::new(), Vec::new());
        claim.walk(&mut |node| {
            capitals.extend(node.name().filter(is_capital));
            let (operands, needs_capitals) = match (&node.syntax, verb_of(node)) {
                (Syntax::Power(base, exponent), _) if exponent.name() == Some("T") => {
                    (std::slice::from_ref(&**base), true)
                }
                (_, Some((verb, arguments))) if MATRIX_ALGEBRA.contains(&verb) => {
                    (arguments, false)
                }
                _ => return,
            };
            for operand in operands {
                let mut names = Vec::new();
                if !self.is_made_of_letters(operand, &mut names) {
                    continue;
                }
                if needs_capitals && !(names.iter().all(is_capital) && self.is_free("T")) {
                    continue;
                }
                if names.iter().any(is_capital) {
                    names.retain(is_capital);
                }
                letters.extend(names);
            }
        });

        if !letters.is_empty() {
            letters.extend(capitals.into_iter().filter(|name| self.is_free(name)));
        }
        letters.sort_unstable();
        letters.dedup();
        letters
    }

    /// Warns of each variable that is not among the `letters` that stand for matrices.
    pub(crate) fn name_the_numbers(&self, claim: &Node, letters: &[&str]) {
        claim.walk(&mut |node| {
            if let Some(name) = node.name()
                && name.starts_with(char::is_lowercase)
                && self.is_free(name)
                && axiom_core::constant_named(name).is_none()
                && !letters.contains(&name)
            {
                axiom_core::notes::warn(format!("{name} is read as a number"));
            }
        });
    }

    /// Gathers the free names of a sum or a product. False if it holds anything but those and
    /// numbers.
    fn is_made_of_letters<'a>(&self, node: &'a Node, names: &mut Vec<&'a str>) -> bool {
        match &node.syntax {
            Syntax::Name(name) => {
                names.push(name);
                self.is_free(name)
            }
            Syntax::Number(_) => true,
            Syntax::Sum(parts) | Syntax::Product(parts) => parts
                .iter()
                .all(|part| self.is_made_of_letters(part, names)),
            Syntax::Negate(inner) | Syntax::Reciprocal(inner) | Syntax::Power(inner, _) => {
                self.is_made_of_letters(inner, names)
            }
            _ => false,
        }
    }

    /// Judges an equation about all square matrices, by trying some of each small size.
    pub(crate) fn for_all_matrices(&mut self, claim: &Node, letters: &[&str]) -> Result<Verdict> {
        let undecided = || {
            Error::unsolved("letters that stand for matrices were neither proved nor refuted")
                .with_hint("write out the entries, as in A := [[a, b], [c, d]]")
        };
        let is_one_letter = |name: &&str| name.chars().filter(|c| c.is_alphabetic()).count() == 1;
        let mut is_rational = claim.as_equation().is_some();
        claim.walk(&mut |node| {
            is_rational &= node.as_call().is_none()
                || verb_of(node).is_some_and(|(verb, _)| MATRIX_ALGEBRA.contains(&verb));
        });
        if !letters.iter().all(is_one_letter) || !is_rational {
            return Err(undecided());
        }

        let (method, mut state) = (self.method, 1);
        for side in [2, 2, 3, 4, 5] {
            let values: Vec<(&str, Value)> = letters
                .iter()
                .map(|&name| match name {
                    "I" => (name, Matrix::identity(side).into()),
                    _ => (name, scattered_matrix(side, &mut state)),
                })
                .collect();
            let verdict = self.evaluator.scoped(|evaluator| {
                for (name, value) in &values {
                    evaluator.bind_local(name, value.clone());
                }
                Judge::new(evaluator, method).claim(claim)
            });

            let mut verdict = verdict.map_err(|_| undecided())?;
            if !verdict.holds {
                let renderer = Renderer::new(self.evaluator.options);
                let mut named = Vec::new();
                for (name, value) in &values {
                    named.push((name.to_string(), renderer.text(value)?));
                }
                let texts: Vec<_> = named
                    .iter()
                    .map(|(name, text)| format!("{name} = {text}"))
                    .collect();
                (verdict.counterexample, verdict.correct_value) = (named, None);
                return Ok(verdict.within(format_args!("at {}", texts.join(", "))));
            }
        }

        if method == crate::Method::Symbolic {
            return Err(undecided());
        }
        let explanation = "the sides agree at scattered square matrices with 2 to 5 rows";
        Ok(Verdict::new(true, Proof::Sampled, explanation))
    }

    /// Capitals are numbers unless they are declared otherwise. A verdict on a polynomial in
    /// capitals says so, if it needs them to commute.
    pub(crate) fn with_caution_for_matrices(
        &mut self,
        claim: &Node,
        mut verdict: Verdict,
    ) -> Verdict {
        let (mut letters, mut is_polynomial) = (Vec::new(), claim.as_equation().is_some());
        claim.walk(&mut |node| {
            letters.extend(node.name());
            is_polynomial &=
                node.as_call().is_none() && !matches!(node.syntax, Syntax::Reciprocal(_));
        });
        letters.sort_unstable();
        letters.dedup();
        let are_capitals = letters
            .iter()
            .all(|name| matches!(name.as_bytes(), [b'A'..=b'Z']) && self.is_free(name));
        if is_polynomial
            && are_capitals
            && letters.len() > 1
            && self.proof_for_square_matrices(claim, &letters).is_none()
        {
            verdict.explanation += &format!(
                "; the letters are taken as numbers, and for matrices write assume([{}], \
                 matrix) first",
                letters.join(", ")
            );
        }
        verdict
    }

    /// Judges a claimed result of `ker`, `image` or `eigenvects` by the spaces that it spans.
    pub(crate) fn basis(&mut self, verb: &str, call: &Node, claimed: &Node) -> Result<Verdict> {
        let (found, claimed) = (self.side(call)?.value, self.side(claimed)?.value);
        let known = found.symbols();
        let is_new = |x: &Expr| !known.contains(x) && !call.mentions(&x.to_string());
        if claimed.symbols().iter().any(is_new) {
            return Err(Error::unsolved(
                "a basis is a list of vectors, with no free multiples",
            ));
        }
        let vectors = |value: &Value| -> Result<Vec<Vec<Expr>>> {
            match value.scalars() {
                Ok(flat) if !flat.is_empty() => Ok(vec![flat]),
                _ => value.items()?.iter().map(Value::vector).collect(),
            }
        };
        let (own, rows) = (vectors(&found)?, vectors(&claimed)?);
        let transposed = |rows: &[Vec<Expr>]| match rows {
            [] => Ok(Vec::new()),
            _ => Matrix::new(rows.to_vec()).map(|matrix| matrix.transpose().rows().to_vec()),
        };
        let columns = transposed(&rows)?;

        let (usual, other) = if verb == "eigenvects" {
            let (_, arguments) = verb_of(call).expect("the caller found a verb");
            let matrix = self.side(&arguments[0])?.value.matrix()?;
            let count = own.first().map_or(0, Vec::len);
            let fault = |vectors| eigenvector_fault(&matrix, count, vectors);
            (fault(&columns)?, notes::quietly(|| fault(&rows))?)
        } else {
            (
                basis_fault(&own, &rows)?,
                notes::quietly(|| basis_fault(&own, &columns))?,
            )
        };

        match (usual, other) {
            (None, _) => Ok(Verdict::proved("the vectors are a basis of the same space")),
            (Some(_), None) => Err(Error::new(
                axiom_core::Code::Ambiguous,
                "these are the right vectors, but with rows and columns exchanged",
            )),
            (Some(fault), _) => Ok(self.with_correct(Verdict::refuted(fault), &found)),
        }
    }

    /// Judges the factors that are claimed for `jordan`, `qr` or `svd` by what defines them.
    pub(crate) fn factors(&mut self, verb: &str, call: &Node, claimed: &Node) -> Result<Verdict> {
        let (_, arguments) = verb_of(call).expect("the caller found a verb");
        let (found, claimed) = (self.side(call)?.value, self.side(claimed)?.value);
        let matrix = self.side(&arguments[0])?.value.matrix()?;
        let orthonormal = |q: &Matrix| -> Result<(Value, Value)> {
            Ok((
                q.adjoint().times(q)?.into(),
                Matrix::identity(q.width()).into(),
            ))
        };

        let equations: Vec<(Value, Value)> = match (verb, claimed.items()?) {
            ("jordan", [p, j]) => {
                let (p, j) = (p.matrix()?, j.matrix()?);
                if p.rank()? < p.side()? || !is_in_jordan_form(&j)? {
                    return Ok(Verdict::refuted(
                        "P must be invertible, and J in Jordan form",
                    ));
                }
                vec![(matrix.times(&p)?.into(), p.times(&j)?.into())]
            }
            ("qr", [q, r]) => {
                let (q, r) = (q.matrix()?, r.matrix()?);
                let below = r
                    .rows()
                    .iter()
                    .enumerate()
                    .flat_map(|(at, row)| row.iter().take(at));
                let mut equations = vec![(q.times(&r)?.into(), matrix.into()), orthonormal(&q)?];
                equations.extend(below.map(|entry| (entry.into(), 0.into())));
                equations
            }
            ("svd", [u, s, v]) => {
                let (u, v) = (u.matrix()?, v.matrix()?);
                let product = u
                    .times(&Matrix::diagonal(&s.scalars()?))?
                    .times(&v.adjoint())?;
                let values = (found.items()?[1].clone(), s.clone());
                vec![
                    values,
                    (product.into(), matrix.into()),
                    orthonormal(&u)?,
                    orthonormal(&v)?,
                ]
            }
            _ => {
                return Err(Error::bad_argument(format!(
                    "{verb} gives other factors than these"
                )));
            }
        };

        let domain = Domain {
            defined: self.predicates(),
            ..Domain::default()
        };
        let verdict = Verdict::all(
            equations
                .iter()
                .map(|(a, b)| self.equal_values(a, b, &domain)),
        )?;
        Ok(self.with_correct(verdict.within("with the factors multiplied back"), &found))
    }
}

/// A matrix of small integers, which its heavy diagonal makes invertible.
fn scattered_matrix(side: usize, state: &mut i64) -> Value {
    let mut entry = |is_diagonal: bool| {
        // Lehmer's generator, with the constants of Park and Miller.
        *state = *state * 16_807 % 2_147_483_647;
        let reach = side as i64;
        1 + *state / 7 % reach + if is_diagonal { reach * reach } else { 0 }
    };
    let mut row = |at: usize| Value::list((0..side).map(|column| entry(column == at)));
    Value::list((0..side).map(&mut row))
}

fn rank(vectors: &[Vec<Expr>]) -> Result<usize> {
    if vectors.is_empty() {
        return Ok(0);
    }
    Matrix::new(vectors.to_vec())?.rank()
}

/// Why some vectors are no basis of the space that `basis` spans, if they are none.
fn basis_fault(basis: &[Vec<Expr>], vectors: &[Vec<Expr>]) -> Result<Option<String>> {
    if vectors.len() != basis.len() {
        return Ok(Some(format!("the space has dimension {}", basis.len())));
    }
    if vectors.iter().zip(basis).any(|(a, b)| a.len() != b.len())
        || rank(&[basis, vectors].concat())? > basis.len()
    {
        return Ok(Some("a vector lies outside the space".into()));
    }
    Ok((rank(vectors)? < basis.len()).then(|| "the vectors are dependent".into()))
}

/// Why some vectors are not `count` independent eigenvectors, if they are not.
fn eigenvector_fault(
    matrix: &Matrix,
    count: usize,
    vectors: &[Vec<Expr>],
) -> Result<Option<String>> {
    if vectors.len() != count || vectors.iter().any(|vector| vector.len() != matrix.width()) {
        return Ok(Some(format!(
            "there are {count} independent eigenvectors, one to a column"
        )));
    }
    for (position, vector) in vectors.iter().enumerate() {
        if notes::quietly(|| rank(&[vector.clone(), matrix.apply(vector)]))? != 1 {
            return Ok(Some(format!("column {position} is no eigenvector")));
        }
    }
    Ok((rank(vectors)? < count).then(|| "the vectors are dependent".into()))
}

fn is_in_jordan_form(matrix: &Matrix) -> Result<bool> {
    let vanishes = |entry: Expr| {
        is_zero(&entry)
            .ok_or_else(|| Error::unsolved(format!("could not decide whether {entry} is 0")))
    };
    let rows = matrix.rows();
    for row in 0..matrix.side()? {
        for (column, entry) in rows[row].iter().enumerate() {
            let is_allowed = row == column
                || vanishes(entry.clone())?
                || column == row + 1
                    && vanishes(entry - 1)?
                    && vanishes(&rows[row][row] - &rows[column][column])?;
            if !is_allowed {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
