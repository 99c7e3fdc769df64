//! Seeded random expressions: every dialect gives the same value, and `display` parses back.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::answer;

/// One expression as plain text, Python, Wolfram, LaTeX, Unicode and a spreadsheet formula.
type Spellings = [String; 6];

/// `@` and `#` stand for the operands.
const FORMS: &[[&str; 6]] = &[
    [
        "(@) + (#)",
        "(@) + (#)",
        "(@) + (#)",
        r"\left(@\right) + \left(#\right)",
        "（@）＋（#）",
        "SUM(@, #)",
    ],
    [
        "(@) - (#)",
        "(@)-(#)",
        "Plus[@, 0] - (#)",
        r"(@) - \big(#\big)",
        "(@)\u{a0}− (#)",
        "(@)-(#)",
    ],
    [
        "(@)*(#)",
        "(@)*(#)",
        "(@) (#)",
        r"(@) \cdot (#)",
        "(@)·(#)",
        "(@)*(#)",
    ],
    [
        "(@)/(#)",
        "(@)/(#)",
        "(@)/(#)",
        r"\frac{@}{#}",
        "(@)÷(#)",
        "(@)/(#)",
    ],
    [
        "(@)^2",
        "(@)**2",
        "Power[@, 2]",
        r"\left(@\right)^{2}",
        "(@)²",
        "POWER(@, 2)",
    ],
    [
        "(@)^(-3)",
        "pow(@, -3)",
        "(@)^-3",
        r"(@)^{-3}",
        "(@)⁻³",
        "(@)^-3",
    ],
    [
        "sqrt(@)",
        "sp.sqrt(@)",
        "Sqrt[@]",
        r"\sqrt{@}",
        "√(@)",
        "SQRT(@)",
    ],
    [
        "sin(@)",
        "math.sin(@)",
        "Sin[@]",
        r"\sin\left(@\right)",
        "sin(@)",
        "SIN(@)",
    ],
    [
        "cos(@)^2",
        "np.cos(@)**2",
        "Cos[@]^2",
        r"\cos^2(@)",
        "cos²(@)",
        "COS(@)^2",
    ],
    [
        "atan(@)",
        "np.arctan(@)",
        "ArcTan[@]",
        r"\tan^{-1}(@)",
        "tan⁻¹(@)",
        "ATAN(@)",
    ],
    ["exp(@)", "sp.E**(@)", "E^(@)", r"e^{@}", "ℯ^(@)", "EXP(@)"],
    [
        "log(@, 2)",
        "math.log2(@)",
        "Log[2, @]",
        r"\log_2(@)",
        "log₂(@)",
        "LOG(@, 2)",
    ],
    [
        "abs(@)",
        "Abs(@)",
        "Abs[@]",
        r"\left|@\right|",
        "|(@)|",
        "ABS(@)",
    ],
    [
        "floor(@)",
        "math.floor(@)",
        "Floor[@]",
        r"\lfloor @ \rfloor",
        "⌊@⌋",
        "INT(@)",
    ],
];

const LEAVES: &[[&str; 6]] = &[
    ["x", "x", "x", "x", "𝑥", "x"],
    ["theta", "theta", "theta", r"\theta", "θ", "theta"],
    ["pi", "sp.pi", "Pi", r"\pi", "π", "PI()"],
    ["3/4", "Rational(3, 4)", "3/4", r"\frac34", "¾", "3/4"],
    ["2*x*y", "2*x*y", "2 x y", "2xy", "2x·y", "2*x*y"],
    ["1200", "1_200", "1200", "1{,}200", "１２００", "1200"],
    ["7", "0b111", "7", "7", "7", "7"],
    [
        "pi/6",
        "math.radians(30)",
        "30 Degree",
        r"30^\circ",
        "30°",
        "RADIANS(30)",
    ],
];

/// The plain operand of each root and logarithm goes to `radicands`.
fn expression(random: &mut SmallRng, depth: u32, radicands: &mut Vec<String>) -> Spellings {
    if depth == 0 || random.random_range(0..6) == 0 {
        return LEAVES[random.random_range(0..LEAVES.len())].map(String::from);
    }
    let form = FORMS[random.random_range(0..FORMS.len())];
    let [first, second] = [(); 2].map(|()| expression(random, depth - 1, radicands));
    if form[0].starts_with("sqrt") || form[0].starts_with("log") {
        radicands.push(first[0].clone());
    }
    std::array::from_fn(|dialect| {
        form[dialect]
            .replace('@', &first[dialect])
            .replace('#', &second[dialect])
    })
}

fn are_equal(first: &str, second: &str) -> bool {
    first == second
        || !first.starts_with('!') && answer(&format!("simplify(({first}) - ({second}))")) == "0"
}

#[test]
fn every_dialect_reads_back_the_same_value() {
    let mut random = SmallRng::seed_from_u64(6);
    let frames = ["@", "(@)", "Times[@, 1]", r"\(@\)", "@", "=@"];
    for _ in 0..400 {
        let mut radicands = Vec::new();
        let spellings = expression(&mut random, 3, &mut radicands);
        let wanted = answer(&spellings[0]);
        let is_negative = |radicand: &String| answer(&format!("({radicand}) < 0")) == "true";
        for (frame, spelling) in frames.iter().zip(&spellings).skip(1) {
            let text = frame.replace('@', spelling);
            let got = answer(&text);
            // Spreadsheets and Python's `math` have no complex values.
            let is_real_only = text.starts_with('=') || text.contains("math.log2");
            if is_real_only && got == "!undefined" && radicands.iter().any(is_negative) {
                continue;
            }
            assert!(
                are_equal(&wanted, &got),
                "{text}\n    wanted {wanted}\n    got    {got}"
            );
        }
    }
}

#[test]
fn display_parses_back_to_the_same_value() {
    let mut random = SmallRng::seed_from_u64(2);
    let frames = [
        "@",
        "[@, 1/2]",
        "{@}",
        "[[@, 0], [1, -x]]",
        "diff(@, x)",
        "(@)*i + 1",
    ];
    let displays = (0..600).map(|index| {
        answer(&frames[index % 6].replace('@', &expression(&mut random, 3, &mut Vec::new())[0]))
    });
    let fixed = [
        "100 km/h to m/s",
        "3000 rpm to rad/s",
        "1 J/(mol*K)*2",
        "-5 degC",
        "5 Hz to s^-1",
        "to_base(99, 7)",
        "255 to hex",
    ];
    let mut answered = 0;
    for display in displays
        .chain(fixed.map(answer))
        .filter(|display| !display.starts_with('!'))
    {
        let again = answer(&display);
        assert!(
            again == display || are_equal(&display, &again),
            "{display} was read back as {again}"
        );
        answered += 1;
    }
    assert!(answered > 500, "{answered}");
}
