//! Adaptive quadrature with extrapolation, as in QUADPACK's QAGS, QAGP and QAGI.
//!
//! The piece with the largest error is bisected. When that is one of the smallest, the larger
//! pieces are refined first, and the sum is then a term of a sequence whose limit is extrapolated.
//! Scripts print the estimate of the error too, so each decision is the published one.
//! Source: Piessens, de Doncker, Überhuber and Kahaner, QUADPACK (1983).

use axiom_script::Result;

use super::epsilon::Extrapolation;
use super::kronrod::{self, Piece, Rule};

#[derive(Clone, Copy)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
    pub max_pieces: usize,
}

impl Tolerance {
    fn of(&self, area: f64) -> f64 {
        self.absolute.max(self.relative * area.abs())
    }
}

pub struct Integral {
    pub value: f64,
    pub error: f64,
    /// Whether the tolerance was not met, or the integral seems to diverge.
    pub is_doubtful: bool,
}

struct Partition {
    pieces: Vec<Piece>,
    /// Indices of the pieces, by falling error. It keeps no more than there are bisections left.
    order: Vec<usize>,
    max_pieces: usize,
    /// The place in that order of the next piece to bisect.
    next: usize,
    area: f64,
    error: f64,
    /// How often a bisection has not helped: before extrapolation, during it, and made things
    /// worse.
    stalls: [u32; 3],
}

impl Partition {
    fn chosen(&self) -> Piece {
        self.pieces[self.order[self.next]]
    }

    /// Bisects the chosen piece, and gives its halves.
    fn bisect(
        &mut self,
        rule: Rule,
        f: &mut dyn FnMut(f64) -> Result<f64>,
        is_extrapolating: bool,
    ) -> Result<[Piece; 2]> {
        let whole = self.chosen();
        let middle = 0.5 * (whole.start + whole.end);
        let left = kronrod::apply(rule, f, whole.start, middle, whole.level + 1)?;
        let right = kronrod::apply(rule, f, middle, whole.end, whole.level + 1)?;
        let (area, error) = (left.area + right.area, left.error + right.error);
        self.area = self.area + area - whole.area;
        self.error = self.error + error - whole.error;
        if !left.is_unresolved && !right.is_unresolved {
            let is_unchanged =
                (whole.area - area).abs() <= 1e-5 * area.abs() && error >= 0.99 * whole.error;
            self.stalls[usize::from(is_extrapolating)] += u32::from(is_unchanged);
            self.stalls[2] += u32::from(self.pieces.len() >= 10 && error > whole.error);
        }

        let (worse, better) = if right.error > left.error {
            (right, left)
        } else {
            (left, right)
        };
        let slot = self.order.remove(self.next);
        if self.pieces.len() > self.max_pieces / 2 + 1 {
            self.order.truncate(self.max_pieces - self.pieces.len());
        }
        self.pieces[slot] = worse;
        self.pieces.push(better);
        let place_of = |piece: Piece, order: &[usize]| {
            order.partition_point(|&k| self.pieces[k].error > piece.error)
        };
        let place = place_of(worse, &self.order);
        self.order.insert(place, slot);
        self.order.insert(
            place_of(better, &self.order).max(place + 1),
            self.pieces.len() - 1,
        );
        self.next = self.next.min(place);
        Ok([left, right])
    }

    fn sum(&self, is_doubtful: bool) -> Integral {
        let value = self.pieces.iter().fold(0.0, |sum, piece| sum + piece.area);
        Integral {
            value,
            error: self.error,
            is_doubtful,
        }
    }
}

/// The integral between the first and the last of these ascending points.
pub fn integrate(
    rule: Rule,
    f: &mut dyn FnMut(f64) -> Result<f64>,
    points: &[f64],
    tolerance: &Tolerance,
) -> Result<Integral> {
    let pieces = points
        .windows(2)
        .map(|ends| kronrod::apply(rule, f, ends[0], ends[1], 0));
    let mut pieces = pieces.collect::<Result<Vec<_>>>()?;
    let total = |part: fn(&Piece) -> f64| pieces.iter().map(part).sum::<f64>();
    let (area, error, size) = (
        total(|piece| piece.area),
        total(|piece| piece.error),
        total(|piece| piece.size),
    );
    let is_trusted = error <= tolerance.of(area) && (pieces.len() > 1 || !pieces[0].is_unresolved);
    let is_rounding = error > tolerance.of(area) && error <= 100.0 * f64::EPSILON * size;
    if is_trusted || is_rounding || error == 0.0 || tolerance.max_pieces <= pieces.len() {
        return Ok(Integral {
            value: area,
            error,
            is_doubtful: !is_trusted && error != 0.0,
        });
    }

    pieces
        .iter_mut()
        .filter(|piece| piece.is_unresolved)
        .for_each(|piece| piece.error = error);
    let mut order: Vec<_> = (0..pieces.len()).collect();
    order.sort_by(|&a, &b| pieces[b].error.total_cmp(&pieces[a].error));
    let error = pieces.iter().map(|piece| piece.error).sum();
    refine(
        Partition {
            pieces,
            order,
            max_pieces: tolerance.max_pieces,
            next: 0,
            area,
            error,
            stalls: [0; 3],
        },
        rule,
        f,
        tolerance,
        size,
    )
}

