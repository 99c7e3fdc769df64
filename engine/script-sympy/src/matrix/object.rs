//! `Matrix` as an object of Python: its text, its operators and its indices.

use std::cell::RefCell;

use axiom_script::{
    BinaryOp, CompareOp, EngineValue, Exception, Iter, Object, Parts, Result, Slice, Table,
    UnaryOp, Value, Vm,
};

use super::grid::{Grid, shape_error};
use crate::convert::{self, operand};
use crate::term::{Term, abs};

/// A matrix that can be changed in place.
pub struct Matrix(pub(super) RefCell<Grid>);

impl From<Grid> for Value {
    fn from(grid: Grid) -> Self {
        Value::object(Matrix(RefCell::new(grid)))
    }
}

/// The places that one index selects, and whether it is a single one.
fn selected(vm: &mut Vm, index: &Value, length: usize) -> Result<(Vec<usize>, bool)> {
    if let Some(slice) = index.downcast::<Slice>() {
        return Ok((slice.stride(vm, length)?.indices().collect(), false));
    }
    let is_single = !convert::is_collection(index);
    let places = convert::items(vm, index)?
        .into_iter()
        .map(|place| vm.to_index(&place, length));
    Ok((places.collect::<Result<_>>()?, is_single))
}

impl Matrix {
    /// A copy of the entries.
    pub fn grid(&self) -> Grid {
        self.0.borrow().clone()
    }

    /// The entries that are about to be printed.
    fn shown(&self, vm: &mut Vm) -> Grid {
        let grid = self.grid();
        if grid.entries.iter().any(Term::has_float) {
            vm.note_double();
        }
        grid
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        let grid = self.0.borrow();
        (grid.height, grid.width)
    }
}

