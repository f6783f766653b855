//! `pairwise convert`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use pairwise_core::format::write_pict;

use crate::formats::Format;
use crate::input::ModelArguments;
use crate::message::{Failure, Message};
use crate::output::{Destination, Subject};
use crate::source::is_stdio;
use crate::{output, suspects, workbook};

#[derive(Args)]
pub struct Arguments {
    /// Write a workbook if the name ends in `.xlsx`, and otherwise PICT text [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArguments,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let path = arguments.output.as_deref().filter(|path| !is_stdio(path));
    let is_acts =
        path.and_then(|path| path.extension()).is_some_and(|end| end.eq_ignore_ascii_case("acts"));
    let is_workbook = match path.map_or(Ok(None), Format::of_extension) {
        Ok(Some(Format::Xlsx)) => true,
        Ok(None) if !is_acts => false,
        _ => {
            let message =
                Message::new("a model cannot be written in the format that this name asks for");
            return Err(message.help("end the name in `.pict` or `.xlsx`").into());
        }
    };
    path.iter().try_for_each(|path| output::check_writable(path, &[&arguments.model.path]))?;
    let file = arguments.model.read()?;
    file.check_no_rows()?;
    let destination = path.map(|path| Destination::replacing(path, Subject::Model, &file));
    let destination = destination.transpose()?;
    suspects::warn(&file);
    let bytes = if is_workbook {
        workbook::write::model(&file.model)
            .map_err(|error| format!("cannot make a workbook: {error}"))?
    } else {
        write_pict(&file.model).map_err(|error| file.failure(&error))?.into_bytes()
    };
    output::stream(destination.as_ref(), &|out| out.write_all(&bytes))?;
    Ok(ExitCode::SUCCESS)
}
