//! Adaptive sampling of a curve, which breaks at jumps and at the edges of its domain.
//!
//! A step is halved while the curve leaves its chord. A step that stays long at the finest level is
//! followed to the limit of doubles: a steep slope shrinks there, and a jump does not.

use crate::geometry::{Path, Point, Range, Window, bisect, distance, distance_to_segment};

const HALVINGS: u32 = 5;

/// All in pixels.
const FLAT: f64 = 0.1;
const LONGEST_STEP: f64 = 4.0;
const SMALLEST_JUMP: f64 = 1.5;

/// The paths of a curve, and what was learned in following it.
#[derive(Default)]
pub(crate) struct Trace {
    pub paths: Vec<Path>,
    /// The values of the parameter where the curve jumps.
    pub jumps: Vec<f64>,
    /// Where its domain begins or ends.
    pub edges: Vec<f64>,
    pub samples: usize,
}

type Sample = (f64, Point);

struct Tracer<'a> {
    curve: &'a dyn Fn(f64) -> Point,
    window: Window,
    trace: &'a mut Trace,
}

fn is_defined(point: Point) -> bool {
    point[0].is_finite() && point[1].is_finite()
}

impl Trace {
    /// Adds the curve over `range`, starting from `steps` even steps.
    pub fn follow(
        &mut self,
        curve: &dyn Fn(f64) -> Point,
        range: Range,
        steps: usize,
        window: Window,
    ) {
        self.paths.push(Path::new());
        let mut tracer = Tracer {
            curve,
            window,
            trace: self,
        };
        let samples: Vec<_> = range.grid(steps).map(|t| tracer.sample(t)).collect();
        tracer.line_to(samples[0].1);
        for pair in samples.windows(2) {
            tracer.step(pair[0], pair[1], HALVINGS);
        }
        self.paths.retain(|path| path.len() > 1);
    }
}

impl Tracer<'_> {
    fn sample(&mut self, t: f64) -> Sample {
        self.trace.samples += 1;
        (t, (self.curve)(t))
    }

    /// Extends the current path, or starts a new one if the point has no value.
    fn line_to(&mut self, point: Point) {
        match self.trace.paths.last_mut() {
            Some(path) if is_defined(point) => path.push(point),
            _ => self.trace.paths.push(Path::new()),
        }
    }

    fn length(&self, from: Sample, to: Sample) -> f64 {
        distance(self.window.to_pixels(from.1), self.window.to_pixels(to.1))
    }

    /// Draws on to `to`. The pen is at `from`.
    fn step(&mut self, from: Sample, to: Sample, halvings: u32) {
        match (is_defined(from.1), is_defined(to.1)) {
            (false, false) => return,
            (true, true) => {}
            _ => return self.cross_edge(from, to, halvings),
        }
        if halvings == 0 {
            return self.finest_step(from, to);
        }

        let middle = self.sample(from.0.midpoint(to.0));
        let points = [from.1, middle.1, to.1];
        let [start, centre, end] = points.map(|point| self.window.to_pixels(point));
        let (first, second) = (distance(start, centre), distance(centre, end));
        let is_even =
            first.max(second) < LONGEST_STEP && (first - second).abs() < SMALLEST_JUMP / 2.0;
        if is_defined(middle.1)
            && (is_even && distance_to_segment(centre, start, end) < FLAT
                || self.window.misses(&points))
        {
            return self.line_to(to.1);
        }
        self.step(from, middle, halvings - 1);
        self.step(middle, to, halvings - 1);
    }

    /// Draws the defined part of a step of which only one end has a value.
    fn cross_edge(&mut self, from: Sample, to: Sample, halvings: u32) {
        let is_leaving = is_defined(from.1);
        let (before, after) = bisect(from.0, to.0, 44, |t| {
            is_defined((self.curve)(t)) == is_leaving
        });
        let edge = self.sample(if is_leaving { before } else { after });
        self.trace.edges.push(edge.0);
        let (start, end) = if is_leaving { (from, edge) } else { (edge, to) };
        if !is_leaving {
            self.line_to(edge.1);
        }
        if halvings > 1 {
            self.step(start, end, halvings - 1)
        } else {
            self.line_to(end.1)
        }
        if is_leaving {
            self.trace.paths.push(Path::new());
        }
    }

    /// Follows the longer half of a step until it is short, or else records a jump.
    fn finest_step(&mut self, from: Sample, to: Sample) {
        let (mut left, mut right) = (from, to);
        for _ in 0..40 {
            if self.length(left, right) < SMALLEST_JUMP {
                return self.line_to(to.1);
            }
            let middle = self.sample(left.0.midpoint(right.0));
            if !is_defined(middle.1) {
                break;
            }
            if self.length(left, middle) > self.length(middle, right) {
                right = middle
            } else {
                left = middle
            }
        }
        self.trace.jumps.push(left.0.midpoint(right.0));
        self.line_to(left.1);
        self.trace.paths.push(vec![right.1, to.1]);
    }
}
