//! Claims about sets, which are compared by their members and not by their formulas.

use axiom_algebra::{Domain, is_zero};
use axiom_core::{Condition, Error, Expr, Facts, Func, Result, mul};
use axiom_eval::operators::are_equal;
use axiom_eval::{Renderer, Value};
use axiom_grammar::{Node, Syntax};
use axiom_solve::families::Family;
use axiom_solve::region::{Point, Region};

use crate::claim::verb_of;
use crate::conditions::{Side, no_value};
use crate::solution::parts;
use crate::verdict::describe_point;
use crate::{Judge, Verdict};

/// The values of the parameters at which two sets are compared.
const MOST_POINTS: usize = 24;

/// The complaint that two sets could not be compared.
pub(crate) fn not_compared() -> Error {
    Error::unsolved("the sets were neither proved equal nor told apart")
}

impl Judge<'_, '_> {
    /// Compares the claimed solutions with those that the solver finds.
    pub(crate) fn solution_set(&mut self, call: &Node, claimed: &Node) -> Result<Verdict> {
        let (verb, arguments) = verb_of(call).expect("the caller found a verb");
        let Side { value, mut domain } = self.side(claimed)?;
        let mut has_complex = false;
        value.for_each_expr(&mut |expr| has_complex |= expr.contains(&Expr::i()));
        let found = if verb == "solve" && has_complex {
            if !self.cases.is_empty() && !claimed.mentions("i") {
                return Ok(no_value());
            }
            let over_complexes = Syntax::Call("csolve".into(), arguments.to_vec());
            self.side(&Node::new(over_complexes, call.span))?.value
        } else {
            self.side(call)?.value
        };
        domain.defined.extend(self.predicates());

        let unknowns = arguments.iter().skip(1).flat_map(parts);
        let unknowns: Vec<&str> = unknowns.filter_map(Node::name).collect();
        if let Ok(region) = found.condition() {
            let verdict = self.equal_regions(region, &value, &unknowns, &domain)?;
            return Ok(self.with_correct(verdict, &found));
        }

        // A letter that is no parameter of the problem runs through the claimed solutions.
        let listed = found.clone().listed();
        let (indices, mut free) = own_symbols(&found);
        if verb == "linsolve" {
            let is_unknown =
                |x: &Expr| unknowns.contains(&&*x.to_string()) || !call.mentions(&x.to_string());
            free.extend(listed.symbols().into_iter().filter(is_unknown));
        }
        let is_parameter = |x: &Expr| {
            let name = x.to_string();
            if free.contains(x) || indices.contains(x) || unknowns.contains(&&*name) {
                return false;
            }
            listed.symbols().contains(x) || call.mentions(&name) && !unknowns.is_empty()
        };
        let members = match listed.items()? {
            [_, ..] if verb == "linsolve" => vec![listed.clone()],
            members => members.to_vec(),
        };
        let width = members.first().map_or(unknowns.len(), |member| {
            member.items().map_or(1, <[Value]>::len)
        });
        let value = match value.vector() {
            Ok(column) if verb == "linsolve" && column.len() == width => column.into(),
            _ => value,
        };
        let claimed = claimed_members(&value, width, &unknowns)?;
        let mut letters = Value::from(claimed.clone()).symbols();
        letters.retain(|x| !is_parameter(x));
        let (claimed_indices, claimed_free): (Vec<Expr>, Vec<Expr>) =
            letters.into_iter().partition(|x| {
                let is_new = !call.mentions(&x.to_string());
                x.is_integer()
                    || verb == "isolve"
                    || is_new && (free.is_empty() || !indices.is_empty())
            });

        let conditions = self.evaluator.conditions();
        if conditions.contains(&Condition::Partial) {
            return Err(Error::unsolved(
                "the full set of solutions could not be found",
            ));
        }
        let is_remark = |condition: &Condition| matches!(condition, Condition::InWords { .. });
        let are_residues = verb == "isolve" && conditions.iter().any(is_remark);
        let written: Vec<Expr> = self.written.conditions().cloned().collect();
        let own = [&indices[..], &free, &claimed_indices, &claimed_free].concat();
        let found_families = families(&members, &indices, &free, &self.predicates())?;
        let claimed_families = families(&claimed, &claimed_indices, &claimed_free, &written)?;
        if are_residues && !claimed_families.iter().all(Family::is_point) {
            return Err(not_compared());
        }

        let is_on_parameters = |need: &Expr| own.iter().all(|x| need.is_free_of(x));
        for needs in [
            &mut domain.defined,
            &mut domain.real,
            &mut domain.always_real,
        ] {
            needs.retain(is_on_parameters);
        }
        let verdict = self.equal_families(&found_families, &claimed_families, &domain)?;

        // Principal solutions alone are a common way to answer, and are neither right nor wrong.
        let are_principal = !indices.is_empty()
            && !claimed.is_empty()
            && claimed_families
                .iter()
                .all(|family| family.is_point() && family.outside(&found_families).is_empty());
        if are_principal && !verdict.holds {
            return Err(Error::unsolved(
                "these are solutions, but there are infinitely many others",
            ));
        }
        Ok(self.with_correct(verdict, &found))
    }

