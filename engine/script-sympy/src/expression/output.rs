//! The functions that print.

use axiom_script::{Exception, Native, Result, Value, Vm};

use crate::convert::{operand, term};
use crate::matrix::Matrix;
use crate::print;

pub static FUNCTIONS: &[Native] = &[
    Native::function("latex", "expr", |vm, args| Ok(latex(vm, &args[0])?.into())),
    Native::function("sstr", "expr", |vm, args| Ok(vm.str(&args[0])?.into())),
    Native::function("pretty", "expr, **", |vm, args| {
        Ok(pretty(vm, &args[0])?.into())
    }),
    Native::function("pprint", "expr, **", |vm, args| {
        let text = pretty(vm, &args[0])?;
        vm.print(&(text + "\n"))?;
        Ok(Value::None)
    }),
    Native::function("init_printing", "**", |_, _| Ok(Value::None)),
];

fn pretty(vm: &mut Vm, value: &Value) -> Result<String> {
    let is_plain = value.as_str().is_some() || operand(value).is_some_and(|term| term.is_scalar());
    if !is_plain {
        return Err(Exception::unsupported("a layout in two dimensions").with_hint("use print"));
    }
    vm.str(value)
}

fn latex(vm: &mut Vm, value: &Value) -> Result<String> {
    if let Some(matrix) = value.downcast::<Matrix>() {
        let row = |row: &[_]| {
            Ok(row
                .iter()
                .map(print::latex)
                .collect::<Result<Vec<_>>>()?
                .join(" & "))
        };
        let rows = matrix
            .grid()
            .rows()
            .map(row)
            .collect::<Result<Vec<_>>>()?
            .join(r"\\");
        return Ok(format!(
            r"\left[\begin{{matrix}}{rows}\end{{matrix}}\right]"
        ));
    }
    let mut each = |items: &[Value]| {
        let texts = items.iter().map(|item| vm.nested(|vm| latex(vm, item)));
        texts.collect::<Result<Vec<_>>>()
    };
    match value {
        Value::List(list) => Ok(format!(
            r"\left[ {}\right]",
            each(&list.to_vec())?.join(r", \  ")
        )),
        Value::Dict(dict) => {
            let entries = dict
                .pairs()
                .into_iter()
                .map(|pair| Ok(each(&<[Value; 2]>::from(pair))?.join(" : ")));
            Ok(format!(
                r"\left\{{ {}\right\}}",
                entries.collect::<Result<Vec<_>>>()?.join(r", \  ")
            ))
        }
        Value::Str(_) => Err(Exception::unsupported("`latex` of a text")),
        _ => print::latex(&term(vm, value)?),
    }
}
