//! A formula simplified by what its own atoms say about signs.
//!
//! Given `x > 0`, the atom `x*(y - 1) < 0` becomes `y - 1 < 0`, and `x^2 + x + y^2 = 0` is false,
//! because no term is negative and one is positive.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use axiom_core::budget;
use axiom_poly::{MPoly, Monomial};

use crate::formula::{Atom, Formula, Signs};
use crate::polynomials::as_variable;

/// A conjunction that is not plainly false.
pub(super) struct System {
    pub formula: Formula,
    pub atoms: Vec<Atom>,
    /// The alternatives of each `or` in it.
    pub choices: Vec<Vec<Formula>>,
    pub known: Knowledge,
}

impl System {
    pub fn new(mut formula: Formula) -> Option<Self> {
        let known = loop {
            let known = Knowledge::of(&formula);
            let simpler = known.simplified(&formula);
            if simpler == formula {
                break known;
            }
            formula = simpler;
        };

        let (mut atoms, mut choices) = (Vec::new(), Vec::new());
        for part in formula.conjuncts() {
            match part {
                Formula::Atom(atom) => atoms.push(atom.clone()),
                Formula::Any(alternatives) if alternatives.is_empty() => return None,
                Formula::Any(alternatives) => choices.push(alternatives.clone()),
                Formula::All(_) => unreachable!("conjunctions are flat"),
            }
        }
        Some(Self {
            formula,
            atoms,
            choices,
            known,
        })
    }

    pub fn equations(&self) -> Vec<&MPoly> {
        self.atoms.iter().filter_map(Atom::as_equation).collect()
    }

    /// The formula without the parts that are picked.
    pub fn without(&self, is_dropped: impl Fn(&Formula) -> bool) -> Formula {
        let parts = self.formula.conjuncts().iter();
        Formula::all(parts.filter(|part| !is_dropped(part)).cloned())
    }

    /// The formula with an equation replaced.
    pub fn replacing(&self, equation: &MPoly, by: Formula) -> Formula {
        let is_it = |atom: &Atom| atom.as_equation() == Some(equation);
        (self.without(|part| matches!(part, Formula::Atom(atom) if is_it(atom)))).and(by)
    }
}

/// The signs that a conjunction states of single polynomials.
pub(super) struct Knowledge {
    stated: BTreeMap<MPoly, Signs>,
    variables: BTreeMap<usize, Signs>,
}

impl Knowledge {
    fn of(formula: &Formula) -> Self {
        let mut stated = BTreeMap::new();
        for (poly, signs) in formula.conjuncts().iter().filter_map(as_statement) {
            let entry = stated.entry(poly.clone()).or_insert(Signs::ANY);
            *entry = entry.and(signs);
        }
        let of_variable = |(poly, signs): (&MPoly, &Signs)| Some((as_variable(poly)?, *signs));
        let variables = stated.iter().filter_map(of_variable).collect();
        Self { stated, variables }
    }

    pub fn of_variable(&self, variable: usize) -> Signs {
        self.variables.get(&variable).copied().unwrap_or(Signs::ANY)
    }

    fn of_monomial(&self, monomial: &Monomial) -> Signs {
        let signs = monomial.powers().map(|(variable, exponent)| {
            let signs = self.of_variable(variable);
            match exponent % 2 {
                0 => signs.times(signs).and(Signs::NONNEGATIVE),
                _ => signs,
            }
        });
        signs.fold(Signs::POSITIVE, Signs::times)
    }

    /// The signs that a polynomial may have, by the signs of its terms.
    pub fn by_terms(&self, poly: &MPoly) -> Signs {
        budget::charge(2);
        let mut total = Signs::ZERO;
        for (monomial, coefficient) in poly.terms() {
            total = total.plus(Signs::only(coefficient.sign()).times(self.of_monomial(monomial)));
            if total == Signs::ANY {
                break;
            }
        }
        total
    }

    fn possible(&self, poly: &MPoly) -> Signs {
        let stated = self.stated.get(poly).copied().unwrap_or(Signs::ANY);
        stated.and(self.by_terms(poly))
    }

    fn simplified(&self, formula: &Formula) -> Formula {
        let statements = (self.stated.iter()).map(|(poly, &signs)| self.statement(poly, signs));
        let others = formula.conjuncts().iter();
        let others = others.filter(|part| as_statement(part).is_none());
        Formula::all(statements.chain(others.map(|part| part.map(&mut |atom| self.reduced(atom)))))
    }

    /// What is left to say of a polynomial whose signs are stated.
    fn statement(&self, poly: &MPoly, signs: Signs) -> Formula {
        let plain = |signs| Formula::sign_of_powers([(poly.clone(), 1)], signs);
        if as_variable(poly).is_some() {
            return plain(signs);
        }
        let by_terms = self.by_terms(poly);
        match by_terms.and(signs) {
            left if left == by_terms => Formula::truth(left != Signs::NONE),
            // Terms of one sign can add up to zero only if each is zero.
            Signs::ZERO if by_terms.is_weak() => Formula::all(poly.terms().iter().map(|term| {
                let variables = term.0.powers().map(|(x, _)| (MPoly::variable(x), 1));
                Formula::sign_of_powers(variables, Signs::ZERO)
            })),
            left => plain(left),
        }
    }

    /// An atom without the factors whose signs are known.
    fn reduced(&self, atom: &Atom) -> Formula {
        let possible: Vec<Signs> = atom.factors.iter().map(|f| self.possible(f)).collect();
        let product = possible.iter().copied().fold(Signs::POSITIVE, Signs::times);
        if product.is_within(atom.signs) || product.and(atom.signs) == Signs::NONE {
            return Formula::truth(product.is_within(atom.signs));
        }

        let (mut signs, mut powers) = (atom.signs, Vec::new());
        for (factor, possible) in atom.factors.iter().zip(possible) {
            let has_one_side = possible.is_strict() || possible.is_weak();
            if has_one_side && possible.has(Ordering::Less) {
                signs = signs.negated();
            }
            if !possible.is_strict() {
                powers.push((factor.clone(), if has_one_side { 2 } else { 1 }));
            }
        }
        Formula::sign_of_powers(powers, signs)
    }
}

fn as_statement(part: &Formula) -> Option<(&MPoly, Signs)> {
    match part {
        Formula::Atom(Atom { factors, signs }) if factors.len() == 1 => Some((&factors[0], *signs)),
        _ => None,
    }
}