    /// Compares two values of which one is a set, and names a member that only one of them has.
    pub(crate) fn equal_sets(
        &mut self,
        left: &Value,
        right: &Value,
        domain: &Domain,
    ) -> Result<Verdict> {
        let is_partial = |side: &Value| matches!(side, Value::Solutions(set) if !set.is_complete);
        if is_partial(left) || is_partial(right) {
            return Err(Error::unsolved(
                "the full set of solutions could not be found",
            ));
        }
        let predicates = self.predicates();
        let read = |side: &Value, other: &Value| {
            let (mut indices, mut free) = own_symbols(side);
            // Beside solutions, the letters that are not their parameters run through the set.
            if let (Value::Solutions(set), false) = (other, matches!(side, Value::Solutions(_))) {
                let parameters = other.symbols();
                for x in side.symbols() {
                    let is_own = set.free.contains(&x) || set.indices.contains(&x);
                    if is_own || !parameters.contains(&x) {
                        let kind = if set.free.is_empty() {
                            &mut indices
                        } else {
                            &mut free
                        };
                        kind.push(x);
                    }
                }
            }
            families(side.clone().listed().items()?, &indices, &free, &predicates)
        };

        match (read(left, right), read(right, left)) {
            (Ok(a), Ok(b)) => self.equal_families(&a, &b, domain),
            _ => self.equal_collections(left.items()?, right.items()?),
        }
    }

    /// Compares sets of things other than numbers and points.
    fn equal_collections(&mut self, found: &[Value], claimed: &[Value]) -> Result<Verdict> {
        for (members, others, fault) in [
            (claimed, found, "does not belong"),
            (found, claimed, "is missing"),
        ] {
            for member in members {
                let mut is_there = false;
                for other in others {
                    is_there = is_there || are_equal(member, other)?;
                }
                if is_there {
                    continue;
                }
                if !member.symbols().is_empty() {
                    return Err(not_compared());
                }
                return self.odd_member(member, fault);
            }
        }
        Ok(Verdict::proved("the sets have the same members"))
    }

    fn odd_member(&self, member: &Value, fault: &str) -> Result<Verdict> {
        let text = Renderer::new(self.evaluator.options).text(member)?;
        Ok(Verdict {
            counterexample: vec![("member".into(), text.clone())],
            ..Verdict::refuted(format!("{text} {fault}"))
        })
    }

