//! The line over a point, cut at the real roots of some polynomials.
//!
//! The roots are the sections, and the intervals between them the sectors. Over a rational point
//! the polynomials have integer coefficients. Over another, Descartes' rule of signs is applied
//! with the exact sign test.

use std::cmp::Ordering;

use axiom_algebra::simplest_between;
use axiom_core::Number;
use axiom_poly::{MPoly, RootInterval, ZPoly};

use super::{Point, Root};
use crate::formula::Formula;
use crate::polynomials::{at_number, offset_from, pseudo_divide, substitute_fraction};

/// Up to this degree, factoring costs little and shows the rational roots.
const LARGEST_DEGREE_TO_FACTOR: usize = 4;

/// A root of one or more of the polynomials.
#[derive(Clone, Debug)]
pub(crate) struct Section {
    pub root: Root,
    /// Which of them it is a root of.
    pub sources: Vec<usize>,
}

/// A simple rational in each sector, from left to right.
pub(crate) fn sector_samples(sections: &[Section]) -> Vec<Number> {
    let (Some(first), Some(last)) = (sections.first(), sections.last()) else {
        return vec![Number::ZERO];
    };
    let between = sections.windows(2).map(|pair| {
        let (low, high) = (&pair[0].root.interval.high, &pair[1].root.interval.low);
        let margin = (high - low) / 16;
        simplest_between(&(low + &margin), &(high - &margin))
    });
    let left = (first.root.interval.low.ceil() - 1).min(Number::ZERO);
    let right = (last.root.interval.high.floor() + 1).max(Number::ZERO);
    [left].into_iter().chain(between).chain([right]).collect()
}

