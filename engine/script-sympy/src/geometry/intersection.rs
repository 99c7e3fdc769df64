//! What two figures have in common, and how far apart they are.

use axiom_script::{Args, Object, Result, Value, Vm};

use super::ellipse::Ellipse;
use super::linear::{Extent, Linear, segment};
use super::plane::Plane;
use super::point::{Point, are_collinear};
use super::polygon::Polygon;
use super::{Figure, is_zero, refuse, sign};
use crate::convert;
use crate::rewrite::simplify;
use crate::term::{Term, pow};

/// The one point where the whole lines cross, if there is one.
pub fn crossing(a: &Linear, b: &Linear) -> Result<Option<Point>> {
    let (u, v, gap) = (a.direction()?, b.direction()?, a.p1.to(&b.p1));
    let Some(axes) = u.independent_axes(&v)? else {
        return Ok(None);
    };
    if a.dimension() == 3 && !is_zero(&u.cross(&v).dot(&gap))? {
        return Ok(None);
    }
    a.at(&simplify(&(gap.minor(&v, axes) / u.minor(&v, axes)))?)
        .map(Some)
}

/// The common part of two figures on one line.
fn overlap(a: &Linear, b: &Linear) -> Result<Option<Figure>> {
    let whole = |linear: &Linear| Ok(Some(Figure::Linear(linear.clone())));
    let agree = || sign(&a.p1.to(&a.p2).dot(&b.p1.to(&b.p2))).map(|sign| sign.is_gt());
    let (start, end) = match (a.extent, b.extent) {
        (Extent::Line, _) => return whole(b),
        (_, Extent::Line) => return whole(a),
        (Extent::Segment, Extent::Ray) => return overlap(b, a),
        (Extent::Ray, Extent::Ray) if agree()? => {
            return whole(if a.contains(&b.p1)? { b } else { a });
        }
        (Extent::Ray, Extent::Ray) => (&a.p1, &b.p1),
        _ if a.covers(b)? => return whole(b),
        (Extent::Ray, _) => (&a.p1, if a.contains(&b.p1)? { &b.p1 } else { &b.p2 }),
        _ if b.covers(a)? => return whole(a),
        _ => {
            let (first, last) = if agree()? {
                (&b.p1, &b.p2)
            } else {
                (&b.p2, &b.p1)
            };
            if a.starts_after(first)? {
                (&a.p1, last)
            } else {
                (first, &a.p2)
            }
        }
    };
    let is_shared = a.contains(start)? && a.contains(end)? && b.contains(start)?;
    is_shared.then(|| segment(start, end)).transpose()
}

fn of_linears(a: &Linear, b: &Linear) -> Result<Option<Figure>> {
    if are_collinear(&a.p1, &a.p2, &b.p1)? && are_collinear(&a.p1, &a.p2, &b.p2)? {
        return overlap(a, b);
    }
    Ok(match crossing(a, b)? {
        Some(at) if a.end_before(&at)?.is_none() && b.end_before(&at)?.is_none() => {
            Some(Figure::Point(at))
        }
        _ => None,
    })
}

fn of_plane_and_linear(plane: &Plane, linear: &Linear) -> Result<Option<Figure>> {
    let rate = linear.direction()?.dot(&plane.normal);
    if is_zero(&rate)? {
        return Ok(plane
            .contains(&linear.p1)?
            .then(|| Figure::Linear(linear.clone())));
    }
    let point = linear.at(&(-plane.height(&linear.p1) / rate))?;
    Ok(linear
        .end_before(&point)?
        .is_none()
        .then_some(Figure::Point(point)))
}

/// The line starts where the last coordinate that can be chosen is zero.
fn of_planes(a: &Plane, b: &Plane) -> Result<Option<Figure>> {
    let Some([i, j]) = a.normal.independent_axes(&b.normal)? else {
        return Ok(a.contains(&b.p1)?.then(|| Figure::Plane(a.clone())));
    };
    let (m, n) = (&a.normal, &b.normal);
    let (c, d, determinant) = (m.dot(&a.p1), n.dot(&b.p1), m.minor(n, [i, j]));
    let mut start = Point::origin(3);
    start.0[i] = simplify(&((&c * &n[j] - &d * &m[j]) / &determinant))?;
    start.0[j] = simplify(&((&d * &m[i] - &c * &n[i]) / &determinant))?;
    let line = Linear::line(&start, &start.zip(&m.cross(n), |a, b| a + b))?;
    Ok(Some(Figure::Linear(line)))
}

/// Two circles meet on their radical axis.
fn of_ellipses(a: &Ellipse, b: &Ellipse) -> Result<Vec<Point>> {
    let gap = a.center.to(&b.center);
    let difference = pow(&a.radii[0], 2) - pow(&b.radii[0], 2);
    if !a.is_circle() || !b.is_circle() || gap.is_zero()? && is_zero(&difference)? {
        return refuse("the intersection of two ellipses, or of a circle with itself");
    }
    if gap.is_zero()? {
        return Ok(Vec::new());
    }
    a.cut_across(&gap, &((gap.dot(&gap) + difference) / 2))
}

