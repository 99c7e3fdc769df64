//! Intervals, finite sets and their unions.

mod algebra;

pub use algebra::{
    complement, contains, finite, intersection, interval, members, operate, parts, reals, union,
};
use axiom_core::Func;
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use crate::convert::{self, expression, term, terms};
use crate::term::{Constant, Head, Term, add, call};

/// The sets in the arguments. A `set` of Python's is a finite set.
fn sets(vm: &mut Vm, values: &[Value]) -> Result<Vec<Term>> {
    let mut set = |value: &Value| match value {
        Value::Set(set) => Ok(finite(terms(vm, &set.members())?)),
        _ => Some(term(vm, value)?)
            .filter(Term::is_set)
            .ok_or_else(|| Exception::unsupported(format!("`{}` as a set", value.type_name()))),
    };
    values.iter().map(&mut set).collect()
}

fn of_two(vm: &mut Vm, args: Args, operation: fn(&Term, &Term) -> Result<Value>) -> Result<Value> {
    let sets = sets(vm, args.rest(0))?;
    operation(&sets[0], &sets[1])
}

fn made(vm: &mut Vm, args: Args, open: [bool; 2]) -> Result<Value> {
    Ok(interval(&expression(vm, &args[0])?, &expression(vm, &args[1])?, open).into())
}

fn is_subset(a: &Term, b: &Term) -> Result<Value> {
    Ok(complement(a, b)?.is(Constant::EmptySet).into())
}

/// The infimum for `Min`, and the supremum for `Max`.
fn bound(args: Args, extreme: Func) -> Result<Value> {
    let set: &Term = args.receiver()?;
    let is_bounded = |part: &Term| {
        (members(part).is_some() || matches!(part.head(), Head::Interval(_)))
            && !part.args().is_empty()
    };
    let ends = parts(set).iter().flat_map(|part| match part.view() {
        (Head::Interval(_), ends) => std::slice::from_ref(&ends[usize::from(extreme == Func::Max)]),
        (_, members) => members,
    });
    if !parts(set).iter().all(is_bounded)
        || ends.clone().any(|end| end.is_constant() && !end.is_real())
    {
        return Err(Exception::unsupported(format!("a bound of {set}")));
    }
    Ok(call(extreme, ends.cloned()).into())
}

fn of_interval(args: Args, pick: fn([bool; 2], &[Term]) -> Value) -> Result<Value> {
    match args.receiver::<Term>()?.view() {
        (Head::Interval(open), ends) => Ok(pick(*open, ends)),
        _ => Err(Exception::unsupported(
            "an end of a set that is no interval",
        )),
    }
}

fn united(vm: &mut Vm, args: Args) -> Result<Value> {
    Ok(union(&sets(vm, args.rest(0))?)?.into())
}

fn intersected(vm: &mut Vm, args: Args) -> Result<Value> {
    let sets = sets(vm, args.rest(0))?;
    Ok(sets[1..]
        .iter()
        .try_fold(sets[0].clone(), |common, set| intersection(&common, set))?
        .into())
}

pub static FUNCTIONS: &[Native] = &[
    Native::class(
        "Interval",
        "start, end, left_open?, right_open?",
        |vm, args| {
            let open = [vm.flag(args.get(2), false)?, vm.flag(args.get(3), false)?];
            made(vm, args, open)
        },
    )
    .with_members(&[&[
        Native::static_method("open", "a, b", |vm, args| made(vm, args, [true, true])),
        Native::static_method("Lopen", "a, b", |vm, args| made(vm, args, [true, false])),
        Native::static_method("Ropen", "a, b", |vm, args| made(vm, args, [false, true])),
    ]]),
    Native::class("FiniteSet", "*args", |vm, args| {
        Ok(finite(terms(vm, args.rest(0))?).into())
    }),
    Native::class("Range", "start, stop?", |vm, args| {
        let first = args
            .get(1)
            .map_or(Ok(0.into()), |_| convert::integer(&args[0]))?;
        let end = vm.to_integer(&args.rest(0)[args.rest(0).len() - 1])?;
        Ok(intersection(
            &Constant::Integers.into(),
            &interval(&first.into(), &end.into(), [false, true]),
        )?
        .into())
    }),
    Native::class("Union", "*args", united),
    Native::class("Intersection", "set, *args", intersected),
    Native::class("Complement", "a, b", |vm, args| {
        of_two(vm, args, |a, b| Ok(complement(a, b)?.into()))
    }),
    Native::class("ImageSet", "flambda, set", |vm, args| {
        match &terms(vm, args.rest(0))?[..] {
            [lambda, base]
                if *lambda.head() == Head::Lambda
                    && lambda.args()[0].args().len() == 1
                    && base.is_set() =>
            {
                Ok(Term::raw(Head::ImageSet, vec![lambda.clone(), base.clone()]).into())
            }
            _ => Err(Exception::unsupported(
                "`ImageSet` of what is no lambda and set",
            )),
        }
    }),
];

