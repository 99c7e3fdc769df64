//! The noncentral distributions, from the engine's enclosures.

use axiom_applied::probability::{self, Distribution};
use axiom_core::{Expr, Result};

use super::families::{Family, Shapes};
use crate::scipy::exact;
use crate::scipy::special::incomplete::Tails;

/// A figure of the member with these shapes at a point, or NaN.
fn figure(
    family: probability::Family,
    shapes: Shapes,
    x: f64,
    of: impl Fn(&Distribution, &Expr) -> Result<Expr>,
) -> f64 {
    let found = || {
        let shapes = shapes[..family.row().parameters.len()]
            .iter()
            .map(|&shape| exact::binary(shape).ok());
        let member = Distribution::of(family, &shapes.collect::<Option<Vec<_>>>()?).ok()?;
        match of(&member, &exact::binary(x).ok()?).ok()? {
            value if value.has_infinity() => Some(f64::INFINITY),
            value => exact::real(&value).ok(),
        }
    };
    found().unwrap_or(f64::NAN)
}

macro_rules! noncentral {
    ($family:ident, $shapes:expr, $least:expr, $is_valid:expr) => {{
        const OURS: probability::Family = probability::Family::$family;
        Family {
            shapes: $shapes,
            is_discrete: false,
            is_valid: $is_valid,
            support: |_| ($least, f64::INFINITY),
            density: |x, shapes| figure(OURS, shapes, x, Distribution::density),
            tails: |x, shapes| Tails {
                lower: figure(OURS, shapes, x, |law, x| law.tail(x, false)),
                upper: figure(OURS, shapes, x, |law, x| law.tail(x, true)),
            },
            quantile: Some(|tails, shapes| {
                let is_lower = tails.lower <= tails.upper;
                let level = if is_lower { tails.lower } else { tails.upper };
                figure(OURS, shapes, level, |law, level| {
                    law.quantile(&if is_lower { level.clone() } else { 1 - level })
                })
            }),
            moments: |shapes| {
                (
                    figure(OURS, shapes, 0.0, |law, _| law.mean()),
                    figure(OURS, shapes, 0.0, |law, _| law.variance()),
                )
            },
        }
    }};
}

pub const NONCENTRAL_T: Family =
    noncentral!(NoncentralT, &["df", "nc"], f64::NEG_INFINITY, |[df, ..]| df
        > 0.0);
pub const NONCENTRAL_CHI_SQUARE: Family =
    noncentral!(NoncentralChiSquare, &["df", "nc"], 0.0, |[df, nc, _]| df
        > 0.0
        && nc >= 0.0);
pub const NONCENTRAL_FISHER: Family =
    noncentral!(NoncentralFisher, &["dfn", "dfd", "nc"], 0.0, |[
        m,
        n,
        nc,
    ]| m > 0.0
        && n > 0.0
        && nc >= 0.0);
