//! The syntax tree.

use num_rational::BigRational;

/// Byte offsets into the input; `end` is excluded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// The bytes from `start` up to `end`.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Span) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }
}

/// A text that has been read.
#[derive(Clone, Debug)]
pub struct Program {
    /// Never empty.
    pub statements: Vec<Node>,
    /// The readings taken where the text had two.
    pub warnings: Vec<String>,
    /// How the notation of the text does arithmetic on lists.
    pub lists: Lists,
}

/// What the author of a text expects of arithmetic on lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lists {
    #[default]
    Vectors,
    /// They are still vectors, although Python would join or repeat them.
    VectorsInPython,
    /// Operators act on each entry, and a vector meets each row of a matrix.
    NumPy,
    /// Operators act on each entry, and a vector meets each column of a matrix.
    Wolfram,
}

/// An exact number as it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Literal {
    pub value: BigRational,
    /// For a decimal, the last digit written is worth `10^-places`.
    pub places: Option<i32>,
}

impl Literal {
    /// An integer.
    pub fn whole(value: i64) -> Self {
        Self {
            value: BigRational::from_integer(value.into()),
            places: None,
        }
    }
}

/// The sign between two sides of a relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// `≈`: equal to the digits written.
    About,
}

/// A `for … in …` or `if …` part of a comprehension.
#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    For { names: Vec<String>, source: Node },
    If(Node),
}

/// A statement that decides what runs next.
#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    /// `names` is one name, or a list of them among which each item is shared out.
    For {
        names: Node,
        source: Node,
        body: Node,
    },
    While {
        condition: Node,
        body: Node,
    },
    If {
        condition: Node,
        then: Node,
        otherwise: Option<Node>,
    },
    Return(Node),
    Break,
    Continue,
}

impl Control {
    /// The word that starts the statement, and its parts in the order of writing.
    pub fn parts(&self) -> (&'static str, Vec<&Node>) {
        match self {
            Control::For {
                names,
                source,
                body,
            } => ("for", vec![names, source, body]),
            Control::While { condition, body } => ("while", vec![condition, body]),
            Control::If {
                condition,
                then,
                otherwise,
            } => (
                "if",
                [condition, then].into_iter().chain(otherwise).collect(),
            ),
            Control::Return(value) => ("return", vec![value]),
            Control::Break => ("break", Vec::new()),
            Control::Continue => ("continue", Vec::new()),
        }
    }
}

/// The kind of a node, with its parts.
#[derive(Clone, Debug, PartialEq)]
pub enum Syntax {
    Number(Literal),
    /// A name. Primes belong to it: `y''` is one name.
    Name(String),
    Text(String),
    /// Flat; a subtracted term is a `Negate`.
    Sum(Vec<Node>),
    /// Flat; a divisor is a `Reciprocal`.
    Product(Vec<Node>),
    Negate(Box<Node>),
    Reciprocal(Box<Node>),
    Power(Box<Node>, Box<Node>),
    /// `f(x)`. Operators that have a name are calls too: `n!`, `|x|`, `a mod b` and `a and b`.
    Call(String, Vec<Node>),
    /// `a.f(b)`, which means `f(a, b)`. The receiver is the first of the nodes.
    Method(String, Vec<Node>),
    /// `n=10` among the arguments of a function that has such a parameter.
    Keyword(String, Box<Node>),
    /// `[a, b]` or `(a, b)`.
    List(Vec<Node>),
    Set(Vec<Node>),
    /// `a, b` as a whole statement.
    Sequence(Vec<Node>),
    /// A chain such as `a < b <= c`.
    Compare(Box<Node>, Vec<(Comparison, Node)>),
    /// `a..b`, both ends included.
    Range(Box<Node>, Box<Node>),
    /// `k -> k^2`.
    Arrow(Box<Node>, Box<Node>),
    /// `then if condition else otherwise`, in the order condition, then, otherwise.
    Conditional(Box<[Node; 3]>),
    Comprehension(Box<Node>, Vec<Clause>),
    Index(Box<Node>, Vec<Node>),
    /// The body of a loop or of a function.
    Block(Vec<Node>),
    /// A loop, a branch or a jump.
    Control(Box<Control>),
    /// `target := value`.
    Define(Box<Node>, Box<Node>),
}

