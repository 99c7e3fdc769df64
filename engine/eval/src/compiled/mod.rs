//! Searches compiled to closures over 64-bit integers.
//!
//! Compiled code has no effects, and gives `None` wherever an `i64` cannot hold the exact value.
//! The evaluator then does that piece of work itself, so the answer never depends on whether it was
//! compiled.

mod fractions;
mod numbers;
mod sources;
mod statements;

use axiom_grammar::{Clause, Node};

use crate::Evaluator;
use crate::value::Value;
use fractions::Fraction;

/// The value of a slot that was never assigned. A computed value that happens to equal it only
/// causes a fallback.
const UNSET: i64 = i64::MIN;
const MAX_COMPILED_NODES: usize = 400;
/// An inner loop with more results than this is left to the evaluator, which can stop it early.
const MAX_BUFFERED: usize = 1 << 12;

/// The values of the variables while compiled code runs, indexed by [`Slot`].
#[derive(Default)]
struct Frame {
    numbers: Vec<i64>,
    lists: Vec<Vec<i64>>,
}

/// A compiled expression. `None` hands the work back to the evaluator.
type Code = Box<dyn Fn(&mut Frame) -> Option<i64>>;
/// Takes one item of a sequence, and returns whether to go on.
type Sink<'a> = &'a mut dyn FnMut(&mut Frame, i64) -> Option<bool>;
/// Feeds items to a sink, and returns whether it came to the end.
type Source = Box<dyn Fn(&mut Frame, Sink) -> Option<bool>>;

/// What an `i64` in compiled code stands for.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Integer,
    Truth,
    /// A character of `str(n)`.
    Digit,
}

impl Kind {
    fn value(self, number: i64) -> Value {
        match self {
            Kind::Integer => number.into(),
            Kind::Truth => (number != 0).into(),
            Kind::Digit => number.to_string().into(),
        }
    }
}

/// Where in the [`Frame`] a variable is kept.
#[derive(Clone, Copy)]
enum Slot {
    Number(usize, Kind),
    List(usize),
}

/// Turns syntax into closures. Its methods give `None` for what cannot be compiled.
struct Compiler<'call, 'request> {
    evaluator: &'call Evaluator<'request>,
    /// Innermost last.
    names: Vec<(String, Slot)>,
    /// Inside a user's function, the names before this belong to its caller.
    first_visible: usize,
    frame: Frame,
    nodes: usize,
}

fn integer_of(value: &Value) -> Option<i64> {
    if let Value::Expr(expr) = value {
        expr.as_i64()
    } else {
        None
    }
}

impl<'call, 'request> Compiler<'call, 'request> {
    fn new(evaluator: &'call Evaluator<'request>) -> Self {
        Self {
            evaluator,
            names: Vec::new(),
            first_visible: 0,
            frame: Frame::default(),
            nodes: 0,
        }
    }

    /// Brings a variable into scope, and returns the index of its slot.
    fn declare(&mut self, name: &str, kind: Kind) -> usize {
        let index = self.frame.numbers.len();
        self.frame.numbers.push(UNSET);
        self.names
            .push((name.to_owned(), Slot::Number(index, kind)));
        index
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        self.names[self.first_visible..]
            .iter()
            .rev()
            .find(|(known, _)| known == name)
            .map(|(_, slot)| *slot)
    }

    /// The verb's own name, whichever alias was typed.
    fn verb_name<'name>(&self, name: &'name str) -> &'name str {
        self.evaluator
            .verbs
            .find(name)
            .map_or(name, |verb| verb.name())
    }

    /// The value of a name that the compiled code does not bind.
    fn outer(&self, name: &str) -> Option<&'call Value> {
        if self.first_visible > 0 {
            self.evaluator.global(name)
        } else {
            self.evaluator.bound(name)
        }
    }
}

/// The part of a comprehension after one `for`, compiled in that loop's variable.
pub(crate) struct Search {
    frame: Frame,
    takes_list: bool,
    /// The conditions straight after the `for`.
    filters: Vec<Code>,
    /// Everything after those, if it compiles.
    rest: Option<(Source, Kind)>,
    /// The item instead, if it divides and no other clause comes before it.
    fraction: Option<Fraction>,
    results: Vec<i64>,
}

/// What a search made of one value of its variable.
pub(crate) enum Found {
    Nothing,
    Item(Value),
    Items(Vec<Value>),
    /// This many clauses hold, and the evaluator must do the others.
    Passed(usize),
}

impl Search {
    /// Compiles `item` and `clauses` in the loop variable `name`, or as many leading conditions as
    /// possible. `None` if nothing compiles.
    pub fn compile(
        evaluator: &Evaluator,
        name: &str,
        takes_list: bool,
        item: &Node,
        clauses: &[Clause],
    ) -> Option<Self> {
        let mut compiler = Compiler::new(evaluator);
        if takes_list {
            compiler.frame.lists.push(Vec::new());
            compiler.names.push((name.to_owned(), Slot::List(0)));
        } else {
            compiler.declare(name, Kind::Integer);
        }

        let filter = |clause: &Clause| {
            if let Clause::If(condition) = clause {
                compiler.truth(condition)
            } else {
                None
            }
        };
        let filters: Vec<Code> = clauses.iter().map_while(filter).collect();

        compiler.names.truncate(1);
        compiler.first_visible = 0;
        let others = &clauses[filters.len()..];
        let (rest, fraction) = if others.is_empty() && fractions::divides(item) {
            (None, compiler.fraction(item))
        } else {
            (compiler.comprehension(item, others), None)
        };
        (rest.is_some() || fraction.is_some() || !filters.is_empty()).then(|| Self {
            frame: compiler.frame,
            takes_list,
            filters,
            rest,
            fraction,
            results: Vec::new(),
        })
    }

    /// Runs the search for any value of its variable.
    pub fn at_value(&mut self, value: &Value) -> Found {
        match value {
            Value::List(items) if self.takes_list => {
                let list = &mut self.frame.lists[0];
                list.clear();
                list.extend(items.iter().map_while(integer_of));
                if list.len() == items.len() {
                    self.run()
                } else {
                    Found::Passed(0)
                }
            }
            _ => integer_of(value)
                .filter(|_| !self.takes_list)
                .map_or(Found::Passed(0), |number| self.at(number)),
        }
    }

    /// Runs the search for an integer value of its variable.
    #[inline]
    pub fn at(&mut self, number: i64) -> Found {
        self.frame.numbers[0] = number;
        self.run()
    }

    #[inline]
    fn run(&mut self) -> Found {
        for (index, filter) in self.filters.iter().enumerate() {
            match filter(&mut self.frame) {
                Some(0) => return Found::Nothing,
                Some(_) => {}
                None => return Found::Passed(index),
            }
        }

        if let Some(fraction) = &self.fraction
            && let Some(number) = fraction(&mut self.frame)
        {
            return Found::Item(number.into());
        }

        let results = &mut self.results;
        results.clear();
        let mut keep = |_: &mut Frame, item| {
            if results.len() >= MAX_BUFFERED {
                return None;
            }
            results.push(item);
            Some(true)
        };
        match &self.rest {
            Some((source, kind)) if source(&mut self.frame, &mut keep).is_some() => {
                Found::Items(results.iter().map(|number| kind.value(*number)).collect())
            }
            _ => Found::Passed(self.filters.len()),
        }
    }
}

pub(crate) use statements::run_loop;
