//! Finds the tables of a model in a workbook. Each is a *block* of rows below a header, on any sheet.

use std::ops::Range;

use super::{Cell, Sheet};
use crate::message::{Failure, Message};

pub(super) const PARAMETER: &str = "Parameter";
pub(super) const MORE_RULES: &str = "More rules";
/// The Japanese headings are those of PictMaster.
const PARAMETER_HEADINGS: [&str; 5] =
    ["parameter", "parameters", "parameter name", "パラメータ", "パラメーター"];
/// These may be a parameter's own name, so they are a heading only above the first table of a sheet.
const LOOSE_HEADINGS: [&str; 7] = ["factor", "factors", "name", "variable", "因子", "因素", "参数"];
/// How the heading of values starts.
pub(super) const VALUE_HEADINGS: [&str; 7] =
    ["value", "possible value", "level", "値", "水準", "水平", "取值"];
pub(super) const NOTE_HEADINGS: [&str; 5] = ["note", "comment", "remark", "description", "備考"];
/// How the name of a sheet of rules is likely to start.
const RULE_SHEETS: [&str; 4] = ["constraint", "rule", "more rule", "制約"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    Parameters,
    Rules,
    MoreRules,
}

pub(super) struct Block<'s> {
    pub holds: Holds,
    pub sheet: &'s Sheet,
    /// The cell that says `Parameter` or `More rules`. The names are below it.
    pub corner: &'s Cell,
    /// The columns of values or of rules. They are right of the names, unless those come last.
    pub body: Range<u32>,
    pub rows: Vec<u32>,
}

pub(super) fn blocks<'s>(file: &str, sheets: &'s [Sheet]) -> Result<Vec<Block<'s>>, Failure> {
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
                    blocks.push(Block {
                        holds,
                        sheet,
                        corner,
                        body: body(sheet, corner),
                        rows: Vec::new(),
                    });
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
            return Err(sheet.fault(address, message).into());
        }
    }
    if blocks.iter().any(|block| block.holds == Holds::Parameters && !block.rows.is_empty()) {
        return Ok(blocks);
    }
    Err(no_parameters(file).into())
}

/// The error for a table with no header, whose parameters could be its rows or its columns.
pub(super) fn no_parameters(file: &str) -> Message {
    let message =
        format!("`{file}` has no parameters under the headings `{PARAMETER}` and `Values`");
    Message::new(message).help(
        "a table could run either way, so write these headings, and a parameter in each row:\n\
         Parameter  Values\n\
         Browser    Chrome   Firefox  Safari\n\
         OS         Windows  Linux",
    )
}

/// What a row is the header of, if anything. Inside a block, only the column of names can start one,
/// as any other may have a value that reads like a heading.
pub(super) fn header<'s>(
    sheet: &'s Sheet,
    row: u32,
    inside: Option<&Block>,
) -> Option<(Holds, &'s Cell)> {
    let has_rules = || sheet.row(row, 0).next().is_some_and(|cell| is_rule_heading(&cell.text));
    let is_placed =
        |cell: &Cell| inside.is_none_or(|block| cell.home.1 <= block.corner.home.1 || has_rules());
    let has_values = |cell: &Cell| first_values(sheet, row, &body(sheet, cell)).is_some();
    let is_loose = |cell: &Cell| {
        inside.is_none()
            && LOOSE_HEADINGS.contains(&&*cell.text.trim().to_lowercase())
            && has_values(cell)
    };
    let corner = sheet
        .row(row, 0)
        .find(|cell| is_heading(&cell.text) && is_placed(cell) || is_loose(cell))?;
    let holds = match sheet.row(row, body(sheet, corner).start).next() {
        _ if corner.text.trim().eq_ignore_ascii_case(MORE_RULES) => Holds::MoreRules,
        None => return None,
        Some(_) if has_values(corner) => Holds::Parameters,
        Some(_) => Holds::Rules,
    };
    Some((holds, corner))
}

fn body(sheet: &Sheet, corner: &Cell) -> Range<u32> {
    let (row, names) = corner.home;
    let is_last = sheet.row(row, names + 1).all(|cell| starts_with_any(&cell.text, &NOTE_HEADINGS));
    let first = sheet.row(row, 0).take_while(|cell| is_last && cell.home.1 < names).find(|cell| {
        starts_with_any(&cell.text, &VALUE_HEADINGS) || starts_with_any(&cell.text, &RULE_SHEETS)
    });
    first.map_or(names + 1..u32::MAX, |first| first.home.1..names)
}

/// The first column of values in a header. A column such as `Type` may come before it.
pub(super) fn first_values(sheet: &Sheet, row: u32, body: &Range<u32>) -> Option<u32> {
    let is_aside = |cell: &&Cell| starts_with_any(&cell.text, &["type", "description", "unit"]);
    let heading = sheet.row(row, body.start).find(|cell| !is_aside(cell))?;
    let is_next = sheet.row(row, body.start).next()?.home == heading.home;
    let first = if is_next { body.start } else { heading.home.1 };
    starts_with_any(&heading.text, &VALUE_HEADINGS).then_some(first)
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
