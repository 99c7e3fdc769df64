//! `a*u_s + b*u_v + c*u = f`, by the method of characteristics.
//!
//! Along a curve with `dv/ds = b/a` the equation is an ordinary linear one for `u`. Its constant is
//! an arbitrary function of the constant that labels the curve. `u_t + 2*u_x = 0` has the curves
//! `x = 2*t + c`, and so the solution `F(x - 2*t)`.
//!
//! Source: Courant and Hilbert, Methods of Mathematical Physics II, chapter II.

use axiom_algebra::{normal, note_nonzero, simplify};
use axiom_core::{Expr, Facts, Kind, UnknownFunction, linear_coefficients, notes};
use axiom_solve::untested_zeros;

use super::{Problem, continuous_integral, may_jump};
use crate::formal::exponential;
use crate::ode::first_integral;

impl Problem {
    pub(super) fn by_characteristics(&self) -> Option<Expr> {
        let speeds = [self.coefficient([1, 0]), self.coefficient([0, 1])];
        let (along, given) = match &self.conditions[..] {
            [] => (usize::from(!speeds[1].is_zero()), None),
            [given] if given.orders == [0, 0] => (given.fixed, Some(given)),
            _ => return None,
        };
        let (s, v) = (&self.variables[along], &self.variables[1 - along]);
        let speed = Some(&speeds[along]).filter(|speed| !speed.is_zero())?;
        note_nonzero(&speed.split_factors(s).0.split_factors(v).0);

        let label = first_integral(&normal(&(&speeds[1 - along] / speed)), s, v)?;
        if may_jump(&label, s) || may_jump(&label, v) {
            return None;
        }
        let (decay, source) = (self.coefficient([0, 0]) / speed, &self.forcing / speed);
        let constant = Expr::dummy("c", Facts::REAL);
        let curves = untested_zeros(&(&label - &constant), v, &[0]).unwrap_or_default();
        let on_curve = |expr: &Expr| match expr.contains(v) {
            true => Some(simplify(&expr.subs(v, curves.last()?))),
            false => Some(expr.clone()),
        };

        // On one curve, u is scale*(amplitude + gain).
        let (decay, source) = (on_curve(&decay)?, on_curve(&source)?);
        let scale = exponential(&continuous_integral(&-decay, s)?);
        let gain = continuous_integral(&simplify(&(source / &scale)), s)?;
        let amplitude = match given {
            None => self.arbitrary_function(&label),
            Some(given) => (on_curve(&given.value)? / &scale - &gain).subs(s, &given.at),
        };

        let solution = (scale * (amplitude + gain)).subs(&constant, &label);
        let solution = notes::quietly(|| simplify(&solution)).defined().ok()?;
        self.note_divisors(&solution);
        Some(solution)
    }

    /// `F(argument)`, under a name that the problem does not use.
    fn arbitrary_function(&self, argument: &Expr) -> Expr {
        let parts = self.terms.iter().map(|(_, c)| c).chain([&self.forcing]);
        let is_taken = |name: &String| {
            let is_named = |node: &Expr| match node.kind() {
                Kind::Unknown(function, _) => *function.name == **name,
                _ => node
                    .as_symbol()
                    .is_some_and(|symbol| *symbol.name == **name),
            };
            *name == self.name || parts.clone().any(|part| part.any(&is_named))
        };
        let mut names = ["F".to_owned()]
            .into_iter()
            .chain((1..).map(|k| format!("F{k}")));
        let name = names
            .find(|name| !is_taken(name))
            .expect("names do not end");

        // A line is written without fractions.
        let is_line = self
            .variables
            .iter()
            .all(|v| linear_coefficients(argument, v).is_some());
        let (above, below) = axiom_algebra::numerator_denominator(argument);
        let is_scaled = is_line && self.variables.iter().all(|v| below.is_free_of(v));
        let function = UnknownFunction {
            name: name.into(),
            orders: vec![0],
        };
        Expr::unknown(
            function,
            vec![if is_scaled { above } else { argument.clone() }],
        )
    }

    /// Notes the parameters that the solution divides by.
    pub(super) fn note_divisors(&self, solution: &Expr) {
        let [x, y] = &self.variables;
        crate::ode::note_divisors(solution, &self.forcing, std::slice::from_ref(y), x);
    }
}
