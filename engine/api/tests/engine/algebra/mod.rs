//! Tests of algebra and solving.
