//! The methods that take an expression apart, or put values into it.

use std::cmp::Ordering;

use axiom_core::{Func, Number};
use axiom_script::{Args, CompareOp, Exception, Native, Result, Value, Vm};

use super::atoms::precision;
use super::functions::UndefinedFunction;
use super::search::{find, replace, visible_nodes, whole};
use super::substitution::Substitution;
use crate::convert::{self, expression, map, term, terms};
use crate::term::{Head, Relation, Term, add, call, mul, not, sort};
use crate::{calculus, rewrite};

fn evalf(vm: &mut Vm, args: Args) -> Result<Value> {
    let bits = precision(args.optional(1))?;
    let given = args
        .optional(2)
        .map(|pairs| Substitution::new(vm, std::slice::from_ref(pairs), false));
    let (given, chops) = (given.transpose()?, convert::flag(vm, args, "chop")?);
    map(vm, &args[0], |term| {
        let mut term = given
            .as_ref()
            .map_or_else(|| term.clone(), |given| given.apply(term));
        if term.is_number() && !term.is_constant() {
            term = calculus::doit(&term)?;
        }
        let value = term.evalf(bits);
        if value.is_constant() && value.any(&|node| node.is_function()) && !value.is_undefined() {
            return Err(Exception::unsupported(format!("{bits} bits of {term}")));
        }
        let is_tiny = |node: &Term| {
            node.as_float()
                .and_then(rug::Float::get_exp)
                .is_some_and(|size| size < -(bits as i32))
        };
        Ok(if chops {
            value.replace(&mut |node| is_tiny(node).then(Term::zero))
        } else {
            value
        })
    })
}

/// The sum of the cofactors of `x**n` in the terms that have it as a factor.
pub fn coefficient(subject: &Term, x: &Term, n: &Term) -> Term {
    if n.is_zero() {
        return subject.split_terms(std::slice::from_ref(x)).0;
    }
    let wanted = crate::term::pow(x, n);
    let cofactor = |term: &Term| match term.factors() {
        factors if wanted == 1 => (!factors[0].is_scalar() || *term == 1).then(|| term.clone()),
        factors => wanted
            .factors()
            .iter()
            .all(|factor| factors.contains(factor))
            .then(|| {
                mul(factors
                    .iter()
                    .filter(|factor| !wanted.factors().contains(factor))
                    .cloned())
            }),
    };
    add(subject.terms().iter().filter_map(cofactor))
}

fn part(args: Args, name: &str, pick: fn(&Term) -> Option<Value>) -> Result<Value> {
    let term: &Term = args.receiver()?;
    pick(term).ok_or_else(|| Exception::unsupported(format!("`{name}` of `{}`", term.class_name())))
}

/// The sides of an inequality, the lesser first.
fn rising<'a>((left, op, right): (&'a Term, CompareOp, &'a Term)) -> Option<[&'a Term; 2]> {
    (!op.is_equality()).then(|| {
        if op.holds(Ordering::Less) {
            [left, right]
        } else {
            [right, left]
        }
    })
}

macro_rules! parts {
    ($($name:literal |$term:ident| $pick:expr;)*) => {
        &[$(Native::property($name, |_, args| part(args, $name, |$term| Some($pick.into()))),)*]
    };
}

/// The attributes that only some classes have.
pub static PARTS: &[Native] = parts! {
    "lhs" |term| term.as_relation()?.0;
    "rhs" |term| term.as_relation()?.2;
    "lts" |term| term.as_relation().and_then(rising)?[0];
    "gts" |term| term.as_relation().and_then(rising)?[1];
    "rel_op" |term| term.as_relation()?.1.symbol_and_method().0;
    "negated" |term| not(term.as_relation().and(Some(term))?);
    "reversed" |term| term.as_relation().map(|(left, op, right)| {
        Term::raw(Head::Relation(Relation(op.reflected())), vec![right.clone(), left.clone()])
    })?;
    "p" |term| term.as_rational()?.numerator();
    "q" |term| term.as_rational()?.denominator();
    "numerator" |term| term.as_rational()?.numerator();
    "denominator" |term| term.as_rational()?.denominator();
    "base" |term| term.as_power()?.0;
    "exp" |term| term.as_power()?.1;
    "name" |term| match term.head() {
        Head::Symbol(symbol) | Head::Applied(symbol) => &*symbol.name,
        _ => return None,
    };
    "expr" |term| match term.view() {
        (Head::Lambda, [_, body]) | (Head::Derivative | Head::Order, [body, ..]) => body,
        _ => return None,
    };
    "function" |term| match term.view() {
        (Head::Integral | Head::Sum | Head::Product, [body, ..]) => body,
        _ => return None,
    };
    "args" |term| Value::tuple(term.visible_args());
};

