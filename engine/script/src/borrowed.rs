//! What a lenient script borrows from formulas besides the verbs: SymPy's declarations with no
//! import, the constants `E` and `I`, and the arithmetic and the methods of a verb's matrix.

use axiom_core::{Expr, Number};
use axiom_grammar::Vocabulary;

use crate::bridge::verb_named;
use crate::{Args, BinaryOp, Exception, Name, Result, Value, Vm};

/// The verbs that give a matrix or a vector, in lower case.
#[rustfmt::skip]
const ARRAY_VERBS: &[&str] = &[
    "matrix", "inv", "inverse", "pinv", "pseudoinverse", "adjugate", "adj", "rref", "rowreduce",
    "transpose", "tran", "idn", "eye", "identity", "identitymatrix", "diag", "diagonalmatrix",
    "matpow", "matrix_power", "matmul", "expm", "matrixexp", "cholesky", "jacobian", "hessian",
    "cross", "cross_product", "normalize", "unit_vector", "grad", "gradient", "curl",
];

/// The verbs that can be called as methods of an array.
#[rustfmt::skip]
const ARRAY_METHODS: &[&str] = &[
    "inv", "transpose", "adjugate", "det", "trace", "rank", "rref", "nullspace", "eigenvals",
    "eigenvects", "charpoly", "dot", "cross", "norm", "simplify", "expand", "factor", "subs",
    "evalf", "n", "diff",
];

/// A verb's whole number is an `int`, but may be used as the expression that it stands for.
const EXPRESSION_METHODS: &[&str] = &[
    "evalf", "n", "subs", "doit", "simplify", "expand", "factor", "diff",
];

/// Whether a value is a list that a verb gave as a matrix or a vector.
pub fn is_array(value: &Value) -> bool {
    matches!(value, Value::List(list) if list.is_array.get())
}

fn mark_as_array(value: &Value) {
    if let Value::List(list) = value {
        list.is_array.set(true);
        list.items().iter().for_each(mark_as_array);
    }
}

/// Marks the answer of a verb, if it is a matrix or a vector, or was computed from one.
pub fn mark_answer(verb: &str, args: Args, answer: &Value) {
    let verb = &*verb.to_lowercase();
    let has_rows =
        matches!(answer, Value::List(list) if matches!(list.get(0), Some(Value::List(_))));
    if ARRAY_VERBS.contains(&verb)
        || matches!(verb, "zeros" | "ones") && has_rows && args.get(0).is_some_and(Value::is_number)
        || args.values.iter().any(is_array)
    {
        mark_as_array(answer);
    }
}

