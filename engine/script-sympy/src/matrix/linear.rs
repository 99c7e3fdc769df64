//! Elimination, decompositions and functions of matrices, by the engine.

use axiom_algebra::Matrix as EngineMatrix;
use axiom_core::{Code, Func};
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::{Grid, grid_of};
use crate::bridge::{Bridge, generic};
use crate::convert;
use crate::rewrite::simplify;
use crate::term::{Term, abs, add, call, pow, sqrt};

/// Runs one of the engine's operations, and returns the bridge that its answer comes back over.
pub fn by_engine<T>(
    grid: &Grid,
    operation: impl FnOnce(&EngineMatrix) -> axiom_core::Result<T>,
) -> Result<(T, Bridge)> {
    let mut bridge = Bridge::new();
    let matrix = grid.lower(&mut bridge)?;
    Ok((generic(|| operation(&matrix))?, bridge))
}

fn transformed(
    grid: &Grid,
    operation: impl FnOnce(&EngineMatrix) -> axiom_core::Result<EngineMatrix>,
) -> Result<Grid> {
    let (matrix, bridge) = by_engine(grid, operation)?;
    Grid::lift(&bridge, &matrix)
}

/// The determinant, multiplied out.
pub fn determinant(grid: &Grid) -> Result<Term> {
    if grid.side()? == 0 {
        return Ok(Term::one());
    }
    let (value, bridge) = by_engine(grid, EngineMatrix::determinant)?;
    Ok(bridge.answer(&value)?)
}

fn inverse(grid: &Grid) -> Result<Grid> {
    grid.side()?;
    transformed(grid, EngineMatrix::checked_inverse).map_err(|error| {
        match determinant(grid).map(|value| value.vanishes()) {
            Ok(Some(true)) => Exception::value_error("Matrix det == 0; not invertible."),
            _ => error,
        }
    })
}

/// A whole power by squaring, and another through the eigenvalues.
pub fn power(grid: &Grid, exponent: &Term) -> Result<Grid> {
    let side = grid.side()?;
    let Some(whole) = exponent.as_integer() else {
        // The formula of a singular matrix fails at small exponents.
        if determinant(grid)?.vanishes() != Some(false) && !exponent.is_positive() {
            return Err(Exception::unsupported(
                "a symbolic power of a singular matrix",
            ));
        }
        let mut bridge = Bridge::new();
        let (matrix, exponent) = (grid.lower(&mut bridge)?, bridge.lower(exponent));
        let (raised, when) = crate::bridge::guarded(|| matrix.pow(&exponent))?;
        crate::calculus::warn_of(&when);
        return Grid::lift(&bridge, &raised);
    };
    let base = if whole < 0 {
        inverse(grid)?
    } else {
        grid.clone()
    };
    let (count, mut result) = (whole.abs(), Grid::identity(side));
    for bit in (0..count.significant_bits()).rev() {
        result = result.times(&result)?;
        if count.get_bit(bit) {
            result = result.times(&base)?;
        }
        if count > 2 {
            result = result.map(Term::expand);
        }
    }
    Ok(result)
}

fn echelon(grid: &Grid) -> Result<(Grid, Vec<usize>)> {
    if grid.entries.is_empty() {
        return Ok((grid.clone(), Vec::new()));
    }
    let ((reduced, pivots), bridge) = by_engine(grid, EngineMatrix::echelon)?;
    let exact = |row, column| Term::int((pivots.get(row) == Some(&column)).into());
    let lifted = Grid::lift(&bridge, &reduced)?;
    let entry = |row, column| {
        if pivots.contains(&column) {
            exact(row, column)
        } else {
            lifted.at(row, column).clone()
        }
    };
    Ok((Grid::from_fn(grid.height, grid.width, entry), pivots))
}

