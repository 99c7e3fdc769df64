//! The two wire formats, Anthropic's and OpenAI's, and what each provider does differently.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value as Json, json};

use crate::record::Unfinished;
use crate::toolbox::{Definition, ToolResult};
use crate::web::{Trouble, agent, body_of, with_retries};

/// Each provider's name, base URL and default model.
pub const PROVIDERS: [[&str; 3]; 5] = [
    [
        "anthropic",
        "https://api.anthropic.com",
        "claude-sonnet-4-6",
    ],
    ["openai", "https://api.openai.com/v1", ""],
    ["zai", "https://api.z.ai/api/paas/v4", "glm-5.1"],
    [
        "openrouter",
        "https://openrouter.ai/api/v1",
        "meta-llama/llama-3.3-70b-instruct",
    ],
    ["local", "", ""],
];

/// A model and the service that hosts it. It has no `Debug`, so that the key cannot be printed by
/// accident.
pub struct Provider {
    pub(crate) name: &'static str,
    pub(crate) model: String,
    base_url: String,
    key: Option<String>,
    agent: &'static ureq::Agent,
    /// Set once the model has refused the `temperature` parameter.
    pub(crate) refuses_temperature: AtomicBool,
    /// Whether `max_tokens` must go as `max_completion_tokens`, as for OpenAI's reasoning models.
    renames_max_tokens: AtomicBool,
}

/// One request to the model, before it is put in a wire format.
pub(crate) struct Ask<'a> {
    pub system: &'a str,
    pub messages: &'a [Json],
    pub tools: &'a [Definition],
    /// Whether the model must answer in words now.
    pub is_last: bool,
    pub temperature: f64,
    pub max_tokens: u32,
}

/// A reply of the model.
pub(crate) struct Turn {
    pub text: String,
    /// The id, the tool's name, and the arguments or what is wrong with them.
    pub calls: Vec<(Json, String, Result<Json, String>)>,
    /// The message to send back in the next request.
    pub echo: Json,
    pub tokens: [u64; 2],
    pub unfinished: Option<Unfinished>,
}

impl Provider {
    /// Reads `NAME_API_KEY` and `NAME_BASE_URL`.
    pub fn from_environment(name: &str, model: Option<&str>) -> Result<Self, String> {
        let [name, url, usual_model] = *PROVIDERS
            .iter()
            .find(|row| row[0] == name)
            .ok_or("unknown provider")?;
        let prefix = name.to_uppercase();
        let variable = |suffix: &str| {
            let value = std::env::var(format!("{prefix}_{suffix}")).ok()?;
            (!value.trim().is_empty()).then(|| value.trim().to_owned())
        };
        let key = variable("API_KEY");
        let base_url = variable("BASE_URL").unwrap_or(url.into());

        if !base_url.starts_with("http://") && !base_url.starts_with("https://") {
            return Err(format!(
                "set {prefix}_BASE_URL to the server's address, such as http://localhost:11434/v1"
            ));
        }
        let is_usable = match &key {
            Some(key) => key.bytes().all(|byte| byte.is_ascii_graphic()),
            None => name == "local",
        };
        if !is_usable {
            return Err(format!("set {prefix}_API_KEY to a key, without spaces"));
        }
        let model = model.unwrap_or(usual_model);
        if model.is_empty() {
            return Err("name the model with --model".into());
        }

        Ok(Self {
            name,
            model: model.into(),
            base_url: base_url.trim_end_matches('/').into(),
            key,
            agent: agent()?,
            refuses_temperature: false.into(),
            renames_max_tokens: (name == "openai").into(),
        })
    }

    fn is_anthropic(&self) -> bool {
        self.name == "anthropic"
    }

