//! Turns a condition on expressions into a formula on polynomials.
//!
//! Each part that is no polynomial becomes a variable, and what defines it is joined to each
//! relation that holds it: `sqrt(x) < 2` is `r^2 = x and r >= 0 and r < 2`. So a relation is false
//! where a part of it is not defined and real.
//!
//! A transcendental part has only lemmas for a definition. The formula is then a relaxation: it has
//! every solution of the condition, and perhaps more.

use std::collections::{BTreeMap, BTreeSet};

use axiom_algebra::decide;
use axiom_core::{Constant, Expr, Facts, Func, Kind, Number, add, call, formula, mul, not, pow};
use axiom_poly::{MPoly, RatFun};

use crate::formula::{Formula, Signs};
use crate::kernels;
use crate::lemmas::{self, Lemmas};

const LARGEST_ROOT: i64 = 24;
const BITS_OF_CONSTANTS: u32 = 64;

/// What a variable stands for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Meaning {
    Value(Expr),
    /// A real root of this degree: the one that is not negative, unless it is `is_odd_surd`.
    Root {
        radicand: Expr,
        degree: i64,
        is_odd_surd: bool,
    },
    /// The quotient that goes with this remainder.
    Quotient(Expr),
}

/// The conditions under which the parts met so far have their values.
type Needs = Vec<Formula>;

/// Numbers the variables, the given ones first, and each other after those that define it.
pub(crate) struct Translator {
    numbers: BTreeMap<Meaning, usize>,
    names: Vec<Expr>,
    definitions: Vec<Formula>,
    lemmas: Lemmas,
    /// Whether the formula has no more solutions than the condition, given `integers`.
    pub is_exact: bool,
    /// The variables that take only whole values.
    pub integers: BTreeSet<usize>,
}

impl Translator {
    /// The formula of a condition, with what is assumed of its variables. These must be `symbols`.
    /// `None` if something in it is not real.
    pub fn translate(
        condition: &Expr,
        symbols: &[Expr],
        lemmas: Lemmas,
    ) -> Option<(Self, Formula)> {
        let mut translator = Self {
            numbers: BTreeMap::new(),
            names: Vec::new(),
            definitions: Vec::new(),
            lemmas,
            is_exact: true,
            integers: BTreeSet::new(),
        };
        let mut parts = Vec::new();
        for symbol in symbols {
            let variable = translator.declare(Meaning::Value(symbol.clone()), symbol.clone());
            let is_possible = |value: i64| Expr::int(value).facts().implies(symbol.facts());
            let signs = [-1i64, 0, 1]
                .into_iter()
                .filter(|&value| is_possible(value));
            let signs = signs.fold(Signs::NONE, |all, value| all.or(Signs::only(value.cmp(&0))));
            symbol.is_real().then_some(())?;
            parts.push(translator.sign(&RatFun::variable(variable), signs));
        }
        parts.push(translator.condition(condition)?);
        if lemmas == Lemmas::Full {
            parts.extend(translator.monotonicity());
        }
        Some((translator, Formula::all(parts)))
    }

    pub fn name(&self, variable: usize) -> &Expr {
        &self.names[variable]
    }

    pub fn expression(&self, poly: &MPoly) -> Expr {
        add(poly.terms().iter().map(|(monomial, coefficient)| {
            let powers = (monomial.powers()).map(|(x, n)| pow(self.name(x), i64::from(n)));
            Expr::from(coefficient) * mul(powers)
        }))
    }

    /// The transcendental parts that stand as variables.
    pub fn kernels(&self) -> impl Iterator<Item = &Expr> {
        self.names
            .iter()
            .filter(|name| kernels::is_transcendental(name))
    }

    fn declare(&mut self, meaning: Meaning, name: Expr) -> usize {
        let variable = self.names.len();
        if name.is_integer() {
            self.integers.insert(variable);
        }
        self.numbers.insert(meaning, variable);
        self.names.push(name);
        self.definitions.push(Formula::TRUE);
        variable
    }

