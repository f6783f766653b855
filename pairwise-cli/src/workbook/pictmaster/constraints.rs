//! PictMaster's table of constraints, which has a rule in each column and a parameter in each row.
//!
//! A column says: if every shaded cell holds, then every plain cell does. Neighbours whose shaded
//! cells have the same text and colour are *linked*, and then only one of them need hold.

use calamine::Color;
use pairwise_core::format::ReadOptions;
use pairwise_core::internal::format::{Lookup, enclosed, is_number};
use pairwise_core::{Model, Parameter};

use super::{Form, Setting, Table};
use crate::message::Message;
use crate::source::Translation;
use crate::workbook::Address;
use crate::workbook::blocks::{NOTE_HEADINGS, starts_with_any};

struct Column {
    heading: Address,
    shaded: Vec<Entry>,
    plain: Vec<Entry>,
}

struct Entry {
    address: Address,
    text: String,
    shade: Option<Color>,
}

pub(super) fn translate(form: &Form, model: &Model, text: &mut Translation) -> Result<(), Message> {
    let mut writer =
        Writer { form, model, names: Lookup::of_parameters(model, &ReadOptions::default()), text };
    for linked in columns(form).chunk_by(|left, right| right.is_linked_to(left)) {
        linked.iter().try_for_each(|column| column.check(form, linked))?;
        if !linked[0].plain.is_empty() {
            writer.rule(linked)?;
        }
    }
    Ok(())
}

fn columns(form: &Form) -> Vec<Column> {
    let Some((header, mut columns)) = form.headings(Table::Constraints) else { return Vec::new() };
    columns.retain(|&column| {
        !form
            .text((header, column))
            .is_some_and(|heading| starts_with_any(&heading, &NOTE_HEADINGS))
    });
    let is_filled = |&row: &u32| {
        row > header && columns.iter().any(|&column| form.sheet.cell((row, column)).is_some())
    };
    let rows =
        form.rows_in_use(Setting::Constraints, form.rows(Table::Constraints).filter(is_filled));
    let entry = |address| {
        Some(Entry { address, text: form.text(address)?, shade: form.sheet.cell(address)?.shade })
    };
    let column = |&column: &u32| {
        let entries = rows.iter().filter_map(|&row| entry((row, column)));
        let (shaded, plain) = entries.partition(|entry| entry.shade.is_some());
        Column { heading: (header, column), shaded, plain }
    };
    columns.iter().map(column).collect()
}

impl Column {
    /// With no shaded cell, a first `+` is what links a column.
    fn is_linked_to(&self, left: &Self) -> bool {
        let is_same = |(a, b): (&Entry, &Entry)| {
            (a.address.0, &a.text, a.shade) == (b.address.0, &b.text, b.shade)
        };
        if self.shaded.is_empty() {
            return self.has_plus() && left.shaded.is_empty() && !left.plain.is_empty();
        }
        self.shaded.len() == left.shaded.len() && self.shaded.iter().zip(&left.shaded).all(is_same)
    }

    fn has_plus(&self) -> bool {
        self.shaded.is_empty() && self.plain.iter().any(|entry| entry.text.starts_with('+'))
    }

    fn check(&self, form: &Form, linked: &[Self]) -> Result<(), Message> {
        let compares =
            |entry: &Entry| entry.text.trim_prefix('+').trim_start().starts_with(['=', '!']);
        let message = if !self.shaded.is_empty() && self.plain.is_empty() {
            "this rule has no \"then\"; take the shading off the cells that say what must hold"
        } else if self.shaded.is_empty() && !self.plain.iter().all(compares) {
            "this rule has no \"if\"; shade the cells that say when it applies"
        } else if self.has_plus() && self.heading == linked[0].heading {
            "`+` joins a rule to the one on its left, which must have no shaded cell"
        } else {
            return Ok(());
        };
        Err(form.sheet.fault(self.heading, message))
    }
}

struct Writer<'w> {
    form: &'w Form<'w>,
    model: &'w Model,
    names: Lookup,
    text: &'w mut Translation,
}

