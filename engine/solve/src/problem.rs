//! A whole problem: chooses the solver that fits its unknowns, and words what is returned.

use axiom_algebra::{
    Domain, Over, decide, exact, is_zero, normal, numerator_denominator, polynomial_roots,
    real_root, sign,
};
use axiom_core::{
    Condition, Error, Expr, Facts, Func, Guarded, Result, budget, call, coefficients, derivative,
    notes, real_and_imaginary,
};
use axiom_poly::{Poly, ZPoly};

use crate::check::check_candidates;
use crate::integers::{is_whole, whole_families, whole_members};
use crate::numeric::nearest_solution;
use crate::real::{guarded, in_real_terms};
use crate::system::{Found, by_exponents, solve_system_fully};
use crate::truth::{assumed_of, conjuncts, difference, residual};
use crate::{
    RealSet, Span, family_index, solve_complex, solve_equal_powers, solve_real, solve_real_within,
    solve_system, system_root_near,
};

const TESTED: &str =
    "each candidate was tested in the original problem, and no step can lose a solution";
const COMPLEX_ROOTS_LEFT_OUT: &str = "complex roots are left out; csolve gives them";

/// Where an equation has infinitely many irregular roots, those up to this size are listed.
const SEARCH_REACH: i64 = 20;

/// A condition to be solved for some of its variables.
pub struct Problem {
    pub condition: Expr,
    /// The holes of the input as it was typed. Those of one alternative are part of that.
    pub domain: Domain,
    /// Never empty.
    pub unknowns: Vec<Expr>,
    pub over: Over,
}

/// All the solutions of a [`Problem`].
pub enum Solutions {
    /// Each holds a value for each unknown.
    Points(Vec<Vec<Expr>>),
    /// A condition on the one unknown.
    Region(Expr),
}

/// Whether a node is `a = b`.
pub fn is_equation(node: &Expr) -> bool {
    matches!(node.as_call(), Some((Func::Equal, _)))
}

/// `left - right` of each equation inside a condition.
pub fn equation_differences(condition: &Expr) -> Vec<Expr> {
    let difference = |equation: &Expr| &equation.children()[0] - &equation.children()[1];
    condition
        .find_all(is_equation)
        .iter()
        .map(difference)
        .collect()
}

/// Splits each complex equation in real unknowns into two real ones.
pub fn in_real_parts(condition: &Expr) -> Expr {
    condition.replace(&mut |node| {
        let Some((Func::Equal, [left, right])) = node.as_call() else {
            return None;
        };
        if !node.contains(&Expr::i()) {
            return None;
        }
        let (re, im) = real_and_imaginary(&(left - right))?;
        Some(call(
            Func::And,
            [re, im].map(|part| call(Func::Equal, [part, Expr::zero()])),
        ))
    })
}

impl Problem {
    /// Whether there are several unknowns.
    pub fn is_system(&self) -> bool {
        self.unknowns.len() > 1
    }

    /// The condition, after the conditions that make its parts defined.
    fn whole(&self) -> Expr {
        let real = self.domain.real.iter().filter(|_| self.over == Over::Reals);
        let is_relevant = |hole: &&Expr| self.unknowns.iter().any(|unknown| hole.contains(unknown));
        let holes = self.domain.defined.iter().chain(real).filter(is_relevant);
        call(Func::And, holes.chain([&self.condition]))
    }

    /// The solutions as the solver for systems finds them, however many unknowns there are.
    pub fn solve_as_system(&self) -> Result<Vec<Vec<Expr>>> {
        solve_system(&self.whole(), &self.unknowns, self.over)
    }

