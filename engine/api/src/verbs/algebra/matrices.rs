//! Verbs on matrices and vectors. A matrix is a list of rows.

use axiom_algebra::{Matrix, dot, length, simplify};
use axiom_core::{Error, Expr, Func, Result, abs, add, notes, pow};

use crate::value::Value;
use crate::verbs::{Call, Verb};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["det", "determinant"],
        parameters: "A",
        summary: "The determinant",
        example: ("det([[1, 2], [3, 4]])", "-2"),
        run: |call| Ok(matrix(call, 0)?.determinant()?.into()),
    },
    Verb {
        names: &["inv", "inverse"],
        parameters: "A",
        summary: "The inverse",
        example: ("inv([[2, 1], [1, 1]])", "[[1, -1], [-1, 2]]"),
        run: inverse,
    },
    Verb {
        names: &["pinv", "PseudoInverse"],
        parameters: "A",
        summary: "The Moore-Penrose pseudo-inverse",
        example: ("pinv([[1, 1]])", "[[1/2], [1/2]]"),
        run: |call| Ok(matrix(call, 0)?.pseudo_inverse()?.into()),
    },
    Verb {
        names: &["adjugate", "adj"],
        parameters: "A",
        summary: "The transposed matrix of cofactors",
        example: ("adjugate([[1, 2], [3, 4]])", "[[4, -2], [-3, 1]]"),
        run: adjugate,
    },
    Verb {
        names: &["rref", "RowReduce"],
        parameters: "A",
        summary: "The reduced row echelon form",
        example: ("rref([[1, 2], [2, 4]])", "[[1, 2], [0, 0]]"),
        run: |call| Ok(matrix(call, 0)?.echelon()?.0.into()),
    },
    Verb {
        names: &["rank", "matrix_rank"],
        parameters: "A",
        summary: "The rank",
        example: ("rank([[1, 2], [2, 4]])", "1"),
        run: |call| Ok((matrix(call, 0)?.echelon()?.1.len() as i64).into()),
    },
    Verb {
        names: &["ker", "kernel", "nullspace"],
        parameters: "A",
        summary: "A basis of the null space, in rows",
        example: ("ker([[1, 2], [2, 4]])", "[[-2, 1]]"),
        run: |call| Ok(matrix(call, 0)?.kernel()?.into()),
    },
    Verb {
        names: &["image", "columnspace", "colspace"],
        parameters: "A",
        summary: "A basis of the column space, in rows",
        example: ("image([[1, 2], [3, 6]])", "[[1, 3]]"),
        run: image,
    },
    Verb {
        names: &["transpose", "tran"],
        parameters: "A",
        summary: "The transpose; a flat vector stays as it is",
        example: ("transpose([[1, 2], [3, 4]])", "[[1, 3], [2, 4]]"),
        run: transpose,
    },
    Verb {
        names: &["trace", "tr"],
        parameters: "A",
        summary: "The sum of the diagonal",
        example: ("trace([[1, 2], [3, 4]])", "5"),
        run: |call| Ok(matrix(call, 0)?.trace()?.into()),
    },
    Verb {
        names: &["dim", "shape"],
        parameters: "A",
        summary: "The numbers of rows and columns",
        example: ("dim([[1, 2, 3], [4, 5, 6]])", "[2, 3]"),
        run: shape,
    },
    Verb {
        names: &["idn", "eye", "identity", "IdentityMatrix"],
        parameters: "n",
        summary: "The identity matrix",
        example: ("idn(2)", "[[1, 0], [0, 1]]"),
        run: |call| Ok(Matrix::identity(side(call, 0)?).into()),
    },
    Verb {
        names: &["diag", "DiagonalMatrix"],
        parameters: "entries...",
        summary: "The diagonal matrix with these entries, or the diagonal of a matrix",
        example: ("diag(1, 2)", "[[1, 0], [0, 2]]"),
        run: diagonal,
    },
    Verb {
        names: &["matrix"],
        parameters: "rows | height, width, entries",
        summary: "A matrix from its rows, or from a function of the row and column, which count from 0",
        example: ("matrix(2, 2, (j, k) -> j + k)", "[[0, 1], [1, 2]]"),
        run: build,
    },
    Verb {
        names: &["matpow", "matrix_power"],
        parameters: "A, n",
        summary: "A power, which may be symbolic",
        example: ("matpow([[1, 1], [0, 1]], n)", "[[1, n], [0, 1]]"),
        run: |call| matrix_power(&call.value(0)?, &call.scalar(1)?),
    },
    Verb {
        names: &["expm", "MatrixExp"],
        parameters: "A",
        summary: "The matrix exponential",
        example: ("expm([[0, t], [0, 0]])", "[[1, t], [0, 1]]"),
        run: |call| matrix_exp(&call.value(0)?),
    },
    Verb {
        names: &["lsq", "lstsq", "least_squares"],
        parameters: "A, b",
        summary: "The shortest x that minimises the length of A*x - b",
        example: ("lsq([[1], [1]], [1, 3])", "[2]"),
        run: |call| matrix_product(&matrix(call, 0)?.pseudo_inverse()?.into(), &call.value(1)?),
    },
    Verb {
        names: &["norm", "l2norm"],
        parameters: "A, p?",
        summary: "The Euclidean or Frobenius norm, or the p-norm; for a matrix p is 1, 2 or inf",
        example: ("norm([3, 4])", "5"),
        run: norm,
    },
    Verb {
        names: &["l1norm"],
        parameters: "A",
        summary: "The sum of sizes; for a matrix the largest column sum",
        example: ("l1norm([3, -4])", "7"),
        run: |call| Ok(p_norm(&call.value(0)?, &Expr::one())?.into()),
    },
    Verb {
        names: &["linfnorm", "maxnorm"],
        parameters: "A",
        summary: "The largest size; for a matrix the largest row sum",
        example: ("linfnorm([3, -4])", "4"),
        run: |call| Ok(p_norm(&call.value(0)?, &Expr::infinity())?.into()),
    },
    Verb {
        names: &["cond", "condition_number"],
        parameters: "A, p?",
        summary: "The condition number in the 1-norm, or in the norm p",
        example: ("cond([[1, 0], [0, 4]])", "4"),
        run: condition_number,
    },
    Verb {
        names: &["normalize", "unit_vector"],
        parameters: "v",
        summary: "The vector scaled to length 1",
        example: ("normalize([3, 4])", "[3/5, 4/5]"),
        run: |call| Ok(axiom_algebra::unit_vector(&vector(&call.value(0)?)?)?.into()),
    },
    Verb {
        names: &["gramschmidt", "orthonormalize"],
        parameters: "vectors",
        summary: "An orthonormal basis of the span of the rows",
        example: ("gramschmidt([[2, 0], [1, 1]])", "[[1, 0], [0, 1]]"),
        run: |call| Ok(matrix(call, 0)?.transpose().qr()?.0.transpose().into()),
    },
];

