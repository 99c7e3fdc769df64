//! Lenstra's elliptic curve method, on Montgomery curves with Suyama's parametrisation and the
//! standard second stage.
//!
//! Source: Montgomery, "Speeding the Pollard and elliptic curve methods of factorization", 1987.

use axiom_core::budget;
use rug::Integer;

use crate::primes;

/// The second stage takes giant steps of this size, and reaches this many times the first bound.
const STRIDE: u64 = 210;
const SECOND_BOUND_RATIO: u64 = 40;

/// `x` and `z` of a projective point.
type Point = (Integer, Integer);

struct Curve<'a> {
    modulus: &'a Integer,
    /// `(A + 2)/4`.
    shape: Integer,
}

impl Curve<'_> {
    fn charge(&self) {
        budget::charge(6 + 2 * u64::from(self.modulus.significant_bits() / 256).pow(2));
    }

    fn double(&self, (x, z): &Point) -> Point {
        self.charge();
        let n = self.modulus;
        let (sum, difference) = (
            Integer::from(x + z).square() % n,
            Integer::from(x - z).square() % n,
        );
        let gap = Integer::from(&sum - &difference);
        (
            sum * &difference % n,
            (difference + &gap * &self.shape) % n * gap % n,
        )
    }

    /// `p + q`, given `p - q`.
    fn add(&self, p: &Point, q: &Point, gap: &Point) -> Point {
        self.charge();
        let n = self.modulus;
        let u = Integer::from(&p.0 - &p.1) * Integer::from(&q.0 + &q.1) % n;
        let v = Integer::from(&p.0 + &p.1) * Integer::from(&q.0 - &q.1) % n;
        (
            Integer::from(&u + &v).square() * &gap.1 % n,
            (u - v).square() * &gap.0 % n,
        )
    }

    fn multiply(&self, point: &Point, factor: u64) -> Point {
        let rung = |(low, high): (Point, Point), bit: u32| match factor >> bit & 1 {
            0 => (self.double(&low), self.add(&high, &low, point)),
            _ => (self.add(&high, &low, point), self.double(&high)),
        };
        (0..factor.ilog2())
            .rev()
            .fold((point.clone(), self.double(point)), rung)
            .0
    }
}

/// A proper divisor of `n`, if one of `curves` curves with first-stage bound `bound` finds it.
pub fn split(n: &Integer, bound: u64, curves: u64) -> Option<Integer> {
    let primes = primes::up_to(bound * SECOND_BOUND_RATIO);
    (0..curves)
        .map(|index| try_curve(n, bound + index, bound, &primes).gcd(n))
        .find(|divisor| *divisor != 1 && divisor != n)
}

/// A number that shares a factor with `n` if the curve's order is smooth modulo that factor.
fn try_curve(n: &Integer, seed: u64, bound: u64, primes: &[u64]) -> Integer {
    let cube = |value: &Integer| value.clone().square() * value % n;
    let (u, v) = (Integer::from(seed * seed - 5), Integer::from(4 * seed));
    let divisor: Integer = cube(&u) * &v * 16;
    let Ok(inverse) = divisor.clone().invert(n) else {
        return divisor;
    };
    let curve = Curve {
        modulus: n,
        shape: cube(&Integer::from(&v - &u)) * (u.clone() * 3 + &v) * inverse % n,
    };

    let (first, second) = primes.split_at(primes.partition_point(|prime| *prime <= bound));
    let point = first.iter().fold((cube(&u), cube(&v)), |point, prime| {
        curve.multiply(&point, prime.pow(bound.ilog(*prime)))
    });
    if point.1.clone().gcd(n) != 1 {
        return point.1;
    }

    let odd_multiples: Vec<Point> = (1..=STRIDE / 2)
        .step_by(2)
        .map(|factor| curve.multiply(&point, factor))
        .collect();
    let stride = curve.multiply(&point, STRIDE);
    let mut centre = (bound / STRIDE).max(1) * STRIDE;
    let (mut giant, mut next) = (
        curve.multiply(&point, centre),
        curve.multiply(&point, centre + STRIDE),
    );
    second.iter().fold(Integer::from(1), |product, prime| {
        while *prime > centre + STRIDE / 2 {
            let after = curve.add(&next, &stride, &giant);
            giant = std::mem::replace(&mut next, after);
            centre += STRIDE;
        }
        budget::charge(3);
        let (x, z) = &odd_multiples[prime.abs_diff(centre) as usize / 2];
        product * (Integer::from(&giant.0 * z) - x * &giant.1) % n
    })
}