    /// The body of a request, in this provider's format.
    pub(crate) fn request(&self, ask: &Ask) -> Json {
        let mut body = json!({
            "model": self.model,
            "max_tokens": ask.max_tokens,
            "temperature": ask.temperature,
        });
        let (tools, no_call): (Json, Json) = if self.is_anthropic() {
            body["system"] = ask.system.into();
            body["messages"] = ask.messages.into();
            (
                ask.tools.iter().map(anthropic_tool).collect(),
                json!({ "type": "none" }),
            )
        } else {
            let system = json!({ "role": "system", "content": ask.system });
            body["messages"] = [&[system], ask.messages].concat().into();
            (ask.tools.iter().map(openai_tool).collect(), "none".into())
        };

        // z.ai knows only the choice `auto`, so its last turn gets no tools.
        if !(ask.tools.is_empty() || ask.is_last && self.name == "zai") {
            body["tools"] = tools;
            if ask.is_last {
                body["tool_choice"] = no_call;
            }
        }
        if self.name == "zai" && ask.temperature == 0.0 {
            (body["temperature"], body["do_sample"]) = (0.01.into(), false.into());
        }
        body
    }

    /// Blocks until there is a usable response, or no more reason to try.
    pub(crate) fn send(
        &self,
        mut body: Json,
        is_stopped: impl Fn() -> bool,
    ) -> Result<Json, Trouble> {
        let outcome = with_retries(is_stopped, || {
            self.adapt(&mut body);
            self.send_once(&body).map_err(|mut trouble| {
                if is_out_of_credit(&trouble) {
                    (trouble.status, trouble.may_retry) = (402, false);
                } else if self.learn(&trouble, &body) {
                    (trouble.may_retry, trouble.retry_after) = (true, Some(Default::default()));
                }
                trouble
            })
        });

        outcome.map_err(|mut trouble| {
            // A server may quote the key that it rejects.
            if let Some(key) = &self.key {
                trouble.message = trouble.message.replace(key, "[key]");
            }
            trouble.message = trouble.message.chars().take(500).collect();
            trouble
        })
    }

    /// Notes a parameter of `body` that the model has refused. Returns whether there was one.
    fn learn(&self, trouble: &Trouble, body: &Json) -> bool {
        let quirks = [
            (
                "max_tokens",
                "max_completion_tokens",
                &self.renames_max_tokens,
            ),
            ("temperature", "temperature", &self.refuses_temperature),
        ];
        let found = quirks.into_iter().find(|(parameter, sign, _)| {
            trouble.status == 400 && body.get(parameter).is_some() && trouble.message.contains(sign)
        });
        found
            .inspect(|(.., quirk)| quirk.store(true, Ordering::Relaxed))
            .is_some()
    }

    /// Changes the parameters that the model is known to refuse.
    fn adapt(&self, body: &mut Json) {
        let fields = body.as_object_mut().expect("a request is an object");
        if self.refuses_temperature.load(Ordering::Relaxed) {
            fields.shift_remove("temperature");
        }
        if self.renames_max_tokens.load(Ordering::Relaxed)
            && let Some(limit) = fields.shift_remove("max_tokens")
        {
            fields.insert("max_completion_tokens".into(), limit);
        }
    }

    fn send_once(&self, body: &Json) -> Result<Json, Trouble> {
        let key = self.key.as_deref();
        let request = match key {
            _ if self.is_anthropic() => self
                .agent
                .post(format!("{}/v1/messages", self.base_url))
                .header("x-api-key", key.unwrap_or_default())
                .header("anthropic-version", "2023-06-01"),
            Some(key) => self
                .agent
                .post(format!("{}/chat/completions", self.base_url))
                .header("authorization", format!("Bearer {key}")),
            None => self
                .agent
                .post(format!("{}/chat/completions", self.base_url)),
        };
        let reply = body_of(
            request
                .content_type("application/json")
                .send(body.to_string()),
        )?;

        let choice = &reply["choices"][0];
        match choice["finish_reason"].as_str() {
            Some("sensitive" | "content_filter") => Ok(reply),
            Some("network_error" | "error") => Err(Trouble::new(
                502,
                "the provider failed in the middle of the reply".into(),
            )),
            _ if reply["content"].is_array() && self.is_anthropic()
                || choice["message"].is_object() =>
            {
                Ok(reply)
            }
            _ => Err(Trouble::new(502, "the response holds no message".into())),
        }
    }

