//! New workbooks, of rows and of models. Every cell is text, so `007` and `=1+1` stay as they are.

use std::collections::BTreeMap;

use pairwise_core::internal::format::{PictParts, enclosed};
use pairwise_core::{Condition, Model};
use rust_xlsxwriter::{Color, Format, Workbook, Worksheet, XlsxError};

use super::blocks::{MORE_RULES, PARAMETER, is_heading};
use super::rules::{ListReader, role};
use super::{GRID, Outcome};

const SHADE: Color = Color::RGB(0xff_e6_99);
/// Headings are written for this many more values and rules than there are, to show where the next ones go.
const SPARE_COLUMNS: usize = 3;
/// Excel's limit on the text of a cell, less room for `then`.
const LONGEST_CELL: usize = 32_760;

const PARAMETERS_GUIDE: &str = "One value in each cell. ~x is invalid, x | y is one value with two names, and x (3) has a weight.";
const RULES_GUIDE: &str = "Each column is a rule. Shade its conditions, or start them with: if. A cell \
                           lists values, as in: a, b or: not a, b";
const MORE_GUIDE: &str =
    "What the table cannot say, one statement of PICT's language in each cell.";

pub(super) const GUIDES: [&str; 3] = [PARAMETERS_GUIDE, RULES_GUIDE, MORE_GUIDE];

/// Excel's text format, without which editing `=1+1` would turn it into a formula.
fn text_format() -> Format {
    Format::new().set_num_format("@")
}

fn write_line<S: AsRef<str>>(
    sheet: &mut Worksheet,
    row: u32,
    cells: &[S],
    is_header: bool,
) -> Result<(), XlsxError> {
    let format = if is_header { text_format().set_bold() } else { text_format() };
    let mut cells = (0..).zip(cells);
    cells.try_for_each(|(column, cell)| {
        sheet.write_with_format(row, column, cell.as_ref(), &format).map(drop)
    })
}

/// A header and its rows.
pub fn rows(lines: impl Iterator<Item = Vec<impl AsRef<str>>>) -> Outcome<Vec<u8>> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    let mut last = (0, 0);
    for (row, line) in (0..).zip(lines) {
        write_line(sheet, row, &line, row == 0)?;
        last = (row, line.len() as u16 - 1);
    }
    sheet.set_freeze_panes(1, 0)?.autofilter(0, 0, last.0, last.1)?.autofit();
    Ok(workbook.save_to_buffer()?)
}

/// The sheets that [`super::model`] reads.
pub fn model(model: &Model) -> Outcome<Vec<u8>> {
    let lists: Vec<ListReader> = model.parameters.iter().map(ListReader::new).collect();
    let (mut rest, mut columns) = (model.clone(), Vec::new());
    rest.constraints.clear();
    for constraint in &model.constraints {
        match as_columns(constraint, model, &lists) {
            Some(more) if columns.len() + more.len() + SPARE_COLUMNS < GRID.1 as usize => {
                columns.extend(more)
            }
            _ => rest.constraints.push(constraint.clone()),
        }
    }
    let PictParts { parameters, statements } = PictParts::new(&rest)?;
    let unlike_heading = |name: &str| {
        if is_heading(name) || name.trim().is_empty() {
            enclosed(name, '"')
        } else {
            name.to_owned()
        }
    };
    let mut workbook = Workbook::new();

    // With a heading above each column of values, one that a user adds cannot be taken for them.
    let widest = parameters.iter().map(|(_, values)| values.len()).max().unwrap_or(0);
    let header = numbered_header("Value", (widest + SPARE_COLUMNS).min(GRID.1 as usize - 1));
    let lines =
        parameters.into_iter().map(|(name, values)| [vec![unlike_heading(&name)], values].concat());
    add_sheet(&mut workbook, "Parameters", PARAMETERS_GUIDE, &header, lines, header.len().max(30))?;

    let header = numbered_header("Rule", columns.len() + SPARE_COLUMNS);
    let names = model.parameters.iter().map(|parameter| vec![unlike_heading(&parameter.name)]);
    let sheet = add_sheet(&mut workbook, "Constraints", RULES_GUIDE, &header, names, header.len())?;
    let plain = text_format().set_text_wrap();
    let shaded = plain.clone().set_background_color(SHADE);
    for (column, cells) in (1..).zip(columns) {
        for (parameter, text, is_premise) in cells {
            let text = format!("{} {text}", role(is_premise));
            let format = if is_premise { &shaded } else { &plain };
            sheet.write_with_format(FIRST_ROW + parameter as u32, column, text, format)?;
        }
    }
    if !statements.is_empty() {
        let lines = statements.into_iter().map(|statement| vec![statement]);
        add_sheet(&mut workbook, MORE_RULES, MORE_GUIDE, &[MORE_RULES], lines, 1)?;
    }
    Ok(workbook.save_to_buffer()?)
}

