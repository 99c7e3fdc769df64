//! Ordinary differential equations, solved numerically to any precision.
//!
//! The right-hand side is compiled to a `tape` that gives Taylor coefficients. An `orbit` follows
//! the solution from its start as a chain of polynomials. Each `taylor` step has a proved
//! remainder, and `lohner` carries the errors along, so the result is an enclosure. Three things
//! leave only an estimate, from runs at two tolerances: a stiff problem, which goes on by `radau`;
//! a jump of the right-hand side, which `switches` locates; and boundary conditions, which
//! `shooting` meets.
//!
//! The time is 0 at the start.

mod lohner;
mod orbit;
mod radau;
mod scalar;
mod shooting;
mod switches;
mod tape;
mod taylor;

use std::any::Any;
use std::sync::{Arc, Mutex};

use axiom_core::{Bounds, Computable, Expr, Func, Kind, Result, call};
use rug::Float;

pub use orbit::Stop;
pub use shooting::Boundary;

use crate::{Complex, Enclosure, Evaluator, Failure, Interval};
use orbit::Orbit;
use tape::System;

/// A tolerance is `2^-level`. Levels are multiples of this, so that runs can be used again.
const LEVEL_STEP: u32 = 16;

/// Errors are bounded in doubles, and series grow with the level. This gives about 90 digits.
const MAX_LEVEL: u32 = 336;

/// The bits to which a solution is known as a function: enough to draw it.
const BITS_OF_A_CURVE: u32 = 50;

/// What fixes one solution.
pub enum Conditions {
    /// The state at the start.
    Initial(Vec<Expr>),
    /// Equations for the states at several times.
    Boundary(Boundary),
}

/// A problem `state' = rates`, with the part of its solution that has been followed so far.
pub struct Flow {
    system: System,
    conditions: Conditions,
    /// A lower level would round away a detail that the problem spells out.
    least_level: u32,
    runs: Mutex<Vec<Run>>,
}

/// The solution at one tolerance, forwards and backwards.
struct Run {
    level: u32,
    start: Vec<Interval>,
    orbits: [Orbit; 2],
}

/// Bounds of a value.
pub struct Estimate {
    /// They hold the value, if they are proved.
    pub value: Interval,
    /// Whether no estimate went into them.
    pub is_proved: bool,
}

/// The precision that arithmetic needs at a level.
fn bits_at(level: u32) -> u32 {
    2 * level
}

/// How many leading bits the bounds share. It is 0 if they hold zero, unless they are exact.
fn known_bits(value: &Interval) -> u32 {
    match (value.width().get_exp(), value.magnitude().get_exp()) {
        _ if !value.is_finite() => 0,
        (None, _) => u32::MAX,
        (Some(width), Some(size)) if !value.contains_zero() => (size - width).max(0) as u32,
        _ => 0,
    }
}

/// The bits that the longest fraction needs, as 1 + 10^-50 needs 167. A number that is merely large
/// or small needs few.
fn finest_detail(expr: &Expr) -> u32 {
    let mut most = 0;
    expr.walk(&mut |node| {
        if let Some(number) = node.as_number() {
            let [above, below] = [number.numerator(), number.denominator()];
            most = most.max(above.significant_bits().min(below.significant_bits()));
        }
    });
    most
}

impl Flow {
    /// Fails if the `rates`, in the `state` and the `time`, have no Taylor recurrence.
    pub fn new(
        time: &Expr,
        state: &[Expr],
        rates: &[Expr],
        conditions: Conditions,
    ) -> Result<Self> {
        let starts = match &conditions {
            Conditions::Initial(starts) => &starts[..],
            Conditions::Boundary(_) => &[],
        };
        let detail = rates
            .iter()
            .chain(starts)
            .map(finest_detail)
            .max()
            .unwrap_or(0);
        Ok(Self {
            system: System::new(time, state, rates)?,
            least_level: if detail > 64 { detail + 64 } else { 0 },
            conditions,
            runs: Mutex::default(),
        })
    }

