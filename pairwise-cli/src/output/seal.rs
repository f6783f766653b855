//! A record that the command wrote a file, kept in an extended attribute so that the file's bytes
//! are just its format's. Git, mail, Windows and many editors drop it, so a file may lack one.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

cfg_select! {
    unix => {
        const ATTRIBUTE: &str = "user.pairwise";

        fn read_attribute(path: &Path) -> Option<Vec<u8>> {
            xattr::get_deref(path, ATTRIBUTE).ok()?
        }

        fn write_attribute(path: &Path, text: &str) {
            let _ = xattr::set(path, ATTRIBUTE, text.as_bytes());
        }
    }
    _ => {
        fn read_attribute(_: &Path) -> Option<Vec<u8>> {
            None
        }

        fn write_attribute(_: &Path, _: &str) {}
    }
}

/// What a command writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Rows,
    /// Rows with their verdicts.
    Runs,
    Model,
}

/// Changes when a file's bytes do.
pub type Checksum = u32;

pub struct Seal {
    pub has_verdicts: bool,
    pub checksum: Checksum,
}

impl Seal {
    pub fn read(path: &Path) -> Option<Self> {
        let bytes = read_attribute(path)?;
        let (has_verdicts, checksum) = str::from_utf8(&bytes).ok()?.split_once(' ')?;
        Some(Self { has_verdicts: has_verdicts.parse().ok()?, checksum: checksum.parse().ok()? })
    }

    /// Does nothing where the file system has no such attributes.
    pub fn write(&self, path: &Path) {
        write_attribute(path, &format!("{} {}", self.has_verdicts, self.checksum));
    }
}

/// `None` unless the path is a file with something in it.
pub fn checksum(path: &Path) -> io::Result<Option<Checksum>> {
    if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        return Ok(None);
    }
    let (mut reader, mut hasher) = (BufReader::new(File::open(path)?), crc32fast::Hasher::new());
    while let bytes @ [_, ..] = reader.fill_buf()? {
        let length = bytes.len();
        hasher.update(bytes);
        reader.consume(length);
    }
    Ok(Some(hasher.finalize()))
}
