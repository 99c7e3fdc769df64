//! Number theory and combinatorics. Internal: use `axiom-api` instead.
