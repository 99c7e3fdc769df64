//! `Matrix`, and its methods that need no elimination.

pub mod construct;
mod eigen;
mod grid;
pub mod linear;
mod object;

use axiom_core::Func;
use axiom_script::{Args, Exception, Native, Result, Table, Value, Vm};
pub use grid::Grid;
use grid::shape_error;
pub use object::{Matrix, MatrixEquation, equation};

use crate::convert::{self, expression};
use crate::term::{Term, add, call};
use crate::{calculus, rewrite};

static MEMBERS: Table = &[
    METHODS,
    linear::SHARED,
    linear::METHODS,
    eigen::METHODS,
    crate::expression::methods::SHARED,
    rewrite::SHARED,
    rewrite::METHODS,
    calculus::SHARED,
    construct::MAKERS,
    construct::STACKS,
];

/// A copy of the entries of an argument that must be a matrix.
pub fn grid_of(value: &Value) -> Result<Grid> {
    let matrix = value.downcast::<Matrix>();
    matrix.map(Matrix::grid).ok_or_else(|| {
        Exception::unsupported(format!("`{}` in place of a matrix", value.type_name()))
    })
}

fn adjoint(grid: &Grid) -> Grid {
    grid.transpose()
        .map(|entry| call(Func::Conj, [entry.clone()]))
}

fn all(count: usize) -> Vec<usize> {
    (0..count).collect()
}

/// Two vectors of one length.
fn vectors(vm: &mut Vm, args: Args) -> Result<[Grid; 2]> {
    let (a, b) = (grid_of(&args[0])?, construct::from_value(vm, &args[1])?);
    if a.entries.len() != b.entries.len()
        || [&a, &b]
            .iter()
            .any(|vector| vector.height.min(vector.width) != 1)
    {
        return Err(shape_error(&a, "with", &b));
    }
    Ok([a, b])
}

fn dot(a: &Grid, b: &Grid) -> Term {
    add(a.entries.iter().zip(&b.entries).map(|(a, b)| a * b))
}

/// Changes the matrix in place.
fn edit(vm: &mut Vm, args: Args, change: fn(&mut Vm, Args, Grid) -> Result<Grid>) -> Result<Value> {
    let matrix: &Matrix = args.receiver()?;
    matrix.0.replace(change(vm, args, matrix.grid())?);
    Ok(Value::None)
}

fn swapped_rows(vm: &mut Vm, args: Args, grid: Grid) -> Result<Grid> {
    let mut rows = all(grid.height);
    rows.swap(
        vm.to_index(&args[1], grid.height)?,
        vm.to_index(&args[2], grid.height)?,
    );
    Ok(grid.select(&rows, &all(grid.width)))
}

fn without_row(vm: &mut Vm, args: Args, grid: Grid) -> Result<Grid> {
    let mut rows = all(grid.height);
    rows.remove(vm.to_index(&args[1], grid.height)?);
    Ok(grid.select(&rows, &all(grid.width)))
}

fn with_rows(vm: &mut Vm, position: &Value, grid: Grid, rows: Grid) -> Result<Grid> {
    let (position, height) = (vm.to_i64(position)?, grid.height as i64);
    let split = (if position < 0 {
        position + height
    } else {
        position
    })
    .clamp(0, height) as usize;
    let (order, columns) = (all(grid.height), all(grid.width));
    grid.select(&order[..split], &columns)
        .above(&rows)?
        .above(&grid.select(&order[split..], &columns))
}

/// Whether the entries at the places for which `is_outside` holds are all zero.
fn is_zero_where(args: Args, is_outside: fn(usize, usize) -> bool) -> Result<Value> {
    Ok(grid_of(&args[0])?
        .all(|row, column, entry| !is_outside(row, column) || entry.is_zero())
        .into())
}

