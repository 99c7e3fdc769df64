//! Families of integrals with known values.
//!
//! Each row is a weighted integral: `matches` times `weight^(s - 1)`. Powers of `ln(weight)` in an
//! integrand are derivatives in `s`, so a row covers those too.

pub(super) struct Family {
    pub name: &'static str,
    pub range: [&'static str; 2],
    /// The parts whose powers `s - 1` and `t - 1` the integrand may hold.
    pub weights: &'static [&'static str],
    pub matches: &'static str,
    /// Must be proved: they include convergence.
    pub when: &'static str,
    pub gives: &'static str,
}

const fn mellin(
    name: &'static str,
    matches: &'static str,
    when: &'static str,
    gives: &'static str,
) -> Family {
    Family {
        name,
        range: ["0", "inf"],
        weights: &["x"],
        matches,
        when,
        gives,
    }
}

#[rustfmt::skip]
pub(super) const FAMILIES: &[Family] = &[
    mellin("gamma integral", "exp(a + b*x^n)", "b < 0 and s/n > 0", "exp(a)*gamma(s/n)/(abs(n)*(-b)^(s/n))"),
    mellin("beta integral", "(a + b*x^n)^p", "a > 0 and b > 0 and s/n > 0 and s/n + p < 0", "a^p*(a/b)^(s/n)*gamma(s/n)*gamma(-p - s/n)/(abs(n)*gamma(-p))"),
    mellin("sine", "sin(b*x^n)", "b != 0 and -1 < s/n and s/n < 1", "sign(b)*gamma(s/n)*sin(pi*s/(2*n))/(abs(n)*abs(b)^(s/n))"),
    mellin("cosine", "cos(b*x^n)", "b != 0 and 0 < s/n and s/n < 1", "gamma(s/n)*cos(pi*s/(2*n))/(abs(n)*abs(b)^(s/n))"),
    mellin("squared sine", "sin(b*x)^2", "b != 0 and -2 < s and s < 0", "-gamma(s)*cos(pi*s/2)/(2*abs(2*b)^s)"),
    mellin("damped sine", "exp(a*x)*sin(b*x)", "a < 0 and s > -1", "gamma(s)*sin(s*atan(-b/a))/(a^2 + b^2)^(s/2)"),
    mellin("damped cosine", "exp(a*x)*cos(b*x)", "a < 0 and s > 0", "gamma(s)*cos(s*atan(-b/a))/(a^2 + b^2)^(s/2)"),
    mellin("logarithm", "ln(a + b*x^n)", "a = 1 and b > 0 and -1 < s/n and s/n < 0", "pi*n/(abs(n)*s*sin(pi*s/n)*b^(s/n))"),
    mellin("arctangent", "atan(b*x)", "b > 0 and -1 < s and s < 0", "-pi/(2*s*cos(pi*s/2)*b^s)"),
    mellin("Bose integral", "1/(a + c*exp(b*x))", "a + c = 0 and b > 0 and s > 1", "gamma(s)*zeta(s)/(c*b^s)"),
    mellin("Fermi integral", "1/(a + c*exp(b*x))", "a = c and b > 0 and s > 0", "(1 - 2^(1 - s))*gamma(s)*zeta(s)/(c*b^s)"),
    mellin("derivative of the Bose integral", "exp(b*x)/(a + c*exp(b*x))^2", "a + c = 0 and b > 0 and s > 2", "gamma(s)*zeta(s - 1)/(c^2*b^s)"),
    mellin("hyperbolic cosecant", "1/sinh(b*x)", "b > 0 and s > 1", "2*(1 - 2^-s)*gamma(s)*zeta(s)/b^s"),
    mellin("squared hyperbolic cosecant", "1/sinh(b*x)^2", "b > 0 and s > 2", "4*gamma(s)*zeta(s - 1)/(2*b)^s"),
    mellin("squared hyperbolic secant", "1/cosh(b*x)^2", "b > 0 and s > 0", "4*(1 - 2^(2 - s))*gamma(s)*zeta(s - 1)/(2*b)^s"),
    mellin("complementary error function", "erfc(b*x)", "b > 0 and s > 0", "gamma((s + 1)/2)/(s*sqrt(pi)*b^s)"),
    mellin("Bessel J", "besselj(n, b*x)", "b > 0 and s + n > 0 and s < 3/2", "2^(s - 1)*gamma((n + s)/2)/(gamma((n - s)/2 + 1)*b^s)"),
    mellin("Bessel K", "besselk(n, b*x)", "b > 0 and s > abs(n)", "2^(s - 2)*gamma((s + n)/2)*gamma((s - n)/2)/b^s"),
    mellin("squared Bessel K", "besselk(n, b*x)^2", "b > 0 and s > 2*abs(n)", "2^(s - 3)*gamma(s/2)^2*gamma(s/2 + n)*gamma(s/2 - n)/(gamma(s)*b^s)"),
    mellin("two Bessel K", "besselk(n, b*x)*besselk(p, a*x)", "a = b and b > 0 and s > abs(n) + abs(p)",
        "2^(s - 3)*gamma((s + n + p)/2)*gamma((s + n - p)/2)*gamma((s - n + p)/2)*gamma((s - n - p)/2)/(gamma(s)*b^s)"),
    mellin("Bessel J and K", "besselj(n, b*x)*besselk(p, a*x)", "a > 0 and b > 0 and n >= 0 and s + n > abs(p)",
        "2^(s - 2)*b^n*gamma((s + n + p)/2)*gamma((s + n - p)/2)*hypergeom([(s + n + p)/2, (s + n - p)/2], [n + 1], -b^2/a^2)/(a^(s + n)*gamma(n + 1))"),
    mellin("damped Bessel K", "exp(a*x)*besselk(n, b*x)", "a + b = 0 and b > 0 and s > abs(n)", "sqrt(pi)*gamma(s + n)*gamma(s - n)/((2*b)^s*gamma(s + 1/2))"),
    mellin("Gaussian Bessel J", "exp(a*x^2)*besselj(n, b*x)", "a < 0 and b > 0 and n >= 0 and s + n > 0",
        "(b/2)^n*gamma((s + n)/2)*hypergeom([(s + n)/2], [n + 1], b^2/(4*a))/(2*(-a)^((s + n)/2)*gamma(n + 1))"),
    mellin("Airy function", "airyai(b*x)", "b > 0 and s > 0", "gamma(s)/(3^((s + 2)/3)*gamma((s + 2)/3)*b^s)"),
    mellin("Gaussian over x", "exp(a*x^2)*sin(b*x)", "a < 0 and s = 0", "pi*erf(b/(2*sqrt(-a)))/2"),
    mellin("Gaussian cosine moment", "exp(a*x^2)*cos(b*x)", "a < 0 and s > 0", "gamma(s/2)*hypergeom([s/2], [1/2], b^2/(4*a))/(2*(-a)^(s/2))"),
    mellin("Gaussian sine moment", "exp(a*x^2)*sin(b*x)", "a < 0 and s > -1", "b*gamma((s + 1)/2)*hypergeom([(s + 1)/2], [3/2], b^2/(4*a))/(2*(-a)^((s + 1)/2))"),
    mellin("Gaussian over a quadratic", "exp(a*x^2)/(c + d*x^2)", "a < 0 and c > 0 and d > 0 and s = 1", "pi*exp(-a*c/d)*erfc(sqrt(-a*c/d))/(2*sqrt(c*d))"),
    mellin("Bessel K integral", "exp(a*x + b/x)", "a < 0 and b < 0", "2*(b/a)^(s/2)*besselk(s, 2*sqrt(a*b))"),
    mellin("cosine over cosh", "cos(a*x)/cosh(b*x)", "b > 0 and s = 1", "pi/(2*b*cosh(pi*a/(2*b)))"),
    mellin("sine over sinh", "sin(a*x)/sinh(b*x)", "b > 0 and s = 1", "pi*tanh(pi*a/(2*b))/(2*b)"),
    mellin("sine over a Bose factor", "sin(n*x)/(a + c*exp(b*x))", "a + c = 0 and b > 0 and s = 1", "(pi*coth(pi*n/b)/(2*b) - 1/(2*n))/c"),
    mellin("Laplace transform of Bessel J", "exp(a*x)*besselj(n, b*x)", "a < 0 and b > 0 and n > -1 and s = 1", "((sqrt(a^2 + b^2) + a)/b)^n/sqrt(a^2 + b^2)"),
    Family { name: "beta integral", range: ["0", "1"], weights: &["x", "1 - x"], matches: "1", when: "s > 0 and t > 0", gives: "gamma(s)*gamma(t)/gamma(s + t)" },
    Family { name: "beta integral of a power", range: ["0", "1"], weights: &["x"], matches: "(a + b*x^n)^p", when: "a > 0 and a + b = 0 and n > 0 and s > 0 and p > -1",
        gives: "a^p*gamma(s/n)*gamma(p + 1)/(n*gamma(s/n + p + 1))" },
    Family { name: "gamma integral of a logarithm", range: ["0", "1"], weights: &["x", "-ln(x)"], matches: "1", when: "s > 0 and t > 0", gives: "gamma(t)/s^t" },
    Family { name: "alternating harmonic series", range: ["0", "1"], weights: &["x"], matches: "1/(a + b*x^n)", when: "a = b and n > 0 and s > 0",
        gives: "(digamma(s/(2*n) + 1/2) - digamma(s/(2*n)))/(2*a*n)" },
    Family { name: "Wallis integral", range: ["0", "pi/2"], weights: &["sin(x)", "cos(x)"], matches: "1", when: "s > 0 and t > 0",
        gives: "gamma(s/2)*gamma(t/2)/(2*gamma((s + t)/2))" },
    Family { name: "Poisson's logarithm", range: ["0", "pi"], weights: &[], matches: "ln(a + b*cos(x))", when: "a >= abs(b)", gives: "pi*ln((a + sqrt(a^2 - b^2))/2)" },
    Family { name: "Bessel I", range: ["0", "pi"], weights: &[], matches: "exp(a*cos(x))", when: "true", gives: "pi*besseli(0, a)" },
    Family { name: "Bessel I of a sine", range: ["0", "2*pi"], weights: &[], matches: "exp(a*sin(x))", when: "true", gives: "2*pi*besseli(0, a)" },
    Family { name: "Bessel I of a wave", range: ["0", "2*pi"], weights: &[], matches: "exp(a*sin(x) + b*cos(x))", when: "true", gives: "2*pi*besseli(0, sqrt(a^2 + b^2))" },
    Family { name: "Bessel J of a cosine", range: ["0", "pi"], weights: &[], matches: "cos(a*cos(x))", when: "true", gives: "pi*besselj(0, a)" },
    Family { name: "Bessel J", range: ["0", "pi"], weights: &[], matches: "cos(a*sin(x))", when: "true", gives: "pi*besselj(0, a)" },
    Family { name: "Raabe's integral", range: ["0", "1"], weights: &[], matches: "ln(gamma(x))", when: "true", gives: "ln(2*pi)/2" },
    Family { name: "Raabe's integral, shifted", range: ["0", "1"], weights: &[], matches: "ln(gamma(x + a))", when: "a > 0", gives: "ln(2*pi)/2 + a*ln(a) - a" },
];
