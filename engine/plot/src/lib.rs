//! Sampling and drawing of plots. Internal: use `axiom-api` instead.
