//! The methods and operators of `collections.Counter`.

use super::dicts::{METHODS, dict, sole_source};
use crate::{Args, BinaryOp, CompareOp, Dict, DictKind, Iter, Native, Result, Table, Value, Vm};

pub static COUNTER: Table = &[
    &[
        Native::function("update", "self, *source, **", |vm, args| {
            tally(vm, args, BinaryOp::Add)
        }),
        Native::function("subtract", "self, *source, **", |vm, args| {
            tally(vm, args, BinaryOp::Subtract)
        }),
        Native::function("most_common", "self, n?", |vm, args| {
            let count = args
                .optional(1)
                .map_or(Ok(i64::MAX), |count| vm.to_i64(count))?;
            let pairs = vm
                .most_common(dict(args)?)?
                .into_iter()
                .take(count.max(0) as usize);
            Ok(Value::list(
                pairs.map(|(key, count)| Value::tuple([key, count])),
            ))
        }),
        Native::function("total", "self", |vm, args| {
            let mut pairs = dict(args)?.pairs().into_iter();
            pairs.try_fold(Value::Int(0), |total, (_, count)| {
                vm.binary(BinaryOp::Add, &total, &count)
            })
        }),
        Native::function("elements", "self", elements),
    ],
    METHODS,
];

fn count_of(vm: &mut Vm, counter: &Dict, key: &Value) -> Result<Value> {
    Ok(counter.get(vm, key)?.unwrap_or(Value::Int(0)))
}

/// Adds or subtracts the counts of a dictionary, or one for each item of an iterable.
fn tally(vm: &mut Vm, args: Args, op: BinaryOp) -> Result<Value> {
    let counter = dict(args)?;
    let change = |vm: &mut Vm, key: Value, amount: &Value| {
        let count = count_of(vm, counter, &key)?;
        let count = vm.binary(op, &count, amount)?;
        counter.insert(vm, key, count)
    };
    match sole_source(args.rest(1))? {
        None | Some(Value::None) => {}
        Some(Value::Dict(other)) => other
            .pairs()
            .into_iter()
            .try_for_each(|(key, count)| change(vm, key, &count))?,
        Some(iterable) => {
            let mut items = vm.iterate(iterable)?;
            while let Some(item) = items.next(vm)? {
                change(vm, item, &Value::Int(1))?;
            }
        }
    }
    args.keywords()
        .iter()
        .try_for_each(|(name, count)| change(vm, (&**name).into(), count))?;
    Ok(Value::None)
}

fn elements(_: &mut Vm, args: Args) -> Result<Value> {
    let (mut pairs, mut key, mut left) = (dict(args)?.pairs().into_iter(), Value::None, 0);
    let repeats = Iter::from_fn(move |vm| {
        while left <= 0 {
            let Some((next, count)) = pairs.next() else {
                return Ok(None);
            };
            (key, left) = (next, vm.to_i64(&count)?);
        }
        left -= 1;
        Ok(Some(key.clone()))
    });
    Ok(repeats.into_value("chain"))
}

impl Vm<'_> {
    /// The entries by falling count. Equal counts keep their order.
    pub(crate) fn most_common(&mut self, counter: &Dict) -> Result<Vec<(Value, Value)>> {
        static COUNT: Native = Native::function("count", "pair", |vm, args| {
            vm.get_item(&args[0], &Value::Int(1))
        });
        let pairs = counter
            .pairs()
            .into_iter()
            .map(|(key, count)| Value::tuple([key, count]));
        let sorted = self.sort(pairs.collect(), Some(&Value::Native(&COUNT)), true)?;
        let pairs = sorted.iter().filter_map(Value::as_sequence);
        Ok(pairs
            .map(|pair| (pair[0].clone(), pair[1].clone()))
            .collect())
    }

    /// The keys of either counter, with the count in each.
    fn side_by_side(&mut self, left: &Dict, right: &Dict) -> Result<Vec<[Value; 3]>> {
        let mut rows = Vec::new();
        for (key, count) in left.pairs() {
            let other = count_of(self, right, &key)?;
            rows.push([key, count, other]);
        }
        for (key, count) in right.pairs() {
            if left.get(self, &key)?.is_none() {
                rows.push([key, Value::Int(0), count]);
            }
        }
        Ok(rows)
    }

    /// The operators of multisets, which keep only the positive counts.
    pub(super) fn counter_operation(
        &mut self,
        op: BinaryOp,
        left: &Dict,
        right: &Dict,
    ) -> Result<Option<Dict>> {
        if !matches!(
            op,
            BinaryOp::Add | BinaryOp::Subtract | BinaryOp::And | BinaryOp::Or
        ) {
            return Ok(None);
        }
        let result = Dict::new(DictKind::Counter);
        for [key, first, second] in self.side_by_side(left, right)? {
            let count = match op {
                BinaryOp::Add | BinaryOp::Subtract => self.binary(op, &first, &second)?,
                _ if self.holds(CompareOp::Less, &first, &second)? == (op == BinaryOp::And) => {
                    first
                }
                _ => second,
            };
            if self.holds(CompareOp::Greater, &count, &Value::Int(0))? {
                result.insert(self, key, count)?;
            }
        }
        Ok(Some(result))
    }

    /// Inclusion of multisets. A missing key counts as zero.
    pub(crate) fn compare_counters(
        &mut self,
        op: CompareOp,
        left: &Dict,
        right: &Dict,
    ) -> Result<bool> {
        let (mut has_less, mut has_more) = (false, false);
        for [_, first, second] in self.side_by_side(left, right)? {
            has_less |= self.holds(CompareOp::Less, &first, &second)?;
            has_more |= self.holds(CompareOp::Greater, &first, &second)?;
        }
        Ok(op.holds_partially((!has_less || !has_more).then(|| has_more.cmp(&has_less))))
    }
}
