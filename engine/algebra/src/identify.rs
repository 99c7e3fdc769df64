//! Closed forms for numbers, by integer relations.
//!
//! Lattice reduction finds whole multipliers that make a number and a family of constants add up to
//! nearly zero. Some always do, so a relation counts only if it takes clearly fewer bits to write
//! than the number has. That is evidence and no proof, and every caller says so.
//! Source: Bailey and Broadhurst, "Parallel integer relation detection", 2001.

use axiom_core::{Expr, Number, add, budget, exp, formula, mul, pow, sqrt};
use axiom_numeric::{Evaluator, Interval, enclose};
use axiom_poly::reduce_lattice;
use rug::{Float, Integer};

use crate::{shorter, simplest_in};

/// By how many bits a relation must be shorter than the digits that it explains.
const MARGIN: f64 = 12.0;

/// The accuracies at which a computed number is searched, in bits.
const ROUNDS: [u32; 2] = [96, 176];

/// Constants whose rational combinations are tried. Those of a family are independent, as far as is
/// known. The powers of pi, ln(2) and the zeta values are grouped by weight, as sums and integrals
/// keep it.
const FAMILIES: &[&str] = &[
    "1 pi ln(2)",
    "1 pi^2 pi*ln(2) ln(2)^2 catalan",
    "pi^3 pi^2*ln(2) pi*ln(2)^2 ln(2)^3 pi*catalan catalan*ln(2) zeta(3)",
    "1 pi^2 zeta(3) pi^4 zeta(5) pi^2*zeta(3)",
    "pi^4 pi^3*ln(2) pi^2*ln(2)^2 pi*ln(2)^3 ln(2)^4 pi*zeta(3) ln(2)*zeta(3) polylog(4,1/2)",
    "pi^5 pi^4*ln(2) pi^3*ln(2)^2 pi^2*ln(2)^3 ln(2)^5 pi^2*zeta(3) ln(2)^2*zeta(3) zeta(5)",
    "pi^6 zeta(3)^2 pi^4*zeta(3) pi^2*zeta(5) zeta(7)",
    "1 pi ln(2) pi^2 pi*ln(2) ln(2)^2 catalan pi^3 pi^2*ln(2) ln(2)^3 pi*catalan zeta(3)",
    "1 euler_gamma ln(2) ln(3) ln(pi) pi",
    "euler_gamma^2 euler_gamma*ln(2) ln(2)^2 pi^2 pi*euler_gamma pi*ln(2) pi*ln(pi)",
    "1 sqrt(2) sqrt(3) sqrt(5) sqrt(6)",
    "1 sqrt(3) pi pi*sqrt(3) pi^2 pi^2*sqrt(3) ln(2) ln(3) pi*ln(3)",
    "1 sqrt(2) pi pi*sqrt(2) pi^2 pi^2*sqrt(2) ln(2) ln(1+sqrt(2)) sqrt(2)*ln(1+sqrt(2))",
    "pi^2 pi*ln(2) pi*ln(1+sqrt(2)) ln(1+sqrt(2))^2 pi*ln(2+sqrt(3)) catalan",
    "1 pi^2 sqrt(5)*ln(1/2+sqrt(5)/2) ln(1/2+sqrt(5)/2)^2 pi*ln(1/2+sqrt(5)/2)",
    "1 ln(2) ln(3) ln(5) ln(7)",
    "1 e 1/e e^2 pi pi*e pi/e",
    "1 1/pi 1/pi^2 ln(2)/pi catalan/pi zeta(3)/pi zeta(3)/pi^2",
    "sqrt(pi) sqrt(2*pi) sqrt(pi)*ln(2) sqrt(pi)*euler_gamma sqrt(pi)*ln(1+sqrt(2)) 1/sqrt(pi)",
];

/// Constants whose products with rational exponents are tried.
const FACTORS: &[&str] = &["2 3 pi", "2 3 5 pi e", "2 3 5 7 pi gamma(1/4) gamma(1/3)"];

/// A closed form that agrees with a decimal, whose last digit has the value `unit`. If `constants`
/// are given, it is a rational combination of them and 1.
pub fn identify_decimal(value: &Number, unit: &Number, constants: &[Expr]) -> Option<Expr> {
    let bits = 64 + (value.bits() + unit.bits()).min(4000) as u32;
    let [low, high] = [value - unit, value + unit].map(|end| Interval::number(bits, &end));
    Search::new(low.hull(&high))?.best(constants)
}

