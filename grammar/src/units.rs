//! Number, space, unit is a quantity: `250/9 m/s` becomes `quantity(250/9, "m/s")`, and `to km/h`
//! names its target.
//!
//! A unit of one letter may as well be a variable. It is a unit where something else shows that
//! units are meant, or where the problem has no variables.

use axiom_syntax::passes::uses::Uses;
use axiom_syntax::tree::{self, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Spanned, SyntaxError, Token};

use crate::template;

/// Letters that are units with no other sign that units are meant.
const USUAL_LETTERS: &str = "msghLNJWVAK";

/// Reads units. Each reader returns how many tokens it took, and the unit as text.
struct Units<'a> {
    reading: &'a Reading<'a>,
    uses: &'a Uses,
    /// Whether one letter can be a unit.
    takes_letters: bool,
    /// Whether a conversion or a longer unit shows that units are meant.
    is_evident: bool,
}

/// Makes a quantity of each amount with a unit.
pub fn attach(items: Tokens, reading: &mut Reading) -> Outcome {
    let is_unit = |item: &Spanned| {
        matches!(item.token, Token::To | Token::In)
            || item.is_word("Omega")
            || item
                .name()
                .is_some_and(|name| reading.vocabulary.is_unit(name))
    };
    if reading.is_wolfram || !tree::any(&items, &mut |item| is_unit(item)) {
        return Ok(items);
    }

    let items = tree::inside_out(items, &mut |items, _| Ok(symbols(items, reading)))?;
    let uses = Uses::of(&items);
    let mut units = Units {
        reading,
        uses: &uses,
        takes_letters: false,
        is_evident: false,
    };
    units.is_evident = units.shows_units(&items);
    units.takes_letters = true;

    // Try with letters as units first, and keep that reading unless it leaves variables behind.
    let mut count = 0;
    let attached = tree::outside_in(items.clone(), &mut |items, _| {
        units.attach(items, &mut count)
    })?;
    if count == 0
        || units.is_evident
        || Uses::of(&attached).free(reading).next().is_none() && uses.local.is_empty()
    {
        return Ok(attached);
    }
    units.takes_letters = false;
    tree::outside_in(items, &mut |items, _| units.attach(items, &mut count))
}

/// Spells out `°C`, `kΩ` and `µF` where a unit is expected.
fn symbols(items: Tokens, reading: &Reading) -> Tokens {
    let mut output = Tokens::with_capacity(items.len());
    let mut items = items.into_iter().peekable();
    while let Some(mut found) = items.next() {
        let expects_unit = output
            .last()
            .is_some_and(|last| matches!(last.token, Token::Number(_) | Token::To | Token::In));
        let prefix = match found.name() {
            _ if found.token == Token::Other('°') => Some("deg"),
            Some("mu") if expects_unit => Some("u"),
            Some(prefix @ ("k" | "M" | "m" | "G"))
                if expects_unit && items.peek().is_some_and(|next| next.is_word("Omega")) =>
            {
                Some(prefix)
            }
            _ => None,
        };

        let joined = prefix
            .zip(items.peek().and_then(Spanned::name))
            .map(|(prefix, name)| prefix.to_owned() + if name == "Omega" { "ohm" } else { name });
        if let Some(name) = joined.filter(|name| reading.vocabulary.is_unit(name)) {
            output.pop_if(|last| last.token == Token::Caret && found.token == Token::Other('°'));
            found = Spanned::named(
                &name,
                items
                    .next()
                    .map_or(found.span, |next| found.span.to(next.span)),
            );
        } else if expects_unit && found.name() == Some("Omega") && reading.written(&found) == "Ω" {
            found = Spanned::named("ohm", found.span);
        }
        output.push(found);
    }
    output
}