    pub fn condition(&mut self, condition: &Expr) -> Option<Formula> {
        if let Some(truth) = condition.as_bool() {
            return Some(Formula::truth(truth));
        }
        if condition.is_undefined() {
            return Some(Formula::FALSE);
        }
        let (function, parts) = condition.as_call()?;
        let signs = match function {
            Func::And | Func::Or => {
                let parts = parts.iter().map(|part| self.condition(part));
                let parts = parts.collect::<Option<Vec<_>>>()?;
                let is_and = function == Func::And;
                return Some(if is_and {
                    Formula::all(parts)
                } else {
                    Formula::any(parts)
                });
            }
            _ if condition.is_constant()
                && let Some(truth) = decide(condition) =>
            {
                return Some(Formula::truth(truth));
            }
            Func::Equal => Signs::ZERO,
            Func::NotEqual => Signs::NONZERO,
            Func::Less => Signs::NEGATIVE,
            Func::LessOrEqual => Signs::NONPOSITIVE,
            _ => return None,
        };

        let mut needs = Needs::new();
        let difference = self.value(&parts[0], &mut needs)? - self.value(&parts[1], &mut needs)?;
        needs.push(self.sign(&difference, signs));
        Some(Formula::all(needs))
    }

    /// The condition that a value has one of the signs, where its denominator is not zero.
    fn sign(&self, value: &RatFun, signs: Signs) -> Formula {
        let (above, below) = (value.numerator(), value.denominator());
        let variables = above.variables();
        let is_whole = !variables.is_empty() && variables.iter().all(|x| self.integers.contains(x));
        if is_whole && below.is_constant() && below.leading_number().is_positive() {
            return sign_of_integer(above, signs);
        }
        if signs.is_strict() || signs.is_weak() {
            return Formula::sign_of_product([above.clone(), below.clone()], signs);
        }
        Formula::sign(above, signs)
    }

    fn value(&mut self, expr: &Expr, needs: &mut Needs) -> Option<RatFun> {
        match expr.kind() {
            Kind::Number(number) => Some(number.clone().into()),
            Kind::Symbol(_) => {
                let variable = self.numbers.get(&Meaning::Value(expr.clone()))?;
                Some(RatFun::variable(*variable))
            }
            Kind::Sum(terms) => (terms.iter()).try_fold(RatFun::zero(), |sum, term| {
                Some(sum + self.value(term, needs)?)
            }),
            Kind::Product(factors) => (factors.iter()).try_fold(RatFun::one(), |all, next| {
                Some(all * self.value(next, needs)?)
            }),
            Kind::Power([base, exponent]) if let Some(exponent) = exponent.as_number() => {
                self.rational_power(base, exponent, false, needs)
            }
            Kind::Constant(Constant::I) | Kind::Undefined(_) => None,
            _ if expr.has_infinity() || expr.is_condition() => None,
            _ if let Some(powers) = kernels::split_power(expr) => {
                powers
                    .iter()
                    .try_fold(RatFun::one(), |all, (base, exponent)| {
                        Some(all * self.rational_power(base, exponent, false, needs)?)
                    })
            }
            _ if let Some(simpler) = kernels::in_simpler_terms(expr) => self.value(&simpler, needs),
            Kind::Call(Func::Surd, arguments) => {
                let degree = arguments[1]
                    .as_number()
                    .filter(|n| n.is_integer() && !n.is_even())?;
                self.rational_power(&arguments[0], &degree.recip(), true, needs)
            }
            Kind::Call(Func::Mod, arguments) => self.remainder(expr, arguments, needs),
            _ => self.kernel(expr, needs),
        }
    }

