//! Putting values for names and slots, and applying rules to the parts of a term.

use axiom_core::{Error, Expr, Kind, add, budget, mul};

use crate::convert::{is_number, opened};
use crate::kernel::{Kernel, Result, unsupported};
use crate::pattern::has_pattern;
use crate::term::{Name, Normal, Term};

/// The names that a construct makes local to itself.
fn local_names(normal: &Normal) -> Vec<Name> {
    let declared = match (normal.head.name(), &normal.arguments[..]) {
        (Some("Function" | "Module" | "With"), [declared, _]) => declared.as_items(),
        _ => &[],
    };
    let name = |declaration: &Term| match declaration
        .arguments_of("Set")
        .and_then(<[Term]>::first)
        .unwrap_or(declaration)
    {
        Term::Symbol(name) => Some(name.clone()),
        _ => None,
    };
    declared.iter().filter_map(name).collect()
}

/// A call whose arguments may be sequences, which are spliced in even where it holds them.
fn spliced(head: Term, arguments: Vec<Term>) -> Term {
    let is_sequence = |argument: &Term| argument.arguments_of("Sequence").is_some();
    if !arguments.iter().any(is_sequence)
        || matches!(
            head.name(),
            Some("Set" | "SetDelayed" | "Rule" | "RuleDelayed")
        )
    {
        return Term::apply(head, arguments);
    }
    let items = arguments.iter().flat_map(|argument| {
        argument
            .arguments_of("Sequence")
            .unwrap_or(std::slice::from_ref(argument))
    });
    Term::apply(head, items.cloned().collect())
}

impl Kernel<'_, '_> {
    /// A name that no text has used.
    pub fn fresh_name(&mut self, stem: &str) -> Name {
        let stem = stem.split('$').next().unwrap_or(stem);
        loop {
            self.definitions.serial += 1;
            let name = format!("{stem}${}", self.definitions.serial);
            if !self.definitions.defines(&name) {
                return name.into();
            }
        }
    }

    /// The term with values for its free names. Local names are renamed where they would capture one.
    pub fn substitute(&mut self, term: &Term, bindings: &[(Name, Term)]) -> Result<Term> {
        budget::charge(1);
        let value_of = |name: &str| {
            bindings
                .iter()
                .find(|(known, _)| **known == *name)
                .map(|(_, value)| value)
        };
        match term {
            _ if term.is_inert() || bindings.is_empty() => Ok(term.clone()),
            Term::Symbol(name) => Ok(value_of(name).unwrap_or(term).clone()),
            Term::Math(expr) if term.mentions(&|name| value_of(name).is_some()) => {
                if !self.conditions.is_empty() {
                    let pairs: Vec<_> = bindings
                        .iter()
                        .map(|(name, value)| (Term::Symbol(name.clone()), value))
                        .collect();
                    self.check_conditions(pairs.iter().map(|(name, value)| (name, *value)))?;
                }
                match opened(expr) {
                    Term::Math(_) => Ok(term.clone()),
                    parts => self.substitute(&parts, bindings),
                }
            }
            Term::Normal(normal) => self.substitute_in(normal, bindings),
            _ => Ok(term.clone()),
        }
    }

    fn substitute_in(&mut self, normal: &Normal, bindings: &[(Name, Term)]) -> Result<Term> {
        let locals = local_names(normal);
        if locals.is_empty() {
            let arguments = normal
                .arguments
                .iter()
                .map(|argument| self.substitute(argument, bindings))
                .collect::<Result<_>>()?;
            return Ok(spliced(self.substitute(&normal.head, bindings)?, arguments));
        }

        let mut inner: Vec<_> = bindings
            .iter()
            .filter(|(name, _)| !locals.contains(name))
            .cloned()
            .collect();
        for local in &locals {
            if inner
                .iter()
                .any(|(_, value)| value.mentions(&|name| **local == *name))
            {
                inner.push((local.clone(), Term::Symbol(self.fresh_name(local))));
            }
        }
        // A starting value is outside the scope of the names.
        let declare = |kernel: &mut Self, declaration: &Term| match declaration.arguments_of("Set")
        {
            Some([name, value]) => Ok(Term::call(
                "Set",
                [
                    kernel.substitute(name, &inner)?,
                    kernel.substitute(value, bindings)?,
                ],
            )),
            _ => kernel.substitute(declaration, &inner),
        };
        let declared = normal.arguments[0]
            .as_items()
            .iter()
            .map(|declaration| declare(self, declaration))
            .collect::<Result<Vec<_>>>()?;
        Ok(normal.with([
            Term::list(declared),
            self.substitute(&normal.arguments[1], &inner)?,
        ]))
    }