    /// All the solutions. A family's index and the free unknowns are named in the notes.
    pub fn solve(&self) -> Result<Solutions> {
        let x = &self.unknowns[0];
        if self.is_system() {
            let found = self.system_points()?;
            if found.omits_complex && conjuncts(&self.condition).iter().all(is_equation) {
                notes::warn(COMPLEX_ROOTS_LEFT_OUT);
            }
            return Ok(self.noted(found.points));
        }
        let has_equation = self.condition.any(&is_equation);
        if self.over == Over::Complexes && has_equation {
            return Ok(self.noted_roots(solve_complex(&self.whole(), x)?));
        }
        if let Some(roots) = self.equal_powers()? {
            return Ok(self.noted_roots(roots));
        }

        let Guarded { value: set, when } = notes::guarded(|| self.real_set());
        let set = match set {
            Err(_) if let Some(root) = self.only_root() => {
                warn_of_complex_roots(&self.condition, x);
                notes::checked("the polynomial is monotonic and of odd degree, so it has one root");
                return Ok(Solutions::Points(vec![vec![root]]));
            }
            set => set?,
        };
        warn_of_complex_roots(&self.condition, x);
        self.note_varying_exponents();
        if x.is_integer() && set.index.is_some() && self.condition.symbols().len() == 1 {
            return Ok(self.noted_roots(self.whole_families(&set, when)?));
        }
        for condition in when {
            notes::condition(condition);
        }

        let is_inequality = !has_equation && self.condition.as_bool() != Some(false);
        if x.is_integer()
            && set.index.is_none()
            && let Some(members) = whole_members(&set.spans)
        {
            return Ok(self.noted_roots(members));
        }
        if let Some(roots) = set.points().filter(|_| !is_inequality) {
            return Ok(self.noted_roots(self.keep_whole(roots)?));
        }
        if x.is_integer() {
            notes::condition(Condition::Integer(x.clone()));
        }
        if let Some(index) = &set.index {
            notes::condition(Condition::Index(index.clone()));
        }
        notes::checked("the condition was tested at each critical point and between each two");
        Ok(Solutions::Region(set.condition(x)))
    }

    fn system_points(&self) -> Result<Found> {
        if self.over == Over::Reals {
            if let Some(found) = by_exponents(&self.condition, &self.domain, &self.unknowns) {
                return found;
            }
            self.note_varying_exponents();
        }
        solve_system_fully(&self.whole(), &self.unknowns, self.over)
    }

    /// At a whole exponent a negative base would give more solutions, so the reply says that there
    /// is none.
    fn note_varying_exponents(&self) {
        self.condition.walk(&mut |node| {
            if let Some((base, exponent)) = node.as_power()
                && self.unknowns.iter().any(|unknown| base.contains(unknown))
                && !exponent.is_constant()
                && !exponent.is_integer()
                && !axiom_algebra::is_nonnegative(base)
            {
                let mut parameters = exponent.symbols();
                parameters.retain(|symbol| !self.unknowns.contains(symbol));
                let words = "a base whose exponent varies is not negative";
                notes::condition(Condition::in_words(words, &parameters));
            }
        });
    }

    /// The integers in a set that repeats. `when` holds what the real solutions took for granted.
    fn whole_families(&self, set: &RealSet, when: Vec<Condition>) -> Result<Vec<Expr>> {
        let index = set.index.as_ref().expect("the set repeats");
        let members = whole_families(&set.spans, index)?;
        if when.is_empty() {
            return Ok(members);
        }
        // The families are numbered afresh, so the conditions on the index must be found again.
        let needs = assumed_of(&self.unknowns[0])
            .into_iter()
            .chain([exact(&self.whole())]);
        let candidates = members.into_iter().map(|member| vec![member]).collect();
        let condition = guarded(&call(Func::And, needs));
        Ok(check_candidates(candidates, &[], &self.unknowns, &condition, true)?.concat())
    }

    /// Drops the roots that an integer unknown cannot take, and notes where that depends on
    /// parameters.
    fn keep_whole(&self, roots: Vec<Expr>) -> Result<Vec<Expr>> {
        let mut kept = Vec::new();
        for root in roots {
            if self.unknowns[0].is_integer() && !root.is_integer() {
                if !root.is_constant() {
                    notes::condition(Condition::Integer(root.clone()));
                } else if !is_whole(&root)? {
                    continue;
                }
            }
            kept.push(root);
        }
        Ok(kept)
    }

