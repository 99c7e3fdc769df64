//! Equations and optima.
