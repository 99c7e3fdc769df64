//! Lines, rays and segments, in the plane and in space.

use axiom_core::Func;
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::intersection::{crossing, intersection};
use super::plane::Plane;
use super::point::{Point, are_collinear};
use super::{Figure, coefficients, is_zero, refuse, sign, variable};
use crate::convert::expression;
use crate::rewrite::simplify;
use crate::term::{Constant, Term, abs, call};

/// How far a figure reaches past its two points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Line,
    Ray,
    Segment,
}

/// A figure through two different points.
#[derive(Clone, PartialEq, Eq)]
pub struct Linear {
    pub extent: Extent,
    pub p1: Point,
    pub p2: Point,
}

/// A segment whose ends are the same is a point.
pub fn segment(p1: &Point, p2: &Point) -> Result<Figure> {
    if p1 == p2 {
        return Ok(Figure::Point(p1.clone()));
    }
    Linear::new(Extent::Segment, p1, p2).map(Figure::Linear)
}

impl Linear {
    pub fn new(extent: Extent, p1: &Point, p2: &Point) -> Result<Self> {
        if p1 == p2 {
            return Err(Exception::value_error("a line requires two unique Points."));
        }
        if p1.dimension() > 3 || p1.to(p2).is_zero()? {
            return refuse("a line in four dimensions, or through two forms of one point");
        }
        let (p1, p2) = (p1.clone(), p2.clone());
        Ok(Self { extent, p1, p2 })
    }

    pub fn line(p1: &Point, p2: &Point) -> Result<Self> {
        Self::new(Extent::Line, p1, p2)
    }

    pub fn toward(start: &Point, direction: &Point) -> Result<Self> {
        Self::line(start, &start.plus(direction)?)
    }

    /// An infinite slope makes it vertical.
    pub fn with_slope(start: &Point, slope: &Term) -> Result<Self> {
        let step = match slope.is_infinity() || slope.is(Constant::ComplexInfinity) {
            true => [Term::zero(), Term::one()],
            false => [Term::one(), slope.clone()],
        };
        Self::line(start, &start.zip(&Point(step.into()), |a, b| a + b))
    }

    pub fn read(value: &Value) -> Result<&Self> {
        match value.downcast() {
            Some(Figure::Linear(linear)) => Ok(linear),
            _ => refuse(&format!("`{}` in place of a line", value.type_name())),
        }
    }

    pub fn dimension(&self) -> usize {
        self.p1.dimension()
    }

    pub fn direction(&self) -> Result<Point> {
        self.p2.minus(&self.p1)
    }

    /// The point that is `p1` at 0 and `p2` at 1.
    pub fn at(&self, parameter: &Term) -> Result<Point> {
        self.direction()?.times(parameter)?.plus(&self.p1)
    }

    pub fn length(&self) -> Term {
        match self.extent {
            Extent::Segment => self.p1.distance(&self.p2),
            _ => Constant::Infinity.into(),
        }
    }

    /// Whether the foot of a point lies before `p1`.
    pub fn starts_after(&self, point: &Point) -> Result<bool> {
        Ok(sign(&self.p1.to(&self.p2).dot(&self.p1.to(point)))?.is_lt())
    }

    /// The end that the foot of a point lies beyond, if there is one.
    pub fn end_before(&self, point: &Point) -> Result<Option<&Point>> {
        if self.extent != Extent::Line && self.starts_after(point)? {
            return Ok(Some(&self.p1));
        }
        let is_past = self.extent == Extent::Segment && self.reversed().starts_after(point)?;
        Ok(is_past.then_some(&self.p2))
    }

    pub fn reversed(&self) -> Self {
        let (p1, p2) = (self.p2.clone(), self.p1.clone());
        Self { p1, p2, ..*self }
    }

    pub fn contains(&self, point: &Point) -> Result<bool> {
        Ok([&self.p1, &self.p2].contains(&point)
            || are_collinear(&self.p1, &self.p2, point)? && self.end_before(point)?.is_none())
    }

    pub fn covers(&self, other: &Self) -> Result<bool> {
        let reaches = match (self.extent, other.extent) {
            (Extent::Line, _) | (_, Extent::Segment) => true,
            (Extent::Ray, Extent::Ray) => return refuse("whether one ray contains another"),
            _ => false,
        };
        Ok(reaches && self.contains(&other.p1)? && self.contains(&other.p2)?)
    }

