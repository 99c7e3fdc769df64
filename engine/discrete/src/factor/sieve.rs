//! The self-initialising quadratic sieve, with one large prime.
//!
//! Values of `(a*x + b)^2 - k*n` that split over a base of small primes are collected until some of
//! them multiply to a square. Source: Contini, "Factoring integers with the self-initializing
//! quadratic sieve", 1997. Floating point only tunes the search: a divisor comes from an exact gcd.

use axiom_core::budget;
use rug::Integer;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::modular::square_root_small;
use crate::primes::{self, power_mod};

/// Primes below this are not sieved: they cost much and add little.
const FIRST_SIEVED: u32 = 30;
const SPARE_RELATIONS: usize = 32;

struct Prime {
    value: u32,
    /// A square root of `k*n`.
    root: u32,
    log: u8,
    /// `2^64/value`, rounded up.
    reciprocal: u64,
}

impl Prime {
    /// Without a division. Source: Lemire, Kaser and Kurz, Softw. Pract. Exp. 49, 2019.
    fn divides(&self, number: u32) -> bool {
        self.reciprocal.wrapping_mul(number.into()) < self.reciprocal
    }

    /// By Euclid's algorithm. It is 0 for a multiple of the prime.
    fn inverse(&self, residue: u32) -> u64 {
        let (mut a, mut b, mut s, mut t) = (self.value, residue, 0i32, 1i32);
        while b != 0 {
            (a, b, s, t) = (b, a % b, t, s - (a / b) as i32 * t);
        }
        s.rem_euclid(self.value as i32) as u64
    }
}

/// `root^2` is congruent to `large^2` times the product of the columns. Column 0 is -1, and column
/// `j + 1` is prime `j`.
struct Relation {
    root: Integer,
    columns: Vec<u32>,
    large: u64,
}

struct Sieve {
    target: Integer,
    base: Vec<Prime>,
    half_width: u32,
    relations: Vec<Relation>,
    /// Relations that wait for a second one with the same large prime.
    partial: FxHashMap<u64, Relation>,
}

/// A proper divisor of `n`, if the sieve finds one.
pub fn split(n: &Integer) -> Option<Integer> {
    let bits = n.significant_bits();
    let size = (2f64.powf(f64::from(bits) / 21.5 + 2.9) as usize).clamp(90, 9000);
    let target = Integer::from(n * multiplier(n));
    let mut base = Vec::new();
    for prime in primes::up_to(40 * size as u64) {
        if n.is_divisible_u(prime as u32) {
            return Some(prime.into());
        }
        if base.len() == size {
            break;
        }
        let root = square_root_small(target.mod_u(prime as u32).into(), prime);
        base.extend(root.map(|root| Prime {
            value: prime as u32,
            root: root as u32,
            log: (prime as f64).log2().round() as u8,
            reciprocal: u64::MAX / prime + 1,
        }));
    }

    let half_width = if bits < 110 {
        1 << 13
    } else if bits < 150 {
        1 << 14
    } else if bits < 190 {
        1 << 15
    } else {
        1 << 16
    };
    let mut sieve = Sieve {
        target,
        base,
        half_width,
        relations: Vec::new(),
        partial: FxHashMap::default(),
    };

    let (mut seed, mut used) = (1, FxHashSet::default());
    while sieve.relations.len() < sieve.base.len() + SPARE_RELATIONS {
        let chosen = (0..1000)
            .map(|_| sieve.choose_leading(&mut seed))
            .find(|chosen| used.insert(chosen.clone()))?;
        sieve.run_family(&chosen);
    }
    sieve
        .dependencies()
        .find_map(|members| sieve.divisor(n, &members))
}

/// Knuth and Schroeppel's choice of `k`, which makes many small primes divide the values.
fn multiplier(n: &Integer) -> u32 {
    let small = primes::up_to(300);
    let score = |k: &u32| {
        let gain = |prime: &u64| match (
            u64::from(n.mod_u(*prime as u32)) * u64::from(*k) % prime,
            *prime as f64,
        ) {
            (0, size) => size.ln() / size,
            (residue, size) if power_mod(residue, prime / 2, *prime) == 1 => {
                2.0 * size.ln() / (size - 1.0)
            }
            _ => 0.0,
        };
        let twos = [2.0, 0.5, 1.0, 0.5][(n.mod_u(8) * k % 8 / 2) as usize] * 2f64.ln();
        ((twos + small[1..].iter().map(gain).sum::<f64>() - f64::from(*k).ln() / 2.0) * 1e6) as i64
    };
    [1, 3, 5, 7, 11, 13, 15, 17, 19, 21, 23, 29]
        .into_iter()
        .max_by_key(score)
        .unwrap_or(1)
}

