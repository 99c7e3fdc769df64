//! Points, which also serve as vectors.

use axiom_core::Func;
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::{Figure, is_zero, refuse};
use crate::convert::{self, expression_or};
use crate::rewrite::simplify;
use crate::term::{Term, abs, add, call, pow, sqrt};

/// Two or more coordinates. Points that meet in an operation have equally many.
#[derive(Clone, PartialEq, Eq)]
pub struct Point(pub Vec<Term>);

impl std::ops::Index<usize> for Point {
    type Output = Term;

    fn index(&self, axis: usize) -> &Term {
        &self.0[axis]
    }
}

impl Point {
    /// The point with fractions for any floats.
    pub fn new(coordinates: impl IntoIterator<Item = Term>) -> Self {
        Self(coordinates.into_iter().map(|x| x.rationalized()).collect())
    }

    /// A point, or a sequence of coordinates.
    pub fn read(vm: &mut Vm, value: &Value) -> Result<Self> {
        match value.downcast::<Figure>() {
            Some(Figure::Point(point)) => Ok(point.clone()),
            _ => Ok(Self::new(coordinates(vm, std::slice::from_ref(value))?)),
        }
    }

    /// As [`read`](Self::read), where the dimension is fixed.
    pub fn read_in(vm: &mut Vm, value: &Value, dimension: usize) -> Result<Self> {
        let point = Self::read(vm, value)?;
        if point.dimension() != dimension {
            return refuse("mixing figures of different dimensions");
        }
        Ok(point)
    }

    pub fn read_all(vm: &mut Vm, values: &[Value], dimension: usize) -> Result<Vec<Self>> {
        let each = values
            .iter()
            .map(|value| Self::read_in(vm, value, dimension));
        each.collect()
    }

    pub fn origin(dimension: usize) -> Self {
        Self(vec![Term::zero(); dimension])
    }

    pub fn dimension(&self) -> usize {
        self.0.len()
    }

    pub fn map(&self, change: impl FnMut(&Term) -> Term) -> Self {
        Self(self.0.iter().map(change).collect())
    }

    pub fn try_map(&self, change: impl FnMut(&Term) -> Result<Term>) -> Result<Self> {
        self.0.iter().map(change).collect::<Result<_>>().map(Self)
    }

    pub fn zip(&self, other: &Self, combine: impl Fn(&Term, &Term) -> Term) -> Self {
        let pairs = self.0.iter().zip(&other.0);
        Self(pairs.map(|(a, b)| combine(a, b)).collect())
    }

    pub fn simplified(&self) -> Result<Self> {
        self.try_map(|coordinate| Ok(simplify(coordinate)?))
    }

    pub fn plus(&self, other: &Self) -> Result<Self> {
        self.zip(other, |a, b| a + b).simplified()
    }

    pub fn minus(&self, other: &Self) -> Result<Self> {
        other.to(self).simplified()
    }

    pub fn times(&self, factor: &Term) -> Result<Self> {
        self.map(|coordinate| coordinate * factor).simplified()
    }

    /// The vector to another point, not simplified.
    pub fn to(&self, other: &Self) -> Self {
        other.zip(self, |a, b| a - b)
    }

    pub fn dot(&self, other: &Self) -> Term {
        add(self.zip(other, |a, b| a * b).0)
    }

    /// The determinant of two vectors on two of the axes.
    pub fn minor(&self, other: &Self, [i, j]: [usize; 2]) -> Term {
        &self[i] * &other[j] - &self[j] * &other[i]
    }

    /// The cross product in space.
    pub fn cross(&self, other: &Self) -> Self {
        Self(
            [[1, 2], [2, 0], [0, 1]]
                .map(|axes| self.minor(other, axes))
                .into(),
        )
    }

    /// The first two axes on which the vectors are independent, unless they are parallel.
    pub fn independent_axes(&self, other: &Self) -> Result<Option<[usize; 2]>> {
        for i in 0..self.dimension() {
            for j in i + 1..self.dimension() {
                if !is_zero(&self.minor(other, [i, j]))? {
                    return Ok(Some([i, j]));
                }
            }
        }
        Ok(None)
    }

    pub fn is_parallel(&self, other: &Self) -> Result<bool> {
        Ok(self.independent_axes(other)?.is_none())
    }

    pub fn is_zero(&self) -> Result<bool> {
        (self.0.iter()).try_fold(true, |all, coordinate| Ok(all && is_zero(coordinate)?))
    }

    pub fn norm(&self) -> Term {
        sqrt(self.dot(self))
    }

    pub fn unit(&self) -> Result<Self> {
        self.times(&pow(self.norm(), -1))
    }

