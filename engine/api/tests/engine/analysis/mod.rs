//! Tests of series, limits and integrals.
