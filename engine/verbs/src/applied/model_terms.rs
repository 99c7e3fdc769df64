//! Model formulas such as `y ~ a + log(b) + C(group) + a:b`, and the columns that they name.

use axiom_core::{Error, Expr, Result, notes};
use axiom_eval::verb::{Argument, Given};
use axiom_eval::{Call, Evaluator, Value};
use axiom_grammar::{Node, Syntax};

const MAX_COLUMNS: usize = 200;

/// A named column of a design.
pub type Column = (String, Vec<Expr>);

/// The two sides of `response ~ model`.
pub struct ModelFormula {
    pub response: String,
    pub model: String,
}

impl<'a> Argument<'a> for ModelFormula {
    fn fits(evaluator: &Evaluator, node: &Node) -> bool {
        let held = node.name().and_then(|name| evaluator.bound(name));
        matches!(node.syntax, Syntax::Text(_)) || matches!(held, Some(Value::Text(_)))
    }

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        match &Value::read(call, given)? {
            Value::Text(text) if let Some((response, model)) = text.split_once('~') => Ok(Self {
                response: response.trim().to_owned(),
                model: model.trim().to_owned(),
            }),
            _ => Err(call.wrong(given.position, "a model, such as y ~ a + b")),
        }
    }
}

/// Where the names of a model are looked up: in a table, and then among the bound lists.
#[derive(Default)]
pub struct Source {
    table: Option<String>,
    /// The columns of a table that is written out, as `{"x": [1, 2]}`.
    written: Vec<(String, Value)>,
}

impl<'a> Argument<'a> for Source {
    const KEYWORDS: &'static [&'static str] = &["data"];

    fn fits(evaluator: &Evaluator, node: &Node) -> bool {
        node.name().is_some_and(|name| evaluator.has_table(name))
    }

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        if let Syntax::Set(entries) = &given.node.syntax {
            let mut written = Vec::new();
            for entry in entries {
                let Syntax::Range(heading, column) = &entry.syntax else {
                    break;
                };
                let (Syntax::Text(heading) | Syntax::Name(heading)) = &heading.syntax else {
                    break;
                };
                written.push((heading.clone(), call.evaluator.value(column)?));
            }
            if written.len() == entries.len() {
                return Ok(Self {
                    table: None,
                    written,
                });
            }
        }
        if !Self::fits(call.evaluator, given.node) {
            return Err(
                Error::bad_argument(format!("there is no table `{}`", given.node))
                    .with_hint("pass one as data, or bind a list to each name of the model"),
            );
        }
        Ok(Self {
            table: given.node.name().map(str::to_owned),
            written: Vec::new(),
        })
    }
}

/// A formula whose variables stand for columns.
pub struct InColumns {
    pub formula: Expr,
    pub columns: Vec<(Expr, Value)>,
}

/// The parts of a text between the separators that stand outside brackets, each with the one
/// before.
fn split_outside<'a>(text: &'a str, separators: &[char]) -> Vec<(Option<char>, &'a str)> {
    let (mut parts, mut depth, mut start, mut before) = (Vec::new(), 0, 0, None);
    for (at, character) in text.char_indices() {
        depth += i32::from("([".contains(character)) - i32::from(")]".contains(character));
        if depth == 0 && separators.contains(&character) {
            parts.push((before, text[start..at].trim()));
            (start, before) = (at + 1, Some(character));
        }
    }
    parts.push((before, text[start..].trim()));
    parts
}

fn inside<'a>(text: &'a str, head: &str) -> Option<&'a str> {
    text.strip_prefix(head)?
        .strip_prefix('(')?
        .strip_suffix(')')
}

/// Fails if a formula has a summary of a column, such as `mean(x)`. Each column is one variable
/// here, of which such a verb gives that variable or a constant.
fn require_row_by_row(evaluator: &mut Evaluator, text: &str) -> Result<()> {
    let program = notes::quietly(|| evaluator.read(text))?;
    let mut names = Vec::new();
    for statement in &program.statements {
        statement.walk(&mut |node| {
            if let Some((name, [argument])) = node.as_call()
                && argument.to_string().contains("column_")
            {
                names.push(name);
            }
        });
    }
    for name in names {
        let probe = notes::quietly(|| evaluator.evaluate_text(&format!("{name}(column_0)")));
        if let Ok((Value::Expr(value), _)) = &probe
            && (value.is_constant() || value.as_symbol().is_some())
        {
            return Err(Error::bad_argument(format!(
                "a model is read row by row, so it cannot have `{name}` of a column"
            ))
            .with_hint("give that figure a name first, as in m = mean(x)"));
        }
    }
    Ok(())
}

