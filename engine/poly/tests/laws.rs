//! Laws of polynomial arithmetic on seeded random input.

use axiom_core::Number;
use axiom_poly::{Groebner, MPoly, Monomial, RatFun, TermOrder, ZPoly, Zp, factor_modulo};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A few terms, of degree at most `degree` in each variable, that are not just a constant.
fn sparse(variables: usize, degree: u32) -> impl Strategy<Value = MPoly> {
    let exponent = (0..=degree + 1).prop_map(|exponent| exponent.saturating_sub(1));
    let monomial = vec(exponent, variables).prop_map(Monomial::new);
    let with_size = move |size: i64| {
        let term = (monomial.clone(), (-size..=size).prop_map(Number::from));
        vec(term, 2..6).prop_map(MPoly::from_terms)
    };
    prop_oneof![with_size(3), with_size(20), with_size(1 << 50)]
        .prop_filter("a variable appears", |poly| !poly.is_constant())
}

/// `count` polynomials in the same variables, of which there are at most `variables`.
fn several(count: std::ops::Range<usize>, variables: usize) -> impl Strategy<Value = Vec<MPoly>> {
    (1..=variables).prop_flat_map(move |variables| vec(sparse(variables, 3), count.clone()))
}

fn dense(most_degree: usize) -> impl Strategy<Value = ZPoly> {
    (vec(-99..99i64, 0..=most_degree), 1..9i64)
        .prop_map(|(lower, leading)| ZPoly::from_words(&[lower, vec![leading]].concat()))
}

