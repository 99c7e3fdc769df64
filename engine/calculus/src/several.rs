//! Functions of several variables: derivatives, potentials, and critical points.

use axiom_algebra::{Domain, Matrix, Over, decide, is_zero, refine, sign, simplify};
use axiom_core::{Condition, Error, Expr, Facts, Func, Result, add, call, derivative, notes, pow};
use axiom_series::{Side, limit};
use axiom_solve::{family_index, order, real_zeros, solve_real, solve_system};

use crate::formal::{all_zero, independent_of, paired, vanishes};

/// How a function behaves around a critical point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CriticalKind {
    Minimum,
    Maximum,
    Saddle,
    /// The second derivatives do not tell.
    Undecided,
}

/// The partial derivatives, in the order of the variables.
pub fn gradient(f: &Expr, variables: &[Expr]) -> Result<Vec<Expr>> {
    variables
        .iter()
        .map(|variable| derivative(f, variable))
        .collect()
}

/// The matrix of the second partial derivatives.
pub fn hessian(f: &Expr, variables: &[Expr]) -> Result<Matrix> {
    Matrix::new(
        gradient(f, variables)?
            .iter()
            .map(|slope| gradient(slope, variables))
            .collect::<Result<_>>()?,
    )
}

/// A function whose gradient is `field`.
pub fn potential(field: &[Expr], variables: &[Expr]) -> Result<Expr> {
    let mut total = Expr::zero();
    for (index, (component, variable)) in field.iter().zip(variables).enumerate() {
        let rest = component - derivative(&total, variable)?;
        let earlier: Vec<&Expr> = variables[..index].iter().collect();
        let has_curl = earlier.iter().any(|other| {
            derivative(&rest, other).is_ok_and(|slope| is_zero(&slope) == Some(false))
        });
        if has_curl {
            return Err(Error::undefined(
                "the field has a curl, so it has no potential",
            ));
        }
        let rest = independent_of(&rest, &earlier)
            .ok_or_else(|| Error::unsolved("no potential was found"))?;
        if !vanishes(&rest) {
            total = total + axiom_integrate::antiderivative(&rest, variable)?;
        }
    }
    Ok(total)
}

/// The points that meet `constraints = 0` and `filter`, where the gradient of `f` depends on those
/// of the constraints.
pub fn stationary_points(
    f: &Expr,
    constraints: &[Expr],
    filter: &Expr,
    variables: &[Expr],
) -> Result<Vec<Vec<Expr>>> {
    let multipliers: Vec<Expr> = constraints
        .iter()
        .map(|_| Expr::dummy("lambda", Facts::REAL))
        .collect();
    let lagrangian = f - add(constraints
        .iter()
        .zip(&multipliers)
        .map(|(constraint, multiplier)| constraint * multiplier));
    let equations = all_zero(
        gradient(&lagrangian, variables)?
            .into_iter()
            .chain(constraints.iter().cloned()),
    );
    let condition = call(
        Func::And,
        Domain::of(f).conditions().chain([&equations, filter]),
    );

    let mut points = match variables {
        [x] if constraints.is_empty() => {
            let set = solve_real(&condition, x)?;
            if let Some(index) = &set.index {
                notes::condition(Condition::Index(index.clone()));
            }
            match set.points() {
                Some(points) => points.into_iter().map(|point| vec![point]).collect(),
                None => {
                    let inside = set.condition(x);
                    if inside.as_bool().is_none() {
                        notes::condition(inside);
                    }
                    vec![vec![x.clone()]]
                }
            }
        }
        _ => solve_system(&condition, &[variables, &multipliers].concat(), Over::Reals)?,
    };
    for point in points.iter_mut() {
        point.truncate(variables.len());
    }
    points.dedup();

    let index = family_index(&[&[condition][..], variables].concat());
    for symbol in points.iter().flatten().flat_map(Expr::symbols) {
        if variables.contains(&symbol) {
            notes::condition(Condition::Free(symbol));
        } else if symbol == index {
            notes::condition(Condition::Index(symbol));
        }
    }
    Ok(points)
}

/// The kind of a symmetric matrix. Its eigenvalues are real, so Descartes' rule counts their signs
/// exactly.
pub(crate) fn kind_of(matrix: &Matrix) -> Option<CriticalKind> {
    let signs: Vec<i8> = notes::quietly(|| matrix.characteristic())
        .ok()?
        .iter()
        .map(|c| sign(&simplify(c)).map(|sign| sign as i8))
        .collect::<Option<_>>()?;
    let nonzero: Vec<i8> = signs.iter().copied().filter(|&sign| sign != 0).collect();
    let (positive, side) = (
        nonzero.windows(2).filter(|pair| pair[0] != pair[1]).count(),
        signs.len() - 1,
    );
    let negative = side - positive - signs.iter().take_while(|&&sign| sign == 0).count();
    Some(match (positive, negative) {
        (1.., 1..) => CriticalKind::Saddle,
        _ if positive == side => CriticalKind::Minimum,
        _ if negative == side => CriticalKind::Maximum,
        _ => CriticalKind::Undecided,
    })
}

