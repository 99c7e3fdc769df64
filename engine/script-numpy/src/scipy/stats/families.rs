//! The families of distributions, in SciPy's standard forms: at location 0 and scale 1.

use std::f64::consts::{PI, TAU};

use axiom_script::{Native, Value};
use axiom_script_std::gaussian;

use super::distribution::Distribution;
use super::noncentral::{NONCENTRAL_CHI_SQUARE, NONCENTRAL_FISHER, NONCENTRAL_T};
use crate::scipy::special::gamma;
use crate::scipy::special::incomplete::{self, Tails, binomial_term, poisson_term};

const INFINITY: f64 = f64::INFINITY;

/// The shape parameters. Those that a family lacks are 0.
pub type Shapes = [f64; 3];

pub struct Family {
    pub shapes: &'static [&'static str],
    pub is_discrete: bool,
    pub is_valid: fn(Shapes) -> bool,
    /// The functions of a point are only called between these ends.
    pub support: fn(Shapes) -> (f64, f64),
    pub density: fn(f64, Shapes) -> f64,
    pub tails: fn(f64, Shapes) -> Tails,
    /// The point with these tails, where there is a formula for it.
    pub quantile: Option<fn(Tails, Shapes) -> f64>,
    /// The mean and the variance.
    pub moments: fn(Shapes) -> (f64, f64),
}

macro_rules! distributions {
    ($($name:literal: $family:ident,)*) => {
        pub static DISTRIBUTIONS: &[Native] = &[$(Native::constant($name, |_, _| {
            Ok(Value::object(Distribution::of($name, &$family)))
        })),*];
    };
}

distributions! {
    "norm": NORMAL,
    "binom": BINOMIAL,
    "poisson": POISSON,
    "t": STUDENT,
    "chi2": CHI_SQUARE,
    "f": FISHER,
    "expon": EXPONENTIAL,
    "uniform": UNIFORM,
    "hypergeom": HYPERGEOMETRIC,
    "geom": GEOMETRIC,
    "nbinom": NEGATIVE_BINOMIAL,
    "bernoulli": BERNOULLI,
    "randint": DISCRETE_UNIFORM,
    "beta": BETA,
    "gamma": GAMMA,
    "erlang": GAMMA,
    "lognorm": LOGNORMAL,
    "weibull_min": WEIBULL,
    "cauchy": CAUCHY,
    "laplace": LAPLACE,
    "logistic": LOGISTIC,
    "pareto": PARETO,
    "rayleigh": RAYLEIGH,
    "maxwell": MAXWELL,
    "triang": TRIANGULAR,
    "nct": NONCENTRAL_T,
    "ncx2": NONCENTRAL_CHI_SQUARE,
    "ncf": NONCENTRAL_FISHER,
}

/// A symmetric distribution, from the probability beyond `|x|`.
fn symmetric(x: f64, beyond: f64) -> Tails {
    if x < 0.0 {
        Tails::from_lower(beyond)
    } else {
        Tails::from_upper(beyond)
    }
}

/// The tails where the upper is `exp(-hazard)`.
fn surviving(hazard: f64) -> Tails {
    Tails {
        lower: -(-hazard).exp_m1(),
        upper: (-hazard).exp(),
    }
}

fn hazard(tails: Tails) -> f64 {
    if tails.lower < 0.5 {
        -(-tails.lower).ln_1p()
    } else {
        -tails.upper.ln()
    }
}

fn normal_quantile(tails: Tails) -> f64 {
    if tails.lower <= 0.5 {
        gaussian::quantile(tails.lower)
    } else {
        -gaussian::quantile(tails.upper)
    }
}

fn gamma_density(x: f64, shape: f64) -> f64 {
    if x == 0.0 {
        x.powf(shape - 1.0)
    } else {
        poisson_term(shape, x) * shape / x
    }
}

/// `y` is `1 - x`.
fn beta_density(a: f64, b: f64, x: f64, y: f64) -> f64 {
    match (x, y) {
        (0.0, _) => x.powf(a - 1.0) * b,
        (_, 0.0) => y.powf(b - 1.0) * a,
        _ => binomial_term(a, b, x, y) * a * b / ((a + b) * x * y),
    }
}

fn is_count(n: f64) -> bool {
    n >= 0.0 && n.fract() == 0.0
}

fn is_probability(p: f64) -> bool {
    (0.0..=1.0).contains(&p)
}

