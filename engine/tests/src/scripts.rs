//! What Python scripts do that CPython is no oracle for: the choice of language, the reply, the limits,
//! exact floats, and names that pass to formulas. `benches/scripts` compares the rest with CPython.

use std::time::Duration;

use axiom_api::dispatch::{self, Style, View};
use axiom_api::{Engine, ErrorKind, Language, Options, compute};
use serde_json::Value as Json;

use crate::{check, check_cells, reply_in};

fn reply(script: &str) -> Json {
    compute(script, &Options::default())
}

#[test]
fn a_text_is_a_script_if_it_is_python_with_an_import_a_block_or_a_print() {
    check(&[
        ("[1, 2] + [3, 4]", "[4, 6]"),
        ("print([1, 2] + [3, 4])", "[1, 2, 3, 4]"),
        ("import math\n[1, 2] * 2", "[1, 2, 1, 2]"),
        ("def twice(v): return v * 2\ntwice([1])", "[1, 1]"),
        ("print(2x + x)", "3*x"),
        ("n = 4; s = 0\nfor k in 1..n: s += k\ns", "10"),
    ]);
}

#[test]
fn the_language_can_be_fixed() {
    assert_eq!(
        reply_in(Language::Formula, "print([1, 2] + [3, 4])")["display"],
        "[4, 6]"
    );
    assert_eq!(
        reply_in(Language::Python, "[1, 2] + [3]")["display"],
        "[1, 2, 3]"
    );
    assert_eq!(reply_in(Language::Python, "2^10")["display"], "8");
    assert_eq!(
        reply_in(Language::Python, "isprime(7)")["error"]["code"],
        "unknown_name"
    );
    assert_eq!(reply_in(Language::Python, "2x")["error"]["code"], "syntax");
}

#[test]
fn verbs_and_symbols_stand_behind_pythons_names() {
    check(&[
        (
            "print([n for n in range(10) if isprime(n)])",
            "[2, 3, 5, 7]",
        ),
        ("print(integrate(x**2, x, 0, 3))", "9"),
        ("print(solve(x**2 == 4, x))", "[-2, 2]"),
        ("print(solve([x + y == 3, x - y == 1], [x, y]))", "[[2, 1]]"),
        ("print(csolve(x**2 + 1 == 0, x))", "[-i, i]"),
        ("print(math.comb(5, 2) + np.array([1, 2]).sum())", "13"),
        ("print(sum(k**2, k, 1, 3))", "14"),
        ("def gcd(a, b): return 0\nprint(gcd(4, 6))", "0"),
        ("import math\nprint(diff(theta**2, theta))", "2*theta"),
        ("import math\nprint(radius + 1)", "!unknown_name"),
        ("print(total)\ntotal = 1", "!unknown_name"),
    ]);
}

#[test]
fn sympys_declarations_need_no_import() {
    check(&[
        ("x = symbols('x'); print(diff(x**3, x))", "3*x^2"),
        ("x = Symbol('x', positive=True); print(sqrt(x**2))", "x"),
        ("f = Function('f'); print(diff(f(x), x))", "f'(x)"),
        (
            "y = Function('y'); print(dsolve(y(x).diff(x) - y(x), y(x), ics={y(0): 2}).rhs)",
            "2*exp(x)",
        ),
        ("print(S(1)/3 + exp(I*pi))", "-2/3"),
        ("print(ifactor(12))", "2^2*3"),
        ("print(ifactor(12) + 1)", "13"),
    ]);
}

#[test]
fn a_verbs_matrix_keeps_its_arithmetic() {
    check_cells(&[
        (
            "A = Matrix([[1, 2], [2, 4]]); print(A*A)",
            "[[5, 10], [10, 20]]",
        ),
        ("print(A[1, 0], A.det())", "[2, 0]"),
        ("print(A.copy() * 2)", "[[2, 4], [4, 8]]"),
        ("print(A[:1] * 2)", "[[2, 4]]"),
        ("print(A.nullspace()[0] * 2)", "[-4, 2]"),
        ("print(integrate(A*x, x, 0, 2) * 2)", "[[4, 8], [8, 16]]"),
        ("print(divisors(2) * 2)", "[1, 2, 1, 2]"),
    ]);
}

