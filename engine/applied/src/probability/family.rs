//! The table of distributions: names, parameters, support, density and moments.

/// A family of distributions, in the order of the table's rows. The discrete ones come last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Normal,
    StudentT,
    ChiSquare,
    Fisher,
    Exponential,
    Uniform,
    Beta,
    Gamma,
    Lognormal,
    Weibull,
    Cauchy,
    NoncentralT,
    NoncentralChiSquare,
    NoncentralFisher,
    Binomial,
    Poisson,
    Geometric,
    Hypergeometric,
    DiscreteUniform,
    NegativeBinomial,
}

/// The formulas call the parameters `a`, `b` and `c`, and the point `x`.
pub struct Row {
    pub family: Family,
    /// Spaces separate the names, here and in each parameter.
    pub names: &'static str,
    /// The keywords of each parameter, and its default.
    pub parameters: &'static [(&'static str, Option<i64>)],
    /// What the parameters must satisfy, as a condition and in words.
    pub(super) valid: (&'static str, &'static str),
    pub(super) support: (&'static str, &'static str),
    pub(super) density: &'static str,
    pub(super) mean: &'static str,
    pub(super) variance: &'static str,
}

impl Family {
    /// The family's names and formulas.
    pub fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// The family with this name or alias, in any letter case.
    pub fn named(name: &str) -> Option<Family> {
        ROWS.iter()
            .find(|row| {
                row.names
                    .split(' ')
                    .any(|known| known.eq_ignore_ascii_case(name))
            })
            .map(|row| row.family)
    }

    /// Whether its last parameter is a noncentrality.
    pub fn is_noncentral(self) -> bool {
        matches!(
            self,
            Self::NoncentralT | Self::NoncentralChiSquare | Self::NoncentralFisher
        )
    }

    /// Whether the family has probabilities at separate values, and no density.
    pub fn is_discrete(self) -> bool {
        self as usize >= Family::Binomial as usize
    }
}

const LINE: (&str, &str) = ("-inf", "inf");
const HALF_LINE: (&str, &str) = ("0", "inf");

