//! Polygons, regular ones included, and convex hulls.

use std::cmp::Ordering;

use axiom_core::{Func, budget};
use axiom_script::{Args, BinaryOp, Native, Result, Value, Vm, heap};

use super::ellipse::circle;
use super::intersection::intersection;
use super::linear::{Extent, Linear, segment};
use super::point::{Point, are_collinear};
use super::{Figure, refuse, sign};
use crate::convert::{self, expression, expression_or};
use crate::rewrite::simplify;
use crate::term::{Term, abs, add, call, pow};

/// Three or more vertices in the plane.
#[derive(Clone)]
pub struct Polygon {
    pub vertices: Vec<Point>,
    pub regular: Option<Regular>,
}

/// What a `RegularPolygon` is made from, besides its number of sides.
#[derive(Clone, PartialEq, Eq)]
pub struct Regular {
    pub center: Point,
    pub radius: Term,
    pub rotation: Term,
}

/// Drops each point that repeats its neighbour.
pub fn without_repeats(mut points: Vec<Point>) -> Vec<Point> {
    points.dedup();
    if points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    points
}

/// The figure with these corners. One that is in line with its neighbours is left out.
pub fn polygon(points: Vec<Point>) -> Result<Figure> {
    let mut vertices = without_repeats(points);
    // The scan starts from the last three, which decides what is left of a flat figure.
    let mut start = -3;
    while vertices.len() > 2 && start < vertices.len() as isize - 3 {
        let place = |offset: isize, count: usize| (start + offset).rem_euclid(count as isize);
        let [a, b, c] = [0, 1, 2].map(|offset| place(offset, vertices.len()) as usize);
        if !are_collinear(&vertices[a], &vertices[b], &vertices[c])? {
            start += 1;
        } else if vertices[a] == vertices[c] {
            return refuse("a polygon that doubles back on a side");
        } else {
            vertices.remove(b);
        }
    }
    match &vertices[..] {
        [] => refuse("a polygon with no vertices"),
        [a] => segment(a, a),
        [a, b] => segment(a, b),
        _ => Ok(Figure::Polygon(Polygon {
            vertices,
            regular: None,
        })),
    }
}

pub fn regular(center: Point, radius: Term, count: usize, rotation: Term) -> Result<Figure> {
    if count < 3 || radius.is_constant() && !radius.is_positive() {
        return refuse(
            "a regular polygon with under three sides, or a radius that is not positive",
        );
    }
    heap::reserve_items(count.saturating_mul(32));
    let step = Term::pi() * 2 / count as i64;
    let rotation = match rotation.is_constant() && !rotation.is_zero() {
        true => crate::expression::operate(BinaryOp::Modulo, &rotation, &step)?,
        false => rotation,
    };
    let vertex = |index: usize| {
        let angle = &step * index as i64 + &rotation;
        let unit = Point(
            [Func::Cos, Func::Sin]
                .map(|f| call(f, [angle.clone()]))
                .into(),
        );
        Point::new(center.zip(&unit, |a, b| a + abs(&radius) * b).0)
    };
    Ok(Figure::Polygon(Polygon {
        vertices: (0..count).map(vertex).collect(),
        regular: Some(Regular {
            center,
            radius,
            rotation,
        }),
    }))
}

/// `Greater` if the way from `a` through `b` to `c` turns left.
fn turn(a: &Point, b: &Point, c: &Point) -> Result<Ordering> {
    sign(&a.to(b).minor(&a.to(c), [0, 1]))
}

/// The vertices may start anywhere, and go either way round.
impl PartialEq for Polygon {
    fn eq(&self, other: &Self) -> bool {
        let count = self.vertices.len();
        let matches = |start: usize, step: usize| {
            budget::charge(count as u64);
            (0..count).all(|k| self.vertices[k] == *other.vertex(start + k * step))
        };
        self.regular == other.regular
            && count == other.vertices.len()
            && (0..count).any(|start| matches(start, 1) || matches(start, count - 1))
    }
}

