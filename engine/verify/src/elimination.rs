//! Whether a step of a derivation keeps every solution, in several variables.
//!
//! The earlier line is taken apart into components, on each of which some variables are formulas in
//! the others. `x*y = 2*y` factors into the components `x = 2` and `y = 0`, and the later line
//! `x = 2` fails on the second. Dividing by a coefficient adds the component on which it is zero.
//!
//! A step may divide by an expression that vanishes on no whole component, as from `v = a*t` to
//! `t = v/a`. The reply then lists that divisor among its conditions.

use axiom_algebra::{Domain, decide, factor_list, is_zero, numerator_denominator};
use axiom_core::{Code, Error, Expr, Facts, Func, Result, call, linear_coefficients, notes};
use axiom_eval::Value;
use axiom_solve::region::{Point, Region, holds_at, value_at};

use crate::conditions::{conjuncts, is_implied};
use crate::derivation::Line;
use crate::verdict::describe_point;
use crate::{Judge, Verdict};

const MOST_COMPONENTS: usize = 64;

/// Some of the solutions of a line.
#[derive(Clone, Default)]
struct Component {
    /// The variables that are eliminated, as formulas in the others.
    values: Point,
    /// What must still be zero.
    equations: Vec<Expr>,
    /// What else must hold.
    conditions: Vec<Expr>,
    /// Whether it is only where a coefficient of a larger component vanishes.
    is_degenerate: bool,
}

impl Component {
    /// The components whose union is the solutions of a condition, one for each alternative.
    fn of(condition: &Expr, region: &Region) -> Vec<Self> {
        if let Some((Func::Or, alternatives)) = condition.as_call() {
            return alternatives
                .iter()
                .flat_map(|part| Self::of(part, region))
                .collect();
        }
        let mut component = Self {
            conditions: region.conditions.clone(),
            ..Self::default()
        };
        for part in conjuncts(condition) {
            match part.as_call() {
                Some((Func::Equal, [left, right])) => component.equations.push(left - right),
                _ => component.conditions.push(part.clone()),
            }
        }
        vec![component]
    }

    /// The component with a formula for a variable, whose sign and kind become conditions.
    fn with(&self, x: &Expr, value: &Expr) -> Self {
        let put = |exprs: &[Expr]| exprs.iter().map(|expr| expr.subs(x, value)).collect();
        let values = self
            .values
            .iter()
            .map(|(name, old)| (name.clone(), old.subs(x, value)));
        let mut next = Self {
            values: values.chain([(x.clone(), value.clone())]).collect(),
            equations: put(&self.equations),
            conditions: put(&self.conditions),
            is_degenerate: self.is_degenerate,
        };

        let zero = Expr::zero();
        let whole = call(Func::Equal, [&call(Func::Floor, [value]), value]);
        let facts = [
            (x.is_nonnegative(), zero.at_most(value)),
            (x.is_nonpositive(), value.at_most(&zero)),
            (x.is_nonzero(), value.nonzero()),
            (x.is_integer() && !value.is_integer(), whole),
        ];
        next.conditions
            .extend(facts.into_iter().filter(|fact| fact.0).map(|fact| fact.1));
        next.conditions
            .extend(Domain::of(value).conditions().cloned());
        next
    }

    fn is_empty(&self) -> bool {
        let fails = |need: &Expr| need.is_undefined() || decide(need) == Some(false);
        let has_no_zero = |expr: &Expr| {
            expr.is_undefined()
                || expr.is_nonzero()
                || expr.is_constant() && is_zero(expr) == Some(false)
        };
        self.conditions.iter().any(fails) || self.equations.iter().any(has_no_zero)
    }