/// A moment that exists only if `holds`.
fn finite_if(holds: bool, moment: f64) -> f64 {
    if holds { moment } else { INFINITY }
}

pub const NORMAL: Family = Family {
    shapes: &[],
    is_discrete: false,
    is_valid: |_| true,
    support: |_| (-INFINITY, INFINITY),
    density: |x, _| gaussian::density(x),
    tails: |x, _| Tails {
        lower: gaussian::cumulative(x),
        upper: gaussian::cumulative(-x),
    },
    quantile: Some(|tails, _| normal_quantile(tails)),
    moments: |_| (0.0, 1.0),
};

const EXPONENTIAL: Family = Family {
    support: |_| (0.0, INFINITY),
    density: |x, _| (-x).exp(),
    tails: |x, _| surviving(x),
    quantile: Some(|tails, _| hazard(tails)),
    moments: |_| (1.0, 1.0),
    ..NORMAL
};

const UNIFORM: Family = Family {
    support: |_| (0.0, 1.0),
    density: |_, _| 1.0,
    tails: |x, _| Tails::from_lower(x),
    quantile: Some(|tails, _| tails.lower),
    moments: |_| (0.5, 1.0 / 12.0),
    ..NORMAL
};

const GAMMA: Family = Family {
    shapes: &["a"],
    is_valid: |[a, ..]| a > 0.0,
    density: |x, [a, ..]| gamma_density(x, a),
    tails: |x, [a, ..]| incomplete::gamma(a, x),
    quantile: None,
    moments: |[a, ..]| (a, a),
    ..EXPONENTIAL
};

pub const CHI_SQUARE: Family = Family {
    shapes: &["df"],
    density: |x, [df, ..]| gamma_density(x / 2.0, df / 2.0) / 2.0,
    tails: |x, [df, ..]| incomplete::gamma(df / 2.0, x / 2.0),
    moments: |[df, ..]| (df, 2.0 * df),
    ..GAMMA
};

pub const STUDENT: Family = Family {
    support: NORMAL.support,
    density: |x, [df, ..]| {
        let (y, half) = (1.0 / (df + 1.0), df / 2.0);
        let at_one = beta_density(half, 0.5, df * y, y) * df * y * y;
        at_one * (-(half + 0.5) * ((x * x / df).ln_1p() - df.recip().ln_1p())).exp()
    },
    tails: |x, [df, ..]| {
        let (inside, outside) = ((1.0 + df / (x * x)).recip(), df / (df + x * x));
        symmetric(
            x,
            incomplete::beta(df / 2.0, 0.5, outside, inside).lower / 2.0,
        )
    },
    moments: |[df, ..]| {
        (
            finite_if(df > 1.0, 0.0),
            if df > 1.0 {
                finite_if(df > 2.0, df / (df - 2.0))
            } else {
                f64::NAN
            },
        )
    },
    ..CHI_SQUARE
};

pub const BETA: Family = Family {
    shapes: &["a", "b"],
    is_valid: |[a, b, _]| a > 0.0 && b > 0.0,
    density: |x, [a, b, _]| beta_density(a, b, x, 1.0 - x),
    tails: |x, [a, b, _]| incomplete::beta(a, b, x, 1.0 - x),
    quantile: None,
    moments: |[a, b, _]| (a / (a + b), a * b / ((a + b).powi(2) * (a + b + 1.0))),
    ..UNIFORM
};

pub const FISHER: Family = Family {
    shapes: &["dfn", "dfd"],
    support: EXPONENTIAL.support,
    density: |x, [m, n, _]| {
        let sum = m * x + n;
        beta_density(m / 2.0, n / 2.0, m * x / sum, n / sum) * m * n / (sum * sum)
    },
    tails: |x, [m, n, _]| {
        incomplete::beta(
            m / 2.0,
            n / 2.0,
            (1.0 + n / (m * x)).recip(),
            n / (m * x + n),
        )
    },
    moments: |[m, n, _]| {
        let variance = 2.0 * n * n * (m + n - 2.0) / (m * (n - 2.0).powi(2) * (n - 4.0));
        (
            finite_if(n > 2.0, n / (n - 2.0)),
            finite_if(n > 4.0, variance),
        )
    },
    ..BETA
};

