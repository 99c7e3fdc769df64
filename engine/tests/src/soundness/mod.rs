//! Inputs on which a shortcut would give a wrong answer, by kind.

mod analysis;
mod claims;
mod conditions;
mod laws;
mod readings;
mod roots;
mod solving;
