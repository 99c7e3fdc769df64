//! Assignments, and the constructs that make names local.

use axiom_core::Error;

use super::{Hold, Row, parts};
use crate::definitions::{Rule, is_local};
use crate::kernel::{Kernel, Result};
use crate::term::{Name, Term};

pub const ROWS: &[Row] = &[
    ("Set", Hold::All, |kernel, _, arguments| {
        let [target, value] = arguments else {
            return Ok(None);
        };
        let value = kernel.evaluate(value)?;
        kernel.assign(target, value.clone())?;
        Ok(Some(value))
    }),
    ("SetDelayed", Hold::All, |kernel, _, arguments| {
        let [target, body] = arguments else {
            return Ok(None);
        };
        kernel.assign(target, body.clone())?;
        Ok(Some(Term::null()))
    }),
    (
        "AddTo SubtractFrom TimesBy DivideBy AppendTo PrependTo",
        Hold::All,
        update,
    ),
    (
        "Increment Decrement PreIncrement PreDecrement",
        Hold::All,
        step,
    ),
    ("Clear ClearAll Remove", Hold::All, clear),
    ("With Module Block", Hold::All, with_locals),
];

fn update(kernel: &mut Kernel, name: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let [target, operand] = arguments else {
        return Ok(None);
    };
    let operation = match name {
        "AddTo" => "Plus",
        "SubtractFrom" => "Subtract",
        "TimesBy" => "Times",
        "DivideBy" => "Divide",
        _ => name.trim_end_matches("To"),
    };
    let target = kernel.with_indices_evaluated(target)?;
    let old = kernel.evaluate(&target)?;
    if old == target {
        return Err(Error::bad_argument(format!("`{target}` has no value to change")).into());
    }
    let new = kernel.call_named(operation, &[old, operand.clone()])?;
    kernel.assign(&target, new.clone())?;
    Ok(Some(new))
}

fn step(kernel: &mut Kernel, name: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let [target] = arguments else {
        return Ok(None);
    };
    let change: i64 = if name.ends_with("Increment") { 1 } else { -1 };
    match update(kernel, "AddTo", &[target.clone(), change.into()])? {
        Some(new) if !name.starts_with("Pre") => kernel
            .call_named("Plus", &[new, (-change).into()])
            .map(Some),
        new => Ok(new),
    }
}

fn clear(kernel: &mut Kernel, _: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let mut names: Vec<Name> = Vec::new();
    for argument in arguments {
        match argument {
            Term::Text(pattern) if &**pattern == "Global`*" => {
                names.extend(
                    kernel
                        .definitions
                        .values
                        .keys()
                        .chain(kernel.definitions.functions.keys())
                        .cloned(),
                );
                names.extend(
                    kernel
                        .evaluator
                        .scope
                        .names()
                        .filter(|name| *name != "ans")
                        .map(Name::from),
                );
            }
            Term::Symbol(name) => names.push(name.clone()),
            _ => return Ok(None),
        }
    }
    for name in names {
        kernel.definitions.values.remove(&name);
        kernel.definitions.functions.remove(&name);
        kernel.evaluator.scope.forget(&name);
    }
    Ok(Some(Term::null()))
}

fn with_locals(kernel: &mut Kernel, construct: &str, arguments: &[Term]) -> Result<Option<Term>> {
    let [declarations, body] = arguments else {
        return Ok(None);
    };
    let mut locals = Vec::new();
    for declaration in declarations.as_items() {
        locals.push(match (declaration, declaration.arguments_of("Set")) {
            (Term::Symbol(name), _) if construct != "With" => (name.clone(), None),
            (_, Some([Term::Symbol(name), value])) => (name.clone(), Some(kernel.evaluate(value)?)),
            _ => return Ok(None),
        });
    }

    if construct == "Block" {
        return kernel
            .with_values(locals, |kernel| kernel.evaluate(body))
            .map(Some);
    }
    if construct == "With" {
        let bindings: Vec<_> = locals
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .collect();
        let body = kernel.substitute(body, &bindings)?;
        return kernel.evaluate(&body).map(Some);
    }

    let (mut renamings, mut fresh) = (Vec::new(), Vec::new());
    for (name, value) in locals {
        let unique = kernel.fresh_name(&name);
        kernel.definitions.values.insert(unique.clone(), value);
        renamings.push((name, Term::Symbol(unique.clone())));
        fresh.push(unique);
    }
    let (body, escapes) = (
        kernel.substitute(body, &renamings)?,
        kernel.definitions.escapes,
    );
    let result = kernel.evaluate(&body)?;
    if kernel.definitions.escapes == escapes
        && !result.mentions(&|name| fresh.iter().any(|local| **local == *name))
    {
        for name in &fresh {
            kernel.definitions.values.remove(name);
            kernel.definitions.functions.remove(name);
        }
    }
    Ok(Some(result))
}

