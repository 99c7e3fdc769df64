//! Walks the function table, and checks what each row says against the function's enclosure.
//!
//! The enclosures are computed without the rows, and have tests of their own against known digits.
//! This test lives here because series are the highest layer that it needs.

use axiom_core::function::{
    Asymptotic, Cut, Double, MANY, POLE, Parity, SeriesMethod, Tail, instantiate,
};
use axiom_core::{Expr, Facts, Func, Number, add, call, derivative, formula, pow, print, read};
use axiom_numeric::{Complex, Evaluator, Failure, Interval};
use axiom_series::taylor;

const BITS: u32 = 256;

/// Real points, in tenths, at which no function has a pole or a breakpoint.
const TENTHS: [i64; 6] = [-23, -7, 3, 7, 13, 26];

/// A function with one argument left to vary.
struct Section {
    function: Func,
    /// The arguments, with `None` for the one that varies.
    slots: Vec<Option<Expr>>,
}

impl Section {
    fn arguments(&self, variable: &Expr) -> Vec<Expr> {
        let fill = |slot: &Option<Expr>| slot.as_ref().unwrap_or(variable).clone();
        self.slots.iter().map(fill).collect()
    }

    fn of(&self, variable: &Expr) -> Expr {
        call(self.function, self.arguments(variable))
    }

    /// The enclosure at a point. The variable is complex, so that the row's range plays no part.
    fn enclose(&self, point: &Expr) -> Result<Complex, Failure> {
        let z = Expr::symbol_with("z", Facts::COMPLEX);
        enclose_at(&self.of(&z), &z, point)
    }

    fn at(&self, point: &Expr) -> Option<Complex> {
        self.enclose(point).ok()
    }

    fn varies_last(&self) -> bool {
        self.slots.last() == Some(&None)
    }
}

/// `f(z)`, or for two arguments `f(2, z)`, `f(1/3, z)` and `f(z, 3)`.
fn sections(function: Func) -> Vec<Section> {
    let written = higher_sections(function);
    if !written.is_empty() {
        let slot = |text: &str| (text != "_").then(|| read(text).unwrap());
        let section = |text: &&str| Section {
            function,
            slots: text.split(' ').map(slot).collect(),
        };
        return written.iter().map(section).collect();
    }
    let slots = if function.accepts(1) && function.row().arity.1 != MANY {
        vec![vec![None]]
    } else {
        vec![
            vec![Some(Expr::int(2)), None],
            vec![Some(Expr::ratio(1, 3)), None],
            vec![None, Some(Expr::int(3))],
        ]
    };
    slots
        .into_iter()
        .map(|slots| Section { function, slots })
        .collect()
}

/// The arguments of the functions that have several, with `_` for the one that varies.
fn higher_sections(function: Func) -> &'static [&'static str] {
    use Func::*;
    match function {
        EllipticF | IncompleteE | EllipticPi => &["_ -2", "_ 3", "1/3 _", "2 _"],
        IncompletePi => &["_ 1 -1", "-1 _ -2", "2 _ 3", "-1 1 _"],
        Hypergeom => &["2 1 2 5 _", "2 1/5 1/3 3/4 _", "3 1/3 1/2 2 1 5/4 _"],
        EntireHypergeom => &["0 2 _", "1 1/3 2 _"],
        HyperU => &["1 1 _", "1/3 1/2 _"],
        WhittakerM | WhittakerW => &["1 2 _", "1/3 1/5 _"],
        AppellF1 => &["1 2 1 3 _ -1", "1/3 1/2 1/5 2 1/2 _"],
        LegendreP => &["1/3 1/2 _", "1/3 1 _"],
        LegendreQ => &["2 1 _", "1/3 1/2 _"],
        Laguerre => &["1/3 1/2 _"],
        BesselJZero | BesselYZero => &["_ 3"],
        _ => &[],
    }
}

