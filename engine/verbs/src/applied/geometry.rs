//! Geometry in the plane and in space. Points are lists.

use axiom_algebra::approximate;
use axiom_applied::geometry as shapes;
use axiom_core::{Error, Expr, Number, Result};
use axiom_eval::verb::{Argument, Given, Spread};
use axiom_eval::{Call, Renderer, Report, Value, Verb, form, operators};

use crate::programs::shared;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["distance", "distance3d", "dist"],
        summary: "The distance between two points",
        example: ("distance([-2, 3], [4, 7])", "2*sqrt(13)"),
        forms: &[form!(|p: Vector, q: Vector| shapes::distance(&p.0, &q.0)?)],
    },
    Verb {
        names: &["midpoint", "midpoint3d", "centroid"],
        summary: "The mean of points",
        example: ("midpoint([-3, 8], [6, 2])", "[3/2, 5]"),
        forms: &[form!(|points: Spread| shapes::centroid(&vectors(
            &points
        )?)?)],
    },
    Verb {
        names: &["slope"],
        summary: "The slope of the line through two points",
        example: ("slope([2, -1], [8, 3])", "2/3"),
        forms: &[form!(|p: Vector, q: Vector| shapes::slope(&p.0, &q.0)?)],
    },
    Verb {
        names: &[
            "area",
            "area_triangle",
            "triangle_area",
            "area_polygon",
            "polygon_area",
        ],
        summary: "The area of a polygon from its vertices in order, or of a triangle from its \
            sides or its base and height",
        example: ("area([1, 1], [6, 2], [3, 8])", "33/2"),
        forms: &[form!(|parts: Spread,
                        #[keyword_only] base: Option<Length>,
                        #[keyword_only] height: Option<Length>| area(
            &parts, base, height
        )?)
        .shown_as(&["vertices...", "a, b, c", "base=, height="])],
    },
    Verb {
        names: &["perimeter", "perimeter_polygon"],
        summary: "The length around a polygon",
        example: ("perimeter([0, 0], [4, 0], [4, 3])", "12"),
        forms: &[form!(|vertices: Spread| shapes::perimeter(&vectors(
            &vertices
        )?)?)],
    },
    Verb {
        names: &["area_circle", "circle_area"],
        summary: "The area of a circle",
        example: ("area_circle(diameter=6)", "9*pi"),
        forms: &[form!(
            |call,
             #[keyword(radius, r)] r: Option<Length>,
             #[keyword_only] diameter: Option<Length>| round_body(
                call,
                radius(r, diameter)?,
                Number::ONE,
                2
            )?
        )],
    },
    Verb {
        names: &["circumference"],
        summary: "The length around a circle",
        example: ("circumference(3)", "6*pi"),
        forms: &[form!(
            |call,
             #[keyword(radius, r)] r: Option<Length>,
             #[keyword_only] diameter: Option<Length>| round_body(
                call,
                radius(r, diameter)?,
                2.into(),
                1
            )?
        )],
    },
    Verb {
        names: &["volume_sphere", "sphere_volume"],
        summary: "The volume of a ball",
        example: ("volume_sphere(3/2)", "9*pi/2"),
        forms: &[form!(
            |call,
             #[keyword(radius, r)] r: Option<Length>,
             #[keyword_only] diameter: Option<Length>| round_body(
                call,
                radius(r, diameter)?,
                Number::ratio(4, 3),
                3
            )?
        )],
    },
    Verb {
        names: &["line_intersection", "intersection"],
        summary: "Where two lines [a, b, c] meet, each a*x + b*y + c = 0",
        example: ("line_intersection([2, 3, -12], [1, -1, -1])", "[3, 2]"),
        forms: &[form!(|l: Value, m: Value| match &l {
            Value::Set(items) => shared(items.to_vec(), &m, true)?,
            _ => shapes::line_intersection(&l.scalars()?, &m.scalars()?)?.into(),
        })],
    },
    Verb {
        names: &["angle_between_lines", "angle"],
        summary: "The angle between two lines, at most 90°",
        example: ("angle([2, 1, -3], [1, 3, 5])", "45°"),
        forms: &[form!(|call, l: Vector, m: Vector| between_flats(
            call, &l, &m, 3
        )?)],
    },
    Verb {
        names: &["plane_plane_angle"],
        summary: "The angle between two planes [a, b, c, d], at most 90°",
        example: ("plane_plane_angle([1, 0, 0, 2], [1, 1, 0, 0])", "45°"),
        forms: &[form!(|call, plane: Vector, other: Vector| between_flats(
            call, &plane, &other, 4
        )?)],
    },
    Verb {
        names: &["angle_vectors", "vector_angle"],
        summary: "The angle between two vectors",
        example: ("angle_vectors([1, 0], [-1, 1])", "135°"),
        forms: &[form!(|call, u: Vector, v: Vector| in_degrees(
            call,
            shapes::angle(&u.0, &v.0, false)?
        )?)],
    },
    Verb {
        names: &["point_line_distance", "point_plane_distance"],
        summary: "The distance from a line in the plane, or from a plane in space",
        example: ("point_plane_distance([4, 1, -2], [2, -3, 6, 5])", "2/7"),
        forms: &[form!(|p: Vector, flat: Vector| shapes::distance_to_flat(
            &p.0, &flat.0
        )?)],
    },
    Verb {
        names: &["dot", "dot_product"],
        summary: "The dot product",
        example: ("dot([2, -3, 5], [4, 1, 6])", "35"),
        forms: &[form!(
            |u: Value, v: Value| match (coordinates(&u), coordinates(&v)) {
                (Ok(u), Ok(v)) => shapes::dot(&u, &v)?.into(),
                _ => operators::product(vec![u, v])?,
            }
        )],
    },
    Verb {
        names: &["cross", "cross_product"],
        summary: "The cross product",
        example: ("cross([2, -3, 5], [4, 1, 6])", "[-23, 8, 14]"),
        forms: &[form!(|u: Vector, v: Vector| shapes::cross(&u.0, &v.0)?)],
    },
    Verb {
        names: &["vector_norm", "magnitude"],
        summary: "The length of a vector",
        example: ("vector_norm([1/2, 3, -1])", "sqrt(41)/2"),
        forms: &[form!(|u: Vector| shapes::length(&u.0)?)],
    },
    Verb {
        names: &["plane_from_points"],
        summary: "The plane [a, b, c, d] through three points",
        example: (
            "plane_from_points([1, 0, 2], [3, 1, 1], [0, 4, 5])",
            "[7, -5, 9, -25]",
        ),
        forms: &[form!(|p: Vector, q: Vector, r: Vector| {
            shapes::plane_through(&p.0, &q.0, &r.0)?
        })],
    },
    Verb {
        names: &["line_plane_intersection"],
        summary: "Where a line meets a plane",
        example: (
            "line_plane_intersection([0, 0, 0], [1, 1, 2], [0, 0, 1, -4])",
            "[2, 2, 4]",
        ),
        forms: &[form!(|p: Vector, direction: Vector, plane: Vector| {
            shapes::line_plane_intersection(&p.0, &direction.0, &plane.0)?
        })],
    },
    Verb {
        names: &["line_line_distance"],
        summary: "The distance between two lines in space",
        example: (
            "line_line_distance([0, 0, 0], [1, 0, 0], [0, 0, 3], [0, 1, 0])",
            "3",
        ),
        forms: &[form!(|p: Vector, u: Vector, q: Vector, v: Vector| {
            shapes::line_distance(&p.0, &u.0, &q.0, &v.0)?
        })],
    },
    Verb {
        names: &["volume_parallelepiped"],
        summary: "The volume that three vectors span",
        example: (
            "volume_parallelepiped([2, 0, 1], [1, -3, 2], [4, 1, 5])",
            "21",
        ),
        forms: &[form!(|u: Vector, v: Vector, w: Vector| shapes::box_volume(
            &u.0, &v.0, &w.0
        )?)],
    },
    Verb {
        names: &["volume_tetrahedron"],
        summary: "The volume of a tetrahedron",
        example: (
            "volume_tetrahedron([0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1])",
            "1/6",
        ),
        forms: &[form!(|p: Vector, q: Vector, r: Vector, s: Vector| {
            shapes::tetrahedron_volume(&p.0, &q.0, &r.0, &s.0)?
        })],
    },
];

