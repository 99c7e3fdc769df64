//! Chooses the window, and turns each series into what is drawn in it.

use axiom_core::{Error, Result};

use crate::contour::contour;
use crate::geometry::{Point, Range, Window};
use crate::ticks::round_step;
use crate::{Features, Formula, Layer, Series, Shape, draw, plane};

const DEFAULT_RANGE: Range = Range {
    min: -10.0,
    max: 10.0,
};

/// The exponents of 10 at the ends of a logarithmic axis.
const DEFAULT_EXPONENTS: Range = Range {
    min: -1.0,
    max: 2.0,
};

/// Everything that a figure is made from.
pub struct Request {
    /// What is drawn, in this order.
    pub series: Vec<Series>,
    /// The lower and upper end of each axis, where it is given.
    pub ends: [[Option<f64>; 2]; 2],
    /// Whether the horizontal and the vertical axis are logarithmic.
    pub is_logarithmic: [bool; 2],
    /// The labels of the horizontal and the vertical axis.
    pub axis_names: [String; 2],
    /// The width and the height, in pixels.
    pub size: [u32; 2],
    /// The text above the frame.
    pub title: Option<String>,
}

/// A sampled plot, ready to be drawn.
pub struct Figure {
    /// One for each series.
    pub layers: Vec<Layer>,
    pub(crate) window: Window,
    pub(crate) is_logarithmic: [bool; 2],
    /// Whether a unit is as long on both axes.
    pub(crate) is_undistorted: bool,
    /// A second panel, which is drawn under this one.
    pub(crate) below: Option<Box<Figure>>,
    pub(crate) axis_names: [String; 2],
    pub(crate) size: [u32; 2],
    pub(crate) title: Option<String>,
}

impl Range {
    /// A range that can be drawn. `name` is its axis.
    pub fn checked(name: &str, min: f64, max: f64) -> Result<Self> {
        let range = Self::new(min, max);
        let fault = if min >= max {
            format!("{name}_min ({min:?}) must be less than {name}_max ({max:?})")
        } else if range.size() > 1e300 {
            format!("the {name} range must lie between -1e300 and 1e300")
        } else if range.span() < 1e-12 * range.size() || range.span() < 1e-290 {
            format!(
                "the {name} range is too narrow to draw; shift the variable so that it is near 0"
            )
        } else {
            return Ok(range);
        };
        Err(Error::bad_argument(fault))
    }

    /// The given ends replace these. One that passes the other end takes it along.
    fn overridden(self, name: &str, [min, max]: [Option<f64>; 2]) -> Result<Self> {
        let other_min = max
            .filter(|max| *max <= self.min)
            .map_or(self.min, |max| max - self.span());
        let other_max = min
            .filter(|min| *min >= self.max)
            .map_or(self.max, |min| min + self.span());
        Self::checked(name, min.unwrap_or(other_min), max.unwrap_or(other_max))
    }
}

impl Figure {
    /// Chooses the window and samples each series. Fails if a range cannot be drawn, or if nothing
    /// lies in it.
    pub fn new(request: Request) -> Result<Self> {
        let Request {
            series,
            mut ends,
            is_logarithmic,
            axis_names,
            size,
            title,
        } = request;
        for (axis, name) in ["x", "y"]
            .into_iter()
            .enumerate()
            .filter(|(axis, _)| is_logarithmic[*axis])
        {
            for end in ends[axis].iter_mut().flatten() {
                if *end <= 0.0 {
                    return Err(Error::bad_argument(format!(
                        "the ends of a logarithmic {name} axis must be positive"
                    )));
                }
                *end = end.log10();
            }
        }
        let scaled = |one: Series| {
            Ok(Series {
                label: one.label,
                shape: one.shape.on_scales(is_logarithmic)?,
            })
        };
        let mut series = series.into_iter().map(scaled).collect::<Result<Vec<_>>>()?;
        draw::warn_of_missing_letters(title.iter().chain(&axis_names));

        let empty_layer = |one: &Series| Layer {
            label: one.label.clone(),
            ..Layer::default()
        };
        let mut layers: Vec<_> = series.iter().map(empty_layer).collect();

        let pixels = draw::rough_frame(size, title.is_some());
        let window = choose_window(&mut series, &mut layers, ends, pixels, is_logarithmic)?;
        for (one, layer) in series.iter().zip(&mut layers) {
            layer.fill(&one.shape, window, is_logarithmic);
            if let Some(features) = layer.features.as_mut().filter(|_| is_logarithmic[0]) {
                features.leave_exponents();
            }
            for (place, _) in layer
                .relief
                .iter_mut()
                .flat_map(|relief| &mut relief.extremes)
            {
                for axis in (0..2).filter(|axis| is_logarithmic[*axis]) {
                    place[axis] = 10f64.powf(place[axis]);
                }
            }
        }

        if layers.iter().all(Layer::is_empty) {
            let message = "there is nothing to draw: no real point was found in this range";
            let hint = "choose another range with x_min and x_max, or plot abs(…), re(…) or im(…)";
            return Err(Error::bad_argument(message).with_hint(hint));
        }
        Ok(Self {
            layers,
            window,
            is_logarithmic,
            is_undistorted: (stretch(window) - 1.0).abs() < 1e-6,
            below: None,
            axis_names,
            size,
            title,
        })
    }

