//! The functions that make matrices.

use axiom_core::Func;
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::{Grid, Matrix, grid_of};
use crate::calculus::derivative;
use crate::convert::{self, expression, expressions, is_collection, natural};
use crate::term::{Term, call};

/// A matrix from its rows, from the entries of a column, or from blocks.
pub fn from_value(vm: &mut Vm, value: &Value) -> Result<Grid> {
    if let Some(matrix) = value.downcast::<Matrix>() {
        return Ok(matrix.grid());
    }
    let (mut height, mut width, mut entries) = (0, None, Vec::new());
    for item in vm.collect(value)? {
        let row = match item.downcast::<Matrix>() {
            Some(block) => block.grid(),
            None => row_of(vm, &item)?,
        };
        if *width.get_or_insert(row.width) != row.width {
            return Err(Exception::value_error("mismatched dimensions"));
        }
        height += row.height;
        entries.extend(row.entries);
    }
    Ok(Grid {
        height,
        width: width.unwrap_or(0),
        entries,
    })
}

fn row_of(vm: &mut Vm, item: &Value) -> Result<Grid> {
    let items = convert::items(vm, item)?;
    if !items.iter().any(is_collection) {
        return Ok(Grid::column(expressions(vm, &items)?).transpose());
    }
    items
        .iter()
        .try_fold(Grid::column(Vec::new()), |row, block| {
            row.beside(&grid_of(block)?)
        })
}

fn matrix(vm: &mut Vm, args: Args) -> Result<Value> {
    let (height, width, source) = match args.rest(0) {
        [] => return Ok(Grid::column(Vec::new()).into()),
        [rows] => return from_value(vm, rows).map(Value::from),
        [height, width, source] => (natural(height)?, natural(width)?, source),
        _ => return Err(Exception::type_error("Data type not understood")),
    };
    let mut entries = Vec::new();
    if vm.is_callable(source) {
        for index in 0..height * width {
            let place = [index / width, index % width].map(|at| Term::int(at as i64).into());
            let entry = vm.call(source, &place)?;
            entries.push(expression(vm, &entry)?);
        }
    } else {
        entries = from_value(vm, source)?.entries;
    }
    if entries.len() != height * width {
        return Err(Exception::value_error(
            "List length should be equal to rows*columns",
        ));
    }
    Ok(Grid {
        height,
        width,
        entries,
    }
    .into())
}

fn filled(args: Args, entry: fn(usize, usize) -> bool) -> Result<Value> {
    let height = natural(&args[0])?;
    let width = args.optional(1).map_or(Ok(height), natural)?;
    Ok(Grid::from_fn(height, width, |row, column| {
        Term::int(entry(row, column).into())
    })
    .into())
}

fn block_diagonal(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut whole = Grid::column(Vec::new());
    for value in args.rest(0) {
        let block = if is_collection(value) {
            from_value(vm, value)?
        } else {
            Grid::column(vec![expression(vm, value)?])
        };
        let (height, width) = (whole.height, whole.width);
        whole = Grid::from_fn(
            height + block.height,
            width + block.width,
            |row, column| match (row < height, column < width) {
                (true, true) => whole.at(row, column).clone(),
                (false, false) => block.at(row - height, column - width).clone(),
                _ => Term::zero(),
            },
        );
    }
    Ok(whole.into())
}

fn stacked(args: Args, join: fn(&Grid, &Grid) -> Result<Grid>) -> Result<Value> {
    Ok(args
        .rest(0)
        .iter()
        .try_fold(Grid::column(Vec::new()), |whole, part| {
            join(&whole, &grid_of(part)?)
        })?
        .into())
}

/// The matrix of first derivatives, with a row for each function.
pub fn jacobian(functions: &[Term], variables: &[Term]) -> Grid {
    Grid::from_fn(functions.len(), variables.len(), |row, column| {
        derivative(&functions[row], &variables[column])
    })
}

/// With constraints, it is bordered by their gradients.
fn hessian(vm: &mut Vm, args: Args) -> Result<Value> {
    let (f, variables) = (
        expression(vm, &args[0])?,
        convert::spread(vm, &args.rest(1)[..1])?,
    );
    let inner = jacobian(&jacobian(&[f], &variables).entries, &variables);
    let border = jacobian(&convert::spread(vm, args.rest(2))?, &variables);
    let corner = Grid::from_fn(border.height, border.height, |_, _| Term::zero());
    Ok(corner
        .beside(&border)?
        .above(&border.transpose().beside(&inner)?)?
        .into())
}