fn refine(
    mut all: Partition,
    rule: Rule,
    f: &mut dyn FnMut(f64) -> Result<f64>,
    tolerance: &Tolerance,
    size: f64,
) -> Result<Integral> {
    let changes_sign = all.area.abs() < (1.0 - 50.0 * f64::EPSILON) * size;
    let mut table = Some(Extrapolation::new(all.area));
    let mut best = Integral {
        value: all.area,
        error: f64::MAX,
        is_doubtful: false,
    };
    // Pieces below this level are large. Their error is what extrapolation cannot remove.
    let (mut small_level, mut large_error, mut large_error_at_best) = (1, all.error, 0.0);
    let (mut target, mut is_extrapolating, mut failures) = (tolerance.of(all.area), false, 0);

    while !best.is_doubtful {
        large_error -= all.chosen().error;
        let [left, right] = all.bisect(rule, f, is_extrapolating)?;
        let is_point = left.start.abs().max(right.end.abs())
            <= (1.0 + 100.0 * f64::EPSILON) * (left.end.abs() + 1e-305);
        let is_stalled = all.stalls[0] + all.stalls[1] >= 10 || all.stalls[2] >= 20;
        best.is_doubtful = is_point || is_stalled || all.pieces.len() >= tolerance.max_pieces;
        if all.error <= tolerance.of(all.area) {
            return Ok(all.sum(best.is_doubtful));
        }
        let (Some(sequence), false) = (&mut table, best.is_doubtful) else {
            continue;
        };

        large_error += if left.level < small_level {
            left.error + right.error
        } else {
            0.0
        };
        if !is_extrapolating {
            if all.chosen().level < small_level {
                continue;
            }
            (is_extrapolating, all.next) = (true, 1);
        }
        let large =
            (all.next..all.order.len()).find(|&k| all.pieces[all.order[k]].level < small_level);
        if let Some(large) = large.filter(|_| all.stalls[1] < 5 && large_error > target) {
            all.next = large;
            continue;
        }

        if let Some((value, error)) = sequence.push(all.area) {
            failures += 1;
            best.is_doubtful = failures > 5 && best.error < 1e-3 * all.error;
            if error < best.error {
                (best.value, best.error, failures, large_error_at_best) =
                    (value, error, 0, large_error);
                target = tolerance.of(value);
                if error <= target {
                    break;
                }
            }
            table.take_if(|sequence| sequence.is_exhausted());
        } else {
            target = tolerance.of(all.area);
        }
        (all.next, is_extrapolating, large_error) = (0, false, all.error);
        small_level += 1;
    }

    if all.stalls[1] >= 5 && best.error < f64::MAX {
        (best.error, best.is_doubtful) = (best.error + large_error_at_best, true);
    }
    Ok(choose(
        &all,
        best,
        if changes_sign { 0.01 * size } else { 0.0 },
    ))
}

/// The better of the extrapolated value and the plain sum. Values below `negligible` may disagree.
fn choose(all: &Partition, mut best: Integral, negligible: f64) -> Integral {
    let is_worse = match (best.value, all.area) {
        (0.0, _) | (_, 0.0) => best.error > all.error,
        (value, area) => best.error / value.abs() > all.error / area.abs(),
    };
    if best.error == f64::MAX || best.is_doubtful && is_worse {
        return all.sum(true);
    }
    let disagrees =
        !(0.01..=100.0).contains(&(best.value / all.area)) || all.error > all.area.abs();
    best.is_doubtful |= disagrees && best.value.abs().max(all.area.abs()) > negligible;
    best
}
