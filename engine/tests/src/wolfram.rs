//! The Wolfram Language. The expected values follow from Wolfram's reference pages.

use axiom_api::dispatch::{self, Settings};
use axiom_api::{Language, Options, Session, compute};

use crate::{check, check_cells};

#[test]
fn a_result_has_wolframs_shape_inside_and_ours_as_the_answer() {
    check(&[
        ("Solve[x^2 == 4, x]", "{-2, 2}"),
        ("Solve[{x + y == 3, x - y == 1}, {x, y}]", "{[2, 1]}"),
        ("sol = Solve[x^2 == 9 && x > 0, x]; x /. sol[[1]]", "3"),
        ("Total[x /. Solve[(x - 1)^2 (x + 3) == 0, x]]", "-1"),
        ("x /. Solve[x^2 + 1 == 0, x]", "[-i, i]"),
        ("Length[Solve[x^2 + y^2 == 25, {x, y}, Integers]]", "12"),
        ("Length[Solve[Sin[x] == 0, x]]", "!unsolved"),
        ("Maximize[{x y, x + y == 10}, {x, y}]", "25"),
        ("x /. Last[Minimize[x^2 - 4 x, x]]", "2"),
        (
            "s = DSolve[{y''[x] + y[x] == 0, y[0] == 0, y'[0] == 1}, y, x]; y'[Pi] /. s",
            "[-1]",
        ),
        (
            "DSolveValue[y'[x] == 2 y[x], y[x], x] /. C[1] -> 3",
            "3*exp(2*x)",
        ),
        (
            "a[n] /. First[RSolve[{a[n] == 2 a[n - 1] + 1, a[0] == 1}, a[n], n]] /. n -> 3",
            "15",
        ),
        (
            "CoefficientList[Series[1/(1 - x - x^2), {x, 0, 5}], x]",
            "[1, 1, 2, 3, 5, 8]",
        ),
        ("Series[Exp[x], {x, 0, 2}]^2", "!unsolved"),
    ]);
}

#[test]
fn a_name_keeps_its_owners_meaning() {
    check(&[
        (
            "Eigensystem[{{1, 2}, {2, 4}}]",
            "[[5, 0], [[1, 2], [-2, 1]]]",
        ),
        (
            "NullSpace[{{1, 2, 3}, {2, 4, 6}}]",
            "[[-3, 0, 1], [-2, 1, 0]]",
        ),
        (
            "CholeskyDecomposition[{{4, 2}, {2, 2}}]",
            "[[2, 1], [0, 1]]",
        ),
        ("Quantile[{1, 2, 3, 4}, 1/4]", "1"),
        ("Quartiles[Range[8]]", "[5/2, 9/2, 13/2]"),
        ("Mean[GeometricDistribution[1/4]]", "3"),
        ("Variance[GammaDistribution[2, 3]]", "18"),
        (
            "{StirlingS1[4, 3], BernoulliB[1], Round[5/2], Mod[6, 3, 1]}",
            "[-6, -1/2, 2, 3]",
        ),
        ("FactorInteger[-12]", "[[-1, 1], [2, 2], [3, 1]]"),
        ("Simplify[Sqrt[x^2]]", "sqrt(x^2)"),
        ("Simplify[Sqrt[x^2], x < 0]", "-x"),
        ("Limit[Abs[x]/x, x -> 0, Direction -> 1]", "-1"),
        ("Integrate[x y, {x, 0, 1}, {y, 0, x}]", "1/8"),
        ("Sort[{Sqrt[2], 2, 1}]", "[1, 2, sqrt(2)]"),
        ("Numerator[1/x + 1]", "1 + 1/x"),
    ]);
}

