//! Vector calculus in orthogonal coordinates, from their scale factors.
//!
//! Components are along the unit vectors. Spherical coordinates are the radius, the angle from the
//! pole and the azimuth, as in ISO 80000-2. Source: DLMF 1.6(iii) and Arfken, chapter 2.

use axiom_algebra::simplify;
use axiom_core::{Error, Expr, Result, add, derivative, mul, sin};

/// A system of coordinates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coordinates {
    Cartesian,
    Polar,
    Cylindrical,
    Spherical,
}

/// The variables of a system, each with its scale factor.
pub struct Frame(Vec<(Expr, Expr)>);

impl Coordinates {
    /// The system with this name, in lower case.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "cartesian" => Self::Cartesian,
            "polar" => Self::Polar,
            "cylindrical" => Self::Cylindrical,
            "spherical" => Self::Spherical,
            _ => return None,
        })
    }

    /// The system in these variables.
    pub fn frame(self, variables: &[Expr]) -> Result<Frame> {
        let one = Expr::one();
        let factors = match (self, variables) {
            (Self::Cartesian, _) => vec![one; variables.len()],
            (Self::Polar, [r, _]) => vec![one, r.clone()],
            (Self::Cylindrical, [r, _, _]) => vec![one.clone(), r.clone(), one],
            (Self::Spherical, [r, theta, _]) => vec![one, r.clone(), r * sin(theta)],
            _ => {
                return Err(Error::bad_argument(
                    "the variables are [r, theta] if polar, [r, theta, z] if cylindrical, and [r, \
                     theta, phi] if spherical",
                ));
            }
        };
        Ok(Frame(variables.iter().cloned().zip(factors).collect()))
    }
}

impl Frame {
    fn require_components(&self, field: &[Expr]) -> Result<()> {
        if field.len() != self.0.len() {
            return Err(Error::bad_argument(format!(
                "there are {} components for {} variables",
                field.len(),
                self.0.len()
            )));
        }
        Ok(())
    }

    /// The gradient of a scalar.
    pub fn gradient(&self, f: &Expr) -> Result<Vec<Expr>> {
        self.0
            .iter()
            .map(|(x, factor)| Ok(simplify(&(derivative(f, x)? / factor))))
            .collect()
    }

    /// The divergence of a field.
    pub fn divergence(&self, field: &[Expr]) -> Result<Expr> {
        self.require_components(field)?;
        let volume = mul(self.0.iter().map(|(_, factor)| factor.clone()));
        let flux = |(component, (x, factor)): (&Expr, &(Expr, Expr))| {
            derivative(&(component * &volume / factor), x)
        };
        let fluxes = field
            .iter()
            .zip(&self.0)
            .map(flux)
            .collect::<Result<Vec<_>>>()?;
        Ok(simplify(&axiom_core::distribute(&(add(fluxes) / volume))))
    }

    /// The curl of a field. In the plane it has one component.
    pub fn curl(&self, field: &[Expr]) -> Result<Vec<Expr>> {
        self.require_components(field)?;
        let turn = |&(j, k): &(usize, usize)| {
            let ((x, g), (y, h)) = (&self.0[j], &self.0[k]);
            let difference = derivative(&(h * &field[k]), x)? - derivative(&(g * &field[j]), y)?;
            Ok(simplify(&(difference / g / h)))
        };
        match field.len() {
            2 => [(0, 1)].iter().map(turn).collect(),
            3 => [(1, 2), (2, 0), (0, 1)].iter().map(turn).collect(),
            _ => Err(Error::bad_argument("a curl needs two or three variables")),
        }
    }
}
