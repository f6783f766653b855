//! Reads the output of the user's own run of the tests.

use std::collections::HashMap;
use std::process::Output;

use pairwise_core::Symptom;
use pairwise_core::internal::exchange::ANNOUNCEMENT;

use super::Arguments;
use crate::cargo::words::Filters;
use crate::locate::transcript::Transcript;
use crate::symptom::panics_by_thread;

/// What the first run said of each test.
pub struct Verdicts {
    /// For each name, in each binary that has it, whether it passed in each of its runs.
    by_name: HashMap<String, Vec<Vec<bool>>>,
    /// The panic of each test that had one, where the output shows it.
    panics: HashMap<String, Symptom>,
    /// The user's filters, if a binary ended before it had run the tests that they choose.
    cut_off: Option<Filters>,
    /// Whether any failure may be that of a row with a test of its own, or a test may have been
    /// cut off. Otherwise there is no need to build again.
    pub may_concern_rows: bool,
}

impl Verdicts {
    pub fn read(output: &Output, arguments: &Arguments) -> Self {
        let (mut transcript, mut has_announced) = (Transcript::default(), false);
        let mut panics = HashMap::new();
        for stream in [&output.stdout, &output.stderr] {
            let text = String::from_utf8_lossy(stream);
            has_announced |= text.contains(ANNOUNCEMENT);
            transcript.read(&text);
            panics.extend(panics_by_thread(&text));
        }
        let mut by_name: HashMap<String, Vec<Vec<bool>>> = HashMap::new();
        let mut may_concern_rows = false;
        for ((_, name), test) in transcript.tests {
            may_concern_rows |= test.failed && (has_announced || name.contains("__"));
            let runs = [test.failed.then_some(false), test.passed.then_some(true)];
            by_name.entry(name).or_default().push(runs.into_iter().flatten().collect());
        }
        let cut_off =
            (transcript.is_cut_short && !arguments.nextest).then(|| Filters::of(&arguments.words));
        Self { by_name, panics, may_concern_rows: may_concern_rows || cut_off.is_some(), cut_off }
    }

    /// Whether each run of a test passed. There are none if two binaries have a test of this name.
    pub fn of(&self, test: &str) -> Vec<bool> {
        match self.by_name.get(test).map(Vec::as_slice) {
            Some([runs]) => runs.clone(),
            _ => Vec::new(),
        }
    }

    pub fn panic_of(&self, test: &str) -> Option<Symptom> {
        self.panics.get(test).cloned()
    }

    /// Whether a test of this name failed, or may have.
    pub fn is_suspect(&self, test: &str) -> bool {
        match self.by_name.get(test) {
            Some(binaries) => binaries.iter().any(|runs| runs.contains(&false)),
            None => self.cut_off.as_ref().is_some_and(|filters| filters.select(test)),
        }
    }
}
