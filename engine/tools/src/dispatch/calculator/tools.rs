//! The rows of the calculator tools.

use axiom_core::Result;
use axiom_grammar::{Node, Syntax};

use super::answer;
use super::builder::{Builder, call, items, keyword, node, operations};
use crate::dispatch::arguments::{optional, required};
use crate::dispatch::engine_tools::PRECISION;
use crate::dispatch::{Kind, Parameter, Tool, ToolSet};

const EXPRESSION: Parameter = required("expression", Kind::Text, "");
const VARIABLE: Parameter = optional("variable", Kind::Text, "Default: the only one, or x");

macro_rules! tool {
    ($name:literal, $description:literal, [$($parameter:expr),* $(,)?], $build:expr) => {
        Tool {
            name: $name,
            description: $description,
            set: ToolSet::Calculator,
            parameters: &[$($parameter,)* PRECISION],
            read_only: true,
            run: |arguments, settings, _| answer(arguments, settings, $build),
        }
    };
}

const TRANSFORMS: [(&str, &str); 10] = [
    ("simplify", "simplify expression"),
    ("expand", "expand expression"),
    ("factor", "factor expression variable?"),
    ("apart", "partfrac expression variable?"),
    ("substitute", "subst expression substitutions"),
    ("nsimplify", "to_exact expression"),
    ("together", "together expression"),
    ("cancel", "cancel expression"),
    ("collect", "collect expression variable"),
    ("trigsimp", "simplify expression"),
];

const CALCULUS: [(&str, &str); 9] = [
    ("derivative", "diff expression variable order?"),
    ("integral", "integrate expression variable lower? upper?"),
    ("limit", "limit expression variable point?"),
    ("series", "series expression variable point?"),
    ("sum", "sum expression variable lower upper"),
    ("product", "product expression variable lower upper"),
    ("gradient", "gradient expression"),
    ("hessian", "hessian expression"),
    ("jacobian", "jacobian expression"),
];

const MATRIX: [(&str, &str); 15] = [
    ("determinant", "det matrix"),
    ("inverse", "inv matrix"),
    ("pseudo_inverse", "pinv matrix"),
    ("transpose", "transpose matrix"),
    ("rank", "rank matrix"),
    ("trace", "trace matrix"),
    ("rref", "rref matrix"),
    ("nullspace", "ker matrix"),
    ("eigenvalues", "eigenvals matrix"),
    ("eigenvectors", "eigenvects matrix"),
    ("multiply", "* matrix other"),
    ("solve", "linsolve matrix other"),
    ("lu", "lu matrix"),
    ("qr", "qr matrix"),
    ("svd", "svd matrix"),
];

const STATISTICS: [(&str, &str); 2] = [
    ("describe", "describe data"),
    ("correlation", "correlation data y method="),
];

const PROBABILITY: [(&str, &str); 6] = [
    ("pdf", "pdf x"),
    ("pmf", "pdf x"),
    ("cdf", "cdf x"),
    ("sf", "sf x"),
    ("quantile", "quantile q"),
    ("interval", "interval lower upper"),
];

const DISTRIBUTIONS: &[&str] = &[
    "normal",
    "student_t",
    "chi_square",
    "f_distribution",
    "exponential",
    "uniform",
    "beta",
    "gamma",
    "lognormal",
    "weibull",
    "cauchy",
    "binomial",
    "poisson",
    "geometric",
    "hypergeometric",
    "discrete_uniform",
    "negative_binomial",
];

