//! `scipy.constants`: the CODATA 2022 values and common units, in SI.

use axiom_script::{Exception, Module, Native, Object, Result, Value, Vm};

macro_rules! constants {
    ($($($name:literal)|+ => $value:expr,)*) => {
        &[$($(Native::constant($name, |_, _| Ok(Value::Float($value)))),+),*]
    };
}

pub static MODULE: Module = Module {
    name: "scipy.constants",
    members: &[
        NAMED,
        &[
            Native::constant("physical_constants", |_, _| Ok(Value::object(Catalogue))),
            Native::function("value", "key", |vm, args| {
                Catalogue
                    .get_item(vm, &args[0])
                    .and_then(|entry| vm.get_item(&entry, &0.into()))
            }),
        ],
    ],
};

static NAMED: &[Native] = constants! {
    "pi" => std::f64::consts::PI,
    "golden" | "golden_ratio" => std::f64::consts::GOLDEN_RATIO,
    "c" | "speed_of_light" => 299792458.0,
    "mu_0" => 1.25663706127e-06,
    "epsilon_0" => 8.8541878188e-12,
    "h" | "Planck" => 6.62607015e-34,
    "hbar" => 1.0545718176461565e-34,
    "G" | "gravitational_constant" => 6.6743e-11,
    "g" => 9.80665,
    "e" | "elementary_charge" | "eV" | "electron_volt" => 1.602176634e-19,
    "R" | "gas_constant" => 8.31446261815324,
    "alpha" | "fine_structure" => 0.0072973525643,
    "N_A" | "Avogadro" => 6.02214076e23,
    "k" | "Boltzmann" => 1.380649e-23,
    "sigma" | "Stefan_Boltzmann" => 5.6703744191844314e-08,
    "Wien" => 0.0028977719551851727,
    "Rydberg" => 10973731.568157,
    "m_e" | "electron_mass" => 9.1093837139e-31,
    "m_p" | "proton_mass" => 1.67262192595e-27,
    "m_n" | "neutron_mass" => 1.67492750056e-27,
    "m_u" | "u" | "atomic_mass" => 1.66053906892e-27,
    "calorie" => 4.184,
    "erg" => 1e-07,
    "Btu" => 1055.05585262,
    "hp" | "horsepower" => 745.6998715822701,
    "atm" | "atmosphere" => 101325.0,
    "bar" => 100000.0,
    "torr" | "mmHg" => 133.32236842105263,
    "psi" => 6894.757293168361,
    "zero_Celsius" => 273.15,
    "degree" => 0.017453292519943295,
    "arcmin" => 0.0002908882086657216,
    "arcsec" => 4.84813681109536e-06,
    "minute" => 60.0,
    "hour" => 3600.0,
    "day" => 86400.0,
    "week" => 604800.0,
    "year" => 31536000.0,
    "Julian_year" => 31557600.0,
    "inch" => 0.0254,
    "foot" => 0.30479999999999996,
    "yard" => 0.9143999999999999,
    "mile" => 1609.3439999999998,
    "nautical_mile" => 1852.0,
    "angstrom" => 1e-10,
    "micron" | "micro" => 1e-06,
    "au" | "astronomical_unit" => 149597870700.0,
    "light_year" => 9460730472580800.0,
    "parsec" => 3.085677581491367e16,
    "gram" | "liter" | "litre" | "milli" => 0.001,
    "pound" | "lb" => 0.45359236999999997,
    "ounce" => 0.028349523124999998,
    "gallon" => 0.0037854117839999997,
    "hectare" => 10000.0,
    "acre" => 4046.8564223999992,
    "kmh" => 0.2777777777777778,
    "mph" => 0.44703999999999994,
    "knot" => 0.5144444444444445,
    "lbf" => 4.4482216152605,
    "dyne" => 1e-05,
    "tera" => 1000000000000.0,
    "giga" => 1000000000.0,
    "mega" => 1000000.0,
    "kilo" => 1000.0,
    "centi" => 0.01,
    "nano" => 1e-09,
    "pico" => 1e-12,
    "femto" => 1e-15,
};

