//! A backtracking matcher, which tries the choices in Python's order.
//!
//! The tree becomes a list of steps. The choices that are left, and the marks to restore, are kept
//! on a stack of its own, so a long text needs no deep recursion.
//! Source: Cox, "Regular Expression Matching: the Virtual Machine Approach", 2009.
//!
//! Budget: one tick for each step, so a pattern that takes exponential time is stopped.

use axiom_script::{Result, Vm, heap};

use super::syntax::{Anchor, Atom, Member, Node, parse, refuse};

pub const IGNORE_CASE: i64 = 2;
pub const MULTILINE: i64 = 8;
pub const DOT_ALL: i64 = 16;

/// A counted repeat is written out, so a short pattern can have many steps.
const MAX_STEPS: usize = 100_000;

/// Where each group starts and ends, at `2 * group` and the place after it.
pub type Marks = Vec<Option<usize>>;

enum Step {
    Test(Atom),
    Mark(usize),
    Jump(usize),
    /// Jumps to the second unless the group is empty, so that a repeated backreference ends.
    JumpIfFilled(usize, usize),
    /// Goes to the first, and on failure to the second.
    Fork(usize, usize),
    /// Its body follows, up to an `Accept` just before `end`.
    Look {
        back: usize,
        is_negated: bool,
        end: usize,
    },
    Accept,
}

enum Undo {
    Retry { step: usize, at: usize },
    Restore { mark: usize, old: Option<usize> },
}

/// A compiled pattern.
pub struct Regex {
    pub source: String,
    /// The name of each group. Group 0 is the whole match.
    pub names: Vec<Option<String>>,
    flags: i64,
    steps: Vec<Step>,
}

impl Regex {
    pub fn new(source: &str, flags: i64) -> Result<Self> {
        if flags & !(IGNORE_CASE | MULTILINE | DOT_ALL) != 0 {
            return refuse("this flag");
        }
        if flags & IGNORE_CASE != 0 && !source.is_ascii() {
            return refuse("ignoring case outside ASCII");
        }
        let (tree, names) = parse(source)?;
        let mut steps = Vec::new();
        emit(&tree, &mut steps)?;
        steps.push(Step::Accept);
        Ok(Self {
            source: source.into(),
            names,
            flags,
            steps,
        })
    }

    /// The first match from `start` whose end passes the test.
    pub fn match_at(
        &self,
        vm: &mut Vm,
        text: &[char],
        start: usize,
        may_end: &dyn Fn(usize) -> bool,
    ) -> Result<Option<Marks>> {
        self.run(
            vm,
            text,
            (0, start),
            vec![None; 2 * self.names.len()],
            may_end,
        )
    }

    fn run(
        &self,
        vm: &mut Vm,
        text: &[char],
        (mut step, mut at): (usize, usize),
        mut marks: Marks,
        may_end: &dyn Fn(usize) -> bool,
    ) -> Result<Option<Marks>> {
        let mut trail = Vec::new();
        loop {
            vm.tick();
            if trail.len() > 1 << 16 {
                heap::reserve_bytes(size_of_val(&trail[..]));
            }
            let onward = match self.steps[step] {
                Step::Test(ref atom) => self
                    .test(atom, text, at, &marks)?
                    .map(|end| (step + 1, end)),
                Step::Mark(mark) => {
                    let old = marks[mark].replace(at);
                    trail.push(Undo::Restore { mark, old });
                    Some((step + 1, at))
                }
                Step::Jump(target) => Some((target, at)),
                Step::JumpIfFilled(group, target) => {
                    let is_empty = marks[2 * group] == marks[2 * group + 1];
                    Some((if is_empty { step + 1 } else { target }, at))
                }
                Step::Fork(first, second) => {
                    trail.push(Undo::Retry { step: second, at });
                    Some((first, at))
                }
                Step::Look {
                    back,
                    is_negated,
                    end,
                } => {
                    let seen = match at.checked_sub(back) {
                        Some(from) => {
                            self.run(vm, text, (step + 1, from), marks.clone(), &|_| true)?
                        }
                        None => None,
                    };
                    let holds = seen.is_some() != is_negated;
                    for (mark, new) in seen.into_iter().flatten().enumerate() {
                        let old = std::mem::replace(&mut marks[mark], new);
                        trail.push(Undo::Restore { mark, old });
                    }
                    holds.then_some((end, at))
                }
                Step::Accept if may_end(at) => return Ok(Some(marks)),
                Step::Accept => None,
            };
            match onward.or_else(|| backtrack(&mut trail, &mut marks)) {
                Some(place) => (step, at) = place,
                None => return Ok(None),
            }
        }
    }

    /// Where an atom ends, if it matches here.
    fn test(&self, atom: &Atom, text: &[char], at: usize, marks: &Marks) -> Result<Option<usize>> {
        let (holds, width) = match (atom, text.get(at)) {
            (Atom::Anchor(anchor), _) => (self.is_at(*anchor, text, at)?, 0),
            (Atom::Backreference(_), _) if self.flags & IGNORE_CASE != 0 => {
                return refuse("a backreference that ignores case");
            }
            (Atom::Backreference(group), _) => match marks[2 * group].zip(marks[2 * group + 1]) {
                Some((start, end)) => (text[at..].starts_with(&text[start..end]), end - start),
                None => (false, 0),
            },
            (_, None) => (false, 0),
            (Atom::Any, Some(next)) => (*next != '\n' || self.flags & DOT_ALL != 0, 1),
            (
                Atom::Set {
                    members,
                    is_negated,
                },
                Some(next),
            ) => (self.is_member(members, *next)? != *is_negated, 1),
        };
        Ok(holds.then_some(at + width))
    }