impl Writer<'_> {
    fn rule(&mut self, linked: &[Column]) -> Result<(), Message> {
        let Column { heading, shaded, .. } = &linked[0];
        self.text.continue_at(self.form.sheet.position(*heading));
        if !shaded.is_empty() {
            self.text.text.push_str("IF ");
            self.all(shaded, false)?;
            self.text.text.push_str(" THEN ");
        }
        for (index, column) in linked.iter().enumerate() {
            self.text.text.push_str(if index == 0 { "" } else { " OR " });
            self.all(&column.plain, column.has_plus())?;
        }
        self.text.text.push_str(";\n");
        Ok(())
    }

    fn all(&mut self, entries: &[Entry], has_plus: bool) -> Result<(), Message> {
        let sheet = self.form.sheet;
        for (index, Entry { address, text, .. }) in entries.iter().enumerate() {
            let name = self.form.name(address.0);
            let name = name.ok_or_else(|| sheet.fault(*address, "this row names no parameter"))?;
            let parameter = self.names.one(&name).map(|(index, _)| &self.model.parameters[index]);
            let cell = if has_plus { text.trim_prefix('+') } else { text };
            let condition = match parameter {
                Some(parameter) => condition(parameter, cell),
                // The reader of the text reports it, with a suggestion.
                None => format!("{} = {}", enclosed(&name, ']'), enclosed(cell, '"')),
            };
            self.text.text.push_str(if index == 0 { "" } else { " AND " });
            self.text.push(sheet.position(*address), &condition);
        }
        Ok(())
    }
}

/// A cell in PICT's language. It lists values, patterns, bounds such as `>5`, and other parameters
/// after `=` or `!`. The items are alternatives, but for bounds, those after `&`, and those of a list
/// that starts with `#`, which means none of them.
fn condition(parameter: &Parameter, cell: &str) -> String {
    let values = Lookup::of_values(parameter, &ReadOptions::default());
    let is_numeric =
        parameter.values.iter().all(|value| value.is_invalid || is_number(&value.name));
    let literal = |text: &str| {
        let name = values.one(text).map_or(text, |(value, _)| &parameter.values[value].name);
        if is_numeric && is_number(name) { name.to_owned() } else { enclosed(name, '"') }
    };
    let first = cell.split(',').next().unwrap_or_default().trim();
    let negated = cell.strip_prefix('#').filter(|_| !values.is_exact(first));
    let (is, like) = if negated.is_some() { ("<>", "NOT LIKE") } else { ("=", "LIKE") };
    let items = Vec::from_iter(
        negated.unwrap_or(cell).split(',').map(str::trim).filter(|item| !item.is_empty()),
    );
    let name = enclosed(&parameter.name, ']');
    if items.len() > 1 && items.iter().all(|item| values.is_exact(item)) {
        let list = Vec::from_iter(items.into_iter().map(literal)).join(", ");
        return format!("{name} {}IN {{{list}}}", if negated.is_some() { "NOT " } else { "" });
    }

    let mut condition = String::new();
    for &item in if items.is_empty() { std::slice::from_ref(&cell) } else { &items } {
        let operator = ["&=", "&!", "=", "!", ">=", "<=", ">", "<"]
            .into_iter()
            .find(|operator| item.starts_with(operator));
        let operator = operator.filter(|_| !values.is_exact(item)).unwrap_or_default();
        let operand = item[operator.len()..].trim_start();
        let (comparison, is_also) = match operator {
            "=" | "&=" => (format!("= {}", enclosed(operand, ']')), operator == "&="),
            "!" | "&!" => (format!("<> {}", enclosed(operand, ']')), operator == "&!"),
            "" if item.contains(['*', '?']) && !values.is_exact(item) => {
                (format!("{like} {}", enclosed(item, '"')), negated.is_some())
            }
            "" => (format!("{is} {}", literal(item)), negated.is_some()),
            bound => (format!("{bound} {}", literal(operand)), true),
        };
        if !condition.is_empty() {
            condition += if is_also { " AND " } else { " OR " };
        }
        condition += &format!("{name} {comparison}");
    }
    if items.len() > 1 { format!("({condition})") } else { condition }
}
