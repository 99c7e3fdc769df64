//! What a library remembers apart from the script's names, such as a precision or a seed.

use std::any::Any;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

thread_local! {
    /// Not in the machine, since a script that fails or that a formula calls leaves none behind.
    static USED: RefCell<BTreeSet<&'static str>> = const { RefCell::new(BTreeSet::new()) };
}

/// A library's state that lasts from one cell of a notebook to the next.
pub trait Setting: Default + 'static {
    /// Whose state it is, as a user is told. No two settings have the same.
    const OWNER: &'static str;

    /// What stands for it between two scripts.
    type Kept: PartialEq + Send + Sync + 'static;

    /// `None` if the next script is to start from the default.
    fn kept(&self) -> Option<Self::Kept>;

    /// The setting as [`kept`](Self::kept) left it.
    fn resumed(kept: &Self::Kept) -> Self;
}

/// The owners of the settings that scripts on this thread have used since the last call.
pub fn take_used_settings() -> BTreeSet<&'static str> {
    USED.take()
}

type Kept = Arc<dyn Any + Send + Sync>;

/// The settings between two scripts. One that has not changed keeps its address.
#[derive(Clone, Default)]
pub(crate) struct KeptSettings(BTreeMap<&'static str, Kept>);

impl KeptSettings {
    fn get<T: Setting>(&self) -> Option<&T::Kept> {
        self.0.get(T::OWNER)?.downcast_ref()
    }

    /// The owners of those that differ. One may come twice.
    pub fn changed_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'static str> {
        let owners = self.0.keys().chain(earlier.0.keys()).copied();
        owners.filter(|owner| match (self.0.get(owner), earlier.0.get(owner)) {
            (Some(now), Some(before)) => !Arc::ptr_eq(now, before),
            _ => true,
        })
    }
}

/// A [`Setting`] of any type.
trait InUse: Any {
    fn keep_in(&self, settings: &mut KeptSettings);
}

impl<T: Setting> InUse for T {
    fn keep_in(&self, settings: &mut KeptSettings) {
        match self.kept() {
            Some(kept) if settings.get::<T>() == Some(&kept) => {}
            Some(kept) => drop(settings.0.insert(T::OWNER, Arc::new(kept))),
            None => drop(settings.0.remove(T::OWNER)),
        }
    }
}

/// The settings of a running script. Each is resumed when it is first used.
#[derive(Default)]
pub(crate) struct Settings {
    earlier: KeptSettings,
    in_use: Vec<Box<dyn InUse>>,
}

impl Settings {
    pub fn after(earlier: &KeptSettings) -> Self {
        Self {
            earlier: earlier.clone(),
            in_use: Vec::new(),
        }
    }

    pub fn get<T: Setting>(&mut self) -> &mut T {
        let mut in_use = self.in_use.iter();
        let place = in_use.position(|setting| (&**setting as &dyn Any).is::<T>());
        let place = place.unwrap_or_else(|| {
            USED.with_borrow_mut(|used| used.insert(T::OWNER));
            let setting = self.earlier.get::<T>().map_or_else(T::default, T::resumed);
            self.in_use.push(Box::new(setting));
            self.in_use.len() - 1
        });
        (&mut *self.in_use[place] as &mut dyn Any)
            .downcast_mut()
            .expect("it was found by its type")
    }

    pub fn kept(&self) -> KeptSettings {
        let mut kept = self.earlier.clone();
        for setting in &self.in_use {
            setting.keep_in(&mut kept);
        }
        kept
    }
}
