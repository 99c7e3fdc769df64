//! `verify`: proves or refutes a claim.
