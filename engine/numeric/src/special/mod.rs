//! Enclosures of the special functions.

use axiom_core::Func;
use rug::Float;

use crate::{Complex, Enclosure, Failure};

pub(crate) fn enclose(function: Func, arguments: &[Complex]) -> Enclosure {
    let x = arguments[0].real().ok_or(Failure::Unsupported)?;
    Ok(match function {
        Func::Erf => x.rising(Float::erf_round),
        Func::Erfc => x.falling(Float::erfc_round),
        _ => return Err(Failure::Unsupported),
    }
    .into())
}
