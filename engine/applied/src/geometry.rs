//! Exact geometry. A line `[a, b, c]` is `a*x + b*y + c = 0`, and a plane `[a, b, c, d]` is
//! `a*x + b*y + c*z + d = 0`.

use axiom_algebra::{checked_call, checked_power, is_zero};
use axiom_core::{Condition, Error, Expr, Func, Number, Result, add, expand, notes};

use crate::{quotient, require};

/// The coordinates of a point or a direction.
pub type Vector = Vec<Expr>;

fn same_size(a: &[Expr], b: &[Expr]) -> Result<()> {
    require(
        a.len() == b.len() && !a.is_empty(),
        "the points or vectors must have the same number of coordinates",
    )
}

fn sized(vector: &[Expr], size: usize, name: &str) -> Result<()> {
    require(
        vector.len() == size,
        &format!("{name} needs {size} entries here"),
    )
}

fn size_of(value: Expr) -> Result<Expr> {
    checked_call(Func::Abs, &[value])
}

/// The vector `to - from`.
pub fn difference(to: &[Expr], from: &[Expr]) -> Result<Vector> {
    same_size(to, from)?;
    Ok(to.iter().zip(from).map(|(to, from)| to - from).collect())
}

/// The dot product, without conjugation.
pub fn dot(u: &[Expr], v: &[Expr]) -> Result<Expr> {
    same_size(u, v)?;
    let sum = add(u.iter().zip(v).map(|(u, v)| u * v));
    Ok(if sum.is_constant() { expand(&sum) } else { sum })
}

/// The cross product in three dimensions.
pub fn cross(u: &[Expr], v: &[Expr]) -> Result<Vector> {
    sized(u, 3, "a vector").and(sized(v, 3, "a vector"))?;
    Ok([(1, 2), (2, 0), (0, 1)]
        .map(|(j, k)| expand(&(&u[j] * &v[k] - &u[k] * &v[j])))
        .into())
}

/// The Euclidean norm. The entries may be complex.
pub fn length(u: &[Expr]) -> Result<Expr> {
    let conjugate: Vector = u
        .iter()
        .map(|entry| axiom_core::call(Func::Conj, [entry]))
        .collect();
    checked_power(&dot(u, &conjugate)?, &Number::HALF.into())
}

/// The Euclidean distance between two points.
pub fn distance(p: &[Expr], q: &[Expr]) -> Result<Expr> {
    length(&difference(p, q)?)
}

/// The mean of the points.
pub fn centroid(points: &[Vector]) -> Result<Vector> {
    points
        .iter()
        .try_for_each(|point| same_size(point, &points[0]))?;
    let first = points
        .first()
        .ok_or_else(|| Error::bad_argument("there are no points"))?;
    Ok((0..first.len())
        .map(|axis| add(points.iter().map(|point| point[axis].clone())) / points.len() as i64)
        .collect())
}

/// The slope of the line through two points of the plane.
pub fn slope(p: &[Expr], q: &[Expr]) -> Result<Expr> {
    sized(p, 2, "a point")?;
    let step = difference(q, p)?;
    quotient(
        step[1].clone(),
        &step[0],
        "the line is vertical, so it has no slope",
    )
}

fn sides(points: &[Vector]) -> Result<impl Iterator<Item = (&Vector, &Vector)>> {
    require(points.len() > 2, "a polygon needs at least three vertices")?;
    Ok(points.iter().zip(points.iter().cycle().skip(1)))
}

/// The length around a polygon whose vertices are given in order.
pub fn perimeter(points: &[Vector]) -> Result<Expr> {
    Ok(add(sides(points)?
        .map(|(p, q)| distance(p, q))
        .collect::<Result<Vec<_>>>()?))
}

/// The shoelace formula, for vertices in order in one plane.
pub fn area(points: &[Vector]) -> Result<Expr> {
    let lifted = |point: &Vector| {
        point
            .iter()
            .cloned()
            .chain((point.len() == 2).then(Expr::zero))
            .collect::<Vector>()
    };
    let parts = sides(points)?
        .map(|(p, q)| same_size(p, q).and_then(|()| cross(&lifted(p), &lifted(q))))
        .collect::<Result<Vec<_>>>()?;
    let normal: Vector = (0..3)
        .map(|axis| add(parts.iter().map(|part| part[axis].clone())))
        .collect();

    if points[0].len() == 3 {
        let heights = points
            .iter()
            .map(|point| dot(&difference(point, &points[0])?, &normal))
            .collect::<Result<Vec<_>>>()?;
        require(
            heights.iter().all(|height| is_zero(height) == Some(true)),
            "the vertices do not lie in one plane",
        )?;
        return Ok(length(&normal)? / 2);
    }

    if crosses_itself(points) {
        return Err(Error::bad_argument(
            "the sides cross, so the vertices are not in order around a polygon",
        ));
    }
    Ok(size_of(normal[2].clone())? / 2)
}

