//! The domain, the extremes and the other features of a real function.

use axiom_algebra::Domain;
use axiom_calculus::minimize;
use axiom_core::{Facts, Func};
use axiom_script::{Args, CompareOp, Exception, Native, Result, Vm};

use super::derivative;
use crate::bridge::{Bridge, guarded};
use crate::convert::{self, expression, term};
use crate::sets;
use crate::solve::solveset;
use crate::term::{Constant, Head, Term, and, call, relation};

pub static FUNCTIONS: &[Native] = &[
    Native::function("minimum", "f, symbol, domain?", |vm, args| {
        Ok(Graph::of(vm, args)?.bound(1)?.0.into())
    }),
    Native::function("maximum", "f, symbol, domain?", |vm, args| {
        Ok(Graph::of(vm, args)?.bound(-1)?.0.into())
    }),
    Native::function("continuous_domain", "f, symbol, domain", |vm, args| {
        Ok(Graph::of(vm, args)?.continuous()?.into())
    }),
    Native::function("function_range", "f, symbol, domain", |vm, args| {
        Ok(Graph::of(vm, args)?.range()?.into())
    }),
    Native::function("stationary_points", "f, symbol, domain?", |vm, args| {
        let graph = Graph::of(vm, args)?;
        Ok(solveset(
            &derivative(&graph.function, &graph.x),
            &graph.x,
            &graph.continuous()?,
        )?
        .into())
    }),
    Native::function(
        "singularities",
        "expression, symbol, domain?",
        |vm, args| {
            let mut graph = Graph::of(vm, args)?;
            if args.optional(2).is_none() && !graph.x.is_real() {
                graph.domain = Constant::Complexes.into();
            }
            Ok(graph.singularities()?.into())
        },
    ),
    Native::function(
        "is_increasing",
        "expression, interval?, symbol?",
        |vm, args| is_monotonic(vm, args, CompareOp::GreaterOrEqual),
    ),
    Native::function(
        "is_decreasing",
        "expression, interval?, symbol?",
        |vm, args| is_monotonic(vm, args, CompareOp::LessOrEqual),
    ),
    Native::function(
        "is_strictly_increasing",
        "expression, interval?, symbol?",
        |vm, args| is_monotonic(vm, args, CompareOp::Greater),
    ),
    Native::function(
        "is_strictly_decreasing",
        "expression, interval?, symbol?",
        |vm, args| is_monotonic(vm, args, CompareOp::Less),
    ),
    Native::function("periodicity", "f, symbol", |vm, args| {
        Ok(Graph::of(vm, args)?.period()?.into())
    }),
];

/// Whether the derivative compares with zero in this way on the whole interval.
fn is_monotonic(vm: &mut Vm, args: Args, op: CompareOp) -> Result<axiom_script::Value> {
    let function = expression(vm, &args[0])?;
    let x = convert::variable_of(vm, args.optional(2), &function)?;
    let interval = args
        .optional(1)
        .map_or(Ok(sets::reals()), |interval| term(vm, interval))?;
    let holds = solveset(
        &relation(&derivative(&function, &x), op, &Term::zero()),
        &x,
        &interval,
    )?;
    Ok((holds == interval).into())
}

struct Graph {
    function: Term,
    x: Term,
    domain: Term,
}

impl Graph {
    fn of(vm: &mut Vm, args: Args) -> Result<Self> {
        let domain = args
            .optional(2)
            .map_or(Ok(sets::reals()), |domain| term(vm, domain))?;
        Ok(Self {
            function: expression(vm, &args[0])?,
            x: convert::variable(vm, &args[1])?,
            domain,
        })
    }

