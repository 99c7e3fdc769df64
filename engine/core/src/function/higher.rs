//! The rows of the elliptic integrals and of the functions of the hypergeometric kind.
//!
//! Arguments and branches are mpmath's: `m` is the square of the modulus, and on a cut from 1 to
//! infinity a function has its limit from below. Derivatives are from DLMF 8.19, 13.3, 13.15, 14.10,
//! 16.16 and 19.4.

use super::Asymptotic::{self, Expansion};
use super::AtZero::PowerSeries;
use super::Cut::{Above, Below, NegativeValuesOf, NotAnalytic, RealOutsideUnit};
use super::Exact::General;
use super::Latex::{self, Command, Subscripted, Template};
use super::Range::{Always, OnReals};
use super::SeriesMethod::{self, Regular, Rewrite};
use super::{MANY, POLE, Poles, Row, range};
use crate::Facts;
use crate::build::{higher, hypergeometric};

pub(super) const ELLIPTIC_K: Row = Row {
    names: &["elliptic_k", "ellipk"],
    latex: Command("K"),
    partials: &["(elliptic_e(u) - (1 - u)*elliptic_k(u))/(2*u*(1 - u))"],
    defined: &["u != 1"],
    real: &["u < 1"],
    range: OnReals(range::positive_below_one),
    poles: Poles::ZerosOf("u - 1"),
    cut: Above(1),
    values: &[(0, "pi/2"), (1, POLE)],
    at_zero: PowerSeries {
        constant: "0",
        power: "0",
        coefficient: "pi*binomial(2*k, k)^2/(2*16^k)",
    },
    ..Row::DEFAULT
};

pub(super) const ELLIPTIC_E: Row = Row {
    names: &["elliptic_e", "ellipe"],
    latex: Command("E"),
    partials: &["(elliptic_e(u) - elliptic_k(u))/(2*u)"],
    real: &["u <= 1"],
    range: OnReals(range::positive_below_one),
    cut: Above(1),
    values: &[(0, "pi/2"), (1, "1")],
    at_zero: PowerSeries {
        constant: "0",
        power: "0",
        coefficient: "pi*binomial(2*k, k)^2/(2*16^k*(1 - 2*k))",
    },
    ..Row::DEFAULT
};

const ELLIPTIC: Row = Row {
    arity: (2, 2),
    arguments: &["phi", "m"],
    real: &["m <= 1 or m*sin(phi)^2 <= 1 and abs(phi) < pi/2"],
    range: OnReals(range::incomplete_elliptic),
    cut: NegativeValuesOf(&["1 - m*sin(phi)^2", "1 - m"]),
    exact: General(higher::elliptic),
    series: Regular,
    ..Row::DEFAULT
};

pub(super) const ELLIPTIC_PI: Row = Row {
    names: &["elliptic_pi", "ellippi"],
    arguments: &["n", "m"],
    latex: Template(r"\Pi\left(#1 \mid #2\right)"),
    partials: &[
        "(elliptic_e(m) + (m - n)*elliptic_k(m)/n + (n^2 - m)*elliptic_pi(n, m)/n)\
         /(2*(m - n)*(n - 1))",
        "(elliptic_e(m)/(m - 1) + elliptic_pi(n, m))/(2*(n - m))",
    ],
    defined: &["n != 1", "m != 1"],
    real: &["n < 1", "m < 1"],
    range: OnReals(range::positive_below_one),
    poles: Poles::ZerosOf("(1 - n)*(1 - m)"),
    cut: NegativeValuesOf(&["1 - n", "1 - m"]),
    ..ELLIPTIC
};

pub(super) const ELLIPTIC_F: Row = Row {
    names: &["elliptic_f", "ellipf"],
    latex: Template(r"F\left(#1 \mid #2\right)"),
    partials: &[
        "1/sqrt(1 - m*sin(phi)^2)",
        "elliptic_e(phi, m)/(2*m*(1 - m)) - elliptic_f(phi, m)/(2*m) \
         - sin(2*phi)/(4*(1 - m)*sqrt(1 - m*sin(phi)^2))",
    ],
    defined: &["m != 1 or abs(re(phi)) < pi/2"],
    ..ELLIPTIC
};

