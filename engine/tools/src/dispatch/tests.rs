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
