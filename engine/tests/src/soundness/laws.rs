//! Laws that hold over the whole verb table. The problems are the verbs' own examples, each with
//! one of its numbers made a variable.

use std::collections::BTreeSet;

use axiom_api::{Method, Options, verify};

use crate::answer;

/// The variable that takes the place of a number. No example uses it.
const HOLE: &str = "q1";

/// Negative, zero and boundary values. Each is small, so that no example becomes slow.
const VALUES: [i64; 4] = [-1, 0, 1, 3];

fn examples() -> BTreeSet<&'static str> {
    let verbs = axiom_verbs::names()
        .into_iter()
        .filter_map(axiom_verbs::find);
    verbs.map(|verb| verb.example.0).collect()
}

/// The example with [`HOLE`] in the place of each of its whole numbers in turn.
fn with_holes(example: &str) -> Vec<String> {
    let is_word = |letter: char| letter.is_alphanumeric() || "._\"".contains(letter);
    let mut templates = Vec::new();
    let mut start = 0;
    for word in example.split_inclusive(|letter| !is_word(letter)) {
        let digits = word.trim_end_matches(|letter| !is_word(letter));
        if digits.parse::<u64>().is_ok() {
            let (before, after) = (&example[..start], &example[start + digits.len()..]);
            templates.push(format!("{before}({HOLE}){after}"));
        }
        start += word.len();
    }
    templates
}

/// The templates that have an answer while the hole is a symbol.
fn symbolic_templates() -> Vec<String> {
    let is_expression = |example: &&str| !example.contains(';');
    let templates = examples()
        .into_iter()
        .filter(is_expression)
        .flat_map(with_holes);
    let found: Vec<_> = templates
        .filter(|template| !is_refusal(&answer(template)))
        .collect();
    assert!(found.len() > 200, "only {} templates", found.len());
    found
}

fn is_refusal(answer: &str) -> bool {
    answer.starts_with('!')
}

fn is_refuted(claim: &str) -> bool {
    verify(claim, Method::Both, &Options::default())["data"]["verdict"] == false
}

/// Reports every pair of problems that both have an answer, and not the same one.
fn require_agreement(pairs: impl IntoIterator<Item = (String, String)>) {
    let (mut compared, mut failures) = (0, Vec::new());
    for (problem, reference) in pairs {
        let found = answer(&problem);
        if is_refusal(&found) {
            continue;
        }
        let wanted = answer(&reference);
        if is_refusal(&wanted) {
            continue;
        }
        compared += 1;
        if found != wanted && is_refuted(&format!("({found}) == ({wanted})")) {
            failures.push(format!("{problem}\n    gave {found}\n    not  {wanted}"));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
    assert!(compared > 100, "only {compared} pairs had answers");
}

#[test]
fn substituting_afterwards_is_substituting_first() {
    require_agreement(symbolic_templates().into_iter().flat_map(|template| {
        VALUES.map(|value| {
            (
                format!("subst({template}, {HOLE} = {value})"),
                template.replace(HOLE, &value.to_string()),
            )
        })
    }));
}

#[test]
fn a_closed_form_is_the_terms_added_up() {
    require_agreement(symbolic_templates().into_iter().flat_map(|template| {
        [-1, 1].map(|first| {
            (
                format!("s1 := sum({template}, {HOLE}, {first}, m1); subst(s1, m1 = 4)"),
                format!("sum({template}, {HOLE}, {first}, 4)"),
            )
        })
    }));
}

#[test]
fn a_nested_call_is_the_steps_in_turn() {
    let outer_calls = ["diff(#, q1)", "limit(#, q1, 1)", "subst(#, q1 = 0)"];
    require_agreement(symbolic_templates().into_iter().flat_map(|inner| {
        outer_calls.map(|outer| {
            (
                outer.replace('#', &inner),
                format!("s1 := {inner}; {}", outer.replace('#', "s1")),
            )
        })
    }));
}

#[test]
fn verify_never_refutes_the_answer_of_compute() {
    let variants = symbolic_templates()
        .into_iter()
        .flat_map(|template| [template.replace(HOLE, "3"), template.replace(HOLE, "-1")]);
    let problems = examples().into_iter().map(str::to_owned).chain(variants);
    let refuted: Vec<_> = problems
        .filter(|problem| !problem.contains(';'))
        .map(|problem| (answer(&problem), problem))
        .filter(|(found, _)| !is_refusal(found))
        .map(|(found, problem)| format!("({problem}) = ({found})"))
        .filter(|claim| is_refuted(claim))
        .collect();
    assert!(refuted.is_empty(), "\n{}", refuted.join("\n"));
}
