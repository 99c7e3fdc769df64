//! Finds verbs by what they do, for `help("words")` and for a name that is not ours.
//!
//! A word counts for more the fewer verbs it describes (inverse document frequency; Spärck Jones,
//! 1972), and for twice as much in a verb's name as in its summary.

use axiom_eval::Verb;

use crate::topics;

/// A word of other systems or of everyday speech, and the words of our summaries that say the same.
#[rustfmt::skip]
const SYNONYMS: &[(&str, &str)] = &[
    ("ppf", "quantile invnorm"), ("icdf", "quantile"), ("percent", "percentile"), ("gaussian", "normal"),
    ("avg", "mean"), ("average", "mean"), ("sd", "std"), ("stdev", "std"), ("corr", "correlation"),
    ("derivative", "diff"), ("differentiate", "diff"), ("antiderivative", "integrate"), ("quad", "nintegrate"),
    ("ode", "desolve"), ("odeint", "ndsolve"), ("ivp", "ndsolve"), ("recurrence", "rsolve"),
    ("maclaurin", "taylor"), ("lim", "limit"), ("root", "solve"), ("brentq", "fsolve"),
    ("eig", "eigenvals eigenvects"), ("determinant", "det"), ("inverse", "inv"), ("nullspace", "ker"),
    ("choose", "comb"), ("combination", "comb"), ("totient", "euler"), ("factorize", "factor ifactor"),
    ("modular", "mod"), ("modulo", "mod"), ("fit", "regression"), ("polyfit", "regression"), ("ttest", "t_test"),
    ("mortgage", "pmt"), ("loan", "pmt"), ("optimize", "minimize maximize"),
];

/// Names whose job takes a whole formula here.
#[rustfmt::skip]
const RECIPES: &[(&str, &str)] = &[
    ("norm_ppf", "invnorm(q, mu, sigma)"),
    ("bode", "plot with kind bode"),
    ("sample_size", "tt_ind_solve_power(effect_size=d, power=0.8), or zt_ind_solve_power for \
        proportions"),
];

/// The words of a name or a phrase, without the ending of a plural: `NextPrimes` has `next` and `prime`.
fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut was_lower) = (String::new(), false);
    for character in text.chars().take(400) {
        if character.is_uppercase() && was_lower {
            spaced.push(' ');
        }
        was_lower = character.is_lowercase();
        spaced.extend(character.to_lowercase());
    }
    let words = spaced
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| word.len() > 1);
    let words = words.filter(|word| {
        !matches!(
            *word,
            "of" | "the" | "an" | "to" | "in" | "and" | "by" | "for" | "how"
        )
    });
    words
        .map(|word| {
            word.strip_suffix('s')
                .filter(|stem| stem.len() > 3)
                .unwrap_or(word)
                .to_owned()
        })
        .collect()
}

/// `integral` is near enough to `integrate`.
fn are_alike(first: &str, second: &str) -> bool {
    const STEM: usize = 6;
    first == second
        || first
            .get(..STEM)
            .is_some_and(|stem| second.starts_with(stem))
}

/// The verbs that the words describe best, the best first.
pub fn search(query: &str, most: usize) -> Vec<&'static Verb> {
    let mut wanted = words(query);
    for (word, others) in SYNONYMS {
        if wanted.iter().any(|known| known == word) {
            wanted.extend(words(others));
        }
    }
    let entries: Vec<_> = topics()
        .flat_map(|(title, verbs)| {
            verbs.iter().map(move |verb| {
                (
                    verb,
                    words(&verb.names.join(" ")),
                    words(&format!("{} {title}", verb.summary)),
                )
            })
        })
        .collect();

    let mut scores = vec![0.0; entries.len()];
    for word in &wanted {
        let has = |words: &[String]| words.iter().any(|known| are_alike(known, word));
        let hits: Vec<f64> = entries
            .iter()
            .map(|(_, names, summary)| 2.0 * f64::from(has(names)) + f64::from(has(summary)))
            .collect();
        let rarity = (entries.len() as f64
            / (1 + hits.iter().filter(|hit| **hit > 0.0).count()) as f64)
            .ln();
        scores
            .iter_mut()
            .zip(hits)
            .for_each(|(score, hit)| *score += hit * rarity);
    }

    let mut ranked: Vec<_> = entries.iter().map(|(verb, ..)| *verb).zip(scores).collect();
    ranked.sort_by(|(_, first), (_, second)| second.total_cmp(first));
    let best = ranked.first().map_or(0.0, |(_, score)| *score);
    ranked
        .into_iter()
        .take_while(|(_, score)| *score > best / 2.0)
        .take(most)
        .map(|(verb, _)| verb)
        .collect()
}

/// What to write for a name of another system that is no single verb here.
pub fn recipe(name: &str) -> Option<&'static str> {
    RECIPES
        .iter()
        .find(|(known, _)| words(known) == words(name))
        .map(|(_, formula)| *formula)
}
