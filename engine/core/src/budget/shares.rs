//! The table of budgets: how much work each step of a search may do before it gives way to the
//! next.
//!
//! Pass one to [`attempt`](super::attempt). A larger share solves more, and makes every refusal
//! slower. Shares nest, so a step never gets more than its caller has left.

use super::MILLISECOND;

// The zero test and normal forms

/// Reducing an expression to its normal form, to prove it zero.
pub const ZERO_BY_NORMAL_FORM: u64 = 300 * MILLISECOND;
/// Enclosing an expression at sample points, to prove it not zero.
pub const NONZERO_BY_SAMPLES: u64 = 200 * MILLISECOND;
/// A normal form where the caller has another test to fall back on.
pub const QUICK_NORMAL_FORM: u64 = 20 * MILLISECOND;
/// Clearing the radicals from a denominator.
pub const RATIONALIZE: u64 = 50 * MILLISECOND;
/// Writing the roots of an irreducible polynomial in radicals.
pub const ROOTS_IN_RADICALS: u64 = 100 * MILLISECOND;
/// Finding the values of the parameters at which a gcd is another.
pub const COPRIME_COFACTORS: u64 = MILLISECOND;

// Simplifying

/// One strategy of the simplifier.
pub const SIMPLIFY_STRATEGY: u64 = 40 * MILLISECOND;
/// Shortening a result that is already acceptable.
pub const TIDY_QUICKLY: u64 = 20 * MILLISECOND;
/// Shortening an integrand after a change of variable.
pub const TIDY_INTEGRAND: u64 = 50 * MILLISECOND;
/// Shortening the value of an integral or a transform.
pub const TIDY_RESULT: u64 = 100 * MILLISECOND;
/// Each of the forms that are tried for a closed sum or product.
pub const TIDY_SUM: u64 = 600 * MILLISECOND;
/// Shortening the solution of a differential equation.
pub const TIDY_ODE_SOLUTION: u64 = 200 * MILLISECOND;
/// Noticing that the terms of a typed sum cancel.
pub const CANCELLING_TERMS: u64 = 5 * MILLISECOND;
/// Proving that a total of irrational terms is the rational that it seems to be.
pub const TOTAL_AS_RATIONAL: u64 = 100 * MILLISECOND;
/// Simplifying each term of such a total, so that it telescopes.
pub const TOTAL_TERM_BY_TERM: u64 = 200 * MILLISECOND;
/// Simplifying such a total as a whole.
pub const TOTAL_AS_A_WHOLE: u64 = 30 * MILLISECOND;
/// The decimal beside an exact answer. Each digit adds a millisecond.
pub const DECIMAL: u64 = 50 * MILLISECOND;

/// Finding the digits of a number, a closed form that has them, and twice as many to confirm it.
pub const MATCH_CLOSED_FORM: u64 = 1500 * MILLISECOND;

// Solving

/// Solving a condition on a parameter, to state it more simply.
pub const SOLVE_CONDITION: u64 = 50 * MILLISECOND;
/// Proving that a guessed value inverts a function.
pub const CONFIRM_INVERSE: u64 = 100 * MILLISECOND;
/// Isolating the zeros of a function in one interval.
pub const ISOLATE_ZEROS: u64 = 2000 * MILLISECOND;
/// Finding out whether a real answer leaves complex roots out.
pub const COUNT_COMPLEX_ROOTS: u64 = 100 * MILLISECOND;
/// The elliptic curve method, before the quadratic sieve takes over.
pub const ELLIPTIC_CURVE_FACTORING: u64 = 3000 * MILLISECOND;
/// Factoring a modulus to shorten an exponent that could also be written out.
pub const PERIOD_OF_POWERS: u64 = 20 * MILLISECOND;

// Limits and derivatives

/// One limit from one side.
pub const LIMIT: u64 = 3000 * MILLISECOND;
/// Finding the points at which a function has no derivative.
pub const FIND_CORNERS: u64 = 20 * MILLISECOND;

// Integrals

/// The whole search for an antiderivative.
pub const ANTIDERIVATIVE: u64 = 550 * MILLISECOND;
/// Differentiating it back.
pub const CHECK_ANTIDERIVATIVE: u64 = 900 * MILLISECOND;
/// The first part of that search, after which an elliptic integral is looked for.
pub const QUICK_ANTIDERIVATIVE: u64 = 25 * MILLISECOND;
/// Its second round, where an answer in special functions makes an elementary one unlikely.
pub const ELEMENTARY_BESIDE_SPECIAL: u64 = 100 * MILLISECOND;
/// One method of that search.
pub const INTEGRATION_METHOD: u64 = 400 * MILLISECOND;
/// The search for an antiderivative in elliptic or hypergeometric functions.
pub const SPECIAL_ANTIDERIVATIVE: u64 = 1200 * MILLISECOND;
/// A part of such an integrand that may be elementary.
pub const ELEMENTARY_PART: u64 = 25 * MILLISECOND;
/// The Risch-Norman ansatz, near the top of the search.
pub const RISCH_NORMAN: u64 = 150 * MILLISECOND;
/// The same, deeper in the search, for all its failures together.
pub const RISCH_NORMAN_NESTED: u64 = 15 * MILLISECOND;
/// The curves that touch a radical at one point, as candidates for a substitution.
pub const OSCULATING_CURVES: u64 = 5 * MILLISECOND;
/// Factoring a polynomial, only to write it shorter.
pub const FACTOR_FOR_DISPLAY: u64 = 20 * MILLISECOND;
/// One step of a reduction formula.
pub const REDUCTION_FORMULA: u64 = 20 * MILLISECOND;
/// Gathering the like terms of an antiderivative.
pub const GATHER_TERMS: u64 = 30 * MILLISECOND;
/// Finding the reason why there is no elementary antiderivative.
pub const EXPLAIN_NONELEMENTARY: u64 = 50 * MILLISECOND;
/// The whole search for a definite integral.
pub const DEFINITE_INTEGRAL: u64 = 2500 * MILLISECOND;
/// A limit or a test at one end of a range.
pub const BEHAVIOUR_AT_AN_END: u64 = 100 * MILLISECOND;
/// A quick quadrature, which may confirm a value but not reject one.
pub const QUICK_QUADRATURE: u64 = 30 * MILLISECOND;
/// The careful quadrature that follows it.
pub const CAREFUL_QUADRATURE: u64 = 150 * MILLISECOND;
/// An integral as the limit of a Laplace transform.
pub const INTEGRAL_BY_TRANSFORM: u64 = 100 * MILLISECOND;
/// Comparing a Laplace transform with quadrature.
pub const CHECK_TRANSFORM: u64 = 40 * MILLISECOND;

