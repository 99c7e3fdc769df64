//! Compiles comprehensions, which run inline, and generator expressions, which are functions.

use axiom_core::Result;
use ruff_python_ast::{self as ast, Comprehension, Expr};

use super::Compiler;
use super::names::Names;
use super::variables::BlockKind;
use crate::code::{Op, Parameters, Register, Run};

type Body<'b, 'a> = &'b mut dyn FnMut(&mut Compiler<'a>) -> Result<()>;

impl<'a> Compiler<'a> {
    pub(super) fn comprehension(&mut self, expr: &Expr, to: Register) -> Result<()> {
        match expr {
            Expr::ListComp(list) => {
                self.empty_list(to);
                self.inline(&list.generators, &mut |compiler| {
                    compiler.append(&list.elt, to)
                })
            }
            Expr::SetComp(set) => {
                self.emit(Op::Set { to });
                self.inline(&set.generators, &mut |compiler| {
                    compiler.append(&set.elt, to)
                })
            }
            Expr::DictComp(dict) => {
                self.emit(Op::Dict { to });
                let key = dict.key.as_deref();
                self.inline(&dict.generators, &mut |compiler| {
                    compiler.insert(key, &dict.value, to)
                })
            }
            _ => unreachable!("the caller has matched a comprehension"),
        }
    }

    fn inline(&mut self, clauses: &[Comprehension], body: Body<'_, 'a>) -> Result<()> {
        let iterable = self.iterable(&clauses[0].iter)?;
        self.open_block(BlockKind::Comprehension);
        for name in clauses
            .iter()
            .flat_map(|clause| Names::of_expression(&clause.target).bound)
        {
            self.declare_afresh(&name, self.current.names.captured.contains(&name))?;
        }
        self.clauses(iterable, clauses, body)?;
        self.close_block();
        Ok(())
    }

    pub(super) fn generator(&mut self, generator: &ast::ExprGenerator, to: Register) -> Result<Op> {
        let mut names = Names::of_generator(generator);
        names.has_yield = true;
        // The parameter is the first iterable, under a name that cannot be typed.
        let parameters = Parameters {
            names: vec![".0".into()],
            positional: 1,
            ..Parameters::default()
        };
        let code = self.function("<genexpr>", parameters, &[], names, |compiler| {
            compiler.clauses(0, &generator.generators, &mut |compiler| {
                let (from, to) = (compiler.operand(&generator.elt)?, compiler.temporary()?);
                compiler.emit(Op::Yield { to, from });
                Ok(())
            })
        })?;

        let function = self.temporary()?;
        let defaults = Run { first: 0, count: 0 };
        self.emit(Op::Function {
            to: function,
            code,
            defaults,
        });
        let iterable = self.iterable(&generator.generators[0].iter)?;
        let arguments = self.temporaries(1)?;
        self.copy(iterable, arguments.first);
        Ok(Op::Call {
            to,
            function,
            arguments,
        })
    }

    /// Nested loops around `body`. The first clause's iterable has been evaluated.
    fn clauses(
        &mut self,
        iterable: Register,
        clauses: &[Comprehension],
        body: Body<'_, 'a>,
    ) -> Result<()> {
        let (clause, inner) = clauses.split_first().expect("a comprehension has a clause");
        if clause.is_async {
            return Err(self.unsupported("`async`"));
        }
        self.each_item(iterable, Some(&clause.target), |compiler, _, next| {
            clause
                .ifs
                .iter()
                .try_for_each(|test| compiler.branch(test, false, next))?;
            match inner.first() {
                Some(first) => {
                    let iterable = compiler.iterable(&first.iter)?;
                    compiler.clauses(iterable, inner, body)
                }
                None => body(compiler),
            }
        })
    }
}
