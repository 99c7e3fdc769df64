//! The functions of `math` on integers.

use axiom_core::budget;
use axiom_script::{Args, BinaryOp, Exception, Native, Result, Value, Vm};
use rug::Integer;

pub(super) static FUNCTIONS: &[Native] = &[
    Native::function("gcd", "*integers", gcd),
    Native::function("isqrt", "n", |vm, args| {
        if let Value::Int(small @ 0..) = args[0] {
            return Ok(small.isqrt().into());
        }
        let n = natural(vm, &args[0], "isqrt() argument must be nonnegative")?;
        budget::reserve_bits(n.significant_bits().into());
        Ok(n.sqrt().into())
    }),
    Native::function("comb", "n, k", combinations),
    Native::function("factorial", "n", |vm, args| factorial(vm, &args[0])),
    Native::function("perm", "n, k?", |vm, args| {
        let Some(k) = args.optional(1) else {
            return factorial(vm, &args[0]);
        };
        let choices = combinations(vm, args)?;
        if matches!(choices, Value::Int(0)) {
            return Ok(choices);
        }
        let orders = factorial(vm, k)?;
        vm.binary(BinaryOp::Multiply, &choices, &orders)
    }),
    Native::function("lcm", "*integers", |vm, args| {
        let mut multiple = Integer::from(1);
        for value in args.rest(0) {
            let next = vm.to_integer(value)?;
            budget::reserve_bits((multiple.significant_bits() + next.significant_bits()).into());
            multiple.lcm_mut(&next);
        }
        Ok(multiple.into())
    }),
    Native::function("prod", "iterable, *, start?", |vm, args| {
        let mut product = args.keyword("start").cloned().unwrap_or(Value::Int(1));
        let mut factors = vm.iterate(&args[0])?;
        while let Some(factor) = factors.next(vm)? {
            product = vm.binary(BinaryOp::Multiply, &product, &factor)?;
        }
        Ok(product)
    }),
];

fn natural(vm: &mut Vm, value: &Value, otherwise: &str) -> Result<Integer> {
    let whole = vm.to_integer(value)?;
    if whole < 0 {
        Err(Exception::value_error(otherwise))
    } else {
        Ok(whole)
    }
}

fn gcd(vm: &mut Vm, args: Args) -> Result<Value> {
    if let [Value::Int(a), Value::Int(b)] = args.rest(0) {
        let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
        while b != 0 {
            (a, b) = (b, a % b);
        }
        return Ok((a as usize).into());
    }

    let mut divisor = Integer::new();
    for value in args.rest(0) {
        let next = vm.to_integer(value)?;
        budget::reserve_bits(next.significant_bits().into());
        divisor.gcd_mut(&next);
    }
    Ok(divisor.into())
}

fn factorial(vm: &mut Vm, n: &Value) -> Result<Value> {
    if let Value::Int(small @ 0..=20) = *n {
        return Ok((1..=small).product::<i64>().into());
    }
    let n = natural(vm, n, "factorial() not defined for negative values")?;
    let n = n.to_u32().unwrap_or(u32::MAX);
    budget::reserve_bits(f64::from(n) * f64::from(n.max(1)).log2());
    Ok(Integer::from(Integer::factorial(n)).into())
}

fn combinations(vm: &mut Vm, args: Args) -> Result<Value> {
    if let [Value::Int(n @ 0..=60), Value::Int(k @ 0..)] = *args.rest(0)
        && k <= n
    {
        return Ok((0..k.min(n - k))
            .fold(1, |count, i| count * (n - i) / (i + 1))
            .into());
    }
    let n = natural(vm, &args[0], "n must be a non-negative integer")?;
    let k = natural(vm, &args[1], "k must be a non-negative integer")?;
    if k > n {
        return Ok(0.into());
    }

    let k = Integer::from(&n - &k).min(k).to_u32().unwrap_or(u32::MAX);
    budget::reserve_bits((f64::from(k) * f64::from(n.significant_bits())).min(n.to_f64()));
    Ok(n.binomial(k).into())
}
