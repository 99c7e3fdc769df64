//! A figure in words, for a reader who cannot see it.

use axiom_plot::{Features, Figure, Point, Range, significant};
use serde_json::{Value as Json, json};

/// A longer list is cut, and says so.
const MOST_LISTED: usize = 12;

/// The caption, and the same facts as the envelope's `data`.
pub fn caption(figure: &Figure, heading: &str, variable: &str) -> (String, Json) {
    let [x, y] = figure.ranges();
    // A narrow range far from 0 needs more digits to tell its points apart.
    let digits_for = |range: Range| {
        6 + (range.min.abs().max(range.max.abs()) / (range.max - range.min))
            .log10()
            .clamp(0.0, 9.0) as usize
    };
    let digits = digits_for(x);
    let interval = |range: Range, digits| {
        format!(
            "[{}, {}]",
            significant(range.min, digits),
            significant(range.max, digits)
        )
    };

    let mut lines = vec![
        format!("Plot of {heading} over {}", interval(x, digits)),
        format!("Vertical range: {}", interval(y, digits_for(y))),
    ];

    let (mut curves, mut bins) = (Vec::new(), Vec::new());
    for layer in &figure.layers {
        let prefix = if figure.layers.len() > 1 {
            format!("{}: ", layer.label)
        } else {
            String::new()
        };
        if layer.is_empty() {
            lines.push(format!("{prefix}no real point was found in this range"));
        } else if let Some(features) = layer
            .features
            .as_ref()
            .filter(|_| !figure.layers[0].has_dots())
        {
            let lists = lists(features, digits);
            lines.extend(
                sentences(features, &lists, variable).map(|sentence| format!("{prefix}{sentence}")),
            );
            let mut curve = json!({ "label": layer.label });
            lists
                .into_iter()
                .filter(|(key, list)| *key != "likely_zeros" || !list.is_empty())
                .for_each(|(key, list)| curve[key] = list.into_iter().take(MOST_LISTED).collect());
            curves.push(curve);
        }
        if let Some(relief) = &layer.relief {
            let extreme = |([x, y], value): (Point, f64)| {
                format!(
                    "{} near ({}, {})",
                    significant(value, 4),
                    significant(x, 3),
                    significant(y, 3)
                )
            };
            lines.push(format!(
                "Sampled values: from {} to {}",
                extreme(relief.extremes[0]),
                extreme(relief.extremes[1])
            ));
            let levels: Vec<_> = relief
                .levels
                .iter()
                .map(|level| significant(*level, 6))
                .collect();
            lines.extend((!levels.is_empty()).then(|| format!("Levels: {}", levels.join(", "))));
        }
        let edges = |bin: &Range| (significant(bin.min, digits), significant(bin.max, digits));
        let counts = layer
            .bars
            .iter()
            .map(|(bin, count)| format!("{} to {}: {count}", edges(bin).0, edges(bin).1));
        bins.extend(counts);
    }

    if !bins.is_empty() {
        lines.push(format!(
            "Counts (a bin includes its lower end): {}",
            cut(&bins, 40, "; ")
        ));
    }
    if !curves.is_empty() {
        lines.push(
            "These points are rounded and were found by sampling, so some may be missing; compute gives them exactly."
                .into(),
        );
    }

    (
        lines.join("\n"),
        if bins.is_empty() {
            json!({ "curves": curves })
        } else {
            json!({ "bins": bins })
        },
    )
}

type Lists = [(&'static str, Vec<String>); 7];

fn lists(features: &Features, digits: usize) -> Lists {
    let places = |places: &[f64]| places.iter().map(|x| significant(*x, digits)).collect();
    let point = |[x, y]: &Point| format!("({}, {})", significant(*x, digits), significant(*y, 6));
    [
        ("zeros", places(&features.zeros)),
        ("likely_zeros", places(&features.likely_zeros)),
        ("minima", features.minima.iter().map(point).collect()),
        ("maxima", features.maxima.iter().map(point).collect()),
        ("poles", places(&features.poles)),
        ("jumps", places(&features.jumps)),
        ("domain_ends", places(&features.edges)),
    ]
}

fn sentences<'a>(
    features: &'a Features,
    lists: &'a Lists,
    variable: &'a str,
) -> impl Iterator<Item = String> {
    let titles = [
        "Zeros",
        "Likely zeros, which intervals did not confirm",
        "Local minima",
        "Local maxima",
        "Poles",
        "Jumps",
        "The real domain begins or ends",
    ];
    titles
        .into_iter()
        .zip(lists)
        .filter_map(move |(title, (key, list))| {
            let listed = cut(list, MOST_LISTED, ", ");
            match *key {
                "zeros" if features.has_flat_zero => Some(
                    "Zeros: the function is 0, or too close to tell, on a whole interval".into(),
                ),
                "zeros" if list.is_empty() && features.likely_zeros.is_empty() => {
                    Some("Zeros: none found".into())
                }
                _ if list.is_empty() => None,
                "minima" | "maxima" => Some(format!("{title}: {listed}")),
                _ => Some(format!("{title}: {variable} = {listed}")),
            }
        })
}

fn cut(items: &[String], most: usize, separator: &str) -> String {
    items[..items.len().min(most)].join(separator)
        + if items.len() > most { ", and more" } else { "" }
}
