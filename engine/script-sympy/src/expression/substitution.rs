//! The arguments of `subs`.

use axiom_script::{Exception, Result, Value, Vm};

use super::functions::{UndefinedFunction, apply_lambda};
use crate::convert::{self, term};
use crate::term::{Head, Term};

/// What `subs` is asked to do.
pub struct Substitution {
    pub pairs: Vec<(Term, Term)>,
    /// Undefined functions, each with the lambda that replaces it.
    functions: Vec<(Head, Term)>,
    is_simultaneous: bool,
}

impl Substitution {
    /// From two values, or from one collection of pairs. Those of a `dict` go largest first, after
    /// any infinities.
    pub fn new(vm: &mut Vm, given: &[Value], is_simultaneous: bool) -> Result<Self> {
        let listed = match given {
            [old, new] => vec![(old.clone(), new.clone())],
            [pairs] => convert::pairs(vm, pairs)?,
            _ => {
                return Err(Exception::value_error(
                    "subs accepts either 1 or 2 arguments",
                ));
            }
        };
        let (mut pairs, mut functions) = (Vec::new(), Vec::new());
        for (old, new) in &listed {
            let new = term(vm, new)?;
            match (old.downcast::<UndefinedFunction>(), old.as_str()) {
                (Some(function), _) if matches!(new.head(), Head::Lambda) => {
                    functions.push((Head::Applied(function.0.clone()), new));
                }
                (_, Some(name)) => pairs.push((Term::symbol(name), new)),
                _ => {
                    let old = term(vm, old)?;
                    if old.is_expression() && !new.is_expression() && !new.is_condition() {
                        return Err(Exception::unsupported(format!(
                            "putting `{new}` for an expression"
                        )));
                    }
                    pairs.push((old, new));
                }
            }
        }
        if matches!(given, [Value::Dict(_) | Value::Set(_)]) {
            pairs.sort_by_cached_key(|(old, _)| (std::cmp::Reverse(old.size()), old.sort_key()));
            pairs.sort_by_key(|(_, new)| !new.is_unbounded());
        }
        Ok(Self {
            pairs,
            functions,
            is_simultaneous,
        })
    }

    /// The term with the substitutions made.
    pub fn apply(&self, term: &Term) -> Term {
        let term = self
            .functions
            .iter()
            .fold(term.clone(), |term, (head, lambda)| {
                term.rewrite(&mut |node| {
                    (node.head() == head).then(|| apply_lambda(lambda, node.args()))
                })
            });
        if self.is_simultaneous {
            term.subs_all(&self.pairs)
        } else {
            term.subs_each(&self.pairs)
        }
    }
}
