//! Measurements. Each is a variable while a program runs, so a name that is used twice is
//! correlated with itself. The uncertainty of an answer is found last, to first order.
//!
//! Source: JCGM 100:2008 (GUM), section 5.1.

use std::sync::Arc;

use axiom_algebra::{approximate, checked_call, decimal, exact, is_zero, refine, sign};
use axiom_applied::units::Quantity;
use axiom_core::{
    Condition, Error, Expr, Facts, Func, Result, abs, add, derivative, notes, pow, sqrt,
};

use crate::{Evaluator, Outcome, Renderer, Report, Value, latex_text};

/// The variable that stands for a measurement, its value, and its standard uncertainty.
pub(crate) type Measurement = (Expr, Expr, Expr);

impl Evaluator<'_> {
    /// A new variable for a measurement that is independent of all others.
    pub fn measure(&mut self, value: &Expr, uncertainty: &Expr) -> Result<Expr> {
        let (value, uncertainty) = (exact(value), exact(uncertainty));
        let is_negative = sign(&uncertainty).is_some_and(|sign| sign.is_lt());
        if is_negative
            || [&value, &uncertainty]
                .iter()
                .any(|part| part.has_infinity() || part.contains(&Expr::i()))
        {
            return Err(Error::bad_argument(
                "a measurement is real and finite, and its uncertainty is not negative",
            ));
        }
        if self.is_measured(&value) || self.is_measured(&uncertainty) {
            return Err(
                Error::bad_argument("a measurement cannot be made of measurements")
                    .with_hint("add one: x + (0 +/- 0.1)"),
            );
        }

        // Its sign is taken as known where the uncertainty does not reach 0.
        let facts = match sign(&value) {
            _ if !sign(&(abs(&value) - &uncertainty)).is_some_and(|room| room.is_gt()) => {
                Facts::REAL
            }
            Some(side) if side.is_gt() => Facts::POSITIVE,
            _ => Facts::NEGATIVE,
        };
        let name = format!("measurement#{}", self.scope.measurements.len() + 1);
        let variable = self.redeclare(&name, facts)?;
        self.scope
            .measurements
            .push((variable.clone(), value, uncertainty));
        Ok(variable)
    }

    /// Whether a formula depends on a measurement.
    pub fn is_measured(&self, formula: &Expr) -> bool {
        self.scope
            .measurements
            .iter()
            .any(|(variable, ..)| formula.contains(variable))
    }

    fn measured_values(&self) -> Vec<(Expr, Expr)> {
        let all = self.scope.measurements.iter();
        all.map(|(variable, value, _)| (variable.clone(), value.clone()))
            .collect()
    }

    /// A formula at the values of its measurements.
    pub fn nominal(&self, formula: &Expr) -> Result<Expr> {
        refine(&exact(formula).subs_all(&self.measured_values()))
    }

    /// The standard uncertainty of a real formula.
    pub fn uncertainty(&self, formula: &Expr) -> Result<Expr> {
        let formula = exact(formula);
        if formula.is_condition() {
            return Err(
                Error::unsolved("a comparison of measurements is not decided")
                    .with_hint("take their difference, or compare nominal_value(…)"),
            );
        }
        let has_jump = |node: &Expr| {
            node.as_call()
                .is_some_and(|(function, _)| function.may_jump())
                && self.is_measured(node)
        };
        if formula.any(&has_jump) {
            notes::warn("the formula has jumps, which a first-order uncertainty does not see");
        }

        let mut squares = Vec::new();
        for (variable, _, spread) in self
            .scope
            .measurements
            .iter()
            .filter(|own| formula.contains(&own.0))
        {
            let slope = self
                .nominal(&derivative(&formula, variable)?)
                .map_err(|_| {
                    Error::undefined(
                        "the formula has no derivative at the measured values, so its \
                    uncertainty is not found",
                    )
                })?;
            if slope.contains(&Expr::i()) {
                return Err(Error::unsolved("a complex value has no one uncertainty")
                    .with_hint("take abs, arg, re or im of it"));
            }
            if is_zero(&slope) == Some(true) {
                if is_zero(&derivative(&formula, variable)?) != Some(true) {
                    notes::warn(
                        "the formula is level in a measurement, so the first-order uncertainty \
                         may be too small",
                    );
                }
                continue;
            }
            squares.push(pow(slope * spread, 2));
        }
        Ok(sqrt(add(squares)))
    }

    /// The outcome as values with their uncertainties, or `None` if it holds no measurement.
    pub fn with_uncertainties(&self, outcome: &Outcome) -> Result<Option<Outcome>> {
        if self.scope.measurements.is_empty() {
            return Ok(None);
        }
        let mut when = Vec::new();
        for condition in &outcome.when {
            let there = condition.at(&self.measured_values());
            match there.predicate().and_then(axiom_algebra::decide) {
                Some(false) => return Err(crate::found_only_where(condition)),
                None if !matches!(there, Condition::Generic { .. }) => when.push(there),
                _ => {}
            }
        }
        let mut value = outcome.value.clone();
        if value
            .symbols()
            .iter()
            .any(|symbol| self.is_measured(symbol))
        {
            value = self.report_of_measurements(&value.plain())?.into();
        }
        Ok(Some(Outcome {
            value,
            when,
            method: outcome.method,
            interpreted: outcome.interpreted.clone(),
        }))
    }

    fn report_of_measurements(&self, value: &Value) -> Result<Report> {
        let shown = |figure: Expr| {
            if figure.as_i64().is_some() {
                figure
            } else {
                approximate(&figure, 0)
            }
        };
        let spread = value.try_map(&mut |formula| self.uncertainty(formula).map(shown))?;
        let nominal = value.try_map(&mut |formula| self.nominal(formula).map(shown))?;
        let text =
            Renderer::new(self.options).text(&self.written_measurements(&nominal, &spread)?)?;
        let latex = text
            .split("+/-")
            .map(latex_text)
            .collect::<Vec<_>>()
            .join(r" \pm ");

        let mut report = Report::new(nominal.clone());
        (report.written, report.result_type) = (Some((text, latex)), Some("measurement"));
        let amount = |value: &Value| match value {
            Value::Quantity(quantity) => quantity.amount.clone().into(),
            other => other.clone(),
        };
        let (nominal, spread) = (amount(&nominal), amount(&spread));
        if let (Ok(nominal), Ok(spread)) = (nominal.scalar(), spread.scalar())
            && nominal.is_constant()
            && spread.is_constant()
            && !spread.is_zero()
        {
            report = report.with("rounded", rounded(&exact(nominal), &exact(spread))?);
            if is_zero(&exact(nominal)) == Some(false) {
                report = report.with(
                    "relative_uncertainty",
                    approximate(&(exact(spread) / abs(exact(nominal))), 0),
                );
            }
        }
        Ok(report.with("value", nominal).with("uncertainty", spread))
    }

    /// The value with a text for each of its numbers.
    fn written_measurements(&self, nominal: &Value, spread: &Value) -> Result<Value> {
        let each = |a: &[Value], b: &[Value]| {
            a.iter()
                .zip(b)
                .map(|(a, b)| self.written_measurements(a, b))
                .collect::<Result<Vec<_>>>()
        };
        let operand = |figure: &Expr| {
            let text = Renderer::new(self.options).text(&figure.into())?;
            let is_number = text.parse::<f64>().is_ok();
            let has_padding = is_number && text.contains('.') && !text.contains('e');
            let trimmed = if has_padding {
                text.trim_end_matches('0').trim_end_matches('.')
            } else {
                &text
            };
            Ok::<_, Error>(if is_number || figure.as_symbol().is_some() {
                trimmed.to_owned()
            } else {
                format!("({text})")
            })
        };
        let pair =
            |a: &Expr, b: &Expr| Ok::<_, Error>(format!("{} +/- {}", operand(a)?, operand(b)?));
        Ok(match (nominal, spread) {
            (Value::Expr(a), Value::Expr(b)) => pair(a, b)?.into(),
            (Value::Quantity(a), Value::Quantity(b)) => {
                format!("({}) {}", pair(&a.amount, &b.amount)?, a.unit).into()
            }
            (Value::List(a), Value::List(b)) => Value::list(each(a, b)?),
            (Value::Set(a), Value::Set(b)) => Value::set(each(a, b)?),
            (Value::Text(_), _) => nominal.clone(),
            _ => {
                return Err(Error::unsolved(format!(
                    "{} has no uncertainty",
                    nominal.describe()
                )));
            }
        })
    }

    /// The measurement of a quantity. An uncertainty without a unit has that of the value, and the
    /// other way round.
    pub fn measure_quantity(&mut self, value: &Value, uncertainty: &Value) -> Result<Value> {
        let (own, spread) = (value.quantity()?, uncertainty.quantity()?);
        let (unit, spread) = match (value, uncertainty) {
            (Value::Quantity(_), Value::Quantity(_)) if own.unit != spread.unit => {
                let zero = |like: &Quantity| Quantity {
                    amount: Expr::zero(),
                    unit: like.unit.clone(),
                };
                // An uncertainty in `degF` is a step, and no reading.
                let step = spread.add(&zero(&spread), -1)?;
                let amount = zero(&own).add(&step, 1)?.amount;
                (own.unit, amount)
            }
            (Value::Quantity(_), _) => (own.unit, spread.amount),
            (_, Value::Quantity(_)) => (spread.unit, spread.amount),
            _ => return Ok(self.measure(&own.amount, &spread.amount)?.into()),
        };
        Ok(Value::Quantity(Arc::new(Quantity {
            amount: self.measure(&own.amount, &spread)?,
            unit,
        })))
    }
}

