//! The open cells of a region, as the limits of iterated integrals.

use axiom_core::Expr;
use axiom_poly::MPoly;

use super::Cell;
use crate::translate::Translator;

/// The two limits of each variable, the first variable first.
pub type Limits = Vec<[Expr; 2]>;

/// The pieces above a cell, from `variable` on. `None` if a limit has no formula.
pub(super) fn pieces(
    cell: &Cell,
    variable: usize,
    polys: &[&[MPoly]],
    names: &Translator,
) -> Option<Vec<Limits>> {
    let whole_line = [-Expr::infinity(), Expr::infinity()];
    let (cells, bounds) = match cell {
        Cell::Uniform(false) => return Some(Vec::new()),
        Cell::Uniform(true) => return Some(vec![vec![whole_line; polys.len() - variable]]),
        Cell::Stack { cells, bounds } => (cells, bounds),
    };
    let sectors = cells.iter().step_by(2);
    let above = sectors.map(|cell| pieces(cell, variable + 1, polys, names));
    let above = above.collect::<Option<Vec<_>>>()?;

    // Sector `k` lies between the cuts `k` and `k + 1`.
    let cut = |place: usize| match place {
        0 => Some(whole_line[0].clone()),
        _ if place > bounds.len() => Some(whole_line[1].clone()),
        _ => bounds[place - 1]
            .first()?
            .expression(polys[variable], variable, names),
    };
    let (mut found, mut start) = (Vec::new(), 0);
    for run in above.chunk_by(|a, b| a == b) {
        for inner in &run[0] {
            let own = [cut(start)?, cut(start + run.len())?];
            found.push([&[own], &inner[..]].concat());
        }
        start += run.len();
    }
    Some(found)
}
