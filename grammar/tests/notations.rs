//! Snapshots of the syntax tree, one file for each notation.
//!
//! After a change that is meant, `UPDATE_EXPECT=1 cargo test -p axiom-grammar` rewrites the files.

use axiom_grammar::{Clause, Node, Syntax, Vocabulary, parse};
use expect_test::{ExpectFile, expect_file};

const FUNCTIONS: &str = "abs binomial cos diff gcd integrate limit log range round sin solve sqrt";

/// A small stand-in for the engine's tables.
struct Names;

impl Vocabulary for Names {
    fn is_function(&self, name: &str) -> bool {
        FUNCTIONS
            .split(' ')
            .any(|known| known.eq_ignore_ascii_case(name))
    }

    fn has_dialects(&self) -> bool {
        true
    }

    fn is_unit(&self, name: &str) -> bool {
        matches!(
            name,
            "m" | "km" | "mi" | "ft" | "in" | "s" | "kg" | "K" | "degC"
        )
    }

    fn takes_keywords(&self, name: &str) -> bool {
        name == "binomial"
    }

    fn has_keyword(&self, _function: &str, keyword: &str) -> bool {
        matches!(keyword, "digits" | "dir" | "n" | "k")
    }

    fn max_nesting(&self) -> usize {
        8
    }
}

/// The kind of a node, with what it holds besides its children.
fn label(node: &Node) -> String {
    let debug = format!("{:?}", node.syntax);
    let kind = debug.split('(').next().unwrap();
    let detail = match &node.syntax {
        Syntax::Number(_) | Syntax::Name(_) | Syntax::Text(_) => node.to_string(),
        Syntax::Call(name, _) | Syntax::Method(name, _) | Syntax::Keyword(name, _) => name.clone(),
        Syntax::Control(control) => control.parts().0.into(),
        Syntax::Compare(_, rest) => rest.iter().map(|(sign, _)| format!("{sign} ")).collect(),
        Syntax::Comprehension(_, clauses) => clauses.iter().map(clause_label).collect(),
        _ => String::new(),
    };
    format!("{kind} {detail}").trim_end().into()
}

fn clause_label(clause: &Clause) -> String {
    match clause {
        Clause::For { names, .. } => format!("for {} ", names.join(", ")),
        Clause::If(_) => "if ".into(),
    }
}

/// One line for each node, with its span, and its children indented below it.
fn write_tree(node: &Node, depth: usize, out: &mut String) {
    let indent = "  ".repeat(depth);
    *out += &format!(
        "{indent}{} @{}..{}\n",
        label(node),
        node.span.start,
        node.span.end
    );
    node.for_each_child(|child| write_tree(child, depth + 1, out));
}

fn check(snapshot: ExpectFile, texts: &[&str]) {
    let mut out = String::new();
    for text in texts {
        for line in text.split('\n') {
            out += format!("> {line}").trim_end();
            out += "\n";
        }

        match parse(text, &Names) {
            Ok(program) => {
                for statement in &program.statements {
                    write_tree(statement, 0, &mut out);
                }
                for warning in &program.warnings {
                    out += &format!("warning: {warning}\n");
                }
            }
            Err(error) => {
                let (start, end) = (error.span.start, error.span.end);
                out += &format!("{:?} @{start}..{end}: {}\n", error.problem, error.message);
                if let Some(hint) = error.hint {
                    out += &format!("hint: {hint}\n");
                }
            }
        }
        out += "\n";
    }
    snapshot.assert_eq(&out);
}

#[test]
fn plain() {
    check(
        expect_file!["snapshots/plain.txt"],
        &[
            "1 + 2*x - y/3",
            "-x^2^3",
            "2x(x + 1)",
            "|x - 1| <= 2 < y",
            "n! mod 7",
            "f(x) := x^2; f(0.50)",
            "[1 2; 3 4][0]",
            "not a and b or c",
            "limit(1/x, x, 0, +)",
            "round(x, digits=2, y=3)",
            "1/2x",
        ],
    );
}