const TESTS: [(&str, &str); 15] = [
    (
        "one_sample_t",
        "one_sample_t sample1 mu0 alternative= alpha=",
    ),
    (
        "two_sample_t",
        "two_sample_t sample1 sample2 equal_var= alternative= alpha=",
    ),
    ("paired_t", "paired_t sample1 sample2 alternative= alpha="),
    ("z_test", "z_test sample1 mu0 sigma= alternative= alpha="),
    ("anova", "anova groups... alpha="),
    (
        "chi_square_test",
        "chi_square_test table correction= alpha=",
    ),
    ("chi_square_gof", "chi_square_gof observed expected? alpha="),
    ("fisher_exact", "fisher_exact table alternative= alpha="),
    ("binomial_test", "binomial_test k n p? alternative= alpha="),
    (
        "mann_whitney",
        "mann_whitney sample1 sample2 correction= alternative= alpha=",
    ),
    ("wilcoxon", "wilcoxon sample1 sample2? alternative= alpha="),
    ("kruskal", "kruskal groups... alpha="),
    ("levene", "levene groups... alpha="),
    ("shapiro", "shapiro sample1 alpha="),
    ("ks_test", "ks_test sample1 sample2 alpha="),
];

const NUMBER_THEORY: [(&str, &str); 15] = [
    ("is_prime", "isprime numbers..."),
    ("factorize", "ifactor numbers..."),
    ("next_prime", "nextprime numbers..."),
    ("divisors", "divisors numbers..."),
    ("totient", "totient numbers..."),
    ("gcd", "gcd numbers..."),
    ("lcm", "lcm numbers..."),
    ("mod_pow", "powmod numbers... modulus"),
    ("mod_inverse", "modinv numbers... modulus"),
    ("crt", "crt numbers modulus"),
    ("factorial", "factorial numbers..."),
    ("combinations", "comb numbers..."),
    ("permutations", "perm numbers..."),
    ("to_base", "to_base numbers... base"),
    ("from_base", "from_base numbers base"),
];

