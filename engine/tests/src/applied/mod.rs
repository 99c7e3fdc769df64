//! Statistics, units, geometry, numerical methods and finance. Decimals were checked against mpmath
//! or SciPy.

use axiom_api::{Options, compute};

use crate::{answer, check};

fn field(problem: &str, name: &str) -> String {
    compute(problem, &Options::default())["data"][name]
        .to_string()
        .replace('"', "")
}

#[test]
fn a_large_offset_costs_no_digits() {
    let values = "[1000000000000.1, 1000000000000.3, 1000000000000.2]";
    assert_eq!(field(&format!("describe({values})"), "std"), "1/10");
    assert_eq!(
        field(&format!("linear_regression({values}, [1, 5, 3])"), "slope"),
        "20"
    );
}

#[test]
fn tails_never_underflow() {
    check(&[
        ("sf(poisson(2), 200)", "2.771255877e-318"),
        ("sf(chi_square(1), 1600)", "7.311787082e-350"),
        ("quantile(student_t(5), 1e-100)", "-1.568392559e20"),
        ("cdf(binomial(10^8, 1/2), 5*10^7)", "0.5000398942"),
    ]);
}

#[test]
fn quantiles_invert_distribution_functions() {
    let families = [
        "normal(3, 2)",
        "student_t(2.5)",
        "student_t(100000)",
        "chi_square(1)",
        "chi_square(4)",
        "f_distribution(3, 7)",
        "beta(0.5, 40)",
        "gamma(250.5, 2)",
        "lognormal(1, 2)",
        "weibull(3, 2)",
        "cauchy(1, 2)",
    ];
    for family in families {
        for level in ["1e-12", "0.3", "0.999"] {
            let error = answer(&format!(
                "abs(cdf({family}, round(quantile({family}, {level}), 60))/{level} - 1) < 1e-20"
            ));
            assert_eq!(error, "true", "{family} at {level}");
        }
    }
}

#[test]
fn discrete_tails_are_sums_of_their_probabilities() {
    for family in [
        "binomial(12, 0.3)",
        "poisson(2.5)",
        "geometric(1/6)",
        "hypergeometric(20, 12, 11)",
        "discrete_uniform(2, 9)",
        "negative_binomial(3, 0.4)",
    ] {
        let claim = format!(
            "cdf({family}, 6.5) = sum(pmf({family}, k) for k in 0..6) and cdf({family}, 6) + sf({family}, 6) = 1"
        );
        assert_eq!(answer(&claim), "true", "{family}");
    }
}

#[test]
fn degenerate_data_is_refused() {
    check(&[
        ("one_sample_t([7, 7, 7], 5)", "!undefined"),
        ("kruskal([1, 1], [1, 1])", "!undefined"),
        (
            "linear_regression([[1, 2], [2, 4], [3, 6], [4, 8]], [1, 2, 3, 5])",
            "!undefined",
        ),
        ("normal cdf sigma=0 x=1", "!bad_argument"),
        ("normal cdf sigm=2 x=1", "!bad_argument"),
        ("area([0, 0], [1, 1], [1, 0], [0, 1])", "!bad_argument"),
        ("slope([1, 2], [1, 5])", "!undefined"),
        ("irr([100, 50])", "!undefined"),
        ("bisection(tan(x), x, 1, 2)", "!unsolved"),
    ]);
}

#[test]
fn quantities_pass_through_the_evaluator() {
    check(&[
        ("sqrt((3 m)^2 + (400 cm)^2)", "5 m"),
        ("max(1 mi, 1500 m)", "1 mi"),
        ("mean([1 km, 500 m])", "3/4 km"),
        ("f(t) := 9.8 m/s^2*t^2/2; f(2 s)", "98/5 m"),
        ("1 km/(1 m)", "1000"),
        ("12 V/(4 ohm)", "3 A"),
        ("(30 degC - 20 degC) to degF", "18 delta_degF"),
        ("60 rpm to Hz", "1 Hz"),
        ("2*(20 degC)", "!ambiguous"),
        ("sin(2 kg)", "!bad_argument"),
    ]);
    assert_eq!(
        field("5 kg to m", "error"),
        "cannot convert kg (mass) to m (length)"
    );
}

#[test]
fn the_annuity_functions_invert_each_other() {
    check(&[
        ("pv(1%, 24, pmt(1%, 24, 5000, 100, 1), 100, 1)", "5000"),
        ("rate(24, pmt(1%, 24, 5000), 5000)", "1/100"),
        ("sum(ppmt(1%, k, 24, 5000) for k in 1..24)", "-5000"),
        ("pmt(0, 10, 1000)", "-100"),
    ]);
}
