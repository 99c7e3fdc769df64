//! The function table. [`Row`] says what each field means and what it is by default.
//!
//! Inverse functions have the principal branches of the DLMF, as in mpmath. The order of the rows
//! is the canonical order of calls, so it shows in printed answers.

use super::Asymptotic::{Expansion, Identity, Reflection};
use super::AtZero::{Logarithmic, PowerSeries};
use super::Breakpoints::Ties;
use super::Cut::{
    Above, Below, BelowMinusInverseE, ImaginaryInsideUnit, ImaginaryOutsideUnit,
    NegativeUnlessWholeOrder, NotAnalytic, RealInsideUnit, RealOutsideUnit, RealOutsideZeroToOne,
};
use super::Double::Fold;
use super::Exact::{Binary, General, Unary};
use super::Latex::{Cases, Command, Postfix, Subscripted, Template};
use super::Parity::{Even, Odd};
use super::Poles::NonpositiveIntegers;
use super::Range::{Always, OnReals, SameSign, Within};
use super::SeriesMethod::{
    Compose, Integral, Logarithm, Recurrence, Rewrite, SineAndCosine, SmoothBranch,
};
use super::higher::*;
use super::{Asymptotic, Breakpoints, Double, MANY, POLE, Poles, Row, SeriesMethod, range, tails};
use crate::Facts;
use crate::build::{complex_parts, discontinuous, elementary, special, trigonometric};