    /// The horizontal and the vertical range that are shown.
    pub fn ranges(&self) -> [Range; 2] {
        let shown = |range: Range, axis: usize| {
            // The round trip through a logarithm must not turn 0.3 into 0.29999999999999993.
            let power = |exponent: f64| {
                crate::significant(10f64.powf(exponent), 14)
                    .parse()
                    .unwrap_or(f64::MAX)
            };
            if self.is_logarithmic[axis] {
                Range::new(power(range.min), power(range.max))
            } else {
                range
            }
        };
        [shown(self.window.x, 0), shown(self.window.y, 1)]
    }

    /// The figure with another under it, which has the same width and horizontal range.
    pub fn above(self, below: Figure) -> Self {
        Self {
            below: Some(Box::new(below)),
            ..self
        }
    }

    /// The number of unbroken pieces, of evaluations, and of points on the pieces.
    pub fn counts(&self) -> [usize; 3] {
        let sum = |count: fn(&Layer) -> usize| self.layers.iter().map(count).sum();
        let points = |layer: &Layer| {
            layer.dots.len() + layer.trace.paths.iter().map(Vec::len).sum::<usize>()
        };
        [
            sum(|layer| layer.trace.paths.len()),
            sum(|layer| layer.trace.samples),
            sum(points),
        ]
    }
}

/// The window that shows every series, within the given ends. On the way, the layers get the bars
/// and the features that the choice depends on.
fn choose_window(
    series: &mut [Series],
    layers: &mut [Layer],
    ends: [[Option<f64>; 2]; 2],
    pixels: Point,
    is_logarithmic: [bool; 2],
) -> Result<Window> {
    let usual = is_logarithmic.map(|is_log| {
        if is_log {
            DEFAULT_EXPONENTS
        } else {
            DEFAULT_RANGE
        }
    });
    let search = Window {
        x: usual[0].overridden("x", ends[0])?,
        y: usual[1].overridden("y", ends[1])?,
        pixels,
    };
    let (mut widths, mut heights) = (Vec::new(), Vec::new());
    for (one, layer) in series.iter().zip(&mut *layers) {
        if let Some([x, y]) = extent(&one.shape, layer, search) {
            widths.extend([x.min, x.max]);
            heights.extend([y.min, y.max]);
        }
    }

    // Data decide the horizontal range. Curves do so only if no graph is drawn.
    let shapes = || series.iter().map(|one| &one.shape);
    let has_data = shapes().any(|shape| matches!(shape, Shape::Points(_) | Shape::Histogram(..)));
    let has_graph = shapes().any(|shape| matches!(shape, Shape::Graph(_) | Shape::Phase(..)));
    let has_field = shapes().any(|shape| {
        matches!(
            shape,
            Shape::Levels(_) | Shape::Heat(_) | Shape::Vectors(_) | Shape::Directions(_)
        )
    });
    let fitted = if has_data || !has_graph {
        Range::of(widths)
    } else {
        None
    };
    let x = fitted.unwrap_or(usual[0]).overridden("x", ends[0])?;

    for (one, layer) in series.iter_mut().zip(layers) {
        if let Shape::Graph(function) = &mut one.shape {
            function.calibrate(x);
            let features = layer.features.insert(Features::find(function, x));
            let range = if is_logarithmic[1] {
                graph_exponents(function, x, features)
            } else {
                graph_heights(function, x, features)
            };
            if let Some(range) = range.filter(|_| !has_field) {
                heights.extend([range.min, range.max]);
            }
        } else if let Shape::Phase(angle, start) = &one.shape {
            let angles = plane::unwrapped(angle, *start, x)
                .into_iter()
                .map(|point| point[1]);
            heights.extend(
                Range::of(angles)
                    .map(|range| range.padded(0.06))
                    .iter()
                    .flat_map(|range| [range.min, range.max]),
            );
        }
    }
    let y = Range::of(heights)
        .unwrap_or(search.y)
        .overridden("y", ends[1])?;

    let window = Window { x, y, pixels };
    if has_data || has_graph || has_field || is_logarithmic != [false; 2] {
        return Ok(window);
    }
    Ok(undistorted(window, ends.map(|ends| ends == [None, None])))
}

