//! Sums, differential equations, transforms and optimisation. Internal: use `axiom-api` instead.
//!
//! The methods work formally. What they find is checked by other means before it is returned.

mod analyze;
mod corners;
pub mod curvilinear;
mod formal;
mod integrals;
mod ode;
mod optimize;
mod pde;
mod recurrence;
mod regions;
mod several;
pub mod variations;
pub mod vector;

pub use analyze::{Analysis, analyze};
pub use corners::derivative_with_holes;
pub use integrals::integral;
pub use ode::{NumericalSolution, OdeSolution, solve_ode, solve_ode_numerically, solve_ode_series};
pub use optimize::{Extent, Optimum, best_found, minimize};
pub use pde::{PdeSolution, solve_pde};
pub use recurrence::solve_recurrence;
pub use regions::integral_over;
pub use several::{CriticalKind, critical_points, gradient, hessian, potential, stationary_points};

pub mod sums;
pub mod transforms;