fn functions() -> impl Iterator<Item = Func> {
    Func::ALL
        .iter()
        .copied()
        .filter(|function| !function.is_construct())
}

fn all_sections() -> impl Iterator<Item = Section> {
    functions().flat_map(sections)
}

fn ordinary_points() -> impl Iterator<Item = Expr> {
    TENTHS.into_iter().map(|tenths| Expr::ratio(tenths, 10))
}

fn tiny(bits: i64) -> Expr {
    pow(2, -bits)
}

fn value(constant: &Expr) -> Complex {
    let enclosure = Evaluator::new(BITS).enclose(constant);
    enclosure.unwrap_or_else(|failure| panic!("{constant}: {failure:?}"))
}

fn enclose_at(expr: &Expr, variable: &Expr, point: &Expr) -> Result<Complex, Failure> {
    Evaluator::new(BITS)
        .with(variable, value(point))
        .enclose(expr)
}

fn agree(a: &Complex, b: &Complex, tolerance: f64) -> bool {
    (a - b).magnitude() <= tolerance * (1.0 + a.magnitude().to_f64())
}

#[test]
fn every_function_has_an_enclosure_and_prints_back() {
    let x = Expr::symbol("x");
    for function in functions() {
        let has_value = |section: &Section| ordinary_points().any(|p| section.at(&p).is_some());
        assert!(
            sections(function).iter().any(has_value),
            "{function:?} has no enclosure"
        );

        for section in sections(function) {
            let applied = section.of(&x);
            // A cube root prints as `cbrt`, which only the evaluator reads.
            if function != Func::Surd {
                assert_eq!(read(&applied.to_string()), Ok(applied.clone()));
            }
            let latex = print::latex(&applied, print::Style::default());
            assert_eq!(
                latex.matches('{').count(),
                latex.matches('}').count(),
                "{latex}"
            );
        }
        for name in function.names() {
            assert!(Func::named(name).any(|found| found == function), "{name}");
        }
    }
}

#[test]
fn enclosures_at_two_precisions_overlap() {
    let z = Expr::symbol_with("z", Facts::COMPLEX);
    let offsets = [
        Expr::zero(),
        Expr::i() * tiny(30),
        -Expr::i() * tiny(30),
        Expr::i(),
    ];
    for section in all_sections().filter(|section| section.function.is_higher()) {
        for point in ordinary_points()
            .step_by(2)
            .flat_map(|x| offsets.clone().map(|offset| &x + offset))
        {
            let at = |bits| {
                let point = Evaluator::new(bits).enclose(&point)?;
                Evaluator::new(bits)
                    .with(&z, point)
                    .enclose(&section.of(&z))
            };
            if let (Ok(coarse), Ok(fine)) = (at(60), at(160)) {
                let context = format!("{} at {point}", section.of(&z));
                assert!(coarse.overlaps(&fine), "{context}");
                assert!(fine.width() < 1e-20, "{context}");
            }
        }
    }
}

#[test]
fn derivatives_match_difference_quotients() {
    let (x, step) = (Expr::symbol("x"), tiny(40));
    for function in functions() {
        let mut compared = 0;
        for section in sections(function) {
            let Ok(slope) = derivative(&section.of(&x), &x) else {
                continue;
            };
            for point in ordinary_points() {
                let sides = [&point - &step, &point + &step].map(|side| section.at(&side));
                let ([Some(left), Some(right)], Ok(claimed)) =
                    (sides, enclose_at(&slope, &x, &point))
                else {
                    continue;
                };
                let quotient = (right - left) / value(&step) / 2;
                assert!(
                    agree(&quotient, &claimed, 1e-15),
                    "{} at {point}",
                    section.of(&x)
                );
                compared += 1;
            }
        }
        assert!(
            compared > 0 || function.row().partials.is_empty(),
            "{function:?} was not tested"
        );
    }
}

