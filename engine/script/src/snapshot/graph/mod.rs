//! Values taken apart into a graph that any thread may hold, and put together again.
//!
//! Sharing and cycles survive the trip. It serves the names of a notebook, and `copy.deepcopy`.

mod fingerprint;

use std::rc::Rc;

use rug::{Integer, Rational};
use rustc_hash::FxHashMap;

pub use self::fingerprint::Fingerprint;
use crate::code::Code;
use crate::object::Rebuild;
use crate::value::{Attributes, Cell, Function};
use crate::{
    Class, Complex64, Dict, DictKind, ExactFloat, Exception, ExceptionKind, Instance, List, Module,
    Native, Range, Result, Set, Tuple, Value, Vm, heap,
};

/// The index of a node.
pub type Id = usize;

type Named = Vec<(Box<str>, Id)>;

pub enum Node {
    Unbound,
    None,
    Bool(bool),
    Int(i64),
    BigInt(Integer),
    Float(f64),
    ExactFloat(ExactFloat),
    Complex(Complex64),
    Fraction(Box<Rational>),
    Str(Box<str>),
    Range(Range),
    Native(&'static Native),
    Module(&'static Module),
    ExceptionClass(ExceptionKind),
    /// A value that a copy shares with its original, by its index among those.
    Shared(usize),

    List {
        items: Vec<Id>,
        is_array: bool,
    },
    Tuple(Vec<Id>, Option<Id>),
    Set {
        members: Vec<Id>,
        is_frozen: bool,
    },
    Dict {
        kind: Kind,
        pairs: Vec<(Id, Id)>,
    },
    Cell(Id),
    Method {
        receiver: Id,
        function: Id,
    },
    Function(Box<FunctionNode>),
    Class(Box<ClassNode>),
    Instance {
        class: Id,
        attributes: Named,
    },
    Object(Vec<Id>, Rebuild),
}

pub enum Kind {
    Plain,
    Default(Id),
    Counter,
    Ordered,
}

pub struct FunctionNode {
    pub source: usize,
    serial: usize,
    defaults: Vec<Id>,
    captured: Vec<Id>,
    attributes: Named,
}

pub struct ClassNode {
    name: Box<str>,
    ancestors: Vec<Id>,
    attributes: Named,
}

/// Takes values apart.
#[derive(Default)]
pub struct Freezer {
    pub nodes: Vec<Node>,
    /// For a copy, the values that it shares. `None` if nothing may be shared.
    pub shared: Option<Vec<Value>>,
    /// With the value, so that its address is not used again.
    seen: FxHashMap<usize, (Id, Value)>,
    copied_bytes: usize,
}

impl Freezer {
    pub fn freeze(&mut self, vm: &mut Vm, value: &Value) -> Result<Id> {
        let id = self.nodes.len();
        if let Some(address) = value.address() {
            let (known, _) = self
                .seen
                .entry(address)
                .or_insert_with(|| (id, value.clone()));
            if *known != id {
                return Ok(*known);
            }
        }
        if id == self.nodes.capacity() {
            heap::reserve_bytes(2 * id * size_of::<Node>());
        }
        self.nodes.push(Node::Unbound);
        self.nodes[id] = vm.nested(|vm| self.node(vm, value))?;
        Ok(id)
    }

    /// Forgets the nodes from `first` on, after a value could not be taken apart.
    pub fn truncate(&mut self, first: Id) {
        self.nodes.truncate(first);
        self.seen.retain(|_, (id, _)| *id < first);
    }

    fn all(&mut self, vm: &mut Vm, values: &[Value]) -> Result<Vec<Id>> {
        values.iter().map(|value| self.freeze(vm, value)).collect()
    }

    fn named(&mut self, vm: &mut Vm, attributes: &Attributes) -> Result<Named> {
        let entries = attributes.entries().into_iter();
        entries
            .map(|(name, value)| Ok(((*name).into(), self.freeze(vm, &value)?)))
            .collect()
    }

    fn class(&mut self, vm: &mut Vm, class: &Rc<Class>) -> Result<Id> {
        self.freeze(vm, &Value::Class(class.clone()))
    }

    fn node(&mut self, vm: &mut Vm, value: &Value) -> Result<Node> {
        if let (
            Some(shared),
            Value::Function(_) | Value::Class(_) | Value::Str(_) | Value::BigInt(_),
        ) = (&mut self.shared, value)
        {
            shared.push(value.clone());
            return Ok(Node::Shared(shared.len() - 1));
        }
        let cannot = || Exception::unsupported(format!("copying a `{}`", value.type_name()));

        Ok(match value {
            Value::Unbound => Node::Unbound,
            Value::None => Node::None,
            Value::Bool(truth) => Node::Bool(*truth),
            Value::Int(small) => Node::Int(*small),
            Value::BigInt(big) => {
                self.note_size(big.capacity() / 8)?;
                Node::BigInt(Integer::clone(big))
            }
            Value::Float(double) => Node::Float(*double),
            Value::ExactFloat(float) => Node::ExactFloat(**float),
            Value::Complex(complex) => Node::Complex(**complex),
            Value::Fraction(fraction) => Node::Fraction(Rational::clone(fraction).into()),
            Value::Str(text) => {
                self.note_size(text.len())?;
                Node::Str((***text).into())
            }
            Value::Range(range) => Node::Range(**range),
            Value::Native(native) => Node::Native(native),
            Value::Module(module) => Node::Module(module),
            Value::Iterator(_) => return Err(cannot()),

            Value::List(list) => Node::List {
                items: self.all(vm, &list.to_vec())?,
                is_array: list.is_array.get(),
            },
            Value::Tuple(tuple) => Node::Tuple(
                self.all(vm, tuple)?,
                tuple
                    .class()
                    .map(|class| self.class(vm, class))
                    .transpose()?,
            ),
            Value::Set(set) => Node::Set {
                members: self.all(vm, &set.members())?,
                is_frozen: set.is_frozen,
            },
            Value::Dict(dict) => self.dict(vm, dict)?,
            Value::Cell(cell) => Node::Cell(self.freeze(vm, &cell.0.borrow().clone())?),
            Value::Method(method) => Node::Method {
                receiver: self.freeze(vm, &method.receiver)?,
                function: self.freeze(vm, &method.function)?,
            },
            Value::Function(function) if function.code.source >= vm.sources.len() => {
                return Err(cannot());
            }
            Value::Function(function) => Node::Function(Box::new(FunctionNode {
                source: function.code.source,
                serial: function.code.serial,
                defaults: self.all(vm, &function.defaults)?,
                captured: self.all(vm, &function.captured)?,
                attributes: self.named(vm, &function.attributes)?,
            })),
            Value::Class(class) if let Some(kind) = class.built_in => Node::ExceptionClass(kind),
            Value::Class(class) => Node::Class(Box::new(ClassNode {
                name: (*class.name).into(),
                ancestors: class
                    .ancestors
                    .iter()
                    .map(|ancestor| self.class(vm, ancestor))
                    .collect::<Result<_>>()?,
                attributes: self.named(vm, &class.attributes)?,
            })),
            Value::Instance(instance) => Node::Instance {
                class: self.class(vm, &instance.class)?,
                attributes: self.named(vm, &instance.attributes)?,
            },
            Value::Object(object) => {
                let parts = object.parts().ok_or_else(cannot)?;
                Node::Object(self.all(vm, &parts.values)?, parts.rebuild)
            }
        })
    }

    /// A text or a number is copied once for each reference to it, which may be many times.
    fn note_size(&mut self, bytes: usize) -> Result<()> {
        const MAX_COPIED_BYTES: usize = 64 << 20;
        self.copied_bytes += bytes;
        if self.copied_bytes > MAX_COPIED_BYTES {
            self.copied_bytes -= bytes;
            return Err(Exception::unsupported(
                "keeping over 64 MB of texts and numbers",
            ));
        }
        Ok(())
    }

    fn dict(&mut self, vm: &mut Vm, dict: &Dict) -> Result<Node> {
        let kind = match &dict.kind {
            DictKind::Plain => Kind::Plain,
            DictKind::Default(factory) => Kind::Default(self.freeze(vm, factory)?),
            DictKind::Counter => Kind::Counter,
            DictKind::Ordered => Kind::Ordered,
        };
        let pairs = dict
            .pairs()
            .into_iter()
            .map(|(key, value)| Ok((self.freeze(vm, &key)?, self.freeze(vm, &value)?)));
        Ok(Node::Dict {
            kind,
            pairs: pairs.collect::<Result<_>>()?,
        })
    }
}

/// Puts values together. A mutable one is recorded before it is filled, which closes the cycles.
pub struct Thawer<'a> {
    nodes: &'a [Node],
    shared: &'a [Value],
    /// The functions of each source, by their serials.
    functions: &'a [Vec<Rc<Code>>],
    made: Vec<Value>,
}

impl<'a> Thawer<'a> {
    pub fn new(nodes: &'a [Node], shared: &'a [Value], functions: &'a [Vec<Rc<Code>>]) -> Self {
        Self {
            nodes,
            shared,
            functions,
            made: vec![Value::Unbound; nodes.len()],
        }
    }

