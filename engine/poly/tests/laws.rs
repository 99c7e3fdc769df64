//! Laws of polynomial arithmetic on seeded random input.

use axiom_core::Number;
use axiom_poly::{MPoly, Monomial, RatFun, ZPoly, Zp, factor_modulo};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rug::Integer;

fn sparse(rng: &mut SmallRng, variables: usize) -> MPoly {
    let size: i64 = [3, 20, 1 << 50][rng.random_range(0..3)];
    loop {
        let poly = MPoly::from_terms((0..rng.random_range(2..6)).map(|_| {
            let monomial =
                Monomial::new((0..variables).map(|_| rng.random_range(0..5u32).saturating_sub(1)));
            (monomial, rng.random_range(-size..=size).into())
        }));
        if !poly.is_constant() {
            return poly;
        }
    }
}

fn dense(rng: &mut SmallRng, degree: usize) -> ZPoly {
    ZPoly::new(
        (0..=degree)
            .map(|k| {
                rng.random_range(if k == degree { 1..9 } else { -99..99 })
                    .into()
            })
            .collect(),
    )
}

#[test]
fn factors_multiply_back_and_are_no_fewer_than_were_planted() {
    let mut rng = SmallRng::seed_from_u64(1);
    for round in 0..160 {
        let planted: Vec<_> = (0..rng.random_range(1..4))
            .map(|_| sparse(&mut rng, 1 + round % 4))
            .collect();
        let product = planted
            .iter()
            .fold(planted[0].pow(round as u32 % 2), |product, factor| {
                product * factor
            });
        let (unit, factors) = product.factor();
        assert_eq!(
            factors
                .iter()
                .fold(MPoly::constant(unit), |all, (factor, times)| all
                    * factor.pow(*times)),
            product
        );
        for (factor, _) in &factors {
            assert!(
                planted.iter().any(|own| own.divide(factor).is_some()),
                "{factor:?} is reducible"
            );
        }
    }
}

#[test]
fn a_gcd_holds_the_planted_factor_and_leaves_coprime_parts() {
    let mut rng = SmallRng::seed_from_u64(2);
    for round in 0..200 {
        let [a, b, common] = [(); 3].map(|_| sparse(&mut rng, 1 + round % 6));
        let (a, b) = (a * &common, b * &common);
        let gcd = a.gcd(&b);
        assert!(gcd.divide(&common).is_some());
        assert!(a.quo(&gcd).gcd(&b.quo(&gcd)).is_one());
    }
}

#[test]
fn rational_functions_obey_the_product_rule() {
    let mut rng = SmallRng::seed_from_u64(3);
    for _ in 0..30 {
        let [f, g] = [(); 2].map(|_| RatFun::new(sparse(&mut rng, 3), sparse(&mut rng, 3)));
        assert_eq!(
            (&f * &g).derivative(1),
            f.derivative(1) * &g + &f * g.derivative(1)
        );
    }
}

#[test]
fn three_resultant_methods_and_two_products_agree() {
    let mut rng = SmallRng::seed_from_u64(4);
    for round in 0..60 {
        let (a, b) = (
            dense(&mut rng, round % 20).inflate(1 + round % 2),
            dense(&mut rng, round / 3),
        );
        let modular = Number::from(a.resultant(&b));
        assert_eq!(a.to_rational().resultant(&b.to_rational()), modular);
        let sequence =
            MPoly::from_univariate(&a, 0).subresultants(&MPoly::from_univariate(&b, 0), 0);
        assert_eq!(sequence.0.as_number(), Some(modular));
        assert_eq!((&a * &b).to_rational(), a.to_rational() * b.to_rational());
    }
}

#[test]
fn planted_roots_are_isolated_and_refined() {
    let mut rng = SmallRng::seed_from_u64(5);
    for _ in 0..60 {
        let mut roots: Vec<_> = (0..6)
            .map(|_| Number::ratio(rng.random_range(-40..40), rng.random_range(1..9)))
            .collect();
        roots.sort();
        roots.dedup();
        let linear = |root: &Number| ZPoly::new(vec![-root.numerator(), root.denominator()]);
        let poly = roots
            .iter()
            .fold(ZPoly::from_words(&[1, 1, 1]), |product, root| {
                &product * &linear(root)
            });
        let intervals = poly.real_roots();
        assert_eq!(intervals.len(), roots.len());
        for (mut interval, root) in intervals.into_iter().zip(roots) {
            poly.refine_root(&mut interval, 100);
            assert!(interval.low <= root && root <= interval.high);
            assert!(interval.high - interval.low < Number::from(2).pow(-90));
        }
    }
}

#[test]
fn factors_modulo_a_prime_multiply_back() {
    let mut rng = SmallRng::seed_from_u64(6);
    for field in [2, 3, 11, 1_000_003]
        .map(Zp::new)
        .into_iter()
        .chain(Zp::large().take(1))
    {
        let base = ZPoly::new(
            (0..9)
                .map(|k| Integer::from(if k == 8 { 1 } else { rng.random_range(0..99) }))
                .collect(),
        );
        let poly = (&base.inflate(3) * &(&base * &base)).reduce(field);
        let factors = factor_modulo(field, &poly);
        let repeated = factors
            .iter()
            .flat_map(|(factor, times)| std::iter::repeat_n(factor, *times as usize));
        assert_eq!(
            repeated.fold(vec![1], |product, factor| field.product(&product, factor)),
            poly
        );
    }
}