#[test]
fn definitions_parities_and_doubles_give_the_same_values() {
    let z = Expr::symbol_with("z", Facts::COMPLEX);
    for section in all_sections() {
        let (function, row) = (section.function, section.function.row());
        for point in ordinary_points() {
            let Some(wanted) = section.at(&point) else {
                continue;
            };
            let context = format!("{} at {point}", section.of(&z));

            if let Some(definition) = function.definition(&section.arguments(&z)) {
                let found = enclose_at(&definition, &z, &point).unwrap();
                assert!(agree(&wanted, &found, 1e-50), "definition of {context}");
            }
            if row.parity != Parity::None {
                let sign = if row.parity == Parity::Odd { -1 } else { 1 };
                let mirrored = section.at(&-&point).unwrap() * sign;
                assert!(agree(&wanted, &mirrored, 1e-50), "parity of {context}");
            }

            let arguments = section.arguments(&point);
            let doubles = arguments
                .iter()
                .map(|argument| argument.as_number().unwrap().to_f64());
            let quick = match row.double {
                Double::Unary(apply) => doubles.map(apply).next().unwrap(),
                Double::Fold(combine) => doubles.reduce(combine).unwrap(),
                Double::None => continue,
            };
            if wanted.im.contains_zero() {
                let quick = Interval::between(BITS, quick, quick).into();
                assert!(agree(&wanted, &quick, 1e-13), "double of {context}");
            } else {
                assert!(quick.is_nan(), "double of {context}");
            }
        }
    }
}

#[test]
fn special_values_are_approached() {
    for section in all_sections() {
        for &(point, text) in section.function.row().values {
            let exact = section.of(&point.into());
            let beside = [-1, 1].map(|side| section.at(&(side * tiny(100) + point)).unwrap());
            let is_right = if exact.is_undefined() {
                beside.iter().all(|near| near.magnitude() > 30)
            } else {
                text != POLE && beside.iter().any(|near| agree(near, &value(&exact), 1e-12))
            };
            assert!(is_right, "{:?} at {point} is not {text}", section.function);
        }
    }
}

#[test]
fn values_at_infinity_are_approached() {
    for section in all_sections() {
        for (text, side) in section.function.row().limits.into_iter().zip([1, -1]) {
            if text.is_empty() {
                continue;
            }
            let [near, far] =
                [101, 303].map(|tenths| section.at(&Expr::ratio(side * tenths, 10)).unwrap());
            let is_right = match text {
                "inf" => far.re.lo > near.re.hi && far.re.lo > 2,
                "-inf" => far.re.hi < near.re.lo && far.re.hi < -2,
                // The Airy function decays only as the fourth root.
                _ => (far - value(&formula(text, &[]))).magnitude() < 0.25,
            };
            assert!(is_right, "{:?} does not tend to {text}", section.function);
        }
    }
}

#[test]
fn values_are_real_exactly_on_the_real_domain() {
    let x = Expr::symbol("x");
    // The rows state the domain for whole parameters.
    let is_whole = |section: &Section| section.slots.iter().flatten().all(Expr::is_integer);
    for section in all_sections().filter(is_whole) {
        let conditions = section.function.conditions(&section.arguments(&x));
        for point in ordinary_points() {
            let is_real = match section.enclose(&point) {
                Ok(found) => found.im.contains_zero(),
                Err(Failure::NotReal) => false,
                Err(_) => continue,
            };

            let mut evaluator = Evaluator::new(BITS).with(&x, value(&point));
            let mut all_hold = |conditions: &[Expr]| {
                conditions
                    .iter()
                    .all(|condition| evaluator.holds(condition) == Some(true))
            };
            assert!(
                all_hold(&conditions.defined),
                "{} at {point}",
                section.of(&x)
            );
            assert_eq!(
                all_hold(&conditions.real),
                is_real,
                "{} at {point}",
                section.of(&x)
            );
        }
    }
}