    /// A derivative of one component at a time, to `wanted` bits if a few rises of the level reach
    /// them. `time` encloses the time at any precision.
    pub fn value(
        &self,
        (component, order): (usize, usize),
        time: &dyn Fn(u32) -> Interval,
        wanted: u32,
    ) -> std::result::Result<Estimate, Stop> {
        let mut level = (wanted + 12)
            .max(self.least_level)
            .next_multiple_of(LEVEL_STEP)
            .clamp(64, MAX_LEVEL);
        let mut rises = 0;
        loop {
            let at = time(bits_at(level + LEVEL_STEP));
            let found = self.estimate(level, (component, order), &at);
            let known = match &found {
                Ok(estimate) => known_bits(&estimate.value),
                Err(Stop::Lost(_)) => 0,
                Err(_) => return found,
            };
            // No level is more exact than the time itself.
            let is_blunt = known_bits(&at) < wanted + 16 && !at.is_zero();
            if known >= wanted || rises == 2 || level == MAX_LEVEL || is_blunt && found.is_ok() {
                return found;
            }
            let rise = if known == 0 {
                level
            } else {
                wanted - known + 8
            };
            level = (level + rise).next_multiple_of(LEVEL_STEP).min(MAX_LEVEL);
            rises += 1;
        }
    }

    fn estimate(
        &self,
        level: u32,
        wanted: (usize, usize),
        at: &Interval,
    ) -> std::result::Result<Estimate, Stop> {
        let coarse = self.at_level(level, wanted, at)?;
        if coarse.is_proved {
            return Ok(coarse);
        }
        let fine = self.at_level(level + LEVEL_STEP, wanted, at)?.value;
        let gap = Float::with_val(53, fine.middle() - coarse.value.middle()).abs();
        let least = fine.magnitude() >> level;
        Ok(Estimate {
            value: fine.widen(&(2 * gap + least)),
            is_proved: false,
        })
    }

    fn at_level(
        &self,
        level: u32,
        (component, order): (usize, usize),
        at: &Interval,
    ) -> std::result::Result<Estimate, Stop> {
        // The run is taken out while it is extended, since a spent budget may unwind.
        let runs = || self.runs.lock().expect("nothing unwinds under the lock");
        let known = {
            let mut runs = runs();
            let index = runs.iter().position(|run| run.level == level);
            index.map(|index| runs.swap_remove(index))
        };
        let mut run = match known {
            Some(run) => run,
            None => {
                let previous = runs().last().map(|run| run.start.clone());
                self.run(level, previous)?
            }
        };
        let found = run.state(&self.system, at);
        runs().push(run);

        let (state, is_proved) = found?;
        let value = self.system.derivative(at, &state, component, order);
        let is_initial = matches!(self.conditions, Conditions::Initial(_));
        Ok(Estimate {
            value,
            is_proved: is_proved && is_initial,
        })
    }

    /// A new run. Shooting begins from the start of a `previous` one, and so finds the same solution.
    fn run(&self, level: u32, previous: Option<Vec<Interval>>) -> std::result::Result<Run, Stop> {
        let start = match &self.conditions {
            Conditions::Initial(values) => values.iter().map(|v| constant(v, level)).collect(),
            Conditions::Boundary(boundary) => boundary.start(&self.system, level, previous)?,
        };
        let orbits = [1.0, -1.0].map(|side| Orbit::new(&self.system, level, &start, side));
        Ok(Run {
            level,
            start,
            orbits,
        })
    }
}

/// A real constant, at the precision of a level. What is not one gives the whole line.
fn constant(value: &Expr, level: u32) -> Interval {
    let bits = bits_at(level);
    let enclosure = Evaluator::new(bits).enclose_real(value);
    enclosure.unwrap_or_else(|_| Interval::whole_line(bits))
}

impl Run {
    /// The state at these times, and whether its bounds are proved.
    fn state(
        &mut self,
        system: &System,
        at: &Interval,
    ) -> std::result::Result<(Vec<Interval>, bool), Stop> {
        let mut parts = Vec::new();
        for (orbit, is_reached) in self.orbits.iter_mut().zip([at.hi > 0, at.lo < 0]) {
            if is_reached {
                parts.extend(orbit.states(system, at)?);
            }
        }
        let hull = |(a, is_proved): (Vec<Interval>, bool), (b, is_also): (Vec<Interval>, bool)| {
            let state = a.iter().zip(&b).map(|(a, b)| a.hull(b));
            (state.collect(), is_proved && is_also)
        };
        Ok(parts
            .into_iter()
            .reduce(hull)
            .unwrap_or_else(|| (self.start.clone(), true)))
    }
}

