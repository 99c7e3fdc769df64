//! `re`: searching, splitting and replacing with regular expressions.

mod found;
mod matcher;
mod syntax;

use std::sync::Arc;

use axiom_script::{
    Args, Exception, Iter, Module, Native, Object, Parts, Result, Table, Value, Vm, heap,
};
use found::{Match, Template};
use matcher::{DOT_ALL, IGNORE_CASE, MULTILINE, Regex};

/// A script's loop rarely uses more patterns than this.
const KEPT_PATTERNS: usize = 16;

#[derive(Clone)]
struct Pattern(Arc<Regex>);

impl Object for Pattern {
    fn type_name(&self) -> &'static str {
        "Pattern"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("printing a compiled pattern"))
    }

    fn members(&self) -> Table {
        METHODS
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}

/// The patterns that were compiled last, each with its flags.
#[derive(Default)]
struct Recent(Vec<(i64, Arc<Regex>)>);

fn compile(vm: &mut Vm, pattern: &Value, flags: Option<&Value>) -> Result<Arc<Regex>> {
    let flags = flags.map_or(Ok(0), |flags| vm.to_i64(flags))?;
    if let (Some(Pattern(regex)), 0) = (pattern.downcast(), flags) {
        return Ok(regex.clone());
    }
    let source = vm.to_str(pattern)?;
    let Recent(recent) = vm.cache();
    if let Some((_, regex)) = recent
        .iter()
        .find(|(own, regex)| *own == flags && regex.source == source)
    {
        return Ok(regex.clone());
    }
    let regex = Arc::new(Regex::new(source, flags)?);
    recent.truncate(KEPT_PATTERNS - 1);
    recent.insert(0, (flags, regex.clone()));
    Ok(regex)
}

/// A pass over a text, which finds the matches that do not overlap.
struct Scan {
    regex: Arc<Regex>,
    text: Arc<[char]>,
    start: usize,
    /// After an empty match, the next may not be empty at the same place.
    must_advance: bool,
}

impl Scan {
    /// The pattern is the first argument. The others are at these positions.
    fn new(vm: &mut Vm, args: Args, text: usize, flags: usize) -> Result<Self> {
        let regex = compile(vm, &args[0], args.get(flags))?;
        let text = vm.to_str(&args[text])?;
        heap::reserve_bytes(text.len() * size_of::<char>());
        Ok(Self {
            regex,
            text: text.chars().collect(),
            start: 0,
            must_advance: false,
        })
    }

    fn at(
        &self,
        vm: &mut Vm,
        start: usize,
        may_end: &dyn Fn(usize) -> bool,
    ) -> Result<Option<Match>> {
        let marks = self.regex.match_at(vm, &self.text, start, may_end)?;
        Ok(marks.map(|marks| Match {
            regex: self.regex.clone(),
            text: self.text.clone(),
            marks,
        }))
    }

