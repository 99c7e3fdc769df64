//! The parameters that hypothesis tests share, each with its keywords.

use axiom_applied::statistics::Alternative;
use axiom_applied::statistics::means::Question;
use axiom_core::{Error, Number, Result};
use axiom_eval::verb::{Argument, Given, Word};
use axiom_eval::{Call, Evaluator, Value};
use axiom_grammar::{Node, Syntax};

/// The first or the only sample.
pub struct Sample(pub Vec<Number>);

impl<'a> Argument<'a> for Sample {
    const KEYWORDS: &'static [&'static str] = &["sample1", "sample", "data", "x"];

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Argument::read(call, given).map(Self)
    }
}

/// The second sample.
pub struct OtherSample(pub Vec<Number>);

impl<'a> Argument<'a> for OtherSample {
    const KEYWORDS: &'static [&'static str] = &["sample2", "y"];

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Argument::read(call, given).map(Self)
    }
}

/// Rows of counts.
pub struct Table(pub Vec<Vec<Number>>);

impl<'a> Argument<'a> for Table {
    const KEYWORDS: &'static [&'static str] = &["table", "contingency_table"];

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Value::read(call, given)?
            .items()?
            .iter()
            .map(Value::rationals)
            .collect::<Result<_>>()
            .map(Self)
    }
}

/// The mean, or the difference of means, of the null hypothesis. The default is 0.
pub struct Mean(pub Number);

impl<'a> Argument<'a> for Mean {
    const KEYWORDS: &'static [&'static str] = &["mu0", "mu"];

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Value::read(call, given)?.rational().map(Self)
    }
}

/// The alternative hypothesis. The default is two-sided.
#[derive(Clone, Copy)]
pub struct Tails(Alternative);

impl Tails {
    pub fn or_both(tails: Option<Self>) -> Alternative {
        tails.map_or(Alternative::TwoSided, |tails| tails.0)
    }
}

impl<'a> Argument<'a> for Tails {
    fn read(_: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Ok(Self(match Word::of(given.node).0.as_str() {
            "two_sided" | "two_tailed" => Alternative::TwoSided,
            "less" | "smaller" => Alternative::Less,
            "greater" | "larger" => Alternative::Greater,
            _ => {
                return Err(Error::bad_argument(
                    "the alternative must be two_sided, less or greater",
                ));
            }
        }))
    }
}

/// The significance level. The default is 0.05.
pub struct Level(Number);

impl<'a> Argument<'a> for Level {
    const KEYWORDS: &'static [&'static str] = &["alpha", "significance"];

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let level = Value::read(call, given)?.rational()?;
        if !level.is_positive() || level >= Number::ONE {
            return Err(Error::bad_argument(
                "the significance must be between 0 and 1",
            ));
        }
        Ok(Self(level))
    }
}

/// The hypothesis and the level, with their defaults.
pub fn question(mean: Option<Mean>, tails: Option<Tails>, level: Option<Level>) -> Question {
    Question {
        centre: mean.map_or(Number::ZERO, |mean| mean.0),
        alternative: Tails::or_both(tails),
        significance: level.map_or(Number::ratio(1, 20), |level| level.0),
    }
}

/// Which t-test is meant.
#[derive(Clone, Copy, PartialEq)]
pub enum TTest {
    OneSample,
    TwoSample,
    Paired,
}

impl TTest {
    fn named(node: &Node) -> Option<Self> {
        match Word::of(node).0.trim_end_matches("_t") {
            "one_sample" => Some(Self::OneSample),
            "two_sample" => Some(Self::TwoSample),
            "paired" => Some(Self::Paired),
            _ => None,
        }
    }

    pub fn refusal() -> Error {
        Error::bad_argument(
            "the test must be one_sample_t, or with a second sample two_sample_t or paired_t",
        )
    }
}

impl<'a> Argument<'a> for TTest {
    fn fits(_: &Evaluator, node: &Node) -> bool {
        matches!(node.syntax, Syntax::Name(_) | Syntax::Text(_)) && Self::named(node).is_some()
    }

    fn read(_: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Self::named(given.node).ok_or_else(Self::refusal)
    }
}
