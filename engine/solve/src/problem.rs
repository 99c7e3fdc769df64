//! A whole problem: chooses the solver that fits its unknowns, and words what is returned.

use axiom_algebra::{Domain, Over, checked_call, decide, exact, is_zero, polynomial_roots};
use axiom_core::{
    Condition, Error, Expr, Facts, Func, Result, budget, call, coefficients, notes,
    real_and_imaginary,
};
use axiom_poly::{Poly, ZPoly};

use crate::{
    RealSet, Span, family_index, root_near, solve_complex, solve_equal_powers, solve_real,
    solve_real_within, solve_system, system_root_near,
};

/// Where an equation has infinitely many irregular roots, those up to this size are listed.
const SEARCH_REACH: i64 = 20;

/// A longer run of integers is given as an inequality.
const MOST_LISTED_INTEGERS: i64 = 10_000;

/// A condition to be solved for some of its variables.
pub struct Problem {
    pub condition: Expr,
    /// The holes of the input as it was typed.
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
        // In an alternative, each side keeps only the holes that it shows.
        if self.condition.calls(|function| function == Func::Or) {
            return call(Func::And, [&self.condition]);
        }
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
            return Ok(self.noted(self.solve_as_system()?));
        }
        let has_equation = self.condition.any(&is_equation);
        if self.over == Over::Complexes && has_equation {
            return Ok(self.noted_roots(solve_complex(&self.whole(), x)?));
        }
        if let Some(roots) = self.equal_powers()? {
            return Ok(self.noted_roots(roots));
        }

        let set = self.real_set()?;
        warn_of_complex_roots(&self.condition, x);
        let may_be_negative = |(base, exponent): (&Expr, &Expr)| {
            base.contains(x) && exponent.contains(x) && !base.is_nonnegative()
        };
        if self
            .condition
            .any(&|node| node.as_power().is_some_and(may_be_negative))
        {
            notes::condition(Condition::remark(
                "a base whose exponent varies is not negative",
            ));
        }

        let is_inequality = !has_equation && self.condition.as_bool() != Some(false);
        if let Some(mut roots) =
            whole_members(&set, x).or_else(|| set.points().filter(|_| !is_inequality))
        {
            roots.retain(|root| !x.is_integer() || !root.is_constant() || root.is_integer());
            return Ok(self.noted_roots(roots));
        }
        if let Some(index) = &set.index {
            notes::condition(Condition::Index(index.clone()));
        }
        notes::checked("the condition was tested at each critical point and between each two");
        Ok(Solutions::Region(set.condition(x)))
    }

    /// The root near one start, or the values of all the unknowns near as many starts.
    pub fn root_near(&self, starts: &[Expr]) -> Result<Vec<Expr>> {
        let equations: Vec<Expr> = equation_differences(&self.condition)
            .iter()
            .map(exact)
            .collect();
        if let ([start], [x]) = (starts, &self.unknowns[..]) {
            if !is_equation(&self.condition) {
                return Err(Error::bad_argument("a start needs one equation"));
            }
            return Ok(vec![root_near(&equations[0], x, start)?]);
        }
        if equations.len() != starts.len() || starts.len() != self.unknowns.len() {
            return Err(Error::bad_argument(
                "there must be as many equations and starts as unknowns",
            ));
        }
        system_root_near(&equations, &self.unknowns, starts)
    }

    /// The real roots in one unknown, on the whole line or in a range. They must be finitely many.
    pub fn finite_roots(&self, range: Option<Span>) -> Result<Vec<Expr>> {
        let set = match range {
            Some(range) => solve_real_within(&self.whole(), &self.unknowns[0], &range)?,
            None => self.real_set()?,
        };
        set.points().filter(|_| set.index.is_none()).ok_or_else(|| {
            Error::unsolved("there are infinitely many solutions")
                .with_hint("give a start or a range, or use solve")
        })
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
        notes::checked(
            "each candidate was tested in the original problem, and no step can lose a solution",
        );
        Solutions::Points(points)
    }
}

/// The members of a bounded set that an unknown which is whole may take.
fn whole_members(set: &RealSet, x: &Expr) -> Option<Vec<Expr>> {
    if !x.is_integer() || set.index.is_some() {
        return None;
    }
    let floor = |end: &Expr| {
        checked_call(Func::Floor, std::slice::from_ref(end))
            .ok()?
            .as_i64()
    };

    let mut members = Vec::new();
    for span in &set.spans {
        let (low, high) = (floor(&span.low)?, floor(&span.high)?);
        if high.checked_sub(low)? >= MOST_LISTED_INTEGERS {
            return None;
        }
        for value in (low..=high).map(Expr::int) {
            if decide(&span.condition(&value))? {
                members.push(value);
            }
        }
    }
    Some(members)
}

fn warn_of_complex_roots(condition: &Expr, x: &Expr) {
    if budget::attempt(budget::COUNT_COMPLEX_ROOTS, || {
        has_complex_roots(condition, x)
    }) == Ok(Some(true))
    {
        notes::warn("complex roots are left out; csolve gives them");
    }
}

/// `None` unless the condition is a polynomial equation with constant coefficients.
fn has_complex_roots(condition: &Expr, x: &Expr) -> Option<bool> {
    let (Func::Equal, [left, right]) = condition.as_call()? else {
        return None;
    };
    let dense = coefficients(&exact(&(left - right)), x)?;
    if dense.len() <= 2 || !dense.iter().all(Expr::is_constant) {
        return None;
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
        None => polynomial_roots(&dense, Over::Reals)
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
