//! A sheet of PictMaster, translated into the PICT model that its macros make of it.
//!
//! The sheet is a form: the parameters, and then titled tables of sub-models, constraints and
//! results. A column far to the right holds the settings, which switch each table on or off.

mod constraints;
mod results;

use std::rc::Rc;

use pairwise_core::format::{ReadOptions, read_model};
use pairwise_core::internal::format::enclosed;

use super::blocks::{Holds, header};
use super::text::pict_name;
use super::{Address, Sheet, check_saved};
use crate::message::{self, Failure, Message, failure_in};
use crate::source::{Source, Translation};
pub(super) use results::ResultTable;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Table {
    Parameters,
    Submodels,
    Constraints,
    Results,
}

/// The titles of the Japanese and the English edition.
const TITLES: [(Table, [&str; 2]); 3] = [
    (Table::Submodels, ["サブモデル", "Sub models"]),
    (Table::Constraints, ["制約表", "Constraints table"]),
    (Table::Results, ["結果表", "Expected results table"]),
];

const CONSTRAINTS_TITLE_ROW: u32 = 64;

/// The row of each setting, counted from 1. Versions 5 and 7 differ only in the column.
#[derive(Clone, Copy)]
enum Setting {
    Strength = 16,
    SeedRows = 17,
    Submodels = 19,
    Results = 22,
    Constraints = 23,
    ExtendedSubmodels = 34,
    /// The other engine, which has no extended sub-models. Its own have no strength, and are groups.
    CitBach = 35,
    Orthogonal = 40,
}

pub(super) struct Form<'s> {
    sheet: &'s Sheet,
    /// The cell that says `Parameter`. Every table has its names in that column.
    corner: Address,
    /// The column of the values.
    values: u32,
    /// The column of the settings.
    settings: Option<u32>,
    /// Each row that is below the corner, is no title and has any text.
    rows: Vec<(Table, u32)>,
}

impl<'s> Form<'s> {
    /// The only visible form or the one that is `wanted`, and whether it was.
    pub fn find(
        sheets: &'s [Sheet],
        wanted: Option<&str>,
    ) -> Result<Option<(Self, bool)>, Message> {
        let mut forms = Vec::from_iter(sheets.iter().filter_map(Self::of));
        let is_wanted = |form: &Self| {
            wanted.is_some_and(|name| name.to_lowercase() == form.sheet.name.to_lowercase())
        };
        if let Some(index) = forms.iter().position(is_wanted) {
            return Ok(Some((forms.swap_remove(index), true)));
        }
        // A blank form is often kept to copy from.
        let is_in_use = |form: &Self| !form.sheet.is_hidden && form.has_parameters();
        if forms.iter().any(is_in_use) {
            forms.retain(is_in_use);
        }
        if let [first, second, ..] = &*forms {
            let (file, first, second) = (&first.sheet.file, &first.sheet.name, &second.sheet.name);
            let message = format!("both `{first}` and `{second}` of `{file}` hold a model");
            return Err(
                Message::new(message).help(format!("choose one, as in `--sheet '{first}'`"))
            );
        }
        Ok(forms.pop().map(|form| (form, false)))
    }

    /// A sheet is a form if it has PictMaster's name above its header, or a table that only
    /// PictMaster has.
    fn of(sheet: &'s Sheet) -> Option<Self> {
        let mut headers = sheet.rows().filter_map(|row| header(sheet, row, None));
        let corner = headers.find(|&(holds, _)| holds == Holds::Parameters)?.1.home;
        let values = sheet.row(corner.0, corner.1 + 1).next()?.home.1;
        let has_name =
            sheet.cells.range(..corner).any(|(_, cell)| cell.text.trim() == "PictMaster");
        let mut form = Self { sheet, corner, values, settings: None, rows: Vec::new() };
        let (mut table, mut has_its_table) = (Table::Parameters, false);
        for row in sheet.rows().filter(|&row| row > corner.0) {
            let title = form.name(row).and_then(|name| titled(&name));
            match title.filter(|_| sheet.cell((row, values)).is_none()) {
                Some(next) => table = next,
                None => form.rows.push((table, row)),
            }
            has_its_table |= matches!(table, Table::Submodels | Table::Results);
        }
        form.settings = form.settings_column();
        (has_name || has_its_table).then_some(form)
    }

