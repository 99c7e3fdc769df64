//! Reads a regular expression into a tree.
//!
//! A pattern that Python rejects is refused, like one that uses what is absent here.

use axiom_script::{Exception, Result};

/// The deepest nesting of groups.
const MAX_DEPTH: usize = 100;

/// A member of a set of characters.
#[derive(Clone, Copy)]
pub enum Member {
    Range(char, char),
    /// `\d`, `\s` or `\w` by its letter, which is a capital for the complement.
    Category(char),
}

/// A place between characters.
#[derive(Clone, Copy)]
pub enum Anchor {
    LineStart,
    LineEnd,
    TextStart,
    TextEnd,
    WordEdge,
    NoWordEdge,
}

/// What is tested at one place, with no choice to come back to.
#[derive(Clone)]
pub enum Atom {
    Any,
    Set {
        members: Vec<Member>,
        is_negated: bool,
    },
    Anchor(Anchor),
    Backreference(usize),
}

pub enum Node {
    Atom(Atom),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Group(usize, Box<Node>),
    Repeat {
        body: Box<Node>,
        least: usize,
        most: Option<usize>,
        is_lazy: bool,
    },
    /// A look ahead, or behind if it starts `back` characters earlier.
    Look {
        body: Box<Node>,
        back: usize,
        is_negated: bool,
    },
}

impl Node {
    /// The fewest characters that it may match, and whether it always matches just so many.
    pub fn width(&self) -> (usize, bool) {
        match self {
            Self::Atom(Atom::Any | Atom::Set { .. }) => (1, true),
            Self::Atom(Atom::Anchor(_)) | Self::Look { .. } => (0, true),
            Self::Atom(Atom::Backreference(_)) => (0, false),
            Self::Group(_, body) => body.width(),
            Self::Sequence(parts) => (parts.iter().map(Self::width))
                .fold((0, true), |a, b| (a.0.saturating_add(b.0), a.1 && b.1)),
            Self::Choice(options) => (options.iter().map(Self::width))
                .reduce(|a, b| (a.0.min(b.0), a.1 && a == b))
                .unwrap_or((0, true)),
            Self::Repeat {
                body, least, most, ..
            } => {
                let (each, is_fixed) = body.width();
                (
                    each.saturating_mul(*least),
                    is_fixed && *most == Some(*least),
                )
            }
        }
    }
}

/// The tree, and the name of each group. Group 0 is the whole match.
pub fn parse(pattern: &str) -> Result<(Node, Vec<Option<String>>)> {
    let mut parser = Parser {
        rest: pattern,
        names: vec![None],
        open: vec![0],
        depth: 0,
    };
    let tree = parser.choice()?;
    if !parser.rest.is_empty() {
        return refuse("an unmatched `)`");
    }
    Ok((Node::Group(0, tree.into()), parser.names))
}

pub fn refuse<T>(what: &str) -> Result<T> {
    Err(Exception::unsupported(format!(
        "{what} in a regular expression"
    )))
}

/// The character that a backslash and this one stand for, in a pattern or a replacement.
pub fn control_character(letter: char) -> Option<char> {
    let place = "afnrtv\\".find(letter)?;
    "\x07\x0c\n\r\t\x0b\\".chars().nth(place)
}

fn single(member: Member) -> Atom {
    Atom::Set {
        members: vec![member],
        is_negated: false,
    }
}

