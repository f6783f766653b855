//! The rules of a model file. PICT and ACTS spell them differently, and share one grammar.

mod ambiguity;
mod domain;
mod expression;
mod lexer;
mod meaning;
mod operators;
mod statement;

use std::rc::Rc;

use super::reader::Reader;
use super::text::{Piece, quote};
use crate::{Condition, Diagnostic, Kind, Place, limits};
pub(super) use ambiguity::misordered;
pub(super) use domain::{Case, Domain, Key};
use lexer::{Symbol, Token, first_token};
pub(super) use lexer::{string_length, unescape};
pub(super) use meaning::ANY_INTEGER;
pub(super) use statement::STATEMENTS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Pict,
    Acts,
}

type Parsed<T> = Result<T, Diagnostic>;

pub(super) struct Parser<'r, 't> {
    reader: &'r mut Reader<'t>,
    dialect: Dialect,
    /// Built for a parameter when a rule first names it.
    domains: Vec<Option<Rc<Domain>>>,
    /// The rules being read.
    text: Piece<'t>,
    /// The token that is to be taken next.
    next: Token<'t>,
    /// The offset at which the last token taken ends.
    previous_end: usize,
    /// How deeply the next operand is nested.
    depth: usize,
    /// How many levels this rule's operators have added without any brackets, as `a => b => c` does.
    implied_depth: usize,
}

impl<'r, 't> Parser<'r, 't> {
    pub fn new(reader: &'r mut Reader<'t>, dialect: Dialect) -> Self {
        let domains = vec![None; reader.model.parameters.len()];
        let text = reader.source.before(0);
        let next = first_token(text, dialect);
        Self {
            reader,
            dialect,
            domains,
            text,
            next,
            previous_end: text.start,
            depth: 0,
            implied_depth: 0,
        }
    }

    /// Reads PICT's rules, each of which ends in `;`.
    pub fn read_statements(mut self, text: Piece<'t>) -> Parsed<()> {
        self.start(text);
        while self.next.symbol != Symbol::End {
            let outcome = self.statement();
            let has_failed = outcome.is_err();
            self.reader.recover(outcome)?;
            while has_failed && !matches!(self.take().symbol, Symbol::Other(b';') | Symbol::End) {}
        }
        Ok(())
    }

    /// Reads ACTS's constraints, one on each line.
    pub fn read_lines(mut self, lines: &[Piece<'t>]) -> Parsed<()> {
        for &line in lines {
            self.start(without_label(line));
            let outcome = self.condition().and_then(|condition| {
                self.accept(Symbol::Other(b';'));
                self.expect(Symbol::End, "an operator or the end of the line")?;
                self.add_constraint(condition, line)
            });
            self.reader.recover(outcome)?;
        }
        Ok(())
    }

    fn add_constraint(&mut self, condition: Condition, origin: Piece) -> Parsed<()> {
        let model = &mut self.reader.model;
        let index = model.constraints.len();
        if index == limits::CONSTRAINTS {
            let message = format!("the model has over the limit of {index} constraints");
            return Err(origin.error(Kind::Limit, message));
        }
        model.origins.insert(Place::Constraint(index), origin.range());
        model.constraints.push(condition);
        Ok(())
    }

    fn start(&mut self, text: Piece<'t>) {
        self.text = text;
        self.implied_depth = 0;
        self.previous_end = text.start;
        self.next = first_token(text, self.dialect);
    }

    fn take(&mut self) -> Token<'t> {
        let taken = self.next;
        self.previous_end = taken.piece.end();
        self.next = first_token(self.rest(), self.dialect);
        taken
    }

    /// The text after the last token taken.
    fn rest(&self) -> Piece<'t> {
        self.text.after(self.previous_end - self.text.start)
    }

    /// The text from an offset to the end of the last token taken.
    fn since(&self, start: usize) -> Piece<'t> {
        self.text.slice(start..self.previous_end)
    }

    fn accept(&mut self, symbol: Symbol) -> bool {
        let is_next = self.next.symbol == symbol;
        if is_next {
            self.take();
        }
        is_next
    }

    /// Whether one of PICT's keywords is next.
    fn is_at(&self, keyword: &str) -> bool {
        matches!((self.dialect, self.next.symbol), (Dialect::Pict, Symbol::Word))
            && self.next.piece.text.eq_ignore_ascii_case(keyword)
    }

    fn accept_keyword(&mut self, keyword: &str) -> bool {
        self.is_at(keyword) && self.accept(Symbol::Word)
    }

    fn expect(&mut self, symbol: Symbol, wanted: &str) -> Parsed<Piece<'t>> {
        if self.next.symbol == symbol {
            Ok(self.take().piece)
        } else {
            Err(self.unexpected(wanted))
        }
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let Token { symbol, piece } = self.next;
        let hint = match piece.text {
            _ if symbol == Symbol::End => {
                return self.rest().before(0).error(Kind::Constraint, format!("expected {wanted}"));
            }
            _ if symbol == Symbol::Unclosed => {
                let message = format!("this `{}` is never closed", &piece.text[..1]);
                return piece.error(Kind::Constraint, message);
            }
            text if text.starts_with(['\'', '“', '”', '‘', '„']) => {
                "; text goes in straight double quotes"
            }
            _ if self.dialect == Dialect::Acts => "",
            "==" => "; write `=`",
            "!=" => "; write `<>`",
            "&&" => "; write `AND`",
            "||" => "; write `OR`",
            "!" => "; write `NOT`",
            "=>" => "; write `IF ... THEN ...`",
            _ => "",
        };
        let message = format!("expected {wanted}, found {}{hint}", quote(piece.text));
        piece.error(Kind::Constraint, message)
    }

    /// Reads `{ item, item }`.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect(Symbol::Other(b'{'), "`{`")?;
        let mut items = vec![item(self)?];
        while self.accept(Symbol::Other(b',')) {
            items.push(item(self)?);
        }
        self.expect(Symbol::Other(b'}'), "`,` or `}`")?;
        Ok(items)
    }

    /// Reads `[Name]`.
    fn parameter(&mut self) -> Parsed<usize> {
        let origin = self.expect(Symbol::Bracketed, "a parameter in square brackets")?;
        let name = unescape(origin)?;
        match self.reader.find(&name) {
            Some(parameter) => Ok(parameter),
            None => self.reader.parameter(name.trim(), origin),
        }
    }

    fn domain(&mut self, parameter: usize) -> Rc<Domain> {
        let Reader { model, is_text, options, .. } = &*self.reader;
        let case = match self.dialect {
            _ if !options.case_sensitive => Case::Nowhere,
            Dialect::Acts => Case::OutsideBooleans,
            Dialect::Pict => Case::Everywhere,
        };
        let build = || Domain::new(&model.parameters[parameter], is_text[parameter], case);
        Rc::clone(self.domains[parameter].get_or_insert_with(|| Rc::new(build())))
    }

    /// Fails if one more level of nesting would be past the limit.
    fn check_depth(&self, cause: Piece) -> Parsed<()> {
        if self.depth + self.implied_depth < limits::NESTING {
            return Ok(());
        }
        let message = format!("the rule is nested over the limit of {} levels", limits::NESTING);
        Err(cause.error(Kind::Limit, message))
    }

    fn name(&self, parameter: usize) -> String {
        quote(&self.reader.model.parameters[parameter].name)
    }
}

/// The rule in ACTS's `C1: rule`.
fn without_label(line: Piece) -> Piece {
    let is_label = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c));
    line.split_once(':').filter(|(label, _)| is_label(label.text)).map_or(line, |(_, rule)| rule)
}
