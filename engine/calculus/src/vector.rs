//! Derivatives along curves and of vector fields, and the integrands that they lead to.

use axiom_algebra::{Matrix, dot, is_zero, normal, refine, simplify, unit_vector};
use axiom_core::{Error, Expr, Result, add, derivative, expand, pow, sqrt};

use crate::derivative_with_holes;

/// A derivative, with its corners noted as conditions.
fn partial(f: &Expr, x: &Expr) -> Result<Expr> {
    Ok(derivative_with_holes(f, x, 1)?.0)
}

/// The gradient, with its corners noted as conditions.
pub fn partials(f: &Expr, variables: &[Expr]) -> Result<Vec<Expr>> {
    variables.iter().map(|x| partial(f, x)).collect()
}

/// The Hessian, with its corners noted as conditions.
pub fn second_partials(f: &Expr, variables: &[Expr]) -> Result<Matrix> {
    let slopes = partials(f, variables)?;
    Matrix::new(
        slopes
            .iter()
            .map(|slope| partials(slope, variables))
            .collect::<Result<_>>()?,
    )
}

/// The derivative of `y` by `x`, `order` times, along the curve on which `level` is zero.
pub fn implicit_derivative(level: &Expr, y: &Expr, x: &Expr, order: u64) -> Result<Expr> {
    let across = partial(level, y)?;
    if is_zero(&across) != Some(false) {
        return Err(Error::bad_argument(format!(
            "the equation does not depend on {y}"
        )));
    }
    let slope = -partial(level, x)? / across;

    let mut current = y.clone();
    for _ in 0..order {
        current = normal(&(derivative(&current, x)? + derivative(&current, y)? * &slope));
    }
    Ok(current)
}

/// The length of the velocity of a curve. Its integral is the arc length.
pub fn speed(coordinates: &[Expr], parameter: &Expr) -> Result<Expr> {
    let squares = coordinates
        .iter()
        .map(|coordinate| Ok(pow(derivative(coordinate, parameter)?, 2)));
    Ok(sqrt(simplify(&add(squares.collect::<Result<Vec<_>>>()?))))
}

/// The divergence of a field that has a component for each variable.
pub fn divergence(field: &[Expr], variables: &[Expr]) -> Result<Expr> {
    let parts = field
        .iter()
        .zip(variables)
        .map(|(part, variable)| partial(part, variable));
    Ok(add(parts.collect::<Result<Vec<_>>>()?))
}

/// The three components of the curl in space, or its one component in the plane.
pub fn curl(field: &[Expr], variables: &[Expr]) -> Result<Vec<Expr>> {
    let planes: &[(usize, usize)] = match field.len() {
        2 => &[(0, 1)],
        3 => &[(1, 2), (2, 0), (0, 1)],
        _ => return Err(Error::bad_argument("the field must have 2 or 3 components")),
    };
    let rotation = |&(a, b): &(usize, usize)| {
        Ok(simplify(
            &(partial(&field[b], &variables[a])? - partial(&field[a], &variables[b])?),
        ))
    };
    planes.iter().map(rotation).collect()
}

/// The value and the gradient of a function at a point.
pub struct Linearization {
    value: Expr,
    slopes: Vec<Expr>,
    /// Each variable minus its value at the point.
    offsets: Vec<Expr>,
}

impl Linearization {
    /// `point` has a value for each variable.
    pub fn new(f: &Expr, variables: &[Expr], point: Vec<Expr>) -> Result<Self> {
        let values: Vec<_> = variables.iter().cloned().zip(point).collect();
        let at_point = |expr: &Expr| refine(&expr.subs_all(&values));
        Ok(Self {
            slopes: partials(f, variables)?
                .iter()
                .map(at_point)
                .collect::<Result<_>>()?,
            value: at_point(f)?,
            offsets: values
                .iter()
                .map(|(variable, value)| variable - value)
                .collect(),
        })
    }

    /// The tangent line or plane.
    pub fn tangent(&self) -> Expr {
        expand(&(&self.value + dot(&self.slopes, &self.offsets)))
    }

    /// The slope along a direction, whose length does not matter.
    pub fn slope_along(&self, direction: &[Expr]) -> Result<Expr> {
        Ok(simplify(&dot(&self.slopes, &unit_vector(direction)?)))
    }
}