    pub fn distance(&self, other: &Self) -> Term {
        other.to(self).norm()
    }

    pub fn midpoint(&self, other: &Self) -> Result<Self> {
        Ok(Self::new(
            self.zip(other, |a, b| (a + b) / 2).simplified()?.0,
        ))
    }

    /// The angle between two vectors.
    pub fn angle(&self, other: &Self) -> Term {
        call(Func::Acos, [self.dot(other) / (self.norm() * other.norm())])
    }

    /// The part of this vector along another.
    pub fn along(&self, other: &Self) -> Result<Self> {
        if other.is_zero()? {
            return Err(Exception::value_error("Cannot project to the zero vector."));
        }
        other.times(&(self.dot(other) / other.dot(other)))
    }

    /// The vector at a right angle that SymPy chooses.
    pub fn orthogonal(&self) -> Self {
        let mut result = Self::origin(self.dimension());
        match self.0[..2].iter().position(Term::is_zero) {
            Some(axis) => result.0[axis] = Term::one(),
            None => (result.0[0], result.0[1]) = (-&self[1], self[0].clone()),
        }
        result
    }

    /// Turned anticlockwise in the plane, by default about the origin.
    pub fn rotated(&self, angle: &Term, center: Option<&Self>) -> Result<Self> {
        if let Some(center) = center {
            return self.minus(center)?.rotated(angle, None)?.plus(center);
        }
        let [cos, sin] = [Func::Cos, Func::Sin].map(|function| call(function, [angle.clone()]));
        let (x, y) = (&self[0], &self[1]);
        Ok(Self::new([&cos * x - &sin * y, &sin * x + &cos * y]))
    }
}

/// The dimension of the smallest flat that holds the points, and -1 if there are none.
pub fn affine_rank(points: &[Point]) -> Result<i64> {
    let Some((first, others)) = points.split_first() else {
        return Ok(-1);
    };
    let mut rows: Vec<Point> = others.iter().map(|point| first.to(point)).collect();
    let mut rank = 0;
    for axis in 0..first.dimension() {
        let zeros = rows.iter().map(|row| is_zero(&row[axis]));
        let zeros = zeros.collect::<Result<Vec<_>>>()?;
        if let Some(place) = zeros.iter().position(|is_zero| !is_zero) {
            let pivot = rows.remove(place);
            for row in &mut rows {
                *row = row.zip(&pivot, |a, b| a * &pivot[axis] - b * &row[axis]);
            }
            rank += 1;
        }
    }
    Ok(rank)
}

pub fn are_collinear(a: &Point, b: &Point, c: &Point) -> Result<bool> {
    a.to(b).is_parallel(&a.to(c))
}

/// Coordinates that are given one by one, or in one sequence.
pub fn coordinates(vm: &mut Vm, values: &[Value]) -> Result<Vec<Term>> {
    let values = match values {
        [Value::Set(_) | Value::Dict(_)] => return refuse("a point from a set or a dictionary"),
        [only] if convert::is_collection(only) => vm.collect(only)?,
        _ => values.to_vec(),
    };
    let coordinates = convert::expressions(vm, &values)?;
    if coordinates.len() < 2 {
        return refuse("a point with fewer than two coordinates");
    }
    for number in coordinates
        .iter()
        .filter(|x| x.is_constant() && !x.is_real())
    {
        match number.to_complex() {
            Some(z) if z.im == 0.0 => {}
            Some(z) if z.im.abs() > 1e-9 => {
                return Err(Exception::value_error(
                    "Imaginary coordinates are not permitted.",
                ));
            }
            _ => return refuse(&format!("the coordinate {number}")),
        }
    }
    Ok(coordinates)
}

pub fn construct(vm: &mut Vm, args: Args, dimension: Option<usize>) -> Result<Point> {
    let mut point = Point(coordinates(vm, args.rest(0))?);
    let dimension = dimension.unwrap_or(point.dimension());
    if !point.0.iter().skip(dimension).all(Term::is_zero) {
        return Err(Exception::value_error(
            "Nonzero coordinates cannot be removed.",
        ));
    }
    point.0.resize(dimension, Term::zero());

    let is_copy = args[0].downcast::<Figure>().is_some();
    let is_exact = vm.flag(args.keyword("evaluate"), true)? && !is_copy;
    Ok(if is_exact { Point::new(point.0) } else { point })
}

/// All the arguments, as points of one dimension.
fn points(vm: &mut Vm, args: Args) -> Result<Vec<Point>> {
    let dimension = Point::read(vm, &args[0])?.dimension();
    Point::read_all(vm, args.rest(0), dimension)
}

fn pair(vm: &mut Vm, args: Args) -> Result<(Point, Point)> {
    let first = Point::read(vm, &args[0])?;
    let second = Point::read_in(vm, &args[1], first.dimension())?;
    Ok((first, second))
}

