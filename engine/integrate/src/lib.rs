//! Integration. Internal: use `axiom-api` instead.
