//! Tests of the public interface. One program, so that the engine is linked once.

mod released;
mod typed;