/// Declares [`Func`] and its rows together. A row takes the fields that it leaves out from the
/// family after its colon, or else from [`Row::DEFAULT`].
macro_rules! functions {
    (@family) => { Row::DEFAULT };
    (@family $family:ident) => { $family };
    ($(
        $(#[$doc:meta])*
        $variant:ident $(: $family:ident)? { $($field:ident: $value:expr,)* }
    )*) => {
        /// A function that an expression can call.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Func {
            $($(#[$doc])* $variant),*
        }

        impl Func {
            /// Every function, in the order of the table.
            pub const ALL: &[Func] = &[$(Func::$variant),*];
        }

        pub(super) static ROWS: [Row; Func::ALL.len()] =
            [$(Row { $($field: $value,)* ..functions!(@family $($family)?) }),*];
    };
}

const TRIGONOMETRIC: Row = Row {
    exact: General(trigonometric::direct),
    series: SineAndCosine,
    ..Row::DEFAULT
};

const INVERSE_TRIGONOMETRIC: Row = Row {
    exact: General(trigonometric::inverse),
    series: Integral,
    ..Row::DEFAULT
};

const HYPERBOLIC: Row = Row {
    exact: General(elementary::hyperbolic),
    series: SineAndCosine,
    ..Row::DEFAULT
};

const INVERSE_HYPERBOLIC: Row = Row {
    exact: General(elementary::inverse_hyperbolic),
    series: Integral,
    ..Row::DEFAULT
};

const BY_CASES: Row = Row {
    cut: NotAnalytic,
    series: SmoothBranch,
    ..Row::DEFAULT
};

const COMPLEX_PART: Row = Row {
    cut: NotAnalytic,
    exact: General(complex_parts::evaluate),
    series: SeriesMethod::None,
    ..Row::DEFAULT
};

/// An integral from 0 of an even entire function, which is positive for a positive argument.
const ODD_INTEGRAL: Row = Row {
    range: SameSign,
    parity: Odd,
    values: &[(0, "0")],
    series: Integral,
    ..Row::DEFAULT
};

const BESSEL: Row = Row {
    arity: (2, 2),
    exact: General(special::bessel),
    ..Row::DEFAULT
};

const CONSTRUCT: Row = Row {
    cut: NotAnalytic,
    series: SeriesMethod::None,
    ..Row::DEFAULT
};

functions! {
    // The logarithm. The exponential is a power of `e`, and has no row.

    /// The natural logarithm.
    Ln {
        names: &["ln"],
        latex: Command(r"\ln"),
        partials: &["1/u"],
        defined: &["u != 0"],
        real: &["0 < u"],
        regular_on: Some(Facts::POSITIVE),
        range: OnReals(range::logarithm),
        poles: Poles::ZerosOf("u"),
        cut: Below(0),
        limits: ["inf", ""],
        exact: Unary(elementary::logarithm),
        series: Logarithm,
        double: Double::Unary(f64::ln),
    }

    // Trigonometric and hyperbolic functions: four families of six, each in the same order.

    /// The sine.
    Sin: TRIGONOMETRIC {
        names: &["sin"],
        latex: Command(r"\sin"),
        partials: &["cos(u)"],
        range: Within(Facts::REAL),
        parity: Odd,
        double: Double::Unary(f64::sin),
    }
    /// The cosine.
    Cos: TRIGONOMETRIC {
        names: &["cos"],
        latex: Command(r"\cos"),
        partials: &["-sin(u)"],
        range: Within(Facts::REAL),
        parity: Even,
        double: Double::Unary(f64::cos),
    }
    /// The tangent.
    Tan: TRIGONOMETRIC {
        names: &["tan"],
        latex: Command(r"\tan"),
        partials: &["sec(u)^2"],
        defined: &["cos(u) != 0"],
        range: Within(Facts::REAL),
        poles: Poles::ZerosOf("cos(u)"),
        parity: Odd,
        double: Double::Unary(f64::tan),
    }
    /// The cotangent.
    Cot: TRIGONOMETRIC {
        names: &["cot", "cotan"],
        latex: Command(r"\cot"),
        partials: &["-csc(u)^2"],
        defined: &["sin(u) != 0"],
        range: Within(Facts::REAL),
        poles: Poles::ZerosOf("sin(u)"),
        parity: Odd,
        double: Double::Unary(|u| u.tan().recip()),
    }
    /// The secant.
    Sec: TRIGONOMETRIC {
        names: &["sec"],
        latex: Command(r"\sec"),
        partials: &["sec(u)*tan(u)"],
        defined: &["cos(u) != 0"],
        range: Within(Facts::REAL),
        poles: Poles::ZerosOf("cos(u)"),
        parity: Even,
        double: Double::Unary(|u| u.cos().recip()),
    }
    /// The cosecant.
    Csc: TRIGONOMETRIC {
        names: &["csc", "cosec"],
        latex: Command(r"\csc"),
        partials: &["-csc(u)*cot(u)"],
        defined: &["sin(u) != 0"],
        range: Within(Facts::REAL),
        poles: Poles::ZerosOf("sin(u)"),
        parity: Odd,
        double: Double::Unary(|u| u.sin().recip()),
    }
    /// The inverse sine.
    Asin: INVERSE_TRIGONOMETRIC {
        names: &["asin", "arcsin"],
        latex: Command(r"\arcsin"),
        partials: &["1/sqrt(1 - u^2)"],
        real: &["-1 <= u", "u <= 1"],
        range: OnReals(range::same_sign_within_unit),
        cut: RealOutsideUnit,
        parity: Odd,
        double: Double::Unary(f64::asin),
    }
    /// The inverse cosine.
    Acos: INVERSE_TRIGONOMETRIC {
        names: &["acos", "arccos"],
        latex: Command(r"\arccos"),
        partials: &["-1/sqrt(1 - u^2)"],
        real: &["-1 <= u", "u <= 1"],
        range: OnReals(range::arccosine),
        cut: RealOutsideUnit,
        double: Double::Unary(f64::acos),
    }
    /// The inverse tangent.
    Atan: INVERSE_TRIGONOMETRIC {
        names: &["atan", "arctan"],
        latex: Command(r"\arctan"),
        partials: &["1/(1 + u^2)"],
        range: SameSign,
        cut: ImaginaryOutsideUnit,
        parity: Odd,
        limits: ["pi/2", "-pi/2"],
        asymptotics: [Identity("pi/2 - atan(1/u)"), Identity("-pi/2 - atan(1/u)")],
        double: Double::Unary(f64::atan),
    }
    /// The inverse cotangent, which is odd and so jumps at 0.
    Acot: INVERSE_TRIGONOMETRIC {
        names: &["acot", "arccot"],
        definition: "atan(1/u)",
        partials: &["-1/(1 + u^2)"],
        range: Within(Facts::REAL),
        cut: ImaginaryInsideUnit,
        breakpoints: Breakpoints::ZerosOf("u"),
        jumps: true,
        parity: Odd,
        values: &[(0, "pi/2")],
        limits: ["0", "0"],
        series: Compose,
    }
    /// The inverse secant.
    Asec: INVERSE_TRIGONOMETRIC {
        names: &["asec", "arcsec"],
        definition: "acos(1/u)",
        partials: &["1/(u^2*sqrt(1 - 1/u^2))"],
        defined: &["u != 0"],
        real: &["1 <= u^2"],
        cut: RealInsideUnit,
        inner_branch_points: &[0],
        limits: ["pi/2", "pi/2"],
        series: Compose,
    }
    /// The inverse cosecant.
    Acsc: INVERSE_TRIGONOMETRIC {
        names: &["acsc", "arccsc"],
        definition: "asin(1/u)",
        partials: &["-1/(u^2*sqrt(1 - 1/u^2))"],
        defined: &["u != 0"],
        real: &["1 <= u^2"],
        cut: RealInsideUnit,
        inner_branch_points: &[0],
        parity: Odd,
        limits: ["0", "0"],
        series: Compose,
    }
    /// The hyperbolic sine.
    Sinh: HYPERBOLIC {
        names: &["sinh"],
        latex: Command(r"\sinh"),
        partials: &["cosh(u)"],
        range: SameSign,
        parity: Odd,
        values: &[(0, "0")],
        limits: ["inf", "-inf"],
        double: Double::Unary(f64::sinh),
    }
    /// The hyperbolic cosine.
    Cosh: HYPERBOLIC {
        names: &["cosh"],
        latex: Command(r"\cosh"),
        partials: &["sinh(u)"],
        range: Within(Facts::POSITIVE),
        parity: Even,
        values: &[(0, "1")],
        limits: ["inf", "inf"],
        double: Double::Unary(f64::cosh),
    }
    /// The hyperbolic tangent.
    Tanh: HYPERBOLIC {
        names: &["tanh"],
        latex: Command(r"\tanh"),
        partials: &["sech(u)^2"],
        range: SameSign,
        parity: Odd,
        values: &[(0, "0")],
        limits: ["1", "-1"],
        double: Double::Unary(f64::tanh),
    }
    /// The hyperbolic cotangent.
    Coth: HYPERBOLIC {
        names: &["coth"],
        latex: Command(r"\coth"),
        partials: &["-csch(u)^2"],
        defined: &["u != 0"],
        range: SameSign,
        poles: Poles::ZerosOf("u"),
        parity: Odd,
        values: &[(0, "1/0")],
        limits: ["1", "-1"],
    }
    /// The hyperbolic secant.
    Sech: HYPERBOLIC {
        names: &["sech"],
        partials: &["-sech(u)*tanh(u)"],
        range: Within(Facts::POSITIVE),
        parity: Even,
        values: &[(0, "1")],
        limits: ["0", "0"],
        double: Double::Unary(|u| u.cosh().recip()),
    }
    /// The hyperbolic cosecant.
    Csch: HYPERBOLIC {
        names: &["csch"],
        partials: &["-csch(u)*coth(u)"],
        defined: &["u != 0"],
        range: SameSign,
        poles: Poles::ZerosOf("u"),
        parity: Odd,
        values: &[(0, "1/0")],
        limits: ["0", "0"],
    }
    /// The inverse hyperbolic sine.
    Asinh: INVERSE_HYPERBOLIC {
        names: &["asinh", "arcsinh", "arsinh"],
        partials: &["1/sqrt(u^2 + 1)"],
        range: SameSign,
        cut: ImaginaryOutsideUnit,
        parity: Odd,
        values: &[(0, "0")],
        limits: ["inf", "-inf"],
        asymptotics: [Identity("ln(u + sqrt(u^2 + 1))"), Identity("-ln(-u + sqrt(u^2 + 1))")],
        double: Double::Unary(f64::asinh),
    }
    /// The inverse hyperbolic cosine.
    Acosh: INVERSE_HYPERBOLIC {
        names: &["acosh", "arccosh", "arcosh"],
        partials: &["1/(sqrt(u - 1)*sqrt(u + 1))"],
        real: &["1 <= u"],
        cut: Below(1),
        inner_branch_points: &[-1],
        values: &[(-1, "i*pi"), (0, "i*pi/2"), (1, "0")],
        limits: ["inf", ""],
        asymptotics: [Identity("ln(u + sqrt(u^2 - 1))"), Asymptotic::Unknown],
        double: Double::Unary(f64::acosh),
    }
    /// The inverse hyperbolic tangent.
    Atanh: INVERSE_HYPERBOLIC {
        names: &["atanh", "arctanh", "artanh"],
        partials: &["1/(1 - u^2)"],
        defined: &["u^2 != 1"],
        real: &["-1 < u", "u < 1"],
        range: OnReals(range::same_sign_within_unit),
        poles: Poles::ZerosOf("u^2 - 1"),
        cut: RealOutsideUnit,
        parity: Odd,
        values: &[(-1, POLE), (0, "0"), (1, POLE)],
        asymptotics: [Identity("atanh(1/u) - i*pi/2"), Identity("atanh(1/u) + i*pi/2")],
        double: Double::Unary(f64::atanh),
    }
    /// The inverse hyperbolic cotangent.
    Acoth: INVERSE_HYPERBOLIC {
        names: &["acoth", "arccoth"],
        definition: "atanh(1/u)",
        partials: &["1/(1 - u^2)"],
        defined: &["u^2 != 1"],
        real: &["1 < u^2"],
        poles: Poles::ZerosOf("u^2 - 1"),
        cut: RealInsideUnit,
        inner_branch_points: &[0],
        parity: Odd,
        values: &[(-1, POLE), (0, "i*pi/2"), (1, POLE)],
        limits: ["0", "0"],
        series: Compose,
    }
    /// The inverse hyperbolic secant.
    Asech: INVERSE_HYPERBOLIC {
        names: &["asech", "arcsech"],
        definition: "acosh(1/u)",
        partials: &["-1/(u^2*sqrt(1/u - 1)*sqrt(1/u + 1))"],
        defined: &["u != 0"],
        real: &["0 < u", "u <= 1"],
        poles: Poles::ZerosOf("u"),
        cut: RealOutsideZeroToOne,
        inner_branch_points: &[-1],
        values: &[(-1, "i*pi"), (0, POLE), (1, "0")],
        series: Compose,
    }
    /// The inverse hyperbolic cosecant.
    Acsch: INVERSE_HYPERBOLIC {
        names: &["acsch", "arccsch"],
        definition: "asinh(1/u)",
        partials: &["-1/(u^2*sqrt(1 + 1/u^2))"],
        defined: &["u != 0"],
        range: SameSign,
        poles: Poles::ZerosOf("u"),
        cut: ImaginaryInsideUnit,
        parity: Odd,
        values: &[(0, POLE)],
        limits: ["0", "0"],
        series: Compose,
    }

    // Functions that are defined by cases.

    /// `atan2(y, x)`: the angle of the point `(x, y)`, in `(-pi, pi]`.
    Atan2: BY_CASES {
        names: &["atan2", "arctan2"],
        arity: (2, 2),
        partials: &["v/(u^2 + v^2)", "-u/(u^2 + v^2)"],
        range: Within(Facts::REAL),
        breakpoints: Breakpoints::ZerosOf("u"),
        jumps: true,
        exact: Binary(trigonometric::angle),
        double: Fold(f64::atan2),
    }
    /// `surd(u, n)`: the real root, for odd `n`.
    Surd: BY_CASES {
        names: &["surd"],
        arity: (2, 2),
        latex: Template(r"\sqrt[#2]{#1}"),
        partials: &["surd(u, v)/(u*v)", ""],
        range: SameSign,
        breakpoints: Breakpoints::ZerosOf("u"),
        exact: Binary(elementary::real_root),
        double: Fold(|u, n| u.abs().powf(n.recip()).copysign(u)),
    }
    /// The absolute value, or modulus.
    Abs: BY_CASES {
        names: &["abs"],
        latex: Template(r"\left|#1\right|"),
        partials: &["sign(u)"],
        range: Always(range::absolute_value),
        breakpoints: Breakpoints::ZerosOf("u"),
        parity: Even,
        limits: ["inf", "inf"],
        exact: Unary(discontinuous::absolute),
        double: Double::Unary(f64::abs),
    }
    /// `u/abs(u)`, and 0 at 0.
    Sign: BY_CASES {
        names: &["sign", "sgn"],
        partials: &["0"],
        range: OnReals(|arguments| arguments[0].facts().and(Facts::INTEGER)),
        breakpoints: Breakpoints::ZerosOf("u"),
        jumps: true,
        parity: Odd,
        limits: ["1", "-1"],
        exact: Unary(discontinuous::sign),
        double: Double::Unary(|u| if u == 0.0 { 0.0 } else { u.signum() }),
    }
    /// The greatest integer that is not above the argument.
    Floor: BY_CASES {
        names: &["floor"],
        latex: Template(r"\left\lfloor #1 \right\rfloor"),
        partials: &["0"],
        range: OnReals(range::rounded),
        breakpoints: Breakpoints::ZerosOf("sin(pi*u)"),
        jumps: true,
        limits: ["inf", "-inf"],
        exact: General(discontinuous::rounded),
        double: Double::Unary(f64::floor),
    }
    /// The least integer that is not below the argument.
    Ceil: BY_CASES {
        names: &["ceil", "ceiling"],
        latex: Template(r"\left\lceil #1 \right\rceil"),
        partials: &["0"],
        range: OnReals(range::rounded),
        breakpoints: Breakpoints::ZerosOf("sin(pi*u)"),
        jumps: true,
        limits: ["inf", "-inf"],
        exact: General(discontinuous::rounded),
        double: Double::Unary(f64::ceil),
    }
    /// The remainder, which has the sign of the modulus.
    Mod: BY_CASES {
        names: &["mod"],
        arity: (2, 2),
        partials: &["1", "-floor(u/v)"],
        defined: &["v != 0"],
        range: OnReals(range::whole_on_integers),
        breakpoints: Breakpoints::ZerosOf("sin(pi*u/v)"),
        jumps: true,
        exact: Binary(discontinuous::remainder),
        double: Fold(|u, modulus| u - modulus * (u / modulus).floor()),
    }
    /// The least of the arguments.
    Min: BY_CASES {
        names: &["min"],
        arity: (1, MANY),
        latex: Command(r"\min"),
        range: OnReals(range::one_of_the_arguments),
        breakpoints: Ties,
        double: Fold(f64::min),
    }
    /// The greatest of the arguments.
    Max: BY_CASES {
        names: &["max"],
        arity: (1, MANY),
        latex: Command(r"\max"),
        range: OnReals(range::maximum),
        breakpoints: Ties,
        double: Fold(f64::max),
    }
    /// The unit step, which is 0 at 0.
    Heaviside: BY_CASES {
        names: &["Heaviside"],
        partials: &["Dirac(u)"],
        range: Within(Facts::NONNEGATIVE),
        breakpoints: Breakpoints::ZerosOf("u"),
        jumps: true,
        limits: ["1", "0"],
        exact: Unary(discontinuous::step),
        double: Double::Unary(|u| if u.is_nan() { u } else { f64::from(u > 0.0) }),
    }
    /// The unit impulse.
    Dirac: BY_CASES {
        names: &["Dirac", "DiracDelta"],
        range: Within(Facts::NONNEGATIVE),
        breakpoints: Breakpoints::ZerosOf("u"),
        limits: ["0", "0"],
        exact: Unary(discontinuous::impulse),
        double: Double::Unary(|u| if u == 0.0 { f64::NAN } else { 0.0 }),
    }

    // The parts of a complex number.

    /// The real part.
    Re: COMPLEX_PART {
        names: &["re", "real"],
        range: Always(|_| Facts::REAL),
        limits: ["inf", "-inf"],
    }
    /// The imaginary part.
    Im: COMPLEX_PART {
        names: &["im", "imag"],
        range: Always(|_| Facts::REAL),
        limits: ["0", "0"],
    }
    /// The angle, in `(-pi, pi]`.
    Arg: COMPLEX_PART {
        names: &["arg"],
        latex: Command(r"\arg"),
        range: Always(|_| Facts::REAL),
        breakpoints: Breakpoints::ZerosOf("u"),
        jumps: true,
    }
    /// The complex conjugate.
    Conj: COMPLEX_PART {
        names: &["conj", "conjugate"],
        latex: Template(r"\overline{#1}"),
        limits: ["inf", "-inf"],
    }

    // The gamma function and its kin.

    /// The factorial, of any number but a negative integer.
    Factorial {
        names: &["factorial"],
        latex: Postfix("!"),
        definition: "gamma(u + 1)",
        partials: &["factorial(u)*digamma(u + 1)"],
        defined: &["-1 < u or sin(pi*u) != 0"],
        regular_on: Some(Facts::NONNEGATIVE),
        range: OnReals(range::factorial),
        poles: NonpositiveIntegers,
        limits: ["inf", ""],
        exact: Unary(special::factorial),
        series: Rewrite,
    }
    /// The binomial coefficient.
    Binomial {
        names: &["binomial"],
        arity: (2, 2),
        latex: Template(r"\binom{#1}{#2}"),
        definition: "gamma(u + 1)/(gamma(v + 1)*gamma(u - v + 1))",
        partials: &[
            "binomial(u, v)*(digamma(u + 1) - digamma(u - v + 1))",
            "binomial(u, v)*(digamma(u - v + 1) - digamma(v + 1))",
        ],
        range: OnReals(range::whole_on_integers),
        exact: Binary(special::binomial),
        series: Rewrite,
    }
    /// The gamma function.
    Gamma {
        names: &["gamma"],
        latex: Command(r"\Gamma"),
        partials: &["gamma(u)*digamma(u)"],
        defined: &["0 < u or sin(pi*u) != 0"],
        regular_on: Some(Facts::POSITIVE),
        range: OnReals(range::gamma),
        poles: NonpositiveIntegers,
        limits: ["inf", ""],
        exact: Unary(special::gamma),
        series: Recurrence("gamma(u + 1)/u"),
        asymptotics: [Expansion("sqrt(2*pi)*exp((u - 1/2)*ln(u) - u + T)"), Asymptotic::Unknown],
        tail: Some(tails::GAMMA),
    }
    /// The upper incomplete gamma function, written `gamma(a, z)`.
    UpperGamma {
        names: &["gamma", "uppergamma"],
        arity: (2, 2),
        latex: Command(r"\Gamma"),
        partials: &["", "-v^(u - 1)*exp(-v)"],
        range: OnReals(range::upper_gamma),
        cut: Below(0),
        exact: Binary(special::upper_gamma),
        series: Integral,
        at_zero: PowerSeries {
            constant: "gamma(u)",
            power: "u",
            coefficient: "-(-1)^k/(factorial(k)*(u + k))",
        },
        asymptotics: [
            Expansion("v^(u - 1)*exp(-v)*(1 + (u - 1)/v + B/v^(3/2))"),
            Asymptotic::Unknown,
        ],
    }
    /// The logarithmic derivative of the gamma function.
    Digamma {
        names: &["digamma", "Psi"],
        latex: Command(r"\psi"),
        partials: &["polygamma(1, u)"],
        defined: &["0 < u or sin(pi*u) != 0"],
        regular_on: Some(Facts::POSITIVE),
        range: Within(Facts::REAL),
        poles: NonpositiveIntegers,
        limits: ["inf", ""],
        exact: Unary(special::digamma),
        series: Recurrence("digamma(u + 1) - 1/u"),
        asymptotics: [Expansion("ln(u) - 1/(2*u) + D"), Asymptotic::Unknown],
        tail: Some(tails::GAMMA),
    }
    /// `polygamma(n, z)`: the derivative of order `n >= 1` of the digamma function.
    Polygamma {
        names: &["polygamma"],
        arity: (2, 2),
        partials: &["", "polygamma(u + 1, v)"],
        defined: &["0 < v or sin(pi*v) != 0"],
        regular_on: Some(Facts::POSITIVE),
        range: Within(Facts::REAL),
        poles: NonpositiveIntegers,
        exact: Binary(special::polygamma),
    }
    /// Riemann's zeta function.
    Zeta {
        names: &["zeta"],
        latex: Command(r"\zeta"),
        defined: &["u != 1"],
        range: Within(Facts::REAL),
        poles: Poles::ZerosOf("u - 1"),
        values: &[(0, "-1/2"), (1, POLE)],
        limits: ["1", ""],
        exact: Unary(special::zeta),
        asymptotics: [Expansion("1 + 2^-u + 3^-u + 4^-u + 2*B*5^-u"), Asymptotic::Unknown],
    }

    // Functions that are integrals of simpler ones.

    /// `polylog(n, z)`: the polylogarithm.
    Polylog {
        names: &["polylog"],
        arity: (2, 2),
        latex: Subscripted(r"\operatorname{Li}"),
        partials: &["", "polylog(u - 1, v)/v"],
        real: &["v <= 1"],
        cut: Above(1),
        exact: Binary(special::polylog),
        at_zero: PowerSeries {
            constant: "0",
            power: "1",
            coefficient: "(k + 1)^(-u)",
        },
    }
    /// The error function.
    Erf: ODD_INTEGRAL {
        names: &["erf"],
        partials: &["2*exp(-u^2)/sqrt(pi)"],
        limits: ["1", "-1"],
        exact: General(special::of_imaginary_argument),
        asymptotics: [Expansion("1 - exp(-u^2)*T/sqrt(pi)"), Reflection("-f")],
        tail: Some(tails::ERFC),
    }
    /// The complementary error function, `1 - erf(u)`.
    Erfc {
        names: &["erfc"],
        partials: &["-2*exp(-u^2)/sqrt(pi)"],
        range: Within(Facts::POSITIVE),
        values: &[(0, "1")],
        limits: ["0", "2"],
        series: Integral,
        asymptotics: [Expansion("exp(-u^2)*T/sqrt(pi)"), Reflection("2 - f")],
        tail: Some(tails::ERFC),
    }
    /// The imaginary error function, `-i*erf(i*u)`.
    Erfi: ODD_INTEGRAL {
        names: &["erfi"],
        partials: &["2*exp(u^2)/sqrt(pi)"],
        limits: ["inf", "-inf"],
        exact: General(special::of_imaginary_argument),
        asymptotics: [Expansion("exp(u^2)*T/sqrt(pi)"), Reflection("-f")],
        tail: Some(tails::ERFI),
    }
    /// The exponential integral, which is real on both halves of the real axis.
    Ei {
        names: &["Ei"],
        partials: &["exp(u)/u"],
        defined: &["u != 0"],
        range: Within(Facts::REAL),
        poles: Poles::ZerosOf("u"),
        cut: Below(0),
        values: &[(0, POLE)],
        limits: ["inf", "0"],
        series: Integral,
        at_zero: Logarithmic,
        asymptotics: [Expansion("exp(u)*T"); 2],
        tail: Some(tails::EI),
    }
    /// The logarithmic integral.
    Li {
        names: &["li"],
        definition: "Ei(ln(u))",
        partials: &["1/ln(u)"],
        defined: &["u != 1"],
        real: &["0 <= u"],
        range: OnReals(range::real_if_nonnegative),
        poles: Poles::ZerosOf("u - 1"),
        cut: Below(1),
        inner_branch_points: &[0],
        values: &[(0, "0"), (1, POLE)],
        limits: ["inf", ""],
        series: Integral,
    }
    /// The sine integral.
    Si: ODD_INTEGRAL {
        names: &["Si"],
        partials: &["sin(u)/u"],
        limits: ["pi/2", "-pi/2"],
        exact: General(special::of_imaginary_argument),
        asymptotics: [Expansion("pi/2 - T*cos(u) + D*sin(u)"), Reflection("-f")],
        tail: Some(tails::SI),
    }
    /// The cosine integral.
    Ci {
        names: &["Ci"],
        partials: &["cos(u)/u"],
        defined: &["u != 0"],
        real: &["0 < u"],
        regular_on: Some(Facts::POSITIVE),
        range: OnReals(range::real_if_nonnegative),
        poles: Poles::ZerosOf("u"),
        cut: Below(0),
        values: &[(0, POLE)],
        limits: ["0", ""],
        series: Integral,
        at_zero: Logarithmic,
        asymptotics: [Expansion("T*sin(u) + D*cos(u)"), Expansion("Ci(-u) + i*pi")],
        tail: Some(tails::SI),
    }
    /// The hyperbolic sine integral.
    Shi: ODD_INTEGRAL {
        names: &["Shi"],
        partials: &["sinh(u)/u"],
        limits: ["inf", "-inf"],
        exact: General(special::of_imaginary_argument),
        asymptotics: [Expansion("(Ei(u) - Ei(-u))/2"), Reflection("-f")],
    }
    /// The hyperbolic cosine integral.
    Chi {
        names: &["Chi"],
        partials: &["cosh(u)/u"],
        defined: &["u != 0"],
        real: &["0 < u"],
        regular_on: Some(Facts::POSITIVE),
        range: OnReals(range::real_if_nonnegative),
        poles: Poles::ZerosOf("u"),
        cut: Below(0),
        values: &[(0, POLE)],
        limits: ["inf", ""],
        series: Integral,
        at_zero: Logarithmic,
        asymptotics: [Expansion("(Ei(u) + Ei(-u))/2"), Asymptotic::Unknown],
    }
    /// The Fresnel sine integral.
    FresnelS: ODD_INTEGRAL {
        names: &["fresnels"],
        partials: &["sin(pi*u^2/2)"],
        limits: ["1/2", "-1/2"],
        asymptotics: [Expansion("1/2 - cos(pi*u^2/2)/(pi*u) + B/u^3"), Reflection("-f")],
    }
    /// The Fresnel cosine integral.
    FresnelC: ODD_INTEGRAL {
        names: &["fresnelc"],
        partials: &["cos(pi*u^2/2)"],
        limits: ["1/2", "-1/2"],
        asymptotics: [Expansion("1/2 + sin(pi*u^2/2)/(pi*u) + B/u^3"), Reflection("-f")],
    }

    // Other special functions. A new row goes at the end of these.

    /// `LambertW(z)` is the principal branch, and `LambertW(z, -1)` the lower real one.
    LambertW {
        names: &["LambertW"],
        arity: (1, 2),
        real: &["-exp(-1) <= u"],
        range: OnReals(range::lambert),
        cut: BelowMinusInverseE,
        limits: ["inf", ""],
        exact: General(special::lambert),
        at_zero: PowerSeries {
            constant: "0",
            power: "1",
            coefficient: "(-k - 1)^k/factorial(k + 1)",
        },
        asymptotics: [
            Expansion("ln(u) - ln(ln(u)) + ln(ln(u))/ln(u) + B*ln(ln(u))^2/ln(u)^2"),
            Asymptotic::Unknown,
        ],
    }
    /// `besselj(order, z)`: the Bessel function of the first kind.
    BesselJ: BESSEL {
        names: &["besselj"],
        latex: Subscripted("J"),
        partials: &["", "(besselj(u - 1, v) - besselj(u + 1, v))/2"],
        range: OnReals(range::bessel_of_first_kind),
        cut: NegativeUnlessWholeOrder,
        at_zero: PowerSeries {
            constant: "0",
            power: "u",
            coefficient: "cos(k*pi/2)/(2^(k + u)*factorial(k/2)*gamma(u + k/2 + 1))",
        },
        asymptotics: [
            Expansion("sqrt(2/pi)*cos(v - u*pi/2 - pi/4)/sqrt(v) + B/v"),
            Asymptotic::Unknown,
        ],
    }
    /// `bessely(order, z)`: the Bessel function of the second kind.
    BesselY: BESSEL {
        names: &["bessely"],
        latex: Subscripted("Y"),
        partials: &["", "(bessely(u - 1, v) - bessely(u + 1, v))/2"],
        defined: &["v != 0"],
        real: &["0 < v"],
        regular_on: Some(Facts::POSITIVE),
        range: OnReals(range::real_if_nonnegative),
        poles: Poles::ZerosOf("v"),
        cut: Below(0),
        asymptotics: [
            Expansion("sqrt(2/pi)*sin(v - u*pi/2 - pi/4)/sqrt(v) + B/v"),
            Asymptotic::Unknown,
        ],
    }
    /// `besseli(order, z)`: the modified Bessel function of the first kind.
    BesselI: BESSEL {
        names: &["besseli"],
        latex: Subscripted("I"),
        partials: &["", "(besseli(u - 1, v) + besseli(u + 1, v))/2"],
        range: OnReals(range::bessel_of_first_kind),
        cut: NegativeUnlessWholeOrder,
        at_zero: PowerSeries {
            constant: "0",
            power: "u",
            coefficient: "cos(k*pi/2)^2/(2^(k + u)*factorial(k/2)*gamma(u + k/2 + 1))",
        },
        asymptotics: [Expansion("exp(v)/sqrt(2*pi*v)*(1 + B/sqrt(v))"), Asymptotic::Unknown],
    }
    /// `besselk(order, z)`: the modified Bessel function of the second kind.
    BesselK: BESSEL {
        names: &["besselk"],
        latex: Subscripted("K"),
        partials: &["", "-(besselk(u - 1, v) + besselk(u + 1, v))/2"],
        defined: &["v != 0"],
        real: &["0 < v"],
        regular_on: Some(Facts::POSITIVE),
        range: OnReals(range::real_if_nonnegative),
        poles: Poles::ZerosOf("v"),
        cut: Below(0),
        asymptotics: [Expansion("exp(-v)*sqrt(pi/2)/sqrt(v)*(1 + B/sqrt(v))"), Asymptotic::Unknown],
    }
    /// The Airy function that decays.
    AiryAi {
        names: &["airyai"],
        partials: &["airyaiprime(u)"],
        range: Within(Facts::REAL),
        limits: ["0", "0"],
        asymptotics: [
            Expansion("exp(-2*u^(3/2)/3)/(2*sqrt(pi)*u^(1/4))*(1 + B/u)"),
            Expansion("B/(-u)^(1/4)"),
        ],
    }
    /// The Airy function that grows.
    AiryBi {
        names: &["airybi"],
        partials: &["airybiprime(u)"],
        range: Within(Facts::REAL),
        asymptotics: [
            Expansion("exp(2*u^(3/2)/3)/(sqrt(pi)*u^(1/4))*(1 + B/u)"),
            Expansion("B/(-u)^(1/4)"),
        ],
    }
    /// The derivative of `airyai`.
    AiryAiPrime {
        names: &["airyaiprime"],
        partials: &["u*airyai(u)"],
        range: Within(Facts::REAL),
    }
    /// The derivative of `airybi`.
    AiryBiPrime {
        names: &["airybiprime"],
        partials: &["u*airybi(u)"],
        range: Within(Facts::REAL),
    }

    // Elliptic integrals and functions of the hypergeometric kind. Their rows are in `higher.rs`.

    /// `elliptic_k(m)`: the complete elliptic integral of the first kind.
    EllipticK: ELLIPTIC_K {}
    /// `elliptic_e(m)`: the complete elliptic integral of the second kind.
    EllipticE: ELLIPTIC_E {}
    /// `elliptic_pi(n, m)`: the complete elliptic integral of the third kind.
    EllipticPi: ELLIPTIC_PI {}
    /// `elliptic_f(phi, m)`: the incomplete elliptic integral of the first kind.
    EllipticF: ELLIPTIC_F {}
    /// `elliptic_e(phi, m)`: the incomplete elliptic integral of the second kind.
    IncompleteE: INCOMPLETE_E {}
    /// `elliptic_pi(n, phi, m)`: the incomplete elliptic integral of the third kind.
    IncompletePi: INCOMPLETE_PI {}
    /// The hypergeometric function with one more upper parameter than lower ones. Build it with
    /// [`hypergeom`](crate::hypergeom), and read it with [`Hypergeometric`](crate::Hypergeometric).
    Hypergeom: HYPERGEOM {}
    /// The same with no more upper parameters than lower ones, which makes it entire.
    EntireHypergeom: ENTIRE_HYPERGEOM {}
    /// `hyperu(a, b, z)`: Kummer's function of the second kind.
    HyperU: HYPER_U {}
    /// `whittakerm(k, m, z)`: Whittaker's function that is a power near zero.
    WhittakerM: WHITTAKER_M {}
    /// `whittakerw(k, m, z)`: Whittaker's function that decays.
    WhittakerW: WHITTAKER_W {}
    /// `appellf1(a, b1, b2, c, x, y)`: Appell's first function of two variables.
    AppellF1: APPELL_F1 {}
    /// `expint(n, z)`: the generalised exponential integral.
    ExpInt: EXP_INT {}
    /// `assoc_legendre(n, m, z)`: Ferrers' function of the first kind, with the sign `(-1)^m`.
    LegendreP: LEGENDRE_P {}
    /// `legenq(n, m, z)`: Ferrers' function of the second kind.
    LegendreQ: LEGENDRE_Q {}
    /// `assoc_laguerre(n, a, z)`: the generalised Laguerre function.
    Laguerre: LAGUERRE {}
    /// `besseljzero(order, k)`: the `k`-th positive zero of `besselj`.
    BesselJZero: BESSEL_ZERO {
        names: &["besseljzero"],
        latex: Template(r"j_{#1, #2}"),
    }
    /// `besselyzero(order, k)`: the `k`-th positive zero of `bessely`.
    BesselYZero: BESSEL_ZERO {
        names: &["besselyzero"],
        latex: Template(r"y_{#1, #2}"),
    }

    // Constructs that are held as calls, but are not functions of numbers.

    /// `piecewise(condition, value, …, otherwise?)`. Its breakpoints are those of its conditions.
    Piecewise: BY_CASES {
        names: &["piecewise"],
        arity: (1, MANY),
        latex: Cases,
        range: Always(range::piecewise),
        jumps: true,
    }
    /// `rootsum(polynomial, t, term)`: the sum of `term` over the complex roots `t`.
    RootSum: CONSTRUCT {
        names: &["rootsum"],
        arity: (3, 3),
    }
    /// The `k`-th real root from the left of a polynomial with parameters. The arguments are `k`
    /// and the coefficients, constant term first, so it binds no variable. It is printed as
    /// `rootof(polynomial, t, k)`, which the verb of that name reads.
    RootOf: CONSTRUCT {
        names: &["rootof"],
        arity: (3, MANY),
        range: Always(|_| Facts::REAL),
        jumps: true,
    }
    /// A derivative of the numerical solution of a differential equation. The arguments are its
    /// value at the start, which holds the problem, then the order and the point. It is printed as
    /// `ndsolve(equations, x, y, at = point)`, which the verb of that name reads.
    Trajectory: CONSTRUCT {
        names: &["ndsolve"],
        arity: (3, 3),
        range: Within(Facts::REAL),
    }
    /// `evalf(u, digits)` equals `u`, and prints as a decimal. Zero digits means the request's
    /// precision.
    Approx: CONSTRUCT {
        names: &["evalf"],
        arity: (2, 2),
        definition: "u",
        range: Always(|arguments| arguments[0].facts().signs()),
        series: Rewrite,
        double: Fold(|value, _| value),
    }
    /// The relation `u = v`.
    Equal: CONSTRUCT {
        names: &["Eq"],
        arity: (2, 2),
        breakpoints: Ties,
        double: Fold(|u, v| f64::from(u == v)),
    }
    /// The relation `u != v`.
    NotEqual: CONSTRUCT {
        names: &["Ne"],
        arity: (2, 2),
        breakpoints: Ties,
        double: Fold(|u, v| f64::from(u != v)),
    }
    /// The relation `u < v`.
    Less: CONSTRUCT {
        names: &["Lt"],
        arity: (2, 2),
        breakpoints: Ties,
        double: Fold(|u, v| f64::from(u < v)),
    }
    /// The relation `u <= v`.
    LessOrEqual: CONSTRUCT {
        names: &["Le"],
        arity: (2, 2),
        breakpoints: Ties,
        double: Fold(|u, v| f64::from(u <= v)),
    }
    /// All of the conditions hold.
    And: CONSTRUCT {
        names: &["and"],
        arity: (0, MANY),
        double: Fold(f64::min),
    }
    /// One of the conditions holds.
    Or: CONSTRUCT {
        names: &["or"],
        arity: (0, MANY),
        double: Fold(f64::max),
    }
}