    /// The body of `Function[parts]` at these arguments.
    pub fn instantiate(&mut self, parts: &[Term], arguments: &[Term]) -> Result<Term> {
        let too_few = || {
            Error::bad_argument(format!(
                "a pure function needs more than its {} arguments",
                arguments.len()
            ))
        };
        match parts {
            [body] => with_slots(body, arguments).ok_or_else(|| too_few().into()),
            [parameters, body] => {
                let mut bindings = Vec::new();
                for (index, parameter) in parameters.as_items().iter().enumerate() {
                    let Term::Symbol(name) = parameter else {
                        return Err(
                            Error::bad_argument("a parameter of Function must be a name").into(),
                        );
                    };
                    bindings.push((
                        name.clone(),
                        arguments.get(index).ok_or_else(too_few)?.clone(),
                    ));
                }
                self.substitute(body, &bindings)
            }
            _ => Err(unsupported("Function with attributes")),
        }
    }

    /// The first rule that applies to the whole term gives its replacement.
    pub fn replace(&mut self, term: &Term, rules: &[(&Term, &Term)]) -> Result<Option<Term>> {
        for (left, right) in rules {
            // A rule for a symbol is a substitution, which leaves other symbols alone.
            if self.is_generic && left.name().is_some() && *left != term {
                continue;
            }
            if let Some(new) = self.rewrite(left, right, term)? {
                return Ok(Some(new));
            }
            if let (Some(whole), Some(part)) = (term.as_expr(), left.as_expr())
                && let Some(new) = among_operands(whole, part, right)
            {
                return Ok(Some(new));
            }
        }
        Ok(None)
    }

    /// `term /. rules`, not yet evaluated. It does not look into what it has put in.
    pub fn replace_all(&mut self, term: &Term, rules: &[(&Term, &Term)]) -> Result<Term> {
        if let Some(new) = self.replace(term, rules)? {
            return Ok(new);
        }
        let parts = match term {
            Term::Math(expr) if is_number(expr) => return Ok(term.clone()),
            Term::Math(expr) => {
                // Wolfram's parts of 1/(2x) or sqrt(x^2) are not quite ours.
                if rules.iter().any(|(left, _)| {
                    left.as_expr().is_some_and(is_number)
                        || left.arguments_of("Blank").is_some() && has_pattern(left)
                }) && !expr.children().is_empty()
                {
                    axiom_core::notes::warn(
                        "a rule for numbers also changes the coefficients and exponents inside a formula",
                    );
                }
                opened(expr)
            }
            _ => term.clone(),
        };
        let Some(normal) = parts.as_normal() else {
            return Ok(parts);
        };

        let mut new = normal
            .parts()
            .map(|part| self.replace_all(part, rules))
            .collect::<Result<Vec<_>>>()?;
        if new.iter().eq(normal.parts()) {
            return Ok(term.clone());
        }
        let head = new.remove(0);
        Ok(Term::apply(head, new))
    }
}

/// `a + b + c /. a + b -> x` is `x + c`, and so with products.
fn among_operands(whole: &Expr, part: &Expr, replacement: &Term) -> Option<Term> {
    let (head, join): (_, fn(Vec<Expr>) -> Expr) = match (whole.kind(), part.kind()) {
        (Kind::Sum(_), Kind::Sum(_)) => ("Plus", add),
        (Kind::Product(_), Kind::Product(_)) => ("Times", mul),
        _ => return None,
    };
    let is_inside = part
        .children()
        .iter()
        .all(|operand| whole.children().contains(operand));
    let others = whole
        .children()
        .iter()
        .filter(|operand| !part.children().contains(operand));
    is_inside.then(|| {
        Term::call(
            head,
            [replacement.clone(), join(others.cloned().collect()).into()],
        )
    })
}

/// `None` if a slot has no argument. An inner pure function keeps its own slots.
fn with_slots(body: &Term, arguments: &[Term]) -> Option<Term> {
    let position = |index: &Term| usize::try_from(index.as_i64()?).ok()?.checked_sub(1);
    match (body.as_call(), body.as_normal()) {
        (Some(("Slot", [index])), _) => arguments.get(position(index)?).cloned(),
        (Some(("SlotSequence", [index])), _) => Some(Term::call(
            "Sequence",
            arguments.get(position(index)?..)?.to_vec(),
        )),
        (Some(("Function", [_])), _) | (_, None) => Some(body.clone()),
        _ if body.is_inert() => Some(body.clone()),
        (_, Some(normal)) => {
            let filled = normal
                .arguments
                .iter()
                .map(|argument| with_slots(argument, arguments));
            Some(spliced(
                with_slots(&normal.head, arguments)?,
                filled.collect::<Option<_>>()?,
            ))
        }
    }
}
