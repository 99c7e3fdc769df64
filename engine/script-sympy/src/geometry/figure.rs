//! A figure as an object of Python: its parts, its text and its operators.

use axiom_script::{BinaryOp, CompareOp, Iter, Object, Parts, Result, Table, UnaryOp, Value, Vm};

use super::ellipse::{self, Ellipse};
use super::linear::{self, Extent, Linear, segment};
use super::methods::METHODS;
use super::plane::{self, Plane};
use super::point::{self, Point};
use super::polygon::{self, Polygon};
use super::{is_zero, refuse, triangle};
use crate::convert::operand;
use crate::term::{Term, pow};

/// Any of SymPy's geometric entities.
#[derive(Clone, PartialEq)]
pub enum Figure {
    Point(Point),
    Linear(Linear),
    Plane(Plane),
    Ellipse(Ellipse),
    Polygon(Polygon),
}

impl From<Figure> for Value {
    fn from(figure: Figure) -> Self {
        Value::object(figure)
    }
}

macro_rules! values {
    ($($kind:ident)*) => {$(
        impl From<$kind> for Value {
            fn from(figure: $kind) -> Self {
                Figure::$kind(figure).into()
            }
        }
    )*};
}

values!(Point Linear Plane);

impl Figure {
    /// A figure, or the coordinates of a point.
    pub(super) fn read(vm: &mut Vm, value: &Value) -> Result<Self> {
        match value.downcast::<Self>() {
            Some(figure) => Ok(figure.clone()),
            None => Point::read(vm, value).map(Self::Point),
        }
    }

    /// The points that it is made from, and then the other measures.
    fn makings(&self) -> (Vec<&Point>, Vec<Term>) {
        match self {
            Self::Point(point) => (vec![], point.0.clone()),
            Self::Linear(linear) => (vec![&linear.p1, &linear.p2], vec![]),
            Self::Plane(plane) => (vec![&plane.p1], vec![Term::tuple(plane.normal.0.clone())]),
            Self::Ellipse(own) => (
                vec![&own.center],
                own.radii.0[usize::from(own.is_circle())..].to_vec(),
            ),
            Self::Polygon(Polygon {
                vertices,
                regular: None,
            }) => (vertices.iter().collect(), vec![]),
            Self::Polygon(Polygon {
                vertices,
                regular: Some(own),
            }) => {
                let count = Term::int(vertices.len() as i64);
                (
                    vec![&own.center],
                    vec![own.radius.clone(), count, own.rotation.clone()],
                )
            }
        }
    }

    /// All the coordinates and measures.
    pub(super) fn terms(&self) -> Vec<Term> {
        let (points, measures) = self.makings();
        points
            .iter()
            .flat_map(|point| point.0.clone())
            .chain(measures)
            .collect()
    }

    pub(super) fn args(&self) -> Value {
        let (points, measures) = self.makings();
        let points = points.into_iter().map(|point| Value::from(point.clone()));
        Value::tuple(points.chain(measures.into_iter().map(Value::from)))
    }

    pub(super) fn dimension(&self) -> usize {
        match self {
            Self::Point(point) => point.dimension(),
            Self::Linear(linear) => linear.dimension(),
            Self::Plane(_) => 3,
            Self::Ellipse(_) | Self::Polygon(_) => 2,
        }
    }

    pub(super) fn require_same_dimension(&self, other: &Self) -> Result<()> {
        if self.dimension() != other.dimension() {
            return refuse("mixing figures of different dimensions");
        }
        Ok(())
    }

    /// The points of a bounded figure with straight sides.
    pub(super) fn corners(&self) -> Result<Vec<Point>> {
        match self {
            Self::Point(point) => Ok(vec![point.clone()]),
            Self::Linear(own) if own.extent == Extent::Segment => {
                Ok(vec![own.p1.clone(), own.p2.clone()])
            }
            Self::Polygon(polygon) => Ok(polygon.vertices.clone()),
            _ => refuse(&format!(
                "`{}` in place of a figure with corners",
                self.type_name()
            )),
        }
    }

    pub(super) fn passes_through(&self, point: &Point) -> Result<bool> {
        match self {
            Self::Point(own) => Ok(own == point),
            Self::Linear(linear) => linear.contains(point),
            Self::Plane(plane) => plane.contains(point),
            Self::Ellipse(ellipse) => is_zero(&ellipse.power(point)),
            Self::Polygon(polygon) => polygon.contains(point),
        }
    }

