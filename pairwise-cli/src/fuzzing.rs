//! What the fuzz targets call: the command's readers and writers, on bytes in place of files. Each
//! shows its errors, so that placing and rendering them is tested too.

use clap::Parser;
use pairwise_core::internal::format::Revision;
use pairwise_core::{Model, Suite};

use crate::formats::Format;
use crate::include::Rewrite;
use crate::input::{Contents, ModelArguments, ModelFile};
use crate::locate::transcript::Transcript;
use crate::message::Failure;
use crate::{locate, workbook};

/// Whether a test in some output failed, and whether `locate` says that anything did.
pub fn locate(text: &str, lists_all: bool) -> Option<(bool, bool)> {
    let mut transcript = Transcript::default();
    locate::read_run(text, &mut transcript).ok()?;
    let has_failure = transcript.tests.values().any(|test| test.failed && !test.passed);
    let conclusion = locate::runs::conclude(&transcript, lists_all).map_err(show);
    Some((has_failure, conclusion.is_ok_and(|conclusion| conclusion.has_failed)))
}

pub fn read_model(bytes: &[u8]) -> Option<Model> {
    Some(model_file(bytes)?.model)
}

pub fn write_workbook(model: &Model) -> Option<Vec<u8>> {
    workbook::write::model(model).ok()
}

/// What `--include X -o X --drop-misfits` leaves in the file, unless it refuses.
pub fn rewrite(model: &str, rows: &[u8], generate: fn(&Model) -> Option<Suite>) -> Option<Vec<u8>> {
    let mut file = model_file(model.as_bytes())?;
    let read = file.rows_in(contents(rows)?, None).map_err(show).ok()?;
    file.include(&read);
    let mut suite = generate(&file.model)?;
    let mut revision = Revision::new(&read.table, &file.kept, &file.model, &mut suite);
    if revision.is_empty() {
        return Some(rows.to_vec());
    }
    revision.retire_verdicts(&read.source.text);
    let format = if read.sheet.is_some() { Format::Xlsx } else { Format::Tsv };
    let rewrite = Rewrite { rows: &read, format, drops_misfits: true };
    crate::message::say(&revision.to_string());
    rewrite.revised(&file, &revision).map_err(show).ok()
}

fn model_file(bytes: &[u8]) -> Option<ModelFile> {
    #[derive(Parser)]
    struct Defaults {
        #[command(flatten)]
        model: ModelArguments,
    }
    Defaults::parse_from(["pairwise", "model"]).model.model_in(contents(bytes)?).map_err(show).ok()
}

fn contents(bytes: &[u8]) -> Option<Contents> {
    Contents::new("file".to_owned(), bytes.to_vec(), None).map_err(show).ok()
}

fn show(failure: Failure) {
    failure.show();
}
