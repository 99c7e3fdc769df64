//! Tests of sums, differential equations, transforms and optimisation.
