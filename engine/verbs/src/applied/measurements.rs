//! Measurements, decibels, phasors and dates.

use axiom_algebra::{approximate, exact, simplify};
use axiom_applied::dates::{self, Date};
use axiom_applied::units::decibels;
use axiom_core::{Error, Expr, Func, Result, abs, call as function, cos, pow, sin};
use axiom_eval::verb::{Argument, Given};
use axiom_eval::{Call, Renderer, Report, Value, Verb, form, operators};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["ufloat", "measurement", "Around"],
        summary: "A value with a standard uncertainty, also written a +/- b; it is propagated to \
            first order",
        example: ("x = 3 +/- 0.1; uncertainty(x*x)", "3/5"),
        forms: &[form!(|call, value: Value, uncertainty: Value| call
            .evaluator
            .measure_quantity(&value, &uncertainty)?)],
    },
    Verb {
        names: &["uncertainty", "std_dev"],
        summary: "The standard uncertainty of a formula in measurements",
        example: ("uncertainty((10 +/- 3) + (20 +/- 4))", "5"),
        forms: &[form!(|call, x: Value| {
            let spread = x.try_map(&mut |formula| call.evaluator.uncertainty(formula))?;
            match &spread {
                // The uncertainty of a temperature is a step.
                Value::Quantity(reading) if reading.is_point() => reading
                    .add(&spread.try_map(&mut |_| Ok(Expr::zero()))?.quantity()?, -1)?
                    .into(),
                _ => spread,
            }
        })],
    },
    Verb {
        names: &["nominal_value"],
        summary: "The value without its uncertainty",
        example: ("nominal_value((3 +/- 0.1)^2)", "9"),
        forms: &[form!(
            |call, x: Value| x.try_map(&mut |formula| call.evaluator.nominal(formula))?
        )],
    },
    Verb {
        names: &["mag2db", "pow2db"],
        summary: "The decibels of a ratio of amplitudes, or for pow2db of powers",
        example: ("mag2db(100)", "40"),
        forms: &[form!(|call, ratio: Value| ratio
            .without_units()?
            .try_map(&mut |ratio| decibels::of_ratio(ratio, decade(call)))?)],
    },
    Verb {
        names: &["db2mag", "db2pow"],
        summary: "The ratio of amplitudes, or for db2pow of powers, of some decibels",
        example: ("db2pow(30 dB)", "1000"),
        forms: &[form!(|call, gain: Value| {
            let gain = match &gain {
                Value::Quantity(gain) if gain.unit.lone_name() == Some("dB") => {
                    gain.amount.clone().into()
                }
                Value::Quantity(_) => return Err(call.wrong(0, "a number or a gain in dB")),
                _ => gain,
            };
            gain.without_units()?
                .try_map(&mut |gain| Ok(pow(10, gain / decade(call))))?
        })],
    },
    Verb {
        names: &["phasor"],
        summary: "The complex number r∠angle; of one number, that number shown as a phasor",
        example: ("2∠90° * 3∠-90°", "6"),
        forms: &[
            form!(|z: Expr, angle: Expr| {
                operators::product(vec![
                    z.into(),
                    (cos(&angle) + Expr::i() * sin(&angle)).into(),
                ])?
            })
            .shown_as(&["r, angle"]),
            form!(|call, z: Value| as_phasor(call, z)?),
        ],
    },
    Verb {
        names: &["polar"],
        summary: "The modulus and the argument, in radians",
        example: ("polar(2*i)", "[2, pi/2]"),
        forms: &[form!(|z: Expr| Value::list(polar(&z)?))],
    },
    Verb {
        names: &["date"],
        summary: "A date, to which days, weeks, months and years can be added",
        example: ("2024-01-31 + 30 days", "2024-03-01"),
        forms: &[
            form!(|text: Day| text.0.to_string()),
            form!(|call, year: Expr, month: Expr, day: Expr| {
                let parts = [year.as_i64(), month.as_i64(), day.as_i64()];
                let [Some(year), Some(month), Some(day)] = parts else {
                    return Err(call.wrong(
                        parts.iter().position(Option::is_none).unwrap_or(0),
                        "an integer",
                    ));
                };
                dates::of_parts([year, month, day])?.to_string()
            }),
        ],
    },
    Verb {
        names: &["days_between"],
        summary: "The days from one ISO date to another; also written end - start",
        example: ("2030-03-01 - 2030-02-01", "28"),
        forms: &[form!(|start: Day, end: Day| dates::days_between(
            start.0, end.0
        ))],
    },
    Verb {
        names: &["busday_count"],
        summary: "The days from Monday to Friday, from one date up to but not including another",
        example: ("busday_count(2024-01-01, 2024-02-01)", "23"),
        forms: &[form!(|start: Day, end: Day| dates::business_days(
            start.0, end.0
        ))],
    },
    Verb {
        names: &["weekday", "day_name"],
        summary: "The name of the day of the week",
        example: ("weekday(2024-02-29)", "Thursday"),
        forms: &[form!(|date: Day| dates::weekday(date.0))],
    },
];

/// A date, as its ISO text.
struct Day(Date);

impl<'a> Argument<'a> for Day {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        match Value::read(call, given)? {
            Value::Text(text) => dates::parse(&text)
                .map(Self)
                .ok_or_else(|| Error::bad_argument(format!("there is no date {text}"))),
            other => Err(other.expected("a date in quotes, such as \"2030-02-01\"")),
        }
    }
}

/// The decibels in a factor of ten, by the name that was called.
fn decade(call: &Call) -> i64 {
    if call.name.to_lowercase().contains("pow") {
        10
    } else {
        20
    }
}

fn polar(z: &Expr) -> Result<[Expr; 2]> {
    let z = axiom_algebra::in_rectangular_form(&exact(z));
    Ok([
        simplify(&abs(&z)),
        simplify(&axiom_algebra::refine(&function(Func::Arg, [z]))?),
    ])
}

fn as_phasor(call: &Call, z: Value) -> Result<Report> {
    let quantity = z.without_readings()?.quantity()?;
    if !quantity.amount.is_constant() {
        return Err(call.wrong(0, "a number"));
    }
    let [size, angle] = polar(&quantity.amount)?;
    let [size, degrees] = [size, angle * 180 / Expr::pi()].map(|part| {
        Value::from(if part.as_i64().is_some() {
            part
        } else {
            approximate(&part, 0)
        })
    });

    let renderer = Renderer::new(call.options());
    let (r, angle) = (renderer.text(&size)?, renderer.text(&degrees)?);
    let unit = if matches!(z, Value::Quantity(_)) {
        format!(" {}", quantity.unit)
    } else {
        String::new()
    };
    let latex = format!(
        r"{r} \angle {angle}^\circ {}",
        axiom_eval::latex_text(&unit)
    );
    let report = Report::new(z)
        .with("magnitude", size)
        .with("degrees", degrees);
    Ok(Report {
        written: Some((format!("{r}∠{angle}°{unit}"), latex)),
        ..report
    })
}