#[test]
fn pasted() {
    check(
        expect_file!["snapshots/pasted.txt"],
        &[
            "x² − 3×4 ≤ π",
            "√2 + 1½",
            "1,234.5 + 0x1f",
            "0.1(6)",
            "30°15'",
            "15% of 80",
            "x = 1 ± 2",
            "x ∈ (0, 1]",
            "a ≡ b (mod 5)",
            "sin^2 x + sin 2x cos x",
            "12 x 5",
            "```\n1 + 1\n```",
        ],
    );
}

#[test]
fn latex() {
    check(
        expect_file!["snapshots/latex.txt"],
        &[
            r"$\frac{a + 1}{2b}$",
            r"\frac1\sqrt2",
            r"\sqrt[3]{x_1} \cdot \binom{n}{2}",
            r"\int_0^1 x^2 \, dx",
            r"\sum_{k=1}^{n} k^2 + k + 1",
            r"\lim_{x \to 0^+} \frac{\sin x}{x}",
            r"\frac{d^2}{dx^2} x^3",
            r"\log_2 8",
            r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}",
            r"\begin{cases} x & x > 0 \\ 0 & \text{otherwise} \end{cases}",
        ],
    );
}

#[test]
fn python() {
    check(
        expect_file!["snapshots/python.txt"],
        &[
            "import sympy as sp\nx = sp.symbols(\"x\", positive=True)\nsp.diff(x**2, x)",
            "[k**2 for k in range(5) if k % 2 == 0]",
            "f = lambda x, y: x // y",
            "(x + 1).subs(x, 2).doit()",
            "L[1:]",
            "np.std([1, 2]) + M.T",
            "def f(n):\n    if n < 2:\n        return 1\n    else:\n        return n\nf(3)",
            "for k in 1..3: s += k",
            "while k < 9: k += 1",
        ],
    );
}

#[test]
fn wolfram() {
    check(
        expect_file!["snapshots/wolfram.txt"],
        &[
            "Integrate[Sin[x], {x, 0, Pi}]",
            "Log[2, 8]",
            "f[x_] := x^2",
            "x^2 /. x -> 3",
            "{1, 2, 3}[[2]]",
            "Select[{1, 2}, # > 1 &]",
            "Solve[x^2 == 4, x, Integers]",
            "Limit[1/x, x -> 0, Direction -> -1]",
            "{{1, 2}, {3, 4}} // Inverse",
        ],
    );
}

#[test]
fn spreadsheet() {
    check(
        expect_file!["snapshots/spreadsheet.txt"],
        &[
            "=LOG(100)",
            "=SUM(1; 2)*5%",
            "=IF(1 > 2, 3, 4)",
            "=NORM.S.INV(0.975)",
            "COMBIN(5, 2)",
        ],
    );
}

#[test]
fn english() {
    check(
        expect_file!["snapshots/english.txt"],
        &[
            "what is 2 plus the square root of 9?",
            "solve x^2 = 4 for x",
            "integral of x^2 from 0 to 1",
            "gcd of 12 and 18",
            "is 91 prime",
            "binomial cdf n=10 k=3",
        ],
    );
}

#[test]
fn units() {
    check(
        expect_file!["snapshots/units.txt"],
        &[
            "5 km to mi",
            "9.8 m/s^2 * 2 kg",
            "5 ft 11 in",
            "20 °C to K",
            "2 m + x",
        ],
    );
}

#[test]
fn errors() {
    check(
        expect_file!["snapshots/errors.txt"],
        &[
            "",
            "(1 + 2",
            "1 + 2)",
            "1 +",
            "|x",
            "2 3",
            "5!=120",
            "0.5(4)",
            r"\foo{x}",
            "=-x^2",
            "5 km to nowhere",
            "tell me something",
            "((((((((((1))))))))))",
        ],
    );
}
