//! Which texts are Python scripts, and how one becomes an answer.

use std::collections::{BTreeMap, BTreeSet};

use axiom_core::{Code, Error, Result, notes};
use axiom_eval::{Evaluator, Language, Options, Outcome, Value};
use axiom_grammar::{Program, Vocabulary};
use axiom_script::{Finished, Libraries, Output, Reading, Script, Snapshot};

use crate::Answer;

pub(crate) static LIBRARIES: Libraries = Libraries {
    modules: &[
        axiom_script_std::MODULES,
        axiom_script_sympy::MODULES,
        axiom_script_numpy::MODULES,
    ],
    symbolic: axiom_script_sympy::symbolic,
};

/// The modules that a script has without an import.
#[rustfmt::skip]
const LIBRARY_PREFIXES: [&str; 11] = [
    "np.", "numpy.", "sp.", "sympy.", "scipy.", "math.", "cmath.", "itertools.", "functools.",
    "statistics.", "fractions.",
];

/// The text as a script, if that is how it is to be read.
pub(crate) fn as_script<'a>(
    text: &'a str,
    evaluator: &Evaluator,
    earlier: &Snapshot,
) -> Result<Option<Script<'a>>> {
    let Options {
        language, limits, ..
    } = evaluator.options;
    match language {
        Language::Python => return Script::read(text, Reading::Python, limits).map(Some),
        Language::Auto => {}
        _ => return Ok(None),
    }

    // A formula would take the name of a dictionary or a module for a variable.
    let is_python_name = |name: &str| {
        earlier.withholds(name) && evaluator.bound(name).is_none() && !evaluator.is_function(name)
    };
    let names_library = LIBRARY_PREFIXES.iter().any(|prefix| text.contains(prefix));
    let may_be_script = text.contains(':') || text.contains("print") || text.contains("import");
    if !may_be_script && !names_library && earlier.is_empty() {
        return Ok(None);
    }
    let script = Script::read(text, Reading::Lenient, limits).ok();
    // A formula reads only those names of a library that mean the same as ours.
    let needs_library = |script: &Script| {
        let is_library = |name: &str| LIBRARY_PREFIXES.contains(&format!("{name}.").as_str());
        names_library
            && script.reads_any(is_library)
            && axiom_grammar::parse(text, evaluator).is_err()
    };
    Ok(script.filter(|script| {
        script.is_evident() || script.reads_any(is_python_name) || needs_library(script)
    }))
}

/// Warns of each function that a formula calls by a name which a script has imported from NumPy or
/// its kin. Ours may be another: `var` is of a sample, and NumPy's is of a population.
pub(crate) fn warn_of_imports(program: &Program, evaluator: &Evaluator, earlier: &Snapshot) {
    if earlier.is_empty() {
        return;
    }
    let mut called = BTreeSet::new();
    for statement in &program.statements {
        statement.walk(&mut |node| called.extend(node.as_call().map(|(name, _)| name)));
    }
    for module in axiom_script_numpy::MODULES {
        for member in module.members.iter().flat_map(|rows| rows.iter()) {
            let name = member.name;
            if called.contains(name)
                && evaluator.bound(name).is_none()
                && earlier.has_imported(module, member)
            {
                notes::warn(format!(
                    "`{name}` is the function of formulas here; print({name}(…)) calls the one from {}",
                    module.name
                ));
            }
        }
    }
}

/// The text with the modules that `norm.ppf(p)` and the like leave out, if it is Python that has
/// such a name and no import.
pub(crate) fn with_full_names(
    text: &str,
    evaluator: &Evaluator,
    earlier: &Snapshot,
) -> Option<String> {
    let Options {
        language, limits, ..
    } = evaluator.options;
    let has_member = |pair: &[u8]| pair[0] == b'.' && pair[1].is_ascii_lowercase();
    if *language != Language::Auto
        || !text.as_bytes().windows(2).any(has_member)
        || text.contains("import")
    {
        return None;
    }
    let script = Script::read(text, Reading::Lenient, limits).ok()?;
    let mut known = BTreeMap::new();
    axiom_grammar::with_full_names(text, |name| {
        *known.entry(name.to_owned()).or_insert_with(|| {
            evaluator.bound(name).is_none()
                && !earlier.withholds(name)
                && script.reads_any(|free| free == name)
        })
    })
}

/// The better complaint about a text that is no formula: Python's, if it was meant as a script.
pub(crate) fn explained(error: Error, text: &str, options: &Options) -> Error {
    if options.language != Language::Auto || error.code != Code::Syntax {
        return error;
    }
    let is_statement = |line: &str| {
        ["import ", "from ", "def ", "class ", "print("]
            .iter()
            .any(|start| line.trim_start().starts_with(start))
    };
    match Script::read(text, Reading::Lenient, &options.limits) {
        Err(in_python) if text.lines().any(is_statement) => in_python,
        Ok(_) if error.hint.is_none() => error.with_hint(
            "if this is Python, put print(…) around the result, or give language: python",
        ),
        _ => error,
    }
}

/// Runs a script. With `earlier`, its names are kept.
pub(crate) fn run<'e>(
    script: &Script,
    evaluator: Evaluator<'e>,
    earlier: Option<&Snapshot>,
    output: &mut Output,
) -> Result<(Answer, Finished<'e>)> {
    let finished = script.run(evaluator, &LIBRARIES, earlier, output)?;
    let outcome = |value: Value| Outcome {
        value,
        when: finished.when.clone(),
        method: "script",
        interpreted: "a Python script".into(),
    };
    // What was printed is an answer even if our own syntax cannot show it.
    let mut answer = match Answer::new(&outcome(finished.value.clone()), &finished.evaluator) {
        Err(_) if !output.text().is_empty() => Answer::new(
            &outcome("[see what was printed]".into()),
            &finished.evaluator,
        )?,
        answer => answer?,
    };

    // The checks of single verbs say nothing of what the script did with their results.
    answer.check = None;
    answer.has_uncertified_digits = finished.used_doubles;
    answer.printed = Some(output.text());
    answer.is_sole_value = finished.is_sole_value;
    Ok((answer, finished))
}
