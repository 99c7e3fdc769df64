//! Limits, series, transforms and sums.
