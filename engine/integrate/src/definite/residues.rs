//! A rational function times a sine or cosine over the whole real line, by Jordan's lemma.
//!
//! `cos(x)/(x^2 + 1)` is the real part of `exp(i*x)/(x^2 + 1)`, whose one pole above the line has
//! the residue `exp(-1)/(2*i)`. So the integral is `pi*exp(-1)`.

use std::cmp::Ordering;

use axiom_algebra::{is_zero, sign};
use axiom_core::{Expr, Facts, Func, add, exp, expand, linear_coefficients, real_and_imaginary};

use super::Problem;
use crate::fractions::{ring_in, split_rational};
use crate::polylogarithm::roots;

pub(super) fn on_real_line(Problem { f, x, from, to, .. }: &Problem) -> Option<Expr> {
    let (rational, sinusoid) = split_rational(f, x);
    let (function @ (Func::Sin | Func::Cos), [angle]) = sinusoid
        .as_call()
        .filter(|_| from.is_infinite() && to.is_infinite())?
    else {
        return None;
    };
    let direction = sign(&linear_coefficients(angle, x)?.1)? as i64;
    let mut ring = ring_in(x);
    let (numerator, denominator) = ring
        .rational(&rational)
        .filter(|_| f.is_free_of(&Expr::i()))?
        .to_fraction(0);
    if numerator.degree() >= denominator.degree() {
        return None;
    }

    let z = Expr::dummy("z", Facts::COMPLEX);
    let analytic = (&rational * exp(Expr::i() * angle * direction)).subs(x, &z);
    let mut residues = Vec::new();
    for (factor, multiplicity) in denominator.factor() {
        for root in roots(&ring, &factor)? {
            let (re, im) = real_and_imaginary(&root)?;
            // A simple pole on the line, which the sine or cosine cancels, counts half.
            let share = match sign(&im)? {
                Ordering::Less => continue,
                Ordering::Equal if multiplicity == 1 && is_zero(&sinusoid.subs(x, &re))? => 1,
                Ordering::Equal => return None,
                Ordering::Greater => 2,
            };
            residues
                .push(share * axiom_series::residue(&analytic, &z, &(re + Expr::i() * im)).ok()?);
        }
    }

    let (re, im) = real_and_imaginary(&expand(&(Expr::pi() * Expr::i() * add(residues))))?;
    Some(if function == Func::Cos {
        re
    } else {
        im * direction
    })
}