#[test]
fn a_caret_is_exclusive_or_only_for_an_author_who_knows_python() {
    check(&[
        ("print(2*3^2)", "18"),
        ("print(2*3^2, 2**3)", "[4, 8]"),
        ("import math\nprint(5 ^ 1)", "4"),
        ("import math\nprint(diff(2*x^3, x))", "6*x^2"),
        ("import math\nprint(5 ^ 1)\nprint(x^2)", "!ambiguous"),
    ]);
    assert!(
        reply("print(2^10)")["warnings"][0]
            .as_str()
            .unwrap()
            .contains("power")
    );
}

#[test]
fn floats_are_exact_while_that_is_cheap() {
    let exact = reply("print(0.1 + 0.2 == 0.3, int(0.29 * 100), 0.1 + 0.2, round(2.675, 2))");
    assert_eq!(exact["printed"], "True 29 0.3 2.68\n");
    assert_eq!(exact["warnings"].as_array().unwrap().len(), 2);
    assert_eq!(reply("print(0.5 + 0.25 == 0.75)").get("warnings"), None);
    let key = reply("print(math.sqrt(2) * 0 + 0.1 * 3 in {0.1 * 3})");
    assert!(key["warnings"][0].as_str().unwrap().starts_with("a key"));
    assert_eq!(reply("print(1/3 + 1/4)")["display"], "7/12");

    let steps = reply("y = 1.0\nfor _ in range(1000): y += 0.001 * y\nprint(y)");
    assert_eq!(steps["printed"], "2.716923932235896\n");
    assert!(
        steps["verification"]["check"]
            .as_str()
            .unwrap()
            .contains("not certified")
    );
}

#[test]
fn quiet_gives_one_value_in_our_syntax_and_more_as_it_was_printed() {
    let mut style = Style::default();
    style.view = View::Quiet;
    let quiet = |script| {
        dispatch::find("compute")
            .unwrap()
            .printed(&reply(script), style)
            .output
    };
    assert_eq!(quiet("print(3 > 2)"), "true\n");
    assert_eq!(quiet("for k in range(3): s = k\ns / 4"), "1/2\n");
    assert_eq!(quiet("print('sum:', 3 / 4)"), "sum: 0.75\n");
    assert_eq!(
        quiet("print(1, 2, sep='\\t')\nprint({1: 2})"),
        "1\t2\n{1: 2}\n"
    );
    assert_eq!(quiet("a = [1]\nprint(a)\na.append(2)"), "[1]\n");
}

#[test]
fn an_error_has_pythons_name_the_line_and_what_was_printed() {
    let error = Engine::new()
        .compute("def f(n):\n    return 1 // n\nprint(f(1))\nprint(f(0))")
        .unwrap_err();
    assert_eq!(error.kind, ErrorKind::Undefined);
    assert_eq!(
        error.message,
        "ZeroDivisionError: integer division or modulo by zero (line 2)"
    );
    assert_eq!(error.printed.as_deref(), Some("1\n"));

    let broken = reply("import math\nfor k in range(3)\n    print(k)");
    assert!(
        broken["display"]
            .as_str()
            .unwrap()
            .starts_with("SyntaxError"),
        "{broken}"
    );
}

#[test]
fn an_absent_feature_is_refused_by_name_and_cannot_be_caught() {
    for (line, name) in [
        ("import os", "`os`"),
        ("open('f')", "`open`"),
        ("'a'.encode()", "`str.encode`"),
    ] {
        let refusal = reply(&format!(
            "try:\n    {line}\nexcept BaseException:\n    print(0)"
        ));
        assert_eq!(refusal["error"]["code"], "unsolved");
        let message = refusal["display"].as_str().unwrap();
        assert!(
            message.contains(name) && message.ends_with("(line 2)"),
            "{message}"
        );
    }
}

#[test]
fn what_would_run_differently_is_refused() {
    check(&[
        (
            "def g():\n    try: yield 1\n    finally: print(2)\nnext(g())",
            "!unsolved",
        ),
        (
            "class A: __n = 1\nclass B(A): __n = 2\nprint(B)",
            "!unsolved",
        ),
        ("class A: pass\nA.__getattr__ = max\nprint(1)", "!unsolved"),
        ("import re\nre.match('(a*)*', 'aa')", "!unsolved"),
        ("import re\nre.match(r'\\w', 'é')", "!unsolved"),
    ]);
}

