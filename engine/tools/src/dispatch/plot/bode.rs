//! Bode plots: the gain and the phase of a transfer function, over a logarithmic axis of frequency.

use axiom_algebra::{decimal, exact};
use axiom_control::{Transfer, frequency};
use axiom_core::{Error, Expr, Facts, Func, Result, abs, call, ln, notes};
use axiom_eval::{Evaluator, Renderer};
use axiom_plot::{Figure, Formula, Request, Series, Shape};

use super::series::Reading;
use crate::dispatch::arguments::Arguments;

const MOST_SYSTEMS: usize = 7;
/// In pixels.
const LEAST_PANEL: u32 = 120;

/// The two panels, and the frequencies that show every corner.
pub struct Bode {
    pub gain: Reading,
    pub phase: Vec<Series>,
    pub frequencies: [f64; 2],
    /// The margins of a lone system, in words.
    pub margins: Option<String>,
}

pub fn read(evaluator: &mut Evaluator, arguments: &Arguments) -> Result<Bode> {
    let (value, _) = evaluator.evaluate_text(arguments.text("expression").unwrap_or_default())?;
    let systems: Vec<_> = value.scalar_or_scalars()?.iter().map(exact).collect();
    let s = evaluator.symbol(arguments.text("variable").map_or("s", str::trim));
    if let Some(stray) = value.symbols().iter().find(|symbol| **symbol != s) {
        return Err(Error::bad_argument(format!(
            "`{stray}` has no value, and the variable is `{s}`"
        )));
    }
    if !(1..=MOST_SYSTEMS).contains(&systems.len()) {
        return Err(Error::limit(format!(
            "a Bode plot holds from 1 to {MOST_SYSTEMS} systems"
        )));
    }

    // A delay has no corner, and the rest of its system is rational.
    let rational = |system: &Expr| {
        Transfer::new(
            &system.replace(&mut |part| {
                part.as_exp()
                    .filter(|u| u.contains(&s))
                    .map(|_| Expr::one())
            }),
            &s,
        )
        .ok()
    };
    let transfers: Vec<_> = systems.iter().map(rational).collect();
    let roots = transfers
        .iter()
        .flatten()
        .flat_map(|own| [own.poles(), own.zeros()])
        .flatten()
        .flatten();
    let corners: Vec<_> = roots
        .map(|root| Formula::constant(&abs(root)).log10())
        .filter(|x| x.is_finite())
        .collect();
    let end = |pick: fn(f64, f64) -> f64| corners.iter().copied().reduce(pick).unwrap_or(0.0);
    let frequencies = [(end(f64::min) - 1.0).floor(), (end(f64::max) + 1.0).ceil()]
        .map(|power| 10f64.powf(power));

    let w = [Expr::symbol_with("w", Facts::POSITIVE)];
    let (mut gain, mut phase) = (Vec::new(), Vec::new());
    for (system, transfer) in systems.iter().zip(&transfers) {
        let label = Renderer::new(evaluator.options).text(&system.into())?;
        let response = system.subs(&s, &(Expr::i() * &w[0]));
        let decibels = Formula::new(&(ln(abs(&response)) / ln(10) * 20), &w, &[]);
        let degrees = Formula::new(&(call(Func::Arg, [response]) * 180 / Expr::pi()), &w, &[]);
        gain.push(Series {
            label: label.clone(),
            shape: Shape::Graph(decibels),
        });
        phase.push(Series {
            label,
            shape: Shape::Phase(degrees, transfer.as_ref().map_or(0.0, first_phase)),
        });
    }

    let labels: Vec<_> = gain.iter().map(|one| one.label.as_str()).collect();
    let heading = format!(
        "the gain in dB, above the phase, of {} at {s} = i*w",
        labels.join(", ")
    );
    let margins = match &systems[..] {
        [only] => notes::quietly(|| margins(&Transfer::new(only, &s).ok()?)),
        _ => None,
    };
    let axis_names = ["frequency w (rad/s)".into(), "gain (dB)".into()];
    Ok(Bode {
        gain: Reading {
            series: gain,
            heading,
            variable: "w".into(),
            axis_names,
        },
        phase,
        frequencies,
        margins,
    })
}

/// The gain that `request` asks for, above the phase. Ends that it leaves open are `frequencies`.
pub fn figure(request: Request, phase: Vec<Series>, [low, high]: [f64; 2]) -> Result<Figure> {
    let ([min, max], [width, height]) = (request.ends[0], request.size);
    if request.is_logarithmic[1] || height < 2 * LEAST_PANEL {
        return Err(Error::bad_argument(format!(
            "a Bode plot is in decibels, and at least {} pixels high",
            2 * LEAST_PANEL
        )));
    }
    let across = [
        min.or(Some(max.map_or(low, |max| low.min(max / 100.0)))),
        max.or(Some(min.map_or(high, |min| high.max(min * 100.0)))),
    ];
    let below = Figure::new(Request {
        series: phase,
        ends: [across, [None; 2]],
        is_logarithmic: [true, false],
        axis_names: [request.axis_names[0].clone(), "phase (°)".into()],
        size: [width, height / 2],
        title: None,
    })?;
    let above = Figure::new(Request {
        ends: [across, request.ends[1]],
        is_logarithmic: [true, false],
        axis_names: [String::new(), request.axis_names[1].clone()],
        size: [width, height - height / 2],
        ..request
    })?;
    Ok(above.above(below))
}

/// The phase towards frequency 0, in degrees: a quarter turn for each root there, and half a turn
/// back for a negative gain.
fn first_phase(transfer: &Transfer) -> f64 {
    let lowest = |polynomial: &[Expr]| {
        let power = polynomial.iter().position(|c| !c.is_zero()).unwrap_or(0);
        (
            power as f64,
            polynomial.get(power).map_or(1.0, Formula::constant),
        )
    };
    let (above, below) = (lowest(&transfer.numerator), lowest(&transfer.denominator));
    90.0 * (above.0 - below.0) - if above.1 * below.1 < 0.0 { 180.0 } else { 0.0 }
}

fn margins(open_loop: &Transfer) -> Option<String> {
    let found = frequency::margins(open_loop).ok()?;
    let words = |margin: Option<frequency::Margin>, unit: &str| match margin {
        Some(own) => Some(format!(
            "{}{unit} at w = {}",
            decimal(&own.size, 6).ok()?,
            decimal(&own.frequency, 6).ok()?
        )),
        None => Some("infinite".to_owned()),
    };
    Some(format!(
        "As an open loop: gain margin {}, phase margin {}",
        words(found.gain, "")?,
        words(found.phase, "°")?
    ))
}
