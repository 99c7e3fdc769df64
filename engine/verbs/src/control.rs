//! Linear control theory, under the names of MATLAB and SciPy.

use axiom_algebra::{Matrix, approximate, checked_power, exact, normal, refine};
use axiom_control::riccati::{Design, Regulator};
use axiom_control::{Time, Transfer, frequency, lyapunov, stability, state_space};
use axiom_core::{Error, Expr, Func, Result, abs, add, call as function, ln, notes, pow};
use axiom_eval::verb::{Argument, Form, Given, Variable};
use axiom_eval::{Call, Report, Value, Verb, form};

use crate::applied::{figure, with_headline};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["tf"],
        summary: "The transfer function in s with these coefficients, highest power first",
        example: ("tf([2], [1, 3])", "2/(s + 3)"),
        forms: &[form!(|call, numerator: Value, denominator: Value| {
            let s = call.evaluator.symbol("s");
            let polynomial = |list: &Value| {
                Ok::<_, Error>(add(rising(list)?
                    .iter()
                    .zip(0i64..)
                    .map(|(c, k)| c * pow(&s, k))))
            };
            polynomial(&numerator)? * call.reciprocal(&polynomial(&denominator)?)?
        })],
    },
    Verb {
        names: &["feedback"],
        summary: "The closed loop G/(1 - sign*G*H); H is 1 and sign is -1 by default",
        example: ("feedback(1/s)", "1/(s + 1)"),
        forms: &[form!(
            |g: Expr, h: Option<Expr>, #[keyword] sign: Option<Expr>| {
                let gain = &g * h.unwrap_or_else(Expr::one) * sign.unwrap_or_else(|| (-1).into());
                normal(&(g * checked_power(&(1 - gain), &(-1).into())?))
            }
        )],
    },
    Verb {
        names: &["poles", "pole"],
        summary: "The poles of a transfer function in lowest terms; `data` has its zeros",
        example: ("poles((s + 3)/(s^2 + 3*s + 2))", "[-2, -1]"),
        forms: &[form!(|call, g: Value, s: Option<Variable>| {
            let transfer = transfer(call, g, s)?.0;
            Report::new(transfer.poles()?).with("zeros", transfer.zeros()?)
        })],
    },
    Verb {
        names: &["damp"],
        summary: "For each pole: its natural frequency, its damping ratio and itself",
        example: ("damp(1/(s + 2))", "[[2, 1, -2]]"),
        forms: &[form!(|call, g: Value, s: Option<Variable>| {
            let row = |pole: Expr| {
                let size = axiom_algebra::simplify(&abs(&pole));
                let ratio = if size.is_zero() {
                    (-1).into()
                } else {
                    -function(Func::Re, [&pole]) / &size
                };
                vec![size, axiom_algebra::simplify(&ratio), pole]
            };
            Value::list(transfer(call, g, s)?.0.poles()?.into_iter().map(row))
        })],
    },
    Verb {
        names: &["dcgain"],
        summary: "The gain at s = 0",
        example: ("dcgain(6/(s + 2))", "3"),
        forms: &[form!(|call, g: Value, s: Option<Variable>| {
            let Transfer {
                numerator,
                denominator,
            } = transfer(call, g, s)?.0;
            let (above, below) = (
                numerator.first().cloned().unwrap_or_else(Expr::zero),
                &denominator[0],
            );
            if below.is_zero() {
                return Err(Error::undefined(
                    "there is a pole at 0, so the gain there is infinite",
                ));
            }
            normal(&(above * call.reciprocal(below)?))
        })],
    },
    Verb {
        names: &["step_response", "impulse_response"],
        summary: "The response in t to a unit step, or to an impulse, from rest",
        example: ("step_response(1/(s + 1))", "1 - exp(-t)"),
        forms: &[form!(|call,
                        g: Value,
                        s: Option<Variable>,
                        t: Option<Expr>| {
            let (g, s) = subject(call, g, s)?;
            require_continuous(call, &s)?;
            let t = t.unwrap_or_else(|| call.evaluator.symbol("t"));
            if t.as_symbol().is_none() || g.scalar()?.contains(&t) {
                return Err(call.wrong(2, "a variable that the function does not already hold"));
            }
            let input = pow(&s, -i64::from(call.name.to_lowercase().starts_with("step")));
            axiom_calculus::transforms::inverse_laplace(&(g.scalar()? * input), &s, &t)?
        })],
    },
    Verb {
        names: &[
            "is_stable",
            "stability_conditions",
            "routh_hurwitz",
            "hurwitz",
        ],
        summary: "The condition for stability of a polynomial, a characteristic equation, a \
            transfer function or a matrix; in z, or with discrete=true, roots must be inside the \
            unit circle",
        example: ("is_stable(s^3 + 3*s^2 + 2*s + K, s)", "0 < K and K < 6"),
        forms: &[form!(
            |call, system: Value, s: Option<Variable>, #[keyword_only] discrete: Option<bool>| {
                let (polynomial, is_in_z) = characteristic(call, system, s)?;
                if is_in_z && discrete.is_none() {
                    notes::warn("a system in z is read as discrete");
                }
                stability::condition(
                    &polynomial,
                    if discrete.unwrap_or(is_in_z) {
                        Time::Discrete
                    } else {
                        Time::Continuous
                    },
                )?
            }
        )],
    },
    Verb {
        names: &["routh", "routh_table", "routh_array"],
        summary: "Routh's array, from the highest power down",
        example: ("routh(s^2 + 2*s + K, s)", "[[1, K], [2, 0], [K, 0]]"),
        forms: &[form!(|call, system: Value, s: Option<Variable>| {
            stability::routh_array(&characteristic(call, system, s)?.0)?
        })],
    },
    Verb {
        names: &["margin", "stability_margins"],
        summary: "The gain margin, and the phase margin in degrees, of an open loop; `data` has \
            the crossovers in rad/s",
        example: ("margin(2/(s + 1)^3)[0]", "4"),
        forms: &[form!(|call, g: Value, s: Option<Variable>| {
            let open_loop = transfer(call, g, s)?.0;
            margins(call, &open_loop)?
        })],
    },
    Verb {
        names: &["bandwidth"],
        summary: "The first frequency, in rad/s, at which the gain has fallen by 3 dB, \
            or by dbdrop",
        example: ("bandwidth(1/(s + 1))", "0.9976283451"),
        forms: &[form!(
            |call, g: Value, s: Option<Variable>, #[keyword_only] dbdrop: Option<Expr>| {
                let found = frequency::bandwidth(
                    &transfer(call, g, s)?.0,
                    &dbdrop.map_or_else(|| (-3).into(), |drop| exact(&drop)),
                )?;
                figure(call.options(), found)
            }
        )],
    },
    Verb {
        names: &["ctrb", "controllability_matrix"],
        summary: "The controllability matrix [B, A*B, …]",
        example: ("ctrb([[0, 1], [-2, -3]], [0, 1])", "[[0, 1], [1, -3]]"),
        forms: &[form!(|a: Block, b: Block| state_space::controllability(
            &a.0, &b.0
        )?)],
    },
    Verb {
        names: &["obsv", "observability_matrix"],
        summary: "The observability matrix, with rows C, C*A, …",
        example: ("obsv([[0, 1], [-2, -3]], [1, 0])", "[[1, 0], [0, 1]]"),
        forms: &[form!(|a: Block, c: Block| state_space::observability(
            &a.0,
            &c.as_rows(&a)
        )?)],
    },
    Verb {
        names: &["ss2tf"],
        summary: "The transfer function in s of a system in state space, or the matrix of them",
        example: (
            "ss2tf([[0, 1], [-2, -3]], [0, 1], [1, 0])",
            "1/(s^2 + 3*s + 2)",
        ),
        forms: &[form!(|call,
                        a: Block,
                        b: Block,
                        c: Block,
                        d: Option<Block>| {
            let s = call.evaluator.symbol("s");
            let all = state_space::transfer_matrix(
                [&a.0, &b.0, &c.as_rows(&a)],
                d.as_ref().map(|d| &d.0),
                &s,
            )?;
            if all.height() * all.width() == 1 {
                Value::from(&all[0][0])
            } else {
                all.into()
            }
        })],
    },
    Verb {
        names: &["c2d"],
        summary: "[Ad, Bd] of a system whose input is held between samples",
        example: ("c2d([[0, 1], [0, 0]], [0, 1], 2)[1]", "[[2], [2]]"),
        forms: &[form!(|a: Block, b: Block, step: Expr| Value::list(
            state_space::sampled(&a.0, &b.0, &exact(&step))?
        ))],
    },
    Verb {
        names: &["place", "acker"],
        summary: "The gain K with which A - B*K has these poles",
        example: ("place([[0, 1], [-2, -3]], [0, 1], [-4, -5])", "[[18, 6]]"),
        forms: &[form!(|a: Block, b: Block, poles: Value| {
            state_space::place(
                &a.0,
                &b.0,
                &poles
                    .try_map(&mut |pole| Ok(exact(pole)))?
                    .scalar_or_scalars()?,
            )?
        })],
    },
    Verb {
        names: &["lyap"],
        summary: "The X with A*X + X*A' + Q = 0, or with A*X + X*B + C = 0",
        example: ("lyap([[-1, 0], [0, -2]], eye(2))", "[[1/2, 0], [0, 1/4]]"),
        forms: &[
            form!(|a: Block, q: Block| lyapunov::sylvester(
                &a.0,
                &a.0.adjoint(),
                &q.0.map(|entry| -entry)
            )?),
            form!(|a: Block, b: Block, c: Block| lyapunov::sylvester(
                &a.0,
                &b.0,
                &c.0.map(|entry| -entry)
            )?),
        ],
    },
    Verb {
        names: &["solve_continuous_lyapunov", "solve_lyapunov"],
        summary: "The X with A*X + X*A' = Q, which is SciPy's sign",
        example: ("solve_continuous_lyapunov([[-1]], [[4]])", "[[-2]]"),
        forms: &[form!(|a: Block, q: Block| lyapunov::sylvester(
            &a.0,
            &a.0.adjoint(),
            &q.0
        )?)],
    },
    Verb {
        names: &["sylvester", "solve_sylvester"],
        summary: "The X with A*X + X*B = C",
        example: ("sylvester([[1]], [[2]], [[6]])", "[[2]]"),
        forms: &[form!(|a: Block, b: Block, c: Block| lyapunov::sylvester(
            &a.0, &b.0, &c.0
        )?)],
    },
    Verb {
        names: &["dlyap", "solve_discrete_lyapunov"],
        summary: "The X with A*X*A' - X + Q = 0",
        example: ("dlyap([[1/2]], [[3]])", "[[4]]"),
        forms: &[form!(|a: Block, q: Block| lyapunov::stein(
            &a.0,
            &a.0.adjoint(),
            &q.0
        )?)],
    },
    Verb {
        names: &["lqr"],
        summary: "The gain K of the feedback u = -K*x that makes x'*Q*x + u'*R*u least; `data` \
            has S and the poles",
        example: ("lqr([[0, 1], [0, 0]], [0, 1], eye(2), 1)", "[[1, sqrt(3)]]"),
        forms: &[REGULATOR],
    },
    Verb {
        names: &["dlqr"],
        summary: "The same in discrete time",
        example: ("dlqr(2, 1, 0, 1)", "[[3/2]]"),
        forms: &[REGULATOR],
    },
    Verb {
        names: &["care", "solve_continuous_are", "icare"],
        summary: "The stabilising solution S of the Riccati equation of lqr",
        example: ("care(0, 1, 4, 1)", "[[2]]"),
        forms: &[REGULATOR],
    },
    Verb {
        names: &["dare", "solve_discrete_are", "idare"],
        summary: "The stabilising solution S of the Riccati equation of dlqr",
        example: ("dare(2, 1, 0, 1)", "[[3]]"),
        forms: &[REGULATOR],
    },
];

