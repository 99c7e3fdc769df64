//! Printing. `layout` decides the order and shape that a person would write, once for both
//! notations.
//!
//! Invariant: the text form parses back to the same value.

mod latex;
mod layout;
mod text;

pub use latex::is_greek;

use std::fmt;

use crate::Expr;

/// The digits of a number that is shown as a decimal, such as `-1.25e-7`; `None` leaves the part as
/// it is.
pub type Decimals<'a> = &'a dyn Fn(&Expr) -> Option<String>;

/// Choices about how an expression is printed.
#[derive(Clone, Copy, Default)]
pub struct Style<'a> {
    /// Whether the lowest power comes first, as in a series.
    pub ascending: bool,
    /// Asked about each part that holds an inexact number, from the outside in.
    pub decimals: Option<Decimals<'a>>,
}

/// The expression in plain text, which reads back as the same value.
pub fn text(expr: &Expr, style: Style) -> String {
    let mut output = String::new();
    text::write(&layout::of(expr, style), &mut output);
    output
}

/// The expression in LaTeX.
pub fn latex(expr: &Expr, style: Style) -> String {
    latex::render(&layout::of(expr, style))
}

/// Both notations, from one layout.
pub fn text_and_latex(expr: &Expr, style: Style) -> (String, String) {
    both(&layout::of(expr, style))
}

/// The sum of products `coefficient*factor`, in this order and with nothing multiplied out.
pub fn sum_as_given(terms: &[(Expr, Expr)]) -> (String, String) {
    both(&layout::of_terms(terms))
}

fn both(layout: &layout::Layout) -> (String, String) {
    let mut output = String::new();
    text::write(layout, &mut output);
    (output, latex::render(layout))
}

impl fmt::Display for Expr {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&text(self, Style::default()))
    }
}
