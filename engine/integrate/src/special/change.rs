//! The changes of variable that may make an integrand a product of powers of polynomials.

use axiom_core::{Expr, Facts, Func, exp, formula, linear_coefficients, ln, pow};

use crate::substitution::common_unit;
use crate::trigonometric::Angle;

/// A new variable `t`, with the integrand written in it.
pub(super) struct Change {
    pub t: Expr,
    /// A second variable `w`, with its square as a rational function of `t`. It is the sine when
    /// `t` is the cosine.
    pub companion: Option<(Expr, Expr)>,
    /// The coefficient of `dx`, in `t` and `w`.
    pub integrand: Expr,
    /// `dt/dx`, in `t` and `w`.
    pub slope: Expr,
    /// The substitutions that lead back to `x`, to be made in turn.
    pub back: Vec<(Expr, Expr)>,
    /// Polynomials in `t` that are never negative.
    pub positive: Vec<Expr>,
    /// Angles that are linear in `x`, each after the square of its sine and before its slope.
    pub amplitudes: Vec<[Expr; 3]>,
}

/// `t` as a function of an angle `u`. `s` and `c` are its sine and cosine, and `e` is 1 for circular
/// functions and -1 for hyperbolic ones.
struct Trigonometric {
    function: Func,
    companion: Func,
    companion_squared: &'static str,
    sine_and_cosine: [&'static str; 2],
    slope: &'static str,
    /// The polynomials that are never negative, for circular and for hyperbolic functions.
    positive: [&'static [&'static str]; 2],
    /// For circular functions, the square of the sine of an amplitude, and that amplitude.
    amplitudes: &'static [[&'static str; 2]],
}

const TRIGONOMETRIC: [Trigonometric; 3] = [
    Trigonometric {
        function: Func::Cos,
        companion: Func::Sin,
        companion_squared: "e*(1 - t^2)",
        sine_and_cosine: ["w", "t"],
        slope: "-e*w",
        positive: [&["1 - t", "1 + t"], &["t - 1", "t + 1"]],
        amplitudes: &[
            ["(1 - t)/2", "u/2"],
            ["(1 + t)/2", "u/2 - pi/2"],
            ["1 - t^2", "u"],
            ["t^2", "u - pi/2"],
        ],
    },
    Trigonometric {
        function: Func::Sin,
        companion: Func::Cos,
        companion_squared: "1 - e*t^2",
        sine_and_cosine: ["t", "w"],
        slope: "w",
        positive: [&["1 - t", "1 + t"], &[]],
        amplitudes: &[
            ["(1 - t)/2", "u/2 - pi/4"],
            ["(1 + t)/2", "u/2 + pi/4"],
            ["t^2", "u"],
            ["1 - t^2", "u - pi/2"],
        ],
    },
    Trigonometric {
        function: Func::Tan,
        companion: Func::Cos,
        companion_squared: "1/(1 + e*t^2)",
        sine_and_cosine: ["t*w", "w"],
        slope: "1/w^2",
        positive: [&[], &["1 - t", "1 + t"]],
        amplitudes: &[["t^2/(1 + t^2)", "u"], ["1/(1 + t^2)", "u - pi/2"]],
    },
];

/// The changes that leave no `x` in the integrand.
pub(super) fn candidates(f: &Expr, x: &Expr) -> Vec<Change> {
    let mut changes = match Angle::of(f, x) {
        Some(angle) => {
            let expanded = angle.expanded(f);
            TRIGONOMETRIC
                .iter()
                .map(|row| row.change(&expanded, &angle))
                .collect()
        }
        None => Vec::from_iter(exponential(f, x).or_else(|| power(f, x))),
    };
    changes.retain(|change| change.integrand.is_free_of(x) && !change.integrand.is_undefined());
    changes
}

impl Change {
    fn plain(t: Expr, integrand: Expr, slope: Expr, back: Vec<(Expr, Expr)>) -> Self {
        Self {
            t,
            companion: None,
            integrand,
            slope,
            back,
            positive: Vec::new(),
            amplitudes: Vec::new(),
        }
    }
}

