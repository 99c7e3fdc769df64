//! The functions that give an expression another form.

mod expand;
mod fractions;
mod rational;
mod recognize;
mod simplify;

use axiom_algebra as algebra;
use axiom_core::{Expr, Func};
use axiom_script::{Args, Exception, Native, Result, Value, Vm};
pub use expand::{Hints, expand_trig, real_and_imaginary};
pub use rational::{cancel, factor, factor_list, leads_negative, rationalize_denominators};
use recognize::Recognition;
pub use simplify::by_engine;
pub use simplify::{is_equation, shortest, simplify};

use crate::calculus::doit;
use crate::convert::{self, expression, flag, map, map_expressions};
use crate::polys::Poly;
use crate::term::{Head, Term, add, call, log, mul, pow};

fn expand(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut wanted = |name| vm.flag(args.keyword(name), true);
    let (mul, multinomial, log) = (wanted("mul")?, wanted("multinomial")?, wanted("log")?);
    let powers = wanted("power_exp")?;
    if !wanted("deep")? || powers != wanted("power_base")? {
        return Err(Exception::unsupported("`expand` with these hints"));
    }
    let hints = Hints {
        mul,
        multinomial,
        powers,
        log,
        force: flag(vm, args, "force")?,
    };
    let (trig, func, complex) = (
        flag(vm, args, "trig")?,
        flag(vm, args, "func")?,
        flag(vm, args, "complex")?,
    );

    map_expressions(vm, args, |term| {
        let mut term = if func {
            expand::expand_functions(term)
        } else {
            term.clone()
        };
        if trig {
            term = expand_trig(&term.expand_with(hints))?;
        }
        if complex {
            term = rectangular(&term)?;
        }
        Ok(term.expand_with(hints))
    })
}

fn expand_only(vm: &mut Vm, args: Args, hints: Hints) -> Result<Value> {
    let force = flag(vm, args, "force")?;
    map_expressions(vm, args, |term| {
        Ok(term.expand_with(Hints { force, ..hints }))
    })
}

fn rectangular(term: &Term) -> Result<Term> {
    let (re, im) = real_and_imaginary(term)?;
    Ok(re + add(im.terms().iter().map(|part| part * Term::i())))
}

fn simplified(vm: &mut Vm, args: Args) -> Result<Value> {
    if args[0].downcast::<Poly>().is_some() {
        return Ok(args[0].clone());
    }
    if let Value::Dict(dict) = &args[0] {
        let pairs = dict
            .pairs()
            .into_iter()
            .map(|(key, value)| Ok((key, simplify(&convert::term(vm, &value)?)?)));
        let pairs = pairs.collect::<Result<Vec<_>>>()?;
        return convert::dict(vm, pairs);
    }
    map(vm, &args[0], |term| Ok(simplify(&doit(term)?)?))
}

/// Simplifies only an expression that has one of these nodes.
fn simplified_if(vm: &mut Vm, args: Args, test: fn(&Term) -> bool) -> Result<Value> {
    map_expressions(vm, args, |term| {
        Ok(if term.any(&test) {
            simplify(term)?
        } else {
            term.clone()
        })
    })
}

fn is_trigonometric(node: &Term) -> bool {
    match node.head() {
        Head::Call(function) => function.is_trigonometric() || function.is_hyperbolic(),
        _ => false,
    }
}

fn is_combinatorial(node: &Term) -> bool {
    matches!(
        node.head(),
        Head::Call(Func::Factorial | Func::Binomial | Func::Gamma)
    )
}

/// Rewrites with every symbol taken as positive if `force` is given.
fn with_force(vm: &mut Vm, args: Args, rewriting: fn(&Expr) -> Expr) -> Result<Value> {
    let is_forced = flag(vm, args, "force")?;
    map_expressions(vm, args, |term| {
        let mut bridge = crate::bridge::Bridge::keeping_floats();
        for symbol in term
            .free_symbols()
            .iter()
            .filter(|symbol| is_forced && !symbol.is_negative())
        {
            bridge.assume(symbol, axiom_core::Facts::POSITIVE);
        }
        let expr = bridge.lower(term).defined()?;
        Ok(bridge.lift(&rewriting(&expr))?)
    })
}