pub(super) const INCOMPLETE_E: Row = Row {
    names: &["elliptic_e", "ellipe"],
    latex: Template(r"E\left(#1 \mid #2\right)"),
    partials: &[
        "sqrt(1 - m*sin(phi)^2)",
        "(elliptic_e(phi, m) - elliptic_f(phi, m))/(2*m)",
    ],
    ..ELLIPTIC
};

pub(super) const INCOMPLETE_PI: Row = Row {
    names: &["elliptic_pi", "ellippi"],
    arity: (3, 3),
    arguments: &["n", "phi", "m"],
    latex: Template(r"\Pi\left(#1; #2 \mid #3\right)"),
    partials: &[
        "(elliptic_e(phi, m) + (m - n)*elliptic_f(phi, m)/n + (n^2 - m)*elliptic_pi(n, phi, m)/n \
         - n*sqrt(1 - m*sin(phi)^2)*sin(2*phi)/(2*(1 - n*sin(phi)^2)))/(2*(m - n)*(n - 1))",
        "1/((1 - n*sin(phi)^2)*sqrt(1 - m*sin(phi)^2))",
        "(elliptic_e(phi, m)/(m - 1) + elliptic_pi(n, phi, m) \
         - m*sin(2*phi)/(2*(m - 1)*sqrt(1 - m*sin(phi)^2)))/(2*(n - m))",
    ],
    defined: &[
        "n*sin(phi)^2 != 1",
        "m != 1 and n != 1 or abs(re(phi)) < pi/2",
    ],
    real: &[
        "m <= 1 or m*sin(phi)^2 <= 1 and abs(phi) < pi/2",
        "n <= 1 or n*sin(phi)^2 < 1 and abs(phi) < pi/2",
    ],
    cut: NegativeValuesOf(&["1 - m*sin(phi)^2", "1 - n*sin(phi)^2", "1 - m", "1 - n"]),
    ..ELLIPTIC
};

pub(super) const ENTIRE_HYPERGEOM: Row = Row {
    names: &["hypergeom"],
    arity: (2, MANY),
    latex: Latex::Hypergeometric,
    range: OnReals(|_| Facts::REAL),
    exact: General(hypergeometric::canonical),
    series: Regular,
    ..Row::DEFAULT
};

pub(super) const HYPERGEOM: Row = Row {
    real: &["v <= 1"],
    range: OnReals(range::real_below_one),
    cut: Above(1),
    ..ENTIRE_HYPERGEOM
};

const CONFLUENT: Row = Row {
    arity: (3, 3),
    arguments: &["k", "m", "z"],
    real: &["0 <= z"],
    range: OnReals(range::real_if_nonnegative),
    cut: Below(0),
    exact: General(higher::confluent),
    series: Regular,
    ..Row::DEFAULT
};

pub(super) const HYPER_U: Row = Row {
    names: &["hyperu", "kummer_u"],
    arguments: &["a", "b", "z"],
    latex: Command("U"),
    partials: &["", "", "-a*hyperu(a + 1, b + 1, z)"],
    defined: &["z != 0 or re(b) < 1"],
    ..CONFLUENT
};

pub(super) const WHITTAKER_M: Row = Row {
    names: &["whittakerm", "whitm"],
    latex: Template(r"M_{#1, #2}\left(#3\right)"),
    definition: "exp(-z/2)*z^(m + 1/2)*hypergeom([m - k + 1/2], [2*m + 1], z)",
    partials: &[
        "",
        "",
        "((z/2 - k)*whittakerm(k, m, z) + (k + m + 1/2)*whittakerm(k + 1, m, z))/z",
    ],
    defined: &["z != 0 or -1/2 < re(m)", "-1/2 < re(m) or sin(2*pi*m) != 0"],
    series: Rewrite,
    ..CONFLUENT
};