// Sums and differential equations

/// One method of finding a closed form.
pub const SUMMATION_METHOD: u64 = 600 * MILLISECOND;
/// The first digits of a series that has no closed form.
pub const NUMERICAL_SUM: u64 = 500 * MILLISECOND;
/// Comparing a closed form with its terms.
pub const CHECK_SUM: u64 = 150 * MILLISECOND;
/// The whole search for the solution of an equation of the first order.
pub const FIRST_ORDER_EQUATION: u64 = 700 * MILLISECOND;
/// One method of that search.
pub const FIRST_ORDER_METHOD: u64 = 300 * MILLISECOND;
/// Solving a first integral for the unknown function.
pub const EXPLICIT_SOLUTION: u64 = 500 * MILLISECOND;
/// Kovacic's algorithm.
pub const KOVACIC: u64 = 500 * MILLISECOND;
/// The integral that gives a second solution from the first.
pub const REDUCTION_OF_ORDER: u64 = 80 * MILLISECOND;
/// Recognising an equation as that of a special function, and writing its solutions.
pub const SPECIAL_BASIS: u64 = 500 * MILLISECOND;
/// Fitting a solution in hypergeometric functions to its conditions, and checking it.
pub const FIT_HYPERGEOMETRIC: u64 = 300 * MILLISECOND;
/// One search by undetermined coefficients: for a symmetry, a factor or a particular solution.
pub const ODE_ANSATZ: u64 = 100 * MILLISECOND;
/// Enclosing the residuals of a solution at one point.
pub const CHECK_ODE_AT_A_POINT: u64 = 20 * MILLISECOND;

// Claims

/// Solving for the points at which a claim fails.
pub const SOLVE_FOR_WITNESS: u64 = 1000 * MILLISECOND;
/// Finding where one part of a claim changes its formula.
pub const FIND_BREAKPOINTS: u64 = 100 * MILLISECOND;
/// The value of a side or a condition at one point.
pub const EVALUATE_AT_A_POINT: u64 = 100 * MILLISECOND;
/// Comparing the sides at one point, to many digits.
pub const SAMPLE_IDENTITY: u64 = 200 * MILLISECOND;
/// Trying a claim at small integers.
pub const SEARCH_INTEGERS: u64 = 500 * MILLISECOND;
/// Proving an inequality by factoring and completing squares.
pub const SUM_OF_SQUARES: u64 = 500 * MILLISECOND;
/// Computing the right value of a refuted claim.
pub const CORRECT_VALUE: u64 = 300 * MILLISECOND;

// Random variables

/// Showing that a part of an event is empty, or that a condition holds on it.
pub const EMPTY_EVENT: u64 = 30 * MILLISECOND;

// Conditions on real numbers and integers

/// The whole search for a point that meets a condition, or for the proof that there is none.
pub const DECIDE_CONDITION: u64 = 3000 * MILLISECOND;
/// Finding out whether hypotheses contradict each other.
pub const CHECK_HYPOTHESES: u64 = 200 * MILLISECOND;
/// Trying points with small coordinates.
pub const SMALL_POINTS: u64 = 40 * MILLISECOND;
/// Looking for a certificate, or testing a part of the constraints, before cells are built.
pub const CERTIFICATE: u64 = 60 * MILLISECOND;
/// Deciding a condition in which functions count as variables, or integers as real numbers.
pub const RELAXATION: u64 = 400 * MILLISECOND;
/// One question about the range of an integer.
pub const BOUND_AN_INTEGER: u64 = 30 * MILLISECOND;
/// Trying every residue.
pub const RESIDUES: u64 = 500 * MILLISECOND;
/// Splitting a box until intervals decide each part.
pub const SPLIT_BOXES: u64 = 1000 * MILLISECOND;
/// Describing a region, or eliminating a quantifier.
pub const DECOMPOSE_REGION: u64 = 2000 * MILLISECOND;
/// An optimum by cells, or by branch and bound.
pub const GLOBAL_OPTIMUM: u64 = 2500 * MILLISECOND;