    /// The figure made anew, with `change` applied to each coordinate and measure.
    pub fn try_map(&self, mut change: impl FnMut(&Term) -> Result<Term>) -> Result<Self> {
        match self {
            Self::Plane(own) => {
                let (p1, normal) = (own.p1.try_map(&mut change)?, own.normal.try_map(change)?);
                Plane::new(&p1, normal).map(Self::Plane)
            }
            Self::Ellipse(own) => {
                let center = own.center.try_map(&mut change)?;
                ellipse::ellipse(&center, change(&own.radii[0])?, change(&own.radii[1])?)
            }
            Self::Polygon(Polygon {
                vertices,
                regular: Some(own),
            }) => {
                let (center, radius) = (own.center.try_map(&mut change)?, change(&own.radius)?);
                polygon::regular(center, radius, vertices.len(), change(&own.rotation)?)
            }
            _ => self.moved(|point| point.try_map(&mut change)),
        }
    }

    /// The figure through the images of its points, if they are all that it is made from.
    pub(super) fn moved(&self, mut image: impl FnMut(&Point) -> Result<Point>) -> Result<Self> {
        match self {
            Self::Point(point) => image(point).map(Self::Point),
            Self::Linear(own) => match (own.extent, image(&own.p1)?, image(&own.p2)?) {
                (Extent::Segment, p1, p2) => segment(&p1, &p2),
                (extent, p1, p2) => Linear::new(extent, &p1, &p2).map(Self::Linear),
            },
            Self::Polygon(own) if own.regular.is_none() => {
                let vertices = own.vertices.iter().map(image).collect::<Result<_>>()?;
                match own.is_triangle() {
                    true => triangle::triangle(vertices),
                    false => polygon::polygon(vertices),
                }
            }
            _ => refuse(&format!("this transformation of `{}`", self.type_name())),
        }
    }

    /// Its image under a rigid motion that turns it by an angle.
    pub(super) fn carried(
        &self,
        angle: &Term,
        image: impl Fn(&Point) -> Result<Point>,
    ) -> Result<Self> {
        match self {
            Self::Ellipse(own) if own.is_circle() || angle.is_zero() => ellipse::ellipse(
                &image(&own.center)?,
                own.radii[0].clone(),
                own.radii[1].clone(),
            ),
            Self::Polygon(Polygon {
                vertices,
                regular: Some(own),
            }) => {
                let (center, rotation) = (image(&own.center)?, &own.rotation + angle);
                polygon::regular(center, own.radius.clone(), vertices.len(), rotation)
            }
            _ => self.moved(image),
        }
    }

    pub(super) fn encloses(&self, point: &Point) -> Result<bool> {
        match self {
            _ if point.dimension() != 2 => refuse("mixing figures of different dimensions"),
            Self::Ellipse(ellipse) => ellipse.encloses(point),
            Self::Polygon(polygon) => polygon.encloses(point),
            _ => refuse(&format!("the inside of `{}`", self.type_name())),
        }
    }

    fn as_point(&self) -> Result<&Point> {
        match self {
            Self::Point(point) => Ok(point),
            _ => refuse(&format!("`{}` in place of a point", self.type_name())),
        }
    }

    /// Its class and its makings. A float shows all its digits only in the `repr`.
    fn text(&self, vm: &mut Vm, is_repr: bool) -> String {
        let (points, measures) = self.makings();
        if measures.iter().any(Term::has_float) {
            vm.note_double();
        }
        let points = points
            .into_iter()
            .map(|point| Self::Point(point.clone()).text(vm, is_repr));
        let is_full = is_repr || self.type_name() == "RegularPolygon";
        let measures = measures.iter().map(|measure| match is_full {
            true => measure.to_string(),
            false => crate::print::text(measure),
        });
        format!(
            "{}({})",
            self.type_name(),
            points.chain(measures).collect::<Vec<_>>().join(", ")
        )
    }
}

static POINT: Table = &[point::METHODS, METHODS];
static POINT_IN_SPACE: Table = &[point::IN_SPACE, point::METHODS, METHODS];
static LINEAR: Table = &[linear::METHODS, METHODS];
static PLANE: Table = &[plane::METHODS, METHODS];
static ELLIPSE: Table = &[ellipse::MEASURES, ellipse::METHODS, METHODS];
static CIRCLE: Table = &[
    ellipse::OF_CIRCLES,
    ellipse::MEASURES,
    ellipse::METHODS,
    METHODS,
];
static POLYGON: Table = &[polygon::METHODS, polygon::OF_REGULAR, METHODS];
static TRIANGLE: Table = &[triangle::METHODS, polygon::METHODS, METHODS];

