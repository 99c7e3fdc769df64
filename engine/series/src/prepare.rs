//! Brings an expression into the form that Gruntz's algorithm needs: smooth, with all growth in
//! exponentials.
//!
//! What oscillates is replaced by a variable that is known only to lie between -1 and 1. A limit
//! that is found without knowing more holds uniformly, and so holds for the oscillation.

use axiom_algebra::{Domain, checked_call, decide};
use axiom_core::function::{Asymptotic, Cut, SeriesMethod};
use axiom_core::{
    Constant, Error, Expr, Facts, Func, Kind, Result, call, cos, exp, formula, ln, notes,
    real_and_imaginary, sin,
};

use crate::asymptotic;
use crate::branch::{holds, smooth_branch};
use crate::cuts::may_be_complex;
use crate::expansion::note_nonzero;
use crate::gruntz::Gruntz;

/// The stand-ins for the sine and cosine of an angle that grows without bound.
pub(crate) struct Oscillation {
    angle: Expr,
    pub sine: Expr,
    pub cosine: Expr,
}

fn complex_argument(function: Func) -> Error {
    Error::unsolved(format!(
        "no limit is known for {} of this complex argument",
        function.name()
    ))
}

impl Gruntz {
    /// An expression that is equal for every large `x`, in the form that the algorithm needs.
    pub fn prepare(&mut self, expr: &Expr) -> Result<Expr> {
        if expr.is_free_of(&self.x) {
            return expr.clone().defined();
        }
        if let Some(known) = self.prepared.get(expr) {
            return Ok(known.clone());
        }

        let prepared = match expr.kind() {
            Kind::Call(function, arguments) => self.prepare_call(*function, arguments)?,
            Kind::Power([base, exponent]) if base.is(Constant::E) => {
                self.prepare_exponential(exponent)?
            }
            Kind::Power([base, exponent]) if exponent.contains(&self.x) => {
                if base.is_free_of(&self.x) {
                    note_nonzero(base);
                }
                self.prepare_exponential(&(exponent * ln(base)))?
            }
            _ => expr.with_children(
                expr.children()
                    .iter()
                    .map(|child| self.prepare(child))
                    .collect::<Result<_>>()?,
            ),
        };

        let prepared = prepared.defined()?;
        self.require_bounded(&prepared)?;
        self.prepared.insert(expr.clone(), prepared.clone());
        Ok(prepared)
    }

    /// An oscillation must keep clear of poles: `tan(x)/x` has no limit, although the tangent is
    /// "constant" here.
    fn require_bounded(&mut self, prepared: &Expr) -> Result<()> {
        if !self.oscillates(prepared) {
            return Ok(());
        }
        for factor in prepared.factors() {
            let mut domain = Domain::default();
            match factor.kind() {
                Kind::Power([base, exponent])
                    if !exponent.is_positive() && self.oscillates(base) =>
                {
                    self.sign(base)?;
                }
                Kind::Call(Func::Ln, inner) if self.oscillates(factor) => {
                    self.sign(&inner[0])?;
                }
                Kind::Call(function, arguments) if self.oscillates(factor) => {
                    domain.add_call(*function, arguments)
                }
                _ => {}
            }
            if !domain.defined.is_empty() {
                return Err(Error::unsolved(
                    "the expression oscillates, and may pass through poles",
                ));
            }
        }
        Ok(())
    }

    /// False if a prepared expression holds a constant that is not real, or ends up outside its
    /// real domain.
    fn stays_real(&mut self, prepared: &Expr) -> bool {
        if prepared.is_real() {
            return true;
        }
        // Complex parameters are generic, and so keep clear of cuts.
        let is_complex_constant = |node: &Expr| node.is_constant() && may_be_complex(node);
        if prepared.any(&is_complex_constant) {
            return false;
        }
        Domain::of(prepared).real.iter().all(|condition| {
            if condition.is_free_of(&self.x) {
                return decide(condition) != Some(false);
            }
            notes::quietly(|| holds(condition, &mut |part| self.sign(part))).unwrap_or(true)
        })
    }

    fn prepare_exponential(&mut self, exponent: &Expr) -> Result<Expr> {
        let exponent = self.prepare(exponent)?;
        if exponent.is_free_of(&Expr::i()) {
            return Ok(exp(exponent));
        }
        // The parts without i are real, even where their structure does not show it.
        let unit = Expr::dummy("i", Facts::COMPLEX);
        let parts = axiom_core::linear_coefficients(&exponent.subs(&Expr::i(), &unit), &unit)
            .or_else(|| real_and_imaginary(&exponent));
        match parts {
            Some((re, im)) => Ok(exp(re) * self.prepare(&(cos(&im) + Expr::i() * sin(&im)))?),
            None => Ok(exp(exponent)),
        }
    }

    fn prepare_call(&mut self, function: Func, arguments: &[Expr]) -> Result<Expr> {
        use Func::*;
        let last = &arguments[arguments.len() - 1];
        let is_complex = last.contains(&Expr::i());
        let needs_real = matches!(function, Abs | Sign | Re | Conj | Floor | Ceil | Heaviside);
        if needs_real && !is_complex && !last.is_real() {
            let u = self.prepare(last)?;
            if !self.stays_real(&u) {
                return Err(complex_argument(function));
            }
        }

        let row = function.row();
        let rewritten = match function {
            Abs if is_complex => Some("sqrt(re(u)^2 + im(u)^2)"),
            Sign if is_complex => Some("u/abs(u)"),
            Re | Conj if !is_complex => Some("u"),
            Li => Some(row.definition),
            _ => (row.series == SeriesMethod::Rewrite).then_some(row.definition),
        };
        if let Some(text) = rewritten {
            return self.prepare(&function.instantiate(text, arguments));
        }

        let branch = smooth_branch(function, arguments, &mut |part| {
            self.prepare(part).and_then(|part| self.sign(&part))
        });
        match branch {
            Ok(Some(branch)) => self.prepare(&branch),
            Ok(None) => self.prepare_smooth(function, arguments),
            // |u| has no one branch where u oscillates, but it is u times a bounded quantity.
            Err(_) if function == Abs && !self.bounded.is_empty() => {
                Ok(self.new_bounded() * self.prepare(last)?)
            }
            Err(_) if function == Sign && !self.bounded.is_empty() => Ok(self.new_bounded()),
            Err(error) => Err(error),
        }
    }

