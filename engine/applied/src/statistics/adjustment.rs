//! P-values adjusted for the number of tests.

use axiom_algebra::exact;
use axiom_core::{Expr, Number, Result, pow};

use crate::{order, require};

/// A way to adjust. The last two bound the false discovery rate, and the others the chance of any
/// false rejection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Adjustment {
    Bonferroni,
    Sidak,
    Holm,
    HolmSidak,
    Hochberg,
    BenjaminiHochberg,
    BenjaminiYekutieli,
}

impl Adjustment {
    /// The adjusted values, in the order of the given ones.
    pub fn apply(self, p_values: &[Expr]) -> Result<Vec<Expr>> {
        use Adjustment::*;
        let mut ranked = Vec::new();
        for (at, p) in p_values.iter().map(exact).enumerate() {
            let is_chance = order(&p, &Expr::zero())?.is_ge() && order(&p, &Expr::one())?.is_le();
            require(is_chance, "a p-value must lie from 0 to 1")?;
            let key = crate::enclosed::real(&p, 256).map(|value| value.middle());
            ranked.push((key, at, p));
        }
        ranked.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));

        let n = super::count(p_values);
        let harmonic = (self == BenjaminiYekutieli)
            .then(|| super::total((1..=n).map(|k| Number::ratio(1, k))));
        let scaled = |((_, at, p), before): (&(_, usize, Expr), i64)| {
            let value = match self {
                Bonferroni => p * n,
                Sidak => 1 - pow(1 - p, n),
                Holm | Hochberg => p * (n - before),
                HolmSidak => 1 - pow(1 - p, n - before),
                _ => p * n / (before + 1) * Expr::from(harmonic.clone().unwrap_or(Number::ONE)),
            };
            (*at, value)
        };
        let mut steps: Vec<_> = ranked.iter().zip(0..).map(scaled).collect();

        // A step-down method keeps the running maximum, and a step-up method the running minimum.
        let steps_up = matches!(self, Hochberg | BenjaminiHochberg | BenjaminiYekutieli);
        if steps_up {
            steps.reverse();
        }
        let (mut running, mut adjusted) = (Expr::int(steps_up.into()), p_values.to_vec());
        for (at, value) in steps {
            let value = if order(&value, &Expr::one())?.is_gt() {
                Expr::one()
            } else {
                value
            };
            if order(&value, &running)?.is_lt() == steps_up {
                running = value;
            }
            adjusted[at] = running.clone();
        }
        Ok(adjusted)
    }
}