#[test]
fn what_is_absent_is_refused() {
    check(&[
        ("Resolve[Exists[x, x^2 == -1]]", "!unsolved"),
        ("Integrate[x, x, GenerateConditions -> False]", "!unsolved"),
        ("Describe[{1, 2, 3}]", "!unknown_name"),
        ("Simplify[x + Integers]", "!bad_argument"),
        ("Sort[{Sqrt[3], Pi}]", "!unsolved"),
        ("First[Expand[(x + 1)^2]]", "!unsolved"),
        ("Expand[a + b] /. u_ + v_ -> u", "!unsolved"),
        ("Describe[{1, sin(2), 3}]", "!syntax"),
    ]);
}

#[test]
fn definitions_and_patterns() {
    check(&[
        ("f[0] = 1; f[n_] := f[n] = n f[n - 1]; f[10]", "3628800"),
        ("h[x_] := 1; h[x_ /; x > 0] := 2; {h[1], h[-1]}", "[2, 1]"),
        (
            "g[n_?EvenQ] := n/2; g[n_] := 3 n + 1; Length[NestWhileList[g, 6, # != 1 &]]",
            "9",
        ),
        (
            "p[x_, y_ : 10, rest___] := {x, y, Length[{rest}]}; {p[1], p[1, 2, 3, 4]}",
            "[[1, 10, 0], [1, 2, 2]]",
        ),
        ("f[x_] := x^3; f'[2]", "12"),
        ("y = x^2; x = 3; y + Sqrt[0]", "9"),
        (
            "Count[Tuples[Range[6], 2], {a_, b_} /; Mod[a b, 5] == 0]",
            "11",
        ),
        (
            "{3, 1, 2} //. {u___, a_, b_, v___} /; a > b :> {u, b, a, v}",
            "[1, 2, 3]",
        ),
        ("x^2 + x^3 /. x^n_ :> n", "5"),
        ("f[x_] := Function[y, x + y]; f[y][1]", "y + 1"),
        ("x = x + 1; Sin[x]", "!limit"),
    ]);
}

#[test]
fn loops_and_lists() {
    check(&[
        ("Module[{s = 0}, Do[s += k^2, {k, 1, 10}]; s]", "385"),
        (
            "For[i = 1; s = 0, i <= 4, i++, If[i == 2, Continue[]]; s += i]; s",
            "8",
        ),
        ("f[] := (Do[Return[1], {3}]; 2); f[]", "2"),
        (
            "l = {1, 2, 3}; l[[2]] = 7; AppendTo[l, 4]; l",
            "[1, 7, 3, 4]",
        ),
        ("Range[10][[2 ;; -2 ;; 3]]", "[2, 5, 8]"),
        ("Fold[10 #1 + #2 &, 0, {1, 2, 3}]", "123"),
        ("Times @@@ {{1, 2}, {3, 4}}", "[2, 12]"),
        ("Table[i j, {i, 3}, {j, i}]", "[[1], [2, 4], [3, 6, 9]]"),
        (
            "IntegerPartitions[4]",
            "[[4], [3, 1], [2, 2], [2, 1, 1], [1, 1, 1, 1]]",
        ),
        (
            "Permutations[{1, 1, 2}]",
            "[[1, 1, 2], [1, 2, 1], [2, 1, 1]]",
        ),
        ("FixedPoint[Cos, 1.]", "0.7390851332"),
    ]);
}

#[test]
fn no_generic_value_stands_for_a_particular_one() {
    check(&[
        ("Sum[Length[IntegerDigits[k]], {k, 1, 30000}]", "138894"),
        ("Sum[k^2, {k, 1, 10^9}]", "333333333833333333500000000"),
        ("Sum[Boole[PrimeQ[k]], {k, 1, n}]", "!unsolved"),
        (
            "Integrate[Exp[-a x], {x, 0, Infinity}] /. a -> -1",
            "!unsolved",
        ),
        ("Sum[Integrate[x^n, {x, 0, 1}], {n, -3, m}]", "!unsolved"),
    ]);
}