    /// A call of `floor`, or of a function with no cases.
    fn prepare_smooth(&mut self, function: Func, arguments: &[Expr]) -> Result<Expr> {
        let (last, parameters) = arguments.split_last().expect("a function has arguments");
        if parameters
            .iter()
            .any(|parameter| parameter.contains(&self.x))
        {
            if function.row().series == SeriesMethod::Regular {
                // The series refuses an argument that does not tend to a regular point.
                let prepared = arguments.iter().map(|argument| self.prepare(argument));
                return Ok(call(function, prepared.collect::<Result<Vec<_>>>()?));
            }
            return Err(Error::unsolved(format!(
                "no limit is known for {} in its first argument",
                function.name()
            )));
        }

        let u = self.prepare(last)?;
        if function == Func::Ln {
            let is_negative = !u.is_positive()
                && self.stays_real(&u)
                && self.sign(&u).is_ok_and(|sign| sign.is_lt());
            return Ok(if is_negative {
                ln(-u) + Expr::i() * Expr::pi()
            } else {
                ln(u)
            });
        }

        let target = self.limit(&u)?;
        if target.is_infinite() {
            return self.prepare_at_infinity(function, parameters, &u, &target);
        }
        if function != Func::Floor {
            return Ok(call(function, parameters.iter().chain([&u])));
        }

        let below = checked_call(Func::Floor, &[target])?;
        if !below.is_constant() {
            return Err(Error::unsolved(
                "the limit of this floor depends on its parameters",
            ));
        }
        Ok(&below - i64::from(self.sign(&(u - &below))?.is_lt()))
    }

    /// A call whose last argument `u` tends to `target`, which is infinite.
    fn prepare_at_infinity(
        &mut self,
        function: Func,
        parameters: &[Expr],
        u: &Expr,
        target: &Expr,
    ) -> Result<Expr> {
        let quotients = ["s", "c", "s/c", "c/s", "1/c", "1/s"];
        if function.is_hyperbolic() {
            let (sine, cosine) = ((exp(u) - exp(-u)) / 2, (exp(u) + exp(-u)) / 2);
            return self.prepare(&formula(
                function.select(quotients),
                &[("s", &sine), ("c", &cosine)],
            ));
        }
        if let (Func::Polylog, Some(order @ 2..=64)) =
            (function, parameters.first().and_then(Expr::as_i64))
        {
            return self.prepare(&asymptotic::inverted_polylog(order, u));
        }

        let direction = target.subs(&Expr::infinity(), &Expr::one());
        let is_rightward = target.is_positive()
            || matches!(function, Func::Gamma | Func::Digamma | Func::Polygamma)
                && real_and_imaginary(&direction).is_some_and(|(re, _)| re.is_positive());
        // An expansion on the real line says nothing about the side of a cut, or about an angle
        // that is not real.
        let row = function.row();
        let follows_cut = row.cut != Cut::None
            && !is_rightward
            && !matches!(row.asymptotics[1], Asymptotic::Identity(_));
        let needs_real = follows_cut || function.is_trigonometric() || function == Func::Floor;
        if !target.is_real() && !is_rightward || needs_real && !self.stays_real(u) {
            return Err(complex_argument(function));
        }

        if function.is_trigonometric() {
            let (sine, cosine) = self.oscillation(u)?;
            return Ok(formula(
                function.select(quotients),
                &[("s", &sine), ("c", &cosine)],
            ));
        }
        if function == Func::Floor {
            return Ok(u - (self.new_bounded() + 1) / 2);
        }
        match asymptotic::at_infinity(function, parameters, u, is_rightward, &mut || {
            self.new_bounded()
        }) {
            Some(rewritten) => self.prepare(&rewritten),
            None => Ok(call(function, parameters.iter().chain([u]))),
        }
    }

    /// A fresh stand-in, assumed to lie between -1 and 1.
    fn new_bounded(&mut self) -> Expr {
        let quantity = Expr::dummy("oscillation", Facts::REAL);
        notes::assume(formula("-1 <= u", &[("u", &quantity)]));
        notes::assume(formula("u <= 1", &[("u", &quantity)]));
        self.bounded.push(quantity.clone());
        quantity
    }

    /// The sine and cosine of a growing angle. Angles that stay a finite distance apart share their
    /// stand-ins.
    fn oscillation(&mut self, angle: &Expr) -> Result<(Expr, Expr)> {
        for index in 0..self.oscillations.len() {
            let offset = angle - &self.oscillations[index].angle;
            if self.limit(&offset).is_ok_and(|limit| !limit.is_infinite()) {
                let Oscillation { sine, cosine, .. } = &self.oscillations[index];
                return Ok((
                    sine * cos(&offset) + cosine * sin(&offset),
                    cosine * cos(&offset) - sine * sin(&offset),
                ));
            }
        }
        let (sine, cosine) = (self.new_bounded(), self.new_bounded());
        self.oscillations.push(Oscillation {
            angle: angle.clone(),
            sine: sine.clone(),
            cosine: cosine.clone(),
        });
        Ok((sine, cosine))
    }
}
