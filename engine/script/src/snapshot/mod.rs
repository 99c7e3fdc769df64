//! The names of scripts between requests, and how they pass to and from formulas.
//!
//! When a script ends, each of its names that formulas can hold is bound in their scope too. If a
//! formula then binds the name anew, the next script finds that the two differ, and takes the
//! formula's.

mod graph;

use std::rc::Rc;
use std::sync::Arc;

use axiom_core::{budget, constant_named, notes};
use axiom_eval::{Evaluator, ForeignBody};
use rustc_hash::FxHashMap;

use self::graph::{Fingerprint, Freezer, Id, Node, Thawer};
use crate::code::Code;
use crate::compile::Parsed;
use crate::script::Source;
use crate::setting::{KeptSettings, Settings};
use crate::{EngineValue, Libraries, Module, Name, Native, Output, Result, Value, Vm};

/// The work that may go into keeping one name.
const UNITS_FOR_A_NAME: u64 = 300 * budget::MILLISECOND;

/// The global names of the scripts that have run. Cloning it is cheap.
#[derive(Clone, Default)]
pub struct Snapshot {
    graph: Arc<Graph>,
    /// What formulas were given for each name of the graph.
    exported: Arc<[Export]>,
}

/// What formulas get for a name.
enum Export {
    Value(EngineValue),
    /// Nothing, since the name means the same to them already: `x = Symbol('x')`.
    Needless,
    /// Nothing, since they have no such value.
    Withheld,
}

#[derive(Default)]
struct Graph {
    nodes: Vec<Node>,
    names: Vec<(String, Id)>,
    /// One for each name, unless that took too long.
    fingerprints: FxHashMap<String, Fingerprint>,
    /// The texts that its functions are from. One that has none left is `None`.
    sources: Vec<Option<Source>>,
    starred: Vec<&'static Module>,
    settings: KeptSettings,
}

impl Graph {
    /// Gives the machine those of the names that are `wanted`, by their index.
    fn restore(&self, vm: &mut Vm, wanted: impl Fn(&Vm, usize) -> bool) -> Result<()> {
        vm.settings = Settings::after(&self.settings);
        self.starred
            .iter()
            .for_each(|module| vm.globals.import_all(module));
        self.names
            .iter()
            .for_each(|(name, _)| vm.globals.note_assigned(&name.as_str().into()));

        let mut functions: Vec<Vec<Rc<Code>>> = Vec::new();
        for source in &self.sources {
            functions.push(match source {
                Some(source) => {
                    let parsed = Parsed::new(source.text.to_string(), usize::MAX)?;
                    vm.compile_source(&parsed, source.has_verbs, true)?
                        .functions
                }
                None => Vec::new(),
            });
        }

        let mut thawer = Thawer::new(&self.nodes, &[], &functions);
        for (index, (name, id)) in self.names.iter().enumerate() {
            if wanted(vm, index) {
                let value = thawer.thaw(vm, *id)?;
                vm.globals.set(name, value);
            }
        }
        Ok(())
    }
}

