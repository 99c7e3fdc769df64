//! `Poly`: an expression as a polynomial in some generators.

use std::collections::BTreeMap;

use axiom_core::{Error, Number, Result, budget};
use axiom_script::{
    Args, BinaryOp, CompareOp, EngineValue, Exception, Object, Parts, Table, UnaryOp, Value, Vm,
};
use rug::Integer;

use crate::convert::{self, operand};
use crate::print::text;
use crate::rewrite::Hints;
use crate::term::{Term, add, mul, pow};

/// A dense list of coefficients is made of any polynomial in one generator.
const MAX_DEGREE: u32 = 1_000_000;

/// A polynomial whose coefficients are free of its generators.
#[derive(Clone)]
pub struct Poly {
    pub gens: Vec<Term>,
    /// The coefficient for each list of exponents. None is zero.
    coefficients: BTreeMap<Vec<u32>, Term>,
    /// If there is one, the coefficients are the residues nearest to zero.
    pub modulus: Option<Integer>,
    /// Whether the domain is a field, even if the coefficients are integers.
    pub is_over_field: bool,
    /// Whether it prints as a `PurePoly`.
    pub is_pure: bool,
}

impl From<Poly> for Value {
    fn from(poly: Poly) -> Self {
        Value::object(poly)
    }
}

/// Functions and their arguments stay as they are, because they may be generators.
fn multiplied_out(term: &Term) -> Term {
    term.expand_with(Hints {
        log: false,
        ..Hints::DEFAULT
    })
}

impl Poly {
    /// Fails if the term is no polynomial in the generators.
    pub fn new(term: &Term, gens: Vec<Term>) -> Result<Self> {
        let fails = || {
            Error::unsolved(format!(
                "{term} is not a polynomial in {}",
                Term::tuple(gens.clone())
            ))
        };
        let is_hidden = |node: &Term| {
            node.is_function()
                && !gens.contains(node)
                && gens.iter().all(|own| own.as_symbol().is_some())
                && node.has_any(&gens)
        };
        if !term.is_expression() || term.any(&is_hidden) {
            return Err(fails());
        }

        let mut groups: BTreeMap<Vec<u32>, Vec<Term>> = BTreeMap::new();
        for part in multiplied_out(term).terms() {
            let (mut powers, mut others) = (vec![0; gens.len()], Vec::new());
            for factor in part.factors() {
                match gens
                    .iter()
                    .enumerate()
                    .find_map(|(index, own)| Some((index, degree_in(factor, own)?)))
                {
                    Some((index, degree)) => powers[index] += degree,
                    None if gens.iter().any(|own| !own.is_constant() && factor.has(own)) => {
                        return Err(fails());
                    }
                    None => others.push(factor.clone()),
                }
            }
            groups.entry(powers).or_default().push(mul(others));
        }
        let coefficients = groups
            .into_iter()
            .map(|(powers, parts)| (powers, add(parts)));
        let coefficients = coefficients
            .filter(|(_, coefficient)| !coefficient.is_zero())
            .collect();
        Ok(Self {
            gens,
            coefficients,
            modulus: None,
            is_over_field: false,
            is_pure: false,
        })
    }

    /// The generators that SymPy chooses: `x`, `y` and `z` first, then the other letters from `p`
    /// on, then those from `a` on, and then all else.
    pub fn generators(term: &Term) -> Vec<Term> {
        let mut gens = Vec::new();
        for factor in multiplied_out(term)
            .terms()
            .iter()
            .flat_map(Term::shape)
            .filter(|factor| **factor != Term::i())
        {
            let (base, power) = factor.as_generator_power();
            let generator = if power.is_negative() {
                pow(base, -1)
            } else {
                base
            };
            if !gens.contains(&generator) {
                gens.push(generator);
            }
        }
        gens.sort_by_cached_key(|generator| {
            let name = generator.to_string();
            let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
            let rank = "xyzpqrstuvwabcdefghijklmno"
                .find(stem)
                .filter(|_| stem.len() == 1);
            (
                rank.unwrap_or(usize::MAX),
                stem.to_owned(),
                name[stem.len()..].parse::<u64>().unwrap_or(0),
            )
        });
        gens
    }

