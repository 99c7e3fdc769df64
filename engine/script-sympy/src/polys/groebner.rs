//! `groebner`: the reduced basis of an ideal, in lexicographic order.

use axiom_algebra::polynomial::groebner_basis;
use axiom_poly::TermOrder;
use axiom_script::{Exception, Iter, Native, Object, Parts, Result, Value, Vm};

use super::Poly;
use crate::bridge::Bridge;
use crate::convert::spread;
use crate::print::text;
use crate::term::{Term, add};

#[derive(Clone)]
struct Basis {
    members: Vec<Term>,
    gens: Vec<Term>,
    is_over_integers: bool,
}

pub static FUNCTIONS: &[Native] = &[Native::function(
    "groebner",
    "F, *gens, order?",
    |vm, args| {
        let given: Vec<Term> = spread(vm, &args.rest(0)[..1])?
            .iter()
            .map(Term::difference)
            .collect();
        let mut gens = spread(vm, args.rest(1))?;
        if gens.is_empty() {
            gens = Poly::generators(&add(given.iter().flat_map(Poly::generators)));
        }
        let domains = given
            .iter()
            .map(|member| Ok(Poly::new(member, gens.clone())?.domain()))
            .collect::<Result<Vec<_>>>()?;
        let is_lexicographic = args
            .optional_keyword("order")
            .is_none_or(|order| order.as_str() == Some("lex"));
        let refusal = || {
            Exception::unsupported("`groebner` other than over the rationals in the order `lex`")
        };
        if !is_lexicographic
            || domains
                .iter()
                .any(|domain| domain != "ZZ" && domain != "QQ")
        {
            return Err(refusal());
        }

        let mut bridge = Bridge::new();
        let (variables, exprs) = (bridge.lower_all(&gens), bridge.lower_all(&given));
        let is_over_integers = domains.iter().all(|domain| domain == "ZZ");
        let mut members = Vec::new();
        for member in
            groebner_basis(&exprs, variables, TermOrder::Lexicographic).ok_or_else(refusal)?
        {
            let member = bridge.lift(&member)?;
            let monic = &member / Poly::new(&member, gens.clone())?.leading_coefficient();
            members.push(if is_over_integers {
                monic.primitive().1
            } else {
                monic
            });
        }
        Ok(Value::object(Basis {
            members,
            gens,
            is_over_integers,
        }))
    },
)];

impl Object for Basis {
    fn type_name(&self) -> &'static str {
        "GroebnerBasis"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        let [members, gens] = [&self.members, &self.gens]
            .map(|terms| terms.iter().map(text).collect::<Vec<_>>().join(", "));
        let domain = if self.is_over_integers { "ZZ" } else { "QQ" };
        Ok(format!(
            "GroebnerBasis([{members}], {gens}, domain='{domain}', order='lex')"
        ))
    }

    fn attribute(&self, _: &mut Vm, name: &str) -> Result<Option<Value>> {
        Ok((name == "exprs").then(|| Value::list(&self.members)))
    }

    fn length(&self) -> Option<usize> {
        Some(self.members.len())
    }

    fn get_item(&self, vm: &mut Vm, index: &Value) -> Result<Value> {
        vm.get_item(&Value::list(&self.members), index)
    }

    fn iterate(&self, _: &mut Vm, _: &Value) -> Result<Iter> {
        Ok(Iter::over(self.members.iter().map(Value::from).collect()))
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}
