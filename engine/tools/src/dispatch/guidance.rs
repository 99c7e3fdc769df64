//! What a server tells a model: its instructions and its prompts.

use serde_json::Value as Json;

use super::ToolSet;
use super::content::plain;

const ENGINE: &str = "Use compute for any calculation instead of working it out yourself: a formula for one step, a \
    Python script to count, search or take several. Use verify to prove or refute a claim or to check your own \
    derivation, and plot to draw. Send mathematics, not prose. Calls share nothing, so put definitions and assumptions \
    first: assume(a > 0); solve(x^2 = a, x). Variables are real and log is natural. Pass on a reply's warnings and \
    conditions. After an error, follow its hint. Unsolved or UNKNOWN never means false, and sampled is not a proof.";

const CALCULATOR: &str = "Use these tools instead of calculating yourself: evaluate for numbers and formulas; transform \
    to simplify, expand or factor; solve for equations and inequalities; calculus for derivatives, integrals, limits, \
    series and sums; analyze_function for a curve's features; solve_ode for differential equations; matrix for linear \
    algebra; statistics, regression, probability and hypothesis_test for data; number_theory for integers; \
    convert_units for units. Results are exact where they can be.";

const NOTEBOOK: &str = "A person may be watching and editing the notebooks. Begin with notebook_status or notebook_list, \
    and use ids from a recent reply. Name the notebook whenever you write. Create, open or hide a notebook only when \
    asked. Read the nearby cells before changing one. Put one step in each cell, so that the notebook can be rerun from \
    the top. Check the messages after each run, and look names up with notebook_symbol_lookup rather than guessing. \
    Only the person can change permissions, so do not retry after PERMISSION_DENIED.";

/// The instructions of a server that offers these sets.
pub fn instructions(sets: &[ToolSet]) -> String {
    let of = |set: &ToolSet| match set {
        ToolSet::Engine => ENGINE,
        ToolSet::Calculator => CALCULATOR,
        ToolSet::Notebook => NOTEBOOK,
    };
    sets.iter().map(of).collect::<Vec<_>>().join("\n\n")
}

/// A workflow that a person can start from an MCP client.
pub struct Prompt {
    /// The name by which a client asks for it.
    pub name: &'static str,
    /// What it is for.
    pub description: &'static str,
    /// The group of tools with which it is offered.
    pub set: ToolSet,
    /// Each argument's name, its description and, unless it is required, its default.
    pub arguments: &'static [(&'static str, &'static str, Option<&'static str>)],
    /// `{name}` stands for an argument.
    template: &'static str,
}

/// Every prompt of every tool set.
pub fn prompts() -> impl Iterator<Item = &'static Prompt> {
    PROMPTS.iter()
}

impl Prompt {
    /// The message for these arguments, or the complaint about a missing one.
    pub fn message(&self, arguments: &Json) -> Result<String, String> {
        let mut message = String::new();
        for (index, piece) in self.template.split(['{', '}']).enumerate() {
            let Some((name, _, default)) = self
                .arguments
                .iter()
                .find(|(name, ..)| index % 2 == 1 && *name == piece)
            else {
                message.push_str(piece);
                continue;
            };
            let given = Some(&arguments[name])
                .filter(|value| !value.is_null() && *value != "")
                .map(plain);
            message += &given
                .or(default.map(str::to_owned))
                .ok_or_else(|| format!("`{name}` is required"))?;
        }
        Ok(message)
    }
}

const PROMPTS: &[Prompt] = &[
    Prompt {
        name: "solve-step-by-step",
        description: "Solve a problem, explain each step, and check the result",
        set: ToolSet::Engine,
        arguments: &[("expression", "The equation or problem", None)],
        template: "Solve this problem: {expression}\n\nCall compute with steps: true, and explain the rules that it \
            lists, in order. Check any step that you add with verify. End with the exact answer and its conditions.",
    },
    Prompt {
        name: "analyze-function",
        description: "Find a function's domain, zeros, extrema and asymptotes, and draw it",
        set: ToolSet::Engine,
        arguments: &[
            ("expression", "The function", None),
            ("variable", "Its variable (default x)", Some("x")),
        ],
        template: "Analyse f({variable}) = {expression}.\n\nUse compute to find where f is defined, its zeros, its first \
            and second derivatives and their zeros, and its limits at infinity and at each pole. Classify the critical \
            points. Then plot f over a range that shows them all, and summarise.",
    },
    Prompt {
        name: "verify-identity",
        description: "Prove or refute an identity",
        set: ToolSet::Engine,
        arguments: &[
            ("lhs", "The left side", None),
            ("rhs", "The right side", None),
        ],
        template: "Call verify on this claim: {lhs} = {rhs}\n\nIf it holds, say whether it was proved or only sampled, \
            and show a derivation that verify accepts. If it is refuted, give the counterexample. If it is not decided, \
            say so.",
    },
    Prompt {
        name: "convert-units",
        description: "Convert a quantity to another unit",
        set: ToolSet::Engine,
        arguments: &[
            ("value", "The number", None),
            ("from_unit", "The unit that it has", None),
            ("to_unit", "The unit wanted", None),
        ],
        template: "Call compute with: {value} {from_unit} to {to_unit}\n\nGive the exact result and a decimal, with the \
            unit. If the dimensions differ, explain why there is no conversion.",
    },
    Prompt {
        name: "analyze-dataset",
        description: "Choose, run and interpret a statistical test",
        set: ToolSet::Engine,
        arguments: &[
            ("description", "The data and the question", None),
            ("groups", "How many groups there are", None),
            ("data_type", "continuous, ordinal or categorical", None),
            (
                "design",
                "independent (default) or paired",
                Some("independent"),
            ),
        ],
        template: "Analyse this data: {description}\nGroups: {groups}. Type: {data_type}. Design: {design}.\n\nWith \
            compute, describe each group, and check the assumptions with shapiro and levene. Choose the test that fits: \
            one_sample_t, two_sample_t, paired_t or anova for normal data; wilcoxon, mann_whitney or kruskal otherwise; \
            chi_square_test or fisher_exact for counts. Report the statistic, the p-value and what follows from them.",
    },
    Prompt {
        name: "solve-ode-system",
        description: "Solve a system of differential equations",
        set: ToolSet::Engine,
        arguments: &[
            ("system", "The equations, such as y' = z, z' = -y", None),
            (
                "initial_conditions",
                "Such as y(0) = 1, z(0) = 0",
                Some("none"),
            ),
            (
                "variable",
                "The independent variable (default x)",
                Some("x"),
            ),
        ],
        template: "Solve this system in {variable}: {system}\nInitial conditions: {initial_conditions}\n\nCall compute \
            with desolve([equations, conditions], {variable}). The components entry of the reply says which function \
            each part is. Describe the long-term behaviour, and plot the solution if it has no free constants.",
    },
    Prompt {
        name: "regression-workflow",
        description: "Fit and compare regression models",
        set: ToolSet::Engine,
        arguments: &[
            ("description", "The data and the question", None),
            ("x_description", "The predictor", None),
            ("y_description", "The response", None),
        ],
        template: "Fit a model to this data: {description}\nx: {x_description}\ny: {y_description}\n\nPlot the points \
            with kind scatter. With compute, run regression(xs, ys), and try model=polynomial, exponential, logarithmic \
            or power if the plot suggests one. Compare r_squared and rmse, prefer the simpler model, and state the range \
            in which it can be trusted.",
    },
    Prompt {
        name: "notebook_workflow",
        description: "How to work in a live notebook",
        set: ToolSet::Notebook,
        arguments: &[],
        template: NOTEBOOK,
    },
];
