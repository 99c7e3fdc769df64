//! Samples what fills the plane: regions, heights and fields.

use crate::Formula;
use crate::contour::contour_at;
use crate::geometry::{Path, Point, Range, Window, bisect};
use crate::ticks::ticks;

/// All in pixels.
const SHADING_STEP: f64 = 4.0;
const CELL: f64 = 6.0;
const ARROW_SPACING: f64 = 27.0;

/// Caps the work for a large picture.
const MOST_ROWS: f64 = 400.0;
const MOST_CELLS: f64 = 150.0;
/// Neighbouring cells of one shade are drawn as one, which keeps an SVG small.
const SHADES: f64 = 24.0;

/// Two opposite corners.
pub(crate) type Patch = [Point; 2];

/// A function of two variables, as colours or as level curves.
pub struct Relief {
    /// The values that the colours span.
    pub range: Range,
    /// The values of the level curves.
    pub levels: Vec<f64>,
    /// The least and the greatest sample, each with its place.
    pub extremes: [(Point, f64); 2],
    /// The paths of each level.
    pub(crate) curves: Vec<Vec<Path>>,
    /// Each with its place in the range, from 0 to 1.
    pub(crate) cells: Vec<(Patch, f64)>,
}

/// Thin strips that cover the part of the window where a condition holds.
pub(crate) fn shading(condition: &Formula, window: Window) -> Vec<Patch> {
    let rows = window.pixels[1].min(MOST_ROWS) as usize;
    let xs: Vec<_> = window
        .x
        .grid((window.pixels[0] / SHADING_STEP).clamp(20.0, MOST_CELLS) as usize)
        .collect();
    let mut strips = Vec::new();
    for row in 0..rows {
        let [bottom, middle, top] =
            [0.0, 0.5, 1.0].map(|part| window.y.at((row as f64 + part) / rows as f64));
        let holds = |x: f64| condition.at_point([x, middle]) == 1.0;
        let mut start = holds(xs[0]).then_some(xs[0]);
        for pair in xs.windows(2) {
            let was_inside = start.is_some();
            if holds(pair[1]) == was_inside {
                continue;
            }
            let (edge, _) = bisect(pair[0], pair[1], 6, |x| holds(x) == was_inside);
            match start.take() {
                Some(start) => strips.push([[start, top], [edge, bottom]]),
                None => start = Some(edge),
            }
        }
        strips.extend(start.map(|start| [[start, top], [window.x.max, bottom]]));
    }
    strips
}

/// `None` if the function has no value in the window.
pub(crate) fn relief(function: &Formula, window: Window, is_filled: bool) -> Option<Relief> {
    let [columns, rows] = window
        .pixels
        .map(|pixels| (pixels / CELL).clamp(10.0, MOST_CELLS) as usize);
    let place = |column: f64, row: f64| {
        [
            window.x.at(column / columns as f64),
            window.y.at(row / rows as f64),
        ]
    };
    let sample = |at: usize| {
        let centre = place((at % columns) as f64 + 0.5, (at / columns) as f64 + 0.5);
        (centre, function.at_point(centre))
    };
    let samples: Vec<_> = (0..columns * rows).map(sample).collect();
    let mut sorted: Vec<_> = samples
        .iter()
        .copied()
        .filter(|sample| sample.1.abs() < 1e299)
        .collect();
    sorted.sort_by(|a, b| a.1.total_cmp(&b.1));
    let extremes = [*sorted.first()?, *sorted.last()?];

    // A pole would leave all else in one colour, so the far values share the colours at the ends.
    let tail = sorted.len() / 50;
    let (whole, bulk) = (
        Range::new(extremes[0].1, extremes[1].1),
        Range::new(sorted[tail].1, sorted[sorted.len() - 1 - tail].1),
    );
    let range = if function.may_have_poles() && whole.span() > 5.0 * bulk.span() {
        bulk
    } else {
        whole
    }
    .padded(0.0);
    let mut relief = Relief {
        range,
        extremes,
        levels: Vec::new(),
        curves: Vec::new(),
        cells: Vec::new(),
    };
    if !is_filled {
        relief.levels = ticks(range, 10.0).into_iter().map(|tick| tick.0).collect();
        relief.curves = contour_at(function, window, &relief.levels);
        return Some(relief);
    }

    let shade = |sample: &(Point, f64)| {
        (range.fraction(sample.1).clamp(0.0, 1.0) * SHADES).round() / SHADES
    };
    for (row, line) in samples.chunks(columns).enumerate() {
        let mut column = 0.0;
        for run in line.chunk_by(|a, b| shade(a) == shade(b)) {
            let corners = [
                place(column, row as f64 + 1.0),
                place(column + run.len() as f64, row as f64),
            ];
            relief
                .cells
                .extend(Some((corners, shade(&run[0]))).filter(|cell| !cell.1.is_nan()));
            column += run.len() as f64;
        }
    }
    Some(relief)
}

/// The arrows of a field: for each its centre, and its direction times its length, which is at most
/// the spacing. The direction is in pixels, with `y` downwards.
pub(crate) fn arrows(
    field: &[Formula; 2],
    window: Window,
    shows_size: bool,
) -> Vec<(Point, Point)> {
    let [columns, rows] = window
        .pixels
        .map(|pixels| (pixels / ARROW_SPACING).clamp(4.0, 60.0) as usize);
    let sample = |at: usize| {
        let along = |index: usize, count: usize| (index as f64 + 0.5) / count as f64;
        let centre = [
            window.x.at(along(at % columns, columns)),
            window.y.at(along(at / columns, rows)),
        ];
        let [u, v] = field.each_ref().map(|component| component.at_point(centre));
        let [dx, dy] = [
            u / window.x.span() * window.pixels[0],
            -v / window.y.span() * window.pixels[1],
        ];
        let length = dx.hypot(dy);
        (length.is_finite() && length > 0.0)
            .then(|| (centre, [dx / length, dy / length], u.hypot(v)))
    };
    let samples: Vec<_> = (0..columns * rows).filter_map(sample).collect();

    // The strongest tenth are all drawn at full length, so that a pole does not shrink the rest.
    let mut sizes: Vec<_> = samples.iter().map(|sample| sample.2).collect();
    sizes.sort_by(f64::total_cmp);
    let full = sizes.get(sizes.len() * 9 / 10).copied().unwrap_or(1.0);
    let arrow = |(centre, direction, size): (Point, Point, f64)| {
        let share = if shows_size {
            0.85 * (size / full).clamp(0.15, 1.0)
        } else {
            0.65
        };
        (centre, direction.map(|part| part * share * ARROW_SPACING))
    };
    samples.into_iter().map(arrow).collect()
}

/// The graph of an angle in degrees, without the jumps of a whole turn. It starts near `start`.
pub(crate) fn unwrapped(angle: &Formula, start: f64, range: Range) -> Path {
    let mut previous = start;
    let continued = |x: f64| {
        let value = Some(angle.at(x)).filter(|value| value.is_finite())?;
        // Half a turn at once comes from an undamped pole, and counts as a lag.
        previous = value + 360.0 * ((previous - value - 1e-6) / 360.0).round();
        Some([x, previous])
    };
    range.grid(3000).filter_map(continued).collect()
}
