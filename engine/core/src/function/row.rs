//! What a row of the function table can say.
//!
//! Rows are written in [`formula`](crate::formula)s, where `u` is the first argument and `v` the
//! last. An empty text means that nothing is known. Where a function has parameters, as the order
//! of `besselj(u, v)`, its poles, cuts and series are those in the last argument. A row with more
//! arguments, or with several that vary, names them in [`Row::arguments`].

use crate::{Expr, Facts, Func, Number};

/// In [`Row::values`], marks a point at which the function is infinite.
pub const POLE: &str = "pole";

/// In [`Row::arity`], stands for no upper bound.
pub const MANY: usize = usize::MAX;

/// Everything that the engine knows about one function.
pub struct Row {
    /// The names that are read. The first is the one that is printed.
    pub names: &'static [&'static str],
    /// The least and the most arguments.
    pub arity: (usize, usize),
    /// Names for the arguments, which the formulas of this row may use beside `u` and `v`.
    pub arguments: &'static [&'static str],
    /// How a call is typeset.
    pub latex: Latex,
    /// An equal formula in other functions. Enclosures and series may go through it.
    pub definition: &'static str,
    /// The partial derivative in each argument.
    pub partials: &'static [&'static str],

    /// The conditions for a value to exist.
    pub defined: &'static [&'static str],
    /// The conditions for the value to be real, given real arguments.
    pub real: &'static [&'static str],
    /// Facts of the last argument that make `defined` and `real` needless.
    pub regular_on: Option<Facts>,
    /// What is known of the value from what is known of the arguments.
    pub range: Range,
    /// Where the function is infinite. Logarithmic singularities count.
    pub poles: Poles,
    /// Where the principal branch is discontinuous in the complex plane.
    pub cut: Cut,
    /// The branch points that lie inside the cut, and not at its ends.
    pub inner_branch_points: &'static [i64],
    /// Where, on the real line, the function changes from one smooth formula to another.
    pub breakpoints: Breakpoints,
    /// Whether the limits from the two sides of a breakpoint may differ.
    pub jumps: bool,

    /// How `f(-u)` relates to `f(u)`.
    pub parity: Parity,
    /// The values at single integers, for a call with one argument.
    pub values: &'static [(i64, &'static str)],
    /// The values at `inf` and at `-inf`.
    pub limits: [&'static str; 2],
    /// Finds the exact values and rewrites that `values` cannot list.
    pub exact: Exact,

    /// How the series at an ordinary point is found.
    pub series: SeriesMethod,
    /// The series at zero, where `series` would divide by zero.
    pub at_zero: AtZero,
    /// The function of an argument that tends to `inf`, and to `-inf`.
    pub asymptotics: [Asymptotic; 2],
    /// The series that `T` and `D` stand for in `asymptotics`.
    pub tail: Option<Tail>,

    /// A quick value in double precision, for drawing. Nothing is decided by it.
    pub double: Double,
}

impl Row {
    /// What a row leaves unsaid: one argument, analytic everywhere, and nothing else known.
    pub(super) const DEFAULT: Row = Row {
        names: &[],
        arity: (1, 1),
        arguments: &[],
        latex: Latex::Name,
        definition: "",
        partials: &[],
        defined: &[],
        real: &[],
        regular_on: None,
        range: Range::Unknown,
        poles: Poles::None,
        cut: Cut::None,
        inner_branch_points: &[],
        breakpoints: Breakpoints::None,
        jumps: false,
        parity: Parity::None,
        values: &[],
        limits: ["", ""],
        exact: Exact::ByParity,
        series: SeriesMethod::Derivatives,
        at_zero: AtZero::Ordinary,
        asymptotics: [Asymptotic::Unknown; 2],
        tail: None,
        double: Double::None,
    };
}