impl Units<'_> {
    /// Whether a conversion, or a unit that can be no variable, stands anywhere in the run.
    fn shows_units(&self, items: &[Spanned]) -> bool {
        let is_unit = |item: &Spanned| {
            item.name().is_some_and(|name| {
                self.reading.vocabulary.is_unit(name) && !self.uses.declared.contains(name)
            })
        };
        let shows = |(index, item): (usize, &Spanned)| match (&item.token, &items[index + 1..]) {
            (Token::To, _) => true,
            (Token::Number(_), [top, slash, bottom, ..])
                if is_unit(top) && slash.token == Token::Divide && is_unit(bottom) =>
            {
                !item.touches(top)
            }
            (Token::Number(_), rest) => self
                .name(rest, true)
                .is_some_and(|(_, name)| !is_angle(&name)),
            (Token::Group(group), _) => self.shows_units(&group.items),
            _ => item.is_word("convert"),
        };
        items.iter().enumerate().any(shows)
    }

    /// One unit's name, which may be two words.
    fn name(&self, run: &[Spanned], is_first: bool) -> Option<(usize, String)> {
        let is_unit = |name: &str| self.reading.vocabulary.is_unit(name);
        let word = |index: usize| {
            run.get(index).and_then(|item| {
                if item.token == Token::In {
                    Some("in")
                } else {
                    item.name()
                }
            })
        };
        let (first, next) = (word(0)?, run.get(1));
        if let Some(both) = word(1)
            .map(|second| format!("{first}_{second}"))
            .filter(|both| is_unit(both))
        {
            return Some((2, both));
        }

        let is_letter = first.len() == 1;
        let is_variable = (self.uses.declared.contains(first) || self.uses.local.contains(first))
            && !self.is_evident
            || !is_letter && self.uses.bound.contains(first) && !is_first;
        let is_allowed =
            !is_letter || self.takes_letters && (self.is_evident || USUAL_LETTERS.contains(first));
        let is_called = next.is_some_and(|next| run[0].touches(next) && next.group().is_some());
        let is_membership = first == "in" && next.is_some_and(|next| next.token.starts_value());
        (is_unit(first) && is_allowed && !is_variable && !is_called && !is_membership)
            .then(|| (1, first.to_owned()))
    }

    /// A name with its power, or units in brackets.
    fn factor(&self, run: &[Spanned], is_first: bool) -> Option<(usize, String)> {
        if let Some(power) = [("square sq", 2), ("cubic cu", 3)]
            .iter()
            .find(|(words, _)| run.first().is_some_and(|first| first.is_word(words)))
        {
            return self
                .name(&run[1..], is_first)
                .map(|(length, name)| (length + 1, format!("{name}^{}", power.1)));
        }
        let (length, base) = match run.first()?.inside(Bracket::Round).filter(|_| !is_first) {
            Some(inside) => self
                .unit(inside)
                .filter(|(length, _)| *length == inside.len())
                .map(|(_, unit)| (1, format!("({unit})")))?,
            None => self.name(run, is_first)?,
        };

        let signed = |run: &[Spanned]| match run {
            [sign, digits, ..] if sign.token == Token::Minus => {
                Some((2, format!("-{}", digits.small_integer()?)))
            }
            _ => Some((1, run.first()?.small_integer()?.to_string())),
        };
        match &run[length..] {
            [caret, power @ ..] if caret.token == Token::Caret => {
                let (taken, power) = match power.first()?.group() {
                    Some(group) => (
                        1,
                        signed(&group.items)
                            .filter(|(taken, _)| *taken == group.items.len())?
                            .1,
                    ),
                    None => signed(power)?,
                };
                Some((length + 1 + taken, format!("{base}^{power}")))
            }
            _ => Some((length, base)),
        }
    }

    /// The longest unit at the start of a run.
    fn unit(&self, run: &[Spanned]) -> Option<(usize, String)> {
        let (mut length, mut unit) = self.factor(run, true)?;
        while let Some(link) = run.get(length) {
            let is_division = link.token == Token::Divide || link.is_word("per");
            let skip = usize::from(is_division || link.token == Token::Times);
            let rest = &run[length + skip..];
            let is_tight = rest
                .first()
                .is_some_and(|next| run[length - 1].touches(link) && link.touches(next));
            let is_bound = rest
                .first()
                .and_then(Spanned::name)
                .is_some_and(|name| self.uses.defines(name, self.reading));
            if is_division
                && is_tight
                && rest[0].small_integer() == Some(100)
                && rest.get(1).is_some_and(|km| km.is_word("km"))
            {
                (length, unit) = (length + 3, unit + "/100km");
                continue;
            }

            let is_conversion = link.token == Token::In && rest.len() > 1;
            let Some((taken, factor)) = self
                .factor(rest, false)
                .filter(|_| !is_conversion && (!is_bound || is_division && is_tight))
            else {
                break;
            };
            // `J/kg K` has the kelvin below the line.
            match unit.rsplit_once('/').filter(|_| skip == 0) {
                Some((top, bottom)) => unit = format!("{top}/({bottom}*{factor})"),
                None => unit = format!("{unit}{}{factor}", if is_division { '/' } else { '*' }),
            }
            length += skip + taken;
        }
        Some((length, unit))
    }

    /// A unit that fills a run up to the end of its expression.
    fn target(&self, run: &[Spanned]) -> Option<(usize, String)> {
        let uses = &Uses::default();
        let everything = Units {
            uses,
            takes_letters: true,
            is_evident: true,
            ..*self
        };
        let (length, unit) = match run.first()?.token {
            Token::Other('°') => (1, "deg".to_owned()),
            _ => everything.unit(run)?,
        };
        run.get(length)
            .is_none_or(|next| next.token.ends_expression())
            .then_some((length, unit))
    }

    /// Rewrites one run, and adds the number of its quantities to `count`.
    fn attach(&self, items: Tokens, count: &mut usize) -> Outcome {
        let mut output = Tokens::with_capacity(items.len());
        let mut run = &items[..];
        let mut in_loop_header = false;
        while let Some(found) = run.first() {
            let last = output.last();
            in_loop_header = found.token == Token::For
                || in_loop_header && last.is_none_or(|last| last.token != Token::In);
            let converts = found.token == Token::To
                || found.token == Token::In && !in_loop_header && self.in_converts(last, &run[1..]);

            let taken = if converts && let Some((length, unit)) = self.target(&run[1..]) {
                output.push(Spanned::new(Token::To, found.span));
                output.push(unit_token(unit, &run[1..=length]));
                1 + length
            } else if found.token == Token::To
                && !run
                    .get(1)
                    .is_some_and(|next| matches!(next.token, Token::Text(_)))
            {
                let message = "expected a known unit after `to`";
                return Err(SyntaxError::malformed(message, tree::span_of(run))
                    .with_hint("write 5 km to mi, or a..b for a range"));
            } else if last.is_none()
                && let Some((length, unit)) = self.source(run)
            {
                let unit = vec![unit_token(unit, &run[..length])];
                output.extend(template::fill("quantity(1, _1)", &[unit], found.span));
                length
            } else if let Some(length) = self.push_quantity(&mut output, run) {
                *count += 1;
                length
            } else {
                output.push(found.clone());
                1
            };

            run = &run[taken..];
        }
        Ok(output)
    }

    /// Whether an `in` between these tokens may convert, where it could be inches or membership.
    fn in_converts(&self, before: Option<&Spanned>, after: &[Spanned]) -> bool {
        let (Some(last), Some(next)) = (before, after.first()) else {
            return false;
        };
        let is_target = |name: &str| {
            !self.uses.defines(name, self.reading)
                && (name.len() > 1 || is_quantity(last) || after.len() > 1 && self.is_evident)
        };
        !last.is_number() && (next.token == Token::In || next.name().is_some_and(is_target))
    }

    /// The unit without an amount that starts `mile to km`.
    fn source(&self, run: &[Spanned]) -> Option<(usize, String)> {
        let (length, unit) = self.target(run)?;
        let is_defined = run[0]
            .name()
            .is_some_and(|name| self.uses.defines(name, self.reading));
        (run.get(length)?.token == Token::To && !is_defined).then_some((length, unit))
    }

    /// Joins the unit that starts `run` to the amount that ends `output`, and returns its length.
    fn push_quantity(&self, output: &mut Tokens, run: &[Spanned]) -> Option<usize> {
        let size = self.amount(output, &run[0])?;
        let (length, unit) = self.unit(run).filter(|(_, unit)| !is_angle(unit))?;
        let span = run[0].span;
        let amount = if size == 0 {
            template::fill("1", &[], span)
        } else {
            output.split_off(output.len() - size)
        };
        let mut quantity = tree::call(
            "quantity",
            [amount, vec![unit_token(unit, &run[..length])]],
            span,
        );

        // `5 ft 11 in` is a sum.
        if let Some(larger) = output.pop_if(|last| size > 0 && is_quantity(last)) {
            quantity = tree::call("compound", [vec![larger], vec![quantity]], span);
        }
        output.push(quantity);
        Some(length)
    }

    /// How many of the tokens before a unit are its amount. Zero means that the unit only
    /// multiplies them.
    fn amount(&self, before: &[Spanned], unit: &Spanned) -> Option<usize> {
        let last = before.last()?;
        let name = unit.name().unwrap_or("in");
        let is_letter = name.len() == 1;
        if last.touches(unit)
            && !self.reading.is_latex
            && (is_letter && !self.is_evident
                || self.uses.defines(name, self.reading)
                || self.uses.declared.contains(name))
        {
            return None;
        }
        if self.reading.is_latex
            && is_letter
            && !self.reading.text[unit.span.end..].starts_with(['}', '/'])
        {
            return None;
        }

        let is = |back: usize, token: Token| {
            before.len() > back && before[before.len() - 1 - back].token == token
        };
        let is_number =
            |back: usize| before.len() > back && before[before.len() - 1 - back].is_number();
        let is_name =
            |back: usize| before.len() > back && before[before.len() - 1 - back].name().is_some();
        // How far back the base stands in `10^3 m` and `10^-3 m`.
        let base = if is(1, Token::Caret) {
            2
        } else if is(1, Token::Minus) && is(2, Token::Caret) {
            3
        } else {
            0
        };

        match last.token {
            Token::Number(_) | Token::Group(_) if base > 0 => is_number(base).then_some(base + 1),
            Token::Number(_)
                if is(1, Token::Divide)
                    && is_number(2)
                    && before[before.len() - 2].touches(last)
                    && !is(3, Token::Caret)
                    && !is(3, Token::Divide) =>
            {
                Some(3)
            }
            Token::Number(_) if is(1, Token::Other('_')) => None,
            Token::Number(_) => Some(1),
            _ if unit.token == Token::In
                || self.uses.defines(name, self.reading)
                || is_quantity(last) =>
            {
                None
            }
            Token::Group(_) => Some(usize::from(!is_name(1))),
            _ => last.is_word("pi").then_some(0),
        }
    }
}

/// A unit as the text that `quantity` takes, in the place of the tokens that spelled it.
fn unit_token(unit: String, spelled: &[Spanned]) -> Spanned {
    Spanned::new(Token::Text(unit), tree::span_of(spelled))
}

fn is_quantity(item: &Spanned) -> bool {
    item.group()
        .is_some_and(|group| matches!(group.head.as_deref(), Some("quantity" | "compound")))
}

/// An angle alone is a plain number, and belongs to the pass for suffixes.
fn is_angle(unit: &str) -> bool {
    ["deg", "degree", "degrees"]
        .iter()
        .any(|name| name.eq_ignore_ascii_case(unit))
}
