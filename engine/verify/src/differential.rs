//! Claimed solutions of differential equations and recurrences, whose constants may be named and
//! placed in any way.
//!
//! A general solution solves the equation, has enough independent constants, and reaches every
//! initial value that the solver's own does. `C^2*exp(x)` solves `y' = y`, but never reaches -1.

use axiom_algebra::{Domain, Matrix, is_zero};
use axiom_core::{
    Condition, Error, Expr, Func, Result, budget, call, derivative, notes, nth_derivative,
};
use axiom_eval::Value;
use axiom_grammar::{Comparison, Node, Syntax};
use axiom_solve::families::Family;
use axiom_solve::region::{Point, Region, members, value_at};
use axiom_solve::system_root_near;

use crate::claim::verb_of;
use crate::solution::parts;
use crate::verdict::{brief, describe_point};
use crate::{Judge, Method, Proof, Verdict};

/// One formula for each unknown function.
type Branch = Vec<Expr>;

/// A call of `desolve`, taken apart.
struct Problem {
    /// The functions, each with its highest order.
    unknowns: Vec<(String, usize)>,
    /// The equations and the initial or boundary conditions, as a list.
    equations: Node,
    variable: Option<String>,
}

impl Problem {
    fn read(first: &Node, rest: &[Node]) -> Self {
        let mut equations = parts(first).to_vec();
        let mut named = Vec::new();
        for argument in rest {
            let argument = argument.as_keyword().map_or(argument, |(_, value)| value);
            for part in parts(argument) {
                match &part.syntax {
                    Syntax::Compare(..) => equations.push(part.clone()),
                    // An entry of a dictionary, `y(0): 1`.
                    Syntax::Range(place, value) => {
                        let rest = vec![(Comparison::Equal, (**value).clone())];
                        equations.push(Node::new(Syntax::Compare(place.clone(), rest), part.span));
                    }
                    _ => named.extend(part.head()),
                }
            }
        }

        let equations = Node::new(Syntax::List(equations), first.span);
        let mut unknowns = unknown_functions(&equations);
        let position = |name: &str| named.iter().position(|given| *given == name);
        unknowns.sort_by_key(|(name, _)| position(name).unwrap_or(usize::MAX));
        let is_variable = |name: &&&str| unknowns.iter().all(|(unknown, _)| unknown != **name);
        Self {
            variable: named.iter().find(is_variable).map(|name| name.to_string()),
            unknowns,
            equations,
        }
    }

    /// The explicit solutions that a value lists, if that is what it is.
    fn branches(&self, value: &Value) -> Option<Vec<Branch>> {
        let branches = match value {
            Value::Set(items) | Value::List(items) if self.unknowns.len() == 1 => {
                items.iter().map(Value::scalar_or_scalars).collect()
            }
            _ => value.scalar_or_scalars().map(|only| vec![only]),
        };
        let branches: Vec<Branch> = branches.ok()?;
        let fit = branches
            .iter()
            .all(|branch| branch.len() == self.unknowns.len());
        (fit && !branches.is_empty()).then_some(branches)
    }

    fn constants(&self, branch: &[Expr], x: &Expr) -> Vec<Expr> {
        let mut symbols = Value::list(branch).symbols();
        let is_variable = |symbol: &Expr| symbol.to_string() == x.to_string();
        symbols
            .retain(|symbol| !is_variable(symbol) && !self.equations.mentions(&symbol.to_string()));
        symbols
    }

    /// The functions and their derivatives below the order of the equations.
    fn state(&self, branch: &[Expr], x: &Expr) -> Result<Vec<Expr>> {
        let mut state = Vec::new();
        for (formula, (_, order)) in branch.iter().zip(&self.unknowns) {
            for step in 0..*order {
                state.push(nth_derivative(formula, x, step as u64)?);
            }
        }
        Ok(state)
    }

    /// The derivatives of the state in the constants.
    fn jacobian(&self, branch: &[Expr], x: &Expr) -> Result<Vec<Vec<Expr>>> {
        let constants = self.constants(branch, x);
        let row = |entry: &Expr| constants.iter().map(|c| derivative(entry, c)).collect();
        self.state(branch, x)?.iter().map(row).collect()
    }
}