/// Adds the prime's logarithm at every multiple of it past each of the two starts.
fn add_logs(logs: &mut [u8], prime: &Prime, [a, b]: [u32; 2]) {
    let (mut low, mut high) = (a.min(b) as usize, a.max(b) as usize);
    let (step, log) = (prime.value as usize, prime.log);
    while high < logs.len() {
        logs[low] = logs[low].wrapping_add(log);
        logs[high] = logs[high].wrapping_add(log);
        (low, high) = (low + step, high + step);
    }
    if let Some(last) = logs.get_mut(low) {
        *last = last.wrapping_add(log);
    }
}

impl Sieve {
    /// Primes of the base whose product is near `sqrt(2*k*n)/half_width`.
    fn choose_leading(&self, seed: &mut u64) -> Vec<usize> {
        let log_of = |index: usize| f64::from(self.base[index].value).log2();
        let mut wanted =
            (self.target.to_f64().log2() + 1.0) / 2.0 - f64::from(self.half_width).log2();
        let count = (wanted / log_of(self.base.len() / 2).min(11.0))
            .ceil()
            .max(2.0);
        let nearest = |log: f64| {
            self.base
                .partition_point(|prime| f64::from(prime.value).log2() < log)
                .clamp(12, self.base.len() - 1)
        };
        let centre = nearest(wanted / count);

        let mut chosen = Vec::new();
        while chosen.len() < count as usize {
            *seed = seed
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            let random = (*seed >> 33) as usize;
            let index = if chosen.len() + 1 < count as usize {
                centre * 2 / 3 + random % (centre * 2 / 3 + 8)
            } else {
                nearest(wanted) - random % 4
            };
            let index = index.clamp(8, self.base.len() - 1);
            let Some(index) = (index..self.base.len())
                .find(|index| !chosen.contains(index) && self.base[*index].root != 0)
            else {
                continue;
            };
            wanted -= log_of(index);
            chosen.push(index);
        }
        chosen.sort_unstable();
        chosen
    }

    /// Sieves every polynomial with this leading coefficient. A Gray code changes one sign of `b`
    /// at a time.
    fn run_family(&mut self, chosen: &[usize]) {
        let leading: Integer = chosen
            .iter()
            .map(|index| Integer::from(self.base[*index].value))
            .product();
        let part = |index: &usize| {
            let prime = &self.base[*index];
            let others = Integer::from(&leading / prime.value);
            let scale = u64::from(prime.root) * prime.inverse(others.mod_u(prime.value));
            others * (scale % u64::from(prime.value))
        };
        let parts: Vec<Integer> = chosen.iter().map(part).collect();
        let mut middle: Integer = parts.iter().sum();

        let mut shifts = vec![Vec::with_capacity(self.base.len()); parts.len()];
        let mut starts = Vec::with_capacity(self.base.len());
        for prime in &self.base {
            let (p, root) = (u64::from(prime.value), u64::from(prime.root));
            let scale = prime.inverse(leading.mod_u(prime.value));
            parts.iter().zip(&mut shifts).for_each(|(part, row)| {
                row.push((2 * u64::from(part.mod_u(prime.value)) * scale % p) as u32)
            });
            let offset = p - u64::from(middle.mod_u(prime.value));
            starts.push(
                [root, p - root].map(|root| {
                    (((root + offset) * scale + u64::from(self.half_width)) % p) as u32
                }),
            );
        }

        let mut logs = vec![0u8; 2 * self.half_width as usize];
        for code in 1..=1usize << (parts.len() - 1) {
            self.run_polynomial(&leading, &middle, chosen, &starts, &mut logs);
            if self.relations.len() >= self.base.len() + SPARE_RELATIONS {
                return;
            }
            let flipped = code.trailing_zeros() as usize;
            let turns_negative = code >> (flipped + 1) & 1 == 0;
            middle += Integer::from(&parts[flipped] * if turns_negative { -2 } else { 2 });
            for ((prime, pair), shift) in self.base.iter().zip(&mut starts).zip(&shifts[flipped]) {
                let step = if turns_negative {
                    *shift
                } else {
                    prime.value - shift
                };
                *pair =
                    pair.map(|start| (start + step).min((start + step).wrapping_sub(prime.value)));
            }
        }
    }

