//! The Laplace and Fourier transforms, and Fourier series.

use axiom_calculus::transforms;
use axiom_core::{Expr, Facts, Func};
use axiom_script::{Args, Exception, Native, Object, Parts, Result, Table, Value, Vm};

use super::integrals::{integrate, warn_of};
use crate::bridge::{Bridge, guarded};
use crate::convert::{self, expression, variable};
use crate::term::{Constant, Head, Term, add, call};

type Transform = fn(&Expr, &Expr, &Expr) -> axiom_core::Result<Expr>;

pub static FUNCTIONS: &[Native] = &[
    Native::function("laplace_transform", "f, t, s, *, noconds?", |vm, args| {
        let (image, s) = transformed(vm, args, transforms::laplace)?;
        if convert::flag(vm, args, "noconds")? {
            return Ok(image.into());
        }
        Ok(Value::tuple([
            image.clone(),
            abscissa(&image, &s)?,
            true.into(),
        ]))
    }),
    Native::function("inverse_laplace_transform", "F, s, t", |vm, args| {
        let (original, t) = transformed(vm, args, transforms::inverse_laplace)?;
        let is_switched =
            |part: &Term| part.calls(|function| matches!(function, Func::Heaviside | Func::Dirac));
        let step = call(Func::Heaviside, [t]);
        let parts = original.terms().iter().map(|part| {
            if is_switched(part) {
                part.clone()
            } else {
                part * &step
            }
        });
        Ok(add(parts).into())
    }),
    Native::function("fourier_transform", "f, x, k", |vm, args| {
        fourier(vm, args, 1)
    }),
    Native::function("inverse_fourier_transform", "F, k, x", |vm, args| {
        fourier(vm, args, -1)
    }),
    Native::function("fourier_series", "f, limits?", |vm, args| {
        let function = expression(vm, &args[0])?;
        let range = match args.optional(1) {
            Some(range) => convert::term(vm, range)?,
            None => Term::tuple([
                convert::variable_of(vm, None, &function)?,
                -Term::pi(),
                Term::pi(),
            ]),
        };
        if range.args().len() != 3 {
            return Err(Exception::unsupported(
                "`fourier_series` without both bounds",
            ));
        }
        Ok(Value::object(FourierSeries { function, range }))
    }),
];

/// The transform of the first argument from the second to the third, which is returned too.
fn transformed(vm: &mut Vm, args: Args, transform: Transform) -> Result<(Term, Term)> {
    let (function, from, to) = (
        expression(vm, &args[0])?,
        variable(vm, &args[1])?,
        variable(vm, &args[2])?,
    );
    if function.any(&|node| matches!(node.head(), Head::Applied(_))) {
        return Err(Exception::unsupported(
            "a transform of an undefined function",
        ));
    }
    let mut bridge = Bridge::analytic();
    let [source, target] = [&from, &to].map(|variable| bridge.assume(variable, Facts::REAL));
    let expr = bridge.lower(&function);
    bridge.require_visible(&[from])?;

    let (image, mut when) = guarded(|| transform(&expr, &source, &target))?;
    when.retain(|condition| !condition.is_exception() && !condition.restricts(&target));
    warn_of(&when);
    let image = bridge.answer(&image)?;
    Ok((
        image.rewrite(&mut |node| {
            node.argument_of(Func::Heaviside)
                .map(|_| node.with_args(node.args().to_vec()))
        }),
        to,
    ))
}

/// SymPy's kernel is `exp(-2*pi*I*k*x)`.
fn fourier(vm: &mut Vm, args: Args, direction: i64) -> Result<Value> {
    let (image, k) = transformed(vm, args, transforms::fourier_transform)?;
    Ok(image.subs(&k, &(&k * Term::pi() * (2 * direction))).into())
}

/// The greatest real part of a singular point of a transform.
fn abscissa(image: &Term, s: &Term) -> Result<Term> {
    let refusal =
        || Exception::unsupported("the abscissa of this transform").with_hint("give noconds=True");
    if image.any(&|node| node.is_function() && node.as_exp().is_none() && node.has(s)) {
        return Err(refusal());
    }
    let mut parts = vec![Term::from(Constant::NegativeInfinity)];
    let is_singular = |node: &Term| {
        node.as_power().is_some_and(|(base, power)| {
            base.has(s) && !(power.is_integer() && power.is_positive())
        })
    };
    for power in image.find_all(is_singular) {
        let poly = crate::polys::Poly::new(&power.args()[0].rationalized(), vec![s.clone()])
            .map_err(|_| refusal())?;
        for (root, _) in crate::solve::polynomial_roots(&poly)? {
            parts.push(call(Func::Re, [root]));
        }
    }
    if parts.len() > 1 {
        parts.remove(0);
    }
    Ok(call(Func::Max, parts))
}

#[derive(Clone)]
struct FourierSeries {
    function: Term,
    range: Term,
}

impl FourierSeries {
    /// The terms with the frequency `n`.
    fn harmonic(&self, n: i64) -> Result<Term> {
        let (x, period) = (
            &self.range.args()[0],
            &self.range.args()[2] - &self.range.args()[1],
        );
        let mut total = Term::zero();
        for function in [Func::Cos, Func::Sin] {
            let wave = call(function, [Term::pi() * (2 * n) * x / &period]);
            let weight = integrate(
                &(&self.function * &wave),
                std::slice::from_ref(&self.range),
                false,
            )?;
            total = total
                + crate::rewrite::simplify(&(weight * if n == 0 { 1 } else { 2 } / &period))?
                    * wave;
        }
        Ok(total)
    }
}

impl Object for FourierSeries {
    fn type_name(&self) -> &'static str {
        "FourierSeries"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("printing a whole `FourierSeries`").with_hint("use truncate(n)"))
    }

    fn members(&self) -> Table {
        static MEMBERS: Table = &[&[Native::function("truncate", "self, n?", |_, args| {
            // After this many terms in a row that vanish, the rest cannot be told from zero.
            const MAX_GAP: i64 = 24;
            let (series, count) = (
                args.receiver::<FourierSeries>()?,
                args.optional(1).map_or(Ok(3), convert::natural)?,
            );
            let (mut terms, mut n, mut last) = (Vec::new(), 0, 0);
            while terms.len() < count {
                match series.harmonic(n)? {
                    zero if zero == 0 && n - last > MAX_GAP => {
                        return Err(Exception::unsupported("a Fourier series that may end"));
                    }
                    zero if zero == 0 => {}
                    term => {
                        terms.push(term);
                        last = n;
                    }
                }
                n += 1;
            }
            Ok(add(terms).into())
        })]];
        MEMBERS
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}