    /// The infimum for `sign = 1`, or the supremum for -1, and whether it is attained.
    fn bound(&self, sign: i64) -> Result<(Term, bool)> {
        let mut bridge = Bridge::analytic();
        let x = bridge.assume(&self.x, Facts::REAL);
        let place = Term::dummy("x", Facts::REAL);
        let constraint = sets::contains(&self.domain, &place)?;
        let constraint = bridge.lower(&constraint).subs(&bridge.lower(&place), &x);
        let function = bridge.lower(&(&self.function * sign));
        bridge.require_visible(std::slice::from_ref(&self.x))?;

        let (optimum, when) = guarded(|| minimize(&function, &constraint, &[x]))?;
        super::integrals::warn_of(&when);
        Ok((
            bridge.answer(&optimum.value)? * sign,
            !optimum.points.is_empty(),
        ))
    }

    fn continuous(&self) -> Result<Term> {
        if self.function.calls(Func::may_jump)
            || self.function.any(&|node| *node.head() == Head::Piecewise)
        {
            return Err(Exception::unsupported(
                "the continuity of a function that may jump",
            ));
        }
        let mut bridge = Bridge::analytic();
        bridge.assume(&self.x, Facts::REAL);
        let domain = Domain::of(&bridge.lower(&self.function));
        bridge.require_visible(std::slice::from_ref(&self.x))?;
        let conditions = domain.conditions().map(|condition| bridge.lift(condition));
        solveset(
            &and(conditions.collect::<axiom_core::Result<Vec<_>>>()?),
            &self.x,
            &self.domain,
        )
    }

    /// On each interval of continuity, the values fill the interval between the bounds.
    fn range(&self) -> Result<Term> {
        let continuous = self.continuous()?;
        let pieces = sets::parts(&continuous);
        let mut images = Vec::new();
        for piece in pieces {
            if !matches!(piece.head(), Head::Interval(_)) {
                return Err(Exception::unsupported(format!("the range over {piece}")));
            }
            let part = Self {
                function: self.function.clone(),
                x: self.x.clone(),
                domain: piece.clone(),
            };
            let ((low, has_low), (high, has_high)) = (part.bound(1)?, part.bound(-1)?);
            images.push(sets::interval(&low, &high, [!has_low, !has_high]));
        }
        sets::union(&images)
    }

    fn singularities(&self) -> Result<Term> {
        let mut found = Vec::new();
        for node in self.function.find_all(|node| node.has(&self.x)) {
            let divisor = match node.view() {
                (Head::Pow, [base, power]) if power.is_negative() => base.clone(),
                (Head::Call(Func::Ln), [x]) => x.clone(),
                (Head::Call(Func::Tan | Func::Sec), [x]) => call(Func::Cos, [x.clone()]),
                (Head::Call(Func::Cot | Func::Csc), [x]) => call(Func::Sin, [x.clone()]),
                (Head::Call(Func::Sin | Func::Cos | Func::Abs), _) => continue,
                (Head::Call(_), _) => {
                    return Err(Exception::unsupported(format!(
                        "the singularities of {node}"
                    )));
                }
                _ => continue,
            };
            found.push(solveset(&divisor, &self.x, &self.domain)?);
        }
        sets::union(&found)
    }

    /// The engine's period, divided for as long as a part of it is one too.
    fn period(&self) -> Result<Option<Term>> {
        let mut bridge = Bridge::analytic();
        let (x, function) = (
            bridge.assume(&self.x, Facts::REAL),
            bridge.lower(&self.function),
        );
        let Some(mut period) = axiom_solve::period(&function, &x) else {
            return match axiom_algebra::is_rational(&function, &x) && function.contains(&x) {
                true => Ok(None),
                false => Err(Exception::unsupported(format!(
                    "the period of {}",
                    self.function
                ))),
            };
        };
        for parts in [2, 2, 2, 3, 3, 5] {
            let shifted = function.subs(&x, &(&x + &period / parts));
            if axiom_algebra::is_zero(&(shifted - &function)) == Some(true) {
                period = period / parts;
            }
        }
        Ok(Some(bridge.answer(&period)?))
    }
}
