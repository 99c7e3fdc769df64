//! Wynn's ε-algorithm, which finds the limit of a sequence from the last diagonal of its table.

const MAX_TERMS: usize = 49;

pub struct Extrapolation {
    diagonal: Vec<f64>,
    /// The limits so far. The spread of the last three is the estimate of the error.
    limits: Vec<f64>,
}

impl Extrapolation {
    pub fn new(first: f64) -> Self {
        Self {
            diagonal: vec![first],
            limits: Vec::new(),
        }
    }

    /// Whether the table has lost all its rows to rounding errors.
    pub fn is_exhausted(&self) -> bool {
        self.diagonal.len() == 1
    }

    /// Takes the next term. From the third on, it gives a limit and its error.
    pub fn push(&mut self, term: f64) -> Option<(f64, f64)> {
        let table = &mut self.diagonal;
        let count = table.len() + 1;
        if count < 3 {
            table.push(term);
            return None;
        }
        table.extend([f64::MAX, 0.0, term]);
        let is_same = |a: f64, b: f64| (a - b).abs() <= f64::EPSILON * a.abs().max(b.abs());
        let at_least_rounding =
            |limit: f64, error: f64| Some((limit, error.max(5.0 * f64::EPSILON * limit.abs())));

        let (mut limit, mut least_change, mut kept) = (term, f64::MAX, count.min(MAX_TERMS));
        for (column, k) in (2..count).rev().step_by(2).enumerate() {
            let (north, centre, south, west) = (table[k - 2], table[k - 1], table[k + 2], table[k]);
            let change = (south - centre).abs() + (centre - north).abs();
            if is_same(south, centre) && is_same(centre, north) {
                table.truncate(count);
                return at_least_rounding(south, change);
            }

            table[k] = centre;
            let sum = 1.0 / (centre - west) + 1.0 / (south - centre) - 1.0 / (centre - north);
            if [north, south, west]
                .iter()
                .any(|&other| is_same(centre, other))
                || (sum * centre).abs() <= 1e-4
            {
                kept = 2 * column + 1;
                break;
            }
            table[k] = centre + 1.0 / sum;
            let change = change + (table[k] - south).abs();
            if change <= least_change {
                (limit, least_change) = (table[k], change);
            }
        }
        ((count + 1) % 2..count)
            .step_by(2)
            .for_each(|k| table[k] = table[k + 2]);
        *table = table[count - kept..count].to_vec();

        let spread = |last: &[f64; 3]| {
            last.iter()
                .rev()
                .map(|earlier| (limit - earlier).abs())
                .sum()
        };
        let error = self.limits.last_chunk().map_or(f64::MAX, spread);
        self.limits.push(limit);
        at_least_rounding(limit, error)
    }
}
