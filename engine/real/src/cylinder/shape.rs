//! A short description of the true cells of a decomposition.
//!
//! Neighbouring cells share a description if that of one names the same cells above the other, as
//! `-sqrt(x) <= y <= sqrt(x)` does for `x > 0` and `x = 0`. Bounds are compared by their names, so
//! this takes no arithmetic.

use axiom_core::{Expr, Func, budget, call};
use axiom_poly::MPoly;

use super::Cell;
use super::bound::Bound;
use crate::translate::Translator;

/// A set in the cylinder above a cell.
#[derive(Clone, PartialEq)]
pub(super) enum Shape {
    Uniform(bool),
    /// A union of ranges of the next variable.
    Bands(Vec<Band>),
}

#[derive(Clone, PartialEq)]
pub(super) struct Band {
    low: End,
    high: End,
    above: Shape,
}

#[derive(Clone, PartialEq)]
enum End {
    Infinite,
    Open(Bound),
    Closed(Bound),
    /// A section that no polynomial of its level names.
    Nameless,
}

impl End {
    /// The end of a run of cells, whose outermost cell and its outer neighbour have these places.
    fn of(bounds: &[Vec<Bound>], inner: usize, outer: Option<usize>) -> Self {
        let (section, end): (_, fn(Bound) -> Self) = match outer {
            _ if inner % 2 == 1 => (bounds.get(inner / 2), Self::Closed),
            _ => (outer.and_then(|place| bounds.get(place / 2)), Self::Open),
        };
        section.map_or(Self::Infinite, |names| {
            names.first().cloned().map_or(Self::Nameless, end)
        })
    }

    /// The place of the outermost cell in another stack. `inward` is 1 for a low end.
    fn place(&self, bounds: &[Vec<Bound>], inward: isize) -> Option<isize> {
        let section = |bound| Some(2 * bounds.iter().position(|n| n.contains(bound))? as isize + 1);
        match self {
            Self::Infinite => Some(if inward == 1 {
                0
            } else {
                2 * bounds.len() as isize
            }),
            Self::Open(bound) => Some(section(bound)? + inward),
            Self::Closed(bound) => section(bound),
            Self::Nameless => None,
        }
    }
}

impl Shape {
    pub fn of(cell: &Cell) -> Self {
        let (cells, bounds) = match cell {
            Cell::Uniform(truth) => return Self::Uniform(*truth),
            Cell::Stack { cells, bounds } => (cells, bounds),
        };

        // Each run is its first place, its last, and its shape.
        let mut runs: Vec<(usize, usize, Shape)> = Vec::new();
        for (place, cell) in cells.iter().enumerate() {
            let shape = Self::of(cell);
            match runs.last_mut() {
                Some((_, last, above)) if above.fits(cell) => *last = place,
                _ => runs.push((place, place, shape)),
            }
            while let [.., (first, last, earlier), (start, _, above)] = &mut runs[..]
                && *earlier != Self::Uniform(false)
                && cells[*first..=*last].iter().all(|cell| above.fits(cell))
            {
                *start = *first;
                runs.remove(runs.len() - 2);
            }
        }

        if let [(.., uniform @ Self::Uniform(_))] = &runs[..] {
            return uniform.clone();
        }
        runs.retain(|run| run.2 != Self::Uniform(false));
        let band = |(first, last, above): (usize, usize, Shape)| Band {
            low: End::of(bounds, first, first.checked_sub(1)),
            high: End::of(bounds, last, Some(last + 1)),
            above,
        };
        Self::Bands(runs.into_iter().map(band).collect())
    }

    /// Whether this describes exactly the true cells above another cell.
    fn fits(&self, cell: &Cell) -> bool {
        budget::charge(1);
        match (self, cell) {
            (Self::Uniform(truth), Cell::Uniform(other)) => truth == other,
            (Self::Uniform(_), Cell::Stack { cells, .. }) => cells.iter().all(|c| self.fits(c)),
            (Self::Bands(_), Cell::Uniform(_)) => false,
            (Self::Bands(bands), Cell::Stack { cells, bounds }) => {
                // An empty band would be right, but would hide where the region ends.
                let range = |band: &Band| {
                    let range = band.low.place(bounds, 1)?..=band.high.place(bounds, -1)?;
                    (!range.is_empty()).then_some(range)
                };
                let Some(ranges) = bands.iter().map(range).collect::<Option<Vec<_>>>() else {
                    return false;
                };
                cells.iter().zip(0..).all(|(cell, place)| {
                    let mut covering = bands
                        .iter()
                        .zip(&ranges)
                        .filter(|(_, r)| r.contains(&place));
                    match covering.next() {
                        Some(first) => [first]
                            .into_iter()
                            .chain(covering)
                            .all(|(b, _)| b.above.fits(cell)),
                        None => Self::Uniform(false).fits(cell),
                    }
                })
            }
        }
    }

    /// The shape as a condition on `variable` and those after it.
    pub fn condition(
        &self,
        variable: usize,
        polys: &[&[MPoly]],
        names: &Translator,
    ) -> Option<Expr> {
        let bands = match self {
            Self::Uniform(truth) => return Some((*truth).into()),
            Self::Bands(bands) => bands,
        };
        let x = names.name(variable);
        let value = |bound: &Bound| bound.expression(polys[variable], variable, names);
        let side = |end: &End, is_low: bool| {
            let (function, bound) = match end {
                End::Infinite => return Some(true.into()),
                End::Open(bound) => (Func::Less, value(bound)?),
                End::Closed(bound) => (Func::LessOrEqual, value(bound)?),
                End::Nameless => return None,
            };
            Some(call(
                function,
                if is_low { [&bound, x] } else { [x, &bound] },
            ))
        };

        let mut cases = Vec::new();
        for band in bands {
            let above = band.above.condition(variable + 1, polys, names)?;
            let parts = match (&band.low, &band.high) {
                (End::Closed(low), End::Closed(high)) if low == high => {
                    let value = value(low)?;
                    let above = if value.is_constant() {
                        above.subs(x, &value)
                    } else {
                        above
                    };
                    vec![call(Func::Equal, [x, &value]), above]
                }
                (End::Open(_), End::Infinite) if self.hole().is_some() => continue,
                _ if let Some(hole) = self.hole().filter(|_| band.low == End::Infinite) => {
                    vec![call(Func::NotEqual, [x, &value(hole)?]), above]
                }
                (low, high) => vec![side(low, true)?, side(high, false)?, above],
            };
            cases.push(call(Func::And, parts));
        }
        Some(call(Func::Or, cases)).filter(|condition| !condition.is_undefined())
    }

    /// The one value that parts two half lines with the same shape above them.
    fn hole(&self) -> Option<&Bound> {
        let Self::Bands(bands) = self else {
            return None;
        };
        let (left, right) = (bands.first()?, bands.last()?);
        let End::Open(bound) = &left.high else {
            return None;
        };
        let is_whole_line = left.low == End::Infinite && right.high == End::Infinite;
        (is_whole_line && left.high == right.low && left.above == right.above).then_some(bound)
    }
}
