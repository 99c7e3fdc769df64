//! The heat and wave equations, `u_t` or `u_tt = k*u_xx + f(x)`, by separation of variables.
//!
//! A steady state takes up the source and the values at the ends. What is left is a sum of modes:
//! sines or cosines that meet the conditions at the ends, each of which decays or swings by itself.
//! Their weights are the Fourier coefficients of the initial values. With `u = 0` at 0 and `pi`,
//! the start `sin(3*x)` is one mode, and gives `exp(-9*k*t)*sin(3*x)`.
//!
//! Source: Strauss, Partial Differential Equations, chapters 2, 4 and 5.

use std::cmp::Ordering;

use axiom_algebra::{Domain, Matrix, decide, linearize, normal, sign, simplify};
use axiom_core::{
    Expr, Facts, Func, Number, add, cos, exp, expand, linear_coefficients, notes, pow, sin,
};
use axiom_solve::{family_index, untested_zeros};

use super::{Given, PdeSolution, Problem, continuous_integral, is_null};
use crate::formal::{slope, square_root};
use crate::ode::note_fractional;

/// The highest mode that may need a formula of its own.
const MAX_EXCEPTION: i64 = 24;

/// The equation, with its conditions sorted.
struct Evolution<'a> {
    x: &'a Expr,
    /// The time since the start.
    elapsed: Expr,
    k: Expr,
    /// The initial value, and for a wave the initial speed.
    start: Vec<Expr>,
}

/// The interval, and whether the slope rather than the value is given at each end.
struct Rod {
    low: Expr,
    length: Expr,
    is_free: [bool; 2],
}

fn require_positive(expr: &Expr) -> Option<()> {
    match sign(expr) {
        Some(Ordering::Greater) => {}
        None if !expr.looks_negative() => notes::condition(expr.positive()),
        _ => return None,
    }
    Some(())
}

impl Problem {
    pub(super) fn by_modes(&self) -> Option<PdeSolution> {
        let orders = |variable: usize, order: u32| [0, 1].map(|k| order * u32::from(k == variable));
        // The time is the variable in which all conditions are at one point.
        let is_time = |variable: &usize| {
            let mut fixed = self
                .conditions
                .iter()
                .filter(|given| given.fixed == *variable);
            fixed
                .next()
                .is_some_and(|first| fixed.all(|other| other.at == first.at))
        };
        let time = (0..2).rev().find(is_time)?;
        let (t, x, space) = (&self.variables[time], &self.variables[1 - time], 1 - time);
        let order = (1..=2).find(|&order| !self.coefficient(orders(time, order)).is_zero())?;

        let inertia = self.coefficient(orders(time, order));
        let k = normal(&(-self.coefficient(orders(space, 2)) / &inertia));
        let source = &self.forcing / inertia;
        if self.terms.len() != 2 || k.contains(x) || k.contains(t) || source.contains(t) {
            return None;
        }
        require_positive(&k)?;

        let (initial, ends): (Vec<&Given>, Vec<&Given>) = self
            .conditions
            .iter()
            .partition(|given| given.fixed == time);
        let value = |order: u32| {
            let given = initial
                .iter()
                .find(|given| given.orders == orders(time, order))?;
            Some(given.value.clone())
        };
        let mut evolution = Evolution {
            start: (0..order).map(value).collect::<Option<_>>()?,
            elapsed: t - &initial[0].at,
            x,
            k,
        };
        if initial.len() != evolution.start.len() {
            return None;
        }

        match ends[..] {
            [] if source.is_zero() => self.checked(evolution.travelling_waves()?).ok(),
            [first, second] => {
                let is_rising = !(&second.at - &first.at).looks_negative();
                let ends = if is_rising {
                    [first, second]
                } else {
                    [second, first]
                };
                let is_plain = |end: &&Given| {
                    end.value.is_free_of(t) && end.orders[time] == 0 && end.orders[space] <= 1
                };
                if !ends.iter().all(is_plain) {
                    return None;
                }
                let rod = Rod {
                    low: ends[0].at.clone(),
                    length: &ends[1].at - &ends[0].at,
                    is_free: ends.map(|end| end.orders[space] == 1),
                };
                require_positive(&rod.length)?;

                let steady = self.steady_state(x, &(-source / &evolution.k), ends)?;
                self.note_divisors(&steady);
                evolution.start[0] = &evolution.start[0] - &steady;
                self.with_modes(steady, &evolution, &rod, ends)
            }
            _ => None,
        }
    }

