//! Closed forms that need no antiderivative: the table of families, residues, and transformations that reach them.

use axiom_algebra::{decide, refine};
use axiom_core::{Expr, Facts, Func, formula, ln, mul, notes, nth_derivative, pow};
use axiom_series::{Side, limit};

use super::table::{FAMILIES, Family};
use super::{Problem, residues, transformations};

pub(super) fn closed_form(problem: &Problem) -> Option<Expr> {
    let (constant, varying) = problem.f.split_factors(&problem.x);
    let problem = &Problem {
        f: varying,
        ..problem.clone()
    };
    let value = tabulated(problem)
        .or_else(|| residues::on_real_line(problem))
        .or_else(|| transformations::transformed(problem))?;
    Some(constant * value)
}

pub(super) fn tabulated(problem: &Problem) -> Option<Expr> {
    let f = with_quotients(&problem.f);
    FAMILIES
        .iter()
        .find_map(|family| notes::tentatively(|| family.apply(&f, problem)))
}

/// Tangents, secants and their kin as quotients, which is how the table writes them.
fn with_quotients(f: &Expr) -> Expr {
    f.rewrite(&mut |node| {
        let (function, [u]) = node.as_call()? else {
            return None;
        };
        let texts = [
            (Func::Tan, "sin(u)/cos(u)"),
            (Func::Cot, "cos(u)/sin(u)"),
            (Func::Sec, "1/cos(u)"),
            (Func::Csc, "1/sin(u)"),
            (Func::Sech, "1/cosh(u)"),
            (Func::Csch, "1/sinh(u)"),
        ];
        Some(formula(
            texts.iter().find(|(known, _)| *known == function)?.1,
            &[("u", u)],
        ))
    })
}

impl Family {
    fn apply(&self, f: &Expr, problem: &Problem) -> Option<Expr> {
        let x = &problem.x;
        if self.range.map(|end| formula(end, &[])) != [problem.from.clone(), problem.to.clone()] {
            return None;
        }
        // Each weight is positive on the range, so a positive stand-in lets powers and logarithms of products split.
        let mut rest = f.clone();
        let mut weights = Vec::new();
        for text in self.weights.iter().rev() {
            let (weight, stand_in) = (
                formula(text, &[("x", x)]),
                Expr::dummy("weight", Facts::POSITIVE),
            );
            let marked = rest.replace(&mut |node| {
                (*node == weight)
                    .then(|| stand_in.clone())
                    .or_else(|| (-node == weight).then(|| -&stand_in))
            });
            let marked = marked.rewrite(&mut |node| {
                node.argument_of(Func::Ln)
                    .and_then(Expr::as_power)
                    .filter(|(base, _)| **base == stand_in)
                    .map(|(base, exponent)| exponent * ln(base))
            });
            let power_of = |part: &Expr| {
                marked
                    .factors()
                    .iter()
                    .map(Expr::base_and_exponent)
                    .find(|(base, _)| *base == part)
                    .map_or_else(Expr::zero, |(_, exponent)| exponent)
            };
            let (power, logarithms) = (
                power_of(&stand_in),
                power_of(&ln(&stand_in))
                    .as_i64()
                    .filter(|count| (0..=8).contains(count))
                    .unwrap_or(0),
            );
            rest = mul([
                marked,
                pow(&stand_in, -&power),
                pow(ln(&stand_in), -logarithms),
            ])
            .subs(&stand_in, &weight);
            weights.insert(
                0,
                (
                    Some(power + 1).filter(|power| power.is_free_of(x))?,
                    logarithms as u64,
                ),
            );
        }
        let (constant, rest) = rest.split_factors(x);
        let found = crate::rules::bindings(&formula(self.matches, &[]), &rest, x)?;
        let with = |text: &'static str, exponents: &[Expr]| {
            formula(
                text,
                &found
                    .iter()
                    .map(|(name, value)| (&**name, value))
                    .chain(["s", "t"].into_iter().zip(exponents))
                    .collect::<Vec<_>>(),
            )
        };
        let exponents: Vec<Expr> = weights
            .iter()
            .map(|(exponent, _)| exponent.clone())
            .collect();
        let is_fixed = self.when.contains("s = ");
        if decide(&with(self.when, &exponents)) != Some(true) || is_fixed && weights[0].1 > 0 {
            return None;
        }
        let variables: Vec<Expr> = weights
            .iter()
            .map(|_| Expr::dummy("s", Facts::REAL))
            .collect();
        let general = variables.iter().zip(&weights).try_fold(
            with(self.gives, &variables),
            |value, (variable, (_, order))| nth_derivative(&value, variable, *order).ok(),
        )?;
        // A pole of one factor may meet a zero of another, as for sin(x)/x.
        let value =
            variables
                .iter()
                .zip(&exponents)
                .try_fold(general, |value, (variable, exponent)| {
                    refine(&value.subs(variable, exponent))
                        .or_else(|_| limit(&value, variable, exponent, Side::Right))
                        .ok()
                })?;
        notes::step(self.name, f, &value);
        Some(constant * value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Oscillating tails have no quadrature here, so those rows are checked by their classical values elsewhere.
    #[test]
    fn every_family_agrees_with_quadrature() {
        let x = Expr::symbol("x");
        let values = [(1, 1), (-1, 1), (2, 1), (3, 1), (-1, 2), (0, 1), (-3, 1)]
            .map(|(top, bottom)| Expr::ratio(top, bottom));
        let oscillates = |family: &&Family| {
            matches!(family.name, "sine" | "cosine" | "squared sine" | "Bessel J")
                && family.range[1] == "inf"
        };
        for family in FAMILIES.iter().filter(|family| !oscillates(family)) {
            let names = ["s", "t", "a", "b", "c", "d", "n", "p"];
            let verdict = |round: usize| {
                let choice = round.wrapping_mul(2_654_435_761) >> 7;
                let bindings: Vec<_> = names
                    .iter()
                    .enumerate()
                    .map(|(index, name)| (*name, &values[choice / 7usize.pow(index as u32) % 7]))
                    .chain([("x", &x)])
                    .collect();
                (decide(&formula(family.when, &bindings)) == Some(true)).then_some(())?;
                let weight = |(text, (_, exponent)): (&&'static str, &(&str, &Expr))| {
                    pow(formula(text, &bindings), *exponent - 1)
                };
                let f = formula(family.matches, &bindings)
                    * mul(family.weights.iter().zip(&bindings).map(weight));
                let [from, to] = family.range.map(|end| formula(end, &[]));
                super::super::numerical::agrees(
                    &formula(family.gives, &bindings).defined().ok()?,
                    &[Problem {
                        f: f.defined().ok()?,
                        x: x.clone(),
                        from,
                        to,
                        depth: 0,
                    }],
                    0,
                )
            };
            let verdicts: Vec<bool> = (0..3000).filter_map(verdict).take(2).collect();
            assert!(
                !verdicts.is_empty() && !verdicts.contains(&false),
                "{} ({}): {verdicts:?}",
                family.name,
                family.matches
            );
        }
    }
}
