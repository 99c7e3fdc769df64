//! The curve where a function of two variables is zero, by marching squares.
//!
//! A change of sign along a cell's side counts only if the function gets small there, which rules
//! out poles and jumps. A curve on which the sign does not change, as in `(x - y)^2 = 0`, is not
//! seen.

use std::collections::BTreeMap;

use crate::Formula;
use crate::geometry::{Path, Point, Window, between, bisect};
use crate::trace::Trace;

const CELL_PIXELS: f64 = 3.0;
const MOST_CELLS: usize = 400;

/// A side of a cell: its first corner, and whether it runs upwards from there.
type Side = (usize, usize, bool);

/// For each side that the curve crosses, the point of crossing and the sides that it leads to.
type Links = BTreeMap<Side, (Point, Vec<Side>)>;

/// The paths on which the function is zero inside the window.
pub(crate) fn contour(function: &Formula, window: Window) -> Trace {
    let grid = Grid::new(function, window);
    Trace {
        paths: grid.paths(),
        samples: grid.xs.len() * grid.ys.len(),
        ..Trace::default()
    }
}

/// For each level, the paths on which the function has that value.
pub(crate) fn contour_at(function: &Formula, window: Window, levels: &[f64]) -> Vec<Vec<Path>> {
    let mut grid = Grid::new(function, window);
    let paths = |level: &f64| {
        grid.level = *level;
        grid.paths()
    };
    levels.iter().map(paths).collect()
}

/// The function's values at the corners of the cells.
struct Grid<'a> {
    function: &'a Formula,
    /// The value whose curve is wanted.
    level: f64,
    xs: Vec<f64>,
    ys: Vec<f64>,
    /// By column, then by row.
    values: Vec<Vec<f64>>,
}

impl<'a> Grid<'a> {
    fn new(function: &'a Formula, window: Window) -> Self {
        let cells = |pixels: f64| ((pixels / CELL_PIXELS) as usize).clamp(40, MOST_CELLS);
        let xs: Vec<_> = window.x.grid(cells(window.pixels[0])).collect();
        let ys: Vec<_> = window.y.grid(cells(window.pixels[1])).collect();
        let column = |x: &f64| ys.iter().map(|y| function.at_point([*x, *y])).collect();
        let values = xs.iter().map(column).collect();
        Self {
            function,
            level: 0.0,
            xs,
            ys,
            values,
        }
    }

    fn paths(&self) -> Vec<Path> {
        let mut links = Links::new();
        for column in 0..self.xs.len() - 1 {
            for row in 0..self.ys.len() - 1 {
                self.link_cell(column, row, &mut links);
            }
        }
        chains(links)
    }

    fn corner(&self, column: usize, row: usize) -> Point {
        [self.xs[column], self.ys[row]]
    }

    /// Where the curve crosses a side, if it does.
    fn crossing(&self, (column, row, upwards): Side) -> Option<Point> {
        let (end_column, end_row) = if upwards {
            (column, row + 1)
        } else {
            (column + 1, row)
        };
        let (first, last) = (
            self.values[column][row] - self.level,
            self.values[end_column][end_row] - self.level,
        );
        if first.is_nan() || last.is_nan() || (first < 0.0) == (last < 0.0) {
            return None;
        }

        let (from, to) = (self.corner(column, row), self.corner(end_column, end_row));
        let value = |share: f64| self.function.at_point(between(from, to, share)) - self.level;
        let (share, beyond) = bisect(0.0, 1.0, 20, |share| (value(share) < 0.0) == (first < 0.0));
        // At a jump, one side may be near the level by chance.
        let is_small = |share: f64| value(share).abs() <= 0.05 * first.abs().max(last.abs());
        (is_small(share) && is_small(beyond)).then(|| between(from, to, share))
    }

    /// Joins the crossings of one cell in pairs.
    fn link_cell(&self, column: usize, row: usize, links: &mut Links) {
        let sides = [
            (column, row, false),
            (column + 1, row, true),
            (column, row + 1, false),
            (column, row, true),
        ];
        let with_crossing = |side: Side| Some((side, self.crossing(side)?));
        let mut crossed: Vec<_> = sides.into_iter().filter_map(with_crossing).collect();

        // In a saddle, the centre says which corners are joined.
        if crossed.len() == 4 {
            let centre = between(
                self.corner(column, row),
                self.corner(column + 1, row + 1),
                0.5,
            );
            if (self.function.at_point(centre) < self.level)
                != (self.values[column][row] < self.level)
            {
                crossed.rotate_left(1);
            }
        }

        for pair in crossed.chunks_exact(2) {
            for ((side, point), (other, _)) in [(pair[0], pair[1]), (pair[1], pair[0])] {
                let (_, others) = links.entry(side).or_insert((point, Vec::new()));
                others.push(other);
            }
        }
    }
}

/// Joins the links into paths: the open ones from their ends, and then the loops.
fn chains(mut links: Links) -> Vec<Path> {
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
