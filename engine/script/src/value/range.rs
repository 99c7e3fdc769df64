//! Ranges and slices.

use crate::{CompareOp, Exception, Native, Object, Parts, Result, Table, Value, Vm};

/// A `range` whose bounds are machine integers. The step is not zero.
#[derive(Clone, Copy)]
pub struct Range {
    pub start: i64,
    pub stop: i64,
    pub step: i64,
}

impl Range {
    /// `len(self)`.
    pub fn length(&self) -> usize {
        if self.stop == self.start || (self.stop > self.start) != (self.step > 0) {
            return 0;
        }
        self.stop
            .abs_diff(self.start)
            .div_ceil(self.step.unsigned_abs()) as usize
    }

    /// The item at an index below the length.
    pub fn at(&self, index: usize) -> i64 {
        self.start
            .wrapping_add(self.step.wrapping_mul(index as i64))
    }

    /// The index of an item.
    pub fn position(&self, item: i64) -> Option<usize> {
        let (distance, step) = (
            i128::from(item) - i128::from(self.start),
            i128::from(self.step),
        );
        let index = usize::try_from(distance / step).ok()?;
        (distance % step == 0 && index < self.length()).then_some(index)
    }
}

/// `start:stop:step`, where a part that is left out is `None`.
pub struct Slice {
    pub start: Value,
    pub stop: Value,
    pub step: Value,
}

/// The indices that a slice selects from a sequence.
#[derive(Clone, Copy)]
pub struct Stride {
    /// The first index. If there is none, it is where an assignment inserts, or -1.
    pub start: i64,
    /// The bound that it does not reach.
    pub stop: i64,
    pub step: i64,
    pub count: usize,
}

impl Stride {
    /// The indices, in order.
    pub fn indices(self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        (0..self.count).map(move |k| (self.start + k as i64 * self.step) as usize)
    }
}

impl Slice {
    /// The indices that it selects from a sequence of this length.
    pub fn stride(&self, vm: &mut Vm, length: usize) -> Result<Stride> {
        let length = i64::try_from(length).map_err(|_| Exception::overflow("too many items"))?;
        let mut part = |value: &Value| match value {
            Value::None => Ok(None),
            Value::Int(small) => Ok(Some((*small).max(-i64::MAX))),
            _ => {
                let whole = vm.to_integer(value)?;
                let far = if whole < 0 { -i64::MAX } else { i64::MAX };
                Ok::<_, Exception>(Some(whole.to_i64().unwrap_or(far)))
            }
        };
        let step = part(&self.step)?.unwrap_or(1);
        if step == 0 {
            return Err(Exception::value_error("slice step cannot be zero"));
        }

        let (low, high) = if step > 0 {
            (0, length)
        } else {
            (-1, length - 1)
        };
        let (first, last) = if step > 0 { (low, high) } else { (high, low) };
        let clamp = |index: i64| (if index < 0 { index + length } else { index }).clamp(low, high);
        let start = part(&self.start)?.map_or(first, clamp);
        let stop = part(&self.stop)?.map_or(last, clamp);
        Ok(Stride {
            start,
            stop,
            step,
            count: Range { start, stop, step }.length(),
        })
    }

    fn as_tuple(&self) -> Value {
        Value::tuple([&self.start, &self.stop, &self.step])
    }
}

impl Object for Slice {
    fn type_name(&self) -> &'static str {
        "slice"
    }

    fn repr(&self, vm: &mut Vm) -> Result<String> {
        Ok(format!("slice{}", vm.repr(&self.as_tuple())?))
    }

    fn members(&self) -> Table {
        static MEMBERS: Table = &[&[
            Native::property("start", |_, args| {
                Ok(args.receiver::<Slice>()?.start.clone())
            }),
            Native::property("stop", |_, args| Ok(args.receiver::<Slice>()?.stop.clone())),
            Native::property("step", |_, args| Ok(args.receiver::<Slice>()?.step.clone())),
        ]];
        MEMBERS
    }

    fn compare(
        &self,
        vm: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let (Some(left), Some(right)) = (left.downcast::<Slice>(), right.downcast::<Slice>())
        else {
            return Ok(None);
        };
        vm.compare(op, &left.as_tuple(), &right.as_tuple())
            .map(Some)
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::new(self.as_tuple().as_sequence()?, |parts| {
            Value::object(Slice {
                start: parts[0].clone(),
                stop: parts[1].clone(),
                step: parts[2].clone(),
            })
        }))
    }
}
