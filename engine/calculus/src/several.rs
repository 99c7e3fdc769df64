//! Functions of several variables: derivatives, potentials, and critical points.

use axiom_algebra::{Domain, Matrix, Over, is_zero, sign, simplify};
use axiom_core::{Condition, Error, Expr, Facts, Func, Result, add, call, derivative, notes};
use axiom_solve::solve_system;

use crate::formal::{all_zero, independent_of, paired, vanishes};

/// What the second derivatives say of a point where the gradient vanishes.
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

/// The points that meet `constraints = 0` and `filter`, where the gradient of `f` depends on those of the constraints.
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
            let set = axiom_solve::solve_real(&condition, x)?;
            if let Some(index) = &set.index {
                notes::condition(Condition::Index(index.clone()));
            }
            set.points().map_or_else(
                || vec![vec![x.clone()]],
                |points| points.into_iter().map(|point| vec![point]).collect(),
            )
        }
        _ => solve_system(&condition, &[variables, &multipliers].concat(), Over::Reals)?,
    };
    for point in points.iter_mut() {
        point.truncate(variables.len());
    }
    points.dedup();
    Ok(points)
}

/// The kind of a symmetric matrix. Its eigenvalues are real, so Descartes' rule counts their signs exactly.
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

/// The points where the gradient vanishes, with what the Hessian says of each.
pub fn critical_points(f: &Expr, variables: &[Expr]) -> Result<Vec<(Vec<Expr>, CriticalKind)>> {
    let curvature = hessian(f, variables)?;
    let classified = |point: Vec<Expr>| {
        let values = paired(variables, &point);
        (
            point,
            kind_of(&curvature.map(|entry| entry.subs_all(&values)))
                .unwrap_or(CriticalKind::Undecided),
        )
    };
    Ok(stationary_points(f, &[], &true.into(), variables)?
        .into_iter()
        .map(classified)
        .collect())
}