/// The calculator's rows of the dispatch table.
#[rustfmt::skip]
pub const TOOLS: &[Tool] = &[
    tool!("evaluate", "Evaluates an expression exactly, such as sqrt(8) + 1/3.",
        [EXPRESSION, optional("variables", Kind::Bindings, "Values of its names")], evaluate),
    tool!("transform", "Rewrites an expression.",
        [EXPRESSION, required("operation", Kind::Choice(&operations(&TRANSFORMS)), ""), VARIABLE,
            optional("substitutions", Kind::Bindings, "")],
        |builder| builder.chosen("operation", &TRANSFORMS)),
    tool!("solve", "Solves an equation, an inequality or a system.",
        [required("equations", Kind::Data, ""), optional("variables", Kind::Data, ""),
            optional("domain", Kind::Choice(&["real", "complex"]), ""),
            optional("numeric_only", Kind::Flag, "Decimals; with initial_guess, the root near it"),
            optional("initial_guess", Kind::Data, "")], solve),
    tool!("calculus", "Derivatives, integrals, limits, series, sums and products. With no closed form, a decimal.",
        [EXPRESSION, required("operation", Kind::Choice(&operations(&CALCULUS)), ""),
            optional("variable", Kind::Data, "A list for gradient, hessian and jacobian"),
            optional("order", Kind::Count, ""), optional("lower", Kind::Number, ""), optional("upper", Kind::Number, ""),
            optional("point", Kind::Number, "Default 0; may be inf"),
            optional("direction", Kind::Choice(&["+", "-", "+-", "right", "left", "both"]), "")], calculus),
    tool!("analyze_function", "A function's domain, zeros, extrema, inflections, asymptotes and symmetry.",
        [EXPRESSION, VARIABLE], |builder| builder.form("analyze_function expression variable")),
    tool!("solve_ode", "Solves an ordinary differential equation, such as y'' + y = 0.",
        [required("equation", Kind::Data, ""), optional("function", Kind::Text, "Such as y"),
            optional("variable", Kind::Text, "Such as x"),
            optional("initial_conditions", Kind::Data, "Such as [\"y(0) = 1\", \"y'(0) = 0\"]")], solve_ode),
    tool!("matrix", "Linear algebra on a list of rows.",
        [required("matrix", Kind::Data, ""), required("operation", Kind::Choice(&operations(&MATRIX)), ""),
            optional("other", Kind::Data, "The right factor or right side"), optional("numeric", Kind::Flag, "Decimals")], matrix),
    tool!("statistics", "Describes data, or correlates it with y.",
        [required("data", Kind::Data, ""), optional("operation", Kind::Choice(&operations(&STATISTICS)), ""),
            optional("y", Kind::Data, ""), optional("method", Kind::Choice(&["pearson", "spearman", "kendall"]), "")],
        |builder| builder.chosen("operation", &STATISTICS)),
    tool!("regression", "Fits a model by least squares.",
        [required("x", Kind::Data, "Values, or rows for several predictors"), required("y", Kind::Data, ""),
            optional("model", Kind::Choice(&["linear", "polynomial", "exponential", "logarithmic", "power"]), ""),
            optional("degree", Kind::Count, ""), optional("predict", Kind::Data, "")],
        |builder| builder.form("regression x y model= degree= predict=")),
    tool!("probability", "A distribution's density, P(X <= x), P(X > x), quantile, or P(lower < X <= upper).",
        [required("distribution", Kind::Choice(DISTRIBUTIONS), ""),
            required("operation", Kind::Choice(&operations(&PROBABILITY)), ""),
            optional("parameters", Kind::Bindings, "Such as mu sigma, df, n p, lambda, a b, shape scale"),
            optional("x", Kind::Number, ""), optional("q", Kind::Number, ""),
            optional("lower", Kind::Number, ""), optional("upper", Kind::Number, "")], probability),
    tool!("hypothesis_test", "A statistical test, with its p-value and conclusion.",
        [required("test", Kind::Choice(&operations(&TESTS)), ""), optional("sample1", Kind::Data, ""),
            optional("sample2", Kind::Data, ""), optional("groups", Kind::Data, "For anova, kruskal and levene"),
            optional("table", Kind::Data, "Rows of counts"), optional("observed", Kind::Data, ""),
            optional("expected", Kind::Data, ""), optional("mu0", Kind::Number, ""), optional("sigma", Kind::Number, ""),
            optional("k", Kind::Count, "Successes"), optional("n", Kind::Count, "Trials"), optional("p", Kind::Number, ""),
            optional("alternative", Kind::Choice(&["two_sided", "less", "greater"]), ""),
            optional("alpha", Kind::Number, "Default 0.05"), optional("equal_var", Kind::Flag, ""),
            optional("correction", Kind::Flag, "")],
        |builder| builder.chosen("test", &TESTS)),
    tool!("number_theory", "Primes, divisors, residues, counting and bases. Send large numbers as strings.",
        [required("numbers", Kind::Data, "For mod_pow, the base and the exponent; for crt, the remainders"),
            required("operation", Kind::Choice(&operations(&NUMBER_THEORY)), ""),
            optional("modulus", Kind::Data, "For crt, a list"), optional("base", Kind::Count, "")], number_theory),
    tool!("convert_units", "Converts a quantity, such as 100 km/h, to another unit.",
        [required("quantity", Kind::Text, ""), required("to_unit", Kind::Text, "")], convert_units),
];

fn text(text: &str) -> Node {
    node(Syntax::Text(text.into()))
}

/// The same call, with more arguments at a position.
fn with(found: Node, position: usize, more: impl IntoIterator<Item = Node>) -> Node {
    let Syntax::Call(verb, mut arguments) = found.syntax else {
        return found;
    };
    let position = position.min(arguments.len());
    arguments.splice(position..position, more);
    call(&verb, arguments)
}

fn evaluate(builder: &mut Builder) -> Result<Node> {
    for binding in builder
        .optional("variables")?
        .map(items)
        .unwrap_or_default()
    {
        let (target, value) = binding
            .as_equation()
            .expect("an object is read as equations");
        builder.define(target.clone(), value.clone())?;
    }
    builder.required("expression")
}