/// A part of the syntax tree, and where it stands in the input.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub syntax: Syntax,
    pub span: Span,
    /// The longest path to a leaf.
    pub depth: usize,
}

impl Node {
    /// A node, with its depth worked out from its children.
    pub fn new(syntax: Syntax, span: Span) -> Self {
        let mut node = Self {
            syntax,
            span,
            depth: 0,
        };
        let mut deepest = 0;
        node.for_each_child(|child| deepest = deepest.max(child.depth));
        node.depth = deepest + 1;
        node
    }

    /// The name, if this node is one.
    pub fn name(&self) -> Option<&str> {
        match &self.syntax {
            Syntax::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The name and the arguments of a call or a method.
    pub fn as_call(&self) -> Option<(&str, &[Node])> {
        match &self.syntax {
            Syntax::Call(name, arguments) | Syntax::Method(name, arguments) => {
                Some((name, arguments))
            }
            _ => None,
        }
    }

    /// The arguments, if this is a call of `name`.
    pub fn arguments_of(&self, name: &str) -> Option<&[Node]> {
        let (called, arguments) = self.as_call()?;
        (called == name).then_some(arguments)
    }

    /// The name that this node is, or that it calls.
    pub fn head(&self) -> Option<&str> {
        self.name().or_else(|| Some(self.as_call()?.0))
    }

    /// The name and the value of a keyword argument.
    pub fn as_keyword(&self) -> Option<(&str, &Node)> {
        match &self.syntax {
            Syntax::Keyword(name, value) => Some((name, value)),
            _ => None,
        }
    }

    /// The statement, if this is a loop, a branch or a jump.
    pub fn as_control(&self) -> Option<&Control> {
        match &self.syntax {
            Syntax::Control(control) => Some(control),
            _ => None,
        }
    }

    /// Whether `name` appears in it as a name.
    pub fn mentions(&self, name: &str) -> bool {
        let mut found = false;
        self.walk(&mut |node| found |= node.name() == Some(name));
        found
    }

    /// The sides of `a = b`.
    pub fn as_equation(&self) -> Option<(&Node, &Node)> {
        match &self.syntax {
            Syntax::Compare(left, rest) => match rest.as_slice() {
                [(Comparison::Equal, right)] => Some((left, right)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Visits the nodes directly below this one.
    pub fn for_each_child<'a>(&'a self, mut visit: impl FnMut(&'a Node)) {
        match &self.syntax {
            Syntax::Number(_) | Syntax::Name(_) | Syntax::Text(_) => {}
            Syntax::Sum(items)
            | Syntax::Product(items)
            | Syntax::Call(_, items)
            | Syntax::Method(_, items)
            | Syntax::List(items)
            | Syntax::Set(items)
            | Syntax::Block(items)
            | Syntax::Sequence(items) => items.iter().for_each(visit),
            Syntax::Negate(inner) | Syntax::Reciprocal(inner) | Syntax::Keyword(_, inner) => {
                visit(inner)
            }
            Syntax::Control(control) => control.parts().1.into_iter().for_each(visit),

            Syntax::Power(left, right)
            | Syntax::Range(left, right)
            | Syntax::Arrow(left, right)
            | Syntax::Define(left, right) => {
                visit(left);
                visit(right);
            }
            Syntax::Compare(first, rest) => {
                visit(first);
                rest.iter().for_each(|(_, side)| visit(side));
            }
            Syntax::Conditional(parts) => parts.iter().for_each(visit),
            Syntax::Comprehension(item, clauses) => {
                visit(item);
                for Clause::For { source: part, .. } | Clause::If(part) in clauses {
                    visit(part);
                }
            }
            Syntax::Index(list, indices) => {
                visit(list);
                indices.iter().for_each(visit);
            }
        }
    }

    /// Visits this node and everything below it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.for_each_child(|child| child.walk(visit));
    }
}