fn coordinate(vm: &mut Vm, args: Args, axis: usize) -> Result<Value> {
    match Point::read(vm, &args[0])?.0.get(axis) {
        Some(coordinate) => Ok(coordinate.into()),
        None => refuse("`z` of a point in the plane"),
    }
}

/// Points lie on a circle if they are coplanar, and lifting them to a paraboloid adds no dimension.
fn is_concyclic(vm: &mut Vm, args: Args) -> Result<Value> {
    let points = points(vm, args)?;
    let lift = |point: &Point| Point([&point.0[..], &[point.dot(point)]].concat());
    let lifted: Vec<_> = points.iter().map(lift).collect();
    let rank = affine_rank(&points)?;
    Ok((rank <= 2 && affine_rank(&lifted)? == rank).into())
}

/// The three arguments after the receiver, combined with its coordinates.
fn moved(vm: &mut Vm, args: Args, default: i64, by: fn(&Term, &Term) -> Term) -> Result<Value> {
    let amounts = (1..=3).map(|place| expression_or(vm, args.get(place), default));
    let amounts = Point(amounts.collect::<Result<_>>()?);
    Ok(Point::new(Point::read_in(vm, &args[0], 3)?.zip(&amounts, by).0).into())
}

pub static IN_SPACE: &[Native] = &[
    Native::function("translate", "self, x?, y?, z?", |vm, args| {
        moved(vm, args, 0, |a, b| a + b)
    }),
    Native::function("scale", "self, x?, y?, z?", |vm, args| {
        moved(vm, args, 1, |a, b| a * b)
    }),
];

pub static METHODS: &[Native] = &[
    Native::property("x", |vm, args| coordinate(vm, args, 0)),
    Native::property("y", |vm, args| coordinate(vm, args, 1)),
    Native::property("z", |vm, args| coordinate(vm, args, 2)),
    Native::property("coordinates", |vm, args| {
        Ok(Value::tuple(Point::read(vm, &args[0])?.0))
    }),
    Native::property("length", |_, _| Ok(Term::zero().into())),
    Native::property("unit", |vm, args| {
        Ok(Point::read(vm, &args[0])?.unit()?.into())
    }),
    Native::property("origin", |vm, args| {
        Ok(Point::origin(Point::read(vm, &args[0])?.dimension()).into())
    }),
    Native::property("orthogonal_direction", |vm, args| {
        Ok(Point::read(vm, &args[0])?.orthogonal().into())
    }),
    Native::function("midpoint", "self, p", |vm, args| {
        let (a, b) = pair(vm, args)?;
        Ok(a.midpoint(&b)?.into())
    }),
    Native::function("dot", "self, p", |vm, args| {
        let (a, b) = (
            Point::read(vm, &args[0])?,
            Point(coordinates(vm, args.rest(1))?),
        );
        if a.dimension() != b.dimension() {
            return refuse("mixing figures of different dimensions");
        }
        Ok(a.dot(&b).into())
    }),
    Native::function("taxicab_distance", "self, p", |vm, args| {
        let (a, b) = pair(vm, args)?;
        Ok(add(b.to(&a).0.iter().map(abs)).into())
    }),
    Native::function("direction_ratio", "self, point", |vm, args| {
        let (a, b) = pair(vm, args)?;
        Ok(Value::list(a.to(&b).0))
    }),
    Native::function("direction_cosine", "self, point", |vm, args| {
        let (a, b) = pair(vm, args)?;
        Ok(Value::list(a.to(&b).map(|x| x / b.distance(&a)).0))
    }),
    Native::function("is_scalar_multiple", "self, p", |vm, args| {
        let (a, b) = pair(vm, args)?;
        Ok(a.is_parallel(&b)?.into())
    }),
    Native::function("is_collinear", "self, *args", |vm, args| {
        Ok((affine_rank(&points(vm, args)?)? <= 1).into())
    }),
    Native::function("is_concyclic", "self, *args", is_concyclic),
    Native::static_method("project", "a, b", |vm, args| {
        let (a, b) = pair(vm, args)?;
        Ok(a.along(&b)?.into())
    }),
    Native::static_method("affine_rank", "first, *args", |vm, args| {
        Ok(affine_rank(&points(vm, args)?)?.into())
    }),
    Native::static_method("are_collinear", "first, *points", |vm, args| {
        Ok((affine_rank(&points(vm, args)?)? <= 1).into())
    }),
    Native::static_method("are_coplanar", "first, *points", |vm, args| {
        Ok((affine_rank(&points(vm, args)?)? <= 2).into())
    }),
];