/// The greatest common divisor of what `measure` finds in the terms of sums.
fn unit_in_sums(f: &Expr, measure: impl Fn(&Expr) -> Option<Expr>) -> Option<Expr> {
    let sums = f.find_all(Expr::is_sum);
    let factors = sums.iter().flat_map(Expr::terms).flat_map(Expr::factors);
    let unit = factors
        .filter_map(measure)
        .try_fold(Expr::zero(), |unit, own| common_unit(&unit, &own));
    unit.filter(|unit| !unit.is_zero())
}

/// `t = exp(k*x)`.
fn exponential(f: &Expr, x: &Expr) -> Option<Change> {
    let rate = |node: &Expr| Some(linear_coefficients(node.as_exp()?, x)?.1);
    let k = unit_in_sums(f, rate)?;
    let t = Expr::dummy("t", Facts::POSITIVE);
    let integrand = f.replace(&mut |node| {
        let (constant, slope) = linear_coefficients(node.as_exp()?, x)?;
        Some(exp(constant) * pow(&t, slope / &k))
    });
    let back = vec![(ln(&t), &k * x), (t.clone(), exp(&k * x))];
    Some(Change::plain(t.clone(), integrand, k * t, back))
}

/// `t = x^n` where sums hold powers that are not whole, and else `t = x`.
fn power(f: &Expr, x: &Expr) -> Option<Change> {
    let degree = |node: &Expr| {
        Some(node.base_and_exponent())
            .filter(|(base, _)| *base == x)
            .map(|(_, n)| n)
    };
    let Some(n) = unit_in_sums(f, degree).filter(|n| n.as_i64().is_none()) else {
        let t = Expr::dummy("t", x.facts());
        return Some(Change::plain(
            t.clone(),
            f.subs(x, &t),
            Expr::one(),
            vec![(t, x.clone())],
        ));
    };

    // Through a positive variable, the powers of x join up again on the way back.
    let [t, root] = ["t", "x"].map(|name| Expr::dummy(name, Facts::POSITIVE));
    let integrand = f.subs(x, &pow(&t, 1 / &n));
    let slope = &n * pow(&t, 1 - 1 / &n);
    let back = vec![(t.clone(), pow(&root, n)), (root, x.clone())];
    Some(Change::plain(t, integrand, slope, back))
}

impl Trigonometric {
    /// `expanded` is the integrand in the angle's stand-ins.
    fn change(&self, expanded: &Expr, angle: &Angle) -> Change {
        let [value, companion] =
            [self.function, self.companion].map(|function| angle.apply(function, &angle.theta));
        let t = Expr::dummy("t", value.facts().or(Facts::POSITIVE));
        let w = Expr::dummy("w", companion.facts().or(Facts::POSITIVE));
        let e = Expr::int(angle.e);
        let build = |text| {
            formula(
                text,
                &[("t", &t), ("w", &w), ("e", &e), ("u", &angle.theta)],
            )
        };

        let [sine, cosine] = self.sine_and_cosine.map(build);
        let amplitude = |&[square, phi]: &[&'static str; 2]| {
            let slope = linear_coefficients(&build(phi), angle.variable())?.1;
            (angle.e > 0).then(|| [build(square), build(phi), slope])
        };
        Change {
            companion: Some((w.clone(), build(self.companion_squared))),
            integrand: expanded.subs_all(&[(angle.s.clone(), sine), (angle.c.clone(), cosine)]),
            slope: build(self.slope) * &angle.slope,
            positive: self.positive[usize::from(angle.e < 0)]
                .iter()
                .copied()
                .map(build)
                .collect(),
            amplitudes: self.amplitudes.iter().filter_map(amplitude).collect(),
            back: vec![(t.clone(), value), (w.clone(), companion)],
            t,
        }
    }
}
