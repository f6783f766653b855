//! `generate --include`: what does not fit the model, and rewriting the included file in place.

use pairwise_core::format::Layout;
use pairwise_core::internal::format::Revision;
use pairwise_core::{Kind, Strength, Suite};

use crate::check;
use crate::formats::Format;
use crate::input::{Contents, ModelFile, RowsFile};
use crate::message::{self, Failure, Message, failure_in};
use crate::output::Destination;
use crate::wording::{count, printable};
use crate::workbook::{self, Workbook};

pub const DROP_MISFITS: &str = "mend the rows, or accept the loss with `--drop-misfits`";

/// A real configuration space may fix thousands of its options.
const MOST_UNUSED_NAMED: usize = 10;

/// Warns of what the suite lacks, and says whether that is any of the user's rows or cells.
pub fn warn(file: &ModelFile, rows: Option<&RowsFile>, suite: &Suite, is_rewrite: bool) -> bool {
    let is_misspelt = rows.is_some_and(|rows| rows.table.misspelt_column().is_some());
    // A rewrite keeps the columns that name no parameter.
    let leaves_out = rows.filter(|_| is_misspelt || !is_rewrite);
    let mut warnings = leaves_out.map(RowsFile::extra_columns).unwrap_or_default();
    let misfits = rows.map(RowsFile::misfits).unwrap_or_default();
    let has_misfits = !misfits.is_empty()
        || is_misspelt
        || suite.notices.iter().any(|notice| notice.kind == Kind::RequiredRow);
    warnings.extend(misfits);
    let mut unused = 0;
    for notice in &suite.notices {
        unused += usize::from(notice.kind == Kind::UnusedValue);
        if notice.kind != Kind::UnusedValue || unused <= MOST_UNUSED_NAMED {
            warnings.push(file.message(notice));
        }
    }
    if unused > MOST_UNUSED_NAMED {
        let text = format!("in all, {unused} values are in no row; `--report` lists them");
        warnings.push(Message::new(text));
    }
    message::warn(&warnings);
    has_misfits
}

/// The included file, when it is also the output.
pub struct Rewrite<'r> {
    pub rows: &'r RowsFile,
    pub format: Format,
    pub drops_misfits: bool,
}

impl Rewrite<'_> {
    /// Changes only the cells that must change, and says which.
    pub fn write(
        &self,
        destination: &Destination,
        file: &ModelFile,
        suite: &mut Suite,
    ) -> Result<(), Failure> {
        let RowsFile { source, table, .. } = self.rows;
        let strength = Strength::Of(suite.strength);
        let mut revision = Revision::new(table, &file.kept, &file.model, suite);
        let path = destination.path.display();
        if revision.is_empty()
            || revision.additions().is_empty()
                && check::accepts_with_stars(file, self.rows, strength)
        {
            message::say(&format!("`{path}` is up to date"));
            return Ok(());
        }
        let loss = revision.first_loss().map(|row| source.mark(row.origin.clone()));
        if !self.drops_misfits && (loss.is_some() || table.misspelt_column().is_some()) {
            let message = format!("overwriting `{path}` would lose what does not fit");
            return Err(Message::new(message).at(loss).help(DROP_MISFITS).into());
        }
        let (retired, heading) = revision.retire_verdicts(&source.text);
        let bytes = self.revised(file, &revision)?;
        destination.write(&|out| out.write_all(&bytes))?;
        message::say(printable(&format!("updated `{path}`:\n{revision}")).trim_end());
        if retired > 0 {
            let rows = count(retired, "changed row");
            message::say(&format!("  moved the verdicts of {rows} to the column `{heading}`"));
        }
        Ok(())
    }

    /// The file's new bytes.
    pub fn revised(&self, file: &ModelFile, revision: &Revision) -> Result<Vec<u8>, Failure> {
        let source = &self.rows.source;
        match (&self.rows.sheet, self.format.layout()) {
            (Some((workbook, sheet)), _) if matches!(self.format, Format::Xlsx | Format::Plain) => {
                self.revised_workbook(workbook, sheet, file, revision)
            }
            (None, Some(layout)) if !source.is_translation() => self.revised_text(layout, revision),
            _ => {
                let name = &source.name;
                Err(format!(
                    "`{name}` would lose what is not rows in this format; name another file"
                )
                .into())
            }
        }
    }

    fn revised_workbook(
        &self,
        workbook: &Workbook,
        sheet: &str,
        file: &ModelFile,
        revision: &Revision,
    ) -> Result<Vec<u8>, Failure> {
        let name = &workbook.name;
        let refusal = |reason: &str| {
            Message::new(format!("cannot change `{name}`: {reason}"))
                .help("name another file with `-o`")
        };
        let bytes = workbook::edit::revise(workbook, sheet, &self.rows.source, revision)
            .map_err(|error| refusal(&error.to_string()))?;
        let revised = Contents::Workbook(Workbook { name: name.clone(), bytes: bytes.clone() });
        match file.rows_in(revised, Some(sheet)) {
            Ok(rows)
                if revision.check(&rows.source.text).is_ok()
                    && revision.has_kept_notes(
                        &self.rows.source.text,
                        &rows.table,
                        &rows.source.text,
                    ) =>
            {
                Ok(bytes)
            }
            _ => {
                Err(refusal("the rows would not read back; a merged cell may be in the way").into())
            }
        }
    }

    fn revised_text(&self, layout: Layout, revision: &Revision) -> Result<Vec<u8>, Failure> {
        let source = &self.rows.source;
        let text = revision.apply(&source.text, layout).map_err(|e| failure_in(source, &e))?;
        let needs_mark = source.text.is_ascii() && self.format.needs_mark(&[&text]);
        let bytes = source.encoding.encode(&text, needs_mark);
        bytes.ok_or_else(|| {
            let (name, encoding) = (&source.name, source.encoding.name());
            format!("the new rows cannot be written in {encoding}; save `{name}` as UTF-8").into()
        })
    }
}
