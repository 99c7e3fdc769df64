//! The built-in functions that are written in the Wolfram Language, and the attributes of all.
//!
//! A definition starts a line, and goes on over the indented lines after it. Rules are tried in the
//! order of the file. A function is parsed when it is first called, and its lower-case names are
//! made private, so that they cannot meet the user's.

use std::sync::{LazyLock, OnceLock};

use axiom_core::Error;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::convert::head_of;
use crate::definitions::Rule;
use crate::kernel::Stop;
use crate::term::Term;
use crate::{builtins, lexer, parser};

const FILES: &[&str] = &[
    include_str!("algebra.wl"),
    include_str!("calculus.wl"),
    include_str!("lists.wl"),
    include_str!("matrices.wl"),
    include_str!("numbers.wl"),
    include_str!("statistics.wl"),
];

/// Those that act on each item of a list, beside the functions of the engine's table.
const LISTABLE: &str = "Plus Times Power Subtract Divide Minus Sqrt Exp CubeRoot Log2 Log10 Round IntegerPart \
    FractionalPart Quotient Sinc UnitStep Boole Factorial2 Subfactorial Pochhammer Beta LogGamma GCD LCM EvenQ OddQ \
    PrimeQ CompositeQ Positive Negative NonNegative NonPositive Divisible CoprimeQ Prime PrimePi NextPrime FactorInteger \
    Divisors DivisorSigma EulerPhi MoebiusMu PrimeOmega PrimeNu SquareFreeQ IntegerExponent IntegerDigits IntegerLength \
    IntegerReverse PowerMod Fibonacci LucasL CatalanNumber BellB BernoulliB HarmonicNumber PartitionsP StirlingS1 \
    StirlingS2 BitAnd BitOr BitXor Numerator Denominator Factor Expand Together Cancel Apart Rationalize Characters \
    StringLength Range Sign LegendreP HermiteH LaguerreL ChebyshevT ChebyshevU ToString CarmichaelLambda";

/// Heads that stay as they are.
const INERT: &str = "Rule RuleDelayed Sequence Function Slot SlotSequence Span Derivative Pattern Blank BlankSequence \
    BlankNullSequence Optional Alternatives Except Repeated Condition PatternTest HoldPattern If Not Equal Unequal Less \
    LessEqual Greater GreaterEqual Element ForAll Exists Distributed SeriesData SolutionFamilies NormalDistribution BinomialDistribution \
    PoissonDistribution ExponentialDistribution UniformDistribution DiscreteUniformDistribution StudentTDistribution \
    ChiSquareDistribution FRatioDistribution GammaDistribution BetaDistribution LogNormalDistribution WeibullDistribution \
    CauchyDistribution GeometricDistribution HypergeometricDistribution BernoulliDistribution \
    NegativeBinomialDistribution \
    NoncentralStudentTDistribution NoncentralChiSquareDistribution NoncentralFRatioDistribution \
    Conditioned";

/// Those that take their second argument first, as in `list // Select[EvenQ]`.
const WITH_OPERATOR_FORM: &str = "Map Apply Select SortBy Cases Count ReplaceAll MemberQ DeleteCases MaximalBy MinimalBy AllTrue AnyTrue";

/// Other names that mean something in the language, and so are never variables.
const WORDS: &str = "All None Null Nothing Automatic Full O Integers Reals Complexes Rationals Primes Booleans Algebraics \
    PositiveIntegers NonNegativeIntegers PositiveReals NonNegativeReals Integer Rational Real Complex String Symbol \
    Indeterminate ComplexInfinity Undefined Missing Assumptions Direction Modulus Method WorkingPrecision MachinePrecision \
    GenerateConditions Extension Glaisher Khinchin GoldenAngle Today Now";

type Words = LazyLock<FxHashSet<&'static str>>;