    /// Smaller components with the same union, or `None` if no equation can be used.
    fn split(&self) -> Option<Vec<Self>> {
        for (position, equation) in self.equations.iter().enumerate() {
            let mut rest = self.clone();
            rest.equations.remove(position);
            if is_zero(equation) == Some(true) {
                return Some(vec![rest]);
            }
            let and = |added: &[Expr]| Self {
                equations: [added, &rest.equations].concat(),
                ..rest.clone()
            };

            let mut factors = factor_list(&numerator_denominator(equation).0).1;
            factors.retain(|(factor, times)| *times > 0 && !factor.is_nonzero());
            let [(factor, _)] = &factors[..] else {
                return Some(
                    factors
                        .into_iter()
                        .map(|(factor, _)| and(&[factor]))
                        .collect(),
                );
            };
            if let Some(inner) = inside_an_injection(factor) {
                return Some(vec![and(&[inner])]);
            }
            let isolate = |x: &Expr| {
                let (constant, slope) = linear_coefficients(factor, x)?;
                Some((
                    !slope.is_nonzero(),
                    slope.size(),
                    x.clone(),
                    constant,
                    slope,
                ))
            };
            let Some((.., x, constant, slope)) = factor.symbols().iter().filter_map(isolate).min()
            else {
                continue;
            };

            let mut general = rest.with(&x, &(-&constant / &slope));
            general.conditions.push(slope.nonzero());
            let degenerate = Self {
                is_degenerate: true,
                ..and(&[slope, constant])
            };
            return Some(vec![general, degenerate]);
        }
        None
    }
}

/// `u - v`, for `f(u) - f(v)` with a function that takes no real value twice.
fn inside_an_injection(difference: &Expr) -> Option<Expr> {
    let [first, second] = difference.terms() else {
        return None;
    };
    let arguments = |a: &Expr, b: &Expr| match (a.as_call(), b.as_call()) {
        (Some((f, [u])), Some((g, [v]))) => {
            let is_injective = matches!(f, Func::Ln | Func::Sinh | Func::Tanh | Func::Erf)
                || f.is_inverse_trigonometric();
            (f == g && is_injective).then(|| u - v)
        }
        _ => match (a.as_power()?, b.as_power()?) {
            ((p, u), (q, v)) if p == q && (*p == Expr::e() || p.as_i64() > Some(1)) => Some(u - v),
            ((u, p), (v, q)) if p == q && p.as_number().is_some() && !p.is_integer() => Some(u - v),
            _ => None,
        },
    };
    let is_real =
        difference.symbols().iter().all(Expr::is_real) && !difference.contains(&Expr::i());
    let inner = arguments(first, &-second).or_else(|| arguments(&-first, second));
    inner.filter(|_| is_real)
}

fn undecided() -> Error {
    Error::unsolved("a step was neither proved nor refuted")
}

impl Judge<'_, '_> {
    /// Whether every solution of one line in the region solves the other.
    pub(crate) fn by_elimination(
        &mut self,
        from: &Line,
        to: &Line,
        region: &Region,
        fault: &str,
    ) -> Result<Verdict> {
        let (mut open, mut components) = (Component::of(&from.condition, region), Vec::new());
        for _ in 0..4 * MOST_COMPONENTS {
            let Some(component) = open.pop() else { break };
            if component.is_empty() {
                continue;
            }
            match component.split() {
                Some(parts) => open.extend(parts.into_iter().rev()),
                None => components.push(component),
            }
        }
        if !open.is_empty() {
            return Err(undecided());
        }

        let verdict = Verdict::all(components.iter().map(|component| {
            match self.on_component(component, to, region)? {
                Ok(verdict) => Ok(verdict),
                Err(point)
                    if region.admits(&point) && holds_at(&from.condition, &point) == Some(true) =>
                {
                    let text = format!("the solution {} {fault}", describe_point(&point));
                    Ok(Verdict::refuted(text).at(&point))
                }
                Err(_) => Err(undecided()),
            }
        }))?;
        if !verdict.holds {
            return Ok(verdict);
        }
        Ok(Verdict::new(true, verdict.proof, "every solution is kept"))
    }

