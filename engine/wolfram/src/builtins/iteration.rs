//! `Table`, `Do`, `Sum` and `Product`, which share their iterators.

use axiom_algebra::{checked_call, exact};
use axiom_core::{Expr, Func, budget, notes};

use super::{Hold, Row};
use crate::kernel::{Kernel, Result, Stop};
use crate::term::{Name, Term, reserve_items};

pub const ROWS: &[Row] = &[
    ("Table", Hold::All, table),
    ("Do", Hold::All, |kernel, _, arguments| {
        let Some((body, iterators @ [_, ..])) = arguments.split_first() else {
            return Ok(None);
        };
        match nested_loops(kernel, body, iterators) {
            Ok(()) | Err(Stop::Break) => Ok(Some(Term::null())),
            // In Wolfram it leaves only the loop.
            Err(Stop::Return(value)) => Ok(Some(value)),
            Err(other) => Err(other),
        }
    }),
    ("Sum Product", Hold::All, accumulate),
    ("NSum NProduct", Hold::All, |kernel, name, arguments| {
        kernel
            .call_named("N", &[Term::call(&name[1..], arguments.to_vec())])
            .map(Some)
    }),
    ("Range", Hold::None, |kernel, _, bounds| {
        let Some(values) = kernel
            .progression(bounds)?
            .filter(|values| values.count().is_some())
        else {
            return Ok(None);
        };
        reserve_items(values.count().unwrap_or(0));
        Ok(Some(Term::list(values.iter())))
    }),
];

/// A sum of more terms than this is first tried in closed form.
const MOST_TERMS_ADDED_AT_ONCE: usize = 20_000;

enum Values {
    Listed(Term),
    /// There is no count if an end is symbolic or infinite.
    Progression {
        start: Expr,
        end: Expr,
        step: Expr,
        count: Option<usize>,
    },
}

impl Values {
    fn count(&self) -> Option<usize> {
        match self {
            Values::Listed(list) => Some(list.as_items().len()),
            Values::Progression { count, .. } => *count,
        }
    }

    fn iter(&self) -> impl Iterator<Item = Term> {
        (0..self.count().unwrap_or(usize::MAX)).map(move |index| match self {
            Values::Listed(list) => list.as_items()[index].clone(),
            Values::Progression { start, step, .. } => match (start.as_i64(), step.as_i64()) {
                (Some(first), Some(1)) if let Some(item) = first.checked_add(index as i64) => {
                    item.into()
                }
                _ => (start + step * Expr::int(index as i64)).into(),
            },
        })
    }
}

impl Kernel<'_, '_> {
    /// From `end`, from `start, end` or from `start, end, step`.
    fn progression(&mut self, bounds: &[Term]) -> Result<Option<Values>> {
        let (start, end, step) = match &self.exprs(bounds)?[..] {
            [end] => (Expr::one(), end.clone(), Expr::one()),
            [start, end] => (start.clone(), end.clone(), Expr::one()),
            [start, end, step] => (start.clone(), end.clone(), step.clone()),
            _ => return Ok(None),
        };
        let steps = exact(&((&end - &start) / &step)).defined()?;
        let last = if steps.is_constant() && !steps.has_infinity() {
            checked_call(Func::Floor, &[steps])?
        } else {
            steps
        };
        let count = last
            .as_number()
            .filter(|last| last.is_integer())
            .map(|last| match last.to_i64() {
                _ if last.is_negative() => 0,
                last => last.map_or(usize::MAX, |last| last as usize + 1),
            });
        Ok(Some(Values::Progression {
            start,
            end,
            step,
            count,
        }))
    }

    /// The variable, if there is one, and its values.
    fn iterator(&mut self, written: &Term) -> Result<(Option<Name>, Values)> {
        let iterator = if written.as_list().is_some() {
            written.clone()
        } else {
            self.evaluate(written)?
        };
        let (name, bounds) = match iterator.as_items() {
            [Term::Symbol(name), bounds @ ..] if !bounds.is_empty() => {
                (Some(name.clone()), self.evaluate_all(bounds)?)
            }
            [count] => (None, vec![self.evaluate(count)?]),
            _ => (None, Vec::new()),
        };
        let values = match &bounds[..] {
            [list] if name.is_some() && list.as_list().is_some() => {
                Some(Values::Listed(list.clone()))
            }
            _ => self.progression(&bounds)?,
        };
        let malformed = || {
            axiom_core::Error::bad_argument(format!("{iterator} is not an iterator"))
                .with_hint("write {k, start, end}")
        };
        Ok((name, values.ok_or_else(malformed)?))
    }

    fn for_each(
        &mut self,
        name: Option<Name>,
        values: &Values,
        mut body: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if let Values::Progression {
            end,
            step,
            count: None,
            ..
        } = values
            && (*end != Expr::infinity() || !step.is_positive())
        {
            return Err(axiom_core::Error::bad_argument(format!(
                "an iterator needs numbers as its ends, not {end}"
            ))
            .into());
        }
        self.with_values(
            name.iter().map(|name| (name.clone(), None)).collect(),
            |kernel| {
                values.iter().try_for_each(|value| {
                    budget::charge(1);
                    if let Some(name) = &name {
                        kernel.definitions.values.insert(name.clone(), Some(value));
                    }
                    body(kernel)
                })
            },
        )
    }
}

