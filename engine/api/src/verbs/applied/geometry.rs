//! Geometry in the plane and in space. Points are lists.

use axiom_algebra::approximate;
use axiom_applied::geometry::{self as shapes, Vector};
use axiom_core::{Error, Expr, Number, Result};

use crate::evaluate::arithmetic;
use crate::render::Renderer;
use crate::value::{Report, Value};
use crate::verbs::{Call, Verb, verb};

pub const VERBS: &[Verb] = &[
    verb(
        &["distance", "distance3d", "dist"],
        "P, Q",
        "The distance between two points",
        ("distance([-2, 3], [4, 7])", "2*sqrt(13)"),
        |call| vectors(call).and_then(|[p, q]| Ok(shapes::distance(&p, &q)?.into())),
    ),
    verb(
        &["midpoint", "midpoint3d", "centroid"],
        "P, more...",
        "The mean of points",
        ("midpoint([-3, 8], [6, 2])", "[3/2, 5]"),
        |call| Ok(shapes::centroid(&points(call)?)?.into()),
    ),
    verb(
        &["slope"],
        "P, Q",
        "The slope of the line through two points",
        ("slope([2, -1], [8, 3])", "2/3"),
        |call| vectors(call).and_then(|[p, q]| Ok(shapes::slope(&p, &q)?.into())),
    ),
    verb(
        &[
            "area",
            "area_triangle",
            "triangle_area",
            "area_polygon",
            "polygon_area",
        ],
        "vertices..., base=, height= | a, b, c",
        "The area of a polygon from its vertices in order, or of a triangle from its sides or its base and height",
        ("area([1, 1], [6, 2], [3, 8])", "33/2"),
        area,
    ),
    verb(
        &["perimeter", "perimeter_polygon"],
        "vertices...",
        "The length around a polygon",
        ("perimeter([0, 0], [4, 0], [4, 3])", "12"),
        |call| Ok(shapes::perimeter(&points(call)?)?.into()),
    ),
    verb(
        &["area_circle", "circle_area"],
        "r?, r=, radius=, diameter=",
        "The area of a circle",
        ("area_circle(diameter=6)", "9*pi"),
        |call| round_body(call, Number::ONE, 2),
    ),
    verb(
        &["circumference"],
        "r?, r=, radius=, diameter=",
        "The length around a circle",
        ("circumference(3)", "6*pi"),
        |call| round_body(call, 2.into(), 1),
    ),
    verb(
        &["volume_sphere", "sphere_volume"],
        "r?, r=, radius=, diameter=",
        "The volume of a ball",
        ("volume_sphere(3/2)", "9*pi/2"),
        |call| round_body(call, Number::ratio(4, 3), 3),
    ),
    verb(
        &["line_intersection", "intersection"],
        "l, m",
        "Where two lines [a, b, c] meet, each a*x + b*y + c = 0",
        ("line_intersection([2, 3, -12], [1, -1, -1])", "[3, 2]"),
        |call| match [call.value(0)?, call.value(1)?] {
            sets @ [Value::Set(_), _] => call.evaluator.call_verb("intersect", sets.into()),
            [l, m] => Ok(shapes::line_intersection(&l.scalars()?, &m.scalars()?)?.into()),
        },
    ),
    verb(
        &["angle_between_lines", "angle"],
        "l, m",
        "The angle between two lines, at most 90°",
        ("angle([2, 1, -3], [1, 3, 5])", "45°"),
        |call| between_flats(call, 3),
    ),
    verb(
        &["plane_plane_angle"],
        "plane, other",
        "The angle between two planes [a, b, c, d], at most 90°",
        ("plane_plane_angle([1, 0, 0, 2], [1, 1, 0, 0])", "45°"),
        |call| between_flats(call, 4),
    ),
    verb(
        &["angle_vectors", "vector_angle"],
        "u, v",
        "The angle between two vectors",
        ("angle_vectors([1, 0], [-1, 1])", "135°"),
        |call| vectors(call).and_then(|[u, v]| angle(call, shapes::angle(&u, &v, false)?)),
    ),
    verb(
        &["point_line_distance", "point_plane_distance"],
        "P, flat",
        "The distance from a line in the plane, or from a plane in space",
        ("point_plane_distance([4, 1, -2], [2, -3, 6, 5])", "2/7"),
        |call| vectors(call).and_then(|[p, flat]| Ok(shapes::distance_to_flat(&p, &flat)?.into())),
    ),
    verb(
        &["dot", "dot_product"],
        "u, v",
        "The dot product",
        ("dot([2, -3, 5], [4, 1, 6])", "35"),
        |call| match vectors(call) {
            Ok([u, v]) => Ok(shapes::dot(&u, &v)?.into()),
            Err(_) => arithmetic::product(vec![call.value(0)?, call.value(1)?]),
        },
    ),
    verb(
        &["cross", "cross_product"],
        "u, v",
        "The cross product",
        ("cross([2, -3, 5], [4, 1, 6])", "[-23, 8, 14]"),
        |call| vectors(call).and_then(|[u, v]| Ok(shapes::cross(&u, &v)?.into())),
    ),
    verb(
        &["vector_norm", "magnitude"],
        "u",
        "The length of a vector",
        ("vector_norm([1/2, 3, -1])", "sqrt(41)/2"),
        |call| vectors(call).and_then(|[u]| Ok(shapes::length(&u)?.into())),
    ),
    verb(
        &["plane_from_points"],
        "P, Q, R",
        "The plane [a, b, c, d] through three points",
        (
            "plane_from_points([1, 0, 2], [3, 1, 1], [0, 4, 5])",
            "[7, -5, 9, -25]",
        ),
        |call| vectors(call).and_then(|[p, q, r]| Ok(shapes::plane_through(&p, &q, &r)?.into())),
    ),
    verb(
        &["line_plane_intersection"],
        "P, direction, plane",
        "Where a line meets a plane",
        (
            "line_plane_intersection([0, 0, 0], [1, 1, 2], [0, 0, 1, -4])",
            "[2, 2, 4]",
        ),
        |call| {
            vectors(call).and_then(|[p, u, plane]| {
                Ok(shapes::line_plane_intersection(&p, &u, &plane)?.into())
            })
        },
    ),
    verb(
        &["line_line_distance"],
        "P, u, Q, v",
        "The distance between two lines in space",
        (
            "line_line_distance([0, 0, 0], [1, 0, 0], [0, 0, 3], [0, 1, 0])",
            "3",
        ),
        |call| {
            vectors(call).and_then(|[p, u, q, v]| Ok(shapes::line_distance(&p, &u, &q, &v)?.into()))
        },
    ),
    verb(
        &["volume_parallelepiped"],
        "u, v, w",
        "The volume that three vectors span",
        (
            "volume_parallelepiped([2, 0, 1], [1, -3, 2], [4, 1, 5])",
            "21",
        ),
        |call| vectors(call).and_then(|[u, v, w]| Ok(shapes::box_volume(&u, &v, &w)?.into())),
    ),
    verb(
        &["volume_tetrahedron"],
        "P, Q, R, S",
        "The volume of a tetrahedron",
        (
            "volume_tetrahedron([0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1])",
            "1/6",
        ),
        |call| {
            let [p, q, r, s] = vectors(call)?;
            Ok((shapes::box_volume(
                &shapes::difference(&q, &p)?,
                &shapes::difference(&r, &p)?,
                &shapes::difference(&s, &p)?,
            )? / 6)
                .into())
        },
    ),
];

