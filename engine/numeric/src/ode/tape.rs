//! The right-hand side as a list of operations on power series.
//!
//! Each operation gives its coefficient of degree `k` from those of its operands up to `k`. A
//! function `w = f(u)` needs only its derivative: `w' = f'(u)*u'`, where `f'(u)` is one more
//! operation on the tape. That closes for `sin` and `cos`, and for any function whose derivative
//! is algebraic in finitely many others.
//!
//! Source: Jorba and Zou, Experimental Mathematics 14, 2005.

use axiom_core::{Error, Expr, Facts, Func, Kind, Result, add, budget, derivative, ln, notes, pow};
use rustc_hash::FxHashMap;

use super::scalar::Scalar;
use super::switches::{self, Switch};
use crate::{Evaluator, Interval};

/// More calls than this mean that the derivatives of one of them never close.
const MAX_CALLS: usize = 600;

/// Errors are enclosed for states up to this size; that takes its square in further equations.
const MAX_ENCLOSED_SIZE: usize = 12;

enum Operation {
    /// An index into the constants.
    Constant(usize),
    Time,
    State(usize),
    /// The value of a switch, which is constant within a step.
    Level(usize),
    Sum(usize, usize),
    Product(usize, usize),
    Inverse(usize),
    /// A formula in the tape's parameters, with the argument and the derivative for each.
    Call {
        formula: Expr,
        arguments: Vec<usize>,
        partials: Vec<usize>,
    },
    /// The second operand if the first is positive, and else the third.
    Choice([usize; 3]),
}

#[derive(Default)]
pub(super) struct Tape {
    operations: Vec<Operation>,
    /// The highest power that each operation has.
    degrees: Vec<usize>,
    constants: Vec<Expr>,
    /// The symbols in which formulas are written.
    parameters: Vec<Expr>,
    /// The operation that gives the derivative of each component.
    pub rates: Vec<usize>,
    /// The operation that gives the argument of each switch.
    pub switches: Vec<usize>,
    /// The calls and quotients that depend on the time alone.
    pub forcing: Vec<usize>,
}

/// The equations, and those for the derivatives of the state in its starting values.
pub(super) struct System {
    pub plain: Tape,
    /// The state is followed by the rows of its Jacobian matrix.
    variational: Tape,
    pub switches: Vec<Switch>,
}

impl System {
    pub fn new(time: &Expr, state: &[Expr], rates: &[Expr]) -> Result<Self> {
        let (rates, switches) = switches::separated(rates)?;
        let size = state.len();
        let entries: Vec<Expr> = (0..size * size)
            .map(|_| Expr::dummy("v", Facts::REAL))
            .collect();

        let mut extended = rates.clone();
        for rate in &rates {
            let partial = |variable| notes::quietly(|| derivative(rate, variable));
            let gradient = state.iter().map(partial).collect::<Result<Vec<_>>>()?;
            extended.extend(
                (0..size).map(|column| {
                    add((0..size).map(|k| &gradient[k] * &entries[k * size + column]))
                }),
            );
        }
        Ok(Self {
            plain: Compiler::tape(time, state, &rates, &switches)?,
            variational: Compiler::tape(time, &[state, &entries].concat(), &extended, &switches)?,
            switches,
        })
    }

    pub fn size(&self) -> usize {
        self.plain.rates.len()
    }

    /// Whether errors are worth enclosing.
    pub fn is_small(&self) -> bool {
        self.size() <= MAX_ENCLOSED_SIZE
    }

    pub fn tape(&self, is_variational: bool) -> &Tape {
        if is_variational {
            &self.variational
        } else {
            &self.plain
        }
    }

