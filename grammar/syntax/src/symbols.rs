//! Unicode symbols and LaTeX commands that have one meaning wherever they stand.

use crate::{Bracket, Comparison, Token};

/// Pairs of words: a letter and its name.
const GREEK: &str = "α alpha β beta γ gamma δ delta ε epsilon ζ zeta η eta θ theta ι iota \
    κ kappa λ lambda μ mu ν nu ξ xi π pi ρ rho σ sigma τ tau υ upsilon φ phi χ chi ψ psi ω omega \
    Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi Φ Phi Ψ Psi Ω Omega";

/// Whether this is the spelled-out name of a Greek letter.
pub fn is_greek(name: &str) -> bool {
    name.len() > 1 && GREEK.split(' ').any(|known| known == name)
}

/// The LaTeX command that a character stands for.
pub fn command_of(character: char) -> Option<&'static str> {
    Some(match character {
        '×' | '✕' | '✖' | '⨯' => "times",
        '≤' | '⩽' | '≦' => "le",
        '≥' | '⩾' | '≧' => "ge",
        '≠' => "ne",
        '≈' | '≃' | '≅' => "approx",
        '≡' => "equiv",
        '→' | '⟶' | '↦' => "to",
        '⇒' | '⟹' | '⇔' | '⟺' => "implies",
        '∞' => "infty",
        '√' => "surd",
        '∛' => "cbrt",
        '∜' => "qdrt",

        '∫' => "int",
        '∬' => "iint",
        '∭' => "iiint",
        '∑' | 'Σ' => "sum",
        '∏' | 'Π' => "prod",
        '∂' => "partial",
        '±' => "pm",
        '∓' => "mp",
        '∼' => "sim",
        '∈' => "in",
        '∉' => "notin",
        '∪' => "cup",
        '∩' => "cap",
        '∧' => "land",
        '∨' => "lor",
        '¬' => "lnot",

        '∅' => "emptyset",
        '⌊' => "lfloor",
        '⌋' => "rfloor",
        '⌈' => "lceil",
        '⌉' => "rceil",
        '⟨' => "langle",
        '⟩' => "rangle",
        '‖' => "|",
        '°' => "degree",
        '€' | '£' | '¥' | '₹' => "$",
        'ℝ' => "Reals",
        'ℤ' => "Integers",
        'ℂ' => "Complexes",
        _ => {
            return GREEK
                .split(' ')
                .skip_while(|known| !known.starts_with(character))
                .nth(1);
        }
    })
}

/// The tokens of a command. One that takes arguments stays a command, for the LaTeX pass.
pub fn tokens_of(command: &str) -> Vec<Token> {
    let word = |name: &str| Token::Word(name.to_owned());
    vec![match command {
        // Spacing, sizes and fonts.
        "," | ";" | ":" | "!" | " " | "\n" | "(" | ")" | "[" | "]" | "$" | "quad" | "qquad"
        | "left" | "right" | "big" | "Big" | "bigg" | "Bigg" | "bigl" | "bigr" | "Bigl"
        | "Bigr" | "biggl" | "biggr" | "Biggl" | "Biggr" | "displaystyle" | "textstyle"
        | "limits" | "nolimits" | "rm" | "bf" | "boxed" | "fbox" | "vec" | "nonumber" | "notag"
        | "thinspace" | "enspace" | "medspace" | "thickspace" | "mleft" | "mright" | "middle"
        | "hline" | "hfill" | "scriptstyle" | "bm" | "it" | "mathstrut" => return Vec::new(),

        // Brackets.
        "lfloor" => return vec![Token::Function("floor".into()), Token::Open],
        "lceil" => return vec![Token::Function("ceil".into()), Token::Open],
        "lvert" => return vec![Token::Function("abs".into()), Token::Open],
        "lVert" => return vec![Token::Function("norm".into()), Token::Open],
        "emptyset" | "varnothing" => return vec![Token::Begin(Bracket::Set), Token::End],
        "notin" => return vec![Token::Not, Token::In],
        "rfloor" | "rceil" | "rvert" | "rVert" => Token::Close,
        "{" | "lbrace" => Token::Begin(Bracket::Set),
        "}" | "rbrace" => Token::End,
        "langle" | "lbrack" => Token::OpenSquare,
        "rangle" | "rbrack" => Token::CloseSquare,
        "vert" | "mid" => Token::Bar,
        "|" | "Vert" => Token::Other('‖'),
        "\\" | "cr" | "newline" | "implies" | "iff" | "Rightarrow" | "Leftrightarrow"
        | "Longrightarrow" => Token::Newline,

        // Operators and relations.
        "cdot" | "ast" => Token::Times,
        "times" => Token::Other('×'),
        "div" => Token::Divide,
        "le" | "leq" | "leqslant" => Token::Compare(Comparison::LessOrEqual),
        "ge" | "geq" | "geqslant" => Token::Compare(Comparison::GreaterOrEqual),
        "lt" => Token::Compare(Comparison::Less),
        "gt" => Token::Compare(Comparison::Greater),
        "ne" | "neq" => Token::Compare(Comparison::NotEqual),
        "approx" | "simeq" => Token::Compare(Comparison::About),
        "coloneqq" | "coloneq" | "triangleq" => Token::Define,
        "equiv" => Token::Other('≡'),
        "to" | "rightarrow" | "longrightarrow" | "mapsto" => Token::Arrow,
        "uparrow" | "nearrow" => Token::Other('↑'),
        "downarrow" | "searrow" => Token::Other('↓'),
        "pm" => Token::Other('±'),
        "mp" => Token::Other('∓'),
        "sim" => Token::Other('~'),
        "angle" => Token::Other('∠'),
        "cup" => Token::Infix("union"),
        "cap" => Token::Infix("intersect"),
        "setminus" => Token::Infix("difference"),
        "bmod" | "mod" => Token::Infix("mod"),

        "in" => Token::In,
        "land" | "wedge" => Token::And,
        "lor" | "vee" => Token::Or,
        "lnot" | "neg" => Token::Not,
        "%" => Token::Postfix("percent"),
        "degree" => Token::Other('°'),
        "dots" | "ldots" | "cdots" | "dotsb" | "dotsc" => Token::Other('…'),

        // Names.
        "infty" => word("inf"),
        "partial" => word("d"),
        "top" | "intercal" => word("T"),
        "ell" => word("l"),
        "lg" => word("log10"),
        "varepsilon" | "vartheta" | "varphi" | "varrho" => word(&command[3..]),
        "Reals" | "Integers" | "Complexes" => word(command),
        _ if is_greek(command) => word(command),
        _ => Token::Command(command.to_owned()),
    }]
}
