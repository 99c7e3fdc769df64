//! Tests that walk the whole table.

use std::fmt::Write;
use std::time::Duration;

use axiom_core::{Result, budget, notes};
use axiom_eval::{Evaluator, Options, Renderer, Scope, Verb};

use crate::{Verbs, all, help, topics};

fn display(problem: &str) -> Result<String> {
    let options = Options::default();
    notes::take();
    budget::run(Duration::from_secs(60), || {
        let mut evaluator = Evaluator::new(&Verbs, Scope::default(), &options);
        let program = evaluator.read(problem)?;
        let value = evaluator.run(&program)?.value;
        Renderer::new(&options).text(&evaluator.with_decimals(&value)?.unwrap_or(value))
    })?
}

#[test]
fn every_example_gives_its_answer() {
    let mut failures = Vec::new();
    for (problem, answer) in all().map(|verb| verb.example) {
        let found = display(problem);
        if found.as_deref() != Ok(answer) {
            failures.push(format!("{problem} gave {found:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn no_name_is_used_twice() {
    let mut names: Vec<_> = all().flat_map(|verb| verb.names).collect();
    names.sort();
    assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
}

#[test]
fn only_verbs_that_bind_a_variable_or_delay_evaluation_see_syntax() {
    const BINDERS: &str = "subst given diff seq sum product coeff solve csolve zeros linsolve \
        fsolve limit taylor residue integrate iint nintegrate arcLen desolve rsolve minimize \
        maximize argmin argmax analyze_function isolve forall exists nminimize nmaximize \
        ndsolve pdsolve nsum distributed fourier_series";
    const DELAYERS: &str = "piecewise lhs rhs assume assuming simplify spreadsheet gf";

    let sees_syntax = |verb: &&Verb| {
        verb.forms
            .iter()
            .flat_map(|form| form.parameters)
            .any(|parameter| parameter.is_syntax)
    };
    let mut found: Vec<_> = all().filter(sees_syntax).map(Verb::name).collect();
    let mut expected: Vec<_> = BINDERS.split(' ').chain(DELAYERS.split(' ')).collect();
    found.sort_unstable();
    expected.sort_unstable();
    assert_eq!(found, expected);
}

#[test]
fn an_argument_without_a_parameter_is_refused() {
    for (problem, message) in [
        ("nextprime(5, 7)", "nextprime does not take 2 arguments"),
        ("pmt(1%, 12)", "pmt needs `pv`"),
        ("pmt(1%, 12, 1000, pv=5)", "pmt has no place for 1000"),
        ("pmt(1%, 12, pv=5, pv=6)", "pmt has no place for 5"),
        ("mean([1, 2], axis=0)", "mean has no place for axis = 0"),
        (
            "mean([1, 2], {\"axis\": 0})",
            "mean has no parameter `axis`",
        ),
        ("coeff(x^2 + x, x^2, 1)", "expected a variable, but got x^2"),
    ] {
        assert_eq!(
            display(problem).map_err(|error| error.message),
            Err(message.to_owned()),
            "{problem}"
        );
    }
}

const INTRODUCTION: &str = "# Verbs

This page is generated from the verb table: `UPDATE_DOCS=1 cargo test -p axiom-verbs manual`. A test
runs every example.

Letter case and underscores in a name are ignored, except in a name of one letter. In a form, `x?`
is optional, `x...` repeats and `x=` is a keyword. The verbs of finance and statistics also take
their other arguments by name. `help(name)` gives one row, with all its keywords.
[language.md](language.md) describes the input.
";

fn code(text: &str) -> String {
    format!("`{}`", text.replace('|', r"\|"))
}

fn row(verb: &Verb) -> String {
    let forms: Vec<_> = verb.usage().iter().map(|form| code(form)).collect();
    let aliases: Vec<_> = verb.names[1..].iter().map(|name| code(name)).collect();
    let summary = verb
        .summary
        .replace('|', r"\|")
        .replace('*', r"\*")
        .replace('<', r"\<");
    let (problem, answer) = (code(verb.example.0), code(verb.example.1));
    format!(
        "| {} | {summary} | {problem} gives {answer} | {} |\n",
        forms.join(", "),
        aliases.join(" ")
    )
}

fn manual() -> String {
    const HEAD: &str = "| forms | result | example | also |\n| --- | --- | --- | --- |\n";
    let mut page = INTRODUCTION.to_owned();
    for (title, verbs) in topics() {
        write!(page, "\n## {title}\n\n{HEAD}").unwrap();
        page.extend(verbs.iter().map(row));
    }

    let mut functions: Vec<_> = help::function_names().map(code).collect();
    functions.dedup();
    page + "\n## Functions\n\nEach takes its principal branch.\n\n" + &functions.join(" ") + "\n"
}

#[test]
fn the_manual_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/verbs.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, manual()).unwrap();
    }
    let saved = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(
        saved == manual(),
        "docs/verbs.md is out of date: its first lines say how to renew it"
    );
}
