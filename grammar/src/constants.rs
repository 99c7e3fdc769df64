//! The letters of physical constants, in a text that has units and no other variable.

use axiom_syntax::passes::uses::Uses;
use axiom_syntax::tree::{self, Outcome, Tokens};
use axiom_syntax::{Reading, Spanned, Token};

/// Letters that are constants beside any unit.
const USUAL: &[(&str, &str)] = &[
    ("G", "gravitational_constant"),
    ("h", "planck_constant"),
    ("hbar", "reduced_planck_constant"),
    ("c", "speed_of_light"),
    ("k_B", "boltzmann_constant"),
    ("N_A", "avogadro_constant"),
    ("m_e", "electron_mass"),
    ("m_p", "proton_mass"),
    ("m_n", "neutron_mass"),
    ("epsilon_0", "vacuum_permittivity"),
    ("mu_0", "vacuum_permeability"),
];

/// Letters with many uses. They need a conversion, which tests the dimension of the reading.
const COMMON: &[(&str, &str)] = &[
    ("R", "gas_constant"),
    ("g", "standard_gravity"),
    ("k", "boltzmann_constant"),
    ("sigma", "stefan_boltzmann_constant"),
];

/// Spells out each such letter.
pub fn spell_out(items: Tokens, reading: &mut Reading) -> Outcome {
    let is_quantity = |item: &Spanned| {
        item.group()
            .is_some_and(|group| group.head.as_deref() == Some("quantity"))
    };
    if !tree::any(&items, &mut |item| is_quantity(item)) {
        return Ok(items);
    }

    // The letter of an equation is its unknown.
    let last = items.rsplit(|item| item.token == Token::Semicolon).next();
    let converts = tree::any(&items, &mut |item| item.token == Token::To);
    if !converts
        && tree::any(last.unwrap_or_default(), &mut |item| {
            matches!(item.token, Token::Compare(_))
        })
    {
        return Ok(items);
    }

    let uses = Uses::of(&items);
    let known = || USUAL.iter().chain(COMMON.iter().filter(|_| converts));
    let mut letters = Vec::new();
    for name in uses.free(reading) {
        match known().find(|(letter, _)| *letter == name) {
            Some(row) if !uses.declared.contains(name) => letters.push(row),
            _ if known().any(|(_, spelled)| *spelled == name) || name.ends_with("_constant") => {}
            _ => return Ok(items),
        }
    }
    for (letter, spelled) in &letters {
        reading.warn(format!("{letter} is read as {spelled}"));
    }

    tree::inside_out(items, &mut |mut items, _| {
        for item in &mut items {
            if let Some((_, spelled)) = letters.iter().find(|row| item.name() == Some(row.0)) {
                *item = tree::operand(vec![Spanned::named(spelled, item.span)]);
            }
        }
        Ok(items)
    })
}
