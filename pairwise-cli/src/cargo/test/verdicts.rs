//! Reads the output of the user's own run of the tests.

use std::collections::HashMap;
use std::process::Output;

use regex_lite::Regex;

use super::Arguments;
use crate::cargo::words::Filters;
use crate::locate::transcript::Transcript;

/// What the first run said of each test.
pub struct Verdicts {
    /// For each name, in each binary that has it, whether it passed in each of its runs.
    by_name: HashMap<String, Vec<Vec<bool>>>,
    /// The user's filters, if a binary ended before it had run the tests that they choose.
    cut_off: Option<Filters>,
    /// Whether any failure may be a row's. If none is, there is no need to build again.
    pub may_concern_rows: bool,
    /// Those of the functions with `in` or `where`, which find their own causes.
    pub reports: Vec<String>,
}

impl Verdicts {
    pub fn read(output: &Output, arguments: &Arguments) -> Self {
        let (mut transcript, mut has_announced) = (Transcript::default(), false);
        let mut reports = Vec::new();
        for stream in [&output.stdout, &output.stderr] {
            let text = String::from_utf8_lossy(stream);
            has_announced |= text.contains("pairwise row ");
            transcript.read(&text);
            reports.extend(reports_in(&text));
        }
        let mut by_name: HashMap<String, Vec<Vec<bool>>> = HashMap::new();
        let mut may_concern_rows = false;
        for ((_, name), test) in transcript.tests {
            let is_silent =
                name.strip_suffix("::rows").is_some_and(|path| !is_reported(&reports, path));
            may_concern_rows |= test.failed && (has_announced || name.contains("__") || is_silent);
            let runs = [test.failed.then_some(false), test.passed.then_some(true)];
            by_name.entry(name).or_default().push(runs.into_iter().flatten().collect());
        }
        let cut_off =
            (transcript.is_cut_short && !arguments.nextest).then(|| Filters::of(&arguments.words));
        Self { by_name, may_concern_rows: may_concern_rows || cut_off.is_some(), cut_off, reports }
    }

    /// Whether each run of a test passed. There are none if two binaries have a test of this name.
    pub fn of(&self, test: &str) -> Vec<bool> {
        match self.by_name.get(test).map(Vec::as_slice) {
            Some([runs]) => runs.clone(),
            _ => Vec::new(),
        }
    }

    /// Whether a test of this name failed, or may have.
    pub fn is_suspect(&self, test: &str) -> bool {
        match self.by_name.get(test) {
            Some(binaries) => binaries.iter().any(|runs| runs.contains(&false)),
            None => self.cut_off.as_ref().is_some_and(|filters| filters.select(test)),
        }
    }
}

/// Whether one of the reports is on the function at this path.
pub fn is_reported(reports: &[String], path: &str) -> bool {
    reports.iter().any(|report| report.split_once(": ").is_some_and(|(name, _)| name == path))
}

/// The reports of searches that tests made themselves. Nextest indents them.
pub fn reports_in(output: &str) -> Vec<String> {
    let pattern = r"(?m)^( *)\S+: \d+ of \d+ rows? failed(?:\r?\n +(?:cause:|to keep|flaky:|no cause|suspect:).*)+";
    let (pattern, plain) = (
        Regex::new(pattern).expect("it is valid"),
        anstream::adapter::strip_str(output).to_string(),
    );
    let unindented = |found: regex_lite::Captures| {
        let lines = found[0].lines().map(|line| line.strip_prefix(&found[1]).unwrap_or(line));
        lines.collect::<Vec<_>>().join("\n")
    };
    let mut reports: Vec<String> = pattern.captures_iter(&plain).map(unindented).collect();
    // A test that is tried again reports again.
    reports.dedup();
    reports
}
