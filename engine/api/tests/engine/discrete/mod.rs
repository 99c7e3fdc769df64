//! Tests of programs and discrete mathematics.
