//! A model in a workbook: a table of parameters, a table of rules, and any more rules as PICT text.
//!
//! Each is a *block* of rows below a header, on any sheet. The parameters and the further rules are
//! translated into a PICT model, and the table of rules is added to what that reads as.

use std::ops::Range;
use std::rc::Rc;

use pairwise_core::format::enclosed;
use pairwise_core::{Model, Place};

use super::rules::Rule;
use super::{Cell, Sheet, Workbook};
use crate::message::{Failure, Message};
use crate::source::{Source, Translation};

pub(super) const PARAMETER: &str = "Parameter";
pub(super) const VALUES: &str = "Values";
pub(super) const MORE_RULES: &str = "More rules";
/// The Japanese headings are those of PictMaster.
const PARAMETER_HEADINGS: [&str; 5] =
    ["parameter", "parameters", "parameter name", "パラメータ", "パラメーター"];
/// These may be a parameter's own name, so they are a heading only above the first table of a sheet.
const LOOSE_HEADINGS: [&str; 7] = ["factor", "factors", "name", "variable", "因子", "因素", "参数"];
/// How the heading of values starts.
const VALUE_HEADINGS: [&str; 7] =
    ["value", "possible value", "level", "値", "水準", "水平", "取值"];
/// How the name of a sheet of rules is likely to start.
const RULE_SHEETS: [&str; 4] = ["constraint", "rule", "more rule", "制約"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Parameters,
    Rules,
    MoreRules,
}

pub(super) struct Block<'s> {
    holds: Holds,
    pub sheet: &'s Sheet,
    /// The cell that says `Parameter` or `More rules`. The names are below it.
    pub corner: &'s Cell,
    pub rows: Vec<u32>,
}

/// A workbook's model as PICT text, and the rules of its table, which that text only describes.
pub struct Translated {
    pub source: Rc<Source>,
    rules: Vec<(Rule, Range<usize>)>,
}

impl Translated {
    pub fn new(workbook: &Workbook) -> Result<Self, Failure> {
        let sheets = workbook.sheets(None)?;
        let blocks = blocks(workbook, &sheets)?;
        let those = |holds| blocks.iter().filter(move |block| block.holds == holds);
        let (mut text, mut rules) = (Translation::default(), Vec::new());
        for block in those(Holds::Rules) {
            for rule in Rule::all_in(workbook, block)? {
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
            block.rows.iter().try_for_each(|&row| declare(workbook, block, row, &mut text))?;
        }
        for (position, line) in submodels.into_iter().chain(statements) {
            text.push(position, line);
            let is_whole = line.starts_with(['{', '#']) || line.ends_with(';');
            text.text.push_str(if is_whole { "\n" } else { ";\n" });
        }
        Ok(Self { source: text.finish(&workbook.name), rules })
    }

    /// Adds the table's rules to the model that [`source`](Self::source) reads as.
    pub fn add_rules(&self, model: &mut Model) -> Result<(), Failure> {
        let (conditions, faults) = Rule::conditions(self.rules.iter().map(|rule| &rule.0), model);
        if !faults.is_empty() {
            let message = |(position, text): (crate::source::Position, String)| {
                Message::new(text).in_place(position.in_file(&self.source.name))
            };
            return Err(Failure(faults.into_iter().map(message).collect()));
        }
        for (condition, (_, description)) in conditions.into_iter().zip(&self.rules) {
            model.origins.insert(Place::Constraint(model.constraints.len()), description.clone());
            model.add_constraint(condition);
        }
        Ok(())
    }
}

fn blocks<'s>(workbook: &Workbook, sheets: &'s [Sheet]) -> Result<Vec<Block<'s>>, Failure> {
    let mut blocks: Vec<Block> = Vec::new();
    for sheet in sheets {
        let before = blocks.len();
        for row in sheet.rows() {
            let current = blocks[before..].last_mut();
            match (header(sheet, row, current.as_deref()), current) {
                (Some((holds, corner)), above) => {
                    // A lone cell just above a header is its title.
                    let is_title = |row: &mut u32| sheet.row(*row, 0).count() == 1;
                    let above = above.filter(|above| above.holds != Holds::MoreRules);
                    above.and_then(|above| above.rows.pop_if(is_title));
                    blocks.push(Block { holds, sheet, corner, rows: Vec::new() });
                }
                (None, Some(current)) => current.rows.push(row),
                (None, None) => {}
            }
        }
        let is_named_for_rules = starts_with_any(&sheet.name, &RULE_SHEETS);
        let first = sheet.rows().next().filter(|_| is_named_for_rules).map(|row| (row, 0));
        let heading = || sheet.cells.values().find(|cell| is_rule_heading(&cell.text));
        if blocks.len() == before
            && let Some(address) = first.or_else(|| Some(heading()?.home))
        {
            let message = format!(
                "no rule on this sheet would be read; write `{PARAMETER}` above the names of the \
                 parameters, and a heading above each rule"
            );
            return Err(workbook.fault(sheet, address, message).into());
        }
    }
    if blocks.iter().any(|block| block.holds == Holds::Parameters && !block.rows.is_empty()) {
        return Ok(blocks);
    }
    let message = format!(
        "`{}` has no parameters under the headings `{PARAMETER}` and `{VALUES}`",
        workbook.name
    );
    Err(Message::new(message)
        .help("`pairwise convert MODEL -o MODEL.xlsx` writes an example")
        .into())
}

