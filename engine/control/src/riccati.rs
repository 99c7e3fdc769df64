//! The linear-quadratic regulator, from the stabilising solution of a Riccati equation.
//!
//! A start in doubles comes from the matrix sign function (Roberts, 1980), or in discrete time from
//! doubling (Anderson, 1978). Krawczyk's test then encloses a solution, and Routh's test on the
//! enclosed closed loop proves that it is the stabilising one, which is unique.

use axiom_algebra::{Matrix, decide, sign, simplest_in};
use axiom_core::{Error, Expr, Result, notes, sqrt};
use axiom_matrices::enclosures::{self, Rows, combine, product, transpose};
use axiom_matrices::real_figures;
use axiom_numeric::Interval;
use nalgebra::DMatrix;

use crate::state_space::{uncontrollable_part, unmoved};
use crate::{Time, are_equal, require_shape, stability};

const MAX_STATES: usize = 12;
const MAX_ITERATIONS: usize = 100;

/// The system `(A, B)`, with the cost `x' Q x + u' R u`.
#[derive(Clone)]
pub struct Regulator {
    pub a: Matrix,
    pub b: Matrix,
    pub q: Matrix,
    pub r: Matrix,
    pub time: Time,
}

/// The optimal feedback `u = -K x`, whose cost is `x' S x`.
pub struct Design {
    pub gain: Matrix,
    pub cost: Matrix,
}

/// The equation at a candidate for `S`.
struct Evaluation {
    residual: Rows,
    gain: Rows,
    closed_loop: Rows,
}

impl Regulator {
    /// The optimal design, or the reason why there is none.
    pub fn solve(&self) -> Result<Design> {
        self.require_well_posed()?;
        let (side, problem) = (self.a.height(), self.clone());
        let failure = || {
            Error::unsolved("no stabilising solution was found")
                .with_hint("Q must weigh each mode of A that lies on the boundary of stability")
        };
        let start = self.start().ok_or_else(failure)?;
        if let Some(exact) = self
            .enclose(&start, 160)
            .and_then(|(cost, _)| self.recognised(&cost))
        {
            notes::checked("the Riccati equation holds exactly, and the closed loop is stable");
            return Ok(exact);
        }

        let all = real_figures(move |bits| {
            let (cost, gain) = problem.enclose(&start, bits)?;
            Some([cost.concat(), gain.concat()].concat())
        });
        let mut rows: Vec<_> = all
            .ok_or_else(failure)?
            .chunks(side)
            .map(<[Expr]>::to_vec)
            .collect();
        notes::checked(
            "a solution of the Riccati equation is enclosed, and the closed loop is stable",
        );
        Ok(Design {
            gain: Matrix::new(rows.split_off(side))?,
            cost: Matrix::new(rows)?,
        })
    }

    /// The poles of the optimal loop in continuous time: the stable eigenvalues of the Hamiltonian
    /// matrix.
    pub fn closed_loop_poles(&self) -> Option<Vec<Expr>> {
        let Self {
            a,
            b,
            q,
            r,
            time: Time::Continuous,
        } = self
        else {
            return None;
        };
        let (g, n) = (
            b.times(&r.inverse().ok()?)
                .ok()?
                .times(&b.transpose())
                .ok()?,
            a.height(),
        );
        let hamiltonian = Matrix::from_fn(2 * n, 2 * n, |j, k| match (j < n, k < n) {
            (true, true) => a[j][k].clone(),
            (true, false) => -&g[j][k - n],
            (false, true) => -&q[j - n][k],
            (false, false) => -&a[k - n][j - n],
        });
        let is_stable =
            |pole: &Expr| axiom_numeric::enclose(pole, 128).is_ok_and(|pole| pole.re.is_negative());
        let stable = notes::quietly(|| hamiltonian.eigenvalues())
            .ok()?
            .into_iter()
            .filter(|(pole, _)| is_stable(pole));
        let poles: Vec<_> = stable
            .flat_map(|(pole, times)| vec![pole; times as usize])
            .collect();
        (poles.len() == n).then_some(poles)
    }