impl Polygon {
    pub fn read(value: &Value) -> Result<&Self> {
        match value.downcast() {
            Some(Figure::Polygon(polygon)) => Ok(polygon),
            _ => refuse(&format!("`{}` in place of a polygon", value.type_name())),
        }
    }

    /// The index wraps round.
    pub fn vertex(&self, index: usize) -> &Point {
        &self.vertices[index % self.vertices.len()]
    }

    /// The side from a vertex to the next.
    pub fn side(&self, index: usize) -> Linear {
        let (p1, p2) = (self.vertex(index).clone(), self.vertex(index + 1).clone());
        Linear {
            extent: Extent::Segment,
            p1,
            p2,
        }
    }

    pub fn sides(&self) -> impl Iterator<Item = Linear> {
        (0..self.vertices.len()).map(|index| self.side(index))
    }

    /// Half the angle that a side of a regular polygon spans at the center.
    fn half_step(&self) -> Term {
        Term::pi() / self.vertices.len() as i64
    }

    fn side_length(&self, regular: &Regular) -> Term {
        &regular.radius * 2 * call(Func::Sin, [self.half_step()])
    }

    fn apothem(&self, regular: &Regular) -> Term {
        &regular.radius * call(Func::Cos, [self.half_step()])
    }

    /// It is negative if the vertices go clockwise.
    pub fn area(&self) -> Result<Term> {
        if let Some(regular) = &self.regular {
            let squares = pow(self.side_length(regular), 2) * self.vertices.len() as i64;
            let size = squares / (call(Func::Tan, [self.half_step()]) * 4);
            return Ok(call(Func::Sign, [regular.radius.clone()]) * size);
        }
        let doubled = add(self.sides().map(|side| side.p1.minor(&side.p2, [0, 1])));
        Ok(simplify(&doubled)? / 2)
    }

    pub fn perimeter(&self) -> Result<Term> {
        Ok(simplify(&match &self.regular {
            Some(regular) => abs(self.side_length(regular)) * self.vertices.len() as i64,
            None => add(self.sides().map(|side| side.length())),
        })?)
    }

    fn centroid(&self) -> Result<Point> {
        if let Some(regular) = &self.regular {
            return Ok(regular.center.clone());
        }
        let moment = |axis: usize| {
            let part = |Linear { p1, p2, .. }| p1.minor(&p2, [0, 1]) * (&p1[axis] + &p2[axis]);
            add(self.sides().map(part))
        };
        let moments = Point(vec![moment(0), moment(1)]);
        Ok(Point::new(moments.times(&pow(self.area()? * 6, -1))?.0))
    }

    /// The interior angles, from that at the last vertex on.
    fn angles(&self) -> Result<Vec<(Point, Term)>> {
        let (count, full) = (self.vertices.len(), Term::pi() * 2);
        if self.regular.is_some() {
            let angle = Term::pi() - self.half_step() * 2;
            return Ok(self
                .vertices
                .iter()
                .map(|at| (at.clone(), angle.clone()))
                .collect());
        }

        let mut corners = Vec::new();
        for index in count - 2..2 * count - 2 {
            let [a, b, c] = [0, 1, 2].map(|offset| self.vertex(index + offset));
            corners.push((b.clone(), a.minus(b)?.angle(&c.minus(b)?), turn(a, b, c)?));
        }
        let seen_from = |inside: Ordering| {
            let each = corners.iter().map(|(at, angle, way)| {
                (
                    at.clone(),
                    if *way == inside {
                        angle.clone()
                    } else {
                        &full - angle
                    },
                )
            });
            each.collect::<Vec<_>>()
        };
        if corners.iter().all(|corner| corner.2 == corners[0].2) && count < 5 {
            return Ok(seen_from(corners[0].2));
        }
        // The angles on the inside add up to `count - 2` half turns, and the others to `count + 2`.
        let left = seen_from(Ordering::Greater);
        let excess = add(left.iter().map(|pair| pair.1.clone())) - Term::pi() * (count as i64 - 1);
        Ok(if sign(&excess)?.is_gt() {
            seen_from(Ordering::Less)
        } else {
            left
        })
    }

