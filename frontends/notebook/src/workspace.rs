//! The open notebooks, and the router of the notebook tools: it finds the notebook and checks the
//! permission.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use axiom_api::dispatch::{self, Lookup, ToolSet};
use axiom_workers::Config;
use serde_json::{Value as Json, json};
use tokio::sync::watch;

use crate::failure::{Code, Result};
use crate::history::Author;
use crate::notebook::Notebook;
use crate::permissions::Permission;
use crate::runs::Runner;
use crate::{cells, outputs, paths};

/// The tools and the actions of the page that act on no open notebook.
const NEED_NO_NOTEBOOK: [&str; 7] = [
    "status",
    "list",
    "create",
    "open",
    "symbol_lookup",
    "create_examples",
    "list_folder",
];

/// What the workspace keeps behind its lock.
#[derive(Default)]
pub struct State {
    pub notebooks: Vec<Notebook>,
    pub closed: HashSet<String>,
    /// For each agent, the notebook that it last selected, created or opened.
    active: HashMap<String, String>,
    /// The notebook that the page should turn to: the last that was created, opened or shown.
    pub in_front: Option<String>,
}

/// All the notebooks of one server.
pub struct Workspace {
    state: Mutex<State>,
    pub config: Config,
    /// The folder of the recovery copies.
    pub recovery: PathBuf,
    is_strict: bool,
    started: Instant,
    /// Counts the changes, so that the page can wait for one.
    pub version: watch::Sender<u64>,
}

impl State {
    /// The open notebook with this id.
    pub fn notebook(&mut self, id: &str) -> Result<&mut Notebook> {
        match self
            .notebooks
            .iter_mut()
            .find(|notebook| notebook.header.id == id)
        {
            Some(notebook) => Ok(notebook),
            None if self.closed.contains(id) => {
                Err(Code::NotebookClosed.because("the person closed this notebook"))
            }
            None => Err(Code::NotebookNotFound
                .because(format!("there is no notebook {id:?}; use notebook_list"))),
        }
    }

    /// A notebook as `notebook_list` describes it.
    pub fn summary(&self, id: &str) -> Option<Json> {
        let Notebook {
            header, document, ..
        } = self
            .notebooks
            .iter()
            .find(|notebook| notebook.header.id == id)?;
        Some(json!({
            "notebook_id": header.id,
            "display_name": header.name,
            "path": header.path.as_ref().map(|path| path.to_string_lossy()),
            "visible": header.visible,
            "unsaved": header.is_unsaved,
            "cell_count": document.cells.len(),
            "permissions": self.permissions(id),
        }))
    }

    /// An agent that has chosen none works in the only one there is.
    fn active(&self, actor: &Author) -> Option<String> {
        match (actor, self.notebooks.as_slice()) {
            (Author::Agent(client), _) if let Some(id) = self.active.get(client) => {
                Some(id.clone())
            }
            (_, [only]) => Some(only.header.id.clone()),
            _ => None,
        }
    }

    /// Makes a notebook the one that this agent's calls go to by default.
    pub fn activate(&mut self, actor: &Author, id: &str) {
        if let Author::Agent(client) = actor {
            self.active.insert(client.clone(), id.into());
        }
    }

    fn named(&self, name: &str) -> Result<String> {
        let is_named = |notebook: &&Notebook| {
            notebook.header.name.to_lowercase() == name.trim().to_lowercase()
        };
        match self
            .notebooks
            .iter()
            .filter(is_named)
            .map(|notebook| notebook.header.id.as_str())
            .collect::<Vec<_>>()
            .as_slice()
        {
            [] => Err(Code::NotebookNotFound
                .because(format!("no notebook is named {name:?}; use notebook_list"))),
            [id] => Ok((*id).into()),
            ids => Err(Code::AmbiguousNotebookName
                .because(format!("use a notebook_id: {}", ids.join(", ")))),
        }
    }
}

impl Workspace {
    /// Reopens the notebooks that have a recovery copy. A copy that cannot be read is left where it
    /// is.
    pub fn new(config: Config, recovery: PathBuf, is_strict: bool) -> Self {
        let copies = std::fs::read_dir(&recovery)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let recover = |path: PathBuf| {
            let outcome = Notebook::recover(&path, Runner::new(config.clone()));
            outcome
                .inspect_err(|cause| {
                    tracing::warn!("could not recover {}: {cause}", path.display())
                })
                .ok()
        };

        let mut notebooks: Vec<_> = copies
            .filter(|path| path.extension().is_some_and(|end| end == "json"))
            .filter_map(recover)
            .collect();
        notebooks.sort_by_key(|notebook| notebook.header.opened_at);
        let state = Mutex::new(State {
            notebooks,
            ..State::default()
        });
        Self {
            state,
            config,
            recovery,
            is_strict,
            started: Instant::now(),
            version: watch::Sender::new(1),
        }
    }