    fn is_member(&self, members: &[Member], character: char) -> Result<bool> {
        let forms = match self.flags & IGNORE_CASE {
            0 => [character; 2],
            _ if character.is_ascii() => [
                character.to_ascii_lowercase(),
                character.to_ascii_uppercase(),
            ],
            _ => return refuse("ignoring case outside ASCII"),
        };
        members.iter().try_fold(false, |any, member| {
            Ok(any
                || match *member {
                    Member::Range(low, high) => {
                        forms.iter().any(|form| (low..=high).contains(form))
                    }
                    Member::Category(letter) => is_in_category(letter, character)?,
                })
        })
    }

    fn is_at(&self, anchor: Anchor, text: &[char], at: usize) -> Result<bool> {
        let (before, after) = (text[..at].last(), text.get(at));
        let is_multiline = self.flags & MULTILINE != 0;
        let is_word = |side: Option<&char>| side.map_or(Ok(false), |c| is_in_category('w', *c));
        Ok(match anchor {
            Anchor::TextStart => before.is_none(),
            Anchor::TextEnd => after.is_none(),
            Anchor::LineStart => before.is_none_or(|c| is_multiline && *c == '\n'),
            Anchor::LineEnd => {
                after.is_none_or(|c| *c == '\n' && (is_multiline || at + 1 == text.len()))
            }
            Anchor::WordEdge => is_word(before)? != is_word(after)?,
            Anchor::NoWordEdge => !text.is_empty() && is_word(before)? == is_word(after)?,
        })
    }
}

/// The latest choice that is left, with the marks as they were then.
fn backtrack(trail: &mut Vec<Undo>, marks: &mut Marks) -> Option<(usize, usize)> {
    loop {
        match trail.pop()? {
            Undo::Retry { step, at } => return Some((step, at)),
            Undo::Restore { mark, old } => marks[mark] = old,
        }
    }
}

/// Rust's classes of Unicode are not quite Python's, so only ASCII is classified.
fn is_in_category(letter: char, character: char) -> Result<bool> {
    if !character.is_ascii() {
        return refuse(&format!("the category of `{character}`"));
    }
    let is_inside = match letter.to_ascii_lowercase() {
        'd' => character.is_ascii_digit(),
        's' => matches!(character, '\t'..='\r' | '\x1c'..=' '),
        _ => character.is_ascii_alphanumeric() || character == '_',
    };
    Ok(is_inside == letter.is_ascii_lowercase())
}

/// Adds a step that is filled in once its target is known, and gives its place.
fn reserve(steps: &mut Vec<Step>) -> usize {
    steps.push(Step::Accept);
    steps.len() - 1
}

fn emit(node: &Node, steps: &mut Vec<Step>) -> Result<()> {
    axiom_core::budget::charge(1);
    if steps.len() > MAX_STEPS {
        return refuse("so large a count");
    }
    match *node {
        Node::Atom(ref atom) => steps.push(Step::Test(atom.clone())),
        Node::Sequence(ref parts) => parts.iter().try_for_each(|part| emit(part, steps))?,
        Node::Group(number, ref body) => {
            steps.push(Step::Mark(2 * number));
            emit(body, steps)?;
            steps.push(Step::Mark(2 * number + 1));
        }
        Node::Choice(ref options) => {
            let (last, earlier) = options.split_last().expect("a choice has an option");
            let mut exits = Vec::new();
            for option in earlier {
                let fork = reserve(steps);
                emit(option, steps)?;
                exits.push(reserve(steps));
                steps[fork] = Step::Fork(fork + 1, steps.len());
            }
            emit(last, steps)?;
            for exit in exits {
                steps[exit] = Step::Jump(steps.len());
            }
        }
        Node::Look {
            ref body,
            back,
            is_negated,
        } => {
            let look = reserve(steps);
            emit(body, steps)?;
            steps.push(Step::Accept);
            let end = steps.len();
            steps[look] = Step::Look {
                back,
                is_negated,
                end,
            };
        }
        Node::Repeat {
            ref body,
            least,
            most,
            is_lazy,
        } => {
            // Python ends a repeat after a turn that matches nothing, which these steps cannot see.
            let is_backreference = matches!(**body, Node::Atom(Atom::Backreference(_)));
            if body.width().0 == 0 && !is_backreference && most.is_none_or(|most| most > least + 1)
            {
                return refuse("a repeat of what may match nothing");
            }
            (0..least).try_for_each(|_| emit(body, steps))?;
            let mut forks = Vec::new();
            for _ in least..most.unwrap_or(least + 1) {
                forks.push(reserve(steps));
                emit(body, steps)?;
            }
            if most.is_none() {
                steps.push(match **body {
                    Node::Atom(Atom::Backreference(group)) => Step::JumpIfFilled(group, forks[0]),
                    _ => Step::Jump(forks[0]),
                });
            }
            for fork in forks {
                steps[fork] = match is_lazy {
                    true => Step::Fork(steps.len(), fork + 1),
                    false => Step::Fork(fork + 1, steps.len()),
                };
            }
        }
    }
    Ok(())
}
