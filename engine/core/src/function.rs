//! The function table: every function that an expression can hold, with its names, arity and derivative.

use std::sync::OnceLock;

/// Arity without an upper bound.
const MANY: usize = usize::MAX;

struct Row {
    /// The first is the one that is printed.
    names: &'static [&'static str],
    arity: (usize, usize),
    /// One for each argument, which are called `u` and `v`. An empty text means that no formula is known.
    partials: &'static [&'static str],
}

macro_rules! functions {
    ($($(#[$doc:meta])* $variant:ident $names:tt $least:literal $most:tt $partials:tt;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Func {
            $($(#[$doc])* $variant),*
        }

        const ROWS: &[Row] = &[$(Row { names: &$names, arity: ($least, $most), partials: &$partials }),*];

        impl Func {
            pub const ALL: &[Func] = &[$(Func::$variant),*];
        }
    };
}

// Inverse functions have the principal branches of the DLMF, as in mpmath: acot(u) = atan(1/u), asec(u) = acos(1/u).
functions! {
    Ln ["ln"] 1 1 ["1/u"];
    Sin ["sin"] 1 1 ["cos(u)"];
    Cos ["cos"] 1 1 ["-sin(u)"];
    Tan ["tan"] 1 1 ["sec(u)^2"];
    Cot ["cot", "cotan"] 1 1 ["-csc(u)^2"];
    Sec ["sec"] 1 1 ["sec(u)*tan(u)"];
    Csc ["csc", "cosec"] 1 1 ["-csc(u)*cot(u)"];
    Asin ["asin", "arcsin"] 1 1 ["1/sqrt(1 - u^2)"];
    Acos ["acos", "arccos"] 1 1 ["-1/sqrt(1 - u^2)"];
    Atan ["atan", "arctan"] 1 1 ["1/(1 + u^2)"];
    Acot ["acot", "arccot"] 1 1 ["-1/(1 + u^2)"];
    Asec ["asec", "arcsec"] 1 1 ["1/(u^2*sqrt(1 - 1/u^2))"];
    Acsc ["acsc", "arccsc"] 1 1 ["-1/(u^2*sqrt(1 - 1/u^2))"];
    Sinh ["sinh"] 1 1 ["cosh(u)"];
    Cosh ["cosh"] 1 1 ["sinh(u)"];
    Tanh ["tanh"] 1 1 ["sech(u)^2"];
    Coth ["coth"] 1 1 ["-csch(u)^2"];
    Sech ["sech"] 1 1 ["-sech(u)*tanh(u)"];
    Csch ["csch"] 1 1 ["-csch(u)*coth(u)"];
    Asinh ["asinh", "arcsinh", "arsinh"] 1 1 ["1/sqrt(u^2 + 1)"];
    Acosh ["acosh", "arccosh", "arcosh"] 1 1 ["1/(sqrt(u - 1)*sqrt(u + 1))"];
    Atanh ["atanh", "arctanh", "artanh"] 1 1 ["1/(1 - u^2)"];
    Acoth ["acoth", "arccoth"] 1 1 ["1/(1 - u^2)"];
    Asech ["asech", "arcsech"] 1 1 ["-1/(u^2*sqrt(1/u - 1)*sqrt(1/u + 1))"];
    Acsch ["acsch", "arccsch"] 1 1 ["-1/(u^2*sqrt(1 + 1/u^2))"];
    /// `atan2(y, x)`.
    Atan2 ["atan2", "arctan2"] 2 2 ["v/(u^2 + v^2)", "-u/(u^2 + v^2)"];
    /// `surd(u, n)`: the real root, for odd `n`.
    Surd ["surd"] 2 2 ["surd(u, v)/(u*v)", ""];
    Abs ["abs"] 1 1 ["sign(u)"];
    Sign ["sign", "sgn"] 1 1 ["0"];
    Floor ["floor"] 1 1 ["0"];
    Ceil ["ceil", "ceiling"] 1 1 ["0"];
    /// Has the sign of the modulus.
    Mod ["mod"] 2 2 ["1", "-floor(u/v)"];
    Min ["min"] 1 MANY [];
    Max ["max"] 1 MANY [];
    /// 0 at 0.
    Heaviside ["Heaviside"] 1 1 ["Dirac(u)"];
    Dirac ["Dirac", "DiracDelta"] 1 1 [""];
    Re ["re", "real"] 1 1 [];
    Im ["im", "imag"] 1 1 [];
    Arg ["arg"] 1 1 [];
    Conj ["conj", "conjugate"] 1 1 [];
    Factorial ["factorial"] 1 1 ["factorial(u)*digamma(u + 1)"];
    Binomial ["binomial"] 2 2
        ["binomial(u, v)*(digamma(u + 1) - digamma(u - v + 1))", "binomial(u, v)*(digamma(u - v + 1) - digamma(v + 1))"];
    Gamma ["gamma"] 1 1 ["gamma(u)*digamma(u)"];
    /// The upper incomplete gamma function, written `gamma(a, z)`.
    UpperGamma ["gamma", "uppergamma"] 2 2 ["", "-v^(u - 1)*exp(-v)"];
    Digamma ["digamma", "Psi"] 1 1 ["polygamma(1, u)"];
    /// `polygamma(n, z)` for `n >= 1`.
    Polygamma ["polygamma"] 2 2 ["", "polygamma(u + 1, v)"];
    Zeta ["zeta"] 1 1 [""];
    /// `polylog(n, z)`.
    Polylog ["polylog"] 2 2 ["", "polylog(u - 1, v)/v"];
    Erf ["erf"] 1 1 ["2*exp(-u^2)/sqrt(pi)"];
    Erfc ["erfc"] 1 1 ["-2*exp(-u^2)/sqrt(pi)"];
    Erfi ["erfi"] 1 1 ["2*exp(u^2)/sqrt(pi)"];
    Ei ["Ei"] 1 1 ["exp(u)/u"];
    Li ["li"] 1 1 ["1/ln(u)"];
    Si ["Si"] 1 1 ["sin(u)/u"];
    Ci ["Ci"] 1 1 ["cos(u)/u"];
    Shi ["Shi"] 1 1 ["sinh(u)/u"];
    Chi ["Chi"] 1 1 ["cosh(u)/u"];
    FresnelS ["fresnels"] 1 1 ["sin(pi*u^2/2)"];
    FresnelC ["fresnelc"] 1 1 ["cos(pi*u^2/2)"];
    /// `LambertW(z)` is the principal branch, and `LambertW(z, -1)` the lower real one.
    LambertW ["LambertW"] 1 2 [];
    /// `besselj(order, z)`, and likewise the next three.
    BesselJ ["besselj"] 2 2 ["", "(besselj(u - 1, v) - besselj(u + 1, v))/2"];
    BesselY ["bessely"] 2 2 ["", "(bessely(u - 1, v) - bessely(u + 1, v))/2"];
    BesselI ["besseli"] 2 2 ["", "(besseli(u - 1, v) + besseli(u + 1, v))/2"];
    BesselK ["besselk"] 2 2 ["", "-(besselk(u - 1, v) + besselk(u + 1, v))/2"];
    AiryAi ["airyai"] 1 1 ["airyaiprime(u)"];
    AiryBi ["airybi"] 1 1 ["airybiprime(u)"];
    AiryAiPrime ["airyaiprime"] 1 1 ["u*airyai(u)"];
    AiryBiPrime ["airybiprime"] 1 1 ["u*airybi(u)"];
    /// `piecewise(condition, value, …, otherwise?)`.
    Piecewise ["piecewise"] 1 MANY [];
    /// `rootsum(polynomial, t, term)`: the sum of `term` over the complex roots `t`.
    RootSum ["rootsum"] 3 3 [];
    /// `Approx(u, digits)` equals `u`, and prints as a decimal. Zero digits means the request's precision.
    Approx ["evalf"] 2 2 [];
    Equal ["Eq"] 2 2 [];
    NotEqual ["Ne"] 2 2 [];
    Less ["Lt"] 2 2 [];
    LessOrEqual ["Le"] 2 2 [];
    And ["and"] 0 MANY [];
    Or ["or"] 0 MANY [];
}

impl Func {
    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.row().names[0]
    }

    pub fn names(self) -> &'static [&'static str] {
        self.row().names
    }

    pub fn accepts(self, count: usize) -> bool {
        (self.row().arity.0..=self.row().arity.1).contains(&count)
    }

    /// The functions called `name`, in any letter case. More than one may differ in arity.
    pub fn named(name: &str) -> impl Iterator<Item = Func> {
        static BY_LENGTH: OnceLock<[Vec<(&str, Func)>; 24]> = OnceLock::new();
        let rows = BY_LENGTH.get_or_init(|| {
            let mut rows: [Vec<_>; 24] = Default::default();
            for function in Func::ALL.iter() {
                function
                    .names()
                    .iter()
                    .for_each(|known| rows[known.len()].push((*known, *function)));
            }
            rows
        });
        rows.get(name.len())
            .into_iter()
            .flatten()
            .filter(move |(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, function)| *function)
    }

    pub fn is_relation(self) -> bool {
        matches!(
            self,
            Func::Equal | Func::NotEqual | Func::Less | Func::LessOrEqual
        )
    }

    pub fn is_condition(self) -> bool {
        self.is_relation() || matches!(self, Func::And | Func::Or)
    }

    pub fn is_trigonometric(self) -> bool {
        (Func::Sin..=Func::Csc).contains(&self)
    }

    pub fn is_hyperbolic(self) -> bool {
        (Func::Sinh..=Func::Csch).contains(&self)
    }

    pub fn is_inverse_trigonometric(self) -> bool {
        (Func::Asin..=Func::Acsc).contains(&self)
    }

    pub fn is_inverse_hyperbolic(self) -> bool {
        (Func::Asinh..=Func::Acsch).contains(&self)
    }

    /// The inverse of a trigonometric or hyperbolic function, and the other way round.
    pub fn inverse(self) -> Option<Func> {
        let index = self as usize;
        if self.is_trigonometric() || self.is_hyperbolic() {
            Some(Func::ALL[index + 6])
        } else {
            (self.is_inverse_trigonometric() || self.is_inverse_hyperbolic())
                .then(|| Func::ALL[index - 6])
        }
    }

    pub(crate) fn partial(self, index: usize) -> Option<&'static str> {
        self.row()
            .partials
            .get(index)
            .copied()
            .filter(|text| !text.is_empty())
    }
}