impl From<Matrix> for Value {
    fn from(matrix: Matrix) -> Self {
        matrix.rows().to_vec().into()
    }
}

pub(super) fn as_matrix(value: &Value) -> Result<Matrix> {
    let rows = value
        .items()
        .and_then(|rows| rows.iter().map(Value::scalars).collect::<Result<Vec<_>>>());
    Matrix::new(rows.map_err(|_| value.expected("a matrix, as a list of rows"))?)
}

pub(super) fn matrix(call: &mut Call, index: usize) -> Result<Matrix> {
    let (matrix, limit) = (
        as_matrix(&call.value(index)?)?,
        call.evaluator.options.limits.matrix_side,
    );
    match matrix.height().max(matrix.width()) {
        side if side > limit => Err(Error::limit(format!(
            "the matrix has a side of {side}; the limit is {limit}"
        ))),
        _ => Ok(matrix.map(axiom_algebra::exact)),
    }
}

/// A flat list, or a matrix of one row or one column.
pub(super) fn vector(value: &Value) -> Result<Vec<Expr>> {
    let thin = || {
        as_matrix(value)
            .ok()
            .filter(|matrix| matrix.width() == 1 || matrix.height() == 1)
    };
    value.scalars().or_else(|_| {
        thin()
            .map(|matrix| matrix.rows().concat())
            .ok_or_else(|| value.expected("a vector"))
    })
}

