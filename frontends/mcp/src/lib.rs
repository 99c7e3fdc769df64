//! The dispatch table as an MCP server, on any transport. Internal: use `axiom-api` instead.

pub mod batch;
mod stdio;

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axiom_api::dispatch::{self, Content, Prompt, Replies, Reply, Tool, ToolSet};
use axiom_workers::{Job, Pool};
pub use rmcp::model::Extensions;
use rmcp::model::{self, ContentBlock, JsonObject, Role};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value as Json;

/// How long the last replies may take to be written, once the input has ended.
const LAST_WRITES: Duration = Duration::from_secs(5);

/// The envelope of a call that is under way. Dropping it must stop the work.
pub type Pending<'a> = Pin<Box<dyn Future<Output = Json> + Send + 'a>>;

/// What runs the tools.
pub trait Backend: Send + Sync + 'static {
    /// `request` holds what the transport knows, such as the HTTP headers.
    fn call<'a>(
        &'a self,
        tool: &'static Tool,
        arguments: Json,
        request: &'a Extensions,
    ) -> Pending<'a>;
}

impl Backend for Pool {
    fn call<'a>(&'a self, tool: &'static Tool, arguments: Json, _: &'a Extensions) -> Pending<'a> {
        Box::pin(async move {
            self.run(&Job::Call {
                tool: tool.name.into(),
                arguments,
            })
            .await
        })
    }
}

/// An MCP server. Its clones share one backend.
#[derive(Clone)]
pub struct Server {
    sets: Arc<[ToolSet]>,
    replies: Replies,
    definitions: Arc<[model::Tool]>,
    backend: Arc<dyn Backend>,
}

impl Server {
    /// Offers the tools and prompts of `sets`.
    pub fn new(sets: &[ToolSet], replies: Replies, backend: Arc<dyn Backend>) -> Self {
        let definitions = dispatch::tools()
            .filter(|tool| sets.contains(&tool.set))
            .map(|tool| definition(tool, replies))
            .collect();
        Self {
            sets: sets.into(),
            replies,
            definitions,
            backend,
        }
    }

    /// Serves one client on standard input and output, until the input ends.
    pub async fn serve_stdio(self) -> Result<(), String> {
        let (pipes, writing) = stdio::connect();
        let outcome = match self.serve(pipes).await {
            Ok(service) => service
                .waiting()
                .await
                .map(drop)
                .map_err(|error| error.to_string()),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.to_string()),
        };
        // A client that has left, or that no longer reads, is no failure of the server.
        let _ = tokio::time::timeout(LAST_WRITES, writing).await;
        outcome
    }

    fn prompts(&self) -> impl Iterator<Item = &'static Prompt> {
        dispatch::prompts().filter(|prompt| self.sets.contains(&prompt.set))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> model::ServerConfig {
        model::ServerConfig::new(
            model::ServerCapabilities::builder()
                .enable_tools()
                .enable_prompts()
                .build(),
        )
        .with_server_info(model::Implementation::new(
            "axiom-math",
            env!("CARGO_PKG_VERSION"),
        ))
        .with_instructions(dispatch::instructions(&self.sets))
    }

    fn get_tool(&self, name: &str) -> Option<model::Tool> {
        self.definitions
            .iter()
            .find(|tool| tool.name == name)
            .cloned()
    }

    async fn list_tools(
        &self,
        _: Option<model::PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<model::ListToolsResult, ErrorData> {
        Ok(model::ListToolsResult::with_all_items(
            self.definitions.to_vec(),
        ))
    }

    async fn call_tool(
        &self,
        request: model::CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<model::CallToolResponse, ErrorData> {
        let offered = dispatch::find(&request.name).filter(|tool| self.sets.contains(&tool.set));
        let Some(tool) = offered else {
            let known: Vec<_> = self
                .definitions
                .iter()
                .map(|tool| tool.name.as_ref())
                .collect();
            let message = format!("unknown tool; the tools are: {}", known.join(", "));
            return Err(ErrorData::invalid_params(message, None));
        };

        let arguments = Json::from(request.arguments.unwrap_or_default());
        tokio::select! {
            envelope = self.backend.call(tool, arguments.clone(), &context.extensions) => {
                let reply = tool.reply_as(self.replies, &arguments, envelope);
                Ok(result(reply, self.replies).into())
            }
            () = context.ct.cancelled() => {
                Err(ErrorData::internal_error("the request was cancelled", None))
            }
        }
    }

    async fn list_prompts(
        &self,
        _: Option<model::PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<model::ListPromptsResult, ErrorData> {
        let describe = |prompt: &Prompt| {
            let arguments = prompt.arguments.iter().map(|(name, description, default)| {
                model::PromptArgument::new(*name)
                    .with_description(*description)
                    .with_required(default.is_none())
            });
            model::Prompt::new(
                prompt.name,
                Some(prompt.description),
                Some(arguments.collect()),
            )
        };
        Ok(model::ListPromptsResult::with_all_items(
            self.prompts().map(describe).collect(),
        ))
    }

    async fn get_prompt(
        &self,
        request: model::GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<model::GetPromptResponse, ErrorData> {
        let prompt = self.prompts().find(|prompt| prompt.name == request.name);
        let prompt = prompt.ok_or_else(|| ErrorData::invalid_params("unknown prompt", None))?;
        let message = prompt.message(&request.arguments.unwrap_or_default().into());
        let message = message.map_err(|complaint| ErrorData::invalid_params(complaint, None))?;
        let messages = vec![model::PromptMessage::new_text(Role::User, message)];
        Ok(model::GetPromptResult::new(messages)
            .with_description(prompt.description)
            .into())
    }
}

fn definition(tool: &Tool, replies: Replies) -> model::Tool {
    let object = |schema: Json| -> Arc<JsonObject> {
        Arc::new(schema.as_object().cloned().unwrap_or_default())
    };
    let hints = model::ToolAnnotations::new()
        .read_only(tool.read_only)
        .open_world(false);
    let definition = model::Tool::new(tool.name, tool.description, object(tool.input_schema()))
        .with_annotations(hints);
    // A tool that has an output schema must give a structured result.
    if replies == Replies::Full {
        definition.with_raw_output_schema(object(tool.output_schema()))
    } else {
        definition
    }
}

fn result(reply: Reply, replies: Replies) -> model::CallToolResult {
    let block = |content: Content| match content {
        Content::Text(text) => ContentBlock::text(text),
        Content::Image { mime_type, data } => ContentBlock::image(data, mime_type),
        // Anthropic's SDK raises on a resource whose type is `image/svg+xml`.
        Content::Drawing(svg) => ContentBlock::Resource(
            model::EmbeddedResource::new(
                model::ResourceContents::text(svg, "axiom://plot.svg").with_mime_type("text/xml"),
            )
            .with_annotations(model::Annotations::default().with_audience(vec![Role::User])),
        ),
    };
    let mut result = model::CallToolResult::success(reply.content.into_iter().map(block).collect());
    result.structured_content = (replies == Replies::Full).then_some(reply.structured);
    result.is_error = Some(reply.is_error);
    result
}
