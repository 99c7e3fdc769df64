//! Shows that a polynomial is not negative where its variables are not, by difference substitution.
//!
//! If `c` is the least of `a, b, c`, put `a + c` for `a` and `b + c` for `b`; then order the other
//! two likewise. If every order leaves no negative coefficient, the polynomial is never negative.
//! For `a^2 + b^2 - 2*a*b` with `b <= a` it leaves `a^2`. A symmetric polynomial leaves the same in
//! every order, so one is enough.
//!
//! Source: Yang, Journal of Guangzhou University 5, 2006.

use std::collections::BTreeSet;

use axiom_poly::{MPoly, Monomial};

use super::system::System;
use crate::formula::{Atom, Signs};
use crate::polynomials::{as_variable, reductum, substitute_fraction};
use crate::record::Step;

const MOST_VARIABLES: usize = 7;
const MOST_ROUNDS: usize = 3;

/// Refutes the largest strict inequality, where the linear ones bound every variable below.
pub(super) fn by_differences(system: &System) -> Option<Step> {
    let mut goal = largest_strict(system).map(|poly| -poly)?;
    if let Some(form) = (system.equations().iter()).find_map(|rule| homogenized_by(&goal, rule)) {
        goal = form;
    }
    let goal = on_the_orthant(goal, system)?;
    let goal = homogenized(&goal);

    let variables = goal.variables();
    if !(3..=MOST_VARIABLES).contains(&variables.len()) {
        return None;
    }
    let mut open = BTreeSet::from([goal]);
    let mut orders = 0;
    for _ in 0..MOST_ROUNDS {
        let mut images = BTreeSet::new();
        for form in &open {
            substitute_differences(form, &variables, &mut Vec::new(), &mut images);
        }
        orders += images.len();
        images.retain(|form| form.terms().iter().any(|term| term.1.is_negative()));
        if images.is_empty() {
            return Some(Step::Differences(orders));
        }
        if images.iter().any(is_negative_at_a_corner) {
            return None;
        }
        open = images;
    }
    None
}

/// The polynomial that the longest strict inequality says is positive.
pub(super) fn largest_strict(system: &System) -> Option<MPoly> {
    let size = |atom: &&Atom| atom.factors.iter().map(|p| p.terms().len()).sum::<usize>();
    let strict = system.atoms.iter().filter(|atom| atom.signs.is_strict());
    strict.max_by_key(size)?.upper_side()
}

/// A form with the sign of `poly` wherever `rule` is zero, if that says that a form is constant.
pub(super) fn homogenized_by(poly: &MPoly, rule: &MPoly) -> Option<MPoly> {
    let ((one, constant), terms) = rule.terms().split_last()?;
    let (step, top) = (rule.total_degree(), poly.total_degree());
    if !one.is_one() || terms.iter().any(|term| term.0.degree() != step) {
        return None;
    }

    // The level of each term goes into a spare variable, for which 1 is then put.
    let spare = poly.variable_count().max(rule.variable_count());
    let mut graded = Vec::new();
    for (monomial, coefficient) in poly.terms() {
        let gap = top - monomial.degree();
        if gap % step != 0 {
            return None;
        }
        graded.push((
            monomial.with(spare, (gap / step) as u32),
            coefficient.clone(),
        ));
    }
    let form = MPoly::from_terms(terms.iter().cloned());
    let form = if constant.is_negative() { form } else { -form };
    let level = MPoly::constant(constant.abs());
    let graded = MPoly::from_terms(graded);
    Some(substitute_fraction(&graded, spare, &form, &level))
}