impl Judge<'_, '_> {
    /// Judges a claimed result of `desolve`.
    pub(crate) fn general_solution(&mut self, call: &Node, claimed: &Node) -> Result<Verdict> {
        let Some((_, [first, rest @ ..])) = verb_of(call) else {
            return Err(Error::bad_argument("desolve needs an equation"));
        };
        let problem = Problem::read(first, rest);
        let value = self.side(claimed)?.value;
        let found = self.evaluator.guarded(|evaluator| {
            evaluator.scoped(|evaluator| {
                budget::attempt(budget::FIRST_ORDER_METHOD, || evaluator.value(call))?
            })
        });
        let (found, when) =
            found.map_or((None, Vec::new()), |found| (Some(found.value), found.when));
        let is_as_found = found
            .as_ref()
            .is_some_and(|found| are_the_same(found, &value));

        let Some(branches) = problem.branches(&value) else {
            if is_as_found {
                return Ok(Verdict::proved(
                    "this is the solution that the solver finds",
                ));
            }
            let count = problem.unknowns.len();
            return Err(Error::unsolved(format!(
                "the claim must give {count} explicit functions"
            )));
        };
        let (mut verdicts, mut x) = (Vec::new(), Expr::zero());
        for branch in &branches {
            let names = problem.unknowns.iter().map(|(name, _)| name.clone());
            let solution: Vec<(String, Expr)> = names.zip(branch.iter().cloned()).collect();
            let verdict;
            (verdict, x) =
                self.solves(&solution, problem.variable.as_deref(), &problem.equations)?;
            verdicts.push(Ok(verdict));
        }
        let verdict = Verdict::all(verdicts)?;
        if !verdict.holds {
            if is_as_found {
                return Err(Error::unsolved(
                    "this solves the equation only on part of the line",
                ));
            }
            return Ok(verdict);
        }

        // Where the solver's formula fails for a parameter, the claimed one may lose a constant.
        let own = found.as_ref().and_then(|found| problem.branches(found));
        let mut variables = vec![x.clone()];
        variables.extend(
            own.iter()
                .flatten()
                .flat_map(|own| problem.constants(own, &x)),
        );
        let is_on_parameters = |condition: &Condition| {
            condition.predicate().is_some() && !variables.iter().any(|x| condition.restricts(x))
        };
        self.evaluator
            .keep(when.into_iter().filter(is_on_parameters));
        if is_as_found {
            return Ok(verdict);
        }
        let generality = self.generality(&problem, &branches, own.as_deref(), &x)?;
        Ok(if generality.holds {
            verdict.resting_on(generality)
        } else {
            generality
        })
    }

    /// Judges whether some solutions are all that there are. `own` are the solver's.
    fn generality(
        &mut self,
        problem: &Problem,
        branches: &[Branch],
        own: Option<&[Branch]>,
        x: &Expr,
    ) -> Result<Verdict> {
        let undecided = || Error::unsolved("this solves the equation, but may not be general");
        let freedom = match own {
            Some(own) => own
                .iter()
                .map(|own| problem.constants(own, x).len())
                .max()
                .unwrap_or(0),
            None => {
                let orders = problem.unknowns.iter().map(|(_, order)| order + 1);
                orders
                    .sum::<usize>()
                    .saturating_sub(parts(&problem.equations).len())
            }
        };
        if freedom == 0 {
            if own.is_some_and(|own| own.len() > branches.len()) {
                return Ok(Verdict::refuted(
                    "this solves the problem, but so does another function",
                ));
            }
            return Ok(Verdict::proved("no constant is left free"));
        }

        // The constants are independent if the Jacobian of the state in them has enough rank.
        let (mut rank, mut is_affine) = (0, true);
        for branch in branches {
            let (constants, rows) = (problem.constants(branch, x), problem.jacobian(branch, x)?);
            is_affine &= rows
                .iter()
                .flatten()
                .all(|entry| constants.iter().all(|c| entry.is_free_of(c)));
            if !constants.is_empty() {
                rank = rank.max(notes::quietly(|| Matrix::new(rows)?.rank())?);
            }
        }
        if rank < freedom {
            return Ok(Verdict::refuted(format!(
                "this solves the equation, but the general solution has {freedom} independent \
                 constants; to check one solution, write y = … satisfies …"
            )));
        }
        if is_affine && own.is_none_or(|own| own.len() == 1) {
            return Ok(Verdict::proved("its constants give every initial value"));
        }
        if own.is_some_and(|own| own.len() > branches.len()) && is_affine {
            return Err(undecided());
        }
        let verdict = self.coverage(problem, branches, own.ok_or_else(undecided)?, x)?;
        if verdict.holds && self.method == Method::Symbolic {
            return Err(undecided());
        }
        Ok(verdict)
    }

