//! Compiles expressions whose value is an integer or a truth value.

use axiom_discrete::factor::{factor_small, gcd};
use axiom_discrete::primes::{is_small_prime, power_mod};
use axiom_grammar::{Comparison, Control, Node, Syntax};

use super::{Code, Compiler, Kind, MAX_COMPILED_NODES, Slot, UNSET, integer_of};
use crate::value::Value;

/// Constants and variables are folded into the closure that uses them, which saves a call.
pub enum Operand {
    Constant(i64),
    Slot(usize),
    Code(Code),
    /// Code plus a constant, then modulo a constant. These steps are folded into their user too.
    Adjusted(Code, i64, Option<i64>),
}

impl Operand {
    /// The operand as a closure.
    pub fn code(self) -> Code {
        match self {
            Operand::Code(code) => code,
            leaf => leaf.map(Some).code(),
        }
    }

    fn map(self, change: impl Fn(i64) -> Option<i64> + 'static) -> Operand {
        Operand::Code(match self {
            Operand::Constant(number) => {
                let value = change(number);
                Box::new(move |_| value)
            }
            Operand::Slot(slot) => Box::new(move |frame| {
                Some(frame.numbers[slot])
                    .filter(|number| *number != UNSET)
                    .and_then(&change)
            }),
            Operand::Code(code) => Box::new(move |frame| change(code(frame)?)),
            Operand::Adjusted(code, offset, modulus) => Box::new(move |frame| {
                let sum = code(frame)?.checked_add(offset)?;
                change(modulus.map_or(Some(sum), |modulus| modulo(sum, modulus))?)
            }),
        })
    }

    fn plus(self, other: Operand) -> Operand {
        match (self, other) {
            (Operand::Code(code), Operand::Constant(offset)) => {
                Operand::Adjusted(code, offset, None)
            }
            (left, right) => left.zip(right, i64::checked_add),
        }
    }

    fn modulo(self, other: Operand) -> Operand {
        match (self, other) {
            (Operand::Code(code), Operand::Constant(modulus)) => {
                Operand::Adjusted(code, 0, Some(modulus))
            }
            (Operand::Adjusted(code, offset, None), Operand::Constant(modulus)) => {
                Operand::Adjusted(code, offset, Some(modulus))
            }
            (left, right) => left.zip(right, modulo),
        }
    }

    fn zip(self, other: Operand, join: impl Fn(i64, i64) -> Option<i64> + 'static) -> Operand {
        match (self, other) {
            (Operand::Constant(a), Operand::Constant(b)) if let Some(value) = join(a, b) => {
                Operand::Constant(value)
            }
            (left, Operand::Constant(b)) => left.map(move |a| join(a, b)),
            (Operand::Constant(a), right) => right.map(move |b| join(a, b)),
            (left, right) => {
                let (left, right) = (left.code(), right.code());
                Operand::Code(Box::new(move |frame| join(left(frame)?, right(frame)?)))
            }
        }
    }
}

/// With the sign of the modulus.
#[inline]
fn modulo(a: i64, m: i64) -> Option<i64> {
    if let (Ok(a), Ok(m @ 1..)) = (u32::try_from(a), u32::try_from(m)) {
        return Some((a % m).into());
    }
    let rest = a.checked_rem(m)?;
    Some(if rest != 0 && (rest < 0) != (m < 0) {
        rest + m
    } else {
        rest
    })
}

fn floor_divide(a: i64, b: i64) -> Option<i64> {
    a.checked_sub(modulo(a, b)?)?.checked_div(b)
}

fn greatest_divisor(a: i64, b: i64) -> Option<i64> {
    // One division saves the many halvings that operands of unlike size would need.
    let (a, b) = (a.unsigned_abs(), b.unsigned_abs());
    gcd(a.checked_rem(b).unwrap_or(a), b).try_into().ok()
}

