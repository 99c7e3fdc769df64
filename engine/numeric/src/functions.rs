//! The enclosure of each function of the table, on its principal branch.
//!
//! The match in [`routine`] is exhaustive, so a new row does not compile until it has an arm. The
//! arm may be [`by_definition`], if the row defines the function in terms of others.

use axiom_core::{Expr, Facts, Func, budget};
use rug::Float;

use crate::special::{
    appell, bessel, bessel_zeros, elliptic, gamma, gauss, integrals, kummer, lambert, legendre,
    nonzero, whole, zeta,
};
use crate::{Complex, Enclosure, Evaluator, Failure, Interval};

/// Encloses a call over the boxes of its arguments. Fails where they may hold a pole.
pub(crate) fn enclose(function: Func, arguments: &[Complex]) -> Enclosure {
    use Func::*;
    if function < Factorial {
        return routine(function, arguments);
    }

    let bits = arguments.first().ok_or(Failure::Unsupported)?.bits();
    // MPFR cannot be interrupted, and these take about the cube of the precision.
    if matches!(
        function,
        Gamma | Factorial | Binomial | Digamma | Zeta | Erf | Erfc
    ) {
        budget::charge(u64::from(bits / 64).pow(3));
    }
    // Special functions work with guard bits, which the caller has no use for.
    Ok(routine(function, arguments)?.with_bits(bits))
}

fn unary(function: Func, z: Complex) -> Enclosure {
    routine(function, &[z])
}

fn routine(function: Func, arguments: &[Complex]) -> Enclosure {
    use Func::*;
    let (z, last) = (&arguments[0], &arguments[arguments.len() - 1]);
    if let Some(value) = z.real().and_then(|x| on_real_domain(function, x)) {
        return Ok(value.into());
    }

    Ok(match function {
        Ln => ln(z)?,
        Sin => z.sin(),
        Cos => z.cos(),
        Tan => z.sin() * recip(&z.cos())?,
        Cot => z.cos() * recip(&z.sin())?,
        Sec => recip(&z.cos())?,
        Csc => recip(&z.sin())?,

        Asin => -ln(&(z.times_i() + (-z.square() + 1).sqrt()))?.times_i(),
        Acos => Complex::pi(z.bits()) / 2 - routine(Asin, arguments)?,
        Atan => (ln(&(-z.times_i() + 1))? - ln(&(z.times_i() + 1))?).times_i() / 2,
        Acot => unary(Atan, recip(z)?)?,
        Asec => unary(Acos, recip(z)?)?,
        Acsc => unary(Asin, recip(z)?)?,

        Sinh => z.sinh(),
        Cosh => z.cosh(),
        Tanh => z.sinh() * recip(&z.cosh())?,
        Coth => match recip(&routine(Tanh, arguments)?) {
            Ok(value) => value,
            Err(_) => z.cosh() * recip(&z.sinh())?,
        },
        Sech => recip(&z.cosh())?,
        Csch => recip(&z.sinh())?,

        Asinh => ln(&(z + (z.square() + 1).sqrt()))?,
        Acosh => ln(&(z + (z + 1).sqrt() * (z - 1).sqrt()))?,
        Atanh => (ln(&(z + 1))? - ln(&(-z + 1))?) / 2,
        Acoth => unary(Atanh, recip(z)?)?,
        Asech => unary(Acosh, recip(z)?)?,
        Acsch => unary(Asinh, recip(z)?)?,

        Atan2 => {
            let (re, im) = (real(last)?.clone(), real(z)?.clone());
            unary(Arg, Complex { re, im })?
        }
        Surd => real_root(real(z)?, last).into(),
        Abs => z.abs().into(),
        Sign => z * recip(&z.abs().into())?,
        Floor | Ceil | Heaviside | Dirac => return Err(Failure::Unclear),
        Mod => remainder(z, last)?.into(),
        Min => extreme(arguments, Float::min)?.into(),
        Max => extreme(arguments, Float::max)?.into(),

        Re => z.re.clone().into(),
        Im => z.im.clone().into(),
        Arg => nonzero(z)?.arg().into(),
        Conj => z.conj(),

        Factorial => gamma::gamma(&(z + 1))?,
        Binomial => gamma::binomial(z, last)?,
        Gamma => gamma::gamma(z)?,
        UpperGamma => gamma::upper(z, last)?,
        Digamma => zeta::polygamma(0, z)?,
        Polygamma => match whole(z) {
            Some(order @ 0..10_000) => zeta::polygamma(order, last)?,
            _ => return Err(Failure::Unsupported),
        },
        Zeta => zeta::riemann(z)?,
        Polylog => zeta::polylog(z, last)?,

        Erf | Erfc | Erfi | Ei | Si | Ci | Shi | Chi | FresnelS | FresnelC => {
            integrals::enclose(function, z)?
        }
        Li => by_definition(function, arguments)?,
        LambertW => lambert::enclose(z, arguments.get(1).map_or(Some(0), whole))?,
        BesselJ | BesselY | BesselI | BesselK => bessel::bessel(function, z, last)?,
        AiryAi | AiryBi | AiryAiPrime | AiryBiPrime => bessel::airy(function, z)?,

        EllipticK | EllipticE | EllipticPi => elliptic::complete(function, arguments)?,
        EllipticF | IncompleteE | IncompletePi => elliptic::incomplete(function, arguments)?,
        Hypergeom | EntireHypergeom => {
            let count = whole(z).and_then(|count| usize::try_from(count).ok());
            let parameters = &arguments[1..arguments.len() - 1];
            let split = count.and_then(|count| parameters.split_at_checked(count));
            let (upper, lower) = split.ok_or(Failure::Unsupported)?;
            gauss::hypergeom(upper, lower, last)?
        }
        HyperU => kummer::second_kind(z, &arguments[1], last)?,
        AppellF1 => appell::first(arguments)?,
        LegendreP | LegendreQ => legendre::ferrers(function, z, &arguments[1], last)?,
        WhittakerM | WhittakerW | ExpInt | Laguerre => by_definition(function, arguments)?,
        BesselJZero => bessel_zeros::nth(BesselJ, z, last)?,
        BesselYZero => bessel_zeros::nth(BesselY, z, last)?,

        // The evaluator takes the first three apart itself, and a condition has no value.
        Piecewise | RootSum | RootOf | Trajectory | Approx | Equal | NotEqual | Less
        | LessOrEqual | And | Or => {
            return Err(Failure::Unsupported);
        }
    })
}

