//! Decides what kind of series an expression is.

use axiom_core::{Error, Expr, Func, Result, call};
use axiom_plot::{Formula, Range, Series, Shape, significant};

use crate::dispatch::arguments::Arguments;
use axiom_eval::Evaluator;
use axiom_eval::Renderer;
use axiom_eval::Value;

const MOST_SERIES: usize = 14;

/// The series that an expression stands for, and their labels.
pub struct Reading {
    pub series: Vec<Series>,
    /// What is drawn, in words.
    pub heading: String,
    pub variable: String,
    pub axis_names: [String; 2],
}

pub(super) struct Reader<'a, 'request> {
    evaluator: &'a mut Evaluator<'request>,
    arguments: &'a Arguments,
    /// The domain of the whole expression as it was written.
    conditions: Vec<Expr>,
}

/// Evaluates the `expression` argument and turns it into series, inferring `kind` if need be.
pub fn read(evaluator: &mut Evaluator, arguments: &Arguments, parameter: Range) -> Result<Reading> {
    let (value, domain) =
        evaluator.evaluate_text(arguments.text("expression").unwrap_or_default())?;
    let value = match &value.clone().plain() {
        // A function, such as the one that `ndsolve` gives, is drawn in its own parameter.
        Value::Function(function) if let [parameter] = &function.parameters[..] => {
            evaluator.invoke(function, vec![Expr::symbol(parameter).into()])?
        }
        _ => value,
    };
    let items = value
        .items()
        .map_or_else(|_| vec![value.clone()], <[Value]>::to_vec);
    if items.is_empty() {
        return Err(Error::bad_argument(
            "there is nothing to draw: the list is empty",
        ));
    }

    // In a list, one curve's domain must not cut the others.
    let conditions = if items.len() == 1 {
        domain.conditions().cloned().collect()
    } else {
        Vec::new()
    };
    let mut reader = Reader {
        evaluator,
        arguments,
        conditions,
    };

    let is_nested = items.iter().all(|item| item.items().is_ok());
    let is_polar = |item: &Value| {
        solved_for(item, "r")
            .is_some_and(|radius| !radius.symbols().iter().any(|one| name(one) == "x"))
    };
    let inferred = if is_nested && value.symbols().is_empty() {
        "scatter"
    } else if is_nested {
        "parametric"
    } else if arguments.get("bins").is_some() {
        "histogram"
    } else if items.iter().all(is_polar) {
        "polar"
    } else {
        "function"
    };
    let kind = arguments.text("kind").unwrap_or(inferred);

    if let Some(stray) = [("fit", "scatter"), ("bins", "histogram")]
        .iter()
        .find(|(key, owner)| arguments.get(key).is_some() && kind != *owner)
    {
        return Err(Error::bad_argument(format!(
            "`{}` needs kind {}",
            stray.0, stray.1
        )));
    }

    match kind {
        "scatter" => reader.scatter(&items),
        "histogram" => reader.histogram(&value),
        _ if items.len() > MOST_SERIES => Err(Error::limit(format!(
            "a plot may hold at most {MOST_SERIES} curves"
        ))
        .with_hint("for data, choose kind scatter or histogram")),
        "parametric" => reader.curves(
            if is_nested {
                &items
            } else {
                std::slice::from_ref(&value)
            },
            parameter,
            false,
        ),
        "contour" | "heatmap" | "vector_field" | "slope_field" => {
            reader.field(kind, &value, &items)
        }
        "polar" => reader.curves(&items, parameter, true),
        _ => reader.graphs(&value, &items, kind == "implicit"),
    }
}

fn name(symbol: &Expr) -> &str {
    symbol.as_symbol().map_or("", |symbol| &symbol.name)
}

/// The other side of `y = …`.
fn solved_for(item: &Value, dependent: &str) -> Option<Expr> {
    let (Func::Equal, [left, right]) = item.condition().ok()?.as_call()? else {
        return None;
    };
    let is_alone = |(one, other): &(&Expr, &Expr)| name(one) == dependent && other.is_free_of(one);
    [(left, right), (right, left)]
        .into_iter()
        .find(is_alone)
        .map(|(_, other)| other.clone())
}

