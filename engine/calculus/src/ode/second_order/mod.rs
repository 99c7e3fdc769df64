//! A basis for `y'' + p*y' + q*y = 0` with variable coefficients.
//!
//! `y = z*exp(-int(p)/2)` gives the normal form `z'' = r*z`, which the methods work on. `kovacic`
//! looks for elementary solutions. The `singular` points of `r` then tell whether the equation is
//! `confluent` or that of `gauss`, and `klein` finds the algebraic solutions that remain. Where `r`
//! is not rational, another `variable` may make it so.

mod confluent;
mod gauss;
mod klein;
mod kovacic;
mod singular;
mod variable;

use axiom_algebra::{
    factor, factor_list, is_rational, is_zero, normal, note_nonzero, sign, simplify,
};
use axiom_core::{
    Expr, Facts, Func, Guarded, abs, budget, exp, expand, mul, notes, pow, real_and_imaginary,
};

use super::linear::exponential_basis;
use super::note_fractional;
use crate::formal::{
    exp_of_integral, independent_of, integral, paired, slope, square_root, vanishes, without_abs,
};

/// `y'' + p*y' + q*y`, whose normal form is `z'' = r*z`.
struct Operator {
    p: Expr,
    q: Expr,
    r: Expr,
    x: Expr,
}

/// Finds a basis.
type Method = fn(&Operator) -> Option<Vec<Expr>>;

/// `function*exp(int(rate, t))` solves a normal form in `t`. Both are written in `x`.
struct Solution {
    rate: Expr,
    function: Expr,
}

/// Two independent solutions: elementary and real ones, if any method gives them.
pub(super) fn basis(p: &Expr, q: &Expr, x: &Expr) -> Option<Vec<Expr>> {
    let operator = Operator::new(p, q, x)?;
    if let Some(basis) = notes::tentatively(|| operator.classical_basis()) {
        return Some(basis);
    }
    if is_rational(p, x) && is_rational(q, x) {
        return operator.hypergeometric_basis();
    }

    let changed: Vec<_> = operator.rationalized().collect();
    let best = |method: Method| {
        let mut fallback = None;
        for equation in &changed {
            let Guarded { value, when } = notes::guarded(|| equation.basis(method, x));
            let Some(basis) = value else { continue };
            let is_real = basis.iter().all(|solution| looks_real(solution, x));
            if is_real || fallback.is_none() {
                fallback = Some((basis, when));
            }
            if is_real {
                break;
            }
        }
        let (basis, when) = fallback?;
        when.into_iter().for_each(notes::condition);
        Some(basis)
    };
    best(Operator::classical_basis)
        .or_else(|| operator.guessed_basis())
        .or_else(|| operator.hypergeometric_basis())
        .or_else(|| best(Operator::hypergeometric_basis))
}

/// Whether a solution is free of `i`, and keeps Gauss's function off its cut at a small `x`.
fn looks_real(solution: &Expr, x: &Expr) -> bool {
    let is_on_cut = |node: &Expr| match node.as_call() {
        Some((Func::Hypergeom, [.., z])) => {
            sign(&(z.subs(x, &Expr::ratio(1, 3)) - 1)).is_some_and(|side| side.is_gt())
        }
        _ => false,
    };
    solution.is_free_of(&Expr::i()) && !solution.any(&is_on_cut)
}

impl Operator {
    fn new(p: &Expr, q: &Expr, x: &Expr) -> Option<Self> {
        let r = p * p / 4 + slope(p, x)? / 2 - q;
        Some(Self {
            r: if is_rational(&r, x) {
                normal(&r)
            } else {
                simplify(&r)
            },
            p: p.clone(),
            q: q.clone(),
            x: x.clone(),
        })
    }