impl Snapshot {
    /// The names that it holds.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.graph.names.iter().map(|(name, _)| name.as_str())
    }

    /// Whether this name holds a value that only a script can use.
    pub fn withholds(&self, name: &str) -> bool {
        self.names()
            .zip(&*self.exported)
            .any(|(known, export)| known == name && matches!(export, Export::Withheld))
    }

    /// Whether scripts have imported this member of this module, by its name or with all the others.
    pub fn has_imported(&self, module: &'static Module, member: &'static Native) -> bool {
        let graph = &self.graph;
        match graph.names.iter().find(|(name, _)| name == member.name) {
            Some((_, id)) => {
                matches!(graph.nodes[*id], Node::Native(held) if std::ptr::eq(held, member))
            }
            None => graph
                .starred
                .iter()
                .any(|known| std::ptr::eq(*known, module)),
        }
    }

    /// Whether scripts have defined anything, or imported all of a module.
    pub fn is_empty(&self) -> bool {
        self.graph.names.is_empty() && self.graph.starred.is_empty()
    }

    /// Whether this name holds data or a module, which no other name can alter.
    pub fn is_constant(&self, name: &str) -> bool {
        self.graph
            .fingerprints
            .get(name)
            .is_some_and(|value| !value.has_code)
    }

    /// Whether no script has run between the two.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.graph, &other.graph)
    }

    /// The names that are new, are gone, or may hold another value. One may come twice.
    pub fn changed_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a str> {
        self.names().chain(earlier.names()).filter(|name| {
            let now = self.graph.fingerprints.get(*name);
            now.is_none() || now != earlier.graph.fingerprints.get(*name)
        })
    }

    /// The owners of the settings that differ. One may come twice.
    pub fn settings_changed_since<'a>(
        &'a self,
        earlier: &'a Self,
    ) -> impl Iterator<Item = &'static str> {
        self.graph.settings.changed_since(&earlier.graph.settings)
    }

    pub(crate) fn restore(&self, vm: &mut Vm) -> Result<()> {
        self.graph.restore(vm, |vm, index| {
            match (
                vm.evaluator.bound(&self.graph.names[index].0),
                &self.exported[index],
            ) {
                (current, Export::Value(exported)) => {
                    current.is_some_and(|current| current.is_same(exported))
                }
                (current, _) => current.is_none(),
            }
        })
    }

    /// Takes the names of a script that has ended, and binds them for formulas.
    pub(crate) fn take(vm: &mut Vm) -> Result<Self> {
        let (mut freezer, mut names, mut values) = (Freezer::default(), Vec::new(), Vec::new());
        for (name, value) in vm.globals.entries() {
            if matches!(value, Value::Unbound) {
                continue;
            }
            let first = freezer.nodes.len();
            match within_budget(vm, |vm| freezer.freeze(vm, &value)) {
                Some(id) => {
                    names.push((name.to_string(), id));
                    values.push((name, value));
                }
                None => {
                    freezer.truncate(first);
                    vm.evaluator.scope.forget(&name);
                    notes::warn(format!(
                        "`{name}` is not kept for later: it is too large, or holds an iterator"
                    ));
                }
            }
        }

        let (objects, mut fingerprints) = (freezer.objects(), FxHashMap::default());
        for (name, id) in &names {
            let found = within_budget(vm, |vm| freezer.fingerprint(vm, &objects, *id));
            fingerprints.extend(found.map(|found| (name.clone(), found)));
        }

        let mut sources = vec![None; vm.sources.len()];
        for node in &freezer.nodes {
            if let Node::Function(function) = node {
                sources[function.source] = Some(vm.sources[function.source].clone());
            }
        }
        let graph = Arc::new(Graph {
            nodes: freezer.nodes,
            names,
            fingerprints,
            sources,
            starred: vm.globals.starred.clone(),
            settings: vm.settings.kept(),
        });

        let exported: Arc<[_]> = values
            .iter()
            .map(|(name, value)| export(vm, &graph, name, value))
            .collect();
        values
            .iter()
            .for_each(|(name, _)| vm.evaluator.scope.forget(name));
        let pairs = values.iter().zip(exported.iter());
        vm.evaluator
            .bind_together(pairs.filter_map(|((name, _), export)| match export {
                Export::Value(value) => Some((&**name, value.clone())),
                _ => None,
            }));
        Ok(Self { graph, exported })
    }
}

/// `None` if it fails or takes too long.
fn within_budget<T>(vm: &mut Vm, work: impl FnOnce(&mut Vm) -> Result<T>) -> Option<T> {
    let depths = (vm.depth, vm.converted_depth);
    let result = budget::attempt(UNITS_FOR_A_NAME, || work(vm));
    (vm.depth, vm.converted_depth) = depths;
    result.ok()?.ok()
}

