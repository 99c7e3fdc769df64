//! Hashes. Those of numbers and tuples are CPython's, because the order of a set follows from them.
//!
//! A number hashes to its residue modulo the prime 2^61 - 1, so that equal numbers of different
//! types hash alike. Source: "Hashing of numeric types" in the Python library reference.

use axiom_core::budget;
use rug::{Integer, Rational};

use crate::{Exception, Result, Value, Vm};

const MODULUS: i64 = (1 << 61) - 1;
const INFINITY: i64 = 314_159;
const IMAGINARY: i64 = 1_000_003;

/// CPython keeps -1 for errors.
#[inline]
fn valid(hash: i64) -> i64 {
    if hash == -1 { -2 } else { hash }
}

fn residue(whole: &Integer) -> i64 {
    budget::charge(u64::from(whole.significant_bits()) / 1024);
    Integer::from(whole % MODULUS).to_i64_wrapping()
}

/// The hash of any number that has this value.
pub fn hash_of_rational(number: &Rational) -> i64 {
    let Ok(inverse) = Integer::from(residue(number.denom())).invert(&MODULUS.into()) else {
        return INFINITY * number.cmp0() as i64;
    };
    valid(residue(&(inverse * residue(number.numer()))))
}

fn hash_of_double(double: f64) -> i64 {
    if !double.is_finite() {
        return INFINITY * double.signum() as i64;
    }
    // It is mantissa * 2^exponent, and 2^61 is 1 modulo the prime.
    let (bits, fraction_bits) = (double.abs().to_bits(), f64::MANTISSA_DIGITS - 1);
    let (biased, fraction) = (
        (bits >> fraction_bits) as i32,
        bits & ((1 << fraction_bits) - 1),
    );
    let mantissa = fraction | u64::from(biased > 0) << fraction_bits;
    let exponent = biased.max(1) - 1075;
    let size = ((u128::from(mantissa) << exponent.rem_euclid(61)) % MODULUS as u128) as i64;
    valid(if double < 0.0 { -size } else { size })
}

impl Vm<'_> {
    /// `hash(value)`.
    #[inline]
    pub fn hash(&mut self, value: &Value) -> Result<i64> {
        match value {
            Value::Int(small) if (0..MODULUS).contains(small) => Ok(*small),
            Value::Str(text) => Ok(text.hash()),
            _ => self.hash_in_general(value),
        }
    }

    fn hash_in_general(&mut self, value: &Value) -> Result<i64> {
        Ok(match value {
            Value::Int(small) => valid(small % MODULUS),
            Value::Bool(truth) => (*truth).into(),
            Value::BigInt(big) => valid(residue(big)),
            Value::Float(double) => hash_of_double(*double),
            Value::ExactFloat(float) => {
                let hash = match float.denominator {
                    1 => valid(float.numerator % MODULUS),
                    _ => hash_of_double(float.nearest()),
                };
                // Such a key misses a double that Python would find, with no comparison to warn of it.
                if hash != hash_of_double(float.double) {
                    self.note_exactness("a key of a set or a dictionary");
                }
                hash
            }
            Value::Fraction(fraction) => hash_of_rational(fraction),
            Value::Complex(complex) => valid(
                hash_of_double(complex.im)
                    .wrapping_mul(IMAGINARY)
                    .wrapping_add(hash_of_double(complex.re)),
            ),
            Value::Tuple(tuple)
                if tuple
                    .class()
                    .is_none_or(|class| class.look_up("__hash__").is_none()) =>
            {
                self.nested(|vm| vm.hash_of_items(tuple))?
            }
            Value::Set(set) if set.is_frozen => set.hash(),
            Value::List(_) | Value::Dict(_) | Value::Set(_) => return Err(unhashable(value)),
            Value::Object(object) => {
                self.require_definite(&***object)?;
                self.nested(|vm| object.hash(vm))?
            }
            Value::Instance(_) | Value::Tuple(_) => self.hash_by_method(value)?,
            Value::Range(range) => range.length() as i64,
            Value::Method(method) => self.nested(|vm| vm.hash(&method.function))?,
            Value::Native(native) => self.hash(&native.name.into())?,
            _ => identity_hash(value),
        })
    }

    /// The rounds of Collet's xxHash, one for each item.
    fn hash_of_items(&mut self, items: &[Value]) -> Result<i64> {
        const PRIME_1: u64 = 11_400_714_785_074_694_791;
        const PRIME_2: u64 = 14_029_467_366_897_019_727;
        const PRIME_5: u64 = 2_870_177_450_012_600_261;
        budget::charge(items.len() as u64 / 32);
        let mut state = PRIME_5;
        for item in items {
            let lane = (self.hash(item)? as u64).wrapping_mul(PRIME_2);
            state = state
                .wrapping_add(lane)
                .rotate_left(31)
                .wrapping_mul(PRIME_1);
        }
        Ok(state.wrapping_add(items.len() as u64 ^ PRIME_5 ^ 3_527_539) as i64)
    }

    /// A class that defines equality and no hash has none.
    fn hash_by_method(&mut self, value: &Value) -> Result<i64> {
        for class in crate::vm::class_of(value)
            .into_iter()
            .flat_map(|class| class.lineage())
        {
            match class.attributes.get("__hash__") {
                Some(Value::None) => return Err(unhashable(value)),
                Some(method) => {
                    return match self.nested(|vm| vm.call(&method, std::slice::from_ref(value)))? {
                        Value::Int(hash) => Ok(valid(hash)),
                        other => self.to_integer(&other).map(|whole| valid(residue(&whole))),
                    };
                }
                None if class.attributes.get("__eq__").is_some() => return Err(unhashable(value)),
                None => {}
            }
        }
        Ok(identity_hash(value))
    }
}

fn identity_hash(value: &Value) -> i64 {
    (value.address().unwrap_or(0) >> 4) as i64
}

fn unhashable(value: &Value) -> Exception {
    Exception::type_error(format!("unhashable type: '{}'", value.type_name()))
}