fn side(call: &mut Call, index: usize) -> Result<usize> {
    match call.natural(index, call.evaluator.options.limits.matrix_side as u64)? {
        0 => Err(call.wrong(index, "at least 1")),
        side => Ok(side as usize),
    }
}

/// The product of two matrices, of a matrix and a vector in either order, or the dot product of two vectors.
pub fn matrix_product(left: &Value, right: &Value) -> Result<Value> {
    let row = |entries: Vec<Expr>| Matrix::new(vec![entries]);
    Ok(match (left.scalars(), right.scalars()) {
        (Ok(a), Ok(b)) if a.len() == b.len() => dot(&a, &b).into(),
        (Ok(a), Ok(b)) => {
            return Err(Error::bad_argument(format!(
                "the vectors differ in length: {} and {}",
                a.len(),
                b.len()
            )));
        }
        (Ok(a), _) => row(a)?.times(&as_matrix(right)?)?.rows().concat().into(),
        (_, Ok(b)) => as_matrix(left)?
            .times(&row(b)?.transpose())?
            .rows()
            .concat()
            .into(),
        _ => as_matrix(left)?.times(&as_matrix(right)?)?.into(),
    })
}

pub fn matrix_power(base: &Value, exponent: &Expr) -> Result<Value> {
    Ok(as_matrix(base)?.pow(exponent)?.into())
}

/// A variable that multiplies every entry is taken out first, so that the eigenvalues are numbers.
pub fn matrix_exp(value: &Value) -> Result<Value> {
    let matrix = as_matrix(value)?;
    let divides = |time: &Expr| {
        time.is_real()
            && matrix
                .rows()
                .iter()
                .flatten()
                .all(|entry| (entry / time).is_free_of(time))
    };
    let time = axiom_core::mul(value.symbols().into_iter().filter(divides));
    Ok(matrix.map(|entry| entry / &time).exp(&time)?.into())
}

fn inverse(call: &mut Call) -> Result<Value> {
    if let Ok(number) = call.value(0)?.scalar() {
        return Ok(axiom_algebra::checked_power(number, &Expr::int(-1))?.into());
    }
    let matrix = matrix(call, 0)?;
    let inverse = matrix.inverse()?;
    let probe: Vec<Expr> = (0..matrix.width() as i64)
        .map(|index| Expr::int(index * index + 1))
        .collect();
    if !inverse
        .apply(&matrix.apply(&probe))
        .iter()
        .zip(&probe)
        .all(|(back, own)| axiom_algebra::agree_at_samples(back, own))
    {
        return Err(Error::unsolved("the inverse failed its check"));
    }
    notes::checked("the inverse undoes the matrix on a test vector");
    Ok(inverse.into())
}

fn adjugate(call: &mut Call) -> Result<Value> {
    // By Cayley and Hamilton it is a polynomial in the matrix, which holds for a singular one too.
    let matrix = matrix(call, 0)?;
    let (side, mut total) = (matrix.side()?, matrix.map(|_| Expr::zero()));
    for coefficient in matrix.characteristic()?[1..].iter().rev() {
        let product = total.times(&matrix)?;
        total = Matrix::from_fn(side, side, |row, column| {
            &product[row][column] + coefficient * i64::from(row == column)
        });
    }
    Ok(total
        .map(|entry| simplify(&(entry * pow(-1, side as i64 + 1))))
        .into())
}

fn image(call: &mut Call) -> Result<Value> {
    let matrix = matrix(call, 0)?;
    let columns = matrix.transpose();
    Ok(Value::list(
        matrix
            .echelon()?
            .1
            .into_iter()
            .map(|column| columns[column].to_vec()),
    ))
}

fn transpose(call: &mut Call) -> Result<Value> {
    let value = call.value(0)?;
    if value.scalars().is_ok() {
        Ok(value)
    } else {
        Ok(as_matrix(&value)?.transpose().into())
    }
}