/// A column or a row of a matrix is a vector too.
fn vector(value: &Value) -> Result<Vector> {
    match value.items()? {
        [row @ Value::List(_)] => row.scalars(),
        items => items
            .iter()
            .map(|item| {
                if let Ok([only]) = item.items() {
                    only
                } else {
                    item
                }
                .scalar()
                .cloned()
            })
            .collect(),
    }
}

fn vectors<const COUNT: usize>(call: &mut Call) -> Result<[Vector; COUNT]> {
    let found = (0..COUNT)
        .map(|index| {
            vector(&call.value(index)?).map_err(|_| call.wrong(index, "a list of coordinates"))
        })
        .collect::<Result<Vec<_>>>()?;
    Ok(found.try_into().expect("there is one for each index"))
}

fn points(call: &mut Call) -> Result<Vec<Vector>> {
    call.spread()?.iter().map(vector).collect()
}

fn length(call: &mut Call, keywords: &str, index: usize) -> Result<Option<Value>> {
    let value = call
        .given(keywords, index)
        .map(|node| call.evaluator.value(node))
        .transpose()?;
    match value
        .as_ref()
        .map(Value::quantity)
        .transpose()?
        .and_then(|length| axiom_algebra::sign(&length.amount))
    {
        Some(sign) if sign.is_lt() => Err(Error::bad_argument("a length cannot be negative")),
        _ => Ok(value),
    }
}

fn area(call: &mut Call) -> Result<Value> {
    match (
        length(call, "base", usize::MAX)?,
        length(call, "height", usize::MAX)?,
        &call.spread()?[..],
    ) {
        (Some(base), Some(height), []) => {
            arithmetic::product(vec![base, height, Number::HALF.into()])
        }
        (None, None, [Value::Expr(a), Value::Expr(b), Value::Expr(c)]) => {
            Ok(shapes::area_from_sides(a, b, c)?.into())
        }
        (None, None, _) => Ok(shapes::area(&points(call)?)?.into()),
        _ => Err(Error::bad_argument(
            "give both base and height, and nothing else",
        )),
    }
}

/// `factor*pi*r^power`.
fn round_body(call: &mut Call, factor: Number, power: i64) -> Result<Value> {
    let radius = match (
        length(call, "radius r", 0)?,
        length(call, "diameter", usize::MAX)?,
    ) {
        (Some(radius), None) => radius,
        (None, Some(diameter)) => arithmetic::product(vec![diameter, Number::HALF.into()])?,
        _ => return Err(Error::bad_argument("give the radius or the diameter")),
    };
    arithmetic::product(vec![
        call.evaluator.power(&radius, &power.into())?,
        (Expr::pi() * Expr::from(factor)).into(),
    ])
}

fn between_flats(call: &mut Call, size: usize) -> Result<Value> {
    let [first, second] = vectors(call)?;
    angle(
        call,
        shapes::angle(
            shapes::normal(&first, size)?,
            shapes::normal(&second, size)?,
            true,
        )?,
    )
}

/// The value is in radians, and is written in degrees.
fn angle(call: &Call, radians: Expr) -> Result<Value> {
    let degrees = &radians * 180 / Expr::pi();
    let degrees = if degrees.as_i64().is_some() || !degrees.is_constant() {
        degrees
    } else {
        approximate(&degrees, 0)
    };
    let (text, latex) = Renderer::new(call.evaluator.options).both(&(&degrees).into())?;
    let written = degrees
        .is_constant()
        .then(|| (text + "°", latex + r"^\circ"));
    Ok(Report {
        written,
        ..Report::new(&radians)
            .with("degrees", degrees)
            .with("radians", radians)
    }
    .into())
}
