//! `linprog`, by the engine's exact simplex method, with branch and bound for integer variables.
//!
//! Which of several optimal points SciPy gives depends on its solver's path. So where the optimum
//! is not unique, the result has its value and no point.

use axiom_calculus::Extent;
use axiom_core::{Code, Expr, Facts, Func, Number, call, notes};
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::read_bounds;
use crate::array::{Array, Dtype};
use crate::scipy::record::Record;
use crate::scipy::{exact, text_or};

pub static FUNCTIONS: &[Native] = &[
    Native::function(
        "linprog",
        "c, A_ub?, b_ub?, A_eq?, b_eq?, bounds?, method?, *, integrality?",
        solve,
    ),
    Native::function("milp", "c, *, integrality?, bounds?, constraints?", mixed),
    Native::class("LinearConstraint", "A, lb?, ub?", |vm, args| {
        let rows = Array::read_as(vm, &args[0], Some(Dtype::Float))?.at_least(2);
        Ok(limits(vm, "LinearConstraint", args.get(1), args.get(2))?
            .with("A", rows.into())
            .into())
    }),
    Native::class("Bounds", "lb?, ub?", |vm, args| {
        limits(vm, "Bounds", args.get(0), args.get(1)).map(Value::from)
    }),
];

fn limits(
    vm: &mut Vm,
    class: &'static str,
    low: Option<&Value>,
    high: Option<&Value>,
) -> Result<Record> {
    let mut side = |given: Option<&Value>, default: f64| {
        Array::read(vm, given.unwrap_or(&default.into())).map(|side| side.at_least(1))
    };
    Ok(Record::new(
        class,
        [
            ("lb", side(low, f64::NEG_INFINITY)?.into()),
            ("ub", side(high, f64::INFINITY)?.into()),
        ],
    ))
}

/// `milp`, as the `linprog` whose rows each have only an upper limit.
fn mixed(vm: &mut Vm, args: Args) -> Result<Value> {
    let (mut rows, mut most) = (Vec::new(), Vec::new());
    let given = args
        .optional_keyword("constraints")
        .map(|given| given.as_sequence().unwrap_or(vec![given.clone()]));
    for constraint in given.unwrap_or_default() {
        if constraint.type_name() != "LinearConstraint" {
            return Err(Exception::unsupported(
                "a constraint of `milp` that is no `LinearConstraint`",
            ));
        }
        let matrix = vm.attribute(&constraint, "A")?;
        let matrix = Array::read_each(vm, &matrix)?;
        for (row, (low, high)) in matrix
            .iter()
            .zip(super::sides(vm, &constraint, matrix.len())?)
        {
            for (sign, limit) in [(-1.0, -low), (1.0, high)]
                .into_iter()
                .filter(|(_, limit)| *limit != f64::INFINITY)
            {
                rows.push(Value::from(row.map(vm, |entry: f64| sign * entry)?));
                most.push(Value::from(limit));
            }
        }
    }
    let bounds = args.keyword("bounds").cloned().into();
    if args
        .optional_keyword("bounds")
        .is_some_and(|bounds| bounds.type_name() != "Bounds")
    {
        return Err(Exception::unsupported(
            "bounds of `milp` that are no `Bounds`",
        ));
    }
    let arguments = [
        args[0].clone(),
        rows.into(),
        most.into(),
        Value::None,
        Value::None,
        bounds,
    ];
    solve(vm, Args::new(&arguments).with_keywords(args.keywords()))
}

struct Program {
    cost: Expr,
    variables: Vec<Expr>,
    is_whole: Vec<bool>,
}

/// The best that has been found. It has a point only if no other is as good.
struct Best {
    value: Number,
    point: Option<Vec<Number>>,
}

enum Outcome {
    Optimal(Best),
    Infeasible,
    Unbounded,
}

fn linear_form(coefficients: &[f64], variables: &[Expr]) -> Result<Expr> {
    if coefficients.len() != variables.len() {
        return Err(Exception::value_error(
            "Invalid input for linprog: a row has the wrong length",
        ));
    }
    let mut terms = coefficients.iter().zip(variables);
    terms.try_fold(Expr::zero(), |sum, (&c, x)| {
        Ok(sum + Expr::from(exact::number(c)?) * x)
    })
}

fn read_constraints(vm: &mut Vm, args: Args, variables: &[Expr]) -> Result<Vec<Expr>> {
    let mut constraints = Vec::new();
    for (position, relation) in [(1, Func::LessOrEqual), (3, Func::Equal)] {
        let rows = args
            .optional(position)
            .map_or(Ok(Vec::new()), |rows| Array::read_each(vm, rows))?;
        let limits = args
            .optional(position + 1)
            .map_or(Ok(Vec::new()), |limits| Array::read_floats(vm, limits))?;
        if rows.len() != limits.len() {
            return Err(Exception::value_error(
                "Invalid input for linprog: each row needs one limit",
            ));
        }
        for (row, limit) in rows.iter().zip(limits) {
            constraints.push(call(
                relation,
                [
                    linear_form(&row.floats(vm)?, variables)?,
                    exact::number(limit)?.into(),
                ],
            ));
        }
    }

    let given = args
        .optional(5)
        .cloned()
        .unwrap_or_else(|| Value::tuple([Some(0), None]));
    let is_one_pair = given
        .as_sequence()
        .is_some_and(|pair| pair.iter().all(|end| end.is_none() || end.is_number()));
    let pairs = if is_one_pair {
        Value::tuple([given])
    } else {
        given
    };
    for ((low, high), x) in read_bounds(vm, Some(&pairs), variables.len())?
        .into_iter()
        .zip(variables)
    {
        if low != f64::NEG_INFINITY {
            constraints.push(call(Func::LessOrEqual, [&exact::number(low)?.into(), x]));
        }
        if high != f64::INFINITY {
            constraints.push(call(Func::LessOrEqual, [x, &exact::number(high)?.into()]));
        }
    }
    Ok(constraints)
}