    /// A function of `x` with this second derivative, which meets the conditions at the ends.
    fn steady_state(&self, x: &Expr, curvature: &Expr, ends: [&Given; 2]) -> Option<Expr> {
        let bent = continuous_integral(&continuous_integral(curvature, x)?, x)?;
        let row = |end: &&Given| match end.orders {
            [0, 0] => vec![Expr::one(), end.at.clone()],
            _ => vec![Expr::zero(), Expr::one()],
        };
        let sides = ends.iter().map(|end| Some(-self.miss(end, &bent)?));
        let sides: Vec<Expr> = sides.collect::<Option<_>>()?;
        let matrix = Matrix::new(ends.iter().map(row).collect()).ok()?;
        let line = matrix.solve(&sides, &[Expr::zero(), Expr::zero()]).ok()??;
        Some(bent + &line[0] + &line[1] * x)
    }

    fn with_modes(
        &self,
        steady: Expr,
        evolution: &Evolution,
        rod: &Rod,
        ends: [&Given; 2],
    ) -> Option<PdeSolution> {
        let known = [
            &evolution.start[..],
            &[evolution.k.clone(), evolution.elapsed.clone()],
        ];
        let known = [
            &known.concat()[..],
            &[rod.length.clone(), evolution.x.clone()],
        ]
        .concat();
        let name = family_index(&known).to_string();
        let index = Expr::symbol_with(&name, Facts::INTEGER.and(Facts::POSITIVE));

        // A term of the start that is a mode needs no integral.
        let (mut head, mut rests) = (vec![steady], Vec::new());
        for (order, value) in evolution.start.iter().enumerate() {
            let mut rest = Vec::new();
            for term in expand(&linearize(value)).terms() {
                match rod.wave_number_of(term, evolution.x) {
                    Some(wave) => head.push(term * evolution.response(order, &wave)),
                    None => rest.push(term.clone()),
                }
            }
            rests.push(if rest.len() == value.terms().len() {
                value.clone()
            } else {
                add(rest)
            });
        }
        if rests.iter().all(Expr::is_zero) {
            return self.checked(add(head)).ok();
        }

        let general = notes::guarded(|| evolution.mode(rod, &rests, &index));
        let (term, mut first) = (general.value?, 1);
        let mut exceptions = term.find_all(|node| node.contains(&index));
        exceptions.retain(|node| node.as_power().is_some_and(|(_, e)| e.is_negative()));
        let mut exceptions: Vec<Expr> =
            exceptions.iter().map(|e| e.children()[0].clone()).collect();
        for condition in general.when {
            match condition
                .at(&[(index.clone(), index.clone())])
                .predicate()
                .and_then(Expr::as_call)
            {
                _ if !condition.restricts(&index) => notes::condition(condition),
                Some((Func::NotEqual, [a, b])) => exceptions.push(a - b),
                _ => return None,
            }
        }
        for exception in exceptions
            .iter()
            .filter(|exception| !exception.is_nonzero())
        {
            let unknown = Expr::dummy("n", Facts::REAL);
            for zero in untested_zeros(&exception.subs(&index, &unknown), &unknown, &[0]).ok()? {
                if !zero.is_constant() {
                    note_fractional(&zero);
                } else if let Some(whole) = zero.as_i64() {
                    first = first.max(whole.checked_add(1)?);
                }
            }
        }
        if first > MAX_EXCEPTION + 1 {
            return None;
        }

        let lowest = i64::from(rod.is_free != [true, true]);
        for n in lowest..first {
            head.push(evolution.mode(rod, &rests, &n.into())?);
        }
        let head = add(head);

        // The series is checked term by term, and its next weights by integrating them anew.
        let is_homogeneous = |end: &&Given| {
            self.miss(end, &term)
                .is_some_and(|m| is_null(&(m + &end.value)))
        };
        let agrees = |n: i64| {
            let direct = notes::quietly(|| evolution.mode(rod, &rests, &n.into()));
            direct.is_some_and(|direct| is_null(&(direct - term.subs(&index, &n.into()))))
        };
        let is_right = is_null(&self.image(&term)?)
            && is_null(&(self.image(&head)? - &self.forcing))
            && ends.iter().all(is_homogeneous)
            && ends
                .iter()
                .all(|end| self.miss(end, &head).is_some_and(|miss| is_null(&miss)))
            && (first..first + 2).all(agrees);
        if !is_right {
            return None;
        }
        notes::checked(
            "each term satisfies the equation and the conditions at the ends, and the first two \
             weights were also integrated by themselves",
        );
        Some(PdeSolution::Series {
            head,
            term,
            index,
            first,
        })
    }
}