const LOGNORMAL: Family = Family {
    shapes: &["s"],
    density: |x, [s, ..]| {
        if x == 0.0 {
            0.0
        } else {
            gaussian::density(x.ln() / s) / (s * x)
        }
    },
    tails: |x, shapes| (NORMAL.tails)(x.ln() / shapes[0], shapes),
    quantile: Some(|tails, [s, ..]| (s * normal_quantile(tails)).exp()),
    moments: |[s, ..]| ((s * s / 2.0).exp(), (s * s).exp() * (s * s).exp_m1()),
    ..GAMMA
};

const WEIBULL: Family = Family {
    shapes: &["c"],
    density: |x, [c, ..]| c * x.powf(c - 1.0) * (-x.powf(c)).exp(),
    tails: |x, [c, ..]| surviving(x.powf(c)),
    quantile: Some(|tails, [c, ..]| hazard(tails).powf(c.recip())),
    moments: |[c, ..]| {
        (
            gamma(1.0 + 1.0 / c),
            gamma(1.0 + 2.0 / c) - gamma(1.0 + 1.0 / c).powi(2),
        )
    },
    ..GAMMA
};

const PARETO: Family = Family {
    shapes: &["b"],
    support: |_| (1.0, INFINITY),
    density: |x, [b, ..]| b * x.powf(-b - 1.0),
    tails: |x, [b, ..]| Tails::from_upper(x.powf(-b)),
    quantile: Some(|tails, [b, ..]| tails.upper.powf(-1.0 / b)),
    moments: |[b, ..]| {
        (
            finite_if(b > 1.0, b / (b - 1.0)),
            finite_if(b > 2.0, b / (b - 2.0) / (b - 1.0).powi(2)),
        )
    },
    ..GAMMA
};

const CAUCHY: Family = Family {
    density: |x, _| 1.0 / PI / (1.0 + x * x),
    tails: |x, _| Tails {
        lower: 1.0_f64.atan2(-x) / PI,
        upper: 1.0_f64.atan2(x) / PI,
    },
    quantile: None,
    moments: |_| (f64::NAN, f64::NAN),
    ..NORMAL
};

const LAPLACE: Family = Family {
    density: |x, _| (-x.abs()).exp() / 2.0,
    tails: |x, _| symmetric(x, (-x.abs()).exp() / 2.0),
    moments: |_| (0.0, 2.0),
    ..CAUCHY
};

const LOGISTIC: Family = Family {
    density: |x, _| 0.25 / (x / 2.0).cosh().powi(2),
    tails: |x, _| symmetric(x, 1.0 / (1.0 + x.abs().exp())),
    moments: |_| (0.0, PI * PI / 3.0),
    ..CAUCHY
};

const RAYLEIGH: Family = Family {
    density: |x, _| x * (-x * x / 2.0).exp(),
    tails: |x, _| surviving(x * x / 2.0),
    quantile: None,
    moments: |_| ((PI / 2.0).sqrt(), 2.0 - PI / 2.0),
    ..EXPONENTIAL
};

const MAXWELL: Family = Family {
    density: |x, _| 2.0 * x * x * gaussian::density(x),
    tails: |x, _| incomplete::gamma(1.5, x * x / 2.0),
    moments: |_| (4.0 / TAU.sqrt(), 3.0 - 8.0 / PI),
    ..RAYLEIGH
};

const TRIANGULAR: Family = Family {
    shapes: &["c"],
    is_valid: |[c, ..]| is_probability(c),
    density: |x, [c, ..]| {
        if x < c || c == 1.0 {
            2.0 * x / c
        } else {
            2.0 * (1.0 - x) / (1.0 - c)
        }
    },
    tails: |x, [c, ..]| {
        if x < c {
            Tails::from_lower(x * x / c)
        } else {
            Tails::from_upper((1.0 - x).powi(2) / (1.0 - c))
        }
    },
    moments: |[c, ..]| ((c + 1.0) / 3.0, (1.0 - c + c * c) / 18.0),
    ..BETA
};

const POISSON: Family = Family {
    shapes: &["mu"],
    is_discrete: true,
    is_valid: |[mu, ..]| mu >= 0.0,
    density: |k, [mu, ..]| poisson_term(k, mu),
    tails: |k, [mu, ..]| incomplete::gamma(k + 1.0, mu).swapped(),
    ..GAMMA
};