impl Point {
    /// The distinct roots in `variable`, rising, with disjoint intervals. A polynomial that is zero
    /// on the whole line has none.
    pub fn sections<'a>(
        &mut self,
        polys: impl IntoIterator<Item = &'a MPoly>,
        variable: usize,
    ) -> Vec<Section> {
        let mut sections = Vec::new();
        for (source, poly) in polys.into_iter().enumerate() {
            for root in self.roots(poly, variable) {
                self.insert(&mut sections, root, source);
            }
        }
        sections
    }

    /// Gives `variable` a value at which the formula holds, if there is one. Its other variables
    /// must have values.
    pub fn extend(&mut self, variable: usize, formula: &Formula) -> bool {
        let mut polys = formula.polynomials();
        polys.retain(|poly| poly.degree(variable) > 0);
        let sections = self.sections(&polys, variable);

        let sectors = sector_samples(&sections).into_iter();
        let sectors = sectors.map(|value| Root::rational(variable, value));
        for root in sectors.chain(sections.into_iter().map(|section| section.root)) {
            self.push(root);
            if self.satisfies(formula) == Some(true) {
                return true;
            }
            self.pop();
        }
        false
    }

    fn insert(&mut self, sections: &mut Vec<Section>, mut root: Root, source: usize) {
        let (mut low, mut high) = (0, sections.len());
        while low < high {
            let middle = (low + high) / 2;
            match self.compare(&mut root, &mut sections[middle].root) {
                Ordering::Less => high = middle,
                Ordering::Greater => low = middle + 1,
                Ordering::Equal => return sections[middle].sources.push(source),
            }
        }
        let sources = vec![source];
        sections.insert(low, Section { root, sources });
    }

    /// Orders two roots over this point. If they differ, their intervals end up disjoint.
    fn compare(&mut self, a: &mut Root, b: &mut Root) -> Ordering {
        let mut bits = 2;
        loop {
            if a.interval.high < b.interval.low {
                return Ordering::Less;
            }
            if b.interval.high < a.interval.low {
                return Ordering::Greater;
            }
            if bits == 32 && self.are_equal(a, b) {
                return Ordering::Equal;
            }
            self.narrow(a, bits);
            self.narrow(b, bits);
            bits *= 2;
        }
    }

    fn are_equal(&mut self, a: &Root, b: &Root) -> bool {
        let RootInterval { low, high } = &b.interval;
        self.push(a.clone());
        let are_equal = self.sign(&b.poly).is_eq()
            && self.sign(&offset_from(a.variable, low)).is_ge()
            && self.sign(&offset_from(a.variable, high)).is_le();
        self.pop();
        are_equal
    }

    /// The distinct real roots of one polynomial, in any order.
    pub fn roots(&mut self, poly: &MPoly, variable: usize) -> Vec<Root> {
        let poly = self.with_rationals(poly).primitive();
        let poly = self.trimmed(&poly, variable);
        if poly.degree(variable) == 0 {
            return Vec::new();
        }
        if let Some(dense) = poly.to_univariate(variable) {
            return roots_over_integers(&dense, variable);
        }

        let repeated = self.gcd(&poly, &poly.derivative(variable), variable);
        let poly = match repeated.degree(variable) {
            0 => poly,
            _ => pseudo_divide(&poly, &repeated, variable).0.primitive(),
        };
        let intervals = self.isolate(&poly, variable).into_iter();
        let root = |interval| Root {
            variable,
            poly: poly.clone(),
            interval,
        };
        intervals.map(root).collect()
    }

    fn isolate(&mut self, poly: &MPoly, variable: usize) -> Vec<RootInterval> {
        let bound = self.root_bound(poly, variable);
        let (mut pending, mut found) = (vec![(-&bound, bound)], Vec::new());
        while let Some((low, high)) = pending.pop() {
            match self.sign_changes(poly, variable, &low, &high) {
                0 => {}
                1 => found.push(RootInterval { low, high }),
                _ => {
                    // The ends of an interval must not be roots.
                    let mut cut = (&low + &high) / 2;
                    while self.sign(&at_number(poly, variable, &cut)).is_eq() {
                        cut = (&cut + &high) / 2;
                    }
                    pending.extend([(low, cut.clone()), (cut, high)]);
                }
            }
        }
        found
    }

    /// A power of 2 above every root's size, by Cauchy's bound.
    fn root_bound(&mut self, poly: &MPoly, variable: usize) -> Number {
        let coefficients = poly.coefficients(variable);
        let (leading, lower) = coefficients.split_last().expect("not zero");
        let mut bits = 8;
        while self.enclose(leading, bits).contains_zero() {
            self.narrow_for(leading, bits);
            bits *= 2;
        }

        let leading = self.enclose(leading, bits);
        let exponent = |part| (&self.enclose(part, bits) / &leading).magnitude().get_exp();
        let largest = lower.iter().filter_map(exponent).max().unwrap_or(0);
        Number::from(2).pow(i64::from(largest.max(0)) + 1)
    }

    /// Descartes' bound on the number of roots between two numbers.
    fn sign_changes(
        &mut self,
        poly: &MPoly,
        variable: usize,
        low: &Number,
        high: &Number,
    ) -> usize {
        let scale = Number::from(low.denominator().lcm(&high.denominator()));
        let x = MPoly::variable(variable);
        let above = x.scale(&(low * &scale)) + MPoly::constant(high * &scale);
        let below = (x + MPoly::one()).scale(&scale);
        let image = substitute_fraction(poly, variable, &above, &below).coefficients(variable);

        let mut signs: Vec<Ordering> = image.iter().map(|part| self.sign(part)).collect();
        signs.retain(|sign| sign.is_ne());
        signs.windows(2).filter(|pair| pair[0] != pair[1]).count()
    }
}

fn roots_over_integers(dense: &ZPoly, variable: usize) -> Vec<Root> {
    let parts = match dense.degree() {
        1 => vec![(dense.clone(), 1)],
        ..=LARGEST_DEGREE_TO_FACTOR => dense.factor().1,
        _ => dense.square_free(),
    };
    let mut roots = Vec::new();
    for (part, _) in parts {
        if let [constant, slope] = part.coefficients() {
            let value = -Number::from(constant.clone()) / Number::from(slope.clone());
            roots.push(Root::rational(variable, value));
            continue;
        }
        let poly = MPoly::from_univariate(&part, variable);
        roots.extend(part.real_roots().into_iter().map(|interval| Root {
            variable,
            poly: poly.clone(),
            interval,
        }));
    }
    roots
}
