//! The machine that runs compiled scripts, and the state of one run.

mod attributes;
mod calls;
mod classes;
mod eval;
mod exceptions;
mod execute;
mod globals;
mod instructions;
mod modules;

use std::any::{Any, TypeId};
use std::rc::Rc;

use axiom_core::{Error, budget, notes};
use axiom_eval::Evaluator;
use axiom_grammar::Span;
use rand::rngs::SmallRng;
use rand::{RngCore, SeedableRng};
use rustc_hash::FxHashMap;

pub(crate) use self::calls::Generator;
pub(crate) use self::classes::{base_and_derived, class_of};
pub(crate) use self::globals::Globals;
use crate::script::Source;
use crate::setting::{Setting, Settings};
use crate::{Class, ExceptionKind, Libraries, Output, Result, Value, heap};

/// The deepest nesting of calls, or of containers in a comparison.
const MAX_DEPTH: usize = 50_000;

/// The engine may be called at any depth, and recurses over its expressions.
const LEAST_STACK_BYTES: usize = 16 << 20;

/// A turn of a tight loop costs much less than a unit of the budget, so turns are charged in batches.
const TICKS_IN_A_BATCH: u32 = 128;
const UNITS_FOR_A_BATCH: u64 = 16;

/// The interpreter. Its methods are Python's protocols: `repr`, `hash`, the operators and so on.
pub struct Vm<'a> {
    /// The evaluator of formulas, which holds the verbs and the request's options.
    pub evaluator: Evaluator<'a>,
    pub(crate) libraries: &'static Libraries,
    pub(crate) output: &'a mut Output,
    pub(crate) globals: Globals,
    /// The texts that have been compiled. A [`Code`](crate::code::Code) names its own by index.
    pub(crate) sources: Vec<Source>,
    /// The source of the request, in which errors are placed.
    pub(crate) main_source: Option<usize>,
    /// Whether our verbs are in scope, and a name that is never bound is a symbol.
    pub(crate) is_lenient: bool,
    pub(crate) has_import: bool,
    pub(crate) caret: CaretUse,
    pub(crate) used_doubles: bool,
    /// The arguments of the last call of `print` that had any, and the line that they made.
    pub(crate) last_printed: Option<(Vec<Value>, String)>,
    /// The containers whose `repr` is being made, by address.
    pub(crate) being_shown: rustc_hash::FxHashSet<usize>,
    /// How many containers are being converted for formulas, one inside the other.
    pub(crate) converted_depth: usize,
    /// The names that are local to some function, which `eval` cannot see.
    pub(crate) local_names: rustc_hash::FxHashSet<crate::Name>,
    /// Whether a formula has called the function, with variables that may later get values.
    pub(crate) refuses_symbolic_tests: bool,
    pub(crate) depth: usize,

    ticks_left: u32,
    /// How many generators wait at a `yield` under `finally` or `with`.
    owed_cleanups: i64,
    /// Empty frames, kept for their capacity.
    spare_frames: Vec<Vec<Value>>,
    exception_classes: FxHashMap<ExceptionKind, Rc<Class>>,
    /// The address of the exception that was caught last, and where it was raised.
    last_caught: Option<(usize, Span)>,
    random: Option<SmallRng>,
    caches: FxHashMap<TypeId, Box<dyn Any>>,
    pub(crate) settings: Settings,
    /// Last, so that it is dropped after the values above.
    _heap: heap::Scope,
}

/// What `^` has met so far, in a script where it is parsed as exclusive or.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CaretUse {
    Nothing,
    Integers,
    /// An expression, before any integer. The script has to be read again.
    Expression,
}

impl<'a> Vm<'a> {
    pub(crate) fn new(
        evaluator: Evaluator<'a>,
        libraries: &'static Libraries,
        output: &'a mut Output,
    ) -> Self {
        Self {
            evaluator,
            libraries,
            output,
            globals: Globals::default(),
            sources: Vec::new(),
            main_source: None,
            is_lenient: false,
            has_import: false,
            caret: CaretUse::Nothing,
            used_doubles: false,
            last_printed: None,
            being_shown: Default::default(),
            converted_depth: 0,
            local_names: Default::default(),
            refuses_symbolic_tests: false,
            depth: 0,
            ticks_left: TICKS_IN_A_BATCH,
            owed_cleanups: 0,
            spare_frames: Vec::new(),
            exception_classes: FxHashMap::default(),
            last_caught: None,
            random: None,
            caches: FxHashMap::default(),
            settings: Settings::default(),
            _heap: heap::Scope::begin(),
        }
    }

    /// Call in each turn of a loop. It stops a script that is out of time or of memory.
    #[inline]
    pub fn tick(&mut self) {
        self.ticks_left -= 1;
        if self.ticks_left == 0 {
            self.charge_batch();
        }
    }

    #[cold]
    fn charge_batch(&mut self) {
        self.ticks_left = TICKS_IN_A_BATCH;
        budget::charge(UNITS_FOR_A_BATCH);
        heap::reserve_bytes(0);
    }

    /// Runs one level of a recursion whose depth the script chooses.
    #[inline]
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_DEPTH {
            return Err(too_deep());
        }
        self.tick();
        self.depth += 1;
        // The margin is wide enough that only every few levels need to look at it.
        let result = if self.depth.is_multiple_of(32) {
            stacker::maybe_grow(LEAST_STACK_BYTES, 3 * LEAST_STACK_BYTES, || work(self))
        } else {
            work(self)
        };
        self.depth -= 1;
        result
    }

    /// Adds to what the script has printed.
    pub fn print(&mut self, text: &str) -> Result<()> {
        self.output.write(text);
        Ok(())
    }

    /// Adds a warning to the reply.
    pub fn warn(&mut self, warning: &str) {
        notes::warn(warning);
    }

    /// Records that a double has reached the output, whose digits are then not certified.
    pub fn note_double(&mut self) {
        self.used_doubles = true;
    }

    /// Records that the exact value of a float led to another result than its double does.
    #[cold]
    pub(crate) fn note_exactness(&mut self, what: &str) {
        notes::warn(format!(
            "{what} used the exact value of a float, where Python's rounding error gives another result"
        ));
    }

    /// The next bits of a sequence that is the same in every run.
    pub fn random_bits(&mut self) -> u64 {
        if self.random.is_none() {
            self.seed_random(0);
        }
        self.random.as_mut().map_or(0, SmallRng::next_u64)
    }

    /// Starts the random sequence afresh.
    pub fn seed_random(&mut self, seed: u64) {
        notes::warn(format!(
            "random numbers come from the fixed seed {seed}, and are not the ones that Python draws"
        ));
        self.random = Some(SmallRng::seed_from_u64(seed));
    }

    /// What a library remembers for later cells too, such as a precision.
    pub fn setting<T: Setting>(&mut self) -> &mut T {
        self.settings.get()
    }

    /// What a library remembers during this run to save work. No result may depend on it.
    pub fn cache<T: Default + 'static>(&mut self) -> &mut T {
        let entry = self.caches.entry(TypeId::of::<T>());
        entry
            .or_insert_with(|| Box::new(T::default()))
            .downcast_mut()
            .expect("a cache is stored under its type")
    }
}

/// CPython's limit is the script's to choose, so ours is nothing that it may catch.
#[cold]
fn too_deep() -> crate::Exception {
    Error::limit(format!(
        "RecursionError: calls nest deeper than the limit of {MAX_DEPTH}"
    ))
    .into()
}