const ROWS: &[Row] = &[
    Row {
        family: Family::Normal,
        names: "normal gaussian",
        parameters: &[("mu mean", Some(0)), ("sigma sd std", Some(1))],
        valid: ("b > 0", "sigma > 0"),
        support: LINE,
        density: "exp(-(x - a)^2/(2*b^2))/(b*sqrt(2*pi))",
        mean: "a",
        variance: "b^2",
    },
    Row {
        family: Family::StudentT,
        names: "student_t student",
        parameters: &[("df nu", None)],
        valid: ("a > 0", "df > 0"),
        support: LINE,
        density: "gamma((a + 1)/2)/(gamma(a/2)*sqrt(a*pi))*(1 + x^2/a)^(-(a + 1)/2)",
        mean: "piecewise(a > 1, 0)",
        variance: "piecewise(a > 2, a/(a - 2), a > 1, inf)",
    },
    Row {
        family: Family::ChiSquare,
        names: "chi_square chisquare chi2 chi_squared",
        parameters: &[("df", None)],
        valid: ("a > 0", "df > 0"),
        support: HALF_LINE,
        density: "x^(a/2 - 1)*exp(-x/2)/(2^(a/2)*gamma(a/2))",
        mean: "a",
        variance: "2*a",
    },
    Row {
        family: Family::Fisher,
        names: "f_distribution fisher f_dist",
        parameters: &[("df1 dfn", None), ("df2 dfd", None)],
        valid: ("a > 0 and b > 0", "df1 > 0 and df2 > 0"),
        support: HALF_LINE,
        density: "gamma((a + b)/2)/(gamma(a/2)*gamma(b/2))*(a/b)^(a/2)*x^(a/2 - 1)*(1 + a*x/b)^(-(a + b)/2)",
        mean: "piecewise(b > 2, b/(b - 2), inf)",
        variance: "piecewise(b > 4, 2*b^2*(a + b - 2)/(a*(b - 2)^2*(b - 4)), b > 2, inf)",
    },
    Row {
        family: Family::Exponential,
        names: "exponential exponential_dist",
        parameters: &[("lambda rate", None)],
        valid: ("a > 0", "lambda > 0"),
        support: HALF_LINE,
        density: "a*exp(-a*x)",
        mean: "1/a",
        variance: "1/a^2",
    },
    Row {
        family: Family::Uniform,
        names: "uniform",
        parameters: &[("a", Some(0)), ("b", Some(1))],
        valid: ("a < b", "a < b"),
        support: ("a", "b"),
        density: "1/(b - a)",
        mean: "(a + b)/2",
        variance: "(b - a)^2/12",
    },
    Row {
        family: Family::Beta,
        names: "beta beta_dist",
        parameters: &[("alpha a", None), ("beta b", None)],
        valid: ("a > 0 and b > 0", "alpha > 0 and beta > 0"),
        support: ("0", "1"),
        density: "gamma(a + b)/(gamma(a)*gamma(b))*x^(a - 1)*(1 - x)^(b - 1)",
        mean: "a/(a + b)",
        variance: "a*b/((a + b)^2*(a + b + 1))",
    },
    Row {
        family: Family::Gamma,
        names: "gamma gamma_dist",
        parameters: &[("shape alpha", None), ("scale theta", Some(1))],
        valid: ("a > 0 and b > 0", "shape > 0 and scale > 0"),
        support: HALF_LINE,
        density: "x^(a - 1)*exp(-x/b)/(b^a*gamma(a))",
        mean: "a*b",
        variance: "a*b^2",
    },
    Row {
        family: Family::Lognormal,
        names: "lognormal",
        parameters: &[("mu", Some(0)), ("sigma", Some(1))],
        valid: ("b > 0", "sigma > 0"),
        support: HALF_LINE,
        density: "piecewise(x > 0, exp(-(ln(x) - a)^2/(2*b^2))/(x*b*sqrt(2*pi)), 0)",
        mean: "exp(a + b^2/2)",
        variance: "(exp(b^2) - 1)*exp(2*a + b^2)",
    },
    Row {
        family: Family::Weibull,
        names: "weibull",
        parameters: &[("shape", None), ("scale", Some(1))],
        valid: ("a > 0 and b > 0", "shape > 0 and scale > 0"),
        support: HALF_LINE,
        density: "a/b*(x/b)^(a - 1)*exp(-(x/b)^a)",
        mean: "b*gamma(1 + 1/a)",
        variance: "b^2*(gamma(1 + 2/a) - gamma(1 + 1/a)^2)",
    },
    Row {
        family: Family::Cauchy,
        names: "cauchy",
        parameters: &[("loc", Some(0)), ("scale", Some(1))],
        valid: ("b > 0", "scale > 0"),
        support: LINE,
        density: "b/(pi*(b^2 + (x - a)^2))",
        mean: "1/0",
        variance: "1/0",
    },
    // The densities of the noncentral families are series, which `noncentral` sums.
    Row {
        family: Family::NoncentralT,
        names: "noncentral_t nct",
        parameters: &[("df nu", None), ("nc delta ncp", None)],
        valid: ("a > 0", "df > 0"),
        support: LINE,
        density: "1/0",
        mean: "piecewise(a > 1, b*sqrt(a/2)*gamma((a - 1)/2)/gamma(a/2))",
        variance: "piecewise(a > 2, a*(1 + b^2)/(a - 2) - a*(b*gamma((a - 1)/2)/gamma(a/2))^2/2, \
            a > 1, inf)",
    },
    Row {
        family: Family::NoncentralChiSquare,
        names: "noncentral_chi_square ncx2",
        parameters: &[("df", None), ("nc lambda ncp", None)],
        valid: ("a > 0 and b >= 0", "df > 0 and nc >= 0"),
        support: HALF_LINE,
        density: "1/0",
        mean: "a + b",
        variance: "2*a + 4*b",
    },
    Row {
        family: Family::NoncentralFisher,
        names: "noncentral_f ncf",
        parameters: &[
            ("df1 dfn", None),
            ("df2 dfd", None),
            ("nc lambda ncp", None),
        ],
        valid: ("a > 0 and b > 0 and c >= 0", "df1 > 0, df2 > 0 and nc >= 0"),
        support: HALF_LINE,
        density: "1/0",
        mean: "piecewise(b > 2, b*(a + c)/(a*(b - 2)), inf)",
        variance: "piecewise(b > 4, 2*(b/a)^2*((a + c)^2 + (a + 2*c)*(b - 2))/((b - 2)^2*(b - \
            4)), b > 2, inf)",
    },
    Row {
        family: Family::Binomial,
        names: "binomial",
        parameters: &[("n", None), ("p", None)],
        valid: (
            "a = floor(a) and a >= 0 and 0 <= b <= 1",
            "a whole n >= 0 and 0 <= p <= 1",
        ),
        support: ("piecewise(b = 1, a, 0)", "piecewise(b = 0, 0, a)"),
        density: "binomial(a, x)*b^x*(1 - b)^(a - x)",
        mean: "a*b",
        variance: "a*b*(1 - b)",
    },
    Row {
        family: Family::Poisson,
        names: "poisson",
        parameters: &[("lambda mu rate", None)],
        valid: ("a > 0", "lambda > 0"),
        support: HALF_LINE,
        density: "a^x*exp(-a)/x!",
        mean: "a",
        variance: "a",
    },
    Row {
        family: Family::Geometric,
        names: "geometric",
        parameters: &[("p", None)],
        valid: ("0 < a <= 1", "0 < p <= 1"),
        support: ("1", "piecewise(a = 1, 1, inf)"),
        density: "a*(1 - a)^(x - 1)",
        mean: "1/a",
        variance: "(1 - a)/a^2",
    },
    Row {
        family: Family::Hypergeometric,
        names: "hypergeometric",
        parameters: &[("N", None), ("K", None), ("n", None)],
        valid: (
            "a = floor(a) and b = floor(b) and c = floor(c) and a > 0 and 0 <= b <= a and 0 <= c <= a",
            "whole numbers with 0 <= K <= N and 0 <= n <= N",
        ),
        support: ("max(0, b + c - a)", "min(b, c)"),
        density: "binomial(b, x)*binomial(a - b, c - x)/binomial(a, c)",
        mean: "b*c/a",
        variance: "piecewise(a = 1, 0, c*b*(a - b)*(a - c)/(a^2*(a - 1)))",
    },
    Row {
        family: Family::DiscreteUniform,
        names: "discrete_uniform",
        parameters: &[("a", None), ("b", None)],
        valid: (
            "a = floor(a) and b = floor(b) and a <= b",
            "whole numbers with a <= b",
        ),
        support: ("a", "b"),
        density: "1/(b - a + 1)",
        mean: "(a + b)/2",
        variance: "((b - a + 1)^2 - 1)/12",
    },
    Row {
        family: Family::NegativeBinomial,
        names: "negative_binomial",
        parameters: &[("r n", None), ("p", None)],
        valid: ("a > 0 and 0 < b <= 1", "r > 0 and 0 < p <= 1"),
        support: ("0", "piecewise(b = 1, 0, inf)"),
        density: "binomial(x + a - 1, x)*b^a*(1 - b)^x",
        mean: "a*(1 - b)/b",
        variance: "a*(1 - b)/b^2",
    },
];