    /// A setting is known only by its row, so none is read if rows were added or removed.
    fn settings_column(&self) -> Option<u32> {
        let title = self.name(CONSTRAINTS_TITLE_ROW - 1)?;
        let column =
            self.sheet.row(Setting::Constraints as u32 - 1, self.values + 1).last()?.home.1;
        let is_switch = |setting| {
            self.text((setting as u32 - 1, column))
                .is_some_and(|text| text.to_lowercase().parse::<bool>().is_ok())
        };
        let has_switches =
            [Setting::Submodels, Setting::Results, Setting::Constraints].into_iter().all(is_switch);
        (has_switches && titled(&title) == Some(Table::Constraints)).then_some(column)
    }

    /// The model as PICT text, but for its results.
    pub fn translate(
        &self,
        options: &ReadOptions,
    ) -> Result<(Rc<Source>, Option<ResultTable>), Failure> {
        let mut text = Translation::default();
        text.push(self.sheet.position(self.corner), "@quoted\n");
        self.declare(&mut text)?;
        let declared = text.clone().finish(&self.sheet.file);
        check_saved(&declared, 0..declared.text.len())?;
        let model =
            read_model(&declared.text, options).map_err(|error| failure_in(&declared, &error))?;

        let submodels = self.rows(Table::Submodels).filter(|&row| self.name(row).is_some());
        for row in self.rows_in_use(Setting::Submodels, submodels) {
            self.add_submodels(row, &mut text);
        }
        constraints::translate(self, &model, &mut text)?;
        let results = ResultTable::read(self, &mut text)?;
        self.warn_of_settings();
        let source = text.finish(&self.sheet.file);
        check_saved(&source, 0..source.text.len())?;
        Ok((source, results))
    }

    fn has_parameters(&self) -> bool {
        self.name(self.corner.0 + 1).is_some()
    }

    fn declare(&self, text: &mut Translation) -> Result<(), Message> {
        let is_filled =
            |&row: &u32| self.name(row).is_some() || self.text((row, self.values)).is_some();
        let rows = Vec::from_iter(self.rows(Table::Parameters).filter(is_filled));
        if rows.is_empty() {
            return Err(self
                .sheet
                .fault(self.corner, "there are no parameters below this heading"));
        }
        for &row in self.until_gap(&rows) {
            let (at_name, at_values) = ((row, self.corner.1), (row, self.values));
            let name = self
                .name(row)
                .ok_or_else(|| self.sheet.fault(at_values, "these values have no parameter"))?;
            let values = self
                .text(at_values)
                .ok_or_else(|| self.sheet.fault(at_name, format!("`{name}` has no values")))?;
            text.push(self.sheet.position(at_name), &pict_name(&name));
            let values = Vec::from_iter(values.split(',').map(str::trim).map(pict_value));
            text.push(self.sheet.position(at_values), &format!(": {}\n", values.join(", ")));
        }
        Ok(())
    }

    /// Adds a cell such as `A, B, C, 2; D, E, 2`, in which each list may end in a strength.
    fn add_submodels(&self, row: u32, text: &mut Translation) {
        let cell = self.name(row).unwrap_or_default();
        for list in cell.split(';').filter(|list| !list.trim().is_empty()) {
            let mut names = Vec::from_iter(list.split(',').map(str::trim));
            let is_on = |setting| self.switch(setting) == Some(true);
            let strength = names.last().and_then(|last| last.parse::<usize>().ok());
            names.truncate(names.len() - usize::from(strength.is_some()));
            let (statement, strength) = match strength {
                None => ("@group", "all".to_owned()),
                // An extended sub-model of two, at 3, is each of their pairs with each other value.
                Some(3) if names.len() == 2 => ("@submodel", "2".to_owned()),
                Some(strength) if is_on(Setting::ExtendedSubmodels) && !is_on(Setting::CitBach) => {
                    ("@group", strength.to_string())
                }
                Some(strength) => ("@submodel", strength.to_string()),
            };
            let names = Vec::from_iter(names.iter().map(|name| enclosed(name, ']'))).join(", ");
            let line = format!("{statement} {{ {names} }} @ {strength};\n");
            text.push(self.sheet.position((row, self.corner.1)), &line);
        }
    }

