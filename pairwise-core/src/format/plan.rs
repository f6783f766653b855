//! Plan files, which pin the rows of a test function. `docs/plans.md` describes the format.
//!
//! [`Plan::read`] takes a file's text, [`Plan::request`] says what to generate, and
//! [`Plan::review`] compares the two. Whoever writes an update fills in its [`Signature`].
//! An error that has a [`Place::Text`] is about the plan's text.

use std::collections::HashMap;
use std::ops::Range;

use super::rows::{Fate, Lookup, Named, Revision, read_labels};
use super::text::Piece;
use super::{KeptRow, Layout, ReadOptions, Table, TableRow, read_rows, write_rows};
use crate::model::values_of;
use crate::{
    Diagnostic, Error, Kind, Model, Options, Parameter, Place, Strategy, Strength, Suite, Value,
};

/// What the first line holds before the version.
const TITLE: &str = "# pairwise plan";
const VERSION: u32 = 1;
/// What a comment holds before the path of the function that the plan belongs to.
const OWNER: &str = "# written for";

/// A plan file, read against its function's model.
pub struct Plan<'p> {
    text: &'p str,
    model: &'p Model,
    /// `None` if the file is missing, or has nothing but comments.
    table: Option<Table>,
    kept: Vec<KeptRow>,
    has_title: bool,
}

/// How a plan compares with its model.
pub struct Review {
    /// The plan's rows once it is current, with the aliases that they are written with.
    pub suite: Suite,
    /// `None` if the plan is valid and complete.
    pub update: Option<Update>,
}

/// What makes a plan current.
pub struct Update {
    /// The first reason why it is not.
    pub reason: Diagnostic,
    /// Its new text.
    pub text: String,
    /// What the new text adds and drops, one change on each line.
    pub changes: String,
}

impl<'p> Plan<'p> {
    /// Reads a plan. The text of a missing file is empty.
    ///
    /// # Errors
    ///
    /// When the plan is of a later version, or its header does not name each parameter at most once.
    pub fn read(text: &'p str, model: &'p Model) -> Result<Self, Error> {
        let has_title = has_title(text)?;
        let is_blank = if has_title { is_all_comments(text) } else { text.trim().is_empty() };
        let table = match read_rows(text, model, &ReadOptions::default()) {
            Err(_) if is_blank => None,
            table => Some(table?),
        };
        let kept =
            table.as_ref().map(|table| KeptRow::from_table(table, model)).unwrap_or_default();
        Ok(Self { text, model, table, kept, has_title })
    }

    /// What to generate for [`review`](Self::review): a suite that keeps the plan's rows.
    pub fn request(&self, options: &Options) -> (Model, Options) {
        let (mut model, mut options) = (self.model.clone(), options.clone());
        for row in &self.kept {
            if let Some(required) = row.required() {
                model.required.push(required);
            }
        }
        // Another strategy only makes the first plan, as it would add its whole pattern each time.
        if model.required.len() > self.model.required.len() {
            options.strategy = Strategy::Covering;
        }
        (model, options)
    }

    /// Compares the plan with the suite that [`request`](Self::request) asked for.
    ///
    /// # Errors
    ///
    /// When the plan is not current, and an update would lose something that a person wrote.
    pub fn review(&self, mut suite: Suite, strength: Strength) -> Result<Review, Error> {
        let Some(table) = &self.table else {
            let update = self.first_update(&suite);
            return Ok(Review { suite, update: Some(update) });
        };
        let revision = Revision::new(table, &self.kept, self.model, &mut suite);
        if revision.is_empty() {
            return Ok(Review { suite, update: None });
        }
        let reason = self.reason(table, &revision, strength);
        self.check_is_a_plan(table, &reason)?;
        let mut losses = Vec::new();
        for &(row, fate) in &revision.lines {
            if let Some(loss) = self.loss(table, row, fate) {
                losses.push(loss);
            }
        }
        Error::from_any(losses)?;
        let text = revision.apply(self.text, Layout::Tsv)?;
        let text = if self.has_title { text } else { insert_line(&text, 0, &title()) };
        let changes = revision.to_string();
        Ok(Review { suite, update: Some(Update { reason, text, changes }) })
    }

    fn first_update(&self, suite: &Suite) -> Update {
        let comments = if self.has_title { self.text.trim_end().to_owned() } else { title() };
        Update {
            reason: Diagnostic::new(Kind::Rows, "the plan has no rows"),
            text: format!("{comments}\n{}", write_rows(self.model, suite, Layout::Tsv)),
            changes: format!("  {}\n", suite.summary(self.model)),
        }
    }

    /// The first reason why the file's rows are not the suite's.
    fn reason(&self, table: &Table, revision: &Revision, strength: Strength) -> Diagnostic {
        let model = self.model;
        if let [missing, ..] = &*table.missing_columns(model) {
            return table.misspelt_column().map_or(missing, |column| &column.misfit).clone();
        }
        if let Some(row) = revision.first_change() {
            return match &*row.faults(model) {
                [first, ..] => first.clone(),
                [] => at(&row.origin, "the model does not allow this row"),
            };
        }
        let mut rows = Vec::new();
        for row in &self.kept {
            if !row.cells.is_empty() {
                rows.push(values_of(&row.cells));
            }
        }
        let missing = crate::measure(model, &rows, strength).unwrap_or_default().missing;
        let message = match &*missing {
            [] => {
                "the plan lacks a row that `include`, `ignore`, `should_panic`, `rows` or an early \
                   `return` calls for"
                    .into()
            }
            [only] => format!("no row holds `{}`", model.describe(only)),
            [first, ..] => format!("no row holds `{}`, among others", model.describe(first)),
        };
        Diagnostic::new(Kind::Rows, message)
    }

