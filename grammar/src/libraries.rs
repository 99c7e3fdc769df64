//! The names of Python's libraries that a formula reads itself.
//!
//! Any other name under a module is refused here, since our verb of that spelling may mean
//! something else. The caller then reads the text as a script, if it is one.

use axiom_syntax::passes::uses::Uses;
use axiom_syntax::tree::{self, Outcome};
use axiom_syntax::{Bracket, Problem, Reading, Spanned, SyntaxError, Token, lexer};

use crate::template::Calls;

/// The names that a dot makes a module.
pub const MODULES: &str = "sp sym sympy smp np numpy math cmath mp mpmath scipy linalg special \
    itertools functools statistics fractions ntheory stats";

/// Calls whose meaning under a module name differs from that of our verb. The module is part of the
/// name.
pub const QUALIFIED: Calls = &[
    ("np.std", Some(1), "pstdev(flatten(_1))"),
    ("np.var", Some(1), "pvariance(flatten(_1))"),
    ("np.sum", Some(1), "sum(flatten(_1))"),
    ("np.prod", Some(1), "prod(flatten(_1))"),
    ("np.cumsum", Some(1), "cumsum(flatten(_1))"),
    ("np.mean", Some(1), "mean(flatten(_1))"),
    ("np.average", Some(1), "mean(flatten(_1))"),
    ("np.median", Some(1), "median(flatten(_1))"),
    ("np.max", Some(1), "max(flatten(_1))"),
    ("np.min", Some(1), "min(flatten(_1))"),
    (
        "np.diff",
        Some(1),
        "map([_1], a -> slice(a, 1, \"\") - slice(a, \"\", -1) if flatten(a) == a else \
        transpose(slice(transpose(a), 1, \"\") - slice(transpose(a), \"\", -1)))[0]",
    ),
    ("np.zeros", Some(1), "repeat_list([0], _1)"),
    ("np.ones", Some(1), "repeat_list([1], _1)"),
    (
        "np.outer",
        Some(2),
        "map(flatten(_1), entry -> entry*flatten(_2))",
    ),
    ("np.power", Some(2), "(_1)^(_2)"),
    ("np.pow", Some(2), "(_1)^(_2)"),
    ("np.multiply", Some(2), "(_1)*(_2)"),
    ("np.dot", Some(2), "matmul(_0)"),
    ("np.exp", Some(1), "map_entries(_1, k -> exp(k))"),
    ("np.log1p", Some(1), "ln(1 + (_1))"),
    ("np.deg2rad", Some(1), "radians(_1)"),
    ("np.rad2deg", Some(1), "degrees(_1)"),
    ("np.arange", None, "range(_0)"),
    ("np.solve", Some(2), "matmul(inv(_1), _2)"),
    ("np.eigvals", Some(1), "eigenvals(_1)"),
    ("np.matrix_rank", Some(1), "rank(_1)"),
    ("np.matrix_power", Some(2), "matpow(_0)"),
    ("np.roots", Some(1), "proot(_1)"),
    (
        "math.comb",
        Some(2),
        "map([[_0]], a -> piecewise(min(a) >= 0, comb(a[0], a[1])))[0]",
    ),
    (
        "math.perm",
        Some(2),
        "map([[_0]], a -> piecewise(min(a) >= 0, perm(a[0], a[1])))[0]",
    ),
    (
        "special.comb",
        Some(2),
        "map([[_0]], a -> piecewise(0 <= a[1] <= a[0], comb(a[0], a[1]), 0))[0]",
    ),
    (
        "special.perm",
        Some(2),
        "map([[_0]], a -> piecewise(0 <= a[1] <= a[0], perm(a[0], a[1]), 0))[0]",
    ),
    ("math.dist", Some(2), "distance(_0)"),
    ("statistics.variance", Some(1), "var(_1)"),
    ("statistics.covariance", Some(2), "cov(_0)"),
    ("sp.crt", Some(2), "chrem(_2, _1)"),
    ("sp.prime", Some(1), "ithprime(_1)"),
];

