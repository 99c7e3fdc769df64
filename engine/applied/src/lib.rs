//! Statistics, units, geometry and finance. Internal: use `axiom-api` instead.