    /// Looks for initial values that the solver's solutions take, and the claimed ones do not.
    fn coverage(
        &mut self,
        problem: &Problem,
        branches: &[Branch],
        own: &[Branch],
        x: &Expr,
    ) -> Result<Verdict> {
        let undecided = || Error::unsolved("this solves the equation, but may not be general");
        let (mut reached, mut missed) = (0, Vec::new());
        for own in own {
            let own: Branch = own
                .iter()
                .map(|formula| with_variable(formula, x))
                .collect();
            let (state, constants) = (problem.state(&own, x)?, problem.constants(&own, x));
            let region = Region::new(
                &state.iter().chain([x]).collect::<Vec<_>>(),
                &Domain::default(),
            );
            for point in scattered_points(&region, x, &constants) {
                let values: Option<Vec<Expr>> =
                    state.iter().map(|entry| value_at(entry, &point)).collect();
                let values = values.ok_or_else(undecided)?;
                let place: Point = point
                    .into_iter()
                    .filter(|(name, _)| !constants.contains(name))
                    .collect();

                let mut outcomes = Vec::new();
                for branch in branches {
                    let formulas = problem.state(branch, x)?;
                    let pairs = formulas.iter().zip(&values);
                    let gaps: Vec<Expr> = pairs
                        .map(|(formula, value)| formula.subs_all(&place) - value)
                        .collect();
                    outcomes.push(has_real_zero(&gaps, &problem.constants(branch, x)));
                }
                if outcomes.contains(&Some(true)) {
                    reached += 1;
                } else if outcomes.contains(&None) {
                    return Err(undecided());
                } else {
                    missed.push((place, values));
                }
            }
        }

        // One solution alone may be a singular one, which a general solution need not hold.
        match &missed[..] {
            [] if reached >= 4 => {
                let explanation = format!("its constants give each of {reached} initial values");
                Ok(Verdict::new(true, Proof::Sampled, explanation))
            }
            [(place, values), _, ..] => Ok(Verdict::refuted(format!(
                "this solves the equation, but no real constants give the solution that is {} \
                 at {}",
                brief(&values[0]),
                describe_point(place)
            ))
            .at(place)),
            _ => Err(undecided()),
        }
    }

    /// Judges a claimed result of `rsolve` that has constants. `None` if the true one has none.
    pub(crate) fn general_sequence(
        &mut self,
        call: &Node,
        claimed: &Node,
    ) -> Result<Option<Verdict>> {
        let (found, claimed) = (self.side(call)?.value, self.side(claimed)?.value);
        let is_constant = |x: &Expr| !call.mentions(&x.to_string());
        let index = sequence_index(call);
        let count = found.symbols().iter().filter(|x| is_constant(x)).count() as i64;
        let (Some(index), 1.., Ok(own), Ok(formula)) =
            (index, count, found.scalar(), claimed.scalar())
        else {
            return Ok(None);
        };

        // The first terms fix the constants, and then the general term must agree.
        let n = Expr::symbol_with(
            index,
            axiom_core::Facts::INTEGER.and(axiom_core::Facts::POSITIVE),
        );
        let family = |formula: &Expr| {
            let formula = with_variable(formula, &n);
            let mut terms: Vec<Expr> = (1..=count + 1)
                .map(|k| formula.subs(&n, &k.into()))
                .collect();
            let constants: Vec<Expr> = formula.symbols().into_iter().filter(is_constant).collect();
            terms.push(formula);
            [Family::new(&terms, &[], &constants, &[])]
        };
        let verdict = self.equal_families(&family(own), &family(formula), &Domain::default())?;
        Ok(Some(self.with_correct(
            verdict.within("as sets of sequences"),
            &found,
        )))
    }
}

/// The `n` of `a(n + 1)` in a call of `rsolve`.
pub(crate) fn sequence_index(call: &Node) -> Option<&str> {
    let mut index = None;
    call.walk(&mut |node| {
        if let (None, Some((_, [argument]))) = (verb_of(node), node.as_call()) {
            argument.walk(&mut |part| index = index.or(part.name()));
        }
    });
    index
}

/// The formula with `x` for the symbol of that name.
fn with_variable(formula: &Expr, x: &Expr) -> Expr {
    let name = x.to_string();
    formula.replace(&mut |node| (*node.as_symbol()?.name == *name).then(|| x.clone()))
}

