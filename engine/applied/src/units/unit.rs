//! Units: names to factors and dimensions, and products of them.

use std::fmt;
use std::sync::OnceLock;

use axiom_core::{Code, Error, Expr, Result, formula, notes, pow};
use rustc_hash::FxHashMap;

use super::long_tail;
use super::table::{BASE, BINARY_PREFIXES, METRIC, OTHERS, PREFIXES};

/// The exponents of the base units.
pub type Dimension = [i32; BASE.len()];

const MAX_EXPONENT: i32 = 100;

/// A named unit, raised to a power.
#[derive(Clone, Debug, PartialEq)]
pub struct Factor {
    pub name: String,
    /// The size of one, in base units.
    pub size: Expr,
    pub dimension: Dimension,
    pub power: i32,
    /// Whether months and days were turned into each other, at the mean length of a month.
    pub has_mean_months: bool,
}

/// A product of powers of named units. The default is the unit of a pure number.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unit {
    pub factors: Vec<Factor>,
}

type Row = (&'static str, &'static str, &'static str, &'static str);

/// What a name stands for.
struct Entry {
    row: &'static Row,
    /// The prefix's symbol, base and exponent.
    prefix: (&'static str, i64, i64),
}

fn entry(name: &str) -> Option<Entry> {
    type Index = FxHashMap<&'static str, (&'static Row, bool)>;
    static INDEX: OnceLock<(Index, Index)> = OnceLock::new();
    let (symbols, words) = INDEX.get_or_init(|| {
        let rows = || {
            METRIC
                .iter()
                .map(|row| (row, true))
                .chain(OTHERS.iter().map(|row| (row, false)))
        };
        let by = |names: fn(&Row) -> &'static str| {
            rows()
                .flat_map(|found| {
                    names(found.0)
                        .split_whitespace()
                        .map(move |name| (name, found))
                })
                .collect()
        };
        (by(|row| row.0), by(|row| row.1))
    });

    let lower = if name.len() > 2 {
        name.to_ascii_lowercase()
    } else {
        String::new()
    };
    let word = |word: &str| {
        words
            .get(word)
            .or_else(|| words.get(word.strip_suffix('s')?))
    };
    if let Some((row, _)) = symbols.get(name).or_else(|| word(&lower)) {
        return Some(Entry {
            row,
            prefix: ("", 10, 0),
        });
    }

    // These are words or differentials far more often than units.
    if matches!(
        name,
        "as" | "am" | "ab" | "ds" | "dA" | "dV" | "dT" | "dF" | "dS" | "db" | "abar" | "hbar"
    ) {
        return None;
    }

    let prefixes = PREFIXES
        .iter()
        .map(|prefix| (prefix, 10))
        .chain(BINARY_PREFIXES.iter().map(|prefix| (prefix, 2)));
    prefixes
        .into_iter()
        .find_map(|((symbol, spelled, exponent), base)| {
            let by_symbol = name.strip_prefix(symbol).and_then(|rest| symbols.get(rest));
            let (row, is_metric) = by_symbol.or_else(|| word(lower.strip_prefix(spelled)?))?;
            let is_data = row.3.starts_with("bit");
            // Rare prefixes on a letter would claim names such as `aL` and `yH`.
            let is_rare = name.len() == 2
                && !matches!(exponent, -12..=9)
                && !matches!(row.0, "m" | "s" | "J" | "W" | "B" | "F");
            (*is_metric && !is_rare && if is_data { *exponent > 2 } else { base == 10 }).then_some(
                Entry {
                    row,
                    prefix: (symbol, base, *exponent),
                },
            )
        })
}

/// Whether a name stands for a unit of the main table.
pub fn is_unit(name: &str) -> bool {
    entry(name).is_some()
}

/// As [`is_unit`], with the long tail, whose table takes a moment to build.
pub fn is_rare_unit(name: &str) -> bool {
    name.len() > 3 && long_tail::all().contains_key(name)
}