/// A closed form for a real constant, which holds to at least twice the digits that found it. It
/// comes with the number of decimal digits that were compared.
pub fn matched_form(value: &Expr, constants: &[Expr]) -> Option<(Expr, u32)> {
    let at_accuracy = |bits: u32| {
        let found = Search::new(narrowed(value, bits)?.widened_to(bits))?.best(constants)?;
        let range = narrowed(value, 2 * bits)?.0;
        let claimed = enclose(&found, 4 * bits).ok()?;
        let slack = range.magnitude() >> (2 * bits);
        claimed
            .re
            .overlaps(&range.widen(&slack))
            .then_some((found, 2 * bits * 3 / 10))
    };
    let search = || ROUNDS.into_iter().find_map(at_accuracy);
    budget::attempt(budget::MATCH_CLOSED_FORM, search).ok()?
}

/// An enclosure that is right to a known relative accuracy.
struct Narrow(Interval);

impl Narrow {
    /// Forgets the digits past `bits`, so that no search can rest on more than those.
    fn widened_to(self, bits: u32) -> Interval {
        self.0.widen(&(self.0.magnitude() >> bits))
    }
}

fn narrowed(value: &Expr, bits: u32) -> Option<Narrow> {
    [12, 60].into_iter().find_map(|spare| {
        let found = enclose(value, bits + spare).ok()?;
        let allowed = found.re.abs().lo >> bits;
        let is_narrow = found.re.width() < allowed && found.im.magnitude() < allowed;
        is_narrow.then_some(Narrow(found.re))
    })
}

/// The search for one number.
struct Search {
    range: Interval,
    /// How many bits of the number are known.
    accuracy: f64,
    evaluator: Evaluator,
    /// The shortest form so far, with the bits that its relation takes to write.
    shortest: Option<(f64, Expr)>,
}

impl Search {
    fn new(range: Interval) -> Option<Self> {
        let size = range.abs().lo.get_exp().filter(|size| size.abs() < 64)?;
        let accuracy = size - range.width().get_exp()?;
        Some(Self {
            evaluator: Evaluator::new(range.bits() + 64),
            range: range.with_bits(range.bits() + 64),
            accuracy: accuracy.into(),
            shortest: None,
        })
    }

    fn best(mut self, constants: &[Expr]) -> Option<Expr> {
        let one = [Expr::one()];
        self.try_fraction();
        if !constants.is_empty() {
            let others = constants
                .iter()
                .filter(|constant| constant.as_number().is_none());
            self.try_sum(&one.iter().chain(others).cloned().collect::<Vec<_>>());
            return Some(self.shortest?.1);
        }

        let read = |family: &&'static str| -> Vec<Expr> {
            family.split(' ').map(|text| formula(text, &[])).collect()
        };
        let families: Vec<_> = FAMILIES.iter().map(read).collect();
        // Few digits are not enough for a whole family, but may be for one or two constants.
        let mut singles = families.concat();
        singles.sort();
        singles.dedup();
        for constant in singles.into_iter().filter(|constant| !constant.is_one()) {
            self.try_sum(std::slice::from_ref(&constant));
            self.try_sum(&[Expr::one(), constant]);
        }
        self.try_quadratic();