/// The box that shows a series, unless it is a graph. A histogram gets its bars on the way.
fn extent(shape: &Shape, layer: &mut Layer, search: Window) -> Option<[Range; 2]> {
    match shape {
        Shape::Graph(_) | Shape::Phase(..) => None,
        Shape::Levels(_) | Shape::Heat(_) | Shape::Vectors(_) | Shape::Directions(_) => {
            Some([search.x, search.y])
        }
        Shape::Region(condition, margin) => {
            let coarse = Window {
                pixels: [400.0, 150.0],
                ..search
            };
            let [x, y] = around(&plane::shading(condition, coarse).concat(), Range::of)
                .or_else(|| contour_extent(margin, search))?;
            let within = |found: Range, whole: Range| {
                Range::new(found.min.max(whole.min), found.max.min(whole.max))
            };
            let is_seen = search.x.contains(x.at(0.5)) && search.y.contains(y.at(0.5));
            Some(if is_seen {
                [
                    within(x.padded(0.05), search.x),
                    within(y.padded(0.05), search.y),
                ]
            } else {
                [x, y]
            })
        }
        Shape::Points(points) => around(points, Range::of),
        Shape::Curve(x, y, range) => {
            let points: Vec<_> = range.grid(1000).map(|t| [x.at(t), y.at(t)]).collect();
            // Only a curve that runs off to infinity is cropped.
            if [x, y]
                .iter()
                .all(|coordinate| crate::features::poles(coordinate, *range).is_empty())
            {
                return around(&points, Range::of);
            }
            around(&points, |values| {
                let (whole, bulk) = (Range::of(values.iter().copied())?, bulk(values)?);
                Some(if whole.span() < 5.0 * bulk.span() {
                    whole
                } else {
                    bulk
                })
            })
        }
        Shape::Contour(function) => contour_extent(function, search),
        Shape::Histogram(values, bins) => {
            layer.bars = bars(values, *bins)?;
            let tallest = layer.bars.iter().map(|bar| bar.1).max()?;
            let across = Range::of(layer.bars.iter().flat_map(|bar| [bar.0.min, bar.0.max]))?;
            Some([across.padded(0.04), Range::new(0.0, 1.08 * tallest as f64)])
        }
    }
}

/// The box around some points, with a margin. `fit` gives the range of each coordinate.
fn around(points: &[Point], fit: fn(Vec<f64>) -> Option<Range>) -> Option<[Range; 2]> {
    let along = |axis: usize| fit(points.iter().map(|point| point[axis]).collect());
    Some([along(0)?.padded(0.07), along(1)?.padded(0.07)])
}

/// A curve that the default window misses may be much smaller or larger, so other scales are tried.
fn contour_extent(function: &Formula, search: Window) -> Option<[Range; 2]> {
    let scaled = |range: Range, by: f64| {
        if range == DEFAULT_RANGE {
            Range::new(range.min * by, range.max * by)
        } else {
            range
        }
    };
    let within =
        |found: Range, whole: Range| Range::new(found.min.max(whole.min), found.max.min(whole.max));

    [1.0, 0.02, 20.0, 1000.0].into_iter().find_map(|by| {
        let search = Window {
            x: scaled(search.x, by),
            y: scaled(search.y, by),
            ..search
        };
        let [x, y] = around(&contour(function, search).paths.concat(), Range::of)?;
        Some([within(x, search.x), within(y, search.y)])
    })
}