const REGULATOR: Form = form!(|call, a: Block, b: Block, q: Block, r: Block| {
    let name = call.verb_name();
    let time = if name.starts_with('d') {
        Time::Discrete
    } else {
        Time::Continuous
    };
    let problem = Regulator {
        a: a.0,
        b: b.0,
        q: q.0,
        r: r.0,
        time,
    };
    let Design { gain, cost } = problem.solve()?;
    let report = Report::new(if name.ends_with("lqr") {
        gain.clone()
    } else {
        cost.clone()
    });
    let poles = problem
        .closed_loop_poles()
        .map(|poles| Value::list(poles.iter().map(|pole| figure(call.options(), pole))));
    let mut report = report.with("K", gain).with("S", cost);
    report.data.extend(poles.map(|poles| ("poles", poles)));
    report
});

/// A matrix. A flat list is a column, and a number has one entry.
struct Block(Matrix);

impl<'a> Argument<'a> for Block {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let value = Value::read(call, given)?;
        let column = value
            .scalar_or_scalars()
            .map(|entries| Value::list(entries.into_iter().map(|entry| vec![entry])));
        call.matrix(&column.unwrap_or(value)).map(Self)
    }
}

impl Block {
    /// As the output matrix of a system, for which one column that fits `a` is a row.
    fn as_rows(&self, a: &Block) -> Matrix {
        let is_flat = self.0.width() == 1 && a.0.width() > 1;
        if is_flat {
            self.0.transpose()
        } else {
            self.0.clone()
        }
    }
}

