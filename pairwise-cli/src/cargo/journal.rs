//! The file in which tests tell this command what they did.

use std::process::Command;

use pairwise_core::internal::exchange::{Entry, JOURNAL, read_journal};
use tempfile::{NamedTempFile, TempPath};

pub struct Journal(TempPath);

impl Journal {
    pub fn new() -> Result<Self, String> {
        let file = NamedTempFile::new()
            .map_err(|error| format!("cannot create a temporary file: {error}"))?;
        Ok(Self(file.into_temp_path()))
    }

    /// Makes the tests that a command runs write here.
    pub fn attach(&self, mut command: Command) -> Command {
        command.env(JOURNAL, &self.0);
        command
    }

    /// All that they have written so far.
    pub fn read(&self) -> Result<Vec<Entry>, String> {
        let bytes = std::fs::read(&self.0)
            .map_err(|error| format!("cannot read `{}`: {error}", self.0.display()))?;
        let version = env!("CARGO_PKG_VERSION");
        read_journal(&String::from_utf8_lossy(&bytes)).ok_or_else(|| {
            format!("the tests use another version of `pairwise` than this command's, {version}")
        })
    }
}