    /// The nearest point of the whole line.
    pub fn foot(&self, point: &Point) -> Result<Point> {
        point
            .minus(&self.p1)?
            .along(&self.direction()?)?
            .plus(&self.p1)
    }

    pub fn distance(&self, point: &Point) -> Result<Term> {
        Ok(match self.end_before(point)? {
            Some(end) => point.minus(end)?.norm(),
            None if are_collinear(&self.p1, &self.p2, point)? => Term::zero(),
            None => point.distance(&self.foot(point)?),
        })
    }

    /// The distance between two whole lines in space.
    pub fn gap(&self, other: &Self) -> Result<Term> {
        let normal = self.p1.to(&self.p2).cross(&other.p1.to(&other.p2));
        if normal.is_zero()? {
            return self.distance(&other.p1);
        }
        Plane::new(&self.p1, normal)?.distance(&other.p1)
    }

    pub fn perpendicular_line(&self, point: &Point) -> Result<Self> {
        let across = self.direction()?.orthogonal();
        if self.dimension() == 2 {
            return Self::toward(point, &across);
        }
        let start = match self.contains(point)? {
            true => point.plus(&across)?,
            false => point.clone(),
        };
        Self::line(&start, &self.foot(&start)?)
    }

    pub fn perpendicular_segment(&self, point: &Point) -> Result<Figure> {
        if are_collinear(&self.p1, &self.p2, point)? {
            return Ok(Figure::Point(point.clone()));
        }
        segment(point, &self.foot(point)?)
    }

    pub fn perpendicular_bisector(&self) -> Result<Self> {
        self.perpendicular_line(&self.p1.midpoint(&self.p2)?)
    }

    /// `[a, b, c]` of `a*x + b*y + c = 0`.
    fn coefficients(&self) -> Result<[Term; 3]> {
        let (p, q) = (&self.p1, &self.p2);
        Ok(if p[0] == q[0] {
            [Term::one(), Term::zero(), -&p[0]]
        } else if p[1] == q[1] {
            [Term::zero(), Term::one(), -&p[1]]
        } else {
            let [a, b, c] = [&p[1] - &q[1], &q[0] - &p[0], p.minor(q, [0, 1])];
            [simplify(&a)?, simplify(&b)?, simplify(&c)?]
        })
    }
}

fn from_equation(vm: &mut Vm, args: Args) -> Result<Linear> {
    let [a, b, c] = coefficients(vm, args, [[1, 0], [0, 1], [0, 0]])?;
    if !b.is_zero() {
        Linear::with_slope(&Point::new([Term::zero(), -c / &b]), &(-a / b))
    } else if !a.is_zero() {
        Linear::with_slope(
            &Point::new([-c / a, Term::zero()]),
            &Constant::Infinity.into(),
        )
    } else {
        refuse("a line from an equation with neither `x` nor `y`")
    }
}

/// The step of a ray at an angle: one unit sideways, unless it is vertical.
fn heading(angle: &Term) -> Result<Point> {
    let of = |function| call(function, [angle.clone()]);
    let side = Term::int(sign(&of(Func::Cos))? as i64);
    Ok(Point::new(match side.is_zero() {
        true => [side, Term::int(sign(&of(Func::Sin))? as i64)],
        false => [side.clone(), side * of(Func::Tan)],
    }))
}

pub fn construct(
    vm: &mut Vm,
    args: Args,
    extent: Extent,
    dimension: Option<usize>,
) -> Result<Figure> {
    let has_direction = (args.keywords().iter()).any(|(name, _)| !matches!(&**name, "x" | "y"));
    if extent == Extent::Line && args.optional(1).is_none() && !has_direction {
        return Ok(Figure::Linear(match Linear::read(&args[0]) {
            Ok(other) if dimension.is_none_or(|wanted| wanted == other.dimension()) => {
                Linear::line(&other.p1, &other.p2)?
            }
            _ => from_equation(vm, args)?,
        }));
    }

    let p1 = match dimension {
        Some(dimension) => Point::read_in(vm, &args[0], dimension)?,
        None => Point::read(vm, &args[0])?,
    };
    let p2 = match (args.optional(1), args.keywords()) {
        (Some(p2), []) => Point::read_in(vm, p2, p1.dimension())?,
        (None, [(name, value)]) => match (&**name, p1.dimension()) {
            ("slope", 2) => Linear::with_slope(&p1, &expression(vm, value)?)?.p2,
            ("angle", 2) => p1.plus(&heading(&expression(vm, value)?)?)?,
            ("direction_ratio", 3) => p1.zip(&Point::read_in(vm, value, 3)?, |a, b| a + b),
            _ => return refuse(&format!("`{name}` in this dimension")),
        },
        _ => return refuse("a line without just one of a second point and a direction"),
    };
    match extent {
        Extent::Segment => segment(&p1, &p2),
        _ => Linear::new(extent, &p1, &p2).map(Figure::Linear),
    }
}

