//! Closed forms that need no antiderivative: the table of families, residues, and transformations
//! that reach them.

use axiom_algebra::{decide, note_nonzero, reduced_hypergeom, refine};
use axiom_core::{Expr, Facts, Func, formula, ln, mul, notes, nth_derivative, pow};
use axiom_series::{Side, limit};

use super::table::{FAMILIES, Family};
use super::{Problem, residues, transformations};

/// The value by the first of the three ways that gives one. It is not yet checked.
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

/// The value from the first row of the table that applies.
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

/// The factor `w^(exponent - 1)*ln(w)^logarithms` of an integrand.
struct Weight {
    exponent: Expr,
    logarithms: u64,
}

impl Weight {
    /// The factor of `f` that belongs to `w`, and the rest.
    fn split(f: &Expr, w: &Expr, x: &Expr) -> Option<(Self, Expr)> {
        // A weight is positive on the range, so powers and logarithms of its products may split.
        let stand_in = Expr::dummy("weight", Facts::POSITIVE);
        let marked = f.replace(&mut |node| {
            if node == w {
                Some(stand_in.clone())
            } else {
                (-node == *w).then(|| -&stand_in)
            }
        });
        let marked = marked.rewrite(&mut |node| {
            let (base, exponent) = node.argument_of(Func::Ln)?.as_power()?;
            (*base == stand_in).then(|| exponent * ln(base))
        });

        let power_of = |part: &Expr| {
            let mut powers = marked.factors().iter().map(Expr::base_and_exponent);
            powers
                .find(|(base, _)| *base == part)
                .map_or_else(Expr::zero, |(_, exponent)| exponent)
        };
        let power = power_of(&stand_in);
        if power.contains(x) {
            return None;
        }
        let logarithms = power_of(&ln(&stand_in))
            .as_i64()
            .filter(|n| (0..=8).contains(n))
            .unwrap_or(0);

        let rest = mul([
            marked,
            pow(&stand_in, -&power),
            pow(ln(&stand_in), -logarithms),
        ]);
        let weight = Self {
            exponent: power + 1,
            logarithms: logarithms as u64,
        };
        Some((weight, rest.subs(&stand_in, w)))
    }
}

impl Family {
    fn apply(&self, f: &Expr, problem: &Problem) -> Option<Expr> {
        let x = &problem.x;
        if self.range.map(|end| formula(end, &[])) != [problem.from.clone(), problem.to.clone()] {
            return None;
        }
        let (mut rest, mut weights) = (f.clone(), Vec::new());
        for text in self.weights.iter().rev() {
            let (weight, others) = Weight::split(&rest, &formula(text, &[("x", x)]), x)?;
            weights.insert(0, weight);
            rest = others;
        }

        let (constant, rest) = rest.split_factors(x);
        let found = crate::rules::bindings(&formula(self.matches, &[]), &rest, x)?;
        let with = |text: &'static str, exponents: &[Expr]| {
            let matched = found.iter().map(|(name, value)| (&**name, value));
            let values: Vec<_> = matched
                .chain(["s", "t"].into_iter().zip(exponents))
                .collect();
            formula(text, &values)
        };
        let exponents: Vec<Expr> = weights
            .iter()
            .map(|weight| weight.exponent.clone())
            .collect();
        // A row for a single value of s cannot be differentiated in it.
        let fixes_s = |node: &Expr| {
            matches!(node.as_call(), Some((axiom_core::Func::Equal, _)))
                && node.contains(&Expr::symbol("s"))
        };
        let is_fixed = axiom_core::read(self.when).is_ok_and(|when| when.any(&fixes_s));
        if decide(&with(self.when, &exponents)) != Some(true)
            || is_fixed && weights[0].logarithms > 0
        {
            return None;
        }

        // A power x^n in a row varies, and its conditions may have divided n out.
        let degree = found.iter().find(|(name, _)| &**name == "n");
        if let Some((_, degree)) = degree.filter(|_| self.matches.contains("x^n")) {
            note_nonzero(degree);
        }

        let variables: Vec<Expr> = weights
            .iter()
            .map(|_| Expr::dummy("s", Facts::REAL))
            .collect();
        let mut value = with(self.gives, &variables);
        for (variable, weight) in variables.iter().zip(&weights) {
            value = nth_derivative(&value, variable, weight.logarithms).ok()?;
        }
        // A pole of one factor may meet a zero of another, as for sin(x)/x.
        for (variable, exponent) in variables.iter().zip(&exponents) {
            value = refine(&value.subs(variable, exponent))
                .or_else(|_| limit(&value, variable, exponent, Side::Right))
                .ok()?;
        }
        let value = value.rewrite(&mut reduced_hypergeom);
        notes::step(self.name, f, &value);
        Some(constant * value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Oscillating tails have no quadrature here, so those rows are checked by their classical
    /// values elsewhere.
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
                if decide(&formula(family.when, &bindings)) != Some(true) {
                    return None;
                }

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
