//! Normal and exponential deviates from 256 layers of equal area under the density.
//!
//! Source: Marsaglia and Tsang, The ziggurat method for generating random variables (2000).

use std::f64::consts::TAU;
use std::sync::LazyLock;

use axiom_script_std::gaussian;

use super::bits::Stream;

const LAYERS: usize = 256;

/// Where the tails begin, so that the layers end at the peak.
const NORMAL_TAIL: f64 = 3.654_152_885_361_009;
const EXPONENTIAL_TAIL: f64 = 7.697_117_470_131_05;

struct Ziggurat {
    density: fn(f64) -> f64,
    /// From the top down. The first is that of the base, which is widened to stand for the tail.
    widths: [f64; LAYERS],
}

impl Ziggurat {
    fn new(density: fn(f64) -> f64, inverse: fn(f64) -> f64, tail: f64, tail_area: f64) -> Self {
        let area = tail * density(tail) + tail_area;
        let mut widths = [tail; LAYERS];
        widths[0] = area / density(tail);
        for k in (1..LAYERS - 1).rev() {
            widths[k] = inverse(area / widths[k + 1] + density(widths[k + 1]));
        }
        Self { density, widths }
    }

    /// The point at this share of a layer, if it is under the density. In the tail it is infinite.
    fn try_point(&self, stream: &mut Stream, layer: usize, share: f64) -> Option<f64> {
        let x = share * self.widths[layer];
        let inner = if layer == 1 {
            0.0
        } else {
            self.widths[(layer + LAYERS - 1) % LAYERS]
        };
        if x < inner || layer == 0 {
            return Some(if x < inner { x } else { f64::INFINITY });
        }
        let (top, bottom) = ((self.density)(inner), (self.density)(self.widths[layer]));
        Some(x).filter(|&x| (top - bottom) * stream.uniform() + bottom < (self.density)(x))
    }
}

pub fn normal(stream: &mut Stream) -> f64 {
    static TABLE: LazyLock<Ziggurat> = LazyLock::new(|| {
        let tail_area = TAU.sqrt() * gaussian::cumulative(-NORMAL_TAIL);
        Ziggurat::new(
            |x| (-0.5 * x * x).exp(),
            |y| (-2.0 * y.ln()).sqrt(),
            NORMAL_TAIL,
            tail_area,
        )
    });
    let signed = |x: f64, bit: u64| if bit & 1 == 1 { -x } else { x };
    let bits = loop {
        let bits = stream.long_word();
        let share = (bits << 3 >> 12) as f64 * f64::EPSILON;
        match TABLE.try_point(stream, bits as usize % LAYERS, share) {
            Some(f64::INFINITY) => break bits,
            Some(x) => return signed(x, bits >> 8),
            None => {}
        }
    };
    loop {
        let (x, y) = (
            -(-stream.uniform()).ln_1p() / NORMAL_TAIL,
            -(-stream.uniform()).ln_1p(),
        );
        if 2.0 * y > x * x {
            return signed(NORMAL_TAIL + x, bits >> 17);
        }
    }
}

pub fn exponential(stream: &mut Stream) -> f64 {
    static TABLE: LazyLock<Ziggurat> = LazyLock::new(|| {
        Ziggurat::new(
            |x| (-x).exp(),
            |y| -y.ln(),
            EXPONENTIAL_TAIL,
            (-EXPONENTIAL_TAIL).exp(),
        )
    });
    loop {
        let bits = stream.long_word() >> 3;
        match TABLE.try_point(
            stream,
            bits as usize % LAYERS,
            (bits >> 8) as f64 * f64::EPSILON / 2.0,
        ) {
            Some(f64::INFINITY) => return EXPONENTIAL_TAIL - (-stream.uniform()).ln_1p(),
            Some(x) => return x,
            None => {}
        }
    }
}
