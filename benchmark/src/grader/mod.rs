//! Decides whether an answer equals the gold. The engine reads each side, and `verify` compares the
//! values.

mod extract;
mod shape;
mod tidy;

use std::pin::Pin;
use std::sync::Arc;

use axiom_workers::{Job, Pool};
use serde_json::{Value as Json, json};

pub use extract::{extract, last_box};
use shape::Shape;

use crate::record::Arm;

/// A pattern that is compiled when it is first used.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new($text).expect("the pattern is valid")
        });
        &*PATTERN
    }};
}
use pattern;

/// No final answer is longer, and the comparison of collections is quadratic.
const LONGEST_ANSWER: usize = 2000;

/// Grades answers, with the engine for what the text alone does not decide.
pub struct Grader {
    pub pool: Arc<Pool>,
    /// Whether a closing `+ C` or `O(…)` is dropped.
    pub is_lenient: bool,
}

impl Grader {
    /// Extracts and grades the answer in an arm's reply.
    pub async fn mark(&self, gold: &str, arm: &mut Arm) {
        arm.answer = extract(&arm.reply);
        arm.stage = match &arm.answer {
            Some(answer) => self.stage(gold, answer).await.map(Into::into),
            None => None,
        };
        arm.correct = arm.stage.is_some();
    }

    /// The first stage at which the two agree.
    pub async fn stage(&self, gold: &str, answer: &str) -> Option<&'static str> {
        if gold.trim() == answer.trim() {
            return Some("same text");
        }
        if gold.len().max(answer.len()) > LONGEST_ANSWER {
            return None;
        }
        let [gold, answer] = [gold, answer].map(|text| tidy::tidy(text, self.is_lenient));
        if tidy::letters(&gold) == tidy::letters(&answer) && !gold.is_empty() {
            return Some("normalised text");
        }

        let wanted = shape::read(&gold);
        // A sentence counts by its value only where a value is wanted.
        let answer = if matches!(&wanted, Shape::Value(gold) if !tidy::is_words(gold)) {
            tidy::value_in(&answer)
        } else {
            answer
        };
        let stage = match wanted {
            Shape::Value(_) => "value",
            Shape::Unordered(_) => "set",
            Shape::Ordered(..) => "tuple or interval",
            Shape::Equation(..) => "equation",
        };
        self.same(&wanted, &shape::read(&answer))
            .await
            .then_some(stage)
    }

    /// Compares two shapes, part by part. The future is boxed because it is recursive.
    fn same<'a>(
        &'a self,
        gold: &'a Shape,
        answer: &'a Shape,
    ) -> Pin<Box<dyn Future<Output = bool> + Send + 'a>> {
        Box::pin(async move {
            match (gold, answer) {
                (Shape::Value(gold), Shape::Value(answer)) => self.same_value(gold, answer).await,
                (Shape::Equation(a, b), Shape::Equation(c, d)) => {
                    self.same_equation([a, b], [c, d]).await
                }
                (Shape::Equation(name, value), Shape::Value(other)) => {
                    tidy::is_name(name) && self.same_value(value, other).await
                }
                // `x = 5`, or working that ends in the value.
                (Shape::Value(gold), Shape::Equation(_, value)) => {
                    self.same_value(gold, value).await
                }

                (Shape::Ordered(ends, items), Shape::Ordered(other_ends, others)) => {
                    // Only the brackets of an interval carry meaning.
                    let is_interval =
                        items.len() == 2 && !ends.is_empty() && !other_ends.is_empty();
                    (ends == other_ends || !is_interval) && self.same_in_order(items, others).await
                }
                (Shape::Unordered(items), Shape::Unordered(others)) => {
                    self.same_in_any_order(items, others).await
                }
                _ => false,
            }
        })
    }

    /// Whether `a = b` is `c = d` rearranged, or gives the same value to a name like `c`.
    async fn same_equation(&self, [a, b]: [&str; 2], [c, d]: [&str; 2]) -> bool {
        let gold = format!("({a}) - ({b})");
        self.same_value(&gold, &format!("({c}) - ({d})")).await
            || self.same_value(&gold, &format!("({d}) - ({c})")).await
            || tidy::is_name(a)
                && tidy::is_name(c)
                && tidy::letters(a)[..1] == tidy::letters(c)[..1]
                && self.same_value(b, d).await
    }

    async fn same_in_order(&self, items: &[Shape], others: &[Shape]) -> bool {
        if items.len() != others.len() {
            return false;
        }
        for (item, other) in items.iter().zip(others) {
            if !self.same(item, other).await {
                return false;
            }
        }
        true
    }

    async fn same_in_any_order(&self, items: &[Shape], others: &[Shape]) -> bool {
        if items.len() != others.len() {
            return false;
        }
        let mut unmatched: Vec<_> = others.iter().collect();
        'items: for item in items {
            for index in 0..unmatched.len() {
                if self.same(item, unmatched[index]).await {
                    unmatched.remove(index);
                    continue 'items;
                }
            }
            return false;
        }
        true
    }

    async fn ask(&self, tool: &str, arguments: Json) -> Json {
        self.pool
            .run(&Job::Call {
                tool: tool.into(),
                arguments,
            })
            .await
    }

    /// The value in the engine's own syntax, so that neither side can change how the other is read.
    async fn evaluated(&self, text: &str) -> Option<String> {
        let envelope = self
            .ask(
                "compute",
                json!({ "problem": text, "domain": "exact", "precision": 30 }),
            )
            .await;
        if envelope["success"] != true || text.contains(';') {
            return None;
        }
        envelope["display"].as_str().map(Into::into)
    }

    async fn same_value(&self, gold: &str, answer: &str) -> bool {
        let [(gold, gold_unit), (answer, unit)] = [gold, answer].map(tidy::split_unit);
        if !tidy::same_unit(&gold_unit, &unit) {
            return false;
        }
        if tidy::letters(&gold) == tidy::letters(&answer) {
            return !gold.is_empty();
        }
        if tidy::is_words(&gold) || tidy::is_words(&answer) {
            return false;
        }

        let (Some(left), Some(right)) =
            (self.evaluated(&gold).await, self.evaluated(&answer).await)
        else {
            return false;
        };
        let holds = async |claim: String| {
            self.ask("verify", json!({ "claim": claim })).await["verified"] == true
        };
        let is_rounded = [&gold, &answer]
            .iter()
            .any(|text| pattern!(r"^-?\d*\.\d{5,}$").is_match(text));
        left == right
            || holds(format!("({left}) = ({right})")).await
            || is_rounded
                && holds(format!(
                    "abs(({left}) - ({right})) <= min(abs({left}), 1)/10^6"
                ))
                .await
    }
}
