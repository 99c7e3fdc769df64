//! What an agent may do. The person may do everything.

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::failure::{Code, Result};
use crate::notebook::Notebook;
use crate::workspace::{State, Workspace};

/// A kind of action that the person can deny.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    Read,
    Insert,
    Modify,
    Delete,
    Run,
    Save,
    Create,
    Open,
}

impl Permission {
    /// Every permission, in the order in which the page shows them.
    const ALL: [Self; 8] = [
        Self::Read,
        Self::Insert,
        Self::Modify,
        Self::Delete,
        Self::Run,
        Self::Save,
        Self::Create,
        Self::Open,
    ];

    /// The permission that a tool needs, and whether it writes to a notebook.
    pub fn for_tool(verb: &str) -> (Option<Self>, bool) {
        match verb {
            "symbol_lookup" | "list_cells" | "read_cell" | "get_cell_output" | "read_artifact" => {
                (Some(Self::Read), false)
            }
            "create" => (Some(Self::Create), false),
            "open" => (Some(Self::Open), false),
            "set_visible" => (Some(Self::Open), true),
            "insert_cell" => (Some(Self::Insert), true),
            "modify_cell" => (Some(Self::Modify), true),
            "delete_cell" => (Some(Self::Delete), true),
            "run_cell" | "abort_evaluation" | "kill_kernel" | "restart_kernel" => {
                (Some(Self::Run), true)
            }
            "save" => (Some(Self::Save), true),
            _ => (None, false),
        }
    }

    /// Whether it holds for all notebooks at once. An agent could otherwise get it by selecting
    /// another notebook.
    fn is_shared(self) -> bool {
        matches!(self, Self::Create | Self::Open)
    }
}

impl State {
    /// A notebook that denies a permission for the notebook `id`, or without that for any.
    fn denier(&self, permission: Permission, id: Option<&str>) -> Option<&Notebook> {
        self.notebooks.iter().find(|Notebook { header, .. }| {
            let governs = permission.is_shared() || id.is_none_or(|id| id == header.id);
            governs && header.denied.contains(&permission)
        })
    }

    /// Fails if an agent lacks a permission.
    pub fn require(&self, permission: Permission, id: Option<&str>) -> Result<()> {
        match self.denier(permission, id) {
            None => Ok(()),
            Some(notebook) => Err(Code::PermissionDenied.because(format!(
                "{permission:?} is off for {:?}. \
                 Only the person can turn it on, on the notebook page; do not retry",
                notebook.header.name
            ))),
        }
    }

    /// The permissions that are in force for a notebook, by name.
    pub fn permissions(&self, id: &str) -> Json {
        let entry = |permission: Permission| {
            let is_granted = self.denier(permission, Some(id)).is_none();
            (
                format!("{permission:?}").to_lowercase(),
                Json::from(is_granted),
            )
        };
        serde_json::Map::from_iter(Permission::ALL.map(entry)).into()
    }

    /// The shared permissions that are off, which a new notebook takes over.
    pub fn shared_denials(&self) -> impl Iterator<Item = Permission> {
        let is_off = |one: &Permission| one.is_shared() && self.denier(*one, None).is_some();
        Permission::ALL.into_iter().filter(is_off)
    }
}

impl Workspace {
    /// Grants or denies `permission`, as `allowed` says.
    pub fn set_permission(&self, id: &str, arguments: &Json) -> Result {
        let permission = Permission::deserialize(&arguments["permission"])
            .map_err(|error| Code::BadRequest.because(error.to_string()))?;
        let mut ids = vec![id.to_owned()];
        if permission.is_shared() {
            ids = self
                .state()
                .notebooks
                .iter()
                .map(|one| one.header.id.clone())
                .collect();
        }

        for id in ids {
            self.change(&id, |notebook| {
                notebook.header.denied.retain(|other| *other != permission);
                if arguments["allowed"] != true {
                    notebook.header.denied.push(permission);
                }
                Ok(())
            })?;
        }
        Ok(json!({ "status": "set" }))
    }
}
