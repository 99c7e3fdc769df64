//! The rules. Each is a standard form, or the place where a method ends in a special function.

use super::Guard::{Nonzero, NotInteger, Positive, Zero};
use super::{Guard, Rule};

const fn rule(
    name: &'static str,
    matches: &'static str,
    when: &'static [Guard],
    gives: &'static str,
) -> Rule {
    Rule {
        name,
        matches,
        when,
        gives,
    }
}

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    rule("power rule", "(a + b*x)^n", &[Nonzero("n + 1")], "(a + b*x)^(n + 1)/(b*(n + 1))"),
    rule("reciprocal", "1/(a + b*x)", &[], "ln(a + b*x)/b"),
    rule("exponential", "exp(a + b*x)", &[], "exp(a + b*x)/b"),
    rule("sine", "sin(a + b*x)", &[], "-cos(a + b*x)/b"),
    rule("cosine", "cos(a + b*x)", &[], "sin(a + b*x)/b"),
    rule("tangent", "tan(a + b*x)", &[], "-ln(cos(a + b*x))/b"),
    rule("cotangent", "cot(a + b*x)", &[], "ln(sin(a + b*x))/b"),
    rule("secant", "sec(a + b*x)", &[], "atanh(sin(a + b*x))/b"),
    rule("cosecant", "csc(a + b*x)", &[], "-atanh(cos(a + b*x))/b"),
    rule("secant squared", "sec(a + b*x)^2", &[], "tan(a + b*x)/b"),
    rule("cosecant squared", "csc(a + b*x)^2", &[], "-cot(a + b*x)/b"),
    rule("hyperbolic sine", "sinh(a + b*x)", &[], "cosh(a + b*x)/b"),
    rule("hyperbolic cosine", "cosh(a + b*x)", &[], "sinh(a + b*x)/b"),
    rule("hyperbolic tangent", "tanh(a + b*x)", &[], "ln(cosh(a + b*x))/b"),
    rule("logarithm", "ln(a + b*x)", &[], "(a + b*x)*ln(a + b*x)/b - x"),
    rule("floor", "floor(a + b*x)", &[], "floor(a + b*x)*(2*a + 2*b*x - floor(a + b*x) - 1)/(2*b)"),
    rule("ceiling", "ceil(a + b*x)", &[], "ceil(a + b*x)*(2*a + 2*b*x - ceil(a + b*x) + 1)/(2*b)"),
    rule("damped sine", "exp(a + b*x)*sin(c + d*x)", &[Nonzero("b^2 + d^2")], "exp(a + b*x)*(b*sin(c + d*x) - d*cos(c + d*x))/(b^2 + d^2)"),
    rule("damped cosine", "exp(a + b*x)*cos(c + d*x)", &[Nonzero("b^2 + d^2")], "exp(a + b*x)*(b*cos(c + d*x) + d*sin(c + d*x))/(b^2 + d^2)"),

    rule("growing Gaussian", "exp(a + c*x^2)", &[Positive("c")], "sqrt(pi)*exp(a)*erfi(sqrt(c)*x)/(2*sqrt(c))"),
    rule("Gaussian", "exp(a + c*x^2)", &[Positive("-c")], "sqrt(pi)*exp(a)*erf(sqrt(-c)*x)/(2*sqrt(-c))"),
    rule("shifted growing Gaussian", "exp(a + b*x + c*x^2)", &[Positive("c")], "sqrt(pi)*exp(a - b^2/(4*c))*erfi((b + 2*c*x)/(2*sqrt(c)))/(2*sqrt(c))"),
    rule("shifted Gaussian", "exp(a + b*x + c*x^2)", &[Positive("-c")], "-sqrt(pi)*exp(a - b^2/(4*c))*erf((b + 2*c*x)/(2*sqrt(-c)))/(2*sqrt(-c))"),
    rule("Gaussian with a reciprocal square", "exp(a + b*x^2 + c/x^2)", &[Positive("-b"), Positive("-c")],
        "sqrt(pi)*exp(a)*(exp(2*sqrt(-b)*sqrt(-c))*erf(sqrt(-b)*x + sqrt(-c)/x) + exp(-2*sqrt(-b)*sqrt(-c))*erf(sqrt(-b)*x - sqrt(-c)/x))/(4*sqrt(-b))"),
    rule("exponential integral", "exp(a + b*x)/(c + d*x)", &[], "exp(a - b*c/d)*Ei(b*(c + d*x)/d)/d"),
    rule("incomplete gamma", "(c + d*x)^m*exp(a + b*x)", &[NotInteger("2*m")],
        "exp(a - b*c/d)*(c + d*x)^m*gamma(m + 1, -b*(c + d*x)/d)/(b*(-b*(c + d*x)/d)^m)"),
    rule("incomplete gamma of a power", "exp(a + b*x^n)", &[NotInteger("1/n"), Nonzero("n + 2")], "-exp(a)*x*gamma(1/n, -b*x^n)/(n*(-b*x^n)^(1/n))"),
    rule("incomplete gamma of two powers", "x^m*exp(a + b*x^n)", &[NotInteger("2*(m + 1)/n")],
        "-exp(a)*x^(m + 1)*gamma((m + 1)/n, -b*x^n)/(n*(-b*x^n)^((m + 1)/n))"),
    rule("sine integral", "sin(a + b*x)/(c + d*x)", &[], "(cos(a - b*c/d)*Si(b*(c + d*x)/d) + sin(a - b*c/d)*Ci(b*(c + d*x)/d))/d"),
    rule("cosine integral", "cos(a + b*x)/(c + d*x)", &[], "(cos(a - b*c/d)*Ci(b*(c + d*x)/d) - sin(a - b*c/d)*Si(b*(c + d*x)/d))/d"),
    rule("hyperbolic sine integral", "sinh(a + b*x)/(c + d*x)", &[], "(cosh(a - b*c/d)*Shi(b*(c + d*x)/d) + sinh(a - b*c/d)*Chi(b*(c + d*x)/d))/d"),
    rule("hyperbolic cosine integral", "cosh(a + b*x)/(c + d*x)", &[], "(cosh(a - b*c/d)*Chi(b*(c + d*x)/d) + sinh(a - b*c/d)*Shi(b*(c + d*x)/d))/d"),
    rule("Fresnel sine", "sin(a + c*x^2)", &[], "sqrt(pi/2)*(cos(a)*fresnels(sqrt(2*c/pi)*x) + sin(a)*fresnelc(sqrt(2*c/pi)*x))/sqrt(c)"),
    rule("Fresnel cosine", "cos(a + c*x^2)", &[], "sqrt(pi/2)*(cos(a)*fresnelc(sqrt(2*c/pi)*x) - sin(a)*fresnels(sqrt(2*c/pi)*x))/sqrt(c)"),
    rule("shifted Fresnel sine", "sin(a + b*x + c*x^2)", &[],
        "sqrt(pi/2)*(cos(a - b^2/(4*c))*fresnels((b + 2*c*x)/sqrt(2*pi*c)) + sin(a - b^2/(4*c))*fresnelc((b + 2*c*x)/sqrt(2*pi*c)))/sqrt(c)"),
    rule("shifted Fresnel cosine", "cos(a + b*x + c*x^2)", &[],
        "sqrt(pi/2)*(cos(a - b^2/(4*c))*fresnelc((b + 2*c*x)/sqrt(2*pi*c)) - sin(a - b^2/(4*c))*fresnels((b + 2*c*x)/sqrt(2*pi*c)))/sqrt(c)"),
    rule("logarithmic integral", "1/ln(a + b*x)", &[], "li(a + b*x)/b"),
    rule("dilogarithm", "ln(a + b*x)/(c + d*x)", &[Zero("b*c - (a - 1)*d")], "-polylog(2, 1 - a - b*x)/d"),
    rule("inverse tangent integral", "atan(b*x)/x", &[], "i*(polylog(2, -i*b*x) - polylog(2, i*b*x))/2"),
    rule("Legendre's chi", "atanh(b*x)/x", &[], "(polylog(2, b*x) - polylog(2, -b*x))/2"),
    rule("polylogarithm", "polylog(n, b*x^m)/x", &[], "polylog(n + 1, b*x^m)/m"),
    rule("polylogarithm of an exponential", "polylog(n, c*exp(a + b*x))", &[], "polylog(n + 1, c*exp(a + b*x))/b"),

    rule("digamma", "digamma(a + b*x)", &[], "ln(gamma(a + b*x))/b"),
    rule("polygamma", "polygamma(n, a + b*x)", &[], "polygamma(n - 1, a + b*x)/b"),
    rule("Lambert's W", "LambertW(a + b*x)", &[], "(a + b*x)*(LambertW(a + b*x) - 1 + 1/LambertW(a + b*x))/b"),
    rule("Bessel J of order one", "besselj(1, a + b*x)", &[], "-besselj(0, a + b*x)/b"),
    rule("Bessel J, raising", "x^m*besselj(n, b*x)", &[Zero("m - n - 1")], "x^m*besselj(n + 1, b*x)/b"),
    rule("Bessel J, lowering", "x^m*besselj(n, b*x)", &[Zero("m + n - 1")], "-x^m*besselj(n - 1, b*x)/b"),
    rule("Bessel I, raising", "x^m*besseli(n, b*x)", &[Zero("m - n - 1")], "x^m*besseli(n + 1, b*x)/b"),
    rule("Bessel K, raising", "x^m*besselk(n, b*x)", &[Zero("m - n - 1")], "-x^m*besselk(n + 1, b*x)/b"),
];