/// The expressions at whose zeros `f` may have a value and yet not be smooth.
pub(crate) fn corner_loci(f: &Expr, variables: &[Expr]) -> Vec<Expr> {
    let mut loci = Vec::new();
    f.walk(&mut |node| {
        if let Some((base, exponent)) = node.as_power()
            && !exponent.is_integer()
        {
            loci.push(base.clone());
        } else if let Some((function, arguments)) = node.as_call() {
            // The domain leaves out the poles that the table states conditions for.
            let pole = function
                .pole_divisor(arguments)
                .filter(|_| !function.row().defined.is_empty());
            let singularities = function.singularities(arguments).into_iter();
            loci.extend(singularities.filter(|locus| Some(locus) != pole.as_ref()));
        }
    });
    loci.retain(|locus| {
        !locus.is_nonzero() && variables.iter().any(|variable| locus.contains(variable))
    });
    loci.sort();
    loci.dedup();
    loci
}

/// A point inside the domain of a function of one variable, where its formula changes.
struct Corner {
    point: Expr,
    /// The derivative there, if there is one.
    slope: Option<Expr>,
    kind: CriticalKind,
}

/// The zeros of the `loci` inside the domain, each judged by difference quotients from both sides.
fn corners(f: &Expr, x: &Expr, loci: &[Expr]) -> Option<Vec<Corner>> {
    let domain = solve_real(&call(Func::And, Domain::of(f).conditions()), x).ok()?;
    let mut found: Vec<Corner> = Vec::new();
    for locus in loci {
        for point in real_zeros(locus, x, &-Expr::infinity(), &Expr::infinity()).ok()? {
            let mut is_inside = false;
            for span in &domain.spans {
                is_inside |= order(&span.low, &point).ok()?.is_lt()
                    && order(&point, &span.high).ok()?.is_lt();
            }
            if !is_inside || found.iter().any(|known| known.point == point) {
                continue;
            }

            let rise = f - refine(&f.subs(x, &point)).ok()?;
            let quotients = |power: i64| {
                let quotient = &rise / pow(x - &point, power);
                let [left, right] =
                    [Side::Left, Side::Right].map(|side| limit(&quotient, x, &point, side).ok());
                left.zip(right)
            };
            let (left, right) = quotients(1)?;
            let is_smooth =
                !left.has_infinity() && !right.has_infinity() && is_zero(&(&left - &right))?;
            let sign_of = |value: &Expr| order(value, &Expr::zero()).map_or(0, |sign| sign as i8);
            let kind = match quotients(2).map(|(left, right)| (sign_of(&left), sign_of(&right))) {
                Some((1, 1)) => CriticalKind::Minimum,
                Some((-1, -1)) => CriticalKind::Maximum,
                Some((1, -1) | (-1, 1)) => CriticalKind::Saddle,
                _ => CriticalKind::Undecided,
            };
            found.push(Corner {
                point,
                slope: is_smooth.then_some(left),
                kind,
            });
        }
    }
    Some(found)
}

/// The points where the gradient vanishes, each with its kind. `with_corners` adds, for one
/// variable, the points inside the domain where there is no derivative.
pub fn critical_points(
    f: &Expr,
    variables: &[Expr],
    with_corners: bool,
) -> Result<Vec<(Vec<Expr>, CriticalKind)>> {
    let (curvature, loci) = (hessian(f, variables)?, corner_loci(f, variables));
    let classified = |point: Vec<Expr>| {
        let values = paired(variables, &point);
        // The formula for the Hessian says nothing at a corner.
        let is_smooth = loci
            .iter()
            .all(|locus| decide(&locus.subs_all(&values).nonzero()) == Some(true));
        let kind = is_smooth.then(|| kind_of(&curvature.map(|entry| entry.subs_all(&values))));
        (point, kind.flatten().unwrap_or(CriticalKind::Undecided))
    };
    let stationary = stationary_points(f, &[], &true.into(), variables)?;
    let mut points: Vec<_> = stationary.into_iter().map(classified).collect();
    if loci.is_empty() {
        return Ok(points);
    }

    let examined = match variables {
        [x] if f.symbols().len() == 1 => notes::quietly(|| corners(f, x, &loci)),
        _ => None,
    };
    let Some(corners) = examined else {
        let places = call(
            Func::Or,
            loci.iter()
                .map(|locus| call(Func::Equal, [locus, &Expr::zero()])),
        );
        notes::warn(format!(
            "there may be no derivative where {places}; such points were not examined"
        ));
        return Ok(points);
    };
    for Corner { point, slope, kind } in corners {
        points.retain(|(known, _)| !vanishes(&(&known[0] - &point)));
        if slope.is_none() {
            notes::warn(format!("there is no derivative at {point}"));
        }
        if slope.map_or(with_corners, |slope| vanishes(&slope)) {
            points.push((vec![point], kind));
        }
    }
    points.sort_by_cached_key(|(point, _)| {
        let place = axiom_numeric::enclose(&point[0], 64).ok()?.re.middle();
        Some(rug::float::OrdFloat::from(place))
    });
    Ok(points)
}