impl Vm<'_> {
    fn library_member(&mut self, module: &str, name: &str) -> Result<Value> {
        let module = self.import(module)?;
        self.attribute(&module, name)
    }

    /// The meaning of a name that is neither bound nor a verb, in a script with no import.
    pub(crate) fn borrowed_name(&mut self, name: &str, is_called: bool) -> Result<Option<Value>> {
        Ok(match (name, is_called) {
            ("symbols" | "Symbol" | "sympify" | "S", true) => Some(verb_named(name)),
            ("Function" | "summation" | "Float" | "Gt" | "Ge", true) => {
                Some(self.library_member("sympy", name)?)
            }
            ("Decimal", true) => Some(self.library_member("decimal", name)?),
            ("E" | "I", false) if self.is_read_as_constant(name) => {
                Some(self.library_member("sympy", name)?)
            }
            _ => None,
        })
    }

    /// The grammar of formulas decides from the whole text whether `E` and `I` are variables.
    fn is_read_as_constant(&mut self, name: &str) -> bool {
        let text = self.main_source.map(|source| &self.sources[source].text);
        let program = text.and_then(|text| axiom_grammar::parse(text, &self.evaluator).ok());
        let opening = format!("{name} is read as");
        let mut warnings = program.into_iter().flat_map(|program| program.warnings);
        let found = warnings.find(|warning| warning.starts_with(&opening));
        found.inspect(|warning| self.warn(warning)).is_some()
    }

    /// A call that looks like a verb's, but that a library answers.
    pub(crate) fn borrowed_call(&mut self, name: &str, args: Args) -> Result<Option<Value>> {
        let has_text = args.get(0).is_some_and(|first| first.as_str().is_some());
        let function = match name {
            "symbols" | "Symbol" => return self.declare(name, args).map(Some),
            "var" if has_text => {
                // A name that is never bound is such a symbol already.
                let names = args[0].as_str().unwrap_or_default().split([' ', ',']);
                let mut bound = names.filter(|name| self.globals.is_name_assigned(name));
                if bound.next().is_some() || !args.keywords.is_empty() {
                    let refusal = Exception::unsupported("this use of `var`");
                    return Err(refusal.with_hint("write x = symbols('x')"));
                }
                return self.declare("symbols", args).map(Some);
            }
            "sympify" | "S" if has_text => verb_named("Rational"),
            "sympify" | "S" => self.library_member("sympy", name)?,
            // Our verbs read the derivatives from a formula's text, which a script does not pass.
            "dsolve" | "rsolve" if self.globals.called.contains("Function") => {
                self.library_member("sympy", name)?
            }
            "reduce" if matches!(args.get(0), Some(Value::Function(_) | Value::Native(_))) => {
                self.library_member("functools", name)?
            }
            _ => return Ok(None),
        };
        self.call_with(&function, args).map(Some)
    }

    /// As in formulas, a symbol is real unless it is declared otherwise.
    fn declare(&mut self, maker: &str, args: Args) -> Result<Value> {
        let mut keywords = args.keywords.to_vec();
        let fixes_domain =
            |name: &Name| matches!(&**name, "real" | "complex" | "imaginary" | "cls");
        if !keywords.iter().any(|(name, _)| fixes_domain(name)) {
            keywords.push(("real".into(), true.into()));
        }
        let maker = self.library_member("sympy", maker)?;
        self.call_with(&maker, args.with_keywords(&keywords))
    }

    /// An attribute that Python's own value lacks.
    pub(crate) fn borrowed_attribute(
        &mut self,
        object: &Value,
        name: &str,
    ) -> Result<Option<Value>> {
        if is_array(object) {
            let receiver = Args::new(std::slice::from_ref(object));
            return Ok(match name {
                "T" => Some(self.call_verb("transpose", receiver)?),
                "shape" => Some(self.call_verb(name, receiver)?),
                _ => (ARRAY_METHODS.contains(&name) && self.evaluator.is_function(name))
                    .then(|| Value::method(object.clone(), verb_named(name))),
            });
        }
        let is_borrowed = self.is_lenient && !self.has_import && EXPRESSION_METHODS.contains(&name);
        let Some(whole) = object.as_integer().filter(|_| is_borrowed) else {
            return Ok(None);
        };
        let expression = (self.libraries.symbolic)(Expr::from(Number::from(whole)));
        self.attribute(&expression, name).map(Some)
    }

    /// `left op right`, where one of them is an array.
    pub(crate) fn array_operation(
        &mut self,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Value> {
        let op = if op == BinaryOp::MatrixMultiply {
            BinaryOp::Multiply
        } else {
            op
        };
        let result = self.formula_operation(op, left, right)?.ok_or_else(|| {
            Exception::unsupported(format!("`{}` of a verb's matrix", op.symbol_and_stem().0))
        })?;
        mark_as_array(&result);
        Ok(result)
    }
}

/// The row and the column of `matrix[row, column]`, if the container is an array.
pub fn entry_index<'v>(container: &Value, index: &'v Value) -> Option<(&'v Value, &'v Value)> {
    match index {
        Value::Tuple(pair) if is_array(container) && pair.len() == 2 && pair[0].is_number() => {
            Some((&pair[0], &pair[1]))
        }
        _ => None,
    }
}
