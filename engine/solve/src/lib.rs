//! Equations and inequalities. Internal: use `axiom-api` instead.