fn numbers(value: &Value) -> Result<Vec<f64>> {
    let number = |item: &Value| {
        let number = Formula::constant(item.scalar()?);
        if number.abs() < 1e299 {
            Ok(number)
        } else {
            Err(Error::bad_argument("data must be finite real numbers"))
        }
    };
    value.items()?.iter().map(number).collect()
}

impl Reader<'_, '_> {
    pub(super) fn label(&self, value: &Value) -> String {
        let text = Renderer::new(self.evaluator.options)
            .text(value)
            .ok()
            .filter(|text| text.len() <= 300);
        text.unwrap_or_else(|| "a long expression".into())
    }

    pub(super) fn formula(&self, expr: &Expr, variables: &[Expr]) -> Result<Formula> {
        if let Some(stray) = expr
            .symbols()
            .iter()
            .find(|symbol| !variables.contains(symbol))
        {
            return Err(Error::bad_argument(format!(
                "`{stray}` has no value, and the variable is `{}`",
                variables[0]
            ))
            .with_hint(format!(
                "give it one first, as in {stray} := 2; …, or name the variable"
            )));
        }

        let applies = |condition: &&Expr| {
            condition
                .symbols()
                .iter()
                .all(|symbol| variables.contains(symbol))
        };
        Ok(Formula::new(
            expr,
            variables,
            &self
                .conditions
                .iter()
                .filter(applies)
                .cloned()
                .collect::<Vec<_>>(),
        ))
    }

    /// The one that was asked for, or else the usual one, or else the first that is not
    /// `dependent`.
    fn variable(&self, value: &Value, usual: &str, dependent: &str) -> Expr {
        let symbols = value.symbols();
        let found = symbols
            .iter()
            .map(name)
            .filter(|name| *name != dependent)
            .min_by_key(|name| *name != usual);
        self.evaluator.symbol(
            self.arguments
                .text("variable")
                .map(str::trim)
                .or(found)
                .unwrap_or(usual),
        )
    }

    /// The variables of the horizontal and the vertical axis. `y` is never the first if `has_both`.
    pub(super) fn plane(&self, whole: &Value, has_both: bool) -> [Expr; 2] {
        let mut plain = whole.symbols();
        plain.retain(|symbol| !name(symbol).ends_with('\''));
        let x = self.variable(&plain.clone().into(), "x", if has_both { "y" } else { "" });
        let y = plain
            .into_iter()
            .filter(|symbol| *symbol != x)
            .min_by_key(|symbol| name(symbol) != "y");
        [x, y.unwrap_or_else(|| self.evaluator.symbol("y"))]
    }

    fn graphs(&self, whole: &Value, items: &[Value], is_implicit: bool) -> Result<Reading> {
        let has_equation = is_implicit || items.iter().any(|item| item.condition().is_ok());
        let plane = self.plane(whole, has_equation);
        let [x, y] = plane.clone();

        let shape = |item: &Value| {
            Ok::<_, Error>(
                match (
                    solved_for(item, name(&y)),
                    item.condition().ok().map(Expr::as_call),
                ) {
                    (Some(function), _) => Shape::Graph(self.formula(&function, &plane[..1])?),
                    (_, Some(Some((Func::Equal, [left, right])))) => {
                        Shape::Contour(self.formula(&(left - right), &plane)?)
                    }
                    (_, Some(_)) => self.region(item.condition()?, &plane)?,
                    _ if is_implicit => Shape::Contour(self.formula(item.scalar()?, &plane)?),
                    _ => Shape::Graph(self.formula(item.scalar()?, &plane[..1])?),
                },
            )
        };

        let series = items.iter().map(|item| {
            Ok(Series {
                label: self.label(item),
                shape: shape(item)?,
            })
        });
        let series = series.collect::<Result<Vec<_>>>()?;

        let labels = series
            .iter()
            .map(|one| one.label.as_str())
            .collect::<Vec<_>>()
            .join(", ");
        Ok(Reading {
            heading: if has_equation {
                labels
            } else {
                format!("f({x}) = {labels}")
            },
            series,
            variable: x.to_string(),
            axis_names: [
                x.to_string(),
                if has_equation {
                    y.to_string()
                } else {
                    String::new()
                },
            ],
        })
    }

