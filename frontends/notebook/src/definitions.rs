//! Which cell made each definition of the kernel, and which outputs a run puts out of date.
//!
//! The kernel says which names a run changed. A name whose definition mentions a changed one counts
//! as changed too, and so does every output that mentions either. In doubt an output is marked.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use axiom_api::dispatch::{Effects, LAST_ANSWER};

use crate::cell::Cell;
use crate::notebook::Notebook;
use crate::origin::{Origin, hash};

type Names = BTreeSet<String>;

/// The names that the kernel holds.
#[derive(Clone, Default)]
pub struct Definitions(BTreeMap<String, Definition>);

#[derive(Clone)]
struct Definition {
    /// The id of the cell that made it, unless that has since run without making it.
    cell: Option<String>,
    /// The hash of that cell's source at the time.
    source: String,
    /// The names on which its value depends.
    inputs: Arc<Names>,
    /// Whether it has done with them. A function or a formula looks them up at each use.
    is_constant: bool,
}

impl Definitions {
    /// The names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let all = self.0.keys().map(String::as_str);
        all.filter(|name| !Effects::is_implicit(name))
    }

    /// Whether any of these names is defined.
    pub fn has_any(&self, names: &Names) -> bool {
        names
            .iter()
            .any(|name| name != LAST_ANSWER && self.0.contains_key(name))
    }

    /// The further definitions that are looked up when `names` are used.
    fn behind<'a>(&'a self, names: &'a Names) -> BTreeMap<&'a String, &'a Definition> {
        let (mut found, mut waiting) = (BTreeMap::new(), Vec::from_iter(names));
        while let Some(name) = waiting.pop() {
            let user = self.0.get(name);
            let Some(user) = user.filter(|user| !user.is_constant && name != LAST_ANSWER) else {
                continue;
            };
            for input in user.inputs.difference(names) {
                if let Some(definition) = self.0.get(input)
                    && found.insert(input, definition).is_none()
                {
                    waiting.push(input);
                }
            }
        }
        found
    }

    /// Each name that is among `changed` or depends on one that is, with that one.
    fn affected_by(&self, changed: &Names) -> BTreeMap<String, String> {
        let itself = |name: &String| (name.clone(), name.clone());
        let mut affected: BTreeMap<_, _> = changed.iter().map(itself).collect();
        let mut waiting = Vec::from_iter(changed);
        while let Some(input) = waiting.pop() {
            for (name, definition) in &self.0 {
                let is_new = name != LAST_ANSWER && !affected.contains_key(name);
                if is_new && definition.inputs.contains(input) {
                    affected.insert(name.clone(), affected[input].clone());
                    waiting.push(name);
                }
            }
        }
        affected
    }
}

impl Notebook {
    /// Takes note of what the cell `id` did when it ran as `input`, and returns the origin of its
    /// outputs, less their hash. The cell may have been edited or deleted meanwhile.
    pub fn note_run(&mut self, id: &str, input: &str, effects: &Effects) -> Origin {
        let source = hash(input);
        let origin = self.origin_of_run(id, input, effects);

        let abandoned = self.abandon_definitions(id, &source, effects);
        self.outdate_users(&abandoned, id, |name| {
            format!("the cell that defined {name} no longer does")
        });
        self.outdate_users(&effects.changed, id, |name| {
            format!("{name} has changed since this ran")
        });
        self.outdate_users_of_answer(id, &source);
        self.outdate_users_in_earlier_kernels(id, &source);

        // A constant does not depend on the names beside it, such as the variable of a loop.
        let inputs = Arc::new(origin.names.clone());
        let outer_inputs = Arc::new(&origin.names - &effects.defined);
        let answer = effects.sets_last_answer.then(|| LAST_ANSWER.to_owned());
        for name in effects.defined.iter().cloned().chain(answer) {
            let is_constant = effects.constants.contains(&name);
            let inputs = if is_constant { &outer_inputs } else { &inputs };
            let (cell, source, inputs) = (Some(id.into()), source.clone(), inputs.clone());
            self.definitions.0.insert(
                name,
                Definition {
                    cell,
                    source,
                    inputs,
                    is_constant,
                },
            );
        }
        origin
    }

    fn origin_of_run(&self, id: &str, input: &str, effects: &Effects) -> Origin {
        let mut origin = Origin {
            source: hash(input),
            names: effects.mentioned.clone(),
            defined: effects.defined.clone(),
            ..Origin::default()
        };
        // A Wolfram cell always looks at the last answer, but uses it only through these.
        let statements = input.strip_prefix("%%wolfram").unwrap_or(input);
        let is_wolfram_use = statements.contains('%') || effects.mentioned.contains("Out");
        if effects.reads_last_answer && is_wolfram_use {
            origin.names.insert(LAST_ANSWER.into());
        }

        let place = self.position(id).ok();
        for name in &origin.names {
            let Some(definition) = self.definitions.0.get(name) else {
                continue;
            };
            let definer = definition.cell.as_deref();
            let definers_place = definer.and_then(|definer| self.position(definer).ok());
            // `a := 1` replaces what a later cell defined. `L.append(1)` builds on an earlier one.
            let is_replaced = effects.defined.contains(name) && definers_place >= place;
            if definer == Some(id) && definition.source == origin.source {
                origin.defined.insert(name.clone());
            } else if definer == Some(id) {
                origin.definitions.insert(name.clone(), None);
            } else if !is_replaced {
                origin
                    .definitions
                    .insert(name.clone(), definers_place.and(definer.map(Into::into)));
            }
        }

        // A function may use a name that was defined after it, of which its own cell knows nothing.
        let used = origin.definitions.keys().cloned().collect();
        for (name, definition) in self.definitions.behind(&used) {
            let is_other = |cell: &&String| *cell != id && self.position(cell).is_ok();
            if let Some(definer) = definition.cell.as_ref().filter(is_other)
                && !origin.names.contains(name)
            {
                origin
                    .definitions
                    .insert(name.clone(), Some(definer.clone()));
            }
        }

        // `ans` changes with every run, so what it came from stands for it.
        if origin.names.remove(LAST_ANSWER)
            && let Some(answer) = self.definitions.0.get(LAST_ANSWER)
        {
            origin.names.extend(answer.inputs.iter().cloned());
        }
        origin
    }

