//! Circles, and ellipses whose axes are those of the plane.

use std::cmp::Ordering;

use axiom_core::Func;
use axiom_script::{Args, Native, Result, Value, Vm};

use super::intersection::intersection;
use super::linear::{Extent, Linear, segment};
use super::point::Point;
use super::{Figure, coefficients, is_zero, refuse, sign, solved, triangle, variable};
use crate::convert::expression;
use crate::rewrite::simplify;
use crate::term::{Term, abs, call, pow, sqrt};

/// It is a circle if the radii are the same. A circle's radius has the sign of its orientation.
#[derive(Clone, PartialEq, Eq)]
pub struct Ellipse {
    pub center: Point,
    /// The horizontal radius and the vertical one.
    pub radii: Point,
}

/// An ellipse, or the point or the segment that it shrinks to.
pub fn ellipse(center: &Point, horizontal: Term, vertical: Term) -> Result<Figure> {
    let (center, radii) = (center.clone(), Point(vec![horizontal, vertical]));
    if radii
        .0
        .iter()
        .any(|radius| radius.is_constant() && !radius.is_real())
    {
        return refuse("a radius that is not real");
    }
    if radii.0.iter().any(Term::is_zero) {
        return segment(&radii.to(&center), &center.zip(&radii, |a, b| a + b));
    }
    Ok(Figure::Ellipse(Ellipse { center, radii }))
}

pub fn circle(center: &Point, radius: &Term) -> Result<Figure> {
    ellipse(center, radius.rationalized(), radius.rationalized())
}

impl Ellipse {
    fn read(value: &Value) -> Result<&Self> {
        match value.downcast() {
            Some(Figure::Ellipse(ellipse)) => Ok(ellipse),
            _ => refuse(&format!("`{}` in place of an ellipse", value.type_name())),
        }
    }

    pub fn is_circle(&self) -> bool {
        self.radii[0] == self.radii[1]
    }

    /// A vector in the coordinates that make this the unit circle.
    fn normalized(&self, vector: &Point) -> Point {
        vector.zip(&self.radii, |x, radius| x / radius)
    }

    /// The left side of its equation at a point. It is negative inside.
    pub fn power(&self, point: &Point) -> Term {
        let offset = self.center.to(point);
        if self.is_circle() {
            return offset.dot(&offset) - pow(&self.radii[0], 2);
        }
        let offset = self.normalized(&offset);
        offset.dot(&offset) - 1
    }

    pub fn encloses(&self, point: &Point) -> Result<bool> {
        if self.radii.0.iter().any(Term::is_negative) {
            return refuse("the inside of a figure with a negative radius");
        }
        Ok(sign(&self.power(point))?.is_lt())
    }

    /// Where the line through `start` along `step` meets it.
    pub fn cut(&self, start: &Point, step: &Point) -> Result<Vec<Point>> {
        let (u, v) = (
            self.normalized(&self.center.to(start)),
            self.normalized(step),
        );
        let square = v.dot(&v);
        let middle = -u.dot(&v) / &square;
        let discriminant = solved(&((&square - pow(u.minor(&v, [0, 1]), 2)) / pow(&square, 2)))?;
        let parameters = match sign(&discriminant)? {
            Ordering::Less => vec![],
            Ordering::Equal => vec![middle],
            Ordering::Greater => vec![&middle - sqrt(&discriminant), middle + sqrt(discriminant)],
        };
        let point = |t: &Term| start.zip(step, |a, b| a + b * t).try_map(solved);
        parameters
            .iter()
            .map(|t| Ok(Point::new(point(t)?.0)))
            .collect()
    }

    /// Where it meets the line of the points whose offset from the center has this product with
    /// `normal`.
    pub fn cut_across(&self, normal: &Point, product: &Term) -> Result<Vec<Point>> {
        let scale = product / normal.dot(normal);
        let start = self.center.zip(normal, |a, b| a + b * &scale);
        self.cut(&start, &normal.orthogonal())
    }

    /// The axis of the longer radius. As in SymPy, it is the horizontal one unless known otherwise.
    fn major_axis(&self) -> usize {
        (&self.radii[0] - &self.radii[1]).is_negative().into()
    }

    fn major(&self) -> &Term {
        &self.radii[self.major_axis()]
    }

    fn minor(&self) -> &Term {
        &self.radii[1 - self.major_axis()]
    }

    fn vertical_radius(&self) -> Term {
        match self.is_circle() {
            true => abs(&self.radii[1]),
            false => self.radii[1].clone(),
        }
    }

    fn foci(&self) -> Result<[Point; 2]> {
        let mut offset = Point::origin(2);
        offset.0[self.major_axis()] = sqrt(pow(self.major(), 2) - pow(self.minor(), 2));
        let offset = Point::new(offset.0);
        Ok([self.center.minus(&offset)?, self.center.plus(&offset)?])
    }

    fn focus_distance(&self) -> Result<Term> {
        Ok(self.center.distance(&self.foci()?[0]))
    }

    fn eccentricity(&self) -> Result<Term> {
        Ok(self.focus_distance()? / self.major())
    }

    fn tangents(&self, point: &Point) -> Result<Vec<Linear>> {
        let offset = self.center.to(point);
        if is_zero(&self.power(point))? {
            let squares = self.radii.map(|radius| pow(radius, 2));
            let step = Point(vec![&squares[0] * &offset[1], -&squares[1] * &offset[0]]);
            return Ok(vec![Linear::toward(point, &step)?]);
        }
        if self.encloses(point)? {
            return Ok(Vec::new());
        }

        // The points of contact lie on the polar line.
        let polar = self.normalized(&self.normalized(&offset));
        let mut contacts = self.cut_across(&polar, &Term::one())?;
        contacts.sort_by_cached_key(|contact| [contact[0].sort_key(), contact[1].sort_key()]);
        let along = |x, y| Linear::toward(point, &Point(vec![Term::int(x), Term::int(y)]));
        let Some(upright) = contacts.iter().position(|contact| contact[0] == point[0]) else {
            return contacts
                .iter()
                .map(|contact| Linear::line(point, contact))
                .collect();
        };
        contacts.remove(upright);
        match &contacts[..] {
            [other] if other[1] == point[1] => Ok(vec![along(1, 0)?, along(0, 1)?]),
            [other] => Ok(vec![along(0, 1)?, Linear::line(point, other)?]),
            _ => refuse("these tangents"),
        }
    }
}