#[test]
fn values_lie_in_the_range() {
    for section in all_sections() {
        for point in ordinary_points() {
            let applied = section.of(&Expr::symbol_with("x", point.facts()));
            let Some(found) = section.at(&point) else {
                continue;
            };
            let claims = [
                (applied.is_real(), found.im.contains_zero()),
                (applied.is_nonnegative(), !found.re.is_negative()),
                (applied.is_nonpositive(), !found.re.is_positive()),
                (applied.is_nonzero(), !found.contains_zero()),
                (applied.is_integer(), found.re.as_integer().is_some()),
            ];
            assert!(
                claims.iter().all(|&(claimed, holds)| holds || !claimed),
                "{applied} at {point}"
            );
        }
    }
}

/// Whether the cut holds the point `t` of the real axis, or `t*i` of the imaginary one.
fn is_on_cut(cut: Cut, t: f64, is_imaginary: bool) -> bool {
    match (cut, is_imaginary) {
        (Cut::Below(end), false) => t < end as f64,
        (Cut::Above(end), false) => t > end as f64,
        (Cut::NegativeUnlessWholeOrder, false) => t < 0.0,
        (Cut::BelowMinusInverseE, false) => t < -(-1f64).exp(),
        (Cut::RealOutsideZeroToOne, false) => !(0.0..1.0).contains(&t),
        (Cut::RealOutsideUnit, false) | (Cut::ImaginaryOutsideUnit, true) => t.abs() > 1.0,
        (Cut::RealInsideUnit, false) | (Cut::ImaginaryInsideUnit, true) => t.abs() < 1.0,
        _ => false,
    }
}

#[test]
fn values_jump_across_the_cuts_and_nowhere_else() {
    // Lambert's W has no enclosure off the real axis. Cuts in several variables are compared with
    // mpmath's, in `benches/special`.
    let is_testable = |function: &Func| {
        !matches!(
            function.row().cut,
            Cut::NotAnalytic | Cut::NegativeValuesOf(_)
        ) && *function != Func::LambertW
    };
    for function in functions().filter(is_testable) {
        let sections: Vec<_> = sections(function)
            .into_iter()
            .filter(Section::varies_last)
            .collect();
        for (axis, is_imaginary) in [(Expr::one(), false), (Expr::i(), true)] {
            for tenths in TENTHS {
                let point = Expr::ratio(tenths, 10) * &axis;
                let across = tiny(40) * Expr::i() * &axis;
                let jumps = |section: &Section| {
                    let (one, other) = (
                        section.at(&(&point + &across))?,
                        section.at(&(&point - &across))?,
                    );
                    Some(!agree(&one, &other, 1e-8))
                };
                let wanted = is_on_cut(function.row().cut, tenths as f64 / 10.0, is_imaginary);
                let found = sections.iter().filter_map(jumps).reduce(|a, b| a || b);
                assert_eq!(found, Some(wanted), "{function:?} at {point}");
            }
        }
    }
}

#[test]
fn every_corner_jump_and_pole_is_listed() {
    let (x, step) = (Expr::symbol("x"), tiny(60));
    let points = ["-2", "-1", "-exp(-1)", "0", "1", "2", "3", "pi/2", "pi"];
    for section in all_sections() {
        let (function, arguments) = (section.function, section.arguments(&x));
        for point in points.map(|text| formula(text, &[])) {
            let context = format!("{} at {point}", section.of(&x));
            let vanishes = |expr: &Expr| {
                enclose_at(expr, &x, &point)
                    .ok()
                    .is_none_or(|found| found.contains_zero())
            };
            let samples = [-2, -1, 1, 2].map(|steps| section.at(&(&point + steps * &step)));
            let [Some(far_left), Some(left), Some(right), Some(far_right)] = samples else {
                continue;
            };

            let slopes = [&left - &far_left, (&right - &left) / 2, &far_right - &right];
            let [before, through, after] = slopes.map(|rise| rise / value(&step));
            if !agree(&before, &through, 1e-9) || !agree(&through, &after, 1e-9) {
                assert!(
                    function.singularities(&arguments).iter().any(vanishes),
                    "{context}"
                );
            }

            if !left.im.contains_zero() || !right.im.contains_zero() {
                continue;
            }
            if !agree(&right, &far_right, 1e-4) {
                let is_listed = function.pole_divisor(&arguments).iter().any(vanishes);
                assert!(is_listed, "pole of {context}");
            } else if !agree(&left, &right, 1e-4) {
                let is_listed = function.breakpoints(&arguments).iter().any(vanishes);
                assert!(is_listed && function.may_jump(), "jump of {context}");
            }
        }
    }
}

