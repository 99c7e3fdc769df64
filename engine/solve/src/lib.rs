//! Equations and inequalities. Internal: use `axiom-api` instead.
//!
//! Solving has two halves. Rules find candidates, and each rule keeps every true solution while it
//! may add false ones. The candidates are then tested in the original condition. A rule that cannot
//! keep every solution fails instead.

mod candidates;
mod check;
mod complex;
pub mod families;
mod implicit;
mod integers;
mod numeric;
mod periodic;
pub mod positivity;
mod powers;
mod problem;
mod real;
pub mod region;
mod set;
mod system;
mod truth;

pub use complex::solve_complex;
pub use numeric::{root_near, system_root_near};
pub use periodic::period;
pub use powers::solve_equal_powers;
pub use problem::{Problem, Solutions, equation_differences, in_real_parts, is_equation};
pub use real::{in_real_terms, real_zeros, solve_real, solve_real_within};
pub use set::{RealSet, Span};
pub use system::solve_system;
pub use truth::{assumed_of, conjuncts, has_complex_part, order, point_between, sign_at};

use axiom_core::{Expr, Facts};

/// Real candidates for the zeros, not tested and with no notes, for callers that have their own
/// check. Of a family, the members with the given indices are listed.
pub fn untested_zeros(expr: &Expr, x: &Expr, indices: &[i64]) -> axiom_core::Result<Vec<Expr>> {
    let index = family_index(std::slice::from_ref(expr));
    let mut search =
        candidates::Search::new(x, axiom_algebra::Over::Reals, &Span::whole_line(), &index);
    let mut members = Vec::new();
    for zero in axiom_core::notes::quietly(|| search.zeros(expr))? {
        for member in indices.iter().map(|&n| zero.subs(&index, &n.into())) {
            if !members.contains(&member) && !member.is_undefined() {
                members.push(member);
            }
        }
    }
    Ok(members)
}

/// The whole number that runs through a family of solutions. Its name is not one that `exprs` use.
pub fn family_index(exprs: &[Expr]) -> Expr {
    let symbols: Vec<Expr> = exprs.iter().flat_map(Expr::symbols).collect();
    let is_free = |name: &String| {
        !symbols
            .iter()
            .filter_map(Expr::as_symbol)
            .any(|symbol| *symbol.name == **name)
    };
    let mut names = ["n", "k", "m"]
        .map(String::from)
        .into_iter()
        .chain((1..).map(|serial| format!("n{serial}")));
    Expr::symbol_with(
        &names.find(is_free).expect("names do not end"),
        Facts::INTEGER,
    )
}