    fn next(&mut self, vm: &mut Vm) -> Result<Option<Match>> {
        for start in self.start..=self.text.len() {
            let may_end = |end| !self.must_advance || end > self.start;
            if let Some(found) = self.at(vm, start, &may_end)? {
                self.start = found.extent().1;
                self.must_advance = self.start == start;
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Visits at most `limit` matches, or all for 0, each with the text since the last. It gives the
    /// text that is left.
    fn cut(
        &mut self,
        vm: &mut Vm,
        limit: Option<&Value>,
        mut visit: impl FnMut(&mut Vm, String, Match) -> Result<()>,
    ) -> Result<String> {
        let limit = limit.map_or(Ok(0), |limit| vm.to_i64(limit))?;
        for _ in 0..if limit == 0 { i64::MAX } else { limit } {
            let from = self.start;
            let Some(found) = self.next(vm)? else { break };
            visit(
                vm,
                self.text[from..found.extent().0].iter().collect(),
                found,
            )?;
        }
        Ok(self.text[self.start..].iter().collect())
    }
}

fn anchored(vm: &mut Vm, args: Args, is_whole: bool) -> Result<Value> {
    let scan = Scan::new(vm, args, 1, 2)?;
    let found = scan.at(vm, 0, &|end| !is_whole || end == scan.text.len())?;
    Ok(found.map(Value::object).into())
}

fn search(vm: &mut Vm, args: Args) -> Result<Value> {
    Ok(Scan::new(vm, args, 1, 2)?
        .next(vm)?
        .map(Value::object)
        .into())
}

fn find_all(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut all = Vec::new();
    Scan::new(vm, args, 1, 2)?.cut(vm, None, |_, _, found| {
        all.push(match &found.groups(&"".into())[..] {
            [] => found.group(0).into(),
            [only] => only.clone(),
            several => Value::tuple(several),
        });
        Ok(())
    })?;
    Ok(all.into())
}

fn find_each(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut all = Vec::new();
    Scan::new(vm, args, 1, 2)?.cut(vm, None, |_, _, found| {
        heap::reserve_items(all.len() * (8 + found.marks.len()));
        all.push(Value::object(found));
        Ok(())
    })?;
    Ok(Iter::over(all).into_value("callable_iterator"))
}

fn split(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut pieces = Vec::new();
    let rest = Scan::new(vm, args, 1, 3)?.cut(vm, args.get(2), |_, before, found| {
        pieces.push(Value::from(before));
        pieces.extend(found.groups(&Value::None));
        Ok(())
    })?;
    pieces.push(rest.into());
    Ok(pieces.into())
}

/// The new text, and the number of replacements.
fn substitute(vm: &mut Vm, args: Args) -> Result<[Value; 2]> {
    let mut scan = Scan::new(vm, args, 2, 4)?;
    let template = args[1]
        .as_str()
        .map(|text| Template::new(text, &scan.regex))
        .transpose()?;
    let (mut output, mut count) = (String::new(), 0);
    let rest = scan.cut(vm, args.get(3), |vm, before, found| {
        output += &before;
        count += 1;
        match &template {
            Some(template) => template.write(&found, &mut output),
            None => match vm.call(&args[1], &[Value::object(found)])? {
                Value::None => {}
                text => output += vm.to_str(&text)?,
            },
        }
        heap::reserve_bytes(output.len());
        Ok(())
    })?;
    Ok([(output + rest.as_str()).into(), Value::Int(count)])
}

fn escape(vm: &mut Vm, args: Args) -> Result<Value> {
    let is_special = |c: char| "()[]{}?*+-|^$\\.&~# \t\n\r\x0b\x0c".contains(c);
    let each = vm
        .to_str(&args[0])?
        .chars()
        .flat_map(|c| is_special(c).then_some('\\').into_iter().chain([c]));
    Ok(each.collect::<String>().into())
}

/// A function of the module takes a pattern first and flags last. The method takes no flags.
macro_rules! operations {
    ($($name:literal $signature:literal $body:expr;)*) => {
        static FUNCTIONS: &[Native] =
            &[$(Native::function($name, concat!("pattern, ", $signature, ", flags?"), $body),)*];
        static METHODS: Table = &[&[
            $(Native::function($name, concat!("self, ", $signature), $body),)*
            Native::property("pattern", |_, args| {
                Ok(args.receiver::<Pattern>()?.0.source.as_str().into())
            }),
        ]];
    };
}

operations! {
    "match" "string" |vm, args| anchored(vm, args, false);
    "fullmatch" "string" |vm, args| anchored(vm, args, true);
    "search" "string" search;
    "findall" "string" find_all;
    "finditer" "string" find_each;
    "split" "string, maxsplit?" split;
    "sub" "repl, string, count?" |vm, args| substitute(vm, args).map(|[text, _]| text);
    "subn" "repl, string, count?" |vm, args| substitute(vm, args).map(Value::tuple);
}

/// A flag computes as its number.
#[derive(Clone)]
struct Flag(i64);

impl Object for Flag {
    fn type_name(&self) -> &'static str {
        "RegexFlag"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("printing a flag of `re`"))
    }

    fn plain(&self) -> Option<Value> {
        Some(self.0.into())
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}

pub(crate) static MODULE: Module = Module {
    name: "re",
    members: &[
        FUNCTIONS,
        &[
            Native::function("compile", "pattern, flags?", |vm, args| {
                Ok(Value::object(Pattern(compile(vm, &args[0], args.get(1))?)))
            }),
            Native::function("escape", "pattern", escape),
            Native::constant("I", |_, _| Ok(Value::object(Flag(IGNORE_CASE)))),
            Native::constant("IGNORECASE", |_, _| Ok(Value::object(Flag(IGNORE_CASE)))),
            Native::constant("M", |_, _| Ok(Value::object(Flag(MULTILINE)))),
            Native::constant("MULTILINE", |_, _| Ok(Value::object(Flag(MULTILINE)))),
            Native::constant("S", |_, _| Ok(Value::object(Flag(DOT_ALL)))),
            Native::constant("DOTALL", |_, _| Ok(Value::object(Flag(DOT_ALL)))),
        ],
    ],
};
