//! A model in a workbook: a table of parameters, a table of rules, and any more rules as PICT text.
//!
//! The parameters and the further rules are translated into a PICT model, and the table of rules is
//! added to what that reads as.

use std::ops::Range;
use std::rc::Rc;

use pairwise_core::format::ReadOptions;
use pairwise_core::internal::format::enclosed;
use pairwise_core::{Model, Place};

use super::blocks::{Block, Holds, blocks};
use super::columns::Columns;
use super::pictmaster::{Form, ResultTable};
use super::rules::Rule;
use super::text::pict_name;
use super::{Sheet, Workbook, check_saved};
use crate::message::{Failure, Message};
use crate::source::{Position, Source, Translation};

/// A workbook's model as PICT text, and the rules of its table, which that text only describes.
pub struct Translated {
    pub source: Rc<Source>,
    rules: Vec<(Rule, Range<usize>)>,
    results: Option<ResultTable>,
    /// Whether `--sheet` chose among several models, and so does not name the rows.
    pub is_chosen: bool,
}

impl Translated {
    pub fn new(
        workbook: &Workbook,
        wanted: Option<&str>,
        options: &ReadOptions,
    ) -> Result<Self, Failure> {
        let sheets = workbook.sheets(None)?;
        let Some((form, is_chosen)) = Form::find(&sheets, wanted)? else {
            return Self::of_sheets(&workbook.name, &sheets, &[]);
        };
        let (source, results) = form.translate(options)?;
        Ok(Self { source, rules: Vec::new(), results, is_chosen })
    }

    /// `last_lines` are rules in PICT's language.
    pub(super) fn of_sheets(
        file: &str,
        sheets: &[Sheet],
        last_lines: &[(Position, &str)],
    ) -> Result<Self, Failure> {
        let blocks = blocks(file, sheets)?;
        let those = |holds| blocks.iter().filter(move |block| block.holds == holds);
        let (mut text, mut rules) = (Translation::default(), Vec::new());
        for block in those(Holds::Rules) {
            for rule in Rule::all_in(block)? {
                text.text.push_str("# ");
                let description = text.push(rule.position.clone(), &rule.to_string());
                text.text.push('\n');
                rules.push((rule, description));
            }
        }
        let more = those(Holds::MoreRules).flat_map(|block| {
            let cell = |&row| block.sheet.cells.get(&(row, block.corner.home.1));
            block
                .rows
                .iter()
                .filter_map(cell)
                .map(|cell| (block.sheet.position(cell.home), cell.text.trim()))
        });
        // PICT's language wants settings above the parameters, and sub-models above the rules.
        let (settings, more): (Vec<_>, Vec<_>) = more.partition(|line| line.1 == "@case-sensitive");
        let (submodels, statements): (Vec<_>, Vec<_>) =
            more.into_iter().partition(|line| line.1.starts_with('{'));
        text.text.push_str(if settings.is_empty() {
            "@quoted\n"
        } else {
            "@quoted\n@case-sensitive\n"
        });
        for block in those(Holds::Parameters) {
            let columns = Columns::of(block);
            for &row in &block.rows {
                declare(block, &columns, row, &mut text)?;
            }
        }
        for (position, line) in submodels.into_iter().chain(statements) {
            text.push(position, line);
            let is_whole = line.starts_with(['{', '#']) || line.ends_with(';');
            text.text.push_str(if is_whole { "\n" } else { ";\n" });
        }
        for (position, line) in last_lines {
            text.push(position.clone(), line);
        }
        let source = text.finish(file);
        check_saved(&source, 0..source.text.len())?;
        Ok(Self { source, rules, results: None, is_chosen: false })
    }

    /// Adds the tables' rules and results to the model that [`source`](Self::source) reads as.
    pub fn add_rules(&self, model: &mut Model) -> Result<(), Failure> {
        let (conditions, faults) = Rule::conditions(self.rules.iter().map(|rule| &rule.0), model);
        if !faults.is_empty() {
            let message = |(position, text): (Position, String)| {
                Message::new(text).in_place(position.in_file(&self.source.name))
            };
            return Err(Failure(faults.into_iter().map(message).collect()));
        }
        for (condition, (_, description)) in conditions.into_iter().zip(&self.rules) {
            model.origins.insert(Place::Constraint(model.constraints.len()), description.clone());
            model.add_constraint(condition);
        }
        Ok(self.results.as_ref().map_or(Ok(()), |results| results.add_to(model, &self.source))?)
    }
}

/// Adds a parameter's line. Its values are one in each cell, or all in one cell between commas.
fn declare(
    block: &Block,
    columns: &Columns,
    row: u32,
    text: &mut Translation,
) -> Result<(), Message> {
    let (sheet, column) = (block.sheet, block.corner.home.1);
    let values = columns.values(row);
    let name = sheet.cell((row, column));
    let name = match (name.map(|cell| cell.text.trim()), values.first()) {
        (None, None) => return Ok(()),
        (Some(comment), _) if comment.starts_with("# ") => return Ok(()),
        (Some(name), Some(_)) => name,
        (None, Some(value)) => {
            let message = "these values have no parameter; put a parameter's values in one row";
            return Err(sheet.fault(value.home, message));
        }
        (Some(name), None) => {
            let message = format!("`{name}` has no values; start a comment with `# `");
            return Err(sheet.fault((row, column), message));
        }
    };
    if let Some(cell) = columns.first_in_doubt(&values) {
        let message = format!(
            "`{}` may be a value or a note; head its column `Value` or `Notes`",
            cell.text.trim()
        );
        return Err(sheet.fault(cell.home, message));
    }
    text.push(sheet.position((row, column)), &pict_name(name));
    let mut separator = ": ";
    for cell in &values {
        let whole = cell.text.trim();
        let is_list = values.len() == 1 && !has_quotes(whole);
        for value in whole.split(|c| is_list && matches!(c, ',' | '，' | '\n')).map(str::trim) {
            if !value.is_empty() {
                text.text.push_str(std::mem::replace(&mut separator, ", "));
                text.push(sheet.position(cell.home), &pict_value(value, is_list));
            }
        }
    }
    text.text.push('\n');
    Ok(())
}

/// Whether a value, or one of its aliases, is in the quotes of `@quoted`.
fn has_quotes(value: &str) -> bool {
    value.split('|').any(|name| name.trim_start_matches([' ', '~']).starts_with('"'))
}

/// Puts a value in quotes if PICT's language would split it. One from a list keeps any other mark
/// that may have been meant as a separator, for the reader to object to.
fn pict_value(value: &str, is_from_list: bool) -> String {
    let would_split =
        |c: char| c == '"' || c.is_control() || !is_from_list && ",;；，、﹐､،".contains(c);
    if !value.contains(would_split) || has_quotes(value) && !value.contains(char::is_control) {
        return value.to_owned();
    }
    let name = value.strip_prefix('~');
    format!("{}{}", if name.is_some() { "~" } else { "" }, enclosed(name.unwrap_or(value), '"'))
}
