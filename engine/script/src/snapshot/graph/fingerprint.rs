//! A hash of a value that has been taken apart, to tell whether a script changed a name.
//!
//! Nodes are numbered in the order of a walk from the root, so the hash sees sharing and cycles,
//! but not where in the graph the value lies.

use std::hash::{DefaultHasher, Hash, Hasher};

use axiom_core::{budget, notes};
use rustc_hash::FxHashMap;

use super::{Freezer, Id, Kind, Named, Node};
use crate::{Result, Value, Vm};

/// What can be said of a value without putting it together again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint {
    hash: u64,
    /// Whether it holds a function of a script, which may read any global name.
    pub has_code: bool,
}

impl Freezer {
    /// The objects that have been taken apart. What they hold besides script values is not in the
    /// graph, so their text has to stand for it.
    pub fn objects(&self) -> FxHashMap<Id, Value> {
        let is_object = |(_, value): &&(Id, Value)| matches!(value, Value::Object(_));
        self.seen.values().filter(is_object).cloned().collect()
    }

    /// The fingerprint of the value at `root`.
    pub fn fingerprint(
        &self,
        vm: &mut Vm,
        objects: &FxHashMap<Id, Value>,
        root: Id,
    ) -> Result<Fingerprint> {
        let (mut hasher, mut numbers) = (DefaultHasher::new(), FxHashMap::default());
        let (mut waiting, mut has_code) = (vec![root], false);
        while let Some(id) = waiting.pop() {
            budget::charge(1);
            let next = numbers.len();
            let number = *numbers.entry(id).or_insert(next);
            number.hash(&mut hasher);
            if number != next {
                continue;
            }

            let node = &self.nodes[id];
            if let Node::Function(function) = node {
                vm.sources[function.source].text.hash(&mut hasher);
                has_code = true;
            }
            let children = node.hash_own_parts(&mut hasher);
            if let Some(object) = objects.get(&id).filter(|_| children.is_empty()) {
                notes::quietly(|| vm.repr(object))?.hash(&mut hasher);
            }
            children.len().hash(&mut hasher);
            waiting.extend(children);
        }
        Ok(Fingerprint {
            hash: hasher.finish(),
            has_code,
        })
    }
}

impl Node {
    /// Hashes all but the nodes that it points to, and returns those.
    fn hash_own_parts(&self, hasher: &mut DefaultHasher) -> Vec<Id> {
        std::mem::discriminant(self).hash(hasher);
        let mut children = Vec::new();
        match self {
            Node::Unbound | Node::None => {}
            Node::Bool(truth) => truth.hash(hasher),
            Node::Int(small) => small.hash(hasher),
            Node::BigInt(big) => big.hash(hasher),
            Node::Float(double) => double.to_bits().hash(hasher),
            Node::ExactFloat(float) => float.double.to_bits().hash(hasher),
            Node::Complex(number) => [number.re, number.im].map(f64::to_bits).hash(hasher),
            Node::Fraction(fraction) => fraction.hash(hasher),
            Node::Str(text) => text.hash(hasher),
            Node::Range(range) => (range.start, range.stop, range.step).hash(hasher),
            Node::Native(native) => std::ptr::hash(*native, hasher),
            Node::Module(module) => std::ptr::hash(*module, hasher),
            Node::ExceptionClass(kind) => kind.hash(hasher),
            Node::Shared(index) => index.hash(hasher),

            Node::List {
                items,
                is_array: flag,
            }
            | Node::Set {
                members: items,
                is_frozen: flag,
            } => {
                flag.hash(hasher);
                children.extend(items);
            }
            Node::Tuple(items, class) => children.extend(items.iter().chain(class)),
            Node::Dict { kind, pairs } => {
                std::mem::discriminant(kind).hash(hasher);
                if let Kind::Default(factory) = kind {
                    children.push(*factory);
                }
                children.extend(pairs.iter().flat_map(|(key, value)| [*key, *value]));
            }
            Node::Cell(content) => children.push(*content),
            Node::Method { receiver, function } => children.extend([*receiver, *function]),
            Node::Function(function) => {
                function.serial.hash(hasher);
                children.extend(function.defaults.iter().chain(&function.captured));
                hash_names(&function.attributes, hasher, &mut children);
            }
            Node::Class(class) => {
                class.name.hash(hasher);
                children.extend(&class.ancestors);
                hash_names(&class.attributes, hasher, &mut children);
            }
            Node::Instance { class, attributes } => {
                children.push(*class);
                hash_names(attributes, hasher, &mut children);
            }
            Node::Object(values, _) => children.extend(values),
        }
        children
    }
}

fn hash_names(attributes: &Named, hasher: &mut DefaultHasher, children: &mut Vec<Id>) {
    for (name, id) in attributes {
        name.hash(hasher);
        children.push(*id);
    }
}