/// A basis of the null space, in which each vector has a 1 for its own free unknown.
pub fn null_space(grid: &Grid) -> Result<Vec<Grid>> {
    let (reduced, pivots) = echelon(grid)?;
    let vector = |free: usize| {
        Grid::from_fn(grid.width, 1, |unknown, _| {
            match pivots.iter().position(|pivot| *pivot == unknown) {
                Some(row) => -reduced.at(row, free),
                None => Term::int((unknown == free).into()),
            }
        })
    };
    Ok((0..grid.width)
        .filter(|column| !pivots.contains(column))
        .map(vector)
        .collect())
}

/// The one solution of `a*x = b`.
fn solve(args: Args) -> Result<Value> {
    let (a, b) = (grid_of(&args[0])?, grid_of(&args[1])?);
    let (reduced, pivots) = echelon(&a.beside(&b)?)?;
    if pivots != (0..a.width).collect::<Vec<_>>() {
        return Err(Exception::value_error("Matrix det == 0; not invertible."));
    }
    Ok(reduced
        .select(&pivots, &(a.width..reduced.width).collect::<Vec<_>>())
        .into())
}

/// The Euclidean or Frobenius norm.
pub fn length(grid: &Grid) -> Term {
    sqrt(add(grid.entries.iter().map(|entry| pow(abs(entry), 2))))
}

fn norm(vm: &mut Vm, args: Args) -> Result<Value> {
    let grid = grid_of(&args[0])?;
    let order = args
        .optional(1)
        .filter(|order| !order.as_str().is_some_and(|name| name.starts_with('f')));
    let Some(order) = order
        .map(|order| convert::expression(vm, order))
        .transpose()?
    else {
        return Ok(length(&grid).into());
    };
    let sizes = grid.map(|entry| abs(entry));
    let largest_row = |sizes: &Grid| call(Func::Max, sizes.rows().map(|row| add(row.to_vec())));
    Ok(match order.as_i64() {
        _ if grid.entries.is_empty() || !order.is_positive() => {
            return Err(Exception::unsupported(format!("the norm of order {order}")));
        }
        _ if grid.height.min(grid.width) == 1 && order.is_infinity() => {
            call(Func::Max, sizes.entries)
        }
        _ if grid.height.min(grid.width) == 1 => pow(
            add(sizes.entries.iter().map(|size| pow(size, &order))),
            pow(&order, -1),
        ),
        _ if order.is_infinity() => largest_row(&sizes),
        Some(1) => largest_row(&sizes.transpose()),
        Some(2) => singular_values(&grid)?.remove(0),
        _ => return Err(Exception::unsupported(format!("the norm of order {order}"))),
    }
    .into())
}

/// One for each column, falling.
fn singular_values(grid: &Grid) -> Result<Vec<Term>> {
    let (values, bridge) = by_engine(grid, EngineMatrix::singular_values)?;
    let mut values = bridge.answers(&values)?;
    values.resize(grid.width, Term::zero());
    Ok(values)
}

/// Gram and Schmidt's method. The vectors must be independent.
pub fn orthogonalize(vectors: &[Grid], normalizes: bool) -> Result<Vec<Grid>> {
    let dot = |a: &Grid, b: &Grid| {
        add(a
            .entries
            .iter()
            .zip(&b.entries)
            .map(|(a, b)| a * call(Func::Conj, [b.clone()])))
    };
    let mut basis: Vec<Grid> = Vec::new();
    for vector in vectors {
        let mut rest = vector.clone();
        for known in &basis {
            let share = dot(vector, known) / dot(known, known);
            rest = rest
                .zip(known, |own, known| own - known * &share)?
                .try_map(|entry| Ok(simplify(entry)?))?;
        }
        if rest
            .entries
            .iter()
            .all(|entry| entry.vanishes() != Some(false))
        {
            return Err(Exception::value_error(
                "GramSchmidt: vector set not linearly independent",
            ));
        }
        basis.push(rest);
    }
    Ok(basis
        .into_iter()
        .map(|vector| {
            if normalizes {
                normalized(&vector)
            } else {
                vector
            }
        })
        .collect())
}

fn normalized(vector: &Grid) -> Grid {
    let length = length(vector);
    if length.is_zero() {
        vector.clone()
    } else {
        vector.map(|entry| entry / &length)
    }
}

