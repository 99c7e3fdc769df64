//! The series that fill the plane: regions, level curves, heat maps, and vector and slope fields.

use axiom_core::{Error, Expr, Func, Result, call};
use axiom_eval::Value;
use axiom_plot::{Series, Shape};

use super::series::{Reader, Reading};

/// A formula that is positive inside a region and negative outside it. `None` if it has an
/// equation.
fn margin(condition: &Expr) -> Option<Expr> {
    let all = |parts: &[Expr]| parts.iter().map(margin).collect::<Option<Vec<_>>>();
    match condition.as_call()? {
        (Func::Less | Func::LessOrEqual, [left, right]) => Some(right - left),
        (Func::And, parts) => Some(call(Func::Min, all(parts)?)),
        (Func::Or, parts) => Some(call(Func::Max, all(parts)?)),
        _ => None,
    }
}

impl Reader<'_, '_> {
    /// The region of a condition made of inequalities.
    pub(super) fn region(&self, condition: &Expr, plane: &[Expr; 2]) -> Result<Shape> {
        let margin = margin(condition).ok_or_else(|| {
            Error::bad_argument(
                "only functions, equations and inequalities with a variable can be drawn",
            )
        })?;
        Ok(Shape::Region(
            self.formula(condition, plane)?,
            self.formula(&margin, plane)?,
        ))
    }

    /// A plot of one of the kinds `contour`, `heatmap`, `vector_field` and `slope_field`. After a
    /// slope, a list may go on with graphs, such as solutions.
    pub(super) fn field(&self, kind: &str, whole: &Value, items: &[Value]) -> Result<Reading> {
        let plane = self.plane(whole, true);
        let of = |item: &Value| self.formula(item.scalar()?, &plane);
        let (shape, what, graphs) = match (kind, items) {
            ("contour", [f]) => (
                Shape::Levels(of(f)?),
                format!("the level curves of {}", self.label(f)),
                &[][..],
            ),
            ("heatmap", [f]) => (
                Shape::Heat(of(f)?),
                format!("{} as colours", self.label(f)),
                &[][..],
            ),
            ("vector_field", [u, v]) => (
                Shape::Vectors([of(u)?, of(v)?]),
                format!("the field {}", self.label(whole)),
                &[][..],
            ),
            ("slope_field", [slope, graphs @ ..]) => {
                let slope = match slope.condition().ok().and_then(Expr::as_call) {
                    Some((Func::Equal, [left, right]))
                        if left.to_string() == format!("{}'", plane[1]) =>
                    {
                        right.into()
                    }
                    _ => slope.clone(),
                };
                let what = format!("the slopes {}' = {}", plane[1], self.label(&slope));
                (
                    Shape::Directions([of(&1.into())?, of(&slope)?]),
                    what,
                    graphs,
                )
            }
            ("vector_field", _) => {
                return Err(Error::bad_argument(
                    "a vector field is a pair, such as [-y, x]",
                ));
            }
            _ => {
                return Err(Error::bad_argument(format!(
                    "kind {kind} takes one function of two variables"
                )));
            }
        };

        let mut series = vec![Series { label: what, shape }];
        for graph in graphs {
            series.push(Series {
                label: self.label(graph),
                shape: Shape::Graph(self.formula(graph.scalar()?, &plane[..1])?),
            });
        }
        let labels: Vec<_> = series.iter().map(|one| one.label.as_str()).collect();
        Ok(Reading {
            heading: labels.join(", "),
            series,
            variable: plane[0].to_string(),
            axis_names: plane.map(|axis| axis.to_string()),
        })
    }
}
