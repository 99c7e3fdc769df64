//! The loop over instructions, with those that tight loops are made of.
//!
//! Each has a path for machine integers and doubles that calls nothing. Everything else goes to
//! functions that are kept out of line, so that a level of recursion takes little stack.

use crate::code::{Branch, Op, Operands, Register};
use crate::protocol::{floor_divide, modulo};
use crate::value::Function;
use crate::{BinaryOp, CompareOp, Result, Value, Vm};

/// The place of a frame that has returned or failed.
pub const FINISHED: usize = usize::MAX;

impl Vm<'_> {
    /// Runs a function from the instruction `next` until it returns or yields. Afterwards `next` is
    /// where to resume, or [`FINISHED`].
    pub(super) fn execute(
        &mut self,
        function: &Function,
        registers: &mut [Value],
        next: &mut usize,
    ) -> Result<Value> {
        let code = &*function.code;
        let (ops, mut at) = (&code.ops[..], std::mem::replace(next, FINISHED));

        loop {
            macro_rules! register {
                ($index:expr) => {
                    registers[usize::from($index)]
                };
            }
            // The value of a result. On an exception it goes to the handler, or leaves the function.
            macro_rules! attempt {
                ($result:expr) => {
                    match $result {
                        Ok(value) => value,
                        Err(exception) => {
                            at = self.handle(exception, code, at - 1, registers)?;
                            continue;
                        }
                    }
                };
            }
            macro_rules! jump {
                ($target:expr) => {{
                    self.tick();
                    at = $target as usize;
                }};
            }
            macro_rules! arithmetic {
                ($op:ident, $operands:expr, $on_integers:expr, $on_doubles:expr) => {{
                    let Operands {
                        to, left, right, ..
                    } = $operands;
                    match (&register!(left), &register!(right)) {
                        (&Value::Int(a), &Value::Int(b)) if let Some(c) = $on_integers(a, b) => {
                            register!(to).assign(Value::Int(c))
                        }
                        (&Value::Float(a), &Value::Float(b)) if let Some(c) = $on_doubles(a, b) => {
                            register!(to).assign(Value::Float(c))
                        }
                        _ => attempt!(self.operate(BinaryOp::$op, $operands, registers)),
                    }
                }};
            }
            macro_rules! with_constant {
                ($op:ident, $operands:expr, $on_integers:expr) => {{
                    let Operands {
                        to, left, right, ..
                    } = $operands;
                    match register!(left) {
                        Value::Int(a) if let Some(c) = $on_integers(a, i64::from(right)) => {
                            register!(to).assign(Value::Int(c))
                        }
                        _ => attempt!(self.operate_with_constant(
                            BinaryOp::$op,
                            $operands,
                            registers
                        )),
                    }
                }};
            }

            let op = &ops[at];
            at += 1;
            match *op {
                Op::Int { to, value } => register!(to).assign(Value::Int(value.into())),
                Op::Constant { to, index } => {
                    register!(to).assign(code.constants[index as usize].share());
                }
                Op::Move { to, from } => {
                    let value = register!(from).share();
                    register!(to).assign(value);
                }
                Op::Global { to, slot } => {
                    let value = attempt!(self.global(slot));
                    register!(to).assign(value);
                }
                Op::SetGlobal { slot, from } => {
                    self.globals.values[slot as usize].assign(register!(from).share());
                }
                Op::VariableOrGlobal { to, variable, slot } => {
                    let value = match &register!(variable) {
                        Value::Unbound => attempt!(self.global(slot)),
                        value => value.share(),
                    };
                    register!(to).assign(value);
                }

                Op::Add(operands) => {
                    arithmetic!(Add, operands, i64::checked_add, |a, b| Some(a + b))
                }
                Op::Subtract(operands) => {
                    arithmetic!(Subtract, operands, i64::checked_sub, |a, b| Some(a - b));
                }
                Op::Multiply(operands) => {
                    arithmetic!(Multiply, operands, i64::checked_mul, |a, b| Some(a * b));
                }
                Op::FloorDivide(operands) => {
                    arithmetic!(FloorDivide, operands, floor_divide, no_shortcut)
                }
                Op::Modulo(operands) => arithmetic!(Modulo, operands, modulo, no_shortcut),
                Op::Binary(BinaryOp::Divide, operands) => {
                    arithmetic!(Divide, operands, |_, _| None, |a: f64, b: f64| (b != 0.0)
                        .then(|| a / b))
                }
                Op::Binary(op, operands) => attempt!(self.operate(op, operands, registers)),
                Op::AddInt(operands) => with_constant!(Add, operands, i64::checked_add),
                Op::SubtractInt(operands) => with_constant!(Subtract, operands, i64::checked_sub),
                Op::MultiplyInt(operands) => with_constant!(Multiply, operands, i64::checked_mul),
                Op::FloorDivideInt(operands) => with_constant!(FloorDivide, operands, floor_divide),
                Op::ModuloInt(operands) => with_constant!(Modulo, operands, modulo),
                Op::Square(operands) => {
                    with_constant!(Power, operands, |a: i64, _| a.checked_mul(a))
                }

                Op::Compare {
                    op,
                    to,
                    left,
                    right,
                } if let (Value::Int(a), Value::Int(b)) = (&register!(left), &register!(right)) => {
                    let holds = op.holds(a.cmp(b));
                    register!(to).assign(holds.into());
                }
                Op::Jump { target } => jump!(target),
                Op::JumpIf { test, when, target } => {
                    if attempt!(self.truth(&register!(test))) == when {
                        jump!(target);
                    }
                }
                Op::Branch(Branch {
                    op,
                    when,
                    left,
                    right,
                    target,
                }) => {
                    if attempt!(self.holds(op, &register!(left), &register!(right))) == when {
                        jump!(target);
                    }
                }
                Op::BranchInt(Branch {
                    op,
                    when,
                    left,
                    right,
                    target,
                }) => {
                    let holds = match &register!(left) {
                        Value::Int(left) => op.holds(left.cmp(&right.into())),
                        left => attempt!(self.holds_with_constant(op, left, right)),
                    };
                    if holds == when {
                        jump!(target);
                    }
                }
                Op::NextItem { state, to, target } => {
                    let item = match &mut registers[usize::from(state)..] {
                        [Value::Int(item), Value::Int(left), Value::Int(step), ..] => {
                            if *left == 0 {
                                continue;
                            }
                            *left -= 1;
                            Value::Int(std::mem::replace(item, item.wrapping_add(*step)))
                        }
                        state => match attempt!(self.next_in_loop(state)) {
                            Some(item) => item,
                            None => continue,
                        },
                    };
                    register!(to).assign(item);
                    jump!(target);
                }

                Op::GetItem {
                    to,
                    container,
                    index,
                } => {
                    let item = match (&register!(container), &register!(index)) {
                        (Value::List(list), &Value::Int(at))
                            if let Some(item) = list.get(at as usize) =>
                        {
                            item
                        }
                        (Value::Tuple(tuple), &Value::Int(at))
                            if let Some(item) = tuple.get(at as usize) =>
                        {
                            item.share()
                        }
                        (container, index) => attempt!(self.get_item(container, index)),
                    };
                    register!(to).assign(item);
                }
                Op::SetItem {
                    container,
                    index,
                    from,
                } => {
                    attempt!(self.set_item(
                        &register!(container),
                        &register!(index),
                        &register!(from)
                    ));
                }

                Op::Call {
                    to,
                    function,
                    arguments,
                } => {
                    let value = attempt!(self.call_in_frame(registers, function, arguments));
                    register!(to).assign(value);
                }
                Op::CallMethod {
                    to,
                    arguments,
                    site,
                } => {
                    let site = &code.sites[site as usize];
                    // Moving a result as a whole would wait for the separate stores of its parts.
                    let result = self.call_at_site(site, &registers[arguments.range()]);
                    match result {
                        Ok(Value::None) => register!(to).assign(Value::None),
                        Ok(Value::Int(small)) => register!(to).assign(Value::Int(small)),
                        Ok(Value::Float(double)) => register!(to).assign(Value::Float(double)),
                        _ => register!(to).assign(attempt!(result)),
                    }
                }
                Op::Return { from } => return Ok(std::mem::take(&mut register!(from))),
                Op::Yield { to, from } => {
                    let value = register!(from).share();
                    register!(to).assign(Value::None);
                    *next = at;
                    return Ok(value);
                }
                _ => attempt!(self.step(op, function, registers)),
            }
        }
    }

    #[inline(never)]
    fn operate(
        &mut self,
        op: BinaryOp,
        operands: Operands<Register>,
        registers: &mut [Value],
    ) -> Result<()> {
        let [to, left, right] = [operands.to, operands.left, operands.right].map(usize::from);
        // `text += more` would otherwise take quadratic time.
        if op == BinaryOp::Add
            && to == left
            && let Ok([Value::Str(text), Value::Str(more)]) =
                registers.get_disjoint_mut([left, right])
            && let Some(text) = std::rc::Rc::get_mut(text)
        {
            text.append(more);
            return Ok(());
        }

        let value = if operands.is_update {
            self.update(op, &registers[left], &registers[right])?
        } else {
            self.binary(op, &registers[left], &registers[right])?
        };
        registers[to].assign(value);
        Ok(())
    }

    #[inline(never)]
    fn operate_with_constant(
        &mut self,
        op: BinaryOp,
        operands: Operands<i32>,
        registers: &mut [Value],
    ) -> Result<()> {
        let (left, right) = (
            &registers[usize::from(operands.left)],
            operands.right.into(),
        );
        let value = if operands.is_update {
            self.update(op, left, &right)?
        } else {
            self.binary(op, left, &right)?
        };
        registers[usize::from(operands.to)].assign(value);
        Ok(())
    }

    #[inline(never)]
    fn holds_with_constant(&mut self, op: CompareOp, left: &Value, right: i32) -> Result<bool> {
        self.holds(op, left, &right.into())
    }

    /// The state of a loop is a list and an index, or an iterator. That of a range is three integers.
    #[inline(never)]
    fn next_in_loop(&mut self, state: &mut [Value]) -> Result<Option<Value>> {
        match state {
            [Value::List(list), Value::Int(index), ..] => {
                *index += 1;
                Ok(list.get(*index as usize - 1))
            }
            [Value::Tuple(tuple), Value::Int(index), ..] => {
                *index += 1;
                Ok(tuple.get(*index as usize - 1).map(Value::share))
            }
            [Value::Iterator(iterator), ..] => iterator.next(self),
            _ => unreachable!("`BeginLoop` has made the state"),
        }
    }

    pub(super) fn begin_loop(&mut self, state: &mut [Value]) -> Result<()> {
        match &state[0] {
            Value::Range(range) if let Ok(length) = i64::try_from(range.length()) => {
                let counters = [range.start, length, range.step].map(Value::Int);
                state[..3].clone_from_slice(&counters);
            }
            Value::List(_) | Value::Tuple(_) => state[1] = Value::Int(0),
            iterable => state[0] = self.iterate(iterable)?.into_value("iterator"),
        }
        Ok(())
    }
}

fn no_shortcut(_: f64, _: f64) -> Option<f64> {
    None
}