    fn require_well_posed(&self) -> Result<()> {
        let Self { a, b, q, r, time } = self;
        let side = a.side()?;
        require_shape("B", b, side, b.width())?;
        require_shape("Q", q, side, side)?;
        require_shape("R", r, b.width(), b.width())?;
        if side > MAX_STATES {
            return Err(Error::limit(format!(
                "a Riccati equation has at most {MAX_STATES} states"
            )));
        }
        if [a, b, q, r]
            .iter()
            .any(|matrix| enclosures::of(matrix, 64).is_none())
        {
            return Err(Error::unsolved(
                "a Riccati equation needs real numbers for its entries",
            ));
        }
        if !are_equal(q, &q.transpose()) || !are_equal(r, &r.transpose()) {
            return Err(Error::bad_argument("Q and R must be symmetric"));
        }

        // A symmetric matrix has no negative eigenvalue if `det(x I + M)` has no negative
        // coefficient.
        let signs = |matrix: &Matrix| {
            Ok::<Vec<_>, Error>(
                matrix
                    .map(|entry| -entry)
                    .characteristic()?
                    .iter()
                    .map(sign)
                    .collect(),
            )
        };
        if !signs(r)?
            .iter()
            .all(|sign| sign.is_some_and(|sign| sign.is_gt()))
        {
            return Err(Error::bad_argument("R must be positive definite"));
        }
        if !signs(q)?
            .iter()
            .all(|sign| sign.is_some_and(|sign| sign.is_ge()))
        {
            return Err(Error::bad_argument("Q must be positive semidefinite"));
        }
        if let Some(part) = uncontrollable_part(a, b)?
            && decide(&stability::condition(&part.characteristic()?, *time)?) == Some(false)
        {
            return Err(Error::undefined(format!(
                "the system cannot be stabilised: {}",
                unmoved(&part)?
            )));
        }
        Ok(())
    }

    /// The upper triangle of an approximate solution, row by row.
    fn start(&self) -> Option<Vec<f64>> {
        let doubles = |matrix: &Matrix| {
            let rows = enclosures::of(matrix, 64)?;
            Some(DMatrix::from_fn(rows.len(), rows[0].len(), |j, k| {
                rows[j][k].middle().to_f64()
            }))
        };
        let (a, b, q) = (doubles(&self.a)?, doubles(&self.b)?, doubles(&self.q)?);
        let g = &b * doubles(&self.r)?.try_inverse()? * b.transpose();
        let side = a.nrows();
        let cost = match self.time {
            Time::Continuous => by_sign_function(&a, &g, &q)?,
            Time::Discrete => by_doubling(a, g, q)?,
        };
        Some(upper_triangle(side).map(|at| cost[at]).collect())
    }

    fn evaluate(&self, cost: &Rows) -> Option<Evaluation> {
        let of = |matrix| enclosures::of(matrix, cost[0][0].bits());
        let (a, b, q, r) = (of(&self.a)?, of(&self.b)?, of(&self.q)?, of(&self.r)?);
        let (weighted, moved) = (product(&transpose(&b), cost), product(cost, &a));
        let (weight, pull, free) = match self.time {
            Time::Continuous => (r, weighted, combine(&moved, 1, &transpose(&moved))),
            Time::Discrete => (
                combine(&r, 1, &product(&weighted, &b)),
                product(&weighted, &a),
                combine(&product(&transpose(&a), &moved), -1, cost),
            ),
        };
        let gain = product(&enclosures::inverse(&weight)?, &pull);
        Some(Evaluation {
            residual: combine(
                &combine(&free, 1, &q),
                -1,
                &product(&transpose(&pull), &gain),
            ),
            closed_loop: combine(&a, -1, &product(&b, &gain)),
            gain,
        })
    }

    /// The derivative of entry `(j, k)` of the residual by entry `(m, n)` of `S`. With the closed
    /// loop `F`, a change `D` of `S` gives `F' D + D F`, or in discrete time `F' D F - D`.
    fn slope(&self, f: &Rows, (j, k): (usize, usize), (m, n): (usize, usize)) -> Interval {
        let one_way = |m: usize, n: usize| match self.time {
            Time::Continuous => &f[m][j] * i64::from(n == k) + &f[n][k] * i64::from(m == j),
            Time::Discrete => &f[m][j] * &f[n][k] - i64::from((m, n) == (j, k)),
        };
        if m == n {
            one_way(m, n)
        } else {
            one_way(m, n) + one_way(n, m)
        }
    }

    /// The stabilising solution and its gain.
    fn enclose(&self, start: &[f64], bits: u32) -> Option<(Rows, Rows)> {
        let side = self.a.height();
        let places: Vec<_> = upper_triangle(side).collect();
        let symmetric = |entries: &[Interval]| {
            enclosures::from_fn(side, side, |j, k| {
                entries[places.partition_point(|&place| place < (j.min(k), j.max(k)))].clone()
            })
        };
        let system = |entries: &[Interval]| {
            let found = self.evaluate(&symmetric(entries))?;
            let slope = |row: usize, column: usize| {
                self.slope(&found.closed_loop, places[row], places[column])
            };
            Some((
                places
                    .iter()
                    .map(|&(j, k)| found.residual[j][k].clone())
                    .collect(),
                enclosures::from_fn(places.len(), places.len(), slope),
            ))
        };

        let cost = symmetric(&enclosures::simple_zero(system, start, bits)?);
        let found = self.evaluate(&cost)?;
        is_stable(found.closed_loop, self.time)?.then_some((cost, found.gain))
    }