    /// Compares two unions of families, for all values of their parameters.
    pub(crate) fn equal_families(
        &mut self,
        found: &[Family],
        claimed: &[Family],
        domain: &Domain,
    ) -> Result<Verdict> {
        let outside = |families: &[Family], others: &[Family]| -> Vec<Family> {
            families
                .iter()
                .flat_map(|family| family.outside(others))
                .collect()
        };
        let (extra, missing) = (outside(claimed, found), outside(found, claimed));
        if extra.is_empty() && missing.is_empty() {
            return Ok(Verdict::proved("the sets have the same members"));
        }

        // A witness is a member of one set, at values of the parameters, that the other lacks.
        let firsts = found
            .iter()
            .chain(claimed)
            .filter_map(|family| family.members().pop());
        let formulas: Vec<Expr> = firsts.flatten().collect();
        let region = Region::new(&formulas.iter().collect::<Vec<_>>(), domain);
        for point in region.points(&Expr::zero()).take(MOST_POINTS) {
            for (doubtful, others, fault) in [
                (&extra, found, "does not belong"),
                (&missing, claimed, "is missing"),
            ] {
                let Some(mut member) = member_outside(doubtful, others, &point) else {
                    continue;
                };
                let member = if member.len() == 1 {
                    member.remove(0).into()
                } else {
                    member.into()
                };
                let mut verdict = self.odd_member(&member, fault)?;
                if !point.is_empty() {
                    let named = std::mem::take(&mut verdict.counterexample);
                    verdict = verdict
                        .within(format_args!("at {}", describe_point(&point)))
                        .at(&point);
                    verdict.counterexample.extend(named);
                }
                return Ok(verdict);
            }
        }

        // The members may change places, as `abs(a)` and `-abs(a)` do with `a` and `-a`.
        if found.len() == claimed.len() && found.iter().chain(claimed).all(Family::is_point) {
            let [found, claimed] = [found, claimed].map(|families| {
                families
                    .iter()
                    .map(|family| family.formulas.clone())
                    .collect::<Vec<_>>()
            });
            let verdict = self.equal_multisets(&found, &claimed, domain)?;
            if verdict.holds {
                return Ok(verdict);
            }
        }
        Err(not_compared())
    }

    /// Two lists have the same points, equally often, if the polynomials with those roots are
    /// equal.
    pub(crate) fn equal_multisets(
        &mut self,
        found: &[Vec<Expr>],
        claimed: &[Vec<Expr>],
        domain: &Domain,
    ) -> Result<Verdict> {
        let [t, weight] = ["t", "w"].map(|name| Expr::dummy(name, Facts::REAL));
        let factor = |point: &Vec<Expr>| {
            &t - point
                .iter()
                .fold(Expr::zero(), |sum, coordinate| sum * &weight + coordinate)
        };
        let [found, claimed] = [found, claimed].map(|points| mul(points.iter().map(factor)));
        let verdict = self.equal(&found, &claimed, domain)?;
        Ok(verdict.within("for the polynomials with these roots"))
    }

    /// Roots may come in any order. A list that repeats one must give every multiplicity.
    pub(crate) fn roots(&mut self, call: &Node, claimed: &Node) -> Result<Verdict> {
        let (found, Side { value, mut domain }) = (self.side(call)?.value, self.side(claimed)?);
        domain.defined.extend(self.predicates());
        let (roots, listed) = (found.scalars()?, value.scalar_or_scalars()?);
        let set = |members: &[Expr]| Value::set(members);
        let mut verdict = self.equal_sets(&set(&roots), &set(&listed), &domain)?;

        let is_among = |x: &Expr, others: &[Expr]| {
            others
                .iter()
                .filter(|other| is_zero(&(x - *other)) == Some(true))
                .count()
        };
        if verdict.holds
            && listed.iter().any(|root| is_among(root, &listed) > 1)
            && let Some(root) = listed
                .iter()
                .find(|x| is_among(x, &listed) != is_among(x, &roots))
        {
            if !roots.iter().all(Expr::is_constant) {
                return Err(not_compared());
            }
            verdict = Verdict::refuted(format!("{root} has another multiplicity"));
        }
        Ok(self.with_correct(verdict, &found))
    }
}

/// The indices and the free unknowns of a set.
fn own_symbols(set: &Value) -> (Vec<Expr>, Vec<Expr>) {
    match set {
        Value::Solutions(solutions) => (solutions.indices.clone(), solutions.free.clone()),
        _ => Default::default(),
    }
}