fn named(name: &str) -> Result<Factor> {
    if let Some(index) = BASE.iter().position(|(symbol, _)| *symbol == name) {
        let dimension = std::array::from_fn(|place| i32::from(place == index));
        return Ok(Factor {
            name: name.into(),
            size: Expr::one(),
            dimension,
            power: 1,
            has_mean_months: false,
        });
    }

    let (name, factor, unit) = match (entry(name), name) {
        (
            Some(Entry {
                row,
                prefix: (prefix, base, exponent),
            }),
            _,
        ) => {
            if matches!(name, "ton" | "tons" | "month" | "months") {
                notes::warn(if name.starts_with('t') {
                    "a ton is taken as 2000 lb; write tonne or long_ton for the others"
                } else {
                    "a month is taken as 1/12 of 365.25 days"
                });
            }
            let symbol = row
                .0
                .split(' ')
                .next()
                .filter(|symbol| symbol.len() > 1 || !matches!(*symbol, "" | "d" | "t"));
            (
                format!(
                    "{prefix}{}",
                    symbol.or(row.1.split(' ').next()).unwrap_or(name)
                ),
                formula(row.2, &[]) * pow(base, exponent),
                row.3,
            )
        }
        (None, _) if let Some((factor, unit)) = long_tail::all().get(name) => {
            notes::warn(format!(
                "the factor of {name} is approximate: it has 7 digits"
            ));
            (name.to_owned(), axiom_core::read(factor)?, *unit)
        }
        _ => {
            return Err(Error::new(
                Code::UnknownName,
                format!("unknown unit `{}`", name.escape_debug()),
            ));
        }
    };

    let unit = Unit::parse(unit)?;
    Ok(Factor {
        name,
        size: factor * unit.size(),
        dimension: unit.dimension(),
        power: 1,
        has_mean_months: false,
    })
}

impl Unit {
    /// Reads names joined by `*` and `/`, with integer powers and one level of brackets.
    pub fn parse(text: &str) -> Result<Unit> {
        let malformed = || Error::bad_argument(format!("`{}` is not a unit", text.escape_debug()));
        let (mut unit, mut rest, mut sign) = (Unit::default(), text.trim(), 1);
        while !rest.is_empty() {
            let (mut part, after) = match rest.strip_prefix('(') {
                Some(inner) => inner
                    .split_once(')')
                    .ok_or_else(malformed)
                    .and_then(|(inner, after)| Ok((Unit::parse(inner)?, after)))?,
                None => {
                    let (name, after) =
                        rest.split_at(rest.find(['*', '/', '^']).unwrap_or(rest.len()));
                    (
                        Unit {
                            factors: vec![named(&name.trim().replace(' ', "_"))?],
                        },
                        after,
                    )
                }
            };
            let (power, after) = after.split_at(after.find(['*', '/']).unwrap_or(after.len()));
            let power = if power.is_empty() {
                Some(1)
            } else {
                power
                    .strip_prefix('^')
                    .and_then(|digits| digits.parse::<i16>().ok())
            };
            part = part.raised(i32::from(power.ok_or_else(malformed)?) * sign)?;
            unit = unit.times(&part)?;
            sign = if after.starts_with('/') { -1 } else { 1 };
            rest = after.get(1..).unwrap_or_default();
        }
        super::decibels::require_lone_level(&unit)?;
        Ok(unit)
    }

    /// The product of base units that has this dimension.
    pub fn of_dimension(dimension: Dimension) -> Unit {
        let factor = |((symbol, _), power): (&(&str, &str), i32)| {
            named(symbol)
                .ok()
                .filter(|_| power != 0)
                .map(|factor| Factor { power, ..factor })
        };
        Unit {
            factors: BASE.iter().zip(dimension).filter_map(factor).collect(),
        }
    }

    /// The size of one of this unit, in base units.
    pub fn size(&self) -> Expr {
        axiom_core::mul(
            self.factors
                .iter()
                .map(|factor| pow(&factor.size, i64::from(factor.power))),
        )
    }