fn numbered_header(word: &str, count: usize) -> Vec<String> {
    let headings = (1..=count).map(|number| format!("{word} {number}"));
    [PARAMETER.to_owned()].into_iter().chain(headings).collect()
}

/// The row after a sheet's guide and header.
const FIRST_ROW: u32 = 2;

/// The first `width` columns have the text format even where they are blank.
fn add_sheet<'w, S: AsRef<str>>(
    workbook: &'w mut Workbook,
    name: &str,
    guide: &str,
    header: &[S],
    lines: impl Iterator<Item = Vec<String>>,
    width: usize,
) -> Result<&'w mut Worksheet, XlsxError> {
    let sheet = workbook.add_worksheet().set_name(name)?;
    let last = width as u16 - 1;
    sheet.set_column_range_format(0, last, &text_format())?.set_column_range_width(0, last, 18)?;
    sheet.write_with_format(0, 0, guide, &Format::new().set_italic())?;
    write_line(sheet, FIRST_ROW - 1, header, true)?;
    (FIRST_ROW..).zip(lines).try_for_each(|(row, line)| write_line(sheet, row, &line, false))?;
    sheet.set_freeze_panes(FIRST_ROW, 1)
}

/// For each parameter, which of its values are accepted. All the parameters must be.
type Conjunction = BTreeMap<usize, Vec<bool>>;
/// The cells of a rule: a parameter, its text, and whether it is shaded.
type RuleCells = Vec<(usize, String, bool)>;

/// The columns that say what a constraint says, if the table can.
fn as_columns(
    constraint: &Condition,
    model: &Model,
    lists: &[ListReader],
) -> Option<Vec<RuleCells>> {
    let column = |premise: &[(&Condition, bool)], consequence: (&Condition, bool)| {
        let [premise, consequence] = [premise, &[consequence]].map(|side| conjunction(side, model));
        let (premise, consequence) = (premise?, consequence?);
        if premise.is_empty()
            || consequence.is_empty()
            || premise.keys().any(|p| consequence.contains_key(p))
        {
            return None;
        }
        let cells = premise
            .iter()
            .map(|cell| (cell, true))
            .chain(consequence.iter().map(|cell| (cell, false)));
        let cell = |((&p, accepted), is_premise): ((&usize, &Vec<bool>), bool)| {
            let name = &model.parameters[p].name;
            let text = lists[p].write(accepted).filter(|text| text.len() <= LONGEST_CELL)?;
            (!name.is_empty() && name.trim() == name).then_some((p, text, is_premise))
        };
        cells.map(cell).collect::<Option<RuleCells>>()
    };
    // "One of these has this truth" is "if all but the last lack it, then the last has it".
    let one_of = |parts: &[Condition], truth: bool| {
        let (last, others) = parts.split_last()?;
        Some(vec![column(
            &Vec::from_iter(others.iter().map(|part| (part, !truth))),
            (last, truth),
        )?])
    };
    match constraint {
        Condition::Any(parts) => one_of(parts, true),
        Condition::Not(inner) => match &**inner {
            Condition::All(parts) => one_of(parts, false),
            _ => None,
        },
        Condition::If(parts) => {
            let [premise, then, otherwise] = &**parts;
            Some(vec![
                column(&[(premise, true)], (then, true))?,
                column(&[(premise, false)], (otherwise, true))?,
            ])
        }
        _ => None,
    }
}

/// That each condition has the truth beside it, if that can be said of one parameter at a time.
fn conjunction(conditions: &[(&Condition, bool)], model: &Model) -> Option<Conjunction> {
    let (mut whole, mut pending) = (Conjunction::new(), conditions.to_vec());
    while let Some((condition, truth)) = pending.pop() {
        match (&*condition.parameters(), condition, truth) {
            (&[parameter], ..) => {
                let size = model.parameters[parameter].values.len();
                let mut row = vec![0; model.parameters.len()];
                for (value, is_accepted) in
                    whole.entry(parameter).or_insert(vec![true; size]).iter_mut().enumerate()
                {
                    row[parameter] = value;
                    *is_accepted &= condition.evaluate(&row).ok()? == truth;
                }
            }
            (_, Condition::Not(inner), _) => pending.push((inner, !truth)),
            (_, Condition::All(parts), true) | (_, Condition::Any(parts), false) => {
                pending.extend(parts.iter().map(|part| (part, truth)));
            }
            _ => return None,
        }
    }
    Some(whole)
}
