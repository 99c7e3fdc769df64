//! Equations in one complex unknown.

use axiom_algebra::{Domain, Over, exact, is_zero, numerator_denominator, simplify, sort_roots};
use axiom_core::{Error, Expr, Facts, Func, Result, call, expand, pow, real_and_imaginary, sqrt};

use crate::candidates::Search;
use crate::check::check_candidates;
use crate::truth::{conjuncts, difference, is_equation};
use crate::{Span, family_index, solve_system};

/// The complex solutions of an equation, or of a conjunction that has one. `z` must be a complex
/// symbol. A family holds the [`family_index`] of the condition; `z` itself in the result means
/// that every value is a solution.
pub fn solve_complex(condition: &Expr, z: &Expr) -> Result<Vec<Expr>> {
    let condition = &exact(condition);
    let equation = conjuncts(condition)
        .iter()
        .find(|part| is_equation(part) && part.contains(z));
    let equation =
        equation.ok_or_else(|| Error::unsolved("a complex unknown needs an equation"))?;
    let is_part = |node: &Expr| {
        matches!(
            node.as_call(),
            Some((Func::Re | Func::Im | Func::Abs | Func::Conj | Func::Arg, _))
        ) && node.contains(z)
    };

    let candidates = if equation.any(&is_part) {
        by_parts(condition, z)?
    } else {
        let (window, index) = (
            Span::whole_line(),
            family_index(std::slice::from_ref(condition)),
        );
        let mut search = Search::new(z, Over::Complexes, &window, &index);
        match search.zeros(&difference(equation))? {
            _ if is_zero(&difference(equation)) == Some(true) => vec![z.clone()],
            _ if search.has_plateau => {
                return Err(Error::unsolved(
                    "the equation holds on a whole region of the plane",
                ));
            }
            candidates => candidates,
        }
    };

    let guarded = call(
        Func::And,
        Domain::of(condition).defined.iter().chain([condition]),
    );
    let as_candidate = |root: &Expr| {
        vec![if root.is_constant() {
            root.clone()
        } else {
            simplify(root)
        }]
    };
    let mut roots = check_candidates(
        candidates.iter().map(as_candidate).collect(),
        &[],
        std::slice::from_ref(z),
        &guarded,
        false,
    )?
    .concat();
    sort_roots(&mut roots);
    Ok(roots)
}

/// Writes `z = a + b*i`, and solves for the real `a` and `b`.
fn by_parts(condition: &Expr, z: &Expr) -> Result<Vec<Expr>> {
    let unknowns = ["a", "b"].map(|name| Expr::dummy(name, Facts::REAL));
    let mut equations = Vec::new();
    for equation in conjuncts(condition).iter().filter(|part| is_equation(part)) {
        let modulus = &mut |node: &Expr| {
            let (re, im) = real_and_imaginary(node.argument_of(Func::Abs)?)?;
            Some(sqrt(pow(re, 2) + pow(im, 2)))
        };
        let value = difference(equation)
            .subs(z, &(&unknowns[0] + Expr::i() * &unknowns[1]))
            .rewrite(modulus);
        let parts = real_and_imaginary(&value)
            .or_else(|| real_and_imaginary(&numerator_denominator(&value).0));
        let (re, im) = parts.ok_or_else(|| {
            Error::unsolved("the real and imaginary parts could not be separated")
        })?;
        equations.extend([re, im].map(|part| call(Func::Equal, [part, Expr::zero()])));
    }

    let solutions = solve_system(&call(Func::And, equations), &unknowns, Over::Reals)?;
    if solutions
        .concat()
        .iter()
        .any(|value| unknowns.iter().any(|unknown| value.contains(unknown)))
    {
        return Err(
            Error::unsolved("the solutions form a curve in the complex plane")
                .with_hint("write the unknown as x + i*y, and solve for y"),
        );
    }
    Ok(solutions
        .iter()
        .map(|parts| expand(&(&parts[0] + Expr::i() * &parts[1])))
        .collect())
}