#[test]
fn series_approximate_the_function() {
    let (t, step) = (Expr::symbol_with("t", Facts::POSITIVE), tiny(20));
    for function in functions().filter(|function| function.row().series != SeriesMethod::None) {
        // Without a derivative, only the constant term can be had.
        let degree = if function.row().partials.is_empty() {
            0
        } else {
            3
        };
        let tolerance = 2f64.powi(-20 * degree - 2);

        let mut compared = 0;
        for section in sections(function) {
            for centre in [-10, 0, 3, 13].map(|tenths| Expr::ratio(tenths, 10)) {
                let Some(wanted) = section.at(&(&centre + &step)) else {
                    continue;
                };
                let shifted = section.of(&(&centre + &t));
                let Ok(series) = taylor(&shifted, &t, &Expr::zero(), degree.into()) else {
                    continue;
                };
                let found = enclose_at(&series.polynomial(), &t, &step).unwrap();
                assert!(
                    agree(&wanted, &found, tolerance),
                    "{shifted}: {}",
                    series.polynomial()
                );
                compared += 1;
            }
        }
        assert!(compared >= 2, "{function:?} has no series");
    }
}

/// The first terms of a tail, which at 30 are right to about ten digits.
fn truncated(tail: Option<Tail>, u: &Expr) -> Expr {
    let coefficient = |k| tail.map_or(Number::ZERO, |tail| (tail.coefficient)(k));
    add((0..16).map(|k| Expr::from(coefficient(k)) * pow(u, -k)))
}

/// What the row claims for `x = 30*side`, with the bounded quantity `B` over its whole range.
fn asymptotic_value(section: &Section, side: i64) -> Option<Complex> {
    let (row, x, bounded) = (section.function.row(), Expr::symbol("x"), Expr::symbol("B"));
    let arguments = section.arguments(&x);
    let mut evaluator = Evaluator::new(BITS)
        .with(&x, Interval::int(BITS, 30 * side))
        .with(&bounded, Interval::between(BITS, -1, 1));

    let claimed = match row.asymptotics[usize::from(side < 0)] {
        Asymptotic::Unknown => return None,
        Asymptotic::Identity(text) => instantiate(text, &arguments),
        Asymptotic::Expansion(text) => {
            let tail = truncated(row.tail, &x);
            let slope = derivative(&tail, &x).unwrap();
            formula(
                text,
                &[("u", &arguments[0]), ("v", &x), ("T", &tail), ("D", &slope)],
            )
        }
        Asymptotic::Reflection(text) => {
            evaluator = evaluator.with(&Expr::symbol("f"), asymptotic_value(section, -side)?);
            formula(text, &[])
        }
    };
    Some(evaluator.enclose(&claimed).unwrap())
}

#[test]
fn asymptotic_forms_hold_far_out() {
    for section in all_sections().filter(Section::varies_last) {
        for side in [1, -1] {
            let Some(claimed) = asymptotic_value(&section, side) else {
                continue;
            };
            let wanted = section.at(&Expr::int(30 * side)).unwrap();
            let slack = wanted.magnitude() >> 24;
            assert!(
                claimed.widen(&slack).overlaps(&wanted),
                "{:?} at {side}*inf",
                section.function
            );
        }
    }
}
