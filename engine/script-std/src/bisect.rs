//! `bisect`.

use axiom_script::{Args, CompareOp, Exception, Module, Native, Result, Value, Vm};

use crate::itertools::keyed;

const SIGNATURE: &str = "a, x, lo?, hi?, *, key?";

pub(crate) static MODULE: Module = Module {
    name: "bisect",
    members: &[&[
        Native::function("bisect_left", SIGNATURE, |vm, args| {
            search(vm, args, &args[1], false)
        }),
        Native::function("bisect_right", SIGNATURE, |vm, args| {
            search(vm, args, &args[1], true)
        }),
        Native::function("bisect", SIGNATURE, |vm, args| {
            search(vm, args, &args[1], true)
        }),
        Native::function("insort_left", SIGNATURE, |vm, args| insert(vm, args, false)),
        Native::function("insort_right", SIGNATURE, |vm, args| insert(vm, args, true)),
        Native::function("insort", SIGNATURE, |vm, args| insert(vm, args, true)),
    ]],
};

fn search(vm: &mut Vm, args: Args, wanted: &Value, past_equals: bool) -> Result<Value> {
    let mut low = args.get(2).map_or(Ok(0), |low| vm.to_i64(low))?;
    let mut high = args.optional(3).map_or(Ok(-1), |high| vm.to_i64(high))?;
    if low < 0 {
        return Err(Exception::value_error("lo must be non-negative"));
    }
    if high == -1 {
        high = vm.length(&args[0])? as i64;
    }

    let key = args.optional_keyword("key");
    while low < high {
        let middle = low + (high - low) / 2;
        let item = vm.get_item(&args[0], &middle.into())?;
        let item = keyed(vm, key, &item)?;
        let is_before = if past_equals {
            !vm.holds(CompareOp::Less, wanted, &item)?
        } else {
            vm.holds(CompareOp::Less, &item, wanted)?
        };
        (low, high) = if is_before {
            (middle + 1, high)
        } else {
            (low, middle)
        };
    }
    Ok(low.into())
}

fn insert(vm: &mut Vm, args: Args, past_equals: bool) -> Result<Value> {
    let wanted = keyed(vm, args.optional_keyword("key"), &args[1])?;
    let position = search(vm, args, &wanted, past_equals)?;
    vm.call_method(&args[0], "insert", &[position, args[1].clone()])
}
