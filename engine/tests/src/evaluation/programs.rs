use axiom_api::Language;

use crate::{answer_in, check_in, reply_in};

/// Many of these programs are valid Python too, and would otherwise run as scripts.
fn check(rows: &[(&str, &str)]) {
    check_in(Language::Formula, rows);
}

fn answer(program: &str) -> String {
    answer_in(Language::Formula, program)
}

#[test]
fn loops_and_definitions() {
    check(&[
        (
            "t = 0\nfor k in range(1, 101):\n    if k % 3 == 0 or k % 5 == 0:\n        t += k\nprint(t)",
            "2418",
        ),
        (
            "def f(n):\n    if n < 2:\n        return n\n    return f(n - 1) + f(n - 2)\nf(90)",
            "2880067194370816120",
        ),
        (
            "n = 27; c = 0\nwhile n != 1:\n  n = n//2 if n%2 == 0 else 3*n + 1\n  c += 1\nc",
            "111",
        ),
        (
            "a, b = 0, 1\nfor _ in range(100):\n    a, b = b, a + b\na",
            "354224848179261915075",
        ),
        (
            "d = [0]*11\nd[0] = 1\nfor c in [1, 2, 5]:\n    for k in range(c, 11):\n        d[k] += d[k - c]\nd[10]",
            "10",
        ),
        (
            "s := 0; for k from 1 to 10 do s := s + 1/k end; s",
            "7381/2520",
        ),
        (
            "s = 0; for k in 1..9 { if k = 5 { break }; s += k }; s",
            "10",
        ),
        ("f(n) = 1 if n = 0 else n*f(n - 1); f(5)", "120"),
        ("a(0) = 1; a(n + 1) = 2*a(n) + 1; a(10)", "2047"),
        (
            "p(0, n) = 1; p(m, 0) = 1; p(m, n) = p(m - 1, n) + p(m, n - 1); p(16, 16)",
            "601080390",
        ),
        (
            "k = 1; f(n) := k if n = 0 else f(n - 1); a = f(3); k = 2; [a, f(3)]",
            "[1, 2]",
        ),
        ("x = 3; y = 4; r = sqrt(x^2 + y^2)", "5"),
    ]);
}

#[test]
fn searches() {
    check(&[
        (
            "len([n for n in range(1, 10000) if str(n) == str(n)[::-1]])",
            "198",
        ),
        (
            "next(n for n in 10^20..inf if isprime(n))",
            "100000000000000000039",
        ),
        ("count(n mod 2 = 0 for n in 1..100)", "50"),
        ("[n for n in -20..20 if n != 0 and 6/n = 3]", "[2]"),
        ("[6/n for n in -20..20]", "!undefined"),
        (
            "len([t for t in product(1..6, repeat=3) if sum(t) = 10])",
            "27",
        ),
        ("y = 10; [y + x for x in [y for y in 1..2]]", "[11, 12]"),
        ("sum(j*k, (j, 1, k), (k, 1, 3))", "25"),
        ("[k for k in 1..10^8]", "!limit"),
    ]);
}

/// Adding `0*pi` changes no value, but keeps a formula from being compiled.
#[test]
fn compiled_searches_agree_with_exact_arithmetic() {
    let formulas = [
        "@^13 - @",
        "@ mod -7",
        "@ // -3",
        "(@*2^58) // 5",
        "@/4",
        "gcd(@, 12) + lcm(@, 4)",
        "sum(digits(@^3))",
        "3^@ mod 11",
        "floor(@/3)",
        "abs(@)^@",
        "max(k*@ for k in 1..3)",
        "@ if isprime(@) or issquare(@) else -@",
        "(2^62 + @) + (2^62 - 9)",
    ];
    for formula in formulas {
        let listed = |variable: &str| {
            answer(&format!(
                "[{} for m in -40..40 if m != 0]",
                formula.replace('@', variable)
            ))
        };
        let compiled = listed("m");
        assert_eq!(compiled, listed("(m + 0*pi)"), "{formula}");
        assert!(compiled.starts_with('['), "{formula}: {compiled}");
    }
}

