//! Systems `x' = A x + B u`, `y = C x + D u`: controllability, transfer functions, pole placement.

use axiom_algebra::{Matrix, is_zero, normal};
use axiom_core::{Error, Expr, Facts, Result, coefficients, expand, mul, notes};

use crate::{combine, is_singular, polynomial_at, require_shape};

/// How many ways of mixing several inputs into one are tried.
const MIXTURES: i64 = 12;

/// `[B, A B, …, A^(n - 1) B]`.
pub fn controllability(a: &Matrix, b: &Matrix) -> Result<Matrix> {
    let side = a.side()?;
    require_shape("B", b, side, b.width())?;
    let mut blocks = vec![b.clone()];
    for power in 1..side {
        blocks.push(a.times(&blocks[power - 1])?);
    }
    Ok(Matrix::from_fn(side, side * b.width(), |row, column| {
        blocks[column / b.width()][row][column % b.width()].clone()
    }))
}

/// `C`, `C A`, …, `C A^(n - 1)`, one below the other.
pub fn observability(a: &Matrix, c: &Matrix) -> Result<Matrix> {
    require_shape("C", c, c.height(), a.side()?)?;
    Ok(controllability(&a.transpose(), &c.transpose())?.transpose())
}

/// The part of `A` that no input reaches, if there is one.
pub(crate) fn uncontrollable_part(a: &Matrix, b: &Matrix) -> Result<Option<Matrix>> {
    let unreached = controllability(a, b)?.transpose().kernel()?;
    if unreached.is_empty() {
        return Ok(None);
    }
    let rows = Matrix::new(unreached)?;
    Ok(Some(rows.times(a)?.times(&rows.pseudo_inverse()?)?))
}

/// The end of a message about the modes of an uncontrollable part.
pub(crate) fn unmoved(part: &Matrix) -> Result<String> {
    let shown = |(value, _): &(Expr, u32)| {
        if value.has_inexact() {
            axiom_algebra::decimal(value, 6)
        } else {
            Ok(value.to_string())
        }
    };
    let modes = part
        .eigenvalues()?
        .iter()
        .map(shown)
        .collect::<Result<Vec<_>>>()?;
    let plural = if modes.len() > 1 { "s" } else { "" };
    Ok(format!(
        "no input moves the eigenvalue{plural} {}",
        modes.join(", ")
    ))
}

/// `C (s I - A)^-1 B + D`.
pub fn transfer_matrix([a, b, c]: [&Matrix; 3], d: Option<&Matrix>, s: &Expr) -> Result<Matrix> {
    let side = a.side()?;
    require_shape("B", b, side, b.width())?;
    require_shape("C", c, c.height(), side)?;
    let shifted = combine(&a.map(|entry| -entry), s, &Matrix::identity(side));
    let determinant = shifted.determinant()?;
    let proper = c
        .times(&shifted.adjugate()?)?
        .times(b)?
        .map(|entry| normal(&(entry / &determinant)));
    match d {
        Some(d) if d.rows().iter().flatten().any(|entry| !entry.is_zero()) => {
            require_shape("D", d, c.height(), b.width())?;
            Ok(combine(&proper, &Expr::one(), d))
        }
        _ => Ok(proper),
    }
}

/// A gain `K` with which `A - B K` has these eigenvalues, by Ackermann's formula.
///
/// Several inputs are first mixed into one, which almost any feedback and mixture leave
/// controllable (Heymann, 1968).
pub fn place(a: &Matrix, b: &Matrix, poles: &[Expr]) -> Result<Matrix> {
    let (side, inputs) = (a.side()?, b.width());
    if poles.len() != side {
        return Err(Error::bad_argument(format!(
            "there are {} poles for {side} states",
            poles.len()
        )));
    }
    let s = Expr::dummy("s", Facts::COMPLEX);
    let wanted = expand(&mul(poles.iter().map(|pole| &s - pole)));
    let wanted = coefficients(&wanted, &s).expect("it is a polynomial");
    let wanted: Vec<_> = wanted.iter().map(axiom_algebra::simplify).collect();
    if wanted.iter().any(|c| c.contains(&Expr::i())) {
        return Err(Error::bad_argument(
            "complex poles must come in conjugate pairs",
        ));
    }
    if let Some(part) = uncontrollable_part(a, b)? {
        return Err(Error::undefined(format!(
            "the system is not controllable: {}",
            unmoved(&part)?
        )));
    }

    for trial in 0..MIXTURES {
        let mixture = Matrix::from_fn(inputs, 1, |j, _| Expr::int(1 + trial * (j * j) as i64));
        let first = Matrix::from_fn(inputs, side, |j, k| {
            let place = (j * side + k) as i64;
            Expr::int(trial.min(1) * ((place * place * trial + place + trial) % 5 - 2))
        });
        let shifted = combine(a, &Expr::int(-1), &b.times(&first)?);
        let reached = controllability(&shifted, &b.times(&mixture)?)?;
        if is_singular(&reached)? {
            continue;
        }

        let last_row = Matrix::new(vec![reached.inverse()?[side - 1].to_vec()])?;
        let single = last_row.times(&polynomial_at(&wanted, &shifted)?)?;
        let gain = combine(&first, &Expr::one(), &mixture.times(&single)?);
        let found = combine(a, &Expr::int(-1), &b.times(&gain)?).characteristic()?;
        if !found
            .iter()
            .zip(&wanted)
            .all(|(a, b)| is_zero(&(a - b)) == Some(true))
        {
            break;
        }
        if inputs > 1 {
            notes::warn(
                "with several inputs many gains place these poles; this one is not chosen \
                 for robustness",
            );
        }
        notes::checked("A - B*K has the characteristic polynomial of the poles");
        return Ok(gain);
    }
    Err(Error::unsolved("no gain was found that passes its check"))
}

/// The matrices `[Ad, Bd]` of the system sampled every `step`, with its input held in between.
pub fn sampled(a: &Matrix, b: &Matrix, step: &Expr) -> Result<[Matrix; 2]> {
    let (side, inputs) = (a.side()?, b.width());
    require_shape("B", b, side, inputs)?;
    let joined = Matrix::from_fn(side + inputs, side + inputs, |row, column| {
        match column.checked_sub(side) {
            _ if row >= side => Expr::zero(),
            Some(input) => &b[row][input] * step,
            None => &a[row][column] * step,
        }
    });
    let flow =
        axiom_matrices::large::exponential(&joined).map_or_else(|| joined.exponential(), Ok)?;
    Ok([
        Matrix::from_fn(side, side, |row, column| flow[row][column].clone()),
        Matrix::from_fn(side, inputs, |row, input| flow[row][side + input].clone()),
    ])
}
