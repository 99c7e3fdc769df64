//! The generalised hypergeometric function: how a call is held, and its canonical form.
//!
//! The arguments of a call are the number of upper parameters, those parameters, the lower ones, and
//! the variable. Only rewrites that hold on the whole plane are made here. Those that divide by the
//! variable, such as `-ln(1 - z)/z`, belong to `axiom-algebra`, which can state the condition.

use super::pole;
use super::special::{MAX_UNFOLDED, is_pole_of_gamma};
use crate::{Expr, Func, add, call, exp, formula, mul, pow};

/// The parts of a call of `hypergeom`.
#[derive(Clone, Copy)]
pub struct Hypergeometric<'a> {
    /// The parameters whose rising factorials multiply a term.
    pub upper: &'a [Expr],
    /// Those whose rising factorials divide it.
    pub lower: &'a [Expr],
    /// The variable.
    pub z: &'a Expr,
}

/// The hypergeometric function, continued from its series to the principal branch.
pub fn hypergeom(upper: &[Expr], lower: &[Expr], z: impl Into<Expr>) -> Expr {
    let function = if upper.len() > lower.len() {
        Func::Hypergeom
    } else {
        Func::EntireHypergeom
    };
    let (count, z) = (Expr::int(upper.len() as i64), z.into());
    call(
        function,
        [&count].into_iter().chain(upper).chain(lower).chain([&z]),
    )
}

/// `a*(a + 1)*…`, with `count` factors.
pub fn rising_factorial(a: &Expr, count: i64) -> Expr {
    mul((0..count).map(|step| a + step))
}

impl<'a> Hypergeometric<'a> {
    /// The parts, if this is a call of `hypergeom`.
    pub fn of(function: Func, arguments: &'a [Expr]) -> Option<Self> {
        if !function.is_hypergeometric() {
            return None;
        }
        let [count, parameters @ .., z] = arguments else {
            return None;
        };
        let (upper, lower) = parameters.split_at_checked(count.as_i64()?.try_into().ok()?)?;
        Some(Self { upper, lower, z })
    }

    /// The derivative in the variable (DLMF 16.3.1).
    pub(crate) fn derivative(self) -> Expr {
        let raised = |parameters: &[Expr]| parameters.iter().map(|p| p + 1).collect::<Vec<_>>();
        mul(self.upper.iter().cloned()) / mul(self.lower.iter().cloned())
            * hypergeom(&raised(self.upper), &raised(self.lower), self.z)
    }

    /// No lower parameter is a pole, and at 1 the series converges.
    pub(crate) fn defined_where(self) -> Vec<Expr> {
        let doubtful = |b: &&Expr| !b.is_positive() && b.as_number().is_none();
        let is_no_pole = |b| formula("0 < re(b) or sin(pi*b) != 0", &[("b", b)]);
        let mut needs: Vec<Expr> = self.lower.iter().filter(doubtful).map(is_no_pole).collect();

        let excess = self.excess();
        if self.upper.len() > self.lower.len() && !excess.is_positive() {
            needs.push(if excess.is_nonpositive() {
                formula("z != 1", &[("z", self.z)])
            } else {
                formula("z != 1 or 0 < re(s)", &[("z", self.z), ("s", &excess)])
            });
        }
        needs
    }

    /// By how much the lower parameters exceed the upper ones.
    fn excess(self) -> Expr {
        add(self.lower.iter().cloned()) - add(self.upper.iter().cloned())
    }

    /// The sum of the terms up to this degree.
    fn polynomial(self, degree: i64) -> Expr {
        let mut coefficient = Expr::one();
        let mut terms = vec![Expr::one()];
        for k in 0..degree {
            let shifted = |parameters: &[Expr]| mul(parameters.iter().map(|p| p + k));
            coefficient = coefficient * shifted(self.upper) / (shifted(self.lower) * (k + 1));
            terms.push(&coefficient * pow(self.z, k + 1));
        }
        add(terms)
    }
}

/// Ends a series that ends, sorts and cancels the parameters, and finds the simplest cases.
pub(crate) fn canonical(function: Func, arguments: &[Expr]) -> Option<Expr> {
    let Some(series) = Hypergeometric::of(function, arguments) else {
        return Some(Expr::undefined("hypergeom takes two lists and a variable"));
    };
    let z = series.z;
    let ends = series.upper.iter().filter_map(Expr::as_i64);
    if let Some(degree) = ends.filter(|&a| a <= 0).max().map(i64::saturating_neg) {
        return (degree <= MAX_UNFOLDED).then(|| series.polynomial(degree));
    }
    if series.lower.iter().any(is_pole_of_gamma) {
        return Some(pole());
    }
    if z.is_zero() {
        return Some(Expr::one());
    }

    let (mut upper, mut lower) = (series.upper.to_vec(), series.lower.to_vec());
    upper.sort();
    lower.sort();
    // A pair that may be a negative integer ends the series there, and so does not cancel.
    let cancels = |a: &Expr, b: &Expr| a == b && (a.is_constant() || a.is_positive());
    upper.retain(|a| match lower.iter().position(|b| cancels(a, b)) {
        Some(index) => {
            lower.remove(index);
            false
        }
        None => true,
    });

    match (&upper[..], &lower[..]) {
        ([], []) => Some(exp(z)),
        ([a], []) => Some(pow(1 - z, -a)),
        _ if upper.len() > lower.len() + 1 => Some(Expr::undefined(
            "a hypergeometric series with so many upper parameters diverges",
        )),
        _ if upper.len() > lower.len() && z.is_one() && series.excess().is_nonpositive() => {
            // A symbolic upper parameter might still end the series.
            upper.iter().all(Expr::is_constant).then(pole)
        }
        ([a, b], [c]) if z.is_one() && series.excess().is_positive() => Some(gauss_sum(a, b, c)),
        _ if upper == series.upper && lower == series.lower => None,
        _ => Some(hypergeom(&upper, &lower, z)),
    }
}

/// `hypergeom([a, b], [c], 1)` where that converges, by Gauss's theorem (DLMF 15.4.20).
pub fn gauss_sum(a: &Expr, b: &Expr, c: &Expr) -> Expr {
    if [a, b].iter().any(|upper| is_pole_of_gamma(&(c - *upper))) {
        return Expr::zero();
    }
    formula(
        "gamma(c)*gamma(c - a - b)/(gamma(c - a)*gamma(c - b))",
        &[("a", a), ("b", b), ("c", c)],
    )
}