    /// The root near one start, or the values of all the unknowns near as many starts.
    pub fn root_near(&self, starts: &[Expr]) -> Result<Vec<Expr>> {
        let real = |unknown: &Expr| {
            (
                unknown.clone(),
                Expr::dummy(&unknown.to_string(), Facts::REAL),
            )
        };
        let pairs: Vec<_> = self.unknowns.iter().map(real).collect();
        let equations: Vec<Expr> = equation_differences(&self.condition)
            .iter()
            .map(|equation| in_real_terms(&exact(equation).subs_all(&pairs)))
            .collect();
        if !self.is_system() && starts.len() == 1 && !is_equation(&self.condition) {
            return Err(Error::bad_argument("a start needs one equation"));
        }
        if equations.len() != starts.len() || starts.len() != self.unknowns.len() {
            return Err(Error::bad_argument(
                "there must be as many equations and starts as unknowns",
            ));
        }

        let unknowns: Vec<Expr> = pairs.into_iter().map(|(_, real)| real).collect();
        match (system_root_near(&equations, &unknowns, starts), starts) {
            (Ok(root), _) if self.admits(&root) == Ok(true) => Ok(root),
            (_, [start]) => Ok(vec![nearest_solution(start, |range| {
                self.finite_roots(Some(range))
            })?]),
            (Ok(_), _) => Err(Error::unsolved(
                "Newton's method reached a root that the problem excludes",
            )
            .with_hint("try another start")),
            (failure, _) => failure,
        }
    }

    /// Whether a root of the equations meets all else: the domain, the inequalities and the
    /// assumptions.
    fn admits(&self, root: &[Expr]) -> Result<bool> {
        let rest = self
            .whole()
            .replace(&mut |node| is_equation(node).then(|| true.into()));
        let needs = self
            .unknowns
            .iter()
            .flat_map(assumed_of)
            .chain([exact(&rest)]);
        let values: Vec<_> = self
            .unknowns
            .iter()
            .cloned()
            .zip(root.iter().cloned())
            .collect();
        for (unknown, value) in &values {
            if unknown.is_integer() && !is_whole(value)? {
                return Ok(false);
            }
        }
        Ok(residual(&call(Func::And, needs), &values)?.as_bool() == Some(true))
    }

    /// The real roots in one unknown, on the whole line or in a range. They must be finitely many.
    pub fn finite_roots(&self, range: Option<Span>) -> Result<Vec<Expr>> {
        let set = match range {
            Some(range) => solve_real_within(&self.whole(), &self.unknowns[0], &range)?,
            None => self.real_set()?,
        };
        let roots = set
            .points()
            .filter(|_| set.index.is_none())
            .ok_or_else(|| {
                Error::unsolved("there are infinitely many solutions")
                    .with_hint("give a start or a range, or use solve")
            })?;
        notes::checked(TESTED);
        self.keep_whole(roots)
    }

    /// `f^g = f^h`, whose solutions include negative bases.
    fn equal_powers(&self) -> Result<Option<Vec<Expr>>> {
        let x = &self.unknowns[0];
        if x.facts() != Facts::REAL || !notes::assumptions().is_empty() {
            return Ok(None);
        }
        let Some(mut roots) = solve_equal_powers(&self.condition, x)? else {
            return Ok(None);
        };
        let needs = self.domain.defined.iter().chain(&self.domain.always_real);
        roots.retain(|root| {
            !needs
                .clone()
                .any(|need| decide(&need.subs(x, root)) == Some(false))
        });
        Ok(Some(roots))
    }

    /// The root of a polynomial equation that has just one for all values of its parameters, as
    /// `x^5 + x = a` does.
    fn only_root(&self) -> Option<Expr> {
        let x = &self.unknowns[0];
        let is_plain = x.facts() == Facts::REAL && assumed_of(x).is_empty();
        let whole = Some(self.whole()).filter(|whole| is_plain && is_equation(whole))?;
        let polynomial = exact(&difference(&whole));
        let dense = coefficients(&polynomial, x)?;
        let slope = derivative(&polynomial, x).ok()?;

        let direction = sign(dense.last()?).filter(|direction| direction.is_ne())? as i64;
        let falls = call(Func::Less, [slope * direction, Expr::zero()]);
        let never_falls = || {
            let found = notes::quietly(|| notes::guarded(|| solve_real(&falls, x)));
            found.when.is_empty() && found.value.is_ok_and(|set| set.is_empty())
        };
        let has_one = dense.len() % 2 == 0
            && dense.iter().all(Expr::is_real)
            && (decide(&falls) == Some(false) || never_falls());
        has_one.then(|| real_root(&dense, 1).ok())?
    }

