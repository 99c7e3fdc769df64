//! Triangles: their construction from sides and angles, and their centers, lines and circles.

use axiom_core::Func;
use axiom_script::{Args, Native, Result, Value, Vm};

use super::ellipse::circle;
use super::intersection::crossing;
use super::linear::{Linear, segment};
use super::point::{Point, are_collinear};
use super::polygon::{Polygon, polygon, without_repeats};
use super::{Figure, is_zero, refuse, sign, solved};
use crate::convert;
use crate::rewrite::simplify;
use crate::term::{Term, add, call, pow, sqrt};

/// Of three points in line, SymPy keeps the one that sorts first and the one given last.
pub fn triangle(points: Vec<Point>) -> Result<Figure> {
    let points = without_repeats(points);
    if let [a, b, c] = &points[..]
        && are_collinear(a, b, c)?
    {
        let first = points
            .iter()
            .min_by_key(|point| [point[0].sort_key(), point[1].sort_key()]);
        return segment(first.unwrap_or(a), c);
    }
    polygon(points)
}

fn meet(a: &Linear, b: &Linear) -> Result<Point> {
    crossing(a, b)?.map_or_else(|| refuse("a triangle with parallel sides"), Ok)
}

/// The first vertex is the origin, and the second is on the x-axis. Angles are in degrees.
pub fn construct(vm: &mut Vm, args: Args) -> Result<Value> {
    let (rule, given) = match (args.rest(0), args.keywords()) {
        (points @ [_, _, _], []) => return Ok(triangle(Point::read_all(vm, points, 2)?)?.into()),
        ([], [(rule, given)]) => (rule, vm.collect(given)?),
        _ => return refuse("a triangle without either three points or one rule"),
    };
    let [a, b, c] = &convert::expressions(vm, &given)?[..] else {
        return refuse("a triangle from other than three measures");
    };
    let on_axis = |x: &Term| Point::new([x.clone(), Term::zero()]);
    let of = |function, degrees: &Term| call(function, [degrees * Term::pi() / 180]);

    let (base, apex) = match &**rule {
        "sas" => (c, Point::new([a * of(Func::Cos, b), a * of(Func::Sin, b)])),
        "asa" => {
            let left = Linear::with_slope(&Point::origin(2), &of(Func::Tan, a))?;
            let right = Linear::with_slope(&on_axis(b), &of(Func::Tan, &(-c + 180)))?;
            (b, meet(&left, &right)?)
        }
        _ => {
            if [a, b, c].iter().any(|side| side.is_zero()) {
                return refuse("a triangle with a side of length zero");
            }
            let [a2, b2, c2] = [a, b, c].map(|side| pow(side.rationalized(), 2));
            let x = solved(&((a2 - b2 + &c2) / (a.rationalized() * 2)))?;
            let height_squared = solved(&(c2 - pow(&x, 2)))?;
            if sign(&height_squared)?.is_lt() {
                return Ok(Value::None);
            }
            (a, Point(vec![x, solved(&sqrt(height_squared))?]))
        }
    };
    Ok(triangle(vec![Point::origin(2), on_axis(base), apex])?.into())
}

impl Polygon {
    pub fn is_triangle(&self) -> bool {
        self.vertices.len() == 3 && self.regular.is_none()
    }

    fn lengths(&self) -> [Term; 3] {
        [0, 1, 2].map(|index| self.side(index).length())
    }

    fn circumcenter(&self) -> Result<Point> {
        meet(
            &self.side(0).perpendicular_bisector()?,
            &self.side(1).perpendicular_bisector()?,
        )
    }

    fn circumradius(&self) -> Result<Term> {
        Ok(self.circumcenter()?.distance(self.vertex(0)))
    }

    pub fn circumcircle(&self) -> Result<Figure> {
        circle(&self.circumcenter()?, &self.circumradius()?)
    }

    fn orthocenter(&self) -> Result<Point> {
        let altitude = |index| self.side(index + 1).perpendicular_line(self.vertex(index));
        meet(&altitude(0)?, &altitude(1)?)
    }

    /// The mean of the vertices, each weighted by the side that faces it.
    fn incenter(&self) -> Result<Point> {
        let lengths = self.lengths();
        let moment = |axis| add((0..3).map(|k| &lengths[(k + 1) % 3] * &self.vertex(k)[axis]));
        let center = Point(vec![moment(0), moment(1)]).times(&pow(add(self.lengths()), -1))?;
        Ok(Point::new(center.0))
    }

    /// It has the sign of the area.
    fn inradius(&self) -> Result<Term> {
        Ok(simplify(&(self.area()? * 2 / self.perimeter()?))?)
    }

    fn midpoint(&self, side: usize) -> Result<Point> {
        self.vertex(side).midpoint(self.vertex(side + 1))
    }

    fn medial(&self) -> Result<Self> {
        let vertices = (0..3)
            .map(|side| self.midpoint(side))
            .collect::<Result<_>>()?;
        Ok(Self {
            vertices,
            regular: None,
        })
    }