/// Whether two values are the same formulas, constants and all.
fn are_the_same(a: &Value, b: &Value) -> bool {
    let [a, b] = [a, b].map(|value| {
        let mut formulas = Vec::new();
        value.for_each_expr(&mut |expr| formulas.extend(Value::from(expr).difference().ok()));
        formulas
    });
    a.len() == b.len()
        && a.iter()
            .zip(&b)
            .all(|(a, b)| is_zero(&(a - b)) == Some(true))
}

/// Points at which the constants have both signs and several sizes.
fn scattered_points(region: &Region, x: &Expr, constants: &[Expr]) -> Vec<Point> {
    let sizes = [
        (7, 3),
        (-7, 3),
        (2, 7),
        (-2, 7),
        (-31, 3),
        (31, 3),
        (-1, 23),
        (1, 23),
    ];
    let point = |turn: usize| -> Point {
        let value = |name: &Expr| match constants.iter().position(|constant| constant == name) {
            Some(place) => {
                let (top, bottom) = sizes[(turn + place * (turn / 2)) % sizes.len()];
                Expr::ratio(top, bottom)
            }
            None if name == x => Expr::ratio(1, 2),
            None => Expr::int(2),
        };
        region
            .variables
            .iter()
            .map(|name| (name.clone(), value(name)))
            .collect()
    };
    (0..sizes.len())
        .map(point)
        .filter(|point| region.admits(point))
        .collect()
}

/// Whether real values of the unknowns make all the expressions zero.
fn has_real_zero(exprs: &[Expr], unknowns: &[Expr]) -> Option<bool> {
    let equations = exprs
        .iter()
        .map(|expr| call(Func::Equal, [expr, &Expr::zero()]));
    let equations: Vec<Expr> = equations.collect();
    let solve = |condition: &Expr| {
        let [unknown] = &condition.symbols()[..] else {
            return axiom_algebra::decide(condition);
        };
        let set = Region::new(&[condition], &Domain::default()).solve(condition, unknown)?;
        Some(members(&set, unknown).is_some())
    };
    if exprs.iter().any(|expr| expr.contains(&Expr::i())) {
        return None;
    }
    if unknowns.len() < 2 {
        return solve(&call(Func::And, equations));
    }

    let is_found = |start: i64| {
        let starts: Vec<Expr> = (0..unknowns.len() as i64)
            .map(|k| Expr::ratio(start + k, 2))
            .collect();
        let search = || notes::quietly(|| system_root_near(exprs, unknowns, &starts)).is_ok();
        budget::attempt(budget::FIND_BREAKPOINTS, search) == Ok(true)
    };
    if exprs.len() == unknowns.len() && [1, -3, 4, -8].into_iter().any(is_found) {
        return Some(true);
    }
    // A combination of the equations in one unknown may show that there is no solution.
    let is_impossible = |expr: &Expr| {
        let expr = axiom_algebra::normal(expr);
        solve(&call(Func::Equal, [expr, Expr::zero()])) == Some(false)
    };
    let combined = unknowns.iter().filter_map(|unknown| {
        let (constant, slope) = axiom_core::linear_coefficients(&exprs[0], unknown)?;
        let is_fixed = slope.is_constant() && is_zero(&slope) == Some(false);
        is_fixed.then(|| exprs[exprs.len() - 1].subs(unknown, &(-constant / slope)))
    });
    exprs
        .iter()
        .cloned()
        .chain(combined)
        .any(|expr| is_impossible(&expr))
        .then_some(false)
}

/// The functions that are differentiated in the equations, each with its highest order.
pub(crate) fn unknown_functions(equations: &Node) -> Vec<(String, usize)> {
    let mut unknowns: Vec<(String, usize)> = Vec::new();
    let mut note =
        |name: &str, order: usize| match unknowns.iter_mut().find(|(known, _)| known == name) {
            Some((_, highest)) => *highest = order.max(*highest),
            None => unknowns.push((name.to_owned(), order)),
        };
    equations.walk(&mut |node| match (&node.syntax, verb_of(node)) {
        _ if let Some(name) = node.head()
            && name.ends_with('\'') =>
        {
            note(name.trim_end_matches('\''), name.matches('\'').count())
        }
        (_, Some(("diff", [function, by @ ..]))) if let Some(name) = function.head() => note(
            name,
            by.last()
                .and_then(|count| count.to_string().parse().ok())
                .unwrap_or(by.len()),
        ),
        _ => {}
    });
    unknowns
}
