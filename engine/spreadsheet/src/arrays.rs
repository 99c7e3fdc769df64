//! Arrays. A flat list is a row, and a list of lists has several rows.

use axiom_core::{Code, Error, Result, budget};
use axiom_eval::Value;

/// The rows of an array, none of them empty and all equally long. A lone value is one cell.
pub fn rows(value: &Value) -> Result<Vec<&[Value]>> {
    let is_list = |item: &Value| matches!(item, Value::List(_) | Value::Set(_));
    let rows = match value {
        Value::List(items) if items.iter().all(|item| matches!(item, Value::List(_))) => {
            items.iter().map(Value::items).collect::<Result<_>>()?
        }
        Value::List(items) => vec![&items[..]],
        _ => vec![std::slice::from_ref(value)],
    };

    let width = rows.first().map_or(0, |row| row.len());
    budget::charge((width * rows.len()) as u64);
    let is_even = |row: &&[Value]| row.len() == width && !row.iter().any(is_list);
    if width == 0 || !rows.iter().all(is_even) {
        return Err(Error::bad_argument(
            "an array needs rows of one length, as in ={1,2;3,4}",
        ));
    }
    Ok(rows)
}

/// One cell as itself, and one row as a flat list.
pub fn unwrapped(value: Value) -> Value {
    match &value {
        Value::List(items) if items.len() == 1 && rows(&items[0]).is_ok_and(|r| r.len() == 1) => {
            unwrapped(items[0].clone())
        }
        _ => value,
    }
}

/// Applies `operation` cell by cell. A lone row or column is repeated to the size of the others.
pub fn each_cell(
    operands: &[Value],
    operation: &mut dyn FnMut(&[Value]) -> Result<Value>,
) -> Result<Value> {
    if !operands.iter().any(|item| matches!(item, Value::List(_))) {
        return operation(operands);
    }
    let arrays = operands.iter().map(rows).collect::<Result<Vec<_>>>()?;
    let height = common_size(arrays.iter().map(Vec::len))?;
    let width = common_size(arrays.iter().map(|array| array[0].len()))?;

    let mut cell = |row: usize, column: usize| {
        budget::charge(1);
        let pick = |array: &Vec<&[Value]>| {
            let row = array[row % array.len()];
            row[column % row.len()].clone()
        };
        operation(&arrays.iter().map(pick).collect::<Vec<_>>()).map_err(in_one_cell)
    };
    let mut result = Vec::new();
    for row in 0..height {
        let cells: Result<Vec<_>> = (0..width).map(|column| cell(row, column)).collect();
        result.push(Value::from(cells?));
    }

    // `SUM` and the like skip a text or a truth value only while it is in an array.
    let result = unwrapped(result.into());
    if matches!(result, Value::Text(_)) || crate::cells::logical(&result).is_some() {
        return Ok(vec![result].into());
    }
    Ok(result)
}

fn common_size(sizes: impl Iterator<Item = usize>) -> Result<usize> {
    let mut common = 1;
    for size in sizes.filter(|size| *size != 1) {
        if common != 1 && common != size {
            let message = format!("the arrays differ in size: {common} and {size}");
            return Err(Error::bad_argument(message));
        }
        common = size;
    }
    Ok(common)
}

/// A spreadsheet would keep the other cells, so `IFERROR` must not replace the whole array.
pub fn in_one_cell(error: Error) -> Error {
    if error.code != Code::Undefined {
        return error;
    }
    Error::unsolved(format!(
        "a cell of an array has no value: {}",
        error.message
    ))
}