/// Encloses the formula that the row gives as the function's definition.
fn by_definition(function: Func, arguments: &[Complex]) -> Enclosure {
    row_formula(function, function.row().definition, arguments)
}

/// Encloses a formula of the function's row.
pub(crate) fn row_formula(function: Func, text: &'static str, arguments: &[Complex]) -> Enclosure {
    // With complex stand-ins, no rewrite of the formula takes anything for granted.
    let stand_in = |index: usize| Expr::symbol_with(&format!("z{index}"), Facts::COMPLEX);
    let stand_ins: Vec<Expr> = (0..arguments.len()).map(stand_in).collect();

    let mut evaluator = Evaluator::new(arguments[0].bits());
    for (stand_in, value) in stand_ins.iter().zip(arguments) {
        evaluator = evaluator.with(stand_in, value.clone());
    }
    evaluator.enclose(&function.instantiate(text, &stand_ins))
}

/// Monotone functions on their real domains, where the two ends give a tight enclosure.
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

fn real(z: &Complex) -> Result<&Interval, Failure> {
    z.real().ok_or(Failure::Unsupported)
}

fn recip(z: &Complex) -> Enclosure {
    Ok(nonzero(z)?.recip())
}

fn ln(z: &Complex) -> Enclosure {
    Ok(nonzero(z)?.ln())
}

/// The real root of odd degree.
fn real_root(x: &Interval, degree: &Complex) -> Interval {
    let root = |x: &Interval| Complex::from(x.clamp_below(0)).pow(&degree.recip()).re;
    if x.lo >= 0 {
        root(x)
    } else if x.hi <= 0 {
        -root(&-x)
    } else {
        root(x) - root(&-x)
    }
}

fn remainder(dividend: &Complex, modulus: &Complex) -> Result<Interval, Failure> {
    if real(modulus)?.contains_zero() {
        return Err(Failure::Unclear);
    }
    let quotient = unary(Func::Floor, dividend / modulus)?;
    Ok(real(dividend)? - real(modulus)? * quotient.re)
}

fn extreme(arguments: &[Complex], pick: fn(Float, &Float) -> Float) -> Result<Interval, Failure> {
    let mut best = real(&arguments[0])?.clone();
    for argument in &arguments[1..] {
        let other = real(argument)?;
        best = Interval {
            lo: pick(best.lo, &other.lo),
            hi: pick(best.hi, &other.hi),
        };
    }
    Ok(best)
}
