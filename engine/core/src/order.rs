//! The canonical total order of expressions. It depends on structure alone, so results repeat from
//! run to run.

use std::cmp::Ordering;

use crate::{Expr, Kind};

fn rank(kind: &Kind) -> u8 {
    match kind {
        Kind::Number(_) => 0,
        Kind::Constant(_) => 1,
        Kind::Computed(_) => 2,
        Kind::Symbol(_) => 3,
        Kind::Power(_) => 4,
        Kind::Product(_) => 5,
        Kind::Sum(_) => 6,
        Kind::Call(..) => 7,
        Kind::Unknown(..) => 8,
        Kind::Undefined(_) => 9,
    }
}

impl Ord for Expr {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.is_same_node(other) {
            return Ordering::Equal;
        }
        let heads = match (self.kind(), other.kind()) {
            (Kind::Number(a), Kind::Number(b)) => return a.cmp(b),
            (Kind::Symbol(a), Kind::Symbol(b)) => {
                // Most names differ in their first byte, which saves a call to `memcmp`.
                let [first, second] = [a, b].map(|symbol| symbol.name.as_bytes().first());
                return first.cmp(&second).then_with(|| a.cmp(b));
            }
            (Kind::Constant(a), Kind::Constant(b)) => a.cmp(b),
            (Kind::Computed(a), Kind::Computed(b)) => a.identity().cmp(b.identity()),
            (Kind::Call(a, _), Kind::Call(b, _)) => a.cmp(b),
            (Kind::Unknown(a, _), Kind::Unknown(b, _)) => a.cmp(b),
            (a, b) => rank(a).cmp(&rank(b)),
        };
        heads.then_with(|| self.children().cmp(other.children()))
    }
}

impl PartialOrd for Expr {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
