//! The modules that a script can import. A submodule offers the names of its whole topic.

use axiom_script::{Exception, Module, Native, Result, Table, Value, Vm};

use crate::expression::{atoms, functions, lambdify, methods, output};
use crate::{
    calculus, geometry, matrix, ntheory, permutations, polys, rewrite, sets, solve, stats,
};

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

static SYMPY: Table = &[
    atoms::CONSTANTS,
    atoms::FUNCTIONS,
    functions::FUNCTIONS,
    functions::CALLS,
    functions::RELATIONS,
    functions::SEQUENCES,
    methods::FUNCTIONS,
    lambdify::FUNCTIONS,
    output::FUNCTIONS,
    rewrite::SHARED,
    rewrite::FUNCTIONS,
    solve::FUNCTIONS,
    calculus::SHARED,
    calculus::SERIES,
    calculus::FUNCTIONS,
    calculus::equations::FUNCTIONS,
    calculus::graphs::FUNCTIONS,
    calculus::special::FUNCTIONS,
    calculus::transforms::FUNCTIONS,
    polys::FUNCTIONS,
    polys::operations::SHARED,
    polys::operations::FUNCTIONS,
    polys::roots::SHARED,
    polys::roots::FUNCTIONS,
    polys::groebner::FUNCTIONS,
    polys::families::FUNCTIONS,
    matrix::construct::FUNCTIONS,
    matrix::construct::MAKERS,
    matrix::linear::SHARED,
    sets::FUNCTIONS,
    geometry::CLASSES,
    geometry::FUNCTIONS,
    ntheory::FUNCTIONS,
    ntheory::modular::FUNCTIONS,
    ntheory::expansions::FUNCTIONS,
    ntheory::counting::ITERABLES,
    ABSENT,
];

static CORE: Table = &[
    atoms::CONSTANTS,
    atoms::FUNCTIONS,
    functions::FUNCTIONS,
    functions::RELATIONS,
    rewrite::SHARED,
    rewrite::FUNCTIONS,
    calculus::SHARED,
    calculus::FUNCTIONS,
    ntheory::FUNCTIONS,
    ntheory::SPECIALISED,
    ntheory::modular::FUNCTIONS,
];

static FUNCTIONS: Table = &[
    functions::FUNCTIONS,
    functions::CALLS,
    functions::SEQUENCES,
    calculus::special::FUNCTIONS,
    polys::families::FUNCTIONS,
    ntheory::modular::FUNCTIONS,
    ntheory::counting::SPECIALISED,
];

static CALCULUS: Table = &[
    calculus::SHARED,
    calculus::SERIES,
    calculus::FUNCTIONS,
    calculus::graphs::FUNCTIONS,
    calculus::transforms::FUNCTIONS,
];

static NUMBER_THEORY: Table = &[
    functions::SEQUENCES,
    ntheory::FUNCTIONS,
    ntheory::SPECIALISED,
    ntheory::modular::FUNCTIONS,
    ntheory::modular::SPECIALISED,
    ntheory::expansions::FUNCTIONS,
    ntheory::expansions::SPECIALISED,
    ntheory::counting::ITERABLES,
];

static POLYNOMIALS: Table = &[
    rewrite::SHARED,
    polys::FUNCTIONS,
    polys::operations::SHARED,
    polys::operations::FUNCTIONS,
    polys::roots::SHARED,
    polys::roots::FUNCTIONS,
    polys::groebner::FUNCTIONS,
    polys::families::FUNCTIONS,
];

static MATRICES: Table = &[
    matrix::construct::FUNCTIONS,
    matrix::construct::MAKERS,
    matrix::linear::SHARED,
];

static UTILITIES: Table = &[
    lambdify::FUNCTIONS,
    ntheory::counting::ITERABLES,
    ntheory::counting::SPECIALISED,
];

macro_rules! modules {
    ($($members:expr => $($name:literal)*;)*) => {
        &[
            &Module { name: "sympy", members: SYMPY },
            $($(&Module { name: concat!("sympy.", $name), members: $members },)*)*
        ]
    };
}

/// The modules that a script can import.
pub static MODULES: &[&Module] = modules! {
    &[atoms::LETTERS] => "abc";
    CALCULUS => "calculus" "calculus.euler" "calculus.util" "calculus.singularities" "concrete"
        "concrete.summations" "integrals" "integrals.transforms" "series";
    &[permutations::MEMBERS] => "combinatorics" "combinatorics.named_groups"
        "combinatorics.perm_groups" "combinatorics.permutations";
    CORE => "core" "core.function" "core.intfunc" "core.numbers" "core.power" "core.relational"
        "core.symbol" "core.sympify";
    FUNCTIONS => "functions" "functions.combinatorial" "functions.combinatorial.factorials"
        "functions.combinatorial.numbers" "functions.elementary" "functions.elementary.complexes"
        "functions.elementary.exponential" "functions.elementary.integers"
        "functions.elementary.miscellaneous" "functions.elementary.trigonometric";
    &[geometry::CLASSES, geometry::FUNCTIONS] => "geometry" "geometry.ellipse" "geometry.line"
        "geometry.plane" "geometry.point" "geometry.polygon" "geometry.util";
    MATRICES => "matrices";
    NUMBER_THEORY => "ntheory" "ntheory.continued_fraction" "ntheory.digits" "ntheory.factor_"
        "ntheory.generate" "ntheory.modular" "ntheory.primetest" "ntheory.residue_ntheory";
    &[atoms::FUNCTIONS] => "parsing" "parsing.sympy_parser";
    POLYNOMIALS => "polys" "polys.partfrac" "polys.polyfuncs" "polys.polyroots" "polys.polytools";
    &[output::FUNCTIONS] => "printing";
    &[sets::FUNCTIONS] => "sets";
    &[rewrite::SHARED, rewrite::FUNCTIONS] => "simplify";
    &[solve::FUNCTIONS, calculus::equations::FUNCTIONS] => "solvers" "solvers.diophantine"
        "solvers.diophantine.diophantine" "solvers.inequalities" "solvers.ode" "solvers.recurr"
        "solvers.solvers" "solvers.solveset";
    &[stats::LAWS, stats::QUESTIONS] => "stats";
    UTILITIES => "utilities" "utilities.iterables" "utilities.lambdify";
};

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