    pub fn thaw(&mut self, vm: &mut Vm, id: Id) -> Result<Value> {
        if matches!(self.made[id], Value::Unbound) {
            vm.nested(|vm| self.make(vm, id))?;
        }
        Ok(self.made[id].clone())
    }

    fn all(&mut self, vm: &mut Vm, ids: &[Id]) -> Result<Vec<Value>> {
        ids.iter().map(|&id| self.thaw(vm, id)).collect()
    }

    fn class(&mut self, vm: &mut Vm, id: Id) -> Result<Rc<Class>> {
        match self.thaw(vm, id)? {
            Value::Class(class) => Ok(class),
            _ => unreachable!("a class was frozen here"),
        }
    }

    /// Records a value, unless making its parts has made it already. It says whether it did.
    fn record(&mut self, id: Id, value: Value) -> bool {
        let is_new = matches!(self.made[id], Value::Unbound);
        if is_new {
            self.made[id] = value;
        }
        is_new
    }

    fn fill(&mut self, vm: &mut Vm, attributes: &Attributes, named: &Named) -> Result<()> {
        for (name, id) in named {
            attributes.set(&(&**name).into(), self.thaw(vm, *id)?);
        }
        Ok(())
    }

    fn make(&mut self, vm: &mut Vm, id: Id) -> Result<()> {
        let value = match &self.nodes[id] {
            Node::Unbound => Value::Unbound,
            Node::None => Value::None,
            Node::Bool(truth) => (*truth).into(),
            Node::Int(small) => (*small).into(),
            Node::BigInt(big) => big.clone().into(),
            Node::Float(double) => (*double).into(),
            Node::ExactFloat(float) => Value::ExactFloat((*float).into()),
            Node::Complex(complex) => (*complex).into(),
            Node::Fraction(fraction) => Value::fraction(Rational::clone(fraction)),
            Node::Str(text) => (&**text).into(),
            Node::Range(range) => Value::Range((*range).into()),
            Node::Native(native) => Value::Native(native),
            Node::Module(module) => Value::Module(module),
            Node::ExceptionClass(kind) => vm.exception_class(*kind),
            Node::Shared(index) => self.shared[*index].clone(),
            Node::Tuple(items, class) => {
                let class = class.map(|class| self.class(vm, class)).transpose()?;
                Value::Tuple(Tuple::new(self.all(vm, items)?.into(), class))
            }
            Node::Method { receiver, function } => {
                Value::method(self.thaw(vm, *receiver)?, self.thaw(vm, *function)?)
            }
            Node::Object(parts, rebuild) => rebuild(self.all(vm, parts)?),
            _ => return self.make_mutable(vm, id),
        };
        self.record(id, value);
        Ok(())
    }

