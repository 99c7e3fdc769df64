//! The methods that all figures have.

use std::cmp::Ordering;

use axiom_script::{Args, Exception, Native, Object, Result, Value, Vm};

use super::ellipse::{self, Ellipse, circle};
use super::intersection::{distance, intersection};
use super::linear::{Extent, Linear};
use super::point::Point;
use super::polygon::extreme;
use super::{Figure, refuse, variable};
use crate::convert::{self, expression, expression_or};
use crate::expression::Substitution;
use crate::term::{Term, abs};

/// The variable of `arbitrary_point`, whose name the figure may not use.
pub fn parameter(vm: &mut Vm, args: Args) -> Result<Term> {
    let parameter = variable(vm, args.get(1), "t")?;
    let symbols = Term::tuple(args.receiver::<Figure>()?.terms()).free_symbols();
    if symbols
        .iter()
        .any(|symbol| symbol.to_string() == parameter.to_string())
    {
        let message = format!("Symbol {parameter} already appears in object");
        return Err(Exception::value_error(message));
    }
    Ok(parameter)
}

fn in_plane<'a>(args: Args<'a>) -> Result<&'a Figure> {
    match args.receiver::<Figure>()? {
        figure if figure.dimension() == 2 => Ok(figure),
        figure => refuse(&format!("this method of `{}`", figure.type_name())),
    }
}

fn center(vm: &mut Vm, given: Option<&Value>) -> Result<Option<Point>> {
    given.map(|point| Point::read_in(vm, point, 2)).transpose()
}

/// The two arguments after the receiver, one for each axis.
fn amounts(vm: &mut Vm, args: Args, default: i64) -> Result<Point> {
    let each = [1, 2]
        .into_iter()
        .map(|place| expression_or(vm, args.get(place), default));
    each.collect::<Result<_>>().map(Point)
}

fn scale(vm: &mut Vm, args: Args) -> Result<Value> {
    let factors = amounts(vm, args, 1)?;
    let fixed = center(vm, args.optional(3))?.unwrap_or_else(|| Point::origin(2));
    let image = |point: &Point| {
        let offset = fixed.to(point).zip(&factors, |a, b| a * b);
        Ok(Point::new(offset.zip(&fixed, |a, b| a + b).0))
    };
    let scaled = match in_plane(args)? {
        Figure::Ellipse(own) => {
            let stretch = |radius: &Term, factor: &Term| match own.is_circle() {
                true => radius * abs(factor),
                false => radius * factor,
            };
            match (image(&own.center)?, own.radii.zip(&factors, stretch)) {
                (center, radii) if radii[0] == radii[1] => circle(&center, &radii[0]),
                (center, radii) => ellipse::ellipse(&center, radii[0].clone(), radii[1].clone()),
            }
        }
        figure => figure.moved(image),
    };
    Ok(scaled?.into())
}

fn reflect(_: &mut Vm, args: Args) -> Result<Value> {
    let (figure, mirror) = (in_plane(args)?, Linear::read(&args[1])?);
    figure.require_same_dimension(&Figure::Linear(mirror.clone()))?;
    let image = |point: &Point| {
        mirror
            .foot(point)?
            .zip(point, |a, b| a * 2 - b)
            .simplified()
    };
    let reflected = match figure {
        Figure::Ellipse(own) if own.is_circle() => circle(&image(&own.center)?, &-&own.radii[0]),
        _ => figure.moved(image),
    };
    Ok(reflected?.into())
}

/// Whether they are the same set of points.
fn equals(_: &mut Vm, args: Args) -> Result<Value> {
    let own = args.receiver::<Figure>()?;
    let other = args[1]
        .downcast::<Figure>()
        .filter(|other| other.type_name() == own.type_name());
    let is_same = match (own, other) {
        (Figure::Point(a), Some(Figure::Point(b))) => {
            a.dimension() == b.dimension() && a.to(b).is_zero()?
        }
        (Figure::Linear(a), Some(Figure::Linear(b))) => match a.extent {
            Extent::Line => a.covers(b)?,
            Extent::Ray => a.p1 == b.p1 && a.contains(&b.p2)?,
            Extent::Segment => a == b || a.reversed() == *b,
        },
        (Figure::Plane(a), Some(Figure::Plane(b))) => {
            a.normal.is_parallel(&b.normal)? && a.contains(&b.p1)?
        }
        (_, Some(other)) => own == other,
        _ => return refuse("`equals` of figures of different kinds"),
    };
    Ok(is_same.into())
}