/// SymPy's `rot_axis` turns clockwise, which is `direction = -1`.
fn rotation(vm: &mut Vm, args: Args, axis: usize, direction: i64) -> Result<Value> {
    let angle = expression(vm, &args[0])?;
    let (cosine, sine) = (
        call(Func::Cos, [angle.clone()]),
        call(Func::Sin, [angle]) * direction,
    );
    Ok(Grid::from_fn(3, 3, |row, column| {
        match [row, column].map(|at| (at + 3 - axis) % 3) {
            [0, 0] => Term::one(),
            [1, 1] | [2, 2] => cosine.clone(),
            [1, 2] => -&sine,
            [2, 1] => sine.clone(),
            _ => Term::zero(),
        }
    })
    .into())
}

/// These are functions of the module, and of the class.
pub static MAKERS: &[Native] = &[
    Native::static_method("eye", "rows, cols?", |_, args| {
        filled(args, |row, column| row == column)
    }),
    Native::static_method("zeros", "rows, cols?", |_, args| filled(args, |_, _| false)),
    Native::static_method("ones", "rows, cols?", |_, args| filled(args, |_, _| true)),
];

pub static STACKS: &[Native] = &[
    Native::static_method("hstack", "*args", |_, args| stacked(args, Grid::beside)),
    Native::static_method("vstack", "*args", |_, args| stacked(args, Grid::above)),
    Native::static_method("diag", "*args", |vm, args| match args.rest(0) {
        [Value::List(entries)] => block_diagonal(vm, Args::new(&entries.to_vec())),
        _ => block_diagonal(vm, args),
    }),
];

pub static FUNCTIONS: &[Native] = &[
    Native::class("Matrix", "*args", matrix).with_members(&[MAKERS, STACKS]),
    Native::constant("MutableDenseMatrix", |vm, _| crate::member(vm, "Matrix")),
    Native::function("diag", "*values", block_diagonal),
    Native::function("hessian", "f, varlist, constraints?", hessian),
    Native::function("rot_axis1", "theta", |vm, args| rotation(vm, args, 0, -1)),
    Native::function("rot_axis2", "theta", |vm, args| rotation(vm, args, 1, -1)),
    Native::function("rot_axis3", "theta", |vm, args| rotation(vm, args, 2, -1)),
    Native::function("rot_ccw_axis1", "theta", |vm, args| {
        rotation(vm, args, 0, 1)
    }),
    Native::function("rot_ccw_axis2", "theta", |vm, args| {
        rotation(vm, args, 1, 1)
    }),
    Native::function("rot_ccw_axis3", "theta", |vm, args| {
        rotation(vm, args, 2, 1)
    }),
    Native::function("wronskian", "functions, var", |vm, args| {
        let (mut row, x) = (
            convert::spread(vm, &args.rest(0)[..1])?,
            convert::variable(vm, &args[1])?,
        );
        let mut entries = Vec::new();
        for _ in 0..row.len() {
            entries.extend_from_slice(&row);
            row = row
                .iter()
                .map(|function| derivative(function, &x))
                .collect();
        }
        Ok(super::linear::determinant(&Grid {
            height: row.len(),
            width: row.len(),
            entries,
        })?
        .into())
    }),
    Native::function("GramSchmidt", "vlist, orthonormal?", |vm, args| {
        let vectors = vm
            .collect(&args[0])?
            .iter()
            .map(grid_of)
            .collect::<Result<Vec<_>>>()?;
        let orthogonal = super::linear::orthogonalize(&vectors, vm.flag(args.optional(1), false)?)?;
        Ok(Value::list(orthogonal))
    }),
    Native::function("kronecker_product", "a, b", |_, args| {
        let (a, b) = (grid_of(&args[0])?, grid_of(&args[1])?);
        let entry = |row, column| {
            a.at(row / b.height, column / b.width) * b.at(row % b.height, column % b.width)
        };
        Ok(Grid::from_fn(a.height * b.height, a.width * b.width, entry).into())
    }),
];
