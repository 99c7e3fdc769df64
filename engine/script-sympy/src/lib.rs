//! SymPy for scripts. Internal: use `axiom-api` instead.

use axiom_script::Module;

/// The modules that a script can import.
pub static MODULES: &[&Module] = &[];
