//! Substitution, which also finds `x + y` in a longer sum, `x*y` in a product and `x**2` in `x**4`.

use axiom_core::{Func, Number};

use super::{Head, Term, add, mul, pow};

impl Term {
    /// Puts `new` for `old`.
    pub fn subs(&self, old: &Term, new: &Term) -> Term {
        if self == old {
            return new.clone();
        }
        // A symbol is the square of its root, and the reciprocal of its reciprocal.
        if let Some((base, power)) = old.as_power()
            && base == self
            && self.as_symbol().is_some()
            && let Some(times) = power
                .as_rational()
                .and_then(|power| power.recip().to_integer())
        {
            return pow(new, times);
        }
        if self.args().is_empty() || self.is_constant() && !old.is_constant() {
            return self.clone();
        }
        let each = |part: &Term| part.subs(old, new);
        let found = match (self.head(), old.head()) {
            (Head::Add, Head::Add) => self.subs_in_sum(old, new),
            (Head::Mul, Head::Mul) => self.subs_in_product(old, new),
            (Head::Pow, Head::Pow) => self.subs_in_power(old, new),
            (Head::Derivative, _) => self.subs_in_derivative(old, new),
            (Head::Piecewise, _) => Some(self.subs_in_branches(old, new)),
            (Head::Integral | Head::Sum | Head::Product, _) => Some(self.subs_in_ranges(old, new)),
            (Head::Limit | Head::Subs, _) if self.args()[1] == *old => {
                let mut args = self.args().to_vec();
                args[2] = each(&args[2]);
                Some(self.with_args(args))
            }
            (Head::Lambda, _) if self.bound_variables().contains(old) => Some(self.clone()),
            (Head::Order, _) if self.args()[1] == *old && new.as_symbol().is_none() => {
                let size = each(&self.args()[0]);
                let remainder = vec![Term::one(), old.clone(), self.args()[2].clone()];
                Some(if size.is_zero() {
                    size
                } else {
                    Term::raw(Head::Order, remainder)
                })
            }
            _ => None,
        };
        found.unwrap_or_else(|| self.map_args(each))
    }

    /// Makes the substitutions one after another.
    pub fn subs_each(&self, pairs: &[(Term, Term)]) -> Term {
        pairs
            .iter()
            .fold(self.clone(), |term, (old, new)| term.subs(old, new))
    }

    /// Makes the substitutions at once.
    pub fn subs_all(&self, pairs: &[(Term, Term)]) -> Term {
        let marks: Vec<Term> = pairs
            .iter()
            .map(|_| Term::dummy("mark", axiom_core::Facts::COMPLEX))
            .collect();
        let (marking, filling): (Vec<_>, Vec<_>) = (pairs.iter().zip(marks))
            .map(|((old, new), mark)| ((old.clone(), mark.clone()), (mark, new.clone())))
            .unzip();
        self.subs_each(&marking).replace_all(&filling)
    }

    fn subs_in_sum(&self, old: &Term, new: &Term) -> Option<Term> {
        let varying = |sum: &Term| -> Vec<Term> {
            sum.terms()
                .iter()
                .filter(|term| !term.is_scalar())
                .cloned()
                .collect()
        };
        let own = varying(self);
        [1, -1].into_iter().find_map(|sign| {
            let signed = old * sign;
            let wanted = varying(&signed);
            let has_all = |terms: &[Term]| terms.iter().all(|term| self.terms().contains(term));
            (own == wanted || has_all(signed.terms()))
                .then(|| add([(self - signed).subs(old, new), new * sign]))
        })
    }

    fn subs_in_product(&self, old: &Term, new: &Term) -> Option<Term> {
        // How many times each factor of `old` goes into the factor with the same base.
        let times = |wanted: &Term| {
            let (base, unit) = wanted.base_and_exponent();
            let own = self
                .factors()
                .iter()
                .find(|own| own.base_and_exponent().0 == base)?;
            let ratio = own.base_and_exponent().1 / unit;
            let ratio = ratio.as_rational()?;
            Some(if ratio.is_negative() {
                ratio.ceil()
            } else {
                ratio.floor()
            })
        };
        let counts = old
            .shape()
            .iter()
            .map(times)
            .collect::<Option<Vec<Number>>>()?;
        let count = counts.iter().min_by_key(|count| count.abs())?;
        if count.is_zero() || counts.iter().any(|other| other.sign() != count.sign()) {
            return None;
        }
        let rest = mul(self.factors().iter().cloned().chain([pow(old, -count)]));
        Some(rest.map_args(|factor| factor.subs(old, new)) * pow(new, count))
    }