#[test]
fn a_mixture_is_read_as_it_was_meant_unless_the_language_is_given() {
    check(&[
        ("Integrate[sin(x), x]", "-cos(x)"),
        ("Solve[x^2 = 4, x]", "{-2, 2}"),
        ("D[e^x, x]", "exp(x)"),
    ]);
    let mut options = Options::default();
    options.language = Language::Wolfram;
    assert_eq!(compute("{3, 1, 1}", &options)["display"], "[3, 1, 1]");
    assert_eq!(compute("2./3.", &options)["display"], "0.6666666667");
    assert_eq!(compute("i^2 /. i -> 3", &options)["display"], "9");
}

#[test]
fn names_pass_between_wolfram_cells_and_formulas() {
    check_cells(&[
        ("a := 3", "3"),
        ("f[x_] := a x^2; list = Range[a]", "[1, 2, 3]"),
        ("sum(list) + f(2)", "18"),
        ("soln = Solve[f[x] == 12, x]", "{-2, 2}"),
        ("x /. %", "[-2, 2]"),
        ("Length[%%] + Length[soln]", "4"),
        ("Clear[a]; f[1]", "a"),
    ]);
}

#[test]
fn a_defined_function_before_parentheses_is_no_factor() {
    check_cells(&[
        ("f[x_] := x^2; 0", "0"),
        ("Sqrt[f(2)]", "2"),
        ("f(2) + f[3]", "!bad_argument"),
        ("G(x) := x^2; 0", "0"),
        ("Sqrt[G(3)]", "3"),
        ("Expand[a(x + 1)]", "a*x + a"),
        ("h[x_] := x^2; h(3)", "!bad_argument"),
    ]);
}

#[test]
fn assumptions_leave_a_bound_variable_alone() {
    check_cells(&[
        ("$Assumptions = x > 0 && a > 0; 0", "0"),
        ("Integrate[Abs[a x], {x, -1, 1}]", "a"),
        ("Limit[Abs[x]/x, x -> -1]", "-1"),
        ("Resolve[ForAll[x, x > 0]]", "false"),
        ("x /. FindRoot[x^2 == 4, {x, -1}]", "-2"),
        ("Length[NSolve[x^2 == 4, x]]", "2"),
        ("MinValue[(x + 1)^2, x]", "0"),
        ("MinValue[a x^2, x]", "0"),
        ("Sum[Abs[x]/2^x, {x, -3, Infinity}]", "36"),
        (
            "DSolveValue[{y'[x] == Abs[x], y[-1] == 0}, y[x], x] /. x -> 1",
            "1",
        ),
        ("assume(t > 0); 0", "0"),
        ("Integrate[Abs[t], {t, -1, 1}]", "1"),
        ("Simplify[Sqrt[x^2], Assumptions -> x < 0]", "-x"),
        ("Simplify[Sqrt[x^2]]", "x"),
    ]);
}

#[test]
fn formulas_see_the_present_wolfram_definitions_or_are_refused() {
    check_cells(&[
        ("q := Expand[(x + 1)^2]; 0", "0"),
        ("diff(q, x)", "!bad_argument"),
        ("Clear[q]; 0", "0"),
        ("diff(q, x)", "0"),
        ("a = Abs[2]; g[x_] := x + 1; f[x_] := a g[x]; 0", "0"),
        ("a =.", "!bad_argument"),
        ("f(1)", "4"),
        ("a := 3; g(x) := x + 10; f(1)", "33"),
    ]);
}

#[test]
fn a_change_that_a_formula_loses_has_a_warning() {
    let (options, mut session) = (Options::default(), Session::new());
    session.compute(
        "n = Abs[0]; add[k_] := (n = n + k); twice[k_] := Module[{m = 2}, m k]",
        &options,
    );
    assert!(session.compute("twice(1)", &options)["warnings"].is_null());
    assert!(
        session.compute("add(1)", &options)["warnings"][0]
            .as_str()
            .unwrap()
            .contains("not kept")
    );
}

