//! Verbs for eigenvalues and for the factorisations of a matrix.

use axiom_algebra::Matrix;
use axiom_core::{Error, Expr, Result, add, notes, pow};
use axiom_eval::{Call, Domain, Report, Value, Verb, form};
use axiom_matrices::{large, pencil_eigenspaces};

/// Up to this side, values alone are quicker as the roots of the characteristic polynomial.
const LARGEST_BY_ROOTS: usize = 12;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["charpoly", "pcar", "characteristic_polynomial"],
        summary: "The characteristic polynomial det(x*I - A)",
        example: ("charpoly([[1, 4], [2, 3]], x)", "x^2 - 4*x - 5"),
        forms: &[form!(|call, matrix: Matrix, x: Option<Expr>| polynomial(
            call,
            &matrix,
            x,
            Matrix::characteristic
        )?)],
    },
    Verb {
        names: &["pmin", "minpoly", "minimal_polynomial"],
        summary: "The minimal polynomial of a matrix, or of an algebraic number",
        example: ("minpoly(sqrt(2) + sqrt(3), x)", "x^4 - 10*x^2 + 1"),
        forms: &[form!(|call, matrix: Value, x: Option<Expr>| minimal(
            call, matrix, x
        )?)],
    },
    Verb {
        names: &["eigenvals", "eigenvalues", "eigvals", "eig"],
        summary: "The eigenvalues, repeated by multiplicity; with b, those of matrix*v = x*b*v",
        example: ("eigenvals([[1, 4], [2, 3]])", "[-1, 5]"),
        forms: &[form!(|call, matrix: Matrix, b: Option<Matrix>| {
            let is_large = matrix.height() > LARGEST_BY_ROOTS;
            let spaces = match b {
                Some(b) => Some(pencil_eigenspaces(&matrix, &b)?),
                None => numerically(call, &matrix, |matrix| {
                    is_large.then(|| large::eigenspaces(matrix))?
                }),
            };
            let values = match spaces {
                Some(spaces) => spaces
                    .into_iter()
                    .map(|(value, times, _)| (value, times))
                    .collect(),
                None => matrix.eigenvalues()?,
            };
            Value::list(
                values
                    .into_iter()
                    .flat_map(|(value, times)| vec![value; times as usize]),
            )
        })],
    },
    Verb {
        names: &["eigenvects", "eigenvectors", "eigvecs"],
        summary: "Independent eigenvectors, in columns, in the order of the eigenvalues",
        example: ("eigenvects([[1, 4], [2, 3]])", "[[-2, 1], [1, 1]]"),
        forms: &[form!(|call, matrix: Matrix, b: Option<Matrix>| {
            eigenvectors(call, &matrix, b)?
        })],
    },
    Verb {
        names: &["jordan", "jordan_form", "diagonalize"],
        summary: "[P, J] with A = P*J*inv(P) and J in Jordan form",
        example: ("jordan([[2, 1], [0, 2]])[1]", "[[2, 1], [0, 2]]"),
        forms: &[form!(|call, matrix: Matrix| {
            let is_large = matrix.height() > LARGEST_BY_ROOTS;
            let found = numerically(call, &matrix, |matrix| {
                is_large.then(|| large::diagonalized(matrix))?
            });
            Value::list(<[Matrix; 2]>::from(
                found.map_or_else(|| matrix.checked_jordan(), Ok)?,
            ))
        })],
    },
    Verb {
        names: &["lu"],
        summary: "[p, L, U]: row k of L*U is row p[k] of A",
        example: ("lu([[2, 1], [4, 5]])[2]", "[[2, 1], [0, 3]]"),
        forms: &[form!(|matrix: Matrix| {
            let (order, lower, upper) = matrix.checked_lu()?;
            vec![Value::list(order), lower.into(), upper.into()]
        })],
    },
    Verb {
        names: &["qr"],
        summary: "[Q, R] with orthonormal columns in Q",
        example: ("qr([[3, 1], [4, 2]])[1]", "[[5, 11/5], [0, 2/5]]"),
        forms: &[form!(|matrix: Matrix| Value::list(<[Matrix; 2]>::from(
            matrix.checked_qr()?
        )))],
    },
    Verb {
        names: &["cholesky"],
        summary: "The lower triangular L with A = L*transpose(L)",
        example: ("cholesky([[4, 2], [2, 2]])", "[[2, 0], [1, 1]]"),
        forms: &[form!(|matrix: Matrix| matrix.checked_cholesky()?)],
    },
    Verb {
        names: &["svd"],
        summary: "[U, s, V] with A = U*diag(s)*transpose(V), and s falling",
        example: ("svd([[3, 0], [0, -4]])[1]", "[4, 3]"),
        forms: &[form!(|call, matrix: Matrix| {
            let (u, values, v) =
                numerically(call, &matrix, large::svd).map_or_else(|| matrix.checked_svd(), Ok)?;
            let factors = vec![u.into(), Value::from(values.clone()), v.into()];
            Report::new(factors).with("singular_values", values)
        })],
    },
    Verb {
        names: &["singular_values", "svdvals"],
        summary: "The singular values, falling",
        example: ("singular_values([[3, 0], [0, -4]])", "[4, 3]"),
        forms: &[form!(|call, matrix: Matrix| {
            let is_large = matrix.height().min(matrix.width()) > LARGEST_BY_ROOTS;
            numerically(call, &matrix, |matrix| {
                is_large.then(|| large::svd(matrix))?
            })
            .map_or_else(|| matrix.singular_values(), |found| Ok(found.1))?
        })],
    },
];

