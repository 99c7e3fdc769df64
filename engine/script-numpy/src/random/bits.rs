//! The two sources of random bits, and the uniform numbers that NumPy makes of them.

use axiom_script::{Exception, Result};
use axiom_script_std::Twister;

use crate::array::reserve;

/// O'Neill's PCG XSL RR 128/64 (2014).
#[derive(Clone, PartialEq)]
struct Pcg {
    state: u128,
    increment: u128,
    /// The upper half of a word whose lower half has been used.
    spare: Option<u32>,
}

impl Pcg {
    /// NumPy's `SeedSequence` hashes the seed into a pool of four words, and the pool into the
    /// state.
    fn new(seed: u128) -> Self {
        fn hasher(mut key: u32, multiplier: u32) -> impl FnMut(u32) -> u32 {
            move |word| {
                let keyed = word ^ key;
                key = key.wrapping_mul(multiplier);
                let product = keyed.wrapping_mul(key);
                product ^ product >> 16
            }
        }
        let mut hash = hasher(0x43b0_d7e5, 0x931e_8875);
        let mut pool = [0, 32, 64, 96].map(|shift| hash((seed >> shift) as u32));
        for (from, to) in (0..16)
            .map(|k| (k / 4, k % 4))
            .filter(|(from, to)| from != to)
        {
            let mixed = pool[to]
                .wrapping_mul(0xca01_f9dd)
                .wrapping_sub(hash(pool[from]).wrapping_mul(0x4973_f715));
            pool[to] = mixed ^ mixed >> 16;
        }

        let mut hash = hasher(0x8b51_f9dd, 0x58f3_8ded);
        let mut draw = || {
            pool.iter()
                .zip([64, 96, 0, 32])
                .map(|(&word, shift)| u128::from(hash(word)) << shift)
                .sum()
        };
        let (start, stream): (u128, u128) = (draw(), draw());
        let increment = stream << 1 | 1;
        let mut generator = Self {
            state: increment.wrapping_add(start),
            increment,
            spare: None,
        };
        generator.next();
        generator
    }

    fn next(&mut self) -> u64 {
        const MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;
        self.state = self
            .state
            .wrapping_mul(MULTIPLIER)
            .wrapping_add(self.increment);
        ((self.state >> 64) as u64 ^ self.state as u64).rotate_right((self.state >> 122) as u32)
    }
}

#[derive(Clone, PartialEq)]
enum Bits {
    Legacy(Box<Twister>),
    Modern(Pcg),
}

#[derive(Clone, PartialEq)]
pub struct Stream {
    bits: Bits,
    /// Whether the script chose the seed, and so can tell our numbers from NumPy's.
    pub is_seeded: bool,
    /// The polar method makes two normal deviates at a time.
    pub spare_normal: Option<f64>,
}

impl Stream {
    /// A legacy stream needs a seed of 32 bits.
    pub fn new(seed: u128, is_legacy: bool, is_seeded: bool) -> Option<Self> {
        let bits = if is_legacy {
            Bits::Legacy(Box::new(Twister::from_word(seed.try_into().ok()?)))
        } else {
            Bits::Modern(Pcg::new(seed))
        };
        Some(Self {
            bits,
            is_seeded,
            spare_normal: None,
        })
    }

    /// The next 64 bits.
    pub fn long_word(&mut self) -> u64 {
        match &mut self.bits {
            Bits::Legacy(twister) => u64::from(twister.word()) << 32 | u64::from(twister.word()),
            Bits::Modern(pcg) => pcg.next(),
        }
    }

    fn word(&mut self) -> u32 {
        match &mut self.bits {
            Bits::Legacy(twister) => twister.word(),
            Bits::Modern(pcg) => pcg.spare.take().unwrap_or_else(|| {
                let both = pcg.next();
                pcg.spare = Some((both >> 32) as u32);
                both as u32
            }),
        }
    }

    pub fn uniform(&mut self) -> f64 {
        match &mut self.bits {
            Bits::Legacy(twister) => twister.uniform(),
            Bits::Modern(pcg) => (pcg.next() >> 11) as f64 / (1_u64 << 53) as f64,
        }
    }

    /// An integer up to `most`, by masking words until one is small enough.
    fn masked(&mut self, most: u32) -> u32 {
        if most == 0 {
            return 0;
        }
        loop {
            let drawn = self.word() & u32::MAX >> most.leading_zeros();
            if drawn <= most {
                return drawn;
            }
        }
    }

    /// An integer up to `most`. The modern way is that of Lemire (2019).
    pub fn bounded(&mut self, most: u32) -> u32 {
        if matches!(self.bits, Bits::Legacy(_)) || most == 0 {
            return self.masked(most);
        }
        let count = u64::from(most) + 1;
        loop {
            let product = u64::from(self.word()) * count;
            if product % (1 << 32) >= (1 << 32) % count {
                return (product >> 32) as u32;
            }
        }
    }

    pub fn permutation(&mut self, length: usize) -> Vec<usize> {
        let mut order: Vec<_> = (0..reserve(&[length], size_of::<usize>())).collect();
        (1..length)
            .rev()
            .for_each(|k| order.swap(k, self.masked(k as u32) as usize));
        order
    }

    /// Distinct indices below `length`. The modern way is Floyd's, and then a shuffle.
    pub fn sample(&mut self, length: usize, count: usize) -> Result<Vec<usize>> {
        if self.is_legacy() {
            return Ok(self.permutation(length)[..count].to_vec());
        }
        self.require_followed(length <= 10_000 || count <= length / 50, "choice")?;
        let mut seen = std::collections::HashSet::new();
        let mut chosen = Vec::new();
        for last in length - count..length {
            let drawn = self.bounded(last as u32) as usize;
            chosen.push(if seen.contains(&drawn) { last } else { drawn });
            seen.extend(chosen.last().copied());
        }
        (1..count)
            .rev()
            .for_each(|k| chosen.swap(k, self.bounded(k as u32) as usize));
        Ok(chosen)
    }

    /// Refuses a method that is not NumPy's, if the script could tell.
    pub fn require_followed(&self, is_followed: bool, function: &str) -> Result<()> {
        if is_followed || !self.is_seeded {
            return Ok(());
        }
        let refusal = Exception::unsupported(format!("this `{function}` with a seed"));
        Err(refusal.with_hint("leave out the seed; the numbers are the same in every run"))
    }

    pub fn is_legacy(&self) -> bool {
        matches!(self.bits, Bits::Legacy(_))
    }
}
