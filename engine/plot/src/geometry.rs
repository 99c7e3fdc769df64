//! Ranges, the window, and the clipping and thinning of paths.

/// The coordinates `[x, y]`.
pub type Point = [f64; 2];
/// Points that are joined in order.
pub type Path = Vec<Point>;

/// A closed range of doubles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// The lower end.
    pub min: f64,
    /// The upper end.
    pub max: f64,
}

impl Range {
    pub(crate) fn new(min: f64, max: f64) -> Self {
        Self { min, max }
    }

    /// The smallest range that holds the finite values.
    pub(crate) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let finite = values
            .into_iter()
            .filter(|value| value.is_finite())
            .map(|value| Self::new(value, value));
        finite.reduce(|a, b| Self::new(a.min.min(b.min), a.max.max(b.max)))
    }

    pub(crate) fn span(self) -> f64 {
        self.max - self.min
    }

    /// The largest absolute value.
    pub(crate) fn size(self) -> f64 {
        self.min.abs().max(self.max.abs())
    }

    /// The value that is this fraction of the way from `min` to `max`.
    pub(crate) fn at(self, fraction: f64) -> f64 {
        if fraction == 1.0 {
            self.max
        } else {
            self.min + fraction * self.span()
        }
    }

    /// The inverse of [`Range::at`].
    pub(crate) fn fraction(self, value: f64) -> f64 {
        (value - self.min) / self.span()
    }

    pub(crate) fn contains(self, value: f64) -> bool {
        (self.min..=self.max).contains(&value)
    }

    /// With a margin on each side. A range too narrow for doubles to draw is widened.
    pub(crate) fn padded(self, share: f64) -> Self {
        let is_flat = self.span() <= 1e-11 * self.size() || self.span() < 1e-290;
        let margin = if is_flat {
            (0.1 * self.size()).max(1.0)
        } else {
            share * self.span()
        };
        Self::new(
            (self.min - margin).max(-1e300),
            (self.max + margin).min(1e300),
        )
    }

    /// `count + 1` points from end to end. They are slightly uneven, so that no period can hide
    /// between them.
    pub(crate) fn grid(self, count: usize) -> impl Iterator<Item = f64> {
        let shift = move |index: usize| {
            if index.is_multiple_of(count) {
                0.0
            } else {
                (index as f64 * 0.618_034).fract() - 0.49
            }
        };
        (0..=count).map(move |index| self.at((index as f64 + 0.3 * shift(index)) / count as f64))
    }
}

/// The part of the plane that is shown, and its size in pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub x: Range,
    pub y: Range,
    pub pixels: Point,
}

impl Window {
    /// From the top left corner. Far points are pulled in, so that their differences stay finite.
    pub fn to_pixels(self, [x, y]: Point) -> Point {
        let near = |fraction: f64| fraction.clamp(-1e6, 1e6);
        [
            near(self.x.fraction(x)) * self.pixels[0],
            (1.0 - near(self.y.fraction(y))) * self.pixels[1],
        ]
    }

    pub fn contains(self, [x, y]: Point) -> bool {
        self.x.contains(x) && self.y.contains(y)
    }

    /// Whether all the points lie beyond one side.
    pub fn misses(self, points: &[Point]) -> bool {
        [self.x, self.y].iter().enumerate().any(|(axis, range)| {
            points.iter().all(|point| point[axis] < range.min)
                || points.iter().all(|point| point[axis] > range.max)
        })
    }

    /// The visible parts of a path, in pixels. Source: Liang and Barsky, 1984.
    pub fn clip(self, path: &[Point]) -> Vec<Path> {
        let mut parts: Vec<Path> = Vec::new();
        let mut is_open = false;
        for pair in path.windows(2) {
            let (from, to) = (self.to_pixels(pair[0]), self.to_pixels(pair[1]));
            let (mut enter, mut leave) = (0f64, 1f64);
            for axis in 0..2 {
                let change = to[axis] - from[axis];
                if change != 0.0 {
                    let (a, b) = (
                        -from[axis] / change,
                        (self.pixels[axis] - from[axis]) / change,
                    );
                    (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
                } else if !(0.0..=self.pixels[axis]).contains(&from[axis]) {
                    leave = -1.0;
                }
            }

            if enter <= leave {
                match parts.last_mut().filter(|_| is_open) {
                    Some(part) => part.push(between(from, to, leave)),
                    None => parts.push(vec![between(from, to, enter), between(from, to, leave)]),
                }
            }
            is_open = enter <= leave && leave == 1.0;
        }
        parts
    }
}

/// The point that is this share of the way from `from` to `to`.
pub(crate) fn between(from: Point, to: Point, share: f64) -> Point {
    [
        from[0] + share * (to[0] - from[0]),
        from[1] + share * (to[1] - from[1]),
    ]
}

pub(crate) fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

pub(crate) fn distance_to_segment(point: Point, from: Point, to: Point) -> f64 {
    let along = (point[0] - from[0]) * (to[0] - from[0]) + (point[1] - from[1]) * (to[1] - from[1]);
    let share = along / distance(from, to).powi(2).max(f64::MIN_POSITIVE);
    distance(point, between(from, to, share.clamp(0.0, 1.0)))
}

/// Drops the points that move a path by less than `tolerance`. Source: Douglas and Peucker, 1973.
pub(crate) fn thinned(path: &[Point], tolerance: f64) -> Path {
    let mut kept = vec![path[0]];
    let mut pending = vec![(0, path.len() - 1)];
    while let Some((first, last)) = pending.pop() {
        axiom_core::budget::charge((last - first) as u64 / 4);
        let offsets = (first + 1..last).map(|index| {
            (
                distance_to_segment(path[index], path[first], path[last]),
                index,
            )
        });
        match offsets
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|(offset, _)| *offset > tolerance)
        {
            Some((_, furthest)) => pending.extend([(furthest, last), (first, furthest)]),
            None => kept.push(path[last]),
        }
    }
    kept
}

/// Narrows `[low, high]` to where `is_low` turns false.
pub(crate) fn bisect(
    mut low: f64,
    mut high: f64,
    steps: u32,
    is_low: impl Fn(f64) -> bool,
) -> (f64, f64) {
    for _ in 0..steps {
        let middle = low.midpoint(high);
        if is_low(middle) {
            low = middle;
        } else {
            high = middle;
        }
    }
    (low, high)
}