    /// A derivative of one component of the solution through this `state`.
    pub fn derivative(
        &self,
        time: &Interval,
        state: &[Interval],
        component: usize,
        order: usize,
    ) -> Interval {
        if order == 0 {
            return state[component].clone();
        }
        let constants = self.plain.constants(time.bits());
        let levels = switches::levels(self, &constants, time, state);
        // At a jump itself, or across one, there is no one value.
        let beside = |end: &rug::Float| {
            switches::levels(self, &constants, &Interval::point(end), state) == levels
        };
        let size: rug::Float = time.magnitude() + 1;
        let around = time.widen(&(size >> (time.bits() / 2)));
        if !beside(&around.lo) || !beside(&around.hi) {
            return Interval::whole_line(time.bits());
        }

        let setting = Setting {
            constants: &constants,
            levels: &levels,
            time: time.clone(),
            step: time.whole(1),
        };
        let series = self.plain.solution(&setting, state, order).state;
        (1..=order as i64).fold(series[component][order].clone(), |value, k| value * k)
    }
}

/// What a tape needs besides the state. The series are in `s`, where the time is `time + step*s`.
pub(super) struct Setting<'a, S> {
    pub constants: &'a [S],
    pub levels: &'a [i64],
    pub time: S,
    pub step: S,
}

/// Taylor coefficients. A series ends early where the rest of it is zero.
pub(super) struct Expansion<S> {
    pub state: Vec<Vec<S>>,
    pub operations: Vec<Vec<S>>,
}

impl Tape {
    /// Encloses the constants. One that is not real gives the whole line.
    pub fn constants(&self, bits: u32) -> Vec<Interval> {
        let mut evaluator = Evaluator::new(bits);
        let enclosure = |constant| {
            let value = evaluator.enclose_real(constant);
            value.unwrap_or_else(|_| Interval::whole_line(bits))
        };
        self.constants.iter().map(enclosure).collect()
    }

    /// The series of the solution through `state`, up to the power `order`.
    pub fn solution<S: Scalar>(
        &self,
        setting: &Setting<S>,
        state: &[S],
        order: usize,
    ) -> Expansion<S> {
        let mut expansion = self.values(setting, state);
        for degree in 1..=order {
            let factor = setting
                .step
                .times(&setting.step.whole(degree as i64).inverse());
            for (series, &rate) in expansion.state.iter_mut().zip(&self.rates) {
                let term = expansion.operations[rate].get(degree - 1);
                series.push(term.map_or_else(|| factor.whole(0), |term| term.times(&factor)));
            }
            self.extend(setting, &mut expansion, degree);
        }
        expansion
    }

    /// The value of each operation.
    pub fn values<S: Scalar>(&self, setting: &Setting<S>, state: &[S]) -> Expansion<S> {
        let mut expansion = Expansion {
            state: state.iter().map(|value| vec![value.clone()]).collect(),
            operations: vec![Vec::new(); self.operations.len()],
        };
        self.extend(setting, &mut expansion, 0);
        expansion
    }

    /// Appends the coefficient of degree `k` to each operation that has one.
    fn extend<S: Scalar>(&self, setting: &Setting<S>, expansion: &mut Expansion<S>, k: usize) {
        budget::charge(1 + (self.operations.len() * (k + 4)) as u64 / 16);
        let zero = setting.step.whole(0);
        for (index, operation) in self.operations.iter().enumerate() {
            if k > self.degrees[index] {
                continue;
            }
            let series = &expansion.operations;
            let term = |operand: usize| series[operand].get(k).unwrap_or(&zero);
            let coefficient = match operation {
                Operation::Constant(constant) => setting.constants[*constant].clone(),
                Operation::Time if k == 0 => setting.time.clone(),
                Operation::Time => setting.step.clone(),
                Operation::State(component) => expansion.state[*component][k].clone(),
                Operation::Level(switch) => zero.whole(setting.levels[*switch]),

                Operation::Sum(a, b) => term(*a).plus(term(*b)),
                Operation::Product(a, b) => convolution(&series[*a], &series[*b], k, &zero),
                Operation::Inverse(a) if k == 0 => term(*a).inverse(),
                Operation::Inverse(a) => {
                    let own = &series[index];
                    convolution(&series[*a], own, k, &zero).times(&own[0].times(&zero.whole(-1)))
                }
                Operation::Choice([test, then, otherwise]) => {
                    let holds = series[*test][0].is_above_zero();
                    term(if holds { *then } else { *otherwise }).clone()
                }

                Operation::Call {
                    formula, arguments, ..
                } if k == 0 => {
                    let values: Vec<&S> = arguments.iter().map(|a| term(*a)).collect();
                    S::of_formula(formula, &self.parameters, &values)
                }
                Operation::Call {
                    arguments,
                    partials,
                    ..
                } => {
                    let mut sum = zero.clone();
                    for (argument, partial) in arguments.iter().zip(partials) {
                        for (j, inner) in series[*argument].iter().enumerate().take(k + 1).skip(1) {
                            if let Some(outer) = series[*partial].get(k - j) {
                                sum = sum.plus(&inner.times(outer).times(&zero.whole(j as i64)));
                            }
                        }
                    }
                    sum.times(&zero.whole(k as i64).inverse())
                }
            };
            expansion.operations[index].push(coefficient);
        }
    }
}

