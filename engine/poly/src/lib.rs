//! Polynomial arithmetic. Internal: use `axiom-api` instead.