    fn curves(&self, items: &[Value], range: Range, is_polar: bool) -> Result<Reading> {
        let t = self.variable(&items.to_vec().into(), "t", if is_polar { "r" } else { "" });
        let one = |item: &Value| {
            let (parts, label) = if is_polar {
                let radius = solved_for(item, "r").map_or_else(|| item.scalar().cloned(), Ok)?;
                let parts =
                    [Func::Cos, Func::Sin].map(|wave| &radius * call(wave, vec![t.clone()]));
                (
                    parts.to_vec(),
                    format!("r = {}", self.label(&radius.into())),
                )
            } else {
                (
                    item.scalars().unwrap_or_default(),
                    format!("[x, y] = {}", self.label(item)),
                )
            };
            let [x, y] = parts.as_slice() else {
                return Err(Error::bad_argument(
                    "a parametric curve is a pair, such as [cos(t), sin(t)]",
                ));
            };
            let along = |part: &Expr| self.formula(part, std::slice::from_ref(&t));
            Ok(Series {
                label,
                shape: Shape::Curve(along(x)?, along(y)?, range),
            })
        };

        let series = items.iter().map(one).collect::<Result<Vec<_>>>()?;
        let labels = series
            .iter()
            .map(|one| one.label.as_str())
            .collect::<Vec<_>>()
            .join(", ");
        let heading = format!(
            "{labels} for {t} in [{}, {}]",
            significant(range.min, 6),
            significant(range.max, 6)
        );
        Ok(Reading {
            series,
            heading,
            variable: t.to_string(),
            axis_names: ["x".into(), "y".into()],
        })
    }

    /// Takes pairs, or a list of x and a list of y. Two lists of two are pairs.
    fn scatter(&mut self, items: &[Value]) -> Result<Reading> {
        let rows: Vec<_> = items
            .iter()
            .map(|item| item.items().unwrap_or_default())
            .collect();
        let columns = match rows.as_slice() {
            rows if rows.iter().all(|row| row.len() == 2) => {
                [0, 1].map(|axis| Value::list(rows.iter().map(|row| row[axis].clone())))
            }
            [xs, ys] if xs.len() == ys.len() && !xs.is_empty() => {
                [items[0].clone(), items[1].clone()]
            }
            _ => {
                return Err(Error::bad_argument(
                    "scatter data is [[x, y], …], or two lists of the same length",
                ));
            }
        };

        let points: Vec<_> = numbers(&columns[0])?
            .into_iter()
            .zip(numbers(&columns[1])?)
            .map(Into::into)
            .collect();
        let mut heading = format!("{} points", points.len());
        let mut series = vec![Series {
            label: "data".into(),
            shape: Shape::Points(points),
        }];

        if let Some(model) = self.arguments.text("fit") {
            let fit = self.fit(model, columns)?;
            let label = format!(
                "y = {}",
                self.label(&axiom_algebra::approximate(&fit, 4).into())
            );
            heading += &format!(" and their {model} fit {label}");
            let variables = [fit.symbols().pop().unwrap_or_else(|| Expr::symbol("x"))];
            series.push(Series {
                label,
                shape: Shape::Graph(Formula::new(&fit, &variables, &[])),
            });
        }

        Ok(Reading {
            series,
            heading,
            variable: "x".into(),
            axis_names: ["x".into(), "y".into()],
        })
    }

    fn fit(&mut self, model: &str, [xs, ys]: [Value; 2]) -> Result<Expr> {
        let problem = match model {
            "quadratic" => "polynomial_regression(u, v, 2)".into(),
            "cubic" => "polynomial_regression(u, v, 3)".into(),
            _ => format!("regression(u, v, model={model})"),
        };
        let fit = self.evaluator.scoped(|evaluator| {
            evaluator.bind_local("u", xs);
            evaluator.bind_local("v", ys);
            evaluator.evaluate_text(&problem)
        });
        fit.map_err(|error| Error {
            span: None,
            hint: None,
            ..error
        })?
        .0
        .scalar()
        .cloned()
    }

    fn histogram(&self, value: &Value) -> Result<Reading> {
        let (values, bins) = (
            numbers(value)?,
            super::within(self.arguments, "bins", 1, 500)?,
        );
        Ok(Reading {
            heading: format!("{} values as a histogram", values.len()),
            series: vec![Series {
                label: "count".into(),
                shape: Shape::Histogram(values, bins),
            }],
            variable: "x".into(),
            axis_names: ["value".into(), "n".into()],
        })
    }
}