/// Names that mean the same as ours: the modules, the most arguments, and the names.
const SAME: &[(&str, usize, &str)] = &[
    (
        "sp np math cmath mp mpmath special",
        1,
        "pi e E I inf oo tau sqrt exp log ln log2 log10 floor ceil ceiling trunc abs Abs sign \
        sin cos tan cot sec csc asin acos atan acot asec acsc arcsin arccos arctan sinh cosh tanh \
        coth sech csch asinh acosh atanh arcsinh arccosh arctanh re im arg conj conjugate radians \
        degrees factorial factorial2 gamma digamma erf erfc erfi zeta Ei li Si Ci Shi Chi LambertW \
        fresnels fresnelc airyai airybi isqrt fsum prod expit logit",
    ),
    ("np math special", 1, "cbrt"),
    ("sp math cmath mp mpmath", 2, "log"),
    (
        "sp np math mp mpmath special",
        2,
        "atan2 arctan2 hypot pow power comb perm binomial beta besselj bessely besseli besselk \
        polylog polygamma",
    ),
    ("sp math", usize::MAX, "gcd lcm igcd ilcm hypot"),
    ("np", 2, "gcd lcm mod matmul cross polyval"),
    ("np", 1, "det inv pinv trace transpose norm eye identity"),
    (
        "sp",
        usize::MAX,
        "S Reals Complexes Integers Rational Integer Matrix Eq Ne Lt Le And Or Not Min Max \
        Piecewise Sum Product Derivative Limit diff integrate limit product residue solve solveset \
        linsolve nsolve dsolve rsolve N simplify trigsimp radsimp powsimp ratsimp combsimp \
        sqrtdenest expand expand_trig factor together cancel apart collect numer denom degree quo \
        rem resultant discriminant det trace transpose eye diag hessian",
    ),
    (
        "sp ntheory",
        1,
        "isprime nextprime prevprime primepi primefactors factorint divisors divisor_count totient \
        reduced_totient mobius primitive_root npartitions fibonacci lucas catalan bell subfactorial \
        continued_fraction",
    ),
    (
        "sp ntheory",
        2,
        "primerange divisor_sigma mod_inverse n_order legendre_symbol jacobi_symbol harmonic Mod \
        real_root legendre hermite laguerre chebyshevt chebyshevu",
    ),
    ("sp ntheory", 3, "discrete_log"),
    ("fractions", 2, "Fraction"),
    ("functools", 3, "reduce"),
    ("itertools", 1, "accumulate"),
    (
        "itertools",
        usize::MAX,
        "product permutations combinations combinations_with_replacement",
    ),
    (
        "statistics",
        1,
        "mean median stdev pstdev pvariance geometric_mean harmonic_mean",
    ),
    ("statistics", 2, "correlation"),
    (
        "stats",
        usize::MAX,
        "ttest_1samp ttest_ind ttest_rel f_oneway levene kruskal chi2_contingency fisher_exact \
        binomtest mannwhitneyu wilcoxon shapiro ks_2samp pearsonr spearmanr kendalltau linregress",
    ),
    ("stats", 1, "sem skew kurtosis iqr gmean hmean"),
];

/// Functions that in `math` and NumPy have no value where ours has a complex one.
const REAL_FUNCTIONS: &str = "sqrt log log2 log10 pow power asin acos acosh atanh arcsin arccos \
    arccosh arctanh log1p";

/// Methods that mean the same as our verbs, with any arguments and with none.
const SAME_METHODS: &str = "subs diff integrate limit evalf n coeff collect apart dot cross \
    jacobian append count index join";
const SAME_BARE_METHODS: &str = "doit removeO as_expr tolist copy simplify trigsimp expand factor \
    together cancel conjugate det inv pinv adjugate transpose trace rank norm eigenvals sum prod \
    mean max min std var";

/// The names that are used without their module: `stats.norm.ppf(p)` and `norm.ppf(p)`.
const SCIPY_MODULES: &str = "stats special optimize";
const SCIPY_LAWS: &str = "norm t chi2 f binom poisson expon uniform gamma beta lognorm geom \
    hypergeom nbinom weibull_min bernoulli cauchy nct ncx2 ncf";