struct Parser<'a> {
    rest: &'a str,
    names: Vec<Option<String>>,
    /// The groups whose `)` is still to come.
    open: Vec<usize>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn character(&mut self) -> Result<char> {
        let Some(first) = self.rest.chars().next() else {
            return refuse("an unfinished set or escape");
        };
        self.rest = &self.rest[first.len_utf8()..];
        Ok(first)
    }

    fn choice(&mut self) -> Result<Node> {
        let mut options = Vec::new();
        loop {
            let mut parts = Vec::new();
            while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
                parts.push(self.repetition()?);
            }
            options.push(Node::Sequence(parts));
            if !self.eat("|") {
                return Ok(Node::Choice(options));
            }
        }
    }

    fn repetition(&mut self) -> Result<Node> {
        if self.quantifier()?.is_some() {
            return refuse("a repeat of nothing, or a possessive one,");
        }
        let body = self.item()?;
        let Some((least, most)) = self.quantifier()? else {
            return Ok(body);
        };
        if matches!(body, Node::Atom(Atom::Anchor(_))) || most.is_some_and(|most| most < least) {
            return refuse("this repeat");
        }
        Ok(Node::Repeat {
            body: body.into(),
            least,
            most,
            is_lazy: self.eat("?"),
        })
    }

    /// A brace that opens no count is an ordinary character.
    fn quantifier(&mut self) -> Result<Option<(usize, Option<usize>)>> {
        for (sign, counts) in [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))] {
            if self.eat(sign) {
                return Ok(Some(counts));
            }
        }
        let braced = self.rest.strip_prefix('{');
        let Some((counts, rest)) = braced.and_then(|rest| rest.split_once('}')) else {
            return Ok(None);
        };
        let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
        if counts.is_empty()
            || !least
                .chars()
                .chain(most.chars())
                .all(|c| c.is_ascii_digit())
        {
            return Ok(None);
        }
        if least.len().max(most.len()) > 9 {
            return refuse("so large a count");
        }
        self.rest = rest;
        Ok(Some((least.parse().unwrap_or(0), most.parse().ok())))
    }

    fn item(&mut self) -> Result<Node> {
        Ok(Node::Atom(match self.character()? {
            '(' => return self.group(),
            '[' => self.set()?,
            '\\' => self.escape()?,
            '.' => Atom::Any,
            '^' => Atom::Anchor(Anchor::LineStart),
            '$' => Atom::Anchor(Anchor::LineEnd),
            plain => single(Member::Range(plain, plain)),
        }))
    }

    fn group(&mut self) -> Result<Node> {
        if self.eat("?:") {
            return self.enclosed();
        }
        if self.eat("?P=") {
            let name = Some(self.name(')')?);
            let number = self.names.iter().position(|known| known.as_deref() == name);
            return self.backreference(number).map(Node::Atom);
        }
        for opening in ["?=", "?!", "?<=", "?<!"] {
            if self.eat(opening) {
                let body = Box::new(self.enclosed()?);
                let back = match (opening.contains('<'), body.width()) {
                    (false, _) => 0,
                    (true, (width, true)) => width,
                    (true, _) => return refuse("a look behind of no fixed width"),
                };
                let is_negated = opening.ends_with('!');
                return Ok(Node::Look {
                    body,
                    back,
                    is_negated,
                });
            }
        }

        let name = self
            .eat("?P<")
            .then(|| self.name('>').map(str::to_owned))
            .transpose()?;
        if name.is_none() && self.rest.starts_with('?') {
            return refuse("this kind of `(?…)`");
        }
        if name.is_some() && self.names.contains(&name) {
            return refuse("a name for two groups");
        }
        let number = self.names.len();
        self.names.push(name);
        self.open.push(number);
        let body = self.enclosed()?;
        self.open.pop();
        Ok(Node::Group(number, body.into()))
    }

    fn enclosed(&mut self) -> Result<Node> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return refuse("such deep nesting");
        }
        let body = self.choice()?;
        self.depth -= 1;
        if self.eat(")") {
            Ok(body)
        } else {
            refuse("an unmatched `(`")
        }
    }

    fn name(&mut self, end: char) -> Result<&'a str> {
        let is_name = |name: &str| {
            name.starts_with(|c: char| !c.is_ascii_digit())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let Some((name, rest)) = self.rest.split_once(end).filter(|(name, _)| is_name(name)) else {
            return refuse("this name of a group");
        };
        self.rest = rest;
        Ok(name)
    }

    fn backreference(&self, number: Option<usize>) -> Result<Atom> {
        match number.filter(|number| *number < self.names.len() && !self.open.contains(number)) {
            Some(number) => Ok(Atom::Backreference(number)),
            None => refuse("a reference to no finished group"),
        }
    }

    fn escape(&mut self) -> Result<Atom> {
        let letter = self.character()?;
        Ok(match letter {
            'A' => Atom::Anchor(Anchor::TextStart),
            'Z' => Atom::Anchor(Anchor::TextEnd),
            'b' => Atom::Anchor(Anchor::WordEdge),
            'B' => Atom::Anchor(Anchor::NoWordEdge),
            '1'..='9' if !self.rest.starts_with(|c: char| c.is_ascii_digit()) => {
                self.backreference(letter.to_digit(10).map(|digit| digit as usize))?
            }
            _ => single(escaped_member(letter)?),
        })
    }

    fn member(&mut self) -> Result<Member> {
        match self.character()? {
            '\\' => escaped_member(self.character()?),
            plain => Ok(Member::Range(plain, plain)),
        }
    }

    fn set(&mut self) -> Result<Atom> {
        let (is_negated, mut members) = (self.eat("^"), Vec::new());
        while members.is_empty() || !self.eat("]") {
            let first = self.member()?;
            if self.rest.starts_with("-]") || !self.eat("-") {
                members.push(first);
                continue;
            }
            match (first, self.member()?) {
                (Member::Range(low, _), Member::Range(high, _)) if low <= high => {
                    members.push(Member::Range(low, high));
                }
                _ => return refuse("this range of characters"),
            }
        }
        Ok(Atom::Set {
            members,
            is_negated,
        })
    }
}

fn escaped_member(letter: char) -> Result<Member> {
    match control_character(letter) {
        Some(control) => Ok(Member::Range(control, control)),
        None if "dDsSwW".contains(letter) => Ok(Member::Category(letter)),
        None if letter.is_ascii_alphanumeric() => refuse(&format!("this use of `\\{letter}`")),
        None => Ok(Member::Range(letter, letter)),
    }
}
