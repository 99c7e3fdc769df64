//! Number theory and combinatorics.

use crate::{answer, check};

#[test]
fn primes_and_factors() {
    check(&[
        (
            "[isprime(3215031751), isprime(3317044064679887385961981), isprime(2^521 - 1), isprime(-7)]",
            "[false, false, true, false]",
        ),
        (
            "ifactor(2^128 + 1)",
            "59649589127497217*5704689200685129054721",
        ),
        ("ifactor(-12/35)", "-2^2*3*5^-1*7^-1"),
        (
            "[nprimes(10^9), ithprime(10^6), ithprime(1), nextprime(-5)]",
            "[50847534, 15485863, 2, 2]",
        ),
        ("valuation((10^12)!, 10)", "249999999997"),
        ("ifactor(0)", "!undefined"),
    ]);
}

#[test]
fn products_of_primes_of_every_size_split_again() {
    for (small, large) in [
        (5, 30),
        (10, 10),
        (10, 11),
        (11, 13),
        (13, 14),
        (15, 17),
        (19, 20),
        (12, 70),
    ] {
        let primes = format!("p = nextprime(3*10^{small}); q = nextprime(7*10^{large})");
        assert_eq!(
            answer(&format!("{primes}; primefactors(p*q) == [p, q]")),
            "true",
            "{primes}"
        );
    }
}

#[test]
fn modular_arithmetic() {
    check(&[
        (
            "[2^2^2^2^2^2 mod 10^5, 6^(10^6)! mod 36, 3^-1 mod 7, (1/3) mod 2]",
            "[28736, 0, 5, 1/3]",
        ),
        ("fibonacci(10^18) mod (10^9 + 7)", "209783453"),
        ("solve(2x + 1 = x - 3 mod 7)", "{3}"),
        ("solve([x mod 4 = 1, x mod 6 = 3], x)", "{9}"),
        ("2^x ≡ 3 (mod 11)", "{8}"),
        ("crt([1, 2], [4, 6])", "!undefined"),
        ("modinv(6, 9)", "!undefined"),
    ]);
}

#[test]
fn congruences_agree_with_a_search() {
    for modulus in [2, 16, 27, 72, 97, 360] {
        for polynomial in ["x^2", "x^2 + x + 6", "x^3 - x", "6x - 12", "x^4 - 1"] {
            let searched = answer(&format!(
                "{{x for x in range({modulus}) if ({polynomial}) mod {modulus} = 0}}"
            ));
            assert_eq!(
                answer(&format!("solve({polynomial} = 0 mod {modulus}, x)")),
                searched,
                "{polynomial} mod {modulus}"
            );
        }
    }
}

#[test]
fn diophantine_equations() {
    check(&[
        ("isolve(3x + 5y = 7, [x, y])", "{[5*n + 4, -3*n - 1]}"),
        (
            "isolve([1/x + 1/y + 1/z = 1, 0 < x <= y <= z], [x, y, z])",
            "{[2, 3, 6], [2, 4, 4], [3, 3, 3]}",
        ),
        (
            "isolve([x^3 + y^3 = 1729, 0 < x <= y], [x, y])",
            "{[1, 12], [9, 10]}",
        ),
        ("isolve(x^2 - 3y^2 = 2, [x, y])", "{}"),
        ("isolve(x^2 - 2y^2 = 1, [x, y])", "!unsolved"),
        ("pell(13, -1)", "[18, 5]"),
    ]);
    for conic in [
        "x^2 + x*y + y^2 - 49",
        "2x^2 - x*y - 3y^2 + x - 8",
        "3x*y + 2x - y - 10",
        "x^2 + 4y^2 - 6x - 91",
    ] {
        let searched = answer(&format!(
            "{{[x, y] for x in -150..150 for y in -150..150 if {conic} = 0}}"
        ));
        assert_eq!(
            answer(&format!("isolve({conic} = 0, [x, y])")),
            searched,
            "{conic}"
        );
    }
}

#[test]
fn counting_and_sequences() {
    check(&[
        (
            "[C(3, 5), P(3, 5), stirling(0, 0), stirling_first(4, 6), partitions(10, 3), bell(0)]",
            "[0, 0, 1, 0, 8, 1]",
        ),
        (
            "permutations([1, 2, 3], 2)",
            "[[1, 2], [1, 3], [2, 1], [2, 3], [3, 1], [3, 2]]",
        ),
        ("dfc(pi, 5)", "[3, 7, 15, 1, 292]"),
        ("sequence(3, 7, 15, 31, 63)", "4*2^(n - 1) - 1"),
        ("sequence(2, 3, 5, 7, 11)", "ithprime(n)"),
        ("sequence(3, 1, 4, 1, 5, 9)", "!unsolved"),
    ]);
}