/// Joins the logarithms of each sum whose arguments are positive, or all of them if forced.
fn combine_logarithms(term: &Term, is_forced: bool) -> Term {
    let as_power = |part: &Term| {
        let logarithm = part
            .factors()
            .iter()
            .find(|factor| factor.argument_of(Func::Ln).is_some())?;
        let (argument, exponent) = (&logarithm.args()[0], part / logarithm);
        let joins = is_forced || argument.is_positive() && exponent.is_real();
        (joins && !exponent.calls(|function| function == Func::Ln)).then(|| pow(argument, exponent))
    };
    let (joined, others): (Vec<_>, Vec<_>) = term
        .terms()
        .iter()
        .partition(|part| as_power(part).is_some());
    let others = others
        .into_iter()
        .map(|part| part.map_args(|arg| combine_logarithms(arg, is_forced)));
    add(others.chain([log(mul(joined.into_iter().filter_map(as_power)))]))
}

fn collect(vm: &mut Vm, args: Args) -> Result<Value> {
    let patterns = convert::spread(vm, &args.rest(1)[..1])?;
    let mut groups = rational::collect(&expression(vm, &args[0])?, &patterns);
    if let Some(function) = args.optional(2) {
        for (_, cofactor) in &mut groups {
            let changed = vm.call(function, &[Value::from(&*cofactor)])?;
            *cofactor = expression(vm, &changed)?;
        }
    }
    match vm.flag(args.optional(3), true)? {
        true => Ok(add(groups.into_iter().map(|(key, cofactor)| key * cofactor)).into()),
        false => convert::dict(vm, groups),
    }
}

fn nsimplify(vm: &mut Vm, args: Args) -> Result<Value> {
    let constants = args
        .optional(1)
        .map(|constants| convert::spread(vm, std::slice::from_ref(constants)));
    let tolerance = args
        .optional(2)
        .map(|tolerance| expression(vm, tolerance))
        .transpose()?;
    let recognition = Recognition {
        constants: constants.transpose()?.unwrap_or_default(),
        tolerance: tolerance
            .and_then(|tolerance| tolerance.scalar_value())
            .map(|tolerance| tolerance.abs()),
        is_rational: flag(vm, args, "rational")?,
    };
    map_expressions(vm, args, |term| Ok(recognition.apply(term)?))
}

fn factored(vm: &mut Vm, args: Args) -> Result<Value> {
    if args[0].downcast::<Poly>().is_some() {
        return Ok(args[0].clone());
    }
    if let Some(modulus) = args.optional_keyword("modulus") {
        return Ok(crate::polys::factor_modulo(&expression(vm, &args[0])?, modulus)?.into());
    }
    let variables = convert::terms(vm, args.rest(1))?;
    map_expressions(vm, args, |term| Ok(factor(term, &variables)?))
}

/// `expr.rewrite(target)`.
fn rewritten(vm: &mut Vm, args: Args) -> Result<Value> {
    let target = match &args[1] {
        Value::Native(function) => function.name,
        other => vm.to_str(other)?,
    };
    map_expressions(vm, args, |term| {
        Ok(match target {
            "exp" => mul(by_engine(term, algebra::to_exponentials)?
                .factors()
                .to_vec()),
            "cos" | "sin" | "sincos" => by_engine(term, |expr| {
                algebra::as_sines_and_cosines(&algebra::from_exponentials(expr))
            })?,
            "tan" => by_engine(term, algebra::half_tangents)?,
            "log" => by_engine(term, |expr| expr.rewrite(&mut algebra::as_logarithms))?,
            "gamma" => by_engine(term, |expr| expr.rewrite(&mut algebra::as_gammas))?,
            "factorial" => term.rewrite(&mut |node| {
                let factorial = |n: Term| call(Func::Factorial, [n]);
                match node.view() {
                    (Head::Call(Func::Gamma), [x]) => Some(factorial(x - 1)),
                    (Head::Call(Func::Binomial), [n, k]) => {
                        Some(factorial(n.clone()) / factorial(k.clone()) / factorial(n - k))
                    }
                    _ => None,
                }
            }),
            _ => {
                return Err(Exception::unsupported(format!(
                    "`rewrite` in terms of `{target}`"
                )));
            }
        })
    })
}