    /// Another polynomial with the same generators and domain.
    pub fn like(&self, term: &Term) -> Result<Self> {
        let mut poly = Self {
            modulus: self.modulus.clone(),
            is_over_field: self.is_over_field,
            ..Self::new(term, self.gens.clone())?
        };
        if let Some(modulus) = &poly.modulus {
            for coefficient in poly.coefficients.values_mut() {
                let residue = coefficient.as_rational().and_then(|number| {
                    let residue = (number.numerator()
                        * number.denominator().invert(modulus).ok()?)
                    .modulo(modulus);
                    Some(if Integer::from(&residue * 2) > *modulus {
                        residue - modulus
                    } else {
                        residue
                    })
                });
                *coefficient = residue
                    .ok_or_else(|| Error::unsolved(format!("{coefficient} has no residue")))?
                    .into();
            }
            poly.coefficients
                .retain(|_, coefficient| !coefficient.is_zero());
        } else if let Some(bits) = term
            .float_bits()
            .filter(|_| poly.coefficients.values().all(Term::is_scalar))
        {
            poly.coefficients
                .values_mut()
                .for_each(|coefficient| *coefficient = coefficient.evalf(bits));
        }
        Ok(poly)
    }

    /// The exponents and the coefficient of each term, the leading one first.
    pub fn terms(&self) -> impl Iterator<Item = (&Vec<u32>, &Term)> {
        self.coefficients.iter().rev()
    }

    /// The coefficient of the term with these exponents.
    pub fn coefficient(&self, powers: &[u32]) -> Term {
        self.coefficients
            .get(powers)
            .cloned()
            .unwrap_or_else(Term::zero)
    }

    /// The coefficient of the first term.
    pub fn leading_coefficient(&self) -> Term {
        self.terms()
            .next()
            .map_or_else(Term::zero, |(_, coefficient)| coefficient.clone())
    }

    /// The coefficients in the first generator, the constant one first. Zero has none.
    pub fn dense(&self) -> Vec<Term> {
        let mut dense = Vec::new();
        for (powers, coefficient) in self.terms() {
            let degree = powers.first().map_or(0, |&degree| degree as usize);
            dense.resize(dense.len().max(degree + 1), Term::zero());
            let others = self
                .gens
                .iter()
                .zip(powers)
                .skip(1)
                .map(|(own, &power)| pow(own, i64::from(power)));
            dense[degree] = &dense[degree] + mul(others) * coefficient;
        }
        budget::charge(dense.len() as u64);
        dense
    }

    fn monomial(&self, powers: &[u32]) -> Term {
        mul(self
            .gens
            .iter()
            .zip(powers)
            .map(|(own, &power)| pow(own, i64::from(power))))
    }

    /// The expression.
    pub fn to_term(&self) -> Term {
        add(self
            .terms()
            .map(|(powers, coefficient)| self.monomial(powers) * coefficient))
    }

    /// The name of the least of SymPy's domains that holds the coefficients.
    pub fn domain(&self) -> String {
        let all = Term::tuple(self.coefficients.values().cloned());
        let has_fractions = all.args().iter().flat_map(Term::terms).any(|part| {
            part.factors()[0]
                .as_rational()
                .is_some_and(|n| !n.is_integer())
        });
        let mut gens = Self::generators(&add(all
            .args()
            .iter()
            .flat_map(Term::terms)
            .map(|part| part.split_coefficient().1)));
        let is_field = gens.iter().any(|own| own.fraction().1 != 1);
        if is_field {
            gens = Self::generators(&add(all.free_symbols()));
        }
        if all.any(&|node| {
            node.as_power().is_some_and(|(base, power)| {
                base.is_constant() && power.as_rational().is_some_and(|n| !n.is_integer())
            })
        }) {
            return "EX".into();
        }

        let ground = match (
            all.has_float(),
            all.has(&Term::i()),
            !is_field && (has_fractions || self.is_over_field),
        ) {
            (true, false, _) => "RR",
            (true, true, _) => "CC",
            (_, false, false) => "ZZ",
            (_, false, true) => "QQ",
            (_, true, false) => "ZZ_I",
            (_, true, true) => "QQ_I",
        };
        let names = gens.iter().map(text).collect::<Vec<_>>().join(",");
        match gens.len() {
            0 => ground.into(),
            _ if is_field => format!("{ground}({names})"),
            _ => format!("{ground}[{names}]"),
        }
    }

    /// The terms, each with its coefficient in front.
    fn written(&self) -> String {
        let mut out = String::new();
        for (powers, coefficient) in self.terms() {
            let raised = self
                .gens
                .iter()
                .zip(powers)
                .filter(|(_, power)| **power > 0)
                .map(|(own, power)| {
                    let own = if own.args().is_empty() {
                        text(own)
                    } else {
                        format!("({})", text(own))
                    };
                    if *power == 1 {
                        own
                    } else {
                        format!("{own}**{power}")
                    }
                });
            let monomial = raised.collect::<Vec<_>>().join("*");
            let shown = match coefficient.as_i64() {
                _ if monomial.is_empty() => text(coefficient),
                Some(1) => monomial,
                Some(-1) => format!("-{monomial}"),
                _ if coefficient.is_add() => format!("({})*{monomial}", text(coefficient)),
                _ => format!("{}*{monomial}", text(coefficient)),
            };
            match shown.strip_prefix('-') {
                _ if out.is_empty() => out = shown,
                Some(size) => out.extend([" - ", size]),
                None => out.extend([" + ", &shown]),
            }
        }
        if out.is_empty() { "0".into() } else { out }
    }

