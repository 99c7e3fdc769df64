//! Compiles `match`, with patterns for values, sequences, alternatives and names.

use axiom_core::Result;
use ruff_python_ast::{self as ast, Pattern, Singleton};

use super::Compiler;
use crate::code::{Branch, Op, Register, Target};
use crate::{CompareOp, Value};

impl Compiler<'_> {
    pub(super) fn match_statement(&mut self, statement: &ast::StmtMatch) -> Result<()> {
        let (subject, end) = (self.in_temporary(&statement.subject)?, self.label());
        for case in &statement.cases {
            let otherwise = self.label();
            self.optionally(|compiler| {
                compiler.scoped(|compiler| compiler.pattern(&case.pattern, subject, otherwise))?;
                case.guard
                    .iter()
                    .try_for_each(|guard| compiler.branch(guard, false, otherwise))?;
                compiler.statements(&case.body)
            })?;
            self.jump(end);
            self.place(otherwise);
        }
        self.place(end);
        Ok(())
    }

    /// Binds the names of the pattern, or goes to `target` if the subject does not match.
    fn pattern(&mut self, pattern: &Pattern, subject: Register, target: Target) -> Result<()> {
        match pattern {
            Pattern::MatchValue(value) => {
                let (op, right) = (CompareOp::Equal, self.operand(&value.value)?);
                self.emit(Op::Branch(Branch {
                    op,
                    when: false,
                    left: subject,
                    right,
                    target,
                }));
            }
            Pattern::MatchSingleton(singleton) => {
                let to = self.constant(match singleton.value {
                    Singleton::None => Value::None,
                    truth => (truth == Singleton::True).into(),
                })?;
                self.emit(Op::Is {
                    is_negated: false,
                    to,
                    left: subject,
                    right: to,
                });
                self.emit(Op::JumpIf {
                    test: to,
                    when: false,
                    target,
                });
            }
            Pattern::MatchSequence(sequence) => {
                self.sequence_pattern(&sequence.patterns, subject, target)?;
            }
            Pattern::MatchStar(rest) => rest.name.iter().for_each(|name| self.store(name, subject)),
            Pattern::MatchAs(named) => {
                named
                    .pattern
                    .iter()
                    .try_for_each(|inner| self.pattern(inner, subject, target))?;
                named.name.iter().for_each(|name| self.store(name, subject));
            }
            Pattern::MatchOr(choice) => {
                let matched = self.label();
                for alternative in &choice.patterns {
                    let next = self.label();
                    self.optionally(|compiler| compiler.pattern(alternative, subject, next))?;
                    self.jump(matched);
                    self.place(next);
                }
                self.jump(target);
                self.place(matched);
            }
            Pattern::MatchMapping(_) | Pattern::MatchClass(_) => {
                return Err(self.unsupported("a pattern for a mapping or a class"));
            }
        }
        Ok(())
    }

    fn sequence_pattern(
        &mut self,
        patterns: &[Pattern],
        subject: Register,
        target: Target,
    ) -> Result<()> {
        let star = patterns
            .iter()
            .position(Pattern::is_match_star)
            .map(|at| at as u16);
        let (to, targets) = (self.temporary()?, self.temporaries(patterns.len())?);
        self.emit(Op::FitsPattern {
            to,
            subject,
            length: targets.count - u16::from(star.is_some()),
            may_be_longer: star.is_some(),
        });
        self.emit(Op::JumpIf {
            test: to,
            when: false,
            target,
        });
        self.emit(Op::Unpack {
            from: subject,
            targets,
            star,
        });
        let mut parts = patterns.iter().zip(targets.first..);
        parts.try_for_each(|(pattern, item)| self.pattern(pattern, item, target))
    }
}
