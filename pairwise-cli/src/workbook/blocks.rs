//! Finds the tables of a model in a workbook. Each is a *block* of rows below a header, on any sheet.

use super::{Cell, Sheet, Workbook};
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
    pub rows: Vec<u32>,
}

pub(super) fn blocks<'s>(
    workbook: &Workbook,
    sheets: &'s [Sheet],
) -> Result<Vec<Block<'s>>, Failure> {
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
        "`{}` has no parameters under the headings `{PARAMETER}` and `Values`",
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
pub(super) fn first_values(sheet: &Sheet, corner: &Cell) -> Option<u32> {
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