fn of_polygon(polygon: &Polygon, other: &Figure) -> Result<Vec<Figure>> {
    let pieces = match other {
        Figure::Polygon(other) => other.sides().map(Figure::Linear).collect(),
        _ => vec![other.clone()],
    };
    let mut found = Vec::new();
    for side in polygon.sides().map(Figure::Linear) {
        for piece in &pieces {
            found.extend(intersection(&side, piece)?);
        }
    }

    let mut kept = Vec::new();
    for figure in &found {
        let mut is_covered = false;
        for other in &found {
            axiom_core::budget::charge(1);
            if let (Figure::Point(point), Figure::Linear(side)) = (figure, other) {
                is_covered |= side.contains(point)?;
            }
        }
        if !is_covered {
            kept.push(figure.clone());
        }
    }
    Ok(ordered(kept))
}

/// The distinct figures in SymPy's order: the smaller expression first, and then by their parts.
fn ordered(mut figures: Vec<Figure>) -> Vec<Figure> {
    fn nodes(term: &Term) -> usize {
        1 + term.visible_args().iter().map(nodes).sum::<usize>()
    }
    figures.sort_by_cached_key(|figure| {
        let terms = figure.terms();
        let keys: Vec<_> = terms.iter().map(Term::sort_key).collect();
        let inner_points = if matches!(figure, Figure::Point(_)) {
            0
        } else {
            2
        };
        (
            terms.iter().map(nodes).sum::<usize>() + inner_points,
            figure.type_name(),
            keys,
        )
    });
    figures.dedup();
    figures
}

pub fn intersection(a: &Figure, b: &Figure) -> Result<Vec<Figure>> {
    a.require_same_dimension(b)?;
    let points = |points: Vec<Point>| ordered(points.into_iter().map(Figure::Point).collect());
    Ok(match (a, b) {
        (Figure::Point(_), Figure::Point(_)) => Vec::from_iter((a == b).then(|| a.clone())),
        (Figure::Point(point), other) | (other, Figure::Point(point)) => Vec::from_iter(
            other
                .passes_through(point)?
                .then(|| Figure::Point(point.clone())),
        ),
        (Figure::Polygon(polygon), other) | (other, Figure::Polygon(polygon)) => {
            of_polygon(polygon, other)?
        }
        (Figure::Linear(a), Figure::Linear(b)) => Vec::from_iter(of_linears(a, b)?),
        (Figure::Plane(a), Figure::Plane(b)) => Vec::from_iter(of_planes(a, b)?),
        (Figure::Plane(plane), Figure::Linear(linear))
        | (Figure::Linear(linear), Figure::Plane(plane)) => {
            Vec::from_iter(of_plane_and_linear(plane, linear)?)
        }
        (Figure::Ellipse(a), Figure::Ellipse(b)) => points(of_ellipses(a, b)?),
        (Figure::Ellipse(ellipse), Figure::Linear(linear))
        | (Figure::Linear(linear), Figure::Ellipse(ellipse)) => {
            let mut within = Vec::new();
            for point in ellipse.cut(&linear.p1, &linear.direction()?)? {
                if linear.end_before(&point)?.is_none() {
                    within.push(point);
                }
            }
            points(within)
        }
        _ => return refuse("the intersection of these figures"),
    })
}

/// What all the arguments have in common, or with `pairwise` what any two have.
pub fn of_all(vm: &mut Vm, args: Args) -> Result<Value> {
    let figures = args.rest(0).iter().map(|value| Figure::read(vm, value));
    let figures = figures.collect::<Result<Vec<_>>>()?;
    if figures
        .iter()
        .flat_map(Figure::terms)
        .any(|term| term.has_float())
    {
        return refuse("`intersection` of figures with floats");
    }
    let with_each = |parts: &[Figure], figure: &Figure| -> Result<Vec<Figure>> {
        let each = parts.iter().map(|part| intersection(part, figure));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    };

    Ok(Value::list(if figures.len() < 2 {
        Vec::new()
    } else if convert::flag(vm, args, "pairwise")? {
        let each = (1..figures.len()).map(|k| with_each(&figures[..k], &figures[k]));
        ordered(each.collect::<Result<Vec<_>>>()?.concat())
    } else {
        let mut later = figures[1..].iter();
        later.try_fold(figures[..1].to_vec(), |common, figure| {
            with_each(&common, figure)
        })?
    }))
}

pub fn distance(a: &Figure, b: &Figure) -> Result<Term> {
    a.require_same_dimension(b)?;
    let is_line = |linear: &Linear| linear.extent == Extent::Line && linear.dimension() == 3;
    let from_plane = |plane: &Plane, point: &Point| match intersection(a, b)?.is_empty() {
        true => plane.distance(point),
        false => Ok(Term::zero()),
    };
    match (a, b) {
        (Figure::Point(a), Figure::Point(b)) => Ok(a.distance(b)),
        (Figure::Point(point), other) | (other, Figure::Point(point)) => match other {
            Figure::Linear(linear) => linear.distance(point),
            Figure::Plane(plane) => plane.distance(point),
            Figure::Polygon(polygon) => polygon.distance(point),
            _ => refuse("the distance to an ellipse"),
        },
        (Figure::Linear(a), Figure::Linear(b)) if is_line(a) && is_line(b) => a.gap(b),
        (Figure::Plane(plane), Figure::Plane(other)) => from_plane(plane, &other.p1),
        (Figure::Plane(plane), Figure::Linear(line))
        | (Figure::Linear(line), Figure::Plane(plane))
            if is_line(line) =>
        {
            from_plane(plane, &line.p1)
        }
        _ => refuse(&format!(
            "the distance from `{}` to `{}`",
            a.type_name(),
            b.type_name()
        )),
    }
}
