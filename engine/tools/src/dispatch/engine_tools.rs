//! The rows for `compute`, `verify` and `plot`.

use axiom_core::{Error, Result};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::arguments::{Arguments, optional, required};
use super::{Kind, Parameter, Settings, Tool, ToolSet};
use crate::{Session, axiom_math};
use axiom_eval::Options;

pub(super) const PRECISION: Parameter =
    optional("precision", Kind::Count, "Significant digits (default 10)");

const DATA: Parameter = optional(
    "data",
    Kind::Bindings,
    r#"Tables as CSV text: {"sales": "…"} makes sales.price a column"#,
);

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "compute",
        description: "Exact mathematics: algebra, calculus, ODEs, matrices, number theory, probability, statistics, \
            optimisation, units, finance. An answer is right, or an error says why there is none. Reads plain, SymPy, \
            Wolfram, LaTeX and Excel notation. Examples: solve(x^2-5x+6=0,x) | integrate(x*exp(-x),x,0,inf) | \
            desolve([y''+y=0,y(0)=1,y'(0)=0],x,y) | eigenvals([[2,1],[1,2]]) | binomial cdf n=10 k=3 p=0.5 | \
            100 km/h to m/s | f(x):=x^2+1; f(3) | count([n for n in 1..1000 if isprime(n)]). help(name) explains a \
            verb, and help(\"words\") finds one. Also runs a Python script and returns what it prints: the standard \
            library's mathematics, SymPy, common NumPy and SciPy. No files, network, plotting or other packages.",
        set: ToolSet::Engine,
        parameters: &[
            required(
                "problem",
                Kind::Text,
                "Mathematics or a Python script, not prose. Separate statements with ;",
            ),
            optional(
                "domain",
                Kind::Choice(&["real", "complex", "numeric", "exact"]),
                "Variables are real by default; numeric gives decimals",
            ),
            optional(
                "language",
                Kind::Choice(&["auto", "formula", "python", "wolfram"]),
                "Usually inferred",
            ),
            DATA,
            PRECISION,
            optional("steps", Kind::Flag, "List the rules that were applied"),
            optional("format", Kind::Choice(&["text", "latex", "json"]), ""),
        ],
        read_only: true,
        run: compute,
    },
    Tool {
        name: "verify",
        description: "Proves or refutes a claim: an identity, an inequality, a computed result or a solution. A \
            refutation has a counterexample. Given a derivation (a = b = c, or one equation a line), it names the first \
            step that fails. = is exact and ≈ holds to the digits written. Examples: sin(x)^2+cos(x)^2 = 1 | \
            integrate(2x,x) = x^2 | x=2 satisfies x^2-4=0 | pi ≈ 3.1416 | if a+b=1 then a*b <= 1/4",
        set: ToolSet::Engine,
        parameters: &[
            required("claim", Kind::Text, "The statement to check"),
            optional(
                "method",
                Kind::Choice(&["numeric", "symbolic", "both"]),
                "symbolic accepts only a proof",
            ),
            DATA,
            optional("format", Kind::Choice(&["text", "json"]), ""),
        ],
        read_only: true,
        run: verify,
    },
    Tool {
        name: "plot",
        description: "Draws a picture, with a caption that gives zeros, extrema and poles. Examples: tan(x) | \
            [sin(x), cos(x)] | x^2+y^2=4 | 0<y<sin(x) | [cos(3t), sin(2t)] with kind parametric | \
            [[1,2],[2,4],[3,5]] with fit linear",
        set: ToolSet::Engine,
        parameters: &[
            required(
                "expression",
                Kind::Text,
                "A function, an equation, data, or a list of them",
            ),
            DATA,
            optional("kind", Kind::Choice(super::plot::KINDS), "Usually inferred"),
            optional("variable", Kind::Text, ""),
            optional("x_min", Kind::Number, "Default -10"),
            optional("x_max", Kind::Number, "Default 10"),
            optional("y_min", Kind::Number, ""),
            optional("y_max", Kind::Number, ""),
            optional("t_min", Kind::Number, "Parameter or angle, default 0"),
            optional("t_max", Kind::Number, "Default 2*pi"),
            optional("fit", Kind::Choice(super::plot::FITS), "For scatter"),
            optional("bins", Kind::Count, "For histogram"),
            optional("width", Kind::Count, "600 by 400"),
            optional("height", Kind::Count, ""),
            optional("title", Kind::Text, ""),
            optional("x_label", Kind::Text, ""),
            optional("y_label", Kind::Text, ""),
            optional("log", Kind::Choice(&["x", "y", "xy"]), ""),
            optional("image_format", Kind::Choice(&["png", "svg"]), ""),
        ],
        read_only: true,
        run: super::plot::run,
    },
];

/// A checked choice as the enum that has the same names.
fn choice<T: DeserializeOwned + Default>(arguments: &Arguments, name: &str) -> T {
    arguments
        .get(name)
        .and_then(|value| T::deserialize(value).ok())
        .unwrap_or_default()
}

pub(super) fn options(arguments: &Arguments, settings: &Settings) -> Options {
    let mut options = Options::default();
    let usual_precision = options.precision.min(settings.limits.precision);
    options.domain = choice(arguments, "domain");
    options.language = choice(arguments, "language");
    options.precision = arguments.count("precision").unwrap_or(usual_precision);
    options.steps = arguments.flag("steps");
    options.limits = settings.limits.clone();
    options
}

/// Adds the tables of the argument `data` to the session.
pub(super) fn add_tables(
    arguments: &Arguments,
    settings: &Settings,
    session: &mut Session,
) -> Result<()> {
    let (mut bytes, limit) = (0, settings.limits.input_bytes);
    for (name, table) in arguments
        .get("data")
        .and_then(Json::as_object)
        .into_iter()
        .flatten()
    {
        let text = table
            .as_str()
            .ok_or_else(|| Error::bad_argument("each table of `data` must be CSV text"))?;
        bytes += text.len();
        if bytes > limit {
            return Err(Error::limit(format!(
                "the tables are past the input limit of {limit} bytes"
            )));
        }
        session.add_table(name, text, &options(arguments, settings))?;
    }
    Ok(())
}

fn compute(arguments: &Arguments, settings: &Settings, session: &mut Session) -> Result<Json> {
    add_tables(arguments, settings, session)?;
    let problem = arguments.text("problem").unwrap_or_default();
    let options = options(arguments, settings);
    Ok(if settings.is_axiom_math {
        axiom_math::compute(session, problem, &options)
    } else {
        session.compute(problem, &options)
    })
}

fn verify(arguments: &Arguments, settings: &Settings, session: &mut Session) -> Result<Json> {
    add_tables(arguments, settings, session)?;
    let claim = arguments.text("claim").unwrap_or_default();
    Ok(session.verify(
        claim,
        choice(arguments, "method"),
        &options(arguments, settings),
    ))
}
