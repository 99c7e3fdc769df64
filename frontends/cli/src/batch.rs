//! `axiom batch`: a line of JSON out for each line in, through one worker.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read, Write};
use std::sync::Arc;

use axiom_api::dispatch::{self, Fault};
use axiom_workers::{Job, Pool};
use serde_json::value::RawValue;

use crate::settings::Settings;
use crate::{Outcome, block_on};

/// Answers standard input until it ends.
pub fn run(settings: &Settings) -> Outcome {
    let pool = Arc::new(Pool::new(settings.worker_config()?, 1, 0).eager());
    block_on(async move {
        match answer_lines(&pool).await {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.to_string()),
            _ => Ok(0),
        }
    })
}

/// Nothing else runs on this thread, so its reads and writes may block.
async fn answer_lines(pool: &Arc<Pool>) -> io::Result<()> {
    // JSON may spend six bytes on a character.
    let longest = 6 * pool.config().settings.limits.input_bytes + 4096;
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let mut line = Vec::new();

    while (&mut input)
        .take(longest as u64)
        .read_until(b'\n', &mut line)?
        > 0
    {
        let reply = if line.len() == longest && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            refusal(
                Fault::Limit,
                &format!("the line is past the limit of {longest} bytes"),
            )
        } else {
            answer(pool, &line).await
        };
        output.write_all(reply.as_bytes())?;
        output.flush()?;
        line.clear();
    }
    Ok(())
}

/// The reply to a line, with its newline. A blank line gets none.
async fn answer(pool: &Arc<Pool>, line: &[u8]) -> String {
    let text = String::from_utf8_lossy(line);
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.is_empty() {
        return String::new();
    }

    // The id stays here, as it was written: a worker may die, and a double would round it.
    let mut fields: BTreeMap<String, &RawValue> = serde_json::from_str(text).unwrap_or_default();
    let id = fields.remove("id");
    let request = match id {
        Some(_) => serde_json::to_string(&fields).expect("they were JSON"),
        None => text.into(),
    };

    let reply = if str::from_utf8(line).is_ok() {
        route(pool, request, |key| fields.contains_key(key)).await
    } else {
        refusal(Fault::BadArgument, "the line is not UTF-8 text")
    };
    match (id, reply.strip_suffix("}\n")) {
        (Some(id), Some(entries)) => format!("{entries},\"id\":{id}}}\n"),
        _ => reply,
    }
}

/// The reply to a request, whose keys say what it asks for.
async fn route(pool: &Arc<Pool>, request: String, has: impl Fn(&str) -> bool) -> String {
    // Beside a problem or a claim, other keys are the caller's own.
    let is_plain = has("problem") || has("claim") || !has("gold") && !has("expression");
    let job = if is_plain {
        Job::Line(request)
    } else {
        let arguments = match serde_json::from_str(&request) {
            Ok(arguments) => arguments,
            Err(error) => return refusal(Fault::BadArgument, &format!("bad JSON: {error}")),
        };
        if has("gold") {
            let grade = axiom_benchmark::grade_request(&arguments, pool.clone()).await;
            return format!("{grade}\n");
        }
        let tool = "plot".into();
        Job::Call { tool, arguments }
    };
    let outcome = pool.lease().await.run_to_line(&job).await;
    outcome.unwrap_or_else(|loss| format!("{}\n", loss.envelope()))
}

fn refusal(fault: Fault, message: &str) -> String {
    format!("{}\n", dispatch::failure(fault, message, None))
}
