//! Tests of series, limits, integrals, sums and transforms.

mod antiderivatives;
mod assumptions;
mod definite;
mod limits;
mod special;
mod sums;

use crate::answer;

/// As `check`, but the answer need only equal the value wanted, by the engine's own zero test.
fn check_values(rows: &[(&str, &str)]) {
    let failure = |(problem, wanted): &(&str, &str)| {
        let got = answer(problem);
        let is_equal = got == *wanted
            || !got.starts_with('!') && answer(&format!("simplify(({got}) - ({wanted}))")) == "0";
        (!is_equal).then(|| format!("{problem}\n    wanted {wanted}\n    got    {got}"))
    };
    let failures: Vec<_> = rows.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn conditions(problem: &str) -> Vec<String> {
    let reply = axiom_api::compute(problem, &axiom_api::Options::default());
    serde_json::from_value(reply["conditions"].clone()).unwrap_or_default()
}
