//! Eigenvalues and eigenvectors, in SymPy's orders and scalings.

use axiom_algebra::Matrix as EngineMatrix;
use axiom_core::{Facts, Number};
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::linear::{by_engine, determinant, length, null_space};
use super::{Grid, grid_of};
use crate::convert;
use crate::polys::{Poly, listed_roots, roots_with_multiplicities};
use crate::rewrite::simplify;
use crate::term::{Term, add, pow};

/// `det(x*I - grid)`.
fn characteristic(grid: &Grid, x: Term) -> Result<Poly> {
    grid.side()?;
    let (dense, bridge) = by_engine(grid, EngineMatrix::characteristic)?;
    let terms = (0..)
        .zip(bridge.answers(&dense)?)
        .map(|(power, coefficient): (i64, _)| pow(&x, power) * coefficient);
    Ok(Poly::new(&add(terms), vec![x.clone()])?)
}

/// The sets of indices that no entry joins to another, each of which is a block.
fn blocks(grid: &Grid) -> Vec<Vec<usize>> {
    let mut blocks: Vec<Vec<usize>> = Vec::new();
    for index in 0..grid.height {
        let touches = |block: &Vec<usize>| {
            block
                .iter()
                .any(|&other| !grid.at(index, other).is_zero() || !grid.at(other, index).is_zero())
        };
        let (joined, apart): (Vec<_>, Vec<_>) = blocks.into_iter().partition(touches);
        blocks = apart;
        blocks.push([joined.concat(), vec![index]].concat());
    }
    blocks.iter_mut().for_each(|block| block.sort_unstable());
    blocks.sort();
    blocks
}

/// Block by block. Those of a triangular matrix are in the order of its diagonal.
fn eigenvalues_by_block(grid: &Grid) -> Result<Vec<Vec<(Term, i64)>>> {
    let side = grid.side()?;
    let is_triangular = grid.all(|row, column, entry| row <= column || entry.is_zero())
        || grid.all(|row, column, entry| row >= column || entry.is_zero());
    let blocks = match is_triangular {
        true => (0..side).map(|index| vec![index]).collect(),
        false => blocks(grid),
    };
    let roots = |block: &Vec<usize>| {
        let x = Term::dummy("x", Facts::COMPLEX);
        roots_with_multiplicities(&characteristic(&grid.select(block, block), x)?)
    };
    blocks.iter().map(roots).collect()
}

/// Each distinct eigenvalue with its multiplicity.
fn eigenvalues(grid: &Grid) -> Result<Vec<(Term, i64)>> {
    let mut values: Vec<(Term, i64)> = Vec::new();
    for (root, times) in eigenvalues_by_block(grid)?.concat() {
        match values.iter_mut().find(|(known, _)| *known == root) {
            Some((_, total)) => *total += times,
            None => values.push((root, times)),
        }
    }
    Ok(values)
}

/// Each eigenvalue with its multiplicity and a basis of its eigenvectors, sorted.
fn eigenspaces(grid: &Grid) -> Result<Vec<(Term, i64, Vec<Grid>)>> {
    if grid.entries.iter().any(Term::has_float) {
        return Err(
            Exception::unsupported("the eigenvectors of a matrix of floats")
                .with_hint("use Rational entries, or numpy.linalg.eig"),
        );
    }
    let mut values = eigenvalues(grid)?;
    values.sort_by_cached_key(|(value, _)| value.sort_key());
    let space = |(value, times): (Term, i64)| {
        let shifted = grid.zip(&Grid::identity(grid.height), |entry, unit| {
            entry - unit * &value
        })?;
        let tidy = |entry: &Term| {
            Ok(if entry.is_constant() {
                entry.expand()
            } else {
                simplify(entry)?
            })
        };
        let vectors = null_space(&shifted)?
            .iter()
            .map(|vector| vector.try_map(tidy))
            .collect::<Result<Vec<_>>>()?;
        if vectors.is_empty() {
            return Err(Exception::unsupported(format!(
                "the eigenvectors for {value}"
            )));
        }
        Ok((value, times, vectors))
    };
    values.into_iter().map(space).collect()
}

/// The columns of `P` are the eigenvectors, with the denominators of rational ones cleared.
fn diagonalize(vm: &mut Vm, args: Args) -> Result<Value> {
    let (grid, normalizes) = (grid_of(&args[0])?, convert::flag(vm, args, "normalize")?);
    let (mut columns, mut diagonal) = (Grid::column(Vec::new()), Vec::new());
    for (value, _, vectors) in eigenspaces(&grid)? {
        for vector in vectors {
            let numbers = vector
                .entries
                .iter()
                .map(Term::as_rational)
                .collect::<Option<Vec<_>>>();
            let content = numbers.map_or(Number::ONE, |all| {
                all.into_iter()
                    .fold(Number::ZERO, |content, number| content.gcd(number))
            });
            let scale = if normalizes {
                length(&vector)
            } else {
                content.into()
            };
            columns = columns.beside(&vector.map(|entry| entry / &scale))?;
            diagonal.push(value.clone());
        }
    }
    if diagonal.len() < grid.height {
        return Err(Exception::new(
            axiom_script::ExceptionKind::Exception,
            "Matrix is not diagonalizable",
        ));
    }
    Ok(Value::tuple([columns, Grid::diagonal(&diagonal)]))
}

