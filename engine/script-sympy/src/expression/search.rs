//! Finding the nodes of an expression by their class or their value.

use axiom_script::{Args, Object, Result, Value, Vm};

use super::functions::UndefinedFunction;
use crate::convert::term;
use crate::matrix::Matrix;
use crate::term::{Head, Term};

/// Whether a node is what a pattern asks for: an instance of a class, or equal to an expression.
fn matcher(vm: &mut Vm, patterns: &[Value]) -> Result<impl Fn(&Term) -> bool + use<>> {
    let (mut classes, mut heads, mut parts) = (Vec::new(), Vec::new(), Vec::new());
    for pattern in patterns {
        match (pattern, pattern.downcast::<UndefinedFunction>()) {
            (Value::Native(class), _) => classes.push(class.name),
            (_, Some(function)) => heads.push(Head::Applied(function.0.clone())),
            _ => parts.push(term(vm, pattern)?),
        }
    }
    Ok(move |node: &Term| {
        // A sum or a product is also found as part of a longer one.
        let holds = |part: &Term| {
            node == part
                || (part.is_add() || part.is_mul())
                    && node.head() == part.head()
                    && part.args().iter().all(|arg| node.args().contains(arg))
        };
        classes.iter().any(|class| node.is_instance(class))
            || heads.contains(node.head())
            || parts.iter().any(holds)
    })
}

/// The expression, or all the entries of a matrix as one tuple.
pub fn whole(vm: &mut Vm, value: &Value) -> Result<Term> {
    match value.downcast::<Matrix>() {
        Some(matrix) => Ok(Term::tuple(matrix.grid().entries)),
        None => term(vm, value),
    }
}

/// The nodes that a script can see, which leaves out the base of an exponential.
pub fn visible_nodes(term: &Term, found: &mut Vec<Term>) {
    axiom_core::budget::charge(1);
    found.push(term.clone());
    term.visible_args()
        .iter()
        .for_each(|arg| visible_nodes(arg, found));
}

/// The nodes of the first argument that match one of the others, or else its atoms.
pub fn find(vm: &mut Vm, args: Args) -> Result<Vec<Term>> {
    let (test, mut nodes) = (matcher(vm, args.rest(1))?, Vec::new());
    visible_nodes(&whole(vm, &args[0])?, &mut nodes);
    nodes.retain(|node| {
        if args.rest(1).is_empty() {
            node.args().is_empty()
        } else {
            test(node)
        }
    });
    Ok(nodes)
}

/// `replace` with a class or a test, and a function that makes the replacement.
pub fn replace(vm: &mut Vm, args: Args) -> Result<Value> {
    fn inside(vm: &mut Vm, node: &Term, query: &Value, value: &Value) -> Result<Term> {
        let node = node.try_map_args(|arg| vm.nested(|vm| inside(vm, arg, query, value)))?;
        let given: Vec<Value> = if matches!(query, Value::Function(_)) {
            let verdict = vm.call(query, &[node.clone().into()])?;
            if !vm.truth(&verdict)? {
                return Ok(node);
            }
            vec![node.into()]
        } else if matcher(vm, std::slice::from_ref(query))?(&node) {
            node.visible_args().iter().map(Value::from).collect()
        } else {
            return Ok(node);
        };
        let made = vm.call(value, &given)?;
        term(vm, &made)
    }

    let subject = term(vm, &args[0])?;
    if args[1].downcast::<Term>().is_some() {
        return Ok(subject
            .replace_all(&[(term(vm, &args[1])?, term(vm, &args[2])?)])
            .into());
    }
    Ok(inside(vm, &subject, &args[1], &args[2])?.into())
}
