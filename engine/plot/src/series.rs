//! What can be plotted, and what is drawn for it.

use axiom_core::{Error, Result};

use crate::contour::contour;
use crate::geometry::{Point, Range, Window};
use crate::plane::{self, Patch, Relief};
use crate::trace::Trace;
use crate::{Features, Formula};

/// The kinds of things that can be plotted.
pub enum Shape {
    /// `y = f(x)`.
    Graph(Formula),
    /// `x` and `y` over a range of their parameter.
    Curve(Formula, Formula, Range),
    /// `f(x, y) = 0`.
    Contour(Formula),
    /// Separate dots.
    Points(Vec<Point>),
    /// Values, and the number of bins if it is chosen.
    Histogram(Vec<f64>, Option<u32>),
    /// Where a condition holds. The second formula changes sign on its boundary.
    Region(Formula, Formula),
    /// `f(x, y)` as level curves.
    Levels(Formula),
    /// `f(x, y)` as colours.
    Heat(Formula),
    /// A vector at each point.
    Vectors([Formula; 2]),
    /// A direction at each point.
    Directions([Formula; 2]),
    /// An angle in degrees, drawn without jumps from near this value on.
    Phase(Formula, f64),
}

/// One thing to plot.
pub struct Series {
    /// Its name in the legend.
    pub label: String,
    /// What is drawn.
    pub shape: Shape,
}

/// What is drawn for one series.
#[derive(Default)]
pub struct Layer {
    /// The name of the series.
    pub label: String,
    /// The zeros, extrema and poles, if the series is a graph.
    pub features: Option<Features>,
    /// The range of each bin of a histogram, and its count.
    pub bars: Vec<(Range, usize)>,
    /// The colours or the level curves of a function of two variables.
    pub relief: Option<Relief>,
    pub(crate) dots: Vec<Point>,
    pub(crate) trace: Trace,
    pub(crate) shading: Vec<Patch>,
    pub(crate) arrows: Vec<(Point, Point)>,
    pub(crate) has_arrowheads: bool,
}

impl Shape {
    /// The shape in the coordinates of the picture, which on a logarithmic axis are exponents of
    /// 10. A graph keeps its heights, since its features are those of the function itself.
    pub(crate) fn on_scales(self, is_logarithmic: [bool; 2]) -> Result<Self> {
        if is_logarithmic == [false; 2] {
            return Ok(self);
        }
        let scaled = |formula: Formula| formula.in_exponents(is_logarithmic);
        let coordinate = |formula: Formula, axis: usize| {
            if is_logarithmic[axis] {
                formula.logarithm()
            } else {
                formula
            }
        };
        Ok(match self {
            Self::Graph(function) => Self::Graph(scaled(function)),
            Self::Phase(angle, start) => Self::Phase(scaled(angle), start),
            Self::Contour(function) => Self::Contour(scaled(function)),
            Self::Levels(function) => Self::Levels(scaled(function)),
            Self::Heat(function) => Self::Heat(scaled(function)),
            Self::Region(condition, margin) => Self::Region(scaled(condition), scaled(margin)),
            Self::Curve(x, y, range) => Self::Curve(coordinate(x, 0), coordinate(y, 1), range),
            Self::Points(points) => {
                let exponents = |point: &Point| {
                    [0, 1].map(|axis| {
                        if is_logarithmic[axis] {
                            point[axis].log10()
                        } else {
                            point[axis]
                        }
                    })
                };
                let shown: Vec<_> = points
                    .iter()
                    .map(exponents)
                    .filter(|point| point.iter().all(|x| x.is_finite()))
                    .collect();
                if shown.len() < points.len() {
                    let lost = points.len() - shown.len();
                    axiom_core::notes::warn(format!(
                        "a logarithmic axis leaves out the points that are not positive: \
                         {lost} of {}",
                        points.len()
                    ));
                }
                Self::Points(shown)
            }
            Self::Histogram(..) | Self::Vectors(_) | Self::Directions(_) => {
                return Err(Error::bad_argument(
                    "a histogram or a field needs linear axes",
                ));
            }
        })
    }
}

impl Layer {
    /// Whether the layer is drawn as separate dots.
    pub fn has_dots(&self) -> bool {
        !self.dots.is_empty()
    }

    pub(crate) fn has_tiles(&self) -> bool {
        self.relief.is_some() || !self.shading.is_empty()
    }

    /// Whether the layer has nothing to draw.
    pub fn is_empty(&self) -> bool {
        let has_area = self.has_tiles() || !self.arrows.is_empty();
        self.trace.paths.is_empty() && self.dots.is_empty() && self.bars.is_empty() && !has_area
    }

    /// Samples the series inside the window.
    pub(crate) fn fill(&mut self, shape: &Shape, window: Window, is_logarithmic: [bool; 2]) {
        match (shape, &mut self.features) {
            (Shape::Graph(function), Some(features)) => {
                let margin = 1e-9 * window.x.span();
                let mut cuts = vec![window.x.min];
                for pole in &features.poles {
                    cuts.extend([pole - margin, pole + margin]);
                }
                cuts.push(window.x.max);

                let height = |x: f64| {
                    if is_logarithmic[1] {
                        function.at(x).log10()
                    } else {
                        function.at(x)
                    }
                };
                for piece in cuts
                    .chunks(2)
                    .map(|ends| Range::new(ends[0], ends[1]))
                    .filter(|piece| piece.span() > 0.0)
                {
                    let steps = (window.pixels[0] * piece.span() / window.x.span()) as usize + 8;
                    self.trace.follow(&|x| [x, height(x)], piece, steps, window);
                }
                features.complete(function, window.x, &self.trace.jumps, &self.trace.edges);
                if is_logarithmic[1] && window.x.grid(200).any(|x| function.at(x) < 0.0) {
                    axiom_core::notes::warn(
                        "a logarithmic axis leaves out the values that are not positive",
                    );
                }
            }
            (Shape::Curve(x, y, range), _) => {
                self.trace
                    .follow(&|t| [x.at(t), y.at(t)], *range, 1500, window)
            }
            (Shape::Contour(function), _) => self.trace = contour(function, window),
            (Shape::Points(points), _) => self.dots.clone_from(points),
            (Shape::Region(condition, margin), _) => {
                self.shading = plane::shading(condition, window);
                self.trace = contour(margin, window);
            }
            (Shape::Levels(function), _) => self.relief = plane::relief(function, window, false),
            (Shape::Heat(function), _) => self.relief = plane::relief(function, window, true),
            (Shape::Vectors(field) | Shape::Directions(field), _) => {
                self.has_arrowheads = matches!(shape, Shape::Vectors(_));
                self.arrows = plane::arrows(field, window, self.has_arrowheads);
            }
            (Shape::Phase(angle, start), _) => {
                let path = plane::unwrapped(angle, *start, window.x);
                self.trace
                    .paths
                    .extend(Some(path).filter(|path| path.len() > 1));
            }
            _ => {}
        }
    }
}
