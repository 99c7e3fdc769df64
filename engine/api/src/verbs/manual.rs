//! Keeps `docs/verbs.md` equal to the verb table. `UPDATE_DOCS=1 cargo test -p axiom-api --lib manual` rewrites it.

use std::fmt::Write;

use axiom_core::Func;

const INTRODUCTION: &str = "# Verbs

This page is generated from the verb table: `UPDATE_DOCS=1 cargo test -p axiom-api --lib manual`. A test runs every example.

Letter case and underscores in a name are ignored, except in a name of one letter. In a form, `x?` is optional, `x...` repeats and `x=` is a keyword.
`L` is a list and `D` a distribution. `help(name)` gives one row. [language.md](language.md) describes the input.
";

fn code(text: &str) -> String {
    format!("`{}`", text.replace('|', r"\|"))
}

fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for (title, verbs) in super::topics() {
        write!(
            page,
            "\n## {title}\n\n| forms | result | example | also |\n| --- | --- | --- | --- |\n"
        )
        .unwrap();
        for verb in *verbs {
            let forms: Vec<_> = verb
                .parameters
                .split(" | ")
                .map(|form| code(&format!("{}({form})", verb.name())))
                .collect();
            let aliases: Vec<_> = verb.names[1..].iter().map(|name| code(name)).collect();
            let summary = verb
                .summary
                .replace('|', r"\|")
                .replace('*', r"\*")
                .replace('<', r"\<");
            let (problem, answer) = (code(verb.example.0), code(verb.example.1));
            writeln!(
                page,
                "| {} | {summary} | {problem} gives {answer} | {} |",
                forms.join(", "),
                aliases.join(" ")
            )
            .unwrap();
        }
    }
    let functions = Func::ALL
        .iter()
        .filter(|function| **function < Func::Piecewise);
    let mut names: Vec<_> = functions.map(|function| code(function.name())).collect();
    names.dedup();
    page + "\n## Functions\n\nEach takes its principal branch.\n\n" + &names.join(" ") + "\n"
}

#[test]
fn the_manual_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/verbs.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, page()).unwrap();
    }
    let saved = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(
        saved == page(),
        "docs/verbs.md is out of date: run UPDATE_DOCS=1 cargo test -p axiom-api --lib manual"
    );
}