/// These are functions of the module, and methods of expressions and of matrices.
pub static SHARED: &[Native] = &[
    Native::function("simplify", "expr", simplified),
    Native::function(
        "expand",
        "e, *, mul?, multinomial?, power_exp?, power_base?, log?, force?, trig?, func?, complex?, \
         deep?",
        expand,
    ),
    Native::function("factor", "f, *gens, modulus?", factored),
    Native::function("cancel", "f, *gens", |vm, args| {
        map_expressions(vm, args, |term| Ok(cancel(term)?))
    }),
    Native::function("ratsimp", "expr", |vm, args| {
        map_expressions(vm, args, |term| Ok(cancel(term)?))
    }),
    Native::function("together", "expr", |vm, args| {
        map_expressions(vm, args, |term| Ok(term.together()))
    }),
    Native::function("apart", "f, x?", |vm, args| {
        let whole = convert::term(vm, &args[0])?;
        if whole.is_constant() {
            return Ok(whole.into());
        }
        let x = convert::variable_of(vm, args.optional(1), &whole)?;
        map_expressions(vm, args, |term| Ok(rational::apart(term, &x)?))
    }),
    Native::function("collect", "expr, syms, func?, evaluate?", collect),
    Native::function("trigsimp", "expr", |vm, args| {
        simplified_if(vm, args, is_trigonometric)
    }),
    Native::function("combsimp", "expr", |vm, args| {
        simplified_if(vm, args, is_combinatorial)
    }),
    Native::function("gammasimp", "expr", |vm, args| {
        simplified_if(vm, args, is_combinatorial)
    }),
    Native::function("radsimp", "expr", |vm, args| {
        map_expressions(vm, args, |term| {
            Ok(rational::rationalize_denominators(term)?)
        })
    }),
    Native::function("powsimp", "expr, *, force?, deep?", |vm, args| {
        with_force(vm, args, Expr::clone)
    }),
    Native::function(
        "nsimplify",
        "expr, constants?, tolerance?, *, rational?",
        nsimplify,
    ),
    Native::function("count_ops", "expr", |vm, args| {
        Ok(convert::term(vm, &args[0])?.count_ops().into())
    }),
];

pub static METHODS: &[Native] = &[Native::function("rewrite", "self, target", rewritten)];

pub static FUNCTIONS: &[Native] = &[
    Native::function("expand_trig", "expr", |vm, args| {
        map_expressions(vm, args, |term| Ok(expand_trig(term)?))
    }),
    Native::function("expand_complex", "expr", |vm, args| {
        map_expressions(vm, args, rectangular)
    }),
    Native::function("expand_func", "expr", |vm, args| {
        map_expressions(vm, args, |term| Ok(expand::expand_functions(term)))
    }),
    Native::function("expand_log", "expr, *, force?", |vm, args| {
        expand_only(
            vm,
            args,
            Hints {
                log: true,
                ..Hints::NONE
            },
        )
    }),
    Native::function("expand_mul", "expr", |vm, args| {
        expand_only(
            vm,
            args,
            Hints {
                mul: true,
                ..Hints::NONE
            },
        )
    }),
    Native::function("expand_multinomial", "expr", |vm, args| {
        expand_only(
            vm,
            args,
            Hints {
                multinomial: true,
                ..Hints::NONE
            },
        )
    }),
    Native::function("expand_power_base", "expr, *, force?", |vm, args| {
        expand_only(
            vm,
            args,
            Hints {
                powers: true,
                ..Hints::NONE
            },
        )
    }),
    Native::function("expand_power_exp", "expr", |vm, args| {
        expand_only(
            vm,
            args,
            Hints {
                powers: true,
                ..Hints::NONE
            },
        )
    }),
    Native::function("logcombine", "expr, force?", |vm, args| {
        let is_forced = vm.flag(args.optional(1), false)?;
        map_expressions(vm, args, |term| Ok(combine_logarithms(term, is_forced)))
    }),
    Native::function("powdenest", "eq, *, force?", |vm, args| {
        with_force(vm, args, Expr::clone)
    }),
    Native::function("sqrtdenest", "expr", |vm, args| {
        let is_root = |node: &Expr| {
            node.is_constant() && node.as_power().is_some_and(|(base, _)| base.is_sum())
        };
        map_expressions(vm, args, |term| {
            Ok(by_engine(term, |expr| {
                expr.rewrite(&mut |node| is_root(node).then(|| algebra::simplify(node)))
            })?)
        })
    }),
    Native::function("fu", "rv", |vm, args| {
        simplified_if(vm, args, is_trigonometric)
    }),
    Native::function("factor_terms", "expr", |vm, args| {
        map_expressions(vm, args, |term| Ok(term.factor_terms()))
    }),
    Native::function("fraction", "expr", |vm, args| {
        Ok(Value::tuple(<[Term; 2]>::from(
            expression(vm, &args[0])?.fraction(),
        )))
    }),
    Native::function("numer", "expr", |vm, args| {
        Ok(expression(vm, &args[0])?.fraction().0.into())
    }),
    Native::function("denom", "expr", |vm, args| {
        Ok(expression(vm, &args[0])?.fraction().1.into())
    }),
];
