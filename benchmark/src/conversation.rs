//! One problem, put to the model bare or with tools.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use serde_json::{Value as Json, json};

use crate::datasets::Problem;
use crate::grader::{Grader, extract};
use crate::journal::Journal;
use crate::provider::{Ask, Provider};
use crate::record::{Arm, Call};
use crate::toolbox::{ToolResult, Toolbox};

const TOOL_TURNS: usize = 8;

const BARE: &str = r"Solve the problem. End with the final answer alone in \boxed{}.";
const WITH_TOOLS: &str = r"Solve the problem. Use the tools for calculations. End with the final answer alone in \boxed{}.";

pub struct Examiner {
    pub provider: Provider,
    pub toolbox: Toolbox,
    pub grader: Grader,
    pub journal: Journal,
    pub max_tokens: u32,
    pub voting: Option<(usize, f64)>,
    /// Why no more requests are to be sent.
    pub stop: OnceLock<String>,
}

impl Examiner {
    /// With voting, the answer that most samples agree on counts, and the first wins a tie.
    pub async fn arm(self: &Arc<Self>, problem: &Problem, has_tools: bool) -> Arm {
        let (count, temperature) = self.voting.unwrap_or((1, 0.0));
        // The question's digest is in the key, so changed data never meets an old reply.
        let key = format!(
            "{}/{}/{}",
            problem.id,
            &axiom_common::crypto::digest(&problem.question)[..12],
            if has_tools { "tools" } else { "bare" }
        );
        let (mut total, mut groups) = (
            Arm::default(),
            Vec::<(String, Option<String>, usize)>::new(),
        );
        for sample in 0..count {
            let reply = match self
                .converse(
                    &format!("{key}/{sample}"),
                    problem,
                    has_tools,
                    temperature,
                    &mut total,
                )
                .await
            {
                Ok(reply) => reply,
                Err(error) => {
                    return Arm {
                        error: Some(error),
                        ..total
                    };
                }
            };
            let (answer, mut votes) = (extract(&reply), 1);
            for (_, earlier, tally) in &mut groups {
                if let Some((earlier, answer)) = earlier.as_ref().zip(answer.as_ref())
                    && self.grader.stage(earlier, answer).await.is_some()
                {
                    (*tally, votes) = (*tally + 1, 0);
                    break;
                }
            }
            groups.push((reply, answer.clone(), votes * usize::from(answer.is_some())));
        }
        total.reply = groups
            .into_iter()
            .rev()
            .max_by_key(|group| group.2)
            .map(|group| group.0)
            .unwrap_or_default();
        self.grader.mark(&problem.gold, &mut total).await;
        total
    }

    async fn converse(
        self: &Arc<Self>,
        key: &str,
        problem: &Problem,
        has_tools: bool,
        temperature: f64,
        arm: &mut Arm,
    ) -> Result<String, String> {
        let (system, tools) = if has_tools {
            (WITH_TOOLS, self.toolbox.definitions.as_slice())
        } else {
            (BARE, &[][..])
        };
        let mut messages = vec![json!({ "role": "user", "content": problem.question })];
        for number in 0.. {
            let (key, is_last) = (
                format!("{key}/{number}"),
                number == TOOL_TURNS || !has_tools,
            );
            let ask = Ask {
                system,
                messages: &messages,
                tools,
                is_last,
                temperature,
                max_tokens: self.max_tokens,
            };
            let entry = self.reply(key.clone(), self.provider.request(&ask)).await?;
            let turn = self.provider.turn(&entry["response"]);
            arm.tokens = [
                arm.tokens[0] + turn.tokens[0],
                arm.tokens[1] + turn.tokens[1],
            ];
            arm.seconds += entry["seconds"].as_f64().unwrap_or(0.0);
            if is_last || turn.calls.is_empty() {
                return Ok(turn.text);
            }
            let mut results = Vec::new();
            for (index, (id, tool, arguments)) in turn.calls.into_iter().enumerate() {
                let result = self
                    .tool_result(&format!("{key}/{index}"), &tool, &arguments)
                    .await?;
                arm.calls.push(Call {
                    tool,
                    arguments: arguments.unwrap_or_default(),
                    result: result.clone(),
                });
                results.push((id, result));
            }
            messages.extend(
                [turn.echo]
                    .into_iter()
                    .chain(self.provider.results(&results)),
            );
        }
        unreachable!("the last turn returns")
    }

    /// The thread that gets a response writes it to the journal, whatever has become of this task.
    async fn reply(self: &Arc<Self>, key: String, request: Json) -> Result<Json, String> {
        if let Some(entry) = self.journal.recall(&key) {
            return Ok(entry.clone());
        }
        if let Some(reason) = self.stop.get() {
            return Err(reason.clone());
        }
        let this = self.clone();
        let fetch = move || {
            let start = Instant::now();
            let response = this
                .provider
                .send(request, || this.stop.get().is_some())
                .map_err(|trouble| {
                    // No connection, a bad key, no credit or an unknown model would fail every other request too.
                    if matches!(trouble.status, 0 | 401 | 402 | 404) {
                        this.stop.get_or_init(|| trouble.message.clone());
                    }
                    let _ = this
                        .journal
                        .record(&format!("failed/{key}"), &trouble.message.as_str().into());
                    trouble.message
                })?;
            let entry = json!({ "response": response, "seconds": start.elapsed().as_secs_f64() });
            this.journal
                .record(&key, &entry)
                .map_err(|error| this.stop.get_or_init(|| error).clone())?;
            Ok(entry)
        };
        tokio::task::spawn_blocking(fetch)
            .await
            .map_err(|error| error.to_string())?
    }

    /// Results are replayed too, because the stored replies were written after reading them.
    async fn tool_result(
        &self,
        key: &str,
        tool: &str,
        arguments: &Result<Json, String>,
    ) -> Result<ToolResult, String> {
        if let Some(result) = self
            .journal
            .recall(key)
            .and_then(|entry| serde_json::from_value(entry.clone()).ok())
        {
            return Ok(result);
        }
        let result = match arguments {
            Ok(arguments) => self
                .toolbox
                .call(tool, arguments)
                .await
                .map_err(|error| self.stop.get_or_init(|| error).clone())?,
            Err(complaint) => ToolResult::failure("malformed_arguments", complaint),
        };
        self.journal.record(key, &json!(result)).and(Ok(result))
    }
}
