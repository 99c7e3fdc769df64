//! Substitutions that the equation itself suggests: a function of `y` that it holds, powers of
//! the variables, or an argument that mixes them.

use axiom_algebra::{expand_angles, normal, split_logarithm};
use axiom_core::{Expr, Facts, Func, expand, formula, pow};
use axiom_solve::untested_zeros;

use super::{Field, Method};
use crate::formal::slope;
use crate::ode::powers::PowerQuotient;

/// A new unknown as a function of `u`, and the inverse.
const FUNCTIONS: &[[&str; 2]] = &[
    ["ln(u)", "exp(u)"],
    ["exp(u)", "ln(u)"],
    ["sin(u)", "asin(u)"],
    ["cos(u)", "acos(u)"],
    ["tan(u)", "atan(u)"],
    ["tan(u/2)", "2*atan(u)"],
];

/// The methods that are tried after a substitution.
const CLASSICAL: &[Method] = &[
    Field::bernoulli,
    Field::separable,
    Field::scaled,
    Field::riccati,
    Field::centred,
    Field::chini,
    |field| field.swapped().bernoulli(),
];

impl Field {
    /// The equation may be Bernoulli's or Riccati's in a function of `y` that it holds.
    pub(super) fn in_function_of_y(&self) -> Option<Expr> {
        let is_transcendental = |node: &Expr| {
            node.as_exp()
                .is_some_and(|exponent| exponent.contains(&self.y))
                || node.as_call().is_some() && node.contains(&self.y)
        };
        if !self.f.any(&is_transcendental) {
            return None;
        }

        let u = Expr::dummy("u", Facts::REAL);
        let positive = Expr::dummy("x", Facts::POSITIVE);
        let changed = |[forward, back]: &[&'static str; 2]| {
            let forward = formula(forward, &[("u", &self.y)]);
            let rate = (slope(&forward, &self.y)? * &self.f).subs_all(&[
                (self.y.clone(), formula(back, &[("u", &u)])),
                (self.x.clone(), positive.clone()),
            ]);
            let split = rate.rewrite(&mut |node| node.argument_of(Func::Ln).map(split_logarithm));
            let f = normal(&expand_angles(&split));
            Some((Field::new(f, &positive, &u), forward))
        };
        let fields: Vec<(Field, Expr)> = FUNCTIONS.iter().filter_map(changed).collect();

        let methods: [Method; 2] = [Field::bernoulli, Field::riccati];
        methods.iter().find_map(|method| {
            fields.iter().find_map(|(field, forward)| {
                let back = [
                    (u.clone(), forward.clone()),
                    (positive.clone(), self.x.clone()),
                ];
                Some(field.by_any(&[*method])?.subs_all(&back))
            })
        })
    }

    /// If `x*y'/y` is a function of `x^j` and `y^k`, those are the new variables.
    pub(super) fn in_powers(&self) -> Option<Expr> {
        let fold = |expr: &Expr, variable: &Expr| {
            let [positive, power] = ["u", "t"].map(|name| Expr::dummy(name, Facts::POSITIVE));
            let quotient = PowerQuotient::of(&expr.subs(variable, &positive), &positive)?;
            let step = quotient.step()?;
            Some((quotient.in_power(&step, &power)?, power, step))
        };
        let folded = |expr: Expr, variable: &Expr| {
            fold(&expr, variable).unwrap_or_else(|| (expr, variable.clone(), Expr::one()))
        };
        let (elasticity, v, k) = folded(&self.x * &self.f / &self.y, &self.y);
        let (elasticity, t, j) = folded(elasticity, &self.x);
        if j.is_one() && k.is_one() {
            return None;
        }

        let field = Field::new(normal(&(elasticity * &k * &v / (&j * &t))), &t, &v);
        let conserved = field
            .by_any(CLASSICAL)
            .or_else(|| field.by_any(&[Field::along_line, Field::abel]))?;
        Some(conserved.subs_all(&[(v, pow(&self.y, k)), (t, pow(&self.x, j))]))
    }

    /// Takes the argument of a function or a root as the new unknown.
    pub(super) fn in_argument(&self) -> Option<Expr> {
        let mut arguments = Vec::new();
        self.f.walk(&mut |node| {
            if node.as_call().is_some()
                || node.as_power().is_some_and(|(_, e)| e.as_i64().is_none())
            {
                arguments.extend(node.children().iter().cloned());
            }
        });
        arguments.retain(|argument| argument.contains(&self.y) && *argument != self.y);
        arguments.sort();
        arguments.dedup();

        let u = Expr::dummy("u", Facts::POSITIVE);
        arguments.iter().find_map(|argument| {
            let rate = slope(argument, &self.x)? + slope(argument, &self.y)? * &self.f;
            let back = untested_zeros(&(argument - &u), &self.y, &[0])
                .ok()?
                .pop()?;
            let in_u = rate.subs(argument, &u).subs(&self.y, &back);
            let plain = in_u.rewrite(&mut |node| node.as_call().map(|_| node.map_children(expand)));
            let field = Field::new(normal(&plain).defined().ok()?, &self.x, &u);
            let conserved = field
                .by_any(CLASSICAL)
                .or_else(|| field.by_any(&[Field::in_function_of_y, Field::in_powers]))?;
            Some(conserved.subs(&u, argument))
        })
    }
}
