//! Tries points with small coordinates, where a false claim usually fails already.

use axiom_core::Number;
use axiom_poly::MPoly;

use crate::formula::{Atom, Formula};
use crate::point::{Point, Root};

/// Numerators and denominators, in the order in which they join the search.
#[rustfmt::skip]
const VALUES: [(i64, i64); 14] = [
    (1, 1), (0, 1), (2, 1), (-1, 1), (1, 2), (3, 1), (-2, 1), (1, 3), (4, 1), (3, 2), (-1, 2),
    (1, 10), (10, 1), (-3, 1),
];

/// A solution among the first `width` values. A variable that is the last of an equation takes that
/// equation's roots.
pub(crate) fn small_point(formula: &Formula, width: usize) -> Option<Point> {
    let variables = Vec::from_iter(formula.variables());
    let mut point = Point::default();
    let values = &VALUES[..width.min(VALUES.len())];
    assign(formula, &variables, values, &mut point).then_some(point)
}

fn assign(
    formula: &Formula,
    variables: &[usize],
    values: &[(i64, i64)],
    point: &mut Point,
) -> bool {
    let Some((&variable, later)) = variables.split_first() else {
        return *formula == Formula::TRUE;
    };
    let is_last = |poly: &&MPoly| poly.variable_count() == variable + 1;
    let equations = formula.atoms().into_iter().filter_map(Atom::as_equation);
    let sections = point.sections(equations.filter(is_last), variable);
    let roots = sections.into_iter().map(|section| section.root);
    let plain = values
        .iter()
        .map(|&(p, q)| Root::rational(variable, Number::ratio(p, q)));

    for candidate in roots.chain(plain) {
        point.push(candidate);
        let left = formula.map(&mut |atom| {
            if atom
                .factors
                .iter()
                .all(|poly| poly.variable_count() <= variable + 1)
            {
                Formula::truth(point.meets(atom))
            } else {
                Formula::Atom(atom.clone())
            }
        });
        if left != Formula::FALSE && assign(&left, later, values, point) {
            return true;
        }
        point.pop();
    }
    false
}
