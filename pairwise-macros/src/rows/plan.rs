//! Plan files, which pin a function's rows. `docs/plans.md` describes the format.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::PathBuf;

use pairwise_core::format::{Layout, ReadOptions, Table, read_rows, write_rows};
use pairwise_core::{Effort, Model, Options, Place, Row, Suite};
use syn::LitStr;

use super::Generator;
use crate::environment::{Environment, Requests, UPDATE};
use crate::error::Reported;
use crate::files::File;
use crate::spec::Spec;

/// What the first line holds before the version.
const TITLE: &str = "# pairwise plan";
const VERSION: u32 = 1;

pub enum Plan {
    /// The file is valid and complete.
    Current(File),
    /// An update was asked for. There is a text to write unless the file is current.
    Updated { path: PathBuf, text: Option<String>, old: Option<File> },
}

/// The rows of a plan: those in the file, or in an update, those that will be.
pub(super) fn follow(
    literal: &LitStr,
    model: &Model,
    options: &Options,
    requests: &Requests,
    environment: &Environment,
    generator: &mut Generator,
) -> Result<(Plan, Suite), Reported> {
    let file = match File::read(literal, environment) {
        Ok(file) => Some(file),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(generator.errors.push(File::unreadable(literal, &error))),
    };
    let table = file.as_ref().map(|file| read(file, model)).transpose();
    let table = generator.errors.keep(table).ok_or(Reported)?.flatten();

    // Outside an update either nothing is added or the build fails, so there is nothing to search for.
    let effort = if requests.updates_plans { options.effort } else { Effort::Fast };
    let options = Options { effort, ..options.clone() };
    let (suite, fault) = match &table {
        Some(table) => {
            let kept = table.rows.iter().map(|row| row.cells.clone()).filter(|row| !row.is_empty());
            let suite =
                generator.complete(&mut model.clone(), kept.collect(), options.clone(), None)?;
            let fault = fault(table, model, &suite, &options);
            (suite, fault)
        }
        None => {
            let suite = generator.generate(&mut model.clone(), &options)?;
            (suite, Some((None, "the plan has no rows".to_owned())))
        }
    };
    if requests.updates_plans {
        let text =
            fault.map(|_| format!("{TITLE} {VERSION}\n{}", write_rows(model, &suite, Layout::Tsv)));
        let path = environment.resolve(&literal.value());
        return Ok((Plan::Updated { path, text, old: file }, suite));
    }
    let command = update_command(generator.spec, environment);
    let error = match (file, fault) {
        (Some(file), None) => return Ok((Plan::Current(file), suite)),
        (Some(file), Some((bytes, reason))) => {
            file.error(bytes, &format!("{reason}; update the plan with `{command}`"))
        }
        (None, _) => {
            let message =
                format!("there is no plan `{}`; create it with `{command}`", literal.value());
            syn::Error::new(literal.span(), message)
        }
    };
    Err(generator.errors.push(error))
}

fn update_command(spec: &Spec, environment: &Environment) -> String {
    let package = environment.package().map(|name| format!(" -p {name}")).unwrap_or_default();
    format!("{UPDATE}=1 cargo test{package} {}::_update_plan", spec.module())
}

/// The rows of the file, or `None` if it has none that fit and can safely be written over.
fn read(file: &File, model: &Model) -> syn::Result<Option<Table>> {
    let first_line = file.text.lines().next().unwrap_or_default();
    let title = first_line.trim_start_matches(['\u{feff}', '"']).strip_prefix(TITLE);
    // A spreadsheet pads the line with separators.
    let version = title.map(|rest| rest.trim_matches([' ', '\t', ',', ';', '"']));
    if version.is_some_and(|version| version.parse() != Ok(VERSION)) {
        let message =
            format!("this version of pairwise reads plans of version {VERSION}; upgrade it");
        return Err(file.error(Some(0..first_line.len()), &message));
    }
    let is_ours = version.is_some();
    // Spaces keep each position in the file as it was.
    let title_length = if is_ours { first_line.len() } else { 0 };
    let text = format!("{}{}", " ".repeat(title_length), &file.text[title_length..]);
    match read_rows(&text, model, &ReadOptions::default()) {
        Ok(table) if table.rows.is_empty() => Ok(None),
        Ok(table) => Ok(Some(table)),
        Err(_) if is_ours || text.trim().is_empty() => Ok(None),
        Err(error) => Err(file.fault(&error.diagnostics()[0])),
    }
}

/// The first reason why the file's rows are not the suite's, and where it is.
fn fault(
    table: &Table,
    model: &Model,
    suite: &Suite,
    options: &Options,
) -> Option<(Option<Range<usize>>, String)> {
    let located = |diagnostic: &pairwise_core::Diagnostic| {
        let bytes = diagnostic.places.iter().find_map(|place: &Place| Model::new().origin(place));
        Some((bytes, diagnostic.message.replace("; did you mean", " (perhaps").replace("`?", "`)")))
    };
    if let Some(column) = table.extra_columns.first() {
        return located(&column.misfit);
    }
    let rows = match table.whole_rows(model) {
        Ok(rows) => rows,
        Err(error) => return located(&error.diagnostics()[0]),
    };
    let chosen: HashSet<&Row> = suite.rows.iter().collect();
    let is_open = |index: usize| table.rows[index].cells.len() < model.parameters.len();
    if let Some(index) =
        (0..rows.len()).find(|&index| !chosen.contains(&rows[index]) && !is_open(index))
    {
        return Some((
            Some(table.rows[index].origin.clone()),
            "the model does not allow this row".into(),
        ));
    }
    if suite.rows.len() <= rows.iter().collect::<HashSet<_>>().len() {
        return None;
    }
    let missing = pairwise_core::measure(model, &rows, options.strength).ok()?.missing;
    let reason = match &*missing {
        [] => {
            "the plan lacks a row that `include`, `ignore` or `should_panic` calls for".to_owned()
        }
        [only] => format!("no row holds `{}`", model.describe(only)),
        [first, ..] => format!("no row holds `{}`, among others", model.describe(first)),
    };
    Some((None, reason))
}
