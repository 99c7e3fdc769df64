use serde_json::{Value as Json, json};

use super::*;

fn call(name: &str, arguments: &Json) -> Json {
    find(name)
        .unwrap()
        .call(arguments, &Settings::default(), &mut Session::new())
}

fn text_of(name: &str, arguments: Json) -> String {
    find(name)
        .unwrap()
        .reply(&arguments, call(name, &arguments))
        .text()
}

#[test]
fn an_answer_is_a_line_for_each_fact() {
    assert_eq!(
        text_of(
            "compute",
            json!({ "problem": "1/3", "precision": "4", "domain": null })
        ),
        "Result: 1/3\nDecimal: 0.3333\nLaTeX: \\frac{1}{3}\nCommand: 1/3\nMethod: evaluate\n\nThe answer is 1/3 (≈ 0.3333)"
    );
}

#[test]
fn carets_count_characters_on_the_line_of_the_error() {
    let text = text_of("compute", json!({ "problem": "a := 1\nπ + 1/0 + a" }));
    assert!(text.contains("\n  π + 1/0 + a\n       ^^"), "{text}");
}

#[test]
fn bad_arguments_are_named() {
    for (arguments, message) in [
        (json!({}), "`problem` is required"),
        (
            json!({ "problem": "1", "digits": 3 }),
            "unknown argument `digits`",
        ),
        (
            json!({ "problem": "1", "precision": -1 }),
            "`precision` must be a whole number",
        ),
        (
            json!({ "problem": "1", "domain": "p-adic" }),
            "`domain` must be one of real, complex",
        ),
        (json!({ "problem": 1e30 }), "may have lost digits"),
    ] {
        let envelope = call("compute", &arguments);
        assert!(
            text(&envelope["error"], "message").contains(message),
            "{envelope}"
        );
    }
}

#[test]
fn quiet_results_take_the_shapes_of_axiom_math_only_when_asked() {
    let quiet = |problem: &str, axiom_math_shapes: bool| {
        let (arguments, style) = (
            json!({ "problem": problem }),
            Style {
                view: View::Quiet,
                ..Style::default()
            },
        );
        let envelope = call("compute", &arguments);
        find("compute")
            .unwrap()
            .printed(
                &envelope,
                Style {
                    axiom_math_shapes,
                    ..style
                },
            )
            .output
    };
    assert_eq!(quiet("{[6, 4]}", false), "{[6, 4]}\n");
    assert_eq!(quiet("{[6, 4]}", true), "(6, 4)\n");
    assert_eq!(quiet("{3}", true), "3\n");
    assert_eq!(quiet("{-2, 2}", true), "{-2, 2}\n");
    assert_eq!(quiet("inf", true), "+infinity\n");
}

fn as_axiom_math(name: &str, arguments: Json) -> Json {
    let settings = Settings {
        is_axiom_math: true,
        ..Settings::default()
    };
    find(name)
        .unwrap()
        .call(&arguments, &settings, &mut Session::new())
}

#[test]
fn axiom_math_gets_its_own_envelopes() {
    #[rustfmt::skip]
    let rows = [
        ("2 + 3", "quick_calc", "scalar", "value", "5"),
        ("diff(3*x, x)", "calculus", "symbolic", "expression", "3"),
        ("int(x, x, 0, 2)", "calculus", "scalar", "value", "2"),
        ("limit(a + 1/x, x, inf)", "calculus", "scalar", "value", "a"),
        ("limit(x, x, inf)", "calculus", "scalar", "value", "+infinity"),
        ("desolve([y' = y, y(0) = 1], x, y)", "calculus", "function", "definition", "exp(x)"),
        ("factor(x^2 + x)", "algebra", "symbolic", "expression", "x*(x + 1)"),
        ("norm(-3)", "matrix", "scalar", "value", "3"),
        ("isprime(7)", "number_theory", "scalar", "value", "true"),
        ("sum(k, k, 1, 4)", "giac_raw", "symbolic", "expression", "10"),
        ("norm([[3, 0], [0, 4]])", "matrix", "scalar", "value", "4"),
        ("norm([[3, 0], [0, 4]], 1) + norm([3, 4])", "quick_calc", "scalar", "value", "9"),
        ("binomial cdf n=2 k=1 p=0.5", "probability", "distribution", "result", "3/4"),
    ];
    for (problem, method, kind, key, result) in rows {
        let envelope = as_axiom_math("compute", json!({ "problem": problem }));
        let found = ["method", "result_type", "display"].map(|key| text(&envelope, key));
        assert_eq!(found, [method, kind, result], "{problem}");
        assert_eq!(envelope["data"][key], result, "{problem}");
    }

    let claim = json!({ "claim": "norm([[3, 0], [0, 4]]) = 4" });
    assert_eq!(call("verify", &claim)["verified"], false);
    assert_eq!(as_axiom_math("verify", claim)["verified"], true);
}

