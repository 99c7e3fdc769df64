//! Writes a hypergeometric function in simpler ones, where it is contiguous to a known one.
//!
//! A differential operator raises or lowers one parameter by 1 (DLMF 13.3 and 15.5). So one row of
//! the table serves every function whose parameters differ from the row's by whole numbers: from
//! `hypergeom([1, 1], [2], z) = -ln(1 - z)/z` comes `hypergeom([2, 1], [4], z)`.
//! Source: Roach, "Hypergeometric function representations", ISSAC 1996.

use axiom_core::{
    Expr, Facts, Func, Hypergeometric, add, budget, derivative, distribute, exp, formula,
    gauss_sum, hypergeom, mul, notes, pow,
};

use crate::{Tidy, shorter, tidy};

/// The most whole steps from a row to the function that is asked for.
const MAX_STEPS: i64 = 12;

/// The upper parameters, the lower one, and the value. `r` is either square root of the variable
/// `z`, and `a` is any one of the given upper parameters.
#[rustfmt::skip]
const KNOWN: &[(&[&str], &str, &str)] = &[
    (&[], "1/2", "cosh(2*r)"),
    (&["1"], "2", "(exp(z) - 1)/z"),
    (&["1/2"], "3/2", "sqrt(pi)*erfi(r)/(2*r)"),
    (&["1"], "3/2", "sqrt(pi)*exp(z)*erf(r)/(2*r)"),
    (&["1", "1"], "2", "-ln(1 - z)/z"),
    (&["1/2", "1"], "3/2", "atanh(r)/r"),
    (&["1/2", "1/2"], "3/2", "asin(r)/r"),
    (&["1", "1"], "3/2", "asin(r)/(r*sqrt(1 - z))"),
    (&["1/2", "1/2"], "1", "2*elliptic_k(z)/pi"),
    (&["1", "a"], "2", "((1 - z)^(1 - a) - 1)/((a - 1)*z)"),
    (&["a", "a + 1/2"], "1/2", "((1 + r)^(-2*a) + (1 - r)^(-2*a))/2"),
    (&["a", "-a"], "1/2", "cos(2*a*asin(r))"),
    (&["a", "a + 1/2"], "2*a + 1", "(2/(1 + sqrt(1 - z)))^(2*a)"),
];

/// A call of `hypergeom` in simpler functions, if it has such a form. A form that divides by the
/// variable notes that as a condition.
pub fn reduced_hypergeom(call: &Expr) -> Option<Expr> {
    let (function, arguments) = call.as_call()?;
    let series = Hypergeometric::of(function, arguments)?;
    let Hypergeometric { upper, lower, z } = series;
    let value = budget::attempt(budget::TIDY_RESULT, || match (upper, lower) {
        ([a, b], [c]) if z.is_one() => by_gauss(a, b, c),
        (_, [c]) => ended(upper, c, z).or_else(|| contiguous(upper, c, z)),
        _ => as_polylogarithm(series),
    });
    let value = value.ok()??.defined().ok()?;

    // At a pole of a lower parameter, the series may end sooner than the formula does.
    let needs = function.defined_where(arguments).into_iter();
    let on_lower = needs.filter(|need| need.calls(|called| called == Func::Sin));
    on_lower
        .filter(|need| crate::decide(need).is_none())
        .for_each(notes::condition);

    let divisors = value.find_all(|node| {
        node.as_power()
            .is_some_and(|(base, exponent)| !exponent.is_positive() && !base.is_constant())
    });
    for power in divisors {
        crate::note_nonzero(&power.children()[0]);
    }
    Some(value)
}

/// Gauss's theorem, for parameters that are not known to make the series converge.
fn by_gauss(a: &Expr, b: &Expr, c: &Expr) -> Option<Expr> {
    let bindings = [("a", a), ("b", b), ("c", c)];
    let converges = formula("0 < re(c - a - b)", &bindings);
    match crate::decide(&converges) {
        Some(false) => return None,
        Some(true) => {}
        None => notes::condition(converges),
    }
    Some(gauss_sum(a, b, c))
}

/// The series whose terms are `z^k/(k + 1)^n`.
fn as_polylogarithm(Hypergeometric { upper, lower, z }: Hypergeometric) -> Option<Expr> {
    let applies = upper.len() == lower.len() + 1
        && upper.iter().all(Expr::is_one)
        && lower.iter().all(|b| *b == 2);
    applies.then(|| {
        formula(
            "polylog(n, z)/z",
            &[("n", &(lower.len() as i64).into()), ("z", z)],
        )
    })
}

/// Where Kummer's or Euler's transformation gives a series that ends.
fn ended(upper: &[Expr], c: &Expr, z: &Expr) -> Option<Expr> {
    let mirrored: Vec<Expr> = upper.iter().map(|a| c - a).collect();
    let lower = std::slice::from_ref(c);
    let value = match upper {
        [_] => exp(z) * hypergeom(&mirrored, lower, -z),
        [a, b] => pow(1 - z, c - a - b) * hypergeom(&mirrored, lower, z),
        _ => return None,
    };
    (!value.calls(Func::is_hypergeometric)).then_some(value)
}