/// The methods that matrices have too.
pub static SHARED: &[Native] = &[
    Native::function("subs", "self, *args, simultaneous?", |vm, args| {
        let is_simultaneous = convert::flag(vm, args, "simultaneous")?;
        let substitution = Substitution::new(vm, args.rest(1), is_simultaneous)?;
        map(vm, &args[0], |term| Ok(substitution.apply(term)))
    }),
    Native::function("xreplace", "self, rule", |vm, args| {
        let pairs = Substitution::new(vm, args.rest(1), true)?.pairs;
        map(vm, &args[0], |term| Ok(term.replace_all(&pairs)))
    }),
    Native::function("evalf", "self, n?, subs?, *, chop?, maxn?", evalf),
    Native::function("n", "self, n?, subs?, *, chop?, maxn?", evalf),
    Native::function("doit", "self, *, deep?", |vm, args| {
        if !vm.flag(args.keyword("deep"), true)? {
            return Err(Exception::unsupported("`doit` with `deep=False`"));
        }
        map(vm, &args[0], calculus::doit)
    }),
    Native::function("conjugate", "self", |vm, args| {
        map(vm, &args[0], |term| Ok(call(Func::Conj, [term.clone()])))
    }),
    Native::property("free_symbols", |vm, args| {
        let symbols = whole(vm, &args[0])?.free_symbols();
        convert::set(vm, symbols)
    }),
    Native::function("has", "self, *patterns", |vm, args| {
        Ok((!args.rest(1).is_empty() && !find(vm, args)?.is_empty()).into())
    }),
    Native::function("atoms", "self, *types", |vm, args| {
        if args
            .rest(1)
            .iter()
            .any(|kind| convert::operand(kind).is_some())
        {
            return Err(Exception::unsupported("`atoms` like an expression")
                .with_hint("give a class, such as Symbol"));
        }
        find(vm, args).and_then(|found| convert::set(vm, found))
    }),
];

pub static FUNCTIONS: &[Native] = &[
    Native::function("N", "x, n?, subs?, *, chop?, maxn?", evalf),
    Native::function("default_sort_key", "item", |vm, args| {
        Ok(Value::object(term(vm, &args[0])?.sort_key()))
    }),
    Native::function("preorder_traversal", "node", |vm, args| {
        let mut nodes = Vec::new();
        visible_nodes(&term(vm, &args[0])?, &mut nodes);
        Ok(
            axiom_script::Iter::over(nodes.iter().map(Value::from).collect())
                .into_value("preorder_traversal"),
        )
    }),
];

fn pair((first, second): (Term, Term)) -> Result<Value> {
    Ok(Value::tuple([first, second]))
}