fn bounds(_: &mut Vm, args: Args) -> Result<Value> {
    let corners = match in_plane(args)? {
        Figure::Ellipse(Ellipse { center, radii }) if radii.0.iter().all(Term::is_positive) => {
            vec![radii.to(center), center.zip(radii, |a, b| a + b)]
        }
        figure => figure.corners()?,
    };
    let mut bounds = Vec::new();
    for end in [Ordering::Less, Ordering::Greater] {
        for axis in 0..2 {
            let values: Vec<_> = corners.iter().map(|corner| corner[axis].clone()).collect();
            bounds.push(extreme(&values, end)?);
        }
    }
    Ok(Value::tuple(bounds))
}

/// Calls a function of `sympy` that applies to each coordinate.
fn by_function(vm: &mut Vm, args: Args, name: &str) -> Result<Value> {
    let function = crate::member(vm, name)?;
    vm.call_with(&function, args)
}

pub static METHODS: &[Native] = &[
    Native::property("args", |_, args| Ok(args.receiver::<Figure>()?.args())),
    Native::property("ambient_dimension", |_, args| {
        Ok(args.receiver::<Figure>()?.dimension().into())
    }),
    Native::property("bounds", bounds),
    Native::property("free_symbols", |vm, args| {
        convert::set(
            vm,
            Term::tuple(args.receiver::<Figure>()?.terms()).free_symbols(),
        )
    }),
    Native::function("subs", "self, *args, simultaneous?", |vm, args| {
        let is_simultaneous = convert::flag(vm, args, "simultaneous")?;
        let substitution = Substitution::new(vm, args.rest(1), is_simultaneous)?;
        if substitution
            .pairs
            .iter()
            .any(|(old, _)| !old.is_expression())
        {
            return refuse("replacing a point of a figure");
        }
        convert::map(vm, &args[0], |term| {
            Ok(substitution.apply(term).rationalized())
        })
    }),
    Native::function("evalf", "self, n?", |vm, args| by_function(vm, args, "N")),
    Native::function("n", "self, n?", |vm, args| by_function(vm, args, "N")),
    Native::function("simplify", "self", |vm, args| {
        by_function(vm, args, "simplify")
    }),
    Native::function("equals", "self, other", equals),
    Native::function("intersection", "self, other", |vm, args| {
        let (a, b) = (Figure::read(vm, &args[0])?, Figure::read(vm, &args[1])?);
        Ok(Value::list(intersection(&a, &b)?))
    }),
    Native::function("distance", "self, other", |vm, args| {
        let (a, b) = (Figure::read(vm, &args[0])?, Figure::read(vm, &args[1])?);
        Ok(distance(&a, &b)?.into())
    }),
    Native::function("encloses_point", "self, p", |vm, args| {
        Ok(in_plane(args)?
            .encloses(&Point::read(vm, &args[1])?)?
            .into())
    }),
    Native::function("encloses", "self, o", |vm, args| {
        let (own, corners) = (in_plane(args)?, Figure::read(vm, &args[1])?.corners()?);
        let all = corners
            .iter()
            .try_fold(true, |all, corner| Ok(all && own.encloses(corner)?));
        all.map(Value::from)
    }),
    Native::function("translate", "self, x?, y?", |vm, args| {
        let step = amounts(vm, args, 0)?;
        let image = |point: &Point| Ok(Point::new(point.zip(&step, |a, b| a + b).0));
        Ok(in_plane(args)?.carried(&Term::zero(), image)?.into())
    }),
    Native::function("rotate", "self, angle, pt?", |vm, args| {
        let (angle, center) = (expression(vm, &args[1])?, center(vm, args.optional(2))?);
        let image = |point: &Point| point.rotated(&angle, center.as_ref());
        Ok(in_plane(args)?.carried(&angle, image)?.into())
    }),
    Native::function("scale", "self, x?, y?, pt?", scale),
    Native::function("reflect", "self, line", reflect),
];
