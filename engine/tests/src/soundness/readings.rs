//! Input that looks like something else: it gets its author's meaning, or is refused.

use axiom_api::Language;

use crate::{check, reply_in};

#[test]
fn dates_are_not_subtracted_as_numbers() {
    check(&[
        ("2031-07-04 - 2030-02-11", "508"),
        ("2030-11-12 + 30", "!ambiguous"),
        ("12/25/2030 - 11/11/2030", "!ambiguous"),
        ("1200/12/10 + 3", "13"),
        ("2000-10-15", "1975"),
        ("2030 - 01 - 15", "2014"),
        ("(2028-03-01 - 2028-02-01)/2", "29/2"),
        ("2030-02-30 - 2030-01-01", "!bad_argument"),
        ("2*2030-12-25 - 2030-01-01", "!ambiguous"),
        ("2500-15-35 - 1200-10-10", "1230"),
    ]);
}

#[test]
fn commas_in_two_styles_may_group_digits() {
    check(&[
        ("sum([3,150, 12,725.25])", "63501/4"),
        ("max($4,500,$950)", "4500"),
        ("sum([3,150,12,725])", "890"),
        ("sum([1,2, 300])", "303"),
        ("sum([100,200,\n300,400])", "1000"),
        ("sum([1,000, 2,500])", "3500"),
        ("sum(k, k, 1,100)", "5050"),
        ("mean([1,200, 2,400, 3,600])", "2400"),
        ("mean([1,200, 3])", "!ambiguous"),
        ("sum([1,200,\n2,400])", "!ambiguous"),
        ("gcd(12,180, 24,360)", "!ambiguous"),
        ("[[1,200], [2,400]]", "[[1, 200], [2, 400]]"),
    ]);
}

#[test]
fn a_column_of_cells_is_not_one_formula() {
    check(&[
        ("sum([5%\n15%])", "1/5"),
        ("sum([7\n(3)])", "4"),
        ("sum([7\n-\n3])", "!ambiguous"),
        ("sum([1, 7\n-3, 2])", "!ambiguous"),
        ("max(120\t450)", "450"),
        ("max(7\n-3)", "!ambiguous"),
        ("max([7\n-3\n120])", "120"),
        ("max([7,\n\t-3,\n])", "7"),
        ("(7\n- 3)", "4"),
    ]);
}

#[test]
fn a_fraction_divides_as_a_whole() {
    check(&[
        ("5/6 ÷ 2/3", "5/4"),
        ("5/6÷-2/3÷1/2", "-5/2"),
        ("5/6 / 2/3", "5/4"),
        (r"6 \div 2/3", "9"),
        ("6 divided by 2/3", "9"),
        ("6 / 2/3", "1"),
        ("6/2/3", "1"),
        ("12 ÷ 2 ÷ 3", "2"),
    ]);
}

#[test]
fn a_percent_sign_between_a_name_and_a_number_is_a_remainder() {
    check(&[("n = 17; n% 5", "2"), ("p = 10; p% of 50", "5")]);
}

#[test]
fn textbook_notation_keeps_its_operand() {
    check(&[
        (r"\cos 2\pi(1 + 1/2)", "-1"),
        ("sin 2(x + 1) at x = -1/2", "sin(1)"),
        (r"\int_0^2 dx\, x^3", "4"),
        (r"\int_0^1 dx \int_0^x dy\, y", "1/6"),
        (r"\int_0^2 \int_0^3 dx\, dy", "6"),
        (r"\int_0^2 \int_0^3 dx\, dy\, x y", "!ambiguous"),
        (r"\int_0^2 dx + 1", "3"),
    ]);
}

#[test]
fn wolfram_takes_a_part_of_a_whole_call() {
    check(&[
        ("Sort[{9, 4, 6}][[2]]", "6"),
        ("2 Reverse[{9, 4, 6}][[1]]", "12"),
    ]);
}

#[test]
fn wolfram_rounds_halves_to_even() {
    check(&[
        (
            "Round[{-5/2, -3/2, -1/2, 1/2, 3/5, 3/2, 12/5, 7/2}]",
            "[-2, -2, 0, 0, 1, 2, 2, 4]",
        ),
        ("Round[25, 10]", "20"),
        ("round(5/2)", "3"),
    ]);
}