proptest! {
    #![proptest_config(seeded(160))]

    #[test]
    fn factors_multiply_back_and_divide_the_planted_ones(
        planted in several(1..4, 4),
        repeats in 0..2u32,
    ) {
        let product = planted.iter().fold(planted[0].pow(repeats), |all, factor| all * factor);
        let (unit, factors) = product.factor();

        let mut rebuilt = MPoly::constant(unit);
        for (factor, times) in &factors {
            let is_planted = planted.iter().any(|own| own.divide(factor).is_some());
            prop_assert!(is_planted, "{:?} is reducible", factor);
            rebuilt = rebuilt * factor.pow(*times);
        }
        prop_assert_eq!(rebuilt, product);
    }

    #[test]
    fn a_gcd_holds_the_planted_factor_and_leaves_coprime_parts(parts in several(3..4, 6)) {
        let (a, b) = (&parts[0] * &parts[2], &parts[1] * &parts[2]);
        let gcd = a.gcd(&b);
        prop_assert!(gcd.divide(&parts[2]).is_some());
        prop_assert!(a.quo(&gcd).gcd(&b.quo(&gcd)).is_one());
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn rational_functions_obey_the_product_rule(parts in vec(sparse(3, 3), 4)) {
        let [f, g] = [0, 2].map(|at| RatFun::new(parts[at].clone(), parts[at + 1].clone()));
        prop_assert_eq!((&f * &g).derivative(1), f.derivative(1) * &g + &f * g.derivative(1));
    }

    #[test]
    fn three_resultant_methods_and_two_products_agree(
        a in dense(19),
        b in dense(19),
        step in 1..3usize,
    ) {
        let a = a.inflate(step);
        let modular = Number::from(a.resultant(&b));
        prop_assert_eq!(&a.to_rational().resultant(&b.to_rational()), &modular);

        let [left, right] = [&a, &b].map(|poly| MPoly::from_univariate(poly, 0));
        prop_assert_eq!(left.subresultants(&right, 0).0.as_number(), Some(modular));
        prop_assert_eq!((&a * &b).to_rational(), a.to_rational() * b.to_rational());
    }

    #[test]
    fn factors_with_coefficients_on_both_sides_of_a_word_are_all_found(
        parts in vec((vec(-999..999i64, 1..14), 0..40u32, 0..4i64), 2..6),
    ) {
        // Each part is irreducible by Eisenstein's criterion at 2.
        let mut planted: Vec<ZPoly> = parts.iter().map(|(lower, shift, leading)| {
            let mut all: Vec<i64> = lower.iter().map(|c| c << (shift + 2)).collect();
            all[0] += 2;
            all.push(2 * leading + 1);
            ZPoly::from_words(&all).primitive()
        }).collect();
        planted.sort();
        planted.dedup();

        let product = planted.iter().fold(ZPoly::from_words(&[1]), |all, part| &all * part);
        let mut found: Vec<_> = product.factor().1.into_iter().map(|pair| pair.0).collect();
        found.sort();
        prop_assert_eq!(found, planted);
    }

    #[test]
    fn dense_products_have_the_right_value_and_divide_back(parts in vec(sparse(4, 3), 2)) {
        let filler = (0..4).fold(MPoly::one(), |sum, at| sum + MPoly::variable(at)).pow(4);
        let [a, b] = [0, 1].map(|at| &parts[at] * &filler);
        let product = &a * &b;
        let value = |poly: &MPoly| poly.evaluate(|at| Number::from(1009 + 100 * at as i64));
        prop_assert_eq!(value(&product), value(&a) * value(&b));
        prop_assert_eq!(product.divide(&b), Some(a));
        prop_assert_eq!((product + MPoly::variable(1).pow(5)).divide(&b), None);
    }

    #[test]
    fn delayed_reductions_agree_with_whole_numbers(
        a in vec(any::<i64>(), 1..90),
        b in vec(any::<i64>(), 1..20),
        prime in prop::sample::select(vec![2, 3, 65_521, 65_537, (1 << 62) - 57]),
    ) {
        let field = Zp::new(prime);
        let residue = |whole: rug::Integer| whole.modulo(&prime.into()).to_u64_wrapping();
        let image: Vec<u64> = a.iter().map(|&word| residue(word.into())).collect();
        let squares: rug::Integer = a.iter().map(|&word| rug::Integer::from(word).square()).sum();
        prop_assert_eq!(field.reduce(&squares), residue(squares.clone()));
        prop_assert_eq!(field.dot(&image, &image), residue(squares));

        let [a, b] = [a, b].map(|words| ZPoly::from_words(&[words, vec![1]].concat()));
        let (left, right) = (a.reduce(field), b.reduce(field));
        prop_assert_eq!(field.product(&left, &right), (&a * &b).reduce(field));
        prop_assert_eq!(field.resultant(&left, &right), residue(a.resultant(&b)));
    }

    #[test]
    fn planted_roots_are_isolated_and_refined(
        roots in btree_set((-40..40i64, 1..9i64).prop_map(|(a, b)| Number::ratio(a, b)), 1..7),
    ) {
        let mut poly = ZPoly::from_words(&[1, 1, 1]);
        for root in &roots {
            poly = &poly * &ZPoly::new(vec![-root.numerator(), root.denominator()]);
        }

        let intervals = poly.real_roots();
        prop_assert_eq!(intervals.len(), roots.len());
        for (mut interval, root) in intervals.into_iter().zip(roots) {
            poly.refine_root(&mut interval, 100);
            prop_assert!(interval.low <= root && root <= interval.high);
            prop_assert!(interval.high - interval.low < Number::from(2).pow(-90));
        }
    }

    #[test]
    fn factors_modulo_a_prime_multiply_back(
        lower in vec(0..99i64, 1..9),
        prime in prop::sample::select(vec![2, 3, 11, 1_000_003, (1 << 61) - 1]),
    ) {
        let field = Zp::new(prime);
        let base = ZPoly::from_words(&[lower, vec![1]].concat());
        let poly = (&base.inflate(3) * &(&base * &base)).reduce(field);

        let mut rebuilt = vec![1];
        for (factor, times) in factor_modulo(field, &poly) {
            for _ in 0..times {
                rebuilt = field.product(&rebuilt, &factor);
            }
        }
        prop_assert_eq!(rebuilt, poly);
    }

    #[test]
    fn the_bases_in_two_orders_generate_the_ideal(generators in vec(sparse(2, 2), 2)) {
        let orders = [TermOrder::Lexicographic, TermOrder::GradedReverse];
        let [first, second] = orders.map(|order| Groebner::new(&generators, order));
        for (basis, other) in [(&first, &second), (&second, &first)] {
            for member in generators.iter().chain(other.polynomials()) {
                prop_assert!(basis.reduce(member).0.is_zero());
            }
        }
    }
}