    /// Reads a response, in either format.
    pub(crate) fn turn(&self, reply: &Json) -> Turn {
        let count = |key: &str| reply["usage"][key].as_u64().unwrap_or(0);
        let items = |list: &Json| list.as_array().cloned().unwrap_or_default();
        let words = |content: &Json| match content.as_str() {
            Some(text) => text.to_owned(),
            None => items(content)
                .iter()
                .filter_map(|block| block["text"].as_str())
                .collect(),
        };
        let name = |call: &Json| call["name"].as_str().unwrap_or_default().to_owned();

        if self.is_anthropic() {
            let uses = items(&reply["content"])
                .into_iter()
                .filter(|block| block["type"] == "tool_use");
            return Turn {
                text: words(&reply["content"]),
                calls: uses
                    .map(|call| (call["id"].clone(), name(&call), arguments(&call["input"])))
                    .collect(),
                echo: json!({ "role": "assistant", "content": reply["content"] }),
                tokens: [count("input_tokens"), count("output_tokens")],
                unfinished: unfinished(&reply["stop_reason"]),
            };
        }

        let message = &reply["choices"][0]["message"];
        let call = |call: &Json| {
            (
                call["id"].clone(),
                name(&call["function"]),
                arguments(&call["function"]["arguments"]),
            )
        };
        Turn {
            text: words(&message["content"]),
            calls: items(&message["tool_calls"]).iter().map(call).collect(),
            echo: message.clone(),
            tokens: [count("prompt_tokens"), count("completion_tokens")],
            unfinished: match message["refusal"].as_str() {
                None | Some("") => unfinished(&reply["choices"][0]["finish_reason"]),
                Some(_) => Some(Unfinished::Refused),
            },
        }
    }

    /// The messages that answer all the calls of a turn.
    pub(crate) fn results(&self, results: &[(Json, ToolResult)]) -> Vec<Json> {
        if !self.is_anthropic() {
            let message = |(id, result): &(Json, ToolResult)| {
                json!({
                    "role": "tool",
                    "tool_call_id": id,
                    "content": result.text,
                })
            };
            return results.iter().map(message).collect();
        }

        let block = |(id, result): &(Json, ToolResult)| {
            json!({
                "type": "tool_result",
                "tool_use_id": id,
                "content": result.text,
                "is_error": result.error.is_some(),
            })
        };
        vec![json!({ "role": "user", "content": results.iter().map(block).collect::<Json>() })]
    }
}

/// Reads why a reply stopped, in either format.
fn unfinished(reason: &Json) -> Option<Unfinished> {
    match reason.as_str()? {
        "max_tokens" | "length" | "model_context_window_exceeded" => Some(Unfinished::CutOff),
        "refusal" | "content_filter" | "sensitive" => Some(Unfinished::Refused),
        _ => None,
    }
}

/// Whether the account can pay for no more. Anthropic says so with a 400, and OpenAI and z.ai
/// with a 429, which would otherwise be tried again.
fn is_out_of_credit(trouble: &Trouble) -> bool {
    let says = |words: &str| trouble.status == 400 && trouble.message.contains(words);
    matches!(
        trouble.code.as_str(),
        "insufficient_quota" | "billing_error" | "1113"
    ) || says("credit balance")
        || says("usage limits")
}

fn anthropic_tool(tool: &Definition) -> Json {
    json!({ "name": tool.name, "description": tool.description, "input_schema": tool.schema })
}

fn openai_tool(tool: &Definition) -> Json {
    json!({
        "type": "function",
        "function": {
            "name": tool.name,
            "description": tool.description,
            "parameters": tool.schema,
        },
    })
}

/// The arguments of a tool call: an object, or JSON for one in a string.
fn arguments(given: &Json) -> Result<Json, String> {
    let value = match given.as_str().map(str::trim) {
        Some("") => json!({}),
        Some(text) => serde_json::from_str(text)
            .map_err(|error| format!("the arguments are not JSON ({error}): {text}"))?,
        None => given.clone(),
    };
    if value.is_object() {
        Ok(value)
    } else {
        Err(format!("the arguments are not a JSON object: {value}"))
    }
}
