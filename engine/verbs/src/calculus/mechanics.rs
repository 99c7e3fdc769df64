//! The calculus of variations, Fourier series, and the brackets of beam theory.

use axiom_calculus::transforms::fourier_coefficient;
use axiom_calculus::variations::euler_lagrange;
use axiom_core::{
    Error, Expr, Func, Kind, Result, UnknownFunction, add, call as function, cos, notes, pow, sin,
};
use axiom_eval::verb::{Argument, Given, Rest, WithUnknowns};
use axiom_eval::{Call, Evaluator, Report, Value, Verb, form};
use axiom_grammar::{Node, Syntax};

const MAX_HARMONICS: u64 = 200;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["euler_lagrange", "euler_equations"],
        summary: "The Euler-Lagrange equations dL/dq - d/dt dL/dq' = 0, one for each function",
        example: (
            "euler_lagrange(x'(t)^2/2 - x(t)^2/2, x(t), t)",
            "[-x(t) - x''(t) = 0]",
        ),
        forms: &[form!(|call,
                        lagrangian: WithUnknowns,
                        functions: Option<WithUnknowns>,
                        t: Option<Value>| {
            equations(
                call,
                lagrangian.0.scalar()?,
                functions.map(|functions| functions.0),
                t,
            )?
        })],
    },
    Verb {
        names: &["fourier_series"],
        summary: "The Fourier series over one period, up to harmonic n; without n, the mean and \
            the coefficients of the cosines and the sines",
        example: ("fourier_series(x, (x, -pi, pi), 2)", "2*sin(x) - sin(2*x)"),
        forms: &[form!(
            |call, f: &Node, rest: Rest<&Node>| Series::read(call, f, &rest.0)?.answer(call)?
        )
        .shown_as(&["f, (x, a, b), n?", "f, x, a, b, n?"])],
    },
    Verb {
        names: &["SingularityFunction", "macaulay"],
        summary: "Macaulay's bracket <x - a>^n; for n = -1 it is Dirac's delta",
        example: ("SingularityFunction(5, 2, 2)", "9"),
        forms: &[form!(|call, x: Expr, a: Expr, n: Expr| {
            let past = x - a;
            match n.as_i64() {
                Some(-1) => call.apply(Func::Dirac, [&past])?,
                Some(power @ 0..) => {
                    let value = if power == 0 {
                        Expr::one()
                    } else {
                        pow(&past, power)
                    };
                    axiom_algebra::refine(&function(
                        Func::Piecewise,
                        [Expr::zero().at_most(&past), value, Expr::zero()],
                    ))?
                }
                _ => return Err(call.wrong(2, "an integer from -1 on")),
            }
        })],
    },
];

/// The name of a system of coordinates, quoted or not.
pub struct Chart(pub axiom_calculus::curvilinear::Coordinates);

impl<'a> Argument<'a> for Chart {
    const KEYWORDS: &'static [&'static str] = &["coordinates", "coords", "system"];

    fn fits(evaluator: &Evaluator, node: &Node) -> bool {
        matches!(node.syntax, Syntax::Text(_))
            || node
                .name()
                .is_some_and(|name| evaluator.bound(name).is_none() && Self::named(node).is_some())
    }

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Self::named(given.node)
            .ok_or_else(|| call.wrong(given.position, "cartesian, polar, cylindrical or spherical"))
    }
}

impl Chart {
    fn named(node: &Node) -> Option<Self> {
        axiom_calculus::curvilinear::Coordinates::named(&axiom_eval::verb::Word::of(node).0)
            .map(Self)
    }
}

/// The equations for the named functions, or else for all. A bare `q` with `q'` stands for `q(t)`.
fn equations(
    call: &mut Call,
    lagrangian: &Expr,
    functions: Option<Value>,
    t: Option<Value>,
) -> Result<Vec<Expr>> {
    let times = t.map_or_else(
        || Ok(vec![call.evaluator.symbol("t")]),
        |t| t.scalar_or_scalars(),
    )?;
    let functions = functions
        .map(|functions| functions.scalar_or_scalars())
        .transpose()?;
    let primed = lagrangian
        .symbols()
        .into_iter()
        .map(|symbol| symbol.to_string())
        .filter(|name| name.ends_with('\''));
    let named = functions
        .iter()
        .flatten()
        .filter_map(|own| match own.kind() {
            Kind::Unknown(function, _) => Some(function.name.to_string()),
            _ => own.as_symbol().map(|_| own.to_string()),
        });
    let stems: Vec<_> = primed
        .chain(named)
        .map(|name| name.trim_end_matches('\'').to_owned())
        .collect();

    let as_function = |formula: &Expr| {
        formula.replace(&mut |part| {
            let name = &part.as_symbol()?.name;
            let stem = stems
                .iter()
                .find(|stem| *stem == name.trim_end_matches('\''))?;
            let mut orders = vec![0; times.len()];
            *orders.first_mut()? = (name.len() - stem.len()) as u32;
            Some(Expr::unknown(
                UnknownFunction {
                    name: stem.as_str().into(),
                    orders,
                },
                times.clone(),
            ))
        })
    };
    let lagrangian = as_function(lagrangian);
    let functions = match functions {
        Some(functions) => functions.iter().map(as_function).collect(),
        None => axiom_calculus::variations::functions_in(&lagrangian),
    };
    let is_of_times =
        |own: &Expr| matches!(own.kind(), Kind::Unknown(_, arguments) if *arguments == times);
    if functions.is_empty() || !functions.iter().all(is_of_times) {
        return Err(Error::bad_argument(
            "name the functions and their variable, as in euler_lagrange(L, [x(t), y(t)], t)",
        ));
    }

    let is_shifted = |other: &Expr| {
        matches!(other.kind(), Kind::Unknown(function, arguments)
            if *arguments != times && stems.iter().any(|stem| *stem == *function.name))
    };
    if lagrangian.any(&is_shifted) {
        return Err(Error::unsolved(
            "each function must have the same arguments throughout the Lagrangian",
        ));
    }

    call.forget_domain();
    let equation = |own: &Expr| {
        Ok(function(
            Func::Equal,
            [euler_lagrange(&lagrangian, own)?, Expr::zero()],
        ))
    };
    functions.iter().map(equation).collect()
}