/// A point, a direction, or the coefficients of a line or a plane.
struct Vector(Vec<Expr>);

impl<'a> Argument<'a> for Vector {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let value = Value::read(call, given)?;
        coordinates(&value)
            .map(Self)
            .map_err(|_| call.wrong(given.position, "a list of coordinates"))
    }
}

/// A number or a quantity that is not known to be negative.
struct Length(Value);

impl<'a> Argument<'a> for Length {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let value = Value::read(call, given)?;
        if axiom_algebra::sign(&value.quantity()?.amount).is_some_and(|sign| sign.is_lt()) {
            return Err(Error::bad_argument("a length cannot be negative"));
        }
        Ok(Self(value))
    }
}

/// A column or a row of a matrix is a vector too.
fn coordinates(value: &Value) -> Result<Vec<Expr>> {
    let entry = |item: &Value| match item.items() {
        Ok([only]) => only.scalar().cloned(),
        _ => item.scalar().cloned(),
    };
    match value.items()? {
        [row @ Value::List(_)] => row.scalars(),
        items => items.iter().map(entry).collect(),
    }
}

fn vectors(points: &Spread) -> Result<Vec<Vec<Expr>>> {
    points.0.iter().map(coordinates).collect()
}

fn area(parts: &Spread, base: Option<Length>, height: Option<Length>) -> Result<Value> {
    match (base, height, &parts.0[..]) {
        (Some(base), Some(height), []) => {
            operators::product(vec![base.0, height.0, Number::HALF.into()])
        }
        (None, None, [Value::Expr(a), Value::Expr(b), Value::Expr(c)]) => {
            Ok(shapes::area_from_sides(a, b, c)?.into())
        }
        (None, None, _) => Ok(shapes::area(&vectors(parts)?)?.into()),
        _ => Err(Error::bad_argument(
            "give both base and height, and nothing else",
        )),
    }
}