/// Coefficients that are listed highest power first, from the constant on.
fn rising(list: &Value) -> Result<Vec<Expr>> {
    let mut all: Vec<_> = list
        .scalar_or_scalars()?
        .iter()
        .map(exact)
        .skip_while(Expr::is_zero)
        .collect();
    all.reverse();
    Ok(all)
}

/// A formula and its variable, which is `s` or `z` unless another is named.
fn subject(call: &mut Call, formula: Value, named: Option<Variable>) -> Result<(Value, Expr)> {
    let mut usual = ["s", "z"]
        .map(|name| call.evaluator.symbol(name))
        .into_iter();
    let named = named.or_else(|| {
        usual
            .find(|own| formula.symbols().contains(own))
            .map(Variable)
    });
    let (formula, s) = call.subject(formula, named)?;
    call.take_conditions_on(std::slice::from_ref(&s))
        .iter()
        .try_for_each(|condition| {
            if axiom_eval::verb::is_isolated(condition) {
                Ok(())
            } else {
                Err(axiom_eval::found_only_where(condition))
            }
        })?;
    call.forget_domain();
    Ok((formula, s))
}

fn transfer(call: &mut Call, formula: Value, named: Option<Variable>) -> Result<(Transfer, Expr)> {
    let (formula, s) = subject(call, formula, named)?;
    if call.verb_name() != "poles" {
        require_continuous(call, &s)?;
    }
    Ok((Transfer::new(formula.scalar()?, &s)?, s))
}