    fn rational_power(
        &mut self,
        base: &Expr,
        exponent: &Number,
        is_odd_surd: bool,
        needs: &mut Needs,
    ) -> Option<RatFun> {
        let (power, degree) = exponent.small()?;
        let mut value = self.value(base, needs)?;
        if degree > 1 {
            let is_imaginary = base.is_constant() && !axiom_algebra::is_nonnegative(base);
            if degree > LARGEST_ROOT || is_imaginary && !is_odd_surd {
                return None;
            }
            let meaning = Meaning::Root {
                radicand: base.clone(),
                degree,
                is_odd_surd,
            };
            let name = match is_odd_surd {
                true => call(Func::Surd, [base, &degree.into()]),
                false => pow(base, Expr::ratio(1, degree)),
            };
            let signs = if is_odd_surd {
                Signs::ANY
            } else {
                Signs::NONNEGATIVE
            };
            value = self.auxiliary(meaning, name, needs, |translator, _, root| {
                let equation = translator.sign(&(root.pow(degree) - &value), Signs::ZERO);
                Some(equation.and(translator.sign(root, signs)))
            })?;
        }

        if power < 0 {
            needs.push(Formula::sign(value.numerator(), Signs::NONZERO));
            if value.is_zero() {
                return Some(value);
            }
        }
        Some(value.pow(power))
    }

    /// The variable with this meaning. If it is new, `define` is given a symbol and a value for it.
    fn auxiliary(
        &mut self,
        meaning: Meaning,
        name: Expr,
        needs: &mut Needs,
        define: impl FnOnce(&mut Self, &Expr, &RatFun) -> Option<Formula>,
    ) -> Option<RatFun> {
        let variable = match self.numbers.get(&meaning) {
            Some(&known) => known,
            None => {
                let variable = self.declare(meaning, name);
                let symbol = Expr::dummy("k", Facts::REAL);
                self.numbers
                    .insert(Meaning::Value(symbol.clone()), variable);
                self.definitions[variable] = define(self, &symbol, &RatFun::variable(variable))?;
                variable
            }
        };
        needs.push(self.definitions[variable].clone());
        Some(RatFun::variable(variable))
    }

    fn remainder(&mut self, expr: &Expr, arguments: &[Expr], needs: &mut Needs) -> Option<RatFun> {
        let [u, v] = arguments else { return None };
        let (dividend, modulus) = (self.value(u, needs)?, self.value(v, needs)?);
        let (meaning, name) = (Meaning::Quotient(expr.clone()), call(Func::Floor, [u / v]));
        let quotient = self.auxiliary(meaning, name, needs, |translator, k, value| {
            translator.integers.extend(value.variables());
            translator.condition(&formula(lemmas::QUOTIENT, &[("u", u), ("v", v), ("k", k)]))
        })?;
        Some(dividend - modulus * quotient)
    }

    /// A call, a constant or a power with a varying exponent.
    fn kernel(&mut self, expr: &Expr, needs: &mut Needs) -> Option<RatFun> {
        // The arguments get their variables first. A branch that is not taken needs no value.
        let arguments = match expr.as_call() {
            Some((Func::Piecewise, _)) => &[],
            Some((Func::RootSum, _)) => return None,
            _ if expr.as_exp().is_some() => &expr.children()[1..],
            _ => expr.children(),
        };
        for argument in arguments {
            self.value(argument, needs)?;
        }

        let meaning = Meaning::Value(expr.clone());
        self.auxiliary(meaning, expr.clone(), needs, |translator, k, _| {
            if let Some(cases) = by_cases(expr, k) {
                return translator.condition(&cases);
            }
            translator.is_exact = false;
            let mut known = kernels::lemmas_of(expr, k, translator.lemmas);
            if expr.is_constant() {
                known.push(between_decimals(expr, k)?);
            }
            translator.condition(&call(Func::And, known))
        })
    }