    fn make_mutable(&mut self, vm: &mut Vm, id: Id) -> Result<()> {
        match &self.nodes[id] {
            Node::List { items, is_array } => {
                let list = List::new(Vec::new());
                list.is_array.set(*is_array);
                self.record(id, Value::List(list.clone()));
                let items = self.all(vm, items)?;
                list.edit(|empty| *empty = items);
            }
            Node::Set { members, is_frozen } => {
                let set = Rc::new(Set::new(*is_frozen));
                self.record(id, Value::Set(set.clone()));
                self.all(vm, members)?
                    .into_iter()
                    .try_for_each(|member| set.add(vm, member))?;
            }
            Node::Dict { kind, pairs } => {
                let dict = heap::tracked(Dict::new(match kind {
                    Kind::Plain => DictKind::Plain,
                    Kind::Default(factory) => DictKind::Default(self.thaw(vm, *factory)?),
                    Kind::Counter => DictKind::Counter,
                    Kind::Ordered => DictKind::Ordered,
                }));
                if self.record(id, Value::Dict(dict.clone())) {
                    for (key, value) in pairs {
                        let (key, value) = (self.thaw(vm, *key)?, self.thaw(vm, *value)?);
                        dict.insert(vm, key, value)?;
                    }
                }
            }
            Node::Cell(content) => {
                let cell = Cell::new(Value::Unbound);
                self.record(id, Value::Cell(cell.clone()));
                cell.set(self.thaw(vm, *content)?);
            }
            Node::Function(node) => {
                let code = self.functions[node.source][node.serial].clone();
                let function = Function::new(
                    code,
                    self.all(vm, &node.defaults)?,
                    self.all(vm, &node.captured)?,
                );
                if self.record(id, Value::Function(function.clone())) {
                    self.fill(vm, &function.attributes, &node.attributes)?;
                }
            }
            Node::Class(node) => {
                let class = heap::tracked(Class {
                    name: (*node.name).into(),
                    attributes: Attributes::default(),
                    ancestors: node
                        .ancestors
                        .iter()
                        .map(|&ancestor| self.class(vm, ancestor))
                        .collect::<Result<_>>()?,
                    built_in: None,
                });
                if self.record(id, Value::Class(class.clone())) {
                    self.fill(vm, &class.attributes, &node.attributes)?;
                }
            }
            Node::Instance { class, attributes } => {
                let instance = Instance::new(self.class(vm, *class)?);
                if self.record(id, Value::Instance(instance.clone())) {
                    self.fill(vm, &instance.attributes, attributes)?;
                }
            }
            _ => unreachable!("`make` has the immutable values"),
        }
        Ok(())
    }
}

impl Vm<'_> {
    /// `copy.deepcopy(value)`.
    pub fn deep_copy(&mut self, value: &Value) -> Result<Value> {
        let mut freezer = Freezer {
            shared: Some(Vec::new()),
            ..Freezer::default()
        };
        let root = freezer.freeze(self, value)?;
        Thawer::new(&freezer.nodes, &freezer.shared.unwrap_or_default(), &[]).thaw(self, root)
    }

    /// `copy.copy(value)`.
    pub fn shallow_copy(&mut self, value: &Value) -> Result<Value> {
        let cannot = || Exception::unsupported(format!("copying a `{}`", value.type_name()));
        Ok(match value {
            Value::List(_) | Value::Dict(_) | Value::Set(_) => {
                self.call_method(value, "copy", &[])?
            }
            Value::Instance(instance) => {
                let copy = Instance::new(instance.class.clone());
                instance
                    .attributes
                    .entries()
                    .into_iter()
                    .for_each(|(name, value)| copy.attributes.set(&name, value));
                Value::Instance(copy)
            }
            Value::Object(object) => object
                .parts()
                .map(|parts| (parts.rebuild)(parts.values))
                .ok_or_else(cannot)?,
            Value::Iterator(_) => return Err(cannot()),
            _ => value.clone(),
        })
    }
}