    fn real_set(&self) -> Result<RealSet> {
        solve_real(&self.whole(), &self.unknowns[0])
            .or_else(|error| self.near_the_origin().ok_or(error))
    }

    /// Some roots of an equation that oscillates without repeating.
    fn near_the_origin(&self) -> Option<RealSet> {
        if !is_equation(&self.condition) || !self.condition.calls(Func::is_trigonometric) {
            return None;
        }
        let x = &self.unknowns[0];
        let range = Span::closed((-SEARCH_REACH).into(), SEARCH_REACH.into());
        let set = solve_real_within(&self.whole(), x, &range).ok()?;
        notes::warn(format!(
            "only the solutions from -{SEARCH_REACH} to {SEARCH_REACH} are listed, and there may \
             be others; for another range use fsolve(equation, {x} = a..b)"
        ));
        notes::condition(Condition::Partial);
        (!set.is_empty()).then_some(set)
    }

    fn noted_roots(&self, roots: Vec<Expr>) -> Solutions {
        self.noted(roots.into_iter().map(|root| vec![root]).collect())
    }

    fn noted(&self, points: Vec<Vec<Expr>>) -> Solutions {
        let index = family_index(&[std::slice::from_ref(&self.condition), &self.unknowns].concat());
        let appears = |symbol: &Expr| {
            points
                .iter()
                .flatten()
                .any(|value| value.symbols().contains(symbol))
        };
        if appears(&index) {
            notes::condition(Condition::Index(index));
        }
        for free in self.unknowns.iter().filter(|unknown| appears(unknown)) {
            notes::condition(Condition::Free(free.clone()));
        }
        notes::checked(TESTED);
        Solutions::Points(points)
    }
}

fn warn_of_complex_roots(condition: &Expr, x: &Expr) {
    if let Some((Func::Equal, [left, right])) = condition.as_call()
        && has_complex_roots(&exact(&(left - right)), x)
    {
        notes::warn(COMPLEX_ROOTS_LEFT_OUT);
    }
}

/// True only for a rational function of `x` that is seen to have zeros which are not real.
pub(crate) fn has_complex_roots(expr: &Expr, x: &Expr) -> bool {
    let count = || {
        let is_transcendental = |node: &Expr| {
            node.contains(x)
                && (node.as_call().is_some()
                    || node.as_power().is_some_and(|(_, n)| !n.is_integer()))
        };
        if expr.any(&is_transcendental) {
            return None;
        }
        let dense = coefficients(expr, x)
            .or_else(|| coefficients(&numerator_denominator(&normal(expr)).0, x))?;
        has_fewer_real_roots(&dense)
    };
    budget::attempt(budget::COUNT_COMPLEX_ROOTS, || notes::quietly(count)) == Ok(Some(true))
}

/// Whether a polynomial has fewer real roots than its degree. The two formulas for a quadratic with
/// parameters are its complex roots too, so none is left out.
fn has_fewer_real_roots(dense: &[Expr]) -> Option<bool> {
    if dense.len() <= 2 || dense.len() == 3 && !dense.iter().all(Expr::is_constant) {
        return Some(false);
    }

    let real: u32 = match dense
        .iter()
        .map(|c| c.as_number().cloned())
        .collect::<Option<Vec<_>>>()
    {
        Some(numbers) => {
            let parts = ZPoly::from_rational(&Poly::new(numbers)).square_free();
            parts
                .iter()
                .map(|(part, times)| part.real_roots().len() as u32 * times)
                .sum()
        }
        None => polynomial_roots(dense, Over::Reals)
            .ok()?
            .iter()
            .map(|(_, times)| times)
            .sum(),
    };
    let degree = dense
        .iter()
        .rposition(|coefficient| is_zero(coefficient) == Some(false))?;
    Some((real as usize) < degree)
}