/// The coefficient of degree `k` in a product, from the terms that are there.
fn convolution<S: Scalar>(a: &[S], b: &[S], k: usize, zero: &S) -> S {
    let indices = (k + 1).saturating_sub(b.len())..a.len().min(k + 1);
    let products = indices.map(|j| a[j].times(&b[k - j]));
    products
        .reduce(|sum, term| sum.plus(&term))
        .unwrap_or_else(|| zero.clone())
}

struct Compiler<'a> {
    tape: Tape,
    time: &'a Expr,
    known: FxHashMap<Expr, usize>,
    /// The calls whose derivatives are still to be compiled.
    pending: Vec<(usize, Expr)>,
}

impl<'a> Compiler<'a> {
    fn tape(time: &'a Expr, state: &[Expr], rates: &[Expr], switches: &[Switch]) -> Result<Tape> {
        let mut compiler = Self {
            tape: Tape::default(),
            time,
            known: FxHashMap::default(),
            pending: Vec::new(),
        };
        let variables = state.iter().zip((0..).map(Operation::State));
        let levels = switches.iter().map(|switch| &switch.level);
        let inputs = variables.chain(levels.zip((0..).map(Operation::Level)));
        for (symbol, operation) in inputs.chain([(time, Operation::Time)]) {
            let index = compiler.push(operation);
            compiler.known.insert(symbol.clone(), index);
        }

        for rate in rates {
            let index = compiler.compile(rate)?;
            compiler.tape.rates.push(index);
        }
        for switch in switches {
            let index = compiler.compile(&switch.argument)?;
            compiler.tape.switches.push(index);
        }
        for _ in 0..MAX_CALLS {
            let Some((index, call)) = compiler.pending.pop() else {
                return Ok(compiler.tape);
            };
            compiler.compile_partials(index, &call)?;
        }

        let name = compiler
            .pending
            .iter()
            .rev()
            .find_map(|(_, call)| call.as_call());
        Err(no_recurrence(
            name.map_or("so many functions", |(function, _)| function.name()),
        ))
    }

    fn push(&mut self, operation: Operation) -> usize {
        let degrees = &self.tape.degrees;
        let unless_constant = |operands: &[usize]| {
            if operands.iter().all(|operand| degrees[*operand] == 0) {
                0
            } else {
                usize::MAX
            }
        };
        let degree = match &operation {
            Operation::Constant(_) | Operation::Level(_) => 0,
            Operation::Time => 1,
            Operation::State(_) => usize::MAX,
            Operation::Sum(a, b) | Operation::Choice([_, a, b]) => degrees[*a].max(degrees[*b]),
            Operation::Product(a, b) => degrees[*a].saturating_add(degrees[*b]),
            Operation::Inverse(a) => unless_constant(&[*a]),
            Operation::Call { arguments, .. } => unless_constant(arguments),
        };
        self.tape.degrees.push(degree);
        self.tape.operations.push(operation);
        self.tape.operations.len() - 1
    }

