//! Takes terms to the engine, and its answers back.
//!
//! What the engine's expressions cannot hold goes over as a symbol that stands in for it. The
//! engine's conditions know a variable only by its name, so each gets a name of its own.

use axiom_core::{
    Condition, Constant as Named, Error, Expr, Facts, Func, Guarded, Kind, Result, UnknownFunction,
    budget, notes,
};
use axiom_script::CompareOp;

use crate::term::{
    Constant, Head, Symbol, Term, abs, add, and, call, evaluated_call, mul, or, piecewise, pow,
    relation, scaled,
};

/// How a float goes over.
#[derive(Clone, Copy, PartialEq)]
enum Floats {
    /// As the fraction that it was meant to be. The answer then gets floats.
    Intended,
    /// As the binary fraction that it is.
    Exact,
    /// As a symbol with its sign.
    StandIn,
}

/// The symbols and stand-ins of one problem.
pub struct Bridge {
    pairs: Vec<(Term, Expr)>,
    functions: Vec<Symbol>,
    /// The complex symbols that analysis takes as real, only because its formulas are analytic in
    /// them.
    narrowed: Vec<Term>,
    floats: Floats,
    /// The precision of the floats that went over.
    bits: Option<u32>,
    /// Whether the problem is one of real analysis.
    is_analytic: bool,
}

/// Runs the engine, and returns with its answer what that takes for granted. None of its notes
/// reach the reply, because they speak of the engine's own conventions.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, Vec<Condition>)> {
    let Guarded { value, when } = notes::quietly(|| notes::guarded(work));
    if when.contains(&Condition::Partial) {
        return Err(Error::unsolved("not all of the solutions could be found"));
    }
    Ok((value?, when))
}

/// As [`guarded`], where SymPy too gives the answer for generic values of the symbols.
pub fn generic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    guarded(work).map(|(value, _)| value)
}

impl Bridge {
    /// For algebra. Symbols keep their assumptions, and so are complex unless declared.
    pub fn new() -> Self {
        Self {
            pairs: Vec::new(),
            functions: Vec::new(),
            narrowed: Vec::new(),
            floats: Floats::Intended,
            bits: None,
            is_analytic: false,
        }
    }

    /// For signs and digits.
    pub fn exact() -> Self {
        Self {
            floats: Floats::Exact,
            ..Self::new()
        }
    }

    /// For rewriting that leaves the floats as they are.
    pub fn keeping_floats() -> Self {
        Self {
            floats: Floats::StandIn,
            ..Self::new()
        }
    }

    /// For calculus. Symbols and undefined functions are real.
    pub fn analytic() -> Self {
        Self {
            is_analytic: true,
            ..Self::new()
        }
    }

    /// Takes a symbol over with these facts in place of its own. Call it before lowering.
    pub fn assume(&mut self, symbol: &Term, facts: Facts) -> Expr {
        if let Some((_, known)) = self.pairs.iter().find(|(own, _)| own == symbol) {
            return known.clone();
        }
        let is_free = |name: &str| self.named(name).is_none();
        let name = match symbol.as_symbol() {
            Some(own) if is_free(&own.name) => own.name.to_string(),
            _ => format!("#{}", self.pairs.len()),
        };
        let variable = Expr::symbol_with(&name, facts);
        self.pairs.push((symbol.clone(), variable.clone()));
        variable
    }

    fn named(&self, name: &str) -> Option<&Term> {
        budget::charge(self.pairs.len() as u64 / 8);
        let has_name = |expr: &Expr| expr.as_symbol().is_some_and(|own| *own.name == *name);
        self.pairs
            .iter()
            .find(|(_, expr)| has_name(expr))
            .map(|(term, _)| term)
    }

    /// Whether a node is a symbol that is neither declared real nor made so by [`Bridge::assume`].
    fn is_complex_parameter(&self, node: &Term) -> bool {
        node.as_symbol().is_some()
            && !node.is_real()
            && (self.narrowed.contains(node) || self.pairs.iter().all(|(own, _)| own != node))
    }

