//! The Gauss-Kronrod rules, with QUADPACK's estimate of their error.

use axiom_script::Result;

/// For each node in `[0, 1)`, ending with 0: its place, its Kronrod weight and its Gauss weight.
pub type Rule = &'static [[f64; 3]];

pub const POINTS_21: Rule = &[
    [0.9956571630258081, 0.011694638867371874, 0.0],
    [
        0.9739065285171717,
        0.032558162307964725,
        0.06667134430868814,
    ],
    [0.9301574913557082, 0.054755896574351995, 0.0],
    [0.8650633666889845, 0.07503967481091996, 0.1494513491505806],
    [0.7808177265864169, 0.0931254545836976, 0.0],
    [0.6794095682990244, 0.10938715880229764, 0.21908636251598204],
    [0.5627571346686047, 0.12349197626206584, 0.0],
    [0.4333953941292472, 0.13470921731147334, 0.26926671930999635],
    [0.2943928627014602, 0.14277593857706009, 0.0],
    [
        0.14887433898163122,
        0.14773910490133849,
        0.29552422471475287,
    ],
    [0.0, 0.1494455540029169, 0.0],
];

pub const POINTS_15: Rule = &[
    [0.9914553711208126, 0.022935322010529224, 0.0],
    [0.9491079123427585, 0.06309209262997856, 0.1294849661688697],
    [0.8648644233597691, 0.10479001032225019, 0.0],
    [0.7415311855993945, 0.14065325971552592, 0.27970539148927664],
    [0.5860872354676911, 0.1690047266392679, 0.0],
    [0.4058451513773972, 0.19035057806478542, 0.3818300505051189],
    [0.20778495500789848, 0.20443294007529889, 0.0],
    [0.0, 0.20948214108472782, 0.4179591836734694],
];

/// What a rule makes of one interval.
#[derive(Clone, Copy)]
pub struct Piece {
    pub start: f64,
    pub end: f64,
    pub area: f64,
    pub error: f64,
    /// The integral of `|f|`.
    pub size: f64,
    /// Whether the two rules differ so much that the error is just the variation of `f`.
    pub is_unresolved: bool,
    /// How many bisections made it.
    pub level: u32,
}

pub fn apply(
    rule: Rule,
    f: &mut dyn FnMut(f64) -> Result<f64>,
    start: f64,
    end: f64,
    level: u32,
) -> Result<Piece> {
    let (middle, radius) = (0.5 * (start + end), 0.5 * (end - start));
    let (pairs, [_, weight, gauss_weight]) = (&rule[..rule.len() - 1], rule[rule.len() - 1]);
    let centre = f(middle)?;
    let (mut kronrod, mut gauss, mut size) = (
        weight * centre,
        gauss_weight * centre,
        weight * centre.abs(),
    );

    // The order of the sum decides its last digit, which scripts print.
    let mut order: Vec<_> = (0..pairs.len()).collect();
    if gauss_weight == 0.0 {
        order.sort_by_key(|k| k % 2 == 0);
    }
    let mut values = vec![(0.0, 0.0); pairs.len()];
    for k in order {
        let [place, weight, gauss_weight] = pairs[k];
        let (left, right) = (f(middle - radius * place)?, f(middle + radius * place)?);
        kronrod += weight * (left + right);
        gauss += if gauss_weight == 0.0 {
            0.0
        } else {
            gauss_weight * (left + right)
        };
        size += weight * (left.abs() + right.abs());
        values[k] = (left, right);
    }

    let distance = |value: f64| (value - 0.5 * kronrod).abs();
    let terms = pairs
        .iter()
        .zip(values)
        .map(|(node, (left, right))| node[1] * (distance(left) + distance(right)));
    let variation = terms.fold(weight * distance(centre), |sum, term| sum + term) * radius;
    let mut error = ((kronrod - gauss) * radius).abs();
    if variation != 0.0 && error != 0.0 {
        error = variation * (200.0 * error / variation).powf(1.5).min(1.0);
    }
    let size = size * radius;
    let error = error.max(50.0 * f64::EPSILON * size);
    Ok(Piece {
        start,
        end,
        area: kronrod * radius,
        error,
        size,
        is_unresolved: error == variation,
        level,
    })
}
