//! Large inputs take methods of their own. Each is held to a law, or to the method for small ones.

use crate::{answer, check};

/// Seeded digits from -9 to 9 as a matrix, in which the entries of `holes` rows are mostly zero.
fn matrix(side: usize, seed: u64, holes: usize) -> String {
    let mut state = seed;
    let mut digit = |row: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        let is_hole = row < holes && state >> 62 != 0;
        ((state >> 33) as i64 % 19 - 9) * i64::from(!is_hole)
    };
    let rows: Vec<Vec<i64>> = (0..side)
        .map(|row| (0..side).map(|_| digit(row)).collect())
        .collect();
    format!("{rows:?}")
}

fn assert_true(problem: &str) {
    assert_eq!(answer(problem), "true", "{problem}");
}

#[test]
fn large_determinants_and_inverses_obey_their_laws() {
    for (side, seed, holes) in [(12, 1, 0), (13, 2, 9), (40, 3, 0), (41, 4, 30)] {
        let given = format!(
            "A = {}; B = {}/7",
            matrix(side, seed, holes),
            matrix(side, seed + 9, 0)
        );
        assert_true(&format!("{given}; det(A*B) == det(A)*det(B)"));
        assert_true(&format!("{given}; det(A) == subst(charpoly(-A, x), x = 0)"));
        assert_true(&format!("{given}; inv(B)*(B*A) == A"));
        assert_true(&format!("{given}; A*inv(A) == identity({side})"));
    }
    check(&[
        ("det(6*identity(45)) == 6^45", "true"),
        ("det(matrix(45, 45, (j, k) -> j*k + 1))", "0"),
        ("inv(matrix(14, 14, (j, k) -> j + k))", "!undefined"),
        // The first prime that is tried divides this determinant.
        ("p = nextprime(2^61); inv(p*identity(12))[3][3]*p", "1"),
        (
            "p = nextprime(nextprime(2^61)); inv(p*identity(12))[3][3]*p",
            "1",
        ),
    ]);
}

#[test]
fn large_matrices_have_their_polynomials_and_forms() {
    let given = format!("A = {}", matrix(17, 5, 0));
    assert_true(&format!(
        "{given}; det(x*identity(17) - A) == charpoly(A, x)"
    ));
    assert_true(&format!("{given}; minpoly(A, x) == charpoly(A, x)"));
    let stretch = format!("{given}; P = jordan(A)[0]; dot(A[2], transpose(P)[3])/P[2][3]");
    let value = answer(&format!("{given}; jordan(A)[1][3][3]"));
    assert!(value.contains('.'), "{value}");
    assert_eq!(answer(&stretch), value);
    check(&[("minpoly(2*identity(3), x)", "x - 2")]);
}

#[test]
fn hopeless_work_is_refused_by_an_estimate() {
    assert_eq!(
        answer(&format!("matpow({}, n)", matrix(30, 6, 0))),
        "!limit"
    );
    check(&[("factor(x^5000 + x + 1)", "!limit")]);
}

#[test]
fn a_long_fourier_transform_agrees_with_its_sums() {
    for length in [67, 72, 128] {
        for row in [1, 9, 16, 36] {
            assert_true(&format!(
                "L = [(k^3 + 5) mod 101 for k in 1..{length}]; \
                 abs(fft(L)[{row}] - sum(L[k]*exp(-2*pi*i*k*{row}/{length}) for k in 0..{})) < 10^-20",
                length - 1
            ));
        }
    }
    check(&[
        ("fft([3 for k in 1..100])[0:3]", "[300, 0, 0]"),
        (
            "fft([binomial(127, k)/2^127 for k in 0..127])[63] == 0",
            "false",
        ),
        ("fft([k for k in 1..80])[20]", "-40 + 40*i"),
        ("ifft(fft([k^2 for k in 1..70]))[2]", "9.000000000"),
    ]);
}

#[test]
fn large_numbers_are_not_refused_without_need() {
    check(&[
        // No method factors this modulus. The value is that of Python's pow.
        ("powmod(3, 10^20000, 10^700 + 7) mod 10^6", "368191"),
        ("powmod(7, 6000!, 1001)", "287"),
        ("binomial(4*10^6, 2*10^6) > 1", "true"),
        ("binomial(10^9, 5*10^8)", "!limit"),
        ("binomial(-7, 3)", "-84"),
        ("binomial(-2, 25*10^6)", "25000001"),
        ("det(x*eye(150))", "x^150"),
    ]);
}

#[test]
fn compiled_fractions_are_those_of_the_evaluator() {
    check(&[
        ("sum(1/k - 1/(k + 1) for k in 1..999)", "999/1000"),
        ("product(-(k + 1)/k for k in 1..99)", "-100"),
        ("[k^30/k^29/2 for k in 1..20 if k > 17]", "[9, 19/2, 10]"),
        ("sum(1/(k - 15) for k in 1..20)", "!undefined"),
    ]);
}

#[test]
fn long_series_and_polynomials_obey_their_laws() {
    check(&[
        ("taylor(exp(ln(1 + sin(x))) - sin(x), x, 0, 25)", "1"),
        (
            "taylor(sqrt(cos(x) + x^3)*sqrt(cos(x) + x^3 + x^40) - cos(x), x, 0, 24)",
            "x^3",
        ),
        (
            "coeff(taylor(tan(x), x, 0, 21), x, 21)",
            "18888466084/194896477400625",
        ),
        ("coeff(taylor(1/(1 - x^3 - x^5), x, 0, 30), x, 30)", "58"),
        (
            "p = sum([x^k for k in 0..99]); subst(expand(expand(p)^6), x = 2) == (2^100 - 1)^6",
            "true",
        ),
        (
            "subst(interp([k/2 for k in 1..40], [k^2 mod 7 for k in 1..40], x), x = 5)",
            "2",
        ),
        ("softmax([k/100 for k in 1..300])[0]", "0.0005265855042"),
    ]);
}
