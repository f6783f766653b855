//! A model and its options as text, to pass between programs of the same version.
//!
//! Unlike a model file it loses nothing but the origins, and is not for people. Each number ends in
//! a space, and each list or string starts with its length: `2 2 en2 de` is the list `en`, `de`.

use std::fmt::{Display, Write};
use std::str::FromStr;

use crate::{
    Combination, Comparison, Condition, Effort, Group, Model, Operator, Options, Outcome,
    OutcomeRule, Parameter, RequiredRow, Strategy, Strength, Term, TruthTable, Value, limits,
};

// A variant is written as its place in one of these.
const COMPARISONS: [Comparison; 6] = {
    use Comparison::*;
    [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual]
};
const OPERATORS: [Operator; 5] = {
    use Operator::*;
    [Add, Subtract, Multiply, Divide, Remainder]
};
const OUTCOMES: [Outcome; 4] =
    [Outcome::Rejected, Outcome::Panics, Outcome::Returns, Outcome::Ignored];
const EFFORTS: [Effort; 3] = [Effort::Fast, Effort::Normal, Effort::High];
const STRATEGIES: [Strategy; 3] = [Strategy::Covering, Strategy::BaseChoice, Strategy::Orthogonal];

pub(super) fn write_model(out: &mut Writer, model: &Model) {
    let Model { parameters, constraints, groups, submodels, required, outcomes, origins: _ } =
        model;
    out.list(parameters, Writer::parameter);
    out.list(constraints, Writer::condition);
    out.list(groups, Writer::group);
    out.list(submodels, Writer::group);
    out.list(required, |out, RequiredRow { cells, is_optional }| {
        out.cells(cells);
        out.numbers(&[is_optional]);
    });
    out.list(outcomes, |out, OutcomeRule { condition, outcome }| {
        out.condition(condition);
        out.numbers(&[&(*outcome as u8)]);
    });
}

pub(super) fn write_options(out: &mut Writer, options: &Options) {
    let Options { strength, effort, seed, strategy, max_rows, rows, .. } = options;
    out.numbers(&[
        strength,
        &(*effort as u8),
        seed,
        &(*strategy as u8),
        &max_rows.unwrap_or(0),
        &rows.unwrap_or(0),
    ]);
}

pub(super) fn read_model(input: &mut Reader) -> Option<Model> {
    Some(Model {
        parameters: input.list(Reader::parameter)?,
        constraints: input.list(Reader::condition)?,
        groups: input.list(Reader::group)?,
        submodels: input.list(Reader::group)?,
        required: input.list(|input| {
            let cells = input.cells()?;
            Some(RequiredRow { cells, is_optional: input.number()? })
        })?,
        outcomes: input.list(|input| {
            Some(OutcomeRule { condition: input.condition()?, outcome: input.one_of(&OUTCOMES)? })
        })?,
        ..Model::new()
    })
}

pub(super) fn read_options(input: &mut Reader) -> Option<Options> {
    Some(Options {
        strength: input.number()?,
        effort: input.one_of(&EFFORTS)?,
        seed: input.number()?,
        strategy: input.one_of(&STRATEGIES)?,
        max_rows: Some(input.number()?).filter(|&most| most > 0),
        rows: Some(input.number()?).filter(|&rows| rows > 0),
        ..Options::default()
    })
}

/// Appends to a text.
pub struct Writer(pub(super) String);

impl Writer {
    pub(super) fn numbers(&mut self, numbers: &[&dyn Display]) {
        numbers.iter().for_each(|number| _ = write!(self.0, "{number} "));
    }

    pub(super) fn text(&mut self, text: &str) {
        _ = write!(self.0, "{} {text}", text.len());
    }

    pub(super) fn list<T>(&mut self, items: &[T], write: fn(&mut Self, &T)) {
        self.numbers(&[&items.len()]);
        for item in items {
            write(self, item);
        }
    }

    fn indices(&mut self, indices: &[usize]) {
        self.list(indices, |out, index| out.numbers(&[index]));
    }

    fn cells(&mut self, cells: &[(usize, usize)]) {
        self.list(cells, |out, cell| out.numbers(&[&cell.0, &cell.1]));
    }

    fn strength(&mut self, strength: Option<Strength>) {
        self.list(strength.as_slice(), |out, strength| out.numbers(&[strength]));
    }

    fn parameter(&mut self, Parameter { name, values, strength, is_result }: &Parameter) {
        self.text(name);
        self.list(
            values,
            |out, Value { name, aliases, weight, is_invalid, is_base, is_absent }| {
                out.text(name);
                out.list(aliases, |out, alias| out.text(alias));
                out.numbers(&[weight, is_invalid, is_base, is_absent]);
            },
        );
        self.strength(*strength);
        self.numbers(&[is_result]);
    }

    fn group(&mut self, Group { parameters, strength }: &Group) {
        self.indices(parameters);
        self.strength(*strength);
    }