fn nested_loops(kernel: &mut Kernel, body: &Term, iterators: &[Term]) -> Result<()> {
    let Some((outer, inner)) = iterators.split_first() else {
        return match kernel.evaluate(body) {
            Err(Stop::Continue) => Ok(()),
            result => result.map(drop),
        };
    };
    let (name, values) = kernel.iterator(outer)?;
    kernel.for_each(name, &values, |kernel| {
        stacker::maybe_grow(1 << 20, 16 << 20, || nested_loops(kernel, body, inner))
    })
}

/// The outermost iterator, and the body with the others around it.
fn outermost<'t>(name: &str, arguments: &'t [Term]) -> Option<(&'t Term, Term)> {
    match arguments {
        [body, iterator] => Some((iterator, body.clone())),
        [body, iterator, inner @ ..] => Some((
            iterator,
            Term::call(name, std::iter::once(body).chain(inner).cloned()),
        )),
        _ => None,
    }
}

fn table(kernel: &mut Kernel, name: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let Some((iterator, body)) = outermost(name, arguments) else {
        return Ok(None);
    };
    let ((name, values), mut items) = (kernel.iterator(iterator)?, Vec::new());
    reserve_items(values.count().unwrap_or(0));
    kernel.for_each(name, &values, |kernel| {
        items.extend(kernel.evaluate_all(std::slice::from_ref(&body))?);
        reserve_items(items.len());
        Ok(())
    })?;
    Ok(Some(super::lists::without_nothing(items)))
}

fn accumulate(kernel: &mut Kernel, name: &str, arguments: &[Term]) -> Result<Option<Term>> {
    if let [rest @ .., option] = arguments
        && let Some((keyword, assumption)) = option.as_rule()
        && keyword.is("Assumptions")
    {
        return kernel
            .call_named(
                "Assuming",
                &[assumption.clone(), Term::call(name, rest.to_vec())],
            )
            .map(Some);
    }
    let Some((iterator, body)) = outermost(name, arguments) else {
        return Ok(None);
    };
    let (variable, values) = kernel.iterator(iterator)?;
    match values.count() {
        None => return closed_form(kernel, name, &body, variable, &values).map(Some),
        Some(count)
            if count > MOST_TERMS_ADDED_AT_ONCE && !body.any(&super::control::has_effect) =>
        {
            let conditions = kernel.conditions.clone();
            match notes::tentatively(|| {
                closed_form(kernel, name, &body, variable.clone(), &values).ok()
            }) {
                Some(result) => return Ok(Some(result)),
                None => kernel.conditions = conditions,
            }
        }
        Some(_) => {}
    }

    let (operation, mut pending) = (if name == "Sum" { "Plus" } else { "Times" }, Vec::new());
    kernel.for_each(variable, &values, |kernel| {
        pending.push(kernel.evaluate(&body)?);
        if pending.len() >= 1024 {
            pending = vec![kernel.call_named(operation, &pending)?];
        }
        Ok(())
    })?;
    kernel.call_named(operation, &pending).map(Some)
}

fn closed_form(
    kernel: &mut Kernel,
    name: &str,
    body: &Term,
    variable: Option<Name>,
    values: &Values,
) -> Result<Term> {
    let Values::Progression {
        start, end, step, ..
    } = values
    else {
        return Err(crate::kernel::unsupported("a closed form over a list"));
    };
    let variable = variable.unwrap_or_else(|| kernel.fresh_name("k"));
    let before = kernel.definitions.values.clone();
    let functions = kernel.definitions.functions.clone();
    budget::charge((before.len() + functions.len()) as u64 / 8);
    let was_generic = std::mem::replace(&mut kernel.is_generic, true);
    let term = kernel.with_values(vec![(variable.clone(), None)], |kernel| {
        kernel.evaluate(body)
    });
    kernel.is_generic = was_generic;

    // One evaluation stands for all the terms only if it leaves the next one the same start.
    let now = &kernel.definitions;
    let is_unchanged = before
        .iter()
        .all(|(name, value)| now.values.get(name) == Some(value))
        && functions
            .iter()
            .all(|(name, old)| now.functions.get(name).is_some_and(|new| new.at == old.at));
    if !is_unchanged {
        (kernel.definitions.values, kernel.definitions.functions) = (before, functions);
        return Err(crate::kernel::unsupported(
            "a closed form for terms that change a variable",
        ));
    }

    // A term that is a call of the user's function has escaped that function's rules.
    let term = term?;
    if term.mentions(&|name| kernel.definitions.functions.contains_key(name))
        || body.mentions(&|name| {
            kernel
                .definitions
                .functions
                .get(name)
                .is_some_and(|function| !function.at.is_empty())
        })
    {
        return Err(crate::kernel::unsupported(
            "a closed form for a function that is defined by cases",
        ));
    }
    let mut arguments = vec![term, Term::Symbol(variable), start.into(), end.into()];
    arguments.extend((!step.is_one()).then(|| step.into()));
    Ok(kernel.verb(&name.to_lowercase(), &arguments)?.0)
}
