//! What differs under the name `axiom-math`, for programs that were written against that one.
//!
//! Two verbs mean something else there, and its envelope names a family of verbs, whose results
//! all have one type. Our own entries of `data` stay beside the one that such a program reads.

use axiom_algebra::length;
use axiom_core::Expr;
use axiom_eval::{Domain, Evaluator, Options, Value, Verb, VerbTable, form};
use axiom_grammar::Node;
use axiom_verbs::Verbs;
use serde_json::Value as Json;

use crate::Session;
use crate::dispatch::detail_lines;

/// Our verb table, in which `norm` of a matrix is its 2-norm.
pub(crate) struct AxiomMathVerbs;

static NORM: Verb = Verb {
    names: &["norm"],
    summary: "The Euclidean norm of a vector, or the 2-norm of a matrix",
    example: ("norm([[3, 0], [0, 4]])", "4"),
    forms: &[form!(|array: Value| {
        match (array.scalar(), array.scalars()) {
            (Ok(number), _) => length(std::slice::from_ref(number)),
            (_, Ok(entries)) => length(&entries),
            _ => array.matrix()?.norm(&Expr::from(2))?,
        }
    })],
};

impl VerbTable for AxiomMathVerbs {
    fn find(&self, name: &str) -> Option<&'static Verb> {
        Verbs.find(name)
    }

    fn select(
        &self,
        evaluator: &Evaluator,
        name: &str,
        arguments: &[Node],
    ) -> Option<&'static Verb> {
        if name.eq_ignore_ascii_case("norm") && arguments.len() == 1 {
            return Some(&NORM);
        }
        Verbs.select(evaluator, name, arguments)
    }

    fn has_keyword(&self, name: &str, keyword: &str) -> bool {
        Verbs.has_keyword(name, keyword)
    }

    fn heads_keyword_form(&self, name: &str) -> bool {
        Verbs.heads_keyword_form(name)
    }

    fn recipe(&self, name: &str) -> Option<&'static str> {
        Verbs.recipe(name)
    }

    fn nearest(&self, name: &str) -> Vec<&'static str> {
        Verbs.nearest(name)
    }
}

/// Each `method` of axiom-math, the `result_type` that it gives, and the verbs of ours that it has.
#[rustfmt::skip]
const FAMILIES: &[(&str, &str, &[&str])] = &[
    ("calculus", "symbolic", &["diff", "integrate", "taylor"]),
    ("calculus", "scalar", &["limit"]),
    ("calculus", "function", &["desolve"]),
    ("algebra", "symbolic", &["factor", "cfactor", "simplify", "expand", "partfrac"]),
    ("solve_equation", "set", &["solve", "csolve"]),
    ("multivariable", "symbolic", &["iint", "gradient", "curl", "divergence", "hessian", "jacobian",
        "critical_points", "lagrange", "tangent_plane", "directional_derivative"]),
    ("matrix", "scalar", &["det", "rank", "norm", "l1norm", "linfnorm", "cond"]),
    ("matrix", "matrix", &["inv", "eigenvals", "eigenvects", "rref", "transpose", "ker", "qr", "lu",
        "cholesky", "svd"]),
    ("number_theory", "scalar", &["ifactor", "isprime", "euler"]),
    ("number_properties", "scalar", &["analyze"]),
    ("combinatorics", "scalar", &["comb", "perm", "stirling", "stirling_first", "bell", "catalan",
        "derangements", "partitions", "multinomial"]),
    ("fourier", "symbolic", &["fft", "ifft", "fourier"]),
    ("geometry", "scalar", &["distance", "midpoint", "slope", "area", "perimeter", "area_circle",
        "circumference", "line_intersection", "angle_between_lines", "point_line_distance"]),
    ("geometry3d", "symbolic", &["dot", "cross", "vector_norm", "angle_vectors",
        "plane_from_points", "line_plane_intersection", "plane_plane_angle", "line_line_distance",
        "volume_tetrahedron", "volume_sphere", "volume_parallelepiped"]),
    ("numerical_methods", "steps", &["newton", "bisection", "secant", "romberg", "simpson"]),
    ("exact_value", "scalar", &["to_exact", "Rational"]),
    ("linear_regression", "function", &["regression"]),
    ("sequence_identify", "symbolic", &["sequence"]),
    ("quick_calc", "scalar", &["sqrt", "cbrt", "exp", "log", "log2", "log10", "round", "pow", "min",
        "max", "mod", "gcd", "lcm", "convert"]),
];

