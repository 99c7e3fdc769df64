//! Cells, in which `verify`, `plot` and `steps` stand among other statements.

use axiom_api::Session;
use axiom_api::dispatch::{self, Lookup, Settings};

/// The first line of each output of each cell, in one session.
fn shown(cells: &[&str]) -> Vec<String> {
    let (mut settings, mut session) = (Settings::default(), Session::new());
    settings.image_format = Some("svg".into());
    let mut lines = Vec::new();
    for cell in cells {
        let envelope = dispatch::run_cell(cell, &settings, &mut session);
        for output in dispatch::cell_outputs(cell, &envelope, 1) {
            let texts = [
                &output["data"]["text/plain"],
                &output["text"],
                &output["evalue"],
            ];
            let text = texts.into_iter().find_map(|text| text.as_str()).unwrap();
            lines.push(text.lines().next().unwrap_or_default().to_owned());
        }
    }
    lines
}

#[test]
fn commands_are_ordinary_statements() {
    const TRUE: &str = "Verified: TRUE ✓";
    const LINE: &str = "Plot of f(x) = 2*x over [0, 1]";
    let rows: &[(&[&str], &[&str])] = &[
        (&["a := 2\nverify(a = 2)", "a"], &[TRUE, "2"]),
        (
            &["a = 2; b = 3\nverify(a*b = 6); verify(a = b)"],
            &[TRUE, "Verified: FALSE ✗"],
        ),
        (
            &["# a line\nf(x) = 2x\nplot(f(x), x, 0, 1)  # drawn", "f(4)"],
            &[LINE, "8"],
        ),
        (
            &["diff(x^2, x)\nplot(ans, x, 0, 1)\n1 + 1"],
            &["2*x", LINE, "2"],
        ),
        (&["assume(p > 0)\nverify(sqrt(p^2) = p)"], &[TRUE]),
        (&["x^2 = 4\nverify(2^2 = 4)"], &["{-2, 2}", TRUE]),
        (&["s = 0\nfor k in 1..4: s += k\nverify(s = 10)"], &[TRUE]),
        (&["a := 3\nsteps(diff(x^a, x))"], &["3*x^2"]),
        (
            &["import math\nn = math.comb(2, 1)\nplot(n*x, x, 0, 1)\nprint(n)"],
            &[LINE, "2"],
        ),
        (
            &["%%python\nn = 2\nprint('first')\nverify(n == 2)"],
            &["first", TRUE],
        ),
        (
            &["%%wolfram\nc = 2;\nPlot[c x, {x, 0, 1}]", "c"],
            &[LINE, "2"],
        ),
        (&["# only a note", "import math"], &[]),
        (&["def verify(n): return n + 1\nverify(1)"], &["2"]),
        (
            &["a := 2\nverify(a = 2)\n1/0", "a"],
            &[TRUE, "division by zero", "a"],
        ),
    ];
    for (cells, expected) in rows {
        assert_eq!(shown(cells), *expected, "{cells:?}");
    }
}

#[test]
fn a_command_inside_an_expression_is_explained() {
    let reply = dispatch::run_cell("[verify(1 = 1)]", &Settings::default(), &mut Session::new());
    let hint = reply["error"]["hint"].as_str().unwrap();
    assert!(hint.contains("statement of its own"), "{reply}");
}

#[test]
fn help_has_the_commands() {
    let lines = shown(&["help()", "help(plot)", "help(\"verify\")"]);
    assert_eq!(lines[0], "In a cell: verify plot steps");
    assert!(lines[1].starts_with("plot(f)") && lines[2].starts_with("verify(claim)"));

    let Lookup::Found { options, .. } = dispatch::look_up("plot") else {
        panic!("plot has no help");
    };
    assert!(options.contains(&"y_max".into()));
    for (query, name) in [
        ("graph", "plot"),
        ("Determinant", "det"),
        ("nextpr", "nextprime"),
    ] {
        assert_eq!(dispatch::search_help(query)[0].names[0], name);
    }
    for entry in &dispatch::search_help("")[..3] {
        let reply = dispatch::run_cell(
            entry.example.unwrap(),
            &Settings::default(),
            &mut Session::new(),
        );
        assert!(dispatch::is_answer(&reply), "{reply}");
    }
}