fn minor(vm: &mut Vm, args: Args) -> Result<(Grid, i64)> {
    let grid = grid_of(&args[0])?;
    let (row, column) = (
        vm.to_index(&args[1], grid.height)?,
        vm.to_index(&args[2], grid.width)?,
    );
    let without = |count, left_out| (0..count).filter(|at| *at != left_out).collect::<Vec<_>>();
    let sign = if (row + column) % 2 == 0 { 1 } else { -1 };
    Ok((
        grid.select(&without(grid.height, row), &without(grid.width, column)),
        sign,
    ))
}

fn lu(args: Args) -> Result<Value> {
    let ((order, lower, upper), bridge) = by_engine(&grid_of(&args[0])?, EngineMatrix::checked_lu)?;
    // The exchanges that bring the rows into this order, one for each pivot.
    let (mut rows, mut swaps): (Vec<usize>, _) = ((0..order.len()).collect(), Vec::new());
    for (place, wanted) in order.iter().enumerate() {
        if let Some(found) = rows
            .iter()
            .position(|row| row == wanted)
            .filter(|found| *found != place)
        {
            rows.swap(place, found);
            swaps.push(Value::list([place, found]));
        }
    }
    Ok(Value::tuple([
        Grid::lift(&bridge, &lower)?.into(),
        Grid::lift(&bridge, &upper)?.into(),
        Value::from(swaps),
    ]))
}

/// These are functions of the module too.
pub static SHARED: &[Native] = &[
    Native::function("det", "self, method?", |_, args| {
        Ok(determinant(&grid_of(&args[0])?)?.into())
    }),
    Native::function("trace", "self", |_, args| {
        let grid = grid_of(&args[0])?;
        Ok(add((0..grid.side()?).map(|at| grid.at(at, at).clone())).into())
    }),
    Native::function("transpose", "self", |_, args| {
        Ok(grid_of(&args[0])?.transpose().into())
    }),
];

