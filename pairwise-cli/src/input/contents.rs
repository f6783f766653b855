//! What a file holds, which its first bytes tell whatever its name.

use std::path::Path;
use std::rc::Rc;

use encoding_rs::Encoding;

use super::acts_xml;
use crate::encoding::FileEncoding;
use crate::message::{Failure, Message};
use crate::source::{Source, is_stdio, read_bytes};
use crate::workbook::Workbook;
use crate::xml::is_xml;

/// How an `.xls` file starts, and so does a workbook that needs a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub enum Contents {
    Text(Rc<Source>),
    Xml(Rc<Source>),
    Workbook(Workbook),
}

impl Contents {
    /// Reads a file, or standard input for `-`. A byte-order mark overrides `encoding`.
    pub fn read(path: &Path, encoding: Option<&'static Encoding>) -> Result<Self, Failure> {
        let name = if is_stdio(path) { "<stdin>".to_owned() } else { path.display().to_string() };
        let bytes = read_bytes(path).map_err(|error| format!("cannot read `{name}`: {error}"))?;
        Self::new(name, bytes, encoding)
    }

    pub fn new(
        name: String,
        bytes: Vec<u8>,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self, Failure> {
        if Workbook::is_one(&bytes) {
            return Ok(Self::Workbook(Workbook { name, bytes }));
        }
        if bytes.starts_with(COMPOUND_FILE) {
            let message = Message::new(format!("`{name}` is an `.xls` file, or needs a password"));
            return Err(message.help("save it as `.xlsx`, with no password").into());
        }
        let encoding = FileEncoding::of(&bytes, encoding);
        let (text, is_malformed) = encoding.decode(&bytes);
        let source = Rc::new(Source::new(name, text, encoding));
        if let Some(offset) = source.text.find(if is_malformed { '\u{fffd}' } else { '\0' }) {
            let (name, line) = (&source.name, source.line_of(offset));
            let message = format!("line {line} of `{name}` is not {} text", encoding.name());
            let help =
                "name the encoding, as in `--encoding shift_jis`, `windows-1252` or `utf-16le`";
            return Err(Message::new(message).help(help).into());
        }
        Ok(if is_xml(&source.text, &[acts_xml::ROOT]) {
            Self::Xml(source)
        } else {
            Self::Text(source)
        })
    }
}
