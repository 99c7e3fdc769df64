//! The units that our table lacks, by their spelled-out names, from uom. Its factors are rounded to
//! seven digits.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use uom::si;

/// A name with underscores, its factor as a decimal, and the SI unit that the factor is in.
pub fn all() -> &'static FxHashMap<String, (String, &'static str)> {
    static UNITS: OnceLock<FxHashMap<String, (String, &str)>> = OnceLock::new();
    UNITS.get_or_init(|| {
        let mut units = FxHashMap::default();
        macro_rules! gather {
            ($($module:ident $quantity:ident $unit:literal),*) => {$(
                for known in si::$module::units() {
                    let Ok(one) = format!("1 {}", known.singular()).parse::<si::f64::$quantity>() else { continue };
                    for name in [known.singular(), known.plural()] {
                        let words = name.split(|part: char| !part.is_alphanumeric()).filter(|word| !word.is_empty());
                        let name = words.collect::<Vec<_>>().join("_").to_lowercase();
                        units.entry(name).or_insert((format!("{:.6e}", one.value), $unit));
                    }
                }
            )*};
        }
        gather!(length Length "m", area Area "m^2", volume Volume "m^3", mass Mass "kg", force Force "N",
            pressure Pressure "Pa", energy Energy "J", power Power "W");
        units
    })
}