/// One component of a solution. As a number, it is a derivative of it at one time.
#[derive(Clone)]
pub struct Curve {
    /// The problem.
    pub flow: Arc<Flow>,
    /// The place of the function in the state.
    pub component: usize,
    /// The value of the user's variable at the start.
    pub origin: Expr,
    /// The arguments of `ndsolve` that give this function.
    pub text: String,
}

struct CurveValue {
    curve: Curve,
    order: usize,
    time: Expr,
    identity: String,
    is_proved: bool,
    /// Bounds that held zero at every level. The value is likely to be zero, so no more are tried.
    about_zero: Option<Interval>,
}

impl Curve {
    /// The derivative of this order at a constant `point`, as a number, and its first bounds.
    pub fn at(&self, order: usize, point: &Expr) -> std::result::Result<(Expr, Estimate), Stop> {
        let mut number = CurveValue {
            curve: self.clone(),
            order,
            time: point - &self.origin,
            identity: format!(
                "ndsolve({}{}, at={})",
                self.text,
                "'".repeat(order),
                point.identity()
            ),
            is_proved: false,
            about_zero: None,
        };
        let estimate = number.estimate(44)?;
        number.is_proved = estimate.is_proved;
        number.about_zero = Some(estimate.value.clone()).filter(Interval::contains_zero);
        Ok((Expr::computed(number), estimate))
    }

    /// The derivative of this order as a function of `argument`.
    pub fn applied(&self, order: usize, argument: &Expr) -> Expr {
        let start = Expr::computed(CurveValue {
            curve: self.clone(),
            order: 0,
            time: Expr::zero(),
            identity: self.text.clone(),
            is_proved: false,
            about_zero: None,
        });
        call(
            Func::Trajectory,
            [start, Expr::int(order as i64), argument.clone()],
        )
    }
}

impl CurveValue {
    fn estimate(&self, wanted: u32) -> std::result::Result<Estimate, Stop> {
        let time = |bits: u32| constant(&self.time, bits / 2);
        self.curve
            .flow
            .value((self.curve.component, self.order), &time, wanted)
    }
}

impl Computable for CurveValue {
    fn enclose(&self, bits: u32) -> Option<Bounds> {
        if let Some(bounds) = &self.about_zero {
            return Some(Complex::from(bounds.clone()).into());
        }
        // Callers ask for some twenty bits more than they need, and ask again if that was too few.
        let wanted = bits.saturating_sub(20);
        if wanted > MAX_LEVEL {
            return None;
        }
        let estimate = self.estimate(wanted).ok()?;
        (estimate.is_proved || !self.is_proved).then(|| Complex::from(estimate.value).into())
    }

    fn identity(&self) -> &str {
        &self.identity
    }

    fn is_real(&self) -> bool {
        true
    }

    fn is_rigorous(&self) -> bool {
        self.is_proved
    }
}

/// Encloses a call of [`Func::Trajectory`], whose last argument is within `point`.
pub(crate) fn enclose(arguments: &[Expr], point: &Complex) -> Enclosure {
    let start = match arguments[0].as_call() {
        Some((Func::Approx, parts)) => &parts[0],
        _ => &arguments[0],
    };
    let (Kind::Computed(start), Some(order @ 0..=100)) = (start.kind(), arguments[1].as_i64())
    else {
        return Err(Failure::Unsupported);
    };
    let start: &dyn Any = &**start;
    let (Some(CurveValue { curve, .. }), Some(point)) = (start.downcast_ref(), point.real()) else {
        return Err(Failure::Unsupported);
    };
    if !point.is_finite() {
        return Err(Failure::Unclear);
    }

    let time = |bits: u32| point.with_bits(bits) - constant(&curve.origin, bits / 2);
    let found = curve
        .flow
        .value((curve.component, order as usize), &time, BITS_OF_A_CURVE);
    match found {
        Ok(estimate) => Ok(estimate.value.with_bits(point.bits()).into()),
        Err(_) => Err(Failure::Unsupported),
    }
}