pub static METHODS: &[Native] = &[
    Native::property("func", |vm, args| match args.receiver::<Term>()?.head() {
        Head::Applied(function) => Ok(Value::object(UndefinedFunction(function.clone()))),
        _ => crate::member(vm, args.receiver::<Term>()?.class_name()),
    }),
    Native::function("find", "self, query", |vm, args| {
        find(vm, args).and_then(|found| convert::set(vm, found))
    }),
    Native::function("count", "self, query", |vm, args| {
        Ok(find(vm, args)?.len().into())
    }),
    Native::function("replace", "self, query, value", replace),
    Native::function("coeff", "self, x, n?", |vm, args| {
        let (x, n) = (
            expression(vm, &args[1])?,
            convert::expression_or(vm, args.optional(2), 1)?,
        );
        Ok(coefficient(args.receiver()?, &x, &n).into())
    }),
    Native::function("equals", "self, other", |vm, args| {
        let (own, other) = (term(vm, &args[0])?, term(vm, &args[1])?);
        if !own.is_expression() || !other.is_expression() {
            return Err(Exception::unsupported("`equals` of what is no expression"));
        }
        let verdict = (calculus::doit(&own)? - calculus::doit(&other)?)
            .rationalized()
            .vanishes();
        verdict
            .map(Value::from)
            .ok_or_else(|| Exception::unsupported(format!("deciding {own} = {other}")))
    }),
    Native::function("round", "self, n?", |vm, args| {
        let places = args
            .optional(1)
            .map(|places| vm.to_i64(places))
            .transpose()?;
        Ok(super::object::round(args.receiver()?, places)?.into())
    }),
    Native::function("removeO", "self", |_, args| {
        let terms = args.receiver::<Term>()?.terms().iter();
        Ok(add(terms.filter(|term| *term.head() != Head::Order).cloned()).into())
    }),
    Native::function("getO", "self", |_, args| {
        Ok(args
            .receiver::<Term>()?
            .terms()
            .iter()
            .find(|term| *term.head() == Head::Order)
            .into())
    }),
    Native::function("as_expr", "self", |_, args| Ok(args[0].clone())),
    Native::function("copy", "self", |_, args| Ok(args[0].clone())),
    Native::function("as_numer_denom", "self", |_, args| {
        pair(args.receiver::<Term>()?.numerator_denominator())
    }),
    Native::function("as_real_imag", "self", |_, args| {
        pair(rewrite::real_and_imaginary(args.receiver()?)?)
    }),
    Native::function("as_coeff_Mul", "self", |_, args| {
        pair(args.receiver::<Term>()?.split_coefficient())
    }),
    Native::function("as_coeff_Add", "self", |_, args| {
        let sum: &Term = args.receiver()?;
        let number = sum
            .terms()
            .iter()
            .find(|term| term.is_scalar())
            .cloned()
            .unwrap_or_else(Term::zero);
        pair((number.clone(), sum - number))
    }),
    Native::function("as_coeff_add", "self", |_, args| {
        let (numbers, others): (Vec<_>, Vec<_>) = args
            .receiver::<Term>()?
            .terms()
            .iter()
            .cloned()
            .partition(|term| term.as_rational().is_some());
        Ok(Value::tuple([add(numbers), Term::tuple(others)]))
    }),
    Native::function("as_coeff_mul", "self", |_, args| {
        let (numbers, others): (Vec<_>, Vec<_>) = args
            .receiver::<Term>()?
            .factors()
            .iter()
            .cloned()
            .partition(|factor| factor.as_rational().is_some());
        Ok(Value::tuple([mul(numbers), Term::tuple(others)]))
    }),
    Native::function("as_coefficient", "self, expr", |vm, args| {
        let unit = expression(vm, &args[1])?;
        let quotient = args.receiver::<Term>()?.factor_terms() / &unit;
        Ok(Some(quotient)
            .filter(|quotient| !quotient.has_any(unit.shape()))
            .into())
    }),
    Native::function("as_powers_dict", "self", |vm, args| {
        let powers = axiom_script::Dict::new(axiom_script::DictKind::Default(vm.builtin("int")?));
        for (base, exponent) in args
            .receiver::<Term>()?
            .factors()
            .iter()
            .map(Term::base_and_exponent)
        {
            powers.insert(vm, base.into(), exponent.into())?;
        }
        Ok(powers.into())
    }),
    Native::function("as_base_exp", "self", |_, args| {
        let (base, exponent) = args.receiver::<Term>()?.base_and_exponent();
        match base
            .as_rational()
            .filter(|base| base.numerator() == 1 && !base.is_one())
        {
            Some(base) => pair((base.recip().into(), -exponent)),
            None => pair((base.clone(), exponent)),
        }
    }),
    Native::function("as_coeff_exponent", "self, x", |vm, args| {
        let (subject, x): (&Term, _) = (args.receiver()?, expression(vm, &args[1])?);
        pair(subject.coefficient_and_exponent(&x))
    }),
    Native::function("as_independent", "self, *deps, as_Add?", |vm, args| {
        let (subject, variables): (&Term, _) = (args.receiver()?, terms(vm, args.rest(1))?);
        match vm.flag(args.keyword("as_Add"), subject.is_add())? {
            true => pair(subject.split_terms(&variables)),
            false => pair(subject.split_factors(&variables)),
        }
    }),
    Native::function("as_ordered_terms", "self", |_, args| {
        Ok(Value::list(args.receiver::<Term>()?.ordered_terms()))
    }),
    Native::function("as_ordered_factors", "self", |_, args| {
        let product: &Term = args.receiver()?;
        let mut factors = product.factors().to_vec();
        if product.is_mul() && product.has_minus_sign() && factors[0] != -1 {
            factors[0] = -&factors[0];
            factors.push(Term::int(-1));
        }
        sort(&mut factors);
        Ok(Value::list(factors))
    }),
    Native::function("as_coefficients_dict", "self", |vm, args| {
        let coefficients =
            axiom_script::Dict::new(axiom_script::DictKind::Default(vm.builtin("int")?));
        for (coefficient, rest) in args
            .receiver::<Term>()?
            .terms()
            .iter()
            .map(Term::split_coefficient)
        {
            coefficients.insert(vm, rest.into(), coefficient.into())?;
        }
        Ok(coefficients.into())
    }),
    Native::function("could_extract_minus_sign", "self", |_, args| {
        Ok(args.receiver::<Term>()?.looks_negative().into())
    }),
    Native::function("is_constant", "self, *wrt", |vm, args| {
        let subject: &Term = args.receiver()?;
        let given = terms(vm, args.rest(1))?;
        for x in if given.is_empty() {
            subject.free_symbols()
        } else {
            given
        } {
            match calculus::derivative(subject, &x).vanishes() {
                Some(true) if !subject.calls(Func::may_jump) => {}
                Some(false) => return Ok(false.into()),
                _ => {
                    return Err(Exception::unsupported(format!(
                        "deciding whether {subject} is constant"
                    )));
                }
            }
        }
        Ok(true.into())
    }),
    Native::function("is_polynomial", "self, *syms", |vm, args| {
        is_built_of_powers(vm, args, |power| !power.is_negative())
    }),
    Native::function("is_rational_function", "self, *syms", |vm, args| {
        is_built_of_powers(vm, args, |_| true)
    }),
    Native::function("limit_denominator", "self, max_denominator?", |vm, args| {
        let fraction = Value::fraction(convert::rational(&args[0])?.rational().into_owned());
        let nearest = vm.call_method(&fraction, "limit_denominator", args.rest(1))?;
        Ok(term(vm, &nearest)?.into())
    }),
];

/// Whether the variables appear only in sums, products and whole powers that are `allowed`.
fn is_built_of_powers(vm: &mut Vm, args: Args, allowed: fn(&Number) -> bool) -> Result<Value> {
    let (subject, given): (&Term, _) = (args.receiver()?, terms(vm, args.rest(1))?);
    let variables = if given.is_empty() {
        subject.free_symbols()
    } else {
        given
    };
    let varying =
        |test: fn(&Term) -> bool| subject.find_all(|node| test(node) && node.has_any(&variables));

    let is_allowed = |power: &Term| {
        power.args()[1]
            .as_rational()
            .is_some_and(|n| n.is_integer() && allowed(n))
    };
    if !varying(|node| node.as_power().is_some() && !node.is_function())
        .iter()
        .all(is_allowed)
    {
        return Ok(false.into());
    }
    // SymPy does not say whether a function is a polynomial.
    let has_function = !varying(Term::is_function).is_empty();
    Ok(if allowed(&Number::MINUS_ONE) {
        Some(!has_function)
    } else {
        (!has_function).then_some(true)
    }
    .into())
}