fn prime_powers(n: i64) -> Option<impl Iterator<Item = (i64, u32)>> {
    axiom_core::budget::charge(4);
    (n > 0).then(|| {
        factor_small(n as u64)
            .into_iter()
            .map(|(prime, exponent)| (prime as i64, exponent))
    })
}

impl Compiler<'_, '_> {
    /// Compiles an expression whose value is an integer.
    pub fn integer(&mut self, node: &Node) -> Option<Operand> {
        self.operand(node)
            .filter(|(_, kind)| *kind == Kind::Integer)
            .map(|(operand, _)| operand)
    }

    /// As in Python, an integer is true unless it is zero.
    pub fn truth(&mut self, node: &Node) -> Option<Code> {
        self.operand(node)
            .filter(|(_, kind)| *kind != Kind::Digit)
            .map(|(operand, _)| operand.code())
    }

    fn fold(&mut self, nodes: &[Node], join: fn(i64, i64) -> Option<i64>) -> Option<Operand> {
        let (first, rest) = nodes.split_first()?;
        rest.iter().try_fold(self.integer(first)?, |total, node| {
            Some(total.zip(self.integer(node)?, join))
        })
    }

    /// Compiles an expression with a single value, and says what kind of value that is.
    pub fn operand(&mut self, node: &Node) -> Option<(Operand, Kind)> {
        self.nodes += 1;
        if self.nodes > MAX_COMPILED_NODES {
            return None;
        }

        let number = match &node.syntax {
            Syntax::Number(literal) if literal.places.is_none() => {
                Operand::Constant(axiom_core::Number::from(&literal.value).to_i64()?)
            }
            Syntax::Name(name) => match (self.slot(name), self.outer(name)) {
                (Some(Slot::Number(slot, kind)), _) => return Some((Operand::Slot(slot), kind)),
                (None, Some(value)) => Operand::Constant(integer_of(value)?),
                (None, None) => {
                    return Some((
                        Operand::Constant(
                            axiom_core::Expr::from(axiom_core::constant_named(name)?)
                                .as_bool()?
                                .into(),
                        ),
                        Kind::Truth,
                    ));
                }
                _ => return None,
            },
            Syntax::Negate(inner) => self
                .integer(inner)?
                .zip(Operand::Constant(-1), i64::checked_mul),
            Syntax::Sum(terms) => {
                terms[1..]
                    .iter()
                    .try_fold(self.integer(&terms[0])?, |total, term| match &term.syntax {
                        Syntax::Negate(inner) => {
                            Some(total.zip(self.integer(inner)?, i64::checked_sub))
                        }
                        _ => Some(total.plus(self.integer(term)?)),
                    })?
            }
            Syntax::Product(factors) => {
                factors[1..]
                    .iter()
                    .try_fold(self.integer(&factors[0])?, |total, factor| {
                        match &factor.syntax {
                            Syntax::Reciprocal(inner) => {
                                Some(total.zip(self.integer(inner)?, |a, b| {
                                    (a.checked_rem(b)? == 0).then(|| a / b)
                                }))
                            }
                            _ => Some(total.zip(self.integer(factor)?, i64::checked_mul)),
                        }
                    })?
            }
            Syntax::Power(base, exponent) => match (self.integer(base)?, self.integer(exponent)?) {
                (base, Operand::Constant(2)) if !matches!(base, Operand::Constant(_)) => {
                    base.map(|a| a.checked_mul(a))
                }
                (base, exponent) => base.zip(exponent, |a, b| {
                    a.checked_pow(b.try_into().ok()?)
                        .filter(|_| a != 0 || b != 0)
                }),
            },
            Syntax::Compare(first, rest) => return Some((self.chain(first, rest)?, Kind::Truth)),
            Syntax::Conditional(parts) => {
                let (condition, (then, kind), (otherwise, other_kind)) = (
                    self.truth(&parts[0])?,
                    self.operand(&parts[1])?,
                    self.operand(&parts[2])?,
                );
                let (then, otherwise) = (then.code(), otherwise.code());
                let code: Code = Box::new(move |frame| {
                    if condition(frame)? != 0 {
                        then(frame)
                    } else {
                        otherwise(frame)
                    }
                });
                return (kind == other_kind).then_some((Operand::Code(code), kind));
            }
            Syntax::Index(list, indices) if indices.len() == 1 => {
                return self.item(list, &indices[0]);
            }
            Syntax::Call(name, arguments) | Syntax::Method(name, arguments)
                if self.slot(name).is_none() =>
            {
                return self.call(name, arguments);
            }
            _ => return None,
        };
        Some((number, Kind::Integer))
    }

