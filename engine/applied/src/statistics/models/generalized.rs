//! Logistic and Poisson regression, by maximum likelihood.
//!
//! Newton's method in doubles gives a start, and Krawczyk's test encloses the zero of the score.
//! The log-likelihood is strictly concave, so that zero is its one maximum. There is none where the
//! predictors separate the outcomes (Albert and Anderson, Biometrika 71, 1984).

use axiom_algebra::Matrix;
use axiom_core::{Error, Expr, Number, Result, add, budget, exp, ln, notes};
use axiom_matrices::enclosures::{self, Rows};
use axiom_matrices::real_figures;
use axiom_numeric::Interval;
use nalgebra::{DMatrix, DVector};

use super::Estimates;
use super::linear::design;
use crate::probability::Family;
use crate::require;
use crate::statistics::{Figure, count, total, upper_tail};

const MAX_STEPS: usize = 60;

/// The law of the response.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Response {
    /// 0 or 1, with the logit link.
    Binary,
    /// A count, with the logarithm as its link.
    Count,
}

impl Response {
    /// Fits the columns to `ys`.
    pub fn fit(self, columns: &[(String, Vec<Expr>)], ys: &[Number]) -> Result<Estimates> {
        let is_outcome = |y: &Number| match self {
            Self::Binary => y.is_zero() || y.is_one(),
            Self::Count => y.is_integer() && !y.is_negative(),
        };
        require(
            ys.iter().all(is_outcome),
            match self {
                Self::Binary => "each response must be 0 or 1",
                Self::Count => "each response must be a whole number that is not negative",
            },
        )?;
        let points = design(columns, ys.len())?.transpose();
        let start = self.start(&points, ys)?;

        let (fitted, outcomes) = (columns.len(), ys.to_vec());
        let all = real_figures(move |bits| self.enclose(&points, &outcomes, &start, bits));
        let all = all.ok_or_else(|| self.no_maximum("nearly or partly "))?;
        notes::checked("the maximum of the likelihood is enclosed by Krawczyk's test");

        let (n, kernel) = (count(ys), &all[2 * fitted]);
        let likelihood = kernel - self.constant_term(ys);
        let ratios = if self == Self::Binary {
            "odds_ratios"
        } else {
            "rate_ratios"
        };
        let mut figures = vec![
            (ratios, all[..fitted].iter().map(exp).collect::<Figure>()),
            ("n", n.into()),
            ("aic", ((fitted as i64 - &likelihood) * 2).into()),
            ("bic", (ln(n) * fitted as i64 - &likelihood * 2).into()),
            ("log_likelihood", (&likelihood).into()),
        ];
        let has_constant = columns
            .iter()
            .any(|(_, column)| column.iter().all(|x| *x == column[0]));
        if has_constant && fitted > 1 && !all[1..fitted].iter().all(Expr::is_zero) {
            let gain = kernel - self.null_kernel(ys);
            let p_value = upper_tail(
                Family::ChiSquare,
                &[(fitted as i64 - 1).into()],
                &(&gain * 2),
            )?;
            figures.extend([
                ("pseudo_r_squared", (&gain / (&gain - likelihood)).into()),
                ("p_value", p_value.into()),
            ]);
        }
        Ok(Estimates {
            coefficients: all[..fitted].to_vec(),
            variances: Some(all[fitted..2 * fitted].to_vec()),
            freedom: None,
            figures,
        })
    }

    fn no_maximum(self, degree: &str) -> Error {
        let what = if self == Self::Binary {
            "the classes"
        } else {
            "the counts of 0 from the others"
        };
        Error::undefined(format!(
            "the predictors {degree}separate {what}, so no finite coefficients fit best"
        ))
        .with_hint("leave out the predictor that separates them, or add data")
    }

    /// The part of minus the log-likelihood that no coefficient changes.
    fn constant_term(self, ys: &[Number]) -> Expr {
        let counts: Vec<_> = ys.iter().filter(|y| **y > 1).cloned().collect();
        if counts.is_empty() {
            return Expr::zero();
        }
        crate::enclosed::enclosed(None, move |bits| {
            let each = counts
                .iter()
                .map(|y| crate::probability::ln_gamma(&Interval::number(bits, &(y + 1))));
            each.reduce(|sum, term| sum + term)
        })
    }

    /// The rest of the log-likelihood, for the model that has only a constant.
    fn null_kernel(self, ys: &[Number]) -> Expr {
        let (sum, n) = (Expr::from(total(ys.iter().cloned())), count(ys));
        let others = if self == Self::Binary {
            (n - &sum) * ln(1 - &sum / n)
        } else {
            -&sum
        };
        add([&sum * ln(&sum / n), others])
    }

