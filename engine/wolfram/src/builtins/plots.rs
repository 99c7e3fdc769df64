//! `Plot` and its kin, as arguments of our `plot` tool.

use axiom_algebra::exact;
use axiom_core::notes;
use axiom_eval::Value;

use crate::Picture;
use crate::kernel::{Kernel, Result, unsupported};
use crate::term::Term;

/// Options that change how a picture looks, and not what it says.
#[rustfmt::skip]
const STYLES: &[&str] = &[
    "AspectRatio", "Axes", "AxesLabel", "AxesOrigin", "AxesStyle", "Background", "BaseStyle", "ColorFunction",
    "Exclusions", "Filling", "FillingStyle", "Frame", "FrameLabel", "GridLines", "ImageSize", "Joined", "LabelStyle",
    "MaxRecursion", "Mesh", "PlotLabels", "PlotLegends", "PlotMarkers", "PlotPoints", "PlotStyle", "PlotTheme", "Ticks",
];

pub fn picture(kernel: &mut Kernel, call: &Term) -> Result<Picture> {
    let Some((head, [subject, rest @ ..])) = call.as_call() else {
        return Err(unsupported("a plot of nothing"));
    };
    let (options, ranges): (Vec<_>, Vec<_>) = rest
        .iter()
        .partition(|argument| argument.as_rule().is_some());
    const PLANE: &[[&str; 2]] = &[["x_min", "x_max"], ["y_min", "y_max"]];
    let (kind, axes): (_, &[[&str; 2]]) = match head {
        "Plot" | "LogPlot" | "LogLogPlot" | "LogLinearPlot" => ("function", &[["x_min", "x_max"]]),
        "ParametricPlot" => ("parametric", &[["t_min", "t_max"]]),
        "PolarPlot" => ("polar", &[["t_min", "t_max"]]),
        "ContourPlot" => ("implicit", PLANE),
        "RegionPlot" => ("function", PLANE),
        "DensityPlot" => ("heatmap", PLANE),
        "VectorPlot" => ("vector_field", PLANE),
        "ListPlot" => ("scatter", &[]),
        _ => ("histogram", &[]),
    };
    if ranges.len() != axes.len() {
        return Err(unsupported(format!("this form of `{head}`")));
    }

    let (mut arguments, mut variables) = (vec![("kind", kind.into())], Vec::new());
    match head {
        "LogLinearPlot" => arguments.push(("log", "x".into())),
        "LogPlot" => arguments.push(("log", "y".into())),
        "LogLogPlot" => arguments.push(("log", "xy".into())),
        _ => {}
    }
    for (range, ends) in ranges.iter().zip(axes) {
        let Some([Term::Symbol(variable), bounds @ ..]) = range.as_list() else {
            return Err(unsupported(format!("the range {range}")));
        };
        arguments.extend(interval(kernel, *ends, bounds)?);
        variables.push((variable.clone(), None));
    }
    match &variables[..] {
        [(variable, _)] => arguments.push(("variable", (&**variable).into())),
        [(first, _), (second, _)] if (&**first, &**second) != ("x", "y") => {
            return Err(unsupported(format!(
                "`{head}` in other variables than x and y"
            )));
        }
        _ => {}
    }
    for (name, value) in options.into_iter().filter_map(Term::as_rule) {
        arguments.extend(option(kernel, name, value)?);
    }

    let mut subject = kernel.with_values(variables, |kernel| kernel.evaluate(subject))?;
    if head == "ContourPlot"
        && !subject
            .as_items()
            .iter()
            .all(|curve| curve.arguments_of("Equal").is_some())
    {
        arguments[0] = ("kind", "contour".into());
    } else if head == "Plot" && subject.as_list().is_some() {
        subject = kernel.call_named("Flatten", &[subject])?;
    } else if head == "ListPlot"
        && subject
            .as_items()
            .iter()
            .all(|item| item.as_list().is_none())
    {
        subject = Term::list(
            subject
                .as_items()
                .iter()
                .zip(1_i64..)
                .map(|(height, place)| Term::list([place.into(), height.clone()])),
        );
    }
    Ok(Picture {
        subject: kernel
            .value(&subject)?
            .try_map(&mut |expr| Ok(exact(expr)))?,
        arguments,
    })
}

fn interval(
    kernel: &mut Kernel,
    names: [&'static str; 2],
    bounds: &[Term],
) -> Result<Vec<(&'static str, Value)>> {
    let bounds = kernel.evaluate_all(bounds)?;
    if bounds.len() != 2 {
        return Err(unsupported("a range without two ends"));
    }
    Ok(names
        .into_iter()
        .zip(
            kernel
                .exprs(&bounds)?
                .iter()
                .map(|bound| exact(bound).into()),
        )
        .collect())
}

fn option(kernel: &mut Kernel, name: &Term, value: &Term) -> Result<Vec<(&'static str, Value)>> {
    let is_default = |value: &Term| matches!(value.name(), Some("All" | "Automatic" | "Full"));
    match (name.name(), value.as_list()) {
        (Some("PlotLabel"), _) if let Term::Text(title) = value => {
            Ok(vec![("title", Value::Text(title.clone()))])
        }
        (Some("AxesLabel" | "FrameLabel"), Some([Term::Text(across), Term::Text(up)])) => Ok(vec![
            ("x_label", Value::Text(across.clone())),
            ("y_label", Value::Text(up.clone())),
        ]),
        (Some("PlotRange"), _) if is_default(value) => Ok(Vec::new()),
        (Some("PlotRange"), Some([across, up])) if up.as_list().is_some() => {
            let across = across.as_list().map_or(Ok(Vec::new()), |ends| {
                interval(kernel, ["x_min", "x_max"], ends)
            })?;
            Ok([across, interval(kernel, ["y_min", "y_max"], up.as_items())?].concat())
        }
        (Some("PlotRange"), Some(ends)) => interval(kernel, ["y_min", "y_max"], ends),
        (Some(style), _) if STYLES.contains(&style) || style == "PlotLabel" => {
            notes::warn(format!("{style} is left out: pictures have one style"));
            Ok(Vec::new())
        }
        _ => Err(unsupported(format!("the option `{name}`"))),
    }
}
