//! Subtly false claims, and differential equations.
