//! Input that looks like something else: it gets its author's meaning, or is refused.

use crate::check;

#[test]
fn dates_are_not_subtracted_as_numbers() {
    check(&[
        ("2031-07-04 - 2030-02-11", "!ambiguous"),
        ("2030-11-12 + 30", "!ambiguous"),
        ("12/25/2030 - 11/11/2030", "!ambiguous"),
        ("1200/12/10 + 3", "13"),
        ("2000-10-15", "1975"),
        ("2030 - 01 - 15", "2014"),
    ]);
}

#[test]
fn commas_in_two_styles_may_group_digits() {
    check(&[
        ("sum([3,150, 12,725.25])", "!ambiguous"),
        ("max($4,500,$950)", "!ambiguous"),
        ("sum([3,150,12,725])", "890"),
        ("sum([1,2, 300])", "303"),
        ("sum([100,200,\n300,400])", "1000"),
        ("sum([1,000, 2,500])", "3500"),
        ("sum(k, k, 1,100)", "5050"),
    ]);
}

#[test]
fn a_column_of_cells_is_not_one_formula() {
    check(&[
        ("sum([5%\n15%])", "!ambiguous"),
        ("sum([7\n(3)])", "!ambiguous"),
        ("sum([7\n-\n3])", "!ambiguous"),
        ("sum([1, 7\n-3, 2])", "!ambiguous"),
        ("max(120\t450)", "!ambiguous"),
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
        ("=SUM(0,5;7,25)", "!ambiguous"),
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