    /// The design in rationals and their square roots, if those lie in the enclosure and solve the
    /// equation exactly.
    fn recognised(&self, enclosed: &Rows) -> Option<Design> {
        let guess = |entry: &Interval| {
            let rough = entry.widen(&((entry.magnitude() + 1u32) >> 120));
            let is_short = |number: &axiom_core::Number| number.bits() < 50;
            simplest_in(&rough)
                .filter(is_short)
                .map(Expr::from)
                .or_else(|| {
                    let root = sqrt(simplest_in(&rough.square()).filter(is_short)?);
                    Some(if entry.is_negative() { -root } else { root })
                })
        };
        let rows = enclosed.iter().map(|row| row.iter().map(guess).collect());
        let cost = Matrix::new(rows.collect::<Option<_>>()?).ok()?;

        let Self { a, b, q, r, time } = self;
        let plus = |x: &Matrix, sign: i64, y: &Matrix| crate::combine(x, &sign.into(), y);
        let (weighted, moved) = (b.transpose().times(&cost).ok()?, cost.times(a).ok()?);
        let (weight, pull, free) = match time {
            Time::Continuous => (r.clone(), weighted, plus(&moved, 1, &moved.transpose())),
            Time::Discrete => (
                plus(r, 1, &weighted.times(b).ok()?),
                weighted.times(a).ok()?,
                plus(&a.transpose().times(&moved).ok()?, -1, &cost),
            ),
        };
        let gain = weight.inverse().ok()?.times(&pull).ok()?;
        let closed_loop = enclosures::of(&plus(a, -1, &b.times(&gain).ok()?), 192)?;
        let holds = are_equal(&plus(&free, 1, q), &pull.transpose().times(&gain).ok()?);
        (holds && is_stable(closed_loop, *time)?).then_some(Design { gain, cost })
    }
}

fn upper_triangle(side: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..side).flat_map(move |row| (row..side).map(move |column| (row, column)))
}

/// Whether stability is proved. The characteristic polynomial is that of Faddeev and Le Verrier.
fn is_stable(mut matrix: Rows, time: Time) -> Option<bool> {
    let (side, bits) = (matrix.len(), matrix[0][0].bits());
    let mut power = enclosures::identity(side, bits);
    if time == Time::Discrete {
        matrix = product(
            &combine(&matrix, -1, &power),
            &enclosures::inverse(&combine(&matrix, 1, &power))?,
        );
    }
    let mut falling = vec![Interval::int(bits, 1)];
    for order in 1..=side {
        power = product(&matrix, &power);
        let trace = (0..side).fold(Interval::int(bits, 0), |sum, k| sum + &power[k][k]);
        falling.push(-trace / order as i64);
        for (k, row) in power.iter_mut().enumerate() {
            row[k] = &row[k] + &falling[order];
        }
    }
    Some(stability::is_proved_stable(falling))
}

type Doubles = DMatrix<f64>;

/// The columns of `[I; S]` span the kernel of `sign(H) + I`, for the Hamiltonian matrix `H`.
fn by_sign_function(a: &Doubles, g: &Doubles, q: &Doubles) -> Option<Doubles> {
    let n = a.nrows();
    let mut z = Doubles::from_fn(2 * n, 2 * n, |j, k| match (j < n, k < n) {
        (true, true) => a[(j, k)],
        (true, false) => -g[(j, k - n)],
        (false, true) => -q[(j - n, k)],
        (false, false) => -a[(k - n, j - n)],
    });
    for _ in 0..MAX_ITERATIONS {
        let inverse = z.clone().lu().try_inverse()?;
        let scale = (inverse.norm() / z.norm()).sqrt();
        let next = (&z * scale + inverse / scale) / 2.0;
        let change = (&next - &z).norm();
        z = next;
        if change <= 1e-13 * z.norm() {
            break;
        }
    }
    z += Doubles::identity(2 * n, 2 * n);
    let factors = z.columns(n, n).into_owned().qr();
    factors
        .r()
        .solve_upper_triangular(&-(factors.q().transpose() * z.columns(0, n)))
}

/// Each step doubles the horizon. A little weight on every state keeps the limit stabilising.
fn by_doubling(mut a: Doubles, mut g: Doubles, q: Doubles) -> Option<Doubles> {
    let identity = Doubles::identity(a.nrows(), a.nrows());
    let mut cost = &q + &identity * (1e-9 * q.amax().max(1e-6));
    for _ in 0..MAX_ITERATIONS {
        let inverse = (&identity + &g * &cost).lu().try_inverse()?;
        let change = a.transpose() * &cost * &inverse * &a;
        g += &a * &inverse * &g * a.transpose();
        a = &a * inverse * &a;
        cost += &change;
        if change.norm() <= 1e-15 * cost.norm() {
            break;
        }
    }
    Some(cost)
}
