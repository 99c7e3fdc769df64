//! `sympy.combinatorics`: permutations, and groups that are small enough to list.

use std::collections::BTreeSet;

use axiom_script::{
    Args, BinaryOp, CompareOp, Exception, Iter, Native, Object, Parts, Result, Table, UnaryOp,
    Value, Vm, heap,
};
use rug::Integer;

use crate::convert::{integer, natural};
use crate::term::Term;

/// The image of each of `0..size`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Permutation(Vec<usize>);

impl From<Permutation> for Value {
    fn from(permutation: Permutation) -> Self {
        Value::object(permutation)
    }
}

impl Permutation {
    fn identity(size: usize) -> Self {
        heap::reserve_items(size);
        Self((0..size).collect())
    }

    fn of_cycle(cycle: &[usize]) -> Result<Self> {
        if cycle.iter().collect::<BTreeSet<_>>().len() != cycle.len() {
            return Err(Exception::value_error(
                "All elements must be unique in a cycle.",
            ));
        }
        let mut permutation = Self::identity(cycle.iter().max().map_or(0, |largest| largest + 1));
        for (place, &point) in cycle.iter().enumerate() {
            permutation.0[point] = cycle[(place + 1) % cycle.len()];
        }
        Ok(permutation)
    }

    fn image(&self, point: usize) -> usize {
        self.0.get(point).copied().unwrap_or(point)
    }

    /// This one first, and then `other`, as SymPy multiplies.
    fn then(&self, other: &Self) -> Self {
        let size = self.0.len().max(other.0.len());
        heap::reserve_items(size);
        Self(
            (0..size)
                .map(|point| other.image(self.image(point)))
                .collect(),
        )
    }

    /// All the cycles, each from its least point.
    fn cycles(&self) -> Vec<Vec<usize>> {
        let (mut is_seen, mut cycles) = (vec![false; self.0.len()], Vec::new());
        for start in 0..self.0.len() {
            let walk = std::iter::successors(Some(start), |&point| Some(self.0[point]));
            let cycle: Vec<usize> = walk
                .take_while(|&point| !std::mem::replace(&mut is_seen[point], true))
                .collect();
            cycles.extend((!cycle.is_empty()).then_some(cycle));
        }
        cycles
    }

    fn power(&self, exponent: &Integer) -> Self {
        let mut power = self.clone();
        for cycle in self.cycles() {
            let steps = exponent.mod_u(cycle.len() as u32) as usize;
            for (place, &point) in cycle.iter().enumerate() {
                power.0[point] = cycle[(place + steps) % cycle.len()];
            }
        }
        power
    }

    fn is_even(&self) -> bool {
        (self.0.len() - self.cycles().len()).is_multiple_of(2)
    }
}

fn points(vm: &mut Vm, value: &Value) -> Result<Vec<usize>> {
    vm.collect(value)?.iter().map(natural).collect()
}

/// From a list of images, from a list of cycles, or from the points of one cycle.
fn permutation(vm: &mut Vm, args: Args) -> Result<Value> {
    let start = Permutation::identity(args.optional_keyword("size").map_or(Ok(0), natural)?);
    let items = match args.rest(0) {
        [only] if crate::convert::is_collection(only) => vm.collect(only)?,
        cycle => vec![Value::tuple(cycle)],
    };
    if items.iter().all(crate::convert::is_collection) {
        return Ok(items
            .iter()
            .try_fold(start, |product, cycle| {
                Ok::<_, Exception>(product.then(&Permutation::of_cycle(&points(vm, cycle)?)?))
            })?
            .into());
    }
    let images = points(vm, &items.into())?;
    if !images
        .iter()
        .copied()
        .collect::<BTreeSet<_>>()
        .into_iter()
        .eq(0..images.len())
    {
        return Err(Exception::value_error(format!(
            "Integers 0 through {} must be present.",
            images.len() - 1
        )));
    }
    Ok(start.then(&Permutation(images)).into())
}

fn own<'a>(args: Args<'a>) -> Result<&'a Permutation> {
    args.receiver()
}

