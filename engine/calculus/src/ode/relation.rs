//! Solutions of the first order that are not formulas for `y`: level curves, and curves with the
//! slope as their parameter. Each is checked by differentiating it.

use axiom_core::{Expr, Func, add, call, notes};

use super::check::Sampling;
use super::{Equation, Found, Problem, note_divisors};
use crate::formal::{slope, vanishes};

impl Problem {
    /// The equations that state a solution, if it passes its check.
    pub(super) fn relation(&self, equation: &Equation, found: &Found) -> Option<Expr> {
        let [y, rate] = &equation.jets[..] else {
            return None;
        };
        if equation.start.is_none() != self.conditions.is_empty() {
            return None;
        }
        let stated = match found {
            Found::Explicit(_) => return None,
            Found::Implicit(relation) => self.level_curve(equation, relation)?,
            Found::Parametric(curve) => self.parametric_curve(equation, curve)?,
        };
        note_divisors(
            &stated,
            &equation.expr,
            &[&equation.constants[..], &equation.jets].concat(),
            &self.x,
        );

        let names = [
            (y, Expr::symbol(&self.names[0])),
            (rate, parameter(equation)),
        ];
        Some(stated.subs_all(&names.map(|(jet, name)| (jet.clone(), name))))
    }

    fn level_curve(&self, equation: &Equation, relation: &Expr) -> Option<Expr> {
        let (x, y, rate) = (&equation.x, &equation.jets[0], &equation.jets[1]);
        let along = -slope(relation, x)? / slope(relation, y)?;
        let residual = equation.expr.subs(rate, &along);
        let (constant, varying): (Vec<_>, Vec<_>) = relation
            .terms()
            .iter()
            .cloned()
            .partition(|term| term.is_free_of(y) && term.is_free_of(x));
        let (constant, varying) = (add(constant), add(varying));

        match &equation.start {
            None => self.confirm(&[varying.clone(), along], &residual)?,
            Some(_) if vanishes(&residual) => {}
            Some((point, values)) => {
                let near = [(x, point), (y, &values[0])].map(|(v, at)| (v.clone(), at + v / 4096));
                let [varying, residual] = [&varying, &residual].map(|part| part.subs_all(&near));
                let values = [varying];
                Sampling::beside_start(&values)
                    .holds(&values, &[residual])
                    .filter(|all| *all)?;
            }
        }
        notes::checked("differentiating the relation gives the equation back");
        notes::warn(format!(
            "the solution is implicit: it could not be solved for {y}"
        ));
        Some(call(Func::Equal, [varying, -constant]))
    }

    fn parametric_curve(&self, equation: &Equation, curve: &[Expr; 2]) -> Option<Expr> {
        let (x, y, rate) = (&equation.x, &equation.jets[0], &equation.jets[1]);
        if equation.start.is_some() {
            return None;
        }
        let along = slope(&curve[1], rate)? / slope(&curve[0], rate)?;
        let values = [(x, &curve[0]), (y, &curve[1]), (rate, &along)];
        let residual = equation
            .expr
            .subs_all(&values.map(|(a, b)| (a.clone(), b.clone())));
        self.confirm(curve, &residual)?;

        notes::checked("the slope of the curve satisfies the equation");
        notes::warn(format!(
            "the solution is a curve whose parameter {} is the slope {y}'",
            parameter(equation)
        ));
        let sides = [(x, &curve[0]), (y, &curve[1])];
        Some(call(
            Func::And,
            sides.map(|(a, b)| call(Func::Equal, [a, b])),
        ))
    }

    /// Succeeds if the `residual` vanishes, and notes it if it does so only in places.
    fn confirm(&self, values: &[Expr], residual: &Expr) -> Option<()> {
        let errors = std::slice::from_ref(residual);
        if !Sampling::anywhere(values).holds(values, errors)? {
            self.note_local();
        }
        Some(())
    }
}

/// A name for the slope that the equation does not use.
fn parameter(equation: &Equation) -> Expr {
    let symbols = [equation.expr.symbols(), vec![equation.x.clone()]].concat();
    let taken: Vec<String> = symbols.iter().map(Expr::to_string).collect();
    let numbered = (1..).map(|serial| format!("p{serial}"));
    let mut names = ["p".to_owned()].into_iter().chain(numbered);
    let name = names.find(|name| !taken.contains(name));
    Expr::symbol(&name.expect("names do not end"))
}