/// Solves a problem as axiom-math does: an equation with no real root gets its complex ones.
pub(crate) fn compute(session: &mut Session, problem: &str, options: &Options) -> Json {
    let mut earlier = session.clone();
    let mut envelope = session.compute(problem, options);

    let is_empty = envelope["method"] == "solve" && envelope["data"]["count"] == 0;
    if is_empty && matches!(options.domain, Domain::Real | Domain::Exact) {
        let mut widened = options.clone();
        widened.domain = Domain::Complex;
        // A second search that took the whole time would lose the answer of the first.
        widened.limits.time /= 4;
        let mut roots = earlier.compute(problem, &widened);
        if roots["data"]["count"].as_u64() > Some(0) {
            let mut warnings = roots["warnings"].as_array().cloned().unwrap_or_default();
            warnings.push("there is no real solution, so these are the complex ones".into());
            roots["warnings"] = warnings.into();
            (envelope, *session) = (roots, earlier);
        }
    }

    reshape(&mut envelope);
    envelope
}

/// The `method` and the `result_type` that axiom-math gives for one of our answers, if it has the
/// like.
fn family(envelope: &Json) -> Option<(&'static str, &'static str)> {
    let (verb, kind) = (
        envelope["method"].as_str()?,
        envelope["result_type"].as_str()?,
    );
    let is_system = envelope["data"]["solutions"][0]
        .as_str()
        .is_some_and(|solution| solution.starts_with('['));

    Some(match (verb, kind) {
        ("script" | "help", _) => return None,
        (_, "distribution") => ("probability", "distribution"),
        (_, "test_result") => ("hypothesis_testing", "test_result"),
        ("solve" | "csolve", _) if is_system => ("solve_system", "set"),
        ("integrate", "scalar") => ("calculus", "scalar"),
        ("evaluate", "scalar" | "quantity" | "boolean") => ("quick_calc", "scalar"),
        _ => FAMILIES
            .iter()
            .find(|(_, _, verbs)| verbs.contains(&verb))
            .map_or(("giac_raw", "symbolic"), |family| (family.0, family.1)),
    })
}

fn reshape(envelope: &mut Json) {
    let Some((method, kind)) = family(envelope) else {
        return;
    };
    envelope["method"] = method.into();
    envelope["display"] = display(envelope).into();

    let key = match kind {
        "scalar" if envelope["result_type"] == "quantity" => None,
        "scalar" => Some("value"),
        "symbolic" => Some("expression"),
        "function" => Some("definition"),
        "steps" => Some("final_result"),
        "matrix" if envelope["data"]["matrix"].is_null() => Some("matrix"),
        // An interval or a region has no list of solutions to go with this type.
        "set" if envelope["data"]["solutions"].is_null() => return,
        _ => None,
    };
    if let Some(key) = key {
        envelope["data"][key] = envelope["display"].clone();
    }
    if matches!(kind, "distribution" | "test_result" | "steps") {
        let figures: Json = detail_lines(envelope).collect();
        envelope["data"][if kind == "steps" { kind } else { "details" }] = figures;
    }
    envelope["result_type"] = kind.into();
}

/// A result as axiom-math writes it: a lone root bare, a tuple as `(6, 4)`, and `+infinity`.
pub(crate) fn display(envelope: &Json) -> String {
    let tuple = |solution: &str| match solution
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
    {
        Some(inner) => format!("({inner})"),
        None => solution.to_owned(),
    };
    let listed = envelope["data"]["solutions"].as_array().into_iter();
    let solutions: Vec<_> = listed
        .flatten()
        .filter_map(Json::as_str)
        .map(tuple)
        .collect();

    match (envelope["display"].as_str(), solutions.as_slice()) {
        (Some("inf"), _) => "+infinity".into(),
        (Some("-inf"), _) => "-infinity".into(),
        (ours, []) => ours.unwrap_or_default().to_owned(),
        (_, [lone]) => lone.clone(),
        (_, several) => format!("{{{}}}", several.join(", ")),
    }
}

#[test]
fn the_families_name_verbs_of_ours() {
    for name in FAMILIES.iter().flat_map(|family| family.2) {
        assert_eq!(Verbs.find(name).map(Verb::name), Some(*name));
    }
}