fn contiguous(upper: &[Expr], c: &Expr, z: &Expr) -> Option<Expr> {
    let r = Expr::dummy("r", Facts::COMPLEX);
    let square = pow(&r, 2);
    let reversed: Vec<Expr> = upper.iter().rev().cloned().collect();
    let choices = if upper.is_empty() {
        &[Expr::zero()][..]
    } else {
        upper
    };

    let rows = KNOWN.iter().filter(|row| row.0.len() == upper.len());
    let mut candidates = rows.flat_map(|row| choices.iter().map(move |a| (row, a)));
    let found = candidates.find_map(|(&(above, below, text), a)| {
        let build = |text| formula(text, &[("a", a), ("r", &r), ("z", &square)]);
        let start = Contiguous {
            upper: above.iter().copied().map(build).collect(),
            c: build(below),
            value: build(text).defined().ok()?,
            r: r.clone(),
        };
        [upper, &reversed]
            .into_iter()
            .find_map(|target| start.clone().moved_to(target, c))
    })?;

    let found = notes::quietly(|| shorter(distribute(&found), tidy(&found, Tidy::In(&r))));
    let root = mul(z.factors().iter().map(|factor| {
        let (base, exponent) = factor.base_and_exponent();
        pow(base, exponent / 2)
    }));
    let without_i = |node: &Expr| {
        let (function, [u]) = node.as_call().filter(|_| node.contains(&Expr::i()))? else {
            return None;
        };
        let text = match function {
            Func::Atanh => "i*atan(u/i)",
            Func::Asin => "i*asinh(u/i)",
            _ => return None,
        };
        Some(formula(text, &[("u", u)])).filter(|_| (u / Expr::i()).is_real())
    };
    found
        .subs(&r, &root)
        .rewrite(&mut |node| without_i(node))
        .defined()
        .ok()
}

/// A function with one lower parameter, and its value in terms of `r`.
#[derive(Clone)]
struct Contiguous {
    upper: Vec<Expr>,
    c: Expr,
    value: Expr,
    r: Expr,
}

impl Contiguous {
    /// The value for the given parameters. A step that would divide by zero waits for the others.
    fn moved_to(mut self, upper: &[Expr], c: &Expr) -> Option<Expr> {
        let own = self.upper.iter().chain([&self.c]);
        let distances = upper
            .iter()
            .chain([c])
            .zip(own)
            .map(|(to, from)| (to - from).as_i64());
        let mut distances = distances.collect::<Option<Vec<_>>>()?;
        if distances
            .iter()
            .any(|distance| distance.unsigned_abs() > MAX_STEPS as u64)
        {
            return None;
        }

        while distances.iter().any(|&distance| distance != 0) {
            let mut open = (0..distances.len())
                .rev()
                .filter(|&index| distances[index] != 0);
            let (index, next) =
                open.find_map(|index| Some((index, self.step(index, distances[index].signum())?)))?;
            distances[index] -= distances[index].signum();
            self = next;
        }
        Some(self.value)
    }

    /// Moves the parameter at `index` by `direction`. The lower one comes last.
    fn step(&self, index: usize, direction: i64) -> Option<Self> {
        let (c, z) = (&self.c, pow(&self.r, 2));
        let slope = derivative(&self.value, &self.r).ok()? / (2 * &self.r);
        let is_gauss = self.upper.len() == 2;
        let damping = if is_gauss { 1 - &z } else { Expr::one() };
        let total = add(self.upper.iter().cloned());

        // The new function is (of_slope*F' + of_value*F)/divisor.
        let (of_slope, of_value, divisor) = match (self.upper.get(index), direction) {
            (Some(a), 1) => (z, a.clone(), a.clone()),
            (Some(a), _) => {
                let other = if is_gauss { total - a } else { Expr::one() };
                (damping * &z, c - a - other * z, c - a)
            }
            (None, 1) => {
                let divisor = mul(self.upper.iter().map(|a| c - a)) / c;
                match self.upper.len() {
                    0 => (Expr::one(), Expr::zero(), divisor),
                    1 => (Expr::int(-1), Expr::one(), divisor),
                    _ => (damping, c - total, divisor),
                }
            }
            (None, _) => (z, c - 1, c - 1),
        };
        // A symbolic divisor could vanish, and then the step loses the function.
        divisor.as_number().filter(|divisor| !divisor.is_zero())?;

        let mut next = self.clone();
        next.value = distribute(&((of_slope * slope + of_value * &self.value) / divisor));
        let parameter = next.upper.get_mut(index).unwrap_or(&mut next.c);
        *parameter = &*parameter + direction;
        Some(next)
    }
}
