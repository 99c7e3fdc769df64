//! One problem, put to the model under one condition.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use serde_json::{Value as Json, json};

use crate::datasets::Problem;
use crate::grader::{Grader, extract};
use crate::journal::Journal;
use crate::provider::{Ask, Provider, Turn};
use crate::record::{Arm, Call};
use crate::toolbox::{ToolResult, Toolbox};
use crate::web::Trouble;

/// After this many rounds of tool calls, the model must answer in words.
const TOOL_TURNS: usize = 8;

const BARE: &str = r"Solve the problem. End with the final answer alone in \boxed{}.";
const WITH_TOOLS: &str = "Solve the problem. Use the tools for calculations. \
    End with the final answer alone in \\boxed{}.";

/// One sampled reply, and how many samples agree with its answer.
struct Candidate {
    reply: String,
    answer: Option<String>,
    votes: usize,
}

/// What the model is given in one arm.
pub struct Condition {
    /// Its part of a key in the journal.
    pub name: String,
    pub toolbox: Option<Toolbox>,
}

/// Puts problems to the model, runs its tool calls, and grades its answers.
pub struct Examiner {
    pub provider: Provider,
    pub grader: Grader,
    pub journal: Journal,
    pub max_tokens: u32,
    /// The number of samples that vote, and their temperature.
    pub voting: Option<(usize, f64)>,
    /// Why no more requests are to be sent.
    pub stop: OnceLock<String>,
}

impl Examiner {
    /// Runs and grades one arm of a problem. With voting, the answer that most samples agree on
    /// counts, and the first wins a tie. A sample that is unfinished has no vote.
    pub async fn arm(self: &Arc<Self>, problem: &Problem, condition: &Condition) -> Arm {
        let (count, temperature) = self.voting.unwrap_or((1, 0.0));
        // The question's digest is in the key, so changed data never meets an old reply.
        let key = format!(
            "{}/{}/{}",
            problem.id,
            &axiom_common::crypto::digest(&problem.question)[..12],
            condition.name
        );

        let mut total = Arm::default();
        let mut candidates = Vec::new();
        for sample in 0..count {
            let key = format!("{key}/{sample}");
            match self
                .converse(
                    &key,
                    problem,
                    condition.toolbox.as_ref(),
                    temperature,
                    &mut total,
                )
                .await
            {
                Ok(turn) if turn.unfinished.is_some() => {
                    (total.reply, total.unfinished) = (turn.text, turn.unfinished);
                }
                Ok(turn) => self.vote(turn.text, &mut candidates).await,
                Err(error) => {
                    total.error = Some(error);
                    return total;
                }
            }
        }

        let winner = candidates
            .into_iter()
            .rev()
            .max_by_key(|candidate| candidate.votes);
        if let Some(winner) = winner {
            (total.reply, total.unfinished) = (winner.reply, None);
            self.grader.mark(&problem.gold, &mut total).await;
        }
        total
    }

    /// Counts a reply for the first candidate with an equal answer, or adds it as a new one.
    async fn vote(&self, reply: String, candidates: &mut Vec<Candidate>) {
        let answer = extract(&reply);
        for candidate in candidates.iter_mut() {
            if let (Some(earlier), Some(answer)) = (&candidate.answer, &answer)
                && self.grader.stage(earlier, answer).await.is_some()
            {
                candidate.votes += 1;
                return;
            }
        }
        let votes = usize::from(answer.is_some());
        candidates.push(Candidate {
            reply,
            answer,
            votes,
        });
    }

    /// Holds one conversation, and returns its last message. Costs and calls are added to `arm`.
    async fn converse(
        self: &Arc<Self>,
        key: &str,
        problem: &Problem,
        toolbox: Option<&Toolbox>,
        temperature: f64,
        arm: &mut Arm,
    ) -> Result<Turn, String> {
        let (system, tools) = match toolbox {
            Some(toolbox) => (WITH_TOOLS, toolbox.definitions.as_slice()),
            None => (BARE, &[][..]),
        };
        let mut messages = vec![json!({ "role": "user", "content": problem.question })];

        for number in 0.. {
            let key = format!("{key}/{number}");
            let is_last = number == TOOL_TURNS || toolbox.is_none();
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
            arm.tokens[0] += turn.tokens[0];
            arm.tokens[1] += turn.tokens[1];
            arm.seconds += entry["seconds"].as_f64().unwrap_or(0.0);
            // The last call of a reply that was cut off may be only half written.
            let is_over = is_last || turn.calls.is_empty() || turn.unfinished.is_some();
            let Some(toolbox) = toolbox.filter(|_| !is_over) else {
                return Ok(turn);
            };

            let mut results = Vec::new();
            for (index, (id, tool, arguments)) in turn.calls.into_iter().enumerate() {
                let result = self
                    .tool_result(&format!("{key}/{index}"), toolbox, &tool, &arguments)
                    .await?;
                arm.calls.push(Call {
                    tool,
                    arguments: arguments.unwrap_or_default(),
                    result: result.clone(),
                });
                results.push((id, result));
            }
            messages.push(turn.echo);
            messages.extend(self.provider.results(&results));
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
        tokio::task::spawn_blocking(move || this.fetch(&key, request))
            .await
            .map_err(|error| error.to_string())?
    }

    /// Sends a request and records its outcome. It blocks.
    fn fetch(&self, key: &str, request: Json) -> Result<Json, String> {
        let start = Instant::now();
        let response = match self.provider.send(request, || self.stop.get().is_some()) {
            Ok(response) => response,
            Err(Trouble {
                status, message, ..
            }) => {
                // No connection, a bad key, no credit or an unknown model would fail every other
                // request too.
                if matches!(status, 0 | 401 | 402 | 404) {
                    self.stop.get_or_init(|| message.clone());
                }
                let _ = self
                    .journal
                    .record(&format!("failed/{key}"), &message.as_str().into());
                return Err(message);
            }
        };

        let entry = json!({ "response": response, "seconds": start.elapsed().as_secs_f64() });
        self.journal
            .record(key, &entry)
            .map_err(|error| self.stop.get_or_init(|| error).clone())?;
        Ok(entry)
    }

    /// Results are replayed too, because the stored replies were written after reading them.
    async fn tool_result(
        &self,
        key: &str,
        toolbox: &Toolbox,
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
            Ok(arguments) => toolbox
                .call(tool, arguments)
                .await
                .map_err(|error| self.stop.get_or_init(|| error).clone())?,
            Err(complaint) => ToolResult::failure("malformed_arguments", complaint),
        };
        self.journal.record(key, &json!(result)).and(Ok(result))
    }
}