fn shape(call: &mut Call) -> Result<Value> {
    let value = call.value(0)?;
    Ok(match as_matrix(&value) {
        Ok(matrix) => vec![matrix.height() as i64, matrix.width() as i64].into(),
        Err(_) => (value.items()?.len() as i64).into(),
    })
}

fn diagonal(call: &mut Call) -> Result<Value> {
    let entries = Value::list(call.spread()?);
    match (
        as_matrix(&entries),
        call.evaluator.options.limits.matrix_side,
    ) {
        (Ok(matrix), _) => Ok(Value::list(
            (0..matrix.height().min(matrix.width())).map(|index| &matrix[index][index]),
        )),
        (_, limit) if (1..=limit).contains(&entries.items()?.len()) => {
            Ok(Matrix::diagonal(&entries.scalars()?).into())
        }
        (_, limit) => Err(Error::bad_argument(format!(
            "a diagonal needs from 1 to {limit} entries"
        ))),
    }
}

fn build(call: &mut Call) -> Result<Value> {
    if call.count() == 1 {
        let value = call.value(0)?;
        return if value.scalars().is_ok() {
            Ok(value)
        } else {
            Ok(matrix(call, 0)?.into())
        };
    }
    let (height, width, source) = (side(call, 0)?, side(call, 1)?, call.value(2)?);
    let mut entry = |row: usize, column: usize| match &source {
        Value::Function(function) => call
            .evaluator
            .invoke(function, vec![(row as i64).into(), (column as i64).into()]),
        Value::List(items) if items.len() == height * width => {
            Ok(items[row * width + column].clone())
        }
        _ => source.scalar().map(Value::from),
    };
    let rows = (0..height).map(|row| {
        (0..width)
            .map(|column| entry(row, column))
            .collect::<Result<Vec<_>>>()
    });
    Ok(rows.collect::<Result<Vec<_>>>()?.into())
}

fn norm(call: &mut Call) -> Result<Value> {
    let value = call.value(0)?;
    if call.count() > 1 {
        return Ok(p_norm(&value, &call.scalar(1)?)?.into());
    }
    let mut entries = Vec::new();
    value.for_each_expr(&mut |entry| entries.push(entry.clone()));
    Ok(length(&entries).into())
}

fn p_norm(value: &Value, p: &Expr) -> Result<Expr> {
    let largest = |sizes: Vec<Expr>| axiom_algebra::refine(&axiom_core::call(Func::Max, sizes));
    let sums = |matrix: Matrix| {
        largest(
            matrix
                .rows()
                .iter()
                .map(|row| add(row.iter().map(abs)))
                .collect(),
        )
    };
    match value.scalars() {
        Ok(entries) if entries.is_empty() => Ok(Expr::zero()),
        Ok(entries) if p.is_infinite() && p.is_positive() => {
            largest(entries.iter().map(abs).collect())
        }
        Ok(entries) if p.is_positive() => Ok(simplify(&pow(
            add(entries.iter().map(|entry| pow(abs(entry), p))),
            pow(p, -1),
        ))),
        Err(_) if *p == 1 => sums(as_matrix(value)?.transpose()),
        Err(_) if *p == 2 => largest(as_matrix(value)?.singular_values()?),
        Err(_) if p.is_infinite() && p.is_positive() => sums(as_matrix(value)?),
        _ => Err(Error::bad_argument(
            "p must be positive, and for a matrix 1, 2 or inf",
        )),
    }
}

fn condition_number(call: &mut Call) -> Result<Value> {
    let given = call
        .arguments
        .get(1)
        .map(|node| node.as_equation().map_or(*node, |(_, value)| value));
    let p = given.map_or_else(|| Ok(Expr::one()), |node| call.evaluator.scalar(node))?;
    let matrix = matrix(call, 0)?;
    if matrix.echelon()?.1.len() < matrix.side()? {
        return Ok(Expr::infinity().into());
    }
    Ok(simplify(&(p_norm(&matrix.inverse()?.into(), &p)? * p_norm(&matrix.into(), &p)?)).into())
}
