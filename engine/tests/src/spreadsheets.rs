//! Spreadsheet formulas. `benches/spreadsheet/compare.py` records the values of LibreOffice Calc.

use axiom_api::{Domain, Language, Options, compute};

use crate::{check, reply_in, shown};

/// Whether the engine has the value of Calc: a number, a text in quotes, or `error`.
fn agrees(formula: &str, wanted: &str) -> bool {
    let mut options = Options::default();
    options.domain = Domain::Numeric;
    let got = shown(&compute(formula, &options));
    if wanted == "error" {
        return got == "!undefined";
    }
    let Ok(wanted) = wanted.parse::<f64>() else {
        return got == wanted.trim_matches('"');
    };

    let got = got.replace("true", "1").replace("false", "0");
    got.parse()
        .is_ok_and(|got: f64| (got - wanted).abs() <= 1e-7 * wanted.abs() + 1e-11)
}

#[test]
fn functions_have_the_recorded_values() {
    let rows = include_str!("spreadsheets.tsv").lines();
    let mut rows: Vec<_> = rows.map(|row| row.split_once('\t').unwrap()).collect();
    assert!(rows.len() > 1000);
    rows.retain(|(formula, wanted)| !agrees(formula, wanted));
    assert!(rows.is_empty(), "{rows:#?}");
}

#[test]
fn excel_is_followed_where_calc_differs_or_lacks_the_function() {
    check(&[
        ("=TRUE>5", "true"),
        ("=ISNUMBER(TRUE)", "false"),
        (r#"=SUM({1,"a",TRUE},TRUE,"2")"#, "4"),
        ("=WEEKNUM(DATE(2021,12,31))", "53"),
        ("=LCM({2,2.5})", "2"),
        ("=MROUND(3,-2)", "!undefined"),
        ("=RANK(3,{1,2})", "!undefined"),
        ("=SEQUENCE(2,2,0,5)", "[[0, 5], [10, 15]]"),
        ("=BINOM.DIST.RANGE(4,0.5,1,2)", "5/8"),
        (r#"=XLOOKUP("B",{"a","b"},{7,8})"#, "8"),
        ("=XLOOKUP(3,{1,2},{7,8},0)", "0"),
    ]);
}

#[test]
fn an_argument_that_is_left_out_is_not_always_zero() {
    check(&[
        ("=AVERAGE(4,)", "2"),
        ("=IF(TRUE,,2)", "0"),
        ("=CEILING.MATH(-5.5,,1)", "-6"),
        ("=SEQUENCE(2,,5)", "[[5], [6]]"),
        ("=DDB(2400,300,10,1,)", "!bad_argument"),
        ("=XLOOKUP(3,{1,2},{7,8},)", "!bad_argument"),
    ]);
}

#[test]
fn only_the_errors_of_a_spreadsheet_are_caught() {
    check(&[
        ("=IFERROR(SQRT(-4),7)", "7"),
        ("=IFERROR(ISNUMBER(1/0),7)", "false"),
        (r#"=COUNT(1,"a",1/0,{2,3})"#, "3"),
        ("=IFERROR(NOSUCH(1),7)", "!unknown_name"),
        ("=IFERROR(DATE(1900,1,1),7)", "!unsolved"),
        ("=IFERROR(1/{0,1},7)", "!unsolved"),
    ]);
}

#[test]
fn what_has_no_sure_meaning_is_refused() {
    check(&[
        ("=A1+2", "!unknown_name"),
        ("=SUM(A1:A3)", "!unknown_name"),
        ("=diff(x^2,x)", "!unknown_name"),
        ("=ROUND(2.567)", "!bad_argument"),
        ("=PMT(5%,10,200,000)", "!ambiguous"),
        ("=SUM(1,200, 2,400)", "!ambiguous"),
        ("=GCD(x,6)", "!unsolved"),
        ("=-x^2", "!ambiguous"),
        ("=MATCH(2,{3,1,2})", "!unsolved"),
        (r#"=MATCH("a*",{"ab"},0)"#, "!unsolved"),
        (r#"=CONVERT(1,"cal","J")"#, "!unsolved"),
        (r#"="1/2/2030"+1"#, "!unsolved"),
    ]);
}

#[test]
fn a_name_that_only_spreadsheets_have_needs_no_sign() {
    check(&[
        ("COMBIN(5, 2)", "10"),
        ("NORM.S.INV(0.975)", "1.959963985"),
        ("LOG(e)", "1"),
    ]);
}

#[test]
fn the_domain_of_a_function_is_a_condition_on_a_variable() {
    let reply = reply_in(Language::Auto, "=SQRT(x)");
    assert_eq!(reply["display"], "sqrt(x)");
    assert_eq!(reply["conditions"][0], "x >= 0", "{reply}");
}

#[test]
fn an_argument_is_taken_as_excel_takes_it() {
    check(&[
        ("=IFERROR(XLOOKUP(1,{1,2},{3,4},1/0),7)", "3"),
        ("=IFERROR(XLOOKUP(5,{1,2},{3,4},1/0),7)", "7"),
        ("=SUM({1}>0)", "0"),
        ("=QUARTILE({1,2,3,4},-0.5)", "!undefined"),
    ]);
}
