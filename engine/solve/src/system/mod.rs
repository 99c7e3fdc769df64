//! Systems of equations.
//!
//! Linear systems go to elimination, and polynomial systems with finitely many solutions to Gröbner
//! bases. The rest are reduced one unknown at a time, with a branch for each factor and for each
//! pivot that may vanish.

mod exponents;
mod finite;
mod logarithms;

use std::cell::Cell;

use axiom_algebra::{
    Domain, Matrix, Over, Ring, exact, factor_list, is_zero, normal, note_nonzero, simplify,
    split_logarithm,
};
use axiom_core::{
    Condition, Error, Expr, Facts, Func, Result, add, budget, call, coefficients, derivative,
    linear_coefficients, mul, notes,
};
use axiom_numeric::enclose;
use axiom_poly::{MPoly, RatFun};

use crate::candidates::Search;
use crate::check::{check_candidates, searched};
use crate::integers::{is_whole, whole_members};
use crate::problem::has_complex_roots;
use crate::real::in_real_terms;
use crate::truth::{assumed_of, conjuncts, difference, is_equation, is_root, residual};
use crate::{Span, family_index};

pub(crate) use exponents::by_exponents;
pub(crate) use finite::vanishes_at_solution;

const MAX_DEPTH: usize = 60;

/// Values for some of the unknowns, in terms of the others.
type Assignment = Vec<(Expr, Expr)>;

/// The solutions of a conjunction, each in the order of the `unknowns`. Conditions other than
/// equations filter them. An unknown that is left free stands for itself.
pub fn solve_system(condition: &Expr, unknowns: &[Expr], over: Over) -> Result<Vec<Vec<Expr>>> {
    Ok(solve_system_fully(condition, unknowns, over)?.points)
}

/// The solutions of a system.
pub(crate) struct Found {
    pub points: Vec<Vec<Expr>>,
    /// Whether roots of a polynomial were left out because they are not real.
    pub omits_complex: bool,
}

/// As [`solve_system`], with what was left out.
pub(crate) fn solve_system_fully(condition: &Expr, unknowns: &[Expr], over: Over) -> Result<Found> {
    // Fresh unknowns have no facts. What was assumed of the given ones is tested on the candidates.
    let is_real = over == Over::Reals;
    let facts = if is_real { Facts::REAL } else { Facts::COMPLEX };
    let fresh = |unknown: &Expr| {
        Expr::dummy(
            unknown.as_symbol().map_or("x", |symbol| &symbol.name),
            facts,
        )
    };
    let plain: Vec<Expr> = unknowns.iter().map(fresh).collect();
    let index = family_index(&[std::slice::from_ref(condition), unknowns].concat());
    let parts = unknowns
        .iter()
        .flat_map(assumed_of)
        .chain([exact(condition)]);
    let mut condition = call(Func::And, parts)
        .subs_all(&assign(unknowns, &plain))
        .defined()?;
    if is_real {
        condition = in_real_terms(&condition);
    }

    let domain = Domain::of(&condition);
    let guards = domain
        .defined
        .iter()
        .chain(domain.real.iter().filter(|_| is_real));
    let guarded = call(Func::And, guards.chain([&condition]));
    let solver = Solver {
        unknowns: &plain,
        over,
        index,
        omits_complex: Cell::new(false),
    };
    let found = searched(|| solver.candidates(&condition)).or_else(|error| {
        match logarithms::without_logarithms(&condition, &plain).filter(|_| is_real) {
            Some(consequence) => searched(|| solver.candidates(&consequence)).or(Err(error)),
            None => Err(error),
        }
    })?;
    let mut candidates = found.value;
    if is_real {
        let members = |family: Vec<Expr>| {
            isolated_members(&family, &plain, &solver.index, &guarded)
                .unwrap_or_else(|| vec![family])
        };
        candidates = candidates.into_iter().flat_map(members).collect();
    }

    let mut solutions = check_candidates(candidates, &found.when, &plain, &guarded, is_real)?;
    keep_whole(&mut solutions, unknowns);
    drop_special_cases(&mut solutions, &plain, over);
    sort_points(&mut solutions);

    let back = assign(&plain, unknowns);
    for value in solutions.iter_mut().flatten() {
        *value = value.subs_all(&back);
    }
    Ok(Found {
        points: solutions,
        omits_complex: solver.omits_complex.get(),
    })
}