/// The name, the value, the unit and the standard uncertainty.
#[rustfmt::skip]
static PHYSICAL: &[(&str, f64, &str, f64)] = &[
    ("speed of light in vacuum", 299792458.0, "m s^-1", 0.0),
    ("Planck constant", 6.62607015e-34, "J Hz^-1", 0.0),
    ("reduced Planck constant", 1.0545718176461565e-34, "J s", 0.0),
    ("Planck constant in eV/Hz", 4.135667696923859e-15, "eV Hz^-1", 0.0),
    ("reduced Planck constant in eV s", 6.582119569509067e-16, "eV s", 0.0),
    ("elementary charge", 1.602176634e-19, "C", 0.0),
    ("Boltzmann constant", 1.380649e-23, "J K^-1", 0.0),
    ("Boltzmann constant in eV/K", 8.617333262145179e-05, "eV K^-1", 0.0),
    ("Avogadro constant", 6.02214076e23, "mol^-1", 0.0),
    ("molar gas constant", 8.31446261815324, "J mol^-1 K^-1", 0.0),
    ("Faraday constant", 96485.33212331001, "C mol^-1", 0.0),
    ("Stefan-Boltzmann constant", 5.6703744191844314e-08, "W m^-2 K^-4", 0.0),
    ("Wien wavelength displacement law constant", 0.0028977719551851727, "m K", 0.0),
    ("Newtonian constant of gravitation", 6.6743e-11, "m^3 kg^-1 s^-2", 1.5e-15),
    ("vacuum electric permittivity", 8.8541878188e-12, "F m^-1", 1.4e-21),
    ("vacuum mag. permeability", 1.25663706127e-06, "N A^-2", 2e-16),
    ("fine-structure constant", 0.0072973525643, "", 1.1e-12),
    ("Rydberg constant", 10973731.568157, "m^-1", 1.2e-05),
    ("Rydberg constant times hc in eV", 13.60569312299, "eV", 1.5e-11),
    ("Bohr radius", 5.29177210544e-11, "m", 8.2e-21),
    ("Bohr magneton", 9.2740100657e-24, "J T^-1", 2.9e-33),
    ("Bohr magneton in eV/T", 5.7883817982e-05, "eV T^-1", 1.8e-14),
    ("nuclear magneton", 5.0507837393e-27, "J T^-1", 1.6e-36),
    ("Compton wavelength", 2.42631023538e-12, "m", 7.6e-22),
    ("classical electron radius", 2.8179403205e-15, "m", 1.3e-24),
    ("Hartree energy", 4.359744722206e-18, "J", 4.8e-30),
    ("Hartree energy in eV", 27.211386245981, "eV", 3e-11),
    ("electron volt", 1.602176634e-19, "J", 0.0),
    ("electron mass", 9.1093837139e-31, "kg", 2.8e-40),
    ("proton mass", 1.67262192595e-27, "kg", 5.2e-37),
    ("neutron mass", 1.67492750056e-27, "kg", 8.5e-37),
    ("muon mass", 1.883531627e-28, "kg", 4.2e-36),
    ("deuteron mass", 3.3435837768e-27, "kg", 1e-36),
    ("alpha particle mass", 6.644657345e-27, "kg", 2.1e-36),
    ("atomic mass constant", 1.66053906892e-27, "kg", 5.2e-37),
    ("electron mass energy equivalent in MeV", 0.51099895069, "MeV", 1.6e-10),
    ("proton mass energy equivalent in MeV", 938.27208943, "MeV", 2.9e-07),
    ("neutron mass energy equivalent in MeV", 939.56542194, "MeV", 4.8e-07),
    ("atomic mass constant energy equivalent in MeV", 931.49410372, "MeV", 2.9e-07),
    ("standard atmosphere", 101325.0, "Pa", 0.0),
];

/// `physical_constants`. It is no `dict`, since a key that we lack must not be a `KeyError`.
struct Catalogue;

impl Object for Catalogue {
    fn type_name(&self) -> &'static str {
        "physical_constants"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("printing `physical_constants`"))
    }

    fn get_item(&self, vm: &mut Vm, index: &Value) -> Result<Value> {
        let name = vm.to_str(index)?;
        let Some(&(_, value, unit, uncertainty)) = PHYSICAL.iter().find(|row| row.0 == name) else {
            return Err(Exception::unsupported(format!(
                "the physical constant `{name}`"
            )));
        };
        Ok(Value::tuple([
            Value::from(value),
            unit.into(),
            uncertainty.into(),
        ]))
    }
}