#[test]
fn wolfram_keeps_its_meanings_for_lists() {
    check(&[
        ("Max[{1, 5}, {3, 0}]", "5"),
        ("Union[{3, 1}, {2, 1}][[1]]", "1"),
        ("Exp[{{0, 0}, {0, 0}}]", "[[1, 1], [1, 1]]"),
        ("MatrixExp[{{0, 0}, {0, 0}}]", "[[1, 0], [0, 1]]"),
        ("Select[{-7, -1, 4, 5}, PrimeQ]", "[-7, 5]"),
        ("Apply[Plus, {1, 2, 3}]", "6"),
        (
            "Subsets[{1, 2, 3}, 2]",
            "[[], [1], [2], [3], [1, 2], [1, 3], [2, 3]]",
        ),
    ]);
}

#[test]
fn a_spreadsheet_keeps_its_meanings() {
    check(&[
        ("=SUM({1,2;0,3}*{1,2;0,3})", "14"),
        ("=MAX({1,7;2,3})", "7"),
        ("=BESSELJ(0,1)", "0"),
        ("=BESSELI(0,0.9)", "1"),
        ("=ACOT(-1)", "3*pi/4"),
        ("=GCD(4.5,6)", "2"),
        ("=T.INV(0.75,1.9)", "1.000000000"),
        ("=MODE(8,8,5,5)", "8"),
        ("=MODE(1,2)", "!undefined"),
        ("=SUMPRODUCT({1,2;0,3},{1,2;0,3})", "14"),
        ("=EXP({0,0;0,0})", "[[1, 1], [1, 1]]"),
        ("=BINOM.DIST(1.5,2,0.5,FALSE)", "1/2"),
        ("=FACT(3.9)", "6"),
        ("=COMBIN(5.5,2.5)", "10"),
        ("=SUM(0,5;7,25)", "31/4"),
        ("=SUM(5;7)", "12"),
    ]);
}

#[test]
fn a_calorie_with_a_capital_is_that_of_food() {
    check(&[
        ("3 Calories to J", "12552 J"),
        ("3 Cal to kcal", "3 kcal"),
        ("1000 calories to J", "4184 J"),
    ]);
}

#[test]
fn scipy_corrects_a_table_of_two_by_two() {
    check(&[
        (
            "chi2_contingency([[20, 30], [30, 20]])",
            "chi2 = 3.24, df = 1, p = 0.07186063823: do not reject at 0.05",
        ),
        (
            "chi2_contingency([[20, 30], [30, 20]], correction=false)",
            "chi2 = 4, df = 1, p = 0.04550026390: reject at 0.05",
        ),
    ]);
}

#[test]
fn a_guess_between_two_readings_is_named() {
    for (problem, words) in [
        ("2000-10-15", "shape of a date"),
        ("17% 5", "remainder"),
        ("12 & 10", "bitand"),
        ("LOG(100)", "spreadsheet"),
        ("=-2^2", "(-a)^b"),
        ("sum([1,200, 2,400])", "thousands"),
    ] {
        let reply = reply_in(Language::Auto, problem);
        assert!(reply["warnings"].to_string().contains(words), "{reply}");
    }
}

#[test]
fn bit_operators_have_the_precedence_of_python() {
    check(&[
        ("0xF0 | 0x0F & 0x03", "243"),
        ("1 << 2 + 3", "32"),
        ("-9 >> 1", "-5"),
        ("5 xor 3", "6"),
        ("~5 & 0xFF", "250"),
        ("6 & 3 == 2", "true"),
        ("sum([k & 3 for k in 1..10])", "15"),
        ("1 << -1", "!bad_argument"),
        ("1 << 2^40", "!limit"),
    ]);
}

#[test]
fn the_signs_of_bit_operators_keep_their_other_meanings() {
    check(&[
        ("[k for k in 1..10 if k > 2 & k < 5]", "[3, 4]"),
        ("2|-3|4", "24"),
        ("0xF0^2", "57600"),
        ("100 ^ 2", "10000"),
        ("12 | 10", "!ambiguous"),
        ("0xF0^0x0F", "!ambiguous"),
        ("0xF0 ^ 15", "!ambiguous"),
    ]);
}

#[test]
fn a_name_under_a_module_has_the_meaning_of_that_library() {
    check(&[
        ("norm.ppf(0.975)", "1.959963985"),
        ("scipy.stats.uniform.cdf(3, 2, 4)", "0.25"),
        (
            "scipy.linalg.cholesky([[4, 2], [2, 10]])",
            "[[2, 1], [0, 3]]",
        ),
        ("np.round(2.5)", "2"),
        ("np.size([[1, 2], [3, 4]])", "4"),
        ("sp.bernoulli(1)", "1/2"),
        ("math.sqrt(8)", "2*sqrt(2)"),
        ("math.sqrt(math.pi - 3)^2", "pi - 3"),
        ("math.sqrt(-4)", "!undefined"),
        ("np.log([1, -1])", "!undefined"),
        ("np.arcsin(2)", "!undefined"),
        ("np.sqrt(-4 + 0j)", "2*i"),
        ("cmath.sqrt(-4)", "2*i"),
    ]);
}