/// What a row is the header of, if anything. Inside a block, only the column of names can start one,
/// as any other may have a value that reads like a heading.
fn header<'s>(sheet: &'s Sheet, row: u32, inside: Option<&Block>) -> Option<(Holds, &'s Cell)> {
    let last_column = inside.map_or(u32::MAX, |block| block.corner.home.1);
    let is_loose = |cell: &Cell| {
        inside.is_none()
            && LOOSE_HEADINGS.contains(&&*cell.text.trim().to_lowercase())
            && first_values(sheet, cell).is_some()
    };
    let mut cells = sheet.row(row, 0).filter(|cell| cell.home.1 <= last_column);
    let corner = cells.find(|cell| is_heading(&cell.text) || is_loose(cell))?;
    let holds = match sheet.row(row, corner.home.1 + 1).next() {
        _ if corner.text.trim().eq_ignore_ascii_case(MORE_RULES) => Holds::MoreRules,
        None => return None,
        Some(_) if first_values(sheet, corner).is_some() => Holds::Parameters,
        Some(_) => Holds::Rules,
    };
    Some((holds, corner))
}

/// The first column of values in a header. A column such as `Type` may come before it.
fn first_values(sheet: &Sheet, corner: &Cell) -> Option<u32> {
    let (row, column) = corner.home;
    let is_aside = |cell: &&Cell| starts_with_any(&cell.text, &["type", "description", "unit"]);
    let heading = sheet.row(row, column + 1).find(|cell| !is_aside(cell))?;
    let is_next = sheet.row(row, column + 1).next()?.home == heading.home;
    starts_with_any(&heading.text, &VALUE_HEADINGS).then_some(if is_next {
        column + 1
    } else {
        heading.home.1
    })
}

/// Whether it is such as `Rule 1`.
fn is_rule_heading(text: &str) -> bool {
    let text = text.trim().to_lowercase();
    text.strip_suffix(['1', '１']).is_some_and(|word| RULE_SHEETS.contains(&word.trim_end()))
}

pub(super) fn is_heading(text: &str) -> bool {
    let text = text.trim().to_lowercase();
    PARAMETER_HEADINGS.contains(&&*text) || text.eq_ignore_ascii_case(MORE_RULES)
}

pub(super) fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    let text = text.trim().to_lowercase();
    starts.iter().any(|start| text.starts_with(start))
}

/// Adds a parameter's line. Its values are one in each cell, or all in one cell between commas.
fn declare(
    workbook: &Workbook,
    block: &Block,
    row: u32,
    text: &mut Translation,
) -> Result<(), Message> {
    let (sheet, (header, column)) = (block.sheet, block.corner.home);
    // A column under any other heading holds notes.
    let start = first_values(sheet, block.corner).unwrap_or(column + 1);
    let notes = sheet.row(header, start).find(|cell| !starts_with_any(&cell.text, &VALUE_HEADINGS));
    let end = notes.map_or(u32::MAX, |heading| heading.home.1);
    let values: Vec<&Cell> = sheet.row(row, start).take_while(|cell| cell.home.1 < end).collect();
    let name = sheet.row(row, column).next().filter(|cell| cell.home.1 == column);
    let name = match (name.map(|cell| cell.text.trim()), values.first()) {
        (None, None) => return Ok(()),
        (Some(comment), _) if comment.starts_with("# ") => return Ok(()),
        (Some(name), Some(_)) => name,
        (None, Some(value)) => {
            let message = "these values have no parameter; put a parameter's values in one row";
            return Err(workbook.fault(sheet, value.home, message));
        }
        (Some(name), None) => {
            let message = format!("`{name}` has no values; start a comment with `# `");
            return Err(workbook.fault(sheet, (row, column), message));
        }
    };
    let is_plain = |c: char| c.is_alphanumeric() || " _-.$@".contains(c);
    let is_ready = name.starts_with('"') || name.chars().all(is_plain) && !name.starts_with('@');
    text.push(
        sheet.position((row, column)),
        &if is_ready { name.to_owned() } else { enclosed(name, '"') },
    );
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
