//! Errors that lead somewhere, and tables of data.

use axiom_api::dispatch::{self, Settings};
use axiom_api::{Options, Session, compute};
use serde_json::{Value as Json, json};

use crate::{answer, shown};

#[test]
fn an_unknown_name_points_to_the_verb_that_does_its_job() {
    for (problem, verb) in [
        ("bode(1/s)", "plot with kind bode"),
        ("sample_size(0.5)", "tt_ind_solve_power"),
        ("ppf(0.975)", "quantile"),
        ("loan_payment(1, 2, 3)", "pmt"),
        ("matrix_determinant([[1]])", "det"),
    ] {
        let reply = compute(problem, &Options::default());
        assert!(
            reply["error"]["hint"].as_str().unwrap().contains(verb),
            "{reply}"
        );
    }
}

#[test]
fn help_searches_the_summaries() {
    assert!(answer(r#"help("greatest common divisor")"#).starts_with("gcd("));
    assert!(answer(r#"help("differential equation")"#).contains("desolve("));
    assert_eq!(answer(r#"help("zzzz")"#), "!unknown_name");
}

fn with_sales(tool: &str, mut arguments: Json) -> Json {
    arguments["data"] =
        json!({ "sales": "Item;Unit price;m\na;1,5;2\nb;2,5;4\nc;5;9\n", "ages": "30\n40\n" });
    dispatch::find(tool)
        .unwrap()
        .call(&arguments, &Settings::default(), &mut Session::new())
}

#[test]
fn a_column_is_a_list_in_every_notation() {
    for (problem, wanted) in [
        ("mean(sales.unit_price)", "3"),
        (r#"dot(sales["Unit price"], sales.m)"#, "58"),
        ("mean(ages) + len(sales.item)", "38"),
        (
            r#"sum([n for name, n in zip(sales.item, sales.m) if name != "a"])"#,
            "13",
        ),
        ("print(max(zip(sales.m, sales['item']))[1])", "c"),
        (r#"Total[sales["m"]]"#, "15"),
        ("mean(sales)", "!bad_argument"),
        ("mean(sales.cost)", "!bad_argument"),
    ] {
        assert_eq!(
            shown(&with_sales("compute", json!({ "problem": problem }))),
            wanted,
            "{problem}"
        );
    }
    assert_eq!(
        with_sales("verify", json!({ "claim": "sum(sales.m) = 15" }))["verified"],
        true
    );
    let plot = with_sales(
        "plot",
        json!({ "expression": "[sales.m, sales.unit_price]" }),
    );
    assert!(shown(&plot).contains("3 points"), "{plot}");
}
