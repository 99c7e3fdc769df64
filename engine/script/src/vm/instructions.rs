//! The instructions that the main loop leaves out of line.

use std::rc::Rc;

use super::classes::IGNORED_METHODS;
use crate::code::{Capture, Conversion, Op, Register, Run};
use crate::value::{Cell, Function};
use crate::{
    Args, Dict, Exception, ExceptionKind, Name, Result, Set, Slice, Tuple, Value, Vm, heap,
};

fn cell_in(value: &Value) -> &Cell {
    match value {
        Value::Cell(cell) => cell,
        _ => unreachable!("`NewCell` runs before a cell is used"),
    }
}

#[cold]
fn unbound(name: &str, is_free: bool) -> Exception {
    let (kind, noun, place) = match is_free {
        true => (ExceptionKind::NameError, "free", " in enclosing scope"),
        false => (ExceptionKind::UnboundLocalError, "local", ""),
    };
    let reason = format!("where it is not associated with a value{place}");
    Exception::new(
        kind,
        format!("cannot access {noun} variable '{name}' {reason}"),
    )
}

fn content_of(cell: &Value, name: &Name, is_free: bool) -> Result<Value> {
    match &*cell_in(cell).0.borrow() {
        Value::Unbound => Err(unbound(name, is_free)),
        value => Ok(value.share()),
    }
}

/// Empties a run of temporaries.
fn take(registers: &mut [Value], run: Run) -> impl Iterator<Item = Value> {
    registers[run.range()].iter_mut().map(std::mem::take)
}