fn radius(radius: Option<Length>, diameter: Option<Length>) -> Result<Value> {
    match (radius, diameter) {
        (Some(radius), None) => Ok(radius.0),
        (None, Some(diameter)) => operators::product(vec![diameter.0, Number::HALF.into()]),
        _ => Err(Error::bad_argument("give the radius or the diameter")),
    }
}

/// `factor*pi*radius^power`.
fn round_body(call: &mut Call, radius: Value, factor: Number, power: i64) -> Result<Value> {
    operators::product(vec![
        call.evaluator.power(&radius, &power.into())?,
        (Expr::pi() * Expr::from(factor)).into(),
    ])
}

/// `size` is the number of coefficients: 3 for a line and 4 for a plane.
fn between_flats(call: &Call, first: &Vector, second: &Vector, size: usize) -> Result<Report> {
    let (first, second) = (
        shapes::normal(&first.0, size)?,
        shapes::normal(&second.0, size)?,
    );
    in_degrees(call, shapes::angle(first, second, true)?)
}

/// The value is in radians, and is written in degrees.
fn in_degrees(call: &Call, radians: Expr) -> Result<Report> {
    let mut degrees = &radians * 180 / Expr::pi();
    if degrees.is_constant() && degrees.as_i64().is_none() {
        degrees = approximate(&degrees, 0);
    }
    let (text, latex) = Renderer::new(call.options()).both(&(&degrees).into())?;
    let written = degrees
        .is_constant()
        .then(|| (text + "°", latex + r"^\circ"));
    Ok(Report {
        written,
        ..Report::new(&radians)
            .with("degrees", degrees)
            .with("radians", radians)
    })
}