    /// A basis in elementary functions and their integrals, or in those of Airy and Bessel.
    fn classical_basis(&self) -> Option<Vec<Expr>> {
        let Self { p, q, r, x } = self;
        if r.is_free_of(x) {
            let basis = exponential_basis(&[-r, Expr::zero(), Expr::one()], x)?;
            let scale = exp_of_integral(&(-p / 2), x)?;
            let restored = |z: &Expr| without_abs(&simplify(&(z * &scale)));
            return Some(basis.iter().map(restored).collect());
        }

        let liouvillian = || {
            let rates = budget::attempt(budget::KOVACIC, || kovacic::solutions(r, x)).ok()??;
            let solution = |(poly, rate): &(Expr, Expr)| {
                Some(poly * exp_of_integral(&normal(&(rate - p / 2)), x)?)
            };
            let solutions: Vec<Expr> = rates.iter().filter_map(solution).collect();
            completed(&solutions, p, x)
        };
        notes::tentatively(|| in_own_variable(p, q, x))
            .or_else(liouvillian)
            .or_else(|| notes::tentatively(|| self.bessel_basis()))
    }

    /// A basis in the functions of Kummer or Gauss.
    fn hypergeometric_basis(&self) -> Option<Vec<Expr>> {
        let methods: [Method; 4] = [
            Self::kummer_basis,
            |own| own.folded()?.basis(Self::riemann_basis, &own.x),
            Self::riemann_basis,
            Self::klein_basis,
        ];
        methods.iter().find_map(|method| {
            notes::tentatively(|| budget::attempt(budget::SPECIAL_BASIS, || method(self)).ok()?)
        })
    }

    /// One solution may be a function that the equation shows, or solve the equation integrated.
    fn guessed_basis(&self) -> Option<Vec<Expr>> {
        let Self { p, q, x, .. } = self;
        let is_call = |node: &Expr| node.contains(x) && node.as_call().is_some();
        let mut shown = [p.find_all(is_call), q.find_all(is_call)].concat();
        shown.extend([Expr::one(), exp(x)]);
        shown.sort();
        shown.dedup();

        let powers = shown.iter().flat_map(|part| [pow(part, 1), pow(part, -1)]);
        let mut guesses = powers.flat_map(|part| [0, 1, -1, 2].map(|k| &part * pow(x, k)));
        let is_solution = |y: &Expr| {
            let residual = slope(y, x).and_then(|rate| Some(slope(&rate, x)? + p * rate + q * y));
            residual.is_some_and(|residual| vanishes(&residual))
        };
        let first = if vanishes(&(q - slope(p, x)?)) {
            exp_of_integral(&-p, x)?
        } else {
            guesses.find(is_solution)?
        };
        completed(&[first], p, x)
    }

    /// The solutions of this equation, from those of its normal form in the variable `t`.
    fn pulled_back(&self, t: &Expr, solutions: &[Solution]) -> Option<Vec<Expr>> {
        let speed = slope(t, &self.x)?;
        let common = -(slope(&speed, &self.x)? / &speed + &self.p) / 2;
        let product = |solution: &Solution| {
            let rate = normal(&(&solution.rate * &speed + &common));
            Some(self.with_rate(&rate)? * &solution.function)
        };
        solutions.iter().map(product).collect()
    }

    /// A function with this logarithmic derivative.
    fn with_rate(&self, rate: &Expr) -> Option<Expr> {
        // The integrator would take the parameters as positive, and split their roots.
        let is_root = |node: &Expr| {
            let is_fractional = node.as_power().is_some_and(|(_, e)| e.as_i64().is_none());
            is_fractional && node.is_free_of(&self.x) && !node.is_constant()
        };
        let roots = rate.find_all(is_root);
        let stand_ins: Vec<Expr> = roots
            .iter()
            .map(|_| Expr::dummy("s", Facts::REAL))
            .collect();
        let found = exp_of_integral(&rate.subs_all(&paired(&roots, &stand_ins)), &self.x)?;

        let primitive = |factor: &Expr| match factor.as_power() {
            Some((base, exponent)) if base.is_sum() && exponent.is_free_of(&self.x) => pow(
                expand(&(base / Expr::from(factor_list(base).0.abs()))),
                exponent,
            ),
            _ => factor.clone(),
        };
        Some(mul(found.factors().iter().map(primitive)).subs_all(&paired(&stand_ins, &roots)))
    }
}