fn families(
    members: &[Value],
    indices: &[Expr],
    free: &[Expr],
    when: &[Expr],
) -> Result<Vec<Family>> {
    // A condition knows a symbol by its name alone.
    let own = |node: &Expr| {
        let name = &node.as_symbol()?.name;
        let mut symbols = indices.iter().chain(free);
        symbols.find(|x| x.to_string() == **name).cloned()
    };
    let when: Vec<Expr> = when
        .iter()
        .map(|need| need.replace(&mut |node| own(node)))
        .collect();

    let mut found = Vec::new();
    for member in members {
        if matches!(member, Value::Set(_)) {
            return Err(not_compared());
        }
        let family = Family::new(&member.scalar_or_scalars()?, indices, free, &when);
        found.extend(family.without_alternation());
    }
    Ok(found)
}

/// A member of some families that is proved to be in none of the others, at a point.
fn member_outside(families: &[Family], others: &[Family], point: &Point) -> Option<Vec<Expr>> {
    let others: Vec<Family> = others.iter().map(|other| other.at(point)).collect();
    let mut members = families
        .iter()
        .flat_map(|family| family.at(point).members());
    members.find(|member| {
        let alone = Family::new(member, &[], &[], &[]);
        member.iter().all(Expr::is_constant)
            && others
                .iter()
                .all(|other| other.contains(&alone) == Some(false))
    })
}

/// The members of a set or a list, of `x = 1 or x = 2`, or one value. Each has `width` coordinates.
fn claimed_members(claimed: &Value, width: usize, unknowns: &[&str]) -> Result<Vec<Value>> {
    let is_flat = |items: &[Value]| items.iter().all(|item| item.items().is_err());
    let alternatives: Vec<Value> = match claimed {
        Value::Solutions(_) => return Err(not_compared()),
        Value::List(items) if width > 1 && !items.is_empty() && is_flat(items) => {
            vec![claimed.clone()]
        }
        Value::Set(items) if width > 1 && items.iter().any(|item| item.condition().is_ok()) => {
            vec![Value::List(items.clone())]
        }
        Value::List(items) | Value::Set(items) => items.to_vec(),
        Value::Expr(expr) if expr.as_bool() == Some(false) => Vec::new(),
        Value::Expr(expr) if let Some((Func::Or, parts)) = expr.as_call() => {
            parts.iter().map(Value::from).collect()
        }
        _ => vec![claimed.clone()],
    };
    alternatives
        .iter()
        .map(|member| coordinates(member, unknowns))
        .collect()
}

/// The point that `x = 1 and y = 2` names. Plain coordinates stay as they are.
fn coordinates(member: &Value, unknowns: &[&str]) -> Result<Value> {
    if member.scalar_or_scalars().is_ok() {
        return Ok(member.clone());
    }
    let whole = member.conjunction()?;
    let mut named = Vec::new();
    for part in crate::conditions::conjuncts(&whole) {
        let is_unknown = |x: &Expr| {
            x.as_symbol().is_some() && (unknowns.is_empty() || unknowns.contains(&&*x.to_string()))
        };
        named.push(match part.as_call() {
            Some((Func::Equal, [x, value])) if is_unknown(x) => (x.to_string(), value),
            Some((Func::Equal, [value, x])) if is_unknown(x) => (x.to_string(), value),
            _ => return Err(not_compared()),
        });
    }
    if let ([(_, value)], [] | [_]) = (&named[..], unknowns) {
        return Ok((*value).into());
    }
    if named.len() != unknowns.len() {
        return Err(not_compared());
    }

    let value_of = |unknown: &&str| {
        let found = named.iter().find(|(name, _)| name == unknown);
        found
            .map(|(_, value)| Value::from(*value))
            .ok_or_else(not_compared)
    };
    Ok(unknowns
        .iter()
        .map(value_of)
        .collect::<Result<Vec<_>>>()?
        .into())
}
