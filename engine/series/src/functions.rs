//! The series of a function of a series, by the method that its row in the function table names.

use std::cmp::Ordering;

use axiom_algebra::{checked_call, decide, refine};
use axiom_core::function::{Asymptotic, AtZero, Cut, SeriesMethod, instantiate};
use axiom_core::{
    Constant, Error, Expr, Facts, Func, Number, UnknownFunction, call, derivative, formula, notes,
    pow,
};

use crate::asymptotic;
use crate::branch::smooth_branch;
use crate::expansion::{Expansion, essential_singularity};
use crate::gruntz::HELD_EXPONENTIAL;
use crate::series::{Outcome, Series};

impl Expansion<'_> {
    /// The series of `function(arguments)`.
    pub fn call(&mut self, function: Func, arguments: &[Expr]) -> Outcome<Series> {
        let row = function.row();
        match row.series {
            SeriesMethod::None => return Err(no_series(function)),
            SeriesMethod::Rewrite => {
                return self.of(&function.instantiate(row.definition, arguments));
            }
            SeriesMethod::Regular => return self.at_regular_point(function, arguments),
            SeriesMethod::SmoothBranch => {
                return match smooth_branch(function, arguments, &mut |part| self.sign_of(part))? {
                    Some(branch) => self.of(&branch),
                    None => self.step(function, arguments),
                };
            }
            _ => {}
        }

        // The other methods expand in the last argument alone.
        let (last, parameters) = arguments.split_last().expect("a function has arguments");
        let is_lower_lambert = function == Func::LambertW && !parameters.is_empty();
        if is_lower_lambert
            || parameters
                .iter()
                .any(|parameter| parameter.contains(self.w))
        {
            return Err(no_series(function));
        }

        self.note_real_argument(row.cut, last)?;
        let u = self.of(last)?;
        match row.series {
            SeriesMethod::Logarithm => self.logarithm_of(u),
            SeriesMethod::SineAndCosine => self.trigonometric(function, &u),
            SeriesMethod::Compose => self.row_formula(row.definition, parameters, &u),
            _ => match self.centre(&u)? {
                Some((centre, rest)) => self.at_finite_point(function, parameters, &centre, &rest),
                None => self.at_infinity(function, parameters, &u),
            },
        }
    }

    /// Expands a formula of the function table, with a series as the last argument.
    fn row_formula(
        &mut self,
        text: &'static str,
        parameters: &[Expr],
        last: &Series,
    ) -> Outcome<Series> {
        let arguments = [parameters, &[self.stand_in(last)]].concat();
        self.of(&instantiate(text, &arguments))
    }

    /// The sign that an expression has for every small enough `w`.
    fn sign_of(&mut self, expr: &Expr) -> Outcome<Ordering> {
        let mut series = self.of(expr)?;
        if self.complex.contains(expr) && self.side_of_real_axis(&series)?.is_ne() {
            return Err(Error::unsolved("a value that is not real has no sign").into());
        }
        match self.leading(&mut series)? {
            Some((_, coefficient)) => Ok(self.coefficients.sign(&coefficient)?),
            None => Ok(Ordering::Equal),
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

    /// A trigonometric or hyperbolic function, by the addition theorems at the centre of `u`.
    fn trigonometric(&mut self, function: Func, u: &Series) -> Outcome<Series> {
        use Func::*;
        let (centre, rest) = self.centre(u)?.ok_or_else(essential_singularity)?;
        let (pair, sign) = if function.is_hyperbolic() {
            ([Sinh, Cosh], 1)
        } else {
            ([Sin, Cos], -1)
        };

        let [odd, even] = rest.sine_and_cosine(sign, self.limit);
        let [sine, cosine] = pair.map(|function| call(function, [&centre]));
        let zero = Expr::zero();
        let sine_series = even.scaled(&sine, &zero).plus(&odd.scaled(&cosine, &zero));
        let cosine_series = even
            .scaled(&cosine, &zero)
            .plus(&odd.scaled(&(sine * sign), &zero));

        let one = Series::constant(Expr::one());
        let (above, below) = match function {
            Sin | Sinh => return Ok(sine_series),
            Cos | Cosh => return Ok(cosine_series),
            Tan | Tanh => (sine_series, cosine_series),
            Cot | Coth => (cosine_series, sine_series),
            Sec | Sech => (one, cosine_series),
            _ => (one, sine_series),
        };
        Ok(above.times(&self.power(below, &Expr::int(-1))?, self.limit))
    }

    fn at_infinity(&mut self, function: Func, parameters: &[Expr], u: &Series) -> Outcome<Series> {
        let (_, leading) = self
            .leading(&mut u.clone())?
            .ok_or_else(essential_singularity)?;
        let is_positive = self.coefficients.sign(&leading)?.is_gt();

        match function.row().asymptotics[usize::from(!is_positive)] {
            _ if function == Func::Atanh && self.is_complex => {
                self.formula(in_logarithms(function).expect("atanh is a logarithm"), u)
            }
            Asymptotic::Identity(text) => self.row_formula(text, parameters, u),
            // Of the expansions, only this one has no exponential and no bounded remainder.
            _ if function == Func::Digamma && is_positive => {
                let stand_in = self.stand_in(u);
                self.of(&asymptotic::digamma(&stand_in))
            }
            _ => Err(essential_singularity().into()),
        }
    }

    /// The function of `centre + rest`, where `rest` vanishes.
    fn at_finite_point(
        &mut self,
        function: Func,
        parameters: &[Expr],
        centre: &Expr,
        rest: &Series,
    ) -> Outcome<Series> {
        use Func::*;
        let row = function.row();
        let u = Series::constant(centre.clone()).plus(rest);
        let t = Expr::dummy("t", Facts::COMPLEX);
        let applied = call(function, parameters.iter().chain([&t]));
        let at_zero = self.coefficients.is_zero(centre)?;

        // The points that single functions treat in a way of their own.
        match function {
            Atanh if self.coefficients.is_zero(&(pow(centre, 2) - 1))? => {
                return self.formula("(ln(1 + u) - ln(1 - u))/2", &u);
            }
            Li => return self.formula(row.definition, &u),
            Zeta => return self.zeta(centre, rest),
            EllipticE if self.coefficients.is_zero(&(centre - 1))? => {
                return Err(no_series(function));
            }
            Polylog if centre.is_one() => return self.polylog_at_one(&parameters[0], rest),
            _ => {}
        }
        if let Some(series) = self.beside_cut(function, parameters, centre, rest)? {
            return Ok(series);
        }
        if !at_zero {
            note_defined(function, parameters, centre);
        }

        match (row.at_zero, row.series) {
            (AtZero::Logarithmic, _) if at_zero => {
                // Ei is real on both sides of zero.
                let is_real =
                    function == Ei && (!self.is_complex || self.side_of_real_axis(&u)?.is_eq());
                let size = if is_real {
                    self.formula("abs(u)", &u)?
                } else {
                    u.clone()
                };
                let slope = derivative(&applied, &t)? - 1 / &t;
                let regular = self.integrated(&slope, &t, &u, rest)?;
                let constant = Series::constant(Constant::EulerGamma.into());
                Ok(self.logarithm_of(size)?.plus(&regular).plus(&constant))
            }

            (
                AtZero::PowerSeries {
                    constant,
                    power,
                    coefficient,
                },
                _,
            ) if at_zero => {
                self.power_series(function, [constant, power, coefficient], parameters, rest)
            }

            (_, SeriesMethod::Recurrence(text))
                if centre.is_integer() && centre.is_nonpositive() =>
            {
                self.row_formula(text, parameters, &u)
            }
            (_, SeriesMethod::Integral) => {
                let value = refine(&applied.subs(&t, centre))?;
                let change = self.integrated(&derivative(&applied, &t)?, &t, &u, rest)?;
                Ok(change.plus(&Series::constant(value)))
            }
            _ => self.by_derivatives(&applied, &t, centre, rest),
        }
    }

    /// The function of `centre + rest`, if that nears a cut and the value on the cut may not be the
    /// limit.
    fn beside_cut(
        &mut self,
        function: Func,
        parameters: &[Expr],
        centre: &Expr,
        rest: &Series,
    ) -> Outcome<Option<Series>> {
        let cut = function.row().cut;
        let is_entire = cut == Cut::NegativeUnlessWholeOrder && parameters[0].is_integer();
        if !self.is_complex || cut == Cut::None || is_entire {
            return Ok(None);
        }
        let is_logarithmic = matches!(function, Func::Atan | Func::Atanh);
        if !is_logarithmic && !self.is_on_cut(cut, centre)? {
            return Ok(None);
        }
        if let Some(text) = in_logarithms(function) {
            let u = Series::constant(centre.clone()).plus(rest);
            return self.formula(text, &u).map(Some);
        }

        // On its cut a function has the limit from one side, and Ei the mean of both.
        let side = self.side_of_real_axis(rest)?;
        let attached = match cut {
            Cut::Above(_) => Ordering::Less,
            _ => Ordering::Greater,
        };
        if side.is_eq() || side == attached && function != Func::Ei {
            return Ok(None);
        }
        if !parameters.iter().all(Expr::is_real) {
            return Err(no_series(function));
        }

        let t = Expr::dummy("t", Facts::COMPLEX);
        let applied = call(function, parameters.iter().chain([&t]));
        let mut coefficients = self.taylor_coefficients(&applied, &t, centre)?;
        if function == Func::Ei {
            coefficients[0] = &coefficients[0] + Expr::pi() * Expr::i() * side as i64;
        } else {
            // The two sides are mirror images (Schwarz's reflection principle).
            for coefficient in &mut coefficients {
                *coefficient = call(Func::Conj, [&*coefficient]);
            }
        }
        Ok(Some(rest.compose(&coefficients, self.limit)))
    }

    /// The terms up to the constant one: the derivatives of zeta have no formula.
    fn zeta(&mut self, centre: &Expr, rest: &Series) -> Outcome<Series> {
        if centre.is_one() {
            let pole = self.power(rest.clone(), &Expr::int(-1))?;
            return Ok(pole.plus(&rest.compose(&[Constant::EulerGamma.into()], self.limit)));
        }
        let value = checked_call(Func::Zeta, std::slice::from_ref(centre))?;
        Ok(rest.compose(&[value], self.limit))
    }

    /// At most two terms. What follows is like `rest^(order - 1)`, perhaps times a logarithm.
    fn polylog_at_one(&mut self, order: &Expr, rest: &Series) -> Outcome<Series> {
        let Some(order @ 2..) = order.as_i64() else {
            return Err(no_series(Func::Polylog));
        };
        let regular: Vec<_> = (0..(order - 1).min(2))
            .map(|k| call(Func::Zeta, [order - k]))
            .collect();
        Ok(rest.compose(&regular, self.limit))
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

    /// Taylor's formula for `applied`, a function of `t`, at `t = centre + rest`.
    fn by_derivatives(
        &mut self,
        applied: &Expr,
        t: &Expr,
        centre: &Expr,
        rest: &Series,
    ) -> Outcome<Series> {
        Ok(rest.compose(&self.taylor_coefficients(applied, t, centre)?, self.limit))
    }

    fn taylor_coefficients(&self, applied: &Expr, t: &Expr, centre: &Expr) -> Outcome<Vec<Expr>> {
        let mut current = applied.clone();
        let mut coefficients = Vec::new();
        for k in 1..=self.limit as i64 {
            coefficients
                .push(refine(&current.subs(t, centre)).map_err(|_| essential_singularity())?);
            current = axiom_core::distribute(&(derivative(&current, t)? / k));
        }
        Ok(coefficients)
    }

    /// The function of a vanishing `u`, from the three formulas of [`AtZero::PowerSeries`].
    fn power_series(
        &mut self,
        function: Func,
        [constant, power, coefficient]: [&'static str; 3],
        parameters: &[Expr],
        u: &Series,
    ) -> Outcome<Series> {
        let order = parameters.first().cloned().unwrap_or_else(Expr::zero);
        let coefficient = |k: usize| {
            let k = Number::from(k as i64).into();
            formula(coefficient, &[("k", &k), ("u", &order)]).defined()
        };
        let coefficients: Result<Vec<_>, _> = (0..self.limit).map(coefficient).collect();
        let coefficients = coefficients.map_err(|_| no_series(function))?;

        let [constant, power] = [constant, power].map(|text| formula(text, &[("u", &order)]));
        let scale = if power.is_zero() {
            Series::constant(Expr::one())
        } else {
            self.power(u.clone(), &power)?
        };
        let sum = u.compose(&coefficients, self.limit);
        Ok(sum
            .times(&scale, self.limit)
            .plus(&Series::constant(constant)))
    }

    /// The series of an unknown function, or of the tail of an asymptotic expansion.
    pub fn unknown(&mut self, function: &UnknownFunction, arguments: &[Expr]) -> Outcome<Series> {
        let [argument] = arguments else {
            return Err(
                Error::unsolved(format!("no series is known for {}", function.name)).into(),
            );
        };
        let u = self.of(argument)?;
        if *function.name == *HELD_EXPONENTIAL {
            return self.exponential(u);
        }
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

/// The principal value of an inverse function of `u`, in logarithms and roots, which know their
/// cuts.
fn in_logarithms(function: Func) -> Option<&'static str> {
    Some(match function {
        Func::Asin => "-i*ln(i*u + sqrt(1 - u^2))",
        Func::Acos => "pi/2 + i*ln(i*u + sqrt(1 - u^2))",
        Func::Atan => "i*(ln(1 - i*u) - ln(1 + i*u))/2",
        Func::Asinh => "ln(u + sqrt(u^2 + 1))",
        Func::Acosh => "ln(u + sqrt(u + 1)*sqrt(u - 1))",
        Func::Atanh => "(ln(1 + u) - ln(1 - u))/2",
        _ => return None,
    })
}

/// Notes that a centre in the user's variables is not a pole of the function.
fn note_defined(function: Func, parameters: &[Expr], centre: &Expr) {
    if centre.is_constant() || !crate::expansion::is_in_users_variables(centre) {
        return;
    }
    let arguments = [parameters, std::slice::from_ref(centre)].concat();
    for condition in function.conditions(&arguments).defined {
        if decide(&condition).is_none() {
            notes::condition(condition);
        }
    }
}

pub(crate) fn no_series(function: Func) -> crate::series::Stop {
    Error::unsolved(format!(
        "no series is known for {} at this point",
        function.name()
    ))
    .into()
}