impl Source {
    /// The column with this name, if there is one.
    fn column(&self, evaluator: &mut Evaluator, name: &str) -> Result<Option<Value>> {
        let name = inside(name, "Q").map_or(name, |quoted| quoted.trim_matches(['"', '\'']));
        match (&self.table, name.split_once('.')) {
            _ if let Some((_, column)) = self.written.iter().find(|own| own.0 == name) => {
                Ok(Some(column.clone()))
            }
            (Some(table), _) if evaluator.has_column(table, name) => {
                evaluator.column(table, Some(name)).map(Some)
            }
            (_, Some((table, heading))) if evaluator.has_column(table, heading) => {
                evaluator.column(table, Some(heading)).map(Some)
            }
            _ if evaluator
                .bound(name)
                .is_some_and(|held| held.items().is_ok()) =>
            {
                Ok(Some(evaluator.look_up(name)?.plain()))
            }
            _ => Ok(None),
        }
    }

    /// Reads a formula. The names in `parameters` are variables, whatever else they mean.
    pub fn formula(
        &self,
        evaluator: &mut Evaluator,
        text: &str,
        parameters: &[Expr],
    ) -> Result<InColumns> {
        let is_word = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
        let (mut renamed, mut found) = (String::new(), Vec::<(&str, Value)>::new());
        for piece in text.split_inclusive(|letter| !is_word(letter)) {
            let word = piece.trim_end_matches(|letter| !is_word(letter));
            let (after, is_parameter) = (
                &piece[word.len()..],
                parameters.iter().any(|p| p.to_string() == word),
            );
            let may_be_column =
                word.starts_with(char::is_alphabetic) && after != "(" && !is_parameter;

            // A heading may be spelled like a unit or a verb, so each gets a plain name.
            if may_be_column && let Some(column) = self.column(evaluator, word)? {
                if !found.iter().any(|(name, _)| *name == word) {
                    found.push((word, column));
                }
                let index = found
                    .iter()
                    .position(|(name, _)| *name == word)
                    .unwrap_or(0);
                renamed += &format!("(column_{index}){after}");
            } else {
                renamed += piece.strip_prefix("np.").unwrap_or(piece);
            }
        }

        let columns: Vec<_> = found
            .into_iter()
            .map(|(name, column)| (Expr::bound_variable(name, axiom_core::Facts::REAL), column))
            .collect();
        let value = evaluator.scoped(|evaluator| {
            for (index, (variable, _)) in columns.iter().enumerate() {
                evaluator.bind_local(&format!("column_{index}"), variable.into());
            }
            parameters
                .iter()
                .for_each(|own| evaluator.bind_local(&own.to_string(), own.into()));
            require_row_by_row(evaluator, &renamed)?;
            evaluator.evaluate_text(&renamed)
        });
        let value = value
            .map_err(|error| Error {
                span: None,
                ..error
            })?
            .0;
        Ok(InColumns {
            formula: axiom_algebra::exact(value.scalar()?),
            columns,
        })
    }

    /// The values of a column, or of a formula in columns.
    pub fn values(&self, evaluator: &mut Evaluator, text: &str) -> Result<Value> {
        if let Some(column) = self.column(evaluator, text)? {
            return Ok(column);
        }
        let InColumns { formula, columns } =
            self.formula(evaluator, inside(text, "I").unwrap_or(text), &[])?;
        let is_column = |symbol: &Expr| columns.iter().any(|(variable, _)| variable == symbol);
        if let Some(stray) = formula.symbols().iter().find(|symbol| !is_column(symbol)) {
            if let Some(table) = &self.table {
                evaluator.column(table, Some(&stray.to_string()))?;
            }
            return Err(Error::bad_argument(format!(
                "`{stray}` is neither a column nor a list"
            )));
        }

        let lists = columns
            .iter()
            .map(|(_, column)| column.scalars())
            .collect::<Result<Vec<_>>>()?;
        let length = lists.first().map_or(0, Vec::len);
        if length == 0 || lists.iter().any(|list| list.len() != length) {
            return Err(Error::bad_argument(format!(
                "the term `{text}` needs columns of one length"
            )));
        }
        let at = |row: usize| {
            let pairs: Vec<_> = columns
                .iter()
                .zip(&lists)
                .map(|((x, _), list)| (x.clone(), list[row].clone()))
                .collect();
            axiom_algebra::refine(&formula.subs_all(&pairs))
                .map_err(|_| Error::undefined(format!("`{text}` has no value in row {}", row + 1)))
        };
        Ok((0..length).map(at).collect::<Result<Vec<_>>>()?.into())
    }