    /// These say how to generate, which here is for options to say.
    fn warn_of_settings(&self) {
        let warn = |setting, text: &str| {
            message::warn(
                self.address(setting).map(|address| self.sheet.fault(address, text)).as_slice(),
            );
        };
        let strength = self.address(Setting::Strength).and_then(|address| self.text(address));
        if let Some(strength) = strength.filter(|strength| strength != "2") {
            let text = format!(
                "PictMaster's strength is {strength}; here `-t` sets it, and is 2 by default"
            );
            warn(Setting::Strength, &text);
        }
        if self.switch(Setting::SeedRows) == Some(true) {
            warn(
                Setting::SeedRows,
                "PictMaster starts from the rows of the next sheet; here `--include` does",
            );
        }
        if self.switch(Setting::Orthogonal) == Some(true) {
            warn(
                Setting::Orthogonal,
                "PictMaster makes an orthogonal array; here `--strategy orthogonal` does",
            );
        }
    }

    fn rows(&self, table: Table) -> impl Iterator<Item = u32> {
        self.rows.iter().filter(move |row| row.0 == table).map(|row| row.1)
    }

    /// A table's `filled` rows, or none if the settings switch it off.
    fn rows_in_use(&self, switch: Setting, filled: impl Iterator<Item = u32>) -> Vec<u32> {
        let filled = Vec::from_iter(filled);
        match filled.first().filter(|_| self.switch(switch) == Some(false)) {
            Some(&row) => {
                let text = "PictMaster's settings switch this table off, so it is not read";
                message::warn(&[self.sheet.fault((row, self.corner.1), text)]);
                Vec::new()
            }
            None => filled,
        }
    }

    /// PictMaster reads a list only as far as its first blank row, so people park rows below one.
    fn until_gap<'r>(&self, rows: &'r [u32]) -> &'r [u32] {
        let read = rows.chunk_by(|above, below| above + 1 == *below).next().unwrap_or_default();
        if let Some(&row) = rows.get(read.len()) {
            let text = "as in PictMaster, the rows below a blank one are not read";
            message::warn(&[self.sheet.fault((row, self.corner.1), text)]);
        }
        read
    }

    /// The header of a table of constraints or results: its row, and its columns. They are evenly
    /// spaced, so one whose heading was deleted still counts, and the far-off settings do not.
    fn headings(&self, table: Table) -> Option<(u32, Vec<u32>)> {
        let row = self.rows(table).find(|&row| self.name(row).is_some())?;
        let mut headed =
            Vec::from_iter(self.sheet.row(row, self.corner.1 + 1).map(|cell| cell.home.1));
        let step = headed.array_windows().map(|[left, right]| right - left).min().unwrap_or(1);
        let is_setting = |column| {
            self.text((row, column))
                .is_some_and(|text| text.bytes().all(|byte| byte.is_ascii_alphanumeric()))
        };
        if matches!(*headed, [.., before, last] if last - before > 2 * step && is_setting(last)) {
            headed.pop();
        }
        Some((row, (self.values..=*headed.last()?).step_by(step as usize).collect()))
    }

    fn address(&self, setting: Setting) -> Option<Address> {
        Some((setting as u32 - 1, self.settings?))
    }

    fn switch(&self, setting: Setting) -> Option<bool> {
        self.text(self.address(setting)?)?.to_lowercase().parse().ok()
    }

    fn name(&self, row: u32) -> Option<String> {
        self.text((row, self.corner.1))
    }

    /// A line break only lays a cell out.
    fn text(&self, address: Address) -> Option<String> {
        Some(self.sheet.cell(address)?.text.replace(['\n', '\r'], "").trim().to_owned())
    }
}

fn titled(text: &str) -> Option<Table> {
    let is_title = |title: &&str| title.eq_ignore_ascii_case(text);
    TITLES.iter().find(|(_, titles)| titles.iter().any(is_title)).map(|&(table, _)| table)
}

/// Puts quotes around each name in `~name | alias (weight)` that has a mark which is an error in a
/// model file, and is only text to PictMaster.
fn pict_value(value: &str) -> String {
    let is_weight = |rest: &str| {
        rest.strip_suffix(')').is_some_and(|digits| digits.trim().parse::<u32>().is_ok())
    };
    let weight = value.rfind('(').filter(|&open| is_weight(&value[open + 1..]));
    let (names, weight) = value.split_at(weight.unwrap_or(value.len()));
    let (mark, names) = names.split_at(usize::from(names.starts_with('~')));
    let is_odd = |c: char| c.is_control() || "\";；，、﹐､،".contains(c);
    let quoted =
        |name: &str| if name.contains(is_odd) { enclosed(name, '"') } else { name.to_owned() };
    format!(
        "{mark}{}{weight}",
        Vec::from_iter(names.split('|').map(str::trim).map(quoted)).join("|")
    )
}