    /// Orders each two values of one rising function as their arguments are ordered.
    fn monotonicity(&mut self) -> Vec<Formula> {
        let rising: Vec<(Expr, Expr, Expr)> = (self.names.iter())
            .filter_map(|name| {
                let (family, argument) = kernels::as_rising(name)?;
                Some((family, argument.clone(), name.clone()))
            })
            .collect();
        let mut lemmas = Vec::new();
        for (index, (family, u, j)) in rising.iter().enumerate() {
            for (_, v, k) in rising[..index].iter().filter(|other| other.0 == *family) {
                let bindings = [("u", u), ("v", v), ("j", j), ("k", k)];
                let ordered = formula(lemmas::OF_RISING_PAIRS, &bindings);
                // Elsewhere one of them may have no value, and nothing can be said.
                let mut domain = axiom_algebra::Domain::of(j);
                domain.add_all_of(k);
                let outside = domain.conditions().map(not);
                lemmas.extend(self.condition(&call(Func::Or, outside.chain([ordered]))));
            }
        }
        lemmas
    }
}

/// The condition that fixes the value `k` of a function that is given in pieces.
fn by_cases(expr: &Expr, k: &Expr) -> Option<Expr> {
    let (function, arguments) = expr.as_call()?;
    let is_value = |value: &Expr| call(Func::Equal, [k, value]);
    let mut cases = Vec::new();
    match function {
        Func::Min | Func::Max => {
            for best in arguments {
                let beats = arguments.iter().map(|other| match function {
                    Func::Min => call(Func::LessOrEqual, [best, other]),
                    _ => call(Func::LessOrEqual, [other, best]),
                });
                cases.push(call(Func::And, beats.chain([is_value(best)])));
            }
        }
        Func::Piecewise => {
            let mut earlier = Vec::new();
            for branch in arguments.chunks(2) {
                let (value, condition) = branch.split_last()?;
                if !value.is_undefined() {
                    let parts = [&earlier, condition, &[is_value(value)]].concat();
                    cases.push(call(Func::And, parts));
                }
                earlier.extend(condition.iter().map(not));
            }
        }
        _ => {
            let text = lemmas::definition(function)?;
            cases.push(formula(text, &[("u", &arguments[0]), ("k", k)]));
        }
    }
    Some(call(Func::Or, cases))
}

/// Rational bounds on `k`, which stands for a constant. `None` unless that is real.
fn between_decimals(constant: &Expr, k: &Expr) -> Option<Expr> {
    let enclosure = axiom_numeric::enclose(constant, BITS_OF_CONSTANTS).ok()?;
    let range = enclosure.real()?.with_bits(BITS_OF_CONSTANTS / 2);
    let is_moderate = range
        .magnitude()
        .get_exp()
        .is_none_or(|size| size.abs() < 2000);
    let [low, high] = [&range.lo, &range.hi].map(|end| {
        let end = is_moderate.then(|| end.to_rational())??;
        Some(Expr::from(Number::from(end)))
    });
    Some(formula(
        "u <= k and k <= v",
        &[("u", &low?), ("v", &high?), ("k", k)],
    ))
}

/// The sign of a polynomial in integers, with its bound rounded: `2*n - 1 > 0` is `n - 1 >= 0`.
fn sign_of_integer(poly: &MPoly, signs: Signs) -> Formula {
    let (constant, varying): (Vec<_>, Vec<_>) =
        poly.terms().iter().cloned().partition(|t| t.0.is_one());
    let varying = MPoly::from_terms(varying);
    let content = varying.content().abs();
    let bound = -MPoly::from_terms(constant).leading_number() / &content;
    let from = |level: Number, signs| {
        Formula::sign(
            &(varying.scale(&content.recip()) - MPoly::constant(level)),
            signs,
        )
    };

    let above = || from(bound.floor() + 1, Signs::NONNEGATIVE);
    let below = || from(bound.ceil() - 1, Signs::NONPOSITIVE);
    match signs {
        Signs::POSITIVE => above(),
        Signs::NEGATIVE => below(),
        Signs::NONNEGATIVE => from(bound.ceil(), signs),
        Signs::NONPOSITIVE => from(bound.floor(), signs),
        Signs::ZERO | Signs::NONZERO if !bound.is_integer() => Formula::truth(signs != Signs::ZERO),
        Signs::NONZERO => Formula::any([above(), below()]),
        _ => Formula::sign(poly, signs),
    }
}
