//! `numpy.fft` in one dimension, by Cooley and Tukey's splitting on each prime factor of the
//! length.

use std::f64::consts::FRAC_PI_2;

use axiom_script::{Args, Complex64, Exception, Module, Native, Result, Value, Vm};

use crate::argument::Arguments;
use crate::array::{Array, reserve};

pub static MODULE: Module = Module {
    name: "numpy.fft",
    members: &[&[
        Native::function("fft", "a, n?", |vm, args| {
            Ok(Array::vector(transform(&samples(vm, args)?)).into())
        }),
        Native::function("ifft", "a, n?", |vm, args| {
            let mut values = transform(&samples(vm, args)?);
            values[1..].reverse();
            Ok(Array::vector(values.iter().map(|z| z / values.len() as f64)).into())
        }),
        Native::function("rfft", "a, n?", |vm, args| {
            Array::read_floats(vm, &args[0])?;
            let values = transform(&samples(vm, args)?);
            Ok(Array::vector(values[..=values.len() / 2].to_vec()).into())
        }),
        Native::function("fftfreq", "n, d?", |vm, args| {
            frequencies(vm, args, |n| (0..(n + 1) / 2).chain(-(n / 2)..0).collect())
        }),
        Native::function("rfftfreq", "n, d?", |vm, args| {
            frequencies(vm, args, |n| (0..=n / 2).collect())
        }),
    ]],
};

/// The first argument, cut or padded with zeros to the length that the second gives.
fn samples(vm: &mut Vm, args: Args) -> Result<Vec<Complex64>> {
    let array = Array::read(vm, &args[0])?;
    let length = args
        .optional(1)
        .map_or(Ok(array.size()), |length| Array::read_count(vm, length))?;
    if array.rank() != 1 || length == 0 {
        return Err(Exception::unsupported(
            "a Fourier transform of anything but a vector",
        ));
    }
    let mut samples = array.to_vec(vm)?;
    samples.resize(reserve(&[length], 64), Complex64::ZERO);
    Ok(samples)
}

fn frequencies(vm: &mut Vm, args: Args, counts: fn(i64) -> Vec<i64>) -> Result<Value> {
    let length = reserve(&[Array::read_count(vm, &args[0])?], 16);
    let span = length as f64 * vm.real_or(args.get(1), 1.0)?;
    if span == 0.0 {
        return Err(Exception::zero_division("float division by zero"));
    }
    Ok(Array::vector(
        counts(length as i64)
            .into_iter()
            .map(|k| k as f64 * span.recip()),
    )
    .into())
}

/// `exp(-2πi k/n)`, exact on the axes.
fn twiddle(k: usize, n: usize) -> Complex64 {
    let inside = Complex64::cis(-FRAC_PI_2 * (4 * k % n) as f64 / n as f64);
    (0..4 * k / n % 4).fold(inside, |z, _| Complex64::new(z.im, -z.re))
}

fn transform(samples: &[Complex64]) -> Vec<Complex64> {
    let n = samples.len();
    let Some(factor) = (2..=n).find(|factor| n.is_multiple_of(*factor)) else {
        return samples.to_vec();
    };
    let part = |start: usize| {
        transform(
            &samples[start..]
                .iter()
                .step_by(factor)
                .copied()
                .collect::<Vec<_>>(),
        )
    };
    let parts: Vec<_> = (0..factor).map(part).collect();
    let combine = |k: usize| {
        axiom_core::budget::charge(factor as u64);
        parts
            .iter()
            .enumerate()
            .map(|(j, part)| part[k % part.len()] * twiddle(j * k, n))
            .sum()
    };
    (0..n).map(combine).collect()
}
