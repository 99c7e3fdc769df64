//! Planes in space.

use axiom_core::Func;
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::linear::Linear;
use super::point::Point;
use super::{Figure, is_zero, refuse, variable};
use crate::convert;
use crate::term::{Term, abs, call};

/// The plane through a point, at right angles to a vector.
#[derive(Clone, PartialEq, Eq)]
pub struct Plane {
    pub p1: Point,
    pub normal: Point,
}

impl Plane {
    pub fn new(p1: &Point, normal: Point) -> Result<Self> {
        if normal.is_zero()? {
            return Err(Exception::value_error(
                "a plane needs three non-collinear points, or a normal vector that is not zero",
            ));
        }
        let p1 = p1.clone();
        Ok(Self { p1, normal })
    }

    fn read(value: &Value) -> Result<&Self> {
        match value.downcast() {
            Some(Figure::Plane(plane)) => Ok(plane),
            _ => refuse(&format!("`{}` in place of a plane", value.type_name())),
        }
    }

    /// The left side of its equation at a point.
    pub fn height(&self, point: &Point) -> Term {
        self.p1.to(point).dot(&self.normal)
    }

    pub fn contains(&self, point: &Point) -> Result<bool> {
        is_zero(&self.height(point))
    }

    pub fn distance(&self, point: &Point) -> Result<Term> {
        if self.contains(point)? {
            return Ok(Term::zero());
        }
        Ok(abs(point.minus(&self.p1)?.dot(&self.normal.unit()?)))
    }

    fn foot(&self, point: &Point) -> Result<Point> {
        point.minus(&self.p1.to(point).along(&self.normal)?)
    }
}

pub fn construct(vm: &mut Vm, args: Args) -> Result<Plane> {
    let p1 = Point::read_in(vm, &args[0], 3)?;
    let mut read = |value| Point::read_in(vm, value, 3);
    let normal = match (
        args.optional(1),
        args.optional(2),
        args.keyword("normal_vector"),
    ) {
        (Some(a), Some(b), None) => p1.to(&read(a)?).cross(&p1.to(&read(b)?)),
        (Some(normal), None, None) | (None, None, Some(normal)) => read(normal)?,
        _ => return refuse("a plane without either three points or a normal vector"),
    };
    Plane::new(&p1, normal)
}

fn with_point<'a>(vm: &mut Vm, args: &'a Args) -> Result<(&'a Plane, Point)> {
    Ok((Plane::read(&args[0])?, Point::read_in(vm, &args[1], 3)?))
}

/// The receiver's normal, the other figure's normal or direction, and whether that is a plane.
fn vectors(args: Args) -> Result<(Point, Point, bool)> {
    let normal = Plane::read(&args[0])?.normal.clone();
    match args[1].downcast() {
        Some(Figure::Plane(other)) => Ok((normal, other.normal.clone(), true)),
        Some(Figure::Linear(line)) if line.dimension() == 3 => {
            Ok((normal, line.p1.to(&line.p2), false))
        }
        _ => refuse(&format!("comparing a plane with `{}`", args[1].type_name())),
    }
}

/// Whether the other figure is parallel to the plane, or else whether it is perpendicular.
fn is_aligned(args: Args, asks_parallel: bool) -> Result<Value> {
    let (u, v, is_plane) = vectors(args)?;
    Ok(match is_plane == asks_parallel {
        true => u.is_parallel(&v)?.into(),
        false => is_zero(&u.dot(&v))?.into(),
    })
}

fn equation(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut point = Vec::new();
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        let given = args
            .optional(axis + 1)
            .map(|value| convert::expression(vm, value));
        // SymPy takes a zero for an argument that is left out.
        point.push(match given.transpose()? {
            Some(coordinate) if !coordinate.is_zero() => coordinate,
            _ => variable(vm, None, name)?,
        });
    }
    Ok(Plane::read(&args[0])?.height(&Point::new(point)).into())
}

pub static METHODS: &[Native] = &[
    Native::property("p1", |_, args| Ok(Plane::read(&args[0])?.p1.clone().into())),
    Native::property("normal_vector", |_, args| {
        Ok(Value::tuple(&Plane::read(&args[0])?.normal.0))
    }),
    Native::function("equation", "self, x?, y?, z?", equation),
    Native::function("is_parallel", "self, l", |_, args| is_aligned(args, true)),
    Native::function("is_perpendicular", "self, l", |_, args| {
        is_aligned(args, false)
    }),
    Native::function("angle_between", "self, o", |_, args| {
        let (u, v, is_plane) = vectors(args)?;
        let inverse = if is_plane { Func::Acos } else { Func::Asin };
        Ok(call(inverse, [u.dot(&v) / (u.norm() * v.norm())]).into())
    }),
    Native::function("projection", "self, pt", |vm, args| {
        let (plane, point) = with_point(vm, &args)?;
        Ok(plane.foot(&point)?.into())
    }),
    Native::function("projection_line", "self, line", |_, args| {
        let (plane, line) = (Plane::read(&args[0])?, Linear::read(&args[1])?);
        if line.dimension() != 3 {
            return refuse("mixing figures of different dimensions");
        }
        Ok(match (plane.foot(&line.p1)?, plane.foot(&line.p2)?) {
            (a, b) if a == b => a.into(),
            (a, b) => Linear::new(line.extent, &a, &b)?.into(),
        })
    }),
    Native::function("parallel_plane", "self, pt", |vm, args| {
        let (plane, point) = with_point(vm, &args)?;
        Ok(Plane::new(&point, plane.normal.clone())?.into())
    }),
    Native::function("perpendicular_line", "self, pt", |vm, args| {
        let (plane, point) = with_point(vm, &args)?;
        Ok(Linear::line(&point, &point.zip(&plane.normal, |a, b| a + b))?.into())
    }),
];