    /// Takes the variable of an analytic problem over, as a real one.
    pub fn variable(&mut self, x: &Term) -> Expr {
        self.assume(x, if x.is_real() { x.facts() } else { Facts::REAL })
    }

    /// Whether something other than a symbol has a stand-in, so that the engine may miss an
    /// identity.
    pub fn hides_relations(&self) -> bool {
        self.pairs
            .iter()
            .any(|(term, _)| !matches!(term.head(), Head::Symbol(_) | Head::Applied(_)))
    }

    /// Fails if a stand-in hides one of the variables from the engine.
    pub fn require_visible(&self, variables: &[Term]) -> Result<()> {
        let hides = |term: &&Term| {
            !variables.contains(term)
                && term
                    .free_symbols()
                    .iter()
                    .any(|own| variables.contains(own))
        };
        match self.pairs.iter().map(|(term, _)| term).find(hides) {
            Some(term) => Err(Error::unsolved(format!(
                "no method here can work with {term}"
            ))),
            None => Ok(()),
        }
    }

    /// The engine's expression for a term.
    pub fn lower(&mut self, term: &Term) -> Expr {
        match term.view() {
            (Head::Rational(number), _) => number.into(),
            (Head::Float(_, bits), _) => self.lower_float(term, *bits),
            (Head::Constant(constant), _) if !term.is_set() => lower_constant(*constant),
            (Head::Symbol(symbol), _)
                if self.is_analytic && !symbol.facts.and(Facts::REAL).is_contradictory() =>
            {
                if self.is_complex_parameter(term) && !self.narrowed.contains(term) {
                    self.narrowed.push(term.clone());
                }
                self.assume(term, symbol.facts.and(Facts::REAL))
            }
            (Head::Symbol(symbol), _) => self.assume(term, symbol.facts),
            (Head::Computed(number), _) => number.clone(),
            _ if let Some((_, known)) = self.pairs.iter().find(|(own, _)| own == term) => {
                known.clone()
            }
            // These are not analytic, so they must not see a complex parameter as real.
            (
                Head::Call(Func::Re | Func::Im | Func::Conj | Func::Abs | Func::Arg | Func::Sign),
                _,
            ) if self.is_analytic && term.any(&|node| self.is_complex_parameter(node)) => {
                self.assume(term, term.facts())
            }
            (Head::Add, terms) => axiom_core::add(self.lower_all(terms)),
            (Head::Mul, factors) => axiom_core::mul(self.lower_all(factors)),
            (Head::Pow, [base, exponent]) => {
                axiom_core::pow(self.lower(base), self.lower(exponent))
            }
            (Head::Call(Func::Polygamma), [order, x]) if *order == 0 => {
                axiom_core::call(Func::Digamma, [self.lower(x)])
            }
            (Head::Call(function), args) => axiom_core::call(*function, self.lower_all(args)),
            (Head::Relation(op), [left, right]) => {
                lower_relation(self.lower(left), op.0, self.lower(right))
            }
            (Head::And, parts) => axiom_core::call(Func::And, self.lower_conditions(parts)),
            (Head::Or, parts) => axiom_core::call(Func::Or, self.lower_conditions(parts)),
            (Head::Not, parts) => axiom_core::not(&self.lower_conditions(parts)[0]),
            (Head::Piecewise, branches) => {
                let mut parts = Vec::new();
                for branch in branches {
                    parts.extend(self.lower_conditions(&branch.args()[1..]));
                    parts.push(self.lower(&branch.args()[0]));
                }
                axiom_core::call(Func::Piecewise, parts)
            }
            _ if self.is_analytic
                && let Some(expr) = self.lower_analytic(term) =>
            {
                expr
            }
            (Head::Applied(function) | Head::Random(function), _) => {
                self.assume(term, function.facts)
            }
            _ => self.assume(term, Facts::COMPLEX),
        }
    }

    /// The engine's expression for each term.
    pub fn lower_all(&mut self, terms: &[Term]) -> Vec<Expr> {
        terms.iter().map(|term| self.lower(term)).collect()
    }