#[test]
fn latex_says_things_by_layout() {
    check(&[
        (r"\left[ \frac{x^3}{3} \right]_0^3", "9"),
        (r"x^2 \Big|_1^4", "15"),
        (r"[x y]_0^1", "!ambiguous"),
        (r"\sum_{d \mid 12} d", "28"),
        (r"\sum_{1 \le k < 5} k^2", "30"),
        (r"\lim_{x \uparrow 0} \frac{|x|}{x}", "-1"),
        (r"{}^{8}C_{3}", "56"),
        (r"\max\{3, 7, 5\}", "7"),
        (r"x + y = 3 \quad x - y = 1", "{[2, 1]}"),
    ]);
}

#[test]
fn wolfram_keeps_the_domain_of_an_optimum() {
    check(&[
        ("Minimize[(x - 1/2)^2, x, Integers]", "1/4"),
        ("Minimize[(x - 1/2)^2, x, Reals]", "0"),
    ]);
}

#[test]
fn the_number_of_an_equation_is_no_factor() {
    check(&[
        (r"2x = 6 \qquad (3)", "{3}"),
        (r"(3) \quad 2x = 6", "{3}"),
        (r"x + y = 3 \quad (1), x - y = 1 \quad (2)", "{[2, 1]}"),
        (r"x + y = 3 \quad (x - y) = 1", "{[2, 1]}"),
        (r"2x = 6 \qquad (3a)", "!ambiguous"),
    ]);
}

#[test]
fn an_operator_of_latex_takes_the_variables_that_are_written() {
    check(&[
        (r"\frac{1}{2} m \dot{x}^2", "!ambiguous"),
        (r"x = t^2; \dot{x}", "2*t"),
        (r"\ddot{x} + x = 0, x(0) = 1, \dot{x}(0) = 0", "cos(t)"),
        (r"\partial_{xy} (x^2 y^2)", "4*x*y"),
        (r"\partial_{xx} x^3", "6*x"),
        (r"\mathcal{L}\{\sin x\}", "!ambiguous"),
        (r"\mathcal{L}\{y'' + y\}", "!ambiguous"),
        (r"\mathcal{L}^{-1}\{\frac{1}{p + 1}\}", "!ambiguous"),
        (r"\mathcal{L}(\theta)", "!ambiguous"),
        (r"\mathcal{L}\{e^{-2t}\}", "1/(s + 2)"),
        (r"\prod_{p \mid 12} (1 - \frac{1}{p})", "1/3"),
        ("x^2|_0^1 + x^3|_0^2", "9"),
        ("x^2|_0^1 - x^3 + x|_0^2", "!ambiguous"),
        ("[x y]_{x=0}^{y=1}", "!ambiguous"),
    ]);
}

#[test]
fn bit_operations_are_not_taken_for_other_signs() {
    check(&[
        ("1 | 2 | 4", "!ambiguous"),
        ("2|-3| + 4", "10"),
        ("255 ^ 0x0F", "!ambiguous"),
        ("-5 AND 3", "3"),
        ("1 + 5 AND 3", "2"),
        ("12 AND (10)", "8"),
        ("(12 AND 10) OR 1", "9"),
        ("1 < 2 AND 4 < 8", "true"),
    ]);
}

#[test]
fn a_library_keeps_its_meaning_at_the_edges() {
    check(&[
        ("np.power([[1, 2], [3, 4]], 2)", "[[1, 4], [9, 16]]"),
        ("np.diff([[1, 2], [4, 8]])", "[[1], [4]]"),
        (
            "np.outer([1, 2], [[1, 2], [3, 4]])",
            "[[1, 2, 3, 4], [2, 4, 6, 8]]",
        ),
        ("np.log1p(-2)", "!undefined"),
        ("np.linalg.solve([[1, 1], [1, 1]], [1, 2])", "!undefined"),
        ("math.comb(-1, 2)", "!undefined"),
        ("special.comb(-1, 2)", "0"),
        ("x + None", "!unknown_name"),
    ]);
}
