//! What became of a row when it was run, and the column of a table that says so.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use crate::error::did_you_mean;
use crate::error::quote;
use crate::format::Table;
use crate::{Diagnostic, Error, Kind, Place};

/// Parts of the headings of columns that hold verdicts.
const VERDICT_HEADINGS: [&str; 8] =
    ["result", "verdict", "outcome", "ergebnis", "результат", "結果", "结果", "判定"];
/// Parts of those of columns that do not, though they may say `pass` or `ok`.
const OTHER_HEADINGS: [&str; 6] = ["expect", "erwart", "ожида", "期待", "预期", "預期"];

/// What became of a row when it was run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It did what it should.
    Passed,
    /// It did not.
    Failed,
    /// It was skipped, or has yet to run.
    NotRun,
}

impl Verdict {
    /// `yes`, `true`, `1` and `x` are left out: they mean one thing under "passed" and the other
    /// under "failed".
    fn from_word(word: &str) -> Option<Self> {
        match word {
            "pass" | "passed" | "ok" | "success" | "✓" | "✔" | "✅" => Some(Self::Passed),
            "fail" | "failed" | "failure" | "error" | "nok" | "ng" | "✗" | "✘" | "❌" => {
                Some(Self::Failed)
            }
            "" | "-" | "n/a" | "skip" | "skipped" | "ignored" | "blocked" | "not run" | "todo" => {
                Some(Self::NotRun)
            }
            _ => None,
        }
    }
}

impl Table {
    /// One verdict for each row, from the extra column with this heading, or else from the only
    /// one that holds words such as `pass` and `fail`. A blank cell is a row that did not run.
    ///
    /// # Errors
    ///
    /// When there is no such column or several, or one of its cells is not a verdict.
    pub fn verdicts(&self, heading: Option<&str>) -> Result<Vec<Verdict>, Error> {
        self.verdicts_with(heading, &[])
    }

    /// Like [`verdicts`](Self::verdicts), with further words, such as `("Y", Verdict::Passed)`.
    /// They come before the usual ones, and their letter case does not matter.
    ///
    /// # Errors
    ///
    /// As for [`verdicts`](Self::verdicts), and when a word is given two meanings.
    pub fn verdicts_with(
        &self,
        heading: Option<&str>,
        words: &[(&str, Verdict)],
    ) -> Result<Vec<Verdict>, Error> {
        let mut given = HashMap::new();
        for &(word, verdict) in words {
            if *given.entry(plain(word)).or_insert(verdict) != verdict {
                let message = format!("{} is given two meanings", quote(word));
                return Err(Diagnostic::new(Kind::Rows, message).into());
            }
        }
        let read = |cell: &str| {
            let word = plain(cell);
            given.get(&word).copied().or_else(|| Verdict::from_word(&word))
        };
        let column = self.verdict_column(heading, &read).map_err(|message| {
            Diagnostic::new(Kind::Rows, message).at(Place::Text(self.header.clone()))
        })?;
        let (mut verdicts, mut faults, mut unknown) = (Vec::new(), Vec::new(), HashSet::new());
        for row in &self.rows {
            let word = &row.extras[column];
            match read(word) {
                Some(verdict) => verdicts.push(verdict),
                None if unknown.insert(word) => {
                    let message =
                        format!("{} is not a verdict; write `pass`, `fail` or `skip`", quote(word));
                    let place = Place::Text(row.extra_origins[column].clone());
                    faults.push(Diagnostic::new(Kind::Rows, message).at(place));
                }
                None => {}
            }
        }
        Error::from_any(faults).map(|()| verdicts)
    }

    /// The index among the extra columns of the one to read, or why there is none.
    fn verdict_column(
        &self,
        heading: Option<&str>,
        read: &dyn Fn(&str) -> Option<Verdict>,
    ) -> Result<usize, String> {
        let names = || self.extra_columns.iter().map(|column| column.name.as_str());
        if let Some(heading) = heading {
            let found = names().position(|name| name.to_lowercase() == heading.to_lowercase());
            let hint = did_you_mean(heading, names());
            return found.ok_or(format!("there is no pass/fail column `{heading}`{hint}"));
        }
        // For each column, how many cells say that a row ran, and how many are no verdict.
        let counts = |column: usize| {
            let words = self.rows.iter().map(|row| read(&row.extras[column]));
            let ran = words.clone().flatten().filter(|&verdict| verdict != Verdict::NotRun);
            (ran.count(), words.filter(Option::is_none).count())
        };
        let counts: Vec<_> = (0..self.extra_columns.len()).map(counts).collect();
        let those = |is_fit: &dyn Fn(&str, usize, usize) -> bool| -> Vec<(usize, &str)> {
            let columns = names().enumerate().filter(|&(_, name)| !has_any(name, &OTHER_HEADINGS));
            columns.filter(|&(at, name)| is_fit(name, counts[at].0, counts[at].1)).collect()
        };
        // A column of notes may say "ok" once or twice, so it is taken only for want of a better one.
        let is_headed = |name: &str| has_any(name, &VERDICT_HEADINGS);
        let ranks = [
            those(&|name, ran, odd| ran > odd && (is_headed(name) || 2 * ran >= self.rows.len())),
            those(&|name, ran, odd| is_headed(name) && ran + odd > 0),
            those(&|_, ran, odd| ran > odd),
            those(&|_, ran, _| ran > 0),
        ];
        match *ranks.into_iter().find(|columns| !columns.is_empty()).unwrap_or_default() {
            [(only, _)] => Ok(only),
            [] => Err("no column says `pass` or `fail` for each row".to_owned()),
            [(_, first), (_, second), ..] => {
                Err(format!("both `{first}` and `{second}` hold verdicts; name the column to read"))
            }
        }
    }
}

/// For each cell of a column, whether it says how a row went, in the usual words or a tester's.
pub fn are_verdicts(heading: &str, cells: &[&str]) -> Vec<bool> {
    const SHORT_HEADINGS: [&str; 8] =
        ["status", "pass", "passed", "fail", "failed", "pass/fail", "ok", "合否"];
    let words = Vec::from_iter(cells.iter().map(|cell| Verdict::from_word(&plain(cell))));
    let has_run = |word: &Option<Verdict>| word.is_some_and(|word| word != Verdict::NotRun);
    let ran = words.iter().filter(|word| has_run(word)).count();
    let has_only_verdicts = has_any(heading, &VERDICT_HEADINGS)
        || SHORT_HEADINGS.contains(&plain(heading).trim_end_matches('?'))
        || ran > words.iter().filter(|word| word.is_none()).count();
    let is_expected = has_any(heading, &OTHER_HEADINGS);
    let is_verdict = |word| !is_expected && (has_run(word) || word.is_none() && has_only_verdicts);
    words.iter().map(is_verdict).collect()
}

/// A word in lower case, without full-width forms or the selector that makes a tick an emoji.
fn plain(word: &str) -> String {
    word.trim().nfkc().filter(|&c| c != '\u{fe0f}').collect::<String>().to_lowercase()
}

fn has_any(heading: &str, parts: &[&str]) -> bool {
    let heading = plain(heading);
    parts.iter().any(|part| heading.contains(part))
}
