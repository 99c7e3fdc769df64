//! Each solver on problems whose solutions are known.

use axiom_algebra::Over;
use axiom_core::{Expr, Facts, formula};
use axiom_solve::{Span, real_zeros, solve_complex, solve_real, solve_system};

fn read(text: &'static str) -> Expr {
    formula(text, &[])
}

#[test]
fn false_candidates_are_rejected() {
    let cases: [(_, &[i64]); 4] = [
        ("x^2 = 4", &[-2, 2]),
        ("sqrt(x) = x - 2", &[4]),           // squaring adds 1
        ("ln(x) + ln(x - 1) = ln(2)", &[2]), // exponentiating adds -1
        ("abs(x - 1) = 2*x + 4", &[-1]),     // the other case gives -5
    ];
    for (equation, wanted) in cases {
        let found = solve_real(&read(equation), &read("x")).unwrap().points();
        assert_eq!(
            found,
            Some(wanted.iter().copied().map(Expr::int).collect()),
            "{equation}"
        );
    }
}

#[test]
fn an_inequality_leaves_out_its_pole() {
    let found = solve_real(&read("1/x >= 1"), &read("x")).unwrap();
    assert_eq!(
        found.spans,
        [Span {
            has_low: false,
            ..Span::closed(0.into(), 1.into())
        }]
    );
}

#[test]
fn a_periodic_equation_gives_a_family() {
    let found = solve_real(&read("sin(x) = 0"), &read("x")).unwrap();
    let index = found.index.clone().expect("the set repeats");
    assert_eq!(found.points(), Some(vec![Expr::pi() * index]));
}

#[test]
fn zeros_with_no_closed_form_are_isolated() {
    let zeros = real_zeros(
        &read("cos(x) - x"),
        &read("x"),
        &-Expr::infinity(),
        &Expr::infinity(),
    )
    .unwrap();
    let digits: Vec<_> = zeros
        .iter()
        .map(|zero| axiom_algebra::decimal(zero, 6).unwrap())
        .collect();
    assert_eq!(digits, ["0.739085"]);
}

#[test]
fn a_complex_unknown_has_all_the_roots() {
    let z = Expr::symbol_with("z", Facts::COMPLEX);
    let roots = solve_complex(&formula("z^4 = 1", &[("z", &z)]), &z).unwrap();
    assert_eq!(roots, ["-1", "1", "-i", "i"].map(read));
}

#[test]
fn a_system_is_filtered_by_its_inequalities() {
    let system = read("x^2 + y^2 = 25 and x*y = 12 and x > 0");
    let found = solve_system(&system, &["x", "y"].map(read), Over::Reals).unwrap();
    assert_eq!(found, [["3", "4"].map(read), ["4", "3"].map(read)]);
}