impl Kernel<'_, '_> {
    /// Gives names other values, or none, for as long as `work` runs.
    pub fn with_values<T>(
        &mut self,
        values: Vec<(Name, Option<Term>)>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut hidden = Vec::new();
        for (name, value) in values {
            let functions = self.definitions.functions.remove(&name);
            hidden.push((
                self.definitions.values.insert(name.clone(), value),
                functions,
                name,
            ));
        }
        let result = work(self);
        for (value, function, name) in hidden.into_iter().rev() {
            self.definitions.values.remove(&name);
            self.definitions.functions.remove(&name);
            self.definitions
                .values
                .extend(value.map(|value| (name.clone(), value)));
            self.definitions
                .functions
                .extend(function.map(|function| (name, function)));
        }
        result
    }

    /// The left side of an assignment, as it is stored.
    fn with_indices_evaluated(&mut self, target: &Term) -> Result<Term> {
        Ok(match (target.as_call(), target.as_normal()) {
            (Some(("Condition", [inner, test])), _) => Term::call(
                "Condition",
                [self.with_indices_evaluated(inner)?, test.clone()],
            ),
            (Some(("Part", [list, indices @ ..])), _) => Term::call(
                "Part",
                std::iter::once(self.with_indices_evaluated(list)?)
                    .chain(self.evaluate_all(indices)?),
            ),
            (_, Some(normal)) => Term::apply(
                self.with_indices_evaluated(&normal.head)?,
                self.evaluate_all(&normal.arguments)?,
            ),
            _ => target.clone(),
        })
    }

    fn assign(&mut self, target: &Term, value: Term) -> Result<()> {
        if let Some(targets) = target.as_list() {
            let values = value
                .as_list()
                .filter(|values| values.len() == targets.len());
            let values = values.ok_or_else(|| {
                Error::bad_argument("the two sides of = are lists of different shapes")
            })?;
            return targets
                .iter()
                .zip(values)
                .try_for_each(|(target, value)| self.assign(target, value.clone()));
        }
        let target = self.with_indices_evaluated(target)?;
        if let Some([list, indices @ ..]) = target.arguments_of("Part") {
            let old = self.evaluate(list)?;
            return self.assign(list, parts::with_part(&old, indices, &value)?);
        }

        let name = defined_name(&target)
            .filter(|name| name.len() == 1 || !crate::library::is_reserved(name));
        let name = name.ok_or_else(|| {
            Error::bad_argument(format!("`{target}` cannot be assigned to"))
                .with_hint("an equation is written with ==")
        })?;
        self.definitions.escapes += usize::from(!is_local(&name) && value.mentions(&is_local));
        if target.name().is_some() {
            self.definitions.values.insert(name, Some(value));
        } else {
            self.definitions
                .functions
                .entry(name)
                .or_default()
                .define(Rule {
                    left: target,
                    right: value,
                });
        }
        Ok(())
    }
}

/// The `f` of `f`, `f[x_]` and `f[n_][x_] /; n > 0`.
fn defined_name(target: &Term) -> Option<Name> {
    match (target, target.arguments_of("Condition")) {
        (_, Some([inner, _])) => defined_name(inner),
        (Term::Symbol(name), _) => Some(name.clone()),
        _ => defined_name(&target.as_normal()?.head),
    }
}
