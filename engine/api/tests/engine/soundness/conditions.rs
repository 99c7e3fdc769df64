//! Conditions and generic values under a binder, sets of solutions, and the size of values.