    /// The verdict that a line holds on a component, or else a point of it at which the line fails.
    fn on_component(
        &mut self,
        component: &Component,
        to: &Line,
        region: &Region,
    ) -> Result<std::result::Result<Verdict, Point>> {
        let is_divisor = |need: &&Expr| matches!(need.as_call(), Some((Func::NotEqual, _)));
        let mut goals = vec![to.condition.subs_all(&component.values)];
        let mut given = component.conditions.clone();
        for need in to.domain.conditions() {
            let there = need.subs_all(&component.values);
            if !is_divisor(&need) {
                goals.push(there);
                continue;
            }
            let divisor = there.children().first().zip(there.children().get(1));
            let vanishes = there.as_bool() == Some(false)
                || there.is_undefined()
                || divisor.is_some_and(|(a, b)| is_zero(&(a - b)) != Some(false));
            if vanishes && component.is_degenerate {
                notes::condition(need);
                return Ok(Ok(Verdict::proved("the later line has no value there")));
            }
            if vanishes {
                goals = vec![false.into()];
                break;
            }
            if !is_implied(&there, &given) {
                notes::condition(need);
                given.push(there);
            }
        }

        // Try points of the component first, so that a refutation has its witness.
        let mut free = region.variables.clone();
        free.retain(|x| component.values.iter().all(|(name, _)| name != x));
        let domain = Domain {
            defined: given.clone(),
            ..Domain::default()
        };
        let complete = |mut point: Point| {
            point.retain(|(x, _)| free.contains(x));
            for (x, formula) in &component.values {
                point.push((x.clone(), value_at(formula, &point)?));
            }
            point.sort();
            let fails = |need| holds_at(need, &point) == Some(false);
            to.domain
                .conditions()
                .chain([&to.condition])
                .any(fails)
                .then_some(point)
        };
        if !component.equations.is_empty() {
            let points = match self.is_multiple(component, &goals, &domain) {
                Some(verdict) => return Ok(Ok(verdict)),
                None => self.finite_solutions(component)?,
            };
            let holds =
                |point: &Point| goals.iter().all(|goal| holds_at(goal, point) == Some(true));
            return match points.iter().find(|point| !holds(point)) {
                Some(point) => complete(point.clone()).map(Err).ok_or_else(undecided),
                None => Ok(Ok(Verdict::proved("every solution is kept"))),
            };
        }
        let part = Region::new(&free.iter().collect::<Vec<_>>(), &domain);
        if let Some(point) = part.points(&goals[0]).find_map(complete) {
            return Ok(Err(point));
        }

        goals.retain(|goal| !is_implied(goal, &given));
        let verdict = Verdict::all(goals.iter().map(|goal| self.always(goal, &domain)));
        match verdict {
            Ok(verdict) if verdict.holds => Ok(Ok(verdict)),
            _ if part.is_empty() => Ok(Ok(Verdict::proved("there is no solution there"))),
            Err(error) if error.code == Code::Timeout => Err(error),
            _ => Err(undecided()),
        }
    }

    /// Proves the goals if the first is a multiple of an equation, and the others always hold.
    fn is_multiple(
        &mut self,
        component: &Component,
        goals: &[Expr],
        domain: &Domain,
    ) -> Option<Verdict> {
        let top = |difference: &Expr| numerator_denominator(difference).0;
        let follows = |goal: &Expr| match goal.as_call() {
            _ if is_implied(goal, &domain.defined) => true,
            Some((Func::Equal, [left, right])) => component.equations.iter().any(|equation| {
                let (quotient, divisor) =
                    numerator_denominator(&(top(&(left - right)) / top(equation)));
                divisor.is_constant() && !quotient.is_undefined()
            }),
            _ => false,
        };
        let proof = "the later equation is a multiple of the earlier one";
        goals
            .iter()
            .flat_map(conjuncts)
            .all(follows)
            .then(|| Verdict::proved(proof))
    }

    /// The solutions of what is left of a component, if they are finitely many.
    fn finite_solutions(&mut self, component: &Component) -> Result<Vec<Point>> {
        let equations = component.equations.iter();
        let equations = equations.map(|equation| call(Func::Equal, [equation, &Expr::zero()]));
        let system = call(
            Func::And,
            equations.chain(component.conditions.iter().cloned()),
        );
        let unknowns = system.symbols();
        if !unknowns.iter().all(|x| x.facts().implies(Facts::REAL)) {
            return Err(undecided());
        }

        let arguments = vec![system.into(), unknowns.clone().into()];
        let found = self
            .evaluator
            .guarded(|evaluator| evaluator.call_verb("solve", arguments));
        let found = found.map_err(|_| undecided())?.value;
        let point = |member: &Value| {
            Ok(unknowns
                .iter()
                .cloned()
                .zip(member.scalar_or_scalars()?)
                .collect())
        };
        found
            .items()
            .map_err(|_| undecided())?
            .iter()
            .map(point)
            .collect()
    }
}
