use axiom_api::{Options, compute};

use crate::check;

#[test]
fn python_and_sympy() {
    check(&[
        (
            "import sympy as sp\nx, y = sp.symbols('x y', positive=True)\nsp.sqrt(x**2)*y",
            "x*y",
        ),
        (
            "from sympy import *\nx = Symbol('x')\nresult = diff(x**3, x)\nprint(result)",
            "3*x^2",
        ),
        ("Piecewise((x, x > 0), (-1, True)).subs([(x, -4)])", "-1"),
        ("(1 + 2j)**2 + 1_000", "997 + 4*i"),
        ("-7 % 3 + 7 % -3 + -7 // 2  # signs", "-4"),
        ("np.std([1, 3])", "1"),
        ("max(range(1, 100), key=lambda n: len(divisors(n)))", "60"),
        ("int(\"ff\", 16) + int(-2.7)", "253"),
    ]);
}

#[test]
fn wolfram() {
    check(&[
        ("Log[2, 8] + ArcTan[0, 1]", "3 + pi/2"),
        ("Select[Range[12], PrimeQ]", "[2, 3, 5, 7, 11]"),
        ("Length[Select[Range[100], Mod[#, 7] == 0 &]]", "14"),
        ("f[x_] := x^2 + 1; f[3]", "10"),
        ("{{1, 2}, {3, 4}}.{{1, 0}, {0, 2}}", "[[1, 4], [3, 8]]"),
        ("{3, 4, 5}[[2]]", "4"),
        ("Variance[{1, 3}]", "2"),
        ("Limit[1/x, x -> 0, Direction -> \"FromBelow\"]", "-inf"),
        ("Hold[Integrate][1/(1 + x), x]", "!unknown_name"),
    ]);
}

#[test]
fn latex_and_unicode() {
    check(&[
        (r"\left.\frac{d}{dx}x^3\right|_{x=2}", "12"),
        (r"\int_0^1\int_0^x xy\,dy\,dx", "1/8"),
        (r"\int \frac{dx}{1+x^2}", "atan(x)"),
        (r"\sum_{i=1}^{10} i^2 + 1", "386"),
        (r"\sum_{k=1}^3 k + \sum_{k=1}^2 k^2", "11"),
        (r"\log_28 + \binom{5}{2} + {4 \choose 2}", "19"),
        (r"\frac{d}{dx}\left[x^2\right] + x", "3*x"),
        (r"\begin{vmatrix} 1 & 2 \\ 3 & 4 \end{vmatrix}", "-2"),
        (
            r"x \in (-\infty, 2) \cup [3, 4]",
            "x < 2 or 3 <= x and x <= 4",
        ),
        (r"\oint x\,dx", "!syntax"),
        ("∫₀¹ x² dx + log₂8", "10/3"),
        ("[1, 0, 0] × [0, 1, 0]", "[0, 0, 1]"),
    ]);
}

#[test]
fn phrases_and_spreadsheets() {
    check(&[
        ("What is the square root of 144?", "12"),
        ("derivative of sin(x) at x = 0", "1"),
        ("limit of sin(x)/x as x approaches 0", "1"),
        ("is 97 prime?", "true"),
        ("20% off 80", "64"),
        ("10 million divided by 4 thousand", "2500"),
        ("=LOG(1000) + AVERAGE(1, 2, 3) + INT(-0.5)", "4"),
        ("=200 + 10%", "2001/10"),
        ("=-2^2", "4"),
    ]);
}

#[test]
fn two_readings_get_the_usual_one_or_are_refused() {
    check(&[
        ("5 & 3", "1"),
        ("(x > 1) & (x < 3)", "1 < x and x < 3"),
        ("1.234,5 * 2", "2469"),
        ("12,34,567 + 1", "1234568"),
        ("a(b + c)^2", "a*(b + c)^2"),
        ("N(N + 1)/2", "N*(N + 1)/2"),
        ("3[2 + (4 - 1)]", "15"),
        ("diff(xy, x)", "y"),
        ("sin x cos x", "sin(x)*cos(x)"),
        ("solve(2 m + 3 = 7, m)", "{2}"),
        ("diff(3 s^2, s)", "6*s"),
        ("x + y = 5,2x - y = 1", "{[2, 3]}"),
        ("E^(I*pi)", "-1"),
        ("diff(P/(E*I), P)", "1/(E*I)"),
        ("0.1(6) + 0.2727...", "29/66"),
        ("0.5(4)", "!ambiguous"),
        ("5!=120", "!ambiguous"),
        ("1 + 2 + ... + 100", "!syntax"),
    ]);
}

#[test]
fn an_error_points_into_the_text_as_it_was_given() {
    let text = "２² + sqrtt(4)";
    let error = &compute(text, &Options::default())["error"];
    let [start, end] = [0, 1].map(|index| error["span"][index].as_u64().unwrap() as usize);
    assert_eq!(&text[start..end], "sqrtt(4)");
    assert_eq!(error["caret"], "２² + sqrtt(4)\n     ^^^^^^^^");
    assert!(error["hint"].as_str().unwrap().contains("sqrt"));
}

#[test]
fn long_chains_of_prefixes_and_suffixes_are_refused() {
    for piece in [
        "sin ", r"\sqrt", "√", "d/dx ", r"\int ", "- ", "not ", "factor ", "if 1: ", r"\frac1",
    ] {
        let reply = compute(&(piece.repeat(20_000) + " x"), &Options::default());
        assert!(
            matches!(reply["error"]["code"].as_str(), Some("limit" | "syntax")),
            "{piece}: {}",
            reply["display"]
        );
    }
}

#[test]
fn a_borrowed_name_keeps_the_convention_of_its_system() {
    check(&[
        ("Det[{{1, 2}, {3, 4}}^2]", "-20"),
        ("Total[{{1, 2}, {3, 4}}*{10, 100}]", "[310, 420]"),
        ("Norm[{{3, 0}, {0, 4}}]", "4"),
        ("Norm[{3, 4}]", "5"),
        (
            "v = Matrix([1, 2]); [v*v.T, v.T*v]",
            "[[[1, 2], [2, 4]], 5]",
        ),
        ("(x**2 + 2*x + 3).coeff(x)", "2"),
        ("np.zeros(2) + np.outer([1, 2], [3, 4])", "[[3, 4], [6, 8]]"),
        ("zeros(2)", "!bad_argument"),
        ("Kurtosis[{1, 2, 9, 4}]", "2"),
        ("=SKEW(1, 2, 9)", "135*sqrt(19)/361"),
        ("=2^3^2", "64"),
        ("=EXP(-1^2)", "e"),
        ("=5-2^2", "1"),
    ]);
}