fn are_equal(a: &Grid, b: &Grid) -> Result<Value> {
    let Ok(difference) = a.zip(b, |a, b| a - b) else {
        return Ok(false.into());
    };
    let verdicts: Vec<_> = difference.entries.iter().map(Term::vanishes).collect();
    match (verdicts.contains(&Some(false)), verdicts.contains(&None)) {
        (false, true) => Err(Exception::unsupported(
            "deciding whether these matrices are equal",
        )),
        (differs, _) => Ok((!differs).into()),
    }
}

static METHODS: &[Native] = &[
    Native::property("T", |_, args| Ok(grid_of(&args[0])?.transpose().into())),
    Native::property("H", |_, args| Ok(adjoint(&grid_of(&args[0])?).into())),
    Native::function("adjoint", "self", |_, args| {
        Ok(adjoint(&grid_of(&args[0])?).into())
    }),
    Native::property("shape", |_, args| {
        Ok(Value::tuple(<[usize; 2]>::from(
            args.receiver::<Matrix>()?.shape(),
        )))
    }),
    Native::property("rows", |_, args| {
        Ok(args.receiver::<Matrix>()?.shape().0.into())
    }),
    Native::property("cols", |_, args| {
        Ok(args.receiver::<Matrix>()?.shape().1.into())
    }),
    Native::function("tolist", "self", |_, args| {
        Ok(Value::list(grid_of(&args[0])?.rows().map(Value::list)))
    }),
    Native::function("vec", "self", |_, args| {
        Ok(Grid::column(grid_of(&args[0])?.transpose().entries).into())
    }),
    Native::function("flat", "self", |_, args| {
        Ok(Value::list(grid_of(&args[0])?.entries))
    }),
    Native::function("values", "self", |_, args| {
        Ok(Value::list(
            grid_of(&args[0])?
                .entries
                .into_iter()
                .filter(|entry| !entry.is_zero()),
        ))
    }),
    Native::function("copy", "self", |_, args| grid_of(&args[0]).map(Value::from)),
    Native::function("as_mutable", "self", |_, args| {
        grid_of(&args[0]).map(Value::from)
    }),
    Native::function("row", "self, i", |vm, args| {
        let grid = grid_of(&args[0])?;
        Ok(grid
            .select(&[vm.to_index(&args[1], grid.height)?], &all(grid.width))
            .into())
    }),
    Native::function("col", "self, j", |vm, args| {
        let grid = grid_of(&args[0])?;
        Ok(grid
            .select(&all(grid.height), &[vm.to_index(&args[1], grid.width)?])
            .into())
    }),
    Native::function("extract", "self, rowsList, colsList", |vm, args| {
        vm.get_item(&args[0], &Value::tuple(args.rest(1)))
    }),
    Native::function("diagonal", "self", |_, args| {
        let grid = grid_of(&args[0])?;
        Ok(Grid::from_fn(1, grid.height.min(grid.width), |_, at| {
            grid.at(at, at).clone()
        })
        .into())
    }),
    Native::function("reshape", "self, rows, cols", |_, args| {
        let (entries, height, width) = (
            grid_of(&args[0])?.entries,
            convert::natural(&args[1])?,
            convert::natural(&args[2])?,
        );
        if entries.len() != height * width {
            return Err(Exception::value_error(format!(
                "Invalid reshape parameters {height} {width}"
            )));
        }
        Ok(Grid {
            height,
            width,
            entries,
        }
        .into())
    }),
    Native::function("row_join", "self, other", |_, args| {
        Ok(grid_of(&args[0])?.beside(&grid_of(&args[1])?)?.into())
    }),
    Native::function("col_join", "self, other", |_, args| {
        Ok(grid_of(&args[0])?.above(&grid_of(&args[1])?)?.into())
    }),
    Native::function("row_insert", "self, pos, other", |vm, args| {
        Ok(with_rows(vm, &args[1], grid_of(&args[0])?, grid_of(&args[2])?)?.into())
    }),
    Native::function("col_insert", "self, pos, other", |vm, args| {
        Ok(with_rows(
            vm,
            &args[1],
            grid_of(&args[0])?.transpose(),
            grid_of(&args[2])?.transpose(),
        )?
        .transpose()
        .into())
    }),
    Native::function("row_swap", "self, i, j", |vm, args| {
        edit(vm, args, swapped_rows)
    }),
    Native::function("col_swap", "self, i, j", |vm, args| {
        edit(vm, args, |vm, args, grid| {
            Ok(swapped_rows(vm, args, grid.transpose())?.transpose())
        })
    }),
    Native::function("row_del", "self, i", |vm, args| edit(vm, args, without_row)),
    Native::function("col_del", "self, j", |vm, args| {
        edit(vm, args, |vm, args, grid| {
            Ok(without_row(vm, args, grid.transpose())?.transpose())
        })
    }),
    // As a method of a matrix, this changes it in place.
    Native::function("simplify", "self", |vm, args| {
        edit(vm, args, |_, _, grid| {
            grid.try_map(|entry| Ok(rewrite::simplify(&calculus::doit(entry)?)?))
        })
    }),
    Native::function("applyfunc", "self, f", |vm, args| {
        let change = |entry: &Term| {
            vm.call(&args[1], &[entry.into()])
                .and_then(|changed| expression(vm, &changed))
        };
        Ok(grid_of(&args[0])?.try_map(change)?.into())
    }),
    Native::function("multiply", "self, other", |vm, args| {
        vm.binary(axiom_script::BinaryOp::Multiply, &args[0], &args[1])
    }),
    Native::function("multiply_elementwise", "self, other", |_, args| {
        Ok(grid_of(&args[0])?
            .zip(&grid_of(&args[1])?, |a, b| a * b)?
            .into())
    }),
    Native::function("dot", "self, b", |vm, args| {
        vectors(vm, args).map(|[a, b]| dot(&a, &b).into())
    }),
    Native::function("cross", "self, b", |vm, args| {
        let [a, b] = vectors(vm, args)?;
        let ([a0, a1, a2], [b0, b1, b2]) = (&a.entries[..], &b.entries[..]) else {
            return Err(shape_error(&a, "x", &b));
        };
        Ok(Grid {
            entries: vec![a1 * b2 - a2 * b1, a2 * b0 - a0 * b2, a0 * b1 - a1 * b0],
            ..a
        }
        .into())
    }),
    Native::function("project", "self, v", |vm, args| {
        let [a, b] = vectors(vm, args)?;
        let share = dot(&a, &b) / dot(&b, &b);
        Ok(b.map(|entry| entry * &share).into())
    }),
    Native::function("jacobian", "self, X", |vm, args| {
        Ok(construct::jacobian(
            &grid_of(&args[0])?.entries,
            &convert::spread(vm, args.rest(1))?,
        )
        .into())
    }),
    Native::function("equals", "self, other", |_, args| {
        are_equal(&grid_of(&args[0])?, &grid_of(&args[1])?)
    }),
    Native::function("is_symmetric", "self", |_, args| {
        grid_of(&args[0]).and_then(|grid| are_equal(&grid, &grid.transpose()))
    }),
    Native::property("is_hermitian", |_, args| {
        grid_of(&args[0]).and_then(|grid| are_equal(&grid, &adjoint(&grid)))
    }),
    Native::property("is_square", |_, args| {
        Ok(grid_of(&args[0])?.side().is_ok().into())
    }),
    Native::property("is_Matrix", |_, _| Ok(true.into())),
    Native::property("is_zero_matrix", |_, args| is_zero_where(args, |_, _| true)),
    Native::property("is_upper", |_, args| {
        is_zero_where(args, |row, column| row > column)
    }),
    Native::property("is_lower", |_, args| {
        is_zero_where(args, |row, column| row < column)
    }),
    Native::function("is_diagonal", "self", |_, args| {
        is_zero_where(args, |row, column| row != column)
    }),
];