/// Looked at only for rational vertices, and not too many.
fn crosses_itself(points: &[Vector]) -> bool {
    let rational = points
        .iter()
        .map(|point| Some((point[0].as_number()?, point[1].as_number()?)))
        .collect::<Option<Vec<_>>>();
    let Some(points) = rational.filter(|points| points.len() <= 300) else {
        notes::condition(Condition::remark(
            "the vertices are in order around the polygon",
        ));
        return false;
    };
    let turn = |a: usize, b: usize, c: usize| {
        let [a, b, c] = [a, b, c].map(|index| points[index % points.len()]);
        ((b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0)).sign() as i8
    };
    let separates = |side: usize, other: usize| {
        turn(side, side + 1, other) * turn(side, side + 1, other + 1) < 0
    };
    (0..points.len())
        .any(|side| (0..side).any(|other| separates(side, other) && separates(other, side)))
}

/// Heron's formula.
pub fn area_from_sides(a: &Expr, b: &Expr, c: &Expr) -> Result<Expr> {
    let factors = [a + b + c, b + c - a, a + c - b, a + b - c];
    require(
        !factors
            .iter()
            .any(|factor| axiom_algebra::sign(factor).is_some_and(|sign| sign.is_lt())),
        "no triangle has these sides",
    )?;
    Ok(checked_power(&expand(&axiom_core::mul(factors)), &Number::HALF.into())? / 4)
}

/// In radians; with `is_acute`, that between lines, which is at most a right angle.
pub fn angle(u: &[Expr], v: &[Expr], is_acute: bool) -> Result<Expr> {
    let product = if is_acute {
        size_of(dot(u, v)?)?
    } else {
        dot(u, v)?
    };
    checked_call(
        Func::Acos,
        &[quotient(
            product,
            &(length(u)? * length(v)?),
            "a zero vector has no direction",
        )?],
    )
}

/// The normal of a line or a plane, which has `size` entries in all.
pub fn normal(flat: &[Expr], size: usize) -> Result<&[Expr]> {
    sized(
        flat,
        size,
        if size == 3 {
            "a line [a, b, c]"
        } else {
            "a plane [a, b, c, d]"
        },
    )?;
    Ok(&flat[..size - 1])
}

fn height(point: &[Expr], flat: &[Expr]) -> Result<Expr> {
    Ok(dot(point, normal(flat, point.len() + 1)?)? + &flat[point.len()])
}

/// From a line in the plane, or from a plane in space.
pub fn distance_to_flat(point: &[Expr], flat: &[Expr]) -> Result<Expr> {
    quotient(
        size_of(height(point, flat)?)?,
        &length(&flat[..point.len()])?,
        "the normal is zero, so this is no line or plane",
    )
}

/// The point at which two lines of the plane meet.
pub fn line_intersection(first: &[Expr], second: &[Expr]) -> Result<Vector> {
    let meeting = cross(first, second)?;
    meeting[..2]
        .iter()
        .map(|coordinate| {
            quotient(
                coordinate.clone(),
                &meeting[2],
                "the lines are parallel or the same",
            )
        })
        .collect()
}

/// The plane through three points that are not on one line.
pub fn plane_through(p: &[Expr], q: &[Expr], r: &[Expr]) -> Result<Vector> {
    let mut plane = cross(&difference(q, p)?, &difference(r, p)?)?;
    quotient(
        Expr::one(),
        &dot(&plane, &plane)?,
        "the points lie on one line",
    )?;
    plane.push(-dot(&plane, p)?);
    Ok(plane)
}

/// Where the line through `point` along `direction` meets a plane.
pub fn line_plane_intersection(
    point: &[Expr],
    direction: &[Expr],
    plane: &[Expr],
) -> Result<Vector> {
    let steps = quotient(
        height(point, plane)?,
        &dot(direction, normal(plane, 4)?)?,
        "the line is parallel to the plane",
    )?;
    Ok(point
        .iter()
        .zip(direction)
        .map(|(start, step)| expand(&(start - step * &steps)))
        .collect())
}

/// Between the line through `p` along `u` and that through `q` along `v`.
pub fn line_distance(p: &[Expr], u: &[Expr], q: &[Expr], v: &[Expr]) -> Result<Expr> {
    const NO_LINE: &str = "a zero vector has no direction";
    let (gap, normal) = (difference(q, p)?, cross(u, v)?);
    quotient(Expr::one(), &dot(v, v)?, NO_LINE)?;
    match is_zero(&dot(&normal, &normal)?) {
        Some(true) => quotient(length(&cross(&gap, u)?)?, &length(u)?, NO_LINE),
        _ => quotient(size_of(dot(&gap, &normal)?)?, &length(&normal)?, NO_LINE),
    }
}

/// The volume of the parallelepiped with these edges.
pub fn box_volume(u: &[Expr], v: &[Expr], w: &[Expr]) -> Result<Expr> {
    size_of(dot(u, &cross(v, w)?)?)
}

/// The volume of the tetrahedron with these corners.
pub fn tetrahedron_volume(p: &[Expr], q: &[Expr], r: &[Expr], s: &[Expr]) -> Result<Expr> {
    Ok(box_volume(&difference(q, p)?, &difference(r, p)?, &difference(s, p)?)? / 6)
}
