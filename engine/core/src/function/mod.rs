//! The function table: one [`Row`] for each function that an expression can call.
//!
//! The constructors, derivatives, printing, domains, series, limits and plots all read the row.
//! To add a function, write its row in `table.rs`, and give it an arm in the exhaustive match of
//! `axiom-numeric`'s `functions.rs`. The test `function_table` of `axiom-series` then checks what
//! the row says against that enclosure.

mod higher;
mod range;
mod row;
mod table;
mod tails;

use std::sync::OnceLock;

pub use row::*;
pub use table::Func;

use crate::{Expr, Facts, Hypergeometric, formula, sin};

/// The functions in each of the four trigonometric and hyperbolic families.
const FAMILY_SIZE: usize = 6;

/// What a call needs of its arguments.
#[derive(Debug, Default)]
pub struct Conditions {
    /// For a value to exist.
    pub defined: Vec<Expr>,
    /// For the value to be real.
    pub real: Vec<Expr>,
}

/// Builds a formula of a row, with the first argument for `u` and the last for `v`.
pub fn instantiate(text: &'static str, arguments: &[Expr]) -> Expr {
    let last = &arguments[arguments.len() - 1];
    formula(text, &[("u", &arguments[0]), ("v", last)])
}

impl Func {
    /// What the table says of this function.
    #[inline]
    pub fn row(self) -> &'static Row {
        &table::ROWS[self as usize]
    }

    /// The name that is printed.
    pub fn name(self) -> &'static str {
        self.row().names[0]
    }

    /// All the names that are read.
    pub fn names(self) -> &'static [&'static str] {
        self.row().names
    }

    /// Whether the function takes this many arguments.
    pub fn accepts(self, count: usize) -> bool {
        let (least, most) = self.row().arity;
        (least..=most).contains(&count)
    }

    /// The functions called `name`, in any letter case. More than one may differ in arity.
    pub fn named(name: &str) -> impl Iterator<Item = Func> {
        static BY_LENGTH: OnceLock<[Vec<(&str, Func)>; 24]> = OnceLock::new();
        let by_length = BY_LENGTH.get_or_init(|| {
            let mut by_length: [Vec<_>; 24] = Default::default();
            for &function in Func::ALL {
                for &known in function.names() {
                    by_length[known.len()].push((known, function));
                }
            }
            by_length
        });

        let candidates = by_length.get(name.len()).into_iter().flatten();
        candidates
            .filter(move |(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, function)| *function)
    }

    /// Builds a formula of this function's row, with the names that it gives to its arguments.
    pub fn instantiate(self, text: &'static str, arguments: &[Expr]) -> Expr {
        let ends = [("u", &arguments[0]), ("v", &arguments[arguments.len() - 1])];
        let named = self.row().arguments.iter().copied().zip(arguments);
        formula(text, &named.chain(ends).collect::<Vec<_>>())
    }

    /// The call written in other functions, if the row has a definition.
    pub fn definition(self, arguments: &[Expr]) -> Option<Expr> {
        let text = self.row().definition;
        (!text.is_empty()).then(|| self.instantiate(text, arguments))
    }

    /// The partial derivative in the argument at `index`, if the row has a formula for it.
    pub(crate) fn partial(self, index: usize, arguments: &[Expr]) -> Option<Expr> {
        if let Some(series) = Hypergeometric::of(self, arguments) {
            return (index + 1 == arguments.len()).then(|| series.derivative());
        }
        let text = self.row().partials.get(index)?;
        (!text.is_empty()).then(|| self.instantiate(text, arguments))
    }

    /// What the structure of the arguments shows about the value.
    pub(crate) fn facts(self, arguments: &[Expr]) -> Facts {
        match self.row().range {
            Range::Unknown => Facts::COMPLEX,
            Range::Always(rule) => rule(arguments),
            _ if !arguments.iter().all(Expr::is_real) => Facts::COMPLEX,
            Range::Within(facts) => facts,
            Range::SameSign => arguments[0].facts().signs(),
            Range::OnReals(rule) => rule(arguments),
        }
    }

    /// The argument in which poles, cuts and the domain are stated. The others are parameters.
    fn variable(self, arguments: &[Expr]) -> Option<&Expr> {
        if self == Func::LambertW {
            arguments.first()
        } else {
            arguments.last()
        }
    }

    /// The conditions that a call puts on an argument that varies. A constant one gets none: the
    /// constructors and the zero test decide about it.
    pub fn conditions(self, arguments: &[Expr]) -> Conditions {
        let row = self.row();
        let is_settled = |variable: &Expr| {
            variable.is_constant()
                || row
                    .regular_on
                    .is_some_and(|facts| variable.facts().implies(facts))
        };
        let is_settled = if self.has_several_variables() {
            arguments.iter().all(Expr::is_constant)
        } else {
            self.variable(arguments).is_none_or(is_settled)
        };
        if is_settled {
            return Conditions::default();
        }

        let build = |text: &&'static str| self.instantiate(text, arguments);
        let defined = self.defined_where(arguments);
        let mut real: Vec<_> = row.real.iter().map(build).collect();
        if self == Func::LambertW && arguments.len() == 2 {
            // The lower branch ends at zero.
            real.push(instantiate("u < 0", arguments));
        }
        Conditions { defined, real }
    }

    /// Whether the poles and the domain depend on more than the last argument.
    pub fn has_several_variables(self) -> bool {
        !self.row().arguments.is_empty() || self.is_hypergeometric()
    }

    /// The conditions for a call to have a value, whether or not its arguments vary.
    pub fn defined_where(self, arguments: &[Expr]) -> Vec<Expr> {
        if let Some(series) = Hypergeometric::of(self, arguments) {
            return series.defined_where();
        }
        let texts = self.row().defined.iter();
        texts
            .map(|text| self.instantiate(text, arguments))
            .collect()
    }

    /// An expression that is zero at every pole of the call, and perhaps elsewhere.
    pub fn pole_divisor(self, arguments: &[Expr]) -> Option<Expr> {
        match self.row().poles {
            Poles::None => None,
            Poles::ZerosOf(text) => Some(self.instantiate(text, arguments)),
            Poles::NonpositiveIntegers => Some(sin(Expr::pi() * self.variable(arguments)?)),
        }
    }

    /// The expressions at whose zeros a call with real arguments may jump or bend.
    pub fn breakpoints(self, arguments: &[Expr]) -> Vec<Expr> {
        match self.row().breakpoints {
            Breakpoints::None => Vec::new(),
            Breakpoints::ZerosOf(text) => vec![instantiate(text, arguments)],
            Breakpoints::Ties => {
                let mut differences = Vec::new();
                for (index, later) in arguments.iter().enumerate() {
                    differences.extend(arguments[..index].iter().map(|earlier| earlier - later));
                }
                differences
            }
        }
    }

    /// The expressions at whose zeros a call with real arguments may stop being real and smooth:
    /// its breakpoints, poles and branch points.
    pub fn singularities(self, arguments: &[Expr]) -> Vec<Expr> {
        let mut found = self.breakpoints(arguments);
        found.extend(self.pole_divisor(arguments));
        if let Cut::NegativeValuesOf(texts) = self.row().cut {
            found.extend(texts.iter().map(|text| self.instantiate(text, arguments)));
        }
        if let Some(series) = Hypergeometric::of(self, arguments) {
            let varying = series
                .lower
                .iter()
                .filter(|b| !b.is_constant() && !b.is_positive());
            found.extend(varying.map(|b| sin(Expr::pi() * b)));
        }
        if let Some(variable) = self.variable(arguments) {
            let row = self.row();
            found.extend(
                row.cut
                    .real_branch_points()
                    .iter()
                    .map(|point| variable - point),
            );
            found.extend(
                row.inner_branch_points
                    .iter()
                    .map(|&point| variable - point),
            );
        }
        found
    }

    /// Whether the function may have a finite jump, given real arguments.
    pub fn may_jump(self) -> bool {
        self.row().jumps
    }

    /// Whether this is `piecewise`, `rootsum`, `rootof`, `evalf` or a condition, and no function
    /// of numbers.
    pub fn is_construct(self) -> bool {
        self >= Func::Piecewise
    }

    /// Whether this is `hypergeom`, with any number of parameters.
    pub fn is_hypergeometric(self) -> bool {
        matches!(self, Func::Hypergeom | Func::EntireHypergeom)
    }

    /// Whether this is an elliptic integral, or a function of the hypergeometric kind.
    pub fn is_higher(self) -> bool {
        (Func::EllipticK..=Func::BesselYZero).contains(&self)
    }

    /// Whether this is `=`, `!=`, `<` or `<=`.
    pub fn is_relation(self) -> bool {
        matches!(
            self,
            Func::Equal | Func::NotEqual | Func::Less | Func::LessOrEqual
        )
    }

    /// Whether this is a relation, `and` or `or`.
    pub fn is_condition(self) -> bool {
        self.is_relation() || matches!(self, Func::And | Func::Or)
    }

    /// Whether this is `sin`, `cos`, `tan`, `cot`, `sec` or `csc`.
    pub fn is_trigonometric(self) -> bool {
        (Func::Sin..=Func::Csc).contains(&self)
    }

    /// Whether this is `sinh`, `cosh`, `tanh`, `coth`, `sech` or `csch`.
    pub fn is_hyperbolic(self) -> bool {
        (Func::Sinh..=Func::Csch).contains(&self)
    }

    /// Whether this is the inverse of a trigonometric function. `atan2` is not.
    pub fn is_inverse_trigonometric(self) -> bool {
        (Func::Asin..=Func::Acsc).contains(&self)
    }

    /// Whether this is the inverse of a hyperbolic function.
    pub fn is_inverse_hyperbolic(self) -> bool {
        (Func::Asinh..=Func::Acsch).contains(&self)
    }

    /// The inverse of a trigonometric or hyperbolic function, and the other way round.
    pub fn inverse(self) -> Option<Func> {
        let index = self as usize;
        if self.is_trigonometric() || self.is_hyperbolic() {
            Some(Func::ALL[index + FAMILY_SIZE])
        } else if self.is_inverse_trigonometric() || self.is_inverse_hyperbolic() {
            Some(Func::ALL[index - FAMILY_SIZE])
        } else {
            None
        }
    }

    /// Chooses the entry for a trigonometric or hyperbolic function from a list in the order sine,
    /// cosine, tangent, cotangent, secant, cosecant.
    pub fn select<T: Copy>(self, entries: [T; FAMILY_SIZE]) -> T {
        debug_assert!(self.is_trigonometric() || self.is_hyperbolic());
        entries[(self as usize - Func::Sin as usize) % FAMILY_SIZE]
    }
}