/// The shorter of two ways to write a basis. A bare function leads, as in the textbooks.
fn shorter_basis(ways: [Option<Vec<Expr>>; 2]) -> Option<Vec<Expr>> {
    let length = |basis: &Vec<Expr>| {
        let factors = basis.iter().flat_map(Expr::factors);
        factors
            .filter(|factor| factor.as_call().is_none())
            .map(Expr::leaves)
            .sum::<usize>()
    };
    let mut basis = ways.into_iter().flatten().min_by_key(length)?;
    basis.sort_by_key(|solution| solution.factors().len());
    Some(basis)
}

/// A whole difference of exponents, with the sign that makes `1 - difference` positive.
fn nonpositive(difference: &Expr) -> Expr {
    match sign(difference) {
        Some(sign) if sign.is_le() => difference.clone(),
        Some(_) => -difference,
        None => -abs(difference),
    }
}

/// Whether the parameter may be whole and not positive, by what is known of it.
fn is_pole_of_gamma(parameter: &Expr) -> bool {
    parameter.is_integer() && !parameter.is_positive()
}

/// Two independent real solutions, from some that may be complex, dependent or too few.
fn completed(solutions: &[Expr], p: &Expr, x: &Expr) -> Option<Vec<Expr>> {
    let mut real = Vec::new();
    for solution in solutions {
        if solution.is_free_of(&Expr::i()) {
            real.push(solution.clone());
        } else if let Some((re, im)) = real_and_imaginary(solution) {
            real.extend([simplify(&re), simplify(&im)]);
        }
    }

    real.retain(|solution| !solution.is_zero());
    let first = real.iter().min_by_key(|solution| solution.size())?;
    let is_independent = |other: &&Expr| {
        slope(&(*other / first), x).is_some_and(|rate| is_zero(&rate) == Some(false))
    };
    let by_reduction = || {
        let integrand = simplify(&(exp_of_integral(&-p, x)? / pow(first, 2)));
        let ratio = budget::attempt(budget::REDUCTION_OF_ORDER, || integral(&integrand, x));
        // Where a root is not real, its absolute value is not analytic, and solves nothing.
        let is_root = |node: &Expr| {
            node.contains(x)
                && node
                    .as_power()
                    .is_some_and(|(base, e)| !e.is_integer() && !base.is_nonnegative())
        };
        let ratio = ratio.ok()??.rewrite(&mut |node| {
            node.argument_of(Func::Abs)
                .filter(|inner| inner.any(&is_root))
                .cloned()
        });
        Some(simplify(&(first * ratio)))
    };
    let Some(second) = real.iter().find(is_independent) else {
        return Some(vec![first.clone(), by_reduction()?]);
    };

    // For some values of the parameters the two may be one.
    let ratio = second / first;
    if ratio.symbols().len() > 1 {
        let wronskian = factor(&normal(&(slope(&ratio, x)? / ratio)));
        note_nonzero(&wronskian.split_factors(x).0);
    }
    Some(vec![first.clone(), second.clone()])
}

/// In `t = int(sqrt(q))` the coefficients may be constant.
fn in_own_variable(p: &Expr, q: &Expr, x: &Expr) -> Option<Vec<Expr>> {
    let scale = q.split_factors(x).0;
    let at_centre = (q / &scale).subs(x, &Expr::ratio(1, 3));
    let scale = if sign(&at_centre).is_some_and(|sign| sign.is_lt()) {
        -scale
    } else {
        scale
    };
    let speed = square_root(&normal(&(q / &scale)));
    let damping = independent_of(&((slope(&speed, x)? + p * &speed) / pow(&speed, 2)), &[x])?;
    let (t, path) = (Expr::dummy("t", Facts::REAL), integral(&speed, x)?);
    let basis = exponential_basis(&[scale, damping, Expr::one()], &t)?;
    Some(
        basis
            .iter()
            .map(|solution| solution.subs(&t, &path))
            .collect(),
    )
}