fn words(text: &'static str) -> FxHashSet<&'static str> {
    text.split_whitespace().collect()
}

#[derive(Default)]
struct Entry {
    sources: Vec<&'static str>,
    rules: OnceLock<Vec<Rule>>,
}

static ENTRIES: LazyLock<FxHashMap<&str, Entry>> = LazyLock::new(|| {
    let mut entries = FxHashMap::<_, Entry>::default();
    for mut rest in FILES.iter().copied() {
        while !rest.is_empty() {
            let ends = rest.match_indices('\n').map(|(at, _)| at + 1);
            let (source, after) = rest.split_at(
                ends.into_iter()
                    .find(|&end| !rest[end..].starts_with(' '))
                    .unwrap_or(rest.len()),
            );
            if let Some((name, _)) = source
                .split_once('[')
                .filter(|_| source.starts_with(char::is_uppercase))
            {
                entries.entry(name).or_default().sources.push(source);
            }
            rest = after;
        }
    }
    entries
});

fn private(term: &Term) -> Term {
    match term {
        Term::Symbol(name) if name.starts_with(char::is_lowercase) => {
            Term::symbol(&format!("{name}$"))
        }
        Term::Normal(normal) => Term::apply(
            private(&normal.head),
            normal.arguments.iter().map(private).collect(),
        ),
        _ => term.clone(),
    }
}

fn parsed(source: &str) -> Rule {
    let line = source.replace('\n', " ");
    let statements = lexer::tokens(&line).and_then(|tokens| parser::parse(&tokens, 64));
    match statements
        .as_deref()
        .map(|statements| statements[0].arguments_of("SetDelayed"))
    {
        Ok(Some([left, right])) => Rule {
            left: private(left),
            right: private(right),
        },
        _ => unreachable!("a test parses the whole library, but not this: {source}"),
    }
}

pub fn rules(name: &str) -> &'static [Rule] {
    ENTRIES.get(name).map_or(&[], |entry| {
        entry
            .rules
            .get_or_init(|| entry.sources.iter().copied().map(parsed).collect())
    })
}

pub fn defines(name: &str) -> bool {
    ENTRIES.contains_key(name)
}

pub fn is_listable(name: &str) -> bool {
    static NAMES: Words = LazyLock::new(|| {
        words(LISTABLE)
            .into_iter()
            .chain(builtins::FUNCTIONS.iter().map(|row| row.0))
            .collect()
    });
    NAMES.contains(name)
}

pub fn has_operator_form(name: &str) -> bool {
    WITH_OPERATOR_FORM.split(' ').any(|known| known == name)
}

/// Whether a call with this many arguments is a value in itself.
pub fn is_inert(name: &str, count: usize) -> bool {
    static NAMES: Words = LazyLock::new(|| words(INERT));
    NAMES.contains(name) || count == 1 && has_operator_form(name)
}

/// Whether a name is Wolfram's. People use `C`, `D` and `N` as variables all the same.
pub fn is_reserved(name: &str) -> bool {
    static NAMES: Words = LazyLock::new(|| words(WORDS));
    name.starts_with(char::is_uppercase)
        && (NAMES.contains(name) || is_inert(name, 0) || name.len() > 1 && crate::is_name(name))
}

/// The name of ours that is spelled most like this one, if any is close.
pub fn nearest(name: &str) -> Option<&'static str> {
    let names = builtins::names()
        .chain(ENTRIES.keys().copied())
        .filter(|known| !known.contains('$'));
    let distances = names.map(|known| {
        (
            strsim::levenshtein(&known.to_lowercase(), &name.to_lowercase()),
            known,
        )
    });
    distances
        .min()
        .filter(|(distance, _)| *distance <= name.len() / 4)
        .map(|(_, known)| known)
}

/// The refusal of a call that matches none of a function's forms.
pub fn no_such_form(name: &str, arguments: &[Term]) -> Stop {
    if matches!(
        name,
        "Plot"
            | "ParametricPlot"
            | "PolarPlot"
            | "ListPlot"
            | "Histogram"
            | "ContourPlot"
            | "LogPlot"
            | "LogLogPlot"
            | "LogLinearPlot"
            | "RegionPlot"
            | "DensityPlot"
            | "VectorPlot"
    ) {
        return Error::bad_argument(format!("`{name}` gives a picture, not a value"))
            .with_hint("use the plot tool, or end a notebook's cell with it")
            .into();
    }
    let describe = |argument: &Term| {
        argument.as_rule().map_or_else(
            || head_of(argument).to_string(),
            |(option, _)| format!("{option} -> …"),
        )
    };
    let kinds: Vec<_> = arguments.iter().take(8).map(describe).collect();
    let name = name.trim_start_matches("Axiom$");
    Error::unsolved(format!(
        "`{name}` is not supported with these arguments: [{}]",
        kinds.join(", ")
    ))
    .into()
}

#[test]
fn every_definition_parses_and_calls_only_what_exists() {
    for name in ENTRIES.keys() {
        for rule in rules(name) {
            rule.right.walk(&mut |term| {
                if let Some(used) = term
                    .name()
                    .filter(|used| used.starts_with(char::is_uppercase))
                {
                    assert!(
                        is_reserved(used) || crate::is_name(used),
                        "{name} uses {used}"
                    );
                }
            });
        }
    }
    assert!(
        LISTABLE
            .split_whitespace()
            .chain(WITH_OPERATOR_FORM.split(' '))
            .all(crate::is_name)
    );
}
