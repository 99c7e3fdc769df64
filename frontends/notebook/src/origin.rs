//! What produced a cell's outputs, and whether they are out of date.
//!
//! The origin is stored in the cell's metadata. An edit is seen by comparing it with the notebook,
//! so undoing the edit makes the outputs current again. A change in the kernel leaves no such
//! trace, so it is written into the origin when it happens (see `definitions`).

use std::collections::{BTreeMap, BTreeSet, HashMap};

use axiom_common::crypto::digest;
use serde::{Deserialize, Serialize};

use crate::cell::Cell;
use crate::notebook::Notebook;
use crate::outputs::text_of;

/// What a cell's last run depended on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The hash of the source that ran.
    pub source: String,
    /// The hash of the outputs, which shows if another program has replaced them.
    pub outputs: String,
    /// The names whose meaning it depends on, defined or not.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub names: BTreeSet<String>,
    /// Those that were defined, each with the cell that had defined it, if that was still there.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub definitions: BTreeMap<String, Option<String>>,
    /// The names that it defined itself.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub defined: BTreeSet<String>,
    /// What has happened in the kernel since, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outdated: Option<String>,
    /// Whether the outputs came with a file that did not say what produced them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_unknown: bool,
}

/// A short hash. It guards against accidents only.
pub fn hash(text: &str) -> String {
    digest(text)[..16].into()
}

/// The hash of a cell's outputs. Other programs lay them out anew, so only their text counts.
pub fn hash_of_outputs(cell: &Cell) -> String {
    let texts: Vec<_> = cell
        .outputs
        .iter()
        .map(|output| text_of(&output.json))
        .collect();
    hash(&texts.join("\0"))
}

impl Origin {
    /// The origin of the outputs that a cell had in a file.
    pub fn of_stored(cell: &Cell, recorded: Option<Self>) -> Option<Self> {
        if recorded.is_none() && cell.outputs.is_empty() {
            return None;
        }
        let outputs = hash_of_outputs(cell);
        let recorded = recorded.filter(|origin| origin.outputs == outputs);
        Some(recorded.unwrap_or_else(|| Self {
            source: hash(&cell.input()),
            outputs,
            is_unknown: true,
            ..Self::default()
        }))
    }

    /// Whether it is worth storing. A cell of another kernel that was not edited gains no key.
    pub fn says_something(&self, cell: &Cell) -> bool {
        !self.is_unknown || cell.is_edited_since_run()
    }

    /// Whether the outputs involve anything that a kernel has to hold.
    pub fn needs_kernel(&self) -> bool {
        !self.definitions.is_empty() || !self.defined.is_empty()
    }

    /// Marks the outputs as out of date until the cell runs again. The first reason is kept.
    pub fn outdate(&mut self, reason: impl Into<String>) {
        self.outdated.get_or_insert_with(|| reason.into());
    }
}

impl Cell {
    /// Whether its outputs were made from another source.
    pub fn is_edited_since_run(&self) -> bool {
        self.origin
            .as_ref()
            .is_some_and(|origin| origin.source != hash(&self.input()))
    }
}

impl Notebook {
    /// For the id of each cell whose outputs are out of date, a sentence that says why. It holds
    /// for any reader of the saved file.
    pub fn outdated_in_file(&self) -> HashMap<String, String> {
        let mut reasons = reasons_from_edits(&self.document.cells);
        let mut notices = HashMap::new();
        for cell in self
            .document
            .cells
            .iter()
            .filter(|cell| !cell.outputs.is_empty())
        {
            let marked = || cell.origin.as_ref()?.outdated.clone();
            if let Some(reason) = reasons.remove(cell.id.as_str()).or_else(marked) {
                notices.insert(cell.id.clone(), format!("Out of date: {reason}."));
            }
        }
        notices
    }

    /// As [`Notebook::outdated_in_file`], and with the outputs for which the present kernel cannot
    /// vouch.
    pub fn outdated(&self) -> HashMap<String, String> {
        let mut notices = self.outdated_in_file();
        for cell in self
            .document
            .cells
            .iter()
            .filter(|cell| !cell.outputs.is_empty())
        {
            let notice = match &cell.origin {
                Some(_) if cell.live.has_run => continue,
                Some(origin) if origin.is_unknown => {
                    "May be out of date: this output came with the file, and was not computed here."
                }
                Some(origin)
                    if origin.needs_kernel() || self.definitions.has_any(&origin.names) =>
                {
                    "Out of date: this ran in an earlier kernel, whose definitions are gone."
                }
                _ => continue,
            };
            notices
                .entry(cell.id.clone())
                .or_insert_with(|| notice.into());
        }
        notices
    }
}

/// The cells that have been edited since they ran, and all that used what such a cell, a deleted
/// one or one whose outputs are no longer ours had defined. A mark passes on in the same way to the
/// cells of an earlier kernel, which the present one cannot reach.
fn reasons_from_edits(cells: &[Cell]) -> HashMap<&str, String> {
    let mut users: BTreeMap<&str, Vec<(&Cell, &str)>> = BTreeMap::new();
    let (mut reasons, mut unedited) = (HashMap::new(), HashMap::new());
    for cell in cells {
        let Some(origin) = &cell.origin else {
            continue;
        };
        if cell.is_edited_since_run() {
            reasons.insert(
                cell.id.as_str(),
                "the cell has been edited since it ran".to_owned(),
            );
        } else {
            unedited.insert(cell.id.as_str(), origin);
        }
        for (name, definer) in &origin.definitions {
            if let Some(definer) = definer {
                users.entry(definer).or_default().push((cell, name));
            }
        }
    }

    let mut waiting: Vec<_> = users.keys().copied().collect();
    while let Some(definer) = waiting.pop() {
        let (fate, is_for_all) = match (unedited.get(definer), reasons.contains_key(definer)) {
            (None, true) => ("has been edited", true),
            (None, false) => ("has been deleted", true),
            (Some(origin), _) if origin.is_unknown => ("has other outputs now", true),
            (Some(_), true) => ("is out of date", true),
            (Some(origin), false) if origin.outdated.is_some() => ("is out of date", false),
            (Some(_), false) => continue,
        };
        for &(user, name) in users.get(definer).into_iter().flatten() {
            let is_marked = user
                .origin
                .as_ref()
                .is_some_and(|own| own.outdated.is_some());
            let is_reached = is_for_all || !user.live.has_run && !is_marked;
            if is_reached && !reasons.contains_key(user.id.as_str()) {
                let reason = format!("it uses {name}, from a cell that {fate}");
                reasons.insert(user.id.as_str(), reason);
                waiting.push(user.id.as_str());
            }
        }
    }
    reasons
}
