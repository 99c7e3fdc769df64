//! Answers in the form that a person would write.

use axiom_api::{Domain, Options, compute};

use crate::check;

#[test]
fn a_complex_number_is_written_in_its_parts() {
    check(&[
        ("(3 + 4i)*(5 - 2i)", "23 + 14*i"),
        ("(x + i)*(x - i)", "(x + i)*(x - i)"),
    ]);
}

#[test]
fn no_fraction_stands_inside_a_fraction() {
    check(&[(
        "integrate(exp(-x/4)*sin(2x), x)",
        "-4*(sin(2*x) + 8*cos(2*x))*exp(-x/4)/65",
    )]);
}

#[test]
fn a_series_is_in_the_order_of_its_powers() {
    check(&[
        ("taylor(exp(a*x), x, 0, 2)", "1 + a*x + a^2*x^2/2"),
        ("taylor(exp(i*x), x, 0, 3)", "1 + i*x - x^2/2 - i*x^3/6"),
    ]);
}

#[test]
fn a_long_fraction_of_a_measure_or_of_money_is_a_decimal() {
    check(&[
        ("36 ksi to MPa", "248.2112626 MPa"),
        ("10 mi to km", "16.09344 km"),
        ("100 km/h to m/s", "250/9 m/s"),
        ("$10,000 * (1 + 7%)^30", "76122.55043"),
    ]);
}

#[test]
fn the_exact_form_of_such_a_decimal_is_kept() {
    let mut options = Options::default();
    let reply = compute("10 mi to km", &options);
    assert_eq!(reply["data"]["exact"], "50292/3125 km", "{reply}");
    assert_eq!(reply["data"]["value"], "50292/3125");
    assert_eq!(reply["decimal"], "16.09344");

    options.domain = Domain::Exact;
    assert_eq!(compute("10 mi to km", &options)["display"], "50292/3125 km");
}

#[test]
fn a_list_with_an_irrational_number_has_decimals() {
    let decimal = |problem| compute(problem, &Options::default())["decimal"].clone();
    assert_eq!(decimal("[sqrt(2), 3]"), "[1.414213562, 3]");
    assert_eq!(decimal("solve(x^2 = 2, x)"), "{-1.414213562, 1.414213562}");
    assert!(decimal("[1/2, 3]").is_null());
}
