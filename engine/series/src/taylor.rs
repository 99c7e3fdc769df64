//! Taylor, Laurent and Puiseux series, at a point or at infinity.

use axiom_algebra::{is_nonnegative, is_zero, normal, refine};
use axiom_core::{Code, Error, Expr, Facts, Func, Result, add, call, ln, notes, pow};

use crate::expansion::{Coefficients, Expansion};
use crate::limit::{Side, is_excluded};
use crate::series::{Series, Stop, rank};
use crate::{asymptotic, check};

const MAX_DEGREE: i64 = 2000;

/// Beyond this order the check would need too many digits to be quick.
const MAX_CHECKED_DEGREE: i64 = 64;

/// A series in powers of `base`, with its remainder.
pub struct Taylor {
    /// `x - a`, or `1/x` at infinity.
    pub base: Expr,
    /// The exponents of `base`, rising, with their coefficients, which may hold logarithms.
    pub terms: Vec<(Expr, Expr)>,
    /// The exponent of the remainder; `None` if the series is exact.
    pub order: Option<Expr>,
}

impl Taylor {
    /// The sum of the terms, without the remainder.
    pub fn polynomial(&self) -> Expr {
        add(self
            .terms
            .iter()
            .map(|(exponent, coefficient)| coefficient * pow(&self.base, exponent)))
    }
}

struct Constants;

impl Coefficients for Constants {}

/// The variable as `point + direction*w`, or as `direction/w` at infinity.
struct Approach {
    w: Expr,
    logarithm: Expr,
    expr: Expr,
}

impl Approach {
    fn new(expr: &Expr, variable: &Expr, point: &Expr, direction: i64) -> Result<Self> {
        if point.contains(variable) {
            return Err(Error::bad_argument(format!(
                "the point may not depend on {variable}"
            )));
        }
        let w = Expr::dummy("w", Facts::POSITIVE);
        let path = if point.is_infinite() {
            direction / &w
        } else {
            point + direction * &w
        };
        Ok(Self {
            expr: expr.subs(variable, &path).defined()?,
            w,
            logarithm: Expr::dummy("logarithm", Facts::NEGATIVE),
        })
    }

    /// The terms up to and including `degree`. Special functions of a large argument have no
    /// series, but their quotients and logarithms may.
    fn series(&self, degree: i64) -> Result<Series> {
        match self.series_of(&self.expr, degree) {
            Err(error) if error.code == Code::Unsolved => {
                let rewritten = asymptotic::with_expansions(&self.expr, &self.w);
                if rewritten == self.expr {
                    return Err(error);
                }
                self.series_of(&rewritten, degree)
            }
            found => found,
        }
    }

    fn series_of(&self, expr: &Expr, degree: i64) -> Result<Series> {
        let terms = degree.max(0) as usize + 2;
        let degree = Expr::int(degree);
        Expansion::new(&self.w, &self.logarithm, &mut Constants, terms).until_enough(|expansion| {
            let mut series = expansion.of(expr)?;
            if series
                .order
                .as_ref()
                .is_some_and(|order| rank(order, &degree).is_le())
            {
                return Err(Stop::NeedsMoreTerms);
            }
            if let Some(cut) = series
                .terms
                .iter()
                .position(|(exponent, _)| rank(exponent, &degree).is_gt())
            {
                series = series.truncated(series.terms[cut].0.clone());
            }
            series
                .terms
                .retain(|(_, coefficient)| is_zero(coefficient) != Some(true));
            Ok(series)
        })
    }
}

/// The series up to and including the power `degree`. It fails where the two sides of the point
/// have different ones.
pub fn taylor(expr: &Expr, variable: &Expr, point: &Expr, degree: i64) -> Result<Taylor> {
    from_both_sides(expr, variable, point, degree).map(|(series, _)| series)
}

/// As [`taylor`], and the remainder must be seen to shrink on each side where the series holds.
pub fn checked_taylor(expr: &Expr, variable: &Expr, point: &Expr, degree: i64) -> Result<Taylor> {
    let found = notes::guarded(|| from_both_sides(expr, variable, point, degree));
    let (series, directions) = found.value?;

    let x = Expr::dummy("x", Facts::POSITIVE);
    let remainder = expr - series.polynomial();
    let shrinks = |direction: &i64| {
        let position = if point.is_infinite() {
            &x * *direction
        } else {
            point + *direction / &x
        };
        let scaled = remainder.subs(variable, &position) * pow(&x, degree);
        let cancelling = degree.max(0) as u32 + 2;
        check::approaches(&scaled, &x, &Expr::zero(), cancelling, &found.when)
    };
    if degree.abs() <= MAX_CHECKED_DEGREE {
        let verdicts: Vec<_> = directions.iter().map(shrinks).collect();
        if verdicts.contains(&Some(false)) {
            return Err(Error::unsolved(
                "no series was found that agrees with the function's values",
            ));
        }
        if !verdicts.contains(&None) {
            notes::checked("at sample points the remainder shrinks faster than the last power");
        }
    }

    for condition in found.when {
        notes::condition(condition);
    }
    if let [direction] = directions[..]
        && may_branch(expr, variable)
    {
        note_side(expr, variable, point, direction);
    }
    Ok(series)
}