fn is_discrete(variable: &Expr) -> bool {
    variable.to_string() == "z"
}

fn require_continuous(call: &Call, variable: &Expr) -> Result<()> {
    if is_discrete(variable) {
        return Err(Error::unsolved(format!(
            "{} is for systems in continuous time",
            call.name
        )));
    }
    Ok(())
}

/// The polynomial whose roots decide stability, and whether its variable is `z`.
fn characteristic(
    call: &mut Call,
    system: Value,
    named: Option<Variable>,
) -> Result<(Vec<Expr>, bool)> {
    let is_in_z = named.as_ref().is_some_and(|named| is_discrete(&named.0));
    if system.is_matrix() {
        return Ok((call.matrix(&system)?.characteristic()?, is_in_z));
    }
    if system.items().is_ok() {
        return Ok((rising(&system)?, is_in_z));
    }
    let (formula, s) = subject(call, system, named)?;
    let Transfer {
        numerator,
        denominator,
    } = Transfer::new(&formula.difference()?, &s)?;
    let has_poles = formula.condition().is_err() && denominator.len() > 1;
    if has_poles {
        notes::warn(
            "the poles of this transfer function are tested; for a closed loop, write 1 + G = 0",
        );
    }
    Ok((
        if has_poles { denominator } else { numerator },
        is_discrete(&s),
    ))
}

fn margins(call: &Call, open_loop: &Transfer) -> Result<Report> {
    let (found, options) = (frequency::margins(open_loop)?, call.options());
    let size = |margin: &Option<frequency::Margin>| {
        margin
            .as_ref()
            .map_or_else(Expr::infinity, |own| own.size.clone())
    };
    let (gain, phase) = (size(&found.gain), size(&found.phase));
    let shown = |value: &Expr| {
        if value.is_infinite() {
            value.into()
        } else {
            figure(options, value)
        }
    };
    let decibels = if gain.is_infinite() {
        gain.clone()
    } else {
        approximate(&refine(&(ln(&gain) / ln(10) * 20))?, 0)
    };

    let mut report = Report::new(vec![shown(&gain), shown(&phase)])
        .with("gain_margin", shown(&gain))
        .with("gain_margin_db", decibels)
        .with("phase_margin", shown(&phase))
        .with("closed_loop_stable", found.is_stable);
    for (name, margin) in [
        ("phase_crossover", found.gain),
        ("gain_crossover", found.phase),
    ] {
        report
            .data
            .extend(margin.map(|margin| (name, shown(&margin.frequency))));
    }
    if !found.is_stable {
        notes::warn("the closed loop is not stable");
    }
    with_headline(
        options,
        report,
        &[
            ("gain margin", "gain_margin"),
            ("in dB", "gain_margin_db"),
            ("phase margin", "phase_margin"),
        ],
        if phase.is_infinite() { "" } else { "°" },
    )
}