fn solve(vm: &mut Vm, args: Args) -> Result<Value> {
    let method = text_or(vm, args.get(6), "highs")?;
    if !method.starts_with("highs")
        && (!method.ends_with("simplex") || args.keyword("integrality").is_some())
    {
        return Err(Exception::unsupported(format!(
            "this `linprog` by `{method}`"
        )));
    }
    let costs = Array::read_vector(vm, &args[0])?;
    let variables: Vec<_> = costs
        .iter()
        .map(|_| Expr::dummy("x", Facts::REAL))
        .collect();
    let kinds = Array::read(
        vm,
        args.optional_keyword("integrality")
            .unwrap_or(&Value::Int(0)),
    )?;
    let kinds = kinds.broadcast(&[costs.len()])?.to_vec::<i64>(vm)?;
    if costs.is_empty() || kinds.iter().any(|kind| !(0..=1).contains(kind)) {
        return Err(Exception::unsupported("`linprog` with these variables"));
    }
    let constraints = read_constraints(vm, args, &variables)?;
    let is_whole = kinds.iter().map(|&kind| kind == 1).collect();
    let program = Program {
        cost: linear_form(&costs, &variables)?,
        variables,
        is_whole,
    };

    let (status, mut fields) = match program.search(constraints)? {
        Outcome::Infeasible => (2, vec![("x", Value::None), ("fun", Value::None)]),
        Outcome::Unbounded => (3, vec![("x", Value::None), ("fun", Value::None)]),
        Outcome::Optimal(best) => {
            let point = best
                .point
                .map(|point| Array::vector(point.iter().map(Number::to_f64)).into());
            let point =
                point.unwrap_or_else(|| crate::linalg::withheld("one of several optimal points"));
            (0, vec![("x", point), ("fun", best.value.to_f64().into())])
        }
    };
    if status == 0 && method.starts_with("highs") {
        fields.push((
            "message",
            "Optimization terminated successfully. (HiGHS Status 7: Optimal)".into(),
        ));
    }
    fields.extend([("success", (status == 0).into()), ("status", status.into())]);
    Ok(Record::new("OptimizeResult", fields).into())
}

impl Program {
    /// The optimum with no regard to integers, and one point that has it.
    fn relaxed(&self, constraints: &[Expr]) -> Result<(Outcome, Vec<Number>)> {
        let feasible = call(Func::And, constraints);
        let (found, ..) =
            notes::isolated(|| axiom_calculus::minimize(&self.cost, &feasible, &self.variables));
        let optimum = match found {
            Err(error) if error.code == Code::Undefined => {
                return Ok((Outcome::Infeasible, Vec::new()));
            }
            Ok(optimum) if optimum.value.has_infinity() => {
                return Ok((Outcome::Unbounded, Vec::new()));
            }
            found => found?,
        };
        let point = optimum
            .points
            .first()
            .and_then(|point| point.iter().map(|x| x.as_number().cloned()).collect());
        let (Some::<Vec<_>>(point), Some(value)) = (point, optimum.value.as_number()) else {
            return Err(Exception::unsupported("this linear program"));
        };
        let is_unique = optimum.extent == Extent::Listed && optimum.points.len() == 1;
        Ok((
            Outcome::Optimal(Best {
                value: value.clone(),
                point: is_unique.then(|| point.clone()),
            }),
            point,
        ))
    }

    /// A branch that only ties with the best is searched too, since it may hold a second optimum.
    fn search(&self, constraints: Vec<Expr>) -> Result<Outcome> {
        let (mut open, mut best) = (vec![constraints], None::<Best>);
        while let Some(constraints) = open.pop() {
            let (found, point) = match self.relaxed(&constraints)? {
                (Outcome::Optimal(found), point)
                    if best.as_ref().is_none_or(|best| found.value <= best.value) =>
                {
                    (found, point)
                }
                (Outcome::Unbounded, _) if self.is_whole.contains(&true) => {
                    return Err(Exception::unsupported(
                        "an integer program whose relaxation is unbounded",
                    ));
                }
                (Outcome::Unbounded, _) => return Ok(Outcome::Unbounded),
                _ => continue,
            };

            if let Some(k) = (0..point.len()).find(|&k| self.is_whole[k] && !point[k].is_integer())
            {
                let (x, below, above) = (
                    &self.variables[k],
                    point[k].floor().into(),
                    point[k].ceil().into(),
                );
                let branches =
                    [[&above, x], [x, &below]].map(|sides| call(Func::LessOrEqual, sides));
                open.extend(branches.map(|branch| [&constraints[..], &[branch]].concat()));
            } else {
                let is_tie = best.as_ref().is_some_and(|best| best.value == found.value);
                best = Some(Best {
                    point: found.point.filter(|_| !is_tie),
                    ..found
                });
            }
        }
        Ok(best.map_or(Outcome::Infeasible, Outcome::Optimal))
    }
}
