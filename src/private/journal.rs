//! Writes to the file from which `cargo pairwise` learns what the tests did.
//!
//! The core's `exchange` defines the messages, and reads the file.

use std::env;
use std::fmt::Write as _;
use std::fs::File;
use std::io::Write as _;

use super::files::lock;

/// The core has this name too, but is not linked without the feature `run-time`.
const VARIABLE: &str = "PAIRWISE_JOURNAL";

pub(super) struct Journal<'m> {
    file: File,
    module: &'m str,
}

impl<'m> Journal<'m> {
    /// There is one only under `cargo pairwise`. `module` is that of the function's tests.
    pub fn open(module: &'m str) -> Option<Self> {
        let file = File::options().read(true).append(true).open(env::var_os(VARIABLE)?).ok()?;
        Some(Self { file, module })
    }

    /// Gives the command a text for the user.
    pub fn note(&self, note: &str) {
        self.append(note, "", Vec::new());
    }

    /// Sends an encoded description, with what it takes to run this binary as cargo did.
    pub fn describe(&self, message: &str) {
        let variables = env::vars_os().filter_map(|(name, value)| {
            Some([name.into_string().ok()?, value.into_string().ok()?])
        });
        self.append("", message, variables.flatten().collect());
    }

    #[cfg(feature = "run-time")]
    pub fn send(&self, message: &pairwise_core::internal::exchange::Message) {
        self.append("", &pairwise_core::internal::exchange::Wire::encode(message), Vec::new());
    }

    fn append(&self, note: &str, message: &str, variables: Vec<String>) {
        let [executable, folder] = [env::current_exe(), env::current_dir()]
            .map(|path| path.unwrap_or_default().display().to_string());
        let fixed = [env!("CARGO_PKG_VERSION"), self.module, &executable, &folder, note, message];
        let mut entry = format!("{} ", fixed.len() + variables.len());
        for field in fixed.into_iter().chain(variables.iter().map(String::as_str)) {
            _ = write!(entry, "{} {field}", field.len());
        }
        let written = lock(&self.file).and_then(|()| (&self.file).write_all(entry.as_bytes()));
        _ = self.file.unlock();
        written.unwrap_or_else(|error| panic!("cannot write to `cargo pairwise`: {error}"));
    }
}