/// The range of most of the values, which leaves out the spikes at poles.
fn bulk(mut values: Vec<f64>) -> Option<Range> {
    values.retain(|value| value.is_finite());
    values.sort_by(f64::total_cmp);
    let (whole, tail) = (
        Range::new(*values.first()?, *values.last()?),
        values.len() / 15,
    );
    let middle = Range::new(values[tail], values[values.len() - 1 - tail]).padded(0.6);
    Some(Range::new(
        middle.min.max(whole.min),
        middle.max.min(whole.max),
    ))
}

/// The vertical range for a graph: its values and extrema, and the axis if that is near.
fn graph_heights(function: &Formula, range: Range, features: &Features) -> Option<Range> {
    let values: Vec<_> = range
        .grid(1000)
        .map(|x| function.at(x))
        .filter(|y| y.abs() < 1e299)
        .collect();
    let seen = if features.poles.is_empty() {
        Range::of(values)?
    } else {
        bulk(values)?
    };
    let room = if features.poles.is_empty() {
        Range::new(-1e299, 1e299)
    } else {
        seen.padded(10.0)
    };

    let turns = features
        .minima
        .iter()
        .chain(&features.maxima)
        .map(|point| point[1])
        .filter(|y| room.contains(*y));
    let axis = Some(0.0).filter(|zero| seen.padded(0.25).contains(*zero));
    Some(Range::of(turns.chain(axis).chain([seen.min, seen.max]))?.padded(0.06))
}

/// As [`graph_heights`], in exponents of 10. A zero is then a spike, as a pole is.
fn graph_exponents(function: &Formula, range: Range, features: &Features) -> Option<Range> {
    let exponents: Vec<_> = range.grid(1000).map(|x| function.at(x).log10()).collect();
    let is_level = features.poles.is_empty()
        && features.zeros.is_empty()
        && features.minima.iter().all(|point| point[1] != 0.0);
    Some(
        if is_level {
            Range::of(exponents)?
        } else {
            bulk(exponents)?
        }
        .padded(0.06),
    )
}

/// How much longer a unit is on the horizontal axis than on the vertical one.
fn stretch(window: Window) -> f64 {
    (window.y.span() / window.pixels[1]) / (window.x.span() / window.pixels[0])
}

/// Widens a free axis until a unit is as long on both, so that a circle is round. A very thin shape
/// is left stretched.
fn undistorted(mut window: Window, is_free: [bool; 2]) -> Window {
    let stretch = stretch(window);
    if is_free[0] && (1.0..8.0).contains(&stretch) {
        window.x = window.x.padded((stretch - 1.0) / 2.0);
    } else if is_free[1] && (1.0..8.0).contains(&stretch.recip()) {
        window.y = window.y.padded((stretch.recip() - 1.0) / 2.0);
    }
    window
}

/// Each bin holds its lower end, and the last its upper end too. Without a count, the edges are
/// round numbers near those of Rice's rule.
fn bars(values: &[f64], bins: Option<u32>) -> Option<Vec<(Range, usize)>> {
    let data = Range::of(values.iter().copied())?.padded(0.0);
    let (start, width, count) = match bins {
        Some(count) => (data.min, data.span() / f64::from(count), count as usize),
        None => {
            let least = if values.iter().all(|value| value.fract() == 0.0) {
                1.0
            } else {
                0.0
            };
            let width = round_step(data.span() / (2.0 * (values.len() as f64).cbrt())).max(least);
            let start = (data.min / width + 1e-9).floor() * width;
            (
                start,
                width,
                ((data.max - start) / width + 1e-9) as usize + 1,
            )
        }
    };

    let edge = |index: usize| start + index as f64 * width;
    let mut bars: Vec<_> = (0..count)
        .map(|index| (Range::new(edge(index), edge(index + 1)), 0))
        .collect();
    for value in values {
        let index = ((value - start) / width + 1e-9) as usize;
        bars[index.min(count - 1)].1 += 1;
    }
    Some(bars)
}
