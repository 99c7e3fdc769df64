//! Verbs for eigenvalues and for the factorisations of a matrix.

use axiom_algebra::Matrix;
use axiom_core::{Error, Expr, Result, add, notes, pow};

use super::matrices::matrix;
use crate::value::{Report, Value};
use crate::verbs::{Call, Verb};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["charpoly", "pcar", "characteristic_polynomial"],
        parameters: "A, x?",
        summary: "The characteristic polynomial det(x*I - A)",
        example: ("charpoly([[1, 4], [2, 3]], x)", "x^2 - 4*x - 5"),
        run: |call| polynomial(call, Matrix::characteristic),
    },
    Verb {
        names: &["pmin", "minpoly", "minimal_polynomial"],
        parameters: "A, x?",
        summary: "The minimal polynomial of a matrix",
        example: ("pmin([[3, 0], [0, 3]], x)", "x - 3"),
        run: |call| polynomial(call, Matrix::minimal_polynomial),
    },
    Verb {
        names: &["eigenvals", "eigenvalues", "eigvals", "eig"],
        parameters: "A",
        summary: "The eigenvalues, repeated by multiplicity",
        example: ("eigenvals([[1, 4], [2, 3]])", "[-1, 5]"),
        run: eigenvalues,
    },
    Verb {
        names: &["eigenvects", "eigenvectors", "eigvecs"],
        parameters: "A",
        summary: "Independent eigenvectors, in columns, in the order of the eigenvalues",
        example: ("eigenvects([[1, 4], [2, 3]])", "[[-2, 1], [1, 1]]"),
        run: eigenvectors,
    },
    Verb {
        names: &["jordan", "jordan_form", "diagonalize"],
        parameters: "A",
        summary: "[P, J] with A = P*J*inv(P) and J in Jordan form",
        example: ("jordan([[2, 1], [0, 2]])[1]", "[[2, 1], [0, 2]]"),
        run: jordan,
    },
    Verb {
        names: &["lu"],
        parameters: "A",
        summary: "[p, L, U]: row k of L*U is row p[k] of A",
        example: ("lu([[2, 1], [4, 5]])[2]", "[[2, 1], [0, 3]]"),
        run: lu,
    },
    Verb {
        names: &["qr"],
        parameters: "A",
        summary: "[Q, R] with orthonormal columns in Q",
        example: ("qr([[3, 1], [4, 2]])[1]", "[[5, 11/5], [0, 2/5]]"),
        run: qr,
    },
    Verb {
        names: &["cholesky"],
        parameters: "A",
        summary: "The lower triangular L with A = L*transpose(L)",
        example: ("cholesky([[4, 2], [2, 2]])", "[[2, 0], [1, 1]]"),
        run: cholesky,
    },
    Verb {
        names: &["svd"],
        parameters: "A",
        summary: "[U, s, V] with A = U*diag(s)*transpose(V), and s falling",
        example: ("svd([[3, 0], [0, -4]])[1]", "[4, 3]"),
        run: svd,
    },
    Verb {
        names: &["singular_values", "svdvals"],
        parameters: "A",
        summary: "The singular values, falling",
        example: ("singular_values([[3, 0], [0, -4]])", "[4, 3]"),
        run: |call| Ok(matrix(call, 0)?.singular_values()?.into()),
    },
];

fn polynomial(call: &mut Call, coefficients: fn(&Matrix) -> Result<Vec<Expr>>) -> Result<Value> {
    let x = if call.count() > 1 {
        call.scalar(1)?
    } else {
        call.evaluator.symbol("x")
    };
    let matrix = matrix(call, 0)?;
    if call.count() == 1
        && matrix
            .rows()
            .iter()
            .flatten()
            .any(|entry| entry.contains(&x))
    {
        return Err(Error::bad_argument(
            "the matrix holds x, so name another variable",
        ));
    }
    Ok(add(coefficients(&matrix)?
        .iter()
        .zip(0i64..)
        .map(|(coefficient, k)| coefficient * pow(&x, k)))
    .into())
}

fn eigenvalues(call: &mut Call) -> Result<Value> {
    Ok(Value::list(
        matrix(call, 0)?
            .eigenvalues()?
            .into_iter()
            .flat_map(|(value, times)| vec![value; times as usize]),
    ))
}

fn eigenvectors(call: &mut Call) -> Result<Value> {
    let matrix = matrix(call, 0)?;
    let spaces = matrix.eigenspaces()?.into_iter();
    let (values, vectors): (Vec<_>, Vec<_>) = spaces
        .flat_map(|(value, _, basis)| basis.into_iter().map(move |v| (value.clone(), v)))
        .unzip();
    if vectors.len() < matrix.height() {
        notes::warn(
            "the matrix cannot be diagonalised, so there are fewer eigenvectors than rows; jordan gives a full basis",
        );
    }
    Ok(Report::new(Matrix::new(vectors)?.transpose())
        .with("eigenvalues", values)
        .into())
}

/// Fails unless the two products agree, entry by entry.
fn multiply_back(left: &Matrix, right: &Matrix) -> Result<()> {
    let mut entries = left
        .rows()
        .iter()
        .flatten()
        .zip(right.rows().iter().flatten());
    if !entries.all(|(a, b)| a == b || axiom_algebra::agree_at_samples(a, b)) {
        return Err(Error::unsolved("the decomposition failed its check"));
    }
    notes::checked("the factors multiply back, by interval arithmetic");
    Ok(())
}

/// A product that is only to be enclosed, so its entries are not tidied.
fn raw_product(left: &Matrix, right: &Matrix) -> Matrix {
    Matrix::from_fn(left.height(), right.width(), |row, column| {
        add((0..left.width()).map(|k| &left[row][k] * &right[k][column]))
    })
}

fn jordan(call: &mut Call) -> Result<Value> {
    let matrix = matrix(call, 0)?;
    let (basis, form) = matrix.jordan()?;
    multiply_back(&raw_product(&matrix, &basis), &raw_product(&basis, &form))?;
    Ok(vec![basis, form].into())
}

fn lu(call: &mut Call) -> Result<Value> {
    let matrix = matrix(call, 0)?;
    let (order, lower, upper) = matrix.lu()?;
    multiply_back(
        &Matrix::new(order.iter().map(|&row| matrix[row].to_vec()).collect())?,
        &raw_product(&lower, &upper),
    )?;
    Ok(vec![
        Value::list(order.into_iter().map(|row| row as i64)),
        lower.into(),
        upper.into(),
    ]
    .into())
}

fn qr(call: &mut Call) -> Result<Value> {
    let matrix = matrix(call, 0)?;
    let (q, r) = matrix.qr()?;
    multiply_back(&matrix, &raw_product(&q, &r))?;
    Ok(vec![q, r].into())
}

fn cholesky(call: &mut Call) -> Result<Value> {
    let matrix = matrix(call, 0)?;
    let lower = matrix.cholesky()?;
    if matrix.rows().iter().flatten().all(Expr::is_constant) {
        multiply_back(&matrix, &raw_product(&lower, &lower.adjoint()))?;
    }
    Ok(lower.into())
}

fn svd(call: &mut Call) -> Result<Value> {
    let matrix = matrix(call, 0)?;
    let (u, values, v) = matrix.svd()?;
    multiply_back(
        &raw_product(&matrix, &v),
        &raw_product(&u, &Matrix::diagonal(&values)),
    )?;
    Ok(
        Report::new(vec![u.into(), Value::from(values.clone()), v.into()])
            .with("singular_values", values)
            .into(),
    )
}
