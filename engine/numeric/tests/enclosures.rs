use axiom_core::{Expr, Func, Number, call, read};
use axiom_numeric::{
    DoubleInterval, Failure, Interval, certified_integral, decimal, enclose, estimated_integral,
};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

fn random_expression(random: &mut SmallRng, depth: u32) -> Expr {
    if depth == 0 {
        let real = Expr::from(Number::ratio(
            random.random_range(-40..40),
            random.random_range(1..12),
        ));
        return if random.random_bool(0.2) {
            real + Expr::i() * random.random_range(-3..4) / 2
        } else {
            real
        };
    }
    let unary: Vec<_> = Func::ALL
        .iter()
        .filter(|function| function.accepts(1) && **function < Func::Piecewise)
        .collect();
    let [a, b] = [(); 2].map(|()| random_expression(random, depth - 1));
    match random.random_range(0..7) {
        0 => a + b,
        1 => a * b,
        2 => axiom_core::pow(
            a,
            Expr::ratio(random.random_range(-5..6), random.random_range(1..4)),
        ),
        _ => call(*unary[random.random_range(0..unary.len())], [a]),
    }
}

#[test]
fn two_precisions_overlap() {
    let mut random = SmallRng::seed_from_u64(1);
    let mut compared = 0;
    for _ in 0..1500 {
        let Ok(expr) = axiom_core::budget::attempt(1_000_000, || random_expression(&mut random, 2))
        else {
            continue;
        };
        let both =
            axiom_core::budget::attempt(1_000_000, || (enclose(&expr, 40), enclose(&expr, 150)));
        if let Ok((Ok(coarse), Ok(fine))) = both {
            assert!(coarse.overlaps(&fine), "{expr}: {coarse:?} and {fine:?}");
            compared += 1;
        }
    }
    assert!(compared > 1000, "only {compared} were compared");
}

#[test]
fn doubles_enclose_what_mpfr_finds() {
    let mut random = SmallRng::seed_from_u64(2);
    let (x, mut compared) = (Expr::symbol("x"), 0);
    for function in Func::ALL
        .iter()
        .filter(|function| function.accepts(1) && **function < Func::Factorial)
    {
        for round in 0..300 {
            let scale = Number::from(2).pow(random.random_range(-30..12));
            let point = [(
                x.clone(),
                Number::ratio(random.random_range(-999..999), random.random_range(1..9)) * scale,
            )];
            let expr = axiom_core::pow(
                call(*function, [&x + round % 2]),
                Expr::ratio(round % 5 - 2, 1 + round % 3),
            );
            match (
                DoubleInterval::at(&expr, &point),
                axiom_numeric::Evaluator::real(200)
                    .at(&point)
                    .enclose_real(&expr),
            ) {
                (Ok(rough), Ok(fine)) => {
                    assert!(
                        Interval::from(rough).overlaps(&fine),
                        "{expr} at {point:?}: {rough:?}"
                    );
                    compared += 1;
                }
                (Ok(_), Err(Failure::NotReal)) | (Err(Failure::NotReal), Ok(_)) => {
                    panic!("{expr} at {point:?}")
                }
                _ => {}
            }
        }
    }
    assert!(compared > 4000, "only {compared} were compared");
}

/// The digits are mpmath's.
#[test]
fn special_functions_have_their_known_digits() {
    let wrong = |line: &str| {
        let (text, wanted) = line.split_once(" = ").unwrap();
        let got = decimal(&read(text).unwrap(), 20, 2000);
        (got.as_deref() != Ok(wanted)).then(|| format!("{line}, not {got:?}"))
    };
    let failures: Vec<_> = include_str!("special_values.txt")
        .lines()
        .filter_map(wrong)
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn quadrature_encloses_known_integrals() {
    let x = Expr::symbol("x");
    for (integrand, to, value) in [
        ("4/(1 + x^2)", 1, "pi"),
        ("sqrt(4 - x^2)", 2, "pi"),
        ("abs(x - 1/3)", 1, "5/18"),
        ("exp(-x^2)", 9, "sqrt(pi)*erf(9)/2"),
    ] {
        let found = certified_integral(
            &read(integrand).unwrap(),
            &x,
            &Interval::int(64, 0),
            &Interval::int(64, to),
            50,
        )
        .unwrap();
        assert!(
            found.overlaps(&enclose(&read(value).unwrap(), 100).unwrap()) && found.width() < 1e-13,
            "{integrand}: {found:?}"
        );
    }
    assert!(
        certified_integral(
            &read("1/(x - 1/3)").unwrap(),
            &x,
            &Interval::int(64, 0),
            &Interval::int(64, 1),
            50
        )
        .is_none()
    );
    for (integrand, to, value) in [
        ("ln(x)/sqrt(1 - x)", "1", "4*ln(2) - 4"),
        ("1/(1 + x^2)", "inf", "pi/2"),
        ("x/(exp(x) - 1)", "inf", "pi^2/6"),
    ] {
        let [quick, found] = [16, 50].map(|bits| {
            estimated_integral(
                &read(integrand).unwrap(),
                &x,
                &Expr::zero(),
                &read(to).unwrap(),
                bits,
            )
            .unwrap()
        });
        assert!(quick.overlaps(&found), "{integrand}: {quick:?}");
        assert!(
            found.overlaps(&enclose(&read(value).unwrap(), 100).unwrap()) && found.width() < 1e-13,
            "{integrand}: {found:?}"
        );
    }
    assert!(
        estimated_integral(&read("1/x").unwrap(), &x, &Expr::zero(), &Expr::one(), 50).is_none()
    );
}