    fn compile(&mut self, expr: &Expr) -> Result<usize> {
        if let Some(index) = self.known.get(expr) {
            return Ok(*index);
        }
        let index = match expr.kind() {
            _ if expr.is_constant() => {
                self.tape.constants.push(expr.clone());
                self.push(Operation::Constant(self.tape.constants.len() - 1))
            }
            Kind::Sum(terms) => self.fold(terms, Operation::Sum)?,
            Kind::Product(factors) => self.fold(factors, Operation::Product)?,
            Kind::Power([base, exponent]) if let Some(count) = exponent.as_i64() => {
                self.whole_power(base, count)?
            }
            Kind::Call(Func::Piecewise, parts) if let [test, then, otherwise] = &parts[..] => {
                let sides = test.children();
                let operands = [&(&sides[1] - &sides[0]), then, otherwise].map(|e| self.compile(e));
                let [test, then, otherwise] = operands;
                self.push(Operation::Choice([test?, then?, otherwise?]))
            }
            Kind::Call(function, _) if function.is_construct() => {
                return Err(no_recurrence(function.name()));
            }
            Kind::Power(_) | Kind::Call(..) => self.call(expr)?,
            _ => {
                return Err(Error::bad_argument(format!(
                    "{expr} needs a numerical value"
                )));
            }
        };

        let is_smooth = matches!(expr.kind(), Kind::Power(_) | Kind::Call(..));
        if is_smooth && expr.symbols() == [self.time.clone()] {
            self.tape.forcing.push(index);
        }
        self.known.insert(expr.clone(), index);
        Ok(index)
    }

    fn fold(&mut self, parts: &[Expr], join: fn(usize, usize) -> Operation) -> Result<usize> {
        let mut total = self.compile(&parts[0])?;
        for part in &parts[1..] {
            let next = self.compile(part)?;
            total = self.push(join(total, next));
        }
        Ok(total)
    }

    fn whole_power(&mut self, base: &Expr, count: i64) -> Result<usize> {
        let operation = if count == -1 {
            Operation::Inverse(self.compile(base)?)
        } else {
            let half = self.compile(&pow(base, count / 2))?;
            Operation::Product(half, self.compile(&pow(base, count - count / 2))?)
        };
        Ok(self.push(operation))
    }

    fn call(&mut self, call: &Expr) -> Result<usize> {
        let (mut parts, mut arguments) = (Vec::new(), Vec::new());
        for child in call.children() {
            if child.is_constant() {
                parts.push(child.clone());
                continue;
            }
            let argument = self.compile(child)?;
            if self.tape.parameters.len() == arguments.len() {
                self.tape.parameters.push(Expr::dummy("u", Facts::REAL));
            }
            parts.push(self.tape.parameters[arguments.len()].clone());
            arguments.push(argument);
        }

        let index = self.push(Operation::Call {
            formula: call.with_children(parts),
            arguments,
            partials: Vec::new(),
        });
        self.pending.push((index, call.clone()));
        Ok(index)
    }

    fn compile_partials(&mut self, index: usize, call: &Expr) -> Result<()> {
        let varying: Vec<&Expr> = call
            .children()
            .iter()
            .filter(|c| !c.is_constant())
            .collect();
        let mut found = Vec::new();
        if let Some((base, exponent)) = call.as_power() {
            // The constructors would merge these factors into ever new powers.
            let factors = [(base, exponent / base), (exponent, ln(base))];
            for (_, factor) in factors.iter().filter(|(part, _)| !part.is_constant()) {
                let factor = self.compile(factor)?;
                found.push(self.push(Operation::Product(index, factor)));
            }
        } else if let Operation::Call { formula, .. } = &self.tape.operations[index] {
            let (formula, parameters) = (formula.clone(), self.tape.parameters.clone());
            let values = varying.iter().map(|value| (*value).clone());
            let pairs: Vec<(Expr, Expr)> = parameters.into_iter().zip(values).collect();
            for (parameter, _) in &pairs {
                let partial = notes::quietly(|| derivative(&formula, parameter))?;
                found.push(self.compile(&partial.subs_all(&pairs))?);
            }
        }

        if let Operation::Call { partials, .. } = &mut self.tape.operations[index] {
            *partials = found;
        }
        Ok(())
    }
}

fn no_recurrence(name: &str) -> Error {
    Error::unsolved(format!(
        "an equation with {name} cannot be solved numerically"
    ))
}
