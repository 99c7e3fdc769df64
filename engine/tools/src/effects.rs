//! What a cell did to its session, found by comparing the session with its earlier self.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Session;

/// The name of the last answer.
pub const LAST_ANSWER: &str = "ans";

/// Before the name of a module, it makes the name under which `from module import *` is reported.
pub(crate) const IMPORT_OF: &str = "the import of ";

/// Before the owner of a library's setting, it makes the name under which that is reported.
const STATE_OF: &str = "the state of ";

/// What earlier cells did that no comparison of two sessions shows.
#[derive(Clone, Default)]
pub(crate) struct Watch {
    /// Each `import *` that is in force, the newest last.
    pub imports: Vec<String>,
    /// The names that Wolfram cells have changed since the last script, and the other way round.
    changed_by_wolfram: BTreeSet<String>,
    changed_by_scripts: BTreeSet<String>,
}

/// What a cell did besides giving its outputs. A cell that fails has changed nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Effects {
    /// The names that now have another value or other assumptions, apart from `ans`.
    pub changed: BTreeSet<String>,
    /// Those, and the names that a formula bound to the value that they had.
    pub defined: BTreeSet<String>,
    /// Those of `defined` whose value no later definition can alter.
    pub constants: BTreeSet<String>,
    /// The names in its text and in the reading of that text, whether or not they are defined.
    pub mentioned: BTreeSet<String>,
    /// Whether a later cell could tell that it ran by anything but `ans`.
    pub is_lasting: bool,
    /// Whether it replaced `ans`.
    pub sets_last_answer: bool,
    /// Whether it looked at `ans`, itself or through a function.
    pub reads_last_answer: bool,
}

impl Effects {
    /// Whether one of its names is none that can be typed, but stands for `from module import *` or
    /// for a library's setting.
    pub fn is_implicit(name: &str) -> bool {
        name.starts_with(IMPORT_OF) || name.starts_with(STATE_OF)
    }

    /// How `after` differs from `before`.
    pub(crate) fn between(before: &Session, after: &mut Session) -> Self {
        let mut bound: BTreeSet<_> = after.scope.bound_since(&before.scope).collect();
        let sets_last_answer = bound.remove(LAST_ANSWER);
        let mut changed = BTreeSet::from_iter(after.scope.changed_since(&before.scope));
        changed.remove(LAST_ANSWER);

        // A script or a Wolfram cell binds all its language's names anew, changed or not.
        let ran_script = !after.scripts.is_copy_of(&before.scripts);
        if ran_script {
            let is_formulas = |name: &str| {
                !after.scripts.names().any(|own| own == name)
                    && after.scope.names().any(|own| own == name)
            };
            let names = after.scripts.changed_since(&before.scripts);
            changed.extend(names.filter(|name| !is_formulas(name)).map(String::from));
            let owners = after.scripts.settings_changed_since(&before.scripts);
            changed.extend(owners.map(|owner| format!("{STATE_OF}{owner}")));
            for name in after.scripts.names() {
                bound.remove(name);
            }
        }
        let ran_wolfram = !Arc::ptr_eq(&after.wolfram, &before.wolfram);
        if ran_wolfram {
            changed.extend(
                after
                    .wolfram
                    .changed_since(&before.wolfram)
                    .map(String::from),
            );
            for name in after.wolfram.names() {
                bound.remove(name);
            }
        }

        // A language keeps its copy of a name that the other has taken until it next runs. If it
        // still has the name then, it has taken it back, though the copy is the same.
        let (watch, mut retaken) = (&mut after.watch, Vec::new());
        if ran_script {
            let taken = std::mem::take(&mut watch.changed_by_wolfram);
            retaken.extend(after.scripts.names().filter(|name| taken.contains(*name)));
        }
        if ran_wolfram {
            let taken = std::mem::take(&mut watch.changed_by_scripts);
            retaken.extend(after.wolfram.names().filter(|name| taken.contains(*name)));
        }
        changed.extend(retaken.into_iter().map(String::from));
        let changed_of = |name: &str| changed.get(name).cloned();
        if ran_script && !ran_wolfram {
            let taken = after.wolfram.names().filter_map(changed_of);
            watch.changed_by_scripts.extend(taken);
        } else if ran_wolfram && !ran_script {
            let taken = after.scripts.names().filter_map(changed_of);
            watch.changed_by_wolfram.extend(taken);
        }

        let mut defined = changed.clone();
        defined.extend(bound.into_iter().map(String::from));
        let is_constant = |name: &&String| {
            let scripts = &after.scripts;
            name.starts_with(STATE_OF)
                || after.scope.is_constant(name)
                || scripts.withholds(name) && scripts.is_constant(name)
        };
        let has_script_names = !after.scripts.is_empty() || !before.scripts.is_empty();
        Self {
            is_lasting: !defined.is_empty() || ran_wolfram || ran_script && has_script_names,
            constants: defined.iter().filter(is_constant).cloned().collect(),
            changed,
            defined,
            sets_last_answer,
            ..Self::default()
        }
    }

    /// Adds the settings of libraries that have been used on this thread since the last call.
    pub(crate) fn mention_settings(&mut self) {
        let owners = axiom_script::take_used_settings().into_iter();
        self.mentioned
            .extend(owners.map(|owner| format!("{STATE_OF}{owner}")));
    }

    /// Adds the names in `text`. In `2x` the name is `x`.
    pub(crate) fn mention(&mut self, text: &str) {
        let words = text.split(|part: char| !part.is_alphanumeric() && part != '_');
        for word in words.map(|word| word.trim_start_matches(char::is_numeric)) {
            if !word.is_empty() && !self.mentioned.contains(word) {
                self.mentioned.insert(word.to_owned());
            }
        }
    }
}