    pub(super) fn condition(&mut self, condition: &Condition) {
        match condition {
            Condition::In { parameter, values } => {
                self.numbers(&[&'i', parameter]);
                self.indices(values);
            }
            Condition::Compare(left, comparison, right) => {
                self.numbers(&[&'c']);
                self.term(left);
                self.numbers(&[&(*comparison as u8)]);
                self.term(right);
            }
            Condition::Table(table) => {
                self.numbers(&[&'t']);
                self.indices(&table.parameters);
                self.indices(&table.sizes);
                self.list(&table.allowed, |out, is_allowed| out.numbers(&[is_allowed]));
            }
            Condition::Clause(cells) => {
                self.numbers(&[&'v']);
                self.cells(cells);
            }
            Condition::Not(_) => self.parts('!', condition),
            Condition::All(_) => self.parts('&', condition),
            Condition::Any(_) => self.parts('|', condition),
            Condition::If(_) => self.parts('?', condition),
        }
    }

    fn parts(&mut self, tag: char, condition: &Condition) {
        self.numbers(&[&tag]);
        self.list(condition.parts(), Self::condition);
    }

    fn term(&mut self, term: &Term) {
        match term {
            Term::Constant(number) => self.numbers(&[&'n', number]),
            Term::Lookup { parameter, numbers } => {
                self.numbers(&[&'l', parameter]);
                self.list(numbers, |out, number| out.numbers(&[number]));
            }
            Term::Chain { first, rest, range } => {
                self.numbers(&[&'c', range.start(), range.end()]);
                self.term(first);
                self.list(rest, |out, (operator, operand)| {
                    out.numbers(&[&(*operator as u8)]);
                    out.term(operand);
                });
            }
        }
    }
}

/// Takes from the start of a text.
pub struct Reader<'t> {
    rest: &'t str,
    /// How many lists are open. Conditions nest only through lists.
    depth: usize,
}

impl<'t> Reader<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { rest: text, depth: 0 }
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    fn word(&mut self) -> Option<&'t str> {
        let word;
        (word, self.rest) = self.rest.split_once(' ')?;
        Some(word)
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Option<T> {
        self.word()?.parse().ok()
    }

    fn one_of<T: Copy>(&mut self, variants: &[T]) -> Option<T> {
        variants.get(self.number::<usize>()?).copied()
    }

    pub(super) fn text(&mut self) -> Option<String> {
        let (length, text);
        length = self.number()?;
        (text, self.rest) = self.rest.split_at_checked(length)?;
        Some(text.to_owned())
    }

    pub(super) fn list<T>(&mut self, read: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= 4 * limits::NESTING)?;
        for _ in 0..self.number::<usize>()? {
            items.push(read(self)?);
        }
        self.depth -= 1;
        Some(items)
    }

    fn cells(&mut self) -> Option<Combination> {
        self.list(|input| Some((input.number()?, input.number()?)))
    }

    fn parameter(&mut self) -> Option<Parameter> {
        let value = |input: &mut Self| {
            let (name, aliases) = (input.text()?, input.list(Self::text)?);
            let (weight, is_invalid, is_base) = (input.number()?, input.number()?, input.number()?);
            Some(Value { name, aliases, weight, is_invalid, is_base, is_absent: input.number()? })
        };
        let (name, values) = (self.text()?, self.list(value)?);
        Some(Parameter {
            name,
            values,
            strength: self.list(Self::number)?.pop(),
            is_result: self.number()?,
        })
    }

    fn group(&mut self) -> Option<Group> {
        Some(Group {
            parameters: self.list(Self::number)?,
            strength: self.list(Self::number)?.pop(),
        })
    }

    pub(super) fn condition(&mut self) -> Option<Condition> {
        Some(match self.word()? {
            "i" => Condition::In { parameter: self.number()?, values: self.list(Self::number)? },
            "c" => Condition::compare(self.term()?, self.one_of(&COMPARISONS)?, self.term()?),
            "t" => Condition::from(TruthTable {
                parameters: self.list(Self::number)?,
                sizes: self.list(Self::number)?,
                allowed: self.list(Self::number)?,
            }),
            "v" => Condition::Clause(self.cells()?),
            "!" => Condition::Not(Box::new(self.list(Self::condition)?.pop()?)),
            "&" => Condition::All(self.list(Self::condition)?),
            "|" => Condition::Any(self.list(Self::condition)?),
            "?" => Condition::If(self.list(Self::condition)?.try_into().ok()?),
            _ => return None,
        })
    }

    fn term(&mut self) -> Option<Term> {
        Some(match self.word()? {
            "n" => Term::Constant(self.number()?),
            "l" => Term::Lookup { parameter: self.number()?, numbers: self.list(Self::number)? },
            "c" => Term::Chain {
                range: self.number()?..=self.number()?,
                first: Box::new(self.term()?),
                rest: self.list(|input| Some((input.one_of(&OPERATORS)?, input.term()?)))?,
            },
            _ => return None,
        })
    }
}