fn export(vm: &mut Vm, graph: &Arc<Graph>, name: &Name, value: &Value) -> Export {
    let function = match value {
        Value::Function(function) => Some(function.clone()),
        // `from math import pi` does not make the formulas' pi a double.
        Value::Float(_) if constant_named(name).is_some() => return Export::Needless,
        // A cached function.
        Value::Object(_) => match vm.attribute(value, "__wrapped__") {
            Ok(Value::Function(function)) => Some(function),
            _ => None,
        },
        _ => None,
    };
    if let Some(function) = function {
        let parameters = &function.code.parameters;
        let names = parameters.names[..parameters.positional]
            .iter()
            .map(ToString::to_string)
            .collect();
        let body = Exported {
            graph: graph.clone(),
            name: name.to_string(),
            libraries: vm.libraries,
        };
        return Export::Value(EngineValue::foreign_function(name, names, Arc::new(body)));
    }

    let read_decimals = vm.evaluator.read_decimals;
    let converted = within_budget(vm, |vm| vm.to_engine(value)).flatten();
    vm.evaluator.read_decimals = read_decimals;
    match converted {
        Some(EngineValue::Expr(expr))
            if expr
                .as_symbol()
                .is_some_and(|symbol| *symbol.name == **name) =>
        {
            Export::Needless
        }
        Some(value) => Export::Value(value),
        None => Export::Withheld,
    }
}

/// A script's function, for formulas. Each call starts from the names as the script left them.
struct Exported {
    graph: Arc<Graph>,
    name: String,
    libraries: &'static Libraries,
}

impl ForeignBody for Exported {
    fn call(
        &self,
        evaluator: &mut Evaluator,
        arguments: Vec<EngineValue>,
    ) -> axiom_core::Result<EngineValue> {
        let mut output = Output::new(0);
        let mut vm = Vm::new(evaluator.fork(), self.libraries, &mut output);
        vm.is_lenient = true;
        let answer = self
            .answer(&mut vm, &arguments)
            .map_err(|exception| vm.uncaught(exception))?;
        let conditions = vm.evaluator.conditions().to_vec();
        evaluator.read_decimals |= vm.evaluator.read_decimals;
        evaluator.keep(conditions);
        Ok(answer)
    }
}

impl Exported {
    /// The text of each name that holds a number, a string or a container.
    fn data(&self, vm: &mut Vm) -> Vec<Option<String>> {
        let text = |(name, _): &(String, Id)| match vm.globals.get(name)?.clone() {
            Value::Function(_) | Value::Class(_) | Value::Instance(_) | Value::Object(_) => None,
            value => vm.repr(&value).ok(),
        };
        self.graph.names.iter().map(text).collect()
    }

    fn answer(&self, vm: &mut Vm, arguments: &[EngineValue]) -> Result<EngineValue> {
        self.graph.restore(vm, |_, _| true)?;
        let function = vm.globals.get(&self.name).cloned().unwrap_or(Value::None);
        let arguments = arguments
            .iter()
            .map(|argument| vm.from_engine(argument))
            .collect::<Result<Vec<_>>>()?;
        // In Python `n == 0` is false for a symbol, so a branch would pass for the whole function.
        vm.refuses_symbolic_tests = true;
        let before = self.data(vm);
        let answer = vm.call(&function, &arguments)?;
        vm.require_no_owed_cleanup()?;
        let settings = vm.settings.kept();
        let has_set = settings
            .changed_since(&self.graph.settings)
            .next()
            .is_some();
        if has_set || self.data(vm) != before {
            notes::warn(format!(
                "what `{0}` changed is not kept, since a formula called it; print({0}(…)) keeps it",
                self.name
            ));
        }
        vm.to_engine(&answer)?.ok_or_else(|| {
            crate::Exception::unsupported(format!(
                "a `{}` as the value of a formula",
                answer.type_name()
            ))
        })
    }
}
