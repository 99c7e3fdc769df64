//! NumPy's printing: items padded to one width, rows wrapped, and large arrays summarised.

use axiom_script::{Args, Complex64, Exception, Result, Setting, Value, Vm};

use super::{Array, Dtype};
use crate::argument::Arguments;

/// How many items are shown at each end of an axis in a summary.
const EDGE_ITEMS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
struct Options {
    precision: usize,
    /// Small numbers do not call for exponents.
    suppress: bool,
    line_width: usize,
    /// A larger array is summarised.
    threshold: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            precision: 8,
            suppress: false,
            line_width: 75,
            threshold: 1000.0,
        }
    }
}

impl Setting for Options {
    const OWNER: &'static str = "numpy.set_printoptions";
    type Kept = Self;

    fn kept(&self) -> Option<Self> {
        Some(*self).filter(|options| *options != Self::default())
    }

    fn resumed(options: &Self) -> Self {
        *options
    }
}

/// `np.set_printoptions(precision, threshold, linewidth=…, suppress=…)`.
pub fn set_options(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut options = *vm.setting::<Options>();
    if let Some(precision) = args.optional(0) {
        options.precision = Array::read_count(vm, precision)?.min(400);
    }
    if let Some(threshold) = args.optional(1) {
        options.threshold = vm.real(threshold)?;
    }
    if let Some(width) = args.optional_keyword("linewidth") {
        options.line_width = vm.real(width)? as usize;
    }
    options.suppress = vm.flag(args.optional_keyword("suppress"), options.suppress)?;
    *vm.setting() = options;
    Ok(Value::None)
}

pub(super) fn str(vm: &mut Vm, array: &Array) -> Result<String> {
    if array.rank() == 0 {
        return vm.str(&array.clone().into_result());
    }
    layout(vm, array, " ", 0, 0)
}

pub(super) fn repr(vm: &mut Vm, array: &Array) -> Result<String> {
    const PREFIX: &str = "array(";
    let options = *vm.setting::<Options>();
    let text = PREFIX.to_owned() + &layout(vm, array, ", ", PREFIX.len(), 1)?;

    let mut extras = Vec::new();
    if array.size() == 0 && array.rank() > 1 || array.size() as f64 > options.threshold {
        extras.push(format!(
            "shape={}",
            vm.repr(&Value::tuple(array.shape().iter().copied()))?
        ));
    }
    if array.size() == 0 || array.dtype() == Dtype::Object {
        extras.push(format!("dtype={}", array.dtype().name()));
    }
    if extras.is_empty() {
        return Ok(text + ")");
    }
    let extras = extras.join(", ");
    let last_line = text.rsplit('\n').next().map_or(0, str::len);
    let fits = last_line + extras.len() + 3 <= options.line_width;
    Ok(format!(
        "{text},{}{extras})",
        if fits { " " } else { "\n      " }
    ))
}

/// The nested brackets, for a place that has `before` columns before it and `after` after it.
pub fn layout(
    vm: &mut Vm,
    array: &Array,
    separator: &str,
    before: usize,
    after: usize,
) -> Result<String> {
    if array.size() == 0 {
        return Ok("[]".into());
    }
    let options = *vm.setting::<Options>();
    let is_cut =
        |&length: &usize| array.size() as f64 > options.threshold && length > 2 * EDGE_ITEMS;
    let cuts: Vec<bool> = array.shape().iter().map(is_cut).collect();
    let mut shown = array.clone();
    for (axis, &length) in array
        .shape()
        .iter()
        .enumerate()
        .filter(|(axis, _)| cuts[*axis])
    {
        let ends = [0, length - EDGE_ITEMS].map(|start| shown.slice(axis, start, 1, EDGE_ITEMS));
        shown = Array::concatenate(vm, &ends, axis)?;
    }

    super::reserve(shown.shape(), 64);
    let words = words(vm, &shown, options)?;
    let grid = Grid {
        shape: shown.shape(),
        cuts: &cuts,
        separator,
    };
    Ok(grid.block(
        &words,
        0,
        before + 1,
        options.line_width.saturating_sub(after),
    ))
}

struct Grid<'a> {
    shape: &'a [usize],
    cuts: &'a [bool],
    separator: &'a str,
}

impl Grid<'_> {
    fn block(&self, words: &[String], axis: usize, indent: usize, width: usize) -> String {
        let Some(&length) = self.shape.get(axis) else {
            return words[0].clone();
        };
        let width = width.saturating_sub(1);
        let inner = words.chunks(words.len() / length);
        let mut parts: Vec<_> = inner
            .map(|words| self.block(words, axis + 1, indent + 1, width))
            .collect();
        if self.cuts[axis] {
            parts.insert(EDGE_ITEMS, "...".into());
        }

        let breaks = self.shape.len() - axis - 1;
        if breaks > 0 {
            let joint = [
                self.separator.trim_end(),
                &"\n".repeat(breaks),
                &" ".repeat(indent),
            ]
            .concat();
            return format!("[{}]", parts.join(&joint));
        }
        let (mut text, mut column) = ("[".to_owned(), indent);
        for (k, word) in parts.iter().enumerate() {
            if k > 0 {
                text += self.separator;
                column += self.separator.len();
            }
            if column + word.len() > width && k > 0 {
                text.truncate(text.trim_end().len());
                text += &format!("\n{}", " ".repeat(indent));
                column = indent;
            }
            text += word;
            column += word.len();
        }
        text + "]"
    }
}