#[test]
fn axiom_math_gets_complex_roots_only_where_none_is_real() {
    for (problem, method, roots) in [
        ("solve(x^2 + 1 = 0, x)", "solve_equation", "{-i, i}"),
        ("solve(x^3 = 1, x)", "solve_equation", "1"),
        ("solve(x^2 + 1 = 0, x, real)", "solve_equation", "{}"),
        (
            "solveset(x^2 + 1, x, domain=S.Reals)",
            "solve_equation",
            "{}",
        ),
        ("Solve[x^2 + 1 == 0, x, Reals]", "solve_equation", "{}"),
        ("solve(1/x = 0, x)", "solve_equation", "{}"),
        ("solve(abs(x) = -1, x)", "solve_equation", "{}"),
        (
            "assume(x > 0); solve(x^2 + 1 = 0, x)",
            "solve_equation",
            "{}",
        ),
        ("assume(x > 5); solve(x^2 = 1, x)", "solve_equation", "{}"),
        ("solve(x^2 = 1 and x > 5, x)", "solve_equation", "{}"),
        ("[x + y = 10, x - y = 2]", "solve_system", "(6, 4)"),
    ] {
        let envelope = as_axiom_math("compute", json!({ "problem": problem }));
        let found = ["method", "display"].map(|key| text(&envelope, key));
        assert_eq!(found, [method, roots], "{problem}");
    }
}

#[test]
fn a_compact_reply_keeps_what_qualifies_the_answer() {
    let compact = |name: &str, arguments: Json| {
        let envelope = call(name, &arguments);
        find(name)
            .unwrap()
            .reply_as(Replies::Compact, &arguments, envelope)
            .text()
    };
    let computed = |problem: &str| compact("compute", json!({ "problem": problem }));

    assert_eq!(computed("6*7"), "Result: 42");
    assert_eq!(computed("1/3"), "Result: 1/3\nDecimal: 0.3333333333");
    assert_eq!(computed("print(6*7)"), "Result: 42");
    assert_eq!(
        compact("compute", json!({ "problem": "x/3", "format": "latex" })),
        "LaTeX: \\frac{x}{3}"
    );
    for (problem, words) in [
        ("int(x^n, x)", "Conditions: n != -1"),
        ("solve(x^3 = 1, x)", "[Warning: complex roots"),
        ("x^2 = 4", "Read as: solve(x^2 = 4"),
        ("import math; print(math.sin(1))", "not certified"),
        ("print(1); print(2)", "Printed:\n1\n2"),
        ("one_sample_t([1, 2, 4], 0)", "df: 2"),
        ("analyze(735134400)", "divisors: too long to show"),
        ("sinn(1)", "Hint: "),
    ] {
        assert!(computed(problem).contains(words), "{}", computed(problem));
    }

    assert_eq!(
        computed("one_sample_t([1, 2, 4], 0)")
            .matches("rule out")
            .count(),
        1
    );

    let refuted = compact("verify", json!({ "claim": "sqrt(x^2) = x" }));
    assert!(refuted.starts_with("Verified: FALSE") && refuted.contains("Proof: "));
    assert_eq!(refuted.matches("x = -1").count(), 1, "{refuted}");
}

#[test]
fn a_prompt_takes_its_arguments_as_text() {
    let prompt = prompts()
        .find(|prompt| prompt.name == "verify-identity")
        .unwrap();
    assert!(
        prompt
            .message(&json!({ "lhs": "{rhs}", "rhs": "1" }))
            .unwrap()
            .contains("{rhs} = 1")
    );
    assert_eq!(
        prompt.message(&json!({ "lhs": "1" })),
        Err("`rhs` is required".into())
    );
}