const LAW_METHODS: &str = "pdf pmf cdf sf ppf isf logpdf logpmf logcdf logsf interval";

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// How many arguments a name is given, by the token after it. `None` if it is not called.
fn argument_count(next: Option<&Spanned>) -> Option<usize> {
    let inside = next?.inside(Bracket::Round)?;
    Some(usize::from(!inside.is_empty()) + tree::commas(inside))
}

fn refusal(written: &str, name: &Spanned) -> SyntaxError {
    let message = format!("`{written}` is read only in a Python script, and this text is not one");
    let verb = name.name().unwrap_or_default();
    SyntaxError::new(Problem::UnknownName, message, name.span).with_hint(format!(
        "write all of it in Python, or use our own verb: see help({verb})"
    ))
}

/// The refusal of Python's `None`, which a formula would take for a variable.
pub fn no_value(none: &Spanned) -> SyntaxError {
    SyntaxError::new(
        Problem::UnknownName,
        "`None` has no value in a formula",
        none.span,
    )
    .with_hint("leave it out, or give the variable another name")
}

/// Whether a text has a module's name before a dot.
pub fn names_module(items: &[Spanned], uses: &Uses, reading: &Reading) -> bool {
    tree::any(items, &mut |item| {
        let rest = reading.text.get(item.span.end..).unwrap_or_default();
        rest.starts_with('.')
            && item.is_word(MODULES)
            && item.name().is_some_and(|name| !uses.defines(name, reading))
    })
}

/// Fails unless the member of a module means what our name of that spelling does.
pub fn require_same(module: &str, member: &Spanned, next: Option<&Spanned>) -> Outcome<()> {
    let (name, count) = (member.name().unwrap_or_default(), argument_count(next));
    let is_same = SAME.iter().any(|(modules, most, names)| {
        lists(modules, module) && count.unwrap_or(0) <= *most && lists(names, name)
    });
    if is_same {
        return Ok(());
    }
    Err(refusal(&format!("{module}.{name}"), member))
}

/// Whether the member of a module gives only real values. NumPy's go on to complex ones if they are
/// given such, which a text shows by a literal such as `2j` or by a name.
pub fn is_real_function(module: &str, member: &Spanned, text: &str) -> bool {
    let is_imaginary = |pair: &[u8]| matches!(pair, [b'0'..=b'9' | b'.', b'j' | b'J']);
    let has_complex = || {
        text.as_bytes().windows(2).any(is_imaginary)
            || ["complex", "eig", "roots"]
                .iter()
                .any(|name| text.contains(name))
    };
    member.is_word(REAL_FUNCTIONS) && (module == "math" || module == "np" && !has_complex())
}

/// As [`require_same`], for a method of a library's object.
pub fn require_same_method(method: &Spanned, next: Option<&Spanned>) -> Outcome<()> {
    let (Some(name), Some(count)) = (method.name(), argument_count(next)) else {
        return Ok(());
    };
    if lists(SAME_METHODS, name) || count == 0 && lists(SAME_BARE_METHODS, name) {
        return Ok(());
    }
    Err(refusal(&format!(".{name}"), method))
}

/// The text with SciPy's names written in full, as `scipy.stats.norm.ppf` for `norm.ppf`. `None` if
/// it has no such name that `is_free`.
pub fn with_full_names(text: &str, mut is_free: impl FnMut(&str) -> bool) -> Option<String> {
    let tokens = lexer::tokens(text).ok()?;
    let (mut full, mut copied) = (String::new(), 0);
    for (at, run) in tokens.windows(3).enumerate() {
        let (Some(owner), Token::Dot, Some(member)) = (run[0].name(), &run[1].token, run[2].name())
        else {
            continue;
        };
        let prefix = match owner {
            _ if at > 0 && tokens[at - 1].token == Token::Dot => continue,
            _ if lists(SCIPY_MODULES, owner) => "scipy.",
            _ if lists(SCIPY_LAWS, owner) && lists(LAW_METHODS, member) => "scipy.stats.",
            _ => continue,
        };
        if is_free(owner) {
            full.extend([&text[copied..run[0].span.start], prefix]);
            copied = run[0].span.start;
        }
    }
    (!full.is_empty()).then(|| full + &text[copied..])
}