    /// The columns of one factor. A category has one for each level, but for the first unless
    /// `is_full`.
    fn factor(
        &self,
        evaluator: &mut Evaluator,
        text: &str,
        is_full: bool,
    ) -> Result<(Vec<Column>, bool)> {
        let category = inside(text, "C").or(inside(text, "factor"));
        let values = self.values(evaluator, category.unwrap_or(text))?;
        if category.is_none()
            && let Ok(numbers) = values.scalars()
        {
            return Ok((
                vec![(
                    text.to_owned(),
                    numbers.iter().map(axiom_algebra::exact).collect(),
                )],
                false,
            ));
        }

        let levels = axiom_eval::operators::distinct(values.items()?.to_vec())?;
        if levels.len() > MAX_COLUMNS {
            return Err(Error::limit(format!(
                "`{text}` has more than {MAX_COLUMNS} levels"
            )));
        }
        let order = axiom_eval::operators::sorted_positions(&levels, false)?;
        let renderer = axiom_eval::Renderer::new(evaluator.options);
        let indicator = |level: &Value| {
            let name = format!(
                "{text}[{}{}]",
                if is_full { "" } else { "T." },
                renderer.text(level)?
            );
            Ok((
                name,
                values
                    .items()?
                    .iter()
                    .map(|value| Expr::int(value.is_same(level).into()))
                    .collect(),
            ))
        };
        let columns = order
            .into_iter()
            .skip(usize::from(!is_full))
            .map(|at| indicator(&levels[at]));
        Ok((columns.collect::<Result<_>>()?, true))
    }

    /// The columns of a linear model with `length` rows: the intercept, then the terms in the order
    /// of writing, the interactions last.
    pub fn design(
        &self,
        evaluator: &mut Evaluator,
        model: &str,
        length: usize,
    ) -> Result<Vec<Column>> {
        let (terms, has_intercept) = terms(model)?;
        let mut design = Vec::from_iter(
            has_intercept.then(|| ("Intercept".to_owned(), vec![Expr::one(); length])),
        );
        let mut spans_constant = has_intercept;
        for term in &terms {
            let mut columns = vec![(String::new(), vec![Expr::one(); length])];
            for factor in term {
                // A category loses its first level where the term without it is in the model.
                let rest: Vec<_> = term
                    .iter()
                    .filter(|other| *other != factor)
                    .copied()
                    .collect();
                let has_margin = if rest.is_empty() {
                    spans_constant
                } else {
                    terms.iter().any(|own| same_factors(own, &rest))
                };
                let (own, is_category) = self.factor(evaluator, factor, !has_margin)?;
                spans_constant |= is_category && rest.is_empty();
                if own.iter().any(|column| column.1.len() != length) {
                    return Err(Error::bad_argument(format!(
                        "`{factor}` and the response differ in length"
                    )));
                }
                if design.len() + columns.len() * own.len() > MAX_COLUMNS {
                    return Err(Error::limit(format!(
                        "a model has at most {MAX_COLUMNS} coefficients"
                    )));
                }
                let product = |(a, xs): &Column, (b, ys): &Column| {
                    let name = if a.is_empty() {
                        b.clone()
                    } else {
                        format!("{a}:{b}")
                    };
                    (name, xs.iter().zip(ys).map(|(x, y)| x * y).collect())
                };
                columns = own
                    .iter()
                    .flat_map(|new| columns.iter().map(|old| product(old, new)))
                    .collect();
            }
            design.extend(columns);
        }
        Ok(design)
    }
}

fn same_factors(a: &[&str], b: &[&str]) -> bool {
    a.len() == b.len() && a.iter().all(|factor| b.contains(factor))
}

/// The terms of a linear model, each as its factors, and whether it has an intercept.
fn terms(model: &str) -> Result<(Vec<Vec<&str>>, bool)> {
    let (mut terms, mut has_intercept) = (Vec::<Vec<&str>>::new(), true);
    for (sign, part) in split_outside(model, &['+', '-']) {
        let is_removed = sign == Some('-');
        if part.is_empty() && sign.is_none() {
            continue;
        }
        if matches!(part, "0" | "1") {
            has_intercept = (part == "1") != is_removed;
            continue;
        }
        let crossed = split_outside(part, &['*']);
        let is_unread = |(_, factor): &(_, &str)| {
            factor.is_empty() || factor.starts_with('(') || *factor == "."
        };
        if crossed.len() > 6
            || crossed.iter().any(is_unread)
            || split_outside(part, &['^', '/', '|']).len() > 1
        {
            return Err(Error::bad_argument(format!(
                "the term `{}` is not read",
                part.escape_debug()
            ))
            .with_hint("join terms with +, : and *, and put arithmetic in I(…), as in I(x^2)"));
        }

        for subset in 1..1usize << crossed.len() {
            let chosen = crossed
                .iter()
                .enumerate()
                .filter(|(at, _)| subset >> at & 1 == 1);
            // As in R, `a:a` is `a`.
            let mut term = Vec::new();
            for (_, factor) in chosen.flat_map(|(_, own)| split_outside(own.1, &[':'])) {
                if !term.contains(&factor) {
                    term.push(factor);
                }
            }
            if is_removed {
                terms.retain(|known| !same_factors(known, &term));
            } else if !terms.iter().any(|known| same_factors(known, &term)) {
                terms.push(term);
            }
        }
    }
    terms.sort_by_key(Vec::len);
    Ok((terms, has_intercept))
}