    /// The exponent of each base dimension.
    pub fn dimension(&self) -> Dimension {
        std::array::from_fn(|place| {
            self.factors
                .iter()
                .map(|factor| factor.dimension[place] * factor.power)
                .sum()
        })
    }

    /// Whether it is a whole number of months, which a calendar gives no fixed length.
    pub fn is_of_calendar(&self) -> bool {
        const SECONDS_IN_MEAN_MONTH: i64 = 2_629_800;
        let is_time = |only: &Factor| {
            let mut powers = BASE.iter().zip(only.dimension);
            powers.all(|((symbol, _), power)| power == i32::from(*symbol == "s"))
        };
        matches!(&self.factors[..], [only] if only.power == 1 && is_time(only))
            && (self.size() / SECONDS_IN_MEAN_MONTH).as_i64().is_some()
    }

    /// Whether an amount of it rests on the mean length of a month.
    pub fn has_mean_months(&self) -> bool {
        self.factors.iter().any(|factor| factor.has_mean_months)
    }

    /// This unit, for an amount that is wholly or partly converted from `source`.
    pub(super) fn converted_from(&self, source: &Unit) -> Unit {
        let is_mean = source.has_mean_months() || self.is_of_calendar() != source.is_of_calendar();
        let mut unit = self.clone();
        for factor in &mut unit.factors {
            factor.has_mean_months |= is_mean;
        }
        unit
    }

    /// The name, if this is one unit to the first power.
    pub fn lone_name(&self) -> Option<&str> {
        match &self.factors[..] {
            [only] if only.power == 1 => Some(&only.name),
            _ => None,
        }
    }

    /// The unit to a whole power.
    pub fn raised(mut self, power: i32) -> Result<Unit> {
        for factor in &mut self.factors {
            factor.power = factor.power.saturating_mul(power);
        }
        Unit::default().times(&self)
    }

    /// The product of two units, with the powers of each name added up.
    pub fn times(mut self, other: &Unit) -> Result<Unit> {
        for factor in &other.factors {
            match self
                .factors
                .iter_mut()
                .find(|known| known.name == factor.name)
            {
                Some(known) => known.power = known.power.saturating_add(factor.power),
                None => self.factors.push(factor.clone()),
            }
        }
        self.factors.retain(|factor| factor.power != 0);

        let allowed = -MAX_EXPONENT..=MAX_EXPONENT;
        if self
            .factors
            .iter()
            .any(|factor| !allowed.contains(&factor.power))
        {
            return Err(Error::limit(format!(
                "the power of a unit is at most {MAX_EXPONENT}"
            )));
        }
        Ok(self)
    }

    /// The unit and what it measures, for a message: `N (mass*length/time^2)`.
    pub fn describe(&self) -> String {
        let mut kinds = Unit::of_dimension(self.dimension());
        for factor in &mut kinds.factors {
            factor.name = BASE
                .iter()
                .find(|(symbol, _)| *symbol == factor.name)
                .map_or("", |(_, kind)| kind)
                .into();
        }
        if kinds.factors.is_empty() {
            "a plain number".into()
        } else {
            format!("{self} ({kinds})")
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let side = |sign: i32, flip: i32| {
            let written = |factor: &Factor| {
                if factor.power * flip == 1 {
                    factor.name.clone()
                } else {
                    format!("{}^{}", factor.name, factor.power * flip)
                }
            };
            self.factors
                .iter()
                .filter(|factor| factor.power.signum() == sign)
                .map(written)
                .collect::<Vec<_>>()
        };
        match (&side(1, 1)[..], &side(-1, -1)[..]) {
            (top, []) => out.write_str(&top.join("*")),
            ([], _) => out.write_str(&side(-1, 1).join("*")),
            (top, [bottom]) => write!(out, "{}/{bottom}", top.join("*")),
            (top, bottom) => write!(out, "{}/({})", top.join("*"), bottom.join("*")),
        }
    }
}