/// The blocks are sorted by eigenvalue, the larger first. Each chain ends in the first vector of a
/// null space that the earlier chains and the lower powers do not span.
fn jordan_form(grid: &Grid) -> Result<[Grid; 2]> {
    let side = grid.height;
    let (mut columns, mut diagonal, mut links) = (Grid::column(Vec::new()), Vec::new(), Vec::new());
    for (value, times, _) in eigenspaces(grid)? {
        let shifted = grid.zip(&Grid::identity(side), |entry, unit| entry - unit * &value)?;
        let (mut power, mut kernels) = (Grid::identity(side), vec![Vec::new()]);
        while kernels.len() <= side && kernels[kernels.len() - 1].len() < times as usize {
            power = power.times(&shifted)?.map(Term::expand);
            kernels.push(null_space(&power)?);
        }

        let mut chains: Vec<Grid> = Vec::new();
        for size in (1..kernels.len()).rev() {
            for last in &kernels[size] {
                let spanned = kernels[size - 1]
                    .iter()
                    .chain(&chains)
                    .try_fold(Grid::column(Vec::new()), |all, vector| all.beside(vector))?;
                if null_space(&spanned.beside(last)?)?.len() > null_space(&spanned)?.len() {
                    continue;
                }
                let mut chain = vec![last.clone()];
                for _ in 1..size {
                    chain.insert(0, shifted.times(&chain[0])?.map(Term::expand));
                }
                links.extend((0..size).map(|place| place > 0));
                chains.extend(chain);
            }
        }
        diagonal.resize(diagonal.len() + chains.len(), value);
        columns = chains
            .iter()
            .try_fold(columns, |all, vector| all.beside(vector))?;
    }
    if diagonal.len() != side || determinant(&columns)?.vanishes() != Some(false) {
        return Err(Exception::unsupported("the Jordan form of this matrix"));
    }
    let entry = |row: usize, column: usize| {
        if row == column {
            diagonal[row].clone()
        } else {
            Term::int((column == row + 1 && links[column]).into())
        }
    };
    Ok([columns, Grid::from_fn(side, side, entry)])
}

/// Whether the eigenvalues of the Hermitian part, times `sign`, all have these facts.
fn is_definite(args: Args, sign: i64, facts: Facts) -> Result<Value> {
    let grid = grid_of(&args[0])?;
    let hermitian = grid.zip(&super::adjoint(&grid), |a, b| (a + b) * -sign)?;
    // The roots are real, so their signs follow from those of the coefficients.
    let dense = characteristic(&hermitian, Term::dummy("x", Facts::COMPLEX))?.dense();
    let verdicts: Vec<_> = dense
        .iter()
        .map(|coefficient| coefficient.satisfies(facts))
        .collect();
    Ok(if verdicts.contains(&Some(false)) {
        Some(false)
    } else {
        (!verdicts.contains(&None)).then_some(true)
    }
    .into())
}

pub static METHODS: &[Native] = &[
    Native::function("charpoly", "self, x?", |vm, args| {
        let x = args
            .optional(1)
            .map_or_else(|| Ok(Term::symbol("lambda")), |x| convert::variable(vm, x))?;
        let grid = grid_of(&args[0])?;
        if grid.entries.iter().any(|entry| entry.has(&x)) {
            return Err(Exception::unsupported(
                "`charpoly` in a symbol of the matrix",
            ));
        }
        let mut poly = characteristic(&grid, x)?;
        poly.is_pure = true;
        Ok(poly.into())
    }),
    Native::function("eigenvals", "self, *, multiple?, simplify?", |vm, args| {
        let grid = grid_of(&args[0])?;
        if !convert::flag(vm, args, "multiple")? {
            return convert::dict(vm, eigenvalues(&grid)?);
        }
        let blocks = eigenvalues_by_block(&grid)?.into_iter();
        Ok(Value::list(blocks.flat_map(listed_roots)))
    }),
    Native::function("eigenvects", "self", |_, args| {
        let triple = |(value, times, vectors): (Term, i64, Vec<Grid>)| {
            Value::tuple([value.into(), times.into(), Value::list(vectors)])
        };
        Ok(Value::list(
            eigenspaces(&grid_of(&args[0])?)?.into_iter().map(triple),
        ))
    }),
    Native::function("diagonalize", "self, *, normalize?, sort?", diagonalize),
    Native::function("is_diagonalizable", "self", |_, args| {
        let spaces = eigenspaces(&grid_of(&args[0])?.map(Term::rationalized))?;
        Ok(spaces
            .iter()
            .all(|(_, times, vectors)| vectors.len() as i64 == *times)
            .into())
    }),
    Native::function("jordan_form", "self, calc_transform?", |vm, args| {
        let [basis, form] = jordan_form(&grid_of(&args[0])?)?;
        Ok(if vm.flag(args.optional(1), true)? {
            Value::tuple([basis, form])
        } else {
            form.into()
        })
    }),
    Native::property("is_positive_definite", |_, args| {
        is_definite(args, 1, Facts::POSITIVE)
    }),
    Native::property("is_positive_semidefinite", |_, args| {
        is_definite(args, 1, Facts::NONNEGATIVE)
    }),
    Native::property("is_negative_definite", |_, args| {
        is_definite(args, -1, Facts::POSITIVE)
    }),
    Native::property("is_negative_semidefinite", |_, args| {
        is_definite(args, -1, Facts::NONNEGATIVE)
    }),
];