    /// A symbol that is used as a condition holds where it is not zero.
    fn lower_conditions(&mut self, conditions: &[Term]) -> Vec<Expr> {
        let as_condition = |expr: Expr| {
            if expr.is_condition() {
                expr
            } else {
                expr.nonzero()
            }
        };
        self.lower_all(conditions)
            .into_iter()
            .map(as_condition)
            .collect()
    }

    fn lower_float(&mut self, float: &Term, bits: u32) -> Expr {
        let value = match self.floats {
            Floats::StandIn if !float.is_zero() => return self.assume(float, float.facts()),
            Floats::Intended => {
                self.bits = self.bits.max(Some(bits));
                float.rationalized().scalar_value()
            }
            _ => float.scalar_value(),
        };
        value.map_or_else(Expr::zero, Expr::from)
    }

    /// An undefined function or a derivative of one, or a sequence that has a formula.
    fn lower_analytic(&mut self, term: &Term) -> Option<Expr> {
        match term.view() {
            (Head::Sequence(sequence), args) => Some(self.lower(&sequence.definition(args)?)),
            (Head::Applied(function), args) => {
                if !self.functions.contains(function) {
                    self.functions.push(function.clone());
                }
                let unknown = UnknownFunction {
                    name: function.name.clone(),
                    orders: vec![0; args.len()],
                };
                Some(Expr::unknown(unknown, self.lower_all(args)))
            }
            (Head::Derivative, [inner, orders @ ..]) => {
                orders.iter().try_fold(self.lower(inner), |expr, order| {
                    let [x, count] = order.args() else {
                        return None;
                    };
                    let (x, count) = (self.lower(x), count.as_i64()?.try_into().ok()?);
                    let is_visible = self.require_visible(&order.args()[..1]).is_ok();
                    axiom_core::nth_derivative(&expr, &x, count)
                        .ok()
                        .filter(|_| is_visible)
                })
            }
            (Head::Subs, [inner, x, point]) if matches!(inner.head(), Head::Derivative) => Some(
                self.lower_analytic(inner)?
                    .subs(&self.lower(x), &self.lower(point)),
            ),
            _ => None,
        }
    }

    /// The term for an answer, which has floats if the problem had.
    pub fn answer(&self, expr: &Expr) -> Result<Term> {
        Ok(self.floated(self.lift(expr)?))
    }

    /// With floats for its numbers, if the problem had any.
    pub fn floated(&self, term: Term) -> Term {
        match self.bits {
            Some(bits) => term.with_floats(bits),
            None => term,
        }
    }

    /// The term for each answer.
    pub fn answers(&self, exprs: &[Expr]) -> Result<Vec<Term>> {
        exprs.iter().map(|expr| self.answer(expr)).collect()
    }

    /// The term for an expression of the engine.
    pub fn lift(&self, expr: &Expr) -> Result<Term> {
        let parts = || {
            expr.children()
                .iter()
                .map(|child| self.lift(child))
                .collect::<Result<Vec<_>>>()
        };
        Ok(match expr.kind() {
            Kind::Number(number) => number.into(),
            Kind::Constant(constant) => lift_constant(*constant).into(),
            Kind::Symbol(symbol) => match self.named(&symbol.name) {
                Some(term) => term.clone(),
                None => Symbol::new(&symbol.name, symbol.facts).into(),
            },
            Kind::Sum(_) => add(parts()?),
            Kind::Product(_) => match &parts()?[..] {
                [coefficient, sum] if coefficient.as_rational().is_some() => {
                    scaled(coefficient, sum)
                }
                factors => mul(factors.iter().cloned()),
            },
            Kind::Power([base, exponent]) => pow(self.lift(base)?, self.lift(exponent)?),
            Kind::Call(Func::Approx, marked) => self.lift(&marked[0])?,
            Kind::Call(Func::RootSum, _) => {
                return Err(Error::unsolved(
                    "the answer is a sum over the roots of a polynomial",
                ));
            }
            Kind::Call(Func::Piecewise, cases) => self.lift_piecewise(cases)?,
            Kind::Call(function, _) => lift_call(*function, parts()?),
            Kind::Unknown(function, _) => self.lift_unknown(function, parts()?),
            Kind::Computed(_) => Term::raw(Head::Computed(expr.clone()), Vec::new()),
            Kind::Undefined(reason) => return Err(Error::undefined(*reason)),
        })
    }