    /// The names that an earlier source of this cell defined, and that this one has left out.
    fn abandon_definitions(&mut self, id: &str, source: &str, effects: &Effects) -> Names {
        let mut abandoned = Names::new();
        for (name, definition) in &mut self.definitions.0 {
            let is_older = definition.cell.as_deref() == Some(id) && definition.source != source;
            if !is_older || name == LAST_ANSWER || effects.defined.contains(name) {
                continue;
            }
            // A script that gives a name its old value cannot be told from one that reads it.
            if effects.is_lasting && effects.mentioned.contains(name) {
                definition.source = source.into();
            } else {
                definition.cell = None;
                abandoned.insert(name.clone());
            }
        }
        abandoned
    }

    /// Marks the outputs that depend on `names`, which the cell `cause` has changed.
    fn outdate_users(&mut self, names: &Names, cause: &str, reason: impl Fn(&str) -> String) {
        let affected = self.definitions.affected_by(names);
        let causes_place = self.position(cause).ok();
        for (place, cell) in self.document.cells.iter_mut().enumerate() {
            let Some(origin) = cell.origin.as_mut().filter(|_| cell.id != cause) else {
                continue;
            };
            // A cell is none the worse if one further down uses one of its names anew.
            let is_reused = |name: &&String| {
                causes_place > Some(place)
                    && origin.defined.contains(*name)
                    && names.contains(*name)
            };
            let mut used = origin.names.iter().filter(|name| !is_reused(name));
            if let Some(changed) = used.find_map(|name| affected.get(name)) {
                origin.outdate(reason(changed));
            }
        }
    }

    /// Marks the outputs that used the answer of another source of the cell `id`.
    fn outdate_users_of_answer(&mut self, id: &str, source: &str) {
        let own = self.document.cells.iter().find(|cell| cell.id == id);
        if own
            .and_then(|cell| cell.origin.as_ref())
            .is_none_or(|origin| origin.source == source)
        {
            return;
        }

        let mut waiting = vec![id.to_owned()];
        let reason = "an earlier answer that it uses has changed";
        while let Some(answerer) = waiting.pop() {
            let mut built_on_it = Names::new();
            for Cell {
                id: user, origin, ..
            } in &mut self.document.cells
            {
                if let Some(origin) = origin
                    && origin
                        .definitions
                        .get(LAST_ANSWER)
                        .is_some_and(|from| from.as_ref() == Some(&answerer))
                {
                    origin.definitions.insert(LAST_ANSWER.into(), None);
                    origin.outdate(reason);
                    built_on_it.extend(origin.defined.iter().cloned());
                    waiting.push(user.clone());
                }
            }
            built_on_it.remove(LAST_ANSWER);
            self.outdate_users(&built_on_it, id, |_| reason.into());
        }
    }

    /// Marks the outputs that used what another source of the cell `id` had defined in an earlier
    /// kernel. The present one cannot say which names that source has left behind.
    fn outdate_users_in_earlier_kernels(&mut self, id: &str, source: &str) {
        let cells = &mut self.document.cells;
        let own = cells.iter().find(|cell| cell.id == id);
        if own
            .and_then(|cell| cell.origin.as_ref())
            .is_some_and(|origin| origin.source == source && !origin.is_unknown)
        {
            return;
        }

        let earlier = cells.iter_mut().filter(|cell| !cell.live.has_run);
        for origin in earlier.filter_map(|cell| cell.origin.as_mut()) {
            let mut used = origin.definitions.iter();
            if let Some((name, _)) = used.find(|(_, definer)| definer.as_deref() == Some(id)) {
                let reason = format!("it uses {name}, from a cell that has been edited");
                origin.outdate(reason);
            }
        }
    }

    /// Takes note of names that the kernel could not restore.
    pub fn note_loss(&mut self, lost: &Names) {
        self.outdate_users(lost, "", |name| {
            format!("{name} was lost with the kernel's process")
        });
        self.definitions.0.retain(|name, _| !lost.contains(name));
    }

    /// Takes note that the kernel holds nothing any more.
    pub fn note_restart(&mut self) {
        self.definitions = Definitions::default();
        let origins = self
            .document
            .cells
            .iter_mut()
            .filter_map(|cell| cell.origin.as_mut());
        for origin in origins.filter(|origin| origin.needs_kernel()) {
            origin.outdate("the kernel has been restarted since this ran");
        }
    }
}