pub static METHODS: &[Native] = &[
    Native::function("union", "self, other", united),
    Native::function("intersect", "self, other", intersected),
    Native::function("intersection", "self, other", intersected),
    Native::function("complement", "self, universe", |vm, args| {
        of_two(vm, args, |a, b| Ok(complement(b, a)?.into()))
    }),
    Native::function("symmetric_difference", "self, other", |vm, args| {
        of_two(vm, args, |a, b| {
            Ok(operate(axiom_script::BinaryOp::Xor, a, b)?.into())
        })
    }),
    Native::function("is_subset", "self, other", |vm, args| {
        of_two(vm, args, is_subset)
    }),
    Native::function("issubset", "self, other", |vm, args| {
        of_two(vm, args, is_subset)
    }),
    Native::function("is_superset", "self, other", |vm, args| {
        of_two(vm, args, |a, b| is_subset(b, a))
    }),
    Native::function("is_disjoint", "self, other", |vm, args| {
        of_two(vm, args, |a, b| {
            Ok(intersection(a, b)?.is(Constant::EmptySet).into())
        })
    }),
    Native::function("contains", "self, other", |vm, args| {
        Ok(contains(args.receiver()?, &term(vm, &args[1])?)?.into())
    }),
    Native::function("as_relational", "self, symbol", |vm, args| {
        Ok(
            crate::solve::as_relational(args.receiver()?, &convert::variable(vm, &args[1])?)?
                .into(),
        )
    }),
    Native::property("inf", |_, args| bound(args, Func::Min)),
    Native::property("sup", |_, args| bound(args, Func::Max)),
    Native::property("start", |_, args| {
        of_interval(args, |_, ends| (&ends[0]).into())
    }),
    Native::property("left", |_, args| {
        of_interval(args, |_, ends| (&ends[0]).into())
    }),
    Native::property("end", |_, args| {
        of_interval(args, |_, ends| (&ends[1]).into())
    }),
    Native::property("right", |_, args| {
        of_interval(args, |_, ends| (&ends[1]).into())
    }),
    Native::property("left_open", |_, args| {
        of_interval(args, |open, _| open[0].into())
    }),
    Native::property("right_open", |_, args| {
        of_interval(args, |open, _| open[1].into())
    }),
    Native::property("is_empty", |_, args| {
        Ok(args.receiver::<Term>()?.is(Constant::EmptySet).into())
    }),
    Native::property("is_finite_set", |_, args| {
        Ok(members(args.receiver()?).is_some().into())
    }),
    Native::property("args", |_, args| match args.receiver::<Term>()?.view() {
        (Head::Interval(open), ends) => Ok(Value::tuple(
            ends.iter().cloned().chain(open.map(Term::from)),
        )),
        (Head::Range, _) => Err(Exception::unsupported("`args` of a `Range`")),
        (_, parts) => Ok(Value::tuple(parts)),
    }),
    Native::property("measure", |_, args| {
        let length = |part: &Term| match part.view() {
            (Head::Interval(_), [low, high]) => Ok(high - low),
            _ => members(part)
                .map(|_| Term::zero())
                .ok_or_else(|| Exception::unsupported(format!("the measure of {part}"))),
        };
        Ok(add(parts(args.receiver()?)
            .iter()
            .map(length)
            .collect::<Result<Vec<_>>>()?)
        .into())
    }),
    Native::property("boundary", |_, args| match args.receiver::<Term>()? {
        set if parts(set)
            .iter()
            .all(|part| members(part).is_some() || matches!(part.head(), Head::Interval(_))) =>
        {
            Ok(finite(
                parts(set)
                    .iter()
                    .flat_map(Term::args)
                    .filter(|end| !end.is_infinity())
                    .cloned(),
            )
            .into())
        }
        set => Err(Exception::unsupported(format!("the boundary of {set}"))),
    }),
    Native::property("lamda", |_, args| match args.receiver::<Term>()?.view() {
        (Head::ImageSet, [lambda, _]) => Ok(lambda.into()),
        _ => Err(Exception::unsupported("`lamda` of a set that is no image")),
    }),
];
