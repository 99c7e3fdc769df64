//! The typed interface.

use std::time::Duration;

use axiom_api::{CancelToken, Engine, ErrorKind, Method, Options, Proof, compute, verify};
use serde_json::Value as Json;

#[test]
fn an_answer_has_the_parts_of_its_envelope() {
    let problem = "integrate(x^n, x)";
    let answer = Engine::new().compute(problem).unwrap();
    assert_eq!(answer.to_string(), "x^(n + 1)/(n + 1)");
    assert_eq!(answer.conditions, ["n != -1"]);
    assert!(answer.check.is_some() && answer.steps.is_none());
    assert_eq!(Json::from(answer), compute(problem, &Options::default()));
}

#[test]
fn a_refutation_is_a_verdict_and_an_open_claim_is_an_error() {
    let claim = "sqrt(x^2) = x";
    let verdict = Engine::new().verify(claim).unwrap();
    assert_eq!((verdict.holds, verdict.proof), (false, Proof::Exact));
    assert_eq!(verdict.counterexample, [("x".to_owned(), "-1".to_owned())]);
    assert_eq!(
        Json::from(verdict),
        verify(claim, Method::Both, &Options::default())
    );

    let open = Engine::new().verify("not isprime(2^(2^n) + 1) or n < 5");
    assert!(open.is_err());
}

#[test]
fn an_error_points_into_the_input() {
    let error = Engine::new().compute("1 + sinn(2)").unwrap_err();
    assert_eq!(
        (error.kind, error.span),
        (ErrorKind::UnknownName, Some(4..11))
    );
    assert!(error.hint.unwrap().contains("sin"));
}

#[test]
fn a_cancelled_request_defines_nothing_and_the_engine_goes_on() {
    let mut engine = Engine::new();
    engine.options.limits.time = Duration::from_secs(3600);
    engine.compute("a := 1").unwrap();

    let token = engine.cancel.clone();
    let canceller = std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(50));
        token.cancel();
    });
    let endless = engine.compute("a := 2; next(n for n in 1..inf if n < 0)");
    canceller.join().unwrap();
    assert_eq!(endless.unwrap_err().kind, ErrorKind::Cancelled);
    assert_eq!(
        engine.verify("1 = 1").unwrap_err().kind,
        ErrorKind::Cancelled
    );

    engine.cancel = CancelToken::new();
    assert_eq!(engine.compute("a").unwrap().display, "1");
}
