//! Quantities: an exact amount and its unit.
//!
//! `degC` or `degF` alone is a point on a scale, and inside a compound unit a step. Points
//! subtract, but do not add or multiply. An angle has no dimension.

pub mod decibels;
mod long_tail;
mod table;
mod unit;

use axiom_core::{Code, Error, Expr, Result, formula, notes, pow};

pub use unit::{Unit, is_rare_unit, is_unit};

/// The units that a product is renamed to when it has their dimension.
const DERIVED: &str = "kg m s A K mol N J W Pa V ohm C F H T Wb m/s m/s^2 m^2 m^3";

/// An amount of some unit, such as `3 m/s`.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    pub amount: Expr,
    pub unit: Unit,
}

impl From<Expr> for Quantity {
    fn from(amount: Expr) -> Self {
        Self {
            amount,
            unit: Unit::default(),
        }
    }
}

/// A physical constant, by its spelled-out name.
pub fn constant(name: &str) -> Option<Quantity> {
    let (_, value, unit) = name.contains('_').then(|| {
        table::CONSTANTS
            .iter()
            .find(|row| row.0.split(' ').any(|known| known == name))
    })??;
    Some(Quantity {
        amount: formula(value, &[]),
        unit: Unit::parse(unit).ok()?,
    })
}

/// The kelvins at the zero of a temperature scale.
fn zero_point(unit: &Unit) -> Option<Expr> {
    match unit.lone_name()? {
        "degC" => Some(Expr::ratio(27315, 100)),
        "degF" => Some(Expr::ratio(45967, 180)),
        _ => None,
    }
}

fn step_of(unit: &Unit) -> Result<Unit> {
    if zero_point(unit).is_some() {
        Unit::parse(&format!("delta_{unit}"))
    } else {
        Ok(unit.clone())
    }
}

fn mismatch(action: &str, left: &Unit, link: &str, right: &Unit) -> Error {
    Error::bad_argument(format!("cannot {action} {} {link} {}", left.describe(), right.describe()))
        .with_hint("a number, a space and a unit's name make a quantity; write 2*m for a product with a variable")
}

impl Quantity {
    /// Whether it is a reading on a scale with an offset zero, such as degrees Celsius or dBm.
    pub fn is_point(&self) -> bool {
        zero_point(&self.unit).is_some() || decibels::decade(&self.unit).is_some()
    }

    /// The amount in base units.
    pub fn in_base_units(&self) -> Expr {
        if let Some(linear) = decibels::linear(self) {
            return linear;
        }
        &self.amount * self.unit.size() + zero_point(&self.unit).unwrap_or_else(Expr::zero)
    }

    /// The number, if there is no dimension.
    pub fn plain(&self) -> Option<Expr> {
        let is_plain = self.unit.dimension() == Unit::default().dimension()
            && decibels::gain_power(&self.unit) == 0;
        is_plain.then(|| self.in_base_units())
    }

    /// Both amounts in base units, for a comparison. A plain 0 has every dimension.
    pub fn comparable(&self, other: &Quantity) -> Result<(Expr, Expr)> {
        let is_zero = |side: &Quantity, other: &Quantity| {
            side.unit.factors.is_empty() && side.amount.is_zero() && !other.is_point()
        };
        if self.unit.dimension() != other.unit.dimension()
            && !is_zero(self, other)
            && !is_zero(other, self)
        {
            return Err(mismatch("compare", &self.unit, "with", &other.unit));
        }
        if !is_zero(self, other) && !is_zero(other, self) {
            decibels::require_alike(&self.unit, &other.unit)?;
        }
        Ok((
            self.in_base_units() * cycles(&self.unit, &other.unit),
            other.in_base_units(),
        ))
    }