        for family in &families {
            self.try_sum(family);
        }
        for family in FACTORS {
            self.try_product(&read(family));
        }
        Some(self.shortest?.1)
    }

    fn values(&mut self, constants: &[Expr]) -> Option<Vec<Interval>> {
        constants
            .iter()
            .map(|constant| self.evaluator.enclose_real(constant).ok())
            .collect()
    }

    /// Keeps a form if it lies in the range, and its relation is the shortest so far.
    fn offer(&mut self, cost: f64, form: Expr) {
        let is_shortest = self
            .shortest
            .as_ref()
            .is_none_or(|(least, _)| cost < *least);
        let value = self.evaluator.enclose_real(&form);
        if is_shortest && value.is_ok_and(|value| value.overlaps(&self.range)) {
            self.shortest = Some((cost, form));
        }
    }

    /// A fraction is the first thing to be tried, so it needs less of a margin than the rest.
    fn try_fraction(&mut self) -> Option<()> {
        let fraction = simplest_in(&self.range)?;
        let length = |whole: Integer| (whole.to_f64().abs() + 1.0).log2();
        let cost = length(fraction.numerator()) + length(fraction.denominator());
        if cost <= self.accuracy - MARGIN / 2.0 {
            self.offer(cost, fraction.into());
        }
        Some(())
    }

    fn try_sum(&mut self, constants: &[Expr]) -> Option<()> {
        let values = self.values(constants)?;
        let (weights, cost) = self.relation(&self.range, &values)?;
        let terms = weights
            .into_iter()
            .zip(constants)
            .map(|(weight, c)| Expr::from(weight) * c);
        self.offer(cost, add(terms));
        Some(())
    }

    fn try_product(&mut self, bases: &[Expr]) -> Option<()> {
        let logarithms: Vec<_> = self.values(bases)?.iter().map(Interval::ln).collect();
        let (exponents, cost) = self.relation(&self.range.abs().ln(), &logarithms)?;
        if exponents
            .iter()
            .any(|exponent| exponent.denominator() > 12 || exponent.abs() > 64)
        {
            return None;
        }
        let power = |(exponent, base): (Number, &Expr)| {
            if *base == Expr::e() {
                exp(exponent)
            } else {
                pow(base, exponent)
            }
        };
        let sign = self.range.sign()? as i64;
        self.offer(
            cost,
            sign * mul(exponents.into_iter().zip(bases).map(power)),
        );
        Some(())
    }

    /// A root of a quadratic, or the square root of one.
    fn try_quadratic(&mut self) -> Option<()> {
        let one = Interval::int(self.range.bits(), 1);
        for (degree, x) in [(1, self.range.clone()), (2, self.range.square())] {
            let Some((weights, cost)) = self.relation(&x.square(), &[x.clone(), one.clone()])
            else {
                continue;
            };
            let centre = Expr::from(&weights[0] / 2);
            let radius = sqrt(pow(&centre, 2) + Expr::from(&weights[1]));
            let sign = self.range.sign()? as i64;
            for root in [&centre + &radius, centre - radius] {
                let form = if degree == 1 { root } else { sign * sqrt(root) };
                self.offer(
                    cost + degree as f64,
                    shorter(form.clone(), crate::simplify(&form)),
                );
            }
        }
        Some(())
    }

    /// Rational weights with which `values` add up to `target`, and the bits that they take to
    /// write. `None` unless that is clearly less than the number has.
    fn relation(&self, target: &Interval, values: &[Interval]) -> Option<(Vec<Number>, f64)> {
        let count = values.len() + 1;
        let least = self.shortest.as_ref().map_or(f64::MAX, |(least, _)| *least);
        let bound = least.min(self.accuracy - MARGIN);
        // A larger family cannot improve on a form that already explains twice its own length.
        if count as f64 * 2.0 > bound || count > 3 && 2.0 * bound < self.accuracy - MARGIN {
            return None;
        }

        let shift = -target.width().get_exp()?;
        let row = |(index, value): (usize, &Interval)| {
            let mut row: Vec<Integer> =
                (0..count).map(|at| u32::from(at == index).into()).collect();
            let scaled: Float = value.middle() << shift;
            row.push(scaled.to_integer()?);
            Some(row)
        };
        let all = [target].into_iter().chain(values).enumerate();
        let mut rows = all.map(row).collect::<Option<Vec<_>>>()?;
        reduce_lattice(&mut rows);

        let (divisor, multipliers) = rows[0][..count].split_first()?;
        let length = |whole: &Integer| (2.0 * whole.to_f64().abs() + 1.0).log2();
        let position = (count as f64).log2();
        let used = multipliers
            .iter()
            .filter(|multiplier| !multiplier.is_zero());
        let cost = length(divisor) + used.map(|whole| length(whole) + position).sum::<f64>();
        if divisor.is_zero() || cost > bound {
            return None;
        }
        let weight = |whole: &Integer| -Number::from(whole.clone()) / Number::from(divisor.clone());
        Some((multipliers.iter().map(weight).collect(), cost))
    }
}