fn words(vm: &mut Vm, array: &Array, options: Options) -> Result<Vec<String>> {
    if matches!(array.dtype(), Dtype::Float | Dtype::Complex) {
        vm.note_double();
    }
    Ok(match array.dtype() {
        Dtype::Bool => {
            let yes = if array.rank() == 0 { "True" } else { " True" };
            array
                .to_vec(vm)?
                .into_iter()
                .map(|truth| if truth { yes } else { "False" }.into())
                .collect()
        }
        Dtype::Int => right_aligned(array.to_vec(vm)?.iter().map(i64::to_string).collect()),
        Dtype::Float => float_words(&array.to_vec(vm)?, options, ""),
        Dtype::Complex => {
            let (real, imaginary): (Vec<_>, Vec<_>) = array
                .to_vec::<Complex64>(vm)?
                .iter()
                .map(|z| (z.re, z.im))
                .unzip();
            let pairs = float_words(&real, options, "")
                .into_iter()
                .zip(float_words(&imaginary, options, "+"));
            let join = |(real, imaginary): (String, String)| {
                let (digits, padding) = imaginary.split_at(imaginary.trim_end().len());
                format!("{real}{digits}j{padding}")
            };
            pairs.map(join).collect()
        }
        Dtype::Object => {
            let word = |value: &Value| match vm.repr(value)? {
                text if text.contains('\n') => {
                    Err(Exception::unsupported("printing this array of objects"))
                }
                text if matches!(value, Value::List(_)) => Ok(format!("list({text})")),
                text => Ok(text),
            };
            array.scalars().iter().map(word).collect::<Result<_>>()?
        }
    })
}

fn right_aligned(words: Vec<String>) -> Vec<String> {
    let width = words.iter().map(String::len).max().unwrap_or(0);
    words
        .into_iter()
        .map(|word| " ".repeat(width - word.len()) + &word)
        .collect()
}

/// The fewest digits that identify a number, or else `precision` places without their last zeros.
struct Digits {
    whole: String,
    fraction: String,
    exponent: i32,
}

impl Digits {
    fn new(x: f64, precision: usize, is_scientific: bool) -> Self {
        let shortest = Self::split(&if is_scientific {
            format!("{x:e}")
        } else {
            format!("{x}")
        });
        if shortest.fraction.len() <= precision {
            return shortest;
        }
        Self::split(&if is_scientific {
            format!("{x:.precision$e}")
        } else {
            format!("{x:.precision$}")
        })
    }

    fn split(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0').into();
        Self {
            whole: whole.into(),
            fraction,
            exponent: exponent.parse().unwrap_or(0),
        }
    }
}

/// `plus` is what stands before a number that is not negative.
fn float_words(numbers: &[f64], options: Options, plus: &str) -> Vec<String> {
    let finite = || numbers.iter().copied().filter(|x| x.is_finite());
    let sizes = || finite().map(f64::abs).filter(|size| *size != 0.0);
    let (least, most) = (
        sizes().fold(f64::INFINITY, f64::min),
        sizes().fold(0.0, f64::max),
    );
    let is_scientific = most >= 1e8 || !options.suppress && (least < 1e-4 || most / least > 1000.0);

    let digits = |x: f64| Digits::new(x.abs(), options.precision, is_scientific);
    let places = finite()
        .map(|x| digits(x).fraction.len())
        .max()
        .unwrap_or(0);
    let exponent_digits = if finite().any(|x| digits(x).exponent.abs() >= 100) {
        3
    } else {
        2
    };

    let word = |&x: &f64| {
        let sign = if x.is_sign_negative() && !x.is_nan() {
            "-"
        } else {
            plus
        };
        if !x.is_finite() {
            return format!("{sign}{}", if x.is_nan() { "nan" } else { "inf" });
        }
        if !is_scientific {
            let Digits {
                whole, fraction, ..
            } = digits(x);
            return format!("{sign}{whole}.{fraction:<places$}");
        }
        let Digits {
            whole,
            fraction,
            exponent,
        } = Digits::split(&format!("{:.places$e}", x.abs()));
        format!(
            "{sign}{whole}.{fraction:0<places$}e{exponent:+0width$}",
            width = exponent_digits + 1
        )
    };
    right_aligned(numbers.iter().map(word).collect())
}