    fn is_convex(&self) -> Result<bool> {
        let count = self.vertices.len();
        let way = |k: usize| turn(self.vertex(k), self.vertex(k + 1), self.vertex(k + 2));
        let first = way(0)?;
        for index in 1..count {
            if way(index)? != first {
                return Ok(false);
            }
        }
        // A star turns one way too, but its sides cross.
        for later in 2..count {
            for earlier in usize::from(later == count - 1)..later - 1 {
                let [a, b] = [earlier, later].map(|index| Figure::Linear(self.side(index)));
                if !intersection(&a, &b)?.is_empty() {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Whether a point is on a side.
    pub fn contains(&self, point: &Point) -> Result<bool> {
        self.sides()
            .try_fold(false, |any, side| Ok(any || side.contains(point)?))
    }

    /// Whether a point is strictly inside: a ray to its right crosses an odd number of sides.
    pub fn encloses(&self, point: &Point) -> Result<bool> {
        if self.contains(point)? {
            return Ok(false);
        }
        let is_above = |end: &Point| sign(&(&end[1] - &point[1])).map(Ordering::is_gt);
        let mut is_inside = false;
        for Linear { p1, p2, .. } in self.sides() {
            let rises = is_above(&p2)?;
            is_inside ^= is_above(&p1)? != rises && turn(&p1, &p2, point)?.is_gt() == rises;
        }
        Ok(is_inside)
    }

    /// The distance to the nearest side.
    pub fn distance(&self, point: &Point) -> Result<Term> {
        let distances = self.sides().map(|side| side.distance(point));
        extreme(&distances.collect::<Result<Vec<_>>>()?, Ordering::Less)
    }
}

/// The first of the least values, or of the greatest. There is at least one value.
pub fn extreme(values: &[Term], wanted: Ordering) -> Result<Term> {
    values.iter().try_fold(values[0].clone(), |best, value| {
        Ok(if sign(&(value - &best))? == wanted {
            value.clone()
        } else {
            best
        })
    })
}

pub fn construct(vm: &mut Vm, args: Args) -> Result<Figure> {
    match (args.keyword("n"), args.rest(0)) {
        (None, points) => polygon(Point::read_all(vm, points, 2)?),
        (Some(count), [center, radius, rest @ ..]) if rest.len() < 2 => {
            construct_regular(vm, [center, radius, count], rest.first())
        }
        _ => refuse("`Polygon` with these arguments"),
    }
}

pub fn construct_regular(
    vm: &mut Vm,
    [center, radius, count]: [&Value; 3],
    rotation: Option<&Value>,
) -> Result<Figure> {
    let (center, radius) = (Point::read_in(vm, center, 2)?, expression(vm, radius)?);
    regular(
        center,
        radius,
        convert::natural(count)?,
        expression_or(vm, rotation, 0)?,
    )
}

/// Andrew's monotone chain. The hull goes anticlockwise from the leftmost point.
pub fn convex_hull(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut points = Vec::new();
    for value in args.rest(0) {
        match Figure::read(vm, value)? {
            figure if figure.dimension() != 2 => return refuse("a convex hull in space"),
            figure => points.extend(figure.corners()?),
        }
    }
    let mut sorted: Vec<Point> = Vec::new();
    for point in &points {
        let (mut low, mut high) = (0, sorted.len());
        while low < high {
            let middle = (low + high) / 2;
            let step = sorted[middle].to(point);
            match sign(&step[0])?.then(sign(&step[1])?) {
                Ordering::Less => high = middle,
                _ => low = middle + 1,
            }
        }
        if low == 0 || sorted[low - 1] != *point {
            sorted.insert(low, point.clone());
        }
    }
    if sorted.len() < 3 {
        // A segment keeps the order in which its ends were given.
        sorted.sort_by_key(|point| *point != points[0]);
        return Ok(polygon(sorted)?.into());
    }

    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<Point> = Vec::new();
        for point in &sorted {
            while let [.., a, b] = &chain[..]
                && turn(a, b, point)?.is_le()
            {
                chain.pop();
            }
            chain.push(point.clone());
        }
        chain.pop();
        hull.extend(chain);
        sorted.reverse();
    }
    Ok(polygon(hull)?.into())
}

/// The center of mass of points, of segments, or of polygons with their signed areas.
pub fn centroid_of_all(_: &mut Vm, args: Args) -> Result<Value> {
    let (mut moment, mut mass, mut kind) = (Point::origin(2), Term::zero(), None);
    for value in args.rest(0) {
        let figure = value.downcast::<Figure>().filter(|figure| {
            let own = std::mem::discriminant(*figure);
            figure.dimension() == 2 && *kind.get_or_insert(own) == own
        });
        let (center, weight) = match figure {
            Some(Figure::Point(point)) => (point.clone(), Term::one()),
            Some(Figure::Linear(side)) if side.extent == Extent::Segment => {
                (side.p1.midpoint(&side.p2)?, side.length())
            }
            Some(Figure::Polygon(polygon)) => (polygon.centroid()?, polygon.area()?),
            _ => return refuse("the centroid of these figures"),
        };
        moment = moment.plus(&center.times(&weight)?)?;
        mass = mass + weight;
    }
    if mass.is_zero() {
        return refuse("the centroid of figures with no mass");
    }
    Ok(Point::new(moment.times(&pow(mass, -1))?.0).into())
}

pub static METHODS: &[Native] = &[
    Native::property("vertices", |_, args| {
        Ok(Value::list(Polygon::read(&args[0])?.vertices.clone()))
    }),
    Native::property("sides", |_, args| {
        Ok(Value::list(Polygon::read(&args[0])?.sides()))
    }),
    Native::property("area", |_, args| {
        Ok(Polygon::read(&args[0])?.area()?.into())
    }),
    Native::property("perimeter", |_, args| {
        Ok(Polygon::read(&args[0])?.perimeter()?.into())
    }),
    Native::property("centroid", |_, args| {
        Ok(Polygon::read(&args[0])?.centroid()?.into())
    }),
    Native::property("angles", |vm, args| {
        convert::dict(vm, Polygon::read(&args[0])?.angles()?)
    }),
    Native::function("is_convex", "self", |_, args| {
        Ok(Polygon::read(&args[0])?.is_convex()?.into())
    }),
];

macro_rules! measures {
    ($($($name:literal)* => |$polygon:pat_param, $regular:pat_param| $value:expr;)*) => {
        &[$($(Native::property($name, |_, args| {
            let polygon = Polygon::read(&args[0])?;
            match (polygon, &polygon.regular) {
                ($polygon, Some($regular)) => Ok($value.into()),
                _ => refuse("this measure of an irregular polygon"),
            }
        }),)*)*]
    };
}

pub static OF_REGULAR: &[Native] = measures! {
    "center" "circumcenter" => |_, regular| regular.center.clone();
    "radius" "circumradius" => |_, regular| &regular.radius;
    "rotation" => |_, regular| &regular.rotation;
    "length" => |polygon, regular| polygon.side_length(regular);
    "apothem" "inradius" => |polygon, regular| polygon.apothem(regular);
    "interior_angle" => |polygon, _| Term::pi() - polygon.half_step() * 2;
    "exterior_angle" => |polygon, _| polygon.half_step() * 2;
    "circumcircle" => |_, regular| circle(&regular.center, &regular.radius)?;
    "incircle" => |polygon, regular| circle(&regular.center, &polygon.apothem(regular))?;
};