#[test]
fn a_script_that_is_stopped_keeps_what_it_printed() {
    let mut options = Options::default();
    options.limits.time = Duration::from_millis(500);
    for runaway in [
        "while True: pass",
        "def f(n): return f(n + 1)\nf(0)",
        "a = [0] * 10**10",
        "s = 'a'\nwhile True: s += s",
        "print(9**9**9)",
        "a = [1]\nfor _ in range(99): a = [a, a]\nprint(a)",
        "sum(iter(int, 1))",
        "import re\nre.match('(a+)+b', 'a' * 99)",
        "while True:\n    try: 1/0\n    except: pass",
    ] {
        let stopped = compute(&format!("print('so far')\n{runaway}"), &options);
        assert!(
            matches!(stopped["error"]["code"].as_str(), Some("limit" | "timeout")),
            "{stopped}"
        );
        assert_eq!(stopped["printed"], "so far\n");
    }
}

#[test]
fn deep_values_are_freed_and_long_output_is_cut() {
    check(&[(
        "a = []\nfor _ in range(200_000): a = [(a,)]\nprint(len(a))",
        "1",
    )]);
    let long = reply("for k in range(50_000): print(k)");
    assert_eq!(long["display"], "49999");
    assert!(
        long["printed"]
            .as_str()
            .unwrap()
            .ends_with("cut at the limit of 100000 characters]\n")
    );
}

#[test]
fn a_pasted_script_reads_like_a_clean_one() {
    check(&[
        ("```python\nprint(1 + 1)\n```\n", "2"),
        ("    x = 2\n    if x:\n        print(x)", "2"),
        ("\u{feff}x = 2\r\nif x:\r\n\tprint(x)\r\n", "2"),
    ]);
}

#[test]
fn names_pass_between_scripts_and_formulas() {
    check_cells(&[
        ("a := 3", "3"),
        ("f(t) := t^2 + 1", "(t) -> t^2 + 1"),
        (
            "squares = [f(k) for k in range(a)]\nprint(squares)",
            "[1, 2, 5]",
        ),
        ("sum(squares)", "8"),
        ("def g(x): return a * x**2", "<function g>"),
        ("integrate(g(u), u, 0, 1)", "1"),
        ("squares := [7]", "[7]"),
        ("print(squares + [ans])", "[7, [7]]"),
    ]);
}

#[test]
fn later_cells_see_the_objects_of_earlier_ones() {
    check_cells(&[
        (
            "class Node:\n    def __init__(self): self.next = self\nnode = Node()\nsame = node\nages = {'a': 1}\nprint(0)",
            "0",
        ),
        ("print(node.next.next is same)", "true"),
        ("ages['a'] + 1", "2"),
        ("ages['b'] = 5\nprint(1 / 0)", "!undefined"),
        ("len(ages)", "1"),
    ]);
}

#[test]
fn a_formula_warns_that_it_drops_what_a_scripts_function_changed() {
    let mut engine = Engine::new();
    let script = "seen = []\ndef note(k): seen.append(k); return k\ndef size(k): return len(seen)";
    engine.compute(script).unwrap();
    assert!(engine.compute("note(1)").unwrap().warnings[0].contains("not kept"));
    assert!(engine.compute("size(1)").unwrap().warnings.is_empty());
}

#[test]
fn solve_loses_no_solution_in_silence() {
    let script = |line: &str| {
        format!(
            "from sympy import *\nx, y, z = symbols('x y z')\nr, s = symbols('r s', real=True)\n{line}"
        )
    };
    check(&[
        (&script("print(solve(re(x) - 1))"), "!unsolved"),
        (&script("print(len(solve([x*y, x*z], [x, y, z])))"), "2"),
    ]);
    for (line, warning) in [
        ("solve(abs(x) - 2)", "real numbers only"),
        ("solve(abs(r) - s, r)", "for granted"),
        ("solve(r**(r - 1) - 1)", "may be missing"),
    ] {
        let reply = reply(&script(line));
        assert!(reply["warnings"].to_string().contains(warning), "{reply}");
    }
}

#[test]
fn a_scripts_function_does_not_branch_on_a_formulas_variable() {
    check_cells(&[
        ("def h(n): return 1 if n == 0 else n", "<function h>"),
        ("h(0) + h(5)", "6"),
        ("subst(h(k), k = 0)", "!unsolved"),
    ]);
}