    /// Locks the state.
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Wakes the pages that wait for a change.
    pub fn announce(&self) {
        self.version.send_modify(|version| *version += 1);
    }

    /// Makes a change to a copy, and adopts the copy once it is on disk.
    pub fn change<T>(&self, id: &str, edit: impl FnOnce(&mut Notebook) -> Result<T>) -> Result<T> {
        let mut state = self.state();
        let notebook = state.notebook(id)?;
        let mut changed = notebook.clone();
        let reply = edit(&mut changed)?;
        changed.keep_copy(&self.recovery)?;
        *notebook = changed;
        self.announce();
        Ok(reply)
    }

    /// A change to the cells.
    pub fn edit<T>(&self, id: &str, edit: impl FnOnce(&mut Notebook) -> Result<T>) -> Result<T> {
        self.change(id, |notebook| {
            let revision = notebook.history.revision;
            let reply = edit(notebook)?;
            notebook.header.is_unsaved |= notebook.history.revision != revision;
            Ok(reply)
        })
    }

    /// `notebook_status`.
    pub fn status(&self, actor: &Author) -> Json {
        let state = self.state();
        let summary = |notebook: &Notebook| state.summary(&notebook.header.id);
        let kernel = |notebook: &Notebook| notebook.runner.summary(&notebook.header);
        json!({
            "status": "running",
            "server": {
                "pid": std::process::id(),
                "version": env!("CARGO_PKG_VERSION"),
                "uptime_seconds": self.started.elapsed().as_secs(),
                "strict_targeting": self.is_strict,
            },
            "notebooks": state.notebooks.iter().filter_map(summary).collect::<Json>(),
            "kernels": state.notebooks.iter().map(kernel).collect::<Json>(),
            "active_notebook_id": state.active(actor),
        })
    }

    /// Runs a tool. The person's calls need no permission, and include a few that are not tools.
    pub async fn call(self: &Arc<Self>, actor: &Author, tool: &str, arguments: &Json) -> Json {
        let mut target = None;
        match self.try_call(actor, tool, arguments, &mut target).await {
            Ok(Json::Object(fields)) => [("ok".into(), true.into())]
                .into_iter()
                .chain(fields)
                .collect::<serde_json::Map<_, _>>()
                .into(),
            Ok(other) => other,
            Err(failure) => failure.reply(tool, target.as_deref()),
        }
    }

    async fn try_call(
        self: &Arc<Self>,
        actor: &Author,
        tool: &str,
        arguments: &Json,
        target: &mut Option<String>,
    ) -> Result {
        let arguments = &match dispatch::find(tool).filter(|tool| tool.set == ToolSet::Notebook) {
            _ if *actor == Author::Person => arguments.clone(),
            Some(tool) => tool
                .check(arguments)
                .map_err(|message| Code::BadRequest.because(message))?,
            None => return Err(Code::BadRequest.because("there is no such notebook tool")),
        };

        let verb = tool.strip_prefix("notebook_").unwrap_or(tool);
        let (permission, writes) = Permission::for_tool(verb);
        if !NEED_NO_NOTEBOOK.contains(&verb) {
            *target = Some(self.target(actor, arguments, writes)?);
        }
        if let (Author::Agent(_), Some(permission)) = (actor, permission) {
            let state = self.state();
            let governing = target.clone().or_else(|| state.active(actor));
            let governing = governing.filter(|id| !state.closed.contains(id));
            state.require(permission, governing.as_deref())?;
        }

        let text = |key: &str| arguments[key].as_str().unwrap_or_default();
        match verb {
            "status" => Ok(self.status(actor)),
            "list" => {
                let status = self.status(actor);
                Ok(json!({
                    "status": "listed",
                    "notebooks": status["notebooks"],
                    "active_notebook_id": status["active_notebook_id"],
                }))
            }
            "symbol_lookup" => Ok(look_up(text("query"))),
            "create" => self.create(actor, text("title")),
            "open" => self.open(actor, text("path"), arguments["visible"] != false),
            "create_examples" => self.create_examples(),
            "list_folder" => paths::list_folder(text("path")),
            _ => {
                self.call_on(
                    target.as_deref().unwrap_or_default(),
                    actor,
                    verb,
                    arguments,
                )
                .await
            }
        }
    }

