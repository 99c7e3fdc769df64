//! Verbs on matrices and vectors. A matrix is a list of rows.

use axiom_algebra::Matrix;
use axiom_algebra::{checked_power, length, unit_vector, vector_norm};
use axiom_core::{Error, Expr, Result};
use axiom_eval::verb::{Argument, Given, Rest, Spread, Word};
use axiom_eval::{Call, Value, Verb, form, operators};
use axiom_matrices::large;
use rug::Integer;

use super::decompositions::numerically;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["det", "determinant"],
        summary: "The determinant",
        example: ("det([[1, 2], [3, 4]])", "-2"),
        forms: &[form!(|matrix: Matrix| matrix.determinant()?)],
    },
    Verb {
        names: &["inv", "inverse"],
        summary: "The inverse",
        example: ("inv([[2, 1], [1, 1]])", "[[1, -1], [-1, 2]]"),
        forms: &[form!(|call, matrix: Value| match matrix.scalar() {
            Ok(number) => Value::from(checked_power(number, &Expr::int(-1))?),
            Err(_) => call.matrix(&matrix)?.checked_inverse()?.into(),
        })],
    },
    Verb {
        names: &["pinv", "PseudoInverse"],
        summary: "The Moore-Penrose pseudo-inverse",
        example: ("pinv([[1, 1]])", "[[1/2], [1/2]]"),
        forms: &[form!(|matrix: Matrix| matrix.pseudo_inverse()?)],
    },
    Verb {
        names: &["adjugate", "adj"],
        summary: "The transposed matrix of cofactors",
        example: ("adjugate([[1, 2], [3, 4]])", "[[4, -2], [-3, 1]]"),
        forms: &[form!(|matrix: Matrix| matrix.adjugate()?)],
    },
    Verb {
        names: &["rref", "RowReduce"],
        summary: "The reduced row echelon form",
        example: ("rref([[1, 2], [2, 4]])", "[[1, 2], [0, 0]]"),
        forms: &[form!(|matrix: Matrix| matrix.echelon()?.0)],
    },
    Verb {
        names: &["rank", "matrix_rank"],
        summary: "The rank",
        example: ("rank([[1, 2], [2, 4]])", "1"),
        forms: &[form!(|matrix: Matrix| matrix.rank()?)],
    },
    Verb {
        names: &["ker", "kernel", "nullspace"],
        summary: "A basis of the null space, in rows",
        example: ("ker([[1, 2], [2, 4]])", "[[-2, 1]]"),
        forms: &[form!(|matrix: Matrix| matrix.kernel()?)],
    },
    Verb {
        names: &["image", "columnspace", "colspace"],
        summary: "A basis of the column space, in rows",
        example: ("image([[1, 2], [3, 6]])", "[[1, 3]]"),
        forms: &[form!(|matrix: Matrix| matrix.image()?)],
    },
    Verb {
        names: &["transpose", "tran"],
        summary: "The transpose; a flat vector stays as it is",
        example: ("transpose([[1, 2], [3, 4]])", "[[1, 3], [2, 4]]"),
        forms: &[form!(|matrix: Value| if matrix.scalars().is_ok() {
            matrix
        } else {
            matrix.matrix()?.transpose().into()
        })],
    },
    Verb {
        names: &["trace", "tr"],
        summary: "The sum of the diagonal",
        example: ("trace([[1, 2], [3, 4]])", "5"),
        forms: &[form!(|matrix: Matrix| matrix.trace()?)],
    },
    Verb {
        names: &["dim", "shape"],
        summary: "The numbers of rows and columns",
        example: ("dim([[1, 2, 3], [4, 5, 6]])", "[2, 3]"),
        forms: &[form!(|array: Value| match array.matrix() {
            Ok(matrix) => Value::list([matrix.height(), matrix.width()]),
            Err(_) => array.items()?.len().into(),
        })],
    },
    Verb {
        names: &["idn", "eye", "identity", "IdentityMatrix"],
        summary: "The identity matrix",
        example: ("idn(2)", "[[1, 0], [0, 1]]"),
        forms: &[form!(|n: Side| Matrix::identity(n.0))],
    },
    Verb {
        names: &["diag", "DiagonalMatrix"],
        summary: "The diagonal matrix with these entries, or the diagonal of a matrix",
        example: ("diag(1, 2)", "[[1, 0], [0, 2]]"),
        forms: &[form!(|call, entries: Spread| diagonal(
            call,
            &entries.0.into()
        )?)],
    },
    Verb {
        names: &["matrix"],
        summary: "A matrix from its rows, or from a function of the row and column, which \
            count from 0",
        example: ("matrix(2, 2, (j, k) -> j + k)", "[[0, 1], [1, 2]]"),
        forms: &[
            form!(|call, rows: Value| if rows.scalars().is_ok() {
                rows
            } else {
                call.matrix(&rows)?.into()
            }),
            form!(|call, height: Side, width: Side, entries: Value| build(
                call, height.0, width.0, &entries
            )?),
        ],
    },
    Verb {
        names: &["matpow", "matrix_power"],
        summary: "A power, which may be symbolic",
        example: ("matpow([[1, 1], [0, 1]], n)", "[[1, n], [0, 1]]"),
        forms: &[form!(|matrix: Value, n: Expr| function_of(
            &matrix,
            |matrix| matrix.pow(&n)
        )?)],
    },
    Verb {
        names: &["expm", "MatrixExp"],
        summary: "The matrix exponential",
        example: ("expm([[0, t], [0, 0]])", "[[1, t], [0, 1]]"),
        forms: &[form!(|call, matrix: Value| function_of(
            &matrix,
            |matrix| {
                numerically(call, matrix, large::exponential)
                    .map_or_else(|| matrix.exponential(), Ok)
            }
        )?)],
    },
    Verb {
        names: &["kron", "kronecker_product"],
        summary: "The Kronecker product of two or more matrices, or of flat vectors",
        example: ("kron([[1, 2]], [[1], [3]])", "[[1, 2], [3, 6]]"),
        forms: &[form!(|call, a: Value, b: Value, more: Rest<Value>| {
            kronecker(call, [vec![a, b], more.0].concat())?
        })],
    },
    Verb {
        names: &["MatrixSymbol"],
        summary: "A symbol for any real matrix of this size; assume([A, B], matrix) makes square \
            ones, and so do symmetric and orthogonal",
        example: (
            "A = MatrixSymbol(\"A\", n, n); diff(trace(A*A), A)",
            "2*transpose(A)",
        ),
        forms: &[form!(|name: Word, rows: Expr, columns: Expr| {
            let hint = format!("write M = MatrixSymbol(\"M\", {rows}, {columns}) first");
            Err::<Value, _>(
                Error::bad_argument(format!(
                    "the matrix symbol `{}` needs a statement of its own",
                    name.0.escape_debug()
                ))
                .with_hint(hint),
            )?
        })],
    },
    Verb {
        names: &["lsq", "lstsq", "least_squares"],
        summary: "The shortest x that minimises the length of A*x - b",
        example: ("lsq([[1], [1]], [1, 3])", "[2]"),
        forms: &[form!(|matrix: Matrix, b: Value| operators::matrix_product(
            &matrix.pseudo_inverse()?.into(),
            &b
        )?)],
    },
    Verb {
        names: &["norm", "l2norm"],
        summary: "The Euclidean or Frobenius norm, or the p-norm; for a matrix p is 1, 2 or inf",
        example: ("norm([3, 4])", "5"),
        forms: &[form!(|array: Value, p: Option<Expr>| match p {
            Some(p) => norm(&array, &p)?,
            None => frobenius_norm(&array)?,
        })],
    },
    Verb {
        names: &["l1norm"],
        summary: "The sum of sizes; for a matrix the largest column sum",
        example: ("l1norm([3, -4])", "7"),
        forms: &[form!(|array: Value| norm(&array, &Expr::one())?)],
    },
    Verb {
        names: &["linfnorm", "maxnorm"],
        summary: "The largest size; for a matrix the largest row sum",
        example: ("linfnorm([3, -4])", "4"),
        forms: &[form!(|array: Value| norm(&array, &Expr::infinity())?)],
    },
    Verb {
        names: &["cond", "condition_number"],
        summary: "The condition number in the 1-norm, or in the norm p",
        example: ("cond([[1, 0], [0, 4]])", "4"),
        forms: &[form!(
            |matrix: Matrix, #[keyword(p, ord, norm)] p: Option<Expr>| matrix
                .condition_number(&p.unwrap_or_else(Expr::one))?
        )],
    },
    Verb {
        names: &["normalize", "unit_vector"],
        summary: "The vector scaled to length 1",
        example: ("normalize([3, 4])", "[3/5, 4/5]"),
        forms: &[form!(|v: Value| unit_vector(&v.vector()?)?)],
    },
    Verb {
        names: &["gramschmidt", "orthonormalize"],
        summary: "An orthonormal basis of the span of the rows",
        example: ("gramschmidt([[2, 0], [1, 1]])", "[[1, 0], [0, 1]]"),
        forms: &[form!(|vectors: Matrix| vectors
            .transpose()
            .qr()?
            .0
            .transpose())],
    },
];