fn solve(builder: &mut Builder) -> Result<Node> {
    let unwrapped = |list: Node| {
        <[Node; 1]>::try_from(items(list)).map_or_else(|all| node(Syntax::List(all)), |[only]| only)
    };
    let mut arguments = vec![unwrapped(builder.required("equations")?)];
    arguments.extend(builder.optional("variables")?.map(unwrapped));
    let guess = builder.optional("initial_guess")?.map(unwrapped);
    Ok(match guess {
        Some(guess) => with(call("fsolve", arguments), usize::MAX, [guess]),
        None if builder.flag("numeric_only") => call("evalf", vec![call("solve", arguments)]),
        None => call("solve", arguments),
    })
}

fn calculus(builder: &mut Builder) -> Result<Node> {
    let found = builder.chosen("operation", &CALCULUS)?;
    let more = match builder.word("operation").unwrap_or_default() {
        "limit" => match builder.word("direction") {
            Some("+" | "right") => Some(keyword("dir", text("+"))),
            Some("-" | "left") => Some(keyword("dir", text("-"))),
            _ => None,
        },
        "series" if builder.has("order") && !builder.has("point") => {
            return Ok(with(
                found,
                usize::MAX,
                [builder.parse("0")?, builder.required("order")?],
            ));
        }
        "series" => builder.optional("order")?,
        "gradient" | "hessian" | "jacobian" => {
            let variables = builder
                .optional("variable")?
                .map_or_else(|| builder.free_names(), |given| Ok(items(given)))?;
            Some(node(Syntax::List(variables)))
        }
        _ => None,
    };
    Ok(with(found, usize::MAX, more))
}

fn solve_ode(builder: &mut Builder) -> Result<Node> {
    let mut system = items(builder.required("equation")?);
    system.extend(
        builder
            .optional("initial_conditions")?
            .map(items)
            .unwrap_or_default(),
    );
    let system = if system.len() == 1 {
        system.remove(0)
    } else {
        node(Syntax::List(system))
    };
    let names = [builder.optional("variable")?, builder.optional("function")?];
    Ok(call(
        "desolve",
        [system]
            .into_iter()
            .chain(names.into_iter().flatten())
            .collect(),
    ))
}

fn matrix(builder: &mut Builder) -> Result<Node> {
    let found = builder.chosen("operation", &MATRIX)?;
    Ok(found.arguments_of("*").map_or_else(
        || found.clone(),
        |factors| node(Syntax::Product(factors.into())),
    ))
}

fn probability(builder: &mut Builder) -> Result<Node> {
    let parameters = builder
        .optional("parameters")?
        .map(items)
        .unwrap_or_default();
    let as_keyword = |setting: Node| match setting.as_equation() {
        Some((key, value)) if let Some(key) = key.name() => keyword(key, value.clone()),
        _ => setting,
    };
    let distribution = call(
        builder.word("distribution").unwrap_or_default(),
        parameters.into_iter().map(as_keyword).collect(),
    );
    Ok(with(
        builder.chosen("operation", &PROBABILITY)?,
        0,
        [distribution],
    ))
}

fn number_theory(builder: &mut Builder) -> Result<Node> {
    if builder.word("operation") != Some("from_base") {
        return builder.chosen("operation", &NUMBER_THEORY);
    }
    // Digits such as `ff` or `1e3` are not an expression.
    let given = builder.raw("numbers").map(|given| {
        given
            .as_array()
            .filter(|list| list.len() == 1)
            .map_or(given, |list| &list[0])
    });
    match given
        .filter(|given| !given.is_array())
        .map(crate::dispatch::content::plain)
    {
        Some(digits) => Ok(call(
            "from_base",
            vec![text(&digits), builder.required("base")?],
        )),
        None => builder.chosen("operation", &NUMBER_THEORY),
    }
}

fn convert_units(builder: &mut Builder) -> Result<Node> {
    Ok(call(
        "convert",
        vec![
            builder.required("quantity")?,
            text(builder.word("to_unit").unwrap_or_default()),
        ],
    ))
}