    fn lift_piecewise(&self, cases: &[Expr]) -> Result<Term> {
        let mut branches = Vec::new();
        for case in cases.chunks(2) {
            let value = match &case[case.len() - 1] {
                value if value.is_undefined() => Constant::NaN.into(),
                value => self.lift(value)?,
            };
            let condition = if case.len() == 2 {
                self.lift(&case[0])?
            } else {
                true.into()
            };
            branches.push(Term::tuple([value, oriented(&condition)]));
        }
        Ok(piecewise(branches))
    }

    fn lift_unknown(&self, function: &UnknownFunction, args: Vec<Term>) -> Term {
        let known = self
            .functions
            .iter()
            .find(|known| known.name == function.name);
        let symbol = known
            .cloned()
            .unwrap_or_else(|| Symbol::new(&function.name, Facts::COMPLEX));
        crate::calculus::partial_derivative(&Head::Applied(symbol), &args, &function.orders)
    }
}

/// With the number on the right of each relation, as SymPy writes the cases of a piecewise value.
pub fn oriented(condition: &Term) -> Term {
    condition.replace(&mut |node| {
        let (left, op, right) = node.as_relation()?;
        (left.is_constant() && !right.is_constant()).then(|| relation(right, op.reflected(), left))
    })
}

fn lower_relation(left: Expr, op: CompareOp, right: Expr) -> Expr {
    match op {
        CompareOp::Equal => axiom_core::call(Func::Equal, [left, right]),
        CompareOp::NotEqual => axiom_core::call(Func::NotEqual, [left, right]),
        CompareOp::Less => axiom_core::call(Func::Less, [left, right]),
        CompareOp::LessOrEqual => axiom_core::call(Func::LessOrEqual, [left, right]),
        CompareOp::Greater | CompareOp::GreaterOrEqual => {
            lower_relation(right, op.reflected(), left)
        }
    }
}

fn lift_call(function: Func, args: Vec<Term>) -> Term {
    match (function, &args[..]) {
        (Func::Equal, [left, right]) => relation(left, CompareOp::Equal, right),
        (Func::NotEqual, [left, right]) => relation(left, CompareOp::NotEqual, right),
        (Func::Less, [left, right]) => relation(left, CompareOp::Less, right),
        (Func::LessOrEqual, [left, right]) => relation(left, CompareOp::LessOrEqual, right),
        (Func::And, _) => and(args),
        (Func::Or, _) => or(args),
        (Func::Surd, [x, degree]) if degree.parity() == Some(false) => {
            call(Func::Sign, [x.clone()]) * pow(abs(x), pow(degree, -1))
        }
        (Func::Surd, [x, degree]) => pow(x, pow(degree, -1)),
        _ => evaluated_call(function, args),
    }
}

const SHARED_CONSTANTS: [(Constant, Named); 8] = [
    (Constant::Pi, Named::Pi),
    (Constant::E, Named::E),
    (Constant::EulerGamma, Named::EulerGamma),
    (Constant::Catalan, Named::Catalan),
    (Constant::I, Named::I),
    (Constant::Infinity, Named::Infinity),
    (Constant::True, Named::True),
    (Constant::False, Named::False),
];

fn lower_constant(constant: Constant) -> Expr {
    match SHARED_CONSTANTS.iter().find(|(own, _)| *own == constant) {
        Some((_, named)) => (*named).into(),
        None if constant == Constant::GoldenRatio => (axiom_core::sqrt(5) + 1) / 2,
        None if constant == Constant::NegativeInfinity => -Expr::infinity(),
        None => Expr::undefined("the expression holds `nan` or `zoo`"),
    }
}

fn lift_constant(constant: Named) -> Constant {
    let pair = SHARED_CONSTANTS
        .iter()
        .find(|(_, named)| *named == constant);
    pair.map_or(Constant::NaN, |(own, _)| *own)
}