#[test]
fn numbers_too_large_to_hold() {
    check(&[
        ("(10^12)!/(10^12 - 2)!", "999999999999000000000000"),
        ("(10^9)!", "!limit"),
        ("evalf((1 + 10^-25)^(10^25))", "2.718281828"),
    ]);
}

#[test]
fn a_last_answer_that_does_not_exist_is_named() {
    let reply = axiom_api::compute("diff(ans, x)", &Default::default());
    assert_eq!(
        reply["warnings"][0],
        "there is no earlier answer, so `ans` is read as a variable"
    );
}

#[test]
fn numpy_acts_on_each_entry() {
    check(&[
        ("np.array([1, 2])*np.array([3, 4])", "[3, 8]"),
        (
            "from numpy import array; array([[1, 2], [3, 4]])**2",
            "[[1, 4], [9, 16]]",
        ),
        (
            "A = np.array([[1, 2], [3, 4]]); A @ A",
            "[[7, 10], [15, 22]]",
        ),
        (
            "np.array([[1, 2], [3, 4]]) + np.array([10, 20]) - 1",
            "[[10, 21], [12, 23]]",
        ),
        (
            "A = np.array([[1, 2], [3, 4]]); [A.sum(), np.max(A), A.var()]",
            "[10, 4, 5/4]",
        ),
        ("np.diff([1, 4, 9])", "[3, 5]"),
        (
            "stats.ttest_ind([1, 2, 3], [2, 3, 9])",
            "t = -1.179535649, df = 4, p = 0.3035476906: do not reject at 0.05",
        ),
    ]);
}

#[test]
fn python_lists_grow() {
    check(&[
        ("L = [1]; L.append(2); L", "[1, 2]"),
        ("L = [1]; L += [2]; L", "[1, 2]"),
        (
            "L = [1]\nfor k in range(2):\n    L = [k] + L + [L[0]*2]\nL",
            "[1, 0, 1, 2, 0]",
        ),
        ("import math; [1, 2]*2", "[1, 2, 1, 2]"),
        ("M = [[1], [2]]; M[1].append(7); M", "[[1], [2, 7]]"),
        ("L = [1]; L += [0]*2; L", "[1, 0, 0]"),
        ("import math; [1] + [0]*3", "[1, 0, 0, 0]"),
        (
            "import math; n = 1; [0]*2 + [1]*(n + 1) + [2]*len([5, 6])",
            "[0, 0, 1, 1, 2, 2]",
        ),
        ("[1, 2] + [3, 4]", "[4, 6]"),
    ]);
}

#[test]
fn python_that_means_something_else_here_is_named() {
    for (script, warning) in [
        ("L = [1]; M = L; M.append(2); L", "lists are copied"),
        (
            "M = [[1]]\nfor row in M:\n    row[0] = 7\nM",
            "lists are copied",
        ),
        ("import math; L = [1]; L + L", "lists as vectors"),
        ("k = 2; k ^= 3; k", "bitxor"),
    ] {
        let reply = reply_in(Language::Formula, script);
        assert!(
            reply["warnings"].to_string().contains(warning),
            "{script} gave {reply}"
        );
    }
}

#[test]
fn one_join_makes_a_whole_sum_join() {
    crate::check(&[
        ("L = [1]; M = [2]; L += [3]; L + M + [4]", "[1, 3, 2, 4]"),
        ("L = [1]; M = [2]; L += [3]; [4] + L + M", "[4, 1, 3, 2]"),
        (
            "L = [1]; M = [2]; L += [3]; L += M + M + [4]; L",
            "[1, 3, 2, 2, 4]",
        ),
        ("L = [1]; L += [3]; L + [L[0] + 1]", "[1, 3, 2]"),
        ("L = [1]; M = [2]; L + M + [1]", "[4]"),
    ]);
}
