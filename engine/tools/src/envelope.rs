//! The JSON envelope of an answer, a verdict or a failure.

use axiom_core::{Code, Error};
use axiom_grammar::Span;
use axiom_verify::Proof;
use serde_json::{Map, Value as Json, json};

use crate::{Answer, Step, Verdict};

/// What `verification` says of a script that printed a double.
pub(crate) const UNCERTIFIED: &str = "computed in doubles, so the digits are not certified";

/// The envelope that reports an error.
pub fn failure(error: &Error) -> Json {
    json!({
        "success": false,
        "display": error.message,
        "data": { "error": error.message },
        "error": {
            "code": error.code.name(),
            "message": error.message,
            "hint": error.hint,
            "span": error.span.map(|span| [span.start, span.end]),
            "retryable": error.code == Code::Busy,
        },
    })
}

/// As [`failure`], with the line of `input` that is at fault and a caret under the span.
pub fn failure_in(error: &Error, input: &str) -> Json {
    let mut envelope = failure(error);
    if let Some(caret) = error.span.and_then(|span| caret(input, span)) {
        envelope["error"]["caret"] = caret.into();
    }
    envelope
}

fn caret(input: &str, span: Span) -> Option<String> {
    const CONTEXT: usize = 40;
    let visible = |character: char| match character {
        '\t' | '\r' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    let line = |text: &str, most: usize| {
        text.chars()
            .take_while(|&c| c != '\n')
            .take(most)
            .map(visible)
            .collect()
    };

    let before: Vec<char> = input
        .get(..span.start)?
        .chars()
        .rev()
        .take_while(|&c| c != '\n')
        .take(CONTEXT)
        .collect();
    let marked: Vec<char> = line(input.get(span.start..span.end)?, CONTEXT);
    let rest: Vec<char> = line(&input[span.start..], 2 * CONTEXT);

    let source: String = before
        .iter()
        .rev()
        .copied()
        .map(visible)
        .chain(rest)
        .collect();
    let underline = " ".repeat(before.len()) + &"^".repeat(marked.len().max(1));
    (!source.trim().is_empty()).then(|| format!("{source}\n{underline}"))
}

/// The envelope of a claim that was not decided, or not run.
pub fn undecided(error: &Error, claim: &str) -> Json {
    json!({
        "verified": false,
        "evaluated": false,
        "display": "unknown",
        "confidence": "low",
        "explanation": error.message,
        "checks_performed": [],
        "proof": null,
        "counterexample": null,
        "error": failure_in(error, claim)["error"],
    })
}

/// An object of the entries that are there, in their order.
fn object<const N: usize>(entries: [(&str, Option<Json>); N]) -> Json {
    let mut object = Map::with_capacity(N);
    object.extend(
        entries
            .into_iter()
            .filter_map(|(key, entry)| Some((key.to_owned(), entry?))),
    );
    object.into()
}

fn unless_empty(texts: Vec<String>) -> Option<Json> {
    (!texts.is_empty()).then(|| texts.into())
}

impl From<Answer> for Json {
    fn from(answer: Answer) -> Self {
        let verification = match answer.check {
            Some(check) => json!({ "status": "verified", "check": check }),
            None if answer.has_uncertified_digits => json!({
                "status": "skipped",
                "check": UNCERTIFIED,
            }),
            None => json!({ "status": "skipped", "check": "direct computation" }),
        };
        let step =
            |step: Step| json!({ "rule": step.rule, "before": step.before, "after": step.after });

        object([
            ("success", Some(true.into())),
            ("result_type", Some(answer.result_type.into())),
            ("display", Some(answer.display.into())),
            ("printed", answer.printed.map(Json::from)),
            (
                "printed_more",
                (!answer.is_sole_value).then_some(true.into()),
            ),
            ("decimal", answer.decimal.map(Json::from)),
            ("latex", Some(answer.latex.into())),
            ("data", Some(answer.data.into())),
            ("method", Some(answer.method.into())),
            ("interpreted", Some(answer.interpreted.as_str().into())),
            ("giac_command", Some(answer.interpreted.into())),
            ("verification", Some(verification)),
            ("conditions", unless_empty(answer.conditions)),
            ("warnings", unless_empty(answer.warnings)),
            (
                "steps",
                answer
                    .steps
                    .map(|steps| steps.into_iter().map(step).collect()),
            ),
        ])
    }
}

impl From<Verdict> for Json {
    fn from(verdict: Verdict) -> Self {
        let witness: Map<_, _> = verdict
            .counterexample
            .into_iter()
            .map(|(name, value)| (name, value.into()))
            .collect();
        let confidence = if verdict.proof == Proof::Sampled {
            "medium"
        } else {
            "high"
        };

        object([
            ("verified", Some(verdict.holds.into())),
            ("evaluated", Some(true.into())),
            ("display", Some(verdict.holds.to_string().into())),
            ("confidence", Some(confidence.into())),
            ("explanation", Some(verdict.explanation.into())),
            ("checks_performed", Some(verdict.checks.into())),
            ("proof", Some(verdict.proof.name().into())),
            (
                "counterexample",
                Some(if witness.is_empty() {
                    Json::Null
                } else {
                    witness.into()
                }),
            ),
            ("interpreted", Some(verdict.interpreted.into())),
            ("correct_value", verdict.correct_value.map(Json::from)),
            ("failed_step", verdict.failed_step.map(Json::from)),
            ("conditions", unless_empty(verdict.conditions)),
            ("warnings", unless_empty(verdict.warnings)),
        ])
    }
}
