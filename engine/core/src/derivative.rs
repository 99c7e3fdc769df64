//! Differentiation with respect to a real variable. A result holds wherever the derivative exists.

use rustc_hash::FxHashMap;

use crate::{Error, Expr, Func, Kind, Result, abs, add, call, distribute, ln, mul, notes, pow};

/// The derivative in `variable`. Fails where no formula is known, as for `zeta`.
pub fn derivative(expr: &Expr, variable: &Expr) -> Result<Expr> {
    Differentiator {
        variable,
        done: FxHashMap::default(),
    }
    .run(expr)
}

/// The derivative of this order. From the second on, products are multiplied out.
pub fn nth_derivative(expr: &Expr, variable: &Expr, order: u64) -> Result<Expr> {
    let mut current = expr.clone();
    for round in 0..order {
        if current.is_zero() {
            break;
        }
        if round > 0 {
            // Like terms must meet, or the size doubles with each round.
            current = distribute(&current);
        }
        current = derivative(&current, variable)?;
    }
    Ok(if order > 1 {
        distribute(&current)
    } else {
        current
    })
}

struct Differentiator<'a> {
    variable: &'a Expr,
    done: FxHashMap<Expr, Expr>,
}

impl Differentiator<'_> {
    fn run(&mut self, expr: &Expr) -> Result<Expr> {
        if expr.is_free_of(self.variable) {
            return Ok(if expr.is_undefined() {
                expr.clone()
            } else {
                Expr::zero()
            });
        }
        if expr == self.variable {
            return Ok(Expr::one());
        }
        if let Some(known) = self.done.get(expr) {
            return Ok(known.clone());
        }

        let (rule, result) = match expr.kind() {
            Kind::Sum(terms) => {
                let slopes = terms.iter().map(|term| self.run(term));
                ("sum rule", add(slopes.collect::<Result<Vec<_>>>()?))
            }
            Kind::Product(factors) => self.product(factors)?,
            Kind::Power([base, exponent]) => self.power(expr, base, exponent)?,
            Kind::Call(function, arguments) => {
                ("chain rule", self.call(expr, *function, arguments)?)
            }
            Kind::Unknown(function, arguments) => {
                let chain = self.chain(arguments, |index| {
                    let mut raised = function.clone();
                    raised.orders[index] += 1;
                    Ok(Expr::unknown(raised, arguments.clone()))
                });
                ("chain rule", chain?)
            }
            _ => unreachable!("a leaf is the variable or is free of it"),
        };

        notes::step(rule, expr, &result);
        self.done.insert(expr.clone(), result.clone());
        Ok(result)
    }

    fn product(&mut self, factors: &[Expr]) -> Result<(&'static str, Expr)> {
        let others = |skipped: usize| {
            Ok(mul(factors[..skipped]
                .iter()
                .chain(&factors[skipped + 1..])
                .cloned()))
        };
        let varying = factors
            .iter()
            .filter(|factor| factor.contains(self.variable))
            .count();
        let rule = if varying > 1 {
            "product rule"
        } else {
            "constant multiple rule"
        };
        Ok((rule, self.chain(factors, others)?))
    }

    fn power(
        &mut self,
        power: &Expr,
        base: &Expr,
        exponent: &Expr,
    ) -> Result<(&'static str, Expr)> {
        if exponent.is_free_of(self.variable) {
            let slope = mul([exponent.clone(), pow(base, exponent - 1), self.run(base)?]);
            Ok(("power rule", slope))
        } else if base.is_free_of(self.variable) {
            let slope = mul([power.clone(), ln(base), self.run(exponent)?]);
            Ok(("exponential rule", slope))
        } else {
            let logarithmic = self.run(exponent)? * ln(base) + exponent * self.run(base)? / base;
            Ok(("logarithmic differentiation", power * logarithmic))
        }
    }

    /// The sum over the arguments of `partial(index)` times the argument's derivative.
    fn chain(
        &mut self,
        arguments: &[Expr],
        partial: impl Fn(usize) -> Result<Expr>,
    ) -> Result<Expr> {
        let mut terms = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            if argument.contains(self.variable) {
                terms.push(partial(index)? * self.run(argument)?);
            }
        }
        Ok(add(terms))
    }

    /// The derivative of whichever argument of `min` or `max` wins.
    fn extreme(&mut self, function: Func, arguments: &[Expr]) -> Result<Expr> {
        let (first, rest) = (&arguments[0], call(function, &arguments[1..]));
        let sides = if function == Func::Min {
            [first, &rest]
        } else {
            [&rest, first]
        };
        let first_wins = call(Func::Less, sides);
        Ok(call(
            Func::Piecewise,
            [first_wins, self.run(first)?, self.run(&rest)?],
        ))
    }

    fn piecewise(&mut self, arguments: &[Expr]) -> Result<Expr> {
        let branch = |part: &Expr| {
            if part.is_condition() {
                Ok(part.clone())
            } else {
                self.run(part)
            }
        };
        let branches = arguments.iter().map(branch).collect::<Result<Vec<_>>>()?;
        Ok(call(Func::Piecewise, branches))
    }

    /// The chain rule, with the table's partial derivatives where they are enough.
    fn call(&mut self, whole: &Expr, function: Func, arguments: &[Expr]) -> Result<Expr> {
        let first = &arguments[0];
        let with_first = |first: Expr| {
            call(
                function,
                std::iter::once(first).chain(arguments[1..].iter().cloned()),
            )
        };
        let may_be_complex =
            || first.contains(&Expr::i()) || first.symbols().iter().any(|symbol| !symbol.is_real());

        Ok(match function {
            // ln|u| is the usual antiderivative of u'/u, and should differentiate back to exactly
            // that.
            Func::Ln
                if let Some(inner) = first.argument_of(Func::Abs).filter(|_| !may_be_complex()) =>
            {
                self.run(inner)? / inner
            }
            Func::Abs if may_be_complex() => {
                call(Func::Re, [call(Func::Conj, [first]) * self.run(first)?]) / whole
            }
            Func::Sign if may_be_complex() => self.run(&(first / abs(first)))?,
            Func::Arg => call(Func::Im, [self.run(first)? / first]),
            Func::Re | Func::Im | Func::Conj if self.variable.is_real() => {
                with_first(self.run(first)?)
            }
            Func::Approx => with_first(self.run(first)?),

            Func::LambertW => self.run(first)? / (crate::exp(whole) * (whole + 1)),
            Func::Min | Func::Max => self.extreme(function, arguments)?,
            Func::Piecewise => self.piecewise(arguments)?,
            Func::RootSum if first.is_free_of(self.variable) => {
                let term = self.run(&arguments[2])?;
                call(function, [first, &arguments[1], &term])
            }
            Func::Trajectory => {
                let raised = call(function, [first, &(&arguments[1] + 1), &arguments[2]]);
                raised * self.run(&arguments[2])?
            }
            _ if function.is_relation() => {
                call(function, [self.run(first)?, self.run(&arguments[1])?])
            }

            _ => self.chain(arguments, |index| {
                function.partial(index, arguments).ok_or_else(|| {
                    let name = function.name();
                    Error::unsolved(format!("no formula is known for this derivative of {name}"))
                })
            })?,
        })
    }
}
