//! Series and limits. Internal: use `axiom-api` instead.