static PERMUTATION_MEMBERS: Table = &[&[
    Native::property("size", |_, args| Ok(own(args)?.0.len().into())),
    Native::property("array_form", |_, args| {
        Ok(Value::list(own(args)?.0.clone()))
    }),
    Native::property("cycles", |_, args| Ok(own(args)?.cycles().len().into())),
    Native::property("full_cyclic_form", |_, args| {
        Ok(Value::list(
            own(args)?.cycles().into_iter().map(Value::list),
        ))
    }),
    Native::property("cyclic_form", |_, args| {
        Ok(Value::list(
            own(args)?
                .cycles()
                .into_iter()
                .filter(|cycle| cycle.len() > 1)
                .map(Value::list),
        ))
    }),
    Native::property("is_even", |_, args| Ok(own(args)?.is_even().into())),
    Native::property("is_odd", |_, args| Ok((!own(args)?.is_even()).into())),
    Native::property("is_Identity", |_, args| Ok(own(args)?.0.is_sorted().into())),
    Native::function("parity", "self", |_, args| {
        Ok(i64::from(!own(args)?.is_even()).into())
    }),
    Native::function("signature", "self", |_, args| {
        Ok(if own(args)?.is_even() { 1 } else { -1 }.into())
    }),
    Native::function("order", "self", |_, args| {
        let order = own(args)?
            .cycles()
            .iter()
            .fold(Integer::from(1), |order, cycle| {
                order.lcm_u(cycle.len() as u32)
            });
        Ok(if order == 1 {
            order.into()
        } else {
            Term::from(order).into()
        })
    }),
    Native::function("inversions", "self", |_, args| {
        let images = &own(args)?.0;
        axiom_core::budget::charge((images.len() * images.len() / 32) as u64);
        Ok((0..images.len())
            .map(|at| {
                images[at..]
                    .iter()
                    .filter(|later| **later < images[at])
                    .count()
            })
            .sum::<usize>()
            .into())
    }),
]];

impl Object for Permutation {
    fn type_name(&self) -> &'static str {
        "Permutation"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("`repr` of a `Permutation`").with_hint("print its cyclic_form"))
    }

    /// A last point that is fixed comes first, to show the size.
    fn str(&self, _: &mut Vm) -> Result<String> {
        let mut cycles = self.cycles();
        let last = cycles.pop_if(|cycle| *cycle == [self.0.len() - 1]);
        cycles.retain(|cycle| cycle.len() > 1);
        let text = |cycle: Vec<usize>| {
            format!(
                "({})",
                cycle
                    .iter()
                    .map(usize::to_string)
                    .collect::<Vec<_>>()
                    .join(" ")
            )
        };
        Ok(if self.0.is_empty() {
            "()".into()
        } else {
            last.into_iter().chain(cycles).map(text).collect()
        })
    }

    fn members(&self) -> Table {
        PERMUTATION_MEMBERS
    }

    fn priority(&self) -> u8 {
        3
    }

    fn binary(
        &self,
        _: &mut Vm,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        Ok(
            match (op, left.downcast::<Self>(), right.downcast::<Self>()) {
                (BinaryOp::Multiply, Some(a), Some(b)) => Some(a.then(b).into()),
                (BinaryOp::Power, Some(a), None) => Some(a.power(&integer(right)?).into()),
                _ => None,
            },
        )
    }

    fn unary(&self, _: &mut Vm, op: UnaryOp) -> Result<Option<Value>> {
        Ok((op == UnaryOp::Invert).then(|| self.power(&Integer::from(-1)).into()))
    }

    fn compare(
        &self,
        _: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        Ok(crate::convert::compare_as::<Self>(op, left, right))
    }

    fn hash(&self, vm: &mut Vm) -> Result<i64> {
        vm.hash(&Value::tuple(self.0.clone()))
    }

    fn is_callable(&self) -> bool {
        true
    }

    /// One point gives its image, and several are another cycle to multiply by.
    fn call(&self, _: &mut Vm, _: &Value, args: Args) -> Result<Value> {
        match &args
            .rest(0)
            .iter()
            .map(natural)
            .collect::<Result<Vec<_>>>()?[..]
        {
            [point] => self
                .0
                .get(*point)
                .map(|&image| image.into())
                .ok_or_else(|| Exception::type_error("the point is too large")),
            cycle => Ok(self.then(&Self::of_cycle(cycle)?).into()),
        }
    }

    fn iterate(&self, _: &mut Vm, _: &Value) -> Result<Iter> {
        Ok(Iter::over(
            self.0.iter().map(|&image| image.into()).collect(),
        ))
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}

/// The group that some permutations of one size generate. There is at least one.
#[derive(Clone)]
struct Group(Vec<Permutation>);