/// Rising by each coordinate in turn. The order is only for show.
fn sort_points(points: &mut [Vec<Expr>]) {
    let key = |value: &Expr| {
        let middle = enclose(value, 128).ok()?.re.middle();
        Some(rug::float::OrdFloat::from(rug::Float::with_val(80, middle)))
    };
    points.sort_by_cached_key(|point| point.iter().map(key).collect::<Vec<_>>());
}

fn assign(unknowns: &[Expr], values: &[Expr]) -> Assignment {
    unknowns
        .iter()
        .cloned()
        .zip(values.iter().cloned())
        .collect()
}

/// Drops the solutions in which an integer unknown has another value, and notes where that is not
/// known.
fn keep_whole(solutions: &mut Vec<Vec<Expr>>, unknowns: &[Expr]) {
    let is_whole = |value: &Expr| value.is_constant().then(|| is_whole(value).ok())?;
    for (position, unknown) in unknowns
        .iter()
        .enumerate()
        .filter(|(_, unknown)| unknown.is_integer())
    {
        solutions.retain(|solution| is_whole(&solution[position]) != Some(false));
        if solutions
            .iter()
            .any(|solution| is_whole(&solution[position]).is_none())
        {
            notes::condition(Condition::in_words(
                format!("only where {unknown} is an integer"),
                solutions.iter().flatten(),
            ));
        }
    }
}

/// A branch may find a special case of a solution that has free unknowns.
fn drop_special_cases(solutions: &mut Vec<Vec<Expr>>, unknowns: &[Expr], over: Over) {
    let covers = |general: &[Expr], special: &[Expr]| {
        let values = assign(unknowns, special);
        // A formula may reach the point only through a radical that is not real there.
        let is_in_domain = |formula: &Expr| {
            Domain::of(formula).real.iter().all(|need| {
                let is_own = unknowns.iter().any(|unknown| need.contains(unknown));
                !is_own || residual(need, &values).is_ok_and(|left| left.as_bool() == Some(true))
            })
        };
        general != special
            && !general.iter().all(Expr::is_constant)
            && (over == Over::Complexes || general.iter().all(is_in_domain))
            && general
                .iter()
                .zip(special)
                .all(|(a, b)| is_zero(&(a.subs_all(&values) - b)) == Some(true))
    };
    while let Some(position) = solutions
        .iter()
        .position(|special| solutions.iter().any(|general| covers(general, special)))
    {
        solutions.remove(position);
    }
}

/// The members of a family with one free unknown or index, if only finitely many are real and meet
/// the condition.
fn isolated_members(
    family: &[Expr],
    unknowns: &[Expr],
    index: &Expr,
    condition: &Expr,
) -> Option<Vec<Vec<Expr>>> {
    let symbols = axiom_algebra::ranked_symbols(family);
    let [free] = &symbols[..] else { return None };
    let values = assign(unknowns, family);
    let mut domain = Domain::default();
    for value in family.iter() {
        domain.add_all_of(value);
    }

    let open = residual(condition, &values)
        .ok()
        .filter(|_| unknowns.contains(free) || free == index)?;
    let needs = call(Func::And, domain.conditions().chain([&open]));
    let set = notes::quietly(|| crate::solve_real(&needs, free))
        .ok()
        .filter(|set| set.index.is_none())?;
    let points = if free == index {
        whole_members(&set.spans)
    } else {
        set.points()
    };
    Some(
        points?
            .iter()
            .map(|point| {
                family
                    .iter()
                    .map(|value| simplify(&value.subs(free, point)))
                    .collect()
            })
            .collect(),
    )
}

/// The conjunctions whose union is the condition, splitting only on alternatives that hold an
/// equation.
fn alternatives(condition: &Expr) -> Vec<Vec<Expr>> {
    conjuncts(condition)
        .iter()
        .fold(vec![Vec::new()], |prefixes, part| {
            budget::charge(prefixes.len() as u64 * 10);
            let options = match part.as_call() {
                Some((Func::Or, options)) if part.any(&is_equation) => {
                    options.iter().flat_map(alternatives).collect()
                }
                _ => vec![vec![part.clone()]],
            };
            prefixes
                .iter()
                .flat_map(|prefix| options.iter().map(|option| [&prefix[..], option].concat()))
                .collect()
        })
}

struct Solver<'a> {
    unknowns: &'a [Expr],
    over: Over,
    index: Expr,
    omits_complex: Cell<bool>,
}