    fn run_polynomial(
        &mut self,
        leading: &Integer,
        middle: &Integer,
        chosen: &[usize],
        starts: &[[u32; 2]],
        logs: &mut [u8],
    ) {
        budget::charge(logs.len() as u64 / 64);
        let largest = u64::from(self.base[self.base.len() - 1].value);
        let large_bound = largest * largest.min(80);
        let value_bits = self.target.significant_bits() / 2 + self.half_width.ilog2();
        // The larger the number, the more a look at a doubtful position is worth beside sieving.
        let slack = (self.target.significant_bits().saturating_sub(82) / 7).min(13);
        let threshold = value_bits
            .saturating_sub(large_bound.ilog2() + slack)
            .clamp(20, 127) as u8;

        // With this start, a byte reaches the threshold when its top bit is set.
        logs.fill(128 - threshold);
        let first = self
            .base
            .partition_point(|prime| prime.value < FIRST_SIEVED);
        // The primes of the leading coefficient have no roots to sieve from.
        let mut from = first;
        for &end in chosen
            .iter()
            .chain([&self.base.len()])
            .filter(|end| **end >= first)
        {
            for (prime, pair) in self.base[from..end].iter().zip(&starts[from..end]) {
                add_logs(logs, prime, *pair);
            }
            from = end + 1;
        }

        let blocks = logs.as_chunks::<64>().0.iter().enumerate();
        let marked = blocks.filter(|(_, block)| block.iter().fold(0, |all, log| all | log) >= 128);
        for position in marked
            .flat_map(|(index, _)| 64 * index..64 * index + 64)
            .filter(|position| logs[*position] >= 128)
        {
            let root =
                Integer::from(leading * (position as i64 - i64::from(self.half_width))) + middle;
            let mut value = (root.clone().square() - &self.target) / leading;
            let mut columns: Vec<u32> = chosen
                .iter()
                .map(|index| *index as u32 + 1)
                .chain((value < 0).then_some(0))
                .collect();
            value.abs_mut();
            if value == 0 {
                continue;
            }
            let hits = self
                .base
                .iter()
                .zip(starts)
                .enumerate()
                .filter(|(_, (prime, pair))| {
                    let ahead = position as u32 + prime.value;
                    prime.divides(ahead - pair[0]) | prime.divides(ahead - pair[1])
                });
            for index in hits
                .map(|hit| hit.0)
                .chain(chosen.iter().copied())
                .chain([0])
            {
                let prime = self.base[index].value;
                while value.is_divisible_u(prime) {
                    value.div_exact_u_mut(prime);
                    columns.push(index as u32 + 1);
                }
            }
            match value
                .to_u64()
                .filter(|rest| (1..large_bound).contains(rest))
            {
                Some(1) => self.relations.push(Relation {
                    root,
                    columns,
                    large: 1,
                }),
                Some(large) if let Some(other) = self.partial.get(&large) => {
                    columns.extend(&other.columns);
                    self.relations.push(Relation {
                        root: root * &other.root,
                        columns,
                        large,
                    });
                }
                Some(large) => drop(self.partial.insert(
                    large,
                    Relation {
                        root,
                        columns,
                        large,
                    },
                )),
                None => {}
            }
        }
    }

    /// Sets of relations in which every column appears an even number of times, by elimination over
    /// GF(2).
    fn dependencies(&self) -> impl Iterator<Item = Vec<usize>> {
        let (history, count) = (self.relations.len().div_ceil(64), self.relations.len());
        let mut pivots: Vec<Option<Vec<u64>>> = vec![None; self.base.len() + 1];
        self.relations
            .iter()
            .enumerate()
            .filter_map(move |(index, relation)| {
                let mut row = vec![0u64; history + pivots.len().div_ceil(64)];
                row[index / 64] = 1 << (index % 64);
                relation
                    .columns
                    .iter()
                    .for_each(|column| row[history + *column as usize / 64] ^= 1 << (column % 64));
                budget::charge(pivots.len() as u64 / 8);
                // The large primes are rare, so starting with them keeps the rows sparse for
                // longer.
                for column in (0..pivots.len()).rev() {
                    match &pivots[column] {
                        _ if row[history + column / 64] >> (column % 64) & 1 == 0 => {}
                        Some(pivot) => row
                            .iter_mut()
                            .zip(pivot)
                            .for_each(|(word, other)| *word ^= other),
                        None => {
                            row.truncate(history + column / 64 + 1);
                            pivots[column] = Some(row);
                            return None;
                        }
                    }
                }
                Some(
                    (0..count)
                        .filter(|member| row[member / 64] >> (member % 64) & 1 == 1)
                        .collect(),
                )
            })
    }

    fn divisor(&self, n: &Integer, members: &[usize]) -> Option<Integer> {
        let (mut left, mut right) = (Integer::from(1), Integer::from(1));
        let mut is_odd = vec![false; self.base.len() + 1];
        for relation in members.iter().map(|member| &self.relations[*member]) {
            left = left * &relation.root % n;
            right *= relation.large;
            for column in relation
                .columns
                .iter()
                .map(|column| *column as usize)
                .filter(|column| *column > 0)
            {
                is_odd[column] ^= true;
                right *= if is_odd[column] {
                    self.base[column - 1].value
                } else {
                    1
                };
            }
            right %= n;
        }
        Some((left - right).gcd(n)).filter(|divisor| *divisor != 1 && divisor != n)
    }
}
