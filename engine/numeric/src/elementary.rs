//! Enclosures of the elementary functions of one argument, on their principal branches.

use axiom_core::Func;
use rug::Float;

use crate::{Complex, Interval};

/// `None` if `function` is not elementary, or if `z` may hold one of its poles.
pub(crate) fn enclose(function: Func, z: &Complex) -> Option<Complex> {
    use Func::*;
    let recip = |value: Complex| (!value.contains_zero()).then(|| value.recip());
    let ln = |value: Complex| (!value.contains_zero()).then(|| value.ln());
    if let Some(value) = z.real().and_then(|x| on_real_domain(function, x)) {
        return Some(value.into());
    }
    Some(match function {
        Ln => ln(z.clone())?,
        Sin => z.sin(),
        Cos => z.cos(),
        Tan => z.sin() * recip(z.cos())?,
        Cot => z.cos() * recip(z.sin())?,
        Sec => recip(z.cos())?,
        Csc => recip(z.sin())?,
        Sinh => z.sinh(),
        Cosh => z.cosh(),
        Tanh => z.sinh() * recip(z.cosh())?,
        Coth => recip(enclose(Tanh, z)?).or_else(|| Some(z.cosh() * recip(z.sinh())?))?,
        Sech => recip(z.cosh())?,
        Csch => recip(z.sinh())?,
        Asin => -ln(z.times_i() + (-z.square() + 1).sqrt())?.times_i(),
        Acos => Complex::pi(z.bits()) / 2 - enclose(Asin, z)?,
        Atan => (ln(-z.times_i() + 1)? - ln(z.times_i() + 1)?).times_i() / 2,
        Asinh => ln(z + (z.square() + 1).sqrt())?,
        Acosh => ln(z + (z + 1).sqrt() * (z - 1).sqrt())?,
        Atanh => (ln(z + 1)? - ln(-z + 1)?) / 2,
        Acot | Asec | Acsc | Acoth | Asech | Acsch => {
            let pairs = [
                (Acot, Atan),
                (Asec, Acos),
                (Acsc, Asin),
                (Acoth, Atanh),
                (Asech, Acosh),
                (Acsch, Asinh),
            ];
            enclose(
                pairs.iter().find(|pair| pair.0 == function)?.1,
                &recip(z.clone())?,
            )?
        }
        Abs => z.abs().into(),
        Sign => z * recip(z.abs().into())?,
        Re => z.re.clone().into(),
        Im => z.im.clone().into(),
        Arg => (!z.contains_zero()).then(|| z.arg())?.into(),
        Conj => z.conj(),
        _ => return None,
    })
}

fn on_real_domain(function: Func, x: &Interval) -> Option<Interval> {
    let stepwise =
        |step: &dyn Fn(&Float) -> i64| Interval::between(x.bits(), step(&x.lo), step(&x.hi));
    Some(match function {
        Func::Asin if x.lo >= -1 && x.hi <= 1 => x.rising(Float::asin_round),
        Func::Acos if x.lo >= -1 && x.hi <= 1 => x.falling(Float::acos_round),
        Func::Atanh if x.lo > -1 && x.hi < 1 => x.rising(Float::atanh_round),
        Func::Acosh if x.lo >= 1 => x.rising(Float::acosh_round),
        Func::Atan => x.atan(),
        Func::Tanh => x.rising(Float::tanh_round),
        Func::Asinh => x.rising(Float::asinh_round),
        Func::Floor => Interval::between(x.bits(), x.lo.floor_ref(), x.hi.floor_ref()),
        Func::Ceil => Interval::between(x.bits(), x.lo.ceil_ref(), x.hi.ceil_ref()),
        Func::Sign => stepwise(&|end| i64::from(*end > 0) - i64::from(*end < 0)),
        Func::Heaviside => stepwise(&|end| i64::from(*end > 0)),
        Func::Dirac if !x.contains_zero() => Interval::int(x.bits(), 0),
        _ => return None,
    })
}
