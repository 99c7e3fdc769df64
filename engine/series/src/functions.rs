//! The series of a function of a series.

use axiom_algebra::{checked_call, refine};
use axiom_core::{
    Constant, Error, Expr, Facts, Func, Number, UnknownFunction, call, derivative, formula, pow,
};

use crate::asymptotic;
use crate::branch::smooth_branch;
use crate::expansion::{Expansion, essential_singularity};
use crate::series::{Outcome, Series};

impl Expansion<'_> {
    pub fn call(&mut self, function: Func, arguments: &[Expr]) -> Outcome<Series> {
        use Func::*;
        let (parameters, last) = arguments.split_at(arguments.len() - 1);
        let rewritten =
            |text: &'static str| formula(text, &[("u", &arguments[0]), ("v", &last[0])]);
        match function {
            Approx => return self.of(&arguments[0]),
            Factorial => return self.of(&rewritten("gamma(u + 1)")),
            Binomial => return self.of(&rewritten("gamma(u + 1)/(gamma(v + 1)*gamma(u - v + 1))")),
            Abs | Sign | Heaviside | Surd | Floor | Ceil | Mod | Min | Max | Piecewise | Atan2
            | Dirac => {
                return match smooth_branch(function, arguments, &mut |part| self.sign_of(part))? {
                    Some(branch) => self.of(&branch),
                    None => self.step(function, arguments),
                };
            }
            Re | Im | Arg | Conj | RootSum => return Err(no_series(function)),
            LambertW if !parameters.is_empty() => return Err(no_series(function)),
            _ if parameters
                .iter()
                .any(|parameter| parameter.contains(self.w))
                || function.is_condition() =>
            {
                return Err(no_series(function));
            }
            _ => {}
        }
        let u = self.of(&last[0])?;
        match function {
            Ln => self.logarithm_of(u),
            _ if function.is_trigonometric() || function.is_hyperbolic() => self.wave(function, &u),
            Acot | Asec | Acsc | Acoth | Asech | Acsch => {
                let texts = [
                    (Acot, "atan(1/u)"),
                    (Asec, "acos(1/u)"),
                    (Acsc, "asin(1/u)"),
                    (Acoth, "atanh(1/u)"),
                    (Asech, "acosh(1/u)"),
                ];
                self.formula(
                    texts
                        .iter()
                        .find(|(known, _)| *known == function)
                        .map_or("asinh(1/u)", |(_, text)| text),
                    &u,
                )
            }
            _ => match self.centre(&u)? {
                Some((centre, rest)) => self.at_finite_point(function, parameters, &centre, &rest),
                None => self.at_infinity(function, &u),
            },
        }
    }

    fn sign_of(&mut self, expr: &Expr) -> Outcome<std::cmp::Ordering> {
        let mut series = self.of(expr)?;
        match self.leading(&mut series)? {
            Some((_, coefficient)) => Ok(self.coefficients.sign(&coefficient)?),
            None => Ok(std::cmp::Ordering::Equal),
        }
    }

    /// `floor(u)` is constant beside a point.
    fn step(&mut self, function: Func, arguments: &[Expr]) -> Outcome<Series> {
        let u = self.of(&arguments[0])?;
        let (centre, _) = self
            .centre(&u)?
            .filter(|_| function == Func::Floor)
            .ok_or_else(essential_singularity)?;
        let below = checked_call(Func::Floor, &[centre])?;
        if !below.is_constant() {
            return Err(no_series(function));
        }
        Ok(Series::constant(
            &below - i64::from(self.sign_of(&(&arguments[0] - &below))?.is_lt()),
        ))
    }

    fn wave(&mut self, function: Func, u: &Series) -> Outcome<Series> {
        let (centre, rest) = self.centre(u)?.ok_or_else(essential_singularity)?;
        let (first, sign) = if function.is_hyperbolic() {
            (Func::Sinh, 1)
        } else {
            (Func::Sin, -1)
        };
        let [odd, even] = rest.waves(sign, self.limit);
        let [sine, cosine] =
            [0, 1].map(|offset| call(Func::ALL[first as usize + offset], [&centre]));
        let zero = Expr::zero();
        let sine_series = even.scaled(&sine, &zero).plus(&odd.scaled(&cosine, &zero));
        let cosine_series = even
            .scaled(&cosine, &zero)
            .plus(&odd.scaled(&(sine * sign), &zero));
        let one = Series::constant(Expr::one());
        let (above, below) = match function as usize - first as usize {
            0 => return Ok(sine_series),
            1 => return Ok(cosine_series),
            2 => (sine_series, cosine_series),
            3 => (cosine_series, sine_series),
            4 => (one, cosine_series),
            _ => (one, sine_series),
        };
        Ok(above.times(&self.power(below, &Expr::int(-1))?, self.limit))
    }

    fn at_infinity(&mut self, function: Func, u: &Series) -> Outcome<Series> {
        let (_, leading) = self
            .leading(&mut u.clone())?
            .ok_or_else(essential_singularity)?;
        let is_positive = self.coefficients.sign(&leading)?.is_gt();
        let text = match (function, is_positive) {
            (Func::Atan, true) => "pi/2 - atan(1/u)",
            (Func::Atan, false) => "-pi/2 - atan(1/u)",
            (Func::Asinh, true) => "ln(u + sqrt(u^2 + 1))",
            (Func::Asinh, false) => "-ln(-u + sqrt(u^2 + 1))",
            (Func::Acosh, true) => "ln(u + sqrt(u^2 - 1))",
            (Func::Atanh, true) => "atanh(1/u) - i*pi/2",
            (Func::Atanh, false) => "atanh(1/u) + i*pi/2",
            (Func::Digamma, true) => {
                let stand_in = self.stand_in(u);
                return self.of(&asymptotic::digamma(&stand_in));
            }
            _ => return Err(essential_singularity().into()),
        };
        self.formula(text, u)
    }

    fn at_finite_point(
        &mut self,
        function: Func,
        parameters: &[Expr],
        centre: &Expr,
        rest: &Series,
    ) -> Outcome<Series> {
        use Func::*;
        let u = Series::constant(centre.clone()).plus(rest);
        let t = Expr::dummy("t", Facts::COMPLEX);
        let applied = call(function, parameters.iter().chain([&t]));
        let is_complex = u
            .terms
            .iter()
            .any(|(_, coefficient)| coefficient.contains(&Expr::i()));
        let at_zero = self.coefficients.is_zero(centre)?;
        let is_pole = |centre: &Expr| centre.is_integer() && centre.is_nonpositive();
        match function {
            Atanh if is_complex || self.coefficients.is_zero(&(pow(centre, 2) - 1))? => {
                self.formula("(ln(1 + u) - ln(1 - u))/2", &u)
            }
            Atan if is_complex => self.formula("i*(ln(1 - i*u) - ln(1 + i*u))/2", &u),
            Asin | Acos | Asinh | Acosh | Polylog | UpperGamma | Ei | Ci | Chi | Li
                if is_complex && !at_zero && centre.is_free_of(&Expr::i()) && !centre.is_one() =>
            {
                Err(no_series(function))
            }
            Li => self.formula("Ei(ln(u))", &u),
            Ei | Ci | Chi if at_zero => {
                let magnitude = if function == Ei && !is_complex {
                    self.formula("abs(u)", &u)?
                } else {
                    u.clone()
                };
                let regular =
                    self.integrated(&(derivative(&applied, &t)? - 1 / &t), &t, &u, rest)?;
                Ok(self
                    .logarithm_of(magnitude)?
                    .plus(&regular)
                    .plus(&Series::constant(Constant::EulerGamma.into())))
            }
            Gamma if is_pole(centre) => self.formula("gamma(u + 1)/u", &u),
            Digamma if is_pole(centre) => self.formula("digamma(u + 1) - 1/u", &u),
            Zeta if centre.is_one() => Ok(self
                .power(rest.clone(), &Expr::int(-1))?
                .plus(&rest.compose(&[Constant::EulerGamma.into()], self.limit))),
            Zeta => Ok(rest.compose(
                &[checked_call(Zeta, std::slice::from_ref(centre))?],
                self.limit,
            )),
            LambertW | Polylog | BesselJ | BesselI | UpperGamma if at_zero => {
                self.at_origin(function, parameters, rest)
            }
            Polylog if centre.is_one() => {
                // The rest is like (1 - u)^(s - 1), perhaps times a logarithm.
                let order = parameters[0]
                    .as_i64()
                    .filter(|&order| order >= 2)
                    .ok_or_else(|| no_series(function))?;
                let regular: Vec<_> = (0..(order - 1).min(2))
                    .map(|k| call(Zeta, [order - k]))
                    .collect();
                Ok(rest.compose(&regular, self.limit))
            }
            _ if function < Factorial
                || (Erf..=FresnelC).contains(&function)
                || function == UpperGamma =>
            {
                let value = refine(&applied.subs(&t, centre))?;
                Ok(self
                    .integrated(&derivative(&applied, &t)?, &t, &u, rest)?
                    .plus(&Series::constant(value)))
            }
            _ => self.by_derivatives(&applied, &t, centre, rest),
        }
    }

    /// The integral of `slope(t)` from the centre of `u` to `u`.
    fn integrated(&mut self, slope: &Expr, t: &Expr, u: &Series, rest: &Series) -> Outcome<Series> {
        if rest.start().is_none() {
            return Ok(rest.clone());
        }
        let stand_in = self.stand_in(u);
        let product = self
            .of(&slope.subs(t, &stand_in))?
            .times(&rest.euler_derivative(), self.limit);
        let (constant, vanishing) = self.centre(&product)?.ok_or_else(essential_singularity)?;
        if self.coefficients.is_zero(&constant)? {
            Ok(vanishing.euler_integral())
        } else {
            Err(essential_singularity().into())
        }
    }

    fn by_derivatives(
        &mut self,
        applied: &Expr,
        t: &Expr,
        centre: &Expr,
        rest: &Series,
    ) -> Outcome<Series> {
        let mut current = applied.clone();
        let mut coefficients = Vec::new();
        for k in 1..=self.limit as i64 {
            coefficients
                .push(refine(&current.subs(t, centre)).map_err(|_| essential_singularity())?);
            current = axiom_core::distribute(&(derivative(&current, t)? / k));
        }
        Ok(rest.compose(&coefficients, self.limit))
    }

    /// Functions whose derivative, as the table writes it, is singular at zero.
    fn at_origin(&mut self, function: Func, parameters: &[Expr], u: &Series) -> Outcome<Series> {
        let order = parameters.first().cloned().unwrap_or_else(Expr::zero);
        let (text, power) = match function {
            Func::LambertW => ("(-k - 1)^k/factorial(k + 1)", Expr::one()),
            Func::Polylog => ("(k + 1)^(-s)", Expr::one()),
            Func::UpperGamma => ("-(-1)^k/(factorial(k)*(s + k))", order.clone()),
            Func::BesselJ => (
                "cos(k*pi/2)/(2^(k + s)*factorial(k/2)*gamma(s + k/2 + 1))",
                order.clone(),
            ),
            _ => (
                "cos(k*pi/2)^2/(2^(k + s)*factorial(k/2)*gamma(s + k/2 + 1))",
                order.clone(),
            ),
        };
        let coefficient = |k: usize| {
            formula(
                text,
                &[("k", &Number::from(k as i64).into()), ("s", &order)],
            )
            .defined()
        };
        let coefficients = (0..self.limit)
            .map(coefficient)
            .collect::<Result<Vec<_>, _>>()
            .map_err(|_| no_series(function))?;
        let scale = if power.is_zero() {
            Series::constant(Expr::one())
        } else {
            self.power(u.clone(), &power)?
        };
        let constant = if function == Func::UpperGamma {
            axiom_core::gamma(order)
        } else {
            Expr::zero()
        };
        Ok(u.compose(&coefficients, self.limit)
            .times(&scale, self.limit)
            .plus(&Series::constant(constant)))
    }

    pub fn unknown(&mut self, function: &UnknownFunction, arguments: &[Expr]) -> Outcome<Series> {
        let [argument] = arguments else {
            return Err(
                Error::unsolved(format!("no series is known for {}", function.name)).into(),
            );
        };
        let u = self.of(argument)?;
        if let Some((centre, rest)) = self.centre(&u)? {
            let t = Expr::dummy("t", Facts::COMPLEX);
            return self.by_derivatives(
                &Expr::unknown(function.clone(), vec![t.clone()]),
                &t,
                &centre,
                &rest,
            );
        }
        let coefficients =
            asymptotic::coefficients(function, self.limit + 2).ok_or_else(essential_singularity)?;
        Ok(self
            .power(u, &Expr::int(-1))?
            .compose(&coefficients, self.limit))
    }
}

fn no_series(function: Func) -> crate::series::Stop {
    Error::unsolved(format!(
        "no series is known for {} at this point",
        function.name()
    ))
    .into()
}
