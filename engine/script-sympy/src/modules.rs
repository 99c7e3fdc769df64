//! The modules that a script can import. A submodule offers all of `sympy` too.

use axiom_script::{Exception, Module, Native, Result, Table, Value, Vm};

use crate::expression::{atoms, functions, lambdify, methods, output};
use crate::{calculus, matrix, ntheory, permutations, polys, rewrite, sets, solve, stats};

macro_rules! with_sympy {
    ($($table:expr),*) => {
        &[
            $($table,)*
            atoms::CONSTANTS, atoms::FUNCTIONS,
            functions::FUNCTIONS, functions::CALLS, functions::RELATIONS, functions::SEQUENCES,
            methods::FUNCTIONS, lambdify::FUNCTIONS, output::FUNCTIONS,
            rewrite::SHARED, rewrite::FUNCTIONS,
            solve::FUNCTIONS,
            calculus::SHARED, calculus::SERIES, calculus::FUNCTIONS, calculus::equations::FUNCTIONS,
            calculus::graphs::FUNCTIONS, calculus::special::FUNCTIONS, calculus::transforms::FUNCTIONS,
            polys::FUNCTIONS, polys::operations::SHARED, polys::roots::SHARED, polys::roots::FUNCTIONS, polys::groebner::FUNCTIONS, polys::operations::FUNCTIONS, polys::families::FUNCTIONS,
            matrix::construct::FUNCTIONS, matrix::construct::MAKERS, matrix::linear::SHARED,
            sets::FUNCTIONS,
            ntheory::FUNCTIONS, ntheory::modular::FUNCTIONS, ntheory::expansions::FUNCTIONS,
            ntheory::counting::ITERABLES,
        ]
    };
}

macro_rules! absent {
    ($($name:ident)*) => {
        &[$(Native::function(stringify!($name), "*args, **", |_, _| {
            Err(Exception::unsupported(concat!("`sympy.", stringify!($name), "`")))
        }),)*]
    };
}

/// A script may import these without using them. Only a call is refused.
static ABSENT: &[Native] = absent!(
    var Wild IndexedBase Indexed Idx MatrixSymbol ImmutableMatrix SparseMatrix ConditionSet
    Q ask refine assuming cse posify separatevars piecewise_fold symmetrize viete
    Implies Equivalent Xor satisfiable simplify_logic to_cnf to_dnf pdsolve classify_ode
    hyper euler randprime srepr plot
);

static SYMPY: Table = with_sympy!(ABSENT);

static SUBMODULE: Table = with_sympy!(
    ABSENT,
    ntheory::SPECIALISED,
    ntheory::modular::SPECIALISED,
    ntheory::expansions::SPECIALISED,
    ntheory::counting::SPECIALISED
);

macro_rules! modules {
    ($($name:literal)*) => {
        &[
            &Module { name: "sympy", members: SYMPY },
            &Module { name: "sympy.abc", members: &[atoms::LETTERS] },
            &stats::MODULE,
            &permutations::MODULES[0], &permutations::MODULES[1],
            &permutations::MODULES[2], &permutations::MODULES[3],
            $(&Module { name: concat!("sympy.", $name), members: SUBMODULE },)*
        ]
    };
}

/// The modules that a script can import.
pub static MODULES: &[&Module] = modules!(
    "calculus" "calculus.euler" "calculus.util" "calculus.singularities"
    "concrete" "concrete.summations"
    "core" "core.numbers" "core.intfunc" "core.symbol" "core.function" "core.relational" "core.power" "core.sympify"
    "functions" "functions.combinatorial" "functions.combinatorial.numbers" "functions.combinatorial.factorials"
    "functions.elementary" "functions.elementary.miscellaneous" "functions.elementary.trigonometric"
    "functions.elementary.complexes" "functions.elementary.exponential" "functions.elementary.integers"
    "integrals" "integrals.transforms"
    "matrices"
    "ntheory" "ntheory.modular" "ntheory.factor_" "ntheory.generate" "ntheory.primetest" "ntheory.digits"
    "ntheory.residue_ntheory" "ntheory.continued_fraction"
    "parsing" "parsing.sympy_parser"
    "polys" "polys.polytools" "polys.polyfuncs" "polys.polyroots" "polys.partfrac"
    "printing" "series" "sets" "simplify"
    "solvers" "solvers.solvers" "solvers.solveset" "solvers.inequalities" "solvers.diophantine"
    "solvers.diophantine.diophantine" "solvers.ode" "solvers.recurr"
    "utilities" "utilities.iterables" "utilities.lambdify"
);

/// The row of `sympy` with this name.
pub fn row(name: &str) -> Option<&'static Native> {
    SYMPY.iter().copied().flatten().find(|row| row.name == name)
}

/// The value of `sympy.<name>`.
pub fn member(vm: &mut Vm, name: &str) -> Result<Value> {
    match row(name) {
        Some(_) => vm.attribute(&Value::Module(MODULES[0]), name),
        None => Err(Exception::unsupported(format!("`sympy.{name}`"))),
    }
}