pub(super) const WHITTAKER_W: Row = Row {
    names: &["whittakerw", "whitw"],
    latex: Template(r"W_{#1, #2}\left(#3\right)"),
    definition: "exp(-z/2)*z^(m + 1/2)*hyperu(m - k + 1/2, 2*m + 1, z)",
    partials: &[
        "",
        "",
        "((z/2 - k)*whittakerw(k, m, z) - whittakerw(k + 1, m, z))/z",
    ],
    defined: &["z != 0 or abs(re(m)) < 1/2"],
    ..CONFLUENT
};

pub(super) const APPELL_F1: Row = Row {
    names: &["appellf1"],
    arity: (6, 6),
    arguments: &["a", "b1", "b2", "c", "x", "y"],
    latex: Template(r"F_{1}\left(#1; #2, #3; #4; #5, #6\right)"),
    partials: &[
        "",
        "",
        "",
        "",
        "a*b1*appellf1(a + 1, b1 + 1, b2, c + 1, x, y)/c",
        "a*b2*appellf1(a + 1, b1, b2 + 1, c + 1, x, y)/c",
    ],
    defined: &[
        "0 < re(c) or sin(pi*c) != 0",
        "x != 1 or 0 < re(c - a - b1)",
        "y != 1 or 0 < re(c - a - b2)",
    ],
    real: &["x <= 1", "y <= 1"],
    cut: NegativeValuesOf(&["1 - x", "1 - y"]),
    exact: General(higher::appell),
    series: Regular,
    ..Row::DEFAULT
};

pub(super) const EXP_INT: Row = Row {
    names: &["expint"],
    arity: (2, 2),
    arguments: &["n", "z"],
    latex: Subscripted("E"),
    definition: "z^(n - 1)*gamma(1 - n, z)",
    partials: &["", "-expint(n - 1, z)"],
    defined: &["z != 0 or 1 < re(n)"],
    asymptotics: [
        Expansion("exp(-v)*(1 - u/v + B/v^(3/2))/v"),
        Asymptotic::Unknown,
    ],
    ..CONFLUENT
};

pub(super) const LEGENDRE_P: Row = Row {
    names: &["assoc_legendre", "legenp"],
    arity: (3, 3),
    arguments: &["n", "m", "z"],
    latex: Template(r"P_{#1}^{#2}\left(#3\right)"),
    partials: &[
        "",
        "",
        "((n + 1)*z*legenp(n, m, z) - (n - m + 1)*legenp(n + 1, m, z))/(1 - z^2)",
    ],
    real: &["-1 <= z", "z <= 1 or sin(pi*m/2) = 0"],
    defined: &["z != -1 or sin(pi*n) = 0"],
    cut: RealOutsideUnit,
    exact: General(higher::legendre),
    series: Regular,
    ..Row::DEFAULT
};

pub(super) const LEGENDRE_Q: Row = Row {
    names: &["legenq"],
    latex: Template(r"Q_{#1}^{#2}\left(#3\right)"),
    partials: &[
        "",
        "",
        "((n + 1)*z*legenq(n, m, z) - (n - m + 1)*legenq(n + 1, m, z))/(1 - z^2)",
    ],
    defined: &["z^2 != 1", "-1 < re(n + m) or sin(pi*(n + m)) != 0"],
    real: &["z^2 < 1"],
    ..LEGENDRE_P
};

pub(super) const LAGUERRE: Row = Row {
    names: &["assoc_laguerre", "genlaguerre"],
    arity: (3, 3),
    arguments: &["n", "a", "z"],
    latex: Template(r"L_{#1}^{#2}\left(#3\right)"),
    definition: "binomial(n + a, a)*hypergeom([-n], [a + 1], z)",
    partials: &["", "", "-assoc_laguerre(n - 1, a + 1, z)"],
    range: OnReals(|_| Facts::REAL),
    exact: General(higher::laguerre),
    series: Regular,
    ..Row::DEFAULT
};

pub(super) const BESSEL_ZERO: Row = Row {
    arity: (2, 2),
    arguments: &["order", "k"],
    defined: &["0 <= order", "1 <= k", "sin(pi*k) = 0"],
    range: Always(|_| Facts::POSITIVE),
    cut: NotAnalytic,
    exact: General(higher::bessel_zero),
    series: SeriesMethod::None,
    ..Row::DEFAULT
};