impl Vm<'_> {
    #[inline(never)]
    pub(super) fn step(
        &mut self,
        op: &Op,
        function: &Function,
        registers: &mut [Value],
    ) -> Result<()> {
        let code = &*function.code;
        let name_at = |index: u32| &code.names[index as usize];
        let at = |register: Register| &registers[usize::from(register)];

        let (to, value) = match *op {
            Op::CheckBound {
                variable,
                name,
                is_free,
            } => {
                return match at(variable) {
                    Value::Unbound => Err(unbound(name_at(name), is_free)),
                    _ => Ok(()),
                };
            }
            Op::Unbind { variable } => (variable, Value::Unbound),
            Op::NewCell { variable } => (variable, Value::Cell(Cell::new(at(variable).clone()))),
            Op::GetCell {
                to,
                cell,
                name,
                is_free,
            } => (to, content_of(at(cell), name_at(name), is_free)?),
            Op::GetCaptured { to, cell, name } => (
                to,
                content_of(&function.captured[usize::from(cell)], name_at(name), true)?,
            ),
            Op::SetCell { cell, from } => {
                cell_in(at(cell)).set(at(from).share());
                return Ok(());
            }
            Op::SetCaptured { cell, from } => {
                cell_in(&function.captured[usize::from(cell)]).set(at(from).share());
                return Ok(());
            }

            Op::Unary { op, to, from } => (to, self.unary(op, at(from))?),
            Op::Not { to, from } => (to, (!self.truth(at(from))?).into()),
            Op::Compare {
                op,
                to,
                left,
                right,
            } => (to, self.compare(op, at(left), at(right))?),
            Op::Equation { to, left, right } => (to, self.equation(at(left), at(right))?),
            Op::Is {
                is_negated,
                to,
                left,
                right,
            } => (to, (at(left).is(at(right)) != is_negated).into()),
            Op::In {
                is_negated,
                to,
                left,
                right,
            } => (
                to,
                (self.contains(at(right), at(left))? != is_negated).into(),
            ),
            Op::BeginLoop { state } => {
                return self.begin_loop(&mut registers[usize::from(state)..]);
            }

            Op::List { to, items } => (to, Value::list(take(registers, items))),
            Op::Tuple { to, items } => (
                to,
                Value::Tuple(Tuple::new(take(registers, items).collect(), None)),
            ),
            Op::Set { to } => (to, Set::new(false).into()),
            Op::Dict { to } => (to, Dict::default().into()),
            Op::Slice { to, parts } => {
                let [start, stop, step] = [0, 1, 2].map(|offset| at(parts + offset).share());
                (to, Value::object(Slice { start, stop, step }))
            }
            Op::Append { container, item } => {
                return match at(container) {
                    Value::List(list) => {
                        list.push(at(item).share());
                        Ok(())
                    }
                    Value::Set(set) => set.add(self, at(item).share()),
                    _ => unreachable!("only a display appends"),
                };
            }
            Op::Extend { container, items } => return self.extend(at(container), at(items)),
            Op::AddKeywords { dict, from } => return self.add_keywords(at(dict), at(from)),
            Op::Freeze { list } => (list, Value::tuple(self.collect(at(list))?)),
            Op::Unpack {
                from,
                targets,
                star,
            } => {
                let source = at(from).share();
                return self.unpack(
                    &source,
                    &mut registers[targets.range()],
                    star.map(usize::from),
                );
            }
            Op::FitsPattern {
                to,
                subject,
                length,
                may_be_longer,
            } => (
                to,
                self.fits_pattern(at(subject), length.into(), may_be_longer)?
                    .into(),
            ),
            Op::Format {
                to,
                value,
                conversion,
                spec,
            } => {
                let spec = spec.and_then(|spec| at(spec).as_str()).unwrap_or_default();
                (to, self.format_field(at(value), conversion, spec)?.into())
            }
            Op::Concatenate { to, parts } => {
                let parts = registers[parts.range()].iter().filter_map(Value::as_str);
                heap::reserve_bytes(parts.clone().map(str::len).sum());
                (to, parts.collect::<String>().into())
            }

            Op::DeleteItem { container, index } => {
                return self.delete_item(at(container), at(index));
            }
            Op::GetAttribute { to, object, name } => {
                (to, self.attribute(at(object), name_at(name))?)
            }
            Op::SetAttribute { object, name, from } => {
                return match at(from) {
                    // A variable that the body of a class has left without a value.
                    Value::Unbound => Ok(()),
                    _ if matches!(at(object), Value::Class(_))
                        && IGNORED_METHODS.contains(&&**name_at(name)) =>
                    {
                        Err(Exception::unsupported(format!(
                            "a class with `{}`",
                            name_at(name)
                        )))
                    }
                    value => self.set_attribute(at(object), name_at(name), value.share()),
                };
            }
            Op::DeleteAttribute { object, name } => {
                return self.delete_attribute(at(object), name_at(name));
            }

            Op::CallWithKeywords {
                to,
                function,
                arguments,
                keywords,
            } => {
                let (names, values) = (
                    &code.keywords[keywords as usize],
                    &registers[arguments.range()],
                );
                let (positional, named) = values.split_at(values.len() - names.len());
                let keywords: Vec<_> = names.iter().cloned().zip(named.iter().cloned()).collect();
                (
                    to,
                    self.call_with(at(function), Args::new(positional).with_keywords(&keywords))?,
                )
            }
            Op::CallSpread {
                to,
                function,
                list,
                dict,
            } => (to, self.call_spread(at(function), at(list), at(dict))?),
            Op::Function {
                to,
                code: index,
                defaults,
            } => {
                let inner = code.functions[index as usize].clone();
                let captured = inner.captures.iter().map(|capture| match *capture {
                    Capture::Local(register) => at(register).clone(),
                    Capture::Captured(cell) => function.captured[usize::from(cell)].clone(),
                });
                let (captured, defaults) =
                    (captured.collect(), registers[defaults.range()].to_vec());
                (
                    to,
                    Value::Function(Function::new(inner, defaults, captured)),
                )
            }
            Op::Class { to, name, bases } => (
                to,
                self.new_class(name_at(name), &registers[bases.range()])?,
            ),
            Op::FinishClass { class, bases } => {
                return self.finish_class(at(class), &registers[bases.range()]);
            }

            Op::OweCleanup { change } => {
                self.owed_cleanups += i64::from(change);
                return Ok(());
            }
            Op::Raise { exception } => return Err(self.raised(at(exception))),
            Op::Reraise { exception } => return Err(self.raised_again(at(exception))),
            Op::Assertion { message } => {
                return Err(Exception::assertion(message.map(|text| at(text).clone())));
            }
            Op::Catches {
                to,
                exception,
                classes,
            } => (to, self.is_instance(at(exception), at(classes))?.into()),
            Op::Exit {
                to,
                manager,
                exception,
            } => (to, self.exit(at(manager), exception.map(at))?.into()),

            Op::Import { to, module } => (to, self.import(name_at(module))?),
            Op::ImportName { to, module, name } => (to, self.attribute(at(module), name_at(name))?),
            Op::ImportAll { module } => {
                if let Value::Module(module) = at(module) {
                    self.globals.import_all(module);
                }
                return Ok(());
            }
            _ => unreachable!("the main loop has the other instructions"),
        };
        registers[usize::from(to)].assign(value);
        Ok(())
    }

    pub(crate) fn format_field(
        &mut self,
        value: &Value,
        conversion: Conversion,
        spec: &str,
    ) -> Result<String> {
        let text = match conversion {
            Conversion::None => return self.format(value, spec),
            Conversion::Str => self.str(value)?,
            Conversion::Repr => self.repr(value)?,
        };
        self.format(&text.into(), spec)
    }

    /// `*items` or `**items` in a display.
    fn extend(&mut self, container: &Value, items: &Value) -> Result<()> {
        match (container, items) {
            (Value::List(list), _) => self.extend_list(list, items),
            (Value::Set(set), _) => self.update_set(set, items),
            (Value::Dict(dict), Value::Dict(_)) => self.update_dict(dict, items),
            _ => Err(Exception::unsupported(format!(
                "`**` before a `{}`",
                items.type_name()
            ))),
        }
    }

    fn add_keywords(&mut self, keywords: &Value, more: &Value) -> Result<()> {
        if let Value::Dict(more) = more {
            for (name, _) in more.pairs() {
                if self.contains(keywords, &name)? {
                    let name = self.repr(&name)?;
                    let message = format!("got multiple values for keyword argument {name}");
                    return Err(Exception::type_error(message));
                }
            }
        }
        self.extend(keywords, more)
    }

    /// `a, *rest, z = source`.
    fn unpack(&mut self, source: &Value, targets: &mut [Value], star: Option<usize>) -> Result<()> {
        let wanted = targets.len();
        if let (Value::Tuple(tuple), None) = (source, star)
            && tuple.len() == wanted
        {
            targets
                .iter_mut()
                .zip(tuple.iter())
                .for_each(|(target, item)| target.assign(item.share()));
            return Ok(());
        }

        // The source may be endless, so one item too many is enough.
        let (mut items, mut iterator) = (Vec::with_capacity(wanted), self.iterate(source)?);
        while let Some(item) = iterator.next(self)? {
            if star.is_none() && items.len() == wanted {
                return Err(Exception::value_error(format!(
                    "too many values to unpack (expected {wanted})"
                )));
            }
            heap::push(&mut items, item);
        }

        let least = wanted - usize::from(star.is_some());
        if items.len() < least {
            let qualifier = if star.is_some() { "at least " } else { "" };
            return Err(Exception::value_error(format!(
                "not enough values to unpack (expected {qualifier}{least}, got {})",
                items.len()
            )));
        }
        if let Some(star) = star {
            let rest: Vec<_> = items.drain(star..star + items.len() - least).collect();
            items.insert(star, rest.into());
        }
        targets
            .iter_mut()
            .zip(items)
            .for_each(|(target, item)| target.assign(item));
        Ok(())
    }

    fn fits_pattern(
        &mut self,
        subject: &Value,
        length: usize,
        may_be_longer: bool,
    ) -> Result<bool> {
        match subject {
            Value::List(_) | Value::Tuple(_) | Value::Range(_) => {
                let found = self.length(subject)?;
                Ok(found == length || may_be_longer && found > length)
            }
            Value::Object(object) if object.length().is_some() => Err(Exception::unsupported(
                format!("matching a `{}`", object.type_name()),
            )),
            _ => Ok(false),
        }
    }

    fn call_spread(&mut self, function: &Value, list: &Value, dict: &Value) -> Result<Value> {
        let Value::Dict(dict) = dict else {
            unreachable!("the keywords are gathered in a dictionary");
        };
        let mut keywords = Vec::new();
        for (key, value) in dict.pairs() {
            let name = key
                .as_str()
                .ok_or_else(|| Exception::type_error("keywords must be strings"))?;
            keywords.push((Rc::from(name), value));
        }
        let values = self.collect(list)?;
        self.call_with(function, Args::new(&values).with_keywords(&keywords))
    }
}