/// Notes the side of a one-sided series if parameters may make the other side real, as they do in
/// `sqrt(a*x)`. The series `sqrt(a)*sqrt(x)` has the wrong sign there.
fn note_side(expr: &Expr, variable: &Expr, point: &Expr, direction: i64) {
    let distance = (variable - point) * direction;
    let has_parameters = expr.symbols().iter().any(|symbol| symbol != variable);
    if point.is_infinite() || !has_parameters || is_nonnegative(&distance) {
        return;
    }

    let step = Expr::dummy("step", Facts::REAL);
    let never_has_other_side = |part: &Expr| {
        part.symbols() == [step.clone()] && is_excluded(part, &step, &Expr::zero(), -direction)
    };
    let shifted = expr.subs(variable, &(point + &step));
    if !shifted.any(&never_has_other_side) {
        notes::condition(call(Func::LessOrEqual, [Expr::zero(), distance]));
    }
}

/// The series, and the directions in which it holds.
fn from_both_sides(
    expr: &Expr,
    variable: &Expr,
    point: &Expr,
    degree: i64,
) -> Result<(Taylor, Vec<i64>)> {
    if degree.abs() > MAX_DEGREE {
        return Err(Error::limit(format!(
            "the order of a series is at most {MAX_DEGREE}"
        )));
    }

    let expand = |direction: i64| one_sided(expr, variable, point, degree, direction);
    let on_one_side = |direction: i64| Ok((expand(direction)?, vec![direction]));
    if point.is_infinite() {
        return on_one_side(if point.is_negative() { -1 } else { 1 });
    }

    let may_branch = may_branch(expr, variable);
    match [-1, 1].map(|direction| may_branch && is_excluded(expr, variable, point, direction)) {
        [false, true] => on_one_side(-1),
        [true, false] => on_one_side(1),
        _ if may_branch => {
            let (left, mut right) = (expand(-1)?, expand(1)?);
            let below = point - Expr::dummy("w", Facts::POSITIVE);
            if is_zero(&(left.polynomial() - right.polynomial()).subs(variable, &below))
                == Some(true)
            {
                right.order = right.order.into_iter().chain(left.order).min_by(rank);
                return Ok((right, vec![-1, 1]));
            }
            Err(Error::undefined(format!(
                "the series differs on the two sides: {} on the left, {} on the right",
                left.polynomial(),
                right.polynomial()
            ))
            .with_hint(format!("choose a side, as in assume({variable} > {point})")))
        }
        _ => Ok((expand(1)?, vec![1])),
    }
}

/// Whether the two sides of a point may have different series.
fn may_branch(expr: &Expr, variable: &Expr) -> bool {
    expr.any(&|node| match node.as_power() {
        Some((base, exponent)) => !exponent.is_integer() && base.contains(variable),
        None => node
            .as_call()
            .is_some_and(|(function, _)| !function.is_trigonometric() && !function.is_hyperbolic()),
    })
}

/// The series to the right of the point if `direction` is 1, and to the left if it is -1.
fn one_sided(
    expr: &Expr,
    variable: &Expr,
    point: &Expr,
    degree: i64,
    direction: i64,
) -> Result<Taylor> {
    let approach = Approach::new(expr, variable, point, direction)?;
    let series = approach.series(degree)?;
    let (base, logarithm) = if point.is_infinite() {
        (direction / variable, -ln(direction * variable))
    } else {
        let base = (variable - point) * direction;
        (base.clone(), ln(base))
    };

    let mut terms = Vec::new();
    for (exponent, coefficient) in series.terms {
        let reduced = normal(&coefficient);
        let shortest = if reduced.leaves() <= coefficient.leaves() {
            reduced
        } else {
            coefficient
        };
        terms.push((
            exponent,
            refine(&shortest.subs(&approach.logarithm, &logarithm))?,
        ));
    }
    Ok(Taylor {
        base,
        terms,
        order: series.order,
    })
}

/// `(c, p)` such that the expression behaves like `c*t^p`, where `t` is the distance to the point,
/// or `1/|x|` at infinity. `c` may hold a fresh negative variable, which stands for `ln(t)`.
pub fn leading_term(
    expr: &Expr,
    variable: &Expr,
    point: &Expr,
    side: Side,
) -> Result<(Expr, Expr)> {
    let is_negative = if point.is_infinite() {
        point.is_negative()
    } else {
        side == Side::Left
    };
    let approach = Approach::new(expr, variable, point, if is_negative { -1 } else { 1 })?;
    let leading = Expansion::new(&approach.w, &approach.logarithm, &mut Constants, 2)
        .until_enough(|expansion| {
            if expansion.limit > 60 {
                return Err(Error::unsolved("no leading term was found").into());
            }
            expansion
                .of(&approach.expr)
                .and_then(|mut series| expansion.leading(&mut series))
        })?;
    Ok(
        leading.map_or((Expr::zero(), Expr::zero()), |(exponent, coefficient)| {
            (coefficient, exponent)
        }),
    )
}

/// The coefficient of `1/(z - point)` at a pole.
pub fn residue(expr: &Expr, variable: &Expr, point: &Expr) -> Result<Expr> {
    if point.is_infinite() {
        return notes::quietly(|| {
            residue(
                &(-expr.subs(variable, &(1 / variable)) / pow(variable, 2)),
                variable,
                &Expr::zero(),
            )
        });
    }

    let approach = Approach::new(expr, variable, point, 1)?;
    let series = approach.series(0)?;
    let exponents = || {
        series
            .terms
            .iter()
            .map(|(exponent, _)| exponent)
            .chain(&series.order)
    };
    if exponents().any(|exponent| !exponent.is_integer())
        || series
            .terms
            .iter()
            .any(|(_, coefficient)| coefficient.contains(&approach.logarithm))
    {
        return Err(Error::undefined(
            "the point is a branch point, which has no residue",
        ));
    }

    series
        .terms
        .iter()
        .find(|(exponent, _)| *exponent == -1)
        .map_or(Ok(Expr::zero()), |(_, coefficient)| {
            refine(&normal(coefficient))
        })
}