pub fn construct(vm: &mut Vm, args: Args) -> Result<Figure> {
    let center = args.optional(0).map(|center| Point::read_in(vm, center, 2));
    let center = center.unwrap_or_else(|| Ok(Point::origin(2)))?;
    let mut read = |place| {
        args.optional(place)
            .map(|value| expression(vm, value))
            .transpose()
    };
    let flattening = |eccentricity: &Term| sqrt(Term::one() - pow(eccentricity, 2));
    let (horizontal, vertical) = match (read(1)?, read(2)?, read(3)?) {
        (Some(h), Some(v), None) => (h, v),
        (Some(h), None, Some(e)) if !e.is_negative() => (h.clone(), h * flattening(&e)),
        (None, Some(v), Some(e)) if !e.is_negative() => (&v / flattening(&e), v),
        _ => return refuse("an ellipse without just two of its radii and its eccentricity"),
    };
    match horizontal == vertical {
        true => circle(&center, &horizontal),
        false => ellipse(&center, horizontal, vertical),
    }
}

pub fn construct_circle(vm: &mut Vm, args: Args) -> Result<Figure> {
    match args.rest(0) {
        [_] => {
            let [a, b, c, d, e] = coefficients(vm, args, [[2, 0], [0, 2], [1, 0], [0, 1], [0, 0]])?;
            if a.is_zero() || a != b {
                return refuse("`Circle` of an equation that is no circle's");
            }
            let center = Point(vec![-c / &a / 2, -d / &a / 2]);
            let radius = sqrt(center.dot(&center) - e / a);
            circle(&Point::new(center.0), &radius)
        }
        [center, radius] => circle(&Point::read_in(vm, center, 2)?, &expression(vm, radius)?),
        points @ [_, _, _] => match triangle::triangle(Point::read_all(vm, points, 2)?)? {
            Figure::Polygon(triangle) => triangle.circumcircle(),
            flat => Ok(flat),
        },
        _ => refuse("`Circle` with these arguments"),
    }
}

fn is_tangent(vm: &mut Vm, args: Args) -> Result<Value> {
    let (own, other) = (args.receiver::<Figure>()?, Figure::read(vm, &args[1])?);
    match &other {
        Figure::Linear(Linear {
            extent: Extent::Line,
            ..
        })
        | Figure::Ellipse(_) => Ok((intersection(own, &other)?.len() == 1).into()),
        _ => refuse(&format!("`is_tangent` of `{}`", args[1].type_name())),
    }
}

macro_rules! measures {
    ($($name:literal |$ellipse:ident| $value:expr;)*) => {
        &[$(Native::property($name, |_, args| {
            let $ellipse = Ellipse::read(&args[0])?;
            Ok($value.into())
        }),)*]
    };
}

pub static MEASURES: &[Native] = measures! {
    "center" |ellipse| ellipse.center.clone();
    "hradius" |ellipse| &ellipse.radii[0];
    "vradius" |ellipse| ellipse.vertical_radius();
    "major" |ellipse| ellipse.major();
    "minor" |ellipse| ellipse.minor();
    "area" |ellipse| simplify(&(Term::pi() * &ellipse.radii[0] * ellipse.vertical_radius()))?;
    "foci" |ellipse| Value::tuple(ellipse.foci()?);
    "focus_distance" |ellipse| ellipse.focus_distance()?;
    "eccentricity" |ellipse| ellipse.eccentricity()?;
    "apoapsis" |ellipse| ellipse.major() * (ellipse.eccentricity()? + 1);
    "periapsis" |ellipse| ellipse.major() * (Term::one() - ellipse.eccentricity()?);
    "semilatus_rectum" |ellipse| ellipse.major() * (Term::one() - pow(ellipse.eccentricity()?, 2));
};

pub static OF_CIRCLES: &[Native] = measures! {
    "radius" |circle| &circle.radii[0];
    "circumference" |circle| Term::pi() * 2 * &circle.radii[0];
};

pub static METHODS: &[Native] = &[
    Native::function("equation", "self, x?, y?", |vm, args| {
        let point = vec![
            variable(vm, args.get(1), "x")?,
            variable(vm, args.get(2), "y")?,
        ];
        Ok(Ellipse::read(&args[0])?.power(&Point(point)).into())
    }),
    Native::function("arbitrary_point", "self, parameter?", |vm, args| {
        let (ellipse, angle) = (
            Ellipse::read(&args[0])?,
            super::methods::parameter(vm, args)?,
        );
        let [cos, sin] = [Func::Cos, Func::Sin].map(|function| call(function, [angle.clone()]));
        let offset = Point(vec![
            &ellipse.radii[0] * cos,
            ellipse.vertical_radius() * sin,
        ]);
        Ok(Point::new(ellipse.center.zip(&offset, |a, b| a + b).0).into())
    }),
    Native::function("tangent_lines", "self, p", |vm, args| {
        let point = Point::read_in(vm, &args[1], 2)?;
        Ok(Value::list(Ellipse::read(&args[0])?.tangents(&point)?))
    }),
    Native::function("is_tangent", "self, o", is_tangent),
];