/// Changes variables until linear inequalities such as `a - b >= 0` are among them, and each of
/// them is known not to be negative.
fn on_the_orthant(mut goal: MPoly, system: &System) -> Option<MPoly> {
    let sides = system.atoms.iter().filter(|atom| atom.factors.len() == 1);
    let is_linear = |poly: &MPoly| poly.total_degree() == 1 && *poly != -&goal;
    let mut sides: Vec<MPoly> = sides
        .filter_map(Atom::upper_side)
        .filter(is_linear)
        .collect();
    let mut signed = system.formula.variables();
    signed.retain(|&x| system.known.of_variable(x).is_within(Signs::NONNEGATIVE));
    sides.retain(|side| as_variable(side).is_none_or(|x| !signed.contains(&x)));

    while let Some((place, variable)) = next_slack(&sides, &signed) {
        let side = sides.remove(place);
        let slope = side.leading_coefficient(variable).leading_number().clone();
        let above = MPoly::variable(variable) - reductum(&side, variable);
        let above = if slope.is_negative() { -above } else { above };
        let below = MPoly::constant(slope.abs());
        for poly in sides.iter_mut().chain([&mut goal]) {
            *poly = substitute_fraction(poly, variable, &above, &below);
        }
        signed.insert(variable);
    }
    let is_signed = goal.variables().iter().all(|x| signed.contains(x));
    is_signed.then_some(goal)
}

/// A linear side, and a variable that it can replace with no loss of knowledge.
fn next_slack(sides: &[MPoly], signed: &BTreeSet<usize>) -> Option<(usize, usize)> {
    let replaced = |side: &MPoly| {
        let mut rising = side.terms().iter().filter(|term| term.1.is_positive());
        let implied = match (rising.next(), rising.next()) {
            (Some((monomial, _)), None) => monomial.powers().next().map(|power| power.0),
            _ => None,
        };
        let mut variables = side.variables().into_iter();
        variables.find(|x| !signed.contains(x)).or(implied)
    };
    let mut sides = sides.iter().enumerate();
    sides.find_map(|(place, side)| Some((place, replaced(side)?)))
}

/// A form in one more variable, unless `poly` is one.
fn homogenized(poly: &MPoly) -> MPoly {
    let (spare, top) = (poly.variable_count(), poly.total_degree());
    MPoly::from_terms(poly.terms().iter().map(|(monomial, coefficient)| {
        let gap = (top - monomial.degree()) as u32;
        (monomial.with(spare, gap), coefficient.clone())
    }))
}

/// Collects the image under each order of the variables, renamed so that equal images are equal.
fn substitute_differences(
    form: &MPoly,
    variables: &[usize],
    order: &mut Vec<usize>,
    images: &mut BTreeSet<MPoly>,
) {
    let rest: Vec<usize> = variables
        .iter()
        .copied()
        .filter(|x| !order.contains(x))
        .collect();
    if rest.is_empty() {
        let renamed = |monomial: &Monomial| {
            let places = order.iter().zip(variables);
            places.fold(Monomial::default(), |all, (&from, &to)| {
                all.with(to, monomial.exponent(from))
            })
        };
        let terms = form.terms().iter().map(|(m, c)| (renamed(m), c.clone()));
        images.insert(MPoly::from_terms(terms));
        return;
    }

    for (place, &least) in rest.iter().enumerate() {
        if rest[..place].iter().any(|&x| is_symmetric(form, x, least)) {
            continue;
        }
        let mut image = form.clone();
        for &other in rest.iter().filter(|&&x| x != least) {
            image = image.substitute(other, &(MPoly::variable(other) + MPoly::variable(least)));
        }
        order.push(least);
        substitute_differences(&image, variables, order, images);
        order.pop();
    }
}

fn is_symmetric(form: &MPoly, x: usize, y: usize) -> bool {
    let swapped = |m: &Monomial| m.with(x, m.exponent(y)).with(y, m.exponent(x));
    MPoly::from_terms(form.terms().iter().map(|(m, c)| (swapped(m), c.clone()))) == *form
}

fn is_negative_at_a_corner(form: &MPoly) -> bool {
    let mut terms = form.terms().iter();
    terms.any(|(monomial, coefficient)| coefficient.is_negative() && monomial.powers().count() == 1)
}
