//! Reads the Wolfram expression in a `.nb` file, as far as its brackets and its strings.

const DEEPEST: usize = 300;

/// A Wolfram expression, in as much detail as the import needs.
#[derive(Debug)]
pub enum Term<'a> {
    Text(String),
    List(Vec<Term<'a>>),
    Apply {
        head: &'a str,
        arguments: Vec<Term<'a>>,
        written: &'a str,
    },
    /// A name, a number, or anything with an operator, such as an option.
    Other,
}

impl<'a> Term<'a> {
    /// The arguments, if this is `name[…]`.
    pub fn arguments_of(&self, name: &str) -> Option<&[Term<'a>]> {
        match self {
            Term::Apply {
                head, arguments, ..
            } if *head == name => Some(arguments),
            _ => None,
        }
    }
}

/// Reads the first expression of a text. An error names its line.
pub fn read(text: &str) -> Result<Term<'_>, String> {
    let mut reader = Reader { text, position: 0 };
    reader.skip_blanks();
    reader.atom(0).map_err(|cause| {
        format!(
            "{cause} at line {}",
            text[..reader.position].matches('\n').count() + 1
        )
    })
}

struct Reader<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    fn take(&mut self, start: &str) -> bool {
        let is_there = self.rest().starts_with(start);
        self.position += if is_there { start.len() } else { 0 };
        is_there
    }

    fn next(&mut self) -> Option<char> {
        self.rest()
            .chars()
            .next()
            .inspect(|character| self.position += character.len_utf8())
    }

    fn skip_blanks(&mut self) {
        let mut comments = 0;
        while !self.rest().is_empty() {
            if self.take("(*") {
                comments += 1;
            } else if comments > 0 && self.take("*)") {
                comments -= 1;
            } else if comments > 0 || self.rest().starts_with(char::is_whitespace) {
                self.next();
            } else {
                break;
            }
        }
    }

    fn items(&mut self, close: &str, depth: usize) -> Result<Vec<Term<'a>>, &'static str> {
        if depth > DEEPEST {
            return Err("the brackets are nested too deeply");
        }
        let (mut items, mut item) = (Vec::new(), None);
        loop {
            self.skip_blanks();
            if self.take(close) {
                items.extend(item);
                return Ok(items);
            } else if self.take(",") {
                items.extend(item.take());
            } else {
                let atom = self.atom(depth)?;
                item = Some(if item.is_some() { Term::Other } else { atom });
            }
        }
    }

    fn atom(&mut self, depth: usize) -> Result<Term<'a>, &'static str> {
        let start = self.position;
        match self.next().ok_or("the file ends inside a bracket")? {
            '"' => self.string().map(Term::Text),
            '{' => self.items("}", depth + 1).map(Term::List),
            '[' => self.items("]", depth + 1).map(|_| Term::Other),
            ']' | '}' => Err("a bracket closes that was not open"),
            first if first.is_alphabetic() => {
                self.position += self
                    .rest()
                    .find(|next: char| !next.is_alphanumeric())
                    .unwrap_or(self.rest().len());
                let head = &self.text[start..self.position];
                if !self.take("[") {
                    return Ok(Term::Other);
                }
                let arguments = self.items("]", depth + 1)?;
                Ok(Term::Apply {
                    head,
                    arguments,
                    written: &self.text[start..self.position],
                })
            }
            _ => Ok(Term::Other),
        }
    }

    /// A named character that we do not know stays as `\[Name]`.
    fn string(&mut self) -> Result<String, &'static str> {
        let mut text = String::new();
        loop {
            match self.next().ok_or("the file ends inside a string")? {
                '"' => return Ok(named_characters(&text)),
                '\r' => {}
                '\\' => match self.next() {
                    Some('\r') => drop(self.take("\n")),
                    Some('\n' | '<' | '>') | None => {}
                    Some('n') => text.push('\n'),
                    Some('t') => text.push('\t'),
                    Some(mark @ (':' | '.')) => {
                        let digits: String = (0..if mark == ':' { 4 } else { 2 })
                            .filter_map(|_| self.next())
                            .collect();
                        text.push(
                            u32::from_str_radix(&digits, 16)
                                .ok()
                                .and_then(char::from_u32)
                                .unwrap_or(char::REPLACEMENT_CHARACTER),
                        );
                    }
                    Some(quoted @ ('"' | '\\')) => text.push(quoted),
                    Some(other) => text.extend(['\\', other]),
                },
                other => text.push(other),
            }
        }
    }
}

/// Pairs of words: the name in `\[Name]`, and the text that stands for it.
const NAMED: &str = "\
    Equal == LongEqual == NotEqual != LessEqual <= GreaterEqual >= Rule -> And && Or || \
    Times * Divide / Minus - InvisibleTimes * ExponentialE ⅇ ImaginaryI ⅈ ImaginaryJ ⅈ Pi π \
    Infinity ∞ Degree ° Integral ∫ DifferentialD ⅆ PartialD ∂ Sum ∑ Product ∏ Prime ' Alpha α \
    Beta β Gamma γ Delta δ Epsilon ϵ CurlyEpsilon ε Zeta ζ Eta η Theta θ Kappa κ Lambda λ Mu μ \
    Nu ν Xi ξ Rho ρ Sigma σ Tau τ Phi ϕ CurlyPhi φ Chi χ Psi ψ Omega ω CapitalDelta Δ \
    CapitalOmega Ω OpenCurlyQuote ‘ CloseCurlyQuote ’ OpenCurlyDoubleQuote “ \
    CloseCurlyDoubleQuote ” Dash – LongDash —";

fn named_characters(text: &str) -> String {
    let mut pieces = text.split("\\[");
    let mut decoded = pieces.next().unwrap_or_default().to_owned();
    let table: Vec<_> = if decoded.len() < text.len() {
        NAMED.split(' ').collect()
    } else {
        Vec::new()
    };
    for piece in pieces {
        let known = piece.split_once(']').and_then(|(name, rest)| match name {
            "IndentingNewLine" | "NewLine" | "LineSeparator" => Some(("\n", rest)),
            "InvisibleSpace" | "NoBreak" => Some(("", rest)),
            _ => table
                .chunks(2)
                .find(|pair| pair[0] == name)
                .map(|pair| (pair[1], rest)),
        });
        decoded.extend(<[&str; 2]>::from(known.unwrap_or(("\\[", piece))));
    }
    decoded
}