pub const BINOMIAL: Family = Family {
    shapes: &["n", "p"],
    is_valid: |[n, p, _]| is_count(n) && is_probability(p),
    support: |[n, ..]| (0.0, n),
    density: |k, [n, p, _]| binomial_term(k, n - k, p, 1.0 - p),
    tails: |k, [n, p, _]| {
        if n > 50.0 {
            return incomplete::beta(n - k, k + 1.0, 1.0 - p, p);
        }
        summed(0.0, k, n, |j| binomial_term(j, n - j, p, 1.0 - p))
    },
    moments: |[n, p, _]| (n * p, n * p * (1.0 - p)),
    ..POISSON
};

const BERNOULLI: Family = Family {
    shapes: &["p"],
    is_valid: |[p, ..]| is_probability(p),
    support: UNIFORM.support,
    density: |k, [p, ..]| if k == 1.0 { p } else { 1.0 - p },
    tails: |_, [p, ..]| Tails::from_upper(p),
    moments: |[p, ..]| (p, p * (1.0 - p)),
    ..POISSON
};

const GEOMETRIC: Family = Family {
    is_valid: |[p, ..]| p > 0.0 && p <= 1.0,
    support: PARETO.support,
    density: |k, [p, ..]| (1.0 - p).powf(k - 1.0) * p,
    tails: |k, [p, ..]| surviving(-k * (-p).ln_1p()),
    moments: |[p, ..]| (1.0 / p, (1.0 - p) / p / p),
    ..BERNOULLI
};

const NEGATIVE_BINOMIAL: Family = Family {
    shapes: &["n", "p"],
    is_valid: |[n, p, _]| n > 0.0 && p > 0.0 && p <= 1.0,
    density: |k, [n, p, _]| binomial_term(n, k, p, 1.0 - p) * n / (n + k),
    tails: |k, [n, p, _]| incomplete::beta(n, k + 1.0, p, 1.0 - p),
    moments: |[n, p, _]| (n * (1.0 - p) / p, n * (1.0 - p) / (p * p)),
    ..POISSON
};

const DISCRETE_UNIFORM: Family = Family {
    shapes: &["low", "high"],
    is_valid: |[low, high, _]| low < high && low.fract() == 0.0 && high.fract() == 0.0,
    support: |[low, high, _]| (low, high - 1.0),
    density: |_, [low, high, _]| 1.0 / (high - low),
    tails: |k, [low, high, _]| Tails::from_lower((k - low + 1.0) / (high - low)),
    moments: |[low, high, _]| {
        (
            (high + low - 1.0) / 2.0,
            ((high - low).powi(2) - 1.0) / 12.0,
        )
    },
    ..POISSON
};

const HYPERGEOMETRIC: Family = Family {
    shapes: &["M", "n", "N"],
    is_valid: |shapes| {
        shapes[0] > 0.0
            && shapes
                .iter()
                .all(|&count| is_count(count) && count <= shapes[0])
    },
    support: |[all, marked, drawn]| ((drawn + marked - all).max(0.0), marked.min(drawn)),
    density: hypergeometric_mass,
    tails: |k, shapes @ [all, marked, drawn]| {
        summed((drawn + marked - all).max(0.0), k, marked.min(drawn), |j| {
            hypergeometric_mass(j, shapes)
        })
    },
    moments: |[all, marked, drawn]| {
        let mean = marked * drawn / all;
        (
            mean,
            mean * (all - marked) * (all - drawn) / (all * (all - 1.0)),
        )
    },
    ..POISSON
};

/// A quotient of binomial terms, in which the powers of any probability cancel.
fn hypergeometric_mass(k: f64, [all, marked, drawn]: Shapes) -> f64 {
    let term =
        |chosen: f64, of: f64| binomial_term(chosen, of - chosen, drawn / all, (all - drawn) / all);
    term(k, marked) * term(drawn - k, all - marked) / term(drawn, all)
}

/// The tails at `k` of a distribution on `first..=last`, by adding its masses.
fn summed(first: f64, k: f64, last: f64, mass: impl Fn(f64) -> f64) -> Tails {
    axiom_core::budget::charge(((last - first) as u64).saturating_mul(4).min(1 << 50));
    let sum = |from: f64, to: f64| {
        (from as u64..=to as u64)
            .map(|j| mass(j as f64))
            .sum::<f64>()
            .min(1.0)
    };
    Tails {
        lower: sum(first, k),
        upper: sum(k + 1.0, last),
    }
}