    /// Runs a tool that acts on the open notebook `id`.
    async fn call_on(
        self: &Arc<Self>,
        id: &str,
        actor: &Author,
        verb: &str,
        arguments: &Json,
    ) -> Result {
        let mut reply = match verb {
            "select" => {
                let mut state = self.state();
                state.activate(actor, id);
                json!({ "status": "selected", "notebook": state.summary(id) })
            }
            "set_visible" => self.set_visible(id, arguments["visible"] == true)?,
            "list_cells" => cells::list(self.state().notebook(id)?, actor),
            "read_cell" => outputs::read_cell(self.state().notebook(id)?, actor, arguments)?,
            "get_cell_output" => outputs::cell_output(self.state().notebook(id)?, arguments)?,
            "read_artifact" => outputs::read_artifact(self.state().notebook(id)?, arguments)?,
            "insert_cell" => self.edit(id, |notebook| cells::insert(notebook, actor, arguments))?,
            "modify_cell" => self.edit(id, |notebook| cells::modify(notebook, actor, arguments))?,
            "delete_cell" => self.edit(id, |notebook| cells::delete(notebook, actor, arguments))?,

            "run_cell" => self.run_cell(id, actor, arguments).await?,
            "abort_evaluation" => self.abort(id)?,
            "kill_kernel" | "restart_kernel" => {
                self.reset_kernel(id, verb == "restart_kernel").await?
            }
            "save" => self.save(
                id,
                arguments["path"].as_str(),
                arguments["overwrite"] == true,
            )?,

            _ => self.act_on(id, verb, arguments)?,
        };
        reply["notebook_id"] = id.into();
        Ok(reply)
    }

    /// Carries out an action that only the page has.
    fn act_on(self: &Arc<Self>, id: &str, action: &str, arguments: &Json) -> Result {
        let cell_id = arguments["cell_id"].as_str();
        match action {
            "start_cells" => self.start_cells(id, arguments),
            "move_cell" => self.edit(id, |notebook| cells::shift(notebook, arguments)),

            "history" => Ok(self.state().notebook(id)?.listed_history(cell_id)),
            "undo" => self.edit(id, |notebook| {
                notebook.revert(arguments["revision"].as_u64())
            }),
            "accept" => self.change(id, |notebook| {
                notebook.history.unmark(cell_id.unwrap_or_default());
                Ok(json!({ "status": "accepted" }))
            }),

            "rename" => self.rename(id, arguments["title"].as_str().unwrap_or_default()),
            "download" => {
                Ok(json!({ "status": "read", "text": self.state().notebook(id)?.file_text() }))
            }
            "close" => self.close(id, arguments["discard"] == true),
            "set_permission" => self.set_permission(id, arguments),
            _ => Err(Code::BadRequest.because("there is no such action")),
        }
    }

    /// The id of the notebook that a call is for.
    fn target(&self, actor: &Author, arguments: &Json, writes: bool) -> Result<String> {
        let mut state = self.state();
        let id = match (
            arguments["notebook_id"].as_str(),
            arguments["display_name"].as_str(),
        ) {
            (Some(id), _) => id.into(),
            (None, Some(name)) => state.named(name)?,
            _ if writes && self.is_strict => {
                return Err(Code::ExplicitNotebookRequired
                    .because("name the notebook with notebook_id or display_name"));
            }
            _ => state.active(actor).ok_or_else(|| {
                Code::NotebookNotSelected.because("name a notebook, or select, create or open one")
            })?,
        };
        state.notebook(&id)?;
        Ok(id)
    }

    fn set_visible(&self, id: &str, visible: bool) -> Result {
        if visible {
            self.state().in_front = Some(id.into());
        }
        let was_visible = self.change(id, |notebook| {
            Ok(std::mem::replace(&mut notebook.header.visible, visible))
        })?;
        let status = match (was_visible, visible) {
            (false, true) => "shown",
            (true, false) => "hidden",
            _ => "unchanged",
        };
        Ok(json!({ "status": status }))
    }
}

fn look_up(query: &str) -> Json {
    match dispatch::look_up(query) {
        Lookup::Found {
            name,
            usage,
            options,
        } => {
            json!({ "status": "found", "name": name, "usage": usage, "options": options })
        }
        Lookup::Similar(names) if names.is_empty() => json!({ "status": "not_found" }),
        Lookup::Similar(names) => {
            json!({ "status": "ambiguous", "candidates": names[..names.len().min(20)] })
        }
    }
}
