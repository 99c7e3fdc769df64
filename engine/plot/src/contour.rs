//! The curve where a function of two variables is zero, by marching squares.
//!
//! A change of sign along a cell's side counts only if the function gets small there, which rules out poles and jumps.
//! A curve on which the sign does not change, as in `(x - y)^2 = 0`, is not seen.

use std::collections::BTreeMap;

use crate::Formula;
use crate::geometry::{Path, Point, Window, between, bisect};
use crate::trace::Trace;

const CELL_PIXELS: f64 = 3.0;
const MOST_CELLS: usize = 400;

/// A side of a cell: its first corner, and whether it runs upwards from there.
type Side = (usize, usize, bool);

pub(crate) fn contour(function: &Formula, window: Window) -> Trace {
    let cells = window
        .pixels
        .map(|pixels| ((pixels / CELL_PIXELS) as usize).clamp(40, MOST_CELLS));
    let (xs, ys): (Vec<_>, Vec<_>) = (
        window.x.grid(cells[0]).collect(),
        window.y.grid(cells[1]).collect(),
    );
    let values: Vec<Vec<f64>> = xs
        .iter()
        .map(|x| ys.iter().map(|y| function.at_point([*x, *y])).collect())
        .collect();
    let crossing = |(column, row, upwards): Side| {
        let (end_column, end_row) = if upwards {
            (column, row + 1)
        } else {
            (column + 1, row)
        };
        let (first, last) = (values[column][row], values[end_column][end_row]);
        if first.is_nan() || last.is_nan() || (first < 0.0) == (last < 0.0) {
            return None;
        }
        let along =
            |share: f64| between([xs[column], ys[row]], [xs[end_column], ys[end_row]], share);
        let point = along(
            bisect(0.0, 1.0, 20, |share| {
                (function.at_point(along(share)) < 0.0) == (first < 0.0)
            })
            .0,
        );
        (function.at_point(point).abs() <= 0.05 * first.abs().max(last.abs())).then_some(point)
    };
    let mut links: BTreeMap<Side, (Point, Vec<Side>)> = BTreeMap::new();
    for (column, row) in
        (0..cells[0]).flat_map(|column| (0..cells[1]).map(move |row| (column, row)))
    {
        let sides = [
            (column, row, false),
            (column + 1, row, true),
            (column, row + 1, false),
            (column, row, true),
        ];
        let mut crossed: Vec<_> = sides
            .into_iter()
            .filter_map(|side| Some((side, crossing(side)?)))
            .collect();
        let centre = || {
            function.at_point(between(
                [xs[column], ys[row]],
                [xs[column + 1], ys[row + 1]],
                0.5,
            ))
        };
        // In a saddle, the centre says which corners are joined.
        if crossed.len() == 4 && (centre() < 0.0) != (values[column][row] < 0.0) {
            crossed.rotate_left(1);
        }
        for pair in crossed.chunks_exact(2) {
            for ((side, point), (other, _)) in [(pair[0], pair[1]), (pair[1], pair[0])] {
                links
                    .entry(side)
                    .or_insert((point, Vec::new()))
                    .1
                    .push(other);
            }
        }
    }
    Trace {
        paths: chains(links),
        samples: xs.len() * ys.len(),
        ..Trace::default()
    }
}

/// Joins the links into paths: the open ones from their ends, and then the loops.
fn chains(mut links: BTreeMap<Side, (Point, Vec<Side>)>) -> Vec<Path> {
    let mut starts: Vec<_> = links
        .iter()
        .map(|(side, (_, others))| (others.len(), *side))
        .collect();
    starts.sort_unstable();
    let follow = |(_, start): (usize, Side)| {
        let mut path = Path::new();
        let (mut previous, mut next) = (None, Some(start));
        while let Some(side) = next {
            let (point, others) = links.get_mut(&side)?;
            others.retain(|other| Some(*other) != previous);
            path.push(*point);
            (previous, next) = (Some(side), others.pop());
        }
        (path.len() > 1).then_some(path)
    };
    starts.into_iter().filter_map(follow).collect()
}