    /// A file with no title may be any table that shares a heading with the function. It passes for
    /// a plan if it has no other column, and has either every parameter or no unknown value.
    fn check_is_a_plan(&self, table: &Table, reason: &Diagnostic) -> Result<(), Diagnostic> {
        let fits = table.missing_parameters.is_empty()
            || table.rows.iter().all(|row| row.misfits.is_empty());
        if self.has_title || fits && table.extra_columns.is_empty() {
            return Ok(());
        }
        let message = format!(
            "{reason}\nthis file may not be a plan, so no update will change it; name another file, \
             or if it is one, make `{}` its first line",
            title()
        );
        Err(at(&table.header, &message))
    }

    /// What an update would lose of a line, besides values that the model no longer has.
    fn loss(&self, table: &Table, row: &TableRow, fate: Fate) -> Option<Diagnostic> {
        let columns = self.model.parameters.len() - table.missing_parameters.len();
        let message = match fate {
            Fate::Dropped if row.has_notes => {
                "the model no longer allows this row, and dropping it would lose its notes; mend \
                 the row or delete it"
            }
            Fate::Dropped if row.cells.is_empty() && row.misfits.len() < columns => {
                "this line is not a row of the model; delete it, or start it with `# `"
            }
            _ if row.has_surplus => {
                "this row has more cells than the header; add a heading, or start the note with `#`"
            }
            _ => return None,
        };
        Some(at(&row.origin, message))
    }
}

/// The text of an update, split where a comment names its function. Without that comment, two
/// functions that name one file would undo each other's updates for ever.
pub struct Signature {
    /// The text before the function's path.
    pub before: String,
    /// The function that the plan was written for, if it says.
    pub owner: Option<String>,
    /// The text after the path.
    pub after: String,
}

impl Signature {
    /// Splits a text, and adds the comment if it has none.
    pub fn of(text: &str) -> Self {
        if let Some((_, owner)) = comment(text, OWNER) {
            let Range { start, end } = text.substr_range(owner).expect("it is a part").into();
            let (before, after) = (text[..start].to_owned(), text[end..].to_owned());
            return Self { before, owner: Some(owner.to_owned()), after };
        }
        let after_title = comment(text, TITLE).and_then(|(title, _)| {
            Piece::whole(text).lines().find(|line| line.start > title.start)
        });
        let offset = after_title.map_or(0, |line| line_start(text, line.start));
        let mut before = insert_line(text, offset, &format!("{OWNER} "));
        let after = before.split_off(offset.max(Piece::whole(text).start) + OWNER.len() + 1);
        Self { before, owner: None, after }
    }
}

/// A plan's distinct rows as text, for a caller that knows the parameters but not their values.
/// Each row has a label for each parameter, which is empty where the file has none, and starts
/// with `~` if the value is invalid. [`value`] finds what a label stands for.
///
/// # Errors
///
/// As for [`Plan::read`].
pub fn labels(text: &str, parameters: &[&str]) -> Result<Vec<Vec<String>>, Error> {
    let mut model = Model::new();
    for &name in parameters {
        model.parameters.push(Parameter::new(name, Vec::<Value>::new()));
    }
    let Some(table) = Plan::read(text, &model)?.table else { return Ok(Vec::new()) };
    let (mut rows, mut seen) = (Vec::new(), HashMap::new());
    for row in &read_labels(text, &table) {
        if seen.insert(format!("{row:?}"), rows.len()).is_none() {
            rows.push(row.clone());
        }
    }
    Ok(rows)
}

/// The index of the value that a label names, and which of its names that is.
pub fn value(parameter: &Parameter, label: &str) -> Option<Named> {
    Lookup::of_values(parameter, &ReadOptions::default()).one(label)
}

fn title() -> String {
    format!("{TITLE} {VERSION}")
}

fn has_title(text: &str) -> Result<bool, Diagnostic> {
    match comment(text, TITLE) {
        Some((line, version)) if version.parse() != Ok(VERSION) => {
            let message =
                format!("this version of pairwise reads plans of version {VERSION}; upgrade it");
            Err(line.error(Kind::Rows, message))
        }
        title => Ok(title.is_some()),
    }
}

fn is_all_comments(text: &str) -> bool {
    Piece::whole(text).lines().all(|line| line.text.starts_with('#'))
}

/// The first of the opening lines that starts with `start`, and the rest of it.
fn comment<'t>(text: &'t str, start: &str) -> Option<(Piece<'t>, &'t str)> {
    const OPENING_LINES: usize = 100;
    Piece::whole(text).lines().take(OPENING_LINES).find_map(|line| {
        // A spreadsheet may quote the line, and pads it with separators.
        let rest = line.text.trim_start_matches('"').strip_prefix(start)?;
        let rest = rest.split(['\t', ',', ';', '"']).next()?;
        rest.starts_with(' ').then(|| (line, rest.trim()))
    })
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

/// Puts a line at `offset`, or after the byte-order mark there, and ends it as the text's lines end.
fn insert_line(text: &str, offset: usize, line: &str) -> String {
    let (before, after) = text.split_at(offset.max(Piece::whole(text).start));
    format!("{before}{line}{}{after}", if text.contains("\r\n") { "\r\n" } else { "\n" })
}

fn at(origin: &Range<usize>, message: &str) -> Diagnostic {
    Diagnostic::new(Kind::Rows, message).at(Place::Text(origin.clone()))
}