impl Object for Figure {
    fn type_name(&self) -> &'static str {
        match (self, self.dimension()) {
            (Self::Point(_), 2) => "Point2D",
            (Self::Point(_), 3) => "Point3D",
            (Self::Point(_), _) => "Point",
            (Self::Linear(linear), dimension) => match (linear.extent, dimension) {
                (Extent::Line, 2) => "Line2D",
                (Extent::Line, _) => "Line3D",
                (Extent::Ray, 2) => "Ray2D",
                (Extent::Ray, _) => "Ray3D",
                (Extent::Segment, 2) => "Segment2D",
                (Extent::Segment, _) => "Segment3D",
            },
            (Self::Plane(_), _) => "Plane",
            (Self::Ellipse(ellipse), _) if ellipse.is_circle() => "Circle",
            (Self::Ellipse(_), _) => "Ellipse",
            (Self::Polygon(polygon), _) if polygon.is_triangle() => "Triangle",
            (Self::Polygon(polygon), _) if polygon.regular.is_some() => "RegularPolygon",
            (Self::Polygon(_), _) => "Polygon",
        }
    }

    fn str(&self, vm: &mut Vm) -> Result<String> {
        Ok(self.text(vm, false))
    }

    fn repr(&self, vm: &mut Vm) -> Result<String> {
        Ok(self.text(vm, true))
    }

    fn is_instance(&self, class: &str) -> bool {
        let general = match self {
            Self::Ellipse(_) => "Ellipse",
            Self::Polygon(_) => "Polygon",
            _ => self.type_name().trim_end_matches(['2', '3', 'D']),
        };
        [self.type_name(), general, "Basic"].contains(&class)
    }

    fn members(&self) -> Table {
        match self {
            Self::Point(point) if point.dimension() == 3 => POINT_IN_SPACE,
            Self::Point(_) => POINT,
            Self::Linear(_) => LINEAR,
            Self::Plane(_) => PLANE,
            Self::Ellipse(ellipse) if ellipse.is_circle() => CIRCLE,
            Self::Ellipse(_) => ELLIPSE,
            Self::Polygon(polygon) if polygon.is_triangle() => TRIANGLE,
            Self::Polygon(_) => POLYGON,
        }
    }

    fn priority(&self) -> u8 {
        4
    }

    fn binary(
        &self,
        vm: &mut Vm,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let point = self.as_point()?;
        let is_first = left.downcast::<Self>().is_some();
        let factor = operand(if is_first { right } else { left }).filter(Term::is_expression);
        let result = match (op, is_first, factor) {
            (BinaryOp::Multiply, _, Some(factor)) => point.times(&factor)?,
            (BinaryOp::Divide, true, Some(divisor)) => point.times(&pow(divisor, -1))?,
            (BinaryOp::Add | BinaryOp::Subtract, true, None) => {
                let other = Point(point::coordinates(vm, std::slice::from_ref(right))?);
                self.require_same_dimension(&Self::Point(other.clone()))?;
                if op == BinaryOp::Add {
                    point.plus(&other)?
                } else {
                    point.minus(&other)?
                }
            }
            _ => {
                return refuse(&format!(
                    "this use of `{}` on a point",
                    op.symbol_and_stem().0
                ));
            }
        };
        Ok(Some(result.into()))
    }

    fn unary(&self, _: &mut Vm, op: UnaryOp) -> Result<Option<Value>> {
        Ok(match op {
            UnaryOp::Negate => Some(self.as_point()?.map(|x| -x).into()),
            UnaryOp::Abs => Some(self.as_point()?.map(|x| -x).norm().into()),
            _ => None,
        })
    }

    fn compare(
        &self,
        _: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        Ok(crate::convert::compare_as::<Self>(op, left, right))
    }

    /// It ignores the order of the points, as a polygon's equality does.
    fn hash(&self, _: &mut Vm) -> Result<i64> {
        let (points, measures) = self.makings();
        let parts = points
            .into_iter()
            .map(|point| point.0.clone())
            .chain([measures]);
        let sum = parts.fold(0u64, |sum, part| {
            sum.wrapping_add(Term::tuple(part).fingerprint())
        });
        Ok((sum >> 3) as i64)
    }

    fn length(&self) -> Option<usize> {
        matches!(self, Self::Point(_)).then(|| self.dimension())
    }

    fn get_item(&self, vm: &mut Vm, index: &Value) -> Result<Value> {
        vm.get_item(&Value::tuple(&self.as_point()?.0), index)
    }

    fn iterate(&self, _: &mut Vm, _: &Value) -> Result<Iter> {
        Ok(Iter::over(
            self.as_point()?.0.iter().map(Value::from).collect(),
        ))
    }

    fn contains(&self, vm: &mut Vm, item: &Value) -> Result<Option<bool>> {
        let takes_tuples = matches!(self, Self::Linear(_) | Self::Plane(_));
        if matches!(self, Self::Point(_)) || !takes_tuples && item.downcast::<Self>().is_none() {
            return refuse(&format!("`{}` in `{}`", item.type_name(), self.type_name()));
        }
        let other = Self::read(vm, item)?;
        self.require_same_dimension(&other)?;
        Ok(Some(match (self, &other) {
            (_, Self::Point(point)) => self.passes_through(point)?,
            (Self::Linear(own), Self::Linear(other)) => own.covers(other)?,
            (Self::Plane(own), Self::Linear(line)) => {
                own.contains(&line.p1)? && own.contains(&line.p2)?
            }
            _ => return refuse(&format!("`{}` in `{}`", item.type_name(), self.type_name())),
        }))
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}