fn with_point<'a>(vm: &mut Vm, args: &'a Args) -> Result<(&'a Linear, Point)> {
    let linear = Linear::read(&args[0])?;
    Ok((linear, Point::read_in(vm, &args[1], linear.dimension())?))
}

fn directions(args: Args) -> Result<(Point, Point)> {
    let (a, b) = (Linear::read(&args[0])?, Linear::read(&args[1])?);
    if a.dimension() != b.dimension() {
        return refuse("mixing figures of different dimensions");
    }
    Ok((a.direction()?, b.direction()?))
}

/// The receiver of a member that only some linear figures have.
fn only<'a>(args: &'a Args, test: fn(&Linear) -> bool) -> Result<&'a Linear> {
    match Linear::read(&args[0])? {
        linear if test(linear) => Ok(linear),
        _ => refuse(&format!("this member of `{}`", args[0].type_name())),
    }
}

/// In space there are two equations, which are left when the parameter is eliminated.
fn equation(vm: &mut Vm, args: Args) -> Result<Value> {
    let line = only(&args, |linear| linear.extent == Extent::Line)?;
    let names = ["x", "y", "z"].into_iter().enumerate();
    let unknowns = names.map(|(axis, name)| variable(vm, args.get(axis + 1), name));
    let unknowns = Point(unknowns.collect::<Result<_>>()?);
    if line.dimension() == 2 {
        let [a, b, c] = line.coefficients()?;
        return Ok((a * &unknowns[0] + b * &unknowns[1] + c).into());
    }

    let (step, offset) = (line.p1.to(&line.p2), line.p1.to(&unknowns));
    let lead = step.0.iter().position(|x| !x.is_zero()).unwrap_or(0);
    let parameter = &offset[lead] / &step[lead];
    let remaining = (0..3).filter(|axis| *axis != lead);
    Ok(Value::tuple(remaining.map(|axis| {
        (&offset[axis] - &step[axis] * &parameter)
            .numerator_denominator()
            .0
    })))
}

fn bisectors(_: &mut Vm, args: Args) -> Result<Value> {
    let (u, v) = directions(args)?;
    let (a, b) = (Linear::read(&args[0])?, Linear::read(&args[1])?);
    let met = intersection(&Figure::Linear(a.clone()), &Figure::Linear(b.clone()))?;
    let ([Figure::Point(vertex)], false) = (&met[..], u.is_parallel(&v)?) else {
        return refuse("the bisectors of lines that do not cross");
    };
    let (ahead, aside) = (vertex.plus(&u.unit()?)?, v.unit()?);
    Ok(Value::list([
        Linear::line(vertex, &ahead.plus(&aside)?)?,
        Linear::line(vertex, &ahead.minus(&aside)?)?,
    ]))
}

fn are_concurrent(_: &mut Vm, args: Args) -> Result<Value> {
    let lines = args.rest(0).iter().map(Linear::read);
    let lines = lines.collect::<Result<Vec<_>>>()?;
    if lines
        .iter()
        .any(|line| line.dimension() != lines[0].dimension())
    {
        return refuse("mixing figures of different dimensions");
    }
    let Some(point) = crossing(lines[0], lines[1])? else {
        return match lines[0]
            .p1
            .to(&lines[0].p2)
            .is_parallel(&lines[0].p1.to(&lines[1].p1))?
        {
            true => refuse("the concurrence of lines that coincide"),
            false => Ok(false.into()),
        };
    };
    let all = lines
        .iter()
        .try_fold(true, |all, line| Ok(all && line.contains(&point)?));
    all.map(Value::from)
}