    /// The same quantity in another unit.
    pub fn convert(&self, target: &Unit) -> Result<Quantity> {
        let is_temperature =
            |name: &str| matches!(name, "C" | "F" | "K" | "degC" | "degF" | "degR");
        if let (Some(from), Some(to)) = (self.unit.lone_name(), target.lone_name())
            && is_temperature(from)
            && is_temperature(to)
            && from != to
            && [from, to].iter().any(|name| matches!(*name, "C" | "F"))
        {
            let degrees = |name: &str| {
                Unit::parse(&if matches!(name, "C" | "F") {
                    format!("deg{name}")
                } else {
                    name.into()
                })
            };
            return Quantity {
                amount: self.amount.clone(),
                unit: degrees(from)?,
            }
            .convert(&degrees(to)?);
        }

        let is_step = |unit: &Unit| {
            unit.lone_name()
                .is_some_and(|name| name.starts_with("delta_"))
        };
        if self.is_point() && is_step(target) {
            return Err(Error::bad_argument(format!(
                "a temperature in {} is no difference of temperatures",
                self.unit
            )));
        }
        let unit = if is_step(&self.unit) {
            step_of(target)?
        } else {
            target.clone()
        };

        let (from, to) = (self.unit.dimension(), unit.dimension());
        // Fuel economy is quoted both ways up.
        let is_economy = from.map(|power| -power) == to
            && from[1].abs() == 2
            && from.iter().filter(|power| **power != 0).count() == 1
            && [&self.unit, &unit]
                .iter()
                .all(|unit| unit.factors.len() > 1 || unit.lone_name() == Some("mpg"));
        let value = if from == to {
            self.in_base_units() * cycles(&self.unit, &unit)
        } else if is_economy {
            axiom_algebra::checked_power(&self.in_base_units(), &Expr::int(-1))?
        } else {
            return Err(mismatch("convert", &self.unit, "to", target));
        };

        decibels::require_alike(&self.unit, &unit)?;
        let amount = (value - zero_point(&unit).unwrap_or_else(Expr::zero)) / unit.size();
        let amount = match decibels::decade(&unit) {
            Some(decade) => decibels::of_ratio(&amount, decade)?,
            None => amount,
        };
        Ok(Quantity {
            amount,
            unit: unit.converted_from(&self.unit),
        })
    }

    /// `self + other`, or `self - other` if `sign` is -1.
    pub fn add(&self, other: &Quantity, sign: i64) -> Result<Quantity> {
        if decibels::decade(&self.unit)
            .or(decibels::decade(&other.unit))
            .is_some()
        {
            return decibels::add(self, other, sign);
        }
        if self.unit.dimension() != other.unit.dimension() {
            return Err(mismatch("add", &self.unit, "and", &other.unit));
        }
        decibels::require_alike(&self.unit, &other.unit)?;
        let step =
            &other.amount * other.unit.size() * cycles(&other.unit, &self.unit) / self.unit.size();
        match (self.is_point(), other.is_point(), sign) {
            (true, true, 1) => Err(Error::bad_argument("two temperatures do not add")
                .with_hint("write a step as 5 delta_degC")),
            (false, true, 1) => other.add(self, 1),
            (is_point, true, _) => {
                // Kelvins would pass for a temperature, so the step is that of the scale with an
                // offset.
                let scale = if is_point { &self.unit } else { &other.unit };
                Ok(Quantity {
                    amount: (self.in_base_units() - other.in_base_units()) / scale.size(),
                    unit: step_of(scale)?,
                })
            }
            _ => Ok(Quantity {
                amount: &self.amount + step * sign,
                unit: self.unit.converted_from(&other.unit),
            }),
        }
    }

    fn require_ratio_scale(&self) -> Result<()> {
        if decibels::decade(&self.unit).is_some() {
            let message = format!("a level in {} cannot be multiplied", self.unit);
            return Err(
                Error::bad_argument(message).with_hint("convert it first, as in (20 dBm to mW)")
            );
        }
        let error = || {
            Error::new(
                Code::Ambiguous,
                format!("in a product, {} may be a temperature or a step", self.unit),
            )
        };
        if self.is_point() {
            Err(error().with_hint(format!(
                "write (… to K) for a temperature, or delta_{} for a step",
                self.unit
            )))
        } else {
            Ok(())
        }
    }

