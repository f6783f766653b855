//! The grammar of a rule, and of each operand in it.

use std::borrow::Cow;

use super::lexer::{Symbol, first_token, unescape};
use super::meaning::{ANY_INTEGER, Literal, Meaning, Operand};
use super::operators::Level;
use super::{Dialect, Parsed, Parser};
use crate::format::number::Number;
use crate::format::text::quote;
use crate::{Condition, Kind, Operator, Term};

impl<'t> Parser<'_, 't> {
    /// Reads `IF a THEN b`, with or without `ELSE c`, or a plain condition.
    pub(super) fn rule(&mut self) -> Parsed<Condition> {
        if !self.accept_keyword("IF") {
            return self.condition();
        }
        let premise = self.condition()?;
        if !self.accept_keyword("THEN") {
            return Err(self.unexpected("`AND`, `OR` or `THEN`"));
        }
        let then = self.condition()?;
        if self.accept_keyword("ELSE") {
            return Ok(premise.then_else(then, self.condition()?));
        }
        Ok(premise.implies(then))
    }

    pub(super) fn condition(&mut self) -> Parsed<Condition> {
        self.condition_from(Level::Implication)
    }

    fn condition_from(&mut self, loosest: Level) -> Parsed<Condition> {
        let operand = self.expression(loosest)?;
        self.truth(operand)
    }

    /// Reads what follows the parameter in `[A] NOT IN {1, 2}` or `[A] LIKE "x*"`.
    pub(super) fn membership(&mut self, left: &Operand) -> Parsed<Condition> {
        let Meaning::Parameter(parameter) = left.meaning else {
            return Err(self.unexpected("`AND`, `OR` or a comparison"));
        };
        let is_negated = self.accept(Symbol::Not);
        let condition = if self.accept_keyword("IN") {
            let literals = self.list(Self::literal)?;
            self.is_in(parameter, &literals)?
        } else if self.accept_keyword("LIKE") {
            let pattern = self.literal()?;
            self.like(parameter, &pattern)?
        } else {
            return Err(self.unexpected("`IN` or `LIKE`"));
        };
        Ok(if is_negated { !condition } else { condition })
    }

    pub(super) fn operand(&mut self) -> Parsed<Meaning<'t>> {
        self.reader.spend(size_of::<Condition>() * 2, self.next.piece)?;
        match self.next.symbol {
            Symbol::Other(b'(') => self.nested(Self::parenthesised),
            Symbol::Not => self.nested(Self::negation),
            Symbol::Arithmetic(Operator::Subtract) if !self.is_at_signed_number() => {
                self.nested(Self::minus)
            }
            _ => self.atom(),
        }
    }

    /// Takes a token, and reads what it opens.
    fn nested(&mut self, read: fn(&mut Self) -> Parsed<Meaning<'t>>) -> Parsed<Meaning<'t>> {
        let opener = self.take().piece;
        self.check_depth(opener)?;
        self.depth += 1;
        let meaning = read(self);
        self.depth -= 1;
        meaning
    }

    fn parenthesised(&mut self) -> Parsed<Meaning<'t>> {
        let meaning = if self.is_at("IF") {
            Meaning::Condition(self.rule()?)
        } else {
            self.expression(Level::Implication)?.meaning
        };
        self.expect(Symbol::Other(b')'), "`)`")?;
        if self.is_at("WITHIN") { self.within(meaning) } else { Ok(meaning) }
    }

    /// Reads the end of `([A] + [B]) WITHIN {0, 255}`, which bounds each step of the arithmetic.
    fn within(&mut self, mut meaning: Meaning<'t>) -> Parsed<Meaning<'t>> {
        let start = self.take().piece.start;
        let bounds = self.list(Self::integer)?;
        if let (Meaning::Term(term), &[low, high]) = (&mut meaning, &bounds[..])
            && let Term::Chain { range, .. } = &mut **term
        {
            *range = low..=high;
            return Ok(meaning);
        }
        let message = "`WITHIN` follows arithmetic and takes two bounds";
        Err(self.since(start).error(Kind::Constraint, message))
    }

    fn negation(&mut self) -> Parsed<Meaning<'t>> {
        Ok(Meaning::Condition(!self.condition_from(Level::Comparison)?))
    }

    fn minus(&mut self) -> Parsed<Meaning<'t>> {
        let operand = self.expression(Level::Operand)?;
        let negated = Term::Constant(0).apply(Operator::Subtract, self.term(operand)?, ANY_INTEGER);
        Ok(Meaning::Term(Box::new(negated)))
    }

    fn atom(&mut self) -> Parsed<Meaning<'t>> {
        match (self.dialect, self.next.symbol) {
            (Dialect::Pict, Symbol::Bracketed) => self.bracketed(),
            (Dialect::Pict, _) if self.is_at("IsNegative") => {
                Ok(Meaning::Condition(self.is_negative()?))
            }
            (Dialect::Pict, _) if self.is_at("IsPositive") => {
                Ok(Meaning::Condition(!self.is_negative()?))
            }
            (Dialect::Acts, Symbol::Word) => match self.reader.find(self.next.piece.text) {
                Some(parameter) => {
                    self.take();
                    Ok(Meaning::Parameter(parameter))
                }
                None => Ok(Meaning::Literal(Box::new(self.literal()?))),
            },
            _ => Ok(Meaning::Literal(Box::new(self.literal()?))),
        }
    }

    /// Reads `[A]`, or `[A] AS {1, 8}`, which gives each value a number.
    fn bracketed(&mut self) -> Parsed<Meaning<'t>> {
        let start = self.next.piece.start;
        let parameter = self.parameter()?;
        if !self.accept_keyword("AS") {
            return Ok(Meaning::Parameter(parameter));
        }
        let numbers = self.list(Self::integer)?;
        let size = self.reader.model.parameters[parameter].values.len();
        if numbers.len() != size {
            let message = format!("{} needs {size} numbers, one a value", self.name(parameter));
            return Err(self.since(start).error(Kind::Constraint, message));
        }
        Ok(Meaning::Term(Box::new(Term::Lookup { parameter, numbers })))
    }

    /// Reads a call such as `IsNegative(Name)`. With no name it is about every parameter.
    fn is_negative(&mut self) -> Parsed<Condition> {
        let function = self.take().piece;
        self.expect(Symbol::Other(b'('), "`(`")?;
        let parameter = match self.next.symbol {
            Symbol::Other(b')') => None,
            Symbol::Bracketed => Some(self.parameter()?),
            _ => {
                let rest = self.rest();
                let name = rest.before(rest.text.find([')', ';']).unwrap_or(0));
                self.previous_end = name.end();
                self.next = first_token(self.rest(), self.dialect);
                Some(self.reader.parameter(name.trim().text, name.trim())?)
            }
        };
        self.expect(Symbol::Other(b')'), "`)`")?;
        self.has_invalid_value(parameter, function)
    }

    fn is_at_signed_number(&self) -> bool {
        let after =
            first_token(self.text.after(self.next.piece.end() - self.text.start), self.dialect);
        matches!(self.next.piece.text, "+" | "-") && Number::parse(after.piece.text).is_some()
    }

    pub(super) fn literal(&mut self) -> Parsed<Literal<'t>> {
        let piece = self.next.piece;
        let (text, number) = match self.next.symbol {
            Symbol::String if self.dialect == Dialect::Acts => {
                (Cow::from(&piece.text[1..piece.text.len() - 1]), None)
            }
            Symbol::String => (unescape(piece)?, None),
            Symbol::Arithmetic(_) if self.is_at_signed_number() => {
                self.take();
                let text = format!("{}{}", piece.text, self.next.piece.text);
                let number = Number::parse(&text);
                (text.into(), number)
            }
            Symbol::Word => match Number::parse(piece.text) {
                None if self.dialect == Dialect::Pict => return Err(self.not_an_operand()),
                number => (piece.text.into(), number),
            },
            _ => return Err(self.not_an_operand()),
        };
        self.take();
        Ok(Literal { text, number, origin: self.since(piece.start) })
    }

    fn not_an_operand(&self) -> crate::Diagnostic {
        let piece = self.next.piece;
        let after = first_token(self.text.after(piece.end() - self.text.start), self.dialect);
        let is_keyword = ["IF", "THEN", "ELSE", "IN", "LIKE"].iter().any(|word| self.is_at(word));
        let is_name =
            self.next.symbol == Symbol::Word && piece.text.starts_with(char::is_alphanumeric);
        let message = match piece.text {
            _ if !is_name || is_keyword => return self.unexpected("a parameter or a value"),
            _ if after.symbol == Symbol::Other(b':') => {
                "parameters go above the constraints".into()
            }
            name if self.reader.find(name).is_some() => {
                format!(
                    "a parameter goes in square brackets; write {}",
                    quote(&format!("[{name}]"))
                )
            }
            text => format!("text goes in double quotes; write {}", quote(&format!("\"{text}\""))),
        };
        piece.error(Kind::Constraint, message)
    }

    fn integer(&mut self) -> Parsed<i128> {
        self.literal()?.integer()
    }
}