#[test]
fn names_with_a_dollar_sign_last_between_cells() {
    check_cells(&[
        ("$Assumptions = x > 0; 0", "0"),
        ("Simplify[Sqrt[x^2]]", "x"),
        ("$Assumptions = True; $rate = Abs[2]", "2"),
        ("Simplify[Sqrt[x^2]]", "sqrt(x^2)"),
        ("Sqrt[2 $rate]", "2"),
        ("Module[{c = 5}, next[] := (c = c + 1)]; next[]", "6"),
        ("next[]", "7"),
        ("Module[{c = 5}, $get[] := c]; $get[]", "5"),
        ("rate := 7", "7"),
        ("$rate + 1", "3"),
        ("$rate + sqrt(4)", "!bad_argument"),
    ]);
}

#[test]
fn a_cell_that_ends_with_a_plot_draws() {
    let (settings, mut session) = (Settings::default(), Session::new());
    dispatch::run_cell(
        "s = DSolve[{y'[x] == y[x], y[0] == 1}, y, x]",
        &settings,
        &mut session,
    );
    let cell = "%%wolfram\nPlot[y[x] /. s, {x, 0, 1}, PlotRange -> {0, 3}, PlotStyle -> Red]";
    let reply = dispatch::run_cell(cell, &settings, &mut session);
    assert_eq!(dispatch::tool_of_cell(cell).name, "plot");
    assert!(
        reply["display"].as_str().unwrap().contains("exp(x)"),
        "{reply}"
    );
    assert!(reply["warnings"][0].as_str().unwrap().contains("PlotStyle"));
}

#[test]
fn the_form_of_an_index_does_not_stand_for_its_values() {
    check(&[
        (
            "Sum[If[MemberQ[{1, 3}, Mod[k, 5]], k, 0], {k, 1, 20005}]",
            "80036004",
        ),
        ("Sum[Switch[Mod[k, 2], 0, 1, _, 0], {k, 1, 20002}]", "10001"),
        ("Sum[Boole[MatchQ[Mod[k, 3], 0]], {k, 1, 20001}]", "6667"),
        ("s = 0; Sum[s++, {k, 1, 20001}]", "200010000"),
        ("s = 0; f[] := s++; Sum[f[], {k, 1, 20001}]", "200010000"),
        ("Sum[Count[{1, 2}, k], {k, 1, n}]", "!unsolved"),
        ("Sum[First[Sort[{k, 5}]], {k, 1, n}]", "!unsolved"),
        ("Sum[Length[Union[{k, 1}]], {k, 1, n}]", "!unsolved"),
        ("s = 0; Sum[s++, {k, 1, n}]", "!unsolved"),
        (
            "g[0] = 1; g[_] = 0; h[k_] := g[k]; Sum[h[k], {k, 0, n}]",
            "!unsolved",
        ),
        ("Sum[x^k /. x -> 1/2, {k, 0, Infinity}]", "2"),
    ]);
}

#[test]
fn the_edges_of_a_function_are_wolframs() {
    check(&[
        (
            "i = 1; a = {1, 2, 3}; a[[i++]] += 10; Append[a, i]",
            "[11, 2, 3, 2]",
        ),
        (
            "{Binomial[-2, -3], Binomial[-3, -3], Binomial[-3, -2]}",
            "[-2, 1, 0]",
        ),
        (
            "PrimeQ[{2 + I, 3 I, 5 I, 3 + I}]",
            "[true, true, false, false]",
        ),
        ("Head[Rationalize[N[Pi]]]", "Real"),
        ("Rationalize[0.25]", "1/4"),
        ("Insert[{1, 2, 3}, x, -4]", "[x, 1, 2, 3]"),
        ("Insert[{1, 2, 3}, x, -5]", "!unsolved"),
        ("UnitVector[3, 0]", "!unsolved"),
        ("Cancel[1/x + 1/y] === 1/x + 1/y", "true"),
        ("Cancel[(x^2 - 1)/(x - 1)]", "x + 1"),
        (r#"Sort[{"Émile", "Zoe", "Adam"}]"#, "!unsolved"),
    ]);
}
