//! `re.Match`, and the templates that refer to its groups.

use std::sync::Arc;

use axiom_script::{Args, Dict, Exception, Native, Object, Parts, Result, Table, Value, Vm, heap};

use super::matcher::{Marks, Regex};
use super::syntax::{control_character, refuse};

#[derive(Clone)]
pub struct Match {
    pub regex: Arc<Regex>,
    pub text: Arc<[char]>,
    pub marks: Marks,
}

impl Match {
    fn span(&self, group: usize) -> Option<(usize, usize)> {
        self.marks[2 * group].zip(self.marks[2 * group + 1])
    }

    /// Where the whole match starts and ends.
    pub fn extent(&self) -> (usize, usize) {
        self.span(0).expect("group 0 is the whole pattern")
    }

    pub fn group(&self, group: usize) -> Option<String> {
        let (start, end) = self.span(group)?;
        Some(self.text[start..end].iter().collect())
    }

    /// The text of each group after the whole, or `default` for one that took no part.
    pub fn groups(&self, default: &Value) -> Vec<Value> {
        let text = |group| {
            self.group(group)
                .map_or_else(|| default.clone(), Value::from)
        };
        (1..self.regex.names.len()).map(text).collect()
    }

    fn number(&self, vm: &mut Vm, key: Option<&Value>) -> Result<usize> {
        let names = &self.regex.names;
        let number = match key {
            None => Some(0),
            Some(Value::Str(name)) => names.iter().position(|own| own.as_deref() == Some(name)),
            Some(index) => vm.to_integer(index)?.to_usize(),
        };
        (number.filter(|number| *number < names.len()))
            .ok_or_else(|| Exception::index_error("no such group"))
    }
}

impl Object for Match {
    fn type_name(&self) -> &'static str {
        "Match"
    }

    fn repr(&self, vm: &mut Vm) -> Result<String> {
        let (start, end) = self.extent();
        let shown: String = vm.repr(&self.group(0).into())?.chars().take(50).collect();
        Ok(format!(
            "<re.Match object; span=({start}, {end}), match={shown}>"
        ))
    }

    fn members(&self) -> Table {
        METHODS
    }

    fn get_item(&self, vm: &mut Vm, index: &Value) -> Result<Value> {
        Ok(self.group(self.number(vm, Some(index))?).into())
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}

fn span(vm: &mut Vm, args: Args) -> Result<[i64; 2]> {
    let found = args.receiver::<Match>()?;
    let span = found.span(found.number(vm, args.get(1))?);
    Ok(span.map_or([-1, -1], |(start, end)| [start as i64, end as i64]))
}

static METHODS: Table = &[&[
    Native::function("group", "self, *groups", |vm, args| {
        let found = args.receiver::<Match>()?;
        match args.rest(1) {
            [] => Ok(found.group(0).into()),
            [only] => found.get_item(vm, only),
            several => {
                let each = several.iter().map(|key| found.get_item(vm, key));
                Ok(Value::tuple(each.collect::<Result<Vec<_>>>()?))
            }
        }
    }),
    Native::function("groups", "self, default?", |_, args| {
        let default = args.get(1).unwrap_or(&Value::None);
        Ok(Value::tuple(args.receiver::<Match>()?.groups(default)))
    }),
    Native::function("groupdict", "self, default?", |vm, args| {
        let found = args.receiver::<Match>()?;
        let groups = found.groups(args.get(1).unwrap_or(&Value::None));
        let pairs = found.regex.names[1..].iter().zip(groups);
        let named = pairs.filter_map(|(name, text)| Some((Value::from(name.as_deref()?), text)));
        Ok(Dict::from_pairs(vm, named.collect::<Vec<_>>())?.into())
    }),
    Native::function("span", "self, group?", |vm, args| {
        span(vm, args).map(Value::tuple)
    }),
    Native::function("start", "self, group?", |vm, args| {
        Ok(span(vm, args)?[0].into())
    }),
    Native::function("end", "self, group?", |vm, args| {
        Ok(span(vm, args)?[1].into())
    }),
]];

/// A replacement: groups, each with the text before it, and then the text after the last.
pub struct Template(Vec<(String, usize)>, String);

impl Template {
    pub fn new(mut rest: &str, regex: &Regex) -> Result<Self> {
        let (mut groups, mut plain) = (Vec::new(), String::new());
        while let Some((before, escape)) = rest.split_once('\\') {
            plain += before;
            if let Some(control) = escape.chars().next().and_then(control_character) {
                plain.push(control);
                rest = &escape[1..];
                continue;
            }

            let digits = escape.bytes().take_while(u8::is_ascii_digit).count();
            let (key, after) = match escape.strip_prefix("g<").and_then(|x| x.split_once('>')) {
                Some(parts) => parts,
                None if digits == 1 && !escape.starts_with('0') => escape.split_at(1),
                None => return refuse("this escape of a replacement"),
            };
            let named = regex
                .names
                .iter()
                .position(|own| own.as_deref() == Some(key));
            match named
                .or(key.parse().ok())
                .filter(|group| *group < regex.names.len())
            {
                Some(group) => groups.push((std::mem::take(&mut plain), group)),
                None => return refuse("a reference to no group"),
            }
            rest = after;
        }
        Ok(Self(groups, plain + rest))
    }

    pub fn write(&self, found: &Match, output: &mut String) {
        for (before, group) in &self.0 {
            *output += before;
            output.extend(found.group(*group));
            heap::reserve_bytes(output.len());
        }
        *output += &self.1;
    }
}