impl Rod {
    /// The wave number of the mode `n`. With unlike ends, it has an odd number of quarter waves.
    fn wave_number(&self, n: &Expr) -> Expr {
        let shift = Expr::ratio((self.is_free[0] != self.is_free[1]).into(), 2);
        (n - shift) * Expr::pi() / &self.length
    }

    fn shape(&self, wave: &Expr, x: &Expr) -> Expr {
        let angle = wave * (x - &self.low);
        if self.is_free[0] {
            cos(angle)
        } else {
            sin(angle)
        }
    }

    /// The wave number of a term that is a multiple of one mode.
    fn wave_number_of(&self, term: &Expr, x: &Expr) -> Option<Expr> {
        let varying = term.split_factors(x).1;
        let wave = match varying.as_call() {
            Some((Func::Sin | Func::Cos, [angle])) => linear_coefficients(angle, x)?.1,
            _ if varying.is_one() => Expr::zero(),
            _ => return None,
        };
        let meets = |(end, is_free): (Expr, bool)| {
            let part = if is_free {
                slope(&varying, x)
            } else {
                Some(varying.clone())
            };
            part.is_some_and(|part| crate::formal::vanishes(&part.subs(x, &end)))
        };
        let ends = [self.low.clone(), &self.low + &self.length];
        ends.into_iter()
            .zip(self.is_free)
            .all(meets)
            .then_some(wave)
    }
}

impl Evolution<'_> {
    /// How a mode goes on from the value 1 (`order` 0), or from the speed 1 (`order` 1).
    fn response(&self, order: usize, wave: &Expr) -> Expr {
        let frequency = square_root(&self.k) * wave;
        match (self.start.len(), order) {
            (1, _) => exp(-&self.k * pow(wave, 2) * &self.elapsed),
            (_, 0) => cos(frequency * &self.elapsed),
            _ if wave.is_zero() => self.elapsed.clone(),
            _ => sin(&frequency * &self.elapsed) / frequency,
        }
    }

    /// The part that the mode `n` has in the solution with these initial values.
    fn mode(&self, rod: &Rod, start: &[Expr], n: &Expr) -> Option<Expr> {
        let wave = rod.wave_number(n);
        let shape = rod.shape(&wave, self.x);
        let norm = &rod.length
            * Expr::from(if wave.is_zero() {
                Number::ONE
            } else {
                Number::HALF
            });

        // On the unit interval, the places of corners are numbers.
        let (s, length) = (
            Expr::dummy("s", Facts::REAL),
            Expr::dummy(&rod.length.to_string(), Facts::POSITIVE),
        );
        let is_symbol = rod.length.as_symbol().is_some();
        let part = |(order, value): (usize, &Expr)| {
            let mut f = (value * &shape).subs(self.x, &(&rod.low + &rod.length * &s));
            if is_symbol {
                f = f.subs(&rod.length, &length);
            }
            let range = (s.clone(), Some([Expr::zero(), Expr::one()]));
            let area = crate::integral(&f, &[range]).ok()?;
            let weight = simplify(&(area.subs(&length, &rod.length) * &rod.length / &norm));
            Some(weight * self.response(order, &wave))
        };
        let parts = start
            .iter()
            .enumerate()
            .filter(|(_, value)| !value.is_zero());
        Some(crate::formal::try_sum(parts, part)? * &shape)
    }

    /// D'Alembert's solution of the wave equation on the whole line.
    fn travelling_waves(&self) -> Option<Expr> {
        let [shape, speed] = &self.start[..] else {
            return None;
        };
        let (x, c) = (self.x, square_root(&self.k));
        // The waves sweep the whole line, so the speed must have no pole on it.
        if Domain::of(speed)
            .conditions()
            .any(|need| need.contains(x) && decide(need) != Some(true))
        {
            return None;
        }
        let swept = continuous_integral(speed, x)? / &c;
        let wave = |side: i64| (shape + &swept * side).subs(x, &(x + &c * &self.elapsed * side));
        Some(expand(&((wave(1) + wave(-1)) / 2)))
    }
}