impl Group {
    fn of(generators: Vec<Permutation>, least_size: usize) -> Value {
        let identity = Permutation::identity(
            generators
                .iter()
                .map(|generator| generator.0.len())
                .fold(least_size, usize::max),
        );
        Value::object(Self(
            generators
                .iter()
                .chain([&identity])
                .map(|generator| generator.then(&identity))
                .collect(),
        ))
    }

    fn elements(&self) -> BTreeSet<Permutation> {
        let (mut found, mut open): (BTreeSet<_>, _) =
            (self.0.iter().cloned().collect(), self.0.clone());
        while let Some(element) = open.pop() {
            let products = self.0.iter().map(|generator| element.then(generator));
            open.extend(products.filter(|product| found.insert(product.clone())));

            if found.len() * element.0.len() > MAX_POINTS {
                axiom_core::budget::stop(axiom_core::Error::limit(
                    "the group is too large to list",
                ));
            }
        }
        found
    }
}

/// The most images that the list of a group's elements may hold.
const MAX_POINTS: usize = 5_000_000;

fn listed_elements(vm: &mut Vm, args: Args) -> Result<Vec<Value>> {
    vm.warn("the elements of a group are listed in another order than SymPy's");
    Ok(args
        .receiver::<Group>()?
        .elements()
        .into_iter()
        .map(Value::from)
        .collect())
}

static GROUP_MEMBERS: Table = &[&[
    Native::function("order", "self", |_, args| {
        Ok(args.receiver::<Group>()?.elements().len().into())
    }),
    Native::property("degree", |_, args| {
        Ok(args.receiver::<Group>()?.0[0].0.len().into())
    }),
    Native::property("elements", |vm, args| {
        listed_elements(vm, args).map(Value::from)
    }),
    Native::function("generate", "self", |vm, args| {
        Ok(Iter::over(listed_elements(vm, args)?).into_value("generator"))
    }),
    Native::function("contains", "self, g", |vm, args| {
        Ok(vm.contains(&args[0], &args[1])?.into())
    }),
    Native::property("is_abelian", |_, args| {
        let generators = &args.receiver::<Group>()?.0;
        Ok(generators
            .iter()
            .all(|a| generators.iter().all(|b| a.then(b) == b.then(a)))
            .into())
    }),
]];

impl Object for Group {
    fn type_name(&self) -> &'static str {
        "PermutationGroup"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("printing a `PermutationGroup`"))
    }

    fn members(&self) -> Table {
        GROUP_MEMBERS
    }

    fn contains(&self, _: &mut Vm, item: &Value) -> Result<Option<bool>> {
        Ok(item
            .downcast()
            .map(|permutation| self.elements().contains(permutation)))
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}

fn rotation(size: usize) -> Result<Permutation> {
    Permutation::of_cycle(&Permutation::identity(size).0)
}

pub static MEMBERS: &[Native] = &[
    Native::class("Permutation", "*args, size?", permutation),
    Native::class("PermutationGroup", "*args", |_, args| {
        let given = args
            .get(0)
            .and_then(Value::as_sequence)
            .unwrap_or_else(|| args.rest(0).to_vec());
        let generators = given
            .iter()
            .map(|value| Args::new(std::slice::from_ref(value)).receiver().cloned());
        Ok(Group::of(generators.collect::<Result<_>>()?, 1))
    }),
    Native::function("CyclicGroup", "n", |_, args| {
        Ok(Group::of(vec![rotation(natural(&args[0])?)?], 1))
    }),
    Native::function("SymmetricGroup", "n", |_, args| {
        let size = natural(&args[0])?;
        Ok(Group::of(vec![rotation(size)?, rotation(size.min(2))?], 1))
    }),
    Native::function("AlternatingGroup", "n", |_, args| {
        let triples = (2..natural(&args[0])?).map(|point| Permutation::of_cycle(&[0, 1, point]));
        Ok(Group::of(triples.collect::<Result<_>>()?, 1))
    }),
    Native::function("DihedralGroup", "n", |_, args| match natural(&args[0])? {
        size @ 3.. => Ok(Group::of(
            vec![rotation(size)?, Permutation((0..size).rev().collect())],
            1,
        )),
        _ => Err(Exception::unsupported(
            "a dihedral group of fewer than 3 points",
        )),
    }),
];