fn minimal(call: &Call, subject: Value, x: Option<Expr>) -> Result<Expr> {
    let Value::Expr(number) = &subject else {
        return polynomial(call, &call.matrix(&subject)?, x, Matrix::minimal_polynomial);
    };
    if !number.is_constant() {
        return Err(call.wrong(0, "a matrix or an algebraic number"));
    }
    let t = Expr::dummy("x", axiom_core::Facts::COMPLEX);
    let found = axiom_algebra::polynomial::minimal_polynomial(&axiom_algebra::exact(number), &t)?;
    Ok(found.subs(&t, &super::point_or_x(call, x)))
}

fn polynomial(
    call: &Call,
    matrix: &Matrix,
    variable: Option<Expr>,
    coefficients: fn(&Matrix) -> Result<Vec<Expr>>,
) -> Result<Expr> {
    let usual = call.evaluator.symbol("x");
    if variable.is_none()
        && matrix
            .rows()
            .iter()
            .flatten()
            .any(|entry| entry.contains(&usual))
    {
        return Err(Error::bad_argument(
            "the matrix holds x, so name another variable",
        ));
    }
    let x = variable.unwrap_or(usual);
    Ok(add(coefficients(matrix)?
        .iter()
        .zip(0i64..)
        .map(|(coefficient, k)| coefficient * pow(&x, k))))
}

/// The result of a method for large matrices, unless the request wants exact forms or it gives way.
pub(super) fn numerically<T>(
    call: &Call,
    matrix: &Matrix,
    method: impl FnOnce(&Matrix) -> Option<T>,
) -> Option<T> {
    if call.options().domain == Domain::Exact {
        return None;
    }
    notes::tentatively(|| method(matrix))
}

fn eigenvectors(call: &Call, matrix: &Matrix, b: Option<Matrix>) -> Result<Report> {
    let spaces = match b {
        Some(b) => pencil_eigenspaces(matrix, &b)?,
        None => numerically(call, matrix, large::eigenspaces)
            .map_or_else(|| matrix.eigenspaces(), Ok)?,
    };
    let (mut values, mut vectors) = (Vec::new(), Vec::new());
    let count: u32 = spaces.iter().map(|space| space.1).sum();
    for (value, _, basis) in spaces {
        values.extend(vec![value; basis.len()]);
        vectors.extend(basis);
    }
    if vectors.len() < count as usize {
        notes::warn(
            "the matrix cannot be diagonalised, so there are fewer eigenvectors than rows; \
             jordan gives a full basis",
        );
    }
    Ok(Report::new(Matrix::new(vectors)?.transpose()).with("eigenvalues", values))
}
