//! Forms of expressions in powers, logarithms and the gamma function.

use axiom_core::{
    Constant, Expr, Func, Number, add, distribute, exp, expand, factorial, ln, mul, pow,
};

use super::fraction::cheapest_form;
use super::{cheapest, simplify};
use crate::kernels::{as_gammas, is_at_least_zero, split_logarithm, standard_gamma};
use crate::{guess_rational, to_exponentials, vanishes_in_normal_form};

pub(super) fn gamma_forms(expr: &Expr) -> Vec<Expr> {
    if !expr.calls(|function| matches!(function, Func::Factorial | Func::Binomial | Func::Gamma)) {
        return Vec::new();
    }
    let mut forms = Vec::new();

    for multiply in [false, true] {
        let standard = &mut |node: &Expr| {
            Some(standard_gamma(
                &expand(node.argument_of(Func::Gamma)?),
                multiply,
            ))
        };
        let form = cheapest_form(&in_prime_powers(
            &expr.rewrite(&mut as_gammas).rewrite(standard),
        ));
        if expr.calls(|function| function == Func::Gamma)
            || !form.calls(|function| function == Func::Gamma)
        {
            forms.push(form);
            continue;
        }
        // The input spoke of factorials, so the answer does. Each shift may absorb other linear
        // factors.
        forms.extend((0..3).map(|shift| {
            cheapest_form(&form.rewrite(&mut |node| {
                let argument = node.argument_of(Func::Gamma)?;
                Some(factorial(argument + shift - 1) / mul((0..shift).map(|step| argument + step)))
            }))
        }));
    }
    forms
}

/// Powers of positive numbers over prime bases, with their exponents multiplied out.
fn in_prime_powers(expr: &Expr) -> Expr {
    expr.rewrite(&mut |node| {
        let (base, exponent) = node
            .as_power()
            .filter(|(base, n)| base.is_positive() && n.as_number().is_none())?;
        let logarithm = if base.is(Constant::E) {
            Expr::one()
        } else {
            split_logarithm(base)
        };
        Some(mul(expand(&(logarithm * exponent)).terms().iter().map(
            |term| match term
                .factors()
                .iter()
                .find(|factor| factor.argument_of(Func::Ln).is_some())
            {
                Some(logarithm) => pow(&logarithm.children()[0], term / logarithm),
                None => exp(term),
            },
        )))
    })
}

/// `a^u*b^u` as `(a*b)^u`, for positive bases.
fn with_merged_bases(expr: &Expr) -> Expr {
    expr.rewrite(&mut |node| {
        let mut groups: Vec<(Expr, Expr)> = Vec::new();
        for factor in node.is_product().then(|| node.factors())? {
            let (base, exponent) = factor.base_and_exponent();
            let (multiple, shape) = exponent.split_coefficient();
            let can_merge = base.is_positive()
                && !base.is(Constant::E)
                && !shape.is_one()
                && multiple.is_integer()
                && multiple.abs() < 8;
            let (base, shape) = if can_merge {
                (pow(base, multiple), shape)
            } else {
                (factor.clone(), Expr::one())
            };
            match groups.iter_mut().find(|(_, known)| *known == shape) {
                Some((product, _)) => *product = &*product * base,
                None => groups.push((base, shape)),
            }
        }
        Some(mul(groups
            .into_iter()
            .map(|(base, exponent)| pow(base, exponent))))
    })
}

pub(super) fn power_forms(expr: &Expr) -> Vec<Expr> {
    let powers = expr.find_all(|node| {
        node.as_power()
            .is_some_and(|(_, exponent)| exponent.as_number().is_none())
    });
    let mut forms = Vec::new();
    if powers.iter().any(|power| {
        power
            .as_exp()
            .is_none_or(|exponent| exponent.calls(|function| function == Func::Ln))
    }) {
        let standard = cheapest_form(&in_prime_powers(expr));
        forms.extend([with_merged_bases(&standard), standard]);
    }
    if expr.calls(Func::is_hyperbolic) || !powers.is_empty() && expr.contains(&Expr::i()) {
        forms.push(cheapest_form(&to_exponentials(expr)));
    }
    if !powers.is_empty() && expr.contains(&Expr::i()) {
        forms.push(cheapest_form(&crate::from_exponentials(expr)));
    }
    forms
}

/// Joins the logarithms of each sum. Unless `assume_positive`, at most one argument may be of
/// unknown sign.
pub fn combine_logarithms(expr: &Expr, assume_positive: bool) -> Expr {
    expr.rewrite(&mut |node| {
        let (mut joined, mut others, mut has_unknown_sign) = (Vec::new(), Vec::new(), false);
        for term in node.is_sum().then(|| node.terms())? {
            let (multiple, rest) = term.split_coefficient();
            match rest.argument_of(Func::Ln) {
                Some(argument) if assume_positive || is_at_least_zero(argument) => {
                    joined.push((argument.clone(), multiple))
                }
                Some(argument)
                    if multiple.is_one() && !std::mem::replace(&mut has_unknown_sign, true) =>
                {
                    joined.push((argument.clone(), multiple))
                }
                _ => others.push(term.clone()),
            }
        }
        let unit = joined
            .iter()
            .fold(Number::ZERO, |unit, (_, multiple)| unit.gcd(multiple));
        let unit = if has_unknown_sign { Number::ONE } else { unit };
        if joined.len() <= 1
            || !joined
                .iter()
                .all(|(_, multiple)| (multiple / &unit).abs() <= 64)
        {
            return None;
        }

        let product = mul(joined
            .iter()
            .map(|(argument, multiple)| pow(argument, multiple / &unit)));
        let is_small = product
            .as_number()
            .is_some_and(|number| number.is_positive() && *number < 1);
        let (unit, product) = if is_small {
            (-unit, pow(product, -1))
        } else {
            (unit, product)
        };
        Some(
            add(others)
                + Expr::from(unit)
                    * ln(if assume_positive {
                        cheapest_form(&product)
                    } else {
                        simplify(&product)
                    }),
        )
    })
}

/// Writes each logarithm of an irrational constant through an earlier one of which it is a rational
/// multiple.
fn with_related_logarithms(expr: &Expr) -> Expr {
    let mut logarithms = expr.find_all(|node| {
        node.argument_of(Func::Ln)
            .is_some_and(|u| u.is_constant() && u.is_sum())
    });
    logarithms.sort_by_key(|logarithm| logarithm.to_string().len());
    let related = logarithms.iter().enumerate().filter_map(|(place, own)| {
        let mut guesses = logarithms[..place]
            .iter()
            .filter_map(|other| Some(Expr::from(guess_rational(&(own / other))?) * other));
        Some((
            own.clone(),
            guesses.find(|guess| vanishes_in_normal_form(&(guess - own)))?,
        ))
    });
    expr.subs_all(&related.collect::<Vec<_>>())
}

pub(super) fn logarithm_forms(expr: &Expr) -> Vec<Expr> {
    if !expr.calls(|function| function == Func::Ln) {
        return Vec::new();
    }
    let split = with_related_logarithms(
        &expr.rewrite(&mut |node| node.argument_of(Func::Ln).map(split_logarithm)),
    );
    let split = if split == *expr {
        split
    } else {
        cheapest_form(&split)
    };
    let joined = [expr, &split].map(|form| combine_logarithms(&distribute(form), false));
    vec![cheapest(joined), split]
}