    fn chain(&mut self, first: &Node, rest: &[(Comparison, Node)]) -> Option<Operand> {
        let ((comparison, second), later) = rest.split_first()?;
        let link = match self.integer(first) {
            Some(left) => {
                let right = self.integer(second)?;
                match comparison {
                    Comparison::Equal => left.zip(right, |a, b| Some((a == b).into())),
                    Comparison::NotEqual => left.zip(right, |a, b| Some((a != b).into())),
                    Comparison::Less => left.zip(right, |a, b| Some((a < b).into())),
                    Comparison::LessOrEqual => left.zip(right, |a, b| Some((a <= b).into())),
                    Comparison::Greater => left.zip(right, |a, b| Some((a > b).into())),
                    Comparison::GreaterOrEqual => left.zip(right, |a, b| Some((a >= b).into())),
                    Comparison::About => return None,
                }
            }
            None => Operand::Code(
                self.equal_lists(first, second)
                    .filter(|_| *comparison == Comparison::Equal)?,
            ),
        };
        if later.is_empty() {
            Some(link)
        } else {
            Some(Operand::Code(connect(
                link.code(),
                self.chain(second, later)?.code(),
                true,
            )))
        }
    }

    fn call(&mut self, name: &str, arguments: &[Node]) -> Option<(Operand, Kind)> {
        if let Some(value) = self.outer(name) {
            return self.inline(value, arguments);
        }

        let truth = |operand| Some((operand, Kind::Truth));
        let number = match (self.verb_name(name), arguments) {
            ("and" | "or", [first, rest @ ..]) => {
                let first = self.truth(first)?;
                return truth(Operand::Code(
                    rest.iter().try_fold(first, |all, part| {
                        Some(connect(all, self.truth(part)?, name == "and"))
                    })?,
                ));
            }
            ("not", [inner]) => {
                return truth(Operand::Code(self.truth(inner)?).map(|a| Some((a == 0).into())));
            }
            ("isprime", [n]) => {
                return truth(
                    self.integer(n)?
                        .map(|n| Some((n > 1 && is_small_prime(n as u64)).into())),
                );
            }
            ("issquare", [n]) => {
                return truth(
                    self.integer(n)?
                        .map(|n| Some((n >= 0 && n.isqrt().pow(2) == n).into())),
                );
            }
            (
                "mod",
                [
                    Node {
                        syntax: Syntax::Power(base, exponent),
                        ..
                    },
                    modulus,
                ],
            ) => self.modular_power(base, exponent, modulus)?,
            ("pow" | "powmod", [base, exponent, modulus]) => {
                self.modular_power(base, exponent, modulus)?
            }
            ("mod", [a, m]) => self.integer(a)?.modulo(self.integer(m)?),
            ("floor_divide", [_, _]) => self.fold(arguments, floor_divide)?,
            ("gcd", [_, _, ..]) => self.fold(arguments, greatest_divisor)?,
            ("lcm", [_, _, ..]) => self.fold(arguments, |a, b| {
                a.checked_div(greatest_divisor(a, b)?)?
                    .checked_mul(b)?
                    .checked_abs()
            })?,
            ("min", [_, _, ..]) => self.fold(arguments, |a, b| Some(a.min(b)))?,
            ("max", [_, _, ..]) => self.fold(arguments, |a, b| Some(a.max(b)))?,
            ("abs", [a]) => self.integer(a)?.map(i64::checked_abs),
            ("isqrt", [a]) => self.integer(a)?.map(i64::checked_isqrt),
            ("floor", [inner]) => match (&inner.syntax, inner.arguments_of("sqrt")) {
                (_, Some([square])) => self.integer(square)?.map(i64::checked_isqrt),
                (Syntax::Product(factors), _)
                    if let [
                        top @ ..,
                        Node {
                            syntax: Syntax::Reciprocal(bottom),
                            ..
                        },
                    ] = &factors[..] =>
                {
                    self.fold(top, i64::checked_mul)?
                        .zip(self.integer(bottom)?, floor_divide)
                }
                _ => self.integer(inner)?,
            },
            (_, [digit]) if name == "int" => {
                self.operand(digit)
                    .filter(|(_, kind)| *kind != Kind::Truth)?
                    .0
            }
            ("euler", [n]) => self.integer(n)?.map(|n| {
                Some(prime_powers(n)?.fold(n, |count, (prime, _)| count / prime * (prime - 1)))
            }),
            ("divisor_count", [n]) => self.integer(n)?.map(|n| {
                Some(
                    prime_powers(n)?
                        .map(|(_, exponent)| i64::from(exponent) + 1)
                        .product(),
                )
            }),
            (reducer, [list]) => return self.reduce(reducer, list),
            _ => return None,
        };
        Some((number, Kind::Integer))
    }