    fn subs_in_power(&self, old: &Term, new: &Term) -> Option<Term> {
        let ((base, exponent), (wanted, unit)) = (self.as_power()?, old.as_power()?);
        if base != wanted {
            let are_numbers = base.is_scalar() && wanted.is_scalar() && exponent == unit;
            return are_numbers
                .then(|| {
                    super::log_to_base(base, wanted)
                        .as_integer()
                        .map(|times| pow(new, times))
                })
                .flatten();
        }
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        let terms = if unit.is_add() {
            std::slice::from_ref(exponent)
        } else {
            exponent.terms()
        };
        for term in terms {
            let ratio = term / unit;
            let splits = ratio.is_integer() || base.is_positive() && unit.is_real();
            if ratio.as_rational().is_some() && splits {
                outside.push(pow(new, ratio));
            } else {
                inside.push(term.subs(old, new));
            }
        }
        (!outside.is_empty()).then(|| mul(outside) * pow(base, add(inside)))
    }

    fn subs_in_derivative(&self, old: &Term, new: &Term) -> Option<Term> {
        let (function, orders) = self.args().split_first()?;
        if let (Head::Derivative, [inner, lower @ ..]) = old.view()
            && inner == function
        {
            let mut left = orders.to_vec();
            for taken in lower {
                let order = left
                    .iter_mut()
                    .find(|order| order.args()[0] == taken.args()[0])?;
                let count = &order.args()[1] - &taken.args()[1];
                if count.is_negative_number() {
                    return None;
                }
                *order = Term::tuple([taken.args()[0].clone(), count]);
            }
            left.retain(|order| order.args()[1] != 0);
            let derivative =
                || Term::raw(Head::Derivative, [vec![new.clone()], left.clone()].concat());
            return Some(if left.is_empty() {
                new.clone()
            } else {
                derivative()
            });
        }

        let is_variable = orders.iter().any(|order| order.args()[0] == *old);
        let is_renamed = new.as_symbol().is_some() && !function.has(new);
        (is_variable && !is_renamed)
            .then(|| Term::raw(Head::Subs, vec![self.clone(), old.clone(), new.clone()]))
    }

    /// A branch whose condition fails is not evaluated.
    fn subs_in_branches(&self, old: &Term, new: &Term) -> Term {
        let branches = self.args().iter().map(|branch| {
            let condition = branch.args()[1].subs(old, new);
            let value = match condition.as_bool() {
                Some(false) => Term::zero(),
                _ => branch.args()[0].subs(old, new),
            };
            Term::tuple([value, condition])
        });
        super::piecewise(branches)
    }

    /// A range binds its variable in the body and in the ranges inside it.
    fn subs_in_ranges(&self, old: &Term, new: &Term) -> Term {
        let mut args = self.args().to_vec();
        for index in (1..args.len()).rev() {
            let (variable, ends) = (args[index].args()[0].clone(), &args[index].args()[1..]);
            if ends.is_empty() && variable == *old {
                return Term::raw(Head::Subs, vec![self.clone(), old.clone(), new.clone()]);
            }
            let ends = ends.iter().map(|end| end.subs(old, new));
            args[index] = Term::tuple([variable.clone()].into_iter().chain(ends));
            if variable == *old {
                return self.with_args(args);
            }
        }
        args[0] = args[0].subs(old, new);
        self.with_args(args)
    }

    /// The real part, the imaginary part or the conjugate, unless it is just that of a symbol.
    pub(super) fn complex_part(&self, function: Func) -> Option<Term> {
        if self.is_real() {
            return Some(if function == Func::Im {
                Term::zero()
            } else {
                self.clone()
            });
        }
        if function == Func::Conj {
            let conjugate = |part: &Term| super::call(Func::Conj, [part.clone()]);
            return match self.view() {
                _ if *self == Term::i() => Some(-self),
                (Head::Add | Head::Mul, _) => Some(self.map_args(conjugate)),
                (Head::Pow, [base, exponent]) if exponent.is_integer() || base.is_positive() => {
                    Some(self.map_args(conjugate))
                }
                (Head::Call(Func::Sin | Func::Cos | Func::Sinh | Func::Cosh), _) => {
                    Some(self.map_args(conjugate))
                }
                _ => None,
            };
        }
        let part = |term: &Term| super::call(function, [term.clone()]);
        if self.is_add() {
            return Some(add(self.args().iter().map(part)));
        }
        let (real, others): (Vec<_>, Vec<_>) =
            self.factors().iter().cloned().partition(Term::is_real);
        if !real.is_empty() {
            return Some(mul(real) * part(&mul(others)));
        }
        None
    }
}
