//! Tests of applied mathematics.