    fn modular_power(&mut self, base: &Node, exponent: &Node, modulus: &Node) -> Option<Operand> {
        let [base, exponent, modulus] = [
            self.integer(base)?.code(),
            self.integer(exponent)?.code(),
            self.integer(modulus)?.code(),
        ];
        Some(Operand::Code(Box::new(move |frame| {
            let (base, exponent, modulus) = (base(frame)?, exponent(frame)?, modulus(frame)?);
            (exponent > 0 && modulus > 0).then(|| {
                power_mod(
                    base.rem_euclid(modulus) as u64,
                    exponent as u64,
                    modulus as u64,
                ) as i64
            })
        })))
    }

    /// A user's function. A recursive one runs into the limit on nodes, and is left to the
    /// evaluator's memo.
    fn inline(&mut self, value: &Value, arguments: &[Node]) -> Option<(Operand, Kind)> {
        let Value::Function(function) = value else {
            return None;
        };
        if function.parameters.len() != arguments.len()
            || !function.cases.is_empty()
            || function.foreign.is_some()
            || !function.captured.is_empty()
        {
            return None;
        }
        let values = arguments
            .iter()
            .map(|argument| Some(self.integer(argument)?.code()))
            .collect::<Option<Vec<Code>>>()?;

        let outer = (self.names.len(), self.first_visible);
        self.declare("", Kind::Integer);
        self.first_visible = self.names.len();
        let slots: Vec<usize> = function
            .parameters
            .iter()
            .map(|name| self.declare(name, Kind::Integer))
            .collect();
        let body = match &function.body.syntax {
            Syntax::Block(statements)
                if let [only] = &statements[..]
                    && let Some(Control::Return(result)) = only.as_control() =>
            {
                self.operand(result)
            }
            _ => self.operand(&function.body),
        };
        self.names.truncate(outer.0);
        self.first_visible = outer.1;

        let (body, kind) = body.map(|(body, kind)| (body.code(), kind))?;
        let code: Code = Box::new(move |frame| {
            for (slot, value) in slots.iter().zip(&values) {
                frame.numbers[*slot] = value(frame)?;
            }
            body(frame)
        });
        Some((Operand::Code(code), kind))
    }
}

fn connect(first: Code, second: Code, is_and: bool) -> Code {
    Box::new(move |frame| {
        Some(
            if (first(frame)? != 0) == is_and {
                second(frame)? != 0
            } else {
                !is_and
            }
            .into(),
        )
    })
}