pub static METHODS: &[Native] = &[
    Native::property("p1", |_, args| {
        Ok(Linear::read(&args[0])?.p1.clone().into())
    }),
    Native::property("p2", |_, args| {
        Ok(Linear::read(&args[0])?.p2.clone().into())
    }),
    Native::property("source", |_, args| {
        Ok(only(&args, |linear| linear.extent == Extent::Ray)?
            .p1
            .clone()
            .into())
    }),
    Native::property("points", |vm, args| vm.attribute(&args[0], "args")),
    Native::property("direction", |_, args| {
        Ok(Linear::read(&args[0])?.direction()?.into())
    }),
    Native::property("length", |_, args| {
        Ok(Linear::read(&args[0])?.length().into())
    }),
    Native::property("midpoint", |_, args| {
        let segment = only(&args, |linear| linear.extent == Extent::Segment)?;
        Ok(segment.p1.midpoint(&segment.p2)?.into())
    }),
    Native::property("slope", |_, args| {
        let line = only(&args, |linear| linear.dimension() == 2)?;
        let step = line.p1.minus(&line.p2)?;
        Ok(match is_zero(&step[0])? {
            true => Term::from(Constant::Infinity).into(),
            false => simplify(&(&step[1] / &step[0]))?.into(),
        })
    }),
    Native::property("coefficients", |_, args| {
        let line = only(&args, |linear| {
            linear.extent == Extent::Line && linear.dimension() == 2
        })?;
        Ok(Value::tuple(line.coefficients()?))
    }),
    Native::property("direction_ratio", |_, args| {
        let line = only(&args, |linear| linear.dimension() == 3)?;
        Ok(Value::list(line.p1.to(&line.p2).0))
    }),
    Native::property("direction_cosine", |_, args| {
        let line = only(&args, |linear| linear.dimension() == 3)?;
        let step = line.p1.to(&line.p2);
        Ok(Value::list(step.map(|x| x / step.norm()).0))
    }),
    Native::function("equation", "self, x?, y?, z?", equation),
    Native::function("angle_between", "self, l2", |_, args| {
        let (u, v) = directions(args)?;
        Ok(u.angle(&v).into())
    }),
    Native::function("smallest_angle_between", "self, l2", |_, args| {
        let (u, v) = directions(args)?;
        Ok(call(Func::Acos, [abs(u.dot(&v)) / (u.norm() * v.norm())]).into())
    }),
    Native::function("is_parallel", "self, l2", |_, args| {
        let (u, v) = directions(args)?;
        Ok(u.is_parallel(&v)?.into())
    }),
    Native::function("is_perpendicular", "self, l2", |_, args| {
        let (u, v) = directions(args)?;
        Ok(is_zero(&u.dot(&v))?.into())
    }),
    Native::function("parallel_line", "self, p", |vm, args| {
        let (line, point) = with_point(vm, &args)?;
        Ok(Linear::toward(&point, &line.direction()?)?.into())
    }),
    Native::function("perpendicular_line", "self, p", |vm, args| {
        let (line, point) = with_point(vm, &args)?;
        Ok(line.perpendicular_line(&point)?.into())
    }),
    Native::function("perpendicular_segment", "self, p", |vm, args| {
        let (line, point) = with_point(vm, &args)?;
        Ok(line.perpendicular_segment(&point)?.into())
    }),
    Native::function("perpendicular_bisector", "self", |_, args| {
        let segment = only(&args, |linear| linear.extent == Extent::Segment)?;
        Ok(segment.perpendicular_bisector()?.into())
    }),
    Native::function("projection", "self, other", |vm, args| {
        let (line, point) = with_point(vm, &args)?;
        Ok(line.foot(&point)?.into())
    }),
    Native::function("contains", "self, other", |vm, args| {
        Ok(vm.contains(&args[0], &args[1])?.into())
    }),
    Native::function("arbitrary_point", "self, parameter?", |vm, args| {
        let parameter = super::methods::parameter(vm, args)?;
        Ok(Linear::read(&args[0])?.at(&parameter)?.into())
    }),
    Native::function("bisectors", "self, other", bisectors),
    Native::static_method("are_concurrent", "first, second, *lines", are_concurrent),
];