/// A function over one period, and the last harmonic that is wanted.
struct Series {
    f: Expr,
    x: Expr,
    start: Expr,
    period: Expr,
    last: Option<u64>,
}

impl Series {
    fn read(call: &mut Call, f: &Node, rest: &[&Node]) -> Result<Self> {
        let parts = crate::analysis::flattened(rest);
        let (range, last) = parts.split_at(if parts.len().is_multiple_of(2) {
            parts.len().saturating_sub(1)
        } else {
            parts.len()
        });
        let (ends, variable) = match range {
            [] => ([-Expr::pi(), Expr::pi()], None),
            [x] => ([-Expr::pi(), Expr::pi()], Some(*x)),
            [x, a, b] => (
                [call.evaluator.scalar(a)?, call.evaluator.scalar(b)?],
                Some(*x),
            ),
            _ => {
                return Err(Error::bad_argument(
                    "give the variable and the ends of one period",
                ));
            }
        };
        let last = last.first().map(|node| count(call, node)).transpose()?;
        let (f, x) = call.written_subject(f, variable)?;
        call.require_almost_everywhere(&x, &ends[0], &ends[1])?;
        call.leave_variables_free();
        Ok(Self {
            f: f.scalar()?.clone(),
            x,
            period: &ends[1] - &ends[0],
            start: ends[0].clone(),
            last,
        })
    }

    fn coefficient(&self, n: &Expr, is_sine: bool) -> Result<Expr> {
        fourier_coefficient(&self.f, &self.x, &self.period, n, &self.start, is_sine)
    }

    fn harmonic(&self, n: u64) -> Result<Expr> {
        let n = Expr::int(n as i64);
        let angle = 2 * Expr::pi() * &n * &self.x / &self.period;
        let sine = if n.is_zero() {
            Expr::zero()
        } else {
            self.coefficient(&n, true)? * sin(&angle)
        };
        Ok(self.coefficient(&n, false)? * cos(angle) + sine)
    }

    fn answer(&self, call: &Call) -> Result<Value> {
        if let Some(last) = self.last {
            return Ok(add((0..=last)
                .map(|n| self.harmonic(n))
                .collect::<Result<Vec<_>>>()?)
            .into());
        }
        let mut names = ["n", "k", "m", "j"]
            .into_iter()
            .map(|name| call.evaluator.symbol(name));
        let n = names
            .find(|n| self.f.is_free_of(n) && self.period.is_free_of(n))
            .ok_or_else(|| call.wrong(0, "free of n"))?;
        let [mean, cosines, sines] = [
            self.coefficient(&Expr::zero(), false)?,
            self.coefficient(&n, false)?,
            self.coefficient(&n, true)?,
        ];
        notes::warn(format!(
            "these are the mean, and the coefficients of the cosine and the sine of harmonic {n}"
        ));
        Ok(Report::new(vec![&mean, &cosines, &sines])
            .with("mean", mean)
            .with("cosines", cosines)
            .with("sines", sines)
            .into())
    }
}

fn count(call: &mut Call, node: &Node) -> Result<u64> {
    let value = call.evaluator.scalar(node)?;
    call.natural(2, &call.integer(2, &value)?, MAX_HARMONICS)
}

/// SymPy's `fourier_series(…).truncate(n)`, which keeps the first `n` harmonics that are not 0.
pub static TRUNCATED: Verb = Verb {
    names: &["truncate"],
    summary: "The first terms of a Fourier series that are not 0",
    example: ("fourier_series(x, (x, -pi, pi)).truncate(1)", "2*sin(x)"),
    forms: &[form!(|call, series: &Node, n: Option<&Node>| {
        let wanted = n.map_or(Ok(3), |n| count(call, n))? as usize;
        let Some([f, rest @ ..]) = series.arguments_of("fourier_series") else {
            return Err(call.wrong(0, "a Fourier series"));
        };
        let series = Series::read(call, f, &rest.iter().collect::<Vec<_>>())?;

        // A sum of sines and cosines has only so many terms.
        let mut terms = Vec::new();
        for harmonic in 0..=series.last.unwrap_or(MAX_HARMONICS) {
            let is_whole =
                || axiom_algebra::is_zero(&(&series.f - add(terms.iter().cloned()))) == Some(true);
            if terms.len() == wanted || is_whole() {
                break;
            }
            terms.extend(Some(series.harmonic(harmonic)?).filter(|term| !term.is_zero()));
        }
        add(terms)
    })],
};
