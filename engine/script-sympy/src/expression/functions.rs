//! The classes that build expressions: operators, functions, relations and logic.

use axiom_core::{Facts, Func};
use axiom_script::{Args, CompareOp, Exception, Native, Object, Parts, Result, Value, Vm};

use super::object::ordering;
use crate::convert::{self, expression, expressions, term, terms};
use crate::matrix::Matrix;
use crate::term::{
    Head, Relation, Sequence, Symbol, Term, abs, add, and, call, exp, log, log_to_base, mul, not,
    or, piecewise, pow, relation, sqrt,
};

/// What `Function('f')` gives.
#[derive(Clone)]
pub struct UndefinedFunction(pub Symbol);

impl Object for UndefinedFunction {
    fn type_name(&self) -> &'static str {
        "UndefinedFunction"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Ok(self.0.name.to_string())
    }

    fn compare(
        &self,
        _: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let [a, b] = [left, right].map(|side| side.downcast::<Self>().map(|function| &function.0));
        Ok(op
            .is_equality()
            .then(|| ((a == b) == (op == CompareOp::Equal)).into()))
    }

    fn hash(&self, vm: &mut Vm) -> Result<i64> {
        Term::from(self.0.clone()).hash(vm)
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Result<Value> {
        if !args.keywords().is_empty() {
            return Err(Exception::unsupported(
                "a keyword for an undefined function",
            ));
        }
        Ok(Term::raw(
            Head::Applied(self.0.clone()),
            expressions(vm, args.rest(0))?,
        )
        .into())
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}

/// The body of a lambda, with these values for its variables.
pub fn apply_lambda(lambda: &Term, values: &[Term]) -> Term {
    let pairs: Vec<_> = lambda.args()[0]
        .args()
        .iter()
        .cloned()
        .zip(values.iter().cloned())
        .collect();
    lambda.args()[1].subs_all(&pairs)
}

/// The node, evaluated unless `evaluate=False` is given.
fn built(vm: &mut Vm, args: Args, head: Head, parts: Vec<Term>) -> Result<Value> {
    let written = Term::raw(head, parts);
    match vm.flag(args.keyword("evaluate"), true)? {
        true => Ok(written.with_args(written.args().to_vec()).into()),
        false => Ok(written.into()),
    }
}

fn called(vm: &mut Vm, args: Args, function: Func) -> Result<Value> {
    if let ([_], Func::Abs | Func::Re | Func::Im | Func::Conj) = (args.rest(0), function)
        && args[0].downcast::<Matrix>().is_some()
    {
        return convert::map(vm, &args[0], |entry| Ok(call(function, [entry.clone()])));
    }
    let mut parts = expressions(vm, args.rest(0))?;
    let function = match (function, parts.len()) {
        (Func::EllipticE, 2) => Func::IncompleteE,
        (Func::EllipticPi, 3) => Func::IncompletePi,
        _ => function,
    };
    if !function.accepts(parts.len())
        && !matches!((function, parts.len()), (Func::Min | Func::Max, 1))
    {
        return Err(Exception::unsupported(format!(
            "`{}` with {} arguments",
            function.name(),
            parts.len()
        )));
    }
    match (function, &parts[..]) {
        (Func::Mod, [_, modulus]) if modulus.is_zero() => {
            return Err(Exception::zero_division("Modulo by zero"));
        }
        (Func::LambertW, [_, branch]) if branch.is_zero() => parts.truncate(1),
        (Func::Min | Func::Max, _)
            if parts
                .iter()
                .any(|part| part.is_constant() && !part.is_real()) =>
        {
            return Err(Exception::unsupported(
                "an extreme of numbers that are not real",
            ));
        }
        _ => {}
    }
    built(vm, args, Head::Call(function), parts)
}

macro_rules! calls {
    ($($name:literal $function:ident),* $(,)?) => {
        &[$(Native::class($name, "*args, evaluate?", |vm, args| {
            called(vm, args, Func::$function)
        }),)*]
    };
}

pub static CALLS: &[Native] = calls! {
    "sin" Sin, "cos" Cos, "tan" Tan, "cot" Cot, "sec" Sec, "csc" Csc,
    "asin" Asin, "acos" Acos, "atan" Atan, "acot" Acot, "asec" Asec, "acsc" Acsc, "atan2" Atan2,
    "sinh" Sinh, "cosh" Cosh, "tanh" Tanh, "coth" Coth, "sech" Sech, "csch" Csch,
    "asinh" Asinh, "acosh" Acosh, "atanh" Atanh, "acoth" Acoth, "asech" Asech, "acsch" Acsch,
    "Abs" Abs, "sign" Sign, "floor" Floor, "ceiling" Ceil, "Mod" Mod, "Min" Min, "Max" Max,
    "Heaviside" Heaviside, "DiracDelta" Dirac, "re" Re, "im" Im, "arg" Arg, "conjugate" Conj,
    "factorial" Factorial, "binomial" Binomial, "gamma" Gamma, "uppergamma" UpperGamma,
    "digamma" Digamma, "polygamma" Polygamma, "zeta" Zeta, "polylog" Polylog,
    "erf" Erf, "erfc" Erfc, "erfi" Erfi, "Ei" Ei, "li" Li, "Si" Si, "Ci" Ci, "Shi" Shi, "Chi" Chi,
    "fresnels" FresnelS, "fresnelc" FresnelC, "LambertW" LambertW,
    "besselj" BesselJ, "bessely" BesselY, "besseli" BesselI, "besselk" BesselK,
    "airyai" AiryAi, "airybi" AiryBi, "airyaiprime" AiryAiPrime, "airybiprime" AiryBiPrime,
    "elliptic_k" EllipticK, "elliptic_e" EllipticE, "elliptic_f" EllipticF, "elliptic_pi" EllipticPi,
    "appellf1" AppellF1, "expint" ExpInt, "assoc_legendre" LegendreP, "assoc_laguerre" Laguerre,
};

/// A sequence at numbers must have a value, or SymPy would print what we do not.
fn sequence_at(vm: &mut Vm, args: Args, sequence: Sequence) -> Result<Value> {
    let value = sequence.at(expressions(vm, args.rest(0))?);
    if value.is_constant() && matches!(value.head(), Head::Sequence(_)) {
        return Err(Exception::unsupported(format!("`{value}`")));
    }
    Ok(value.into())
}

macro_rules! sequences {
    ($($name:literal $signature:literal $sequence:ident,)*) => {
        &[$(Native::class($name, $signature, |vm, args| {
            sequence_at(vm, args, Sequence::$sequence)
        }),)*]
    };
}

pub static SEQUENCES: &[Native] = sequences! {
    "fibonacci" "n" Fibonacci,
    "lucas" "n" Lucas,
    "harmonic" "n, m?" Harmonic,
    "catalan" "n" Catalan,
    "bell" "n" Bell,
    "bernoulli" "n" Bernoulli,
    "subfactorial" "n" Subfactorial,
    "factorial2" "n" DoubleFactorial,
    "RisingFactorial" "x, k" Rising,
    "rf" "x, k" Rising,
    "FallingFactorial" "x, k" Falling,
    "ff" "x, k" Falling,
    "partition" "n" Partition,
    "npartitions" "n" Partition,
    "totient" "n" Totient,
    "reduced_totient" "n" ReducedTotient,
    "mobius" "n" Mobius,
    "divisor_sigma" "n, k?" DivisorSigma,
    "primepi" "n" PrimePi,
    "primenu" "n" PrimeNu,
    "primeomega" "n" PrimeOmega,
    "KroneckerDelta" "i, j" KroneckerDelta,
    "beta" "x, y" Beta,
    "frac" "x" Frac,
};

fn related(vm: &mut Vm, args: Args, op: CompareOp) -> Result<Value> {
    if let (CompareOp::Equal, Some(a), Some(b)) = (
        op,
        args[0].downcast::<Matrix>(),
        args[1].downcast::<Matrix>(),
    ) {
        return crate::matrix::equation(&a.grid(), &b.grid());
    }
    let (left, right) = (term(vm, &args[0])?, term(vm, &args[1])?);
    Ok(match vm.flag(args.keyword("evaluate"), true)? {
        false => Term::raw(Head::Relation(Relation(op)), vec![left, right]),
        true if op.is_equality() => relation(&left, op, &right),
        true => ordering(&left, op, &right)?,
    }
    .into())
}

macro_rules! relations {
    ($($class:literal $name:literal $op:ident,)*) => {
        &[$(
            Native::class($class, "lhs, rhs, *, evaluate?", |vm, args| {
                related(vm, args, CompareOp::$op)
            }),
            Native::constant($name, |vm, _| crate::member(vm, $class)),
        )*]
    };
}

pub static RELATIONS: &[Native] = relations! {
    "Equality" "Eq" Equal,
    "Unequality" "Ne" NotEqual,
    "StrictLessThan" "Lt" Less,
    "LessThan" "Le" LessOrEqual,
    "StrictGreaterThan" "Gt" Greater,
    "GreaterThan" "Ge" GreaterOrEqual,
};

fn conditions(vm: &mut Vm, values: &[Value]) -> Result<Vec<Term>> {
    let conditions = terms(vm, values)?;
    match conditions
        .iter()
        .find(|part| !part.is_condition() && part.as_symbol().is_none())
    {
        Some(other) => Err(Exception::unsupported(format!("`{other}` as a condition"))),
        None => Ok(conditions),
    }
}

fn only_a_type(_: &mut Vm, _: Args) -> Result<Value> {
    Err(Exception::unsupported("calling an abstract class"))
}

fn logarithm(vm: &mut Vm, args: Args) -> Result<Value> {
    Ok(match &expressions(vm, args.rest(0))?[..] {
        [x, base] => log_to_base(x, base),
        parts => log(&parts[0]),
    }
    .into())
}

/// For an odd degree, the real root of a real number.
fn real_root(vm: &mut Vm, args: Args) -> Result<Value> {
    let (x, degree) = (expression(vm, &args[0])?, expression(vm, &args[1])?);
    match degree.parity() {
        Some(true) => Ok(pow(x, pow(degree, -1)).into()),
        Some(false) if x.is_real() => {
            Ok((call(Func::Sign, [x.clone()]) * pow(abs(x), pow(degree, -1))).into())
        }
        _ => Err(Exception::unsupported(
            "`real_root` of what may not be real",
        )),
    }
}

pub static FUNCTIONS: &[Native] = &[
    Native::class("Add", "*args", |vm, args| {
        Ok(add(expressions(vm, args.rest(0))?).into())
    })
    .with_members(&[&[Native::static_method("make_args", "expr", |vm, args| {
        Ok(Value::tuple(term(vm, &args[0])?.terms()))
    })]]),
    Native::class("Mul", "*args", |vm, args| {
        Ok(mul(expressions(vm, args.rest(0))?).into())
    })
    .with_members(&[&[Native::static_method("make_args", "expr", |vm, args| {
        Ok(Value::tuple(term(vm, &args[0])?.factors()))
    })]]),
    Native::class("Pow", "b, e, *, evaluate?", |vm, args| {
        let parts = expressions(vm, args.rest(0))?;
        built(vm, args, Head::Pow, parts)
    }),
    Native::class("exp", "arg", |vm, args| {
        match args[0].downcast::<Matrix>() {
            Some(_) => vm.call_method(&args[0], "exp", &[]),
            None => Ok(exp(expression(vm, &args[0])?).into()),
        }
    }),
    Native::class("log", "arg, base?", logarithm),
    Native::constant("ln", |vm, _| crate::member(vm, "log")),
    Native::function("sqrt", "arg", |vm, args| {
        Ok(sqrt(expression(vm, &args[0])?).into())
    }),
    Native::function("cbrt", "arg", |vm, args| {
        Ok(pow(expression(vm, &args[0])?, Term::ratio(1, 3)).into())
    }),
    Native::function("root", "arg, n, k?", |vm, args| {
        let (x, degree) = (expression(vm, &args[0])?, expression(vm, &args[1])?);
        let turn = convert::expression_or(vm, args.optional(2), 0)? * 2 / &degree;
        Ok((pow(x, pow(degree, -1)) * pow(-1, turn)).into())
    }),
    Native::function("sinc", "arg", |vm, args| match expression(vm, &args[0])? {
        x if x.is_zero() => Ok(Term::one().into()),
        x if x.is_constant() => Ok((call(Func::Sin, [x.clone()]) / x).into()),
        _ => Err(Exception::unsupported("`sinc` of a symbol")),
    }),
    Native::function("lowergamma", "a, x", |vm, args| {
        let parts = expressions(vm, args.rest(0))?;
        Ok((call(Func::Gamma, [parts[0].clone()]) - call(Func::UpperGamma, parts)).into())
    }),
    Native::function("loggamma", "z", |vm, args| {
        match expression(vm, &args[0])? {
            z if z.is_positive() => Ok(log(call(Func::Gamma, [z])).into()),
            _ => Err(Exception::unsupported(
                "`loggamma` of what may not be positive",
            )),
        }
    }),
    Native::function("real_root", "arg, n", real_root),
    Native::function("rad", "d", |vm, args| {
        Ok((expression(vm, &args[0])? * Term::pi() / 180).into())
    }),
    Native::function("deg", "r", |vm, args| {
        Ok((expression(vm, &args[0])? / Term::pi() * 180).into())
    }),
    Native::class("Function", "name, **", |vm, args| {
        let name = vm.str(&args[0])?;
        Ok(Value::object(UndefinedFunction(super::atoms::declared(
            vm, &name, args,
        )?)))
    }),
    Native::class("Lambda", "signature, expr", |vm, args| {
        let variables = convert::spread(vm, &args.rest(0)[..1])?;
        if variables
            .iter()
            .any(|variable| variable.as_symbol().is_none())
        {
            return Err(Exception::unsupported("a `Lambda` of what is no symbol"));
        }
        Ok(Term::raw(
            Head::Lambda,
            vec![Term::tuple(variables), term(vm, &args[1])?],
        )
        .into())
    }),
    Native::class("Tuple", "*args", |vm, args| {
        Ok(Term::tuple(terms(vm, args.rest(0))?).into())
    }),
    Native::class("Piecewise", "*args", |vm, args| {
        let branches = terms(vm, args.rest(0))?;
        let is_branch = |branch: &Term| match branch.view() {
            (Head::Tuple, [value, when]) => value.is_expression() && when.is_condition(),
            _ => false,
        };
        if !branches.iter().all(is_branch) {
            return Err(Exception::unsupported(
                "a branch that is no value with a condition",
            ));
        }
        Ok(piecewise(branches).into())
    }),
    Native::class("And", "*args", |vm, args| {
        Ok(and(conditions(vm, args.rest(0))?).into())
    }),
    Native::class("Or", "*args", |vm, args| {
        Ok(or(conditions(vm, args.rest(0))?).into())
    }),
    Native::class("Not", "arg", |vm, args| {
        Ok(not(&conditions(vm, args.rest(0))?[0]).into())
    }),
    Native::class("Order", "expr, at?", |vm, args| {
        let size = expression(vm, &args[0])?;
        let (x, point) = match args.optional(1).map(|at| term(vm, at)).transpose()? {
            Some(at) if at.args().len() == 2 => (at.args()[0].clone(), at.args()[1].clone()),
            _ => (
                convert::variable_of(vm, args.optional(1), &size)?,
                Term::zero(),
            ),
        };
        let (_, power) = size.split_factors(std::slice::from_ref(&x));
        if power != 1 && *power.base_and_exponent().0 != x || x.facts() == Facts::INTEGER {
            return Err(Exception::unsupported("`O` of what is no power"));
        }
        Ok(Term::raw(Head::Order, vec![power, x, point]).into())
    }),
    Native::constant("O", |vm, _| crate::member(vm, "Order")),
    Native::class("Basic", "*args", only_a_type),
    Native::class("Expr", "*args", only_a_type),
    Native::class("Atom", "*args", only_a_type),
    Native::class("Set", "*args", only_a_type),
    Native::class("Relational", "*args", only_a_type),
];