    /// How many of the three pairs of sides have one length.
    fn equal_pairs(&self) -> Result<usize> {
        let squares = self.lengths().map(|length| pow(length, 2));
        let is_equal = |k: usize| is_zero(&(&squares[k] - &squares[(k + 1) % 3]));
        (0..3).map(|k| is_equal(k).map(usize::from)).sum()
    }
}

fn read(value: &Value) -> Result<&Polygon> {
    match Polygon::read(value)? {
        triangle if triangle.is_triangle() => Ok(triangle),
        _ => refuse(&format!("`{}` in place of a triangle", value.type_name())),
    }
}

/// A `dict` of a figure for each vertex.
fn by_vertex(
    vm: &mut Vm,
    args: Args,
    make: fn(&Polygon, usize) -> Result<Figure>,
) -> Result<Value> {
    let triangle = read(&args[0])?;
    let pairs = (0..3).map(|k| Ok((triangle.vertex(k).clone(), make(triangle, k)?)));
    convert::dict(vm, pairs.collect::<Result<Vec<_>>>()?)
}

fn exradii(vm: &mut Vm, args: Args) -> Result<Value> {
    let triangle = read(&args[0])?;
    let (area, half) = (triangle.area()?, add(triangle.lengths()) / 2);
    let pairs = triangle.sides().map(|side| {
        let radius = simplify(&(&area / (&half - side.length())))?;
        Ok((side, radius))
    });
    convert::dict(vm, pairs.collect::<Result<Vec<_>>>()?)
}

fn is_similar(_: &mut Vm, args: Args) -> Result<Value> {
    let squares = |triangle: &Polygon| triangle.lengths().map(|length| pow(length, 2));
    let (own, others) = (
        Point(squares(read(&args[0])?).into()),
        squares(read(&args[1])?),
    );
    for (start, step) in [(0, 1), (1, 1), (2, 1), (0, 2), (1, 2), (2, 2)] {
        let matched = (0..3).map(|k| others[(start + k * step) % 3].clone());
        if own.is_parallel(&Point(matched.collect()))? {
            return Ok(true.into());
        }
    }
    Ok(false.into())
}

fn is_right(_: &mut Vm, args: Args) -> Result<Value> {
    let triangle = read(&args[0])?;
    let step = |k: usize| triangle.vertex(k).to(triangle.vertex(k + 1));
    let any = (0..3).try_fold(false, |any, k| {
        Ok(any || is_zero(&step(k).dot(&step(k + 1)))?)
    });
    any.map(Value::from)
}

pub static METHODS: &[Native] = &[
    Native::property("vertices", |vm, args| vm.attribute(&args[0], "args")),
    Native::property("circumcenter", |_, args| {
        Ok(read(&args[0])?.circumcenter()?.into())
    }),
    Native::property("circumradius", |_, args| {
        Ok(read(&args[0])?.circumradius()?.into())
    }),
    Native::property("circumcircle", |_, args| {
        Ok(read(&args[0])?.circumcircle()?.into())
    }),
    Native::property("orthocenter", |_, args| {
        Ok(read(&args[0])?.orthocenter()?.into())
    }),
    Native::property("incenter", |_, args| Ok(read(&args[0])?.incenter()?.into())),
    Native::property("inradius", |_, args| Ok(read(&args[0])?.inradius()?.into())),
    Native::property("incircle", |_, args| {
        let triangle = read(&args[0])?;
        Ok(circle(&triangle.incenter()?, &triangle.inradius()?)?.into())
    }),
    Native::property("exradii", exradii),
    Native::property("medial", |_, args| {
        Ok(Figure::Polygon(read(&args[0])?.medial()?).into())
    }),
    Native::property("nine_point_circle", |_, args| {
        Ok(read(&args[0])?.medial()?.circumcircle()?.into())
    }),
    Native::property("eulerline", |_, args| {
        let triangle = read(&args[0])?;
        Ok(match triangle.equal_pairs()? {
            3 => triangle.orthocenter()?.into(),
            _ => Linear::line(&triangle.orthocenter()?, &triangle.circumcenter()?)?.into(),
        })
    }),
    Native::property("altitudes", |vm, args| {
        by_vertex(vm, args, |triangle, k| {
            triangle
                .side(k + 1)
                .perpendicular_segment(triangle.vertex(k))
        })
    }),
    Native::property("medians", |vm, args| {
        by_vertex(vm, args, |triangle, k| {
            segment(triangle.vertex(k), &triangle.midpoint(k + 1)?)
        })
    }),
    Native::function("bisectors", "self", |vm, args| {
        by_vertex(vm, args, |triangle, k| {
            let bisector = Linear::line(triangle.vertex(k), &triangle.incenter()?)?;
            segment(triangle.vertex(k), &meet(&bisector, &triangle.side(k + 1))?)
        })
    }),
    Native::function("is_equilateral", "self", |_, args| {
        Ok((read(&args[0])?.equal_pairs()? == 3).into())
    }),
    Native::function("is_isosceles", "self", |_, args| {
        Ok((read(&args[0])?.equal_pairs()? > 0).into())
    }),
    Native::function("is_scalene", "self", |_, args| {
        Ok((read(&args[0])?.equal_pairs()? == 0).into())
    }),
    Native::function("is_right", "self", is_right),
    Native::function("is_similar", "self, t2", is_similar),
];
