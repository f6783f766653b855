//! What ends in `;` in a PICT model: a constraint, or one of our own `@` statements.

use super::lexer::Symbol;
use super::{Parsed, Parser};
use crate::error::did_you_mean;
use crate::format::reader::{group, strength};
use crate::format::text::quote;
use crate::{Combination, Comparison, Group, Kind, Outcome, OutcomeRule, Place, RequiredRow};

pub(in crate::format) const STATEMENTS: [&str; 10] = [
    "@base",
    "@group",
    "@submodel",
    "@include",
    "@prefer",
    "@invalid",
    "@panics",
    "@returns",
    "@ignored",
    "@result",
];

const END: Symbol = Symbol::Other(b';');

impl Parser<'_, '_> {
    pub(super) fn statement(&mut self) -> Parsed<()> {
        let start = self.next.piece.start;
        if self.accept(Symbol::Other(b'@')) {
            self.extension(start)?;
            return self.expect(END, "`;`").map(drop);
        }
        let condition = self.rule()?;
        self.expect(END, "`AND`, `OR` or the `;` that ends a constraint")?;
        self.add_constraint(condition, self.since(start))
    }

    fn extension(&mut self, start: usize) -> Parsed<()> {
        self.expect(Symbol::Word, "the name of a statement")?;
        let keyword = self.since(start);
        self.reader.spend(256, keyword)?;
        match keyword.text.to_ascii_lowercase().as_str() {
            "@base" => {
                for (parameter, value) in self.cells()? {
                    self.reader.model.parameters[parameter].values[value].is_base = true;
                }
            }
            "@result" => {
                let parameter = self.parameter()?;
                self.reader.model.parameters[parameter].is_result = true;
            }
            "@group" => {
                let group = self.group()?;
                self.reader.add_group(group, self.since(start).range());
            }
            "@submodel" => {
                let submodel = self.group()?;
                self.reader.add_submodel(submodel, self.since(start).range());
            }
            "@include" => self.required_row(start, false)?,
            "@prefer" => self.required_row(start, true)?,
            "@invalid" => self.outcome(start, Outcome::Rejected)?,
            "@returns" => self.outcome(start, Outcome::Returns)?,
            "@panics" => self.outcome(start, Outcome::Panics)?,
            "@ignored" => self.outcome(start, Outcome::Ignored)?,
            _ => {
                let hint = did_you_mean(keyword.text, STATEMENTS);
                let message = format!("there is no statement {}{hint}", quote(keyword.text));
                return Err(keyword.error(Kind::Constraint, message));
            }
        }
        Ok(())
    }

    /// Reads `{ [A], [B] } @ 3`.
    fn group(&mut self) -> Parsed<Group> {
        let parameters = self.list(Self::parameter)?;
        if !self.accept(Symbol::Other(b'@')) {
            return Ok(group(parameters, None));
        }
        Ok(group(parameters, Some(strength(self.expect(Symbol::Word, "a strength")?)?)))
    }

    /// Reads `[A] = "x", [B] = 2`.
    fn cells(&mut self) -> Parsed<Combination> {
        let mut cells = Combination::new();
        while cells.is_empty() || self.accept(Symbol::Other(b',')) {
            let origin = self.next.piece;
            let parameter = self.parameter()?;
            if cells.iter().any(|&(other, _)| other == parameter) {
                let message = format!("{} is given twice", self.name(parameter));
                return Err(origin.error(Kind::Constraint, message));
            }
            self.expect(Symbol::Compare(Comparison::Equal), "`=`")?;
            let literal = self.literal()?;
            let value = self.select(parameter, Comparison::Equal, &literal)?.first().copied();
            cells.push((parameter, value.ok_or_else(|| self.unknown_value(parameter, &literal))?));
        }
        Ok(cells)
    }

    fn required_row(&mut self, start: usize, is_optional: bool) -> Parsed<()> {
        let row = RequiredRow { cells: self.cells()?, is_optional };
        self.reader.add_required(row, self.since(start).range());
        Ok(())
    }

    fn outcome(&mut self, start: usize, outcome: Outcome) -> Parsed<()> {
        let rule = OutcomeRule { condition: self.rule()?, outcome };
        let origin = self.since(start).range();
        let model = &mut self.reader.model;
        model.origins.insert(Place::Outcome(model.outcomes.len()), origin);
        model.outcomes.push(rule);
        Ok(())
    }
}
