//! The grader by itself, for programs that mark a model's replies in their own loop.

use std::sync::Arc;
use std::time::Instant;

use axiom_api::dispatch::{Fault, failure};
use axiom_workers::{Loss, Pool};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::grader::{Grader, extract};

#[derive(Deserialize)]
struct Request {
    gold: String,
    /// A whole reply, in which the final answer is still to be found.
    reply: Option<String>,
    answer: Option<String>,
    #[serde(default)]
    lenient: bool,
}

/// The envelope for `gold` with either `reply` or `answer`. The time limit covers the whole grade,
/// and passing it is a failure, so that a caller can tell it from a wrong answer.
pub async fn grade_request(request: &Json, pool: Arc<Pool>) -> Json {
    let refuse = |message: &str| {
        let hint = r#"write texts, as in {"gold": "1/2", "answer": "0.5"}"#;
        failure(Fault::BadArgument, message, Some(hint))
    };
    let request = match Request::deserialize(request) {
        Ok(request) if request.gold.trim().is_empty() => return refuse("`gold` is empty"),
        Ok(request) => request,
        Err(error) => return refuse(&error.to_string()),
    };

    let limits = &pool.config().settings.limits;
    let (time, longest) = (limits.time, limits.input_bytes);
    let answer = match (request.reply, request.answer) {
        (Some(reply), None) if reply.len() > longest => {
            let message = format!("the reply is past the limit of {longest} bytes");
            return failure(Fault::Limit, &message, None);
        }
        (Some(reply), None) => extract(&reply),
        (None, Some(answer)) => Some(answer),
        _ => return refuse("`gold` needs either `reply` or `answer`"),
    };

    let grader = Grader {
        pool,
        is_lenient: request.lenient,
    };
    let start = Instant::now();
    let comparison = async { grader.stage(&request.gold, answer.as_deref()?).await };
    let stage = tokio::time::timeout(time, comparison).await.ok().flatten();
    if stage.is_none() && start.elapsed() >= time {
        return Loss::Overran(time).envelope();
    }
    json!({ "success": true, "correct": stage.is_some(), "answer": answer, "stage": stage })
}