    /// The product of two quantities, neither on a scale with an offset zero.
    pub fn multiply(&self, other: &Quantity) -> Result<Quantity> {
        self.require_ratio_scale()?;
        other.require_ratio_scale()?;
        let mut amount = &self.amount * &other.amount;
        if self.unit.factors.is_empty() || other.unit.factors.is_empty() {
            return Ok(Quantity {
                amount,
                unit: self.unit.clone().times(&other.unit)?,
            });
        }

        let mut aligned = other.unit.clone();
        for factor in &mut aligned.factors {
            if let Some(like) = self.unit.factors.iter().find(|known| {
                known.dimension == factor.dimension && (known.name == "dB") == (factor.name == "dB")
            }) {
                amount = amount * pow(&factor.size / &like.size, i64::from(factor.power));
                (factor.name, factor.size) = (like.name.clone(), like.size.clone());
            }
        }

        let unit = step_of(&self.unit.clone().times(&aligned)?)?;
        let dimension = unit.dimension();
        let is_base = dimension.iter().map(|power| power.abs()).sum::<i32>() == 1;
        let is_tangled =
            unit.factors.len() > 2 || unit.factors.len() == 2 && (is_base || unit.size().is_one());
        let product = Quantity { amount, unit };
        let simpler = (is_tangled && decibels::gain_power(&product.unit) == 0).then(|| {
            DERIVED
                .split(' ')
                .filter_map(|name| Unit::parse(name).ok())
                .find(|unit| unit.dimension() == dimension)
        });
        Ok(match simpler.flatten() {
            Some(unit) => Quantity {
                amount: product.in_base_units(),
                unit,
            },
            None => product,
        })
    }

    /// The quantity to a rational power that leaves its units with whole exponents.
    pub fn power(&self, exponent: &Expr) -> Result<Quantity> {
        self.require_ratio_scale()?;
        let refuse =
            || Error::bad_argument(format!("{} has no power {exponent}", self.unit.describe()));
        let (top, bottom) = exponent
            .as_number()
            .and_then(|number| number.small())
            .filter(|(top, bottom)| top.abs() < 1000 && *bottom < 1000)
            .ok_or_else(refuse)?;
        let divides = |unit: &Unit| {
            unit.factors
                .iter()
                .all(|factor| factor.power % bottom as i32 == 0)
        };
        let mut base = if divides(&self.unit) {
            self.clone()
        } else {
            Quantity {
                amount: self.in_base_units(),
                unit: Unit::of_dimension(self.unit.dimension()),
            }
        };
        if !divides(&base.unit) {
            return Err(refuse());
        }

        for factor in &mut base.unit.factors {
            factor.power /= bottom as i32;
        }
        Ok(Quantity {
            amount: axiom_algebra::checked_power(&base.amount, exponent)?,
            unit: base.unit.raised(top as i32)?,
        })
    }
}

/// Between hertz and a rate of turning, one cycle is one turn.
fn cycles(from: &Unit, to: &Unit) -> Expr {
    let is_hertz = |unit: &Unit| unit.lone_name().is_some_and(|name| name.ends_with("Hz"));
    let turns = |unit: &Unit| {
        unit.factors
            .iter()
            .any(|factor| matches!(factor.name.as_str(), "rpm" | "rad" | "rev" | "deg"))
    };
    let power = i64::from(is_hertz(from) && turns(to)) - i64::from(turns(from) && is_hertz(to));
    if power != 0 {
        notes::warn("1 Hz is taken as one turn a second, which is 2*pi rad/s");
    }
    pow(2 * Expr::pi(), power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_of_the_table_resolves() {
        let rows = table::METRIC.iter().chain(table::OTHERS);
        for name in rows.flat_map(|row| row.0.split_whitespace().chain(row.1.split_whitespace())) {
            assert!(Unit::parse(name).unwrap().size().is_positive(), "{name}");
        }
        assert!(
            table::CONSTANTS
                .iter()
                .flat_map(|row| row.0.split(' '))
                .all(|name| constant(name).is_some())
        );
    }

    #[test]
    fn our_factors_agree_with_uom() {
        // uom's ton is the metric one, and its therm the US one; ours is 100,000 BTU. Its BTU is
        // the thermochemical one, and ours that of the International Table.
        let shared = long_tail::all().iter().filter(|(name, _)| {
            is_unit(name)
                && !matches!(name.as_str(), "ton" | "tons" | "therm" | "therms")
                && !name.starts_with("british_thermal_unit")
        });
        let mut compared = 0;
        for (name, (factor, unit)) in shared {
            let ours = Unit::parse(name).unwrap();
            if ours.dimension() == Unit::parse(unit).unwrap().dimension() {
                let ratio =
                    axiom_algebra::decimal(&(ours.size() / axiom_core::read(factor).unwrap()), 9)
                        .unwrap();
                assert!(
                    (ratio.parse::<f64>().unwrap() - 1.0).abs() < 1e-5,
                    "{name}: {ratio}"
                );
                compared += 1;
            }
        }
        assert!(compared > 100, "{compared}");
    }
}
