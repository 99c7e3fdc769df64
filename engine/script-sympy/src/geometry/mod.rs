//! `sympy.geometry`: points, lines, planes, ellipses and polygons.
//!
//! A figure is made of the same points as SymPy's, since they are printed. As there, a quantity
//! with symbols counts as zero only if it always is. What depends on an unknown sign is refused.

mod ellipse;
mod figure;
mod intersection;
mod linear;
mod methods;
mod plane;
mod point;
mod polygon;
mod triangle;

use std::cmp::Ordering;

use axiom_script::{Args, Exception, Native, Result, Value, Vm};
pub use figure::Figure;
use linear::Extent;

use crate::convert;
use crate::rewrite::{rationalize_denominators, simplify};
use crate::term::{Symbol, Term};

macro_rules! classes {
    ($($name:literal $signature:literal $members:path => |$vm:ident, $args:ident| $make:expr;)*) => {
        &[$(Native::class($name, $signature, |$vm, $args| Ok($make?.into()))
            .with_members(&[$members, methods::METHODS]),)*]
    };
}

pub static CLASSES: &[Native] = classes! {
    "Point" "*coords, evaluate?" point::METHODS => |vm, args| point::construct(vm, args, None);
    "Point2D" "*coords, evaluate?" point::METHODS =>
        |vm, args| point::construct(vm, args, Some(2));
    "Point3D" "*coords, evaluate?" point::METHODS =>
        |vm, args| point::construct(vm, args, Some(3));
    "Line" "p1, p2?, *, slope?, direction_ratio?, x?, y?" linear::METHODS =>
        |vm, args| linear::construct(vm, args, Extent::Line, None);
    "Line2D" "p1, pt?, *, slope?" linear::METHODS =>
        |vm, args| linear::construct(vm, args, Extent::Line, Some(2));
    "Line3D" "p1, pt?, *, direction_ratio?" linear::METHODS =>
        |vm, args| linear::construct(vm, args, Extent::Line, Some(3));
    "Ray" "p1, p2?, *, angle?, direction_ratio?" linear::METHODS =>
        |vm, args| linear::construct(vm, args, Extent::Ray, None);
    "Ray2D" "p1, pt?, *, angle?" linear::METHODS =>
        |vm, args| linear::construct(vm, args, Extent::Ray, Some(2));
    "Ray3D" "p1, pt?, *, direction_ratio?" linear::METHODS =>
        |vm, args| linear::construct(vm, args, Extent::Ray, Some(3));
    "Segment" "p1, p2" linear::METHODS =>
        |vm, args| linear::construct(vm, args, Extent::Segment, None);
    "Segment2D" "p1, p2" linear::METHODS =>
        |vm, args| linear::construct(vm, args, Extent::Segment, Some(2));
    "Segment3D" "p1, p2" linear::METHODS =>
        |vm, args| linear::construct(vm, args, Extent::Segment, Some(3));
    "Plane" "p1, a?, b?, *, normal_vector?" plane::METHODS =>
        |vm, args| plane::construct(vm, args);
    "Circle" "*args, x?, y?" ellipse::METHODS => |vm, args| ellipse::construct_circle(vm, args);
    "Ellipse" "center?, hradius?, vradius?, eccentricity?" ellipse::METHODS =>
        |vm, args| ellipse::construct(vm, args);
    "Polygon" "*args, n?" polygon::METHODS => |vm, args| polygon::construct(vm, args);
    "RegularPolygon" "c, r, n, rot?" polygon::METHODS =>
        |vm, args| polygon::construct_regular(vm, [&args[0], &args[1], &args[2]], args.get(3));
    "Triangle" "*args, sss?, sas?, asa?" triangle::METHODS =>
        |vm, args| triangle::construct(vm, args);
};

pub static FUNCTIONS: &[Native] = &[
    Native::function("intersection", "*entities, pairwise?", intersection::of_all),
    Native::function("convex_hull", "*args", polygon::convex_hull),
    Native::function("centroid", "*args", polygon::centroid_of_all),
];

/// The refusal for input that is degenerate, or of a kind that is not covered.
fn refuse<T>(feature: &str) -> Result<T> {
    Err(Exception::unsupported(feature))
}

/// Whether a quantity is zero for all values of its symbols.
fn is_zero(quantity: &Term) -> Result<bool> {
    // SymPy's tests differ in whether they forgive a rounding error.
    let is_noise = quantity.has_float()
        && !quantity.is_zero()
        && quantity.to_complex().is_some_and(|z| z.norm() < 1e-9);
    let verdict = quantity.vanishes().filter(|_| !is_noise);
    verdict.ok_or_else(|| Exception::unsupported(format!("deciding whether {quantity} is zero")))
}

fn sign(quantity: &Term) -> Result<Ordering> {
    if is_zero(quantity)? {
        return Ok(Ordering::Equal);
    }
    match quantity.sign() {
        Some(sign) => Ok(sign),
        None => simplify(quantity)?.sign().ok_or_else(|| {
            Exception::unsupported(format!("geometry that depends on the sign of {quantity}"))
        }),
    }
}

/// The form that a coordinate has when it comes from solving equations.
fn solved(coordinate: &Term) -> Result<Term> {
    let simple = simplify(coordinate)?;
    Ok(match simple.is_constant() {
        true => rationalize_denominators(&simple).unwrap_or(simple).expand(),
        false => simple,
    })
}

/// The variable of an equation that is to be written. A name stands for a real symbol.
fn variable(vm: &mut Vm, given: Option<&Value>, default: &str) -> Result<Term> {
    match given {
        Some(value) if value.as_str().is_none() => convert::variable(vm, value),
        _ => {
            let name = given.and_then(Value::as_str).unwrap_or(default);
            Ok(Symbol::new(name, axiom_core::Facts::REAL).into())
        }
    }
}

/// The coefficients of monomials in the `x` and `y` of the equation that is the first argument.
/// Each monomial is given by its two exponents, and the equation may have no other.
fn coefficients<const N: usize>(
    vm: &mut Vm,
    args: Args,
    monomials: [[i64; 2]; N],
) -> Result<[Term; N]> {
    let equation = convert::term(vm, &args[0])?;
    if !equation.is_expression() && !crate::rewrite::is_equation(&equation) {
        return refuse("a figure from what is no equation");
    }
    if args.keywords().len() == 1 {
        return refuse("naming just one of `x` and `y`");
    }
    let polynomial = equation.difference().expand();

    let mut unknown = |name: &str| -> Result<Term> {
        let wanted = variable(vm, args.keyword(name), name)?.to_string();
        let mut symbols = polynomial.free_symbols().into_iter();
        let found = symbols.find(|symbol| symbol.to_string() == wanted);
        Ok(found.unwrap_or_else(|| Term::symbol(&wanted)))
    };
    let unknowns = [unknown("x")?, unknown("y")?];

    let mut sums = monomials.map(|_| Term::zero());
    for term in polynomial.terms() {
        let (coefficient, monomial) = term.split_factors(&unknowns);
        let power = |axis: usize, exponent: i64| crate::term::pow(&unknowns[axis], exponent);
        let is_wanted = |[m, n]: &[i64; 2]| power(0, *m) * power(1, *n) == monomial;
        let Some(place) = monomials.iter().position(is_wanted) else {
            return refuse(&format!("the term {term} in the equation of this figure"));
        };
        sums[place] = &sums[place] + coefficient;
    }
    Ok(sums)
}