    /// The mean, the variance and the cumulant function at a value of the linear predictor.
    fn moments(self, score: f64) -> [f64; 3] {
        match self {
            Self::Count => [score.exp(); 3],
            Self::Binary => {
                let small = (-score.abs()).exp();
                [
                    1.0 / (1.0 + (-score).exp()),
                    small / (1.0 + small).powi(2),
                    score.max(0.0) + small.ln_1p(),
                ]
            }
        }
    }

    fn start(self, points: &Matrix, ys: &[Number]) -> Result<Vec<f64>> {
        let rows = enclosures::of(points, 64).expect("the design is real");
        let x = DMatrix::from_fn(rows.len(), rows[0].len(), |j, k| {
            rows[j][k].middle().to_f64()
        });
        let y = DVector::from_iterator(ys.len(), ys.iter().map(Number::to_f64));
        let likelihood = |scores: &DVector<f64>| {
            y.dot(scores) - scores.iter().map(|&s| self.moments(s)[2]).sum::<f64>()
        };

        let mut beta = DVector::zeros(x.ncols());
        for _ in 0..MAX_STEPS {
            budget::charge((x.len() * x.ncols()) as u64 / 4);
            let scores = &x * &beta;
            if self == Self::Binary
                && scores
                    .iter()
                    .zip(&y)
                    .all(|(score, y)| score * (y - 0.5) > 1e-6)
            {
                return Err(self.no_maximum(""));
            }
            let weights = scores.map(|score| self.moments(score)[1]);
            let weighted = DMatrix::from_fn(x.nrows(), x.ncols(), |j, k| x[(j, k)] * weights[j]);
            let gradient = x.tr_mul(&(&y - scores.map(|score| self.moments(score)[0])));
            let Some(mut step) = x.tr_mul(&weighted).lu().solve(&gradient) else {
                break;
            };
            if (&x * &step).amax() < 1e-7 {
                return Ok((beta + step).iter().copied().collect());
            }

            let floor = likelihood(&scores) - 1e-9 * (1.0 + likelihood(&scores).abs());
            for _ in 0..MAX_STEPS {
                if likelihood(&(&x * (&beta + &step))) >= floor {
                    break;
                }
                step /= 2.0;
            }
            beta += step;
        }
        Err(self.no_maximum("nearly or partly "))
    }

    /// Minus the score, and the information matrix.
    fn derivatives(
        self,
        points: &Rows,
        ys: &[Interval],
        beta: &[Interval],
    ) -> (Vec<Interval>, Rows) {
        let zeros = vec![Interval::int(beta[0].bits(), 0); beta.len()];
        let (mut slopes, mut information) = (zeros.clone(), vec![zeros; beta.len()]);
        for (x, y) in points.iter().zip(ys) {
            let growth = enclosures::dot(x, beta).exp();
            let (mean, variance) = match self {
                Self::Count => (growth.clone(), growth),
                Self::Binary => (&growth / (&growth + 1), &growth / (&growth + 1).square()),
            };
            let residual = mean - y;
            for (j, own) in x.iter().enumerate().filter(|(_, own)| !own.is_zero()) {
                slopes[j] = &slopes[j] + &residual * own;
                let weighted = own * &variance;
                for (entry, other) in information[j].iter_mut().zip(x).take(j + 1) {
                    *entry = &*entry + &weighted * other;
                }
            }
        }
        let symmetric = |j: usize, k: usize| information[j.max(k)][j.min(k)].clone();
        (
            slopes,
            enclosures::from_fn(beta.len(), beta.len(), symmetric),
        )
    }

    /// The coefficients, their variances, and the log-likelihood without its constant term.
    fn enclose(
        self,
        points: &Matrix,
        ys: &[Number],
        start: &[f64],
        bits: u32,
    ) -> Option<Vec<Interval>> {
        let points = enclosures::of(points, bits + 64)?;
        let ys: Vec<_> = ys.iter().map(|y| Interval::number(bits + 64, y)).collect();
        let beta = enclosures::simple_zero(
            |beta| Some(self.derivatives(&points, &ys, beta)),
            start,
            bits,
        )?;
        let covariance = enclosures::inverse(&self.derivatives(&points, &ys, &beta).1)?;

        let term = |(x, y): (&Vec<Interval>, &Interval)| {
            let score = enclosures::dot(x, &beta);
            &score * y
                - if self == Self::Count {
                    score.exp()
                } else {
                    (score.exp() + 1).ln()
                }
        };
        let kernel = points
            .iter()
            .zip(&ys)
            .map(term)
            .reduce(|sum, term| sum + term)?;
        let variances = (0..beta.len()).map(|k| covariance[k][k].clone());
        Some(
            beta.iter()
                .cloned()
                .chain(variances)
                .chain([kernel])
                .collect(),
        )
    }
}