#[test]
fn captions_state_only_what_is_there() {
    for (expression, key, expected) in [
        ("tan(x)", "poles", "[-1.5708, 1.5708]"),
        ("tan(x)", "zeros", "[-3.14159, 0, 3.14159]"),
        ("1/(1 - cos(x))", "poles", "[0]"),
        ("ln(x)", "poles", "[0]"),
        ("sin(x)/x", "poles", "[]"),
        ("sin(1/x)", "poles", "[]"),
        ("sin(1/x)", "jumps", "[]"),
        ("x^2/x", "zeros", "[]"),
        ("x^2 + 1e-20", "zeros", "[]"),
        ("(x^2 - 2)^2", "zeros", "[-1.41421, 1.41421]"),
        ("floor(x/3) - 1/2", "zeros", "[]"),
        ("floor(x/3)", "jumps", "[-3, 0, 3]"),
        ("cbrt(x - 1)", "jumps", "[]"),
        ("atan(1/x)", "jumps", "[0]"),
        ("x^3 - 3x", "maxima", "[(-1, 2)]"),
        ("abs(x - 1) + 2", "minima", "[(1, 2)]"),
        ("1/x^2", "maxima", "[]"),
        ("expand((x - 1)^9)", "zeros", "[1]"),
        ("sqrt(1 - x^2)", "domain_ends", "[-1, 1]"),
        ("sqrt(x)^2", "domain_ends", "[0]"),
    ] {
        let envelope = call(
            "plot",
            &json!({ "expression": expression, "x_min": -4, "x_max": 4, "image_format": "svg" }),
        );
        assert_eq!(
            content::plain(&envelope["data"]["curves"][0][key]),
            expected,
            "{key} of {expression}"
        );
    }
}

#[test]
fn curves_break_where_they_should() {
    for (expression, pieces) in [
        ("tan(x)", 7),
        ("1/x", 2),
        ("x^2 + y^2 = 4", 1),
        ("x*y = 1", 2),
        ("atan(1000x)", 1),
    ] {
        assert_eq!(
            call("plot", &json!({ "expression": expression }))["segments"],
            pieces,
            "{expression}"
        );
    }
}

#[test]
fn a_caption_names_what_the_picture_shows() {
    let gain = "20*log10(abs(10/((i*w)^2 + 2*i*w + 10)))";
    for (arguments, words) in [
        (
            json!({ "expression": gain, "x_min": 0.1, "x_max": 100 }),
            "Zeros: w = 4",
        ),
        (
            json!({ "expression": gain, "log": "x" }),
            "Local maxima: (2.82843, 4.43697)",
        ),
        (json!({ "expression": "(x - ln(3))^2" }), "x = 1.09861"),
        (
            json!({ "expression": "10/(s*(s + 1)*(s + 5))", "kind": "bode" }),
            "gain margin 3",
        ),
        (
            json!({ "expression": "x*y", "kind": "contour" }),
            "Levels: -80, -60",
        ),
        (
            json!({ "expression": "x*y", "kind": "heatmap", "log": "x" }),
            "near (9",
        ),
        (json!({ "expression": "y < sqrt(x) or x < -8" }), "over [-1"),
    ] {
        let envelope = call("plot", &arguments);
        assert!(
            text(&envelope, "display").contains(words),
            "{}",
            envelope["display"]
        );
    }
}

#[test]
fn a_spiral_is_shown_whole() {
    let arguments = json!({
        "expression": "[exp(t)*cos(t), exp(t)*sin(t)]",
        "kind": "parametric",
        "t_min": -40,
    });
    let end = call("plot", &arguments)["x_range"][1].as_f64().unwrap();
    assert!(end > std::f64::consts::TAU.exp(), "{end}");
}

#[test]
fn a_letter_that_the_font_lacks_gets_a_warning() {
    let warnings = |title: &str| {
        call("plot", &json!({ "expression": "x", "title": title }))["warnings"].clone()
    };
    assert!(warnings("速度").to_string().contains("font"));
    assert!(warnings("Ωμέγα, скорость").is_null());
}

#[test]
fn a_title_stays_text() {
    let envelope = call(
        "plot",
        &json!({ "expression": "x", "title": "</text><script>\u{0}&" }),
    );
    assert!(text(&envelope, "svg").contains("&lt;/text&gt;&lt;script&gt; &amp;"));
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    for (arguments, message) in [
        (
            json!({ "expression": "x", "x_min": "-1e308", "x_max": "1e308" }),
            "between -1e300 and 1e300",
        ),
        (
            json!({ "expression": "x", "y_min": "inf" }),
            "`y_min` must be a finite real number",
        ),
        (
            json!({ "expression": "x", "x_min": 1, "x_max": 1 }),
            "must be less than",
        ),
        (
            json!({ "expression": "x", "width": 100_000 }),
            "`width` must be from 150 to 4000",
        ),
        (json!({ "expression": "a*x" }), "`a` has no value"),
        (json!({ "expression": "sqrt(-1 - x^2)" }), "nothing to draw"),
    ] {
        let envelope = call("plot", &arguments);
        assert!(
            text(&envelope["error"], "message").contains(message),
            "{}",
            envelope["display"]
        );
    }
}