pub static METHODS: &[Native] = &[
    Native::function("inv", "self, method?", |_, args| {
        inverse(&grid_of(&args[0])?).map(Value::from)
    }),
    Native::function("inverse", "self", |_, args| {
        inverse(&grid_of(&args[0])?).map(Value::from)
    }),
    Native::function("inv_mod", "self, m", |_, args| {
        let grid = grid_of(&args[0])?;
        let scale = Term::from(crate::ntheory::inverse(
            &determinant(&grid)?.into(),
            &args[1],
        )?);
        let modulus = Term::from(convert::integer(&args[1])?);
        Ok(transformed(&grid, EngineMatrix::adjugate)?
            .map(|entry| call(Func::Mod, [entry * &scale, modulus.clone()]))
            .into())
    }),
    Native::function("pinv", "self", |_, args| {
        Ok(transformed(&grid_of(&args[0])?, EngineMatrix::pseudo_inverse)?.into())
    }),
    Native::function("adjugate", "self", |_, args| {
        Ok(transformed(&grid_of(&args[0])?, EngineMatrix::adjugate)?.into())
    }),
    Native::function("cofactor_matrix", "self", |_, args| {
        Ok(transformed(&grid_of(&args[0])?, EngineMatrix::adjugate)?
            .transpose()
            .into())
    }),
    Native::function("minor_submatrix", "self, i, j", |vm, args| {
        Ok(minor(vm, args)?.0.into())
    }),
    Native::function("minor", "self, i, j", |vm, args| {
        Ok(determinant(&minor(vm, args)?.0)?.into())
    }),
    Native::function("cofactor", "self, i, j", |vm, args| {
        let (rest, sign) = minor(vm, args)?;
        Ok((determinant(&rest)? * sign).into())
    }),
    Native::function("rank", "self, *, simplify?", |_, args| {
        Ok(echelon(&grid_of(&args[0])?)?.1.len().into())
    }),
    Native::function("rref", "self, *, pivots?, simplify?", |vm, args| {
        let (reduced, pivots) = echelon(&grid_of(&args[0])?)?;
        Ok(if vm.flag(args.keyword("pivots"), true)? {
            Value::tuple([reduced.into(), Value::tuple(pivots)])
        } else {
            reduced.into()
        })
    }),
    Native::function("nullspace", "self, simplify?", |_, args| {
        null_space(&grid_of(&args[0])?).map(Value::list)
    }),
    Native::function("columnspace", "self", |_, args| {
        let grid = grid_of(&args[0])?;
        let rows: Vec<usize> = (0..grid.height).collect();
        Ok(Value::list(
            echelon(&grid)?
                .1
                .into_iter()
                .map(|pivot| grid.select(&rows, &[pivot])),
        ))
    }),
    Native::function("solve", "self, rhs, method?", |_, args| solve(args)),
    Native::function("LUsolve", "self, rhs", |_, args| solve(args)),
    Native::function("gauss_jordan_solve", "self, B", |_, args| {
        let (a, b) = (grid_of(&args[0])?, grid_of(&args[1])?);
        if b.width != 1 {
            return Err(Exception::unsupported(
                "`gauss_jordan_solve` with several right sides",
            ));
        }
        let (reduced, pivots) = echelon(&a.beside(&b)?)?;
        if pivots.contains(&a.width) {
            return Err(Exception::value_error("Linear system has no solution"));
        }
        let kernel = null_space(&a)?;
        let parameters = Grid::from_fn(kernel.len(), 1, |index, _| {
            Term::symbol(&format!("tau{index}"))
        });
        let general = Grid::from_fn(a.width, 1, |unknown, _| {
            let particular = pivots
                .iter()
                .position(|pivot| *pivot == unknown)
                .map(|row| reduced.at(row, a.width).clone());
            add(kernel
                .iter()
                .zip(&parameters.entries)
                .map(|(vector, tau)| &vector.entries[unknown] * tau)
                .chain(particular))
        });
        Ok(Value::tuple([general, parameters]))
    }),
    Native::function("solve_least_squares", "self, rhs", |_, args| {
        let (a, b) = (grid_of(&args[0])?, grid_of(&args[1])?);
        let adjoint = super::adjoint(&a);
        solve(Args::new(&[
            adjoint.times(&a)?.into(),
            adjoint.times(&b)?.into(),
        ]))
    }),
    Native::function("norm", "self, ord?", norm),
    Native::function("normalized", "self", |_, args| {
        Ok(normalized(&grid_of(&args[0])?).into())
    }),
    Native::function("singular_values", "self", |_, args| {
        singular_values(&grid_of(&args[0])?).map(Value::list)
    }),
    Native::function("condition_number", "self", |_, args| {
        let values = singular_values(&grid_of(&args[0])?)?;
        Ok((&values[0] / &values[values.len() - 1]).into())
    }),
    Native::function("LUdecomposition", "self", |_, args| lu(args)),
    Native::function("QRdecomposition", "self", |_, args| {
        let ((q, r), bridge) = by_engine(&grid_of(&args[0])?, EngineMatrix::checked_qr)?;
        Ok(Value::tuple([
            Grid::lift(&bridge, &q)?,
            Grid::lift(&bridge, &r)?,
        ]))
    }),
    Native::function("cholesky", "self", |_, args| {
        transformed(&grid_of(&args[0])?, EngineMatrix::checked_cholesky)
            .map(Value::from)
            .map_err(|error| match error.refusal() {
                Some(refusal) if refusal.code == Code::Undefined => {
                    Exception::value_error("Matrix must be positive-definite")
                }
                _ => error,
            })
    }),
    Native::function("exp", "self", |_, args| {
        let mut bridge = Bridge::analytic();
        let matrix = grid_of(&args[0])?.lower(&mut bridge)?;
        Ok(Grid::lift(&bridge, &generic(|| matrix.exponential())?)?.into())
    }),
    Native::function("pow", "self, exp", |vm, args| {
        Ok(power(&grid_of(&args[0])?, &convert::expression(vm, &args[1])?)?.into())
    }),
];