impl Solver<'_> {
    fn involved(&self, expr: &Expr) -> Vec<&Expr> {
        self.unknowns
            .iter()
            .filter(|unknown| expr.contains(unknown))
            .collect()
    }

    fn unsolved() -> Error {
        Error::unsolved("no method finds all the solutions of this system")
            .with_hint("for one numerical solution, try fsolve(equations, unknowns, starts)")
    }

    /// Candidates for every alternative of the condition, each in the order of the unknowns.
    fn candidates(&self, condition: &Expr) -> Result<Vec<Vec<Expr>>> {
        let value_of = |unknown: &Expr, assignment: &Assignment| {
            let value = unknown.subs_all(assignment);
            if value.is_constant() && self.over == Over::Complexes {
                normal(&value)
            } else {
                simplify(&value)
            }
        };

        let mut candidates = Vec::new();
        for alternative in alternatives(condition) {
            let equations: Vec<Expr> = alternative
                .iter()
                .filter(|part| is_equation(part))
                .map(difference)
                .collect();
            if equations.is_empty() && alternative.iter().any(|part| part.as_bool().is_none()) {
                return Err(Error::unsolved(
                    "inequalities in several unknowns describe a region, which cannot be listed",
                )
                .with_hint("solve for one unknown, or use minimize or maximize"));
            }
            for assignment in self.solve(equations, 0)? {
                candidates.push(
                    self.unknowns
                        .iter()
                        .map(|unknown| value_of(unknown, &assignment))
                        .collect(),
                );
            }
        }
        Ok(candidates)
    }

    /// Candidates that include every solution of `equations = 0`.
    fn solve(&self, equations: Vec<Expr>, depth: usize) -> Result<Vec<Assignment>> {
        if depth > MAX_DEPTH {
            return Err(Self::unsolved());
        }
        if equations.iter().any(Expr::is_undefined) {
            return Ok(Vec::new());
        }
        let equations: Vec<Expr> = equations
            .iter()
            .map(|equation| self.in_logarithms(equation))
            .collect();
        if let Some(solved) = self.linear(&equations) {
            return solved;
        }

        let mut factored: Vec<Vec<Expr>> = Vec::new();
        for equation in &equations {
            let vanishes = if equation.is_constant() {
                is_root(equation)?
            } else {
                is_zero(equation) == Some(true)
            };
            let factors = factor_list(equation)
                .1
                .into_iter()
                .filter(|(factor, times)| *times > 0 && !factor.is_nonzero());
            let (factors, parameters): (Vec<_>, Vec<_>) = factors
                .map(|(factor, _)| factor)
                .partition(|f| !self.involved(f).is_empty());
            if !vanishes && !factored.contains(&factors) {
                for part in parameters.iter() {
                    note_nonzero(part);
                }
                factored.push(factors);
            }
        }
        if factored.iter().any(Vec::is_empty) {
            return Ok(Vec::new());
        }

        let mut equations: Vec<Expr> = factored
            .iter()
            .map(|factors| mul(factors.clone()))
            .collect();
        if let Some(solved) = self.finite(&equations)? {
            return Ok(solved);
        }
        if let Some(position) = factored.iter().position(|factors| factors.len() > 1) {
            let branch = |factor: &Expr| {
                equations[position] = factor.clone();
                self.solve(equations.clone(), depth + 1)
            };
            return Ok(factored[position]
                .iter()
                .map(branch)
                .collect::<Result<Vec<_>>>()?
                .concat());
        }

        equations.sort_by_key(|equation| (self.involved(equation).len(), equation.size()));
        if equations.is_empty() {
            Ok(vec![Vec::new()])
        } else {
            self.eliminate(&equations, depth)
        }
    }

    /// An equation between two products of positive powers, as `2^x*3^y = 12`, becomes one between
    /// their logarithms.
    fn in_logarithms(&self, equation: &Expr) -> Expr {
        let logarithm = |side: &Expr| {
            let of_factor = |factor: &Expr| {
                let (base, exponent) = factor.base_and_exponent();
                (base.is_positive() && base.is_constant()).then(|| exponent * split_logarithm(base))
            };
            side.factors()
                .iter()
                .map(of_factor)
                .collect::<Option<Vec<_>>>()
                .map(add)
        };

        let [first, second] = equation.terms() else {
            return equation.clone();
        };
        let sides = logarithm(first)
            .zip(logarithm(&-second))
            .or_else(|| logarithm(&-first).zip(logarithm(second)));
        let applies = self.over == Over::Reals && self.involved(equation).len() > 1;
        sides
            .filter(|_| applies)
            .map_or_else(|| equation.clone(), |(left, right)| left - right)
    }

    /// `None` unless every equation is linear in all the unknowns.
    fn linear(&self, equations: &[Expr]) -> Option<Result<Vec<Assignment>>> {
        let row = |equation: &Expr| {
            let (mut rest, mut row) = (equation.clone(), Vec::new());
            for unknown in self.unknowns {
                let mut dense = coefficients(&rest, unknown)
                    .filter(|dense| dense.len() <= 2)?
                    .into_iter();
                rest = dense.next().unwrap_or_else(Expr::zero);
                let slope = dense.next().unwrap_or_else(Expr::zero);
                if !self.involved(&slope).is_empty() {
                    return None;
                }
                row.push(slope);
            }
            Some((row, -rest))
        };

        let (rows, sides): (Vec<_>, Vec<_>) = equations
            .iter()
            .map(row)
            .collect::<Option<_>>()
            .filter(|_| !equations.is_empty())?;
        let solved = Matrix::new(rows).and_then(|matrix| matrix.solve(&sides, self.unknowns));
        Some(solved.map(|values| {
            values
                .into_iter()
                .map(|values| {
                    // An unknown that stays free may yet get its value from an earlier step.
                    let pairs = self.unknowns.iter().cloned().zip(values);
                    pairs.filter(|(unknown, value)| unknown != value).collect()
                })
                .collect()
        }))
    }

    /// `None` unless the equations are polynomials over the rationals, with finitely many
    /// solutions.
    fn finite(&self, equations: &[Expr]) -> Result<Option<Vec<Assignment>>> {
        let present: Vec<Expr> = self
            .unknowns
            .iter()
            .filter(|u| equations.iter().any(|e| e.contains(u)))
            .cloned()
            .collect();
        let mut ring = Ring::with_generators(present.clone());
        let polys: Option<Vec<MPoly>> = equations
            .iter()
            .map(|equation| Some(ring.convert(equation)?.numerator().clone()))
            .collect();

        let Some(polys) = polys.filter(|polys| {
            ring.generators().len() == present.len() && polys.len() >= present.len().max(1)
        }) else {
            return Ok(None);
        };
        let solutions = finite::solutions(&polys, present.len(), self.over)?;
        Ok(solutions.map(|found| {
            self.omits_complex
                .update(|earlier| earlier || found.omits_complex);
            found
                .points
                .into_iter()
                .map(|values| present.iter().cloned().zip(values).collect())
                .collect()
        }))
    }

    /// Solves the other equations with `value` for `unknown`.
    fn given(
        &self,
        unknown: &Expr,
        value: &Expr,
        others: &[Expr],
        depth: usize,
    ) -> Result<Vec<Assignment>> {
        if let Some(equation) = others.first() {
            notes::step(
                "substitute",
                &call(Func::Equal, [unknown, value]),
                &call(Func::Equal, [equation.subs(unknown, value), Expr::zero()]),
            );
        }
        let mut solutions = self.solve(
            others
                .iter()
                .map(|other| other.subs(unknown, value))
                .collect(),
            depth + 1,
        )?;
        for solution in solutions.iter_mut() {
            solution.push((unknown.clone(), value.subs_all(solution)));
        }
        Ok(solutions)
    }

    /// The candidates for one unknown of one equation, with the other unknowns as parameters. Then
    /// come the expressions in those at whose zeros there may be more.
    fn values_of(&self, equation: &Expr, unknown: &Expr) -> Result<(Vec<Expr>, Vec<Expr>)> {
        let mut search = Search::new(unknown, self.over, &Span::whole_line(), &self.index);
        let is_alone = self.involved(equation).len() == 1;
        let found = if is_alone {
            notes::guarded(|| search.zeros(equation))
        } else {
            notes::quietly(|| notes::guarded(|| search.zeros(equation)))
        };
        let values = found.value?;
        let is_second_family =
            equation.contains(&self.index) && equation.calls(Func::is_trigonometric);
        if search.has_plateau || is_second_family {
            return Err(Self::unsolved());
        }
        if is_alone && self.over == Over::Reals && has_complex_roots(equation, unknown) {
            self.omits_complex.set(true);
        }

        let mut exceptions = Vec::new();
        if search.has_hidden_roots && !is_alone {
            exceptions.push(derivative(equation, unknown)?);
        }
        let symbols = equation.symbols();
        for condition in found.when {
            if !self.unknowns.iter().any(|other| condition.restricts(other)) {
                notes::condition(condition);
            } else if condition.is_exception() {
                let restored = condition.at(&assign(&symbols, &symbols));
                exceptions.extend(restored.predicate().map(difference));
            }
        }
        exceptions.dedup();
        Ok((values, exceptions))
    }

    /// Removes one unknown: by an equation that holds no other, by one that is linear in it, by a
    /// resultant, or by solving for it with the others as parameters.
    fn eliminate(&self, equations: &[Expr], depth: usize) -> Result<Vec<Assignment>> {
        let without =
            |position: usize| [&equations[..position], &equations[position + 1..]].concat();
        let through = |position: usize, unknown: &Expr| {
            let (values, exceptions) = self.values_of(&equations[position], unknown)?;
            let branches = values
                .iter()
                .map(|value| self.given(unknown, value, &without(position), depth));
            let mut solutions = branches.collect::<Result<Vec<_>>>()?.concat();
            for exception in exceptions {
                solutions
                    .extend(self.solve([equations, &[exception]].concat(), depth + MAX_DEPTH / 4)?);
            }

            // Two families would need two indices.
            let has_family = values.iter().any(|value| value.contains(&self.index));
            let has_other_angle = |other: &Expr| {
                other.any(&|node| {
                    node.calls(Func::is_trigonometric)
                        && self.involved(node).iter().any(|u| *u != unknown)
                        && node.as_call().is_some()
                })
            };
            if has_family && without(position).iter().any(has_other_angle) {
                Err(Self::unsolved())
            } else {
                Ok(solutions)
            }
        };
        if let [only] = self.involved(&equations[0])[..] {
            return through(0, only);
        }

        let pairs = || {
            (0..equations.len()).flat_map(|position| {
                self.involved(&equations[position])
                    .into_iter()
                    .map(move |u| (position, u))
            })
        };

        let pivots = pairs().filter_map(|(position, unknown)| {
            Some((
                position,
                unknown,
                linear_coefficients(&equations[position], unknown)?,
            ))
        });

        if let Some((position, unknown, (constant, slope))) =
            pivots.min_by_key(|(.., (_, slope))| (self.involved(slope).len(), slope.size()))
        {
            let mut solutions =
                self.given(unknown, &(-&constant / &slope), &without(position), depth)?;
            if self.involved(&slope).is_empty() {
                note_nonzero(&slope);
            } else {
                solutions.extend(self.solve(
                    [without(position), vec![slope, constant]].concat(),
                    depth + 1,
                )?);
            }
            return Ok(solutions);
        }
        if let Some(reduced) = self.by_resultant(equations) {
            return self.solve(reduced, depth + 1);
        }

        // Solving with parameters is generic, so it is safe only where the unknown stands apart
        // from the others.
        let is_apart = |&(position, unknown): &(usize, &Expr)| {
            self.involved(&equations[position].split_terms(unknown).1)
                .len()
                == 1
        };
        let leads_plainly = |&(position, unknown): &(usize, &Expr)| {
            coefficients(&equations[position], unknown)
                .is_some_and(|dense| dense.len() == 3 && self.involved(&dense[2]).is_empty())
        };
        let mut choices = pairs().filter(|pair| is_apart(pair) || leads_plainly(pair));
        choices
            .find_map(|(position, unknown)| notes::tentatively(|| through(position, unknown).ok()))
            .ok_or_else(Self::unsolved)
    }

    /// Adds the resultant of two equations in an unknown, or in a radical, if that leaves one with
    /// fewer unknowns.
    fn by_resultant(&self, equations: &[Expr]) -> Option<Vec<Expr>> {
        let mut ring = Ring::fitted(equations);
        let values: Vec<RatFun> = equations
            .iter()
            .map(|equation| ring.convert(equation))
            .collect::<Option<_>>()?;
        let fewest = self.involved(&equations[0]).len();
        let pairs =
            (0..values.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let mut options =
            pairs.flat_map(|(a, b)| values[a].variables().into_iter().map(move |at| (a, b, at)));
        options.find_map(|(a, b, at)| {
            if !values[b].contains(at) || self.involved(&ring.generators()[at]).is_empty() {
                return None;
            }
            let resultant =
                ring.polynomial(&values[a].numerator().resultant(values[b].numerator(), at));
            (!resultant.is_zero() && self.involved(&resultant).len() < fewest)
                .then(|| [equations, &[resultant]].concat())
        })
    }
}
