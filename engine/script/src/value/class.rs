//! Classes that a script defines, and their instances.

use std::cell::RefCell;
use std::rc::Rc;

use super::heap::{self, Container, Footprint};
use crate::{Exception, ExceptionKind, Name, Result, Value};

/// Named values, in the order of their first assignment. There are few, so they are searched in turn.
#[derive(Default)]
pub struct Attributes(RefCell<Vec<(Name, Value)>>);

impl Attributes {
    /// The value of a name.
    #[inline]
    pub fn get(&self, name: &str) -> Option<Value> {
        let entries = self.0.borrow();
        let found = entries.iter().find(|(known, _)| **known == *name);
        found.map(|(_, value)| value.share())
    }

    /// Gives a name a value.
    pub fn set(&self, name: &Name, value: Value) {
        let mut entries = self.0.borrow_mut();
        axiom_core::budget::charge(entries.len() as u64 / 32);
        match entries.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => old.assign(value),
            None => entries.push((name.clone(), value)),
        }
    }

    /// Removes a name, and says whether it was there.
    pub fn remove(&self, name: &str) -> bool {
        let mut entries = self.0.borrow_mut();
        let position = entries.iter().position(|(known, _)| **known == *name);
        position.map(|position| entries.remove(position)).is_some()
    }

    /// The names and their values.
    pub fn entries(&self) -> Vec<(Name, Value)> {
        self.0.borrow().clone()
    }

    pub(crate) fn clear(&self) {
        heap::dispose(self.0.take());
    }
}

impl Drop for Attributes {
    fn drop(&mut self) {
        self.clear();
    }
}

/// A class of the script's own, or a class of exceptions.
pub struct Class {
    pub name: Name,
    pub attributes: Attributes,
    /// The classes that it derives from, in the order in which they are searched.
    pub ancestors: Vec<Rc<Class>>,
    /// For one of the built-in exceptions, which it is.
    pub(crate) built_in: Option<ExceptionKind>,
}

impl Class {
    /// A class with no attributes yet.
    pub fn new(name: Name, bases: &[Rc<Class>]) -> Result<Rc<Self>> {
        Ok(heap::tracked(Self {
            name,
            attributes: Attributes::default(),
            ancestors: linearize(bases)?,
            built_in: None,
        }))
    }

    /// The class and its ancestors: the method resolution order.
    pub fn lineage(&self) -> impl Iterator<Item = &Class> {
        std::iter::once(self).chain(self.ancestors.iter().map(Rc::as_ref))
    }

    /// An attribute of the class or of an ancestor.
    pub fn look_up(&self, name: &str) -> Option<Value> {
        self.lineage().find_map(|class| class.attributes.get(name))
    }

    /// `issubclass(self, other)`.
    pub fn derives_from(&self, other: &Class) -> bool {
        self.lineage().any(|class| std::ptr::eq(class, other))
    }

    pub(crate) fn exception_kind(&self) -> Option<ExceptionKind> {
        self.lineage().find_map(|class| class.built_in)
    }
}

/// The C3 linearization of Barrett and others (1996): each class comes before its bases, and bases
/// keep their order.
fn linearize(bases: &[Rc<Class>]) -> Result<Vec<Rc<Class>>> {
    const MAX_ANCESTORS: usize = 100;
    let lineage = |base: &Rc<Class>| [std::slice::from_ref(base), &base.ancestors].concat();
    let mut lists: Vec<Vec<Rc<Class>>> = bases.iter().map(lineage).collect();
    lists.push(bases.to_vec());

    let mut order = Vec::new();
    loop {
        lists.retain(|list| !list.is_empty());
        if lists.is_empty() {
            return Ok(order);
        }
        if order.len() >= MAX_ANCESTORS {
            return Err(Exception::unsupported("a class with over 100 ancestors"));
        }
        let is_awaited = |class: &Rc<Class>| {
            lists
                .iter()
                .flat_map(|list| &list[1..])
                .any(|later| Rc::ptr_eq(later, class))
        };
        let next = lists
            .iter()
            .map(|list| &list[0])
            .find(|head| !is_awaited(head));
        let next = next.cloned().ok_or_else(|| {
            Exception::type_error("Cannot create a consistent method resolution order (MRO)")
        })?;
        lists
            .iter_mut()
            .for_each(|list| list.retain(|class| !Rc::ptr_eq(class, &next)));
        order.push(next);
    }
}

/// An object of a [`Class`].
pub struct Instance {
    pub class: Rc<Class>,
    pub attributes: Attributes,
    _footprint: Footprint,
}

impl Instance {
    pub(crate) fn new(class: Rc<Class>) -> Rc<Self> {
        heap::tracked(Self {
            class,
            attributes: Attributes::default(),
            _footprint: Footprint::new(4 * size_of::<(Name, Value)>()),
        })
    }
}

impl Container for Class {
    fn empty(&self) {
        self.attributes.clear();
    }
}

impl Container for Instance {
    fn empty(&self) {
        self.attributes.clear();
    }
}