/// A number of rows or columns.
struct Side(usize);

impl<'a> Argument<'a> for Side {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let whole = Integer::read(call, given)?;
        match call.natural(
            given.position,
            &whole,
            call.options().limits.matrix_side as u64,
        )? {
            0 => Err(call.wrong(given.position, "at least 1")),
            side => Ok(Self(side as usize)),
        }
    }
}

/// A function of a matrix has another form where eigenvalues meet.
fn function_of(matrix: &Value, function: impl Fn(&Matrix) -> Result<Matrix>) -> Result<Value> {
    let result = function(&matrix.matrix()?)?.into();
    super::rewriting::note_new_poles(matrix, &result, None);
    Ok(result)
}

/// Flat vectors count as rows, and give a flat vector.
fn kronecker(call: &Call, factors: Vec<Value>) -> Result<Value> {
    let mut product = Matrix::identity(1);
    for factor in &factors {
        let factor = factor
            .scalars()
            .map_or_else(|_| call.matrix(factor), |row| Matrix::new(vec![row]))?;
        product = axiom_matrices::kronecker(&product, &factor);
    }
    let are_flat = factors.iter().all(|factor| factor.scalars().is_ok());
    Ok(if are_flat {
        product[0].to_vec().into()
    } else {
        product.into()
    })
}

