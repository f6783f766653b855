//! The files that an attribute names: models and plans.

use std::io::{self, Read};
use std::ops::Range;
use std::path::PathBuf;

use pairwise_core::format::{ReadOptions, read_model};
use pairwise_core::{Diagnostic, Error, Model, limits};
use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;

use crate::environment::Environment;
use crate::error::{Errors, Reported, caret_lines};

/// A text file, and the literal that names it.
pub struct File {
    pub literal: LitStr,
    pub path: PathBuf,
    pub text: String,
}

impl File {
    pub fn read(literal: &LitStr, environment: &Environment) -> io::Result<Self> {
        let path = environment.resolve(&literal.value());
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        if metadata.len() > limits::FILE_BYTES {
            let (size, most) = (metadata.len().div_ceil(1 << 20), limits::FILE_BYTES >> 20);
            return Err(io::Error::other(format!(
                "it has {size} MiB, and the limit is {most} MiB"
            )));
        }
        let mut bytes = Vec::new();
        std::fs::File::open(&path)?.take(limits::FILE_BYTES).read_to_end(&mut bytes)?;
        // A workbook is a zip archive.
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(io::Error::new(io::ErrorKind::Unsupported, "it is a workbook"));
        }
        let text =
            decode(bytes).ok_or_else(|| io::Error::other("it is not UTF-8; save it as UTF-8"))?;
        let start = text.trim_start_matches('\u{feff}').trim_start();
        if ["<?xml", "<System ", "<System>"].iter().any(|mark| start.starts_with(mark)) {
            return Err(io::Error::new(io::ErrorKind::Unsupported, "it is XML"));
        }
        let first = start
            .lines()
            .map(str::trim)
            .find(|line| !matches!(line.split(' ').next(), Some("" | "c")));
        if first.is_some_and(|line| line.starts_with("p cnf ") && !line.contains(':')) {
            return Err(io::Error::new(io::ErrorKind::Unsupported, "it is DIMACS"));
        }
        Ok(Self { literal: literal.clone(), path, text })
    }

    /// The error for a file that [`read`](Self::read) failed on.
    pub fn unreadable(literal: &LitStr, error: &io::Error) -> syn::Error {
        let reason = match error.kind() {
            io::ErrorKind::NotFound => {
                "there is no such file; the path starts at `Cargo.toml`".into()
            }
            _ => error.to_string(),
        };
        syn::Error::new(literal.span(), format!("cannot read `{}`: {reason}", literal.value()))
    }

    /// The file's name, a line and a column.
    pub fn position(&self, offset: usize) -> String {
        let before = self.text.get(..offset).unwrap_or(&self.text).trim_start_matches('\u{feff}');
        let line = before.matches('\n').count() + 1;
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        format!("{}:{line}:{column}", self.literal.value())
    }

    pub fn error(&self, bytes: Option<Range<usize>>, message: &str) -> syn::Error {
        let message = match bytes {
            Some(bytes) => {
                format!(
                    "{}: {message}{}",
                    self.position(bytes.start),
                    caret_lines(&self.text, bytes)
                )
            }
            None => format!("{}: {message}", self.literal.value()),
        };
        syn::Error::new(self.literal.span(), message)
    }

    /// A diagnostic from reading this file.
    pub fn fault(&self, diagnostic: &Diagnostic) -> syn::Error {
        let bytes = diagnostic.places.iter().find_map(|place| Model::new().origin(place));
        self.error(bytes, &diagnostic.message)
    }

    /// Reports the faults from reading this file.
    pub fn report(&self, error: &Error, errors: &mut Errors) -> Reported {
        for diagnostic in error.diagnostics().iter().take(Errors::MOST) {
            errors.push(self.fault(diagnostic));
        }
        Reported
    }

    /// Makes cargo rebuild when the file changes.
    pub fn tracking(&self) -> TokenStream {
        let path = self.path.to_string_lossy();
        quote!(::core::include_bytes!(#path);)
    }
}

/// UTF-8, or UTF-16 after the byte-order mark that Windows writes.
fn decode(bytes: Vec<u8>) -> Option<String> {
    match bytes.first_chunk() {
        Some([0xff, 0xfe]) => String::from_utf16le(&bytes).ok(),
        Some([0xfe, 0xff]) => String::from_utf16be(&bytes).ok(),
        _ => String::from_utf8(bytes).ok(),
    }
}

/// Whether nothing varies, and some value looks like several.
fn lacks_separators(model: &Model) -> bool {
    let mut parameters = model.parameters.iter();
    parameters.clone().all(|parameter| parameter.values.len() == 1)
        && parameters.any(|parameter| parameter.values[0].name.contains(char::is_whitespace))
}

/// A PICT or ACTS file, and the model in it.
pub struct ModelFile {
    pub file: File,
    pub model: Model,
}

impl ModelFile {
    pub fn read(
        literal: &LitStr,
        environment: &Environment,
        errors: &mut Errors,
    ) -> Result<Self, Reported> {
        let file = File::read(literal, environment).map_err(|mut error| {
            // The code that reads those formats would cost every user build time.
            if error.kind() == io::ErrorKind::Unsupported {
                let path = PathBuf::from(literal.value());
                let text = path.with_extension("pict");
                let command = format!("pairwise convert {path:?} -o {text:?}");
                error = io::Error::other(format!("{error}; run `{command}`, and name that file"));
            }
            errors.push(File::unreadable(literal, &error))
        })?;
        match read_model(&file.text, &ReadOptions::default()) {
            Ok(model) if lacks_separators(&model) => {
                let message =
                    "no parameter has two values, so nothing varies; put commas between the values";
                Err(errors.push(file.error(None, message)))
            }
            Ok(model) => Ok(Self { file, model }),
            Err(error) => Err(file.report(&error, errors)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_tracked_by_its_whole_path_where_the_package_has_none() {
        let literal = LitStr::new("Cargo.toml", proc_macro2::Span::call_site());
        for environment in [Environment(|_| None), Environment(|_| Some(".".to_owned()))] {
            let file = File::read(&literal, &environment).unwrap();
            assert_eq!(file.path, std::env::current_dir().unwrap().join("Cargo.toml"));
        }
    }
}