impl Object for Matrix {
    fn type_name(&self) -> &'static str {
        "MutableDenseMatrix"
    }

    fn str(&self, vm: &mut Vm) -> Result<String> {
        let grid = self.shown(vm);
        if grid.entries.is_empty() {
            return Ok(format!("Matrix({}, {}, [])", grid.height, grid.width));
        }
        let row = |row: &[Term]| {
            format!(
                "[{}]",
                row.iter()
                    .map(Term::to_string)
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        };
        Ok(format!(
            "Matrix([{}])",
            grid.rows().map(row).collect::<Vec<_>>().join(", ")
        ))
    }

    /// Several rows are a table, with each column aligned to the right.
    fn repr(&self, vm: &mut Vm) -> Result<String> {
        let grid = self.shown(vm);
        if grid.entries.is_empty() {
            return self.str(vm);
        }
        let texts: Vec<String> = grid.entries.iter().map(crate::print::text).collect();
        let width = |column: usize| {
            texts
                .iter()
                .skip(column)
                .step_by(grid.width)
                .map(|text| text.chars().count())
                .max()
        };
        let widths: Vec<usize> = (0..grid.width).filter_map(width).collect();
        let row = |row: &[String]| {
            let cells = row
                .iter()
                .zip(&widths)
                .map(|(text, width)| format!("{text:>width$}"));
            format!("[{}]", cells.collect::<Vec<_>>().join(", "))
        };
        let rows = texts
            .chunks(grid.width)
            .map(row)
            .collect::<Vec<_>>()
            .join(",\n");
        Ok(format!(
            "Matrix([{}{rows}])",
            if grid.height > 1 { "\n" } else { "" }
        ))
    }

    fn is_instance(&self, class: &str) -> bool {
        matches!(class, "Matrix" | "MutableDenseMatrix" | "MatrixBase")
    }

    fn members(&self) -> Table {
        super::MEMBERS
    }

    fn priority(&self) -> u8 {
        4
    }

    fn binary(
        &self,
        _: &mut Vm,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let [a, b] = [left, right].map(|side| side.downcast::<Self>().map(Self::grid));
        let scalar = operand(left).or(operand(right)).filter(Term::is_expression);
        let grid = match (op, a, b, scalar) {
            (BinaryOp::Add, Some(a), Some(b), _) => a.zip(&b, |a, b| a + b)?,
            (BinaryOp::Subtract, Some(a), Some(b), _) => a.zip(&b, |a, b| a - b)?,
            (BinaryOp::Multiply | BinaryOp::MatrixMultiply, Some(a), Some(b), _) => a.times(&b)?,
            (BinaryOp::Multiply, Some(a), _, Some(scalar))
            | (BinaryOp::Multiply, _, Some(a), Some(scalar)) => a.map(|entry| entry * &scalar),
            (BinaryOp::Divide, Some(a), _, Some(scalar)) => a.map(|entry| entry / &scalar),
            (BinaryOp::Modulo, Some(a), _, Some(scalar)) => {
                a.try_map(|entry| crate::expression::operate(op, entry, &scalar))?
            }
            (BinaryOp::Power, Some(a), _, Some(exponent)) => super::linear::power(&a, &exponent)?,
            (BinaryOp::Add | BinaryOp::Subtract, .., Some(_)) => {
                return Err(Exception::type_error("cannot add a matrix and a scalar"));
            }
            _ => {
                return Err(Exception::unsupported(format!(
                    "`{}` of `{}` and `{}`",
                    op.symbol_and_stem().0,
                    left.type_name(),
                    right.type_name()
                )));
            }
        };
        Ok(Some(grid.into()))
    }

    fn unary(&self, _: &mut Vm, op: UnaryOp) -> Result<Option<Value>> {
        Ok(match op {
            UnaryOp::Negate => Some(self.grid().map(|entry| -entry).into()),
            UnaryOp::Abs => Some(self.grid().map(|entry| abs(entry)).into()),
            _ => None,
        })
    }

    fn compare(
        &self,
        _: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let [a, b] = [left, right].map(|side| side.downcast::<Self>().map(Self::grid));
        Ok(op
            .is_equality()
            .then(|| ((a == b) == (op == CompareOp::Equal)).into()))
    }

    fn length(&self) -> Option<usize> {
        Some(self.0.borrow().entries.len())
    }

    fn get_item(&self, vm: &mut Vm, index: &Value) -> Result<Value> {
        let (height, width) = self.shape();
        if let Value::Tuple(pair) = index
            && let [row, column] = &pair[..]
        {
            let ((rows, is_row), (columns, is_column)) =
                (selected(vm, row, height)?, selected(vm, column, width)?);
            let mut part = self.0.borrow().select(&rows, &columns);
            return Ok(if is_row && is_column {
                part.entries.remove(0).into()
            } else {
                part.into()
            });
        }
        let (places, is_single) = selected(vm, index, height * width)?;
        let grid = self.0.borrow();
        Ok(if is_single {
            (&grid.entries[places[0]]).into()
        } else {
            Value::list(places.iter().map(|&place| &grid.entries[place]))
        })
    }

    fn set_item(&self, vm: &mut Vm, index: &Value, value: &Value) -> Result<()> {
        let (height, width) = self.shape();
        let ((mut rows, is_row), (mut columns, is_column)) = match index.as_sequence().as_deref() {
            Some([row, column]) => (selected(vm, row, height)?, selected(vm, column, width)?),
            _ => vm
                .to_index(index, height * width)
                .map(|place| ((vec![place / width], true), (vec![place % width], true)))?,
        };
        let block = match convert::is_collection(value) {
            true => super::construct::from_value(vm, value)?,
            false => Grid::column(vec![convert::expression(vm, value)?]),
        };
        // A block that is put at one place spreads from there.
        if is_row && is_column {
            rows = (rows[0]..height).take(block.height).collect();
            columns = (columns[0]..width).take(block.width).collect();
        }

        let mut grid = self.0.borrow_mut();
        if (rows.len(), columns.len()) != (block.height, block.width)
            || (height, width) != (grid.height, grid.width)
        {
            return Err(shape_error(&grid, "with", &block));
        }
        let places = rows
            .iter()
            .flat_map(|row| columns.iter().map(move |column| row * width + column));
        for (place, entry) in places.zip(block.entries) {
            grid.entries[place] = entry;
        }
        Ok(())
    }

    fn iterate(&self, _: &mut Vm, _: &Value) -> Result<Iter> {
        Ok(Iter::over(
            self.0.borrow().entries.iter().map(Value::from).collect(),
        ))
    }

    fn to_engine(&self, _: &mut Vm) -> Result<Option<EngineValue>> {
        let rows = Term::tuple(self.0.borrow().rows().map(|row| Term::tuple(row.to_vec())));
        Ok(crate::expression::engine_value(&rows))
    }

    fn parts(&self) -> Option<Parts> {
        let grid = self.grid();
        Some(Parts::new(Vec::new(), move |_| grid.clone().into()))
    }
}

/// `Eq` of two matrices that are not the same.
#[derive(Clone)]
pub struct MatrixEquation([Grid; 2]);

/// `Eq(left, right)`.
pub fn equation(left: &Grid, right: &Grid) -> Result<Value> {
    let each = left.zip(right, |a, b| crate::term::relation(a, CompareOp::Equal, b));
    Ok(
        match each.map_or(Some(false), |each| crate::term::and(each.entries).as_bool()) {
            Some(truth) => Term::from(truth).into(),
            None => Value::object(MatrixEquation([left.clone(), right.clone()])),
        },
    )
}

impl MatrixEquation {
    /// The left side minus the right, entry by entry.
    pub fn differences(&self) -> Vec<Term> {
        self.0[0]
            .entries
            .iter()
            .zip(&self.0[1].entries)
            .map(|(a, b)| a - b)
            .collect()
    }
}

impl Object for MatrixEquation {
    fn type_name(&self) -> &'static str {
        "Equality"
    }

    fn repr(&self, vm: &mut Vm) -> Result<String> {
        let [left, right] = self.0.clone().map(Value::from);
        Ok(format!("Eq({}, {})", vm.repr(&left)?, vm.repr(&right)?))
    }

    fn attribute(&self, _: &mut Vm, name: &str) -> Result<Option<Value>> {
        Ok(["lhs", "rhs"]
            .iter()
            .position(|side| *side == name)
            .map(|side| self.0[side].clone().into()))
    }

    fn truth(&self, _: &mut Vm) -> Result<bool> {
        Err(Exception::type_error(
            "cannot determine truth value of Relational",
        ))
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}