fn diagonal(call: &Call, entries: &Value) -> Result<Value> {
    if let Ok(matrix) = entries.matrix() {
        return Ok(Value::list(
            (0..matrix.height().min(matrix.width())).map(|index| &matrix[index][index]),
        ));
    }
    let limit = call.options().limits.matrix_side;
    if !(1..=limit).contains(&entries.items()?.len()) {
        return Err(Error::bad_argument(format!(
            "a diagonal needs from 1 to {limit} entries"
        )));
    }
    Ok(Matrix::diagonal(&entries.scalars()?).into())
}

/// `source` is a function of the row and column, a list of all the entries, or the one entry.
fn build(call: &mut Call, height: usize, width: usize, source: &Value) -> Result<Vec<Vec<Value>>> {
    let mut entry = |row: usize, column: usize| match source {
        Value::Function(function) => call
            .evaluator
            .invoke(function, vec![row.into(), column.into()]),
        Value::List(items) if items.len() == height * width => {
            Ok(items[row * width + column].clone())
        }
        _ => source.scalar().map(Value::from),
    };
    (0..height)
        .map(|row| (0..width).map(|column| entry(row, column)).collect())
        .collect()
}

fn frobenius_norm(array: &Value) -> Result<Expr> {
    fn entries(array: &Value) -> Result<Vec<Expr>> {
        match array.items() {
            Ok(items) => Ok(items
                .iter()
                .map(entries)
                .collect::<Result<Vec<_>>>()?
                .concat()),
            Err(_) => Ok(vec![array.scalar()?.clone()]),
        }
    }
    Ok(length(&entries(array)?))
}

fn norm(array: &Value, p: &Expr) -> Result<Expr> {
    match array.scalars() {
        Ok(entries) => vector_norm(&entries, p),
        Err(_) => array.matrix()?.norm(p),
    }
}