/// How a call is typeset.
#[derive(Clone, Copy)]
pub enum Latex {
    /// The name in upright letters, then the arguments in parentheses.
    Name,
    /// This command, then the arguments in parentheses.
    Command(&'static str),
    /// This command with the first argument as its subscript, then the others in parentheses.
    Subscripted(&'static str),
    /// This text, with the arguments in place of `#1` and `#2`.
    Template(&'static str),
    /// The argument, in parentheses if it is compound, then this sign.
    Postfix(&'static str),
    /// A brace with a line for each case.
    Cases,
    /// `F` between the numbers of its upper and lower parameters.
    Hypergeometric,
}

/// What is known of a value. Only [`Range::Always`] says anything for arguments that are not real.
#[derive(Clone, Copy)]
pub enum Range {
    /// Nothing.
    Unknown,
    /// These facts.
    Within(Facts),
    /// It has the sign of the first argument.
    SameSign,
    /// What this rule finds from real arguments.
    OnReals(fn(&[Expr]) -> Facts),
    /// What this rule finds from any arguments.
    Always(fn(&[Expr]) -> Facts),
}

/// Where a function is infinite.
#[derive(Clone, Copy)]
pub enum Poles {
    /// Nowhere.
    None,
    /// At the zeros of this formula.
    ZerosOf(&'static str),
    /// At integers that are not positive, though perhaps not at all of them.
    NonpositiveIntegers,
}

/// The branch cut of a function. Each includes its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// There is none: the function is analytic but for its poles.
    None,
    /// The real axis up to this integer.
    Below(i64),
    /// The real axis from this integer on.
    Above(i64),
    /// The real axis up to 0, unless the first argument is an integer.
    NegativeUnlessWholeOrder,
    /// The real axis up to `-1/e`.
    BelowMinusInverseE,
    /// The real axis, but for the part between -1 and 1.
    RealOutsideUnit,
    /// The real axis from -1 to 1.
    RealInsideUnit,
    /// The real axis, but for the part between 0 and 1.
    RealOutsideZeroToOne,
    /// The imaginary axis, but for the part between `-i` and `i`.
    ImaginaryOutsideUnit,
    /// The imaginary axis from `-i` to `i`.
    ImaginaryInsideUnit,
    /// Where one of these formulas in several arguments is real and not positive, or a part of that.
    NegativeValuesOf(&'static [&'static str]),
    /// The function is not an analytic function of a complex argument at all.
    NotAnalytic,
}

impl Cut {
    /// The points of the real axis at which the cut ends or crosses it.
    pub(super) fn real_branch_points(self) -> Vec<Expr> {
        let integers: &[i64] = match self {
            Cut::None | Cut::NotAnalytic | Cut::ImaginaryOutsideUnit | Cut::NegativeValuesOf(_) => {
                &[]
            }
            Cut::Below(end) | Cut::Above(end) => &[end],
            Cut::NegativeUnlessWholeOrder | Cut::ImaginaryInsideUnit => &[0],
            Cut::RealOutsideUnit | Cut::RealInsideUnit => &[1, -1],
            Cut::RealOutsideZeroToOne => &[1, 0],
            Cut::BelowMinusInverseE => return vec![-crate::exp(-1)],
        };
        integers.iter().copied().map(Expr::int).collect()
    }
}

/// Where a function of real arguments may jump or bend.
#[derive(Clone, Copy)]
pub enum Breakpoints {
    /// Nowhere.
    None,
    /// At the zeros of this formula.
    ZerosOf(&'static str),
    /// Where two arguments are equal.
    Ties,
}

/// How `f(-u)` relates to `f(u)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parity {
    /// In no simple way.
    None,
    /// `f(-u) = f(u)`.
    Even,
    /// `f(-u) = -f(u)`.
    Odd,
}

/// A rule that gives the canonical form of a call, or `None` to leave the call as it is.
#[derive(Clone, Copy)]
pub enum Exact {
    /// Takes a minus sign out of the argument, if the function has a parity.
    ByParity,
    /// A rule for one argument.
    Unary(fn(&Expr) -> Option<Expr>),
    /// A rule for two arguments.
    Binary(fn(&Expr, &Expr) -> Option<Expr>),
    /// A rule that is given the function and all its arguments.
    General(fn(Func, &[Expr]) -> Option<Expr>),
}

/// How the series of a function of a series is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeriesMethod {
    /// Taylor's formula, differentiating again and again.
    Derivatives,
    /// Taylor's formula in all the arguments that vary. There is no series at a singularity.
    Regular,
    /// As `Derivatives`, but at a pole through this recurrence.
    Recurrence(&'static str),
    /// Expands the derivative and integrates it. This is quicker and passes branch points, but the
    /// derivative must not lead back to the function.
    Integral,
    /// Rewrites the call by its definition, in series and in limits.
    Rewrite,
    /// Puts the series of the argument into the definition.
    Compose,
    /// Follows the smooth formula that applies beside the point.
    SmoothBranch,
    /// The logarithm of a series, which is a basic operation.
    Logarithm,
    /// A quotient of the sine and cosine of a series, or of their hyperbolic kin.
    SineAndCosine,
    /// There is no series.
    None,
}

/// The series of a function at zero.
#[derive(Clone, Copy)]
pub enum AtZero {
    /// Zero is like any other point.
    Ordinary,
    /// `euler_gamma + ln(u)` and a power series that vanishes at zero.
    Logarithmic,
    /// `constant + v^power*sum(coefficient*v^k)` over `k >= 0`, where `v` is the last argument.
    PowerSeries {
        /// A formula in the parameter `u`.
        constant: &'static str,
        /// A formula in the parameter `u`.
        power: &'static str,
        /// A formula in the parameter `u` and the index `k`.
        coefficient: &'static str,
    },
}

/// A function of a large real argument.
#[derive(Clone, Copy)]
pub enum Asymptotic {
    /// Nothing is known.
    Unknown,
    /// An equal formula whose parts have ordinary series there.
    Identity(&'static str),
    /// A formula for limits. It may hold the row's tail `T`, the tail's derivative `D`, and a
    /// quantity `B` that ends up between -1 and 1.
    Expansion(&'static str),
    /// A formula in `f`, the expansion for the opposite argument.
    Reflection(&'static str),
}

/// An asymptotic series in `1/u` that may be differentiated term by term.
#[derive(Clone, Copy)]
pub struct Tail {
    /// Holds a space, so that it is no user's name.
    pub name: &'static str,
    /// The coefficient of `u^-k`.
    pub coefficient: fn(i64) -> Number,
}

/// A function in double precision. NaN stands for no real value, and a condition gives 1 or 0.
#[derive(Clone, Copy)]
pub enum Double {
    /// There is none, so intervals are used.
    None,
    /// A function of one argument.
    Unary(fn(f64) -> f64),
    /// Combines the arguments from left to right.
    Fold(fn(f64, f64) -> f64),
}