    /// The value with these values for the first generators: a polynomial in the others, if any.
    pub fn evaluate(&self, pairs: &[(Term, Term)]) -> Result<Value> {
        let mut rest = self.clone();
        rest.gens
            .retain(|own| pairs.iter().all(|(given, _)| given != own));
        let value = rest.like(&self.to_term().replace_all(pairs))?;
        Ok(if rest.gens.is_empty() {
            value.to_term().into()
        } else {
            value.into()
        })
    }
}

/// The whole power of a generator that a factor is.
fn degree_in(factor: &Term, generator: &Term) -> Option<u32> {
    if factor == generator {
        return Some(1);
    }
    let (base, exponent) = factor.as_power()?;
    let (own, unit) = generator.base_and_exponent();
    let degree = (base == own).then(|| exponent / unit)?;
    degree
        .as_rational()
        .and_then(Number::to_integer)?
        .to_u32()
        .filter(|degree| *degree <= MAX_DEGREE)
}

impl Object for Poly {
    fn type_name(&self) -> &'static str {
        if self.is_pure { "PurePoly" } else { "Poly" }
    }

    fn repr(&self, _: &mut Vm) -> axiom_script::Result<String> {
        let gens = self.gens.iter().map(text).collect::<Vec<_>>().join(", ");
        let domain = self.modulus.as_ref().map_or_else(
            || format!("domain='{}'", self.domain()),
            |p| format!("modulus={p}"),
        );
        Ok(format!(
            "{}({}, {gens}, {domain})",
            self.type_name(),
            self.written()
        ))
    }

    fn is_instance(&self, class: &str) -> bool {
        matches!(class, "Poly" | "Basic")
    }

    fn members(&self) -> Table {
        super::MEMBERS
    }

    fn priority(&self) -> u8 {
        3
    }

    fn binary(
        &self,
        vm: &mut Vm,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> axiom_script::Result<Option<Value>> {
        let polys: Vec<&Self> = [left, right]
            .into_iter()
            .filter_map(Value::downcast)
            .collect();
        if polys.len() == 1 && operand(left).or(operand(right)).is_none() {
            return Ok(None);
        }
        if matches!(op, BinaryOp::FloorDivide | BinaryOp::Modulo) {
            let name = if op == BinaryOp::Modulo { "rem" } else { "quo" };
            return crate::member(vm, name)
                .and_then(|function| vm.call(&function, &[left.clone(), right.clone()]))
                .map(Some);
        }
        let value =
            crate::expression::operate(op, &convert::term(vm, left)?, &convert::term(vm, right)?)?;
        let mut model = self.clone();
        if polys.iter().any(|poly| poly.gens != self.gens) {
            model.gens = Self::generators(&add(polys.iter().flat_map(|poly| poly.gens.clone())));
        }
        Ok(Some(match model.like(&value) {
            Ok(poly) if op != BinaryOp::Divide => poly.into(),
            _ => value.into(),
        }))
    }

    fn unary(&self, _: &mut Vm, op: UnaryOp) -> axiom_script::Result<Option<Value>> {
        Ok(if op == UnaryOp::Negate {
            Some(self.like(&-self.to_term())?.into())
        } else {
            None
        })
    }

    fn compare(
        &self,
        _: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> axiom_script::Result<Option<Value>> {
        let poly = |side: &Value| {
            side.downcast::<Self>()
                .cloned()
                .or_else(|| self.like(&operand(side)?).ok())
        };
        let are_equal = poly(left)
            .zip(poly(right))
            .is_some_and(|(a, b)| a.gens == b.gens && a.coefficients == b.coefficients);
        Ok(op
            .is_equality()
            .then(|| (are_equal == (op == CompareOp::Equal)).into()))
    }

    fn hash(&self, vm: &mut Vm) -> axiom_script::Result<i64> {
        self.to_term().hash(vm)
    }

    fn truth(&self, _: &mut Vm) -> axiom_script::Result<bool> {
        Ok(!self.coefficients.is_empty())
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> axiom_script::Result<Value> {
        if args.rest(0).len() > self.gens.len() || !args.keywords().is_empty() {
            return Err(Exception::value_error("too many values provided"));
        }
        let values = convert::expressions(vm, args.rest(0))?;
        Ok(self.evaluate(&self.gens.iter().cloned().zip(values).collect::<Vec<_>>())?)
    }

    fn to_engine(&self, _: &mut Vm) -> axiom_script::Result<Option<EngineValue>> {
        Ok(crate::expression::engine_value(&self.to_term()))
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}
