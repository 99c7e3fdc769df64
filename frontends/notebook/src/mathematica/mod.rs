//! Imports the input cells and the text of a Mathematica notebook. Its outputs are left out: they
//! are not our answers.

mod boxes;
mod reader;

use reader::Term;

use crate::cell::{Cell, Kind};

/// The cells, and a warning for each input cell that is kept as it was written.
pub fn import(text: &str) -> Result<(Vec<Cell>, Vec<String>), String> {
    let notebook = reader::read(text)?;
    let Some([Term::List(terms), ..]) = notebook.arguments_of("Notebook") else {
        return Err(
            "it does not start with Notebook[{…}], so it is not a Mathematica notebook".into(),
        );
    };
    let mut imported = (Vec::new(), Vec::new());
    for term in terms {
        import_cell(term, &mut imported);
    }
    Ok(imported)
}

fn import_cell(term: &Term, imported: &mut (Vec<Cell>, Vec<String>)) {
    let (Term::Apply { written, .. }, Some([content, rest @ ..])) =
        (term, term.arguments_of("Cell"))
    else {
        return;
    };
    if let Some([Term::List(group), ..]) = content.arguments_of("CellGroupData") {
        for term in group {
            import_cell(term, imported);
        }
        return;
    }
    let Some(Term::Text(style)) = rest.first() else {
        return;
    };

    let (cells, warnings) = imported;
    match Kind::of_style(style) {
        Some((Kind::Code, _)) => cells.push(match boxes::input(content) {
            Ok(source) => {
                let mut cell = Cell::new(Kind::Code, source);
                cell.metadata
                    .set("axiom", &serde_json::json!({ "language": "wolfram" }));
                cell
            }
            Err(cause) => {
                let warning = format!("cell {} is kept as raw text: {cause}", cells.len() + 1);
                let mut cell = Cell::new(Kind::Raw, written.replace("\r\n", "\n"));
                cell.metadata.set(
                    "axiom",
                    &serde_json::json!({ "warning": format!("Not imported: {cause}") }),
                );
                warnings.push(warning);
                cell
            }
        }),
        Some((_, prefix)) => cells.push(Cell::new(
            Kind::Markdown,
            format!("{prefix}{}", boxes::prose(content)),
        )),
        None => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn imported(boxes: &str) -> (Kind, String) {
        let (mut cells, _) = import(&format!(
            "(* a (* nested *) comment *)\r\n\
             Notebook[{{Cell[BoxData[{boxes}], \"Input\", A->{{1.5`*^9}}]}}]"
        ))
        .unwrap();
        let cell = cells.remove(0);
        (cell.kind, cell.source)
    }

    #[test]
    fn boxes_become_input() {
        for (boxes, source) in [
            (
                r#"RowBox[{"2", " ", SuperscriptBox["x", RowBox[{"n", "+", "1"}]]}]"#,
                "2*x^(n+1)",
            ),
            (
                r#"RowBox[{"1", "/", FractionBox["\[Pi]", "2*^3"]}]"#,
                "1/(Pi/2*^3)",
            ),
            (
                r#"RowBox[{"a", "=", RowBox[{"Sin", "[", "\:03b1", "]"}]}]"#,
                "a=Sin[α]",
            ),
            (
                r#"{RowBox[{"%", "\[Equal]", "1"}], "\[IndentingNewLine]", SqrtBox["2"]}"#,
                "%==1\nSqrt[2]",
            ),
            (
                r#"RowBox[{SubsuperscriptBox["\[Integral]", "0", "1"],
                    RowBox[{"x", RowBox[{"\[DifferentialD]", "x"}]}]}]"#,
                "Integrate[x, {x, 0, 1}]",
            ),
            (
                r#"RowBox[{UnderoverscriptBox["\[Sum]", RowBox[{"k", "=", "1"}], "9"], "k"}]"#,
                "Sum[k, {k, 1, 9}]",
            ),
        ] {
            assert_eq!(imported(boxes), (Kind::Code, source.into()));
        }
    }

    #[test]
    fn what_cannot_be_read_is_kept() {
        let (kind, source) = imported("GraphicsBox[{1, 2}]");
        assert!(kind == Kind::Raw && source.starts_with("Cell[BoxData[GraphicsBox[{1, 2}]]"));
    }

    #[test]
    fn damage_is_named() {
        assert!(
            import("Notebook[{Cell[\"open")
                .unwrap_err()
                .contains("line 1")
        );
        assert!(import(&"{".repeat(100_000)).unwrap_err().contains("nested"));
    }
}