/// The customary form: the uncertainty to two digits, and the value to the same place.
fn rounded(value: &Expr, spread: &Expr) -> Result<String> {
    let two_digits = decimal(spread, 2)?;
    let place = format!("{:e}", two_digits.parse::<f64>().unwrap_or(1.0));
    let place = place
        .split_once('e')
        .and_then(|(_, power)| power.parse::<i64>().ok())
        .unwrap_or(0)
        - 1;
    let at_place = |figure: &Expr| {
        let units = checked_call(
            Func::Floor,
            &[abs(figure) / pow(10, place) + Expr::ratio(1, 2)],
        )?
        .to_string();
        let sign = if sign(figure).is_some_and(|sign| sign.is_lt()) && units != "0" {
            "-"
        } else {
            ""
        };
        Ok::<_, Error>(match place {
            -8..=-1 => {
                let digits = format!(
                    "{units:0>width$}",
                    width = 1 + place.unsigned_abs() as usize
                );
                let (whole, fraction) =
                    digits.split_at(digits.len() - place.unsigned_abs() as usize);
                format!("{sign}{whole}.{fraction}")
            }
            0..=4 if units != "0" => format!("{sign}{units}{}", "0".repeat(place as usize)),
            _ => format!("{sign}{units}e{place}"),
        })
    };
    Ok(format!("{} +/- {}", at_place(value)?, at_place(spread)?))
}
